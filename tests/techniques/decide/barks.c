/* Barks with no world. */
#include <support/harness.h>
#include <support/heap.h>

#include <lamina/techniques/decide/barks.h>

#include <math.h>
#include <string.h>

enum {
    SECOND = 60,
    SPEAKERS = 6,
    STATE_WORDS = 32,
};

typedef struct guard {
    float fear, gap;
    int32_t score;
    lam_name foe;
} guard;

static const lam_field guard_fields[] = {
    LAM_FIELD(guard, fear, LAM_FLOAT),
    LAM_FIELD(guard, gap, LAM_FLOAT),
    LAM_FIELD(guard, score, LAM_INT),
    LAM_FIELD(guard, foe, LAM_NAME),
};
static const lam_table guard_table = LAM_TABLE(guard, guard_fields);

typedef struct yard {
    test_heap heap;
    lam_chorus *chorus;
    lam_barks *barks;
    lam_error error;
    const char *foe; /* the text of every name */
    guard facts;
    uint64_t states[SPEAKERS][STATE_WORDS];
    lam_random dice;
    lam_bark bark;
} yard;

static const char *name_text(void *user, lam_name name) {
    (void)name;
    return ((const yard *)user)->foe;
}

static bool open_yard(yard *place, const lam_barks_def *def) {
    const lam_allocator allocator = test_heap_allocator(&place->heap);
    place->chorus = lam_chorus_create(&allocator, &place->error);
    const lam_barks_setup setup = {place->chorus, &guard_table, .allocator = allocator,
                                   .name_text = name_text, .user = place};
    place->barks = place->chorus ? lam_barks_create(def, &setup, &place->error) : NULL;
    REQUIRE(!place->barks || lam_barks_state(place->barks)->size <= sizeof place->states[0]);
    return place->barks != NULL;
}

static void close_yard(yard *place) {
    lam_barks_destroy(place->barks);
    lam_chorus_destroy(place->chorus);
    CHECK_INT(place->heap.bytes, 0);
}

static const char *say(yard *place, uint32_t speaker, uint32_t tick, const char *news) {
    const lam_news heard = {lam_name_of(news)};
    lam_turn turn = {&place->facts, place->states[speaker], tick, &place->dice, &heard,
                     news != NULL,  .error = &place->error};
    return lam_barks_say(place->barks, &turn, &place->bark) ? place->bark.text : "";
}

static const lam_bark_line_def LETTERS[] = {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}};

static void the_most_specific_match_wins_and_the_next_stands_in(void) {
    const lam_bark_situation_def situations[] = {
        {"idle", LETTERS, 1},
        {"cornered", LETTERS + 1, 1, .when = "gap < 2 and fear > 0.5", .cooldown = 25},
        {"near", LETTERS + 2, 1, .when = "gap < 2"},
        {"hit", LETTERS + 3, 1, "hit", "gap < 2 and fear > 0.5"},
    };
    yard place = {.facts = {.gap = 5}};
    REQUIRE(open_yard(&place, &(lam_barks_def){situations, LAM_COUNT(situations)}));
    CHECK_TEXT(say(&place, 0, 0, "hit"), "a");
    place.facts.gap = 1;
    CHECK_TEXT(say(&place, 0, 10 * SECOND, NULL), "c");
    place.facts.fear = 1;
    CHECK_TEXT(say(&place, 0, 20 * SECOND, "hit"), "d");
    CHECK_TEXT(say(&place, 0, 30 * SECOND, NULL), "b");
    CHECK_TEXT(say(&place, 0, 40 * SECOND, NULL), "c");
    CHECK_TEXT(say(&place, 1, 45 * SECOND, NULL), "b");
    CHECK_TEXT(say(&place, 0, 55 * SECOND, NULL), "b");
    close_yard(&place);
}

static void a_higher_priority_cuts_through_pauses_but_only_once(void) {
    const lam_bark_situation_def situations[] = {
        {"idle", LETTERS, 1, .when = "gap < 2 and fear < 1"},
        {"hit", LETTERS + 1, 1, "hit", .priority = 1},
    };
    yard place = {0};
    REQUIRE(open_yard(&place, &(lam_barks_def){situations, LAM_COUNT(situations)}));
    CHECK_TEXT(say(&place, 0, 1, NULL), "a");
    CHECK_TEXT(say(&place, 1, 2, NULL), "");
    CHECK_TEXT(say(&place, 0, 3, "hit"), "b");
    CHECK_TEXT(say(&place, 0, 4, "hit"), "");
    CHECK_TEXT(say(&place, 1, 4, "hit"), "");
    CHECK_TEXT(say(&place, 1, 10 * SECOND, NULL), "a"); /* the news is stale by now */
    close_yard(&place);
}

