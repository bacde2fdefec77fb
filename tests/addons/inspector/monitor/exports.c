/* Journals and profiles, read back with Jansson. LOCPATH leads to a locale named "comma". */
#include "stage.h"

#include <jansson.h>
#include <locale.h>
#include <string.h>

static json_t *parse(const void *bytes, size_t size) {
    json_error_t fault = {.line = 0};
    json_t *value = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &fault);
    CHECK_TEXT(fault.text, "");
    REQUIRE(value);
    return value;
}

/* As an array. It releases the writer. */
static json_t *parse_lines(lam_writer *lines) {
    json_t *all = json_array();
    for (size_t at = 0; at < lines->size;) {
        const uint8_t *end = memchr(lines->bytes + at, '\n', lines->size - at);
        REQUIRE(end);
        const size_t length = (size_t)(end - lines->bytes) - at;
        json_array_append_new(all, parse(lines->bytes + at, length));
        at += length + 1;
    }
    lam_writer_release(lines);
    return all;
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* Guards in a row change their minds at seeded random, and the first, a statue, whispers. */
static lam_writer journal_of(uint32_t threads, uint32_t guards, const char *filter) {
    stage scene = stage_make(threads, NULL);
    scene.inspected.name = "home";
    const lam_agent statue = stage_spawn(&scene, scene.statue, 0);
    for (uint32_t i = 0; i < guards; i++) {
        scene.inspected.player = stage_spawn(&scene, scene.guard, (float)(i * 7 % guards));
    }
    lam_journal *journal = lam_journal_create(&(lam_journal_def){filter}, NULL);
    REQUIRE(journal && lam_journal_check(journal, &scene.inspected, 1, NULL) == LAM_OK);
    lam_journal_attach(journal, &scene.inspected, NULL);
    lam_writer lines = {0};
    for (uint32_t tick = 1; tick <= 10; tick++) {
        for (lam_agent agent = statue; lam_world_next_agent(scene.world, &agent);) {
            stage_wish(
                &scene, agent,
                (int32_t)(lam_hash_uint64(tick, agent.index) % (tick < 9 ? GIVE_UP : GIVE_UP + 1)));
        }
        stage_post(&scene, scene.whisper, statue, lam_to_all(), 0.1f);
        stage_run(&scene, 1);
        CHECK_INT(lam_journal_take(journal, &lines, NULL), LAM_OK);
    }
    lam_journal_destroy(journal);
    stage_release(&scene);
    return lines;
}

static bool is_same(lam_writer first, lam_writer second) {
    const bool same = first.size > 0 && first.size == second.size &&
                      memcmp(first.bytes, second.bytes, first.size) == 0;
    lam_writer_release(&first);
    lam_writer_release(&second);
    return same;
}

static void a_journal_has_the_same_bytes_on_any_threads(void) {
    CHECK(is_same(journal_of(1, 90, NULL), journal_of(4, 90, NULL)));
}

static void a_line_says_what_happened_whatever_the_names_and_numbers(void) {
    stage scene = stage_make(1, NULL);
    scene.inspected.name = hostile_name;
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    lam_journal *journal = lam_journal_create(NULL, NULL);
    lam_journal_attach(journal, &scene.inspected, NULL);
    stage_wish(&scene, guard, HOSTILE);
    stage_post(&scene, scene.shout, (lam_agent){0}, lam_to_agent(guard), 1e-30f);
    stage_run(&scene, 1);
    lam_writer lines = {0};
    lam_journal_take(journal, &lines, NULL);
    CHECK(!memchr(lines.bytes, 0x1B, lines.size));
    json_t *all = parse_lines(&lines);
    REQUIRE(json_array_size(all) == 3);
    const json_t *message = json_array_get(all, 0);
    const json_t *payload = json_object_get(message, "payload");
    CHECK(json_is_null(json_object_get(message, "agent")) &&
          json_is_true(json_object_get(message, "heard")));
    CHECK_TEXT(json_string_value(json_array_get(json_object_get(message, "recipients"), 0)),
               "guard 1");
    CHECK((float)number_in(payload, "loudness") == 1e-30f);
    CHECK_TEXT(text_in(payload, "serial"), "18446744073709551615");
    CHECK(json_number_value(
              json_array_get(json_array_get(json_object_get(payload, "places"), 0), 0)) == 0.1);
    const json_t *began = json_array_get(all, 2);
    CHECK_TEXT(text_in(began, "kind"), "began");
    CHECK_TEXT(text_in(began, "name"),
               "a\"b\\c\n\x1b[31m\xef\xbf\xbd\xef\xbf\xbd(\xe2\x80\xa8%s\xc3\xa9");
    CHECK_TEXT(text_in(began, "world"), text_in(began, "name"));
    CHECK(json_is_null(json_object_get(began, "value")));
    CHECK_TEXT(text_in(json_object_get(began, "because"), "name"), "idle");
    json_decref(all);
    lam_journal_destroy(journal);
    stage_release(&scene);
}

static void the_standard_payloads_enums_are_words(void) {
    stage scene = stage_make(1, NULL);
    lam_journal *journal = lam_journal_create(NULL, NULL);
    lam_journal_attach(journal, &scene.inspected, NULL);
    const lam_finish finish = {.result = LAM_RESULT_TIMED_OUT, .take = 3};
    lam_bus_post(scene.inspected.world,
                 &(lam_post){LAM_TOPIC_FINISHED, lam_to_all(), LAM_PAYLOAD(finish)});
    stage_run(&scene, 1);
    lam_writer lines = {0};
    lam_journal_take(journal, &lines, NULL);
    CHECK_CONTAINS((const char *)lines.bytes, "\"result\":\"timed_out\",\"take\":3}");
    lam_writer_release(&lines);
    lam_journal_destroy(journal);
    stage_release(&scene);
}

static bool is(const json_t *line, const char *key, const char *text) {
    return strcmp(text_in(line, key), text) == 0;
}

static bool concerns(const json_t *line, const char *agent) {
    bool found = is(line, "agent", agent);
    const json_t *recipients = json_object_get(line, "recipients");
    for (size_t i = 0; i < json_array_size(recipients); i++) {
        found = found || strcmp(json_string_value(json_array_get(recipients, i)), agent) == 0;
    }
    return found;
}

static void a_filter_keeps_just_the_lines_that_fit(void) {
    static const char *const filters[] = {
        "agent=guard 3, player kind=message",
        "archetype=statue",
        "layer=game ticks=..2,9..",
        "topic=shout ticks=4..6",
        " kind=decision  name=\"a=b, c\" ,\"k=\",\"flee\" world=home ",
        "kind=failure,ended agent=home/guard"};
    lam_error error;
    CHECK(!lam_journal_create(&(lam_journal_def){"name=\"flee"}, &error));
    CHECK_CONTAINS(error.message, "not closed");
    lam_writer lines = journal_of(1, 9, NULL);
    json_t *all = parse_lines(&lines);
    for (uint32_t i = 0; i < LAM_COUNT(filters); i++) {
        json_t *wanted = json_array();
        for (size_t at = 0; at < json_array_size(all); at++) {
            json_t *line = json_array_get(all, at);
            const double tick = number_in(line, "tick");
            const bool fits[] = {
                is(line, "kind", "message") &&
                    (concerns(line, "guard 3") || concerns(line, "guard 10")),
                is(line, "archetype", "statue"),
                is(line, "layer", "game") && (tick <= 2 || tick >= 9),
                is(line, "topic", "shout") && tick >= 4 && tick <= 6,
                is(line, "name", "flee"),
                is(line, "kind", "failure") || is(line, "kind", "ended"),
            };
            if (fits[i]) {
                json_array_append(wanted, line);
            }
        }
        lines = journal_of(1, 9, filters[i]);
        json_t *kept = parse_lines(&lines);
        CHECK(json_array_size(kept) > 0 && json_equal(kept, wanted));
        json_decref(kept);
        json_decref(wanted);
    }
    json_decref(all);
}

static void a_mistaken_filter_is_refused_with_the_cause(void) {
    static const char *const cases[][2] = {
        {"puppet", "KEY=VALUE"},
        {"lair=puppet", "no key 'lair'"},
        {"layer=", "lacks a value"},
        {"layer=puppet,", "lacks a value"},
        {"layer= kind=began", "lacks a value"},
        {"kind=thought", "not 'thought'"},
        {"ticks=9..3", "not '9..3'"},
        {"ticks=99999999999", "ticks takes"},
        {"layer=pupet", "did you mean 'puppet'?"},
        {"topic=shuot", "did you mean 'shout'?"},
        {"archetype=gaurd", "did you mean 'guard'?"},
        {"agent=gaurd", "did you mean 'guard'?"},
        {"world=away", "no world 'away'"},
    };
    stage scene = stage_make(1, NULL);
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_error error = {0};
        lam_journal *journal = lam_journal_create(&(lam_journal_def){cases[i][0]}, &error);
        CHECK(!journal || lam_journal_check(journal, &scene.inspected, 1, &error) != LAM_OK);
        CHECK_CONTAINS(error.message, cases[i][1]);
        lam_journal_destroy(journal);
    }
    stage_release(&scene);
}

