#include "platform/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void cx_lock(cx_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void cx_unlock(cx_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

uint64_t cx_thread_id(void) {
    static atomic_uint_fast64_t last;
    static _Thread_local uint64_t id;
    if (!id)
        id = ++last;
    return id;
}

static void (*exit_callback)(void);

static void run_exit_callback(void *unused) {
    (void)unused;
    exit_callback();
}

bool cx_at_thread_exit(void (*callback)(void)) {
    static cx_mutex mutex = CX_MUTEX_INIT;
    static pthread_key_t key;
    cx_lock(&mutex);
    if (!exit_callback && pthread_key_create(&key, run_exit_callback) == 0)
        exit_callback = callback;
    const bool registered = exit_callback && pthread_setspecific(key, &key) == 0;
    cx_unlock(&mutex);
    return registered;
}

bool cx_is_on_stack(const void *address) {
    static _Thread_local struct { uintptr_t low, high; } stack;
    if (!stack.high) {
        pthread_attr_t attributes;
        void *low = NULL;
        size_t size = 1;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &low, &size);
            pthread_attr_destroy(&attributes);
        }
        stack.low = (uintptr_t)low;
        stack.high = stack.low + size;
    }
    /* Only the part in use counts: with an unlimited stack size, other mappings can appear below it. */
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0), at = (uintptr_t)address;
    return stack.low <= frame && frame <= at && at < stack.high;
}

const char *cx_environment(const char *name) {
    return secure_getenv(name);
}

uint64_t cx_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void cx_sleep(uint64_t nanoseconds) {
    const struct timespec span = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                  (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
    nanosleep(&span, NULL);
}
