// Sums across blocks within one launch, in a fixed order, without atomics or fences.
//
// Workers publish partial sums into zeroed memory, encoded so that no word is zero. Gatherers, the last blocks of the
// grid, poll for those words. Workers never wait, so the grid need not be resident all at once.
#pragma once

#include "device/team.cuh"

namespace cx {

// A Sum as non-zero words: each real number's complement. The one pattern that would give zero is a NaN, and becomes
// another NaN.
template <typename Sum>
struct Published {
    using Word = std::conditional_t<alignof(Sum) == 8, uint64_t, uint32_t>;
    static constexpr int count = sizeof(Sum) / sizeof(Word);
    using Words = Values<Word, count>;

    static CX_DEVICE Word *place(const cx_exchange &exchange, int64_t output, unsigned split) {
        return static_cast<Word *>(exchange.partials) +
               (static_cast<unsigned>(output) * exchange.splits + split) * count;
    }
};

CX_DEVICE unsigned exchange_block(const cx_exchange &exchange) {
    return exchange.first_block + block_index();
}

template <typename Sum>
CX_DEVICE void publish(const cx_exchange &exchange, int64_t output, unsigned split, Sum sum) {
    using Form = Published<Sum>;
    const auto words = bit_cast<typename Form::Words>(sum);
    CX_UNROLL
    for (int w = 0; w < Form::count; w++) {
        const typename Form::Word encoded = ~words.at[w];
        store_coherent(Form::place(exchange, output, split) + w, encoded ? encoded : typename Form::Word{1});
    }
}

// The sum of the partials of one output at splits first, first + step, ..., for one batch.
template <typename Sum>
CX_DEVICE Sum collect(const cx_exchange &exchange, int64_t output, unsigned first, unsigned step) {
    using Form = Published<Sum>;
    using Word = typename Form::Word;
    typename Form::Words batch[CX_GATHER_BATCH];
    const auto each_word = [&](auto visit) {
        CX_UNROLL
        for (unsigned k = 0; k < CX_GATHER_BATCH; k++) {
            CX_UNROLL
            for (int w = 0; w < Form::count; w++)
                visit(batch[k].at[w], first + k * step < exchange.splits,
                      Form::place(exchange, output, first + k * step) + w);
        }
    };
    for (;;) {
        bool complete = true;
        each_word([&](Word &word, bool exists, Word *place) { word = exists ? load_coherent(place) : ~Word{0}; });
        each_word([&](Word &word, bool, Word *) { complete &= word != 0; });
        if (complete)
            break;
        back_off();
    }
    each_word([&](Word &word, bool exists, Word *place) {
        word = ~word;
        if (exists && exchange.clear)
            *place = 0;
    });
    Sum sum{};
    CX_UNROLL
    for (unsigned k = 0; k < CX_GATHER_BATCH; k++)
        sum = sum + bit_cast<Sum>(batch[k]);
    return sum;
}

// A gatherer's whole job: calls emit(output, sum), in one thread, for each of its share of the outputs.
template <typename Sum, typename Emit>
CX_DEVICE void gather(const cx_exchange &exchange, int64_t outputs, Emit emit) {
    const unsigned team = 1U << exchange.team_log2, member = thread_index() & (team - 1);
    const unsigned output =
        ((exchange_block(exchange) - exchange.workers) * CX_THREADS + thread_index()) >> exchange.team_log2;
    Sum sum{};
    if (output < outputs) {
        CX_ROLLED
        for (unsigned first = member; first < exchange.splits; first += CX_GATHER_BATCH * team)
            sum = sum + collect<Sum>(exchange, output, first, team);
    }
    sum = team_sum(sum, exchange.team_log2);
    if (output < outputs && member == 0)
        emit(output, sum);
}

} // namespace cx
