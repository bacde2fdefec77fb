/* The rules, the minds and the view together, as the shell drives them. */
#include "addons/chipmunk/quiet.h"
#include "scene.h"
#include "support/harness.h"

#include "asteroids/match.h"
#include "asteroids/view/high_score.h"
#include "asteroids/view/view.h"
#include "shell/file.h"
#include "shell/synth.h"

#include <lamina/core/snapshot.h>
#include <lamina/core/standard.h>

#include <SDL.h>

typedef struct cabinet {
    view_profile profile;
    match_settings settings;
    asteroids_match *match;
    void *view;
    lam_canvas *canvas;
} cabinet;

static const shell_input no_keys = {0};

static lam_status load_file(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    char located[SHELL_PATH_LENGTH];
    snprintf(located, sizeof located, "%s%s", DATA_FOLDER, path + strlen(DOCUMENTS_FOLDER));
    return lam_data_disk().load(user, located, bytes, error);
}

/* As with `--set assist=on`, and then `--set lives=4`: the first `count` of those. */
static shell_start start_with(match_settings *settings, uint32_t count) {
    static const lam_field overrides[] = {LAM_FIELD(match_settings, tuning.assist, LAM_BOOL),
                                          LAM_FIELD(match_settings, tuning.lives, LAM_UINT32)};
    settings->tuning = (game_tuning){.assist = true, .lives = 4};
    return (shell_start){3,
                         "layered",
                         .settings = settings,
                         .world.seed = 3,
                         .folder = DOCUMENTS_FOLDER,
                         .loader = {load_file},
                         .overrides = overrides,
                         .override_count = count,
                         .tuning_offset = offsetof(match_settings, tuning)};
}

static void switch_on_with(cabinet *unit, uint32_t override_count) {
    *unit = (cabinet){.settings = {MATCH_ARCADE, .profile = &unit->profile}};
    const shell_start start = start_with(&unit->settings, override_count);
    unit->match = match_functions().create(&start, NULL);
    REQUIRE(unit->match != NULL);
    unit->view = view_functions().create(unit->match, NULL);
    unit->canvas = lam_canvas_create(&(lam_canvas_def){0}, NULL);
    REQUIRE(unit->view && unit->canvas);
}

static void switch_on(cabinet *unit) {
    switch_on_with(unit, 0);
}

static void switch_off(cabinet *unit) {
    lam_canvas_destroy(unit->canvas);
    view_functions().destroy(unit->view);
    match_functions().destroy(unit->match);
}

/* With no input, the pilot has the seat. */
static void play(cabinet *unit, const shell_input *input, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        match_controls controls = {0};
        if (input) {
            view_functions().read_controls(unit->view, input, &controls);
        }
        const shell_turn turn = {input != NULL, &controls};
        REQUIRE(match_functions().step(unit->match, &turn, NULL) == LAM_OK);
        view_functions().watch(unit->view, unit->match, NULL);
    }
}

static shell_input holding(view_action action) {
    shell_input input = {0};
    input.actions[action] = (shell_action){.value = 1, .pressed = true};
    return input;
}

static void checkpoint(cabinet *unit) {
    const lam_archive_format format = {"TEST", 1, "checkpoint"};
    lam_writer saved = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &saved);
    match_functions().transfer(unit->match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, saved.bytes, saved.size, NULL);
    match_functions().transfer(unit->match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&saved);
}

/* The picture's colour at a place on the field, on a canvas of the usual size. */
static lam_color look_at(cabinet *unit, lam_vec2 place, float share) {
    view_functions().draw(unit->view, unit->match, unit->canvas,
                          &(shell_frame){SHELL_PLAYING, share});
    const float scale = (720.0f - SHELL_BAR_HEIGHT) / MODEL_HEIGHT;
    return lam_canvas_pixel(unit->canvas, (int32_t)(640 + (place.x - 500) * scale),
                            (int32_t)(place.y * scale));
}

