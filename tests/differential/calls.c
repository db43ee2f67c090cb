#include "differential/calls.h"

#include <dlfcn.h>

static cublasx_function find_in(void *opened, const char *name) {
    cublasx_function function = opened ? nullptr : cublasx_resolve(name, 13);
    if (opened)
        memcpy(&function, &(void *){dlsym(opened, name)}, sizeof function);
    return function;
}

void open_library(library *on, void *cublas, void *cublas_lt) {
    cx_fill_functions(&on->blas, find_in, cublas);
    cx_fill_lt_functions(&on->lt, find_in, cublas_lt);
    assert_ok(on->blas.cublasCreate_v2(&on->handle));
}

static char *address_in(const drawn_call *drawn, char *slot, region which, size_t item) {
    return slot + start_of(which) +
           (drawn->offset + item * elements_in(which) / ITEMS) * format_of(type_in(drawn, which))->bytes;
}

void list_items(const drawn_call *drawn, char *slot_on_device, item_addresses addresses) {
    for (region which = X; which <= C; which++) {
        for (size_t item = 0; item < ITEMS; item++)
            addresses[which][item] = address_in(drawn, slot_on_device, which, ITEMS - 1 - item);
    }
}

/* A call's arguments, in types that every name takes. */
typedef struct {
    cudaDataType input, type, scalar_type;
    cublasComputeType_t compute;
    cublasOperation_t trans, transb;
    int m, n, k, lda, ldb, ldc, incx, incy, batch;
    void *alpha, *beta, *x, *y, *A, *B, *C, *result;
} plain_arguments;

static plain_arguments plainly(const drawn_call *drawn, const cx_arguments *w) {
    const cudaDataType sums = real_type_of(drawn->scalar_type);
    const cublasComputeType_t compute = sums == CUDA_R_64F   ? CUBLAS_COMPUTE_64F
                                        : sums == CUDA_R_16F ? CUBLAS_COMPUTE_16F
                                        : sums == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                                                             : CUBLAS_COMPUTE_32F;
    return (plain_arguments){drawn->input,     w->type,         drawn->scalar_type, compute,      w->trans,
                             drawn->transb,    (int)w->m,       (int)w->n,          (int)w->k,    (int)w->lda,
                             (int)w->ldb,      (int)w->ldc,     (int)w->incx,       (int)w->incy, (int)w->batch,
                             (void *)w->alpha, (void *)w->beta, (void *)w->x,       (void *)w->y, (void *)w->A,
                             (void *)w->B,     (void *)w->C,    (void *)w->result};
}

#define CALL(name, ...) on->blas.cublas##name(on->handle, __VA_ARGS__)
#define BY_NAME(S, D, C, Z, ...)                                                                                       \
    (p.type == CUDA_R_32F   ? CALL(S, __VA_ARGS__)                                                                     \
     : p.type == CUDA_R_64F ? CALL(D, __VA_ARGS__)                                                                     \
     : p.type == CUDA_C_32F ? CALL(C, __VA_ARGS__)                                                                     \
                            : CALL(Z, __VA_ARGS__))
