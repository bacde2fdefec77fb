/* Every technique within the tactics and strategy layers, alone and within every other. */
#include "camp.h"

#include <support/heap.h>

#include <string.h>

/* Each runs the task between its halves, and in some way that leaves state behind. */
typedef struct host {
    const char *before;
    const char *after;
} host;

static const host hosts[] = {
    {"{steps: [{wait: 0.1}, ", "]}"},
    {"{together: [{wait: 0.1}, ", "]}"},
    {"{machine: {states: {a: {transitions: {after: 0.1, to: b}}, b: {do: ", "}}}}"},
    {"{fuzzy_machine: {states: {a: {rise: 0.5, do: ", "}}}}"},
    {"{tree: {selector: [{check: tired}, {token: {name: turn, queue: true}, do: ", "}]}}"},
    {"{script: [{wait: 0.05, spread: 0.05}, {for: 9, do: ", "}]}"},
    {"{utility: {options: {nap: {when: tired, do: {wait: 1}}, act: {do: ", "}}}}"},
    {"{personality: {situations: {any: act}, actions: {act: {do: ", "}}}}"},
    {"{decision_tree: {branches: {when: tired, do: {wait: 1}}, default: ", "}}"},
    {"{rules: {act: {when: not tired, for: 0.1, do: ", "}}}"},
    {"{moods: {values: {calm: {half_life: 1, start: 1}}, do: ", "}}"},
    {"{planner: {state: {rested: {own: true}}, goals: {rest: {wants: rested}},"
     " actions: {act: {gives: rested, do: ",
     "}}}}"},
    {"{network: {state: {rested: {own: true}}, tasks: {rest: {methods: [{steps: act}]}},"
     " actions: {act: {gives: rested, do: ",
     "}}}}"},
};

#define BODY                                                                                       \
    "traits: {tired: 0}\n"                                                                         \
    "behavior: {roam: {do: wander, requested: true}, idle: stop}\n"                                \
    "motion: walker\n"

/* A soldier, whose own tactics or whose group's strategy is the two hosts around a leaf. */
static lam_agent open_nest(camp *place, test_heap *heap, const char *layer, const host *outer,
                           const host *inner) {
    const bool is_tactics = strcmp(layer, "tactics") == 0;
    lam_writer yaml = {0};
    lam_write_text(&yaml, "%s%s: {do: %s%s%s%s%s}\n", is_tactics ? BODY : "traits: {tired: 0}\n",
                   layer, outer->before, inner->before, is_tactics ? "roam" : "{order: roam}",
                   inner->after, outer->after);
    REQUIRE(camp_try_open(place, (lam_world_def){.allocator = test_heap_allocator(heap)}));
    camp_load(place, "squad", is_tactics ? "strategy: true\n" : (const char *)yaml.bytes);
    camp_load(place, "soldier", is_tactics ? (const char *)yaml.bytes : BODY "tactics: obey\n");
    lam_writer_release(&yaml);
    return camp_spawn(place, "soldier", lam_vec2_make(0, 0), camp_spawn_group(place, "squad"));
}

static void check_nest(const char *layer, const host *outer, const host *inner) {
    test_heap heap = {0};
    camp place;
    const lam_agent soldier = open_nest(&place, &heap, layer, outer, inner);
    lam_writer saved = {0};
    camp_run(&place, 4);
    CHECK_INT(lam_world_save(place.world, &saved), LAM_OK);
    camp_run(&place, SECOND);
    CHECK_TEXT(camp_doing(&place, soldier), "roam");

    const uint64_t hash = lam_world_hash(place.world);
    CHECK_INT(lam_world_restore(place.world, saved.bytes, saved.size), LAM_OK);
    camp_run(&place, SECOND / 2);
    CHECK_INT(lam_data_reload(place.data, NULL), LAM_OK);
    camp_run(&place, SECOND / 2);
    CHECK(lam_world_hash(place.world) == hash);

    const uint64_t warm = heap.requests;
    camp_run(&place, SECOND);
    CHECK_INT(heap.requests, warm);

    lam_world_switch_layer(place.world, layer, false);
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, soldier), "idle");
    lam_writer_release(&saved);
    camp_close(&place);
    CHECK_INT(heap.bytes, 0);
}

