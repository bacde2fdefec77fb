#include "scene.h"

#include <float.h>
#include <stdlib.h>

static const float BRUSHING = 0.05f;
static const float MARKED_CHANGE = 0.05f;

static void count_report(void *user, const lam_error *report) {
    (void)report;
    ((scene *)user)->reports++;
}

static void hear(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    scene *stage = user;
    if (message->topic.id == LAM_TOPIC_STUCK.id) {
        stage->stalls++;
    } else if (message->sender.index < stage->count) {
        stage->walkers[message->sender.index].arrivals++;
    }
}

static bool add_map(scene *stage) {
    const scene_def *def = &stage->def;
    const lam_terrain_def map = {def->columns, def->rows, .cell_size = {def->unit, def->unit}};
    stage->terrain = lam_terrain_create(&map, NULL);
    const float right = (float)def->columns;
    const float bottom = (float)def->rows;
    scene_wall(stage, lam_vec2_make(0, 0), lam_vec2_make(right, 1));
    scene_wall(stage, lam_vec2_make(0, 0), lam_vec2_make(1, bottom));
    scene_wall(stage, lam_vec2_make(0, bottom - 1), lam_vec2_make(right, bottom));
    scene_wall(stage, lam_vec2_make(right - 1, 0), lam_vec2_make(right, bottom));
    if (lam_navigation_add(stage->world, &(lam_navigation_def){.terrain = stage->terrain,
                                                               .walls = true}) != LAM_OK) {
        lam_terrain_destroy(stage->terrain);
        return false;
    }
    return true;
}

static bool furnish(scene *stage) {
    const lam_trait traits[] = {{"speed"}, {"priority"}, {"personal_space"}, {"agility", 1}};
    const lam_archetype_def walking = {
        .name = "walker",
        .traits = traits,
        .trait_count = LAM_COUNT(traits),
        .layers = {lam_motion_use(&stage->def.motion)},
        .sources = (lam_source_def[]){{"orders", "move"}, {"human", "velocity", 50}},
        .source_count = 2,
    };
    if (stage->def.columns > 0 && !add_map(stage)) {
        return false;
    }
    stage->walking = lam_archetype_create(stage->world, &walking);
    stage->rock = lam_archetype_create(stage->world, &(lam_archetype_def){.name = "rock"});
    return stage->walking.id != 0 && stage->rock.id != 0 &&
           lam_bus_listen(stage->world, &(lam_listener_def){LAM_TOPIC_ARRIVED, hear, stage}).id !=
               0 &&
           lam_bus_listen(stage->world, &(lam_listener_def){LAM_TOPIC_STUCK, hear, stage}).id != 0;
}

scene *scene_open(const scene_def *def) {
    scene *stage = calloc(1, sizeof *stage);
    if (!stage) {
        return NULL;
    }
    stage->def = *def;
    stage->def.unit = lam_or_default(def->unit, 1);
    stage->def.motion.avoid.method = LAM_AVOID_CROWD;
    lam_world_def *world = &stage->def.world;
    world->layers.items[0] = lam_motion_layer();
    world->tick_rate = lam_or_default(world->tick_rate, 10);
    world->on_report = count_report;
    world->user = stage;
    scene_forget(stage);
    stage->world = lam_world_create(world, NULL);
    if (!stage->world || !furnish(stage)) {
        scene_close(stage);
        return NULL;
    }
    return stage;
}

void scene_close(scene *stage) {
    lam_world_destroy(stage->world);
    free(stage);
}

void scene_wall(scene *stage, lam_vec2 least, lam_vec2 most) {
    const lam_vec2 inset = {0.25f, 0.25f};
    lam_terrain_fill_rectangle(
        stage->terrain, lam_vec2_scale(lam_vec2_add(least, inset), stage->def.unit),
        lam_vec2_scale(lam_vec2_subtract(most, inset), stage->def.unit), -1, NULL);
}

static void set_trait(scene *stage, lam_agent agent, const char *name, float value) {
    lam_fact_set_float(stage->world, agent, lam_fact_find(stage->world, name), value);
}

void scene_send(scene *stage, walker *who, lam_goal goal) {
    who->def.kind = GOING;
    who->def.goal = goal.position;
    goal.position = lam_vec2_scale(goal.position, stage->def.unit);
    lam_signal_write(stage->world, who->agent, LAM_SIGNAL_MOVE, "orders",
                     &(lam_write){LAM_PAYLOAD(goal)});
}

