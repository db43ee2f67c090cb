/* What a facade keeps for each name, and how it asks libcublasx to fill that in. */
#ifndef CUBLASX_SLOT_H
#define CUBLASX_SLOT_H

#include "cublasx.h"

typedef struct {
    _Atomic(cublasx_function) target; /* where the name jumps: at first, to code that calls cublasx_bind */
    _Atomic(const void *) row;        /* the library's, at first NULL */
    char name[];
} cublasx_slot;

/* Returns the function for this call. Stores it as the target too, unless later calls should come here again. */
CUBLASX_API cublasx_function cublasx_bind(cublasx_slot *slot, int major);

#endif