static void check_every_nest(const char *layer) {
    for (uint32_t outer = 0; outer < LAM_COUNT(hosts); outer++) {
        check_nest(layer, &hosts[outer], &(host){"", ""});
        for (uint32_t inner = 0; inner < LAM_COUNT(hosts); inner++) {
            if (inner != outer) {
                check_nest(layer, &hosts[outer], &hosts[inner]);
            }
        }
    }
}

static void tactics_runs_saves_reloads_and_stops_any_technique_within_any_other(void) {
    check_every_nest("tactics");
}

static void strategy_runs_saves_reloads_and_stops_any_technique_within_any_other(void) {
    check_every_nest("strategy");
}

static lam_result salute(lam_turn *turn, const void *plan) {
    (void)plan;
    const lam_act act = {lam_name_of("wave"), lam_turn_self(turn)->agent};
    lam_self_post(lam_turn_self(turn), &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(act)});
    return LAM_RESULT_SUCCEEDED;
}

static void a_games_own_task_is_a_leaf_and_its_timers_stand_still_in_a_pause(void) {
    camp place;
    camp_open(&place);
    lam_world_name(place.world, "wave");
    lam_task_register(place.world, &(lam_task_kind){"salute", .update = salute});
    camp_load(&place, "soldier", "tactics: {do: [{wait: 0.5}, salute, {wait: 99}]}\n");
    camp_spawn(&place, "soldier", lam_vec2_make(0, 0), (lam_agent){0});
    for (uint32_t frame = 0; frame < 1000; frame++) {
        const bool is_paused = frame >= 10 && frame < 900;
        lam_world_advance(place.world, is_paused ? 0 : 1.0 / SECOND);
        CHECK(!is_paused || !*place.acts);
    }
    CHECK_TEXT(place.acts, "wave@31 ");
    camp_close(&place);
}

static void a_post_is_news_to_those_whom_it_reaches(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "squad",
              "strategy: {do: [{wait: 1}, {post: alarm, to: group}, {wait: 9}]}\n");
    camp_load(&place, "crier",
              "tactics: {do: [{post: alarm, to: nearby, range: 5, delay: 0.5}, {wait: 9}]}\n");
    camp_load(&place, "soldier",
              BODY "tactics:\n"
                   "  machine:\n"
                   "    states: {calm: {transitions: {on: alarm, to: up}}, up: {do: roam}}\n");
    const lam_agent squad = camp_spawn_group(&place, "squad");
    const lam_agent near = camp_spawn(&place, "soldier", lam_vec2_make(3, 0), (lam_agent){0});
    const lam_agent member = camp_spawn(&place, "soldier", lam_vec2_make(9, 0), squad);
    const lam_agent stranger = camp_spawn(&place, "soldier", lam_vec2_make(9, 0), (lam_agent){0});
    camp_spawn(&place, "crier", lam_vec2_make(0, 0), (lam_agent){0});
    for (uint32_t third = 1; third <= 4; third++) {
        camp_run(&place, SECOND / 3);
        CHECK_TEXT(camp_doing(&place, near), third >= 2 ? "roam" : "idle");
        CHECK_TEXT(camp_doing(&place, member), third == 4 ? "roam" : "idle");
        CHECK_TEXT(camp_doing(&place, stranger), "idle");
    }
    camp_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(tactics_runs_saves_reloads_and_stops_any_technique_within_any_other),
        TEST(strategy_runs_saves_reloads_and_stops_any_technique_within_any_other),
        TEST(a_games_own_task_is_a_leaf_and_its_timers_stand_still_in_a_pause),
        TEST(a_post_is_news_to_those_whom_it_reaches),
    };
    return test_run(cases, LAM_COUNT(cases));
}
