/* Levels of detail through saves, reloads, threads and faults. */
#include "levels.h"

#include <support/heap.h>

typedef enum upset {
    NOTHING,
    RESTORING,
    RELOADING
} upset;

static uint64_t hash_after(upset kind_of_upset, uint32_t threads) {
    lam_threads *workers = lam_threads_create(threads, NULL, NULL); /* NULL if the build has none */
    const lam_world_def def = {.jobs = lam_threads_jobs(workers)};
    lam_random random = open_crowded(def, 150);
    for (uint32_t tick = 1; tick <= 300; tick++) {
        stir(&random, 150);
        if (tick % 37 == 0 && kind_of_upset == RESTORING) {
            lam_writer saved = {0};
            lam_world_save(world, &saved);
            open_with(def, by_distance, LAM_COUNT(by_distance));
            CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
            lam_writer_release(&saved);
        } else if (tick % 37 == 0 && kind_of_upset == RELOADING) {
            const lam_detail_def detail = {by_distance, LAM_COUNT(by_distance)};
            const lam_archetype_def same = def_with(&detail);
            CHECK_INT(lam_archetype_reload(world, &same, 1), LAM_OK);
        }
    }
    const uint64_t hash = lam_world_hash(world);
    lam_world_destroy(world);
    world = NULL;
    lam_threads_destroy(workers);
    return hash;
}

static void saves_reloads_and_threads_change_nothing(void) {
    const uint64_t plain = hash_after(NOTHING, 1);
    CHECK(hash_after(RESTORING, 1) == plain);
    CHECK(hash_after(RELOADING, 1) == plain);
    CHECK(hash_after(NOTHING, 3) == plain);
}

static void a_reload_can_take_the_levels_away_and_give_them_back(void) {
    open_by_distance();
    const lam_agent agent = spawn(90, 0);
    step(30);
    lam_archetype_def def = def_with(NULL);
    CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
    step(5);
    CHECK(is_at(agent, "") && diary_of(agent, &first).turns == 5);
    CHECK_INT(lam_world_query(world, &(lam_spatial_filter){{90, 0}, 1}, NULL, 0), 1);
    const lam_detail_def detail = {by_view, LAM_COUNT(by_view)};
    def = def_with(&detail);
    CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
    step(TICK_RATE);
    CHECK(is_at(agent, "away"));
}

/* With no viewpoints yet, and for a group, a test of distance always passes. */
static void a_reload_from_conditions_to_distances_wakes_those_who_now_pass(void) {
    static const lam_detail_level by_anger[] = {{"near", .when = "anger > 0"},
                                                {"away", .dormant = true}};
    for (uint32_t is_group = 0; is_group < 2; is_group++) {
        open_with((lam_world_def){0}, by_anger, LAM_COUNT(by_anger));
        if (is_group) {
            look_from(0, 0);
        }
        const lam_agent agent = is_group ? lam_agent_spawn(world, kind, NULL) : spawn(90, 0);
        step(30);
        CHECK(is_at(agent, "away"));
        const lam_detail_def detail = {by_view, LAM_COUNT(by_view)};
        const lam_archetype_def def = def_with(&detail);
        CHECK_INT(lam_archetype_reload(world, &def, 1), LAM_OK);
        step(5);
        CHECK(is_at(agent, "near") && diary_of(agent, &first).turns == 5);
    }
}

static void open_without_levels(void) {
    lam_world_destroy(world);
    world = lam_world_create(&(lam_world_def){.layers = {{&first, &second}}}, NULL);
    const lam_archetype_def walker = def_with(NULL);
    kind = lam_archetype_create(world, &walker);
}

static void transfer_nothing(void *data, lam_archive *archive) {
    (void)data;
    (void)archive;
}

/* A game may set its camera in every frame, whether or not its files have levels. */
static void a_save_brings_its_viewpoints_to_a_world_that_has_had_none(void) {
    for (uint32_t fails = 0; fails < 2; fails++) {
        open_without_levels();
        spawn(1, 2);
        look_from(3, 4);
        if (fails) {
            lam_resource_add(world, &(lam_resource_def){"thing", "last", &kind, transfer_nothing});
        }
        const uint64_t saved_hash = lam_world_hash(world);
        lam_writer saved = {0};
        lam_world_save(world, &saved);
        open_without_levels();
        const uint64_t fresh_hash = lam_world_hash(world);
        CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), fails ? LAM_BAD_DATA : LAM_OK);
        CHECK(lam_world_hash(world) == (fails ? fresh_hash : saved_hash));
        lam_writer_release(&saved);
        look_from(5, 6);
    }
}

