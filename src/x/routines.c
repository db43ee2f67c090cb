/* The exported functions of the X API. */
#include <string.h>

#include "blas/types.h"
#include "report/report.h"
#include "x/blas.h"
#include "x/matrix_serve.h"
#include "x/serve.h"

enum { GEMV, AXPY, DOT, DOTU, NRM2, SCAL, COPY, AXPBY, AXPY_DOT, AXPY_NRM2, GEMV_DOT, NORMALIZE, ROUTE_COUNT };

static const cx_route routes[ROUTE_COUNT] = {
    [GEMV] = {&cx_gemv, cx_forward_gemv}, [AXPY] = {&cx_axpy, cx_forward_axpy},
    [DOT] = {&cx_dot, cx_forward_dot},    [DOTU] = {&cx_dotu, cx_forward_dotu},
    [NRM2] = {&cx_nrm2, cx_forward_nrm2}, [SCAL] = {&cx_scal, cx_forward_scal},
    [COPY] = {&cx_copy, cx_forward_copy}, [AXPBY] = {&cx_axpby, nullptr},
    [AXPY_DOT] = {&cx_axpy_dot, nullptr}, [AXPY_NRM2] = {&cx_axpy_nrm2, nullptr},
    [GEMV_DOT] = {&cx_gemv_dot, nullptr}, [NORMALIZE] = {&cx_normalize, nullptr},
};

CX_FLAT cublasStatus_t cublasx_gemv(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n,
                                    const void *alpha, const void *A, int64_t lda, const void *x, int64_t incx,
                                    const void *beta, void *y, int64_t incy, cudaDataType matrix_type,
                                    cudaDataType vector_type, cudaDataType scalar_type) {
    /* clang-format off */
    const cx_problem problem = {.trans = trans, .m = m, .n = n, .alpha = alpha, .A = A, .lda = lda, .x = x, .incx = incx,
                                .beta = beta, .y = y, .incy = incy,
                                .matrix_type = matrix_type, .vector_type = vector_type, .scalar_type = scalar_type};
    /* clang-format on */
    return cx_serve(&routes[GEMV], handle, &problem);
}

static cublasStatus_t serve_level1(int route, cublasHandle_t handle, int64_t n, const void *alpha, const void *x,
                                   int64_t incx, const void *y, int64_t incy, void *result, cudaDataType vector_type,
                                   cudaDataType scalar_type) {
    /* clang-format off */
    const cx_problem problem = {.n = n, .alpha = alpha, .x = x, .incx = incx, .y = y, .incy = incy, .result = result,
                                .vector_type = vector_type, .scalar_type = scalar_type};
    /* clang-format on */
    return cx_serve(&routes[route], handle, &problem);
}

CX_FLAT cublasStatus_t cublasx_axpy(cublasHandle_t handle, int64_t n, const void *alpha, const void *x, int64_t incx,
                                    void *y, int64_t incy, cudaDataType vector_type, cudaDataType scalar_type) {
    return serve_level1(AXPY, handle, n, alpha, x, incx, y, incy, nullptr, vector_type, scalar_type);
}

CX_FLAT cublasStatus_t cublasx_dot(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, const void *y,
                                   int64_t incy, void *result, cudaDataType vector_type, cudaDataType scalar_type) {
    return serve_level1(DOT, handle, n, nullptr, x, incx, y, incy, result, vector_type, scalar_type);
}

CX_FLAT cublasStatus_t cublasx_dotu(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, const void *y,
                                    int64_t incy, void *result, cudaDataType vector_type, cudaDataType scalar_type) {
    return serve_level1(DOTU, handle, n, nullptr, x, incx, y, incy, result, vector_type, scalar_type);
}

CX_FLAT cublasStatus_t cublasx_nrm2(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, void *result,
                                    cudaDataType vector_type, cudaDataType scalar_type) {
    return serve_level1(NRM2, handle, n, nullptr, x, incx, nullptr, 0, result, vector_type, scalar_type);
}

CX_FLAT cublasStatus_t cublasx_scal(cublasHandle_t handle, int64_t n, const void *alpha, void *x, int64_t incx,
                                    cudaDataType vector_type, cudaDataType scalar_type) {
    return serve_level1(SCAL, handle, n, alpha, x, incx, nullptr, 0, nullptr, vector_type, scalar_type);
}

CX_FLAT cublasStatus_t cublasx_copy(cublasHandle_t handle, int64_t n, const void *x, int64_t incx, void *y,
                                    int64_t incy, cudaDataType vector_type) {
    return serve_level1(COPY, handle, n, nullptr, x, incx, y, incy, nullptr, vector_type, vector_type);
}

