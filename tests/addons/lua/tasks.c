/* Scripts as tasks and as computed values. */
#include "studio.h"

#define ENTRIES                                                                                    \
    "game_reads: move\n"                                                                           \
    "behavior:\n"                                                                                  \
    "  - {name: look, requested: yes, do: face, point: [1, 1]}\n"                                  \
    "  - {name: nap, requested: yes, do: wait, seconds: 0.3}\n"                                    \
    "  - {name: chase, requested: yes, do: pursue}\n"                                              \
    "  - {name: roam, requested: yes, do: wander}\n"

static void a_whole_behavior_requests_entries_and_hears_how_they_end(void) {
    studio set = {{0}};
    studio_begin(&set,
                 ENTRIES "perception: {rock: {tags: rock}}\n"
                         "tactics: {lua: mind.lua, tasks: {hunt: {request: chase, target: rock}}}",
                 "start('look') print(run('nap'), run('hunt'), running('look'))\n"
                 "print(run('roam', function() return facts.health > 0 end))\n"
                 "stop('look') wait(99)");
    CHECK_TEXT(studio_step(&set, 2), "");
    CHECK_TEXT(studio_step(&set, 6), "true false true;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "roam");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    lam_writer text = {0};
    lam_tactics_describe(set.world, set.agent, &text);
    CHECK_CONTAINS((const char *)text.bytes, "lua: mind.lua\n  request: look\n");
    lam_writer_release(&text);
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 1), "nil;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "");
    studio_close(&set);
}

static void a_loop_around_a_task_that_ends_at_once_takes_a_tick_each_time(void) {
    studio set = {{0}};
    studio_begin(&set, "tactics: {lua: mind.lua, tasks: {a: {check: health > 0}, b: {check: 1}}}",
                 "while true do print(self.tick, run('a'), run('b')) end");
    CHECK_TEXT(studio_step(&set, 2), "1 false true;1 false true;");
    CHECK_TEXT(studio_step(&set, 1), "2 false true;");
    CHECK_INT(set.reports, 0);
    studio_close(&set);
}

static void a_state_enters_runs_changes_state_and_exits_in_order(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "tactics:\n"
                 "  facts: {visits: 0}\n"
                 "  machine:\n"
                 "    publish: state\n"
                 "    states:\n"
                 "      calm: {do: {lua: mind.lua, call: calm}}\n"
                 "      wary:\n"
                 "        enter: {lua: {code: print(facts.state)}}\n"
                 "        do: {lua: mind.lua, call: wary}\n"
                 "        transitions: {on: ended, to: calm}\n",
                 "function calm()\n"
                 "    facts.visits = facts.visits + 1\n"
                 "    finally(function(why) print('left', why) end)\n"
                 "    receive('alarm') go_to('wary') print('never')\n"
                 "end\n"
                 "function wary() print('watching') wait(0.2) end");
    CHECK_TEXT(studio_step(&set, 3), "");
    lam_bus_post(set.world, &(lam_post){lam_topic_find(set.world, "alarm"), lam_to_all()});
    CHECK_TEXT(studio_step(&set, 8), "left preempted;wary;watching;");
    CHECK_NEAR(studio_fact(&set, "visits"), 2, 0);
    studio_close(&set);
}

static void scripts_nest_within_trees_and_each_other_and_halt_from_the_inside(void) {
    studio set = {{0}};
    studio_begin(
        &set,
        "tactics:\n"
        "  tree:\n"
        "    reactive_selector:\n"
        "      - {when: health > 0, sequence: [{lua: {code: facts.health > 0}}, {wait: 9}]}\n"
        "      - lua: mind.lua\n"
        "        args: {is: outer}\n"
        "        tasks: {within: {lua: mind.lua, args: {is: inner}, tasks: {within: {wait: 9}}}}\n",
        "finally(function() print(args.is) end) run('within')");
    CHECK_TEXT(studio_step(&set, 3), "");
    CHECK_INT(lam_lua_measure(set.world).coroutines, 2);
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 1), "inner;outer;");
    CHECK_INT(lam_lua_measure(set.world).coroutines, 0);
    studio_close(&set);
}

