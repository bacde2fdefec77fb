/* The warnings about idle agents, and descriptions. */
#include "rig.h"

#include <lamina/core/describe.h>

#include <string.h>

static lam_source source;

static void declare_goal(lam_builder *builder) {
    lam_builder_source(builder, LAM_SIGNAL_MOVE, "patrol", 1);
    lam_builder_note(builder, "a \"quoted\" <b>note</b>");
}

static void declare_legs(lam_builder *builder) {
    lam_builder_reads(builder, LAM_SIGNAL_MOVE);
    source = lam_builder_source(builder, LAM_SIGNAL_THROTTLE, "legs", 0);
}

static void run_on(lam_self *self) {
    const float full = 1;
    lam_self_write(self, source, &(lam_write){LAM_PAYLOAD(full)});
}

static void look_for_players(lam_builder *builder) {
    lam_builder_tags(builder, "plaer pickup");
}

static void a_goal_with_no_motion_layer_is_warned_of_once(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.declare = declare_goal;
    rig.second.declare = declare_legs;
    rig_spawn(rig_archetype("whole", "12"), 0, 0);
    lam_archetype_create(world, &(lam_archetype_def){"carried", .layers = {{"first", &rig.first}},
                                                     .game_reads = "move"});
    CHECK_INT(rig.warnings, 0);
    const lam_archetype legless = rig_archetype("legless", "1");
    rig_spawn(legless, 0, 0);
    rig_spawn(legless, 0, 0);
    rig_step(100);
    CHECK_INT(rig.warnings, 1);
    CHECK_CONTAINS(rig.report.message, "'legless': 'patrol' sets a movement goal");
    CHECK_CONTAINS(rig.report.message, "add the motion layer");
    CHECK_INT(lam_world_error(world)->status, LAM_OK);
}

static void a_body_that_is_never_updated_is_warned_of_once(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.second.declare = declare_legs;
    rig.second.turn = run_on;
    const lam_archetype runner = rig_archetype("runner", "2");
    rig_spawn(rig_archetype("tower", "1"), 0, 0);
    lam_agent_set_body(world, rig_spawn(runner, 0, 0), &(lam_body){0});
    rig_step(100);
    CHECK_INT(rig.warnings, 0);
    rig_spawn(runner, 0, 0);
    rig_spawn(runner, 0, 0);
    rig_step(100);
    CHECK_INT(rig.warnings, 1);
    CHECK_CONTAINS(rig.report.message, "(runner) should be moving");
    CHECK_CONTAINS(rig.report.message, "call lam_agent_set_body()");
}

static void a_tag_that_nobody_has_is_warned_of_once(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.bind = look_for_players;
    const lam_archetype guard = rig_archetype("guard", "1");
    lam_archetype_create(world, &(lam_archetype_def){"coin", "pickup"});
    lam_agent_spawn(world, guard, &(lam_body){.tags = lam_world_tags(world, "player")});
    rig_step(100);
    CHECK_INT(rig.warnings, 1);
    CHECK_CONTAINS(rig.report.message, "'guard' looks for the tag 'plaer', but nobody has it");
    CHECK_CONTAINS(rig.report.message, "did you mean 'player'?");
}

static void ask_for_speed(lam_builder *builder) {
    lam_builder_trait(builder, "speed", 1);
}

static void a_misspelt_trait_is_warned_of_and_one_for_the_game_is_not(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.bind = ask_for_speed;
    const lam_trait traits[] = {{"sped", 2}, {"armour", 3}, {"speed", 4}};
    lam_archetype_create(world,
                         &(lam_archetype_def){"sound", NULL, traits, 3, {{"first", &rig.first}}});
    CHECK_INT(rig.warnings, 0);
    lam_archetype_create(world,
                         &(lam_archetype_def){"typo", NULL, traits, 2, {{"first", &rig.first}}});
    CHECK_INT(rig.warnings, 1);
    CHECK_CONTAINS(rig.report.message, "no layer reads the trait 'sped'; did you mean 'speed'?");
}

static void a_description_shows_the_wiring_and_keeps_names_as_text(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.declare = declare_goal;
    rig.second.declare = declare_legs;
    lam_archetype_create(world, &(lam_archetype_def){"un\"it]", "guard", .file = "unit.c",
                                                     .layers = {{"first", &rig.first, 0.5f},
                                                                {"second", &rig.second}}});
    lam_writer text = {0};
    CHECK_INT(lam_world_describe(world, LAM_DESCRIBE_TEXT, &text), LAM_OK);
    CHECK_TEXT((const char *)text.bytes, "archetype un\"it] (unit.c)\n"
                                         "  tags: guard\n"
                                         "  first, every 5 ticks\n"
                                         "    - a \"quoted\" <b>note</b>\n"
                                         "    writes signals: move\n"
                                         "  second, every tick\n"
                                         "    reads signals: move\n"
                                         "    writes signals: throttle\n");
    text.size = 0;
    CHECK_INT(lam_world_describe(world, LAM_DESCRIBE_MERMAID, &text), LAM_OK);
    const char *chart = (const char *)text.bytes;
    CHECK_CONTAINS(chart, "subgraph a1[\"un#34;it#93;\"]");
    CHECK_CONTAINS(chart, "a1_1 -->|\"move\"| a1_2");
    CHECK_CONTAINS(chart, "a1_2 -->|\"throttle\"| a1_0");
    CHECK(!strstr(chart, "<b>note"));
    lam_writer_release(&text);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_goal_with_no_motion_layer_is_warned_of_once),
        TEST(a_body_that_is_never_updated_is_warned_of_once),
        TEST(a_tag_that_nobody_has_is_warned_of_once),
        TEST(a_misspelt_trait_is_warned_of_and_one_for_the_game_is_not),
        TEST(a_description_shows_the_wiring_and_keeps_names_as_text),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
