/* What carries over a reload, and what starts again. */
#include "studio.h"

#include <string.h>

static studio here;

static lam_agent begin(const char *text) {
    studio_reopen(&here, (lam_world_def){0});
    studio_load(&here, "name: g\n%s", text);
    return studio_spawn(&here, "g", 0, 0);
}

static void edit(const char *text) {
    studio_load(&here, "name: g\n%s", text);
}

static void a_trait_takes_its_new_value_unless_the_game_set_it(void) {
    const lam_agent plain = begin("traits: {courage: 1, health: 5}");
    const lam_agent given = studio_spawn(&here, "g", 1, 0);
    const lam_agent given_the_same = studio_spawn(&here, "g", 2, 0);
    studio_set(&here, given, "courage", 7);
    studio_set(&here, given, "health", 2);
    studio_set(&here, given_the_same, "courage", 1);
    edit("traits: {wit: 4, health: 6, courage: 3}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 3, 0);
    CHECK_NEAR(studio_number(&here, plain, "health"), 6, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 7, 0);
    CHECK_NEAR(studio_number(&here, given, "health"), 2, 0);
    CHECK_NEAR(studio_number(&here, given, "wit"), 4, 0);
    CHECK_NEAR(studio_number(&here, given_the_same, "courage"), 1, 0);

    edit("");
    CHECK(isnan(studio_number(&here, given, "courage")));
    CHECK_NEAR(studio_number(&here, plain, "health"), 0, 0);
    CHECK_NEAR(studio_number(&here, given, "health"), 2, 0);
    edit("traits: {courage: 9}");
    CHECK_NEAR(studio_number(&here, given, "courage"), 9, 0);

    lam_agent_remove(here.world, given);
    const lam_agent successor = studio_spawn(&here, "g", 1, 0);
    edit("traits: {health: 8}");
    CHECK_NEAR(studio_number(&here, successor, "health"), 8, 0);
}

static void a_trait_that_is_left_out_returns_to_its_layers_default(void) {
    const lam_agent agent = begin("traits: {skill: 0.25}\nperception: {foe: {}}");
    edit("perception: {foe: {}}");
    CHECK_NEAR(studio_number(&here, agent, "skill"), 1, 0);
}

#define ANGRY "tactics: {moods: {values: {anger: {start: 1, shifts: {courage: {add: 10}}}}}}"

static void a_shift_may_come_and_go_over_the_games_own_value(void) {
    const lam_agent plain = begin("traits: {courage: 1}");
    const lam_agent given = studio_spawn(&here, "g", 1, 0);
    studio_set(&here, given, "courage", 5);
    edit("traits: {courage: 2}\n" ANGRY);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
    studio_step(&here, 1);
    CHECK_NEAR(studio_number(&here, plain, "courage"), 12, 0);
    edit("traits: {courage: 3}\n" ANGRY);
    CHECK_NEAR(studio_number(&here, given, "courage"), 15, 0);
    studio_step(&here, 1);
    CHECK_NEAR(studio_number(&here, plain, "courage"), 13, 0);
    edit("traits: {courage: 3}\ntactics: {wait: 1}");
    CHECK_NEAR(studio_number(&here, plain, "courage"), 3, 0);
    CHECK_NEAR(studio_number(&here, given, "courage"), 5, 0);
}

static void a_fact_that_changes_its_writer_or_type_starts_afresh(void) {
    const lam_agent agent = begin("traits: {a: 3}\ntactics: {facts: [b, c], set: {b: 4, c: 5}}");
    studio_set(&here, agent, "a", 9);
    studio_step(&here, 1);
    edit("traits: {b: 1}\ntactics: {facts: {a: 0, c: [0, 0]}, wait: 1}");
    CHECK_NEAR(studio_number(&here, agent, "a"), 0, 0);
    CHECK_NEAR(studio_number(&here, agent, "b"), 1, 0);
    CHECK_NEAR(lam_fact_get_vec2(here.world, agent, lam_fact_find(here.world, "c")).x, 0, 0);
}

static void a_layers_fact_takes_its_first_value_only_when_it_is_new(void) {
    const lam_agent agent = begin("tactics: {facts: {a: 0, b: 3}, set: {a: 5}}");
    studio_step(&here, 1);
    edit("tactics: {facts: {a: 1, b: [4, 2], c: 7}, wait: 1}");
    studio_step(&here, 1);
    CHECK_NEAR(studio_number(&here, agent, "a"), 5, 0);
    CHECK_NEAR(lam_fact_get_vec2(here.world, agent, lam_fact_find(here.world, "b")).x, 4, 0);
    CHECK_NEAR(studio_number(&here, agent, "c"), 7, 0);
}

static void a_fact_that_the_game_declares_later_is_no_part_of_a_reload(void) {
    begin("perception: {ammo: {}}");
    lam_fact_declare(here.world, "ammo", LAM_INT);
    lam_fact_declare(here.world, "mana", LAM_FLOAT);
    const uint64_t hash = lam_world_hash(here.world);
    edit("perception: {ammo: {}}");
    CHECK(lam_world_hash(here.world) == hash);
    CHECK_INT(studio_try(&here, "name: g\ntactics: {check: mana}"), LAM_NOT_FOUND);
    CHECK_INT(studio_try(&here, "name: h\ntactics: {check: mana}"), LAM_OK);
}

static void a_memory_outlasts_edits_around_it_but_not_a_new_name(void) {
    const lam_agent agent = begin("perception: {foe: {tag: foe, range: 5, remember: 9}}");
    studio_load(&here, "name: foe\ntags: foe");
    const lam_agent foe = studio_spawn(&here, "foe", 3, 1);
    studio_step(&here, 2);
    lam_agent_set_body(here.world, foe, &(lam_body){.position = {90, 0}});
    studio_step(&here, 2);
    edit("traits: {wit: 1}\n"
         "perception: {noise: {sense: hearing}, foe: {tag: foe, range: 6, remember: 20, "
         "capacity: 9}}");
    studio_step(&here, 100);
    const lam_percept *memory = studio_percept(&here, agent, "foe");
    CHECK(memory->known && !memory->visible && lam_agent_equal(memory->agent, foe));
    CHECK_NEAR(memory->position.x, 3, 0);
    CHECK_NEAR(memory->age, 10.2, 0.01);

    edit("perception: {enemy: {tag: foe, range: 6, remember: 20}}");
    studio_step(&here, 1);
    CHECK(!studio_percept(&here, agent, "enemy")->known);
}

static void a_state_that_remains_runs_on_with_its_timer(void) {
    begin("tactics:\n  machine:\n    states:\n"
          "      a: {do: {chore: x}, transitions: {after: 0.2, to: b}}\n"
          "      b: {do: {chore: y}, transitions: {after: 9, to: a}}\n");
    studio_step(&here, 8);
    CHECK_TEXT(studio_take_log(&here), "+x -x +y");
    edit("tactics:\n  machine:\n    states:\n"
         "      c: {do: {chore: z}, transitions: {after: 9, to: b}}\n"
         "      b: {do: {chore: y}, transitions: {after: 1, to: c}}\n");
    studio_step(&here, 4);
    CHECK_TEXT(studio_take_log(&here), "");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "-y +z");
}

