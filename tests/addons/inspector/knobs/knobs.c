/* The bank, its files and the page Tune, all in a locale with decimal commas. */
#include "../panel/host.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/data.h>
#include <lamina/base/random.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

typedef struct hull {
    float thrust, turn, drag;
    bool shield;
} hull;

typedef struct rules {
    uint32_t lives, mode;
    int32_t bias;
    const char *title;
    hull ship;
} rules;

static const lam_setting hull_settings[] = {
    {LAM_SETTING(hull, thrust, LAM_SET_NUMBER), .least = 0.1f, .most = 2000},
    {LAM_SETTING(hull, turn, LAM_SET_ANGLE), .most = 360},
    {LAM_SETTING(hull, drag, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(hull, shield, LAM_SET_BOOL)},
};
static const lam_form hull_form = {LAM_FORM("a hull", hull, hull_settings)};
static const lam_setting rules_settings[] = {
    {LAM_SETTING(rules, lives, LAM_SET_COUNT), .least = 1, .most = 9},
    {LAM_SETTING(rules, ship, LAM_SET_STRUCT), .form = &hull_form},
    {LAM_SETTING(rules, mode, LAM_SET_CHOICE), .choices = "calm no wild"},
    {LAM_SETTING(rules, bias, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(rules, title, LAM_SET_TEXT)},
};
static const lam_form rules_form = {LAM_FORM("the rules", rules, rules_settings)};
static const rules usual = {3, .ship = {500, LAM_PI / 6, 1}};

static rules game;
static uint32_t heard;
static lam_knob_change last;
static bool forbids;
static char stored[512];

static lam_status permit(void *user, const lam_knob_change *change, lam_error *error) {
    (void)user;
    (void)change;
    return forbids ? lam_error_set(error, LAM_BUSY, "not now") : LAM_OK;
}

static lam_status hear(void *user, const lam_knob_change *change, lam_error *error) {
    (void)user;
    (void)error;
    heard++;
    last = *change;
    return LAM_OK;
}

static lam_knobs *fill(lam_knobs *knobs) {
    REQUIRE(knobs);
    game = usual;
    heard = 0;
    forbids = false;
    CHECK_INT(lam_knobs_add_form(knobs, NULL, &rules_form, &game), LAM_OK);
    lam_knobs_listen(knobs, &(lam_knobs_listener){permit, hear});
    return knobs;
}

/* Returns its faults. */
static lam_error load(lam_knobs *knobs, const char *text) {
    lam_draft draft = {0};
    lam_error error = {0};
    const bool loaded =
        lam_knobs_load(knobs, &draft, lam_data_parse(&draft, &(lam_file){"o.yaml", text}));
    CHECK_INT(lam_draft_error(&draft, &error) == LAM_OK, loaded);
    lam_draft_release(&draft);
    return error;
}

static void typed_numbers_take_a_point_or_a_comma_and_bad_ones_change_nothing(void) {
    CHECK_TEXT(localeconv()->decimal_point, ",");
    lam_knobs *knobs = fill(lam_knobs_create(NULL, NULL));
    const struct {
        const char *text;
        float value;
    } good[] = {{"1.5", 1.5f},     {"2,5", 2.5f},    {" ,75 ", 0.75f},
                {"0,125", 0.125f}, {"1.250", 1.25f}, {"0.1", 0.1f},
                {"1,5e2", 150},    {"7\xc2\xa0", 7}, {"1250,5", 1250.5f}};
    for (uint32_t i = 0; i < LAM_COUNT(good); i++) {
        CHECK_INT(lam_knobs_type(knobs, "ship.thrust", good[i].text), LAM_OK);
        CHECK_NEAR(game.ship.thrust, good[i].value, 0);
    }
    const char *const bad[] = {"",    "fast", "1,2,3", "1,250.5", "2001", "-1",
                               "nan", "inf",  "1e999", "3 4",     "0x10", "1,250"};
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(lam_knobs_type(knobs, "ship.thrust", bad[i]), LAM_INVALID);
        CHECK_CONTAINS(lam_knobs_error(knobs)->message, "takes a number from 0.1 to 2000");
    }
    CHECK_CONTAINS(lam_knobs_error(knobs)->message, "decimals or thousands");
    CHECK_INT(lam_knobs_type(knobs, "lives", "2,5"), LAM_INVALID);
    CHECK_INT(lam_knobs_type(knobs, "ship.trust", "2"), LAM_NOT_FOUND);
    CHECK_CONTAINS(lam_knobs_error(knobs)->message, "did you mean 'ship.thrust'");
    forbids = true;
    CHECK_INT(lam_knobs_set(knobs, "lives", 5), LAM_BUSY);
    CHECK(heard == LAM_COUNT(good) && game.ship.thrust == 1250.5f && game.lives == 3);
    lam_knobs_destroy(knobs);
}

static void a_file_holds_only_what_differs_and_reads_back(void) {
    lam_knobs *knobs = fill(lam_knobs_create(NULL, NULL));
    lam_writer text = {0};
    CHECK_INT(lam_knobs_save(knobs, &text), LAM_OK);
    CHECK_TEXT(load(knobs, (char *)text.bytes).message, "");
    CHECK_NEAR(lam_knobs_get(knobs, "ship.turn"), 30, 0);
    CHECK(isnan(lam_knobs_get(knobs, "title")));
    CHECK_TEXT(
        load(knobs, "ship: {turn: 90, shield: Yes}\nship.drag: 1e-5\nmode: no\nbias: -4").message,
        "");
    text.size = 0;
    lam_knobs_save(knobs, &text);
    CHECK_TEXT(strchr((char *)text.bytes, '\n'),
               "\nmode: \"no\"\nbias: -4\nship.turn: 90\nship.drag: 1.0e-05\nship.shield: true\n");
    CHECK_INT(lam_knobs_reset(knobs, NULL), LAM_OK);
    CHECK(game.mode == 0 && !game.ship.shield && game.ship.turn == usual.ship.turn);
    load(knobs, (char *)text.bytes);
    CHECK(game.mode == 1 && game.bias == -4 && game.ship.drag == 1e-5f);
    CHECK_NEAR(game.ship.turn, LAM_PI / 2, 1e-6);
    lam_knobs_set(knobs, "ship.drag", 0);
    CHECK(game.ship.drag == LAM_ABOVE_ZERO && lam_knobs_get(knobs, "ship.drag") == 0);

    CHECK_CONTAINS(load(knobs, "lives: 4\nship.thrust: 1,5").message, "o.yaml:2:14: ship.thrust");
    CHECK_CONTAINS(load(knobs, "lives: 4\nlifes: 4").message, "o.yaml:2:1: there is no");
    CHECK_CONTAINS(load(knobs, "ship: {turn: 4}\nship.turn: 5").message, "already, on line 1");
    CHECK_CONTAINS(load(knobs, "lives: [4]").message, "needs a single value");
    CHECK_CONTAINS(load(knobs, "- lives").message, "a list");
    CHECK_INT(game.lives, 3);
    lam_knobs_remove(knobs, "ship");
    CHECK(isnan(lam_knobs_get(knobs, "ship.turn")) && lam_knobs_get(knobs, "lives") == 3);
    lam_writer_release(&text);
    lam_knobs_destroy(knobs);
}

static void any_name_and_any_float_survive_a_file(void) {
    static const char *const names[] = {"no",
                                        "Null",
                                        "~",
                                        "1.5",
                                        "a: b",
                                        "#c",
                                        "- d",
                                        "\"e\\",
                                        " f ",
                                        "g\nh",
                                        "*i",
                                        "\x1b[31m",
                                        "\xc2\x85",
                                        "\xe2\x80\xa8",
                                        "{j}",
                                        "caf\xc3\xa9",
                                        "k.",
                                        ".l",
                                        "---",
                                        "'m",
                                        "\xef\xbb\xbfn",
                                        "\xf0\x9f\x9a\x80"};
    float values[LAM_COUNT(names)] = {0};
    float wanted[LAM_COUNT(names)];
    lam_knobs *knobs = lam_knobs_create(NULL, NULL);
    lam_random dice = lam_random_make(8, 0);
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        CHECK_INT(lam_knobs_slider(knobs, names[i], &values[i], -FLT_MAX, FLT_MAX), LAM_OK);
    }
    CHECK_INT(lam_knobs_slider(knobs, "caf\xe9", values, 0, 1), LAM_INVALID);
    for (uint32_t round = 0; round < 20; round++) {
        for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
            const int exponent = (int)lam_random_below(&dice, 200) - 100;
            values[i] = wanted[i] = ldexpf(lam_random_range(&dice, -1, 1), exponent);
        }
        lam_writer text = {0};
        lam_knobs_save(knobs, &text);
        lam_knobs_reset(knobs, NULL);
        CHECK(values[0] == 0);
        CHECK_TEXT(load(knobs, (char *)text.bytes).message, "");
        for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
            CHECK_NEAR(values[i], wanted[i], 0);
        }
        lam_writer_release(&text);
    }
    lam_knobs_destroy(knobs);
}

