// How the threads of a level 1 kernel walk over its vectors.
#pragma once

#include "device/exchange.cuh"
#include "device/scalars.cuh"

namespace cx {

// The vectors as tiles of Batch packs a thread. Elements outside whole packs, fewer than a block's threads in all, are
// the fringe.
template <typename T, bool Packed, int PackedBatch>
struct Sweep {
    using Load = Pack<T, Packed>;
    static constexpr int batch = Packed ? PackedBatch : CX_ELEMENT_BATCH;
    static constexpr int64_t tile_packs = int64_t{batch} * CX_THREADS;

    const cx_vectors &vectors;

    CX_DEVICE int64_t packs() const {
        return Packed ? static_cast<uint64_t>(vectors.n - vectors.head) / Load::size : vectors.n;
    }
    CX_DEVICE T *x(int64_t pack) const { return address(vectors.x, vectors.incx, pack); }
    CX_DEVICE T *y(int64_t pack) const { return address(vectors.y, vectors.incy, pack); }

    // Calls visit(k, pack) for those of this thread's packs in the tile that exist.
    template <typename Visit>
    CX_DEVICE void each_pack(int64_t tile, Visit visit) const {
        const int64_t first = tile * tile_packs + thread_index(), left = packs() - first;
        const int reach = static_cast<int>(left < 0 ? 0 : left < tile_packs ? left : tile_packs);
        CX_UNROLL
        for (int k = 0; k < batch; k++) {
            if (k * CX_THREADS < reach)
                visit(k, first + int64_t{k} * CX_THREADS);
        }
    }

    template <bool X, bool Y>
    CX_DEVICE void prefetch_tile(int64_t tile) const {
        each_pack(tile, [&](int, int64_t pack) {
            if (X)
                prefetch(x(pack));
            if (Y)
                prefetch(y(pack));
        });
    }

    // The index of this thread's fringe element, or -1. The first block has them all.
    CX_DEVICE int64_t fringe_element() const {
        if (!Packed || block_index() != 0)
            return -1;
        const int64_t index = thread_index() + (thread_index() < vectors.head ? 0 : packs() * Load::size);
        return index < vectors.n ? index : -1;
    }

  private:
    CX_DEVICE T *address(void *start, int64_t increment, int64_t pack) const {
        return static_cast<T *>(start) + (Packed ? vectors.head + pack * Load::size : pack * increment);
    }
};

} // namespace cx
