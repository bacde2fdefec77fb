/* Objectives, totals and the opponent model, in a group. */
#include "squad.h"

#define ASSIGNING(objectives)                                                                      \
    SQUAD "strategy:\n"                                                                            \
          "  facts: {west: [-90, 0], east: [90, 0]}\n"                                             \
          "  assign:\n"                                                                            \
          "    strength: health\n"                                                                 \
          "    objectives:\n" objectives

#define HOME "      home: {weight: 3, need: phase, target: west, order: hold}\n"
#define RAID "      raid: {need: 3, least: 3, most: 9, target: east, order: walk}\n"

static void a_threat_draws_the_nearest_and_calls_off_a_raid_that_is_left_too_weak(void) {
    squad team;
    squad_open(&team, 5, ASSIGNING(HOME RAID));
    lam_world_set_tracing(team.place.world, true);
    CHECK_TEXT(squad_doing(&team, 2), "walk walk walk walk walk");
    squad_set_phase(&team, 2);
    CHECK_TEXT(squad_doing(&team, 1), "hold hold walk walk walk");
    CHECK_TEXT(squad_after(&team, 1, "order.role"), "home home raid raid raid");
    CHECK_CONTAINS(camp_why(&team.place, team.soldiers[0]), "ordered hold < sent forces to home");
    const uint32_t withdrawals = team.place.withdrawals;
    CHECK_TEXT(squad_doing(&team, SECOND), "hold hold walk walk walk");
    CHECK_INT(team.place.withdrawals, withdrawals);
    CHECK_NEAR(squad_number(&team, "roles.raid.strength"), 3, 0);
    squad_set(&team, 0, "health", 0.5f);
    CHECK_TEXT(squad_doing(&team, 2), "idle hold hold idle idle");
    CHECK_NEAR(squad_number(&team, "roles.home.strength"), 2, 0);
    CHECK_NEAR(squad_number(&team, "roles.raid.count"), 0, 0);
    camp_close(&team.place);
}

static void only_those_who_suit_are_sent_and_only_to_a_target_that_is_known(void) {
    squad team;
    squad_open(&team, 3,
               ASSIGNING("      hunt: {need: 2, target: prey, suits: rank, order: walk}\n"));
    squad_set(&team, 0, "rank", 2);
    CHECK_TEXT(squad_doing(&team, 3), "idle idle idle");
    camp_spawn_prey(&team.place, lam_vec2_make(30, 0), lam_vec2_make(0, 0));
    CHECK_TEXT(squad_doing(&team, SECOND / 2), "walk idle idle");
    camp_close(&team.place);
}

static void a_reload_keeps_members_at_objectives_whose_names_remain(void) {
    squad team;
    squad_open(&team, 5, ASSIGNING(HOME RAID));
    squad_set_phase(&team, 1);
    CHECK_TEXT(squad_doing(&team, 2), "hold walk walk walk walk");
    camp_place(&team.place, team.soldiers[0], lam_vec2_make(9, 9));
    camp_edit(&team.place, "squad", ASSIGNING(RAID HOME));
    squad_set_phase(&team, 1);
    CHECK_TEXT(squad_doing(&team, 2), "hold walk walk walk walk");
    camp_edit(&team.place, "squad", SQUAD "strategy: {wait: 9}\n");
    CHECK_TEXT(squad_doing(&team, 2), "idle idle idle idle idle");
    camp_close(&team.place);
    camp_refuses(ASSIGNING("      a: {target: nowhere}\n"), "nowhere");
    camp_refuses("tactics: {assign: {objectives: {a: {}}}}\n", "only in the strategy layer");
}

static void totals_pass_up_a_hierarchy_and_whole_groups_are_deployed_by_them(void) {
    squad team;
    squad_open(&team, 0,
               "strategy:\n"
               "  facts: {east: [90, 0]}\n"
               "  totals: {power: 100 * health}\n"
               "  assign: {strength: totals.power, objectives: {push: {need: 2, target: east, "
               "order: walk}}}\n");
    camp_load(&team.place, "wing",
              "strategy:\n"
              "  totals: {power: health}\n"
              "  tree: {when: order.name == 'walk', do: {order: walk, target: order}}\n");
    const lam_agent army = team.group;
    for (uint32_t i = 0; i < 2; i++) {
        team.group = camp_spawn_group(&team.place, "wing");
        lam_agent_join(team.place.world, team.group, army);
        squad_enlist(&team, "soldier");
        squad_enlist(&team, "soldier");
    }
    squad_set(&team, 0, "health", 0.25f);
    CHECK_TEXT(squad_doing(&team, 6), "idle idle walk walk");
    CHECK_NEAR(camp_number(&team.place, army, "totals.power"), 3.25, 0);
    lam_agent_remove(team.place.world, team.soldiers[3]);
    CHECK_TEXT(squad_doing(&team, 6), "walk walk walk x");
    camp_close(&team.place);
}

