/* The batched factorisations, and the solutions and inverses that are made from them. */
#include "batched.h"
#include "blas/arguments.h"
#include "blas/level3/product.h"
#include "report/report.h"

/* A pivot's row is kept in a float. */
enum {
    LARGEST_SIZE = 1 << 24,
    THREAD_ELEMENTS = 64,
    FEW_ELEMENTS = 16,
    FILLING_THREADS = 1024,
    LEAST_THREADS = 4 * CX_WARP,
    LARGEST_SUBSTITUTED_ORDER = 64
};

static cx_matrix items_of(const void *addresses, int64_t ld) {
    return (cx_matrix){addresses, .row_step = 1, .column_step = ld, .indirect = true};
}

/* Where there is an `info` on the host, it gets minus cuBLAS's number for a bad argument, or 0. */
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
    /* As in cuBLAS, the routines without an `info` let an empty matrix have a leading dimension of 0. */
    const int64_t spare = rows == 0 && !given->info;
    return cx_accepts_modes_and_sizes(call, given) &&
           cx_accepts_leading(call, "lda", given->lda ? given->lda : spare, rows) &&
           (!has_c || cx_accepts_leading(call, "ldc", given->ldc ? given->ldc : spare, rows)) &&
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
    const fault faults[] = {
        {given->m < 0, 1}, {given->n < 0, 2}, {given->lda < cx_max(given->m, 1), 4}, {given->batch < 0, 7}};
    if (!accepts_info(call, given))
        return false;
    tell_host(given, faults, sizeof faults / sizeof *faults);
    return accepts_sizes(call, given, given->m, false) && (given->m == 0 || given->n == 0 || given->batch == 0 ||
                                                           cx_accepts_pointer(call, "tau", given->tau, CUDA_R_64F));
}

static bool accepts_gels(const cx_call *call, const cx_arguments *given) {
    const int64_t rows = cx_max(given->m, 1);
    const fault faults[] = {{given->m < 0, 1},      {given->n < 0, 3},      {given->nrhs < 0, 2},
                            {given->lda < rows, 5}, {given->ldc < rows, 7}, {given->batch < 0, 8}};
    if (!accepts_info(call, given))
        return false;
    tell_host(given, faults, sizeof faults / sizeof *faults);
    return accepts_sizes(call, given, given->m, true);
}

/* The columns that the kernel works on. */
static int64_t width_of(const cx_factor_params *params) {
    return (params->factorises || params->substitutes ? params->n : 0) + params->columns;
}

/* It asks for no shared memory if a block's items would not fit. */
static cx_grid shape_teams(const cx_call *call, cudaDataType type, cx_factor_params *params) {
    const int64_t width = width_of(params), bytes = (params->m | 1) * width * (int64_t)cx_size_of(type);
    params->lanes_log2 = (uint8_t)cx_log2_above(cx_min(params->m, CX_WARP));
    /* A step's shuffles cost more than a tiny item's arithmetic, so once the GPU is full, fewer lanes do better. */
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): there are at most a warp's lanes */
    while (params->lanes_log2 && params->m * width <= FEW_ELEMENTS << (params->lanes_log2 - 1) &&
           (int64_t)params->batch << params->lanes_log2 >
               (int64_t)call->queue.context->device.multiprocessors * FILLING_THREADS)
        params->lanes_log2--;
    params->team_log2 =
        (uint8_t)cx_max(params->lanes_log2, cx_log2_above(cx_min(params->m * width / THREAD_ELEMENTS, CX_THREADS)));
    const int64_t team = 1 << params->team_log2, threads = team > CX_WARP ? team : LEAST_THREADS,
                  teams = threads / team;
    params->team_bytes = teams * bytes <= call->queue.context->device.block_shared_bytes ? (uint32_t)bytes : 0;
    return (cx_grid){(uint32_t)cx_divide_up(params->batch, teams), (uint32_t)threads,
                     .shared_bytes = (uint32_t)teams * params->team_bytes};
}

static cublasStatus_t launch_lu(const cx_call *call, cudaDataType type, cx_factor_params params) {
    const cx_grid grid = shape_teams(call, type, &params);
    return cx_launch_grid(&call->queue, cx_lu_kernel(type, grid.shared_bytes), &params, grid);
}

/* Sets `substitutes` unless trsm is the better way. */
static bool solves_alone(const cx_call *call, cudaDataType type, cx_factor_params *params) {
    params->substitutes = params->n <= LARGEST_SUBSTITUTED_ORDER;
    params->substitutes &= shape_teams(call, type, params).shared_bytes != 0;
    return params->substitutes;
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
    cx_factor_params params = params_of(given, given->n, 0);
    params.factorises = true;
    return is_empty(given) ? CUBLAS_STATUS_SUCCESS : launch_lu(call, given->type, params);
}

