/* Why not, and the words for agents, numbers and values. */
#include "stage.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/clauses.h>

#include <string.h>

static const lam_vec2 origin = {0, 0};

/* ---- Entries ---- */

static void an_entry_says_what_stands_in_its_way(void) {
    stage scene = stage_open();
    const lam_agent guard = stage_cast(
        &scene,
        "name: guard\ntraits: {health: 0.8, fuel: 1}\n"
        "perception: {intruder: {tag: thief, range: 20}, noise: {sense: hearing}}\n"
        "behavior:\n"
        "  - {name: flee, when: fuel > 0 and health < 0.25, do: go, point: [-9, 0]}\n"
        "  - {name: hide, when: not (fuel > 0) or alarm + fuel > 3, do: go, point: [0, -9]}\n"
        "  - {name: listen, do: go, target: noise}\n"
        "  - {name: dash, do: go, point: [0, 9], timeout: 0.1, cooldown: 2}\n"
        "  - {name: chase, when: intruder.visible, do: pursue, target: intruder, inhibits: shoot}\n"
        "  - {name: shoot, do: fire, target: intruder}\n"
        "  - {name: errand, do: go, point: [5, 5], requested: true}\n"
        "  - {name: roam, do: wander}\n"
        "motion: walker\n",
        &origin);
    stage_place(&scene, "thief", (lam_body){{6, 0}});
    stage_run(&scene, 37);
    static const char *const answers[][2] = {
        {"flee", "the behavior flee is not running\n← health < 0.25 is false: health is 0.8\n"},
        {"hide",
         "← fuel > 0 is true: fuel is 1; alarm + fuel > 3 is false: fuel is 1, alarm is 0\n"},
        {"listen", "← its target, noise, is not known\n"},
        {"dash", "← it timed out, and cools down for another 1.5 s\n"},
        {"chase", "the behavior chase is running\n"},
        {"shoot", "← chase inhibits it\n"},
        {"errand", "← nobody requests it\n"},
        {"roam", "← chase outranks it (priority 4 against 1), and has the move channel\n"
                 "← chase (suppresses shoot, roam)\n← thief 2 is 6 m away\n← seen at tick 1\n"},
        {"flea", "error: guard 1 has no behavior, state or option 'flea'; did you mean 'flee'?"},
        {"\033[2Jsing", "option '\\x1b[2Jsing'; it has flee, hide, listen, dash"},
        {"", "error: why not what?"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(answers); i++) {
        CHECK_CONTAINS(stage_why_not(&scene, guard, answers[i][0]), answers[i][1]);
    }
    lam_agent_switch_layer(scene.world, guard, "behavior", false);
    CHECK_CONTAINS(stage_why_not(&scene, guard, "chase"), "← its behavior layer is switched off\n");
    CHECK_TEXT(stage_why_not(&scene, (lam_agent){0}, "chase"), "error: there is no such agent");
    stage_close(&scene);
}

static void a_request_can_lose_or_lack_its_target(void) {
    stage scene = stage_open();
    const lam_agent deer =
        stage_cast(&scene,
                   "name: deer\nsources: {director: {signals: request, priority: 90}}\n"
                   "perception: {wolf: {tag: wolf, range: 20}}\n"
                   "tactics: {together: [graze, {request: run, target: wolf, keep: true}]}\n"
                   "behavior:\n"
                   "  - {name: run, do: flee, requested: true}\n"
                   "  - {name: graze, do: go, point: [0, 9], requested: true}\n"
                   "  - {name: pose, do: go, point: [9, 9], requested: true}\n"
                   "motion: walker\n",
                   &origin);
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why_not(&scene, deer, "run"),
                   "← the request waits for its target, wolf\n");
    const lam_request pose = {lam_name_of("pose")};
    lam_signal_write(scene.world, deer, LAM_SIGNAL_REQUEST, "director",
                     &(lam_write){LAM_PAYLOAD(pose)});
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why_not(&scene, deer, "graze"),
                   "← it is requested, but the request of director for pose outranks that\n");
    stage_close(&scene);
}

/* ---- Parts of deciders ---- */

