#include "common.h"

#include <float.h>

static void complain(void *user, const lam_error *report) {
    ((common *)user)->complaint = *report;
}

static void hear(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    common *place = user;
    const bool is_squads = lam_agent_equal(message->sender, place->squad);
    place->member_news += !is_squads;
    place->arrivals += is_squads && message->topic.id == LAM_TOPIC_ARRIVED.id;
    place->stalls += is_squads && message->topic.id == LAM_TOPIC_STUCK.id;
    place->refusals += is_squads && message->topic.id == LAM_TOPIC_UNREACHABLE.id;
}

static bool add_map(common *place) {
    const lam_world_def *def = &place->world_def;
    place->terrain = lam_terrain_create(&(lam_terrain_def){.columns = 200,
                                                           .rows = 120,
                                                           .cell_size = {0.5f},
                                                           .wrap_x = def->plane.wrap.x > 0,
                                                           .allocator = def->allocator},
                                        NULL);
    if (place->terrain && place->unmapped) {
        const lam_walls walls = lam_terrain_walls(place->terrain);
        lam_world_set_walls(place->world, &walls);
    } else if (place->terrain &&
               lam_navigation_add(place->world, &(lam_navigation_def){.terrain = place->terrain}) !=
                   LAM_OK) {
        lam_terrain_destroy(place->terrain);
        place->terrain = NULL;
    }
    return place->terrain != NULL;
}

bool common_try_open(common *place) {
    lam_world_def *def = &place->world_def;
    def->layers = lam_layers_standard();
    def->tick_rate = lam_or_default(def->tick_rate, COMMON_TICK_RATE);
    def->on_report = complain;
    def->user = place;
    place->world = lam_world_create(def, NULL);
    if (!place->world || !add_map(place)) {
        return false;
    }
    const lam_topic topics[] = {LAM_TOPIC_ARRIVED, LAM_TOPIC_STUCK, LAM_TOPIC_UNREACHABLE};
    for (uint32_t i = 0; i < LAM_COUNT(topics); i++) {
        lam_bus_listen(place->world, &(lam_listener_def){topics[i], hear, place, .observes = true});
    }
    const lam_source_def player = {"player", "move", 5};
    const lam_layer_use *more = place->squad_layers;
    place->squad_motion.formation = &place->shape;
    place->member_motion.marches = true;
    place->squad_kind = lam_archetype_create(
        place->world, &(lam_archetype_def){.name = "squad",
                                           .layers = {lam_motion_use(&place->squad_motion), more[0],
                                                      more[1], more[2]},
                                           .sources = &player,
                                           .source_count = 1});
    place->member_kind = lam_archetype_create(
        place->world,
        &(lam_archetype_def){.name = "member",
                             .traits = &(lam_trait){"speed", COMMON_SPEED},
                             .trait_count = 1,
                             .layers = {lam_motion_use(&place->member_motion), place->member_layer},
                             .sources = &player,
                             .source_count = 1});
    place->squad = lam_agent_spawn(place->world, place->squad_kind, NULL);
    return place->member_kind.id != 0 && !lam_agent_is_null(place->squad);
}

void common_open(common *place) {
    const bool opened = common_try_open(place);
    CHECK_TEXT(place->complaint.message, "");
    REQUIRE(opened);
}

void common_close(common *place) {
    CHECK_TEXT(place->complaint.message, "");
    lam_world_destroy(place->world);
    if (place->unmapped) {
        lam_terrain_destroy(place->terrain);
    }
}

void common_wall(common *place, float left, float top, float right, float bottom, bool solid) {
    lam_terrain_fill_rectangle(place->terrain, lam_vec2_make(left, top),
                               lam_vec2_make(right, bottom), solid ? LAM_TERRAIN_BLOCKED : 1, NULL);
}

void common_gap(common *place, float x, float y, float width) {
    common_wall(place, x, 0, x + 2, y - width / 2, true);
    common_wall(place, x, y + width / 2, x + 2, 60, true);
}

lam_agent common_enlist(common *place, lam_vec2 position, float radius) {
    const lam_agent agent =
        lam_agent_spawn(place->world, place->member_kind, &(lam_body){position, .radius = radius});
    if (lam_agent_join(place->world, agent, place->squad) == LAM_OK) {
        place->members[place->count++] = agent;
    }
    return agent;
}

void common_muster(common *place, uint32_t count, lam_vec2 middle) {
    const uint32_t side = (uint32_t)ceilf(sqrtf((float)count));
    const float half = (float)(side - 1) / 2;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / side;
        const lam_vec2 offset = {(float)(i % side) - half, (float)row - half};
        common_enlist(place, lam_vec2_advance(middle, offset, 1.1f), COMMON_RADIUS);
    }
}

void common_kill(common *place, uint32_t index) {
    lam_agent_remove(place->world, place->members[index]);
    place->members[index] = place->members[--place->count];
}

