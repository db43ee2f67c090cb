/* Checking matrix arguments, and turning them into the views that kernels take. */
#ifndef CUBLASX_LEVEL3_ARGUMENTS_H
#define CUBLASX_LEVEL3_ARGUMENTS_H

#include "blas/level3/routine.h"
#include "blas/scalars.h"
#include "level3.h"

/* The takes_types of routines that have one wide type throughout. */
bool cx_has_one_wide_type(const cx_matrix_problem *problem);

/* The type that `compute` sums real numbers in, and the precision that it asks for, if any. False if it is no compute
 * type. */
bool cx_read_compute_type(int compute, cudaDataType *real_type, cx_precision *precision);

/* `rows` and `columns` are those of op(argument) here. */
bool cx_accepts_ld(const cx_call *call, const char *name, const cx_matrix_argument *argument, int64_t rows,
                   int64_t columns);

/* A view of op(argument). */
cx_matrix cx_view_of(const cx_matrix_problem *problem, const cx_matrix_argument *argument);

/* For a view that will be read or written. */
bool cx_accepts_view(const cx_call *call, const char *name, cx_matrix view, cudaDataType type, int64_t rows,
                     int64_t columns, int64_t batch);

static inline cx_matrix cx_transposed(cx_matrix view) {
    const int64_t row_step = view.row_step;
    view.row_step = view.column_step;
    view.column_step = row_step;
    return view;
}

/* The part of a view from this element on. */
static inline cx_matrix cx_from_element(cx_matrix view, int64_t row, int64_t column) {
    view.offset += row * view.row_step + column * view.column_step;
    return view;
}

/* The part of a batch from this item on. */
static inline cx_matrix cx_from_item(cx_matrix view, int64_t item) {
    if (view.indirect)
        view.address = (const void *const *)view.address + item;
    else
        view.offset += item * view.stride;
    return view;
}

/* A step that is never taken may be any number. This makes it 0, which keeps it out of the kernels' arithmetic. */
static inline cx_matrix cx_without_idle_steps(cx_matrix view, int64_t rows, int64_t columns, int64_t batch) {
    view.row_step = rows > 1 ? view.row_step : 0;
    view.column_step = columns > 1 ? view.column_step : 0;
    view.stride = batch > 1 ? view.stride : 0;
    return view;
}

/* Whether each element is as far into one view as into the other. */
static inline bool cx_lie_alike(cx_matrix one, cx_matrix other, int64_t rows, int64_t columns, int64_t batch) {
    return (rows <= 1 || one.row_step == other.row_step) && (columns <= 1 || one.column_step == other.column_step) &&
           one.indirect == other.indirect && (batch <= 1 || one.indirect || one.stride == other.stride);
}

/* Of a view that is not indirect. */
static inline char *cx_first_address(const cx_matrix *view, size_t element_bytes) {
    return (char *)view->address + view->offset * (int64_t)element_bytes;
}

/* -1, 0 or 1, as a scalar that fits data of this type. */
cx_scalar cx_unit_scalar(cudaDataType type, int value);

#endif
