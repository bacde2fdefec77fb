/* What must hold whatever is played, against simple references; then saves.c and files.c. */
#include "cases.h"
#include "puppets.h"

#include <stdlib.h>
#include <string.h>

static const model_kind *kind_of(const scene *stage, const game_thing *thing) {
    return &stage->rules.kinds[thing->kind];
}

/* ---- Wealth ---- */

/* All of a resource that there is: in stock, in deposits, carried, queued and spent on things. */
static uint32_t wealth(const scene *stage, model_resource resource) {
    const model_rules *rules = &stage->rules;
    uint32_t sum = 0;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_sight seen = game_observe(stage->game, side);
        sum += seen.stock.resources[resource];
        for (uint32_t tech = 0; tech < rules->tech_count; tech++) {
            sum += (seen.stock.techs >> tech & 1) * rules->techs[tech].recipe.cost[resource];
        }
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            const game_thing *thing = &seen.own[slot];
            sum += thing->id ? kind_of(stage, thing)->recipe.cost[resource] : 0;
            sum += thing->carries == resource ? thing->amount : 0;
            for (uint32_t i = 0; i < seen.inner[slot].work_count; i++) {
                const game_work work = seen.inner[slot].works[i];
                sum += work.verb == GAME_TRAIN ? rules->kinds[work.kind].recipe.cost[resource]
                                               : rules->techs[work.kind].recipe.cost[resource];
            }
        }
    }
    return sum;
}

/* At most so much may have left the world in the last tick: the dead, and the price of repairs. */
static uint32_t losses(const scene *stage, model_resource resource) {
    uint32_t sum = 0;
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(stage->game, side);
        for (uint32_t i = 0; i < seen.event_count; i++) {
            const game_thing *thing = &seen.events[i].thing;
            if (seen.events[i].kind == GAME_EVENT_DIED && game_side_of(thing->id) == side) {
                sum += kind_of(stage, thing)->recipe.cost[resource] + thing->amount;
            }
        }
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            const game_thing *thing = &seen.own[slot];
            sum += thing->act == GAME_WORK ? 2 : 0;
            /* A load of the other resource is dropped. */
            sum += thing->act == GAME_MINE && thing->carries != resource && thing->amount ? 10 : 0;
        }
    }
    return sum;
}

/* ---- Ground ---- */

static bool is_clear_of_walls(const scene *stage, const game_thing *unit) {
    const float radius = kind_of(stage, unit)->radius - 0.01f;
    const model_kind tile = {.size = 1};
    bool clear = true;
    for (int32_t i = 0; i < 9; i++) {
        const lam_cell cell = {(int32_t)unit->position.x + i % 3 - 1,
                               (int32_t)unit->position.y + i / 3 - 1};
        const lam_vec2 center = {(float)cell.column + 0.5f, (float)cell.row + 0.5f};
        clear &= model_ground_is_open(model_ground_at(&stage->level.map, cell)) ||
                 model_gap(unit->position, radius, &tile, center) >= 0;
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_sight seen = game_observe(stage->game, side);
        for (const game_thing *other = seen.own; other < seen.own + seen.slot_count; other++) {
            clear &= other->id == 0 || kind_of(stage, other)->size == 0 ||
                     model_gap(unit->position, radius, kind_of(stage, other), other->position) >= 0;
        }
    }
    return clear;
}

static void check_things(const scene *stage, uint32_t side) {
    const game_sight seen = game_observe(stage->game, side);
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        const game_thing *thing = &seen.own[slot];
        const model_kind kind = model_improved(seen.rules, thing->kind, seen.stock.techs);
        if (thing->id != 0 && kind.class_of != MODEL_DEPOSIT) {
            REQUIRE(thing->health > 0 && thing->health <= kind.health);
            REQUIRE(kind.size > 0 || seen.inner[slot].shelter || is_clear_of_walls(stage, thing));
        }
    }
}

static void random_play_makes_no_wealth_and_buries_nobody(void) {
    uint32_t heard = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene *stage = puppets_open_war(seed);
        lam_random random = lam_random_make(seed, 0);
        for (uint32_t tick = 0; tick < 1500; tick++) {
            const model_resource resource = (model_resource)(seed % MODEL_RESOURCES);
            const uint32_t before = wealth(stage, resource);
            puppets_riot(stage, &random);
            const uint32_t after = wealth(stage, resource);
            REQUIRE(after <= before && after + losses(stage, resource) >= before);
            if (tick % 5 == 0) {
                check_things(stage, tick % GAME_SIDES);
            }
            const game_sight seen = game_observe(stage->game, 0);
            for (uint32_t i = 0; i < seen.event_count; i++) {
                heard |= 1u << seen.events[i].kind;
            }
        }
        scene_close(stage);
    }
    CHECK_INT(heard, (2u << GAME_EVENT_DIED) - 1);
}

/* ---- Fog ---- */

static bool blinds(const scene *stage, lam_cell cell) {
    return model_ground_at(&stage->level.map, cell) >= MODEL_FOREST;
}

