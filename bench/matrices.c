#include "matrices.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "lt.h"

static bool is_transposed(operation op, int which) {
    return which == OPERAND_A ? op == GEMV_T || op == GEMM_TN || op == GEMM_TT || op == GEAM_T
                              : which == OPERAND_X && (op == GEMM_NT || op == GEMM_TT);
}

cublasOperation_t operation_on(const bench_case *what, int which) {
    return is_transposed(what->op, which) ? CUBLAS_OP_T : CUBLAS_OP_N;
}

typedef struct {
    int64_t m, n, k;
} product_sizes;

static product_sizes sizes_of(const bench_case *what) {
    return what->op == GEMV_N   ? (product_sizes){what->m, 1, what->n}
           : what->op == GEMV_T ? (product_sizes){what->n, 1, what->m}
                                : (product_sizes){what->m, what->n, what->k};
}

stored_matrix stored_as(const bench_case *what, int which) {
    const product_sizes size = sizes_of(what);
    int64_t rows = size.m, columns = size.n;
    if (is_trsm(what->op) && which != OPERAND_Y)
        rows = columns = which == OPERAND_X ? 0 : what->op == TRSM_L ? size.m : size.n;
    else if (size.k && which == OPERAND_A)
        columns = size.k;
    else if (size.k && which == OPERAND_X)
        rows = size.k;
    const bool turned = is_transposed(what->op, which);
    stored_matrix stored = {turned ? columns : rows, turned ? rows : columns, 0, 0};
    stored.ld = stored.rows + (which == OPERAND_Y ? 0 : what->padding);
    stored.stride = stored.ld * stored.columns;
    return stored;
}

