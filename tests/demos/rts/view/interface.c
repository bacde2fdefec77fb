/* The interface's logic, by made-up keys and clicks on a bare game. What it commands is read back
 * from the rules. */
#include "rules/scene.h"
#include "support/harness.h"

#include "rts/view/helm.h"

#include <lamina/base/random.h>

#include <string.h>

static scene *stage;
static view_helm helm;
static shell_input input;
static double now;

static void frame(void) {
    helm_interact(&helm, stage->game, &input, 0);
    input.stroke_count = 0;
    input.wheel = 0;
}

static void begin(void) {
    stage = scene_open(&(scene_def){.columns = 96, .rows = 96});
    memset(&helm, 0, sizeof helm);
    helm.camera = (view_camera){{30, 30}, CAMERA_USUAL_ZOOM, {96, 96}, {1280, 720}, 1};
    input = (shell_input){.screen = {1280, 720}, .commands = true};
    scene_step(stage, 1);
}

/* All the input since the last tick comes in one frame, as on a slow machine. */
static void tick(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        frame();
        helm.allowance = game_observe(stage->game, 0).stock.commands;
        orders_send(&helm, &stage->controls.commands[0]);
        scene_step(stage, 1);
        const game_sight seen = game_observe(stage->game, 0);
        news_watch(&helm.news, &seen, true);
    }
}

static void stroke(uint32_t control, bool down) {
    if (input.stroke_count == SHELL_MAX_STROKES) {
        frame();
    }
    input.strokes[input.stroke_count++] = (shell_stroke){control, down, input.pointer, now};
}

static void tap_again(uint32_t control) {
    now += 0.1;
    stroke(control, true);
    stroke(control, false);
}

static void tap(uint32_t control) {
    now += 5;
    tap_again(control);
}

static void key(char letter) {
    tap(CONTROL_CARD + (uint32_t)(strchr(CARD_KEYS, letter) - CARD_KEYS));
}

static void point(float x, float y) {
    input.pointer = lens_to_screen(camera_lens_of(&helm.camera), lam_vec2_make(x, y));
}

static void click(uint32_t control, float x, float y) {
    point(x, y);
    tap(control);
}

static void drag(float x, float y, float to_x, float to_y) {
    now += 5;
    point(x, y);
    stroke(CONTROL_SELECT, true);
    point(to_x, to_y);
    stroke(CONTROL_SELECT, false);
}

static selection_summary selected(void) {
    frame();
    const game_sight seen = game_observe(stage->game, 0);
    return selection_sum_up(&helm.selection, &seen);
}

/* Clicks the button that makes a kind. */
static void choose(const char *kind) {
    const selection_summary some = selected();
    const game_sight seen = game_observe(stage->game, 0);
    const view_card card = card_for(&some, &seen);
    const view_layout layout = layout_of(&helm.camera);
    uint32_t index = 0;
    while (card.buttons[index].action != CARD_MAKE ||
           card.buttons[index].kind != scene_kind(stage, kind)) {
        index++;
        REQUIRE(index < CARD_BUTTONS);
    }
    input.pointer = box_middle(layout_button(&layout, index));
    tap(CONTROL_SELECT);
}

static game_order order_of(uint32_t id, uint32_t index) {
    const game_inner *inner = scene_inner(stage, id);
    return index < inner->order_count ? inner->orders[index] : (game_order){0};
}

static void clicks_and_boxes_select_as_players_expect(void) {
    begin();
    const uint32_t base = scene_put(stage, 0, "base", 20, 30);
    const uint32_t worker = scene_put(stage, 0, "worker", 25, 30);
    scene_put(stage, 0, "light", 28, 30);
    scene_put(stage, 0, "light", 31, 30);
    scene_put(stage, 0, "light", 90, 90);
    const uint32_t foe = scene_put(stage, 1, "light", 34, 30);
    drag(15, 26, 40, 34);
    CHECK_INT(selected().count, 3);
    CHECK(!selection_has(&helm.selection, base));
    stroke(CONTROL_SHIFT, true);
    click(CONTROL_SELECT, 25, 29.5f);
    stroke(CONTROL_SHIFT, false);
    CHECK(selected().count == 2 && !selection_has(&helm.selection, worker));
    drag(17, 26, 22, 34);
    CHECK(selected().count == 1 && selection_has(&helm.selection, base));
    click(CONTROL_SELECT, 28, 30);
    CHECK_INT(selected().count, 1);
    tap_again(CONTROL_SELECT);
    CHECK_INT(selected().count, 2);
    tap(CONTROL_ARMY);
    CHECK_INT(selected().count, 3);
    click(CONTROL_SELECT, 34, 30);
    CHECK(selected().count == 0 && helm.inspected == foe);
    scene_close(stage);
}

