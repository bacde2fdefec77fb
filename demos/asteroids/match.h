/* One match: the rules, the minds, and the link that lets the minds feel the game's physics. */
#ifndef ASTEROIDS_MATCH_H
#define ASTEROIDS_MATCH_H

#include "ai/assembly.h"
#include "documents.h"

#include "shell/shell.h"

#include <lamina/addons/chipmunk.h>

typedef enum match_rules {
    MATCH_ARCADE,
    MATCH_GAUNTLET,
} match_rules;

typedef struct match_settings {
    match_rules rules;
    uint32_t difficulty;          /* an index into DOCUMENTS_DIFFICULTIES */
    game_tuning tuning;           /* holds only what --set overrides */
    struct view_profile *profile; /* passed on to the view; the match never reads it */
} match_settings;

/* What a human does in one tick. The assist can be switched in play, so it is recorded here. */
typedef struct match_controls {
    game_ship_controls ship;
    bool assist;
} match_controls;

typedef struct asteroids_match {
    shell_start start;
    const match_settings *settings;
    bool tuned; /* by an option, or by an edit during the match */
    lam_data *data;
    game_session *game;
    assembly *minds;
    game_ship_controls flown; /* in the last tick, for the lessons */
    lam_chipmunk *link;       /* NULL in the gauntlet, where nothing is solid */
} asteroids_match;

const lam_table *match_controls_table(void);
shell_match_def match_functions(void);

#endif
