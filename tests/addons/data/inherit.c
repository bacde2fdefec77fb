/* Inheritance, difficulty and constants. */
#include "shelf.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <string.h>

enum {
    TEXT_BYTES = 1 << 13
};

static void keep_tree(lam_draft *draft, const lam_value *value, void *target) {
    (void)draft;
    *(const lam_value **)target = value;
}

/* What "c.yaml" comes to as a document that takes anything, or its faults. */
static const char *resolved(const char *text, const char *difficulty) {
    static const lam_form form = {"anything", sizeof(const lam_value *), .read = keep_tree};
    static char kept[TEXT_BYTES];
    const lam_document_kind kind = {"any", &form};
    const lam_data_constant gravity = {"game.gravity", 9.8};
    shelf_put("c.yaml", text);
    lam_data *data = lam_data_create(
        &(lam_data_def){NULL, shelf_loader(), difficulty, &gravity, 1, &kind, 1}, NULL);
    lam_writer result = {0};
    if (lam_data_add_document(data, "any", "c.yaml", NULL) == LAM_OK) {
        write_tree(&result, *(const lam_value *const *)lam_data_document(data, "any"));
    }
    lam_write_text(&result, "%s", lam_data_faults(data));
    lam_format(kept, sizeof kept, "%s", (const char *)result.bytes);
    lam_writer_release(&result);
    lam_data_destroy(data);
    return kept;
}

static const char *over(const char *parent, const char *child) {
    char text[TEXT_BYTES];
    lam_format(text, sizeof text, "extends: p.yaml\n%s", child);
    shelf_put("p.yaml", parent);
    return resolved(text, NULL);
}

static void maps_merge_and_all_else_is_replaced(void) {
    CHECK_TEXT(
        over("{a: {x: 1, y: 2}, b: [1, 2], c: 3, d: 4}", "a: {y: 5, z: 6}\nb: [7]\nc:\ne: 8"),
        "{a:{x:1,y:5,z:6},b:[7],c:3,d:4,e:8}");
    CHECK_TEXT(over("{a: {x: 1}, b: 2}", "a: {$replace: yes, y: 2}\nb: $remove"), "{a:{y:2}}");
}

static void lists_of_named_things_merge_by_name(void) {
    const char *parent = "l: [{name: a, v: 1}, {name: b, v: 2}, {name: c}]";
    CHECK_TEXT(over(parent, "l: [{name: d}, {name: a, w: 3}]"),
               "{l:[{name:a,v:1,w:3},{name:b,v:2},{name:c},{name:d}]}");
    CHECK_TEXT(
        over(parent, "l: [{name: d, $before: b}, {name: a, $after: c}, {name: b, $remove: yes}]"),
        "{l:[{name:d},{name:c},{name:a,v:1}]}");
    CHECK_TEXT(over(parent, "l: [$replace, {name: b}]"), "{l:[{name:b}]}");
    CHECK_TEXT(over(parent, "l: []"), "{l:[]}");
}

static void a_directive_that_misses_is_a_fault(void) {
    const char *parent = "l: [{name: chase}]\nspeed: 1";
    CHECK_CONTAINS(over(parent, "sped: $remove"),
                   "c.yaml:2:1: there is no 'sped' here to remove; did you mean 'speed'?");
    CHECK_CONTAINS(over(parent, "l: [{name: a, $before: chace}]"),
                   "c.yaml:2:24: there is no 'chace' here to go before; did you mean 'chase'?");
    CHECK_CONTAINS(over(parent, "l: [{name: a, $befor: chase}]"), "did you mean '$before'?");
    CHECK_CONTAINS(checked("name: a\nextend: p.yaml"), "a.yaml:2:1: a file has no key 'extend'");
}

static void later_parents_outrank_earlier_and_a_shared_one_counts_once(void) {
    shelf_put("root.yaml", "{a: root, b: root, c: root}");
    shelf_put("sub/left.yaml", "{extends: ../root.yaml, a: left, b: left}");
    shelf_put("right.json", "{\"extends\": \"./root.yaml\", \"b\": \"right\"}");
    CHECK_TEXT(resolved("extends: [sub/left.yaml, right.json]", NULL), "{a:left,b:right,c:root}");
}

static void a_cycle_or_a_missing_parent_is_placed(void) {
    CHECK_TEXT(over("extends: c.yaml", ""),
               "p.yaml:1:10: 'extends' makes a cycle: c.yaml -> p.yaml -> c.yaml\n");
    CHECK_TEXT(resolved("a: 1\nextends: gone.yaml", NULL),
               "c.yaml:2:10: cannot read 'gone.yaml': it is not on the shelf\n");
    CHECK_TEXT(over("# nothing\n", ""), "p.yaml:1:1: the file is empty\n");
    static char texts[40][2][32];
    for (int i = 0; i < 40; i++) {
        lam_format(texts[i][0], sizeof texts[i][0], "%d.yaml", i);
        lam_format(texts[i][1], sizeof texts[i][1], "extends: %d.yaml", i + 1);
        shelf_put(texts[i][0], texts[i][1]);
    }
    CHECK_CONTAINS(resolved("extends: 0.yaml", NULL), "more than 32 generations");
}

