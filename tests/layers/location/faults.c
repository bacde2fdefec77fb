#include "field.h"
#include "support/heap.h"

static void a_bad_map_is_refused_with_the_reason(void) {
    const struct {
        lam_map_def def;
        const char *reason;
    } cases[] = {
        {{NULL}, "name"},
        {{"taken"}, "taken"},
        {{"heat", {.cell_size = -1}}, "map 'heat': influence map: cell_size"},
        {{"heat", .interval = NAN}, "interval"},
        {{"heat", .body_count = 1}, "NULL"},
        {{"heat", .bodies = &(lam_body_feed){"rock"}}, "body_count is 0"},
        {{"heat", .events = &(lam_event_feed){"sound"}}, "event_count is 0"},
        {{"heat", .bodies = &(lam_body_feed){""}, .body_count = 1}, "no tags"},
        {{"heat", .bodies = &(lam_body_feed){"rock", {-1}}, .body_count = 1}, "control map"},
        {{"heat", .events = &(lam_event_feed){"bang"}, .event_count = 1}, "no topic 'bang'"},
        {{"heat", .events = &(lam_event_feed){"sound", .scale = "loudnes"}, .event_count = 1},
         "did you mean 'loudness'"},
        {{"heat", .events = &(lam_event_feed){"sound", .position = "range"}, .event_count = 1},
         "'range' is of type"},
        {{"heat", {LAM_INFLUENCE_FLAGS}, .events = &(lam_event_feed){"sound"}, .event_count = 1},
         "do not fade"},
        {{"taken", .events = &(lam_event_feed){"sound"}, .event_count = 1}, "taken"},
    };
    lam_world *world = create_field();
    add_map(world, (lam_map_def){"taken"});
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(!lam_location_add_map(world, &cases[i].def));
        CHECK_CONTAINS(lam_world_error(world)->message, cases[i].reason);
    }
    CHECK(!lam_location_add_grid(world, &(lam_named_grid_def){"level"}));
    CHECK_CONTAINS(lam_world_error(world)->message, "'level': grid: it has 0 columns");
    add_map(world, (lam_map_def){"heat"});
    make_sound(world, lam_vec2_make(1, 1), 1, (lam_cause){0});
    run(world, 1);
    CHECK_INT(marked_cells(lam_location_map(world, "taken")), 0);
    lam_world_destroy(world);
}

static void check_refusal(lam_world *world, const lam_location_def *places, const char *reason) {
    const lam_archetype_def def = {"bob", .layers = {lam_location_use(places)}};
    CHECK_INT(lam_archetype_create(world, &def).id, 0);
    CHECK_CONTAINS(lam_world_error(world)->message, reason);
}

static void a_bad_question_or_presence_is_refused_with_the_reason(void) {
    const struct {
        lam_question question;
        const char *reason;
    } cases[] = {
        {{"peril", "dangr"}, "did you mean 'danger'"},
        {{"peril"}, "names no map"},
        {{NULL, "danger"}, "needs a name"},
        {{"peril", "danger", .ahead = -1}, "ahead"},
        {{"peril", "danger", .range = NAN}, "range"},
        {{"peril", "danger", LAM_ASK_FLAGS}, "holds no flags"},
        {{"peril", "zones", LAM_ASK_FLAGS, .flags = 256}, "flag_count"},
        {{"peril", "danger", .ignores_self = true}, "needs a presence"},
        {{"refuge", "danger", .range = 50}, "set `ask`"},
        {{"peril", "danger", .limit = 1}, "has_limit"},
    };
    lam_world *world = create_field();
    add_map(world, (lam_map_def){"danger"});
    add_map(world, (lam_map_def){"zones", {LAM_INFLUENCE_FLAGS}});
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        check_refusal(world, &(lam_location_def){NULL, 0, &cases[i].question, 1}, cases[i].reason);
    }
    const lam_presence presences[] = {{"danger"}, {"danger"}, {"zones", {.reach = NAN}}};
    check_refusal(world, &(lam_location_def){presences}, "presence_count is 0");
    check_refusal(world, &(lam_location_def){.questions = &cases[0].question},
                  "question_count is 0");
    check_refusal(world, &(lam_location_def){presences, 2}, "second on that map");
    check_refusal(world, &(lam_location_def){&presences[2], 1}, "reach");
    lam_world_destroy(world);
}

