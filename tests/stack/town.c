#include "town.h"

#include <lamina/addons/data.h>
#include <lamina/layers/motion/navigation.h>

#include <time.h>

enum {
    BLOCK = TOWN_BLOCK,
    STREET = TOWN_STREET,
    ERRAND_CELLS = 2 * BLOCK,
    TICKS_TO_A_BARRICADE = 30,
    BARRICADES = 8, /* that stand at once */
    TICKS_TO_A_MUSTER = 300,
    MUSTERED = 10, /* one in so many */
};

static const float cells_per_agent = 512.0f * 512 / 10000;
static const float turn_rate = 2 * LAM_TAU; /* as in citizen.yaml */

static const float camera_speed = 12; /* cells a second: four times a runner's */

static float cost_of(void *user, lam_cell cell) {
    (void)user;
    return cell.column % BLOCK >= STREET && cell.row % BLOCK >= STREET ? LAM_TERRAIN_BLOCKED : 1;
}

static bool is_open(const town *place, lam_vec2 point) {
    const lam_cell cell = {(int32_t)floorf(point.x / place->unit),
                           (int32_t)floorf(point.y / place->unit)};
    return cell.column >= 0 && cell.row >= 0 && cell.column < place->side &&
           cell.row < place->side && !lam_grid_is_solid(lam_terrain_grid(place->streets), cell);
}

static lam_vec2 random_point(lam_random *random, lam_vec2 least, float side) {
    const float x = lam_random_unit(random);
    const float y = lam_random_unit(random);
    return lam_vec2_advance(least, (lam_vec2){x, y}, side);
}

lam_vec2 town_errand(const town *place, lam_random *random, lam_vec2 here) {
    const float reach = ERRAND_CELLS * place->unit;
    lam_vec2 errand;
    do {
        errand = random_point(random, lam_vec2_subtract(here, (lam_vec2){reach, reach}), 2 * reach);
    } while (lam_vec2_length(lam_vec2_subtract(errand, here)) < place->unit ||
             !is_open(place, errand));
    return errand;
}

static void give_errand(town *place, lam_agent agent) {
    const lam_vec2 here = lam_agent_body(place->world, agent)->position;
    lam_fact_set_vec2(place->world, agent, place->errand, town_errand(place, &place->random, here));
}

static void move_agent(const town *place, lam_agent agent, lam_body body) {
    const float seconds = lam_world_tick_seconds(place->world);
    const lam_drive drive = lam_agent_drive(place->world, agent);
    const lam_vec2 next = lam_vec2_advance(body.position, drive.velocity, seconds);
    const bool is_caught = !is_open(place, body.position); /* under a new barricade */
    body.velocity = (lam_vec2){0, 0};
    if (is_caught || is_open(place, (lam_vec2){next.x, body.position.y})) {
        body.position.x = next.x;
        body.velocity.x = drive.velocity.x;
    }
    if (is_caught || is_open(place, (lam_vec2){body.position.x, next.y})) {
        body.position.y = next.y;
        body.velocity.y = drive.velocity.y;
    }
    body.heading = lam_angle_wrap(body.heading + drive.steer * turn_rate * seconds);
    lam_agent_set_body(place->world, agent, &body);
}

/* The corner of one of the crossings, by a number that need not be remembered. */
static lam_vec2 crossing(const town *place, uint32_t number) {
    lam_random random = lam_random_make(number, 1);
    const uint32_t blocks = (uint32_t)(place->side / BLOCK);
    const float column = (float)lam_random_below(&random, blocks);
    const float row = (float)lam_random_below(&random, blocks);
    return lam_vec2_scale((lam_vec2){column, row}, BLOCK * place->unit);
}

/* It shuts a whole street. */
static void set_barricade(const town *place, uint32_t number, float cost) {
    const lam_vec2 corner = crossing(place, number);
    const lam_vec2 least = lam_vec2_advance(corner, (lam_vec2){STREET + 4.25f, 0.25f}, place->unit);
    const lam_vec2 most = lam_vec2_advance(least, (lam_vec2){0.5f, STREET - 0.5f}, place->unit);
    lam_terrain_fill_rectangle(place->streets, least, most, cost, NULL);
}

/* A mass order: a tenth of the people, wherever they are, are sent to one crossing. */
static void muster(const town *place, uint32_t number) {
    const lam_vec2 square =
        lam_vec2_advance(crossing(place, ~number), (lam_vec2){STREET, STREET}, place->unit / 2);
    const lam_roster roster = lam_world_roster(place->world);
    for (uint32_t i = number % MUSTERED; i < roster.count; i += MUSTERED) {
        if (!lam_agent_is_null(roster.agents[i])) {
            lam_fact_set_vec2(place->world, roster.agents[i], place->errand, square);
        }
    }
}

/* Those who have not yet come go about their own business again. */
static void dismiss(town *place, uint32_t number) {
    const lam_roster roster = lam_world_roster(place->world);
    for (uint32_t i = number % MUSTERED; i < roster.count; i += MUSTERED) {
        if (!lam_agent_is_null(roster.agents[i])) {
            give_errand(place, roster.agents[i]);
        }
    }
}

