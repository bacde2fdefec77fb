/* The game's jump graphs, and the two who go by them: the companion and the hunter. */
#include "platformer/ai/legs.h"
#include "bot/outing.h"
#include "support/harness.h"
#include "techniques/navigate/jumping/replay.h"

#include <lamina/lamina.h>
#include <lamina/layers/motion/jumping.h>

#include <string.h>

enum {
    SECOND = MODEL_TICK_RATE,
};

static const float GROUND = 14;

static game_thing thing_of(const outing *trip, const char *breed) {
    const game_backstage *stage = &trip->seen.backstage;
    for (uint32_t i = 0; i < stage->thing_count; i++) {
        if (strcmp(trip->seen.breeds[stage->things[i].breed].name, breed) == 0) {
            return stage->things[i];
        }
    }
    return (game_thing){0};
}

static lam_vec2 from_hero(const outing *trip, const char *breed) {
    return lam_vec2_subtract(thing_of(trip, breed).body.position, trip->seen.hero->body.position);
}

static void hold(outing *trip, uint32_t buttons, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(outing_press(trip, (match_controls){buttons}));
    }
}

static void put(outing *trip, const char *breed, float x, float y) {
    const int32_t index = game_breed_named(trip->seen.breeds, trip->seen.breed_count, breed);
    REQUIRE(index >= 0);
    REQUIRE(game_put(trip->match->game, &(game_spawn){(uint32_t)index, {x, y}, -1}) != 0);
    hold(trip, 0, 1);
}

static void place_hero(outing *trip, float x, float y, uint32_t health) {
    game_place_hero(trip->match->game, lam_vec2_make(x, y), health);
    hold(trip, 0, 1);
}

static bool has_happened(const outing *trip, game_event_kind kind, game_kind to) {
    for (uint32_t i = 0; i < trip->seen.event_count; i++) {
        if (trip->seen.events[i].kind == kind && trip->seen.events[i].thing.kind == to) {
            return true;
        }
    }
    return false;
}

static void break_brick(outing *trip, int32_t column, int32_t row) {
    place_hero(trip, (float)column + 0.5f, GROUND, 2);
    hold(trip, GAME_JUMP, 6);
    hold(trip, 0, SECOND / 3);
    REQUIRE(model_tile_at(&trip->seen.backstage.tiles.map, column, row) == MODEL_EMPTY);
}

static void open_level(outing *trip, const course_text *level) {
    REQUIRE(outing_open(trip, &(outing_def){level->text}));
}

static void close_quietly(outing *trip) {
    CHECK_INT(trip->reports, 0);
    outing_close(trip);
}

/* ---- The graphs ---- */

static void each_breeds_links_replay_and_its_graph_follows_the_games_own_changes(void) {
    static const char *const breeds[] = {"hero", "companion", "hunter"};
    uint8_t floor[1024];
    memset(floor, MODEL_GROUND, sizeof floor);
    const model_map flat = {floor, sizeof floor, 1};
    course_text level = course_make(5, 60);
    course_draw(&level, '-', 0, 0, 8, 14);
    course_draw(&level, 'M', 2, 13, 1, 1);
    course_draw(&level, 'S', 3, 11, 3, 1);
    outing trip;
    open_level(&trip, &level);
    lam_world *world = assembly_world(trip.match->minds);
    for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
        REQUIRE(lam_jumps_mend(lam_jumping_graph(world, breeds[i]), NULL, NULL) == LAM_OK);
    }
    break_brick(&trip, 4, 11);
    hold(&trip, GAME_RIGHT, SECOND / 2);
    for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
        const int32_t breed = game_breed_named(trip.seen.breeds, trip.seen.breed_count, breeds[i]);
        const model_map *map = i < 2 ? &trip.seen.sight.tiles.map : &trip.seen.backstage.tiles.map;
        const lam_jumps_def def = {legs_jumper(&trip.seen.breeds[breed].mover),
                                   map,
                                   &flat,
                                   {64, -1},
                                   map->width,
                                   map->height + 1,
                                   .first = {0, -1}};
        lam_jumps *jumps = lam_jumping_graph(world, breeds[i]);
        REQUIRE(lam_jumps_mend(jumps, NULL, NULL) == LAM_OK);
        CHECK(replay_is_as_new(jumps, &def));
        uint32_t kinds[3] = {0};
        replay_links(jumps, &def, kinds);
        CHECK(kinds[LAM_JUMP_WALK] > 0 && kinds[LAM_JUMP_DROP] > 0 && kinds[LAM_JUMP_LEAP] > 0);
    }
    close_quietly(&trip);
}

