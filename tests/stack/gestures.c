/* The action "play" and the animation layer, joined only by a signal and its cues. */
#include "arena.h"

/* Its one clip lasts a second. The entry swings once each time that `angry` becomes true. */
static arena open_swing(float interval) {
    arena game = arena_open((lam_vec2){0, 0});
    lam_fact_declare(game.world, "angry", LAM_BOOL);
    const lam_entry_def attack = {"attack", "angry", "play",
                                  .settings = &(lam_play_def){.until = "end"}, .once = true};
    const lam_behavior_def stack = {&attack, 1};
    const lam_clip_def swing = {"swing", 10, .once = true};
    const lam_channel_def arms = {"arms", &(lam_row_def){"swing", "attack", .finish = true}, 1};
    const lam_animation_def looks = {&swing, 1, &arms, 1, interval};
    const lam_archetype_def def = {"guard",
                                   .layers = {lam_behavior_use(&stack), lam_animation_use(&looks)}};
    arena_cast(&game, &def, (lam_body){.radius = 1});
    return game;
}

static void set_angry(const arena *game, bool angry) {
    lam_fact_set_bool(game->world, game->agent, lam_fact_find(game->world, "angry"), angry);
}

/* Breaks off a swing after half a second, rests, and returns the ticks that the next one takes. */
static uint32_t time_second_swing(float interval, uint32_t rest) {
    arena game = open_swing(interval);
    set_angry(&game, true);
    arena_run(&game, 30);
    set_angry(&game, false);
    CHECK_INT(arena_finish(&game, 1), LAM_RESULT_ABANDONED);
    arena_run(&game, rest);
    set_angry(&game, true);
    const uint32_t began = lam_world_tick(game.world);
    CHECK_INT(arena_finish(&game, 200), LAM_RESULT_SUCCEEDED);
    const uint32_t ticks = lam_world_tick(game.world) - began;
    lam_world_destroy(game.world);
    return ticks;
}

static void a_new_swing_plays_in_full_while_the_last_is_still_finishing(void) {
    for (uint32_t rest = 0; rest < 60; rest++) {
        CHECK_BETWEEN(time_second_swing(0, rest), 60, 63);
        CHECK_BETWEEN(time_second_swing(0.25f, rest), 60, 60 + 2 * 15 + 1);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_new_swing_plays_in_full_while_the_last_is_still_finishing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
