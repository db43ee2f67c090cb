// What only sm_90a has: products by a warpgroup, the copy engine, and the barriers that it signals. The emulator has
// none of these. Shared memory is addressed by its 32-bit offsets.
#pragma once

#include "device/tensor_cores.cuh"
#include "level3.h"

namespace cx {

// The same in every lane, in a way that the compiler can see.
CX_DEVICE unsigned uniform_warp_index() {
    return __shfl_sync(~0U, thread_index() / CX_WARP, 0);
}

// The whole warp must call this.
CX_DEVICE float value_in_lane(float value, unsigned lane) {
    return __shfl_sync(~0U, value, lane);
}

template <typename T>
CX_DEVICE const T *shared_at(unsigned address) {
    return static_cast<const T *>(__cvta_shared_to_generic(address));
}

// True in one lane. The whole warp must call this.
CX_DEVICE bool is_elected() {
    unsigned elected = 0;
    asm volatile("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p;}" : "=r"(elected));
    return elected;
}

// Every thread of a warpgroup must call these together.
template <int Registers>
CX_DEVICE void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}
template <int Registers>
CX_DEVICE void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

// A phase ends when its arrivals and its expected bytes have all come. Phases alternate in parity, starting with 0.
struct Barrier {
    unsigned address;

    CX_DEVICE void set_up(unsigned arrivals) const {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals) : "memory");
    }
    CX_DEVICE void arrive() const {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address) : "memory");
    }
    CX_DEVICE void arrive_expecting(unsigned bytes) const {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes) : "memory");
    }
    CX_DEVICE void arrive_in_block(unsigned rank) const {
        asm volatile("{.reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
                     "mbarrier.arrive.shared::cluster.b64 _, [there];}" ::"r"(address),
                     "r"(rank)
                     : "memory");
    }
    // Stores a pack in another block of the cluster, and counts its bytes at this barrier's twin there.
    CX_DEVICE void send_to_block(unsigned rank, unsigned place, uint4 pack) const {
        asm volatile(
            "{.reg .b32 there, twin; mapa.shared::cluster.u32 there, %0, %2; mapa.shared::cluster.u32 twin, %1, %2;"
            "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [there], {%3, %4, %5, %6}, [twin];}" ::
                "r"(place),
            "r"(address), "r"(rank), "r"(pack.x), "r"(pack.y), "r"(pack.z), "r"(pack.w)
            : "memory");
    }
    template <bool ForOtherBlock = false>
    CX_DEVICE void wait(unsigned parity) const {
#define CX_WAIT(scope)                                                                                                 \
    asm volatile("{.reg .pred ended; again: mbarrier.try_wait.parity" scope ".shared::cta.b64 ended, [%0], %1;"        \
                 "@!ended bra again;}" ::"r"(address),                                                                 \
                 "r"(parity)                                                                                           \
                 : "memory")
        if constexpr (ForOtherBlock)
            CX_WAIT(".acquire.cluster");
        else
            CX_WAIT("");
    }
};

// A place in a ring of stages, with the parity of the barriers' phase there.
struct StageTurn {
    unsigned stage = 0, parity = 0;

    CX_DEVICE void advance(unsigned stages) {
        stage = stage + 1 == stages ? 0 : stage + 1;
        parity ^= stage == 0;
    }
};

// Call after setting barriers up, and then sync the block or the cluster.
CX_DEVICE void publish_barriers() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

CX_DEVICE void prefetch_map(const cx_tensor_map &map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// A box of a three-dimensional tensor. Elements outside the tensor are read as zeros, and are not written.
struct Box {
    const cx_tensor_map &map;
    int along, line, item;

    CX_DEVICE void prefetch() const {
        asm volatile("cp.async.bulk.prefetch.tensor.3d.L2.global [%0, {%1, %2, %3}];" ::"l"(&map), "r"(along),
                     "r"(line), "r"(item));
    }
    CX_DEVICE void load(unsigned shared, Barrier done) const {
        asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared),
                     "l"(&map), "r"(along), "r"(line), "r"(item), "r"(done.address)
                     : "memory");
    }
    // To the same place, and the same barrier, in both blocks of a cluster.
    CX_DEVICE void load_for_pair(unsigned shared, Barrier done) const {
        asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                     " [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared),
                     "l"(&map), "r"(along), "r"(line), "r"(item), "r"(done.address), "h"(uint16_t{3})
                     : "memory");
    }
    CX_DEVICE void store(unsigned shared) const {
        asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];"
                     "cp.async.bulk.commit_group;" ::"r"(shared),
                     "l"(&map), "r"(along), "r"(line), "r"(item)
                     : "memory");
    }
};

// Each thread that wrote a box calls this before the barrier that precedes the box's store.
CX_DEVICE void show_to_copy_engine() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Waits until this thread's stores, but for the latest `Stores`, have read their shared memory.
template <int Stores>
CX_DEVICE void wait_for_box_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Stores) : "memory");
}

// Describes boxes with the 128-byte swizzle to the tensor cores: their lines come in eights, and if those run across k,
// the next box has the next rows.
CX_DEVICE uint64_t describe_boxes(unsigned shared) {
    constexpr uint64_t swizzle_128 = 1;
    return (shared & 0x3ffffU) >> 4 | uint64_t{CX_BOX_BYTES >> 4} << 16 | uint64_t{8 * CX_BOX_LINE_BYTES >> 4} << 32 |
           swizzle_128 << 62;
}

