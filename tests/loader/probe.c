/* Runs the steps named on its command line and prints what it sees. The backend is chosen once per process, so each
 * loader test runs this. A dot gives 25 from our kernels, and a fake cuBLAS's version from that. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cublasx.h"

enum { THREADS = 16 };

typedef cublasStatus_t create_function(cublasHandle_t *);
typedef cublasStatus_t dot_function(cublasHandle_t, int, const float *, int, const float *, int, float *);
typedef cublasStatus_t property_function(libraryPropertyType, int *);

static void *opened;

static cublasStatus_t report(const char *step, cublasStatus_t status) {
    if (status)
        printf("%s: %s: %s\n", step, cublasx_status_name(status), cublasx_last_error());
    return status;
}

static cublasx_function opened_function(const char *name) {
    cublasx_function function;
    memcpy(&function, &(void *){dlsym(opened, name)}, sizeof function);
    return function;
}

static void take_dot(create_function *create, dot_function *dot) {
    cublasHandle_t handle = nullptr;
    float *x = nullptr, result = 0;
    if (report("create", create(&handle)))
        return;
    cudaMalloc((void **)&x, 2 * sizeof *x);
    cudaMemcpy(x, (float[]){3, 4}, 2 * sizeof *x, cudaMemcpyDefault);
    if (!report("dot", dot ? dot(handle, 2, x, 1, x, 1, &result) : cublasXdot(handle, 2, x, 1, x, 1, &result)))
        printf("dot %g\n", result);
    if (cublasx_destroy(handle))
        free(handle); /* a fake's, which we rightly refused */
    cudaFree(x);
}

static void show_choice() {
    int version = 0;
    const char *path = nullptr;
    cublasx_backend dot = CUBLASX_BACKEND_AUTO;
    if (!report("load", cublasx_load()) && !cublasx_get_cublas(&version, &path) &&
        !cublasx_routine_backend("dot", CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, &dot))
        printf("version %d from %s\ndot is %s\n", version, path ? path : "nowhere",
               dot == CUBLASX_BACKEND_CUBLAS ? "theirs" : "ours");
}

static void *take_x_dot(void *unused) {
    take_dot(cublasx_create, nullptr);
    return unused;
}

static void race() {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], nullptr, take_x_dot, nullptr);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
}

static void show_major() {
    int major = 0;
    ((property_function *)opened_function("cublasGetProperty"))(MAJOR_VERSION, &major);
    printf("major %d\n", major);
}

static void run_step(const char *step, const char *value) {
    if (strcmp(step, "backend") == 0)
        report(step, cublasx_set_backend((cublasx_backend)strtol(value, nullptr, 10)));
    else if (strcmp(step, "library") == 0)
        report(step, cublasx_set_library(value));
    else if (strcmp(step, "open") == 0 && !(opened = dlopen(value, RTLD_NOW)))
        printf("open: %s\n", dlerror());
    else if (strcmp(step, "load") == 0)
        show_choice();
    else if (strcmp(step, "dot") == 0)
        take_x_dot(nullptr);
    else if (strcmp(step, "race") == 0)
        race();
    else if (strcmp(step, "opened_dot") == 0)
        take_dot((create_function *)opened_function("cublasCreate_v2"),
                 (dot_function *)opened_function("cublasSdot_v2"));
    else if (strcmp(step, "opened_handle") == 0)
        take_dot((create_function *)opened_function("cublasCreate_v2"), nullptr);
    else if (strcmp(step, "opened_major") == 0)
        show_major();
    else if (strcmp(step, "opened_call") == 0)
        printf("%s gave %d\n", value, ((int (*)())opened_function(value))());
    else if (strcmp(step, "mapped") == 0)
        printf("%s is %s\n", value, dlopen(value, RTLD_NOW | RTLD_NOLOAD) ? "mapped" : "not mapped");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        char *value = strchrnul(argv[i], '=');
        if (*value)
            *value++ = '\0';
        run_step(argv[i], value);
    }
    return 0;
}
