/* Which entries run, and when. */
#include "scene.h"

#include <string.h>

static const probe_def succeeds_in_three = {3, LAM_RESULT_SUCCEEDED};
static const probe_def fails_in_two = {2, LAM_RESULT_FAILED};
static const lam_percept enemy_in_view = {true, true, .position = {10, 0}, .radius = 1};

static void a_preempted_action_stops_before_the_next_starts(void) {
    const lam_entry_def entries[] = {{"high", "a", "probe"}, {"low", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    CHECK_TEXT(scene_run(&stage, 5), "+low ");
    CHECK_INT(scene_entry(&stage, "high").status, LAM_ENTRY_CONDITION_FALSE);
    scene_set(&stage, "a", true);
    CHECK_TEXT(scene_run(&stage, 1), "-low:preempted +high ");
    CHECK_TEXT(scene_mover(&stage, NULL), "high");
    CHECK_TEXT(lam_entry_status_text(scene_entry(&stage, "low").status), "suppressed");
    CHECK_TEXT(scene_entry(&stage, "low").by, "high");
    scene_set(&stage, "a", false);
    CHECK_TEXT(scene_run(&stage, 1), "-high:abandoned +low ");
    lam_goal goal;
    CHECK_TEXT(scene_mover(&stage, &goal), "low");
    CHECK_INT(goal.distance, 1);
    CHECK_TEXT(scene_results(&stage), "low:preempted high:abandoned ");
    lam_world_destroy(stage.world);
}

static void priority_outranks_order_and_ties_go_to_the_first(void) {
    const lam_entry_def entries[] = {{"first", NULL, "probe"},
                                     {"second", "a", "probe", .priority = 70},
                                     {"third", NULL, "probe", .priority = 70}};
    scene stage;
    SCENE_START(&stage, entries);
    CHECK_TEXT(scene_run(&stage, 1), "+third ");
    scene_set(&stage, "a", true);
    CHECK_TEXT(scene_run(&stage, 1), "-third:preempted +second ");
    lam_goal goal;
    CHECK_INT(
        lam_signal_read(stage.world, stage.agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal)).priority, 70);
    CHECK_INT(scene_entry(&stage, "first").priority, 3);
    lam_world_destroy(stage.world);
}

static void an_entry_preempts_only_its_channels_and_facts_name_the_winners(void) {
    const lam_entry_def entries[] = {{"dodge", "a", "evade", "enemy"},
                                     {"shoot", NULL, "fire", "enemy"},
                                     {"chase", NULL, "pursue", "enemy"},
                                     {"flinch", "behavior.move == 'dodge'", "play"}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_show(&stage, enemy_in_view);
    scene_run(&stage, 2);
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_MOVE), "chase");
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_ANIMATE), "");
    scene_set(&stage, "a", true);
    scene_run(&stage, 2);
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_MOVE), "dodge");
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_ACT), "shoot");
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_ANIMATE), "flinch");
    CHECK_TEXT(scene_results(&stage), "chase:preempted ");
    lam_world_destroy(stage.world);
}