static void stir(town *place) {
    const uint32_t tick = lam_world_tick(place->world);
    if (tick % TICKS_TO_A_BARRICADE == 0) {
        const uint32_t number = tick / TICKS_TO_A_BARRICADE;
        set_barricade(place, number - BARRICADES, 1);
        set_barricade(place, number, LAM_TERRAIN_BLOCKED);
    }
    if (tick % TICKS_TO_A_MUSTER == TICKS_TO_A_MUSTER / 3) {
        muster(place, tick / TICKS_TO_A_MUSTER);
    } else if (tick % TICKS_TO_A_MUSTER == TICKS_TO_A_MUSTER - 1) {
        dismiss(place, tick / TICKS_TO_A_MUSTER);
    }
}

/* Round a circle, from where the tick says. */
static void aim_camera(town *place) {
    const float width = (float)place->side * place->unit;
    const float radius = 0.3f * width;
    const float seconds =
        (float)lam_world_tick(place->world) * lam_world_tick_seconds(place->world);
    const lam_vec2 out = lam_vec2_from_angle(seconds * camera_speed * place->unit / radius);
    if (!place->camera_is_held) {
        place->camera = (lam_viewpoint){
            lam_vec2_advance((lam_vec2){width / 2, width / 2}, out, radius),
            .size = {0.34f * width, 0.212f * width},
            .velocity = lam_vec2_scale(lam_vec2_perpendicular(out), camera_speed * place->unit),
        };
    }
    lam_world_set_viewpoints(place->world, &place->camera, 1);
}

static void play_tick(void *user, lam_world *world) {
    town *place = user;
    const double start = lam_clock_seconds();
    const clock_t began = clock();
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
        if (lam_name_equal(finish->behavior, errand) && finish->result != LAM_RESULT_PREEMPTED &&
            lam_agent_body(world, message.sender)) {
            place->arrived += finish->result == LAM_RESULT_SUCCEEDED;
            give_errand(place, message.sender);
        }
    }
    place->game_processor_seconds += (double)(clock() - began) / CLOCKS_PER_SEC;
    place->game_seconds += lam_clock_seconds() - start;
    stir(place); /* what an edit or an order costs is the library's time */
    if (place->has_levels) {
        aim_camera(place);
    }
}

static bool load_citizen(town *place, lam_error *error) {
    const lam_data_constant unit = {"unit", (double)place->unit};
    lam_data *data = lam_data_create(
        &(lam_data_def){place->world, .constants = &unit, .constant_count = 1}, error);
    if (data) {
        const char *file =
            place->has_levels ? TOWN_FOLDER "/distant.yaml" : TOWN_FOLDER "/citizen.yaml";
        place->citizen = lam_data_add_archetype(data, &(lam_data_use){file}, error);
    }
    lam_data_destroy(data);
    return place->citizen.id != 0;
}

/* With the world's allocator, so that its statistics count the map and the searches too. */
static bool lay_streets(town *place, uint32_t budget, lam_error *error) {
    const lam_terrain_def def = {place->side, place->side, .cell_size = {place->unit},
                                 .allocator = *lam_world_allocator(place->world)};
    const lam_cell last = {place->side - 1, place->side - 1};
    place->streets = lam_terrain_create(&def, error);
    if (!place->streets) {
        return false;
    }
    const lam_navigation_def ground = {.terrain = place->streets, .walls = true, .budget = budget};
    if (lam_terrain_fill(place->streets, (lam_cell){0, 0}, last, cost_of, NULL, error) != LAM_OK ||
        lam_navigation_add(place->world, &ground) != LAM_OK) {
        lam_terrain_destroy(place->streets);
        return false;
    }
    return true;
}

static bool declare(town *place) {
    lam_world *world = place->world;
    const float width = (float)place->side * place->unit;
    const lam_influence_def crowd = {.size = {width, width}, .cell_size = 2 * place->unit};
    if (!lam_location_add_map(world, &(lam_map_def){"crowd", crowd})) {
        return false;
    }
    const lam_topic polled[] = {LAM_TOPIC_NOTICED, LAM_TOPIC_FINISHED};
    for (uint32_t i = 0; i < LAM_COUNT(polled); i++) {
        if (lam_bus_listen(world, &(lam_listener_def){polled[i]}).id == 0) {
            return false;
        }
    }
    place->errand = lam_fact_declare(world, "errand", LAM_VEC2);
    place->courage = lam_fact_declare(world, "courage", LAM_FLOAT);
    return place->errand.id != 0 && place->courage.id != 0;
}

static bool populate(town *place, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lam_body body = {.radius = 0.375f * place->unit, .team = 1 + i % 2};
        do {
            body.position =
                random_point(&place->random, (lam_vec2){0, 0}, (float)place->side * place->unit);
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
        .random = lam_random_make(def->world.seed, 0),
        .unit = unit,
        .has_levels = def->has_levels,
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
    error->status = LAM_OK;
    if (made->has_levels) {
        aim_camera(made);
    }
    /* A step of search for each agent in each tick, as the default gives 10,000. */
    const uint32_t budget = def->agents > 10000 ? def->agents : 0;
    if (!lay_streets(made, budget, error) || !declare(made) || !load_citizen(made, error) ||
        !populate(made, def->agents)) {
        *error = error->status == LAM_OK ? *lam_world_error(made->world) : *error;
        town_close(made);
        return error->status;
    }
    return LAM_OK;
}

void town_close(town *opened) {
    lam_world_destroy(opened->world);
    opened->world = NULL;
}
