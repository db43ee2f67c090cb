// Everything that needs a GPU, behind names. The emulator supplies the same names in tests/emulator/hardware.h.
#pragma once

#include "kernels.h"

#ifdef CUBLASX_EMULATOR
#include "emulator/hardware.h"
#else

#define CX_DEVICE __device__ __forceinline__
#define CX_KERNEL(blocks_per_sm) __global__ __launch_bounds__(CX_THREADS, blocks_per_sm) void
#define CX_SHARED(Type, name, count) __shared__ __align__(16) Type name[count]
#define CX_UNROLL _Pragma("unroll")
#define CX_ROLLED _Pragma("unroll 1")

namespace cx {

template <auto Kernel>
const void *kernel_entry() {
    return reinterpret_cast<const void *>(Kernel);
}

CX_DEVICE unsigned thread_index() {
    return threadIdx.x;
}
CX_DEVICE unsigned block_index() {
    return blockIdx.x;
}
CX_DEVICE void sync_block() {
    __syncthreads();
}

// All 32 lanes must call this.
CX_DEVICE uint32_t shuffle_xor(uint32_t word, unsigned lanes) {
    return __shfl_xor_sync(~0U, word, lanes);
}

// A kernel may start while its predecessor in the stream still runs. Every thread calls this before it reads or writes
// global memory, and before it returns. Never load through __restrict__: such loads can move above the wait.
CX_DEVICE void wait_for_predecessor() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets the next kernel start, as far as its own wait.
CX_DEVICE void admit_successor() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Allowed before the wait: L2 is coherent, and a prefetch never faults.
CX_DEVICE void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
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

CX_DEVICE void store_to_host(uint64_t *address, uint64_t word) {
    asm volatile("st.relaxed.sys.global.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
}

// The body of a loop that waits for another block.
CX_DEVICE void back_off() {}

} // namespace cx
#endif

namespace cx {

// Every kernel calls this once it has prefetched its first loads. Admitting the successor only after the wait keeps
// the overlap to two kernels, which measured best.
CX_DEVICE void begin() {
    wait_for_predecessor();
    admit_successor();
}

} // namespace cx
