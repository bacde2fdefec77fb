/* Queued requests: their order, the budget, edits of the map, saves and memory. */
#include "maze.h"
#include "support/heap.h"

#include <lamina/techniques/navigate/queue.h>

enum {
    TRAVELLERS = 12
};

static const lam_archive_format format = {"TEST", 1, "test"};

typedef struct depot {
    lam_random random;
    lam_terrain *terrain;
    lam_pathfinder *finder;
    lam_path_queue *queue;
    lam_vec2 ends[2 * TRAVELLERS]; /* each traveller's start and goal */
} depot;

static depot depot_open(uint32_t seed, lam_allocator allocator) {
    depot made = {lam_random_make(seed, 0)};
    made.terrain = maze_create(&made.random, seed % 2 == 1, allocator);
    made.finder = made.terrain ? lam_terrain_pathfinder(made.terrain, NULL, NULL) : NULL;
    made.queue =
        lam_path_queue_create(&(lam_path_queue_def){made.finder, .allocator = allocator}, NULL);
    return made;
}

static void depot_close(const depot *at) {
    lam_path_queue_destroy(at->queue);
    lam_pathfinder_destroy(at->finder);
    lam_terrain_destroy(at->terrain);
}

static lam_status ask(depot *at, uint32_t traveller, int32_t priority) {
    lam_vec2 *ends = &at->ends[2 * (size_t)traveller];
    ends[0] = maze_place(at->terrain, &at->random);
    ends[1] = maze_place(at->terrain, &at->random);
    return lam_path_queue_request(at->queue, traveller, &(lam_path_query){ends[0], ends[1]},
                                  priority, NULL);
}

/* One frame of a busy game. */
static lam_status churn(depot *at) {
    const uint32_t traveller = lam_random_below(&at->random, TRAVELLERS);
    const uint32_t roll = lam_random_below(&at->random, 8);
    lam_status status = LAM_OK;
    if (roll == 0) {
        lam_path_queue_drop(at->queue, traveller);
    } else if (roll < 4) {
        status = ask(at, traveller, (int32_t)lam_random_below(&at->random, 3));
    } else if (roll < 7) {
        maze_edit(at->terrain, &at->random, at->ends, LAM_COUNT(at->ends));
    }
    uint32_t budget = lam_random_below(&at->random, 60);
    return status != LAM_OK ? status : lam_path_queue_run(at->queue, &budget, NULL);
}

static void transfer(const depot *at, lam_archive *archive) {
    lam_terrain_transfer(at->terrain, archive);
    lam_path_queue_transfer(at->queue, archive);
}

