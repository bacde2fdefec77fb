/* One round of building or repairing a flow field, after Ramalingam and Reps.
 *
 *     survey    compares the stale patches with the terrain, and doubts the cells round a change
 *     doubt     drops the ways that have become dearer. A cell with none left is lost, and those
 *               that led to it are doubted in turn
 *     gather    offers each of these cells the ways of its neighbours
 *     spread    Dijkstra's search, from the cells that took an offer
 *     sweep     hides the lost cells that it did not come by
 *
 * Readers follow a cell's old ways until it is settled again. A settled cell leads only to others
 * that are right, so the mixture of old and new has no loops. */
#include "flow_lists.h"

/* Keeps the cost of a move within a float, whatever the danger. */
static const float MOST_DANGER = 1e20f;

/* A cell and those round it. */
typedef struct flow_spot {
    lam_cell cell;
    uint32_t beside[WAYS];
    uint32_t allowed; /* the ways that can be taken */
} flow_spot;

static lam_cell cell_of(const lam_flow *flow, uint32_t index) {
    const lam_cell corner = flow->window.corner;
    const uint32_t columns = (uint32_t)flow->window.columns;
    return (lam_cell){corner.column + (int32_t)(index % columns),
                      corner.row + (int32_t)(index / columns)};
}

static uint32_t reverse(uint32_t way) {
    return way ^ WAYS / 2;
}

/* ---- What things cost ---- */

static float danger_at(const lam_flow *flow, lam_cell cell) {
    if (!flow_is_cautious(flow)) {
        return 0;
    }
    const float value =
        lam_influence_sample(flow->danger, lam_cells_center(&flow->cells, cell), NULL);
    return lam_min(flow->def.caution * lam_max(value, 0), MOST_DANGER);
}

/* Ground costs up to double within a berth of a threat, so that one who must pass keeps wide. */
static inline float ground_now(const lam_flow *flow, const flow_layer *layer, lam_cell cell) {
    if (!layer->flees) {
        const float ground = passage_cost(flow->passage, cell);
        return ground < 0 || flow->def.flee ? ground : ground + danger_at(flow, cell);
    }
    const flow_cell *threat = &flow->layers[0].cells[flow_index(flow, cell)];
    if (!(threat->marks & REACHED)) {
        return LAM_TERRAIN_BLOCKED;
    }
    const float dread = lam_max(1 - (float)(threat->cost / flow->berth), 0);
    return threat->ground * (1 + dread) + danger_at(flow, cell);
}

/* What it costs to end a flight in a cell: less, the farther off the threats. A move straight away
 * from them gains more than it costs, dread included. Over the last two moves of the range it gains
 * just what it costs, or flights would bend toward the cells that happen to be nearest the rim. */
static double refuge_cost(const lam_flow *flow, uint32_t index) {
    const double distance = flow->layers[0].cells[index].cost;
    const double rim = fmax(flow->range - 4 * (double)flow->half_lengths[1], flow->range / 2);
    const double near = fmin(distance, flow->berth);
    const double dread = near - near * near / (2 * flow->berth);
    return -(distance + dread + (double)flow->def.daring * (fmin(distance, rim) + dread));
}

/* A move's cost is a float and the sum a double, so ways of equal cost tie exactly. No move is so
 * cheap that it is lost in the sum. */
static inline double cost_through(const lam_flow *flow, const flow_cell *via, const flow_cell *cell,
                                  uint32_t way) {
    const double move = (double)((via->ground + cell->ground) * flow->half_lengths[way]);
    const double least = fabs(via->cost) * 0x1p-44;
    return via->cost + (move > least ? move : least);
}

static void set_ground(lam_flow *flow, flow_layer *layer, lam_cell cell, float ground) {
    layer->cells[flow_index(flow, cell)].ground = ground;
    layer->patches[flow_patch_of(flow, cell)] |= SAMPLED;
    if (ground > 0 && ground < flow->progress.cheapest) {
        flow->progress.cheapest = ground;
    }
}

/* Reads the whole patch that holds a cell, which is much quicker than a cell at a time. */
static void sample(lam_flow *flow, flow_layer *layer, lam_cell within) {
    const uint32_t patch = flow_patch_of(flow, within);
    const cell_box box = flow_patch_box(flow, patch);
    float cheapest = flow->progress.cheapest;
    for (lam_cell cell = box.first; cell.row <= box.last.row; cell.row++) {
        for (cell.column = box.first.column; cell.column <= box.last.column; cell.column++) {
            const float ground = ground_now(flow, layer, cell);
            layer->cells[flow_index(flow, cell)].ground = ground;
            cheapest = lam_min(cheapest, ground > 0 ? ground : cheapest);
        }
    }
    flow->progress.cheapest = cheapest;
    layer->patches[patch] |= SAMPLED;
}