/* The function for the case's type, by the name that a program would call. */
#define BY_TYPE(name, ...)                                                                                             \
    (type == CUDA_R_32F   ? call->cublasS##name(library->handle, __VA_ARGS__)                                          \
     : type == CUDA_R_64F ? call->cublasD##name(library->handle, __VA_ARGS__)                                          \
     : type == CUDA_C_32F ? call->cublasC##name(library->handle, __VA_ARGS__)                                          \
                          : call->cublasZ##name(library->handle, __VA_ARGS__))

typedef struct {
    const void *alpha, *beta;
    void *A, *B, *C; /* arrays of addresses with `ptr` */
    int lda, ldb, ldc;
    int64_t stride_a, stride_b, stride_c;
} matrix_arguments;

static cublasStatus_t call_gemm(const contestant *library, const workload *work, const matrix_arguments *a) {
    const cx_cublas_functions *call = &library->call;
    const bench_case *what = &work->what;
    const cudaDataType type = what->type, output = work->result_type;
    const cublasComputeType_t compute = type == CUDA_R_8I                  ? CUBLAS_COMPUTE_32I
                                        : real_type_of(type) == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                                                                           : CUBLAS_COMPUTE_32F;
    const product_sizes size = sizes_of(what);
#define SIZES operation_on(what, OPERAND_A), operation_on(what, OPERAND_X), (int)size.m, (int)size.n, (int)size.k
    if (what->pointer_arrays)
        return call->cublasGemmBatchedEx(library->handle, SIZES, a->alpha, a->A, type, a->lda, a->B, type, a->ldb,
                                         a->beta, a->C, output, a->ldc, what->batch, compute, CUBLAS_GEMM_DEFAULT);
    if (library->by_x_api)
        return cublasx_gemm_strided_batched(library->handle, SIZES, a->alpha, a->A, a->lda, a->stride_a, a->B, a->ldb,
                                            a->stride_b, a->beta, a->C, a->ldc, a->stride_c, what->batch, type, output,
                                            work->scalar_type);
    if (CUBLASX_IS_WIDE(type) && what->op <= GEMV_T)
        return BY_TYPE(gemvStridedBatched, operation_on(what, OPERAND_A), what->m, what->n, a->alpha, a->A, a->lda,
                       a->stride_a, a->B, 1, a->stride_b, a->beta, a->C, 1, a->stride_c, what->batch);
    if (CUBLASX_IS_WIDE(type))
        return what->batch == 1 ? BY_TYPE(gemm_v2, SIZES, a->alpha, a->A, a->lda, a->B, a->ldb, a->beta, a->C, a->ldc)
                                : BY_TYPE(gemmStridedBatched, SIZES, a->alpha, a->A, a->lda, a->stride_a, a->B, a->ldb,
                                          a->stride_b, a->beta, a->C, a->ldc, a->stride_c, what->batch);
    return what->batch == 1
               ? call->cublasGemmEx(library->handle, SIZES, a->alpha, a->A, type, a->lda, a->B, type, a->ldb, a->beta,
                                    a->C, output, a->ldc, compute, CUBLAS_GEMM_DEFAULT)
               : call->cublasGemmStridedBatchedEx(library->handle, SIZES, a->alpha, a->A, type, a->lda, a->stride_a,
                                                  a->B, type, a->ldb, a->stride_b, a->beta, a->C, output, a->ldc,
                                                  a->stride_c, what->batch, compute, CUBLAS_GEMM_DEFAULT);
}

static cublasStatus_t call_trsm(const contestant *library, const bench_case *what, const matrix_arguments *a) {
    const cx_cublas_functions *call = &library->call;
    const cudaDataType type = what->type;
    const bool left = what->op == TRSM_L;
#define SYSTEM                                                                                                         \
    left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, left ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,  \
        CUBLAS_DIAG_UNIT, what->m, what->n, a->alpha, a->A, a->lda, a->C, a->ldc
    return what->pointer_arrays ? BY_TYPE(trsmBatched, SYSTEM, what->batch) : BY_TYPE(trsm_v2, SYSTEM);
}

cublasStatus_t call_on_matrices(const contestant *library, const workload *work, int64_t set, const scalars *factors) {
    const bench_case *what = &work->what;
    const stored_matrix A = stored_as(what, OPERAND_A), B = stored_as(what, OPERAND_X), C = stored_as(what, OPERAND_Y);
    void *(*address)(const workload *, int, int64_t) = what->pointer_arrays ? operand_addresses : operand_address;
    const matrix_arguments a = {factors->alpha,
                                factors->beta,
                                address(work, OPERAND_A, set),
                                address(work, OPERAND_X, set),
                                address(work, OPERAND_Y, set),
                                (int)A.ld,
                                (int)B.ld,
                                (int)C.ld,
                                A.stride,
                                B.stride,
                                C.stride};
    if (what->group == LAYER)
        return call_lt(library, a.alpha, a.A, a.B, a.beta, a.C,
                       what->epilogue ? operand_address(work, OPERAND_Z, set) : nullptr,
                       has_aux(what->epilogue) ? operand_address(work, OPERAND_AUX, set) : nullptr);
    if (is_trsm(what->op))
        return call_trsm(library, what, &a);
    if (what->op <= GEMM_TT)
        return call_gemm(library, work, &a);
    const cx_cublas_functions *call = &library->call;
    const cudaDataType type = what->type;
    return BY_TYPE(geam, operation_on(what, OPERAND_A), CUBLAS_OP_N, what->m, what->n, a.alpha, a.A, a.lda, a.beta, a.B,
                   a.ldb, a.C, a.ldc);
}

/* An operand's first values, through its transposition. */
typedef struct {
    const operand_sets *operand;
    int64_t first, row_step, column_step;
} view;

static view view_of(const workload *work, int which, int64_t item) {
    const stored_matrix stored = stored_as(&work->what, which);
    const bool turned = is_transposed(work->what.op, which);
    return (view){&work->operands[which], item * stored.stride, turned ? stored.ld : 1, turned ? 1 : stored.ld};
}

static number value_at(const view *matrix, int64_t row, int64_t column) {
    return first_value(matrix->operand, matrix->first + row * matrix->row_step + column * matrix->column_step);
}

static double activated(const workload *work, int64_t row, int64_t column, double value) {
    const operand_sets *aux = &work->operands[OPERAND_AUX];
    const int64_t start = column * aux_rows(&work->what);
    switch (work->what.epilogue) {
    case BIAS_GELU:
    case BIAS_GELU_AUX: return gelu(value);
    case BIAS_RELU_AUX: return fmax(value, 0);
    case DRELU_BGRAD: return (uint8_t)(int)creal(first_value(aux, start + row / 8)) >> row % 8 & 1 ? value : 0;
    case DGELU_BGRAD: return value * gelu_slope(creal(first_value(aux, start + row)));
    default: return value;
    }
}

reference matrix_element(const workload *work, int64_t index) {
    const product_sizes size = sizes_of(&work->what);
    const int64_t row = index % size.m, column = index / size.m % size.n, item = index / size.m / size.n;
    const view A = view_of(work, OPERAND_A, item), B = view_of(work, OPERAND_X, item),
               C = view_of(work, OPERAND_Y, item);
    reference sum = {};
    for (int64_t l = 0; l < size.k; l++)
        add_term(&sum, value_at(&A, row, l), value_at(&B, l, column));
    if (!size.k)
        add_term(&sum, 1, value_at(&A, row, column));
    sum.value *= work->alpha;
    add_term(&sum, work->beta, value_at(size.k ? &C : &B, row, column));
    if (work->what.epilogue && work->what.epilogue < DRELU_BGRAD)
        add_term(&sum, 1, first_value(&work->operands[OPERAND_Z], row));
    if (work->what.epilogue)
        sum.value = activated(work, row, column, (double)creall(sum.value));
    return sum;
}

reference gradient_element(const workload *work, int64_t index, const number *row_of_y) {
    const epilogue_kind epilogue = work->what.epilogue;
    const view A = view_of(work, OPERAND_A, 0), B = view_of(work, OPERAND_X, 0);
    reference sum = {};
    for (int64_t l = 0; l < (epilogue < BGRADA ? work->what.n : work->what.k); l++)
        add_term(&sum, 1,
                 epilogue < BGRADA    ? row_of_y[l]
                 : epilogue == BGRADA ? value_at(&A, index, l)
                                      : value_at(&B, l, index));
    return sum;
}

number *solution_of(const workload *work, int64_t item, int64_t side) {
    const bool left = work->what.op == TRSM_L;
    const int64_t order = left ? work->what.m : work->what.n;
    const view A = view_of(work, OPERAND_A, item), B = view_of(work, OPERAND_Y, item);
    number *x = allocated(malloc((size_t)order * sizeof *x));
    for (int64_t i = 0; i < order; i++) {
        x[i] = work->alpha * (left ? value_at(&B, i, side) : value_at(&B, side, i));
        for (int64_t j = 0; j < i; j++)
            x[i] -= (left ? value_at(&A, i, j) : value_at(&A, j, i)) * x[j];
    }
    return x;
}
