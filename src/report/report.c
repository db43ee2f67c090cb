#include "report/report.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum { LEVEL_UNSET = -1 };

static atomic_int log_level = LEVEL_UNSET;

static thread_local struct {
    cublasStatus_t status;
    char text[CX_MESSAGE_BYTES];
} last_error;

bool cx_logs(cx_log_level level) {
    return level == CX_LOG_ALWAYS || atomic_load_explicit(&log_level, memory_order_relaxed) >= (int)level;
}

void cx_log(cx_log_level level, const char *format, ...) {
    if (!cx_logs(level))
        return;
    char line[2 * CX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "cublasx: %s\n", line);
}

void cx_default_log_level(cx_log_level level) {
    atomic_compare_exchange_strong(&log_level, &(int){LEVEL_UNSET}, (int)level);
}

cublasStatus_t cublasx_set_log_level(int level) {
    if (level < CX_LOG_ALWAYS || level > CX_LOG_CALLS)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_set_log_level: level is %d; use 0, 1 or 2", level);
    log_level = level;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_fail(cublasStatus_t status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error.text, sizeof last_error.text, format, arguments);
    va_end(arguments);
    last_error.status = status;
    cx_log(CX_LOG_CHOICES, "%s: %s", cublasx_status_name(status), last_error.text);
    return status;
}

cublasStatus_t cx_cublas_result(cublasStatus_t status, const char *function) {
    return status ? cx_fail(status, "NVIDIA's %s failed: %s", function, cublasx_status_string(status)) : status;
}

const char *cublasx_last_error() {
    return last_error.text;
}

const char *cublasx_explain(cublasStatus_t status) {
    return status && status == last_error.status ? last_error.text : cublasx_status_string(status);
}

void cublasx_log_failure(const char *expression, const char *file, int line, cublasStatus_t status) {
    cx_log(CX_LOG_ALWAYS, "%s:%d: %s returned %s: %s", file, line, expression, cublasx_status_name(status),
           cublasx_explain(status));
}
