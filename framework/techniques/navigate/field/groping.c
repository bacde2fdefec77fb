#include "groper.h"

enum {
    BUMP_TRIES = 8,
    LEAST_SULK_RADII = 2,
    MOST_SULK_RADII = 12,
    HOLD_RADII = 3,       /* a body carried further than this from its wall has lost it */
    FIRST_MARK_RADII = 32 /* doubled each time, so that a circle of any length is noticed */
};

/* A body too near a wall leaves it at no more than 45 degrees, so that it still gets along. */
#define STEEPEST_RETREAT 0.7f

/* Directions that differ by less are the same but for rounding. */
#define SAME_DIRECTION 1e-3f

/* Passing its mark within 45 degrees of the way it first did, it is on the same round. */
#define SAME_ROUND 0.7f

static const lam_vec2 nowhere = {0, 0};

bool lami_groper_complete(const lam_groper *given, lam_groper *body) {
    static const lam_plane endless = {{0, 0}, {0, 0}};
    if (!given) {
        return false;
    }
    *body = *given;
    body->plane = body->plane ? body->plane : &endless;
    body->stride = lam_or_default(body->stride, body->radius / 4);
    body->gap = lam_or_default(body->gap, body->radius / 10);
    return lam_vec2_is_finite(body->position) && body->radius > 0 && body->stride > 0 &&
           body->gap > 0 && isfinite(body->radius + body->stride + body->gap);
}

static float berth(const lam_groper *body) {
    return body->radius + body->gap;
}

static bool meets_wall(const lam_groper *body, lam_vec2 direction, float length, lam_hit *hit) {
    return lam_walls_sweep(body->walls, body->plane, body->position,
                           lam_vec2_scale(direction, length), berth(body), hit);
}

/* How far toward a goal the way must be open. The goal itself may be within the gap of two walls.
 */
static float needed_way(const lam_groper *body, float distance) {
    return lam_max(distance - 1.5f * body->gap, 0);
}

/* ---- Bump and turn ---- */

static lam_vec2 turn_away(const lam_groper *body, lam_vec2 normal, lam_random *dice) {
    for (int i = 0; i < BUMP_TRIES; i++) {
        const float angle = lam_random_range(dice, -LAM_PI / 2, LAM_PI / 2);
        const lam_vec2 heading = lam_vec2_rotate(normal, lam_vec2_from_angle(angle));
        lam_hit hit;
        if (!meets_wall(body, heading, body->stride, &hit)) {
            return heading;
        }
        normal = hit.normal;
    }
    return nowhere;
}

lam_vec2 lam_bump_step(lam_bump *bump, const lam_groper *given, const lam_vec2 *goal,
                       lam_random *dice) {
    lam_groper body;
    if (!bump || !dice || !lami_groper_complete(given, &body) ||
        (goal && !lam_vec2_is_finite(*goal))) {
        return nowhere;
    }
    float length = body.stride;
    bump->heading = lam_vec2_normalize(bump->heading);
    if (goal && !(bump->sulk > 0)) {
        const lam_vec2 offset = lam_plane_offset(body.plane, body.position, *goal);
        bump->heading = lam_vec2_normalize(offset);
        length = lam_min(length, needed_way(&body, lam_vec2_length(offset)));
    } else if (!(lam_vec2_length_squared(bump->heading) > 0)) {
        bump->heading = lam_vec2_from_angle(lam_random_range(dice, -LAM_PI, LAM_PI));
    }
    bump->sulk = lam_max(bump->sulk - body.stride, 0);
    lam_hit hit;
    if (meets_wall(&body, bump->heading, length, &hit)) {
        bump->heading = turn_away(&body, hit.normal, dice);
        bump->sulk = body.radius * lam_random_range(dice, LEAST_SULK_RADII, MOST_SULK_RADII);
        bump->bumps++;
    }
    return bump->heading;
}

/* ---- Following a wall ---- */

static float look_ahead(const lam_groper *body) {
    return lam_max(body->stride, body->radius / 4);
}

static void take_hold(lam_wall_hold *hold, const lam_groper *body, lam_vec2 center,
                      lam_vec2 heading, lam_vec2 normal, lam_hand hand) {
    if (hand != LAM_HAND_LEFT && hand != LAM_HAND_RIGHT) {
        hand = lam_vec2_cross(normal, heading) >= 0 ? LAM_HAND_LEFT : LAM_HAND_RIGHT;
    }
    hold->hand = hand;
    hold->touch = lam_vec2_advance(center, normal, -berth(body));
}

