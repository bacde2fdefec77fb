/* The command line. */
#include "commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: connect4 [--line] [--steps N] [FILE...]\n"
    "       connect4 --play [--second] [--steps N]\n"
    "\n"
    "Solves each line of the files, or of standard input, and prints \"moves score\".\n"
    "A line is the columns played, 1 to 7, as in 4453, and may go on with a score to check.\n"
    "The score is for the side to move: 0 for a draw, else 22 less the winner's stones,\n"
    "negative for a loss. Positions with few stones can take minutes.\n"
    "\n"
    "  --line     add the best play to the end of the game, after a #\n"
    "  --steps N  look at N positions at most for each line or move\n"
    "  --play     play against it\n"
    "  --second   let it move first\n";

static bool read_steps(const char *text, uint64_t *steps) {
    char *end;
    errno = 0;
    *steps = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && !*end && errno == 0 && *steps > 0;
}

/* Sorts the arguments into options and files. Returns false on bad usage. */
static bool read_arguments(const char *const *arguments, int count, options *chosen,
                           const char **files, int *file_count, FILE *errors) {
    for (int index = 0; index < count; index++) {
        const char *argument = arguments[index];
        if (argument[0] != '-' || !argument[1]) {
            files[(*file_count)++] = argument;
        } else if (strcmp(argument, "--help") == 0) {
            chosen->wants_help = true;
        } else if (strcmp(argument, "--line") == 0) {
            chosen->shows_line = true;
        } else if (strcmp(argument, "--play") == 0) {
            chosen->plays = true;
        } else if (strcmp(argument, "--second") == 0) {
            chosen->goes_second = true;
        } else if (strcmp(argument, "--steps") != 0) {
            fprintf(errors, "connect4: there is no option %s; see --help\n", argument);
            return false;
        } else if (++index == count || !read_steps(arguments[index], &chosen->steps)) {
            fputs("connect4: --steps needs a whole number above 0\n", errors);
            return false;
        }
    }
    if (chosen->plays && (*file_count > 0 || chosen->shows_line)) {
        fputs("connect4: --play takes no files and no --line\n", errors);
        return false;
    }
    if (chosen->goes_second && !chosen->plays) {
        fputs("connect4: --second needs --play\n", errors);
        return false;
    }
    return true;
}

int connect4_run(const char *const *arguments, int count, const console *streams) {
    const char **files = calloc((size_t)count + 1, sizeof *files);
    if (!files) {
        fputs("connect4: out of memory\n", streams->errors);
        return 1;
    }
    options chosen = {0};
    int file_count = 0;
    int status = 0;
    if (!read_arguments(arguments, count, &chosen, files, &file_count, streams->errors)) {
        status = 2;
    } else if (chosen.wants_help) {
        fputs(usage, streams->output);
    } else if (chosen.plays) {
        status = connect4_play(&chosen, streams);
    } else {
        status = connect4_solve(&chosen, files, file_count, streams);
    }
    free(files);
    if (fflush(streams->output) != 0 || ferror(streams->output)) {
        fputs("connect4: the output could not be written\n", streams->errors);
        return 1;
    }
    return status;
}
