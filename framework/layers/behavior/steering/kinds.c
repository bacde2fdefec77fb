/* Each kind of force, as a call of its technique. */
#include "plan.h"

#include <lamina/core/world.h>
#include <lamina/techniques/steer/avoiding.h>

static const float ARRIVAL_IN_RADII = 0.5f;

/* Between searches for cover behind walls, each of which casts some hundreds of rays. */
static const float SEARCH_SECONDS = 0.5f;

static const lam_vec2 nothing = {0, 0};

static float distance_to(const force_turn *turn, lam_vec2 point) {
    return lam_plane_distance(turn->steerer.plane, turn->steerer.position, point);
}

/* ---- Toward and away ---- */

static lam_vec2 seek(force_turn *turn) {
    const lam_steerer *own = &turn->steerer;
    turn->range = distance_to(turn, turn->target.position);
    return lam_steer_seek(own->plane, own->position, turn->target.position, own->handling.speed);
}

typedef lam_vec2 chase(const lam_plane *plane, lam_vec2 position, lam_vec2 target,
                       lam_vec2 target_velocity, float speed);

static lam_vec2 run(const force_turn *turn, chase *way, float share) {
    const lam_steerer *own = &turn->steerer;
    return lam_vec2_scale(way(own->plane, own->position, turn->target.position,
                              turn->target.velocity, own->handling.speed),
                          share);
}

static lam_vec2 pursue(force_turn *turn) {
    return run(turn, lam_steer_pursue, 1);
}

static lam_vec2 intercept(force_turn *turn) {
    return run(turn, lam_steer_intercept, 1);
}

static lam_vec2 arrive(force_turn *turn) {
    const lam_steerer *own = &turn->steerer;
    const float slack = ARRIVAL_IN_RADII * lam_steerer_size(own);
    const float reach = lam_or_default(turn->plan->with.distance, slack);
    const float tolerance = lam_min(slack, reach);
    const lam_vec2 offset = lam_plane_offset(own->plane, own->position, turn->target.position);
    turn->range = lam_vec2_length(offset);
    turn->result = turn->range <= reach ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
    /* It brakes for a place just inside its reach, not for the middle. */
    return lam_steer_arrive(own->plane, &(lam_mover){.velocity = own->velocity},
                            lam_vec2_subtract(offset, lam_vec2_limit(offset, reach - tolerance)),
                            tolerance / 2, &own->handling);
}

/* A fear that ended all at once at its range would have the agent dither on that line. */
static float fear(const force_turn *turn) {
    const float range = turn->plan->with.range;
    return range > 0 ? lam_max(1 - distance_to(turn, turn->target.position) / range, 0) : 1;
}

static lam_vec2 flee(force_turn *turn) {
    const lam_steerer *own = &turn->steerer;
    return lam_steer_flee(own->plane, own->position, turn->target.position,
                          own->handling.speed * fear(turn));
}

static lam_vec2 evade(force_turn *turn) {
    return run(turn, lam_steer_evade, fear(turn));
}

static lam_vec2 wander(force_turn *turn) {
    return lam_steer_wander(turn->state, &turn->plan->with.wander, turn->self->random,
                            turn->steerer.handling.speed, turn->self->elapsed);
}

/* ---- In company ---- */

static lam_vec2 separate(force_turn *turn) {
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    return lam_steer_separate(&turn->steerer, others, count, turn->plan->with.gap);
}

static lam_vec2 align(force_turn *turn) {
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    return lam_steer_align(&turn->steerer, others, count, turn->plan->with.range);
}

static lam_vec2 cohere(force_turn *turn) {
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    return lam_steer_cohere(&turn->steerer, others, count, turn->plan->with.distance);
}

static lam_vec2 flock(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    const lam_flock_def def = {with->separation, with->alignment, with->cohesion, with->gap,
                               with->range};
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    const lam_vec2 wanted = turn->has_target ? arrive(turn) : wander(turn);
    turn->result = LAM_RESULT_RUNNING;
    return lam_steer_flock(&turn->steerer, wanted, others, count, &def);
}

static lam_vec2 match(force_turn *turn) {
    return lam_steer_match(&turn->steerer, turn->target.velocity);
}

/* ---- Stations ---- */

static lam_vec2 keep(force_turn *turn, lam_station station) {
    turn->has_station = true;
    turn->station = station;
    turn->range = distance_to(turn, station.position);
    return lam_steer_keep_station(&turn->steerer, &station);
}

static lam_vec2 fail(force_turn *turn) {
    turn->result = LAM_RESULT_FAILED;
    return nothing;
}

