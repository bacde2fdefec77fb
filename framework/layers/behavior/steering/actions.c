/* The action "combine", and the forces that are actions by themselves. */
#include "plan.h"

#include "../actions.h"

#include <lamina/core/world.h>
#include <lamina/techniques/steer/forces.h>

/* A choice that was made anew in each update would shake the agent, and go by the tick rate. */
static const float DITHER_SECONDS = 0.2f;

/* A moving station that is farther off than this, beyond braking range, is worth a route. */
static const float STRAYED_IN_RADII = 8;

/* A force is drawn as where it alone would take the agent in this time. */
static const float DRAWN_SECONDS = 0.5f;

static const lam_color force_color = {255, 210, 110, 190};
static const lam_color guard_color = {255, 110, 110, 220};
static const lam_color lane_color = {130, 200, 255, 110};

typedef struct combine_state {
    lam_vec2 eased;
    uint32_t leader;
    uint32_t luck; /* the seed of the present choice in dithering */
    float held;    /* seconds for which that stands */
    bool moving;
} combine_state;

static const lam_field combine_fields[] = {
    LAM_FIELD(combine_state, eased, LAM_VEC2),  LAM_FIELD(combine_state, leader, LAM_UINT32),
    LAM_FIELD(combine_state, luck, LAM_UINT32), LAM_FIELD(combine_state, held, LAM_FLOAT),
    LAM_FIELD(combine_state, moving, LAM_BOOL),
};
static const lam_table combine_table = LAM_TABLE(combine_state, combine_fields);

/* One update. */
typedef struct reckoning {
    lam_self *self;
    const lam_activity *activity;
    const combine_plan *plan;
    lam_steerer steerer;
    lam_force forces[LAM_MAX_FORCES];
    float ranges[LAM_MAX_FORCES];
    force_turn last; /* of the forces that are not guards */
} reckoning;

static bool wanders(const force_plan *force) {
    return lami_force_kind(force->kind)->state == lam_wander_table;
}

static void start(lam_self *self, const lam_activity *activity) {
    const combine_plan *plan = activity->plan;
    const lam_body *body = self->body;
    *(combine_state *)activity->state =
        (combine_state){body->velocity, plan->count, .moving = true};
    for (const force_plan *force = plan->forces; force != plan->forces + plan->count; force++) {
        const force_kind *kind = lami_force_kind(force->kind);
        void *state = lam_self_state(self, force->state);
        if (wanders(force)) {
            const bool moves = lam_vec2_length_squared(body->velocity) > 0;
            *(lam_wander *)state =
                (lam_wander){moves ? lam_vec2_angle(body->velocity) : body->heading};
        } else if (kind->state && !activity->resumed) {
            memset(state, 0, kind->state()->size);
        }
    }
}

/* Returns how far the force applies, from 0 to 1. */
static float prepare(const reckoning *sum, const force_plan *force, force_turn *turn) {
    lam_self *self = sum->self;
    *turn = (force_turn){self, force, lam_self_state(self, force->state), sum->steerer};
    turn->steerer.handling.speed *= is_guard(force->kind) ? 1 : force->with.pace;
    if (force->when && !lam_expression_holds(force->when, self->facts)) {
        return 0;
    }
    const target_use use = lami_force_kind(force->kind)->target;
    if (use != TAKES_NO_TARGET) {
        turn->has_target = force->target.kind != LAM_TARGET_NONE
                               ? lami_force_find(self, &force->target, &turn->target)
                               : lami_force_believe(self, &sum->activity->target, &turn->target);
    }
    if (use == NEEDS_TARGET && !turn->has_target) {
        return 0;
    }
    return force->degree ? lam_clamp(lam_expression_value(force->degree, self->facts), 0, 1) : 1;
}

static lam_vec2 combine_forces(reckoning *sum, combine_state *state) {
    const combine_plan *plan = sum->plan;
    for (uint32_t i = 0; i < plan->count; i++) {
        const force_plan *force = &plan->forces[i];
        const float degree = is_guard(force->kind) ? 0 : prepare(sum, force, &sum->last);
        if (degree > 0) {
            const lam_vec2 velocity = lami_force_kind(force->kind)->steer(&sum->last);
            sum->forces[i] =
                (lam_force){lam_vec2_scale(velocity, degree), force->weight, force->chance};
            sum->ranges[i] = sum->last.range;
        }
    }
    const float budget = plan->budget * sum->steerer.handling.speed;
    if (plan->by == LAM_COMBINE_SUM) {
        return lam_forces_sum(sum->forces, plan->count, budget);
    }
    if (plan->by == LAM_COMBINE_PRIORITY) {
        return lam_forces_prioritize(sum->forces, plan->count, budget);
    }
    if (!(state->held > 0 && state->held <= DITHER_SECONDS)) {
        state->luck = lam_random_next(sum->self->random);
        state->held = DITHER_SECONDS;
    }
    state->held -= sum->self->elapsed;
    lam_random luck = lam_random_make(state->luck, 0);
    return lam_forces_dither(sum->forces, plan->count, budget, &luck);
}

