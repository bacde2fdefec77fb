/* Lays a squad's way toward its goal. Way-finding leads a scout, a point with the radius of the
 * largest member, and the way is the scout's trail. */
#include "../task.h"
#include "ranks.h"

/* In steps of the way: a goal that moves further than this at once is another goal. */
static const float JUMP = 2;

/* A travel that turns by more than 10 degrees does not wait for the way already laid to be walked.
 */
static const float SAME_COURSE_COSINE = 0.985f;

/* A way of many short legs is laid several at a time, so that the front does not run out of it. */
enum {
    MOST_LEGS = 4
};

static bool is_for_a_place(const lam_goal *goal) {
    return motion_has_position(goal->kind) && !motion_is_flight(goal->kind);
}

static lam_vec2 mark_of(const lam_goal *goal) {
    return goal->kind == LAM_GOAL_TRAVEL ? lam_vec2_normalize(goal->velocity) : goal->position;
}

static float distance_between(const squad_turn *squad, lam_vec2 first, lam_vec2 second) {
    return lam_plane_distance(squad->self->plane, first, second);
}

/* Whether a squad that has halted, or is about to, is where the goal would have it. */
static bool is_served(const squad_turn *squad, const motion_task *task, lam_vec2 halt) {
    const float distance = distance_between(squad, halt, task->goal.position);
    return motion_is_flight(task->goal.kind)
               ? task->reach > 0 && distance >= task->reach - task->slack
               : distance <= task->reach + task->slack &&
                     !lami_routing_is_screened(squad->self, halt, task->goal.position,
                                               squad->radius);
}

/* A quarry that doubles back would have the way laid through the squad's own ranks. */
static bool has_doubled_back(const squad_turn *squad, const motion_task *task, float moved) {
    const lam_formation *formation = &squad->formation;
    const lam_vec2 offset =
        lam_plane_offset(squad->self->plane, lam_formation_middle(formation), task->goal.position);
    const float side = motion_is_flight(task->goal.kind) ? -1 : 1;
    return moved > 0 && formation->state->stage == LAM_FORMATION_MARCHING &&
           side * lam_vec2_dot(offset, formation->state->facing) < -formation->state->step &&
           !lam_walls_cast(formation->walls, formation->plane, lam_formation_middle(formation),
                           offset, NULL);
}

static bool has_changed(const squad_turn *squad, const motion_task *task) {
    const squad_state *state = squad->state;
    const lam_goal *goal = &task->goal;
    if (goal->kind == LAM_GOAL_TRAVEL) {
        return lam_vec2_dot(state->goal, mark_of(goal)) < SAME_COURSE_COSINE;
    }
    if (!motion_has_position(goal->kind)) {
        return false;
    }
    const float moved = distance_between(squad, state->goal, goal->position);
    switch (state->errand) {
    case SQUAD_ENDED:
        return !is_served(squad, task, state->scout);
    case SQUAD_SHORT:
        return moved > squad->formation.state->step;
    default:
        return (moved > JUMP * squad->formation.state->step && is_for_a_place(goal)) ||
               has_doubled_back(squad, task, moved);
    }
}

static void begin(squad_turn *squad, const motion_task *task) {
    squad_state *state = squad->state;
    lam_formation_begin(&squad->formation, NULL);
    state->errand = SQUAD_LEADING;
    state->goal = mark_of(&task->goal);
    state->stalled = 0;
    lami_squad_lower_flags(squad->self);
}

/* Puts the scout at a point, and asks which way it would go from there. */
static lam_vec2 ask_the_way(squad_turn *squad, motion_task *task, lam_body *scout, lam_vec2 from) {
    scout->position = squad->state->scout = from;
    task->offset = lam_plane_offset(squad->self->plane, from, task->goal.position);
    task->distance = lam_vec2_length(task->offset);
    motion_task here = *task;
    lami_routing_mind_walls(squad->self, &here);
    const lam_vec2 velocity =
        lami_routing_steer(squad->self, &here, lami_motion_wanted_velocity(squad->self, &here));
    task->way = here.way;
    return velocity;
}

