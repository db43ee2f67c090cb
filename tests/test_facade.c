/* A program written for cuBLAS and linked against the facade. */
#include <dlfcn.h>

#include "support/facade.h"
#include "support/operand.h"

cublasStatus_t cublasSetMathMode_v2(cublasHandle_t handle, cublasMath_t mode);

static void for_each_type(size_t count, void (*check)(cudaDataType type, number i)) {
    for (size_t f = 0; f < 2 * count; f++) {
        const cudaDataType type = number_formats[f / 2].type;
        wide = f % 2;
        check(type, CUBLASX_IS_COMPLEX(type) ? make_number(0, 1) : 0);
    }
}

/* In these `i` is the imaginary unit, or 0 for a real type. */
static void check_typed_updates(cudaDataType type, number i) {
    operand *x = VECTOR(type, 1 + i, 0, 2), *y = VECTOR(type, 10, 20);
    scalar alpha = new_scalar(type, 2 + i), real_alpha = new_scalar(real_type_of(type), 3);
    BY_TYPE(cublasSaxpy_v2, cublasDaxpy_v2, cublasCaxpy_v2, cublasZaxpy_v2, 2, address_of(&alpha), x->data, 2, y->data,
            -1);
    assert_elements(y, 10 + (2 + i) * 2, 20 + (2 + i) * (1 + i));
    BY_TYPE(cublasScopy_v2, cublasDcopy_v2, cublasCcopy_v2, cublasZcopy_v2, 2, x->data, 2, y->data, 1);
    BY_TYPE(cublasSscal_v2, cublasDscal_v2, cublasCscal_v2, cublasZscal_v2, 2, address_of(&alpha), y->data, 1);
    BY_TYPE(cublasSscal_v2, cublasDscal_v2, cublasCsscal_v2, cublasZdscal_v2, 2, address_of(&real_alpha), y->data, 1);
    assert_elements(y, 3 * (2 + i) * (1 + i), 6 * (2 + i));
}

static void check_typed_sums(cudaDataType type, number i) {
    operand *x = VECTOR(type, 1 + i, 0, 2), *y = VECTOR(type, 10, 20), *A = VECTOR(type, 1, 2 + i, 0, 3, 4);
    scalar result = new_scalar(type, NAN), norm = new_scalar(real_type_of(type), NAN), alpha = new_scalar(type, 2),
           beta = new_scalar(type, 1 + i);
    BY_TYPE(cublasSdot_v2, cublasDdot_v2, cublasCdotc_v2, cublasZdotc_v2, 2, x->data, 2, y->data, 1,
            address_of(&result));
    assert_true(value_of(&result) == 50 - 10 * i);
    BY_TYPE(cublasSdot_v2, cublasDdot_v2, cublasCdotu_v2, cublasZdotu_v2, 2, x->data, 2, y->data, 1,
            address_of(&result));
    assert_true(value_of(&result) == 50 + 10 * i);
    BY_TYPE(cublasSnrm2_v2, cublasDnrm2_v2, cublasScnrm2_v2, cublasDznrm2_v2, 2,
            VECTOR(type, 3, 9, i == 0 ? 4 : 4 * i)->data, 2, address_of(&norm));
    assert_true(value_of(&norm) == 5);
    BY_TYPE(cublasSgemv_v2, cublasDgemv_v2, cublasCgemv_v2, cublasZgemv_v2, CUBLAS_OP_C, 2, 2, address_of(&alpha),
            A->data, 3, x->data, 2, address_of(&beta), y->data, 1);
    assert_elements(y, 2 * (5 - i) + 10 * (1 + i), 2 * (11 + 3 * i) + 20 * (1 + i));
}

static void check_ex_forms(cudaDataType type, number i) {
    const cudaDataType compute = compute_type_of(type), real = real_type_of(type);
    operand *x = VECTOR(type, 1 + i, 0, 2), *y = VECTOR(type, 0, 0);
    scalar alpha = new_scalar(compute, 2), result = new_scalar(type, NAN), norm = new_scalar(real, NAN);
    CALL(cublasCopyEx, 2, x->data, type, 2, y->data, type, 1);
    CALL(cublasAxpyEx, 2, address_of(&alpha), compute, x->data, type, 2, y->data, type, 1, compute);
    CALL(cublasScalEx, 2, address_of(&alpha), compute, y->data, type, 1, compute);
    assert_elements(y, 6 + 6 * i, 12);
    CALL(cublasDotEx, 2, x->data, type, 2, y->data, type, 1, address_of(&result), type, compute);
    assert_true(value_of(&result) == 6 * (1 + i) * (1 + i) + 24);
    CALL(cublasDotcEx, 2, x->data, type, 2, y->data, type, 1, address_of(&result), type, compute);
    assert_true(value_of(&result) == 6 * (1 - i) * (1 + i) + 24);
    CALL(cublasNrm2Ex, 2, VECTOR(type, 3, 4)->data, type, 1, address_of(&norm), real, compute_type_of(real));
    assert_true(value_of(&norm) == 5);
}