static inline void find_neighbours(const lam_flow *flow, const flow_layer *layer, uint32_t index,
                                   flow_spot *spot) {
    const lam_cells *cells = &flow->cells;
    const lam_cell cell = spot->cell = cell_of(flow, index);
    if (flow_holds(flow, (lam_cell){cell.column - 1, cell.row - 1}) &&
        flow_holds(flow, (lam_cell){cell.column + 1, cell.row + 1})) {
        const uint32_t below = index + (uint32_t)flow->window.columns;
        const uint32_t above = index - (uint32_t)flow->window.columns;
        *spot = (flow_spot){
            cell, {index + 1, below + 1, below, below - 1, index - 1, above - 1, above, above + 1}};
        return;
    }
    for (uint32_t way = 0; way < WAYS; way++) {
        const lam_cell other = flow_beside(cells, cell, way);
        spot->beside[way] = flow_holds(flow, other) ? flow_index(flow, other) : layer->outside;
    }
}

/* A patch's ground is read when the search first comes next to it, so a field with a range costs
 * nothing beyond that. */
static inline void look_round(lam_flow *flow, flow_layer *layer, uint32_t index, flow_spot *spot) {
    find_neighbours(flow, layer, index, spot);
    uint32_t open = 0;
    for (uint32_t way = 0; way < WAYS; way++) {
        const flow_cell *other = &layer->cells[spot->beside[way]];
        if (other->ground == 0) {
            sample(flow, layer, flow_beside(&flow->cells, spot->cell, way));
        }
        open |= (uint32_t)(other->ground > 0) << way;
    }
    spot->allowed = layer->cells[index].ground > 0 ? ways_allowed(open) : 0;
}

/* ---- Changing a cell ---- */

static void show(flow_cell *cell) {
    cell->shown = cell->marks & ENDS ? 0 : cell->ways;
    cell->marks |= SHOWN;
}

/* A flight depends on how far off the threats are. */
static void pass_on(lam_flow *flow, const flow_layer *layer, lam_cell cell) {
    if (flow->def.flee && !layer->flees) {
        flow_mark_stale(&flow->layers[1], flow_patch_of(flow, cell));
    }
}

/* `ways` is one way's bit, or none to end here. */
static inline void offer(lam_flow *flow, flow_layer *layer, uint32_t index, double cost,
                         uint32_t ways) {
    flow_cell *cell = &layer->cells[index];
    const uint32_t ends = ways ? 0 : ENDS;
    if (!(cell->marks & REACHED) || cost < cell->cost) {
        if (cost <= flow->range) {
            cell->cost = cost;
            cell->ways = (uint8_t)ways;
            cell->marks = (uint8_t)((cell->marks & SHOWN) | REACHED | ends);
            list_join(layer, queue_bucket(&flow->progress, cost), index);
        }
    } else if (cost == cell->cost) {
        cell->ways |= (uint8_t)ways;
        cell->marks |= (uint8_t)ends;
        if (cell->list < QUEUED) {
            show(cell);
        }
    }
}

/* ---- The stages ---- */

static void survey_cell(lam_flow *flow, flow_layer *layer, lam_cell place) {
    const uint32_t index = flow_index(flow, place);
    const flow_cell *cell = &layer->cells[index];
    if (cell->ground == 0 && !layer->flees) {
        return;
    }
    const float before = cell->ground, ground = ground_now(flow, layer, place);
    if (ground != before) {
        set_ground(flow, layer, place, ground);
        pass_on(flow, layer, place);
    }
    if (ground != before && before != 0) {
        flow_spot spot;
        find_neighbours(flow, layer, index, &spot);
        list_join(layer, DOUBTED, index);
        for (uint32_t way = 0; way < WAYS; way++) {
            if (layer->cells[spot.beside[way]].ground > 0) {
                list_join(layer, DOUBTED, spot.beside[way]);
            }
        }
    } else if (layer->flees && ground > 0 && cell->list != DOUBTED) {
        if (cell->marks & ENDS) {
            list_join(layer, DOUBTED, index);
        } else if (!(cell->marks & REACHED) || refuge_cost(flow, index) <= cell->cost) {
            list_join(layer, GATHERING, index);
        }
    }
}

