/* The jump graph and its pilot, against the step function itself. LAMINA_ROUNDS=50 tries so many
 * times the levels. */
#include "cave.h"
#include "replay.h"
#include "support/damage.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/navigate/jump_pilot.h>

#include <stdlib.h>

static const cave_breed *const breeds[] = {&cave_knight, &cave_frog, &cave_mole};

static const lam_archive_format format = {"JUMP", 1, "jump graph"};

static uint32_t rounds(uint32_t usual) {
    const char *text = getenv("LAMINA_ROUNDS");
    return usual * (text ? (uint32_t)strtoul(text, NULL, 10) : 1);
}

/* ---- Links ---- */

static void every_link_replays_and_lands_where_and_when_it_says(void) {
    for (uint32_t i = 0; i < LAM_COUNT(breeds); i++) {
        uint32_t kinds[3] = {0};
        for (uint32_t seed = 0; seed < rounds(3); seed++) {
            lam_random random = lam_random_make(seed, 1);
            const cave level = cave_random(&random);
            const lam_jumps_def def = cave_def(breeds[i], &level);
            lam_jumps *jumps = replay_build(&def);
            replay_links(jumps, &def, kinds);
            lam_jumps_destroy(jumps);
        }
        CHECK(kinds[LAM_JUMP_WALK] > 50 && kinds[LAM_JUMP_DROP] > 10);
        CHECK_INT(kinds[LAM_JUMP_LEAP] > 0, breeds[i]->jump > 0);
    }
}

/* Runs right, and tries every tick for a full jump; a second comes at the top of the first. */
static bool can_cross_by_force(const cave_breed *breed, const cave *level, float beyond) {
    for (uint32_t takeoff = 0; takeoff < 130; takeoff++) {
        cave_body body = cave_stand(breed, level, 1, CAVE_FLOOR - 1);
        for (uint32_t tick = 0; tick < takeoff + 90; tick++) {
            const bool lets_go = body.held && body.speed.y + 2 * breed->gravity >= 0 && !body.spent;
            cave_step(breed, level, &body,
                      CAVE_RIGHT | (tick >= takeoff && !lets_go ? CAVE_JUMP : 0));
            if (body.grounded && body.at.x + breed->half.x > beyond) {
                return true;
            }
        }
    }
    return false;
}

static void it_crosses_just_the_gaps_and_walls_that_trying_every_takeoff_does(void) {
    for (uint32_t i = 0; i < 2 * LAM_COUNT(breeds); i++) {
        const cave_breed *breed = breeds[i / 2];
        const bool wall = i % 2;
        uint32_t crossed = 0;
        for (int32_t size = 1; size <= 9; size++) {
            cave level = cave_flat();
            cave_draw(&level, wall ? '#' : 0, 12, CAVE_FLOOR - (wall ? size : 0), wall ? 3 : size,
                      size);
            const lam_jumps_def def = cave_def(breed, &level);
            lam_jumps *jumps = replay_build(&def);
            lam_jump_search *search = lam_jump_search_create(jumps, NULL);
            REQUIRE(lam_jump_search_from(search, cave_cell(breed, 1, CAVE_FLOOR - 1), 0, NULL) ==
                    LAM_OK);
            const bool found =
                lam_jump_search_cost(search, cave_cell(breed, 30, CAVE_FLOOR - 1)) < INFINITY;
            CHECK_INT(found, can_cross_by_force(breed, &level, wall ? 12.1f : 12 + (float)size));
            crossed += found;
            lam_jump_search_destroy(search);
            lam_jumps_destroy(jumps);
        }
        CHECK_BETWEEN(crossed, breed->jump > 0 ? 3 : 0, 8);
    }
}

