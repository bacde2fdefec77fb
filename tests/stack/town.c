#include "town.h"

enum {
    BLOCK = 16, /* cells from one street to the next */
    STREET = 6,
    ERRAND_CELLS = 12,
};

static const float cells_per_agent = 512.0f * 512 / 10000;

static bool is_building(void *user, lam_cell cell) {
    (void)user;
    return cell.column % BLOCK >= STREET && cell.row % BLOCK >= STREET;
}

static bool is_open(const town *place, lam_vec2 point) {
    const lam_cell cell = {(int32_t)floorf(point.x / place->unit),
                           (int32_t)floorf(point.y / place->unit)};
    return !lam_grid_is_solid(place->walls, cell);
}

static lam_vec2 random_point(town *place, lam_vec2 least, float side) {
    const float x = lam_random_unit(&place->random);
    const float y = lam_random_unit(&place->random);
    return lam_vec2_advance(least, (lam_vec2){x, y}, side);
}

/* Somewhere in plain view, since nobody here plans a path. */
static void give_errand(town *place, lam_agent agent) {
    const lam_vec2 here = lam_agent_body(place->world, agent)->position;
    const float reach = ERRAND_CELLS * place->unit;
    lam_vec2 errand;
    do {
        errand = random_point(place, lam_vec2_subtract(here, (lam_vec2){reach, reach}), 2 * reach);
    } while (lam_vec2_length(lam_vec2_subtract(errand, here)) < place->unit ||
             lam_grid_cast(place->walls, here, errand, NULL));
    lam_fact_set_vec2(place->world, agent, place->errand, errand);
}

static void move_agent(const town *place, lam_agent agent, lam_body body) {
    const float seconds = lam_world_tick_seconds(place->world);
    const lam_drive drive = lam_agent_drive(place->world, agent);
    const lam_vec2 next = lam_vec2_advance(body.position, drive.velocity, seconds);
    body.velocity = (lam_vec2){0, 0};
    if (is_open(place, (lam_vec2){next.x, body.position.y})) {
        body.position.x = next.x;
        body.velocity.x = drive.velocity.x;
    }
    if (is_open(place, (lam_vec2){body.position.x, next.y})) {
        body.position.y = next.y;
        body.velocity.y = drive.velocity.y;
    }
    body.heading = lam_angle_wrap(body.heading + drive.steer * place->legs.turn_rate * seconds);
    lam_agent_set_body(place->world, agent, &body);
}

static void play_tick(void *user, lam_world *world) {
    town *place = user;
    const double start = lam_clock_seconds();
    const lam_roster roster = lam_world_roster(world);
    for (uint32_t i = 0; i < roster.count; i++) {
        if (!lam_agent_is_null(roster.agents[i])) {
            move_agent(place, roster.agents[i], roster.bodies[i]);
        }
    }
    for (lam_act act; lam_world_next_act(world, &act);) {
        place->calls++;
    }
    lam_message message;
    while (lam_bus_next(world, LAM_TOPIC_NOTICED, &message)) {
        place->noticed++;
    }
    const lam_name errand = lam_name_of("errand");
    while (lam_bus_next(world, LAM_TOPIC_FINISHED, &message)) {
        const lam_finish *finish = message.payload;
        if (lam_name_equal(finish->behavior, errand) && finish->result != LAM_RESULT_PREEMPTED) {
            place->arrived += finish->result == LAM_RESULT_SUCCEEDED;
            give_errand(place, message.sender);
        }
    }
    place->game_seconds += lam_clock_seconds() - start;
}

