/* Streams, threads and graphs. The dots here are long enough to need scratch memory. */
#include <pthread.h>
#include <unistd.h>

#include "support/graphs.h"
#include "support/operand.h"

enum { LENGTH = 1 << 16, THREADS = 8 };

#define AT(vector) ((float *)(vector)->data)

static operand *constant(int64_t n, number value) {
    return fill_with(new_vector(CUDA_R_32F, OUTPUT, n, 1, 0), value);
}

/* First, so that loading each kernel and allocating scratch happen inside the capture. */
TEST(every_routine_can_be_captured_at_its_first_call) {
    enum { M = 4 };
    operand *A = constant((int64_t)M * LENGTH, 1), *x = constant(LENGTH, 1), *y = constant(LENGTH, 0),
            *row_sums = constant(M, NAN);
    operand *scalars = VECTOR(CUDA_R_32F, 0, 1, 2), *results = VECTOR(CUDA_R_32F, NAN, NAN, NAN);
    const float *zero = AT(scalars), *one = zero + 1, *two = zero + 2;
    cudaStream_t stream = use_new_stream();
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(cublasXscal(handle, LENGTH, two, AT(x), 1));
    assert_ok(cublasXgemv(handle, CUBLAS_OP_N, M, LENGTH, one, AT(A), M, AT(x), 1, zero, AT(row_sums), 1));
    assert_ok(cublasXcopy(handle, LENGTH, AT(x), 1, AT(y), 1));
    assert_ok(cublasXdot(handle, 0, AT(x), 1, AT(y), 1, AT(results) + 2));
    assert_ok(cublasXaxpy(handle, LENGTH, one, AT(x), 1, AT(y), 1));
    assert_ok(cublasXdot(handle, LENGTH, AT(x), 1, AT(y), 1, AT(results)));
    assert_ok(cublasXnrm2(handle, LENGTH, AT(y), 1, AT(results) + 1));
    cudaGraphExec_t graph = end_capture(stream);
    assert_elements(results, NAN, NAN, NAN);

    for (int value = 2; value <= 8; value *= 2) {
        assert_cuda(cudaGraphLaunch(graph, stream));
        const double sum = (double)value * LENGTH;
        assert_elements(row_sums, sum, sum, sum, sum);
        const number *got = fetch(results);
        assert_true(got[0] == 2 * value * sum && got[2] == 0);
        assert_true(cabs(got[1] / (2 * value * sqrt(LENGTH)) - 1) < 1e-6);
    }
    assert_cuda(cudaGraphExecDestroy(graph));
    finish_with(stream);
}

static void use_streams_without_waiting(int count) {
    operand *x = constant(LENGTH + count, 1), *results = constant(count, NAN);
    cudaStream_t *streams = test_calloc((size_t)count, sizeof(cudaStream_t));
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    for (int round = 0; round < scaled(20, 1); round++) {
        for (int i = 0; i < count; i++) {
            streams[i] = round ? streams[i] : use_new_stream();
            assert_ok(cublasx_set_stream(handle, streams[i]));
            assert_ok(cublasXdot(handle, LENGTH + i, AT(x), 1, AT(x), 1, AT(results) + i));
        }
    }
    fetch(results);
    for (int i = 0; i < count; i++) {
        assert_true(results->values[i] == LENGTH + i);
        finish_with(streams[i]);
    }
    test_free(streams);
}

TEST(one_handle_moves_over_64_streams) {
    use_streams_without_waiting(64);
}

TEST(more_streams_than_the_scratch_pool_has_blocks) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    use_streams_without_waiting(200);
    assert_ok(cublasx_finalize());
}

typedef struct {
    const float *x;
    int64_t index, wrong;
} worker;

static void *take_dots(void *argument) {
    worker *work = argument;
    for (int round = 0; round < scaled(500, 5); round++) {
        float result = 0;
        const int64_t length = LENGTH + work->index;
        work->wrong += cublasXdot(handle, length, work->x, 1, work->x, 1, &result) || result != (float)length;
    }
    return nullptr;
}

enum { ORDER = 32, SQUARE = ORDER * ORDER };

/* Each product spells its own matrix out in temporary memory, and then multiplies by that. */
static void *take_symmetric_products(void *argument) {
    worker *work = argument;
    const float one = 1, zero = 0, *A = work->x + work->index * SQUARE;
    float *C = (float *)A + SQUARE * (int64_t)THREADS, sum = 0;
    for (int round = 0; round < scaled(500, 100); round++)
        work->wrong += cublasXsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, ORDER, ORDER, &one, A, ORDER, A,
                                   ORDER, &zero, C, ORDER) ||
                       cublasXasum(handle, SQUARE, C, 1, &sum) ||
                       sum != ORDER * SQUARE * (float)(work->index * work->index);
    return nullptr;
}

