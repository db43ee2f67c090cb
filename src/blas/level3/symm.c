/* symm, hemm and trmm. Each halves A until a block on its diagonal is small enough to spell out in temporary memory;
 * the blocks between those are full, and are multiplied where they lie. Every side is first made c = a b, by changing
 * the views. */
#include "blas/level2/bands.h"
#include "blas/level3/product.h"

/* Spelling a block out costs as much as multiplying it by some tens of columns. */
enum { LEAST_BLOCK = 1024, LARGEST_BLOCK = 4096, BLOCK_PER_COLUMN = 16 };
enum { COPIED_ELEMENTS = 1 << 23, LEAST_COPIED_COLUMNS = 512 };

typedef struct {
    cx_call call;
    const cx_arguments *given;
    cx_matrix a, b, c;
    int64_t columns, block, spelled_order; /* the last is of all the blocks that `memory` holds at once */
    bool is_lower;                         /* a's stored half */
    char *memory;
} halving;

/* Squares of one order, end to end along a's diagonal, which are multiplied as a batch. */
typedef struct {
    int64_t first, order, count;
} squares;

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

/* Of a square's `rows` from row `written` and `depth` from column `read`. `a` is that part of the first square. */
static cx_product product_of(const halving *job, squares in, cx_matrix a, int64_t written, int64_t rows, int64_t read,
                             int64_t depth) {
    const cx_arguments *given = job->given;
    const bool is_first = written == read;
    const cx_scalar beta = is_first && given->traits & CX_SYMMETRIC
                               ? cx_scalar_from(&job->call, given->beta, given->type)
                               : cx_unit_scalar(given->type, !is_first);
    cx_matrix b = cx_from_element(job->b, in.first + read, 0), c = cx_from_element(job->c, in.first + written, 0);
    const int64_t apart = in.count > 1 ? in.order : 0;
    a.stride = apart * a.row_step + apart * a.column_step;
    b.stride = apart * b.row_step;
    c.stride = apart * c.row_step;
    return (cx_product){
        a,
        cx_transposed(b),
        rows,
        job->columns,
        depth,
        in.count,
        .epilogue = {c, cx_scalar_from(&job->call, given->alpha, given->type), beta, .type = (uint8_t)given->type}};
}

static cublasStatus_t run_product(const halving *job, cx_product product) {
    return cx_run_product(&job->call, product, job->given->type, cx_allows_tf32(&job->call, &(cx_matrix_problem){}));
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

static cublasStatus_t multiply_blocks(const halving *job, squares in) {
    cx_arguments part = *job->given;
    part.n = in.order * in.count;
    cx_band_map_params spelling = {
        .target = cx_full_band(job->memory, part.n, part.n, padded(in.order)),
        .source = cx_band_of(
            &part, cx_element_after(part.A, (size_t)(in.first ? in.first * (part.lda + 1) : 0), part.type), part.lda),
        .block_order = in.count > 1 ? (uint32_t)in.order : 0,
        .conjugates = part.traits & CX_CONJUGATES,
        .mirrors = part.traits & CX_SYMMETRIC};
    cx_product product =
        product_of(job, in, dense_like(job->a, job->memory, in.order, in.order), 0, in.order, 0, in.order);
    product.a.nonzero_part = part.traits & CX_SYMMETRIC ? CX_WHOLE : job->is_lower ? CX_LOWER : CX_UPPER;
    const cublasStatus_t status = cx_map_band(&job->call, cx_band_copy_kernel, part.type, &spelling);
    return status ? status : run_product(job, product);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the order */
static cublasStatus_t multiply(const halving *job, squares in) {
    if (in.order <= job->block)
        return multiply_blocks(job, in);
    const int64_t top = (INT64_C(1) << cx_log2_above(in.order)) / 2;
    const bool joins_halves = in.order == 2 * top && in.order * in.count <= job->spelled_order;
    cublasStatus_t status = multiply(job, (squares){in.first, top, in.count << joins_halves});
    if (!status && !joins_halves)
        status = multiply(job, (squares){in.first + top, in.order - top, 1});

    /* The stored block takes b's rows from `read` to c's from `written`. */
    const int64_t read = job->is_lower ? 0 : top, written = top - read;
    const int64_t read_rows = job->is_lower ? top : in.order - top, written_rows = in.order - read_rows;
    const cx_matrix stored = cx_from_element(job->a, in.first + written, in.first + read);
    cx_matrix mirrored = cx_transposed(stored);
    mirrored.conjugate = job->given->traits & CX_CONJUGATES && CUBLASX_IS_COMPLEX(job->given->type);
    if (!status)
        status = run_product(job, product_of(job, in, stored, written, written_rows, read, read_rows));
    if (!status && job->given->traits & CX_SYMMETRIC)
        status = run_product(job, product_of(job, in, mirrored, read, read_rows, written, written_rows));
    return status;
}

/* Where c is b, the products read a copy of b, `most` columns at a time. */
static cublasStatus_t multiply_in_place(const halving *whole, int64_t order, int64_t most, void *copy) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t column = 0; column < whole->columns && !status; column += most) {
        halving job = *whole;
        job.columns = cx_min(most, whole->columns - column);
        job.c = cx_from_element(whole->c, 0, column);
        job.b = dense_like(job.c, copy, order, job.columns);
        status = cx_copy_matrices(&job.call, job.c, job.b, whole->given->type, order, job.columns, 1);
        status = status ? status : multiply(&job, (squares){0, order, 1});
    }
    return status;
}