/* Everyone tries in every tick, and the transcript is held against each rule. */
static void a_crowd_keeps_every_cooldown_and_spends_the_pool_before_repeating(void) {
    const lam_bark_situation_def situation = {"chat", LETTERS, 5, .shared_cooldown = 0.5f};
    const lam_barks_def def = {&situation, 1, .seconds = 1, .pause = 1, .shared_pause = 0.25f};
    uint32_t openers[5] = {0};
    for (uint64_t seed = 1; seed <= 30; seed++) {
        yard place = {.dice = lam_random_make(seed, 0)};
        REQUIRE(open_yard(&place, &def));
        const uint64_t requests = place.heap.requests;
        uint32_t spoke[SPEAKERS] = {0}, anyone = 0, said = 0, count = 0, last = 5;
        for (uint32_t tick = 1000; tick < 1000 + 20 * SECOND; tick++) {
            for (uint32_t speaker = 0; speaker < SPEAKERS; speaker++) {
                if (!*say(&place, speaker, tick, NULL)) {
                    continue;
                }
                const uint32_t line = (uint32_t)(place.bark.text[0] - 'a');
                CHECK(tick - spoke[speaker] >= 2 * SECOND && tick - anyone >= SECOND / 2);
                CHECK(!(said >> line & 1) && line != last);
                openers[line] += count++ == 0;
                said = count % 5 == 0 ? 0 : said | 1U << line;
                spoke[speaker] = anyone = tick;
                last = line;
            }
        }
        CHECK_INT(count, 40);
        CHECK_INT(place.heap.requests, requests);
        close_yard(&place);
    }
    CHECK(openers[0] && openers[1] && openers[2] && openers[3] && openers[4]);
}

static void only_speakers_of_one_crowd_wait_for_each_other(void) {
    const lam_bark_situation_def situation = {"chat", LETTERS, 5};
    yard place = {0};
    REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1, .crowd = "guards"}));
    CHECK(*say(&place, 0, 1, NULL));
    for (uint32_t i = 1; i <= 2; i++) {
        const lam_barks_def def = {&situation, 1, .crowd = i == 1 ? "guards" : "cooks"};
        lam_barks_destroy(place.barks);
        place.barks = lam_barks_create(&def, &(lam_barks_setup){place.chorus, &guard_table}, NULL);
        REQUIRE(place.barks);
        CHECK_INT(*say(&place, i, 2, NULL) != '\0', i == 2);
    }
    close_yard(&place);
}

static void a_line_waits_out_its_own_cooldown_whoever_said_it(void) {
    const lam_bark_line_def rare = {"rare", 60};
    const lam_bark_situation_def situation = {"chat", &rare, 1, .line_cooldown = 5};
    yard place = {0};
    REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1}));
    CHECK_TEXT(say(&place, 0, 0, NULL), "rare");
    CHECK_TEXT(say(&place, 1, 60 * SECOND - 1, NULL), "");
    CHECK_TEXT(say(&place, 1, 60 * SECOND, NULL), "rare");
    close_yard(&place);
}

static void a_rare_line_does_not_hold_up_the_rest_of_its_pool(void) {
    const lam_bark_line_def lines[] = {{"a"}, {"b"}, {"rare", 200}};
    const lam_bark_situation_def situation = {"chat", lines, LAM_COUNT(lines)};
    for (uint64_t seed = 1; seed <= 10; seed++) {
        yard place = {.dice = lam_random_make(seed, 0)};
        REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1}));
        uint32_t rare_at = 0;
        char last = '\0';
        for (uint32_t second = 200; second < 1000; second += 10) {
            const char line = *say(&place, 0, second * SECOND, NULL);
            REQUIRE(line != '\0' && line != last);
            CHECK(line == 'r' ? second - rare_at >= 200 : second - rare_at <= 220);
            rare_at = line == 'r' ? second : rare_at;
            last = line;
        }
        close_yard(&place);
    }
}

static void chance_is_rolled_once_for_each_cooldown(void) {
    const lam_bark_situation_def situation = {"chat", LETTERS, 5, .chance = 0.25f, .cooldown = 5};
    yard place = {0};
    REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1}));
    uint32_t count = 0;
    for (uint32_t tick = 0; tick < 400 * 5 * SECOND; tick += 30) {
        count += *say(&place, 0, tick, NULL) != '\0';
    }
    CHECK_BETWEEN(count, 70, 130);
    close_yard(&place);
}

static void check_template(const char *text, const char *foe, const char *expected) {
    const lam_bark_situation_def situation = {"chat", &(lam_bark_line_def){text}, 1};
    yard place = {.foe = foe, .facts = {-0.004f, 2.26f, 123456789}};
    if (open_yard(&place, &(lam_barks_def){&situation, 1})) {
        CHECK_TEXT(say(&place, 0, 1, NULL), expected);
    } else {
        CHECK_CONTAINS(place.error.message, expected);
    }
    close_yard(&place);
}

