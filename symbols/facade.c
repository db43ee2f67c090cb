/* A facade: each of cuBLAS's names as a jump through a slot. A slot starts out pointing at a stub that asks libcublasx
 * who serves the name, stores the answer and goes on there. Arguments are never touched, so signatures do not matter.
 */
#include <stdatomic.h>

#include "cublasx.h"
#include "jumps.h"

typedef struct {
    _Atomic(cublasx_function) target;
    char name[];
} facade_slot;

/* Called by FACADE_BINDER. Threads that race here store the same answer. */
__attribute__((used)) cublasx_function cx_facade_bind(facade_slot *slot);
cublasx_function cx_facade_bind(facade_slot *slot) {
    const cublasx_function target = cublasx_resolve(slot->name, FACADE_MAJOR);
    atomic_store(&slot->target, target);
    return target;
}

__asm__(FACADE_BINDER);

#define CX_NAME(name) __asm__(FACADE_JUMP(#name));
#include "expand.h"
