/* Fortran's BLAS for Netlib's testers, on the facade. Every array goes to the device and comes back, so that a tester
 * also sees a change to an input. */
#include <cublas_v2.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
/* NOLINTBEGIN(bugprone-macro-parentheses) */

enum { EXIT_SKIPPED = 77, MOST_ARRAYS = 3, ARRAY_BYTES = 1 << 17 };

static cublasHandle_t handle;
static char *memory;
static struct {
    void *on_host;
    size_t bytes;
} arrays[MOST_ARRAYS];
static size_t array_count;

static void require(unsigned status) {
    if (status)
        errx(EXIT_FAILURE, "a call gave status %u", status);
}

[[gnu::constructor]] static void start() {
    if (cudaMalloc((void **)&memory, (size_t)MOST_ARRAYS * ARRAY_BYTES))
        errx(EXIT_SKIPPED, "skipped: there is no GPU");
    require(cublasCreate(&handle));
}

static void *to_device(const void *on_host, size_t element_bytes, int elements) {
    const size_t bytes = element_bytes * (size_t)(elements > 0 ? elements : 0);
    require(bytes > ARRAY_BYTES);
    arrays[array_count].on_host = (void *)on_host;
    arrays[array_count].bytes = bytes;
    char *on_device = memory + array_count++ * ARRAY_BYTES;
    require(cudaMemcpy(on_device, on_host, bytes, cudaMemcpyDefault));
    return on_device;
}

static void finish(cublasStatus_t status) {
    require(status);
    for (; array_count; array_count--)
        require(cudaMemcpy(arrays[array_count - 1].on_host, memory + (array_count - 1) * ARRAY_BYTES,
                           arrays[array_count - 1].bytes, cudaMemcpyDefault));
}

static int place_in(const char *letters, const char *letter) {
    return (int)(strchr(letters, *letter) - letters);
}

typedef const int *number;
typedef const char *letter;

#define TRANS(letter) (cublasOperation_t) place_in("NTC", letter)
#define UPLO (cublasFillMode_t) place_in("LU", uplo)
#define DIAG (cublasDiagType_t) place_in("NU", diag)
#define SIDE (cublasSideMode_t) place_in("LR", side)
#define VECTOR(x, n) to_device(x, sizeof *x, (n) > 0 ? 1 + ((n) - 1) * abs(*inc##x) : 0), *inc##x
#define MATRIX(a, columns) to_device(a, sizeof *a, *ld##a *(columns)), *ld##a
#define PACKED to_device(a, sizeof *a, *n *(*n + 1) / 2)
#define IF_PLAIN(trans, plain, turned) (*trans == 'N' ? *plain : *turned)
#define ORDER (*side == 'L' ? *m : *n)

/* clang-format off */
#define ROUTINE(name, function, parameters, ...) void name parameters { finish(function(handle, __VA_ARGS__)); }
#define FUNCTION(Result, name, function, parameters, ...) \
    Result name parameters { Result result; finish(function(handle, __VA_ARGS__, &result)); return result; }

/* Parameters, and the arguments that they become. */
#define X_OF(T) T *x, number incx
#define Y_OF(T) T *y, number incy
#define A_OF(T) T *a, number lda
#define B_OF(T) T *b, number ldb
#define C_OF(T) T *c, number ldc
#define TRIANGLE_OF letter uplo, letter trans, letter diag
#define TRIANGLE UPLO, TRANS(trans), DIAG
#define X VECTOR(x, *n)
#define Y VECTOR(y, *n)

#define PAIR(name, function, T) ROUTINE(name, function, (number n, X_OF(T), Y_OF(T)), *n, X, Y)
#define DOT(name, function, T) FUNCTION(T, name, function, (number n, X_OF(T), Y_OF(T)), *n, X, Y)
#define MEASURE(name, function, T, Result) FUNCTION(Result, name, function, (number n, X_OF(T)), *n, X)
#define SCAL(name, function, T, S) ROUTINE(name, function, (number n, S *alpha, X_OF(T)), *n, alpha, X)
#define GER(name, function, T) ROUTINE(name, function, (number m, number n, T *alpha, X_OF(T), Y_OF(T), A_OF(T)), \
    *m, *n, alpha, VECTOR(x, *m), Y, MATRIX(a, *n))
