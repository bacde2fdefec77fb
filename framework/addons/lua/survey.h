/* What a script uses, found from its words without running it. An archetype binds these names as it
 * compiles, and a misspelt one is a fault then rather than in the middle of a game. */
#ifndef LAMINA_ADDONS_LUA_SURVEY_H
#define LAMINA_ADDONS_LUA_SURVEY_H

#include "source.h"

/* The globals that need an agent, by who may use them. */
#define LAMI_WORDS_OF_ALL "args facts self steering wait wait_until world"
#define LAMI_WORDS_OF_DOERS "act aim animate finally move post receive signals"
#define LAMI_WORDS_OF_TASKS "go_to run running start stop"
#define LAMI_WORDS_OF_AGENTS LAMI_WORDS_OF_ALL " " LAMI_WORDS_OF_DOERS " " LAMI_WORDS_OF_TASKS

#define LAMI_FIELDS_OF_SELF                                                                        \
    "agent degree group heading position radius restarted seconds spin target team tick "          \
    "tick_seconds time velocity"

#define LAMI_WAYS_OF_STEERING                                                                      \
    "align arrive avoid_obstacles avoid_walls between cohere contain cover dither ease evade "     \
    "flee "                                                                                        \
    "flock follow follow_lane heed match_speed orbit prioritize pursue queue seek separate "       \
    "settle "                                                                                      \
    "sum top_speed wander"

/* In the order of lam_goal_kind, from 1. */
#define LAMI_GOALS "stop seek flee arrive pursue evade intercept wander travel dodge"

/* A use of one of the agent's globals. Its texts are marked in the draft. */
typedef struct lami_mention {
    const char *word;
    const char *name; /* the "a.b" of `word.a.b`, or the text of `word("a")`; or NULL */
    lam_place place;
    bool assigned;
    bool tested; /* as a truth */
    bool unsure; /* the script has a variable of that name too */
    bool listed; /* counted with `#`, or gone through with `ipairs` */
    struct lami_mention *next;
} lami_mention;

typedef struct lami_word {
    const char *text;
    bool quoted; /* somewhere it is a text, and not only a field */
    struct lami_word *next;
} lami_word;

/* It lives in the draft's memory. */
typedef struct lami_survey {
    lam_draft *draft;
    lam_place origin; /* of the text */
    bool unplaced;    /* the draft's faults will be shown without their places */
    const char *call; /* only what this function can reach is surveyed; all */

    lami_mention *mentions; /* in order, each once */
    lami_word *words;
    uint32_t word_count;
    uint32_t line;        /* where `call` is defined, or 1 */
    bool only_defines;    /* it has functions, and nothing else that could call them */
    bool returns_table;   /* at its top level */
    uint64_t fingerprint; /* of the text, however it was saved */
} lami_survey;

/* Reads, compiles and surveys a text. Start from the survey's first four members. Returns the
 * chunk's reference in the registry, or 0 if it does not compile. Faults go to the draft. The
 * source must be released. */
int lami_survey_load(lami_survey *survey, lami_sandbox *sandbox, lami_source *source,
                     const lam_file *file, lami_chunk_kind kind);

/* The first use of a word, or NULL. */
const lami_mention *lami_survey_find(const lami_survey *survey, const char *word);

void lami_survey_fault(const lami_survey *survey, lam_place place, lam_status status,
                       const char *format, ...) LAM_PRINTF(4, 5);

/* ---- For the survey's own parts ---- */

/* The tables that a survey keeps on Lua's stack. */
enum {
    LAMI_BUILTINS = 1,
    LAMI_DEFINED, /* each name that the script binds: true if as a function, and otherwise false */
    LAMI_SEEN,
};

/* Fills in LAMI_DEFINED, and reports the names that nothing defines. */
void lami_survey_names(lua_State *lua, lami_survey *survey, const lami_source *source);

/* Warns of each comma between digits that cannot well be meant to part two values. */
void lami_survey_commas(const lami_survey *survey, const lami_source *source);

/* For each lexeme, whether the run can never come to it. NULL if out of memory. */
const bool *lami_survey_reach(lua_State *lua, lami_survey *survey, const lami_source *source);

/* Whether the lexeme is a variable's name, rather than a field's, a key's or a label's. */
bool lami_source_is_variable(const lami_source *source, const lami_lexeme *lexeme);

/* Whether what ends here is assigned to, alone or as in `a, b.c[1] = ...`. */
bool lami_source_is_assigned(const lami_source *source, const lami_lexeme *last);

static inline lam_place lami_survey_place(const lami_survey *survey, const lami_lexeme *lexeme) {
    return lami_place_within(survey->origin, lexeme->line, lexeme->column);
}

#endif
