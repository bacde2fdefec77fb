/* Finds the best place for a pit lane, and lays it there. From the track outward come a verge with
 * the pit wall on it, the through lane, and the boxes.
 */
#include "site.h"

#define VERGE 4.0f
#define WALL_NEAR 2.4f /* from the track's edge */
#define WALL_FAR 2.9f
#define HALF_LANE 2.5f
#define APRON 4.5f     /* the boxes' strip, beyond the through lane */
#define CLEARANCE 3.0f /* from the lane to any other road */

#define BOX_PITCH 14.0f /* a car can pull out round the one ahead */
#define APRON_RAMP 14.0f
#define ROW_LENGTH (GAME_MAX_TEAMS * BOX_PITCH + 2 * APRON_RAMP)

#define MAX_SHRINK 0.5f       /* of the lane's far edge, on the inside of a bend */
#define MAX_ROW_BEND 0.025f   /* curvature among the boxes */
#define MAX_TAPER_BEND 0.055f /* and on the way in and out */

/* What a place costs. The unit is about a metre of racing line crossed. */
#define COST_ELSEWHERE 1e4f   /* not beside the line */
#define COST_OFF_CENTRE 0.03f /* a metre from the line to the middle of the boxes */
#define COST_ROW_TURN 40.0f   /* a radian */
#define COST_TAPER_TURN 12.0f
#define COST_ENTRY_SPEED 0.1f /* a metre a second that must be lost on the track */
#define COST_SHORT_TAPER 0.4f /* a metre */

static const float tapers[] = {80, 55, 35};

typedef struct pit_plan {
    int side;
    int first;      /* station */
    int taper, row; /* steps */
    float edge;     /* the track's greatest width beside the row */
    float cost;
} pit_plan;

/* The lane at one station. */
typedef struct pit_cut {
    float offset; /* of the through lane's middle from the centre line */
    float outer;  /* from there to the far edge */
} pit_cut;

static int last_step(const pit_plan *plan) {
    return 2 * plan->taper + plan->row;
}

static float ease(float share) {
    const float held = lam_clamp(share, 0, 1);
    return held * held * (3 - 2 * held);
}

/* At an end the lane lies just inside the track's edge, or in the middle of a narrow one. */
static float end_offset(const site_station *station, int side) {
    const float inset = 0.25f;
    return lam_max(station->width[side] - HALF_LANE - inset,
                   (station->width[side] - station->width[1 - side]) / 2);
}

static pit_cut cut_at(const circuit_site *site, const pit_plan *plan, int step) {
    const bool leaving = 2 * step > last_step(plan);
    const int from_end = leaving ? last_step(plan) - step : step;
    const site_station *end = site_at(site, plan->first + (leaving ? last_step(plan) : 0));
    return (pit_cut){
        lam_lerp(end_offset(end, plan->side), plan->edge + VERGE + HALF_LANE,
                 ease((float)from_end / (float)plan->taper)),
        HALF_LANE + APRON * ease((float)(from_end - plan->taper) * site->step / APRON_RAMP),
    };
}

/* How far from the centre line the lane may reach. */
static float room_beside(const circuit_site *site, int at, int side) {
    const site_station *station = &site->stations[at];
    if (station->at_bridge) {
        return -FLT_MAX;
    }
    float room = site->widest + VERGE + 2 * HALF_LANE + APRON + 1;
    const float range = room + site->widest + CLEARANCE;
    const float inward = site_sign(side) * station->curvature;
    room = inward * room > MAX_SHRINK ? MAX_SHRINK / inward : room;
    for (int index = -1; site_next_near(site, station->center, range, &index);) {
        const site_station *other = &site->stations[index];
        const lam_vec2 to = lam_vec2_subtract(other->center, station->center);
        const float out = site_sign(side) * lam_vec2_dot(to, station->normal);
        const float past = lam_vec2_cross(to, station->normal);
        const float radius = other->width[site_side_toward(other, station->center)] + CLEARANCE;
        if (out > 0 && fabsf(past) < radius && site_is_other_stretch(site, at, index)) {
            room = lam_min(room, out - sqrtf(radius * radius - past * past));
        }
    }
    return room;
}

/* A car should peel off from the racing line's own side, and come back on the other. */
static float cost_of_ends(const circuit_site *site, const pit_plan *plan) {
    const site_station *entry = site_at(site, plan->first);
    const float sign = site_sign(plan->side);
    float cost = fabsf(end_offset(entry, plan->side) - sign * entry->line_across) +
                 COST_ENTRY_SPEED * entry->line_speed;
    for (int merge = -1; merge <= 1; merge++) {
        const site_station *exit =
            site_at(site, plan->first + last_step(plan) + merge * plan->taper / 3);
        const float passing = end_offset(exit, plan->side) - sign * exit->line_across;
        cost += lam_max(2 * HALF_LANE - passing, 0) / 2;
    }
    return cost;
}

static bool holds_line(const circuit_site *site, const pit_plan *plan) {
    const int line = site_wrap(site, -plan->first);
    return line > 0 && line < last_step(plan);
}

