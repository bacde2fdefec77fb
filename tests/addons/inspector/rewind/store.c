#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/inspector.h>
#include <lamina/base/random.h>
#include <lamina/core/world.h>

#include <string.h>

enum {
    MOST_TICKS = 40000
};

/* A game whose state is a hash of all its inputs. */
typedef struct toy {
    uint64_t state;
    size_t padding; /* of its saves */
    uint64_t unsaved;
    uint32_t steps;
    bool passes_over, refuses, interrupts;
} toy;

static uint64_t states[MOST_TICKS + 1]; /* after each tick */

static lam_status save(void *user, lam_writer *state, lam_error *error) {
    const toy *game = user;
    (void)error;
    if (!game->passes_over) {
        lam_write_uint64(state, game->state);
        uint8_t *padding = game->padding ? lam_write_space(state, game->padding) : NULL;
        if (padding) {
            memset(padding, 0, game->padding);
        }
    }
    return LAM_OK;
}

static lam_status load(void *user, const void *state, size_t size, lam_error *error) {
    toy *game = user;
    game->state = game->refuses ? 0 : lam_read_uint64(&(lam_reader){state, size});
    return game->refuses ? lam_error_set(error, LAM_BAD_DATA, "not today") : LAM_OK;
}

static lam_status step(void *user, const void *input, size_t size, lam_error *error) {
    toy *game = user;
    (void)error;
    game->state = lam_hash_uint64(lam_hash_bytes(game->state, input, size), game->unsaved);
    game->steps++;
    return LAM_OK;
}

static uint64_t hash(void *user) {
    return ((const toy *)user)->state;
}

static bool interrupts(void *user) {
    return ((const toy *)user)->interrupts;
}

static lam_rewind *open_store(toy *game, size_t most_bytes, test_heap *heap) {
    states[0] = game->state;
    return lam_rewind_create(&(lam_rewind_def){save, load, step, game, hash, interrupts, 0, 10,
                                               most_bytes, test_heap_allocator(heap)},
                             NULL);
}

/* Inputs come in runs, and are of several sizes. */
static void play(lam_rewind *store, toy *game, lam_random *random, uint32_t ticks) {
    uint32_t input[3] = {0};
    for (uint32_t i = 0; i < ticks; i++) {
        const lam_timeline_span span = lam_rewind_span(store);
        input[0] = lam_random_below(random, 3) == 0 ? lam_random_below(random, 1000) : input[0];
        REQUIRE(span.now < MOST_TICKS);
        REQUIRE(lam_rewind_tick(store, input, input[0] % 4 * sizeof *input, NULL) == LAM_OK);
        if (span.now == span.last) {
            states[span.now + 1] = game->state;
        }
        REQUIRE(game->state == states[span.now + 1]);
    }
}

static void wander(lam_rewind *store, toy *game, lam_random *random) {
    /* A change that has yet to be kept may cost the oldest ticks. */
    REQUIRE(lam_rewind_seek(store, lam_rewind_span(store).now, NULL) == LAM_OK);
    const lam_timeline_span span = lam_rewind_span(store);
    const uint32_t tick = span.first + lam_random_below(random, span.last - span.first + 1);
    REQUIRE(lam_rewind_seek(store, tick, NULL) == LAM_OK);
    REQUIRE(lam_rewind_span(store).now == tick && game->state == states[tick]);
}

