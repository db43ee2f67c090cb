/* The C11 macros of the routines in signatures.h. Include cublasx.h rather than this file. */
#ifndef CUBLASX_GENERIC_BLAS_H
#define CUBLASX_GENERIC_BLAS_H

/* Whether an input or an output has the type of the input `key`, or its real type. An array of addresses stands for its
 * first item. */
#define CUBLASX_READS_(key, input) (CUBLASX_IN_(input) == CUBLASX_IN_(key))
#define CUBLASX_WRITES_(key, output) (CUBLASX_OUT_(output) == CUBLASX_IN_(key))
#define CUBLASX_READS_REAL_(key, input) (CUBLASX_IN_(input) == CUBLASX_REAL_TYPE(CUBLASX_IN_(key)))
#define CUBLASX_WRITES_REAL_(key, output) (CUBLASX_OUT_(output) == CUBLASX_REAL_TYPE(CUBLASX_IN_(key)))
#define CUBLASX_TAG_IF_(rule, key, others) CUBLASX_REQUIRE_(rule(CUBLASX_IN_(key)) && (others), CUBLASX_IN_(key))

#define cublasXasum(handle, n, x, incx, result)                                                                        \
    cublasx_asum(handle, n, x, incx, result,                                                                           \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, x, CUBLASX_WRITES_REAL_(x, result)))

#define CUBLASX_CALL_IAMAX_(function, handle, n, x, incx, result)                                                      \
    function(handle, n, x, incx, result, CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, x, 1))
#define cublasXiamax(...) CUBLASX_CALL_IAMAX_(cublasx_iamax, __VA_ARGS__)
#define cublasXiamin(...) CUBLASX_CALL_IAMAX_(cublasx_iamin, __VA_ARGS__)

#define cublasXswap(handle, n, x, incx, y, incy)                                                                       \
    cublasx_swap(handle, n, x, incx, y, incy,                                                                          \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, y, CUBLASX_WRITES_(y, x) && CUBLASX_WRITES_(y, y)))

#define cublasXrot(handle, n, x, incx, y, incy, c, s)                                                                  \
    cublasx_rot(handle, n, x, incx, y, incy, c, s,                                                                     \
                CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, s,                                                          \
                                CUBLASX_WRITES_(s, x) && CUBLASX_WRITES_(s, y) && CUBLASX_READS_REAL_(s, c)))

#define cublasXrot_real(handle, n, x, incx, y, incy, c, s)                                                             \
    cublasx_rot_real(handle, n, x, incx, y, incy, c, s,                                                                \
                     CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, y,                                                     \
                                     CUBLASX_WRITES_(y, x) && CUBLASX_WRITES_(y, y) && CUBLASX_READS_REAL_(y, c) &&    \
                                         CUBLASX_READS_REAL_(y, s)))

#define cublasXrotg(handle, a, b, c, s)                                                                                \
    cublasx_rotg(handle, a, b, c, s,                                                                                   \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE_OR_16BIT_, a,                                                         \
                                 CUBLASX_WRITES_(a, a) && CUBLASX_WRITES_(a, b) && CUBLASX_WRITES_REAL_(a, c) &&       \
                                     CUBLASX_WRITES_(a, s)))

#define cublasXrotm(handle, n, x, incx, y, incy, param)                                                                \
    cublasx_rotm(handle, n, x, incx, y, incy, param,                                                                   \
                 CUBLASX_TAG_IF_(CUBLASX_IS_REAL_, param, CUBLASX_WRITES_(param, x) && CUBLASX_WRITES_(param, y)))

#define cublasXrotmg(handle, d1, d2, x1, y1, param)                                                                    \
    cublasx_rotmg(handle, d1, d2, x1, y1, param,                                                                       \
                  CUBLASX_TAG_IF_(CUBLASX_IS_REAL_, d1,                                                                \
                                  CUBLASX_WRITES_(d1, d1) && CUBLASX_WRITES_(d1, d2) && CUBLASX_WRITES_(d1, x1) &&     \
                                      CUBLASX_READS_(d1, y1) && CUBLASX_WRITES_(d1, param)))

#define cublasXgbmv(handle, trans, m, n, kl, ku, alpha, A, lda, x, incx, beta, y, incy)                                \
    cublasx_gbmv(handle, trans, m, n, kl, ku, alpha, A, lda, x, incx, beta, y, incy,                                   \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, y,                                                                   \
                                 CUBLASX_READS_(y, alpha) && CUBLASX_READS_(y, A) && CUBLASX_READS_(y, x) &&           \
                                     CUBLASX_READS_(y, beta) && CUBLASX_WRITES_(y, y)))

