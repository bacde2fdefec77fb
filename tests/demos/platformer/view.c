/* The view without a window: its art, its pictures and its keys. */
#include "addons/chipmunk/quiet.h"
#include "bot/outing.h"
#include "support/harness.h"

#include "platformer/view/stage.h"
#include "platformer/view/view.h"
#include "shell/synth.h"

#include <lamina/core/snapshot.h>

#include <string.h>

enum {
    WIDTH = 320,
    HEIGHT = 180,
};

/* Stands in for the file whose path has this ending. With no text, the file is missing. */
typedef struct forgery {
    const char *ending, *text;
} forgery;

static lam_status load_forged(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const forgery *fake = user;
    if (!strstr(path, fake->ending)) {
        return lam_data_disk().load(lam_data_disk().user, path, bytes, error);
    }
    if (!fake->text) {
        return lam_error_set(error, LAM_NOT_FOUND, "there is no '%s'", path);
    }
    lam_write_text(bytes, "%s", fake->text);
    return LAM_OK;
}

typedef struct cabinet {
    outing trip;
    void *view;
    lam_canvas *canvas;
    shell_audio audio;
} cabinet;

static void switch_on(cabinet *unit, const outing_def *def, forgery *fake) {
    *unit = (cabinet){0};
    REQUIRE(outing_open(&unit->trip, def));
    if (fake) {
        unit->trip.match->start.loader = (lam_loader){load_forged, fake};
    }
    unit->view = view_functions().create(unit->trip.match, &unit->trip.error);
    unit->canvas = lam_canvas_create(&(lam_canvas_def){WIDTH, HEIGHT}, NULL);
    REQUIRE(unit->view && unit->canvas);
}

static void switch_off(cabinet *unit) {
    lam_canvas_destroy(unit->canvas);
    view_functions().destroy(unit->view);
    outing_close(&unit->trip);
}

static void hold(cabinet *unit, uint32_t buttons, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(outing_press(&unit->trip, (match_controls){buttons}));
        view_functions().watch(unit->view, unit->trip.match, &unit->audio);
    }
}

static void draw(cabinet *unit, shell_frame frame) {
    view_functions().draw(unit->view, unit->trip.match, unit->canvas, &frame);
}

static bool is_same(lam_color one, lam_color other) {
    return memcmp(&one, &other, sizeof one) == 0;
}

static uint32_t count_unlike_pixels(cabinet *one, cabinet *other) {
    draw(one, (shell_frame){SHELL_PLAYING, 1});
    draw(other, (shell_frame){SHELL_PLAYING, 1});
    uint32_t count = 0;
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        count += !is_same(lam_canvas_pixel(one->canvas, i % WIDTH, i / WIDTH),
                          lam_canvas_pixel(other->canvas, i % WIDTH, i / WIDTH));
    }
    return count;
}

static void every_breed_and_power_has_a_sheet_of_its_own(void) {
    outing trip;
    REQUIRE(outing_open(&trip, &(outing_def){0}));
    view_art art = {0};
    REQUIRE(art_load(&art, lam_data_disk(), DATA_FOLDER, &trip.seen, &trip.error) == LAM_OK);
    for (uint32_t i = 0; i < trip.seen.breed_count; i++) {
        const shell_atlas *atlas = art_of_thing(&art, &(game_thing){.kind = GAME_FOE, .breed = i});
        CHECK_CONTAINS(atlas ? atlas->sheet->image : "", trip.seen.breeds[i].name);
    }
    const char *const images[] = {"hero.png", "hero_powered.png", "hero_armed.png"};
    game_thing hero = *trip.seen.hero;
    const lam_sheet *plain = art_of_thing(&art, &hero)->sheet;
    for (hero.health = 1; hero.health <= LAM_COUNT(images); hero.health++) {
        /* One table animates all three, so their frames must match. */
        const lam_sheet *sheet = art_of_thing(&art, &hero)->sheet;
        CHECK_TEXT(sheet->image, images[hero.health - 1]);
        CHECK_INT(sheet->frame_count, plain->frame_count);
    }
    art_release(&art);
    outing_close(&trip);
}

#define SHEET(width, meta)                                                                         \
    "{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": " width ", \"h\": 8}, "                 \
    "\"duration\": 100}], \"meta\": {" meta "}}"

