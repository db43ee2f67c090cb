/* Where each routine on whole matrices goes, and which problems `fastest` keeps for our kernels: those of the kinds
 * that measured faster on an H100. */
#include "blas/level3/shapes.h"
#include "x/matrix_serve.h"

enum {
    MEASURED_MAJOR = 9,
    THIN_SIDE = 16,
    SMALL_SIDE = 128,
    LAUNCH_BOUND_TERMS = 1 << 24, /* of a product that takes about as long as cuBLAS needs to launch it */
    LAUNCH_BOUND_HALF_SIDE = 1024,
    LAUNCH_BOUND_BYTES = 1 << 22
};

/* The greatest power of two, up to a pack, that divides the address of every column of A and B. */
static uint64_t alignment_of(const cx_matrix_problem *problem) {
    const cx_matrix_argument *A = &problem->A, *B = &problem->B;
    const uint64_t steps = (uint64_t)(A->ld | A->stride | B->ld | B->stride) * cx_size_of(problem->input_type);
    const uint64_t places =
        steps | (problem->indirect ? 0 : (uintptr_t)A->address | (uintptr_t)B->address) | CX_PACK_BYTES;
    return places & -places;
}

/* A shorter side costs about as much. */
static double tiled(int64_t size) {
    return (double)cx_max(size, CX_WARP_ROWS);
}

static bool is_few_tokens(const cx_matrix_problem *problem) {
    return problem->n <= THIN_SIDE && problem->A.operation != CUBLAS_OP_N && problem->B.operation == CUBLAS_OP_N;
}

static bool is_gemm_faster(const cx_call *call, const cx_matrix_problem *problem) {
    const int64_t shorter = cx_min(problem->m, problem->n),
                  longest = cx_max(cx_max(problem->m, problem->n), problem->k);
    const bool is_single = problem->batch == 1, is_aligned = alignment_of(problem) == CX_PACK_BYTES;
    if ((shorter <= 1 && is_single) || longest <= THIN_SIDE)
        return true;
    if (call->queue.context->device.major != MEASURED_MAJOR)
        return false;
    if (tiled(problem->m) * tiled(problem->n) * tiled(problem->k) * (double)problem->batch <= LAUNCH_BOUND_TERMS)
        return true;
    switch (problem->input_type) {
    case CUDA_R_8I: return problem->output_type == CUDA_R_32I;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return is_single && (longest <= LAUNCH_BOUND_HALF_SIDE || (is_aligned && is_few_tokens(problem)) ||
                             (alignment_of(problem) < 4 && shorter > SMALL_SIDE));
    case CUDA_R_32F:
    case CUDA_C_32F: return !cx_allows_tf32(call, problem) && is_aligned;
    case CUDA_R_64F: return shorter <= THIN_SIDE && is_aligned;
    default: return false;
    }
}

static bool is_geam_faster(const cx_call *call, const cx_matrix_problem *problem) {
    const double bytes = (double)problem->m * (double)problem->n * (double)cx_size_of(problem->input_type);
    return call->queue.context->device.major == MEASURED_MAJOR && bytes <= LAUNCH_BOUND_BYTES;
}

static bool is_trsm_faster(const cx_call *call, const cx_matrix_problem *problem) {
    return call->queue.context->device.major == MEASURED_MAJOR &&
           (problem->side == CUBLAS_SIDE_LEFT
                ? problem->n == 1 && problem->m > SMALL_SIDE
                : problem->n > SMALL_SIDE / 2 && cx_max(problem->m, problem->n) <= SMALL_SIDE);
}

const cx_matrix_route cx_gemm_route = {&cx_gemm, cx_forward_gemm, is_gemm_faster};
const cx_matrix_route cx_batched_gemv_route = {&cx_batched_gemv, nullptr, nullptr};
const cx_matrix_route cx_geam_route = {&cx_geam, cx_forward_geam, is_geam_faster};
const cx_matrix_route cx_trsm_route = {&cx_trsm, cx_forward_trsm, is_trsm_faster};
