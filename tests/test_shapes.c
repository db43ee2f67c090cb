/* Products' launch shapes, at sizes that the emulator cannot run, against the limits of every GPU that we build for. */
#include "blas/level3/shapes.h"
#include "support/trials.h"

enum { ROUNDS = 200000, KIB = 1024 };

/* A large and a small GPU of each kind. The shared memories are those of NVIDIA's programming guide. */
static const cx_device gpus[] = {{68, false, 64 * KIB, 64 * KIB, 7, 32},   {14, false, 64 * KIB, 64 * KIB, 7, 32},
                                 {108, false, 163 * KIB, 164 * KIB, 8, 2}, {14, false, 163 * KIB, 164 * KIB, 8, 2},
                                 {142, false, 99 * KIB, 100 * KIB, 8, 64}, {16, false, 99 * KIB, 100 * KIB, 8, 64},
                                 {132, true, 227 * KIB, 228 * KIB, 9, 2},  {16, true, 227 * KIB, 228 * KIB, 9, 2},
                                 {148, true, 227 * KIB, 228 * KIB, 10, 2}, {18, true, 227 * KIB, 228 * KIB, 10, 2},
                                 {188, true, 99 * KIB, 100 * KIB, 12, 64}, {20, true, 99 * KIB, 100 * KIB, 12, 64}};

static const struct {
    cx_arithmetic arithmetic;
    cudaDataType input, output;
    bool needs_fast_doubles;
} kinds[] = {
    {CX_HALVES, CUDA_R_16F, CUDA_R_16F, false},         {CX_BFLOAT16S, CUDA_R_16BF, CUDA_R_32F, false},
    {CX_FP8S, CUDA_R_8F_E4M3, CUDA_R_16BF, false},      {CX_INT8S, CUDA_R_8I, CUDA_R_32I, false},
    {CX_INT8S_AS_FLOATS, CUDA_R_8I, CUDA_R_32F, false}, {CX_FLOATS_AS_TF32, CUDA_R_32F, CUDA_R_32F, false},
    {CX_FLOATS, CUDA_R_32F, CUDA_R_32F, false},         {CX_FLOATS_AS_DOUBLES, CUDA_R_32F, CUDA_R_32F, true},
    {CX_DOUBLES, CUDA_R_64F, CUDA_R_64F, false},        {CX_COMPLEX_INT8S, CUDA_C_8I, CUDA_C_32F, false},
    {CX_COMPLEX_FLOATS, CUDA_C_32F, CUDA_C_32F, false}, {CX_COMPLEX_FLOATS_AS_DOUBLES, CUDA_C_32F, CUDA_C_32F, true},
    {CX_COMPLEX_DOUBLES, CUDA_C_64F, CUDA_C_64F, false}};

static cx_matrix draw_input(int64_t rows, int64_t k, bool is_aligned) {
    const bool along_k = one_in(2);
    const int64_t length = along_k ? k : rows, step = is_aligned ? (length + 15) & -16 : length;
    return (cx_matrix){.row_step = along_k ? step : 1, .column_step = along_k ? 1 : step};
}

static cx_job draw_job(const cx_device *gpu) {
    int64_t kind = 0;
    do
        kind = random_integer(&draws, 0, (int64_t)COUNT(kinds) - 1);
    while (kinds[kind].needs_fast_doubles && (gpu->double_ratio > 2 || gpu->major > 9));
    const int64_t batch = one_in(3) ? draw_size(1 << 12) : 1, longest = batch > 1 ? 1 << 10 : 1 << 17,
                  m = draw_size(longest), n = draw_size(longest), k = draw_size(1 << 20);
    const cudaDataType output = kinds[kind].output;
    return (cx_job){{draw_input(m, k, !one_in(4)),
                     draw_input(n, k, !one_in(4)),
                     m,
                     n,
                     k,
                     batch,
                     {{.row_step = 1, .column_step = m}, .type = (uint8_t)output}},
                    kinds[kind].arithmetic,
                    kinds[kind].input,
                    (int)cx_size_of(kinds[kind].input),
                    (int)cx_size_of(cx_compute_type(output)),
                    .promotes = kinds[kind].arithmetic == CX_FP8S && one_in(2),
                    .has_tensor_cores = gpu->major >= 8,
                    .has_clusters = gpu->has_clusters,
                    .has_warpgroups = gpu->major == 9};
}

