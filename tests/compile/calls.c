/* Compiled, never run, as C and as C++: every allowed mix of types, and then CALL. */
#ifdef __cplusplus
#include "cublasx.hpp"
using namespace cublas_api;
extern std::complex<float> *c2;
extern std::complex<double> *z2;
#else
#include "cublasx.h"
extern float _Complex *c2;
extern double _Complex *z2;
#endif

extern float *s;
extern double *d;
extern cuComplex *c;
extern cuDoubleComplex *z;
extern cublasx_half *h;
extern cublasx_bfloat16 *b;
extern cublasx_fp8_e4m3 *e4;
extern cublasx_fp8_e5m2 *e5;
extern int8_t *i8;
extern int32_t *i32;

#define GEMV(alpha, A, x, beta, y) cublasXgemv(NULL, CUBLAS_OP_N, 1, 1, alpha, A, 1, x, 1, beta, y, 1)
#define AXPY(alpha, x, y) cublasXaxpy(NULL, 1, alpha, x, 1, y, 1)
#define SCAL(alpha, x) cublasXscal(NULL, 1, alpha, x, 1)
#define COPY(x, y) cublasXcopy(NULL, 1, x, 1, y, 1)
#define DOT(x, y, result) cublasXdot(NULL, 1, x, 1, y, 1, result)
#define DOTU(x, y, result) cublasXdotu(NULL, 1, x, 1, y, 1, result)
#define NRM2(x, result) cublasXnrm2(NULL, 1, x, 1, result)
#define AXPBY(top, bottom, x, y)                                                                                       \
    cublasXaxpby(NULL, 1, cublasXquotient(1, top, bottom), x, 1, cublasXsigned(-1, top), y, 1)
#define AXPY_DOT(x, y, z, result) cublasXaxpy_dot(NULL, 1, cublasx_constant(1), x, 1, y, 1, z, 1, result)
#define AXPY_NRM2(x, y, result) cublasXaxpy_nrm2(NULL, 1, cublasx_constant(1), x, 1, y, 1, result)
#define GEMV_DOT(A, x, y, z, result)                                                                                   \
    cublasXgemv_dot(NULL, CUBLAS_OP_N, 1, 1, cublasx_constant(1), A, 1, x, 1, cublasx_constant(0), y, 1, z, 1, result)
#define NORMALIZE(x, result) cublasXnormalize(NULL, 1, x, 1, result)

#define GEMM(alpha, A, B, C)                                                                                           \
    (cublasXgemm(NULL, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, A, 1, B, 1, alpha, C, 1) ||                           \
     cublasXgemmStridedBatched(NULL, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, A, 1, 1, B, 1, 1, alpha, C, 1, 1, 1) || \
     cublasXgemmBatched(NULL, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, &(A), 1, &(B), 1, alpha, &(C), 1, 1))
#define GEAM(alpha, A, C) cublasXgeam(NULL, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, alpha, A, 1, alpha, A, 1, C, 1)
#define TRIANGLE NULL, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 1, 1
#define APPLY(routine, ...) routine(__VA_ARGS__)
#define TRSM(alpha, A, B)                                                                                              \
    (APPLY(cublasXtrsm, TRIANGLE, alpha, A, 1, B, 1) || APPLY(cublasXtrsmBatched, TRIANGLE, alpha, &(A), 1, &(B), 1, 1))

#define MATRICES(v) (GEMM(v, v, v, v) || GEAM(v, v, v) || TRSM(v, v, v))
#define NARROW(v) (GEMM(v, v, v, v) || GEMM(s, v, v, v) || GEMM(s, v, v, s))
#define FUSED(A, v, dot, norm)                                                                                         \
    (AXPBY(dot, dot, v, v) || AXPY_DOT(v, v, v, dot) || AXPY_NRM2(v, v, norm) || GEMV_DOT(A, v, v, v, dot) ||          \
     NORMALIZE(v, norm))
#define ALL(v, scalar, real)                                                                                           \
    (GEMV(scalar, v, v, scalar, v) || AXPY(scalar, v, v) || SCAL(scalar, v) || SCAL(real, v) || COPY(v, v) ||          \
     DOT(v, v, scalar) || DOTU(v, v, scalar) || NRM2(v, real))
#define MIXED(A, v) (GEMV(v, A, v, v, v) || GEMV(s, A, v, s, v))

#define CUT CUBLAS_FILL_MODE_LOWER
#define PLAIN CUBLAS_OP_N
#define SHAPE CUT, PLAIN, CUBLAS_DIAG_UNIT
#define X(routine, ...) APPLY(cublasX##routine, NULL, __VA_ARGS__)
#define LEVEL1(v, r)                                                                                                   \
    (X(asum, 1, v, 1, r) || X(iamax, 1, v, 1, NULL) || X(iamin, 1, v, 1, NULL) || X(swap, 1, v, 1, v, 1) ||            \
     X(rot, 1, v, 1, v, 1, r, v) || X(rot_real, 1, v, 1, v, 1, r, r) || X(rotg, v, v, r, v) ||                         \
     X(rotm, 1, r, 1, r, 1, r) || X(rotmg, r, r, r, r, r))
