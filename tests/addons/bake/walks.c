/* Walkers that the motion layer takes across baked levels. Nothing stops a body at a wall. */
#include "level.h"
#include "support/harness.h"

#include <lamina/lamina.h>

#ifndef LEVELS
#define LEVELS 20
#endif

enum {
    MOST_TICKS = 6000
};

/* Of a radius: what swinging round a corner may cost a body that does not avoid walls. */
static const float GRAZE = 0.25f;

static lam_agent spawn(lam_world *world, const lam_body *body, lam_vec2 goal) {
    const lam_entry_def entry = {"errand", NULL, "go", .point = &goal};
    const lam_behavior_def stack = {&entry, 1};
    const lam_archetype_def def = {.name = "walker",
                                   .layers = {lam_behavior_use(&stack), lam_motion_use(NULL)}};
    return lam_agent_spawn(world, lam_archetype_create(world, &def), body);
}

static void walk(const level *made, lam_mesh *mesh, const lam_path *path) {
    const float radius = made->def.radius;
    const lam_vec2 goal = path->points[path->count - 1].position;
    lam_world *world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, NULL);
    REQUIRE(world && lam_navigation_add(world, &(lam_navigation_def){.mesh = mesh}) == LAM_OK);
    lam_body body = {path->points[0].position, .radius = radius};
    const lam_agent agent = spawn(world, &body, goal);
    const float seconds = lam_world_tick_seconds(world);
    float walked = 0;
    float left = path->length;
    double clearance = HUGE_VAL;
    for (uint32_t tick = 0; tick < MOST_TICKS && left > radius; tick++) {
        lam_agent_set_body(world, agent, &body);
        lam_world_step(world);
        const lam_vec2 was = body.position;
        body.velocity = lam_agent_drive(world, agent).velocity;
        body.position = lam_vec2_advance(was, body.velocity, seconds);
        walked += lam_vec2_length(body.velocity) * seconds;
        left = lam_vec2_length(lam_vec2_subtract(goal, body.position));
        clearance = fmin(clearance, level_clearance(made, was, body.position));
    }
    CHECK_BETWEEN(left / radius, 0, 1);
    CHECK_BETWEEN(walked, 0, 1.08f * path->length);
    CHECK(clearance > (double)((1 - GRAZE) * radius));
    lam_world_destroy(world);
}

static void a_walker_goes_the_short_way_and_keeps_off_every_shape(void) {
    static level made;
    uint32_t turns = 0;
    for (uint32_t seed = 0; seed < LEVELS; seed++) {
        level_make(&made, seed, 12);
        made.def.radius = (seed % 4 < 2 ? 0.5f : 0.3f) * lam_vec2_length(made.axis);
        lam_mesh *mesh = lam_bake_mesh(&made.def, NULL);
        lam_pathfinder *finder = lam_mesh_pathfinder(mesh, NULL);
        REQUIRE(finder);
        lam_random dice = lam_random_make(seed, 3);
        lam_path path = {0};
        for (uint32_t tries = 0; tries < 100 && path.count < 5; tries++) {
            lam_path_query query = {level_pick(&made, &dice), .snap = 1e6f, .partial = true};
            query.to = level_pick(&made, &dice);
            path = lam_pathfinder_find(finder, &query, NULL);
        }
        lam_waypoint ends[] = {path.points[0], path.points[path.count - 1]};
        lam_pathfinder_destroy(finder);
        walk(&made, mesh, &(lam_path){.points = ends, .count = 2, .length = path.length});
        turns += path.count;
    }
    CHECK(turns > 4 * LEVELS);
}

int main(void) {
    const test_case cases[] = {TEST(a_walker_goes_the_short_way_and_keeps_off_every_shape)};
    return test_run(cases, LAM_COUNT(cases));
}
