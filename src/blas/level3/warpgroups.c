/* Launching the warpgroup kernel. */
#include "blas/level3/shapes.h"
#include "blas/level3/tensors.h"

/* The copy engine writes only lines of whole packs, so that it has no cause to touch the padding. */
static bool has_whole_packs(const cx_product *product, const cx_matrix *matrix, cx_tensor *lines) {
    *lines =
        cx_tensor_of(matrix, product->m, product->n, false, product->batch, (int)cx_size_of(product->epilogue.type));
    return cx_can_map(lines) && lines->items == product->batch && lines->length * lines->bytes % CX_PACK_BYTES == 0;
}

static bool has_mask(const cx_extras *extras) {
    return extras->aux.address && CX_RECTIFIES(extras->activation);
}

static void map_outputs(const cx_job *job, cx_warpgroup_params *params) {
    const cx_product *product = &params->product;
    const cx_extras *extras = &product->epilogue.extras;
    cx_tensor c, source, aux;
    const bool has_aux_matrix = extras->aux.address && !has_mask(extras);
    params->has_aux_map = has_aux_matrix && extras->activation == CX_GELU;
    params->has_c_map = has_whole_packs(product, &product->epilogue.c, &c) &&
                        (!extras->source.address || has_whole_packs(product, &extras->source, &source)) &&
                        (!has_mask(extras) || cx_training_kernel(job->arithmetic, CX_BOX_ROWS, 0)) &&
                        (!has_aux_matrix || has_whole_packs(product, &extras->aux, &aux)) &&
                        (!params->has_aux_map || cx_make_map(&aux, CX_OUTBOX_LINES, false, &params->aux_map)) &&
                        cx_make_map(&c, CX_OUTBOX_LINES, false, &params->c_map);
    if (params->gradient.role == CX_SUMS_OF_D && !params->has_c_map)
        params->gradient.role = CX_NO_BIAS;
}

/* False if the driver turns an input's map down. */
static bool make_maps(const cx_job *job, cx_warpgroup_shape shape, cx_warpgroup_params *params) {
    const cx_tensor a = cx_tensor_of_a(job), b = cx_tensor_of_b(job);
    /* The copy engine rounds to TF32; the tensor cores would truncate. */
    const bool tf32 = job->arithmetic == CX_FLOATS_AS_TF32;
    const int a_lines = (params->a_along_k ? shape.rows : CX_BOX_ROWS) / shape.cluster_size,
              b_lines = (params->b_along_k ? shape.warpgroups : 1) * CX_BOX_ROWS;
    if (!cx_make_map(&a, a_lines, tf32, &params->a_map) || !cx_make_map(&b, b_lines, tf32, &params->b_map))
        return false;
    map_outputs(job, params);
    return true;
}

static bool try_launch(const cx_call *call, const cx_job *job, cx_warpgroup_shape shape, cx_warpgroup_params *params,
                       cublasStatus_t *status) {
    const cx_product *product = &params->product;
    if (!make_maps(job, shape, params))
        return false;
    params->tiling =
        cx_tiling_of(cx_divide_up(product->m, shape.rows),
                     cx_divide_up(product->n, (int64_t)shape.cluster_size * shape.warpgroups * CX_BOX_ROWS));
    params->tiles = (uint32_t)(params->tiling.per_item.value * product->batch);
    params->clusters = (uint32_t)cx_min(params->tiles, shape.most_clusters);
    params->slices =
        (uint32_t)cx_divide_up(cx_divide_up(product->k * job->input_bytes, CX_BOX_LINE_BYTES), shape.splits);
    params->stages = (uint8_t)shape.stages;
    params->warpgroups = (uint8_t)shape.warpgroups;
    params->cluster_size = (uint8_t)shape.cluster_size;
    params->halves_k = shape.halves_k;
    const uint32_t cluster = (uint32_t)params->cluster_size << params->halves_k;
    const cx_grid grid = {params->clusters * cluster,
                          (uint32_t)(shape.warpgroups * CX_WARPGROUP + CX_COPIER_THREADS(shape.rows)),
                          cx_warpgroup_shared_bytes(shape), cluster};
    const bool trains = params->gradient.role || (params->has_c_map && has_mask(&product->epilogue.extras));
    *status = cx_launch_grid(&call->queue,
                             (trains ? cx_training_kernel : cx_warpgroup_kernel)(job->arithmetic, shape.rows, 0),
                             params, grid);
    return *status != CX_NO_ROOM_FOR_CLUSTER;
}

static bool try_shape(const cx_call *call, const cx_job *job, cx_warpgroup_shape shape, cx_warpgroup_params *params,
                      cublasStatus_t *status) {
    if (!params->items_are_splits)
        return try_launch(call, job, shape, params, status);
    const cx_temporary partials = cx_begin_splits(call, job, (uint32_t)shape.splits, &params->product.epilogue);
    params->product.epilogue.c.stride = job->product.m * job->product.n;
    params->product.batch = shape.splits;
    if (partials.memory && try_launch(call, job, shape, params, status)) {
        *status = cx_finish_splits(call, job, (uint32_t)shape.splits, partials, *status);
        return true;
    }
    *status = cx_give_back_temporary(partials, call->queue.stream, CUBLAS_STATUS_SUCCESS);
    return *status != CUBLAS_STATUS_SUCCESS;
}

bool cx_try_warpgroups(const cx_call *call, const cx_job *job, cublasStatus_t *status) {
    const cx_product *product = &job->product;
    const bool a_along_k = cx_runs_along_k(&product->a, product->m),
               b_along_k = cx_runs_along_k(&product->b, product->n);
    if (!cx_has_warpgroup_kernel(job) || !(cx_warpgroups_transpose(job) || (a_along_k && b_along_k)))
        return false;
    const cx_tensor a = cx_tensor_of_a(job), b = cx_tensor_of_b(job);
    cx_device share = call->queue.context->device;
    if (call->most_multiprocessors)
        share.multiprocessors = (int)cx_min(share.multiprocessors, call->most_multiprocessors);
    const cx_warpgroup_shape shape =
        cx_can_map(&a) && cx_can_map(&b) ? cx_shape_warpgroups(&share, job) : (cx_warpgroup_shape){};
    if (!shape.rows)
        return false;
    cx_warpgroup_params params = {.product = *product,
                                  .a_along_k = a_along_k,
                                  .b_along_k = b_along_k,
                                  .items_are_splits = cx_items_are_splits(shape),
                                  .promotes = job->promotes};
    cx_call rest = *call;
    const cx_temporary parts = cx_begin_warpgroups_gradient(&rest, job, shape, &params.gradient);
    const bool has_run = try_shape(&rest, job, shape, &params, status);
    *status = has_run ? cx_finish_gradient(call, job, &params.gradient, parts, *status)
                      : cx_give_back_temporary(parts, call->queue.stream, CUBLAS_STATUS_SUCCESS);
    return has_run || *status;
}
