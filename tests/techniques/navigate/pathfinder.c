/* What every search shares, on a map of a game's own: a road, searched a milestone at a time. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/navigate/path.h>

typedef struct road {
    uint32_t reached, revision;
    int beginnings, endings;
    bool stubborn; /* it ignores `give_up` */
} road;

static lam_status road_begin(void *user, const lam_path_query *query, lam_error *error) {
    road *way = user;
    way->reached = 0;
    way->beginnings++;
    return query->to.x < 0 ? lam_error_set(error, LAM_INVALID, "the road starts at 0") : LAM_OK;
}

static lam_path_status road_run(void *user, lam_pathfinder *finder, lam_search_slice *slice) {
    road *way = user;
    const uint32_t goal = (uint32_t)slice->query->to.x;
    for (; way->reached < goal && slice->budget > 0 && !slice->give_up; slice->budget--) {
        way->reached++;
    }
    if (way->reached < goal && (!slice->give_up || way->stubborn)) {
        return LAM_PATH_PENDING;
    }
    lam_waypoint *points = lam_pathfinder_points(finder, 2);
    if (points) {
        points[0] = (lam_waypoint){{0, 0}};
        points[1] = (lam_waypoint){{(float)way->reached, 0}};
    }
    slice->cost = 2 * (float)way->reached;
    return way->reached == goal ? LAM_PATH_FOUND : LAM_PATH_PARTIAL;
}

static lam_leg road_leg(const void *user, const lam_traveller *who, lam_vec2 from,
                        lam_waypoint to) {
    (void)user;
    (void)who;
    return from.y == 0 && to.position.y == 0 ? LAM_LEG_BEST : LAM_LEG_BLOCKED;
}

static uint32_t road_revision(const void *user) {
    return ((const road *)user)->revision;
}

static void road_destroy(void *user) {
    ((road *)user)->endings++;
}

static lam_pathfinder_def road_def(road *way) {
    return (lam_pathfinder_def){.name = "road",
                                .user = way,
                                .begin = road_begin,
                                .run = road_run,
                                .leg = road_leg,
                                .revision = road_revision,
                                .destroy = road_destroy};
}

static lam_pathfinder *begin_to(road *way, float goal) {
    const lam_pathfinder_def def = road_def(way);
    lam_pathfinder *finder = lam_pathfinder_create(&def, NULL);
    REQUIRE(lam_pathfinder_begin(finder, &(lam_path_query){.to = {goal}}, NULL) == LAM_OK);
    return finder;
}

static void a_search_is_pending_until_its_steps_are_paid(void) {
    road way = {0};
    lam_pathfinder *finder = begin_to(&way, 25);
    uint32_t budget = 20;
    lam_path path = lam_pathfinder_run(finder, &budget, NULL);
    CHECK(path.status == LAM_PATH_PENDING && path.count == 0 && budget == 0);
    budget = 20;
    path = lam_pathfinder_run(finder, &budget, NULL);
    CHECK_INT(path.status, LAM_PATH_FOUND);
    CHECK_INT(budget, 15);
    CHECK_INT(path.steps, 25);
    CHECK_NEAR(path.length, 25, 0);
    CHECK_NEAR(path.cost, 50, 0);
    lam_pathfinder_destroy(finder);
    CHECK_INT(way.endings, 1);
}

static void an_edit_between_slices_starts_the_search_again(void) {
    road way = {0};
    lam_pathfinder *finder = begin_to(&way, 25);
    lam_pathfinder_run(finder, &(uint32_t){20}, NULL);
    CHECK(!lam_pathfinder_touched(finder, 0, lam_vec2_make(0, 0), lam_vec2_make(1, 1)));
    way.revision++;
    CHECK(lam_pathfinder_touched(finder, 0, lam_vec2_make(0, 0), lam_vec2_make(1, 1)));
    CHECK_INT(lam_pathfinder_run(finder, NULL, NULL).steps, 45);
    CHECK_INT(way.beginnings, 2);
    lam_pathfinder_destroy(finder);
}

static void a_step_limit_ends_it_with_a_partial_path_whatever_the_map_does(void) {
    road way = {0};
    lam_pathfinder *finder = begin_to(&way, 0);
    const lam_path_query query = {.to = {25}, .step_limit = 10};
    const lam_path path = lam_pathfinder_find(finder, &query, NULL);
    CHECK(path.status == LAM_PATH_PARTIAL && path.cut_short);
    CHECK_NEAR(path.length, 10, 0);
    way.stubborn = true;
    lam_error error;
    CHECK_INT(lam_pathfinder_find(finder, &query, &error).status, LAM_PATH_FAILED);
    CHECK_CONTAINS(error.message, "the road pathfinder did not end");
    lam_pathfinder_destroy(finder);
}

