/* What an ELF file wants from cuBLAS. */
#ifndef CUBLASX_CLI_IMPORTS_H
#define CUBLASX_CLI_IMPORTS_H

typedef enum {
    IMPORTED_FUNCTION,  /* one of cuBLAS's, bound by the system's loader */
    DEFINED_FUNCTION,   /* the file has cuBLAS, or a stand-in for it, inside */
    MENTIONED_FUNCTION, /* a string that could go to dlsym */
    MENTIONED_LIBRARY,  /* a string that could go to dlopen */
    NEEDED_LIBRARY,     /* any library, not only cuBLAS */
    IMPORTED_LOOKUP,    /* dlopen or dlsym */
    FINDING_KINDS
} finding;

/* Calls `found` for each finding. Returns NULL, or what is wrong with the file. */
const char *read_imports(const char *path, void (*found)(void *context, finding kind, const char *name), void *context);

#endif