static lam_profile *profile_of(uint32_t threads, uint32_t ticks) {
    stage scene = stage_make(threads, NULL);
    scene.inspected.name = hostile_name;
    for (int i = 0; i < 70; i++) {
        stage_spawn(&scene, i < 64 ? scene.guard : scene.statue, 0);
    }
    lam_profile *profile = lam_profile_create(&(lam_profile_def){1}, NULL);
    REQUIRE(profile && lam_profile_attach(profile, &scene.inspected, NULL) == LAM_OK);
    CHECK(!lam_world_is_tracing(scene.world));
    stage_run(&scene, ticks);
    lam_profile_attach(profile, NULL, NULL);
    stage_run(&scene, 1);
    stage_release(&scene);
    return profile;
}

/* Spans come inner first, so each must hold or follow the one before it on its thread. */
static void check_trace(const lam_writer *json, uint32_t ticks, uint32_t last_tick) {
    json_t *trace = parse(json->bytes, json->size);
    const json_t *events = json_object_get(trace, "traceEvents");
    const json_t *before = NULL;
    double agents = 0;
    double tick = last_tick - ticks;
    bool nested = true;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (is(event, "ph", "M")) {
            continue;
        }
        const double start = number_in(event, "ts");
        if (before && number_in(before, "tid") == number_in(event, "tid")) {
            const double end = number_in(before, "ts") + number_in(before, "dur");
            nested = nested && (end <= start || (start <= number_in(before, "ts") &&
                                                 end <= start + number_in(event, "dur")));
        }
        before = event;
        nested = nested && is(event, "ph", "X") && start >= 0 && number_in(event, "dur") >= 0;
        agents += number_in(json_object_get(event, "args"), "agents");
        tick += is(event, "name", "tick") &&
                number_in(json_object_get(event, "args"), "tick") == tick + 1;
    }
    CHECK(nested);
    CHECK_INT(tick, last_tick);
    CHECK_INT(agents, 64 * ticks);
    json_decref(trace);
}

