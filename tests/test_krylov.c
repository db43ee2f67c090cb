/* The solvers of examples/krylov.h, each run from one graph. */
#include "../examples/krylov.h"
#include "support/graphs.h"
#include "support/operand.h"

enum { N = 40, LANCZOS_STEPS = 8 };

#define AT(vector) ((double *)(vector)->data)

typedef double entry(int i, int j);

static double identity(int i, int j) {
    return i == j;
}

/* Its eigenvalues lie between 1/3 and 3. */
static double decaying(int i, int j) {
    return ldexp(1, -abs(i - j));
}

/* Swaps elements 0 and 1, 2 and 3, and so on. */
static double swapping(int i, int j) {
    return (i ^ 1) == j;
}

static operand *new_output(int64_t n) {
    return new_vector(CUDA_R_64F, OUTPUT, n, 1, 0);
}

static operand *matrix_of(entry *at) {
    operand *A = new_matrix(CUDA_R_64F, N, N, N, 0);
    for (int i = 0; i < N * N; i++)
        A->values[i] = at(i % N, i / N);
    return upload(A);
}

static operand *random_vector() {
    return fill_randomly(new_output(N), FRACTIONS);
}

static cudaStream_t begin_capture() {
    cudaStream_t stream = use_new_stream();
    assert_ok(cublasx_set_pointer_mode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    return stream;
}

/* Makes b from `solution`, and expects to get that back. */
static void expect_solved(entry *at, const operand *solution, int steps, double tolerance) {
    operand *A = matrix_of(at), *b = fill_with(new_output(N), 0), *x = new_output(N), *work = new_output(3 * N + 3);
    for (int i = 0; i < N * N; i++)
        b->values[i % N] += A->values[i] * solution->values[i / N];
    upload(b);
    cudaStream_t stream = begin_capture();
    assert_ok(conjugate_gradients(handle, N, AT(A), AT(b), AT(x), AT(work), steps));
    run_capture_and_finish(stream);
    const number *got = fetch(x);
    for (int i = 0; i < N; i++)
        assert_true(cabs(got[i] - solution->values[i]) <= tolerance);
}

TEST(conjugate_gradients_find_the_solution_and_stay_there) {
    expect_solved(decaying, random_vector(), N, 1e-10);
    expect_solved(decaying, random_vector(), N + 100, 1e-13);
}

TEST(conjugate_gradients_outlast_the_underflow_of_their_residual) {
    expect_solved(decaying, random_vector(), 700, 1e-13);
}

TEST(conjugate_gradients_with_a_zero_right_hand_side) {
    expect_solved(decaying, fill_with(new_output(N), 0), 100, 0);
}

TEST(conjugate_gradients_on_the_identity) {
    expect_solved(identity, random_vector(), 101, 1e-15);
}

/* alpha and then beta. */
static operand *tridiagonal(entry *at, const operand *start, int steps) {
    operand *A = matrix_of(at), *result = new_output(2 * steps + 1), *work = new_output((int64_t)2 * N);
    cudaStream_t stream = begin_capture();
    assert_ok(lanczos(handle, N, AT(A), AT(start), AT(result), AT(result) + steps, AT(work), steps));
    run_capture_and_finish(stream);
    return result;
}

static long double dot(const long double *x, const long double *y) {
    long double sum = 0;
    for (int i = 0; i < N; i++)
        sum += x[i] * y[i];
    return sum;
}

/* The reference orthogonalises each vector against all before it, and uses no recurrence. */
TEST(lanczos_matches_gram_schmidt) {
    const operand *start = random_vector();
    const number *alpha = fetch(tridiagonal(decaying, start, LANCZOS_STEPS)), *beta = alpha + LANCZOS_STEPS;
    long double basis[LANCZOS_STEPS + 1][N] = {{}};
    for (int i = 0; i < N; i++)
        basis[0][i] = creal(start->values[i]);
    for (int step = 0; step < LANCZOS_STEPS; step++) {
        long double *v = basis[step], *w = basis[step + 1];
        const long double norm = sqrtl(dot(v, v));
        for (int i = 0; i < N; i++)
            v[i] /= norm;
        for (int i = 0; i < N * N; i++)
            w[i % N] += decaying(i % N, i / N) * v[i / N];
        assert_true(cabsl(beta[step] - norm) < 1e-12 && cabsl(alpha[step] - dot(v, w)) < 1e-12);
        for (int earlier = 0; earlier <= step; earlier++) {
            const long double overlap = dot(basis[earlier], w);
            for (int i = 0; i < N; i++)
                w[i] -= overlap * basis[earlier][i];
        }
    }
}

TEST(lanczos_stays_within_the_spectrum_past_its_end) {
    enum { STEPS = N + 100 };
    const number *alpha = fetch(tridiagonal(decaying, random_vector(), STEPS)), *beta = alpha + STEPS;
    for (int step = 0; step < STEPS; step++)
        assert_true(creal(alpha[step]) > 1 / 3.0 && creal(alpha[step]) < 3 && creal(beta[step + 1]) < 3);
}

TEST(lanczos_gives_zeros_after_a_breakdown) {
    operand *start = fill_with(new_output(N), 0);
    assert_elements(tridiagonal(decaying, start, 3), 0, 0, 0, 0, 0, 0, 0);
    start->values[0] = 2;
    upload(start);
    assert_elements(tridiagonal(identity, start, 3), 1, 0, 0, 2, 0, 0, 0);
    assert_elements(tridiagonal(swapping, start, 3), 0, 0, 0, 2, 1, 0, 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        ON_GPU(conjugate_gradients_find_the_solution_and_stay_there),
        ON_GPU(conjugate_gradients_outlast_the_underflow_of_their_residual),
        ON_GPU(conjugate_gradients_with_a_zero_right_hand_side),
        ON_GPU(conjugate_gradients_on_the_identity),
        ON_GPU(lanczos_matches_gram_schmidt),
        ON_GPU(lanczos_stays_within_the_spectrum_past_its_end),
        ON_GPU(lanczos_gives_zeros_after_a_breakdown),
    };
    return RUN_ON_GPU(tests);
}
