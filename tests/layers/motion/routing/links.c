/* Doors, jumps and teleporters of a waypoint network, taken by agents of the motion layer. */
#include "yard.h"

/* A door at the top, a chasm to jump in the middle, and the long way round at the bottom. */
static const char keep[] = "          #           \n"
                           "          #           \n"
                           "                      \n"
                           "          #           \n"
                           "          #           \n"
                           "         ###          \n"
                           "         ###          \n"
                           "         ###          \n"
                           "          #           \n"
                           "          #           \n"
                           "          #           \n"
                           "                      \n"
                           "                      \n";

enum {
    DOOR_WEST,
    DOOR_EAST,
    BRINK,
    LANDING,
    PAD,
    EXIT,
    ROUND_WEST,
    ROUND_EAST,
    POINT_COUNT
};

enum {
    DOOR,
    JUMP,
    TELEPORTER,
    KINDS
};

static const lam_vec2 points[POINT_COUNT] = {
    {9.5f, 2.5f},  {11.5f, 2.5f}, {8.5f, 6.5f}, {12.5f, 6.5f},
    {1.5f, 10.5f}, {20.5f, 0.5f}, {9, 12},      {12, 12},
};
static const lam_waypoint_link links[KINDS] = {
    {DOOR_WEST, DOOR_EAST, "door", .width = 1, .gate = true},
    {BRINK, LANDING, "jump", .one_way = true},
    {PAD, EXIT, "teleporter", .costless = true},
};
static const lam_ability_def abilities[KINDS] = {{"door", "keys > 0"}, {"jump"}, {"teleporter"}};

static const float RADIUS = 0.4f;

typedef struct castle_yard {
    walled_yard yard;
    lam_waypoints *network;
    lam_act last;
    int acts[YARD_MOST_WALKERS][KINDS];
    int trespasses; /* ticks in a wall, or steps through the doorway, with no link under way */
    bool keys_are_spent;
} castle_yard;

/* Its walkers have `count` abilities, from `first` on. */
static void castle_open(castle_yard *castle, uint32_t first, uint32_t count) {
    walled_yard *yard = &castle->yard;
    yard->motion.navigate = (lam_navigate_def){.abilities = count > 0 ? &abilities[first] : NULL,
                                               .ability_count = count};
    yard_prepare(yard, keep);
    const lam_walls walls = lam_terrain_walls(yard->terrain);
    lam_world_set_walls(yard->world, &walls);
    castle->network =
        lam_waypoints_create(&(lam_waypoints_def){points, POINT_COUNT, links, KINDS, walls,
                                                  .allocator = yard->world_def.allocator},
                             NULL);
    REQUIRE(lam_waypoints_link_by_sight(castle->network, 0, 1, NULL) == LAM_OK);
    yard->navigation.waypoints = castle->network;
    yard_populate(yard);
}

static void set_keys(const castle_yard *castle, lam_agent agent, float keys) {
    lam_world *world = castle->yard.world;
    lam_fact_set_float(world, agent, lam_fact_find(world, "keys"), keys);
}

static void set_open(const castle_yard *castle, uint32_t kind, bool open) {
    const lam_waypoint_link *link = &links[kind];
    REQUIRE(lam_waypoints_set_open(castle->network, link->from, link->to, link->kind, open, NULL) ==
            LAM_OK);
}

static yard_walker *set_out(castle_yard *castle, lam_vec2 from, lam_vec2 to, float keys) {
    yard_walker *walker = yard_spawn(&castle->yard, from.x, from.y, RADIUS);
    set_keys(castle, walker->agent, keys);
    yard_go(&castle->yard, walker, to.x, to.y);
    return walker;
}

static lam_name link_of(const castle_yard *castle, const yard_walker *walker) {
    const lam_world *world = castle->yard.world;
    const lam_fact fact = lam_fact_find(world, "link");
    const lam_name *link =
        fact.id != 0 ? lam_fact_get(world, walker->agent, fact, lam_type_table(LAM_NAME)) : NULL;
    return link ? *link : (lam_name){0};
}

