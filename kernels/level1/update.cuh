// y[i] = f(x[i], y[i]), one tile a block. An Operation says which of x and y it reads, is built from the parameters
// after the wait, may declare itself idle, and maps packs of either kind. One that has new_x writes x as well.
#pragma once

#include "level1/sweep.cuh"

namespace cx {

template <typename Operation>
constexpr bool writes_x = requires { Operation::writes_x; };

// A scattered complex number takes longer to write by parts.
template <typename T, bool Packed>
CX_DEVICE void store_whole(const Pack<T, Packed> &pack, T *address) {
    if constexpr (!Packed && is_complex<T>) {
        if (reinterpret_cast<uintptr_t>(address) % sizeof(T) == 0) {
            if constexpr (sizeof(T) == CX_PACK_BYTES)
                store_16_bytes(address, bit_cast<uint4>(pack.raw));
            else
                *reinterpret_cast<uint64_t *>(address) = bit_cast<uint64_t>(pack.raw);
            return;
        }
    }
    pack.store(address);
}

template <typename T, bool Packed, typename Operation>
CX_KERNEL(4)
update_kernel(const cx_update_params params) {
    using Share = Tile<T, Packed, CX_UPDATE_BATCH(Packed, sizeof(T))>;
    constexpr bool reads_x = Operation::reads_x, reads_y = Operation::reads_y;
    const cx_vectors &vectors = params.vectors;
    const Share tile(vectors, block_index());
    if (reads_x)
        tile.prefetch_from(vectors.x, vectors.incx);
    if (reads_y)
        tile.prefetch_from(vectors.y, vectors.incy);
    wait_for_predecessor();
    admit_successor();
    const Operation operation(params);
    if (operation.idle())
        return;

    const auto x = reads_x ? tile.template load<true>(vectors.x, vectors.incx) : typename Share::Batch{};
    const auto y = reads_y ? tile.template load<true>(vectors.y, vectors.incy) : typename Share::Batch{};
    // Asking for a later block's tile keeps DRAM busy while blocks end and start.
    if (const Share next(vectors, int64_t{block_index()} + vectors.lead);
        thread_index() == 0 && next.reach > 0 && block_index() + vectors.lead >= vectors.resident) {
        if (reads_x)
            next.prefetch_tile(vectors.x, vectors.incx);
        if (reads_y)
            next.prefetch_tile(vectors.y, vectors.incy);
    }
    visit_fringe<T, Packed>(vectors, [&](int64_t offset) {
        using One = Pack<T, false>;
        const One old_x = reads_x ? fringe_element<T>(vectors.x, offset) : One{},
                  old_y = reads_y ? fringe_element<T>(vectors.y, offset) : One{};
        operation(old_x, old_y).store(static_cast<T *>(vectors.y) + offset);
        if constexpr (writes_x<Operation>)
            operation.new_x(old_x, old_y).store(static_cast<T *>(vectors.x) + offset);
    });
    tile.each_pack(vectors.y, vectors.incy,
                   [&](int k, T *address) { store_whole(operation(x.at[k], y.at[k]), address); });
    if constexpr (writes_x<Operation>)
        tile.each_pack(vectors.x, vectors.incx,
                       [&](int k, T *address) { store_whole(operation.new_x(x.at[k], y.at[k]), address); });
}

template <typename T, typename Operation>
const void *update_entry(bool packed) {
    return packed ? kernel_entry<update_kernel<T, true, Operation>>()
                  : kernel_entry<update_kernel<T, false, Operation>>();
}

} // namespace cx
