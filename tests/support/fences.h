/* Device memory with unmapped addresses beside it, where a stray access faults. Only a real GPU has it. */
#ifndef CUBLASX_TESTS_FENCES_H
#define CUBLASX_TESTS_FENCES_H

#include "support/harness.h"

/* Nothing is mapped right after these bytes if `ends_at_fence`, and otherwise right before them. */
void *allocate_fenced(size_t bytes, bool ends_at_fence);
void free_fenced(void *memory, size_t bytes);

#endif
