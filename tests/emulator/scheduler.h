#pragma once

#include <vector>

#include "emulator/hardware.h"

namespace emulator {

struct Grid {
    unsigned blocks, cluster_size, threads, shared_bytes;
};

// Returns NULL, or what the kernel did wrong.
const char *run_grid(const Kernel &kernel, const void *params, Grid grid);

// The rest is for the running thread.

void report_mistake(const char *what);

// Once every lane of the warp has called this, `act` runs once, with each lane's `own` in order.
void meet_in_warp(void *own, void (*act)(void *const *lanes));

struct Copies {
    struct Copy {
        void *shared;
        const void *global;
        size_t bytes, unit, group;
    };
    std::vector<Copy> started;
    size_t groups = 0;
};
Copies &copies_of_thread();

} // namespace emulator