/* Moves the cursor on to a patch that needs a survey, unless it is within one. */
static bool find_stale(lam_flow *flow, flow_layer *layer) {
    uint32_t *cursor = &flow->progress.cursor;
    for (; *cursor % PATCH_CELLS == 0; *cursor += PATCH_CELLS) {
        if (*cursor / PATCH_CELLS == flow->patch_count) {
            return false;
        }
        uint8_t *patch = &layer->patches[*cursor / PATCH_CELLS];
        const bool wanted = *patch & STALE && (*patch & SAMPLED || layer->flees);
        *patch &= (uint8_t)~STALE;
        if (wanted) {
            break;
        }
    }
    return true;
}

static bool survey(lam_flow *flow, flow_layer *layer) {
    if (!find_stale(flow, layer)) {
        return false;
    }
    const uint32_t cursor = flow->progress.cursor++;
    lam_cell cell = flow_patch_box(flow, cursor / PATCH_CELLS).first;
    cell.column += (int32_t)(cursor % PATCH_SIDE);
    cell.row += (int32_t)(cursor % PATCH_CELLS / PATCH_SIDE);
    if (flow_holds(flow, cell)) {
        survey_cell(flow, layer, cell);
    }
    return true;
}

static void doubt(lam_flow *flow, flow_layer *layer, uint32_t index) {
    flow_cell *cell = &layer->cells[index];
    list_append(layer, GATHERING, index);
    if (!(cell->marks & REACHED)) {
        return;
    }
    flow_spot spot;
    look_round(flow, layer, index, &spot);
    uint32_t kept = 0;
    for (uint32_t ways = cell->ways & spot.allowed; ways; ways &= ways - 1) {
        const uint32_t way = (uint32_t)lowest_bit(ways);
        const flow_cell *via = &layer->cells[spot.beside[way]];
        if (via->marks & REACHED && cost_through(flow, via, cell, way) <= cell->cost) {
            kept |= 1U << way;
        }
    }
    cell->ways = (uint8_t)kept;
    if (cell->ground < 0 || (layer->flees && refuge_cost(flow, index) > cell->cost)) {
        cell->marks &= (uint8_t)~ENDS;
    }
    if (kept || cell->marks & ENDS) {
        return;
    }
    cell->marks &= (uint8_t)~REACHED;
    for (uint32_t way = 0; way < WAYS; way++) {
        if (layer->cells[spot.beside[way]].ways >> reverse(way) & 1) {
            list_join(layer, DOUBTED, spot.beside[way]);
        }
    }
}

static void gather(lam_flow *flow, flow_layer *layer, uint32_t index) {
    flow_cell *cell = &layer->cells[index];
    flow_spot spot;
    look_round(flow, layer, index, &spot);
    for (uint32_t ways = spot.allowed; ways; ways &= ways - 1) {
        const uint32_t way = (uint32_t)lowest_bit(ways);
        const flow_cell *via = &layer->cells[spot.beside[way]];
        if (via->marks & REACHED && via->list < QUEUED) {
            offer(flow, layer, index, cost_through(flow, via, cell, way), 1U << way);
        }
    }
    if (layer->flees && cell->ground > 0) {
        offer(flow, layer, index, refuge_cost(flow, index), 0);
    }
    if (cell->list == IN_NO_LIST && cell->marks & REACHED) {
        show(cell);
    } else if (cell->list == IN_NO_LIST && cell->marks & SHOWN) {
        list_append(layer, ABANDONED, index);
    }
}

static void settle(lam_flow *flow, flow_layer *layer, uint32_t index) {
    flow_spot spot;
    look_round(flow, layer, index, &spot);
    show(&layer->cells[index]);
    pass_on(flow, layer, spot.cell);
    const flow_cell via = layer->cells[index];
    /* Those that are no dearer than this one have nothing to gain. */
    uint32_t behind = 0;
    for (uint32_t way = 0; way < WAYS; way++) {
        const flow_cell *other = &layer->cells[spot.beside[way]];
        behind |= (other->marks & REACHED & (uint32_t)(other->cost <= via.cost)) << way;
    }
    for (uint32_t ways = spot.allowed & ~behind; ways; ways &= ways - 1) {
        const uint32_t way = (uint32_t)lowest_bit(ways);
        const uint32_t other = spot.beside[way];
        offer(flow, layer, other, cost_through(flow, &via, &layer->cells[other], way),
              1U << reverse(way));
    }
}

static void sweep(lam_flow *flow, flow_layer *layer, uint32_t index) {
    flow_cell *cell = &layer->cells[index];
    *cell = (flow_cell){.ground = cell->ground};
    pass_on(flow, layer, cell_of(flow, index));
}

/* ---- Goals ---- */

