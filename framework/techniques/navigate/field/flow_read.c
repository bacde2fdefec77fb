/* The direction at a point of a flow field. It is a blend of the four nearest cells' ways, bent to
 * keep half a cell from the passage's blocked cells, which is where a body touches a wall. All is
 * measured in cells until the end. */
#include "flow_state.h"

#include <float.h>

static const float CLEARANCE = 0.5f;

/* The sine of the angle at which one may close on a wall, for each cell of room that is left, and
 * must leave it for each that is lacking. Neither overshoots in strides of up to half a cell. */
static const float CLOSING = 2, LEAVING = 1;

/* Opposed ways in two cells meet, rather than pass or part, if they close on each other so fast. */
static const float CONVERGING = 1.2f;

/* A point in a cell with no way may take that of a neighbour that has this much say there. */
static const float LEAST_SAY = 0.1f;

#define SLANT 0.70710678f

static lam_vec2 way_vector(uint32_t way) {
    static const lam_vec2 vectors[WAYS] = {{1, 0},  {SLANT, SLANT},   {0, 1},  {-SLANT, SLANT},
                                           {-1, 0}, {-SLANT, -SLANT}, {0, -1}, {SLANT, -SLANT}};
    return vectors[way % WAYS];
}

/* Up to three ways that lie side by side. Others lead round the far side of something. */
typedef struct way_fan {
    uint32_t first, count;
} way_fan;

static way_fan fan_of(uint32_t ways) {
    const uint32_t starts = ways & ~(ways << 1 | ways >> (WAYS - 1));
    const uint32_t first = starts ? (uint32_t)lowest_bit(starts) : 0;
    const uint32_t turned = (ways | ways << WAYS) >> first;
    return (way_fan){first, 1 + (turned >> 1 & 1) + (turned >> 1 & turned >> 2 & 1)};
}

static uint32_t fan_middle(way_fan fan) {
    return fan.first + fan.count / 2;
}

static lam_vec2 fan_vector(way_fan fan) {
    const float half_cosine = 0.5411961f; /* 1 / (2 cos 22.5 degrees) */
    return fan.count == 2
               ? lam_vec2_scale(lam_vec2_add(way_vector(fan.first), way_vector(fan.first + 1)),
                                half_cosine)
               : way_vector(fan_middle(fan));
}

static const flow_cell *cell_in(const lam_flow *flow, uint32_t layer, lam_cell cell) {
    static const flow_cell unvisited = {0};
    return flow_holds(flow, cell) ? &flow->layers[layer].cells[flow_index(flow, cell)] : &unvisited;
}

static const flow_cell *leading_cell(const lam_flow *flow, lam_cell cell) {
    return cell_in(flow, flow->def.flee, cell);
}

/* As the terrain is now, which the field may not have caught up with. */
static uint32_t open_ways(const lam_flow *flow, lam_cell cell) {
    if (flow_is_inland(&flow->cells, cell)) {
        const bit_lines *rows = &flow->passage->rows;
        const uint64_t above = line_window(lines_at(rows, cell.row - 1), cell.column - 1);
        const uint64_t level = line_window(lines_at(rows, cell.row), cell.column - 1);
        const uint64_t below = line_window(lines_at(rows, cell.row + 1), cell.column - 1);
        return 0xff & ~(uint32_t)((level >> 2 & 1) | (below >> 1 & 2) | (below << 1 & 4) |
                                  (below & 1) << 3 | (level & 1) << 4 | (above & 7) << 5);
    }
    uint32_t open = 0;
    for (uint32_t way = 0; way < WAYS; way++) {
        open |= (uint32_t)!passage_is_blocked(flow->passage, flow_beside(&flow->cells, cell, way))
                << way;
    }
    return open;
}

/* Here and below, `offset` is from the cell's centre. */
static uint32_t nearest_corner(lam_vec2 offset) {
    static const uint8_t ways[2][2] = {{1, 3}, {7, 5}};
    return ways[offset.y < 0][offset.x < 0];
}

/* The three cells whose centres surround a point, with its own, and how much say each has. */
typedef struct flow_square {
    uint32_t ways[3];
    float weights[3];
} flow_square;

static flow_square square_round(lam_vec2 offset) {
    const float x = fabsf(offset.x), y = fabsf(offset.y);
    return (flow_square){{offset.x < 0 ? 4 : 0, offset.y < 0 ? 6 : 2, nearest_corner(offset)},
                         {x * (1 - y), (1 - x) * y, x * y}};
}

/* Where a point lies, and what is round it. */
typedef struct flow_place {
    lam_cell cell;
    lam_vec2 offset;
    uint32_t open, allowed;
} flow_place;

static uint32_t shown_beside(const lam_flow *flow, const flow_place *place, uint32_t way) {
    return place->allowed >> way & 1
               ? leading_cell(flow, flow_beside(&flow->cells, place->cell, way))->shown
               : 0;
}

