// The names of kernels/device/hardware.cuh, for kernels compiled as host C++.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector_types.h>

#define CX_DEVICE inline
#define CX_CALLED inline
#define CX_KERNEL_OF(most_threads, blocks_per_sm) void
#define CX_GLOBAL
#define CX_IN_PLACE
#define CX_UNROLL
#define CX_UNROLL_2
#define CX_UNROLL_4
#define CX_UNROLL_8
#define CX_ROLLED
#define CX_SHARED(Type, name, count)                                                                                   \
    static char name##_site;                                                                                           \
    auto *const name = static_cast<Type *>(emulator::shared_memory(&name##_site, sizeof(Type[count])))

namespace emulator {

struct Kernel {
    void (*run)(const void *params);
    size_t params_bytes;
};

// The running block's memory for the declaration at `site`. It starts as NaNs.
void *shared_memory(const void *site, size_t bytes);

template <typename Params>
Params params_of(void (*)(Params));

} // namespace emulator

namespace cx {

template <auto Function>
const void *kernel_entry() {
    using Params = decltype(emulator::params_of(Function));
    static constexpr emulator::Kernel kernel{[](const void *params) { Function(*static_cast<const Params *>(params)); },
                                             sizeof(Params)};
    return &kernel;
}

inline void never_launched() {
    std::abort();
}

unsigned thread_index();
unsigned block_index();
unsigned block_threads();
char *dynamic_shared();
void sync_block();
uint32_t shuffle_xor(uint32_t word, unsigned lanes);
void wait_for_predecessor();
void back_off();
unsigned cluster_index();
void sync_cluster();
const void *in_block(const void *shared, unsigned rank);

inline bool any_in_block(bool holds) {
    CX_SHARED(bool, any, 1);
    sync_block();
    *any = false;
    sync_block();
    *any |= holds;
    sync_block();
    return *any;
}
inline void sync_warp() {
    shuffle_xor(0, 0);
}
inline void admit_successor() {}
inline void prefetch(const void *) {}
inline void prefetch_run(const void *, unsigned) {}
template <bool ThroughL1>
uint4 load_16_bytes(const void *address) {
    return *static_cast<const uint4 *>(address);
}
inline uint4 load_16_bytes_of_line(const void *address) {
    return load_16_bytes<false>(address);
}
inline void store_16_bytes(void *address, uint4 bytes) {
    *static_cast<uint4 *>(address) = bytes;
}
template <typename Word64>
Word64 opaque(Word64 value) {
    return value;
}
template <typename Word32>
Word32 afresh(Word32 value) {
    return value;
}
template <typename T>
T load_element(const T *address) {
    return *address;
}
template <int Count>
void load_words_if(bool wanted, const void *address, uint32_t *words) {
    struct alignas(Count * sizeof(uint32_t)) Words {
        uint32_t at[Count];
    };
    for (int w = 0; wanted && w < Count; w++)
        words[w] = static_cast<const Words *>(address)->at[w];
}
template <typename Word>
Word load_coherent(const Word *address) {
    return *address;
}
template <typename Word>
void store_coherent(Word *address, Word word) {
    *address = word;
}
template <typename Word>
void store_to_host(Word *address, Word word) {
    __atomic_store_n(address, word, __ATOMIC_RELEASE);
}
inline void replace_bits(uint32_t *word, uint32_t owned, uint32_t bits) {
    *word = (*word & ~owned) | bits;
}
inline uint32_t take_ticket(uint32_t *word) {
    return (*word)++;
}
inline void raise_to(uint32_t *word, uint32_t value) {
    *word = value > *word ? value : *word;
}
inline float rough_tanh(float x) {
    return std::tanh(x);
}
inline float quick_exp(float x) {
    return std::exp(x);
}
inline float quick_reciprocal(float x) {
    return 1 / x;
}

} // namespace cx
