/* The units' minds, in staged scenes. */
#include "cases.h"

#include <lamina/core/cause.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>

#include <string.h>

enum {
    COLUMNS = 48,
    ROWS = 32,
};

static fray *open_with_threads(int32_t bridge, uint32_t threads) {
    char tiles[ROWS][COLUMNS + 1] = {0};
    const char *picture[ROWS + 1] = {0};
    for (int32_t row = 0; row < ROWS; row++) {
        memset(tiles[row], '.', COLUMNS);
        memset(&tiles[row][22], row >= 15 && row < 15 + bridge ? '=' : '~', 4);
        picture[row] = tiles[row];
    }
    return fray_open(&(fray_def){{picture}, .threads = threads});
}

fray *open_river(int32_t bridge) {
    return open_with_threads(bridge, 1);
}

fray *open_field(void) {
    return fray_open(&(fray_def){{.columns = 64, .rows = 40}});
}

const game_thing *thing_of(const fray *fight, const fray_band *band, uint32_t index) {
    const game_thing *thing = scene_thing(fight->stage, band->ids[index]);
    if (!thing) {
        test_abandon("the thing lives", __FILE__, __LINE__);
    }
    return thing;
}

game_side_tally tally_of(const fray *fight, uint32_t side) {
    return game_figures(fight->stage->game).sides[side];
}

float apart(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

bool is_in_mode(const fray *fight, uint32_t id, const char *mode) {
    const assembly *minds = fight->minds[game_side_of(id)];
    const lam_world *world = assembly_world(minds);
    const lam_name *name = lam_fact_get(world, assembly_agent(minds, id),
                                        lam_fact_find(world, "mode"), lam_type_table(LAM_NAME));
    return name && lam_name_equal(*name, lam_name_of(mode));
}

/* Work, wildlife, a wall to breach, and two squads that meet at a bridge. */
static fray *open_busy(uint32_t threads) {
    fray *fight = open_with_threads(2, threads);
    fray_put(fight, 0, "base", 1, AT(6, 6));
    fray_put(fight, GAME_WILD, "sheep", 4, AT(14, 22));
    const fray_band ore = fray_put(fight, GAME_WILD, "ore", 1, AT(13, 5));
    const fray_band workers = fray_put(fight, 0, "worker", 4, AT(10, 9));
    fray_put(fight, 1, "wall", 1, AT(26.5f, 15.5f));
    fray_put(fight, 1, "wall", 1, AT(26.5f, 16.5f));
    fray_command(fight, &workers, (game_order){GAME_GATHER, ore.ids[0]});
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const float x = side == 0 ? 6 : 42;
        const fray_band ranged = fray_put(fight, side, "ranged", 9, AT(x, 16));
        const fray_band army = fray_join(fray_put(fight, side, "light", 30, AT(x, 24)), &ranged);
        fray_command(
            fight, &army,
            (game_order){GAME_ATTACK_MOVE, .position = {48 - x, 16}, .shape = GAME_LINE + side});
    }
    return fight;
}

static void a_restored_game_goes_on_alike_on_other_threads(void) {
    fray *first = open_busy(1), *second = open_busy(3);
    fray_step(second);
    for (uint32_t round = 0; round < 4; round++) {
        fray_play(first, 5.3f);
        fray_copy(second, first);
        CHECK(fray_hash(first) == fray_hash(second));
        fray_play(first, 1.5f);
        fray_play(second, 1.5f);
        CHECK(fray_hash(first) == fray_hash(second));
    }
    CHECK(tally_of(first, 0).now.gathered > 0);
    CHECK(tally_of(first, 1).now.lost > 0);
    fray_close(first);
    fray_close(second);
}

static void a_reload_changes_nothing_that_they_do(void) {
    fray *first = open_busy(1), *second = open_busy(1);
    for (uint32_t round = 0; round < 3; round++) {
        fray_play(first, 4);
        fray_play(second, 4);
        CHECK(scene_hash(first->stage) == scene_hash(second->stage));
        for (uint32_t side = 0; round < 2 && side < GAME_SIDES; side++) {
            CHECK_INT(lam_data_reload(second->data[side], NULL), LAM_OK);
        }
    }
    fray_close(first);
    fray_close(second);
}

static void a_drive_leads_back_to_its_command(void) {
    fray *fight = open_field();
    lam_world *world = assembly_world(fight->minds[0]);
    lam_world_set_tracing(world, true);
    const fray_band one = fray_put(fight, 0, "light", 1, AT(5, 5));
    const lam_cause root = lam_cause_record(world, (lam_agent){0}, &(lam_reason){"wished", "it"});
    fray_command(fight, &one, (game_order){GAME_MOVE, .position = {30, 5}, .cause = root});
    fray_play(fight, 1);
    lam_vec2 velocity;
    lam_cause cause = lam_signal_read(world, assembly_agent(fight->minds[0], one.ids[0]),
                                      LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(velocity))
                          .cause;
    for (lam_cause_info link; cause.id != root.id && lam_cause_inspect(world, cause, &link);) {
        cause = link.reason.parent;
    }
    CHECK(root.id != 0 && cause.id == root.id);
    fray_close(fight);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_party_arrives_and_stands_apart),
        TEST(nobody_dithers_behind_a_wall_near_its_goal),
        TEST(recruits_join_a_parked_army_one_by_one),
        TEST(armies_cross_a_narrow_bridge_both_ways),
        TEST(a_squad_marches_with_the_ranged_behind),
        TEST(a_squad_files_over_a_bridge),
        TEST(a_squad_fights_on_contact_and_forms_again),
        TEST(queued_moves_are_made_in_turn),
        TEST(only_an_impossible_move_fails),
        TEST(a_path_pays_for_a_hazard),
        TEST(an_order_outlasts_the_loss_of_any_layer),
        TEST(wildlife_grazes_together_and_flees),
        TEST(nobody_stalls_under_random_orders_on_rough_ground),
        TEST(workers_spread_over_deposits_and_move_on),
        TEST(nobody_waits_long_at_a_crowded_deposit),
        TEST(a_load_finds_another_store_or_is_reported),
        TEST(a_builder_does_not_wall_himself_in),
        TEST(idle_friends_make_way_for_a_builder),
        TEST(workers_shelter_call_for_help_and_go_back),
        TEST(workers_leave_a_shelter_promptly_for_a_deposit_behind_it),
        TEST(workers_fight_when_ordered_to),
        TEST(archers_focus_their_fire_without_overkill),
        TEST(targets_are_chosen_by_counter_and_threat),
        TEST(a_faster_unit_cuts_down_one_who_runs),
        TEST(an_archer_keeps_its_range),
        TEST(the_outnumbered_fall_back_and_then_resume),
        TEST(a_direct_order_is_obeyed_in_a_fight),
        TEST(idle_units_help_a_friend_and_return),
        TEST(an_attack_breaks_through_a_wall),
        TEST(nobody_walks_round_a_river_after_a_foe),
        TEST(towers_and_those_who_hold_shoot_from_where_they_are),
        TEST(a_restored_game_goes_on_alike_on_other_threads),
        TEST(a_reload_changes_nothing_that_they_do),
        TEST(a_drive_leads_back_to_its_command),
    };
    return test_run(cases, LAM_COUNT(cases));
}
