/* Uses the inspector as a person would: by plain events, reading what it draws. */
#include "host.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>

#include <string.h>

enum {
    UNTIL_THE_CHASE = 150 /* ticks */
};

static const char *const pages[] = {"Mind", "Why",  "Messages", "Warnings", "Breaks",
                                    "Tune", "Cost", "Console",  "Agents"};

static host *open_after(uint32_t ticks) {
    host *game = host_create((lam_allocator){0});
    REQUIRE(game->inspector);
    CHECK(host_key(game, LAM_KEY_F1));
    host_play(game, ticks);
    host_frame(game);
    return game;
}

static bool is_chosen(const host *game, lam_agent agent) {
    return lam_agent_equal(lam_inspector_chosen(game->inspector, NULL), agent);
}

static void click_world(host *game, float x, float y) {
    host_click_at(game, lam_vec2_make(x * HOST_ZOOM, y * HOST_ZOOM));
}

static lam_agent spawn(host *game, lam_archetype kind, float x, float y, float radius) {
    return lam_agent_spawn(game->world, kind, &(lam_body){.position = {x, y}, .radius = radius});
}

static void closed_it_draws_nothing_traces_nothing_and_takes_only_f1(void) {
    host *game = host_create((lam_allocator){0});
    host_play(game, 5);
    host_frame(game);
    CHECK_INT(game->text_count + game->scene_lines, 0);
    CHECK(!lam_inspector_monitor(game->inspector, 0));
    CHECK(!host_send(game, LAM_INPUT_PRESS, lam_vec2_make(1200, 10)));
    CHECK(!host_key(game, LAM_KEY_PAGE_DOWN));

    CHECK(host_key(game, LAM_KEY_F1));
    host_frame(game);
    CHECK(lam_inspector_monitor(game->inspector, 0) && host_find(game, "guard 7"));
    /* The press was the game's, so the release is. */
    CHECK(!host_send(game, LAM_INPUT_RELEASE, lam_vec2_make(1200, 10)));
    CHECK(!host_key(game, LAM_KEY_LEFT) && !host_key(game, LAM_KEY_OTHER) && !host_type(game, "w"));
    CHECK(!host_send(game, LAM_INPUT_WHEEL, lam_vec2_make(100, 100)));
    CHECK(host_send(game, LAM_INPUT_WHEEL, lam_vec2_make(1200, 300)));
    host_click(game, "×");
    CHECK(!lam_inspector_is_open(game->inspector));
    lam_inspector_set_paused(game->inspector, true);
    host_frame(game);
    CHECK_INT(host_count_in_scene(game, "Paused"), 1);
    host_destroy(game);
}

static void the_mind_folds_and_its_rows_lead_to_why_and_why_not(void) {
    host *game = open_after(UNTIL_THE_CHASE);
    CHECK(host_find(game, "perception") && host_find(game, "bolt") && host_find(game, "←"));
    host_click(game, "behavior");
    CHECK(!host_find(game, "bolt"));
    host_click(game, "behavior");
    host_click(game, "bolt");
    CHECK(host_find(game, "Why not bolt?") && host_find(game, "nerve") && host_find(game, "0.9"));
    host_click(game, "Clear");
    CHECK(!host_find(game, "YOU ASKED") && host_find(game, "thief 8") && host_find(game, "rounds"));

    host_click(game, "Mind");
    const host_text *heading = host_find(game, "perception");
    REQUIRE(heading);
    host_click_at(game, lam_vec2_make(heading->place.x + 40, heading->place.y + 16));
    CHECK(host_find(game, "YOU ASKED") && host_find(game, "intruder: thief 8"));

    host_click(game, "Mind");
    host_click(game, "Brief");
    CHECK(host_find(game, "motion") && !host_find(game, "bolt"));
    host_destroy(game);
}

