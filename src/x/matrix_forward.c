#include "x/matrix_forward.h"

#include "blas/types.h"

static cublasComputeType_t compute_type_of(const cx_matrix_problem *p) {
    switch (cx_real_type(p->scalar_type)) {
    case CUDA_R_16F: return CUBLAS_COMPUTE_16F;
    case CUDA_R_32I: return CUBLAS_COMPUTE_32I;
    case CUDA_R_64F: return CUBLAS_COMPUTE_64F;
    default:
        return p->precision == CX_TF32_ALLOWED     ? CUBLAS_COMPUTE_32F_FAST_TF32
               : p->precision == CX_FULL_PRECISION ? CUBLAS_COMPUTE_32F_PEDANTIC
                                                   : CUBLAS_COMPUTE_32F;
    }
}

bool cx_forward_gemm(cx_forwarding *to, const cx_matrix_problem *p) {
    /* cuBLAS takes narrow scalars only where it also sums in half, which the X API never does. */
    if (CUBLASX_IS_NARROW(p->scalar_type) && p->precision != CX_HALF_SUMS_ALLOWED)
        return false;
    const cx_matrix_argument *A = &p->A, *B = &p->B, *C = &p->C;
    const cudaDataType in = p->input_type, out = p->output_type;
    const cublasComputeType_t compute = compute_type_of(p);
    if (p->indirect)
        return CX_FORWARD(cublasGemmBatchedEx_64, A->operation, B->operation, p->m, p->n, p->k, p->alpha, A->address,
                          in, A->ld, B->address, in, B->ld, p->beta, C->address, out, C->ld, p->batch, compute,
                          CUBLAS_GEMM_DEFAULT);
    if (p->batch != 1)
        return CX_FORWARD(cublasGemmStridedBatchedEx_64, A->operation, B->operation, p->m, p->n, p->k, p->alpha,
                          A->address, in, A->ld, A->stride, B->address, in, B->ld, B->stride, p->beta,
                          (void *)C->address, out, C->ld, C->stride, p->batch, compute, CUBLAS_GEMM_DEFAULT);
    return CX_FORWARD(cublasGemmEx_64, A->operation, B->operation, p->m, p->n, p->k, p->alpha, A->address, in, A->ld,
                      B->address, in, B->ld, p->beta, (void *)C->address, out, C->ld, compute, CUBLAS_GEMM_DEFAULT);
}

#define BY_TYPE(call, S, D, C, Z)                                                                                      \
    (p->input_type == CUDA_R_32F   ? call(S)                                                                           \
     : p->input_type == CUDA_R_64F ? call(D)                                                                           \
     : p->input_type == CUDA_C_32F ? call(C)                                                                           \
                                   : call(Z))

bool cx_forward_geam(cx_forwarding *to, const cx_matrix_problem *p) {
#define GEAM(function)                                                                                                 \
    CX_FORWARD(function, p->A.operation, p->B.operation, p->m, p->n, p->alpha, p->A.address, p->A.ld, p->beta,         \
               p->B.address, p->B.ld, (void *)p->C.address, p->C.ld)
    return BY_TYPE(GEAM, cublasSgeam_64, cublasDgeam_64, cublasCgeam_64, cublasZgeam_64);
}

bool cx_forward_trsm(cx_forwarding *to, const cx_matrix_problem *p) {
#define TRSM_ARGUMENTS                                                                                                 \
    p->side, p->uplo, p->A.operation, p->diag, p->m, p->n, p->alpha, p->A.address, p->A.ld, (void *)p->C.address,      \
        p->C.ld
#define TRSM(function) CX_FORWARD(function, TRSM_ARGUMENTS)
#define BATCHED_TRSM(function) CX_FORWARD(function, TRSM_ARGUMENTS, p->batch)
    return p->indirect ? BY_TYPE(BATCHED_TRSM, cublasStrsmBatched_64, cublasDtrsmBatched_64, cublasCtrsmBatched_64,
                                 cublasZtrsmBatched_64)
                       : BY_TYPE(TRSM, cublasStrsm_v2_64, cublasDtrsm_v2_64, cublasCtrsm_v2_64, cublasZtrsm_v2_64);
}
