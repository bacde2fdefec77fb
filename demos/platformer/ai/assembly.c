/* How the platformer wires its layers. The minds themselves are files: data/bots/layered.yaml is
 * the bot, and data/minds/ has the others. The parts below supply what those files can name.
 */
#include "minds.h"

#include <lamina/base/number.h>
#include <lamina/lamina.h>

#include <string.h>

static const minds_part *const parts[] = {
    /* location */
    &places_part,

    /* perception */
    &companion_part,

    /* strategy, tactics and behavior */
    &foes_part,

    /* motion */
    &legs_part,
    &bot_part, /* after the jump graphs, which it reads */

    /* animation and barks */
    &show_part,
    &barks_part,

    NULL,
};

const minds_part *minds_part_at(uint32_t index) {
    return parts[index];
}

static lam_status wire(assembly *minds) {
    minds->roll = lam_roll_create(minds->world, GAME_MAX_THINGS);
    lam_status status = minds->roll ? mirror_wire(minds) : LAM_NO_MEMORY;
    for (const minds_part *const *part = parts; status == LAM_OK && *part; part++) {
        status = (*part)->wire ? (*part)->wire(minds) : LAM_OK;
    }
    return status;
}

assembly *assembly_create(const lam_world_def *world, lam_error *error) {
    assembly *minds = lam_allocate(&world->allocator, 1, sizeof *minds);
    if (!minds) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the minds of the platformer");
        return NULL;
    }
    minds->allocator = world->allocator;
    lam_world_def def = *world;
    def.layers = lam_layers_standard();
    def.tick_rate = MODEL_TICK_RATE;
    minds->world = lam_world_create(&def, error);
    if (minds->world && lam_world_pass_error(minds->world, wire(minds), error) == LAM_OK) {
        return minds;
    }
    assembly_destroy(minds);
    return NULL;
}

void assembly_destroy(assembly *minds) {
    if (minds) {
        const lam_allocator allocator = minds->allocator;
        lam_roll_destroy(minds->roll);
        lam_world_destroy(minds->world);
        lam_release(&allocator, minds, 1, sizeof *minds);
    }
}

lam_archetype minds_add(const assembly_cast *cast, const char *shelf, lam_data_use use,
                        lam_error *error) {
    use.shelf = shelf;
    use.difficulty = cast->cunning ? "cunning" : NULL;
    return lam_data_add_archetype(cast->data, &use, error);
}

/* Any bot leaves a seat for the human, and looks like the hero unless it has a look of its own. */
static void fit_bot(void *user, lam_archetype_def *def) {
    static const lam_source_def seat = {MINDS_HUMAN, "buttons", MINDS_HUMAN_RANK};
    static const char table[] = "/looks/hero.yaml";
    const assembly *minds = user;
    lam_data_add_source(def, &seat);
    const size_t size = strlen(minds->folder) + sizeof table;
    char *path = lam_draft_allocate(def->draft, size, 1);
    if (path) {
        lam_format(path, size, "%s%s", minds->folder, table);
        lam_data_add_animation(def, path);
    }
}

static bool load_breeds(assembly *minds, const assembly_cast *cast, lam_error *error) {
    for (uint32_t i = 0; i < cast->breed_count; i++) {
        const char *name = cast->breeds[i].name;
        minds->breeds[i] = strcmp(name, "hero") == 0
                               ? minds->bot
                               : minds_add(cast, "minds", (lam_data_use){name, name}, error);
        if (minds->breeds[i].id == 0) {
            return false;
        }
    }
    minds->breed_count = cast->breed_count;
    return true;
}

static bool load_customs(assembly *minds, const assembly_cast *cast, lam_error *error) {
    for (uint32_t i = 0; i < cast->archetype_count; i++) {
        const char *path = cast->archetypes[i];
        const lam_archetype archetype = minds_add(cast, NULL, (lam_data_use){path, path}, error);
        if (archetype.id == 0) {
            return false;
        }
        minds->customs[minds->custom_count++] = (custom_mind){path, archetype};
    }
    return true;
}

bool assembly_load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    if (cast->breed_count > MINDS_MAX_BREEDS || cast->archetype_count > MINDS_MAX_CUSTOM) {
        lam_error_set(error, LAM_INVALID,
                      "there may be at most %d breeds, and %d more minds that levels name",
                      MINDS_MAX_BREEDS, MINDS_MAX_CUSTOM);
        return false;
    }
    minds->folder = cast->folder;
    minds->cunning = cast->cunning;
    for (const minds_part *const *part = parts; *part; part++) {
        if ((*part)->load && !(*part)->load(minds, cast, error)) {
            return false;
        }
    }
    minds->bot = minds_add(cast, "bots",
                           (lam_data_use){cast->brain, "hero", .adjust = fit_bot, minds}, error);
    return minds->bot.id != 0 && load_breeds(minds, cast, error) &&
           load_customs(minds, cast, error);
}

lam_world *assembly_world(const assembly *minds) {
    return minds->world;
}

lam_status assembly_switch_layer(assembly *minds, const char *layer, bool on) {
    return lam_agent_layer_state(minds->world, minds->hero, layer) == LAM_LAYER_ABSENT
               ? lam_world_switch_layer(minds->world, layer, on)
               : lam_archetype_switch_layer(minds->world, minds->bot, layer, on);
}

void assembly_draw(const assembly *minds, const lam_draw *draw) {
    for (const minds_part *const *part = parts; *part; part++) {
        if ((*part)->draw) {
            (*part)->draw(minds, draw);
        }
    }
    for (uint32_t i = 0; i < lam_roll_count(minds->roll); i++) {
        if (minds->seen.backstage.things[i].on_screen) {
            lam_agent_draw(minds->world, lam_roll_agent_at(minds->roll, i), NULL, draw);
        }
    }
}
