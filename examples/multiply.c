/* A row-major matrix times a vector, from C. Prints 5 11 17. */
#include <cublasx.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

enum { ROWS = 3, COLUMNS = 2 };

typedef struct {
    float A[ROWS][COLUMNS], x[COLUMNS], y[ROWS];
} operands;

static cublasStatus_t multiply(operands *device) {
    const float one = 1, zero = 0;
    cublasHandle_t handle = nullptr;
    CUBLASX_CHECK(cublasx_get_handle(&handle));
    /* To cublasx a row-major matrix is its transpose. */
    CUBLASX_CHECK(cublasXgemv(handle, CUBLAS_OP_T, COLUMNS, ROWS, &one, device->A[0], COLUMNS, device->x, 1, &zero,
                              device->y, 1));
    return CUBLAS_STATUS_SUCCESS;
}

int main() {
    operands host = {{{1, 2}, {3, 4}, {5, 6}}, {1, 2}, {}}, *device = nullptr;
    if (cudaMalloc((void **)&device, sizeof host) || cudaMemcpy(device, &host, sizeof host, cudaMemcpyDefault) ||
        multiply(device) || cudaMemcpy(&host, device, sizeof host, cudaMemcpyDefault) || cudaFree(device)) {
        (void)fputs("CUDA or cublasx failed. `cublasx info` shows what this machine has.\n", stderr);
        return 1;
    }
    printf("%g %g %g\n", host.y[0], host.y[1], host.y[2]);
    return 0;
}
