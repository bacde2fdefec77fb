#include "traveller.h"

#include <lamina/techniques/steer/walker.h>

/* As the motion layer's. */
static const float RESPONSE = 0.05f;

/* The share of its fastest turn or hardest push that shows. */
static const float VISIBLE = 0.1f;

traveller traveller_make(uint32_t kind) {
    const float steps[] = {1.0f / 60, 1.0f / 30, 0.1f, 1.0f / 144};
    const float radii[] = {0.4f, 16, 0.01f};
    traveller one = {kind, lam_random_make(kind, 41), .radius = radii[kind / 8 % 3],
                     .step = steps[kind / 2 % 4], .walks = kind % 2 == 0};
    if (kind / 24 % 2 == 1) {
        one.plane =
            (lam_plane){{3 * one.radius, 2 * one.radius}, {400 * one.radius, 300 * one.radius}};
    }
    lam_thruster *engine = &one.engine;
    engine->top_speed = lam_random_range(&one.random, 6, 12) * one.radius;
    engine->thrust = engine->top_speed * lam_random_range(&one.random, 2, 4);
    engine->turn_rate = lam_random_range(&one.random, 4, 8) * (one.walks ? 2.0f : 1.0f);
    engine->reverse = engine->thrust * (float)lam_random_below(&one.random, 2);
    engine->drag = engine->thrust * (float)lam_random_below(&one.random, 2) / 6;
    one.mover.heading = lam_random_range(&one.random, -LAM_PI, LAM_PI);
    one.mover.position = traveller_place(&one, 0, 0);
    return one;
}

static lam_walker legs_of(const traveller *one) {
    return (lam_walker){one->engine.top_speed, one->engine.turn_rate, one->engine.thrust};
}

lam_steerer traveller_self(const traveller *one) {
    const lam_walker legs = legs_of(one);
    const float response = lam_max(RESPONSE, one->step);
    return (lam_steerer){&one->plane,
                         one->mover.position,
                         one->mover.velocity,
                         one->radius,
                         one->walks ? lam_walker_handling(&legs, response)
                                    : lam_thruster_handling(&one->engine, response),
                         one->number};
}

lam_steer_body traveller_body(const traveller *one) {
    return (lam_steer_body){one->mover.position, one->mover.velocity, one->radius};
}

static void watch_for_jitter(traveller *one, float turn, lam_vec2 push) {
    const float least_turn = VISIBLE * one->engine.turn_rate * one->step;
    const float least_push = VISIBLE * one->engine.thrust * one->step;
    const float turning = lam_max(turn * one->turns[0], one->turns[0] * one->turns[1]);
    const float pushing =
        lam_max(lam_vec2_dot(push, one->pushes[0]), lam_vec2_dot(one->pushes[0], one->pushes[1]));
    const bool zigzags = turning < -least_turn * least_turn || pushing < -least_push * least_push;
    one->zigzags += zigzags;
    one->run = zigzags ? one->run + 1 : 0;
    one->longest_run = one->run > one->longest_run ? one->run : one->longest_run;
    one->turns[1] = one->turns[0];
    one->turns[0] = turn;
    one->pushes[1] = one->pushes[0];
    one->pushes[0] = push;
}

void traveller_move(traveller *one, lam_vec2 wanted) {
    const lam_walker legs = legs_of(one);
    const lam_course course = {wanted, .response = RESPONSE};
    const lam_mover was = one->mover;
    const float step = one->step;
    one->mover =
        one->walks ? lam_walker_step(&legs, &one->plane, was,
                                     lam_walker_drive(&legs, &was, &course, step), step)
                   : lam_thruster_step(&one->engine, &one->plane, was,
                                       lam_thruster_drive(&one->engine, &was, &course, step), step);
    const float turn = lam_angle_wrap(one->mover.heading - was.heading);
    one->seconds += step;
    if (fabsf(turn) > 0.01f * step ||
        lam_vec2_length(one->mover.velocity) > 1e-3f * legs.top_speed) {
        one->stirred = one->seconds;
    }
    watch_for_jitter(one, turn, lam_vec2_subtract(one->mover.velocity, was.velocity));
}

lam_vec2 traveller_place(const traveller *one, float x, float y) {
    return lam_plane_wrap(&one->plane, lam_vec2_make(x * one->radius, y * one->radius));
}

static lam_vec2 in_radii(const traveller *one, lam_vec2 point) {
    return lam_vec2_scale(lam_plane_offset(&one->plane, (lam_vec2){0}, point), 1 / one->radius);
}

lam_vec2 traveller_where(const traveller *one) {
    return in_radii(one, one->mover.position);
}

float traveller_distance(const traveller *one, lam_vec2 point) {
    return lam_plane_distance(&one->plane, one->mover.position, point) / one->radius;
}

/* Narrows the part of a ray that lies within a box, by one axis. */
static void clip(float from, float span, float least, float most, lam_vec2 axis, lam_hit *entry,
                 float *exit) {
    if (span == 0) {
        *exit = from < least || from > most ? -1 : *exit;
        return;
    }
    const float enters = ((span > 0 ? least : most) - from) / span;
    if (enters > entry->share) {
        *entry = (lam_hit){enters, lam_vec2_scale(axis, span > 0 ? -1 : 1)};
    }
    *exit = lam_min(*exit, ((span > 0 ? most : least) - from) / span);
}

static bool cast_at_boxes(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    const boxes *solid = user;
    const lam_vec2 start = in_radii(solid->owner, from);
    const lam_vec2 span = lam_vec2_scale(lam_vec2_subtract(to, from), 1 / solid->owner->radius);
    bool found = false;
    for (uint32_t i = 0; i < solid->count; i++) {
        const lam_vec2 least = solid->items[i].least;
        const lam_vec2 most = solid->items[i].most;
        lam_hit entry = {0};
        float exit = 1;
        clip(start.x, span.x, least.x, most.x, (lam_vec2){1, 0}, &entry, &exit);
        clip(start.y, span.y, least.y, most.y, (lam_vec2){0, 1}, &entry, &exit);
        if (entry.share <= exit && (!found || entry.share < hit->share)) {
            *hit = entry;
            found = true;
        }
    }
    return found;
}

static void visit_boxes(void *user, lam_vec2 least, lam_vec2 most, lam_wall_face_visitor *visit,
                        void *context) {
    const boxes *solid = user;
    const float radius = solid->owner->radius;
    const lam_vec2 middle = lam_vec2_scale(lam_vec2_add(least, most), 0.5f);
    const lam_vec2 origin = lam_vec2_advance(middle, in_radii(solid->owner, middle), -radius);
    for (uint32_t i = 0; i < solid->count; i++) {
        const lam_vec2 low = lam_vec2_advance(origin, solid->items[i].least, radius);
        const lam_vec2 high = lam_vec2_advance(origin, solid->items[i].most, radius);
        const lam_vec2 corners[] = {low, {low.x, high.y}, high, {high.x, low.y}};
        for (uint32_t j = 0; j < 4; j++) {
            visit(context, corners[j], corners[(j + 1) % 4]);
        }
    }
}

lam_walls boxes_walls(boxes *solid) {
    return (lam_walls){cast_at_boxes, solid, visit_boxes};
}

float boxes_distance(const boxes *solid, lam_vec2 point) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < solid->count; i++) {
        const lam_vec2 least = solid->items[i].least;
        const lam_vec2 most = solid->items[i].most;
        nearest = lam_min(nearest, hypotf(point.x - lam_clamp(point.x, least.x, most.x),
                                          point.y - lam_clamp(point.y, least.y, most.y)));
    }
    return nearest;
}
