/* Facts, traits, expressions over them, and what archetypes refuse. */
#include "rig.h"

#include <stdio.h>

static lam_own_slot own;
static lam_slot bound;
static lam_fact watched;
static const lam_expression *formula;
static const char *text;
static float seen[8];

static void declare_count(lam_builder *builder) {
    own = lam_builder_fact(builder, "count", lam_type_table(LAM_FLOAT), 1);
}

static void bind_text(lam_builder *builder) {
    bound = lam_builder_bind(builder, text, lam_type_table(LAM_FLOAT));
}

static void compile_text(lam_builder *builder) {
    formula = lam_builder_expression(builder, text);
}

static void count_up(lam_self *self) {
    *(float *)lam_self_edit(self, own) += 1;
}

static void note_first(lam_self *self) {
    seen[0] = lam_self_float(self, bound);
}

static void note_third(lam_self *self) {
    seen[2] = lam_self_float(self, bound);
}

static void evaluate(lam_self *self) {
    seen[0] = lam_expression_value(formula, self->facts);
}

static void a_write_reaches_later_layers_at_once_and_earlier_ones_next_tick(void) {
    rig_open((lam_world_def){0});
    text = "count";
    rig.first = (rig_layer){.bind = bind_text, .turn = note_first, .def = rig.first.def};
    rig.second = (rig_layer){declare_count, .turn = count_up, .def = rig.second.def};
    rig.third = (rig_layer){.bind = bind_text, .turn = note_third, .def = rig.third.def};
    rig_spawn(rig_archetype("unit", "321"), 0, 0);
    rig_step(3);
    CHECK_NEAR(seen[0], 2, 0);
    CHECK_NEAR(seen[2], 3, 0);
}

static void a_fact_has_one_writer_and_one_type(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_fact health = lam_fact_declare(world, "health", LAM_FLOAT);
    rig.first.declare = declare_count;
    const lam_agent agent = rig_spawn(rig_archetype("unit", "1"), 0, 0);
    CHECK_INT(lam_fact_set_float(world, agent, lam_fact_find(world, "count"), 1), LAM_INVALID);
    CHECK_CONTAINS(rig.report.message, "only 'first' may write fact 'count'");
    CHECK_INT(lam_fact_set_bool(world, agent, health, true), LAM_INVALID);
    CHECK_INT(lam_fact_declare(world, "health", LAM_FLOAT).id, health.id);
    CHECK_INT(lam_fact_declare(world, "health", LAM_BOOL).id, 0);
    CHECK_TEXT(lam_fact_inspect(world, agent, health).writer, "game");

    rig.second.declare = declare_count;
    CHECK_INT(rig_archetype("greedy", "12").id, 0);
    CHECK_CONTAINS(rig.report.message,
                   "'greedy', second: fact 'count' is already written by 'first'");
}

static void a_fact_refuses_nan_and_keeps_its_value(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_fact home = lam_fact_declare(world, "home", LAM_VEC2);
    const lam_agent agent = rig_spawn(rig_archetype("unit", ""), 0, 0);
    CHECK_INT(lam_fact_set_vec2(world, agent, home, (lam_vec2){1, 2}), LAM_OK);
    CHECK_INT(lam_fact_set_vec2(world, agent, home, (lam_vec2){3, NAN}), LAM_INVALID);
    CHECK_CONTAINS(rig.report.message, "'home'");
    CHECK_NEAR(lam_fact_get_vec2(world, agent, home).x, 1, 0);
}

static void a_fact_declared_too_late_says_so(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_agent agent = rig_spawn(rig_archetype("unit", ""), 0, 0);
    CHECK_INT(lam_fact_set_bool(world, agent, lam_fact_declare(world, "late", LAM_BOOL), true),
              LAM_NOT_FOUND);
    CHECK_CONTAINS(rig.report.message, "declare facts before creating archetypes");
    const char *const unspeakable[] = {"", "2nd", "hit points", "a..b", "a.", "group.size", NULL};
    for (uint32_t i = 0; i < LAM_COUNT(unspeakable); i++) {
        CHECK_INT(lam_fact_declare(world, unspeakable[i], LAM_FLOAT).id, 0);
    }
}

static void bind_courage(lam_builder *builder) {
    bound = lam_builder_trait(builder, "courage", 0.5f);
}

static void a_trait_starts_from_the_archetype_or_else_the_layer(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.bind = bind_courage;
    const lam_agent plain = rig_spawn(rig_archetype("plain", "1"), 0, 0);
    const lam_archetype hero = lam_archetype_create(
        world, &(lam_archetype_def){"hero", .traits = &(lam_trait){"courage", 0.9f},
                                    .trait_count = 1, .layers = {{"first", &rig.first}}});
    const lam_fact courage = lam_fact_find(world, "courage");
    CHECK_NEAR(lam_fact_get_float(world, rig_spawn(hero, 0, 0), courage), 0.9f, 0);
    CHECK_NEAR(lam_fact_get_float(world, plain, courage), 0.5f, 0);
    CHECK_INT(lam_fact_set_float(world, plain, courage, 0.1f), LAM_OK);
}