static void which_way_is_up_and_the_size_of_a_cell_change_no_route(void) {
    lam_random random = lam_random_make(3, 1);
    const cave level = cave_random(&random);
    uint32_t links[LAM_UP_IS_PLUS_X + 1];
    for (lam_jump_up up = LAM_UP_IS_MINUS_Y; up <= LAM_UP_IS_PLUS_X; up++) {
        cave_breed breed = cave_knight;
        breed.up = up;
        breed.cell = (float)(1U << up);
        const lam_jumps_def def = cave_def(&breed, &level);
        lam_jumps *jumps = replay_build(&def);
        replay_links(jumps, &def, (uint32_t[3]){0});
        links[up] = lam_jumps_tally(jumps).links;
        CHECK_NEAR(links[up], links[0], links[0] / 50.0); /* a marginal one may round either way */
        const lam_jump_measures measures = lam_jumps_measures(jumps);
        CHECK_NEAR(measures.speed / breed.cell, breed.speed, 1e-3);
        CHECK_NEAR(measures.height / breed.cell, breed.jump * breed.jump / (2 * breed.gravity),
                   breed.jump);
        lam_jumps_destroy(jumps);
    }
}

/* ---- Mending ---- */

static void change_at_random(cave *level, const cave_breed *breed, lam_jumps *jumps,
                             lam_random *random) {
    static const char tiles[] = {0, 0, 0, '#', '#', '=', '^'};
    const int32_t column = (int32_t)lam_random_below(random, CAVE_COLUMNS);
    int32_t row = (int32_t)lam_random_below(random, CAVE_ROWS);
    const char tile = tiles[lam_random_below(random, LAM_COUNT(tiles))];
    while (row < CAVE_FLOOR && level->tiles[row][column] == tile) {
        row++;
    }
    level->tiles[row][column] = tile;
    lam_jumps_change(jumps, cave_cell(breed, column, row), cave_cell(breed, column, row));
}

static void a_graph_that_is_mended_in_any_order_is_as_a_new_one(void) {
    for (uint32_t seed = 0; seed < rounds(6); seed++) {
        const cave_breed *breed = breeds[seed % LAM_COUNT(breeds)];
        lam_random random = lam_random_make(seed, 2);
        cave level = cave_random(&random);
        const lam_jumps_def def = cave_def(breed, &level);
        lam_jumps *jumps = replay_build(&def);
        for (uint32_t round = 0; round < 4; round++) {
            for (uint32_t edits = 1 + 2 * (round % 2); edits > 0; edits--) {
                change_at_random(&level, breed, jumps, &random);
                const int32_t near = (int32_t)lam_random_below(&random, CAVE_COLUMNS);
                const lam_jump_work work = {500, cave_cell(breed, near, 0), round * 3};
                REQUIRE(lam_jumps_mend(jumps, &work, NULL) == LAM_OK);
            }
            REQUIRE(lam_jumps_mend(jumps, NULL, NULL) == LAM_OK);
            CHECK(replay_is_as_new(jumps, &def));
        }
        lam_jumps_destroy(jumps);
    }
}

static void mending_one_tile_is_cheaper_than_building_and_any_budget_gets_there(void) {
    lam_random random = lam_random_make(1, 3);
    cave level = cave_random(&random);
    const lam_jumps_def def = cave_def(&cave_knight, &level);
    lam_jumps *jumps = lam_jumps_create(&def, NULL);
    uint32_t calls = 0;
    for (; calls < 1000 && !lam_jumps_tally(jumps).mended; calls++) {
        REQUIRE(lam_jumps_mend(jumps, &(lam_jump_work){1}, NULL) == LAM_OK);
    }
    CHECK_BETWEEN(calls, 10, lam_jumps_tally(jumps).places);
    CHECK(replay_is_as_new(jumps, &def));
    const uint64_t building = lam_jumps_tally(jumps).steps;
    level.tiles[5][1] = '#';
    lam_jumps_change(jumps, (lam_jump_cell){1, 5}, (lam_jump_cell){1, 5});
    CHECK(!lam_jumps_tally(jumps).mended);
    REQUIRE(lam_jumps_mend(jumps, NULL, NULL) == LAM_OK);
    CHECK_BETWEEN(lam_jumps_tally(jumps).steps - building, 1, (double)building / 2);
    lam_jumps_destroy(jumps);
}

