/* The searches on an analysis: ways, hiding places, ambushes and walls. */
#include "lands.h"
#include "support/harness.h"

#include <lamina/base/random.h>

#include <string.h>

enum {
    SEEDS = 45,
    MOST_WALL = 64,
};

/* A near ford and a far one, and a gate that every way must take. */
static const char *const FORDS[] = {
    "..........~~~..........#.........",
    ".......................#.........",
    "..........~~~....................",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    "..........~~~..........#.........",
    ".......................#.........",
    "..........~~~..........#.........",
    NULL,
};

static void a_way_is_shortest_and_its_chokes_lead_from_region_to_region(void) {
    uint32_t crossed = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const int32_t start = land_open_from(&ground, (uint32_t)seed * 977);
        float walks[LAND_MAX_CELLS];
        land_walks(&ground, &start, 1, walks);
        for (int32_t goal = (int32_t)seed; goal < ground.count; goal += 97) {
            const lam_way_query query = {land_center(&ground, start), land_center(&ground, goal)};
            lam_way way;
            if (!CHECK_INT(lam_analyst_way(ground.analyst, &query, &way), !isinf(walks[goal])) ||
                isinf(walks[goal])) {
                continue;
            }
            /* It crosses each choke by straight steps. */
            const float slack = 1.2f * (float)way.choke_count * ground.cells.cell_size.x;
            CHECK_BETWEEN(way.length, 0.999f * walks[goal], 1.001f * walks[goal] + slack);
            uint32_t region = lam_analysis_region_at(ground.analysis, query.from);
            for (uint32_t i = 0; i < way.choke_count; i++, crossed++) {
                const lam_choke *choke = lam_analysis_choke(ground.analysis, way.chokes[i]);
                CHECK(choke->regions[0] == region || choke->regions[1] == region);
                region = lam_choke_beyond(choke, region);
            }
            CHECK_INT(region, lam_analysis_region_at(ground.analysis, query.to));
            CHECK_INT(land_index(&ground, way.points[way.point_count - 1]), goal);
            for (uint32_t i = 1; i < way.point_count; i++) {
                CHECK(!lam_grid_cast(ground.walls, way.points[i - 1], way.points[i], NULL));
            }
        }
        land_close(&ground);
    }
    CHECK(crossed > 200);
}

static float close_one(void *user, uint32_t choke) {
    return choke == *(uint32_t *)user ? INFINITY : 0;
}

static void a_second_way_takes_the_other_ford_and_shares_the_gate(void) {
    land ground = land_drawn(FORDS);
    lam_way_query query = {{2.5f, 1.5f}, {30.5f, 2.5f}};
    lam_way first;
    lam_way second;
    REQUIRE(lam_analyst_way(ground.analyst, &query, &first) && first.choke_count == 2);
    query.unlike = &first;
    REQUIRE(lam_analyst_way(ground.analyst, &query, &second) && second.choke_count == 2);
    CHECK_NEAR(lam_analysis_choke(ground.analysis, first.chokes[0])->center.y, 1.5, 0);
    CHECK_NEAR(lam_analysis_choke(ground.analysis, second.chokes[0])->center.y, 10.5, 0);
    CHECK_INT(second.shared, 1);

    query.detour = second.length - first.length - 1;
    CHECK(lam_analyst_way(ground.analyst, &query, &second) && second.shared == 2);

    query = (lam_way_query){query.from, query.to, .toll = close_one, .user = &first.chokes[0]};
    CHECK(lam_analyst_way(ground.analyst, &query, &second) && second.chokes[0] != first.chokes[0]);
    query.user = &first.chokes[1];
    CHECK(!lam_analyst_way(ground.analyst, &query, &second));
    land_close(&ground);
}

static void a_long_way_comes_in_parts(void) {
    const char *rows[400] = {NULL};
    for (uint32_t i = 0; i + 1 < LAM_COUNT(rows); i++) {
        rows[i] = i % 2 == 0 ? "...." : i % 4 == 1 ? "###." : ".###";
    }
    land ground = land_drawn(rows);
    lam_way_query query = {{0.5f, 0.5f}, {0.5f, 398.5f}};
    lam_way way;
    REQUIRE(lam_analyst_way(ground.analyst, &query, &way));
    CHECK(way.is_cut_short);
    CHECK_NEAR(way.length, 200 * 3 + 398, 0.1);
    for (uint32_t i = 0; i < 4 && way.is_cut_short; i++) {
        query.from = way.points[way.point_count - 1];
        CHECK(lam_analyst_way(ground.analyst, &query, &way));
    }
    CHECK_NEAR(way.points[way.point_count - 1].y, 398.5, 0);
    land_close(&ground);
}