static uint64_t hash_of(const depot *at) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    transfer(at, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static void fresh_answers_equal_dijkstras_and_kept_ones_still_hold(void) {
    uint32_t fresh = 0;
    uint32_t cut_off = 0;
    for (uint32_t seed = 0; seed < 12; seed++) {
        depot at = depot_open(seed, (lam_allocator){0});
        uint32_t editions[TRAVELLERS] = {0};
        for (int frame = 0; frame < 150; frame++) {
            REQUIRE(churn(&at) == LAM_OK);
            const bool drained = frame % 15 == 14;
            REQUIRE(!drained || lam_path_queue_run(at.queue, NULL, NULL) == LAM_OK);
            for (size_t i = 0; i < TRAVELLERS; i++) {
                const lam_queued_path mine = lam_path_queue_path(at.queue, (uint32_t)i);
                const bool is_new = mine.edition != editions[i] && !mine.waiting;
                editions[i] = mine.edition;
                CHECK_INT(lam_path_queue_followable(at.queue, (uint32_t)i),
                          mine.path.count > 0 ? mine.edition : 0);
                CHECK(!drained || (!mine.waiting && maze_allows(at.terrain, &mine.path)));
                if (mine.path.status == LAM_PATH_NONE || !(is_new || drained)) {
                    continue;
                }
                const double cost = maze_cost(at.terrain, at.ends[2 * i], at.ends[2 * i + 1]);
                CHECK_INT(mine.path.status, cost < 0 ? LAM_PATH_UNREACHABLE : LAM_PATH_FOUND);
                cut_off += cost < 0;
                if (is_new && cost >= 0) {
                    CHECK_NEAR(mine.path.cost, cost, 1e-3);
                    fresh++;
                }
            }
        }
        depot_close(&at);
    }
    CHECK(fresh > 400 && cut_off > 20);
}

static void higher_priorities_come_first_and_equal_ones_in_the_order_asked(void) {
    depot at = depot_open(1, (lam_allocator){0});
    const int32_t priorities[] = {0, 5, -2, 5, 0, 9};
    for (uint32_t i = 0; i < LAM_COUNT(priorities); i++) {
        REQUIRE(ask(&at, i, priorities[i]) == LAM_OK);
    }
    REQUIRE(ask(&at, 1, 5) == LAM_OK); /* asking again keeps its turn */
    const uint32_t order[] = {5, 1, 3, 0, 4, 2};
    for (uint32_t done = 0; done < LAM_COUNT(order); done++) {
        CHECK_INT(lam_path_queue_path(at.queue, order[done]).path.status, LAM_PATH_PENDING);
        while (lam_path_queue_waiting(at.queue) == LAM_COUNT(order) - done) {
            lam_path_queue_run(at.queue, &(uint32_t){1}, NULL);
        }
        CHECK(!lam_path_queue_path(at.queue, order[done]).waiting);
    }
    depot_close(&at);
}

static uint32_t steps_to_answer_all(uint32_t slice) {
    depot at = depot_open(3, (lam_allocator){0});
    for (uint32_t i = 0; i < TRAVELLERS; i++) {
        REQUIRE(ask(&at, i, 0) == LAM_OK);
    }
    uint32_t spent = 0;
    while (lam_path_queue_waiting(at.queue) > 0) {
        uint32_t budget = slice;
        lam_path_queue_run(at.queue, &budget, NULL);
        CHECK(budget == 0 || lam_path_queue_waiting(at.queue) == 0);
        spent += slice - budget;
    }
    depot_close(&at);
    return spent;
}

static void small_budgets_spread_the_same_work_over_more_runs(void) {
    const uint32_t whole = steps_to_answer_all(1000000);
    CHECK(whole > 300);
    CHECK_BETWEEN(steps_to_answer_all(1), whole - 4, whole);
    CHECK_BETWEEN(steps_to_answer_all(37), whole - 4, whole);
}

static void smoothing_is_paid_for_out_of_the_budget(void) {
    depot at = depot_open(3, (lam_allocator){0});
    lam_pathfinder *alone = lam_terrain_pathfinder(at.terrain, NULL, NULL);
    uint32_t searching = 0;
    uint32_t finishing = 0;
    for (uint32_t i = 0; i < TRAVELLERS; i++) {
        lam_path_query query = {maze_place(at.terrain, &at.random), .smooth = true};
        query.to = maze_place(at.terrain, &at.random);
        const lam_path path = lam_pathfinder_find(alone, &query, NULL);
        searching += path.steps;
        finishing += path.finishing;
        lam_path_queue_request(at.queue, i, &query, 0, NULL);
    }
    uint32_t spent = 0;
    for (uint32_t left = 0; left == 0; spent += 10 - left) {
        left = 10;
        lam_path_queue_run(at.queue, &left, NULL);
    }
    CHECK(finishing > 100);
    CHECK_INT(spent, searching + finishing + 16 * TRAVELLERS); /* setting each one up */
    lam_pathfinder_destroy(alone);
    depot_close(&at);
}

static depot open_field(void) {
    depot at = depot_open(0, (lam_allocator){0});
    lam_terrain_fill_rectangle(at.terrain, lam_vec2_make(0, 0), lam_vec2_make(99, 99), 1, NULL);
    lam_terrain_fill_rectangle(at.terrain, lam_vec2_make(12, 0), lam_vec2_make(13, 14),
                               LAM_TERRAIN_BLOCKED, NULL);
    const lam_path_query across = {{0.5f, 0.5f}, {23.5f, 0.5f}};
    REQUIRE(lam_path_queue_request(at.queue, 0, &across, 0, NULL) == LAM_OK);
    return at;
}

static void a_map_that_changes_every_frame_cannot_starve_a_long_search(void) {
    const depot at = open_field();
    int frames = 0;
    for (; frames < 100 && lam_path_queue_waiting(at.queue) > 0; frames++) {
        lam_terrain_set(at.terrain, (lam_cell){23, 15}, (float)(2 + frames), NULL);
        lam_path_queue_run(at.queue, &(uint32_t){10}, NULL);
    }
    CHECK_BETWEEN(frames, 2, 4);
    const lam_path path = lam_path_queue_path(at.queue, 0).path;
    CHECK_INT(path.status, LAM_PATH_FOUND);

    uint32_t budget = 1000;
    lam_path_queue_run(at.queue, &budget, NULL);
    CHECK_BETWEEN(1000 - budget, path.steps - 10 * (uint32_t)frames, path.steps);
    depot_close(&at);
}

static void block_under(const depot *at, lam_vec2 point) {
    lam_terrain_set(at->terrain, (lam_cell){(int32_t)point.x, (int32_t)point.y},
                    LAM_TERRAIN_BLOCKED, NULL);
    lam_path_queue_run(at->queue, NULL, NULL);
}

static void only_an_edit_on_the_way_ahead_brings_a_new_plan_and_from_where_it_is(void) {
    const depot at = open_field();
    lam_path_queue_run(at.queue, NULL, NULL);
    const lam_queued_path first = lam_path_queue_path(at.queue, 0);
    REQUIRE(first.path.count > 3);
    const lam_vec2 here = first.path.points[2].position;
    const lam_vec2 last_turn = first.path.points[first.path.count - 2].position;
    lam_path_queue_advance(at.queue, 0, here, 3);
    block_under(&at, lam_vec2_make(0.5f, 0.5f));
    block_under(&at, lam_vec2_make(0.5f, 15.5f));
    CHECK_INT(lam_path_queue_path(at.queue, 0).edition, first.edition);

    block_under(&at, last_turn);
    const lam_queued_path second = lam_path_queue_path(at.queue, 0);
    CHECK(second.edition != first.edition);
    REQUIRE(second.path.status == LAM_PATH_FOUND);
    CHECK_NEAR(second.path.cost, maze_cost(at.terrain, here, lam_vec2_make(23.5f, 0.5f)), 1e-3);
    depot_close(&at);
}

static void a_bad_request_is_refused_and_the_old_path_stays(void) {
    const depot at = open_field();
    lam_path_queue_run(at.queue, NULL, NULL);
    lam_error error;
    CHECK_INT(lam_path_queue_request(at.queue, 0, &(lam_path_query){.to = {NAN}}, 0, &error),
              LAM_INVALID);
    CHECK_CONTAINS(error.message, "`to`");
    CHECK_INT(lam_path_queue_request(at.queue, UINT32_MAX, &(lam_path_query){0}, 0, &error),
              LAM_LIMIT);
    CHECK_INT(lam_path_queue_path(at.queue, 0).path.status, LAM_PATH_FOUND);
    CHECK_INT(lam_path_queue_path(at.queue, 999).path.status, LAM_PATH_NONE);
    CHECK(!lam_path_queue_create(&(lam_path_queue_def){0}, &error));
    CHECK_CONTAINS(error.message, "`finder`");
    depot_close(&at);
}

static void a_queue_loaded_at_any_frame_carries_on_the_same(void) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        depot kept = depot_open(seed, (lam_allocator){0});
        depot loaded = depot_open(seed + 50, (lam_allocator){0});
        for (int frame = 0; frame < 120; frame++) {
            lam_writer bytes = {0};
            lam_archive archive;
            lam_archive_begin_save(&archive, &format, &bytes);
            transfer(&kept, &archive);
            REQUIRE(lam_archive_end(&archive) == LAM_OK);
            lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
            transfer(&loaded, &archive);
            REQUIRE(lam_archive_end(&archive) == LAM_OK);
            lam_writer_release(&bytes);

            depot twin = kept;
            twin.terrain = loaded.terrain;
            twin.queue = loaded.queue;
            for (int ahead = 0; ahead < 3; ahead++) {
                churn(&kept);
                churn(&twin);
                REQUIRE(hash_of(&kept) == hash_of(&twin));
            }
        }
        depot_close(&kept);
        depot_close(&loaded);
    }
}

