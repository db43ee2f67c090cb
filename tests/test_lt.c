/* cuBLASLt's matmul and transform on random data. Where NVIDIA's library is loaded, the same references check it. */
#include "support/lt.h"

#define EPILOGUE(name) CUBLASLT_EPILOGUE_##name

static const cublasLtEpilogue_t epilogues[] = {
    EPILOGUE(DEFAULT),   EPILOGUE(RELU),          EPILOGUE(GELU),     EPILOGUE(BIAS),
    EPILOGUE(RELU_BIAS), EPILOGUE(GELU_BIAS),     EPILOGUE(RELU_AUX), EPILOGUE(RELU_AUX_BIAS),
    EPILOGUE(GELU_AUX),  EPILOGUE(GELU_AUX_BIAS), EPILOGUE(DRELU),    EPILOGUE(DRELU_BGRAD),
    EPILOGUE(DGELU),     EPILOGUE(DGELU_BGRAD),   EPILOGUE(BGRADA),   EPILOGUE(BGRADB)};
enum { TAKEN_ROW_MAJOR = 3 }; /* of those */

static const cudaDataType mixes[][2] = {
    {CUDA_R_32F, CUDA_R_32F},         {CUDA_R_64F, CUDA_R_64F},         {CUDA_R_16F, CUDA_R_16F},
    {CUDA_R_16BF, CUDA_R_16BF},       {CUDA_R_16F, CUDA_R_32F},         {CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_8F_E4M3, CUDA_R_16BF},    {CUDA_R_8F_E5M2, CUDA_R_16F},     {CUDA_R_8F_E4M3, CUDA_R_32F},
    {CUDA_R_8F_E4M3, CUDA_R_8F_E4M3}, {CUDA_R_8F_E5M2, CUDA_R_8F_E5M2}, {CUDA_R_8I, CUDA_R_8I},
    {CUDA_R_8I, CUDA_R_32F},          {CUDA_R_8I, CUDA_R_32I},          {CUDA_C_32F, CUDA_C_32F},
    {CUDA_C_64F, CUDA_C_64F}};
enum { USUAL_MIXES = 6, ACTIVATED_MIXES = 13 };

TEST(every_epilogue_and_its_auxiliary_layout) {
    for (size_t mix = 0; mix < USUAL_MIXES; mix++) {
        for (size_t e = 0; e < COUNT(epilogues); e++) {
            lt_trial usual = plain_lt_trial(mixes[mix][0], mixes[mix][1], 136, 24, 32, epilogues[e]);
            if (epilogues[e] >= EPILOGUE(BGRADA)) {
                usual.gemm.a.operation = CUBLAS_OP_N;
                usual.gemm.b.operation = CUBLAS_OP_T;
            }
            usual.d.padding = usual.gemm.c.padding = 8;
            assert_true(try_matmul(&usual));
        }
    }
}

TEST(fp8_with_scales_and_amax) {
    int served = 0;
    for (size_t mix = USUAL_MIXES; CUBLASX_IS_FP8(mixes[mix][0]); mix++) {
        for (size_t e = 0; e < 12; e++) {
            lt_trial scaled_product = plain_lt_trial(mixes[mix][0], mixes[mix][1], 128, 32, 64, epilogues[e % 10]);
            scaled_product.b_type = CUDA_R_8F_E4M3;
            scaled_product.scaling = e % 3 == 0 && e < 10 ? SCALED_BY_LINE : SCALED_WHOLE;
            scaled_product.fast_sums = e % 2;
            served += try_matmul(&scaled_product);
        }
    }
    assert_in_range(served, uses_cublas() ? 30 : 60, 60);
}

