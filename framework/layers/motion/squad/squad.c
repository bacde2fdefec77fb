/* A squad's update: who is in it, where it is to go, where each should be, and how it is getting
 * on. */
#include "../progress.h"
#include "ranks.h"

#include <float.h>
#include <string.h>

/* ---- Who is in it ---- */

static const member_report *report_of(const squad_turn *squad, lam_agent agent) {
    const lam_world *world = squad->self->world;
    return lam_agent_body(world, agent)
               ? lam_fact_get(world, agent, squad->plan->reports, &lami_member_report_table)
               : NULL;
}

static void seat(squad_turn *squad, uint32_t index, lam_agent agent, const member_report *report) {
    const lam_body *body = lam_agent_body(squad->self->world, agent);
    const float limit =
        lam_self_float(squad->self, ((const motion_plan *)squad->self->plan)->speed);
    lam_marcher *member = &squad->formation.members[index];
    squad->agents[index] = agent;
    member->position = body->position;
    member->radius = body->radius;
    member->speed = limit > 0 ? lam_min(report->speed, limit) : report->speed;
    member->rank = report->rank;
    member->away = report->away;
    squad->radius = lam_max(squad->radius, body->radius);
    squad->speed = member->speed > 0 ? lam_min(squad->speed, member->speed) : squad->speed;
}

/* Moves the agent's marcher to `index` from among those after it, or else makes one there. */
static void bring_forward(squad_turn *squad, lam_agent agent, uint32_t index, uint32_t *known) {
    lam_marcher *members = squad->formation.members;
    uint32_t at = index;
    while (at < *known && !lam_agent_equal(squad->agents[at], agent)) {
        at++;
    }
    if (at == index && at < *known) {
        return;
    }
    const lam_marcher found = at < *known ? members[at] : (lam_marcher){0};
    if (at == *known && *known < squad->plan->capacity) {
        ++*known;
    }
    if (at < *known) {
        members[at] = members[index];
        squad->agents[at] = squad->agents[index];
    }
    members[index] = found;
}

static void muster(squad_turn *squad) {
    lam_self *self = squad->self;
    const uint32_t capacity = squad->plan->capacity;
    uint32_t known = squad->state->count < capacity ? squad->state->count : capacity;
    uint32_t count = 0;
    squad->speed = FLT_MAX;
    for (lam_agent agent = {0}; lam_agent_next_member(self->world, self->agent, &agent);) {
        const member_report *report = report_of(squad, agent);
        if (!report && lam_agent_body(self->world, agent)) {
            lam_self_warn(self, "its member '%s' gets no slot; give its motion `marches: true`",
                          lam_archetype_name(self->world, lam_agent_archetype(self->world, agent)));
        } else if (report && report->ready && count == capacity) {
            lam_self_warn(self, "it has slots for %u members; raise its formation's `capacity`",
                          capacity);
        } else if (report && report->ready) {
            bring_forward(squad, agent, count, &known);
            seat(squad, count++, agent, report);
        }
    }
    memset(squad->agents + count, 0, (known - count) * sizeof *squad->agents);
    memset(squad->formation.members + count, 0, (known - count) * sizeof(lam_marcher));
    squad->formation.member_count = squad->state->count = count;
    squad->speed = squad->speed < FLT_MAX ? squad->speed : 0;
}

/* ---- How it is getting on ---- */

static void set_flag(lam_self *self, const motion_task *task, lam_own_slot flag, bool raised,
                     lam_topic topic, const char *verb) {
    if (raised && !motion_flag(self, flag)) {
        lami_motion_announce(self, task, flag, topic, verb);
    } else if (!raised) {
        motion_lower_flag(self, flag);
    }
}

void lami_squad_lower_flags(lam_self *self) {
    const motion_plan *motion = self->plan;
    motion_lower_flag(self, motion->arrived);
    motion_lower_flag(self, motion->stuck);
    motion_lower_flag(self, lami_routing_flag(self));
}

/* A change of shape on the spot is no second arrival. */
static void report_progress(squad_turn *squad, const motion_task *task) {
    lam_self *self = squad->self;
    const motion_plan *motion = self->plan;
    const lam_formation_state *formation = squad->formation.state;
    squad_state *state = squad->state;
    const bool is_stalled = squad->speed == 0 || (formation->blocked && formation->speed == 0);
    state->stalled = is_stalled ? state->stalled + self->elapsed : 0;
    set_flag(self, task, motion->stuck, formation->stuck || state->stalled > motion->patience,
             LAM_TOPIC_STUCK, "got stuck in");
    if (formation->arrived && state->errand == SQUAD_ENDED) {
        set_flag(self, task, motion->arrived, true, LAM_TOPIC_ARRIVED, "arrived for");
    } else if (formation->arrived && state->errand == SQUAD_SHORT) {
        set_flag(self, task, lami_routing_flag(self), true, LAM_TOPIC_UNREACHABLE,
                 "found no way for");
    }
}

static lam_vec2 facing_of(const squad_turn *squad, const lam_marcher *member) {
    const lam_formation *formation = &squad->formation;
    const lam_vec2 outward = lam_vec2_normalize(
        lam_plane_offset(formation->plane, lam_formation_middle(formation), member->place));
    const bool looks_out = formation->def.shape == LAM_FORMATION_CIRCLE &&
                           !squad_is_zero(member->kept.slot.offset) && !squad_is_zero(outward);
    return looks_out ? outward : member->facing;
}

