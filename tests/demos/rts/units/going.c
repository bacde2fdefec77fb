/* Moves, bridges, squads and wildlife. */
#include "cases.h"

#include <lamina/core/layer.h>

static float least_apart(const fray *fight, const fray_band *band) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < band->count; i++) {
        for (uint32_t other = 0; other < i; other++) {
            least = lam_min(least, apart(thing_of(fight, band, i)->position,
                                         thing_of(fight, band, other)->position));
        }
    }
    return least;
}

static float farthest_from(const fray *fight, const fray_band *band, lam_vec2 place) {
    float most = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        most = lam_max(most, apart(thing_of(fight, band, i)->position, place));
    }
    return most;
}

static void check_smooth(const fray *fight, float longest_stall) {
    CHECK_INT(tally_of(fight, 0).orders_failed, 0);
    CHECK_BETWEEN(tally_of(fight, 0).longest_stall, 0, longest_stall);
}

void a_party_arrives_and_stands_apart(void) {
    fray *fight = open_field();
    const fray_band party = fray_put(fight, 0, "heavy", 25, AT(8, 20));
    fray_command(fight, &party, (game_order){GAME_MOVE, .position = {40, 12}});
    CHECK_BETWEEN(fray_finish(fight, &party, 30), 12, 17);
    fray_play(fight, 2);
    CHECK_BETWEEN(farthest_from(fight, &party, AT(40, 12)), 0, 4.5);
    CHECK_BETWEEN(least_apart(fight, &party), 0.85, 2);
    check_smooth(fight, 3);
    fray_close(fight);
}

/* The ways to the goal and to a unit's own spot there may go round opposite ends of a wall. */
void nobody_dithers_behind_a_wall_near_its_goal(void) {
    fray *fight = open_field();
    for (uint32_t i = 0; i < 3; i++) {
        fray_put(fight, 0, "barracks", 1, AT(27.5f + 3 * (float)i, 20.5f));
    }
    for (uint32_t i = 0; i < 4; i++) {
        const float x = 31.8f + 0.4f * (float)i;
        const fray_band party = fray_put(fight, 0, "heavy", 16, AT(30, 25));
        fray_command(fight, &party, (game_order){GAME_MOVE, .position = {x, 17}});
        CHECK_BETWEEN(fray_finish(fight, &party, 20), 3, 13);
        for (uint32_t member = 0; member < party.count; member++) {
            game_remove(fight->stage->game, party.ids[member]);
        }
    }
    check_smooth(fight, 4);
    fray_close(fight);
}

void recruits_join_a_parked_army_one_by_one(void) {
    fray *fight = open_field();
    fray_put(fight, 0, "heavy", 36, AT(30, 20));
    const fray_band recruits = fray_put(fight, 0, "ranged", 16, AT(14, 24));
    for (uint32_t i = 0; i < recruits.count; i++) {
        fray_command(fight, &(fray_band){{recruits.ids[i]}, 1},
                     (game_order){GAME_ATTACK_MOVE, .position = {30, 20}});
        fray_play(fight, 0.4f);
    }
    CHECK_BETWEEN(fray_finish(fight, &recruits, 30), 3, 12);
    CHECK_BETWEEN(farthest_from(fight, &recruits, AT(30, 20)), 0, 6);
    check_smooth(fight, 6);
    fray_close(fight);
}

void armies_cross_a_narrow_bridge_both_ways(void) {
    for (int32_t width = 1; width <= 2; width++) {
        fray *fight = open_river(width);
        const fray_band west = fray_put(fight, 0, "heavy", 30, AT(12, 14));
        const fray_band east = fray_put(fight, 0, "ranged", 30, AT(36, 18));
        const fray_band all = fray_join(west, &east);
        fray_put(fight, 0, "light", 2, AT(24, 15.5f));
        fray_command(fight, &west, (game_order){GAME_MOVE, .position = {38, 10}});
        fray_command(fight, &east, (game_order){GAME_MOVE, .position = {10, 22}});
        CHECK_BETWEEN(fray_finish(fight, &all, 60), 10, 30);
        CHECK_BETWEEN(farthest_from(fight, &west, AT(38, 10)), 0, 6);
        CHECK_BETWEEN(farthest_from(fight, &east, AT(10, 22)), 0, 6);
        check_smooth(fight, 6);
        fray_close(fight);
    }
}

