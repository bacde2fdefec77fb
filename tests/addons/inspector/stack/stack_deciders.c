/* The rows of each technique, live and nested. */
#include "reading.h"

#include <lamina/core/decision.h>
#include <lamina/techniques/decide/parts.h>

#ifdef TEST_LUA
#include <lamina/addons/lua.h>
#endif

static const char *mind_after(camp *place, lam_agent agent, uint32_t ticks) {
    camp_run(place, ticks);
    return read_mind(place->world, agent);
}

static void a_machine_shows_its_state_its_time_and_the_ways_out(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place,
        "traits: {fear: 0, noise: 0}\n"
        "tactics:\n"
        "  machine:\n"
        "    log: 4\n"
        "    states:\n"
        "      calm:\n"
        "        cooldown: 5\n"
        "        transitions: [{when: fear > 0.5, to: flee}, {when: noise, to: look, interrupt: "
        "true}]\n"
        "      look: {transitions: {when: not noise, resume: true}}\n"
        "      flee: {transitions: [{when: fear > 2, to: panic}, {when: fear < 0, to: calm}]}\n"
        "      panic: {do: {wait: 9}}\n");
    const char *mind = mind_after(&place, agent, 91);
    CHECK_CONTAINS(mind, " tactics: calm\n*  machine: \n*    calm?: for 1.5 s\n");
    CHECK_CONTAINS(mind, ".    flee?: when fear > 0.5\n.    panic?: by way of flee\n");
    const uint32_t count = rows_read();

    camp_set(&place, agent, "noise", 1);
    CHECK_CONTAINS(mind_after(&place, agent, 1),
                   "~    calm?: waiting, interrupted\n*    look?: after calm");
    camp_set(&place, agent, "noise", 0);
    camp_run(&place, 1);
    camp_set(&place, agent, "fear", 1);
    mind = mind_after(&place, agent, 1 + SECOND);
    CHECK_CONTAINS(mind, "~    calm?: cooling down for 4.0 s\n");
    CHECK_CONTAINS(mind, "*    flee?: for 1.0 s, after calm\n.    panic?: when fear > 2\n");
    CHECK_INT(rows_read(), count);
    camp_close(&place);
}

static void a_tree_within_a_state_shows_its_running_path_and_what_is_lacking(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, "traits: {hunger: 0}\n"
                "tactics:\n"
                "  machine:\n"
                "    states:\n"
                "      live:\n"
                "        do:\n"
                "          tree:\n"
                "            reactive_selector:\n"
                "              - {name: eat, when: hunger > 1, wait: 0.5, cooldown: 3}\n"
                "              - name: rounds\n"
                "                repeat: 9\n"
                "                sequence: [{name: out, wait: 1}, {name: back, wait: 1}]\n");
    const char *mind = mind_after(&place, agent, 200);
    CHECK_CONTAINS(mind, " tactics: live > rounds > back\n");
    CHECK_CONTAINS(mind, "*      reactive_selector: \n.        eat?: needs hunger > 1\n"
                         "*        rounds?: round 2\n.          out?: ");
    CHECK_CONTAINS(mind, "*          back?: wait");
    camp_set(&place, agent, "hunger", 2);
    CHECK_CONTAINS(mind_after(&place, agent, 2), "*        eat?: ");
    CHECK_CONTAINS(mind_after(&place, agent, 88), "~        eat?: cooling down for 2.0 s\n");
    camp_close(&place);
}

static void scores_are_shares_of_the_best_and_losers_say_to_whom(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, "traits: {hunger: 4, thirst: 1, night: 0}\n"
                               "tactics:\n"
                               "  utility:\n"
                               "    options:\n"
                               "      eat: {weight: hunger}\n"
                               "      drink: {weight: thirst}\n"
                               "      sleep: {when: night, rank: 1, weight: 0.5}\n");
    CHECK_CONTAINS(mind_after(&place, agent, 61), "*    eat?: 4.00, for 1.0 s [1.00]\n"
                                                  ".    drink?: 1.00, outscored by eat [0.25]\n"
                                                  ".    sleep?: 0.00, needs night [0.00]\n");
    camp_set(&place, agent, "night", 1);
    CHECK_CONTAINS(mind_after(&place, agent, 1), ".    eat?: 4.00, outranked by sleep");
    camp_close(&place);
}

