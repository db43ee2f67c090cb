#include "platform/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void cx_lock(cx_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void cx_unlock(cx_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

static void (*exit_callback)();

static void run_exit_callback(void *) {
    exit_callback();
}

bool cx_at_thread_exit(void (*callback)()) {
    static cx_mutex mutex = CX_MUTEX_INIT;
    static pthread_key_t key;
    cx_lock(&mutex);
    if (!exit_callback && pthread_key_create(&key, run_exit_callback) == 0)
        exit_callback = callback;
    const bool registered = exit_callback && pthread_setspecific(key, &key) == 0;
    cx_unlock(&mutex);
    return registered;
}

typedef struct {
    uintptr_t low, high;
} address_range;

CX_RARE static address_range find_stack() {
    pthread_attr_t attributes;
    void *low = nullptr;
    size_t size = 1;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return (address_range){(uintptr_t)low, (uintptr_t)low + size};
}

bool cx_is_on_stack(const void *address) {
    static thread_local address_range known;
    address_range stack = known;
    if (!stack.high)
        known = stack = find_stack();
    /* Only the part in use counts: with an unlimited stack size, other mappings can appear below it. */
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0), at = (uintptr_t)address;
    return stack.low <= frame && frame <= at && at < stack.high;
}

const char *cx_environment(const char *name) {
    return secure_getenv(name);
}

void *cx_map_file(const char *path, size_t bytes) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    void *memory = lseek(file, 0, SEEK_END) == (off_t)bytes
                       ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? nullptr : memory;
}

uint64_t cx_nanoseconds() {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void cx_sleep(uint64_t nanoseconds) {
    const struct timespec span = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                  (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
    nanosleep(&span, nullptr);
}