/* ---- Searching ---- */

static void relax_toward(const lam_jumps *jumps, float costs[CAVE_ROWS][CAVE_COLUMNS]) {
    for (bool changed = true; changed;) {
        changed = false;
        lam_jump_place place;
        for (uint32_t cursor = 0; lam_jumps_next_place(jumps, &cursor, &place);) {
            float *own = &costs[place.cell.row][place.cell.column];
            lam_jump_link link;
            for (uint32_t next = 0; lam_jumps_next_link(jumps, place.cell, &next, &link);) {
                const float by = link.cost + costs[link.to.row][link.to.column];
                changed = changed || by < *own;
                *own = lam_min(*own, by);
            }
        }
    }
}

static lam_jump_place random_place(const lam_jumps *jumps, lam_random *random) {
    lam_jump_place place;
    uint32_t cursor = 0;
    for (uint32_t i = lam_random_below(random, lam_jumps_tally(jumps).places) + 1; i > 0; i--) {
        REQUIRE(lam_jumps_next_place(jumps, &cursor, &place));
    }
    return place;
}

static void searches_agree_with_relaxing_every_link(void) {
    for (uint32_t seed = 0; seed < rounds(3); seed++) {
        lam_random random = lam_random_make(seed, 4);
        const cave level = cave_random(&random);
        const lam_jumps_def def = cave_def(&cave_knight, &level);
        lam_jumps *jumps = replay_build(&def);
        lam_jump_search *toward = lam_jump_search_create(jumps, NULL);
        lam_jump_search *from = lam_jump_search_create(jumps, NULL);
        const lam_jump_goal goals[] = {{random_place(jumps, &random).cell, 40},
                                       {random_place(jumps, &random).cell}};
        float costs[CAVE_ROWS][CAVE_COLUMNS];
        for (uint32_t i = 0; i < CAVE_ROWS * CAVE_COLUMNS; i++) {
            costs[i / CAVE_COLUMNS][i % CAVE_COLUMNS] = INFINITY;
        }
        for (uint32_t i = 0; i < LAM_COUNT(goals); i++) {
            costs[goals[i].cell.row][goals[i].cell.column] = goals[i].cost;
        }
        relax_toward(jumps, costs);
        REQUIRE(lam_jump_search_toward(toward, goals, LAM_COUNT(goals), 0, NULL) == LAM_OK);
        const float none = 1e4f;
        lam_jump_place place;
        for (uint32_t cursor = 0; lam_jumps_next_place(jumps, &cursor, &place);) {
            const float wanted = lam_min(costs[place.cell.row][place.cell.column], none);
            CHECK_NEAR(lam_min(lam_jump_search_cost(toward, place.cell), none), wanted, 0.01);
            REQUIRE(lam_jump_search_from(from, place.cell, 0, NULL) == LAM_OK);
            const float forward = lam_min(lam_jump_search_cost(from, goals[0].cell) + goals[0].cost,
                                          lam_jump_search_cost(from, goals[1].cell));
            CHECK_NEAR(lam_min(forward, none), wanted, 0.01);
            lam_jump_link link;
            if (lam_jump_search_next(toward, place.cell, &link)) {
                CHECK_NEAR(link.cost + costs[link.to.row][link.to.column], wanted, 0.01);
            } else {
                CHECK(wanted == 0 || wanted == goals[0].cost || wanted == none);
            }
        }
        lam_jump_search_destroy(from);
        lam_jump_search_destroy(toward);
        lam_jumps_destroy(jumps);
    }
}

/* ---- The pilot ---- */

static lam_jump_standing fly(const lam_jumps_def *def, lam_jump_search *search, cave_body *body,
                             const lam_jump_wish *wish) {
    lam_jump_pilot pilot = {0};
    lam_jump_move move = {0};
    for (uint32_t tick = 0; tick < 3000 && move.standing == LAM_JUMP_GOING; tick++) {
        move = lam_jump_pilot_steer(&pilot, search, wish, body, NULL);
        cave_step(def->jumper.user, def->map, body, move.buttons);
    }
    return move.standing;
}