static void degrees_moods_and_fuzzy_outputs_have_their_values(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place,
        "traits: {threat: 0.75, gap: 3}\n"
        "tactics:\n"
        "  together:\n"
        "    - fuzzy_machine: {states: {wary: {degree: threat}, bored: {degree: threat - 0.75}}}\n"
        "    - moods: {values: {fear: {start: 0.5, rest: 0.5}}}\n"
        "    - effort: {goals: {farm: {weight: 3}, tower: {weight: 1}}}\n"
        "    - fuzzy:\n"
        "        text: |\n"
        "          InputVariable: gap\n"
        "            term: near Ramp 15 3\n"
        "          OutputVariable: risk\n"
        "            range: 0 2\n"
        "            term: high Triangle 0 1 2\n"
        "          RuleBlock:\n"
        "            rule: if gap is near then risk is high\n");
    const char *mind = mind_after(&place, agent, 5);
    CHECK_CONTAINS(mind,
                   "*      wary?: 0.75 [0.75]\n.      bored?: 0.00, by threat - 0.75 [0.00]\n");
    CHECK_CONTAINS(mind, "      fear: 0.50 [0.50]\n");
    CHECK_CONTAINS(mind, "farm?: 0.75 [0.75]\n");
    CHECK_CONTAINS(
        mind, "*    fuzzy: mostly: if gap is near then risk is high\n       risk: 1, of 0 to 2\n");
    camp_close(&place);
}

static void a_planner_shows_its_plan_its_step_and_a_hopeless_goal(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, "traits: {wings: 0}\n"
                               "tactics:\n"
                               "  facts: {pick: 0, gold: 0, aloft: 0}\n"
                               "  planner:\n"
                               "    state: [pick, gold, aloft]\n"
                               "    goals: {fly: aloft, prosper: gold}\n"
                               "    actions:\n"
                               "      soar: {when: wings, gives: aloft, do: {set: {aloft: 1}}}\n"
                               "      buy: {gives: pick, do: [{wait: 0.5}, {set: {pick: 1}}]}\n"
                               "      dig: {needs: pick, gives: gold, do: {wait: 9}}\n");
    const char *mind = mind_after(&place, agent, 10);
    CHECK_CONTAINS(mind, "*  planner: prosper by buy, dig");
    CHECK_CONTAINS(mind, ".    soar?: needs wings\n*    buy?: ");
    CHECK_CONTAINS(mind, "~    fly?: no plan was found\n*    prosper?: 2 steps to go\n");
    mind = mind_after(&place, agent, 40);
    CHECK_CONTAINS(mind, ".    buy?: ");
    CHECK_CONTAINS(mind, "*    dig?: ");
    camp_close(&place);
}

static void a_network_shows_the_methods_under_way_and_to_come(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place,
        "traits: {wolf: 0}\n"
        "tactics:\n"
        "  network:\n"
        "    tasks:\n"
        "      live: [{name: flee, when: wolf, steps: rest}, {name: work, steps: [chop, dine]}]\n"
        "      dine: {steps: rest}\n"
        "    actions: {chop: {do: {wait: 9}}, rest: {do: {wait: 9}}}\n");
    const char *mind = mind_after(&place, agent, 10);
    CHECK_CONTAINS(mind, " by chop, rest\n*    chop?: ");
    CHECK_CONTAINS(mind, "flee?: needs wolf\n*      ");
    CHECK_CONTAINS(mind, "~    dine: waiting\n");
    camp_close(&place);
}

static void rules_show_what_acts_what_has_fired_and_their_timers(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, "traits: {noise: 1}\n"
                "tactics:\n"
                "  facts: {alert: 0}\n"
                "  timers: {calm: 20}\n"
                "  rules:\n"
                "    hear: {when: noise, set: {alert: 1}, start: calm, disable: doze}\n"
                "    search: {when: alert, do: {wait: 9}}\n"
                "    panic: {when: alert, for: 3, set: {alert: 2}}\n"
                "    doze: {when: not noise, do: {wait: 9}}\n"
                "    stand_down: {after: calm, when: alert > 5, set: {alert: 0}}\n");
    const char *mind = mind_after(&place, agent, 61);
    CHECK_CONTAINS(mind,
                   "*    calm: for 1.0 s\n.    hear?: fired 1.0 s ago\n*    search?: for 1.0 s");
    CHECK_CONTAINS(mind, "~    panic?: must hold for 2.0 s\n~    doze?: disabled\n");
    CHECK_CONTAINS(mind, "needs alert > 5\n");
    CHECK_CONTAINS(mind, "\n   alert: 1\n");
    camp_close(&place);
}