static void every_technique_says_why_a_part_is_not_running(void) {
    static const char machine[] =
        "{machine: {transitions: {on: bell, to: hide}, states: {"
        "calm: {do: graze, transitions: [{when: health < 0.25, to: flee}, {after: 9, to: nap}]},"
        "flee: {do: run, transitions: {on: ended, to: rest}}, nap: {}, hide: {},"
        "rest: {do: {tree: {selector: [{name: lick, wait: 1}]}}}}}}";
    static const char utility[] =
        "{utility: {options: {flee: {when: health < 0.25, do: run}, eat: {weight: 0.7, do: graze},"
        " nap: {weight: 0.3, do: {wait: 1}}}}}";
    static const char tree[] =
        "{tree: {reactive_selector: [{name: flee, when: health < 0.25, sequence: [{name: bolt, do: "
        "run}]},"
        " {name: yawn, cooldown: 2, wait: 0.05}, {name: eat, do: graze}, {name: nap, wait: 1}]}}";
    static const char planner[] =
        "{facts: {hidden: 0, fed: 0}, planner: {state: [hidden, fed],"
        " goals: {survive: {wants: hidden, when: health < 0.25}, dine: fed, lurk: hidden},"
        " actions: {hide: {gives: hidden, do: run}, eat: {gives: fed, do: graze}}}}";
    static const char *const cases[][3] = {
        {machine, "flee",
         "the state flee is not running\n"
         "← the transition from calm is shut: health < 0.25 is false: health is 0.8\n"},
        {machine, "run",
         "← nobody requests it\n← flee would, but is not running\n← the transition from calm is "
         "shut"},
        {machine, "nap", "← the transition from calm (after 9) has not been taken in the 0.5 s"},
        {machine, "hide", "← the transition from any state (on bell) has not been taken\n"},
        {machine, "lick",
         "← it lies within rest, which is not running\n"
         "← it is reached from flee (on ended), which is not running\n← the transition from calm"},
        {machine, "calm", "the state calm is running\n"},
        {utility, "flee",
         "the option flee is not running\n← health < 0.25 is false: health is 0.8\n"},
        {utility, "nap", "← eat outscores it, 0.7 against 0.3\n"},
        {tree, "flee", "← health < 0.25 is false: health is 0.8\n"},
        {tree, "bolt", "← it lies within flee, which is not running\n← health < 0.25 is false"},
        {tree, "yawn", "← it is held back: cooling down, for another 1.55 s\n"},
        {tree, "nap", "← eat comes before it, and is running\n"},
        {"{rules: {flee: {when: health < 0.25, do: run}}}", "flee",
         "the rule flee is not running\n← health < 0.25 is false: health is 0.8\n"},
        {"{decision_tree: {default: graze, branches: [{when: health < 0.25, do: run}]}}", "run",
         "← health < 0.25 is false: health is 0.8\n"},
        {"{fuzzy_machine: {states: {flee: {degree: 0.5 - health, do: run}, eat: {do: graze}}}}",
         "flee", "← eat outscores it, 1 against 0 (by 0.5 - health)\n"},
        {planner, "survive", "the goal survive is not running\n← health < 0.25 is false"},
        {planner, "lurk", "← dine comes before it, and is running"},
        {"{do: obey}", "run",
         "← nobody requests it\n← it would obey an order of that name, but has none\n"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        stage scene = stage_open();
        char yaml[1000];
        lam_format(yaml, sizeof yaml,
                   "name: deer\ntraits: {health: 0.8}\ntactics: %s\n"
                   "behavior:\n"
                   "  - {name: run, do: go, point: [-9, 0], requested: true}\n"
                   "  - {name: graze, do: go, point: [0, 9], requested: true}\n"
                   "motion: walker\n",
                   cases[i][0]);
        const lam_agent deer = stage_cast(&scene, yaml, &origin);
        stage_run(&scene, 31);
        CHECK_CONTAINS(stage_why_not(&scene, deer, cases[i][1]), cases[i][2]);
        stage_close(&scene);
    }
}

/* ---- Clauses ---- */

typedef struct values {
    float level[4];
} values;

static const lam_field value_fields[] = {LAM_FIELD(values, level, LAM_FLOAT)};
static const lam_table value_table = LAM_TABLE(values, value_fields);

/* The n-th reads only level[n], and holds if that is 1. */
static const char *const clause_texts[] = {"level[0]", "(level[1] + 1) * 2 > 3",
                                           "min(level[2], (5)) == 1",
                                           "0.5 < ((level[3]) - (1 - 1))"};

static void write_condition(lam_random *random, uint32_t first, uint32_t count, lam_writer *text) {
    const bool denies = lam_random_next(random) % 3 == 0;
    const bool encloses = count > 1 || lam_random_next(random) % 2 == 0;
    lam_write_text(text, "%s%s", denies ? "not " : "", encloses ? "(" : "");
    if (count == 1) {
        lam_write_text(text, "%s", clause_texts[first]);
    } else {
        const uint32_t split = 1 + lam_random_next(random) % (count - 1);
        write_condition(random, first, split, text);
        lam_write_text(text, lam_random_next(random) % 2 == 0 ? " and " : " or ");
        write_condition(random, first + split, count - split, text);
    }
    lam_write_text(text, "%s", encloses ? ")" : "");
}

typedef struct sighting {
    const values *given;
    uint32_t grounds; /* a bit for each clause */
} sighting;

static void note_ground(void *user, const lam_clause *clause) {
    sighting *seen = user;
    const uint32_t index = (uint32_t)(strchr(clause->text, '[')[1] - '0');
    CHECK_TEXT(clause->text, clause_texts[index]);
    CHECK_INT(clause->holds, seen->given->level[index] == 1);
    seen->grounds |= 1U << index;
}

static bool holds_for(const lam_expression *expression, uint32_t bits, values *given) {
    for (uint32_t i = 0; i < LAM_COUNT(given->level); i++) {
        given->level[i] = (float)(bits >> i & 1U);
    }
    return lam_expression_holds(expression, given);
}

static void the_grounds_alone_settle_any_condition(void) {
    lam_random random = lam_random_make(8, 0);
    for (uint32_t round = 0; round < 200; round++) {
        lam_arena arena = {0};
        lam_writer text = {0};
        write_condition(&random, 0, LAM_COUNT(clause_texts), &text);
        const lam_expression *expression = lam_expression_compile(
            (const char *)text.bytes, &(lam_scope){&value_table}, &arena, NULL);
        REQUIRE(expression != NULL);
        values given;
        const uint32_t bits = lam_random_next(&random) % 16;
        const bool truth = holds_for(expression, bits, &given);
        sighting seen = {&given};
        lam_expression_grounds(expression, &given, note_ground, &seen);
        for (uint32_t other = 0; other < 16; other++) {
            CHECK(((other ^ bits) & seen.grounds) != 0 ||
                  holds_for(expression, other, &given) == truth);
        }
        lam_writer_release(&text);
        lam_arena_release(&arena);
    }
}

/* ---- Words ---- */

static void numbers_and_names_are_fit_to_print(void) {
    lam_writer text = {0};
    const double numbers[] = {0,     -0.0, 0.25,     0.004, -12.54,
                              99.96, 4031, -1234567, 1e20,  (double)NAN};
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        lam_words_number(numbers[i], &text);
        lam_write_text(&text, " ");
    }
    CHECK_TEXT((const char *)text.bytes, "0 0 0.25 0.004 -12.5 100 4,031 -1,234,567 1e+20 NaN ");
    text.size = 0;
    lam_words_clean("é←😀 \t\x7f \xc2\x9b \xc0\xaf \xed\xa0\x80 \x80 \xe2\x86", &text);
    CHECK_TEXT((const char *)text.bytes,
               "é←😀 \\x09\\x7f \\xc2\\x9b \\xc0\\xaf \\xed\\xa0\\x80 \\x80 \\xe2\\x86");
    lam_writer_release(&text);
}