static void a_right_click_means_what_is_under_it(void) {
    begin();
    const uint32_t base = scene_put(stage, 0, "base", 20, 30);
    const uint32_t worker = scene_put(stage, 0, "worker", 25, 30);
    const uint32_t light = scene_put(stage, 0, "light", 28, 30);
    const uint32_t ore = scene_put(stage, GAME_WILD, "ore", 26, 26);
    const uint32_t foe = scene_put(stage, 1, "heavy", 33, 30);
    drag(24, 28, 29, 32);
    click(CONTROL_ORDER, 26, 26);
    tick(1);
    CHECK(order_of(worker, 0).verb == GAME_GATHER && order_of(worker, 0).target == ore);
    CHECK_INT(order_of(light, 0).verb, GAME_MOVE);
    click(CONTROL_ORDER, 33, 29.6f);
    stroke(CONTROL_SHIFT, true);
    click(CONTROL_ORDER, 40, 33);
    stroke(CONTROL_SHIFT, false);
    tick(1);
    CHECK(order_of(light, 0).verb == GAME_ATTACK && order_of(light, 0).target == foe);
    CHECK_NEAR(order_of(light, 1).position.x, 40, 0.01);
    click(CONTROL_ORDER, 20, 30);
    tick(1);
    CHECK_INT(order_of(worker, 0).verb, GAME_SHELTER);
    game_set_health(stage->game, base, 100);
    click(CONTROL_ORDER, 20, 30);
    click(CONTROL_SELECT, 20, 30);
    click(CONTROL_ORDER, 26, 26);
    tick(1);
    CHECK(order_of(worker, 0).verb == GAME_BUILD && order_of(worker, 0).target == base);
    CHECK_INT(order_of(base, 0).target, ore);
    scene_close(stage);
}

static void the_pointer_finds_nothing_under_the_fog(void) {
    begin();
    const uint32_t light = scene_put(stage, 0, "light", 14, 30);
    scene_put(stage, 1, "barracks", 40.5f, 30.5f);
    click(CONTROL_SELECT, 40.5f, 30.5f);
    CHECK(selected().count == 0 && helm.inspected == 0);
    tap(CONTROL_ARMY);
    tap(CONTROL_SIDE);
    click(CONTROL_ORDER, 40.5f, 30.5f);
    tick(1);
    CHECK_INT(order_of(light, 0).verb, GAME_MOVE);
    const game_sight seen = game_observe(stage->game, 0);
    CHECK(helm.side == 0 && known_is_free(&helm.known, &seen, (lam_cell){40, 30}));
    scene_close(stage);
}

static void an_attack_move_goes_by_the_minimap_in_the_chosen_shape(void) {
    begin();
    const uint32_t light = scene_put(stage, 0, "light", 28, 30);
    scene_put(stage, 0, "ranged", 29, 30);
    const view_layout layout = layout_of(&helm.camera);
    input.pointer =
        lens_to_screen(layout_minimap_lens(&layout, &helm.camera), lam_vec2_make(70, 60));
    tap(CONTROL_ARMY);
    key('F');
    key('A');
    tap(CONTROL_SELECT);
    tick(1);
    const game_order order = order_of(light, 0);
    CHECK(order.verb == GAME_ATTACK_MOVE && order.shape == GAME_LINE);
    CHECK_NEAR(order.position.y, 60, 0.01);
    CHECK_NEAR(helm.camera.center.x, 30, 0.01);
    tap(CONTROL_SELECT);
    frame();
    CHECK_NEAR(helm.camera.center.x, 70, 0.01);
    scene_close(stage);
}

