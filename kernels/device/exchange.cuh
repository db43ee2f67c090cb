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

template <typename Word>
CX_DEVICE Word encoded(Word word) {
    return ~word ? ~word : Word{1};
}

template <typename Sum>
CX_DEVICE void publish_at(typename Published<Sum>::Word *place, Sum sum) {
    using Form = Published<Sum>;
    const auto words = bit_cast<typename Form::Words>(sum);
    CX_UNROLL
    for (int w = 0; w < Form::count; w++)
        store_coherent(place + w, encoded(words.at[w]));
}

template <typename Sum>
CX_DEVICE void publish(const cx_exchange &exchange, int64_t output, unsigned split, Sum sum) {
    publish_at(Published<Sum>::place(exchange, output, split), sum);
}

// The block's first threads must all hold the sum. A word from each makes one transaction over the bus.
template <typename Sum>
CX_DEVICE void publish_to_host(void *mailbox, unsigned index, Sum sum) {
    using Form = Published<Sum>;
    const auto words = bit_cast<typename Form::Words>(sum);
    typename Form::Word word = words.at[0];
    CX_UNROLL
    for (unsigned w = 1; w < Form::count; w++)
        word = thread_index() == w ? words.at[w] : word;
    if (thread_index() < Form::count)
        store_to_host(static_cast<typename Form::Word *>(mailbox) + index * Form::count + thread_index(),
                      encoded(word));
}

// The sum of `count` neighbouring partials, at most Batch, once they have all been published.
template <typename Sum, int Batch>
CX_DEVICE Sum collect(typename Published<Sum>::Word *place, int count, bool clear) {
    using Word = typename Published<Sum>::Word;
    constexpr int words = Published<Sum>::count;
    Values<Word, Batch * words> batch;
    for (;;) {
        bool complete = true;
        CX_UNROLL
        for (int w = 0; w < Batch * words; w++)
            batch.at[w] = w / words < count ? load_coherent(place + w) : ~Word{0};
        CX_UNROLL
        for (int w = 0; w < Batch * words; w++)
            complete &= batch.at[w] != 0;
        if (complete)
            break;
        back_off();
    }
    CX_UNROLL
    for (int w = 0; w < Batch * words; w++) {
        batch.at[w] = ~batch.at[w];
        if (clear && w / words < count)
            place[w] = 0;
    }
    const auto partials = bit_cast<Values<Sum, Batch>>(batch);
    Sum sum = partials.at[0];
    CX_UNROLL
    for (int k = 1; k < Batch; k++)
        sum = sum + partials.at[k];
    return sum;
}

// Which output a gatherer's thread works on.
CX_DEVICE unsigned gathered_output(const cx_exchange &exchange) {
    return ((exchange_block(exchange) - exchange.workers) * CX_THREADS + thread_index()) >> exchange.team_log2;
}

// A gatherer's whole job. The first threads of each team, up to eight, get the sum of their output.
template <typename Sum>
CX_DEVICE Sum gather(const cx_exchange &exchange, int64_t outputs) {
    constexpr int batch = sizeof(Sum) > 8 ? 2 : 32 / sizeof(Sum);
    if (!exchange.holds_successor)
        admit_successor();
    const unsigned output = gathered_output(exchange), member = thread_index() & ((1U << exchange.team_log2) - 1);
    const int first = static_cast<int>(member * exchange.share), left = static_cast<int>(exchange.splits) - first;
    const int count = output >= outputs ? 0 : left < exchange.share ? left : exchange.share;
    auto *place = Published<Sum>::place(exchange, output, first);
    while (exchange.patient && count > 0 && !load_coherent(place))
        back_off();
    Sum sum{};
    CX_ROLLED
    for (int done = 0; done < count; done += batch, place += batch * Published<Sum>::count)
        sum = sum + collect<Sum, batch>(place, count - done, exchange.clear);
    return team_sum(sum, exchange.team_log2);
}

} // namespace cx