static void share_the_handle_among_threads(void *job(void *), const operand *x) {
    pthread_t threads[THREADS];
    worker work[THREADS];
    for (int i = 0; i < THREADS; i++) {
        work[i] = (worker){x->data, i, 0};
        assert_int_equal(pthread_create(&threads[i], nullptr, job, &work[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(work[i].wrong, 0);
}

TEST(one_handle_serves_eight_threads_on_their_own_streams) {
    assert_ok(cublasx_set_stream(handle, cudaStreamPerThread));
    share_the_handle_among_threads(take_dots, constant(LENGTH + THREADS, 1));
}

TEST(one_handle_serves_eight_threads_on_one_stream) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    share_the_handle_among_threads(take_dots, constant(LENGTH + THREADS, 1));
}

TEST(threads_that_share_a_handle_do_not_share_its_workspace) {
    skip_with_cublas();
    operand *matrices = constant(SQUARE * (int64_t)THREADS * 2, 0);
    for (int index = 0; index < THREADS; index++) {
        for (int e = 0; e < SQUARE; e++)
            matrices->values[SQUARE * index + e] = index;
    }
    assert_ok(cublasx_set_workspace(handle, constant(LENGTH, 0)->data, LENGTH * sizeof(float)));
    share_the_handle_among_threads(take_symmetric_products, upload(matrices));
}

static void CUDART_CB hold_up_the_stream(void *) {
    usleep(30000);
}

TEST(host_scalars_are_read_before_the_call_returns) {
    operand *x = VECTOR(CUDA_R_32F, 1, 2);
    cudaStream_t stream = use_new_stream();
    volatile float alpha = 3;
    assert_cuda(cudaLaunchHostFunc(stream, hold_up_the_stream, nullptr));
    assert_ok(cublasXscal(handle, 2, (const float *)&alpha, AT(x), 1));
    alpha = 100;
    finish_with(stream);
    assert_elements(x, 3, 6);
}

TEST(a_host_result_waits_for_earlier_work) {
    operand *x = VECTOR(CUDA_R_32F, 3, 4);
    cudaStream_t stream = use_new_stream();
    float norm = 0;
    assert_cuda(cudaLaunchHostFunc(stream, hold_up_the_stream, nullptr));
    assert_ok(cublasXscal(handle, 2, &(float){2}, AT(x), 1));
    assert_ok(cublasXnrm2(handle, 2, AT(x), 1, &norm));
    assert_true(norm == 10);
    finish_with(stream);
}

/* Each kernel reads what the one before it wrote, and overwrites what that one read, so any that starts too early
 * shows. */
TEST(a_chain_of_dependent_calls_keeps_its_order) {
    const int64_t n = scaled(1 << 20, 1 << 13), rounds = scaled(300, 3);
    operand *x = constant(n, 1), *y = constant(n, 0), *scalars = VECTOR(CUDA_R_32F, 0, 1, 1.0 / (double)n, NAN);
    float *zero = AT(scalars), *one = zero + 1, *share = zero + 2, *carried = zero + 3;
    const float *ones = constant(n, 1)->data;
    cudaStream_t stream = use_new_stream();
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    for (int64_t round = 0; round < rounds; round++) {
        assert_ok(cublasXcopy(handle, n, ones, 1, AT(y), 1));
        assert_ok(cublasXscal(handle, n, share, AT(y), 1));
        assert_ok(cublasXdot(handle, n, ones, 1, AT(y), 1, carried));
        assert_ok(cublasXaxpy(handle, n, carried, ones, 1, AT(x), 1));
        assert_ok(cublasXgemv(handle, round % 2 ? CUBLAS_OP_T : CUBLAS_OP_N, round % 2 ? n : 1, round % 2 ? 1 : n, one,
                              AT(y), round % 2 ? n : 1, ones, 1, zero, carried, 1));
        assert_ok(cublasXscal(handle, n, zero, AT(y), 1));
        assert_ok(cublasXaxpy(handle, n, carried, ones, 1, AT(x), 1));
        assert_ok(cublasXscal(handle, 1, zero, carried, 1));
    }
    finish_with(stream);
    fetch(x);
    for (int64_t i = 0; i < n; i++)
        assert_true(x->values[i] == (double)(1 + 2 * rounds));
}

TEST(graphs_and_their_branches_run_side_by_side) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    enum { GRAPHS = 3 };
    operand *x = constant(LENGTH + 2 * GRAPHS, 1), *results = constant(2 * (int64_t)GRAPHS, NAN);
    cudaStream_t streams[GRAPHS], branch = use_new_stream();
    cudaGraphExec_t graphs[GRAPHS];
    cudaEvent_t event = nullptr;
    assert_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    cudaStream_t trunk = use_new_stream();
    for (int i = 0; i < 2 * GRAPHS; i += 2) {
        assert_cuda(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
        assert_cuda(cudaEventRecord(event, trunk));
        assert_cuda(cudaStreamWaitEvent(branch, event, 0));
        for (int side = 0; side < 2; side++) {
            assert_ok(cublasx_set_stream(handle, side ? branch : trunk));
            assert_ok(cublasXdot(handle, LENGTH + i + side, AT(x), 1, AT(x), 1, AT(results) + i + side));
        }
        assert_cuda(cudaEventRecord(event, branch));
        assert_cuda(cudaStreamWaitEvent(trunk, event, 0));
        graphs[i / 2] = end_capture(trunk);
        streams[i / 2] = use_new_stream();
    }
    finish_with(trunk);
    finish_with(branch);
    assert_ok(cublasx_finalize()); /* which must leave the graphs their scratch */

    for (int round = 0; round < scaled(100, 2); round++) {
        for (int i = 0; i < GRAPHS; i++)
            assert_cuda(cudaGraphLaunch(graphs[i], streams[i]));
        assert_elements(results, LENGTH, LENGTH + 1, LENGTH + 2, LENGTH + 3, LENGTH + 4, LENGTH + 5);
    }
    for (int i = 0; i < GRAPHS; i++) {
        assert_cuda(cudaGraphExecDestroy(graphs[i]));
        finish_with(streams[i]);
    }
    assert_cuda(cudaEventDestroy(event));
}

TEST(a_graph_gives_the_same_bits_as_a_stream) {
    skip_if_cublas_serves("dot", CUDA_R_32F);
    operand *x = fill_randomly(new_vector(CUDA_R_32F, INPUT, scaled(5000000, 100000), 1, 0), FRACTIONS),
            *result = constant(1, NAN);
    cudaStream_t stream = use_new_stream();
    float direct = 0;
    assert_ok(cublasXdot(handle, x->rows, AT(x), 1, AT(x), 1, &direct));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(cublasXdot(handle, x->rows, AT(x), 1, AT(x), 1, AT(result)));
    cudaGraphExec_t graph = end_capture(stream);
    assert_cuda(cudaGraphLaunch(graph, stream));
    assert_elements(result, direct);
    assert_cuda(cudaGraphExecDestroy(graph));
    finish_with(stream);
}

TEST(a_capture_survives_a_new_handle_and_a_refused_host_result) {
    skip_with_cublas();
    operand *x = VECTOR(CUDA_R_32F, 3, 4);
    cudaStream_t stream = use_new_stream();
    cublasHandle_t made_inside = nullptr;
    float result = 7;
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    assert_ok(cublasx_create(&made_inside));
    assert_ok(cublasx_set_stream(made_inside, stream));
    assert_fails(cublasXdot(made_inside, 2, AT(x), 1, AT(x), 1, &result), CUBLAS_STATUS_NOT_SUPPORTED,
                 "cannot be captured");
    assert_ok(cublasXscal(made_inside, 2, &(float){2}, AT(x), 1));
    cudaGraphExec_t graph = end_capture(stream);
    assert_ok(cublasx_destroy(made_inside));
    assert_cuda(cudaGraphLaunch(graph, stream));
    assert_elements(x, 6, 8);
    assert_true(result == 7);
    assert_cuda(cudaGraphExecDestroy(graph));
    finish_with(stream);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(every_routine_can_be_captured_at_its_first_call),
        ON_GPU(one_handle_moves_over_64_streams),
        ON_GPU(more_streams_than_the_scratch_pool_has_blocks),
        ON_GPU(one_handle_serves_eight_threads_on_their_own_streams),
        ON_GPU(one_handle_serves_eight_threads_on_one_stream),
        ON_GPU(threads_that_share_a_handle_do_not_share_its_workspace),
        ON_GPU(host_scalars_are_read_before_the_call_returns),
        ON_GPU(a_host_result_waits_for_earlier_work),
        ON_GPU(a_chain_of_dependent_calls_keeps_its_order),
        ON_GPU(graphs_and_their_branches_run_side_by_side),
        ON_GPU(a_graph_gives_the_same_bits_as_a_stream),
        ON_GPU(a_capture_survives_a_new_handle_and_a_refused_host_result),
    };
    return RUN_ON_GPU(tests);
}
