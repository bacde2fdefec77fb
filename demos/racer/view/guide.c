#include "guide.h"

#define CAUTION 0.92f /* the share of the grip that a human is advised to use */
#define CHEVRON_SPACING 5.0f
#define REACTION_SECONDS 0.4f

static const lam_raceline *line_of(const assembly *minds) {
    return lam_road_line_of(assembly_road(minds), LAM_ROAD_RACING);
}

void guide_update(view_guide *guide, const game_observation *seen, const assembly *minds,
                  uint32_t car) {
    lam_car_limits limits = seen->entries[car].car.limits;
    limits.grip *= CAUTION * seen->cars[car].grip;
    uint32_t count = 0;
    lam_raceline_points(line_of(minds), &count);
    if (count == guide->count && fabsf(limits.grip - guide->limits.grip) < 0.01f * limits.grip &&
        limits.top_speed == guide->limits.top_speed) {
        return;
    }
    guide->count = 0;
    if (lam_reserve(NULL, &guide->speeds, &guide->capacity, count, sizeof *guide->speeds)) {
        lam_raceline_profile(line_of(minds), &limits, (lam_surface){0}, guide->speeds);
        guide->count = count;
        guide->limits = limits;
    }
}

void guide_release(view_guide *guide) {
    lam_release(NULL, guide->speeds, guide->capacity, sizeof *guide->speeds);
}

/* A line's speeds also rise out of each corner, where going faster is no danger. So this is the
 * speed only where it is steady or falling, and otherwise has no limit. */
static float limit_at(const view_guide *guide, const view_stage *stage, float along, bool always) {
    const lam_raceline *line = line_of(stage->minds);
    const lam_raceline_point point =
        lam_raceline_at(line, lam_racetrack_wrap(stage->seen->circuit->track, along));
    if (guide->count == 0) {
        return point.speed;
    }
    const uint32_t index =
        (uint32_t)(lam_max(point.distance, 0) / lam_raceline_length(line) * (float)guide->count);
    const float speed = guide->speeds[index % guide->count];
    const float sideways = fabsf(point.curvature) * speed * speed;
    const bool limits =
        guide->speeds[(index + 1) % guide->count] < speed || sideways > 0.8f * guide->limits.grip;
    return always || limits ? speed : INFINITY;
}

void guide_draw(const view_guide *guide, const view_stage *stage, bool aloft) {
    const game_circuit *circuit = stage->seen->circuit;
    const game_car *car = &stage->seen->cars[stage->followed];
    const float speed = lam_vec2_length(car->motion.velocity);
    const float reach = stage->camera.size.y;
    const float first = ceilf(car->spot.along / CHEVRON_SPACING);
    for (uint32_t i = 0; (float)i * CHEVRON_SPACING < reach; i++) {
        const float along = (first + (float)i) * CHEVRON_SPACING;
        if (aloft != stage_is_aloft(circuit, along)) {
            continue;
        }
        const lam_raceline_point point =
            lam_raceline_at(line_of(stage->minds), lam_racetrack_wrap(circuit->track, along));
        const float excess = speed - limit_at(guide, stage, along, false);
        const lam_color color = excess > 3   ? STAGE_RED
                                : excess > 0 ? STAGE_YELLOW
                                             : lam_color_fade(STAGE_GREEN, 0.55f);
        const float ahead = along - car->spot.along;
        const stage_place place = {point.position, point.direction};
        const lam_vec2 chevron[] = {stage_point(place, -0.7f, 0.7f), place.position,
                                    stage_point(place, -0.7f, -0.7f)};
        lam_canvas_path(stage->canvas, chevron, LAM_COUNT(chevron),
                        &(lam_pen){lam_color_fade(color, lam_min(ahead - 2, reach - ahead) / 10),
                                   excess > 0 ? 0.5f : 0.3f});
    }
}

/* Summed in steps, since a hairpin may turn more than half a circle. */
static float turn_between(const view_stage *stage, float from, float to, float side) {
    enum {
        STEPS = 16
    };
    const game_circuit *circuit = stage->seen->circuit;
    const float step = stage_ahead(circuit, from, to) / STEPS;
    lam_vec2 before = stage_place_on(circuit->track, from, 0).forward;
    float turn = 0;
    for (uint32_t i = 1; i <= STEPS; i++) {
        const lam_vec2 after = stage_place_on(circuit->track, from + (float)i * step, 0).forward;
        turn +=
            lam_max(side * atan2f(lam_vec2_cross(before, after), lam_vec2_dot(before, after)), 0);
        before = after;
    }
    return side * turn;
}

guide_hint guide_next_corner(const view_guide *guide, const view_stage *stage) {
    const game_car *car = &stage->seen->cars[stage->followed];
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(line_of(stage->minds), &count);
    const lam_raceline_corner *next = NULL;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const float distance = stage_ahead(stage->seen->circuit, car->spot.along, corners[i].apex);
        if (distance < nearest) {
            nearest = distance;
            next = &corners[i];
        }
    }
    if (!next) {
        return (guide_hint){0};
    }
    const float speed = lam_vec2_length(car->motion.velocity);
    const float soon = car->spot.along + REACTION_SECONDS * speed;
    return (guide_hint){true, nearest, turn_between(stage, next->braking, next->exit, next->side),
                        limit_at(guide, stage, next->apex, true),
                        speed > limit_at(guide, stage, soon, false) + 2};
}
