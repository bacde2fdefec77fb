/* A staged match in which each start has deposits behind it. */
#ifndef TESTS_RTS_TOWNS_H
#define TESTS_RTS_TOWNS_H

#include "rts/ai/side.h"
#include "support/harness.h"
#include "units/fray.h"

#include <lamina/core/fact.h>
#include <lamina/core/layer.h>

static inline lam_vec2 start_of(const fray *fight, uint32_t side) {
    return fight->stage->sites[side].position;
}

/* The starts lie in a row, the player's to the west. */
static inline fray *open_towns(fray_def def) {
    static const lam_vec2 arc[] = {{-6, -1}, {-6, 1}, {-5, -3}, {-5, 3},
                                   {-3, -5}, {-3, 5}, {-1, 6},  {-1, -6}};
    def.scene.with_towns = true;
    def.scene.columns = def.scene.columns ? def.scene.columns : 80;
    def.scene.rows = def.scene.rows ? def.scene.rows : 40;
    def.brains[0] = def.brains[0] ? def.brains[0] : "layered";
    fray *fight = fray_open(&def);
    for (uint32_t i = 0; i < GAME_PLAYERS * LAM_COUNT(arc); i++) {
        const lam_vec2 start = start_of(fight, i % 2), offset = arc[i / 2];
        scene_put(fight->stage, GAME_WILD, i / 2 < 5 ? "ore" : "timber",
                  start.x + (i % 2 ? -offset.x : offset.x), start.y + offset.y);
    }
    return fight;
}

/* The first of a side's things of a kind, or 0; and how many are finished. */
static inline uint32_t first_of(const fray *fight, uint32_t side, const char *kind) {
    const game_sight seen = game_observe(fight->stage->game, side);
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        if (seen.own[slot].id != 0 && seen.own[slot].kind == scene_kind(fight->stage, kind)) {
            return seen.own[slot].id;
        }
    }
    return 0;
}

static inline uint32_t count_of(const fray *fight, uint32_t side, const char *kind) {
    const game_sight seen = game_observe(fight->stage->game, side);
    const uint32_t index = scene_kind(fight->stage, kind);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < seen.slot_count; slot++) {
        count +=
            seen.own[slot].id != 0 && seen.own[slot].kind == index && seen.own[slot].built >= 1;
    }
    return count;
}

static inline void remove_all(fray *fight, uint32_t side, const char *kind) {
    for (uint32_t id; (id = first_of(fight, side, kind)) != 0;) {
        game_remove(fight->stage->game, id);
    }
}

static inline float general_fact(const fray *fight, const char *name) {
    const lam_world *world = assembly_world(fight->minds[0]);
    const lam_fact fact = lam_fact_find(world, name);
    REQUIRE(fact.id != 0);
    return lam_fact_get_float(world, assembly_general(fight->minds[0]), fact);
}

static inline game_side_tally tally_of(const fray *fight, uint32_t side) {
    return game_figures(fight->stage->game).sides[side];
}

#endif
