/* symm, hemm and trmm. Each halves A until a block on its diagonal is small enough to spell out in temporary memory;
 * the blocks between those are full, and are multiplied where they lie. Every side is first made c = a b, by changing
 * the views. */
#include "blas/level2/bands.h"
#include "blas/level3/matmul.h"
#include "blas/level3/product.h"

/* Spelling a block out costs as much as multiplying it by some tens of columns. */
enum { LEAST_BLOCK = 1024, LARGEST_BLOCK = 4096, BLOCK_PER_COLUMN = 16, COPIED_ELEMENTS = 1 << 23 };

typedef struct {
    cx_call call;
    const cx_arguments *given;
    cx_matrix a, b, c;
    int64_t columns, block, copied_columns; /* the last is 0 unless c is also b */
    bool is_lower;                          /* a's stored half */
    char *memory;
} halving;

static int64_t order_of(const cx_arguments *given) {
    return given->side == CUBLAS_SIDE_LEFT ? given->m : given->n;
}

static bool accepts(const cx_call *call, const cx_arguments *given) {
    const int64_t m = given->m, n = given->n, order = order_of(given);
    if (!cx_accepts_modes_and_sizes(call, given) || !cx_accepts_leading(call, "lda", given->lda, order) ||
        !cx_accepts_leading(call, "ldb", given->ldb, m) || !cx_accepts_leading(call, "ldc", given->ldc, m))
        return false;
    return m == 0 || n == 0 ||
           (cx_accepts_scalar(call, "alpha", given->alpha, given->type) &&
            (given->traits & CX_TRIANGULAR || cx_accepts_scalar(call, "beta", given->beta, given->type)) &&
            cx_accepts_matrix(call, "C", given->C, given->type, m, n, given->ldc) &&
            (cx_is_known_zero(call, given->alpha, given->type) ||
             (cx_accepts_matrix(call, "A", given->A, given->type, order, order, given->lda) &&
              cx_accepts_matrix(call, "B", given->B, given->type, m, n, given->ldb) &&
              (given->B != given->C || (given->traits & CX_TRIANGULAR && given->ldb == given->ldc) ||
               cx_refuse_because(call, "B",
                                 "is also C, which only trmm allows, and only with C's leading dimension")))));
}

static cx_product product_of(const halving *job, cx_matrix a, cx_matrix b, cx_matrix c, int64_t rows, int64_t depth,
                             bool is_first) {
    const cx_arguments *given = job->given;
    const cx_scalar beta = is_first && job->given->traits & CX_SYMMETRIC
                               ? cx_scalar_from(&job->call, given->beta, given->type)
                               : cx_unit_scalar(given->type, !is_first);
    return (cx_product){
        a,
        cx_transposed(b),
        rows,
        job->columns,
        depth,
        1,
        .epilogue = {c, cx_scalar_from(&job->call, given->alpha, given->type), beta, .type = (uint8_t)given->type}};
}

static cublasStatus_t run_product(const halving *job, cx_product product) {
    return cx_run_product(&job->call, product, job->given->type, cx_allows_tf32(&job->call, &(cx_matrix_problem){0}));
}

static int64_t padded(int64_t rows) {
    return cx_divide_up(rows, CX_WARP) * CX_WARP;
}

/* The same way round as `like`. */
static cx_matrix dense_like(cx_matrix like, void *memory, int64_t rows, int64_t columns) {
    const bool is_turned = like.row_step != 1;
    return (cx_matrix){memory, is_turned ? padded(columns) : 1, is_turned ? 1 : padded(rows),
                       .conjugate = like.conjugate};
}

