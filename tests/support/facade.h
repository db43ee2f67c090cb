/* For tests that are linked against the facade: the names that it serves, and ways to call them. */
#ifndef CUBLASX_TESTS_FACADE_H
#define CUBLASX_TESTS_FACADE_H

#include "support/harness.h"

#include "cublas_constants.def"

#define CX_SECTIONS CX_BLAS
#define CX_NATIVE(result, name, parameters, call) result name parameters;
#include "expand.h"

#define INVALID CUBLAS_STATUS_INVALID_VALUE
#define UNSUPPORTED CUBLAS_STATUS_NOT_SUPPORTED

/* Calls `name` or name_64. Every typed test runs once each way. */
static bool wide;
#define EITHER(name, ...) (wide ? name##_64(handle, __VA_ARGS__) : name(handle, __VA_ARGS__))
#define CALL(name, ...) assert_ok(EITHER(name, __VA_ARGS__))
#define BY_TYPE(S, D, C, Z, ...)                                                                                       \
    do {                                                                                                               \
        if (type == CUDA_R_32F)                                                                                        \
            CALL(S, __VA_ARGS__);                                                                                      \
        else if (type == CUDA_R_64F)                                                                                   \
            CALL(D, __VA_ARGS__);                                                                                      \
        else if (type == CUDA_C_32F)                                                                                   \
            CALL(C, __VA_ARGS__);                                                                                      \
        else                                                                                                           \
            CALL(Z, __VA_ARGS__);                                                                                      \
    } while (0)

#endif
