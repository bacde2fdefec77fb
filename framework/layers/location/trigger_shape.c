/* The shapes of triggers: checking, meeting and drawing them. */
#include "plan.h"

#include <string.h>

static const lam_color trigger_color = {255, 200, 90, 200};

/* A circle round a shape is a little too wide, so that rounding cannot leave a corner out. */
static const float reach_slack = 1.001f;

static bool are_corners(const lam_trigger_def *def) {
    if (!def->corners || def->corner_count < 3 || def->corner_count > LAM_MAX_TRIGGER_CORNERS) {
        return !def->corners && def->corner_count == 0;
    }
    for (uint32_t i = 0; i < def->corner_count; i++) {
        if (!location_is_point(def->corners[i])) {
            return false;
        }
    }
    return true;
}

static lam_status check(const lam_trigger_def *def, bool is_carried, const void **about,
                        lam_error *error) {
    const bool is_box = def->size.x != 0 || def->size.y != 0;
    const struct {
        const void *member;
        bool is_sound;
        const char *fault;
    } checks[] = {
        {&def->center, location_is_point(def->center), "its center is out of range or NaN"},
        {&def->radius, def->radius >= 0 && def->radius < LAM_MAX_LENGTH,
         "its radius is negative, out of range or NaN"},
        {&def->size,
         !is_box || (location_is_point(def->size) && def->size.x > 0 && def->size.y > 0),
         "both sides of its size must be above 0, and in range"},
        {&def->corners, are_corners(def),
         "it needs from 3 to 32 corners, none out of range or NaN"},
        {def, (def->radius != 0) + is_box + (def->corner_count > 0) == 1,
         "give just one of radius, size and corners"},
        {&def->cooldown, def->cooldown >= 0 && def->cooldown <= LOCATION_LONGEST_SECONDS,
         "its cooldown must be from 0 to a million seconds"},
        {&def->cooldown, !def->once || def->cooldown == 0, "give once or a cooldown, not both"},
        {&def->each, !def->each || def->once || def->cooldown != 0,
         "`each` needs once or a cooldown"},
        {&def->tells, def->tells <= LAM_TELL_NOBODY,
         "it must tell nobody, or else any of body, carrier, game and all"},
        {&def->turns, is_carried || !def->turns, "it has no carrier to turn with"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(checks); i++) {
        if (!checks[i].is_sound) {
            *about = checks[i].member;
            return lam_error_set(error, LAM_INVALID, "%s", checks[i].fault);
        }
    }
    return LAM_OK;
}

lam_status lami_trigger_compile(const lam_world *world, const lam_trigger_def *def, bool is_carried,
                                trigger_plan *plan, const void **about, lam_error *error) {
    const lam_status status = check(def, is_carried, about, error);
    if (status != LAM_OK) {
        return status;
    }
    const uint32_t usual = LAM_TELL_BODY | (is_carried ? LAM_TELL_CARRIER : LAM_TELL_GAME);
    *plan = (trigger_plan){lam_name_of(def->name),
                           def->center,
                           def->radius,
                           def->corner_count,
                           .team = def->team,
                           .touch = def->touch,
                           .turns = def->turns,
                           .once = def->once,
                           .each = def->each,
                           .cooldown = lam_world_ticks_in(world, def->cooldown),
                           .tells = def->tells != 0 ? def->tells : usual,
                           .id = def->id};
    if (def->corner_count > 0) {
        memcpy(plan->corners, def->corners, def->corner_count * sizeof *def->corners);
    } else if (def->radius == 0) {
        const lam_vec2 half = lam_vec2_scale(def->size, 0.5f);
        const lam_vec2 box[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
        memcpy(plan->corners, box, sizeof box);
        plan->corner_count = LAM_COUNT(box);
    }
    lami_trigger_bound(plan);
    return LAM_OK;
}

void lami_trigger_bound(trigger_plan *plan) {
    lam_vec2 least = plan->corner_count > 0 ? plan->corners[0] : lam_vec2_make(0, 0);
    lam_vec2 most = least;
    for (uint32_t i = 1; i < plan->corner_count; i++) {
        least = lam_vec2_make(lam_min(least.x, plan->corners[i].x),
                              lam_min(least.y, plan->corners[i].y));
        most =
            lam_vec2_make(lam_max(most.x, plan->corners[i].x), lam_max(most.y, plan->corners[i].y));
    }
    plan->middle = lam_vec2_scale(lam_vec2_add(least, most), 0.5f);
    plan->reach =
        reach_slack * (plan->radius + lam_vec2_length(lam_vec2_subtract(most, least)) / 2);
}

zone lami_zone_of(const trigger_plan *plan, const lam_body *carrier) {
    zone area = {.plan = plan, .center = plan->center, .turn = {1, 0}};
    if (carrier) {
        area.turn = plan->turns ? lam_vec2_from_angle(carrier->heading) : area.turn;
        area.center = lam_vec2_add(carrier->position, lam_vec2_rotate(plan->center, area.turn));
    }
    return area;
}

/* ---- Meeting. In doubles, so that where one move ends the next begins, to the bit ---- */

typedef struct point {
    double x, y;
} point;

static point widen(lam_vec2 vector) {
    return (point){(double)vector.x, (double)vector.y};
}

static point subtract(point first, point second) {
    return (point){first.x - second.x, first.y - second.y};
}

static double dot(point first, point second) {
    return first.x * second.x + first.y * second.y;
}

/* Its sign says on which side of a line a point lies. */
static double side_of(point from, point to, point other) {
    return (to.x - from.x) * (other.y - from.y) - (to.y - from.y) * (other.x - from.x);
}

/* Whether the nearest point of a segment to `other` lies between its ends, and within reach. */
static bool passes_near(point from, point to, point other, double reach) {
    const point way = subtract(to, from);
    const double along = dot(subtract(other, from), way);
    const double across = side_of(from, to, other);
    return along > 0 && along < dot(way, way) && across * across <= reach * reach * dot(way, way);
}

static bool is_near(point first, point second, double reach) {
    return dot(subtract(first, second), subtract(first, second)) <= reach * reach;
}

/* Two shapes that share an edge never both hold a point of it. */
static bool holds(const trigger_plan *plan, point place, double reach) {
    bool is_inside = false;
    for (uint32_t i = 0; i < plan->corner_count; i++) {
        const point from = widen(plan->corners[i]);
        const point to = widen(plan->corners[(i + 1) % plan->corner_count]);
        if (reach > 0 && (is_near(from, place, reach) || passes_near(from, to, place, reach))) {
            return true;
        }
        if ((from.y > place.y) != (to.y > place.y)) {
            is_inside ^= (from.y < to.y ? side_of(from, to, place) : side_of(to, from, place)) > 0;
        }
    }
    return plan->corner_count > 0 ? is_inside
                                  : is_near((point){0}, place, reach + (double)plan->radius);
}

/* For a move whose ends are both outside. */
static bool is_crossed(const trigger_plan *plan, point from, point to, double reach) {
    for (uint32_t i = 0; i < plan->corner_count; i++) {
        const point first = widen(plan->corners[i]);
        const point second = widen(plan->corners[(i + 1) % plan->corner_count]);
        if ((side_of(first, second, from) * side_of(first, second, to) < 0 &&
             side_of(from, to, first) * side_of(from, to, second) <= 0) ||
            (reach > 0 && passes_near(from, to, first, reach))) {
            return true;
        }
    }
    /* A move from one edge to another crosses neither. */
    return plan->corner_count > 0
               ? holds(plan, (point){(from.x + to.x) / 2, (from.y + to.y) / 2}, 0)
               : passes_near(from, to, (point){0}, reach + (double)plan->radius);
}

static double whole_laps(double length, float wrap) {
    return wrap > 0 ? (double)wrap * floor(length / (double)wrap + 0.5) : 0;
}

static point shorten(point offset, point about, const lam_plane *plane) {
    return (point){offset.x - whole_laps(offset.x - about.x, plane->wrap.x),
                   offset.y - whole_laps(offset.y - about.y, plane->wrap.y)};
}

static point turn_back(point place, lam_vec2 turn) {
    return (point){dot(place, widen(turn)), dot(place, widen(lam_vec2_perpendicular(turn)))};
}

trigger_contact lami_zone_contact(const zone *area, const lam_plane *plane, const lam_body *body,
                                  lam_vec2 from) {
    const trigger_plan *plan = area->plan;
    const double reach = plan->touch ? (double)body->radius : 0;
    const point middle = widen(lam_vec2_rotate(plan->middle, area->turn));
    const point end = shorten(subtract(widen(body->position), widen(area->center)), middle, plane);
    const point move = shorten(subtract(widen(body->position), widen(from)), (point){0}, plane);
    const point step = subtract(move, widen(area->step));
    const int32_t laps_across = plane->wrap.x > 0;
    const int32_t laps_down = plane->wrap.y > 0;
    trigger_contact contact = TRIGGER_MISSED;
    for (int32_t down = -laps_down; down <= laps_down; down++) {
        for (int32_t across = -laps_across; across <= laps_across; across++) {
            const point to = {end.x + across * (double)plane->wrap.x,
                              end.y + down * (double)plane->wrap.y};
            if (!is_near(middle, to, (double)plan->reach + reach + fabs(step.x) + fabs(step.y))) {
                continue;
            }
            if (holds(plan, turn_back(to, area->turn), reach)) {
                return TRIGGER_HOLDS;
            }
            if (is_crossed(plan, turn_back(subtract(to, step), area->turn),
                           turn_back(to, area->turn), reach)) {
                contact = TRIGGER_CROSSED;
            }
        }
    }
    return contact;
}

static lam_vec2 place_in(const zone *area, lam_vec2 local) {
    return lam_vec2_add(area->center, lam_vec2_rotate(local, area->turn));
}

void lami_zone_draw(const zone *area, const char *name, const lam_draw *draw) {
    const trigger_plan *plan = area->plan;
    if (plan->corner_count == 0) {
        lam_draw_circle(draw, area->center, plan->radius, trigger_color);
    }
    for (uint32_t i = 0; i < plan->corner_count; i++) {
        lam_draw_line(draw, place_in(area, plan->corners[i]),
                      place_in(area, plan->corners[(i + 1) % plan->corner_count]), trigger_color);
    }
    lam_draw_text(draw, place_in(area, plan->middle), trigger_color, "%s", name);
}
