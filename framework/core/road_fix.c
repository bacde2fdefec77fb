/* Where a body is on a road, and the tables of what the bus carries about roads. */
#include "road.h"

#include <lamina/core/signal.h>
#include <lamina/core/standard.h>

/* A body that is this many widths from its stretch may have come to another. */
static const float LOST_WIDTHS = 2;

static const lam_field fix_fields[] = {
    LAM_FIELD(lam_road_fix, known, LAM_BOOL),       LAM_FIELD(lam_road_fix, on_road, LAM_BOOL),
    LAM_FIELD(lam_road_fix, wrong_way, LAM_BOOL),   LAM_FIELD(lam_road_fix, along, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, across, LAM_FLOAT),     LAM_FIELD(lam_road_fix, margin, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, width, LAM_FLOAT),      LAM_FIELD(lam_road_fix, bearing, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, progress, LAM_FLOAT),   LAM_FIELD(lam_road_fix, grip, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, line, LAM_FLOAT),       LAM_FIELD(lam_road_fix, speed, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, to_braking, LAM_FLOAT), LAM_FIELD(lam_road_fix, to_apex, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, side, LAM_FLOAT),       LAM_FIELD(lam_road_fix, apex_speed, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, passing, LAM_FLOAT),    LAM_FIELD(lam_road_fix, to_patch, LAM_FLOAT),
    LAM_FIELD(lam_road_fix, name, LAM_NAME),
};
static const lam_table fix_table = LAM_TABLE(lam_road_fix, fix_fields);

static const lam_field lane_fields[] = {
    LAM_FIELD(lam_road_lane, road, LAM_NAME),    LAM_FIELD(lam_road_lane, middle, LAM_BOOL),
    LAM_FIELD(lam_road_lane, side, LAM_FLOAT),   LAM_FIELD(lam_road_lane, offset, LAM_FLOAT),
    LAM_FIELD(lam_road_lane, bounded, LAM_BOOL), LAM_FIELD(lam_road_lane, least, LAM_FLOAT),
    LAM_FIELD(lam_road_lane, most, LAM_FLOAT),   LAM_FIELD(lam_road_lane, effort, LAM_FLOAT),
    LAM_FIELD(lam_road_lane, limited, LAM_BOOL), LAM_FIELD(lam_road_lane, speed, LAM_FLOAT),
    LAM_FIELD(lam_road_lane, within, LAM_FLOAT),
};
static const lam_table lane_table = LAM_TABLE(lam_road_lane, lane_fields);

const lam_table *lam_road_fix_table(void) {
    return &fix_table;
}

const lam_table *lam_road_lane_table(void) {
    return &lane_table;
}

lam_signal lam_road_lane_signal(lam_world *world) {
    return lam_signal_declare(world, &(lam_signal_def){LAM_LANE_SIGNAL, &lane_table});
}

/* How far a spot lies past an open track's end. */
static float beyond_ends(const lam_racetrack *track, lam_racetrack_spot spot) {
    return fabsf(spot.along - lam_racetrack_wrap(track, spot.along));
}

static float outside_by(const lam_racetrack *track, lam_racetrack_spot spot) {
    const lam_racetrack_section section = lam_racetrack_section_at(track, spot.along);
    const float aside = lam_max(spot.across - section.left, -spot.across - section.right);
    return lam_vec2_length(lam_vec2_make(lam_max(aside, 0), beyond_ends(track, spot)));
}

static lam_racetrack_spot follow(const lam_road *road, const lam_body *body, float elapsed,
                                 const lam_road_fix *last) {
    const lam_racetrack *track = road->track;
    const lam_vec2 was =
        lam_racetrack_position(track, (lam_racetrack_spot){last->along, last->across});
    const float moved = lam_vec2_length(lam_vec2_subtract(body->position, was));
    const float speed = lam_max(lam_vec2_length(body->velocity), fabsf(last->progress));
    if (!last->known || last->name.id != road->name.id ||
        !(moved <= speed * elapsed + last->width)) {
        return lam_racetrack_find(track, body->position, lam_vec2_from_angle(body->heading));
    }
    const lam_racetrack_spot near = lam_racetrack_locate(track, body->position, last->along);
    const float outside = outside_by(track, near);
    if (outside <= LOST_WIDTHS * last->width) {
        return near;
    }
    const lam_racetrack_spot best =
        lam_racetrack_find(track, body->position, lam_vec2_from_angle(body->heading));
    return outside_by(track, best) + last->width < outside ? best : near;
}

/* Negative if an open track has left it behind. */
static float distance_on(const lam_racetrack *track, float from, float to) {
    return lam_racetrack_definition(track).open ? to - from : lam_racetrack_wrap(track, to - from);
}

static void look_for_corner(const lam_road *road, lam_road_fix *fix) {
    uint32_t count = 0;
    const lam_raceline_corner *corners =
        lam_raceline_corners(lam_road_line_of(road, LAM_ROAD_RACING), &count);
    uint32_t next = 0;
    while (next < count && corners[next].apex < fix->along) {
        next++;
    }
    if (count == 0 || (next == count && lam_racetrack_definition(road->track).open)) {
        return;
    }
    const lam_raceline_corner *corner = &corners[next % count];
    fix->to_apex = distance_on(road->track, fix->along, corner->apex);
    fix->to_braking = fix->to_apex - distance_on(road->track, corner->braking, corner->apex);
    fix->side = corner->side;
    fix->apex_speed = corner->apex_speed;
    fix->passing = corner->passing;
}

static float distance_to_patch(const lam_road *road, float along) {
    float least = LAM_NEVER;
    for (uint32_t i = 0; i < road->patch_count; i++) {
        const lam_road_patch *patch = &road->patches[i];
        const float to_end =
            distance_on(road->track, along, patch->center.along + patch->length / 2);
        if (patch->grip < 1 && to_end >= 0) {
            least = lam_min(least, lam_max(to_end - patch->length, 0));
        }
    }
    return least;
}

void lam_road_take_fix(const lam_road *road, const lam_body *body, float elapsed,
                       lam_road_fix *fix) {
    const lam_racetrack *track = road->track;
    const lam_racetrack_spot spot = follow(road, body, elapsed, fix);
    const lam_racetrack_section section = lam_racetrack_section_at(track, spot.along);
    const lam_raceline_point line = lam_raceline_at(lam_road_line_of(road, LAM_ROAD_RACING),
                                                    lam_racetrack_wrap(track, spot.along));
    const float beyond = beyond_ends(track, spot);
    const float aside = lam_racetrack_margin(track, body->position, spot.along);
    const float margin = beyond > 0 ? lam_min(aside, -beyond) : aside;
    const float bearing = lam_angle_wrap(body->heading - lam_vec2_angle(section.direction));
    *fix = (lam_road_fix){
        .known = true,
        .on_road = margin >= 0,
        .wrong_way = fabsf(bearing) > LAM_PI / 2,
        .along = spot.along,
        .across = spot.across,
        .margin = margin,
        .width = section.left + section.right,
        .bearing = bearing,
        .progress = lam_vec2_dot(body->velocity, section.direction),
        .grip = lam_road_grip(road, spot),
        .line = line.spot.across,
        .speed = line.speed,
        .to_braking = LAM_NEVER,
        .to_apex = LAM_NEVER,
        .to_patch = distance_to_patch(road, spot.along),
        .name = road->name,
    };
    look_for_corner(road, fix);
}