static void a_state_that_is_gone_exits_within_the_reload(void) {
    const lam_agent agent =
        begin("tactics:\n  facts: [exits]\n"
              "  machine: {states: {a: {do: {chore: x}, exit: {set: {exits: exits + 1}}}}}");
    studio_step(&here, 2);
    edit("tactics:\n  facts: [exits]\n  machine: {states: {b: {do: {chore: y}}}}");
    CHECK_TEXT(studio_take_log(&here), "+x -x");
    CHECK_NEAR(studio_number(&here, agent, "exits"), 1, 0);
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+y");
}

static void an_action_stops_before_its_successor_starts(void) {
    begin("behavior: [{name: a, do: hum}]");
    studio_step(&here, 1);
    edit("behavior: [{name: b, do: tap, when: no}, {name: a, do: hum, hold: 2}]");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+a");
    edit("behavior: [{name: a, do: tap}]");
    CHECK_TEXT(studio_take_log(&here), "-a");
    studio_step(&here, 1);
    edit("behavior: [{name: c, do: tap}]");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+a -a +c");
}

static void layers_stop_last_first_and_new_ones_start(void) {
    const char *thinking = "tactics: {chore: x}\nbehavior: [{name: a, do: hum}]";
    const lam_agent agent = begin(thinking);
    studio_step(&here, 1);
    edit("motion: walker");
    CHECK_TEXT(studio_take_log(&here), "+x +a -a -x");
    CHECK_INT(lam_agent_layer_state(here.world, agent, "tactics"), LAM_LAYER_ABSENT);
    CHECK_INT(lam_agent_layer_state(here.world, agent, "motion"), LAM_LAYER_RUNNING);
    edit(thinking);
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+x +a");
}

