#include <stdatomic.h>

#include "platform/system.h"

uint64_t cx_thread_id() {
    static atomic_uint_fast64_t last;
    static thread_local uint64_t id;
    if (!id)
        id = ++last;
    return id;
}