/* Fills in the edge and the cost. False if the lane does not fit, or costs `limit` or more. */
static bool weigh(const circuit_site *site, const float *room, pit_plan *plan, float limit) {
    const int middle = plan->first + last_step(plan) / 2;
    plan->cost = (holds_line(site, plan) ? 0 : COST_ELSEWHERE) +
                 COST_OFF_CENTRE * site_between(site, 0, middle) +
                 COST_SHORT_TAPER * (tapers[0] - (float)plan->taper * site->step) +
                 cost_of_ends(site, plan);
    for (int step = 0; step <= plan->row && plan->cost < limit; step++) {
        const site_station *station = site_at(site, plan->first + plan->taper + step);
        plan->edge = lam_max(plan->edge, station->width[plan->side]);
    }
    for (int step = 0; step <= last_step(plan) && plan->cost < limit; step++) {
        const int at = site_wrap(site, plan->first + step);
        const pit_cut cut = cut_at(site, plan, step);
        const bool in_row = step >= plan->taper && step <= plan->taper + plan->row;
        const float curvature = site_sign(plan->side) * site->stations[at].curvature;
        if (cut.offset + cut.outer > room[at] ||
            fabsf(curvature) >
                (in_row ? MAX_ROW_BEND : MAX_TAPER_BEND) * (1 - curvature * cut.offset)) {
            return false;
        }
        plan->cost += fabsf(curvature) * site->step * (in_row ? COST_ROW_TURN : COST_TAPER_TURN);
    }
    return plan->cost < limit;
}

/* Its cost is FLT_MAX if there is none. */
static pit_plan best_plan(const circuit_site *site, float *room) {
    pit_plan best = {.cost = FLT_MAX};
    for (int side = 0; side < SITE_SIDES; side++) {
        for (int at = 0; at < site->count; at++) {
            room[at] = room_beside(site, at, side);
        }
        for (size_t kind = 0; kind < LAM_COUNT(tapers); kind++) {
            const pit_plan shape = {side, 0, site_steps(site, tapers[kind]),
                                    site_steps(site, ROW_LENGTH)};
            /* Under half a lap, so that its exit is ahead of its entry the shorter way round. */
            for (int tried = 0; tried < site->count && 2 * last_step(&shape) < site->count;
                 tried += 2) {
                pit_plan plan = shape;
                plan.first = site_wrap(site, tried - last_step(&shape));
                best = weigh(site, room, &plan, best.cost) ? plan : best;
            }
        }
    }
    return best;
}

static void paint_boxes(circuit_pits *pits) {
    for (int team = 0; team < GAME_MAX_TEAMS; team++) {
        const float share = ((float)team + 0.5f) / GAME_MAX_TEAMS;
        const lam_racetrack_spot spot = {
            lam_lerp(pits->limit_from + APRON_RAMP, pits->limit_to - APRON_RAMP, share),
            pits->side * (HALF_LANE + APRON * 0.4f), /* with more room behind it than before */
        };
        pits->boxes[team] = (circuit_slot){
            lam_racetrack_position(pits->lane, spot),
            lam_vec2_angle(lam_racetrack_section_at(pits->lane, spot.along).direction),
            spot.along,
        };
    }
}

static bool lay_lane(circuit_site *site, const pit_plan *plan) {
    const int count = last_step(plan) + 1;
    lam_racetrack_point *points = lam_draft_allocate(site->shelf, (size_t)count, sizeof *points);
    if (!points) {
        return false;
    }
    const bool left = plan->side == SITE_LEFT;
    for (int step = 0; step < count; step++) {
        site_station *station = site_at(site, plan->first + step);
        const pit_cut cut = cut_at(site, plan, step);
        points[step] =
            (lam_racetrack_point){site_beside(station, plan->side, cut.offset),
                                  left ? HALF_LANE : cut.outer, left ? cut.outer : HALF_LANE};
        station->paved[plan->side] = lam_max(station->paved[plan->side], cut.offset + cut.outer);
        site->widest = lam_max(site->widest, station->paved[plan->side]);
    }
    const lam_racetrack *lane =
        site_make_track(site, (lam_racetrack_def){points, (uint32_t)count, .open = true});
    if (!lane) {
        return false;
    }
    const lam_vec2 any_way = {0, 0};
    site->circuit->pits = (circuit_pits){
        lane,
        site_sign(plan->side),
        site_along(site, plan->first),
        site_along(site, plan->first + last_step(plan)),
        lam_racetrack_find(lane, points[plan->taper].center, any_way).along,
        lam_racetrack_find(lane, points[plan->taper + plan->row].center, any_way).along,
    };
    paint_boxes(&site->circuit->pits);
    site->wall_from = plan->first + plan->taper;
    site->wall_count = plan->row + 1;
    site->wall_near = plan->edge + WALL_NEAR;
    site->wall_far = plan->edge + WALL_FAR;
    return true;
}

bool site_build_pits(circuit_site *site) {
    float *room = lam_draft_allocate(site->shelf, (size_t)site->count, sizeof *room);
    if (!room) {
        return false;
    }
    const pit_plan plan = best_plan(site, room);
    if (plan.cost == FLT_MAX) {
        lam_draft_fault_at(site->shelf, site->place, LAM_SUSPECT,
                           "there is no room for a pit lane, so no car can change tyres: it needs "
                           "a fairly straight %g m with space beside it, in under half a lap",
                           (double)(ROW_LENGTH + 2 * tapers[LAM_COUNT(tapers) - 1]));
        return true;
    }
    if (!holds_line(site, &plan)) {
        lam_draft_fault_at(site->shelf, site->place, LAM_SUSPECT,
                           "there is no room for a pit lane beside the start, so it begins %.0f m "
                           "into the lap",
                           (double)site_along(site, plan.first));
    }
    return lay_lane(site, &plan);
}
