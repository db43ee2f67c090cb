/* A benchmark case, written as `op type m n k option`. */
#ifndef CUBLASX_BENCH_CASE_H
#define CUBLASX_BENCH_CASE_H

#include "blas_calls.h"
#include "numbers.h"

typedef enum {
    AXPY,
    SCAL,
    COPY,
    DOT,
    NRM2,
    GEMV_N,
    GEMV_T,
    LANCZOS,
    GEMM_NN,
    GEMM_NT,
    GEMM_TN,
    GEMM_TT,
    GEAM_N,
    GEAM_T,
    TRSM_L,
    TRSM_R,
    OF_TABLE, /* a routine of cublasx/signatures.h */
    OPERATION_COUNT
} operation;
typedef enum {
    UPDATE,
    REDUCE,
    GEMV,
    SOLVER,
    BATCHED,
    GEMM_OTHER,
    GEMM_LARGE,
    REST,
    LAYER,
    OTHER_BLAS,
    FAMILY_COUNT
} family;
typedef enum {
    NO_EPILOGUE,
    BIAS,
    BIAS_GELU,
    BIAS_GELU_AUX,
    BIAS_RELU_AUX,
    DRELU_BGRAD, /* from here on, the bias is written */
    DGELU_BGRAD,
    BGRADA,
    BGRADB,
    EPILOGUE_COUNT
} epilogue_kind;

enum { CASE_TEXT_BYTES = 160 };

typedef struct {
    operation op;
    cudaDataType type;
    family group;  /* by the listed sizes, not the drawn ones */
    int m, n, k;   /* vectors have m elements */
    int batch;     /* bN */
    int increment; /* incN */
    int offset;    /* offN: elements past alignment */
    int padding;   /* padN: lda - m */
    bool device_scalars, beta_one, pointer_arrays, tf32, fast_sums;
    epilogue_kind epilogue;
    cx_blas_id routine;
    bool upper, transposed, on_right;
} bench_case;

const char *operation_name(const bench_case *what);
const char *family_name(family group);
family family_of(const bench_case *what);

static inline bool is_gemv(operation op) {
    return op == GEMV_N || op == GEMV_T;
}
static inline bool is_gemm(operation op) {
    return op >= GEMM_NN && op <= GEMM_TT;
}
static inline bool is_trsm(operation op) {
    return op == TRSM_L || op == TRSM_R;
}
static inline bool has_aux(epilogue_kind epilogue) {
    return epilogue >= BIAS_GELU_AUX && epilogue <= DGELU_BGRAD;
}
static inline bool has_mask(epilogue_kind epilogue) {
    return epilogue == BIAS_RELU_AUX || epilogue == DRELU_BGRAD;
}
static inline bool is_on_matrices(const bench_case *what) {
    return what->group >= BATCHED && what->op != OF_TABLE;
}

/* Whether a case of the routine gives n, and k. m is always the first size that it has. */
bool routine_has_n(cx_blas_id routine);
bool routine_has_k(cx_blas_id routine);

/* Also takes a row of our own TSV. On failure returns false and describes the fault in `problem`. */
bool parse_case(const char *text, bench_case *parsed, char problem[CASE_TEXT_BYTES]);

/* The case's six fields, with `separator` between them. */
void format_case(const bench_case *given, char separator, char text[CASE_TEXT_BYTES]);

#endif