static void a_child_outranks_its_parents_difficulty(void) {
    shelf_put("p.yaml", "{a: 1, b: 1, c: 1, difficulty: {hard: {a: 2, b: 2}, easy: {a: 0}}}");
    const char *child = "{extends: p.yaml, b: 3, c: 3, difficulty: {hard: {c: 4}}}";
    CHECK_TEXT(resolved(child, NULL), "{a:1,b:3,c:3}");
    CHECK_TEXT(resolved(child, "hard"), "{a:2,b:3,c:4}");
    CHECK_TEXT(resolved(child, "easy"), "{a:0,b:3,c:3}");
    CHECK_CONTAINS(resolved("difficulty: hard", NULL), "c.yaml:1:13: 'difficulty' must be a map");
    CHECK_CONTAINS(resolved("difficulty: {hard: {extends: p.yaml}}", NULL), "cannot change with");
}

static void constants_are_put_in_after_merging(void) {
    CHECK_TEXT(over("{constants: {reach: 2, post: [1, 2]}, a: $reach * 2, b: $post, c: d < $reach}",
                    "constants: {reach: 6}"),
               "{a:12,b:[1,2],c:d < 6}");
    CHECK_TEXT(resolved("constants: {hurt: a or b, game: {gravity: 1}, prey: deer}\n"
                        "a: not $hurt\nb: $game.gravity\nc: $prey.known\nd: ${prey}s $$5",
                        NULL),
               "{a:not (a or b),b:9.8,c:deer.known,d:deers $5}");
    CHECK_TEXT(resolved("constants: {reach: 1}\na: 2 * $raech", NULL),
               "c.yaml:2:8: there is no constant '$raech'; did you mean 'reach'?\n");
    CHECK_CONTAINS(resolved("{constants: {a: $b, b: $a}, c: $a}", NULL), "$a -> $b -> $a");
}

static void constants_that_multiply_are_refused(void) {
    for (uint32_t shape = 0; shape < 2; shape++) {
        lam_writer text = {0};
        lam_write_text(&text, "a: $c30\nconstants:\n  c0: x\n");
        for (int i = 1; i <= 30; i++) {
            lam_write_text(&text, shape ? "  c%d: $c%d and $c%d\n" : "  c%d: [$c%d, $c%d]\n", i,
                           i - 1, i - 1);
        }
        CHECK_CONTAINS(resolved((const char *)text.bytes, NULL), "more than 262144 values");
        lam_writer_release(&text);
    }
}

/* ---- Archetypes, whose forms allow one thing to be written in several ways ---- */

static void describe(const char *text, lam_writer *description) {
    shelf_put("a.yaml", text);
    CHECK_TEXT(checked_with(&(lam_data_check_def){"a.yaml", .description = description}), "");
    lam_write_text(description, "%s", "");
}

static void check_merges_to(const char *parent, const char *child, const char *whole) {
    char text[TEXT_BYTES];
    lam_writer merged = {0};
    lam_writer written = {0};
    shelf_put("p.yaml", parent);
    lam_format(text, sizeof text, "name: a\nextends: p.yaml\n%s", child);
    describe(text, &merged);
    lam_format(text, sizeof text, "name: a\n%s", whole);
    describe(text, &written);
    CHECK_TEXT((const char *)merged.bytes, (const char *)written.bytes);
    lam_writer_release(&merged);
    lam_writer_release(&written);
}

static void a_list_and_a_map_of_the_same_things_merge(void) {
    check_merges_to(
        "{motion: walker, behavior: [{name: roam, do: wander}, {name: rest, do: wait}]}",
        "behavior: {halt: {do: stop, when: 1 < 2, $before: roam}, rest: $remove}",
        "motion: walker\nbehavior: {halt: {do: stop, when: 1 < 2}, roam: wander}");
    check_merges_to("perception: {foe: {tag: red, range: 5}}",
                    "perception: {percepts: [{name: foe, range: 9}]}",
                    "perception: {foe: {tag: red, range: 9}}");
}

