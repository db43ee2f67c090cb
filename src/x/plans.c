#include "x/plans.h"

#include <inttypes.h>
#include <stdlib.h>

#include "backend/backend.h"
#include "report/report.h"
#include "x/matrix_serve.h"

cublasStatus_t cublasx_get_lt_handle(cublasLtHandle_t *handle) {
    if (!handle)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_get_lt_handle: handle is NULL");
    cublasHandle_t found = nullptr;
    const cublasStatus_t status = cublasx_get_handle(&found);
    *handle = (cublasLtHandle_t)found;
    return status;
}

cublasLtHandle_t cublasx_find_lt_handle() {
    return (cublasLtHandle_t)cublasx_find_handle();
}

typedef struct {
    cublasx_layout a, b, c;
    cublasOperation_t transa, transb;
    int64_t batch;
    cublasx_order order;
} strided_shapes;

static cublasx_layout after(cublasOperation_t operation, cublasx_layout stored) {
    return operation == CUBLAS_OP_N ? stored : (cublasx_layout){stored.columns, stored.rows, stored.ld, stored.stride};
}

static bool accepts_layout(const cx_call *call, const char *name, cublasx_layout layout, cublasx_order order) {
    const int64_t line = order == CUBLASX_ROW_MAJOR ? layout.columns : layout.rows;
    if (layout.rows < 0 || layout.columns < 0)
        return cx_refuse_because(call, name, "has a negative size");
    if (layout.ld < line)
        cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                "%s: %s has a leading dimension of %" PRId64 ", but each of its %s has %" PRId64 " elements",
                call->routine, name, layout.ld, order == CUBLASX_ROW_MAJOR ? "rows" : "columns", line);
    return layout.ld >= line;
}

static bool accepts_shapes(const cx_call *call, const strided_shapes *given) {
    const cublasx_layout a = after(given->transa, given->a), b = after(given->transb, given->b), c = given->c;
    if (((unsigned)given->order > CUBLASX_COLUMN_MAJOR &&
         !cx_refuse(call, "order", (int)given->order, "be a cublasx_order")) ||
        !cx_accepts_operation(call, "transa", given->transa) || !cx_accepts_operation(call, "transb", given->transb) ||
        !cx_accepts_size(call, "batch", given->batch) || !accepts_layout(call, "A", given->a, given->order) ||
        !accepts_layout(call, "B", given->b, given->order) || !accepts_layout(call, "C", c, given->order))
        return false;
    if (a.rows != c.rows || a.columns != b.rows || b.columns != c.columns) {
        cx_fail(CUBLAS_STATUS_INVALID_VALUE,
                "%s: op(A) is %" PRId64 " by %" PRId64 " and op(B) %" PRId64 " by %" PRId64
                ", which do not give a C of %" PRId64 " by %" PRId64,
                call->routine, a.rows, a.columns, b.rows, b.columns, c.rows, c.columns);
        return false;
    }
    return given->batch <= 1 || c.stride != 0 || !c.rows || !c.columns ||
           cx_refuse(call, "C's stride", 0, "keep the items of a batch apart");
}

/* Also fills in the defaults. */
static bool accepts_options(const cx_call *call, cublasx_plan_options *options) {
    const cudaDataType type = options->data_type;
    if (!options->compute_type)
        options->compute_type = cx_real_type(type) == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    const bool in_half =
        options->compute_type == CUBLAS_COMPUTE_16F || options->compute_type == CUBLAS_COMPUTE_16F_PEDANTIC;
    if (!options->scale_type)
        options->scale_type = in_half ? CUDA_R_16F : cx_compute_type(type);
    return ((unsigned)options->activation <= CUBLASX_GELU ||
            cx_refuse(call, "activation", (int)options->activation, "be a cublasx_activation")) &&
           ((unsigned)options->pointer_mode <= CUBLAS_POINTER_MODE_DEVICE ||
            cx_refuse(call, "pointer_mode", (int)options->pointer_mode, "be a cublasPointerMode_t"));
}

/* A row-major product is its transpose in column-major terms, which is also where a bias goes down the columns. */
static cublasx_plan plan_of(const strided_shapes *given, cublasx_plan_options options) {
    const bool swaps = given->order == CUBLASX_ROW_MAJOR;
    const cudaDataType type = options.data_type;
    const cx_matrix_argument a = {nullptr, given->transa, given->a.ld, given->a.stride},
                             b = {nullptr, given->transb, given->b.ld, given->b.stride};
    const cx_matrix_problem gemm = {.m = swaps ? given->c.columns : given->c.rows,
                                    .n = swaps ? given->c.rows : given->c.columns,
                                    .k = after(given->transa, given->a).columns,
                                    .batch = given->batch,
                                    .A = swaps ? b : a,
                                    .B = swaps ? a : b,
                                    .C = {nullptr, CUBLAS_OP_N, given->c.ld, given->c.stride},
                                    .input_type = type,
                                    .output_type = type,
                                    .scalar_type = options.scale_type};
    const cx_typed_matrix c = {.view = cx_view_of(&gemm, &gemm.C), .type = type};
    const cx_matmul_problem own = {gemm.m,
                                   gemm.n,
                                   gemm.k,
                                   gemm.batch,
                                   .a = {.view = cx_view_of(&gemm, &gemm.A), .type = type},
                                   .b = {.view = cx_transposed(cx_view_of(&gemm, &gemm.B)), .type = type},
                                   .c = c,
                                   .d = c,
                                   .bias = {.view.row_step = 1, .type = type},
                                   .scalar_type = options.scale_type,
                                   .bias_role = options.has_bias ? CX_ADDED_BIAS : CX_NO_BIAS,
                                   .activation = options.activation == CUBLASX_RELU   ? CX_RELU
                                                 : options.activation == CUBLASX_GELU ? CX_GELU
                                                                                      : CX_NO_ACTIVATION};
    return (cublasx_plan){gemm, swaps, options, own, nullptr};
}

