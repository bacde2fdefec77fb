/* Barks: short lines chosen by situation and mood. The most specific situation that matches wins,
 * its lines come round without repeats, and cooldowns keep a crowd from speaking at once.
 *
 *     const lam_bark_line_def calls[] = {{"[Hey|Oi]! Stop there!"},
 *                                        {"{guards} of us, one of you."}};
 *     const lam_bark_situation_def spotted = {"spotted", calls, 2,
 *                                             .when = "gap < 8 and fear < 0.5"};
 *     lam_chorus *chorus = lam_chorus_create(NULL, &error);
 *     lam_barks *barks = lam_barks_create(&(lam_barks_def){&spotted, 1},
 *                                         &(lam_barks_setup){chorus, &guard_table}, &error);
 *     void *state = calloc(1, lam_barks_state(barks)->size);   // one for each speaker
 *
 *     lam_bark bark;
 *     if (lam_barks_say(barks, &(lam_turn){&bob, state, tick, &dice}, &bark)) {
 *         puts(bark.text);
 *     }
 *
 * In a world, use the action "bark" (layers/behavior/bark.h). docs/barks.md has the rules in full.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_BARKS_H
#define LAMINA_TECHNIQUES_DECIDE_BARKS_H

#include <lamina/base/archive.h>
#include <lamina/techniques/decide/task.h>

enum {
    LAM_BARK_LENGTH = 159, /* bytes in a line as it is said */
    LAM_MAX_BARK_SITUATIONS = 255,
    LAM_MAX_BARK_LINES = 255, /* of one situation */
};

typedef struct lam_bark_line_def {
    /* A template: "[a|b]" is one of its alternatives, "{coins}" or "{speed * 3.6:1}" the value of
     * an expression with so many decimals, and a backslash makes the next character plain. */
    const char *text;
    float cooldown; /* seconds before anyone in the crowd says it again; its situation's */
} lam_bark_line_def;

typedef struct lam_bark_situation_def {
    const char *name;
    const lam_bark_line_def *lines;
    uint32_t line_count;
    const char *on;   /* news that it needs in this turn; none */
    const char *when; /* a condition; always */
    /* Outranks specificity, and cuts through the pauses after a line of lower priority. */
    int32_t priority;
    float chance;   /* that a match is taken up; 1. One that is not still starts `cooldown` */
    float cooldown; /* seconds before this speaker takes it up again */
    float shared_cooldown; /* and before anyone in the crowd takes up one of this name */
    float line_cooldown;   /* of the lines that give none */
} lam_bark_situation_def;

typedef struct lam_barks_def {
    const lam_bark_situation_def *situations;
    uint32_t situation_count;
    float seconds;      /* for which a line lasts; the time to read it */
    float pause;        /* seconds of silence from a speaker once its line has ended; 2 */
    float shared_pause; /* from the crowd once a line has begun; 1.5 */
    const char *crowd;  /* speakers with the same name here share pauses, cooldowns and pools; "" */
} lam_barks_def;

LAM_API const lam_form *lam_barks_form(void);

/* A line as it is said. */
typedef struct lam_bark {
    lam_name situation;
    lam_name line; /* lam_name_of() its template: a key for a recording or a translation */
    uint32_t tick;
    float seconds;
    char text[LAM_BARK_LENGTH + 1]; /* UTF-8 */
} lam_bark;

LAM_API const lam_table *lam_bark_table(void);

/* ---- What speakers remember together ---- */

typedef struct lam_chorus lam_chorus;

/* `allocator` may be NULL. */
LAM_API lam_chorus *lam_chorus_create(const lam_allocator *allocator, lam_error *error);
LAM_API void lam_chorus_destroy(lam_chorus *chorus);

/* Hashes, saves or loads it. Lines are known by their templates, so a save survives an edit. */
LAM_API void lam_chorus_transfer(lam_chorus *chorus, lam_archive *archive);

/* ---- Speaking ---- */

typedef struct lam_barks lam_barks;

/* But for the first and the last two, as in lam_decider_def. */
typedef struct lam_barks_setup {
    lam_chorus *chorus; /* it must outlive the barks */
    const lam_table *facts;
    float tick_rate;
    lam_allocator allocator;
    lam_draft *draft;
    const struct lam_decider_host *host;
    /* The text behind a LAM_NAME fact. Needed if a template has one. */
    const char *(*name_text)(void *user, lam_name name);
    void *user;
} lam_barks_setup;

LAM_API lam_barks *lam_barks_create(const lam_barks_def *def, const lam_barks_setup *setup,
                                    lam_error *error);
LAM_API void lam_barks_destroy(lam_barks *barks);

/* Describes a speaker's state, which starts as zeros. */
LAM_API const lam_table *lam_barks_state(const lam_barks *barks);

/* One speaker's turn: true, with `bark` filled in, if it speaks. The turn needs `random`, and fails
 * if a template's value is NaN or infinite. It allocates nothing, and changes the chorus. */
LAM_API bool lam_barks_say(const lam_barks *barks, lam_turn *turn, lam_bark *bark);

/* The same in its steps, for many threads. Any number may hear and propose at once, each for its
 * own speakers. Then one thread offers the proposals to the chorus, which admits each unless an
 * earlier one has spoilt it, and the speakers note those that were admitted. */
LAM_API void lam_barks_hear(const lam_barks *barks, void *state, const lam_news *news);
LAM_API bool lam_barks_propose(const lam_barks *barks, lam_turn *turn, lam_bark *bark);
LAM_API bool lam_barks_admit(const lam_barks *barks, const lam_bark *bark);
LAM_API void lam_barks_note(const lam_barks *barks, void *state, const lam_bark *bark);

#endif
