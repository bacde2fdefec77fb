/* A terrain behind the interface of path.h. */
#include "search.h"

static lam_status lack_memory(const terrain_search *search, lam_error *error) {
    const lam_cells *cells = &search->terrain->ground.cells;
    return lam_error_set(error, LAM_NO_MEMORY,
                         "out of memory to search a terrain of %d by %d cells", (int)cells->columns,
                         (int)cells->rows);
}

static tariff tariff_for(const terrain_search *search, const lam_traveller *who,
                         const lam_passage *passage) {
    return (tariff){search->terrain, passage, who->caution > 0 ? search->def.danger : NULL,
                    who->radius, who->caution};
}

/* ---- Searching ---- */

/* Of the cells that are as near to a blocked goal as `search->goal` is, takes one on the start's
 * side, so that nobody walks round a building to reach it. */
static void face_start(terrain_search *search, const lam_path_query *query, uint32_t region) {
    static const float LEAN = 1.0f / 16; /* of a cell: well above a rounding */
    static const float SAME = 1.0f / 512;
    const lam_passage *passage = search->tariff.passage;
    const lam_cells *cells = &passage->cells;
    const lam_plane *plane = &search->terrain->plane;
    if (!passage_is_blocked(passage, lam_cells_at(cells, query->to)) ||
        lam_terrain_is_clear(search->terrain, query->to, query->to, query->who.radius)) {
        return;
    }
    const float size = lam_min(cells->cell_size.x, cells->cell_size.y);
    const float least = lam_plane_distance(plane, query->to, lam_cells_center(cells, search->goal));
    const lam_vec2 back = lam_vec2_normalize(lam_plane_offset(plane, query->to, query->from));
    lam_cell cell;
    if (lami_passage_nearest(passage, lam_vec2_advance(query->to, back, LEAN * size),
                             (double)(least + size), region, &cell) &&
        lam_plane_distance(plane, query->to, lam_cells_center(cells, cell)) <=
            least + SAME * size) {
        search->goal = cell;
    }
}

/* Returns whether there is anywhere to go. */
static bool choose_ends(terrain_search *search, const lam_path_query *query) {
    const lam_passage *passage = search->tariff.passage;
    if (!lami_search_place(search, query->from, query->snap, &search->start)) {
        return false;
    }
    const uint32_t region = lami_region_at(passage, search->start);
    const bool placed = lami_search_place(search, query->to, query->snap, &search->goal);
    if (placed) {
        face_start(search, query, region);
    }
    search->falls_short = !placed || lami_region_at(passage, search->goal) != region;
    if (search->falls_short && query->partial &&
        lami_passage_nearest(passage, query->to, HUGE_VAL, region, &search->goal)) {
        face_start(search, query, region);
        return true;
    }
    return !search->falls_short;
}

static bool may_jump(const terrain_search *search) {
    return search->jump.heads && terrain_is_uniform(search->terrain);
}

static bool is_safe(const terrain_search *search, lam_cell cell) {
    const lam_vec2 center = lam_cells_center(&search->tariff.passage->cells, cell);
    return !search->tariff.danger || lam_influence_sample(search->tariff.danger, center, NULL) <= 0;
}

/* From the start, afresh. False if memory ran out. */
static bool set_out(terrain_search *search, bool jumps) {
    lami_nodes_forget(search);
    search->jumps = jumps;
    if (!(jumps ? search_make_room(search, 1) : lami_nodes_grow(search, 1))) {
        return false;
    }
    search->nodes[START] = (search_node){.ground = lami_tariff_cell(&search->tariff, search->start),
                                         .column = (uint16_t)search->start.column,
                                         .row = (uint16_t)search->start.row,
                                         .heading = HEADINGS};
    *search_slot(search, search->start) = search->node_count++;
    if (jumps) {
        lami_jump_begin(search);
    } else {
        lami_a_star_open(search, START);
    }
    return true;
}

static lam_status begin(void *user, const lam_path_query *query, lam_error *error) {
    terrain_search *search = user;
    const lam_terrain *terrain = search->terrain;
    const lam_passage *passage = lam_terrain_passage(search->terrain, query->who.radius, error);
    if (!passage) {
        return LAM_NO_MEMORY;
    }
    lami_nodes_forget(search);
    search->out_of_memory = false;
    search->tariff = tariff_for(search, &query->who, passage);
    search->least_cost = (double)terrain->range.least;
    search->hopeless = !choose_ends(search, query);
    if (search->hopeless) {
        return LAM_OK;
    }
    /* Danger at either end is on every path. */
    const bool jumps =
        may_jump(search) && is_safe(search, search->start) && is_safe(search, search->goal);
    return set_out(search, jumps) ? LAM_OK : lack_memory(search, error);
}

