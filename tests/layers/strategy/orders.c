/* The task `order`, reports and refusals. */
#include "squad.h"

static void an_order_succeeds_when_all_have_done_it(void) {
    squad team;
    squad_open(&team, 3, "strategy:\n" ONCE("{order: walk, point: [9, 0]}"));
    CHECK_TEXT(squad_doing(&team, 1), "walk walk walk");
    CHECK_INT(squad_outcome(&team), 1);
    CHECK_TEXT(team.place.reports, "accepted:1 accepted:2 accepted:3 done:3 done:2 done:1 ");
    CHECK_INT(team.place.orders, 3);
    camp_close(&team.place);
}

static void with_any_the_first_is_enough_and_the_rest_are_called_off(void) {
    squad team;
    squad_open(&team, 3, "strategy:\n" ONCE("{order: walk, point: [9, 0], any: true}"));
    CHECK_INT(squad_outcome(&team), 1);
    CHECK_TEXT(team.place.reports, "accepted:1 accepted:2 accepted:3 done:3 ");
    CHECK_TEXT(squad_doing(&team, 0), "idle idle idle");
    camp_close(&team.place);
}

/* Of two soldiers, so many have the trait at zero. */
static int outcome_with(const char *yaml, const char *trait, uint32_t lacking) {
    squad team;
    squad_open(&team, 2, yaml);
    for (uint32_t i = 0; i < lacking; i++) {
        squad_set(&team, i, trait, 0);
    }
    const int outcome = squad_outcome(&team);
    camp_close(&team.place);
    return outcome;
}

static void failures_refusals_and_empty_roles_decide_an_orders_end(void) {
    const char *all = "strategy:\n" ONCE("{order: sulk}");
    const char *any = "strategy:\n" ONCE("{order: sulk, any: true}");
    CHECK_INT(outcome_with(all, "health", 1), -1);
    CHECK_INT(outcome_with(any, "health", 1), 1);
    CHECK_INT(outcome_with(any, "health", 2), -1);
    CHECK_INT(outcome_with(all, "nerve", 1), 1);
    CHECK_INT(outcome_with(all, "nerve", 2), -1);
    CHECK_INT(outcome_with("strategy:\n" ONCE("{order: sulk, urgency: 1}"), "nerve", 2), 1);
#define TO_CHIEF ONCE("{order: wave, to: chief}")
    CHECK_INT(outcome_with("strategy:\n  roles: {chief: {when: rank}}\n" TO_CHIEF, "rank", 2), -1);
    CHECK_INT(outcome_with("strategy:\n  roles: {chief: {when: rank, optional: true}}\n" TO_CHIEF,
                           "rank", 2),
              1);
    CHECK_INT(outcome_with(SQUAD "strategy:\n" ONCE("{order: walk, target: prey}"), "rank", 0), -1);
}

static void one_of_low_morale_refuses_and_strategy_hears_and_sends_another(void) {
    squad team;
    squad_open(&team, 2,
               "strategy:\n"
               "  interval: 0.5\n"
               "  respite: 3\n"
               "  roles: {scout: {score: rank}}\n"
               "  moods:\n"
               "    values: {worry: {causes: {on: report.refused, add: 0.25}}}\n"
               "    do: {order: roam, to: scout}\n");
    squad_set(&team, 0, "rank", 9);
    squad_set(&team, 0, "nerve", 0);
    CHECK_TEXT(squad_doing(&team, SECOND / 2 + 1), "idle roam");
    CHECK_TEXT(team.place.reports, "refused:1 accepted:2 ");
    CHECK_TEXT(squad_roles(&team, 0), "- scout");
    CHECK_NEAR(squad_number(&team, "worry"), 0.25, 0);
    CHECK_NEAR(squad_number(&team, "members.ready"), 1, 0);
    CHECK_TEXT(camp_labels(&team.place, team.group, "strategy"), "refuses;scout: roam;");
    lam_member_info info;
    REQUIRE(lam_strategy_inspect(team.place.world, team.group, 0, &info));
    CHECK_INT(info.status, LAM_MEMBER_REFUSED);

    squad_set(&team, 0, "nerve", 1);
    CHECK_TEXT(squad_doing(&team, 3 * SECOND - 1), "idle roam");
    CHECK_TEXT(squad_doing(&team, SECOND / 2), "roam idle");
    REQUIRE(lam_strategy_inspect(team.place.world, team.group, 0, &info));
    CHECK_TEXT(info.role, "scout");
    CHECK_TEXT(info.order, "roam");
    CHECK(!lam_strategy_inspect(team.place.world, team.group, 2, &info));
    camp_close(&team.place);
}

