/* An agent's side of orders, here given by the game: `obey`, `report` and morale. */
#include "camp.h"

#include <string.h>

#define BODY                                                                                       \
    "traits: {nerve: 1, busy: 0}\n"                                                                \
    "behavior:\n"                                                                                  \
    "  wave: {do: act, requested: true}\n"                                                         \
    "  walk: {do: go, requested: true}\n"                                                          \
    "  roam: {do: wander, requested: true}\n"                                                      \
    "  idle: stop\n"                                                                               \
    "motion: walker\n"

#define SOLDIER BODY "tactics: {morale: nerve, do: obey}\n"

static void give(camp *place, lam_agent agent, const char *name, lam_order order) {
    order.name = *name ? lam_world_name(place->world, name) : (lam_name){0};
    lam_bus_post(place->world,
                 &(lam_post){LAM_TOPIC_ORDER, lam_to_agent(agent), LAM_PAYLOAD(order)});
    camp_run(place, 1);
}

static void an_order_is_accepted_carried_out_and_reported_done(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    give(&place, agent, "walk", (lam_order){.position = {3, 0}, .number = 1, .urgency = 0.5f});
    CHECK_TEXT(camp_doing(&place, agent), "walk");
    CHECK_TEXT(camp_name(&place, agent, "order.name"), "walk");
    CHECK_NEAR(camp_number(&place, agent, "order.urgency"), 0.5, 0);
    CHECK_TEXT(place.reports, "accepted:0 ");
    camp_run(&place, 3 * SECOND);
    CHECK_NEAR(camp_position(&place, agent).x, 3, 0.5);
    CHECK_TEXT(place.reports, "accepted:0 done:0 ");
    CHECK_TEXT(camp_name(&place, agent, "order.name"), "");
    camp_close(&place);
}

static void an_order_can_be_moved_replaced_and_withdrawn(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    give(&place, agent, "walk", (lam_order){.position = {9, 0}, .number = 1});
    give(&place, agent, "walk", (lam_order){.position = {0, 9}, .number = 1});
    CHECK_NEAR(camp_goal(&place, agent).position.y, 9, 0);
    CHECK_TEXT(place.reports, "accepted:0 ");
    give(&place, agent, "roam", (lam_order){.number = 2, .aimless = true});
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    give(&place, agent, "", (lam_order){0});
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    CHECK_TEXT(place.reports, "accepted:0 accepted:0 ");
    camp_close(&place);
}

static void an_order_that_comes_again_is_answered_again_but_done_once(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    for (uint32_t i = 0; i < 2; i++) {
        give(&place, agent, "wave", (lam_order){.number = 1, .aimless = true});
        camp_run(&place, 5);
    }
    CHECK_TEXT(place.acts, "wave@1 ");
    CHECK_TEXT(place.reports, "accepted:0 done:0 done:0 ");
    camp_close(&place);
}

static void an_order_that_cannot_be_carried_out_fails_and_a_misspelt_one_warns_once(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    give(&place, agent, "walk", (lam_order){.number = 1, .aimless = true});
    camp_run(&place, 1);
    CHECK_TEXT(place.reports, "accepted:0 failed:0 ");
    CHECK_CONTAINS(place.complaints, "cannot obey the order 'walk', as its entry needs a target");
    place.complaints[0] = '\0';
    give(&place, agent, "wlak", (lam_order){.number = 2});
    give(&place, agent, "wlak", (lam_order){.number = 3});
    CHECK_TEXT(place.reports, "accepted:0 failed:0 accepted:0 failed:0 accepted:0 failed:0 ");
    CHECK_TEXT(place.complaints,
               "agent 0 (agent), tactics: it cannot obey the order 'wlak', as no requested "
               "entry of its behavior layer has that name\n");
    place.complaints[0] = '\0';
    camp_close(&place);
}

static void an_order_waits_while_the_agent_has_better_to_do(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics:\n"
                     "  tree: {reactive_selector: [{when: busy, do: roam}, obey]}\n");
    give(&place, agent, "walk", (lam_order){.position = {3, 0}, .number = 1});
    camp_set(&place, agent, "busy", 1);
    camp_run(&place, SECOND);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    camp_set(&place, agent, "busy", 0);
    camp_run(&place, 4 * SECOND);
    CHECK_TEXT(place.reports, "accepted:0 done:0 ");
    camp_close(&place);
}

