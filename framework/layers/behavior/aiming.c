/* The actions that aim: "face" and "fire". */
#include "actions.h"
#include "settings.h"

#include <lamina/techniques/steer/intercept.h>

static const float default_reload = 0.5f;

/* In radii from the target's centre. A shot may stray by `aim_slack` either way, so one that is
 * meant to hit does, and one that is meant to miss passes 0.2 to 1.8 radii clear. */
static const float aim_slack = 0.4f;
static const float least_miss = 1.6f;
static const float most_miss = 2.4f;

/* Radians, between two bodies that have no size to go by. */
static const float point_tolerance = 0.02f;

/* A point within this share of the wrap is reached the same way by the shortest route. */
static const float unambiguous_share = 0.45f;

static float angle_off_heading(const lam_self *self, lam_vec2 direction) {
    return fabsf(lam_angle_wrap(lam_vec2_angle(direction) - self->body->heading));
}

static void declare_face(lam_builder *builder, const lam_action_setup *setup) {
    lam_face_def *plan = setup->plan;
    copy_settings(plan, setup, sizeof *plan);
    plan->tolerance = lam_builder_number(builder, "tolerance", plan->tolerance, 0, LAM_PI);
}

static lam_result face(lam_self *self, const lam_activity *activity) {
    const float tolerance = ((const lam_face_def *)activity->plan)->tolerance;
    const lam_target *target = &activity->target;
    /* A memory stays put, and motion would lead it by its old velocity for ever. */
    const lam_vec2 velocity = target->remembered ? lam_vec2_make(0, 0) : target->velocity;
    const lam_vec2 place =
        lam_plane_wrap(self->plane, lam_vec2_advance(target->position, velocity, target->age));
    if (tolerance > 0) {
        const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, place);
        if (lam_vec2_length_squared(offset) == 0 || angle_off_heading(self, offset) <= tolerance) {
            return LAM_RESULT_SUCCEEDED;
        }
    }
    lam_activity_aim(self, activity, &(lam_aim){target->agent, place, velocity});
    return tolerance > 0 ? look_again_next_tick(self) : LAM_RESULT_RUNNING;
}

typedef struct gun_plan {
    lam_fire_def def;
    lam_name act;
    uint32_t reload; /* ticks */
    lam_slot skill;
} gun_plan;

/* It lasts through stops, so that a flickering condition neither reloads the gun nor re-rolls a
 * miss. */
typedef struct gun_state {
    uint32_t loaded_at;
    uint32_t shots;
    float miss; /* of the next shot, in radii; the sign is the side, for a target at rest */
    bool rolled;
} gun_state;

static const lam_field gun_fields[] = {
    LAM_FIELD(gun_state, loaded_at, LAM_UINT32),
    LAM_FIELD(gun_state, shots, LAM_UINT32),
    LAM_FIELD(gun_state, miss, LAM_FLOAT),
    LAM_FIELD(gun_state, rolled, LAM_BOOL),
};
static const lam_table gun_table = LAM_TABLE(gun_state, gun_fields);

static void bind_fire(lam_builder *builder, const lam_action_setup *setup) {
    gun_plan *gun = setup->plan;
    lam_fire_def *def = &gun->def;
    copy_settings(def, setup, sizeof *def);
    gun->act = lam_builder_name(builder, def->act ? def->act : "fire");
    def->act = NULL;
    def->speed = read_length(builder, "speed", def->speed);
    def->muzzle = read_length(builder, "muzzle", def->muzzle);
    def->range = read_length(builder, "range", def->range);
    def->tolerance = lam_builder_number(builder, "tolerance", def->tolerance, 0, LAM_PI);
    def->amount = read_amount(builder, def->amount);
    def->reload = read_seconds(builder, "reload", lam_or_default(def->reload, default_reload));
    /* Rounded up, so that the rate is a limit; the slack forgives a float's rounding. */
    const float tick_seconds = lam_world_tick_seconds(lam_builder_world(builder));
    gun->reload =
        lam_world_ticks_in(lam_builder_world(builder), def->reload + 0.49f * tick_seconds);
    gun->skill = lam_builder_bounded_trait(builder, "skill", 1, 0, 1);
}

static void start_fire(lam_self *self, const lam_activity *activity) {
    (void)self;
    if (!activity->resumed) {
        ((gun_state *)activity->state)->shots = 0;
    }
}

static float roll_miss(lam_self *self, const gun_plan *gun) {
    if (lam_random_chance(self->random, lam_self_float(self, gun->skill))) {
        return 0;
    }
    const float size = lam_random_range(self->random, least_miss, most_miss);
    return lam_random_chance(self->random, 0.5f) ? size : -size;
}

typedef struct firing_line {
    bool reaches;
    lam_vec2 direction;
    float length;
    lam_vec2 point;
    lam_vec2 closing; /* the way that the shot moves, as the target sees it; of length 1 */
} firing_line;

