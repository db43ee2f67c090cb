#include "x/blas.h"

#include <inttypes.h>

#include "handle/handle.h"
#include "report/tally.h"
#include "stream/memory.h"

enum { SYMMETRIC = CX_SYMMETRIC, HERMITIAN = CX_SYMMETRIC | CX_CONJUGATES, RANK_TWO = CX_HAS_SECOND | CX_RANK_TWO };

/* `fastest` keeps the routines that are marked as faster. */
#define ROUTE(routine, family, traits, is_faster) [CX_BLAS_##routine] = {#routine, &(family), traits, is_faster}
static const struct route {
    const char *name;
    const cx_family *family;
    cx_traits traits;
    bool is_faster;
} routes[CX_BLAS_COUNT] = {
    ROUTE(asum, cx_asum, 0, true),
    ROUTE(iamax, cx_iamax, 0, true),
    ROUTE(iamin, cx_iamax, CX_LEAST, true),
    ROUTE(swap, cx_swap, 0, true),
    ROUTE(rot, cx_rot, 0, true),
    ROUTE(rot_real, cx_rot, CX_REAL_ALPHA, true),
    ROUTE(rotg, cx_rotg, 0, true),
    ROUTE(rotm, cx_rotm, 0, true),
    ROUTE(rotmg, cx_rotmg, 0, true),
    ROUTE(gbmv, cx_band_product, CX_BANDED, true),
    ROUTE(symv, cx_band_product, SYMMETRIC, true),
    ROUTE(hemv, cx_band_product, HERMITIAN, true),
    ROUTE(sbmv, cx_band_product, SYMMETRIC | CX_BANDED, true),
    ROUTE(hbmv, cx_band_product, HERMITIAN | CX_BANDED, true),
    ROUTE(spmv, cx_band_product, SYMMETRIC | CX_PACKED, true),
    ROUTE(hpmv, cx_band_product, HERMITIAN | CX_PACKED, true),
    ROUTE(ger, cx_rank_update, CX_HAS_SECOND, true),
    ROUTE(geru, cx_rank_update, CX_HAS_SECOND, true),
    ROUTE(gerc, cx_rank_update, CX_HAS_SECOND | CX_CONJUGATES, true),
    ROUTE(syr, cx_rank_update, SYMMETRIC, true),
    ROUTE(her, cx_rank_update, HERMITIAN | CX_REAL_ALPHA, true),
    ROUTE(syr2, cx_rank_update, SYMMETRIC | RANK_TWO, true),
    ROUTE(her2, cx_rank_update, HERMITIAN | RANK_TWO, true),
    ROUTE(spr, cx_rank_update, SYMMETRIC | CX_PACKED, true),
    ROUTE(hpr, cx_rank_update, HERMITIAN | CX_REAL_ALPHA | CX_PACKED, true),
    ROUTE(spr2, cx_rank_update, SYMMETRIC | RANK_TWO | CX_PACKED, true),
    ROUTE(hpr2, cx_rank_update, HERMITIAN | RANK_TWO | CX_PACKED, true),
    ROUTE(trmv, cx_band_product, CX_TRIANGULAR, true),
    ROUTE(tbmv, cx_band_product, CX_TRIANGULAR | CX_BANDED, true),
    ROUTE(tpmv, cx_band_product, CX_TRIANGULAR | CX_PACKED, true),
    ROUTE(trsv, cx_band_solution, CX_TRIANGULAR, true),
    ROUTE(tbsv, cx_band_solution, CX_TRIANGULAR | CX_BANDED, true),
    ROUTE(tpsv, cx_band_solution, CX_TRIANGULAR | CX_PACKED, true),
    ROUTE(symm, cx_symm, SYMMETRIC, false),
    ROUTE(hemm, cx_symm, HERMITIAN, false),
    ROUTE(syrk, cx_syrk, SYMMETRIC, false),
    ROUTE(herk, cx_syrk, HERMITIAN | CX_REAL_ALPHA, false),
    ROUTE(syr2k, cx_syrk, SYMMETRIC | RANK_TWO, false),
    ROUTE(her2k, cx_syrk, HERMITIAN | RANK_TWO, false),
    ROUTE(syrkx, cx_syrk, SYMMETRIC | CX_HAS_SECOND, false),
    ROUTE(herkx, cx_syrk, HERMITIAN | CX_HAS_SECOND, false),
    ROUTE(trmm, cx_trmm, CX_TRIANGULAR, false),
    ROUTE(dgmm, cx_dgmm, 0, true),
    ROUTE(tpttr, cx_repacking, CX_TRIANGULAR | CX_PACKED, true),
    ROUTE(trttp, cx_repacking, CX_TRIANGULAR, true),
    ROUTE(getrf_batched, cx_getrf, 0, false),
    ROUTE(getrs_batched, cx_getrs, 0, false),
    ROUTE(getri_batched, cx_getri, 0, false),
    ROUTE(matinv_batched, cx_matinv, 0, true),
    ROUTE(geqrf_batched, cx_geqrf, 0, true),
    ROUTE(gels_batched, cx_gels, 0, true),
};

