/* The routines of cublasx/signatures.h. Every form of one arrives as a cx_arguments. */
#ifndef CUBLASX_BLAS_ARGUMENTS_H
#define CUBLASX_BLAS_ARGUMENTS_H

#include "blas/scalars.h"

/* What tells the routines of one family apart. */
enum {
    CX_BANDED = 1,
    CX_PACKED = 2,
    CX_SYMMETRIC = 4,
    CX_TRIANGULAR = 8,
    CX_CONJUGATES = 16, /* Hermitian, or gerc */
    CX_HAS_SECOND = 32, /* a rank update has y, or B */
    CX_RANK_TWO = 64,
    CX_REAL_ALPHA = 128, /* or rot's sine */
    CX_LEAST = 256       /* iamin */
};
typedef unsigned cx_traits;

/* The arguments as the caller gave them, under the names that signatures give them. The others are zero. */
typedef struct {
    cudaDataType type;
    cx_traits traits;     /* the routine's, which the caller need not set */
    bool has_short_index; /* iamax's result is an int */
    bool has_int8_inputs; /* syrk's A is of complex int8s */
    cublasSideMode_t side;
    cublasFillMode_t uplo;
    cublasOperation_t trans;
    cublasDiagType_t diag;
    int64_t m, n, k, kl, ku, nrhs, lda, ldb, ldc, incx, incy, batch;
    const void *alpha, *beta, *A, *B, *C, *x, *y, *result; /* a routine casts those that it writes */
    const void *a, *b, *c, *s, *d1, *d2, *x1, *y1, *param;
    const void *pivots, *tau, *info, *infos;
} cx_arguments;

#define CX_GATHERED(type, name) .name = name,

/* As cx_routine. */
typedef struct {
    bool (*accepts)(const cx_call *call, const cx_arguments *given);
    cublasStatus_t (*run)(const cx_call *call, const cx_arguments *given);
} cx_family;

extern const cx_family cx_asum, cx_iamax, cx_swap, cx_rot, cx_rotm, cx_rotg, cx_rotmg;
extern const cx_family cx_band_product, cx_band_solution, cx_rank_update, cx_dgmm, cx_repacking;
extern const cx_family cx_symm, cx_trmm, cx_syrk;
extern const cx_family cx_getrf, cx_getrs, cx_getri, cx_matinv, cx_geqrf, cx_gels;

cx_rotation_params cx_rotg_params(const void *a, const void *b, const void *c, const void *s);
cx_rotation_params cx_rotmg_params(const void *d1, const void *d2, const void *x1, const void *y1, const void *param);
void cx_make_rotation_on_host(cx_rotation_params params, cudaDataType type);

/* Checks side, uplo, trans, diag and every size. */
bool cx_accepts_modes_and_sizes(const cx_call *call, const cx_arguments *given);

/* A scalar of a complex routine's real type, which kernels that call read_any_scalar take as a complex one. */
cx_scalar cx_real_scalar_from(const cx_call *call, const void *scalar, cudaDataType type);

#endif
