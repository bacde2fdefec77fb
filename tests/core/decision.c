/* A game's own layer that hosts any task, read from a file. */
#include <support/harness.h>

#include <lamina/addons/data.h>
#include <lamina/core/decision.h>
#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>

static void read_mind(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting mind_settings[] = {
    {LAM_SETTING_LIST("facts", lam_decision_def, variables, variable_count, LAM_SET_STRUCT),
     .form_of = lam_variable_form},
};
static const lam_form mind_form = {LAM_FORM("mind", lam_decision_def, mind_settings),
                                   .read = read_mind};

static void read_mind(lam_draft *draft, const lam_value *value, void *target) {
    lam_task_read_among(draft, value, &mind_form, target, &((lam_decision_def *)target)->task);
}

static void declare_mind(lam_builder *builder, const void *def) {
    *(lam_decision **)lam_builder_plan(builder) = lam_decision_declare(builder, def);
}

static void bind_mind(lam_builder *builder, const void *def) {
    lam_decision_bind(builder, *(lam_decision **)lam_builder_plan(builder), def);
}

static void update_mind(lam_self *self) {
    while (lam_self_next(self)) {
        lam_decision_update(self, *(const lam_decision *const *)self->plan, NULL);
    }
}

static const lam_layer_def mind = {"mind",      sizeof(lam_decision *), declare_mind, bind_mind,
                                   update_mind, .form = &mind_form};

/* A registered kind that adds up the amounts of one kind of news, in a fact of its own. */
typedef struct tally_plan {
    lam_news pattern;
    lam_variable total;
} tally_plan;

static void compile_tally(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_news pattern = lam_compiler_news(compiler, *(const char *const *)settings);
    *(tally_plan *)plan = (tally_plan){pattern, lam_compiler_declare(compiler, "total", LAM_FLOAT)};
}

static lam_result update_tally(lam_turn *turn, const void *memory) {
    const tally_plan *plan = memory;
    for (uint32_t i = 0; i < turn->news_count; i++) {
        if (lam_news_matches(&turn->news[i], &plan->pattern)) {
            lam_turn_set(turn, plan->total,
                         lam_turn_get(turn, plan->total) + (double)turn->news[i].amount);
        }
    }
    return LAM_RESULT_RUNNING;
}

static const lam_setting tally_settings[] = {{"of", LAM_SET_TEXT, .required = true}};
static const lam_form tally_form = {LAM_FORM("tally", const char *, tally_settings), .main = "of"};
static const lam_task_kind tally = {"tally", &tally_form, sizeof(tally_plan), compile_tally,
                                    .update = update_tally};

typedef struct wound {
    lam_name weapon;
    float amount;
} wound;

static const lam_field wound_fields[] = {LAM_FIELD(wound, weapon, LAM_NAME),
                                         LAM_FIELD(wound, amount, LAM_FLOAT)};
static const lam_table wound_table = LAM_TABLE(wound, wound_fields);

static lam_world *world;
static lam_error error;

static lam_agent spawn(const char *text) {
    lam_world_destroy(world);
    world = lam_world_create(&(lam_world_def){.layers = {{&mind}}, .tick_rate = 10}, NULL);
    REQUIRE(world && lam_task_register(world, &tally) == LAM_OK);
    lam_topic_declare(world, &(lam_topic_def){"wound", &wound_table});
    error = (lam_error){0};
    const lam_archetype kind = lam_data_read_archetype(world, &(lam_file){"a.yaml", text}, &error);
    return kind.id != 0 ? lam_agent_spawn(world, kind, &(lam_body){.radius = 1}) : (lam_agent){0};
}

static float number_of(lam_agent agent, const char *name) {
    return lam_fact_get_float(world, agent, lam_fact_find(world, name));
}

static void step(uint32_t ticks) {
    CHECK_TEXT(error.message, "");
    for (uint32_t i = 0; i < ticks; i++) {
        CHECK_INT(lam_world_step(world), LAM_OK);
    }
}

static void variables_start_from_their_values_and_are_saved(void) {
    const lam_agent agent = spawn("name: a\nmind:\n  facts: {count: 10, ready: yes, home: [4, 2]}\n"
                                  "  steps: [{set: {count: count + ready, home.x: count}}, "
                                  "{wait: 0.2}]\n");
    step(2);
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(world, &saved), LAM_OK);
    step(10);
    CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
    step(2);
    CHECK_NEAR(number_of(agent, "count"), 12, 0);
    const lam_vec2 home = lam_fact_get_vec2(world, agent, lam_fact_find(world, "home"));
    CHECK(home.x == 12 && home.y == 2);
    lam_writer_release(&saved);
}

