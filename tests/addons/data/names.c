/* A check against a game's exported names says what the game itself would. */
#include "game.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    TEXT_BYTES = 1 << 13
};

static const char *exported(void) {
    static char kept[TEXT_BYTES];
    const game made = game_create(NULL);
    lam_writer text = {0};
    const uint64_t hash = lam_world_hash(made.world);
    REQUIRE(lam_data_export_names(made.data, &text, NULL) == LAM_OK);
    CHECK(lam_world_hash(made.world) == hash);
    lam_format(kept, sizeof kept, "%s", (const char *)text.bytes);
    lam_writer_release(&text);
    game_destroy(&made);
    return kept;
}

static void begin(void) {
    shelf_clear();
    shelf_put(LAM_DATA_NAMES_FILE, exported());
}

static void the_file_has_what_the_game_adds_and_nothing_standard(void) {
    const char *names = exported();
    static const char *const parts[] = {
        "document: names\ntick_rate: 30\n",
        "layers: [location, perception, strategy, hunger, tactics, behavior, motion, animation]",
        "constants:\n  luck: 0.1\n",
        "\"\xC3\xA9tapes\": {type: vec2, count: 4}",
        "group_facts:\n  alarm: float\n",
        "topics:\n  quake: {}\n  \"null\": tools\n\n",
        "navigations:\n  - tunnels\n\n",
        "signals:\n  glow: {blend: true, type: vec2}\n\n",
        "    facts: {dug: float}\n    traits: [grit]\n\ntasks:",
        "    facts: {verse: float}\n  tally:\n    form: tally\n    open: true\n",
        "title: \"\\\"burrow\\\": #1\"",
    };
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        CHECK_CONTAINS(names, parts[i]);
    }
    CHECK(!strstr(names, "patrol") && !strstr(names, "walker") && !strstr(names, "made_up"));
    begin();
    CHECK_TEXT(checked_with(&(lam_data_check_def){LAM_DATA_NAMES_FILE}), "");
}

static void a_jump_graph_is_known_by_its_name(void) {
    shelf_clear();
    shelf_put(LAM_DATA_NAMES_FILE, "document: names\njump_graphs: [frog]\n");
    CHECK_TEXT(checked("name: a\nmotion: {model: jumper, graph: frog}"), "");
    CHECK_CONTAINS(checked("name: a\nmotion: {model: jumper, graph: frg}"), "did you mean 'frog'?");
}

static void a_games_fact_of_the_librarys_type_serves_the_librarys_actions(void) {
    lam_world *world = standard_world(NULL);
    lam_fact_declare_structs(world, "beat", lam_itinerary_table(), 1);
    lam_fact_declare_structs(world, "chore", lam_percept_table(), 1);
    lam_fact_declare_structs(world, "chore.offer", lam_offer_table(), 1);
    lam_data *data = lam_data_create(&(lam_data_def){world}, NULL);
    lam_writer text = {0};
    REQUIRE(lam_data_export_names(data, &text, NULL) == LAM_OK);
    shelf_clear();
    shelf_put(LAM_DATA_NAMES_FILE, (const char *)text.bytes);
    CHECK_TEXT(checked("name: a\nmotion: walker\nbehavior:\n"
                       "  - {name: work, do: use, target: chore}\n"
                       "  - {name: rounds, when: beat.count > 0, do: patrol, along: beat}"),
               "");
    lam_writer_release(&text);
    lam_data_destroy(data);
    lam_world_destroy(world);
}

static void facts_and_fields_may_be_named_as_the_files_own_keys_are(void) {
    typedef struct wish {
        float name, count, type;
    } wish;
    static const lam_field fields[] = {LAM_FIELD(wish, name, LAM_FLOAT),
                                       LAM_FIELD(wish, count, LAM_FLOAT),
                                       LAM_FIELD(wish, type, LAM_FLOAT)};
    static const lam_table table = LAM_TABLE(wish, fields);
    lam_world *world = standard_world(NULL);
    lam_fact_declare_structs(world, "wish", &table, 1);
    lam_fact_declare(world, "name", LAM_FLOAT);
    lam_fact_declare(world, "count", LAM_FLOAT);
    lam_data *data = lam_data_create(&(lam_data_def){world}, NULL);
    lam_writer text = {0};
    REQUIRE(lam_data_export_names(data, &text, NULL) == LAM_OK);
    shelf_clear();
    shelf_put(LAM_DATA_NAMES_FILE, (const char *)text.bytes);
    CHECK_TEXT(
        checked(
            "name: a\nbehavior: [{name: b, when: wish.name + wish.type > name + count, do: wait}]"),
        "");
    lam_writer_release(&text);
    lam_data_destroy(data);
    lam_world_destroy(world);
}

