// How threads share out the elements of a part of c.
#pragma once

#include "level3/matrices.cuh"

namespace cx {

// `Count` neighbours in shared memory, aligned so that they move in the fewest accesses.
template <typename T, int Count>
struct alignas(Count == 1 ? alignof(T) : least<size_t>(Count * sizeof(T), CX_PACK_BYTES)) Run {
    Values<T, Count> values;
};

template <int Count, typename T>
CX_DEVICE Values<T, Count> run_at(const T *shared) {
    const Run<T, Count> run = *reinterpret_cast<const Run<T, Count> *>(shared);
    return run.values;
}

template <int Count, typename T>
CX_DEVICE void store_run(T *shared, const Values<T, Count> &values) {
    *reinterpret_cast<Run<T, Count> *>(shared) = {values};
}

// The part of c that some threads write together, and one thread's place among them.
struct Patch {
    int64_t item, first_row, first_column;
    int rows, columns;
    unsigned most_rows_log2;
    unsigned thread, threads_log2; // in one block
    unsigned block, blocks;
};

template <int Size>
CX_DEVICE unsigned runs_log2_of(const Patch &patch) {
    return least(patch.most_rows_log2 - log2_of(Size), patch.threads_log2);
}

// Of one thread's runs.
template <int Size>
CX_DEVICE int columns_apart(const Patch &patch) {
    return static_cast<int>(patch.blocks << (patch.threads_log2 - runs_log2_of<Size>(patch)));
}

// Visits the first of each `Batch` of this thread's runs.
template <int Size, int Batch = 1, typename V, typename Visit>
CX_DEVICE void each_run(const Patch &patch, const cx_matrix &matrix, V *first, Visit visit) {
    const unsigned runs_log2 = runs_log2_of<Size>(patch);
    const int first_column =
                  static_cast<int>((patch.block << (patch.threads_log2 - runs_log2)) + (patch.thread >> runs_log2)),
              apart = Batch * columns_apart<Size>(patch);
    const int64_t step = opaque(matrix.column_step * apart * int64_t{sizeof(V)});
    CX_ROLLED
    for (int row = static_cast<int>(patch.thread & ((1U << runs_log2) - 1)) * Size; row < patch.rows;
         row += Size << runs_log2) {
        V *address = advanced(first, (row * matrix.row_step + first_column * matrix.column_step) * int64_t{sizeof(V)});
        CX_ROLLED
        for (int column = first_column; column < patch.columns; column += apart, address = advanced(address, step))
            visit(address, row, column);
    }
}

} // namespace cx
