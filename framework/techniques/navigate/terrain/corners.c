/* Where a taut path may bend.
 *
 * A body is taken as the octagon round its circle. Its centre then passes an outer corner of a wall
 * by way of two pegs, which for a body of no size are the corner itself. */
#include "smooth.h"

#define TAN_OF_SIXTEENTH_TURN 0.41421356237309503
#define LEVEL_SLOPE 1e3 /* a side that is flatter hardly narrows a triangle's bounds */
#define ROUNDING 1e-6   /* in cells: more than any in the arithmetic here */

enum {
    STRIP_LINES = LANE_WINDOW - 1 /* between the cells that one read gives */
};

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
        const spot at = {corner.x + away.x * (i ? near : far),
                         corner.y + away.y * (i ? far : near)};
        if (is_within(hunt, turn->before, hunt->before_length, hunt->side, at, wall) &&
            is_within(hunt, turn->after, hunt->after_length, -hunt->side, at, wall) &&
            smoother_reserve(path, &path->scratch->pegs, &path->scratch->peg_capacity,
                             path->peg_count + 1, sizeof(peg))) {
            path->scratch->pegs[path->peg_count++] =
                (peg){at, {(float)(wall.x - at.x), (float)(wall.y - at.y)}};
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

/* ---- The rows of a triangle ---- */

/* The corners that matter lie on one side of a line: at each row, to the right of `start` plus the
 * row times `pace`, or to the left. In cells. */
typedef struct fence {
    double start, pace;
} fence;

typedef struct triangle {
    fence lefts[3], rights[3];
    double left, right;
} triangle;

/* Moves a side outward by a square of `reach`. `inward` is positive if the triangle lies to its
 * left.
 */
static inline void set_fence(triangle *shape, uint32_t index, const peg_hunt *hunt, spot from,
                             spot to, double inward, double reach) {
    const lam_terrain *terrain = hunt->path->rates->terrain;
    const spot way = spot_between(from, to);
    const double slope = fabs(way.x) < LEVEL_SLOPE * fabs(way.y) ? way.x / way.y : 0;
    const double start =
        (from.x - hunt->origin.x + (hunt->origin.y - from.y) * slope) * terrain->density[0];
    const double pace = slope * (double)terrain->ground.cells.cell_size.y * terrain->density[0];
    const double shift = reach * (1 + fabs(slope)) * terrain->density[0] + ROUNDING;
    const double rise = fabs(way.x) < LEVEL_SLOPE * fabs(way.y) ? way.y * inward : 0;
    shape->lefts[index] = (fence){rise < 0 ? start - shift : -HUGE_VAL, pace};
    shape->rights[index] = (fence){rise > 0 ? start + shift : HUGE_VAL, pace};
}

/* The lines between cells, from `least` to `most`, that can have an outer corner. */
static int32_t first_line(double least, int32_t count, bool wraps) {
    return frame_ceiling(least, wraps ? -2 * count : 1, 3 * count);
}

static int32_t last_line(double most, int32_t count, bool wraps) {
    return frame_floor(most, -2 * count, wraps ? 3 * count : count - 1);
}

static void hunt_row(const peg_hunt *hunt, const triangle *shape, int32_t row) {
    const lam_cells *cells = &hunt->path->rates->terrain->ground.cells;
    double least = shape->left, most = shape->right;
    for (uint32_t i = 0; i < LAM_COUNT(shape->lefts); i++) {
        least = larger(least, shape->lefts[i].start + row * shape->lefts[i].pace);
        most = smaller(most, shape->rights[i].start + row * shape->rights[i].pace);
    }
    if (least <= most) {
        hunt_line(hunt, row, first_line(least, cells->columns, cells->wrap_x),
                  last_line(most, cells->columns, cells->wrap_x));
    }
}

/* Most rows are like the one before all across a strip of the bounds, and so have no corner. */
static void hunt_changed_rows(const peg_hunt *hunt, const triangle *shape, cell_box bounds) {
    const jump_lanes *lanes = &hunt->path->rates->terrain->ground.lanes;
    const uint32_t place = lane_place(lanes->ways, bounds.first.column - 1, bounds.first.row - 1);
    const int32_t breadth = bounds.last.column - bounds.first.column;
    const uint64_t within = (((uint64_t)4 << breadth) - 1) << place % 8;
    const size_t stride = lanes->ways[0].per_row / 8;
    const uint8_t *bytes = &lanes->walls[place / 8];
    uint64_t above = lane_window(bytes, 0) & within;
    for (int32_t row = bounds.first.row; row <= bounds.last.row; row++) {
        bytes += stride;
        const uint64_t below = lane_window(bytes, 0) & within;
        if (below != above && corners_between(above >> place % 8, below >> place % 8, breadth)) {
            hunt_row(hunt, shape, row);
        }
        above = below;
    }
}

void lami_find_pegs(smoother *path, const bend *turn, double within) {
    const lam_cells *cells = &path->rates->terrain->ground.cells;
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
    const spot before = within < hunt.before_length
                            ? spot_scale(turn->before, within / hunt.before_length)
                            : turn->before;
    const spot after = within < hunt.after_length
                           ? spot_scale(turn->after, within / hunt.after_length)
                           : turn->after;
    const double reach = radius + hunt.margin;
    const double top = smaller(smaller(before.y, after.y), 0) - reach - hunt.origin.y;
    const double bottom = larger(larger(before.y, after.y), 0) + reach - hunt.origin.y;
    triangle shape;
    shape.left =
        (smaller(smaller(before.x, after.x), 0) - reach - hunt.origin.x) * density[0] - ROUNDING;
    shape.right =
        (larger(larger(before.x, after.x), 0) + reach - hunt.origin.x) * density[0] + ROUNDING;
    const cell_box bounds = {
        {first_line(shape.left, cells->columns, cells->wrap_x),
         first_line(top * density[1] - ROUNDING, cells->rows, cells->wrap_y)},
        {last_line(shape.right, cells->columns, cells->wrap_x),
         last_line(bottom * density[1] + ROUNDING, cells->rows, cells->wrap_y)}};
    path->peg_count = 0;
    if (bounds.last.column < bounds.first.column || bounds.last.row < bounds.first.row) {
        return;
    }
    set_fence(&shape, 0, &hunt, (spot){0, 0}, before, hunt.side, reach);
    set_fence(&shape, 1, &hunt, before, after, hunt.side, reach);
    set_fence(&shape, 2, &hunt, after, (spot){0, 0}, hunt.side, reach);
    if (cells->wrap_x || cells->wrap_y) {
        for (int32_t row = bounds.first.row; row <= bounds.last.row; row++) {
            hunt_row(&hunt, &shape, row);
        }
        return;
    }
    for (cell_box strip = bounds; strip.first.column <= bounds.last.column;
         strip.first.column += STRIP_LINES) {
        strip.last.column = least_of(strip.first.column + STRIP_LINES - 1, bounds.last.column);
        shape.left = strip.first.column;
        shape.right = strip.last.column;
        hunt_changed_rows(&hunt, &shape, strip);
    }
}

/* ---- The pegs that were found ---- */

bool lami_is_on_a_peg(const smoother *path, const bend *turn) {
    for (uint32_t i = 0; i < path->peg_count; i++) {
        const spot at = path->scratch->pegs[i].at;
        if (fabs(at.x) <= turn->slack && fabs(at.y) <= turn->slack) {
            return true;
        }
    }
    return false;
}

uint32_t lami_wind_string(const smoother *path, const bend *turn) {
    peg *pegs = path->scratch->pegs;
    const double side = spot_cross(turn->before, turn->after) > 0 ? 1 : -1;
    uint32_t count = 0, end = path->peg_count;
    for (spot from = turn->before; count < end; from = pegs[count++].at) {
        const spot rest = spot_between(from, turn->after);
        const double least = turn->slack * spot_length(rest);
        uint32_t kept = count;
        for (uint32_t i = count; i < end; i++) {
            const peg next = pegs[i];
            const spot way = spot_between(from, next.at);
            if (side * spot_cross(rest, way) <= least) {
                continue;
            }
            pegs[kept++] = next;
            if (side * spot_cross(spot_between(from, pegs[count].at), way) > 0) {
                pegs[kept - 1] = pegs[count];
                pegs[count] = next;
            }
        }
        end = kept;
        if (end == count) {
            break;
        }
    }
    return count;
}