static void a_pilot_gets_wherever_the_graph_leads_and_says_so_where_it_does_not(void) {
    uint32_t trips[2] = {0}, balks = 0;
    for (uint32_t seed = 0; seed < rounds(9); seed++) {
        const cave_breed *breed = breeds[seed % LAM_COUNT(breeds)];
        lam_random random = lam_random_make(seed, 5);
        const cave level = cave_random(&random);
        const lam_jumps_def def = cave_def(breed, &level);
        lam_jumps *jumps = replay_build(&def);
        lam_jump_search *search = lam_jump_search_create(jumps, NULL);
        for (uint32_t trip = 0; trip < 8; trip++) {
            const lam_jump_place start = random_place(jumps, &random);
            const lam_jump_place goal = random_place(jumps, &random);
            REQUIRE(lam_jump_search_from(search, start.cell, 0, NULL) == LAM_OK);
            const bool open = lam_jump_search_cost(search, goal.cell) < INFINITY;
            cave_body body = {0};
            REQUIRE(def.jumper.stand(breed, &level, start.cell, &body));
            const lam_jump_wish wish = {LAM_JUMP_ARRIVE, goal.position,
                                        .distance = 0.3f * breed->cell};
            const lam_jump_standing standing = fly(&def, search, &body, &wish);
            const float off =
                lam_vec2_length(lam_vec2_subtract(cave_position(breed, &body), goal.position));
            /* With its fixed stride, the frog cannot always find the spot for a marginal jump. */
            const bool balked = open && breed == &cave_frog && standing == LAM_JUMP_UNREACHABLE;
            CHECK(body.grounded && !body.dead);
            CHECK_INT(standing, open && !balked ? LAM_JUMP_THERE : LAM_JUMP_UNREACHABLE);
            CHECK(standing != LAM_JUMP_THERE || off <= 0.6f * breed->cell);
            balks += balked;
            trips[open]++;
        }
        lam_jump_search_destroy(search);
        lam_jumps_destroy(jumps);
    }
    CHECK_BETWEEN(balks, 0, trips[1] / 50.0);
    CHECK(trips[0] > 10 && trips[1] > 10);
}

static void a_pilot_stops_short_of_the_spikes_that_end_a_floor(void) {
    cave level = cave_flat();
    cave_draw(&level, '^', 12, CAVE_FLOOR - 1, 20, 1);
    for (uint32_t i = 0; i < 4 * LAM_COUNT(breeds); i++) {
        const cave_breed *breed = breeds[i % LAM_COUNT(breeds)];
        const lam_jumps_def def = cave_def(breed, &level);
        lam_jumps *jumps = replay_build(&def);
        lam_jump_search *search = lam_jump_search_create(jumps, NULL);
        cave_body body = cave_stand(breed, &level, (int32_t)i / 2, CAVE_FLOOR - 1);
        const lam_vec2 bait = cave_position(breed, &(cave_body){{13, body.at.y}});
        CHECK_INT(fly(&def, search, &body, &(lam_jump_wish){LAM_JUMP_CHARGE, bait}),
                  LAM_JUMP_UNREACHABLE);
        CHECK(!body.dead && body.at.x > 11);
        lam_jump_search_destroy(search);
        lam_jumps_destroy(jumps);
    }
}

