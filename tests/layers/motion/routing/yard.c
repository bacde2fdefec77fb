#include "yard.h"

#include <string.h>

static float picture_cost(void *user, lam_cell cell) {
    const char *picture = *(const char **)user;
    const char symbol =
        picture[(size_t)cell.row * (strcspn(picture, "\n") + 1) + (size_t)cell.column];
    return symbol == '#'                   ? LAM_TERRAIN_BLOCKED
           : symbol > '0' && symbol <= '9' ? (float)(symbol - '0')
                                           : 1;
}

lam_terrain *yard_terrain(const char *picture, const lam_terrain_def *def) {
    lam_terrain_def sized = *def;
    sized.columns = (int32_t)strcspn(picture, "\n");
    sized.rows = (int32_t)strlen(picture) / (sized.columns + 1);
    lam_terrain *terrain = lam_terrain_create(&sized, NULL);
    if (terrain &&
        lam_terrain_fill(terrain, (lam_cell){0, 0}, (lam_cell){sized.columns, sized.rows},
                         picture_cost, (void *)&picture, NULL) != LAM_OK) {
        lam_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

static void count_report(void *user, const lam_error *report) {
    ((walled_yard *)user)->reports += report->status != LAM_SUSPECT;
}

static void hear(void *user, lam_world *world, const lam_message *message) {
    walled_yard *yard = user;
    for (uint32_t i = 0; i < yard->count; i++) {
        yard_walker *walker = &yard->walkers[i];
        if (walker->agent.index == message->sender.index) {
            walker->arrivals += message->topic.id == LAM_TOPIC_ARRIVED.id;
            walker->stalls += message->topic.id == LAM_TOPIC_STUCK.id;
            walker->refusals += message->topic.id == LAM_TOPIC_UNREACHABLE.id;
            walker->news_time = (float)lam_world_tick(world) * lam_world_tick_seconds(world);
        }
    }
}

void yard_prepare(walled_yard *yard, const char *picture) {
    yard->cell_size = lam_or_default(yard->cell_size, 1);
    lam_world_def *def = &yard->world_def;
    def->layers = (lam_layers){{lam_location_layer(), lam_motion_layer()}};
    def->on_report = count_report;
    def->user = yard;
    yard->world = lam_world_create(def, NULL);
    yard->terrain = yard_terrain(picture, &(lam_terrain_def){.cell_size = {yard->cell_size},
                                                             .wrap_x = def->plane.wrap.x > 0,
                                                             .allocator = def->allocator});
    REQUIRE(yard->world && yard->terrain);
    const lam_topic topics[] = {LAM_TOPIC_ARRIVED, LAM_TOPIC_STUCK, LAM_TOPIC_UNREACHABLE};
    for (uint32_t i = 0; i < LAM_COUNT(topics); i++) {
        lam_bus_listen(yard->world, &(lam_listener_def){topics[i], hear, yard, .observes = true});
    }
    lam_fact_declare(yard->world, "keys", LAM_FLOAT);
}

void yard_populate(walled_yard *yard) {
    lam_navigation_def *navigation = &yard->navigation;
    if (yard->unmapped) {
        const lam_walls walls = lam_terrain_walls(yard->terrain);
        lam_world_set_walls(yard->world, &walls);
    } else {
        navigation->terrain = navigation->mesh || navigation->waypoints ? NULL : yard->terrain;
        REQUIRE(lam_navigation_add(yard->world, navigation) == LAM_OK);
    }
    yard->archetype = lam_archetype_create(
        yard->world,
        &(lam_archetype_def){.name = "walker",
                             .layers = {lam_motion_use(&yard->motion)},
                             .sources = (lam_source_def[]){{"plan", "move"}, {"eyes", "aim"}},
                             .source_count = 2});
    REQUIRE(yard->archetype.id != 0);
}

void yard_open(walled_yard *yard, const char *picture) {
    yard_prepare(yard, picture);
    yard_populate(yard);
}

void yard_close(walled_yard *yard) {
    CHECK_INT(yard->reports, 0);
    lam_world_destroy(yard->world);
    if (!yard->navigation.terrain) {
        lam_terrain_destroy(yard->terrain);
    }
}

yard_walker *yard_spawn(walled_yard *yard, float x, float y, float radius) {
    REQUIRE(yard->count < YARD_MOST_WALKERS);
    const float size = yard->cell_size;
    yard_walker *walker = &yard->walkers[yard->count++];
    *walker = (yard_walker){lam_agent_spawn(
        yard->world, yard->archetype, &(lam_body){{x * size, y * size}, .radius = radius * size})};
    return walker;
}

void yard_send(walled_yard *yard, const yard_walker *walker, lam_goal goal) {
    goal.position = lam_vec2_scale(goal.position, yard->cell_size);
    goal.distance *= yard->cell_size;
    lam_signal_write(yard->world, walker->agent, LAM_SIGNAL_MOVE, "plan",
                     &(lam_write){LAM_PAYLOAD(goal)});
}

void yard_go(walled_yard *yard, const yard_walker *walker, float x, float y) {
    yard_send(yard, walker, (lam_goal){LAM_GOAL_ARRIVE, .position = {x, y}});
}

void yard_put(walled_yard *yard, const yard_walker *walker, lam_vec2 position) {
    lam_body body = *lam_agent_body(yard->world, walker->agent);
    body.position = lam_vec2_scale(position, yard->cell_size);
    lam_agent_set_body(yard->world, walker->agent, &body);
}

void yard_build(walled_yard *yard, int32_t column, int32_t row, float cost) {
    REQUIRE(lam_terrain_set(yard->terrain, (lam_cell){column, row}, cost, NULL) == LAM_OK);
}

/* In cells, by plain geometry. */
static float overlap(const walled_yard *yard, lam_vec2 at, float radius) {
    const int32_t columns = lam_terrain_cells(yard->terrain)->columns;
    const bool wraps = yard->world_def.plane.wrap.x > 0;
    float deepest = yard->crate_radius > 0 ? radius + yard->crate_radius -
                                                 lam_vec2_length(lam_vec2_subtract(at, yard->crate))
                                           : 0;
    for (int32_t row = (int32_t)floorf(at.y - radius); row <= (int32_t)floorf(at.y + radius);
         row++) {
        for (int32_t column = (int32_t)floorf(at.x - radius);
             column <= (int32_t)floorf(at.x + radius); column++) {
            const lam_cell cell = {wraps ? (column + columns) % columns : column, row};
            const lam_vec2 nearest = {lam_clamp(at.x, (float)column, (float)column + 1),
                                      lam_clamp(at.y, (float)row, (float)row + 1)};
            if (lam_terrain_cost(yard->terrain, cell) == LAM_TERRAIN_BLOCKED) {
                deepest =
                    lam_max(deepest, radius - lam_vec2_length(lam_vec2_subtract(at, nearest)));
            }
        }
    }
    return deepest;
}

static void move(walled_yard *yard, yard_walker *walker) {
    const lam_body *was = lam_agent_body(yard->world, walker->agent);
    if (!was) {
        return;
    }
    const float seconds = lam_world_tick_seconds(yard->world);
    const float size = yard->cell_size;
    lam_body body = *was;
    body.velocity = lam_agent_drive(yard->world, walker->agent).velocity;
    body.position = lam_plane_wrap(&yard->world_def.plane,
                                   lam_vec2_advance(body.position, body.velocity, seconds));
    const float depth = overlap(yard, lam_vec2_scale(body.position, 1 / size), body.radius / size);
    if (yard->solid && depth > 0) {
        body.position = was->position;
        body.velocity = lam_vec2_make(0, 0);
    } else {
        walker->deepest = lam_max(walker->deepest, depth * size / body.radius);
    }
    const lam_cell cell = lam_cells_at(lam_terrain_cells(yard->terrain), body.position);
    walker->dearest = lam_max(walker->dearest, lam_terrain_cost(yard->terrain, cell));
    walker->walked += lam_vec2_length(body.velocity) * seconds / size;
    lam_agent_set_body(yard->world, walker->agent, &body);
}

static void tick(walled_yard *yard) {
    lam_world_step(yard->world);
    for (uint32_t i = 0; i < yard->count; i++) {
        move(yard, &yard->walkers[i]);
    }
}

void yard_run(walled_yard *yard, float seconds) {
    for (uint32_t left = lam_world_ticks_in(yard->world, seconds); left > 0; left--) {
        tick(yard);
    }
}

void yard_settle(walled_yard *yard, float seconds) {
    const float began = (float)lam_world_tick(yard->world) * lam_world_tick_seconds(yard->world);
    uint32_t settled = 0;
    for (uint32_t left = lam_world_ticks_in(yard->world, seconds);
         left > 0 && settled < yard->count; left--) {
        tick(yard);
        while (settled < yard->count && yard->walkers[settled].news_time > began) {
            settled++;
        }
    }
}

lam_vec2 yard_place(const walled_yard *yard, const yard_walker *walker) {
    return lam_vec2_scale(lam_agent_body(yard->world, walker->agent)->position,
                          1 / yard->cell_size);
}

float yard_distance(const walled_yard *yard, const yard_walker *walker, float x, float y) {
    return lam_vec2_length(lam_vec2_subtract(yard_place(yard, walker), lam_vec2_make(x, y)));
}

bool yard_flag(const walled_yard *yard, const yard_walker *walker, const char *fact) {
    return lam_fact_get_bool(yard->world, walker->agent, lam_fact_find(yard->world, fact));
}
