#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/imports.h"

/* The exit statuses. */
typedef enum { RUNS = 0, NEEDS_CUBLAS = 1, UNREADABLE = 2, CANNOT_TELL = 3 } verdict;

enum { NAME_BYTES = 96 };

typedef struct {
    bool *imported, *mentioned; /* by position in the list */
    size_t counts[FINDING_KINDS], unknown_imports;
    char first_unknown[NAME_BYTES], cublas_user[NAME_BYTES];
} survey;

/* A file's own text must not reach the terminal as control characters. */
static void keep_name(char kept[NAME_BYTES], const char *name) {
    snprintf(kept, NAME_BYTES, "%s", name);
    for (; *kept; kept++)
        *kept = isprint((unsigned char)*kept) ? *kept : '?';
}

static bool is_built_on_cublas(const char *library) {
    static const char *const users[] = {"libcusolver", "libcudnn", "libcutensor", "libnvblas", "libcudss", "libmagma"};
    for (size_t i = 0; i < sizeof users / sizeof *users; i++) {
        if (strstr(library, users[i]) == library)
            return true;
    }
    return false;
}

static void note(void *context, finding kind, const char *name) {
    survey *file = context;
    file->counts[kind] += kind != DEFINED_FUNCTION || strncmp(name, "cublasCreate", strlen("cublasCreate")) == 0;
    if (kind == NEEDED_LIBRARY && is_built_on_cublas(name))
        keep_name(file->cublas_user, name);
    if (kind != IMPORTED_FUNCTION && kind != MENTIONED_FUNCTION)
        return;
    size_t row = 0;
    while (row < cli_name_count && strcmp(cli_names[row].name, name) != 0)
        row++;
    if (row < cli_name_count)
        (kind == IMPORTED_FUNCTION ? file->imported : file->mentioned)[row] = true;
    else if (kind == IMPORTED_FUNCTION && file->unknown_imports++ == 0)
        keep_name(file->first_unknown, name);
}

/* Returns how many of them need NVIDIA's library. */
static size_t list_functions(const bool *wanted, const char *how) {
    size_t foreign = 0;
    for (size_t row = 0; row < cli_name_count; row++) {
        if (!wanted[row])
            continue;
        printf("  %-9s %-44s %s\n", how, cli_names[row].name,
               cli_names[row].is_ours ? "served by cublasx" : "needs NVIDIA's cuBLAS");
        foreign += !cli_names[row].is_ours;
    }
    return foreign;
}

static verdict judge(const survey *file) {
    const size_t foreign = list_functions(file->imported, "imports") + file->unknown_imports;
    const bool looks_up =
        file->counts[IMPORTED_LOOKUP] &&
        (file->counts[MENTIONED_LIBRARY] || (file->counts[MENTIONED_FUNCTION] && !file->counts[IMPORTED_FUNCTION]));
    if (file->unknown_imports)
        printf("  It imports %zu names that the facades lack, such as %s.\n", file->unknown_imports,
               file->first_unknown);
    if (looks_up) {
        list_functions(file->mentioned, "mentions");
        puts("  It looks cuBLAS up at run time, so only `cublasx run --report` can tell what it calls.");
    }
    if (*file->cublas_user)
        printf("  It links %s, which calls cuBLAS itself.\n", file->cublas_user);
    if (file->counts[DEFINED_FUNCTION])
        puts("  It defines cuBLAS's functions itself: as a copy that no facade can replace, or as wrappers.");
    if (foreign) {
        printf("  It needs NVIDIA's cuBLAS, for %zu of the %zu functions that it imports.\n", foreign,
               file->counts[IMPORTED_FUNCTION]);
        return NEEDS_CUBLAS;
    }
    if (looks_up || *file->cublas_user || file->counts[DEFINED_FUNCTION])
        return CANNOT_TELL;
    puts(file->counts[IMPORTED_FUNCTION]
             ? "  It would run without NVIDIA's cuBLAS."
             : "  It imports nothing from cuBLAS. The libraries that it loads are not checked.");
    return RUNS;
}

static verdict check_file(const char *path) {
    survey file = {.imported = calloc(2 * cli_name_count, sizeof(bool))};
    if (!file.imported)
        err(UNREADABLE, "%s", path);
    file.mentioned = file.imported + cli_name_count;
    const char *problem = read_imports(path, note, &file);
    if (problem)
        warnx("%s: %s", path, problem);
    else
        printf("%s\n", path);
    const verdict result = problem ? UNREADABLE : judge(&file);
    free(file.imported);
    return result;
}

int cli_check(int argc, char **argv) {
    static const int gravity[] = {[RUNS] = 0, [CANNOT_TELL] = 1, [NEEDS_CUBLAS] = 2, [UNREADABLE] = 3};
    cli_read_plain_options(argc, argv);
    if (optind == argc) {
        warnx("check needs a file");
        cli_bad_usage();
    }
    verdict worst = RUNS;
    for (int i = optind; i < argc; i++) {
        const verdict result = check_file(argv[i]);
        worst = gravity[result] > gravity[worst] ? result : worst;
    }
    return (int)worst;
}