#define expect(holds)                                                                                                  \
    if (!(holds))                                                                                                      \
    fail_msg("not %s: %lld by %lld by %lld, %lld items, arithmetic %d, on GPU %d", #holds, (long long)job.product.m,   \
             (long long)job.product.n, (long long)job.product.k, (long long)job.product.batch, job.arithmetic,         \
             (int)(gpu - gpus))

static bool multiplies_doubles(const cx_job *job) {
    return job->arithmetic == CX_FLOATS_AS_DOUBLES || job->arithmetic == CX_DOUBLES ||
           job->arithmetic >= CX_COMPLEX_FLOATS_AS_DOUBLES;
}

/* The plain feed, or a better one where the job allows it. */
static cx_feed draw_feed(const cx_job *job) {
    const cx_line_kind a = cx_lines_of(&job->product.a, job->product.m, job->input_bytes),
                       b = cx_lines_of(&job->product.b, job->product.n, job->input_bytes), worse = a > b ? a : b;
    if (one_in(3) || !job->has_tensor_cores)
        return CX_EXACT;
    if (worse == CX_SHIFTED_LINES && cx_shifting_tile_kernel(job->arithmetic, CX_WARP_ROWS, CX_WARP_COLUMNS))
        return CX_SHIFTING;
    return worse == CX_ALIGNED_LINES && job->has_warpgroups && multiplies_doubles(job) ? CX_BOXED : CX_EXACT;
}

TEST(tiles_fit_every_gpu) {
    for (int round = 0; round < ROUNDS; round++) {
        const cx_device *gpu = &gpus[round % (int)COUNT(gpus)];
        cx_job job = draw_job(gpu);
        cx_gradient gradient = {.role = (cx_bias_role)random_integer(&draws, CX_SUMS_OF_D, CX_SUMS_OF_B)};
        job.gradient = job.arithmetic < CX_COMPLEX_INT8S && one_in(4) ? &gradient : nullptr;
        const cx_tile_shape shape = cx_shape_tiles(gpu, &job, draw_feed(&job));
        cx_tile_params params = {.product = job.product};
        const cx_grid grid = cx_lay_out_tiles(gpu, &job, shape, &params);
        const bool is_complex = job.arithmetic >= CX_COMPLEX_INT8S;
        const int warp_bytes =
            shape.warp_rows * shape.warp_columns * (multiplies_doubles(&job) ? 8 << is_complex : job.sum_bytes);
        expect(warp_bytes <= CX_MOST_WARP_SUM_BYTES(is_complex && shape.feed != CX_BOXED));
        expect((int)grid.threads <= CX_BLOCK_WARPS(warp_bytes) * CX_WARP);
        expect((int)grid.shared_bytes <= gpu->block_shared_bytes);
        expect(grid.blocks > 0 && grid.blocks <= INT32_MAX);
        expect(grid.cluster <= (gpu->has_clusters ? CX_MAX_CLUSTER : 0U));
        expect(params.a.units_log2 <= params.threads_log2 && params.b.units_log2 <= params.threads_log2);
    }
}

TEST(warpgroups_fit_any_share_of_a_hopper) {
    int halved = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const cx_device *gpu = &gpus[6];
        cx_device share = *gpu;
        share.multiprocessors = (int)random_integer(&draws, 1, gpu->multiprocessors);
        const cx_job job = draw_job(gpu);
        const cx_warpgroup_shape shape =
            cx_has_warpgroup_kernel(&job) ? cx_shape_warpgroups(&share, &job) : (cx_warpgroup_shape){};
        if (!shape.rows)
            continue;
        const int64_t tiles = cx_divide_up(job.product.m, shape.rows) * job.product.batch *
                              cx_divide_up(job.product.n, (int64_t)shape.warpgroups * CX_BOX_ROWS);
        const int stage_bytes = (shape.rows / CX_BOX_ROWS + shape.warpgroups) * CX_BOX_BYTES,
                  sent_bytes = shape.rows * shape.warpgroups * CX_BOX_ROWS / 2 * job.sum_bytes;
        expect(shape.stages >= 2 && (int)cx_warpgroup_shared_bytes(shape) <= gpu->block_shared_bytes);
        expect(shape.splits == 1 || shape.halves_k || job.product.batch == 1);
        expect(!shape.halves_k || (tiles <= shape.most_clusters && sent_bytes <= shape.stages * stage_bytes));
        halved += shape.halves_k;
    }
    assert_true(halved > 0);
}

int main() {
    const struct CMUnitTest tests[] = {ON_GPU(tiles_fit_every_gpu), ON_GPU(warpgroups_fit_any_share_of_a_hopper)};
    return RUN_ON_GPU(tests);
}
