#include "blas/level3/arguments.h"

bool cx_has_one_wide_type(const cx_matrix_problem *problem) {
    return CUBLASX_IS_WIDE(problem->input_type) && problem->output_type == problem->input_type &&
           problem->scalar_type == problem->input_type;
}

bool cx_allows_tf32(const cx_call *call, const cx_matrix_problem *problem) {
    /* The mode's higher bits are flags. */
    const unsigned mode = call->math_mode % CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH;
    return problem->precision == CX_TF32_ALLOWED ||
           (problem->precision == CX_BY_MATH_MODE &&
            (mode == CUBLAS_TF32_TENSOR_OP_MATH || mode == CUBLAS_TENSOR_OP_MATH));
}

/* cuBLAS still takes a cudaDataType here, as it did before release 11. */
bool cx_read_compute_type(int compute, cudaDataType *real_type, cx_precision *precision) {
    switch (compute) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: *real_type = CUDA_R_16F, *precision = CX_HALF_SUMS_ALLOWED; return true;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F: *real_type = CUDA_R_32F; return true;
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: *real_type = CUDA_R_32F, *precision = CX_FULL_PRECISION; return true;
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: *real_type = CUDA_R_32F, *precision = CX_TF32_ALLOWED; return true;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: *real_type = CUDA_R_64F; return true;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: *real_type = CUDA_R_32I; return true;
    default: return false;
    }
}

bool cx_accepts_ld(const cx_call *call, const char *name, const cx_matrix_argument *argument, int64_t rows,
                   int64_t columns) {
    return cx_accepts_leading(call, name, argument->ld, argument->operation == CUBLAS_OP_N ? rows : columns);
}

cx_matrix cx_view_of(const cx_matrix_problem *problem, const cx_matrix_argument *argument) {
    const cx_matrix stored = {.address = argument->address,
                              .row_step = 1,
                              .column_step = argument->ld,
                              .stride = argument->stride,
                              .indirect = problem->indirect,
                              .conjugate = argument->operation == CUBLAS_OP_C &&
                                           cx_size_of(problem->input_type) > cx_alignment_of(problem->input_type)};
    return argument->operation == CUBLAS_OP_N ? stored : cx_transposed(stored);
}

static double reach(int64_t count, int64_t step) {
    return (double)(count - 1) * fabs((double)step);
}

bool cx_accepts_view(const cx_call *call, const char *name, cx_matrix view, cudaDataType type, int64_t rows,
                     int64_t columns, int64_t batch) {
    const cudaDataType like_an_address = CUDA_R_64F;
    const double item = reach(rows, view.row_step) + reach(columns, view.column_step);
    return cx_accepts_pointer(call, name, view.address, view.indirect ? like_an_address : type) &&
           cx_accepts_extent(call, name, item + reach(batch, view.indirect ? 1 : view.stride), type);
}

cx_scalar cx_unit_scalar(cudaDataType type, int value) {
    cx_scalar scalar = {.type = (uint8_t)cx_compute_type(type)};
    if (type == CUDA_R_32I)
        scalar.bits[0] = (uint32_t)value;
    else
        cx_store_result(scalar.bits, cx_compute_type(type), (double[]){value, 0});
    return scalar;
}