static void a_profile_keeps_whole_ticks_on_any_threads(void) {
    static const uint32_t runs[][2] = {{1, 0}, {1, 5}, {3, 5}, {1, 700}};
    for (uint32_t i = 0; i < LAM_COUNT(runs); i++) {
        lam_profile *profile = profile_of(runs[i][0], runs[i][1]);
        float seconds[700];
        const uint32_t ticks = lam_profile_ticks(profile, seconds, LAM_COUNT(seconds));
        CHECK(runs[i][1] < 700 ? ticks == runs[i][1] : ticks > 100 && ticks < 700);
        lam_profile_cost costs[8];
        REQUIRE(lam_profile_costs(profile, 2, costs, 8) == (ticks > 0 ? 3 : 0));
        if (ticks > 0) {
            CHECK(!costs[0].layer && !costs[1].archetype && costs[1].mean <= costs[0].mean);
            CHECK_NEAR(costs[0].mean, (seconds[ticks - 1] + seconds[ticks - 2]) / 2,
                       costs[0].mean / 1e4);
            CHECK_TEXT(costs[2].layer, "puppet");
            CHECK_TEXT(costs[2].archetype, "guard");
            CHECK_INT(costs[2].agents, 64);
        }
        lam_writer json = {0};
        lam_profile_write((const lam_profile *[]){NULL, profile}, 2, &json);
        check_trace(&json, ticks, runs[i][1]);
        lam_writer_release(&json);
        lam_profile_destroy(profile);
    }
}

static void a_decimal_comma_in_the_locale_changes_nothing(void) {
    const lam_writer plain = journal_of(1, 4, NULL);
    lam_profile *profile = profile_of(1, 3);
    lam_writer json = {0};
    REQUIRE(setlocale(LC_ALL, "comma"));
    const lam_writer comma = journal_of(1, 4, NULL);
    lam_profile_write(&(const lam_profile *){profile}, 1, &json);
    setlocale(LC_ALL, "C");
    CHECK(is_same(plain, comma));
    check_trace(&json, 3, 3);
    lam_writer_release(&json);
    lam_profile_destroy(profile);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_journal_has_the_same_bytes_on_any_threads),
        TEST(the_standard_payloads_enums_are_words),
        TEST(a_line_says_what_happened_whatever_the_names_and_numbers),
        TEST(a_filter_keeps_just_the_lines_that_fit),
        TEST(a_mistaken_filter_is_refused_with_the_cause),
        TEST(a_profile_keeps_whole_ticks_on_any_threads),
        TEST(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