static cublasStatus_t serve_fused(int route, cublasHandle_t handle, cublasx_scalar alpha, cublasx_scalar beta,
                                  cx_problem problem) {
    problem.alpha = &alpha;
    problem.beta = &beta;
    problem.scalar_type = cx_compute_type(problem.vector_type);
    return cx_serve(&routes[route], handle, &problem);
}

cublasStatus_t cublasx_axpby(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x, int64_t incx,
                             cublasx_scalar beta, void *y, int64_t incy, cudaDataType vector_type) {
    return serve_fused(AXPBY, handle, alpha, beta,
                       (cx_problem){.n = n, .x = x, .incx = incx, .y = y, .incy = incy, .vector_type = vector_type});
}

cublasStatus_t cublasx_axpy_dot(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x, int64_t incx,
                                void *y, int64_t incy, const void *z, int64_t incz, void *result,
                                cudaDataType vector_type) {
    /* clang-format off */
    cx_problem problem = {.n = n, .x = x, .incx = incx, .y = y, .incy = incy, .z = z, .incz = incz, .result = result,
                          .vector_type = vector_type};
    /* clang-format on */
    return serve_fused(AXPY_DOT, handle, alpha, cublasx_constant(1), problem);
}

cublasStatus_t cublasx_axpy_nrm2(cublasHandle_t handle, int64_t n, cublasx_scalar alpha, const void *x, int64_t incx,
                                 void *y, int64_t incy, void *result, cudaDataType vector_type) {
    cx_problem problem = {
        .n = n, .x = x, .incx = incx, .y = y, .incy = incy, .result = result, .vector_type = vector_type};
    return serve_fused(AXPY_NRM2, handle, alpha, cublasx_constant(1), problem);
}

cublasStatus_t cublasx_gemv_dot(cublasHandle_t handle, cublasOperation_t trans, int64_t m, int64_t n,
                                cublasx_scalar alpha, const void *A, int64_t lda, const void *x, int64_t incx,
                                cublasx_scalar beta, void *y, int64_t incy, const void *z, int64_t incz, void *result,
                                cudaDataType matrix_type, cudaDataType vector_type) {
    /* clang-format off */
    cx_problem problem = {.trans = trans, .m = m, .n = n, .A = A, .lda = lda, .x = x, .incx = incx, .y = y, .incy = incy,
                          .z = z, .incz = incz, .result = result, .matrix_type = matrix_type, .vector_type = vector_type};
    /* clang-format on */
    return serve_fused(GEMV_DOT, handle, alpha, beta, problem);
}

cublasStatus_t cublasx_normalize(cublasHandle_t handle, int64_t n, void *x, int64_t incx, void *result,
                                 cudaDataType vector_type) {
    return serve_level1(NORMALIZE, handle, n, nullptr, x, incx, nullptr, 0, result, vector_type,
                        cx_compute_type(vector_type));
}

cublasStatus_t cublasx_routine_backend(const char *routine, cudaDataType matrix_type, cudaDataType vector_type,
                                       cudaDataType scalar_type, cublasx_backend *backend) {
    if (!routine || !backend)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasx_routine_backend: %s is NULL",
                       routine ? "backend" : "routine");
    for (int route = 0; route < ROUTE_COUNT; route++) {
        const cx_problem types = {.matrix_type = matrix_type,
                                  .vector_type = vector_type,
                                  .scalar_type = route == COPY           ? vector_type
                                                 : routes[route].forward ? scalar_type
                                                                         : cx_compute_type(vector_type)};
        if (strcmp(routine, routes[route].own->name) == 0)
            return cx_route_backend(&routes[route], &types, backend);
    }
    const cx_matrix_route *const matrix_routes[] = {&cx_gemm_route, &cx_geam_route, &cx_trsm_route};
    for (size_t route = 0; route < sizeof matrix_routes / sizeof(void *); route++) {
        const cx_matrix_problem types = {
            .batch = 1, .input_type = matrix_type, .output_type = vector_type, .scalar_type = scalar_type};
        if (strcmp(routine, matrix_routes[route]->own->name) == 0)
            return cx_matrix_route_backend(matrix_routes[route], &types, backend);
    }
    const cublasStatus_t status = cx_blas_backend(routine, matrix_type, backend);
    return status != CUBLAS_STATUS_INVALID_VALUE
               ? status
               : cx_fail(status, "cublasx_routine_backend: routine is \"%s\", which is not an X routine", routine);
}
