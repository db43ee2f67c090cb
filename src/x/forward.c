#include "x/forward.h"

#include "blas/operands.h"

/* cuBLAS has nothing for fp8 vectors. With 16-bit ones its alpha is float and its results are 16-bit. */
static bool takes_alpha(const cx_problem *p) {
    return !CUBLASX_IS_FP8(p->vector_type) && p->scalar_type == cx_compute_type(p->vector_type);
}

static bool takes_result(const cx_problem *p) {
    return !CUBLASX_IS_FP8(p->vector_type) && (!CUBLASX_IS_16BIT(p->vector_type) || p->scalar_type == p->vector_type);
}

bool cx_forward_gemv(cx_forwarding *to, const cx_problem *p) {
    if (p->matrix_type != p->vector_type || !takes_alpha(p))
        return false;
#define GEMV(function)                                                                                                 \
    CX_FORWARD(function, p->trans, p->m, p->n, p->alpha, p->A, p->lda, p->x, p->incx, p->beta, (void *)p->y, p->incy)
#define BATCH_OF_ONE(function)                                                                                         \
    CX_FORWARD(function, p->trans, p->m, p->n, p->alpha, p->A, p->lda, 0, p->x, p->incx, 0, p->beta, (void *)p->y,     \
               p->incy, 0, 1)
    switch (p->matrix_type) {
    case CUDA_R_32F: return GEMV(cublasSgemv_v2_64);
    case CUDA_R_64F: return GEMV(cublasDgemv_v2_64);
    case CUDA_C_32F: return GEMV(cublasCgemv_v2_64);
    case CUDA_C_64F: return GEMV(cublasZgemv_v2_64);
    case CUDA_R_16F: return BATCH_OF_ONE(cublasHSHgemvStridedBatched_64);
    default: return BATCH_OF_ONE(cublasTSTgemvStridedBatched_64);
    }
}

bool cx_forward_axpy(cx_forwarding *to, const cx_problem *p) {
    const cudaDataType type = p->vector_type;
    return takes_alpha(p) && CX_FORWARD(cublasAxpyEx_64, p->n, p->alpha, p->scalar_type, p->x, type, p->incx,
                                        (void *)p->y, type, p->incy, p->scalar_type);
}

#define DOT(function)                                                                                                  \
    CX_FORWARD(function, p->n, p->x, p->vector_type, p->incx, p->y, p->vector_type, p->incy, p->result,                \
               p->scalar_type, cx_compute_type(p->vector_type))

bool cx_forward_dotu(cx_forwarding *to, const cx_problem *p) {
    return takes_result(p) && DOT(cublasDotEx_64);
}

bool cx_forward_dot(cx_forwarding *to, const cx_problem *p) {
    return CUBLASX_IS_COMPLEX(p->vector_type) ? DOT(cublasDotcEx_64) : cx_forward_dotu(to, p);
}

bool cx_forward_nrm2(cx_forwarding *to, const cx_problem *p) {
    return takes_result(p) && CX_FORWARD(cublasNrm2Ex_64, p->n, p->x, p->vector_type, p->incx, p->result,
                                         p->scalar_type, cx_compute_type(p->scalar_type));
}

bool cx_forward_scal(cx_forwarding *to, const cx_problem *p) {
    void *x = (void *)p->x;
    if (p->vector_type == CUDA_C_32F && p->scalar_type == CUDA_R_32F)
        return CX_FORWARD(cublasCsscal_v2_64, p->n, p->alpha, x, p->incx);
    if (p->vector_type == CUDA_C_64F && p->scalar_type == CUDA_R_64F)
        return CX_FORWARD(cublasZdscal_v2_64, p->n, p->alpha, x, p->incx);
    return takes_alpha(p) &&
           CX_FORWARD(cublasScalEx_64, p->n, p->alpha, p->scalar_type, x, p->vector_type, p->incx, p->scalar_type);
}

bool cx_forward_copy(cx_forwarding *to, const cx_problem *p) {
    return !CUBLASX_IS_FP8(p->vector_type) &&
           CX_FORWARD(cublasCopyEx_64, p->n, p->x, p->vector_type, p->incx, (void *)p->y, p->vector_type, p->incy);
}
