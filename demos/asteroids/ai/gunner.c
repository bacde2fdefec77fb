/* The pilot's own two actions. "gunnery" aims and fires, and publishes where its next shot will
 * land as the fact `mark`. "ambush" puts the ship where that shot can be taken.
 */
#include "pilot.h"

#include <lamina/layers/behavior/action.h>
#include <lamina/techniques/steer/gunnery.h>

/* How far off the point is that stands for a direction: well short of half the field, where the
 * short way to it would flip. */
static const float AIM_DISTANCE = 250;

/* A shot that is further off than any turn takes is waiting for its target to come in range. */
static const float LONGEST_TURN = LAM_PI * 1.2f;

typedef struct gunnery_plan {
    lam_slot forecast, gun, shielded;
    lam_own_slot mark;
    lam_name fire;
    foresight_sources sources;
} gunnery_plan;

const lam_table *gun_status_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(gun_status, speed, LAM_FLOAT),     LAM_FIELD(gun_status, life, LAM_FLOAT),
        LAM_FIELD(gun_status, turn_rate, LAM_FLOAT), LAM_FIELD(gun_status, period, LAM_FLOAT),
        LAM_FIELD(gun_status, reload, LAM_FLOAT),    LAM_FIELD(gun_status, most_shots, LAM_UINT32),
    };
    static const lam_table table = LAM_TABLE(gun_status, fields);
    return &table;
}

static void declare_gunnery(lam_builder *builder, const lam_action_setup *setup) {
    gunnery_plan *plan = setup->plan;
    plan->mark = lam_builder_fact(builder, "mark", lam_percept_table(), 1);
}

static void bind_gunnery(lam_builder *builder, const lam_action_setup *setup) {
    gunnery_plan *plan = setup->plan;
    plan->forecast = lam_builder_bind(builder, "forecast", lam_forecast_table());
    plan->gun = lam_builder_bind(builder, "gun", gun_status_table());
    plan->shielded = lam_builder_trait(builder, "shielded", 0);
    plan->sources = foresight_bind_sources(builder);
    plan->fire = lam_builder_name(builder, "fire");
    lam_builder_reads(builder, LAM_SIGNAL_AIM);
    lam_builder_reads(builder, LAM_SIGNAL_STEER);
    lam_builder_posts(builder, LAM_TOPIC_ACT);
}

static lam_gun gun_of(const lam_self *self, const gunnery_plan *plan) {
    const gun_status *status = lam_self_fact(self, plan->gun);
    return (lam_gun){
        .position = self->body->position,
        .velocity = self->body->velocity,
        .radius = self->body->radius,
        .heading = self->body->heading,
        .turn_rate = status->turn_rate,
        .speed = status->speed,
        .life = status->life,
        .period = status->period,
        .reload = status->reload,
        .most_shots = status->most_shots,
        .shielded = lam_self_float(self, plan->shielded),
    };
}

/* The mark is `visible` if the shot waits for nothing but the gun. */
static lam_percept mark_of(const lam_self *self, const lam_gun *gun, const lam_forecast *forecast,
                           const lam_gunnery_solution *next) {
    if (!next->found) {
        return (lam_percept){0};
    }
    const lam_disc *target = &forecast->discs[next->disc];
    return (lam_percept){
        .visible = next->wait < lam_max(LONGEST_TURN / gun->turn_rate, gun->life),
        .known = true,
        .position = lam_plane_wrap(self->plane, next->point),
        .velocity = target->velocity,
        .radius = target->radius,
        .distance = gun->speed * next->flight,
        .impact = next->wait + next->flight,
        .count = 1,
    };
}

/* Makes the shot the cause of what it does next. */
static void explain_shot(lam_self *self, const gunnery_plan *plan, const lam_gunnery_solution *shot,
                         const char *verb) {
    if (!self->tracing) {
        return;
    }
    lam_reason reason = {"found nothing to shoot at", ""};
    if (shot->found) {
        const lam_disc *disc =
            &((const lam_forecast *)lam_self_fact(self, plan->forecast))->discs[shot->disc];
        reason =
            (lam_reason){verb, "mark", .measure = "impact, s", .value = shot->wait + shot->flight};
        foresight_explain(self, &plan->sources, disc, &reason);
        reason.verb = reason.parent.id == 0 ? "a fragment to come can be hit in {value} s"
                      : disc->from > 0 ? "what a shot leaves of {subject} can be hit in {value} s"
                                       : verb;
    }
    lam_self_because(self, &reason);
}

