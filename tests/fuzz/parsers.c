/* libFuzzer's entry: gives one input to every parser that we wrote, as a file and as text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/settings.h"
#include "case.h"
#include "cli/imports.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static void read_name(void *total, finding kind, const char *name) {
    *(size_t *)total += kind + strlen(name);
}

static void parse_file(const uint8_t *data, size_t bytes) {
    const int file = memfd_create("input", 0);
    if (file < 0 || write(file, data, bytes) != (ssize_t)bytes)
        abort();
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    cx_inspect_cublas(path, &(cx_cublas_file){});
    read_imports(path, read_name, &(size_t){});
    close(file);
}

/* A case that is read must also read back from its own text. */
static void parse_text(const char *text) {
    char first[CASE_TEXT_BYTES], second[CASE_TEXT_BYTES], library[CX_PATH_BYTES];
    bench_case parsed;
    if (parse_case(text, &parsed, first)) {
        format_case(&parsed, ' ', first);
        if (!parse_case(first, &parsed, second) || (format_case(&parsed, ' ', second), strcmp(first, second) != 0))
            abort();
    }
    /* setenv would keep every value for good. */
    static char variables[2][2 * CX_PATH_BYTES];
    for (size_t i = 0; i < 2; i++) {
        snprintf(variables[i], sizeof variables[i], "CUBLASX_%s=%s", i ? "LIBRARY" : "BACKEND", text);
        putenv(variables[i]);
    }
    cx_read_backend_setting(&(cublasx_backend){CUBLASX_BACKEND_AUTO});
    cx_read_library_setting(library);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    parse_file(data, bytes);
    parse_text(text);
    free(text);
    return 0;
}
