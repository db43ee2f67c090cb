/* A library under test, with its handle. The benchmark links neither cuBLAS nor a facade, so the two never mix. */
#ifndef CUBLASX_BENCH_CONTESTANT_H
#define CUBLASX_BENCH_CONTESTANT_H

#include "vendor/functions.h"

typedef enum { BY_NAMES, BY_X_API, BY_FACADE } interface;

typedef struct {
    const char *name;
    bool is_ours, by_x_api;
    void *library; /* from dlopen, with cuBLASLt's names; NULL if cublasx_resolve has them */
    cx_cublas_functions call;
    cublasHandle_t handle;
    cudaStream_t stream;
} contestant;

/* Our own kernels. The backend must be native. */
void open_ours(contestant *ours, interface way_in);

/* NVIDIA's library, from `path` or else by its usual names. False if there is none. Call before open_ours. */
bool open_cublas(contestant *cublas, const char *path);

void start_contestant(contestant *library, cudaStream_t stream);

#endif
