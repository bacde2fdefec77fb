/* Agents come and go, and the game tells us of their bodies. */
#include "detail.h"

/* Like rows, these grow by a sixteenth rather than lam_reserve()'s half. */
static bool reserve_for_agents(const lam_allocator *allocator, void *array, uint32_t *capacity,
                               uint32_t count, size_t size) {
    if (count <= *capacity) {
        return true;
    }
    const uint32_t grown = count + count / 16;
    const size_t kept = *capacity * size;
    uint8_t *items = NULL;
    memcpy(&items, array, sizeof items);
    items = lam_resize(allocator, items, kept, grown * size);
    if (!items) {
        return false;
    }
    memset(items + kept, 0, grown * size - kept);
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

bool lami_places_reserve(lam_world *world, uint32_t count) {
    const lam_allocator *allocator = lami_allocator(world);
    return reserve_for_agents(allocator, &world->places, &world->place_capacity, count,
                              sizeof *world->places) &&
           reserve_for_agents(allocator, &world->agents, &world->agent_capacity, count,
                              sizeof *world->agents) &&
           reserve_for_agents(allocator, &world->bodies, &world->body_capacity, count,
                              sizeof *world->bodies) &&
           lami_detail_reserve(world, count);
}

const char *lami_body_fault(const lam_body *body) {
    if (!lami_is_point(body->position)) {
        return "position";
    }
    if (!lami_is_point(body->velocity)) {
        return "velocity";
    }
    if (!lami_is_length(body->heading)) {
        return "heading";
    }
    if (!lami_is_length(body->spin)) {
        return "spin";
    }
    return lami_is_length(body->radius) && body->radius >= 0 ? NULL : "radius";
}

static void store_body(lam_world *world, uint32_t index, const lam_body *body) {
    lami_place *place = &world->places[index];
    const lam_tags tags = body->tags | place->archetype->tags;
    world->bodies[index] = *body;
    world->bodies[index].tags = tags;
    world->tags_seen |= tags;
    place->body_tick = world->tick + 1;
}

static LAM_NEVER_INLINE void move_dormant_body(lam_world *world, uint32_t index,
                                               const lam_body *body) {
    const lam_body old = world->bodies[index];
    store_body(world, index, body);
    if (old.position.x != body->position.x || old.position.y != body->position.y ||
        old.radius != body->radius) {
        lami_dormitory_leave(world, index);
        lami_dormitory_enter(world, index);
    }
}

static lam_status check_spawn(lam_world *world, lami_archetype *archetype, const lam_body *body) {
    if (!archetype || world->compiling) {
        lam_world_report(world, LAM_INVALID, "lam_agent_spawn: %s",
                         archetype ? "an archetype is still compiling"
                                   : "there is no such archetype; did creating it fail?");
        return LAM_INVALID;
    }
    if (archetype->on_trust) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_agent_spawn: archetype '%s' took names on trust, so it can "
                                "be described but not run",
                                archetype->name);
    }
    const char *fault = body ? lami_body_fault(body) : NULL;
    if (fault) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_agent_spawn: the new %s's %s is out of range or NaN",
                                archetype->name, fault);
    }
    if (world->agent_count == LAM_MAX_AGENTS) {
        return lam_world_report(world, LAM_LIMIT, "lam_agent_spawn: a world has %d agents at most",
                                LAM_MAX_AGENTS);
    }
    if (!lami_places_reserve(world, world->agent_count + 1) ||
        !lami_rows_reserve(archetype, lami_allocator(world), archetype->rows + 1)) {
        return lami_out_of_memory(world, "spawning an agent");
    }
    return LAM_OK;
}