#define TRIANGULAR(p, P, kind, T) \
    ROUTINE(p##tr##kind##_, cublas##P##tr##kind, (TRIANGLE_OF, number n, A_OF(T), X_OF(T)), TRIANGLE, *n, MATRIX(a, *n), X) \
    ROUTINE(p##tb##kind##_, cublas##P##tb##kind, (TRIANGLE_OF, number n, number k, A_OF(T), X_OF(T)), \
        TRIANGLE, *n, *k, MATRIX(a, *n), X) \
    ROUTINE(p##tp##kind##_, cublas##P##tp##kind, (TRIANGLE_OF, number n, T *a, X_OF(T)), TRIANGLE, *n, PACKED, X)

/* `full` is sy or he; `brief` is s or h, as the banded and packed names have it. */
#define SYMMETRIC_VECTORS(p, P, full, brief, T, R) \
    ROUTINE(p##full##mv_, cublas##P##full##mv, (letter uplo, number n, T *alpha, A_OF(T), X_OF(T), T *beta, Y_OF(T)), \
        UPLO, *n, alpha, MATRIX(a, *n), X, beta, Y) \
    ROUTINE(p##brief##bmv_, cublas##P##brief##bmv, (letter uplo, number n, number k, T *alpha, A_OF(T), X_OF(T), T *beta, Y_OF(T)), \
        UPLO, *n, *k, alpha, MATRIX(a, *n), X, beta, Y) \
    ROUTINE(p##brief##pmv_, cublas##P##brief##pmv, (letter uplo, number n, T *alpha, T *a, X_OF(T), T *beta, Y_OF(T)), \
        UPLO, *n, alpha, PACKED, X, beta, Y) \
    ROUTINE(p##full##r_, cublas##P##full##r, (letter uplo, number n, R *alpha, X_OF(T), A_OF(T)), \
        UPLO, *n, alpha, X, MATRIX(a, *n)) \
    ROUTINE(p##brief##pr_, cublas##P##brief##pr, (letter uplo, number n, R *alpha, X_OF(T), T *a), UPLO, *n, alpha, X, PACKED) \
    ROUTINE(p##full##r2_, cublas##P##full##r2, (letter uplo, number n, T *alpha, X_OF(T), Y_OF(T), A_OF(T)), \
        UPLO, *n, alpha, X, Y, MATRIX(a, *n)) \
    ROUTINE(p##brief##pr2_, cublas##P##brief##pr2, (letter uplo, number n, T *alpha, X_OF(T), Y_OF(T), T *a), \
        UPLO, *n, alpha, X, Y, PACKED)

#define SYMMETRIC_MATRICES(p, P, full, T, R) \
    ROUTINE(p##full##mm_, cublas##P##full##mm, \
        (letter side, letter uplo, number m, number n, T *alpha, A_OF(T), B_OF(T), T *beta, C_OF(T)), \
        SIDE, UPLO, *m, *n, alpha, MATRIX(a, ORDER), MATRIX(b, *n), beta, MATRIX(c, *n)) \
    ROUTINE(p##full##rk_, cublas##P##full##rk, \
        (letter uplo, letter trans, number n, number k, R *alpha, A_OF(T), R *beta, C_OF(T)), \
        UPLO, TRANS(trans), *n, *k, alpha, MATRIX(a, IF_PLAIN(trans, k, n)), beta, MATRIX(c, *n)) \
    ROUTINE(p##full##r2k_, cublas##P##full##r2k, \
        (letter uplo, letter trans, number n, number k, T *alpha, A_OF(T), B_OF(T), R *beta, C_OF(T)), \
        UPLO, TRANS(trans), *n, *k, alpha, MATRIX(a, IF_PLAIN(trans, k, n)), MATRIX(b, IF_PLAIN(trans, k, n)), beta, \
        MATRIX(c, *n))

#define OF_EVERY_TYPE(p, P, T) \
    PAIR(p##copy_, cublas##P##copy, T) \
    PAIR(p##swap_, cublas##P##swap, T) \
    SCAL(p##scal_, cublas##P##scal, T, T) \
    MEASURE(i##p##amax_, cublasI##p##amax, T, int) \
    ROUTINE(p##axpy_, cublas##P##axpy, (number n, T *alpha, X_OF(T), Y_OF(T)), *n, alpha, X, Y) \
    ROUTINE(p##gemv_, cublas##P##gemv, (letter trans, number m, number n, T *alpha, A_OF(T), X_OF(T), T *beta, Y_OF(T)), \
        TRANS(trans), *m, *n, alpha, MATRIX(a, *n), VECTOR(x, IF_PLAIN(trans, n, m)), beta, VECTOR(y, IF_PLAIN(trans, m, n))) \
    ROUTINE(p##gbmv_, cublas##P##gbmv, \
        (letter trans, number m, number n, number kl, number ku, T *alpha, A_OF(T), X_OF(T), T *beta, Y_OF(T)), \
        TRANS(trans), *m, *n, *kl, *ku, alpha, MATRIX(a, *n), VECTOR(x, IF_PLAIN(trans, n, m)), beta, \
        VECTOR(y, IF_PLAIN(trans, m, n))) \
    TRIANGULAR(p, P, mv, T) \
    TRIANGULAR(p, P, sv, T) \
    ROUTINE(p##gemm_, cublas##P##gemm, \
        (letter of_a, letter of_b, number m, number n, number k, T *alpha, A_OF(T), B_OF(T), T *beta, C_OF(T)), \
        TRANS(of_a), TRANS(of_b), *m, *n, *k, alpha, MATRIX(a, IF_PLAIN(of_a, k, m)), MATRIX(b, IF_PLAIN(of_b, n, k)), beta, \
        MATRIX(c, *n)) \
    ROUTINE(p##trsm_, cublas##P##trsm, (letter side, TRIANGLE_OF, number m, number n, T *alpha, A_OF(T), B_OF(T)), \
        SIDE, TRIANGLE, *m, *n, alpha, MATRIX(a, ORDER), MATRIX(b, *n)) \
    void p##trmm_(letter side, TRIANGLE_OF, number m, number n, T *alpha, A_OF(T), B_OF(T)) { \
        T *in_place = to_device(b, sizeof *b, *ldb * *n); \
        finish(cublas##P##trmm(handle, SIDE, TRIANGLE, *m, *n, alpha, MATRIX(a, ORDER), in_place, *ldb, in_place, *ldb)); \
    } \
    SYMMETRIC_MATRICES(p, P, sy, T, T)

#define OF_REALS(p, P, T) \
    OF_EVERY_TYPE(p, P, T) \
    DOT(p##dot_, cublas##P##dot, T) \
    MEASURE(p##nrm2_, cublas##P##nrm2, T, T) \
    MEASURE(p##asum_, cublas##P##asum, T, T) \
    ROUTINE(p##rot_, cublas##P##rot, (number n, X_OF(T), Y_OF(T), T *c, T *s), *n, X, Y, c, s) \
    ROUTINE(p##rotm_, cublas##P##rotm, (number n, X_OF(T), Y_OF(T), T *param), *n, X, Y, param) \
    ROUTINE(p##rotg_, cublas##P##rotg, (T *a, T *b, T *c, T *s), a, b, c, s) \
    ROUTINE(p##rotmg_, cublas##P##rotmg, (T *d1, T *d2, T *x1, T *y1, T *param), d1, d2, x1, y1, param) \
    GER(p##ger_, cublas##P##ger, T) \
    SYMMETRIC_VECTORS(p, P, sy, s, T, T)

#define OF_COMPLEXES(p, P, r, Rp, T, R) \
    OF_EVERY_TYPE(p, P, T) \
    DOT(p##dotc_, cublas##P##dotc, T) \
    DOT(p##dotu_, cublas##P##dotu, T) \
    MEASURE(r##p##nrm2_, cublas##Rp##nrm2, T, R) \
    MEASURE(r##p##asum_, cublas##Rp##asum, T, R) \
    SCAL(p##r##scal_, cublas##P##r##scal, T, R) \
    GER(p##geru_, cublas##P##geru, T) \
    GER(p##gerc_, cublas##P##gerc, T) \
    SYMMETRIC_VECTORS(p, P, he, h, T, R) \
    SYMMETRIC_MATRICES(p, P, he, T, R)

OF_REALS(s, S, float)
OF_REALS(d, D, double)
OF_COMPLEXES(c, C, s, Sc, cuComplex, float)
OF_COMPLEXES(z, Z, d, Dz, cuDoubleComplex, double)
/* clang-format on */

/* cuBLAS has neither of these, but the level 1 testers call them. */
double dsdot_(number n, const float *x, number incx, const float *y, number incy) {
    enum { LONGEST = 64 };
    double wide[2][LONGEST];
    require(*n * (abs(*incx) + abs(*incy)) > LONGEST);
    for (int i = 0; i <= (*n - 1) * abs(*incx); i++)
        wide[0][i] = x[i];
    for (int i = 0; i <= (*n - 1) * abs(*incy); i++)
        wide[1][i] = y[i];
    return ddot_(n, wide[0], incx, wide[1], incy);
}

float sdsdot_(number n, const float *first, const float *x, number incx, const float *y, number incy) {
    return (float)(*first + dsdot_(n, x, incx, y, incy));
}
/* NOLINTEND(bugprone-macro-parentheses) */
