/* A benchmark case, written as `op type m n k option`. */
#ifndef CUBLASX_BENCH_CASE_H
#define CUBLASX_BENCH_CASE_H

#include <stdbool.h>

#include "numbers.h"

typedef enum { AXPY, SCAL, COPY, DOT, NRM2, GEMV_N, GEMV_T, LANCZOS, OPERATION_COUNT } operation;
typedef enum { UPDATE, REDUCE, GEMV, SOLVER, FAMILY_COUNT } family;

enum { CASE_TEXT_BYTES = 160 };

typedef struct {
    operation op;
    cudaDataType type;
    int m, n;      /* vectors have m elements */
    int increment; /* incN */
    int offset;    /* offN: elements past alignment */
    int padding;   /* padN: lda - m */
    bool device_scalars, beta_one;
} bench_case;

const char *operation_name(operation op);
const char *family_name(family group);
family family_of(operation op);

/* Also takes a row of our own TSV. On failure returns false and describes the fault in `problem`. */
bool parse_case(const char *text, bench_case *parsed, char problem[CASE_TEXT_BYTES]);

/* The case's six fields, with `separator` between them. */
void format_case(const bench_case *given, char separator, char text[CASE_TEXT_BYTES]);

#endif
