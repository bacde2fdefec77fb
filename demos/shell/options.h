/* The command line. */
#ifndef DEMOS_SHELL_OPTIONS_H
#define DEMOS_SHELL_OPTIONS_H

#include "file.h"
#include "shell.h"

enum {
    SHELL_EXIT_FAILED = 1,
    SHELL_EXIT_USAGE = 2,
    SHELL_MAX_TUNING = 512, /* values */
    SHELL_NUMBERS_LENGTH = 8192,
};

/* All that a match starts from. */
typedef struct shell_recipe {
    uint64_t seed;
    char brain[SHELL_PATH_LENGTH];  /* one of the game's own names, or a path */
    char folder[SHELL_PATH_LENGTH]; /* of the data files; "" for the game's own */
    char level[SHELL_PATH_LENGTH];  /* "" for none */
    void *settings;
    bool overridden[SHELL_MAX_TUNING];  /* for each tuning value */
    char numbers[SHELL_NUMBERS_LENGTH]; /* of archetypes: a line of KEY=VALUE for each */
    bool rechosen;     /* or reseeded, so it may need files that the last match's edition lacks */
    lam_writer memory; /* the bytes of --memory. Like the settings, they are the options' own */
} shell_recipe;

typedef enum shell_task {
    SHELL_TASK_PLAY,
    SHELL_TASK_HELP,
    SHELL_TASK_VERSION,
    SHELL_TASK_DESCRIBE,
    SHELL_TASK_GRAPH,
    SHELL_TASK_NAMES,
} shell_task;

/* A --why or a --why-not. */
typedef struct shell_question {
    lam_word agent;
    uint32_t tick;
    const char *choice; /* that is not running; NULL for --why */
} shell_question;

/* The texts lie in the arguments. */
typedef struct shell_options {
    shell_task task;
    shell_recipe recipe;
    bool seed_given, brain_given;
    bool human;     /* starts in the seat */
    double seconds; /* negative if not given */
    double pace;    /* times real time; 0 if not given */
    const char *nats, *channel;
    uint32_t threads;
    uint32_t width, height;
    bool headless, json, overlay, watch, fullscreen, mute;
    const char *record, *replay, *save, *load, *trace, *screenshot, *memory;
    const char *lessons;
    shell_course course;
    const char *inspect;  /* AGENT:PAGE, of which either may be left out; NULL if not given */
    const char **without; /* each a list of layers */
    uint32_t without_count;
    const char *tuning;
    const char **overrides; /* each NAME=VALUE */
    uint32_t override_count;
    const char *log, *profile;
    const char **filters, **breaks;
    uint32_t filter_count, break_count;
    bool warnings;
    shell_question *questions;
    uint32_t question_count;
} shell_options;

/* LAM_INVALID is bad usage. Release the options whether or not they were read. */
lam_status shell_options_read(shell_options *options, const shell_game *game, int count,
                              char *const *arguments, lam_error *error);
void shell_options_release(shell_options *options);

/* The last step of reading. `shaping` is an option given that a recording also decides, or "". */
lam_status shell_options_check(const shell_options *options, const char *shaping, lam_error *error);

/* One of log.h's options that was given, as "--log", or NULL. */
const char *shell_options_monitor(const shell_options *options);

/* Applies every --set to the recipe's settings, as is needed again after reading a recording. */
lam_status shell_options_override(shell_options *options, const shell_game *game, lam_error *error);

/* Whether it is one of the game's brains or, if the game has data files, a path. `hint` may be
 * NULL. */
bool shell_brain_is_known(const shell_game *game, const char *name, lam_hint *hint);

/* The options that every game has. */
typedef struct shell_option {
    const char *name;
    const char *value; /* how --help shows it; NULL if it takes none */
    const char *help;  /* NULL leaves it out of --help */
} shell_option;

/* From 0 until NULL. */
const shell_option *shell_common_option(uint32_t index);

void shell_print_usage(const shell_game *game);

#endif
