#include "suite.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "routines.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const cudaDataType listed_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_R_16F};
static const int lengths[] = {1000, 100000, 1048576, 10000000, 134217728};

void add_case(suite *list, bench_case added) {
    if ((list->count & (list->count - 1)) == 0)
        list->cases = allocated(reallocarray(list->cases, list->count ? 2 * list->count : 1, sizeof added));
    added.increment = added.increment ? added.increment : 1;
    added.batch = added.batch ? added.batch : 1;
    added.group = family_of(&added);
    list->cases[list->count++] = added;
}

static void add_level1(suite *list) {
    for (operation op = AXPY; op <= NRM2; op++) {
        for (size_t t = 0; t < COUNT(listed_types); t++) {
            for (size_t i = 0; i < COUNT(lengths); i++)
                add_case(list, (bench_case){.op = op, .type = listed_types[t], .m = lengths[i]});
        }
        add_case(list, (bench_case){.op = op, .type = CUDA_R_32F, .m = 10000000, .offset = 1});
        add_case(list, (bench_case){.op = op, .type = CUDA_R_32F, .m = 4000000, .increment = 2});
    }
    for (operation op = DOT; op <= NRM2; op++) {
        for (size_t t = 0; t < 2; t++) {
            for (size_t i = 0; i < COUNT(lengths) - 1; i++)
                add_case(list,
                         (bench_case){.op = op, .type = listed_types[t], .m = lengths[i], .device_scalars = true});
        }
    }
}

static void add_products(suite *list) {
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_R_16BF};
    static const int shapes[][3] = {{128, 128, 128},    {512, 512, 512},  {1024, 1024, 1024}, {4096, 4096, 4096},
                                    {4097, 4097, 4097}, {4096, 4, 4096},  {4096, 16, 4096},   {14336, 64, 4096},
                                    {16, 16, 1000000},  {1000000, 16, 16}};
    static const struct {
        int side, batch;
    } gemvs[] = {{4, 1000000}, {8, 200000}, {32, 20000}, {128, 2000}},
      gemms[] = {{3, 1000000}, {8, 200000}, {16, 50000}, {32, 20000}, {64, 4000}};
    for (size_t t = 0; t < COUNT(types); t++) {
        for (size_t i = 0; i < 2 * COUNT(gemvs) && CUBLASX_IS_WIDE(types[t]); i++) {
            const int side = gemvs[i % COUNT(gemvs)].side;
            add_case(list, (bench_case){i < COUNT(gemvs) ? GEMV_N : GEMV_T, types[t], .m = side, .n = side,
                                        .batch = gemvs[i % COUNT(gemvs)].batch});
        }
        for (size_t i = 0; i < COUNT(gemms); i++)
            add_case(list, (bench_case){GEMM_NN, types[t], .m = gemms[i].side, .n = gemms[i].side, .k = gemms[i].side,
                                        .batch = gemms[i].batch});
        for (size_t i = 0; i < 2 * COUNT(shapes); i++)
            add_case(list, (bench_case){i % 2 ? GEMM_TN : GEMM_NN, types[t], .m = shapes[i / 2][0],
                                        .n = shapes[i / 2][1], .k = shapes[i / 2][2]});
    }
    add_case(list, (bench_case){GEMM_TN, CUDA_R_16BF, .m = 8192, .n = 8192, .k = 8192});
}

/* Linear layers. They are not among the cases whose mean is "all". */
static void add_layers(suite *list) {
    static const int weights[][2] = {{768, 3072}, {4096, 4096}, {4096, 14336}}, rows[] = {1, 4, 16, 4096};
    for (size_t i = 0; i < COUNT(rows) * COUNT(weights); i++)
        add_case(list,
                 (bench_case){GEMM_TN, CUDA_R_16BF, .m = weights[i % COUNT(weights)][1], .n = rows[i / COUNT(weights)],
                              .k = weights[i % COUNT(weights)][0], .epilogue = BIAS_GELU});
}

static void add_routine(suite *list, cx_blas_id routine, cudaDataType type, int side, int k, int batch) {
    add_case(list, (bench_case){OF_TABLE, type, .m = side, .n = routine_has_n(routine) ? side : 0,
                                .k = routine_has_k(routine) ? k : 0, .batch = batch, .pointer_arrays = batch > 1,
                                .routine = routine});
}

static void add_rest(suite *list) {
    static const int sides[] = {512, 4096, 16384}, sizes[] = {1000, 1048576, 67108864};
    static const cx_blas_id routines[] = {CX_BLAS_asum, CX_BLAS_iamax, CX_BLAS_symv,
                                          CX_BLAS_trsv, CX_BLAS_trmv,  CX_BLAS_ger};
    for (size_t t = 0; t < 2; t++) {
        for (size_t i = 0; i < COUNT(sides); i++) {
            for (size_t r = 0; r < COUNT(routines); r++)
                add_routine(list, routines[r], listed_types[t], (routines[r] < CX_BLAS_gbmv ? sizes : sides)[i], 0, 1);
            add_case(list, (bench_case){GEAM_T, listed_types[t], .m = sides[i], .n = sides[i]});
        }
    }
}

