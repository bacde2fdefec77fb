/* The army at home and in trouble, its forecasts, and its causes. */
#include "field.h"

#include "rts/ai/staff/army/forecast.h"

#include <lamina/core/cause.h>
#include <lamina/core/layer.h>

#include <stdio.h>
#include <string.h>

static const lam_vec2 home = {10, 32};

static fray_band levy(fray *fight, uint32_t side, lam_random *random, forecast_troop *troop) {
    static const char *const kinds[] = {"light", "heavy", "ranged"};
    fray_band band = {.count = 0};
    for (uint32_t i = 0; i < 2; i++) {
        const char *name = kinds[lam_random_below(random, LAM_COUNT(kinds))];
        const uint32_t count = 1 + lam_random_below(random, 6);
        const float x = side == 0 ? 14 - 4 * (float)i : 26 + 4 * (float)i;
        const fray_band more = fray_put(fight, side, name, count, at(x, 10));
        band = fray_join(band, &more);
        forecast_add(troop, scene_kind(fight->stage, name), (float)count,
                     scene_numbers(fight->stage, name)->health);
    }
    return band;
}

static void clear_odds_foretell_who_wins_a_real_fight(void) {
    lam_random random = lam_random_make(1, 0);
    fray *fight = fray_open(&(fray_def){.scene = {.columns = 40, .rows = 20}});
    uint32_t clear = 0, right = 0;
    for (uint32_t round = 0; round < 30; round++) {
        forecast_troop ours = {0}, theirs = {0};
        const fray_band left = levy(fight, 0, &random, &ours);
        const fray_band right_side = levy(fight, 1, &random, &theirs);
        const float odds = forecast_odds(&fight->stage->rules, &ours, &theirs);
        CHECK_NEAR(odds * forecast_odds(&fight->stage->rules, &theirs, &ours), 1, 0.001);
        fray_command(fight, &left, (game_order){GAME_ATTACK_MOVE, .position = {30, 10}});
        fray_command(fight, &right_side, (game_order){GAME_ATTACK_MOVE, .position = {10, 10}});
        for (int i = 0;
             i < 60 && fray_living(fight, &left) > 0 && fray_living(fight, &right_side) > 0; i++) {
            fray_play(fight, 1);
        }
        const bool is_decided =
            fray_living(fight, &left) == 0 || fray_living(fight, &right_side) == 0;
        if (is_decided && (odds > 1.15f || odds < 1 / 1.15f)) {
            clear++;
            right += (odds > 1) == (field_health(fight, &left) > field_health(fight, &right_side));
        }
        const fray_band all = fray_join(left, &right_side);
        for (uint32_t i = 0; i < all.count; i++) {
            game_remove(fight->stage->game, all.ids[i]);
            fray_step(fight);
        }
    }
    printf("# %u of %u\n", right, clear);
    CHECK(clear >= 20 && right + 1 >= clear);
    fray_close(fight);
}

static void the_forecast_follows_the_counters_price_for_price(void) {
    static const char *const ring[] = {"light", "ranged", "heavy", "light"};
    scene *stage = scene_open(&(scene_def){0});
    for (uint32_t i = 0; i + 1 < LAM_COUNT(ring); i++) {
        forecast_troop troops[2] = {0};
        for (uint32_t side = 0; side < 2; side++) {
            const model_kind *kind = scene_numbers(stage, ring[i + side]);
            forecast_add(&troops[side], scene_kind(stage, ring[i + side]), 800 / model_price(kind),
                         kind->health);
        }
        CHECK(forecast_odds(&stage->rules, &troops[0], &troops[1]) > 1);
        CHECK_NEAR(forecast_odds(&stage->rules, &troops[0], &(forecast_troop){0}), FORECAST_SURE,
                   0);
        CHECK_NEAR(forecast_odds(&stage->rules, &(forecast_troop){0}, &troops[0]), 0, 0);
    }
    scene_close(stage);
}

static void splash_beats_a_crowd_of_shooters_as_foretold(void) {
    fray *fight = fray_open(&(fray_def){.scene = {.columns = 70, .rows = 30}});
    const struct {
        uint32_t side;
        const char *kind;
        uint32_t count;
        float x;
    } parts[] = {{0, "ranged", 19, 20}, {0, "siege", 6, 15}, {1, "ranged", 40, 50}};
    forecast_troop troops[2] = {0};
    fray_band bands[2] = {{.count = 0}, {.count = 0}};
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        const uint32_t side = parts[i].side;
        const fray_band more =
            fray_put(fight, side, parts[i].kind, parts[i].count, at(parts[i].x, 15));
        bands[side] = fray_join(bands[side], &more);
        forecast_add(&troops[side], scene_kind(fight->stage, parts[i].kind), (float)parts[i].count,
                     scene_numbers(fight->stage, parts[i].kind)->health);
    }
    fray_command(fight, &bands[0],
                 (game_order){GAME_ATTACK_MOVE, .position = {55, 15}, .shape = GAME_LINE});
    fray_command(fight, &bands[1],
                 (game_order){GAME_ATTACK_MOVE, .position = {12, 15}, .shape = GAME_LINE});
    CHECK(forecast_odds(&fight->stage->rules, &troops[0], &troops[1]) > 1.1f);
    CHECK(field_play_out(fight, &bands[1], 45));
    fray_close(fight);
}