/* A neighbour that leads off the other way is across a watershed, and has no say. */
static lam_vec2 blend(const lam_flow *flow, const flow_place *place, uint32_t own_ways) {
    const lam_vec2 own = fan_vector(fan_of(own_ways));
    const flow_square square = square_round(place->offset);
    lam_vec2 sum = own;
    for (uint32_t i = 0; i < LAM_COUNT(square.ways); i++) {
        const uint32_t shown = shown_beside(flow, place, square.ways[i]);
        if (shown == 0 || shown == own_ways) {
            continue;
        }
        const lam_vec2 other = fan_vector(fan_of(shown)), change = lam_vec2_subtract(other, own);
        if (lam_vec2_dot(other, own) >= 0 ||
            lam_vec2_dot(change, way_vector(square.ways[i])) < -CONVERGING) {
            sum = lam_vec2_advance(sum, change, square.weights[i]);
        }
    }
    return sum;
}

/* Turns a direction until at `most` so much of it is `toward` a wall. Head on, it turns toward the
 * cell's centre. */
static lam_vec2 keep_off(lam_vec2 direction, lam_vec2 toward, float most, lam_vec2 offset) {
    if (lam_vec2_dot(direction, toward) <= most || most >= 1) {
        return direction;
    }
    const lam_vec2 along = lam_vec2_perpendicular(toward);
    const float side = lam_or_default(lam_vec2_dot(direction, along), -lam_vec2_dot(offset, along));
    return lam_vec2_advance(lam_vec2_scale(toward, most), along,
                            copysignf(sqrtf(1 - most * most), side));
}

/* A corner is passed on a tangent to the circle round it. One that is farther off than the cell's
 * centre has ever less say, since the way may turn before it comes there. */
static lam_vec2 keep_off_corner(lam_vec2 direction, lam_vec2 offset, lam_cell step) {
    const lam_vec2 gap = {(float)step.column / 2 - offset.x, (float)step.row / 2 - offset.y};
    const float distance = lam_vec2_length(gap);
    if (distance == 0) {
        return direction;
    }
    const float sine = CLEARANCE / distance, room = distance - CLEARANCE;
    const float most = room > 0
                           ? lam_max(sqrtf(1 - sine * sine), room * SLANT / (SLANT - CLEARANCE))
                           : room * LEAVING;
    return keep_off(direction, lam_vec2_scale(gap, 1 / distance), most, offset);
}

/* The nearest corner has the last word: a wall beyond it must not turn the way into it. */
static lam_vec2 keep_off_walls(const lam_flow *flow, const flow_place *place, lam_vec2 direction) {
    const lam_vec2 offset = place->offset;
    const uint32_t open = place->open;
    if (open == (STRAIGHT_WAYS | DIAGONAL_WAYS)) {
        return direction;
    }
    direction = lam_vec2_normalize(direction);
    const uint32_t corners = ways_allowed(open | DIAGONAL_WAYS) & ~open;
    const uint32_t nearest = nearest_corner(offset);
    /* A wide body that lacks room is beside a corner, and must clear it before going on. */
    const float leaving =
        lam_cell_equal(flow->passage->block, (lam_cell){1, 1}) ? LEAVING : CLOSING;
    for (uint32_t ways = ~open & STRAIGHT_WAYS; ways; ways &= ways - 1) {
        const lam_vec2 toward = way_vector((uint32_t)lowest_bit(ways));
        const float room = -lam_vec2_dot(offset, toward);
        direction = keep_off(direction, toward, room * (room > 0 ? CLOSING : leaving), offset);
    }
    for (uint32_t ways = corners & ~(1U << nearest); ways; ways &= ways - 1) {
        direction = keep_off_corner(direction, offset, way_step((uint32_t)lowest_bit(ways)));
    }
    return corners >> nearest & 1 ? keep_off_corner(direction, offset, way_step(nearest))
                                  : direction;
}

/* Of a cell that has no way to show. */
static lam_path_status prospect(const lam_flow *flow, lam_cell cell) {
    const flow_progress *progress = &flow->progress;
    const bool was_blocked = cell_in(flow, 0, cell)->ground < 0;
    const bool is_current =
        !lami_flow_is_busy(flow) && progress->revision == lam_terrain_revision(flow->terrain);
    if (is_current || (progress->built && flow->def.range > 0 && !was_blocked)) {
        return LAM_PATH_UNREACHABLE;
    }
    for (uint32_t i = 0; i < flow->def.goal_count; i++) {
        const lam_cell end = flow->ends[i].cell;
        if (lam_cells_contain(&flow->cells, end) &&
            lam_passage_connects(flow->passage, cell, end)) {
            return LAM_PATH_PENDING;
        }
    }
    return LAM_PATH_UNREACHABLE;
}

static float offset_within(float coordinate, float origin, float size, int32_t index, int32_t count,
                           bool wraps) {
    const double place = frame_measure(coordinate, origin, size);
    return lam_clamp((float)((wraps ? frame_lap(place, count) : place) - index) - 0.5f, -0.5f,
                     0.5f);
}

