/* Each rule of the skirmish, in a scene of its own. */
#include "cases.h"

#include "support/harness.h"

int main(void) {
    const test_case cases[] = {
        TEST(a_deposit_gives_what_it_holds_and_goes),
        TEST(a_deposit_has_limited_room_and_miners_keep_their_places),
        TEST(those_who_wait_at_a_deposit_take_turns),
        TEST(a_building_is_paid_for_once_and_helpers_speed_it),
        TEST(repair_costs_its_share_and_stops_with_the_money),
        TEST(a_building_neither_buries_nor_traps),
        TEST(a_trained_unit_comes_out_where_it_can_walk_away),
        TEST(training_queues_reserve_supply_and_cancel_with_a_refund),
        TEST(a_foundation_is_cancelled_with_a_refund),
        TEST(research_needs_its_forerunners_and_improves_one_side),
        TEST(a_shelter_hides_as_many_workers_as_it_has_room_for),
        TEST(no_minute_holds_too_many_commands_even_as_the_tuning_changes),
        TEST(a_refusal_tells_nothing_of_what_is_under_the_fog),
        TEST(orders_queue_up_and_are_told_in_turn),
        TEST(standing_trembling_and_pacing_are_stalls_whatever_the_unit_says),
        TEST(walking_gathering_holding_and_idling_are_no_stalls),
        TEST(a_side_loses_with_its_last_vital_building_or_by_resigning),
        TEST(samples_span_a_match_of_any_length),
        TEST(a_unit_keeps_to_its_speed_and_slides_along_walls),
        TEST(a_unit_that_holds_a_gap_lets_no_enemy_through),
        TEST(a_blow_needs_range_and_a_reload_and_meets_armour),
        TEST(equals_fall_together_and_beasts_can_be_hunted),
        TEST(an_enemy_wall_stops_arrows_at_any_speed_but_not_shells),
        TEST(a_shell_bursts_and_throws_units_back_off_buildings),
        TEST(whoever_strikes_from_the_fog_is_seen_for_a_moment),
        TEST(the_counters_hold_at_equal_cost),
        TEST(a_battle_is_fought_to_the_last_unit),
    };
    return test_run(cases, LAM_COUNT(cases));
}
