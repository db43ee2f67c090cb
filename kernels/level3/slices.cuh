// Brings a tile's rows of one operand into shared memory, slice after slice, at any alignment and with any steps.
// Past the end of k a slice holds zeros, up to a whole step. Rows past the operand's last are left as they were, since
// their sums are never used.
#pragma once

#include "level3/warp_tiles.cuh"

namespace cx {

// A thread copies one unit from each of several lines. WarpRows is how many of this operand's rows a warp multiplies.
template <typename T, int WarpRows>
struct SliceWalk {
    static constexpr int size = sizeof(T), step_depth = CX_STEP_DEPTH(size), panel_depth = CX_PANEL_LINE_BYTES / size;

    const cx_matrix &matrix;
    const cx_slicing &slicing;
    const T *from;
    unsigned to;
    int whole = 0;             // lines whose unit can be copied plainly; they come first
    int loads = 0, stores = 0; // lines that exist, and that must be written
    int left = 0;              // elements from the unit to the line's end

    CX_DEVICE SliceWalk(const cx_matrix &given, const cx_slicing &layout, int64_t item, int64_t first_row,
                        int64_t first_k)
        : matrix(given), slicing(layout) {
        const unsigned line = first_line(), at = place_in_line();
        from = element_of<const T>(matrix, item, first_row + (slicing.along_k ? line : at),
                                   first_k + (slicing.along_k ? at : line));
        to = slicing.start + (slicing.along_k ? at / panel_depth * slicing.panel_bytes + at % panel_depth * size +
                                                    line * CX_PANEL_PITCH(size, true, WarpRows)
                                              : at / WarpRows * slicing.panel_bytes + at % WarpRows * size +
                                                    line * CX_PANEL_PITCH(size, false, WarpRows));
    }

    CX_DEVICE unsigned first_line() const { return thread_index() >> slicing.units_log2; }
    CX_DEVICE unsigned place_in_line() const {
        return (thread_index() & ((1U << slicing.units_log2) - 1)) << slicing.unit_log2;
    }

    // The rows that a warp multiplies in the step at `k`.
    template <bool AlongK>
    CX_DEVICE SharedRows rows_at(const char *stage, unsigned first_row, unsigned k) const {
        constexpr int pitch = CX_PANEL_PITCH(size, AlongK, WarpRows);
        const unsigned place = AlongK
                                   ? first_row * pitch + k / panel_depth * slicing.panel_bytes + k % panel_depth * size
                                   : first_row / WarpRows * slicing.panel_bytes + k * pitch;
        return {stage + (slicing.start + place),
                AlongK ? pitch : size,
                AlongK ? size : pitch,
                AlongK,
                matrix.conjugate,
                matrix.is_e5m2};
    }

    CX_DEVICE void count_lines(int rows, int depth) {
        const int padded_depth = (depth + step_depth - 1) & -step_depth;
        const int round_up = (1 << slicing.apart_log2) - 1 - static_cast<int>(first_line());
        left = (slicing.along_k ? depth : rows) - static_cast<int>(place_in_line());
        loads = ((slicing.along_k ? rows : depth) + round_up) >> slicing.apart_log2;
        stores = ((slicing.along_k ? rows : padded_depth) + round_up) >> slicing.apart_log2;
        // The unit just past a line's end may be needed too, if the line is shifted.
        if (left + (slicing.along_k ? padded_depth - depth : 0) <= -(1 << slicing.unit_log2))
            loads = stores = 0;
    }

    // Calls visit(place in the stage, global address, line) for every `apart`-th of this thread's lines from `first`.
    template <typename Visit>
    CX_DEVICE void each_line(int first, int end, int apart, Visit visit) const {
        unsigned place = to + first * slicing.to_step;
        const T *global = advanced(from, first * slicing.from_step);
        CX_ROLLED
        for (int line = first; line < end;
             line += apart, place += apart * slicing.to_step, global = advanced(global, apart * slicing.from_step))
            visit(place, global, line);
    }

