/* Seeded scenes of many agents, against a plain reference and against themselves. */
#include "stage.h"

#include <lamina/core/snapshot.h>

enum {
    MOST = 600,
    SIDE = 64,
};

static lam_body random_body(lam_random *dice, float scale) {
    lam_body body = {.team = 1 + lam_random_below(dice, 2)};
    body.position.x = lam_random_range(dice, 0, SIDE) * scale;
    body.position.y = lam_random_range(dice, 0, SIDE) * scale;
    body.velocity.x = lam_random_range(dice, -9, 9) * scale;
    body.velocity.y = lam_random_range(dice, -9, 9) * scale;
    body.heading = lam_random_range(dice, -LAM_PI, LAM_PI);
    body.radius = lam_random_range(dice, 0.1f, 1) * scale;
    return body;
}

/* The distance at which a body is seen, or -1; by angles, where the layer uses cosines. */
static float seen_at(const stage *scene, const lam_percept_def *eyes, const lam_body *body) {
    const lam_plane *plane = lam_world_plane(scene->world);
    const lam_body *own = lam_agent_body(scene->world, scene->watcher);
    const lam_vec2 offset = lam_plane_offset(plane, own->position, body->position);
    const float distance = lam_vec2_length(offset);
    const float bearing = fabsf(lam_angle_wrap(lam_vec2_angle(offset) - own->heading));
    const bool seen =
        distance - body->radius <= eyes->range &&
        (bearing <= eyes->angle / 2 || distance <= body->radius) &&
        !lam_walls_cast(lam_world_walls(scene->world), plane, own->position, offset, NULL);
    return seen ? distance : -1;
}

static void check_against_reference(const stage *scene, const lam_percept_def *eyes,
                                    const lam_agent *things, uint32_t count) {
    float distances[MOST];
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = seen_at(scene, eyes, lam_agent_body(scene->world, things[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t nearer = 0;
        for (uint32_t j = 0; j < count; j++) {
            nearer += distances[j] >= 0 && distances[j] < distances[i];
        }
        CHECK_INT(stage_lists(scene, things[i]), distances[i] >= 0 && nearer < eyes->capacity);
    }
}

static void memory_holds_the_nearest_things_that_brute_force_sees(void) {
    uint32_t seen = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        stage scene = stage_open((lam_world_def){.plane.wrap = {SIDE, seed % 2 == 0 ? SIDE : 0}});
        stage_raise_wall(&scene, 30, 40);
        lam_percept_def eyes = {.remember = 1e-3f, .margin = 1e-9f, .list = true};
        eyes.range = lam_random_range(&dice, 5, 50);
        eyes.angle = lam_random_range(&dice, 1, 6);
        eyes.capacity = 1 + lam_random_below(&dice, seed % 3 == 0 ? 100 : 6);
        scene.watcher = stage_spawn(&scene, stage_kind_with(&scene, "watcher", eyes), 0, 0);
        lam_agent things[MOST];
        const uint32_t count = 1 + lam_random_below(&dice, 300);
        for (uint32_t i = 0; i < count; i++) {
            things[i] = stage_put(&scene, 0, 0);
        }
        for (uint32_t round = 0; round < 5; round++) {
            for (lam_agent agent = {0}; lam_world_next_agent(scene.world, &agent);) {
                const lam_body body = random_body(&dice, 1);
                lam_agent_set_body(scene.world, agent, &body);
            }
            stage_run(&scene, 1);
            check_against_reference(&scene, &eyes, things, count);
            seen += stage_percept(&scene).count;
        }
        stage_close(&scene);
    }
    CHECK(seen > 1000);
}

static void hundreds_of_rocks_are_listed_exactly_and_in_order_as_they_come_and_go(void) {
    stage scene = stage_with((lam_percept_def){
        .tags = "thing", .capacity = MOST, .list = true, .rank = LAM_RANK_SOONEST});
    lam_random dice = lam_random_make(1, 0);
    lam_agent rocks[MOST] = {{0}};
    for (uint32_t tick = 0; tick < 60; tick++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < MOST; i++) {
            const lam_body body = random_body(&dice, 1);
            if (lam_agent_is_null(rocks[i])) {
                rocks[i] = lam_agent_spawn(scene.world, scene.thing, &body);
            } else if (lam_random_chance(&dice, 0.05f)) {
                lam_agent_remove(scene.world, rocks[i]);
                rocks[i] = (lam_agent){0};
                continue;
            }
            lam_agent_set_body(scene.world, rocks[i], &body);
            count++;
        }
        stage_run(&scene, 1);
        REQUIRE(stage_percept(&scene).count == count);
        const lam_track *tracks = stage_tracks(&scene, scene.watcher);
        for (uint32_t i = 0; i < count; i++) {
            const lam_body *body = lam_agent_body(scene.world, tracks[i].agent);
            CHECK(body != NULL && body->position.x == tracks[i].position.x);
            CHECK(i == 0 || tracks[i - 1].agent.index < tracks[i].agent.index);
        }
    }
    CHECK_INT(lam_world_statistics(scene.world).messages_delivered, 0);
    stage_close(&scene);
}

