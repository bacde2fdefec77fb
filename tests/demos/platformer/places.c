/* What the location layer is told of a level. */
#include "platformer/ai/places.h"
#include "bot/outing.h"
#include "support/harness.h"

#include <lamina/lamina.h>

static lam_world *world_of(const outing *trip) {
    return assembly_world(trip->match->minds);
}

static void hold(outing *trip, uint32_t buttons, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(outing_press(trip, (match_controls){buttons}));
    }
}

static void close_quietly(outing *trip) {
    CHECK_INT(trip->reports, 0);
    outing_close(trip);
}

/* Within a box, or with NULL anywhere. */
static uint32_t count_objects(const outing *trip, const char *kind, const game_box *box) {
    const lam_world *world = world_of(trip);
    uint32_t count = 0;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        if (lam_agent_archetype(world, agent).id == lam_archetype_find(world, kind).id) {
            const lam_vec2 at = lam_agent_body(world, agent)->position;
            count += !box || (at.x > box->least.x && at.x < box->most.x && at.y > box->least.y &&
                              at.y < box->most.y);
        }
    }
    return count;
}

static void there_is_an_object_for_each_coin_and_block_on_the_screen_and_no_other(void) {
    course_text level = course_flat(120);
    for (int32_t column = 6; column < 110; column += 7) {
        course_draw(&level, 'o', column, 13 - column % 3, 2, 1);
        course_draw(&level, column % 2 ? '?' : '1', column + 3, 10, 1, 1); /* '1' is hidden */
    }
    outing trip;
    REQUIRE(outing_open(&trip, &(outing_def){level.text}));
    for (uint32_t round = 0; round < 40; round++) {
        hold(&trip, GAME_RIGHT | GAME_RUN, 7);
        const game_box screen = trip.seen.sight.screen;
        uint32_t coins = 0;
        uint32_t blocks = 0;
        for (int32_t i = 0; i < level.width * COURSE_ROWS; i++) {
            const game_cell cell = {i % level.width, i / level.width};
            const game_box box = {{(float)cell.column, (float)cell.row},
                                  {(float)cell.column + 1, (float)cell.row + 1}};
            const model_tile tile =
                model_tile_at(&trip.seen.backstage.tiles.map, cell.column, cell.row);
            if (box.most.x > screen.least.x && box.least.x < screen.most.x &&
                (tile == MODEL_COIN || tile == MODEL_BLOCK)) {
                CHECK_INT(count_objects(&trip, tile == MODEL_COIN ? "coin" : "block", &box), 1);
                ++*(tile == MODEL_COIN ? &coins : &blocks);
            }
        }
        CHECK_INT(count_objects(&trip, "coin", NULL), coins);
        CHECK_INT(count_objects(&trip, "block", NULL), blocks);
        CHECK(coins > 0 && blocks > 0);
    }
    close_quietly(&trip);
}

/* An onlooker with the hero's tag, so that this does not rest on any bot. */
static lam_agent ask_for(const outing *trip, const char *need) {
    lam_world *world = world_of(trip);
    const lam_want want = {"loot", &(lam_need){need}, 1, .range = 20};
    const lam_location_def wants = {.wants = &want, .want_count = 1};
    const lam_archetype kind = lam_archetype_create(
        world, &(lam_archetype_def){need, "hero", .layers = {lam_location_use(&wants)}});
    return lam_agent_spawn(world, kind, &(lam_body){trip->seen.hero->body.position});
}

static void a_blocks_directions_open_it_at_any_height(void) {
    for (int32_t clearance = 1; clearance <= 5; clearance++) {
        course_text level = course_flat(40);
        course_draw(&level, '?', 1, 13 - clearance, 1, 1);
        outing trip; /* with a bot that reserves nothing */
        REQUIRE(outing_open(&trip, &(outing_def){level.text, .brain = "player"}));
        const lam_world *world = world_of(&trip);
        const lam_agent asker = ask_for(&trip, "prize");
        hold(&trip, 0, 2);
        const lam_percept slot = *(const lam_percept *)lam_fact_get(
            world, asker, lam_fact_find(world, "loot"), lam_percept_table());
        const lam_offer offer = *(const lam_offer *)lam_fact_get(
            world, asker, lam_fact_find(world, "loot.offer"), lam_offer_table());
        CHECK_INT(slot.known, clearance < 5);
        if (slot.known) {
            CHECK_NEAR(
                lam_vec2_length(lam_vec2_subtract(slot.position, trip.seen.hero->body.position)), 0,
                0.01);
            hold(&trip, offer.directions[1].buttons,
                 lam_world_ticks_in(world, offer.directions[1].seconds));
            uint32_t most_power_ups = 0; /* until the companion fetches it */
            for (uint32_t tick = 0; tick < 15; tick++) {
                most_power_ups |= count_objects(&trip, "power_up", NULL);
                hold(&trip, 0, 1);
            }
            CHECK_INT(model_tile_at(&trip.seen.sight.tiles.map, 1, 13 - clearance), MODEL_SPENT);
            CHECK_INT(count_objects(&trip, "block", NULL), 0);
            CHECK_INT(most_power_ups, 1);
        }
        close_quietly(&trip);
    }
}

