/* The cases of units.c, and what they share. */
#ifndef TESTS_RTS_UNITS_CASES_H
#define TESTS_RTS_UNITS_CASES_H

#include "fray.h"

#include "support/harness.h"

#define AT(x, y) lam_vec2_make(x, y)

/* All grass, but for a band of water down columns 22 to 25 with a bridge so many tiles wide from
 * row 15. 48 by 32. */
fray *open_river(int32_t bridge);
fray *open_field(void);

const game_thing *thing_of(const fray *fight, const fray_band *band, uint32_t index);
game_side_tally tally_of(const fray *fight, uint32_t side);
float apart(lam_vec2 first, lam_vec2 second);

/* Whether a thing's tactics are in that state. */
bool is_in_mode(const fray *fight, uint32_t id, const char *mode);

/* going.c */
void a_party_arrives_and_stands_apart(void);
void nobody_dithers_behind_a_wall_near_its_goal(void);
void recruits_join_a_parked_army_one_by_one(void);
void armies_cross_a_narrow_bridge_both_ways(void);
void a_squad_marches_with_the_ranged_behind(void);
void a_squad_files_over_a_bridge(void);
void a_squad_fights_on_contact_and_forms_again(void);
void queued_moves_are_made_in_turn(void);
void only_an_impossible_move_fails(void);
void a_path_pays_for_a_hazard(void);
void an_order_outlasts_the_loss_of_any_layer(void);
void wildlife_grazes_together_and_flees(void);

/* muddles.c */
void nobody_stalls_under_random_orders_on_rough_ground(void);

/* working.c */
void workers_spread_over_deposits_and_move_on(void);
void nobody_waits_long_at_a_crowded_deposit(void);
void a_load_finds_another_store_or_is_reported(void);
void a_builder_does_not_wall_himself_in(void);
void idle_friends_make_way_for_a_builder(void);
void workers_shelter_call_for_help_and_go_back(void);
void workers_leave_a_shelter_promptly_for_a_deposit_behind_it(void);
void workers_fight_when_ordered_to(void);

/* fighting.c */
void archers_focus_their_fire_without_overkill(void);
void targets_are_chosen_by_counter_and_threat(void);
void a_faster_unit_cuts_down_one_who_runs(void);
void an_archer_keeps_its_range(void);
void the_outnumbered_fall_back_and_then_resume(void);
void a_direct_order_is_obeyed_in_a_fight(void);
void idle_units_help_a_friend_and_return(void);
void an_attack_breaks_through_a_wall(void);
void nobody_walks_round_a_river_after_a_foe(void);
void towers_and_those_who_hold_shoot_from_where_they_are(void);

#endif
