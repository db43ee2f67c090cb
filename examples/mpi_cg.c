/* Conjugate gradients split by rows over MPI ranks, each on a GPU of its own if its machine has enough. Rank 0 also
 * solves the system alone, and compares.
 *
 * usage: mpirun -n RANKS mpi_cg [POINTS] */
#include <cublasx.h>
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

#include "program.h"

static const double tolerance = 1e-11;
enum { MOST_STEPS = 2000 };

/* One rank's rows. They are columns too, since the matrix is symmetric. */
typedef struct {
    MPI_Comm ranks;
    int n, first, rows;
    int *counts, *firsts; /* of every rank */
    double *whole;        /* a vector on the host */
} share;

static share share_rows(MPI_Comm ranks, int n) {
    int rank = 0, size = 0;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &size);
    share own = {ranks, n, .counts = calloc((size_t)size, sizeof(int)), calloc((size_t)size, sizeof(int)),
                 calloc((size_t)n, sizeof(double))};
    require(!own.counts || !own.firsts || !own.whole, "out of memory");
    for (int other = 0; other < size; other++) {
        own.firsts[other] = (int)((long long)n * other / size);
        own.counts[other] = (int)((long long)n * (other + 1) / size) - own.firsts[other];
    }
    own.first = own.firsts[rank];
    own.rows = own.counts[rank];
    return own;
}

static void require_blas(cublasStatus_t status) {
    require(status != CUBLAS_STATUS_SUCCESS, cublasx_explain(status));
}

/* Through the host, so that any MPI will do. */
static void gather(const share *own, const double *part) {
    require_cuda(cudaMemcpy(own->whole + own->first, part, (size_t)own->rows * sizeof *part, cudaMemcpyDeviceToHost));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, own->whole, own->counts, own->firsts, MPI_DOUBLE, own->ranks);
}

static double dot(cublasHandle_t handle, const share *own, const double *x, const double *y) {
    double sum = 0;
    require_blas(cublasXdot(handle, own->rows, x, 1, y, 1, &sum));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, own->ranks);
    return sum;
}

/* The rank's columns of the matrix and its part of the right-hand side, then zeros for `spare` more numbers. */
static double *upload_problem(const share *own, size_t spare) {
    const size_t n = (size_t)own->n, rows = (size_t)own->rows, count = (n + 1) * rows + spare;
    double *on_host = calloc(count, sizeof *on_host), *on_device = nullptr;
    require(!on_host, "out of memory");
    fill_regression(n, (size_t)own->first, rows, on_host, on_host + n * rows);
    require_cuda(cudaMalloc((void **)&on_device, count * sizeof *on_device));
    require_cuda(cudaMemcpy(on_device, on_host, count * sizeof *on_device, cudaMemcpyHostToDevice));
    free(on_host);
    return on_device;
}

/* Returns the whole solution, to be freed. */
static double *solve(cublasHandle_t handle, MPI_Comm ranks, int n) {
    const share own = share_rows(ranks, n);
    const int rows = own.rows;
    const double one = 1, zero = 0;
    double *A = upload_problem(&own, 3 * (size_t)n), *r = A + (size_t)n * (size_t)rows, *x = r + rows, *Ap = x + rows,
           *whole_p = Ap + rows, *p = whole_p + own.first;
    require_blas(cublasXcopy(handle, rows, r, 1, p, 1));
    double rr = dot(handle, &own, r, r);
    const double target = tolerance * tolerance * rr;
    for (int step = 0; rr > target; step++) {
        require(step == MOST_STEPS, "the solver did not converge");
        gather(&own, p);
        require_cuda(cudaMemcpy(whole_p, own.whole, (size_t)n * sizeof *p, cudaMemcpyHostToDevice));
        require_blas(cublasXgemv(handle, CUBLAS_OP_T, n, rows, &one, A, n, whole_p, 1, &zero, Ap, 1));
        const double alpha = rr / dot(handle, &own, p, Ap), last_rr = rr;
        require_blas(cublasXaxpy(handle, rows, &alpha, p, 1, x, 1));
        require_blas(cublasXaxpy(handle, rows, &(double){-alpha}, Ap, 1, r, 1));
        rr = dot(handle, &own, r, r);
        require_blas(cublasXaxpby(handle, rows, cublasx_constant(1), r, 1, cublasx_constant(rr / last_rr), p, 1));
    }
    gather(&own, x);
    require_cuda(cudaFree(A));
    free(own.counts);
    free(own.firsts);
    return own.whole;
}

static void choose_device() {
    MPI_Comm machine;
    int place = 0, devices = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_free(&machine);
    require_cuda(cudaGetDeviceCount(&devices));
    require_cuda(cudaSetDevice(place % devices));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const int n = (int)read_points(argc, argv);
    int rank = 0, size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    choose_device();
    cublasHandle_t handle = nullptr;
    require_blas(cublasx_get_handle(&handle));

    double *together = solve(handle, MPI_COMM_WORLD, n), *alone = rank ? nullptr : solve(handle, MPI_COMM_SELF, n),
           gap = 0, length = 0;
    for (int i = 0; alone && i < n; i++) {
        gap = hypot(gap, together[i] - alone[i]);
        length = hypot(length, alone[i]);
    }
    if (alone)
        printf("%d ranks, %d unknowns: the solution differs from one rank's by %.1e\n", size, n, gap / length);
    free(together);
    free(alone);
    require_blas(cublasx_finalize());
    MPI_Finalize();
    return gap <= 1e-8 * length ? EXIT_SUCCESS : EXIT_FAILURE;
}
