/* Putting kernels on a stream. */
#ifndef CUBLASX_LAUNCH_H
#define CUBLASX_LAUNCH_H

#include "kernels.h"
#include "stream/context.h"

/* About how many blocks gather split sums. A shape leaves them room on the GPU. */
enum { CX_GATHERERS = 16 };

typedef struct {
    cx_context *context;
    CUstream stream;
} cx_queue;

/* `entry` comes from kernels.h, and `params` is the struct that it takes. */
cublasStatus_t cx_launch(const cx_queue *queue, const void *entry, void *params, uint32_t blocks);

typedef struct {
    uint32_t blocks, threads, shared_bytes;
    uint32_t cluster; /* 0 or 1 for none */
} cx_grid;

/* Gives CX_NO_ROOM_FOR_CLUSTER, with no last error, on a slice of a GPU that is too small for the cluster. */
#define CX_NO_ROOM_FOR_CLUSTER CUBLAS_STATUS_LICENSE_ERROR
cublasStatus_t cx_launch_grid(const cx_queue *queue, const void *entry, void *params, cx_grid grid);

/* Launches a kernel whose blocks share out `outputs` sums. `exchange` lies inside `params`, with workers and splits
 * set; the partial sums must fit in CX_MAX_SCRATCH_BYTES, since in_cluster is only a wish. Without scratch memory the
 * sums are not split. */
cublasStatus_t cx_launch_sums(const cx_queue *queue, const void *entry, void *params, cx_exchange *exchange,
                              int64_t outputs, size_t partial_bytes);

cublasStatus_t cx_is_capturing(const cx_queue *queue, bool *capturing);

#endif
