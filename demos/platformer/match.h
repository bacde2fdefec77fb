/* One match: the files, the levels, the rules and the minds. */
#ifndef PLATFORMER_MATCH_H
#define PLATFORMER_MATCH_H

#include "ai/assembly.h"
#include "documents.h"

#include "shell/shell.h"

enum {
    MATCH_MAX_LEVELS = 3,
};

typedef struct match_settings {
    uint32_t lives;     /* 0 for the tuning's */
    game_tuning tuning; /* holds only what --set overrides */
} match_settings;

/* What a human does in one tick. The ghost can be switched in play, so it is recorded here. */
typedef struct match_controls {
    uint32_t buttons;
    bool ghost;
} match_controls;

typedef struct platformer_match {
    shell_start start;
    lam_data *data;
    lam_draft shelf; /* holds the levels */
    const game_level *levels[MATCH_MAX_LEVELS];
    uint32_t level_count;
    game_session *game;
    assembly *minds;
    game_controls controls; /* of the last tick */
} platformer_match;

const lam_table *match_controls_table(void);
shell_match_def match_functions(void);

/* The whole game, for shell_main() or a session. */
shell_game match_program(void);

#endif
