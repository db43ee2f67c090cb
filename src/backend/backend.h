/* The process's one choice between NVIDIA's library and ours. */
#ifndef CUBLASX_BACKEND_H
#define CUBLASX_BACKEND_H

#include "vendor/vendor.h"

typedef struct {
    cublasx_backend setting;
    const cx_vendor *vendor; /* NULL when our kernels serve everything */
} cx_backend;

/* Makes the choice if it has not been made, preferring cuBLAS `major`, or this build's if that is 0.
 * NULL, with the thread's last error set, if the settings cannot be honoured. Only a success is final. */
const cx_backend *cx_choose_backend(int major);

/* What a call returns when cx_choose_backend fails. */
#define CX_NO_BACKEND CUBLAS_STATUS_NOT_INITIALIZED

#endif
