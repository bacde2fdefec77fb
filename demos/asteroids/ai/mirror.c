/* From the game to the world: an agent for each thing, with its body and facts. */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

static float seconds_in(uint32_t ticks) {
    return (float)ticks * MODEL_TICK;
}

uint32_t pilot_rock_size(float radius) {
    return (uint32_t)lam_clamp(radius / MODEL_ROCK_RADIUS, 1, MODEL_LARGEST_ROCK);
}

uint32_t pilot_split_rock(const lam_disc *rock, lam_disc *fragments) {
    if (rock->label <= 1) {
        return 0;
    }
    for (uint32_t i = 0; i < MODEL_FRAGMENTS; i++) {
        fragments[i].label = rock->label - 1;
        fragments[i].radius = model_rock_radius(fragments[i].label);
        fragments[i].velocity = model_fragment(rock->velocity, i);
    }
    return MODEL_FRAGMENTS;
}

static lam_body body_of(const game_thing *thing) {
    return (lam_body){thing->position, thing->velocity, thing->heading, .radius = thing->radius};
}

/* The game's numbers are finite and these facts are its own, so setting them cannot fail. */
static void mirror_facts(assembly *minds, const game_thing *thing, lam_agent agent) {
    lam_fact_set_float(minds->world, agent, minds->life, seconds_in(thing->ticks_left));
    lam_fact_set_float(minds->world, agent, minds->hits_left, (float)thing->size);
    lam_fact_set_float(minds->world, agent, minds->reload, seconds_in(thing->reload));
}

static void mirror_cockpit(assembly *minds, const game_observation *seen) {
    const lam_agent ship = minds->ship;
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
    minds->ship_model = seen->ship_model;
    memcpy(minds->saucer_models, seen->saucer_models, sizeof minds->saucer_models);
    uint64_t ids[GAME_MAX_THINGS];
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        ids[i] = seen->things[i].id;
    }
    const lam_status status = lam_roll_call(minds->roll, ids, seen->thing_count);
    if (status != LAM_OK) {
        return lam_world_pass_error(minds->world, status, error);
    }
    minds->ship = (lam_agent){0};
    memset(minds->flying, 0, sizeof minds->flying);
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        const game_thing *thing = &seen->things[i];
        const lam_body body = body_of(thing);
        const lam_archetype kind = thing->kind == GAME_SAUCER ? minds->saucers[thing->variant]
                                                              : minds->things[thing->kind];
        const lam_agent agent = lam_roll_place(minds->roll, i, kind, &body, NULL);
        if (lam_agent_is_null(agent)) {
            return lam_world_pass_error(minds->world, lam_world_error(minds->world)->status, error);
        }
        if (thing->kind != GAME_ROCK) {
            mirror_facts(minds, thing, agent);
        }
        if (thing->kind == GAME_SAUCER) {
            minds->flying[thing->variant] = agent;
        } else if (thing->kind == GAME_SHIP) {
            minds->ship = agent;
            mirror_cockpit(minds, seen);
        }
    }
    return LAM_OK;
}

lam_agent assembly_agent(const assembly *minds, uint32_t thing_id) {
    return lam_roll_agent(minds->roll, thing_id);
}

lam_agent assembly_player(const assembly *minds) {
    return minds->ship;
}

void assembly_transfer(assembly *minds, lam_archive *archive) {
    lam_roll_transfer(minds->roll, archive);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), &minds->ship, 1);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), minds->flying, GAME_SAUCER_KINDS);
}
