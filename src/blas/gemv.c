#include "blas/scalars.h"
#include "blas/shapes.h"

bool cx_gemv_takes_types(const cx_problem *problem) {
    return CUBLASX_VECTOR_FITS(problem->matrix_type, problem->vector_type) && cx_scalar_fits_vectors(problem);
}

static int64_t x_length(const cx_problem *problem) {
    return problem->trans == CUBLAS_OP_N ? problem->n : problem->m;
}

/* As in Netlib, an empty matrix leaves y alone, whatever beta is. */
static bool is_empty(const cx_problem *problem) {
    return problem->m == 0 || problem->n == 0;
}

bool cx_gemv_accepts(const cx_call *call, const cx_problem *problem) {
    if (!cx_accepts_operation(call, "trans", problem->trans) || !cx_accepts_size(call, "m", problem->m) ||
        !cx_accepts_size(call, "n", problem->n))
        return false;
    if (is_empty(problem))
        return true;
    if (problem->lda < problem->m)
        return cx_refuse(call, "lda", problem->lda, "be at least m, the number of rows");
    if (problem->incy == 0)
        return cx_refuse(call, "incy", 0, "not be zero");
    if (!cx_accepts_scalar(call, "alpha", problem->alpha, problem->scalar_type) ||
        !cx_accepts_scalar(call, "beta", problem->beta, problem->scalar_type))
        return false;
    if (!cx_is_known_zero(call, problem->alpha, problem->scalar_type) &&
        !(cx_accepts_matrix(call, "A", problem->A, problem->matrix_type, problem->m, problem->n, problem->lda) &&
          cx_accepts_vector(call, "x", problem->x, problem->vector_type, x_length(problem), problem->incx)))
        return false;
    return cx_accepts_vector(call, "y", problem->y, problem->vector_type, cx_gemv_outputs(problem), problem->incy);
}

cublasStatus_t cx_launch_gemv(const cx_queue *queue, cudaDataType matrix_type, bool transposed,
                              cx_gemv_params *params) {
    const cx_device *device = &queue->context->device;
    const size_t bytes = cx_size_of(matrix_type);
    const uint32_t tall_blocks = transposed ? 0 : cx_shape_gemv_tall(device, bytes, params);
    if (tall_blocks)
        return cx_launch(queue, cx_gemv_tall_kernel(matrix_type, false), params, tall_blocks);
    const void *kernel = transposed ? cx_gemv_t_kernel(matrix_type, cx_shape_gemv_t(device, bytes, params))
                                    : cx_gemv_n_kernel(matrix_type, cx_shape_gemv_n(device, bytes, params));
    return cx_launch_sums(queue, kernel, params, &params->exchange, transposed ? params->n : params->m,
                          cx_size_of(cx_compute_type(matrix_type)));
}

cublasStatus_t cx_run_gemv(const cx_call *call, const cx_problem *given) {
    if (is_empty(given))
        return CUBLAS_STATUS_SUCCESS;
    cx_problem problem = *given;
    if (cx_is_known_zero(call, problem.alpha, problem.scalar_type)) {
        if (cx_is_known_one(call, problem.beta, problem.scalar_type))
            return CUBLAS_STATUS_SUCCESS;
        /* Only y is touched, and A's sizes were not checked: any matrix with as many outputs will do. */
        problem.m = problem.lda = cx_gemv_outputs(given);
        problem.n = 1;
        problem.trans = CUBLAS_OP_N;
        problem.A = problem.x = problem.y;
        problem.matrix_type = problem.vector_type;
    }
    /* A stride that is never taken may be any number, and must not reach the kernels' arithmetic. */
    const int64_t incx = x_length(&problem) > 1 ? problem.incx : 1,
                  incy = cx_gemv_outputs(&problem) > 1 ? problem.incy : 1;
    cx_gemv_params params = {
        .A = problem.A,
        .x = cx_first_element(problem.x, problem.vector_type, x_length(&problem), incx),
        .y = cx_first_element(problem.y, problem.vector_type, cx_gemv_outputs(&problem), incy),
        .m = problem.m,
        .n = problem.n,
        .lda = problem.n > 1 ? problem.lda : 0,
        .incx = incx,
        .incy = incy,
        .alpha = cx_scalar_from(call, problem.alpha, problem.scalar_type),
        .beta = cx_scalar_from(call, problem.beta, problem.scalar_type),
        .vector_type = (uint8_t)problem.vector_type,
        .conjugate = problem.trans == CUBLAS_OP_C,
    };
    return cx_launch_gemv(&call->queue, problem.matrix_type, problem.trans != CUBLAS_OP_N, &params);
}
