/* How a general answers its enemy. */
#include "bout.h"
#include "towns.h"

#include <lamina/layers/behavior/bark.h>

#include <string.h>

static bool has_resigned(const fray *fight) {
    return tally_of(fight, 0).resigned;
}

/* The starts are 40 tiles apart, which is nearer than on any map. The base must always stand. */
static bool has_more_workers_after(const char *rush, uint64_t seed) {
    fray *fight = open_towns((fray_def){{.seed = seed}, .brains = {"layered", rush}});
    fray_play(fight, 170);
    CHECK_INT(count_of(fight, 0, "base"), 1);
    const bool has_more = tally_of(fight, 0).now.workers > tally_of(fight, 1).now.workers;
    fray_close(fight);
    return has_more;
}

/* A brawl of workers is chaotic, and goes badly about one time in six. So most of five are judged.
 */
static void the_opening_outlasts_each_rush_at_short_range(void) {
    CHECK(has_more_workers_after("rush-light", 0));
    CHECK(has_more_workers_after("rush-heavy", 0));
    CHECK(has_more_workers_after("rush-ranged", 0));
    uint32_t ahead = 0;
    for (uint64_t seed = 0; seed < 5; seed++) {
        ahead += has_more_workers_after("rush-worker", seed);
    }
    CHECK_BETWEEN(ahead, 3, 5);
}

static void workers_fight_workers_and_go_back_but_ignore_a_spy(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}});
    const lam_vec2 start = start_of(fight, 0), near = {start.x + 10, start.y + 8};
    fray_play(fight, 12);
    const fray_band spy = fray_put(fight, 1, "worker", 1, lam_vec2_make(start.x + 3, start.y - 8));
    fray_command(fight, &spy, (game_order){GAME_HOLD});
    fray_play(fight, 5);
    CHECK(scene_thing(fight->stage, spy.ids[0])->health == 40);
    const fray_band raiders = fray_put(fight, 1, "worker", 2, near);
    fray_command(fight, &raiders, (game_order){GAME_ATTACK_MOVE, 0, {start.x - 4, start.y}});
    fray_play(fight, 25);
    CHECK_INT(fray_living(fight, &raiders), 0);
    const uint32_t gathered = tally_of(fight, 0).now.gathered;
    fray_play(fight, 15);
    CHECK(tally_of(fight, 0).now.gathered > gathered + 60);
    fray_close(fight);
}

/* The enemy's soldiers stand within sight for a moment. It has no barracks until they have gone. */
static fray *show(const char *brain, const char *kind) {
    fray *fight = open_towns((fray_def){{.columns = 200}, {brain}});
    const lam_vec2 start = start_of(fight, 0);
    scene_put(fight->stage, 0, "tower", start.x + 60, start.y + 10);
    const fray_band band = fray_put(fight, 1, kind, 6, lam_vec2_make(start.x + 69, start.y + 10));
    fray_command(fight, &band, (game_order){GAME_HOLD});
    fray_play(fight, 3);
    remove_all(fight, 0, "tower");
    for (uint32_t i = 0; i < 3; i++) {
        scene_put(fight->stage, 0, "barracks", start.x + 12.5f, start.y + 4.5f * (float)i);
    }
    scene_put(fight->stage, 0, "depot", start.x + 8, start.y - 8);
    game_grant(fight->stage->game, 0, 900, 500, 0);
    fray_play(fight, 27);
    return fight;
}

static void it_counters_what_it_saw_unless_it_keeps_no_model(void) {
    static const char *const counters[][2] = {
        {"light", "heavy"}, {"heavy", "ranged"}, {"ranged", "light"}};
    uint32_t blind = 0;
    for (uint32_t i = 0; i < LAM_COUNT(counters); i++) {
        fray *fight = show("layered", counters[i][0]);
        CHECK_INT(count_of(fight, 0, counters[i][1]), 3);
        fray_close(fight);
        fight = show("forgetful", counters[i][0]);
        blind += count_of(fight, 0, counters[i][1]);
        fray_close(fight);
    }
    CHECK_INT(blind, 3);
}

