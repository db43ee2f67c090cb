#include "case.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const operation_names[OF_TABLE] = {"axpy",  "scal",    "copy",   "dot",    "nrm2",   "gemvN",
                                                      "gemvT", "lanczos", "gemmNN", "gemmNT", "gemmTN", "gemmTT",
                                                      "geamN", "geamT",   "trsmL",  "trsmR"};
static const char *const family_names[FAMILY_COUNT] = {"update",     "reduce",     "gemv", "solver", "batched",
                                                       "gemm-other", "gemm-large", "rest", "layer",  "other-blas"};
static const char *const epilogue_names[EPILOGUE_COUNT] = {"",      "bias",  "gelu",   "geluaux", "reluaux",
                                                           "drelu", "dgelu", "bgrada", "bgradb"};

enum { FIELD_COUNT = 6, LARGEST_OPTION = 1 << 20 };

const char *operation_name(const bench_case *what) {
    return what->op == OF_TABLE ? blas_names[what->routine] : operation_names[what->op];
}

const char *family_name(family group) {
    return family_names[group];
}

bool routine_has_n(cx_blas_id routine) {
    return routine_takes(routine, "m");
}

bool routine_has_k(cx_blas_id routine) {
    return routine_takes(routine, "k") || routine_takes(routine, "kl") || routine_takes(routine, "nrhs");
}

family family_of(const bench_case *what) {
    enum { LARGE = 4096, ROUND = 64 };
    const operation op = what->op;
    if (op == OF_TABLE && !is_named(what->routine, "asum iamax symv trsv trmv") && what->routine != CX_BLAS_ger)
        return OTHER_BLAS;
    if (op > GEMM_TT)
        return REST;
    if (is_gemm(op) && (what->epilogue || CUBLASX_IS_FP8(what->type)))
        return LAYER;
    if (what->batch > 1 || what->pointer_arrays)
        return BATCHED;
    if (is_gemm(op))
        return what->m >= LARGE && what->n >= LARGE && what->k >= LARGE && (what->m | what->n | what->k) % ROUND == 0
                   ? GEMM_LARGE
                   : GEMM_OTHER;
    return op <= COPY ? UPDATE : op <= NRM2 ? REDUCE : op <= GEMV_T ? GEMV : SOLVER;
}

static int index_of(const char *word, const char *const *names, int count) {
    int index = count - 1;
    while (index >= 0 && strcasecmp(word, names[index]) != 0)
        index--;
    return index;
}

static bool refuse(char problem[CASE_TEXT_BYTES], const char *word, const char *complaint) {
    snprintf(problem, CASE_TEXT_BYTES, "\"%.40s\" %s", word, complaint);
    return false;
}

static bool read_integer(const char *word, long low, long high, int *value) {
    char *end = nullptr;
    errno = 0;
    const long read = strtol(word, &end, 10);
    *value = (int)read;
    return end != word && !*end && !errno && read >= low && read <= high;
}

static bool read_numbered(const char *option, const char *name, long low, int *value) {
    return strncasecmp(option, name, strlen(name)) == 0 &&
           read_integer(option + strlen(name), low, LARGEST_OPTION, value);
}

static bool read_routine_option(const char *option, bench_case *parsed) {
    const struct {
        const char *name, *parameter;
        bool *flag;
    } flags[] = {{"upper", "uplo", &parsed->upper},
                 {"trans", "trans", &parsed->transposed},
                 {"right", "side", &parsed->on_right},
                 {"beta1", "beta", &parsed->beta_one},
                 {"ptr", "batch", &parsed->pointer_arrays}};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (strcasecmp(option, flags[i].name) == 0)
            return *flags[i].flag = routine_takes(parsed->routine, flags[i].parameter);
    }
    return read_numbered(option, "off", 0, &parsed->offset) ||
           (routine_takes(parsed->routine, "incx") && parsed->routine != CX_BLAS_dgmm &&
            read_numbered(option, "inc", 1, &parsed->increment)) ||
           (routine_takes(parsed->routine, "lda") && read_numbered(option, "pad", 0, &parsed->padding)) ||
           (routine_takes(parsed->routine, "batch") && read_numbered(option, "b", 1, &parsed->batch));
}

