/* Jump point search (after Harabor and Grastien), for ground that all costs the same.
 *
 * Of the many shortest paths it follows only those that take their diagonal moves first. Such a
 * path leaves a straight line only just past the corner of a wall, so only those cells become
 * nodes. From each, a sweep goes diagonally round the corner, and at every cell looks along the two
 * lanes that make up the diagonal.
 *
 * What takes a search's time is branches that cannot be foreseen. So lists here grow by writing an
 * item and then adding 0 or 1 to the count, and the queue is a ring of buckets that are not sorted
 * within. A cell may then be expanded before its shortest way is known. The shorter way gets a new
 * node, and the search goes on until no bucket that is left could improve on the goal's. */
#include "search.h"

enum {
    UNIT_BITS = 28,              /* a cell's shorter side is 2^28, so equal ways tie exactly */
    BUCKET_BITS = UNIT_BITS + 1, /* wider ones make fewer waves, but more work is done twice */
    WAVE = 32,                   /* sweeps that are made together, give or take one */
    FINDS = 256,                 /* that are gathered before they become nodes */
    CELLS_FOR_A_STEP = 8,        /* of a sweep: about as much work as a node */
    FETCHED_CELLS = 7,           /* of a sweep, before it is made */
    MOST_STRETCH = 8,            /* of cells: beyond it lengths could overflow */
};

/* A node, and the two lanes on either side of its diagonal. */
typedef struct sweep {
    uint32_t node;
    uint8_t ahead, aside;
} sweep;

/* A jump point that a sweep has seen, packed so that the sweep writes it with one addition: how far
 * along the lane, how far along the diagonal, whether the lane is `aside`, and which sweep. */
enum {
    FIND_DIAGONAL = 20,
    FIND_ASIDE = 40,
    FIND_SWEEP = 41,
    FIND_MASK = (1 << FIND_DIAGONAL) - 1,
};

/* ---- Its life ---- */

static size_t find_capacity(const lam_cells *cells) {
    return FINDS + 2 * (size_t)least_of(cells->columns, cells->rows) + 2;
}

bool lami_jump_suits(const lam_cells *cells) {
    const lam_vec2 size = cells->cell_size;
    return !cells->wrap_x && !cells->wrap_y && size.x <= MOST_STRETCH * size.y &&
           size.y <= MOST_STRETCH * size.x;
}

bool lam_terrain_suits_jumps(const lam_terrain *terrain) {
    return lami_jump_suits(&terrain->ground.cells) && terrain_is_uniform(terrain);
}

bool lami_jump_create(terrain_search *search) {
    const lam_cells *cells = &search->terrain->ground.cells;
    const lam_allocator *allocator = &search->terrain->allocator;
    jump_state *jump = &search->jump;
    jump->unit = fmin(search->width, search->height) / (1 << UNIT_BITS);
    jump->straight[0] = (uint64_t)(search->width / jump->unit + 0.5);
    jump->straight[1] = (uint64_t)(search->height / jump->unit + 0.5);
    jump->diagonal = (uint64_t)(search->diagonal / jump->unit + 0.5);
    /* A jump adds at most twice its length to the estimated total. */
    const uint64_t longest =
        (uint64_t)cells->columns * jump->straight[0] + (uint64_t)cells->rows * jump->straight[1];
    jump->ring = WORD_BITS;
    while (jump->ring < (2 * longest >> BUCKET_BITS) + 2) {
        jump->ring *= 2;
    }
    jump->heads = lam_allocate(allocator, jump->ring, sizeof(uint32_t));
    jump->filled = lam_allocate(allocator, jump->ring / WORD_BITS, sizeof(uint64_t));
    jump->finds = lam_allocate(allocator, find_capacity(cells), sizeof(uint64_t));
    return jump->heads && jump->filled && jump->finds;
}

void lami_jump_release(terrain_search *search) {
    const lam_allocator *allocator = &search->terrain->allocator;
    const jump_state *jump = &search->jump;
    lam_release(allocator, jump->heads, jump->ring, sizeof(uint32_t));
    lam_release(allocator, jump->filled, jump->ring / WORD_BITS, sizeof(uint64_t));
    lam_release(allocator, jump->finds, find_capacity(&search->terrain->ground.cells),
                sizeof(uint64_t));
}

void lami_jump_begin(terrain_search *search) {
    jump_state *jump = &search->jump;
    for (uint32_t i = 0; i < jump->ring / WORD_BITS; i++) {
        for (; jump->filled[i]; jump->filled[i] &= jump->filled[i] - 1) {
            jump->heads[i * WORD_BITS + (uint32_t)lowest_bit(jump->filled[i])] = 0;
        }
    }
    search->nodes[0].length = UINT64_MAX;
    search->nodes[START].length = 0;
    jump->least = jump_length(jump, search->goal, search->start);
    jump->bucket = 0;
    jump->waiting = 0;
    jump->owed = 0;
    jump->paid = 0;
    jump->guided = lami_lore_applies(search);
    jump->joined = UINT64_MAX;
}

