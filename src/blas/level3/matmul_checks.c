#include "blas/level3/matmul.h"
#include "report/report.h"

static bool is_narrow_or_float(cudaDataType type) {
    return CUBLASX_IS_NARROW(type) || type == CUDA_R_32F;
}

static bool takes_matrices(const cx_matmul_problem *problem) {
    const cudaDataType a = problem->a.type, b = problem->b.type, c = problem->c.type, d = problem->d.type;
    if (CUBLASX_IS_FP8(a))
        return CUBLASX_IS_FP8(b) && is_narrow_or_float(c) && is_narrow_or_float(d);
    return b == a && c == d && (CUBLASX_PRODUCT_FITS(a, d) || (a == CUDA_R_8I && d == CUDA_R_8I));
}

static bool sums_in(const cx_matmul_problem *problem, cudaDataType real_type) {
    const cudaDataType a = problem->a.type, d = problem->d.type;
    switch (real_type) {
    case CUDA_R_16F: return a == CUDA_R_16F && d == CUDA_R_16F;
    case CUDA_R_32I: return a == CUDA_R_8I;
    default: return real_type == cx_real_type(d == CUDA_R_8I ? CUDA_R_32F : cx_compute_type(d));
    }
}

static cudaDataType scalar_type_for(cudaDataType d, cudaDataType real_sum_type) {
    return real_sum_type == CUDA_R_16F ? CUDA_R_16F : d == CUDA_R_8I ? CUDA_R_32F : cx_compute_type(d);
}

static bool fits_beside_d(const cx_matmul_problem *problem, cudaDataType type) {
    return type == problem->d.type || (problem->d.type != CUDA_R_64F && is_narrow_or_float(type));
}

/* NULL if the epilogue suits the types. */
static const char *fault_of_epilogue(const cx_matmul_problem *problem) {
    const cudaDataType d = problem->d.type;
    if ((problem->bias_role || problem->activation) && (CUBLASX_IS_COMPLEX(d) || d == CUDA_R_32I))
        return "a complex or int32 product takes only the default epilogue";
    if (problem->bias_role && !fits_beside_d(problem, problem->bias.type))
        return "the bias's type does not go with D's";
    if (problem->has_aux && !cx_has_mask(problem) && !fits_beside_d(problem, problem->aux.type))
        return "the auxiliary matrix's type does not go with D's";
    return nullptr;
}

cublasStatus_t cx_check_matmul_types(const cx_call *call, cx_matmul_problem *problem, int compute_type) {
    cudaDataType real_sum_type = CUDA_R_32F;
    if (compute_type < CUBLAS_COMPUTE_16F || !cx_read_compute_type(compute_type, &real_sum_type, &problem->precision))
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: the compute type is %d, which is not a cublasComputeType_t",
                       call->routine, compute_type);
    if (!takes_matrices(problem) || !sums_in(problem, real_sum_type))
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: A (%s), B (%s), C (%s), D (%s) and sums in %s do not go together", call->routine,
                       cx_type_name(problem->a.type), cx_type_name(problem->b.type), cx_type_name(problem->c.type),
                       cx_type_name(problem->d.type), cx_type_name(real_sum_type));
    const cudaDataType wanted = scalar_type_for(problem->d.type, real_sum_type);
    if (problem->scalar_type != wanted)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the scale type is %s, but with these types must be %s",
                       call->routine, cx_type_name(problem->scalar_type), cx_type_name(wanted));
    const bool scales_aux = problem->aux.scales.address || problem->aux.amax;
    if (!CUBLASX_IS_FP8(problem->a.type) &&
        (problem->a.scales.address || problem->b.scales.address || problem->c.scales.address ||
         problem->d.scales.address || problem->d.amax || scales_aux))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: scale and amax pointers need fp8 inputs", call->routine);
    if (scales_aux && !(problem->has_aux && problem->activation == CX_GELU))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: an auxiliary scale or amax needs a GELU_AUX epilogue",
                       call->routine);
    const char *fault = fault_of_epilogue(problem);
    return fault ? cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: %s", call->routine, fault) : CUBLAS_STATUS_SUCCESS;
}

static bool accepts_typed(const cx_call *call, const cx_matmul_problem *problem, const char *name,
                          const cx_typed_matrix *matrix, int64_t rows, int64_t columns) {
    return rows == 0 || columns == 0 ||
           (cx_accepts_view(call, name, matrix->view, matrix->type, rows, columns, problem->batch) &&
            (((uintptr_t)matrix->scales.address | (uintptr_t)matrix->amax) % sizeof(float) == 0 ||
             cx_refuse_because(call, name, "has a scale or amax pointer that is not aligned for a float")));
}

static bool accepts_bias(const cx_call *call, const cx_matmul_problem *problem) {
    const int64_t length = problem->bias_role == CX_SUMS_OF_B ? problem->n : problem->m,
                  stride = problem->bias.view.stride;
    if (problem->bias_role > CX_ADDED_BIAS && problem->batch > 1 && stride < length && stride > -length)
        return cx_refuse(call, "the bias's batch stride", stride, "be at least the gradient's length");
    return accepts_typed(call, problem, "the bias", &problem->bias, length, 1);
}

static bool accepts_aux(const cx_call *call, const cx_matmul_problem *problem) {
    const char *name = "the auxiliary matrix";
    if (!cx_has_mask(problem))
        return accepts_typed(call, problem, name, &problem->aux, problem->m, problem->n);
    return cx_accepts_pointer(call, name, problem->aux.view.address, CUDA_R_32I) &&
           cx_accepts_view(call, name, problem->aux.view, CUDA_R_8I, problem->m / 8 + 1, problem->n, problem->batch);
}

/* A null C leaves it out, which takes a beta of zero. */
static bool accepts_c(const cx_call *call, const cx_matmul_problem *problem) {
    const cx_matrix *c = &problem->c.view, *d = &problem->d.view;
    if (cx_is_known_zero(call, problem->beta, problem->scalar_type) || (call->device_scalars && !c->address))
        return true;
    if (c->address == d->address && problem->c.type == problem->d.type &&
        !cx_lie_alike(*c, *d, problem->m, problem->n, problem->batch))
        return cx_refuse_because(call, "C", "is also D, so it must have D's layout");
    return accepts_typed(call, problem, "C", &problem->c, problem->m, problem->n);
}

bool cx_accepts_matmul(const cx_call *call, const cx_matmul_problem *problem, const char *const names[3]) {
    const int64_t m = problem->m, n = problem->n, k = problem->k;
    if (problem->batch == 0)
        return true;
    if (!cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) ||
        !cx_accepts_scalar(call, "beta", problem->beta, problem->scalar_type))
        return false;
    const bool has_outputs = m && n,
               multiplies = has_outputs && !cx_is_known_zero(call, problem->alpha, problem->scalar_type);
    return (!(multiplies || problem->bias_role == CX_SUMS_OF_A) ||
            accepts_typed(call, problem, names[0], &problem->a, m, k)) &&
           (!(multiplies || problem->bias_role == CX_SUMS_OF_B) ||
            accepts_typed(call, problem, names[1], &problem->b, n, k)) &&
           accepts_typed(call, problem, names[2], &problem->d, m, n) && accepts_c(call, problem) &&
           (!problem->bias_role || accepts_bias(call, problem)) &&
           (!problem->has_aux || !has_outputs || accepts_aux(call, problem));
}