TEST(the_names_come_from_the_facade) {
    Dl_info where;
    assert_true(dladdr(dlvsym(RTLD_DEFAULT, "cublasSgemv_v2", "libcublas.so.13"), &where));
    assert_non_null(strstr(where.dli_fname, "/cublasx/libcublas.so.13"));
}

TEST(typed_updates) {
    for_each_type(4, check_typed_updates);
}

TEST(typed_sums) {
    for_each_type(4, check_typed_sums);
}

TEST(ex_forms) {
    for_each_type(6, check_ex_forms);
}

TEST(ex_forms_refuse_other_mixes) {
    void *v = new_vector(CUDA_R_64F, INPUT, 2, 1, 0)->data;
    double scalar_space[2] = {1, 1};
    const cudaDataType h = CUDA_R_16F, s = CUDA_R_32F, d = CUDA_R_64F;
    assert_int_equal(cublasAxpyEx(handle, 2, scalar_space, h, v, h, 1, v, h, 1, s), UNSUPPORTED);
    assert_int_equal(cublasAxpyEx(handle, 2, scalar_space, s, v, h, 1, v, s, 1, s), UNSUPPORTED);
    assert_int_equal(cublasScalEx(handle, 2, scalar_space, s, v, s, 1, d), UNSUPPORTED);
    assert_int_equal(cublasDotEx(handle, 2, v, h, 1, v, h, 1, scalar_space, s, s), UNSUPPORTED);
    assert_int_equal(cublasNrm2Ex(handle, 2, v, h, 1, scalar_space, s, s), UNSUPPORTED);
    assert_int_equal(cublasCopyEx(handle, 2, v, h, 1, v, s, 1), UNSUPPORTED);
}

TEST(one_handle_works_both_ways_in) {
    cublasHandle_t theirs = nullptr;
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer = CUBLAS_POINTER_MODE_HOST;
    cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
    assert_ok(cublasCreate_v2(&theirs));
    assert_ok(cublasSetStream_v2(theirs, cudaStreamPerThread));
    assert_ok(cublasSetPointerMode_v2(theirs, CUBLAS_POINTER_MODE_DEVICE));
    assert_ok(cublasSetAtomicsMode(theirs, CUBLAS_ATOMICS_ALLOWED));
    assert_ok(cublasSetMathMode(theirs, CUBLAS_PEDANTIC_MATH));
    assert_ok(cublasSetMathMode_v2(theirs, CUBLAS_TENSOR_OP_MATH));
    assert_ok(cublasSetWorkspace_v2(theirs, nullptr, 0));
    assert_ok(cublasGetStream_v2(theirs, &stream));
    assert_ok(cublasGetPointerMode_v2(theirs, &pointer));
    assert_ok(cublasGetAtomicsMode(theirs, &atomics));
    assert_ok(cublasGetMathMode(theirs, &math));
    assert_true(stream == cudaStreamPerThread && pointer == CUBLAS_POINTER_MODE_DEVICE &&
                atomics == CUBLAS_ATOMICS_ALLOWED && math == CUBLAS_TENSOR_OP_MATH);

    operand *x = VECTOR(CUDA_R_8F_E4M3, 1, 2);
    assert_ok(cublasXscal(theirs, 2, (float *)VECTOR(CUDA_R_32F, 3)->data, (cublasx_fp8_e4m3 *)x->data, 1));
    assert_elements(x, 3, 6);
    assert_ok(cublasDestroy_v2(theirs));
}

TEST(bad_arguments_give_the_statuses_of_cublas) {
    float *v = new_vector(CUDA_R_32F, INPUT, 4, 1, 0)->data, one = 1;
    assert_int_equal(cublasSaxpy_v2(nullptr, 2, &one, v, 1, v, 1), CUBLAS_STATUS_NOT_INITIALIZED);
    assert_int_equal(cublasSgemv_v2(handle, CUBLAS_OP_N, 3, 1, &one, v, 2, v, 1, &one, v, 1), INVALID);
    assert_int_equal(cublasSetPointerMode_v2(handle, (cublasPointerMode_t)2), INVALID);
    assert_int_equal(cublasSetAtomicsMode(handle, (cublasAtomicsMode_t)2), INVALID);
    assert_int_equal(cublasSetMathMode(handle, (cublasMath_t)32), INVALID);
    assert_int_equal(cublasGetMathMode(handle, nullptr), INVALID);
    assert_int_equal(cublasGetVersion_v2(handle, nullptr), INVALID);
}

TEST(gemv_refuses_what_cublas_lets_pass) {
    skip_if_cublas_serves("gemv", CUDA_R_32F);
    float *v = new_vector(CUDA_R_32F, INPUT, 4, 1, 0)->data, one = 1;
    assert_fails(cublasSgemv_v2(handle, CUBLAS_OP_N, -1, 2, &one, v, 2, v, 1, &one, v, 1), INVALID, "m is -1");
    assert_fails(cublasSgemv_v2(handle, CUBLAS_OP_N, 2, 2, &one, v, 2, v, 1, &one, v, 0), INVALID, "incy");
    assert_fails(cublasSgemv_v2(handle, (cublasOperation_t)7, 2, 2, &one, v, 2, v, 1, &one, v, 1), INVALID, "trans");
    assert_fails(cublasSdot_v2(handle, 2, v, 1, v, 1, nullptr), INVALID, "result");
}

