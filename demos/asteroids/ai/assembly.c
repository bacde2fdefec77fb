/* How asteroids wires its layers. The minds themselves are files: data/pilots/layered.yaml is the
 * pilot, and data/saucers/ has the others. Here is what those files can name.
 */
#include "minds.h"

#include <lamina/addons/lua.h>
#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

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

static void print_for_script(void *user, lam_agent agent, lam_place place, const char *text) {
    (void)user;
    (void)agent;
    fprintf(stderr, "%s:%u: %s\n", place.file ? place.file : "script", place.line, text);
}

/* An archetype has the facts declared before it, and rocks need none of the ship's. */
static bool wire(assembly *minds) {
    lam_world *world = minds->world;
    const lam_table *number = lam_type_table(LAM_FLOAT);
    minds->roll = lam_roll_create(world, GAME_MAX_THINGS);
    return minds->roll &&
           lam_lua_attach(world, &(lam_lua_def){.print = print_for_script}) == LAM_OK &&
           pilot_register(world, model_plane().wrap) == LAM_OK && cover_register(world) == LAM_OK &&
           radar_register(world) == LAM_OK && declare_fact(world, &minds->life, "life", number) &&
           declare_fact(world, &minds->hits_left, "hits_left", number) &&
           declare_fact(world, &minds->reload, "reload", number) && create_things(minds) &&
           declare_fact(world, &minds->gun, "gun", gun_status_table()) &&
           declare_fact(world, &minds->shielded, "shielded", number) &&
           declare_fact(world, &minds->alarm, "alarm", number) &&
           declare_fact(world, &minds->can_jump, "can_jump", lam_type_table(LAM_BOOL));
}

assembly *assembly_create(const lam_world_def *world, lam_error *error) {
    assembly *minds = lam_allocate(&world->allocator, 1, sizeof *minds);
    if (!minds) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the minds of asteroids");
        return NULL;
    }
    minds->allocator = world->allocator;
    lam_world_def def = *world;
    def.layers = lam_layers_standard();
    def.plane = model_plane();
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

/* A pilot that extends nothing still has the ship's tag, and a seat for the human. */
static void fit_pilot(void *user, lam_archetype_def *def) {
    static const lam_source_def seat = {MINDS_HUMAN, "steer throttle buttons", RANK_ASSISTED_HUMAN};
    (void)user;
    def->tags = def->tags ? def->tags : "ship";
    lam_data_add_source(def, &seat);
}

/* A model file is flown by a pilot that is written here. Its path has no folder, so that the two
 * that it names are taken as they are given. */
static const char MODEL_PILOT[] = "pilot-of-a-network.yaml";

bool assembly_is_model(const char *brain) {
    const char *extension = strrchr(brain, '.');
    return extension && strcmp(extension, ".network") == 0;
}

static void write_quoted(lam_writer *text, const char *path, const char *rest) {
    lam_write_text(text, "'");
    for (; *path; path++) {
        lam_write_text(text, *path == '\'' ? "%c'" : "%c", *path);
    }
    lam_write_text(text, "%s'", rest);
}

static bool hold_model_pilot(const assembly *minds, lam_data *data, const char *folder,
                             const char *model, lam_error *error) {
    lam_writer text = {minds->allocator};
    lam_write_text(&text, "name: neural\nextends: ");
    write_quoted(&text, folder, "/pilots/pupil.yaml");
    lam_write_text(&text, "\nbehavior:\n  - {name: dodge, file: ");
    write_quoted(&text, model, "");
    lam_write_text(&text, "}\n");
    const lam_status status =
        text.failed
            ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for a pilot")
            : lam_data_hold(data, &(lam_file){MODEL_PILOT, (const char *)text.bytes}, error);
    lam_writer_release(&text);
    return status == LAM_OK;
}

bool assembly_load(assembly *minds, lam_data *data, const char *folder, const char *brain,
                   lam_error *error) {
    static const char *const names[GAME_SAUCER_KINDS] = {"dancer", "hunter", "lurker"};
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        minds->saucers[kind] = lam_data_add_archetype(
            data, &(lam_data_use){names[kind], names[kind], .shelf = "saucers"}, error);
        if (minds->saucers[kind].id == 0) {
            return false;
        }
    }
    if (assembly_is_model(brain)) {
        if (!hold_model_pilot(minds, data, folder, brain, error)) {
            return false;
        }
        brain = MODEL_PILOT;
    }
    minds->things[GAME_SHIP] = lam_data_add_archetype(
        data, &(lam_data_use){brain, "pilot", .adjust = fit_pilot, .shelf = "pilots"}, error);
    return minds->things[GAME_SHIP].id != 0;
}

void assembly_destroy(assembly *minds) {
    if (minds) {
        const lam_allocator allocator = minds->allocator;
        lam_roll_destroy(minds->roll);
        lam_world_destroy(minds->world);
        lam_release(&allocator, minds, 1, sizeof *minds);
    }
}

lam_world *assembly_world(const assembly *minds) {
    return minds->world;
}

lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on) {
    return lam_archetype_switch_layer(minds->world, minds->things[GAME_SHIP], layer, on);
}
