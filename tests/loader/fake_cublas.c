/* A small stand-in for NVIDIA's libcublas, or with FAKE_LT for its libcublasLt, reporting FAKE_VERSION.
 * Its dot gives that version as the result, so a test can tell who served a call. */
#include <stdint.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

int cublasLtGetProperty(int type, int *value);

static int property(int type, int *value) {
    *value = (int[]){FAKE_VERSION / 10000, FAKE_VERSION / 100 % 100, FAKE_VERSION % 100}[type];
    return 0;
}

#ifdef FAKE_LT

int cublasLtGetProperty(int type, int *value) {
    return property(type, value);
}

#else

static int lt_version() {
    int parts[3] = {};
    for (int part = 0; part < 3; part++)
        cublasLtGetProperty(part, &parts[part]);
    return parts[0] * 10000 + parts[1] * 100 + parts[2];
}

[[gnu::constructor]] static void call_lt_while_loading() {
    lt_version();
}

/* The legacy API's axpy and gemm, which show whether their arguments arrived: as digits, and as a count of right ones.
 */
void cublasSaxpy(int a, float b, const float *c, int d, float *digits, int e) {
    *digits = (float)(a * 10000 + (int)b * 1000 + (int)*c * 100 + d * 10 + e);
}

void cublasSgemm(char a, char b, int c, int d, int e, float f, const float *g, int h, const float *i, int j, float k,
                 float *digits, int l) {
    const int arguments[] = {a, b, c, d, e, (int)f, (int)*g, h, (int)*i, j, (int)k, l};
    for (int n = 0; n < 12; n++)
        *digits += (float)(arguments[n] == n % 9 + 1);
}

typedef struct {
    uint64_t private_state;
    void *stream;
    int pointer_mode;
} fake_handle;

int cublasGetProperty(int type, int *value) {
    return property(type, value);
}
int cublasGetVersion_v2(fake_handle *handle, int *version) {
    return *version = FAKE_VERSION, 0;
}

#ifndef FAKE_WITHOUT_CREATE
int cublasCreate_v2(fake_handle **handle) {
    return (*handle = calloc(1, sizeof **handle)) ? 0 : 3;
}
#endif

int cublasDestroy_v2(fake_handle *handle) {
    return free(handle), 0;
}
int cublasSetStream_v2(fake_handle *handle, void *stream) {
    return handle->stream = stream, 0;
}
int cublasGetStream_v2(fake_handle *handle, void **stream) {
    return *stream = handle->stream, 0;
}
int cublasSetPointerMode_v2(fake_handle *handle, int mode) {
    return handle->pointer_mode = mode, 0;
}
int cublasGetPointerMode_v2(fake_handle *handle, int *mode) {
    return *mode = handle->pointer_mode, 0;
}
int cublasSetAtomicsMode(fake_handle *handle, int mode) {
    return 0;
}
int cublasGetAtomicsMode(fake_handle *handle, int *mode) {
    return *mode = 0;
}
int cublasSetMathMode(fake_handle *handle, int mode) {
    return 0;
}
int cublasGetMathMode(fake_handle *handle, int *mode) {
    return *mode = 0;
}
int cublasSetWorkspace_v2(fake_handle *handle, void *workspace, size_t bytes) {
    return 0;
}

#ifndef FAKE_WITHOUT_DOT
int cublasSdot_v2(fake_handle *handle, int n, const float *x, int incx, const float *y, int incy, float *result) {
    return *result = (float)lt_version(), 0;
}

int cublasDotEx_64(fake_handle *handle, int64_t n, const void *x, int x_type, int64_t incx, const void *y, int y_type,
                   int64_t incy, float *result) {
    return *result = (float)lt_version(), 0;
}
#endif

#endif
/* NOLINTEND(misc-unused-parameters) */
