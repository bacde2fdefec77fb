/* New numbers for a running match. They are matched by name, so the file may be in any order. A
 * kind or a technology that has gone or changed its class stays as it was, and so does every size.
 */
#include "state.h"

/* For each index in the new rules, the one in the old, or -1. */
typedef struct renumbering {
    int32_t kinds[MODEL_MAX_KINDS], techs[MODEL_MAX_TECHS];
} renumbering;

static uint32_t renumber(const int32_t indices[32], uint32_t bits) {
    uint32_t moved = 0;
    for (uint32_t i = 0; i < 32; i++) {
        moved |= bits >> i & 1 && indices[i] >= 0 ? 1u << indices[i] : 0;
    }
    return moved;
}

static void renumber_recipe(const renumbering *old, model_recipe *recipe) {
    recipe->makers = renumber(old->kinds, recipe->makers);
    recipe->buildings = renumber(old->kinds, recipe->buildings);
    recipe->techs = renumber(old->techs, recipe->techs);
}

static renumbering match_names(const model_rules *running, const model_rules *rules) {
    renumbering old;
    for (uint32_t i = 0; i < MODEL_MAX_KINDS; i++) {
        const model_kind *kind = &rules->kinds[i];
        const int32_t found = i < rules->kind_count ? model_kind_named(running, kind->name) : -1;
        const bool fits = found >= 0 && running->kinds[found].class_of == kind->class_of;
        old.kinds[i] = fits ? found : -1;
    }
    for (uint32_t i = 0; i < MODEL_MAX_TECHS; i++) {
        old.techs[i] = i < rules->tech_count ? model_tech_named(running, rules->techs[i].name) : -1;
    }
    return old;
}

static void take_kind(const renumbering *old, const model_kind *fresh, model_kind *kind) {
    const model_kind before = *kind;
    *kind = *fresh;
    kind->size = before.size;
    renumber_recipe(old, &kind->recipe);
    for (uint32_t i = 0; i < MODEL_MAX_KINDS; i++) {
        kind->weapon.bonus[i] = before.weapon.bonus[i];
    }
    for (uint32_t i = 0; i < MODEL_MAX_KINDS; i++) {
        if (old->kinds[i] >= 0) {
            kind->weapon.bonus[old->kinds[i]] = fresh->weapon.bonus[i];
        }
    }
}

void game_set_rules(game_session *game, const game_tuning *tuning, const model_rules *rules) {
    const renumbering old = match_names(&game->rules, rules);
    game->tuning = *tuning;
    game->rules.supply_limit = rules->supply_limit;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (old.kinds[i] >= 0) {
            take_kind(&old, &rules->kinds[i], &game->rules.kinds[old.kinds[i]]);
        }
    }
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        if (old.techs[i] >= 0) {
            model_tech *tech = &game->rules.techs[old.techs[i]];
            *tech = rules->techs[i];
            tech->improves = renumber(old.kinds, tech->improves);
            renumber_recipe(&old, &tech->recipe);
        }
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        things_improve(game, side);
        things_count(game, side);
    }
    sight_list(game);
}