static void a_link_goes_to_its_subject_and_back(void) {
    host *game = open_after(UNTIL_THE_CHASE);
    lam_vec2 place;
    CHECK(!lam_inspector_wants_to_see(game->inspector, &place));
    host_click(game, "→");
    CHECK(is_chosen(game, game->thief));
    CHECK(lam_inspector_wants_to_see(game->inspector, &place) && place.x == 15 && place.y == 10);
    CHECK(!lam_inspector_wants_to_see(game->inspector, &place));
    host_click(game, "Previous");
    CHECK(is_chosen(game, game->guard) && !host_find(game, "Previous"));
    host_destroy(game);
}

static void a_click_chooses_the_nearest_across_seams_and_worlds_and_thinkers_first(void) {
    host *game = open_after(0);
    const lam_agent edge = spawn(game, game->thing_kind, 35.9f, 20, 0.3f);
    const lam_agent floor = spawn(game, game->thing_kind, 20, 20, 4);
    const lam_agent walker = spawn(game, game->guard_kind, 21, 20, 0.4f);
    click_world(game, 0.2f, 20);
    CHECK(is_chosen(game, edge));
    click_world(game, 20.7f, 20);
    CHECK(is_chosen(game, walker));
    click_world(game, 18, 20);
    CHECK(is_chosen(game, floor));
    click_world(game, 30, 2);
    CHECK(is_chosen(game, floor));

    host *other = host_create((lam_allocator){0});
    const lam_agent foe = spawn(other, other->guard_kind, 30, 2, 0.4f);
    spawn(game, game->thing_kind, 30, 2, 0.4f);
    lam_inspector_attach(game->inspector, 3, &(lam_inspected){other->world, "opponent"}, NULL);
    click_world(game, 30, 2);
    uint32_t world = 0;
    CHECK(lam_agent_equal(lam_inspector_chosen(game->inspector, &world), foe) && world == 3);
    CHECK(host_find(game, "opponent"));
    lam_inspector_attach(game->inspector, 3, NULL, NULL);
    host_destroy(other);
    host_frame(game);
    CHECK(is_chosen(game, game->guard));
    host_destroy(game);
}

static void the_player_stands_in_for_one_that_dies_until_it_is_back(void) {
    host *game = open_after(10);
    lam_writer past = {0};
    lam_world_save(game->world, &past);
    click_world(game, 15, 10);
    lam_agent_remove(game->world, game->thief);
    host_play(game, 10);
    host_frame(game);
    CHECK(is_chosen(game, game->guard) && host_find(game, "thief 8 is gone"));
    CHECK_INT(lam_world_restore(game->world, past.bytes, past.size), LAM_OK);
    host_frame(game);
    CHECK(is_chosen(game, game->thief));

    lam_agent_remove(game->world, game->thief);
    lam_agent_remove(game->world, game->guard);
    host_frame(game);
    CHECK(host_find(game, "Nobody is chosen"));
    lam_inspector_attach(game->inspector, 0, NULL, NULL);
    host_frame(game);
    CHECK(host_find(game, "No world is attached"));
    lam_writer_release(&past);
    host_destroy(game);
}

static void the_list_finds_a_group_even_if_all_is_typed_within_one_frame(void) {
    host *game = open_after(1);
    REQUIRE(host_find(game, "Agents"));
    const lam_vec2 button = host_find(game, "Agents")->place;
    host_send(game, LAM_INPUT_PRESS, button);
    host_send(game, LAM_INPUT_RELEASE, button);
    CHECK(host_type(game, "WAxé←"));
    CHECK(host_key(game, LAM_KEY_BACKSPACE) && host_key(game, LAM_KEY_LEFT));
    host_key(game, LAM_KEY_DELETE);
    host_frame(game);
    CHECK(host_find(game, "WAx") && !host_find(game, "é") && host_find(game, " 0 found"));
    host_key(game, LAM_KEY_BACKSPACE);
    host_frame(game);
    CHECK(host_find(game, "watch 9") && !host_find(game, "thief 8") && host_find(game, " 1 found"));
    CHECK(host_key(game, LAM_KEY_OTHER) && host_key(game, LAM_KEY_ENTER));
    host_frame(game);
    CHECK(is_chosen(game, game->watch) && host_find(game, "members"));
    CHECK(!host_key(game, LAM_KEY_OTHER));
    host_destroy(game);
}

