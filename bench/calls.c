#include "calls.h"

#include "fail.h"
#include "lt.h"
#include "matrices.h"
#include "routines.h"

/* One call's arguments. */
typedef struct {
    operation op;
    const void *alpha, *beta, *A;
    void *x, *y, *result;
} arguments;

/* The function for the case's type, by the name that a program would call. */
#define BY_TYPE(S, D, C, Z, ...)                                                                                       \
    (type == CUDA_R_32F   ? call->S(library->handle, __VA_ARGS__)                                                      \
     : type == CUDA_R_64F ? call->D(library->handle, __VA_ARGS__)                                                      \
     : type == CUDA_C_32F ? call->C(library->handle, __VA_ARGS__)                                                      \
                          : call->Z(library->handle, __VA_ARGS__))

static cublasOperation_t transposition(operation op) {
    return op == GEMV_N ? CUBLAS_OP_N : CUBLAS_OP_T;
}

static int columns_of(const workload *work) {
    return work->what.op == LANCZOS ? work->what.m : work->what.n;
}

static cublasStatus_t call_typed(const contestant *library, const workload *work, const arguments *a) {
    const cx_cublas_functions *call = &library->call;
    const cudaDataType type = work->what.type;
    const int m = work->what.m, inc = work->what.increment;
    switch (a->op) {
    case AXPY:
        return BY_TYPE(cublasSaxpy_v2, cublasDaxpy_v2, cublasCaxpy_v2, cublasZaxpy_v2, m, a->alpha, a->x, inc, a->y,
                       inc);
    case SCAL: return BY_TYPE(cublasSscal_v2, cublasDscal_v2, cublasCscal_v2, cublasZscal_v2, m, a->alpha, a->x, inc);
    case COPY: return BY_TYPE(cublasScopy_v2, cublasDcopy_v2, cublasCcopy_v2, cublasZcopy_v2, m, a->x, inc, a->y, inc);
    case DOT:
        return BY_TYPE(cublasSdot_v2, cublasDdot_v2, cublasCdotc_v2, cublasZdotc_v2, m, a->x, inc, a->y, inc,
                       a->result);
    case NRM2:
        return BY_TYPE(cublasSnrm2_v2, cublasDnrm2_v2, cublasScnrm2_v2, cublasDznrm2_v2, m, a->x, inc, a->result);
    default:
        return BY_TYPE(cublasSgemv_v2, cublasDgemv_v2, cublasCgemv_v2, cublasZgemv_v2, transposition(a->op), m,
                       columns_of(work), a->alpha, a->A, work->lda, a->x, inc, a->beta, a->y, inc);
    }
}

