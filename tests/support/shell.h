/* Tests that run programs. Each gets an empty folder as its working directory, and no CUDA or cublasx settings. */
#ifndef CUBLASX_TESTS_SHELL_H
#define CUBLASX_TESTS_SHELL_H

#include "support/harness.h"

#define IN_SANDBOX(name) cmocka_unit_test_setup_teardown(name, enter_sandbox, leave_sandbox)

int enter_sandbox(void **state);
int leave_sandbox(void **state);

/* Begins a command that puts our libraries into other programs. */
#define PRELOADING "export LD_PRELOAD=$SANITIZER ASAN_OPTIONS=detect_leaks=0 LD_LIBRARY_PATH=$BUILD/emulator; "

/* Runs a shell command, in which $BUILD and $SOURCE are those trees and the built programs are on the path. It must end
 * with this exit code. Returns what it wrote to stdout and stderr, valid until the next call. */
#define run_expecting(exit_code, command) run_command(command, exit_code, __FILE__, __LINE__)
#define run(command) run_expecting(0, command)

#define assert_has(text, words) check_words(text, words, true, __FILE__, __LINE__)
#define assert_lacks(text, words) check_words(text, words, false, __FILE__, __LINE__)

const char *run_command(const char *command, int exit_code, const char *file, int line);
void check_words(const char *text, const char *words, bool wanted, const char *file, int line);

#endif
