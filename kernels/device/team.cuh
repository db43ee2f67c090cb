// Sums over teams: runs of 2^k neighbouring threads of a block. The order of addition is fixed.
#pragma once

#include "device/pack.cuh"

namespace cx {

// The value of the lane whose number differs in the bits of `lanes`. Every lane of the warp must call this.
template <typename Value>
CX_DEVICE Value shuffled(Value value, unsigned lanes) {
    auto words = bit_cast<Values<uint32_t, sizeof(Value) / 4>>(value);
    CX_UNROLL
    for (uint32_t &word : words.at)
        word = shuffle_xor(word, lanes);
    return bit_cast<Value>(words);
}

// Every lane of the warp must call this, and gets its team's sum. A team is at most a warp.
template <typename Sum>
CX_DEVICE Sum warp_team_sum(Sum sum, unsigned team_log2) {
    if (team_log2 == 0)
        return sum;
    CX_UNROLL
    for (unsigned level = 0; level < 5; level++) {
        const Sum other = shuffled(sum, 1U << level);
        sum = level < team_log2 ? sum + other : sum;
    }
    return sum;
}

// Every thread of the block must call this, at most once in a kernel's run. A team's first thread gets its sum.
template <typename Sum>
CX_DEVICE Sum team_sum(Sum sum, unsigned team_log2) {
    constexpr unsigned warp_log2 = 5, warps = CX_THREADS / CX_WARP;
    if (team_log2 <= warp_log2)
        return warp_team_sum(sum, team_log2);
    CX_SHARED(Sum, warp_sums, warps);
    const unsigned warp = thread_index() / CX_WARP, lane = thread_index() % CX_WARP;
    sum = warp_team_sum(sum, warp_log2);
    if (lane == 0)
        warp_sums[warp] = sum;
    sync_block();
    return warp_team_sum(warp_sums[(warp + lane) % warps], team_log2 - warp_log2);
}

// The first eight threads get the sum.
template <typename Sum>
CX_DEVICE Sum block_sum(Sum sum) {
    static_assert(CX_THREADS == 1 << 8);
    return team_sum(sum, 8);
}

// For each output, calls emit(output, the sum of term(output, i) over i < terms) in one thread. Every thread of the
// block must call this. A team is at most a warp.
template <typename Term, typename Emit>
CX_DEVICE void sum_each(unsigned outputs, unsigned terms, unsigned team_log2, Term term, Emit emit) {
    const unsigned team = 1U << team_log2, member = thread_index() & (team - 1);
    CX_ROLLED
    for (unsigned thread = thread_index(); (thread & ~(CX_WARP - 1U)) >> team_log2 < outputs; thread += CX_THREADS) {
        const unsigned output = thread >> team_log2;
        decltype(term(0U, 0U)) sum{};
        if (output < outputs) {
            CX_UNROLL_4
            for (unsigned i = member; i < terms; i += team)
                sum = sum + term(output, i);
        }
        sum = warp_team_sum(sum, team_log2);
        if (output < outputs && member == 0)
            emit(output, sum);
    }
}

} // namespace cx
