/* A network within a mind: as a task, in perception and as an action, from C and from files. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/data.h>
#include <lamina/base/number.h>
#include <lamina/lamina.h>
#include <lamina/layers/behavior/neural.h>
#include <lamina/techniques/decide/parts.h>

#include <string.h>

static const char *const INPUTS[] = {"health", "gap"};
static const char *const OUTPUTS[] = {"fight", "flee"};

/* fight = gain * health, and flee = 1 - health - gap / 10. */
static lam_neural *plain_network(float gain) {
    lam_neural *network = lam_neural_create(
        &(lam_neural_def){2, {0}, 2, .input_names = INPUTS, .output_names = OUTPUTS}, NULL);
    REQUIRE(network != NULL);
    lam_neural_set_weights(network, (const float[]){gain, 0, 0, -1, -0.1f, 1}, NULL);
    return network;
}

typedef struct mind {
    lam_world *world;
    lam_data *data;
    lam_fact health;
    lam_archetype archetype;
    lam_agent agent;
} mind;

static void hold_network(const mind *one, lam_neural *network) {
    lam_writer bytes = {0};
    lam_neural_save(network, &bytes, NULL);
    lam_data_hold(one->data, &(lam_file){"nerve.network", (const char *)bytes.bytes, bytes.size},
                  NULL);
    lam_writer_release(&bytes);
    lam_neural_destroy(network);
}

static mind open_mind(const char *text, lam_neural *network, lam_world_def def) {
    def.layers = lam_layers_standard();
    mind one = {lam_world_create(&def, NULL)};
    REQUIRE(one.world != NULL);
    one.health = lam_fact_declare(one.world, "health", LAM_FLOAT);
    one.data = lam_data_create(&(lam_data_def){one.world}, NULL);
    hold_network(&one, network);
    lam_data_hold(one.data, &(lam_file){"mind.yaml", text}, NULL);
    one.archetype = lam_data_add_archetype(one.data, &(lam_data_use){"mind.yaml", "mind"}, NULL);
    if (one.archetype.id != 0) {
        one.agent = lam_agent_spawn(one.world, one.archetype,
                                    &(lam_body){.heading = LAM_PI / 2, .radius = 0.5f});
    }
    return one;
}

static mind begin(const char *text) {
    const mind one = open_mind(text, plain_network(1), (lam_world_def){0});
    CHECK_TEXT(lam_data_faults(one.data), "");
    REQUIRE(one.archetype.id != 0);
    return one;
}

static void end(const mind *one) {
    lam_data_destroy(one->data);
    lam_world_destroy(one->world);
}

static void live(const mind *one, float health) {
    lam_fact_set_float(one->world, one->agent, one->health, health);
    CHECK_INT(lam_world_step(one->world), LAM_OK);
}

static float fact(const mind *one, lam_agent agent, const char *name) {
    return lam_fact_get_float(one->world, agent, lam_fact_find(one->world, name));
}

#define NERVE "file: nerve.network, inputs: {gap: '2'}, outputs: {flee: fear}, publish: urge"
#define UTILITY "utility: {options: {a: {do: stand, weight: fight}, b: {do: run, weight: fear}}}"
#define ENTRIES                                                                                    \
    "behavior: {run: {requested: yes, do: wander}, stand: {requested: yes, do: stop}}\n"           \
    "motion: walker\n"

/* Each makes the facts `fight`, `fear` and `urge`, and runs when it is hurt. */
static const char *const HOSTS[] = {
    "perception: {networks: {nerve: {" NERVE "}}}\ntactics: {" UTILITY "}\n" ENTRIES,
    "tactics: {together: [{neural: {" NERVE "}}, {" UTILITY "}]}\n" ENTRIES,
    "behavior:\n  nerve: {do: neural, " NERVE "}\n  run: {when: urge == 'flee', do: wander}\n"
    "  stand: stop\nmotion: walker\n",
};

static void its_outputs_are_facts_and_scores_in_every_host(void) {
    for (uint32_t i = 0; i < LAM_COUNT(HOSTS); i++) {
        const mind one = begin(HOSTS[i]);
        live(&one, 0.7f);
        CHECK_NEAR(fact(&one, one.agent, "fight"), 0.7, 1e-6);
        CHECK_NEAR(fact(&one, one.agent, "fear"), 0.1, 1e-6);
        CHECK_TEXT(lam_behavior_winner(one.world, one.agent, LAM_CHANNEL_MOVE), "stand");
        live(&one, 0.1f);
        CHECK_TEXT(lam_behavior_winner(one.world, one.agent, LAM_CHANNEL_MOVE), "run");
        end(&one);
    }
}

