/* geam and trsm on random data. */
#include "support/matrix_trials.h"

static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};

TEST(geam_matches_the_reference) {
    for (int64_t round = 0; round < scaled(160, 80); round++) {
        matrix_trial drawn = plain_matrix_trial(types[round % 4], types[round % 4], draw_size(scaled(700, 200)),
                                                draw_size(scaled(700, 200)), 0, 1);
        draw_matrix_details(&drawn);
        drawn.indirect = false;
        try_geam(&drawn);
    }
}

static void try_drawn_trsm(cudaDataType type, int64_t order, int64_t others, int64_t batch) {
    matrix_trial drawn = plain_matrix_trial(type, type, order, others, 0, batch);
    do
        draw_matrix_details(&drawn);
    while (batch > 1 && !drawn.indirect);
    if (drawn.side == CUBLAS_SIDE_RIGHT) {
        drawn.m = others;
        drawn.n = order;
    }
    try_trsm(&drawn);
}

TEST(trsm_solves_with_one_diagonal_block) {
    for (int64_t round = 0; round < scaled(160, 64); round++)
        try_drawn_trsm(types[round % 4], draw_size(64), draw_size(70), one_in(2) ? 1 : draw_size(4));
}

TEST(trsm_solves_with_many_blocks) {
    for (int64_t round = 0; round < scaled(64, 32); round++)
        try_drawn_trsm(types[round % 4], 64 + draw_size(scaled(400, 140)), draw_size(scaled(70, 12)),
                       one_in(3) ? 2 : 1);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(geam_matches_the_reference),
        ON_GPU(trsm_solves_with_one_diagonal_block),
        ON_GPU(trsm_solves_with_many_blocks),
    };
    return RUN_ON_GPU(tests);
}
