/* Where cuBLAS may be on Windows. The current directory is never searched: anyone may have put a DLL there. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/system.h"
#include "platform/windows/text.h"

#include <psapi.h>

enum { MOST_MODULES = 1024, FIRST_WITH_MINOR_DIGIT = 30 };

const char *cx_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '\\' && name[-1] != '/')
        name--;
    return name;
}

int cx_major_in_name(const char *path) {
    static const char prefix[] = "cublas64_";
    const char *name = cx_file_name(path);
    char *end = nullptr;
    const long number = _strnicmp(name, prefix, strlen(prefix)) == 0 ? strtol(name + strlen(prefix), &end, 10) : 0;
    if (number <= 0 || _stricmp(end, ".dll") != 0)
        return 0;
    return (int)(number >= FIRST_WITH_MINOR_DIGIT ? number / 10 : number);
}

/* The names carry only the major version. */
int cx_compare_releases(const char *first, const char *second) {
    return cx_major_in_name(second) - cx_major_in_name(first);
}

static void offer(cx_search *search, const char *path, cx_place place) {
    wchar_t given[CX_PATH_BYTES], full[CX_PATH_BYTES];
    char text[CX_PATH_BYTES];
    const DWORD length = GetFullPathNameW(cx_widen(path, given), CX_PATH_BYTES, full, nullptr);
    if (length && length < CX_PATH_BYTES)
        search->file(search, cx_narrow(full, text, sizeof text), place);
}

/* The first `length` bytes of `root`, followed by `below`. */
static void search_folder(cx_search *search, const char *root, size_t length, const char *below) {
    char folder[CX_PATH_BYTES], path[2 * CX_PATH_BYTES], name[3 * MAX_PATH];
    wchar_t wide[CX_PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s%s", (int)length, root, below);
    search->folder(search, folder);
    snprintf(path, sizeof path, "%s\\cublas64_*.dll", folder);
    WIN32_FIND_DATAW found;
    HANDLE listing = FindFirstFileW(cx_widen(path, wide), &found);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        snprintf(path, sizeof path, "%s\\%s", folder, cx_narrow(found.cFileName, name, sizeof name));
        if (cx_major_in_name(path))
            offer(search, path, CX_PLACE_USUAL);
    } while (FindNextFileW(listing, &found));
    FindClose(listing);
}

static void search_toolkit(cx_search *search, const char *root) {
    search_folder(search, root, strlen(root), "\\bin");
    search_folder(search, root, strlen(root), "\\bin\\x64");
}

static bool is_absolute(const char *path) {
    const size_t start = path[0] && path[1] == ':' ? 2 : 0;
    return strspn(path + start, "\\/") >= (start ? 1U : 2U);
}

static void search_list(cx_search *search, const char *list) {
    while (list && *list) {
        const size_t length = strcspn(list, ";"), quote = length > 1 && list[0] == '"' && list[length - 1] == '"';
        if (is_absolute(list + quote))
            search_folder(search, list + quote, length - 2 * quote, "");
        list += length + (list[length] == ';');
    }
}

static const char *module_path(HMODULE module, char path[CX_PATH_BYTES]) {
    wchar_t wide[CX_PATH_BYTES] = L"";
    GetModuleFileNameW(module, wide, CX_PATH_BYTES);
    return cx_narrow(wide, path, CX_PATH_BYTES);
}

void cx_search_everywhere(cx_search *search) {
    HMODULE modules[MOST_MODULES];
    char path[CX_PATH_BYTES];
    DWORD bytes = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
    for (size_t i = 0; i < bytes / sizeof(HMODULE) && i < MOST_MODULES; i++) {
        if (cx_major_in_name(module_path(modules[i], path)))
            offer(search, path, CX_PLACE_LOADED);
    }
    if (is_absolute(module_path(nullptr, path)))
        search_folder(search, path, (size_t)(cx_file_name(path) - path - 1), "");
    search_list(search, cx_environment("PATH"));
    const char *toolkit = cx_environment("CUDA_PATH");
    if (toolkit && is_absolute(toolkit))
        search_toolkit(search, toolkit);
}

bool cx_search_at(cx_search *search, const char *file_or_folder) {
    wchar_t wide[CX_PATH_BYTES];
    const DWORD attributes = GetFileAttributesW(cx_widen(file_or_folder, wide));
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return false;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) {
        search_folder(search, file_or_folder, strlen(file_or_folder), "");
        search_toolkit(search, file_or_folder);
    } else {
        offer(search, file_or_folder, CX_PLACE_USUAL);
    }
    return true;
}