static void a_script_a_decision_tree_and_a_personality_show_where_they_are(void) {
    camp place;
    const lam_agent agent = camp_open_with(
        &place, "traits: {foe: 1, arrows: 0}\n"
                "tactics:\n"
                "  together:\n"
                "    - script:\n"
                "        steps:\n"
                "          - {name: sweep, repeat: 3, steps: [{name: left, wait: 1}, {name: right, "
                "wait: 1}]}\n"
                "          - {name: volley, if: arrows, wait: 1}\n"
                "    - decision_tree:\n"
                "        default: {name: roam, wait: 9}\n"
                "        branches:\n"
                "          - name: fight\n"
                "            when: foe\n"
                "            default: {name: run, wait: 9}\n"
                "            branches: [{name: shoot, when: arrows, do: {wait: 9}}]\n"
                "    - personality:\n"
                "        actions: {glare: {wait: 9}, yawn: {wait: 9}}\n"
                "        situations: {met: {when: foe, weights: {glare: 1}}, alone: yawn}\n");
    const char *mind = mind_after(&place, agent, 151);
    CHECK_CONTAINS(mind, "*      sweep?: round 2\n*        left?: for 0.5 s");
    CHECK_CONTAINS(mind, ".      volley?: needs arrows\n");
    CHECK_CONTAINS(mind, ".      roam?: ");
    CHECK_CONTAINS(mind, "*      fight?: when foe\n*        run?: for 2.5 s");
    CHECK_CONTAINS(mind, ".        shoot?: needs arrows\n");
    CHECK_CONTAINS(mind, "*      glare?: for 2.5 s");
    CHECK_CONTAINS(mind, "*      met?: ");
    CHECK_CONTAINS(mind, ".      alone?: ");
    camp_close(&place);
}

static void a_play_shows_its_roles_its_step_and_each_members_order(void) {
    camp place;
    camp_open(&place);
    camp_load(
        &place, "wolf",
        "tactics: obey\nbehavior: [{name: chase, requested: true, do: go}]\nmotion: walker\n");
    camp_load(&place, "pack",
              "traits: {ready: 0}\n"
              "strategy:\n"
              "  play:\n"
              "    roles: {chaser: 1}\n"
              "    steps:\n"
              "      flush: {orders: {order: chase, point: [50, 0]}, until: ready}\n"
              "      close: {orders: {order: chase, point: [0, 0]}}\n");
    const lam_agent pack = camp_spawn_group(&place, "pack");
    const lam_agent wolf = camp_spawn(&place, "wolf", (lam_vec2){0, 0}, pack);
    lam_world_set_tracing(place.world, true);
    const char *mind = mind_after(&place, pack, 10);
    CHECK_CONTAINS(mind, "*    chaser: role of 1 member\n*    flush?: until ready");
    CHECK_CONTAINS(mind, ".    close?: ");
    CHECK_CONTAINS(mind, " members: 1\n*  wolf 1: as chaser, told to chase\n");
    CHECK(lam_agent_equal(row_read("wolf 1").subject, wolf));
    CHECK(row_read("flush").cause.id != 0);
    CHECK_CONTAINS(read_mind(place.world, wolf),
                   " group: pack 0; told to chase\n*  order: chase (50, 0)\n*  role: chaser\n");
    CHECK(lam_agent_equal(row_read("group").subject, pack));
    CHECK(row_read("order").cause.id != 0);
    camp_close(&place);
}

static void objectives_show_their_weight_and_who_they_have(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "pawn", "tactics: {}\n");
    camp_load(
        &place, "army",
        "strategy:\n"
        "  machine:\n"
        "    states:\n"
        "      war:\n"
        "        exit: {report: done}\n"
        "        do: {assign: {objectives: {hill: {weight: 4, need: 2}, ford: {weight: 1}}}}\n");
    const lam_agent army = camp_spawn_group(&place, "army");
    camp_spawn(&place, "pawn", (lam_vec2){0, 0}, army);
    const char *mind = mind_after(&place, army, 10);
    CHECK_CONTAINS(mind, "\n       exit: ");
    CHECK_CONTAINS(mind, "*        hill?: 4.00, has 1 of 2 needed [1.00]\n"
                         ".        ford?: 1.00, has 0 of 1 needed [0.25]\n");
    camp_close(&place);
}