static lam_vec2 apply_guards(reckoning *sum, lam_vec2 wanted) {
    const combine_plan *plan = sum->plan;
    const uint32_t leader = lam_forces_leader(sum->forces, plan->count, plan->count);
    for (uint32_t i = plan->count; i-- > 0;) {
        const force_plan *guard = &plan->forces[i];
        force_turn turn;
        const float degree = is_guard(guard->kind) ? prepare(sum, guard, &turn) : 0;
        if (degree > 0) {
            turn.wanted = wanted;
            turn.range = leader < plan->count ? sum->ranges[leader] : 0;
            const lam_vec2 amended = lami_force_kind(guard->kind)->steer(&turn);
            sum->forces[i].part = lam_vec2_scale(lam_vec2_subtract(amended, wanted), degree);
            wanted = lam_vec2_add(wanted, sum->forces[i].part);
        }
    }
    return wanted;
}

static void publish(lam_self *self, const combine_plan *plan, lam_name name) {
    lam_name *fact = lam_self_edit(self, plan->published);
    if (plan->published.slot.id != 0 && !lam_name_equal(*fact, name)) {
        *fact = name;
        lam_self_explain(self, plan->published);
    }
}

/* Of several forces, the one that leads is the reason. */
static void explain(lam_self *self, const force_plan *leader) {
    const lam_cause target = lam_self_fact_cause(self, leader->target.fact);
    lam_self_because(self, &(lam_reason){"steered mostly by",
                                         lam_world_name_text(self->world, leader->name),
                                         target.id != 0 ? target : self->cause});
}

static void take_stock(const reckoning *sum, combine_state *state, lam_vec2 outcome) {
    const combine_plan *plan = sum->plan;
    lam_self *self = sum->self;
    lam_vec2 *parts = lam_self_state(self, plan->parts);
    for (uint32_t i = 0; i < plan->count; i++) {
        const force_plan *force = &plan->forces[i];
        parts[i] = sum->forces[i].part;
        if (wanders(force)) {
            const float share = force->with.pace * lam_min(force->weight, 1);
            const float speed = lam_min(share, plan->budget) * sum->steerer.handling.speed;
            lam_wander_heed(lam_self_state(self, force->state), outcome, speed, self->elapsed);
        }
    }
    state->leader = lam_forces_leader(sum->forces, plan->count, state->leader);
    if (self->tracing && !plan->alone && state->leader < plan->count) {
        explain(self, &plan->forces[state->leader]);
    }
    publish(self, plan,
            state->leader < plan->count ? plan->forces[state->leader].name : (lam_name){0});
}

/* Given as a place, a station gets motion's routes, and its settling in a crowd. But motion knows
 * nothing of obstacles that are only perceived, and holds a moving place less smoothly. */
static bool goes_by_route(const reckoning *sum) {
    const force_turn *turn = &sum->last;
    const lam_steerer *own = &sum->steerer;
    if (!sum->plan->alone || !turn->has_station) {
        return false;
    }
    const lam_vec2 offset = lam_plane_offset(own->plane, own->position, turn->station.position);
    const float near = STRAYED_IN_RADII * lam_steerer_size(own) +
                       lam_handling_stopping_distance(&own->handling, own->handling.speed);
    const bool is_plain =
        lam_vec2_length_squared(turn->station.velocity) == 0 || turn->range > near;
    return turn->is_walled || (is_plain && !turn->plan->others) ||
           lam_walls_cast(lam_world_walls(sum->self->world), own->plane, own->position, offset,
                          NULL);
}

static lam_goal goal_at(const force_turn *turn) {
    const lam_station *station = &turn->station;
    const bool moves = lam_vec2_length_squared(station->velocity) > 0;
    return (lam_goal){moves ? LAM_GOAL_PURSUE : LAM_GOAL_ARRIVE, .position = station->position,
                      station->velocity, station->tolerance, turn->plan->with.pace};
}

/* A force that has its way unopposed is slow only because it is nearly there, or was told to be. */
static bool may_be_remnant(const reckoning *sum) {
    const combine_plan *plan = sum->plan;
    uint32_t voices = plan->smoothing > 0 ? 2 : 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        const lam_force_kind kind = plan->forces[i].kind;
        const bool fades = kind == LAM_FORCE_FLEE || kind == LAM_FORCE_EVADE ||
                           (kind >= LAM_FORCE_SEPARATE && kind <= LAM_FORCE_FLOCK) ||
                           is_guard(kind);
        voices += lam_vec2_length_squared(sum->forces[i].part) == 0 ? 0U : fades ? 2U : 1U;
    }
    return voices > 1;
}