static void a_missing_or_damaged_sheet_or_picture_is_named(void) {
    struct {
        forgery fake;
        const char *words;
    } cases[] = {
        {{"/meadow.json"}, "art/meadow.json"},
        {{"/scenery.png"}, "art/scenery.png"},
        {{"/meadow.png", "no picture"}, "art/meadow.png: "},
        {{"/meadow.json", "{\n\"frames\": [}"}, "art/meadow.json:2:"},
        {{"/meadow.json", SHEET("8", "")}, "art/meadow.json: 'meta' names no 'image'"},
        {{"/meadow.json", SHEET("8", "\"image\": \"meadow.png\"")}, "the tag 'ground' is missing"},
        {{"/meadow.json", SHEET("999", "\"image\": \"meadow.png\"")}, "frame 0 lies outside"},
        {{"/hero_armed.png"}, "art/hero_armed.png"},
        {{"/walker.png", ""}, "art/walker.png: "},
    };
    outing trip;
    REQUIRE(outing_open(&trip, &(outing_def){course_flat(40).text}));
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        trip.match->start.loader = (lam_loader){load_forged, &cases[i].fake};
        REQUIRE(view_functions().create(trip.match, &error) == NULL);
        CHECK_CONTAINS(error.message, cases[i].words);
    }
    outing_close(&trip);
}

/* Between a flat level with one symbol in it, and the same with another. */
static uint32_t count_changed_pixels(const char symbols[2], forgery *fake) {
    cabinet units[2];
    course_text levels[2];
    for (uint32_t i = 0; i < 2; i++) {
        levels[i] = course_flat(40);
        course_draw(&levels[i], symbols[i], 20, 11, 1, 1);
        switch_on(&units[i], &(outing_def){levels[i].text}, fake);
        hold(&units[i], 0, 2);
    }
    const uint32_t count = count_unlike_pixels(&units[0], &units[1]);
    switch_off(&units[0]);
    switch_off(&units[1]);
    return count;
}

static void a_breed_without_a_sheet_is_still_seen(void) {
    CHECK(count_changed_pixels("-g", &(forgery){"/walker.json"}) > 30);
}

static void a_sheet_split_into_layers_shows_them_all(void) {
    /* The bottom layer is a clear corner of the picture. */
    forgery fake = {
        "/walker.json",
        "{\"frames\": {"
        "\"w (a) 0.ase\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}, \"duration\": 100},"
        "\"w (b) 0.ase\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 32, \"h\": 32}, \"duration\": "
        "100}},"
        "\"meta\": {\"image\": \"walker.png\", \"layers\": [{\"name\": \"a\"}, {\"name\": "
        "\"b\"}]}}"};
    lam_draft draft = {.loader = {load_forged, &fake}};
    shell_atlas atlas;
    REQUIRE(shell_atlas_load(&atlas, &draft, DATA_FOLDER "/art/walker.json", &(lam_error){0}) ==
            LAM_OK);
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){32, 32}, NULL);
    REQUIRE(canvas != NULL);
    shell_atlas_draw(&atlas, canvas, 0, (lam_vec2){0}, lam_canvas_use_screen(canvas),
                     (lam_sprite){0});
    CHECK_INT(lam_canvas_pixel(canvas, 16, 24).alpha, 255);
    lam_canvas_destroy(canvas);
    lam_image_destroy(atlas.image);
    lam_draft_release(&draft);
}

static void a_coin_that_is_taken_leaves_no_hole_in_a_backdrop(void) {
    cabinet units[2];
    course_text levels[2];
    for (uint32_t i = 0; i < 2; i++) {
        levels[i] = course_flat(40);
        course_draw(&levels[i], '|', 4, 10, 3, 4);
        course_draw(&levels[i], 'o', i ? 5 : 8, 13, 1, 1);
        switch_on(&units[i], &(outing_def){levels[i].text}, NULL);
        hold(&units[i], GAME_RIGHT, 50);
        hold(&units[i], 0, 90);
        CHECK_INT(units[i].trip.seen.coins, 1);
    }
    CHECK_INT(count_unlike_pixels(&units[0], &units[1]), 0);
    switch_off(&units[0]);
    switch_off(&units[1]);
}

