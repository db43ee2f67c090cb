/* What the driver knows about an address. */
#ifndef CUBLASX_MEMORY_H
#define CUBLASX_MEMORY_H

/* True if the host cannot read or write `address`. Managed memory counts as the host's. */
bool cx_is_device_only(const void *address);

/* The number of the CUDA allocation at `address`, which no other allocation in the process ever has; 0 if there is
 * none. */
unsigned long long cx_allocation_id(const void *address);

#endif