/* ---- The companion ---- */

static void the_companion_follows_over_a_pit_and_a_wall_and_up_to_a_platform(void) {
    course_text level = course_flat(60);
    course_draw(&level, '-', 4, 14, 4, 2);
    course_draw(&level, '#', 9, 11, 1, 3);
    course_draw(&level, '%', 12, 10, 2, 1);
    course_draw(&level, '%', 8, 6, 8, 1);
    outing trip;
    open_level(&trip, &level);
    const uint32_t id = thing_of(&trip, "companion").id;
    place_hero(&trip, 11.5f, 6, 1);
    hold(&trip, 0, 4 * SECOND);
    CHECK_INT(thing_of(&trip, "companion").id, id); /* so the rules did not bring it back */
    CHECK_BETWEEN(fabsf(from_hero(&trip, "companion").x), 1, 3);
    CHECK_NEAR(from_hero(&trip, "companion").y, 0, 0.2);
    close_quietly(&trip);
}

static void the_companion_keeps_up_with_the_bot_and_never_falls(void) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        const course_text level = course_make(seed, 100);
        outing trip;
        open_level(&trip, &level);
        uint32_t shown = 0, falls = 0;
        while (trip.seen.phase == GAME_PLAYING && trip.seen.tick < (uint64_t)30 * SECOND) {
            REQUIRE(outing_step(&trip));
            shown += thing_of(&trip, "companion").on_screen;
            falls += thing_of(&trip, "companion").body.position.y > COURSE_ROWS;
        }
        CHECK(trip.seen.hero->body.position.x > 90);
        CHECK_BETWEEN((double)shown / (double)trip.seen.tick, 0.8, 1);
        CHECK_INT(falls, 0);
        close_quietly(&trip);
    }
}

static void the_companion_keeps_behind_him_and_a_mere_turn_does_not_send_it_past(void) {
    const course_text level = course_flat(100);
    outing trip;
    open_level(&trip, &level);
    hold(&trip, GAME_RIGHT, 2 * SECOND);
    for (int32_t way = 1; way >= -1; way -= 2) {
        const uint32_t button = way > 0 ? GAME_RIGHT : GAME_LEFT;
        hold(&trip, button, SECOND / 2);
        for (uint32_t tick = 0; tick < 2 * SECOND; tick++) {
            hold(&trip, tick < SECOND ? button : 0, 1);
            CHECK_BETWEEN(from_hero(&trip, "companion").x * (float)-way, 1, 4);
        }
    }
    hold(&trip, GAME_RIGHT, 1);
    for (uint32_t tick = 0; tick < SECOND; tick++) {
        hold(&trip, 0, 1);
        CHECK_BETWEEN(from_hero(&trip, "companion").x, 1, 4);
    }
    CHECK_INT(trip.seen.hero->body.facing, 1);
    close_quietly(&trip);
}

static void the_companion_steps_off_his_spot_and_leaves_him_a_narrow_pillar(void) {
    course_text level = course_flat(60);
    course_draw(&level, '#', 9, 12, 1, 2);
    outing trip;
    open_level(&trip, &level);
    hold(&trip, 0, SECOND);
    place_hero(&trip, thing_of(&trip, "companion").body.position.x, GROUND, 1);
    hold(&trip, 0, SECOND / 2);
    CHECK_BETWEEN(fabsf(from_hero(&trip, "companion").x), 1, 3);
    place_hero(&trip, 9.5f, 12, 1);
    hold(&trip, 0, 2 * SECOND);
    CHECK_BETWEEN(fabsf(from_hero(&trip, "companion").x), 1, 3);
    CHECK_NEAR(thing_of(&trip, "companion").body.position.y, GROUND, 0.3);
    close_quietly(&trip);
}

static void the_companion_waits_on_its_own_side_of_a_pit_until_there_is_room(void) {
    course_text level = course_flat(60);
    course_draw(&level, '-', 6, 14, 3, 2);
    outing trip;
    open_level(&trip, &level);
    place_hero(&trip, 9.5f, GROUND, 1);
    hold(&trip, 0, 2 * SECOND);
    CHECK_BETWEEN(thing_of(&trip, "companion").body.position.x, 5, 6.25);
    hold(&trip, GAME_RIGHT, SECOND / 3);
    hold(&trip, 0, SECOND);
    CHECK_BETWEEN(thing_of(&trip, "companion").body.position.x, 9,
                  trip.seen.hero->body.position.x - 1);
    close_quietly(&trip);
}

