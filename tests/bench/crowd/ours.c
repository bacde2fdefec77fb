/* Lamina's side: the motion layer as `lamina crowd` sets it up, driven as a game would. */
#include "crowd.h"

#include <lamina/core/agent.h>
#include <lamina/layers/motion.h>

#include <stdio.h>

typedef struct our_crowd {
    lam_world *world;
    float step_seconds;
} our_crowd;

static void destroy(void *user) {
    our_crowd *crowd = user;
    lam_world_destroy(crowd->world);
    lam_release(NULL, crowd, 1, sizeof *crowd);
}

static bool populate(lam_world *world, const crowd_scene *scene) {
    const lam_motion_def motion = {.avoid = {LAM_AVOID_CROWD}};
    const lam_archetype_def def = {
        .name = "walker",
        .traits = &(lam_trait){"speed", scene->speed},
        .trait_count = 1,
        .layers = {lam_motion_use(&motion)},
        .sources = &(lam_source_def){"orders", "move"},
        .source_count = 1,
    };
    const lam_archetype walker = lam_archetype_create(world, &def);
    for (uint32_t i = 0; i < scene->count; i++) {
        const lam_vec2 way = lam_vec2_subtract(scene->goals[i], scene->starts[i]);
        const lam_body body = {scene->starts[i], .heading = lam_vec2_angle(way),
                               .radius = scene->radius};
        const lam_goal goal = {LAM_GOAL_ARRIVE, .position = scene->goals[i]};
        if (lam_signal_write(world, lam_agent_spawn(world, walker, &body), LAM_SIGNAL_MOVE,
                             "orders", &(lam_write){LAM_PAYLOAD(goal)}) != LAM_OK) {
            return false;
        }
    }
    return true;
}

static void *create(const crowd_scene *scene) {
    const lam_world_def def = {.layers = {{lam_motion_layer()}},
                               .tick_rate = 1 / scene->step_seconds,
                               .on_report = lam_report_print};
    lam_error error = {LAM_NO_MEMORY, "out of memory"};
    our_crowd *crowd = lam_allocate(NULL, 1, sizeof *crowd);
    if (crowd) {
        *crowd = (our_crowd){lam_world_create(&def, &error), scene->step_seconds};
        if (crowd->world && populate(crowd->world, scene)) {
            return crowd;
        }
        error = crowd->world ? *lam_world_error(crowd->world) : error;
        destroy(crowd);
    }
    fprintf(stderr, "bench crowd: %s\n", error.message);
    return NULL;
}

static bool step(void *user) {
    const our_crowd *crowd = user;
    bool is_sound = lam_world_step(crowd->world) == LAM_OK;
    const lam_roster roster = lam_world_roster(crowd->world);
    for (uint32_t i = 0; is_sound && i < roster.count; i++) {
        lam_body body = roster.bodies[i];
        body.velocity = lam_agent_drive(crowd->world, roster.agents[i]).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, crowd->step_seconds);
        is_sound = lam_agent_set_body(crowd->world, roster.agents[i], &body) == LAM_OK;
    }
    return is_sound;
}

static lam_vec2 position(void *user, uint32_t agent) {
    const our_crowd *crowd = user;
    return lam_world_roster(crowd->world).bodies[agent].position;
}

const crowd_library crowd_lamina = {"Lamina", "lamina", create, step, position, destroy};
