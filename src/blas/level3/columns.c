/* Products with one column, which are gemv's work. */
#include "blas/level3/product.h"

/* Fills in all but the addresses and the shape. False if the product is not a gemv that the kernels take. */
static bool describe(const cx_product *product, cudaDataType type, cx_gemv_params *params, bool *transposed) {
    const cx_matrix *a = &product->a;
    const int64_t m = product->m, k = product->k;
    if (product->n > 1 || k == 0 || product->b.conjugate || product->epilogue.type != type ||
        product->epilogue.has_extras || product->epilogue.triangle)
        return false;
    *transposed = k > 1 && a->column_step == 1 && (m == 1 || a->row_step >= k);
    *params = (cx_gemv_params){.m = *transposed ? k : m,
                               .n = *transposed ? m : k,
                               .lda = *transposed ? a->row_step : a->column_step,
                               .incx = product->b.column_step,
                               .incy = product->epilogue.c.row_step,
                               .alpha = product->epilogue.alpha,
                               .beta = product->epilogue.beta,
                               .vector_type = (uint8_t)type,
                               .conjugate = a->conjugate};
    return *transposed || (!a->conjugate && (m == 1 || a->row_step == 1) && (k == 1 || a->column_step >= m));
}

bool cx_try_gemv(const cx_call *call, const cx_product *product, cudaDataType type, cublasStatus_t *status) {
    cx_gemv_params params;
    bool transposed = false;
    if (product->a.indirect || product->b.indirect || product->epilogue.c.indirect ||
        !describe(product, type, &params, &transposed))
        return false;
    params.A = cx_first_address(&product->a, cx_size_of(type));
    params.x = cx_first_address(&product->b, cx_size_of(type));
    params.y = cx_first_address(&product->epilogue.c, cx_size_of(type));
    *status = cx_launch_gemv(&call->queue, type, transposed, &params);
    return true;
}

bool cx_try_batched_gemv(const cx_call *call, const cx_job *job, cublasStatus_t *status) {
    enum { LEAST_ITEM_BYTES = 16 * 1024 };
    const cx_product *product = &job->product;
    const cx_matrix *a = &product->a;
    const size_t bytes = (size_t)job->input_bytes;
    cx_batched_gemv_params params;
    bool transposed = false;
    /* A complex number in an array may be aligned only like its parts, which packs cannot take. */
    if (product->batch < 2 * (int64_t)call->queue.context->device.multiprocessors ||
        (a->indirect && CUBLASX_IS_COMPLEX(job->input_type)) ||
        !describe(product, job->input_type, &params.item, &transposed) ||
        product->m * product->k * job->input_bytes < LEAST_ITEM_BYTES)
        return false;
    /* Each item is shaped as if for one multiprocessor, and where the items' alignments differ, for the worst. */
    const uintptr_t first = a->indirect ? 0 : (uintptr_t)cx_first_address(a, bytes);
    params.item.A =
        (const void *)(a->indirect || a->stride * job->input_bytes % CX_PACK_BYTES ? first | (CX_PACK_BYTES - bytes)
                                                                                   : first);
    const bool packed =
        (transposed ? cx_shape_gemv_t : cx_shape_gemv_n)(&(cx_device){.multiprocessors = 1}, bytes, &params.item);
    if (!packed || params.item.tiles * product->batch > INT32_MAX)
        return false;
    params.a = *a;
    params.x = product->b;
    params.y = product->epilogue.c;
    params.item_blocks = cx_divisor_of(params.item.tiles);
    *status =
        cx_launch(&call->queue, (transposed ? cx_batched_gemv_t_kernel : cx_batched_gemv_n_kernel)(job->input_type),
                  &params, (uint32_t)(params.item.tiles * product->batch));
    return true;
}
