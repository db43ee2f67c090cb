/* From cublasLtMatmul's descriptors to a cx_matmul_problem. */
#include <inttypes.h>

#include "abi/lt/lt.h"
#include "report/report.h"

enum { MASK_ALIGNMENT_BITS = 128 };

static const struct {
    cublasLtEpilogue_t epilogue;
    cx_activation activation;
    cx_bias_role bias_role;
    bool has_aux;
} epilogues[] = {
    {CUBLASLT_EPILOGUE_DEFAULT, CX_NO_ACTIVATION, CX_NO_BIAS, false},
    {CUBLASLT_EPILOGUE_BIAS, CX_NO_ACTIVATION, CX_ADDED_BIAS, false},
    {CUBLASLT_EPILOGUE_RELU, CX_RELU, CX_NO_BIAS, false},
    {CUBLASLT_EPILOGUE_RELU_BIAS, CX_RELU, CX_ADDED_BIAS, false},
    {CUBLASLT_EPILOGUE_RELU_AUX, CX_RELU, CX_NO_BIAS, true},
    {CUBLASLT_EPILOGUE_RELU_AUX_BIAS, CX_RELU, CX_ADDED_BIAS, true},
    {CUBLASLT_EPILOGUE_GELU, CX_GELU, CX_NO_BIAS, false},
    {CUBLASLT_EPILOGUE_GELU_BIAS, CX_GELU, CX_ADDED_BIAS, false},
    {CUBLASLT_EPILOGUE_GELU_AUX, CX_GELU, CX_NO_BIAS, true},
    {CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CX_GELU, CX_ADDED_BIAS, true},
    {CUBLASLT_EPILOGUE_DRELU, CX_RELU_SLOPE, CX_NO_BIAS, true},
    {CUBLASLT_EPILOGUE_DRELU_BGRAD, CX_RELU_SLOPE, CX_SUMS_OF_D, true},
    {CUBLASLT_EPILOGUE_DGELU, CX_GELU_SLOPE, CX_NO_BIAS, true},
    {CUBLASLT_EPILOGUE_DGELU_BGRAD, CX_GELU_SLOPE, CX_SUMS_OF_D, true},
    {CUBLASLT_EPILOGUE_BGRADA, CX_NO_ACTIVATION, CX_SUMS_OF_A, false},
    {CUBLASLT_EPILOGUE_BGRADB, CX_NO_ACTIVATION, CX_SUMS_OF_B, false},
};

static cublasStatus_t read_matrices(const cx_call *call, const cx_lt_descriptors *given, cx_matmul_problem *problem) {
    static const char *const names[] = {"A", "B", "C", "D"};
    const cx_lt_matmul *matmul = given->operation;
    cx_lt_matrix read[CX_LT_AUX];
    for (int which = CX_LT_A; which <= CX_LT_D; which++) {
        const void *layout = given->layouts[which == CX_LT_C && !given->layouts[which] ? CX_LT_D : which];
        const cublasStatus_t status = cx_lt_read_layout(
            call, names[which], layout, which < CX_LT_C ? matmul->operations[which] : CUBLAS_OP_N, &read[which]);
        if (status)
            return status;
    }
    const int64_t m = read[CX_LT_D].rows, n = read[CX_LT_D].columns, k = read[CX_LT_A].columns,
                  batch = read[CX_LT_D].batch;
    if (!cx_lt_has_shape(call, "op(A)", &read[CX_LT_A], m, k, batch) ||
        !cx_lt_has_shape(call, "op(B)", &read[CX_LT_B], k, n, batch) ||
        !cx_lt_has_shape(call, "C", &read[CX_LT_C], m, n, batch))
        return CUBLAS_STATUS_INVALID_VALUE;
    *problem = (cx_matmul_problem){m,
                                   n,
                                   k,
                                   batch,
                                   read[CX_LT_A].matrix,
                                   read[CX_LT_B].matrix,
                                   read[CX_LT_C].matrix,
                                   read[CX_LT_D].matrix,
                                   .scalar_type = (cudaDataType)matmul->scale_type};
    problem->b.view = cx_transposed(problem->b.view);
    return CUBLAS_STATUS_SUCCESS;
}

/* The types that NVIDIA's library takes where none is set. */
static cudaDataType usual_aux_type(const cx_matmul_problem *problem) {
    return CUBLASX_IS_FP8(problem->d.type) ? problem->c.type : problem->d.type;
}

static cudaDataType usual_bias_type(const cx_matmul_problem *problem) {
    const cudaDataType type = usual_aux_type(problem);
    return CUBLASX_IS_FP8(problem->a.type) && !CUBLASX_IS_16BIT(type) ? CUDA_R_16BF
           : type == CUDA_R_8I                                        ? CUDA_R_32F
                                                                      : type;
}