/* ---- A wave ---- */

/* Adds what it sees to a list. `tag` names the sweep. Returns how many cells it has crossed. */
static inline uint32_t look_along(const jump_lanes *lanes, sweep way, lam_cell from, uint64_t tag,
                                  uint64_t **list) {
    const lane *first = &lanes->ways[way.ahead], *second = &lanes->ways[way.aside];
    const uint8_t *walls = lanes->walls, *stops = lanes->stops;
    const lam_cell step = {first->step.column + second->step.column,
                           first->step.row + second->step.row};
    const uint32_t ahead_step = lane_place(first, step.column, step.row) - first->origin;
    const uint32_t aside_step = lane_place(second, step.column, step.row) - second->origin;
    uint32_t ahead = lane_place(first, from.column, from.row) + 1;
    uint32_t aside = lane_place(second, from.column, from.row) + 1;
    uint64_t *end = *list;
    for (uint32_t blocked = 0; !blocked;) {
        const uint32_t ahead_free = lane_scan(stops, ahead), aside_free = lane_scan(stops, aside);
        const uint32_t ahead_wall = lane_bit(walls, ahead + ahead_free);
        const uint32_t aside_wall = lane_bit(walls, aside + aside_free);
        *end = tag + ahead_free + 1;
        end += ahead_wall ^ 1;
        *end = tag + aside_free + 1 + ((uint64_t)1 << FIND_ASIDE);
        end += aside_wall ^ 1;
        tag += 1 << FIND_DIAGONAL;
        ahead += ahead_step;
        aside += aside_step;
        blocked = (uint32_t)(ahead_free < ahead_wall) | (uint32_t)(aside_free < aside_wall) |
                  lane_bit(walls, ahead - 1);
    }
    *list = end;
    return tag >> FIND_DIAGONAL & FIND_MASK;
}

/* Only one cell of a sweep can have the goal in line, so that one is asked afterward. */
static inline void look_for_goal(const jump_lanes *lanes, sweep way, lam_cell from, lam_cell goal,
                                 uint32_t crossed, uint64_t tag, uint64_t **list) {
    const lam_cell first = lanes->ways[way.ahead].step, second = lanes->ways[way.aside].step;
    const int32_t x = goal.column - from.column, y = goal.row - from.row;
    const int32_t ahead = x * first.column + y * first.row;
    const int32_t aside = x * second.column + y * second.row;
    const int32_t both = least_of(ahead, aside);
    if ((uint32_t)both >= crossed) {
        return;
    }
    const uint32_t rest = (uint32_t)(ahead + aside - 2 * both);
    const lane *last = &lanes->ways[aside > ahead ? way.aside : way.ahead];
    if (rest <= lane_scan(lanes->stops, lane_place(last, goal.column, goal.row) - rest + 1) + 1) {
        *(*list)++ = tag + rest + ((uint64_t)both << FIND_DIAGONAL) +
                     ((uint64_t)(aside > ahead) << FIND_ASIDE);
    }
}

/* The node that a find would make, but for its place in a bucket. */
static inline search_node node_found(const jump_state *jump, const lane *ways,
                                     const search_node *nodes, const sweep *sweeps, uint64_t find) {
    const sweep way = sweeps[find >> FIND_SWEEP];
    const uint32_t swap = (uint32_t)(way.ahead ^ way.aside) * (find >> FIND_ASIDE & 1);
    const uint32_t along = way.ahead ^ swap, across = way.aside ^ swap;
    const int32_t straight = (int32_t)(find & FIND_MASK);
    const int32_t diagonal = (int32_t)(find >> FIND_DIAGONAL & FIND_MASK);
    const search_node *from = &nodes[way.node];
    return (search_node){
        .length = from->length + (uint64_t)diagonal * jump->diagonal +
                  (uint64_t)straight * jump->straight[along % 2],
        .parent = way.node,
        .column = (uint16_t)(from->column + ways[along].step.column * (straight + diagonal) +
                             ways[across].step.column * diagonal),
        .row = (uint16_t)(from->row + ways[along].step.row * (straight + diagonal) +
                          ways[across].step.row * diagonal),
        .heading = (uint8_t)(2 * along)};
}

