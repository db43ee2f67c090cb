/* Copying a product's inputs into a form that a quicker kernel can read. The constants were measured on an H100. */
#include "blas/level3/shapes.h"
#include "blas/level3/tensors.h"

enum { LEAST_TERMS = 1 << 26, LEAST_STREAMED_BYTES = 2 << 20, LEAST_RATIO = 16, LEAST_DEPTH = 16 };

typedef struct {
    const cx_matrix *view;
    int64_t rows;
} input;

static input input_of(const cx_product *product, bool larger) {
    return (product->m > product->n) == larger ? (input){&product->a, product->m} : (input){&product->b, product->n};
}

static cx_line_kind lines_in(const cx_job *job, input given) {
    return cx_lines_of(given.view, given.rows, job->input_bytes);
}

static bool pays_to_repack_both(const cx_job *job) {
    const cx_product *product = &job->product;
    if (cx_terms_of(product) < LEAST_TERMS || product->k < CX_BOX_ROWS)
        return false;
    const input larger = input_of(product, true), smaller = input_of(product, false);
    /* How many products each element of the inputs takes part in. */
    const double uses = (double)product->m * (double)product->n / (double)(product->m + product->n);
    /* Narrow elements that are not aligned cannot be loaded as fragments. */
    if (job->input_bytes < 4 && (lines_in(job, larger) || lines_in(job, smaller)))
        return uses >= 112 && cx_terms_of(product) >= 2.0 * LEAST_TERMS;
    if (!cx_has_warpgroup_kernel(job))
        return job->has_warpgroups && uses >= (job->input_bytes == 4 ? 240 : 190);
    /* Where only the smaller input needs a copy, that is cheap beside reading the other. */
    return uses >= 96 || (uses >= 48 && larger.rows >= 4 * smaller.rows && cx_runs_along_k(larger.view, larger.rows) &&
                          lines_in(job, larger) == CX_ALIGNED_LINES);
}

/* An input of a few short or shifted lines would keep the other from being read at the speed of memory. */
static bool pays_to_repack_smaller(const cx_job *job) {
    const cx_product *product = &job->product;
    const input larger = input_of(product, true), smaller = input_of(product, false);
    return larger.rows >= LEAST_RATIO * smaller.rows && product->k >= LEAST_DEPTH &&
           cx_terms_of(product) / (double)smaller.rows * job->input_bytes >= LEAST_STREAMED_BYTES &&
           lines_in(job, smaller) > lines_in(job, larger);
}

static int64_t repacked_line(const cx_tensor *data) {
    return cx_divide_up(data->length * data->bytes, CX_BOX_LINE_BYTES) * CX_BOX_LINE_BYTES / data->bytes;
}

static int64_t repacked_bytes(const cx_tensor *data) {
    return cx_can_map(data) ? 0 : repacked_line(data) * data->count * data->items * data->bytes;
}

static cublasStatus_t repack(const cx_call *call, cudaDataType type, const cx_tensor *data, bool along_k, void *memory,
                             cx_matrix *view) {
    const int64_t line = repacked_line(data);
    const cx_matrix copy = {memory,
                            .row_step = 1,
                            .column_step = line,
                            .stride = data->items > 1 ? line * data->count : 0,
                            .conjugate = view->conjugate,
                            .is_e5m2 = view->is_e5m2};
    *view = along_k ? cx_transposed(copy) : copy;
    return cx_copy_matrices(call, data->lines, copy, type, data->length, data->count, data->items);
}

cublasStatus_t cx_repack(cx_call *call, cx_job *job, cx_temporary *copies) {
    cx_product *product = &job->product;
    const bool takes_both = pays_to_repack_both(job);
    if (!(takes_both || pays_to_repack_smaller(job)) || !cx_copy_matrix_kernel(job->input_type))
        return CUBLAS_STATUS_SUCCESS;
    const bool must_run_along_k = !takes_both || (cx_has_warpgroup_kernel(job) && !cx_warpgroups_transpose(job));
    const bool a_along_k = must_run_along_k || cx_runs_along_k(&product->a, product->m),
               b_along_k = must_run_along_k || cx_runs_along_k(&product->b, product->n);
    const cx_tensor a = cx_input_tensor(job, &product->a, product->m, a_along_k),
                    b = cx_input_tensor(job, &product->b, product->n, b_along_k);
    const int64_t a_bytes = takes_both || product->m < product->n ? repacked_bytes(&a) : 0,
                  b_bytes = takes_both || product->m > product->n ? repacked_bytes(&b) : 0, bytes = a_bytes + b_bytes;
    if (bytes)
        *copies = cx_try_temporary(call, (size_t)bytes);
    if (!copies->memory)
        return CUBLAS_STATUS_SUCCESS;
    const cublasStatus_t status =
        a_bytes ? repack(call, job->input_type, &a, a_along_k, copies->memory, &product->a) : CUBLAS_STATUS_SUCCESS;
    return status || !b_bytes ? status
                              : repack(call, job->input_type, &b, b_along_k, copies->memory + a_bytes, &product->b);
}
