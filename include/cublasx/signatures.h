/* The rest of BLAS, as a table from which its functions, templates and cuBLAS's names are expanded. docs/blas.md says
 * what each routine does. Include cublasx.h rather than this file.
 *
 * A signature lists the parameters that follow the handle, each as P(type, name). I is the type of a size, T of an
 * element, and R of an element's real part. */
#ifndef CUBLASX_SIGNATURES_H
#define CUBLASX_SIGNATURES_H

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CUBLASX_ASUM_(P, I, T, R) P(I, n) P(const T *, x) P(I, incx) P(R *, result)
#define CUBLASX_IAMAX_(P, I, T, R) P(I, n) P(const T *, x) P(I, incx) P(I *, result)
#define CUBLASX_SWAP_(P, I, T, R) P(I, n) P(T *, x) P(I, incx) P(T *, y) P(I, incy)
#define CUBLASX_ROT_(P, I, T, R) P(I, n) P(T *, x) P(I, incx) P(T *, y) P(I, incy) P(const R *, c) P(const T *, s)
#define CUBLASX_ROT_REAL_(P, I, T, R) P(I, n) P(T *, x) P(I, incx) P(T *, y) P(I, incy) P(const R *, c) \
    P(const R *, s)
#define CUBLASX_ROTG_(P, I, T, R) P(T *, a) P(T *, b) P(R *, c) P(T *, s)
#define CUBLASX_ROTM_(P, I, T, R) P(I, n) P(T *, x) P(I, incx) P(T *, y) P(I, incy) P(const T *, param)
#define CUBLASX_ROTMG_(P, I, T, R) P(T *, d1) P(T *, d2) P(T *, x1) P(const T *, y1) P(T *, param)
#define CUBLASX_GBMV_(P, I, T, R) P(cublasOperation_t, trans) P(I, m) P(I, n) P(I, kl) P(I, ku) P(const T *, alpha) \
    P(const T *, A) P(I, lda) P(const T *, x) P(I, incx) P(const T *, beta) P(T *, y) P(I, incy)
#define CUBLASX_SYMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, A) P(I, lda) \
    P(const T *, x) P(I, incx) P(const T *, beta) P(T *, y) P(I, incy)
#define CUBLASX_SBMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(I, k) P(const T *, alpha) P(const T *, A) \
    P(I, lda) P(const T *, x) P(I, incx) P(const T *, beta) P(T *, y) P(I, incy)
#define CUBLASX_SPMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, A) \
    P(const T *, x) P(I, incx) P(const T *, beta) P(T *, y) P(I, incy)
#define CUBLASX_GER_(P, I, T, R) P(I, m) P(I, n) P(const T *, alpha) P(const T *, x) P(I, incx) P(const T *, y) \
    P(I, incy) P(T *, A) P(I, lda)
#define CUBLASX_SYR_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, x) P(I, incx) \
    P(T *, A) P(I, lda)
#define CUBLASX_HER_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const R *, alpha) P(const T *, x) P(I, incx) \
    P(T *, A) P(I, lda)
#define CUBLASX_SYR2_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, x) P(I, incx) \
    P(const T *, y) P(I, incy) P(T *, A) P(I, lda)
#define CUBLASX_SPR_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, x) P(I, incx) \
    P(T *, A)
#define CUBLASX_HPR_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const R *, alpha) P(const T *, x) P(I, incx) \
    P(T *, A)
#define CUBLASX_SPR2_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, alpha) P(const T *, x) P(I, incx) \
    P(const T *, y) P(I, incy) P(T *, A)
#define CUBLASX_TRMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(cublasDiagType_t, diag) \
    P(I, n) P(const T *, A) P(I, lda) P(T *, x) P(I, incx)
#define CUBLASX_TBMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(cublasDiagType_t, diag) \
    P(I, n) P(I, k) P(const T *, A) P(I, lda) P(T *, x) P(I, incx)
#define CUBLASX_TPMV_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(cublasDiagType_t, diag) \
    P(I, n) P(const T *, A) P(T *, x) P(I, incx)
#define CUBLASX_SYMM_(P, I, T, R) P(cublasSideMode_t, side) P(cublasFillMode_t, uplo) P(I, m) P(I, n) \
    P(const T *, alpha) P(const T *, A) P(I, lda) P(const T *, B) P(I, ldb) P(const T *, beta) P(T *, C) P(I, ldc)
