/* What the Connect Four program does. */
#ifndef CONNECT4_COMMANDS_H
#define CONNECT4_COMMANDS_H

#include "rules.h"

#include <stdio.h>

enum {
    LINE_SIZE = 256
};

typedef struct console {
    FILE *input;
    FILE *output;
    FILE *errors;
} console;

typedef struct options {
    uint64_t steps; /* for one position; 0 for the default */
    bool shows_line;
    bool plays;
    bool goes_second;
    bool wants_help;
} options;

/* The whole program, given its arguments after its name. Each of these returns an exit status. */
int connect4_run(const char *const *arguments, int count, const console *streams);

/* With no files it reads the input. */
int connect4_solve(const options *chosen, const char *const *files, int count,
                   const console *streams);
int connect4_play(const options *chosen, const console *streams);

/* A line without its comment, its ending, a byte order mark, or the blanks around it. */
typedef struct text_line {
    char text[LINE_SIZE];
    bool is_too_long;
    bool is_binary;
} text_line;

/* Returns false at the end of the file. */
bool read_line(FILE *file, text_line *line);

#endif
