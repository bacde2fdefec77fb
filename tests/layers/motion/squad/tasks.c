/* Squads written in YAML, and commanded by tactics and strategy. */
#include <layers/tactics/camp.h>

#include <string.h>

static camp place;
static lam_agent members[6];

static const char soldier[] = "traits: {speed: 4}\nmotion: {marches: true, avoid: crowd}";

static lam_agent raise_squad(const char *squad_text, const char *member_text) {
    camp_open(&place);
    camp_load(&place, "squad", squad_text);
    camp_load(&place, "soldier", member_text);
    const lam_agent squad = camp_spawn_group(&place, "squad");
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        const uint32_t row = i / 2;
        members[i] =
            camp_spawn(&place, "soldier",
                       lam_vec2_make(-10 + 1.5f * (float)row, 1.5f * (float)(i % 2)), squad);
    }
    return squad;
}

static void check_at(lam_agent squad, const char *shape, float x, float y) {
    const lam_squad_summary summary = lam_squad_summarize(place.world, squad);
    CHECK_TEXT(lam_world_name_text(place.world, summary.shape), shape);
    CHECK(summary.formed);
    lam_vec2 mean = {0, 0};
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        mean = lam_vec2_advance(mean, lam_agent_body(place.world, members[i])->position, 1.0f / 6);
    }
    CHECK_NEAR(mean.x, x, 0.4);
    CHECK_NEAR(mean.y, y, 0.4);
}

static void order(lam_agent squad, const char *name, float x, float y) {
    const lam_order given = {lam_name_of(name), .position = {x, y},
                             .number = lam_world_tick(place.world) + 1};
    lam_bus_post(place.world,
                 &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(squad), LAM_PAYLOAD(given)});
}

static void strategy_marches_a_squad_from_place_to_place(void) {
    const lam_agent squad = raise_squad("strategy:\n"
                                        "  interval: 0.25\n"
                                        "  facts: {camp: [10, 12]}\n"
                                        "  do:\n"
                                        "    - {march_to: {point: [10, 0], shape: column}}\n"
                                        "    - {march_to: camp}\n"
                                        "    - form_up: circle\n"
                                        "    - wait: 100\n"
                                        "motion: {formation: wedge}",
                                        soldier);
    camp_run(&place, 5 * SECOND);
    const lam_squad_summary under_way = lam_squad_summarize(place.world, squad);
    CHECK(under_way.marching && lam_name_equal(under_way.shape, lam_name_of("column")));
    CHECK_BETWEEN(under_way.middle.y, 0, 1);
    camp_run(&place, 14 * SECOND);
    check_at(squad, "circle", 10, 12);
    camp_close(&place);
}

static void a_squad_reports_an_order_done_once_it_has_formed_there(void) {
    const lam_agent squad = raise_squad("tactics:\n"
                                        "  tree:\n"
                                        "    when: order.name == 'advance'\n"
                                        "    sequence: [{march_to: order}, {report: done}]\n"
                                        "motion: {formation: line}",
                                        soldier);
    for (uint32_t leg = 0; leg < 3; leg++) {
        const float x = leg == 0 ? 0 : 9;
        place.reports[0] = '\0';
        order(squad, "advance", x, 0);
        for (uint32_t tick = 0; tick < 10 * SECOND && !strstr(place.reports, "done"); tick++) {
            camp_run(&place, 1);
        }
        CHECK_CONTAINS(place.reports, "done");
        check_at(squad, "line", x, 0);
    }
    camp_close(&place);
}

static void a_squad_obeys_through_the_action_go_as_one_agent_does(void) {
    const lam_agent squad = raise_squad("tactics: obey\n"
                                        "behavior: [{name: advance, do: go, requested: true}]\n"
                                        "motion: {formation: wedge}",
                                        soldier);
    for (uint32_t leg = 0; leg < 2; leg++) {
        place.reports[0] = '\0';
        order(squad, "advance", 10 * (float)leg, 0);
        camp_run(&place, SECOND);
        CHECK(!strstr(place.reports, "done"));
        camp_run(&place, 7 * SECOND);
        CHECK_CONTAINS(place.reports, "done");
        check_at(squad, "wedge", 10 * (float)leg, 0);
    }
    camp_close(&place);
}