static void a_reload_primes_only_the_variables_that_are_new_or_of_a_new_type(void) {
    spawn("name: unused");
    lam_data *data = lam_data_create(&(lam_data_def){world}, &error);
    lam_data_hold(data,
                  &(lam_file){"b.yaml", "mind: {facts: {alert: 0, home: 3}, wait: 9}\nname: b"},
                  &error);
    const lam_archetype kind = lam_data_add_archetype(data, &(lam_data_use){"b.yaml"}, &error);
    const lam_agent agent = lam_agent_spawn(world, kind, &(lam_body){.radius = 1});
    step(1);
    lam_data_hold(
        data,
        &(lam_file){"b.yaml",
                    "mind: {facts: {alert: 1, home: [4, 2], fresh: 5}, wait: 9}\nname: b"},
        &error);
    CHECK_INT(lam_data_reload(data, &error), LAM_OK);
    step(1);
    CHECK_NEAR(number_of(agent, "alert"), 0, 0);
    CHECK_NEAR(number_of(agent, "fresh"), 5, 0);
    CHECK_NEAR(lam_fact_get_vec2(world, agent, lam_fact_find(world, "home")).y, 2, 0);
    lam_data_destroy(data);
}

static void all_mail_becomes_news_with_its_detail_and_amount(void) {
    const lam_agent agent = spawn("name: a\nmind: {tally: wound.axe}\n");
    for (int i = 0; i < 101; i++) {
        const wound cut = {lam_name_of(i % 2 == 0 ? "axe" : "bow"), i == 0 ? 0 : 2};
        lam_bus_post(world, &(lam_post){lam_topic_find(world, "wound"), lam_to_agent(agent),
                                        LAM_PAYLOAD(cut)});
    }
    step(1);
    CHECK_NEAR(number_of(agent, "total"), 100, 1e-6);
}

static void a_task_posts_on_a_topic_that_the_file_declares_and_reads_a_later_tasks_fact(void) {
    const lam_agent agent =
        spawn("name: a\ntopics: [ping]\nmind:\n  facts: {seen: 0}\n  together:\n"
              "    - [{post: ping}, {wait: 0.2}, {set: {seen: total}}]\n    - tally: ping\n");
    step(4);
    CHECK_NEAR(number_of(agent, "seen"), 1, 0);
}

static void nan_fails_the_layer_for_that_agent(void) {
    const lam_agent agent = spawn("name: a\nmind: {facts: {x: 0}, set: {x: x / x}}\n");
    CHECK_INT(lam_world_step(world), LAM_FAILED);
    CHECK_CONTAINS(lam_world_error(world)->message, "\"x / x\" gives NaN");
    CHECK_INT(lam_agent_layer_state(world, agent, "mind"), LAM_LAYER_FAILED);
}

static void each_mistake_is_told_with_its_place(void) {
    const char *const cases[][2] = {
        {"name: a\nmind: {wiat: 1}", "2:8: 'wiat' is neither a key of mind nor a kind of task; did "
                                     "you mean 'wait'?"},
        {"name: a\nmind: {fcts: {x: 0}, wait: 1}", "2:8: mind has no key 'fcts'; did you mean"},
        {"name: a\nmind: {wait: 1, sprad: 1}", "2:17: wait has no key 'sprad'; did you mean"},
        {"name: a\nmind: {wait: 1, check: x}", "2:17: 'check' is a second task beside 'wait'"},
        {"name: a\nwait: 1", "2:1: 'wait' is a technique; put it within"},
        {"name: a\nmnd: {wait: 1}", "2:1: an archetype has no key or layer 'mnd'; did you mean"},
        {"name: a\nmind: {facts: {alert: 0}, set: {alret: 1}}", "2:33: there is no variable"},
        {"name: a\ntraits: {pace: 1}\nmind: {set: {pace: 2}}", "3:14: 'pace' is not this layer's"},
        {"name: a\nmind: {facts: {home: [1, 2]}, set: {home: 2}}", "use its .x or .y"},
        {"name: a\nmind: {facts: {x: 0}, together: [{set: {x: 1}}, {moods: {values: {fear: "
         "{shifts: {pace: 1}}}}}]}",
         "mood 'fear'"},
        {"name: a\nmind: {tally: wund.axe}", "2:15: "},
        {"name: a\ntopics: ping\nmind: {tally: ping.pong}",
         "3:20: tally: a message of 'ping' carries no"},
        {"name: a\ntopics: ping\nmind: {post: ping, to: nearby}", "and 'range' need each other"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(lam_agent_is_null(spawn(cases[i][0])));
        CHECK_CONTAINS(error.message, cases[i][1]);
    }
}

static void a_task_that_needs_a_world_says_so_without_one(void) {
    CHECK(!lam_decider_create(&(lam_decider_def){lam_post_use(&(lam_post_def){"ping"})}, &error));
    CHECK_TEXT(error.message, "post: this task works only within a layer");
}

int main(void) {
    const test_case cases[] = {
        TEST(variables_start_from_their_values_and_are_saved),
        TEST(a_reload_primes_only_the_variables_that_are_new_or_of_a_new_type),
        TEST(all_mail_becomes_news_with_its_detail_and_amount),
        TEST(a_task_posts_on_a_topic_that_the_file_declares_and_reads_a_later_tasks_fact),
        TEST(nan_fails_the_layer_for_that_agent),
        TEST(each_mistake_is_told_with_its_place),
        TEST(a_task_that_needs_a_world_says_so_without_one),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_world_destroy(world);
    return status;
}