/* A place in a wall, or beyond one, is not with the leader. Anywhere as near to it will do instead.
 */
static lam_station this_side_of_walls(force_turn *turn, lam_station station) {
    const lam_steerer *own = &turn->steerer;
    const lam_steer_body *leader = &turn->target;
    const lam_vec2 offset = lam_plane_offset(own->plane, leader->position, station.position);
    const float length = lam_vec2_length(offset);
    const lam_vec2 to_far_edge = lam_vec2_advance(offset, lam_vec2_normalize(offset), own->radius);
    lam_hit hit;
    /* A leader that is itself in a wall, as a bird over one is, has no side of it. */
    if (!lam_walls_cast(lam_world_walls(turn->self->world), own->plane, leader->position,
                        to_far_edge, &hit) ||
        lam_vec2_length_squared(hit.normal) == 0) {
        return station;
    }
    turn->is_walled = true;
    return (lam_station){leader->position, leader->velocity,
                         .tolerance = length + station.tolerance};
}

static lam_vec2 follow(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    const lam_steerer *own = &turn->steerer;
    const float seconds = turn->self->elapsed;
    const lam_station station =
        lam_vec2_length_squared(with->offset) > 0
            ? lam_station_at_offset(own, &turn->target, with->offset, turn->state, seconds)
            : lam_station_behind(own, &turn->target, with->gap, turn->state, seconds);
    return keep(turn, this_side_of_walls(turn, station));
}

static lam_vec2 interpose(force_turn *turn) {
    lam_steer_body ward;
    if (!lami_force_find(turn->self, &turn->plan->ward, &ward)) {
        return fail(turn);
    }
    return keep(
        turn, lam_station_between(&turn->steerer, &ward, &turn->target, turn->plan->with.distance));
}

typedef struct hideout {
    lam_vec2 place;
    float tolerance;
    float waiting; /* seconds until it may search again */
    bool found;
} hideout;

static const lam_table *hideout_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(hideout, place, LAM_VEC2),
        LAM_FIELD(hideout, tolerance, LAM_FLOAT),
        LAM_FIELD(hideout, waiting, LAM_FLOAT),
        LAM_FIELD(hideout, found, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(hideout, fields);
    return &table;
}

static lam_vec2 hide(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    const lam_steerer *own = &turn->steerer;
    const lam_vec2 threat = turn->target.position;
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    lam_station cover = {0};
    if (lam_station_in_cover(own, threat, others, count, with->gap, &cover)) {
        return keep(turn, cover);
    }
    const lam_walls *walls = lam_world_walls(turn->self->world);
    hideout *kept = turn->state;
    kept->waiting = lam_clamp(kept->waiting - turn->self->elapsed, 0, SEARCH_SECONDS);
    if (kept->waiting == 0 &&
        !(kept->found && lam_steer_is_hidden(own, kept->place, threat, walls))) {
        const bool found = lam_station_behind_walls(own, threat, walls, with->range, &cover);
        *kept = (hideout){cover.position, cover.tolerance, SEARCH_SECONDS, found};
    }
    return kept->found ? keep(turn, (lam_station){kept->place, .tolerance = kept->tolerance})
                       : fail(turn);
}

static lam_vec2 orbit(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    return lam_steer_orbit(&turn->steerer, &turn->target, with->distance, with->reverse);
}

/* ---- Ways ---- */

static lam_vec2 follow_lane(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    const lam_lane lane = {with->route, with->route_count, with->width, with->closed};
    lam_lane_progress *progress = turn->state;
    const lam_vec2 wanted = lam_steer_follow_lane(&turn->steerer, &lane, progress);
    const bool has_stopped = progress->ended && lam_vec2_length_squared(wanted) == 0;
    turn->result = has_stopped ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
    return wanted;
}

static lam_vec2 follow_field(force_turn *turn) {
    return lam_steer_follow_field(&turn->steerer, turn->plan->field);
}

static lam_vec2 patrol(force_turn *turn) {
    const lam_steering_def *with = &turn->plan->with;
    const lam_rounds rounds = {with->route, with->route_count, with->distance, with->pause,
                               with->back_and_forth};
    lam_rounds_progress *progress = turn->state;
    const lam_vec2 wanted =
        lam_steer_patrol(&turn->steerer, &rounds, progress, turn->self->elapsed);
    turn->range = distance_to(turn, lam_rounds_point(&rounds, progress->stop));
    return wanted;
}

/* ---- Guards ---- */

static lam_steer_avoid_def caution(const force_turn *turn) {
    return (lam_steer_avoid_def){turn->plan->with.gap, turn->plan->with.horizon, turn->range};
}

