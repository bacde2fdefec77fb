/* What the subcommands of `lamina` share. */
#ifndef LAMINA_CLI_H
#define LAMINA_CLI_H

#include <lamina/base/maths.h>

/* Exit statuses. */
enum {
    CLI_DONE = 0,
    CLI_FAILED = 1, /* a bad file, or a run that failed */
    CLI_MISUSED = 2,
};

/* An option that takes a value, as `--name VALUE` or `--name=VALUE`; or else a flag. */
typedef struct cli_option {
    const char *name;   /* "--names" */
    const char **value; /* left alone unless it is given */
    bool *flag;         /* in place of `value` */
} cli_option;

typedef struct cli_command {
    const char *name;
    const char *operands; /* "FILE..." */
    const char *summary;  /* a line for the list of commands */
    const char *help;     /* what `--help` prints under the usage line */
    /* Gets what follows its name, unless that asks for help. Returns an exit status. */
    int (*run)(int count, char **arguments);
} cli_command;

/* One a file. */
extern const cli_command cli_check;
extern const cli_command cli_graph;
extern const cli_command cli_level;
extern const cli_command cli_fuzzy;
extern const cli_command cli_path;
extern const cli_command cli_crowd;
extern const cli_command cli_tune;
extern const cli_command cli_terrain;
extern const cli_command cli_raceline;
extern const cli_command cli_train;
extern const cli_command cli_match;
extern const cli_command cli_work;
extern const cli_command cli_new;

/* Takes the options out of the arguments, and returns how many operands are left at their start.
 * Returns -1, having said why, for an unknown option or one that lacks its value. */
int cli_read_options(const cli_command *command, int count, char **arguments,
                     const cli_option *options, uint32_t option_count);

/* Reads an option's value, unless `text` is NULL. Returns false, having said why, for a bad one. */
bool cli_read_count(const cli_command *command, const char *option, const char *text,
                    uint32_t least, uint32_t most, uint32_t *count);

/* Reads a cell's column and row, as in "12,7". Returns false, having said why, for anything else.
 */
bool cli_read_point(const cli_command *command, const char *option, const char *text,
                    lam_vec2 *point);

enum {
    CLI_NUMBER_LENGTH = 64 /* bytes: any float, with up to 20 decimals */
};

/* As "%.*f" but many times quicker, and never "-0". Returns the end, and writes no zero byte. */
char *cli_put_number(char *text, double value, int decimals);

/* Each writes a line to standard error. cli_misuse() adds the usage, and returns CLI_MISUSED. */
void cli_say(const char *format, ...) LAM_PRINTF(1, 2);
int cli_misuse(const cli_command *command, const char *format, ...) LAM_PRINTF(2, 3);

#endif
