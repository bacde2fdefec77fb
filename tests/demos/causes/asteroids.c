/* Why the pilots and the saucers do what they do. */
#include "chain.h"

#include "asteroids/match.h"

#include <string.h>

static match_settings settings;

static shell_game program(void) {
    return (shell_game){.name = "asteroids",
                        .tick_rate = MODEL_TICK_RATE,
                        .settings_size = sizeof settings,
                        .data_folder = DOCUMENTS_FOLDER,
                        .tuning_form = game_tuning_form(),
                        .tuning_offset = offsetof(match_settings, tuning),
                        .controls = match_controls_table(),
                        .checkpoint_ticks = MODEL_TICK_RATE,
                        .match = match_functions()};
}

static shell_session session;

static void play(uint32_t ticks) {
    match_controls none = {0};
    lam_error error;
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(shell_session_step(&session, &(shell_moment){.controls = &none}, &error) == LAM_OK);
    }
}

/* The ship is at rest in the centre of an empty field, and faces +x. */
static asteroids_match *stage(const char *brain) {
    static shell_game game;
    static shell_recipe recipe;
    lam_error error;
    game = program();
    settings = (match_settings){MATCH_GAUNTLET};
    recipe = (shell_recipe){1, .settings = &settings};
    lam_format(recipe.brain, sizeof recipe.brain, "%s", brain);
    REQUIRE(shell_session_open(&session, &game, &recipe, NULL, 1, &error) == LAM_OK);
    asteroids_match *match = session.match;
    game_clear(match->game, true);
    game_place_ship(match->game, (model_motion){{500, 400}}, 0);
    lam_world_set_tracing(assembly_world(match->minds), true);
    return match;
}

static void an_evasion_leads_to_the_rock_that_is_coming_and_not_to_a_nearer_one(void) {
    static const char *const brains[] = {"layered", "tree", "lua"};
    for (uint32_t i = 0; i < LAM_COUNT(brains); i++) {
        const asteroids_match *match = stage(brains[i]);
        const uint32_t decoy =
            game_add_rock(match->game, 1, (lam_vec2){500, 490}, (lam_vec2){0, 0});
        const uint32_t rock =
            game_add_rock(match->game, 4, (lam_vec2){330, 400}, (lam_vec2){200, 0});
        const chain *links = NULL;
        for (uint32_t ticks = 0; !links || !strstr(links->text, "evade"); ticks++) {
            REQUIRE(ticks < MODEL_TICK_RATE);
            play(1);
            links = chain_behind(assembly_world(match->minds), assembly_player(match->minds),
                                 LAM_SIGNAL_THROTTLE);
        }
        CHECK(links->whole);
        CHECK_INT(links->root.reason.kind, LAM_REASON_SENSED);
        CHECK_INT(links->root.subject_was.id, rock);
        CHECK(!chain_involves(links, assembly_agent(match->minds, decoy)));
        shell_session_close(&session);
    }
}

static void an_aim_leads_to_the_rock_that_it_is_for(void) {
    const asteroids_match *match = stage("layered");
    game_add_rock(match->game, 1, (lam_vec2){350, 400}, (lam_vec2){0, 0});
    const uint32_t ahead = game_add_rock(match->game, 1, (lam_vec2){750, 500}, (lam_vec2){0, 0});
    play(2);
    const chain *links =
        chain_behind(assembly_world(match->minds), assembly_player(match->minds), LAM_SIGNAL_STEER);
    CHECK_CONTAINS(links->text, "can be hit");
    CHECK_INT(links->root.subject_was.id, ahead);
    shell_session_close(&session);
}

static const char *const pilots[] = {"layered", "fsm", "fuzzy", "tree", "lua", "steering"};

static void tracing_changes_no_hash(void) {
    settings = (match_settings){MATCH_ARCADE};
    for (uint32_t i = 0; i < LAM_COUNT(pilots); i++) {
        chain_check_hashes(&(chain_run){program(), pilots[i], &settings, 4});
    }
}

static void every_pilot_and_saucer_can_say_why(void) {
    settings = (match_settings){MATCH_ARCADE};
    for (uint32_t i = 0; i < LAM_COUNT(pilots); i++) {
        chain_sweep(&(chain_run){program(), pilots[i], &settings, i == 0 ? 85 : 20});
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(an_evasion_leads_to_the_rock_that_is_coming_and_not_to_a_nearer_one),
        TEST(an_aim_leads_to_the_rock_that_it_is_for),
        TEST(tracing_changes_no_hash),
        TEST(every_pilot_and_saucer_can_say_why),
    };
    return test_run(cases, LAM_COUNT(cases));
}
