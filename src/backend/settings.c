#include "backend/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "platform/system.h"
#include "report/report.h"

static const char *const backend_names[] = {
    [CUBLASX_BACKEND_AUTO] = "auto",
    [CUBLASX_BACKEND_NATIVE] = "native",
    [CUBLASX_BACKEND_CUBLAS] = "cublas",
    [CUBLASX_BACKEND_FASTEST] = "fastest",
};
enum { BACKEND_COUNT = sizeof backend_names / sizeof *backend_names };

const char *cx_backend_name(cublasx_backend backend) {
    return (unsigned)backend < BACKEND_COUNT ? backend_names[backend] : nullptr;
}

static cublasStatus_t read_setting(const char *name, char value[CX_PATH_BYTES]) {
    const char *text = cx_environment(name);
    text = text ? text : "";
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    if (length >= CX_PATH_BYTES)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s is longer than %d bytes", name, CX_PATH_BYTES - 1);
    snprintf(value, CX_PATH_BYTES, "%.*s", (int)length, text);
    return CUBLAS_STATUS_SUCCESS;
}

/* In ASCII, whatever the locale. */
static bool is_word(const char *text, const char *lower_case) {
    while (*text && (*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) == *lower_case) {
        text++;
        lower_case++;
    }
    return !*text && !*lower_case;
}

/* The index of the variable's value in `words`, and 0 if it has none. */
static cublasStatus_t read_choice(const char *name, const char *const *words, int count, const char *advice,
                                  int *index) {
    char value[CX_PATH_BYTES];
    const cublasStatus_t status = read_setting(name, value);
    if (status)
        return status;
    for (int i = 0; i < count; i++) {
        if (!*value || is_word(value, words[i])) {
            *index = i;
            return CUBLAS_STATUS_SUCCESS;
        }
    }
    return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s is \"%s\"; use %s", name, value, advice);
}

cublasStatus_t cx_read_log_setting() {
    static const char *const levels[] = {"0", "1", "2"};
    int level = 0;
    const cublasStatus_t status =
        read_choice("CUBLASX_LOG", levels, sizeof levels / sizeof *levels, "0, 1 or 2", &level);
    if (!status)
        cx_default_log_level((cx_log_level)level);
    return status;
}

cublasStatus_t cx_read_backend_setting(cublasx_backend *backend) {
    int index = 0;
    const cublasStatus_t status =
        read_choice("CUBLASX_BACKEND", backend_names, BACKEND_COUNT, "auto, fastest, native or cublas", &index);
    *backend = (cublasx_backend)index;
    return status;
}

cublasStatus_t cx_read_library_setting(char library[CX_PATH_BYTES]) {
    return read_setting("CUBLASX_LIBRARY", library);
}
