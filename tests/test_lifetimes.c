/* The library inside a long-lived program whose threads, streams, graphs and contexts come and go. */
#include <cudaTypedefs.h>
#include <malloc.h>
#include <pthread.h>

#include "support/graphs.h"
#include "support/operand.h"

enum { ONES = 20000, ORDER = 130, THREADS = 6 };
static const float one = 1, zero = 0;

/* Uses scratch, temporary memory and a mailbox. `own` has room for 2 ORDER floats. */
static bool works(cublasHandle_t with, const float *ones, float *own) {
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    float sum = 0;
    return !cublasXgemv(with, CUBLAS_OP_T, ONES / ORDER, ORDER, &one, ones, ONES / ORDER, ones, 1, &zero, own, 1) &&
           !cublasXtrsv(with, lower, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, ORDER, ones, ORDER, own, 1) &&
           !cublasXsymm(with, CUBLAS_SIDE_LEFT, lower, 4, 2, &one, ones, 4, own, 4, &zero, own + ORDER, 4) &&
           !cublasXasum(with, 8, own + ORDER, 1, &sum) && sum == 4 * (int)(ONES / ORDER) &&
           !cublasXdot(with, ONES, ones, 1, ones, 1, &sum) && sum == ONES;
}

static float *new_ones() {
    static float on_host[ONES];
    float *ones = nullptr;
    for (int i = 0; i < ONES; i++)
        on_host[i] = 1;
    assert_cuda(cudaMalloc((void **)&ones, (ONES + 2 * ORDER * THREADS) * sizeof *ones));
    assert_cuda(cudaMemcpy(ones, on_host, sizeof on_host, cudaMemcpyDefault));
    assert_cuda(cudaDeviceSynchronize());
    return ones;
}

typedef struct {
    pthread_t thread;
    float *ones, *own;
    bool passed;
} worker;

static void *work_on_new_streams(void *data) {
    worker *self = data;
    cublasHandle_t handles[2] = {nullptr, nullptr};
    self->passed = !cublasx_get_handle(&handles[0]) && !cublasx_create(&handles[1]);
    for (int round = 0; round < 4 && self->passed; round++) {
        cudaStream_t stream = nullptr;
        self->passed = !cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) &&
                       !cublasx_set_stream(handles[round % 2], stream) &&
                       works(handles[round % 2], self->ones, self->own) && !cudaStreamDestroy(stream);
    }
    self->passed &= !cublasx_set_stream(handles[0], nullptr) && !cublasx_destroy(handles[1]);
    return nullptr;
}

TEST(threads_handles_and_streams_come_and_go_together) {
    float *ones = new_ones();
    for (int64_t generation = 0; generation < scaled(12, 7); generation++) {
        worker workers[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            workers[i] = (worker){.ones = ones, .own = ones + ONES + i * 2 * ORDER};
            assert_int_equal(pthread_create(&workers[i].thread, nullptr, work_on_new_streams, &workers[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++)
            assert_true(!pthread_join(workers[i].thread, nullptr) && workers[i].passed);
    }
    assert_cuda(cudaFree(ones));
}

TEST(a_handle_serves_contexts_made_with_the_driver) {
    skip_on_emulator();
    skip_with_cublas();
    PFN_cuCtxCreate_v3020 create = (PFN_cuCtxCreate_v3020)find_in_driver("cuCtxCreate", 3020);
    PFN_cuCtxDestroy_v4000 destroy = (PFN_cuCtxDestroy_v4000)find_in_driver("cuCtxDestroy", 4000);
    float *ones = new_ones();
    for (int round = 0; round < 3; round++) {
        CUcontext context = nullptr;
        assert_int_equal(create(&context, 0, 0), CUDA_SUCCESS);
        float *theirs = new_ones();
        assert_true(works(handle, theirs, theirs + ONES));
        assert_int_equal(destroy(context), CUDA_SUCCESS);
        assert_true(works(handle, ones, ones + ONES));
    }
    assert_ok(cublasx_finalize());
    assert_cuda(cudaFree(ones));
}

TEST(host_memory_stays_flat_over_a_million_calls) {
    skip_on_emulator();
    enum { CALLS_A_ROUND = 1000, SLACK = 1 << 20 };
    float *ones = new_ones(), *own = ones + ONES;
    size_t early = 0;
    for (int64_t round = 0; round < scaled(1000, 4); round++) {
        cudaStream_t stream = use_new_stream();
        assert_true(works(handle, ones, own));
        for (int call = 0; call < CALLS_A_ROUND; call++)
            assert_ok(cublasXcopy(handle, ORDER, ones, 1, own, 1));
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(cublasx_trsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, ORDER, ones, ORDER, own,
                               1, CUDA_R_32F));
        run_capture_and_finish(stream);
        early = round <= scaled(200, 2) ? mallinfo2().uordblks : early;
    }
    assert_in_range(mallinfo2().uordblks, 1, early + SLACK);
    assert_cuda(cudaFree(ones));
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(threads_handles_and_streams_come_and_go_together),
        ON_GPU(a_handle_serves_contexts_made_with_the_driver),
        ON_GPU(host_memory_stays_flat_over_a_million_calls),
    };
    return RUN_ON_GPU(tests);
}