static void a_squad_patrols_as_one_agent_does(void) {
    const lam_agent squad = raise_squad("behavior: [{name: rounds, do: patrol, route: [[0, 0], [8, "
                                        "0], [8, 8]], laps: 1, once: true}]\n"
                                        "motion: {formation: column}",
                                        soldier);
    lam_vec2 furthest = {-10, 0};
    for (uint32_t second = 0; second < 20; second++) {
        camp_run(&place, SECOND);
        const lam_vec2 middle = lam_squad_summarize(place.world, squad).middle;
        furthest = lam_vec2_make(lam_max(furthest.x, middle.x), lam_max(furthest.y, middle.y));
    }
    CHECK_NEAR(furthest.x, 8, 0.5);
    CHECK_NEAR(furthest.y, 8, 0.5);
    camp_close(&place);
}

static void a_march_to_a_place_out_of_reach_fails(void) {
    const lam_agent squad =
        raise_squad("strategy:\n"
                    "  tree:\n"
                    "    - selector: [{march_to: {point: [10, 0]}}, {form_up: column}]\n"
                    "    - wait: 99\n"
                    "motion: {formation: line}",
                    soldier);
    lam_terrain *terrain =
        lam_terrain_create(&(lam_terrain_def){40, 40, .origin = {-20, -20}}, NULL);
    lam_terrain_fill_rectangle(terrain, (lam_vec2){0, -20}, (lam_vec2){1, 20}, LAM_TERRAIN_BLOCKED,
                               NULL);
    REQUIRE(lam_navigation_add(place.world, &(lam_navigation_def){.terrain = terrain}) == LAM_OK);
    camp_run(&place, 10 * SECOND);
    const lam_squad_summary summary = lam_squad_summarize(place.world, squad);
    CHECK(summary.formed && lam_name_equal(summary.shape, lam_name_of("column")));
    CHECK_BETWEEN(summary.middle.x, -4, 0);
    camp_close(&place);
}

static void a_member_may_call_for_a_shape_and_read_its_groups(void) {
    const lam_agent squad = raise_squad(
        "motion: {formation: line}",
        "traits: {speed: 4, fear: 0}\n"
        "tactics: {tree: {when: fear > 0 and group.formation.shape != 'circle', form_up: circle}}\n"
        "motion: {marches: true}");
    camp_run(&place, SECOND);
    camp_set(&place, members[3], "fear", 1);
    camp_run(&place, 3 * SECOND);
    check_at(squad, "circle", -8.5f, 0.75f);
    camp_close(&place);
}

static void a_slot_outranks_the_entries_below_its_priority(void) {
    const lam_agent squad = raise_squad(
        "strategy: {march_to: {point: [0, 0], keep: true, facing: [0, 1]}}\n"
        "motion:\n"
        "  formation:\n"
        "    spacing: 2\n"
        "    slots: [[1, 0], [-1, 0], {at: [0, 1], rank: 1}, [0, -1], [2, 2], [-2, -2]]",
        "behavior: [{name: idle, do: wander}]\n"
        "motion: {march_priority: 2}");
    camp_run(&place, 10 * SECOND);
    check_at(squad, "custom", 0, 0);
    uint32_t at_the_corner = 0;
    for (uint32_t i = 0; i < LAM_COUNT(members); i++) {
        const lam_vec2 position = lam_agent_body(place.world, members[i])->position;
        at_the_corner += lam_vec2_length(lam_vec2_subtract(position, (lam_vec2){-4, 4})) < 0.4f;
    }
    CHECK_INT(at_the_corner, 1);
    camp_close(&place);
}

static void mistakes_in_a_file_are_named(void) {
    camp_refuses("motion: {formation: wegde}", "wedge");
    camp_refuses("motion: {formation: custom}", "needs `slots`");
    camp_refuses("motion: {formation: {pace: 2}}", "pace");
    camp_refuses("motion: {formation: line, avoid: crowd}", "give `avoid` to its members");
    camp_refuses("strategy: {march_to: {point: [1, 1]}}\nmotion: walker", "is for a squad");
    camp_refuses("strategy: {march_to: {shape: line}}\nmotion: {formation: line}",
                 "needs a `target`");
    camp_refuses("strategy: {march_to: {point: [1, 1], dismiss: true}}\nmotion: {formation: line}",
                 "not dismissed");
    camp_refuses("strategy: {form_up: custom}\nmotion: {formation: line}", "no `slots`");
}

int main(void) {
    const test_case cases[] = {
        TEST(strategy_marches_a_squad_from_place_to_place),
        TEST(a_squad_reports_an_order_done_once_it_has_formed_there),
        TEST(a_squad_obeys_through_the_action_go_as_one_agent_does),
        TEST(a_squad_patrols_as_one_agent_does),
        TEST(a_march_to_a_place_out_of_reach_fails),
        TEST(a_member_may_call_for_a_shape_and_read_its_groups),
        TEST(a_slot_outranks_the_entries_below_its_priority),
        TEST(mistakes_in_a_file_are_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