static void a_hiding_place_is_the_nearest_that_no_eye_sees(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const int32_t start = land_open_from(&ground, (uint32_t)seed * 331);
        const lam_vec2 eyes[] = {land_center(&ground, start),
                                 land_center(&ground, land_open_from(&ground, 500))};
        float walks[LAND_MAX_CELLS];
        land_walks(&ground, &start, 1, walks);
        float nearest = INFINITY;
        for (int32_t i = 0; i < ground.count; i++) {
            if (walks[i] < nearest &&
                lam_grid_cast(ground.screens, eyes[0], land_center(&ground, i), NULL) &&
                lam_grid_cast(ground.screens, eyes[1], land_center(&ground, i), NULL)) {
                nearest = walks[i];
            }
        }
        const float reach = 6.1f * ground.cells.cell_size.x;
        lam_vec2 spot = eyes[0];
        CHECK_INT(lam_analyst_hide(ground.analyst, eyes[0], reach, eyes, 2, &spot),
                  nearest <= reach);
        CHECK_NEAR(walks[land_index(&ground, spot)], nearest <= reach ? nearest : 0, 1e-2);
        land_close(&ground);
    }
}

static void ambushes_are_unseen_from_the_whole_line_and_near_it(void) {
    uint32_t found = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const float unit = ground.cells.cell_size.x;
        int32_t line[32] = {land_open_from(&ground, (uint32_t)ground.count / 2)};
        uint32_t length = 1;
        for (lam_cell cell = land_cell(&ground, line[0]);
             cell.column++, length < LAM_COUNT(line) && land_is_open(&ground, cell); length++) {
            line[length] = line[length - 1] + 1;
        }
        const lam_vec2 points[] = {land_center(&ground, line[0]),
                                   land_center(&ground, line[length - 1])};
        const lam_ambush_query query = {points, 2, 8 * unit, 14 * unit, unit, 4 * unit};
        lam_ambush spots[6];
        const uint32_t count =
            lam_analyst_ambushes(ground.analyst, &query, spots, LAM_COUNT(spots));
        float walks[LAND_MAX_CELLS];
        land_walks(&ground, line, length, walks);
        for (const lam_ambush *spot = spots; spot < spots + count; spot++, found++) {
            CHECK_NEAR(spot->distance, walks[land_index(&ground, spot->position)], unit / 100);
            CHECK(spot->distance <= query.reach && spot->strike.y == points[0].y);
            CHECK(lam_analysis_clearance(ground.analysis, spot->position) >= query.room);
            for (uint32_t i = 0; i < length; i++) {
                const lam_vec2 eye = land_center(&ground, line[i]);
                CHECK(lam_vec2_length(lam_vec2_subtract(eye, spot->position)) > query.sight ||
                      lam_grid_cast(ground.screens, eye, spot->position, NULL));
            }
            for (const lam_ambush *better = spots; better < spot; better++) {
                CHECK(better->score >= spot->score - 1e-5f);
                CHECK(lam_vec2_length(lam_vec2_subtract(better->position, spot->position)) >=
                      query.spacing);
            }
        }
        land_close(&ground);
    }
    CHECK(found > 30);
}

/* ---- Walls ---- */

typedef struct plots {
    const land *ground;
    /* `i` is inside, `o` outside, `.` free, `b` barred and `#` solid */
    char roles[LAND_MAX_CELLS];
} plots;

static lam_plot plot_of(void *user, lam_cell cell) {
    const plots *map = user;
    const char role = map->roles[cell.row * map->ground->cells.columns + cell.column];
    return role == '#' ? LAM_PLOT_FILLED : role == 'b' ? LAM_PLOT_BARRED : LAM_PLOT_FREE;
}

/* The end of a shortest leak, whose cells `parents` then leads back along; or -1. */
static int32_t find_leak(const plots *map, int32_t *parents) {
    const land *ground = map->ground;
    int32_t queue[LAND_MAX_CELLS];
    int32_t count = 0;
    for (int32_t i = 0; i < ground->count; i++) {
        parents[i] = map->roles[i] == 'i' ? (queue[count++] = i) : -1;
    }
    static const lam_cell STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (int32_t i = 0; i < 4 * count; i++) {
        const lam_cell from = land_cell(ground, queue[i / 4]);
        const lam_cell to = {from.column + STEPS[i % 4].column, from.row + STEPS[i % 4].row};
        const int32_t next = to.row * ground->cells.columns + to.column;
        if (land_is_open(ground, to) && map->roles[next] != '#' && parents[next] < 0) {
            parents[next] = queue[i / 4];
            queue[count++] = next;
            if (map->roles[next] == 'o') {
                return next;
            }
        }
    }
    return -1;
}