static void an_expression_reads_fields_lists_and_dotted_names(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_fact rock = lam_fact_declare_structs(world, "rock", lam_percept_table(), 1);
    const lam_fact all = lam_fact_declare_structs(world, "rock.all", lam_track_table(), 3);
    text = "rock.distance + rock.visible * 10 + rock.all[2].position.y";
    rig.first.bind = compile_text;
    rig.first.turn = evaluate;
    const lam_agent agent = rig_spawn(rig_archetype("unit", "1"), 0, 0);
    const lam_track tracks[3] = {[2] = {.position = {1, 200}}};
    lam_fact_set(world, agent, rock, lam_percept_table(), &(lam_percept){true, .distance = 3}, 1);
    lam_fact_set(world, agent, all, lam_track_table(), tracks, 3);
    rig_step(1);
    CHECK_NEAR(seen[0], 213, 0);

    const char *const faults[][2] = {
        {"rok.visible", "did you mean 'rock'"}, {"rock.visable", "did you mean"},
        {"rock.all[3].age", "from 0 to 2"},     {"rock.all.age", "is a list"},
        {"group.alarm", "no group has"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        const uint32_t before = rig.failures;
        text = faults[i][0];
        CHECK_INT(rig_archetype("faulty", "1").id, 0);
        CHECK_CONTAINS(rig.report.message, "archetype 'faulty', first");
        CHECK_CONTAINS(rig.report.message, faults[i][1]);
        CHECK_INT(rig.failures, before + 1);
    }
}

static void note_by_index(lam_self *self) {
    seen[self->agent.index] = lam_self_float(self, bound);
}

static void a_member_reads_the_nearest_group_that_has_the_fact(void) {
    lam_world *world = rig_open((lam_world_def){0});
    rig.first.declare = declare_count;
    rig.first.turn = count_up;
    const lam_agent army = lam_agent_spawn(world, rig_archetype("army", "1"), NULL);
    const lam_agent squad = lam_agent_spawn(world, rig_archetype("squad", ""), NULL);
    text = "group.count";
    rig.second.bind = bind_text;
    rig.second.turn = note_by_index;
    const lam_agent soldier = rig_spawn(rig_archetype("soldier", "2"), 0, 0);
    lam_agent_join(world, squad, army);
    lam_agent_join(world, soldier, squad);
    rig_step(4);
    CHECK_NEAR(seen[soldier.index], 4, 0);
    lam_agent_remove(world, army);
    rig_step(1);
    CHECK_NEAR(seen[soldier.index], 0, 0);
}

static void watch_count(lam_builder *builder) {
    watched = lam_builder_watch(builder, "count");
}

static void count_and_peek(lam_self *self) {
    count_up(self);
    const lam_agent other = lam_world_roster(self->world).agents[1 - self->agent.index];
    seen[self->agent.index] = lam_fact_get_float(self->world, other, watched);
}

static void agents_see_each_other_as_of_the_last_barrier(void) {
    rig_open((lam_world_def){0});
    rig.first = (rig_layer){declare_count, watch_count, count_and_peek, .def = rig.first.def};
    const lam_archetype kind = rig_archetype("unit", "1");
    rig_spawn(kind, 0, 0);
    rig_spawn(kind, 0, 0);
    rig_step(5);
    CHECK_NEAR(seen[0], 4, 0);
    CHECK_NEAR(seen[1], 4, 0);
}

static void a_bad_archetype_is_refused_with_its_place_and_fix(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_trait twice[] = {{"speed", 1}, {"speed", 2}};
    const struct {
        lam_archetype_def def;
        const char *said;
    } faults[] = {
        {{0}, "needs a name"},
        {{"unit", .layers = {{"frist"}}}, "no layer 'frist'; did you mean 'first'?"},
        {{"unit", .layers = {{"perception"}}}, "add it to the world's .layers"},
        {{"unit", .layers = {{"first"}, {"first"}}}, "given twice"},
        {{"unit", .layers = {{"first", NULL, -1}}, .file = "unit.c"},
         "unit.c: archetype 'unit', first: interval is -1"},
        {{"unit", .traits = twice, .trait_count = 2}, "trait 'speed' is given twice"},
        {{"unit", .traits = twice}, "trait_count is 0"},
        {{"unit", .traits = &(lam_trait){"speed", NAN}, .trait_count = 1}, "NaN"},
        {{"unit", .sources = &(lam_source_def){"human", "stear"}, .source_count = 1},
         "source 'human': there is no signal 'stear'; did you mean 'steer'?"},
        {{"unit", .blends = "buttons"}, "cannot blend"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        CHECK_INT(lam_archetype_create(world, &faults[i].def).id, 0);
        CHECK_CONTAINS(lam_world_error(world)->message, faults[i].said);
    }
    CHECK_TEXT(lam_archetype_name(world, rig_archetype("unit", "1")), "unit");
    CHECK_INT(rig_archetype("unit", "1").id, 0);
    CHECK_CONTAINS(rig.report.message, "exists already");
}

static void the_tag_after_the_last_is_refused(void) {
    lam_world *world = rig_open((lam_world_def){0});
    for (uint32_t i = 0; i < LAM_MAX_TAGS; i++) {
        char name[16];
        snprintf(name, sizeof name, "tag%u", i);
        CHECK(lam_world_tags(world, name) == (lam_tags)1 << i);
    }
    CHECK_INT(lam_world_tags(world, " tag0,tag2 "), 5);
    CHECK_INT(lam_world_tags(world, "surplus"), 0);
    CHECK_INT(rig.report.status, LAM_LIMIT);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_write_reaches_later_layers_at_once_and_earlier_ones_next_tick),
        TEST(a_fact_has_one_writer_and_one_type),
        TEST(a_fact_refuses_nan_and_keeps_its_value),
        TEST(a_fact_declared_too_late_says_so),
        TEST(a_trait_starts_from_the_archetype_or_else_the_layer),
        TEST(an_expression_reads_fields_lists_and_dotted_names),
        TEST(a_member_reads_the_nearest_group_that_has_the_fact),
        TEST(agents_see_each_other_as_of_the_last_barrier),
        TEST(a_bad_archetype_is_refused_with_its_place_and_fix),
        TEST(the_tag_after_the_last_is_refused),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
