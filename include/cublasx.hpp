// cublasx for C++11: the X API as templates, an owning handle and a check that throws.
#ifndef CUBLASX_HPP
#define CUBLASX_HPP

#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "cublasx.h"

// Declared only: some programs define their own placeholders under the fp8 names.
// NOLINTBEGIN(bugprone-reserved-identifier)
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier)

namespace cublasx {

// tag<T>::value is the cudaDataType of T. It is undefined for a type that is not an element.
template <typename T>
struct tag;
template <cudaDataType Tag>
using tagged = std::integral_constant<cudaDataType, Tag>;
// clang-format off
template <> struct tag<float> : tagged<CUDA_R_32F> {};
template <> struct tag<double> : tagged<CUDA_R_64F> {};
template <> struct tag<cuComplex> : tagged<CUDA_C_32F> {};
template <> struct tag<cuDoubleComplex> : tagged<CUDA_C_64F> {};
template <> struct tag<std::complex<float>> : tagged<CUDA_C_32F> {};
template <> struct tag<std::complex<double>> : tagged<CUDA_C_64F> {};
template <> struct tag<__half> : tagged<CUDA_R_16F> {};
template <> struct tag<__nv_bfloat16> : tagged<CUDA_R_16BF> {};
template <> struct tag<__nv_fp8_e4m3> : tagged<CUDA_R_8F_E4M3> {};
template <> struct tag<__nv_fp8_e5m2> : tagged<CUDA_R_8F_E5M2> {};
template <> struct tag<cublasx_half> : tagged<CUDA_R_16F> {};
template <> struct tag<cublasx_bfloat16> : tagged<CUDA_R_16BF> {};
template <> struct tag<cublasx_fp8_e4m3> : tagged<CUDA_R_8F_E4M3> {};
template <> struct tag<cublasx_fp8_e5m2> : tagged<CUDA_R_8F_E5M2> {};
// clang-format on

// gemm also takes integers.
template <typename T>
struct product_tag : tag<T> {};
template <>
struct product_tag<int8_t> : tagged<CUDA_R_8I> {};
template <>
struct product_tag<int32_t> : tagged<CUDA_R_32I> {};

template <typename T, typename Output, typename Scalar>
struct gemm_tags {
    static constexpr cudaDataType input = product_tag<T>::value, output = product_tag<Output>::value,
                                  scalar = product_tag<Scalar>::value;
    static_assert(CUBLASX_PRODUCT_FITS(input, output) && CUBLASX_SCALAR_FITS(output, scalar),
                  "cublasx: these element types do not go together");
};

template <typename T>
struct wide_tag : tag<T> {
    static_assert(CUBLASX_IS_WIDE(tag<T>::value), "cublasx: these element types do not go together");
};

template <typename T>
using real_of =
    typename std::conditional<tag<T>::value == CUDA_C_32F, float,
                              typename std::conditional<tag<T>::value == CUDA_C_64F, double, T>::type>::type;

// An argument as the C functions take it.
template <typename Argument>
Argument untyped(Argument argument) {
    return argument;
}
template <typename T>
void *const *untyped(T *const *addresses) {
    return (void *const *)addresses; // T may be const
}

class error : public std::runtime_error {
  public:
    error(cublasStatus_t status, const std::string &context)
        : std::runtime_error(context + ": " + cublasx_status_name(status) + ": " + cublasx_explain(status)),
          status_(status) {}
    cublasStatus_t status() const noexcept { return status_; }

  private:
    cublasStatus_t status_;
};

// Throws cublasx::error, whose text begins with `context`, unless `status` is success.
inline void check(cublasStatus_t status, const char *context = "cublasx") {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw error(status, context ? context : "cublasx");
}
inline void check(cublasStatus_t status, const std::string &context) {
    check(status, context.c_str());
}

// Owns a handle and converts to cublasHandle_t. Move-only.
class handle {
  public:
    handle() { check(cublasx_create(&handle_), "cublasx_create"); }
    explicit handle(cudaStream_t stream) : handle() {
        check(cublasx_set_stream(handle_, stream), "cublasx_set_stream");
    }
    handle(handle &&other) noexcept { std::swap(handle_, other.handle_); }
    handle &operator=(handle &&other) noexcept {
        handle taken(std::move(other));
        std::swap(handle_, taken.handle_);
        return *this;
    }
    ~handle() {
        if (handle_)
            cublasx_destroy(handle_);
    }
    cublasHandle_t get() const noexcept { return handle_; }
    operator cublasHandle_t() const noexcept { return handle_; }

  private:
    cublasHandle_t handle_ = nullptr;
};

} // namespace cublasx

#include "cublasx/plans.hpp"