static const lam_wall_face *held_face(const lam_wall_face *faces, uint32_t count, lam_vec2 touch) {
    const lam_wall_face *held = faces;
    for (const lam_wall_face *face = faces + 1; face < faces + count; face++) {
        if (lam_vec2_length_squared(lam_vec2_subtract(face->nearest, touch)) <
            lam_vec2_length_squared(lam_vec2_subtract(held->nearest, touch))) {
            held = face;
        }
    }
    return held;
}

/* Each face forbids the directions that would end a look ahead within `keep` of it. Starting at the
 * held face, this turns away from the hand past each forbidden arc. The last face to turn it is the
 * one to hold next; NULL if every direction is forbidden. */
static const lam_wall_face *turn_clear(const lam_groper *body, const lam_wall_face *faces,
                                       uint32_t count, const lam_wall_face *held, float keep,
                                       lam_wall_hold *hold) {
    const float sense = hold->hand == LAM_HAND_LEFT ? 1.0f : -1.0f;
    lam_vec2 heading = lam_vec2_scale(lam_wall_face_away(held), -1);
    uint32_t turns = 0;
    uint32_t index = (uint32_t)(held - faces);
    for (uint32_t content = 0; content < count; content++, index = (index + 1) % count) {
        const lam_vec2 away = lam_wall_face_away(&faces[index]);
        const float least =
            lam_min((keep - faces[index].distance) / look_ahead(body), STEEPEST_RETREAT);
        if (least > -1 && lam_vec2_dot(heading, away) < least - SAME_DIRECTION) {
            if (turns++ > count) {
                return NULL;
            }
            heading = lam_vec2_rotate(away, lam_vec2_make(least, sense * sqrtf(1 - least * least)));
            held = &faces[index];
            content = 0;
        }
    }
    hold->heading = heading;
    return held;
}

/* Sets the heading along the held wall, or lets go if that has gone. */
static bool keep_hold(lam_wall_hold *hold, const lam_groper *body) {
    lam_wall_face faces[GROPER_FACES];
    const float range = berth(body) + 2 * look_ahead(body);
    const lam_vec2 touch = lam_plane_offset(body->plane, body->position, hold->touch);
    const float apart = lam_vec2_length(touch);
    const uint32_t count =
        apart <= range + HOLD_RADII * body->radius
            ? lam_walls_near(body->walls, body->plane, body->position,
                             lam_max(range, apart + body->gap), faces, GROPER_FACES)
            : 0;
    if (count == 0) {
        hold->hand = LAM_HAND_EITHER;
        return false;
    }
    const lam_wall_face *held = held_face(faces, count, touch);
    const lam_wall_face *next = turn_clear(body, faces, count, held, berth(body), hold);
    if (!next) {
        /* It is somewhere too tight for its gap, so it only gets no nearer. */
        next = turn_clear(body, faces, count, held, faces[0].distance, hold);
    }
    if (next) {
        hold->touch = lam_vec2_add(body->position, next->nearest);
    } else {
        hold->heading = nowhere;
    }
    return true;
}

lam_vec2 lam_wall_follow(lam_wall_hold *hold, const lam_groper *given, lam_vec2 heading,
                         lam_hand hand) {
    lam_groper body;
    if (!hold || !lami_groper_complete(given, &body) || !lam_vec2_is_finite(heading)) {
        return nowhere;
    }
    if (hold->hand != LAM_HAND_EITHER) {
        hold->hand = hand == LAM_HAND_EITHER ? hold->hand : (uint32_t)hand;
        if (keep_hold(hold, &body)) {
            return hold->heading;
        }
    }
    hold->heading = lam_vec2_normalize(heading.x != 0 || heading.y != 0 ? heading : hold->heading);
    lam_hit hit;
    if (meets_wall(&body, hold->heading, body.stride, &hit)) {
        const lam_vec2 center =
            lam_vec2_advance(body.position, hold->heading, hit.share * body.stride);
        take_hold(hold, &body, center, hold->heading, hit.normal, hand);
        keep_hold(hold, &body);
    }
    return hold->heading;
}

/* ---- Following walls to a goal ---- */

static void place_mark(lam_detour *detour, const lam_groper *body, float span) {
    detour->mark = body->position;
    detour->mark_heading = detour->hold.heading;
    detour->mark_span = span;
    detour->walked = 0;
}

/* Brent's way to find a cycle. `walked` counts only from when the body has left the mark, so one
 * that is held up beside it has not come round. In a tiny cell, to have left is to head back. */