static void draw_lt_details(lt_trial *drawn, size_t epilogue) {
    matrix_trial *gemm = &drawn->gemm;
    const cudaDataType scalar_type = gemm->scalar_type;
    const bool is_fp8 = CUBLASX_IS_FP8(gemm->input);
    draw_matrix_details(gemm);
    gemm->fill = SMALL_INTEGERS;
    gemm->scalar_type = gemm->output == CUDA_R_16F && !is_fp8 && one_in(3) ? CUDA_R_16F : scalar_type;
    gemm->tf32 = gemm->input == CUDA_R_32F && one_in(3);
    /* The arrays run backwards, and a bias cannot. */
    gemm->indirect &= epilogue < TAKEN_ROW_MAJOR;
    drawn->d = draw_layout(gemm, gemm->output, false);
    drawn->d.operation = (cublasOperation_t)(epilogue < TAKEN_ROW_MAJOR && one_in(2));
    drawn->c_type = !is_fp8 ? gemm->output : one_in(2) ? drawn->c_type : one_in(2) ? CUDA_R_16F : CUDA_R_32F;
    gemm->c = draw_layout(gemm, drawn->c_type, false);
    gemm->c.operation = one_in(4) ? (cublasOperation_t)!drawn->d.operation : drawn->d.operation;
    drawn->in_place = one_in(3);
    drawn->c_type = drawn->in_place ? gemm->output : drawn->c_type;
    drawn->a_row_major = gemm->a.operation != CUBLAS_OP_C && one_in(2);
    drawn->b_row_major = gemm->b.operation != CUBLAS_OP_C && one_in(2);
    drawn->has_workspace = one_in(2);
    drawn->sets_types = gemm->output != CUDA_R_64F && one_in(4);
    drawn->side_type = one_in(2) ? CUDA_R_32F : is_fp8 ? CUDA_R_8F_E4M3 : CUDA_R_16BF;
    if (is_fp8) {
        drawn->b_type = one_in(2) ? CUDA_R_8F_E4M3 : CUDA_R_8F_E5M2;
        drawn->scaling = (unsigned)random_integer(&draws, UNSCALED, gemm->batch > 1 ? SCALED_WHOLE : SCALED_BY_LINE);
        drawn->fast_sums = one_in(2);
    }
}

TEST(any_shape_layout_and_mix_of_types) {
    skip_with_cublas();
    for (int64_t round = 0; round < 500; round++) {
        const size_t mix = (size_t)round % COUNT(mixes),
                     e = mix < ACTIVATED_MIXES ? (size_t)random_integer(&draws, 0, COUNT(epilogues) - 1) : 0;
        const int64_t unit = one_in(2) ? 8 : 1, most = scaled(200, 72) / unit;
        lt_trial drawn = plain_lt_trial(mixes[mix][0], mixes[mix][1], unit * draw_size(most), draw_size(most * unit),
                                        unit * draw_size(one_in(8) ? 16 * most : most), epilogues[e]);
        drawn.gemm.batch = one_in(3) ? random_integer(&draws, 2, 4) : 1;
        draw_lt_details(&drawn, e);
        assert_true(try_matmul(&drawn));
    }
}

/* A decoding step's shapes. */
TEST(a_few_columns_of_narrow_types) {
    skip_with_cublas();
    const size_t narrow[] = {2, 3, 5, 6, 7, 9};
    for (int64_t round = 0; round < 64; round++) {
        const cudaDataType *mix = mixes[narrow[round % (int64_t)COUNT(narrow)]];
        lt_trial thin =
            plain_lt_trial(mix[0], mix[1], draw_size(scaled(5000, 150)), round % 16 + 1,
                           16 * random_integer(&draws, 32, scaled(300, 100)), epilogues[random_integer(&draws, 0, 13)]);
        thin.gemm.batch = 1 + one_in(5);
        thin.gemm.zero_beta = one_in(2);
        thin.gemm.a.padding = one_in(2) ? 16 : 0;
        thin.b_type = CUBLASX_IS_FP8(mix[0]) && round % 4 ? CUDA_R_8F_E4M3 : mix[0];
        thin.scaling = CUBLASX_IS_FP8(mix[0]) ? SCALED_BY_LINE - (thin.gemm.batch > 1) : UNSCALED;
        assert_true(try_matmul(&thin));
    }
}