// In each template T is the element type of the data, and may be spelled out or deduced.
namespace cublas_api {

#define CUBLASX_REQUIRE_(rule, first, second)                                                                          \
    static_assert(rule(cublasx::tag<first>::value, cublasx::tag<second>::value),                                       \
                  "cublasx: these element types do not go together")

template <typename T, typename Vector = T, typename Scalar = Vector>
cublasStatus_t cublasXgemv(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n, const Scalar *alpha,
                           const T *A, int64_t lda, const Vector *x, int64_t incx, const Scalar *beta, Vector *y,
                           int64_t incy) {
    CUBLASX_REQUIRE_(CUBLASX_VECTOR_FITS, T, Vector);
    CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS, Vector, Scalar);
    return cublasx_gemv(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy, cublasx::tag<T>::value,
                        cublasx::tag<Vector>::value, cublasx::tag<Scalar>::value);
}

template <typename T, typename Scalar = T>
cublasStatus_t cublasXaxpy(cublasHandle_t handle, int64_t n, const Scalar *alpha, const T *x, int64_t incx, T *y,
                           int64_t incy) {
    CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS, T, Scalar);
    return cublasx_axpy(handle, n, alpha, x, incx, y, incy, cublasx::tag<T>::value, cublasx::tag<Scalar>::value);
}

template <typename T, typename Scalar = T>
cublasStatus_t cublasXdot(cublasHandle_t handle, int64_t n, const T *x, int64_t incx, const T *y, int64_t incy,
                          Scalar *result) {
    CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS, T, Scalar);
    return cublasx_dot(handle, n, x, incx, y, incy, result, cublasx::tag<T>::value, cublasx::tag<Scalar>::value);
}

template <typename T, typename Scalar = T>
cublasStatus_t cublasXdotu(cublasHandle_t handle, int64_t n, const T *x, int64_t incx, const T *y, int64_t incy,
                           Scalar *result) {
    CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS, T, Scalar);
    return cublasx_dotu(handle, n, x, incx, y, incy, result, cublasx::tag<T>::value, cublasx::tag<Scalar>::value);
}

template <typename T, typename Scalar = T>
cublasStatus_t cublasXnrm2(cublasHandle_t handle, int64_t n, const T *x, int64_t incx, Scalar *result) {
    CUBLASX_REQUIRE_(CUBLASX_NORM_FITS, T, Scalar);
    return cublasx_nrm2(handle, n, x, incx, result, cublasx::tag<T>::value, cublasx::tag<Scalar>::value);
}

template <typename T, typename Scalar = T>
cublasStatus_t cublasXscal(cublasHandle_t handle, int64_t n, const Scalar *alpha, T *x, int64_t incx) {
    CUBLASX_REQUIRE_(CUBLASX_SCALE_FITS, T, Scalar);
    return cublasx_scal(handle, n, alpha, x, incx, cublasx::tag<T>::value, cublasx::tag<Scalar>::value);
}

template <typename T>
cublasStatus_t cublasXcopy(cublasHandle_t handle, int64_t n, const T *x, int64_t incx, T *y, int64_t incy) {
    return cublasx_copy(handle, n, x, incx, y, incy, cublasx::tag<T>::value);
}

template <typename T, typename Output = T, typename Scalar = Output>
cublasStatus_t cublasXgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                           int64_t n, int64_t k, const Scalar *alpha, const T *A, int64_t lda, const T *B, int64_t ldb,
                           const Scalar *beta, Output *C, int64_t ldc) {
    using tags = cublasx::gemm_tags<T, Output, Scalar>;
    return cublasx_gemm(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, tags::input, tags::output,
                        tags::scalar);
}

template <typename T, typename Output = T, typename Scalar = Output>
cublasStatus_t cublasXgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                         int64_t m, int64_t n, int64_t k, const Scalar *alpha, const T *A, int64_t lda,
                                         int64_t stride_a, const T *B, int64_t ldb, int64_t stride_b,
                                         const Scalar *beta, Output *C, int64_t ldc, int64_t stride_c, int64_t batch) {
    using tags = cublasx::gemm_tags<T, Output, Scalar>;
    return cublasx_gemm_strided_batched(handle, transa, transb, m, n, k, alpha, A, lda, stride_a, B, ldb, stride_b,
                                        beta, C, ldc, stride_c, batch, tags::input, tags::output, tags::scalar);
}

template <typename T, typename Output = T, typename Scalar = Output>
cublasStatus_t cublasXgemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                                  int64_t n, int64_t k, const Scalar *alpha, const T *const *A, int64_t lda,
                                  const T *const *B, int64_t ldb, const Scalar *beta, Output *const *C, int64_t ldc,
                                  int64_t batch) {
    using tags = cublasx::gemm_tags<T, Output, Scalar>;
    return cublasx_gemm_batched(handle, transa, transb, m, n, k, alpha, reinterpret_cast<const void *const *>(A), lda,
                                reinterpret_cast<const void *const *>(B), ldb, beta, reinterpret_cast<void *const *>(C),
                                ldc, batch, tags::input, tags::output, tags::scalar);
}

