/* The X API for C11: macros that turn pointer types into tags and refuse, at compile time, a mix that is not allowed.
 * Every argument is evaluated once. Include cublasx.h rather than this file. */
#ifndef CUBLASX_GENERIC_H
#define CUBLASX_GENERIC_H

/* clang-format off */
#if defined(__STDC_NO_COMPLEX__) || defined(_MSC_VER)
#define CUBLASX_C_COMPLEX_TAGS_(qualifier)
#else
#define CUBLASX_C_COMPLEX_TAGS_(qualifier) \
    qualifier float _Complex *: CUDA_C_32F, qualifier double _Complex *: CUDA_C_64F,
#endif

#define CUBLASX_TAGS_(qualifier) \
    CUBLASX_C_COMPLEX_TAGS_(qualifier) \
    qualifier float *: CUDA_R_32F, qualifier double *: CUDA_R_64F, \
    qualifier cuComplex *: CUDA_C_32F, qualifier cuDoubleComplex *: CUDA_C_64F, \
    qualifier cublasx_half *: CUDA_R_16F, qualifier cublasx_bfloat16 *: CUDA_R_16BF, \
    qualifier cublasx_fp8_e4m3 *: CUDA_R_8F_E4M3, qualifier cublasx_fp8_e5m2 *: CUDA_R_8F_E5M2
#define CUBLASX_INTEGER_TAGS_(qualifier) qualifier int8_t *: CUDA_R_8I, qualifier int32_t *: CUDA_R_32I
/* clang-format on */

/* The tag of an input, and of an output, which may not be const. */
#define CUBLASX_IN_(pointer) _Generic((pointer), CUBLASX_TAGS_(), CUBLASX_TAGS_(const))
#define CUBLASX_OUT_(pointer) _Generic((pointer), CUBLASX_TAGS_())

/* Is `tag` where `rule` holds, and a compile error where it does not. A _Static_assert would need a struct round it, in
 * which clang refuses compound literals. */
struct cublasx_these_element_types_do_not_go_together;
/* clang-format off */
#define CUBLASX_REQUIRE_(rule, tag) \
    _Generic(_Generic((char (*)[1 + !(rule)])0, char (*)[1]: 0, \
                      default: (struct cublasx_these_element_types_do_not_go_together *)0), int: (cudaDataType)(tag))
/* clang-format on */
#define CUBLASX_BOTH_(first, second) CUBLASX_REQUIRE_((first) == (second), first)

#define cublasXgemv(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy)                                        \
    cublasx_gemv(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy,                                           \
                 CUBLASX_REQUIRE_(CUBLASX_VECTOR_FITS(CUBLASX_IN_(A), CUBLASX_OUT_(y)), CUBLASX_IN_(A)),               \
                 CUBLASX_BOTH_(CUBLASX_IN_(x), CUBLASX_OUT_(y)),                                                       \
                 CUBLASX_REQUIRE_(CUBLASX_IN_(alpha) == CUBLASX_IN_(beta) &&                                           \
                                      CUBLASX_SCALAR_FITS(CUBLASX_OUT_(y), CUBLASX_IN_(alpha)),                        \
                                  CUBLASX_IN_(alpha)))

#define cublasXaxpy(handle, n, alpha, x, incx, y, incy)                                                                \
    cublasx_axpy(handle, n, alpha, x, incx, y, incy, CUBLASX_BOTH_(CUBLASX_IN_(x), CUBLASX_OUT_(y)),                   \
                 CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS(CUBLASX_OUT_(y), CUBLASX_IN_(alpha)), CUBLASX_IN_(alpha)))

#define CUBLASX_DOT_(function, handle, n, x, incx, y, incy, result)                                                    \
    function(handle, n, x, incx, y, incy, result, CUBLASX_BOTH_(CUBLASX_IN_(x), CUBLASX_IN_(y)),                       \
             CUBLASX_REQUIRE_(CUBLASX_SCALAR_FITS(CUBLASX_IN_(x), CUBLASX_OUT_(result)), CUBLASX_OUT_(result)))
#define cublasXdot(handle, n, x, incx, y, incy, result) CUBLASX_DOT_(cublasx_dot, handle, n, x, incx, y, incy, result)
#define cublasXdotu(handle, n, x, incx, y, incy, result) CUBLASX_DOT_(cublasx_dotu, handle, n, x, incx, y, incy, result)

#define cublasXnrm2(handle, n, x, incx, result)                                                                        \
    cublasx_nrm2(handle, n, x, incx, result, CUBLASX_IN_(x),                                                           \
                 CUBLASX_REQUIRE_(CUBLASX_NORM_FITS(CUBLASX_IN_(x), CUBLASX_OUT_(result)), CUBLASX_OUT_(result)))

#define cublasXscal(handle, n, alpha, x, incx)                                                                         \
    cublasx_scal(handle, n, alpha, x, incx, CUBLASX_OUT_(x),                                                           \
                 CUBLASX_REQUIRE_(CUBLASX_SCALE_FITS(CUBLASX_OUT_(x), CUBLASX_IN_(alpha)), CUBLASX_IN_(alpha)))

#define cublasXcopy(handle, n, x, incx, y, incy)                                                                       \
    cublasx_copy(handle, n, x, incx, y, incy, CUBLASX_BOTH_(CUBLASX_IN_(x), CUBLASX_OUT_(y)))

/* gemm also takes integers. Its pointer-array form looks at an array's first element, without evaluating it. */
#define CUBLASX_FACTOR_(pointer)                                                                                       \
    _Generic((pointer), CUBLASX_TAGS_(), CUBLASX_TAGS_(const), CUBLASX_INTEGER_TAGS_(), CUBLASX_INTEGER_TAGS_(const))
