/* Standing roles, and what a group knows of its members. */
#include "squad.h"

#define RANKS SQUAD "strategy:\n  roles: {leader: {score: rank}, guard: {most: 2}}\n"

static void roles_go_to_those_who_suit_them_and_earlier_ones_first(void) {
    squad team;
    squad_open(&team, 1, RANKS);
    CHECK_TEXT(squad_roles(&team, 1), "leader");
    for (uint32_t i = 1; i < 4; i++) {
        squad_enlist(&team, "soldier");
    }
    squad_set(&team, 3, "rank", 2);
    CHECK_TEXT(squad_roles(&team, 1), "leader guard guard -");
    /* The leader's tenure is a second. */
    CHECK_TEXT(squad_roles(&team, SECOND - 2), "leader guard guard -");
    CHECK_TEXT(squad_roles(&team, 1), "- guard guard leader");
    CHECK_NEAR(squad_number(&team, "roles.guard.count"), 2, 0);
    camp_close(&team.place);
}

static void a_role_passes_on_when_its_holder_dies_leaves_or_stops_listening(void) {
    squad team;
    squad_open(&team, 5, RANKS);
    lam_world *world = team.place.world;
    CHECK_TEXT(squad_roles(&team, 1), "leader guard guard - -");
    lam_agent_remove(world, team.soldiers[0]);
    CHECK_TEXT(squad_roles(&team, 1), "x guard guard leader -");
    lam_agent_join(world, team.soldiers[1], (lam_agent){0});
    CHECK_TEXT(squad_roles(&team, 1), "x - guard leader guard");
    lam_agent_switch_layer(world, team.soldiers[3], "tactics", false);
    CHECK_TEXT(squad_roles(&team, 1), "x - leader - guard");
    CHECK_NEAR(squad_number(&team, "members.count"), 3, 0);
    CHECK_NEAR(squad_number(&team, "members.ready"), 2, 0);
    lam_agent_remove(world, team.group);
    CHECK_TEXT(squad_roles(&team, 1), "x - - - -");
    camp_close(&team.place);
}

static uint32_t changes_under_jitter(const char *yaml) {
    squad team;
    squad_open(&team, 6, yaml);
    lam_random random = lam_random_make(5, 0);
    for (uint32_t tick = 0; tick < 10 * SECOND; tick++) {
        for (uint32_t i = 0; i < team.count; i++) {
            squad_set(&team, i, "rank", lam_random_range(&random, 0, 0.24f));
        }
        camp_run(&team.place, 1);
        team.place.role_changes *= tick > 0;
    }
    const uint32_t changes = team.place.role_changes;
    camp_close(&team.place);
    return changes;
}

static void scores_that_jitter_move_no_role(void) {
    CHECK_INT(changes_under_jitter(RANKS), 0);
    /* Tenure alone allows a change a second, and with neither there is one in most ticks. */
    CHECK_BETWEEN(changes_under_jitter(RANKS "  stickiness: 0\n"), 2, 3 * 10);
    CHECK(changes_under_jitter(RANKS "  stickiness: 0\n  tenure: 0\n") > 10 * SECOND);
}

static void distances_that_jitter_move_no_role_at_any_scale(void) {
    const float units[] = {1.0f / 64, 1, 64};
    for (uint32_t i = 0; i < LAM_COUNT(units); i++) {
        squad team;
        squad_open(&team, 2, SQUAD "strategy: {roles: {scout: {near: prey}}}\n");
        const float unit = units[i];
        const lam_agent prey = camp_spawn_prey(&team.place, (lam_vec2){0}, (lam_vec2){0});
        lam_random random = lam_random_make(5, 0);
        for (uint32_t tick = 0; tick <= 5 * SECOND; tick++) {
            for (uint32_t side = 0; side < 2; side++) {
                const lam_body body = {{(side == 0 ? -10.0f : 10.0f) * unit, 0},
                                       .radius = unit / 2};
                lam_agent_set_body(team.place.world, team.soldiers[side], &body);
            }
            const float x = tick == 0           ? -1
                            : tick < 5 * SECOND ? lam_random_range(&random, -0.7f, 0.7f)
                                                : 1;
            CHECK(tick == 0 || team.place.role_changes == 1);
            camp_place(&team.place, prey, lam_vec2_make(x * unit, 0));
            camp_run(&team.place, 1);
        }
        CHECK_TEXT(squad_roles(&team, 0), "- scout");
        CHECK_NEAR(squad_number(&team, "roles.scout.distance"), 9 * unit, 0);
        camp_close(&team.place);
    }
}