static bool read_option(const char *option, bench_case *parsed) {
    const operation op = parsed->op;
    const bool has_matrix = op >= GEMV_N, has_batches = is_gemv(op) || is_gemm(op) || is_trsm(op);
    if (strcmp(option, "-") == 0)
        return true;
    if (strcasecmp(option, "dev") == 0)
        return parsed->device_scalars = true;
    if (op == LANCZOS || op == OF_TABLE)
        return op == OF_TABLE && read_routine_option(option, parsed);
    if (strcasecmp(option, "beta1") == 0)
        return parsed->beta_one = has_matrix && !is_trsm(op);
    if (strcasecmp(option, "ptr") == 0)
        return parsed->pointer_arrays = has_batches;
    if (strcasecmp(option, "tf32") == 0)
        return parsed->tf32 = is_gemm(op) && parsed->type == CUDA_R_32F;
    if (strcasecmp(option, "fast") == 0)
        return parsed->fast_sums = is_gemm(op) && CUBLASX_IS_FP8(parsed->type);
    const int epilogue = index_of(option, epilogue_names, EPILOGUE_COUNT);
    if (epilogue > NO_EPILOGUE && is_gemm(op) && !parsed->epilogue) {
        parsed->epilogue = (epilogue_kind)epilogue;
        return true;
    }
    /* scal and nrm2 do nothing with a negative increment. */
    const long least_increment = parsed->op == SCAL || parsed->op == NRM2 ? 1 : -LARGEST_OPTION;
    return (op < LANCZOS && read_numbered(option, "inc", least_increment, &parsed->increment) &&
            parsed->increment != 0) ||
           read_numbered(option, "off", 0, &parsed->offset) ||
           (has_matrix && read_numbered(option, "pad", 0, &parsed->padding)) ||
           (has_batches && read_numbered(option, "b", 1, &parsed->batch));
}

/* NULL if the operation takes the type. */
static const char *complaint_about_type(const bench_case *what) {
    if (what->op == LANCZOS)
        return what->type == CUDA_R_32F || what->type == CUDA_R_64F ? nullptr : "is not s or d, the types of lanczos";
    if (what->op == OF_TABLE)
        return has_typed_name(what->routine, what->type) ? nullptr
                                                         : "is not a type for which cuBLAS names this routine";
    if (what->group == REST)
        return CUBLASX_IS_WIDE(what->type) ? nullptr : "is not s, d, c or z, the types of geam and trsm";
    if (what->group == LAYER)
        return CUBLASX_IS_ELEMENT(what->type) && !CUBLASX_IS_COMPLEX(what->type)
                   ? nullptr
                   : "is not a real float, as an epilogue needs";
    if (is_on_matrices(what))
        return CUBLASX_IS_WIDE(what->type) || CUBLASX_IS_16BIT(what->type) || what->type == CUDA_R_8I
                   ? nullptr
                   : "is not s, d, c, z, h, b or i8, the types of gemm and of batches";
    return CUBLASX_IS_ELEMENT(what->type) ? nullptr : "is a type that only gemm takes";
}

