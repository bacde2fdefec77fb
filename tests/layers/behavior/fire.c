/* Shots are flown here, by plain geometry, to see where they go. */
#include "scene.h"

static const lam_plane endless = {{0, 0}, {0, 0}};
static const lam_plane wrapping = {{0, 0}, {1000, 800}};

static void start_gunner(scene *stage, const lam_plane *plane, const lam_fire_def *gun,
                         float skill) {
    const lam_entry_def entries[] = {{"shoot", "not a", "fire", "enemy", gun}};
    REQUIRE(scene_open(stage, &(lam_world_def){.plane = *plane}) &&
            scene_cast(stage, &(lam_behavior_def){entries, 1}));
    lam_fact_set_float(stage->world, stage->agent, lam_fact_find(stage->world, "skill"), skill);
}

static float aim_angle(const scene *stage) {
    lam_aim aim;
    lam_signal_read(stage->world, stage->agent, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    return lam_vec2_angle(
        lam_plane_offset(lam_world_plane(stage->world), stage->body.position, aim.position));
}

/* From the target to a shot along the heading, at their nearest within the gun's range. */
static lam_vec2 nearest_pass(const scene *stage, const lam_fire_def *gun,
                             const lam_percept *enemy) {
    const lam_vec2 nose = lam_vec2_from_angle(stage->body.heading);
    const lam_vec2 start = lam_vec2_advance(stage->body.position, nose, gun->muzzle);
    const lam_vec2 velocity =
        lam_vec2_advance(lam_vec2_scale(nose, gun->speed), stage->body.velocity, gun->inherits);
    lam_vec2 nearest = {1e9f, 0};
    for (uint32_t i = 0; i <= 4400; i++) {
        const float time = gun->range / gun->speed * (float)i / 4000;
        const lam_vec2 gap =
            lam_plane_offset(lam_world_plane(stage->world),
                             lam_vec2_advance(enemy->position, enemy->velocity, time + enemy->age),
                             lam_vec2_advance(start, velocity, time));
        nearest = lam_vec2_length_squared(gap) < lam_vec2_length_squared(nearest) ? gap : nearest;
    }
    return nearest;
}

static lam_vec2 any_vector(lam_random *random, float least, float most) {
    const lam_vec2 direction = lam_vec2_from_angle(lam_random_range(random, 0, LAM_TAU));
    return lam_vec2_scale(direction, lam_random_range(random, least, most));
}

/* Turns the gunner to its aim, give or take, until it fires. Returns the share of hits. */
static float shoot_at_many(const lam_plane *plane, bool inherits, float skill, float scale) {
    enum {
        SHOTS = 200
    };
    const lam_fire_def gun = {.speed = 400 * scale,
                              .muzzle = 20 * scale,
                              .range = 600 * scale,
                              .reload = 0.01f,
                              .inherits = inherits};
    scene stage;
    start_gunner(&stage, plane, &gun, skill);
    lam_random random = lam_random_make(1, 0);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < SHOTS; i++) {
        stage.body.velocity = any_vector(&random, 0, 60 * scale);
        const lam_vec2 position = lam_plane_wrap(plane, any_vector(&random, 0, 500 * scale));
        lam_percept enemy = {true, true, .radius = 10 * scale, .age = (float)(i % 2) / 10};
        enemy.position = lam_plane_wrap(
            plane, lam_vec2_add(position, any_vector(&random, 100 * scale, 300 * scale)));
        enemy.velocity = any_vector(&random, 10 * scale, 120 * scale);
        scene_show(&stage, enemy);
        scene_place(&stage, position, 0);
        lam_act shot;
        scene_run(&stage, 1);
        for (uint32_t tries = 0; !lam_world_next_act(stage.world, &shot); tries++) {
            REQUIRE(tries < 200);
            scene_place(&stage, position,
                        aim_angle(&stage) + lam_random_range(&random, -0.1f, 0.1f));
            scene_run(&stage, 1);
        }
        const lam_vec2 gap = nearest_pass(&stage, &gun, &enemy);
        const float radii = lam_vec2_length(gap) / enemy.radius;
        hits += radii < 1;
        if (radii >= 1) {
            CHECK_BETWEEN(radii, 1.1, 2.9);
            CHECK(lam_vec2_dot(gap, enemy.velocity) >
                  -0.2f * lam_vec2_length(gap) * lam_vec2_length(enemy.velocity));
        }
    }
    lam_world_destroy(stage.world);
    return (float)hits / SHOTS;
}

static void at_full_skill_every_shot_leads_and_hits(void) {
    CHECK_INT(shoot_at_many(&endless, false, 1, 1), 1);
    CHECK_INT(shoot_at_many(&endless, true, 1, 1.0f / 32), 1);
    CHECK_INT(shoot_at_many(&wrapping, false, 1, 1), 1);
    CHECK_INT(shoot_at_many(&wrapping, true, 1, 1), 1);
}

static void at_low_skill_shots_pass_narrowly_in_front(void) {
    CHECK_NEAR(shoot_at_many(&endless, false, 0, 1), 0, 0);
    CHECK_NEAR(shoot_at_many(&endless, true, 0, 32), 0, 0);
    CHECK_NEAR(shoot_at_many(&wrapping, false, 0.3f, 1), 0.3, 0.1);
}

static uint32_t count_shots(scene *stage) {
    uint32_t shots = 0;
    for (lam_act act; lam_world_next_act(stage->world, &act);) {
        shots += lam_name_equal(act.name, lam_name_of("fire"));
    }
    return shots;
}

static void a_flickering_condition_does_not_beat_the_reload(void) {
    scene stage;
    start_gunner(&stage, &endless, &(lam_fire_def){.reload = 0.1f}, 1);
    scene_show(&stage, (lam_percept){true, true, .position = {10, 0}});
    for (uint32_t i = 0; i < 60; i++) {
        scene_set(&stage, "a", i % 2);
        scene_run(&stage, 1);
    }
    CHECK_INT(count_shots(&stage), 10);
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    lam_world_destroy(stage.world);
}

static void it_holds_fire_until_it_is_lined_up_and_in_range(void) {
    for (uint32_t turret = 0; turret < 2; turret++) {
        scene stage;
        start_gunner(&stage, &endless,
                     &(lam_fire_def){.speed = 10, .range = 20, .shots = 2, .turret = turret}, 1);
        scene_show(&stage, (lam_percept){true, true, .position = {25, 0}});
        scene_run(&stage, 5);
        scene_show(&stage, (lam_percept){true, true, .position = {10, 0}, .velocity = {11, 0}});
        scene_run(&stage, 5);
        CHECK_INT(count_shots(&stage), 0);
        scene_show(&stage, (lam_percept){true, true, .position = {0, 10}});
        scene_run(&stage, 31);
        CHECK_INT(count_shots(&stage), 2 * turret);
        CHECK_TEXT(scene_results(&stage), turret ? "shoot:succeeded " : "");
        lam_world_destroy(stage.world);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(at_full_skill_every_shot_leads_and_hits),
        TEST(at_low_skill_shots_pass_narrowly_in_front),
        TEST(a_flickering_condition_does_not_beat_the_reload),
        TEST(it_holds_fire_until_it_is_lined_up_and_in_range),
    };
    return test_run(cases, LAM_COUNT(cases));
}
