/* Scripts as actions of the behavior layer. */
#include "studio.h"

#define MOVER "game_reads: move\n"

static void a_script_spans_ticks_and_its_wishes_stand_while_it_waits(void) {
    studio set = {{0}};
    studio_begin(&set, MOVER ONE_SCRIPT,
                 "move('seek', vec(3, 4), {pace = 0.5}) signals.steer = -1 wait(0.3)\n"
                 "print(self.tick) signals.throttle = 1 wait() print(self.tick)");
    for (uint32_t tick = 1; tick <= 3; tick++) {
        CHECK_TEXT(studio_step(&set, 1), "");
        const lam_goal goal = studio_goal(&set);
        CHECK(goal.kind == LAM_GOAL_SEEK && goal.position.y == 4 && goal.pace == 0.5f);
        CHECK_NEAR(lam_agent_drive(set.world, set.agent).steer, -1, 0);
    }
    CHECK_TEXT(studio_step(&set, 1), "4;");
    CHECK_INT(studio_goal(&set).kind, LAM_GOAL_NONE);
    CHECK_NEAR(lam_agent_drive(set.world, set.agent).steer, 0, 0);
    CHECK_NEAR(lam_agent_drive(set.world, set.agent).throttle, 1, 0);
    CHECK_TEXT(studio_step(&set, 1), "5;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_THROTTLE), "");
    CHECK_INT(lam_lua_measure(set.world).coroutines, 0);
    studio_close(&set);
}

static void a_pilot_picks_a_rock_from_a_list_and_leads_it(void) {
    studio set = {{.plane = {.wrap = {200, 200}}}};
    studio_begin(
        &set, "perception: {rocks: {tags: rock, capacity: 8, list: yes}}\n" ONE_SCRIPT,
        "local rocks, best = facts.rocks\n"
        "for _, rock in ipairs(rocks.all) do\n"
        "  if not best or rock.velocity:length() > best.velocity:length() then\n"
        "    best = rock\n"
        "  end\n"
        "end\n"
        "local lead = world.intercept(best, 50)\n"
        "print(#facts.rocks.all, world.offset(self.position, best))\n"
        "aim(lead)\n"
        "act('fire', {target = best, direction = lead.direction * 9, amount = lead.time})\n"
        "wait()");
    studio_rock(&set, lam_vec2_make(10, 0), lam_vec2_make(0, 0));
    const lam_agent fast = studio_rock(&set, lam_vec2_make(160, 0), lam_vec2_make(0, 30));
    CHECK_TEXT(studio_step(&set, 1), "2 (-40.0, 0.0);");
    lam_act shot;
    REQUIRE(lam_world_next_act(set.world, &shot));
    CHECK_TEXT(lam_world_name_text(set.world, shot.name), "fire");
    CHECK(lam_agent_equal(shot.target, fast) && lam_agent_equal(shot.agent, set.agent));
    CHECK_NEAR(shot.direction.x, -0.8, 1e-5);
    CHECK_NEAR(shot.direction.y, 0.6, 1e-5);
    CHECK_NEAR(shot.amount, 1, 1e-5);
    lam_aim aim;
    lam_signal_read(set.world, set.agent, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
    CHECK_NEAR(aim.position.x, 160, 1e-3);
    CHECK_NEAR(aim.position.y, 30, 1e-3);
    studio_close(&set);
}

static void aiming_along_a_lead_faces_its_direction_and_not_its_point(void) {
    studio set = {{.plane = {.wrap = {100, 100}}}};
    studio_begin(&set, ONE_SCRIPT,
                 "local thing = {position = {20, 0}, velocity = {0, 0}}\n"
                 "aim(world.intercept(thing, 50, {inherited = {0, 30}})) wait()\n"
                 "aim({direction = {0, 3}}) wait()");
    const lam_vec2 wanted[] = {{0.8f, -0.6f}, {0, 1}};
    for (uint32_t i = 0; i < LAM_COUNT(wanted); i++) {
        studio_step(&set, 1);
        lam_aim aim;
        lam_signal_read(set.world, set.agent, LAM_SIGNAL_AIM, LAM_PAYLOAD(aim));
        const lam_vec2 way = lam_plane_offset(&set.def.plane, lam_vec2_make(0, 0), aim.position);
        CHECK_NEAR(lam_vec2_angle(way), lam_vec2_angle(wanted[i]), 1e-4);
    }
    studio_close(&set);
}

static void a_script_takes_only_the_channels_that_its_function_uses(void) {
    studio set = {{0}};
    studio_begin(&set,
                 MOVER "behavior:\n"
                       "  - {name: gun, do: lua, file: mind.lua, call: gun}\n"
                       "  - {name: legs, do: lua, file: mind.lua, call: legs}\n",
                 "local function roam() move('wander') end\n"
                 "function gun() local move = 1 aim({move, 0}) wait(9) end\n"
                 "function legs() roam() animate('walk') wait(9) end");
    studio_step(&set, 2);
    CHECK_TEXT(lam_behavior_winner(set.world, set.agent, LAM_CHANNEL_AIM), "gun");
    CHECK_TEXT(lam_behavior_winner(set.world, set.agent, LAM_CHANNEL_MOVE), "legs");
    CHECK_TEXT(lam_behavior_winner(set.world, set.agent, LAM_CHANNEL_ACT), "");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_ANIMATE), "legs");
    studio_close(&set);
}