static void the_picture_keeps_the_secrets_that_are_kept_from_the_bot(void) {
    CHECK_INT(count_changed_pixels("-1", NULL), 0);
    CHECK_INT(count_changed_pixels("QL", NULL), 0);
    CHECK(count_changed_pixels("-Q", NULL) > 30);
}

static void a_sign_stays_after_it_is_passed_and_then_goes(void) {
    cabinet unit;
    switch_on(&unit, &(outing_def){0}, NULL);
    hold(&unit, 0, 2);
    REQUIRE(*assembly_sign(unit.trip.match->minds, NULL));
    for (uint32_t i = 0; i < 120 && *assembly_sign(unit.trip.match->minds, NULL); i++) {
        hold(&unit, GAME_RIGHT, 1);
    }
    for (uint32_t second = 0; second <= 6; second += 2) {
        draw(&unit, (shell_frame){SHELL_PLAYING, 1});
        uint32_t paper = 0;
        for (int32_t i = 0; i < WIDTH * HEIGHT / 6; i++) {
            paper += is_same(lam_canvas_pixel(unit.canvas, i % WIDTH, i / WIDTH), STAGE_CREAM);
        }
        CHECK_INT(paper > 100, second <= 2);
        hold(&unit, 0, 120);
    }
    switch_off(&unit);
}

static uint64_t hash_of(const outing *trip) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    match_functions().transfer(trip->match, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return archive.hash ^ lam_world_hash(assembly_world(trip->match->minds));
}

static void watching_and_drawing_at_any_size_change_nothing(void) {
    const uint32_t sizes[][2] = {{WIDTH, HEIGHT}, {1, 1}, {97, 311}, {500, 33}};
    const outing_def def = {.seed = 4, .cunning = true};
    cabinet unit;
    outing unseen;
    switch_on(&unit, &def, NULL);
    REQUIRE(outing_open(&unseen, &def));
    for (uint32_t tick = 0; tick < 300; tick++) {
        REQUIRE(outing_step(&unit.trip) && outing_step(&unseen));
        view_functions().watch(unit.view, unit.trip.match, &unit.audio);
        if (tick % 25 == 0) {
            const uint32_t round = tick / 25;
            const uint32_t *size = sizes[round % LAM_COUNT(sizes)];
            REQUIRE(lam_canvas_resize(unit.canvas, size[0], size[1], NULL) == LAM_OK);
            draw(&unit, (shell_frame){(shell_phase)(round % 3), 0.5f, .overlay = true});
        }
    }
    CHECK(hash_of(&unit.trip) == hash_of(&unseen));
    outing_close(&unseen);
    switch_off(&unit);
}

static void a_jump_pressed_again_between_two_ticks_is_not_lost(void) {
    const struct {
        shell_action key;
        bool jumps;
    } ticks[] = {
        {{.pressed = true}, true}, /* a tap within one tick */
        {{0}, false},
        {{.value = 1, .pressed = true}, true},
        {{.value = 1}, true},
        {{.pressed = true}, false}, /* let go and tapped: the rules must see the button up first */
        {{0}, true},
        {{0}, false},
    };
    cabinet unit;
    switch_on(&unit, &(outing_def){course_flat(40).text}, NULL);
    for (uint32_t i = 0; i < LAM_COUNT(ticks); i++) {
        match_controls controls = {0};
        view_functions().read_controls(
            unit.view, &(shell_input){.actions[VIEW_JUMP] = ticks[i].key}, &controls);
        CHECK_INT(controls.buttons, ticks[i].jumps ? GAME_JUMP : 0);
    }
    switch_off(&unit);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_breed_and_power_has_a_sheet_of_its_own),
        TEST(a_missing_or_damaged_sheet_or_picture_is_named),
        TEST(a_breed_without_a_sheet_is_still_seen),
        TEST(a_sheet_split_into_layers_shows_them_all),
        TEST(a_coin_that_is_taken_leaves_no_hole_in_a_backdrop),
        TEST(the_picture_keeps_the_secrets_that_are_kept_from_the_bot),
        TEST(a_sign_stays_after_it_is_passed_and_then_goes),
        TEST(watching_and_drawing_at_any_size_change_nothing),
        TEST(a_jump_pressed_again_between_two_ticks_is_not_lost),
    };
    quiet_chipmunk();
    return test_run(cases, LAM_COUNT(cases));
}
