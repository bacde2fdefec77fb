/* Many packs at once, whose hounds die, desert, panic and are replaced in mid-play. */
#include "hunt.h"

#include <support/heap.h>

enum {
    PACKS = 48,
    TICKS = 4 * SECOND,
};

typedef struct season {
    camp place;
    hunt hunts[PACKS];
    uint32_t count;
} season;

/* One follows each pack, and they all take turns at a few tokens. */
static const char *const jackal =
    "tactics:\n"
    "  tree: {token: {name: scraps, capacity: 5, queue: true}, wait: 0.1, spread: 0.2}\n";

static bool season_try_open(season *game, lam_world_def def, uint32_t count) {
    lam_random random = lam_random_make(1, 0);
    const bool is_open = hunt_open(&game->place, def, hunt_pincer) &&
                         !*camp_try_load(&game->place, "jackal", jackal);
    for (game->count = 0; is_open && game->count < count; game->count++) {
        game->hunts[game->count] = hunt_start(&game->place, &random);
        camp_spawn(&game->place, "jackal", lam_vec2_make(0, 0), (lam_agent){0});
    }
    return is_open;
}

/* What happens depends only on the tick, so a restored world meets the same. */
static void upset(season *game) {
    lam_world *world = game->place.world;
    lam_random random = lam_random_make(2, lam_world_tick(world));
    const lam_agent pack = game->hunts[lam_random_below(&random, game->count)].pack;
    const lam_agent other = game->hunts[lam_random_below(&random, game->count)].pack;
    const uint32_t what = lam_random_below(&random, 4);
    lam_agent hound = {0};
    if (what == 0 || !lam_agent_next_member(world, pack, &hound)) {
        camp_spawn(&game->place, "hound", lam_vec2_make(lam_random_range(&random, 0, 40), 9), pack);
    } else if (what == 1) {
        lam_agent_remove(world, hound);
    } else if (what == 2) {
        lam_agent_join(world, hound, other);
    } else {
        camp_set(&game->place, hound, "nerve", lam_random_range(&random, 0, 0.6f));
    }
}

static void run_until(season *game, uint32_t tick) {
    while (lam_world_tick(game->place.world) < tick) {
        upset(game);
        camp_run(&game->place, 1);
    }
}

static uint64_t finish(season *game) {
    run_until(game, TICKS);
    const uint64_t hash = lam_world_hash(game->place.world);
    camp_close(&game->place);
    return hash;
}

static uint64_t plain_hash(void) {
    static uint64_t hash;
    if (hash == 0) {
        season game;
        REQUIRE(season_try_open(&game, (lam_world_def){0}, PACKS));
        hash = finish(&game);
        CHECK(game.place.orders > 10 * PACKS && game.place.withdrawals > 10);
        CHECK_CONTAINS(game.place.reports, "accepted");
    }
    return hash;
}

static void threads_and_tracing_change_no_bit(void) {
    for (uint32_t threads = 2; threads <= 4; threads++) {
        season game;
        REQUIRE(season_try_open(&game, (lam_world_def){.threads = threads}, PACKS));
        lam_world_set_tracing(game.place.world, threads == 3);
        CHECK(finish(&game) == plain_hash());
    }
}

static void a_snapshot_in_mid_play_goes_on_exactly(void) {
    for (uint32_t tick = 7; tick < TICKS; tick += 101) {
        season original;
        season copy;
        REQUIRE(season_try_open(&original, (lam_world_def){0}, PACKS));
        REQUIRE(season_try_open(&copy, (lam_world_def){.seed = 5}, PACKS));
        run_until(&original, tick);
        run_until(&copy, 20);
        lam_writer saved = {0};
        CHECK_INT(lam_world_save(original.place.world, &saved), LAM_OK);
        CHECK_INT(lam_world_restore(copy.place.world, saved.bytes, saved.size), LAM_OK);
        CHECK(finish(&copy) == plain_hash());
        lam_writer_release(&saved);
        camp_close(&original.place);
    }
}

static void reloading_the_same_files_in_mid_play_changes_no_bit(void) {
    season game;
    REQUIRE(season_try_open(&game, (lam_world_def){0}, PACKS));
    for (uint32_t tick = 1; tick < TICKS; tick += 13) {
        run_until(&game, tick);
        CHECK_INT(lam_data_reload(game.place.data, NULL), LAM_OK);
    }
    CHECK(finish(&game) == plain_hash());
}

/* Whether every hound is under just the order that its pack believes it to be. */
static bool are_agreed(const camp *place, lam_agent pack) {
    lam_member_info info;
    for (uint32_t i = 0; lam_strategy_inspect(place->world, pack, i, &info); i++) {
        const bool is_under =
            info.status == LAM_MEMBER_ORDERED || info.status == LAM_MEMBER_ACCEPTED;
        if (!lam_name_equal(lam_name_of(camp_name(place, info.agent, "order.name")),
                            lam_name_of(is_under ? info.order : ""))) {
            return false;
        }
    }
    return true;
}

static void once_the_upsets_end_every_pack_and_its_hounds_agree(void) {
    season game;
    REQUIRE(season_try_open(&game, (lam_world_def){0}, PACKS));
    run_until(&game, TICKS);
    for (lam_agent agent = {0}; lam_world_next_agent(game.place.world, &agent);) {
        if (!lam_agent_is_null(lam_agent_group(game.place.world, agent))) {
            camp_set(&game.place, agent, "nerve", 1);
        }
    }
    camp_run(&game.place, SECOND / 5);
    for (uint32_t i = 0; i < PACKS; i++) {
        CHECK(are_agreed(&game.place, game.hunts[i].pack));
    }
    camp_close(&game.place);
}

static void warm_packs_allocate_nothing_and_leak_nothing(void) {
    test_heap heap = {0};
    season game;
    REQUIRE(season_try_open(&game, (lam_world_def){.allocator = test_heap_allocator(&heap)}, 8));
    camp_run(&game.place, 21 * SECOND);
    const uint64_t warm = heap.requests;
    game.place.orders = 0;
    camp_run(&game.place, 21 * SECOND);
    CHECK_INT(heap.requests, warm);
    CHECK(game.place.orders > 0);
    camp_close(&game.place);
    CHECK_INT(heap.bytes, 0);
}

static void each_allocation_can_fail_with_no_leak(void) {
    for (uint64_t request = 1, refused = 1; refused > 0; request++) {
        test_heap heap = {.fail_at = request};
        season game;
        if (season_try_open(&game, (lam_world_def){.allocator = test_heap_allocator(&heap)}, 1)) {
            camp_run(&game.place, 20);
            heap.fail_at = 0;
            CHECK_INT(lam_world_step(game.place.world), LAM_OK);
        } else {
            CHECK_INT(heap.refused, 1);
        }
        refused = heap.refused;
        if (refused > 0) {
            game.place.complaints[0] = '\0';
        }
        camp_close(&game.place);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(threads_and_tracing_change_no_bit),
        TEST(a_snapshot_in_mid_play_goes_on_exactly),
        TEST(reloading_the_same_files_in_mid_play_changes_no_bit),
        TEST(once_the_upsets_end_every_pack_and_its_hounds_agree),
        TEST(warm_packs_allocate_nothing_and_leak_nothing),
        TEST(each_allocation_can_fail_with_no_leak),
    };
    return test_run(cases, LAM_COUNT(cases));
}