#define CUBLASX_SYRK_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(I, n) P(I, k) \
    P(const T *, alpha) P(const T *, A) P(I, lda) P(const T *, beta) P(T *, C) P(I, ldc)
#define CUBLASX_HERK_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(I, n) P(I, k) \
    P(const R *, alpha) P(const T *, A) P(I, lda) P(const R *, beta) P(T *, C) P(I, ldc)
#define CUBLASX_SYR2K_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(I, n) P(I, k) \
    P(const T *, alpha) P(const T *, A) P(I, lda) P(const T *, B) P(I, ldb) P(const T *, beta) P(T *, C) P(I, ldc)
#define CUBLASX_HER2K_(P, I, T, R) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) P(I, n) P(I, k) \
    P(const T *, alpha) P(const T *, A) P(I, lda) P(const T *, B) P(I, ldb) P(const R *, beta) P(T *, C) P(I, ldc)
#define CUBLASX_TRMM_(P, I, T, R) P(cublasSideMode_t, side) P(cublasFillMode_t, uplo) P(cublasOperation_t, trans) \
    P(cublasDiagType_t, diag) P(I, m) P(I, n) P(const T *, alpha) P(const T *, A) P(I, lda) P(const T *, B) \
    P(I, ldb) P(T *, C) P(I, ldc)
#define CUBLASX_DGMM_(P, I, T, R) P(cublasSideMode_t, side) P(I, m) P(I, n) P(const T *, A) P(I, lda) \
    P(const T *, x) P(I, incx) P(T *, C) P(I, ldc)
#define CUBLASX_TPTTR_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, A) P(T *, C) P(I, ldc)
#define CUBLASX_TRTTP_(P, I, T, R) P(cublasFillMode_t, uplo) P(I, n) P(const T *, A) P(I, lda) P(T *, C)
#define CUBLASX_GETRF_(P, I, T, R) P(I, n) P(T *const *, A) P(I, lda) P(int *, pivots) P(int *, infos) P(I, batch)
#define CUBLASX_GETRS_(P, I, T, R) P(cublasOperation_t, trans) P(I, n) P(I, nrhs) P(const T *const *, A) P(I, lda) \
    P(const int *, pivots) P(T *const *, C) P(I, ldc) P(int *, info) P(I, batch)
#define CUBLASX_GETRI_(P, I, T, R) P(I, n) P(const T *const *, A) P(I, lda) P(const int *, pivots) P(T *const *, C) \
    P(I, ldc) P(int *, infos) P(I, batch)
#define CUBLASX_MATINV_(P, I, T, R) P(I, n) P(const T *const *, A) P(I, lda) P(T *const *, C) P(I, ldc) \
    P(int *, infos) P(I, batch)
#define CUBLASX_GEQRF_(P, I, T, R) P(I, m) P(I, n) P(T *const *, A) P(I, lda) P(T *const *, tau) P(int *, info) \
    P(I, batch)
#define CUBLASX_GELS_(P, I, T, R) P(cublasOperation_t, trans) P(I, m) P(I, n) P(I, nrhs) P(T *const *, A) P(I, lda) \
    P(T *const *, C) P(I, ldc) P(int *, info) P(int *, infos) P(I, batch)