static void a_failing_task_drops_its_own_requests_and_signals_and_no_others(void) {
    studio set = {{0}};
    studio_begin(&set,
                 ENTRIES "tactics:\n"
                         "  tree:\n"
                         "    parallel: [look, {selector: [{lua: mind.lua}, {wait: 99}]}]\n",
                 "start('roam') signals.throttle = 1 wait(0.3)\n"
                 "error('no more')");
    studio_step(&set, 3);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "roam");
    CHECK_NEAR(lam_agent_drive(set.world, set.agent).throttle, 1, 0);
    studio_step(&set, 5);
    CHECK_TEXT(studio_reported(&set),
               "mind.lua:2: no more; the task has stopped (agent 0 of 'mind')\n");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_THROTTLE), "");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    CHECK_INT(lam_agent_layer_state(set.world, set.agent, "tactics"), LAM_LAYER_RUNNING);
    studio_close(&set);
}

static void a_tasks_goal_competes_by_its_priority_and_outlasts_a_slow_layers_pause(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "game_reads: move\n"
                 "tactics: {interval: 0.5, lua: {file: mind.lua, priority: 5}}\n"
                 "behavior:\n"
                 "  - {name: flinch, priority: 9, when: health > 0, do: stop}\n"
                 "  - {name: roam, do: wander}\n",
                 "move('flee', {1, 1}) act('shout') wait(99)");
    studio_step(&set, 5);
    for (uint32_t i = 0; i < 12; i++) {
        studio_step(&set, 1);
        CHECK_INT(studio_goal(&set).kind, LAM_GOAL_FLEE);
    }
    lam_act act;
    CHECK(lam_world_next_act(set.world, &act) && lam_agent_equal(act.agent, set.agent));
    studio_set_health(&set, 1);
    studio_step(&set, 1);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "flinch");
    studio_close(&set);
}

static void a_script_in_a_fuzzy_state_knows_its_degree(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "tactics: {fuzzy_machine: {states: {a: {degree: 0.25, do: {lua: mind.lua}}}}}",
                 "print(self.degree) wait(9)");
    CHECK_TEXT(studio_step(&set, 2), "0.25;");
    studio_close(&set);
}

static void a_group_runs_a_script_as_its_strategy(void) {
    studio set = {{0}};
    studio_open(&set);
    studio_write(&set, "squad.yaml",
                 "name: squad\nstrategy: {facts: {mood: 0}, lua: {code: "
                 "'facts.mood = 4 wait() post(\"alarm\", nil, \"group\") wait(9)'}}");
    const lam_archetype kind =
        lam_data_add_archetype(set.data, &(lam_data_use){"squad.yaml"}, NULL);
    CHECK_TEXT(lam_data_faults(set.data), "");
    const lam_agent squad = lam_agent_spawn(set.world, kind, NULL);
    studio_begin(&set, ONE_SCRIPT,
                 "print(receive('alarm').sender == self.group, facts.group.mood)");
    lam_agent_join(set.world, set.agent, squad);
    CHECK_TEXT(studio_step(&set, 4), "true 4.0;");
    studio_close(&set);
}

static void a_value_is_a_condition_for_expressions_and_can_take_its_time(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "perception:\n"
                 "  values:\n"
                 "    hurt: {computation: lua, code: facts.health > 0}\n"
                 "    slow: {computation: lua, file: mind.lua}\n"
                 "    twin: {computation: lua, file: mind.lua}\n"
                 "behavior: [{name: look, when: hurt, do: face, point: [1, 1]}]",
                 "local began = self.tick wait(0.3) return began");
    studio_step(&set, 7);
    CHECK_NEAR(studio_fact(&set, "slow"), 1, 0);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "");
    studio_set_health(&set, 1);
    studio_step(&set, 1);
    CHECK_NEAR(studio_fact(&set, "slow"), 5, 0);
    CHECK_NEAR(studio_fact(&set, "twin"), 5, 0);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "look");
    studio_close(&set);
}

static void a_value_can_pick_the_target_of_a_built_in_action(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "game_reads: move\n"
                 "perception:\n"
                 "  rocks: {tags: rock, list: yes}\n"
                 "  values: {last: {computation: lua_target, file: mind.lua}}\n"
                 "behavior: [{name: chase, when: last.distance > 10, do: pursue, target: last}]",
                 "local all = facts.rocks.all\n"
                 "table.sort(all, function(a, b) return a.position.x > b.position.x end)\n"
                 "return all[1]");
    studio_step(&set, 1);
    CHECK_INT(studio_goal(&set).kind, LAM_GOAL_NONE);
    studio_rock(&set, lam_vec2_make(5, 0), lam_vec2_make(0, 0));
    const lam_agent far = studio_rock(&set, lam_vec2_make(20, 0), lam_vec2_make(0, 1));
    studio_step(&set, 2);
    CHECK(lam_agent_equal(studio_goal(&set).target, far));
    CHECK_NEAR(studio_goal(&set).velocity.y, 1, 0);
    studio_close(&set);
}

