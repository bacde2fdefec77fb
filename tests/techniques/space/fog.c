/* Fog of war, against rays cast to every cell. */
#include <lamina/techniques/space/fog.h>

#include "scatter.h"
#include "support/harness.h"
#include "support/heap.h"

enum {
    TEAMS = 3,
    MOST_CELLS = 140 * 24,
};

static const lam_archive_format format = {"TEST", 1, "test"};

/* A map, and room for the walls round one viewer, so that rays need cross no seam. */
typedef struct land {
    lam_grid *grid, *unrolled;
    lam_cells cells;
} land;

static int32_t wrapped(int32_t index, int32_t count, bool wraps) {
    return wraps ? (index % count + count) % count : index;
}

static lam_cell on_map(const lam_cells *cells, int32_t column, int32_t row) {
    return (lam_cell){wrapped(column, cells->columns, cells->wrap_x),
                      wrapped(row, cells->rows, cells->wrap_y)};
}

static land make_land(lam_random *random, uint32_t variant) {
    const int32_t widths[] = {140, 64, 17};
    const lam_grid_def def = {widths[variant % 3], 24,         {-8, 4}, {2}, false,
                              variant & 1,         variant & 2};
    land made = {lam_grid_create(&def, NULL),
                 lam_grid_create(&(lam_grid_def){2 * LAM_FOG_MAX_RANGE_CELLS + 3,
                                                 2 * LAM_FOG_MAX_RANGE_CELLS + 3},
                                 NULL)};
    REQUIRE(made.grid && made.unrolled);
    made.cells = *lam_grid_cells(made.grid);
    for (int32_t i = 0; variant >= 4 && i < def.columns / 2; i++) {
        const lam_vec2 corner = random_point(random, 60);
        const lam_vec2 least = {-8 + fabsf(corner.x) * (float)def.columns / 30, corner.y};
        lam_grid_fill_rectangle(made.grid, least,
                                lam_vec2_make(least.x + (float)(i % 5), least.y + (float)(i % 7)),
                                true);
    }
    return made;
}

enum {
    EYE = LAM_FOG_MAX_RANGE_CELLS + 1
};

static bool is_open_and_seen(const land *place, int32_t x, int32_t y, float range) {
    const lam_vec2 eye = {EYE + 0.5f, EYE + 0.5f};
    return (float)(x * x + y * y) <= range * range &&
           !lam_grid_cast(place->unrolled, eye, lam_vec2_make(eye.x + (float)x, eye.y + (float)y),
                          NULL);
}

static void look_slowly(const land *place, const lam_viewer *viewer, float longest, bool *seen) {
    const lam_cells *cells = &place->cells;
    const lam_cell home = lam_cells_at(cells, viewer->position);
    const float range = lam_min(viewer->range, longest) / 2;
    const int32_t reach = lam_cells_contain(cells, home) ? (int32_t)range : -1;
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const lam_cell cell = on_map(cells, home.column + x, home.row + y);
            lam_grid_set(place->unrolled, (lam_cell){EYE + x, EYE + y},
                         (x != 0 || y != 0) && (lam_grid_is_solid(place->grid, cell) ||
                                                !lam_cells_contain(cells, cell)));
        }
    }
    for (int32_t y = -reach; y <= reach; y++) {
        for (int32_t x = -reach; x <= reach; x++) {
            const lam_cell cell = on_map(cells, home.column + x, home.row + y);
            if (!lam_cells_contain(cells, cell) || (float)(x * x + y * y) > range * range) {
                continue;
            }
            seen[cell.row * cells->columns + cell.column] |=
                is_open_and_seen(place, x, y, range) ||
                (lam_grid_is_solid(place->grid, cell) &&
                 (is_open_and_seen(place, x - 1, y, range) ||
                  is_open_and_seen(place, x + 1, y, range) ||
                  is_open_and_seen(place, x, y - 1, range) ||
                  is_open_and_seen(place, x, y + 1, range)));
        }
    }
}

