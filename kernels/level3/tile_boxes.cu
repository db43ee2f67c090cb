// The tile kernel for products in doubles on sm_90a, fed by the copy engine. Its panels have the engine's
// swizzle in place of padding. Warps meet only at the stages' barriers.
#include "level3/tile_block.cuh"

#if CX_HAS_WARPGROUPS
#include "device/hopper.cuh"

namespace cx {

// In a line of a box, the number of each pack is exclusive-ored with that of the line among its eight.
struct SwizzledRows {
    unsigned place; // of this lane's first element
    bool along_k, conjugate;
};

// The swizzle stays within a line, so the other elements are found by flipping bits of the first one's place.
template <typename T>
CX_DEVICE const T *element_of_lane(const SwizzledRows &from, int first_row, int half, int) {
    constexpr unsigned length = CX_BOX_LINE_BYTES / sizeof(T);
    const unsigned flipped =
        from.along_k ? half * sizeof(T) : half * (CX_BOX_LINE_BYTES | CX_PACK_BYTES) ^ first_row % length * sizeof(T);
    const unsigned skipped = from.along_k ? first_row : first_row / length * CX_CROSS_BOX_LINES(sizeof(T));
    return shared_at<T>((from.place ^ flipped) + skipped * CX_BOX_LINE_BYTES);
}

// Both operands shuffle k alike, in a way that keeps the lanes in different banks whichever way the lines run. With
// elements of 8 bytes, that takes two steps' worth.
template <typename T>
struct SwizzledPanels {
    static constexpr unsigned size = sizeof(T), length = CX_BOX_LINE_BYTES / size, lines = CX_CROSS_BOX_LINES(size);
    const cx_matrix &matrix;
    const cx_slicing &slicing;
    unsigned own; // this lane's place in a panel; hidden from the compiler, which would work it out for every slice

    CX_DEVICE SwizzledPanels(const cx_matrix &input, const cx_slicing &given, unsigned first_row)
        : matrix(input), slicing(given) {
        constexpr unsigned shuffle = size == 8 ? 0xed30 : 0x6530;
        const unsigned own_k = shuffle >> lane_index() % 4 * 4 & 0xfU, row = first_row + lane_index() / 4;
        own = afresh(slicing.along_k ? row * CX_BOX_LINE_BYTES + (own_k * size ^ row % 8 * CX_PACK_BYTES)
                                     : (row / length * lines + own_k) * CX_BOX_LINE_BYTES +
                                           (row % length * size ^ own_k % 8 * CX_PACK_BYTES));
    }

    template <bool AlongK>
    CX_DEVICE SwizzledRows rows_at(const char *stage, unsigned, unsigned k) const {
        constexpr unsigned panel_depth = AlongK ? length : lines;
        return {shared_address(stage) + slicing.start + k / panel_depth * slicing.panel_bytes +
                    (own ^ k % panel_depth * (AlongK ? size : CX_BOX_LINE_BYTES)),
                AlongK, matrix.conjugate};
    }
};

// A slice's boxes are dealt out to the warps, and within each to its first lanes.
template <typename Warp>
struct BoxFeed {
    static constexpr int size = sizeof(typename Warp::Kind::Input), words = CX_MAP_WORDS(size),
                         length = CX_PANEL_LINE_BYTES / size;
    const TileBlock<Warp> &block;
    const cx_boxed_tile_params &maps;
    const cx_tile_params &params = block.params;
    const unsigned barriers = shared_address(dynamic_shared());
    bool has_box, is_a;
    int first_row, first_k, item;
    unsigned place;

    CX_DEVICE BoxFeed(const TileBlock<Warp> &given, const cx_boxed_tile_params &all) : block(given), maps(all) {
        const int index = static_cast<int>(thread_index() / CX_WARP + lane_index() * (block_threads() / CX_WARP));
        has_box = index < maps.boxes;
        is_a = index < maps.a_boxes;
        // A panel across k has a box for each line's worth of rows.
        const int box = index - (is_a ? 0 : maps.a_boxes),
                  boxes_log2 = is_a ? maps.a_panel_boxes_log2 : maps.b_panel_boxes_log2;
        const int panel = box >> boxes_log2, in_panel = box - (panel << boxes_log2);
        first_row = static_cast<int>(is_a ? block.patch.first_row : block.patch.first_column) + in_panel * length;
        first_k = static_cast<int>(block.first_k()) + panel * (along_k() ? length : CX_CROSS_BOX_LINES(size));
        item = (is_a ? params.product.a.stride : params.product.b.stride) ? static_cast<int>(block.patch.item) : 0;
        first_row = afresh(first_row), first_k = afresh(first_k), item = afresh(item);
        place = barriers + CX_BOX_ALIGNMENT +
                (is_a ? params.a.start + panel * params.a.panel_bytes : params.b.start + panel * params.b.panel_bytes) +
                in_panel * CX_CROSS_BOX_LINES(size) * CX_BOX_LINE_BYTES;
    }

