#include <cublasLt.h>
#include <cublas_v2.h>
#include <stdio.h>

#ifndef CUBLASX_COMPAT_CUBLAS_V2_H
#error "this is NVIDIA's header"
#endif

int main() {
    const cublasStatus_t status = cublasSnrm2(nullptr, 1, nullptr, 1, nullptr);
    printf("%s, Lt %s\n", cublasGetStatusName(status), cublasLtGetVersion() / 10000 >= 12 ? "answers" : "is mute");
    return 0;
}
