/* Whether a circle can slide along a segment. The band that it sweeps is read from the bit lines
 * that run most nearly along it, and only the blocked cells found there are measured exactly. */
#include "terrain_map.h"

enum {
    FRACTION_BITS = 20,
    NARROW_BAND = 5 * TILE_SIDE, /* cells of a line; more are quicker to read as words */
    LEVEL_SLOPE = 1 << 16,       /* a band that is flatter is taken to fill its bounds */
    WIDEST_BAND = 1 << 22,       /* cells to either side: more than any line has, laps and all */
};

/* One axis of the segment. Lengths count from the terrain's origin. */
typedef struct sight_axis {
    double start, change, size;
    double density; /* cells for a unit of length */
    bool wraps;
} sight_axis;

typedef struct sight {
    const bit_lines *lines;
    sight_axis along, across; /* the lines */
    double radius;
    double length;
    double slack; /* what rounding to floats may have moved things by; less overlap is a touch */
} sight;

typedef struct span {
    double least, most;
} span;

/* ---- One blocked cell ---- */

/* Narrows the share of the way that lies within a span. */
static span clip(span shares, const sight_axis *axis, span side) {
    if (axis->change == 0) {
        return axis->start >= side.least && axis->start <= side.most ? shares : (span){1, 0};
    }
    const double first = (side.least - axis->start) / axis->change;
    const double second = (side.most - axis->start) / axis->change;
    return (span){larger(shares.least, smaller(first, second)),
                  smaller(shares.most, larger(first, second))};
}

static bool crosses(const sight *view, span along, span across) {
    const span shares = clip(clip((span){0, 1}, &view->along, along), &view->across, across);
    return shares.least <= shares.most;
}

static double gap(double place, span side) {
    return larger(larger(side.least - place, place - side.most), 0);
}

static bool overlaps(const sight_axis *axis, span side) {
    return axis->start + larger(axis->change, 0) >= side.least &&
           axis->start + smaller(axis->change, 0) <= side.most;
}

/* A segment that misses a rectangle is nearest to it at one of its ends, or at a corner. Most
 * rectangles are settled sooner, by how far they lie to the side of its line. */
static bool comes_within(const sight *view, span along, span across, double reach) {
    const sight_axis *u = &view->along, *v = &view->across;
    const double middle = (along.least + along.most - 2 * u->start) * v->change -
                          (across.least + across.most - 2 * v->start) * u->change;
    const double breadth = (along.most - along.least) * fabs(v->change) +
                           (across.most - across.least) * fabs(u->change);
    if (fabs(middle) - breadth > 2 * reach * view->length) {
        return false;
    }
    if (fabs(middle) <= breadth && overlaps(u, along) && overlaps(v, across)) {
        return true;
    }
    for (int32_t end = 0; end < 2; end++) {
        const double gap_u = gap(u->start + end * u->change, along);
        const double gap_v = gap(v->start + end * v->change, across);
        if (gap_u * gap_u + gap_v * gap_v < reach * reach) {
            return true;
        }
    }
    const double squared = u->change * u->change + v->change * v->change;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double to_u = (corner & 1 ? along.most : along.least) - u->start;
        const double to_v = (corner & 2 ? across.most : across.least) - v->start;
        const double ahead = to_u * u->change + to_v * v->change;
        const double aside = to_u * v->change - to_v * u->change;
        if (ahead > 0 && ahead < squared && aside * aside < reach * reach * squared) {
            return true;
        }
    }
    return false;
}

static bool is_blocked(const sight *view, int32_t line, int32_t place) {
    const bit_lines *lines = view->lines;
    line = view->across.wraps ? frame_wrap(line, lines->count) : line;
    place = view->along.wraps ? frame_wrap(place, lines->length) : place;
    return line < 0 || line >= lines->count || place < 0 || place >= lines->length ||
           line_is_blocked(lines_at(lines, line), place);
}

static span widened(span side, double before, double after) {
    return (span){side.least - before, side.most + after};
}

/* A line of no width may graze a cell, but not pass through the joint between two. */
static bool stops_line(const sight *view, int32_t line, int32_t place, span along, span across) {
    const double slack = view->slack;
    const bool beside[2] = {is_blocked(view, line, place - 1), is_blocked(view, line, place + 1)};
    const bool beyond[2] = {is_blocked(view, line - 1, place), is_blocked(view, line + 1, place)};
    if (crosses(view, widened(along, beside[0] ? 0 : -slack, beside[1] ? 0 : -slack),
                widened(across, -slack, -slack)) ||
        crosses(view, widened(along, -slack, -slack),
                widened(across, beyond[0] ? 0 : -slack, beyond[1] ? 0 : -slack))) {
        return true;
    }
    for (int32_t corner = 0; corner < 4; corner++) {
        const int32_t u = corner & 1, v = corner >> 1;
        const double at_u = u ? along.most : along.least, at_v = v ? across.most : across.least;
        if (beside[u] == beyond[v] && is_blocked(view, line + 2 * v - 1, place + 2 * u - 1) &&
            crosses(view, (span){at_u - slack, at_u + slack}, (span){at_v - slack, at_v + slack})) {
            return true;
        }
    }
    return false;
}