static void it_saves_and_takes_up_a_new_model(void) {
    for (uint32_t i = 0; i < LAM_COUNT(HOSTS); i++) {
        const mind one = begin(HOSTS[i]);
        const mind other = begin(HOSTS[i]);
        live(&one, 0.2f);
        live(&other, 0.9f);
        CHECK(lam_world_hash(one.world) != lam_world_hash(other.world));
        lam_writer saved = {0};
        lam_world_save(one.world, &saved);
        CHECK_INT(lam_world_restore(other.world, saved.bytes, saved.size), LAM_OK);
        CHECK_NEAR(fact(&other, other.agent, "fear"), 0.6, 1e-6);
        live(&one, 0.3f);
        live(&other, 0.3f);
        CHECK(lam_world_hash(one.world) == lam_world_hash(other.world));

        hold_network(&one, plain_network(2));
        CHECK_INT(lam_data_reload(one.data, NULL), LAM_OK);
        live(&one, 0.3f);
        CHECK_NEAR(fact(&one, one.agent, "fight"), 0.6, 1e-6);
        lam_data_hold(one.data, &(lam_file){"nerve.network", "half written"}, NULL);
        CHECK(lam_data_reload(one.data, NULL) != LAM_OK);
        live(&one, 0.4f);
        CHECK_NEAR(fact(&one, one.agent, "fight"), 0.8, 1e-6);
        lam_writer_release(&saved);
        end(&one);
        end(&other);
    }
}

static void a_fact_of_its_own_leads_back_to_the_most_unusual_input(void) {
    const char *const verbs[] = {"ran the network", "inferred"};
    for (uint32_t i = 0; i < LAM_COUNT(verbs); i++) {
        const mind one = begin(HOSTS[i]);
        lam_world_set_tracing(one.world, true);
        live(&one, 5);
        lam_cause_info link;
        const lam_fact fear = lam_fact_find(one.world, "fear");
        REQUIRE(lam_cause_inspect(one.world, lam_fact_inspect(one.world, one.agent, fear).cause,
                                  &link));
        while (strcmp(link.reason.verb, verbs[i]) != 0) {
            REQUIRE(lam_cause_inspect(one.world, link.reason.parent, &link));
        }
        REQUIRE(lam_cause_inspect(one.world, link.reason.parent, &link));
        CHECK_TEXT(link.reason.name, "health");
        end(&one);
    }
}

/* 101 agents leave a batch part full, and 200 inputs make it run in several parts. */
static void a_batch_gives_each_agent_the_bits_that_it_would_get_alone(void) {
    enum {
        AGENTS = 101,
        WIDTH = 200
    };
    static char names[WIDTH][32];
    const char *inputs[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++) {
        lam_format(names[i], sizeof names[i], "health * %u", i);
        inputs[i] = names[i];
    }
    const lam_neural_def def = {WIDTH, {5}, 2, .input_names = inputs, .output_names = OUTPUTS};
    const char *text = "perception:\n  networks:\n    first: nerve.network\n"
                       "    second: {file: nerve.network, inputs: {health * 1: fight},\n"
                       "             outputs: {fight: again, flee: more}}\n";
    lam_neural *reference = lam_neural_create(&def, NULL);
    for (int tracing = 0; tracing < 2; tracing++) {
        test_heap heap = {0};
        const mind one = open_mind(text, lam_neural_create(&def, NULL),
                                   (lam_world_def){.allocator = test_heap_allocator(&heap)});
        CHECK_TEXT(lam_data_faults(one.data), "");
        lam_world_set_tracing(one.world, tracing);
        lam_agent agents[AGENTS];
        for (uint32_t i = 0; i < AGENTS; i++) {
            agents[i] = lam_agent_spawn(one.world, one.archetype, &(lam_body){.radius = 1});
            lam_fact_set_float(one.world, agents[i], one.health, (float)i / 4096);
        }
        lam_world_step(one.world);
        for (uint32_t i = 0; i < AGENTS; i++) {
            float values[WIDTH];
            float outputs[2];
            for (uint32_t j = 0; j < WIDTH; j++) {
                values[j] = (float)(i * j) / 4096;
            }
            lam_neural_run(reference, values, outputs);
            CHECK_NEAR(fact(&one, agents[i], "flee"), outputs[1], 0);
            values[1] = outputs[0];
            lam_neural_run(reference, values, outputs);
            CHECK_NEAR(fact(&one, agents[i], "again"), outputs[0], 0);
        }
        const uint64_t requests = heap.requests;
        lam_world_step(one.world);
        CHECK_INT(heap.requests, requests);
        end(&one);
        CHECK_INT(heap.bytes, 0);
    }
    lam_neural_destroy(reference);
}

