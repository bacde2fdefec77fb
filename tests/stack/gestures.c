/* The action "play" and the animation layer, joined only by a signal and its cues. */
#include "arena.h"

#include <string.h>

/* Its one clip lasts a second. The entry swings once each time that `angry` becomes true. */
static arena open_swing(float interval) {
    arena game = arena_open((lam_vec2){0, 0});
    lam_fact_declare(game.world, "angry", LAM_BOOL);
    const lam_entry_def attack = {"attack", "angry", "play",
                                  .settings = &(lam_play_def){.until = "end"}, .once = true};
    const lam_behavior_def stack = {&attack, 1};
    const lam_clip_def swing = {"swing", 10, .once = true};
    const lam_animation_channel_def arms = {
        "arms", &(lam_animation_row_def){"swing", "attack", .finish = true}, 1};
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

/* It slashes for a second when angry, and may be cut off after 0.75 s. */
static arena open_duel(lam_entry_def dodge) {
    arena game = arena_open((lam_vec2){0, 0});
    lam_fact_declare(game.world, "angry", LAM_BOOL);
    const lam_entry_def entries[] = {
        dodge,
        {"attack", "angry", "play", .commit = "animation.committed"},
    };
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_clip_window_def window = {LAM_WINDOW_INTERRUPT, .from_share = 0.75f};
    const lam_clip_def clips[] = {{"slash", 10, .once = true, .windows = &window, 1}, {"duck"}};
    const lam_animation_row_def rows[] = {
        {"duck", .urgent = dodge.urgent || dodge.inhibits, .behavior = "dodge"},
        {"slash", .behavior = "attack"}};
    const lam_animation_channel_def body = {"body", rows, LAM_COUNT(rows)};
    const lam_animation_def looks = {clips, LAM_COUNT(clips), &body, 1};
    const lam_archetype_def def = {"fencer",
                                   .layers = {lam_behavior_use(&stack), lam_animation_use(&looks)}};
    arena_cast(&game, &def, (lam_body){.radius = 1});
    return game;
}

/* The ticks for which the attack runs, if its cause goes after ten. */
static uint32_t time_attack(lam_entry_def dodge, const char *next_clip) {
    arena game = open_duel(dodge);
    set_angry(&game, true);
    uint32_t ticks = 0;
    for (; ticks < 100; ticks++) {
        set_angry(&game, ticks < 10);
        arena_run(&game, 1);
        if (strcmp(lam_behavior_winner(game.world, game.agent, LAM_CHANNEL_ANIMATE), "attack") !=
            0) {
            break;
        }
        lam_entry_info info;
        if (ticks == 20 && *next_clip && lam_behavior_inspect(game.world, game.agent, 0, &info)) {
            CHECK_INT(info.status, LAM_ENTRY_SUPPRESSED);
            CHECK_TEXT(info.by, "attack");
        }
    }
    arena_run(&game, 7);
    CHECK_TEXT(
        lam_world_name_text(game.world, lam_animation_pose(game.world, game.agent, NULL).clip),
        next_clip);
    lam_world_destroy(game.world);
    return ticks;
}

static void a_committed_entry_is_cut_off_only_in_its_window_or_by_an_urgent_one(void) {
    CHECK_BETWEEN(time_attack((lam_entry_def){"dodge", "false", "play"}, ""), 46, 47);
    lam_entry_def dodge = {"dodge", "not angry", "play"};
    CHECK_BETWEEN(time_attack(dodge, "duck"), 46, 47);
    dodge.urgent = true;
    CHECK_INT(time_attack(dodge, "duck"), 10);
    dodge.urgent = false;
    dodge.inhibits = "attack";
    CHECK_INT(time_attack(dodge, "duck"), 10);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_new_swing_plays_in_full_while_the_last_is_still_finishing),
        TEST(a_committed_entry_is_cut_off_only_in_its_window_or_by_an_urgent_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
