#include "puppets.h"

#include <string.h>

const game_thing *puppets_find(const game_thing *things, uint32_t count, uint32_t id) {
    for (uint32_t i = 0; id != 0 && i < count; i++) {
        if (things[i].id == id) {
            return &things[i];
        }
    }
    return NULL;
}

uint32_t puppets_count(const scene *stage, uint32_t side, const char *kind) {
    const game_sight seen = game_observe(stage->game, side);
    const uint32_t wanted = scene_kind(stage, kind);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        count += seen.own[slot].id != 0 && seen.own[slot].kind == wanted;
    }
    return count;
}

int32_t puppets_ask(scene *stage, uint32_t id, game_order order) {
    scene_command(stage, id, order);
    scene_step(stage, 1);
    const game_event *refusal = scene_event(stage, game_side_of(id), GAME_EVENT_REFUSED);
    return refusal ? (int32_t)refusal->detail : ACCEPTED;
}

/* ---- Obeying ---- */

static game_deed approach(const game_sight *seen, const game_thing *self, const game_thing *target,
                          game_act act) {
    if (!target) {
        return (game_deed){.outcome = GAME_FAILED};
    }
    const model_kind *kinds = seen->rules->kinds;
    const float reach = act == GAME_STRIKE ? kinds[self->kind].weapon.range : MODEL_REACH;
    const float gap = model_gap_between(&kinds[self->kind], self->position, &kinds[target->kind],
                                        target->position);
    const lam_vec2 way = lam_vec2_scale(lam_vec2_subtract(target->position, self->position), 10);
    return gap <= reach ? (game_deed){.act = act, .target = target->id} : (game_deed){way};
}

static const game_thing *nearest(const game_sight *seen, const game_thing *self, bool store) {
    const game_thing *things = store ? seen->own : seen->others, *best = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; i < (store ? seen->slot_count : seen->other_count); i++) {
        const bool fits = store ? things[i].id != 0 && seen->rules->kinds[things[i].kind].stores
                                : game_side_of(things[i].id) != GAME_WILD;
        const lam_vec2 way = lam_vec2_subtract(things[i].position, self->position);
        if (fits && lam_vec2_length_squared(way) < least) {
            least = lam_vec2_length_squared(way);
            best = &things[i];
        }
    }
    return best;
}

static game_deed decide(const scene *stage, const game_sight *seen, uint32_t slot) {
    const game_thing *self = &seen->own[slot];
    const game_order *order = &seen->inner[slot].orders[0];
    const game_thing *target = scene_thing(stage, order->target);
    switch (order->verb) {
    case GAME_ATTACK:
        return approach(seen, self, target, GAME_STRIKE);
    case GAME_GATHER:
        return self->amount > 0 ? approach(seen, self, nearest(seen, self, true), GAME_DELIVER)
                                : approach(seen, self, target, GAME_MINE);
    case GAME_BUILD:
        return order->target ? approach(seen, self, target, GAME_WORK)
                             : approach(seen, self, &(game_thing){0, order->kind, order->position},
                                        GAME_FOUND);
    case GAME_SHELTER:
        return approach(seen, self, target, GAME_ENTER);
    default:
        break;
    }
    const game_thing *enemy = order->verb == GAME_MOVE ? NULL : nearest(seen, self, false);
    if (enemy || (order->verb != GAME_MOVE && order->verb != GAME_ATTACK_MOVE)) {
        return enemy ? approach(seen, self, enemy, GAME_STRIKE) : (game_deed){0};
    }
    const lam_vec2 way = lam_vec2_subtract(order->position, self->position);
    return (game_deed){lam_vec2_scale(way, 10),
                       .outcome = lam_vec2_length(way) < 0.5f ? GAME_DONE : GAME_GOING};
}

void puppets_obey(scene *stage) {
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(stage->game, side);
        for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
            stage->controls.deeds[side][slot] =
                seen.own[slot].id ? decide(stage, &seen, slot) : (game_deed){0};
        }
    }
}

void puppets_play(scene *stage, float seconds) {
    for (uint32_t tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++) {
        puppets_obey(stage);
        scene_step(stage, 1);
    }
}

/* ---- Random play ---- */

