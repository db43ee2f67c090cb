// Large products on sm_90a. One thread keeps the copy engine filling a ring of stages, while warpgroups multiply from
// them and write c. The tensor cores' narrow side is b, so that a thread's sums are neighbours down a column of c.
#include "level3/epilogue.cuh"

#if CX_HAS_WARPGROUPS
#include "level3/box_ring.cuh"
#include "level3/held_epilogue.cuh"
#include "level3/row_sums.cuh"

namespace cx {

template <typename Kind, int Rows, bool Trains>
struct MultiplyingWarp {
    using T = typename Kind::Input;
    using Sum = typename Kind::Sum;
    using Gradient = std::conditional_t<Trains && !is_fp8<T>, OperandSums<T, Rows>, NoOperandSums>;

    const cx_warpgroup_params &params;
    Ring<Rows> &ring;
    unsigned warp, lane = thread_index() % CX_WARP;
    unsigned outbox = 0; // which half of the staging is written next
    Sum sums[Rows / 2];

    CX_DEVICE MultiplyingWarp(const cx_warpgroup_params &given, Ring<Rows> &stages, unsigned index)
        : params(given), ring(stages), warp(index) {}

    template <typename Element>
    CX_DEVICE Element *staging(unsigned bytes) const {
        return reinterpret_cast<Element *>(dynamic_shared() + (ring.staging + warp * CX_WARP_STAGING_BYTES + bytes -
                                                               shared_address(dynamic_shared())));
    }

    CX_DEVICE void release(unsigned stage) const {
        if (lane < params.cluster_size)
            params.cluster_size > 1 ? ring.empty(stage).arrive_in_block(lane) : ring.empty(stage).arrive();
    }

    // The two facts are of a and of b: for fp8, whether it is e5m2, and otherwise whether it runs along k.
    template <bool OfA, bool OfB>
    CX_DEVICE void start_slice(Sum (&target)[Rows / 2]) const {
        constexpr int steps = 4, step_along_k = CX_BOX_LINE_BYTES / steps >> 4,
                      step_across_k = CX_BOX_BYTES / steps >> 4;
        const uint64_t a = describe_boxes(ring.a_boxes()), b = describe_boxes(ring.b_boxes() + warp / 4 * CX_BOX_BYTES);
        ring.full(ring.stage).wait(ring.parity);
        begin_products();
        CX_UNROLL
        for (int step = 0; step < steps; step++) {
            if constexpr (is_fp8<T>)
                multiply_fp8_boxes<Rows, OfB, OfA>(target, b + step * step_along_k, a + step * step_along_k);
            else
                multiply_boxes<T, Rows, OfB, OfA>(target, b + step * (OfB ? step_along_k : step_across_k),
                                                  a + step * (OfA ? step_along_k : step_across_k));
        }
        end_product_group();
    }

    // One warpgroup multiplies while the other adds.
    template <bool OfA, bool OfB>
    CX_DEVICE void multiply_and_promote() {
        CX_ROLLED
        for (unsigned slice = 0; slice < params.slices; slice++, ring.advance()) {
            Sum part[Rows / 2] = {};
            hold_until_here(part);
            start_slice<OfA, OfB>(part);
            wait_for_products<0>();
            release(ring.stage);
            hold_until_here(part);
            CX_UNROLL
            for (int e = 0; e < Rows / 2; e++)
                sums[e] += part[e];
        }
    }

    // One slice's products run while the next one's are issued.
    template <bool OfA, bool OfB>
    CX_DEVICE void multiply_as(Gradient &gradient) {
        if constexpr (is_fp8<T> && Rows <= CX_MOST_PROMOTED_ROWS) {
            if (params.promotes)
                return multiply_and_promote<OfA, OfB>();
        }
        unsigned previous = 0;
        CX_ROLLED
        for (unsigned slice = 0; slice < params.slices; slice++, ring.advance()) {
            start_slice<OfA, OfB>(sums);
            gradient.see(ring, slice);
            wait_for_products<1>();
            if (slice > 0)
                release(previous);
            previous = ring.stage;
        }
        wait_for_products<0>();
        release(previous);
        hold_until_here(sums);
    }

