/* Perception, behavior and motion bring a gun to bear together, each at its own interval. */
#include "arena.h"

static const float shot_speed = 30;
static const float width = 0.4f;

typedef struct rates {
    float perception, behavior, motion;
} rates;

typedef struct tally {
    uint32_t shots, hits;
} tally;

static arena open_range(const lam_entry_def *entry, rates every, float radius) {
    arena game = arena_open((lam_vec2){0, 0});
    const lam_perception_def senses = {&(lam_percept_def){"foe", .range = 14}, 1,
                                       .interval = every.perception};
    const lam_behavior_def stack = {entry, 1, every.behavior};
    const lam_motion_def legs = {.interval = every.motion};
    const lam_archetype_def def = {
        "guard",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(&legs)}};
    arena_cast(&game, &def, (lam_body){.radius = radius});
    arena_add_other(&game, (lam_body){{-10, 8}, {4, 0}, .radius = radius});
    return game;
}

/* Five seconds of fire at a target that crosses in front. */
static tally shoot(rates every, float radius, bool turret) {
    const lam_fire_def gun = {.speed = shot_speed, .reload = 0.33f, .turret = turret};
    arena game =
        open_range(&(lam_entry_def){"shoot", "foe.visible", "fire", "foe", &gun}, every, radius);
    tally count = {0};
    for (uint32_t i = 0; i < 300; i++) {
        lam_world_step(game.world);
        for (lam_act act; lam_world_next_act(game.world, &act);) {
            const lam_vec2 way = turret ? act.direction : lam_vec2_from_angle(game.body.heading);
            const lam_vec2 closing = lam_vec2_normalize(
                lam_vec2_subtract(lam_vec2_scale(way, shot_speed), game.other_body.velocity));
            count.shots++;
            count.hits += fabsf(lam_vec2_dot(lam_vec2_perpendicular(closing),
                                             game.other_body.position)) < width;
        }
        arena_move(&game);
    }
    lam_world_destroy(game.world);
    return count;
}

static void a_crossing_target_is_shot_at_and_hit_at_any_intervals(void) {
    const rates cases[] = {
        {0}, {0, 0.1f}, {0, 0.5f}, {0, 0, 0.25f}, {0.1f, 0.1f, 0.1f}, {0.25f}, {0.25f, 0.2f, 0.1f}};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(cases); i++) {
        const tally count = shoot(cases[i / 2], width, i % 2);
        CHECK_BETWEEN(count.shots, 5, 15);
        CHECK_INT(count.hits, count.shots);
    }
}

static void bodies_without_a_size_are_shot_at(void) {
    const tally count = shoot((rates){0}, 0, false);
    CHECK_BETWEEN(count.hits, 10, 15);
}

static void facing_ends_on_a_crossing_target_and_on_the_memory_of_one(void) {
    const char *const occasions[] = {"foe.visible and foe.position.x > -4", "not foe.visible"};
    for (uint32_t i = 0; i < 4; i++) {
        const lam_entry_def look = {"look", occasions[i % 2], "face", "foe",
                                    &(lam_face_def){0.005f}};
        arena game = open_range(&look, (rates){0, i < 2 ? 0 : 0.25f}, width);
        CHECK_INT(arena_finish(&game, 480), LAM_RESULT_SUCCEEDED);
        lam_world_destroy(game.world);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_crossing_target_is_shot_at_and_hit_at_any_intervals),
        TEST(bodies_without_a_size_are_shot_at),
        TEST(facing_ends_on_a_crossing_target_and_on_the_memory_of_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