/* ---- The page ---- */

static lam_status store(void *user, const char *name, const void *bytes, size_t size,
                        lam_error *error) {
    (void)user;
    (void)error;
    snprintf(stored, sizeof stored, "%s %.*s", name, (int)size, (const char *)bytes);
    return LAM_OK;
}

static host *open_page(lam_allocator allocator) {
    host *self = host_create((lam_allocator){0});
    lam_inspector_destroy(self->inspector);
    self->inspector = lam_inspector_create(
        &(lam_inspector_def){
            {self->world, .player = self->guard}, .store = store, .allocator = allocator},
        NULL);
    REQUIRE(self->inspector);
    lam_inspector_set_open(self->inspector, true);
    lam_inspector_show_page(self->inspector, "tune");
    return self;
}

/* So many letters to the right of a row's name. */
static lam_vec2 beside(const host *self, const char *name, float letters) {
    const host_text *text = host_find(self, name);
    REQUIRE(text);
    return lam_vec2_make(text->place.x + letters * HOST_LETTER, text->place.y);
}

static void click_in_row(host *self, const char *name, const char *words) {
    const float y = beside(self, name, 0).y;
    const host_text *text = self->texts;
    while (text < self->texts + self->text_count &&
           (text->place.y != y || strcmp(text->words, words) != 0)) {
        text++;
    }
    REQUIRE(text < self->texts + self->text_count);
    host_click_at(self, text->place);
}

