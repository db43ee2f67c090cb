#include "platform/system.h"

#include <stdlib.h>

#include "platform/windows/text.h"

enum { NANOSECONDS_PER_TIMER_TICK = 100, HIGH_RESOLUTION_TIMER = 2 /* which older SDKs have no name for */ };

void cx_lock(cx_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void cx_unlock(cx_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

static void (*exit_callback)();

static void WINAPI run_exit_callback(void *) {
    exit_callback();
}

bool cx_at_thread_exit(void (*callback)()) {
    static cx_mutex mutex = CX_MUTEX_INIT;
    static DWORD key = FLS_OUT_OF_INDEXES;
    cx_lock(&mutex);
    exit_callback = callback;
    if (key == FLS_OUT_OF_INDEXES)
        key = FlsAlloc(run_exit_callback);
    const bool registered = key != FLS_OUT_OF_INDEXES && FlsSetValue(key, &key);
    cx_unlock(&mutex);
    return registered;
}

bool cx_is_on_stack(const void *address) {
    ULONG_PTR low = 0, high = 0;
    GetCurrentThreadStackLimits(&low, &high);
    return low <= (ULONG_PTR)address && (ULONG_PTR)address < high;
}

const char *cx_environment(const char *name) {
    static thread_local char *text;
    wchar_t wide_name[CX_PATH_BYTES];
    const wchar_t *value = _wgetenv(cx_widen(name, wide_name));
    const size_t bytes = value ? 3 * wcslen(value) + 1 : 0;
    free(text);
    text = value ? malloc(bytes) : nullptr;
    return text ? cx_narrow(value, text, (int)bytes) : nullptr;
}

void *cx_map_file(const char *path, size_t bytes) {
    wchar_t wide[CX_PATH_BYTES];
    HANDLE file = CreateFileW(cx_widen(path, wide), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              nullptr, OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return nullptr;
    HANDLE mapping = GetFileSize(file, nullptr) == bytes
                         ? CreateFileMappingW(file, nullptr, PAGE_READWRITE, 0, 0, nullptr)
                         : nullptr;
    void *memory = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0) : nullptr;
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return memory;
}

uint64_t cx_nanoseconds() {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)((double)now.QuadPart * 1e9 / (double)frequency.QuadPart);
}

/* Sleep() would round up to 15 ms. */
void cx_sleep(uint64_t nanoseconds) {
    HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    if (!timer)
        return;
    const LARGE_INTEGER relative = {.QuadPart = -(LONGLONG)(nanoseconds / NANOSECONDS_PER_TIMER_TICK)};
    if (SetWaitableTimer(timer, &relative, 0, nullptr, nullptr, FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}