static void add_small_and_large(suite *list, cx_blas_id routine, cudaDataType type) {
    const struct {
        bool applies;
        int side[2], k[2], batch[2];
    } sizes[] =
        {{routine < CX_BLAS_gbmv, {1000, 16777216}, {}, {}},
         {is_named(routine, "^tb"), {1000, 16384}, {8, 64}, {}},
         {is_named(routine, "bmv"), {1000, 1000000}, {8, 16}, {}},
         {routine_takes(routine, "batch"), {8, routine == CX_BLAS_matinv_batched ? 32 : 64}, {1, 16}, {10000, 1000}},
         {routine >= CX_BLAS_symm && routine <= CX_BLAS_trmm, {128, 2048}, {128, 2048}, {}},
         {true, {256, 4096}, {}, {}}},
      *size = sizes;
    while (!size->applies)
        size++;
    for (int i = 0; i < 2; i++) {
        if (routine_takes(routine, "n"))
            add_routine(list, routine, type, size->side[i], size->k[i], size->batch[i]);
        else
            add_case(list, (bench_case){OF_TABLE, type, .m = 1, .device_scalars = i, .routine = routine});
    }
}

/* Every other routine of the table, in both precisions: real, if it has such a name. They are not in "all" either. */
static void add_other_blas(suite *list) {
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    for (cx_blas_id routine = 0; routine < CX_BLAS_COUNT; routine++) {
        for (size_t t = 0; t < 2 && family_of(&(bench_case){OF_TABLE, .routine = routine}) != REST; t++)
            add_small_and_large(list, routine, types[has_typed_name(routine, types[t]) ? t : t + 2]);
    }
}

void add_builtin_cases(suite *list) {
    static const int shapes[][2] = {{128, 128},    {512, 512},     {1024, 1024},  {2048, 2048},  {4096, 4096},
                                    {4097, 4097},  {16384, 16384}, {4096, 14336}, {1000000, 16}, {100000, 100},
                                    {16, 1000000}, {100, 100000},  {3, 3000000}};
    static const int orders[] = {256, 1024, 2048, 4096, 8192};
    add_level1(list);
    for (operation op = GEMV_N; op <= GEMV_T; op++) {
        for (size_t t = 0; t < COUNT(listed_types); t++) {
            for (size_t i = 0; i < COUNT(shapes); i++)
                add_case(list, (bench_case){.op = op, .type = listed_types[t], .m = shapes[i][0], .n = shapes[i][1]});
        }
    }
    for (size_t t = 0; t < 2; t++) {
        for (size_t i = 0; i < COUNT(orders); i++)
            add_case(list, (bench_case){.op = LANCZOS, .type = listed_types[t], .m = orders[i]});
    }
    add_products(list);
    add_rest(list);
    add_layers(list);
    add_other_blas(list);
}

/* A line without its comment, its leading space, or the mark with which Windows begins a UTF-8 file. */
static char *content_of(char *line) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    line += strstr(line, byte_order_mark) == line ? strlen(byte_order_mark) : 0;
    line[strcspn(line, "#")] = '\0';
    return line + strspn(line, " \t\r\n");
}

static bool is_heading(const char *line) {
    const size_t length = strcspn(line, " \t");
    return (length == 2 && strncasecmp(line, "op", length) == 0) ||
           (length == 6 && strncasecmp(line, "family", length) == 0);
}

void add_cases_from_file(suite *list, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        err(EXIT_USAGE, "%s", path);
    char *line = nullptr, problem[CASE_TEXT_BYTES];
    size_t room = 0, bad_lines = 0;
    const size_t before = list->count;
    ssize_t length = 0;
    for (size_t number_of_line = 1; (length = getline(&line, &room, file)) >= 0; number_of_line++) {
        if (strlen(line) != (size_t)length)
            errx(EXIT_USAGE, "%s:%zu: this is not plain text; save the file as UTF-8", path, number_of_line);
        if (strcspn(line, "\r") + 2 < (size_t)length)
            errx(EXIT_USAGE, "%s:%zu: lines end in CR alone; save the file with LF or CRLF", path, number_of_line);
        const char *content = content_of(line);
        bench_case parsed;
        if (!*content || is_heading(content))
            continue;
        if (parse_case(content, &parsed, problem)) {
            add_case(list, parsed);
        } else {
            warnx("%s:%zu: %s", path, number_of_line, problem);
            bad_lines++;
        }
    }
    if (ferror(file))
        err(EXIT_USAGE, "%s", path);
    free(line);
    fclose(file);
    if (bad_lines)
        exit(EXIT_USAGE);
    if (list->count == before)
        errx(EXIT_USAGE, "%s has no cases", path);
}

static int draw_near(random_source *source, int size) {
    return (int)fmin(INT_MAX / 2, round(size * exp2(random_between(source, -0.5, 0.5))));
}

void draw_sizes(suite *list, uint32_t seed) {
    random_source source = seed_random(seed);
    for (bench_case *drawn = list->cases; drawn < list->cases + list->count; drawn++) {
        drawn->m = draw_near(&source, drawn->m);
        drawn->n = draw_near(&source, drawn->n);
        if (drawn->k)
            drawn->k = draw_near(&source, drawn->k);
        if (drawn->op == OF_TABLE && drawn->routine == CX_BLAS_gels_batched && drawn->m < drawn->n)
            drawn->m = drawn->n;
    }
}
