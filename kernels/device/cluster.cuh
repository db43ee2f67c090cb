// Sums across the blocks of a cluster, through their shared memory. Against exchange.cuh that saves two trips to L2,
// and in a graph a second kernel.
#pragma once

#include "device/pack.cuh"

namespace cx {

// Each of the `size` blocks has `outputs` partial sums in `shared`. Calls emit(output, its total) in the first block.
// Every thread of the cluster must call this.
template <typename Sum, typename Emit>
CX_DEVICE void cluster_sums(const Sum *shared, unsigned outputs, unsigned rank, unsigned size, Emit emit,
                            unsigned threads = CX_THREADS) {
    sync_cluster();
    CX_ROLLED
    for (unsigned output = thread_index(); rank == 0 && output < outputs; output += threads) {
        Sum parts[CX_MAX_CLUSTER] = {};
        CX_UNROLL
        for (unsigned block = 0; block < CX_MAX_CLUSTER; block++) {
            if (block < size)
                parts[block] = static_cast<const Sum *>(in_block(shared, block))[output];
        }
        Sum total = parts[0];
        CX_UNROLL
        for (unsigned block = 1; block < CX_MAX_CLUSTER; block++)
            total = total + parts[block];
        emit(output, total);
    }
    // No block may end while the first still reads its memory.
    sync_cluster();
}

} // namespace cx