static void agents_are_found_as_people_write_them(void) {
    stage scene = stage_open();
    const lam_agent first = stage_place(&scene, "rock", (lam_body){0});
    const lam_agent second = stage_place(&scene, "rock", (lam_body){0});
    const lam_agent ship =
        stage_cast(&scene, "name: ship\nbehavior: [{name: roam, do: wander}]\n", &origin);
    const char *const names[] = {"rock 2", "rock2", "Rock_2", "2"};
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        CHECK(lam_agent_equal(lam_words_find_agent(&scene.inspected, names[i], NULL), second));
    }
    CHECK(lam_agent_equal(lam_words_find_agent(&scene.inspected, "ship", NULL), ship));
    static const char *const refusals[][2] = {
        {"rock", "'rock' could be any of 2 agents; try 'rock 1', 'rock 2'"},
        {"rock 9", "there is no agent 'rock 9'; try 'ship 3'"},
        {"player", "no agent is in the player's seat; try 'ship 3'"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(refusals); i++) {
        lam_error error = {0};
        CHECK(lam_agent_is_null(lam_words_find_agent(&scene.inspected, refusals[i][0], &error)));
        CHECK_TEXT(error.message, refusals[i][1]);
    }
    scene.inspected.player = first;
    CHECK(lam_agent_equal(lam_words_find_agent(&scene.inspected, "player", NULL), first));
    const lam_percept seen = {true, true, second, {1.5f, -2}, .impact = LAM_NEVER, .count = 2};
    lam_words_value(&scene.inspected, lam_percept_table(), &seen, &scene.text);
    CHECK_TEXT((const char *)scene.text.bytes,
               "visible, known, agent rock 2, position (1.5, -2), impact never, count 2");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(an_entry_says_what_stands_in_its_way),
        TEST(a_request_can_lose_or_lack_its_target),
        TEST(every_technique_says_why_a_part_is_not_running),
        TEST(the_grounds_alone_settle_any_condition),
        TEST(numbers_and_names_are_fit_to_print),
        TEST(agents_are_found_as_people_write_them),
    };
    return test_run(cases, LAM_COUNT(cases));
}
