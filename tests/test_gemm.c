/* gemm on random data, in every mix of types and on the shapes that each kernel is for. */
#include "support/matrix_trials.h"

typedef struct {
    cudaDataType input, output;
    bool tf32;
} mix;

static const mix mixes[] = {
    {CUDA_R_16F, CUDA_R_16F, false}, {CUDA_R_16BF, CUDA_R_32F, false},  {CUDA_R_8I, CUDA_R_32I, false},
    {CUDA_R_32F, CUDA_R_32F, true},  {CUDA_R_16BF, CUDA_R_16BF, false}, {CUDA_R_16F, CUDA_R_32F, false},
    {CUDA_R_32F, CUDA_R_32F, false}, {CUDA_R_64F, CUDA_R_64F, false},   {CUDA_C_32F, CUDA_C_32F, false},
    {CUDA_C_64F, CUDA_C_64F, false}, {CUDA_R_8I, CUDA_R_32F, false},    {CUDA_C_8I, CUDA_C_32F, false}};
enum { WARPGROUP_MIXES = 6 };

static matrix_trial drawn_trial(mix types, int64_t m, int64_t n, int64_t k, int64_t batch) {
    matrix_trial drawn = plain_matrix_trial(types.input, types.output, m, n, k, batch);
    drawn.tf32 = types.tf32;
    draw_matrix_details(&drawn);
    return drawn;
}

static void try_drawn(mix types, int64_t m, int64_t n, int64_t k, int64_t batch) {
    const matrix_trial drawn = drawn_trial(types, m, n, k, batch);
    try_gemm(&drawn);
}

/* With every line and item on a 16-byte boundary, whatever the sizes. */
static void try_aligned(mix types, int64_t m, int64_t n, int64_t k, int64_t batch) {
    matrix_trial drawn = drawn_trial(types, m, n, k, batch);
    drawn.a.padding = -(drawn.a.operation == CUBLAS_OP_N ? m : k) & 15;
    drawn.b.padding = -(drawn.b.operation == CUBLAS_OP_N ? k : n) & 15;
    drawn.c.padding = -m & 15;
    drawn.a.gap = drawn.b.gap = drawn.c.gap = 0;
    drawn.a.offset = drawn.b.offset = drawn.c.offset = 0;
    try_gemm(&drawn);
}

TEST(the_list_has_every_mix_of_types) {
    size_t fitting = 0;
    for (size_t in = 0; in < FORMAT_COUNT_WITH_INTEGERS; in++) {
        for (size_t out = 0; out < FORMAT_COUNT_WITH_INTEGERS; out++)
            fitting += CUBLASX_PRODUCT_FITS(number_formats[in].type, number_formats[out].type);
    }
    assert_int_equal(fitting, COUNT(mixes) - 1);
}

TEST(any_sizes_and_layouts_match_the_reference) {
    const int64_t side = scaled(400, 100);
    for (size_t i = 0; i < COUNT(mixes); i++) {
        for (int64_t round = 0; round < scaled(60, 16); round++)
            (round % 3 ? try_drawn : try_aligned)(mixes[i], draw_size(side), draw_size(side), draw_size(side),
                                                  one_in(2) ? 1 : draw_size(4));
    }
}

TEST(batches_of_small_matrices) {
    for (size_t i = 0; i < COUNT(mixes); i++) {
        for (int64_t round = 0; round < scaled(30, 12); round++) {
            const int64_t unit = round % 2 ? 4 : 1, most = 32 / unit;
            const int64_t m = unit * draw_size(most), n = one_in(4) ? 1 : unit * draw_size(most),
                          k = unit * draw_size(most);
            matrix_trial small = drawn_trial(
                mixes[i], m, n, k, 2 + random_integer(&draws, 0, scaled(100000, 8000)) / (m * n + m * k + n * k));
            if (round % 4 < 2) {
                small.a = (matrix_layout){.operation = small.a.operation, .offset = round % 3 ? 0 : small.a.offset};
                small.b = (matrix_layout){.operation = small.b.operation};
                small.c = (matrix_layout){.offset = round % 3 ? 0 : small.c.offset};
            }
            try_gemm(&small);
        }
    }
}

TEST(batches_of_long_thin_items) {
    for (size_t i = 0; i < 2 * COUNT(mixes); i++)
        (i % 3 ? try_drawn : try_aligned)(mixes[i / 2], draw_size(7), draw_size(5), 64 + draw_size(60 << i % 2 * 3),
                                          1 + draw_size(scaled(2000, 20)));
}