/* Any wall has a cell on any leak, so it is enough to try each of those. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool can_be_walled(plots *map, int32_t cells) {
    int32_t parents[LAND_MAX_CELLS];
    int32_t at = find_leak(map, parents);
    bool is_shut = at < 0;
    for (; !is_shut && cells > 0 && parents[at] != at; at = parents[at]) {
        if (map->roles[at] == '.') {
            map->roles[at] = '#';
            is_shut = can_be_walled(map, cells - 1);
            map->roles[at] = '.';
        }
    }
    return is_shut;
}

static void the_wall_round_an_area_is_tight_and_none_is_smaller(void) {
    uint32_t sizes[3] = {0};
    for (uint64_t seed = 0; seed < 250; seed++) {
        lam_random random = lam_random_make(seed, 1);
        char picture[6][13] = {""};
        const char *rows[LAM_COUNT(picture) + 1] = {NULL};
        for (uint32_t i = 0; i < 6 * 12; i++) {
            picture[i / 12][i % 12] = i != 36 && lam_random_chance(&random, 0.15f) ? '#' : '.';
            rows[i / 12] = picture[i / 12];
        }
        land ground = land_drawn(rows);
        float walks[LAND_MAX_CELLS];
        land_walks(&ground, (int32_t[]){36}, 1, walks);
        plots map = {&ground};
        for (int32_t i = 0; i < ground.count; i++) {
            map.roles[i] =
                (char)(walks[i] <= 2.9f  ? 'i'
                       : walks[i] > 7.9f ? 'o'
                                         : "..........bbbb#"[lam_random_below(&random, 15)]);
        }
        lam_cell cells[5];
        const lam_wall_query query = {5, plot_of, &map, cells, LAM_COUNT(cells)};
        const int32_t count =
            lam_analyst_wall_area(ground.analyst, land_center(&ground, 36), 2.9f, &query);
        CHECK(count == 0 || !can_be_walled(&map, count < 0 ? (int32_t)query.most : count - 1));
        for (int32_t i = 0; i < count; i++) {
            CHECK_INT(map.roles[cells[i].row * 12 + cells[i].column], '.');
            map.roles[cells[i].row * 12 + cells[i].column] = '#';
        }
        CHECK(count < 0 || can_be_walled(&map, 0));
        sizes[count < 0 ? 0 : count < 3 ? 1 : 2]++;
        land_close(&ground);
    }
    CHECK(sizes[0] > 3 && sizes[1] > 20 && sizes[2] > 20);
}

static void the_walls_of_all_its_chokes_shut_a_region_in(void) {
    uint32_t walled = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        land ground = land_seeded(seed);
        const uint32_t index = lam_analysis_region_at(
            ground.analysis, land_center(&ground, land_open_from(&ground, 700)));
        const lam_map_region *region = lam_analysis_region(ground.analysis, index);
        plots map = {&ground};
        memset(map.roles, '.', sizeof map.roles);
        for (uint32_t i = 0; i < lam_analysis_region_count(ground.analysis); i++) {
            map.roles[land_index(&ground, lam_analysis_region(ground.analysis, i)->center)] =
                i == index ? 'i' : 'o';
        }
        for (uint32_t i = 0; i < region->choke_count; i++, walled++) {
            lam_cell cells[MOST_WALL];
            const lam_wall_query query = {.cells = cells, .most = MOST_WALL};
            const int32_t count =
                lam_analyst_wall_choke(ground.analyst, region->chokes[i], index, &query);
            const float width = lam_analysis_choke(ground.analysis, region->chokes[i])->width;
            CHECK_BETWEEN(count, 1, width / ground.cells.cell_size.x + 1);
            for (int32_t k = 0; k < count; k++) {
                map.roles[cells[k].row * ground.cells.columns + cells[k].column] = '#';
            }
        }
        CHECK(can_be_walled(&map, 0));
        land_close(&ground);
    }
    CHECK(walled > 30);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_way_is_shortest_and_its_chokes_lead_from_region_to_region),
        TEST(a_second_way_takes_the_other_ford_and_shares_the_gate),
        TEST(a_long_way_comes_in_parts),
        TEST(a_hiding_place_is_the_nearest_that_no_eye_sees),
        TEST(ambushes_are_unseen_from_the_whole_line_and_near_it),
        TEST(the_wall_round_an_area_is_tight_and_none_is_smaller),
        TEST(the_walls_of_all_its_chokes_shut_a_region_in),
    };
    return test_run(cases, LAM_COUNT(cases));
}
