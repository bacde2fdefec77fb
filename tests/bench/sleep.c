/* What sleepers cost: 1,000 agents that see, wander and avoid each other, with and without 100,000
 * dormant ones around them. */
#include <lamina/lamina.h>

#include <stdio.h>
#include <time.h>

enum {
    AWAKE = 1000,
    SLEEPERS = 100000,
    TURNS = 20, /* the two worlds alternate, so that a busy spell slows both */
    TICKS_PER_TURN = 60,
};

static const float awake_side = 160;
static const float sleeping_side = 1600;

static lam_archetype create_kind(lam_world *world) {
    const lam_percept_def other = {.name = "other", .tags = "person", .range = 8};
    const lam_perception_def senses = {&other, 1, .interval = 0.1f};
    const lam_entry_def roam = {"roam", NULL, "wander"};
    const lam_behavior_def stack = {&roam, 1};
    const lam_motion_def legs = {.avoid.method = LAM_AVOID_CROWD};
    const lam_detail_level levels[] = {{"near", .within = 200}, {"away", .dormant = true}};
    const lam_archetype_def kind = {
        .name = "person",
        .tags = "person",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(&legs)},
        .detail = &(lam_detail_def){levels, LAM_COUNT(levels)},
    };
    return lam_archetype_create(world, &kind);
}

static void spawn(lam_world *world, lam_archetype kind, lam_random *random, float side, float x) {
    lam_body body = {.radius = 0.4f};
    body.position.x = x + lam_random_range(random, -side / 2, side / 2);
    body.position.y = lam_random_range(random, -side / 2, side / 2);
    lam_agent_spawn(world, kind, &body);
}

/* The awake are strewn among the sleepers in memory, which is the worst case. */
static lam_world *create_world(uint32_t sleepers) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    if (!world) {
        return NULL;
    }
    lam_world_set_viewpoints(world, &(lam_viewpoint){{0, 0}}, 1);
    const lam_archetype kind = create_kind(world);
    lam_random near = lam_random_make(1, 0);
    lam_random far = lam_random_make(2, 0);
    for (uint32_t i = 0; i < AWAKE; i++) {
        spawn(world, kind, &near, awake_side, 0);
        for (uint32_t j = 0; j < sleepers / AWAKE; j++) {
            spawn(world, kind, &far, sleeping_side, sleeping_side / 2 + 250);
        }
    }
    return world;
}

/* Returns the processor's seconds, the moving of bodies included. */
static double play_turn(lam_world *world) {
    const clock_t start = clock();
    for (uint32_t tick = 0; tick < TICKS_PER_TURN; tick++) {
        lam_world_step(world);
        const lam_roster roster = lam_world_roster(world);
        const lam_selection awake = lam_world_awake(world);
        for (uint32_t i = 0; lam_selection_seek(&awake, &i); i++) {
            lam_body body = roster.bodies[i];
            body.velocity = lam_agent_drive(world, roster.agents[i]).velocity;
            body.position =
                lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
            lam_agent_set_body(world, roster.agents[i], &body);
        }
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(void) {
    lam_world *alone = create_world(0);
    lam_world *among = create_world(SLEEPERS);
    double alone_seconds = 0;
    double among_seconds = 0;
    for (uint32_t turn = 0; alone && among && turn < TURNS; turn++) {
        alone_seconds += play_turn(alone);
        among_seconds += play_turn(among);
    }
    const bool is_sound = alone && among && lam_world_error(among)->status == LAM_OK &&
                          lam_world_detail_statistics(alone).dormant == 0 &&
                          lam_world_detail_statistics(among).dormant == SLEEPERS;
    lam_world_destroy(alone);
    lam_world_destroy(among);
    if (!is_sound) {
        fputs("bench sleep: a world failed, or the wrong agents slept\n", stderr);
        return 1;
    }
    const double to_ms = 1e3 / (TURNS * TICKS_PER_TURN);
    printf("{\"alone_ms\": %.4g, \"with_sleepers_ms\": %.4g, \"cost_with_sleepers\": %.4g}\n",
           alone_seconds * to_ms, among_seconds * to_ms, among_seconds / alone_seconds);
    return 0;
}