/* With an army, a workshop and money, after a look at so many of the enemy's. */
static uint32_t engines_against(const char *brain, const char *kind, uint32_t count) {
    fray *fight = open_towns((fray_def){{.columns = 200}, {brain}});
    const lam_vec2 start = start_of(fight, 0);
    const fray_band band = fray_put(fight, 1, kind, count, lam_vec2_make(start.x + 140, start.y));
    fray_command(fight, &band, (game_order){GAME_HOLD});
    scene_put(fight->stage, 0, "base", start.x + 130, start.y);
    fray_play(fight, 2);
    scene_put(fight->stage, 0, "barracks", start.x + 12.5f, start.y + 9);
    scene_put(fight->stage, 0, "workshop", start.x + 12.5f, start.y - 9);
    for (uint32_t i = 0; i < 4; i++) {
        scene_put(fight->stage, 0, "depot", start.x + 4 * (float)i, start.y - 14);
    }
    fray_put(fight, 0, "ranged", 24, lam_vec2_make(start.x + 12, start.y));
    game_grant(fight->stage->game, 0, 3000, 3000, 0);
    fray_play(fight, 40);
    const uint32_t engines = count_of(fight, 0, "siege");
    fray_close(fight);
    return engines;
}

static void it_makes_engines_against_a_crowd_of_shooters_that_it_saw(void) {
    CHECK(engines_against("layered", "ranged", 24) > 0);
    CHECK_INT(engines_against("layered", "heavy", 14), 0);
}

static void the_owl_puts_a_tower_by_its_expansion(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}, {"owl"}});
    const lam_vec2 start = start_of(fight, 0), site = {start.x + 30, start.y + 12};
    scene_put(fight->stage, 0, "base", site.x, site.y);
    scene_put(fight->stage, 0, "barracks", start.x + 12.5f, start.y - 9.5f);
    scene_put(fight->stage, 0, "tower", start.x + 5, start.y);
    scene_put(fight->stage, 0, "tower", start.x + 5, start.y + 4);
    fray_put(fight, 0, "heavy", 3, lam_vec2_make(start.x + 12, start.y));
    game_grant(fight->stage->game, 0, 500, 400, 0);
    fray_play(fight, 30);
    const game_sight seen = game_observe(fight->stage->game, 0);
    uint32_t near = 0;
    for (const game_thing *thing = seen.own; thing < seen.own + seen.slot_count; thing++) {
        near += thing->id != 0 && thing->kind == scene_kind(fight->stage, "tower") &&
                lam_vec2_length(lam_vec2_subtract(thing->position, site)) < 9;
    }
    CHECK_INT(near, 1);
    fray_close(fight);
}

static void a_threat_draws_effort_to_defence_and_stirs_a_mood_and_a_taunt(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}, {"bull"}});
    const lam_vec2 start = start_of(fight, 0);
    bool greeted = false;
    for (uint32_t i = 0; i < 8; i++) {
        fray_play(fight, 1);
        greeted |=
            *lam_bark_text(assembly_world(fight->minds[0]), assembly_general(fight->minds[0]));
    }
    const float calm = general_fact(fight, "effort.defence");
    const float caution = general_fact(fight, "caution");
    CHECK(greeted && general_fact(fight, "fear") == 0);
    const fray_band band = fray_put(fight, 1, "heavy", 4, lam_vec2_make(start.x + 4, start.y - 9));
    fray_command(fight, &band, (game_order){GAME_HOLD});
    fray_play(fight, 8);
    CHECK(general_fact(fight, "effort.defence") > 2 * calm);
    CHECK_NEAR(general_fact(fight, "effort.economy") + general_fact(fight, "effort.defence") +
                   general_fact(fight, "effort.attack") + general_fact(fight, "effort.research"),
               1, 1e-4);
    CHECK(general_fact(fight, "fear") > 0.4f && general_fact(fight, "caution") > caution + 0.05f);
    fray_close(fight);
}

static void it_scouts_and_scouts_again(void) {
    fray *fight = open_towns((fray_def){{.columns = 120}});
    const lam_vec2 theirs = start_of(fight, 1);
    uint32_t visits = 0;
    bool was_there = false;
    remove_all(fight, 1, "worker");
    game_grant(fight->stage->game, 0, 300, 0, 0);
    for (uint32_t second = 0; second < 260 && visits < 2; second++) {
        fray_play(fight, 1);
        remove_all(fight, 0, "heavy"); /* so only workers can go */
        remove_all(fight, 0, "light");
        remove_all(fight, 0, "ranged");
        const bool is_there =
            game_observe(fight->stage->game, 0).fog[(int32_t)theirs.y * 120 + (int32_t)theirs.x] ==
            GAME_VISIBLE;
        visits += is_there && !was_there;
        was_there = is_there;
    }
    CHECK_INT(visits, 2);
    fray_close(fight);
}

static void be_penniless(game_tuning *tuning, model_rules *rules) {
    (void)rules;
    tuning->start.ore = tuning->start.timber = 0;
}

