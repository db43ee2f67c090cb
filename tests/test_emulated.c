/* What only the emulator can arrange: other GPUs, failing CUDA calls, and a count of device memory. */
#include "emulator/control.h"
#include "support/lt.h"

static void fail_call(const char *name, int error) {
    emulator_state.failing_call = name;
    emulator_state.failure = error;
}

/* The library reads a device's properties once per context. */
static void become(int multiprocessors, int ptx_version) {
    emulator_state.multiprocessors = multiprocessors;
    emulator_state.ptx_version = ptx_version;
    assert_cuda(cudaDeviceReset());
}

static void try_split_sums() {
    trial wide = plain_trial(CUDA_R_32F, 7, 9001), tall = plain_trial(CUDA_R_32F, 20001, 3);
    trial vectors = plain_trial(CUDA_R_32F, 1, 60000);
    tall.trans = CUBLAS_OP_T;
    try_gemv(&wide);
    try_gemv(&tall);
    try_dot(&vectors);
    vectors.device_scalars = true;
    try_dot(&vectors);
    try_nrm2(&vectors);
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_HOST));
}

TEST(shapes_suit_gpus_of_every_size) {
    const int sizes[] = {1, 20, 132};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        become(sizes[i], 90);
        try_split_sums();
        const trial gathered_for_the_host = plain_trial(CUDA_R_64F, 1, 300000);
        try_nrm2(&gathered_for_the_host);
        for (int round = 0; round < 12; round++) {
            const int64_t m = draw_size(20000);
            trial drawn = plain_trial(round % 2 ? CUDA_R_16F : CUDA_R_64F, m, 150000 / m);
            draw_details(&drawn);
            drawn.incy = 1;
            try_gemv(&drawn);
        }
    }
}

TEST(clusters_are_used_only_where_the_gpu_and_the_code_have_them) {
    const struct {
        int ptx_version;
        unsigned largest_cluster;
        size_t launches;
    } machines[] = {{80, 0, 0}, {80, 8, 0}, {90, 1, 0}, {90, 8, 2}};
    trial plain = plain_trial(CUDA_R_32F, 67, 900), transposed = plain_trial(CUDA_R_32F, 6001, 9);
    transposed.trans = CUBLAS_OP_T;
    for (size_t i = 0; i < COUNT(machines); i++) {
        emulator_state.largest_cluster = machines[i].largest_cluster;
        become(132, machines[i].ptx_version);
        emulator_state.cluster_launches = 0;
        try_gemv(&plain);
        try_gemv(&transposed);
        assert_int_equal(emulator_state.cluster_launches, machines[i].launches);
    }
}

static void try_products() {
    const cudaDataType mixes[][2] = {{CUDA_R_16F, CUDA_R_16F}, {CUDA_R_8I, CUDA_R_32I},  {CUDA_R_32F, CUDA_R_32F},
                                     {CUDA_R_64F, CUDA_R_64F}, {CUDA_C_32F, CUDA_C_32F}, {CUDA_C_64F, CUDA_C_64F}};
    const int64_t shapes[][4] = {{136, 144, 80, 1}, {131, 77, 50, 1}, {12, 9, 3000, 1},
                                 {300, 8, 208, 1},  {24, 24, 16, 9},  {8, 8, 8, 200}};
    for (size_t i = 0; i < COUNT(mixes) * COUNT(shapes); i++) {
        const cudaDataType *types = mixes[i / COUNT(shapes)];
        const int64_t *shape = shapes[i % COUNT(shapes)];
        matrix_trial drawn = plain_matrix_trial(types[0], types[1], shape[0], shape[1], shape[2], shape[3]);
        if (one_in(2))
            draw_matrix_details(&drawn);
        try_gemm(&drawn);
    }
}

TEST(products_suit_other_gpus) {
    const struct {
        int multiprocessors, ptx_version, shared_kib, double_ratio;
        unsigned largest_cluster;
    } machines[] = {
        {40, 75, 64, 32, 0}, {108, 80, 163, 2, 0}, {2, 75, 64, 32, 0}, {84, 80, 99, 64, 0}, {170, 90, 99, 64, 8}};
    const emulator_machine usual = emulator_state;
    for (size_t i = 0; i < COUNT(machines); i++) {
        emulator_state.shared_bytes = machines[i].shared_kib << 10;
        emulator_state.double_ratio = machines[i].double_ratio;
        emulator_state.largest_cluster = machines[i].largest_cluster;
        become(machines[i].multiprocessors, machines[i].ptx_version);
        try_products();
    }
    emulator_state.shared_bytes = usual.shared_bytes;
    emulator_state.double_ratio = usual.double_ratio;
    become(usual.multiprocessors, usual.ptx_version);
}

