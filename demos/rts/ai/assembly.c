/* How the skirmish wires its layers. The minds themselves are files: data/generals/ and data/staff/
 * command, and data/units/ obey. The parts below, and those of staff/staff.c, supply what the files
 * can name.
 */
#include "side.h"
#include "sparring/sparring.h"
#include "staff/liaison.h"

#include <lamina/lamina.h>

#include <string.h>

static const side_part *const parts[] = {
    /* The units: bodies, orders and all seven layers but strategy. They are the same for any
       player. */
    &units_part,
    &show_part,

    /* The staff's messages, and its commands. */
    &dispatch_part,

    /* The task of the sparring partners, who have no staff but the desk. */
    &sparring_part,

    /* The causes of the commands, once those are all given. */
    &journal_part,

    NULL,
};

static lam_status wire(assembly *minds) {
    lam_status status = minds->side == GAME_WILD ? LAM_OK : staff_wire(&minds->staff);
    for (const side_part *const *part = parts; status == LAM_OK && *part; part++) {
        status = (*part)->wire ? (*part)->wire(minds) : LAM_OK;
    }
    return status;
}

assembly *assembly_create(const assembly_def *def, lam_error *error) {
    assembly *minds = lam_allocate(&def->world.allocator, 1, sizeof *minds);
    if (!minds) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for the minds of a side");
        return NULL;
    }
    lam_world_def world = def->world;
    world.seed = lam_hash_uint64(world.seed, def->side);
    world.layers = lam_layers_standard();
    world.tick_rate = MODEL_TICK_RATE;
    minds->allocator = world.allocator;
    minds->side = def->side;
    if (!def->is_split ||
        lam_layers_put(&world.layers, &liaison_layer, "strategy", error) == LAM_OK) {
        minds->world = lam_world_create(&world, error);
    }
    minds->staff =
        (staff){minds->world, def->side, def->start,
                *def->rules,  def->map,  .share = def->is_split ? STAFF_NEAR : STAFF_WHOLE};
    if (minds->world && lam_world_pass_error(minds->world, wire(minds), error) == LAM_OK) {
        return minds;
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

lam_world *assembly_world(const assembly *minds) {
    return minds->world;
}

lam_agent assembly_general(const assembly *minds) {
    return minds->staff.general;
}

bool assembly_load(assembly *minds, const assembly_cast *cast, lam_error *error) {
    if (minds->side != GAME_WILD) {
        minds->spars = staff_is_sparring(cast->brain);
        if (!staff_appoint(&minds->staff, cast, error)) {
            return false;
        }
    }
    for (const side_part *const *part = parts; *part; part++) {
        if ((*part)->load && !(*part)->load(minds, cast, error)) {
            return false;
        }
    }
    return true;
}

bool assembly_watch(assembly *minds, const assembly_cast *cast, lam_error *error) {
    if (!staff_watch(&minds->staff, cast, error)) {
        return false;
    }
    for (const side_part *const *part = parts; *part; part++) {
        if ((*part)->watch && !(*part)->watch(minds, cast, error)) {
            return false;
        }
    }
    return true;
}

void assembly_refresh(assembly *minds, const game_sight *seen, const game_sight *foe) {
    minds->seen = *seen;
    minds->foe = minds->spars && foe ? *foe : (game_sight){0};
}

void assembly_set_rules(assembly *minds, const model_rules *rules) {
    minds->staff.rules = *rules;
}

lam_status assembly_think(assembly *minds, const game_commands *human, game_controls *controls,
                          lam_error *error) {
    lam_status status = LAM_OK;
    minds->human = human != NULL;
    for (const side_part *const *part = parts; status == LAM_OK && *part; part++) {
        status = (*part)->observe ? (*part)->observe(minds) : LAM_OK;
    }
    /* A layer that fails for an agent has been reported, and the rest play on. */
    status = status == LAM_OK ? lam_world_step(minds->world) : status;
    if (status != LAM_OK && status != LAM_FAILED) {
        return lam_world_pass_error(minds->world, status, error);
    }
    memset(controls->deeds[minds->side], 0, minds->seen.slot_count * sizeof(game_deed));
    if (minds->side != GAME_WILD) {
        controls->commands[minds->side] = human ? *human : (game_commands){0};
    }
    for (const side_part *const *part = parts; *part; part++) {
        if ((*part)->conclude) {
            (*part)->conclude(minds, controls);
        }
    }
    return LAM_OK;
}

void assembly_draw(const assembly *minds, assembly_overlay overlay, lam_vec2 least, lam_vec2 most,
                   const lam_draw *draw) {
    if (minds->side != GAME_WILD) {
        staff_draw(&minds->staff, overlay, draw);
    }
    for (const side_part *const *part = parts; *part; part++) {
        if ((*part)->draw) {
            (*part)->draw(minds, overlay, least, most, draw);
        }
    }
}