walker *scene_add(scene *stage, walker_def def) {
    const float unit = stage->def.unit;
    def.radius = lam_or_default(def.radius, 0.5f);
    def.speed = lam_or_default(def.speed, 1.5f);
    def.goal = def.kind == GOING ? def.goal : def.start;
    const lam_body body = {lam_vec2_scale(def.start, unit), lam_vec2_scale(def.velocity, unit),
                           .radius = def.radius * unit,
                           .tags = def.tags ? lam_world_tags(stage->world, def.tags) : 0};
    stage->by_x[stage->count] = stage->count;
    walker *who = &stage->walkers[stage->count++];
    *who = (walker){
        def, lam_agent_spawn(stage->world, def.kind == ROCK ? stage->rock : stage->walking, &body),
        def.start, def.velocity};
    if (def.kind != ROCK) {
        set_trait(stage, who->agent, "speed", def.speed * unit);
        set_trait(stage, who->agent, "priority", def.priority);
        set_trait(stage, who->agent, "personal_space", def.space * unit);
        set_trait(stage, who->agent, "agility", lam_or_default(def.agility, 1));
    }
    if (def.kind == GOING) {
        scene_send(stage, who, (lam_goal){LAM_GOAL_ARRIVE, .position = def.goal});
    }
    return who;
}

float scene_distance(const scene *stage, lam_vec2 from, lam_vec2 to) {
    const float unit = stage->def.unit;
    return lam_plane_distance(&stage->def.world.plane, lam_vec2_scale(from, unit),
                              lam_vec2_scale(to, unit)) /
           unit;
}

/* ---- Watching ---- */

static void watch_walls(scene *stage, const walker *who) {
    const lam_vec2 at = who->position;
    const float radius = who->def.radius;
    for (int32_t row = (int32_t)floorf(at.y - radius); (float)row < at.y + radius; row++) {
        for (int32_t column = (int32_t)floorf(at.x - radius); (float)column < at.x + radius;
             column++) {
            if (lam_terrain_cost(stage->terrain, (lam_cell){column, row}) < 0) {
                const lam_vec2 nearest = {lam_clamp(at.x, (float)column, (float)column + 1),
                                          lam_clamp(at.y, (float)row, (float)row + 1)};
                stage->least_wall_gap =
                    lam_min(stage->least_wall_gap, scene_distance(stage, at, nearest) / radius - 1);
            }
        }
    }
}

static void sort_by_x(scene *stage) {
    uint32_t *order = stage->by_x;
    for (uint32_t i = 1; i < stage->count; i++) {
        const uint32_t moved = order[i];
        uint32_t at = i;
        for (;
             at > 0 && stage->walkers[order[at - 1]].position.x > stage->walkers[moved].position.x;
             at--) {
            order[at] = order[at - 1];
        }
        order[at] = moved;
    }
}

static void watch_pairs(scene *stage) {
    sort_by_x(stage);
    float largest = 0;
    for (uint32_t i = 0; i < stage->count; i++) {
        largest = lam_max(largest, stage->walkers[i].def.radius);
    }
    const bool all_pairs = stage->count < 8 || stage->def.world.plane.wrap.x > 0;
    for (uint32_t i = 0; i < stage->count; i++) {
        const walker *one = &stage->walkers[stage->by_x[i]];
        const float range = all_pairs ? FLT_MAX : 1.25f * (one->def.radius + largest);
        for (uint32_t j = i + 1; j < stage->count; j++) {
            const walker *other = &stage->walkers[stage->by_x[j]];
            if (other->position.x - one->position.x > range) {
                break;
            }
            if (fabsf(other->position.y - one->position.y) > range ||
                (one->def.kind == ROCK && other->def.kind == ROCK)) {
                continue;
            }
            const float gap = scene_distance(stage, one->position, other->position) /
                                  (one->def.radius + other->def.radius) -
                              1;
            stage->least_gap = lam_min(stage->least_gap, gap);
            if (gap < BRUSHING) {
                stage->brushes += (uint32_t)(lam_vec2_length(one->velocity) > 0) +
                                  (uint32_t)(lam_vec2_length(other->velocity) > 0);
            }
        }
    }
}