static void a_crowd_gets_few_labels_and_a_list_that_scrolls(void) {
    host *game = open_after(0);
    for (uint32_t i = 0; i < 400; i++) {
        const uint32_t row = i / 20;
        lam_agent_set_id(game->world,
                         spawn(game, game->guard_kind, (float)(i % 20) + 10, (float)row + 5, 0.2f),
                         1000 + i);
    }
    host_play(game, 15);
    host_click(game, "Drawings");
    host_frame(game);
    const uint32_t labels =
        host_count_in_scene(game, "rounds") + host_count_in_scene(game, "chase");
    CHECK_BETWEEN(labels, 3, 12);
    host_click(game, "Labels");
    host_frame(game);
    CHECK_INT(host_count_in_scene(game, "rounds") + host_count_in_scene(game, "chase"), 0);

    host_click(game, "Agents");
    CHECK(host_find(game, "guard 1000") && !host_find(game, "guard 1399"));
    host_send(game, LAM_INPUT_WHEEL, lam_vec2_make(1000, 300));
    host_frame(game);
    CHECK(host_find(game, "guard 1000") && !host_find(game, "watch 9"));
    host_send(game, LAM_INPUT_PRESS, lam_vec2_make(1272, 100));
    host_send(game, LAM_INPUT_MOVE, lam_vec2_make(600, 719));
    host_send(game, LAM_INPUT_RELEASE, lam_vec2_make(600, 719));
    host_frame(game);
    host_click(game, "guard 1399");
    CHECK_INT(lam_agent_id(game->world, lam_inspector_chosen(game->inspector, NULL)), 1399);
    host_destroy(game);
}

static bool covers_all(void *user, lam_vec2 point) {
    (void)point;
    return *(const bool *)user;
}

static void no_label_lies_on_the_games_own_panels(void) {
    host *game = open_after(0);
    bool covered = false;
    lam_inspector_destroy(game->inspector);
    game->inspector = lam_inspector_create(
        &(lam_inspector_def){{game->world}, .covers = covers_all, .user = &covered}, NULL);
    REQUIRE(game->inspector);
    lam_inspector_set_open(game->inspector, true);
    lam_inspector_set_view(game->inspector, lam_vec2_make(0, 0), lam_vec2_make(HOST_ZOOM, 0),
                           lam_vec2_make(0, HOST_ZOOM));
    host_play(game, 5);
    host_frame(game);
    CHECK_INT(host_count_in_scene(game, "guard 7"), 1);
    covered = true;
    host_frame(game);
    CHECK_INT(host_count_in_scene(game, "guard 7"), 0);
    host_destroy(game);
}

static void messages_are_listed_sifted_and_held(void) {
    host *game = open_after(1);
    host_click(game, "Messages");
    host_click(game, "Hold");
    lam_bus_post(game->world, &(lam_post){game->alarm, lam_to_game(), .sender = game->guard});
    host_play(game, 30);
    host_frame(game);
    CHECK(!host_find(game, "alarm"));
    host_click(game, "Hold");
    CHECK(host_find(game, "alarm"));
    host_click(game, "Only those");
    host_type(game, "zebra");
    host_frame(game);
    CHECK(host_find(game, "No message has those words"));
    host_destroy(game);
}

static void a_heat_map_is_drawn_with_a_legend_once_it_is_chosen(void) {
    host *game = open_after(30);
    const uint32_t before = game->scene_rectangles;
    host_click(game, "danger");
    host_frame(game);
    CHECK(game->scene_rectangles > before + 4 && host_find(game, "influence"));
    host_click(game, "no heat map");
    host_frame(game);
    CHECK_INT(game->scene_rectangles, before);
    host_destroy(game);
}

