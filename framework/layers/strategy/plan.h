/* The compiled layer, and what a group keeps of each member. */
#ifndef LAMINA_LAYERS_STRATEGY_PLAN_H
#define LAMINA_LAYERS_STRATEGY_PLAN_H

#include <lamina/core/fact.h>
#include <lamina/core/target.h>
#include <lamina/layers/strategy.h>
#include <lamina/techniques/decide/parts.h>

#define STRATEGY_NAME "strategy"

/* Eleven days, so that a time in ticks can be added to the clock without overflow. */
#define LONGEST_SECONDS 1e6f

typedef struct post {
    lam_name role;
    uint32_t since;
} post;

/* Tasks renew their hold on a seat in each turn, so none outlasts an edit or a restore that drops
 * the task. A run of a task is known by a number that it draws as it starts. */
typedef struct seat {
    lam_agent agent;
    post standing;
    post part; /* in a play */
    uint32_t play;
    uint32_t command;
    uint32_t command_play; /* that the order belongs to */
    lam_name order;
    lam_name given_as; /* the role in that order */
    uint32_t number;   /* of that order, to this member */
    float urgency;
    uint32_t waiter; /* the foremost order that has found it taken in this turn */
    float waiter_urgency;
    uint32_t rests_until;
    lam_cause cause;
    uint8_t status; /* a lam_member_status */
    bool play_renewed;
    bool command_renewed;
    bool has_order; /* it has been sent one, and no withdrawal since */
    bool has_role;  /* likewise */
} seat;

typedef struct roll {
    uint32_t count;  /* of seats in use */
    uint32_t number; /* the last drawn */
} roll;

/* An expression over the facts of members, whose archetypes are not known until they join. */
typedef struct survey survey;

typedef struct role_plan {
    const char *text;
    lam_name name;
    const survey *when;
    const survey *score;
    lam_target_slot near;
    const char **archetypes;
    uint32_t archetype_count;
    uint32_t count_fact; /* offsets of floats among the facts */
    uint32_t distance_fact;
} role_plan;

typedef struct cast_plan {
    role_plan *roles;
    lam_role_need needs[LAM_MAX_ROLES];
    uint32_t count;
    float stickiness;             /* 0 for each role's default */
    uint32_t tenure;              /* in ticks */
    const struct cast_plan *next; /* of the plays' */
} cast_plan;

typedef struct token_plan {
    lam_name name;
    const lam_expression *count;
} token_plan;

typedef struct total_plan total_plan;

typedef struct strategy_plan {
    lam_decision *decision;
    lam_decision *shares;
    lam_follower *follower;
    const lam_broker *broker;
    cast_plan cast;
    const cast_plan *play_casts;
    const struct play_plan *open_play; /* whose steps are being compiled */
    token_plan *tokens;
    uint32_t token_count;
    total_plan *totals;
    uint32_t total_count;
    lam_own_slot limits;
    uint32_t respite; /* in ticks */
    uint32_t capacity;
    lam_state_slot roll;
    lam_state_slot seats;
    lam_own_slot count, ready, bodies, center, spread;
    /* What it watches of its members. */
    lam_fact listening, order_target, order_number, order_urgency, role;
} strategy_plan;

typedef struct step_plan step_plan;

typedef struct play_plan {
    const char *text;
    const lam_expression *when;
    cast_plan cast;
    step_plan *steps;
    uint32_t step_count;
    const lam_expression *abandon_when;
    uint32_t abandon_after; /* in ticks */
    uint32_t upsets;
    uint32_t run; /* the state that holds its number, 0 until it has begun */
    uint32_t state;
} play_plan;

typedef struct seating {
    seat *seats;
    uint32_t count;
} seating;

static inline seating seating_of(const lam_self *self) {
    const strategy_plan *plan = self->plan;
    const uint32_t count = ((const roll *)lam_self_state(self, plan->roll))->count;
    return (seating){lam_self_state(self, plan->seats),
                     count < plan->capacity ? count : plan->capacity};
}

static inline bool is_resting(const seat *member, uint32_t tick) {
    return tick < member->rests_until;
}

/* ---- layer.c ---- */

/* NULL in the first pass; and NULL, with a fault, in any other layer. */
strategy_plan *lami_strategy_plan(lam_compiler *compiler);

/* ---- form.c ---- */

extern const lam_form lami_strategy_layer_form;
extern const lam_form lami_command_form;
extern const lam_form lami_squad_play_form;

/* ---- members.c ---- */

void lami_members_declare(lam_builder *builder, const lam_strategy_def *def);

/* Around each turn: the first brings the seats up to date, and the second tells the members of any
 * role that has changed or order that has lapsed. */
void lami_members_open(lam_self *self);
void lami_members_close(lam_self *self);

/* Takes in a report, and returns whether a member has refused. */
bool lami_members_hear(lam_self *self, const lam_message *message);

/* Never 0. */
uint32_t lami_strategy_draw_number(const lam_self *self);

void lami_seat_clear_order(seat *member);

/* An agent's position, or the middle of a group. False if it has no body in it. */
bool lami_member_position(const lam_world *world, lam_agent member, lam_vec2 *position);

/* ---- survey.c ---- */

/* NULL for a NULL text, and after a fault. */
const survey *lami_survey_compile(lam_compiler *compiler, const char *text);

/* Stores its value for each seat, or LAM_INELIGIBLE for one that lacks a fact. NaN fails the layer.
 */
void lami_survey_run(lam_self *self, const survey *asked, float *values);

/* The cause of the first of the member's facts that it reads and that has one. */
lam_cause lami_survey_cause(const lam_self *self, const survey *asked, lam_agent member);

/* ---- cast.c ---- */

void lami_cast_compile(lam_compiler *compiler, const lam_cast_def *def, cast_plan *cast);

/* Makes a play's cast known to the layer, and checks it against the standing one. */
void lami_cast_enlist(lam_compiler *compiler, strategy_plan *layer, const lam_cast_def *def,
                      cast_plan *cast);

/* Declares the float `roles.ROLE.PART`. */
lam_variable lami_role_fact(lam_compiler *compiler, const char *role, const char *part);

/* Gives a member a role, or none, in a play. One that is in another play must get none. */
void lami_seat_cast(seat *member, lam_name role, uint32_t play, uint32_t tick);

/* Hands out a play's roles, or with a `play` of 0 the standing ones. Returns the first that is
 * short, or NULL. A play with one that is short casts nobody. */
const role_plan *lami_cast_run(lam_self *self, const cast_plan *cast, uint32_t play);
void lami_cast_publish(const lam_self *self, const cast_plan *cast, uint32_t play);

/* Facts start from zero, but a role that nobody has is at no distance from anything. */
void lami_casts_prime(const lam_self *self);

/* ---- totals.c ---- */

void lami_totals_compile(lam_compiler *compiler, const lam_strategy_def *def, strategy_plan *plan);
void lami_totals_publish(lam_self *self);

/* ---- inspect.c ---- */

void lami_strategy_draw(const lam_view *view, const lam_draw *draw);

#endif
