/* The task `request`, and what the layer does around its tasks. */
#include "camp.h"

#include <string.h>

#define BODY                                                                                       \
    "traits: {fear: 0, armed: 1, phase: 0}\n"                                                      \
    "perception: {prey: {tag: prey, range: 20, remember: 0.5}}\n"                                  \
    "behavior:\n"                                                                                  \
    "  freeze: {when: fear > 0, do: stop}\n"                                                       \
    "  wave: {do: act, when: armed, requested: true}\n"                                            \
    "  walk: {do: go, requested: true}\n"                                                          \
    "  chase: {do: pursue, requested: true}\n"                                                     \
    "  roam: {do: wander, requested: true}\n"                                                      \
    "  idle: stop\n"                                                                               \
    "motion: walker\n"

static const lam_vec2 still = {0, 0};

static void a_request_runs_its_entry_and_ends_with_it(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  facts: {home: [-2, 0]}\n"
                                    "  do: [{request: walk, point: [3, 0]}, wave,\n"
                                    "       {request: walk, target: home}, {wait: 99}]\n");
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "walk");
    CHECK_TEXT(place.acts, "");
    camp_run(&place, 5 * SECOND);
    CHECK_NEAR(place.last_act.position.x, 3, 0.5);
    CHECK(strchr(place.acts, '@') == strrchr(place.acts, '@'));
    CHECK_NEAR(camp_position(&place, agent).x, -2, 0.5);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    camp_close(&place);
}

static void each_start_runs_the_entry_afresh_and_its_end_wakes_a_slow_layer(void) {
    camp place;
    camp_open_with(&place, BODY "tactics: {interval: 1, do: [wave, wave, wave, {wait: 99}]}\n");
    camp_run(&place, 3 * SECOND);
    CHECK_TEXT(place.acts, "wave@60 wave@61 wave@62 ");
    camp_close(&place);
}

static void a_request_waits_out_a_reflex(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics: {do: [{request: walk, point: [3, 0]}, wave, {wait: 99}]}\n");
    camp_run(&place, 10);
    camp_set(&place, agent, "fear", 1);
    camp_run(&place, 3 * SECOND);
    CHECK_TEXT(camp_doing(&place, agent), "freeze");
    CHECK_TEXT(place.acts, "");
    camp_set(&place, agent, "fear", 0);
    camp_run(&place, 3 * SECOND);
    CHECK_NEAR(place.last_act.position.x, 3, 0.5);
    camp_close(&place);
}

static void a_request_fails_for_want_of_a_target_or_of_its_entrys_condition(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics: {tree: {selector: [{request: chase, target: prey}, wave, roam]}}\n");
    camp_set(&place, agent, "armed", 0);
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    CHECK_TEXT(place.acts, "");
    camp_close(&place);
}

static void a_kept_request_follows_its_target_and_waits_for_another(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics: {request: chase, target: prey, keep: true}\n");
    for (uint32_t round = 0; round < 2; round++) {
        camp_run(&place, SECOND);
        CHECK_TEXT(camp_doing(&place, agent), "idle");
        const lam_agent prey = camp_spawn_prey(&place, lam_vec2_make(12, 0), lam_vec2_make(0, 2));
        camp_run(&place, SECOND);
        CHECK(lam_agent_equal(camp_goal(&place, agent).target, prey));
        CHECK_NEAR(camp_goal(&place, agent).position.y, 2, 0.1);
        lam_agent_remove(place.world, prey);
    }
    camp_close(&place);
}

static void leaving_a_state_withdraws_its_request_in_that_tick(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  interval: 0.9\n"
                                    "  machine:\n"
                                    "    states:\n"
                                    "      calm: {do: roam, transitions: {on: alarm, to: alert}}\n"
                                    "      alert:\n");
    camp_run(&place, SECOND);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    lam_bus_post(place.world, &(lam_post){lam_topic_find(place.world, "alarm")});
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    camp_close(&place);
}

static uint32_t ticks_of_roaming(const char *yaml) {
    camp place;
    const lam_agent agent = camp_open_with(&place, yaml);
    uint32_t ticks = 0;
    for (uint32_t i = 0; i < 3 * SECOND; i++) {
        camp_run(&place, 1);
        ticks += strcmp(camp_doing(&place, agent), "roam") == 0;
    }
    camp_close(&place);
    return ticks;
}

