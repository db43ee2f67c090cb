// Runs a kernel's threads as fibres. Blocks, warps and lanes take turns in an order that changes from one launch to the
// next, so that a missing barrier or a dependence on block order shows.
#include "emulator/scheduler.h"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <sanitizer/asan_interface.h>
#include <vector>

namespace emulator {
namespace {

namespace fibres = boost::context;

constexpr unsigned warp_size = 32;

// Stacks are reused, since mapping one per thread would cost more than running it.
struct PooledStack {
    static constexpr size_t bytes = size_t{64} * 1024;
    static std::vector<void *> &idle() {
        static auto *stacks = new std::vector<void *>;
        return *stacks;
    }
    static fibres::stack_context allocate() {
        void *memory = idle().empty() ? operator new(bytes) : idle().back();
        if (!idle().empty())
            idle().pop_back();
        fibres::stack_context stack;
        stack.size = bytes;
        stack.sp = static_cast<char *>(memory) + bytes;
        return stack;
    }
    static void deallocate(fibres::stack_context &stack) {
        // A fibre's outermost frames never return, so their red zones stay behind.
        constexpr size_t outermost = 4096;
        ASAN_UNPOISON_MEMORY_REGION(static_cast<char *>(stack.sp) - outermost, outermost);
        idle().push_back(static_cast<char *>(stack.sp) - bytes);
    }
};

enum class State { ready, at_meeting, at_barrier, spinning, done };

struct Thread {
    fibres::fiber other_side; // the fibre while it is suspended, and the scheduler while it runs
    State state = State::ready;
    unsigned index = 0;
    void *brought = nullptr; // to a meeting of the warp
    void (*act)(void *const *lanes) = nullptr;
    Copies copies;
    unsigned cluster_barriers = 0;
    bool has_waited = false;
};

struct Block;

struct Cluster {
    unsigned index;
    std::vector<Block *> blocks; // by rank
    size_t arrivals = 0;         // of threads, at all its barriers so far
};

struct Block {
    unsigned index;
    Cluster *cluster;
    std::vector<Thread> threads;
    std::map<const void *, std::vector<uint4>> shared;
};

size_t dynamic_shared_bytes;
const char *mistake;
Block *running_block;
Thread *running_thread;
// NOLINTNEXTLINE(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): every run should repeat
std::minstd_rand turn_order;

void suspend(State state) {
    Thread *thread = running_thread;
    thread->state = state;
    thread->other_side = std::move(thread->other_side).resume();
}

void resume(Thread &thread) {
    running_thread = &thread;
    thread.other_side = std::move(thread.other_side).resume();
}

template <typename Predicate>
bool all_of(const Thread *first, size_t count, Predicate holds) {
    return std::all_of(first, first + count, [&](const Thread &thread) { return holds(thread.state); });
}

// Runs a warp until it needs another warp or another block.
void run_warp(Thread *warp) {
    for (;;) {
        const unsigned flip = turn_order() % warp_size;
        for (unsigned lane = 0; lane < warp_size; lane++) {
            if (warp[lane ^ flip].state == State::ready)
                resume(warp[lane ^ flip]);
        }
        if (!all_of(warp, warp_size, [](State state) { return state == State::at_meeting; }))
            return;
        std::array<void *, warp_size> brought{};
        for (unsigned lane = 0; lane < warp_size; lane++) {
            if (warp[lane].act != warp->act)
                return;
            brought[lane] = warp[lane].brought;
        }
        warp->act(brought.data());
        for (unsigned lane = 0; lane < warp_size; lane++)
            warp[lane].state = State::ready;
    }
}

void wake(Block &block, State from) {
    for (Thread &thread : block.threads)
        thread.state = thread.state == from ? State::ready : thread.state;
}

// Runs a block until it ends, which gives true, or can only wait.
bool run_block(Block &block) {
    running_block = &block;
    wake(block, State::spinning);
    std::vector<size_t> warps(block.threads.size() / warp_size);
    std::iota(warps.begin(), warps.end(), 0);
    for (;;) {
        std::shuffle(warps.begin(), warps.end(), turn_order);
        for (const size_t warp : warps)
            run_warp(&block.threads[warp * warp_size]);
        if (!all_of(block.threads.data(), block.threads.size(), [](State state) { return state == State::at_barrier; }))
            return all_of(block.threads.data(), block.threads.size(), [](State state) { return state == State::done; });
        wake(block, State::at_barrier);
    }
}

} // namespace

void *shared_memory(const void *site, size_t bytes) {
    std::vector<uint4> &memory = running_block->shared[site];
    if (memory.empty())
        memory.assign((bytes + sizeof(uint4) - 1) / sizeof(uint4), uint4{~0U, ~0U, ~0U, ~0U});
    return memory.data();
}

void report_mistake(const char *what) {
    mistake = what;
}

void meet_in_warp(void *own, void (*act)(void *const *lanes)) {
    running_thread->brought = own;
    running_thread->act = act;
    suspend(State::at_meeting);
}

Copies &copies_of_thread() {
    return running_thread->copies;
}

const char *run_grid(const Kernel &kernel, const void *params, Grid grid) {
    const unsigned cluster_size = grid.cluster_size, threads = grid.threads;
    dynamic_shared_bytes = grid.shared_bytes;
    mistake = nullptr;
    std::vector<Cluster> clusters;
    clusters.reserve(grid.blocks / cluster_size);
    for (unsigned index = 0; index < grid.blocks / cluster_size; index++)
        clusters.push_back({index, std::vector<Block *>(cluster_size)});
    std::shuffle(clusters.begin(), clusters.end(), turn_order);

    const auto start = [&](Thread &thread) {
        thread.other_side = fibres::fiber(std::allocator_arg, PooledStack(), [&](fibres::fiber &&scheduler) {
            thread.other_side = std::move(scheduler);
            kernel.run(params);
            thread.state = State::done;
            if (!thread.has_waited)
                report_mistake("a thread returned without waiting for the previous kernel");
            if (!thread.copies.started.empty())
                report_mistake("a thread returned without waiting for its copies");
            return std::move(thread.other_side);
        });
    };
    auto waiting = std::make_unique<std::list<Block>>();
    for (Cluster &cluster : clusters) {
        std::list<Block> members;
        for (unsigned turn = 0, offset = turn_order() % cluster_size; turn < cluster_size; turn++) {
            const unsigned rank = (turn + offset) % cluster_size;
            Block &block = members.emplace_back(
                Block{cluster.index * cluster_size + rank, &cluster, std::vector<Thread>(threads), {}});
            cluster.blocks[rank] = &block;
            for (unsigned t = 0; t < threads; t++) {
                block.threads[t].index = t;
                start(block.threads[t]);
            }
        }
        // A cluster's blocks take a round to reach each of two barriers, and one to end.
        for (int round = 0; round < (cluster_size > 1 ? 3 : 1); round++)
            members.remove_if(run_block);
        waiting->splice(waiting->end(), members);
    }
    // A block may wait for blocks that do not wait themselves, and all of those have now run.
    if (!std::all_of(waiting->begin(), waiting->end(), run_block)) {
        (void)waiting.release(); // NOLINT(bugprone-unused-return-value): kernels cannot be unwound
        return "threads wait for ever at a barrier, a meeting of their warp or a poll";
    }
    return mistake;
}

} // namespace emulator

