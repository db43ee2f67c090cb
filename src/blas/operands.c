#include "blas/operands.h"

#include <inttypes.h>

#include "report/report.h"

bool cx_scalar_fits_vectors(const cx_problem *problem) {
    return CUBLASX_SCALAR_FITS(problem->vector_type, problem->scalar_type);
}

CX_RARE bool cx_refuse_because(const cx_call *call, const char *name, const char *fault) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s %s", call->routine, name, fault);
    return false;
}

CX_RARE bool cx_refuse(const cx_call *call, const char *name, int64_t value, const char *rule) {
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s is %" PRId64 ", but must %s", call->routine, name, value, rule);
    return false;
}