static bool has_width(const sight *view) {
    return view->radius > 2 * view->slack;
}

static span span_of_cells(const sight_axis *axis, int32_t first, int32_t end) {
    return (span){first * axis->size, end * axis->size};
}

/* ---- The band ---- */

/* Places `first` to `last` of a line that exists, which stand for those `shift` further on. To a
 * body with some width, a run of blocked cells is one rectangle. */
static bool is_stretch_clear(const sight *view, int32_t line, const uint64_t *bits, int32_t first,
                             int32_t last, int32_t shift) {
    const span across = span_of_cells(&view->across, line, line + 1);
    for (first = line_find(bits, first, last, true); first <= last;) {
        const int32_t end =
            has_width(view) ? least_of(line_find(bits, first, last, false), last + 1) : first + 1;
        const span along = span_of_cells(&view->along, first + shift, end + shift);
        if (has_width(view) ? comes_within(view, along, across, view->radius - view->slack)
                            : stops_line(view, line, first + shift, along, across)) {
            return false;
        }
        first = line_find(bits, end, last, true);
    }
    return true;
}

static bool is_line_clear(const sight *view, int32_t line, int32_t first, int32_t last) {
    const bit_lines *lines = view->lines;
    const uint64_t *bits =
        lines_at(lines, view->across.wraps ? frame_wrap(line, lines->count) : line);
    if (!view->along.wraps) {
        return is_stretch_clear(view, line, bits, first, last, 0);
    }
    for (int32_t lap = first - frame_wrap(first, lines->length); lap <= last;
         lap += lines->length) {
        if (!is_stretch_clear(view, line, bits, most_of(first - lap, 0),
                              least_of(last - lap, lines->length - 1), lap)) {
            return false;
        }
    }
    return true;
}

/* The cells that the band may touch along one axis. Of a wall that repeats, one lap each way
 * holds the nearest. */
static inline span cells_reached(const sight_axis *axis, double reach, int32_t count) {
    const double margin = smaller(reach * axis->density, count);
    const double least = (axis->start + smaller(axis->change, 0)) * axis->density - margin;
    const double most = (axis->start + larger(axis->change, 0)) * axis->density + margin;
    return axis->wraps ? (span){least, most} : (span){larger(least, -1), smaller(most, count)};
}

/* Rounds down a number of cells, which is within a few laps of the terrain. */
static int32_t whole(double place) {
    const int32_t bias = 4 * LAM_MAX_CELLS_ACROSS;
    return (int32_t)(place + bias) - bias;
}

static int64_t fixed(double cells) {
    return (int64_t)(cells * (1 << FRACTION_BITS));
}

static int32_t whole_of_fixed(int64_t place) {
    const int64_t bias = (int64_t)4 * LAM_MAX_CELLS_ACROSS;
    return (int32_t)(((place + (bias << FRACTION_BITS)) >> FRACTION_BITS) - bias);
}

static bool is_band_clear(const sight *view) {
    const sight_axis *u = &view->along, *v = &view->across;
    const double reach = view->radius + (has_width(view) ? -view->slack / 2 : view->slack);
    const span places = cells_reached(u, reach, view->lines->length);
    const span lines = cells_reached(v, reach, view->lines->count);
    const int32_t first = whole(lines.least), last = whole(lines.most);

    /* In cells: where the segment crosses the middle of the first line, how far that moves from one
     * line to the next, and how far the band extends from there. */
    double middle = 0, pace = 0, half = HUGE_VAL;
    if (fabs(v->change) > view->slack) {
        const double steepness = 1 / v->change, slope = u->change * steepness;
        middle = (u->start + ((first + 0.5) * v->size - v->start) * slope) * u->density;
        pace = slope * v->size * u->density;
        half = fabs(pace) / 2 + reach * view->length * fabs(steepness) * u->density;
    }
    if (!(half < WIDEST_BAND)) {
        middle = pace = 0;
        half = WIDEST_BAND;
    }
    /* In fixed point, and widened by all that its rounding can come to. */
    const int64_t rounding = last - first + 2, step = fixed(pace);
    int64_t least = fixed(middle - half) - rounding, most = fixed(middle + half) + rounding;
    const int64_t lowest = fixed(places.least) - 1, highest = fixed(places.most) + 1;
    const int32_t glance = u->wraps || v->wraps ? 0 : WORD_BITS;
    for (int32_t line = first; line <= last; line++, least += step, most += step) {
        const int64_t from = least > lowest ? least : lowest, to = most < highest ? most : highest;
        if (from > to) {
            continue;
        }
        const int32_t near = whole_of_fixed(from), far = whole_of_fixed(to);
        const bool is_empty =
            far - near < glance &&
            line_window(lines_at(view->lines, line), near) << (WORD_BITS - 1 - (far - near)) == 0;
        if (!is_empty && !is_line_clear(view, line, near, far)) {
            return false;
        }
    }
    return true;
}

