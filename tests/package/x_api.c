#include <cublasx.h>
#include <stdio.h>

int main() {
    float result = 0;
    const cublasStatus_t status = cublasXnrm2(nullptr, 1, &result, 1, &result);
    printf("%s: %s\n", cublasx_status_name(status), cublasx_last_error());
    return 0;
}
