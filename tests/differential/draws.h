/* Small random calls, each with a slot of memory that holds all its operands. The data are small integers, so all but
 * solutions, norms and activations are exact. */
#ifndef CUBLASX_TESTS_DRAWS_H
#define CUBLASX_TESTS_DRAWS_H

#include "support/blas_trials.h"

/* The routines outside the table of cublasx/signatures.h follow its own. */
enum { AXPY = CX_BLAS_COUNT, SCAL, COPY, DOT, NRM2, GEMV, GEMM, GEAM, TRSM, ROUTINES };

/* Which of a routine's names is called. */
typedef enum { TYPED, EX, STRIDED, INDIRECT, GROUPED, LT, FORMS } call_form;

/* A slot's regions. SCALARS and PLACE are on the host in host pointer mode. Scalar 0 is alpha, 1 beta, 2 to 6 a result
 * or a rotation's inputs, and 8 on rotm's parameters. Y also holds a bias or tau. */
typedef enum { SCALARS, PLACE, X, Y, A, B, C, PIVOTS, INFOS, REGIONS } region;

/* In elements. A region has room for ITEMS of a batch, whose sizes are then smaller. */
enum { LINE = 64, MATRIX = 512, FEW = 16, ITEMS = 2 };
enum { SLOT_BYTES = (4 * FEW + 2 * LINE + 3 * MATRIX) * LARGEST_ELEMENT };

typedef struct {
    cx_arguments with; /* without addresses; its type is the output's */
    number alpha, beta;
    size_t offset; /* elements, of each vector and matrix */
    int routine;
    call_form form;
    cudaDataType input, scalar_type;
    cublasOperation_t transb;
    unsigned epilogue;
    bool device_scalars, has_special_value, has_pivots;
    bool has_other_tags; /* where an Ex form's complex type could be tagged as real, or the other way round */
} drawn_call;

size_t elements_in(region which);
size_t start_of(region which); /* bytes into the slot */
cudaDataType type_in(const drawn_call *drawn, region which);

const char *name_of(int routine);
bool is_tabled(const drawn_call *drawn, const char *words);
bool lists_items(const drawn_call *drawn); /* in arrays of addresses */
bool divides_or_takes_roots(const drawn_call *drawn);

number get_element(const drawn_call *drawn, const char *slot, region which, int64_t index);
void set_element(const drawn_call *drawn, char *slot, region which, int64_t index, number value);

/* About one call in six has a bad argument. */
drawn_call draw_call(int routine, call_form form);
void fill_slot(const drawn_call *drawn, char *slot);

/* The same call on the same values in double precision. */
drawn_call widened(const drawn_call *drawn, const char *slot, char *wide_slot);

#endif
