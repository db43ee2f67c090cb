/* Errors in words, and the log. Nothing here writes to stdout. */
#ifndef CUBLASX_REPORT_H
#define CUBLASX_REPORT_H

#include "cublasx.h"
#include "platform/compiler.h"

enum { CX_MESSAGE_BYTES = 4096 };

typedef enum { CX_LOG_ALWAYS, CX_LOG_CHOICES, CX_LOG_CALLS } cx_log_level;

/* Records this thread's last error, and returns `status`. */
CX_RARE CX_PRINTF(2) cublasStatus_t cx_fail(cublasStatus_t status, const char *format, ...);

/* Passes on a status from NVIDIA's library, recording it if it is a failure. */
cublasStatus_t cx_cublas_result(cublasStatus_t status, const char *function);

bool cx_logs(cx_log_level level);
CX_RARE CX_PRINTF(2) void cx_log(cx_log_level level, const char *format, ...);

/* Sets the level unless cublasx_set_log_level has. */
void cx_default_log_level(cx_log_level level);

#endif
