/* The batched factorisations, and the solutions and inverses that are made from them with trsm. */
#include "batched.h"
#include "blas/arguments.h"
#include "blas/level3/matmul.h"
#include "blas/level3/product.h"
#include "report/report.h"

/* A pivot's row is kept in a float. */
enum { LARGEST_SIZE = 1 << 24, LARGEST_WARP_ORDER = 40, MOST_WARPS = 4 };

static cx_matrix items_of(const void *addresses, int64_t ld) {
    return (cx_matrix){addresses, .row_step = 1, .column_step = ld, .indirect = true};
}

/* Where there is an `info` on the host, it gets minus the place of a bad argument in LAPACK's own routine, or 0. */
typedef struct {
    bool is_bad;
    int place;
} fault;

static void tell_host(const cx_arguments *given, const fault *faults, size_t count) {
    int info = 0;
    while (count--)
        info = faults[count].is_bad ? -faults[count].place : info;
    if (given->info)
        *(int *)given->info = info;
}

static bool accepts_sizes(const cx_call *call, const cx_arguments *given, int64_t rows, bool has_c) {
    const int64_t largest = cx_max(cx_max(given->m, given->n), given->nrhs);
    return cx_accepts_modes_and_sizes(call, given) && cx_accepts_leading(call, "lda", given->lda, rows) &&
           (!has_c || cx_accepts_leading(call, "ldc", given->ldc, rows)) &&
           (largest <= LARGEST_SIZE || cx_refuse(call, "a size", largest, "be at most 2^24")) &&
           ((given->batch | given->lda | given->ldc) <= INT32_MAX ||
            cx_refuse_because(call, "batch or a leading dimension", "is more than an int holds")) &&
           (rows == 0 || given->n == 0 || given->batch == 0 ||
            (cx_accepts_pointer(call, "A", given->A, CUDA_R_64F) &&
             (!has_c || cx_accepts_pointer(call, "C", given->C, CUDA_R_64F)) &&
             (!given->pivots || cx_accepts_pointer(call, "pivots", given->pivots, CUDA_R_32I)) &&
             (!given->infos || cx_accepts_pointer(call, "infos", given->infos, CUDA_R_32I))));
}

static bool accepts_info(const cx_call *call, const cx_arguments *given) {
    return cx_accepts_scalar(&(cx_call){.routine = call->routine}, "info", given->info, CUDA_R_32I);
}

static bool accepts_getrf(const cx_call *call, const cx_arguments *given) {
    return accepts_sizes(call, given, given->n, false);
}

static bool accepts_inverse(const cx_call *call, const cx_arguments *given) {
    return accepts_sizes(call, given, given->n, true) &&
           (given->n == 0 || given->batch == 0 || cx_accepts_pointer(call, "infos", given->infos, CUDA_R_32I));
}

static bool accepts_getrs(const cx_call *call, const cx_arguments *given) {
    const int64_t rows = cx_max(given->n, 1);
    const fault faults[] = {{(unsigned)given->trans > CUBLAS_OP_C, 1},
                            {given->n < 0, 2},
                            {given->nrhs < 0, 3},
                            {given->lda < rows, 5},
                            {given->ldc < rows, 8}};
    if (!accepts_info(call, given))
        return false;
    tell_host(given, faults, sizeof faults / sizeof *faults);
    return accepts_sizes(call, given, given->n, true);
}

static bool accepts_geqrf(const cx_call *call, const cx_arguments *given) {
    const fault faults[] = {{given->m < 0, 1}, {given->n < 0, 2}, {given->lda < cx_max(given->m, 1), 4}};
    if (!accepts_info(call, given))
        return false;
    tell_host(given, faults, sizeof faults / sizeof *faults);
    return accepts_sizes(call, given, given->m, false) && (given->m == 0 || given->n == 0 || given->batch == 0 ||
                                                           cx_accepts_pointer(call, "tau", given->tau, CUDA_R_64F));
}

static bool accepts_gels(const cx_call *call, const cx_arguments *given) {
    const int64_t rows = cx_max(given->m, 1);
    const fault faults[] = {{(unsigned)given->trans > CUBLAS_OP_C, 1},
                            {given->m < 0, 2},
                            {given->n < 0, 3},
                            {given->nrhs < 0, 4},
                            {given->lda < rows, 6},
                            {given->ldc < rows, 8}};
    if (!accepts_info(call, given))
        return false;
    tell_host(given, faults, sizeof faults / sizeof *faults);
    return accepts_sizes(call, given, given->m, true);
}

/* The kernel works on `width` columns in all. */
static cublasStatus_t launch(const cx_call *call, const void *kernel, cudaDataType type, int64_t width,
                             cx_factor_params params) {
    if (params.batch == 0)
        return CUBLAS_STATUS_SUCCESS;
    const cx_device *device = &call->queue.context->device;
    const int64_t side = cx_max(params.m, width), bytes = (params.m | 1) * width * (int64_t)cx_size_of(type);
    params.team_log2 = (uint8_t)cx_log2_above(side > LARGEST_WARP_ORDER ? CX_THREADS : cx_min(side, CX_WARP));
    const int64_t threads = side > LARGEST_WARP_ORDER ? CX_THREADS
                                                      : CX_WARP * (bytes * MOST_WARPS > 32 << 10 ? 1 : MOST_WARPS),
                  teams = threads >> params.team_log2;
    params.team_bytes = teams * bytes <= device->block_shared_bytes - CX_STATIC_SHARED_BYTES ? (uint32_t)bytes : 0;
    const cx_grid grid = {.blocks = (uint32_t)cx_divide_up(params.batch, teams),
                          .threads = (uint32_t)threads,
                          .shared_bytes = (uint32_t)teams * params.team_bytes};
    return cx_launch_grid(&call->queue, kernel, &params, grid);
}

