/* A program written for cuBLAS, which knows nothing of cublasx. */
#include <cublasLt.h>
#include <cublas_v2.h>
#include <stdio.h>

int main() {
    cublasHandle_t handle = nullptr;
    int major = 0, lt_major = 0;
    float *x = nullptr, dot = 0;
    if (cublasCreate(&handle) || cudaMalloc((void **)&x, 2 * sizeof *x) ||
        cudaMemcpy(x, (float[]){3, 4}, 2 * sizeof *x, cudaMemcpyDefault) || cublasGetProperty(MAJOR_VERSION, &major) ||
        cublasLtGetProperty(MAJOR_VERSION, &lt_major))
        return 1;
    for (int call = 0; call < 3; call++)
        cublasSdot(handle, 2, x, 1, x, 1, &dot);
    printf("major %d, Lt major %d, dot %g\n", major, lt_major, dot);
    return cublasDestroy(handle) || cudaFree(x);
}