/* The game's part: it moves whoever asks to be teleported. */
static void carry_out(castle_yard *castle, const lam_act *act) {
    walled_yard *yard = &castle->yard;
    castle->last = *act;
    for (uint32_t i = 0; i < yard->count * KINDS; i++) {
        const uint32_t kind = i % KINDS;
        if (yard->walkers[i / KINDS].agent.index == act->agent.index &&
            lam_name_equal(act->name, lam_name_of(links[kind].kind))) {
            castle->acts[i / KINDS][kind]++;
            if (kind == TELEPORTER) {
                yard_put(yard, &yard->walkers[i / KINDS], act->position);
            } else if (kind == DOOR && castle->keys_are_spent) {
                set_keys(castle, act->agent, 0);
            }
        }
    }
}

static void castle_tick(castle_yard *castle) {
    walled_yard *yard = &castle->yard;
    lam_vec2 were[YARD_MOST_WALKERS] = {0};
    for (uint32_t i = 0; i < yard->count; i++) {
        were[i] = yard_place(yard, &yard->walkers[i]);
    }
    yard_run(yard, lam_world_tick_seconds(yard->world));
    for (uint32_t i = 0; i < yard->count; i++) {
        const lam_vec2 at = yard_place(yard, &yard->walkers[i]);
        const bool in_wall =
            lam_terrain_cost(yard->terrain, (lam_cell){(int32_t)at.x, (int32_t)at.y}) ==
                LAM_TERRAIN_BLOCKED &&
            at.x > 1 && at.x < 21 && at.y > 1 && at.y < 12;
        const bool through_door = at.y < 4 && (at.x < 10.5f) != (were[i].x < 10.5f);
        castle->trespasses +=
            (in_wall || through_door) && link_of(castle, &yard->walkers[i]).id == 0;
    }
    for (lam_act act; lam_world_next_act(yard->world, &act);) {
        carry_out(castle, &act);
    }
}

static void castle_run(castle_yard *castle, float seconds) {
    for (uint32_t left = lam_world_ticks_in(castle->yard.world, seconds); left > 0; left--) {
        castle_tick(castle);
    }
}

static void run_until_past(castle_yard *castle, const yard_walker *walker, float x) {
    while (yard_place(&castle->yard, walker).x < x) {
        REQUIRE(lam_world_tick(castle->yard.world) < 3000);
        castle_tick(castle);
    }
}

/* Runs on until the first walker must be home, and ends the world. */
static void check_outcome(castle_yard *castle, int doors, int jumps, int teleporters) {
    castle_run(castle, 16);
    const yard_walker *walker = castle->yard.walkers;
    CHECK_INT(walker->arrivals, 1);
    CHECK_INT(walker->stalls, 0);
    CHECK_INT(link_of(castle, walker).id, 0);
    CHECK_INT(castle->acts[0][DOOR], doors);
    CHECK_INT(castle->acts[0][JUMP], jumps);
    CHECK_INT(castle->acts[0][TELEPORTER], teleporters);
    CHECK_INT(castle->trespasses, 0);
    yard_close(&castle->yard);
}

static const lam_vec2 WEST = {3.5f, 3.5f};
static const lam_vec2 EAST = {18.5f, 3.5f};

static void each_takes_the_cheapest_way_that_it_is_able_to(void) {
    const struct {
        uint32_t first, count;
        float keys;
        int taken;
        float walk;
    } trials[] = {
        {DOOR, 0, 1, KINDS, 23.8f}, {DOOR, 1, 0, KINDS, 23.8f}, {DOOR, 1, 1, DOOR, 15.2f},
        {DOOR, 2, 0, JUMP, 16.5f},  {DOOR, 2, 1, DOOR, 15.2f},  {DOOR, 3, 1, TELEPORTER, 10.5f},
    };
    for (uint32_t i = 0; i < LAM_COUNT(trials); i++) {
        castle_yard castle = {0};
        castle_open(&castle, trials[i].first, trials[i].count);
        const yard_walker *walker = set_out(&castle, WEST, EAST, trials[i].keys);
        const int taken = trials[i].taken;
        check_outcome(&castle, taken == DOOR, taken == JUMP, taken == TELEPORTER);
        CHECK_NEAR(walker->walked, trials[i].walk, 1);
        CHECK(taken == JUMP || walker->deepest < 0.1f);
    }
}