static void a_pilot_that_is_thrown_over_a_pit_steers_for_a_bank(void) {
    cave level = cave_flat();
    cave_draw(&level, 0, 12, CAVE_FLOOR, 4, 1);
    const lam_jumps_def def = cave_def(&cave_knight, &level);
    lam_jumps *jumps = replay_build(&def);
    lam_jump_search *search = lam_jump_search_create(jumps, NULL);
    for (uint32_t i = 0; i < 8; i++) {
        cave_body body = {{12.4f + 0.45f * (float)i, 2}};
        CHECK_INT(fly(&def, search, &body, &(lam_jump_wish){LAM_JUMP_STAY}), LAM_JUMP_THERE);
        CHECK(body.grounded);
    }
    lam_error error = {0};
    const cave_body body = cave_stand(&cave_knight, &level, 1, CAVE_FLOOR - 1);
    const lam_jump_wish wish = {LAM_JUMP_ARRIVE, {NAN, 0}};
    CHECK_INT(lam_jump_pilot_steer(&(lam_jump_pilot){0}, search, &wish, &body, &error).buttons, 0);
    CHECK_CONTAINS(error.message, "finite `position`");
    lam_jump_search_destroy(search);
    lam_jumps_destroy(jumps);
}

/* ---- Saves and faults ---- */

static lam_writer save_of(lam_jumps *jumps) {
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    lam_jumps_transfer(jumps, &archive);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    return save;
}

static lam_status load(lam_jumps *jumps, const lam_writer *save) {
    lam_archive archive;
    if (lam_archive_begin_load(&archive, &format, save->bytes, save->size, NULL) == LAM_OK) {
        lam_jumps_transfer(jumps, &archive);
    }
    return lam_archive_end(&archive);
}