static void without_a_channel_its_wishes_there_count_for_nothing(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - {name: boss, when: health > 0, do: lua, code: 'act(\"a\") wait(9)'}\n"
                 "  - {name: gun, do: lua, file: mind.lua, optional: act}\n",
                 "while true do aim({1, 0}) print(act('b')) wait() end");
    CHECK_TEXT(studio_step(&set, 1), "true;");
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 1), "false;");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "gun");
    studio_close(&set);
}

static void a_preempted_script_ends_before_its_successor_starts(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - {name: high, when: health > 0, do: lua, file: mind.lua, args: {is: high}}\n"
                 "  - {name: low, do: lua, file: mind.lua, args: {is: low}}\n",
                 "print(args.is) finally(function(why) print(args.is, why) end) aim({1, 1})\n"
                 "wait(99)");
    CHECK_TEXT(studio_step(&set, 2), "low;");
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 2), "low preempted;high;");
    studio_set_health(&set, 0);
    CHECK_TEXT(studio_step(&set, 2), "high abandoned;low;");
    lam_agent_remove(set.world, set.agent);
    CHECK_TEXT(studio_step(&set, 0), "low abandoned;");
    CHECK_INT(lam_lua_measure(set.world).coroutines, 0);
    studio_close(&set);
}

static void a_resumed_script_carries_on_with_its_wait_where_it_was(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - {name: high, when: health > 0, do: face, point: [1, 0]}\n"
                 "  - {name: low, do: lua, file: mind.lua, resume: true}\n",
                 "print('began') aim({0, 1}) wait(0.5) print(self.tick) wait(99)");
    CHECK_TEXT(studio_step(&set, 3), "began;");
    studio_set_health(&set, 1);
    studio_step(&set, 10);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "high");
    studio_set_health(&set, 0);
    studio_step(&set, 1);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "low");
    CHECK_TEXT(studio_step(&set, 9), "17;");
    studio_close(&set);
}

static void a_failing_script_names_its_line_and_lapses_only_its_own_signals(void) {
    studio set = {{0}};
    studio_begin(&set,
                 MOVER "behavior:\n"
                       "  - {name: think, do: lua, file: mind.lua}\n"
                       "  - {name: gun, do: lua, code: 'aim({1, 2}) wait(99)'}\n"
                       "  - {name: roam, do: wander}\n",
                 "while true do\n"
                 "  move('stop'); signals.steer = 1\n"
                 "  if facts.health > 0 then local nothing; print(nothing.here) end\n"
                 "  wait()\n"
                 "end");
    const lam_agent other = set.agent;
    studio_spawn(&set, lam_vec2_make(5, 5));
    studio_step(&set, 2);
    studio_set_health(&set, 1);
    CHECK_INT(lam_world_step(set.world), LAM_FAILED);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "roam");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_STEER), "");
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_AIM), "gun");
    studio_step(&set, 12);
    CHECK_TEXT(studio_reported(&set),
               "mind.lua:3: attempt to index a nil value (local 'nothing'); entry 'think' has "
               "stopped (agent 1 of 'mind')\n");
    CHECK_TEXT(lam_behavior_winner(set.world, other, LAM_CHANNEL_MOVE), "think");

    studio_set_health(&set, 0);
    lam_agent_switch_layer(set.world, set.agent, "behavior", false);
    lam_agent_switch_layer(set.world, set.agent, "behavior", true);
    studio_step(&set, 1);
    CHECK_TEXT(studio_winner(&set, LAM_SIGNAL_MOVE), "think");
    studio_close(&set);
}