static flow_place place_of(const lam_flow *flow, lam_vec2 point, lam_cell cell) {
    const lam_cells *cells = &flow->cells;
    const lam_vec2 origin = cells->origin, size = cells->cell_size;
    const uint32_t open = open_ways(flow, cell);
    return (flow_place){
        cell,
        {offset_within(point.x, origin.x, size.x, cell.column, cells->columns, cells->wrap_x),
         offset_within(point.y, origin.y, size.y, cell.row, cells->rows, cells->wrap_y)},
        open,
        ways_allowed(open)};
}

static lam_flow_reading found_in(const lam_flow *flow, lam_cell cell) {
    const double cost = cell_in(flow, 0, cell)->cost;
    return (lam_flow_reading){LAM_PATH_FOUND, .next = lam_cells_center(&flow->cells, cell),
                              .cost = cost < (double)FLT_MAX ? (float)cost : FLT_MAX};
}

static lam_vec2 steer(const lam_flow *flow, const flow_place *place, lam_vec2 wanted) {
    const lam_vec2 way = keep_off_walls(flow, place, wanted), size = flow->cells.cell_size;
    return lam_vec2_normalize(lam_vec2_make(way.x * size.x, way.y * size.y));
}

/* A slanting way clips the cells beside it, which may be beyond the range or not yet settled. A
 * body there makes for where its neighbour leads. */
static bool borrow_way(const lam_flow *flow, const flow_place *place, lam_flow_reading *reading) {
    const flow_square square = square_round(place->offset);
    float say = LEAST_SAY;
    for (uint32_t i = 0; i < LAM_COUNT(square.ways); i++) {
        const uint32_t beside = square.ways[i];
        const lam_cell other = flow_beside(&flow->cells, place->cell, beside);
        const uint32_t shown = square.weights[i] > say ? shown_beside(flow, place, beside) : 0;
        const uint32_t ways = shown ? shown & ways_allowed(open_ways(flow, other)) : 0;
        if (ways) {
            const uint32_t way = fan_middle(fan_of(ways));
            const lam_cell first = way_step(beside), second = way_step(way);
            const lam_vec2 target = {(float)(first.column + second.column),
                                     (float)(first.row + second.row)};
            say = square.weights[i];
            *reading = found_in(flow, other);
            reading->next = lam_cells_center(&flow->cells, flow_beside(&flow->cells, other, way));
            reading->direction = steer(flow, place, lam_vec2_subtract(target, place->offset));
        }
    }
    return say > LEAST_SAY;
}

lam_flow_reading lam_flow_at(const lam_flow *flow, lam_vec2 point) {
    lam_flow_reading reading = {LAM_PATH_NONE, .next = point};
    if (!flow || !flow->passage) {
        return reading;
    }
    const lam_cells *cells = &flow->cells;
    lam_cell cell = lam_cells_at(cells, point);
    const bool strayed = passage_is_blocked(flow->passage, cell);
    const float reach = flow->def.radius + 2 * flow->half_lengths[1];
    if (strayed && !lam_passage_nearest(flow->passage, point, reach, &cell)) {
        reading.status = LAM_PATH_UNREACHABLE;
        return reading;
    }
    const flow_cell *own = leading_cell(flow, cell);
    const flow_place place = place_of(flow, point, cell);
    if (!(own->marks & SHOWN)) {
        if (strayed || !borrow_way(flow, &place, &reading)) {
            reading.status = prospect(flow, cell);
        }
        return reading;
    }
    const uint32_t ways = own->shown & place.allowed;
    if (own->shown && !ways) {
        reading.status = LAM_PATH_PENDING;
        return reading;
    }
    reading = found_in(flow, cell);
    if (strayed) {
        reading.direction =
            lam_vec2_normalize(lam_plane_offset(&flow->terrain->plane, point, reading.next));
    } else if (ways) {
        reading.direction = steer(flow, &place, blend(flow, &place, ways));
        reading.next = lam_cells_center(cells, flow_beside(cells, cell, fan_middle(fan_of(ways))));
    }
    return reading;
}

void lam_flow_draw(const lam_flow *flow, const lam_draw *draw, lam_color color) {
    if (!flow || !flow->passage || !draw) {
        return;
    }
    const lam_cells *cells = &flow->cells;
    const float half = 0.35f * lam_min(cells->cell_size.x, cells->cell_size.y);
    for (lam_cell cell = {0, 0}; cell.row < cells->rows; cell.row++) {
        for (cell.column = 0; cell.column < cells->columns; cell.column++) {
            const flow_cell *own = leading_cell(flow, cell);
            if (!(own->marks & SHOWN) || passage_is_blocked(flow->passage, cell)) {
                continue;
            }
            const lam_vec2 center = lam_cells_center(cells, cell);
            const lam_flow_reading reading = lam_flow_at(flow, center);
            if (!own->shown) {
                lam_draw_circle(draw, center, half, color);
            } else if (reading.status == LAM_PATH_FOUND) {
                lam_draw_arrow(draw, lam_vec2_advance(center, reading.direction, -half),
                               lam_vec2_advance(center, reading.direction, half), color);
            }
        }
    }
}