static void the_planet_blocks_the_minds_sight_before_and_after_a_checkpoint(void) {
    cabinet unit;
    switch_on(&unit);
    const lam_world *world = assembly_world(unit.match->minds);
    const game_thing planet = scene_first(unit.match->game, GAME_PLANET);
    for (int i = 0; i < 4; i++) {
        const lam_vec2 eye = {planet.position.x + 400,
                              planet.position.y + planet.radius + (i % 2 ? 1.0f : -1.0f)};
        CHECK_INT(lam_walls_cast(lam_world_walls(world), lam_world_plane(world),
                                 model_move(eye, eye, 0), (lam_vec2){-500, 0}, NULL),
                  i % 2 == 0);
        checkpoint(&unit);
    }
    switch_off(&unit);
}

static void the_ship_feels_a_bump_against_the_planet_once(void) {
    cabinet unit;
    switch_on(&unit);
    lam_world *world = assembly_world(unit.match->minds);
    lam_bus_listen(world, &(lam_listener_def){.topic = LAM_TOPIC_CONTACT});
    const lam_vec2 middle = scene_first(unit.match->game, GAME_PLANET).position;
    game_clear(unit.match->game, true);
    game_place_ship(unit.match->game, (model_motion){{middle.x - 120, middle.y}, {200, 0}}, 0);
    uint32_t bumps = 0;
    for (int tick = 0; tick < 60; tick++) {
        play(&unit, &no_keys, 1);
        checkpoint(&unit);
        for (lam_message message; lam_bus_next(world, LAM_TOPIC_CONTACT, &message);) {
            const lam_contact *contact = message.payload;
            CHECK(lam_agent_equal(message.to.agent, assembly_player(unit.match->minds)));
            CHECK_NEAR(contact->normal.x, 1, 1e-5);
            bumps += !contact->ended;
        }
    }
    CHECK_INT(bumps, 1);
    switch_off(&unit);
}

static void drawing_at_any_size_changes_nothing(void) {
    cabinet drawn;
    cabinet unseen;
    switch_on(&drawn);
    switch_on(&unseen);
    const uint32_t sizes[][2] = {{640, 360}, {1, 1}, {200, 700}, {900, 120}};
    for (uint32_t i = 0; i < 12; i++) {
        play(&drawn, NULL, 100);
        play(&unseen, NULL, 100);
        lam_canvas_resize(drawn.canvas, sizes[i % 4][0], sizes[i % 4][1], NULL);
        view_functions().draw(drawn.view, drawn.match, drawn.canvas,
                              &(shell_frame){i % 3, 0.5f, .overlay = true});
        CHECK_INT(lam_canvas_pixel(drawn.canvas, 0, 0).alpha, 255);
    }
    CHECK(lam_world_hash(assembly_world(drawn.match->minds)) ==
          lam_world_hash(assembly_world(unseen.match->minds)));
    switch_off(&drawn);
    switch_off(&unseen);
}

static void a_rock_on_a_corner_shows_in_all_four(void) {
    cabinet unit;
    switch_on(&unit);
    game_clear(unit.match->game, true);
    const lam_vec2 corners[] = {{8, 8}, {992, 8}, {8, 792}, {992, 792}};
    lam_color before[LAM_COUNT(corners)];
    for (uint32_t i = 0; i < LAM_COUNT(corners); i++) {
        before[i] = look_at(&unit, corners[i], 1);
    }
    game_add_rock(unit.match->game, 4, (lam_vec2){0, 0}, (lam_vec2){0, 0});
    for (uint32_t i = 0; i < LAM_COUNT(corners); i++) {
        CHECK(look_at(&unit, corners[i], 1).green != before[i].green);
    }
    switch_off(&unit);
}

static void a_shot_is_drawn_between_its_ticks(void) {
    cabinet unit;
    switch_on(&unit);
    game_clear(unit.match->game, true);
    const shell_input fire = holding(VIEW_FIRE);
    play(&unit, &fire, 1);
    play(&unit, &no_keys, 9);
    const lam_vec2 place = scene_first(unit.match->game, GAME_SHOT).position;
    CHECK(look_at(&unit, place, 1).green > 200);
    CHECK(look_at(&unit, place, 0).green < 100);
    switch_off(&unit);
}