static void code_within_a_file_is_placed_by_that_files_lines(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - name: think\n"
                 "    do: lua\n"
                 "    code: |\n"
                 "      print('here')\n"
                 "      error('two\\nlines')\n",
                 NULL);
    studio_step(&set, 1);
    CHECK_INT(set.printed_at.line, 5);
    CHECK_CONTAINS(studio_reported(&set), "mind.yaml:6: two lines;");
    studio_close(&set);
}

static void agents_share_no_variables_and_keep_what_lasts_in_facts(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - {name: tired, when: count >= 12, do: lua, code: 'print(facts.home) aim({0, "
                 "0}) wait(9)'}\n"
                 "  - {name: think, do: lua, file: mind.lua, channels: aim,\n"
                 "     facts: {count: 10, home: [1, 2]}, args: {list: [1]}}\n",
                 "mine = (mine or 0) + 1 args.list[1] = args.list[1] + 1\n"
                 "facts.count, facts.home = facts.count + 1, facts.home * 2\n"
                 "print(mine, args.list[1], facts.count)");
    studio_spawn(&set, lam_vec2_make(5, 5));
    CHECK_TEXT(studio_step(&set, 4), "1 2 11.0;1 2 11.0;1 2 12.0;1 2 12.0;(4.0, 8.0);(4.0, 8.0);");
    studio_close(&set);
}

static void a_condition_can_read_a_scripts_facts_before_it_first_runs(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior: [{name: a, when: ammo > 0, do: lua, file: mind.lua, facts: {ammo: 2}}]",
                 "facts.ammo = facts.ammo - 1 print(facts.ammo)");
    CHECK_TEXT(studio_step(&set, 5), "1.0;0.0;");
    studio_close(&set);
}

static void returning_false_fails_a_sequence(void) {
    studio set = {{0}};
    studio_begin(&set,
                 "behavior:\n"
                 "  - name: think\n"
                 "    retry: 0.1\n"
                 "    steps: [{do: lua, code: facts.health > 0}, {do: lua, code: print('on')}]\n",
                 NULL);
    CHECK_TEXT(studio_step(&set, 3), "");
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 1), "on;");
    CHECK_INT(set.reports, 0);
    studio_close(&set);
}

static void waiting_for_a_condition_keeps_the_goal_and_can_time_out(void) {
    studio set = {{0}};
    studio_begin(&set, MOVER ONE_SCRIPT,
                 "move('travel', {x = 2, y = 0})\n"
                 "print(wait_until(function() return facts.health > 0 and 'hurt' end))\n"
                 "print(wait_until(function() return false end, 0.2), self.tick)");
    studio_step(&set, 5);
    CHECK_NEAR(studio_goal(&set).velocity.x, 2, 0);
    studio_set_health(&set, 1);
    CHECK_TEXT(studio_step(&set, 5), "hurt;false 8;");
    studio_close(&set);
}

static void messages_wait_for_a_script_in_order_up_to_a_limit(void) {
    studio set = {{0}};
    studio_begin(&set, ONE_SCRIPT,
                 "print(receive('hurt', 0)) print(receive('alarm').sender) local sum, first = 0\n"
                 "for message in function() return receive('hurt', 0) end do\n"
                 "    sum, first = sum + 1, first or message.value end\n"
                 "print(sum, first) print(receive('hurt', 0.2), self.tick)");
    CHECK_TEXT(studio_step(&set, 1), "nil;");
    for (uint32_t i = 1; i <= 100; i++) {
        const float amount = (float)i;
        lam_bus_post(set.world, &(lam_post){lam_topic_find(set.world, "hurt"), lam_to_all(),
                                            LAM_PAYLOAD(amount)});
    }
    CHECK_TEXT(studio_step(&set, 2), "");
    lam_bus_post(set.world, &(lam_post){lam_topic_find(set.world, "alarm"), lam_to_all()});
    CHECK_TEXT(studio_step(&set, 5), "false;63 38.0;nil 6;");
    studio_close(&set);
}

