// y[i] = f(x[i], y[i]), one tile a block. An Operation says which of x and y it reads, is built from the parameters
// after the wait, may declare itself idle, and maps packs of either kind.
#pragma once

#include "level1/sweep.cuh"

namespace cx {

template <typename T, bool Packed, typename Operation>
CX_KERNEL(4)
update_kernel(const cx_update_params params) {
    using Tiles = Sweep<T, Packed, CX_UPDATE_BATCH>;
    using Load = typename Tiles::Load;
    const Tiles tiles{params.vectors};
    tiles.template prefetch_tile<Operation::reads_x, Operation::reads_y>(block_index());
    begin();
    const Operation operation(params.alpha);
    if (operation.idle())
        return;

    Load x[Tiles::batch] = {}, y[Tiles::batch] = {};
    tiles.each_pack(block_index(), [&](int k, int64_t pack) {
        if (Operation::reads_x)
            x[k] = Load::load(tiles.x(pack));
        if (Operation::reads_y)
            y[k] = Load::load(tiles.y(pack));
    });
    if (const int64_t index = tiles.fringe_element(); index >= 0) {
        using One = Pack<T, false>;
        T *target = static_cast<T *>(params.vectors.y) + index;
        operation(Operation::reads_x ? One::load(static_cast<T *>(params.vectors.x) + index) : One{},
                  Operation::reads_y ? One::load(target) : One{})
            .store(target);
    }
    tiles.each_pack(block_index(), [&](int k, int64_t pack) { operation(x[k], y[k]).store(tiles.y(pack)); });
}

template <typename T, typename Operation>
const void *update_entry(bool packed) {
    return packed ? kernel_entry<update_kernel<T, true, Operation>>()
                  : kernel_entry<update_kernel<T, false, Operation>>();
}

} // namespace cx