static lam_archetype create_citizen(const town *place) {
    const float unit = place->unit;
    const lam_presence presence = {"crowd", {.reach = 2 * unit}};
    const lam_question question = {"crowding", "crowd", .ignores_self = true};
    const lam_location_def location = {&presence, 1, &question, 1, .interval = 0.1f};

    const lam_percept_def rival = {.name = "rival",
                                   .tags = "citizen",
                                   .relation = LAM_RELATION_ENEMY,
                                   .range = 8 * unit,
                                   .angle = lam_radians(120),
                                   .remember = 3,
                                   .events = true};
    const lam_perception_def perception = {&rival, 1, .interval = 0.1f};

    const lam_step_def calling[] = {
        {"wait", .settings = &(lam_wait_def){.seconds = 0.5f, .spread = 1}},
        {"act"},
    };
    const lam_entry_def entries[] = {
        {"flee", "courage < 0.2 and rival.visible", "evade", "rival", .hold = 0.5f},
        {"call", .steps = calling, .step_count = LAM_COUNT(calling)},
        {"chase", "courage > 0.9 and rival.known", "pursue", "rival",
         &(lam_move_def){.distance = unit}, .timeout = 2, .cooldown = 2},
        {"errand", "crowding < 3", "go", "errand"},
        {"roam", NULL, "wander"},
    };
    const lam_behavior_def behavior = {entries, LAM_COUNT(entries)};
    const lam_motion_def motion = {.settings = &place->legs};

    const lam_clip_def clips[] = {{"stand"}, {"walk", 8}, {"run", 6}};
    const lam_row_def rows[] = {
        {"run", .speed = {.above = 2.5f * unit}},
        {"walk", .speed = {.above = 0.25f * unit}, .natural_speed = 1.5f * unit},
        {"stand"},
    };
    const lam_channel_def channel = {"legs", rows, LAM_COUNT(rows)};
    const lam_animation_def animation = {clips, LAM_COUNT(clips), &channel, 1};

    return lam_archetype_create(
        place->world, &(lam_archetype_def){
                          .name = "citizen",
                          .tags = "citizen",
                          .layers = {lam_location_use(&location), lam_perception_use(&perception),
                                     lam_behavior_use(&behavior), lam_motion_use(&motion),
                                     lam_animation_use(&animation)},
                      });
}

static bool build(town *place) {
    lam_world *world = place->world;
    const float width = (float)place->side * place->unit;
    const lam_grid_def grid = {place->side, place->side, .cell_size = {place->unit},
                               .solid_outside = true};
    const lam_influence_def crowd = {.size = {width, width}, .cell_size = 2 * place->unit};
    place->walls = lam_location_add_grid(world, &(lam_named_grid_def){"town", grid, true});
    if (!place->walls || !lam_location_add_map(world, &(lam_map_def){"crowd", crowd})) {
        return false;
    }
    lam_grid_fill(place->walls, (lam_cell){0, 0}, (lam_cell){place->side - 1, place->side - 1},
                  is_building, NULL);
    const lam_topic polled[] = {LAM_TOPIC_NOTICED, LAM_TOPIC_FINISHED};
    for (uint32_t i = 0; i < LAM_COUNT(polled); i++) {
        if (lam_bus_listen(world, &(lam_listener_def){polled[i]}).id == 0) {
            return false;
        }
    }
    place->errand = lam_fact_declare(world, "errand", LAM_VEC2);
    place->courage = lam_fact_declare(world, "courage", LAM_FLOAT);
    if (place->errand.id != 0 && place->courage.id != 0) {
        place->citizen = create_citizen(place);
    }
    return place->citizen.id != 0;
}

static bool populate(town *place, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lam_body body = {.radius = 0.375f * place->unit, .team = 1 + i % 2};
        do {
            body.position = random_point(place, (lam_vec2){0, 0}, (float)place->side * place->unit);
        } while (!is_open(place, body.position));
        body.heading = lam_random_range(&place->random, -LAM_PI, LAM_PI);
        const lam_agent agent = lam_agent_spawn(place->world, place->citizen, &body);
        if (lam_agent_is_null(agent)) {
            return false;
        }
        lam_fact_set_float(place->world, agent, place->courage, lam_random_unit(&place->random));
        give_errand(place, agent);
    }
    return true;
}

lam_status town_open(town *made, const town_def *def, lam_error *error) {
    const float unit = lam_or_default(def->unit, 1);
    *made = (town){
        .legs = {.top_speed = 3 * unit, .turn_rate = 2 * LAM_TAU, .acceleration = 12 * unit},
        .random = lam_random_make(def->world.seed, 0),
        .unit = unit,
        .side = (int32_t)lam_max(sqrtf((float)def->agents * cells_per_agent) + 0.5f, BLOCK),
    };
    lam_world_def world = def->world;
    world.layers = lam_layers_standard();
    world.after_tick = play_tick;
    world.user = made;
    made->world = lam_world_create(&world, error);
    if (!made->world) {
        return error->status;
    }
    if (!build(made) || !populate(made, def->agents)) {
        *error = *lam_world_error(made->world);
        town_close(made);
        return error->status;
    }
    return LAM_OK;
}

void town_close(town *opened) {
    lam_world_destroy(opened->world);
    opened->world = NULL;
}
