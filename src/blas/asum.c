/* asum, iamax and iamin. */
#include "blas/arguments.h"
#include "blas/level1.h"

static cx_problem problem_of(const cx_arguments *given, cudaDataType result_type) {
    return (cx_problem){.n = given->n,
                        .x = given->x,
                        .incx = given->incx,
                        .result = (void *)given->result,
                        .vector_type = given->type,
                        .scalar_type = result_type};
}

static cudaDataType index_type(const cx_arguments *given) {
    return given->has_short_index ? CUDA_R_32I : CUDA_R_64I;
}

/* Their arguments are checked as nrm2's are. */
static bool accepts_asum(const cx_call *call, const cx_arguments *given) {
    const cx_problem problem = problem_of(given, cx_real_type(given->type));
    return cx_nrm2.accepts(call, &problem);
}

static bool accepts_iamax(const cx_call *call, const cx_arguments *given) {
    const cx_problem problem = problem_of(given, index_type(given));
    return cx_nrm2.accepts(call, &problem);
}

static cublasStatus_t reduce(const cx_call *call, cx_reduction reduction, bool seeks_least, cx_problem problem) {
    if (problem.n <= 0 || problem.incx <= 0)
        return cx_run_reduction(call, &reduction, &problem, nullptr);
    return cx_run_reduction(call, &reduction, &problem,
                            &(cx_reduce_params){.vectors = cx_vectors_of(&problem), .seeks_least = seeks_least});
}

CX_FLAT static cublasStatus_t run_asum(const cx_call *call, const cx_arguments *given) {
    return reduce(call, (cx_reduction){cx_asum_kernel, CX_SUM_OF_REALS}, false,
                  problem_of(given, cx_real_type(given->type)));
}

CX_FLAT static cublasStatus_t run_iamax(const cx_call *call, const cx_arguments *given) {
    return reduce(call, (cx_reduction){cx_iamax_kernel, CX_BEST_ELEMENT}, given->traits & CX_LEAST,
                  problem_of(given, index_type(given)));
}

const cx_family cx_asum = {accepts_asum, run_asum}, cx_iamax = {accepts_iamax, run_iamax};