/* Too timid to attack, so that it stays at home. */
static fray *open_timid(const field_def *def) {
    fray *fight = field_open(def);
    field_set_trait(fight, "caution", 5);
    field_set_trait(fight, "attention", 0.4f);
    return fight;
}

static void it_goes_to_the_help_of_an_expansion_and_comes_back(void) {
    fray *fight = open_timid(&(field_def){0});
    const fray_band depot = fray_put(fight, 0, "depot", 1, at(20, 58));
    const fray_band guard = fray_put(fight, 0, "heavy", 4, at(18, 32));
    const fray_band raiders = fray_put(fight, 1, "light", 3, at(30, 58));
    fray_command(fight, &raiders, (game_order){GAME_ATTACK_MOVE, .position = {22, 58}});
    FIELD_FOR(fight, 22) {
    }
    CHECK(fray_living(fight, &raiders) <= 1);
    CHECK_INT(fray_living(fight, &depot), 1);
    fray_play(fight, 35);
    CHECK_INT(field_count_near(fight, &guard, home, 14), 4);
    fray_close(fight);
}

static void one_scout_draws_a_few_and_not_the_army(void) {
    fray *fight = open_timid(&(field_def){0});
    const fray_band guard = fray_put(fight, 0, "light", 16, at(18, 32));
    fray_put(fight, 0, "depot", 1, at(16, 54));
    fray_play(fight, 5);
    const fray_band scout = fray_put(fight, 1, "ranged", 1, at(16, 59));
    uint32_t most_away = 0;
    FIELD_FOR(fight, 15) {
        const uint32_t away = field_count_near(fight, &guard, at(16, 59), 14);
        most_away = away > most_away ? away : most_away;
    }
    CHECK_INT(fray_living(fight, &scout), 0);
    CHECK_BETWEEN(most_away, 1, 5);
    fray_close(fight);
}

static void a_weak_guard_does_not_go_out_to_a_strong_enemy(void) {
    fray *fight = open_timid(&(field_def){0});
    fray_put(fight, 0, "depot", 1, at(40, 32));
    const fray_band guard = fray_put(fight, 0, "light", 3, at(18, 32));
    fray_put(fight, 1, "heavy", 6, at(45, 32));
    fray_play(fight, 12);
    CHECK_INT(field_count_near(fight, &guard, home, 13), 3);
    fray_close(fight);
}

static float holding_line(bool location) {
    fray *fight = open_timid(&(field_def){{{'#', 26, 0, 29, 29}, {'#', 26, 35, 29, 63}}});
    lam_world_switch_layer(field_world(fight), "location", location);
    const fray_band guard = fray_put(fight, 0, "heavy", 12, at(10, 44));
    fray_play(fight, 30);
    const lam_vec2 middle = fray_middle(fight, &guard);
    CHECK_NEAR(middle.y, 32.5, 3);
    fray_close(fight);
    return middle.x;
}

static void a_strong_guard_holds_the_choke_from_its_own_side(void) {
    CHECK_BETWEEN(holding_line(true), 21, 26);
    CHECK_BETWEEN(holding_line(false), 14, 20);
}

static void it_waits_on_the_side_from_which_attacks_have_come(void) {
    fray *fight = open_timid(&(field_def){0});
    const fray_band guard = fray_put(fight, 0, "heavy", 4, at(18, 32));
    for (uint32_t wave = 0; wave < 2; wave++) {
        const fray_band foes = fray_put(fight, 1, "light", 3, at(10, 4));
        fray_command(fight, &foes, (game_order){GAME_ATTACK_MOVE, .position = {10, 29}});
        fray_play(fight, 45);
    }
    CHECK(fray_middle(fight, &guard).y < 27);
    CHECK(fray_middle(fight, &guard).x < 15);
    fray_close(fight);
}

static void a_threat_at_home_takes_recruits_but_not_the_army_abroad(void) {
    fray *fight = field_open(&(field_def){0});
    field_set_trait(fight, "attention", 0.4f);
    const fray_band town = fray_put(fight, 1, "base", 1, at(76, 32));
    const fray_band army = fray_put(fight, 0, "heavy", 9, at(18, 32));
    fray_play(fight, 24);
    REQUIRE(fray_middle(fight, &army).x > 55);
    const fray_band recruits = fray_put(fight, 0, "heavy", 2, at(16, 32));
    const fray_band raiders = fray_put(fight, 1, "light", 2, at(10, 42));
    CHECK(field_play_out(fight, &raiders, 25));
    CHECK_INT(fray_living(fight, &recruits), 2);
    CHECK_INT(field_count_near(fight, &army, at(76, 32), 22), 9);
    CHECK(field_play_out(fight, &town, 40));
    fray_close(fight);
}

