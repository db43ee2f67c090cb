#include <cuda_runtime_api.h>
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "backend/settings.h"
#include "cli/cli.h"
#include "stream/driver.h"

static int files_seen;

static void show_file(const char *path, const char *reason) {
    files_seen++;
    printf("cuBLAS:  %s: %s%s\n", path, reason ? "not used, since " : "used", reason ? reason : "");
}

static bool show_hardware() {
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    if (driver)
        printf("driver:  runs CUDA %d.%d\n", driver / 1000, driver % 1000 / 10);
    if (cx_load_driver()) {
        printf("GPU:     none usable: %s\n", cublasx_last_error());
        return false;
    }
    cudaGetDeviceCount(&count);
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp gpu;
        if (cudaGetDeviceProperties(&gpu, device) == cudaSuccess)
            printf("GPU %d:   %s, compute capability %d.%d, %zu MiB\n", device, gpu.name, gpu.major, gpu.minor,
                   gpu.totalGlobalMem >> 20);
    }
    return true;
}

static bool show_backend() {
    cx_vendor_observer = show_file;
    const cx_backend *backend = cx_choose_backend(0);
    if (!backend) {
        printf("backend: none: %s\n", cublasx_last_error());
        return false;
    }
    if (!files_seen)
        puts(backend->setting == CUBLASX_BACKEND_NATIVE ? "cuBLAS:  not looked for"
                                                        : "cuBLAS:  none found; CUBLASX_LOG=1 shows the search");
    printf("backend: %s, which means ", cx_backend_name(backend->setting));
    if (backend->vendor) {
        const int version = backend->vendor->version;
        printf("%scuBLAS %d.%d.%d\n",
               backend->setting == CUBLASX_BACKEND_FASTEST ? "our own kernels and, for the rest, " : "",
               version / 10000, version / 100 % 100, version % 100);
    } else {
        puts("our own kernels");
    }
    return true;
}

int cli_info(int argc, char **argv) {
    cli_read_plain_options(argc, argv);
    if (optind < argc) {
        warnx("info takes no arguments");
        cli_bad_usage();
    }
    printf("cublasx: %s, built with CUDA %d.%d\n", CUBLASX_VERSION, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    const bool has_gpu = show_hardware(), has_backend = show_backend();
    return has_gpu && has_backend ? EXIT_SUCCESS : EXIT_FAILURE;
}
