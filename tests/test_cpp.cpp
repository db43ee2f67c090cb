// The C++ header: its templates on CUDA's own types, the owning handle and the check that throws.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>

#include <csetjmp>
#include <cstdarg>
#include <vector>

#include "cublasx.hpp"

#ifdef __CUDA_FP8_H__
#error "cublasx.hpp must not include cuda_fp8.h"
#endif
#include <cuda_fp8.h>

extern "C" {
#include <cmocka.h>
}

namespace {

template <typename T>
class on_device {
  public:
    explicit on_device(const std::vector<float> &values) : size_(values.size()) {
        const std::vector<T> converted(values.begin(), values.end());
        assert_int_equal(cudaMalloc(reinterpret_cast<void **>(&data), size_ * sizeof(T)), cudaSuccess);
        assert_int_equal(cudaMemcpy(data, converted.data(), size_ * sizeof(T), cudaMemcpyDefault), cudaSuccess);
    }
    on_device(const on_device &) = delete;
    ~on_device() { cudaFree(data); }

    bool holds(const std::vector<float> &values) const {
        const std::vector<T> expected(values.begin(), values.end());
        std::vector<T> got(size_);
        return cudaMemcpy(got.data(), data, size_ * sizeof(T), cudaMemcpyDefault) == cudaSuccess &&
               memcmp(got.data(), expected.data(), size_ * sizeof(T)) == 0;
    }

    T *data = nullptr;

  private:
    size_t size_;
};

// Scalars and results are host values of type T, even for the narrow types, and T is both spelled out and deduced.
template <typename T>
void six_templates(void **) {
    const cublasx::handle handle;
    const on_device<T> A({1, 2, 3, 4}), x({1, 0}), y({0, 0});
    const T one(1.0F), two(2.0F), zero(0.0F);
    T result(0.0F);
    cublasx::check(cublas_api::cublasXgemv<T>(handle, CUBLAS_OP_T, 2, 2, &one, A.data, 2, x.data, 1, &zero, y.data, 1));
    assert_true(y.holds({1, 3}));
    cublasx::check(cublas_api::cublasXaxpy(handle, 2, &one, x.data, 1, y.data, 1));
    cublasx::check(cublas_api::cublasXscal<T>(handle, 2, &two, y.data, 1));
    assert_true(y.holds({4, 6}));
    cublasx::check(cublas_api::cublasXdot(handle, 2, x.data, 1, y.data, 1, &result));
    assert_true(static_cast<float>(result) == 4);
    cublasx::check(cublas_api::cublasXcopy(handle, 2, A.data + 2, 1, y.data, 1));
    cublasx::check(cublas_api::cublasXnrm2<T>(handle, 2, y.data, 1, &result));
    assert_true(static_cast<float>(result) == 5);
}

void mixed_and_complex_types(void **) {
    const cublasx::handle handle;
    const on_device<__nv_fp8_e4m3> A({1, 2, 3, 4});
    const on_device<__nv_bfloat16> x({1, 10}), y({0, 0});
    const float one = 1, zero = 0;
    cublasx::check(cublas_api::cublasXgemv(handle, CUBLAS_OP_N, 2, 2, &one, A.data, 2, x.data, 1, &zero, y.data, 1));
    assert_true(y.holds({31, 42}));

    const on_device<std::complex<double>> z({1, 2});
    const std::complex<double> i(0, 1);
    std::complex<double> plain, conjugated;
    cublasx::check(cublas_api::cublasXscal(handle, 2, &i, z.data, 1));
    cublasx::check(cublas_api::cublasXdotu(handle, 2, z.data, 1, z.data, 1, &plain));
    cublasx::check(cublas_api::cublasXdot(handle, 2, z.data, 1, z.data, 1, &conjugated));
    assert_true(plain == -5.0 && conjugated == 5.0);
}

void check_throws_with_context_status_and_cause(void **) {
    try {
        cublasx::check(cublasx_set_stream(nullptr, nullptr), std::string("setting up"));
        fail();
    } catch (const cublasx::error &error) {
        assert_int_equal(error.status(), CUBLAS_STATUS_NOT_INITIALIZED);
        assert_string_equal(error.what(),
                            "setting up: CUBLAS_STATUS_NOT_INITIALIZED: cublasx_set_stream: handle is NULL");
    }
}

void a_handle_moves_and_is_destroyed_once(void **) {
    static_assert(!std::is_copy_constructible_v<cublasx::handle> && std::is_nothrow_move_assignable_v<cublasx::handle>);
    cublasx::handle first(cudaStreamPerThread);
    cublasHandle_t raw = first.get();
    cublasx::handle second(std::move(first)), third;
    third = std::move(second);
    cudaStream_t stream = nullptr;
    cublasx::check(cublasx_get_stream(third, &stream));
    assert_true(third.get() == raw && stream == cudaStreamPerThread);
}

void a_plan_moves_runs_and_throws(void **) {
    using layer = cublasx::plan<__nv_bfloat16>;
    static_assert(!std::is_copy_constructible_v<layer> && std::is_nothrow_move_assignable_v<layer>);
    cublasLtHandle_t lt = cublasx::lt_handle();
    layer first = cublasx::build_plan<__nv_bfloat16>(lt, 1, 2, 2, true, CUBLASX_RELU), second;
    second = std::move(first);
    __nv_bfloat16 values[] = {1.0F, 2.0F, 1.0F, 1.0F, -3.0F, -1.0F, 10.0F, 4.0F, 9.0F, 9.0F}, *data = nullptr;
    assert_int_equal(cudaMalloc(reinterpret_cast<void **>(&data), sizeof values), cudaSuccess);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyDefault);
    const float one = 1, zero = 0;
    cublasx::execute_plan(lt, second, &one, data, data + 2, &zero, data + 8, data + 6);
    cudaMemcpy(values, data, sizeof values, cudaMemcpyDefault);
    cudaFree(data);
    assert_true(float{values[8]} == 13 && float{values[9]} == 0);
    try {
        cublasx::build_strided_plan<double>(lt, {2, 3, 3, 0}, {2, 3, 3, 0}, {2, 2, 2, 0}, CUBLAS_OP_N, CUBLAS_OP_N);
        fail();
    } catch (const cublasx::error &error) {
        assert_non_null(strstr(error.what(), "op(A) is 2 by 3 and op(B) 2 by 3"));
    }
}

} // namespace

int main() {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess)
        return 77;
    const CMUnitTest tests[] = {
        cmocka_unit_test(six_templates<float>),
        cmocka_unit_test(six_templates<double>),
        cmocka_unit_test(six_templates<__half>),
        cmocka_unit_test(six_templates<__nv_bfloat16>),
        cmocka_unit_test(six_templates<__nv_fp8_e4m3>),
        cmocka_unit_test(six_templates<__nv_fp8_e5m2>),
        cmocka_unit_test(mixed_and_complex_types),
        cmocka_unit_test(check_throws_with_context_status_and_cause),
        cmocka_unit_test(a_handle_moves_and_is_destroyed_once),
        cmocka_unit_test(a_plan_moves_runs_and_throws),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