static void the_action_drives_acts_and_gives_way(void) {
    const mind one = begin("sources: {habit: {signals: [steer], priority: 0}}\nmotion: thruster\n"
                           "behavior:\n  nerve: {when: health > 0, do: neural, " NERVE ",\n"
                           "    throttle: 2 * fight, steer: {value: -fear, when: fear > 0.5},\n"
                           "    buttons: [fear > 0.5, fight > 0.5], acts: {shout: fear > 0.5}}\n");
    const float habit = 0.25f;
    lam_signal_write(one.world, one.agent, LAM_SIGNAL_STEER, "habit",
                     &(lam_write){LAM_PAYLOAD(habit)});
    lam_world_set_tracing(one.world, true);
    live(&one, 0.2f);
    lam_drive drive = lam_agent_drive(one.world, one.agent);
    CHECK_NEAR(drive.throttle, 0.4, 1e-6);
    CHECK_NEAR(drive.steer, -0.6, 1e-6);
    CHECK_INT(drive.buttons, 1);
    lam_act act;
    CHECK(lam_world_next_act(one.world, &act) && lam_name_equal(act.name, lam_name_of("shout")));
    float value;
    lam_cause_info link;
    REQUIRE(lam_cause_inspect(
        one.world,
        lam_signal_read(one.world, one.agent, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(value)).cause,
        &link));
    CHECK_TEXT(link.reason.verb, "ran the network");
    CHECK(lam_cause_inspect(one.world, link.reason.parent, &link));
    CHECK_INT(link.reason.kind, LAM_REASON_BEGAN);

    live(&one, 0.9f);
    drive = lam_agent_drive(one.world, one.agent);
    CHECK_NEAR(drive.throttle, 1, 0);
    CHECK_NEAR(drive.steer, habit, 0);
    CHECK_INT(drive.buttons, 2);
    CHECK(!lam_world_next_act(one.world, &act));
    live(&one, 0);
    drive = lam_agent_drive(one.world, one.agent);
    CHECK(drive.throttle == 0 && drive.buttons == 0);
    end(&one);
}

