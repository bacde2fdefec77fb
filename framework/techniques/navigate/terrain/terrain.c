/* A terrain's life, and what can be read from it. */
#include "terrain_map.h"

static bool furnish(lam_terrain *terrain) {
    const lam_allocator *allocator = &terrain->allocator;
    const lam_cells *cells = &terrain->ground.cells;
    const lam_grid_def draft = {cells->columns,          cells->rows,
                                cells->origin,           cells->cell_size,
                                .wrap_x = cells->wrap_x, .wrap_y = cells->wrap_y,
                                .allocator = *allocator};
    terrain->draft.blocked = lam_grid_create(&draft, NULL);
    terrain->row_ranges = lam_allocate(allocator, (size_t)cells->rows, sizeof(cost_range));
    terrain->row_scratch = lam_allocate(allocator, (size_t)cells->columns, sizeof(float));
    return terrain->draft.blocked && terrain->row_ranges && terrain->row_scratch &&
           lami_passage_create(&terrain->ground, allocator);
}

static void open_all(lam_terrain *terrain) {
    const lam_cells *cells = &terrain->ground.cells;
    for (int32_t row = 0; row < cells->rows; row++) {
        for (int32_t word = 0; word * WORD_BITS < cells->columns; word++) {
            lines_at(&terrain->ground.rows, row)[word + 1] =
                ~word_mask(word, 0, cells->columns - 1);
        }
    }
    lami_passages_refresh(terrain, box_of_all(cells));
}

lam_terrain *lam_terrain_create(const lam_terrain_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "terrain: the definition is NULL");
        return NULL;
    }
    lam_cells cells = {def->origin, def->cell_size, def->columns,
                       def->rows,   def->wrap_x,    def->wrap_y};
    cells.cell_size.x = lam_or_default(cells.cell_size.x, 1);
    cells.cell_size.y = lam_or_default(cells.cell_size.y, cells.cell_size.x);
    if (lami_frame_check(&cells, "terrain", error) != LAM_OK) {
        return NULL;
    }
    lam_terrain *terrain = lam_allocate(&def->allocator, 1, sizeof *terrain);
    if (terrain) {
        terrain->allocator = def->allocator;
        terrain->plane.origin = cells.origin;
        terrain->plane.wrap.x = cells.wrap_x ? (float)cells.columns * cells.cell_size.x : 0;
        terrain->plane.wrap.y = cells.wrap_y ? (float)cells.rows * cells.cell_size.y : 0;
        terrain->density[0] = 1 / (double)cells.cell_size.x;
        terrain->density[1] = 1 / (double)cells.cell_size.y;
        terrain->scale =
            magnitude(cells.origin) + magnitude(cells.cell_size) + magnitude(terrain->plane.wrap);
        terrain->most_slack = (double)lam_min(cells.cell_size.x, cells.cell_size.y) / 8;
        terrain->ground = (lam_passage){.block = {1, 1}, .cells = cells};
    }
    if (!terrain || !furnish(terrain)) {
        lam_terrain_destroy(terrain);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a terrain of %d by %d cells",
                      (int)cells.columns, (int)cells.rows);
        return NULL;
    }
    terrain->range = (cost_range){1, 1};
    open_all(terrain);
    return terrain;
}

void lam_terrain_destroy(lam_terrain *terrain) {
    if (!terrain) {
        return;
    }
    const lam_allocator allocator = terrain->allocator;
    const lam_cells cells = terrain->ground.cells;
    for (lam_passage *passage = terrain->ground.next; passage;) {
        lam_passage *next = passage->next;
        lami_passage_release(passage, &allocator);
        lam_release(&allocator, passage, 1, sizeof *passage);
        passage = next;
    }
    lami_passage_release(&terrain->ground, &allocator);
    lam_grid_destroy(terrain->draft.blocked);
    lam_release(&allocator, terrain->draft.costs, terrain->draft.capacity, sizeof(float));
    lam_release(&allocator, terrain->row_ranges, (size_t)cells.rows, sizeof(cost_range));
    lam_release(&allocator, terrain->row_scratch, (size_t)cells.columns, sizeof(float));
    lam_release(&allocator, terrain, 1, sizeof *terrain);
}

const lam_cells *lam_terrain_cells(const lam_terrain *terrain) {
    return &terrain->ground.cells;
}

const lam_allocator *lam_terrain_allocator(const lam_terrain *terrain) {
    return &terrain->allocator;
}

float lam_terrain_cost(const lam_terrain *terrain, lam_cell cell) {
    return lam_passage_cost(&terrain->ground, cell);
}

const lam_grid *lam_terrain_grid(const lam_terrain *terrain) {
    return terrain->ground.grid;
}

lam_walls lam_terrain_walls(lam_terrain *terrain) {
    return lam_grid_walls(terrain->ground.grid);
}

uint32_t lam_terrain_revision(const lam_terrain *terrain) {
    return terrain->revision;
}

bool lam_terrain_edit(const lam_terrain *terrain, uint32_t revision, lam_cell *first,
                      lam_cell *last) {
    if (terrain->revision - revision >= terrain->edit_count) {
        return false;
    }
    *first = terrain->edits[revision % EDITS_KEPT].first;
    *last = terrain->edits[revision % EDITS_KEPT].last;
    return true;
}