static void open_town(stage *scene, uint32_t threads, float scale) {
    *scene = stage_open(
        (lam_world_def){.seed = 5, .threads = threads, .plane.wrap = {SIDE * scale, SIDE * scale}});
    stage_raise_wall(scene, 30 * scale, 40 * scale);
    scene->wall.rays = NULL;
    const lam_percept_def percepts[] = {
        {"it", .timing.delay = 0.1f, .relation = LAM_RELATION_ENEMY, .range = 6 * scale, .angle = 2,
         .hysteresis = 0.1f, .awareness_rise = 0.2f, .lasting_after = 2, .events = true,
         .share = LAM_SHARE_NEARBY, .share_range = 2 * scale, .take_reports = true},
        {"noise", LAM_SENSE_HEARING, .threshold = 0.2f},
        {"bump", LAM_SENSE_TOUCH, {LAM_UPDATE_POLLED, 0.2f}},
    };
    const lam_perception_value_def value = {"fear", "it.count + noise.strength", .flag = "afraid"};
    const lam_archetype kind =
        stage_kind(scene, "citizen", &(lam_perception_def){percepts, 3, &value, 1, 0.1f});
    lam_random dice = lam_random_make(2, 0);
    for (uint32_t i = 0; i < MOST; i++) {
        const lam_body body = random_body(&dice, scale);
        stage_set(scene, lam_agent_spawn(scene->world, kind, &body), "skill", 0.3f);
    }
}

static void run_town(const stage *scene, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (lam_agent agent = {0}; lam_world_next_agent(scene->world, &agent);) {
            lam_body body = *lam_agent_body(scene->world, agent);
            body.position =
                lam_plane_wrap(lam_world_plane(scene->world),
                               lam_vec2_advance(body.position, body.velocity, 1.0f / 60));
            lam_agent_set_body(scene->world, agent, &body);
            if (agent.index == lam_world_tick(scene->world)) {
                lam_perception_sound(scene->world, &(lam_sound){.maker = agent,
                                                                .position = body.position,
                                                                .range = 16 * body.radius});
            }
        }
        stage_run(scene, 1);
    }
}

static void threads_and_tracing_change_nothing(void) {
    stage plain;
    stage busy;
    open_town(&plain, 1, 1);
    open_town(&busy, 3, 1);
    REQUIRE(lam_world_set_tracing(busy.world, true) == LAM_OK);
    run_town(&plain, 90);
    run_town(&busy, 90);
    CHECK(lam_world_statistics(plain.world).messages_delivered > MOST);
    CHECK(lam_world_hash(plain.world) == lam_world_hash(busy.world));
    stage_close(&plain);
    stage_close(&busy);
}

static void a_restored_town_goes_on_alike_and_allocates_nothing(void) {
    stage town;
    open_town(&town, 1, 1);
    run_town(&town, 40);
    lam_writer saved = {0};
    REQUIRE(lam_world_save(town.world, &saved) == LAM_OK);
    run_town(&town, 40);
    const uint64_t hash = lam_world_hash(town.world);
    REQUIRE(lam_world_restore(town.world, saved.bytes, saved.size) == LAM_OK);
    run_town(&town, 20);
    const uint64_t allocations = lam_world_statistics(town.world).allocations;
    run_town(&town, 20);
    CHECK(lam_world_hash(town.world) == hash);
    CHECK_INT(lam_world_statistics(town.world).allocations, allocations);
    lam_writer_release(&saved);
    stage_close(&town);
}

static void a_town_scaled_by_32_knows_the_same(void) {
    stage small;
    stage large;
    open_town(&small, 1, 1);
    open_town(&large, 1, 32);
    run_town(&small, 60);
    run_town(&large, 60);
    uint32_t knowing = 0;
    for (lam_agent agent = {0}; lam_world_next_agent(small.world, &agent);) {
        const lam_percept first = stage_percept_of(&small, agent);
        const lam_percept second = stage_percept_of(&large, agent);
        CHECK(lam_agent_equal(first.agent, second.agent) && first.count == second.count &&
              first.distance * 32 == second.distance && first.awareness == second.awareness);
        knowing += first.known;
    }
    CHECK(knowing > MOST / 2);
    stage_close(&small);
    stage_close(&large);
}

int main(void) {
    const test_case cases[] = {
        TEST(memory_holds_the_nearest_things_that_brute_force_sees),
        TEST(hundreds_of_rocks_are_listed_exactly_and_in_order_as_they_come_and_go),
        TEST(threads_and_tracing_change_nothing),
        TEST(a_restored_town_goes_on_alike_and_allocates_nothing),
        TEST(a_town_scaled_by_32_knows_the_same),
    };
    return test_run(cases, LAM_COUNT(cases));
}