static void a_shot_is_heard_and_an_idle_ship_is_not(void) {
    for (int firing = 0; firing < 2; firing++) {
        cabinet unit;
        switch_on(&unit);
        game_clear(unit.match->game, true);
        play(&unit, &no_keys, 3);
        const shell_input fire = holding(VIEW_FIRE);
        play(&unit, firing ? &fire : &no_keys, 1);
        shell_audio audio = {0};
        view_functions().watch(unit.view, unit.match, &audio);
        float samples[2048];
        shell_audio_mix(&audio, samples, LAM_COUNT(samples) / 2);
        float peak = 0;
        for (uint32_t i = 0; i < LAM_COUNT(samples); i++) {
            peak = lam_max(peak, fabsf(samples[i]));
        }
        CHECK_INT(peak > 0.01f, firing);
        switch_off(&unit);
    }
}

static void keep_report(void *user, const lam_error *report) {
    *(lam_error *)user = *report;
}

static void tuning_the_gauntlet_is_warned_of(void) {
    for (int tuned = 0; tuned < 2; tuned++) {
        lam_error report = {0};
        match_settings settings = {MATCH_GAUNTLET};
        shell_start start = start_with(&settings, tuned ? 2 : 1);
        start.world = (lam_world_def){.on_report = keep_report, .user = &report};
        void *match = match_functions().create(&start, NULL);
        REQUIRE(match != NULL);
        CHECK_INT(report.status, tuned ? LAM_SUSPECT : LAM_OK);
        match_functions().destroy(match);
    }
}

static void the_flame_shows_only_with_the_animation_layer(void) {
    for (int animated = 0; animated < 2; animated++) {
        cabinet unit;
        switch_on(&unit);
        game_clear(unit.match->game, true);
        CHECK_INT(match_functions().switch_layer(unit.match, "animation", animated), LAM_OK);
        const shell_input thrust = holding(VIEW_THRUST);
        play(&unit, &thrust, 20);
        const lam_vec2 ship = scene_first(unit.match->game, GAME_SHIP).position;
        CHECK(ship.y < 390);
        CHECK_INT(look_at(&unit, (lam_vec2){ship.x, ship.y + 16}, 1).red > 200, animated);
        switch_off(&unit);
    }
}

static void a_saucer_shows_the_hits_that_it_has_left(void) {
    cabinet unit;
    switch_on(&unit);
    game_clear(unit.match->game, true);
    game_add_saucer(unit.match->game, GAME_SAUCER_HUNTER, (lam_vec2){150, 600});
    game_add_saucer(unit.match->game, GAME_SAUCER_DANCER, (lam_vec2){150, 300});
    play(&unit, &no_keys, 30);
    for (uint32_t kind = GAME_SAUCER_DANCER; kind <= GAME_SAUCER_HUNTER; kind++) {
        const game_thing saucer = *game_observe(unit.match->game).saucers[kind];
        uint32_t pips = 0;
        bool lit = false;
        for (int x = -20; x <= 20; x++) {
            const lam_vec2 offset = {(float)x, saucer.radius + 8};
            const bool was_lit = lit;
            lit = look_at(&unit, lam_vec2_add(saucer.position, offset), 1).red > 200;
            pips += lit && !was_lit;
        }
        CHECK_INT(pips, kind == GAME_SAUCER_DANCER ? 2 : 3);
    }
    switch_off(&unit);
}

static void the_assist_key_holds_from_one_match_to_the_next(void) {
    cabinet unit;
    switch_on(&unit);
    const shell_input key = holding(VIEW_ASSIST);
    view_functions().interact(unit.view, unit.match, &key, 0);
    for (int by_default = 0; by_default < 2; by_default++) {
        game_tuning tuning = *scene_rules().tuning;
        tuning.assist = by_default;
        game_set_rules(unit.match->game, (game_rules){&tuning, scene_rules().waves});
        void *next = view_functions().create(unit.match, NULL);
        match_controls controls = {0};
        view_functions().read_controls(next, &no_keys, &controls);
        CHECK_INT(controls.assist, !by_default);
        view_functions().destroy(next);
    }
    switch_off(&unit);
}