static void compile_count(lam_compiler *compiler, const void *settings, void *plan) {
    (void)settings;
    *(uint32_t *)plan = lam_compiler_state(compiler, "sheep", lam_type_table(LAM_UINT32), 1);
}

static lam_result count_sheep(lam_turn *turn, const void *plan) {
    ++*(uint32_t *)lam_turn_state(turn, *(const uint32_t *)plan);
    return LAM_RESULT_RUNNING;
}

static void a_games_task_is_shown_by_its_state(void) {
    camp place;
    camp_open(&place);
    lam_task_register(place.world, &(lam_task_kind){"count", NULL, sizeof(uint32_t), compile_count,
                                                    .update = count_sheep});
    camp_load(&place, "sleeper", "tactics: count\n");
    const lam_agent agent = camp_spawn(&place, "sleeper", (lam_vec2){0, 0}, (lam_agent){0});
    CHECK_CONTAINS(mind_after(&place, agent, 7), "   count: sheep 7\n");

    lam_turn turn;
    lam_part_info info;
    const lam_decider *decider = lam_agent_decider(place.world, agent, "tactics", 0, &turn);
    CHECK(lam_decider_inspect(decider, &turn, 1, &info) && !info.is_told);
    CHECK(!lam_decider_inspect(decider, &turn, 0, &info) &&
          !lam_decider_inspect(decider, &turn, 2, &info));
    CHECK(!lam_agent_decider(place.world, agent, "tactics", 1, &turn));
    CHECK(!lam_agent_decider(place.world, agent, "motion", 0, &turn));
    camp_close(&place);
}

#ifdef TEST_LUA
static void a_lua_script_shows_the_line_at_which_it_waits(void) {
    camp place;
    camp_open(&place);
    REQUIRE(lam_lua_attach(place.world, NULL) == LAM_OK);
    camp_load(&place, "poet",
              "tactics:\n"
              "  lua:\n"
              "    code: |\n"
              "      wait(1)\n"
              "      wait(9)\n"
              "behavior:\n"
              "  - {name: muse, do: lua, code: 'wait(0.5); error(\"blank\")'}\n");
    const lam_agent agent = camp_spawn(&place, "poet", (lam_vec2){0, 0}, (lam_agent){0});
    const char *mind = mind_after(&place, agent, 10);
    CHECK_CONTAINS(mind, "*  lua: waits at poet.yaml:4\n");
    CHECK_CONTAINS(mind, "    script: waits at poet.yaml:7\n");
    mind = mind_after(&place, agent, SECOND);
    CHECK_CONTAINS(mind, "*  lua: waits at poet.yaml:5\n");
    CHECK_CONTAINS(mind,
                   "!  muse?: its action is broken\n!    script: poet.yaml stopped on an error\n");
    place.complaints[0] = '\0';
    camp_close(&place);
}
#endif

int main(void) {
    const test_case cases[] = {
        TEST(a_machine_shows_its_state_its_time_and_the_ways_out),
        TEST(a_tree_within_a_state_shows_its_running_path_and_what_is_lacking),
        TEST(scores_are_shares_of_the_best_and_losers_say_to_whom),
        TEST(degrees_moods_and_fuzzy_outputs_have_their_values),
        TEST(a_planner_shows_its_plan_its_step_and_a_hopeless_goal),
        TEST(a_network_shows_the_methods_under_way_and_to_come),
        TEST(rules_show_what_acts_what_has_fired_and_their_timers),
        TEST(a_script_a_decision_tree_and_a_personality_show_where_they_are),
        TEST(a_play_shows_its_roles_its_step_and_each_members_order),
        TEST(objectives_show_their_weight_and_who_they_have),
        TEST(a_games_task_is_shown_by_its_state),
#ifdef TEST_LUA
        TEST(a_lua_script_shows_the_line_at_which_it_waits),
#endif
    };
    return test_run(cases, LAM_COUNT(cases));
}
