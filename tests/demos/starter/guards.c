/* The starter's guards and rules, each in a room of its own. The argument is a folder to write in.
 */
#include "starter/game.h"
#include "support/harness.h"

#include <lamina/layers/motion/navigation.h>

#include <stdio.h>
#include <string.h>

#define WALL(x, y, width, height)                                                                  \
    "<object type='wall' x='" #x "' y='" #y "' width='" #width "' height='" #height "'/>\n"
#define MIND(file) "<property name='archetype' type='file' value='" DATA "/" file "'/>"
#define THIEF(x, y)                                                                                \
    "<object type='thief' x='" #x "' y='" #y                                                       \
    "'><properties>" MIND("thief.yaml") "</properties><point/></object>\n"
/* He faces +x. With a route of "0,0" he stands at his post. */
#define GUARD(x, y, route)                                                                         \
    "<object name='" #x "," #y "' x='" #x "' y='" #y "'><polyline points='" route                  \
    " 0,0'/></object>\n"                                                                           \
    "<object type='guard' x='" #x "' y='" #y                                                       \
    "'><properties>" MIND("guard.yaml") "<property name='route' value='" #x "," #y                 \
                                        "'/></properties><point/></object>\n"

static const lam_vec2 STILL = {0, 0};
static const lam_vec2 FAR_CORNER = {1540, 740};

static const char *folder;
static heist game;
static lam_agent guards[3];