static void it_resigns_only_with_no_way_left(void) {
    static const struct {
        const char *spared; /* besides a depot */
        uint32_t ore;
        bool resigns;
    } ends[] = {
        {"base", 0, true},    {"base", 50, false},    {"worker", 0, false},     {"light", 0, false},
        {"tower", 900, true}, {"barracks", 20, true}, {"barracks", 200, false},
    };
    for (uint32_t i = 0; i < LAM_COUNT(ends); i++) {
        fray *fight = open_towns((fray_def){{.adjust = be_penniless}});
        const lam_vec2 start = start_of(fight, 0);
        scene_put(fight->stage, 0, "depot", start.x + 8, start.y + 8);
        remove_all(fight, 0, "worker");
        remove_all(fight, 0, "base");
        scene_put(fight->stage, 0, ends[i].spared, start.x, start.y);
        game_grant(fight->stage->game, 0, ends[i].ore, ends[i].ore, 0);
        fray_play(fight, 12);
        CHECK_INT(has_resigned(fight), ends[i].resigns);
        fray_close(fight);
    }
}

static void it_resigns_to_an_army_in_its_town_unless_it_can_pay_for_another(void) {
    for (uint32_t ore = 0; ore <= 2000; ore += 2000) {
        fray *fight = open_towns((fray_def){{.columns = 200, .adjust = be_penniless}});
        const lam_vec2 start = start_of(fight, 0);
        const fray_band band = fray_put(fight, 1, "heavy", 25, lam_vec2_make(start.x + 6, start.y));
        fray_command(fight, &band, (game_order){GAME_HOLD});
        game_grant(fight->stage->game, 0, ore, ore, 0);
        fray_play(fight, 8);
        CHECK_INT(has_resigned(fight), ore == 0);
        fray_close(fight);
    }
}

static void difficulty_slows_its_hands_and_changes_nothing_else(void) {
    static const char *const levels[] = {"easy", "normal", "hard"};
    uint32_t slower = UINT32_MAX;
    for (uint32_t i = 0; i < LAM_COUNT(levels); i++) {
        fray *fight = open_towns((fray_def){{.columns = 200}, .difficulty = levels[i]});
        uint32_t ticks = 0;
        for (; tally_of(fight, 0).commands == 0 && ticks < 300; ticks++) {
            const game_stock stock = game_observe(fight->stage->game, 0).stock;
            CHECK(stock.resources[0] == game_observe(fight->stage->game, 1).stock.resources[0]);
            fray_step(fight);
        }
        CHECK(ticks < slower && general_fact(fight, "insight") == 1);
        slower = ticks;
        game_grant(fight->stage->game, 0, 5000, 5000, 0);
        fray_play(fight, 70);
        CHECK(count_of(fight, 0, "barracks") >= 1);
        CHECK((float)tally_of(fight, 0).commands_per_minute <=
              1.1f * general_fact(fight, "command_rate"));
        fray_close(fight);
    }
}

static uint32_t count_in(const bout *played, const char *name) {
    const game_sight seen = game_observe(played->match->game, 0);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        count += seen.own[slot].id != 0 &&
                 strcmp(seen.rules->kinds[seen.own[slot].kind].name, name) == 0;
    }
    return count;
}

static void the_owl_expands_while_the_bull_arms(void) {
    static bout bull, owl;
    uint32_t seconds = 0;
    REQUIRE(bout_open(&bull, &(bout_def){"bull", "turtle"}));
    REQUIRE(bout_open(&owl, &(bout_def){"owl", "turtle"}));
    while (count_in(&owl, "base") < 2 && seconds < 300) {
        seconds += 5;
        REQUIRE(bout_play(&owl, seconds));
    }
    REQUIRE(bout_play(&bull, seconds));
    CHECK_INT(count_in(&owl, "base"), 2);
    CHECK_INT(count_in(&bull, "base"), 1);
    CHECK(game_figures(bull.match->game).sides[0].now.army >
          1.2 * game_figures(owl.match->game).sides[0].now.army);
    bout_close(&bull);
    bout_close(&owl);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_opening_outlasts_each_rush_at_short_range),
        TEST(workers_fight_workers_and_go_back_but_ignore_a_spy),
        TEST(it_counters_what_it_saw_unless_it_keeps_no_model),
        TEST(it_makes_engines_against_a_crowd_of_shooters_that_it_saw),
        TEST(the_owl_puts_a_tower_by_its_expansion),
        TEST(a_threat_draws_effort_to_defence_and_stirs_a_mood_and_a_taunt),
        TEST(it_scouts_and_scouts_again),
        TEST(it_resigns_only_with_no_way_left),
        TEST(it_resigns_to_an_army_in_its_town_unless_it_can_pay_for_another),
        TEST(difficulty_slows_its_hands_and_changes_nothing_else),
        TEST(the_owl_expands_while_the_bull_arms),
    };
    return test_run(cases, LAM_COUNT(cases));
}
