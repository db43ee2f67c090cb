#include "support/shell.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int enter_sandbox(void **) {
    const char *const settings[] = {"CUBLASX_BACKEND", "CUBLASX_LIBRARY", "CUBLASX_LOG",
                                    "CUDA_HOME",       "CUDA_PATH",       "LD_LIBRARY_PATH"};
    for (size_t i = 0; i < COUNT(settings); i++)
        unsetenv(settings[i]);
#ifdef __SANITIZE_ADDRESS__
    /* Programs built without the sanitizer load our libraries too, and need its runtime to come first. */
    Dl_info sanitizer;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "__asan_init"), &sanitizer));
    setenv("SANITIZER", sanitizer.dli_fname, 1);
#endif
    char folder[] = "/tmp/cublasx-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    return setenv("SANDBOX", folder, 1) || setenv("BUILD", BUILD_FOLDER, 1) || setenv("SOURCE", SOURCE_FOLDER, 1) ||
           chdir(folder);
}

int leave_sandbox(void **) {
    run("rm -rf \"$SANDBOX\"");
    return chdir("/");
}

const char *run_command(const char *command, int exit_code, const char *file, int line) {
    static char *output;
    static size_t room;
    setenv("COMMAND", command, 1);
    /* NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c) */
    FILE *pipe = popen("PATH=\"$BUILD/bin:$PATH\" bash -c \"$COMMAND\" 2>&1", "r");
    if (!pipe)
        err(EXIT_FAILURE, "popen");
    const char *text = getdelim(&output, &room, '\0', pipe) < 0 ? "" : output;
    const int status = pclose(pipe);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != exit_code) {
        fprintf(stderr, "%s\nended with %d, not %d, after writing:\n%s\n", command, WEXITSTATUS(status), exit_code,
                text);
        _fail(file, line);
    }
    return text;
}

void check_words(const char *text, const char *words, bool wanted, const char *file, int line) {
    if ((strstr(text, words) != nullptr) == wanted)
        return;
    fprintf(stderr, "\"%s\" is %s:\n%s\n", words, wanted ? "missing from" : "in", text);
    _fail(file, line);
}
