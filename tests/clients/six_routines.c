/* A program linked against NVIDIA's libcublas that uses only the six routines. Run on a GPU, under
 * `cublasx run --backend native`; it fails if NVIDIA's files are in its memory map. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

int main() {
    const double A[] = {1, 2, 3, 4}, one = 1, two = 2, zero = 0;
    double *memory = nullptr, dot = 0, norm = 0;
    cublasHandle_t handle = nullptr;
    if (cublasCreate(&handle) || cudaMalloc((void **)&memory, 2 * sizeof A) ||
        cublasSetMatrix(2, 2, sizeof *A, A, 2, memory, 2))
        return 1;
    double *x = memory + 4, *y = x + 2;
    if (cublasDcopy(handle, 2, memory, 1, x, 1) ||
        cublasDgemv(handle, CUBLAS_OP_N, 2, 2, &one, memory, 2, x, 1, &zero, y, 1) ||
        cublasDscal(handle, 2, &two, x, 1) || cublasDaxpy(handle, 2, &one, x, 1, y, 1) ||
        cublasDdot(handle, 2, x, 1, y, 1, &dot) || cublasDnrm2(handle, 2, memory + 2, 1, &norm))
        return 1;

    int nvidias = 0;
    char line[4096];
    FILE *map = fopen("/proc/self/maps", "r");
    while (map && fgets(line, sizeof line, map))
        nvidias +=
            (strstr(line, "/libcublas.so") || strstr(line, "/libcublasLt.so")) && !strstr(line, "/cublasx/libcublas");
    printf("dot %g, norm %g, %d mappings of NVIDIA's files\n", dot, norm, nvidias);
    return !map || fclose(map) || dot != 74 || norm != 5 || nvidias;
}
