/* The cuts part the ground into pieces. Those that lie too open to each other are joined again, and
 * what is left are the regions and the chokes.
 */
#include "parts.h"

#include <stdlib.h>

/* The edges of one cut that have the same two pieces at their sides. */
typedef struct opening {
    int32_t pieces[2];
    uint32_t cut;
    uint32_t first_edge, last_edge, edge_count;
    float width;
} opening;

typedef struct joining {
    int32_t lesser, greater;
    float width;
} joining;

typedef struct patchwork {
    lami_survey *survey;
    int32_t *piece_of; /* each open cell's, from 1 */
    int32_t piece_count;
    int32_t *parents;
    uint32_t *rooms;  /* the most in each piece, and in those that it has taken in */
    uint32_t *rounds; /* the last in which each took another in */
    opening *openings;
    uint32_t opening_count;
    joining *joinings;
} patchwork;

/* ---- Pieces ---- */

static void fill_piece(patchwork *work, int32_t seed) {
    const lam_analysis *analysis = work->survey->analysis;
    int32_t *queue = work->survey->queue;
    queue[0] = seed;
    work->piece_of[seed] = work->piece_count;
    for (int32_t head = 0, queued = 1; head < queued; head++) {
        for (uint32_t i = 0; i < DIRECTIONS; i += 2) {
            const int32_t next = queue[head] + analysis->steps[i];
            if (!analysis->solid[next] && work->piece_of[next] == 0 &&
                analysis->crossings[edge_between(queue[head], next)] == LAM_ANALYSIS_NOWHERE) {
                work->piece_of[next] = work->piece_count;
                queue[queued++] = next;
            }
        }
    }
    work->piece_count++;
}

static bool find_pieces(patchwork *work) {
    lami_survey *survey = work->survey;
    const lam_analysis *analysis = survey->analysis;
    work->piece_of = cell_array(analysis, &survey->arena, sizeof *work->piece_of);
    if (!work->piece_of) {
        return false;
    }
    work->piece_count = 1;
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        if (!analysis->solid[cell] && work->piece_of[cell] == 0) {
            fill_piece(work, cell);
        }
    }
    const size_t count = (size_t)work->piece_count;
    work->parents = lam_arena_allocate(&survey->arena, count, sizeof *work->parents);
    work->rooms = lam_arena_allocate(&survey->arena, count, sizeof *work->rooms);
    work->rounds = lam_arena_allocate(&survey->arena, count, sizeof *work->rounds);
    work->openings = lam_arena_allocate(&survey->arena, survey->edge_count, sizeof(opening));
    work->joinings = lam_arena_allocate(&survey->arena, survey->edge_count, sizeof(joining));
    if (!work->parents || !work->rooms || !work->rounds || !work->openings || !work->joinings) {
        return false;
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        const int32_t piece = work->piece_of[cell];
        work->parents[piece] = piece;
        work->rooms[piece] =
            survey->room[cell] > work->rooms[piece] ? survey->room[cell] : work->rooms[piece];
    }
    return true;
}

static int32_t piece_at(patchwork *work, int32_t cell) {
    return root_of(work->parents, work->piece_of[cell]);
}

static bool is_in(patchwork *work, const opening *gap, const lami_cut_edge *edge) {
    return piece_at(work, edge->sides[0]) == gap->pieces[0] &&
           piece_at(work, edge->sides[1]) == gap->pieces[1];
}

static void open_cut(patchwork *work, uint32_t index) {
    const lami_cut *cut = &work->survey->cuts[index];
    const lam_vec2 line = {(float)(cut->ends[1].column - cut->ends[0].column),
                           (float)(cut->ends[1].row - cut->ends[0].row)};
    const uint32_t first = work->opening_count;
    for (uint32_t i = cut->first_edge; i < cut->first_edge + cut->edge_count; i++) {
        const lami_cut_edge *edge = &work->survey->edges[i];
        const opening fresh = {
            {piece_at(work, edge->sides[0]), piece_at(work, edge->sides[1])}, index, i};
        if (fresh.pieces[0] == fresh.pieces[1]) {
            continue;
        }
        opening *gap = &work->openings[first];
        while (gap < work->openings + work->opening_count && !is_in(work, gap, edge)) {
            gap++;
        }
        if (gap == work->openings + work->opening_count) {
            work->openings[work->opening_count++] = fresh;
        }
        gap->last_edge = i;
        gap->edge_count++;
        gap->width = lam_vec2_length(line) * ((float)gap->edge_count / (float)cut->span);
    }
}

/* ---- Joining them ---- */

static int compare_pairs(const void *first, const void *second) {
    const joining *one = first;
    const joining *other = second;
    if (one->lesser != other->lesser) {
        return one->lesser < other->lesser ? -1 : 1;
    }
    if (one->greater != other->greater) {
        return one->greater < other->greater ? -1 : 1;
    }
    return (one->width < other->width) - (one->width > other->width);
}

