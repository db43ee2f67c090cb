// Many small products at once. Memory is the limit here, so operands move as streams of whole packs that pay no heed to
// where a line or an item ends, and the arithmetic finds its elements in shared memory.
#include "device/team.cuh"
#include "device/tensor_cores.cuh"
#include "level3/quads.cuh"

namespace cx {

// A block's items of one operand.
template <typename T>
struct ItemStream {
    static constexpr int pack_size = CX_PACK_BYTES / sizeof(T);

    const cx_matrix &matrix;
    const cx_stream &stream;
    int64_t first_item;
    int elements;
    T *first = nullptr; // if the whole batch is contiguous
    int shift = 0;      // the stream starts this far into its first pack, in global and in shared memory

    CX_DEVICE ItemStream(const cx_matrix &given, const cx_stream &layout, int64_t item, int items)
        : matrix(given), stream(layout), first_item(item),
          elements(items * static_cast<int>(layout.item_elements.value)) {
        if (stream.contiguity == cx_stream::CX_WHOLE_BATCH) {
            first = static_cast<T *>(const_cast<void *>(matrix.address)) + (item * matrix.stride + matrix.offset);
            shift = static_cast<int>(reinterpret_cast<uintptr_t>(first) / sizeof(T) % pack_size);
        }
    }

    // `item_pitch` and places in shared memory count elements.
    CX_DEVICE unsigned place_of(int element, unsigned item_pitch) const {
        return shift + element +
               divide(element, stream.item_elements).quotient * (item_pitch - stream.item_elements.value);
    }

    // Calls visit(packed, global address, place in shared memory) for each pack, or else for each of its elements.
    template <typename Visit>
    CX_DEVICE void each_pack(unsigned item_pitch, Visit visit) const {
        const int thread = static_cast<int>(thread_index()), apart = static_cast<int>(block_threads()) * pack_size;
        if (!first)
            return each_scattered_pack(item_pitch, visit);
        const int head = least(-shift & (pack_size - 1), elements), end = head + ((elements - head) & -pack_size);
        CX_UNROLL_2
        for (int element = head + thread * pack_size; element < end; element += apart)
            visit(std::true_type{}, first + element, place_of(element, item_pitch));
        if (const int element = thread < head ? thread : end + thread - head; element < elements)
            visit(std::false_type{}, first + element, place_of(element, item_pitch));
    }

    template <typename Visit>
    CX_DEVICE void each_scattered_pack(unsigned item_pitch, Visit visit) const {
        CX_ROLLED
        for (int start = static_cast<int>(thread_index()) * pack_size; start < elements;
             start += static_cast<int>(block_threads()) * pack_size) {
            CX_ROLLED
            for (int element = start; element < least(start + pack_size, elements); element++) {
                const Division item = divide(element, stream.item_elements),
                               line = divide(item.remainder, stream.line_elements);
                T *global = element_of<T>(matrix, first_item + item.quotient,
                                          stream.along_columns ? line.quotient : line.remainder,
                                          stream.along_columns ? line.remainder : line.quotient);
                const unsigned place = item.quotient * item_pitch + item.remainder;
                const unsigned contiguous =
                    stream.contiguity == cx_stream::CX_WHOLE_ITEMS   ? stream.item_elements.value - item.remainder
                    : stream.contiguity == cx_stream::CX_WHOLE_LINES ? stream.line_elements.value - line.remainder
                                                                     : 1;
                if (element == start && contiguous >= pack_size &&
                    reinterpret_cast<uintptr_t>(global) % CX_PACK_BYTES == 0) {
                    visit(std::true_type{}, global, place);
                    break;
                }
                visit(std::false_type{}, global, place);
            }
        }
    }

    CX_DEVICE void copy_to(char *shared) const {
        T *const image = reinterpret_cast<T *>(shared + stream.start);
        each_pack(stream.item_pitch / sizeof(T), [&](auto packed, const T *global, unsigned place) {
            if constexpr (packed)
                copy_async<CX_PACK_BYTES>(image + place, global);
            else
                copy_element(image + place, global);
        });
    }

    CX_DEVICE void prefetch_whole() const {
        const int skipped = shift ? pack_size - shift : 0, packs = (elements - skipped) / pack_size;
        if (first && packs > 0)
            prefetch_run(first + skipped, packs * CX_PACK_BYTES);
    }

