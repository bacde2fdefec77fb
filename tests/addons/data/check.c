/* What a check finds without a game's names, and what it draws. */
#include "shelf.h"

#include <string.h>

static uint32_t count_of(const char *text, const char *part) {
    uint32_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

static void every_fault_is_found_in_one_run_and_no_other(void) {
    const char *faults =
        checked("name: guard\n"
                "traits: {health: 1, speed: fast}\n"
                "perception:\n"
                "  intruder: {tag: player, rnage: 12, angle: 400}\n"
                "tactics:\n"
                "  machine:\n"
                "    states:\n"
                "      watch: {do: rounds, transitions: {when: helth < 1, to: fight}}\n"
                "      fight: {do: chace, transitions: {after: 1, to: wacth}}\n"
                "behavior:\n"
                "  - {name: chase, do: persue, target: intruder, requested: yes}\n"
                "  - {name: rounds, do: wander, pace: 2, requested: yes}\n"
                "  - {name: rounds, do: wait}\n"
                "motion: walker\n");
    static const char *const expected[] = {
        "a.yaml:2:28: ",
        "a.yaml:4:27: ",
        "did you mean 'range'?",
        "a.yaml:4:45: ",
        "a.yaml:8:47: ",
        "did you mean 'health'?",
        "a.yaml:9:19: ",
        "did you mean 'chase'?",
        "a.yaml:9:54: ",
        "did you mean 'watch'?",
        "a.yaml:11:23: ",
        "did you mean 'pursue'?",
        "a.yaml:12:38: 'pace' is 2, but must be from 0 to 1",
        "a.yaml:13:12: ",
    };
    for (uint32_t i = 0; i < LAM_COUNT(expected); i++) {
        CHECK_CONTAINS(faults, expected[i]);
    }
    CHECK_INT(count_of(faults, "\n"), 9);
}

static void a_list_that_is_too_long_is_named_where_it_stands(void) {
    lam_writer text = {0};
    lam_write_text(&text, "name: a\nbehavior:\n  - name: voice\n    do: bark\n    situations:\n");
    for (unsigned i = 0; i < 256; i++) {
        lam_write_text(&text, "      s%u: [Hm.]\n", i);
    }
    CHECK_TEXT(checked((const char *)text.bytes),
               "a.yaml:6:7: this list has 256 items, but the most is 255\n");
    lam_writer_release(&text);
}

static void unreachable_states_and_cycles_are_found(void) {
    const char *faults = checked("name: a\ntactics:\n  machine:\n    states:\n"
                                 "      start: {do: {wait: 1}}\n      island: {do: {wait: 1}}\n");
    CHECK_CONTAINS(faults, "a.yaml:6:7: ");
    CHECK_CONTAINS(faults, "island");
    faults = checked("name: a\ntactics:\n  tree:\n    subtree: one\n    subtrees:\n"
                     "      one: {sequence: [{subtree: two}]}\n"
                     "      two: {sequence: [{subtree: one}]}\n");
    CHECK_CONTAINS(faults, "a.yaml:7:34: ");
}

static void a_games_names_are_taken_on_trust_unless_nearly_known(void) {
    const char *text =
        "name: a\nlocation: {spot: {map: heat, ask: least}}\n"
        "perception: {values: {odds: {computation: gamble}}}\n"
        "tactics: {sing: {tune: 3}}\n"
        "behavior: {dig: {do: burrow, depth: 3, when: ammo.left > $spare and odds.high}}\n"
        "motion: {model: hover, height: 2}\nhunger: {rate: 1}\n";
    CHECK_TEXT(checked(text), "");
    lam_draft draft = {.loader = shelf_loader()};
    const lam_data_verdict verdict = lam_data_check(&draft, &(lam_data_check_def){"a.yaml"});
    CHECK(verdict.passed && !verdict.names);
    CHECK_INT(draft.fault_count, 8);
    lam_draft_release(&draft);
    CHECK_CONTAINS(checked("name: a\nmotoin: {model: walker}"), "did you mean 'motion'?");
}

static void trusted_names_clash_neither_with_each_other_nor_with_the_agents_own(void) {
    CHECK_TEXT(checked("name: a\nbehavior: {voice: {do: bark, situations: {a: {on: wolf.came, "
                       "lines: A}, b: {on: shepherd.left, lines: B}}}}"),
               "");
    /* Its motion has the fact `handling`. */
    CHECK_TEXT(checked("name: a\nmotion: walker\nbehavior: {a: {do: go, target: group.landing}}"),
               "");
}

static void a_trusted_task_may_end_either_way(void) {
    CHECK_TEXT(checked("name: a\ntactics: {tree: {selector: [{sing: {tune: 3}}, {wait: 1}]}}"), "");
    CHECK_TEXT(checked("name: a\ntactics: {tree: {sequence: [{sing: {tune: 3}}, {wait: 1}]}}"), "");
    CHECK_CONTAINS(checked("name: a\ntactics: {tree: {selector: [{wait: forever}, {wait: 1}]}}"),
                   "never reached");
}

static void the_guess_at_a_trusted_constant_is_never_blamed(void) {
    CHECK_TEXT(checked("name: a\nmotion: {model: thruster, thrust: $push, drag: $friction}"), "");
    CHECK_TEXT(checked("name: a\nmotion: walker\nbehavior: {a: {do: patrol, route: [[1, 1]], "
                       "point: $x, pace: 7}}"),
               "a.yaml:3:62: 'pace' is 7, but must be from 0 to 1\n");
}

static void each_difficulty_is_checked_and_a_shared_fault_is_told_once(void) {
    shelf_put("p.yaml", "motion: walker\nbehavior: {roam: {do: wander, hold: -1}}\n"
                        "difficulty:\n  easy: {behavior: {roam: {pace: 3}}}\n");
    const char *faults = checked("name: a\nextends: p.yaml\ndifficulty: {hard: {motion: wlker}}");
    CHECK_CONTAINS(faults, "a.yaml:3:29: ");
    CHECK_CONTAINS(faults, "p.yaml:2:37: 'hold' is -1");
    CHECK_CONTAINS(faults, "p.yaml:4:34: 'pace' is 3");
    CHECK_INT(count_of(faults, "\n"), 3);
    CHECK_INT(count_of(checked_with(&(lam_data_check_def){"a.yaml", .difficulty = ""}), "\n"), 1);
    CHECK_CONTAINS(checked_with(&(lam_data_check_def){"a.yaml", .difficulty = "esay"}),
                   "there is no difficulty 'esay'; did you mean 'easy'?");

    lam_writer text = {0};
    lam_write_text(&text, "name: a\ndifficulty:\n");
    for (int i = 0; i <= LAM_DATA_MAX_LEVELS; i++) {
        lam_write_text(&text, "  level%d:\n", i);
    }
    CHECK_CONTAINS(checked((const char *)text.bytes),
                   "a.yaml:35:3: a file and its parents have 32");
    lam_writer_release(&text);
}

static void an_abstract_file_may_be_incomplete_but_not_misspelt(void) {
    CHECK_TEXT(checked("abstract: yes\nbehavior: {rounds: {do: patrol, target: later}}"), "");
    CHECK_CONTAINS(checked("abstract: yes\nbehavior: {rounds: {do: patrol, pase: 1}}"),
                   "a.yaml:2:33: an entry has no key 'pase'");
}

static void a_document_of_an_unknown_kind_is_still_merged(void) {
    CHECK_TEXT(checked("document: loot\ngold: [1, 2]"), "");
    CHECK_CONTAINS(checked("document: loot\nextends: gone.yaml"), "a.yaml:2:10: cannot read");
    CHECK_CONTAINS(checked("document: [loot]"), "a.yaml:1:1: 'document' must be the name");
}

#define WAVER                                                                                      \
    "name: a\nanimation:\n  clips: {wave: {frames: 4, marks: {peak: 2}}}\n"                        \
    "  channels: {arms: [{clip: wave, gesture: greet}]}\n"

static void a_gesture_or_a_cue_that_nothing_shows_is_found(void) {
    CHECK_TEXT(
        checked(WAVER "behavior: {greet: play, hi: {do: play, gesture: greet, until: peak}}"), "");
    CHECK_TEXT(
        checked(WAVER "behavior: {hi: {steps: [{do: play, gesture: gret}]}}"),
        "a.yaml:5:45: no row of the animation has the gesture 'gret'; did you mean 'greet'?\n");
    CHECK_CONTAINS(checked(WAVER "behavior: {greeet: play}"), "a.yaml:5:12: no row");
    CHECK_CONTAINS(checked(WAVER "behavior: {bow: play}"), "a.yaml:5:12: warning: no row");
    CHECK_TEXT(checked(WAVER "behavior: {bow: play}\ngame_reads: animate"), "");
    CHECK_TEXT(
        checked(WAVER "behavior: {greet: {do: play, until: peek}}"),
        "a.yaml:5:37: no clip of the gesture 'greet' has the mark 'peek'; did you mean 'peak'?\n");
}

static void a_fault_in_a_folded_text_is_on_its_own_line(void) {
    static const char *const texts[] = {
        "name: a\ntraits: {health: 1}\ntactics:\n  check: >\n    health > 0 and\n    1 > helth\n",
        "name: a\ntraits: {health: 1}\ntactics:\n  check: health > 0  \n   and\n    1 > helth\n",
        "name: a\ntraits: {health: 1}\ntactics:\n  check: 'health > 0 and\n\n    1 > helth'\n",
        "name: a\ntraits: {health: 1}\ntactics:\n  check: |\n    health > 0 and\n    1 > helth\n",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        CHECK_CONTAINS(checked(texts[i]), "a.yaml:6:9: ");
    }
}

static void a_file_that_cannot_be_read_has_a_place_too(void) {
    CHECK_TEXT(checked(NULL), "a.yaml:1:1: cannot read 'a.yaml': it is not on the shelf\n");
    CHECK_CONTAINS(checked("- a"), "a.yaml:1:1: the file must be a map");
    CHECK_CONTAINS(checked_with(NULL), "a check needs a path");
}

static void a_graph_has_the_layers_and_states_and_no_markup_of_the_users(void) {
    shelf_put(
        "a.yaml",
        "name: \"x\\\"]\\nclick a1 <i>\"\ntraits: {fear: 0}\ntactics:\n  machine:\n    states:\n"
        "      calm: {transitions: {when: fear > 1, to: '<img>`$$a$$'}}\n"
        "      '<img>`$a$': {do: {wait: 1}}\n");
    lam_writer graph = {0};
    const lam_data_check_def def = {"a.yaml", .description = &graph, .style = LAM_DESCRIBE_MERMAID};
    CHECK_TEXT(checked_with(&def), "");
    REQUIRE(graph.size > 0);
    const char *text = (const char *)graph.bytes;
    CHECK_CONTAINS(text, "<b>tactics</b>");
    CHECK_CONTAINS(text, "state <b>calm</b>");
    CHECK_CONTAINS(text, "-->|\"when fear #62; 1\"|");
    CHECK_CONTAINS(text, "#60;img#62;#96;#36;a#36;");
    CHECK(!strstr(text, "<i") && !strstr(text, "\nclick") && !strstr(text, "x\""));
    shelf_put("a.yaml", "document: loot");
    CHECK_CONTAINS(checked_with(&def), "only an archetype can be drawn");
    lam_writer_release(&graph);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_fault_is_found_in_one_run_and_no_other),
        TEST(a_list_that_is_too_long_is_named_where_it_stands),
        TEST(unreachable_states_and_cycles_are_found),
        TEST(a_games_names_are_taken_on_trust_unless_nearly_known),
        TEST(trusted_names_clash_neither_with_each_other_nor_with_the_agents_own),
        TEST(a_trusted_task_may_end_either_way),
        TEST(the_guess_at_a_trusted_constant_is_never_blamed),
        TEST(each_difficulty_is_checked_and_a_shared_fault_is_told_once),
        TEST(an_abstract_file_may_be_incomplete_but_not_misspelt),
        TEST(a_document_of_an_unknown_kind_is_still_merged),
        TEST(a_gesture_or_a_cue_that_nothing_shows_is_found),
        TEST(a_fault_in_a_folded_text_is_on_its_own_line),
        TEST(a_file_that_cannot_be_read_has_a_place_too),
        TEST(a_graph_has_the_layers_and_states_and_no_markup_of_the_users),

    };
    return test_run(cases, LAM_COUNT(cases));
}