static bool read_fields(char *const fields[FIELD_COUNT], bench_case *parsed, char problem[CASE_TEXT_BYTES]) {
    const int op = index_of(fields[0], operation_names, OF_TABLE),
              routine = index_of(fields[0], blas_names, CX_BLAS_COUNT);
    if (op < 0 && routine < 0)
        return refuse(problem, fields[0], "is not an operation; --help lists them");
    *parsed = (bench_case){.op = op < 0 ? OF_TABLE : (operation)op,
                           .increment = 1,
                           .batch = 1,
                           .routine = op < 0 ? (cx_blas_id)routine : 0};
    size_t format = 0;
    while (format < FORMAT_COUNT_WITH_INTEGERS && strcasecmp(fields[1], number_formats[format].code) != 0)
        format++;
    if (format == FORMAT_COUNT_WITH_INTEGERS)
        return refuse(problem, fields[1], "is not one of the types s, d, c, z, h, b, e4m3, e5m2 and i8");
    parsed->type = number_formats[format].type;

    const bool has_n = op < 0 ? routine_has_n(parsed->routine) : op >= GEMV_N && op != LANCZOS,
               has_k = op < 0 ? routine_has_k(parsed->routine) : is_gemm(parsed->op);
    if (!read_integer(fields[2], 1, INT_MAX - LARGEST_OPTION, &parsed->m))
        return refuse(problem, fields[2], "is not a size m from 1 to 2146435071");
    if (!read_integer(fields[3], has_n, has_n ? INT_MAX - LARGEST_OPTION : 0, &parsed->n))
        return refuse(problem, fields[3],
                      has_n ? "is not a size n from 1 to 2146435071" : "stands for n, which must be 0 here");
    if (!read_integer(fields[4], has_k, has_k ? INT_MAX - LARGEST_OPTION : 0, &parsed->k))
        return refuse(problem, fields[4],
                      has_k ? "is not a size k from 1 to 2146435071" : "stands for k, which must be 0 here");
    char *rest = nullptr;
    for (const char *option = strtok_r(fields[5], ",", &rest); option; option = strtok_r(nullptr, ",", &rest)) {
        if (!read_option(option, parsed))
            return refuse(problem, option, "is not an option of this operation; --help lists them");
    }
    parsed->pointer_arrays |=
        (is_trsm(parsed->op) && parsed->batch > 1) || (op < 0 && routine_takes(parsed->routine, "batch"));
    parsed->group = family_of(parsed);
    if (is_on_matrices(parsed) && parsed->increment != 1)
        return refuse(problem, "inc", "is not an option of a batch");
    if (parsed->group == LAYER && parsed->pointer_arrays)
        return refuse(problem, "ptr", "does not go with an epilogue or with fp8");
    if (parsed->epilogue >= DRELU_BGRAD && parsed->batch > 1)
        return refuse(problem, epilogue_names[parsed->epilogue], "does not go with a batch");
    const char *complaint = complaint_about_type(parsed);
    return !complaint || refuse(problem, fields[1], complaint);
}

bool parse_case(const char *text, bench_case *parsed, char problem[CASE_TEXT_BYTES]) {
    static const char spaces[] = " \t\r\n";
    char *copy = strdup(text), *rest = nullptr, empty[] = "", zero[] = "0", none[] = "-";
    if (!copy)
        return refuse(problem, text, "does not fit in memory");
    char *fields[FIELD_COUNT] = {empty, empty, empty, zero, zero, none};
    char *word = strtok_r(copy, spaces, &rest);
    const bool is_tsv_row = word && index_of(word, family_names, FAMILY_COUNT) >= 0 && strchr(text, '\t');
    if (is_tsv_row)
        word = strtok_r(nullptr, spaces, &rest);
    for (int field = 0; word && field < FIELD_COUNT; field++, word = strtok_r(nullptr, spaces, &rest))
        fields[field] = word;
    const bool good = read_fields(fields, parsed, problem) &&
                      (!word || is_tsv_row || refuse(problem, word, "is one field too many; join options with commas"));
    free(copy);
    return good;
}

void format_case(const bench_case *given, char separator, char text[CASE_TEXT_BYTES]) {
    char options[CASE_TEXT_BYTES / 2] = "";
    int used = snprintf(options, sizeof options, "%s%s%s%s%s%s%s%s%s%s", given->upper ? ",upper" : "",
                        given->transposed ? ",trans" : "", given->on_right ? ",right" : "",
                        given->device_scalars ? ",dev" : "", given->beta_one ? ",beta1" : "",
                        given->pointer_arrays ? ",ptr" : "", given->tf32 ? ",tf32" : "",
                        given->fast_sums ? ",fast" : "", given->epilogue ? "," : "", epilogue_names[given->epilogue]);
    const struct {
        const char *name;
        int value, usual;
    } numbered[] = {
        {"inc", given->increment, 1}, {"off", given->offset, 0}, {"pad", given->padding, 0}, {"b", given->batch, 1}};
    for (size_t i = 0; i < sizeof numbered / sizeof *numbered; i++) {
        if (numbered[i].value != numbered[i].usual)
            used +=
                snprintf(options + used, sizeof options - (size_t)used, ",%s%d", numbered[i].name, numbered[i].value);
    }
    snprintf(text, CASE_TEXT_BYTES, "%s%c%s%c%d%c%d%c%d%c%s", operation_name(given), separator,
             format_of(given->type)->code, separator, given->m, separator, given->n, separator, given->k, separator,
             used ? options + 1 : "-");
}
