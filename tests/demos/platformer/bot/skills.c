/* What the bot and the ghost do in staged scenes. The ground's top is at y = 14. */
#include "outing.h"
#include "support/harness.h"

#include <string.h>

static outing trip;

/* Without the companion, so that whatever is taken, the bot took. */
static void set_out(const course_text *level) {
    REQUIRE(outing_open(&trip, &(outing_def){level->text, .seed = 1, .alone = true}));
}

typedef struct result {
    game_tally tally;
    uint32_t health;
    float seconds;
} result;

static result finish(void) {
    const game_tally tally = outing_play(&trip, 60);
    const result end = {tally, trip.seen.hero->health, (float)trip.seen.tick / MODEL_TICK_RATE};
    CHECK_INT(trip.reports, 0);
    outing_close(&trip);
    return end;
}

static result play(const course_text *level) {
    set_out(level);
    return finish();
}

static lam_vec2 hero_place(void) {
    return trip.seen.hero->body.position;
}

/* ---- Errands ---- */

static void it_leaves_its_way_for_coins_and_a_power_up(void) {
    course_text level = course_flat(70);
    course_draw(&level, 'o', 20, 10, 1, 1);
    course_draw(&level, 'C', 32, 10, 1, 1);
    course_draw(&level, 'U', 45, 10, 1, 1);
    const result end = play(&level);
    CHECK(end.tally.won);
    CHECK_INT(end.tally.coins, 2);
    CHECK_INT(end.health, 2);
}

static uint32_t breed_named(const char *name) {
    uint32_t index = 0;
    while (index < trip.seen.breed_count && strcmp(trip.seen.breeds[index].name, name) != 0) {
        index++;
    }
    REQUIRE(index < trip.seen.breed_count);
    return index;
}

static void it_takes_a_coin_from_a_hollow_but_not_from_a_pit_or_from_under_a_burr(void) {
    enum {
        HOLLOW,
        PIT,
        BURR
    };
    for (uint32_t kind = HOLLOW; kind <= BURR; kind++) {
        course_text level = course_flat(40);
        course_draw(&level, 'X', 10, 13, 12, 1);
        course_draw(&level, '-', 16, 13, 1, kind == PIT ? 3 : 2);
        course_draw(&level, 'o', 16, 14, 1, 1);
        set_out(&level);
        if (kind == BURR) {
            REQUIRE(game_put(trip.match->game, &(game_spawn){breed_named("burr"), {16.5f, 15}}));
        }
        const result end = finish();
        CHECK(end.tally.won);
        CHECK_INT(end.tally.coins, kind == HOLLOW);
    }
}

static void it_fetches_a_berry_from_a_hole_only_if_it_can_climb_out(void) {
    for (int32_t depth = 3; depth <= 5; depth += 2) {
        course_text level = course_flat(50);
        course_draw(&level, 'X', 0, 9, 50, 5);
        course_draw(&level, 'M', 1, 8, 1, 1);
        course_draw(&level, 'F', 48, 8, 1, 1);
        course_draw(&level, '-', 12, 9, 3, depth);
        set_out(&level);
        const game_spawn berry = {breed_named("berry"), {13.5f, (float)(9 + depth)}};
        REQUIRE(game_put(trip.match->game, &berry) != 0);
        const result end = finish();
        CHECK(end.tally.won);
        CHECK_INT(end.health, depth == 3 ? 2 : 1);
    }
}

/* ---- Dangers and dead ends ---- */

/* No plant shows until it rises, so a bot that is lucky with one is still wrong. */
static void it_never_stands_on_the_mouth_of_a_pipe(void) {
    for (int32_t height = 1; height <= 4; height++) {
        course_text level = course_flat(44);
        for (int32_t column = 8; column < 38; column += 3 + height % 2) {
            course_draw(&level, 't', column, 14 - height, 2, height);
        }
        set_out(&level);
        uint32_t on_pipe = 0;
        uint32_t on_mouth = 0;
        while (trip.seen.phase == GAME_PLAYING && trip.seen.tick < 600 && outing_step(&trip)) {
            const bool stands = trip.seen.hero->body.grounded && hero_place().y < 13;
            const float along = fmodf(hero_place().x - 8, (float)(3 + height % 2));
            on_pipe += stands;
            on_mouth += stands && fabsf(along - 1) < 0.6f;
        }
        CHECK(on_pipe > 0 || height == 1);
        CHECK_INT(on_mouth, 0);
        CHECK(finish().tally.won);
    }
}

static void under_a_low_roof_it_waits_for_a_plant_to_sink(void) {
    for (int32_t column = 20; column < 60; column += 30) {
        course_text level = course_flat(column + 8);
        course_draw(&level, 'T', column, 12, 2, 2);
        course_draw(&level, '#', column - 1, 0, 4, 11);
        CHECK(play(&level).tally.won);
    }
}

static void it_backs_out_of_a_long_dead_end(void) {
    course_text level = course_flat(70);
    course_draw(&level, '#', 10, 10, 45, 1);
    course_draw(&level, '#', 54, 10, 1, 4);
    set_out(&level);
    game_place_hero(trip.match->game, (lam_vec2){14, 14}, 1);
    CHECK(finish().tally.won);
}

static void it_gives_up_alive_and_soon_where_there_is_no_way(void) {
    course_text levels[] = {course_flat(60), course_flat(60), course_flat(60)};
    course_draw(&levels[0], '#', 30, 9, 2, 5);
    course_draw(&levels[1], '-', 30, 14, 14, 2);
    course_draw(&levels[2], '#', 0, 12, 3, 1);
    course_draw(&levels[2], '#', 2, 13, 1, 1);
    for (uint32_t i = 0; i < LAM_COUNT(levels); i++) {
        const result end = play(&levels[i]);
        CHECK(end.tally.gave_up && end.tally.over && !end.tally.won);
        CHECK_INT(end.tally.deaths, 0);
        CHECK_BETWEEN(end.seconds, 5, 25);
    }
}

