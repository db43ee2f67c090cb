#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cublasx.h"

const cli_name cli_names[] = {
#define CX_NATIVE(result, name, parameters, call) {#name, true},
#define CX_ALIAS(name, target) {#name, true},
#define CX_NAME(name) {#name, false},
#include "expand.h"
};
const size_t cli_name_count = sizeof cli_names / sizeof *cli_names;

static const char help[] =
    "usage: cublasx COMMAND [ARGUMENT]...\n"
    "\n"
    "  info\n"
    "      Shows the GPUs, the driver, each cuBLAS found, and the backend that a program would get.\n"
    "      Exits 1 if nothing could run.\n"
    "\n"
    "  check FILE...\n"
    "      Lists the cuBLAS functions that programs or libraries import. Exits 0 if all would run without\n"
    "      NVIDIA's cuBLAS, 1 if one needs it, 2 if one cannot be read, and 3 if only running one can tell.\n"
    "\n"
    "  run [--backend auto|fastest|native|cublas] [--report] [--] PROGRAM [ARGUMENT]...\n"
    "      Runs a program on the facades. --report ends with each function called, how often and who served\n"
    "      it, on stderr. Exits as the program does, or with 126 or 127 if it cannot be started.\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "A mistake in the command line exits 2.\n";

void cli_help() {
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
}

void cli_bad_usage() {
    errx(EXIT_USAGE, "try cublasx --help");
}

void cli_read_plain_options(int argc, char **argv) {
    const int option =
        getopt_long(argc, argv, "h", (const struct option[]){{"help", no_argument, nullptr, 'h'}, {}}, nullptr);
    if (option == 'h')
        cli_help();
    if (option != -1)
        cli_bad_usage();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } commands[] = {{"info", cli_info}, {"check", cli_check}, {"run", cli_run}};
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        cli_help();
    if (strcmp(argv[1], "--version") == 0) {
        puts("cublasx " CUBLASX_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    }
    warnx("\"%s\" is not a command", argv[1]);
    cli_bad_usage();
}