#define CUBLASX_PRODUCT_(pointer) _Generic((pointer), CUBLASX_TAGS_(), CUBLASX_INTEGER_TAGS_())
#define CUBLASX_GEMM_TAGS_(alpha, A, B, beta, C)                                                                       \
    CUBLASX_BOTH_(CUBLASX_FACTOR_(A), CUBLASX_FACTOR_(B)),                                                             \
        CUBLASX_REQUIRE_(CUBLASX_PRODUCT_FITS(CUBLASX_FACTOR_(A), CUBLASX_PRODUCT_(C)), CUBLASX_PRODUCT_(C)),          \
        CUBLASX_REQUIRE_(CUBLASX_FACTOR_(alpha) == CUBLASX_FACTOR_(beta) &&                                            \
                             CUBLASX_SCALAR_FITS(CUBLASX_PRODUCT_(C), CUBLASX_FACTOR_(alpha)),                         \
                         CUBLASX_FACTOR_(alpha))

#define cublasXgemm(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc)                              \
    cublasx_gemm(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc,                                 \
                 CUBLASX_GEMM_TAGS_(alpha, A, B, beta, C))

#define cublasXgemmStridedBatched(handle, transa, transb, m, n, k, alpha, A, lda, stride_a, B, ldb, stride_b, beta, C, \
                                  ldc, stride_c, batch)                                                                \
    cublasx_gemm_strided_batched(handle, transa, transb, m, n, k, alpha, A, lda, stride_a, B, ldb, stride_b, beta, C,  \
                                 ldc, stride_c, batch, CUBLASX_GEMM_TAGS_(alpha, A, B, beta, C))

#define cublasXgemmBatched(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, batch)                \
    cublasx_gemm_batched(handle, transa, transb, m, n, k, alpha, (const void *const *)(A), lda,                        \
                         (const void *const *)(B), ldb, beta, (void *const *)(C), ldc, batch,                          \
                         CUBLASX_GEMM_TAGS_(alpha, *(A), *(B), beta, *(C)))

/* The tag of an output, which must be a wide type, where two inputs have it too. */
#define CUBLASX_WIDE_(first, second, output)                                                                           \
    CUBLASX_REQUIRE_(CUBLASX_IS_WIDE(CUBLASX_OUT_(output)) && CUBLASX_IN_(first) == CUBLASX_OUT_(output) &&            \
                         CUBLASX_IN_(second) == CUBLASX_OUT_(output),                                                  \
                     CUBLASX_OUT_(output))

#define cublasXgeam(handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc)                                 \
    cublasx_geam(handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc,                                    \
                 CUBLASX_BOTH_(CUBLASX_WIDE_(alpha, A, C), CUBLASX_WIDE_(beta, B, C)))

#define cublasXtrsm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb)                                      \
    cublasx_trsm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, CUBLASX_WIDE_(alpha, A, B))

#define cublasXtrsmBatched(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, batch)                        \
    cublasx_trsm_batched(handle, side, uplo, trans, diag, m, n, alpha, (const void *const *)(A), lda,                  \
                         (void *const *)(B), ldb, batch, CUBLASX_WIDE_(alpha, *(A), *(B)))

#define cublasXsigned(sign, value) cublasx_signed(sign, value, CUBLASX_IN_(value))
#define cublasXquotient(sign, top, bottom)                                                                             \
    cublasx_quotient(sign, top, bottom, CUBLASX_BOTH_(CUBLASX_IN_(top), CUBLASX_IN_(bottom)))

/* The tag of y, where x and z have it too and the result fits by `rule`. */
#define CUBLASX_FUSED_(rule, x, y, z, result)                                                                          \
    CUBLASX_REQUIRE_(CUBLASX_IN_(x) == CUBLASX_OUT_(y) && CUBLASX_IN_(z) == CUBLASX_OUT_(y) &&                         \
                         rule(CUBLASX_OUT_(y), CUBLASX_OUT_(result)),                                                  \
                     CUBLASX_OUT_(y))

#define cublasXaxpby(handle, n, alpha, x, incx, beta, y, incy)                                                         \
    cublasx_axpby(handle, n, alpha, x, incx, beta, y, incy, CUBLASX_BOTH_(CUBLASX_IN_(x), CUBLASX_OUT_(y)))

#define cublasXaxpy_dot(handle, n, alpha, x, incx, y, incy, z, incz, result)                                           \
    cublasx_axpy_dot(handle, n, alpha, x, incx, y, incy, z, incz, result,                                              \
                     CUBLASX_FUSED_(CUBLASX_FUSED_DOT_FITS, x, y, z, result))

#define cublasXaxpy_nrm2(handle, n, alpha, x, incx, y, incy, result)                                                   \
    cublasx_axpy_nrm2(handle, n, alpha, x, incx, y, incy, result,                                                      \
                      CUBLASX_FUSED_(CUBLASX_FUSED_NORM_FITS, x, y, y, result))

#define cublasXgemv_dot(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy, z, incz, result)                   \
    cublasx_gemv_dot(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy, z, incz, result,                      \
                     CUBLASX_REQUIRE_(CUBLASX_VECTOR_FITS(CUBLASX_IN_(A), CUBLASX_OUT_(y)), CUBLASX_IN_(A)),           \
                     CUBLASX_FUSED_(CUBLASX_FUSED_DOT_FITS, x, y, z, result))

#define cublasXnormalize(handle, n, x, incx, result)                                                                   \
    cublasx_normalize(handle, n, x, incx, result, CUBLASX_FUSED_(CUBLASX_FUSED_NORM_FITS, x, x, x, result))

#endif
