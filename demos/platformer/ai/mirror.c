/* From the game to the world: an agent for each thing, with its body and facts. */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

lam_status mirror_wire(assembly *minds) {
    static const char *const kinds[GAME_KINDS] = {"hero",  "foe",       "foe_shot", "shot",
                                                  "prize", "companion", "ghost"};
    lam_world *world = minds->world;
    thing_facts *facts = &minds->facts;
    const struct {
        lam_fact *fact;
        const char *name;
        lam_type type;
    } wanted[] = {
        {&facts->health, "health", LAM_FLOAT},  {&facts->reload, "reload", LAM_FLOAT},
        {&facts->mercy, "mercy", LAM_FLOAT},    {&facts->facing, "facing", LAM_FLOAT},
        {&facts->wall, "wall", LAM_FLOAT},      {&facts->grounded, "grounded", LAM_BOOL},
        {&facts->at_edge, "at_edge", LAM_BOOL}, {&facts->home, "home", LAM_VEC2},
        {&facts->human, "human", LAM_BOOL},
    };
    bool declared = true;
    for (uint32_t i = 0; declared && i < LAM_COUNT(wanted); i++) {
        *wanted[i].fact = lam_fact_declare(world, wanted[i].name, wanted[i].type);
        declared = wanted[i].fact->id != 0;
    }
    for (uint32_t kind = 0; declared && kind < GAME_KINDS; kind++) {
        minds->kind_tags[kind] = lam_world_tags(world, kinds[kind]);
        declared = minds->kind_tags[kind] != 0;
    }
    minds->on_screen = declared ? lam_world_tags(world, "on_screen") : 0;
    return minds->on_screen ? LAM_OK : lam_world_error(world)->status;
}

static const model_mover *mover_of(const assembly *minds, const game_thing *thing) {
    return &minds->seen.breeds[thing->breed].mover;
}

static lam_body body_of(const assembly *minds, const game_thing *thing) {
    const lam_vec2 half = mover_of(minds, thing)->half;
    const bool hostile = thing->kind == GAME_FOE || thing->kind == GAME_FOE_SHOT;
    return (lam_body){
        thing->body.position,
        thing->body.velocity,
        .heading = thing->body.facing < 0 ? LAM_PI : 0,
        .radius = lam_max(half.x, half.y),
        .team = hostile                     ? MINDS_FOE_TEAM
                : thing->kind == GAME_PRIZE ? 0
                                            : MINDS_HERO_TEAM,
        .tags = minds->kind_tags[thing->kind] | (thing->on_screen ? minds->on_screen : 0),
    };
}

/* The mind that a level names is lost with the breed that it was named for. */
static lam_archetype archetype_of(const assembly *minds, const game_thing *thing) {
    const game_spawn *spawn = thing->spawn ? &minds->seen.backstage.spawns[thing->spawn - 1] : NULL;
    if (spawn && spawn->archetype && spawn->breed == thing->breed) {
        for (uint32_t i = 0; i < minds->custom_count; i++) {
            if (strcmp(minds->customs[i].path, spawn->archetype) == 0) {
                return minds->customs[i].archetype;
            }
        }
    }
    return thing->breed < minds->breed_count ? minds->breeds[thing->breed] : (lam_archetype){0};
}

const model_map *minds_map(const assembly *minds, const game_thing *thing) {
    const bool is_players = thing->kind == GAME_HERO || thing->kind == GAME_GHOST;
    return is_players ? &minds->seen.sight.tiles.map : &minds->seen.backstage.tiles.map;
}

