/* An archetype's location definition, compiled. */
#ifndef LAMINA_LOCATION_PLAN_H
#define LAMINA_LOCATION_PLAN_H

#include <lamina/core/self.h>
#include <lamina/core/standard.h>
#include <lamina/core/team.h>

#include <lamina/base/number.h>

#include "map_state.h"
#include "site.h"

/* Eleven days, so that a time in ticks can be added to the clock without overflow. */
#define LOCATION_LONGEST_SECONDS 1e6f

typedef struct presence_plan {
    map_state *map;
    lam_stamp_shape mark;
    /* The lam_stamp that the agent has on the map, of strength 0 if none. All of it is kept, so
     * that it comes off exactly even after its definition has been edited. */
    lam_state_slot state;
} presence_plan;

/* A fact that says where: a percept, or a vector that may lie within a struct. */
typedef struct place_fact {
    lam_slot slot; /* of a percept */
    bool is_vector;
    uint32_t offset;
} place_fact;

typedef struct position_plan {
    const char *name;
    lam_points points;
    lam_places among;
    place_fact from, target;
    const lam_expression *when;
    const lam_formula *where, *score;
    float loyalty, room;
    lam_own_slot fact;
} position_plan;

typedef struct question_plan {
    lam_question def; /* with its defaults filled in, and texts that last */
    const map_state *map;
    const presence_plan *own; /* to leave out, or NULL */
    lam_own_slot fact;
    /* In place of the map. */
    const lam_trail *trail;
    lam_own_slot print;
    lam_name trigger;
    const lam_formula *formula;
    place_fact from;
} question_plan;

typedef struct laying_plan {
    lam_trail *trail;
    float strength;
} laying_plan;

typedef struct road_plan {
    const char *name;
    const lam_road *road; /* NULL for an optional one that is missing */
    lam_own_slot fact;
} road_plan;

typedef struct location_plan {
    presence_plan *presences;
    uint32_t presence_count;
    question_plan *questions;
    uint32_t question_count;

    location_site *site;
    want_plan *wants;
    uint32_t want_count;
    /* One that asks for a slot is updated in every tick. It keeps the tick at which its questions
     * are next due, which is otherwise 0. */
    lam_state_slot due_at;
    uint32_t period; /* ticks */
    object_plan object;
    trigger_plan *triggers; /* by the numbers of their names */
    uint32_t trigger_count;
    laying_plan *lays;
    uint32_t lay_count;

    position_plan *positions;
    uint32_t position_count;
    bool reserves;
    lam_state_slot asked; /* a bool: it wants its reservations made anew */

    road_plan *roads;
    uint32_t road_count;
} location_plan;

static inline bool plan_is_cast(const location_plan *plan) {
    return (plan->want_count | plan->object.offer_count | plan->trigger_count | plan->lay_count) !=
           0;
}

void lami_location_declare(lam_builder *builder, const void *definition);
void lami_location_bind(lam_builder *builder, const void *definition);
void lami_object_declare(lam_builder *builder, object_plan *plan, const lam_location_def *def);
void lami_wants_declare(lam_builder *builder, location_plan *plan, const lam_location_def *def);

/* For a list of structs that each begin with a name: a fault unless this one has its own. */
bool lami_location_is_named(lam_builder *builder, const char *kind, const void *items,
                            uint32_t index, size_t size);

/* Reads the inbox. */
void lami_wants_hear(lam_self *self);

/* Writes its facts, and looks for other offers if that is due or needed. Returns whether it must be
 * updated in the next tick. */
bool lami_want_answer(lam_self *self, const want_plan *want, bool is_due);

/* ---- Positions and formulas ---- */

enum {
    OUTLOOK_GAUGES = 5
};

/* Those that only an agent's formulas have. */
extern const lam_gauge lami_outlook_gauges[OUTLOOK_GAUGES];

void lami_positions_declare(lam_builder *builder, location_plan *plan, const lam_location_def *def);
void lami_positions_bind(lam_builder *builder, const location_plan *plan,
                         const lam_location_def *def);

/* Takes the reservations that it asked for in the last tick, and returns whether it had asked. */
bool lami_positions_collect(lam_self *self);
void lami_positions_answer(lam_self *self, bool has_collected);

/* The points that it chooses among. */
void lami_position_draw(const lam_view *agent, const position_plan *plan, const lam_draw *draw);

void lami_formula_answer(lam_self *self, const question_plan *question);

/* ---- Roads ---- */

void lami_roads_declare(lam_builder *builder, location_plan *plan, const lam_location_def *def);
void lami_road_answer(lam_self *self, const road_plan *plan);
void lami_road_draw(const lam_view *view, const road_plan *plan, const lam_draw *draw);

/* ---- Questions ---- */

void lami_trail_answer(lam_self *self, const question_plan *question);

/* A question of a map's value, with all that it takes to answer it after the agent's turn. */
typedef struct reading {
    const lam_influence *map;
    float *fact;
    lam_vec2 point;
    lam_stamp own; /* to leave out, unless its strength is 0 */
    bool is_negated;
} reading;

enum {
    MOST_READINGS = 32
};

/* Agents ask about cells all over a map, and each would wait for its own to come from memory. Those
 * whose answers nothing needs within the turn are put off, so that many are on their way at once.
 */
typedef struct backlog {
    reading readings[MOST_READINGS];
    uint32_t count;
} backlog;

/* Writes the answer to its fact, or leaves that to `later` unless it is NULL. */
void lami_location_answer(lam_self *self, const question_plan *question, backlog *later);

/* Answers all that were put off. It must be called before the update returns. */
void lami_backlog_clear(backlog *later);

void lami_location_draw(const lam_view *view, const lam_draw *draw);

static inline const presence_plan *presence_on(const location_plan *plan, const map_state *map) {
    for (uint32_t i = 0; i < plan->presence_count; i++) {
        if (plan->presences[i].map == map) {
            return &plan->presences[i];
        }
    }
    return NULL;
}

/* Where a question is asked from. */
static inline lam_vec2 question_point(const question_plan *question, const lam_body *body) {
    return lam_vec2_advance(body->position, body->velocity, question->def.ahead);
}

/* One that is too long is cut, but stays too long to be a name. */
static inline lam_word suffixed(const char *name, const char *suffix) {
    lam_word word;
    lam_format(word.text, sizeof word.text, "%s%s", name, suffix);
    return word;
}

static inline bool location_is_point(lam_vec2 point) {
    return fabsf(point.x) < LAM_MAX_LENGTH && fabsf(point.y) < LAM_MAX_LENGTH;
}

extern const lam_form lami_location_form;
extern const lam_form lami_want_form, lami_offer_form, lami_slot_form;

#endif
