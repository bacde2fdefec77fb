/* What the far end holds during a campaign, and the raising of its staff from the files. */
#ifndef RTS_REMOTE_QUARTERS_H
#define RTS_REMOTE_QUARTERS_H

#include "headquarters.h"
#include "protocol.h"

/* What a roll says of the game, with its names as text, since they outlive a world. */
typedef struct commission {
    protocol_roll roll;
    lam_word brain, difficulty;
} commission;

typedef struct headquarters {
    const headquarters_def *def;
    liaison_presence presence; /* it outlives each campaign, as all that follows does not */

    lam_draft shelf; /* holds the level */
    lam_data *data;
    staff office;
    protocol_topics topics;
    lam_bridge *bridge;

    commission terms;
    protocol_roll newest; /* that has arrived, though the world may not have been told yet */
    bool has_news, has_other_rules;
    bool is_void;           /* a roll has come that is of another match, or of an earlier tick */
    bool has_dossier;       /* so the last briefing is complete */
    bool is_in_step;        /* at the last roll, its ledger was the game's */
    uint32_t ready;         /* the tick from which its strategy has thought about all that; or 0 */
    bool was_heeded;        /* its token has been on the roll */
    uint32_t joined, asked; /* the ticks of its first word to the game, and of its last request */
    lam_writer pages;
} headquarters;

static inline lam_status world_failure(const lam_world *world, lam_error *error) {
    *error = *lam_world_error(world);
    return error->status;
}

/* The first comes before the second, which makes the staff's world. Both go by `terms`. */
lam_status quarters_read_rules_and_map(headquarters *self, lam_error *error);
lam_status quarters_appoint(headquarters *self, lam_error *error);

/* Releases all but `def` and `presence`, however far it has got. */
void quarters_dismiss(headquarters *self);

const char *quarters_brain_of(const headquarters *self);

#endif
