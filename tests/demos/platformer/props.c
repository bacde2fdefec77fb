/* Crates, see-saws and bridges, as the hero meets them. */
#include "scene.h"
#include "support/harness.h"

#include <math.h>

static scene *open_with(const scene_rows *rows, const level_prop *props, uint32_t count) {
    return scene_open(&(scene_def){rows->text, .props = props, .prop_count = count});
}

static model_ledge ledge(const scene *stage, uint32_t index) {
    return game_observe(stage->game).backstage.tiles.map.ledges[index];
}

static float feet(const scene *stage) {
    return scene_hero(stage).body.position.y + scene_mover("hero")->half.y;
}

/* He never leaves his floor, and his feet are on it as it is drawn. */
static void ride(scene *stage, uint32_t buttons, uint32_t ticks) {
    bool solid = true;
    for (uint32_t tick = 0; tick < ticks && solid; tick++) {
        scene_run(stage, buttons, 1);
        const model_body body = scene_hero(stage).body;
        const model_ledge under = ledge(stage, body.ledge ? body.ledge - 1U : 0);
        solid = body.grounded && (!body.ledge || fabsf(model_ledge_height(&under, body.position.x) -
                                                       feet(stage)) < 0.01f);
    }
    CHECK(solid);
}

/* As the shell does at each of its checkpoints. */
static void rebuild(scene *stage) {
    game_rules rules = scene_rules();
    rules.tuning = &stage->tuning;
    game_set_rules(stage->game, rules);
}

static void a_crate_is_pushed_as_far_as_a_wall_and_stood_on(void) {
    for (int32_t side = 1; side <= 2; side++) {
        scene_rows rows = scene_flat(60);
        scene_draw(&rows, '#', 24, 9, 10, 5);
        const level_prop crate = {GAME_CRATE, {{6, (float)(14 - side)}, {(float)(6 + side), 14}}};
        scene *stage = open_with(&rows, &crate, 1);
        ride(stage, GAME_RIGHT, 60);
        const float from = ledge(stage, 0).left.x;
        ride(stage, GAME_RIGHT | GAME_RUN, 60);
        CHECK_NEAR(ledge(stage, 0).left.x - from, stage->tuning.props.push, 0.5);
        ride(stage, GAME_RIGHT | GAME_RUN, 300);
        CHECK_NEAR(ledge(stage, 0).right.x, 24, 0.05);
        CHECK_NEAR(scene_hero(stage).body.position.x, 23.75 - side, 0.05);
        scene_run(stage, GAME_RIGHT | GAME_JUMP, 60);
        ride(stage, 0, 60);
        CHECK_NEAR(feet(stage), 14 - side, 0.03);
        /* From there he mounts a wall of five. */
        scene_run(stage, GAME_RIGHT | GAME_JUMP, 50);
        CHECK_NEAR(feet(stage), 9, 0);
        scene_close(stage);
    }
}

static void a_fallen_crate_is_back_once_its_place_is_off_the_screen(void) {
    scene_rows rows = scene_flat(100);
    scene_draw(&rows, '-', 10, 14, 5, 2);
    const level_prop crate = {GAME_CRATE, {{6, 13}, {7, 14}}};
    scene *stage = open_with(&rows, &crate, 1);
    while (scene_hero(stage).body.position.x < 9.2f && game_observe(stage->game).tick < 300) {
        scene_run(stage, GAME_RIGHT, 1);
    }
    scene_run(stage, 0, 240);
    CHECK(ledge(stage, 0).left.y > 16);
    game_place_hero(stage->game, (lam_vec2){60, 14}, 1);
    scene_run(stage, 0, 120);
    CHECK_NEAR(ledge(stage, 0).left.x, 6, 0.01);
    CHECK_NEAR(ledge(stage, 0).left.y, 13, 0.02);
    scene_close(stage);
}