static uint64_t hash_of(lam_jumps *jumps) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_jumps_transfer(jumps, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static void a_graph_restored_in_the_middle_of_mending_carries_on_the_same(void) {
    lam_random random = lam_random_make(2, 6);
    cave level = cave_random(&random);
    const lam_jumps_def def = cave_def(&cave_frog, &level);
    lam_jumps *jumps = lam_jumps_create(&def, NULL);
    lam_jumps *copy = lam_jumps_create(&def, NULL);
    for (uint32_t round = 0; round < 12; round++) {
        change_at_random(&level, &cave_frog, jumps, &random);
        CHECK(round == 0 || hash_of(copy) != hash_of(jumps));
        lam_writer save = save_of(jumps);
        CHECK_INT(load(copy, &save), LAM_OK);
        lam_writer_release(&save);
        const lam_jump_work work = {6000, {(int32_t)round * 2, 0}};
        lam_jumps_mend(jumps, &work, NULL);
        lam_jumps_mend(copy, &work, NULL);
        CHECK(hash_of(copy) == hash_of(jumps));
    }
    lam_jumps_mend(copy, NULL, NULL);
    CHECK(replay_is_as_new(copy, &def));
    lam_jumps_destroy(copy);
    lam_jumps_destroy(jumps);
}

static void a_damaged_save_is_refused_or_harmless(void) {
    lam_random random = lam_random_make(4, 7);
    cave level = cave_flat();
    cave_draw(&level, '=', 6, 8, 3, 1);
    const lam_jumps_def def = cave_def(&cave_knight, &level);
    lam_jumps *jumps = replay_build(&def);
    lam_jump_search *search = lam_jump_search_create(jumps, NULL);
    lam_writer save = save_of(jumps);
    uint32_t refused = 0;
    for (uint32_t round = 0; round < rounds(60); round++) {
        lam_writer damaged = damaged_copy(&save, &random);
        if (load(jumps, &damaged) == LAM_OK) {
            lam_jump_pilot pilot = {0};
            cave_body body = cave_stand(&cave_knight, &level, 4, CAVE_FLOOR - 1);
            for (uint32_t tick = 0; tick < 40; tick++) {
                const lam_jump_wish wish = {LAM_JUMP_ARRIVE, {7.5f, 7.3f}};
                cave_step(&cave_knight, &level, &body,
                          lam_jump_pilot_steer(&pilot, search, &wish, &body, NULL).buttons);
            }
            lam_jumps_change(jumps, (lam_jump_cell){7, 8}, (lam_jump_cell){7, 8});
            CHECK_INT(lam_jumps_mend(jumps, NULL, NULL), LAM_OK);
        } else {
            refused++;
        }
        lam_writer_release(&damaged);
    }
    CHECK(refused > 0);
    lam_writer_release(&save);
    lam_jump_search_destroy(search);
    lam_jumps_destroy(jumps);
}

static void any_allocation_may_fail_and_the_work_be_done_again(void) {
    cave level = cave_flat();
    cave_draw(&level, '=', 6, 8, 3, 1);
    for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_jumps_def def = cave_def(&cave_knight, &level);
        def.allocator = test_heap_allocator(&heap);
        lam_error error = {0};
        lam_jumps *jumps = lam_jumps_create(&def, &error);
        lam_jump_search *search = jumps ? lam_jump_search_create(jumps, &error) : NULL;
        for (uint32_t again = 0; search && again < 2; again++) {
            if (lam_jumps_mend(jumps, NULL, &error) == LAM_OK) {
                lam_jump_search_from(search, (lam_jump_cell){0, CAVE_FLOOR - 1}, 0, &error);
            }
        }
        refused = heap.refused;
        CHECK_INT(error.status, refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK(!search || (replay_is_as_new(jumps, &def) &&
                          lam_jump_search_cost(search, (lam_jump_cell){7, 7}) < INFINITY));
        lam_jump_search_destroy(search);
        lam_jumps_destroy(jumps);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_bad_definition_is_refused_with_its_reason_and_changes_nothing(void) {
    static const char *const reasons[] = {"`step`, `pose` and `stand`",
                                          "`state_size`",
                                          "`left` and `right`",
                                          "0 by 12 cells",
                                          "`flat_cell`",
                                          "the button `right`",
                                          "the button `jump`",
                                          "check `origin`",
                                          "`air_jumps`"};
    const cave level = cave_flat();
    const lam_jumps_def good = cave_def(&cave_knight, &level);
    lam_jumps_def bad[LAM_COUNT(reasons)] = {good, good, good, good, good, good, good, good, good};
    bad[0].jumper.stand = NULL;
    bad[1].jumper.state_size = LAM_JUMP_MAX_STATE + 1;
    bad[2].jumper.left = CAVE_RIGHT;
    bad[3].width = 0;
    bad[4].flat_cell.row = 2;
    bad[5].jumper.left = CAVE_RIGHT;
    bad[5].jumper.right = CAVE_LEFT;
    bad[6].jumper.jump = CAVE_DROP;
    bad[7].origin.x = 10;
    bad[8].jumper.air_jumps = 2;
    lam_jumps *jumps = replay_build(&good);
    const uint64_t hash = hash_of(jumps);
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        lam_error error = {0};
        CHECK_INT(lam_jumps_reset(jumps, &bad[i], &error), LAM_INVALID);
        CHECK_CONTAINS(error.message, reasons[i]);
        CHECK(hash_of(jumps) == hash && !lam_jumps_create(&bad[i], NULL));
    }
    lam_jumps_destroy(jumps);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_link_replays_and_lands_where_and_when_it_says),
        TEST(it_crosses_just_the_gaps_and_walls_that_trying_every_takeoff_does),
        TEST(which_way_is_up_and_the_size_of_a_cell_change_no_route),
        TEST(a_graph_that_is_mended_in_any_order_is_as_a_new_one),
        TEST(mending_one_tile_is_cheaper_than_building_and_any_budget_gets_there),
        TEST(searches_agree_with_relaxing_every_link),
        TEST(a_pilot_gets_wherever_the_graph_leads_and_says_so_where_it_does_not),
        TEST(a_pilot_stops_short_of_the_spikes_that_end_a_floor),
        TEST(a_pilot_that_is_thrown_over_a_pit_steers_for_a_bank),
        TEST(a_graph_restored_in_the_middle_of_mending_carries_on_the_same),
        TEST(a_damaged_save_is_refused_or_harmless),
        TEST(any_allocation_may_fail_and_the_work_be_done_again),
        TEST(a_bad_definition_is_refused_with_its_reason_and_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
