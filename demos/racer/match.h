/* One race: the files, the circuit, the rules and the minds. */
#ifndef RACER_MATCH_H
#define RACER_MATCH_H

#include "ai/assembly.h"
#include "ai/handicap.h"
#include "documents.h"

#include "shell/shell.h"

/* The files in data/circuits. */
#define MATCH_CIRCUITS "millpond quarry viaduct"

/* The files' own, and one that starts from `normal`. */
#define MATCH_DIFFICULTIES DOCUMENTS_DIFFICULTIES " adaptive"

typedef enum match_rules {
    MATCH_RACE,
    MATCH_TRIAL,
} match_rules;

typedef struct match_settings {
    match_rules rules;
    uint32_t circuit;    /* an index into MATCH_CIRCUITS */
    uint32_t cars, laps; /* 0 for the usual */
    game_weather weather;
    uint32_t difficulty;          /* an index into MATCH_DIFFICULTIES */
    game_tuning tuning;           /* holds only what --set overrides */
    struct view_choices *choices; /* for the view to keep from race to race; may be NULL */
} match_settings;

typedef struct racer_match {
    shell_start start;
    lam_data *data;
    lam_draft shelf; /* holds the circuit */
    game_session *game;
    assembly *minds;
    bool adapts;
    handicap field; /* at any difficulty, so that --memory loses nothing */
} racer_match;

/* Of an assembly_hands. */
const lam_table *match_controls_table(void);
shell_match_def match_functions(void);

/* The whole game, for shell_main() or a session. */
shell_game match_program(void);

#endif
