/* Barks as they are compiled, and the parts that their files share. */
#ifndef LAMINA_DECIDE_BARKS_PLAN_H
#define LAMINA_DECIDE_BARKS_PLAN_H

#include <lamina/techniques/decide/barks.h>
#include <lamina/techniques/decide/compiler.h>

/* ---- Templates ---- */

typedef enum piece_kind {
    PIECE_TEXT,
    PIECE_NUMBER,
    PIECE_NAME,
    PIECE_CHOICE, /* `within` is its first option */
    PIECE_OPTION, /* `within` is its first piece, and `next` the next option */
} piece_kind;

typedef struct bark_piece {
    piece_kind kind;
    const char *text;
    uint32_t count; /* of bytes, decimals or options */
    const lam_expression *value;
    lam_variable fact; /* of a name, or of a lone number, which is then read exactly */
    const struct bark_piece *within;
    const struct bark_piece *next;
} bark_piece;

const bark_piece *lami_template_compile(lam_compiler *compiler, const char *text, bool has_names);

/* Writes at most LAM_BARK_LENGTH bytes into zeroed `text`. */
void lami_template_fill(const lam_barks *barks, const bark_piece *first, lam_turn *turn,
                        char *text);

/* ---- The chorus ---- */

/* When a line, a situation or a whole crowd was last heard. */
typedef struct bark_record {
    uint64_t key;
    uint32_t round; /* 0 if never. For a line, the round of its pool in which it was last said */
    uint32_t tick;
    int32_t priority;
} bark_record;

/* Makes room for a key, so that speaking need not allocate. False if memory ran out. */
bool lami_chorus_enrol(lam_chorus *chorus, uint64_t key);

/* Of an enrolled key. */
bark_record *lami_chorus_record(const lam_chorus *chorus, uint64_t key);

/* ---- The plan. Times are ticks ---- */

typedef struct line_plan {
    lam_name name;
    uint64_t key;
    uint32_t cooldown;
    const bark_piece *pieces;
} line_plan;

typedef struct situation_state {
    uint32_t tick; /* at which it was last taken up or let pass */
    bool used;
    bool heard; /* its news has come since the last turn */
} situation_state;

typedef struct situation_plan {
    lam_name name;
    const char *text;
    uint64_t key;
    lam_news on; /* with no name if it needs none */
    const lam_expression *when;
    int32_t priority;
    uint32_t specificity;
    float chance;
    uint32_t cooldown, shared_cooldown;
    const line_plan *lines;
    uint32_t line_count;
    uint32_t state; /* a situation_state */
} situation_plan;

/* The speaker's last line. */
typedef struct speaker_state {
    uint32_t tick;
    uint32_t length; /* 0 if there was none */
    int32_t priority;
} speaker_state;

struct lam_barks {
    lam_barks_setup setup;
    lam_decider *decider;             /* holds what was compiled, and describes the state */
    const situation_plan *situations; /* by falling priority, then specificity */
    uint32_t situation_count;
    uint64_t key; /* of the crowd */
    float seconds, tick_seconds;
    uint32_t pause, shared_pause;
    uint32_t state; /* a speaker_state */
};

#endif