static void a_failing_value_is_zero_and_perception_carries_on(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "perception:\n"
                 "  values:\n"
                 "    share: {computation: lua, code: 1 / (1 - facts.health)}\n"
                 "    double: health * 2\n",
                 NULL);
    studio_step(&set, 1);
    CHECK_NEAR(studio_fact(&set, "share"), 1, 0);
    studio_set_health(&set, 1);
    studio_step(&set, 5);
    CHECK_INT(set.reports, 1);
    CHECK_CONTAINS(studio_reported(&set), "mind.yaml:3: 'the result' must be a finite number");
    CHECK_NEAR(studio_fact(&set, "share"), 0, 0);
    CHECK_NEAR(studio_fact(&set, "double"), 2, 0);
    studio_close(&set);
}

static void the_waiting_values_of_removed_agents_do_not_pile_up(void) {
    studio set = {{0}};
    studio_begin(&set, "perception: {values: {slow: {computation: lua, code: wait(99)}}}", NULL);
    for (uint32_t i = 0; i < 500; i++) {
        studio_step(&set, 1);
        lam_agent_remove(set.world, set.agent);
        studio_spawn(&set, lam_vec2_make(0, 0));
    }
    CHECK_BETWEEN(lam_lua_measure(set.world).coroutines, 1, 4);
    CHECK_BETWEEN(lam_lua_measure(set.world).bytes, 1, 400 << 10);
    studio_close(&set);
}

static void scripts_can_be_given_in_c_and_their_faults_still_name_a_line(void) {
    studio set = {{0}};
    studio_open(&set);
    const lam_lua_script_def good = {{"good.lua", "print('ran') wait(9)"}};
    const lam_tactics_def mind = {lam_lua_use(&good)};
    set.archetype = lam_archetype_create(
        set.world, &(lam_archetype_def){"good", .layers = {lam_tactics_use(&mind)}});
    studio_spawn(&set, lam_vec2_make(0, 0));
    CHECK_TEXT(studio_step(&set, 2), "ran;");

    const lam_lua_task child = {"child"};
    const struct {
        lam_lua_script_def def;
        const char *fault;
    } cases[] = {
        {{{"bad.lua", "\nif"}}, "bad.lua:2: "},
        {{{"bad.lua", "\n\nprint(facts.helth)"}}, "bad.lua:3: there is no fact 'helth'; did you"},
        {{.code = "wait()\npost('alram')"}, "(code):2: "},
        {{{0}}, "needs either `file` or `code`"},
        {{{"a.lua", "wait()"}, "wait()"}, "needs either `file` or `code`"},
        {{.code = "wait()", .tasks = &child, 1}, "only a task has tasks"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const lam_entry_def entry = {"think", .action = "lua", .settings = &cases[i].def};
        const lam_behavior_def stack = {&entry, 1};
        const lam_archetype_def def = {"bad", .layers = {lam_behavior_use(&stack)}};
        CHECK_INT(lam_archetype_create(set.world, &def).id, 0);
        CHECK_CONTAINS(lam_world_error(set.world)->message, cases[i].fault);
    }
    CHECK_INT(lam_lua_attach(set.world, NULL), LAM_INVALID);
    CHECK_TEXT(studio_step(&set, 1), "");
    studio_close(&set);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_whole_behavior_requests_entries_and_hears_how_they_end),
        TEST(a_loop_around_a_task_that_ends_at_once_takes_a_tick_each_time),
        TEST(a_state_enters_runs_changes_state_and_exits_in_order),
        TEST(scripts_nest_within_trees_and_each_other_and_halt_from_the_inside),
        TEST(a_failing_task_drops_its_own_requests_and_signals_and_no_others),
        TEST(a_tasks_goal_competes_by_its_priority_and_outlasts_a_slow_layers_pause),
        TEST(a_script_in_a_fuzzy_state_knows_its_degree),
        TEST(a_group_runs_a_script_as_its_strategy),
        TEST(a_value_is_a_condition_for_expressions_and_can_take_its_time),
        TEST(a_value_can_pick_the_target_of_a_built_in_action),
        TEST(a_failing_value_is_zero_and_perception_carries_on),
        TEST(the_waiting_values_of_removed_agents_do_not_pile_up),
        TEST(scripts_can_be_given_in_c_and_their_faults_still_name_a_line),
    };
    return test_run(cases, LAM_COUNT(cases));
}
