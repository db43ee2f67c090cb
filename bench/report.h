/* The table, the summary and the TSV. */
#ifndef CUBLASX_BENCH_REPORT_H
#define CUBLASX_BENCH_REPORT_H

#include <stdio.h>

#include "case.h"

typedef struct {
    bench_case what;
    double our_us, cublas_us; /* cublas_us is 0 where cuBLAS did not run */
    double bytes;
} measurement;

void print_table(const measurement *results, size_t count, double copy_rate);
void write_tsv(FILE *file, const measurement *results, size_t count, double copy_rate);

#endif