static cublasStatus_t check_type(cx_blas_id routine, cudaDataType type) {
#define FITS(listed, x_name, signature, rule) (routine == CX_BLAS_##listed && rule(type)) ||
    return CUBLASX_BLAS_ROUTINES_(FITS) false
               ? CUBLAS_STATUS_SUCCESS
               : cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: type is %s, which this routine does not take",
                         routes[routine].name, cx_type_name(type));
}

/* Good calls on which cuBLAS 13.1 crashes, errs or refuses: complex numbers aligned only like their parts; a result in
 * device memory in host pointer mode; alpha = 0, where some routines still read their inputs; a factorisation without
 * infos, or without pivots, where it does not report a zero one; a batched solution in device pointer mode; and an
 * inverse of order over 32. */
static bool would_defeat_cublas(const cx_call *call, cx_blas_id routine, const cx_arguments *given) {
    const bool has_real_alpha = routes[routine].traits & CX_REAL_ALPHA,
               has_real_beta = routes[routine].family == &cx_syrk && routes[routine].traits & CX_CONJUGATES;
    const uintptr_t addresses = (uintptr_t)given->A | (uintptr_t)given->B | (uintptr_t)given->C | (uintptr_t)given->x |
                                (uintptr_t)given->y | (uintptr_t)given->a | (uintptr_t)given->b |
                                (has_real_alpha ? 0 : (uintptr_t)given->alpha | (uintptr_t)given->s) |
                                (has_real_beta ? 0 : (uintptr_t)given->beta);
    return (routine < CX_BLAS_getrf_batched && addresses % cx_size_of(given->type)) ||
           (given->result && !call->device_scalars && cx_is_device_only(given->result)) ||
           (given->alpha && !call->device_scalars && !cx_is_device_only(given->alpha) &&
            cx_is_zero(given->alpha, has_real_alpha ? cx_real_type(given->type) : given->type)) ||
           (routine == CX_BLAS_getrf_batched && !(given->infos && given->pivots)) ||
           ((routine == CX_BLAS_getrs_batched || routine == CX_BLAS_gels_batched) && call->device_scalars) ||
           (routine == CX_BLAS_matinv_batched && given->n > CX_WARP);
}

static bool prefers_cublas(const cx_backend *backend, cx_blas_id routine) {
    return backend->vendor && (backend->setting != CUBLASX_BACKEND_FASTEST || !routes[routine].is_faster);
}

static void log_call(const cx_call *call, const cx_arguments *given, const char *server) {
    if (cx_logs(CX_LOG_CALLS))
        cx_log(CX_LOG_CALLS, "%s on %s, m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", scalars on the %s: %s",
               call->routine, cx_type_name(given->type), given->m, given->n, given->k,
               call->device_scalars ? "device" : "host", server);
}

CX_FLAT cublasStatus_t cx_serve_blas(cx_blas_id routine, cublasHandle_t handle, cx_arguments *given) {
    const struct route *route = &routes[routine];
    given->traits = route->traits;
    const cx_backend *backend = cx_choose_backend(0);
    if (!backend)
        return CX_NO_BACKEND;
    cx_tally *counted = backend->vendor ? cx_claim_counted_call() : nullptr;
    cx_call call = {.routine = route->name};
    cublasStatus_t status = cx_read_whole_handle(backend, handle, &call);
    if (!status)
        status = check_type(routine, given->type);
    if (status)
        return status;
    if (!route->family->accepts(&call, given))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (prefers_cublas(backend, routine) && !would_defeat_cublas(&call, routine, given)) {
        cx_forwarding to = {&backend->vendor->call, handle, CUBLAS_STATUS_SUCCESS};
        if (cx_forward_blas(&to, routine, given)) {
            cx_count_as_passed_on(counted);
            log_call(&call, given, "cublas");
            return to.status;
        }
    }
    log_call(&call, given, "native");
    status = cx_current_context(&call.queue.context);
    return status ? status : route->family->run(&call, given);
}

cublasStatus_t cx_blas_backend(const char *name, cudaDataType type, cublasx_backend *served_by) {
    cx_blas_id routine = 0;
    while (strcmp(routes[routine].name, name) != 0) {
        if (++routine == CX_BLAS_COUNT)
            return CUBLAS_STATUS_INVALID_VALUE;
    }
    const cx_backend *backend = cx_choose_backend(0);
    const cublasStatus_t status = backend ? check_type(routine, type) : CX_NO_BACKEND;
    if (status)
        return status;
    const bool forwarded =
        prefers_cublas(backend, routine) &&
        cx_forward_blas(&(cx_forwarding){.cublas = &backend->vendor->call}, routine, &(cx_arguments){.type = type});
    *served_by = forwarded ? CUBLASX_BACKEND_CUBLAS : CUBLASX_BACKEND_NATIVE;
    return CUBLAS_STATUS_SUCCESS;
}

#define EXPORT(routine, x_name, signature, rule)                                                                       \
    cublasStatus_t cublasx_##routine(cublasHandle_t handle signature(CUBLASX_PARAMETER_, int64_t, void, void),         \
                                     cudaDataType type) {                                                              \
        return CX_SERVE_BLAS(CX_BLAS_##routine, signature(CX_GATHERED, , , ).type = type);                             \
    }
CUBLASX_BLAS_ROUTINES_(EXPORT)
