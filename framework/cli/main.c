/* The `lamina` command: finds the subcommand, and answers --help and --version. */
#include "cli.h"

#include <lamina/base/names.h>

#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
#ifdef CLI_HAS_TRIALS
    &cli_match,
#endif
#ifdef CLI_HAS_DATA
    &cli_check, &cli_graph, &cli_level,
#endif
#ifdef CLI_HAS_STUDY
    &cli_tune,
#endif
#ifdef CLI_HAS_TRIALS
    &cli_work,
#endif
    &cli_new,   &cli_fuzzy, &cli_path,  &cli_crowd, &cli_terrain, &cli_raceline, &cli_train, NULL,
};

static void print_usage(FILE *stream) {
    fputs("usage: lamina COMMAND [arguments]\n\n", stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'lamina COMMAND --help' describes one, and 'lamina --version' prints the version.\n"
          "The exit status is 0 for success, 1 for a bad file or a failed run, 2 for bad usage.\n",
          stream);
}

static bool is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int print_help(const cli_command *command) {
    printf("usage: lamina %s %s\n\n%s", command->name, command->operands, command->help);
    return CLI_DONE;
}

static const cli_command *find_command(const char *name) {
    lam_hint hint = {name};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        lam_hint_offer(&hint, (*command)->name);
    }
    cli_say("there is no command '%s'%s", name, lam_hint_text(&hint));
    print_usage(stderr);
    return NULL;
}

static int run(int count, char **arguments) {
    if (count < 1) {
        print_usage(stderr);
        return CLI_MISUSED;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        printf("lamina %d.%d.%d\n", LAM_VERSION_MAJOR, LAM_VERSION_MINOR, LAM_VERSION_PATCH);
        return CLI_DONE;
    }
    const bool wants_help = is_help(arguments[0]) || strcmp(arguments[0], "help") == 0;
    if (wants_help && count == 1) {
        print_usage(stdout);
        return CLI_DONE;
    }
    const cli_command *command = find_command(arguments[wants_help ? 1 : 0]);
    if (!command) {
        return CLI_MISUSED;
    }
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (wants_help || is_help(arguments[i])) {
            return print_help(command);
        }
    }
    return command->run(count - 1, arguments + 1);
}

int main(int count, char **arguments) {
    const int status = run(count - 1, arguments + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("cannot write to standard output");
        return CLI_FAILED;
    }
    return status;
}