static void another_action_or_technique_drops_the_settings_of_the_old(void) {
    check_merges_to("{motion: walker, behavior: {go: {do: patrol, route: [[1, 2]], when: 1 < 2}}}",
                    "behavior: {go: wander}",
                    "motion: walker\nbehavior: {go: {do: wander, when: 1 < 2}}");
    check_merges_to("tactics: {interval: 0.5, machine: {states: {idle: {do: {wait: 1}}}}}",
                    "tactics: {tree: {sequence: [{wait: 2}]}}",
                    "tactics: {interval: 0.5, tree: {sequence: [{wait: 2}]}}");
}

static void a_child_may_add_a_state_and_switch_a_layer(void) {
    check_merges_to("{motion: thruster, perception: {foe: {tag: red}},\n"
                    " tactics: {machine: {states: {a: {do: {wait: 1}}}}}}",
                    "motion: yes\nperception: no\ntactics:\n  machine:\n    states:\n"
                    "      a: {transitions: {after: 1, to: b}}\n      b: {do: {wait: 2}}",
                    "motion: thruster\ntactics:\n  machine:\n    states:\n"
                    "      a: {do: {wait: 1}, transitions: {after: 1, to: b}}\n"
                    "      b: {do: {wait: 2}}");
}

static void a_name_and_being_abstract_are_not_inherited(void) {
    shelf_put("p.yaml", "name: base\nabstract: yes");
    CHECK_TEXT(checked("extends: p.yaml\nname: a"), "");
    CHECK_CONTAINS(checked("extends: p.yaml"), "a.yaml:1:1: an archetype needs the key 'name'");
}

/* Each of a chain of files gives some traits, and overrides some at two difficulties. */
static void random_traits_equal_the_last_that_applies(void) {
    enum {
        FILES = 4,
        TRAITS = 5
    };
    static const char *const paths[FILES] = {"0.yaml", "1.yaml", "2.yaml", "3.yaml"};
    static const char *const openings[] = {"traits: {", "}\ndifficulty:\n  easy: {traits: {",
                                           "}}\n  hard: {traits: {"};
    static const char *const levels[] = {NULL, "easy", "hard"};
    for (uint32_t seed = 0; seed < 90; seed++) {
        lam_random random = lam_random_make(seed, 0);
        lam_writer texts[FILES] = {0};
        uint32_t expected[TRAITS] = {0};
        for (uint32_t file = 0; file < FILES; file++) {
            lam_write_text(&texts[file], "name: a\nextends: %s\n", file ? paths[file - 1] : "");
            for (uint32_t part = 0; part < LAM_COUNT(openings); part++) {
                lam_write_text(&texts[file], "%s", openings[part]);
                for (uint32_t trait = 0; trait < TRAITS; trait++) {
                    const uint32_t value = 1 + lam_random_below(&random, 300);
                    if (value < 100) {
                        lam_write_text(&texts[file], "%c: %u, ", (char)('a' + trait), value);
                        expected[trait] = part == 0 || part == seed % 3 ? value : expected[trait];
                    }
                }
            }
            lam_write_text(&texts[file], "}}\n");
            shelf_put(paths[file], (const char *)texts[file].bytes);
        }
        lam_world *world = standard_world(NULL);
        lam_data *data =
            lam_data_create(&(lam_data_def){world, shelf_loader(), levels[seed % 3]}, NULL);
        const lam_archetype kind = lam_data_add_archetype(data, &(lam_data_use){"3.yaml"}, NULL);
        CHECK_TEXT(lam_data_faults(data), "");
        const lam_agent agent = lam_agent_spawn(world, kind, NULL);
        for (uint32_t trait = 0; trait < TRAITS; trait++) {
            CHECK_INT(trait_of(world, agent, (char[]){(char)('a' + trait), '\0'}), expected[trait]);
        }
        lam_data_destroy(data);
        lam_world_destroy(world);
        for (uint32_t file = 0; file < FILES; file++) {
            lam_writer_release(&texts[file]);
        }
    }
}

static void put_family(void) {
    shelf_put("p.yaml", "name: p\nconstants: {base: 1, gun: {reach: 2}, rule: a > 1}\n"
                        "traits: [{name: a, value: $base + $gun.reach}, {name: b, value: 5}]\n");
    shelf_put("c.yaml", "name: c\nextends: p.yaml\ntraits: {b: 6, d: 7}\n"
                        "difficulty: {hard: {traits: {d: 8}}}\n");
}