static lam_vec2 avoid_obstacles(force_turn *turn) {
    const lam_steer_avoid_def def = caution(turn);
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    return lam_steer_avoid_obstacles(&turn->steerer, turn->wanted, others, count, &def);
}

static lam_vec2 avoid_walls(force_turn *turn) {
    const lam_steer_avoid_def def = caution(turn);
    return lam_steer_avoid_walls(&turn->steerer, turn->wanted, lam_world_walls(turn->self->world),
                                 &def);
}

static lam_vec2 contain(force_turn *turn) {
    const lam_steer_avoid_def def = caution(turn);
    const lam_steer_area area = {turn->target.position, turn->plan->with.size,
                                 turn->plan->with.radius};
    return lam_steer_contain(&turn->steerer, turn->wanted, &area, &def);
}

static lam_vec2 queue(force_turn *turn) {
    lam_steer_body others[LAM_MAX_FORCE_OTHERS];
    const uint32_t count = lami_force_gather(turn, others);
    return lam_steer_queue(&turn->steerer, turn->wanted, turn->target.position, others, count,
                           turn->plan->with.gap);
}

static lam_vec2 match_speed(force_turn *turn) {
    return lam_steer_match_speed(&turn->steerer, turn->wanted, turn->target.velocity);
}

const force_kind *lami_force_kind(lam_force_kind kind) {
    static const force_kind kinds[FORCE_KINDS] = {
        [LAM_FORCE_SEEK] = {seek, NEEDS_TARGET, "pace"},
        [LAM_FORCE_PURSUE] = {pursue, NEEDS_TARGET, "pace"},
        [LAM_FORCE_INTERCEPT] = {intercept, NEEDS_TARGET, "pace"},
        [LAM_FORCE_ARRIVE] = {arrive, NEEDS_TARGET, "pace distance"},
        [LAM_FORCE_FLEE] = {flee, NEEDS_TARGET, "pace range"},
        [LAM_FORCE_EVADE] = {evade, NEEDS_TARGET, "pace range"},
        [LAM_FORCE_WANDER] = {wander, TAKES_NO_TARGET, "pace turn_rate period", NULL,
                              lam_wander_table},
        [LAM_FORCE_SEPARATE] = {separate, TAKES_NO_TARGET, "others pace gap", "others"},
        [LAM_FORCE_ALIGN] = {align, TAKES_NO_TARGET, "others pace range", "others"},
        [LAM_FORCE_COHERE] = {cohere, TAKES_NO_TARGET, "others pace distance", "others"},
        [LAM_FORCE_FLOCK] =
            {flock, MAY_TAKE_TARGET,
             "others pace distance gap range separation alignment cohesion turn_rate period",
             "others", lam_wander_table},
        [LAM_FORCE_MATCH] = {match, NEEDS_TARGET, "pace"},
        [LAM_FORCE_FOLLOW] = {follow, NEEDS_TARGET, "pace gap offset", NULL, lam_bearing_table},
        [LAM_FORCE_INTERPOSE] = {interpose, NEEDS_TARGET, "ward pace distance", "ward"},
        [LAM_FORCE_HIDE] = {hide, NEEDS_TARGET, "others pace gap range", NULL, hideout_table},
        [LAM_FORCE_ORBIT] = {orbit, NEEDS_TARGET, "pace distance reverse"},
        [LAM_FORCE_FOLLOW_LANE] = {follow_lane, TAKES_NO_TARGET, "route pace width closed", "route",
                                   lam_lane_progress_table},
        [LAM_FORCE_FOLLOW_FIELD] = {follow_field, TAKES_NO_TARGET, "field pace", "field"},
        [LAM_FORCE_PATROL] = {patrol, TAKES_NO_TARGET, "route pace distance pause back_and_forth",
                              "route", lam_rounds_progress_table},
        [LAM_FORCE_AVOID_OBSTACLES] = {avoid_obstacles, TAKES_NO_TARGET, "others gap horizon",
                                       "others"},
        [LAM_FORCE_AVOID_WALLS] = {avoid_walls, TAKES_NO_TARGET, "gap horizon"},
        [LAM_FORCE_CONTAIN] = {contain, NEEDS_TARGET, "size radius gap horizon"},
        [LAM_FORCE_QUEUE] = {queue, NEEDS_TARGET, "others gap", "others"},
        [LAM_FORCE_MATCH_SPEED] = {match_speed, NEEDS_TARGET, ""},
    };
    return &kinds[kind];
}