lam_agent lam_agent_spawn(lam_world *world, lam_archetype archetype, const lam_body *body) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_agent){0};
    }
    /* It may be another agent's, in an array that is about to grow. */
    const lam_body copy = body ? *body : (lam_body){0};
    lami_archetype *kind = lami_archetype_of(world, archetype);
    if (check_spawn(world, kind, body ? &copy : NULL) != LAM_OK) {
        return (lam_agent){0};
    }
    uint32_t index = world->place_count;
    if (world->free_place != 0) {
        index = world->free_place - 1;
        world->free_place = world->places[index].next;
    } else {
        world->places[world->place_count++] = (lami_place){0};
    }
    lami_place *place = &world->places[index];
    const lam_agent agent = {index, lami_next_number(place->generation)};
    *place = (lami_place){kind, kind->rows++, agent.generation, .has_body = body != NULL,
                          .changed = place->changed};
    world->agents[index] = agent;
    world->bodies[index] = (lam_body){0};
    world->agent_count++;
    if (body) {
        store_body(world, index, &copy);
        lami_index_note_member(world, index);
    }

    world->spawned = lami_next_number(world->spawned);
    lami_row_clear(kind, place->row);
    *lami_identity_of(kind, place->row) =
        (lami_identity){agent, world->spawned, .phase = kind->spawned++};
    lami_turn_seed(world, kind, place->row);
    lami_detail_admit(world, index);
    lami_agent_settle(world, place, false);
    lami_commands_drain(world);
    return agent;
}

lam_status lam_agent_remove(lam_world *world, lam_agent agent) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status != LAM_OK) {
        return status;
    }
    lami_agent_settle(world, place, true);
    if (world->tracing) {
        lami_causes_note_removal(world, agent);
    }
    lami_detail_dismiss(world, agent.index);
    lami_group_leave(world, agent.index);
    while (place->first_member != 0) {
        lami_group_leave(world, place->first_member - 1);
    }

    lami_archetype *archetype = place->archetype;
    const uint32_t last = --archetype->rows;
    if (place->row != last) {
        lami_row_copy(archetype, place->row, last);
        world->places[lami_identity_of(archetype, last)->agent.index].row = place->row;
    }
    if (place->has_body) {
        lami_index_note_member(world, agent.index);
    }
    *place = (lami_place){
        .generation = place->generation, .next = world->free_place, .changed = place->changed};
    world->free_place = agent.index + 1;
    world->agents[agent.index] = (lam_agent){0};
    world->bodies[agent.index] = (lam_body){0};
    world->agent_count--;
    lami_commands_drain(world);
    return LAM_OK;
}

/* It is asked of agents anywhere in the world, and handles take far less of the cache than places.
 */
bool lam_agent_exists(const lam_world *world, lam_agent agent) {
    return world && agent.index < world->place_count && !lam_agent_is_null(agent) &&
           world->agents[agent.index].generation == agent.generation;
}

lam_archetype lam_agent_archetype(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    return place ? place->archetype->handle : (lam_archetype){0};
}

lam_status lam_agent_set_body(lam_world *world, lam_agent agent, const lam_body *body) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status != LAM_OK) {
        return status;
    }
    if (!body || !place->has_body) {
        return lam_world_report(world, LAM_INVALID, "lam_agent_set_body: agent %u (%s) %s",
                                agent.index, place->archetype->name,
                                body ? "is a group, which has no body" : "was given NULL");
    }
    const char *fault = lami_body_fault(body);
    if (fault) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_agent_set_body: the %s of agent %u (%s) is out of range or "
                                "NaN, so it keeps its last body",
                                fault, agent.index, place->archetype->name);
    }
    if (lami_is_dormant(world, agent.index)) {
        move_dormant_body(world, agent.index, body);
    } else {
        store_body(world, agent.index, body);
        lami_index_note(world, agent.index);
    }
    place->body_updated = true;
    return LAM_OK;
}

const lam_body *lam_agent_body(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    return place && place->has_body ? &world->bodies[agent.index] : NULL;
}

lam_status lam_agent_set_id(lam_world *world, lam_agent agent, uint64_t id) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status == LAM_OK) {
        place->id = id;
    }
    return status;
}

uint64_t lam_agent_id(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    return place ? place->id : 0;
}

bool lam_world_next_agent(const lam_world *world, lam_agent *agent) {
    const uint32_t first = lam_agent_is_null(*agent) ? 0 : agent->index + 1;
    for (uint32_t i = first; world && i < world->place_count; i++) {
        if (world->places[i].archetype) {
            *agent = world->agents[i];
            return true;
        }
    }
    return false;
}

lam_roster lam_world_roster(const lam_world *world) {
    return (lam_roster){world->agents, world->bodies, world->place_count};
}