#define BY_STEM(stem, ...) BY_NAME(S##stem, D##stem, C##stem, Z##stem, __VA_ARGS__)
#define BY_MIX(stem, ...)                                                                                              \
    (p.input == CUDA_R_16F    ? (p.type == p.input ? CALL(HSH##stem, __VA_ARGS__) : CALL(HSS##stem, __VA_ARGS__))      \
     : p.input == CUDA_R_16BF ? (p.type == p.input ? CALL(TST##stem, __VA_ARGS__) : CALL(TSS##stem, __VA_ARGS__))      \
                              : BY_STEM(stem, __VA_ARGS__))

static cublasStatus_t call_typed(const library *on, int routine, const cx_arguments *w, plain_arguments p) {
    switch (routine) {
    case AXPY: return BY_STEM(axpy_v2, p.n, p.alpha, p.x, p.incx, p.y, p.incy);
    case SCAL: return BY_STEM(scal_v2, p.n, p.alpha, p.x, p.incx);
    case COPY: return BY_STEM(copy_v2, p.n, p.x, p.incx, p.y, p.incy);
    case DOT:
        return p.transb ? BY_NAME(Sdot_v2, Ddot_v2, Cdotc_v2, Zdotc_v2, p.n, p.x, p.incx, p.y, p.incy, p.result)
                        : BY_NAME(Sdot_v2, Ddot_v2, Cdotu_v2, Zdotu_v2, p.n, p.x, p.incx, p.y, p.incy, p.result);
    case NRM2: return BY_NAME(Snrm2_v2, Dnrm2_v2, Scnrm2_v2, Dznrm2_v2, p.n, p.x, p.incx, p.result);
    case GEMV: return BY_STEM(gemv_v2, p.trans, p.m, p.n, p.alpha, p.A, p.lda, p.x, p.incx, p.beta, p.y, p.incy);
    case GEMM:
        return BY_STEM(gemm_v2, p.trans, p.transb, p.m, p.n, p.k, p.alpha, p.A, p.lda, p.B, p.ldb, p.beta, p.C, p.ldc);
    case GEAM: return BY_STEM(geam, p.trans, p.transb, p.m, p.n, p.alpha, p.A, p.lda, p.beta, p.B, p.ldb, p.C, p.ldc);
    case TRSM: return BY_STEM(trsm_v2, w->side, w->uplo, p.trans, w->diag, p.m, p.n, p.alpha, p.A, p.lda, p.C, p.ldc);
    default: return call_typed_name(&on->blas, on->handle, (cx_blas_id)routine, w);
    }
}

static cublasStatus_t call_ex(const library *on, const drawn_call *drawn, const cx_arguments *w, plain_arguments p) {
    const cudaDataType type = p.type, real = real_type_of(type), compute = compute_type_of(type),
                       sums = drawn->has_other_tags ? compute : real_type_of(compute);
#define BOTH_VECTORS p.x, type, p.incx, p.y, type, p.incy
#define UPDATE w->uplo, p.trans, p.n, p.k, p.alpha, p.A, p.input, p.lda, p.beta, p.C, type, p.ldc
    switch (drawn->routine) {
    case AXPY: return CALL(AxpyEx, p.n, p.alpha, p.scalar_type, BOTH_VECTORS, compute);
    case SCAL: return CALL(ScalEx, p.n, p.alpha, p.scalar_type, p.x, type, p.incx, compute);
    case COPY: return CALL(CopyEx, p.n, BOTH_VECTORS);
    case DOT:
        return p.transb ? CALL(DotcEx, p.n, BOTH_VECTORS, p.result, type, compute)
                        : CALL(DotEx, p.n, BOTH_VECTORS, p.result, type, compute);
    case NRM2: return CALL(Nrm2Ex, p.n, p.x, type, p.incx, p.result, real, sums);
    case CX_BLAS_asum: return CALL(AsumEx, p.n, p.x, type, p.incx, p.result, real, sums);
    case CX_BLAS_iamax: return CALL(IamaxEx, p.n, p.x, type, p.incx, p.result);
    case CX_BLAS_iamin: return CALL(IaminEx, p.n, p.x, type, p.incx, p.result);
    case CX_BLAS_swap: return CALL(SwapEx, p.n, BOTH_VECTORS);
    case CX_BLAS_rot: return CALL(RotEx, p.n, BOTH_VECTORS, w->c, w->s, type, compute);
    case CX_BLAS_rotm: return CALL(RotmEx, p.n, BOTH_VECTORS, w->param, type, compute);
    case CX_BLAS_rotg:
        return CALL(RotgEx, (void *)w->a, (void *)w->b, type, (void *)w->c, (void *)w->s,
                    drawn->has_other_tags ? real : type, compute);
    case CX_BLAS_rotmg:
        return CALL(RotmgEx, (void *)w->d1, type, (void *)w->d2, type, (void *)w->x1, type, w->y1, type,
                    (void *)w->param, type, compute);
    case CX_BLAS_syrk: return CALL(CsyrkEx, UPDATE);
    case CX_BLAS_herk: return CALL(CherkEx, UPDATE);
    default:
        return CALL(GemmEx, p.trans, p.transb, p.m, p.n, p.k, p.alpha, p.A, p.input, p.lda, p.B, p.input, p.ldb, p.beta,
                    p.C, type, p.ldc, p.compute, CUBLAS_GEMM_DEFAULT);
    }
}

static cublasStatus_t call_strided(const library *on, int routine, plain_arguments p) {
    const long long line = LINE / ITEMS, matrix = MATRIX / ITEMS;
    return routine == GEMV ? BY_MIX(gemvStridedBatched, p.trans, p.m, p.n, p.alpha, p.A, p.lda, matrix, p.x, p.incx,
                                    line, p.beta, p.y, p.incy, line, p.batch)
                           : CALL(GemmStridedBatchedEx, p.trans, p.transb, p.m, p.n, p.k, p.alpha, p.A, p.input, p.lda,
                                  matrix, p.B, p.input, p.ldb, matrix, p.beta, p.C, p.type, p.ldc, matrix, p.batch,
                                  p.compute, CUBLAS_GEMM_DEFAULT);
}

static cublasStatus_t call_indirect(const library *on, int routine, const cx_arguments *w, plain_arguments p) {
    switch (routine) {
    case GEMV:
        return BY_MIX(gemvBatched, p.trans, p.m, p.n, p.alpha, p.A, p.lda, p.x, p.incx, p.beta, p.y, p.incy, p.batch);
    case TRSM:
        return BY_STEM(trsmBatched, w->side, w->uplo, p.trans, w->diag, p.m, p.n, p.alpha, p.A, p.lda, p.C, p.ldc,
                       p.batch);
    default:
        return CALL(GemmBatchedEx, p.trans, p.transb, p.m, p.n, p.k, p.alpha, p.A, p.input, p.lda, p.B, p.input, p.ldb,
                    p.beta, p.C, p.type, p.ldc, p.batch, p.compute, CUBLAS_GEMM_DEFAULT);
    }
}

static cublasStatus_t call_grouped(const library *on, plain_arguments p) {
    return CALL(GemmGroupedBatchedEx, &p.trans, &p.transb, &p.m, &p.n, &p.k, p.alpha, p.A, p.input, &p.lda, p.B,
                p.input, &p.ldb, p.beta, p.C, p.type, &p.ldc, 1, &p.batch, p.compute);
}

static cublasStatus_t describe_layout(const library *on, cublasLtMatrixLayoutOpaque_t *layout, cudaDataType type,
                                      cublasOperation_t operation, const int shape[4]) {
    const int rows = shape[operation != CUBLAS_OP_N], columns = shape[operation == CUBLAS_OP_N], ld = shape[2];
    cublasStatus_t status =
        on->lt.cublasLtMatrixLayoutInit_internal(layout, sizeof *layout, type, (uint64_t)rows, (uint64_t)columns, ld);
    if (!status)
        status = on->lt.cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &shape[3],
                                                         sizeof *shape);
    return status ? status
                  : on->lt.cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
                                                            &(int64_t){MATRIX / ITEMS}, sizeof(int64_t));
}

/* Returns the first failure, wherever on the way the library finds it. */
static cublasStatus_t call_lt(const library *on, const drawn_call *drawn, plain_arguments p) {
    cublasLtMatrixLayoutOpaque_t a, b, c;
    cublasLtMatmulDescOpaque_t matmul;
    const int32_t pointer_mode = drawn->device_scalars;
    const void *bias = drawn->epilogue & CUBLASLT_EPILOGUE_BIAS ? p.y : nullptr;
#define SET(attribute, value)                                                                                          \
    on->lt.cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_##attribute, &(value), sizeof(value))
    assert_ok(on->lt.cublasLtMatmulDescInit_internal(&matmul, sizeof matmul, p.compute, p.scalar_type));
    const cublasStatus_t statuses[] = {describe_layout(on, &a, p.input, p.trans, (int[]){p.m, p.k, p.lda, p.batch}),
                                       describe_layout(on, &b, p.input, p.transb, (int[]){p.k, p.n, p.ldb, p.batch}),
                                       describe_layout(on, &c, p.type, CUBLAS_OP_N, (int[]){p.m, p.n, p.ldc, p.batch}),
                                       SET(TRANSA, p.trans),
                                       SET(TRANSB, p.transb),
                                       SET(POINTER_MODE, pointer_mode),
                                       SET(EPILOGUE, drawn->epilogue),
                                       SET(BIAS_POINTER, bias)};
    for (size_t i = 0; i < COUNT(statuses); i++) {
        if (statuses[i])
            return statuses[i];
    }
    return on->lt.cublasLtMatmul((cublasLtHandle_t)on->handle, &matmul, p.alpha, p.A, &a, p.B, &b, p.beta, p.C, &c, p.C,
                                 &c, nullptr, nullptr, 0, nullptr);
}

static cx_arguments with_addresses(const drawn_call *drawn, call_memory memory) {
    const size_t bytes = format_of(drawn->scalar_type)->bytes;
    const char *scalars = drawn->device_scalars ? memory.on_device : memory.on_host;
    cx_arguments with = drawn->with;
    with.alpha = scalars, with.beta = scalars + bytes, with.param = scalars + 8 * bytes;
    with.a = with.d1 = scalars + 2 * bytes, with.b = with.d2 = scalars + 4 * bytes;
    with.c = with.x1 = scalars + 5 * bytes, with.s = with.y1 = scalars + 6 * bytes;
    with.result = is_tabled(drawn, "^ia") ? scalars + start_of(PLACE) : with.a;
    const void **const operands[] = {[X] = &with.x, [Y] = &with.y, [A] = &with.A, [B] = &with.B, [C] = &with.C};
    for (region which = X; which <= C; which++)
        *operands[which] =
            lists_items(drawn) ? (void *)(*memory.addresses)[which] : address_in(drawn, memory.on_device, which, 0);
    with.tau = with.y;
    with.pivots = drawn->has_pivots ? memory.on_device + start_of(PIVOTS) : nullptr;
    with.infos = memory.on_device + start_of(INFOS);
    return with;
}

outcome call_library(const library *on, const drawn_call *drawn, call_memory memory) {
    outcome got = {};
    cx_arguments with = with_addresses(drawn, memory);
    with.info = &got.info;
    const plain_arguments plain = plainly(drawn, &with);
    assert_ok(CALL(SetPointerMode_v2, (cublasPointerMode_t)drawn->device_scalars));
    switch (drawn->form) {
    case TYPED: got.status = call_typed(on, drawn->routine, &with, plain); break;
    case EX: got.status = call_ex(on, drawn, &with, plain); break;
    case STRIDED: got.status = call_strided(on, drawn->routine, plain); break;
    case INDIRECT: got.status = call_indirect(on, drawn->routine, &with, plain); break;
    case GROUPED: got.status = call_grouped(on, plain); break;
    default: got.status = call_lt(on, drawn, plain); break;
    }
    return got;
}
