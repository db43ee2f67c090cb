/* A product of row-major matrices under cuBLAS's names. Prints 9 12 15 19 26 33 29 40 51. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

enum { M = 3, K = 2, N = 3 };

typedef struct {
    double A[M][K], B[K][N], C[M][N];
} operands;

static cublasStatus_t multiply(operands *device) {
    const double one = 1, zero = 0;
    cublasHandle_t handle = nullptr;
    cublasStatus_t status = cublasCreate(&handle);
    if (status)
        return status;
    /* Read by columns, each matrix is its transpose, and C' = B' A'. So swap A with B, and M with N. */
    status = cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, M, K, &one, device->B[0], N, device->A[0], K, &zero,
                         device->C[0], N);
    cublasDestroy(handle);
    return status;
}

int main() {
    operands host = {{{1, 2}, {3, 4}, {5, 6}}, {{1, 2, 3}, {4, 5, 6}}, {{}}}, *device = nullptr;
    if (cudaMalloc((void **)&device, sizeof host) || cudaMemcpy(device, &host, sizeof host, cudaMemcpyDefault) ||
        multiply(device) || cudaMemcpy(&host, device, sizeof host, cudaMemcpyDefault) || cudaFree(device)) {
        (void)fputs("CUDA or cublasx failed. `cublasx info` shows what this machine has.\n", stderr);
        return 1;
    }
    for (int i = 0; i < M * N; i++)
        printf("%g%c", host.C[i / N][i % N], i + 1 < M * N ? ' ' : '\n');
    return 0;
}