static void enter(host *self, const char *text) {
    host_key(self, LAM_KEY_OTHER);
    host_type(self, text);
    host_key(self, LAM_KEY_ENTER);
    host_frame(self);
}

static void count_press(void *user) {
    ++*(uint32_t *)user;
}

static void each_widget_answers_clicks(void) {
    host *self = open_page((lam_allocator){0});
    lam_knobs *knobs = fill(lam_inspector_knobs(self->inspector));
    uint32_t presses = 0;
    float heat = 0;
    lam_knobs_button(knobs, "ship.refuel", count_press, &presses);
    lam_knobs_watch(knobs, "ship.heat", &heat);
    heat = 4031;
    host_play(self, 3);
    host_frame(self);
    CHECK(host_find(self, "4,031") && host_find(self, "intruder.distance"));

    host_click(self, "refuel");
    host_click_at(self, beside(self, "shield", 23));
    CHECK(presses == 1 && game.ship.shield && heard == 2);
    click_in_row(self, "mode", "wild");
    CHECK_INT(game.mode, 2);

    host_click(self, "500");
    enter(self, "fast");
    CHECK(host_find(self, "'fast'"));
    CHECK(host_find(self, "thrust takes a number") && game.ship.thrust == 500);
    for (uint32_t i = 0; i < strlen("fast"); i++) {
        host_key(self, LAM_KEY_BACKSPACE);
    }
    enter(self, "12,5");
    CHECK(game.ship.thrust == 12.5f && !host_find(self, "thrust takes"));
    CHECK(!host_key(self, LAM_KEY_UP));

    host_click(self, "Save");
    CHECK_CONTAINS(stored, "overrides.yaml # ");
    CHECK_CONTAINS(stored, "\nship.thrust: 12.5\nship.shield: true\n");
    click_in_row(self, "thrust", "Reset");
    CHECK(game.ship.thrust == 500 && game.ship.shield);
    host_click(self, "Reset all");
    CHECK(!game.ship.shield && game.mode == 0 && presses == 1);

    host_click(self, " ship");
    CHECK(!host_find(self, "thrust"));
    host_click(self, "find a name");
    enter(self, "THRU");
    CHECK(host_find(self, "thrust") && !host_find(self, "lives"));
    host_destroy(self);
}