static void check_team(const lam_fog *fog, uint32_t team, const bool *seen, float *ages) {
    const lam_cells *cells = lam_fog_cells(fog);
    uint32_t wrong = 0, counts[3] = {0};
    for (int32_t i = 0; i < cells->columns * cells->rows; i++) {
        const lam_cell cell = {i % cells->columns, i / cells->columns};
        ages[i] = seen[i] ? 0 : ages[i] + 3;
        const lam_fog_state state = seen[i]          ? LAM_FOG_VISIBLE
                                    : isinf(ages[i]) ? LAM_FOG_UNEXPLORED
                                                     : LAM_FOG_UNSEEN;
        counts[state]++;
        wrong += lam_fog_states(fog, team)[i] != state || lam_fog_age(fog, team, cell) != ages[i] ||
                 lam_fog_at(fog, team, lam_cells_center(cells, cell)) != state;
    }
    CHECK_INT(wrong, 0);
    for (uint32_t state = 0; state < LAM_COUNT(counts); state++) {
        CHECK_INT(lam_fog_count(fog, team, (lam_fog_state)state), counts[state]);
    }
}

static void each_team_sees_what_rays_reach_and_remembers_when(void) {
    static float ages[TEAMS][MOST_CELLS];
    for (uint32_t variant = 0; variant < 16; variant++) {
        lam_random random = lam_random_make(7, variant);
        const land place = make_land(&random, variant);
        const lam_cells *cells = &place.cells;
        const float longest = variant % 5 == 0 ? 62 : 19;
        lam_fog *fog = lam_fog_create(&(lam_fog_def){cells->columns, cells->rows, cells->origin, 2,
                                                     cells->wrap_x, cells->wrap_y, TEAMS, longest,
                                                     variant >= 4 ? place.grid : NULL},
                                      NULL);
        REQUIRE(fog != NULL);
        for (uint32_t i = 0; i < TEAMS * MOST_CELLS; i++) {
            ages[i / MOST_CELLS][i % MOST_CELLS] = INFINITY;
        }
        lam_viewer viewers[9];
        for (uint32_t tick = 0; tick < 6; tick++) {
            bool seen[TEAMS][MOST_CELLS] = {0};
            for (uint32_t i = 0; i < LAM_COUNT(viewers); i++) {
                if (tick == 0 || i % 3 == tick % 3) {
                    viewers[i].position.x =
                        lam_random_range(&random, -10, 2 * (float)cells->columns);
                    viewers[i].position.y = lam_random_range(&random, 2, 54);
                    viewers[i].range = lam_max(lam_random_range(&random, -4, longest + 4), 0);
                    viewers[i].team = lam_random_below(&random, TEAMS);
                }
            }
            if (variant >= 4 && tick % 2 == 1) {
                const lam_cell beside = lam_cells_at(cells, viewers[2].position);
                lam_grid_set(place.grid, (lam_cell){beside.column + 1, beside.row}, tick != 3);
            }
            for (uint32_t i = 0; i < LAM_COUNT(viewers); i++) {
                look_slowly(&place, &viewers[i], longest, seen[viewers[i].team]);
            }
            lam_fog_look(fog, viewers, LAM_COUNT(viewers), 3 * tick);
            for (uint32_t team = 0; team < TEAMS; team++) {
                check_team(fog, team, seen[team], ages[team]);
            }
        }
        lam_fog_destroy(fog);
        lam_grid_destroy(place.grid);
        lam_grid_destroy(place.unrolled);
    }
}

static uint64_t hash_of(lam_fog *fog) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_fog_transfer(fog, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return archive.hash;
}