static void watch(scene *stage, walker *who, lam_vec2 velocity, float seconds) {
    const walker_def *def = &who->def;
    const lam_vec2 change =
        lam_vec2_scale(lam_vec2_subtract(velocity, who->velocity), 1 / def->speed);
    const float speed = lam_vec2_length(velocity);
    stage->fastest = lam_max(stage->fastest, speed / def->speed);
    stage->moves += speed > 0;
    stage->trembles += lam_vec2_dot(change, who->change) < -MARKED_CHANGE * MARKED_CHANGE;
    stage->effort += lam_vec2_length_squared(change);
    who->change = change;
    who->walked += speed * seconds;

    const lam_vec2 way = lam_vec2_normalize(lam_vec2_subtract(def->goal, def->start));
    const lam_vec2 gone = lam_vec2_subtract(who->position, def->start);
    who->widest = lam_max(who->widest, def->kind == GOING ? fabsf(lam_vec2_cross(way, gone))
                                                          : lam_vec2_length(gone));
    who->shoved += lam_max(-lam_vec2_dot(way, velocity), 0) * seconds;
    if (who->home_at == 0 && scene_distance(stage, who->position, def->goal) <= def->radius) {
        who->home_at = stage->seconds;
    }
    if (stage->terrain) {
        watch_walls(stage, who);
    }
}

void scene_step(scene *stage) {
    const float seconds = 1 / stage->def.world.tick_rate;
    lam_world_step(stage->world);
    stage->seconds += seconds;
    for (walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        if (!lam_agent_exists(stage->world, who->agent)) {
            continue;
        }
        lam_body body = *lam_agent_body(stage->world, who->agent);
        if (who->def.kind != ROCK) {
            body.velocity = lam_agent_drive(stage->world, who->agent).velocity;
        }
        body.position = lam_plane_wrap(&stage->def.world.plane,
                                       lam_vec2_advance(body.position, body.velocity, seconds));
        lam_agent_set_body(stage->world, who->agent, &body);
        const lam_vec2 velocity = lam_vec2_scale(body.velocity, 1 / stage->def.unit);
        who->position = lam_vec2_scale(body.position, 1 / stage->def.unit);
        if (who->def.kind != ROCK) {
            watch(stage, who, velocity, seconds);
        }
        who->velocity = velocity;
    }
    if (!stage->def.blind) {
        watch_pairs(stage);
    }
}

void scene_run(scene *stage, float seconds) {
    for (long i = lroundf(seconds * stage->def.world.tick_rate); i > 0; i--) {
        scene_step(stage);
    }
}

bool scene_flag(const scene *stage, const walker *who, const char *fact) {
    return lam_fact_get_bool(stage->world, who->agent, lam_fact_find(stage->world, fact));
}

static bool is_settled(const scene *stage) {
    for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        if (who->def.kind != ROCK &&
            (lam_vec2_length(who->velocity) > 0 ||
             (who->def.kind == GOING && !scene_flag(stage, who, "arrived")))) {
            return false;
        }
    }
    return true;
}

bool scene_settle(scene *stage, float seconds) {
    const float end = stage->seconds + seconds;
    for (uint32_t calm = 0; stage->seconds < end;) {
        scene_step(stage);
        calm = is_settled(stage) ? calm + 1 : 0;
        if ((float)calm >= stage->def.world.tick_rate) {
            return true;
        }
    }
    return false;
}

void scene_forget(scene *stage) {
    stage->least_gap = stage->least_wall_gap = FLT_MAX;
    stage->fastest = stage->effort = 0;
    stage->moves = stage->brushes = stage->trembles = stage->stalls = 0;
}

uint32_t scene_count_home(const scene *stage) {
    uint32_t count = 0;
    for (const walker *who = stage->walkers; who < stage->walkers + stage->count; who++) {
        count += scene_distance(stage, who->position, who->def.goal) <= who->def.radius;
    }
    return count;
}

/* ---- Standard crowds ---- */

static void add_one(scene *stage, lam_vec2 start, lam_vec2 goal, lam_random *random, bool mixed) {
    walker_def def = {start, goal};
    def.start.x += lam_random_range(random, -0.1f, 0.1f);
    def.start.y += lam_random_range(random, -0.1f, 0.1f);
    def.radius = mixed ? lam_random_range(random, 0.3f, 0.6f) : 0;
    def.speed = mixed ? lam_random_range(random, 1, 2.5f) : 0;
    scene_add(stage, def);
}

