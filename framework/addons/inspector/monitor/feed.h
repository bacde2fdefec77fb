/* A world's decisions, messages and failures as one stream, in the order that they happen. */
#ifndef LAMINA_INSPECTOR_MONITOR_FEED_H
#define LAMINA_INSPECTOR_MONITOR_FEED_H

#include "store.h"

#include <lamina/addons/inspector/words.h>
#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/cause.h>
#include <lamina/core/tap.h>

#include <string.h>

typedef enum lami_happening_kind {
    LAMI_HAPPENED_BEGIN,
    LAMI_HAPPENED_END,
    LAMI_HAPPENED_MESSAGE,
    LAMI_HAPPENED_FAILURE,
} lami_happening_kind;

/* An agent, and enough to name it once it is gone. */
typedef struct lami_party {
    lam_agent agent;
    const char *archetype; /* NULL if that is not known */
    uint64_t id;
} lami_party;

/* Good for the call. */
typedef struct lami_happening {
    lami_happening_kind kind;
    uint32_t tick;
    lami_party party; /* who decided, sent or failed */
    const char *layer;
    const char *name;               /* what was decided, or a payload's first name, or "" */
    const lam_cause_info *decision; /* of the first two kinds */
    const lam_delivery *delivery;   /* of a message */
    const char *topic;
    const char *why; /* of a failure */
} lami_happening;

/* Start from `{hear, user}`. It must not move while it is attached. */
typedef struct lami_feed {
    void (*hear)(void *user, const lami_happening *happening);
    void *user;
    lam_inspected inspected; /* its `world` is NULL while there is none */
    lam_tap tap;
    lam_cause_cursor cursor;
    uint32_t tick;  /* when the cursor last moved */
    bool restarted; /* at that tick, and no later one has begun */
} lami_feed;

lam_status lami_feed_attach(lami_feed *feed, const lam_inspected *inspected, lam_error *error);

/* What has happened so far is no news, and the world may yet be restored to this tick. */
void lami_feed_restart(lami_feed *feed);

/* Messages and failures come by themselves. This passes on the decisions made since the last. */
void lami_feed_drain(lami_feed *feed);

/* Takes a tap off one world and puts it on another. Either may be NULL. A failure changes nothing.
 */
lam_status lami_tap_move(const lam_tap *tap, lam_world *from, lam_world *to, lam_error *error);

lami_party lami_party_of(const lam_world *world, lam_agent agent);

/* Appends its name; "the game" for a null one. */
void lami_party_write(const lam_inspected *inspected, const lami_party *party, lam_writer *text);

/* Appends one link of a chain, as lam_why() words it. */
void lami_link_write(const lam_inspected *inspected, const lam_cause_info *link, lam_writer *text);

/* As in a bark. */
static inline bool lami_field_is_text(const lam_field *field) {
    return field->type == LAM_UINT8 && field->size > 1 && strcmp(field->name, "text") == 0;
}

static inline bool lami_is_unheard(const lam_delivery *delivery) {
    return delivery->recipients == 0 && !delivery->reached_game;
}

/* Asks of the agent, and for a message then of its addressee and each recipient. Returns the first
 * that passes, or a null one. */
lami_party lami_happening_find(const lam_world *world, const lami_happening *happening,
                               bool (*passes)(void *user, const lami_party *party), void *user);

/* For a lam_receipt_outcome; NULL for any other number. */
const char *lami_outcome_word(uint32_t outcome);

#endif