static void it_retreats_from_a_hopeless_fight_behind_a_rearguard(void) {
    fray *fight = field_open(&(field_def){0});
    field_set_trait(fight, "attention", 0.4f);
    const fray_band stout = fray_put(fight, 0, "heavy", 4, at(20, 32));
    const fray_band bows = fray_put(fight, 0, "ranged", 7, at(16, 32));
    while (fray_middle(fight, &stout).x < 50 && lam_world_tick(field_world(fight)) < 600) {
        fray_step(fight);
    }
    field_set_trait(fight, "attention", 1);
    const lam_vec2 met = fray_middle(fight, &stout);
    const fray_band foes = fray_put(fight, 1, "heavy", 25, at(met.x + 6, met.y));
    fray_command(fight, &foes, (game_order){GAME_ATTACK_MOVE, .position = {met.x - 6, met.y}});
    bool covered = false;
    FIELD_FOR(fight, 8) {
        const game_inner *bow = scene_inner(fight->stage, bows.ids[6]);
        for (uint32_t i = 0; i < stout.count && bow && bow->orders[0].verb == GAME_MOVE; i++) {
            covered |= scene_thing(fight->stage, stout.ids[i]) &&
                       scene_inner(fight->stage, stout.ids[i])->orders[0].verb == GAME_HOLD;
        }
    }
    fray_command(fight, &foes, (game_order){GAME_MOVE, .position = {76, 32}});
    fray_play(fight, 20);
    CHECK(covered);
    CHECK(field_count_near(fight, &bows, home, 18) >= 6);
    fray_close(fight);
}

/* The verbs and names of the chain behind a soldier's order, newest first. */
static void write_chain(const fray *fight, uint32_t soldier, lam_writer *text) {
    const lam_world *world = field_world(fight);
    lam_cause cause = scene_inner(fight->stage, soldier)->orders[0].cause;
    for (lam_cause_info link; lam_cause_inspect(world, cause, &link); cause = link.reason.parent) {
        const bool is_general = lam_agent_equal(link.agent, assembly_general(fight->minds[0]));
        const bool is_marshal = lam_agent_equal(link.agent, army_marshal(staff_of(world)));
        lam_write_text(text, "%s%s %s; ",
                       is_general   ? "general "
                       : is_marshal ? "marshal "
                                    : "",
                       link.reason.verb, link.reason.name);
    }
}

static void check_chain(const fray *fight, uint32_t soldier, const char *const *links) {
    lam_writer text = {0};
    lam_write_text(&text, "%s", "");
    write_chain(fight, soldier, &text);
    for (const char *rest = (const char *)text.bytes; rest && *links; links++) {
        CHECK_CONTAINS(rest, *links);
        rest = strstr(rest, *links);
    }
    lam_writer_release(&text);
}

static void a_defence_leads_back_through_the_orders_to_the_sighting(void) {
    fray *fight = field_open(&(field_def){.general = "layered"});
    lam_world_set_tracing(field_world(fight), true);
    const fray_band guard = fray_put(fight, 0, "heavy", 2, at(18, 32));
    fray_play(fight, 6);
    fray_put(fight, 1, "light", 2, at(8, 41));
    fray_play(fight, 2.5f);
    check_chain(fight, guard.ids[0],
                (const char *const[]){"marshal ordered defend", "marshal entered alarm",
                                      "general ordered defend", "general entered defend",
                                      "sighted light", NULL});
    fray_close(fight);
}

static void an_attack_leads_back_through_the_orders_to_the_sighting(void) {
    fray *fight = field_open(&(field_def){.general = "layered"});
    lam_world_set_tracing(field_world(fight), true);
    field_set_trait(fight, "attention", 0.4f);
    fray_put(fight, 1, "barracks", 1, at(76, 32));
    field_reveal(fight, at(72, 32));
    fray_play(fight, 1);
    const fray_band army = fray_put(fight, 0, "heavy", 9, at(18, 32));
    fray_play(fight, 9);
    check_chain(fight, army.ids[0],
                (const char *const[]){"marshal ordered strike", "marshal entered",
                                      "general ordered attack", "general entered attack",
                                      "sighted barracks", NULL});
    fray_close(fight);
}

int main(void) {
    const test_case cases[] = {
        TEST(clear_odds_foretell_who_wins_a_real_fight),
        TEST(the_forecast_follows_the_counters_price_for_price),
        TEST(splash_beats_a_crowd_of_shooters_as_foretold),
        TEST(it_goes_to_the_help_of_an_expansion_and_comes_back),
        TEST(one_scout_draws_a_few_and_not_the_army),
        TEST(a_weak_guard_does_not_go_out_to_a_strong_enemy),
        TEST(a_strong_guard_holds_the_choke_from_its_own_side),
        TEST(it_waits_on_the_side_from_which_attacks_have_come),
        TEST(a_threat_at_home_takes_recruits_but_not_the_army_abroad),
        TEST(it_retreats_from_a_hopeless_fight_behind_a_rearguard),
        TEST(a_defence_leads_back_through_the_orders_to_the_sighting),
        TEST(an_attack_leads_back_through_the_orders_to_the_sighting),
    };
    return test_run(cases, LAM_COUNT(cases));
}
