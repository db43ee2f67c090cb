// Compiled, never run: the habits of imate, which replaces its own cublas_api templates with ours.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cublasx.hpp"

#ifdef WITH_FP8
#include <cuda_fp8.h>
#else
struct __nv_fp8_e4m3 {};
struct __nv_fp8_e5m2 {};
#endif

template <typename T>
struct operations {
    static T step(cublasHandle_t handle, const T *__restrict__ A, const T *__restrict__ x, T *__restrict__ y,
                  const int n, const T scale) {
        T alpha = scale, result;
        const cublasStatus_t statuses[] = {
            cublas_api::cublasXgemv<T>(handle, CUBLAS_OP_T, n, n, &alpha, A, n, x, 1, &scale, y, 1),
            cublas_api::cublasXcopy(handle, n, x, 1, y, 1),
            cublas_api::cublasXaxpy(handle, n, &alpha, x, 1, y, 1),
            cublas_api::cublasXscal(handle, n, &scale, y, 1),
            cublas_api::cublasXdot(handle, n, x, 1, y, 1, &result),
            cublas_api::cublasXnrm2(handle, n, y, 1, &result),
        };
        return statuses[0] == CUBLAS_STATUS_SUCCESS ? result : scale;
    }
};

template struct operations<float>;
template struct operations<double>;
template struct operations<__half>;
template struct operations<__nv_bfloat16>;
#ifdef WITH_FP8
template struct operations<__nv_fp8_e4m3>;
template struct operations<__nv_fp8_e5m2>;
#endif
