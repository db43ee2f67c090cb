/* Chooses the kernel for a product. */
#include "blas/level3/shapes.h"
#include "blas/level3/tensors.h"

enum { TENSOR_TARGET = 80 }; /* the first with tensor cores for every type */

enum { FEW_ROWS = 16, MANY_ROWS = 64 };

static cx_arithmetic arithmetic_for(cudaDataType input, cudaDataType output, bool in_tf32, bool in_doubles) {
    switch (input) {
    case CUDA_R_16F: return CX_HALVES;
    case CUDA_R_16BF: return CX_BFLOAT16S;
    case CUDA_R_8F_E4M3:
    case CUDA_R_8F_E5M2: return CX_FP8S;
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
                                         device->major <= CX_LAST_MAJOR_WITH_FAST_DOUBLES);
    job->input_bytes = (int)cx_size_of(job->input_type);
    job->sum_bytes = (int)cx_size_of(cx_compute_type(output));
    job->has_clusters = device->has_clusters && probe.can_start_early;
    job->has_warpgroups = job->has_clusters && probe.most_threads >= CX_WARPGROUP;
    return CUBLAS_STATUS_SUCCESS;
}

/* A gradient must be of a or b. */
static void transpose(cx_product *product, cx_gradient *gradient) {
    const cx_matrix a = product->a;
    const int64_t m = product->m;
    cx_extras *extras = &product->epilogue.extras;
    const cx_scales row_scales = extras->row_scales;
    product->a = product->b;
    product->b = a;
    product->m = product->n;
    product->n = m;
    product->epilogue.c = cx_transposed(product->epilogue.c);
    extras->source = cx_transposed(extras->source);
    extras->row_scales = extras->column_scales;
    extras->column_scales = row_scales;
    if (gradient)
        gradient->role = gradient->role == CX_SUMS_OF_A ? CX_SUMS_OF_B : CX_SUMS_OF_A;
}

/* Kernels take a few rows best as columns, if c is small beside b. They also write best down contiguous columns. */
static bool is_better_transposed(const cx_product *product) {
    const cx_epilogue *epilogue = &product->epilogue;
    const int64_t few = cx_min(product->m, product->n);
    if (epilogue->triangle || epilogue->extras.bias.address || epilogue->extras.aux.address)
        return false;
    if (product->m == 1)
        return true;
    if (few <= FEW_ROWS && cx_max(product->m, product->n) > MANY_ROWS && product->k >= 8 * few)
        return few == product->m;
    return epilogue->c.row_step != 1 && epilogue->c.column_step == 1;
}

static cublasStatus_t run_job(const cx_call *call, cx_job *job) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (cx_has_brief_gradient(job) && job->product.batch == 1)
        return cx_run_tiles(call, job);
    if (cx_try_small(call, job, &status) || cx_try_batched_gemv(call, job, &status))
        return status;
    cx_call rest = *call;
    const cx_matrix a = job->product.a, b = job->product.b;
    cx_temporary copies = {};
    status = cx_repack(&rest, job, &copies);
    if (!status && !cx_try_thin(&rest, job, &status) && !cx_try_warpgroups(&rest, job, &status))
        status = cx_run_tiles(&rest, job);
    job->product.a = a;
    job->product.b = b;
    return cx_give_back_temporary(copies, call->queue.stream, status);
}

static void skip_items(cx_product *product, int64_t items) {
    cx_extras *extras = &product->epilogue.extras;
    cx_matrix *const matrices[] = {&product->a,     &product->b,   &product->epilogue.c,
                                   &extras->source, &extras->bias, &extras->aux};
    for (size_t i = 0; i < sizeof matrices / sizeof(void *); i++)
        *matrices[i] = cx_from_item(*matrices[i], items);
}

cublasStatus_t cx_run_product_with(const cx_call *call, cx_product given, cudaDataType input_type, bool allows_tf32,
                                   cx_gradient *gradient) {
    cx_job job = {.product = given,
                  .input_type = input_type,
                  .keeps_k_whole = call->keeps_k_whole,
                  .promotes = CUBLASX_IS_FP8(input_type) && !call->allows_rough_sums};
    cx_product *product = &job.product;
    cx_matrix *c = &product->epilogue.c;
    cx_extras *extras = &product->epilogue.extras;
    product->a = cx_without_idle_steps(given.a, given.m, given.k, given.batch);
    product->b = cx_without_idle_steps(given.b, given.n, given.k, given.batch);
    *c = cx_without_idle_steps(*c, given.m, given.n, given.batch);
    extras->source = cx_without_idle_steps(extras->source, given.m, given.n, given.batch);
    if (is_better_transposed(product))
        transpose(product, gradient);

    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    if (given.batch == 1 && !job.keeps_k_whole && cx_try_gemv(call, product, input_type, &status))
        return status;
    status = describe_job(call->queue.context, allows_tf32, &job);
    const int64_t most = cx_items_in_a_grid(product->m, product->n, given.batch);
    job.gradient = most == given.batch ? gradient : nullptr;
    for (int64_t left = given.batch; left > 0 && !status; left -= most) {
        product->batch = cx_min(most, left);
        status = run_job(call, &job);
        skip_items(product, product->batch);
    }
    return status;
}
