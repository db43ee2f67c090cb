/* Makes each allocation and CUDA call of a job fail in turn. The library is linked statically, with its allocations
 * wrapped. LeakSanitizer watches host memory. */
#include "emulator/control.h"
#include "support/graphs.h"
#include "support/lt.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes), *__wrap_calloc(size_t count, size_t bytes);

void *__wrap_malloc(size_t bytes) {
    return emulator_fails_now() ? nullptr : __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
    return emulator_fails_now() ? nullptr : __real_calloc(count, bytes);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

enum { ONES = 20000, ORDER = 70, COLUMNS = 300 };
static const float one = 1, zero = 0;
static float *ones, *output;
static void **addresses;

#define LOWER CUBLAS_FILL_MODE_LOWER
#define PLAIN CUBLAS_OP_N
#define UNIT CUBLAS_DIAG_UNIT

static cublasStatus_t dot_to_host(cublasHandle_t own) {
    float result = 0;
    const cublasStatus_t status = cublasXdot(own, ONES, ones, 1, ones, 1, &result);
    output[0] = result;
    return status;
}
static cublasStatus_t split_gemv(cublasHandle_t own) {
    return cublasXgemv(own, CUBLAS_OP_T, ONES, 1, &one, ones, ONES, ones, 1, &zero, output, 1);
}
static cublasStatus_t split_gemm(cublasHandle_t own) {
    return cublasXgemm(own, PLAIN, PLAIN, 2, 2, ONES / 2, &one, ones, 2, ones, ONES / 2, &zero, output, 2);
}
static cublasStatus_t trmv(cublasHandle_t own) {
    return cublasXtrmv(own, LOWER, CUBLAS_OP_T, UNIT, ORDER, ones, ORDER, output, 1);
}
static cublasStatus_t trsv(cublasHandle_t own) {
    return cublasXtbsv(own, LOWER, CUBLAS_OP_T, UNIT, ORDER, 1, ones, 2, output, 1);
}
static cublasStatus_t trmm_in_place(cublasHandle_t own) {
    return cublasXtrmm(own, CUBLAS_SIDE_LEFT, LOWER, CUBLAS_OP_T, UNIT, 9, 2, &one, ones, 9, output, 9, output, 9);
}
static cublasStatus_t syr2k(cublasHandle_t own) {
    return cublasXsyr2k(own, LOWER, PLAIN, 3, 8, &one, ones, 3, ones, 3, &one, output, 3);
}
static cublasStatus_t geqrf(cublasHandle_t own) {
    return cublasx_geqrf_batched(own, 4, 1, addresses, 4, addresses + 1, &(int){}, 1, CUDA_R_32F);
}
static cublasStatus_t normalize(cublasHandle_t own) {
    return cublasXnormalize(own, 64, output, 1, &(float){});
}

static cublasStatus_t layer(cublasHandle_t own) {
    cublasx_plan *plan = nullptr;
    cublasStatus_t status = cublasx_build_plan((cublasLtHandle_t)own, 2, ONES / 2, 2, nullptr, &plan);
    if (!status)
        status = cublasx_execute_plan((cublasLtHandle_t)own, plan, &one, ones, ones, &zero, output, nullptr, nullptr,
                                      nullptr, 0);
    cublasx_destroy_plan(plan);
    return status;
}

#define SERVED(name) ((typeof(name) *)cublasx_resolve(#name, 13))
#define SET_ON(matmul, attribute, type, value)                                                                         \
    SERVED(cublasLtMatmulDescSetAttribute)(matmul, CUBLASLT_MATMUL_DESC_##attribute, &(type){value}, sizeof(type))

static cublasStatus_t bias_gradient(cublasHandle_t own) {
    enum { MASK_LD = 128, MASK_BYTES = COLUMNS * MASK_LD / 8 };
    float *const d = output + ORDER;
    void *const mask = memset((char *)(ones + ONES) - MASK_BYTES, 0xFF, MASK_BYTES);
    cublasLtMatmulDescOpaque_t matmul;
    cublasLtMatrixLayoutOpaque_t square, wide;
    assert_ok(SERVED(cublasLtMatmulDescInit_internal)(&matmul, sizeof matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    assert_ok(SERVED(cublasLtMatrixLayoutInit_internal)(&square, sizeof square, CUDA_R_32F, 2, 2, 2));
    assert_ok(SERVED(cublasLtMatrixLayoutInit_internal)(&wide, sizeof wide, CUDA_R_32F, 2, COLUMNS, 2));
    assert_ok(SET_ON(&matmul, EPILOGUE, uint32_t, CUBLASLT_EPILOGUE_DRELU_BGRAD));
    assert_ok(SET_ON(&matmul, BIAS_POINTER, void *, output));
    assert_ok(SET_ON(&matmul, EPILOGUE_AUX_POINTER, void *, mask));
    assert_ok(SET_ON(&matmul, EPILOGUE_AUX_LD, int64_t, MASK_LD));
    return SERVED(cublasLtMatmul)((cublasLtHandle_t)own, &matmul, &one, ones, &square, ones, &wide, &zero, d, &wide, d,
                                  &wide, nullptr, nullptr, 0, nullptr);
}

typedef struct {
    cublasStatus_t (*run)(cublasHandle_t own);
    float result;
    bool can_be_captured;
} job;

/* The emulator's device memory is the host's. */
static void fill(float *values, size_t count) {
    while (count--)
        values[count] = 1;
}

/* Returns whether a failure was reached. */
static bool try_job(const job *given, cublasHandle_t *own, cudaStream_t captured, size_t failing_call) {
    fill(output, ORDER);
    if (captured)
        assert_cuda(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    emulator_state.calls_until_failure = failing_call;
    cublasStatus_t status = *own ? CUBLAS_STATUS_SUCCESS : cublasx_get_handle(own);
    status = status ? status : cublasx_set_stream(*own, captured);
    status = status ? status : given->run(*own);
    const bool was_reached = failing_call && !emulator_state.calls_until_failure;
    emulator_state.calls_until_failure = 0;
    if (captured) {
        cudaGraphExec_t graph = end_capture(captured);
        assert_cuda(cudaGraphLaunch(graph, captured));
        assert_cuda(cudaGraphExecDestroy(graph));
    }
    if (status ? !was_reached || !*cublasx_last_error() : output[0] != given->result)
        fail_msg("with call %zu failing, the status is %d and the result %g, not %g", failing_call, status, output[0],
                 given->result);
    return was_reached;
}

static void fail_each_call(const job *given, cudaStream_t captured) {
    bool was_reached = true;
    size_t failing_call = 1;
    for (; was_reached; failing_call++) {
        assert_cuda(cudaDeviceReset());
        assert_cuda(cudaMalloc((void **)&ones, (ONES + ORDER + 2 * COLUMNS) * sizeof *ones));
        assert_cuda(cudaMalloc((void **)&addresses, 2 * sizeof *addresses));
        fill(ones, ONES);
        addresses[0] = output = ones + ONES;
        addresses[1] = output + 4;
        const size_t bytes = emulator_state.device_bytes;
        cublasHandle_t own = nullptr;
        was_reached = try_job(given, &own, captured, failing_call);
        try_job(given, &own, captured, 0);
        assert_ok(cublasx_finalize());
        assert_int_equal(emulator_state.device_bytes, bytes);
    }
    assert_true(failing_call > 10);
}

TEST(every_failure_gives_a_status_or_the_right_result_and_leaks_nothing) {
    const job jobs[] = {{dot_to_host, ONES, false},
                        {split_gemv, ONES, true},
                        {split_gemm, ONES / 2.0F, true},
                        {trmv, ORDER, true},
                        {trsv, 0, true},
                        {trmm_in_place, 9, true},
                        {syr2k, 17, true},
                        {geqrf, -2, true},
                        {normalize, 0.125F, false},
                        {layer, ONES / 2.0F, false},
                        {bias_gradient, 2 * COLUMNS, false}};
    cudaStream_t stream = nullptr;
    assert_cuda(cudaStreamCreateWithFlags(&stream, 0));
    emulator_state.multiprocessors = 132;
    for (int round = 0; round < 2; round++) {
        emulator_state.failure = round ? cudaErrorUnknown : cudaErrorMemoryAllocation;
        emulator_state.largest_cluster = round ? 8 : 0;
        for (const job *given = jobs; given < jobs + COUNT(jobs); given++)
            fail_each_call(given, round && given->can_be_captured ? stream : nullptr);
    }
    assert_cuda(cudaStreamDestroy(stream));
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_gives_a_status_or_the_right_result_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