static void a_warm_queue_allocates_nothing(void) {
    test_heap heap = {0};
    depot at = depot_open(1, test_heap_allocator(&heap));
    for (int frame = 0; frame < 3000; frame++) {
        churn(&at);
    }
    const uint64_t warm = heap.requests;
    for (int frame = 0; frame < 1000; frame++) {
        churn(&at);
    }
    CHECK_INT(heap.requests, warm);
    depot_close(&at);
    CHECK_INT(heap.bytes, 0);
}

static void any_allocation_may_fail_and_the_queue_works_on(void) {
    for (uint64_t failing = 1;; failing++) {
        test_heap heap = {.fail_at = failing};
        depot at = depot_open(0, test_heap_allocator(&heap));
        uint64_t reported = at.queue == NULL;
        for (uint32_t i = 0; at.queue && i < 40; i++) {
            reported += ask(&at, i % TRAVELLERS, 0) == LAM_NO_MEMORY;
            reported += lam_path_queue_run(at.queue, NULL, NULL) == LAM_NO_MEMORY;
            const lam_path path = lam_path_queue_path(at.queue, i % TRAVELLERS).path;
            CHECK(path.status != LAM_PATH_PENDING && maze_allows(at.terrain, &path));
        }
        depot_close(&at);
        CHECK_INT(reported, heap.refused);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            break;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(fresh_answers_equal_dijkstras_and_kept_ones_still_hold),
        TEST(higher_priorities_come_first_and_equal_ones_in_the_order_asked),
        TEST(small_budgets_spread_the_same_work_over_more_runs),
        TEST(smoothing_is_paid_for_out_of_the_budget),
        TEST(a_map_that_changes_every_frame_cannot_starve_a_long_search),
        TEST(only_an_edit_on_the_way_ahead_brings_a_new_plan_and_from_where_it_is),
        TEST(a_bad_request_is_refused_and_the_old_path_stays),
        TEST(a_queue_loaded_at_any_frame_carries_on_the_same),
        TEST(a_warm_queue_allocates_nothing),
        TEST(any_allocation_may_fail_and_the_queue_works_on),
    };
    return test_run(cases, LAM_COUNT(cases));
}