static uint64_t hash_side_panel(const host *game) {
    uint64_t hash = 0;
    for (const host_text *text = game->texts; text < game->texts + game->text_count; text++) {
        const bool counts = text->place.x > 768 && text->place.y < 640;
        hash = counts ? lam_hash_bytes(hash, text->words, strlen(text->words)) : hash;
    }
    return hash;
}

static void rows_change_a_few_times_a_second_but_with_every_step_while_paused(void) {
    host *game = open_after(UNTIL_THE_CHASE - 30);
    uint32_t changes[2] = {0};
    for (uint32_t i = 0; i < 70; i++) {
        const uint64_t before = hash_side_panel(game);
        lam_inspector_set_paused(game->inspector, false);
        host_play(game, 1);
        lam_inspector_set_paused(game->inspector, i >= 60);
        host_frame(game);
        changes[i >= 60] += hash_side_panel(game) != before;
    }
    CHECK_BETWEEN(changes[0], 4, 6);
    CHECK_BETWEEN(changes[1], 8, 10);
    CHECK(!lam_inspector_may_tick(game->inspector));
    host_destroy(game);
}

static bool name_wildly(void *user, const lam_world *world, lam_agent agent, lam_writer *text) {
    (void)user;
    (void)world;
    for (uint32_t i = 0; i < 40 + agent.index; i++) {
        lam_write_text(text, "%s", "é←\x1b%s\xff\xe2\x86𝄞\n");
    }
    return true;
}

static void any_names_fit_any_screen_in_whole_letters(void) {
    const lam_vec2 sizes[] = {{1280, 720}, {3840, 2160}, {640, 480}, {300, 900}, {90, 50}, {1, 1}};
    host *game = open_after(UNTIL_THE_CHASE);
    lam_inspector_attach(
        game->inspector, 0,
        &(lam_inspected){game->world, "a\tb\x80", game->guard, .name_agent = name_wildly}, NULL);
    for (uint32_t i = 0; i < LAM_COUNT(sizes) * LAM_COUNT(pages); i++) {
        game->size = sizes[i / LAM_COUNT(pages)];
        CHECK(lam_inspector_show_page(game->inspector, pages[i % LAM_COUNT(pages)]));
        host_frame(game);
        CHECK(game->size.x < 640 || host_find(game, "Console"));
    }
    CHECK(!lam_inspector_show_page(game->inspector, "Min"));
    host_destroy(game);
}

/* Unless it goes `anywhere`, it keeps off the bar and the pages that can stop or tune the game. */
static void fumble(host *game, lam_random *random, bool anywhere) {
    static const char *const looking[] = {"Mind", "Why", "Messages", "Agents"};
    static const char *const typings[] = {"g", " ", "é", "\xf0\x9d",
                                          "thief and a text that is longer than one event ←←←←←←"};
    lam_inspector_set_open(game->inspector, true);
    lam_inspector_show_page(game->inspector,
                            anywhere ? pages[lam_random_below(random, LAM_COUNT(pages))]
                                     : looking[lam_random_below(random, LAM_COUNT(looking))]);
    for (uint32_t i = lam_random_below(random, 8); i > 0; i--) {
        const lam_input_kind kind = (lam_input_kind)lam_random_below(random, LAM_INPUT_TEXT + 1);
        const float y =
            anywhere ? lam_random_range(random, -20, 740) : lam_random_range(random, 48, 660);
        const lam_vec2 point = {lam_random_range(random, -20, 1300), y};
        const lam_input input = {kind,
                                 point,
                                 lam_vec2_scale(point, 1.0f / HOST_ZOOM),
                                 lam_random_range(random, -9, 9),
                                 (lam_input_key)lam_random_below(random, LAM_KEY_PAGE_DOWN + 1),
                                 typings[lam_random_below(random, LAM_COUNT(typings))]};
        lam_inspector_handle(game->inspector, &input);
    }
    host_frame(game);
}