static void a_jump_says_where_to_and_goes_one_way(void) {
    castle_yard castle = {0};
    castle_open(&castle, JUMP, 1);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 0);
    set_out(&castle, EAST, WEST, 0);
    run_until_past(&castle, walker, 10);
    CHECK(lam_name_equal(link_of(&castle, walker), lam_name_of("jump")));
    CHECK(castle.last.position.x == points[LANDING].x &&
          castle.last.position.y == points[LANDING].y);
    CHECK_NEAR(castle.last.direction.x, 1, 0.01);
    check_outcome(&castle, 0, 1, 0);
    CHECK(castle.yard.walkers[1].arrivals == 1 && castle.acts[1][JUMP] == 0);
}

static void a_key_that_is_found_on_the_way_is_used(void) {
    castle_yard castle = {0};
    castle_open(&castle, DOOR, 1);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 0);
    run_until_past(&castle, walker, 5);
    set_keys(&castle, walker->agent, 1);
    check_outcome(&castle, 1, 0, 0);
}

typedef enum upset {
    KEY_LOST,
    LINK_SHUT,
    PATH_BROKEN_FURTHER_ON,
    GOAL_MOVED,
    GOAL_OF_ANOTHER_KIND,
    UPSETS
} upset;

static void cause(castle_yard *castle, upset what, uint32_t kind) {
    const yard_walker *walker = castle->yard.walkers;
    if (what == KEY_LOST) {
        set_keys(castle, walker->agent, 0);
    } else if (what == LINK_SHUT) {
        set_open(castle, kind, false);
    } else if (what == PATH_BROKEN_FURTHER_ON) {
        lam_waypoints_set_point(castle->network, POINT_COUNT, (lam_vec2){16, 4}, NULL);
        lam_waypoints_set_point(castle->network, POINT_COUNT + 1, (lam_vec2){18, 4}, NULL);
        lam_waypoints_set_link(
            castle->network,
            &(lam_waypoint_link){POINT_COUNT, POINT_COUNT + 1, "bars", 3, .gate = true}, NULL);
    } else {
        yard_send(&castle->yard, walker,
                  (lam_goal){what == GOAL_MOVED ? LAM_GOAL_ARRIVE : LAM_GOAL_PURSUE,
                             .position = {14, 8}, .distance = 0.5f});
    }
}

/* At every stage from well before the link to just past it, with searches quick and slow. */
static void whatever_changes_a_link_is_either_left_alone_or_taken_once(void) {
    for (uint32_t trial = 0; trial < 2 * 2 * UPSETS; trial++) {
        const uint32_t kind = trial % 2 ? JUMP : DOOR;
        const upset what = (upset)(trial / 4);
        for (uint32_t stage = 0; stage < 26; stage++) {
            castle_yard castle = {.yard.navigation.budget = trial / 2 % 2 ? 2 : 0};
            castle_open(&castle, kind, 1);
            const yard_walker *walker = set_out(&castle, WEST, EAST, 1);
            run_until_past(&castle, walker, 7.6f + 0.2f * (float)stage);
            const int begun = castle.acts[0][kind];
            const bool barred = what == LINK_SHUT || (what == KEY_LOST && kind == DOOR);
            cause(&castle, what, kind);
            castle_run(&castle, 1);
            const int taken = barred ? begun : 1;
            check_outcome(&castle, kind == DOOR ? taken : 0, kind == JUMP ? taken : 0, 0);
        }
    }
}

static void a_door_that_shuts_in_its_face_turns_it_back(void) {
    castle_yard castle = {0};
    castle_open(&castle, DOOR, 1);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 1);
    run_until_past(&castle, walker, 9.4f);
    CHECK_INT(castle.acts[0][DOOR], 1);
    set_open(&castle, DOOR, false);
    check_outcome(&castle, 1, 0, 0);
    CHECK(walker->walked > 25);
}

static void a_key_that_the_door_takes_still_gets_it_through(void) {
    castle_yard castle = {.keys_are_spent = true};
    castle_open(&castle, DOOR, 1);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 1);
    check_outcome(&castle, 1, 0, 0);
    CHECK(walker->walked < 16);
}