/* The game's numbers are finite and these facts are its own, so setting them cannot fail. */
static void mirror_facts(assembly *minds, const game_thing *thing, lam_agent agent) {
    const thing_facts *facts = &minds->facts;
    const model_body *body = &thing->body;
    lam_world *world = minds->world;
    lam_fact_set_float(world, agent, facts->health, (float)thing->health);
    lam_fact_set_float(world, agent, facts->reload, (float)thing->reload / MODEL_TICK_RATE);
    lam_fact_set_float(world, agent, facts->mercy, (float)thing->mercy / MODEL_TICK_RATE);
    lam_fact_set_float(world, agent, facts->facing, body->facing);
    lam_fact_set_float(world, agent, facts->wall, body->wall);
    lam_fact_set_bool(world, agent, facts->grounded, body->grounded);
    lam_fact_set_bool(world, agent, facts->at_edge,
                      body->grounded &&
                          model_is_at_edge(mover_of(minds, thing), minds_map(minds, thing), body));
    lam_fact_set_vec2(world, agent, facts->home, thing->home);
}

static lam_status greet(assembly *minds, const game_thing *thing, lam_agent agent) {
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && minds_part_at(i); i++) {
        status = minds_part_at(i)->greet ? minds_part_at(i)->greet(minds, thing, agent) : LAM_OK;
    }
    return status;
}

/* A thing that changes its breed, as by losing its wings, gets a new agent. */
static lam_status mirror(assembly *minds, const game_thing *thing, uint32_t index) {
    const lam_body body = body_of(minds, thing);
    bool is_new = false;
    const lam_agent agent =
        lam_roll_place(minds->roll, index, archetype_of(minds, thing), &body, &is_new);
    if (lam_agent_is_null(agent)) {
        return lam_world_error(minds->world)->status;
    }
    mirror_facts(minds, thing, agent);
    return is_new ? greet(minds, thing, agent) : LAM_OK;
}

void assembly_refresh(assembly *minds, const game_observation *seen) {
    minds->seen = *seen;
    for (uint32_t i = 0; minds_part_at(i); i++) {
        if (minds_part_at(i)->refresh) {
            minds_part_at(i)->refresh(minds);
        }
    }
}

lam_status assembly_observe(assembly *minds, const game_observation *seen, lam_error *error) {
    assembly_refresh(minds, seen);
    uint64_t ids[GAME_MAX_THINGS];
    for (uint32_t i = 0; i < seen->backstage.thing_count; i++) {
        ids[i] = seen->backstage.things[i].id;
    }
    lam_status status = lam_roll_call(minds->roll, ids, seen->backstage.thing_count);
    for (uint32_t i = 0; status == LAM_OK && i < lam_roll_count(minds->roll); i++) {
        status = mirror(minds, &seen->backstage.things[i], i);
    }
    minds->hero = assembly_agent(minds, seen->hero->id);
    for (uint32_t i = 0; status == LAM_OK && minds_part_at(i); i++) {
        status = minds_part_at(i)->observe ? minds_part_at(i)->observe(minds) : LAM_OK;
    }
    return lam_world_pass_error(minds->world, status, error);
}

lam_agent assembly_agent(const assembly *minds, uint32_t thing_id) {
    return lam_roll_agent(minds->roll, thing_id);
}

const game_thing *minds_thing(const assembly *minds, lam_agent agent) {
    const uint32_t place = lam_roll_find(minds->roll, lam_agent_id(minds->world, agent));
    return place < lam_roll_count(minds->roll) &&
                   lam_agent_equal(lam_roll_agent_at(minds->roll, place), agent)
               ? &minds->seen.backstage.things[place]
               : NULL;
}

static bool roll_fits(const assembly *minds) {
    const game_backstage *stage = &minds->seen.backstage;
    bool fits = lam_roll_count(minds->roll) == stage->thing_count;
    for (uint32_t i = 0; fits && i < stage->thing_count; i++) {
        fits = lam_roll_find(minds->roll, stage->things[i].id) == i;
    }
    return fits;
}

void assembly_transfer(assembly *minds, lam_archive *archive) {
    lam_roll_transfer(minds->roll, archive);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), &minds->hero, 1);
    lam_archive_values(archive, lam_type_table(LAM_BOOL), &minds->borrowed, 1);
    if (lam_archive_is_loading(archive) && !roll_fits(minds)) {
        lam_roll_call(minds->roll, NULL, 0);
        lam_archive_fail(archive, LAM_BAD_DATA, "its agents are not those of its things");
    }
}
