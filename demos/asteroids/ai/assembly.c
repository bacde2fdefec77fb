/* How asteroids wires its layers. The pilot is here, and the saucers are in saucers.c. */
#include "minds.h"

#include <lamina/core/fact.h>
#include <lamina/lamina.h>
#include <lamina/layers/animation.h>
#include <lamina/layers/behavior.h>
#include <lamina/layers/location.h>
#include <lamina/layers/motion.h>
#include <lamina/layers/perception.h>

/* ---- Location: where is it dangerous, and where is there room? ---- */

static const lam_body_feed hazards[] = {
    {"rock saucer", {.radius = 15, .reach = 45}},
    {"bolt", {.radius = 15, .reach = 30}},
    {"planet", {.reach = 60}},
};

static const lam_map_def danger_map = {
    .name = "danger",
    .influence = {.kind = LAM_INFLUENCE_DANGER, .cell_size = 40, .horizon = 3},
    .interval = 0.15f,
    .bodies = hazards,
    .body_count = LAM_COUNT(hazards),
};

static const lam_question questions[] = {
    {"refuge", "danger", LAM_ASK_LEAST, .range = 200, .distance_cost = 0.03f, .neighbourhood = 120,
     .loyalty = 0.02f},
};

static const lam_location_def location = {
    .questions = questions, .question_count = LAM_COUNT(questions), .interval = 0.1f};

/* ---- Perception: what is out there, and what will come of it? ---- */

/* A player sees the whole screen, but a prize behind the planet is not worth flying at. */
static const lam_percept_def percepts[] = {
    {"rocks", .tags = "rock", .through_walls = true, .capacity = 192, .list = true},
    {"shots", .tags = "shot", .through_walls = true, .capacity = LAM_FORECAST_SHOTS, .list = true},
    {"saucers", .tags = "saucer", .through_walls = true, .list = true},
    {"bolts", .tags = "bolt", .through_walls = true, .capacity = 24, .list = true},
    {"planet", .tags = "planet", .through_walls = true, .capacity = 1},
    {"prize", .tags = "prize", .range = 380, .remember = 0.3f, .hysteresis = 0.2f},
};

static const lam_value_def values[] = {
    {"forecast", .computation = "forecast"}, /* what each shot will hit, and the fragments */
    {"threat", .computation = "threat"},     /* what in that forecast comes at the ship first */
};

static const lam_perception_def perception = {percepts, LAM_COUNT(percepts), values,
                                              LAM_COUNT(values)};

/* ---- Behavior: evade over collect over hunt, and the gun beside them all ---- */

#define IN_DANGER "threat.known and threat.impact < alarm"
#define AT_LEISURE "not threat.known and shielded < 1 and (mark.visible or not mark.known)"

/* "flinch" is the evade that is left when no refuge is known. */
static const lam_entry_def entries[] = {
    {"jump", "trapped and can_jump and threat.known and threat.impact < 0.1", "act",
     .priority = RANK_JUMP},
    {"evade", IN_DANGER, "dodge", "refuge", .priority = RANK_EVADE, .hold = 0.1f},
    {"flinch", IN_DANGER, "dodge", .priority = RANK_EVADE - 1, .hold = 0.1f},
    {"collect", NULL, "pursue", "prize", &(const lam_move_def){.pace = 0.7f},
     .priority = RANK_COLLECT},
    {"shoot", NULL, "gunnery", .priority = RANK_SHOOT},
    {"reposition", AT_LEISURE " and refuge.distance > 50", "go", "refuge",
     &(const lam_move_def){.pace = 0.25f}, .priority = RANK_REPOSITION},
    {"hunt", NULL, "ambush", .priority = RANK_HUNT},
};

static const lam_behavior_def behavior = {entries, LAM_COUNT(entries)};

/* ---- Motion: thrust and turn, with every command flown ahead through the forecast ---- */

static lam_thruster engine_of(const model_ship *ship) {
    /* A ship can be tuned so that it cannot move, which is no reason to refuse to steer it. */
    const float thrust = lam_max(ship->thrust, ship->drag + 1);
    return (lam_thruster){ship->top_speed, ship->turn_rate, thrust, thrust, ship->drag};
}

static lam_motion_def motion_of(const lam_thruster *engine) {
    return (lam_motion_def){
        .model = "thruster",
        .settings = engine,
        .response = MODEL_TICK,
        .dodging = {.forecast = "forecast", .shield = "shielded", .horizon = 1.3f},
    };
}

/* ---- Animation: flames and the gun's mount ---- */

static const lam_clip_def clips[] = {
    {"burn", 4, 0.04f}, {"retro", 4, 0.04f}, {"left", 1}, {"right", 1}, {"recoil", 4, 0.025f, true},
};

static const lam_row_def engine_rows[] = {
    {"burn", .throttle = {.above = 0.15f}},
    {"retro", .throttle = {.below = -0.15f}},
};

static const lam_row_def jet_rows[] = {
    {"right", .steer = {.above = 0.3f}},
    {"left", .steer = {.below = -0.3f}},
};

