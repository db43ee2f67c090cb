// The norm of a half vector as a float, from C++. Prints 5.
#include <cublasx.hpp>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <iostream>

int main() try {
    const cublasx::handle handle;
    const __half host[] = {3.0F, 4.0F};
    __half *x = nullptr;
    if (cudaMalloc(reinterpret_cast<void **>(&x), sizeof host) || cudaMemcpy(x, host, sizeof host, cudaMemcpyDefault))
        throw std::runtime_error("could not copy to the GPU");
    float norm = 0;
    cublasx::check(cublas_api::cublasXnrm2(handle, 2, x, 1, &norm), "taking the norm");
    std::cout << norm << '\n';
    return cudaFree(x);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
