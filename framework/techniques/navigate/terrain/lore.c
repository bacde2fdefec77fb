/* Learning from a search, finishing one by what was learned, and saving it. See lore.h. */
#include "search.h"

enum {
    CELLS_FOR_A_SLOT = 32, /* few cells are jump points */
    LEAST_SLOT_BITS = 8,
    MOST_SLOT_BITS = 18,
    LONG_SEARCH = 32,   /* steps; a shorter one has little to gain */
    FIRST_PATIENCE = 2, /* for a goal that has been sought once */
    FULL_PATIENCE = 16,
    NODES_FOR_A_STEP = 4, /* learned from */
};

/* No way is this long, and no sum of two overflows. */
static const uint64_t MOST_LENGTH = UINT64_MAX / 4;

bool lami_lore_create(terrain_search *search) {
    const size_t wanted = frame_area(&search->terrain->ground.cells) / CELLS_FOR_A_SLOT;
    uint32_t bits = LEAST_SLOT_BITS;
    while (bits < MOST_SLOT_BITS && (size_t)1 << bits < wanted) {
        bits++;
    }
    search->lore = (search_lore){
        lam_allocate(&search->terrain->allocator, (size_t)1 << bits, sizeof(lore_mark)), 1U << bits,
        .shift = 32 - bits};
    return search->lore.marks != NULL;
}

void lami_lore_release(terrain_search *search) {
    lam_release(&search->terrain->allocator, search->lore.marks, search->lore.capacity,
                sizeof(lore_mark));
}

static uint32_t most_marks(const search_lore *lore) {
    return lore->capacity - lore->capacity / 4;
}

static void forget(search_lore *lore) {
    if (lore->count > 0) {
        memset(lore->marks, 0, lore->capacity * sizeof(lore_mark));
    }
    lore->count = 0;
}

static bool is_of_goal(const terrain_search *search) {
    return lam_cell_equal(search->lore.goal, search->goal) &&
           lam_cell_equal(search->lore.block, search->tariff.passage->block);
}

bool lami_lore_applies(const terrain_search *search) {
    return search->lore.count > 0 && search->lore.revision == search->terrain->revision &&
           is_of_goal(search);
}

static lam_cell cell_numbered(const lam_cells *cells, uint32_t number) {
    const uint32_t columns = (uint32_t)cells->columns;
    return (lam_cell){(int32_t)((number - 1) % columns), (int32_t)((number - 1) / columns)};
}

bool lami_lore_finish(terrain_search *search, uint32_t junction) {
    const lam_cells *cells = &search->terrain->ground.cells;
    const search_node first = search->nodes[junction];
    const lore_mark *mark = lore_find(&search->lore, lore_number(cells, node_cell(&first)));
    const uint64_t total = first.length + mark->length;
    for (uint32_t parent = junction; mark->next != 0;) {
        if (!search_make_room(search, 1)) {
            return false;
        }
        const lam_cell cell = cell_numbered(cells, mark->next);
        mark = lore_find(&search->lore, mark->next); /* the goal has none */
        search->nodes[search->node_count] = (search_node){.length = total - mark->length,
                                                          .parent = parent,
                                                          .column = (uint16_t)cell.column,
                                                          .row = (uint16_t)cell.row};
        parent = *search_slot(search, cell) = search->node_count++;
    }
    return true;
}

/* ---- Learning ---- */

/* NULL if there is no room for it. */
static lore_mark *mark_for(search_lore *lore, uint32_t cell) {
    lore_mark *mark = lore_find(lore, cell);
    if (mark->cell == 0) {
        if (lore->count == most_marks(lore)) {
            return NULL;
        }
        lore->count++;
        mark->cell = cell;
    }
    return mark;
}

/* From the goal backward, so that each way leads all the way there even if room runs out. */
static void learn_way(terrain_search *search, uint32_t goal) {
    const lam_cells *cells = &search->terrain->ground.cells;
    const search_node *nodes = search->nodes;
    for (const search_node *next = &nodes[goal]; next->parent > START;
         next = &nodes[next->parent]) {
        const search_node *node = &nodes[next->parent];
        lore_mark *mark = mark_for(&search->lore, lore_number(cells, node_cell(node)));
        if (!mark) {
            return;
        }
        mark->length = nodes[goal].length - node->length;
        mark->next = lore_number(cells, node_cell(next));
    }
}