static int compare_widths(const void *first, const void *second) {
    const joining *one = first;
    const joining *other = second;
    if (one->width != other->width) {
        return one->width > other->width ? -1 : 1;
    }
    return compare_pairs(first, second);
}

/* Lists the pairs that should be one, with all the width between them, the widest first. */
static uint32_t find_joinings(patchwork *work) {
    joining *pairs = work->joinings;
    for (uint32_t i = 0; i < work->opening_count; i++) {
        const int32_t *pieces = work->openings[i].pieces;
        const uint32_t rooms[] = {work->rooms[pieces[0]], work->rooms[pieces[1]]};
        const bool swaps = rooms[0] != rooms[1] ? rooms[0] > rooms[1] : pieces[0] < pieces[1];
        pairs[i] = (joining){pieces[swaps], pieces[!swaps], work->openings[i].width};
    }
    qsort(pairs, work->opening_count, sizeof *pairs, compare_pairs);
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->opening_count;) {
        const joining widest = pairs[i];
        float width = 0;
        for (; i < work->opening_count && pairs[i].lesser == widest.lesser &&
               pairs[i].greater == widest.greater;
             i++) {
            width += pairs[i].width;
        }
        const float breadth = width_of(work->rooms[widest.lesser]);
        /* Several chokes together may be a little wider than one. */
        const lam_analysis *analysis = work->survey->analysis;
        if (!lami_is_choke(analysis, lam_max(widest.width, width * analysis->settings.narrowing),
                           breadth)) {
            pairs[count++] = (joining){widest.lesser, widest.greater, width};
        }
    }
    qsort(pairs, count, sizeof *pairs, compare_widths);
    return count;
}

static void join_pieces(patchwork *work) {
    for (uint32_t round = 1, count = 1; count > 0; round++) {
        work->opening_count = 0;
        for (uint32_t i = 0; i < work->survey->cut_count; i++) {
            open_cut(work, i);
        }
        count = find_joinings(work);
        for (const joining *pair = work->joinings; pair < work->joinings + count; pair++) {
            /* A piece that has changed is judged afresh in the next round. */
            if (work->parents[pair->lesser] == pair->lesser &&
                work->rounds[pair->lesser] != round) {
                work->parents[pair->lesser] = pair->greater;
                work->rounds[pair->greater] = round;
            }
        }
    }
}

/* ---- What is published ---- */

static void add_cell(lam_analysis *analysis, int32_t cell) {
    lam_map_region *region = &analysis->regions[analysis->region_of[cell]];
    lami_region_detail *detail = &analysis->details[analysis->region_of[cell]];
    const lam_cell at = cell_of(analysis, cell);
    const lam_vec2 least = lam_cells_corner(&analysis->cells, at);
    const lam_vec2 most = lam_cells_corner(&analysis->cells, (lam_cell){at.column + 1, at.row + 1});
    if (detail->cell_count == 0) {
        region->least = least;
        region->most = most;
    }
    region->least.x = lam_min(region->least.x, least.x);
    region->most = lam_vec2_make(lam_max(region->most.x, most.x), most.y);
    analysis->slots[cell] = detail->cell_count++;
    region->area = (float)detail->cell_count * analysis->unit * analysis->unit;
    const float clearance = width_of(analysis->room[cell]) / 2 * analysis->unit;
    if (clearance > region->clearance) {
        region->clearance = clearance;
        region->center = lam_cells_center(&analysis->cells, at);
    }
}

static bool publish_regions(patchwork *work) {
    lam_analysis *analysis = work->survey->analysis;
    uint32_t *numbers =
        lam_arena_allocate(&work->survey->arena, (size_t)work->piece_count, sizeof *numbers);
    if (!numbers) {
        return false;
    }
    numbers[0] = LAM_ANALYSIS_NOWHERE;
    for (int32_t piece = 1; piece < work->piece_count; piece++) {
        numbers[piece] = analysis->region_count;
        analysis->region_count += work->parents[piece] == piece;
    }
    lam_arena *arena = &analysis->arena;
    analysis->region_of = cell_array(analysis, arena, sizeof *analysis->region_of);
    analysis->slots = cell_array(analysis, arena, sizeof *analysis->slots);
    analysis->regions = lam_arena_allocate(arena, analysis->region_count, sizeof(lam_map_region));
    analysis->details =
        lam_arena_allocate(arena, analysis->region_count, sizeof *analysis->details);
    if (!analysis->region_of || !analysis->slots || !analysis->regions || !analysis->details) {
        return false;
    }
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        analysis->region_of[cell] = numbers[piece_at(work, cell)];
        if (!analysis->solid[cell]) {
            add_cell(analysis, cell);
        }
    }
    return true;
}