static void eligibility_overrides_tenure_and_can_favour_the_holder(void) {
    squad team;
    squad_open(&team, 2,
               SQUAD "strategy:\n"
                     "  roles:\n"
                     "    point: {when: \"health > 0.6 or role == 'point' and health > 0.4\"}\n");
    squad_set(&team, 1, "health", 0.5f);
    CHECK_TEXT(squad_roles(&team, 1), "point -");
    squad_set(&team, 0, "health", 0.5f);
    CHECK_TEXT(squad_roles(&team, 1), "point -");
    squad_set(&team, 0, "health", 0.3f);
    CHECK_TEXT(squad_roles(&team, 1), "- -");
    camp_close(&team.place);
}

static void roles_read_members_of_any_archetype_and_the_group(void) {
    squad team;
    squad_open(&team, 1,
               SQUAD "strategy:\n"
                     "  roles:\n"
                     "    healer: {when: mana > group.phase, optional: true}\n"
                     "    runner: {archetype: [scout, soldier], optional: true, count: 8}\n");
    camp_load(&team.place, "medic", "traits: {age: 9, mana: 3}\ntactics: true\n");
    camp_load(&team.place, "scout", "tactics: true\n");
    squad_enlist(&team, "medic");
    squad_enlist(&team, "scout");
    CHECK_TEXT(squad_roles(&team, 1), "runner healer runner");
    squad_set_phase(&team, 4);
    CHECK_TEXT(squad_roles(&team, 1), "runner - runner");
    camp_close(&team.place);
}

static void roles_compare_handles_and_names(void) {
    squad team;
    squad_open(&team, 0,
               SQUAD "strategy:\n"
                     "  roles:\n"
                     "    witness: {most: 8, when: \"seen.agent == group.prey.agent and\n"
                     "      role != 'spy' and ole < 1 and order.name == group.order.name\"}\n");
    camp_load(&team.place, "eye",
              "traits: {ole: 0}\nperception: {seen: {tag: prey, range: 0.1}}\ntactics: true\n");
    for (uint32_t i = 0; i < 2; i++) {
        const lam_agent eye = squad_enlist(&team, "eye");
        camp_spawn_prey(&team.place, camp_position(&team.place, eye), (lam_vec2){0});
    }
    CHECK_TEXT(squad_roles(&team, 3), "witness -");
    camp_close(&team.place);
}

static void a_group_knows_where_its_members_are_at_any_depth_and_across_the_wrap(void) {
    camp place;
    REQUIRE(camp_try_open(&place, (lam_world_def){.plane.wrap = {40, 40}}));
    camp_load(&place, "squad", "strategy: true\n");
    const lam_agent army = camp_spawn_group(&place, "squad");
    const lam_agent wing = camp_spawn_group(&place, "squad");
    lam_agent_join(place.world, wing, army);
    camp_spawn(&place, "prey", lam_vec2_make(37, 5), wing);
    camp_spawn(&place, "prey", lam_vec2_make(1, 5), wing);
    camp_spawn(&place, "prey", lam_vec2_make(5, 5), army);
    camp_run(&place, 1);
    const lam_fact center = lam_fact_find(place.world, "members.center");
    CHECK_NEAR(lam_fact_get_vec2(place.world, army, center).x, 1, 1e-4);
    CHECK_NEAR(lam_fact_get_vec2(place.world, wing, center).x, 39, 1e-4);
    CHECK_NEAR(camp_number(&place, army, "members.spread"), 4, 1e-4);
    CHECK_NEAR(camp_number(&place, army, "members.bodies"), 3, 0);
    CHECK_NEAR(camp_number(&place, army, "members.count"), 2, 0);
    CHECK_NEAR(camp_number(&place, army, "members.ready"), 1, 0);
    camp_close(&place);
}

