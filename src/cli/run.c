#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/settings.h"
#include "cli/cli.h"
#include "report/tally.h"

enum { EXIT_CANNOT_START = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static void add_to_list(const char *variable, const char *entry, bool at_front) {
    const char *old = getenv(variable);
    char *joined = nullptr;
    if (old && *old && asprintf(&joined, "%s:%s", at_front ? entry : old, at_front ? old : entry) < 0)
        err(EXIT_CANNOT_START, "%s", variable);
    setenv(variable, joined ? joined : entry, 1);
    free(joined);
}

/* Preloading beats a program's own run paths. The search path is for those that open "libcublas.so". */
static void put_facades_first() {
    static const char *const facades[] = {"libcublas.so.13", "libcublasLt.so.13", "libcublas.so.12",
                                          "libcublasLt.so.12"};
    char program[PATH_MAX], path[2 * PATH_MAX], folder[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        err(EXIT_CANNOT_START, "/proc/self/exe");
    snprintf(path, sizeof path, "%s/../lib/cublasx", dirname(program));
    if (!realpath(path, folder))
        err(EXIT_CANNOT_START, "the facades should be in %s", path);
    if (strpbrk(folder, ":;"))
        errx(EXIT_CANNOT_START, "the system's loader cannot use %s, since that has a colon or semicolon in it", folder);
    add_to_list("LD_LIBRARY_PATH", folder, true);
    for (size_t i = 0; i < sizeof facades / sizeof *facades; i++) {
        snprintf(path, sizeof path, "%s/%s", folder, facades[i]);
        /* LD_PRELOAD splits at spaces too; a bare name is found on the search path. */
        add_to_list("LD_PRELOAD", strchr(path, ' ') ? facades[i] : path, false);
    }
}

[[noreturn]] static void become(char **command) {
    execvp(command[0], command);
    err(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_START, "%s", command[0]);
}

/* The file has no name of its own, so nothing is left behind however the run ends. */
static const cx_tally *share_tallies() {
    const size_t bytes = cli_name_count * sizeof(cx_tally);
    const int file = memfd_create("cublasx-report", MFD_CLOEXEC);
    const void *tallies =
        file < 0 || ftruncate(file, (off_t)bytes) ? MAP_FAILED : mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file, 0);
    if (tallies == MAP_FAILED)
        err(EXIT_CANNOT_START, "cannot make the report's counters");
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    setenv(CX_TALLY_SETTING, path, 1);
    return tallies;
}

static void print_report(const cx_tally *tallies) {
    uint64_t totals[CX_SERVER_COUNT] = {};
    fprintf(stderr, "\n%-44s %12s  %s\n", "function", "calls", "served by");
    for (cx_server server = CX_BY_CUBLASX; server < CX_SERVER_COUNT; server++) {
        for (size_t row = 0; row < cli_name_count; row++) {
            const uint64_t calls = tallies[row].calls[server];
            totals[server] += calls;
            if (calls)
                fprintf(stderr, "%-44s %12" PRIu64 "  %s\n", cli_names[row].name, calls, cx_server_name(server));
        }
    }
    fprintf(stderr, "%" PRIu64 " calls served by cublasx, %" PRIu64 " by cuBLAS and %" PRIu64 " by nobody\n",
            totals[CX_BY_CUBLASX], totals[CX_BY_CUBLAS], totals[CX_BY_NOBODY]);
}

static volatile sig_atomic_t child;

/* What the terminal sends reaches the program by itself. */
static void pass_on(int signal_number, siginfo_t *sender, void *) {
    if (sender->si_code != SI_KERNEL)
        kill(child, signal_number);
}

static int run_and_report(char **command) {
    const cx_tally *tallies = share_tallies();
    child = fork();
    if (child < 0)
        err(EXIT_CANNOT_START, "cannot start %s", command[0]);
    if (child == 0)
        become(command);
    const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                  nullptr);
    int status = 0;
    if (waitpid(child, &status, 0) < 0)
        err(EXIT_CANNOT_START, "lost track of %s", command[0]);
    print_report(tallies);
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

int cli_run(int argc, char **argv) {
    static const struct option options[] = {{"backend", required_argument, nullptr, 'b'},
                                            {"report", no_argument, nullptr, 'r'},
                                            {"help", no_argument, nullptr, 'h'},
                                            {}};
    bool report = false;
    for (int option = 0; (option = getopt_long(argc, argv, "+h", options, nullptr)) != -1;) {
        switch (option) {
        case 'b': setenv("CUBLASX_BACKEND", optarg, 1); break;
        case 'r': report = true; break;
        case 'h': cli_help();
        default: cli_bad_usage();
        }
    }
    if (cx_read_backend_setting(&(cublasx_backend){CUBLASX_BACKEND_AUTO}))
        errx(EXIT_USAGE, "%s", cublasx_last_error());
    if (optind == argc) {
        warnx("run needs a program");
        cli_bad_usage();
    }
    put_facades_first();
    if (!report)
        become(argv + optind);
    return run_and_report(argv + optind);
}