static firing_line find_line(const lam_self *self, const lam_fire_def *def, lam_vec2 place,
                             lam_vec2 velocity) {
    const lam_body *body = self->body;
    const lam_vec2 offset = lam_plane_offset(self->plane, body->position, place);
    const float distance = lam_vec2_length(offset);
    if (def->speed == 0 || distance <= def->muzzle) {
        const lam_vec2 direction =
            distance > 0 ? lam_vec2_normalize(offset) : lam_vec2_from_angle(body->heading);
        return (firing_line){def->range == 0 || distance <= def->range + def->muzzle, direction,
                             distance, lam_plane_wrap(self->plane, place), direction};
    }
    const lam_vec2 inherited = def->inherits ? body->velocity : lam_vec2_make(0, 0);
    const lam_intercept lead = lam_intercept_find(
        self->plane, &(lam_intercept_def){body->position, inherited, place, velocity, def->speed,
                                          def->muzzle, def->range / def->speed});
    const lam_vec2 closing =
        lam_vec2_advance(lam_vec2_subtract(inherited, velocity), lead.direction, def->speed);
    return (firing_line){lead.found, lead.direction,
                         lead.found ? def->muzzle + def->speed * lead.time : distance, lead.point,
                         lam_vec2_normalize(closing)};
}

/* Motion turns the short way to a point, so a long or drifting shot needs a stand-in on its line.
 */
static void aim_along(lam_self *self, const lam_activity *activity, const firing_line *line) {
    const lam_body *body = self->body;
    const lam_vec2 wrap = self->plane->wrap;
    float length = line->length;
    length = wrap.x > 0 ? lam_min(length, wrap.x * unambiguous_share) : length;
    length = wrap.y > 0 ? lam_min(length, wrap.y * unambiguous_share) : length;
    const lam_vec2 drift = lam_vec2_subtract(activity->target.velocity, body->velocity);
    const lam_aim aim = {
        activity->target.agent,
        lam_plane_wrap(self->plane, lam_vec2_advance(body->position, line->direction, length)),
        lam_vec2_advance(body->velocity, drift, line->length > 0 ? length / line->length : 1),
    };
    lam_activity_aim(self, activity, &aim);
}

static lam_result fire(lam_self *self, const lam_activity *activity) {
    const gun_plan *gun = activity->plan;
    gun_state *state = activity->state;
    const lam_target *target = &activity->target;
    if (!state->rolled) {
        state->miss = roll_miss(self, gun);
        state->rolled = true;
    }
    const float radius = lam_or_default(target->radius, self->body->radius);
    const lam_vec2 place = lam_vec2_advance(target->position, target->velocity, target->age);
    firing_line line = find_line(self, &gun->def, place, target->velocity);
    if (state->miss != 0 && line.reaches) {
        /* Across the shot's path as the target sees it, so the gap is the same at any speed. */
        const lam_vec2 across = lam_vec2_perpendicular(line.closing);
        const float ahead = lam_vec2_dot(across, target->velocity);
        const float shift = radius * (ahead != 0 ? copysignf(state->miss, ahead) : state->miss);
        line = find_line(self, &gun->def, lam_vec2_advance(place, across, shift), target->velocity);
    }
    aim_along(self, activity, &line);
    if (!line.reaches || self->tick < state->loaded_at) {
        return LAM_RESULT_RUNNING;
    }
    if (!gun->def.turret) {
        const float usual =
            radius > 0 ? lam_atan2(aim_slack * radius, line.length) : point_tolerance;
        if (angle_off_heading(self, line.direction) > lam_or_default(gun->def.tolerance, usual)) {
            /* Left alone until a later update, the heading would always be that much behind. */
            return look_again_next_tick(self);
        }
    }
    const lam_act shot = {gun->act, .target = target->agent, .position = line.point,
                          .direction = line.direction, .amount = gun->def.amount};
    if (!lam_activity_act(self, activity, &shot)) {
        return LAM_RESULT_RUNNING;
    }
    state->loaded_at = self->tick + gun->reload;
    state->rolled = false;
    return ++state->shots >= gun->def.shots && gun->def.shots > 0 ? LAM_RESULT_SUCCEEDED
                                                                  : LAM_RESULT_RUNNING;
}

lam_status lami_register_aiming_actions(lam_world *world) {
    static const lam_action_def actions[] = {
        {"face", LAM_CHANNEL_AIM, .needs_target = true, .plan_size = sizeof(lam_face_def),
         .declare = declare_face, .update = face, .form = &lami_face_form},
        {"fire", LAM_CHANNEL_AIM | LAM_CHANNEL_ACT, .needs_target = true,
         .plan_size = sizeof(gun_plan), .state = &gun_table, .lasting = true, .bind = bind_fire,
         .start = start_fire, .update = fire, .form = &lami_fire_form},
    };
    return register_actions(world, actions, LAM_COUNT(actions));
}