static void with_every_way_shut_it_says_so_and_goes_once_one_opens(void) {
    castle_yard castle = {0};
    castle_open(&castle, DOOR, 1);
    yard_build(&castle.yard, 10, 11, LAM_TERRAIN_BLOCKED);
    yard_build(&castle.yard, 10, 12, LAM_TERRAIN_BLOCKED);
    lam_waypoints_link_by_sight(castle.network, 0, 1, NULL);
    set_open(&castle, DOOR, false);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 1);
    castle_run(&castle, 6);
    CHECK(walker->refusals == 1 && yard_flag(&castle.yard, walker, "unreachable"));
    CHECK(yard_distance(&castle.yard, walker, points[DOOR_WEST].x, points[DOOR_WEST].y) < RADIUS);
    set_open(&castle, DOOR, true);
    check_outcome(&castle, 1, 0, 0);
    CHECK_INT(walker->refusals, 1);
}

static void at_a_door_that_jams_it_asks_once_says_so_and_can_be_sent_elsewhere(void) {
    castle_yard castle = {.yard = {.solid = true, .crate = {10.5f, 2.5f}, .crate_radius = 0.3f}};
    castle_open(&castle, DOOR, 1);
    const yard_walker *walker = set_out(&castle, WEST, EAST, 1);
    castle_run(&castle, 20);
    CHECK(castle.acts[0][DOOR] == 1 && walker->stalls > 0 && walker->arrivals == 0);
    yard_go(&castle.yard, walker, 3, 8);
    castle_run(&castle, 8);
    CHECK(castle.acts[0][DOOR] == 1 && walker->arrivals == 1);
    yard_close(&castle.yard);
}

static void set_out_in_a_band(castle_yard *castle, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / 3;
        const lam_vec2 place = {2 + 1.5f * (float)(i % 3), 1 + 1.5f * (float)row};
        set_out(castle, place, (lam_vec2){place.x + 14, place.y + 1}, (float)(i % 2));
    }
}

static void a_crowd_that_shuns_walls_still_takes_links(void) {
    for (uint32_t count = 2; count <= KINDS; count++) {
        castle_yard castle = {.yard.motion.avoid.method = LAM_AVOID_CROWD};
        castle_open(&castle, DOOR, count);
        set_out_in_a_band(&castle, 15);
        castle_run(&castle, 14);
        for (uint32_t i = 0; i < castle.yard.count; i++) {
            CHECK(yard_flag(&castle.yard, &castle.yard.walkers[i], "arrived"));
            CHECK_INT(castle.acts[i][DOOR] + castle.acts[i][JUMP] + castle.acts[i][TELEPORTER], 1);
            CHECK(castle.acts[i][DOOR] == 0 || castle.yard.walkers[i].deepest < 0.1f);
            CHECK_BETWEEN(castle.yard.walkers[i].walked, 5, 24);
        }
        CHECK_INT(castle.trespasses, 0);
        yard_close(&castle.yard);
    }
}

static void play_with_the_door(castle_yard *castle, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        set_open(castle, DOOR, lam_world_tick(castle->yard.world) / 50 % 3 != 2);
        castle_tick(castle);
    }
}

static void a_world_that_is_restored_at_any_time_goes_on_alike(void) {
    castle_yard castles[2] = {0};
    for (uint32_t i = 0; i < LAM_COUNT(castles); i++) {
        castles[i].yard.navigation.budget = 8;
        castle_open(&castles[i], DOOR, 2);
        set_out_in_a_band(&castles[i], 9);
    }
    lam_writer save = {0};
    uint32_t midway = 0;
    for (uint32_t round = 0; round < 60; round++) {
        save.size = 0;
        REQUIRE(lam_world_save(castles[0].yard.world, &save) == LAM_OK);
        play_with_the_door(&castles[1], 20);
        REQUIRE(lam_world_restore(castles[1].yard.world, save.bytes, save.size) == LAM_OK);
        for (uint32_t i = 0; i < castles[1].yard.count; i++) {
            midway += link_of(&castles[1], &castles[1].yard.walkers[i]).id != 0;
        }
        play_with_the_door(&castles[0], 11);
        play_with_the_door(&castles[1], 11);
        CHECK(lam_world_hash(castles[0].yard.world) == lam_world_hash(castles[1].yard.world));
    }
    CHECK(midway > 5);
    lam_writer_release(&save);
    yard_close(&castles[0].yard);
    yard_close(&castles[1].yard);
}