static int64_t block_for(int64_t order, int64_t columns) {
    const int64_t worthwhile = BLOCK_PER_COLUMN << cx_log2_above(cx_min(columns, LARGEST_BLOCK / BLOCK_PER_COLUMN));
    return cx_min(order, cx_max(LEAST_BLOCK, worthwhile));
}

static cublasStatus_t run(const cx_call *call, const cx_arguments *given) {
    if (given->m == 0 || given->n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const int64_t order = order_of(given);
    const bool is_right = given->side == CUBLAS_SIDE_RIGHT, is_turned = is_right != (given->trans != CUBLAS_OP_N);
    const cx_matrix a = {given->A, 1, given->lda,
                         .conjugate = given->trans == CUBLAS_OP_C && CUBLASX_IS_COMPLEX(given->type)},
                    b = {given->B, .row_step = 1, given->ldb}, c = {given->C, .row_step = 1, given->ldc};
    const int64_t columns = is_right ? given->m : given->n, block = block_for(order, columns);
    halving job = {*call,
                   given,
                   is_turned ? cx_transposed(a) : a,
                   is_right ? cx_transposed(b) : b,
                   is_right ? cx_transposed(c) : c,
                   columns,
                   block,
                   cx_min(order, (int64_t)LARGEST_BLOCK * LARGEST_BLOCK / block),
                   .is_lower = (given->uplo == CUBLAS_FILL_MODE_LOWER) != is_turned};
    const squares whole = {0, order, 1};
    if (cx_is_known_zero(call, given->alpha, given->type)) {
        cx_product scaling = product_of(&job, whole, (cx_matrix){}, 0, order, 0, 0);
        cx_drop_terms(&scaling);
        return given->traits & CX_SYMMETRIC && cx_is_known_one(call, given->beta, given->type)
                   ? CUBLAS_STATUS_SUCCESS
                   : run_product(&job, scaling);
    }
    const int64_t copied_columns =
        given->B == given->C ? cx_min(columns, cx_max(LEAST_COPIED_COLUMNS, COPIED_ELEMENTS / order)) : 0;
    const int64_t spelled = padded(job.spelled_order) * (padded(block) + 1);
    cx_temporary temporary;
    const cublasStatus_t status = cx_need_temporary(
        &job.call, (size_t)(spelled + padded(order) * padded(copied_columns)) * cx_size_of(given->type), &temporary);
    if (status)
        return status;
    job.memory = temporary.memory;
    return cx_give_back_temporary(
        temporary, call->queue.stream,
        copied_columns
            ? multiply_in_place(&job, order, copied_columns, cx_element_after(job.memory, (size_t)spelled, given->type))
            : multiply(&job, whole));
}

const cx_family cx_symm = {accepts, run}, cx_trmm = {accepts, run};