static void check_complaint(const char *yaml, const char *part) {
    squad team;
    squad_open(&team, 3, yaml);
    camp_run(&team.place, 10);
    CHECK_CONTAINS(team.place.complaints, part);
    CHECK(strchr(team.place.complaints, '\n') == strrchr(team.place.complaints, '\n'));
    team.place.complaints[0] = '\0';
    camp_close(&team.place);
}

static void what_only_the_members_can_show_to_be_wrong_is_reported_once(void) {
    check_complaint("strategy: {roles: {leader: {score: rnak}}}\n", "no member has 'rnak'");
    check_complaint("strategy: {roles: {leader: {archetype: solider}}}\n", "archetype 'solider'");
    check_complaint("strategy: {capacity: 2}\n", "commands only 2 members");
    check_complaint("strategy: {roles: {leader: {score: 1 / rank}}}\n", "gives infinity");
}

static void a_reload_keeps_the_roles_that_remain(void) {
    squad team;
    squad_open(&team, 4, RANKS);
    CHECK_TEXT(squad_roles(&team, 1), "leader guard guard -");
    camp_edit(&team.place, "squad", SQUAD "strategy: {roles: [cook, {name: guard, count: 2}]}\n");
    CHECK_TEXT(squad_roles(&team, 1), "cook guard guard -");
    camp_edit(&team.place, "squad", SQUAD "strategy: {roles: {guard: 4}, capacity: 2}\n");
    CHECK_TEXT(squad_roles(&team, 1), "guard guard - -");
    team.place.complaints[0] = '\0';
    camp_edit(&team.place, "squad", SQUAD);
    CHECK_TEXT(squad_roles(&team, 1), "- - - -");
    camp_close(&team.place);
}

static void a_bad_role_is_refused(void) {
    camp_refuses("strategy: {roles: {guard: {count: 3, most: 2}}}\n", "agent.yaml:1:44: ");
    camp_refuses("strategy: {roles: [guard, guard]}\n", "'guard'");
    camp_refuses("strategy: {roles: [rear guard]}\n", "one word");
    camp_refuses("strategy: {roles: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q]}\n", "16");
    camp_refuses(SQUAD "strategy: {roles: {guard: {near: phase}}}\n", "a percept or a vector");
    camp_refuses(SQUAD "strategy: {roles: {guard: {score: group.fase}}}\n", "'phase'");
    camp_refuses("strategy: {roles: {guard: {score: group.members.center}}}\n", "is a vector");
    camp_refuses("strategy: {roles: {guard: {score: \"ammo[1]\"}}}\n", "an item");
    camp_refuses("strategy: {roles: {guard: {score: a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q}}}\n",
                 "16 names at most");
    camp_refuses("strategy: {capacity: 257}\n", "256");
}

int main(void) {
    const test_case cases[] = {
        TEST(roles_go_to_those_who_suit_them_and_earlier_ones_first),
        TEST(a_role_passes_on_when_its_holder_dies_leaves_or_stops_listening),
        TEST(scores_that_jitter_move_no_role),
        TEST(distances_that_jitter_move_no_role_at_any_scale),
        TEST(eligibility_overrides_tenure_and_can_favour_the_holder),
        TEST(roles_read_members_of_any_archetype_and_the_group),
        TEST(roles_compare_handles_and_names),
        TEST(a_group_knows_where_its_members_are_at_any_depth_and_across_the_wrap),
        TEST(what_only_the_members_can_show_to_be_wrong_is_reported_once),
        TEST(a_reload_keeps_the_roles_that_remain),
        TEST(a_bad_role_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