static void a_machine_can_take_an_order_its_own_way_and_report(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, BODY "tactics:\n"
                     "  machine:\n"
                     "    states:\n"
                     "      rest: {transitions: {on: order.scout, to: scout}}\n"
                     "      scout:\n"
                     "        do: [{request: walk, target: order}, {report: clear}, wave,\n"
                     "             {report: done}]\n"
                     "        transitions: {on: ended, to: rest}\n");
    give(&place, agent, "scout", (lam_order){.position = {0, 3}, .number = 1});
    camp_run(&place, 3 * SECOND);
    CHECK_TEXT(place.reports, "accepted:0 clear:0 done:0 ");
    CHECK_NEAR(place.last_act.position.y, 3, 0.5);
    camp_close(&place);
}

static float share_refused(float morale, float urgency) {
    enum {
        TRIES = 1000
    };
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    camp_set(&place, agent, "nerve", morale);
    uint32_t refusals = 0;
    for (uint32_t i = 1; i <= TRIES; i++) {
        place.reports[0] = '\0';
        give(&place, agent, "roam", (lam_order){.number = i, .urgency = urgency});
        refusals += strcmp(place.reports, "refused:0 ") == 0;
    }
    camp_close(&place);
    return (float)refusals / TRIES;
}

static void refusals_rise_as_morale_falls_and_fall_with_urgency(void) {
    CHECK_NEAR(share_refused(0.5f, 0), 0, 0);
    CHECK_NEAR(share_refused(0.4f, 0), 0.2, 0.05);
    CHECK_NEAR(share_refused(0.1f, 0), 0.8, 0.05);
    CHECK_NEAR(share_refused(0, 0), 1, 0);
    CHECK_NEAR(share_refused(0.1f, 0.5f), 0.4, 0.05);
    CHECK_NEAR(share_refused(0, 1), 0, 0);
}

static void an_accepted_order_is_given_up_only_if_morale_falls(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, SOLDIER);
    camp_set(&place, agent, "nerve", 0.25f);
    for (uint32_t i = 1; i < 50 && !*camp_name(&place, agent, "order.name"); i++) {
        give(&place, agent, "roam", (lam_order){.number = i});
    }
    place.reports[0] = '\0';
    camp_run(&place, 5 * SECOND);
    CHECK_TEXT(camp_doing(&place, agent), "roam");
    camp_set(&place, agent, "nerve", 0);
    camp_run(&place, 1);
    CHECK_TEXT(camp_doing(&place, agent), "idle");
    CHECK_TEXT(place.reports, "refused:0 ");
    camp_close(&place);
}

static void a_mood_can_break_morale_and_time_mends_it(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, BODY "tactics:\n"
                                    "  morale: {level: 1 - 2 * fear, steady: 0.2}\n"
                                    "  moods:\n"
                                    "    values: {fear: {causes: {on: alarm, add: 1}, rate: 0.5}}\n"
                                    "    do: obey\n");
    lam_bus_post(place.world, &(lam_post){lam_topic_find(place.world, "alarm")});
    camp_run(&place, 1);
    give(&place, agent, "roam", (lam_order){.number = 1});
    camp_run(&place, 2 * SECOND);
    give(&place, agent, "roam", (lam_order){.number = 2});
    CHECK_TEXT(place.reports, "refused:0 accepted:0 ");
    camp_close(&place);
}

static void what_cannot_take_orders_is_refused(void) {
    camp_refuses("behavior: {idle: stop}\ntactics: {do: obey}\n", "no order can be obeyed");
    camp_refuses(BODY "strategy: true\ntactics: {do: obey}\n", "an earlier layer takes");
    camp_refuses(BODY "strategy: true\ntactics: {morale: nerve}\n", "give it the morale");
    camp_refuses(BODY "tactics: {morale: nreve}\n", "did you mean 'nerve'?");
}

int main(void) {
    const test_case cases[] = {
        TEST(an_order_is_accepted_carried_out_and_reported_done),
        TEST(an_order_can_be_moved_replaced_and_withdrawn),
        TEST(an_order_that_comes_again_is_answered_again_but_done_once),
        TEST(an_order_that_cannot_be_carried_out_fails_and_a_misspelt_one_warns_once),
        TEST(an_order_waits_while_the_agent_has_better_to_do),
        TEST(a_machine_can_take_an_order_its_own_way_and_report),
        TEST(refusals_rise_as_morale_falls_and_fall_with_urgency),
        TEST(an_accepted_order_is_given_up_only_if_morale_falls),
        TEST(a_mood_can_break_morale_and_time_mends_it),
        TEST(what_cannot_take_orders_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