#define PRODUCTS(v, f, b)                                                                                              \
    (X(f##mv, CUT, 1, v, v, 1, v, 1, v, v, 1) || X(b##bmv, CUT, 1, 1, v, v, 1, v, 1, v, v, 1) ||                       \
     X(b##pmv, CUT, 1, v, v, v, 1, v, v, 1) || X(f##mm, CUBLAS_SIDE_LEFT, CUT, 1, 1, v, v, 1, v, 1, v, v, 1))
#define UPDATES(v, real, f, b)                                                                                         \
    (X(f##r, CUT, 1, real, v, 1, v, 1) || X(b##pr, CUT, 1, real, v, 1, v) || X(f##r2, CUT, 1, v, v, 1, v, 1, v, 1) ||  \
     X(b##pr2, CUT, 1, v, v, 1, v, 1, v) || X(f##rk, CUT, PLAIN, 1, 1, real, v, 1, real, v, 1) ||                      \
     X(f##r2k, CUT, PLAIN, 1, 1, v, v, 1, v, 1, real, v, 1) || X(f##rkx, CUT, PLAIN, 1, 1, v, v, 1, v, 1, real, v, 1))
#define TRIANGLES(v, kind)                                                                                             \
    (X(tr##kind, SHAPE, 1, v, 1, v, 1) || X(tb##kind, SHAPE, 1, 1, v, 1, v, 1) || X(tp##kind, SHAPE, 1, v, v, 1))
#define FACTORS(v)                                                                                                     \
    (X(getrfBatched, 1, &(v), 1, i32, i32, 1) || X(getrsBatched, PLAIN, 1, 1, &(v), 1, i32, &(v), 1, i32, 1) ||        \
     X(getriBatched, 1, &(v), 1, i32, &(v), 1, i32, 1) || X(matinvBatched, 1, &(v), 1, &(v), 1, i32, 1) ||             \
     X(geqrfBatched, 1, 1, &(v), 1, &(v), i32, 1) || X(gelsBatched, PLAIN, 1, 1, 1, &(v), 1, &(v), 1, i32, i32, 1))
#define REST(v, r)                                                                                                     \
    (LEVEL1(v, r) || PRODUCTS(v, sy, s) || PRODUCTS(v, he, h) || UPDATES(v, v, sy, s) || UPDATES(v, r, he, h) ||       \
     TRIANGLES(v, mv) || TRIANGLES(v, sv) || FACTORS(v) || X(gbmv, PLAIN, 1, 1, 0, 0, v, v, 1, v, 1, v, v, 1) ||       \
     X(ger, 1, 1, v, v, 1, v, 1, v, 1) || X(geru, 1, 1, v, v, 1, v, 1, v, 1) || X(gerc, 1, 1, v, v, 1, v, 1, v, 1) ||  \
     X(trmm, CUBLAS_SIDE_LEFT, SHAPE, 1, 1, v, v, 1, v, 1, v, 1) ||                                                    \
     X(dgmm, CUBLAS_SIDE_LEFT, 1, 1, v, 1, v, 1, v, 1) || X(tpttr, CUT, 1, v, v, 1) || X(trttp, CUT, 1, v, 1, v))

int calls(void);
int calls(void) {
    const float array[1] = {1};
    return ALL(s, s, s) || ALL(d, d, d) || ALL(c, c, s) || ALL(z, z, d) || ALL(c2, c2, s) || ALL(z2, z, d) ||
           ALL(h, h, h) || ALL(h, s, s) || ALL(b, b, b) || ALL(b, s, s) || ALL(e4, e4, e4) || ALL(e4, s, s) ||
           ALL(e5, e5, e5) || ALL(e5, s, s) || MIXED(h, s) || MIXED(b, s) || MIXED(e4, h) || MIXED(e4, b) ||
           MIXED(e4, s) || MIXED(e5, h) || MIXED(e5, b) || MIXED(e5, s) || AXPY(array, array, s) || FUSED(s, s, s, s) ||
           FUSED(d, d, d, d) || FUSED(c, c, c, s) || FUSED(z2, z2, z2, d) || FUSED(b, b, s, s) || FUSED(e4, h, s, s) ||
           MATRICES(s) || MATRICES(d) || MATRICES(c) || MATRICES(z2) || NARROW(h) || NARROW(b) ||
           GEMM(i32, i8, i8, i32) || GEMM(s, i8, i8, s) || CALL;
}