static void an_order_follows_its_target_with_lead_and_offset(void) {
    squad team;
    squad_open(&team, 2,
               SQUAD "strategy:\n"
                     "  roles: [near, far]\n"
                     "  together:\n"
                     "    - {order: walk, to: near, target: prey, keep: true}\n"
                     "    - {order: walk, to: far, target: prey, keep: true, lead: 2,\n"
                     "       offset: [1, 5]}\n");
    CHECK_TEXT(squad_doing(&team, 5), "idle idle");
    const lam_agent prey = camp_spawn_prey(&team.place, (lam_vec2){30, 0}, (lam_vec2){0, 3});
    camp_run(&team.place, SECOND + 1);
    const lam_goal near = camp_goal(&team.place, team.soldiers[0]);
    const lam_goal far = camp_goal(&team.place, team.soldiers[1]);
    CHECK(lam_agent_equal(near.target, prey));
    CHECK_NEAR(near.position.y, 3, 1e-3);
    CHECK_NEAR(far.position.x, 30 - 5, 1e-3);
    CHECK_NEAR(far.position.y, 3 + 2 * 3 + 1, 1e-3);
    CHECK_TEXT(team.place.reports, "accepted:1 accepted:2 ");
    lam_agent_remove(team.place.world, prey);
    CHECK_TEXT(squad_doing(&team, 1), "idle idle");
    camp_close(&team.place);
}

static void a_target_that_stands_still_in_view_does_not_age(void) {
    squad team;
    squad_open(&team, 1, SQUAD "strategy: {order: hold, target: prey}\n");
    camp_spawn_prey(&team.place, (lam_vec2){30, 0}, (lam_vec2){0});
    camp_run(&team.place, 2 * SECOND);
    const lam_world *world = team.place.world;
    const lam_percept *target =
        lam_fact_get(world, team.soldiers[0], lam_fact_find(world, "order"), lam_percept_table());
    CHECK_NEAR(target->age, 0, 0);
    CHECK_NEAR(target->distance, 30, 0);
    camp_close(&team.place);
}

static void a_kept_order_is_given_again_at_each_update(void) {
    squad team;
    squad_open(&team, 1, "strategy: {interval: 0.5, order: wave, keep: true}\n");
    camp_run(&team.place, 2 * SECOND);
    CHECK_TEXT(team.place.acts, "wave@30 wave@60 wave@90 wave@120 ");
    camp_close(&team.place);
}

static void a_more_urgent_order_takes_over_and_the_first_returns_with_no_pause(void) {
    squad team;
    squad_open(&team, 1,
               SQUAD "strategy:\n"
                     "  interval: 0.5\n"
                     "  together:\n"
                     "    - {order: roam}\n"
                     "    - [{wait: 1}, {script: {order: hold, urgency: 0.5, for: 1}}]\n"
                     "    - {order: wave}\n");
    CHECK_TEXT(squad_doing(&team, SECOND), "roam");
    CHECK_TEXT(squad_doing(&team, SECOND), "hold");
    CHECK_TEXT(squad_doing(&team, SECOND / 2 + 1), "roam");
    CHECK_INT(team.place.withdrawals, 0);
    CHECK_TEXT(team.place.acts, "");
    camp_close(&team.place);
}

static void members_who_swap_roles_swap_orders_with_no_pause(void) {
    squad team;
    squad_open(&team, 2,
               "strategy:\n"
               "  interval: 0.5\n"
               "  roles: {leader: {score: rank}, guard: 1}\n"
               "  together: [{order: roam, to: leader}, {order: hold, to: guard}]\n");
    CHECK_TEXT(squad_doing(&team, 2 * SECOND), "roam hold");
    squad_set(&team, 1, "rank", 1);
    CHECK_TEXT(squad_doing(&team, SECOND / 2 + 1), "hold roam");
    CHECK_INT(team.place.withdrawals, 0);
    camp_close(&team.place);
}

static void the_role_in_an_order_follows_the_members(void) {
    squad team;
    squad_open(&team, 2, "strategy: {roles: {leader: {score: rank}, guard: 1}, order: hold}\n");
    CHECK_TEXT(squad_after(&team, SECOND, "order.role"), "leader guard");
    squad_set(&team, 1, "rank", 1);
    CHECK_TEXT(squad_after(&team, 1, "order.role"), "guard leader");
    camp_close(&team.place);
}

static void two_orders_never_wait_for_each_other(void) {
    squad team;
    squad_open(&team, 1,
               "strategy:\n" ONCE("{together: [[{wait: 0.1}, {order: wave}], "
                                  "{order: walk, point: [5, 0]}]}"));
    camp_run(&team.place, SECOND / 2);
    squad_enlist(&team, "soldier");
    CHECK_INT(squad_outcome(&team), 1);
    camp_close(&team.place);
}

