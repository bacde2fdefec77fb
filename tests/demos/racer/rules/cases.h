/* The cases of rules.c, by the file that has them. */
#ifndef TESTS_RACER_RULES_CASES_H
#define TESTS_RACER_RULES_CASES_H

#include "scene.h"
#include "support/harness.h"

/* handling.c */
void a_lone_car_moves_as_the_library_s_model_does(void);
void grass_has_less_grip_but_a_wheel_just_over_the_edge_loses_little(void);
void oil_is_slippery_in_a_race_and_gone_in_a_trial(void);
void wets_are_better_in_the_wet_and_slicks_in_the_dry(void);
void tyres_wear_by_the_work_that_they_do(void);
void a_slipstream_helps_only_close_behind_and_only_in_a_race(void);
void a_shower_is_forecast_and_wets_the_road_gradually(void);
void a_bare_track_is_dry_and_so_is_any_trial(void);
void the_trial_s_car_keeps_within_its_circle_whatever_the_tuning(void);
void no_car_gets_a_boost_for_its_place_or_its_driver(void);
void controls_out_of_range_are_clamped_and_nan_is_zero(void);

/* impacts.c */
void no_car_passes_through_a_barrier(void);
void a_glancing_blow_slides_along_the_barrier(void);
void the_circuit_s_own_barriers_keep_a_car_in(void);
void cars_that_meet_at_speed_stay_on_their_sides_and_keep_their_momentum(void);
void a_pile_up_never_gains_energy(void);
void a_contact_counts_however_light_and_once_a_second(void);
void nothing_touches_across_the_levels_of_a_bridge(void);

/* order.c */
void the_cars_are_held_until_the_lights_go_out(void);
void faster_cars_start_behind_and_the_player_in_the_back_half(void);
void the_seed_varies_the_field(void);
void times_are_taken_within_the_tick(void);
void gaps_follow_the_order_and_grow_for_a_car_that_stands(void);
void a_whole_race_is_timed_by_laps_and_sectors(void);
void reversing_over_the_line_gains_no_lap(void);
void a_short_cut_costs_more_than_it_gains(void);
void a_pass_is_a_change_of_place_that_lasts_three_seconds(void);
void lapping_a_car_is_no_pass_and_shows_it_the_blue_flag(void);
void a_lapped_car_finishes_at_its_next_crossing(void);
void a_race_ends_though_a_car_never_finishes(void);
void the_limiter_holds_a_car_in_the_pit_lane_and_places_lost_there_are_no_passes(void);
void a_crew_catches_its_own_car_holds_it_and_releases_it_once(void);

/* saves.c */
void a_run_that_saves_goes_on_as_one_that_loads(void);
void a_damaged_state_is_refused_and_changes_nothing(void);
void running_out_of_memory_fails_cleanly_and_a_tick_asks_for_none(void);

/* files.c */
void edits_to_both_files_reach_a_running_race(void);
void a_fault_in_either_file_names_its_cause_and_its_line(void);

#endif
