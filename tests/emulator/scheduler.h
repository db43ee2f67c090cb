#pragma once

#include "emulator/hardware.h"

namespace emulator {

// Runs a whole grid. Returns NULL, or what the kernel did that would hang or race on a GPU. Calls must not overlap.
const char *run_grid(const Kernel &kernel, const void *params, unsigned blocks, unsigned cluster_size,
                     unsigned threads);

} // namespace emulator
