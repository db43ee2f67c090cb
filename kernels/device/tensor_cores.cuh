// A warp's matrix instructions, and the copies that feed them. tests/emulator/tensor_cores.h has the same names.
//
// In each product, lane 4 g + t holds the sums (g, 2t), (g, 2t + 1), (g + 8, 2t) and (g + 8, 2t + 1) of a 16 by 8 tile.
// Its words of `a` are the t-th of rows g and g + 8, then the (t + 4)-th; those of `b` are the same two of row g.
#pragma once

#include "device/pack.cuh"

#ifdef CUBLASX_EMULATOR
#include "emulator/tensor_cores.h"
#else

namespace cx {

CX_DEVICE unsigned shared_address(const void *shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

// Both addresses are multiples of Bytes. Before sm_80 these copies are made at once.
template <int Bytes>
CX_DEVICE void copy_async(void *shared, const void *global) {
#if CX_TARGET >= 800
    if constexpr (Bytes == CX_PACK_BYTES)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(shared)), "l"(global));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared_address(shared)), "l"(global),
                     "n"(Bytes));
#else
    using Unit = std::conditional_t<Bytes == 16, uint4, std::conditional_t<Bytes == 8, uint2, uint32_t>>;
    *static_cast<Unit *>(shared) = *static_cast<const Unit *>(global);
#endif
}

// Copies a pack's first `bytes`, and fills the rest with zeros.
CX_DEVICE void copy_part_async(void *shared, const void *global, int bytes) {
#if CX_TARGET >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(shared)), "l"(global),
                 "r"(bytes));
#else
    *static_cast<uint4 *>(shared) = {};
    CX_ROLLED
    for (int byte = 0; byte < bytes; byte++)
        static_cast<char *>(shared)[byte] = static_cast<const char *>(global)[byte];
#endif
}

CX_DEVICE void end_copy_group() {
#if CX_TARGET >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

// Waits for this thread's copies, but for the latest `Groups`.
template <int Groups>
CX_DEVICE void wait_for_copies() {
#if CX_TARGET >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Groups) : "memory");
#endif
}

// Four 8 by 8 matrices of 16-bit values, whose rows' addresses the lanes give in order. Lane 4 g + t gets word t of
// row g of each matrix, or of its transpose.
CX_DEVICE void load_matrices(uint32_t (&words)[4], const void *row, bool transposed) {
#define CX_LOAD_MATRICES(order)                                                                                        \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];"                           \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                                      \
                 : "r"(shared_address(row))                                                                            \
                 : "memory")
    if (transposed)
        CX_LOAD_MATRICES(".trans");
    else
        CX_LOAD_MATRICES("");
}

CX_DEVICE uint32_t round_to_tf32([[maybe_unused]] float value) {
    uint32_t bits = 0;
#if CX_TARGET >= 900
    asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
#elif CX_TARGET >= 800
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
#endif
    return bits;
}

#define CX_MMA(instruction, sum, word)                                                                                 \
    asm("mma.sync.aligned." instruction " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"             \
        : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])                                                       \
        : word(a[0]), word(a[1]), word(a[2]), word(a[3]), word(b0), word(b1))

// The same product on older GPUs, as four of 8 by 8 sums.
#define CX_MMA_IN_QUARTERS(instruction, sum, word)                                                                     \
    CX_UNROLL                                                                                                          \
    for (int part = 0; part < 4; part++)                                                                               \
    asm("mma.sync.aligned." instruction " {%0, %1}, {%2}, {%3}, {%0, %1};"                                             \
        : sum(sums[part % 2 * 2]), sum(sums[part % 2 * 2 + 1])                                                         \
        : word(a[part]), word(part < 2 ? b0 : b1))

// T is the type of the elements in a word; float stands for TF32. Before sm_80 there are only Half and int8_t.
template <typename T, typename Sum, typename Word>
CX_DEVICE void multiply_fragments(Sum (&sums)[4], const Word (&a)[4], Word b0, Word b1) {
    if constexpr (std::is_same_v<T, Half>) {
#if CX_TARGET >= 800
        CX_MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", "r");
#else
        CX_UNROLL
        for (int part = 0; part < 4; part += 2)
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                : "r"(a[part]), "r"(a[part + 1]), "r"(part ? b1 : b0));
#endif
    } else if constexpr (std::is_same_v<T, int8_t>) {
#if CX_TARGET >= 800
        CX_MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r", "r");
#else
        CX_MMA_IN_QUARTERS("m8n8k16.row.col.s32.s8.s8.s32", "+r", "r");
#endif
    } else if constexpr (std::is_same_v<T, Bfloat16>) {
        CX_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", "r");
    } else if constexpr (std::is_same_v<T, float>) {
        CX_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", "r");
    } else {
#if CX_TARGET >= 900
        CX_MMA("m16n8k8.row.col.f64.f64.f64.f64", "+d", "d");
#else
        CX_MMA_IN_QUARTERS("m8n8k4.row.col.f64.f64.f64.f64", "+d", "d");
#endif
    }
}

} // namespace cx
#endif

namespace cx {

constexpr bool has_every_tensor_type = CX_TARGET == 0 || CX_TARGET >= 800;

// In the background, unless the element is narrower than a word.
template <typename T>
CX_DEVICE void copy_element(void *shared, const T *global) {
    if constexpr (is_narrow<T>) {
        *static_cast<T *>(shared) = *global;
    } else {
        CX_UNROLL
        for (size_t byte = 0; byte < sizeof(T); byte += alignof(T))
            copy_async<alignof(T)>(static_cast<char *>(shared) + byte, reinterpret_cast<const char *>(global) + byte);
    }
}

} // namespace cx