static void the_companion_fetches_the_coins_that_it_can_reach_and_comes_back(void) {
    course_text level = course_flat(60);
    course_draw(&level, 'o', 6, 13, 1, 1);
    course_draw(&level, 'o', 5, 10, 1, 1); /* a hop */
    course_draw(&level, '%', 7, 10, 2, 1);
    course_draw(&level, 'o', 8, 9, 1, 1); /* on the platform */
    course_draw(&level, '#', 3, 7, 3, 1);
    course_draw(&level, '#', 3, 8, 3, 2);
    course_draw(&level, 'o', 4, 8, 1, 1);   /* walled in */
    course_draw(&level, 'o', 22, 13, 1, 1); /* too far from him */
    outing trip;
    open_level(&trip, &level);
    bool spoke = false;
    for (uint32_t tick = 0; tick < 10 * SECOND; tick++) {
        hold(&trip, 0, 1);
        spoke = spoke || *assembly_bark(trip.match->minds, thing_of(&trip, "companion").id);
    }
    CHECK_INT(trip.seen.coins, 3);
    CHECK(spoke);
    CHECK_BETWEEN(lam_vec2_length(from_hero(&trip, "companion")), 1, 3);
    close_quietly(&trip);
}

static void the_companion_brings_a_human_a_berry_and_a_heart(void) {
    const course_text level = course_flat(60);
    outing trip;
    open_level(&trip, &level);
    place_hero(&trip, 12.5f, GROUND, 1);
    hold(&trip, 0, SECOND);
    const char *const prizes[] = {"berry", "heart"};
    for (uint32_t i = 0; i < LAM_COUNT(prizes); i++) {
        put(&trip, prizes[i], 8, GROUND); /* it walks away from him */
        bool carried = false;
        for (uint32_t tick = 0; tick < 3 * SECOND / 2; tick++) {
            hold(&trip, 0, 1);
            carried = carried || thing_of(&trip, "companion").carries;
        }
        CHECK(carried);
        CHECK_INT(thing_of(&trip, "companion").carries, 0);
    }
    CHECK_INT(trip.seen.hero->health, 2);
    CHECK_INT(trip.seen.coins, 0);
    CHECK_INT(thing_of(&trip, "heart").id, 0);
    close_quietly(&trip);
}

static void the_companion_leaves_him_the_coins_that_he_is_walking_to(void) {
    course_text level = course_flat(60);
    course_draw(&level, 'o', 14, 13, 12, 1);
    outing trip;
    open_level(&trip, &level);
    for (uint32_t tick = 0; tick < 3 * SECOND; tick++) {
        hold(&trip, GAME_RIGHT, 1);
        CHECK(!has_happened(&trip, GAME_EVENT_COIN, GAME_COMPANION));
    }
    CHECK_INT(trip.seen.coins, 12);
    close_quietly(&trip);
}

/* The first coin brings it within sight of the second, which lies past the leash. */
static void the_companion_does_not_shiver_at_the_end_of_its_leash(void) {
    course_text level = course_flat(60);
    course_draw(&level, 'o', 7, 13, 1, 1);
    course_draw(&level, 'o', 14, 13, 1, 1);
    outing trip;
    open_level(&trip, &level);
    uint32_t turns = 0;
    for (uint32_t tick = 0; tick < 4 * SECOND; tick++) {
        const int8_t facing = thing_of(&trip, "companion").body.facing;
        hold(&trip, 0, 1);
        turns += thing_of(&trip, "companion").body.facing != facing;
    }
    CHECK_INT(trip.seen.coins, 2);
    CHECK_BETWEEN(turns, 0, 4);
    close_quietly(&trip);
}

/* ---- The hunter ---- */

typedef struct chase {
    bool caught;
    bool thwarted;
    float least, most; /* of its x */
} chase;

/* The hero stands still. */
static chase await_hunter(outing *trip, uint32_t seconds) {
    const lam_world *world = assembly_world(trip->match->minds);
    chase made = {.least = INFINITY};
    for (uint32_t tick = 0; tick < seconds * SECOND && !made.caught; tick++) {
        hold(trip, 0, 1);
        const game_thing hunter = thing_of(trip, "hunter");
        REQUIRE(hunter.id != 0);
        made.least = lam_min(made.least, hunter.body.position.x);
        made.most = lam_max(made.most, hunter.body.position.x);
        made.thwarted = lam_fact_get_bool(world, assembly_agent(trip->match->minds, hunter.id),
                                          lam_fact_find(world, "unreachable"));
        made.caught = has_happened(trip, GAME_EVENT_HURT, GAME_HERO) ||
                      has_happened(trip, GAME_EVENT_DIED, GAME_HERO);
    }
    return made;
}

