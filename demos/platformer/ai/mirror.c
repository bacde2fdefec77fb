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

/* Gives each thing its old agent or a null one, and removes the agents that are left over. Both
 * lists rise by id and new things come last, so this can work in place. */
static void match_up(assembly *minds) {
    const game_backstage *stage = &minds->seen.backstage;
    agent_roll *roll = &minds->roll;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < roll->count; i++) {
        const thing_agent entry = roll->entries[i];
        if (kept < stage->thing_count && stage->things[kept].id == entry.thing) {
            roll->entries[kept++] = entry;
        } else if (lam_agent_exists(minds->world, entry.agent)) {
            lam_agent_remove(minds->world, entry.agent);
        }
    }
    for (uint32_t i = kept; i < stage->thing_count; i++) {
        roll->entries[i] = (thing_agent){stage->things[i].id};
    }
    roll->count = stage->thing_count;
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
    lam_status status = lam_agent_set_id(minds->world, agent, thing->id);
    for (uint32_t i = 0; status == LAM_OK && minds_part_at(i); i++) {
        status = minds_part_at(i)->greet ? minds_part_at(i)->greet(minds, thing, agent) : LAM_OK;
    }
    return status;
}

/* A thing that changes its breed, as by losing its wings, gets a new agent. */
static lam_status mirror(assembly *minds, const game_thing *thing, lam_agent *agent) {
    lam_world *world = minds->world;
    const lam_body body = body_of(minds, thing);
    const lam_archetype archetype = archetype_of(minds, thing);
    if (lam_agent_exists(world, *agent)) {
        if (lam_agent_archetype(world, *agent).id == archetype.id) {
            mirror_facts(minds, thing, *agent);
            return lam_agent_set_body(world, *agent, &body);
        }
        lam_agent_remove(world, *agent);
    }
    *agent = lam_agent_spawn(world, archetype, &body);
    if (lam_agent_is_null(*agent)) {
        return lam_world_error(world)->status;
    }
    mirror_facts(minds, thing, *agent);
    return greet(minds, thing, *agent);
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
    match_up(minds);
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < minds->roll.count; i++) {
        status = mirror(minds, &seen->backstage.things[i], &minds->roll.entries[i].agent);
    }
    minds->roll.hero = assembly_agent(minds, seen->hero->id);
    for (uint32_t i = 0; status == LAM_OK && minds_part_at(i); i++) {
        status = minds_part_at(i)->observe ? minds_part_at(i)->observe(minds) : LAM_OK;
    }
    return minds_pass_on(minds, status, error);
}

/* The roll's count if there is no such thing. */
static uint32_t place_of(const agent_roll *roll, uint64_t thing_id) {
    uint32_t low = 0;
    for (uint32_t high = roll->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (roll->entries[middle].thing < thing_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < roll->count && roll->entries[low].thing == thing_id ? low : roll->count;
}

lam_agent assembly_agent(const assembly *minds, uint32_t thing_id) {
    const uint32_t place = place_of(&minds->roll, thing_id);
    return place < minds->roll.count ? minds->roll.entries[place].agent : (lam_agent){0};
}

const game_thing *minds_thing(const assembly *minds, lam_agent agent) {
    const agent_roll *roll = &minds->roll;
    const uint32_t place = place_of(roll, lam_agent_id(minds->world, agent));
    return place < roll->count && lam_agent_equal(roll->entries[place].agent, agent)
               ? &minds->seen.backstage.things[place]
               : NULL;
}

static bool roll_fits(const assembly *minds) {
    const game_backstage *stage = &minds->seen.backstage;
    bool fits = minds->roll.count == stage->thing_count;
    for (uint32_t i = 0; fits && i < stage->thing_count; i++) {
        fits = minds->roll.entries[i].thing == stage->things[i].id;
    }
    return fits;
}

void assembly_transfer(assembly *minds, lam_archive *archive) {
    agent_roll *roll = &minds->roll;
    roll->count = lam_archive_count(archive, roll->count, GAME_MAX_THINGS);
    lam_archive_values(archive, &entry_table, roll->entries, roll->count);
    lam_archive_values(archive, lam_type_table(LAM_HANDLE), &roll->hero, 1);
    lam_archive_values(archive, lam_type_table(LAM_BOOL), &minds->borrowed, 1);
    if (lam_archive_is_loading(archive) && !roll_fits(minds)) {
        roll->count = 0;
        lam_archive_fail(archive, LAM_BAD_DATA, "its agents are not those of its things");
    }
}
