/* Archetypes read from files: their faults, and checking them without the game's names. */
#include "studio.h"

#include <lamina/core/archetype_read.h>

#include <string.h>

static studio here;

static void begin(bool lenient) {
    studio_reopen(&here, (lam_world_def){0});
    here.lenient = lenient;
}

static uint32_t count_lines(const char *text) {
    uint32_t count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

/* The faults are these, in this order: each line has a place, and ends as given. */
static void check_faults(const char *const (*expected)[2], uint32_t count) {
    const char *rest = studio_faults(&here);
    if (!CHECK_INT(count_lines(rest), count)) {
        CHECK_TEXT(rest, "");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        char line[LAM_ERROR_LENGTH + 32] = "";
        const size_t length = strcspn(rest, "\n");
        const size_t end = strlen(expected[i][1]);
        memcpy(line, rest, length);
        CHECK_TEXT(line + (length > end ? length - end : 0), expected[i][1]);
        line[strcspn(line, " ")] = '\0';
        CHECK_TEXT(line, expected[i][0]);
        rest += length + 1;
    }
}

static const char slips[] =
    "name: guard\n"
    "trait: {a: 1}\n"
    "traits: {speed: fast, courage: 1, 2x: 3}\n"
    "sources: {pad: {signals: [steer, throtle]}}\n"
    "game_reads: mvoe\n"
    "blends: steer aim\n"
    "perception:\n"
    "  intruder: {tag: player, rnage: 12, angle: 400}\n"
    "tactics:\n"
    "  machine:\n"
    "    states:\n"
    "      watch:\n"
    "        do: runds\n"
    "        transitions: {when: intruder.visble and helth > 1, to: fight}\n"
    "      fight:\n"
    "        transitions: {on: notcied, to: wacth}\n"
    "behavior:\n"
    "  - {name: rounds, do: wandr, requested: true}\n"
    "  - {name: flee, when: \"courag < speed\", do: evade, target: intrudr}\n"
    "motoin: walker\n";

static void every_fault_is_reported_once_at_its_place_lenient_or_not(void) {
    static const char *const expected[][2] = {
        {"a.yaml:2:1:", "did you mean 'traits'?"},
        {"a.yaml:3:17:",
         "but is 'fast'; a constant is written '$fast', and a fact cannot stand here"},
        {"a.yaml:3:35:", "begin with a letter"},
        {"a.yaml:4:34:", "did you mean 'throttle'?"},
        {"a.yaml:5:13:", "did you mean 'move'?"},
        {"a.yaml:6:15:", "signal 'aim' cannot blend: only floats and vectors do"},
        {"a.yaml:8:27:", "did you mean 'range'?"},
        {"a.yaml:8:45:", "must be from 0 to 360"},
        {"a.yaml:13:13:", "did you mean 'rounds'?"},
        {"a.yaml:14:29:", "did you mean 'visible'?"},
        {"a.yaml:14:49:", "did you mean 'health'?"},
        {"a.yaml:16:27:", "did you mean 'noticed'?"},
        {"a.yaml:16:40:", "did you mean 'watch'?"},
        {"a.yaml:18:24:", "did you mean 'wander'?"},
        {"a.yaml:19:25:", "did you mean 'courage'?"},
        {"a.yaml:19:61:", "did you mean 'intruder'?"},
        {"a.yaml:20:1:", "did you mean 'motion'?"},
    };
    for (uint32_t lenient = 0; lenient < 2; lenient++) {
        begin(lenient);
        CHECK(studio_try(&here, "%s", slips) != LAM_OK);
        check_faults(expected, LAM_COUNT(expected));
        CHECK_INT(here.failures, 1);
        CHECK_CONTAINS(here.report.message, "(and 16 more faults)");
        CHECK_INT(lam_archetype_find(here.world, "guard").id, 0);
    }
}

static void a_bad_name_hides_no_other_fault(void) {
    static const char *const names[][3] = {
        {"tags: a", "a.yaml:1:1:", "needs the key 'name'"},
        {"name: [a]", "a.yaml:1:7:", "but is a list"},
        {"name: ''", "a.yaml:1:7:", "an archetype needs a name"},
    };
    begin(false);
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        const char *const expected[][2] = {{names[i][1], names[i][2]},
                                           {"a.yaml:2:13:", "did you mean 'move'?"}};
        CHECK(studio_try(&here, "%s\ngame_reads: mvoe\n", names[i][0]) != LAM_OK);
        check_faults(expected, LAM_COUNT(expected));
    }
}

static void every_file_of_a_batch_is_checked(void) {
    const char *const texts[] = {
        "name: squad\ntraits: {alarm: 0}\nblends: stere\n",
        "name: man\nbehavior: [{name: a, do: hum, when: group.alarm > group.alram}]\n",
        "name: man\ngame_reads: mvoe\n",
    };
    static const char *const expected[][2] = {
        {"a.yaml:3:9:", "did you mean 'steer'?"},
        {"b.yaml:2:51:", "did you mean 'alarm'?"},
        {"c.yaml:1:7:", "two archetypes are named 'man'; rename one"},
        {"c.yaml:2:13:", "did you mean 'move'?"},
    };
    begin(false);
    CHECK(studio_load_all(&here, texts, LAM_COUNT(texts)) != LAM_OK);
    check_faults(expected, LAM_COUNT(expected));
}