static void any_mix_of_ticks_seeks_and_branches_agrees_with_a_list_and_keeps_the_bound(void) {
    const size_t bounds[] = {1000, 3000, 20000, 1 << 20};
    for (uint32_t seed = 0; seed < 16; seed++) {
        lam_random random = lam_random_make(seed, 0);
        test_heap heap = {0};
        toy game = {seed, seed / 4 * (size_t)400};
        const size_t bound = bounds[seed % 4];
        lam_rewind *store = open_store(&game, bound, &heap);
        for (uint32_t turn = 0; turn < 300; turn++) {
            const uint32_t choice = lam_random_below(&random, 10);
            game.passes_over = lam_random_below(&random, 5) == 0;
            if (choice < 6) {
                play(store, &game, &random, 1 + lam_random_below(&random, 60));
            } else if (choice < 9) {
                wander(store, &game, &random);
            } else if (lam_random_below(&random, 3) > 0) {
                states[lam_rewind_span(store).now] = ++game.state;
                lam_rewind_note_change(store);
                play(store, &game, &random, lam_random_below(&random, 2));
                CHECK(lam_rewind_span(store).now == lam_rewind_span(store).last);
            } else {
                lam_rewind_branch(store);
            }
            REQUIRE(heap.bytes <= bound && heap.bytes == lam_rewind_measure(store).bytes);
        }
        lam_rewind_destroy(store);
        CHECK_INT(heap.bytes, 0);
    }
}

static uint32_t cost_of(lam_rewind *store, toy *game, uint32_t tick) {
    game->steps = 0;
    lam_rewind_stray(store);
    CHECK_INT(lam_rewind_seek(store, tick, NULL), LAM_OK);
    CHECK(game->state == states[tick]);
    return game->steps;
}

static void checkpoints_thin_with_age_and_gather_again_where_one_looks(void) {
    lam_random random = lam_random_make(1, 0);
    test_heap heap = {0};
    toy game = {1, 20000};
    lam_rewind *store = open_store(&game, 1 << 20, &heap);
    play(store, &game, &random, 10000);
    const lam_rewind_statistics held = lam_rewind_measure(store);
    CHECK_INT(lam_rewind_span(store).first, 0);
    CHECK_BETWEEN(held.checkpoints, 25, 50);
    CHECK_BETWEEN(held.longest_gap, 500, 3000);
    game.passes_over = true;
    for (uint32_t age = 1; age < 10000; age *= 3) {
        CHECK(cost_of(store, &game, 10000 - age) <= 10 + age / 2);
    }
    game.passes_over = false;
    cost_of(store, &game, 999);
    CHECK(cost_of(store, &game, 998) < 10);
    lam_rewind_destroy(store);
}

static void the_oldest_ticks_go_when_inputs_outgrow_their_share(void) {
    lam_random random = lam_random_make(2, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 1 << 15, &heap);
    play(store, &game, &random, 5000);
    const lam_timeline_span span = lam_rewind_span(store);
    CHECK_BETWEEN(span.last - span.first, 200, 2000);
    lam_error error;
    CHECK_INT(lam_rewind_seek(store, span.first - 1, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "not among those kept");
    CHECK_INT(lam_rewind_seek(store, span.last + 1, &error), LAM_INVALID);
    CHECK_INT(cost_of(store, &game, span.first), 0);
    lam_rewind_destroy(store);
}

static void a_tick_that_does_not_repeat_is_named_and_ends_the_recorded_future(void) {
    lam_random random = lam_random_make(3, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 0, &heap);
    play(store, &game, &random, 50);
    game.unsaved = 1;
    lam_error error;
    CHECK_INT(lam_rewind_seek(store, 25, &error), LAM_SUSPECT);
    CHECK_CONTAINS(error.message, "tick 21 did not repeat");
    CHECK_INT(lam_rewind_span(store).last, 21);
    states[21] = game.state;
    play(store, &game, &random, 5);
    CHECK_INT(cost_of(store, &game, 25), 5);
    lam_rewind_destroy(store);
}

static void a_seek_may_fail_or_stop_short_and_be_asked_again(void) {
    lam_random random = lam_random_make(4, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 0, &heap);
    const lam_timeline timeline = lam_rewind_timeline(store);
    play(store, &game, &random, 50);
    CHECK_INT(timeline.landmark(timeline.user, 14), 10);
    CHECK_INT(timeline.landmark(timeline.user, 16), 20);
    game.refuses = true;
    lam_error error;
    CHECK_INT(timeline.seek(timeline.user, 13, &error), LAM_BAD_DATA);
    CHECK_TEXT(error.message, "not today");
    game.refuses = false;
    game.interrupts = true;
    for (uint32_t tick = 11; tick <= 13; tick++) {
        CHECK_INT(timeline.seek(timeline.user, 13, &error), LAM_OK);
        CHECK(timeline.span(timeline.user).now == tick && game.state == states[tick]);
    }
    CHECK_INT(timeline.branch(timeline.user, &error), LAM_OK);
    CHECK_INT(timeline.span(timeline.user).last, 13);
    CHECK_INT(lam_rewind_tick(store, NULL, 4, &error), LAM_INVALID);
    CHECK(!lam_rewind_create(&(lam_rewind_def){save, load}, &error));
    CHECK_CONTAINS(error.message, "step");
    lam_rewind_destroy(store);
}

static void running_out_of_memory_costs_only_the_past(void) {
    for (uint64_t failing = 1; failing < 60; failing++) {
        lam_random random = lam_random_make(5, 0);
        test_heap heap = {.fail_at = failing};
        toy game = {0};
        lam_rewind *store = open_store(&game, 0, &heap);
        for (uint32_t turn = 0; store && turn < 6; turn++) {
            play(store, &game, &random, 45);
            wander(store, &game, &random);
        }
        CHECK(store || failing == 1);
        lam_rewind_destroy(store);
        CHECK_INT(heap.bytes, 0);
    }
}

/* ---- The bar ---- */

static struct {
    const char *text;
    lam_vec2 place; /* zero unless the last frame showed it */
} sought;

static void note_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)user;
    (void)color;
    sought.place = strcmp(text, sought.text) == 0 ? position : sought.place;
}

