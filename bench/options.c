#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"

static const char usage[] =
    "usage: cublasx-bench [OPTION]... [OP TYPE M [N [K [OPTIONS]]]]\n"
    "Checks and times cublasx's own kernels beside NVIDIA's cuBLAS. With no case given, runs the built-in list.\n"
    "\n"
    "  OP       axpy, scal, copy, dot, nrm2, gemvN, gemvT, lanczos, gemmNN, gemmNT, gemmTN, gemmTT, geamN, geamT,\n"
    "           trsmL (lower, on the left), trsmR (upper, on the right), or a routine of docs/blas.md, such as symv "
    "or\n"
    "           getrfBatched. There M is the first size, N is 0 unless it has both m and n, and K is k, kl and ku, or "
    "nrhs\n"
    "  TYPE     s, d, c, z, h (half), b (bfloat16), e4m3, e5m2 or i8\n"
    "  OPTIONS  -, or some of these joined by commas: dev (scalars on the device), incN, offN (past alignment),\n"
    "           padN (added to lda), beta1, bN (a batch), ptr (arrays of addresses), tf32, upper, trans, right;\n"
    "           and through cuBLASLt, bias, gelu (with a bias), geluaux or reluaux (keeping what the slope\n"
    "           needs), drelu or dgelu (with the bias gradient), bgrada, bgradb, and fast (fp8's quick sums)\n"
    "\n"
    "  --cases FILE    one case a line, with # for comments; - is standard input\n"
    "  --random SEED   draw each size at random near the one listed\n"
    "  --mode MODE     stream (calls back to back, the default), alone, or graph (with device scalars)\n"
    "  --api API       how ours is called: names (cuBLAS's, the default), x or facade\n"
    "  --rotate MIB    memory that the operands rotate through (default 512); 0 lets L2 serve them\n"
    "  --cublas FILE   the cuBLAS to compare with\n"
    "  --tsv FILE      also write the results there\n"
    "  --list          print the cases and stop\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 a wrong result, 2 a bad option or case, 3 no GPU or not enough memory.\n";

static int choose(const char *option, const char *value, const char *first, const char *second, const char *third) {
    const char *const words[] = {first, second, third};
    for (int i = 0; i < 3; i++) {
        if (strcasecmp(value, words[i]) == 0)
            return i;
    }
    errx(EXIT_USAGE, "--%s is \"%s\"; use %s, %s or %s", option, value, first, second, third);
}

static uint32_t whole_number(const char *option, const char *value) {
    char *end = nullptr;
    errno = 0;
    const long long read = strtoll(value, &end, 10);
    if (end == value || *end || errno || read < 0 || read > UINT32_MAX)
        errx(EXIT_USAGE, "--%s is \"%s\"; use a whole number from 0 to %u", option, value, UINT32_MAX);
    return (uint32_t)read;
}

static void add_case_from_words(suite *list, char **words, int count) {
    char *text = nullptr, problem[CASE_TEXT_BYTES];
    size_t length = 0;
    FILE *joined = allocated(open_memstream(&text, &length));
    for (int i = 0; i < count; i++)
        fprintf(joined, "%s ", words[i]);
    fclose(joined);
    bench_case parsed;
    const bool good = parse_case(text, &parsed, problem);
    free(text);
    if (!good)
        errx(EXIT_USAGE, "%s", problem);
    add_case(list, parsed);
}

options read_options(int argc, char **argv) {
    static const struct option known[] = {{"cases", required_argument, nullptr, 'c'},
                                          {"random", required_argument, nullptr, 'r'},
                                          {"mode", required_argument, nullptr, 'm'},
                                          {"api", required_argument, nullptr, 'a'},
                                          {"rotate", required_argument, nullptr, 'o'},
                                          {"cublas", required_argument, nullptr, 'b'},
                                          {"tsv", required_argument, nullptr, 't'},
                                          {"list", no_argument, nullptr, 'l'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {"version", no_argument, nullptr, 'v'},
                                          {nullptr, 0, nullptr, 0}};
    options given = {.rotation_bytes = (size_t)512 << 20};
    const char *seed = nullptr;
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
        switch (option) {
        case 'c': add_cases_from_file(&given.list, optarg); break;
        case 'r': seed = optarg; break;
        case 'm': given.mode = (timing_mode)choose("mode", optarg, "stream", "alone", "graph"); break;
        case 'a': given.way_in = (interface)choose("api", optarg, "names", "x", "facade"); break;
        case 'o': given.rotation_bytes = (size_t)whole_number("rotate", optarg) << 20; break;
        case 'b': given.cublas_path = optarg; break;
        case 't': given.tsv_path = optarg; break;
        case 'l': given.list_only = true; break;
        case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
        case 'v': puts("cublasx-bench " CUBLASX_VERSION); exit(EXIT_SUCCESS);
        default: errx(EXIT_USAGE, "try --help");
        }
    }
    if (optind < argc)
        add_case_from_words(&given.list, argv + optind, argc - optind);
    if (!given.list.count)
        add_builtin_cases(&given.list);
    if (seed)
        draw_sizes(&given.list, whole_number("random", seed));
    return given;
}