static lam_status copy(lam_fog *from, lam_fog *to) {
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_fog_transfer(from, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    lam_fog_transfer(to, &archive);
    const lam_status status = lam_archive_end(&archive);
    lam_writer_release(&writer);
    return status;
}

static void a_loaded_fog_carries_on_as_the_saved_one_does(void) {
    lam_fog *fogs[] = {lam_fog_create(&(lam_fog_def){70, 20, .team_count = 2}, NULL),
                       lam_fog_create(&(lam_fog_def){70, 20, .team_count = 2}, NULL),
                       lam_fog_create(&(lam_fog_def){70, 20, .team_count = 3}, NULL)};
    lam_fog_look(fogs[0], &(lam_viewer){{60, 9}, 6, 1}, 1, 10);
    lam_fog_look(fogs[0], &(lam_viewer){{64, 9}, 6, 1}, 1, 11);
    lam_fog_look(fogs[1], &(lam_viewer){{4, 9}, 6, 0}, 1, 50);
    CHECK(hash_of(fogs[0]) != hash_of(fogs[1]));
    CHECK_INT(copy(fogs[0], fogs[2]), LAM_BAD_DATA);
    CHECK_INT(copy(fogs[0], fogs[1]), LAM_OK);
    lam_fog_look(fogs[0], NULL, 0, 15);
    lam_fog_look(fogs[1], NULL, 0, 15);
    CHECK(hash_of(fogs[0]) == hash_of(fogs[1]));
    CHECK_NEAR(lam_fog_age(fogs[1], 1, (lam_cell){55, 9}), 5, 0);
    CHECK_NEAR(lam_fog_age(fogs[1], 1, (lam_cell){65, 9}), 4, 0);
    lam_fog_forget(fogs[1], 1);
    CHECK_INT(lam_fog_count(fogs[1], 1, LAM_FOG_UNEXPLORED), 70 * 20);
    for (uint32_t i = 0; i < LAM_COUNT(fogs); i++) {
        lam_fog_destroy(fogs[i]);
    }
}

static void bad_definitions_are_refused_and_bad_viewers_see_nothing(void) {
    lam_error error;
    CHECK(!lam_fog_create(NULL, &error));
    CHECK(!lam_fog_create(&(lam_fog_def){0}, &error));
    CHECK(!lam_fog_create(&(lam_fog_def){8, 8, .team_count = 1000}, &error));
    CHECK(!lam_fog_create(&(lam_fog_def){8, 8, .longest_range = 32}, &error));
    CHECK_CONTAINS(error.message, "use larger cells");
    lam_fog *fog = lam_fog_create(&(lam_fog_def){8, 8}, &error);
    const lam_viewer viewers[] = {{{NAN, 1}, 3}, {{1, 1}, NAN}, {{1, 1}, -1}, {{1, 1}, 3, 1}};
    lam_fog_look(fog, viewers, LAM_COUNT(viewers), 0);
    CHECK_INT(lam_fog_count(fog, 0, LAM_FOG_UNEXPLORED), 64);
    CHECK(!lam_fog_states(fog, 1));
    lam_fog_look(fog, &(lam_viewer){{1, 1}, INFINITY}, 1, UINT32_MAX);
    CHECK_INT(lam_fog_count(fog, 0, LAM_FOG_VISIBLE), 64);
    lam_fog_destroy(fog);
}

static void only_creation_allocates_and_it_may_fail_anywhere(void) {
    lam_grid *walls = lam_grid_create(&(lam_grid_def){100, 100}, NULL);
    lam_fog *fog = NULL;
    for (uint64_t fail_at = 1; !fog; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        fog = lam_fog_create(
            &(lam_fog_def){.walls = walls, .allocator = test_heap_allocator(&heap)}, NULL);
        const uint64_t requests = heap.requests;
        if (fog) {
            lam_fog_look(fog, &(lam_viewer){{50, 50}, 9}, 1, 0);
        }
        CHECK_INT(heap.requests, requests);
        lam_fog_destroy(fog);
        CHECK_INT(heap.bytes, 0);
    }
    lam_grid_destroy(walls);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_team_sees_what_rays_reach_and_remembers_when),
        TEST(a_loaded_fog_carries_on_as_the_saved_one_does),
        TEST(bad_definitions_are_refused_and_bad_viewers_see_nothing),
        TEST(only_creation_allocates_and_it_may_fail_anywhere),
    };
    return test_run(cases, LAM_COUNT(cases));
}