    CX_DEVICE void multiply(Gradient &gradient) {
        if constexpr (sizeof(T) == 2 || is_fp8<T>) {
            const bool of_a = is_fp8<T> ? params.product.a.is_e5m2 : params.a_along_k,
                       of_b = is_fp8<T> ? params.product.b.is_e5m2 : params.b_along_k;
            if (!of_a)
                return of_b ? multiply_as<false, true>(gradient) : multiply_as<false, false>(gradient);
            if (!of_b)
                return multiply_as<true, false>(gradient);
        }
        multiply_as<true, true>(gradient);
    }

    // The copy engine takes c away while the next tile is multiplied.
    template <typename V>
    CX_DEVICE void send_boxes(const cx_tensor_map &map, const Patch &patch, Sum alpha, bool sums_rows) {
        constexpr int box_rows = CX_BOX_LINE_BYTES / sizeof(V);
        OutboxSums<V, Rows> gradient;
        CX_UNROLL
        for (int first = 0; first < Rows; first += box_rows, outbox ^= CX_WARP_STAGING_BYTES / 2) {
            if (lane == 0)
                wait_for_box_stores<1>();
            sync_warp();
            char *const line = staging<char>(outbox + lane / 4 * CX_BOX_LINE_BYTES);
            CX_UNROLL
            for (int e = 0; e < box_rows / 2; e += 2) {
                const unsigned byte = (e / 4 * 8 + lane % 4 * 2) * sizeof(V),
                               swizzled = byte ^ lane / 4 * CX_PACK_BYTES;
                char *const place = line + (e % 4 / 2 * 8 * CX_BOX_LINE_BYTES + swizzled);
                const Sum upper = alpha * sums[first / 2 + e], lower = alpha * sums[first / 2 + e + 1];
                if constexpr (is_narrow<V>)
                    *reinterpret_cast<uint32_t *>(place) = narrow_pair<V>({upper, lower});
                else
                    store_run<2>(reinterpret_cast<Sum *>(place), {{upper, lower}});
            }
            show_to_copy_engine();
            sync_warp();
            if (lane == 0)
                Box{map, static_cast<int>(patch.first_row) + first, static_cast<int>(patch.first_column),
                    static_cast<int>(patch.item)}
                    .store(shared_address(staging<char>(outbox)));
            if (sums_rows)
                gradient.see(patch, first, shared_address(staging<char>(outbox)));
        }
        if (sums_rows)
            gradient.write(params, patch);
    }

    template <typename Result>
    CX_DEVICE void write_in_parts(Patch patch, const Epilogue<Result> &epilogue) const {
        constexpr int part_rows = CX_WARP, pitch = part_rows + 8;
        static_assert(CX_OUTBOX_LINES * pitch * sizeof(Sum) <= CX_WARP_STAGING_BYTES);
        Sum *const staged = staging<Sum>(0);
        const int rows = patch.rows;
        patch.most_rows_log2 = log2_of(part_rows);
        CX_ROLLED
        for (int first = 0; first < rows; first += part_rows, patch.first_row += part_rows) {
            CX_UNROLL
            for (int part = 0; part < Rows; part += part_rows) {
                CX_UNROLL
                for (int e = 0; e < part_rows / 2; e += 2) {
                    if (part == first)
                        store_run<2>(staged + ((e % 4 / 2 * 8 + lane / 4) * pitch + e / 4 * 8 + lane % 4 * 2),
                                     {{sums[part / 2 + e], sums[part / 2 + e + 1]}});
                }
            }
            sync_warp();
            patch.rows = least(rows - first, part_rows);
            epilogue.write_patch(
                patch, 0,
                [&](int row, int column, auto count) { return run_at<count>(staged + (column * pitch + row)); },
                [](auto...) {});
            sync_warp();
        }
    }