/* Marks the opening's edges as the choke's. Returns the roomiest, and of those the most central. */
static const lami_cut_edge *claim_edges(patchwork *work, const opening *gap, uint32_t choke) {
    const lam_analysis *analysis = work->survey->analysis;
    const lami_cut_edge *best = &work->survey->edges[gap->first_edge];
    float best_room = -INFINITY;
    for (uint32_t i = gap->first_edge; i <= gap->last_edge; i++) {
        const lami_cut_edge *edge = &work->survey->edges[i];
        if (is_in(work, gap, edge)) {
            analysis->crossings[edge_between(edge->sides[0], edge->sides[1])] = choke;
            const float aside = fabsf((float)(i - gap->first_edge) - (float)(gap->last_edge - i));
            const float room = width_of(analysis->room[edge->sides[0]]) +
                               width_of(analysis->room[edge->sides[1]]) - aside / 4;
            best = room > best_room ? edge : best;
            best_room = lam_max(room, best_room);
        }
    }
    return best;
}

static void publish_choke(patchwork *work, uint32_t index) {
    lam_analysis *analysis = work->survey->analysis;
    const opening *gap = &work->openings[index];
    const lami_cut *cut = &work->survey->cuts[gap->cut];
    const lami_cut_edge *edges = work->survey->edges;
    const int32_t *sides = claim_edges(work, gap, index)->sides;
    const bool has_start = gap->first_edge == cut->first_edge;
    const bool has_end = gap->last_edge == cut->first_edge + cut->edge_count - 1;
    lam_choke *choke = &analysis->chokes[index];
    *choke = (lam_choke){
        {lam_cells_corner(&analysis->cells, has_start ? cut->ends[0] : edges[gap->first_edge].from),
         lam_cells_corner(&analysis->cells, has_end ? cut->ends[1] : edges[gap->last_edge].to)},
        lam_vec2_scale(lam_vec2_add(center_of(analysis, sides[0]), center_of(analysis, sides[1])),
                       0.5f),
        .width = gap->width * analysis->unit,
        .regions = {analysis->region_of[sides[0]], analysis->region_of[sides[1]]},
    };
    const lam_vec2 line = lam_vec2_normalize(lam_vec2_subtract(choke->ends[1], choke->ends[0]));
    choke->across = lam_vec2_make(-line.y, line.x);
    for (uint32_t side = 0; side < 2; side++) {
        analysis->doorsteps[index][side] = sides[side];
        analysis->regions[choke->regions[side]].choke_count++;
    }
}

/* Gives each region the list of its chokes, and its island. */
static bool publish_graph(patchwork *work) {
    lam_analysis *analysis = work->survey->analysis;
    uint32_t *lists =
        lam_arena_allocate(&analysis->arena, analysis->choke_count, 2 * sizeof *lists);
    if (!lists) {
        return false;
    }
    int32_t *islands = work->parents;
    for (uint32_t i = 0, used = 0; i < analysis->region_count; i++) {
        analysis->regions[i].chokes = lists + used;
        used += analysis->regions[i].choke_count;
        analysis->regions[i].choke_count = 0;
        islands[i] = (int32_t)i;
    }
    for (uint32_t i = 0; i < analysis->choke_count; i++) {
        int32_t roots[2];
        for (uint32_t side = 0; side < 2; side++) {
            lam_map_region *region = &analysis->regions[analysis->chokes[i].regions[side]];
            lists[(region->chokes - lists) + region->choke_count++] = i;
            roots[side] = root_of(islands, (int32_t)analysis->chokes[i].regions[side]);
        }
        islands[roots[roots[0] < roots[1]]] = roots[roots[0] >= roots[1]];
    }
    for (uint32_t i = 0, count = 0; i < analysis->region_count; i++) {
        const uint32_t first = (uint32_t)root_of(islands, (int32_t)i);
        analysis->regions[i].island = first == i ? count++ : analysis->regions[first].island;
    }
    return true;
}

bool lami_find_regions(lami_survey *survey) {
    lam_analysis *analysis = survey->analysis;
    patchwork work = {survey};
    if (!find_pieces(&work)) {
        return false;
    }
    join_pieces(&work);
    analysis->choke_count = work.opening_count;
    analysis->chokes = lam_arena_allocate(&analysis->arena, work.opening_count, sizeof(lam_choke));
    analysis->doorsteps =
        lam_arena_allocate(&analysis->arena, work.opening_count, sizeof *analysis->doorsteps);
    if (!analysis->chokes || !analysis->doorsteps || !publish_regions(&work)) {
        return false;
    }
    for (uint32_t i = 0; i < survey->edge_count; i++) {
        const int32_t *sides = survey->edges[i].sides;
        analysis->crossings[edge_between(sides[0], sides[1])] = LAM_ANALYSIS_NOWHERE;
    }
    for (uint32_t i = 0; i < work.opening_count; i++) {
        publish_choke(&work, i);
    }
    return publish_graph(&work);
}
