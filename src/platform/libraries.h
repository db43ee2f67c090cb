/* Finding, examining and opening shared libraries. Only builds with USE_CUBLAS have this. */
#ifndef CUBLASX_PLATFORM_LIBRARIES_H
#define CUBLASX_PLATFORM_LIBRARIES_H

#include "cublasx.h"

enum { CX_PATH_BYTES = 4096, CX_OLDEST_CUBLAS = 12 };

typedef enum {
    CX_PLACE_LOADED,  /* already in the process */
    CX_PLACE_PROGRAM, /* where the system's loader would look on the program's behalf */
    CX_PLACE_USUAL    /* where toolkits are installed */
} cx_place;

/* Receives each folder searched, and each file named like cuBLAS, as an absolute path with links resolved. */
typedef struct cx_search cx_search;
struct cx_search {
    void (*folder)(cx_search *search, const char *folder);
    void (*file)(cx_search *search, const char *path, cx_place place);
};

/* Searches everywhere, in the order of the system's loader. */
void cx_search_everywhere(cx_search *search);

/* Takes a file whatever its name, or searches a folder and its usual subfolders. False if nothing is there. */
bool cx_search_at(cx_search *search, const char *file_or_folder);

/* Negative if the file name `first` shows a later release than `second`, and 0 if the names do not tell. */
int cx_compare_releases(const char *first, const char *second);

typedef struct {
    int major;
    char lt_path[CX_PATH_BYTES]; /* the cuBLASLt that belongs to it */
} cx_cublas_file;

/* Examines a file without loading it, since loading a damaged one can crash. Returns what is wrong with it, or NULL. */
const char *cx_inspect_cublas(const char *path, cx_cublas_file *file);

/* On failure returns NULL and sets `reason`, which lasts until the thread's next call. */
void *cx_open_library(const char *path, const char **reason);
void cx_close_library(void *library);
cublasx_function cx_library_function(void *library, const char *name);

#endif