static void random_input_changes_no_hash(void) {
    host *plain = host_create((lam_allocator){0});
    lam_inspector_destroy(plain->inspector);
    plain->inspector = NULL;
    host *game = open_after(0);
    lam_random random = lam_random_make(8, 0);
    uint32_t differences = 0;
    for (uint32_t i = 0; i < 600; i++) {
        fumble(game, &random, false);
        host_play(game, 1);
        host_play(plain, 1);
        differences += lam_world_hash(game->world) != lam_world_hash(plain->world);
    }
    CHECK_INT(differences, 0);
    host_destroy(game);
    host_destroy(plain);
}

static void random_input_anywhere_leaves_it_usable(void) {
    host *game = open_after(0);
    lam_random random = lam_random_make(9, 0);
    for (uint32_t i = 0; i < 1500; i++) {
        fumble(game, &random, true);
        host_play(game, 1);
    }
    lam_inspector_set_open(game->inspector, true);
    host_frame(game);
    host_click(game, "Why");
    CHECK_TEXT(lam_inspector_page(game->inspector), "Why");
    host_destroy(game);
}

static void visit_every_page(host *game) {
    for (uint32_t i = 0; i < LAM_COUNT(pages); i++) {
        lam_inspector_show_page(game->inspector, pages[i]);
        host_frame(game);
    }
}

static void a_failed_allocation_leaks_nothing_and_a_warm_frame_needs_none(void) {
    for (uint64_t fail_at = 1, refused = 1; refused; fail_at++) {
        test_heap heap = {.fail_at = fail_at, .stays_short = fail_at % 2};
        host *game = host_create(test_heap_allocator(&heap));
        if (game->inspector) {
            host_key(game, LAM_KEY_F1);
            host_play(game, 3);
            visit_every_page(game);
            CHECK(host_find(game, "Agents"));
        }
        refused = heap.refused;
        if (!refused) {
            const uint64_t requests = heap.requests;
            visit_every_page(game);
            CHECK_INT(heap.requests, requests);
        }
        host_destroy(game);
        CHECK_INT(heap.bytes, 0);
    }
}

static void bad_definitions_are_refused(void) {
    lam_error error;
    CHECK(!lam_inspector_create(&(lam_inspector_def){.letter = {-1, 16}}, &error));
    CHECK_CONTAINS(error.message, "letter");
    lam_inspector *inspector = lam_inspector_create(&(lam_inspector_def){0}, &error);
    REQUIRE(inspector);
    CHECK_INT(lam_inspector_attach(inspector, LAM_INSPECTOR_MAX_WORLDS, NULL, &error), LAM_LIMIT);
    lam_inspector_choose(inspector, 99, (lam_agent){0, 1});
    CHECK(lam_agent_is_null(lam_inspector_chosen(inspector, NULL)));
    lam_inspector_destroy(inspector);
}

int main(void) {
    const test_case cases[] = {
        TEST(closed_it_draws_nothing_traces_nothing_and_takes_only_f1),
        TEST(the_mind_folds_and_its_rows_lead_to_why_and_why_not),
        TEST(a_link_goes_to_its_subject_and_back),
        TEST(a_click_chooses_the_nearest_across_seams_and_worlds_and_thinkers_first),
        TEST(the_player_stands_in_for_one_that_dies_until_it_is_back),
        TEST(the_list_finds_a_group_even_if_all_is_typed_within_one_frame),
        TEST(a_crowd_gets_few_labels_and_a_list_that_scrolls),
        TEST(no_label_lies_on_the_games_own_panels),
        TEST(messages_are_listed_sifted_and_held),
        TEST(a_heat_map_is_drawn_with_a_legend_once_it_is_chosen),
        TEST(rows_change_a_few_times_a_second_but_with_every_step_while_paused),
        TEST(any_names_fit_any_screen_in_whole_letters),
        TEST(random_input_changes_no_hash),
        TEST(random_input_anywhere_leaves_it_usable),
        TEST(a_failed_allocation_leaks_nothing_and_a_warm_frame_needs_none),
        TEST(bad_definitions_are_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