static void the_hunter_comes_over_a_pit_and_up_two_platforms(void) {
    course_text level = course_flat(60);
    course_draw(&level, '-', 26, 14, 3, 2);
    course_draw(&level, '%', 22, 11, 2, 1);
    course_draw(&level, '%', 16, 8, 5, 1);
    for (uint32_t cunning = 0; cunning < 2; cunning++) {
        outing trip;
        REQUIRE(outing_open(&trip, &(outing_def){level.text, .cunning = cunning}));
        place_hero(&trip, 18.5f, 8, 1);
        put(&trip, "hunter", 30.5f, GROUND);
        CHECK(await_hunter(&trip, 5).caught);
        close_quietly(&trip);
    }
}

static void the_hunter_waits_at_a_pit_that_is_too_wide_and_goes_home_when_he_has_gone(void) {
    course_text level = course_flat(80);
    course_draw(&level, '-', 20, 14, 9, 2);
    outing trip;
    open_level(&trip, &level);
    place_hero(&trip, 19.5f, GROUND, 1);
    put(&trip, "hunter", 32.5f, GROUND);
    const chase made = await_hunter(&trip, 3);
    CHECK(!made.caught && made.thwarted);
    CHECK_BETWEEN(made.least, 29, 30);
    place_hero(&trip, 12.5f, GROUND, 1);
    await_hunter(&trip, 5);
    CHECK_NEAR(thing_of(&trip, "hunter").body.position.x, 32.5, 0.6);
    close_quietly(&trip);
}

static void the_hunter_comes_in_through_the_brick_that_he_breaks(void) {
    course_text level = course_flat(60);
    course_draw(&level, '#', 14, 11, 9, 3);
    course_draw(&level, '-', 15, 12, 7, 2);
    course_draw(&level, 'S', 16, 11, 1, 1);
    outing trip;
    open_level(&trip, &level);
    place_hero(&trip, 20.5f, GROUND, 2);
    put(&trip, "hunter", 27.5f, GROUND);
    const chase before = await_hunter(&trip, 3);
    CHECK(!before.caught && before.thwarted);
    break_brick(&trip, 16, 11);
    place_hero(&trip, 20.5f, GROUND, 2);
    CHECK(await_hunter(&trip, 4).caught);
    close_quietly(&trip);
}

/* A shelf has a brick for a step on the hunter's side, and a stone on the other. */
static void the_hunter_goes_round_when_the_step_that_it_was_making_for_breaks(void) {
    course_text level = course_flat(60);
    course_draw(&level, '#', 16, 8, 6, 1);
    course_draw(&level, 'S', 23, 11, 1, 1);
    course_draw(&level, '#', 14, 11, 1, 1);
    for (uint32_t breaks = 0; breaks < 2; breaks++) {
        outing trip;
        open_level(&trip, &level);
        place_hero(&trip, 20.5f, 8, 2);
        put(&trip, "hunter", 32.5f, GROUND);
        hold(&trip, 0, SECOND / 4);
        if (breaks) {
            break_brick(&trip, 23, 11);
            place_hero(&trip, 20.5f, 8, 2);
        }
        const chase made = await_hunter(&trip, 7);
        CHECK(made.caught);
        CHECK_INT(made.least < 16, breaks);
        close_quietly(&trip);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_breeds_links_replay_and_its_graph_follows_the_games_own_changes),
        TEST(the_companion_follows_over_a_pit_and_a_wall_and_up_to_a_platform),
        TEST(the_companion_keeps_up_with_the_bot_and_never_falls),
        TEST(the_companion_keeps_behind_him_and_a_mere_turn_does_not_send_it_past),
        TEST(the_companion_steps_off_his_spot_and_leaves_him_a_narrow_pillar),
        TEST(the_companion_waits_on_its_own_side_of_a_pit_until_there_is_room),
        TEST(the_companion_fetches_the_coins_that_it_can_reach_and_comes_back),
        TEST(the_companion_brings_a_human_a_berry_and_a_heart),
        TEST(the_companion_leaves_him_the_coins_that_he_is_walking_to),
        TEST(the_companion_does_not_shiver_at_the_end_of_its_leash),
        TEST(the_hunter_comes_over_a_pit_and_up_two_platforms),
        TEST(the_hunter_waits_at_a_pit_that_is_too_wide_and_goes_home_when_he_has_gone),
        TEST(the_hunter_comes_in_through_the_brick_that_he_breaks),
        TEST(the_hunter_goes_round_when_the_step_that_it_was_making_for_breaks),
    };
    return test_run(cases, LAM_COUNT(cases));
}