static void a_set_with_no_world_exports_too(void) {
    lam_data *data = lam_data_create(&(lam_data_def){.levels = "easy"}, NULL);
    lam_writer text = {0};
    CHECK_INT(lam_data_export_names(NULL, &text, NULL), LAM_INVALID);
    REQUIRE(lam_data_export_names(data, &text, NULL) == LAM_OK);
    shelf_put(LAM_DATA_NAMES_FILE, (const char *)text.bytes);
    CHECK_CONTAINS(checked("name: a\nmotion: walker\ndifficulty: {hard: }"), "only: easy");
    lam_writer_release(&text);
    lam_data_destroy(data);
}

/* Returns whether the game refused the text. */
static bool check_agrees_with_game(const char *text, bool is_document) {
    const game made = game_create(NULL);
    shelf_put("a.yaml", text);
    const bool refused =
        is_document ? lam_data_add_document(made.data, "loot", "a.yaml", NULL) != LAM_OK
                    : lam_data_add_archetype(made.data, &(lam_data_use){"a.yaml"}, NULL).id == 0;
    const char *faults = checked_with(&(lam_data_check_def){"a.yaml", .difficulty = ""});
    if (!strstr(faults, "has the tag") && !strstr(faults, "no kind of document")) {
        CHECK_TEXT(faults, lam_data_faults(made.data));
    }
    game_destroy(&made);
    return refused;
}

/* Each word in turn gets a letter more, and each number becomes too large for most settings. */
static uint32_t count_refused_slips(const char *whole, bool is_document) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz_0123456789";
    uint32_t refused = 0;
    for (const char *at = whole; *(at += strcspn(at, letters));) {
        const bool is_number = *at <= '9';
        at += strspn(at, letters);
        char text[TEXT_BYTES];
        lam_format(text, sizeof text, "%.*s%s%s", (int)(at - whole), whole, is_number ? "99" : "q",
                   at);
        refused += check_agrees_with_game(text, is_document);
    }
    return refused;
}

static void every_slip_gets_the_games_own_words(void) {
    begin();
    CHECK(!check_agrees_with_game(game_mole, false));
    CHECK_TEXT(checked(game_mole), "");
    CHECK(count_refused_slips(game_mole, false) > 60);
    CHECK(!check_agrees_with_game(game_loot, true));
    CHECK(count_refused_slips(game_loot, true) > 7);
}

static void with_names_nothing_is_taken_on_trust(void) {
    begin();
    CHECK_CONTAINS(checked("name: a\nbehavior: {a: levitate}"), "no action 'levitate'");
    CHECK_TEXT(checked_with(&(lam_data_check_def){"a.yaml", .without_names = true}), "");
    CHECK_CONTAINS(checked("name: a\ntraits: {a: $unheard}"), "a.yaml:2:13: there is no constant");
    CHECK_TEXT(checked("name: a\nmotion: {navigate: {on: tunnels}}"), "");
    CHECK_CONTAINS(checked("name: a\nmotion: {navigate: {on: tunels}}"), "did you mean 'tunnels'?");
    CHECK_CONTAINS(checked("document: lot"), "a.yaml:1:11: the game has no kind of document 'lot'");
    CHECK_TEXT(checked("name: a\ntags: hen\nperception: {foe: {tags: hen fx}}"),
               "a.yaml:3:30: warning: nothing in the game has the tag 'fx'; did you mean 'fox'?\n");
}

static void code_that_names_its_facts_by_its_settings_may_have_declared_any(void) {
    begin();
    CHECK_TEXT(checked("name: a\ntactics: {do: [{tally: sheep}, {check: sheep > 3}]}"), "");
    CHECK_CONTAINS(checked("name: a\ntactics: {do: [sing, {check: sheep > 3}]}"),
                   "no fact 'sheep'");
}

static void a_groups_file_gives_its_facts(void) {
    begin();
    shelf_put("squad.yaml", "name: squad\nstrategy: {facts: {panic: 0}}");
    shelf_put("other.yaml", "name: other\ntraits: {panic: 0}");
    CHECK_CONTAINS(checked("name: a\ntactics: {check: group.panic > 0}"), "no group has a fact");
    const char *const paths[] = {"a.yaml", "gone.yaml", "other.yaml", "squad.yaml"};
    CHECK_CONTAINS(checked_with(&(lam_data_check_def){"a.yaml", .groups = paths, 3}),
                   "no group has");
    CHECK_TEXT(checked_with(&(lam_data_check_def){"a.yaml", .groups = paths, 4}), "");
}