static void a_group_forgets_its_dead_though_their_slots_are_filled(void) {
    begin();
    const uint32_t doomed = scene_put(stage, 0, "light", 28, 30);
    scene_put(stage, 0, "light", 60, 60);
    tap(CONTROL_ARMY);
    stroke(CONTROL_CTRL, true);
    tap(CONTROL_GROUP + 3);
    stroke(CONTROL_CTRL, false);
    click(CONTROL_SELECT, 35, 33);
    CHECK_INT(selected().count, 0);
    game_remove(stage->game, doomed);
    tick(60 * MODEL_TICK_RATE);
    REQUIRE(game_slot_of(scene_put(stage, 0, "worker", 28, 30)) == game_slot_of(doomed));
    tap(CONTROL_GROUP + 3);
    CHECK(selected().count == 1 && helm.camera.center.x == 30);
    tap_again(CONTROL_GROUP + 3);
    frame();
    CHECK_NEAR(helm.camera.center.x, 60, 0.01);
    tap(CONTROL_IDLE);
    CHECK(selected().worker_count == 1 && helm.camera.center.x == 28);
    const view_layout layout = layout_of(&helm.camera);
    input.pointer = box_middle(layout_group(&layout, 3));
    tap(CONTROL_SELECT);
    CHECK(selected().count == 1 && selected().worker_count == 0);
    scene_close(stage);
}

static void a_placement_is_refused_in_words_or_cancelled_or_ordered(void) {
    begin();
    const uint32_t worker = scene_put(stage, 0, "worker", 25, 30);
    scene_put(stage, GAME_WILD, "ore", 30, 30);
    const game_stock stock = game_observe(stage->game, 0).stock;
    REQUIRE(stock.resources[MODEL_ORE] < scene_numbers(stage, "base")->recipe.cost[MODEL_ORE]);
    tap(CONTROL_IDLE);
    choose("base");
    frame();
    CHECK_CONTAINS(helm.news.refusal.text, "more ore");
    game_grant(stage->game, 0, 1000, 1000, 0);
    choose("tower");
    frame();
    CHECK_TEXT(helm.news.refusal.text, "Needs a barracks first");
    choose("depot");
    frame();
    CHECK(helm_cancel(&helm) && !helm_cancel(&helm));
    choose("depot");
    click(CONTROL_SELECT, 31, 30);
    tick(1);
    CHECK_CONTAINS(helm.news.refusal.text, "no room");
    click(CONTROL_SELECT, 32.2f, 29.9f);
    tick(1);
    const game_order order = order_of(worker, 0);
    CHECK(order.verb == GAME_BUILD && order.kind == scene_kind(stage, "depot"));
    CHECK(order.position.x == 32 && order.position.y == 30 && helm.aim == HELM_SELECTING);
    scene_close(stage);
}

static void a_dragged_wall_has_no_gap_and_keeps_to_the_rate_limit(void) {
    lam_random random = lam_random_make(1, 0);
    begin();
    game_grant(stage->game, 0, 1000, 1000, 0);
    const uint32_t worker = scene_put(stage, 0, "worker", 15, 30);
    click(CONTROL_SELECT, 15, 30);
    for (uint32_t round = 0; round < 20; round++) {
        const lam_vec2 way = {(float)lam_random_below(&random, 21) - 10,
                              (float)lam_random_below(&random, 11) - 5};
        choose("wall");
        drag(30.5f, 30.5f, 30.5f + way.x, 30.5f + way.y);
        tick(6 * MODEL_TICK_RATE);
        const uint32_t count = scene_inner(stage, worker)->order_count;
        REQUIRE(count == (uint32_t)(fabsf(way.x) + fabsf(way.y)) + 1);
        for (uint32_t i = 1; i < count; i++) {
            CHECK(lam_vec2_length(lam_vec2_subtract(order_of(worker, i).position,
                                                    order_of(worker, i - 1).position)) == 1);
        }
        CHECK(order_of(worker, count - 1).position.x == 30.5f + way.x &&
              order_of(worker, count - 1).position.y == 30.5f + way.y);
    }
    CHECK_TEXT(helm.news.refusal.text, "");
    scene_close(stage);
}

static void a_flurry_of_clicks_ends_with_the_last_one_obeyed(void) {
    begin();
    const uint32_t light = scene_put(stage, 0, "light", 28, 30);
    tap(CONTROL_ARMY);
    for (uint32_t i = 0; i <= 100; i++) {
        click(CONTROL_ORDER, 30 + (float)i / 10, 28);
        tick(1);
    }
    tick(MODEL_TICK_RATE / 2);
    CHECK_NEAR(order_of(light, 0).position.x, 40, 0.01);
    CHECK_TEXT(helm.news.refusal.text, "");
    scene_close(stage);
}