static void a_request_lingers_for_just_its_time(void) {
#define LINGER "[{request: roam, linger: 0.5}, {wait: 99}]"
    CHECK_INT(ticks_of_roaming(BODY "tactics: {do: " LINGER "}\n"), 30);
    CHECK_INT(ticks_of_roaming(BODY "tactics: {interval: 0.4, do: " LINGER "}\n"), 30);
    CHECK_INT(ticks_of_roaming(BODY "tactics: {interval: 2, do: " LINGER "}\n"), 30);
    /* Another task asks for the same entry for a part of that time. */
    CHECK_INT(ticks_of_roaming(BODY "tactics:\n"
                                    "  together: [{script: {do: roam, for: 0.1}}, " LINGER "]\n"),
              30);
}

static void of_two_requests_for_one_entry_the_first_gives_the_target_in_every_tick(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  together:\n"
                                    "    - {request: walk, point: [9, 0]}\n"
                                    "    - [{wait: 0.1}, {request: walk, point: [-9, 0]}]\n");
    for (uint32_t i = 0; i < 20; i++) {
        camp_run(&place, 1);
        CHECK_NEAR(camp_goal(&place, agent).position.x, 9, 0);
    }
    camp_close(&place);
}

static void the_higher_degree_gives_the_target(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics:\n"
                     "  fuzzy_machine:\n"
                     "    states:\n"
                     "      east: {degree: 0.5, do: {request: walk, point: [9, 0]}}\n"
                     "      west: {degree: phase, do: {request: walk, point: [-9, 0]}}\n");
    const float phases[] = {0, 0.3f, 0.8f, 0.5f, 1, 0};
    for (uint32_t i = 0; i < LAM_COUNT(phases); i++) {
        camp_set(&place, agent, "phase", phases[i]);
        camp_run(&place, 1);
        CHECK_NEAR(camp_goal(&place, agent).position.x, phases[i] > 0.5f ? -9 : 9, 0);
    }
    camp_close(&place);
}

static void requests_for_different_entries_stand_at_once_and_can_be_seen(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics: {together: [roam, {request: wave, keep: true}]}\n");
    camp_run(&place, 2);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    CHECK_TEXT(place.acts, "wave@1 wave@2 ");
    const lam_tactics_summary summary = lam_tactics_summarize(place.world, agent);
    CHECK_INT(summary.requests, 2);
    CHECK(lam_name_equal(summary.request, lam_name_of("roam")));
    CHECK_TEXT(camp_labels(&place, agent, "tactics"), "wants roam + wave;");
    lam_writer text = {0};
    lam_tactics_describe(place.world, agent, &text);
    CHECK_TEXT((const char *)text.bytes, "together\n  request: roam\n  request: wave\n");
    lam_writer_release(&text);
    CHECK_INT(lam_tactics_summarize(place.world, camp_spawn_prey(&place, still, still)).requests,
              0);
    camp_close(&place);
}

static void the_games_request_outranks_the_layer_or_not_by_priority(void) {
#define PLAYER BODY "sources: {player: {signals: request, priority: 5}}\n"
    const char *const texts[] = {PLAYER "tactics: {priority: 4, do: roam}\n",
                                 PLAYER "tactics: {priority: 6, do: roam}\n"};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        camp place;
        const lam_agent agent = camp_open_with(&place, texts[i]);
        const lam_request walk = {lam_name_of("walk"), .position = {9, 0}};
        lam_signal_write(place.world, agent, LAM_SIGNAL_REQUEST, "player",
                         &(lam_write){LAM_PAYLOAD(walk)});
        camp_run(&place, 1);
        CHECK_TEXT(camp_doing(&place, agent), i == 0 ? "walk" : "roam");
        camp_close(&place);
    }
}

static void a_goal_leads_back_through_the_choice_to_the_sighting(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  machine:\n"
                                    "    states:\n"
                                    "      calm: {transitions: {when: prey.visible, to: hunt}}\n"
                                    "      hunt: {do: {request: chase, target: prey}}\n");
    lam_world_set_tracing(place.world, true);
    camp_run(&place, 5);
    camp_spawn_prey(&place, lam_vec2_make(9, 0), still);
    camp_run(&place, 5);
    CHECK_TEXT(camp_why(&place, agent), "began chase < requested chase < entered hunt < saw prey");
    camp_close(&place);
}

