/* Where a taut path may bend.
 *
 * A body is taken as the octagon round its circle. Its centre then passes an outer corner of a wall
 * by way of two pegs, which for a body of no size are the corner itself. */
#include "smooth.h"

#define TAN_OF_SIXTEENTH_TURN 0.41421356237309503
#define ROUNDING 1e-6 /* in cells: more than any in the arithmetic here */

/* The 64 cells from a column on, which may be outside the terrain. 1 is blocked. */
static inline uint64_t walls_from(const lam_passage *ground, int32_t column, int32_t row) {
    const lam_cells *cells = &ground->cells;
    row = cell_wrapped(cells, (lam_cell){0, row}).row;
    const uint64_t *line = lines_at(&ground->rows, row);
    if (!cells->wrap_x) {
        return line_window(line, column);
    }
    uint64_t walls = 0;
    column = frame_wrap(column, cells->columns);
    for (int32_t taken = 0; taken < WORD_BITS; column = 0) {
        const int32_t count = least_of(cells->columns - column, WORD_BITS - taken);
        walls |= (line_window(line, column) & word_mask(0, 0, count - 1)) << taken;
        taken += count;
    }
    return walls;
}

/* A hunt through a bend. Places count from the bend's point. */
typedef struct peg_hunt {
    smoother *path;
    const bend *turn;
    double side;   /* 1 or -1, so that inward is positive */
    double margin; /* a leg that just clears the circle cuts this far into the octagon */
    double before_length, after_length;
    spot origin; /* of the terrain */
} peg_hunt;

/* A peg on a leg, or just outside it, is in the way only if its wall is on the inner side. */
static bool is_within(const peg_hunt *hunt, spot end, double length, double side, spot place,
                      spot wall) {
    const double depth = side * spot_cross(end, place), margin = hunt->margin * length;
    return depth > margin || (depth >= -margin && side * spot_cross(end, wall) > 0);
}

/* `away` is the way that the corner points, as 1 or -1 on each axis. */
static void offer_corner(const peg_hunt *hunt, int32_t column, int32_t row, spot away) {
    smoother *path = hunt->path;
    const bend *turn = hunt->turn;
    const lam_vec2 size = path->rates->terrain->ground.cells.cell_size;
    const spot corner = {hunt->origin.x + column * (double)size.x,
                         hunt->origin.y + row * (double)size.y};
    const spot wall = {corner.x - away.x * (double)size.x / 2,
                       corner.y - away.y * (double)size.y / 2};
    const double far = (double)path->rates->radius, near = far * TAN_OF_SIXTEENTH_TURN;
    for (int32_t i = 0; i < (far > 0 ? 2 : 1); i++) {
        const spot peg = {corner.x + away.x * (i ? near : far),
                          corner.y + away.y * (i ? far : near)};
        if (is_within(hunt, turn->before, hunt->before_length, hunt->side, peg, wall) &&
            is_within(hunt, turn->after, hunt->after_length, -hunt->side, peg, wall) &&
            smoother_reserve(path, &path->scratch->pegs, &path->scratch->peg_capacity,
                             path->peg_count + 1, sizeof peg)) {
            path->scratch->pegs[path->peg_count++] = peg;
        }
    }
}

/* An outer corner is one with just one of the four cells round it blocked. This has a bit for each
 * among two rows' cells, up to the last of so many. */
static inline uint64_t corners_between(uint64_t above, uint64_t below, int32_t last) {
    const uint64_t either = above | below, one = above ^ below;
    return ((one & ~(either >> 1)) | (one >> 1 & ~either)) &
           word_mask(0, 0, least_of(last, WORD_BITS - 2));
}

static void hunt_line(const peg_hunt *hunt, int32_t row, int32_t first, int32_t last) {
    const lam_passage *ground = &hunt->path->rates->terrain->ground;
    for (; first <= last; first += WORD_BITS - 1) {
        const uint64_t above = walls_from(ground, first - 1, row - 1);
        const uint64_t below = walls_from(ground, first - 1, row);
        const uint64_t either = above | below;
        for (uint64_t corners = corners_between(above, below, last - first); corners;
             corners &= corners - 1) {
            const int32_t bit = lowest_bit(corners);
            offer_corner(hunt, first + bit, row,
                         (spot){either >> bit & 1 ? 1 : -1, above >> bit & 3 ? 1 : -1});
        }
    }
}