static void an_override_acts_as_an_edit_to_the_file_that_it_names(void) {
    static const struct {
        const char *overrides;
        float a, b, d;
        const char *stray;
    } cases[] = {
        {"", 3, 6, 8},
        {"p.base=10\n c.gun.reach=0.5", 10.5f, 6, 8},
        {"c.base=4 p.base=10 p.b=0 c.d=1 c.d=-2", 6, 6, -2},
        {"p.a=9 c.b=1e1", 9, 10, 8},
        {"c.gun.raech=1", 3, 6, 8, "'c.gun.raech'; did you mean 'c.gun.reach'?"},
        {"p.d=1", 3, 6, 8, "'p.d'"},
        {"c.rule=1", 3, 6, 8, "'c.rule'"},
    };
    put_family();
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_world *world = standard_world(NULL);
        lam_data *data = lam_data_create(
            &(lam_data_def){world, shelf_loader(), "hard", .overrides = cases[i].overrides}, NULL);
        const lam_archetype kind =
            lam_data_add_archetype(data, &(lam_data_use){"c.yaml", "renamed"}, NULL);
        CHECK_INT(i % 2 ? lam_data_reload(data, NULL) : LAM_OK, LAM_OK);
        const lam_agent agent = lam_agent_spawn(world, kind, NULL);
        CHECK_NEAR(trait_of(world, agent, "a"), cases[i].a, 0);
        CHECK_NEAR(trait_of(world, agent, "b"), cases[i].b, 0);
        CHECK_NEAR(trait_of(world, agent, "d"), cases[i].d, 0);
        lam_error error = {0};
        CHECK_INT(lam_data_check_overrides(data, &error), cases[i].stray ? LAM_NOT_FOUND : LAM_OK);
        CHECK_CONTAINS(error.message, cases[i].stray ? cases[i].stray : "");
        lam_data_destroy(data);
        lam_world_destroy(world);
    }
    static const char *const slips[] = {"c.d", "=1", "c.d=", "c.d=1,5", "c.d = 1", "c.d=1e999"};
    for (uint32_t i = 0; i < LAM_COUNT(slips); i++) {
        lam_error error = {0};
        CHECK(!lam_data_create(&(lam_data_def){.overrides = slips[i]}, &error));
        CHECK_CONTAINS(error.message, "an override is a key and a number");
    }
}

static void note_number(void *user, const char *key, const char *value) {
    lam_write_text(user, "%s=%s;", key, value);
}

static void the_numbers_of_a_file_and_its_parents_are_listed(void) {
    put_family();
    lam_draft draft = {.loader = shelf_loader()};
    lam_writer text = {0};
    CHECK(lam_data_list_numbers(&draft, "c.yaml", note_number, &text));
    CHECK_TEXT((const char *)text.bytes,
               "p.base=1;p.gun.reach=2;p.a=$base + $gun.reach;p.b=5;"
               "c.base=1;c.gun.reach=2;c.a=$base + $gun.reach;c.b=6;c.d=7;");
    CHECK(!lam_data_list_numbers(&draft, "absent.yaml", note_number, &text));
    lam_writer_release(&text);
    lam_draft_release(&draft);
}

/* A format of the game's own: YAML after the first character. */
static const lam_value *parse_marked(void *user, lam_draft *draft, const lam_file *file) {
    ++*(uint32_t *)user;
    return lam_data_parse(draft, &(lam_file){"a.yaml", file->text + 1});
}

static void a_registered_format_reads_the_files_of_its_extension(void) {
    lam_world *world = standard_world(NULL);
    uint32_t calls = 0;
    CHECK_INT(lam_data_format_register(world, &(lam_data_format){".mob", parse_marked, &calls}),
              LAM_INVALID);
    CHECK_INT(lam_data_format_register(world, &(lam_data_format){"mob", parse_marked, &calls}),
              LAM_OK);
    const lam_archetype orc =
        lam_data_read_archetype(world, &(lam_file){"a.mob", "]name: orc"}, NULL);
    CHECK_TEXT(lam_archetype_name(world, orc), "orc");
    CHECK_INT(calls, 1);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(maps_merge_and_all_else_is_replaced),
        TEST(lists_of_named_things_merge_by_name),
        TEST(a_directive_that_misses_is_a_fault),
        TEST(later_parents_outrank_earlier_and_a_shared_one_counts_once),
        TEST(a_cycle_or_a_missing_parent_is_placed),
        TEST(a_child_outranks_its_parents_difficulty),
        TEST(constants_are_put_in_after_merging),
        TEST(constants_that_multiply_are_refused),
        TEST(a_list_and_a_map_of_the_same_things_merge),
        TEST(another_action_or_technique_drops_the_settings_of_the_old),
        TEST(a_child_may_add_a_state_and_switch_a_layer),
        TEST(a_name_and_being_abstract_are_not_inherited),
        TEST(random_traits_equal_the_last_that_applies),
        TEST(an_override_acts_as_an_edit_to_the_file_that_it_names),
        TEST(the_numbers_of_a_file_and_its_parents_are_listed),
        TEST(a_registered_format_reads_the_files_of_its_extension),
    };
    return test_run(cases, LAM_COUNT(cases));
}