/* Gives the cabinet a view that has seen its settings, and a high score of 5 to beat. */
static void open_window(cabinet *unit) {
    high_score_save(5);
    view_functions().destroy(unit->view);
    unit->view = view_functions().create(unit->match, NULL);
    REQUIRE(unit->view != NULL);
    view_functions().interact(unit->view, unit->match, &no_keys, 0);
    game_clear(unit->match->game, true);
}

static void score_40(cabinet *unit) {
    const uint32_t before = game_figures(unit->match->game).score;
    game_place_ship(unit->match->game, (model_motion){{500, 400}}, 0);
    game_add_rock(unit->match->game, 1, (lam_vec2){550, 400}, (lam_vec2){0, 0});
    const shell_input fire = holding(VIEW_FIRE);
    play(unit, &fire, 20);
    CHECK_INT(game_figures(unit->match->game).score, before + 40);
}

static void a_tuned_game_sets_no_high_score_but_an_assisted_one_does(void) {
    for (int tuned = 0; tuned < 2; tuned++) {
        cabinet unit;
        switch_on_with(&unit, tuned ? 2 : 1);
        open_window(&unit);
        score_40(&unit);
        switch_off(&unit);
        CHECK_INT(high_score_load(), tuned ? 5 : 40);
    }
}

/* Whether a screen has gold lettering on a row across its middle. */
static bool shows_gold(cabinet *unit, shell_phase phase, int32_t y) {
    view_functions().draw(unit->view, unit->match, unit->canvas, &(shell_frame){phase, 1});
    for (int32_t x = 540; x < 740; x++) {
        const lam_color color = lam_canvas_pixel(unit->canvas, x, y);
        if (color.red > 200 && color.red > color.blue + 40) {
            return true;
        }
    }
    return false;
}

static void a_total_that_the_pilot_added_to_is_not_shown_as_the_record(void) {
    const int32_t total_row = 292;
    cabinet unit;
    switch_on(&unit);
    open_window(&unit);
    score_40(&unit);
    CHECK(shows_gold(&unit, SHELL_OVER, total_row));
    play(&unit, NULL, 1);
    score_40(&unit);
    CHECK(!shows_gold(&unit, SHELL_OVER, total_row));
    switch_off(&unit);
    CHECK_INT(high_score_load(), 40);
}

static void only_a_humans_own_score_is_kept(void) {
    for (int helped = 0; helped < 2; helped++) {
        cabinet unit;
        switch_on(&unit);
        open_window(&unit);
        play(&unit, NULL, (uint32_t)helped);
        score_40(&unit);
        switch_off(&unit);
        CHECK_INT(high_score_load(), helped ? 5 : 40);
    }
}

int main(void) {
    /* Whoever runs this keeps their own high score. */
    SDL_setenv("XDG_DATA_HOME", SCRATCH_FOLDER, true);
    quiet_chipmunk();
    const test_case cases[] = {
        TEST(the_planet_blocks_the_minds_sight_before_and_after_a_checkpoint),
        TEST(the_ship_feels_a_bump_against_the_planet_once),
        TEST(drawing_at_any_size_changes_nothing),
        TEST(a_rock_on_a_corner_shows_in_all_four),
        TEST(a_shot_is_drawn_between_its_ticks),
        TEST(a_shot_is_heard_and_an_idle_ship_is_not),
        TEST(tuning_the_gauntlet_is_warned_of),
        TEST(the_flame_shows_only_with_the_animation_layer),
        TEST(a_saucer_shows_the_hits_that_it_has_left),
        TEST(the_assist_key_holds_from_one_match_to_the_next),
        TEST(a_tuned_game_sets_no_high_score_but_an_assisted_one_does),
        TEST(a_total_that_the_pilot_added_to_is_not_shown_as_the_record),
        TEST(only_a_humans_own_score_is_kept),
    };
    return test_run(cases, LAM_COUNT(cases));
}