static void an_order_ends_for_one_who_leaves_and_reaches_one_who_joins_or_returns(void) {
    squad team;
    squad_open(&team, 2, "strategy: {order: roam}\n");
    lam_world *world = team.place.world;
    CHECK_TEXT(squad_doing(&team, 1), "roam roam");
    lam_agent_join(world, team.soldiers[0], (lam_agent){0});
    squad_enlist(&team, "soldier");
    lam_agent_switch_layer(world, team.soldiers[1], "tactics", false);
    lam_agent_switch_layer(world, team.soldiers[1], "tactics", true);
    CHECK_TEXT(squad_doing(&team, 1), "idle roam roam");
    lam_agent_switch_layer(world, team.group, "strategy", false);
    CHECK_TEXT(squad_doing(&team, 1), "idle idle idle");
    lam_agent_switch_layer(world, team.group, "strategy", true);
    CHECK_TEXT(squad_doing(&team, 1), "idle roam roam");
    lam_agent_remove(world, team.group);
    CHECK_TEXT(squad_doing(&team, 1), "idle idle idle");
    camp_close(&team.place);
}

static void the_games_order_replaces_the_groups_which_hears_a_refusal(void) {
    squad team;
    squad_open(&team, 1, "strategy: {order: roam, keep: true, respite: 1}\n");
    camp_run(&team.place, 5);
    lam_order order = {lam_name_of("hold"), .aimless = true};
    const lam_post post = {LAM_TOPIC_ORDER, lam_to_agent(team.soldiers[0]), LAM_PAYLOAD(order)};
    lam_bus_post(team.place.world, &post);
    CHECK_TEXT(squad_doing(&team, SECOND + 10), "hold");
    CHECK_TEXT(team.place.reports, "accepted:1 refused:1 refused:1 ");
    order.name = (lam_name){0};
    lam_bus_post(team.place.world, &post);
    CHECK_TEXT(squad_doing(&team, SECOND), "roam");
    camp_close(&team.place);
}

static void orders_go_down_a_chain_of_command_and_reports_come_up(void) {
    squad team;
    squad_open(&team, 2,
               "strategy:\n"
               "  tree:\n"
               "    when: order.name == 'advance'\n"
               "    sequence: [{order: walk, target: order}, {report: done}]\n");
    camp_load(&team.place, "army", "strategy:\n" ONCE("{order: advance, point: [0, 6]}"));
    const lam_agent army = camp_spawn_group(&team.place, "army");
    lam_agent_join(team.place.world, team.group, army);
    lam_world_set_tracing(team.place.world, true);
    CHECK_TEXT(squad_doing(&team, 2), "walk walk");
    CHECK_CONTAINS(camp_why(&team.place, team.soldiers[0]),
                   "began walk < requested walk < accepted walk < sent order < ordered walk < ");
    CHECK_CONTAINS(team.place.text, "accepted advance < sent order < ordered advance");
    team.group = army;
    CHECK_INT(squad_outcome(&team), 1);
    CHECK_TEXT(team.place.reports, "accepted:0 accepted:1 accepted:2 done:1 done:2 done:0 ");
    camp_close(&team.place);
}

static void a_bad_order_is_refused(void) {
    camp_refuses("strategy: {roles: [scout], order: go, to: scuot}\n", "did you mean 'scout'?");
    camp_refuses("strategy: {order: go, to: scout}\n", "list it under `roles`");
    camp_refuses("strategy: {order: go, lead: 1}\n", "need a target");
    camp_refuses("strategy: {order: go, urgency: panic}\n", "'panic'");
}

int main(void) {
    const test_case cases[] = {
        TEST(an_order_succeeds_when_all_have_done_it),
        TEST(with_any_the_first_is_enough_and_the_rest_are_called_off),
        TEST(failures_refusals_and_empty_roles_decide_an_orders_end),
        TEST(one_of_low_morale_refuses_and_strategy_hears_and_sends_another),
        TEST(an_order_follows_its_target_with_lead_and_offset),
        TEST(a_target_that_stands_still_in_view_does_not_age),
        TEST(a_kept_order_is_given_again_at_each_update),
        TEST(a_more_urgent_order_takes_over_and_the_first_returns_with_no_pause),
        TEST(members_who_swap_roles_swap_orders_with_no_pause),
        TEST(the_role_in_an_order_follows_the_members),
        TEST(two_orders_never_wait_for_each_other),
        TEST(an_order_ends_for_one_who_leaves_and_reaches_one_who_joins_or_returns),
        TEST(the_games_order_replaces_the_groups_which_hears_a_refusal),
        TEST(orders_go_down_a_chain_of_command_and_reports_come_up),
        TEST(a_bad_order_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