static void a_rewind_takes_the_first_viewpoints_away_again(void) {
    for (uint32_t has_levels = 0; has_levels < 2; has_levels++) {
        open_without_levels();
        if (has_levels) {
            open_with((lam_world_def){0}, by_distance, LAM_COUNT(by_distance));
        }
        spawn(100, 0);
        lam_writer saved = {0};
        lam_world_save(world, &saved);
        const uint64_t saved_hash = lam_world_hash(world);
        step(2 * TICK_RATE);
        const uint64_t later_hash = lam_world_hash(world);
        look_from(3, 4);
        step(2 * TICK_RATE);
        CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
        CHECK(lam_world_hash(world) == saved_hash);
        step(2 * TICK_RATE);
        CHECK(lam_world_hash(world) == later_hash);
        lam_writer_release(&saved);
    }
}

/* A game that loads a save has added all its resources before the viewpoints come. */
static void viewpoints_hash_alike_before_or_after_a_resource(void) {
    uint64_t hashes[2];
    for (uint32_t early = 0; early < 2; early++) {
        open_without_levels();
        if (early) {
            look_from(3, 4);
        }
        lam_resource_add(world, &(lam_resource_def){"thing", "own", &kind, transfer_nothing});
        look_from(3, 4);
        hashes[early] = lam_world_hash(world);
    }
    CHECK(hashes[0] == hashes[1]);
}

static void check_refused(const lam_detail_level *levels, uint32_t count, const char *fault) {
    open_with((lam_world_def){0}, levels, count);
    CHECK_INT(kind.id, 0);
    CHECK_CONTAINS(lam_world_error(world)->message, fault);
}

static void faults_are_named(void) {
    const lam_detail_level last = {"last"};
    const lam_pace misspelt = {"frist"};
    check_refused(NULL, 0, "lists no levels");
    check_refused(by_distance, 2, "level 'far': the last level takes all");
    check_refused((lam_detail_level[]){{"near"}, last}, 2, "needs `within`, `margin` or `when`");
    check_refused((lam_detail_level[]){{"last", 1}, last}, 2, "two levels have this name");
    check_refused((lam_detail_level[]){{NULL, 1}, last}, 2, "needs a name");
    check_refused((lam_detail_level[]){{"near", -1}, last}, 2, "within");
    check_refused((lam_detail_level[]){{"near", .when = "group.anger > 1"}, last}, 2,
                  "only a layer");
    check_refused((lam_detail_level[]){{"near", 1, .dormant = true}, last}, 2, "only the last");
    check_refused((lam_detail_level[]){{"near", .when = "angre > 1"}, last}, 2, "'anger'");
    check_refused((lam_detail_level[]){{"near", 1, .paces = &misspelt, 1}, last}, 2, "'first'");
    const lam_viewpoint bad[] = {
        {{NAN, 0}}, {.range = -1}, {.angle = 1}, {.size = {1, 1}, .range = 1}, {.spin = INFINITY}};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(lam_world_set_viewpoints(world, &bad[i], 1), LAM_INVALID);
    }
    CHECK_INT(lam_world_set_viewpoints(world, NULL, 1), LAM_INVALID);
    CHECK_INT(lam_world_set_viewpoints(world, bad, LAM_MAX_VIEWPOINTS + 1), LAM_LIMIT);
}

static void any_allocation_may_fail(void) {
    for (uint64_t failing = 1;; failing++) {
        test_heap heap = {0};
        lam_world *own = lam_world_create(&(lam_world_def){.layers = {{&first, &second}},
                                                           .allocator = test_heap_allocator(&heap)},
                                          NULL);
        heap.fail_at = heap.requests + failing;
        lam_world_set_viewpoints(own, NULL, 0);
        const lam_detail_def detail = {by_distance, LAM_COUNT(by_distance)};
        const lam_archetype_def def = def_with(&detail);
        const lam_archetype made = lam_archetype_create(own, &def);
        for (uint32_t i = 0; i < 70; i++) {
            lam_agent_spawn(own, made, &(lam_body){{(float)i, 0}});
        }
        lam_world_step(own);
        lam_world_destroy(own);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            return;
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(saves_reloads_and_threads_change_nothing),
        TEST(a_reload_can_take_the_levels_away_and_give_them_back),
        TEST(a_reload_from_conditions_to_distances_wakes_those_who_now_pass),
        TEST(a_save_brings_its_viewpoints_to_a_world_that_has_had_none),
        TEST(a_rewind_takes_the_first_viewpoints_away_again),
        TEST(viewpoints_hash_alike_before_or_after_a_resource),
        TEST(faults_are_named),
        TEST(any_allocation_may_fail),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_world_destroy(world);
    return status;
}
