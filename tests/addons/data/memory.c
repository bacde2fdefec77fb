/* Whichever allocation fails, the failure is told as that, nothing leaks, and a retry works. */
#include "game.h"
#include "support/heap.h"

/* Returns the status of some work that may run short. */
typedef lam_status work(const game *made, test_heap *heap);

static void stock_shelf(void) {
    shelf_clear();
    shelf_put("mole.yaml", game_mole);
    shelf_put("loot.yaml", game_loot);
    shelf_put("kin.json", "{\"extends\": \"mole.yaml\", \"constants\": {\"a\\u00e9\": 2}}");
    shelf_put("pup.yaml", "name: pup\nextends: kin.json\ntraits: &own {size: $a\xC3\xA9 * 2}\n"
                          "difficulty: {easy: {traits: {<<: *own, grit: 0}}}\n"
                          "behavior: {nap: {do: wait, $before: eat}}\n");
}

static void fail_each(work *prepare, work *attempt) {
    for (uint64_t number = 1, refused = 1; refused > 0; number++) {
        test_heap heap = {0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        stock_shelf();
        const game made = game_create(&allocator);
        REQUIRE(made.data && (!prepare || prepare(&made, &heap) == LAM_OK));
        heap.fail_at = heap.requests + number;
        const lam_status status = attempt(&made, &heap);
        refused = heap.refused;
        heap.fail_at = 0;
        if (status != LAM_OK) {
            CHECK_INT(status, LAM_NO_MEMORY);
            CHECK(refused > 0);
            CHECK_INT(attempt(&made, &heap), LAM_OK);
        }
        game_destroy(&made);
        CHECK_INT(heap.bytes, 0);
    }
}

static lam_status add(const game *made, test_heap *heap) {
    (void)heap;
    lam_error error = {0};
    if (lam_data_add_document(made->data, "loot", "loot.yaml", &error) == LAM_OK) {
        lam_data_add_archetype(made->data, &(lam_data_use){"pup.yaml"}, &error);
    }
    return error.status;
}

static void adding_runs_short(void) {
    fail_each(NULL, add);
}

static lam_status reload(const game *made, test_heap *heap) {
    (void)heap;
    lam_error error = {0};
    const char *edited = "{\"extends\": \"mole.yaml\", \"constants\": {\"a\xC3\xA9\": 3}}";
    if (lam_data_hold(made->data, &(lam_file){"kin.json", edited}, &error) == LAM_OK &&
        lam_data_set_difficulty(made->data, "easy", &error) == LAM_OK) {
        lam_data_reload(made->data, &error);
    }
    return error.status;
}

static void reloading_runs_short(void) {
    fail_each(add, reload);
}

static lam_status poll_an_edit(const game *made, test_heap *heap) {
    (void)heap;
    shelf_put("pup.yaml", "name: pup\ntraits: {size: 9}");
    for (int i = 0; i < 5; i++) {
        lam_data_poll(made->data);
    }
    heap->fail_at = 0;
    const lam_archetype pup = lam_archetype_find(made->world, "pup");
    CHECK_INT(trait_of(made->world, lam_agent_spawn(made->world, pup, NULL), "size"), 9);
    return LAM_OK;
}

static void an_edit_outlasts_a_poll_that_runs_short(void) {
    fail_each(add, poll_an_edit);
}

static lam_writer whole_names;

static lam_status export_names(const game *made, test_heap *heap) {
    lam_writer text = {test_heap_allocator(heap)};
    const lam_status status = lam_data_export_names(made->data, &text, NULL);
    if (status == LAM_OK) {
        CHECK_TEXT((const char *)text.bytes, (const char *)whole_names.bytes);
    }
    lam_writer_release(&text);
    return status;
}

static void exporting_runs_short(void) {
    fail_each(NULL, export_names);
}

static void checking_runs_short(void) {
    stock_shelf();
    for (int has_names = 0; has_names < 2; has_names++) {
        shelf_put(LAM_DATA_NAMES_FILE, has_names ? (const char *)whole_names.bytes : NULL);
        for (uint64_t number = 1, refused = 1; refused > 0; number++) {
            test_heap heap = {.fail_at = number};
            lam_draft draft = {{test_heap_allocator(&heap)}, shelf_loader()};
            const lam_data_check_def def = {"pup.yaml", .difficulty = "easy"};
            const lam_data_verdict verdict = lam_data_check(&draft, &def);
            CHECK_INT(lam_draft_error(&draft, NULL), verdict.passed ? LAM_OK : LAM_NO_MEMORY);
            CHECK(!verdict.passed || (verdict.names != NULL) == has_names);
            refused = heap.refused;
            CHECK(verdict.passed || refused > 0);
            lam_draft_release(&draft);
            CHECK_INT(heap.bytes, 0);
        }
    }
}

int main(void) {
    const game made = game_create(NULL);
    lam_data_export_names(made.data, &whole_names, NULL);
    game_destroy(&made);
    const test_case cases[] = {
        TEST(adding_runs_short),
        TEST(reloading_runs_short),
        TEST(an_edit_outlasts_a_poll_that_runs_short),
        TEST(exporting_runs_short),
        TEST(checking_runs_short),

    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_writer_release(&whole_names);
    return status;
}