static cx_factor_params params_of(const cx_arguments *given, int64_t rows, int64_t columns) {
    return (cx_factor_params){items_of(given->A, given->lda),
                              items_of(given->C, given->ldc),
                              items_of(given->tau, 0),
                              (int)rows,
                              (int)given->n,
                              (int)columns,
                              (int)given->batch,
                              (int *)given->pivots,
                              .infos = (int *)given->infos};
}

static bool is_empty(const cx_arguments *given) {
    return given->n == 0 || given->batch == 0;
}

static cublasStatus_t run_getrf(const cx_call *call, const cx_arguments *given) {
    return is_empty(given)
               ? CUBLAS_STATUS_SUCCESS
               : launch(call, cx_lu_kernel(given->type), given->type, given->n, params_of(given, given->n, 0));
}

/* With the triangle of `a` that `is_upper` names. Only the upper one has its diagonal stored. */
static cublasStatus_t solve(const cx_call *call, cudaDataType type, const cx_factor_params *params,
                            cublasOperation_t trans, bool is_upper) {
    const bool is_plain = trans == CUBLAS_OP_N;
    cx_matrix a = is_plain ? params->a : cx_transposed(params->a);
    a.conjugate = trans == CUBLAS_OP_C && CUBLASX_IS_COMPLEX(type);
    return cx_solve_triangles(&(cx_triangular_system){call, a, params->c, params->n, params->columns, params->batch,
                                                      cx_unit_scalar(type, 1), type, .upper = is_upper == is_plain,
                                                      .unit_diagonal = !is_upper});
}

static cublasStatus_t solve_with_factors(const cx_call *call, cudaDataType type, cx_factor_params params,
                                         cublasOperation_t trans) {
    const bool exchanges = params.pivots || params.starts_as_identity;
    params.backwards = trans != CUBLAS_OP_N;
    cublasStatus_t status = exchanges && !params.backwards
                                ? launch(call, cx_exchange_kernel(type), type, params.columns, params)
                                : CUBLAS_STATUS_SUCCESS;
    for (int half = 0; half < 2 && !status; half++)
        status = solve(call, type, &params, trans, half != params.backwards);
    return status || !exchanges || !params.backwards
               ? status
               : launch(call, cx_exchange_kernel(type), type, params.columns, params);
}

static cublasStatus_t run_getrs(const cx_call *call, const cx_arguments *given) {
    return is_empty(given) || given->nrhs == 0
               ? CUBLAS_STATUS_SUCCESS
               : solve_with_factors(call, given->type, params_of(given, given->n, given->nrhs), given->trans);
}

static cublasStatus_t run_getri(const cx_call *call, const cx_arguments *given) {
    cx_factor_params params = params_of(given, given->n, given->n);
    params.starts_as_identity = true;
    return is_empty(given) ? CUBLAS_STATUS_SUCCESS : solve_with_factors(call, given->type, params, CUBLAS_OP_N);
}

/* A is only read, so the factors go in temporary memory. */
static cublasStatus_t run_matinv(const cx_call *given_call, const cx_arguments *given) {
    if (is_empty(given))
        return CUBLAS_STATUS_SUCCESS;
    const int64_t n = given->n, batch = given->batch;
    const cudaDataType type = given->type;
    const double bytes = (double)n * (double)n * (double)batch * (double)cx_size_of(type);
    const size_t factor_bytes = (size_t)fmin(bytes, 0x1p57);
    cx_call call = *given_call;
    cx_temporary factors;
    cublasStatus_t status = cx_need_temporary(&call, factor_bytes + (size_t)(n * batch) * sizeof(int), &factors);
    if (status)
        return status;
    cx_factor_params params = params_of(given, n, n);
    const cx_typed_matrix source = {.view = params.a, .type = type};
    params.a = (cx_matrix){factors.memory, .row_step = 1, .column_step = n, .stride = n * n};
    params.pivots = (int *)(factors.memory + factor_bytes);
    params.starts_as_identity = true;
    status = cx_convert(
        &call, (cx_conversion){
                   n, n, batch, source, source, {.view = params.a, .type = type}, .alpha = cx_unit_scalar(type, 1)});
    if (!status)
        status = launch(&call, cx_lu_kernel(type), type, n, params);
    return cx_give_back_temporary(factors, call.queue.stream,
                                  status ? status : solve_with_factors(&call, type, params, CUBLAS_OP_N));
}

static cublasStatus_t run_geqrf(const cx_call *call, const cx_arguments *given) {
    return is_empty(given) || given->m == 0 ? CUBLAS_STATUS_SUCCESS
                                            : launch(call, cx_qr_kernel(given->type), given->type,
                                                     given->n + given->nrhs, params_of(given, given->m, given->nrhs));
}

static cublasStatus_t run_gels(const cx_call *call, const cx_arguments *given) {
    if (given->trans != CUBLAS_OP_N || given->m < given->n)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: as in cuBLAS, A must not be transposed, and m must be at least n", call->routine);
    const cx_factor_params params = params_of(given, given->m, given->nrhs);
    const cublasStatus_t status = run_geqrf(call, given);
    return status || is_empty(given) || given->nrhs == 0 ? status
                                                         : solve(call, given->type, &params, CUBLAS_OP_N, true);
}

const cx_family cx_getrf = {accepts_getrf, run_getrf}, cx_getrs = {accepts_getrs, run_getrs},
                cx_getri = {accepts_inverse, run_getri}, cx_matinv = {accepts_inverse, run_matinv},
                cx_geqrf = {accepts_geqrf, run_geqrf}, cx_gels = {accepts_gels, run_gels};