static const lam_row_def gun_rows[] = {{"recoil", .when = "reload > 0.02"}};

static const lam_channel_def channels[] = {
    {"engine", engine_rows, LAM_COUNT(engine_rows), .linger = 0.05f},
    {"jets", jet_rows, LAM_COUNT(jet_rows), .linger = 0.05f},
    {"gun", gun_rows, LAM_COUNT(gun_rows), .turn_rate = 3 * LAM_PI, .linger = MODEL_TICK},
};

static const lam_animation_def animation = {clips, LAM_COUNT(clips), channels, LAM_COUNT(channels)};

/* ---- The whole ---- */

static lam_archetype pilot_create(lam_world *world, const model_ship *ship) {
    const lam_source_def human = {"human", "steer throttle buttons", RANK_ASSISTED_HUMAN};
    const lam_thruster engine = engine_of(ship);
    const lam_motion_def motion = motion_of(&engine);
    return lam_archetype_create(
        world, &(lam_archetype_def){
                   .name = "pilot",
                   .tags = "ship",
                   .layers = {lam_location_use(&location), lam_perception_use(&perception),
                              lam_behavior_use(&behavior), lam_motion_use(&motion),
                              lam_animation_use(&animation)},
                   .sources = &human,
                   .source_count = 1,
                   .file = "demos/asteroids/ai/assembly.c",
               });
}

static bool declare_fact(lam_world *world, lam_fact *fact, const char *name,
                         const lam_table *table) {
    *fact = lam_fact_declare_structs(world, name, table, 1);
    return fact->id != 0;
}

/* Rocks and the like are agents with no layers. */
static bool create_things(assembly *minds) {
    static const char *const names[GAME_KINDS] = {
        [GAME_ROCK] = "rock",      [GAME_SHOT] = "shot",     [GAME_SAUCER_SHOT] = "bolt",
        [GAME_POWER_UP] = "prize", [GAME_PLANET] = "planet",
    };
    for (uint32_t kind = 0; kind < GAME_KINDS; kind++) {
        if (names[kind]) {
            const lam_archetype_def def = {.name = names[kind], .tags = names[kind]};
            minds->things[kind] = lam_archetype_create(minds->world, &def);
            if (minds->things[kind].id == 0) {
                return false;
            }
        }
    }
    return true;
}

static bool create_saucers(assembly *minds) {
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        minds->saucers[kind] = saucer_create(minds->world, kind, &minds->saucer_models[kind]);
        if (minds->saucers[kind].id == 0) {
            return false;
        }
    }
    return true;
}

/* An archetype has the facts declared before it, so the ship's own come last. */
static bool wire(assembly *minds) {
    lam_world *world = minds->world;
    const lam_table *number = lam_type_table(LAM_FLOAT);
    const bool ready =
        lam_location_add_map(world, &danger_map) && foresight_register(world) == LAM_OK &&
        cover_register(world) == LAM_OK && gunner_register(world) == LAM_OK &&
        declare_fact(world, &minds->life, "life", number) &&
        declare_fact(world, &minds->hits_left, "hits_left", number) &&
        declare_fact(world, &minds->reload, "reload", number) && create_things(minds) &&
        create_saucers(minds) && declare_fact(world, &minds->gun, "gun", gun_status_table()) &&
        declare_fact(world, &minds->shielded, "shielded", number) &&
        declare_fact(world, &minds->alarm, "alarm", number) &&
        declare_fact(world, &minds->can_jump, "can_jump", lam_type_table(LAM_BOOL));
    if (ready) {
        minds->things[GAME_SHIP] = pilot_create(world, &minds->ship_model);
    }
    return minds->things[GAME_SHIP].id != 0;
}

assembly *assembly_create(const lam_world_def *world, const game_observation *first,
                          lam_error *error) {
    assembly *minds = lam_allocate(&world->allocator, 1, sizeof *minds);
    if (!minds) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the minds of asteroids");
        return NULL;
    }
    minds->allocator = world->allocator;
    minds->ship_model = first->ship_model;
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        minds->saucer_models[kind] = first->saucer_models[kind];
    }
    lam_world_def def = *world;
    def.layers = lam_layers_standard();
    def.plane = model_plane();
    def.tick_rate = MODEL_TICK_RATE;
    minds->world = lam_world_create(&def, error);
    if (minds->world && wire(minds)) {
        return minds;
    }
    if (minds->world) {
        minds_pass_on(minds, LAM_FAILED, error);
    }
    assembly_destroy(minds);
    return NULL;
}

void assembly_destroy(assembly *minds) {
    if (minds) {
        const lam_allocator allocator = minds->allocator;
        lam_world_destroy(minds->world);
        lam_release(&allocator, minds, 1, sizeof *minds);
    }
}

lam_status minds_pass_on(const assembly *minds, lam_status status, lam_error *error) {
    if (status != LAM_OK && error) {
        *error = *lam_world_error(minds->world);
    }
    return status;
}

lam_world *assembly_world(const assembly *minds) {
    return minds->world;
}

lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on) {
    return lam_archetype_switch_layer(minds->world, minds->things[GAME_SHIP], layer, on);
}