static void an_entry_runs_on_without_an_optional_channel(void) {
    const lam_entry_def entries[] = {{"high", "a", "probe"},
                                     {"low", NULL, "probe",
                                      .channels = LAM_CHANNEL_MOVE | LAM_CHANNEL_AIM,
                                      .optional = LAM_CHANNEL_MOVE}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    scene_set(&stage, "a", true);
    CHECK_TEXT(scene_run(&stage, 1), "+high ");
    lam_source_info source;
    REQUIRE(lam_signal_inspect(stage.world, stage.agent, LAM_SIGNAL_MOVE, 1, &source));
    CHECK_INT(source.standing, LAM_STANDING_SILENT);
    scene_set(&stage, "a", false);
    CHECK_TEXT(scene_run(&stage, 1), "-high:abandoned ");
    CHECK_TEXT(scene_mover(&stage, NULL), "low");
    lam_world_destroy(stage.world);
}

static void a_hold_outlasts_the_condition_and_a_cooldown_follows(void) {
    const lam_entry_def entries[] = {{"flee", "a", "probe", .hold = 0.5f, .cooldown = 1}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_set(&stage, "a", true);
    scene_run(&stage, 10);
    scene_set(&stage, "a", false);
    CHECK_TEXT(scene_run(&stage, 30), "");
    CHECK_INT(scene_entry(&stage, "flee").status, LAM_ENTRY_HOLDING);
    CHECK_TEXT(scene_run(&stage, 1), "-flee:abandoned ");
    scene_set(&stage, "a", true);
    CHECK_INT(scene_entry(&stage, "flee").status, LAM_ENTRY_COOLING);
    CHECK_NEAR(scene_entry(&stage, "flee").seconds, 1, 1e-5);
    CHECK_TEXT(scene_run(&stage, 59), "");
    CHECK_TEXT(scene_run(&stage, 1), "+flee ");
    lam_world_destroy(stage.world);
}

static void losing_the_target_withdraws_at_once_despite_a_hold(void) {
    const lam_entry_def entries[] = {{"chase", "enemy.visible", "probe", "enemy", .hold = 5},
                                     {"idle", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_show(&stage, enemy_in_view);
    scene_run(&stage, 3);
    scene_show(&stage, (lam_percept){0});
    CHECK_TEXT(scene_run(&stage, 1), "-chase:failed +idle ");
    CHECK_TEXT(scene_mover(&stage, NULL), "idle");
    scene_show(&stage, (lam_percept){.visible = true});
    CHECK_INT(scene_entry(&stage, "chase").status, LAM_ENTRY_NO_TARGET);
    scene_show(&stage, enemy_in_view);
    CHECK_TEXT(scene_run(&stage, 1), "-idle:preempted +chase ");
    lam_world_destroy(stage.world);
}

static void failing_or_timing_out_lets_the_next_show_through_until_the_retry(void) {
    const lam_entry_def entries[] = {{"try", NULL, "probe", .settings = &fails_in_two},
                                     {"slow", NULL, "probe", .timeout = 0.1f, .retry = 9},
                                     {"idle", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    CHECK_TEXT(scene_run(&stage, 2), "+try -try:failed +slow ");
    CHECK_TEXT(scene_mover(&stage, NULL), "slow");
    CHECK_TEXT(scene_run(&stage, 5), "");
    CHECK_TEXT(scene_run(&stage, 1), "-slow:timed-out +idle ");
    CHECK_TEXT(scene_run(&stage, 23), "");
    CHECK_TEXT(scene_run(&stage, 1), "-idle:preempted +try ");
    CHECK_INT(scene_entry(&stage, "slow").result, LAM_RESULT_TIMED_OUT);
    lam_world_destroy(stage.world);
}

static void a_sequence_resumes_or_restarts_after_preemption(void) {
    const lam_step_def steps[] = {{"probe", .settings = &succeeds_in_three},
                                  {"probe", .settings = &succeeds_in_three}};
    for (uint32_t resume = 0; resume < 2; resume++) {
        const lam_entry_def entries[] = {
            {"high", "a", "probe"}, {"job", .steps = steps, 2, .resume = resume, .once = true}};
        scene stage;
        SCENE_START(&stage, entries);
        CHECK_TEXT(scene_run(&stage, 3), "+job -job:succeeded +job ");
        scene_set(&stage, "a", true);
        scene_run(&stage, 20);
        CHECK_INT(scene_entry(&stage, "job").step, resume);
        scene_set(&stage, "a", false);
        CHECK_TEXT(scene_run(&stage, 2),
                   resume ? "-high:abandoned >job -job:succeeded " : "-high:abandoned +job ");
        scene_run(&stage, 20);
        CHECK_TEXT(scene_results(&stage), "job:preempted high:abandoned job:succeeded ");
        CHECK_INT(scene_entry(&stage, "job").status, LAM_ENTRY_DONE);
        lam_world_destroy(stage.world);
    }
}

static void a_sequence_ends_at_a_step_that_fails_or_has_no_target(void) {
    const lam_step_def failing[] = {{"probe", .settings = &fails_in_two}, {"probe"}};
    const lam_step_def aimless[] = {{"act"}, {"probe", "enemy"}};
    const lam_entry_def entries[] = {{"one", .steps = failing, 2}, {"two", .steps = aimless, 2}};
    scene stage;
    SCENE_START(&stage, entries);
    CHECK_TEXT(scene_run(&stage, 10), "+one -one:failed ");
    CHECK_TEXT(scene_results(&stage), "one:failed two:failed ");
    lam_world_destroy(stage.world);
}

static void an_entry_inhibits_a_higher_one_and_a_human_for_a_time(void) {
    const lam_entry_def entries[] = {
        {"roam", NULL, "probe"},
        {"cower", "a", "play", .inhibits = "roam, human", .inhibit_for = 0.5f},
        {"idle", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    const uint32_t buttons = 4;
    lam_signal_write(stage.world, stage.agent, LAM_SIGNAL_BUTTONS, "human",
                     &(lam_write){LAM_PAYLOAD(buttons)});
    scene_run(&stage, 1);
    scene_set(&stage, "a", true);
    CHECK_TEXT(scene_run(&stage, 1), "-roam:preempted +idle ");
    scene_run(&stage, 100);
    scene_set(&stage, "a", false);
    CHECK_TEXT(scene_run(&stage, 30), "");
    CHECK_TEXT(scene_entry(&stage, "roam").by, "cower");
    CHECK_INT(lam_agent_drive(stage.world, stage.agent).buttons, 0);
    CHECK_TEXT(scene_run(&stage, 1), "-idle:preempted +roam ");
    scene_run(&stage, 1);
    CHECK_INT(lam_agent_drive(stage.world, stage.agent).buttons, 4);
    lam_world_destroy(stage.world);
}

static void the_game_can_inhibit_an_entry_and_the_next_shows_through(void) {
    const lam_entry_def entries[] = {{"high", NULL, "probe"}, {"low", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    lam_signal_inhibit(stage.world, stage.agent, LAM_SIGNAL_MOVE, "high", 1);
    CHECK_TEXT(scene_run(&stage, 55), "-high:preempted +low ");
    CHECK_INT(scene_entry(&stage, "high").status, LAM_ENTRY_INHIBITED);
    CHECK_TEXT(scene_run(&stage, 10), "-low:preempted +high ");
    lam_world_destroy(stage.world);
}

static void a_request_is_answered_once_and_a_reflex_outranks_it(void) {
    const lam_entry_def entries[] = {{"reflex", "a", "probe"},
                                     {"march", NULL, "go", .requested = true}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    CHECK_INT(scene_entry(&stage, "march").status, LAM_ENTRY_UNREQUESTED);
    lam_request order = {lam_name_of("march"), .position = {20, 0}};
    const lam_write write = {LAM_PAYLOAD(order)};
    lam_signal_write(stage.world, stage.agent, LAM_SIGNAL_REQUEST, "human", &write);
    scene_run(&stage, 1);
    lam_goal goal;
    CHECK_TEXT(scene_mover(&stage, &goal), "march");
    CHECK_INT(goal.position.x, 20);
    scene_place(&stage, order.position, 0);
    scene_run(&stage, 1);
    scene_place(&stage, (lam_vec2){0, 0}, 0);
    scene_run(&stage, 5);
    CHECK_TEXT(scene_results(&stage), "march:succeeded ");
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    order.position.y = 5;
    lam_signal_write(stage.world, stage.agent, LAM_SIGNAL_REQUEST, "human", &write);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, NULL), "march");
    scene_set(&stage, "a", true);
    scene_run(&stage, 1);
    CHECK_TEXT(scene_mover(&stage, NULL), "reflex");
    lam_world_destroy(stage.world);
}

static void switching_the_layer_off_or_removing_the_agent_stops_its_actions(void) {
    const lam_entry_def entries[] = {{"idle", NULL, "probe"}};
    scene stage;
    SCENE_START(&stage, entries);
    scene_run(&stage, 1);
    lam_agent_switch_layer(stage.world, stage.agent, "behavior", false);
    CHECK_TEXT(stage.log, "+idle -idle:abandoned ");
    CHECK_TEXT(scene_mover(&stage, NULL), "");
    CHECK_INT(scene_entry(&stage, "idle").status, LAM_ENTRY_OFF);
    lam_agent_switch_layer(stage.world, stage.agent, "behavior", true);
    CHECK_INT(scene_entry(&stage, "idle").status, LAM_ENTRY_READY);
    scene_run(&stage, 1);
    lam_agent_remove(stage.world, stage.agent);
    CHECK_TEXT(stage.log, "+idle -idle:abandoned ");
    CHECK_TEXT(lam_behavior_winner(stage.world, stage.agent, LAM_CHANNEL_MOVE), "");
    scene_run(&stage, 1);
    lam_world_destroy(stage.world);
}

static void times_are_kept_at_a_slower_update_rate(void) {
    const lam_entry_def entries[] = {{"slow", NULL, "probe", .timeout = 1, .cooldown = 9}};
    scene stage;
    REQUIRE(scene_open(&stage, NULL) && scene_cast(&stage, &(lam_behavior_def){entries, 1, 0.1f}));
    uint32_t live = 0;
    for (uint32_t i = 0; i < 200; i++) {
        scene_run(&stage, 1);
        live += *scene_mover(&stage, NULL) != '\0';
    }
    CHECK_BETWEEN(live, 60, 65);
    lam_world_destroy(stage.world);
}

/* Follows a log, and says whether no two running entries ever shared a channel. */
static bool follow_log(const char *log, const lam_entry_def *entries, uint32_t *busy) {
    bool sound = true;
    for (; *log; log = strchr(log, ' ') + 1) {
        const uint32_t channels = entries[log[1] - 'p'].channels;
        sound = sound && (*busy & channels) == (*log == '-' ? channels : 0);
        *busy ^= channels;
    }
    return sound;
}

static void random_stacks_run_what_a_plain_reading_of_the_rules_says(void) {
    const char *const names[] = {"p", "q", "r", "s", "t", "u"};
    const char *const facts[] = {"a", "b", "c"};
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < 150; round++) {
        lam_entry_def entries[LAM_COUNT(names)];
        for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
            entries[i] = (lam_entry_def){names[i], facts[i % 3], "probe", .resume = round % 2};
            entries[i].channels = 1 + lam_random_below(&random, 15);
            entries[i].priority = 1 + (int32_t)lam_random_below(&random, 4);
        }
        scene stage;
        SCENE_START(&stage, entries);
        uint32_t busy = 0;
        for (uint32_t tick = 0; tick < 20; tick++) {
            const uint32_t truths = lam_random_below(&random, 8);
            for (uint32_t i = 0; i < 3; i++) {
                scene_set(&stage, facts[i], truths >> i & 1U);
            }
            CHECK(follow_log(scene_run(&stage, 1), entries, &busy));
            uint32_t taken = 0;
            for (int32_t priority = 4; priority > 0; priority--) {
                for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
                    if (entries[i].priority == priority) {
                        const bool runs = truths >> i % 3 & 1U && !(taken & entries[i].channels);
                        taken |= runs ? entries[i].channels : 0;
                        CHECK(runs == (scene_entry(&stage, names[i]).status == LAM_ENTRY_RUNNING));
                    }
                }
            }
            CHECK_INT(busy, taken);
        }
        lam_world_destroy(stage.world);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_preempted_action_stops_before_the_next_starts),
        TEST(priority_outranks_order_and_ties_go_to_the_first),
        TEST(an_entry_preempts_only_its_channels_and_facts_name_the_winners),
        TEST(an_entry_runs_on_without_an_optional_channel),
        TEST(a_hold_outlasts_the_condition_and_a_cooldown_follows),
        TEST(losing_the_target_withdraws_at_once_despite_a_hold),
        TEST(failing_or_timing_out_lets_the_next_show_through_until_the_retry),
        TEST(a_sequence_resumes_or_restarts_after_preemption),
        TEST(a_sequence_ends_at_a_step_that_fails_or_has_no_target),
        TEST(an_entry_inhibits_a_higher_one_and_a_human_for_a_time),
        TEST(the_game_can_inhibit_an_entry_and_the_next_shows_through),
        TEST(a_request_is_answered_once_and_a_reflex_outranks_it),
        TEST(switching_the_layer_off_or_removing_the_agent_stops_its_actions),
        TEST(times_are_kept_at_a_slower_update_rate),
        TEST(random_stacks_run_what_a_plain_reading_of_the_rules_says),
    };
    return test_run(cases, LAM_COUNT(cases));
}