TEST(without_temporary_memory_products_are_still_right) {
    become(132, 90);
    fail_call("cuMemAllocFromPoolAsync", cudaErrorMemoryAllocation);
    try_products();
    fail_call(nullptr, 0);
}

TEST(a_small_bias_gradient_needs_no_second_kernel_where_clusters_fit) {
    const struct {
        cublasLtEpilogue_t epilogue;
        int m, n;
        unsigned largest_cluster;
        const char *failing_call;
        size_t launches;
    } cases[] = {{CUBLASLT_EPILOGUE_DRELU_BGRAD, 64, 100, 8, nullptr, 1},
                 {CUBLASLT_EPILOGUE_DGELU_BGRAD, 64, 16, 0, nullptr, 1},
                 {CUBLASLT_EPILOGUE_DRELU_BGRAD, 64, 300, 0, nullptr, 2},
                 {CUBLASLT_EPILOGUE_DGELU_BGRAD, 64, 100, 2, nullptr, 2},
                 {CUBLASLT_EPILOGUE_DRELU_BGRAD, 64, 300, 0, "cuMemAllocFromPoolAsync", 2},
                 {CUBLASLT_EPILOGUE_BGRADA, 8, 100, 0, nullptr, 1},
                 {CUBLASLT_EPILOGUE_BGRADB, 8, 100, 8, nullptr, 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        emulator_state.largest_cluster = cases[i].largest_cluster;
        become(132, 90);
        const lt_trial small = plain_lt_trial(CUDA_R_16BF, CUDA_R_16BF, cases[i].m, cases[i].n, 64, cases[i].epilogue);
        const size_t launches = emulator_state.launches;
        fail_call(cases[i].failing_call, cudaErrorMemoryAllocation);
        assert_true(try_matmul(&small));
        assert_int_equal(emulator_state.launches - launches, cases[i].launches);
    }
}

static void square_a_symmetric_matrix() {
    const float *A = VECTOR(CUDA_R_32F, 1, 2, NAN, 3)->data, *B = VECTOR(CUDA_R_32F, 1, 2, 2, 3)->data;
    operand *C = VECTOR(CUDA_R_32F, 0, 0, 0, 0);
    assert_ok(cublasXsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, 2, 2, &(float){1}, A, 2, B, 2, &(float){},
                          (float *)C->data, 2));
    assert_elements(C, 5, 8, 8, 13);
    free_operands();
}

/* As under Windows' TCC driver, and on some virtual GPUs. */
TEST(a_device_without_memory_pools_serves_calls_that_need_memory) {
    become(6, 90);
    const size_t bytes = emulator_state.device_bytes;
    fail_call("cuMemPoolCreate", cudaErrorNotSupported);
    square_a_symmetric_matrix();
    fail_call(nullptr, 0);
    assert_int_equal(emulator_state.device_bytes, bytes);
}

TEST(a_dead_contexts_memory_pool_is_destroyed) {
    for (int round = 0; round < 3; round++) {
        become(6, 90);
        square_a_symmetric_matrix();
        assert_int_equal(emulator_state.pools, 1);
    }
}

TEST(a_plan_with_a_workspace_allocates_nothing_and_without_one_only_at_first) {
    enum { FEATURES = 20000, WORKSPACE = 1 << 20 };
    become(132, 90);
    operand *A = fill_with(new_vector(CUDA_R_32F, INPUT, 2 * (int64_t)FEATURES, 1, 0), 1),
            *C = VECTOR(CUDA_R_32F, 0, 0, 0, 0);
    void *workspace = nullptr;
    assert_cuda(cudaMalloc(&workspace, WORKSPACE));
    cublasx_plan *plan = nullptr;
    assert_ok(cublasx_build_plan((cublasLtHandle_t)handle, 2, FEATURES, 2, nullptr, &plan));
    const size_t bytes = emulator_state.device_bytes;
    for (int run = 0; run < 4; run++) {
        const size_t launches = emulator_state.launches;
        fail_call(run < 2 ? "cuMemAllocFromPoolAsync" : nullptr, cudaErrorMemoryAllocation);
        assert_ok(cublasx_execute_plan((cublasLtHandle_t)handle, plan, &(float){1}, A->data, A->data, &(float){1},
                                       C->data, nullptr, nullptr, run < 2 ? workspace : nullptr, WORKSPACE));
        assert_int_equal(emulator_state.launches, launches + 2); /* so the splits' sums had their memory */
        assert_int_equal(emulator_state.device_bytes, bytes);
    }
    assert_elements(C, 4 * FEATURES, 4 * FEATURES, 4 * FEATURES, 4 * FEATURES);
    cublasx_destroy_plan(plan);
    assert_cuda(cudaFree(workspace));
}

