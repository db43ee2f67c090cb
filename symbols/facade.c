/* A facade: each name in FACADE_SECTIONS as a jump through a slot. Arguments are never touched, so signatures do not
 * matter. On Windows the jumps are in jumps.asm.in instead. */
#include "slot.h"

/* The binder calls this, which link-time optimisation cannot see. */
#ifdef __GNUC__
[[gnu::used]]
#endif
cublasx_function cx_facade_bind(cublasx_slot *slot);
cublasx_function cx_facade_bind(cublasx_slot *slot) {
    return cublasx_bind(slot, FACADE_MAJOR);
}

#ifndef _WIN32
#include "jumps.h"

__asm__(FACADE_BINDER);

#define CX_SECTIONS FACADE_SECTIONS
#define CX_NAME(name) __asm__(FACADE_JUMP(#name));
#include "expand.h"
#endif
