#include "paddock.h"

/* A change of velocity in one tick that shows: a tenth of the most. */
static const float VISIBLE = 0.05f;

static void keep_report(void *user, const lam_error *report) {
    paddock *farm = user;
    farm->report = farm->report.status == LAM_OK ? *report : farm->report;
}

bool paddock_open(paddock *farm) {
    farm->def.layers = lam_layers_standard();
    farm->def.on_report = keep_report;
    farm->def.user = farm;
    farm->world = lam_world_create(&farm->def, NULL);
    farm->terrain = lam_terrain_create(
        &(lam_terrain_def){80, 80, {-40, -40}, .allocator = farm->def.allocator}, NULL);
    if (!farm->world || !farm->terrain ||
        lam_navigation_add(farm->world, &(lam_navigation_def){.terrain = farm->terrain,
                                                              .walls = true}) != LAM_OK) {
        lam_terrain_destroy(farm->terrain);
        return false;
    }
    return lam_archetype_create(farm->world, &(lam_archetype_def){"all", "wolf lamb rock"}).id !=
               0 &&
           lam_archetype_create(farm->world, &(lam_archetype_def){"thing"}).id != 0;
}

void paddock_close(paddock *farm) {
    CHECK_TEXT(farm->report.message, "");
    lam_world_destroy(farm->world);
}

void paddock_wall(paddock *farm, lam_vec2 least, lam_vec2 most) {
    REQUIRE(lam_terrain_fill_rectangle(farm->terrain, least, most, LAM_TERRAIN_BLOCKED, NULL) ==
            LAM_OK);
}

lam_archetype paddock_breed(paddock *farm, const lam_entry_def *entries, uint32_t count) {
    static const lam_percept_def percepts[] = {
        {"mates", .tags = "sheep", .range = 14, .capacity = 8, .list = true},
        {"rocks", .tags = "rock", .capacity = 100, .list = true},
        {"wolf", .tags = "wolf", .through_walls = true},
        {"lamb", .tags = "lamb", .through_walls = true},
    };
    const lam_perception_def senses = {percepts, LAM_COUNT(percepts), .interval = farm->interval};
    const lam_behavior_def stack = {entries, count, farm->interval};
    return lam_archetype_create(
        farm->world,
        &(lam_archetype_def){entries->name, "sheep",
                             .layers = {lam_perception_use(&senses), lam_behavior_use(&stack),
                                        lam_motion_use(&farm->motion)}});
}

lam_agent paddock_spawn(paddock *farm, lam_archetype breed, float x, float y) {
    REQUIRE(breed.id != 0 || CHECK_TEXT(farm->report.message, ""));
    return lam_agent_spawn(farm->world, breed, &(lam_body){{x, y}, .radius = 1});
}

lam_agent paddock_thing(paddock *farm, const char *tag, lam_body body) {
    body.tags = lam_world_tags(farm->world, tag);
    body.radius = lam_or_default(body.radius, 1);
    return lam_agent_spawn(farm->world, lam_archetype_find(farm->world, "thing"), &body);
}

static void move(paddock *farm, lam_agent agent, float seconds) {
    lam_body body = paddock_body(farm, agent);
    if (lam_agent_layer_state(farm->world, agent, "motion") == LAM_LAYER_RUNNING) {
        const lam_vec2 velocity = lam_agent_drive(farm->world, agent).velocity;
        const lam_vec2 push = lam_vec2_subtract(velocity, body.velocity);
        lam_vec2 *pushes = farm->pushes[agent.index % PADDOCK_AGENTS];
        farm->zigzags += lam_max(lam_vec2_dot(push, pushes[0]),
                                 lam_vec2_dot(pushes[0], pushes[1])) < -VISIBLE * VISIBLE;
        pushes[1] = pushes[0];
        pushes[0] = push;
        body.velocity = velocity;
    }
    body.position = lam_vec2_advance(body.position, body.velocity, seconds);
    lam_agent_set_body(farm->world, agent, &body);
}

void paddock_run(paddock *farm, float seconds) {
    const float tick = lam_world_tick_seconds(farm->world);
    for (uint32_t i = 0; i == 0 || i < lam_world_ticks_in(farm->world, seconds); i++) {
        lam_world_step(farm->world);
        for (lam_agent agent = {0}; lam_world_next_agent(farm->world, &agent);) {
            move(farm, agent, tick);
        }
    }
}

lam_body paddock_body(const paddock *farm, lam_agent agent) {
    return *lam_agent_body(farm->world, agent);
}

float paddock_distance(const paddock *farm, lam_agent agent, lam_vec2 point) {
    return lam_vec2_length(lam_vec2_subtract(paddock_body(farm, agent).position, point));
}

lam_result paddock_result(const paddock *farm, lam_agent agent) {
    lam_entry_info info;
    REQUIRE(lam_behavior_inspect(farm->world, agent, 0, &info));
    return info.result;
}
