/* Tight places, walls before the goal, vehicles with momentum, and comings and goings. */
#include "scene.h"
#include "support/harness.h"

static scene *open_scene(scene_def def) {
    scene *stage = scene_open(&def);
    REQUIRE(stage != NULL);
    return stage;
}

/* A passage one cell wide leads from a room in the east to cell (3, 2), and from there down. */
static scene *open_bend(scene_def def) {
    def.columns = 14;
    def.rows = 13;
    scene *stage = open_scene(def);
    scene_wall(stage, lam_vec2_make(0, 0), lam_vec2_make(7, 2));
    scene_wall(stage, lam_vec2_make(0, 0), lam_vec2_make(3, 5));
    scene_wall(stage, lam_vec2_make(4, 3), lam_vec2_make(14, 5));
    return stage;
}

static void one_who_stands_in_the_bend_of_a_passage_lets_another_through(void) {
    for (int variant = 0; variant < 8; variant++) {
        scene *stage = open_bend(
            (scene_def){.world.tick_rate = variant < 4 ? 10 : 60, .unit = variant < 4 ? 1 : 32});
        const lam_vec2 bend = {3.5f, 2.5f};
        const float speed = variant % 4 < 2 ? 1.5f : 3;
        scene_add(stage, (walker_def){bend, bend, 0.4f, speed, variant % 2 == 0 ? IDLE : GOING});
        const walker *passer = scene_add(stage, (walker_def){{10, 2}, {9, 10}, 0.4f, speed});
        scene_run(stage, 40);
        CHECK_BETWEEN(passer->home_at, 4, 30);
        CHECK_INT(stage->stalls, 0);
        CHECK(stage->least_gap > 0 && stage->least_wall_gap > -0.011f);
        scene_close(stage);
    }
}

static void one_who_queues_in_vain_says_stuck_in_the_end(void) {
    for (int speed = 1; speed <= 4; speed++) {
        scene *stage = open_bend((scene_def){0});
        const lam_vec2 bend = {3.5f, 2.5f};
        scene_add(stage, (walker_def){{3.5f, 3.4f}, .radius = 0.45f, .kind = ROCK});
        scene_add(stage, (walker_def){bend, bend, 0.4f, (float)speed});
        const walker *passer = scene_add(stage, (walker_def){{10, 2}, {7, 10}, 0.4f, (float)speed});
        while (stage->seconds < 240 && !scene_flag(stage, passer, "stuck")) {
            scene_step(stage);
        }
        CHECK_BETWEEN(stage->seconds, 10, 220);
        scene_run(stage, 30);
        CHECK(scene_flag(stage, passer, "stuck"));
        scene_close(stage);
    }
}

static void the_back_of_a_long_queue_that_moves_is_not_stuck(void) {
    scene *stage = open_scene((scene_def){.columns = 80, .rows = 40, .blind = true});
    scene_doorway(stage, 100, 4, 2, 0, false);
    CHECK(scene_settle(stage, 220));
    CHECK_BETWEEN(stage->stalls, 0, 0.04 * stage->count);
    scene_close(stage);
}

static void nobody_settles_while_a_wall_screens_the_goal(void) {
    scene *stage = open_scene((scene_def){.columns = 30, .rows = 24});
    scene_wall(stage, lam_vec2_make(14, 0), lam_vec2_make(15, 19));
    for (int i = 0; i < 24; i++) {
        const int row = i / 4;
        const lam_vec2 start = {4 + 1.6f * (float)(i % 4), 3 + 1.6f * (float)row};
        scene_send(stage, scene_add(stage, (walker_def){start, .kind = IDLE}),
                   (lam_goal){LAM_GOAL_ARRIVE, .position = {16, 6}, .distance = 4});
    }
    for (int step = 0; step < 700; step++) {
        scene_step(stage);
        for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
            REQUIRE(who->position.x > 15 || !scene_flag(stage, who, "arrived"));
        }
    }
    CHECK(scene_settle(stage, 10));
    scene_close(stage);
}

