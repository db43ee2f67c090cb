/* A product's epilogue takes matrices of one type. Where the operands differ, or one is scaled or saturated, that type
 * is float, and the others pass through copies in temporary memory. */
#include "blas/level3/matmul.h"

#include <inttypes.h>

#include "blas/level3/product.h"
#include "report/report.h"
#include "stream/globals.h"

typedef struct {
    cx_call call; /* with what is left of the workspace */
    const cx_matmul_problem *problem;
    cudaDataType type;
    cx_matrix d, bias, aux; /* as the product sees them */
    int64_t bias_rows;
} staging;

static bool is_plain(const cx_typed_matrix *matrix, cudaDataType type) {
    return matrix->type == type && !matrix->scales.address && !matrix->amax;
}

static bool reads_c(const cx_call *call, const cx_matmul_problem *problem) {
    return problem->c.view.address && !cx_is_known_zero(call, problem->beta, problem->scalar_type);
}

static bool has_aux_matrix(const cx_matmul_problem *problem) {
    return problem->has_aux && !cx_has_mask(problem);
}

static cudaDataType product_type(const cx_call *call, const cx_matmul_problem *problem) {
    const cudaDataType d = problem->d.type;
    const bool are_alike = is_plain(&problem->d, d) && (!reads_c(call, problem) || is_plain(&problem->c, d)) &&
                           (!problem->bias_role || problem->bias.type == d) &&
                           (!has_aux_matrix(problem) || is_plain(&problem->aux, d));
    return are_alike && cx_size_of(d) > 1 ? d : CUDA_R_32F;
}

/* Points `view` at a copy's place from `memory` on, unless the matrix can be used as it is. Returns the copy's bytes.
 */
static size_t place_copy(const staging *stage, const cx_typed_matrix *matrix, int64_t rows, int64_t columns,
                         uintptr_t memory, cx_matrix *view) {
    enum { LINE = CX_TEMPORARY_ALIGNMENT / sizeof(float), PACK = CX_PACK_BYTES / sizeof(float) };
    if (is_plain(matrix, stage->type))
        return 0;
    const int64_t ld = cx_divide_up(rows, PACK) * PACK;
    *view = (cx_matrix){(void *)memory, .row_step = 1, .column_step = columns > 1 ? ld : 0, .stride = ld * columns};
    return (size_t)cx_divide_up(ld * columns * stage->problem->batch, LINE) * CX_TEMPORARY_ALIGNMENT;
}

static size_t place_copies(staging *stage, uintptr_t memory) {
    const cx_matmul_problem *problem = stage->problem;
    size_t bytes = place_copy(stage, &problem->d, problem->m, problem->n, memory, &stage->d);
    if (problem->bias_role)
        bytes += place_copy(stage, &problem->bias, stage->bias_rows, 1, memory + bytes, &stage->bias);
    if (has_aux_matrix(problem))
        bytes += place_copy(stage, &problem->aux, problem->m, problem->n, memory + bytes, &stage->aux);
    return bytes;
}

static cublasStatus_t copy_in(const staging *stage, const cx_typed_matrix *given, cx_scalar factor, int64_t rows,
                              int64_t columns, cx_matrix copy) {
    if (is_plain(given, stage->type))
        return CUBLAS_STATUS_SUCCESS;
    return cx_convert(&stage->call, (cx_conversion){rows, columns, stage->problem->batch, .a = *given, .b = *given,
                                                    .c = {copy, stage->type, given->scales, nullptr}, .alpha = factor});
}

static cublasStatus_t copy_out(const staging *stage, cx_matrix copy, int64_t rows, int64_t columns,
                               const cx_typed_matrix *given) {
    if (is_plain(given, stage->type))
        return CUBLAS_STATUS_SUCCESS;
    const cublasStatus_t status =
        given->amax ? cx_driver_result(
                          cx_driver.MemsetD8Async((CUdeviceptr)given->amax, 0, sizeof(float), stage->call.queue.stream),
                          "clear an amax")
                    : CUBLAS_STATUS_SUCCESS;
    const cx_typed_matrix source = {.view = copy, .type = stage->type};
    return status ? status
                  : cx_convert(&stage->call, (cx_conversion){rows, columns, stage->problem->batch, source, source,
                                                             *given, .alpha = cx_unit_scalar(stage->type, 1)});
}

static cublasStatus_t multiply(const staging *stage, cx_gradient *gradient) {
    const cx_call *call = &stage->call;
    const cx_matmul_problem *problem = stage->problem;
    const int64_t m = problem->m, n = problem->n;
    if (m == 0 || n == 0)
        return CUBLAS_STATUS_SUCCESS;
    const cx_scalar one = cx_unit_scalar(stage->type, 1), zero = cx_unit_scalar(stage->type, 0);
    const bool has_c = reads_c(call, problem), copies_c = has_c && !is_plain(&problem->c, stage->type);
    const cx_scalar beta = has_c ? cx_scalar_from(call, problem->beta, problem->scalar_type) : zero;
    cublasStatus_t status = copies_c ? copy_in(stage, &problem->c, beta, m, n, stage->d) : CUBLAS_STATUS_SUCCESS;
    if (!status && problem->bias_role == CX_ADDED_BIAS)
        status = copy_in(stage, &problem->bias, one, m, 1, stage->bias);
    if (!status && problem->activation == CX_GELU_SLOPE)
        status = copy_in(stage, &problem->aux, one, m, n, stage->aux);
    if (status)
        return status;

    cx_product product = {problem->a.view,
                          problem->b.view,
                          m,
                          n,
                          problem->k,
                          problem->batch,
                          .epilogue = {stage->d, cx_scalar_from(call, problem->alpha, problem->scalar_type),
                                       copies_c ? one : beta, .type = (uint8_t)stage->type}};
    product.a.is_e5m2 = problem->a.type == CUDA_R_8F_E5M2;
    product.b.is_e5m2 = problem->b.type == CUDA_R_8F_E5M2;
    cx_extras *extras = &product.epilogue.extras;
    *extras = (cx_extras){.source = has_c && !copies_c ? problem->c.view : stage->d,
                          .bias = problem->bias_role == CX_ADDED_BIAS ? stage->bias : (cx_matrix){},
                          .aux = problem->has_aux ? stage->aux : (cx_matrix){},
                          .row_scales = problem->a.scales,
                          .column_scales = problem->b.scales,
                          .activation = problem->activation};
    if (problem->k == 0 || cx_is_known_zero(call, problem->alpha, problem->scalar_type)) {
        cx_drop_terms(&product);
        gradient = nullptr;
        extras->row_scales = extras->column_scales = (cx_scales){};
    }
    product.epilogue.has_extras = extras->source.address != stage->d.address || extras->bias.address ||
                                  extras->activation || extras->row_scales.address || extras->column_scales.address;
    return cx_run_product_with(call, product, problem->a.type, problem->precision == CX_TF32_ALLOWED, gradient);
}