/* A place that moves has no end to the way there; the front keeps its distance behind it. */
static void go_straight(squad_turn *squad, const motion_task *task, lam_vec2 head) {
    const lam_formation *formation = &squad->formation;
    const bool moves = !squad_is_zero(task->goal.velocity);
    const float length = lam_max(task->distance - task->goal.distance, 0);
    const bool is_there = lam_formation_lead(
        formation, lam_vec2_advance(head, lam_vec2_normalize(task->offset), length));
    /* A wall may stand hard by the goal, or be the goal. */
    const bool is_against = formation->state->blocked && length <= task->reach + 2 * squad->radius;
    if ((is_there || is_against) && !moves) {
        squad->state->errand = SQUAD_ENDED;
        squad->state->scout = is_there ? lam_formation_head(formation) : task->goal.position;
    }
}

static void lay_leg(squad_turn *squad, motion_task *task, lam_body *scout) {
    const lam_formation *formation = &squad->formation;
    /* The head does not move for a turn that is very near it, but the scout must. */
    const lam_vec2 head =
        squad->state->turned ? squad->state->scout : lam_formation_head(formation);
    squad->state->turned = false;
    const lam_vec2 velocity = ask_the_way(squad, task, scout, head);
    if (lami_routing_has_halted(squad->self)) {
        squad->state->errand = SQUAD_SHORT;
    } else if (task->way.waiting) {
        return;
    } else if (motion_is_flight(task->goal.kind) && task->reach > 0 &&
               task->distance >= task->reach) {
        squad->state->errand = SQUAD_ENDED;
    } else if (!is_for_a_place(&task->goal)) {
        lam_formation_lead(formation, lam_vec2_advance(head, lam_vec2_normalize(velocity),
                                                       formation->state->step));
    } else if (task->way.turns) {
        squad->state->scout =
            lam_plane_wrap(formation->plane, lam_vec2_add(head, task->way.offset));
        squad->state->turned = lam_formation_lead(formation, squad->state->scout);
    } else {
        go_straight(squad, task, head);
    }
}

static void lay_way(squad_turn *squad, motion_task *task, lam_body *scout) {
    const lam_formation *formation = &squad->formation;
    squad_state *state = squad->state;
    /* The head has been put elsewhere, so any path starts in the wrong place. */
    if (state->revision != formation->state->revision) {
        state->revision = formation->state->revision;
        state->errand = SQUAD_LEADING;
        state->turned = false;
        lami_routing_forget(squad->self);
    }
    if (state->errand == SQUAD_SHORT) {
        ask_the_way(squad, task, scout, state->scout);
        if (!task->way.waiting) {
            begin(squad, task); /* a door has opened */
        }
        return;
    }
    bool goes_on = state->errand == SQUAD_LEADING;
    for (uint32_t leg = 0; goes_on && leg < MOST_LEGS && lam_formation_wanted(formation) > 0;
         leg++) {
        lay_leg(squad, task, scout);
        goes_on = state->turned;
    }
}

void lami_squad_lead(squad_turn *squad, motion_task *task, bool continues) {
    squad_state *state = squad->state;
    const lam_formation_state *formation = squad->formation.state;
    continues =
        continues && state->errand != SQUAD_AT_EASE && formation->stage != LAM_FORMATION_IDLE;
    const bool is_there = formation->stage == LAM_FORMATION_HALTED &&
                          motion_has_position(task->goal.kind) &&
                          is_served(squad, task, formation->goal);
    if (!continues && is_there) {
        state->errand = SQUAD_ENDED;
        state->scout = formation->goal;
        state->revision = formation->revision;
    } else if (!continues || has_changed(squad, task)) {
        /* A facing that was given for one halt is not meant for the next. */
        if (formation->stage >= LAM_FORMATION_MARCHING && !squad->faced) {
            state->drill.facing = lam_vec2_make(0, 0);
        }
        begin(squad, task);
    }
    if (state->errand == SQUAD_LEADING && task->goal.kind != LAM_GOAL_TRAVEL) {
        state->goal = task->goal.position;
    }
    lam_body scout = *task->body;
    motion_task scouting = *task;
    scouting.body = &scout;
    lay_way(squad, &scouting, &scout);
    if (state->errand != SQUAD_LEADING && state->revision == formation->revision) {
        lam_formation_finish(&squad->formation, state->drill.facing);
    }
}