void a_squad_marches_with_the_ranged_behind(void) {
    /* Now and then some of the light never work their way through the ranged, so the order
     * and the time are judged by the mean of several starts. */
    const uint32_t starts = 12;
    struct {
        float lead, last_lead, seconds;
    } sums[GAME_WEDGE + 1] = {0};
    for (uint32_t i = 0; i < starts * (GAME_WEDGE - GAME_LINE + 1); i++) {
        const uint32_t shape = GAME_LINE + i / starts;
        const float shift = 0.04f * (float)(i % starts);
        fray *fight = open_field();
        const fray_band ranged = fray_put(fight, 0, "ranged", 6, AT(12 + shift, 20 - shift));
        const fray_band light = fray_put(fight, 0, "light", 6, AT(8, 20));
        const fray_band squad = fray_join(ranged, &light);
        fray_command(fight, &squad, (game_order){GAME_MOVE, .position = {54, 20}, .shape = shape});
        fray_play(fight, 12);
        sums[shape].lead += fray_middle(fight, &light).x - fray_middle(fight, &ranged).x;
        sums[shape].seconds += fray_finish(fight, &squad, 30);
        sums[shape].last_lead += fray_middle(fight, &light).x - fray_middle(fight, &ranged).x;
        CHECK_BETWEEN(apart(fray_middle(fight, &squad), AT(54, 20)), 0, 1);
        check_smooth(fight, 5);
        fray_close(fight);
    }
    /* Each for itself, the light would have been 8 tiles ahead. */
    for (uint32_t shape = GAME_LINE; shape <= GAME_WEDGE; shape++) {
        CHECK_BETWEEN(sums[shape].lead / (float)starts, 0.8, 4.5);
        CHECK_BETWEEN(sums[shape].last_lead / (float)starts, 0.8, 4.5);
        CHECK_BETWEEN(sums[shape].seconds / (float)starts, 4, 13);
    }
}

void a_squad_files_over_a_bridge(void) {
    for (int32_t width = 1; width <= 3; width += 2) {
        fray *fight = open_river(width);
        const fray_band ranged = fray_put(fight, 0, "ranged", 20, AT(10, 8));
        const fray_band squad = fray_join(fray_put(fight, 0, "heavy", 20, AT(10, 14)), &ranged);
        fray_command(fight, &squad,
                     (game_order){GAME_ATTACK_MOVE, .position = {38, 24}, .shape = GAME_LINE});
        CHECK_BETWEEN(fray_finish(fight, &squad, 70), 10, 40);
        CHECK_BETWEEN(farthest_from(fight, &squad, AT(38, 24)), 0, 8);
        check_smooth(fight, 8);
        fray_close(fight);
    }
}

void a_squad_fights_on_contact_and_forms_again(void) {
    fray *fight = open_field();
    const fray_band ranged = fray_put(fight, 0, "ranged", 6, AT(6, 20));
    const fray_band heavy = fray_put(fight, 0, "heavy", 6, AT(9, 20));
    const fray_band squad = fray_join(ranged, &heavy);
    const fray_band foes = fray_put(fight, 1, "light", 4, AT(28, 22));
    fray_command(fight, &squad,
                 (game_order){GAME_ATTACK_MOVE, .position = {56, 20}, .shape = GAME_LINE});
    CHECK_BETWEEN(fray_finish(fight, &squad, 60), 18, 40);
    CHECK_INT(fray_living(fight, &foes), 0);
    CHECK_BETWEEN(fray_living(fight, &squad), 11, 12);
    CHECK_BETWEEN(apart(fray_middle(fight, &squad), AT(56, 20)), 0, 1);
    CHECK_BETWEEN(fray_middle(fight, &heavy).x - fray_middle(fight, &ranged).x, 0.8, 2);
    check_smooth(fight, 6);
    fray_close(fight);
}