/* Makes a node of each find that is the shortest way to its cell so far. */
static inline void take_plain_finds(terrain_search *search, const sweep *sweeps, uint32_t count,
                                    bool hashed) {
    const int32_t columns = search->table.columns;
    jump_state *jump = &search->jump;
    const lane *ways = search->tariff.passage->lanes.ways;
    const lam_cell goal = search->goal;
    search_node *nodes = search->nodes;
    uint32_t next = search->node_count;
    for (uint32_t i = 0; i < count; i++) {
        search_node node = node_found(jump, ways, nodes, sweeps, jump->finds[i]);
        const uint64_t excess =
            node.length + jump_length(jump, goal, node_cell(&node)) - jump->least;
        const uint32_t bucket = (uint32_t)(excess >> BUCKET_BITS) & (jump->ring - 1);
        uint32_t *slot = hashed ? search_slot(search, node_cell(&node))
                                : &search->slots[node.row * columns + node.column];
        const uint32_t known = *slot, head = jump->heads[bucket];
        const uint32_t better = node.length < nodes[known].length;
        node.next = head;
        nodes[next] = node;
        *slot = known + (next - known) * better;
        jump->heads[bucket] = head + (next - head) * better;
        jump->filled[bucket / WORD_BITS] |= (uint64_t)better << bucket % WORD_BITS;
        next += better;
    }
    jump->waiting += next - search->node_count;
    search->node_count = next;
}

/* The same, with better estimates, and with no need to go on from a cell whose way is known. */
static void take_guided_finds(terrain_search *search, const sweep *sweeps, uint32_t count) {
    jump_state *jump = &search->jump;
    const lam_passage *passage = search->tariff.passage;
    /* They wait where new nodes go, none of which is written before its find has been read. */
    search_node *found = &search->nodes[search->node_count];
    for (uint32_t i = 0; i < count; i++) {
        found[i] = node_found(jump, passage->lanes.ways, search->nodes, sweeps, jump->finds[i]);
        const uint32_t number = lore_number(&passage->cells, node_cell(&found[i]));
        lam_prefetch(&search->lore.marks[lore_home(&search->lore, number)], 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        search_node node = found[i];
        const lam_cell cell = node_cell(&node);
        const lore_mark *mark = lore_find(&search->lore, lore_number(&passage->cells, cell));
        const uint64_t plain = jump_length(jump, search->goal, cell);
        const uint64_t total = node.length + (mark->length > plain ? mark->length : plain);
        uint32_t *slot = search_slot(search, cell);
        if (total >= jump->joined || node.length >= search->nodes[*slot].length) {
            continue;
        }
        *slot = search->node_count++;
        if (mark->next != 0) {
            jump->junction = *slot;
            jump->joined = total;
        } else {
            /* These estimates may fall from one node to the next, or leap beyond the ring. */
            const uint64_t due = (total - jump->least) >> BUCKET_BITS;
            const uint64_t ahead = due > jump->bucket ? due - jump->bucket : 0;
            const uint32_t last = jump->ring - 1;
            const uint32_t bucket = (uint32_t)(jump->bucket + (ahead < last ? ahead : last)) & last;
            node.next = jump->heads[bucket];
            jump->heads[bucket] = *slot;
            jump->filled[bucket / WORD_BITS] |= (uint64_t)1 << bucket % WORD_BITS;
            jump->waiting++;
        }
        search->nodes[*slot] = node;
    }
}

static bool take_finds(terrain_search *search, const sweep *sweeps, uint32_t count) {
    if (!search_make_room(search, count)) {
        return false;
    }
    if (search->jump.guided) {
        take_guided_finds(search, sweeps, count);
    } else if (table_is_hashed(&search->table)) {
        take_plain_finds(search, sweeps, count, true);
    } else {
        take_plain_finds(search, sweeps, count, false);
    }
    return true;
}

/* Each cell of a sweep reads other lines of memory, and a game's tick leaves none in the cache. */
static void fetch_sweeps(const terrain_search *search, const sweep *sweeps, uint32_t count) {
    const jump_lanes *lanes = &search->tariff.passage->lanes;
    for (uint32_t i = 0; i < count; i++) {
        const lam_cell from = node_cell(&search->nodes[sweeps[i].node]);
        const lane *first = &lanes->ways[sweeps[i].ahead], *second = &lanes->ways[sweeps[i].aside];
        const lam_cell step = {first->step.column + second->step.column,
                               first->step.row + second->step.row};
        const lane *both[] = {first, second};
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t place = lane_place(both[side], from.column, from.row);
            const uint32_t stride =
                lane_place(both[side], step.column, step.row) - both[side]->origin;
            for (uint32_t cell = 0; cell < FETCHED_CELLS && place / 8 < lanes->size;
                 cell++, place += stride) {
                lam_prefetch(&lanes->stops[place / 8], 1);
                lam_prefetch(&lanes->walls[place / 8], 1);
            }
        }
    }
}