    template <typename Visit>
    CX_DEVICE void each_whole_line(Visit visit) const {
        unsigned place = to;
        const T *global = from;
        CX_UNROLL_4
        for (int line = 0; line < whole; line++, place += slicing.to_step, global = advanced(global, slicing.from_step))
            visit(place, global);
    }

    // One request brings 64 bytes, so the threads that share those take different lines.
    CX_DEVICE void prefetch_slice() const {
        const int sharers = 1 << least<unsigned>(log2_of(64 / size) - slicing.unit_log2, slicing.units_log2);
        each_line(static_cast<int>(thread_index()) & (sharers - 1), left > 0 ? loads : 0, sharers,
                  [](unsigned, const T *global, int) { prefetch(global); });
    }
};

// Puts every element in its place: by packs where the lines are aligned, and otherwise one at a time.
template <typename T, int WarpRows>
struct ExactCopier : SliceWalk<T, WarpRows> {
    using Walk = SliceWalk<T, WarpRows>;
    using Walk::Walk, Walk::slicing, Walk::from, Walk::left;

    // Only an address from an array can be less aligned than the host expected.
    CX_DEVICE bool is_in_packs() const {
        return slicing.in_packs && reinterpret_cast<uintptr_t>(from) % CX_PACK_BYTES == 0;
    }

    CX_DEVICE void set_extent(int rows, int depth) {
        Walk::count_lines(rows, depth);
        Walk::whole = left >= 1 << slicing.unit_log2 && is_in_packs() == slicing.in_packs ? Walk::loads : 0;
    }

    CX_DEVICE void copy_next(char *stage) {
        if (slicing.in_packs)
            Walk::each_whole_line(
                [=](unsigned place, const T *global) { copy_async<CX_PACK_BYTES>(stage + place, global); });
        else
            Walk::each_whole_line([=](unsigned place, const T *global) { copy_element(stage + place, global); });
        if (Walk::whole < Walk::stores)
            Walk::each_line(Walk::whole, Walk::stores, 1, [&](unsigned place, const T *global, int line) {
                copy_fringe(stage + place, global,
                            line < Walk::loads && left > 0 ? least(left, 1 << slicing.unit_log2) : 0);
            });
        from = advanced(from, slicing.slice_step);
    }

    // A unit that is partly or wholly zeros, or misaligned.
    CX_DEVICE void copy_fringe(char *shared, const T *global, int existing) const {
        if (is_in_packs())
            return copy_part_async(shared, global, existing * Walk::size);
        CX_ROLLED
        for (int e = 0; e < 1 << slicing.unit_log2; e++)
            reinterpret_cast<T *>(shared)[e] = e < existing ? load_element(global + e) : T{};
    }
};

// Each line lies as many bytes into its place as its address is past a pack's boundary.
struct ShiftedRows {
    SharedRows rows;
    unsigned first_shift, shift_step;
};

template <typename T>
CX_DEVICE const T *element_of_lane(const ShiftedRows &from, int first_row, int half, int element) {
    constexpr int word = CX_STEP_DEPTH(sizeof(T)) / 8;
    const unsigned line = from.rows.along_k ? first_row % (CX_PACK_BYTES / sizeof(T)) + lane_index() / 4
                                            : lane_index() % 4 * word + element;
    return reinterpret_cast<const T *>(
        reinterpret_cast<const char *>(element_of_lane<T>(from.rows, first_row, half, element)) +
        (from.first_shift + line * from.shift_step) % CX_PACK_BYTES);
}

// Copies contiguous lines of real numbers in aligned packs, whatever their own alignment, and leaves the warps to allow
// for the shift. A panel's line then spills into one more pack, which goes in the padding.
template <typename T, int WarpRows>
struct ShiftingCopier : SliceWalk<T, WarpRows> {
    using Walk = SliceWalk<T, WarpRows>;
    using Walk::slicing, Walk::from, Walk::left, Walk::size;
    static constexpr int pack_size = CX_PACK_BYTES / size;
    unsigned first_shift;
    bool overhangs; // the next slice's first pack starts before the matrix