static void scripts_post_to_each_other_and_to_the_game(void) {
    studio set = {{0}};
    studio_begin(
        &set, ONE_SCRIPT,
        "if self.position.x == 0 then\n"
        "    wait() post('sound', {name = 'shout', range = 3, maker = self}, 'nearby', 6)\n"
        "    print(receive('hurt').value, post('alarm', nil, 'group'))\n"
        "    print(post('alarm', nil, self.agent + (1 << 32)), post('hurt', 7, 'game'))\n"
        "else local sound = receive('sound') print(sound.name, sound.range)\n"
        "    post('hurt', self.position.x, sound.maker) end");
    studio_spawn(&set, lam_vec2_make(5, 0));
    studio_spawn(&set, lam_vec2_make(50, 0));
    CHECK_TEXT(studio_step(&set, 6), "shout 3.0;5.0 false;false true;");
    lam_message message;
    REQUIRE(lam_bus_next(set.world, lam_topic_find(set.world, "hurt"), &message));
    CHECK_NEAR(*(const float *)message.payload, 7, 0);
    studio_close(&set);
}

static bool wall_at_ten(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    (void)user;
    hit->share = 0.5f;
    return (from.x < 10) != (to.x < 10);
}

static void a_script_knows_its_target_the_plane_and_the_walls(void) {
    studio set = {{.plane = {.wrap = {100, 0}}, .walls = {.cast = wall_at_ten}}};
    studio_begin(&set,
                 "perception: {rock: {tags: rock, through_walls: yes}}\n"
                 "behavior: [{name: a, do: lua, file: mind.lua, target: rock, once: yes}]",
                 "local it = self.target print(it.agent == facts.rock.agent, it.radius)\n"
                 "print(world.impact(it, 9), world.impact(it, 1), world.impact(it, 9, 2))\n"
                 "print(world.blocked(self, it), world.blocked({0, 0}, {9, 9}))\n"
                 "print(world.wrap({-1, -1}), world.size(), world.distance({1, 0}, {98, 4}))\n"
                 "print(world.intercept({position = {0, 9}, velocity = {0, 9}}, 1))");
    studio_rock(&set, lam_vec2_make(23, 0), lam_vec2_make(-4, 0));
    CHECK_TEXT(studio_step(&set, 1),
               "true 2.0;5.0 nil 4.5;true false;(99.0, -1.0) (100.0, 0.0) 5.0;nil;");
    studio_close(&set);
}

typedef struct kit {
    uint8_t small[3];
    int32_t whole;
    uint64_t wide;
    double fine;
    bool flag;
    lam_name name;
    lam_agent owner;
    lam_vec2 place;
} kit;

static void every_type_of_a_games_goes_to_lua_and_back(void) {
    static const lam_field fields[] = {
        LAM_FIELD(kit, small, LAM_UINT8),  LAM_FIELD(kit, whole, LAM_INT),
        LAM_FIELD(kit, wide, LAM_UINT64),  LAM_FIELD(kit, fine, LAM_DOUBLE),
        LAM_FIELD(kit, flag, LAM_BOOL),    LAM_FIELD(kit, name, LAM_NAME),
        LAM_FIELD(kit, owner, LAM_HANDLE), LAM_FIELD(kit, place, LAM_VEC2),
    };
    static const lam_table table = LAM_TABLE(kit, fields);
    studio set = {{0}};
    studio_open(&set);
    const lam_fact fact = lam_fact_declare_structs(set.world, "kits", &table, 2);
    const lam_signal signal = lam_signal_declare(set.world, &(lam_signal_def){"wanted", &table});
    studio_begin(&set,
                 "behavior: [{name: a, do: lua, file: mind.lua}, {name: b, do: lua, code: "
                 "print(signals.wanted.whole)}]",
                 "local f = facts signals.wanted = f.kits[2] wait(9)");
    const kit kits[2] = {
        {{0}}, {{1, 2, 255}, -7, UINT64_MAX - 1, 0.1, true, lam_name_of("untold"), {3, 9}, {1, 2}}};
    lam_fact_set(set.world, set.agent, fact, &table, kits, 2);
    studio_step(&set, 1);
    kit wanted;
    lam_signal_read(set.world, set.agent, signal, LAM_PAYLOAD(wanted));
    CHECK(lam_table_equal(&table, &wanted, &kits[1]));
    CHECK_TEXT(studio_step(&set, 1), "-7;");
    CHECK_TEXT(studio_reported(&set), "");
    studio_close(&set);
}