/* Only a mark that is out of range moves the ship. Of any other, what matters is that there is one.
 */
static void explain_mark(lam_self *self, const gunnery_plan *plan) {
    const lam_percept *mark = lam_self_fact(self, plan->mark.slot);
    const lam_cause shot = self->cause;
    if (self->tracing && (mark->visible || !mark->known)) {
        const lam_reason reason = {mark->known ? "has a {name} in range" : "has no {name}", "mark",
                                   .kind = LAM_REASON_MEASURED};
        lam_self_because_still(self, &reason, lam_self_fact_cause(self, plan->mark.slot));
    }
    lam_self_explain(self, plan->mark);
    self->cause = shot;
}

static lam_result update_gunnery(lam_self *self, const lam_activity *activity) {
    const gunnery_plan *plan = activity->plan;
    const lam_forecast *forecast = lam_self_fact(self, plan->forecast);
    lam_gun gun = gun_of(self, plan);
    lam_gunnery_solution next = lam_gunnery_solve(&gun, forecast, &(lam_split){foresight_split});
    *(lam_percept *)lam_self_edit(self, plan->mark) = mark_of(self, &gun, forecast, &next);
    explain_shot(self, plan, &next, "{subject} is the best shot, and can be hit in {value} s");
    explain_mark(self, plan);
    if (next.found) {
        const lam_vec2 sight =
            lam_vec2_advance(gun.position, lam_vec2_from_angle(next.angle), AIM_DISTANCE);
        lam_activity_aim(self, activity, &(lam_aim){.position = sight, .velocity = gun.velocity});
    }

    /* While something more urgent has the nose, it shoots at what that turn brings into its sights.
     */
    float steer = 0;
    lam_aim aim;
    if (lam_self_read(self, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer)).priority >
        lam_self_read(self, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim)).priority) {
        gun.heading += steer * gun.turn_rate * self->tick_seconds;
        const lam_gunnery_solution snap =
            lam_gunnery_snap(&gun, forecast, &(lam_split){foresight_split});
        if (snap.found) {
            next = snap;
            explain_shot(self, plan, &snap, "the turn brings {subject} into its sights");
        }
    }
    if (next.fire) {
        lam_activity_act(self, activity,
                         &(lam_act){.name = plan->fire,
                                    .position = next.point,
                                    .direction = lam_vec2_from_angle(next.angle),
                                    .amount = next.leeway});
    }
    return LAM_RESULT_RUNNING;
}

static void stop_gunnery(lam_self *self, const lam_activity *activity, lam_result result) {
    (void)result;
    const gunnery_plan *plan = activity->plan;
    *(lam_percept *)lam_self_edit(self, plan->mark) = (lam_percept){0};
}

static void bind_ambush(lam_builder *builder, const lam_action_setup *setup) {
    *(lam_slot *)setup->plan = lam_builder_bind(builder, "mark", lam_percept_table());
}

/* A ship at rest has the most ways out, so it moves only to get near a distant rock's path. */
static lam_result update_ambush(lam_self *self, const lam_activity *activity) {
    const lam_percept *mark = lam_self_fact(self, *(const lam_slot *)activity->plan);
    lam_goal goal = {LAM_GOAL_STOP};
    if (mark->known && !mark->visible) {
        goal = (lam_goal){LAM_GOAL_ARRIVE, .position = mark->position,
                          .distance = mark->distance / 2, .pace = 0.5f};
        lam_self_because(
            self, &(lam_reason){"closes in, as its {name} is out of range", "mark",
                                lam_self_fact_cause(self, *(const lam_slot *)activity->plan)});
    }
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

lam_status gunner_register(lam_world *world) {
    static const lam_action_def gunnery = {
        .name = "gunnery",
        .channels = LAM_CHANNEL_AIM | LAM_CHANNEL_ACT,
        .plan_size = sizeof(gunnery_plan),
        .declare = declare_gunnery,
        .bind = bind_gunnery,
        .update = update_gunnery,
        .stop = stop_gunnery,
    };
    static const lam_action_def ambush = {
        .name = "ambush",
        .channels = LAM_CHANNEL_MOVE,
        .plan_size = sizeof(lam_slot),
        .bind = bind_ambush,
        .update = update_ambush,
    };
    const lam_status status = lam_action_register(world, &gunnery);
    return status == LAM_OK ? lam_action_register(world, &ambush) : status;
}