static cublasStatus_t read_aux(const cx_call *call, const cx_lt_matmul *matmul, cx_matmul_problem *problem) {
    const bool is_mask = cx_has_mask(problem);
    const int64_t ld = matmul->aux_ld, stride = problem->batch > 1 ? matmul->aux_stride : 0, per_step = is_mask ? 8 : 1;
    if (ld < problem->m || (is_mask && (ld | stride) % MASK_ALIGNMENT_BITS))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                       "%s: the auxiliary leading dimension (%" PRId64 ") must be at least D's rows (%" PRId64 ")%s",
                       call->routine, ld, problem->m, is_mask ? ", and like its batch stride a multiple of 128" : "");
    problem->aux.view = (cx_matrix){matmul->aux, .row_step = 1, .column_step = problem->n > 1 ? ld / per_step : 0,
                                    .stride = stride / per_step};
    problem->aux.type = matmul->aux_type == CX_LT_UNSET ? usual_aux_type(problem) : (cudaDataType)matmul->aux_type;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t read_epilogue(const cx_call *call, const cx_lt_descriptors *given, cx_matmul_problem *problem) {
    const cx_lt_matmul *matmul = given->operation;
    size_t row = 0;
    while ((int)epilogues[row].epilogue != matmul->epilogue) {
        if (++row == sizeof epilogues / sizeof *epilogues)
            return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the epilogue is %d, which is not a cublasLtEpilogue_t",
                           call->routine, matmul->epilogue);
    }
    problem->activation = epilogues[row].activation;
    problem->bias_role = epilogues[row].bias_role;
    problem->has_aux = epilogues[row].has_aux;
    if ((problem->bias_role || problem->has_aux) &&
        ((const cx_lt_layout *)given->layouts[CX_LT_D])->order != CUBLASLT_ORDER_COL)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: a bias or an auxiliary matrix needs a column-major D; swap A with B, or use a plan",
                       call->routine);
    problem->bias.view =
        (cx_matrix){matmul->bias, .row_step = 1, .stride = problem->batch > 1 ? matmul->bias_stride : 0};
    problem->bias.type = matmul->bias_type == CX_LT_UNSET ? usual_bias_type(problem) : (cudaDataType)matmul->bias_type;
    return problem->has_aux ? read_aux(call, matmul, problem) : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t read_scales(const cx_call *call, const cx_lt_matmul *matmul, cx_matmul_problem *problem) {
    static const char *const names[] = {"A", "B", "C", "D", "EPILOGUE_AUX", "D_OUT"};
    cx_typed_matrix *const scaled[] = {&problem->a, &problem->b, &problem->c, &problem->d, &problem->aux};
    for (int which = 0; which < CX_LT_SCALED_COUNT; which++) {
        const int mode = matmul->scale_modes[which];
        const bool is_vector =
            mode == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F && which <= CX_LT_B && problem->batch <= 1;
        if ((mode && !is_vector) || (which == CX_LT_D_OUT && matmul->scales[which]))
            return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                           "%s: %s_SCALE_MODE is %d, but cublasx implements only one scale for a matrix, or without a "
                           "batch one for each row of op(A) and column of op(B)",
                           call->routine, names[which], mode);
        if (which != CX_LT_D_OUT)
            scaled[which]->scales = (cx_scales){matmul->scales[which], is_vector};
    }
    problem->d.amax = matmul->d_amax;
    problem->aux.amax = matmul->aux_amax;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t read_settings(cx_call *call, const cx_lt_matmul *matmul) {
    const char *lacking = matmul->operations[CX_LT_C] != CUBLAS_OP_N   ? "a transposed C"
                          : matmul->fill_mode != CUBLAS_FILL_MODE_FULL ? "a fill mode"
                          : matmul->alpha_stride                       ? "a batch of alphas"
                          : matmul->emulation                          ? "an emulation descriptor"
                                                                       : nullptr;
    if (lacking)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: cublasx does not implement %s", call->routine, lacking);
    call->allows_rough_sums = matmul->fast_sums;
    call->most_multiprocessors = matmul->multiprocessors;
    return cx_accepts_size(call, "SM_COUNT_TARGET", matmul->multiprocessors)
               ? cx_lt_read_pointer_mode(call, matmul->pointer_mode)
               : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cx_lt_read_matmul(const cx_lt_descriptors *given, cx_call *call, cx_matmul_problem *problem) {
    const cx_lt_matmul *matmul = given->operation;
    cublasStatus_t status = cx_lt_check_handle(call->routine, given->handle);
    if (status)
        return status;
    if (!cx_lt_is_a(&cx_lt_matmuls, call->routine, "the operation", matmul))
        return CUBLAS_STATUS_INVALID_VALUE;
    status = read_matrices(call, given, problem);
    if (!status)
        status = read_settings(call, matmul);
    if (!status)
        status = read_epilogue(call, given, problem);
    if (!status)
        status = read_scales(call, matmul, problem);
    return status ? status : cx_check_matmul_types(call, problem, matmul->compute_type);
}

cublasStatus_t cx_lt_multiply(const cx_lt_descriptors *given, const cx_lt_operands *operands,
                              const cublasLtMatmulAlgo_t *algorithm, cx_workspace workspace) {
    cx_call call = {.routine = "cublasLtMatmul", .queue.stream = operands->stream, .workspace = workspace};
    cx_matmul_problem problem;
    cublasStatus_t status = cx_lt_read_matmul(given, &call, &problem);
    if (!status)
        status = cx_lt_read_algorithm(&call, algorithm);
    if (status)
        return status;
    problem.alpha = operands->alpha;
    problem.beta = operands->beta;
    problem.a.view.address = operands->addresses[CX_LT_A];
    problem.b.view.address = operands->addresses[CX_LT_B];
    problem.c.view.address = operands->addresses[CX_LT_C];
    problem.d.view.address = operands->addresses[CX_LT_D];
    if (!cx_accepts_matmul(&call, &problem, (const char *[]){"A", "B", "D"}))
        return CUBLAS_STATUS_INVALID_VALUE;
    cx_log_matmul(&call, &problem, "native");
    status = cx_current_context(&call.queue.context);
    return status ? status : cx_run_matmul(&call, &problem);
}
