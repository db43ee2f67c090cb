/* Locks, threads, clocks and the environment. */
#ifndef CUBLASX_PLATFORM_SYSTEM_H
#define CUBLASX_PLATFORM_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#include "platform/compiler.h"

#ifdef _WIN32
typedef void *cx_mutex; /* an SRWLOCK */
#define CX_MUTEX_INIT nullptr
#else
#include <pthread.h>
typedef pthread_mutex_t cx_mutex;
#define CX_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#endif

void cx_lock(cx_mutex *mutex);
void cx_unlock(cx_mutex *mutex);

/* A non-zero number that no other thread of the process has had. */
uint64_t cx_thread_id();

/* Has `callback` run when the calling thread ends. Every call in the process must name the same callback. */
bool cx_at_thread_exit(void (*callback)());

/* True only if `address` is in the calling thread's stack, and so certainly host memory. */
bool cx_is_on_stack(const void *address);

/* Like getenv, but NULL in a program that runs with more rights than its user. The text is UTF-8 on Windows, and lasts
 * until the thread's next call. */
const char *cx_environment(const char *name);

/* Maps a file of exactly this size for good, shared with other processes. NULL if there is no such file. */
void *cx_map_file(const char *path, size_t bytes);

uint64_t cx_nanoseconds();
void cx_sleep(uint64_t nanoseconds);

#endif