/* False if an end lies beyond an edge. */
static inline bool measure(sight_axis *axis, float from, float to, float origin, float wrap,
                           int32_t count, double slack) {
    const double extent = count * axis->size;
    axis->start = (double)from - (double)origin;
    axis->change = (double)to - (double)from;
    if (!axis->wraps) {
        const double end = axis->start + axis->change;
        return smaller(axis->start, end) >= -slack && larger(axis->start, end) <= extent + slack;
    }
    axis->start = frame_lap(axis->start / axis->size, count) * axis->size;
    if (fabsf(to - from) > wrap / 2) {
        axis->change = fmod(axis->change, extent);
        axis->change -= fabs(axis->change) > extent / 2 ? copysign(extent, axis->change) : 0;
    }
    return true;
}

static bool is_clear_anywhere(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to, float radius,
                              double slack) {
    if (!lam_vec2_is_finite(from) || !lam_vec2_is_finite(to) || !(radius >= 0)) {
        return false;
    }
    const lam_passage *ground = &terrain->ground;
    const lam_cells *cells = &ground->cells;
    const lam_vec2 size = cells->cell_size, wrap = terrain->plane.wrap;
    sight_axis x = {.size = (double)size.x, .density = terrain->density[0], .wraps = cells->wrap_x};
    sight_axis y = {.size = (double)size.y, .density = terrain->density[1], .wraps = cells->wrap_y};
    if (!measure(&x, from.x, to.x, cells->origin.x, wrap.x, cells->columns, slack) ||
        !measure(&y, from.y, to.y, cells->origin.y, wrap.y, cells->rows, slack)) {
        return false;
    }
    const bool flat = fabs(x.change) * y.size >= fabs(y.change) * x.size;
    const sight view = {
        flat ? &ground->rows : &ground->columns,         flat ? x : y, flat ? y : x, (double)radius,
        sqrt(x.change * x.change + y.change * y.change), slack};
    return is_band_clear(&view);
}

/* ---- A band that meets no edge and no seam, as nearly all do ---- */

/* One axis of it, in cells. */
typedef struct band_axis {
    double middle, change, reach;
    int32_t first, last;
} band_axis;

/* False unless it lies within the terrain, and so for a number that is not finite. */
static inline bool measure_inland(band_axis *axis, float from, float to, float origin,
                                  double density, int32_t count, double reach) {
    axis->change = ((double)to - (double)from) * density;
    axis->middle = ((double)from - (double)origin) * density + axis->change / 2;
    axis->reach = reach * density;
    const double half = fabs(axis->change) / 2 + axis->reach;
    if (!(axis->middle - half >= 0 && axis->middle + half < count)) {
        return false;
    }
    axis->first = (int32_t)(axis->middle - half);
    axis->last = (int32_t)(axis->middle + half);
    return true;
}

/* For bounds of no more than a tile's side. The tiles are what crowds and senses keep in the cache.
 */
static inline bool are_bounds_open(const lam_grid *grid, const band_axis *x, const band_axis *y) {
    const uint64_t in_each_row = 0x0101010101010101;
    const uint32_t left = (uint32_t)x->first, right = (uint32_t)x->last;
    const uint32_t top = (uint32_t)y->first, bottom = (uint32_t)y->last;
    const uint32_t columns = ((2U << (right - left)) - 1) << left % TILE_SIDE;
    const uint64_t in_left = (columns & UINT8_MAX) * in_each_row;
    const uint64_t in_right = (columns >> TILE_SIDE) * in_each_row;
    const uint64_t *upper = &grid->tiles[top / TILE_SIDE * grid->row_tiles];
    const uint64_t *lower = &grid->tiles[bottom / TILE_SIDE * grid->row_tiles];
    const uint32_t above = top % TILE_SIDE * TILE_SIDE;
    const uint64_t rows =
        ((upper[left / TILE_SIDE] & in_left) | (upper[right / TILE_SIDE] & in_right)) >> above |
        ((lower[left / TILE_SIDE] & in_left) | (lower[right / TILE_SIDE] & in_right))
            << 1 << (WORD_BITS - 1 - above);
    return rows << (TILE_SIDE - 1 - (bottom - top)) * TILE_SIDE == 0;
}

