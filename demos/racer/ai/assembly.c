/* How the racer wires its layers. The minds themselves are files: data/drivers/driver.yaml is what
 * every driver has, and data/teams/wall.yaml is the pit wall. Here is what those files can name.
 */
#include "minds.h"

#include <lamina/lamina.h>

/* The player's own driver is as good at any difficulty. */
static const char PLAYERS_DIFFICULTY[] = "normal";

static bool wire(assembly *minds) {
    return mirror_declare(minds) &&             /* facts: the car, the weather, the standings */
           lookout_register(minds) == LAM_OK && /* perception: traffic, when rejoining */
           stint_register(minds) == LAM_OK &&   /* perception: what new tyres would gain */
           drift_register(minds) == LAM_OK &&   /* perception: where a human is heading */
           lanes_register(minds) == LAM_OK &&   /* behavior: starting, rejoining, easing off */
           pitting_register(minds) == LAM_OK;   /* behavior: the pit stop */
}

assembly *assembly_create(const lam_world_def *world, lam_error *error) {
    assembly *minds = lam_allocate(&world->allocator, 1, sizeof *minds);
    if (!minds) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the minds of the racer");
        return NULL;
    }
    minds->allocator = world->allocator;
    lam_world_def def = *world;
    def.layers = lam_layers_standard();
    def.tick_rate = MODEL_TICK_RATE;
    minds->world = lam_world_create(&def, error);
    if (minds->world && wire(minds)) {
        return minds;
    }
    if (minds->world) {
        lam_world_pass_error(minds->world, LAM_FAILED, error);
    }
    assembly_destroy(minds);
    return NULL;
}

/* The lines are made once, for the player's car. Each driver finds its own speeds along them. */
static bool learn_circuit(assembly *minds, const game_observation *seen) {
    const lam_car car = seen->entries[seen->player].car;
    const lam_racetrack *lane = seen->circuit->pits.lane;
    lam_road_patch oil[LAM_ROAD_MAX_PATCHES];
    const uint32_t slicks = mirror_patches(seen, oil);
    const lam_road_def circuit = {MINDS_CIRCUIT,
                                  seen->circuit->track,
                                  car,
                                  .verge_grip = seen->rules->grounds[MODEL_GRASS].grip,
                                  .patches = oil,
                                  .patch_count = slicks};
    const lam_road_def pits = {MINDS_PITS, lane, car, .plain = true};
    minds->circuit = seen->circuit;
    minds->road = lam_road_add(minds->world, &circuit);
    return minds->road && (!lane || lam_road_add(minds->world, &pits));
}

/* A driver that extends nothing is still a car to the others, and has a seat for the human. */
static void fit_driver(void *user, lam_archetype_def *def) {
    static const lam_source_def seat[] = {{MINDS_WHEEL, "steer", RANK_HUMAN},
                                          {MINDS_PEDALS, "throttle", RANK_HUMAN},
                                          {MINDS_LEVERS, "buttons", RANK_HUMAN}};
    (void)user;
    def->tags = def->tags ? def->tags : "car";
    for (uint32_t i = 0; i < LAM_COUNT(seat); i++) {
        lam_data_add_source(def, &seat[i]);
    }
}

static lam_agent spawn(const assembly *minds, const assembly_cast *cast, lam_data_use use,
                       const lam_body *body, lam_error *error) {
    const lam_archetype archetype = lam_data_add_archetype(cast->data, &use, error);
    if (archetype.id == 0) {
        return (lam_agent){0};
    }
    const lam_agent agent = lam_agent_spawn(minds->world, archetype, body);
    lam_world_pass_error(minds->world, lam_agent_is_null(agent) ? LAM_FAILED : LAM_OK, error);
    return agent;
}

static bool add_car(assembly *minds, const assembly_cast *cast, const game_observation *seen,
                    uint32_t car, lam_error *error) {
    const game_entry *entry = &seen->entries[car];
    lam_agent *wall = &minds->walls[entry->team];
    if (lam_agent_is_null(*wall)) {
        *wall = spawn(minds, cast, (lam_data_use){"wall", "wall", .shelf = "teams"}, NULL, error);
        if (lam_agent_is_null(*wall)) {
            return false;
        }
    }
    lam_data_use use = {entry->mind, entry->mind, .adjust = fit_driver};
    if (car == seen->player) {
        use = (lam_data_use){cast->brain, "player", PLAYERS_DIFFICULTY, fit_driver};
    }
    use.shelf = "drivers";
    const lam_body body = mirror_body(seen, car);
    const lam_agent driver = spawn(minds, cast, use, &body, error);
    minds->drivers[car] = driver;
    return !lam_agent_is_null(driver) &&
           lam_world_pass_error(minds->world, lam_agent_set_id(minds->world, driver, car), error) ==
               LAM_OK &&
           lam_world_pass_error(minds->world, lam_agent_join(minds->world, driver, *wall), error) ==
               LAM_OK;
}

bool assembly_load(assembly *minds, const assembly_cast *cast, const game_observation *seen,
                   lam_error *error) {
    if (!learn_circuit(minds, seen)) {
        lam_world_pass_error(minds->world, LAM_FAILED, error);
        return false;
    }
    minds->car_count = seen->car_count;
    minds->player = seen->player;
    assembly_refresh(minds, seen);
    for (uint32_t car = 0; car < seen->car_count; car++) {
        if (!add_car(minds, cast, seen, car, error)) {
            return false;
        }
    }
    return true;
}

void assembly_destroy(assembly *minds) {
    if (minds) {
        const lam_allocator allocator = minds->allocator;
        lam_world_destroy(minds->world);
        lam_release(&allocator, minds, 1, sizeof *minds);
    }
}

lam_world *assembly_world(const assembly *minds) {
    return minds->world;
}

lam_agent assembly_agent(const assembly *minds, uint32_t car) {
    return car < minds->car_count ? minds->drivers[car] : (lam_agent){0};
}

const lam_road *assembly_road(const assembly *minds) {
    return minds->road;
}

lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on) {
    lam_world *world = minds->world;
    const lam_agent driver = minds->drivers[minds->player];
    const bool has_it = lam_agent_layer_state(world, driver, layer) != LAM_LAYER_ABSENT;
    return lam_agent_switch_layer(world, has_it ? driver : lam_agent_group(world, driver), layer,
                                  on);
}

void assembly_transfer(assembly *minds, lam_archive *archive) {
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), minds->drivers, minds->car_count);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), minds->walls, GAME_MAX_TEAMS);
}