#define CUBLASX_CALL_SYMV_(function, handle, uplo, n, alpha, A, lda, x, incx, beta, y, incy)                           \
    function(handle, uplo, n, alpha, A, lda, x, incx, beta, y, incy,                                                   \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, y,                                                                       \
                             CUBLASX_READS_(y, alpha) && CUBLASX_READS_(y, A) && CUBLASX_READS_(y, x) &&               \
                                 CUBLASX_READS_(y, beta) && CUBLASX_WRITES_(y, y)))
#define cublasXsymv(...) CUBLASX_CALL_SYMV_(cublasx_symv, __VA_ARGS__)
#define cublasXhemv(...) CUBLASX_CALL_SYMV_(cublasx_hemv, __VA_ARGS__)

#define CUBLASX_CALL_SBMV_(function, handle, uplo, n, k, alpha, A, lda, x, incx, beta, y, incy)                        \
    function(handle, uplo, n, k, alpha, A, lda, x, incx, beta, y, incy,                                                \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, y,                                                                       \
                             CUBLASX_READS_(y, alpha) && CUBLASX_READS_(y, A) && CUBLASX_READS_(y, x) &&               \
                                 CUBLASX_READS_(y, beta) && CUBLASX_WRITES_(y, y)))
#define cublasXsbmv(...) CUBLASX_CALL_SBMV_(cublasx_sbmv, __VA_ARGS__)
#define cublasXhbmv(...) CUBLASX_CALL_SBMV_(cublasx_hbmv, __VA_ARGS__)

#define CUBLASX_CALL_SPMV_(function, handle, uplo, n, alpha, A, x, incx, beta, y, incy)                                \
    function(handle, uplo, n, alpha, A, x, incx, beta, y, incy,                                                        \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, y,                                                                       \
                             CUBLASX_READS_(y, alpha) && CUBLASX_READS_(y, A) && CUBLASX_READS_(y, x) &&               \
                                 CUBLASX_READS_(y, beta) && CUBLASX_WRITES_(y, y)))
#define cublasXspmv(...) CUBLASX_CALL_SPMV_(cublasx_spmv, __VA_ARGS__)
#define cublasXhpmv(...) CUBLASX_CALL_SPMV_(cublasx_hpmv, __VA_ARGS__)

#define CUBLASX_CALL_GER_(function, handle, m, n, alpha, x, incx, y, incy, A, lda)                                     \
    function(handle, m, n, alpha, x, incx, y, incy, A, lda,                                                            \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                       \
                             CUBLASX_READS_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_READS_(A, y) &&               \
                                 CUBLASX_WRITES_(A, A)))
#define cublasXger(...) CUBLASX_CALL_GER_(cublasx_ger, __VA_ARGS__)
#define cublasXgeru(...) CUBLASX_CALL_GER_(cublasx_geru, __VA_ARGS__)
#define cublasXgerc(...) CUBLASX_CALL_GER_(cublasx_gerc, __VA_ARGS__)

#define cublasXsyr(handle, uplo, n, alpha, x, incx, A, lda)                                                            \
    cublasx_syr(handle, uplo, n, alpha, x, incx, A, lda,                                                               \
                CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                    \
                                CUBLASX_READS_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_WRITES_(A, A)))

#define cublasXher(handle, uplo, n, alpha, x, incx, A, lda)                                                            \
    cublasx_her(handle, uplo, n, alpha, x, incx, A, lda,                                                               \
                CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                    \
                                CUBLASX_READS_REAL_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_WRITES_(A, A)))

#define CUBLASX_CALL_SYR2_(function, handle, uplo, n, alpha, x, incx, y, incy, A, lda)                                 \
    function(handle, uplo, n, alpha, x, incx, y, incy, A, lda,                                                         \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                       \
                             CUBLASX_READS_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_READS_(A, y) &&               \
                                 CUBLASX_WRITES_(A, A)))
#define cublasXsyr2(...) CUBLASX_CALL_SYR2_(cublasx_syr2, __VA_ARGS__)
#define cublasXher2(...) CUBLASX_CALL_SYR2_(cublasx_her2, __VA_ARGS__)

#define cublasXspr(handle, uplo, n, alpha, x, incx, A)                                                                 \
    cublasx_spr(handle, uplo, n, alpha, x, incx, A,                                                                    \
                CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                    \
                                CUBLASX_READS_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_WRITES_(A, A)))

