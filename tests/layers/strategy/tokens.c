/* Tokens that a group's strategy hands out to its members' trees. */
#include "squad.h"

#define RAIDER                                                                                     \
    "traits: {zeal: 0, keen: 1}\n"                                                                 \
    "tactics:\n"                                                                                   \
    "  tree:\n"                                                                                    \
    "    reactive_selector:\n"                                                                     \
    "      - {when: keen, token: {name: attack, capacity: 8, bid: zeal}, do: raid}\n"              \
    "      - lurk\n"                                                                               \
    "behavior: {raid: {do: wander, requested: true}, lurk: {do: stop, requested: true}}\n"         \
    "motion: walker\n"

static void open_raiders(squad *team) {
    squad_open(team, 0, SQUAD "strategy: {tokens: {attack: 2 + phase}}\n");
    camp_load(&team->place, "raider", RAIDER);
    for (uint32_t i = 0; i < 5; i++) {
        squad_enlist(team, "raider");
        squad_set(team, i, "zeal", (float)i);
    }
    CHECK_TEXT(squad_doing(team, 3), "lurk lurk lurk raid raid");
}

static void bids_that_jitter_take_no_token_from_its_holder(void) {
    squad team;
    open_raiders(&team);
    lam_random random = lam_random_make(9, 0);
    for (uint32_t tick = 0; tick < 5 * SECOND; tick++) {
        squad_set(&team, tick % team.count, "zeal", lam_random_range(&random, 0, 99));
        CHECK_TEXT(squad_doing(&team, 1), "lurk lurk lurk raid raid");
    }
    camp_close(&team.place);
}

static void a_token_passes_to_the_highest_bid_when_its_holder_dies_leaves_or_stops(void) {
    squad team;
    open_raiders(&team);
    lam_agent_remove(team.place.world, team.soldiers[4]);
    CHECK_TEXT(squad_doing(&team, 2), "lurk lurk raid raid x");
    /* Out of the group it shares with nobody, and so gets a token of its own. */
    lam_agent_join(team.place.world, team.soldiers[3], (lam_agent){0});
    CHECK_TEXT(squad_doing(&team, 2), "lurk raid raid raid x");
    squad_set(&team, 2, "keen", 0);
    CHECK_TEXT(squad_doing(&team, 2), "raid raid lurk raid x");
    CHECK_INT(lam_agent_token_holders(team.place.world, team.soldiers[0], "attack"), 2);
    camp_close(&team.place);
}

static void the_count_follows_its_expression_but_takes_no_token_back(void) {
    squad team;
    open_raiders(&team);
    squad_set_phase(&team, 1);
    CHECK_TEXT(squad_doing(&team, 3), "lurk lurk raid raid raid");
    squad_set_phase(&team, -9);
    squad_set(&team, 4, "keen", 0);
    CHECK_TEXT(squad_doing(&team, 3), "lurk lurk raid raid lurk");
    camp_close(&team.place);
}

static void the_nearest_group_that_lists_a_token_shares_it_among_all_below(void) {
    squad team;
    squad_open(&team, 0, "strategy: {interval: 0.5, tokens: {attack: 1}}\n");
    camp_load(&team.place, "wing", "strategy: true\n");
    camp_load(&team.place, "raider", RAIDER);
    const lam_agent army = team.group;
    for (uint32_t i = 0; i < 2; i++) {
        team.group = camp_spawn_group(&team.place, "wing");
        lam_agent_join(team.place.world, team.group, army);
        squad_enlist(&team, "raider");
        squad_enlist(&team, "raider");
    }
    squad_set(&team, 2, "zeal", 1);
    CHECK_TEXT(squad_doing(&team, SECOND), "lurk lurk raid lurk");
    camp_close(&team.place);
}

int main(void) {
    const test_case cases[] = {
        TEST(bids_that_jitter_take_no_token_from_its_holder),
        TEST(a_token_passes_to_the_highest_bid_when_its_holder_dies_leaves_or_stops),
        TEST(the_count_follows_its_expression_but_takes_no_token_back),
        TEST(the_nearest_group_that_lists_a_token_shares_it_among_all_below),
    };
    return test_run(cases, LAM_COUNT(cases));
}