static const char *names_for(const char *path) {
    static char kept[TEXT_BYTES];
    shelf_put(path, "name: a");
    lam_draft draft = {.loader = shelf_loader()};
    const lam_data_verdict verdict = lam_data_check(&draft, &(lam_data_check_def){path});
    CHECK(verdict.passed);
    lam_format(kept, sizeof kept, "%s", verdict.names ? verdict.names : "none");
    lam_draft_release(&draft);
    return kept;
}

static void the_nearest_names_file_is_found(void) {
    shelf_clear();
    CHECK_TEXT(names_for("x/y/a.yaml"), "none");
    shelf_put("../" LAM_DATA_NAMES_FILE, "document: names");
    CHECK_TEXT(names_for("x/y/a.yaml"), "../" LAM_DATA_NAMES_FILE);
    shelf_put("x/" LAM_DATA_NAMES_FILE, "document: names");
    CHECK_TEXT(names_for("x/y/a.yaml"), "x/" LAM_DATA_NAMES_FILE);
    CHECK_TEXT(names_for("x/a.yaml"), "x/" LAM_DATA_NAMES_FILE);
    CHECK_TEXT(checked_with(&(lam_data_check_def){"x/a.yaml", "gone.yaml"}),
               "gone.yaml:1:1: cannot read 'gone.yaml': it is not on the shelf\n");
}

static void a_names_file_may_be_written_by_hand_and_its_slips_are_placed(void) {
    static const char *const slips[][2] = {
        {"name: a", ":1:1: this is not a names file"},
        {"document: names\nfacts: {a: flaot}", ":2:12: there is no type 'flaot'"},
        {"document: names\nfacts: {9a: float}", ":2:9: '9a' cannot name a fact"},
        {"document: names\nlayers: [motoin]", "did you mean 'motion'?"},
        {"document: names\nactions: {a: {form: b}}", ":2:21: there is no form 'b'"},
        {"document: names\nmodels: {a: }", ":2:10: vehicle model 'a' must set `controls`"},
        {"document: names\ntypes: {a: {fields: {b: a}}}", ":2:25: there is no type 'a'"},
        {"document: names\nforms: {a: {settings: {b: struct}}}", "a struct needs the key 'form'"},
        {"document: names\ndocuments: {a: {form: task}}", "a document needs a form of its own"},
    };
    shelf_clear();
    for (uint32_t i = 0; i < LAM_COUNT(slips); i++) {
        shelf_put(LAM_DATA_NAMES_FILE, slips[i][0]);
        CHECK_CONTAINS(checked("name: a"), slips[i][1]);
    }
    shelf_put(LAM_DATA_NAMES_FILE, "document: names\nfacts: [ammo]");
    CHECK_CONTAINS(checked("name: a"), "needs the key 'name'");
    shelf_put(LAM_DATA_NAMES_FILE, "document: names\nfacts: {ammo: }\nactions: {dig: }");
    CHECK_TEXT(checked("name: a\nbehavior: {a: {do: dig, when: ammo > 0}}"), "");
}

static void a_names_file_with_any_line_missing_is_used_or_refused(void) {
    begin();
    const char *whole = exported();
    for (const char *line = whole; *line; line = strchr(line, '\n') + 1) {
        char text[TEXT_BYTES];
        lam_format(text, sizeof text, "%.*s%s", (int)(line - whole), whole, strchr(line, '\n') + 1);
        shelf_put(LAM_DATA_NAMES_FILE, text);
        const char *faults = checked(game_mole);
        CHECK(!*faults || strstr(faults, ".yaml:"));
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(the_file_has_what_the_game_adds_and_nothing_standard),
        TEST(a_jump_graph_is_known_by_its_name),
        TEST(a_games_fact_of_the_librarys_type_serves_the_librarys_actions),
        TEST(facts_and_fields_may_be_named_as_the_files_own_keys_are),
        TEST(a_set_with_no_world_exports_too),
        TEST(every_slip_gets_the_games_own_words),
        TEST(with_names_nothing_is_taken_on_trust),
        TEST(code_that_names_its_facts_by_its_settings_may_have_declared_any),
        TEST(a_groups_file_gives_its_facts),
        TEST(the_nearest_names_file_is_found),
        TEST(a_names_file_may_be_written_by_hand_and_its_slips_are_placed),
        TEST(a_names_file_with_any_line_missing_is_used_or_refused),

    };
    return test_run(cases, LAM_COUNT(cases));
}
