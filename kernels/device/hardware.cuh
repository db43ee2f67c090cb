// Everything that needs a GPU, behind names. The emulator supplies the same names in tests/emulator/hardware.h.
#pragma once

#include <string.h>
#include <type_traits>

#include "kernels.h"

// Such as 900 for sm_90. It is 0 in nvcc's pass for the host, and on the emulator.
#ifdef __CUDA_ARCH__
#define CX_TARGET __CUDA_ARCH__
#else
#define CX_TARGET 0
#endif

#ifdef CUBLASX_EMULATOR
#include "emulator/hardware.h"
#else

#define CX_DEVICE __device__ __forceinline__
#define CX_CALLED __device__ __noinline__ // for a rare path that would make its kernel spill registers
#define CX_KERNEL_OF(most_threads, blocks_per_sm) __global__ __launch_bounds__(most_threads, blocks_per_sm) void
#define CX_GLOBAL __device__
#define CX_IN_PLACE __grid_constant__
#define CX_SHARED(Type, name, count) __shared__ __align__(16) Type name[count]
#define CX_UNROLL _Pragma("unroll")
#define CX_UNROLL_2 _Pragma("unroll 2")
#define CX_UNROLL_4 _Pragma("unroll 4")
#define CX_UNROLL_8 _Pragma("unroll 8")
#define CX_ROLLED _Pragma("unroll 1")