static void facts_are_filled_in_and_stay_text(void) {
    check_template("{score} in {gap * 2:1} m, {fear:2}", "", "123456789 in 4.5 m, 0.00");
    check_template("Halt, { foe }!", "[a|b] {gap} %s \\", "Halt, [a|b] {gap} %s \\!");
    check_template("\\[[x|x]\\] \\{\\\\\\| [|]\\", "", "[x] {\\| \\");
    char longest[2 * LAM_BARK_LENGTH + 1] = {0};
    for (size_t i = 0; i < LAM_BARK_LENGTH; i++) {
        memcpy(longest + 2 * i, "\xC3\xA9", 3);
    }
    char cut[LAM_BARK_LENGTH] = {0};
    memcpy(cut, longest, LAM_BARK_LENGTH - 1);
    check_template("{foe}!", longest, cut);
    check_template(longest, "", "can come to 318 bytes");
}

static void a_faulty_template_is_refused(void) {
    check_template("[a|b", "", "has no ']'");
    check_template("{gap", "", "has no '}'");
    check_template("a|b", "", "nothing opens this");
    check_template("[a}]", "", "has no ']'");
    check_template("{gaps}", "", "did you mean 'gap'");
    check_template("[[[[[[[[[a]]]]]]]]]", "", "8 deep");
    check_template("", "", "needs its 'text'");
}

static void every_alternative_comes_up(void) {
    const lam_bark_situation_def situation = {"chat", &(lam_bark_line_def){"[a|[b|c]|d][e|]"}, 1};
    yard place = {0};
    REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1}));
    uint32_t seen = 0;
    for (uint32_t i = 0; i < 200; i++) {
        const char *text = say(&place, 0, i * 10 * SECOND, NULL);
        REQUIRE(*text >= 'a' && *text <= 'd');
        seen |= 1U << (2 * (text[0] - 'a') + (text[1] == 'e'));
    }
    CHECK_INT(seen, 0xFF);
    close_yard(&place);
}

static void bad_numbers_are_named(void) {
    lam_bark_situation_def situation = {"chat", &(lam_bark_line_def){"{1 / gap}"}, 1,
                                        .cooldown = NAN};
    yard place = {0};
    CHECK(!open_yard(&place, &(lam_barks_def){&situation, 1}));
    CHECK_CONTAINS(place.error.message, "cooldown");
    close_yard(&place);
    situation.cooldown = 0;
    REQUIRE(open_yard(&place, &(lam_barks_def){&situation, 1}));
    CHECK_TEXT(say(&place, 0, 1, NULL), "");
    CHECK_CONTAINS(place.error.message, "1 / gap");
    close_yard(&place);
}

static void a_saved_pool_carries_over_an_edit(void) {
    static const lam_archive_format format = {"TEST", 1, "test"};
    const lam_bark_situation_def before = {"chat", LETTERS, 3}, after = {"chat", LETTERS + 1, 3};
    yard first = {0}, second = {0};
    REQUIRE(open_yard(&first, &(lam_barks_def){&before, 1}));
    REQUIRE(open_yard(&second, &(lam_barks_def){&after, 1}));
    for (uint32_t i = 0; i < 3; i++) {
        say(&first, 0, i * 10 * SECOND, NULL);
    }
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    lam_chorus_transfer(first.chorus, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
    lam_chorus_transfer(second.chorus, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    CHECK_TEXT(say(&second, 0, 20 * SECOND + 1, NULL), "");
    CHECK_TEXT(say(&second, 0, 30 * SECOND, NULL), "d");
    lam_writer_release(&bytes);
    close_yard(&first);
    close_yard(&second);
}

static void any_allocation_may_fail(void) {
    const lam_bark_situation_def situations[] = {
        {"chat", LETTERS, 5, .when = "gap < 2"},
        {"hit", &(lam_bark_line_def){"[Ow|Oof], {score}"}, 1, "hit"},
    };
    for (uint64_t failure = 1, refused = 1; refused > 0; failure++) {
        yard place = {.heap.fail_at = failure};
        const bool opened = open_yard(&place, &(lam_barks_def){situations, 2});
        refused = place.heap.refused;
        CHECK(refused > 0 ? !opened && place.error.status == LAM_NO_MEMORY : opened);
        close_yard(&place);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(the_most_specific_match_wins_and_the_next_stands_in),
        TEST(a_higher_priority_cuts_through_pauses_but_only_once),
        TEST(a_crowd_keeps_every_cooldown_and_spends_the_pool_before_repeating),
        TEST(only_speakers_of_one_crowd_wait_for_each_other),
        TEST(a_line_waits_out_its_own_cooldown_whoever_said_it),
        TEST(a_rare_line_does_not_hold_up_the_rest_of_its_pool),
        TEST(chance_is_rolled_once_for_each_cooldown),
        TEST(facts_are_filled_in_and_stay_text),
        TEST(a_faulty_template_is_refused),
        TEST(every_alternative_comes_up),
        TEST(bad_numbers_are_named),
        TEST(a_saved_pool_carries_over_an_edit),
        TEST(any_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