/* Rows that lie in one block, in a cluster and past the largest; and products that run transposed or as thin ones. */
TEST(small_bias_gradients) {
    skip_with_cublas();
    const int64_t shapes[][3] = {{72, 13, 128}, {40, 48, 40},  {67, 128, 24}, {32, 250, 16},
                                 {8, 1100, 8},  {9, 100, 136}, {1, 70, 300},  {96, 80, 1000}};
    const cublasLtEpilogue_t gradients[] = {EPILOGUE(DRELU_BGRAD), EPILOGUE(DGELU_BGRAD), EPILOGUE(BGRADA),
                                            EPILOGUE(BGRADB)};
    for (size_t round = 0; round < COUNT(shapes) * COUNT(gradients) * (size_t)scaled(8, 2); round++) {
        const int64_t *shape = shapes[round % COUNT(shapes)];
        const cudaDataType *mix = mixes[random_integer(&draws, 0, USUAL_MIXES)];
        lt_trial small = plain_lt_trial(mix[0], mix[1], shape[0], shape[1], shape[2],
                                        gradients[round / COUNT(shapes) % COUNT(gradients)]);
        small.gemm.batch = one_in(4) ? 3 : 1;
        small.gemm.zero_beta = one_in(2);
        small.gemm.device_scalars = one_in(4);
        small.gemm.a.operation = one_in(3) ? CUBLAS_OP_N : CUBLAS_OP_T;
        small.gemm.b.operation = one_in(3) ? CUBLAS_OP_T : CUBLAS_OP_N;
        assert_true(try_matmul(&small));
    }
}

/* On an H100 these take each of the warpgroup kernel's tiles, its splits, and both of its ways to D. */
TEST(large_products) {
    skip_on_emulator();
    skip_with_cublas();
    const int64_t shapes[][3] = {{520, 300, 256}, {1100, 1030, 144}, {2232, 1030, 272}, {2304, 1410, 272},
                                 {256, 72, 8192}, {777, 650, 333},   {1040, 72, 2064}};
    const size_t tensor_mixes[] = {0, 2, 3, 5, 6, 7, 8, 9, 13};
    for (size_t round = 0; round < COUNT(shapes) * (size_t)scaled(4, 2); round++) {
        const int64_t *shape = shapes[round % COUNT(shapes)];
        const size_t mix = tensor_mixes[(round / COUNT(shapes) + round % COUNT(shapes) * 2) % COUNT(tensor_mixes)];
        lt_trial large = plain_lt_trial(mixes[mix][0], mixes[mix][1], shape[0], shape[1], shape[2],
                                        epilogues[mix >= ACTIVATED_MIXES ? 0 : round * 7 % COUNT(epilogues)]);
        large.gemm.zero_beta = one_in(2);
        large.gemm.tf32 = mix == 0;
        large.gemm.a.operation = one_in(4) ? CUBLAS_OP_N : CUBLAS_OP_T;
        if (CUBLASX_IS_FP8(large.gemm.input)) {
            large.b_type = one_in(2) ? CUDA_R_8F_E4M3 : CUDA_R_8F_E5M2;
            large.scaling = one_in(2) ? SCALED_WHOLE : SCALED_BY_LINE;
            large.fast_sums = one_in(2);
        }
        assert_true(try_matmul(&large));
    }
}

/* The warpgroup kernel takes these from its registers and its stages, whole or in parts. */
TEST(large_masks_and_bias_gradients) {
    skip_on_emulator();
    skip_with_cublas();
    const int64_t shapes[][4] = {{520, 300, 256, 1}, {1108, 1030, 144, 1}, {2296, 1416, 208, 1}, {256, 72, 8192, 1},
                                 {777, 650, 333, 1}, {1040, 72, 2064, 1},  {200, 136, 528, 5},   {56, 2000, 400, 2}};
    const cublasLtEpilogue_t fused[] = {EPILOGUE(RELU_AUX_BIAS), EPILOGUE(DRELU_BGRAD), EPILOGUE(DGELU_BGRAD),
                                        EPILOGUE(BGRADA), EPILOGUE(BGRADB)};
    const size_t tensor_mixes[] = {3, 6, 2, 0, 5, 7, 3, 4, 8};
    for (size_t round = 0; round < COUNT(shapes) * (size_t)scaled(COUNT(fused), 1); round++) {
        const int64_t *shape = shapes[round % COUNT(shapes)];
        const cudaDataType *mix = mixes[tensor_mixes[round % COUNT(tensor_mixes)]];
        lt_trial large = plain_lt_trial(mix[0], mix[1], shape[0], shape[1], shape[2], fused[round % COUNT(fused)]);
        large.gemm.batch = shape[3];
        large.gemm.zero_beta = one_in(2);
        large.gemm.device_scalars = one_in(8);
        large.gemm.tf32 = mix[0] == CUDA_R_32F;
        large.gemm.a.operation = (cublasOperation_t)one_in(2);
        large.gemm.b.operation = (cublasOperation_t)one_in(2);
        large.has_workspace = one_in(2);
        large.scaling = CUBLASX_IS_FP8(mix[0]) ? SCALED_BY_LINE - (shape[3] > 1) : UNSCALED;
        assert_true(try_matmul(&large));
    }
}

