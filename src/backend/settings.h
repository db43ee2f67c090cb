/* The CUBLASX_* environment variables. Case and surrounding white space do not matter, and an empty value is no value.
 */
#ifndef CUBLASX_SETTINGS_H
#define CUBLASX_SETTINGS_H

#include "cublasx.h"
#include "platform/libraries.h"

/* NULL if `backend` is none of the enumerators. */
const char *cx_backend_name(cublasx_backend backend);

cublasStatus_t cx_read_log_setting();
cublasStatus_t cx_read_backend_setting(cublasx_backend *backend);
cublasStatus_t cx_read_library_setting(char library[CX_PATH_BYTES]);

#endif
