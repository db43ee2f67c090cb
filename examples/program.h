/* What the solver examples share: stopping on failure, their one argument, a problem, and a check on the host. */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include <cuda_runtime_api.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>

static inline void require(int failed, const char *reason) {
    if (failed)
        errx(EXIT_FAILURE, "%s", reason);
}

static inline void require_cuda(cudaError_t error) {
    require(error != cudaSuccess, cudaGetErrorString(error));
}

static inline size_t read_points(int argc, char **argv) {
    char *end = nullptr;
    const long points = argc > 1 ? strtol(argv[1], &end, 10) : 2048;
    require(argc > 2 || (end && *end) || points < 2 || points > 30000, "give a number of points from 2 to 30000");
    return (size_t)points;
}

/* Gaussian-process regression on n points: `count` columns of K + noise I from `first`, and those points' samples. */
static inline void fill_regression(size_t n, size_t first, size_t count, double *columns, double *samples) {
    const double noise = 0.1, length_scale = 0.02;
    for (size_t j = first; j < first + count; j++) {
        for (size_t i = 0; i < n; i++) {
            const double distance = ((double)i - (double)j) / (double)n / length_scale;
            *columns++ = exp(-distance * distance / 2) + (i == j ? noise : 0);
        }
        *samples++ = sin(12 * (double)j / (double)n) + 0.3 * sin((double)(j * j));
    }
}

/* |b - A x| / |b|, on the host. */
static inline double relative_residual(size_t n, const double *A, const double *b, const double *x) {
    double error = 0, size = 0;
    for (size_t i = 0; i < n; i++) {
        double difference = b[i];
        for (size_t j = 0; j < n; j++)
            difference -= A[j + i * n] * x[j];
        error += difference * difference;
        size += b[i] * b[i];
    }
    return sqrt(error / size);
}

#endif