static lam_status create_in_c(lam_world *world, const lam_neural *network, uint32_t frame) {
    const lam_neural_binding inputs[] = {{"health", "0.5"}, {"gap", "0 / 0"}};
    const lam_neural_action_def settings = {{.network = network, inputs, LAM_COUNT(inputs)},
                                            {"4 * fight", "2 * flee", frame}};
    const lam_vec2 point = {-9, 0};
    const lam_entry_def entry = {"nerve", NULL, "neural", .settings = &settings, .point = &point};
    const lam_behavior_def stack = {&entry, 1};
    const lam_archetype archetype = lam_archetype_create(
        world, &(lam_archetype_def){"mind", .layers = {lam_behavior_use(&stack)}});
    if (archetype.id == 0) {
        return lam_world_error(world)->status;
    }
    const lam_agent agent = lam_agent_spawn(world, archetype, &(lam_body){.heading = LAM_PI / 2});
    if (lam_agent_is_null(agent) || lam_world_step(world) != LAM_OK) {
        return LAM_NO_MEMORY;
    }
    lam_goal goal;
    lam_signal_read(world, agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    const lam_vec2 expected[] = {{2, 1}, {-1, 2}, {-2, -1}};
    CHECK_INT(goal.kind, LAM_GOAL_TRAVEL);
    CHECK_NEAR(lam_vec2_length(lam_vec2_subtract(goal.velocity, expected[frame])), 0, 1e-5);
    return LAM_OK;
}

/* The input that is NaN counts as its mean, 0. */
static void from_c_it_moves_in_each_frame_and_survives_a_lack_of_memory(void) {
    lam_neural *network = plain_network(1);
    for (uint32_t frame = 0; frame <= LAM_NEURAL_FRAME_TARGET; frame++) {
        lam_status status = LAM_NO_MEMORY;
        for (uint64_t allowed = 1; status == LAM_NO_MEMORY && allowed < 999; allowed++) {
            test_heap heap = {0};
            lam_world *world =
                lam_world_create(&(lam_world_def){.layers = lam_layers_standard(),
                                                  .allocator = test_heap_allocator(&heap)},
                                 NULL);
            heap.fail_at = frame == 0 ? heap.requests + allowed : 0;
            status = create_in_c(world, network, frame);
            lam_world_destroy(world);
            CHECK_INT(heap.bytes, 0);
        }
        CHECK_INT(status, LAM_OK);
    }
    lam_neural_destroy(network);
}

typedef struct soldier {
    float health, gap, fight, flee;
} soldier;

static void the_task_needs_no_world_and_shows_its_values(void) {
    static const lam_field fields[] = {
        LAM_FIELD(soldier, health, LAM_FLOAT), LAM_FIELD(soldier, gap, LAM_FLOAT),
        LAM_FIELD(soldier, fight, LAM_FLOAT), LAM_FIELD(soldier, flee, LAM_FLOAT)};
    static const lam_table table = LAM_TABLE(soldier, fields);
    lam_neural *network = plain_network(1);
    const lam_neural_task_def def = {{.network = network}, .once = true};
    lam_decider *decider =
        lam_decider_create(&(lam_decider_def){lam_neural_use(&def), &table}, NULL);
    lam_neural_destroy(network);
    REQUIRE(decider != NULL);
    uint64_t state[8] = {0};
    soldier recruit = {0.25f, 5};
    lam_turn turn = {&recruit, state, 1};
    CHECK_INT(lam_decider_update(decider, &turn), LAM_RESULT_SUCCEEDED);
    CHECK_NEAR(recruit.flee, 0.25, 1e-6);
    lam_part_info info;
    CHECK(lam_decider_inspect(decider, &turn, 5, &info));
    CHECK_TEXT(lam_decider_chart(decider)->parts[4].name, "gap");
    CHECK_TEXT(info.note, "5");
    lam_decider_destroy(decider);
}

static void each_mistake_is_one_fault_at_its_place(void) {
    const char *const cases[][2] = {
        {"tactics: {neural: {file: nerve.network, inputs: {gap: '1', helth: '1'}}}",
         "mind.yaml:1:60: the network has no input 'helth'; did you mean 'health'?"},
        {"tactics: {neural: nerve.network}", "mind.yaml:1:19: "},
        {"perception: {networks: {a: {file: nerve.network, inputs: {gap: helth}}}}",
         "mind.yaml:1:64: network 'a': there is no fact 'helth'"},
        {"behavior: {a: {do: neural, file: mind.yaml, throttle: fight}}",
         "mind.yaml:1:34: mind.yaml: "},
        {"behavior: {a: {do: neural, file: nerve.network, inputs: {gap: '1'}, outputs: {flee: x, "
         "fight: x}}}",
         "'x'"},
        {"behavior: {a: {do: neural, " NERVE "}, b: {when: urge == 'fle', do: wait}}",
         "did you mean 'flee'"},
        {"behavior: {a: neural}", "file"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const mind one = open_mind(cases[i][0], plain_network(1), (lam_world_def){0});
        const char *faults = lam_data_faults(one.data);
        CHECK_CONTAINS(faults, cases[i][1]);
        CHECK_TEXT(faults + strcspn(faults, "\n"), "\n");
        end(&one);
    }
    const mind one = open_mind(HOSTS[0], lam_neural_create(&(lam_neural_def){2, {0}, 2}, NULL),
                               (lam_world_def){0});
    CHECK_CONTAINS(lam_data_faults(one.data), "nerve.network needs names");
    end(&one);
}

int main(void) {
    const test_case cases[] = {
        TEST(its_outputs_are_facts_and_scores_in_every_host),
        TEST(it_saves_and_takes_up_a_new_model),
        TEST(a_fact_of_its_own_leads_back_to_the_most_unusual_input),
        TEST(a_batch_gives_each_agent_the_bits_that_it_would_get_alone),
        TEST(the_action_drives_acts_and_gives_way),
        TEST(from_c_it_moves_in_each_frame_and_survives_a_lack_of_memory),
        TEST(the_task_needs_no_world_and_shows_its_values),
        TEST(each_mistake_is_one_fault_at_its_place),
    };
    return test_run(cases, LAM_COUNT(cases));
}