static size_t place_of_one(cudaDataType type) {
    switch (type) {
    case CUDA_R_64F: return offsetof(cx_ones, of_double);
    case CUDA_R_16F: return offsetof(cx_ones, of_half);
    case CUDA_R_16BF: return offsetof(cx_ones, of_bfloat16);
    case CUDA_R_8F_E4M3: return offsetof(cx_ones, of_e4m3);
    case CUDA_R_8F_E5M2: return offsetof(cx_ones, of_e5m2);
    case CUDA_R_8I: return offsetof(cx_ones, of_int8);
    default: return offsetof(cx_ones, of_float);
    }
}

static cx_typed_matrix summed_matrix(const staging *stage) {
    const cx_matmul_problem *problem = stage->problem;
    return problem->bias_role == CX_SUMS_OF_A   ? problem->a
           : problem->bias_role == CX_SUMS_OF_B ? problem->b
                                                : (cx_typed_matrix){.view = stage->d, .type = stage->type};
}

/* A bias gradient on its own is a matrix's product with a vector of ones. */
static cublasStatus_t sum_rows(const staging *stage, const cx_gradient *gradient) {
    const cx_matmul_problem *problem = stage->problem;
    const cx_typed_matrix summed = summed_matrix(stage);
    char *ones = nullptr;
    const cublasStatus_t status = cx_find_global(cx_ones_symbol(), (void **)&ones);
    if (status || stage->bias_rows == 0)
        return status;
    cx_product product = {summed.view,
                          {.address = ones + place_of_one(summed.type)},
                          stage->bias_rows,
                          1,
                          problem->bias_role == CX_SUMS_OF_D ? problem->n : problem->k,
                          problem->batch,
                          gradient->epilogue};
    product.a.is_e5m2 = product.b.is_e5m2 = summed.type == CUDA_R_8F_E5M2;
    if (product.k == 0)
        cx_drop_terms(&product);
    return cx_run_product(&stage->call, product, summed.type, false);
}

static cublasStatus_t multiply_with_gradient(const staging *stage) {
    const cx_scales scales = summed_matrix(stage).scales;
    cx_gradient gradient = {stage->problem->bias_role,
                            .epilogue = {stage->bias, cx_unit_scalar(stage->type, 1), cx_unit_scalar(stage->type, 0),
                                         .type = (uint8_t)stage->type, .has_extras = scales.address != nullptr,
                                         .extras.row_scales = scales}};
    cublasStatus_t status = multiply(stage, &gradient);
    if (!status && !gradient.is_done)
        status = sum_rows(stage, &gradient);
    return status ? status : copy_out(stage, stage->bias, stage->bias_rows, 1, &stage->problem->bias);
}

static cublasStatus_t run_staged(const staging *stage) {
    const cx_matmul_problem *problem = stage->problem;
    cublasStatus_t status =
        problem->bias_role > CX_ADDED_BIAS ? multiply_with_gradient(stage) : multiply(stage, nullptr);
    if (!status && problem->has_aux && problem->activation == CX_GELU)
        status = copy_out(stage, stage->aux, problem->m, problem->n, &problem->aux);
    return status ? status : copy_out(stage, stage->d, problem->m, problem->n, &problem->d);
}

void cx_log_matmul(const cx_call *call, const cx_matmul_problem *problem, const char *server) {
    if (cx_logs(CX_LOG_CALLS))
        cx_log(CX_LOG_CALLS,
               "%s on %s, m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", batch %" PRId64 ", scalars on the %s: %s",
               call->routine, cx_type_name(problem->a.type), problem->m, problem->n, problem->k, problem->batch,
               call->device_scalars ? "device" : "host", server);
}

cublasStatus_t cx_run_matmul(const cx_call *call, const cx_matmul_problem *problem) {
    if (problem->batch == 0)
        return CUBLAS_STATUS_SUCCESS;
    staging stage = {*call,
                     problem,
                     product_type(call, problem),
                     problem->d.view,
                     problem->bias.view,
                     problem->aux.view,
                     problem->bias_role == CX_SUMS_OF_B ? problem->n : problem->m};
    const size_t bytes = place_copies(&stage, 0);
    if (bytes == 0)
        return run_staged(&stage);
    cx_temporary copies;
    const cublasStatus_t status = cx_need_temporary(&stage.call, bytes, &copies);
    if (status)
        return status;
    place_copies(&stage, (uintptr_t)copies.memory);
    return cx_give_back_temporary(copies, call->queue.stream, run_staged(&stage));
}
