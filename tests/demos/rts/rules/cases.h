/* The cases of rules.c and state.c that lie in other files. */
#ifndef TESTS_RTS_CASES_H
#define TESTS_RTS_CASES_H

/* labour.c */
void a_deposit_gives_what_it_holds_and_goes(void);
void a_deposit_has_limited_room_and_miners_keep_their_places(void);
void those_who_wait_at_a_deposit_take_turns(void);
void a_building_is_paid_for_once_and_helpers_speed_it(void);
void repair_costs_its_share_and_stops_with_the_money(void);
void a_building_neither_buries_nor_traps(void);
void a_trained_unit_comes_out_where_it_can_walk_away(void);
void training_queues_reserve_supply_and_cancel_with_a_refund(void);
void a_foundation_is_cancelled_with_a_refund(void);
void research_needs_its_forerunners_and_improves_one_side(void);
void a_shelter_hides_as_many_workers_as_it_has_room_for(void);

/* commands.c */
void no_minute_holds_too_many_commands_even_as_the_tuning_changes(void);
void a_refusal_tells_nothing_of_what_is_under_the_fog(void);
void orders_queue_up_and_are_told_in_turn(void);
void standing_trembling_and_pacing_are_stalls_whatever_the_unit_says(void);
void walking_gathering_holding_and_idling_are_no_stalls(void);
void a_side_loses_with_its_last_vital_building_or_by_resigning(void);
void samples_span_a_match_of_any_length(void);

/* combat.c */
void a_unit_keeps_to_its_speed_and_slides_along_walls(void);
void a_unit_that_holds_a_gap_lets_no_enemy_through(void);
void a_blow_needs_range_and_a_reload_and_meets_armour(void);
void equals_fall_together_and_beasts_can_be_hunted(void);
void an_enemy_wall_stops_arrows_at_any_speed_but_not_shells(void);
void a_shell_bursts_and_throws_units_back_off_buildings(void);
void whoever_strikes_from_the_fog_is_seen_for_a_moment(void);
void the_counters_hold_at_equal_cost(void);
void a_battle_is_fought_to_the_last_unit(void);

/* saves.c */
void a_loaded_game_goes_on_as_the_saved_one_does(void);
void a_damaged_save_is_refused_or_harmless(void);
void a_save_of_another_map_or_other_kinds_is_refused(void);
void any_allocation_may_fail_and_a_tick_makes_none(void);

/* files.c */
void a_fault_in_the_kinds_is_told_with_its_place(void);
void a_reload_matches_kinds_by_name(void);

#endif