static cublasStatus_t solve_with_factors(const cx_call *call, cudaDataType type, cx_factor_params params) {
    if (solves_alone(call, type, &params))
        return launch_lu(call, type, params);
    const bool exchanges = params.pivots || params.starts_as_identity;
    cublasStatus_t status = exchanges && !params.transposed ? launch_lu(call, type, params) : CUBLAS_STATUS_SUCCESS;
    for (int upper = 0; upper < 2 && !status; upper++)
        status = cx_solve_triangles(&(cx_triangular_system){
            call, params.transposed ? cx_transposed(params.a) : params.a, params.c, params.n, params.columns,
            params.batch, cx_unit_scalar(type, 1), type, upper, .unit_diagonal = upper == params.transposed});
    return !status && exchanges && params.transposed ? launch_lu(call, type, params) : status;
}

static cublasStatus_t run_getrs(const cx_call *call, const cx_arguments *given) {
    cx_factor_params params = params_of(given, given->n, given->nrhs);
    params.transposed = given->trans != CUBLAS_OP_N;
    params.a.conjugate = given->trans == CUBLAS_OP_C && CUBLASX_IS_COMPLEX(given->type);
    return is_empty(given) || given->nrhs == 0 ? CUBLAS_STATUS_SUCCESS : solve_with_factors(call, given->type, params);
}

static cublasStatus_t run_getri(const cx_call *call, const cx_arguments *given) {
    cx_factor_params params = params_of(given, given->n, given->n);
    params.starts_as_identity = true;
    return is_empty(given) ? CUBLAS_STATUS_SUCCESS : solve_with_factors(call, given->type, params);
}

/* A is only read, so factors too large for shared memory go in temporary memory. */
static cublasStatus_t invert_a_copy(cx_call call, cudaDataType type, cx_factor_params params) {
    const int64_t n = params.n, batch = params.batch;
    const size_t factor_bytes = (size_t)fmin((double)n * (double)n * (double)batch * (double)cx_size_of(type), 0x1p57);
    cx_temporary factors;
    cublasStatus_t status = cx_need_temporary(&call, factor_bytes + (size_t)(n * batch) * sizeof(int), &factors);
    if (status)
        return status;
    const cx_matrix source = params.a;
    params.a = (cx_matrix){factors.memory, .row_step = 1, .column_step = n, .stride = n * n};
    params.pivots = (int *)(factors.memory + factor_bytes);
    params.factorises = false;
    status = cx_copy_matrices(&call, source, params.a, type, n, n, batch);
    if (!status)
        status = launch_lu(&call, type,
                           (cx_factor_params){params.a, .m = params.n, .n = params.n, .batch = params.batch,
                                              .pivots = params.pivots, .factorises = true});
    return cx_give_back_temporary(factors, call.queue.stream,
                                  status ? status : solve_with_factors(&call, type, params));
}

static cublasStatus_t run_matinv(const cx_call *call, const cx_arguments *given) {
    if (is_empty(given))
        return CUBLAS_STATUS_SUCCESS;
    cx_factor_params params = params_of(given, given->n, given->n);
    params.starts_as_identity = params.factorises = true;
    return solves_alone(call, given->type, &params) ? launch_lu(call, given->type, params)
                                                    : invert_a_copy(*call, given->type, params);
}

static cublasStatus_t run_geqrf(const cx_call *call, const cx_arguments *given) {
    if (is_empty(given) || given->m == 0)
        return CUBLAS_STATUS_SUCCESS;
    cx_factor_params params = params_of(given, given->m, given->nrhs);
    params.factorises = true;
    const cx_grid grid = shape_teams(call, given->type, &params);
    return cx_launch_grid(&call->queue, cx_qr_kernel(given->type, grid.shared_bytes), &params, grid);
}

static cublasStatus_t run_gels(const cx_call *call, const cx_arguments *given) {
    if (!is_empty(given) && given->m > 0 && (given->trans != CUBLAS_OP_N || given->m < given->n))
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: as in cuBLAS, A must not be transposed, and m must be at least n", call->routine);
    return run_geqrf(call, given);
}

const cx_family cx_getrf = {accepts_getrf, run_getrf}, cx_getrs = {accepts_getrs, run_getrs},
                cx_getri = {accepts_inverse, run_getri}, cx_matinv = {accepts_inverse, run_matinv},
                cx_geqrf = {accepts_geqrf, run_geqrf}, cx_gels = {accepts_gels, run_gels};