static void switches_stay_but_a_failed_layer_gets_another_try(void) {
    const lam_agent agent =
        begin("tactics: {wait: health / health}\nmotion: walker\nperception: on");
    lam_agent_switch_layer(here.world, agent, "motion", false);
    lam_archetype_switch_layer(here.world, lam_agent_archetype(here.world, agent), "perception",
                               false);
    studio_step(&here, 1);
    REQUIRE(lam_agent_layer_state(here.world, agent, "tactics") == LAM_LAYER_FAILED);
    edit("tactics: {chore: x}\nmotion: walker\nperception: on");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+x");
    CHECK_INT(lam_agent_layer_state(here.world, agent, "motion"), LAM_LAYER_OFF);
    CHECK_INT(lam_agent_layer_state(here.world, agent, "perception"), LAM_LAYER_OFF);
}

static void a_new_interval_applies_at_once_and_no_goal_lapses_meanwhile(void) {
    const lam_agent agent = begin("");
    const double intervals[] = {100, 0.1, 2};
    for (uint32_t i = 0; i < LAM_COUNT(intervals); i++) {
        studio_load(&here,
                    "name: g\ngame_reads: move\n"
                    "tactics: {interval: %g, facts: [n], set: {n: n + 1}}\n"
                    "behavior: {interval: %g, entries: [{name: a, do: wander}]}",
                    intervals[i], intervals[i]);
        for (uint32_t tick = 0; tick < 20; tick++) {
            studio_step(&here, 1);
            lam_goal goal;
            CHECK(i == 0 ||
                  lam_signal_read(here.world, agent, LAM_SIGNAL_MOVE, &goal, sizeof goal).source);
        }
    }
    CHECK_NEAR(studio_number(&here, agent, "n"), 20 + 1, 0);
}

static void the_games_write_stands_while_its_source_does(void) {
    const lam_agent agent = begin("sources: {pad: steer}");
    const float steer = 0.5f;
    lam_signal_write(here.world, agent, LAM_SIGNAL_STEER, "pad", &(lam_write){LAM_PAYLOAD(steer)});
    edit("sources: {net: steer throttle, pad: {signals: throttle steer, priority: 7}}");
    float read = 0;
    CHECK_INT(lam_signal_read(here.world, agent, LAM_SIGNAL_STEER, &read, sizeof read).priority, 7);
    CHECK_NEAR(read, 0.5, 0);
    edit("sources: {net: steer}");
    CHECK_NEAR(lam_agent_drive(here.world, agent).steer, 0, 0);
}

static void bodies_take_the_new_tags_and_keep_their_own(void) {
    const lam_agent agent = begin("tags: old");
    lam_agent_set_body(here.world, agent, &(lam_body){.tags = lam_world_tags(here.world, "own")});
    edit("tags: new");
    CHECK(lam_agent_body(here.world, agent)->tags == lam_world_tags(here.world, "own new"));
    lam_agent found = {0};
    const lam_spatial_filter filter = {.radius = 1, .tags = lam_world_tags(here.world, "new")};
    CHECK_INT(lam_world_query(here.world, &filter, &found, 1), 1);
}

#define LISTENER(topic)                                                                            \
    "topics: bell horn\ntactics:\n  machine:\n    states:\n"                                       \
    "      a: {transitions: {on: " topic ", to: b}}\n      b: {do: {chore: heard}}\n"

static void a_message_on_its_way_reaches_the_new_version(void) {
    const lam_agent agent = begin(LISTENER("bell"));
    const lam_topic horn = lam_topic_find(here.world, "horn");
    lam_bus_post(here.world, &(lam_post){horn, lam_to_agent(agent), .delay = 0.5f});
    studio_step(&here, 2);
    edit(LISTENER("horn"));
    studio_step(&here, 5);
    CHECK_TEXT(studio_take_log(&here), "+heard");
}

static void members_follow_their_groups_facts_and_hear_when_one_goes(void) {
    const char *member = "name: man\nbehavior: [{name: a, do: hum, when: group.alarm > 1}]";
    const lam_agent body = begin("traits: {alarm: 1}");
    studio_load(&here, "%s", member);
    const lam_agent group =
        lam_agent_spawn(here.world, lam_agent_archetype(here.world, body), NULL);
    lam_agent_join(here.world, studio_spawn(&here, "man", 0, 0), group);
    edit("traits: {wit: 0, alarm: 2}");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "+a");

    CHECK_INT(studio_load_all(&here, (const char *[]){"name: g", member}, 2), LAM_NOT_FOUND);
    edit("");
    CHECK_CONTAINS(here.report.message, "archetype 'man' reads 'group.alarm', but no group has");
    studio_step(&here, 1);
    CHECK_TEXT(studio_take_log(&here), "-a");
}

