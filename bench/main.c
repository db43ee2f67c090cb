/* cublasx-bench. docs/performance.md describes the method. */
#include <stdlib.h>
#include <unistd.h>

#include "fail.h"
#include "options.h"
#include "report.h"
#include "verify.h"

enum { OURS, CUBLAS };

static void require_gpu() {
    cublasHandle_t handle = nullptr;
    if (cublasx_set_backend(CUBLASX_BACKEND_NATIVE) || cublasx_create(&handle))
        errx(EXIT_CANNOT_RUN, "nothing can be timed: %s", cublasx_last_error());
    cublasx_destroy(handle);
}

static void print_setting(const contestant *cublas, double copy_rate) {
    struct cudaDeviceProp gpu;
    CUDA(cudaGetDeviceProperties(&gpu, 0));
    printf("%s, where a copy moves %.0f GB/s\n", gpu.name, copy_rate / 1e9);
    int version = 0;
    if (cublas && cublas->call.cublasGetVersion_v2(cublas->handle, &version) == CUBLAS_STATUS_SUCCESS)
        printf("cuBLAS %d.%d.%d from %s\n", version / 10000, version / 100 % 100, version % 100, cublas->name);
    else
        puts("cuBLAS was not found, so cublasx is timed alone");
    fflush(stdout);
}

/* Returns the exit status that the case earns; only on success is there a result. */
static int run_case(const options *given, const contestant *const *libraries, const char *name, measurement *result) {
    workload work;
    if (!prepare_workload(&work, &result->what, given->rotation_bytes)) {
        warnx("%s does not fit in the GPU's memory", name);
        return EXIT_CANNOT_RUN;
    }
    if (!prepare_calls(libraries[OURS], &work)) {
        warnx("%s: %s", name, cublasx_last_error());
        return EXIT_CANNOT_RUN;
    }
    const int count = libraries[CUBLAS] && prepare_calls(libraries[CUBLAS], &work) ? 2 : 1;
    for (int i = 0; i < count; i++) {
        if (!gives_right_result(libraries[i], &work)) {
            warnx("wrong result in %s", name);
            return EXIT_WRONG_RESULT;
        }
    }
    double microseconds[2] = {0, 0};
    time_case(libraries, count, &work, given->mode, microseconds);
    *result = (measurement){result->what, microseconds[OURS], microseconds[CUBLAS], bytes_moved(&work)};
    return EXIT_SUCCESS;
}

static int run_cases(const options *given, const contestant *const *libraries, measurement *results, size_t *count) {
    const bool on_terminal = isatty(STDERR_FILENO);
    int exit_status = EXIT_SUCCESS;
    for (size_t i = 0; i < given->list.count; i++) {
        bench_case what = given->list.cases[i];
        what.device_scalars |=
            given->mode == IN_GRAPH && (what.group == REDUCE || what.op == LANCZOS ||
                                        (what.op == OF_TABLE && is_named(what.routine, "asum iam rotg rotmg")));
        char name[CASE_TEXT_BYTES];
        format_case(&what, ' ', name);
        fprintf(stderr, "[%zu/%zu] %-40s%c", i + 1, given->list.count, name, on_terminal ? '\r' : '\n');
        results[*count].what = what;
        const int status = run_case(given, libraries, name, &results[*count]);
        *count += status == EXIT_SUCCESS;
        exit_status = exit_status == EXIT_WRONG_RESULT || status == EXIT_SUCCESS ? exit_status : status;
    }
    if (on_terminal)
        fprintf(stderr, "%60s\r", "");
    return exit_status;
}

static int run_benchmark(const options *given) {
    require_gpu();
    /* Opened now to fail early, and emptied only when there are results to replace what it holds. */
    FILE *tsv = given->tsv_path ? fopen(given->tsv_path, "a") : nullptr;
    if (given->tsv_path && !tsv)
        err(EXIT_USAGE, "%s", given->tsv_path);

    cudaStream_t stream = nullptr;
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    static contestant ours, cublas;
    const contestant *const libraries[] = {&ours, open_cublas(&cublas, given->cublas_path) ? &cublas : nullptr};
    open_ours(&ours, given->way_in);
    start_contestant(&ours, stream);
    if (libraries[CUBLAS])
        start_contestant(&cublas, stream);
    const double copy_rate = measure_copy_rate(given->rotation_bytes + ((size_t)1 << 20), stream);
    print_setting(libraries[CUBLAS], copy_rate);

    measurement *results = allocated(calloc(given->list.count, sizeof *results));
    size_t count = 0;
    const int exit_status = run_cases(given, libraries, results, &count);
    print_table(results, count, copy_rate);
    if (tsv) {
        tsv = freopen(given->tsv_path, "w", tsv);
        if (tsv)
            write_tsv(tsv, results, count, copy_rate);
        if (!tsv || fclose(tsv) != 0)
            err(EXIT_CANNOT_RUN, "%s", given->tsv_path);
    }
    free(results);
    return exit_status;
}

int main(int argc, char **argv) {
    const options given = read_options(argc, argv);
    for (size_t i = 0; given.list_only && i < given.list.count; i++) {
        char name[CASE_TEXT_BYTES];
        format_case(&given.list.cases[i], ' ', name);
        puts(name);
    }
    const int exit_status = given.list_only ? EXIT_SUCCESS : run_benchmark(&given);
    free(given.list.cases);
    return exit_status;
}
