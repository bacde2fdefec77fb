/* The safe velocities are an intersection of half-planes. The nearest of them is found by adding
 * one half-plane at a time, as in Seidel's linear programming. */
#include "crowd.h"

static lam_vec2 toward_of(const lam_crowd_limits *limits, uint32_t index) {
    return lam_vec2_make(limits->toward_x[index], limits->toward_y[index]);
}

static void put(lam_crowd_limits *limits, uint32_t index, lam_vec2 toward, float bound) {
    limits->toward_x[index] = toward.x;
    limits->toward_y[index] = toward.y;
    limits->bound[index] = bound;
}

/* A limit that there is no room for is kept by going no faster than its bound in any direction. */
void lami_crowd_make_room(lam_crowd_limits *limits) {
    while (limits->count + LANES > LAM_CROWD_MAX_LIMITS) {
        uint32_t loosest = 0;
        for (uint32_t i = 1; i < limits->count; i++) {
            loosest = limits->bound[i] > limits->bound[loosest] ? i : loosest;
        }
        limits->speed = lam_min(limits->speed, limits->bound[loosest]);
        limits->count--;
        put(limits, loosest, toward_of(limits, limits->count), limits->bound[limits->count]);
    }
}

/* The point nearest to `velocity` on one limit's edge that keeps the earlier limits. */
static lam_vec2 slide(const lam_crowd_limits *limits, uint32_t edge, lam_vec2 velocity) {
    const lam_vec2 foot = lam_vec2_scale(toward_of(limits, edge), limits->bound[edge]);
    const lam_vec2 along = lam_vec2_perpendicular(toward_of(limits, edge));
    float distance = lam_vec2_dot(velocity, along);
    for (uint32_t i = 0; i < edge; i++) {
        const float slope = lam_vec2_dot(along, toward_of(limits, i));
        const float room = limits->bound[i] - lam_vec2_dot(foot, toward_of(limits, i));
        if (distance * slope > room && fabsf(slope) > PARALLEL) {
            distance = room / slope;
        }
    }
    return lam_vec2_advance(foot, along, distance);
}

lam_vec2 lam_crowd_project(const lam_crowd_limits *limits, lam_vec2 velocity) {
    lam_vec2 safe = velocity;
    for (uint32_t i = 0; i < limits->count; i++) {
        if (lam_vec2_dot(safe, toward_of(limits, i)) > limits->bound[i]) {
            safe = slide(limits, i, velocity);
        }
    }
    return safe;
}