/* cuBLASLt may sum in half, can crash without terms, and leaves the epilogue out if alpha is 0 and beta 1, which cannot
 * be ruled out of scalars on the device. */
static bool would_differ_with_lt(const cublasx_plan *plan) {
    const cublasx_plan_options *options = &plan->options;
    return plan->own.precision == CX_HALF_SUMS_ALLOWED || plan->gemm.k == 0 ||
           (options->pointer_mode == CUBLAS_POINTER_MODE_DEVICE && (options->has_bias || options->activation));
}

static cublasStatus_t build(const char *function, cublasLtHandle_t handle, const strided_shapes *shapes,
                            const cublasx_plan_options *given, cublasx_plan **built) {
    cx_call call = {.routine = function};
    if (!built)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: plan is NULL", function);
    *built = nullptr;
    const cx_backend *backend = cx_choose_backend(0);
    if (!backend || !handle)
        return backend ? cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s: handle is NULL", function) : CX_NO_BACKEND;
    cublasx_plan_options options = given ? *given : (cublasx_plan_options){};
    if (!CUBLASX_IS_WIDE(options.data_type) && !CUBLASX_IS_16BIT(options.data_type))
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: data_type is %s, which a plan does not take", function,
                       cx_type_name(options.data_type));
    if (!accepts_options(&call, &options) || !accepts_shapes(&call, shapes))
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasx_plan plan = plan_of(shapes, options);
    cublasStatus_t status = cx_check_matmul_types(&call, &plan.own, (int)options.compute_type);
    if (!status)
        status = cx_current_context(&call.queue.context);
    if (status)
        return status;
    plan.gemm.precision = plan.own.precision;
    *built = malloc(sizeof plan);
    if (!*built)
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
    if (backend->vendor && !would_differ_with_lt(&plan) &&
        (backend->setting != CUBLASX_BACKEND_FASTEST || !cx_gemm_route.is_faster(&call, &plan.gemm)))
        plan.theirs = cx_plan_with_lt(backend->vendor, handle, &plan);
    **built = plan;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasx_build_strided_plan(cublasLtHandle_t handle, cublasx_layout a, cublasx_layout b, cublasx_layout c,
                                          cublasOperation_t transa, cublasOperation_t transb, int64_t batch,
                                          cublasx_order order, const cublasx_plan_options *options,
                                          cublasx_plan **plan) {
    return build("build_strided_plan", handle, &(strided_shapes){a, b, c, transa, transb, batch, order}, options, plan);
}

cublasStatus_t cublasx_build_plan(cublasLtHandle_t handle, int64_t outer_size, int64_t in_features,
                                  int64_t out_features, const cublasx_plan_options *options, cublasx_plan **plan) {
    const strided_shapes linear = {{outer_size, in_features, in_features, 0},
                                   {out_features, in_features, in_features, 0},
                                   {outer_size, out_features, out_features, 0},
                                   CUBLAS_OP_N,
                                   CUBLAS_OP_T,
                                   1,
                                   CUBLASX_ROW_MAJOR};
    return build("build_plan", handle, &linear, options, plan);
}

cublasStatus_t cublasx_execute_plan(cublasLtHandle_t handle, const cublasx_plan *plan, const void *alpha, const void *A,
                                    const void *B, const void *beta, void *C, const void *bias, cudaStream_t stream,
                                    void *workspace, size_t workspace_bytes) {
    cx_call call = {
        .routine = "execute_plan", .queue.stream = stream, .workspace = {workspace, workspace ? workspace_bytes : 0}};
    if (!handle)
        return cx_fail(CUBLAS_STATUS_NOT_INITIALIZED, "%s: handle is NULL", call.routine);
    if (!plan || (bias && !plan->options.has_bias))
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s", call.routine,
                       plan ? "a bias was given, but the plan was built without one" : "plan is NULL");
    call.device_scalars = plan->options.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
    static const char *const names[2][3] = {{"A", "B", "C"}, {"B", "A", "C"}};
    cx_matmul_problem problem = plan->own;
    problem.alpha = alpha;
    problem.beta = beta;
    problem.a.view.address = plan->swaps_inputs ? B : A;
    problem.b.view.address = plan->swaps_inputs ? A : B;
    problem.c.view.address = problem.d.view.address = C;
    problem.bias.view.address = bias;
    if (!cx_accepts_matmul(&call, &problem, names[plan->swaps_inputs]))
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasStatus_t status =
        plan->theirs ? cx_execute_with_lt(handle, plan, &call, &problem) : CUBLAS_STATUS_NOT_SUPPORTED;
    cx_log_matmul(&call, &problem, status == CUBLAS_STATUS_NOT_SUPPORTED ? "native" : "cublas");
    if (status != CUBLAS_STATUS_NOT_SUPPORTED)
        return status;
    status = cx_current_context(&call.queue.context);
    return status ? status : cx_run_matmul(&call, &problem);
}

void cublasx_destroy_plan(cublasx_plan *plan) {
    if (plan)
        free(plan->theirs);
    free(plan);
}