void queued_moves_are_made_in_turn(void) {
    for (uint32_t shape = GAME_LOOSE; shape <= GAME_LINE; shape++) {
        fray *fight = open_field();
        const fray_band party = fray_put(fight, 0, "light", 5, AT(8, 8));
        fray_command(fight, &party, (game_order){GAME_MOVE, .position = {28, 8}, .shape = shape});
        fray_command(fight, &party, (game_order){GAME_MOVE, .position = {8, 20}, .shape = shape})
            ->queued = true;
        float nearest = FLT_MAX;
        for (uint32_t tick = 0; tick < 18 * MODEL_TICK_RATE; tick++) {
            fray_step(fight);
            nearest = lam_min(nearest, apart(fray_middle(fight, &party), AT(28, 8)));
        }
        CHECK_BETWEEN(nearest, 0, 1.5);
        CHECK_BETWEEN(apart(fray_middle(fight, &party), AT(8, 20)), 0, 1);
        check_smooth(fight, 4);
        fray_close(fight);
    }
}

void only_an_impossible_move_fails(void) {
    fray *fight = open_river(0);
    const fray_band one = fray_put(fight, 0, "light", 1, AT(10, 10));
    fray_put(fight, 0, "base", 1, AT(8, 22));
    const lam_vec2 goals[] = {{8, 22}, {23, 5}, {24.9f, 25}, {40, 10}};
    for (uint32_t i = 0; i < LAM_COUNT(goals); i++) {
        fray_command(fight, &one, (game_order){GAME_MOVE, .position = goals[i]});
        CHECK_BETWEEN(fray_finish(fight, &one, 20), 2, 10);
        CHECK_INT(tally_of(fight, 0).orders_failed, i == 3);
    }
    CHECK_BETWEEN(thing_of(fight, &one, 0)->position.x, 21, 22);
    fray_close(fight);
}

void a_path_pays_for_a_hazard(void) {
    for (uint32_t located = 0; located < 2; located++) {
        fray *fight = open_field();
        lam_world_switch_layer(assembly_world(fight->minds[0]), "location", located);
        const fray_band scout = fray_put(fight, 0, "light", 1, AT(32, 12));
        const fray_band one = fray_put(fight, 0, "heavy", 1, AT(4, 22));
        fray_put(fight, 1, "tower", 1, AT(32, 19));
        fray_step(fight);
        game_remove(fight->stage->game, scout.ids[0]);
        fray_play(fight, 6);
        fray_command(fight, &one, (game_order){GAME_MOVE, .position = {60, 22}});
        fray_finish(fight, &one, 40);
        CHECK_INT(thing_of(fight, &one, 0)->health > 150, located);
        fray_close(fight);
    }
}

void an_order_outlasts_the_loss_of_any_layer(void) {
    static const char *const layers[] = {"perception", "tactics", "behavior", "motion"};
    for (uint32_t i = 0; i < 2 * LAM_COUNT(layers); i++) {
        fray *fight = open_river(2);
        lam_world *world = assembly_world(fight->minds[0]);
        const fray_band party = fray_put(fight, 0, "light", 4, AT(8, 8));
        fray_command(fight, &party, (game_order){GAME_MOVE, .position = {40, 8}, .shape = i % 2});
        fray_play(fight, 1);
        lam_world_switch_layer(world, layers[i / 2], false);
        fray_play(fight, 2);
        lam_world_switch_layer(world, layers[i / 2], true);
        CHECK_BETWEEN(fray_finish(fight, &party, 30), 3, 20);
        CHECK_BETWEEN(apart(fray_middle(fight, &party), AT(40, 8)), 0, 1.5);
        fray_close(fight);
    }
}

void wildlife_grazes_together_and_flees(void) {
    fray *fight = open_field();
    const fray_band herd = fray_put(fight, GAME_WILD, "deer", 6, AT(32, 20));
    uint32_t still = 0, moving = 0;
    for (uint32_t second = 0; second < 60; second++) {
        fray_play(fight, 1);
        const bool moves = lam_vec2_length(thing_of(fight, &herd, 0)->velocity) > 0.1f;
        moving += moves;
        still += !moves;
    }
    CHECK(moving > 5 && still > moving);
    CHECK_BETWEEN(farthest_from(fight, &herd, fray_middle(fight, &herd)), 0.5, 7);
    const lam_vec2 place = lam_vec2_add(thing_of(fight, &herd, 0)->position, AT(1, 0));
    fray_put(fight, 0, "worker", 1, place);
    fray_play(fight, 3);
    CHECK_BETWEEN(apart(thing_of(fight, &herd, 0)->position, place), 4, 14);
    fray_close(fight);
}