TEST(transforms_change_the_order_and_the_type) {
    const cudaDataType reals[] = {CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF,    CUDA_R_64F,
                                  CUDA_R_8I,  CUDA_R_32I, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2};
    for (int round = 0; round < 120; round++) {
        const bool is_complex_sum = round % 10 == 0;
        const cudaDataType scale_type = is_complex_sum ? (round % 20 ? CUDA_C_32F : CUDA_C_64F) : CUDA_R_32F;
        matrix_trial sum = plain_matrix_trial(scale_type, scale_type, draw_size(150), draw_size(150), 1, 1 + one_in(3));
        matrix_layout stored[3];
        operand *matrices[3];
        cublasLtMatrixLayoutOpaque_t layouts[3];
        cublasLtMatrixTransformDesc_t transform = nullptr;
        assert_ok(cublasLtMatrixTransformDescCreate(&transform, scale_type));
        for (unsigned i = 0; i < 3; i++) {
            const cudaDataType type = is_complex_sum  ? scale_type
                                      : uses_cublas() ? reals[round % 7 % 3]
                                                      : reals[random_integer(&draws, 0, COUNT(reals) - 1)];
            stored[i] = (matrix_layout){(cublasOperation_t)one_in(2), .padding = random_integer(&draws, 0, 3)};
            const bool row_major = i == 2 ? stored[i].operation : one_in(2);
            matrices[i] = new_batch(&sum, &stored[i], type, i == 2 ? OUTPUT : INPUT, sum.m, sum.n);
            layouts[i] = layout_of(matrices[i], row_major, false);
            if (i < 2)
                SET(MatrixTransformDesc, transform, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA + i, uint32_t,
                    stored[i].operation ^ row_major);
        }
        const bool has_b = round % 3, on_device = round % 2;
        fill_randomly(matrices[0], SMALL_INTEGERS);
        fill_randomly(matrices[1], SMALL_INTEGERS);
        assert_ok(cublasx_set_pointer_mode(handle, (cublasPointerMode_t)on_device));
        SET(MatrixTransformDesc, transform, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, int32_t, on_device);
        scalar alpha = new_scalar(scale_type, 2), beta = new_scalar(scale_type, has_b ? -1 : 0);
        assert_ok(cublasLtMatrixTransform(LT, transform, address_of(&alpha), matrices[0]->data, &layouts[0],
                                          address_of(&beta), has_b ? matrices[1]->data : nullptr,
                                          has_b ? &layouts[1] : nullptr, matrices[2]->data, &layouts[2], nullptr));
        assert_ok(cublasLtMatrixTransformDescDestroy(transform));
        fetch(matrices[2]);
        for (int64_t index = 0; index < sum.m * sum.n * sum.batch; index++) {
            number values[3];
            for (int i = 0; i < 3; i++)
                values[i] =
                    op_element(matrices[i], &stored[i], index / sum.m / sum.n, index % sum.m, index / sum.m % sum.n);
            if (values[2] != 2 * values[0] - has_b * values[1])
                fail_trial(&sum, "transform", index, values[2], 2 * values[0] - has_b * values[1]);
        }
        free_operands();
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(every_epilogue_and_its_auxiliary_layout),
        ON_GPU(fp8_with_scales_and_amax),
        ON_GPU(any_shape_layout_and_mix_of_types),
        ON_GPU(a_few_columns_of_narrow_types),
        ON_GPU(small_bias_gradients),
        ON_GPU(large_products),
        ON_GPU(large_masks_and_bias_gradients),
        ON_GPU(transforms_change_the_order_and_the_type),
    };
    return RUN_ON_GPU(tests);
}