static bool make_sweeps(terrain_search *search, const sweep *sweeps, uint32_t count) {
    const jump_lanes *lanes = &search->tariff.passage->lanes;
    uint64_t *finds = search->jump.finds, *end = finds;
    uint32_t cells = 0;
    if (search->def.frugal) {
        fetch_sweeps(search, sweeps, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_cell from = node_cell(&search->nodes[sweeps[i].node]);
        const uint64_t tag = (uint64_t)i << FIND_SWEEP;
        const uint32_t crossed = look_along(lanes, sweeps[i], from, tag, &end);
        look_for_goal(lanes, sweeps[i], from, search->goal, crossed, tag, &end);
        cells += crossed;
        if (end - finds >= FINDS) {
            if (!take_finds(search, sweeps, (uint32_t)(end - finds))) {
                return false;
            }
            end = finds;
        }
    }
    search->jump.owed += cells / CELLS_FOR_A_STEP;
    return take_finds(search, sweeps, (uint32_t)(end - finds));
}

/* Whether a wall beside a lane has just ended, given the cell beside the node. */
static uint32_t is_corner(const uint8_t *walls, uint32_t beside) {
    return (lane_window(walls, beside - 1) & 3) == 1;
}

/* Takes nodes from the current bucket. Returns how many sweeps they call for. */
static uint32_t take_nodes(terrain_search *search, sweep *sweeps) {
    jump_state *jump = &search->jump;
    const lam_passage *passage = search->tariff.passage;
    const uint32_t bucket = (uint32_t)jump->bucket & (jump->ring - 1);
    uint32_t index = jump->heads[bucket], count = 0, taken = 0;
    do {
        const search_node node = search->nodes[index];
        const uint8_t ahead = node.heading / 2;
        const lane *way = &passage->lanes.ways[ahead];
        const uint32_t place = lane_place(way, node.column, node.row);
        const uint32_t best = *search_slot(search, node_cell(&node)) == index;
        sweeps[count] = (sweep){index, ahead, (uint8_t)((ahead + 1U) % LANES)};
        count += best & is_corner(passage->lanes.walls, place + way->to_next);
        sweeps[count] = (sweep){index, ahead, (uint8_t)((ahead + LANES - 1U) % LANES)};
        count += best & is_corner(passage->lanes.walls, place - way->to_next);
        index = node.next;
        taken++;
    } while (index != 0 && count < WAVE);
    jump->heads[bucket] = index;
    jump->filled[bucket / WORD_BITS] ^= (uint64_t)(index == 0) << bucket % WORD_BITS;
    jump->waiting -= taken;
    jump->owed = taken;
    return count;
}

static uint32_t leave_start(jump_state *jump, sweep *sweeps) {
    for (uint32_t i = 0; i < LANES; i++) {
        sweeps[i] = (sweep){START, (uint8_t)i, (uint8_t)((i + 1) % LANES)};
    }
    jump->owed = 1;
    return LANES;
}

/* Moves to the first bucket with a node in it. False if none could lead to a shorter path. */
static bool find_bucket(jump_state *jump, uint64_t shortest) {
    if (jump->waiting == 0) {
        return false;
    }
    for (;; jump->bucket = (jump->bucket | (WORD_BITS - 1)) + 1) {
        const uint32_t bucket = (uint32_t)jump->bucket & (jump->ring - 1);
        const uint64_t filled = jump->filled[bucket / WORD_BITS] >> bucket % WORD_BITS;
        if (filled) {
            jump->bucket += (uint64_t)lowest_bit(filled);
            return jump->least + (jump->bucket << BUCKET_BITS) < shortest;
        }
    }
}

/* A wave is made whole and paid for afterward, so slices cannot change it. */
bool lami_search_jump(terrain_search *search, uint32_t *budget) {
    jump_state *jump = &search->jump;
    sweep sweeps[WAVE + 1];
    for (;;) {
        const uint32_t payment = jump->owed < *budget ? jump->owed : *budget;
        jump->owed -= payment;
        jump->paid += payment;
        *budget -= payment;
        const bool begun = jump->paid > 0;
        const uint64_t direct = search->nodes[*search_slot(search, search->goal)].length;
        const bool joins = jump->joined < direct;
        if (begun && jump->owed == 0 && !find_bucket(jump, joins ? jump->joined : direct)) {
            if (joins && !lami_lore_finish(search, jump->junction)) {
                return false;
            }
            search->nodes[*search_slot(search, search->goal)].closed = true;
            return true;
        }
        if (*budget == 0 ||
            !make_sweeps(search, sweeps,
                         begun ? take_nodes(search, sweeps) : leave_start(jump, sweeps))) {
            return false;
        }
    }
}
