/* The benchmark's exit codes, and checks that end it. */
#ifndef CUBLASX_BENCH_FAIL_H
#define CUBLASX_BENCH_FAIL_H

#include <cuda_runtime_api.h>
#include <err.h>

enum { EXIT_WRONG_RESULT = 1, EXIT_USAGE = 2, EXIT_CANNOT_RUN = 3 };

static inline void *allocated(void *memory) {
    if (!memory)
        errx(EXIT_CANNOT_RUN, "out of host memory");
    return memory;
}

static inline void require_cuda(cudaError_t error, const char *call) {
    if (error != cudaSuccess)
        errx(EXIT_CANNOT_RUN, "%s: %s", call, cudaGetErrorString(error));
}
#define CUDA(call) require_cuda(call, #call)

#endif
