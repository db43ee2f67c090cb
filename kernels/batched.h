/* What the C code shares with the kernels that factorise batches of small matrices. */
#ifndef CUBLASX_BATCHED_H
#define CUBLASX_BATCHED_H

#include "level3.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A team of threads takes an item: part of a warp, or a whole block. A launch that has shared memory gives each team
 * `team_bytes` of it, to work in. */
typedef struct {
    cx_matrix a, c, tau; /* any but `a` may be absent */
    int m, n, columns;   /* a is m by n, and c is m by `columns` */
    int batch;
    int *pivots, *infos; /* either may be NULL */
    uint32_t team_bytes;
    uint8_t team_log2;
    bool backwards, starts_as_identity; /* the exchanges */
} cx_factor_params;

enum { CX_STATIC_SHARED_BYTES = 1024 }; /* the most that these kernels have beside that */

/* lu factorises `a`. qr does too, and multiplies c by the inverse of Q. exchange applies pivots to c's rows. The last
 * two set infos to the place of the first zero on the diagonal of `a`. */
#define CX_BATCHED_KERNELS(F) F(cx_lu_kernel) F(cx_qr_kernel) F(cx_exchange_kernel)
CX_BATCHED_KERNELS(CX_DECLARE_MATRIX_KERNEL)

#ifdef __cplusplus
}
#endif
#endif
