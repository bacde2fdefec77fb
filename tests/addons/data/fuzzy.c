/* The task `fuzzy` in a world: its file, its facts, snapshots and reloads. */
#include "shelf.h"

#include "support/heap.h"

#include <lamina/layers/tactics.h>

/* Below a danger of 0 no rule fires. */
#define ENGINE(keys, top)                                                                          \
    "InputVariable: danger\n"                                                                      \
    "  term: low Trapezoid 0 0 0 1\n"                                                              \
    "  term: high Ramp 0 1\n"                                                                      \
    "OutputVariable: pace\n"                                                                       \
    "  term: walk Constant 2\n"                                                                    \
    "  term: run Constant " top "\n" keys "RuleBlock:\n"                                           \
    "  rule: if danger is low then pace is walk\n"                                                 \
    "  rule: if danger is high then pace is run\n"

#define LOCKED "  lock-previous: true\n  default: 0\n"

static const char deer[] = "name: deer\ntactics: {fuzzy: minds/pace.fll}";

typedef struct scene {
    lam_world *world;
    lam_data *data;
    lam_fact danger;
    lam_agent agent;
} scene;

static scene scene_create(const char *archetype, const char *engine, const lam_allocator *memory) {
    shelf_clear();
    shelf_put("a.yaml", archetype);
    shelf_put("minds/pace.fll", engine);
    scene made = {standard_world(memory)};
    made.danger = lam_fact_declare(made.world, "danger", LAM_FLOAT);
    made.data = lam_data_create(&(lam_data_def){made.world, shelf_loader()}, NULL);
    REQUIRE(made.data);
    const lam_archetype kind = lam_data_add_archetype(made.data, &(lam_data_use){"a.yaml"}, NULL);
    CHECK_TEXT(lam_data_faults(made.data), "");
    made.agent = lam_agent_spawn(made.world, kind, NULL);
    return made;
}

static void scene_destroy(const scene *made) {
    lam_data_destroy(made->data);
    lam_world_destroy(made->world);
}

static float fact_of(const scene *made, const char *name) {
    return lam_fact_get_float(made->world, made->agent, lam_fact_find(made->world, name));
}

static void step(const scene *made, float danger) {
    CHECK_INT(lam_fact_set_float(made->world, made->agent, made->danger, danger), LAM_OK);
    CHECK_INT(lam_world_step(made->world), LAM_OK);
}

static float pace_at(const scene *made, float danger) {
    step(made, danger);
    return fact_of(made, "pace");
}

static void check_doing(const scene *made, const char *words) {
    lam_writer text = {0};
    lam_write_text(&text, "%s", "");
    lam_tactics_describe(made->world, made->agent, &text);
    CHECK_CONTAINS((const char *)text.bytes, words);
    lam_writer_release(&text);
}

static lam_data_outcome save(const scene *made, const char *engine) {
    shelf_put("minds/pace.fll", engine);
    lam_data_poll(made->data);
    return lam_data_poll(made->data);
}

static void an_engine_turns_facts_into_facts_without_allocating(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    const scene made = scene_create(deer, ENGINE("", "6"), &allocator);
    CHECK_NEAR(pace_at(&made, 0.25f), 3, 0);
    check_doing(&made, "pace 3, mostly by 'if danger is low then pace is walk'");
    const uint64_t requests = heap.requests;
    CHECK_NEAR(pace_at(&made, 0.75f), 5, 0);
    CHECK_NEAR(pace_at(&made, -1), 5, 0);
    CHECK_INT(heap.requests, requests);
    check_doing(&made, "pace undefined");
    scene_destroy(&made);
    CHECK_INT(heap.bytes, 0);
}

static void variables_may_be_bound_to_expressions_and_other_names(void) {
    const scene made = scene_create("name: deer\ntraits: {nerve: 4}\n"
                                    "tactics:\n"
                                    "  fuzzy:\n"
                                    "    file: minds/pace.fll\n"
                                    "    inputs: {danger: danger / nerve}\n"
                                    "    outputs: {pace: haste}\n",
                                    ENGINE("", "6"), NULL);
    step(&made, 2);
    CHECK_NEAR(fact_of(&made, "haste"), 4, 0);
    scene_destroy(&made);
}

static void run_once_it_succeeds_only_if_every_output_is_defined(void) {
    const scene made =
        scene_create("name: deer\ntactics:\n  facts: {lost: 0}\n"
                     "  tree: {selector: [{fuzzy: minds/pace.fll, once: true}, {set: {lost: 1}}]}",
                     ENGINE("", "6"), NULL);
    CHECK_NEAR(pace_at(&made, 1), 6, 0);
    CHECK_NEAR(fact_of(&made, "lost"), 0, 0);
    step(&made, -1);
    CHECK_NEAR(fact_of(&made, "lost"), 1, 0);
    scene_destroy(&made);
}