static void hurry(game_tuning *tuning, model_rules *rules) {
    tuning->start = (game_start_tuning){8, 4000, 3000};
    for (uint32_t i = 0; i < MODEL_MAX_KINDS; i++) {
        rules->kinds[i].recipe.seconds /= 10;
        rules->kinds[i].gather_time /= 8;
        rules->kinds[i].amount /= 30;
        rules->kinds[i].supply *= 4;
        rules->techs[i].recipe.seconds /= 10;
    }
}

scene *puppets_open_war(uint64_t seed) {
    static const char *const picture[] = {
        "........................................",
        "..............#.........................",
        "..............#.......TT................",
        "..............#.......TT................",
        "...................~~...................",
        "...................~~...................",
        "...................==...................",
        "...................~~....#..............",
        "..................#.....#...............",
        ".................#......................",
        "......0...........................1.....",
        "...............T........................",
        "...............T...#.#..................",
        "...................#.#..................",
        "...................###..................",
        "........................................",
        ".........TTT..............##............",
        "..........................##............",
        "........................................",
        "........................................",
        NULL,
    };
    static const char *const army[] = {"light", "heavy", "ranged", "siege"};
    scene *stage = scene_open(&(scene_def){picture, .seed = seed, .with_towns = true, hurry});
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const float home = side ? 34 : 6, inward = side ? -1 : 1;
        scene_put(stage, side, "barracks", home, 3);
        scene_put(stage, side, "workshop", home, 17);
        scene_put(stage, side, "tower", home + 6 * inward, 6);
        scene_put(stage, GAME_WILD, "ore", home - 5 * inward, 8);
        scene_put(stage, GAME_WILD, "timber", home - 5 * inward, 12);
        scene_put(stage, GAME_WILD, "sheep", home + 7 * inward, 18.5f);
        for (uint32_t i = 0; i < 6; i++) {
            scene_put(stage, side, army[i % 4], home + 5 * inward, 8.5f + (float)i);
        }
    }
    return stage;
}

static uint32_t any_id(const scene *stage, lam_random *random) {
    const game_sight seen = game_observe(stage->game, lam_random_below(random, GAME_SIDES));
    return seen.own[lam_random_below(random, seen.slot_count)].id;
}

static void scramble(void *bytes, size_t size, lam_random *random) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)lam_random_next(random);
    }
}

static game_command any_command(const scene *stage, uint32_t side, lam_random *random) {
    game_command command = {0};
    game_order *order = &command.order;
    order->verb = lam_random_below(random, GAME_DEMOLISH);
    order->verb = lam_random_chance(random, 0.2f) ? GAME_BUILD : order->verb;
    order->target = any_id(stage, random);
    order->target =
        order->verb == GAME_BUILD && lam_random_chance(random, 0.8f) ? 0 : order->target;
    order->kind = lam_random_below(random, stage->rules.kind_count);
    order->position.x = lam_random_range(random, -1, 21) + 20 * (float)side;
    order->position.y = lam_random_range(random, -1, 21);
    command.queued = lam_random_chance(random, 0.3f);
    scramble(&command.who, sizeof command.who, random);
    if (lam_random_chance(random, 0.01f)) {
        order->verb = GAME_DEMOLISH;
        command.who = (game_selection){0};
        game_select(&command.who, game_slot_of(order->target));
    } else if (lam_random_chance(random, 0.1f)) {
        const uint32_t verb = order->verb;
        scramble(order, sizeof *order, random);
        order->verb = lam_random_chance(random, 0.8f) ? verb : order->verb;
        order->position.x = lam_random_chance(random, 0.2f) ? NAN : order->position.x;
    }
    return command;
}

void puppets_riot(scene *stage, lam_random *random) {
    puppets_obey(stage);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const uint32_t slots = game_observe(stage->game, side).slot_count;
        game_deed *deed = &stage->controls.deeds[side][lam_random_below(random, slots + 2)];
        scramble(deed, sizeof *deed, random);
        deed->act = (game_act)lam_random_below(random, GAME_LEAVE + 2);
        deed->target = lam_random_chance(random, 0.9f) ? any_id(stage, random) : deed->target;
        deed->velocity.x = lam_random_chance(random, 0.5f) ? deed->velocity.x : 1000;
        if (side < GAME_PLAYERS && lam_random_chance(random, 0.25f)) {
            game_commands *commands = &stage->controls.commands[side];
            memset(commands, 0, sizeof *commands);
            commands->items[0] = any_command(stage, side, random);
            commands->count = lam_random_chance(random, 0.9f) ? 1 : lam_random_next(random);
        }
    }
    scene_step(stage, 1);
}