static void publish(const squad_turn *squad) {
    lam_self *self = squad->self;
    const lam_formation *formation = &squad->formation;
    const lam_formation_state *state = formation->state;
    const bool is_halted = state->stage == LAM_FORMATION_HALTED;
    lam_squad_summary *summary = lam_self_edit(self, squad->plan->summary);
    squad_place *places = lam_self_edit(self, squad->plan->places);
    *summary = (lam_squad_summary){
        lam_name_of(lam_formation_shape_text(formation->def.shape)),
        formation->member_count,
        .marching = !is_halted && state->stage != LAM_FORMATION_IDLE,
        .formed = state->arrived,
        .narrowed = state->narrowed,
        .middle = lam_formation_middle(formation),
        .facing = state->facing,
        .tick = self->tick,
    };
    memset(places, 0, squad->plan->capacity * sizeof *places);
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const lam_marcher *member = &formation->members[i];
        summary->away += member->away;
        summary->lost += member->lost;
        if (member->placed) {
            places[i] =
                (squad_place){squad->agents[i], member->place, member->velocity,
                              is_halted ? facing_of(squad, member) : member->facing, is_halted};
        }
    }
    lam_self_explain(self, squad->plan->summary);
    lam_self_explain(self, squad->plan->places);
}

/* ---- Where it is to go ---- */

/* One that was never formed leaves its members be, until it is told to stop or given a drill. */
static void stand(squad_turn *squad, bool told) {
    squad_state *state = squad->state;
    lam_formation_state *formation = squad->formation.state;
    state->errand = SQUAD_AT_EASE;
    state->stalled = 0;
    if (state->drill.dismiss && !told) {
        *formation =
            (lam_formation_state){.facing = formation->facing, .revision = formation->revision};
    } else if (told || squad->drilled || formation->stage != LAM_FORMATION_IDLE) {
        lam_formation_halt(&squad->formation, state->drill.facing, NULL);
    }
}

/* False if the goal is unsound, and the layer has failed. */
static bool follow_goal(squad_turn *squad, motion_task *task, bool continues) {
    lam_vehicle vehicle = lami_motion_vehicle(squad->self, task);
    vehicle.speed = squad->speed;
    if (!lami_motion_prepare_task(squad->self, &vehicle, task)) {
        return false;
    }
    const float pace = lam_or_default(squad->formation.def.pace, LAM_FORMATION_USUAL_PACE) *
                       lam_min(lam_or_default(task->goal.pace, 1), 1);
    const float asked = task->goal.kind == LAM_GOAL_TRAVEL
                            ? lam_vec2_length(task->goal.velocity) / squad->speed
                            : pace;
    squad->formation.def.pace = lam_max(lam_min(pace, asked), FLT_MIN);
    lami_squad_lead(squad, task, continues);
    return true;
}

static bool is_going_somewhere(const lam_goal *goal) {
    return goal->kind != LAM_GOAL_NONE && goal->kind != LAM_GOAL_STOP &&
           (goal->kind != LAM_GOAL_TRAVEL || lam_vec2_length_squared(goal->velocity) > 0);
}

static squad_turn open_turn(lam_self *self) {
    const squad_plan *plan = squad_plan_of(self->plan);
    squad_turn squad = {self, plan, lam_self_state(self, plan->state),
                        lam_self_state(self, plan->agents)};
    lami_squad_hear(&squad);
    squad.formation = (lam_formation){
        lami_squad_shape(plan, &squad.state->drill),
        lam_self_state(self, plan->formation),
        lam_self_state(self, plan->marchers),
        .crumbs = lam_self_state(self, plan->crumbs),
        .crumb_capacity = LAM_FORMATION_CRUMBS(plan->capacity),
        .plane = self->plane,
        .walls = lami_routing_walls(self),
    };
    muster(&squad);
    return squad;
}

static void update_squad(lam_self *self) {
    const motion_plan *motion = self->plan;
    squad_turn squad = open_turn(self);
    /* A way for mere points would graze the walls, so they are given a size. */
    squad.radius = lam_or_default(squad.radius, squad.formation.def.spacing / 4);
    lam_body middle = {lam_formation_middle(&squad.formation), .radius = squad.radius};
    motion_task task = {&middle};
    task.winner = lam_self_read(self, LAM_SIGNAL_MOVE, LAM_PAYLOAD(task.goal));
    self->cause = task.winner.cause;
    const bool continues =
        task.goal.kind == ((const motion_state *)lam_self_state(self, motion->state))->kind;
    lami_motion_note_goal(self, &task);
    const bool goes = is_going_somewhere(&task.goal);
    squad.state->drill.dismiss &= task.goal.kind == LAM_GOAL_NONE;
    if (!goes || squad.speed == 0) {
        const float stalled = squad.state->stalled;
        stand(&squad, task.goal.kind != LAM_GOAL_NONE);
        squad.state->stalled = goes ? stalled : 0;
    } else if (!follow_goal(&squad, &task, continues)) {
        return;
    }
    lam_error error;
    if (lam_formation_update(&squad.formation, self->elapsed, &error) != LAM_OK) {
        lam_self_fail(self, "%s", error.message);
        return;
    }
    if (goes) {
        middle.position = lam_formation_middle(&squad.formation);
        task.distance = lam_plane_distance(self->plane, middle.position, task.goal.position);
        report_progress(&squad, &task);
    }
    publish(&squad);
}

void lami_squad_update(lam_self *self) {
    while (motion_next(self)) {
        if (lam_agent_body(self->world, self->agent)) {
            lam_self_fail(self,
                          "an agent with a `formation` is a group; spawn it with a NULL body");
        } else {
            update_squad(self);
        }
    }
}