static void learn_bounds(terrain_search *search, uint64_t total) {
    const lam_cells *cells = &search->terrain->ground.cells;
    for (uint32_t i = START + 1; i < search->node_count; i++) {
        const search_node *node = &search->nodes[i];
        if (node->length + jump_length(&search->jump, node_cell(node), search->goal) < total) {
            lore_mark *mark = mark_for(&search->lore, lore_number(cells, node_cell(node)));
            if (mark && mark->next == 0 && mark->length < total - node->length) {
                mark->length = total - node->length;
            }
        }
    }
}

/* It learns only once a goal comes up again, so searches that each have their own pay nothing. */
uint32_t lami_lore_learn(terrain_search *search, uint32_t goal) {
    search_lore *lore = &search->lore;
    if (!is_of_goal(search)) {
        if (search->jump.paid >= LONG_SEARCH && lore->patience-- == 0) {
            forget(lore);
            lore->goal = search->goal;
            lore->block = search->tariff.passage->block;
            lore->patience = FIRST_PATIENCE;
        }
        return 0;
    }
    if (lore->revision != search->terrain->revision) {
        forget(lore);
        lore->revision = search->terrain->revision;
    }
    lore->patience = FULL_PATIENCE;
    learn_way(search, goal);
    learn_bounds(search, search->nodes[goal].length);
    return search->node_count / NODES_FOR_A_STEP;
}

/* ---- Saving ---- */

static const lam_field lore_fields[] = {
    LAM_FIELD(search_lore, goal, LAM_INT),
    LAM_FIELD(search_lore, block, LAM_INT),
    LAM_FIELD(search_lore, revision, LAM_UINT32),
    LAM_FIELD(search_lore, patience, LAM_UINT32),
};
static const lam_table lore_table = LAM_TABLE(search_lore, lore_fields);

static const lam_field mark_fields[] = {
    LAM_FIELD(lore_mark, length, LAM_UINT64),
    LAM_FIELD(lore_mark, cell, LAM_UINT32),
    LAM_FIELD(lore_mark, next, LAM_UINT32),
};
static const lam_table mark_table = LAM_TABLE(lore_mark, mark_fields);

/* A way must get shorter by each jump's length, so it cannot loop, and must end at the goal. */
static bool is_sound(const terrain_search *search, const lore_mark *mark) {
    const search_lore *lore = &search->lore;
    const lam_cells *cells = &search->terrain->ground.cells;
    const uint32_t goal = lore_number(cells, lore->goal);
    if (mark->cell > frame_area(cells) || mark->next > frame_area(cells) || mark->cell == goal ||
        mark->length > MOST_LENGTH || lore_find(lore, mark->cell) != mark) {
        return false;
    }
    if (mark->next == 0) {
        return true;
    }
    const lore_mark *next = lore_find(lore, mark->next);
    return mark->next != mark->cell && (next->next != 0 || mark->next == goal) &&
           mark->length == next->length + jump_length(&search->jump,
                                                      cell_numbered(cells, mark->cell),
                                                      cell_numbered(cells, mark->next));
}

static bool load_marks(terrain_search *search, lam_archive *archive, uint32_t count) {
    search_lore *lore = &search->lore;
    while (lore->count < count) {
        const uint64_t slot = lam_archive_number(archive, 0);
        lore_mark mark = {0};
        lam_archive_values(archive, &mark_table, &mark, 1);
        if (slot >= lore->capacity || lore->marks[slot].cell != 0 || mark.cell == 0) {
            return false;
        }
        lore->marks[slot] = mark;
        lore->count++;
    }
    bool sound = lam_cells_contain(&search->terrain->ground.cells, lore->goal);
    for (uint32_t slot = 0; sound && count > 0 && slot < lore->capacity; slot++) {
        sound = lore->marks[slot].cell == 0 || is_sound(search, &lore->marks[slot]);
    }
    return sound;
}

void lami_lore_transfer(void *user, lam_archive *archive) {
    terrain_search *search = user;
    search_lore *lore = &search->lore;
    lam_archive_values(archive, &lore_table, lore, 1);
    const uint32_t count = lam_archive_count(archive, lore->count, most_marks(lore));
    if (lam_archive_is_loading(archive)) {
        forget(lore);
        if (!load_marks(search, archive, count) || !lam_archive_is_ok(archive)) {
            lam_archive_fail(archive, LAM_BAD_DATA,
                             "what a terrain's pathfinder had learned is damaged");
            forget(lore);
            lore->goal = (lam_cell){0, 0};
        }
        return;
    }
    for (uint32_t slot = 0; count > 0 && slot < lore->capacity; slot++) {
        if (lore->marks[slot].cell != 0) {
            lam_archive_number(archive, slot);
            lam_archive_values(archive, &mark_table, &lore->marks[slot], 1);
        }
    }
}