namespace cx {

template <auto Kernel>
const void *kernel_entry() {
    return reinterpret_cast<const void *>(Kernel);
}

// The body of a kernel that this target leaves out. A launch is then an error, and not a wrong result.
CX_DEVICE void never_launched() {
    __trap();
}

CX_DEVICE unsigned thread_index() {
    return threadIdx.x;
}
CX_DEVICE unsigned block_index() {
    return blockIdx.x;
}
CX_DEVICE unsigned block_threads() {
    return blockDim.x;
}
// The shared memory whose size the launch gave, aligned for the copy engine. Hiding the address saves working it out
// again at every use.
CX_DEVICE char *dynamic_shared() {
    extern __shared__ __align__(1024) char memory[];
    auto address = static_cast<unsigned>(__cvta_generic_to_shared(memory));
    asm("mov.u32 %0, %0;" : "+r"(address));
    return static_cast<char *>(__cvta_shared_to_generic(address));
}
CX_DEVICE void sync_block() {
    __syncthreads();
}
// Also a barrier.
CX_DEVICE bool any_in_block(bool holds) {
    return __syncthreads_or(holds);
}
CX_DEVICE void sync_warp() {
    __syncwarp();
}

// All 32 lanes must call this.
CX_DEVICE uint32_t shuffle_xor(uint32_t word, unsigned lanes) {
    return __shfl_xor_sync(~0U, word, lanes);
}

// A kernel may start while its predecessor in the stream still runs. Every thread calls this before it reads or writes
// global memory, and before it returns. Never load through __restrict__: such loads can move above the wait.
CX_DEVICE void wait_for_predecessor() {
#if CX_TARGET >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets the next kernel start, as far as its own wait. Call it at the last round of loads: that kernel's prefetches then
// keep DRAM busy while this one finishes. Any earlier and they are evicted before they are used.
CX_DEVICE void admit_successor() {
#if CX_TARGET >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Allowed before the wait: L2 is coherent, and a prefetch never faults.
CX_DEVICE void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The same for a whole run of 16-byte packs, from one thread.
CX_DEVICE void prefetch_run([[maybe_unused]] const void *address, [[maybe_unused]] unsigned bytes) {
#if CX_TARGET >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

// Spelled out, because the compiler sometimes splits a plain 16-byte access into four. Going round L1 is 5% quicker
// for data that is only read, and only once, and 2% slower in updates.
template <bool ThroughL1>
CX_DEVICE uint4 load_16_bytes(const void *address) {
    uint4 v;
    if constexpr (ThroughL1)
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "l"(address));
    else
        asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "l"(address));
    return v;
}

// Round L1, and asking DRAM for the whole line, whose other half a later load takes.
CX_DEVICE uint4 load_16_bytes_of_line(const void *address) {
    uint4 v;
    asm volatile("ld.global.L1::no_allocate.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "l"(address));
    return v;
}

CX_DEVICE void store_16_bytes(void *address, uint4 v) {
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w)
                 : "memory");
}

// Hides how a value was made, so that the compiler keeps it and does not work it out again with 64-bit multiplies.
template <typename Word64>
CX_DEVICE Word64 opaque(Word64 value) {
    asm("" : "+l"(value));
    return value;
}

// Pins a value to where this is called. In a loop, what is worked out from it is not hoisted, which would take
// registers from the sums; before a loop, the value is kept, and not worked out again in each round.
template <typename Word32>
CX_DEVICE Word32 afresh(Word32 value) {
    asm volatile("" : "+r"(value));
    return value;
}

// A load from global memory, which the compiler could not tell from an opaque address.
template <typename T>
CX_DEVICE T load_element(const T *address) {
    using Part = std::conditional_t<alignof(T) == 8, uint64_t, uint32_t>;
    constexpr int count = sizeof(T) / alignof(T);
    Part parts[count];
    CX_UNROLL
    for (int p = 0; p < count; p++) {
        const char *from = reinterpret_cast<const char *>(address) + p * alignof(T);
        if constexpr (alignof(T) == 1)
            asm volatile("ld.global.u8 %0, [%1];" : "=r"(parts[p]) : "l"(from));
        else if constexpr (alignof(T) == 2)
            asm volatile("ld.global.u16 %0, [%1];" : "=r"(parts[p]) : "l"(from));
        else if constexpr (alignof(T) == 4)
            asm volatile("ld.global.u32 %0, [%1];" : "=r"(parts[p]) : "l"(from));
        else
            asm volatile("ld.global.u64 %0, [%1];" : "=l"(parts[p]) : "l"(from));
    }
    if constexpr (alignof(T) == 1 && count == 2)
        parts[0] |= parts[1] << 8;
    T element;
    memcpy(&element, parts, sizeof element);
    return element;
}

// Leaves `words` alone unless `wanted`. The compiler would often branch round such a load, and then wait for it.
template <int Count>
CX_DEVICE void load_words_if(bool wanted, const void *address, uint32_t *words) {
#define CX_LOAD_IF(instruction, ...)                                                                                   \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, " instruction "; }" : __VA_ARGS__ : "r"(int{wanted}), "l"(address))
    if constexpr (Count == 1)
        CX_LOAD_IF("%1, 0; @p ld.global.u32 %0, [%2]", "+r"(words[0]));
    else if constexpr (Count == 2)
        CX_LOAD_IF("%2, 0; @p ld.global.v2.u32 {%0, %1}, [%3]", "+r"(words[0]), "+r"(words[1]));
    else
        CX_LOAD_IF("%4, 0; @p ld.global.v4.u32 {%0, %1, %2, %3}, [%5]", "+r"(words[0]), "+r"(words[1]), "+r"(words[2]),
                   "+r"(words[3]));
}

// Single words that other blocks, or the host, see whole.
template <typename Word>
CX_DEVICE Word load_coherent(const Word *address) {
    Word word;
    if constexpr (sizeof(Word) == 4)
        asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    else
        asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
    return word;
}

template <typename Word>
CX_DEVICE void store_coherent(Word *address, Word word) {
    if constexpr (sizeof(Word) == 4)
        asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(address), "r"(word) : "memory");
    else
        asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

template <typename Word>
CX_DEVICE void store_to_host(Word *address, Word word) {
    *static_cast<volatile Word *>(address) = word;
}

// Atomic, so that threads may own different bits of one word.
CX_DEVICE void replace_bits(uint32_t *word, uint32_t owned, uint32_t bits) {
    if (bits != owned)
        atomicAnd(word, bits | ~owned);
    if (bits)
        atomicOr(word, bits);
}

// Counts from the word's value, one to each caller.
CX_DEVICE uint32_t take_ticket(uint32_t *word) {
    return atomicAdd(word, 1);
}

CX_DEVICE void raise_to(uint32_t *word, uint32_t value) {
    atomicMax(word, value);
}

// One instruction or two each. The quick ones are good to a few units in the last place.
CX_DEVICE float rough_tanh(float x) {
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}
CX_DEVICE float quick_exp(float x) {
    return __expf(x);
}
CX_DEVICE float quick_reciprocal(float x) {
    return __fdividef(1, x);
}

// Clusters exist from sm_90 on; older code is never launched as one.
CX_DEVICE unsigned cluster_index() {
    unsigned index = 0;
#if CX_TARGET >= 900
    asm("mov.u32 %0, %%clusterid.x;" : "=r"(index));
#endif
    return index;
}

// A barrier for the cluster's threads. It orders only shared memory, which spares a fence over the whole GPU.
CX_DEVICE void sync_cluster() {
#if CX_TARGET >= 900
    asm volatile("fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed;"
                 "barrier.cluster.wait;" ::
                     : "memory");
#endif
}

// The same shared memory in another block of the cluster, which must have started and must not have ended.
CX_DEVICE const void *in_block(const void *shared, [[maybe_unused]] unsigned rank) {
#if CX_TARGET >= 900
    asm("mapa.u64 %0, %0, %1;" : "+l"(shared) : "r"(rank));
#endif
    return shared;
}

// The body of a loop that waits for another block.
CX_DEVICE void back_off() {}

} // namespace cx
#endif

#define CX_KERNEL(blocks_per_sm) CX_KERNEL_OF(CX_THREADS, blocks_per_sm)

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define CX_HAS_WARPGROUPS 1
#else
#define CX_HAS_WARPGROUPS 0
#endif

namespace cx {

template <typename T>
CX_DEVICE T *advanced(T *address, int64_t bytes) {
    return reinterpret_cast<T *>(opaque(reinterpret_cast<uint64_t>(address) + static_cast<uint64_t>(bytes)));
}

} // namespace cx