static void drag(host *self, const char *name) {
    lam_vec2 at = beside(self, name, 23);
    host_send(self, LAM_INPUT_PRESS, at);
    for (uint32_t frame = 0; frame < 60; frame++) {
        at.x += 2;
        host_send(self, LAM_INPUT_MOVE, at);
        host_frame(self);
    }
}

static void a_drag_applies_each_frame_but_a_costly_one_only_where_it_rests(void) {
    host *self = open_page((lam_allocator){0});
    fill(lam_inspector_knobs(self->inspector));
    host_frame(self);
    drag(self, "thrust");
    CHECK(heard >= 50 && game.ship.thrust > 1000);
    host_send(self, LAM_INPUT_RELEASE, beside(self, "thrust", 60));
    host_frame(self);
    CHECK_NEAR(game.ship.thrust, 2000, 0);

    const lam_fact nerve = lam_fact_find(self->world, "nerve");
    heard = 0;
    drag(self, "nerve");
    CHECK_INT(heard, 0);
    for (uint32_t frame = 0; frame < 40; frame++) {
        host_frame(self);
    }
    CHECK(heard == 1 && lam_fact_get_float(self->world, self->guard, nerve) > 2);
    CHECK(last.world == self->world && lam_agent_equal(last.agent, self->guard));
    host_send(self, LAM_INPUT_RELEASE, beside(self, "nerve", 0));
    host_frame(self);
    CHECK(heard == 2 && lam_fact_get_float(self->world, self->guard, nerve) == 0);
    click_in_row(self, "nerve", "Reset");
    CHECK_NEAR(lam_fact_get_float(self->world, self->guard, nerve), 0.9f, 0);
    host_destroy(self);
}

static void a_lack_of_memory_is_reported_and_leaks_nothing(void) {
    for (uint64_t fail_at = 1;; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        const lam_allocator allocator = test_heap_allocator(&heap);
        lam_writer text = {allocator};
        lam_error error = {LAM_OK};
        lam_knobs *knobs = lam_knobs_create(&allocator, &error);
        CHECK_INT(error.status, knobs ? LAM_OK : LAM_NO_MEMORY);
        game = usual;
        const bool is_whole =
            knobs && lam_knobs_add_form(knobs, "a", &rules_form, &game) == LAM_OK &&
            lam_knobs_watch(knobs, "a.lives", &game.ship.drag) == LAM_OK &&
            lam_knobs_set(knobs, "a.mode", 2) == LAM_OK && lam_knobs_save(knobs, &text) == LAM_OK;
        CHECK_INT(is_whole, heap.refused == 0);
        CHECK(is_whole || !knobs || lam_knobs_error(knobs)->status == LAM_NO_MEMORY);
        lam_writer_release(&text);
        lam_knobs_destroy(knobs);
        CHECK_INT(heap.bytes, 0);
        if (heap.refused == 0) {
            break;
        }
    }
    test_heap heap = {0};
    host *self = open_page(test_heap_allocator(&heap));
    host_frame(self);
    heap.exhausted = true;
    host_click(self, "Save");
    CHECK(host_find(self, "out of memory"));
    host_destroy(self);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(typed_numbers_take_a_point_or_a_comma_and_bad_ones_change_nothing),
        TEST(a_file_holds_only_what_differs_and_reads_back),
        TEST(any_name_and_any_float_survive_a_file),
        TEST(each_widget_answers_clicks),
        TEST(a_drag_applies_each_frame_but_a_costly_one_only_where_it_rests),
        TEST(a_lack_of_memory_is_reported_and_leaks_nothing),
    };
    setlocale(LC_ALL, "comma");
    return test_run(cases, LAM_COUNT(cases));
}
