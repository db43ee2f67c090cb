#include <stdio.h>

#include "platform/windows/text.h"

void *cx_open_library(const char *path, const char **reason) {
    static thread_local char text[64];
    wchar_t wide[CX_PATH_BYTES];
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* no dialog box */
    /* What it needs comes from its own folder or the system's, never from the current one. */
    HMODULE library = LoadLibraryExW(cx_widen(path, wide), nullptr,
                                     LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
        snprintf(text, sizeof text, "Windows could not load it (error %lu)", GetLastError());
        *reason = text;
    }
    SetThreadErrorMode(mode, nullptr);
    return library;
}

void cx_close_library(void *library) {
    FreeLibrary(library);
}

cublasx_function cx_library_function(void *library, const char *name) {
    return (cublasx_function)GetProcAddress(library, name);
}
