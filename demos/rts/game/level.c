/* Tells the two formats apart, and keeps the lists that both fill. */
#include "level_plan.h"

#include <lamina/addons/data/tiled.h>

#include <string.h>

enum {
    FLOCK_REACH = 8, /* tiles from its middle at which a beast may be put */
    FLOCK_SPACING = 2,
};

bool level_plan_size(level_plan *plan, int32_t columns, int32_t rows) {
    plan->cells = (lam_cells){{0, 0}, {1, 1}, columns, rows};
    plan->ground = lam_draft_allocate(plan->draft, (size_t)level_tiles(plan), 1);
    plan->taken = lam_draft_allocate(plan->draft, (size_t)level_tiles(plan), sizeof(bool));
    plan->level->map = (model_map){columns, rows, plan->ground, plan->sites};
    return plan->ground && plan->taken;
}

bool level_is_free(const level_plan *plan, lam_cell cell) {
    return model_ground_is_open(model_ground_at(&plan->level->map, cell)) &&
           !plan->taken[level_index(plan, cell)];
}

model_plot level_plot(int32_t size, lam_vec2 center) {
    const float back = (float)(size - 1) / 2;
    const lam_cell first = {(int32_t)floorf(center.x - back), (int32_t)floorf(center.y - back)};
    return (model_plot){first, {first.column + size - 1, first.row + size - 1}};
}

/* Returns the plot's centre. */
static lam_vec2 take(level_plan *plan, int32_t size, lam_vec2 center) {
    const model_plot plot = level_plot(size, center);
    for (int32_t i = 0; i < size * size; i++) {
        const lam_cell cell = {plot.first.column + i % size, plot.first.row + i / size};
        plan->taken[level_index(plan, cell)] = true;
    }
    const float half = (float)size / 2;
    return lam_vec2_make((float)plot.first.column + half, (float)plot.first.row + half);
}

void level_add_site(level_plan *plan, lam_vec2 position, bool is_start) {
    plan->sites[plan->level->map.site_count++] =
        (model_site){take(plan, plan->base->size, position), is_start};
}

void level_add_deposit(level_plan *plan, uint32_t kind, lam_vec2 position, uint32_t amount) {
    plan->spawns[plan->level->spawn_count++] =
        (level_spawn){kind, take(plan, plan->rules->kinds[kind].size, position),
                      amount > 0 ? amount : plan->rules->kinds[kind].amount};
}

uint32_t level_add_flock(level_plan *plan, uint32_t kind, lam_vec2 position, uint32_t count) {
    /* A walk outward from the middle, so that no beast lands across a wall from its flock. */
    enum {
        ACROSS = 2 * FLOCK_REACH + 1
    };
    static const lam_cell STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    bool seen[ACROSS][ACROSS] = {{false}};
    lam_cell queue[ACROSS * ACROSS] = {{0, 0}};
    const lam_cell middle = lam_cells_at(&plan->cells, position);
    uint32_t queued = level_is_free(plan, middle);
    uint32_t added = 0;
    seen[FLOCK_REACH][FLOCK_REACH] = true;
    for (uint32_t head = 0;
         head < queued && added < count && plan->level->spawn_count < LEVEL_MAX_SPAWNS; head++) {
        const lam_cell at = queue[head];
        if (at.column % FLOCK_SPACING == 0 && at.row % FLOCK_SPACING == 0) {
            const lam_cell cell = {middle.column + at.column, middle.row + at.row};
            plan->spawns[plan->level->spawn_count++] =
                (level_spawn){kind, lam_cells_center(&plan->cells, cell)};
            added++;
        }
        for (uint32_t i = 0; i < LAM_COUNT(STEPS); i++) {
            const lam_cell next = {at.column + STEPS[i].column, at.row + STEPS[i].row};
            const lam_cell slot = {next.column + FLOCK_REACH, next.row + FLOCK_REACH};
            if (slot.column >= 0 && slot.column < ACROSS && slot.row >= 0 && slot.row < ACROSS &&
                !seen[slot.row][slot.column] &&
                level_is_free(plan,
                              (lam_cell){middle.column + next.column, middle.row + next.row})) {
                seen[slot.row][slot.column] = true;
                queue[queued++] = next;
            }
        }
    }
    return added;
}

/* The file's name, without its folders and its ending. */
static const char *title_of(lam_draft *draft, const char *path) {
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    const char *dot = strrchr(path, '.');
    return lam_draft_copy(draft, path, dot ? (size_t)(dot - path) : strlen(path));
}

static bool load_file(lam_draft *draft, const char *path, lam_file *file) {
    const lam_loader given = draft->loader;
    draft->loader = given.load ? given : lam_tiled_disk();
    const bool is_loaded =
        lam_draft_load(draft, &(lam_value){LAM_VALUE_SCALAR, .text = path}, file);
    draft->loader = given;
    return is_loaded;
}

const game_level *level_load(lam_draft *draft, const char *path, const model_rules *rules) {
    const uint32_t failures = draft->failures;
    const int32_t base = model_base_kind(rules);
    if (base < 0) {
        lam_draft_fault_at(draft, (lam_place){path}, LAM_INVALID,
                           "the rules have no kind of base to put at a start");
        return NULL;
    }
    level_plan plan = {draft, rules, &rules->kinds[base]};
    plan.level = lam_draft_allocate(draft, 1, sizeof *plan.level);
    plan.sites = lam_draft_allocate(draft, LEVEL_MAX_SITES, sizeof *plan.sites);
    plan.spawns = lam_draft_allocate(draft, LEVEL_MAX_SPAWNS, sizeof *plan.spawns);
    lam_file file;
    if (!plan.level || !plan.sites || !plan.spawns || !load_file(draft, path, &file)) {
        return NULL;
    }
    *plan.level = (game_level){title_of(draft, path), .spawns = plan.spawns, .scale = 1};
    const bool is_read = lam_tiled_recognize(draft, &file) ? level_read_tiled(&plan, &file)
                                                           : level_read_grid(&plan, &file);
    return is_read && draft->failures == failures ? plan.level : NULL;
}
