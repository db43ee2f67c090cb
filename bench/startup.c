/* cublasx-startup: what a library costs a program beyond its CUDA context, from dlopen to the first results. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "clock.h"
#include "libraries.h"
#include "vendor/functions.h"

enum { N = 1024, FURTHER_HANDLES = 16 };

typedef struct {
    double seconds, host_mib, gpu_mib;
} usage;

static usage usage_now() {
    size_t free_bytes = 0, total_bytes = 0;
    CUDA(cudaMemGetInfo(&free_bytes, &total_bytes));
    char line[128] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    if (!status || !fgets(line, sizeof line, status))
        err(EXIT_CANNOT_RUN, "/proc/self/statm");
    fclose(status);
    const double resident_bytes = strtod(line + strcspn(line, " "), nullptr) * (double)sysconf(_SC_PAGESIZE);
    return (usage){seconds_now(), resident_bytes / 0x1p20, (double)(total_bytes - free_bytes) / 0x1p20};
}

static void require(cublasStatus_t status) {
    if (status)
        errx(EXIT_CANNOT_RUN, "a call failed with status %d", (int)status);
}

/* Nanoseconds for a call that does next to nothing: the best of several runs. */
static double time_calls(cublasx_function function) {
    enum { RUNS = 9, CALLS = 1000000 };
    size_t (*volatile call)() = (size_t (*)())function;
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = seconds_now();
        for (int i = 0; i < CALLS; i++)
            call();
        best = fmin(best, seconds_now() - start);
    }
    return 1e9 * best / CALLS;
}

static void print_cost_of_jump(void *facade) {
    static const char name[] = "cublasGetCudartVersion";
    cublasx_function (*resolve)(const char *, int) =
        (cublasx_function (*)(const char *, int))function_in(facade, "cublasx_resolve");
    if (resolve)
        printf("a call through the facade, less a direct one: %.1f ns\n",
               time_calls(function_in(facade, name)) - time_calls(resolve(name, 13)));
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
        errx(EXIT_USAGE, "usage: cublasx-startup [CUBLAS_LIBRARY]\nWithout a library, measures the facade on cublasx's "
                         "own kernels.");
    setenv("CUBLASX_BACKEND", "native", 1);
    static float ones[N * N];
    for (size_t i = 0; i < (size_t)N * N; i++)
        ones[i] = 1;
    float *A = nullptr, dot = 0, norm = 0;
    CUDA(cudaMalloc((void **)&A, sizeof ones + N * sizeof *A));
    CUDA(cudaMemcpy(A, ones, sizeof ones, cudaMemcpyDefault));
    CUDA(cudaDeviceSynchronize());
    float *x = A, *y = A + (size_t)N * N;

    const usage before = usage_now();
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : open_installed("cublasx/libcublas.so.13");
    if (!library)
        errx(EXIT_CANNOT_RUN, "%s", dlerror());
    cx_cublas_functions call;
    cx_fill_functions(&call, function_in, library);
    cublasHandle_t handles[1 + FURTHER_HANDLES];
    require(call.cublasCreate_v2(handles));
    require(call.cublasSgemv_v2(*handles, CUBLAS_OP_N, N, N, &(float){1}, A, N, x, 1, &(float){}, y, 1));
    require(call.cublasSdot_v2(*handles, N, x, 1, y, 1, &dot));
    const double first_results = seconds_now();

    require(call.cublasSgemv_v2(*handles, CUBLAS_OP_T, N, N, &(float){1}, A, N, x, 1, &(float){}, y, 1));
    require(call.cublasScopy_v2(*handles, N, x, 1, y, 1));
    require(call.cublasSaxpy_v2(*handles, N, &(float){1}, x, 1, y, 1));
    require(call.cublasSscal_v2(*handles, N, &(float){2}, y, 1));
    require(call.cublasSnrm2_v2(*handles, N, y, 1, &norm));
    if (dot != N * N || fabsf(norm - 128) > 1e-4F)
        errx(EXIT_WRONG_RESULT, "wrong results: %g and %g", dot, norm);
    require(call.cublasSdot_v2(*handles, N * N, A, 1, A, 1, &dot)); /* long enough to need scratch memory */
    const usage in_use = usage_now();
    for (int i = 1; i <= FURTHER_HANDLES; i++) {
        require(call.cublasCreate_v2(&handles[i]));
        require(call.cublasSdot_v2(handles[i], N * N, A, 1, A, 1, &dot));
    }
    printf("from dlopen to the first gemv and dot result: %.1f ms\n", 1e3 * (first_results - before.seconds));
    printf("host memory with the six routines: %.1f MiB\n", in_use.host_mib - before.host_mib);
    printf("GPU memory with the six routines: %.1f MiB\n", in_use.gpu_mib - before.gpu_mib);
    printf("GPU memory for each further handle: %.2f MiB\n", (usage_now().gpu_mib - in_use.gpu_mib) / FURTHER_HANDLES);
    print_cost_of_jump(library);
    return EXIT_SUCCESS;
}