static void a_member_reads_its_groups_facts_and_facts_named_by_arguments(void) {
    studio set = {{0}};
    studio_open(&set);
    const lam_trait alert = {"alert", 3};
    const lam_agent squad = lam_agent_spawn(
        set.world, lam_archetype_create(set.world, &(lam_archetype_def){"squad", NULL, &alert, 1}),
        NULL);
    studio_begin(
        &set,
        "traits: {nerve: 0.5}\n"
        "behavior:\n"
        "  - {name: a, do: lua, file: mind.lua, args: {which: nerve, sure: yes}, once: yes}\n"
        "  - {name: b, do: fire, point: [9, 9]}",
        "wait() print(facts.group.alert, facts[args.which], args.sure, facts.skill)");
    lam_agent_join(set.world, set.agent, squad);
    CHECK_TEXT(studio_step(&set, 2), "3.0 0.5 true 1.0;");
    studio_close(&set);
}

static void bad_values_are_the_scripts_fault_and_not_the_layers(void) {
    static const char *const cases[][2] = {
        {"signals.steer = 0/0", "mind.lua:1: 'steer' must be a finite number, but is nan"},
        {"signals.steer = 1e39", "'steer' must be a finite number"},
        {"signals.steer = 'left'", "'steer' must be a finite number, but is left"},
        {"signals.velocity = 3", "'velocity' must be a finite vector"},
        {"aim(vec(1, 0) / 0)", "'the target' must be a finite vector, but is (inf, nan)"},
        {"move('seek')", "'the target' must be a finite vector, but is nil"},
        {"move('seek', {0, 0}, {pase = 1})", "'move' has no 'pase'; did you mean 'pace'?"},
        {"move('wander', {pace = 2})", "'pace' must be from 0 to 1"},
        {"local way = 'fly' move(way)", "'fly' is none of the ways to move"},
        {"act('a', {target = 5})", "'target' must be an agent"},
        {"act(('a'):rep(200))", "127 bytes at most"},
        {"post('alarm', 3)", "this topic has no payload"},
        {"post('hurt', 1, 'nearby', -1)", "the range must be above 0"},
        {"post('al' .. 'arm')", "there is no topic 'alarm', or the script does not spell out"},
        {"print(facts['hea' .. 'lth'])", "there is no fact 'health', or the script does not"},
        {"local f = facts f.health = 1", "'health' is not this script's to write"},
        {"self.position.x = 1", "a vector cannot be changed"},
        {"self.heading = 1", "'heading' cannot be set in self"},
        {"wait(0/0)", "seconds cannot be nan"},
        {"wait_until(facts.health > 0)", "write it as `function() return ... end`"},
        {"wait_until(function() wait() end)", "cannot wait"},
        {"finally(function()\nwait() end)", "mind.lua:2: the function given to finally() cannot"},
        {"error({})", "an error that is a table"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const char *outcome = outcome_of(cases[i][0]);
        CHECK_CONTAINS(outcome, cases[i][1]);
        CHECK_CONTAINS(outcome, "entry 'think' has stopped");
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_script_spans_ticks_and_its_wishes_stand_while_it_waits),
        TEST(a_pilot_picks_a_rock_from_a_list_and_leads_it),
        TEST(aiming_along_a_lead_faces_its_direction_and_not_its_point),
        TEST(a_script_takes_only_the_channels_that_its_function_uses),
        TEST(without_a_channel_its_wishes_there_count_for_nothing),
        TEST(a_preempted_script_ends_before_its_successor_starts),
        TEST(a_resumed_script_carries_on_with_its_wait_where_it_was),
        TEST(a_failing_script_names_its_line_and_lapses_only_its_own_signals),
        TEST(code_within_a_file_is_placed_by_that_files_lines),
        TEST(agents_share_no_variables_and_keep_what_lasts_in_facts),
        TEST(a_condition_can_read_a_scripts_facts_before_it_first_runs),
        TEST(returning_false_fails_a_sequence),
        TEST(waiting_for_a_condition_keeps_the_goal_and_can_time_out),
        TEST(messages_wait_for_a_script_in_order_up_to_a_limit),
        TEST(scripts_post_to_each_other_and_to_the_game),
        TEST(a_script_knows_its_target_the_plane_and_the_walls),
        TEST(every_type_of_a_games_goes_to_lua_and_back),
        TEST(a_member_reads_its_groups_facts_and_facts_named_by_arguments),
        TEST(bad_values_are_the_scripts_fault_and_not_the_layers),
    };
    return test_run(cases, LAM_COUNT(cases));
}