TEST(versions_and_status_names) {
    int version = 0, parts[3] = {};
    assert_ok(cublasGetVersion_v2(nullptr, &version));
    for (int part = 0; part < 3; part++)
        assert_ok(cublasGetProperty((libraryPropertyType)part, &parts[part]));
    assert_int_equal(parts[MAJOR_VERSION], 13);
    assert_int_equal(version, parts[0] * 10000 + parts[1] * 100 + parts[2]);
    assert_int_equal(cublasGetProperty((libraryPropertyType)3, parts), INVALID);
    assert_int_equal(cublasGetCudartVersion() / 1000, 13);
    assert_string_equal(cublasGetStatusName(CUBLAS_STATUS_ARCH_MISMATCH), "CUBLAS_STATUS_ARCH_MISMATCH");
    assert_string_equal(cublasGetStatusString(CUBLAS_STATUS_SUCCESS), "success");
    assert_non_null(cublasGetStatusString((cublasStatus_t)2));
}

static void check_transfers(bool async) {
    const float host[] = {1, 2, 3, 4, 5, 6};
    float back[6] = {};
    operand *device = VECTOR(CUDA_R_32F, 0, 0, 0, 0, 0, 0);
#define TRANSFER(name, ...)                                                                                            \
    assert_ok(async  ? (wide ? name##Async_64(__VA_ARGS__, nullptr) : name##Async(__VA_ARGS__, nullptr))               \
              : wide ? name##_64(__VA_ARGS__)                                                                          \
                     : name(__VA_ARGS__))
    TRANSFER(cublasSetVector, 2, sizeof *host, host, 3, device->data, 2);
    assert_elements(device, 1, 0, 4, 0, 0, 0);
    TRANSFER(cublasSetMatrix, 2, 2, sizeof *host, host + 2, 2, device->data, 3);
    assert_elements(device, 3, 4, 4, 5, 6, 0);
    TRANSFER(cublasGetMatrix, 1, 2, sizeof *host, device->data, 4, back, 5);
    TRANSFER(cublasGetVector, 3, sizeof *host, (float *)device->data + 1, 1, back + 1, 1);
    assert_cuda(cudaDeviceSynchronize());
    assert_memory_equal(back, ((float[]){3, 4, 4, 5, 0, 6}), sizeof back);
}

TEST(vectors_and_matrices_go_to_the_device_and_back) {
    for (int form = 0; form < 4; form++) {
        wide = form % 2;
        check_transfers(form / 2);
    }
}

TEST(transfers_check_their_arguments) {
    float host[4] = {};
    void *device = new_vector(CUDA_R_32F, INPUT, 4, 1, 0)->data;
    assert_ok(cublasSetVector(0, 4, host, 1, device, 1));
    assert_ok(cublasSetMatrix(2, 0, 4, host, 2, device, 2));
    assert_int_equal(cublasSetVector(2, 0, host, 1, device, 1), INVALID);
    assert_int_equal(cublasSetVector(2, 4, host, 0, device, 1), INVALID);
    assert_int_equal(cublasGetVector(2, 4, device, 1, host, -1), INVALID);
    assert_int_equal(cublasSetMatrix(-1, 2, 4, host, 2, device, 2), INVALID);
    assert_int_equal(cublasGetMatrix(2, 2, 4, device, 0, host, 2), INVALID);
}

TEST(transfers_that_cuda_would_refuse_are_mapping_errors) {
    skip_with_cublas();
    float host[4] = {};
    void *device = new_vector(CUDA_R_32F, INPUT, 4, 1, 0)->data;
    assert_int_equal(cublasGetMatrix(2, 2, 4, device, 2, host, 1), CUBLAS_STATUS_MAPPING_ERROR);
    assert_int_equal(cublasGetVector(-1, 4, device, 1, host, 1), CUBLAS_STATUS_MAPPING_ERROR);
    assert_int_equal(cublasSetVector(2, 4, host, 1, nullptr, 1), CUBLAS_STATUS_MAPPING_ERROR);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(the_names_come_from_the_facade),
        ON_GPU(typed_updates),
        ON_GPU(typed_sums),
        ON_GPU(ex_forms),
        ON_GPU(ex_forms_refuse_other_mixes),
        ON_GPU(one_handle_works_both_ways_in),
        ON_GPU(bad_arguments_give_the_statuses_of_cublas),
        ON_GPU(gemv_refuses_what_cublas_lets_pass),
        ON_GPU(versions_and_status_names),
        ON_GPU(vectors_and_matrices_go_to_the_device_and_back),
        ON_GPU(transfers_check_their_arguments),
        ON_GPU(transfers_that_cuda_would_refuse_are_mapping_errors),
    };
    return RUN_ON_GPU(tests);
}