static cublasStatus_t call_narrow_gemv(const contestant *library, const workload *work, const arguments *a) {
    const cudaDataType type = work->what.type;
    const int inputs = (int)work->operands[OPERAND_X].length, outputs = (int)work->operands[OPERAND_Y].length,
              inc = work->what.increment;
    if (inc == 1)
        return library->call.cublasGemmEx(library->handle, transposition(a->op), CUBLAS_OP_N, outputs, 1, inputs,
                                          a->alpha, a->A, type, work->lda, a->x, type, inputs, a->beta, a->y, type,
                                          outputs, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    return (type == CUDA_R_16F ? library->call.cublasHSHgemvStridedBatched_64
                               : library->call.cublasTSTgemvStridedBatched_64)(
        library->handle, transposition(a->op), work->what.m, work->what.n, a->alpha, a->A, work->lda, 0, a->x, inc, 0,
        a->beta, a->y, inc, 0, 1);
}

static cublasStatus_t call_ex(const contestant *library, const workload *work, const arguments *a) {
    const cx_cublas_functions *call = &library->call;
    const cudaDataType type = work->what.type, wide = CUDA_R_32F;
    const int m = work->what.m, inc = work->what.increment;
    switch (a->op) {
    case AXPY: return call->cublasAxpyEx(library->handle, m, a->alpha, wide, a->x, type, inc, a->y, type, inc, wide);
    case SCAL: return call->cublasScalEx(library->handle, m, a->alpha, wide, a->x, type, inc, wide);
    case COPY: return call->cublasCopyEx(library->handle, m, a->x, type, inc, a->y, type, inc);
    case DOT: return call->cublasDotEx(library->handle, m, a->x, type, inc, a->y, type, inc, a->result, type, wide);
    case NRM2: return call->cublasNrm2Ex(library->handle, m, a->x, type, inc, a->result, type, wide);
    default:
        return CUBLASX_IS_FP8(type) ? call_lt(library, a->alpha, a->A, a->x, a->beta, a->y, nullptr, nullptr)
                                    : call_narrow_gemv(library, work, a);
    }
}

static cublasStatus_t call_x(const contestant *library, const workload *work, const arguments *a) {
    const cudaDataType type = work->vector_type;
    const int m = work->what.m, inc = work->what.increment;
    switch (a->op) {
    case AXPY: return cublasx_axpy(library->handle, m, a->alpha, a->x, inc, a->y, inc, type, work->scalar_type);
    case SCAL: return cublasx_scal(library->handle, m, a->alpha, a->x, inc, type, work->scalar_type);
    case COPY: return cublasx_copy(library->handle, m, a->x, inc, a->y, inc, type);
    case DOT: return cublasx_dot(library->handle, m, a->x, inc, a->y, inc, a->result, type, work->result_type);
    case NRM2: return cublasx_nrm2(library->handle, m, a->x, inc, a->result, type, work->result_type);
    default:
        return cublasx_gemv(library->handle, transposition(a->op), m, columns_of(work), a->alpha, a->A, work->lda, a->x,
                            inc, a->beta, a->y, inc, work->what.type, type, work->scalar_type);
    }
}

static void require(const contestant *library, const workload *work, cublasStatus_t status) {
    if (status)
        errx(EXIT_WRONG_RESULT, "%s failed in %s: %s", operation_name(&work->what), library->name,
             library->is_ours ? cublasx_explain(status) : cublasx_status_name(status));
}

static void call_routine(const contestant *library, const workload *work, arguments a) {
    const cudaDataType type = work->what.type;
    const bool has_no_name = CUBLASX_IS_FP8(type) || (CUBLASX_IS_16BIT(type) && is_gemv(a.op));
    const cublasStatus_t status = library->by_x_api || (library->is_ours && has_no_name) ? call_x(library, work, &a)
                                  : CUBLASX_IS_NARROW(type) ? call_ex(library, work, &a)
                                                            : call_typed(library, work, &a);
    require(library, work, status);
}

/* z = the part of A' x that is left after x and z, normalised. y is the work vector. */
static void lanczos_step(const contestant *library, const workload *work, const void *A, void *x, void *y, void *z) {
    const cudaDataType type = work->what.type;
    union {
        float s;
        double d;
    } factor, zero = {.d = 0}, result;
#define FACTOR(value) (type == CUDA_R_32F ? (void)(factor.s = (float)(value)) : (void)(factor.d = (value)), &factor)
#define RESULT (type == CUDA_R_32F ? result.s : result.d)
    call_routine(library, work, (arguments){GEMV_T, .alpha = FACTOR(1), .beta = &zero, .A = A, .x = x, .y = y});
    call_routine(library, work, (arguments){DOT, .x = x, .y = y, .result = &result});
    call_routine(library, work, (arguments){AXPY, .alpha = FACTOR(-RESULT), .x = x, .y = y});
    call_routine(library, work, (arguments){AXPY, .alpha = FACTOR(-LANCZOS_BETA), .x = z, .y = y});
    call_routine(library, work, (arguments){NRM2, .x = y, .result = &result});
    call_routine(library, work, (arguments){SCAL, .alpha = FACTOR(1 / RESULT), .x = y});
    call_routine(library, work, (arguments){COPY, .x = y, .y = z});
}

/* The step in place, with its scalars on the device. */
static void fused_lanczos_step(const contestant *library, const workload *work, const void *A, void *x, void *z) {
    const cudaDataType type = work->what.type;
    const int n = work->what.m;
    const cublasx_scalar one = cublasx_constant(1), beta = cublasx_signed(1, work->on_device->beta, type);
    void *result = work->on_device->result;
    require(
        library, work,
        cublasx_gemv_dot(library->handle, CUBLAS_OP_T, n, n, one, A, n, x, 1, beta, z, 1, x, 1, result, type, type));
    require(library, work, cublasx_axpby(library->handle, n, cublasx_signed(-1, result, type), x, 1, one, z, 1, type));
    require(library, work, cublasx_normalize(library->handle, n, z, 1, result, type));
}

/* cuBLAS cannot negate or invert a device scalar, so it is given both for free. No real step could be quicker. */
static void unfused_lanczos_step(const contestant *library, const workload *work, const void *A, void *x, void *z) {
    scalars *known = work->on_device;
    call_routine(library, work, (arguments){GEMV_T, known->alpha, known->beta, A, .x = x, .y = z});
    call_routine(library, work, (arguments){DOT, .x = x, .y = z, .result = known->result});
    call_routine(library, work, (arguments){AXPY, known->minus_projection, .x = x, .y = z});
    call_routine(library, work, (arguments){NRM2, .x = z, .result = known->result});
    call_routine(library, work, (arguments){SCAL, known->reciprocal_norm, .x = z});
}

static bool needs_lt_for_gemv(const contestant *library, const workload *work) {
    return !library->is_ours && CUBLASX_IS_FP8(work->what.type) && work->what.group != LAYER;
}

bool prepare_calls(const contestant *library, const workload *work) {
    set_modes(library, work);
    /* cuBLAS turns down some alignments of integers. */
    if (!library->is_ours && work->what.type == CUDA_R_8I)
        return call_on_matrices(library, work, 0, work->what.device_scalars ? work->on_device : &work->on_host) !=
               CUBLAS_STATUS_NOT_SUPPORTED;
    if (needs_lt_for_gemv(library, work))
        return work->what.op == GEMV_T && plan_with_lt(library, work);
    return work->what.group != LAYER || plan_with_lt(library, work);
}

int input_of(const contestant *library, const workload *work) {
    return needs_lt_for_gemv(library, work) ? OPERAND_Z : OPERAND_X;
}

void set_modes(const contestant *library, const workload *work) {
    library->call.cublasSetMathMode(library->handle,
                                    work->what.tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
    library->call.cublasSetPointerMode_v2(library->handle, work->what.device_scalars ? CUBLAS_POINTER_MODE_DEVICE
                                                                                     : CUBLAS_POINTER_MODE_HOST);
}

void call_once(const contestant *library, workload *work) {
    const int64_t set = work->next_set;
    work->next_set = set + 1 < work->sets ? set + 1 : 0;
    void *A = operand_address(work, OPERAND_A, set), *x = operand_address(work, input_of(library, work), set),
         *y = operand_address(work, OPERAND_Y, set);
    scalars *place = work->what.device_scalars ? work->on_device : &work->on_host;
    if (work->what.op == OF_TABLE)
        require(library, work, call_routine_of_table(library, work, set, place));
    else if (is_on_matrices(&work->what))
        require(library, work, call_on_matrices(library, work, set, place));
    else if (work->what.op == LANCZOS && work->what.device_scalars)
        (library->is_ours ? fused_lanczos_step : unfused_lanczos_step)(library, work, A, x,
                                                                       operand_address(work, OPERAND_Z, set));
    else if (work->what.op == LANCZOS)
        lanczos_step(library, work, A, x, y, operand_address(work, OPERAND_Z, set));
    else
        call_routine(library, work, (arguments){work->what.op, place->alpha, place->beta, A, x, y, place->result});
}