static lam_result update(lam_self *self, const lam_activity *activity) {
    const combine_plan *plan = activity->plan;
    combine_state *state = activity->state;
    if (!has_body(self)) {
        lam_self_warn(self, "entry '%s' steers a body, which a group lacks; give it to the members",
                      lam_world_name_text(self->world, activity->entry));
        return LAM_RESULT_FAILED;
    }
    reckoning sum = {self, activity, plan, lam_self_steerer(self, plan->handling)};
    const lam_vec2 combined =
        lam_vec2_limit(combine_forces(&sum, state), sum.steerer.handling.speed);
    if (plan->alone && sum.last.result != LAM_RESULT_RUNNING) {
        return sum.last.result;
    }
    state->eased = lam_steer_ease(state->eased, combined, plan->smoothing, self->elapsed);
    lam_vec2 wanted = apply_guards(&sum, state->eased);
    take_stock(&sum, state, wanted);
    const lam_vec2 settled = lam_steer_settle(&sum.steerer, wanted, &state->moving);
    wanted = may_be_remnant(&sum) ? settled : wanted;
    const lam_goal goal =
        goes_by_route(&sum) ? goal_at(&sum.last) : (lam_goal){LAM_GOAL_TRAVEL, .velocity = wanted};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

static void stop(lam_self *self, const lam_activity *activity, lam_result result) {
    (void)result;
    publish(self, activity->plan, (lam_name){0});
}

static void draw_route(const lam_view *view, const force_plan *force, const lam_draw *draw) {
    const lam_steering_def *with = &force->with;
    const bool is_loop = force->kind == LAM_FORCE_PATROL ? !with->back_and_forth : with->closed;
    for (uint32_t i = 0; i + !is_loop < with->route_count; i++) {
        const lam_vec2 leg = lam_plane_offset(lam_world_plane(view->world), with->route[i],
                                              with->route[(i + 1) % with->route_count]);
        lam_draw_line(draw, with->route[i], lam_vec2_add(with->route[i], leg), lane_color);
    }
}

static void draw_forces(const lam_view *view, const void *settings, const void *state,
                        const lam_draw *draw) {
    const combine_plan *plan = settings;
    const lam_vec2 *parts = (const void *)(view->state + plan->parts.offset);
    for (uint32_t i = 0; i < plan->count; i++) {
        const force_plan *force = &plan->forces[i];
        draw_route(view, force, draw);
        const lam_vec2 tip = lam_vec2_advance(view->body->position, parts[i], DRAWN_SECONDS);
        const lam_color color = is_guard(force->kind) ? guard_color : force_color;
        if (lam_vec2_length_squared(parts[i]) > 0) {
            lam_draw_arrow(draw, view->body->position, tip, color);
        }
        if (!plan->alone && i == ((const combine_state *)state)->leader) {
            lam_draw_text(draw, tip, color, "%s", lam_world_name_text(view->world, force->name));
        }
    }
}

static void outline_forces(const lam_view *view, const void *settings, const void *state,
                           const lam_outline *rows) {
    const combine_plan *plan = settings;
    const lam_vec2 *parts = (const void *)(view->state + plan->parts.offset);
    float total = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        total += lam_vec2_length(parts[i]);
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        const force_plan *force = &plan->forces[i];
        const float size = lam_vec2_length(parts[i]);
        const lam_outline_row row = {lam_world_name_text(view->world, force->name),
                                     .mark = size > 0 ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE,
                                     .has_share = true, .share = total > 0 ? size / total : 0};
        if (size > 0) {
            lam_outline_add(
                rows, &row, "%.*f%s", size < 10 ? 2 : 0, (double)size,
                plan->count > 1 && i == ((const combine_state *)state)->leader ? ", leads" : "");
        } else if (force->when && !lam_expression_holds(force->when, view->facts)) {
            lam_outline_add(rows, &row, "needs %s", lam_expression_text(force->when));
        } else {
            lam_outline_add(rows, &row, "0");
        }
    }
}

lam_status lami_register_steering_actions(lam_world *world) {
    static const struct {
        const char *name;
        lam_force_kind kind;
        bool ends;
    } lone[] = {
        {"flock", LAM_FORCE_FLOCK},
        {"match", LAM_FORCE_MATCH},
        {"follow", LAM_FORCE_FOLLOW},
        {"interpose", LAM_FORCE_INTERPOSE, true},
        {"hide", LAM_FORCE_HIDE, true},
        {"orbit", LAM_FORCE_ORBIT},
        {"follow_lane", LAM_FORCE_FOLLOW_LANE, true},
        {"follow_field", LAM_FORCE_FOLLOW_FIELD},
        {"queue", LAM_FORCE_QUEUE, true},
    };
    lam_action_def action = {"combine",
                             LAM_CHANNEL_MOVE,
                             .plan_size = sizeof(combine_plan),
                             .state = &combine_table,
                             .declare = lami_combine_declare,
                             .bind = lami_combine_bind,
                             .start = start,
                             .update = update,
                             .stop = stop,
                             .draw = draw_forces,
                             .form = &lami_combine_form,
                             .endless = true,
                             .outline = outline_forces};
    lam_status status = lam_action_register(world, &action);
    action.declare = lami_lone_force_declare;
    action.bind = lami_lone_force_bind;
    action.form = &lami_steering_form;
    for (uint32_t i = 0; i < LAM_COUNT(lone) && status == LAM_OK; i++) {
        action.name = lone[i].name;
        action.needs_target = lami_force_kind(lone[i].kind)->target == NEEDS_TARGET;
        action.endless = !lone[i].ends;
        status = lam_action_register(world, &action);
    }
    return status;
}
