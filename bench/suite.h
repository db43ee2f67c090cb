/* Lists of cases. */
#ifndef CUBLASX_BENCH_SUITE_H
#define CUBLASX_BENCH_SUITE_H

#include "case.h"

typedef struct {
    bench_case *cases;
    size_t count;
} suite;

void add_case(suite *list, bench_case added);
void add_builtin_cases(suite *list);

/* "-" is standard input. Reports every bad line with its number, and then exits. */
void add_cases_from_file(suite *list, const char *path);

/* Replaces each size by one drawn between 0.7 and 1.4 times it. */
void draw_sizes(suite *list, uint32_t seed);

#endif