void common_order(common *place, lam_agent agent, lam_goal goal) {
    if (goal.kind == LAM_GOAL_NONE) {
        lam_signal_withdraw(place->world, agent, LAM_SIGNAL_MOVE, "player");
    } else {
        lam_signal_write(place->world, agent, LAM_SIGNAL_MOVE, "player",
                         &(lam_write){LAM_PAYLOAD(goal)});
    }
}

void common_send(common *place, lam_goal goal) {
    common_order(place, place->squad, goal);
    place->seconds = place->wall_overlap = place->body_overlap = place->walked = 0;
    place->arrivals = place->stalls = place->refusals = place->member_news = 0;
    place->narrowed = false;
}

void common_go(common *place, float x, float y) {
    common_send(place, (lam_goal){LAM_GOAL_ARRIVE, .position = {x, y}});
}

static void move(common *place, uint32_t index, float seconds) {
    const lam_plane *plane = lam_world_plane(place->world);
    const lam_drive drive = lam_agent_drive(place->world, place->members[index]);
    lam_body body = *lam_agent_body(place->world, place->members[index]);
    body.velocity = drive.velocity;
    body.position = lam_plane_wrap(plane, lam_vec2_advance(body.position, body.velocity, seconds));
    body.heading = lam_angle_wrap(body.heading + drive.steer * 4 * LAM_PI * seconds);
    lam_agent_set_body(place->world, place->members[index], &body);
    place->walked += lam_vec2_length(body.velocity) * seconds;

    const lam_walls walls = lam_terrain_walls(place->terrain);
    lam_wall_face face;
    if (lam_walls_near(&walls, plane, body.position, body.radius, &face, 1) > 0) {
        place->wall_overlap = lam_max(place->wall_overlap, 1 - face.distance / body.radius);
    }
    for (uint32_t i = 0; i < index; i++) {
        const lam_body *other = lam_agent_body(place->world, place->members[i]);
        const float gap =
            lam_plane_distance(plane, body.position, other->position) - body.radius - other->radius;
        place->body_overlap = lam_max(place->body_overlap, -gap / body.radius);
    }
}

static void tick(common *place) {
    const float seconds = lam_world_tick_seconds(place->world);
    lam_world_step(place->world);
    for (uint32_t i = 0; i < place->count; i++) {
        move(place, i, seconds);
    }
    place->seconds += seconds;
    place->narrowed |= lam_squad_summarize(place->world, place->squad).narrowed;
    if (place->watch) {
        place->watch(place);
    }
}

void common_run(common *place, float seconds) {
    for (uint32_t left = lam_world_ticks_in(place->world, seconds); left > 0; left--) {
        tick(place);
    }
}

bool common_arrives(common *place, float seconds) {
    const int arrivals = place->arrivals;
    const int news = arrivals + place->stalls + place->refusals;
    for (uint32_t left = lam_world_ticks_in(place->world, seconds);
         left > 0 && place->arrivals + place->stalls + place->refusals == news; left--) {
        tick(place);
    }
    return place->arrivals > arrivals;
}

lam_vec2 common_position(const common *place, uint32_t index) {
    return lam_agent_body(place->world, place->members[index])->position;
}

lam_vec2 common_center(const common *place) {
    const lam_plane *plane = lam_world_plane(place->world);
    const lam_vec2 first = common_position(place, 0);
    lam_vec2 sum = {0, 0};
    for (uint32_t i = 1; i < place->count; i++) {
        sum = lam_vec2_add(sum, lam_plane_offset(plane, first, common_position(place, i)));
    }
    return lam_plane_wrap(plane, lam_vec2_advance(first, sum, 1 / (float)place->count));
}

float common_misfit(const common *place, lam_formation_def shape, lam_vec2 middle,
                    lam_vec2 facing) {
    lam_marcher members[COMMON_MOST] = {0};
    lam_formation_slot slots[COMMON_MOST];
    for (uint32_t i = 0; i < place->count; i++) {
        members[i].radius = COMMON_RADIUS;
    }
    if (lam_formation_arrange(&shape, members, place->count, slots, NULL) != LAM_OK) {
        return FLT_MAX;
    }
    float worst = 0;
    for (uint32_t slot = 0; slot < place->count; slot++) {
        const lam_vec2 spot =
            lam_vec2_advance(lam_vec2_advance(middle, facing, slots[slot].offset.x),
                             lam_vec2_perpendicular(facing), slots[slot].offset.y);
        float nearest = FLT_MAX;
        for (uint32_t i = 0; i < place->count; i++) {
            nearest = lam_min(nearest, lam_plane_distance(lam_world_plane(place->world), spot,
                                                          common_position(place, i)));
        }
        worst = lam_max(worst, nearest);
    }
    return worst;
}