/* A walled room of 1600 by 800, with the gem at (100, 700). The thief stands still. */
static void open_room(const char *objects) {
    char path[1024];
    snprintf(path, sizeof path, "%s/room.tmx", folder);
    FILE *file = fopen(path, "w");
    REQUIRE(file != NULL);
    fprintf(file,
            "<map width='80' height='40' tilewidth='20' tileheight='20'><objectgroup>\n%s"
            "<object type='gem' x='100' y='700'><point/></object>%s</objectgroup></map>\n",
            WALL(0, 0, 1600, 20) WALL(0, 780, 1600, 20) WALL(0, 0, 20, 800) WALL(1580, 0, 20, 800),
            objects);
    REQUIRE(fclose(file) == 0);
    heist_close(&game);
    lam_error error = {0};
    const bool opened = heist_open(&game, path, 1, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(opened);
    lam_agent agent = game.thief;
    for (uint32_t i = 0; i < LAM_COUNT(guards) && lam_world_next_agent(game.world, &agent); i++) {
        guards[i] = agent;
    }
    heist_control(&game, STILL, false, false);
}

static lam_vec2 place_of(lam_agent agent) {
    return lam_agent_body(game.world, agent)->position;
}

static float distance(lam_agent agent, lam_vec2 place) {
    return lam_vec2_length(lam_vec2_subtract(place, place_of(agent)));
}

static float suspicion(lam_agent guard) {
    return lam_fact_get_float(game.world, guard, lam_fact_find(game.world, "suspicion"));
}

static const char *doing(lam_agent guard) {
    return lam_behavior_winner(game.world, guard, LAM_CHANNEL_MOVE);
}

static bool can_see(lam_agent agent, lam_vec2 place) {
    return !lam_walls_cast(lam_world_walls(game.world), lam_world_plane(game.world),
                           place_of(agent), lam_vec2_subtract(place, place_of(agent)), NULL);
}

static void put_thief(lam_vec2 place) {
    lam_body body = *lam_agent_body(game.world, game.thief);
    body.position = place;
    lam_agent_set_body(game.world, game.thief, &body);
}

static void step(void) {
    REQUIRE(lam_world_step(game.world) == LAM_OK);
}

static void run(float seconds) {
    for (uint32_t i = lam_world_ticks_in(game.world, seconds); i > 0; i--) {
        step();
    }
}

/* The seconds until the first guard does that, or 99 if he does not. */
static float time_until(const char *entry) {
    for (int tick = 0; tick < 60 * 30; tick++) {
        if (strcmp(doing(guards[0]), entry) == 0) {
            return (float)tick / 60;
        }
        step();
    }
    return 99;
}

static void a_guard_patrols_round_a_wall_on_the_mesh(void) {
    open_room(THIEF(1540, 740) GUARD(200, 100, "300,0") WALL(340, 0, 20, 200));
    CHECK(lam_navigation_terrain(game.world, NULL) == NULL);
    float nearest = 1e9f, home = 1e9f, wall = 1e9f;
    for (int tick = 0; tick < 60 * 20; tick++) {
        step();
        nearest = lam_min(nearest, distance(guards[0], (lam_vec2){500, 100}));
        home = nearest < 15 ? lam_min(home, distance(guards[0], (lam_vec2){200, 100})) : home;
        const lam_vec2 place = place_of(guards[0]);
        wall = lam_min(wall, distance(guards[0], (lam_vec2){lam_clamp(place.x, 340, 360),
                                                            lam_min(place.y, 200)}));
    }
    CHECK_BETWEEN(nearest, 0, 15);
    CHECK_BETWEEN(home, 0, 15);
    CHECK_BETWEEN(wall, 10.9, 25);
    CHECK_NEAR(suspicion(guards[0]), 0, 0);
}

static float suspicion_of_a_thief_at(float x, float y) {
    open_room(THIEF(1540, 740) GUARD(400, 400, "0,0") WALL(460, 420, 20, 80));
    put_thief((lam_vec2){x, y});
    run(0.3f);
    return suspicion(guards[0]);
}

static void he_sees_ahead_but_not_behind_afar_or_through_walls(void) {
    CHECK(suspicion_of_a_thief_at(540, 330) > 0.1f);
    CHECK_NEAR(suspicion_of_a_thief_at(540, 470), 0, 0);
    CHECK_NEAR(suspicion_of_a_thief_at(340, 400), 0, 0);
    CHECK_NEAR(suspicion_of_a_thief_at(660, 400), 0, 0);
}

static void pass_behind_him(bool running) {
    open_room(THIEF(320, 340) GUARD(400, 400, "0,0"));
    heist_control(&game, (lam_vec2){0, 1}, running, false);
    run(0.6f);
    CHECK_BETWEEN(place_of(game.thief).y, running ? 420 : 380, running ? 440 : 390);
}

static void he_hears_running_but_not_sneaking(void) {
    pass_behind_him(false);
    CHECK_NEAR(suspicion(guards[0]), 0, 0);
    pass_behind_him(true);
    const lam_vec2 heard = place_of(game.thief);
    heist_control(&game, STILL, false, false);
    put_thief(FAR_CORNER);
    CHECK_TEXT(doing(guards[0]), "investigate");
    run(1);
    CHECK_BETWEEN(distance(guards[0], heard), 0, 60);
}

static void suspicion_grows_sooner_for_a_nearer_thief(void) {
    open_room(THIEF(580, 400) GUARD(400, 400, "0,0"));
    run(0.4f);
    CHECK_TEXT(doing(guards[0]), "stare");
    CHECK_BETWEEN(suspicion(guards[0]), 0.2, 0.6);
    CHECK_BETWEEN(distance(guards[0], (lam_vec2){400, 400}), 0, 2);
    CHECK_BETWEEN(time_until("chase"), 0.3, 1);
    open_room(THIEF(460, 400) GUARD(400, 400, "0,0"));
    CHECK_BETWEEN(time_until("chase"), 0.2, 0.45);
    open_room(THIEF(640, 400) GUARD(400, 400, "0,0"));
    CHECK_BETWEEN(time_until("chase"), 1.5, 2.5);
}

static void lose_him_at(lam_vec2 place) {
    put_thief(place);
    REQUIRE(time_until("chase") < 3);
    put_thief(FAR_CORNER);
}

static void he_searches_behind_walls_near_where_he_lost_the_thief(void) {
    open_room(THIEF(1540, 740) GUARD(400, 400, "0,0") WALL(600, 460, 80, 40));
    const lam_vec2 clue = {580, 400}, nook = {650, 525};
    lose_him_at(clue);
    CHECK_BETWEEN(time_until("search"), 1, 4);
    CHECK_BETWEEN(distance(guards[0], clue), 0, 40);
    CHECK(!can_see(guards[0], nook));
    bool looked = false;
    for (int tick = 0; tick < 60 * 6; tick++) {
        step();
        looked |= can_see(guards[0], nook);
    }
    CHECK(looked);
}

static void he_calls_those_in_earshot(void) {
    open_room(THIEF(1540, 740) GUARD(600, 400, "0,0") GUARD(600, 100, "0,0") GUARD(100, 400, "0,0")
                  WALL(500, 240, 300, 20));
    const lam_vec2 clue = {780, 400};
    put_thief(clue);
    run(0.4f);
    CHECK_NEAR(suspicion(guards[1]), 0, 0);
    time_until("chase");
    run(0.1f);
    put_thief(FAR_CORNER);
    CHECK_NEAR(suspicion(guards[1]), 1, 0.02);
    CHECK_NEAR(suspicion(guards[2]), 0, 0);
    float nearest = 1e9f;
    for (int tick = 0; tick < 60 * 6; tick++) {
        step();
        nearest = lam_min(nearest, distance(guards[1], clue));
    }
    CHECK_BETWEEN(nearest, 0, 40);
}

static void he_takes_cover_from_a_firecracker_even_in_a_chase(void) {
    open_room(THIEF(580, 400) GUARD(400, 400, "0,0") WALL(380, 460, 60, 60));
    REQUIRE(time_until("chase") < 3);
    const lam_vec2 bang = place_of(game.thief);
    heist_control(&game, STILL, false, true);
    run(0.4f);
    heist_control(&game, STILL, false, false);
    CHECK_TEXT(doing(guards[0]), "cover");
    CHECK(can_see(guards[0], bang));
    run(2.2f);
    CHECK(!can_see(guards[0], bang));
    CHECK(game.outcome == NULL);
    CHECK_NEAR(lam_fact_get_float(game.world, game.thief, game.crackers), 2, 0);
}

static void firecrackers_run_out(void) {
    open_room(THIEF(580, 400));
    heist_control(&game, STILL, false, true);
    run(9);
    CHECK_INT(game.sound_count, 3);
}

static void he_gives_up_and_goes_back(void) {
    open_room(THIEF(1540, 740) GUARD(400, 400, "0,0"));
    lose_him_at((lam_vec2){580, 400});
    CHECK_BETWEEN(time_until("shrug"), 8, 12);
    CHECK_BETWEEN(time_until("patrol"), 0.5, 2);
    run(15);
    CHECK_NEAR(suspicion(guards[0]), 0, 0);
    CHECK_BETWEEN(distance(guards[0], (lam_vec2){400, 400}), 0, 15);
}

static void a_thief_who_stands_in_view_is_caught(void) {
    open_room(THIEF(580, 400) GUARD(400, 400, "0,0"));
    run(4);
    REQUIRE(game.outcome != NULL);
    CHECK_TEXT(game.outcome, "Caught!");
}

static void it_is_won_at_the_door_and_only_with_the_gem(void) {
    open_room(THIEF(100, 550));
    run(0.2f);
    CHECK(game.outcome == NULL);
    heist_control(&game, (lam_vec2){0, 1}, true, false);
    run(2);
    CHECK(game.has_gem && game.outcome == NULL);
    CHECK_NEAR(place_of(game.thief).y, 780 - 11, 0.1);
    heist_control(&game, (lam_vec2){0, -1}, true, false);
    run(2);
    REQUIRE(game.outcome != NULL);
    CHECK_TEXT(game.outcome, "You got away!");
}

/* A patient player, who knows the guards' rounds. He goes between the corners of the museum's
 * cells. */
enum {
    COLUMNS = 64,
    ROWS = 34,
    CELL = 20,
    BEATS = 400,
    BEAT_TICKS = 18,
};

static const int MOVES[] = {0, 1, -1, COLUMNS, -COLUMNS};

static lam_vec2 corner(int index) {
    const int row = index / COLUMNS;
    return (lam_vec2){(float)(index % COLUMNS * CELL), (float)(row * CELL)};
}

static int nearest_corner(lam_vec2 place) {
    return (int)lroundf(place.y / CELL) * COLUMNS + (int)lroundf(place.x / CELL);
}

static bool is_safe(int index) {
    const lam_vec2 place = corner(index);
    for (int i = 0; i < 4; i++) {
        const lam_cell cell = {index % COLUMNS - i % 2, index / COLUMNS - i / 2};
        if (lam_grid_is_solid(lam_terrain_grid(game.terrain), cell)) {
            return false;
        }
    }
    for (lam_agent guard = game.thief; lam_world_next_agent(game.world, &guard);) {
        const float gap = distance(guard, place);
        if (gap < 80) {
            return false;
        }
        if (gap < 260 && can_see(guard, place) &&
            lam_vec2_dot(lam_vec2_subtract(place, place_of(guard)),
                         lam_vec2_from_angle(lam_agent_body(game.world, guard)->heading)) >
                0.5f * gap) {
            return false;
        }
    }
    return true;
}

static void open_museum(void) {
    heist_close(&game);
    REQUIRE(heist_open(&game, DATA "/museum.tmx", 0, NULL));
    heist_control(&game, STILL, false, false);
}

/* Searches space and time for a way to the gem and back. Returns its length in beats, or 0. */
static int plan_heist(int way[BEATS]) {
    /* By beat, whether he has the gem, and corner: 1 more than the move that got there. */
    static uint8_t came[BEATS][2][COLUMNS * ROWS];
    const int door = nearest_corner(game.door), gem = nearest_corner(game.gem);
    int beat = 0, taken = 0;
    came[0][0][door] = 1;
    while (!came[beat][1][door]) {
        if (++beat == BEATS) {
            return 0;
        }
        run(BEAT_TICKS / 60.0f);
        for (int at = COLUMNS; at < COLUMNS * (ROWS - 1); at++) {
            const int has = taken > 0;
            uint8_t move = 0;
            while (move < LAM_COUNT(MOVES) && !came[beat - 1][has][at - MOVES[move]]) {
                move++;
            }
            came[beat][has][at] = (uint8_t)(move < LAM_COUNT(MOVES) && is_safe(at) ? move + 1 : 0);
        }
        if (taken == 0 && came[beat][0][gem]) {
            came[beat][1][gem] = 1;
            taken = beat;
        }
    }
    way[beat] = door;
    for (int i = beat; i > 0; i--) {
        way[i - 1] = way[i] - MOVES[came[i][i > taken][way[i]] - 1];
    }
    return beat;
}

static void the_museum_can_be_robbed_by_stealth_alone(void) {
    open_museum();
    int way[BEATS];
    const int beats = plan_heist(way);
    REQUIRE(beats > 0);
    open_museum();
    float most = 0;
    for (int tick = 0; tick < beats * BEAT_TICKS; tick++) {
        const lam_vec2 ahead =
            lam_vec2_subtract(corner(way[tick / BEAT_TICKS + 1]), place_of(game.thief));
        heist_control(&game, lam_vec2_limit(lam_vec2_scale(ahead, 0.25f), 1), false, false);
        step();
        for (lam_agent guard = game.thief; lam_world_next_agent(game.world, &guard);) {
            most = lam_max(most, suspicion(guard));
        }
    }
    CHECK_BETWEEN(most, 0, 0.1);
    REQUIRE(game.outcome != NULL);
    CHECK_TEXT(game.outcome, "You got away!");
}

int main(int count, char **arguments) {
    folder = count > 1 ? arguments[1] : ".";
    const test_case cases[] = {
        TEST(a_guard_patrols_round_a_wall_on_the_mesh),
        TEST(he_sees_ahead_but_not_behind_afar_or_through_walls),
        TEST(he_hears_running_but_not_sneaking),
        TEST(suspicion_grows_sooner_for_a_nearer_thief),
        TEST(he_searches_behind_walls_near_where_he_lost_the_thief),
        TEST(he_calls_those_in_earshot),
        TEST(he_takes_cover_from_a_firecracker_even_in_a_chase),
        TEST(firecrackers_run_out),
        TEST(he_gives_up_and_goes_back),
        TEST(a_thief_who_stands_in_view_is_caught),
        TEST(it_is_won_at_the_door_and_only_with_the_gem),
        TEST(the_museum_can_be_robbed_by_stealth_alone),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    heist_close(&game);
    return status;
}