static void a_snapshot_holds_the_last_output(void) {
    const scene first = scene_create(deer, ENGINE(LOCKED, "6"), NULL);
    CHECK_NEAR(pace_at(&first, 0.75f), 5, 0);
    lam_writer bytes = {0};
    CHECK_INT(lam_world_save(first.world, &bytes), LAM_OK);
    const scene second = scene_create(deer, ENGINE(LOCKED, "6"), NULL);
    CHECK_NEAR(pace_at(&second, -1), 0, 0);
    CHECK_INT(lam_world_restore(second.world, bytes.bytes, bytes.size), LAM_OK);
    CHECK_NEAR(pace_at(&first, -1), 5, 0);
    CHECK_NEAR(pace_at(&second, -1), 5, 0);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    lam_writer_release(&bytes);
    scene_destroy(&first);
    scene_destroy(&second);
}

static void an_edited_engine_reloads_and_outputs_keep_their_memory_by_name(void) {
    const scene made = scene_create(deer, ENGINE(LOCKED, "6"), NULL);
    CHECK_NEAR(pace_at(&made, 0.75f), 5, 0);
    CHECK_INT(save(&made, "OutputVariable: noise\n" LOCKED ENGINE(LOCKED, "10")),
              LAM_DATA_RELOADED);
    CHECK_NEAR(pace_at(&made, -1), 5, 0);
    check_doing(&made, "noise 0, pace 5");
    CHECK_NEAR(pace_at(&made, 0.75f), 8, 0);
    scene_destroy(&made);
}

static void a_broken_engine_is_shown_and_the_old_one_runs_on(void) {
    const scene made = scene_create(deer, ENGINE("", "6"), NULL);
    CHECK_INT(save(&made, ENGINE("", "6,5")), LAM_DATA_REFUSED);
    CHECK_TEXT(lam_data_faults(made.data),
               "minds/pace.fll:6:22: '6,5' has a decimal comma; write it with a point\n");
    CHECK_NEAR(pace_at(&made, 1), 6, 0);
    CHECK_INT(save(&made, ENGINE("", "6.5")), LAM_DATA_RELOADED);
    CHECK_NEAR(pace_at(&made, 1), 6.5, 0);
    scene_destroy(&made);
}

#define DEER "name: deer\ntraits: {danger: 0}\ntactics:\n"

static void faults_are_placed_in_the_file_that_has_them(void) {
    shelf_clear();
    shelf_put("p.fll", ENGINE("", "6"));
    CHECK_TEXT(checked(DEER "  fuzzy: p.fll"), "");
    CHECK_CONTAINS(checked(DEER "  fuzzy: q.fll"), "a.yaml:4:10: ");
    CHECK_CONTAINS(checked(DEER "  fuzzy: {once: true}"), "needs exactly one engine");
    CHECK_CONTAINS(checked(DEER "  fuzzy: {file: p.fll, text: x}"), "needs exactly one engine");
    CHECK_CONTAINS(checked(DEER "  fuzzy: {file: p.fll, inputs: {dagner: 1}}"),
                   "a.yaml:4:33: there is no input 'dagner'; did you mean 'danger'?");
    CHECK_CONTAINS(checked("name: deer\ntraits: {dangers: 0}\ntactics: {fuzzy: p.fll}"),
                   "p.fll:1:16: ");
    CHECK_TEXT(checked(DEER "  fuzzy:\n    text: |\n      InputVariable: danger\n"
                            "      OutputVariable: pace\n        term: run Constant fast\n"),
               "a.yaml:8:28: expected a number, but found 'fast'\n");
}

static void each_allocation_of_a_reload_may_fail(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    const scene made = scene_create(deer, ENGINE("", "6"), &allocator);
    shelf_put("minds/pace.fll", ENGINE("", "7"));
    lam_status status = LAM_NO_MEMORY;
    uint64_t allowed = 0;
    for (; status == LAM_NO_MEMORY; allowed++) {
        CHECK_NEAR(pace_at(&made, 1), 6, 0);
        heap.fail_at = heap.requests + allowed + 1;
        status = lam_data_reload(made.data, NULL);
        heap.fail_at = 0;
    }
    CHECK_INT(status, LAM_OK);
    CHECK(allowed > 3);
    CHECK_NEAR(pace_at(&made, 1), 7, 0);
    scene_destroy(&made);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(an_engine_turns_facts_into_facts_without_allocating),
        TEST(variables_may_be_bound_to_expressions_and_other_names),
        TEST(run_once_it_succeeds_only_if_every_output_is_defined),
        TEST(a_snapshot_holds_the_last_output),
        TEST(an_edited_engine_reloads_and_outputs_keep_their_memory_by_name),
        TEST(a_broken_engine_is_shown_and_the_old_one_runs_on),
        TEST(faults_are_placed_in_the_file_that_has_them),
        TEST(each_allocation_of_a_reload_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
