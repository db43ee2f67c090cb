/* Locks, threads, clocks and the environment. */
#ifndef CUBLASX_PLATFORM_SYSTEM_H
#define CUBLASX_PLATFORM_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef pthread_mutex_t cx_mutex;
#define CX_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER

void cx_lock(cx_mutex *mutex);
void cx_unlock(cx_mutex *mutex);

/* A non-zero number that no other thread of the process has had. */
uint64_t cx_thread_id(void);

/* Has `callback` run when the calling thread ends. Every call in the process must name the same callback. */
bool cx_at_thread_exit(void (*callback)(void));

/* True only if `address` is in the calling thread's stack, and so certainly host memory. */
bool cx_is_on_stack(const void *address);

/* Like getenv, but NULL in a program that runs with more rights than its user. */
const char *cx_environment(const char *name);

uint64_t cx_nanoseconds(void);
void cx_sleep(uint64_t nanoseconds);

#endif
