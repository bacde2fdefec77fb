/* One guard and one intruder, in a game that moves its bodies once a frame. */
#include <support/harness.h>

#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

typedef struct yard {
    lam_world *world;
    lam_agent guard, intruder;
    lam_body guard_body, intruder_body;
    float unit;
    uint32_t shots;
    char story[256]; /* each entry that took over the guard's legs */
    const char *doing;
    double chase_began;
} yard;

static const float turn_rate = 8;

static yard open_yard(float unit) {
    yard made = {.unit = unit, .doing = ""};
    made.world = lam_world_create(&(lam_world_def){.layers = lam_layers_standard()}, NULL);
    REQUIRE(made.world);
    const lam_percept_def sight = {
        .name = "intruder", .tags = "player", .range = 8 * unit, .remember = 1};
    const lam_vec2 route[] = {{6 * unit, 0}, {0, 0}};
    const lam_entry_def entries[] = {
        {"shoot", "intruder.visible", "fire", "intruder",
         &(lam_fire_def){.speed = 30 * unit, .turret = true}},
        {"chase", "intruder.known", "pursue", "intruder"},
        {"rounds", NULL, "patrol", .settings = &(lam_patrol_def){route, LAM_COUNT(route)}},
    };
    const lam_perception_def senses = {&sight, 1};
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_motion_def legs = {.settings = &(lam_walker){.turn_rate = turn_rate}};
    const lam_archetype guard = lam_archetype_create(
        made.world,
        &(lam_archetype_def){"guard", .layers = {lam_perception_use(&senses),
                                                 lam_behavior_use(&stack), lam_motion_use(&legs)}});
    const lam_archetype player =
        lam_archetype_create(made.world, &(lam_archetype_def){"player", "player"});
    made.guard_body = (lam_body){.radius = 0.25f * unit};
    made.intruder_body = (lam_body){{-30 * unit, 4 * unit}, {6 * unit, 0}, .radius = 0.25f * unit};
    made.guard = lam_agent_spawn(made.world, guard, &made.guard_body);
    made.intruder = lam_agent_spawn(made.world, player, &made.intruder_body);
    CHECK_TEXT(lam_world_error(made.world)->message, "");
    return made;
}

static void play_frame(yard *game, double seconds) {
    lam_agent_set_body(game->world, game->guard, &game->guard_body);
    lam_agent_set_body(game->world, game->intruder, &game->intruder_body);
    CHECK_INT(lam_world_advance(game->world, seconds), LAM_OK);
    const lam_drive drive = lam_agent_drive(game->world, game->guard);
    game->guard_body.velocity = drive.velocity;
    game->guard_body.heading += drive.steer * turn_rate * (float)seconds;
    lam_body *bodies[] = {&game->guard_body, &game->intruder_body};
    for (uint32_t i = 0; i < LAM_COUNT(bodies); i++) {
        bodies[i]->position =
            lam_vec2_advance(bodies[i]->position, bodies[i]->velocity, (float)seconds);
    }
    for (lam_act act; lam_world_next_act(game->world, &act);) {
        game->shots++;
    }
    const char *doing = lam_behavior_winner(game->world, game->guard, LAM_CHANNEL_MOVE);
    if (strcmp(doing, game->doing) != 0) {
        const size_t length = strlen(game->story);
        snprintf(game->story + length, sizeof game->story - length, "%s ", doing);
        game->doing = doing;
        if (strcmp(doing, "chase") == 0) {
            game->chase_began = lam_world_tick(game->world) / 60.0;
        }
    }
}

/* A frame of 0 seconds means frames of random length. */
static yard play(float unit, double frame) {
    yard game = open_yard(unit);
    lam_random jitter = lam_random_make(2, 0);
    for (double left = 11; left > 0;) {
        const double seconds = frame > 0 ? frame : (double)lam_random_range(&jitter, 0.002f, 0.05f);
        play_frame(&game, seconds < left ? seconds : left);
        left -= seconds;
    }
    return game;
}

static void a_scene_plays_alike_at_30_144_and_jittering_frames_and_at_32_times_the_size(void) {
    const yard expected = play(1, 1.0 / 60);
    CHECK_TEXT(expected.story, "rounds chase rounds ");
    CHECK(expected.shots > 3);
    const double frames[] = {1.0 / 30, 1.0 / 144, 0};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(frames); i++) {
        const yard game = play(i % 2 ? 32 : 1, frames[i / 2]);
        CHECK_TEXT(game.story, expected.story);
        CHECK_NEAR(game.shots, expected.shots, 1);
        CHECK_NEAR(game.chase_began, expected.chase_began, 0.1);
        const lam_vec2 end = lam_vec2_scale(game.guard_body.position, 1 / game.unit);
        CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(end, expected.guard_body.position)), 0, 0.25);
        lam_world_destroy(game.world);
    }
    lam_world_destroy(expected.world);
}

static void a_stimulus_becomes_a_drive_in_one_tick_and_is_found_as_its_cause(void) {
    yard game = open_yard(1);
    lam_world_set_tracing(game.world, true);
    play_frame(&game, 1.0 / 60);
    game.guard_body.velocity = (lam_vec2){0, 0};
    game.intruder_body = (lam_body){{0, -5}, .radius = 0.25f};
    play_frame(&game, 1.0 / 60);

    lam_vec2 velocity;
    lam_cause cause =
        lam_signal_read(game.world, game.guard, LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(velocity)).cause;
    CHECK(velocity.y < 0);
    lam_cause_info link = {0};
    bool through_chase = false;
    for (; lam_cause_inspect(game.world, cause, &link); cause = link.reason.parent) {
        through_chase |= strcmp(link.reason.name, "chase") == 0;
    }
    CHECK(through_chase);
    CHECK_TEXT(link.writer, "perception");
    CHECK(lam_agent_equal(link.reason.subject, game.intruder));
    CHECK_INT(link.tick, 2);
    lam_world_destroy(game.world);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_scene_plays_alike_at_30_144_and_jittering_frames_and_at_32_times_the_size),
        TEST(a_stimulus_becomes_a_drive_in_one_tick_and_is_found_as_its_cause),
    };
    return test_run(cases, LAM_COUNT(cases));
}