static void requests_lapse_while_the_layer_is_off_or_has_failed(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics: {together: [roam, {wait: 99 / armed}]}\n");
    for (uint32_t i = 0; i < 3; i++) {
        lam_agent_switch_layer(place.world, agent, "tactics", i != 1);
        camp_run(&place, 1);
        CHECK_TEXT(camp_doing(&place, agent), i != 1 ? "roam" : "idle");
    }
    camp_set(&place, agent, "armed", 0);
    camp_run(&place, 1);
    CHECK_INT(lam_agent_layer_state(place.world, agent, "tactics"), LAM_LAYER_FAILED);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    CHECK_CONTAINS(place.complaints, "99 / armed");
    place.complaints[0] = '\0';
    camp_close(&place);
}

static void a_request_outlasts_the_behavior_layers_absence(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics: {tree: {selector: [roam, wave]}}\n");
    for (uint32_t i = 0; i < 3; i++) {
        lam_agent_switch_layer(place.world, agent, "behavior", i != 1);
        camp_run(&place, 5);
    }
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    CHECK_TEXT(place.acts, "");
    camp_close(&place);
}

static void a_reload_keeps_what_remains_and_drops_the_rest(void) {
#define WALK_TO(point) "  do: [wave, {request: walk, point: " point "}]\n"
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n  facts: {old: 3}\n" WALK_TO("[40, 0]"));
    camp_run(&place, SECOND);
    camp_edit(&place, "agent", BODY "tactics:\n  facts: {new: 7, old: 4}\n" WALK_TO("[0, 40]"));
    camp_run(&place, 1);
    CHECK_TEXT(place.acts, "wave@1 ");
    CHECK_NEAR(camp_goal(&place, agent).position.y, 40, 0);
    CHECK_NEAR(camp_number(&place, agent, "old"), 3, 0);
    CHECK_NEAR(camp_number(&place, agent, "new"), 7, 0);
    camp_edit(&place, "agent", BODY "tactics: roam\n");
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    camp_edit(&place, "agent", BODY);
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    camp_close(&place);
}

static void a_bad_request_is_refused_with_its_place_and_cause(void) {
    camp_refuses(BODY "tactics: {do: raom}\n", "agent.yaml:11:15: ");
    camp_refuses(BODY "tactics: {do: raom}\n", "no entry 'raom'; did you mean 'roam'?");
    camp_refuses(BODY "tactics: {do: circle_the_camp}\n",
                 "add {name: circle_the_camp, do: ..., requested: true}");
    camp_refuses(BODY "tactics: {do: idle}\n", "give it `requested: true`");
    camp_refuses(BODY "tactics: {do: walk}\n", "'walk' needs a target");
    camp_refuses(BODY "tactics: {request: walk, target: fear}\n", "a percept or a vector");
    camp_refuses(BODY "tactics: {request: walk, target: pray}\n", "did you mean 'prey'?");
    camp_refuses(BODY "tactics: {request: walk, target: prey, point: [1, 1]}\n", "not both");
    camp_refuses(BODY "tactics: {request: roam, keep: true, linger: 1}\n", "not both");
    camp_refuses(BODY "tactics: {do: roam, intervall: 1}\n", "did you mean 'interval'?");
    camp_refuses(BODY "tactics: {order: roam}\n", "works only in the strategy layer");
    camp_refuses(BODY "strategy: {request: roam}\n", "works only in the tactics layer");
    camp_refuses("tactics: {do: roam}\n", "no entry 'roam'");
}

int main(void) {
    const test_case cases[] = {
        TEST(a_request_runs_its_entry_and_ends_with_it),
        TEST(each_start_runs_the_entry_afresh_and_its_end_wakes_a_slow_layer),
        TEST(a_request_waits_out_a_reflex),
        TEST(a_request_fails_for_want_of_a_target_or_of_its_entrys_condition),
        TEST(a_kept_request_follows_its_target_and_waits_for_another),
        TEST(leaving_a_state_withdraws_its_request_in_that_tick),
        TEST(a_request_lingers_for_just_its_time),
        TEST(of_two_requests_for_one_entry_the_first_gives_the_target_in_every_tick),
        TEST(the_higher_degree_gives_the_target),
        TEST(requests_for_different_entries_stand_at_once_and_can_be_seen),
        TEST(the_games_request_outranks_the_layer_or_not_by_priority),
        TEST(a_goal_leads_back_through_the_choice_to_the_sighting),
        TEST(requests_lapse_while_the_layer_is_off_or_has_failed),
        TEST(a_request_outlasts_the_behavior_layers_absence),
        TEST(a_reload_keeps_what_remains_and_drops_the_rest),
        TEST(a_bad_request_is_refused_with_its_place_and_cause),
    };
    return test_run(cases, LAM_COUNT(cases));
}