static void a_see_saw_tips_under_him_to_its_limit_and_comes_level(void) {
    const scene_rows rows = scene_flat(60);
    const level_prop seesaw = {GAME_SEESAW, {{10, 11.8f}, {16, 12.2f}}};
    scene *stage = open_with(&rows, &seesaw, 1);
    game_place_hero(stage->game, (lam_vec2){11, 9}, 1);
    CHECK(scene_run_until(stage, 0, GAME_EVENT_LANDED, 60));
    ride(stage, 0, 150);
    const float lean = 6 * sinf(stage->tuning.props.tilt);
    CHECK_NEAR(ledge(stage, 0).left.y - ledge(stage, 0).right.y, lean, 0.05);
    CHECK_NEAR(scene_hero(stage).body.position.x, 11, 0);
    ride(stage, GAME_RIGHT, 24);
    ride(stage, 0, 240);
    CHECK_NEAR(ledge(stage, 0).right.y - ledge(stage, 0).left.y, lean, 0.05);
    game_place_hero(stage->game, (lam_vec2){2, 14}, 1);
    scene_run(stage, 0, 300);
    CHECK_NEAR(ledge(stage, 0).left.y, ledge(stage, 0).right.y, 0.1);
    scene_close(stage);
}

static void a_crate_tips_a_see_saw(void) {
    const scene_rows rows = scene_flat(60);
    const level_prop props[] = {{GAME_SEESAW, {{10, 11.8f}, {16, 12.2f}}},
                                {GAME_CRATE, {{14.5f, 10}, {15.5f, 11}}}};
    scene *stage = open_with(&rows, props, 2);
    scene_run(stage, 0, 240);
    CHECK(ledge(stage, 0).right.y - ledge(stage, 0).left.y > 1.5f);
    CHECK(ledge(stage, 1).left.y < 12.5f);
    scene_close(stage);
}

static void a_bridge_of_any_span_sags_under_him_and_carries_him_across(void) {
    const int32_t spans[] = {2, 6, 14, 30};
    for (uint32_t i = 0; i < LAM_COUNT(spans); i++) {
        scene_rows rows = scene_flat(80);
        scene_draw(&rows, '-', 10, 14, spans[i], 2);
        const float span = (float)spans[i], middle = 10 + span / 2;
        const level_prop bridge = {GAME_PLANK, {{10, 14}, {10 + span, 15}}};
        scene *stage = open_with(&rows, &bridge, 1);
        scene_run(stage, 0, 60);
        const float empty = ledge(stage, (uint32_t)spans[i] / 2).left.y;
        CHECK_NEAR(empty - 14, span * stage->tuning.props.sag, 0.1);
        ride(stage, GAME_RIGHT | GAME_RUN, (uint32_t)spans[i] * 3 + 40);
        CHECK(scene_hero(stage).body.position.x > 10 + span);

        game_place_hero(stage->game, (lam_vec2){middle, 8}, 1);
        CHECK(scene_run_until(stage, 0, GAME_EVENT_LANDED, 60));
        ride(stage, 0, 150);
        const float loaded = feet(stage);
        CHECK_BETWEEN(loaded - empty, 0.2, 0.7);
        rebuild(stage);
        float jolt = 0;
        for (uint32_t tick = 0; tick < 30; tick++) {
            ride(stage, 0, 1);
            jolt = lam_max(jolt, fabsf(feet(stage) - loaded));
        }
        CHECK_BETWEEN(jolt, 0, 0.03);
        ride(stage, GAME_LEFT, (uint32_t)spans[i] * 3 + 20);
        CHECK(scene_hero(stage).body.position.x < 10);
        scene_close(stage);
    }
}

static void a_level_with_too_many_planks_is_refused(void) {
    lam_draft draft = {0};
    game_level level = *scene_level(&draft, "M--F\nXXXX\n");
    level.props = &(level_prop){GAME_PLANK, {{0, 0}, {300, 1}}};
    level.prop_count = 1;
    const game_level *levels[] = {&level};
    lam_error error = {0};
    CHECK(!game_create(&(game_def){0, scene_rules(), levels, 1}, &error));
    CHECK_CONTAINS(error.message, "scene has 300 crates, see-saws and planks");
    lam_draft_release(&draft);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_crate_is_pushed_as_far_as_a_wall_and_stood_on),
        TEST(a_fallen_crate_is_back_once_its_place_is_off_the_screen),
        TEST(a_see_saw_tips_under_him_to_its_limit_and_comes_level),
        TEST(a_crate_tips_a_see_saw),
        TEST(a_bridge_of_any_span_sags_under_him_and_carries_him_across),
        TEST(a_level_with_too_many_planks_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