/* Whether the line between two centres touches a tile that blocks sight, even at a corner. */
static bool is_hidden(const scene *stage, lam_cell from, lam_cell to) {
    const int32_t across = abs(to.column - from.column), down = abs(to.row - from.row);
    for (int32_t row = 0; row <= down; row++) {
        for (int32_t column = 0; column <= across; column++) {
            const lam_cell cell = {from.column + (to.column < from.column ? -column : column),
                                   from.row + (to.row < from.row ? -row : row)};
            if (2 * abs(column * down - row * across) <= across + down && blinds(stage, cell)) {
                return true;
            }
        }
    }
    return false;
}

static bool sees_by_brute_force(const scene *stage, const game_sight *seen, lam_cell cell) {
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const game_thing *thing = &seen->own[slot];
        const model_kind *kind = kind_of(stage, thing);
        const float range =
            thing->built < 1 ? lam_min(kind->sight, 3 + (float)kind->size / 2) : kind->sight;
        const lam_cell from = {(int32_t)thing->position.x, (int32_t)thing->position.y};
        const lam_vec2 way = {(float)(cell.column - from.column), (float)(cell.row - from.row)};
        if (thing->id != 0 && !seen->inner[slot].shelter && lam_vec2_length(way) <= range &&
            !is_hidden(stage, from, cell)) {
            return true;
        }
    }
    return false;
}

static bool is_in_view(const scene *stage, const game_sight *seen, const game_thing *thing) {
    const model_plot plot = model_plot_at(kind_of(stage, thing), thing->position);
    bool visible = false;
    for (int32_t row = plot.first.row; row <= plot.last.row; row++) {
        for (int32_t column = plot.first.column; column <= plot.last.column; column++) {
            visible |= seen->fog[row * seen->map->columns + column] == GAME_VISIBLE;
        }
    }
    return visible;
}

static void check_fog(const scene *stage, const game_sight *seen) {
    for (int32_t tile = 0; tile < seen->map->columns * seen->map->rows; tile++) {
        const lam_cell cell = {tile % seen->map->columns, tile / seen->map->columns};
        REQUIRE(blinds(stage, cell) ||
                (seen->fog[tile] == GAME_VISIBLE) == sees_by_brute_force(stage, seen, cell));
    }
}

typedef struct watcher {
    game_thing last_seen[GAME_SIDES][128];
    uint32_t hurt_until[128]; /* by the enemy's slot */
    uint32_t memories;
} watcher;

static void check_others(const scene *stage, const game_sight *seen, watcher *watch) {
    for (uint32_t i = 0; i < seen->event_count; i++) {
        const game_event *event = &seen->events[i];
        if (event->kind == GAME_EVENT_HURT && game_side_of(event->thing.id) == 0 &&
            scene_thing(stage, event->other)) {
            watch->hurt_until[game_slot_of(event->other)] =
                seen->tick - 1 + (uint32_t)(stage->tuning.combat.reveal * MODEL_TICK_RATE);
        }
    }
    for (uint32_t side = 1; side < GAME_SIDES; side++) {
        const game_sight truth = game_observe(stage->game, side);
        REQUIRE(truth.slot_count <= LAM_COUNT(watch->hurt_until));
        for (uint32_t slot = 0; slot < truth.slot_count; slot++) {
            const game_thing *thing = &truth.own[slot];
            const bool revealed = side == 1 && watch->hurt_until[slot] > seen->tick;
            const bool shown = thing->id != 0 && !truth.inner[slot].shelter &&
                               (revealed || is_in_view(stage, seen, thing));
            REQUIRE(shown == (puppets_find(seen->others, seen->other_count, thing->id) != NULL));
            game_thing *last = &watch->last_seen[side][slot];
            *last = shown ? *thing : *last;
            const game_thing *memory = puppets_find(seen->memories, seen->memory_count, thing->id);
            REQUIRE((memory != NULL) == (thing->id != 0 && !shown && last->id == thing->id &&
                                         kind_of(stage, thing)->size > 0));
            REQUIRE(!memory || (memory->health == last->health && memory->amount == last->amount));
            watch->memories += memory != NULL;
        }
    }
}

static void the_fog_and_what_is_seen_match_brute_force(void) {
    static watcher watch;
    uint32_t memories = 0;
    for (uint64_t seed = 10; seed < 13; seed++) {
        scene *stage = puppets_open_war(seed);
        lam_random random = lam_random_make(seed, 0);
        memset(&watch, 0, sizeof watch);
        for (uint32_t tick = 0; tick < 900; tick++) {
            const game_sight seen = game_observe(stage->game, 0);
            check_others(stage, &seen, &watch);
            if (tick % (30 * GAME_LOOK_TICKS) == 0) {
                check_fog(stage, &seen);
            }
            puppets_riot(stage, &random);
        }
        memories += watch.memories;
        scene_close(stage);
    }
    CHECK(memories > 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(random_play_makes_no_wealth_and_buries_nobody),
        TEST(the_fog_and_what_is_seen_match_brute_force),
        TEST(a_loaded_game_goes_on_as_the_saved_one_does),
        TEST(a_damaged_save_is_refused_or_harmless),
        TEST(a_save_of_another_map_or_other_kinds_is_refused),
        TEST(any_allocation_may_fail_and_a_tick_makes_none),
        TEST(a_fault_in_the_kinds_is_told_with_its_place),
        TEST(a_reload_matches_kinds_by_name),
    };
    return test_run(cases, LAM_COUNT(cases));
}