    // Each block of a pair sends every other warp's sums into its partner's stages. True in the warps that receive.
    CX_DEVICE bool join_halves() {
        constexpr unsigned warp_bytes = sizeof sums * CX_WARP;
        const unsigned own = ring.first + warp / 2 * warp_bytes + lane * CX_PACK_BYTES, rank = block_index() % 2;
        const Barrier arrival = ring.full(ring.stage);
        sync_cluster();
        if (warp % 2 != rank) {
            CX_UNROLL
            for (int e = 0; e < Rows / 2; e += 4)
                arrival.send_to_block(
                    rank ^ 1, own + e / 4 * CX_WARP * CX_PACK_BYTES,
                    bit_cast<uint4>(Values<Sum, 4>{{sums[e], sums[e + 1], sums[e + 2], sums[e + 3]}}));
            return false;
        }
        if (warp == rank && lane == 0)
            arrival.arrive_expecting(params.warpgroups * 2 * warp_bytes);
        arrival.wait<true>(ring.parity);
        CX_UNROLL
        for (int e = 0; e < Rows / 2; e += 4) {
            const auto theirs = run_at<4>(shared_at<Sum>(own + e / 4 * CX_WARP * CX_PACK_BYTES));
            CX_UNROLL
            for (int i = 0; i < 4; i++)
                sums[e + i] += theirs.at[i];
        }
        return true;
    }

    // False if another block finishes this warp's columns.
    CX_DEVICE bool add_up(const BlockTile<Rows> &tile, bool needs_sums) {
        CX_UNROLL
        for (Sum &sum : sums)
            sum = 0;
        hold_until_here(sums);
        Gradient gradient(params, tile);
        if (needs_sums)
            multiply(gradient);
        gradient.write(tile);
        lane = afresh(lane);
        return !params.halves_k || join_halves();
    }

    template <typename Result>
    CX_DEVICE void take_tile(const BlockTile<Rows> &tile, const Patch &patch, const Epilogue<Result> &epilogue) {
        const auto send = [&](const cx_tensor_map &map, Sum factor, bool sums_rows = false) {
            epilogue.with_type([&](auto type) { send_boxes<decltype(type)>(map, patch, factor, sums_rows); });
        };
        const bool is_plain = !epilogue.reads_c() && !epilogue.params.has_extras;
        if constexpr (std::is_same_v<Sum, float>) {
            const HeldEpilogue<Result, Rows, Trains> held(epilogue, patch);
            if (!add_up(tile, epilogue.needs_sums()))
                return;
            if (!params.has_c_map)
                return write_in_parts(patch, epilogue);
            if (!is_plain) {
                held.combine(sums);
                if (params.has_aux_map)
                    send(params.aux_map, 1);
                held.activate(sums);
            }
            send(params.c_map, is_plain ? epilogue.alpha : 1, Trains && params.gradient.role == CX_SUMS_OF_D);
        } else if (add_up(tile, epilogue.needs_sums())) {
            params.has_c_map &&is_plain ? send(params.c_map, epilogue.alpha) : write_in_parts(patch, epilogue);
        }
    }

