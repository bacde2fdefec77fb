/* The sparring partners keep to their plans, and none is a pushover. The argument is yard.tmx, a
 * small open field. */
#include "bout.h"
#include "support/harness.h"

static const char *yard;
static bout played;

static uint32_t count_of(const char *name, game_verb busy_with) {
    const game_sight seen = game_observe(played.match->game, 0);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        const game_inner *inner = &seen.inner[slot];
        count += seen.own[slot].id != 0 &&
                 (int32_t)seen.own[slot].kind == model_kind_named(seen.rules, name) &&
                 (busy_with == GAME_IDLE ||
                  (inner->order_count > 0 && inner->orders[0].verb == busy_with));
    }
    return count;
}

static void check_victory(double seconds) {
    CHECK(bout_play(&played, seconds));
    CHECK_INT(game_figures(played.match->game).winner, GAME_SIDE_0);
    CHECK_TEXT(shell_session_notices(&played.session), "");
}

static void each_rush_streams_its_unit_from_one_barracks_and_razes_an_idle_player(void) {
    static const char *const rushes[][2] = {
        {"rush-light", "light"}, {"rush-heavy", "heavy"}, {"rush-ranged", "ranged"}};
    for (uint32_t i = 0; i < LAM_COUNT(rushes); i++) {
        REQUIRE(bout_open(&played, &(bout_def){rushes[i][0], "idle", yard, i % 2}));
        const game_sight start = game_observe(played.match->game, 0);
        const uint32_t barracks = (uint32_t)model_kind_named(start.rules, "barracks");
        uint32_t samples = 0, busy = 0;
        /* Until then it is short of what the barracks and the first depot cost. */
        for (uint32_t second = 80; second < 110 && bout_play(&played, second); second++) {
            const game_sight seen = game_observe(played.match->game, 0);
            for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
                const bool is_barracks = seen.own[slot].id != 0 && seen.own[slot].kind == barracks;
                busy += is_barracks && seen.inner[slot].work_count > 0;
            }
            samples++;
        }
        CHECK_BETWEEN(busy, 0.9 * samples, samples);
        check_victory(400);
        CHECK_INT(count_of("barracks", GAME_IDLE), 1);
        for (uint32_t j = 0; j < LAM_COUNT(rushes); j++) {
            CHECK((count_of(rushes[j][1], GAME_IDLE) > 0) == (i == j));
        }
        bout_close(&played);
    }
}

static void the_worker_rush_leaves_one_to_gather_and_razes_an_idle_player(void) {
    REQUIRE(bout_open(&played, &(bout_def){"rush-worker", "idle", yard}));
    for (uint32_t second = 2; second < 60 && bout_play(&played, second); second++) {
        CHECK_INT(count_of("worker", GAME_GATHER), 1);
    }
    check_victory(400);
    bout_close(&played);
}

static void the_turtle_stays_behind_its_towers_and_then_razes_an_idle_player(void) {
    REQUIRE(bout_open(&played, &(bout_def){"turtle", "idle", yard}));
    CHECK(bout_play(&played, 240));
    CHECK(count_of("tower", GAME_IDLE) == 3 && count_of("heavy", GAME_IDLE) > 0);
    CHECK_INT(game_figures(played.match->game).sides[1].now.lost, 0);
    check_victory(700);
    bout_close(&played);
}

/* Walls take every plot that has two tiles of room round it. */
static void a_partner_builds_closer_where_it_is_cramped(void) {
    REQUIRE(bout_open(&played, &(bout_def){"rush-light", "idle", yard}));
    const game_sight seen = game_observe(played.match->game, 0);
    const uint32_t wall = (uint32_t)model_kind_named(seen.rules, "wall");
    for (int32_t row = 0; row < seen.map->rows; row += 6) {
        for (int32_t column = 0; column < seen.map->columns; column += 6) {
            game_put(played.match->game, 0, wall,
                     lam_vec2_make((float)column + 0.5f, (float)row + 0.5f));
        }
    }
    CHECK(bout_play(&played, 20));
    CHECK_INT(count_of("barracks", GAME_IDLE), 1);
    bout_close(&played);
}

static void a_building_that_is_hidden_across_the_map_is_razed_too(void) {
    REQUIRE(bout_open(&played, &(bout_def){"rush-light", "idle"}));
    const game_sight seen = game_observe(played.match->game, 0);
    REQUIRE(game_put(played.match->game, 1, (uint32_t)model_kind_named(seen.rules, "depot"),
                     seen.map->sites[seen.map->site_count - 1].position) != 0);
    check_victory(500);
    bout_close(&played);
}

static void each_beats_another(void) {
    static const char *const pairs[][2] = {{"rush-worker", "rush-ranged"},
                                           {"rush-light", "rush-ranged"},
                                           {"rush-heavy", "rush-light"},
                                           {"rush-ranged", "rush-heavy"},
                                           {"turtle", "rush-heavy"}};
    for (uint32_t i = 0; i < LAM_COUNT(pairs); i++) {
        const bool is_turtle = i + 1 == LAM_COUNT(pairs); /* whose towers need the time */
        REQUIRE(bout_open(&played, &(bout_def){pairs[i][0], pairs[i][1], is_turtle ? NULL : yard}));
        check_victory(900);
        bout_close(&played);
    }
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(each_rush_streams_its_unit_from_one_barracks_and_razes_an_idle_player),
        TEST(the_worker_rush_leaves_one_to_gather_and_razes_an_idle_player),
        TEST(the_turtle_stays_behind_its_towers_and_then_razes_an_idle_player),
        TEST(a_partner_builds_closer_where_it_is_cramped),
        TEST(a_building_that_is_hidden_across_the_map_is_razed_too),
        TEST(each_beats_another),
    };
    yard = count > 1 ? arguments[1] : "yard.tmx";
    return test_run(cases, LAM_COUNT(cases));
}
