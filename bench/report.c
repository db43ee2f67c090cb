#include "report.h"

#include <math.h>
#include <stdlib.h>

#include "fail.h"

enum { WORST_CASES = 5 };

static double speedup(const measurement *result) {
    return result->cublas_us / result->our_us;
}

static double rate(const measurement *result) {
    return result->bytes / result->our_us * 1e6;
}

static void print_row(const measurement *result, double copy_rate) {
    char name[CASE_TEXT_BYTES];
    format_case(&result->what, ' ', name);
    printf("%-40s %10.2f %8.0f %7.0f%%", name, result->our_us, rate(result) / 1e9, 100 * rate(result) / copy_rate);
    if (result->cublas_us > 0)
        printf(" %10.2f %8.2fx", result->cublas_us, speedup(result));
    putchar('\n');
}

static void print_mean(const char *title, family first, family last, const measurement *results, size_t count) {
    double logs = 0, least = INFINITY;
    size_t compared = 0;
    for (const measurement *result = results; result < results + count; result++) {
        const family group = result->what.group;
        if (group < first || group > last || result->cublas_us == 0)
            continue;
        logs += log(speedup(result));
        least = fmin(least, speedup(result));
        compared++;
    }
    if (compared)
        printf("%-16s %5zu %14.3fx %8.2fx\n", title, compared, exp(logs / (double)compared), least);
}

static int by_speedup(const void *a, const void *b) {
    return (speedup(a) > speedup(b)) - (speedup(a) < speedup(b));
}

static void print_summary(const measurement *results, size_t count, double copy_rate) {
    measurement *compared = allocated(calloc(count + 1, sizeof *compared));
    size_t compared_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (results[i].cublas_us > 0)
            compared[compared_count++] = results[i];
    }
    if (compared_count) {
        printf("\n%-16s %5s %15s %9s\n", "family", "cases", "geometric mean", "worst");
        for (family group = UPDATE; group < FAMILY_COUNT; group++)
            print_mean(family_name(group), group, group, results, count);
        print_mean("the six routines", UPDATE, GEMV, results, count);
        print_mean("all", UPDATE, REST, results, count);
        puts("\nworst cases");
        qsort(compared, compared_count, sizeof *compared, by_speedup);
    }
    for (size_t i = 0; i < compared_count && i < WORST_CASES; i++)
        print_row(&compared[i], copy_rate);
    free(compared);
}

void print_table(const measurement *results, size_t count, double copy_rate) {
    printf("\n%-40s %10s %8s %8s %10s %9s\n", "case", "ours, us", "GB/s", "of copy", "cuBLAS, us", "speed-up");
    for (size_t i = 0; i < count; i++)
        print_row(&results[i], copy_rate);
    print_summary(results, count, copy_rate);
}

void write_tsv(FILE *file, const measurement *results, size_t count, double copy_rate) {
    fputs("family\top\ttype\tm\tn\tk\toption\tbytes\tcublasx_us\tgb_per_s\tshare_of_copy\tcublas_us\tspeedup\n", file);
    for (const measurement *result = results; result < results + count; result++) {
        char name[CASE_TEXT_BYTES];
        format_case(&result->what, '\t', name);
        fprintf(file, "%s\t%s\t%.0f\t%.3f\t%.1f\t%.3f\t", family_name(result->what.group), name, result->bytes,
                result->our_us, rate(result) / 1e9, rate(result) / copy_rate);
        if (result->cublas_us > 0)
            fprintf(file, "%.3f\t%.3f\n", result->cublas_us, speedup(result));
        else
            fputs("-\t-\n", file);
    }
}