CX_DEVICE void begin_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}
CX_DEVICE void end_product_group() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}
template <int Groups>
CX_DEVICE void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Groups) : "memory");
}

#define CX_SUMS_64                                                                                                     \
    "%2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17"                                           \
    ", %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33"
#define CX_SUMS_128                                                                                                    \
    CX_SUMS_64                                                                                                         \
    ", %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49"                                 \
    ", %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65"
#define CX_SUMS_192                                                                                                    \
    CX_SUMS_128                                                                                                        \
    ", %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81"                                 \
    ", %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97"
#define CX_SUMS_256                                                                                                    \
    CX_SUMS_192                                                                                                        \
    ", %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113"                   \
    ", %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129"

#define CX_BIND_4(kind, i) kind(sums[i]), kind(sums[i + 1]), kind(sums[i + 2]), kind(sums[i + 3])
#define CX_BIND_16(kind, i) CX_BIND_4(kind, i), CX_BIND_4(kind, i + 4), CX_BIND_4(kind, i + 8), CX_BIND_4(kind, i + 12)
#define CX_BIND_32(kind, i) CX_BIND_16(kind, i), CX_BIND_16(kind, i + 16)
#define CX_BIND_64(kind) CX_BIND_32(kind, 0)
#define CX_BIND_128(kind) CX_BIND_64(kind), CX_BIND_32(kind, 32)
#define CX_BIND_192(kind) CX_BIND_128(kind), CX_BIND_32(kind, 64)
#define CX_BIND_256(kind) CX_BIND_192(kind), CX_BIND_32(kind, 96)

#define CX_WGMMA_OF(width, types, kind, options)                                                                       \
    if constexpr (Width == width)                                                                                      \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #width types " {" CX_SUMS_##width "}, %0, %1, 1" options ";"      \
                 : "+l"(narrow_side), "+l"(wide_side), CX_BIND_##width(kind))
#define CX_WGMMA(types, kind, options)                                                                                 \
    CX_WGMMA_OF(64, types, kind, options);                                                                             \
    CX_WGMMA_OF(128, types, kind, options);                                                                            \
    CX_WGMMA_OF(192, types, kind, options);                                                                            \
    CX_WGMMA_OF(256, types, kind, options)
#define CX_WGMMA_16BIT(types)                                                                                          \
    if constexpr (NarrowAlongK && WideAlongK) {                                                                        \
        CX_WGMMA(types, "+f", ", 1, 1, 0, 0");                                                                         \
    } else if constexpr (NarrowAlongK) {                                                                               \
        CX_WGMMA(types, "+f", ", 1, 1, 0, 1");                                                                         \
    } else if constexpr (WideAlongK) {                                                                                 \
        CX_WGMMA(types, "+f", ", 1, 1, 1, 0");                                                                         \
    } else {                                                                                                           \
        CX_WGMMA(types, "+f", ", 1, 1, 1, 1");                                                                         \
    }

// Starts to add a product of 64 rows by Width rows over 32 bytes of k. A warp has 16 of the 64, laid out as in
// tensor_cores.cuh for each 8 of the Width. Only 16-bit types may have lines that do not run along k; float stands for
// TF32.
template <typename T, int Width, bool NarrowAlongK, bool WideAlongK, typename Sum>
CX_DEVICE void multiply_boxes(Sum (&sums)[Width / 2], uint64_t narrow_side, uint64_t wide_side) {
    if constexpr (std::is_same_v<T, Half>) {
        CX_WGMMA_16BIT("k16.f32.f16.f16")
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
        CX_WGMMA_16BIT("k16.f32.bf16.bf16")
    } else if constexpr (std::is_same_v<T, float>) {
        CX_WGMMA("k8.f32.tf32.tf32", "+f", ", 1, 1");
    } else {
        CX_WGMMA("k32.s32.s8.s8", "+r", "");
    }
}

// The same for fp8s.
template <int Width, bool NarrowIsE5m2, bool WideIsE5m2>
CX_DEVICE void multiply_fp8_boxes(float (&sums)[Width / 2], uint64_t narrow_side, uint64_t wide_side) {
    if constexpr (NarrowIsE5m2 && WideIsE5m2) {
        CX_WGMMA("k32.f32.e5m2.e5m2", "+f", ", 1, 1");
    } else if constexpr (NarrowIsE5m2) {
        CX_WGMMA("k32.f32.e5m2.e4m3", "+f", ", 1, 1");
    } else if constexpr (WideIsE5m2) {
        CX_WGMMA("k32.f32.e4m3.e5m2", "+f", ", 1, 1");
    } else {
        CX_WGMMA("k32.f32.e4m3.e4m3", "+f", ", 1, 1");
    }
}

// Keeps the compiler from using sums before the wait that precedes this.
template <typename Sum, int Count>
CX_DEVICE void hold_until_here(Sum (&sums)[Count]) {
    CX_UNROLL
    for (Sum &sum : sums) {
        if constexpr (std::is_same_v<Sum, float>)
            asm volatile("" : "+f"(sum)::"memory");
        else
            asm volatile("" : "+r"(sum)::"memory");
    }
}

} // namespace cx