static void keep_report(void *user, const lam_error *report) {
    *(lam_error *)user = *report;
}

static void a_feed_that_nothing_matches_and_a_bad_event_are_reported(void) {
    lam_error report = {0};
    lam_world_def def = field_def(1);
    def.on_report = keep_report;
    def.user = &report;
    lam_world *world = lam_world_create(&def, NULL);
    REQUIRE(world != NULL);
    const lam_body_feed rocks = {"rokc"};
    const lam_event_feed noises = {"sound", .scale = "loudness"};
    const lam_influence *map =
        add_map(world, (lam_map_def){"danger", {0}, 0, 0, &rocks, 1, &noises, 1});
    const lam_question peril = {"peril", "danger"};
    const lam_agent ship = lam_agent_spawn(
        world, add_kind(world, "ship", &(lam_location_def){NULL, 0, &peril, 1}), &(lam_body){0});
    for (int i = 0; i < 600; i++) {
        lam_agent_set_body(world, ship, &(lam_body){{1, 1}});
        lam_world_step(world);
    }
    CHECK_CONTAINS(report.message, "rokc");
    make_sound(world, lam_vec2_make(1, 1), 1e9f, (lam_cause){0});
    lam_world_step(world);
    CHECK_CONTAINS(report.message, "map 'danger' passed over a message of 'sound'");
    CHECK_INT(marked_cells(map), 0);
    lam_world_destroy(world);
}

/* One allocation fails, so whatever is refused must succeed at the second try. */
static void build_and_play(lam_world *world) {
    const lam_body_feed rocks = {"rock"};
    const lam_event_feed noises[] = {{"sound"}, {"stuck"}};
    const lam_map_def crowd = {"crowd", {.cell_size = 1}, 0, 0, &rocks, 1, noises, 2};
    const lam_named_grid_def level = {"level", {40, 30}, true};
    const lam_presence presence = {"crowd", {.reach = 3}};
    const lam_question question = {"space", "crowd", LAM_ASK_LEAST};
    const lam_location_def places = {&presence, 1, &question, 1};
    const lam_archetype_def walker = {"walker", .layers = {lam_location_use(&places)}};
    REQUIRE(lam_location_add_map(world, &crowd) || lam_location_add_map(world, &crowd));
    REQUIRE(lam_location_add_grid(world, &level) || lam_location_add_grid(world, &level));
    lam_archetype kind = lam_archetype_create(world, &walker);
    kind = kind.id != 0 ? kind : lam_archetype_create(world, &walker);
    lam_agent bob = lam_agent_spawn(world, kind, &(lam_body){0});
    bob = lam_agent_is_null(bob) ? lam_agent_spawn(world, kind, &(lam_body){0}) : bob;
    for (int i = 0; i < 3; i++) {
        lam_agent_set_body(world, bob, &(lam_body){{(float)i, 0}});
        lam_world_step(world);
    }
    CHECK_INT(marked_cells(lam_location_map(world, "crowd")), 25);
    CHECK_INT(lam_agent_remove(world, bob), LAM_OK);
    CHECK_INT(marked_cells(lam_location_map(world, "crowd")), 0);
}

static void each_failed_allocation_leaves_the_world_usable_and_leaks_nothing(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t turn = 1; heap.refused > 0; turn++) {
        heap = (test_heap){.fail_at = turn};
        lam_world_def def = field_def(1);
        def.allocator = test_heap_allocator(&heap);
        lam_world *world = lam_world_create(&def, NULL);
        if (world) {
            build_and_play(world);
            const lam_status status = lam_world_error(world)->status;
            CHECK(status == LAM_OK || (status == LAM_NO_MEMORY && heap.refused > 0));
        }
        lam_world_destroy(world);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_map_is_refused_with_the_reason),
        TEST(a_bad_question_or_presence_is_refused_with_the_reason),
        TEST(a_feed_that_nothing_matches_and_a_bad_event_are_reported),
        TEST(each_failed_allocation_leaves_the_world_usable_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
