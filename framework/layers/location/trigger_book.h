/* Trigger regions, and who is in them. */
#ifndef LAMINA_LOCATION_TRIGGER_BOOK_H
#define LAMINA_LOCATION_TRIGGER_BOOK_H

#include "list.h"

#include <lamina/base/archive.h>
#include <lamina/core/layer.h>
#include <lamina/layers/location/triggers.h>

struct location_site;

/* A lam_trigger_def, compiled. A box has four corners, and a circle none. */
typedef struct trigger_plan {
    lam_name name;
    lam_vec2 center;
    float radius;
    uint32_t corner_count;
    lam_vec2 corners[LAM_MAX_TRIGGER_CORNERS];
    uint32_t team;
    bool touch, turns, once, each;
    uint32_t cooldown; /* ticks */
    uint32_t tells;
    uint64_t id;

    /* These follow from the rest, and are not saved. */
    lam_tags tags;
    lam_vec2 middle; /* of a circle round the shape, from `center` */
    float reach;     /* and its radius */
} trigger_plan;

typedef struct placed_trigger {
    uint32_t number; /* its handle's */
    trigger_plan plan;
    lam_word name, tags; /* as texts, which another world can read */
} placed_trigger;

/* Tells any trigger from the others. */
typedef struct trigger_key {
    lam_agent carrier;
    uint32_t number; /* of its handle; or if it is carried, of its name */
} trigger_key;

/* A trigger where it is in this tick. */
typedef struct zone {
    trigger_key key;
    const trigger_plan *plan;
    lam_vec2 center, turn;
    lam_vec2 step; /* of its carrier, since the last tick */
    uint32_t ready_at;
    uint32_t inside; /* bodies */
} zone;

/* A body that is in a trigger, or may not yet set it off again. It has all that is needed to tell
 * of its leaving, when the body or the trigger is gone. */
typedef struct stay {
    lam_agent agent;
    trigger_key key;
    lam_name name;
    uint64_t id, agent_id;
    lam_vec2 position;
    uint32_t tells;
    uint32_t ready_at;
    bool inside, told;
} stay;

/* A trigger that nobody may yet set off again. */
typedef struct trigger_rest {
    trigger_key key;
    uint32_t ready_at;
} trigger_rest;

/* What one body's move had to do with one zone. */
typedef struct brush {
    uint32_t agent, zone; /* indices */
    float along;          /* how far the zone lies along the move */
    bool ends_inside;
    bool is_spent; /* it was the body's way out */
} brush;

typedef LIST(stay) stay_list;

typedef struct trigger_book {
    lam_topic entered, left, crossing;

    /* State. */
    LIST(placed_trigger) placed; /* by number */
    uint32_t last_number;
    stay_list stays; /* by agent index */
    LIST(trigger_rest) rests;
    bool lacks_tags; /* since it was loaded */

    /* Within a tick. */
    LIST(zone) zones; /* the game's by number, then the carried by agent index and name */
    LIST(brush) brushes;
    stay_list next_stays;
    lam_spatial *index;
    lam_tags tags; /* that any zone looks for */
    bool takes_all;
    bool is_ready; /* false in a tick in which memory ran out */
} trigger_book;

/* ---- trigger_shape.c ---- */

/* Leaves `tags` alone. A fault is `about` the member that it points to. */
lam_status lami_trigger_compile(const lam_world *world, const lam_trigger_def *def, bool is_carried,
                                trigger_plan *plan, const void **about, lam_error *error);

/* Fills in `middle` and `reach`. */
void lami_trigger_bound(trigger_plan *plan);

typedef enum trigger_contact {
    TRIGGER_MISSED,
    TRIGGER_CROSSED,
    TRIGGER_HOLDS,
} trigger_contact;

/* Of a body that has come from `from`. */
trigger_contact lami_zone_contact(const zone *area, const lam_plane *plane, const lam_body *body,
                                  lam_vec2 from);

zone lami_zone_of(const trigger_plan *plan, const lam_body *carrier);
void lami_zone_draw(const zone *area, const char *name, const lam_draw *draw);

/* ---- triggers.c ---- */

lam_status lami_book_attach(trigger_book *book, lam_world *world);
void lami_book_transfer(trigger_book *book, const lam_allocator *allocator, lam_archive *archive);

/* Turns the tags of loaded triggers into this world's bits. False on failure. */
bool lami_book_find_tags(trigger_book *book, lam_world *world);

/* ---- crossings.c ---- */

/* False, with no state changed, if memory ran out. */
bool lami_book_run(struct location_site *site);

/* In the trigger of that name that the agent carries, or else in all of that name. */
uint32_t lami_book_count(const trigger_book *book, lam_agent agent, lam_name name);

bool lami_book_holds(const trigger_book *book, lam_agent agent, lam_name name);

static inline bool book_follows(const trigger_book *book, const lam_body *body) {
    return book->takes_all || (book->tags & body->tags) != 0;
}

#endif
