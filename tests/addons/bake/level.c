#include "level.h"

#include "techniques/navigate/mesh/sight_graph.h"

typedef struct maker {
    level *made;
    lam_random dice;
    bool whole;
} maker;

static lam_vec2 place(const level *made, lam_vec2 point) {
    return lam_vec2_add(made->origin, lam_vec2_rotate(point, made->axis));
}

static float roll(maker *work, float least, float most) {
    const float value = lam_random_range(&work->dice, least, most);
    return work->whole ? floorf(value + 0.5f) : value;
}

static lam_polygon keep(maker *work, const lam_vec2 *points, uint32_t count) {
    lam_vec2 *kept = &work->made->points[work->made->point_count];
    const bool backward = lam_random_chance(&work->dice, 0.5f);
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = place(work->made, points[backward ? count - 1 - i : i]);
    }
    work->made->point_count += count;
    return (lam_polygon){kept, count};
}

static lam_polygon box(maker *work, float left, float top, float right, float bottom) {
    return keep(work, (lam_vec2[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4);
}

/* Points at random, so it is often concave, crosses itself or has a spike. */
static lam_polygon scribble(maker *work, lam_vec2 at, uint32_t count) {
    lam_vec2 points[8] = {at};
    for (uint32_t i = 1; i < count; i++) {
        points[i].x = at.x + roll(work, i == 1 ? 1 : -2, 3);
        points[i].y = at.y + roll(work, -2, 3);
    }
    return keep(work, points, count);
}

static void add_obstacle(level *made, lam_polygon outline) {
    made->obstacles[made->def.obstacle_count++] =
        (lam_bake_shape){outline.points, outline.point_count};
}

static void add_shape(maker *work) {
    level *made = work->made;
    const float x = roll(work, -1, LEVEL_SIZE - 1);
    const float y = roll(work, -1, LEVEL_SIZE - 1);
    const uint32_t kind = lam_random_below(&work->dice, 10);
    if (kind < 4) {
        const float right = x + roll(work, 1, 3);
        add_obstacle(made, box(work, x, y, right, y + roll(work, 1, 3)));
    } else if (kind < 7) {
        add_obstacle(made, scribble(work, (lam_vec2){x, y}, 3 + lam_random_below(&work->dice, 4)));
    } else if (kind < 9) {
        const lam_polygon line =
            scribble(work, (lam_vec2){x, y}, 2 + lam_random_below(&work->dice, 3));
        made->walls[made->def.wall_count++] = (lam_bake_wall){line.points, line.point_count};
        made->def.walls = made->walls;
    } else {
        add_obstacle(made, box(work, x, y, x + 5, y + 4));
        made->holes[made->hole_count] = box(work, x + 1, y + 1, x + 4, y + 3);
        made->obstacles[made->def.obstacle_count - 1].holes = &made->holes[made->hole_count++];
        made->obstacles[made->def.obstacle_count - 1].hole_count = 1;
    }
}

static uint32_t add_edges(lam_mesh_wall *edges, uint32_t count, const lam_vec2 *points,
                          uint32_t point_count, bool closed) {
    for (uint32_t i = closed ? 0 : 1; i < point_count; i++) {
        edges[count++] = (lam_mesh_wall){points[(i + point_count - 1) % point_count], points[i]};
    }
    return count;
}

static void list_edges(level *made) {
    static const lam_vec2 both[] = {{0, 0},
                                    {LEVEL_SIZE - 4, 0},
                                    {LEVEL_SIZE - 4, 3},
                                    {LEVEL_SIZE, 3},
                                    {LEVEL_SIZE, LEVEL_SIZE - 5},
                                    {LEVEL_SIZE - 4, LEVEL_SIZE - 5},
                                    {LEVEL_SIZE - 4, LEVEL_SIZE},
                                    {0, LEVEL_SIZE}};
    lam_vec2 rim[LAM_COUNT(both)];
    for (uint32_t i = 0; i < LAM_COUNT(both); i++) {
        rim[i] = place(made, both[i]);
    }
    const lam_bake_def *def = &made->def;
    uint32_t count = def->floor_count > 1 ? add_edges(made->edges, 0, rim, LAM_COUNT(rim), true)
                                          : add_edges(made->edges, 0, def->floors->points, 4, true);
    for (uint32_t i = 0; i < def->obstacle_count; i++) {
        count = add_edges(made->edges, count, def->obstacles[i].points,
                          def->obstacles[i].point_count, true);
    }
    for (uint32_t i = 0; i < made->hole_count; i++) {
        count =
            add_edges(made->edges, count, made->holes[i].points, made->holes[i].point_count, true);
    }
    for (uint32_t i = 0; i < def->wall_count; i++) {
        count =
            add_edges(made->edges, count, def->walls[i].points, def->walls[i].point_count, false);
    }
    made->edge_count = count;
}

void level_make(level *made, uint32_t seed, uint32_t shape_count) {
    static const lam_vec2 frames[][2] = {
        {{0, 0}, {1, 0}},          {{-7.3f, 2.1f}, {0.8f, 0.6f}},   {{0, 0}, {32, 0}},
        {{0.01f, 0}, {0.001f, 0}}, {{9000, -20000}, {2.1f, -9.7f}},
    };
    static const float radii[] = {0.5f, 0, 0.3f, 0.5f, 0.05f, 1, 0.25f};
    const lam_vec2 *frame = frames[seed % LAM_COUNT(frames)];
    *made = (level){.origin = frame[0], .axis = frame[1]};
    const float scale = lam_vec2_length(made->axis);
    made->rounding = 0x1p-21 * (double)(lam_vec2_length(made->origin) + 2 * LEVEL_SIZE * scale);
    made->def = (lam_bake_def){made->floors, 1 + seed % 3 / 2,
                               .radius = radii[seed % LAM_COUNT(radii)] * scale};
    maker work = {made, lam_random_make(seed, 1), seed % 2 == 0};
    /* The second floor's corners lie part way along the first's edge. */
    const lam_polygon hall = box(&work, 0, 0, LEVEL_SIZE - 4, LEVEL_SIZE);
    const lam_polygon wing = box(&work, LEVEL_SIZE - 4, 3, LEVEL_SIZE, LEVEL_SIZE - 5);
    made->floors[0] = (lam_bake_shape){hall.points, hall.point_count};
    made->floors[1] = (lam_bake_shape){wing.points, wing.point_count};
    for (uint32_t i = 0; i < shape_count; i++) {
        add_shape(&work);
    }
    made->def.obstacles = made->def.obstacle_count > 0 ? made->obstacles : NULL;
    list_edges(made);
}

lam_vec2 level_pick(const level *made, lam_random *dice) {
    const float x = lam_random_range(dice, -0.5f, LEVEL_SIZE + 0.5f);
    return place(made, (lam_vec2){x, lam_random_range(dice, -0.5f, LEVEL_SIZE + 0.5f)});
}

/* By the angle that the outline sweeps out. */
static bool encloses(const lam_vec2 *points, uint32_t count, lam_vec2 point) {
    double angle = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sight_point from = sight_point_of(lam_vec2_subtract(points[i], point));
        const sight_point to = sight_point_of(lam_vec2_subtract(points[(i + 1) % count], point));
        angle += atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y);
    }
    return fabs(angle) > 1;
}

static bool any_holds(const lam_bake_shape *shapes, uint32_t count, lam_vec2 point) {
    for (uint32_t i = 0; i < count; i++) {
        bool holds = encloses(shapes[i].points, shapes[i].point_count, point);
        for (uint32_t j = 0; holds && j < shapes[i].hole_count; j++) {
            holds = !encloses(shapes[i].holes[j].points, shapes[i].holes[j].point_count, point);
        }
        if (holds) {
            return true;
        }
    }
    return false;
}

bool level_is_open(const lam_bake_def *def, lam_vec2 point) {
    return any_holds(def->floors, def->floor_count, point) &&
           !any_holds(def->obstacles, def->obstacle_count, point);
}

double level_clearance(const level *made, lam_vec2 from, lam_vec2 to) {
    return sight_clearance(made->edges, made->edge_count, from, to);
}
