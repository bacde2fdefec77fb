/* Takes a special link. Once begun it is seen through, whatever becomes of the path, the goal or
 * the ability: nobody turns round in the middle of a jump, or is told to jump twice. */
#include "trip.h"

typedef struct crossing_state {
    lam_vec2 from, to;
    lam_name link;
    uint32_t revision; /* of the map, when the link was last seen to be open */
    bool through_walls;
} crossing_state;

void lami_routing_declare_crossing(lam_builder *builder, routing_plan *plan) {
    static const lam_field fields[] = {
        LAM_FIELD(crossing_state, from, LAM_VEC2),
        LAM_FIELD(crossing_state, to, LAM_VEC2),
        LAM_FIELD(crossing_state, link, LAM_NAME),
        LAM_FIELD(crossing_state, revision, LAM_UINT32),
        LAM_FIELD(crossing_state, through_walls, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(crossing_state, fields);
    plan->crossing = lam_builder_state(builder, "crossing", &table, 1);
    plan->link = lam_builder_fact(builder, "link", lam_type_table(LAM_NAME), 1);
    lam_builder_posts(builder, LAM_TOPIC_ACT);
}

static void show_link(lam_self *self, lam_name link) {
    const lam_own_slot fact = routing_plan_of(self)->link;
    *(lam_name *)lam_self_edit(self, fact) = link;
    lam_self_explain(self, fact);
}

void lami_routing_leave_link(lam_self *self, routing_state *state) {
    if (state->linking && routing_plan_of(self)->ability_count > 0) {
        show_link(self, (lam_name){0});
    }
    state->linking = false;
}

/* The path may be older than the loss of an ability, or than an edit. */
bool lami_routing_enter_link(const routing_trip *trip, lam_vec2 from, lam_waypoint end) {
    const lam_pathfinder *finder = trip->ground->parts.finder;
    lam_traveller who = trip->who;
    who.radius *= ROUTING_KEEP_SHARE;
    if (lam_pathfinder_leg(finder, &who, from, end) == LAM_LEG_BLOCKED) {
        return false;
    }
    lam_self *self = trip->self;
    const lam_cause goal_cause = self->cause;
    if (self->tracing) {
        lam_self_because(
            self,
            &(lam_reason){"took the link", lam_world_name_text(self->world, end.link), goal_cause});
    }
    const bool through_walls =
        lam_walls_cast(lami_routing_walls(self), self->plane, from,
                       lam_plane_offset(self->plane, from, end.position), NULL);
    trip->state->linking = true;
    *(crossing_state *)lam_self_state(self, trip->plan->crossing) = (crossing_state){
        from, end.position, end.link, lam_pathfinder_revision(finder), through_walls};
    show_link(self, end.link);
    const lam_act act = {end.link, self->agent, .position = end.position,
                         .direction = lam_vec2_normalize(routing_offset_to(trip, end.position))};
    lam_self_post(self, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(act)});
    self->cause = goal_cause;
    return true;
}

bool lami_routing_is_through_walls(const lam_self *self) {
    const routing_plan *plan = routing_plan_of(self);
    return plan->ability_count > 0 &&
           ((const routing_state *)lam_self_state(self, plan->state))->linking &&
           ((const crossing_state *)lam_self_state(self, plan->crossing))->through_walls;
}

/* Abreast of the far end is as good as on it, since a jump may overshoot and a crowd may jostle. */
static bool is_across(const routing_trip *trip, const crossing_state *crossing) {
    const lam_vec2 span = lam_plane_offset(trip->self->plane, crossing->from, crossing->to);
    const lam_vec2 left = routing_offset_to(trip, crossing->to);
    return lam_vec2_dot(left, lam_vec2_normalize(span)) <= lami_routing_on_point(trip) &&
           lam_vec2_length(left) <= lam_vec2_length(routing_offset_to(trip, crossing->from));
}

/* A door that shuts in its face: it can stop short of half way, and walk back from there. */
static bool is_shut_out(const routing_trip *trip, crossing_state *crossing) {
    const lam_pathfinder *finder = trip->ground->parts.finder;
    const uint32_t revision = lam_pathfinder_revision(finder);
    const lam_traveller able = {trip->who.radius * ROUTING_KEEP_SHARE,
                                .abilities = {crossing->link}};
    if (crossing->revision == revision ||
        lam_pathfinder_leg(finder, &able, crossing->from,
                           (lam_waypoint){crossing->to, crossing->link}) != LAM_LEG_BLOCKED) {
        crossing->revision = revision;
        return false;
    }
    const lam_body *body = trip->task->body;
    const lam_plane *plane = trip->self->plane;
    const float skid =
        lam_handling_stopping_distance(&trip->task->handling, lam_vec2_length(body->velocity));
    const lam_vec2 rest =
        lam_vec2_advance(body->position, lam_vec2_normalize(body->velocity), skid);
    return lam_plane_distance(plane, rest, crossing->from) <
               lam_plane_distance(plane, rest, crossing->to) &&
           lam_pathfinder_leg(finder, NULL, rest, (lam_waypoint){crossing->from}) !=
               LAM_LEG_BLOCKED;
}

/* It has said that it cannot get across, and been sent elsewhere. */
static bool is_called_off(const routing_trip *trip) {
    const lam_self *self = trip->self;
    return motion_flag(self, ((const motion_plan *)self->plan)->stuck) &&
           lam_plane_distance(self->plane, trip->state->goal, trip->task->goal.position) >
               trip->task->slack;
}

/* One who has been jostled behind a doorpost makes for the link's line, a little further on. */
static bool find_line(const routing_trip *trip, const crossing_state *crossing, lam_vec2 *offset) {
    const lam_self *self = trip->self;
    const lam_vec2 left = routing_offset_to(trip, crossing->to);
    const lam_vec2 along =
        lam_vec2_normalize(lam_plane_offset(self->plane, crossing->from, crossing->to));
    const float lead = ROUTING_KEEP_SHARE * trip->size;
    *offset = lam_vec2_advance(left, along, -lam_max(lam_vec2_dot(left, along) - lead, 0));
    return lam_walls_sweep(lami_routing_walls(self), self->plane, trip->task->body->position, left,
                           ROUTING_KEEP_SHARE * trip->who.radius, NULL);
}

/* At a speed from which it could stop at the far end. */
static lam_vec2 head_along(const routing_trip *trip, const crossing_state *crossing,
                           lam_vec2 offset) {
    const lam_handling *handling = &trip->task->handling;
    const float distance = lam_vec2_length(routing_offset_to(trip, crossing->to));
    trip->task->way = (motion_way){offset, distance + trip->task->distance, .turns = true};
    return lam_vec2_scale(lam_vec2_normalize(offset),
                          lam_min(lam_handling_safe_speed(handling, distance), handling->speed));
}

bool lami_routing_cross(routing_trip *trip, lam_vec2 *velocity) {
    routing_state *state = trip->state;
    lam_self *self = trip->self;
    if (trip->plan->ability_count == 0) {
        lami_routing_let_go(self, state); /* a reload has taken them away */
        return false;
    }
    crossing_state *crossing = lam_self_state(self, trip->plan->crossing);
    const lam_queued_path queued =
        lam_path_queue_path(trip->ground->parts.queue, self->agent.index);
    /* A path that is planned from the middle of a link is of no use at its end. */
    const bool intact = state->mode == ROUTING_PATH && queued.edition == state->edition &&
                        !queued.waiting && state->next < queued.path.count;
    const bool across = is_across(trip, crossing);
    lam_vec2 offset;
    if (across && intact) {
        lami_routing_leave_link(self, state);
    } else if (across || is_shut_out(trip, crossing) || is_called_off(trip)) {
        lami_routing_let_go(self, state);
    } else if (find_line(trip, crossing, &offset)) {
        *velocity = head_along(trip, crossing, offset);
    } else {
        *velocity = intact ? lami_routing_head_on(trip, &queued.path)
                           : head_along(trip, crossing, routing_offset_to(trip, crossing->to));
    }
    return state->linking;
}