static lam_vec2 grid_place(uint32_t index, uint32_t across, float spacing) {
    const uint32_t row = index / across;
    return lam_vec2_make((float)(index % across) * spacing, (float)row * spacing);
}

void scene_shuffle(scene *stage, uint32_t across, uint64_t seed, bool mixed) {
    lam_random random = lam_random_make(seed, 0);
    uint32_t goals[SCENE_MOST_WALKERS] = {0};
    for (uint32_t i = 0; i < across * across; i++) {
        const uint32_t other = lam_random_below(&random, i + 1);
        goals[i] = goals[other];
        goals[other] = i;
    }
    for (uint32_t i = 0; i < across * across; i++) {
        add_one(stage, grid_place(i, across, 1.6f), grid_place(goals[i], across, 1.6f), &random,
                mixed);
    }
}

void scene_circle(scene *stage, uint32_t count, uint64_t seed, bool mixed) {
    lam_random random = lam_random_make(seed, 0);
    const uint32_t ring = count / 2;
    for (uint32_t i = 0; i < 2 * ring; i++) {
        const float radius = 1.5f * ((float)ring / LAM_TAU + (i < ring ? 0.0f : 1.0f));
        const lam_vec2 start =
            lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)i / (float)ring), radius);
        add_one(stage, start, lam_vec2_scale(start, -1), &random, mixed);
    }
}

void scene_doorway(scene *stage, uint32_t each, int32_t width, int32_t depth, uint64_t seed,
                   bool mixed) {
    lam_random random = lam_random_make(seed, 0);
    const lam_vec2 size = {(float)stage->def.columns, (float)stage->def.rows};
    const float west = floorf((size.x - (float)depth) / 2);
    const float top = floorf(size.y * lam_random_range(&random, 0.3f, 0.6f));
    scene_wall(stage, lam_vec2_make(west, 0), lam_vec2_make(west + (float)depth, top));
    scene_wall(stage, lam_vec2_make(west, top + (float)width),
               lam_vec2_make(west + (float)depth, size.y));
    const uint32_t across = (uint32_t)ceilf(sqrtf((float)each));
    for (uint32_t i = 0; i < each; i++) {
        const lam_vec2 start =
            lam_vec2_add(grid_place(i, across, 2), lam_vec2_make(4.5f, size.y / 2 - (float)across));
        const lam_vec2 mirrored = {size.x - start.x, start.y};
        add_one(stage, start, mirrored, &random, mixed);
        add_one(stage, mirrored, start, &random, mixed);
    }
}

static lam_vec2 free_spot(const scene *stage, lam_random *random, int32_t room, bool for_goal) {
    for (;;) {
        const int32_t column = (int32_t)lam_random_below(random, (uint32_t)stage->def.columns);
        const int32_t row = (int32_t)lam_random_below(random, (uint32_t)stage->def.rows);
        const lam_vec2 spot = {(float)column + 0.5f, (float)row + 0.5f};
        bool is_free = column % room != 0 && row % room != 0;
        for (const walker *who = stage->walkers; is_free && who < stage->walkers + stage->count;
             who++) {
            is_free = scene_distance(stage, spot, for_goal ? who->def.goal : who->def.start) > 0.5f;
        }
        if (is_free) {
            return spot;
        }
    }
}

void scene_rooms(scene *stage, uint32_t count, int32_t room, uint64_t seed) {
    lam_random random = lam_random_make(seed, 0);
    for (int32_t row = 0; row + 1 < stage->def.rows; row += room) {
        for (int32_t column = 0; column + 1 < stage->def.columns; column += room) {
            const int32_t north = 1 + (int32_t)lam_random_below(&random, (uint32_t)room - 1);
            const int32_t west = 1 + (int32_t)lam_random_below(&random, (uint32_t)room - 1);
            for (int32_t i = 0; i < room; i++) {
                lam_terrain_set(stage->terrain, (lam_cell){column + i, row},
                                i == north && row > 0 ? 1 : -1, NULL);
                lam_terrain_set(stage->terrain, (lam_cell){column, row + i},
                                i == west && column > 0 ? 1 : -1, NULL);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_vec2 start = free_spot(stage, &random, room, false);
        scene_add(stage,
                  (walker_def){start, free_spot(stage, &random, room, true), .radius = 0.4f});
    }
}