TEST(only_code_with_the_wait_is_launched_early) {
    const trial small = plain_trial(CUDA_R_32F, 1, 10);
    for (int ptx_version = 80; ptx_version <= 90; ptx_version += 10) {
        become(6, ptx_version);
        emulator_state.early_start_launches = 0;
        try_scal(&small);
        assert_int_equal(emulator_state.early_start_launches, ptx_version == 90);
    }
}

TEST(without_scratch_memory_the_results_are_still_right) {
    become(6, 90);
    fail_call("cuMemAlloc", cudaErrorMemoryAllocation);
    try_split_sums();
    fail_call(nullptr, 0);
    assert_int_equal(emulator_state.device_bytes, 0);
}

TEST(a_failure_gives_a_status_and_leaves_the_handle_usable) {
    const struct {
        const char *call;
        int error;
        cublasStatus_t status;
        const char *words;
    } failures[] = {
        {"cudaGetFuncBySymbol", cudaErrorNoKernelImageForDevice, CUBLAS_STATUS_ARCH_MISMATCH, "no code that this GPU"},
        {"cuMemHostAlloc", cudaErrorMemoryAllocation, CUBLAS_STATUS_ALLOC_FAILED, "pinned host memory"},
        {"cuLaunchKernelEx", cudaErrorLaunchOutOfResources, CUBLAS_STATUS_EXECUTION_FAILED,
         "could not launch a kernel"},
        {"cuStreamGetCaptureInfo", cudaErrorInvalidResourceHandle, CUBLAS_STATUS_EXECUTION_FAILED,
         "the handle's stream"},
    };
    for (size_t i = 0; i < COUNT(failures); i++) {
        become(6, 90);
        const float *x = fill_with(new_vector(CUDA_R_32F, INPUT, 60000, 1, 0), 1)->data;
        float result = 7;
        fail_call(failures[i].call, failures[i].error);
        assert_fails(cublasXdot(handle, 60000, x, 1, x, 1, &result), failures[i].status, failures[i].words);
        fail_call(nullptr, 0);
        assert_true(result == 7);
        try_split_sums();
    }
}

TEST(scratch_stays_bounded_as_streams_and_graphs_come_and_go) {
    become(6, 90);
    const float *x = fill_with(new_vector(CUDA_R_32F, INPUT, 20000, 1, 0), 1)->data;
    operand *result = VECTOR(CUDA_R_32F, 0);
    const size_t operands = emulator_state.device_bytes;
    size_t halfway = 0;
    for (int round = 0; round < 300; round++) {
        cudaStream_t stream = nullptr;
        cudaGraph_t graph = nullptr;
        assert_cuda(cudaStreamCreateWithFlags(&stream, 0));
        assert_ok(cublasx_set_stream(handle, stream));
        assert_ok(cublasXdot(handle, 20000, x, 1, x, 1, (float *)result->data));
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(cublasXdot(handle, 20000, x, 1, x, 1, (float *)result->data));
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        assert_cuda(cudaGraphDestroy(graph));
        assert_cuda(cudaStreamDestroy(stream));
        halfway = round == 150 ? emulator_state.device_bytes : halfway;
    }
    assert_elements(result, 20000);
    assert_true(halfway > operands);
    assert_int_equal(emulator_state.device_bytes, halfway);
    assert_ok(cublasx_finalize());
    assert_int_equal(emulator_state.device_bytes, operands);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(shapes_suit_gpus_of_every_size),
        ON_GPU(clusters_are_used_only_where_the_gpu_and_the_code_have_them),
        ON_GPU(products_suit_other_gpus),
        ON_GPU(without_temporary_memory_products_are_still_right),
        ON_GPU(a_small_bias_gradient_needs_no_second_kernel_where_clusters_fit),
        ON_GPU(a_device_without_memory_pools_serves_calls_that_need_memory),
        ON_GPU(a_dead_contexts_memory_pool_is_destroyed),
        ON_GPU(a_plan_with_a_workspace_allocates_nothing_and_without_one_only_at_first),
        ON_GPU(only_code_with_the_wait_is_launched_early),
        ON_GPU(without_scratch_memory_the_results_are_still_right),
        ON_GPU(a_failure_gives_a_status_and_leaves_the_handle_usable),
        ON_GPU(scratch_stays_bounded_as_streams_and_graphs_come_and_go),
    };
    return RUN_ON_GPU(tests);
}
