#include "contestant.h"

#include <dlfcn.h>

#include "fail.h"
#include "libraries.h"

static cublasx_function from_resolver(void *, const char *name) {
    return cublasx_resolve(name, 13);
}

void open_ours(contestant *ours, interface way_in) {
    *ours = (contestant){.name = "cublasx", .is_ours = true, .by_x_api = way_in == BY_X_API};
    if (way_in != BY_FACADE) {
        cx_fill_functions(&ours->call, from_resolver, nullptr);
        return;
    }
    void *facade = open_installed("cublasx/libcublas.so.13");
    ours->library = open_installed("cublasx/libcublasLt.so.13");
    cx_fill_functions(&ours->call, function_in, facade);
}

/* A facade on the search path would have us race ourselves. Only NVIDIA's own file has cuBLAS's code and none of ours.
 */
static bool is_nvidias(void *library, Dl_info *where) {
    const void *create = dlsym(library, "cublasCreate_v2");
    return create && dladdr(create, where) && !dlsym(library, "cublasx_resolve");
}

bool open_cublas(contestant *cublas, const char *path) {
    const char *const usual[] = {"libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so", nullptr},
                      *const given[] = {path, nullptr};
#ifdef CUBLASX_EMULATOR
    if (!path)
        return false;
#endif
    for (const char *const *name = path ? given : usual; *name; name++) {
        void *library = dlopen(*name, RTLD_NOW | RTLD_LOCAL);
        Dl_info where;
        if (library && is_nvidias(library, &where)) {
            *cublas = (contestant){.name = where.dli_fname, .library = library};
            cx_fill_functions(&cublas->call, function_in, library);
            return true;
        }
        if (path)
            errx(EXIT_USAGE, "--cublas %s: %s", path, library ? "this is not NVIDIA's cuBLAS" : dlerror());
    }
    return false;
}

void start_contestant(contestant *library, cudaStream_t stream) {
    library->stream = stream;
    cublasStatus_t status = library->call.cublasCreate_v2(&library->handle);
    if (!status)
        status = library->call.cublasSetStream_v2(library->handle, stream);
    if (status)
        errx(EXIT_CANNOT_RUN, "%s could not make a handle: %s", library->name, cublasx_status_name(status));
}