template <typename T>
cublasStatus_t cublasXgeam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                           int64_t n, const T *alpha, const T *A, int64_t lda, const T *beta, const T *B, int64_t ldb,
                           T *C, int64_t ldc) {
    return cublasx_geam(handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc, cublasx::wide_tag<T>::value);
}

template <typename T>
cublasStatus_t cublasXtrsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                           cublasDiagType_t diag, int64_t m, int64_t n, const T *alpha, const T *A, int64_t lda, T *B,
                           int64_t ldb) {
    return cublasx_trsm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, cublasx::wide_tag<T>::value);
}

template <typename T>
cublasStatus_t cublasXtrsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                                  cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n, const T *alpha,
                                  const T *const *A, int64_t lda, T *const *B, int64_t ldb, int64_t batch) {
    return cublasx_trsm_batched(handle, side, uplo, trans, diag, m, n, alpha, reinterpret_cast<const void *const *>(A),
                                lda, reinterpret_cast<void *const *>(B), ldb, batch, cublasx::wide_tag<T>::value);
}

template <typename T>
cublasx_scalar cublasXsigned(int sign, const T *value) {
    return cublasx_signed(sign, value, cublasx::tag<T>::value);
}

template <typename T>
cublasx_scalar cublasXquotient(int sign, const T *top, const T *bottom) {
    return cublasx_quotient(sign, top, bottom, cublasx::tag<T>::value);
}

template <typename T>
cublasStatus_t cublasXaxpby(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const T *x, int64_t incx,
                            cublasx_scalar beta, T *y, int64_t incy) {
    return cublasx_axpby(handle, n, alpha, x, incx, beta, y, incy, cublasx::tag<T>::value);
}

template <typename T, typename Result>
cublasStatus_t cublasXaxpy_dot(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const T *x, int64_t incx, T *y,
                               int64_t incy, const T *z, int64_t incz, Result *result) {
    CUBLASX_REQUIRE_(CUBLASX_FUSED_DOT_FITS, T, Result);
    return cublasx_axpy_dot(handle, n, alpha, x, incx, y, incy, z, incz, result, cublasx::tag<T>::value);
}

template <typename T, typename Result>
cublasStatus_t cublasXaxpy_nrm2(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const T *x, int64_t incx, T *y,
                                int64_t incy, Result *result) {
    CUBLASX_REQUIRE_(CUBLASX_FUSED_NORM_FITS, T, Result);
    return cublasx_axpy_nrm2(handle, n, alpha, x, incx, y, incy, result, cublasx::tag<T>::value);
}

template <typename T, typename Vector, typename Result>
cublasStatus_t cublasXgemv_dot(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n,
                               cublasx_scalar alpha, const T *A, int64_t lda, const Vector *x, int64_t incx,
                               cublasx_scalar beta, Vector *y, int64_t incy, const Vector *z, int64_t incz,
                               Result *result) {
    CUBLASX_REQUIRE_(CUBLASX_VECTOR_FITS, T, Vector);
    CUBLASX_REQUIRE_(CUBLASX_FUSED_DOT_FITS, Vector, Result);
    return cublasx_gemv_dot(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy, z, incz, result,
                            cublasx::tag<T>::value, cublasx::tag<Vector>::value);
}

template <typename T, typename Result>
cublasStatus_t cublasXnormalize(cublasHandle_t handle, int64_t n, T *x, int64_t incx, Result *result) {
    CUBLASX_REQUIRE_(CUBLASX_FUSED_NORM_FITS, T, Result);
    return cublasx_normalize(handle, n, x, incx, result, cublasx::tag<T>::value);
}

// The rest of BLAS: cublasXasum, cublasXsymv and so on.
#define CUBLASX_UNTYPED_(type, name) , cublasx::untyped(name)
#define CUBLASX_DEFINE_(routine, x_name, signature, rule)                                                              \
    template <typename T>                                                                                              \
    cublasStatus_t cublasX##x_name(                                                                                    \
        cublasHandle_t handle signature(CUBLASX_PARAMETER_, int64_t, T, cublasx::real_of<T>)) {                        \
        static_assert(rule(cublasx::tag<T>::value), "cublasx: these element types do not go together");                \
        return cublasx_##routine(handle signature(CUBLASX_UNTYPED_, , , ), cublasx::tag<T>::value);                    \
    }
CUBLASX_BLAS_ROUTINES_(CUBLASX_DEFINE_)

#undef CUBLASX_DEFINE_
#undef CUBLASX_UNTYPED_
#undef CUBLASX_REQUIRE_

} // namespace cublas_api

#endif
