/* From the game to the world: an agent for each thing, with its body and facts. */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

static const lam_field entry_fields[] = {
    LAM_FIELD(thing_agent, thing, LAM_UINT32),
    LAM_FIELD(thing_agent, agent, LAM_HANDLE),
};
static const lam_table entry_table = LAM_TABLE(thing_agent, entry_fields);

static float seconds_in(uint32_t ticks) {
    return (float)ticks * MODEL_TICK;
}

static lam_body body_of(const game_thing *thing) {
    return (lam_body){thing->position, thing->velocity, thing->heading, .radius = thing->radius};
}

/* Gives each thing its old agent or a null one, and removes the agents that are left over. Both
 * lists rise by id and new things come last, so this can work in place. */
static void match_up(assembly *minds, const game_observation *seen) {
    agent_roll *roll = &minds->roll;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < roll->count; i++) {
        const thing_agent entry = roll->entries[i];
        if (kept < seen->thing_count && seen->things[kept].id == entry.thing) {
            roll->entries[kept++] = entry;
        } else if (lam_agent_exists(minds->world, entry.agent)) {
            lam_agent_remove(minds->world, entry.agent);
        }
    }
    for (uint32_t i = kept; i < seen->thing_count; i++) {
        roll->entries[i] = (thing_agent){seen->things[i].id};
    }
    roll->count = seen->thing_count;
}

static lam_status mirror_body(assembly *minds, const game_thing *thing, lam_agent *agent) {
    const lam_body body = body_of(thing);
    if (lam_agent_exists(minds->world, *agent)) {
        return lam_agent_set_body(minds->world, *agent, &body);
    }
    const lam_archetype kind =
        thing->kind == GAME_SAUCER ? minds->saucers[thing->variant] : minds->things[thing->kind];
    *agent = lam_agent_spawn(minds->world, kind, &body);
    return lam_agent_is_null(*agent) ? lam_world_error(minds->world)->status
                                     : lam_agent_set_id(minds->world, *agent, thing->id);
}

/* The game's numbers are finite and these facts are its own, so setting them cannot fail. */
static void mirror_facts(assembly *minds, const game_thing *thing, lam_agent agent) {
    lam_fact_set_float(minds->world, agent, minds->life, seconds_in(thing->ticks_left));
    lam_fact_set_float(minds->world, agent, minds->hits_left, (float)thing->size);
    lam_fact_set_float(minds->world, agent, minds->reload, seconds_in(thing->reload));
}

static void mirror_cockpit(assembly *minds, const game_observation *seen) {
    const lam_agent ship = minds->roll.ship;
    const gun_status gun = {
        .speed = seen->gun.speed,
        .life = seconds_in(seen->gun.life_ticks),
        .turn_rate = seen->ship_model.turn_rate,
        .period = seconds_in(seen->gun.reload_ticks),
        .reload = seconds_in(seen->ship->reload),
        .most_shots = seen->gun.most_shots - seen->gun.barrels + 1,
    };
    lam_fact_set(minds->world, ship, minds->gun, gun_status_table(), &gun, 1);
    lam_fact_set_float(minds->world, ship, minds->shielded, seconds_in(seen->invulnerable_ticks));
    lam_fact_set_bool(minds->world, ship, minds->can_jump, seen->hyperspace_ready);
}

lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error) {
    agent_roll *roll = &minds->roll;
    minds->ship_model = seen->ship_model;
    memcpy(minds->saucer_models, seen->saucer_models, sizeof minds->saucer_models);
    match_up(minds, seen);
    roll->ship = (lam_agent){0};
    memset(roll->saucers, 0, sizeof roll->saucers);
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        const game_thing *thing = &seen->things[i];
        lam_agent *agent = &roll->entries[i].agent;
        const lam_status status = mirror_body(minds, thing, agent);
        if (status != LAM_OK) {
            return minds_pass_on(minds, status, error);
        }
        if (thing->kind != GAME_ROCK) {
            mirror_facts(minds, thing, *agent);
        }
        if (thing->kind == GAME_SAUCER) {
            roll->saucers[thing->variant] = *agent;
        } else if (thing->kind == GAME_SHIP) {
            roll->ship = *agent;
            mirror_cockpit(minds, seen);
        }
    }
    return LAM_OK;
}

lam_agent assembly_agent(const assembly *minds, uint32_t thing_id) {
    const agent_roll *roll = &minds->roll;
    uint32_t low = 0;
    for (uint32_t high = roll->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (roll->entries[middle].thing < thing_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < roll->count && roll->entries[low].thing == thing_id ? roll->entries[low].agent
                                                                     : (lam_agent){0};
}

lam_agent assembly_player(const assembly *minds) {
    return minds->roll.ship;
}

void assembly_transfer(assembly *minds, lam_archive *archive) {
    agent_roll *roll = &minds->roll;
    roll->count = lam_archive_count(archive, roll->count, GAME_MAX_THINGS);
    lam_archive_values(archive, &entry_table, roll->entries, roll->count);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), &roll->ship, 1);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), roll->saucers, GAME_SAUCER_KINDS);
}
