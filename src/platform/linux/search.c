/* Where cuBLAS may be on Linux. */
#include "platform/libraries.h"

#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The emulated build moves the system's folders, so that its tests never meet an installed cuBLAS. */
#ifndef CX_SYSTEM_ROOT
#define CX_SYSTEM_ROOT ""
#endif

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_named_like_cublas(const char *path) {
    return fnmatch("libcublas.so.[0-9]*", file_name(path), 0) == 0;
}

int cx_compare_releases(const char *first, const char *second) {
    return strverscmp(file_name(second), file_name(first));
}

static void offer(cx_search *search, const char *path, cx_place place) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        search->file(search, resolved, place);
}

static int is_cublas_entry(const struct dirent *entry) {
    return is_named_like_cublas(entry->d_name);
}

static void search_folder(cx_search *search, const char *folder, cx_place place) {
    search->folder(search, folder);
    struct dirent **entries = nullptr;
    const int count = scandir(folder, &entries, is_cublas_entry, versionsort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name) < (int)sizeof path)
            offer(search, path, place);
        free(entries[i]);
    }
    free(entries);
}

static void search_toolkit(cx_search *search, const char *root) {
    static const char *const subfolders[] = {"lib64", "lib"};
    for (size_t i = 0; root && *root && i < sizeof subfolders / sizeof *subfolders; i++) {
        char folder[PATH_MAX];
        if (snprintf(folder, sizeof folder, "%s/%s", root, subfolders[i]) < (int)sizeof folder)
            search_folder(search, folder, CX_PLACE_USUAL);
    }
}

/* A list of folders as in a run path. `origin` is the file whose folder $ORIGIN stands for. */
static void search_list(cx_search *search, const char *list, const char *origin) {
    while (list && *list) {
        const size_t length = strcspn(list, ":");
        const size_t token = strstr(list, "$ORIGIN") == list     ? strlen("$ORIGIN")
                             : strstr(list, "${ORIGIN}") == list ? strlen("${ORIGIN}")
                                                                 : 0;
        const int origin_length = token ? (int)(file_name(origin) - origin) : 0;
        char folder[PATH_MAX];
        if (length && snprintf(folder, sizeof folder, "%.*s%.*s", origin_length, origin, (int)(length - token),
                               list + token) < (int)sizeof folder)
            search_folder(search, folder, CX_PLACE_PROGRAM);
        list += length + (list[length] == ':');
    }
}

static int offer_if_cublas(struct dl_phdr_info *object, size_t, void *search) {
    if (is_named_like_cublas(object->dlpi_name) || strcmp(file_name(object->dlpi_name), "libcublas.so") == 0)
        offer(search, object->dlpi_name, CX_PLACE_LOADED);
    return 0;
}

/* The text of a loaded object's dynamic entry `tag`, or NULL. */
static const char *dynamic_string(const struct dl_phdr_info *object, int tag) {
    uintptr_t strings = 0;
    const ElfW(Dyn) *found = nullptr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
             entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == DT_STRTAB)
                strings = entry->d_un.d_ptr;
            if (entry->d_tag == tag)
                found = entry;
        }
    }
    /* glibc relocates the table's address in place, unless the dynamic section is read-only. */
    if (strings < object->dlpi_addr)
        strings += object->dlpi_addr;
    return found ? (const char *)strings + found->d_un.d_val : nullptr;
}

typedef struct {
    cx_search *search;
    int tag;
} run_path_pass;

static int search_run_path(struct dl_phdr_info *object, size_t, void *data) {
    const run_path_pass *pass = data;
    char program[PATH_MAX];
    const char *list = dynamic_string(object, pass->tag);
    const char *origin = *object->dlpi_name ? object->dlpi_name : realpath("/proc/self/exe", program);
    if (list && origin)
        search_list(pass->search, list, origin);
    return 0;
}

/* Every format of the cache stores whole paths as C strings, so there is no need to know which one this is. */
static void search_linker_cache(cx_search *search) {
    static const char path[] = CX_SYSTEM_ROOT "/etc/ld.so.cache";
    search->folder(search, path);
    FILE *cache = fopen(path, "rbe");
    if (!cache)
        return;
    char *text = nullptr;
    size_t room = 0;
    while (getdelim(&text, &room, '\0', cache) > 0) {
        if (text[0] == '/' && is_named_like_cublas(text))
            offer(search, text, CX_PLACE_PROGRAM);
    }
    free(text);
    fclose(cache);
}

static void search_usual_folders(cx_search *search) {
    search_toolkit(search, secure_getenv("CUDA_HOME"));
    search_toolkit(search, secure_getenv("CUDA_PATH"));
    glob_t found;
    if (glob(CX_SYSTEM_ROOT "/{usr/local/cuda*/lib64,opt/cuda/lib64,usr/lib/*-linux-gnu,usr/lib64}",
             GLOB_BRACE | GLOB_ONLYDIR, nullptr, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            search_folder(search, found.gl_pathv[i], CX_PLACE_USUAL);
    }
    globfree(&found);
}

void cx_search_everywhere(cx_search *search) {
    dl_iterate_phdr(offer_if_cublas, search);
    dl_iterate_phdr(search_run_path, &(run_path_pass){search, DT_RPATH});
    search_list(search, secure_getenv("LD_LIBRARY_PATH"), "");
    dl_iterate_phdr(search_run_path, &(run_path_pass){search, DT_RUNPATH});
    search_linker_cache(search);
    search_usual_folders(search);
}

bool cx_search_at(cx_search *search, const char *file_or_folder) {
    struct stat status;
    if (stat(file_or_folder, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode)) {
        search_folder(search, file_or_folder, CX_PLACE_USUAL);
        search_toolkit(search, file_or_folder);
    } else {
        offer(search, file_or_folder, CX_PLACE_USUAL);
    }
    return true;
}
