#include "platform/libraries.h"

#include <dlfcn.h>
#include <string.h>

void *cx_open_library(const char *path, const char **reason) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        *reason = dlerror();
    return library;
}

void cx_close_library(void *library) {
    dlclose(library);
}

cublasx_function cx_library_function(void *library, const char *name) {
    const void *address = dlsym(library, name);
    cublasx_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
