/* A product whose k is split among blocks that meet in global memory. */
#include "blas/level3/product.h"

cx_temporary cx_begin_splits(const cx_call *call, const cx_job *job, uint32_t splits, cx_epilogue *epilogue) {
    const cx_product *product = &job->product;
    const int64_t item_elements = product->m * product->n * splits;
    cx_call rest = *call;
    const cx_temporary partials = cx_try_temporary(&rest, (size_t)(item_elements * product->batch * job->sum_bytes));
    /* alpha stays with the products, so that a zero on the device still keeps them from reading their operands. */
    *epilogue = (cx_epilogue){.c = {partials.memory, .row_step = 1, .column_step = product->m, .stride = item_elements},
                              .alpha = product->epilogue.alpha,
                              .beta = cx_unit_scalar(product->epilogue.type, 0),
                              .type = (uint8_t)cx_compute_type(product->epilogue.type),
                              .conjugates_alpha = product->epilogue.conjugates_alpha,
                              .triangle = product->epilogue.triangle};
    return partials;
}

cublasStatus_t cx_sum_splits(const cx_call *call, const cx_job *job, const void *partials, uint32_t splits) {
    enum { FEW_PARTIALS = 8 };
    const cx_product *product = &job->product;
    const int64_t outputs = product->m * product->n * product->batch;
    /* The larger a team, the less of each line a warp uses. */
    const int64_t team = cx_min(cx_divide_up(splits, FEW_PARTIALS), outputs > CX_THREADS ? 8 : CX_WARP);
    cx_split_sum_params params = {.epilogue = product->epilogue,
                                  .partials = partials,
                                  .rows = cx_divisor_of(product->m),
                                  .item_elements = cx_divisor_of(product->m * product->n),
                                  .outputs = (uint32_t)outputs,
                                  .splits = splits,
                                  .team_log2 = (uint8_t)cx_log2_above(team)};
    params.epilogue.alpha = cx_unit_scalar(product->epilogue.type, 1);
    return cx_launch(&call->queue, cx_split_sum_kernel(job->arithmetic, 0, 0), &params,
                     (uint32_t)cx_divide_up((int64_t)params.outputs << params.team_log2, CX_THREADS));
}

cublasStatus_t cx_finish_splits(const cx_call *call, const cx_job *job, uint32_t splits, cx_temporary partials,
                                cublasStatus_t status) {
    return cx_give_back_temporary(partials, call->queue.stream,
                                  status ? status : cx_sum_splits(call, job, partials.memory, splits));
}