/* F(the function's name after cublasx_, the X routine's after cublasX, signature, the rule for its types) */
#define CUBLASX_BLAS_ROUTINES_(F) \
    F(asum, asum, CUBLASX_ASUM_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(iamax, iamax, CUBLASX_IAMAX_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(iamin, iamin, CUBLASX_IAMAX_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(swap, swap, CUBLASX_SWAP_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(rot, rot, CUBLASX_ROT_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(rot_real, rot_real, CUBLASX_ROT_REAL_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(rotg, rotg, CUBLASX_ROTG_, CUBLASX_IS_WIDE_OR_16BIT_) \
    F(rotm, rotm, CUBLASX_ROTM_, CUBLASX_IS_REAL_) \
    F(rotmg, rotmg, CUBLASX_ROTMG_, CUBLASX_IS_REAL_) \
    F(gbmv, gbmv, CUBLASX_GBMV_, CUBLASX_IS_WIDE) \
    F(symv, symv, CUBLASX_SYMV_, CUBLASX_IS_WIDE) \
    F(hemv, hemv, CUBLASX_SYMV_, CUBLASX_IS_WIDE) \
    F(sbmv, sbmv, CUBLASX_SBMV_, CUBLASX_IS_WIDE) \
    F(hbmv, hbmv, CUBLASX_SBMV_, CUBLASX_IS_WIDE) \
    F(spmv, spmv, CUBLASX_SPMV_, CUBLASX_IS_WIDE) \
    F(hpmv, hpmv, CUBLASX_SPMV_, CUBLASX_IS_WIDE) \
    F(ger, ger, CUBLASX_GER_, CUBLASX_IS_WIDE) \
    F(geru, geru, CUBLASX_GER_, CUBLASX_IS_WIDE) \
    F(gerc, gerc, CUBLASX_GER_, CUBLASX_IS_WIDE) \
    F(syr, syr, CUBLASX_SYR_, CUBLASX_IS_WIDE) \
    F(her, her, CUBLASX_HER_, CUBLASX_IS_WIDE) \
    F(syr2, syr2, CUBLASX_SYR2_, CUBLASX_IS_WIDE) \
    F(her2, her2, CUBLASX_SYR2_, CUBLASX_IS_WIDE) \
    F(spr, spr, CUBLASX_SPR_, CUBLASX_IS_WIDE) \
    F(hpr, hpr, CUBLASX_HPR_, CUBLASX_IS_WIDE) \
    F(spr2, spr2, CUBLASX_SPR2_, CUBLASX_IS_WIDE) \
    F(hpr2, hpr2, CUBLASX_SPR2_, CUBLASX_IS_WIDE) \
    F(trmv, trmv, CUBLASX_TRMV_, CUBLASX_IS_WIDE) \
    F(tbmv, tbmv, CUBLASX_TBMV_, CUBLASX_IS_WIDE) \
    F(tpmv, tpmv, CUBLASX_TPMV_, CUBLASX_IS_WIDE) \
    F(trsv, trsv, CUBLASX_TRMV_, CUBLASX_IS_WIDE) \
    F(tbsv, tbsv, CUBLASX_TBMV_, CUBLASX_IS_WIDE) \
    F(tpsv, tpsv, CUBLASX_TPMV_, CUBLASX_IS_WIDE) \
    F(symm, symm, CUBLASX_SYMM_, CUBLASX_IS_WIDE) \
    F(hemm, hemm, CUBLASX_SYMM_, CUBLASX_IS_WIDE) \
    F(syrk, syrk, CUBLASX_SYRK_, CUBLASX_IS_WIDE) \
    F(herk, herk, CUBLASX_HERK_, CUBLASX_IS_WIDE) \
    F(syr2k, syr2k, CUBLASX_SYR2K_, CUBLASX_IS_WIDE) \
    F(her2k, her2k, CUBLASX_HER2K_, CUBLASX_IS_WIDE) \
    F(syrkx, syrkx, CUBLASX_SYR2K_, CUBLASX_IS_WIDE) \
    F(herkx, herkx, CUBLASX_HER2K_, CUBLASX_IS_WIDE) \
    F(trmm, trmm, CUBLASX_TRMM_, CUBLASX_IS_WIDE) \
    F(dgmm, dgmm, CUBLASX_DGMM_, CUBLASX_IS_WIDE) \
    F(tpttr, tpttr, CUBLASX_TPTTR_, CUBLASX_IS_WIDE) \
    F(trttp, trttp, CUBLASX_TRTTP_, CUBLASX_IS_WIDE) \
    F(getrf_batched, getrfBatched, CUBLASX_GETRF_, CUBLASX_IS_WIDE) \
    F(getrs_batched, getrsBatched, CUBLASX_GETRS_, CUBLASX_IS_WIDE) \
    F(getri_batched, getriBatched, CUBLASX_GETRI_, CUBLASX_IS_WIDE) \
    F(matinv_batched, matinvBatched, CUBLASX_MATINV_, CUBLASX_IS_WIDE) \
    F(geqrf_batched, geqrfBatched, CUBLASX_GEQRF_, CUBLASX_IS_WIDE) \
    F(gels_batched, gelsBatched, CUBLASX_GELS_, CUBLASX_IS_WIDE)

/* Each brings its own comma. */
#define CUBLASX_PARAMETER_(type, name) , type name
#define CUBLASX_ARGUMENT_(type, name) , name
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