/* Whether no danger lies on the jumps to a node. Each is a diagonal and then a straight line. */
static bool are_jumps_safe(const terrain_search *search, uint32_t last) {
    for (; search->tariff.danger && last != START; last = search->nodes[last].parent) {
        const lam_cell end = node_cell(&search->nodes[last]);
        lam_cell cell = node_cell(&search->nodes[search->nodes[last].parent]);
        while (!lam_cell_equal(cell, end)) {
            cell.column += (end.column > cell.column) - (end.column < cell.column);
            cell.row += (end.row > cell.row) - (end.row < cell.row);
            if (!is_safe(search, cell)) {
                return false;
            }
        }
    }
    return true;
}

/* Danger only adds to a cost, so a shortest path that meets none is a cheapest one. Only if it does
 * meet some is A* needed. */
static bool advance(terrain_search *search, uint32_t *budget) {
    if (search->jumps) {
        if (!lami_search_jump(search, budget)) {
            return false;
        }
        const uint32_t goal = *search_slot(search, search->goal);
        if (goal == 0 || are_jumps_safe(search, goal)) {
            return true;
        }
        if (!set_out(search, false)) {
            return false;
        }
    }
    return lami_search_a_star(search, budget);
}

/* The node that seems nearest to the goal. */
static uint32_t most_promising(const terrain_search *search) {
    uint32_t best = START;
    double least = HUGE_VAL;
    for (uint32_t i = START; i < search->node_count; i++) {
        const double left = search_estimate(search, node_cell(&search->nodes[i]));
        if (left < least) {
            least = left;
            best = i;
        }
    }
    return *search_slot(search, node_cell(&search->nodes[best]));
}

static lam_path_status run(void *user, lam_pathfinder *finder, lam_search_slice *slice) {
    terrain_search *search = user;
    if (search->hopeless) {
        return LAM_PATH_UNREACHABLE;
    }
    if (!slice->give_up && !advance(search, &slice->budget)) {
        if (!search->out_of_memory) {
            return LAM_PATH_PENDING;
        }
        lack_memory(search, slice->error);
        return LAM_PATH_FAILED;
    }
    const uint32_t goal = *search_slot(search, search->goal);
    const bool arrived = goal != 0 && search->nodes[goal].closed;
    if (!lami_search_trace(search, arrived ? goal : most_promising(search), finder, slice)) {
        lack_memory(search, slice->error);
        return LAM_PATH_FAILED;
    }
    if (arrived && search->jumps && search->lore.marks) {
        slice->finishing += lami_lore_learn(search, goal);
    }
    return arrived && !search->falls_short ? LAM_PATH_FOUND : LAM_PATH_PARTIAL;
}

/* ---- Asking about the map ---- */

static lam_leg leg(const void *user, const lam_traveller *who, lam_vec2 from, lam_waypoint to) {
    const terrain_search *search = user;
    const lam_terrain *terrain = search->terrain;
    if (to.link.id != 0 || !lami_leg_is_open(terrain, from, to.position, who->radius)) {
        return LAM_LEG_BLOCKED;
    }
    tariff rates = tariff_for(search, who, NULL);
    if (!tariff_varies(&rates)) {
        return LAM_LEG_BEST;
    }
    /* Making a passage would change the terrain, and without one the costs are not known. */
    rates.passage = lami_passage_find(terrain, who->radius);
    if (!rates.passage) {
        return LAM_LEG_OPEN;
    }
    float dearest;
    lami_tariff_leg(&rates, terrain_wrap(terrain, from), terrain_wrap(terrain, to.position),
                    &dearest);
    return dearest <= terrain->range.least ? LAM_LEG_BEST : LAM_LEG_OPEN;
}

static uint32_t revision(const void *user) {
    return ((const terrain_search *)user)->terrain->revision;
}

/* Whether cells `first` to `last` of an axis meet the places from `least` to `most`. */
static bool spans_meet(int32_t first, int32_t last, double least, double most, int32_t count,
                       bool wraps) {
    if (wraps) {
        return !(first + ceil((least - last - 1) / count) * count > most);
    }
    /* Which side it misses on cannot be foreseen, so this is one comparison. */
    return !(larger(first - most, least - (last + 1)) > 0);
}

