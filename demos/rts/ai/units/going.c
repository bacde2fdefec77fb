/* The actions of getting somewhere and staying there: `go_as_told`, `stand_firm`, `keep_post` and
 * `rescue`. */
#include "corps.h"

/* Tiles. */
static const float THERE = 0.3f;
static const float SPREADING = 4; /* beyond the party's area, each turns to its own spot */
static const float STRIDE = 1.5f;
static const float NEAR_ENOUGH = 3;
static const float STRAYED = 2.5f;
static const float BACK = 0.6f;
static const float RESCUE_LEASH = 20;

/* Seconds for which it may fail to gain a stride. */
static const float JOSTLING = 1.5f; /* among those who are there already */
static const float WAITING = 4;     /* in the ranks, before it goes on alone */

typedef struct march_state {
    lam_vec2 mark; /* where it last gained a stride */
    float marked;  /* and when, in the action's seconds */
    bool alone;
    bool spread; /* for good, since the way to its spot may lead back out */
    unit_berth berth;
} march_state;

static const lam_field march_fields[] = {
    LAM_FIELD(march_state, mark, LAM_VEC2),
    LAM_FIELD(march_state, marked, LAM_FLOAT),
    LAM_FIELD(march_state, alone, LAM_BOOL),
    LAM_FIELD(march_state, spread, LAM_BOOL),
    LAM_FIELD_STRUCT(march_state, berth, &unit_berth_table),
};
static const lam_table march_table = LAM_TABLE(march_state, march_fields);

/* Its slot shows through, as it writes no goal. New orders do not prolong its wait. */
static lam_result keep_ranks(lam_self *self, const lam_activity *activity, const unit *me,
                             float halted) {
    const corps_squad *squad = squad_of(me->all, &me->member->order);
    if (squad && squad->halted && (unit_has_arrived(self, activity) || halted > WAITING)) {
        return LAM_RESULT_SUCCEEDED;
    }
    ((march_state *)activity->state)->alone = lam_max(halted, unit_stalled(me)) > WAITING;
    return LAM_RESULT_RUNNING;
}

static lam_result go_alone(lam_self *self, const lam_activity *activity, const unit *me,
                           float halted) {
    const corps_member *member = me->member;
    const float beyond = corps_distance(me->thing->position, member->goal) - member->area;
    march_state *state = activity->state;
    state->spread = state->spread || beyond <= SPREADING;
    const lam_vec2 place = state->spread ? activity->target.position : member->goal;
    unit_do(self, activity, (corps_deed){.stance = unit_walk(self, activity, place)});
    /* An order that is given again, or interrupted, starts `halted` afresh. */
    const bool is_held = halted > JOSTLING || unit_stalled(me) > WAITING;
    if (corps_distance(me->thing->position, member->spot) < THERE ||
        unit_has_arrived(self, activity) || (beyond < NEAR_ENOUGH && is_held)) {
        return LAM_RESULT_SUCCEEDED;
    }
    const bool is_at_end = unit_finds_no_way(self, activity) && halted > JOSTLING;
    const bool is_shut_in = unit_stalled(me) > WAITING && !ground_connects(me, member->goal);
    if (member->breach != 0 || !(is_at_end || is_shut_in)) {
        return LAM_RESULT_RUNNING;
    }
    /* Sent into a wood or a house, it has done well to come as near as it can. */
    return beyond < NEAR_ENOUGH || !ground_is_open(me->all, member->order.position)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_FAILED;
}

static lam_result go_as_told(lam_self *self, const lam_activity *activity) {
    march_state *state = activity->state;
    unit me;
    if (!unit_acting(self, activity, &me) || !corps_is_move(me.member->order.verb)) {
        return LAM_RESULT_FAILED;
    }
    if (corps_distance(state->mark, me.thing->position) > STRIDE) {
        state->mark = me.thing->position;
        state->marked = activity->seconds;
    }
    const game_thing *barrier = corps_thing(me.all, me.member->breach);
    if (barrier &&
        unit_keep_berth(&me, &state->berth, barrier->id,
                        &(ground_wish){&me.all->kinds[barrier->kind], barrier->position})) {
        unit_do(self, activity,
                (corps_deed){.stance = unit_walk(self, activity, state->berth.place)});
        return LAM_RESULT_RUNNING;
    }
    const float halted = activity->seconds - state->marked;
    return me.member->in_ranks && !state->alone ? keep_ranks(self, activity, &me, halted)
                                                : go_alone(self, activity, &me, halted);
}

static lam_result stand_firm(lam_self *self, const lam_activity *activity) {
    unit_stop(self, activity);
    unit_do(self, activity, (corps_deed){.stance = CORPS_FIRM});
    return LAM_RESULT_RUNNING;
}

typedef struct post_state {
    lam_vec2 post;
    bool returning;
} post_state;

static const lam_field post_fields[] = {
    LAM_FIELD(post_state, post, LAM_VEC2),
    LAM_FIELD(post_state, returning, LAM_BOOL),
};
static const lam_table post_table = LAM_TABLE(post_state, post_fields);

static lam_result keep_post(lam_self *self, const lam_activity *activity) {
    post_state *state = activity->state;
    unit me;
    if (!unit_acting(self, activity, &me)) {
        return LAM_RESULT_FAILED;
    }
    const float distance = corps_distance(me.thing->position, me.member->post);
    const bool is_moved = corps_distance(state->post, me.member->post) > 0;
    state->post = me.member->post;
    state->returning = distance > BACK && (is_moved || distance > STRAYED ||
                                           (state->returning && !unit_has_arrived(self, activity)));
    if (state->returning) {
        unit_do(self, activity, (corps_deed){.stance = unit_walk(self, activity, state->post)});
    }
    return LAM_RESULT_RUNNING;
}

static lam_result rescue(lam_self *self, const lam_activity *activity) {
    const lam_vec2 place = activity->target.position;
    unit me;
    if (!unit_acting(self, activity, &me) ||
        corps_distance(place, me.member->post) > RESCUE_LEASH) {
        return LAM_RESULT_FAILED;
    }
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_SEEK, .position = place});
    unit_do(self, activity, (corps_deed){.stance = CORPS_BOLD});
    return corps_distance(place, me.thing->position) < NEAR_ENOUGH ? LAM_RESULT_SUCCEEDED
                                                                   : LAM_RESULT_RUNNING;
}

lam_status going_register(lam_world *world) {
    const lam_action_def actions[] = {
        {"go_as_told", LAM_CHANNEL_MOVE, .needs_target = true, .state = &march_table,
         .update = go_as_told},
        {"stand_firm", LAM_CHANNEL_MOVE, .update = stand_firm},
        {"keep_post", LAM_CHANNEL_MOVE, .state = &post_table, .update = keep_post},
        {"rescue", LAM_CHANNEL_MOVE, .needs_target = true, .update = rescue},
    };
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(actions); i++) {
        status = unit_action_register(world, actions[i]);
    }
    return status;
}
