/* The `cublasx` command. Each subcommand takes its own name as argv[0] and returns the exit status. */
#ifndef CUBLASX_CLI_H
#define CUBLASX_CLI_H

#include <stddef.h>

enum { EXIT_USAGE = 2 };

int cli_info(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_run(int argc, char **argv);

/* Print the help and exit: with success, or after a mistake that has already been reported. */
[[noreturn]] void cli_help();
[[noreturn]] void cli_bad_usage();

/* For a subcommand whose only option is --help. Leaves optind at the first operand. */
void cli_read_plain_options(int argc, char **argv);

/* The list of cuBLAS's names, in its own order. */
typedef struct {
    const char *name;
    bool is_ours; /* served without NVIDIA's library */
} cli_name;

extern const cli_name cli_names[];
extern const size_t cli_name_count;

#endif
