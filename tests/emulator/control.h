/* What a test can set and see in the emulated machine. */
#ifndef CUBLASX_EMULATOR_CONTROL_H
#define CUBLASX_EMULATOR_CONTROL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int driver_version;  /* 0 is no driver; starts as EMULATOR_DRIVER from the environment */
    int devices;         /* starts as EMULATOR_DEVICES */
    int multiprocessors; /* these five reach the library in the next new context */
    int ptx_version;
    unsigned largest_cluster; /* 0 on a GPU without clusters */
    int shared_bytes;         /* that a block may ask for */
    int double_ratio;         /* how many times slower than floats doubles are */

    /* While `failing_call` names a CUDA function, such as "cuMemAlloc", that returns `failure`.
     * The name "kernel" makes the next kernel fault, which ruins its context. */
    const char *failing_call;
    int failure;

    /* Counts down calls that take something or start work. The one that brings it to 0 returns `failure`. */
    size_t calls_until_failure;

    size_t device_bytes; /* allocated now */
    size_t pools;        /* that exist now; as on a GPU, they outlive their context */
    size_t launches, early_start_launches, cluster_launches;
} emulator_machine;

extern emulator_machine emulator_state;

/* Counts a call, for stand-ins of functions that are not CUDA's. */
int emulator_fails_now();

#ifdef __cplusplus
}
#endif
#endif