/* Whether any of a few points of the segment is in a blocked cell, as with most that are not clear.
 */
static inline bool is_plainly_blocked(const lam_grid *grid, const band_axis *x,
                                      const band_axis *y) {
    const double across = x->change / 4, down = y->change / 4;
    return (tile_bit(grid, (int32_t)(x->middle - across), (int32_t)(y->middle - down)) |
            tile_bit(grid, (int32_t)x->middle, (int32_t)y->middle) |
            tile_bit(grid, (int32_t)(x->middle + across), (int32_t)(y->middle + down))) != 0;
}

typedef struct inland_band {
    const lam_terrain *terrain;
    lam_vec2 from, to;
    float radius;
    double slack;
    band_axis axes[2];
    uint32_t along; /* the axis that its lines run along */
} inland_band;

/* Measures the blocked cells of one line exactly. They are the `walls` from the first on, or if
 * that is 0, as the line has them. */
static bool is_inland_line_clear(const inland_band *band, int32_t line, int32_t first, int32_t last,
                                 uint64_t walls) {
    const lam_passage *ground = &band->terrain->ground;
    const lam_vec2 origin = ground->cells.origin, size = ground->cells.cell_size;
    const sight_axis axes[2] = {{(double)band->from.x - (double)origin.x,
                                 (double)band->to.x - (double)band->from.x, (double)size.x},
                                {(double)band->from.y - (double)origin.y,
                                 (double)band->to.y - (double)band->from.y, (double)size.y}};
    const sight view = {band->along == 0 ? &ground->rows : &ground->columns,
                        axes[band->along],
                        axes[1 - band->along],
                        (double)band->radius,
                        sqrt(axes[0].change * axes[0].change + axes[1].change * axes[1].change),
                        band->slack};
    const uint64_t piece[] = {0, walls, 0};
    return walls ? is_stretch_clear(&view, line, piece, 0, last - first, first)
                 : is_stretch_clear(&view, line, lines_at(view.lines, line), first, last, 0);
}

/* The places of a band on one line after another, in fixed point. */
typedef struct band_walk {
    int64_t least, most, step;
    int64_t lowest, highest;
} band_walk;

/* As in is_band_clear(). In cells, the body is an ellipse. */
static inline band_walk begin_walk(const band_axis *u, const band_axis *v) {
    const int64_t lowest = (int64_t)u->first << FRACTION_BITS;
    const int64_t highest = (int64_t)u->last << FRACTION_BITS;
    if (!(fabs(u->change) < LEVEL_SLOPE * fabs(v->change))) {
        return (band_walk){lowest, highest, 0, lowest, highest};
    }
    const double pace = u->change / v->change, aslant = v->reach * pace;
    const double middle = u->middle + (v->first + 0.5 - v->middle) * pace;
    const double half = fabs(pace) / 2 + sqrt(u->reach * u->reach + aslant * aslant);
    const int64_t rounding = v->last - v->first + 2;
    return (band_walk){fixed(middle - half) - rounding, fixed(middle + half) + rounding,
                       fixed(pace), lowest, highest};
}

static inline uint32_t place_within(const band_walk *walk, int64_t place) {
    place = place > walk->lowest ? place : walk->lowest;
    return (uint32_t)((place < walk->highest ? place : walk->highest) >> FRACTION_BITS);
}

/* For a band that has few tiles on any line. Multiplying gathers a tile's row or
 * column into the top byte. */