TEST(batches_of_single_columns) {
    for (size_t i = 0; i < 2 * COUNT(mixes); i++)
        (i % 3 ? try_drawn : try_aligned)(mixes[i / 2], 90 + draw_size(40), 1, 90 + draw_size(20),
                                          scaled(i % 4 ? 12 : 264, 12));
}

TEST(thin_deep_and_shallow_products) {
    const int64_t side = scaled(1000, 200), length = scaled(30000, 3000);
    for (size_t i = 0; i < COUNT(mixes); i++) {
        const int64_t shapes[][3] = {{side, draw_size(20), side},
                                     {draw_size(20), side, side},
                                     {draw_size(12), draw_size(12), length},
                                     {length, draw_size(16), draw_size(16)},
                                     {draw_size(32), 2 * length, draw_size(16)},
                                     {side, 1, side},
                                     {1, side, side}};
        for (size_t s = 0; s < COUNT(shapes); s++)
            ((i + s) % 2 ? try_drawn : try_aligned)(mixes[i], shapes[s][0], shapes[s][1], shapes[s][2],
                                                    one_in(4) ? 2 : 1);
    }
}

TEST(a_few_unaligned_lines_beside_a_large_aligned_input) {
    for (size_t i = 0; i < (size_t)scaled(2 * COUNT(mixes), 4); i++) {
        const mix types = mixes[i / 2];
        const int64_t few = 1 + draw_size(6), many = 2112 / (int64_t)format_of(types.input)->bytes / 16 * 16 + 16;
        matrix_trial drawn = drawn_trial(types, i % 2 ? few : many, i % 2 ? many : few, 1008, 1);
        matrix_layout *large = i % 2 ? &drawn.b : &drawn.a, *small = i % 2 ? &drawn.a : &drawn.b;
        *large = (matrix_layout){.operation = large->operation};
        small->offset = format_of(types.input)->bytes;
        try_gemm(&drawn);
    }
}

TEST(products_that_fill_the_device) {
    for (size_t i = 0; i < COUNT(mixes); i++)
        (i % 2 ? try_drawn : try_aligned)(mixes[i], scaled(1500, 300) + draw_size(70),
                                          scaled(1300, 260) + draw_size(70), scaled(150, 40) + draw_size(30), 1);
}

/* On sm_90a these reach the warpgroup kernel: directly or repacked, at each width, with k halved between two blocks,
 * and with both ways of writing C. */
TEST(large_products_on_tensor_cores) {
    skip_on_emulator();
    const int64_t shapes[][4] = {{1024, 1000, 520, 1}, {2048, 1030, 700, 1}, {3000, 1020, 650, 1}, {4090, 1100, 600, 1},
                                 {8200, 60, 1030, 1},  {260, 250, 600, 36},  {2000, 60, 2100, 1},  {1040, 72, 2064, 2}};
    for (size_t s = 0; s < COUNT(shapes); s++) {
        for (size_t i = s % 2; i < (size_t)scaled(WARPGROUP_MIXES, 2); i += 2)
            ((i / 2 + s) % 3 ? try_aligned : try_drawn)(mixes[(i + s / 2 * 2) % WARPGROUP_MIXES], shapes[s][0],
                                                        shapes[s][1], shapes[s][2], shapes[s][3]);
    }
    for (int transposes = 0; transposes < 4; transposes++) {
        matrix_trial turned = plain_matrix_trial(CUDA_R_16F, CUDA_R_16F, 1032, 1016, 520, 1);
        turned.a.operation = transposes % 2 ? CUBLAS_OP_T : CUBLAS_OP_N;
        turned.b.operation = transposes / 2 ? CUBLAS_OP_T : CUBLAS_OP_N;
        turned.zero_beta = true;
        try_gemm(&turned);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_has_every_mix_of_types),
        ON_GPU(any_sizes_and_layouts_match_the_reference),
        ON_GPU(batches_of_small_matrices),
        ON_GPU(batches_of_long_thin_items),
        ON_GPU(batches_of_single_columns),
        ON_GPU(thin_deep_and_shallow_products),
        ON_GPU(a_few_unaligned_lines_beside_a_large_aligned_input),
        ON_GPU(products_that_fill_the_device),
        ON_GPU(large_products_on_tensor_cores),
    };
    return RUN_ON_GPU(tests);
}
