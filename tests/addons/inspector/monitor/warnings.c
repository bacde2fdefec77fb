/* What a monitor warns of. */
#include "shown.h"

/* ---- Warnings ---- */

static void quick_flips_are_one_warning_and_slow_ones_none(void) {
    static const uint32_t periods[] = {1, 12, 16};
    for (uint32_t i = 0; i < LAM_COUNT(periods); i++) {
        stage scene = stage_make(1, NULL);
        const lam_agent guards[] = {stage_spawn(&scene, scene.guard, 0),
                                    stage_spawn(&scene, scene.guard, 9)};
        stage_watch(&scene, 0);
        for (int flip = 0; flip < 40; flip++) {
            stage_wish(&scene, guards[0], flip % 2 ? FIGHT : FLEE);
            stage_wish(&scene, guards[1], flip % 2 ? FLEE : FIGHT);
            stage_run(&scene, periods[i]);
        }
        if (periods[i] <= 15) {
            CHECK_CONTAINS(warnings_of(&scene),
                           "flapping|guard: puppet flips between 'fight' and 'flee' (2 times");
            CHECK(shown.headings == 1 && lam_agent_equal(shown.subject, guards[1]));
        } else {
            CHECK_TEXT(warnings_of(&scene), "");
        }
        stage_release(&scene);
    }
}

static void only_an_agent_that_stays_stuck_is_warned_of(void) {
    stage scene = stage_make(1, NULL);
    const lam_fact stuck = lam_fact_find(scene.world, "stuck");
    lam_agent guards[3];
    stage_watch(&scene, 0);
    for (int i = 0; i < 3; i++) {
        guards[i] = stage_spawn(&scene, scene.guard, 0);
        const lam_event event = {lam_name_of("flee")};
        lam_fact_set_bool(scene.world, guards[i], stuck, true);
        lam_bus_post(scene.world,
                     &(lam_post){LAM_TOPIC_STUCK, lam_to_agent(guards[i]), LAM_PAYLOAD(event)});
    }
    stage_run(&scene, 200);
    lam_agent_set_body(scene.world, guards[0], &(lam_body){{2, 0}, .radius = 0.25f});
    lam_fact_set_bool(scene.world, guards[2], stuck, false);
    stage_run(&scene, 90);
    CHECK_TEXT(warnings_of(&scene), "");
    stage_run(&scene, 600);
    CHECK_TEXT(warnings_of(&scene),
               "stuck|guard: got nowhere for 5 s in 'flee'\n |guard 2 at tick 301\n");
    CHECK(lam_agent_equal(shown.subject, guards[1]));
    stage_release(&scene);
}

static void only_a_message_that_none_could_hear_is_warned_of(void) {
    stage scene = stage_make(1, NULL);
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    const lam_agent statue = stage_spawn(&scene, scene.statue, 0);
    const lam_agent doomed = stage_spawn(&scene, scene.guard, 0);
    stage_watch(&scene, 0);
    const lam_event event = {0};
    lam_bus_post(scene.world,
                 &(lam_post){LAM_TOPIC_ARRIVED, lam_to_agent(guard), LAM_PAYLOAD(event)});
    stage_post(&scene, scene.shout, guard, lam_to_area((lam_vec2){50, 0}, 1), 1);
    stage_post(&scene, scene.whisper, guard, lam_to_game(), 1);
    stage_post(&scene, scene.shout, guard, lam_to_agent(doomed), 1);
    lam_agent_remove(scene.world, doomed);
    const lam_topic news = lam_topic_declare(scene.world, &(lam_topic_def){"news"});
    lam_bus_post(scene.world, &(lam_post){lam_topic_mark_notice(scene.world, news), lam_to_all()});
    stage_run(&scene, 1);
    CHECK_TEXT(warnings_of(&scene), "");
    for (int i = 0; i < 1200; i++) {
        stage_post(&scene, scene.whisper, guard, lam_to_all(), 1);
    }
    stage_post(&scene, scene.shout, guard, lam_to_agent(statue), 1);
    stage_wish(&scene, guard, GIVE_UP);
    stage_run(&scene, 1);
    CHECK_TEXT(warnings_of(&scene),
               "failed|guard: puppet gave up: its strings are cut\n |guard 1 at tick 2\n"
               "unheard|guard: the game posts 'whisper', which no archetype subscribes to (1,200 "
               "times since tick 2)\n |guard 1 at tick 2\n"
               "unheard|guard: the game posts 'shout', which no layer of statue subscribes to\n "
               "|guard 1 at tick 2\n");
    lam_monitor_clear_warnings(scene.monitor);
    lam_bus_listen(scene.world, &(lam_listener_def){scene.whisper});
    stage_post(&scene, scene.whisper, guard, lam_to_all(), 1);
    stage_run(&scene, 1);
    CHECK_INT(lam_monitor_warning_count(scene.monitor), 0);
    stage_release(&scene);
}

static void many_troubles_stay_few_and_the_gravest_stay(void) {
    stage scene = stage_make(1, NULL);
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    stage_watch(&scene, 0);
    stage_wish(&scene, guard, GIVE_UP);
    for (int i = 0; i < 2 * LAM_MONITOR_MAX_WARNINGS; i++) {
        const char name[] = {'t', (char)('a' + i / 26), (char)('a' + i % 26), '\0'};
        lam_bus_post(
            scene.world,
            &(lam_post){lam_topic_declare(scene.world, &(lam_topic_def){name}), lam_to_all()});
        stage_run(&scene, 1);
    }
    CHECK_CONTAINS(warnings_of(&scene), "failed|");
    CHECK_CONTAINS(shown.text, "'tcl'");
    CHECK_INT(shown.headings, LAM_MONITOR_MAX_WARNINGS);
    stage_release(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(quick_flips_are_one_warning_and_slow_ones_none),
        TEST(only_an_agent_that_stays_stuck_is_warned_of),
        TEST(only_a_message_that_none_could_hear_is_warned_of),
        TEST(many_troubles_stay_few_and_the_gravest_stay),
    };
    return test_run(cases, LAM_COUNT(cases));
}