    CX_DEVICE SharedRows rows_of(const char *shared, unsigned item, unsigned row) const {
        const int line = static_cast<int>(stream.line_elements.value * sizeof(T)),
                  row_bytes = stream.along_columns ? line : int{sizeof(T)};
        return {shared + (stream.start + shift * unsigned{sizeof(T)} + item * stream.item_pitch + row * row_bytes),
                row_bytes, stream.along_columns ? int{sizeof(T)} : line, stream.along_columns, matrix.conjugate};
    }
};

// Rows past an operand's last are whatever follows it in shared memory. Their sums are never used.
template <typename Kind>
CX_DEVICE Square<typename Kind::Sum> sum_square(const cx_small_params &params, const SharedRows &a, const SharedRows &b,
                                                unsigned square, unsigned member) {
    using Sum = typename Kind::Sum;
    const int depth = static_cast<int>(params.product.k);
    Square<Sum> sums{};
    if (params.in_quads) {
        // An item's threads start at different places along k, which keeps them in different banks.
        int k = static_cast<int>(square * CX_QUAD) & (depth - CX_QUAD);
        CX_ROLLED
        for (int done = 0; done < depth; done += CX_QUAD, k = k + CX_QUAD == depth ? 0 : k + CX_QUAD)
            add_product(sums, load_square<Kind>(a, 0, k), load_square<Kind>(b, 0, k));
        return sums;
    }
    const auto load_quad = [](const SharedRows &rows, int k) {
        Quad<Sum> quad;
        CX_UNROLL
        for (int row = 0; row < CX_QUAD; row++)
            quad.at[row] = conjugate_if(rows.conjugate, Kind::to_sum(*rows.at<typename Kind::Input>(row, k)));
        return quad;
    };
    CX_ROLLED
    for (int k = static_cast<int>(member); k < depth; k += 1 << params.team_log2)
        add_outer_product(sums, load_quad(a, k), load_quad(b, k));
    return sums;
}

template <typename Sum>
CX_DEVICE void store_square(const Square<Sum> &sums, Sum *first, int pitch, int rows, int columns, bool aligned) {
    CX_UNROLL
    for (int column = 0; column < CX_QUAD; column++, first += pitch) {
        if (column >= columns)
            break;
        if (aligned) {
            store_run(first, sums.at[column]);
            continue;
        }
        CX_UNROLL
        for (int row = 0; row < CX_QUAD; row++) {
            if (row < rows)
                first[row] = sums.at[column].at[row];
        }
    }
}

template <typename Kind>
CX_KERNEL(sizeof(typename Kind::Sum) == 4   ? 4
          : sizeof(typename Kind::Sum) == 8 ? 2
                                            : 1)
small_kernel(const cx_small_params params) {
    using Inputs = ItemStream<typename Kind::Input>;
    using Sum = typename Kind::Sum;
    const cx_product &product = params.product;
    const int64_t first_item = int64_t{block_index()} * params.block_items;
    const auto items_from = [&](int64_t first) {
        return part_within(product.batch - first, static_cast<int>(params.block_items));
    };
    const auto prefetch_from = [&](int64_t first) {
        if (thread_index() == 0 && first < product.batch) {
            Inputs(product.a, params.a, first, items_from(first)).prefetch_whole();
            Inputs(product.b, params.b, first, items_from(first)).prefetch_whole();
        }
    };
    if (block_index() < params.lead)
        prefetch_from(first_item);
    const int items = items_from(first_item);
    const unsigned member = thread_index() & ((1U << params.team_log2) - 1);
    const Division item = divide(thread_index() >> params.team_log2, params.item_threads),
                   across = divide(item.remainder, params.quads_down);
    const int row = static_cast<int>(across.remainder) * CX_QUAD, column = static_cast<int>(across.quotient) * CX_QUAD;
    const bool has_sums = item.quotient < static_cast<unsigned>(items);
    wait_for_predecessor();
    admit_successor();

    const Epilogue<typename Kind::Result> epilogue(product.epilogue);
    char *const shared = dynamic_shared();
    Square<Sum> sums{};
    if (epilogue.needs_sums()) {
        const Inputs a(product.a, params.a, first_item, items), b(product.b, params.b, first_item, items);
        a.copy_to(shared);
        b.copy_to(shared);
        end_copy_group();
        // Asking for a later block's items keeps DRAM busy while blocks compute, end and start.
        prefetch_from(first_item + int64_t{params.lead} * params.block_items);
        wait_for_copies<0>();
        sync_block();
        if (has_sums)
            sums = sum_square<Kind>(params, a.rows_of(shared, item.quotient, row),
                                    b.rows_of(shared, item.quotient, column), item.remainder, member);
        CX_ROLLED
        for (unsigned level = 0; level < params.team_log2; level++)
            sums = sums + shuffled(sums, 1U << level);
        sync_block();
    }

    epilogue.with_type([&](auto type) {
        using V = decltype(type);
        const ItemStream<V> c(product.epilogue.c, params.c, first_item, items);
        const int m = static_cast<int>(product.m), n = static_cast<int>(product.n);
        const unsigned item_pitch = params.c.item_pitch / sizeof(Sum);
        Sum *const image = reinterpret_cast<Sum *>(shared);
        if (has_sums && member == 0)
            store_square(sums, image + (c.shift + item.quotient * item_pitch + column * m + row), m, m - row,
                         n - column, (m | c.shift) % CX_QUAD == 0);
        sync_block();
        c.each_pack(item_pitch, [&](auto packed, V *global, unsigned place) {
            epilogue.template write<packed>(global, run_at<Pack<V, packed>::size>(image + place));
        });
    });
}

} // namespace cx

const void *cx_small_kernel(cx_arithmetic arithmetic, int, int) {
    return cx::select_types(arithmetic, [](auto kind) -> const void * {
        if constexpr (cx::is_fp8<typename decltype(kind)::Input>)
            return nullptr;
        else
            return cx::kernel_entry<cx::small_kernel<decltype(kind)>>();
    });
}