lam_cell lami_flow_place(const lam_flow *flow, lam_vec2 goal) {
    /* A round body can stand where no block is centred: by a corner, within a radius of one. */
    const float radius = flow->def.radius;
    const bool fits = lam_terrain_is_clear(flow->terrain, goal, goal, radius);
    const float slack = fits ? radius + 2 * flow->half_lengths[1] : 0;
    lam_cell cell = {-1, -1};
    lam_passage_nearest(flow->passage, goal, lam_max(flow->def.snap, slack), &cell);
    return cell;
}

static void move_ends(lam_flow *flow) {
    flow_layer *layer = &flow->layers[0];
    for (uint32_t i = 0; i < flow->def.goal_count; i++) {
        flow_end *end = &flow->ends[i];
        const lam_cell cell = lami_flow_place(flow, end->goal.position);
        if (!lam_cell_equal(cell, end->cell) && flow_holds(flow, end->cell)) {
            const uint32_t index = flow_index(flow, end->cell);
            if (layer->cells[index].marks & ENDS) {
                layer->cells[index].marks &= (uint8_t)~ENDS;
                list_join(layer, DOUBTED, index);
            }
        }
        end->cell = cell;
    }
    flow->progress.ends_stale = false;
}

static void offer_ends(lam_flow *flow) {
    flow_layer *layer = &flow->layers[0];
    for (uint32_t i = 0; i < flow->def.goal_count; i++) {
        const flow_end *end = &flow->ends[i];
        if (!flow_holds(flow, end->cell)) {
            continue;
        }
        const uint32_t index = flow_index(flow, end->cell);
        if (layer->cells[index].ground == 0) {
            sample(flow, layer, end->cell);
        }
        if (layer->cells[index].ground > 0) {
            offer(flow, layer, index, (double)end->goal.cost, 0);
        }
    }
}

/* ---- A round ---- */

static void begin_layer(lam_flow *flow, uint32_t index) {
    flow_layer *layer = &flow->layers[index];
    flow->progress.layer = index;
    flow->progress.stage = FLOW_SURVEYING;
    flow->progress.cursor = layer->has_stale ? 0 : flow->patch_count * PATCH_CELLS;
    layer->has_stale = false;
}

static void open_queue(lam_flow *flow) {
    flow_progress *progress = &flow->progress;
    const lam_vec2 size = flow->cells.cell_size;
    const float cheapest = lam_min(progress->cheapest, flow->terrain->range.least);
    progress->scale = 1 / ((double)cheapest * (double)lam_min(size.x, size.y));
    progress->floor = 0;
}

static void next_stage(lam_flow *flow) {
    flow_progress *progress = &flow->progress;
    if (progress->stage == FLOW_RESTING) {
        if (progress->ends_stale) {
            move_ends(flow);
        }
        begin_layer(flow, 0);
    } else if (progress->stage != FLOW_SWEEPING) {
        progress->stage++;
    } else if (flow->def.flee && progress->layer == 0) {
        begin_layer(flow, 1);
    } else {
        progress->stage = FLOW_RESTING;
        progress->built = true;
    }
    if (progress->stage == FLOW_GATHERING) {
        open_queue(flow);
    } else if (progress->stage == FLOW_SPREADING && progress->layer == 0) {
        offer_ends(flow);
    }
}

/* Returns what is left of the budget. If that is any, the stage is over. */
static uint32_t work_on_stage(lam_flow *flow, flow_layer *layer, uint32_t budget) {
    switch (flow->progress.stage) {
    case FLOW_SURVEYING:
        while (budget > 0 && survey(flow, layer)) {
            budget--;
        }
        break;
    case FLOW_DOUBTING:
        for (; budget > 0 && !list_is_empty(layer, DOUBTED); budget--) {
            doubt(flow, layer, list_take(layer, DOUBTED));
        }
        break;
    case FLOW_GATHERING:
        for (; budget > 0 && !list_is_empty(layer, GATHERING); budget--) {
            gather(flow, layer, list_take(layer, GATHERING));
        }
        break;
    case FLOW_SPREADING:
        for (; budget > 0 && queue_advance(&flow->progress, layer); budget--) {
            settle(flow, layer, list_take(layer, QUEUED));
        }
        break;
    case FLOW_SWEEPING:
        for (; budget > 0 && !list_is_empty(layer, ABANDONED); budget--) {
            sweep(flow, layer, list_take(layer, ABANDONED));
        }
        break;
    default:
        break;
    }
    return budget;
}

uint32_t lami_flow_work(lam_flow *flow, uint32_t budget) {
    while (budget > 0 && lami_flow_is_busy(flow)) {
        budget = work_on_stage(flow, &flow->layers[flow->progress.layer], budget);
        if (budget > 0) {
            next_stage(flow);
        }
    }
    return budget;
}