#define cublasXhpr(handle, uplo, n, alpha, x, incx, A)                                                                 \
    cublasx_hpr(handle, uplo, n, alpha, x, incx, A,                                                                    \
                CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                    \
                                CUBLASX_READS_REAL_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_WRITES_(A, A)))

#define CUBLASX_CALL_SPR2_(function, handle, uplo, n, alpha, x, incx, y, incy, A)                                      \
    function(handle, uplo, n, alpha, x, incx, y, incy, A,                                                              \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, A,                                                                       \
                             CUBLASX_READS_(A, alpha) && CUBLASX_READS_(A, x) && CUBLASX_READS_(A, y) &&               \
                                 CUBLASX_WRITES_(A, A)))
#define cublasXspr2(...) CUBLASX_CALL_SPR2_(cublasx_spr2, __VA_ARGS__)
#define cublasXhpr2(...) CUBLASX_CALL_SPR2_(cublasx_hpr2, __VA_ARGS__)

#define CUBLASX_CALL_TRMV_(function, handle, uplo, trans, diag, n, A, lda, x, incx)                                    \
    function(handle, uplo, trans, diag, n, A, lda, x, incx,                                                            \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, x, CUBLASX_READS_(x, A) && CUBLASX_WRITES_(x, x)))
#define cublasXtrmv(...) CUBLASX_CALL_TRMV_(cublasx_trmv, __VA_ARGS__)
#define cublasXtrsv(...) CUBLASX_CALL_TRMV_(cublasx_trsv, __VA_ARGS__)

#define CUBLASX_CALL_TBMV_(function, handle, uplo, trans, diag, n, k, A, lda, x, incx)                                 \
    function(handle, uplo, trans, diag, n, k, A, lda, x, incx,                                                         \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, x, CUBLASX_READS_(x, A) && CUBLASX_WRITES_(x, x)))
#define cublasXtbmv(...) CUBLASX_CALL_TBMV_(cublasx_tbmv, __VA_ARGS__)
#define cublasXtbsv(...) CUBLASX_CALL_TBMV_(cublasx_tbsv, __VA_ARGS__)

#define CUBLASX_CALL_TPMV_(function, handle, uplo, trans, diag, n, A, x, incx)                                         \
    function(handle, uplo, trans, diag, n, A, x, incx,                                                                 \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, x, CUBLASX_READS_(x, A) && CUBLASX_WRITES_(x, x)))
#define cublasXtpmv(...) CUBLASX_CALL_TPMV_(cublasx_tpmv, __VA_ARGS__)
#define cublasXtpsv(...) CUBLASX_CALL_TPMV_(cublasx_tpsv, __VA_ARGS__)

#define CUBLASX_CALL_SYMM_(function, handle, side, uplo, m, n, alpha, A, lda, B, ldb, beta, C, ldc)                    \
    function(handle, side, uplo, m, n, alpha, A, lda, B, ldb, beta, C, ldc,                                            \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                       \
                             CUBLASX_READS_(C, alpha) && CUBLASX_READS_(C, A) && CUBLASX_READS_(C, B) &&               \
                                 CUBLASX_READS_(C, beta) && CUBLASX_WRITES_(C, C)))
#define cublasXsymm(...) CUBLASX_CALL_SYMM_(cublasx_symm, __VA_ARGS__)
#define cublasXhemm(...) CUBLASX_CALL_SYMM_(cublasx_hemm, __VA_ARGS__)

#define cublasXsyrk(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc)                                            \
    cublasx_syrk(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc,                                               \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                   \
                                 CUBLASX_READS_(C, alpha) && CUBLASX_READS_(C, A) && CUBLASX_READS_(C, beta) &&        \
                                     CUBLASX_WRITES_(C, C)))

#define cublasXherk(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc)                                            \
    cublasx_herk(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc,                                               \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                   \
                                 CUBLASX_READS_REAL_(C, alpha) && CUBLASX_READS_(C, A) &&                              \
                                     CUBLASX_READS_REAL_(C, beta) && CUBLASX_WRITES_(C, C)))

#define CUBLASX_CALL_SYR2K_(function, handle, uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc)                  \
    function(handle, uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc,                                           \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                       \
                             CUBLASX_READS_(C, alpha) && CUBLASX_READS_(C, A) && CUBLASX_READS_(C, B) &&               \
                                 CUBLASX_READS_(C, beta) && CUBLASX_WRITES_(C, C)))
#define cublasXsyr2k(...) CUBLASX_CALL_SYR2K_(cublasx_syr2k, __VA_ARGS__)
#define cublasXsyrkx(...) CUBLASX_CALL_SYR2K_(cublasx_syrkx, __VA_ARGS__)