static void a_bad_query_never_reaches_the_map_and_the_maps_own_refusal_comes_through(void) {
    road way = {0};
    lam_pathfinder *finder = begin_to(&way, 0);
    const struct {
        lam_path_query query;
        const char *named;
    } bad[] = {{{.from = {NAN}}, "from"},         {{.to = {0, INFINITY}}, "to"},
               {{.to = {1e20f}}, "to"},           {{.who.radius = -1}, "radius"},
               {{.who.caution = NAN}, "caution"}, {{.snap = -1}, "snap"}};
    lam_error error;
    for (size_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(lam_pathfinder_find(finder, &bad[i].query, &error).status, LAM_PATH_FAILED);
        CHECK_CONTAINS(error.message, bad[i].named);
    }
    CHECK_INT(lam_pathfinder_find(finder, NULL, &error).status, LAM_PATH_FAILED);
    CHECK_INT(lam_pathfinder_find(NULL, &bad[0].query, &error).status, LAM_PATH_FAILED);
    CHECK_INT(way.beginnings, 1);
    CHECK_INT(lam_pathfinder_find(finder, &(lam_path_query){.to = {-1}}, &error).status,
              LAM_PATH_FAILED);
    CHECK_TEXT(error.message, "the road starts at 0");
    lam_pathfinder_destroy(finder);
}

static void only_the_able_may_take_a_link(void) {
    road way = {0};
    lam_pathfinder *finder = begin_to(&way, 0);
    const lam_vec2 start = {0, 0};
    const lam_waypoint ferry = {{9, 0}, .link = {7}};
    CHECK_INT(lam_pathfinder_leg(finder, NULL, start, ferry), LAM_LEG_BLOCKED);
    CHECK_INT(lam_pathfinder_leg(finder, &(lam_traveller){.abilities = {{3}}}, start, ferry),
              LAM_LEG_BLOCKED);
    CHECK_INT(lam_pathfinder_leg(finder, &(lam_traveller){.abilities = {{3}, {7}}}, start, ferry),
              LAM_LEG_BEST);
    lam_pathfinder_destroy(finder);
}

static void a_map_that_saves_nothing_takes_its_steps_again_on_loading(void) {
    static const lam_archive_format format = {"TEST", 1, "test"};
    road ways[2] = {{0}};
    lam_pathfinder *saved = begin_to(&ways[0], 25);
    lam_pathfinder *loaded = begin_to(&ways[1], 3);
    lam_pathfinder_run(saved, &(uint32_t){20}, NULL);
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    lam_pathfinder_transfer(saved, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
    lam_pathfinder_transfer(loaded, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    CHECK_INT(lam_pathfinder_run(loaded, &(uint32_t){4}, NULL).status, LAM_PATH_PENDING);
    CHECK_NEAR(lam_pathfinder_run(loaded, &(uint32_t){1}, NULL).length, 25, 0);
    lam_writer_release(&bytes);
    lam_pathfinder_destroy(saved);
    lam_pathfinder_destroy(loaded);
}

static void without_memory_it_fails_and_still_releases_the_map(void) {
    for (uint64_t failing = 1; failing <= 2; failing++) {
        test_heap heap = {.fail_at = failing};
        road way = {0};
        lam_pathfinder_def def = road_def(&way);
        def.allocator = test_heap_allocator(&heap);
        lam_error error = {0};
        lam_pathfinder *finder = lam_pathfinder_create(&def, &error);
        CHECK(!finder || lam_pathfinder_find(finder, &(lam_path_query){.to = {4}}, &error).status ==
                             LAM_PATH_FAILED);
        CHECK_INT(error.status, LAM_NO_MEMORY);
        lam_pathfinder_destroy(finder);
        CHECK_INT(way.endings, 1);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_search_is_pending_until_its_steps_are_paid),
        TEST(an_edit_between_slices_starts_the_search_again),
        TEST(a_step_limit_ends_it_with_a_partial_path_whatever_the_map_does),
        TEST(a_bad_query_never_reaches_the_map_and_the_maps_own_refusal_comes_through),
        TEST(only_the_able_may_take_a_link),
        TEST(a_map_that_saves_nothing_takes_its_steps_again_on_loading),
        TEST(without_memory_it_fails_and_still_releases_the_map),
    };
    return test_run(cases, LAM_COUNT(cases));
}