static void a_token_of_a_task_that_is_gone_goes_to_another(void) {
    const char *holding = "tactics: {tree: {token: {name: key, queue: yes}, chore: held}}";
    begin(holding);
    studio_step(&here, 3);
    studio_load(&here, "name: rival\n%s", holding);
    studio_spawn(&here, "rival", 1, 0);
    studio_step(&here, 3);
    CHECK_TEXT(studio_take_log(&here), "+held");
    edit("tactics: {wait: 1}");
    studio_step(&here, 2);
    CHECK_TEXT(studio_take_log(&here), "-held +held");
}

static void a_cause_still_has_its_words_when_its_state_is_gone(void) {
    const char *wanderer =
        "game_reads: move\nbehavior: [{name: roam, do: wander, requested: yes}]\n";
    const lam_agent agent = begin("");
    lam_world_set_tracing(here.world, true);
    studio_load(&here, "name: g\n%stactics: {machine: {states: {restless: {do: roam}}}}", wanderer);
    studio_step(&here, 2);
    lam_goal goal;
    lam_cause cause = lam_signal_read(here.world, agent, LAM_SIGNAL_MOVE, &goal, sizeof goal).cause;
    edit("");
    edit("");
    bool found = false;
    for (lam_cause_info info; lam_cause_inspect(here.world, cause, &info);
         cause = info.reason.parent) {
        found |= strcmp(info.reason.name, "restless") == 0;
    }
    CHECK(found);
}

static void many_agents_keep_their_own_causes_through_removals_and_a_reload(void) {
    const char *wanderer = "game_reads: move\nbehavior: [{name: roam, do: wander}]\n";
    begin("");
    lam_world_set_tracing(here.world, true);
    studio_load(&here, "name: many\n%s", wanderer);
    lam_agent agents[53];
    for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
        agents[i] = studio_spawn(&here, "many", (float)i, 0);
    }
    studio_step(&here, 2);
    for (uint32_t i = 0; i < LAM_COUNT(agents); i += 3) {
        lam_agent_remove(here.world, agents[i]);
    }
    studio_load(&here, "name: many\ntraits: {first: 1, second: 2}\n%s", wanderer);
    for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
        lam_goal goal;
        lam_cause_info info;
        if (i % 3 != 0) {
            const lam_winner winner =
                lam_signal_read(here.world, agents[i], LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
            REQUIRE(lam_cause_inspect(here.world, winner.cause, &info));
            CHECK(lam_agent_equal(info.agent, agents[i]));
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_trait_takes_its_new_value_unless_the_game_set_it),
        TEST(a_trait_that_is_left_out_returns_to_its_layers_default),
        TEST(a_shift_may_come_and_go_over_the_games_own_value),
        TEST(a_fact_that_changes_its_writer_or_type_starts_afresh),
        TEST(a_layers_fact_takes_its_first_value_only_when_it_is_new),
        TEST(a_fact_that_the_game_declares_later_is_no_part_of_a_reload),
        TEST(a_memory_outlasts_edits_around_it_but_not_a_new_name),
        TEST(a_state_that_remains_runs_on_with_its_timer),
        TEST(a_state_that_is_gone_exits_within_the_reload),
        TEST(an_action_stops_before_its_successor_starts),
        TEST(layers_stop_last_first_and_new_ones_start),
        TEST(switches_stay_but_a_failed_layer_gets_another_try),
        TEST(a_new_interval_applies_at_once_and_no_goal_lapses_meanwhile),
        TEST(the_games_write_stands_while_its_source_does),
        TEST(bodies_take_the_new_tags_and_keep_their_own),
        TEST(a_message_on_its_way_reaches_the_new_version),
        TEST(members_follow_their_groups_facts_and_hear_when_one_goes),
        TEST(a_token_of_a_task_that_is_gone_goes_to_another),
        TEST(many_agents_keep_their_own_causes_through_removals_and_a_reload),
        TEST(a_cause_still_has_its_words_when_its_state_is_gone),
    };
    return studio_run(&here, cases, LAM_COUNT(cases));
}