static void a_queue_fills_and_cancels_and_demolishing_asks_twice(void) {
    begin();
    game_grant(stage->game, 0, 1000, 1000, 0);
    const uint32_t base = scene_put(stage, 0, "base", 30, 30);
    tap(CONTROL_HOME);
    for (uint32_t i = 0; i <= GAME_MAX_WORKS; i++) {
        key('Q');
        tick(1);
    }
    CHECK_TEXT(helm.news.refusal.text, "The queue is full");
    const view_layout layout = layout_of(&helm.camera);
    input.pointer = box_middle(layout_work(&layout, GAME_MAX_WORKS - 1));
    tap(CONTROL_SELECT);
    key('S');
    key('G');
    key('G');
    tick(2);
    REQUIRE(scene_thing(stage, base));
    CHECK_INT(scene_inner(stage, base)->work_count, GAME_MAX_WORKS - 2);
    tap_again(helm.last.action);
    tick(2);
    CHECK(!scene_thing(stage, base));
    scene_close(stage);
}

static void an_attack_raises_one_alarm_and_space_goes_there(void) {
    begin();
    const uint32_t depot = scene_put(stage, 0, "depot", 60, 70);
    *scene_deed(stage, scene_put(stage, 1, "light", 61.5f, 70)) =
        (game_deed){.act = GAME_STRIKE, .target = depot};
    tick(2);
    CHECK_TEXT(helm.news.alerts[0].text, "Depot under attack");
    helm.news.cues = 0;
    tick(15 * MODEL_TICK_RATE);
    CHECK_INT(helm.news.cues, 0);
    tap(CONTROL_ALERT);
    frame();
    CHECK(helm.camera.center.x == 60 && helm.camera.center.y == 70);
    scene_close(stage);
}

static void zooming_keeps_the_place_under_the_pointer(void) {
    begin();
    point(36, 27);
    input.wheel = 2;
    frame();
    const lam_vec2 place = lens_to_map(camera_lens_of(&helm.camera), input.pointer);
    CHECK_INT(helm.camera.zoom, CAMERA_USUAL_ZOOM + 2);
    CHECK_NEAR(place.x, 36, 0.05);
    CHECK_NEAR(place.y, 27, 0.05);
    input.wheel = -20;
    frame();
    CHECK(box_holds(camera_view(&helm.camera), lam_vec2_make(0.1f, 0.1f)) &&
          box_holds(camera_view(&helm.camera), lam_vec2_make(95.9f, 95.9f)));
    scene_close(stage);
}

static void nothing_is_commanded_without_the_seat_whatever_is_pressed(void) {
    lam_random random = lam_random_make(2, 0);
    for (uint32_t seated = 0; seated < 2; seated++) {
        begin();
        input.commands = seated;
        helm.all_seeing = true;
        game_grant(stage->game, 0, 5000, 5000, 0);
        for (uint32_t kind = 0; kind < stage->rules.kind_count; kind++) {
            const bool is_wild = stage->rules.kinds[kind].class_of >= MODEL_DEPOSIT;
            game_put(stage->game, is_wild ? GAME_WILD : 0, kind,
                     lam_vec2_make(10 + 5 * (float)kind, 30));
        }
        for (uint32_t i = 0; i < 4000; i++) {
            now += 0.1;
            input.pointer = lam_vec2_make(lam_random_range(&random, -50, 1330),
                                          lam_random_range(&random, -50, 770));
            stroke(lam_random_below(&random, i % 2 ? CONTROL_RESIGN : CONTROL_SHIFT),
                   lam_random_chance(&random, 0.6f));
            tick(i % 8 == 0);
        }
        CHECK_INT(game_figures(stage->game).sides[0].commands > 0, seated);
        CHECK(box_holds((view_box){{0, 0}, helm.camera.map}, helm.camera.center));
        scene_close(stage);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(clicks_and_boxes_select_as_players_expect),
        TEST(a_right_click_means_what_is_under_it),
        TEST(the_pointer_finds_nothing_under_the_fog),
        TEST(an_attack_move_goes_by_the_minimap_in_the_chosen_shape),
        TEST(a_group_forgets_its_dead_though_their_slots_are_filled),
        TEST(a_placement_is_refused_in_words_or_cancelled_or_ordered),
        TEST(a_dragged_wall_has_no_gap_and_keeps_to_the_rate_limit),
        TEST(a_flurry_of_clicks_ends_with_the_last_one_obeyed),
        TEST(a_queue_fills_and_cancels_and_demolishing_asks_twice),
        TEST(an_attack_raises_one_alarm_and_space_goes_there),
        TEST(zooming_keeps_the_place_under_the_pointer),
        TEST(nothing_is_commanded_without_the_seat_whatever_is_pressed),
    };
    return test_run(cases, LAM_COUNT(cases));
}
