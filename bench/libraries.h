#ifndef CUBLASX_BENCH_LIBRARIES_H
#define CUBLASX_BENCH_LIBRARIES_H

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cublasx.h"
#include "fail.h"

static inline cublasx_function function_in(void *library, const char *name) {
    cublasx_function function;
    memcpy(&function, &(void *){dlsym(library, name)}, sizeof function);
    return function;
}

/* Opens a file in the lib folder beside this program's bin folder, or exits. */
static inline void *open_installed(const char *name) {
    char program[PATH_MAX], path[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        err(EXIT_CANNOT_RUN, "/proc/self/exe");
    snprintf(path, sizeof path, "%s/../lib/%s", dirname(program), name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        errx(EXIT_CANNOT_RUN, "%s", dlerror());
    return library;
}

#endif