#define CUBLASX_CALL_HER2K_(function, handle, uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc)                  \
    function(handle, uplo, trans, n, k, alpha, A, lda, B, ldb, beta, C, ldc,                                           \
             CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                       \
                             CUBLASX_READS_(C, alpha) && CUBLASX_READS_(C, A) && CUBLASX_READS_(C, B) &&               \
                                 CUBLASX_READS_REAL_(C, beta) && CUBLASX_WRITES_(C, C)))
#define cublasXher2k(...) CUBLASX_CALL_HER2K_(cublasx_her2k, __VA_ARGS__)
#define cublasXherkx(...) CUBLASX_CALL_HER2K_(cublasx_herkx, __VA_ARGS__)

#define cublasXtrmm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, C, ldc)                              \
    cublasx_trmm(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, C, ldc,                                 \
                 CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C,                                                                   \
                                 CUBLASX_READS_(C, alpha) && CUBLASX_READS_(C, A) && CUBLASX_READS_(C, B) &&           \
                                     CUBLASX_WRITES_(C, C)))

#define cublasXdgmm(handle, side, m, n, A, lda, x, incx, C, ldc)                                                       \
    cublasx_dgmm(                                                                                                      \
        handle, side, m, n, A, lda, x, incx, C, ldc,                                                                   \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C, CUBLASX_READS_(C, A) && CUBLASX_READS_(C, x) && CUBLASX_WRITES_(C, C)))

#define cublasXtpttr(handle, uplo, n, A, C, ldc)                                                                       \
    cublasx_tpttr(handle, uplo, n, A, C, ldc,                                                                          \
                  CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C, CUBLASX_READS_(C, A) && CUBLASX_WRITES_(C, C)))

#define cublasXtrttp(handle, uplo, n, A, lda, C)                                                                       \
    cublasx_trttp(handle, uplo, n, A, lda, C,                                                                          \
                  CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, C, CUBLASX_READS_(C, A) && CUBLASX_WRITES_(C, C)))

#define cublasXgetrfBatched(handle, n, A, lda, pivots, infos, batch)                                                   \
    cublasx_getrf_batched(handle, n, (void *const *)(A), lda, pivots, infos, batch,                                    \
                          CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(A), CUBLASX_WRITES_(*(A), *(A))))

#define cublasXgetrsBatched(handle, trans, n, nrhs, A, lda, pivots, C, ldc, info, batch)                               \
    cublasx_getrs_batched(                                                                                             \
        handle, trans, n, nrhs, (const void *const *)(A), lda, pivots, (void *const *)(C), ldc, info, batch,           \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(C), CUBLASX_READS_(*(C), *(A)) && CUBLASX_WRITES_(*(C), *(C))))

#define cublasXgetriBatched(handle, n, A, lda, pivots, C, ldc, infos, batch)                                           \
    cublasx_getri_batched(                                                                                             \
        handle, n, (const void *const *)(A), lda, pivots, (void *const *)(C), ldc, infos, batch,                       \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(C), CUBLASX_READS_(*(C), *(A)) && CUBLASX_WRITES_(*(C), *(C))))

#define cublasXmatinvBatched(handle, n, A, lda, C, ldc, infos, batch)                                                  \
    cublasx_matinv_batched(                                                                                            \
        handle, n, (const void *const *)(A), lda, (void *const *)(C), ldc, infos, batch,                               \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(C), CUBLASX_READS_(*(C), *(A)) && CUBLASX_WRITES_(*(C), *(C))))

#define cublasXgeqrfBatched(handle, m, n, A, lda, tau, info, batch)                                                    \
    cublasx_geqrf_batched(                                                                                             \
        handle, m, n, (void *const *)(A), lda, (void *const *)(tau), info, batch,                                      \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(tau), CUBLASX_WRITES_(*(tau), *(A)) && CUBLASX_WRITES_(*(tau), *(tau))))

#define cublasXgelsBatched(handle, trans, m, n, nrhs, A, lda, C, ldc, info, infos, batch)                              \
    cublasx_gels_batched(                                                                                              \
        handle, trans, m, n, nrhs, (void *const *)(A), lda, (void *const *)(C), ldc, info, infos, batch,               \
        CUBLASX_TAG_IF_(CUBLASX_IS_WIDE, *(C), CUBLASX_WRITES_(*(C), *(A)) && CUBLASX_WRITES_(*(C), *(C))))

#endif
