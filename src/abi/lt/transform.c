/* cublasLtMatrixTransform: C = alpha op(A) + beta op(B). */
#include "abi/lt/lt.h"
#include "report/report.h"

static bool is_real(cudaDataType type) {
    return type == CUDA_R_8I || type == CUDA_R_32I || (CUBLASX_IS_ELEMENT(type) && !CUBLASX_IS_COMPLEX(type));
}

static cublasStatus_t check_type(const cx_call *call, const char *name, cudaDataType type, cudaDataType scale_type) {
    if (CUBLASX_IS_COMPLEX(scale_type) ? type == scale_type : is_real(type) && is_real(scale_type))
        return CUBLAS_STATUS_SUCCESS;
    return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                   "%s: %s (%s) and the scale type (%s) must both be real, or of one complex type", call->routine, name,
                   cx_type_name(type), cx_type_name(scale_type));
}

/* A term is left out where its factor is zero, or is on the device and the matrix is null. */
static cublasStatus_t read_term(const cx_call *call, const cx_lt_descriptors *given, const cx_lt_operands *operands,
                                int which, cx_conversion *sum) {
    const cx_lt_transform *transform = given->operation;
    const cudaDataType scale_type = (cudaDataType)transform->scale_type;
    const char *name = which ? "op(B)" : "op(A)";
    const void *factor = which ? operands->beta : operands->alpha, *address = operands->addresses[which];
    cx_typed_matrix *term = which ? &sum->b : &sum->a;
    *term = sum->c;
    if (!factor && !address)
        return CUBLAS_STATUS_SUCCESS;
    if (!cx_accepts_scalar(call, which ? "beta" : "alpha", factor, scale_type))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (cx_is_known_zero(call, factor, scale_type) || (call->device_scalars && !address))
        return CUBLAS_STATUS_SUCCESS;
    cx_lt_matrix read;
    cublasStatus_t status =
        cx_lt_read_layout(call, which ? "B" : "A", given->layouts[which], transform->operations[which], &read);
    if (!status)
        status = check_type(call, name, read.matrix.type, scale_type);
    if (status)
        return status;
    *term = read.matrix;
    term->view.address = address;
    *(which ? &sum->beta : &sum->alpha) = cx_scalar_from(call, factor, scale_type);
    const bool is_good = cx_lt_has_shape(call, name, &read, sum->m, sum->n, sum->batch) &&
                         (!(sum->m && sum->n && sum->batch) ||
                          cx_accepts_view(call, name, term->view, term->type, sum->m, sum->n, sum->batch)) &&
                         (address != sum->c.view.address ||
                          (cx_size_of(term->type) == cx_size_of(sum->c.type) &&
                           cx_lie_alike(term->view, sum->c.view, sum->m, sum->n, sum->batch)) ||
                          cx_refuse_because(call, name, "is also C, so it must have C's layout"));
    return is_good ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cx_lt_transform_matrices(const cx_lt_descriptors *given, const cx_lt_operands *operands) {
    cx_call call = {.routine = "cublasLtMatrixTransform", .queue.stream = operands->stream};
    const cx_lt_transform *transform = given->operation;
    cublasStatus_t status = cx_lt_check_handle(call.routine, given->handle);
    if (status)
        return status;
    if (!cx_lt_is_a(&cx_lt_transforms, call.routine, "the operation", transform))
        return CUBLAS_STATUS_INVALID_VALUE;
    cx_lt_matrix c;
    status = cx_lt_read_layout(&call, "C", given->layouts[CX_LT_C], CUBLAS_OP_N, &c);
    if (!status)
        status = check_type(&call, "C", c.matrix.type, (cudaDataType)transform->scale_type);
    if (!status)
        status = cx_lt_read_pointer_mode(&call, transform->pointer_mode);
    if (status)
        return status;
    const cx_scalar zero = {.type = (uint8_t)transform->scale_type};
    cx_conversion sum = {c.rows, c.columns, c.batch, .c = c.matrix, .alpha = zero, .beta = zero};
    sum.c.view.address = operands->addresses[CX_LT_C];
    if (sum.m && sum.n && sum.batch && !cx_accepts_view(&call, "C", sum.c.view, sum.c.type, sum.m, sum.n, sum.batch))
        return CUBLAS_STATUS_INVALID_VALUE;
    for (int which = CX_LT_A; which <= CX_LT_B && !status; which++)
        status = read_term(&call, given, operands, which, &sum);
    if (!status)
        status = cx_current_context(&call.queue.context);
    return status ? status : cx_convert(&call, sum);
}
