/* What the C code shares with the kernels that factorise batches of small matrices. */
#ifndef CUBLASX_BATCHED_H
#define CUBLASX_BATCHED_H

#include "level3.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A team of threads takes an item: part of a warp, or a whole block. Its lanes run down a column. The kernels that work
 * in shared memory give each team `team_bytes` of it.
 *
 * The lu kernel takes the steps that are asked for, in the order of these flags. Without `factorises` it exchanges c's
 * rows by the pivots: first, or if `transposed`, last. The qr kernel factorises, and solves if c has columns. Both set
 * infos to the place of the first zero on the diagonal. */
typedef struct {
    cx_matrix a, c, tau; /* any but `a` may be absent */
    int m, n, columns;   /* a is m by n, and c is m by `columns` */
    int batch;
    int *pivots, *infos; /* either may be NULL */
    uint32_t team_bytes;
    uint8_t team_log2, lanes_log2;
    bool starts_as_identity; /* c */
    bool factorises;
    bool substitutes; /* with `factorises`, `a` is left as it was, which needs shared memory */
    bool transposed;  /* and conjugated, if `a` says so */
} cx_factor_params;

#define CX_BATCHED_KERNELS(F) F(cx_lu_kernel) F(cx_qr_kernel)
#define CX_DECLARE_BATCHED_KERNEL(name) const void *name(cudaDataType type, bool in_shared);
CX_BATCHED_KERNELS(CX_DECLARE_BATCHED_KERNEL)

#ifdef __cplusplus
}
#endif
#endif