static bool shows(lam_inspector *inspector, const char *text) {
    sought.text = text;
    for (uint32_t frame = 0; frame < 12; frame++) {
        sought.place = lam_vec2_make(0, 0);
        lam_inspector_draw_screen(inspector, &(lam_draw){.text = note_text},
                                  lam_vec2_make(1280, 720));
    }
    return sought.place.y > 0;
}

static void point(lam_inspector *inspector, lam_input_kind kind, lam_vec2 place) {
    lam_inspector_handle(inspector, &(lam_input){.kind = kind, .screen = place});
    shows(inspector, "");
}

static void click(lam_inspector *inspector, const char *text) {
    REQUIRE(shows(inspector, text));
    const lam_vec2 place = sought.place;
    point(inspector, LAM_INPUT_PRESS, place);
    point(inspector, LAM_INPUT_RELEASE, place);
}

static void the_bar_drags_steps_back_and_resumes(void) {
    lam_random random = lam_random_make(6, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 0, &heap);
    play(store, &game, &random, 200);
    lam_world *world = lam_world_create(&(lam_world_def){0}, NULL);
    lam_inspector *inspector = lam_inspector_create(
        &(lam_inspector_def){{world}, .timeline = lam_rewind_timeline(store)}, NULL);
    lam_inspector_set_open(inspector, true);
    REQUIRE(shows(inspector, "Step"));
    const float y = sought.place.y + 16;

    game.interrupts = true; /* so a drag keeps to checkpoints, until it is let go */
    point(inspector, LAM_INPUT_PRESS, lam_vec2_make(900, y));
    point(inspector, LAM_INPUT_MOVE, lam_vec2_make(660, y));
    CHECK_INT(lam_rewind_span(store).now, 100);
    point(inspector, LAM_INPUT_RELEASE, lam_vec2_make(660, y));
    const uint32_t tick = lam_rewind_span(store).now;
    CHECK_BETWEEN(tick, 102, 104);
    CHECK(lam_inspector_is_paused(inspector));
    click(inspector, "Back");
    CHECK(lam_rewind_span(store).last == 200 && game.state == states[tick - 1]);
    click(inspector, "Resume from here");
    CHECK(lam_rewind_span(store).last == tick - 1 && !lam_inspector_is_paused(inspector));
    lam_inspector_destroy(inspector);
    lam_rewind_destroy(store);

    inspector = lam_inspector_create(&(lam_inspector_def){{world}}, NULL);
    lam_inspector_set_open(inspector, true);
    CHECK(!shows(inspector, "Back"));
    click(inspector, "Step");
    CHECK(lam_inspector_may_tick(inspector));
    CHECK(!lam_inspector_may_tick(inspector));
    lam_inspector_destroy(inspector);
    lam_world_destroy(world);
}

