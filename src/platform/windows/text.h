/* Paths are UTF-8 inside cublasx and UTF-16 in Windows. */
#ifndef CUBLASX_WINDOWS_TEXT_H
#define CUBLASX_WINDOWS_TEXT_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "platform/libraries.h"

/* Each returns its buffer, which is left empty if the text does not fit. */
static inline const wchar_t *cx_widen(const char *text, wchar_t wide[CX_PATH_BYTES]) {
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, CX_PATH_BYTES))
        wide[0] = 0;
    return wide;
}

static inline const char *cx_narrow(const wchar_t *wide, char *text, int bytes) {
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, nullptr, nullptr))
        text[0] = 0;
    return text;
}

/* The major version in a name such as cublas64_12.dll, or 0. Older releases append the minor digit: cublas64_92.dll is
 * 9.2 and cublas64_100.dll is 10.0. */
int cx_major_in_name(const char *path);

const char *cx_file_name(const char *path);

#endif