static void a_human_who_dawdles_does_not_use_up_its_patience(void) {
    const course_text level = course_flat(30);
    set_out(&level);
    for (uint32_t tick = 0; tick < 22 * MODEL_TICK_RATE; tick++) {
        outing_press(&trip, (match_controls){0});
    }
    CHECK_INT(trip.seen.phase, GAME_PLAYING);
    CHECK(finish().tally.won);
}

static void it_stands_still_rather_than_end_a_game_that_a_human_has_played_in(void) {
    course_text level = course_flat(30);
    course_draw(&level, '#', 12, 9, 2, 5);
    set_out(&level);
    outing_press(&trip, (match_controls){0});
    CHECK(!outing_play(&trip, 15).over);
    for (uint32_t tick = 0; tick < MODEL_TICK_RATE; tick++) {
        REQUIRE(outing_step(&trip) && assembly_is_stumped(trip.match->minds));
        REQUIRE(trip.match->controls.hero == 0);
    }
    outing_press(&trip, (match_controls){GAME_LEFT});
    CHECK(!assembly_is_stumped(trip.match->minds));

    /* He finds a way over, and hands back. */
    game_place_hero(trip.match->game, (lam_vec2){16, 14}, 1);
    outing_press(&trip, (match_controls){0});
    CHECK(finish().tally.won);
}

/* ---- The ghost ---- */

enum {
    SHOWING = 6 * MODEL_TICK_RATE,
    PAST = 27, /* the column from which the ground is safe again */
};

static const game_thing *find_ghost(void) {
    for (uint32_t i = 0; i < trip.seen.backstage.thing_count; i++) {
        if (trip.seen.backstage.things[i].kind == GAME_GHOST) {
            return &trip.seen.backstage.things[i];
        }
    }
    return NULL;
}

static void press(uint32_t buttons) {
    REQUIRE(outing_press(&trip, (match_controls){buttons, .ghost = true}));
}

/* The player waits for help at the start of each life, and then walks to his death. Returns
 * how often he died before the ghost came. */
static uint32_t fail_until_helped(const course_text *level) {
    REQUIRE(outing_open(&trip, &(outing_def){level->text, .lives = 5, .alone = true}));
    for (uint32_t lived = 0; !find_ghost();
         lived = trip.seen.phase == GAME_PLAYING ? lived + 1 : 0) {
        REQUIRE(trip.seen.phase != GAME_ENDED && lived < SHOWING);
        press(lived > 3 * MODEL_TICK_RATE / 2 ? GAME_RIGHT : 0);
    }
    return trip.seen.deaths;
}

static uint32_t buttons_of(uint32_t id) {
    const game_controls *controls = &trip.match->controls;
    for (uint32_t i = 0; i < controls->command_count; i++) {
        if (controls->commands[i].id == id) {
            return controls->commands[i].buttons;
        }
    }
    return 0;
}

/* The player watches from where he stands. In a second game he presses what the ghost pressed. */
static void after_three_deaths_the_ghost_shows_a_way_that_the_hero_can_take(void) {
    course_text levels[] = {course_flat(60), course_flat(60), course_flat(60)};
    course_draw(&levels[0], '-', 18, 14, 8, 2);
    course_draw(&levels[1], '-', 18, 14, 8, 2);
    course_draw(&levels[1], '#', 21, 12, 1, 4);
    course_draw(&levels[2], '-', 19, 14, 7, 1);
    course_draw(&levels[2], 'y', 21, 14, 2, 1);
    course_draw(&levels[2], 'Y', 25, 14, 1, 1);
    for (course_text *level = levels; level < levels + LAM_COUNT(levels); level++) {
        course_draw(level, '-', 1, 13, 1, 1);
        course_draw(level, 'M', 14, 13, 1, 1);
        uint32_t shown[SHOWING];
        uint32_t count = 0;
        CHECK_INT(fail_until_helped(level), 3);
        model_body ghost = {0};
        while (find_ghost() && count < SHOWING &&
               !(ghost.grounded && ghost.position.x > PAST - 1)) {
            const uint32_t id = find_ghost()->id;
            press(0);
            shown[count++] = buttons_of(id);
            ghost = find_ghost() ? find_ghost()->body : ghost;
        }
        CHECK(ghost.grounded && ghost.position.x > PAST - 1);
        outing_close(&trip);

        fail_until_helped(level);
        for (uint32_t i = 0; i < count; i++) {
            press(shown[i]);
        }
        CHECK_INT(trip.seen.deaths, 3);
        CHECK_NEAR(hero_place().x, ghost.position.x, 0);
        CHECK_INT(trip.reports, 0);
        outing_close(&trip);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(it_leaves_its_way_for_coins_and_a_power_up),
        TEST(it_takes_a_coin_from_a_hollow_but_not_from_a_pit_or_from_under_a_burr),
        TEST(it_fetches_a_berry_from_a_hole_only_if_it_can_climb_out),
        TEST(it_never_stands_on_the_mouth_of_a_pipe),
        TEST(under_a_low_roof_it_waits_for_a_plant_to_sink),
        TEST(it_backs_out_of_a_long_dead_end),
        TEST(it_gives_up_alive_and_soon_where_there_is_no_way),
        TEST(a_human_who_dawdles_does_not_use_up_its_patience),
        TEST(it_stands_still_rather_than_end_a_game_that_a_human_has_played_in),
        TEST(after_three_deaths_the_ghost_shows_a_way_that_the_hero_can_take),
    };
    return test_run(cases, LAM_COUNT(cases));
}
