/* The rules: the game tells Lamina where things are, and carries out what the minds want. */
#include "game.h"

#include <lamina/addons/data/stage.h>
#include <lamina/layers/location/analyses.h>
#include <lamina/layers/motion/walk.h>

static const float RADIUS = 11, TOUCH = 2.4f; /* of a body, in pixels; and in those radii */

static void after_tick(void *user, lam_world *world) {
    heist *game = user;
    for (uint32_t i = 0; i < LAM_COUNT(game->sounds); i++) {
        game->sounds[i].loudness -= 2 * lam_world_tick_seconds(world);
    }
    /* Every act is a sound, and its amount is how far that carries. */
    for (lam_act act; lam_world_next_act(world, &act);) {
        const lam_vec2 place = lam_agent_body(world, act.agent)->position;
        const lam_sound sound = {act.name, act.agent, place, 1, act.amount};
        game->sounds[game->sound_count++ % LAM_COUNT(game->sounds)] = sound;
        lam_perception_sound(world, &sound);
        if (lam_name_equal(act.name, lam_name_of("call"))) {
            lam_perception_tell(world, act.agent, "thief", lam_to_area(place, act.amount));
        } else if (lam_name_equal(act.name, lam_name_of("bang"))) {
            const float crackers = lam_fact_get_float(world, act.agent, game->crackers);
            lam_fact_set_float(world, act.agent, game->crackers, crackers - 1);
        }
    }
    const lam_body *thief = lam_agent_body(world, game->thief);
    bool caught = false;
    for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
        lam_motion_walk(world, agent);
        const lam_vec2 place = lam_agent_body(world, agent)->position;
        caught |= !lam_agent_equal(agent, game->thief) && is_near(thief, place, TOUCH);
    }
    game->has_gem |= is_near(thief, game->gem, TOUCH);
    if (!game->outcome && (caught || (game->has_gem && is_near(thief, game->door, TOUCH)))) {
        game->outcome = caught ? "Caught!" : "You got away!";
    }
    lam_fact_set_vec2(world, game->thief, game->prize, game->has_gem ? game->door : game->gem);
    lam_fact_set_float(world, game->thief, game->stride, lam_vec2_length(thief->velocity));
}

static bool load(heist *game, lam_draft *draft, const char *level, lam_error *error) {
    lam_world *world = game->world;
    const lam_tiled_map *map = lam_tiled_load(draft, level);
    const lam_tiled_object *thief = lam_tiled_only(draft, map, "thief");
    const lam_tiled_object *gem = lam_tiled_only(draft, map, "gem");
    game->terrain = lam_tiled_terrain(draft, map, "wall");
    if (lam_draft_error(draft, error) != LAM_OK) {
        return false;
    }
    lam_mesh *mesh = lam_mesh_from_terrain(game->terrain, RADIUS, error);
    if (!mesh || lam_navigation_add(world, &(lam_navigation_def){.mesh = mesh, .walls = true})) {
        lam_mesh_destroy(mesh);
        return false;
    }
    lam_location_add_analysis(world, "land", &(lam_analysis_def){lam_terrain_grid(game->terrain)});
    game->door = thief->position;
    game->gem = gem->position;
    game->thief = lam_tiled_spawn(draft, map, thief, game->data, RADIUS);
    for (const lam_tiled_object *guard = NULL; lam_tiled_next_object(map, "guard", &guard);) {
        lam_tiled_spawn(draft, map, guard, game->data, RADIUS);
    }
    return lam_draft_error(draft, error) == LAM_OK;
}

bool heist_open(heist *game, const char *level, uint64_t seed, lam_error *error) {
    lam_world_def def = {seed, lam_layers_standard(), .on_report = lam_report_print,
                         .after_tick = after_tick, .user = game};
    lam_layers_put(&def.layers, &suspicion_layer, "behavior", error);
    game->world = lam_world_create(&def, error);
    game->data = game->world ? lam_data_create(&(lam_data_def){game->world}, error) : NULL;
    game->prize = lam_fact_declare(game->world, "prize", LAM_VEC2);
    game->stride = lam_fact_declare(game->world, "stride", LAM_FLOAT);
    game->lighting = lam_fact_declare(game->world, "lighting", LAM_BOOL);
    game->crackers = lam_fact_declare(game->world, "crackers", LAM_FLOAT);
    return game->data && load(game, &game->level, level, error);
}

void heist_close(heist *game) {
    lam_draft_release(&game->level);
    lam_data_destroy(game->data);
    lam_world_destroy(game->world);
    lam_terrain_destroy(game->terrain);
    *game = (heist){0};
}

void heist_control(heist *game, lam_vec2 direction, bool run, bool light) {
    const lam_fact gait = lam_fact_find(game->world, run ? "speed" : "sneak");
    const float speed = lam_fact_get_float(game->world, game->thief, gait);
    const lam_goal goal = {LAM_GOAL_TRAVEL, .velocity = lam_vec2_scale(direction, speed)};
    lam_signal_write(game->world, game->thief, LAM_SIGNAL_MOVE, "keys",
                     &(lam_write){LAM_PAYLOAD(goal)});
    lam_fact_set_bool(game->world, game->thief, game->lighting, light);
    lam_fact_set_float(game->world, game->thief, lam_fact_find(game->world, "autopilot"), 0);
}
