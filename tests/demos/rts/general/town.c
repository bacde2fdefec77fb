/* How a general keeps its town. */
#include "towns.h"

#include <string.h>

static game_sight own_sight(const fray *fight) {
    return game_observe(fight->stage->game, 0);
}

static uint32_t with_order(const fray *fight, game_verb verb) {
    const game_sight seen = own_sight(fight);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        const game_inner *inner = &seen.inner[slot];
        count += seen.own[slot].id != 0 && seen.rules->kinds[seen.own[slot].kind].load > 0 &&
                 (inner->order_count > 0 ? inner->orders[0].verb : GAME_IDLE) == verb;
    }
    return count;
}

static void workers_are_busy_supply_is_ahead_and_money_is_spent(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}});
    uint32_t idle = 0, blocked = 0, longest_block = 0, most_ore = 0, most_timber = 0;
    const uint32_t ticks = 200 * MODEL_TICK_RATE;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        fray_step(fight);
        const game_stock stock = own_sight(fight).stock;
        idle += with_order(fight, GAME_IDLE);
        blocked = stock.upkeep >= stock.supply ? blocked + 1 : 0;
        longest_block = blocked > longest_block ? blocked : longest_block;
        most_ore = stock.resources[0] > most_ore ? stock.resources[0] : most_ore;
        most_timber = stock.resources[1] > most_timber ? stock.resources[1] : most_timber;
    }
    CHECK_BETWEEN((double)idle / ticks, 0, 0.3);
    CHECK_BETWEEN(longest_block, 0, 20 * MODEL_TICK_RATE);
    CHECK(most_ore < 450 && most_timber < 450);
    CHECK(count_of(fight, 0, "worker") >= 19 && tally_of(fight, 0).now.army > 500);
    CHECK_INT(tally_of(fight, 0).orders_failed, 0);
    fray_close(fight);
}

/* Marks the tiles that a walk from the player's start reaches, and counts them and those that are
 * open. */
static void flood(const fray *fight, uint32_t *reached, uint32_t *open) {
    static uint8_t tiles[MODEL_MAX_SIDE * MODEL_MAX_SIDE];
    static int32_t queue[MODEL_MAX_SIDE * MODEL_MAX_SIDE];
    const model_map *map = &fight->stage->level.map;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        tiles[i] = model_ground_is_open((model_ground)map->ground[i]);
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_sight seen = game_observe(fight->stage->game, side);
        for (const game_thing *thing = seen.own; thing < seen.own + seen.slot_count; thing++) {
            const model_kind *kind = &seen.rules->kinds[thing->kind];
            const model_plot plot = model_plot_at(kind, thing->position);
            for (int32_t i = 0; thing->id != 0 && i < kind->size * kind->size; i++) {
                tiles[(plot.first.row + i / kind->size) * map->columns + plot.first.column +
                      i % kind->size] = 0;
            }
        }
    }
    *open = 0;
    for (int32_t i = 0; i < map->columns * map->rows; i++) {
        *open += tiles[i];
    }
    queue[0] = (int32_t)start_of(fight, 0).y * map->columns + (int32_t)start_of(fight, 0).x;
    *reached = 0;
    for (uint32_t taken = 0; taken <= *reached; taken++) {
        for (int32_t i = 0; i < 4 + 4 * (taken == 0); i++) {
            const int32_t stride = i < 4 ? 1 : 3; /* out of the base */
            const int32_t x = queue[taken] % map->columns + stride * ((i % 4 == 0) - (i % 4 == 1));
            const int32_t y = queue[taken] / map->columns + stride * ((i % 4 == 2) - (i % 4 == 3));
            if (x >= 0 && x < map->columns && y >= 0 && y < map->rows &&
                tiles[y * map->columns + x]) {
                tiles[y * map->columns + x] = 0;
                queue[++*reached] = y * map->columns + x;
            }
        }
    }
}

/* A yard with one gate, and boulders. The enemy lives far down a corridor. */
static const char *const *draw_yard(uint64_t seed) {
    static char rows[28][201];
    static const char *picture[29];
    lam_random dice = lam_random_make(seed, 0);
    for (int32_t y = 0; y < 28; y++) {
        for (int32_t x = 0; x < 200; x++) {
            const bool is_cliff = x >= 24 && x < 27 && (y < 9 || y > 19);
            const bool is_boulder = x < 22 && x % 3 == 0 &&
                                    (y == 2 || y == 5 || y == 23 || y == 25) &&
                                    lam_random_chance(&dice, 0.3f);
            rows[y][x] = is_cliff || is_boulder ? '#' : '.';
        }
        picture[y] = rows[y];
    }
    rows[14][11] = '0';
    rows[14][189] = '1';
    return picture;
}

static void a_crowded_town_shuts_in_not_one_tile(void) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        fray *fight = open_towns((fray_def){{draw_yard(seed)}, {"owl"}});
        game_grant(fight->stage->game, 0, 9000, 9000, 0);
        fray_put(fight, 0, "worker", 20, lam_vec2_make(18, 14));
        fray_play(fight, 120);
        uint32_t reached, open;
        flood(fight, &reached, &open);
        CHECK_INT(reached, open);
        CHECK(count_of(fight, 0, "barracks") >= 4 && count_of(fight, 0, "depot") >= 3);
        CHECK_BETWEEN(count_of(fight, 0, "wall"), 3, 15);
        const game_sight seen = own_sight(fight);
        bool guards_the_gate = false;
        for (const game_thing *thing = seen.own; thing < seen.own + seen.slot_count; thing++) {
            if (thing->id != 0 && thing->kind == scene_kind(fight->stage, "wall")) {
                CHECK_BETWEEN(thing->position.x, 20, 31);
            }
            guards_the_gate |= thing->id != 0 && thing->kind == scene_kind(fight->stage, "tower") &&
                               fabsf(thing->position.x - 25) < 7;
        }
        CHECK(guards_the_gate);
        fray_close(fight);
    }
}

