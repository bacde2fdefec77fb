/* Steering within walls and areas. Each nearby edge limits the speed toward it, and the answer is
 * the nearest velocity within all the limits. */
#include <lamina/techniques/steer/avoiding.h>

#include "pacing.h"

static const float GAP_IN_RADII = 0.25f;
static const float DEFAULT_HORIZON = 0.3f;

/* A vehicle that must turn to brake sways as it does, by about this share of the way that its
 * momentum carries it. */
static const float SWAY_SHARE = 0.1f;

/* As a share of the speeds or lengths at hand: what rounding may leave of an exact fit. */
static const float ROUNDING = 1e-3f;

enum {
    MOST_FACES = 32, /* a long wall may come in many pieces, of which only one becomes a limit */
    MOST_LIMITS = 8,
};

typedef struct limit {
    lam_vec2 toward; /* of length 1 */
    float speed;     /* the most that way; negative if it must back off */
} limit;

typedef struct enclosure {
    const lam_steerer *self;
    float gap, horizon;
    limit limits[MOST_LIMITS];
    uint32_t count;
} enclosure;

static enclosure enclose(const lam_steerer *self, const lam_steer_avoid_def *def) {
    const float gap = GAP_IN_RADII * lam_steerer_size(self) +
                      SWAY_SHARE * self->handling.speed * momentum_seconds(self);
    return (enclosure){self, lam_or_default(def ? def->gap : 0, gap),
                       lam_or_default(def ? def->horizon : 0, DEFAULT_HORIZON)};
}

/* `room` is how far it may still go that way. */
static void add_limit(enclosure *bounds, lam_vec2 toward, float room) {
    room -=
        lam_max(lam_vec2_dot(bounds->self->velocity, toward), 0) * momentum_seconds(bounds->self);
    const float distance = fabsf(room);
    const float speed = lam_min(gentle_speed(bounds->self, distance), distance / bounds->horizon);
    bounds->limits[bounds->count++] = (limit){toward, room < 0 ? -speed : speed};
}

typedef struct choice {
    lam_vec2 wanted, best;
    bool found;
} choice;

static void consider(const enclosure *bounds, choice *chosen, lam_vec2 velocity) {
    const float slack = ROUNDING * bounds->self->handling.speed;
    for (uint32_t i = 0; i < bounds->count; i++) {
        if (!(lam_vec2_dot(velocity, bounds->limits[i].toward) <=
              bounds->limits[i].speed + slack)) {
            return;
        }
    }
    if (!chosen->found ||
        lam_vec2_length_squared(lam_vec2_subtract(velocity, chosen->wanted)) <
            lam_vec2_length_squared(lam_vec2_subtract(chosen->best, chosen->wanted))) {
        chosen->best = velocity;
        chosen->found = true;
    }
}

/* The nearest is the wanted velocity itself, or lies on one limit, or where two cross. If the
 * limits leave nothing, it stays still. */
static lam_vec2 nearest_allowed(const enclosure *bounds, lam_vec2 wanted) {
    choice chosen = {wanted};
    bool is_barred = false;
    for (uint32_t i = 0; i < bounds->count; i++) {
        is_barred |= lam_vec2_dot(wanted, bounds->limits[i].toward) > bounds->limits[i].speed;
    }
    if (!is_barred) {
        return wanted;
    }
    for (const limit *first = bounds->limits; first != bounds->limits + bounds->count; first++) {
        const float excess = lam_vec2_dot(wanted, first->toward) - first->speed;
        const lam_vec2 sliding = lam_vec2_advance(wanted, first->toward, -excess);
        const lam_vec2 along = lam_vec2_perpendicular(first->toward);
        consider(bounds, &chosen, sliding);
        for (const limit *second = bounds->limits; second != first; second++) {
            const float slope = lam_vec2_dot(along, second->toward);
            if (fabsf(slope) > ROUNDING) {
                const float spare = second->speed - lam_vec2_dot(sliding, second->toward);
                consider(bounds, &chosen, lam_vec2_advance(sliding, along, spare / slope));
            }
        }
    }
    return within_speed(bounds->self, chosen.best);
}

/* A face that lies wholly beyond a nearer limit adds nothing. If it were counted, the next piece of
 * a straight wall would slow a body that is only going along it. */
static bool is_covered(const enclosure *bounds, const float *distances, const lam_wall_face *face) {
    for (uint32_t i = 0; i < bounds->count; i++) {
        const lam_vec2 toward = bounds->limits[i].toward;
        const float nearest =
            lam_min(lam_vec2_dot(face->from, toward), lam_vec2_dot(face->to, toward));
        if (nearest >= distances[i] - ROUNDING * fabsf(face->distance)) {
            return true;
        }
    }
    return false;
}

lam_vec2 lam_steer_avoid_walls(const lam_steerer *self, lam_vec2 wanted, const lam_walls *walls,
                               const lam_steer_avoid_def *def) {
    enclosure bounds = enclose(self, def);
    const float speed = lam_vec2_length(wanted);
    const float range =
        self->radius + bounds.gap + lam_max(gentle_distance(self, speed), speed * bounds.horizon);
    lam_wall_face faces[MOST_FACES];
    const uint32_t count =
        lam_walls_near(walls, self->plane, self->position, range, faces, MOST_FACES);
    float distances[MOST_LIMITS] = {0};
    for (uint32_t i = 0; i < count && bounds.count < MOST_LIMITS; i++) {
        if (is_covered(&bounds, distances, &faces[i])) {
            continue;
        }
        /* Within the gap it only goes no nearer, or two walls of a narrow passage would disagree.
         */
        const float clearance = faces[i].distance - self->radius;
        distances[bounds.count] = faces[i].distance;
        add_limit(&bounds, lam_vec2_scale(lam_wall_face_away(&faces[i]), -1),
                  clearance < 0 ? clearance : lam_max(clearance - bounds.gap, 0));
        if (faces[i].distance < 0) {
            break;
        }
    }
    return nearest_allowed(&bounds, wanted);
}

static void add_sides(enclosure *bounds, lam_vec2 axis, float size, lam_vec2 to_center) {
    if (size > 0) {
        const float half = lam_max(size / 2 - bounds->self->radius - bounds->gap, 0);
        add_limit(bounds, axis, half + lam_vec2_dot(to_center, axis));
        add_limit(bounds, lam_vec2_scale(axis, -1), half - lam_vec2_dot(to_center, axis));
    }
}

lam_vec2 lam_steer_contain(const lam_steerer *self, lam_vec2 wanted, const lam_steer_area *area,
                           const lam_steer_avoid_def *def) {
    enclosure bounds = enclose(self, def);
    const lam_vec2 to_center = offset_to(self, area->center);
    add_sides(&bounds, lam_vec2_make(1, 0), area->size.x, to_center);
    add_sides(&bounds, lam_vec2_make(0, 1), area->size.y, to_center);
    if (area->radius > 0) {
        const float inner = lam_max(area->radius - self->radius - bounds.gap, 0);
        const lam_vec2 outward = lam_vec2_normalize(lam_vec2_scale(to_center, -1));
        /* The rim curves in ahead of one that goes along it. */
        const lam_vec2 ahead = {lam_vec2_length(to_center),
                                lam_vec2_cross(outward, self->velocity) * self->handling.lag};
        add_limit(&bounds, outward, inner - lam_vec2_length(ahead));
        /* Sliding along the rim any faster would carry it out. */
        wanted = lam_vec2_limit(wanted, circling_speed(self, inner));
    }
    return nearest_allowed(&bounds, wanted);
}