static void the_heros_trail_outlives_him_and_a_foes_needs_a_witness(void) {
    course_text level = course_flat(90);
    course_draw(&level, '-', 14, 14, 8, 2);
    course_draw(&level, 'r', 28, 13, 1, 1);
    course_draw(&level, 'X', 34, 13, 1, 1);
    outing trip;
    REQUIRE(outing_open(&trip, &(outing_def){level.text, .lives = 4}));
    const lam_trail *foes = lam_location_trail(world_of(&trip), PLACES_FOE_TRAIL);
    float furthest_seen = 0;
    uint32_t prints = 0;
    while (trip.seen.deaths < 3 && trip.seen.tick < 2000) {
        hold(&trip, GAME_RIGHT, 1);
        furthest_seen = lam_max(furthest_seen, trip.seen.sight.screen.most.x);
        lam_footprint print;
        for (uint32_t cursor = 0; lam_trail_next(foes, &cursor, &print); prints++) {
            CHECK_BETWEEN(print.position.x, 22, furthest_seen + 0.5f);
        }
    }
    CHECK(prints > 0);
    const lam_trail *own = lam_location_trail(world_of(&trip), PLACES_HERO_TRAIL);
    CHECK_BETWEEN(lam_trail_at(own, lam_vec2_make(8, 13.6f)).strength, 2.9, 3);
    CHECK(!lam_trail_at(own, lam_vec2_make(25, 13.6f)).found);
    close_quietly(&trip);
}

static void note_entering(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    lam_name *awaited = user;
    if (lam_name_equal(*awaited, ((const lam_event *)message->payload)->name)) {
        *awaited = (lam_name){0};
    }
}

static void each_of_a_levels_triggers_is_heard_and_each_sign_shown(void) {
    outing trip;
    REQUIRE(
        outing_open(&trip, &(outing_def){.path = DATA_FOLDER "/levels/3-bramble.tmx", .lives = 9}));
    const lam_vec2 start = trip.seen.hero->body.position;
    lam_name awaited = {0};
    lam_bus_listen(world_of(&trip),
                   &(lam_listener_def){lam_topic_find(world_of(&trip), LAM_ENTERED_TOPIC),
                                       note_entering, &awaited});
    CHECK(trip.seen.backstage.trigger_count > 2);
    for (uint32_t i = 0; i < trip.seen.backstage.trigger_count; i++) {
        const game_trigger trigger = trip.seen.backstage.triggers[i];
        game_place_hero(trip.match->game, start, 1); /* out of any that overlaps it */
        hold(&trip, 0, 2);
        awaited = lam_name_of(trigger.name);
        game_place_hero(trip.match->game,
                        lam_vec2_scale(lam_vec2_add(trigger.box.least, trigger.box.most), 0.5f), 1);
        lam_agent_teleported(world_of(&trip),
                             assembly_agent(trip.match->minds, trip.seen.hero->id));
        hold(&trip, 0, 3);
        CHECK(lam_name_equal(awaited, (lam_name){0}));
        CHECK_TEXT(assembly_sign(trip.match->minds, NULL), trigger.text);
    }
    close_quietly(&trip);
}

int main(void) {
    const test_case cases[] = {
        TEST(there_is_an_object_for_each_coin_and_block_on_the_screen_and_no_other),
        TEST(a_blocks_directions_open_it_at_any_height),
        TEST(the_heros_trail_outlives_him_and_a_foes_needs_a_witness),
        TEST(each_of_a_levels_triggers_is_heard_and_each_sign_shown),
    };
    return test_run(cases, LAM_COUNT(cases));
}