static void it_repairs_and_rebuilds(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}});
    fray_play(fight, 50);
    const uint32_t base = first_of(fight, 0, "base");
    REQUIRE(count_of(fight, 0, "barracks") == 1);
    game_set_health(fight->stage->game, base, 1100);
    remove_all(fight, 0, "barracks");
    fray_play(fight, 65);
    CHECK_BETWEEN(scene_thing(fight->stage, base)->health, 1350, 1500);
    CHECK(count_of(fight, 0, "barracks") >= 1);

    game_remove(fight->stage->game, base);
    game_grant(fight->stage->game, 0, 350, 200, 0);
    fray_play(fight, 70);
    REQUIRE(count_of(fight, 0, "base") == 1);
    const lam_vec2 again = scene_thing(fight->stage, first_of(fight, 0, "base"))->position;
    CHECK(lam_vec2_length(lam_vec2_subtract(again, start_of(fight, 0))) < 1.5f);
    fray_close(fight);
}

static void it_takes_over_a_town_that_a_human_has_left_half_built(void) {
    fray *fight = open_towns((fray_def){{.columns = 200}});
    const lam_vec2 start = start_of(fight, 0), plot = {start.x + 6.5f, start.y + 6.5f};
    const uint32_t builder = first_of(fight, 0, "worker");
    fight->by_hand[0] = true;
    scene_command(fight->stage, builder,
                  (game_order){GAME_BUILD, 0, plot, scene_kind(fight->stage, "barracks")});
    fray_play(fight, 20);
    scene_command(fight->stage, builder, (game_order){GAME_HOLD});
    scene_command(fight->stage, scene_put(fight->stage, 0, "worker", start.x + 4, start.y),
                  (game_order){GAME_SHELTER, first_of(fight, 0, "base")});
    fray_play(fight, 5);
    const uint32_t barracks = first_of(fight, 0, "barracks");
    REQUIRE(barracks != 0 && scene_thing(fight->stage, barracks)->built < 1);
    CHECK_INT(tally_of(fight, 0).commands, 3);

    fight->by_hand[0] = false;
    fray_play(fight, 5);
    CHECK_INT(with_order(fight, GAME_GATHER) + with_order(fight, GAME_BUILD), 7);
    fray_play(fight, 30);
    CHECK(scene_thing(fight->stage, barracks)->built >= 1);
    CHECK_INT(count_of(fight, 0, "barracks"), 1);
    fray_close(fight);
}

static void lengthen_the_tree(game_tuning *tuning, model_rules *rules) {
    model_kind *barracks = &rules->kinds[model_kind_named(rules, "barracks")];
    model_kind *workshop = &rules->kinds[model_kind_named(rules, "workshop")];
    (void)tuning;
    workshop->recipe.buildings = 1U << model_kind_named(rules, "depot");
    barracks->recipe.techs = 1U << model_tech_named(rules, "carts");
    strcpy(barracks->name, "camp");
}

static void it_finds_its_way_through_edited_rules(void) {
    fray *fight = open_towns((fray_def){{.columns = 200, .adjust = lengthen_the_tree}});
    game_grant(fight->stage->game, 0, 600, 400, 0);
    fray_play(fight, 190);
    CHECK(count_of(fight, 0, "camp") >= 1 && tally_of(fight, 0).now.army > 0);
    fray_close(fight);
}

static void habits_show_through_without_strategy(void) {
    static const char *const missing[] = {"strategy", "location"};
    for (uint32_t i = 0; i < LAM_COUNT(missing); i++) {
        fray *fight = open_towns((fray_def){{.columns = 200}});
        lam_world *world = assembly_world(fight->minds[0]);
        const lam_signal signal = lam_signal_find(world, "wants");
        lam_source_info habit = {0};
        fray_play(fight, 2);
        REQUIRE(lam_world_switch_layer(world, missing[i], false) == LAM_OK);
        fray_play(fight, 110);
        for (uint32_t j = 0; !habit.name || strcmp(habit.name, "habit") != 0; j++) {
            REQUIRE(
                lam_signal_inspect(world, assembly_general(fight->minds[0]), signal, j, &habit));
        }
        CHECK_INT(habit.standing, i == 0 ? LAM_STANDING_WINNING : LAM_STANDING_SUPPRESSED);
        CHECK(count_of(fight, 0, "worker") >= 12 && count_of(fight, 0, "depot") >= 1);
        CHECK(tally_of(fight, 0).now.army > 0);
        fray_close(fight);
    }
}

static void a_restored_general_goes_on_alike(void) {
    const fray_def def = {.brains = {"fox", "rush-worker"}};
    fray *first = open_towns(def), *second = open_towns(def);
    for (uint32_t i = 0; i < 4; i++) {
        fray_play(first, 11.3f);
        fray_copy(second, first);
        fray_play(first, 5);
        fray_play(second, 5);
        CHECK(fray_hash(first) == fray_hash(second));
    }
    fray_close(first);
    fray_close(second);
}

int main(void) {
    const test_case cases[] = {
        TEST(workers_are_busy_supply_is_ahead_and_money_is_spent),
        TEST(a_crowded_town_shuts_in_not_one_tile),
        TEST(it_repairs_and_rebuilds),
        TEST(it_takes_over_a_town_that_a_human_has_left_half_built),
        TEST(it_finds_its_way_through_edited_rules),
        TEST(habits_show_through_without_strategy),
        TEST(a_restored_general_goes_on_alike),
    };
    return test_run(cases, LAM_COUNT(cases));
}