static cublasStatus_t multiply_diagonal_block(const halving *job, int64_t first, int64_t order) {
    cx_arguments block = *job->given;
    const cudaDataType type = block.type;
    const size_t bytes = cx_size_of(type);
    block.n = order;
    cx_band_map_params spelling = {
        .target = cx_full_band(job->memory, order, order, padded(order)),
        .source = cx_band_of(&block, (const char *)block.A + (size_t)(first ? first * (block.lda + 1) : 0) * bytes,
                             block.lda),
        .conjugates = job->given->traits & CX_CONJUGATES,
        .mirrors = job->given->traits & CX_SYMMETRIC};
    cublasStatus_t status = cx_map_band(&job->call, cx_band_copy_kernel, type, &spelling);
    const int64_t most = job->copied_columns ? job->copied_columns : job->columns;
    for (int64_t column = 0; column < job->columns && !status; column += most) {
        const int64_t columns = cx_min(most, job->columns - column);
        cx_matrix b = cx_from_element(job->b, first, column);
        if (job->copied_columns) {
            const cx_typed_matrix source = {.view = b, .type = type};
            b = dense_like(b, job->memory + (size_t)(padded(job->block) * job->block) * bytes, order, columns);
            status = cx_convert(
                &job->call,
                (cx_conversion){
                    order, columns, 1, source, source, {.view = b, .type = type}, .alpha = cx_unit_scalar(type, 1)});
        }
        cx_product product = product_of(job, dense_like(job->a, job->memory, order, order), b,
                                        cx_from_element(job->c, first, column), order, order, true);
        product.n = columns;
        product.a.nonzero_part = block.traits & CX_SYMMETRIC ? CX_WHOLE : job->is_lower ? CX_LOWER : CX_UPPER;
        status = status ? status : run_product(job, product);
    }
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the order */
static cublasStatus_t multiply(const halving *job, int64_t first, int64_t order) {
    if (order <= job->block)
        return multiply_diagonal_block(job, first, order);
    /* The stored block takes b's rows from `read` to c's from `written`. Those are done first, so c may be b. */
    const int64_t top = cx_divide_up(order, 2 * job->block) * job->block;
    const int64_t read = job->is_lower ? first : first + top, written = job->is_lower ? first + top : first;
    const int64_t read_rows = job->is_lower ? top : order - top, written_rows = order - read_rows;
    const cx_matrix stored = cx_from_element(job->a, written, read);
    cx_matrix mirrored = cx_transposed(stored);
    mirrored.conjugate = job->given->traits & CX_CONJUGATES && CUBLASX_IS_COMPLEX(job->given->type);
    cublasStatus_t status = multiply(job, written, written_rows);
    if (!status)
        status = run_product(job, product_of(job, stored, cx_from_element(job->b, read, 0),
                                             cx_from_element(job->c, written, 0), written_rows, read_rows, false));
    if (!status)
        status = multiply(job, read, read_rows);
    if (!status && job->given->traits & CX_SYMMETRIC)
        status = run_product(job, product_of(job, mirrored, cx_from_element(job->b, written, 0),
                                             cx_from_element(job->c, read, 0), read_rows, written_rows, false));
    return status;
}

static cublasStatus_t run(const cx_call *call, const cx_arguments *given) {
    if (given->m == 0 || given->n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const int64_t order = order_of(given);
    const bool is_right = given->side == CUBLAS_SIDE_RIGHT, is_turned = is_right != (given->trans != CUBLAS_OP_N);
    const cx_matrix a = {given->A, 1, given->lda,
                         .conjugate = given->trans == CUBLAS_OP_C && CUBLASX_IS_COMPLEX(given->type)},
                    b = {given->B, .row_step = 1, given->ldb}, c = {given->C, .row_step = 1, given->ldc};
    halving job = {*call,
                   given,
                   is_turned ? cx_transposed(a) : a,
                   is_right ? cx_transposed(b) : b,
                   is_right ? cx_transposed(c) : c,
                   .columns = is_right ? given->m : given->n,
                   .block = cx_min(order, cx_max(LEAST_BLOCK, BLOCK_PER_COLUMN << cx_log2_above(
                                                                  cx_min(is_right ? given->m : given->n,
                                                                         LARGEST_BLOCK / BLOCK_PER_COLUMN)))),
                   .is_lower = (given->uplo == CUBLAS_FILL_MODE_LOWER) != is_turned};
    if (cx_is_known_zero(call, given->alpha, given->type)) {
        cx_product scaling = product_of(&job, job.c, job.c, job.c, order, 0, true);
        cx_drop_terms(&scaling);
        return given->traits & CX_SYMMETRIC && cx_is_known_one(call, given->beta, given->type)
                   ? CUBLAS_STATUS_SUCCESS
                   : run_product(&job, scaling);
    }
    job.copied_columns = given->B == given->C ? cx_min(job.columns, COPIED_ELEMENTS / padded(job.block)) : 0;
    cx_temporary temporary;
    const cublasStatus_t status = cx_need_temporary(
        &job.call, (size_t)(padded(job.block) * (job.block + padded(job.copied_columns))) * cx_size_of(given->type),
        &temporary);
    job.memory = temporary.memory;
    return status ? status : cx_give_back_temporary(temporary, call->queue.stream, multiply(&job, 0, order));
}

const cx_family cx_symm = {accepts, run}, cx_trmm = {accepts, run};