/* One side of the triangle, from its top down. */
typedef struct edge {
    spot top, bottom;
    double slope;
} edge;

static edge edge_between(spot first, spot second) {
    const spot top = first.y < second.y ? first : second;
    const spot bottom = first.y < second.y ? second : first;
    return (edge){top, bottom, bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0};
}

/* Widens a range of x to hold what lies of an edge from `top` to `bottom`. */
static void take_edge(const edge *side, double top, double bottom, double *least, double *most) {
    if (side->top.y <= bottom && side->bottom.y >= top) {
        const double first = side->top.x + side->slope * larger(top - side->top.y, 0);
        const double second = side->bottom.x - side->slope * larger(side->bottom.y - bottom, 0);
        *least = smaller(*least, smaller(first, second));
        *most = larger(*most, larger(first, second));
    }
}

/* The lines between cells, from `least` to `most`, that can have an outer corner. */
static int32_t first_line(double least, int32_t count, bool wraps) {
    return frame_ceiling(least, wraps ? -2 * count : 1, 3 * count);
}

static int32_t last_line(double most, int32_t count, bool wraps) {
    return frame_floor(most, -2 * count, wraps ? 3 * count : count - 1);
}

void lami_find_pegs(smoother *path, const bend *turn, double within) {
    const lam_cells *cells = &path->rates->terrain->ground.cells;
    const double width = (double)cells->cell_size.x, height = (double)cells->cell_size.y;
    const double *density = path->rates->terrain->density;
    const double radius = (double)path->rates->radius;
    const peg_hunt hunt = {path,
                           turn,
                           spot_cross(turn->before, turn->after) > 0 ? 1 : -1,
                           turn->slack + radius * OCTAGON_EXCESS,
                           spot_length(turn->before),
                           spot_length(turn->after),
                           {(double)cells->origin.x - (double)turn->at.x,
                            (double)cells->origin.y - (double)turn->at.y}};
    const spot before = spot_scale(turn->before, smaller(within / hunt.before_length, 1));
    const spot after = spot_scale(turn->after, smaller(within / hunt.after_length, 1));
    const edge sides[] = {edge_between(before, after), edge_between(before, (spot){0, 0}),
                          edge_between(after, (spot){0, 0})};
    const double reach = radius + hunt.margin;
    const double top = smaller(sides[0].top.y, 0) - reach - hunt.origin.y;
    const double bottom = larger(sides[0].bottom.y, 0) + reach - hunt.origin.y;
    const int32_t last = last_line(bottom / height, cells->rows, cells->wrap_y);
    path->peg_count = 0;
    /* Most rows have no corner anywhere across the triangle's bounds, which is quick to see. */
    const double left = smaller(smaller(before.x, after.x), 0) - reach - hunt.origin.x;
    const double right = larger(larger(before.x, after.x), 0) + reach - hunt.origin.x;
    const int32_t leftmost = first_line(left * density[0] - ROUNDING, cells->columns, false);
    const int32_t breadth =
        last_line(right * density[0] + ROUNDING, cells->columns, false) - leftmost;
    const bool is_narrow = !cells->wrap_x && !cells->wrap_y && breadth <= WORD_BITS - 2;
    if (is_narrow && breadth < 0) {
        return;
    }
    const bit_lines *rows = &path->rates->terrain->ground.rows;
    for (int32_t row = first_line(top / height, cells->rows, cells->wrap_y); row <= last; row++) {
        if (is_narrow &&
            !corners_between(line_window(lines_at(rows, row - 1), leftmost - 1),
                             line_window(lines_at(rows, row), leftmost - 1), breadth)) {
            continue;
        }
        const double y = hunt.origin.y + row * height;
        double least = HUGE_VAL, most = -HUGE_VAL;
        for (uint32_t i = 0; i < LAM_COUNT(sides); i++) {
            take_edge(&sides[i], y - reach, y + reach, &least, &most);
        }
        hunt_line(
            &hunt, row,
            first_line((least - reach - hunt.origin.x) / width, cells->columns, cells->wrap_x),
            last_line((most + reach - hunt.origin.x) / width, cells->columns, cells->wrap_x));
    }
}
