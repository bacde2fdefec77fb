/* A level while it is being put together: what the readers of both formats share. */
#ifndef RTS_GAME_LEVEL_PLAN_H
#define RTS_GAME_LEVEL_PLAN_H

#include "level.h"

enum {
    LEVEL_MAX_SITES = 32,
    LEVEL_MAX_SPAWNS = 512,
    LEVEL_MAX_FLOCK = 32,
};

/* All its memory is the draft's. */
typedef struct level_plan {
    lam_draft *draft;
    const model_rules *rules;
    const model_kind *base; /* what stands at a site */
    game_level *level;
    lam_cells cells;
    uint8_t *ground;
    bool *taken; /* by a deposit, or kept for a base */
    model_site *sites;
    level_spawn *spawns;
} level_plan;

/* Each returns false after a fault. */
bool level_read_tiled(level_plan *plan, const lam_file *file);
bool level_read_grid(level_plan *plan, const lam_file *file);

/* Makes the ground, all grass. */
bool level_plan_size(level_plan *plan, int32_t columns, int32_t rows);

static inline int32_t level_index(const level_plan *plan, lam_cell cell) {
    return cell.row * plan->cells.columns + cell.column;
}

static inline lam_cell level_cell(const level_plan *plan, int32_t index) {
    return (lam_cell){index % plan->cells.columns, index / plan->cells.columns};
}

static inline int32_t level_tiles(const level_plan *plan) {
    return plan->cells.columns * plan->cells.rows;
}

/* Open ground that nothing has taken. */
bool level_is_free(const level_plan *plan, lam_cell cell);

/* The tiles under a square of this size, as near to `center` as it can lie square on them. */
model_plot level_plot(int32_t size, lam_vec2 center);

/* The caller has seen that there is room, on the ground and in the lists. An amount of 0
 * is the kind's own. */
void level_add_site(level_plan *plan, lam_vec2 position, bool is_start);
void level_add_deposit(level_plan *plan, uint32_t kind, lam_vec2 position, uint32_t amount);

/* Spreads beasts over the free tiles round a point. Returns how many found room. */
uint32_t level_add_flock(level_plan *plan, uint32_t kind, lam_vec2 position, uint32_t count);

#endif