static bool touched(const void *user, uint32_t since, lam_vec2 least, lam_vec2 most) {
    const lam_terrain *terrain = ((const terrain_search *)user)->terrain;
    const lam_cells *cells = &terrain->ground.cells;
    if (terrain->revision - since > terrain->edit_count) {
        return true;
    }
    const double rounding = 0x1p-24; /* more than multiplying can differ from dividing */
    const double x = (double)cells->origin.x, y = (double)cells->origin.y;
    const double left = ((double)least.x - x) * terrain->density[0] - rounding;
    const double right = ((double)most.x - x) * terrain->density[0] + rounding;
    const double top = ((double)least.y - y) * terrain->density[1] - rounding;
    const double bottom = ((double)most.y - y) * terrain->density[1] + rounding;
    while (since != terrain->revision) {
        const cell_box *box = &terrain->edits[++since % EDITS_KEPT];
        if (spans_meet(box->first.column, box->last.column, left, right, cells->columns,
                       cells->wrap_x) &&
            spans_meet(box->first.row, box->last.row, top, bottom, cells->rows, cells->wrap_y)) {
            return true;
        }
    }
    return false;
}

/* ---- Saving ----
 *
 * A* saves its nodes, since the danger that they met may have changed. The keys follow from them.
 * Jumps depend on nothing but the query, the terrain and the lore, so they are made again. */

static const lam_field node_fields[] = {
    LAM_FIELD(search_node, cost, LAM_DOUBLE),  LAM_FIELD(search_node, parent, LAM_UINT32),
    LAM_FIELD(search_node, ground, LAM_FLOAT), LAM_FIELD(search_node, column, LAM_UINT16),
    LAM_FIELD(search_node, row, LAM_UINT16),   LAM_FIELD(search_node, heading, LAM_UINT8),
    LAM_FIELD(search_node, closed, LAM_BOOL),
};
static const lam_table saved_node_table = LAM_TABLE(search_node, node_fields);

/* Whether a node lies one move from its parent. */
static bool follows(const terrain_search *search, const search_node *node, uint32_t end) {
    if (node->parent == 0 || node->parent >= end || node->heading >= HEADINGS) {
        return false;
    }
    const search_node *parent = &search->nodes[node->parent];
    const lam_cell step = heading_step(node->heading);
    const lam_cell next = {parent->column + step.column, parent->row + step.row};
    const lam_passage *passage = search->tariff.passage;
    return parent->closed && lam_cell_equal(cell_wrapped(&passage->cells, next), node_cell(node)) &&
           lam_passage_cost(passage, (lam_cell){next.column, parent->row}) > 0 &&
           lam_passage_cost(passage, (lam_cell){parent->column, next.row}) > 0;
}

static bool is_sound(const terrain_search *search, uint32_t index, uint32_t end) {
    const search_node *node = &search->nodes[index];
    const lam_passage *passage = search->tariff.passage;
    const lam_cell cell = node_cell(node);
    return lam_cells_contain(&passage->cells, cell) && !passage_is_blocked(passage, cell) &&
           *search_slot(search, cell) == 0 && node->cost >= 0 && isfinite(node->cost) &&
           node->ground > 0 && isfinite(node->ground) &&
           (index == START ? node->parent == 0 && lam_cell_equal(cell, search->start)
                           : follows(search, node, end));
}

/* Whether the parents of every node lead to the start. Each walk leaves its number on the nodes
 * that it passes, in the queue, which is empty. */
static bool has_no_loop(terrain_search *search) {
    uint64_t *marks = search->queue;
    memset(marks, 0, (search->node_count - START) * sizeof *marks);
    marks[0] = START;
    for (uint32_t i = START + 1; i < search->node_count; i++) {
        uint32_t node = i;
        for (; marks[node - START] == 0; node = search->nodes[node].parent) {
            marks[node - START] = i;
        }
        if (marks[node - START] == i) {
            return false;
        }
    }
    return true;
}

/* Returns whether they make sense. */
static bool load_nodes(terrain_search *search, lam_archive *archive, uint32_t count) {
    lami_nodes_forget(search);
    if (!lami_nodes_grow(search, count)) {
        return false;
    }
    lam_archive_values(archive, &saved_node_table, &search->nodes[START], count);
    for (uint32_t i = START; i < START + count; i++) {
        if (!lam_archive_is_ok(archive) || !is_sound(search, i, START + count)) {
            return false;
        }
        *search_slot(search, node_cell(&search->nodes[i])) = search->node_count++;
    }
    if (count == 0 || !has_no_loop(search)) {
        return false;
    }
    for (uint32_t i = START; i < search->node_count; i++) {
        if (!search->nodes[i].closed) {
            lami_a_star_open(search, i);
        }
    }
    return true;
}