    template <typename Result>
    CX_DEVICE void take_tiles(const Epilogue<Result> &epilogue) {
        for (unsigned index = cluster_index(); index < params.tiles; index += params.clusters) {
            const BlockTile<Rows> tile(params, index);
            const int64_t column = tile.column + warp * CX_OUTBOX_LINES;
            const Patch patch{tile.item,
                              tile.row,
                              column,
                              part_within(params.product.m - tile.row, Rows),
                              column < params.product.n ? part_within(params.product.n - column, CX_OUTBOX_LINES) : 0,
                              log2_of(2 * Rows - 1),
                              lane,
                              log2_of(CX_WARP),
                              0,
                              1};
            epilogue.prefetch_patch(patch);
            take_tile(tile, patch, epilogue);
        }
        wait_for_box_stores<0>();
    }
};

template <typename Kind, int Rows, bool Trains>
CX_DEVICE void run_warpgroups(const cx_warpgroup_params &params) {
    using T = typename Kind::Input;
    constexpr bool moves_registers = CX_COPIER_THREADS(Rows) == CX_WARPGROUP;
    Ring<Rows> ring(params);
    const unsigned warp = uniform_warp_index(), multiplying_warps = params.warpgroups * 4U;
    if (warp == multiplying_warps && is_elected())
        TileCopier<T, Rows>(params, BlockTile<Rows>(params, cluster_index())).prefetch_slice();
    if (thread_index() == 0) {
        for (unsigned stage = 0; stage < params.stages; stage++) {
            ring.full(stage).set_up(1);
            ring.empty(stage).set_up(multiplying_warps * params.cluster_size);
        }
        publish_barriers();
        if (params.has_c_map)
            prefetch_map(params.c_map);
    }
    sync_cluster();
    wait_for_predecessor();

    const Epilogue<typename Kind::Result> epilogue(params.product.epilogue);
    if (warp >= multiplying_warps) {
        if constexpr (moves_registers)
            give_up_registers<40>();
        if (warp == multiplying_warps && epilogue.needs_sums() && is_elected()) {
            copy_tiles<T>(params, ring);
            admit_successor();
            // The other block of a pair signals this one's barriers, which must outlast that.
            for (unsigned stage = 0; stage < params.stages; stage++, ring.advance())
                ring.empty(ring.stage).wait(ring.parity ^ 1);
        }
    } else {
        if constexpr (moves_registers)
            take_registers<232>();
        admit_successor();
        MultiplyingWarp<Kind, Rows, Trains>(params, ring, warp).take_tiles(epilogue);
    }
}

} // namespace cx
#endif

namespace cx {

template <typename Kind, int Rows, bool Trains>
CX_KERNEL_OF(2 * CX_WARPGROUP + CX_COPIER_THREADS(Rows), Rows > CX_BOX_ROWS ? 1 : 2)
warpgroup_kernel([[maybe_unused]] const CX_IN_PLACE cx_warpgroup_params params) {
#if CX_HAS_WARPGROUPS
    run_warpgroups<Kind, Rows, Trains>(params);
#else
    never_launched();
#endif
}

template <typename Kind, bool Trains = false>
const void *warpgroup_entry(int rows) {
    switch (rows / CX_BOX_ROWS) {
    case 1: return kernel_entry<warpgroup_kernel<Kind, CX_BOX_ROWS, Trains>>();
    case 2: return kernel_entry<warpgroup_kernel<Kind, 2 * CX_BOX_ROWS, Trains>>();
    case 3: return kernel_entry<warpgroup_kernel<Kind, 3 * CX_BOX_ROWS, Trains>>();
    default: return kernel_entry<warpgroup_kernel<Kind, 4 * CX_BOX_ROWS, Trains>>();
    }
}

} // namespace cx

const void *cx_warpgroup_kernel(cx_arithmetic arithmetic, int rows, int) {
    using namespace cx;
    switch (arithmetic) {
    case CX_HALVES: return warpgroup_entry<Plain<Half>>(rows);
    case CX_BFLOAT16S: return warpgroup_entry<Plain<Bfloat16>>(rows);
    case CX_FP8S: return warpgroup_entry<Plain<E4M3>>(rows);
    case CX_INT8S: return warpgroup_entry<Types<int8_t, Int32>>(rows);
    default: return warpgroup_entry<Plain<float>>(rows);
    }
}

const void *cx_training_kernel(cx_arithmetic arithmetic, int rows, int) {
    using namespace cx;
    switch (arithmetic) {
    case CX_HALVES: return warpgroup_entry<Plain<Half>, true>(rows);
    case CX_BFLOAT16S: return warpgroup_entry<Plain<Bfloat16>, true>(rows);
    case CX_FP8S: return warpgroup_entry<Plain<E4M3>, true>(rows);
    case CX_FLOATS_AS_TF32: return warpgroup_entry<Plain<float>, true>(rows);
    default: return nullptr;
    }
}
