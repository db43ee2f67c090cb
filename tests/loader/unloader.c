/* unloader LIBRARY: a plug-in's host. It loads cublasx, closes it while a thread and a graph still depend on it, loads
 * it again, and calls it once more while the process exits. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cublasx.h"

enum { LENGTH = 100000 };
static typeof(cublasx_get_handle) *get_handle;
static typeof(cublasx_set_stream) *set_stream;
static typeof(cublasx_nrm2) *nrm2;
static float *zeros;
static pthread_barrier_t meeting;

static void require(unsigned failure) {
    if (failure)
        errx(EXIT_FAILURE, "a call gave %u", failure);
}

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    require(!library);
#define FIND(name) memcpy(&(name), &(void *){dlsym(library, "cublasx_" #name)}, sizeof(name))
    FIND(get_handle), FIND(set_stream), FIND(nrm2);
    return library;
}

static cublasStatus_t take_norm(cudaStream_t stream, float *result) {
    cublasHandle_t handle = nullptr;
    cublasStatus_t status = get_handle(&handle);
    status = status ? status : set_stream(handle, stream);
    return status ? status : nrm2(handle, LENGTH, zeros, 1, result, CUDA_R_32F, CUDA_R_32F);
}

static void *outlive_the_library(void *unused) {
    require(take_norm(nullptr, &(float){1}));
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return unused;
}

/* CUDA may have gone by now, which must give a status and no crash. */
static void use_at_exit() {
    float norm = 1;
    puts(take_norm(nullptr, &norm) || norm == 0 ? "survived the exit" : "wrong at the exit");
}

int main(int argc, char **argv) {
    require(argc != 2 || atexit(use_at_exit));
    void *library = load(argv[1]);
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    pthread_t thread = 0;
    require(cudaMalloc((void **)&zeros, (LENGTH + 1) * sizeof *zeros) ||
            cudaMemsetAsync(zeros, 0, LENGTH * sizeof *zeros, nullptr));
    require(cudaStreamCreateWithFlags(&stream, 0) || cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    require(take_norm(stream, zeros + LENGTH) || cudaStreamEndCapture(stream, &graph));
    require(pthread_barrier_init(&meeting, nullptr, 2) ||
            pthread_create(&thread, nullptr, outlive_the_library, nullptr));
    pthread_barrier_wait(&meeting);
    require(dlclose(library) != 0);
    pthread_barrier_wait(&meeting);
    require(pthread_join(thread, nullptr) || cudaGraphDestroy(graph) || cudaStreamDestroy(stream));

    load(argv[1]);
    float norm = 1;
    require(take_norm(nullptr, &norm) || norm != 0);
    return EXIT_SUCCESS;
}