static bool transfer_nodes(terrain_search *search, lam_archive *archive) {
    const uint32_t most = (uint32_t)frame_area(&search->terrain->ground.cells);
    const uint32_t count = lam_archive_count(archive, search->node_count - START, most);
    if (lam_archive_is_loading(archive)) {
        return load_nodes(search, archive, count);
    }
    lam_archive_values(archive, &saved_node_table, &search->nodes[START], count);
    return true;
}

static bool transfer_jumps(terrain_search *search, lam_archive *archive) {
    uint32_t steps = (uint32_t)lam_archive_number(archive, search->jump.paid);
    return !lam_archive_is_loading(archive) ||
           (!lami_search_jump(search, &steps) && !search->out_of_memory);
}

static void transfer(void *user, lam_archive *archive) {
    terrain_search *search = user;
    const uint64_t kind = search->hopeless ? 0 : 1U + search->jumps;
    const uint64_t saved = lam_archive_number(archive, kind);
    /* With danger, which method it had come to does not follow from the query. */
    const bool switches = !search->hopeless && saved == 1U + !search->jumps &&
                          search->tariff.danger && may_jump(search);
    if ((switches ? set_out(search, !search->jumps) : saved == kind) &&
        (search->hopeless || (search->jumps ? transfer_jumps : transfer_nodes)(search, archive))) {
        return;
    }
    if (search->out_of_memory && lam_archive_is_ok(archive)) {
        lack_memory(search, &archive->error);
    }
    lam_archive_fail(archive, LAM_BAD_DATA,
                     "the saved search of a terrain is damaged, or was of other ground");
}

/* ---- Its life ---- */

static void destroy(void *user) {
    terrain_search *search = user;
    const lam_allocator *allocator = &search->terrain->allocator;
    lami_nodes_release(search);
    lami_jump_release(search);
    lami_lore_release(search);
    lami_smooth_release(&search->smoothing, allocator);
    lam_release(allocator, search, 1, sizeof *search);
}

/* With room for a long search, so that the first does not allocate in the middle of a game. */
static bool furnish(terrain_search *search) {
    const lam_cells *cells = &search->terrain->ground.cells;
    const bool jumps = search->def.method == LAM_TERRAIN_FASTEST && lami_jump_suits(cells);
    return lami_nodes_create(search,
                             jumps && !search->def.danger && terrain_is_uniform(search->terrain)) &&
           lami_smooth_reserve(&search->smoothing, (uint32_t)(cells->columns + cells->rows) / 2,
                               &search->terrain->allocator) &&
           (!jumps ||
            (lami_jump_create(search) && (!search->def.learns || lami_lore_create(search))));
}

lam_pathfinder *lam_terrain_pathfinder(lam_terrain *terrain, const lam_terrain_search_def *def,
                                       lam_error *error) {
    if (!terrain) {
        lam_error_set(error, LAM_INVALID, "terrain pathfinder: the terrain is NULL");
        return NULL;
    }
    if (def && (uint32_t)def->method > LAM_TERRAIN_A_STAR) {
        lam_error_set(error, LAM_INVALID, "terrain pathfinder: there is no method %d",
                      (int)def->method);
        return NULL;
    }
    const lam_cells *cells = &terrain->ground.cells;
    const double width = (double)cells->cell_size.x, height = (double)cells->cell_size.y;
    const terrain_search blank = {terrain, def ? *def : (lam_terrain_search_def){0}, .width = width,
                                  .height = height,
                                  .diagonal = sqrt(width * width + height * height)};
    terrain_search *search = lam_allocate(&terrain->allocator, 1, sizeof *search);
    if (!search) {
        lack_memory(&blank, error);
        return NULL;
    }
    *search = blank;
    if (!furnish(search)) {
        destroy(search);
        lack_memory(&blank, error);
        return NULL;
    }
    return lam_pathfinder_create(
        &(lam_pathfinder_def){"terrain", search, terrain->plane, lam_terrain_walls(terrain),
                              terrain->allocator, begin, run, leg, revision, touched, transfer,
                              destroy, search->lore.marks ? lami_lore_transfer : NULL},
        error);
}
