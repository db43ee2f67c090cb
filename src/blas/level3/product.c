/* Chooses the kernel for a product. */
#include "blas/level3/tensors.h"

/* The first target with tensor cores for every type, and the last GPUs on which those match floats with doubles. */
enum { TENSOR_TARGET = 80, LAST_MAJOR_WITH_FAST_DOUBLES = 9 };

static cx_arithmetic arithmetic_for(cudaDataType input, cudaDataType output, bool in_tf32, bool in_doubles) {
    switch (input) {
    case CUDA_R_16F: return CX_HALVES;
    case CUDA_R_16BF: return CX_BFLOAT16S;
    case CUDA_R_8I: return output == CUDA_R_32I ? CX_INT8S : CX_INT8S_AS_FLOATS;
    case CUDA_R_32F: return in_tf32 ? CX_FLOATS_AS_TF32 : in_doubles ? CX_FLOATS_AS_DOUBLES : CX_FLOATS;
    case CUDA_R_64F: return CX_DOUBLES;
    case CUDA_C_8I: return CX_COMPLEX_INT8S;
    case CUDA_C_32F: return in_doubles ? CX_COMPLEX_FLOATS_AS_DOUBLES : CX_COMPLEX_FLOATS;
    default: return CX_COMPLEX_DOUBLES;
    }
}

static cublasStatus_t describe_job(cx_context *context, bool allows_tf32, cx_job *job) {
    cx_function probe;
    const cublasStatus_t status = cx_find_function(&context->functions, cx_probe_kernel(job->input_type), 0, &probe);
    if (status)
        return status;
    const cx_device *device = &context->device;
    const cudaDataType output = job->product.epilogue.type;
    job->has_tensor_cores = probe.target >= TENSOR_TARGET;
    job->arithmetic = arithmetic_for(job->input_type, output, allows_tf32 && job->has_tensor_cores,
                                     job->has_tensor_cores && device->double_ratio <= 2 &&
                                         device->major <= LAST_MAJOR_WITH_FAST_DOUBLES);
    job->input_bytes = (int)cx_size_of(job->input_type);
    job->sum_bytes = (int)cx_size_of(cx_compute_type(output));
    job->has_clusters = device->has_clusters && probe.can_start_early;
    job->has_warpgroups = job->has_clusters && probe.most_threads >= CX_WARPGROUP;
    return CUBLAS_STATUS_SUCCESS;
}

static void transpose(cx_product *product) {
    const cx_product given = *product;
    product->a = given.b;
    product->b = given.a;
    product->m = given.n;
    product->n = given.m;
    product->epilogue.c = cx_transposed(given.epilogue.c);
}

static cublasStatus_t run_job(const cx_call *call, cx_job *job) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (cx_try_small(call, job, &status) || cx_try_batched_gemv(call, job, &status))
        return status;
    cx_call rest = *call;
    cx_temporary copies = {0};
    status = cx_repack(call, job, &copies);
    /* The copies may be in the workspace, where the splits' sums must not go too. */
    if (copies.memory && !copies.is_pooled)
        rest.workspace = (cx_workspace){0};
    if (!status && !cx_try_warpgroups(&rest, job, &status))
        status = cx_run_tiles(&rest, job);
    return cx_give_back_temporary(copies, call->queue.stream, status);
}

cublasStatus_t cx_run_product(const cx_call *call, cx_product product, cudaDataType input_type, bool allows_tf32) {
    product.a = cx_without_idle_steps(product.a, product.m, product.k, product.batch);
    product.b = cx_without_idle_steps(product.b, product.n, product.k, product.batch);
    product.epilogue.c = cx_without_idle_steps(product.epilogue.c, product.m, product.n, product.batch);
    /* Kernels write best down contiguous columns, and take a single row best as a column. */
    if (product.m == 1 || (product.epilogue.c.row_step != 1 && product.epilogue.c.column_step == 1))
        transpose(&product);

    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (product.batch == 1 && cx_try_gemv(call, &product, input_type, &status))
        return status;
    cx_job job = {.product = product, .input_type = input_type};
    status = describe_job(call->queue.context, allows_tf32, &job);
    const int64_t most = cx_items_in_a_grid(product.m, product.n, product.batch);
    for (int64_t item = 0; item < product.batch && !status; item += most) {
        job.product.a = cx_from_item(product.a, item);
        job.product.b = cx_from_item(product.b, item);
        job.product.epilogue.c = cx_from_item(product.epilogue.c, item);
        job.product.batch = cx_min(most, product.batch - item);
        status = run_job(call, &job);
    }
    return status;
}
