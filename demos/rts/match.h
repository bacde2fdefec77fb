/* One match: the files, the level, the rules, and each side's minds. */
#ifndef RTS_MATCH_H
#define RTS_MATCH_H

#include "ai/assembly.h"
#include "ai/staff/staff.h"
#include "documents.h"
#include "remote/remote.h"

#include "shell/shell.h"

#define MATCH_GENERALS "layered bull fox owl"
#define MATCH_OPPONENTS MATCH_GENERALS " " STAFF_SPARRING
#define MATCH_DIFFICULTIES "easy normal hard"
#define MATCH_REMOTES "none player opponent"
#define MATCH_OWN_LEVEL "maps/two-fords.tmx"

typedef enum match_difficulty {
    MATCH_EASY,
    MATCH_NORMAL,
    MATCH_HARD, /* as the player's own general always is */
} match_difficulty;

typedef struct match_settings {
    uint32_t opponent;   /* an index into MATCH_OPPONENTS */
    uint32_t difficulty; /* the opponent's */
    uint32_t side;       /* the player's start */
    game_tuning tuning;  /* holds only what --set overrides */
    uint32_t remote;     /* 0, or 1 more than the side whose general is in another process */
} match_settings;

typedef struct match_side {
    assembly *minds;
    lam_data *data;
} match_side;

/* A human's controls are one game_commands. */
typedef struct rts_match {
    shell_start start;
    lam_word opponent;
    lam_draft shelf; /* holds the level */
    const game_level *level;
    game_session *game;
    match_side sides[GAME_SIDES]; /* the first one's set watches every file */
    game_controls controls;       /* of the last tick */
    lam_error trouble;            /* of a reload, which fails the next tick */
    remote_envoy *envoy;          /* NULL unless a general is in another process */
} rts_match;

shell_match_def match_functions(void);
shell_link_def match_link(void);

/* Its `recall` and `remember`, from memory.c. */
lam_status match_recall(void *match, const void *bytes, size_t size, lam_error *error);
lam_status match_remember(const void *match, lam_writer *bytes, lam_error *error);

/* The whole game, for shell_main() or a session. */
shell_game match_program(void);

#endif
