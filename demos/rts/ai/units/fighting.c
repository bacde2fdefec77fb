/* The actions of a fight: `strike` at a chosen target, `assault` an ordered one, and `back_off`. */
#include "corps.h"

/* In tiles. Nearer to being in range than this, it asks to strike, and so does at the first tick
 * that it can. */
static const float READY_WITHIN = 1.2f;
static const float SCATTER = 3;
static const float SEARCHED = 1.5f;

/* A share of its own speed, at which a foe in reach must be kept up with. */
static const float RUNNING = 0.4f;

/* Returns false if there is no way to come within range. */
static bool close_in(lam_self *self, const lam_activity *activity, const unit *me,
                     const game_thing *foe) {
    const model_kind *kind = &me->all->kinds[foe->kind];
    const lam_agent agent = corps_entry_of(me->all, foe->id)->agent;
    unit_berth *berth = activity->state;
    lam_goal goal = {LAM_GOAL_PURSUE, agent, foe->position, foe->velocity};
    bool has_way;
    if (kind->size > 0) {
        has_way = unit_keep_berth(me, berth, foe->id, &(ground_wish){kind, foe->position, SCATTER});
        goal = (lam_goal){LAM_GOAL_SEEK, agent, has_way ? berth->place : foe->position};
    } else {
        has_way = ground_connects(me, foe->position);
        goal.kind = me->kind->weapon.shot_speed > 0 ? LAM_GOAL_SEEK : LAM_GOAL_PURSUE;
    }
    lam_activity_move(self, activity, &goal);
    return has_way || !unit_finds_no_way(self, activity);
}

static bool engage(lam_self *self, const lam_activity *activity, const unit *me,
                   const game_thing *foe) {
    const float walk = unit_gap(me, foe) - me->kind->weapon.range;
    const bool is_outrun = me->kind->weapon.shot_speed == 0 && unit_is_left_by(me, foe, RUNNING);
    const bool is_there = walk <= 0 && !is_outrun && corps_find(me->all, foe->id)->visible;
    const bool stands = is_there || me->kind->size > 0 || me->member->order.verb == GAME_HOLD;
    const corps_stance stance =
        stands ? CORPS_FIRM : unit_stance(me->all, me->thing->position, foe->position);
    unit_do(
        self, activity,
        (corps_deed){walk < READY_WITHIN ? GAME_STRIKE : GAME_NO_ACT, foe->id, foe->id, stance});
    if (stands) {
        unit_stop(self, activity);
        return true;
    }
    return close_in(self, activity, me, foe);
}

static lam_result strike(lam_self *self, const lam_activity *activity) {
    unit me;
    if (!unit_acting(self, activity, &me)) {
        return LAM_RESULT_FAILED;
    }
    const game_thing *foe =
        corps_thing(me.all, (uint32_t)lam_agent_id(self->world, activity->target.agent));
    if (foe) {
        engage(self, activity, &me, foe);
        return LAM_RESULT_RUNNING;
    }
    if (activity->target.remembered) {
        lam_activity_move(self, activity,
                          &(lam_goal){LAM_GOAL_SEEK, .position = activity->target.position});
    }
    unit_do(self, activity, (corps_deed){.claim = me.member->deed.claim, .stance = CORPS_BOLD});
    return LAM_RESULT_RUNNING;
}

static lam_result assault(lam_self *self, const lam_activity *activity) {
    unit me;
    if (!unit_acting(self, activity, &me) || me.member->order.verb != GAME_ATTACK) {
        return LAM_RESULT_FAILED;
    }
    const game_thing *foe = corps_thing(me.all, me.member->order.target);
    const game_thing *barrier = corps_thing(me.all, me.member->breach);
    if (foe) {
        const bool is_barred = barrier && unit_gap(&me, foe) > me.kind->weapon.range;
        return engage(self, activity, &me, is_barred ? barrier : foe) || me.member->breach != 0
                   ? LAM_RESULT_RUNNING
                   : LAM_RESULT_FAILED;
    }
    /* It has gone from sight, and the order is to look where it last was. */
    const lam_vec2 place = me.inner->orders[0].position;
    unit_do(self, activity, (corps_deed){.stance = unit_walk(self, activity, place)});
    return corps_distance(me.thing->position, place) < SEARCHED ||
                   unit_has_arrived(self, activity) || unit_finds_no_way(self, activity)
               ? LAM_RESULT_SUCCEEDED
               : LAM_RESULT_RUNNING;
}

static lam_result back_off(lam_self *self, const lam_activity *activity) {
    unit me;
    if (!unit_acting(self, activity, &me)) {
        return LAM_RESULT_FAILED;
    }
    unit_back_off(self, activity, &me, activity->target.position);
    return LAM_RESULT_RUNNING;
}

lam_status fighting_register(lam_world *world) {
    const uint32_t channels = LAM_CHANNEL_MOVE | LAM_CHANNEL_ACT;
    const lam_action_def actions[] = {
        {"strike", channels, LAM_CHANNEL_MOVE, true, .state = &unit_berth_table, .update = strike},
        {"assault", channels, LAM_CHANNEL_MOVE, .state = &unit_berth_table, .update = assault},
        {"back_off", LAM_CHANNEL_MOVE, .needs_target = true, .update = back_off},
    };
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(actions); i++) {
        status = unit_action_register(world, actions[i]);
    }
    return status;
}