#define WATCHING(kinds)                                                                            \
    SQUAD "strategy:\n"                                                                            \
          "  opponent:\n"                                                                          \
          "    name: foe\n"                                                                        \
          "    attack: {strength: phase, x: 0, y: 1}\n"                                            \
          "    kinds: {" kinds "}\n"

#define HARE "hare: {sighted: prey.count, needs: burrow, worth: 2, lost: alarm}"

static void a_group_models_its_opponent_through_a_reload_and_into_the_next_match(void) {
    squad team;
    lam_writer memory = {0};
    squad_open(&team, 0, WATCHING(HARE ", burrow: {}"));
    const lam_agent prey = camp_spawn_prey(&team.place, lam_vec2_make(5, 0), lam_vec2_make(0, 0));
    camp_run(&team.place, SECOND);
    lam_agent_remove(team.place.world, prey);
    camp_edit(&team.place, "squad", WATCHING("fox: {worth: 1}, burrow: {}, " HARE));
    squad_set_phase(&team, 3);
    camp_run(&team.place, 3);
    CHECK_NEAR(squad_number(&team, "foe.worth"), 2, 0.01);
    CHECK_NEAR(squad_number(&team, "foe.burrow.likelihood"), 1, 0);
    lam_bus_post(team.place.world, &(lam_post){lam_topic_find(team.place.world, "alarm")});
    camp_run(&team.place, 1);
    CHECK_NEAR(squad_number(&team, "foe.hare.count"), 0, 0);
    lam_opponent_save(lam_strategy_opponent(team.place.world, team.group, NULL), &memory, NULL);
    camp_close(&team.place);

    squad_open(&team, 1, WATCHING(HARE ", burrow: {}"));
    CHECK(!lam_strategy_opponent(team.place.world, team.soldiers[0], NULL));
    CHECK_INT(lam_opponent_load(lam_strategy_opponent(team.place.world, team.group, NULL),
                                memory.bytes, memory.size, NULL, NULL),
              LAM_OK);
    camp_run(&team.place, 1);
    CHECK_NEAR(squad_number(&team, "foe.attack_in"), 1, 0.05);
    CHECK_NEAR(squad_number(&team, "foe.bearing"), LAM_PI / 2, 1e-3);
    CHECK_NEAR(squad_number(&team, "foe.hare.share"), 1, 1e-6);
    camp_close(&team.place);
    lam_writer_release(&memory);
    camp_refuses(WATCHING(HARE ", burow: {}"), "burow");
}

static void each_of_several_rivals_has_a_model_by_its_name(void) {
    squad team;
    squad_open(&team, 1,
               SQUAD "strategy:\n"
                     "  together:\n"
                     "    - opponent: {name: red, kinds: {hare: 2}}\n"
                     "    - opponent: {name: blue, kinds: {hare: 5}}\n");
    camp_run(&team.place, 1);
    lam_world *world = team.place.world;
    const lam_opponent *blue = lam_strategy_opponent(world, team.group, "blue");
    const lam_opponent *red = lam_strategy_opponent(world, team.group, "red");
    REQUIRE(blue && red);
    CHECK_NEAR(lam_opponent_believe(blue, 0, 0).count, 5, 0);
    CHECK_NEAR(lam_opponent_believe(red, 0, 0).count, 2, 0);
    CHECK(red == lam_strategy_opponent(world, team.group, NULL));
    CHECK(!lam_strategy_opponent(world, team.group, "green"));
    camp_close(&team.place);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_threat_draws_the_nearest_and_calls_off_a_raid_that_is_left_too_weak),
        TEST(only_those_who_suit_are_sent_and_only_to_a_target_that_is_known),
        TEST(a_reload_keeps_members_at_objectives_whose_names_remain),
        TEST(totals_pass_up_a_hierarchy_and_whole_groups_are_deployed_by_them),
        TEST(a_group_models_its_opponent_through_a_reload_and_into_the_next_match),
        TEST(each_of_several_rivals_has_a_model_by_its_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