enum {
    SIDE = 7, /* of a lattice of streets */
    BLOCK = 6
};

/* Streets that are missing, one-way or jumps at random. The first row and every column are
 * plain, so that each corner leads to each. */
static lam_waypoints *lay_streets(lam_random *random, const lam_plane *plane) {
    lam_waypoints *network = lam_waypoints_create(&(lam_waypoints_def){.plane = *plane}, NULL);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t row = i / SIDE;
        lam_vec2 corner = {(float)(i % SIDE * BLOCK), (float)(row * BLOCK)};
        corner.x += lam_random_range(random, 1, 3);
        corner.y += lam_random_range(random, 1, 3);
        lam_waypoints_set_point(network, i, corner, NULL);
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t sort = i < SIDE ? 0 : lam_random_below(random, 5);
        const lam_waypoint_link street = {i, i / SIDE * SIDE + (i + 1) % SIDE,
                                          sort == 1 ? "jump" : NULL, .one_way = sort == 2};
        if (sort < 3 && (street.to > i || plane->wrap.x > 0)) {
            lam_waypoints_set_link(network, &street, NULL);
        }
        if (i >= SIDE) {
            lam_waypoints_set_link(network, &(lam_waypoint_link){i, i - SIDE}, NULL);
        }
    }
    return network;
}

static void with_no_walls_agents_keep_to_the_streets(void) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        const lam_plane plane = {.wrap.x = seed % 2 ? (float)(SIDE * BLOCK) : 0};
        lam_random random = lam_random_make(seed, 0);
        castle_yard castle = {.yard.world_def.plane = plane};
        walled_yard *yard = &castle.yard;
        yard->motion.navigate =
            (lam_navigate_def){.abilities = &abilities[JUMP], .ability_count = 1};
        yard_prepare(yard, keep);
        yard->navigation.waypoints = lay_streets(&random, &plane);
        yard_populate(yard);
        lam_pathfinder *finder = lam_waypoints_pathfinder(yard->navigation.waypoints, NULL);
        float lengths[16];
        int jumps[LAM_COUNT(lengths)] = {0};
        for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
            lam_path_query query = {.who = {RADIUS, .abilities = {lam_name_of("jump")}}};
            lam_waypoints_find_point(yard->navigation.waypoints, i * 3, &query.from);
            lam_waypoints_find_point(yard->navigation.waypoints,
                                     lam_random_below(&random, SIDE * SIDE), &query.to);
            const lam_path path = lam_pathfinder_find(finder, &query, NULL);
            lengths[i] = path.length;
            for (uint32_t point = 0; point < path.count; point++) {
                jumps[i] += path.points[point].link.id != 0;
            }
            set_out(&castle, query.from, query.to, 0);
        }
        castle_run(&castle, 35);
        for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
            const yard_walker *walker = &yard->walkers[i];
            CHECK(walker->arrivals == 1 && walker->stalls == 0 && walker->refusals == 0);
            CHECK_BETWEEN(walker->walked, 0.92f * lengths[i] - 1, 1.05f * lengths[i]);
            CHECK_INT(castle.acts[i][JUMP], jumps[i]);
        }
        lam_pathfinder_destroy(finder);
        yard_close(yard);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(each_takes_the_cheapest_way_that_it_is_able_to),
        TEST(a_jump_says_where_to_and_goes_one_way),
        TEST(a_key_that_is_found_on_the_way_is_used),
        TEST(whatever_changes_a_link_is_either_left_alone_or_taken_once),
        TEST(a_door_that_shuts_in_its_face_turns_it_back),
        TEST(a_key_that_the_door_takes_still_gets_it_through),
        TEST(with_every_way_shut_it_says_so_and_goes_once_one_opens),
        TEST(at_a_door_that_jams_it_asks_once_says_so_and_can_be_sent_elsewhere),
        TEST(a_crowd_that_shuns_walls_still_takes_links),
        TEST(with_no_walls_agents_keep_to_the_streets),
        TEST(a_world_that_is_restored_at_any_time_goes_on_alike),
    };
    return test_run(cases, LAM_COUNT(cases));
}