static void scramble(void *user) {
    ((toy *)user)->state ^= 0xBEEF;
}

static void a_knob_becomes_part_of_the_past(void) {
    lam_random random = lam_random_make(7, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 0, &heap);
    lam_inspector *inspector =
        lam_inspector_create(&(lam_inspector_def){.timeline = lam_rewind_timeline(store)}, NULL);
    lam_knobs *knobs = lam_inspector_knobs(inspector);
    lam_knobs_button(knobs, "scramble", scramble, &game);
    play(store, &game, &random, 25);
    CHECK_INT(lam_knobs_set(knobs, "scramble", 1), LAM_OK);
    states[25] = game.state;
    play(store, &game, &random, 4);
    CHECK_INT(cost_of(store, &game, 28), 3);
    CHECK_INT(cost_of(store, &game, 3), 3);
    play(store, &game, &random, 24);
    CHECK_INT(lam_rewind_span(store).last, 29);
    CHECK_INT(lam_knobs_set(knobs, "scramble", 1), LAM_OK);
    CHECK_INT(lam_rewind_span(store).last, 27);
    lam_inspector_destroy(inspector);
    lam_rewind_destroy(store);
}

static lam_status step_if_asked(void *user, lam_world *world, lam_agent agent, const char *line,
                                lam_writer *answer) {
    (void)user;
    (void)agent;
    (void)answer;
    return strcmp(line, "write") == 0 ? lam_world_step(world) : LAM_OK;
}

static void a_console_line_resumes_from_the_past_only_if_it_changes_the_world(void) {
    lam_random random = lam_random_make(8, 0);
    test_heap heap = {0};
    toy game = {0};
    lam_rewind *store = open_store(&game, 0, &heap);
    play(store, &game, &random, 25);
    cost_of(store, &game, 12);
    lam_world *world = lam_world_create(&(lam_world_def){0}, NULL);
    lam_inspector *inspector = lam_inspector_create(
        &(lam_inspector_def){
            {world}, .timeline = lam_rewind_timeline(store), .console = {step_if_asked}},
        NULL);
    lam_inspector_set_open(inspector, true);
    lam_inspector_show_page(inspector, "console");
    click(inspector, "click here, and type help");
    for (int writes = 0; writes < 2; writes++) {
        const char *line = writes ? "write" : "read";
        lam_inspector_handle(inspector, &(lam_input){LAM_INPUT_TEXT, .text = line});
        lam_inspector_handle(inspector, &(lam_input){LAM_INPUT_KEY, .key = LAM_KEY_ENTER});
        shows(inspector, "");
        CHECK_INT(lam_rewind_span(store).last, writes ? 12 : 25);
    }
    lam_inspector_destroy(inspector);
    lam_rewind_destroy(store);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(any_mix_of_ticks_seeks_and_branches_agrees_with_a_list_and_keeps_the_bound),
        TEST(checkpoints_thin_with_age_and_gather_again_where_one_looks),
        TEST(the_oldest_ticks_go_when_inputs_outgrow_their_share),
        TEST(a_tick_that_does_not_repeat_is_named_and_ends_the_recorded_future),
        TEST(a_seek_may_fail_or_stop_short_and_be_asked_again),
        TEST(running_out_of_memory_costs_only_the_past),
        TEST(a_knob_becomes_part_of_the_past),
        TEST(a_console_line_resumes_from_the_past_only_if_it_changes_the_world),
        TEST(the_bar_drags_steps_back_and_resumes),
    };
    return test_run(cases, LAM_COUNT(cases));
}