static void what_could_not_be_read_is_no_second_fault(void) {
    static const char *const expected[][2] = {
        {"a.yaml:2:10:", "a trait needs the key 'name'"},
        {"a.yaml:3:11:", "a source needs the key 'signals'"},
        {"a.yaml:3:22:", "a source needs the key 'name'"},
        {"a.yaml:4:43:", "the world has no computation 'assess'"},
    };
    begin(false);
    studio_try(&here, "name: g\n"
                      "traits: [{value: 3}]\n"
                      "sources: [{name: q}, {signals: aim}]\n"
                      "perception: {values: {odds: {computation: assess}}}\n"
                      "behavior: [{name: a, do: hum, when: odds.best > 1}]\n");
    check_faults(expected, LAM_COUNT(expected));
}

static void a_file_of_the_wrong_shape_is_told_so(void) {
    static const char *const cases[][2] = {
        {"- a\n", "a.yaml:1:1: an archetype must be a map of settings, but is a list\n"},
        {"name: g\nmachine: {states: [a]}\n",
         "a.yaml:2:1: 'machine' is a technique; put it within 'tactics' or 'strategy'\n"},
        {"name: g\ncolour: red\n", "a.yaml:2:1: an archetype has no key or layer 'colour'\n"},
    };
    begin(true);
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(studio_try(&here, "%s", cases[i][0]) != LAM_OK);
        CHECK_TEXT(studio_faults(&here), cases[i][1]);
    }
    lam_archetype_def def;
    CHECK(!lam_archetype_read(here.world, &(lam_draft){0}, NULL, &def));
    CHECK_CONTAINS(here.report.message, "needs a draft, a value and a definition");
}

static void a_layer_may_be_a_switch_and_any_may_have_an_interval(void) {
    static const lam_layer_def formless = {"weather"};
    lam_world_def def = {.layers = lam_layers_standard()};
    lam_layers_put(&def.layers, &formless, NULL, NULL);
    studio_reopen(&here, def);
    studio_load(&here, "name: g\nmotion: yes\ntactics:\nlocation: off\nweather: {interval: 0.3}\n");
    const char *text = studio_describe(&here, "g", LAM_DESCRIBE_TEXT);
    CHECK_CONTAINS(text, "  motion, every tick");
    CHECK_CONTAINS(text, "  tactics, every tick");
    CHECK_CONTAINS(text, "  weather, every 3 ticks");
    CHECK(!strstr(text, "location"));
}

static void a_warning_has_its_place_and_reaches_the_game(void) {
    begin(false);
    CHECK_INT(studio_try(&here, "name: g\ntraits: {sped: 3}\nmotion: walker\n"), LAM_OK);
    CHECK_TEXT(studio_faults(&here),
               "a.yaml:2:10: warning: no layer reads the trait 'sped'; did you mean 'speed'?\n");
    CHECK_INT(here.warnings, 1);
    CHECK_CONTAINS(here.report.message, "a.yaml:2:10: no layer reads");
}

static const char strangers[] =
    "name: juggler\n"
    "sources: {pad: honk}\n"
    "perception: {values: {threat: {computation: assess, depth: 3}}}\n"
    "location: {danger: {map: peril}}\n"
    "tactics:\n"
    "  machine:\n"
    "    states:\n"
    "      a: {do: {pirouette: {tempo: 3}}, transitions: {on: whistle, to: b}}\n"
    "      b: {do: {request: z, target: nest}, transitions: {when: group.alarm, to: a}}\n"
    "behavior:\n"
    "  - {name: z, do: juggle, balls: 3, requested: true, when: threat.level > gun.ammo}\n"
    "motion: {model: hover, lift: 2}\n"
    "weather: {rain: 1}\n";

static void a_lenient_draft_trusts_the_games_names_but_the_result_never_runs(void) {
    begin(false);
    CHECK_INT(studio_try(&here, "%s", strangers), LAM_NOT_FOUND);
    CHECK_INT(count_lines(studio_faults(&here)), 11);

    begin(true);
    studio_load(&here, "%s", strangers);
    const char *text = studio_describe(&here, "juggler", LAM_DESCRIBE_TEXT);
    CHECK_CONTAINS(text, "whistle");
    CHECK_CONTAINS(text, "writes signals: honk");
    const lam_archetype juggler = lam_archetype_find(here.world, "juggler");
    CHECK(lam_agent_is_null(lam_agent_spawn(here.world, juggler, NULL)));
    CHECK_CONTAINS(here.report.message, "took names on trust");

    studio_load(&here, "name: juggler\nbehavior: [{name: z, do: hum}]\n");
    studio_spawn(&here, "juggler", 0, 0);
    CHECK_INT(studio_try(&here, "%s", strangers), LAM_INVALID);
    CHECK_CONTAINS(studio_faults(&here), "a.yaml:1:7: archetype 'juggler' took names on trust");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+z");
}