namespace cx {

using emulator::running_thread;

unsigned thread_index() {
    return running_thread->index;
}
unsigned block_index() {
    return emulator::running_block->index;
}
unsigned block_threads() {
    return static_cast<unsigned>(emulator::running_block->threads.size());
}
char *dynamic_shared() {
    return static_cast<char *>(
        emulator::shared_memory(&emulator::dynamic_shared_bytes, emulator::dynamic_shared_bytes));
}
unsigned cluster_index() {
    return emulator::running_block->cluster->index;
}
void sync_cluster() {
    emulator::Cluster &cluster = *emulator::running_block->cluster;
    const size_t everyone =
        ++running_thread->cluster_barriers * cluster.blocks.size() * emulator::running_block->threads.size();
    for (cluster.arrivals++; cluster.arrivals < everyone;)
        back_off();
}
// A sanitizer or an exception stops the program if that block has not started or has ended.
const void *in_block(const void *shared, unsigned rank) {
    const auto &own = emulator::running_block->shared;
    const auto found =
        std::find_if(own.begin(), own.end(), [&](const auto &entry) { return entry.second.data() == shared; });
    return emulator::running_block->cluster->blocks.at(rank)->shared.at(found->first).data();
}
void sync_block() {
    emulator::suspend(emulator::State::at_barrier);
}
void back_off() {
    emulator::suspend(emulator::State::spinning);
}
void wait_for_predecessor() {
    running_thread->has_waited = true;
}

} // namespace cx
