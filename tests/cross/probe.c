/* Opens the facades named on its command line and prints what comes through them. Runs under Wine and qemu. */
#include <stdio.h>
#include <string.h>

#include "cublasx.h"

#ifdef _WIN32
#include <windows.h>
#define open_library(path) ((void *)LoadLibraryA(path))
#define address_in(library, name) GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define open_library(path) dlopen(path, RTLD_NOW)
#define address_in(library, name) dlsym(library, name)
#endif

#define FIND(library, name, variable)                                                                                  \
    memcpy(&(variable), &(typeof(address_in(library, name))){address_in(library, name)}, sizeof(variable))

/* Integers and floats, in registers and on the stack. The first call of a name takes another path than later ones. */
static void pass_arguments(void *facade) {
    void (*axpy)(int, float, const float *, int, float *, int) = nullptr;
    void (*gemm)(char, char, int, int, int, float, const float *, int, const float *, int, float, float *, int) =
        nullptr;
    FIND(facade, "cublasSaxpy", axpy);
    FIND(facade, "cublasSgemm", gemm);
    for (int call = 0; call < 2; call++) {
        float y = 0, C = 0;
        axpy(1, 2, &(float){3}, 4, &y, 5);
        gemm(1, 2, 3, 4, 5, 6, &(float){7}, 8, &(float){9}, 1, 2, &C, 3);
        printf("arguments %.0f %.0f\n", y, C);
    }
}

int main(int argc, char **argv) {
    void *facades[4] = {nullptr};
    for (int i = 1; i < argc && i <= 4; i++) {
        if (!(facades[i - 1] = open_library(argv[i])))
            return printf("cannot open %s\n", argv[i]), 1;
    }
    int version = 0;
    const char *path = nullptr;
    if (cublasx_get_cublas(&version, &path))
        puts(cublasx_last_error());
    printf("version %d from %s\n", version, path ? path : "nowhere");
    if (!*facades)
        return 0;
    cublasStatus_t (*property)(libraryPropertyType, int *) = nullptr;
    FIND(*facades, "cublasGetProperty", property);
    property(MAJOR_VERSION, &version);
    printf("major %d\n", version);
    pass_arguments(*facades);
    return 0;
}
