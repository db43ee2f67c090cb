#include "timing.h"

#include <math.h>
#include <stdlib.h>

#include "clock.h"
#include "fail.h"

enum { RUNS = 7, MOST_LIBRARIES = 2, TRIAL_CALLS = 4, FEWEST_CALLS = 8, MOST_CALLS = 2000, MOST_CALLS_IN_GRAPH = 256 };

/* Long enough that the final synchronise is a few parts in a thousand. */
static const double run_seconds = 0.003;

/* A library that is far slower than the other makes only as many calls as fit in this. */
static const double longest_run_seconds = 0.05;

static double time_graph(const contestant *library, workload *work, int calls) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t instance = nullptr;
    CUDA(cudaStreamBeginCapture(library->stream, cudaStreamCaptureModeGlobal));
    for (int call = 0; call < calls; call++)
        call_once(library, work);
    CUDA(cudaStreamEndCapture(library->stream, &graph));
    CUDA(cudaGraphInstantiate(&instance, graph, 0));
    CUDA(cudaGraphUpload(instance, library->stream));
    double seconds = 0;
    for (int launch = 0; launch < 2; launch++) { /* the first launch of a graph does extra work */
        CUDA(cudaStreamSynchronize(library->stream));
        const double start = seconds_now();
        CUDA(cudaGraphLaunch(instance, library->stream));
        CUDA(cudaStreamSynchronize(library->stream));
        seconds = seconds_now() - start;
    }
    CUDA(cudaGraphExecDestroy(instance));
    CUDA(cudaGraphDestroy(graph));
    return seconds;
}

double time_calls(const contestant *library, workload *work, timing_mode mode, int calls) {
    if (mode == IN_GRAPH)
        return time_graph(library, work, calls);
    const double start = seconds_now();
    for (int call = 1; call <= calls; call++) {
        call_once(library, work);
        if (mode == ALONE || call == calls)
            CUDA(cudaStreamSynchronize(library->stream));
    }
    return seconds_now() - start;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double runs[RUNS]) {
    qsort(runs, RUNS, sizeof *runs, compare);
    return runs[RUNS / 2];
}

void time_case(const contestant *const *libraries, int count, workload *work, timing_mode mode, double *microseconds) {
    double quickest = INFINITY, trials[MOST_LIBRARIES], runs[MOST_LIBRARIES][RUNS];
    for (int i = 0; i < count; i++) {
        trials[i] = time_calls(libraries[i], work, BACK_TO_BACK, TRIAL_CALLS) / TRIAL_CALLS;
        quickest = fmin(quickest, trials[i]);
    }
    const double wanted =
        fmax(FEWEST_CALLS, fmin(mode == IN_GRAPH ? MOST_CALLS_IN_GRAPH : MOST_CALLS, run_seconds / quickest));
    for (int run = 0; run < RUNS; run++) {
        for (int i = 0; i < count; i++) {
            const int calls = (int)fmin(wanted, ceil(longest_run_seconds / trials[i]));
            runs[i][run] = time_calls(libraries[i], work, mode, calls) / calls;
        }
    }
    for (int i = 0; i < count; i++)
        microseconds[i] = 1e6 * median(runs[i]);
}

double measure_copy_rate(size_t bytes, cudaStream_t stream) {
    char *memory = nullptr;
    double runs[RUNS];
    CUDA(cudaMalloc((void **)&memory, 2 * bytes));
    for (int run = 0; run < RUNS; run++) {
        const double start = seconds_now();
        for (int copy = 0; copy < FEWEST_CALLS; copy++)
            CUDA(cudaMemcpyAsync(memory + bytes, memory, bytes, cudaMemcpyDeviceToDevice, stream));
        CUDA(cudaStreamSynchronize(stream));
        runs[run] = (seconds_now() - start) / FEWEST_CALLS;
    }
    CUDA(cudaFree(memory));
    return 2 * (double)bytes / median(runs);
}