static void watch_for_lap(lam_detour *detour, const lam_groper *body) {
    const float apart = lam_plane_distance(body->plane, body->position, detour->mark);
    const float near = look_ahead(body);
    const float likeness = lam_vec2_dot(detour->hold.heading, detour->mark_heading);
    if (detour->walked > 0 && apart <= near && likeness > SAME_ROUND) {
        detour->laps++;
        detour->has_best = false;
        place_mark(detour, body, detour->mark_span);
    } else if (detour->walked > detour->mark_span) {
        place_mark(detour, body, 2 * detour->mark_span);
    } else if (detour->walked > 0 || apart > 2 * near || (apart > near / 2 && likeness < 0)) {
        detour->walked += body->stride;
    }
}

/* How far going straight must take it to beat the best, by enough that it cannot do so for ever.
 * A leap from a wall must beat it by up to a radius more. Otherwise the body would cross back to a
 * corner that it has just rounded, for a gain that its momentum then loses. */
static float way_to_gain(const lam_detour *detour, const lam_groper *body, lam_vec2 goal) {
    if (!detour->has_best) {
        return 0;
    }
    const float behind = lam_plane_distance(body->plane, body->position, goal) -
                         lam_plane_distance(body->plane, detour->best, goal);
    const bool leaps = detour->hold.hand != LAM_HAND_EITHER;
    return behind + body->gap / 4 + (leaps ? lam_clamp(behind, 0, body->radius) : 0);
}

lam_vec2 lam_detour_step(lam_detour *detour, const lam_groper *given, lam_vec2 goal) {
    lam_groper body;
    if (!detour || !lami_groper_complete(given, &body) || !lam_vec2_is_finite(goal)) {
        return nowhere;
    }
    lam_wall_hold *hold = &detour->hold;
    const lam_vec2 offset = lam_plane_offset(body.plane, body.position, goal);
    const lam_vec2 straight = lam_vec2_normalize(offset);
    const float distance = lam_vec2_length(offset);
    const float to_gain = way_to_gain(detour, &body, goal);
    const bool following = hold->hand != LAM_HAND_EITHER;
    const float length =
        lam_min(lam_max(following ? to_gain : 0, body.stride), needed_way(&body, distance));
    lam_hit hit;
    if (!meets_wall(&body, straight, length, &hit)) {
        hold->hand = LAM_HAND_EITHER;
        hold->heading = straight;
        return straight;
    }
    const lam_vec2 stop = lam_vec2_advance(body.position, straight, hit.share * length);
    const bool gains = hit.share * length >= to_gain;
    if (gains) {
        detour->has_best = true;
        detour->best = stop;
    }
    if (gains || !following) {
        take_hold(hold, &body, stop, straight, hit.normal, LAM_HAND_EITHER);
    }
    if (!keep_hold(hold, &body)) {
        hold->heading = straight;
    } else if (gains) {
        place_mark(detour, &body, FIRST_MARK_RADII * body.radius);
    } else {
        watch_for_lap(detour, &body);
    }
    return hold->heading;
}

/* ---- Tables ---- */

static const lam_field hold_fields[] = {
    LAM_FIELD(lam_wall_hold, hand, LAM_UINT32),
    LAM_FIELD(lam_wall_hold, touch, LAM_VEC2),
    LAM_FIELD(lam_wall_hold, heading, LAM_VEC2),
};
static const lam_table hold_table = LAM_TABLE(lam_wall_hold, hold_fields);

static const lam_field detour_fields[] = {
    LAM_FIELD_STRUCT(lam_detour, hold, &hold_table), LAM_FIELD(lam_detour, laps, LAM_UINT32),
    LAM_FIELD(lam_detour, has_best, LAM_BOOL),       LAM_FIELD(lam_detour, best, LAM_VEC2),
    LAM_FIELD(lam_detour, mark, LAM_VEC2),           LAM_FIELD(lam_detour, mark_heading, LAM_VEC2),
    LAM_FIELD(lam_detour, walked, LAM_FLOAT),        LAM_FIELD(lam_detour, mark_span, LAM_FLOAT),
};
const lam_table lami_detour_table = LAM_TABLE(lam_detour, detour_fields);

const lam_table *lam_bump_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_bump, heading, LAM_VEC2),
        LAM_FIELD(lam_bump, sulk, LAM_FLOAT),
        LAM_FIELD(lam_bump, bumps, LAM_UINT32),
    };
    static const lam_table table = LAM_TABLE(lam_bump, fields);
    return &table;
}

const lam_table *lam_wall_hold_table(void) {
    return &hold_table;
}

const lam_table *lam_detour_table(void) {
    return &lami_detour_table;
}