    CX_DEVICE ShiftingCopier(const cx_matrix &given, const cx_slicing &layout, int64_t item, int64_t first_row,
                             int64_t first_k)
        : Walk(given, layout, item, first_row, first_k),
          first_shift((shift_of(from) - Walk::first_line() * shift_step()) % CX_PACK_BYTES),
          overhangs(first_shift && first_row + first_k + thread_index() == 0) {}

    static CX_DEVICE unsigned shift_of(const T *global) {
        return static_cast<unsigned>(reinterpret_cast<uintptr_t>(global) % CX_PACK_BYTES);
    }
    static CX_DEVICE const T *pack_at(const T *global) {
        return reinterpret_cast<const T *>(reinterpret_cast<uintptr_t>(global) & -uintptr_t{CX_PACK_BYTES});
    }
    CX_DEVICE unsigned shift_step() const {
        return static_cast<unsigned>(slicing.along_k ? Walk::matrix.row_step : Walk::matrix.column_step) * size;
    }

    template <bool AlongK>
    CX_DEVICE ShiftedRows rows_at(const char *stage, unsigned first_row, unsigned k) const {
        return {Walk::template rows_at<AlongK>(stage, first_row, k), first_shift, shift_step()};
    }

    CX_DEVICE void set_extent(int rows, int depth) {
        Walk::count_lines(rows, depth);
        Walk::whole = left >= pack_size && !overhangs ? Walk::loads : 0;
    }

    // The pack `skipped` elements on from this thread's own, with zeros from the line's end on.
    CX_DEVICE void copy_part(char *shared, const T *global, int line, int skipped) const {
        const int bytes = least((left - skipped) * size + static_cast<int>(shift_of(global)), CX_PACK_BYTES);
        copy_part_async(shared + skipped * size, pack_at(global) + skipped,
                        line < Walk::loads && bytes > 0 ? bytes : 0);
    }

    CX_DEVICE void copy_next(char *stage) {
        Walk::each_whole_line(
            [=](unsigned place, const T *global) { copy_async<CX_PACK_BYTES>(stage + place, pack_at(global)); });
        if (Walk::whole < Walk::stores)
            Walk::each_line(Walk::whole + overhangs, Walk::stores, 1, [&](unsigned place, const T *global, int line) {
                copy_part(stage + place, global, line, 0);
            });
        if (overhangs)
            copy_first_pack(reinterpret_cast<T *>(stage + Walk::to));
        // The threads of a panel's line share out the packs that it spills into.
        const int sharers = least(slicing.along_k ? CX_PANEL_LINE_BYTES / CX_PACK_BYTES : WarpRows / pack_size,
                                  1 << slicing.units_log2);
        const int sharer = static_cast<int>(thread_index()) & (sharers - 1);
        Walk::each_line(sharer, Walk::stores, sharers, [&](unsigned place, const T *global, int line) {
            copy_part(stage + place, global, line, (sharers - sharer) * pack_size);
        });
        from = advanced(from, slicing.slice_step);
    }

    CX_DEVICE void copy_first_pack(T *shared) {
        const int shift = static_cast<int>(first_shift) / size;
        T elements[pack_size - 1] = {};
        CX_UNROLL
        for (int e = 0; e < pack_size - 1; e++) {
            if (e < least(left, pack_size - shift))
                elements[e] = load_element(from + e);
        }
        CX_UNROLL
        for (int e = 0; e < pack_size - 1; e++) {
            if (e < pack_size - shift)
                shared[shift + e] = elements[e];
        }
        overhangs = false;
        Walk::whole = left >= pack_size ? Walk::loads : 0;
    }
};

} // namespace cx