    CX_DEVICE bool along_k() const { return is_a ? params.a.along_k : params.b.along_k; }
    CX_DEVICE Barrier full(unsigned stage) const { return {barriers + 16 * stage}; }
    CX_DEVICE Barrier empty(unsigned stage) const { return {barriers + 16 * stage + 8}; }

    CX_DEVICE Box box_of(unsigned slice) const {
        const int k = first_k + static_cast<int>(slice << params.depth_log2);
        return {is_a ? maps.a_map : maps.b_map, (along_k() ? k : first_row) * words, along_k() ? first_row : k, item};
    }

    // Every thread of the block must call this.
    CX_DEVICE void set_up() const {
        if (thread_index() < params.stages) {
            full(thread_index()).set_up(1);
            empty(thread_index()).set_up(block_threads() / CX_WARP);
            publish_barriers();
        }
        if (has_box && block_index() < params.early_blocks)
            box_of(0).prefetch();
        sync_block();
    }

    CX_DEVICE void fill(unsigned stage, unsigned slice) const {
        if (thread_index() == 0)
            full(stage).arrive_expecting(params.stage_bytes);
        if (has_box)
            box_of(slice).load(place + stage * params.stage_bytes, full(stage));
        sync_warp();
    }

    // With three stages or more, a stage is refilled one slice late, when the other warps have surely left it.
    CX_DEVICE void multiply(Warp &warp, const char *stages) const {
        CX_ROLLED
        for (unsigned slice = 0; slice < least<unsigned>(block.slices, params.stages); slice++)
            fill(slice, slice);
        const unsigned lag = params.stages > 2;
        const SwizzledPanels<typename Warp::Kind::Input> a(params.product.a, params.a, block.warp_row),
            b(params.product.b, params.b, block.warp_column);
        StageTurn now, refilled;
        CX_ROLLED
        for (unsigned slice = 0; slice < block.slices; slice++, now.advance(params.stages)) {
            full(now.stage).wait(now.parity);
            block.multiply_slice(warp, a, b, stages + now.stage * params.stage_bytes,
                                 (block.depth_of(slice) + length - 1) & -length);
            sync_warp();
            if (lane_index() == 0)
                empty(now.stage).arrive();
            const unsigned next = slice + params.stages - lag;
            if (next >= block.slices) {
                admit_successor();
            } else if (slice >= lag) {
                empty(refilled.stage).wait(refilled.parity);
                fill(refilled.stage, next);
                refilled.advance(params.stages);
            }
        }
    }
};

} // namespace cx
#endif

namespace cx {

template <typename Kind, int Rows, int Columns, bool Trains>
CX_TILE_KERNEL(Kind, double, Rows, Columns)
boxed_tile_kernel([[maybe_unused]] const CX_IN_PLACE cx_boxed_tile_params params) {
#if CX_HAS_WARPGROUPS
    using Warp = WarpTile<Kind, double, Rows, Columns>;
    const TileBlock<Warp> block(params.tiles);
    if (block.is_idle())
        return wait_for_predecessor();
    const BoxFeed<Warp> feed(block, params);
    feed.set_up();
    wait_for_predecessor();
    char *const stages = dynamic_shared() + CX_BOX_ALIGNMENT;
    compute_tile<Trains>(block, stages, [&](Warp &warp) { feed.multiply(warp, stages); });
#else
    never_launched();
#endif
}

template <typename Kind, bool Trains = false>
const void *boxed_tile_entry(int rows, int columns) {
    return select_warp_tile<Kind, double, true>(rows, columns, [](auto tile_rows, auto tile_columns) {
        return kernel_entry<boxed_tile_kernel<Kind, tile_rows, tile_columns, Trains>>();
    });
}

} // namespace cx

const void *cx_boxed_tile_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_FLOATS_AS_DOUBLES: return boxed_tile_entry<Plain<float>>(rows, columns);
    case CX_DOUBLES: return boxed_tile_entry<Plain<double>>(rows, columns);
    case CX_COMPLEX_FLOATS_AS_DOUBLES: return boxed_tile_entry<Plain<Complex<float>>>(rows, columns);
    case CX_COMPLEX_DOUBLES: return boxed_tile_entry<Plain<Complex<double>>>(rows, columns);
    default: return nullptr;
    }
}

const void *cx_boxed_training_kernel(cx_arithmetic arithmetic, int rows, int columns) {
    using namespace cx;
    switch (arithmetic) {
    case CX_FLOATS_AS_DOUBLES: return boxed_tile_entry<Plain<float>, true>(rows, columns);
    case CX_DOUBLES: return boxed_tile_entry<Plain<double>, true>(rows, columns);
    default: return nullptr;
    }
}