static inline bool is_narrow_band_clear(const inland_band *band, band_walk walk, bool upright) {
    const lam_grid *grid = band->terrain->ground.grid;
    const band_axis *v = &band->axes[!upright];
    const size_t per_line = upright ? 1 : grid->row_tiles,
                 per_place = upright ? grid->row_tiles : 1;
    const uint64_t mask = upright ? 0x0101010101010101 : UINT8_MAX;
    const uint64_t gather = upright ? 0x0102040810204080 : (uint64_t)1 << 56;
    for (uint32_t line = (uint32_t)v->first; line <= (uint32_t)v->last;
         line++, walk.least += walk.step, walk.most += walk.step) {
        const uint64_t *tiles = &grid->tiles[line / TILE_SIDE * per_line];
        const uint32_t shift = line % TILE_SIDE * (upright ? 1 : TILE_SIDE);
        const uint32_t end = place_within(&walk, walk.most);
        uint32_t near = place_within(&walk, walk.least);
        do {
            const uint32_t far = near + TILE_SIDE < end ? near + TILE_SIDE : end;
            const uint64_t first =
                (tiles[near / TILE_SIDE * per_place] >> shift & mask) * gather >> 56;
            const uint64_t last =
                (tiles[far / TILE_SIDE * per_place] >> shift & mask) * gather >> 56;
            const uint64_t walls =
                (first | last << TILE_SIDE) >> near % TILE_SIDE & ((2U << (far - near)) - 1);
            if (walls &&
                !is_inland_line_clear(band, (int32_t)line, (int32_t)near, (int32_t)far, walls)) {
                return false;
            }
            near = far + 1;
        } while (near <= end);
    }
    return true;
}

static bool is_inland_band_clear(const inland_band *band) {
    const band_axis *v = &band->axes[1 - band->along];
    band_walk walk = begin_walk(&band->axes[band->along], v);
    const int64_t narrow = (int64_t)NARROW_BAND << FRACTION_BITS;
    if (walk.most - walk.least <= narrow || walk.highest - walk.lowest <= narrow) {
        return band->along ? is_narrow_band_clear(band, walk, true)
                           : is_narrow_band_clear(band, walk, false);
    }
    const lam_passage *ground = &band->terrain->ground;
    const bit_lines *lines = band->along ? &ground->columns : &ground->rows;
    for (int32_t line = v->first; line <= v->last;
         line++, walk.least += walk.step, walk.most += walk.step) {
        const int32_t near = (int32_t)place_within(&walk, walk.least);
        const int32_t far = (int32_t)place_within(&walk, walk.most);
        if (line_find(lines_at(lines, line), near, far, true) <= far &&
            !is_inland_line_clear(band, line, near, far, 0)) {
            return false;
        }
    }
    return true;
}

bool lam_terrain_is_clear(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to, float radius) {
    const lam_passage *ground = &terrain->ground;
    const lam_cells *cells = &ground->cells;
    const double slack = terrain_slack(terrain, larger(magnitude(from), magnitude(to)), radius);
    const bool is_wide = (double)radius > 2 * slack;
    const double reach = (double)radius + (is_wide ? -slack / 2 : slack);
    band_axis x, y;
    if (cells->wrap_x || cells->wrap_y || !(radius >= 0) ||
        !measure_inland(&x, from.x, to.x, cells->origin.x, terrain->density[0], cells->columns,
                        reach) ||
        !measure_inland(&y, from.y, to.y, cells->origin.y, terrain->density[1], cells->rows,
                        reach)) {
        return is_clear_anywhere(terrain, from, to, radius, slack);
    }
    if (((x.last - x.first) | (y.last - y.first)) < TILE_SIDE &&
        are_bounds_open(ground->grid, &x, &y)) {
        return true;
    }
    if (is_wide && is_plainly_blocked(ground->grid, &x, &y)) {
        return false;
    }
    return is_inland_band_clear(
        &(inland_band){terrain, from, to, radius, slack, {x, y}, fabs(x.change) < fabs(y.change)});
}

static bool is_center(const lam_terrain *terrain, lam_vec2 point) {
    const lam_cells *cells = &terrain->ground.cells;
    const lam_vec2 center = lam_cells_center(cells, lam_cells_at(cells, point));
    return magnitude(lam_plane_offset(&terrain->plane, center, point)) <=
           terrain_slack(terrain, magnitude(point), 0);
}

bool lami_leg_is_open(const lam_terrain *terrain, lam_vec2 from, lam_vec2 to, float radius) {
    const lam_vec2 size = terrain->ground.cells.cell_size;
    /* A lawful diagonal keeps half a cell from every wall, and one that cuts a corner touches it.
     */
    const float thin = lam_min(size.x, size.y) / 4;
    if (radius >= thin) {
        return lam_terrain_is_clear(terrain, from, to, radius);
    }
    const lam_vec2 offset = lam_plane_offset(&terrain->plane, from, to);
    const bool diagonal = fabsf(fabsf(offset.x) / size.x - fabsf(offset.y) / size.y) < 0.5f &&
                          is_center(terrain, from) && is_center(terrain, to);
    return lam_terrain_is_clear(terrain, from, to, diagonal && radius >= 0 ? thin : radius);
}