static void a_shuffle_gets_home_while_agents_come_and_go(void) {
    scene *stage = open_scene((scene_def){.world.tick_rate = 60, .unit = 32});
    scene_shuffle(stage, 7, 5, true);
    for (uint32_t i = 0; i < 12; i++) {
        scene_run(stage, 0.5f);
        walker *gone = &stage->walkers[4 * (size_t)i];
        lam_agent_remove(stage->world, gone->agent);
        gone->position = lam_vec2_make(100 + 5 * (float)i, 100);
        scene_add(stage, (walker_def){{-8, 1.5f * (float)i}, gone->def.goal});
    }
    scene_run(stage, 60);
    for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        CHECK(!lam_agent_exists(stage->world, who->agent) ||
              scene_distance(stage, who->position, who->def.goal) < who->def.radius);
    }
    CHECK(stage->least_gap > 0);
    CHECK_INT(stage->reports, 0);
    scene_close(stage);
}

/* Flies ships across a ring, and returns their least gap as a share of the two radii. */
static float fly_across(uint32_t count, lam_avoid_method method) {
    enum {
        MOST_SHIPS = 8,
        RATE = 60
    };
    const lam_thruster ship = {.top_speed = 120, .thrust = 240, .turn_rate = 2 * LAM_PI};
    const lam_motion_def motion = {.model = "thruster", .settings = &ship, .avoid = {method}};
    const float radius = 12;
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = {{lam_motion_layer()}}, .tick_rate = RATE}, NULL);
    REQUIRE(world != NULL);
    const lam_archetype kind = lam_archetype_create(
        world, &(lam_archetype_def){.name = "ship",
                                    .layers = {lam_motion_use(&motion)},
                                    .sources = &(lam_source_def){"orders", "move"},
                                    .source_count = 1});
    lam_agent agents[MOST_SHIPS];
    lam_body bodies[MOST_SHIPS];
    lam_vec2 goals[MOST_SHIPS];
    for (uint32_t i = 0; i < count; i++) {
        const float heading = lam_angle_wrap(LAM_TAU * (float)i / (float)count);
        goals[i] = lam_vec2_scale(lam_vec2_from_angle(heading), 400);
        bodies[i] = (lam_body){lam_vec2_scale(goals[i], -1), .heading = heading, .radius = radius};
        agents[i] = lam_agent_spawn(world, kind, &bodies[i]);
        const lam_goal goal = {LAM_GOAL_ARRIVE, .position = goals[i]};
        lam_signal_write(world, agents[i], LAM_SIGNAL_MOVE, "orders",
                         &(lam_write){LAM_PAYLOAD(goal)});
    }
    float least = 1;
    for (int step = 0; step < 25 * RATE; step++) {
        lam_world_step(world);
        for (uint32_t i = 0; i < count; i++) {
            const lam_drive drive = lam_agent_drive(world, agents[i]);
            lam_body *body = &bodies[i];
            const lam_mover moved =
                lam_thruster_step(&ship, lam_world_plane(world),
                                  (lam_mover){body->position, body->velocity, body->heading},
                                  (lam_thrust){drive.steer, drive.throttle}, 1.0f / RATE);
            *body = (lam_body){moved.position, moved.velocity, .heading = moved.heading,
                               .radius = radius};
            lam_agent_set_body(world, agents[i], body);
            for (uint32_t j = 0; j < i; j++) {
                const lam_vec2 apart = lam_vec2_subtract(body->position, bodies[j].position);
                least = lam_min(least, lam_vec2_length(apart) / (2 * radius) - 1);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        CHECK_BETWEEN(lam_vec2_length(lam_vec2_subtract(bodies[i].position, goals[i])), 0, radius);
    }
    lam_world_destroy(world);
    return least;
}

static void thrusters_that_would_collide_pass_clear(void) {
    for (uint32_t count = 2; count <= 8; count++) {
        CHECK_BETWEEN(fly_across(count, LAM_AVOID_NOTHING), -1, -0.5);
        CHECK_BETWEEN(fly_across(count, LAM_AVOID_CROWD), 0, 1);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(one_who_stands_in_the_bend_of_a_passage_lets_another_through),
        TEST(one_who_queues_in_vain_says_stuck_in_the_end),
        TEST(the_back_of_a_long_queue_that_moves_is_not_stuck),
        TEST(nobody_settles_while_a_wall_screens_the_goal),
        TEST(a_shuffle_gets_home_while_agents_come_and_go),
        TEST(thrusters_that_would_collide_pass_clear),
    };
    return test_run(cases, LAM_COUNT(cases));
}
