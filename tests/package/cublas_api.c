#include <cublasLt.h>
#include <cublas_v2.h>
#include <stdio.h>

#ifndef CUBLASX_COMPAT_CUBLAS_V2_H
#error "this is NVIDIA's header"
#endif

int main(void) {
    const cublasStatus_t status = cublasSnrm2(NULL, 1, NULL, 1, NULL);
    printf("%s, Lt %s\n", cublasGetStatusName(status), cublasLtGetVersion() / 10000 >= 12 ? "answers" : "is mute");
    return 0;
}