static void a_lenient_draft_trusts_a_name_that_is_only_loosely_like_another(void) {
    begin(true);
    CHECK_INT(studio_try(&here, "name: g\ntactics: {post: shout}\n"), LAM_OK);
    CHECK_TEXT(studio_faults(&here), "");
    CHECK_INT(studio_try(&here, "name: g\ntactics: {post: shfit}\n"), LAM_NOT_FOUND);
}

static void names_may_have_accents_and_columns_count_characters(void) {
    begin(false);
    studio_load(&here, "name: garçon\n"
                       "tags: héros\n"
                       "traits: {santé: 1, 体力: 3}\n"
                       "behavior: [{name: fuite_éperdue, when: santé < 体力, do: hum}]\n");
    const lam_agent agent = studio_spawn(&here, "garçon", 0, 0);
    studio_step(&here, 1);
    studio_set(&here, agent, "santé", 4);
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+fuite_éperdue -fuite_éperdue");

    static const char *const expected[][2] = {{"a.yaml:3:33:", "did you mean 'énergie'?"}};
    studio_try(&here, "name: g\ntraits: {énergie: 1, 体力: 3}\n"
                      "behavior: [{name: é, when: 体力 < energie, do: hum}]\n");
    check_faults(expected, 1);
}

static void yes_and_no_are_truths_unless_a_fact_has_the_name(void) {
    static const struct {
        const char *when;
        bool holds;
    } cases[] = {
        {"yes", true},      {"No", false},          {"ON", true},
        {"not yes", false}, {"brave == yes", true}, {"timid == no", true},
        {"off == 3", true}, {"OFF == 3", false},    {"brave and no", false},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        begin(false);
        studio_load(&here,
                    "name: g\ntraits: {brave: yes, timid: false, off: 3}\n"
                    "behavior: [{name: a, when: %s, do: hum}]\n",
                    cases[i].when);
        studio_spawn(&here, "g", 0, 0);
        studio_step(&here, 1);
        CHECK_TEXT(studio_take_log(&here), cases[i].holds ? "+a" : "");
    }
}

/* A thousand checks, one a line from line 5, and then one of `last`. */
static lam_status try_checks(const char *fact, bool numbered, const char *last) {
    lam_writer text = {0};
    lam_write_text(&text, "name: g\ntactics:\n  together:\n");
    for (uint32_t i = 0; i < 1000; i++) {
        lam_write_text(&text, "%s      - check: %s%.0u\n", i % 250 == 0 ? "    - together:\n" : "",
                       fact, numbered ? i + 1 : 0);
    }
    lam_write_text(&text, "    - check: %s\nmotion: walker\n", last);
    const lam_status status = studio_load_all(&here, (const char *[]){(char *)text.bytes}, 1);
    lam_writer_release(&text);
    return status;
}

static void any_number_of_expressions_may_read_a_trait_that_a_later_layer_adds(void) {
    begin(false);
    CHECK_INT(try_checks("speed", false, "speed > 1"), LAM_OK);
    CHECK_INT(try_checks("speed", false, "sped"), LAM_NOT_FOUND);
    CHECK_INT(count_lines(studio_faults(&here)), 1);
    CHECK_CONTAINS(studio_faults(&here), "did you mean 'speed'?");
}

static void a_hopeless_file_gets_its_first_faults_and_no_more(void) {
    begin(false);
    CHECK_INT(try_checks("quux", true, "yes"), LAM_NOT_FOUND);
    CHECK_INT(count_lines(studio_faults(&here)), LAM_MAX_FAULTS + 1);
    CHECK_CONTAINS(studio_faults(&here), "a.yaml:5:16: ");
    CHECK_CONTAINS(studio_faults(&here), "there may be more faults");
    begin(true);
    CHECK_INT(try_checks("quux", true, "yes"), LAM_LIMIT);
    CHECK_CONTAINS(studio_faults(&here), "too many to take on trust");
    CHECK_INT(try_checks("quux.part", false, "yes"), LAM_OK);
}

int main(void) {
    const test_case cases[] = {
        TEST(every_fault_is_reported_once_at_its_place_lenient_or_not),
        TEST(a_bad_name_hides_no_other_fault),
        TEST(every_file_of_a_batch_is_checked),
        TEST(what_could_not_be_read_is_no_second_fault),
        TEST(a_file_of_the_wrong_shape_is_told_so),
        TEST(a_layer_may_be_a_switch_and_any_may_have_an_interval),
        TEST(a_warning_has_its_place_and_reaches_the_game),
        TEST(a_lenient_draft_trusts_the_games_names_but_the_result_never_runs),
        TEST(a_lenient_draft_trusts_a_name_that_is_only_loosely_like_another),
        TEST(names_may_have_accents_and_columns_count_characters),
        TEST(yes_and_no_are_truths_unless_a_fact_has_the_name),
        TEST(any_number_of_expressions_may_read_a_trait_that_a_later_layer_adds),
        TEST(a_hopeless_file_gets_its_first_faults_and_no_more),
    };
    return studio_run(&here, cases, LAM_COUNT(cases));
}
