/* Membership of groups: each keeps a list, threaded through its members' places. */
#include "world.h"

#include <lamina/core/team.h>

void lami_group_leave(lam_world *world, uint32_t index) {
    lami_place *member = &world->places[index];
    if (member->group == 0) {
        return;
    }
    lami_place *group = &world->places[member->group - 1];
    const uint32_t first = group->first_member;
    world->places[(member->next != 0 ? member->next : first) - 1].previous = member->previous;
    *(first == index + 1 ? &group->first_member : &world->places[member->previous - 1].next) =
        member->next;
    member->group = member->next = member->previous = 0;
}

static bool is_within(const lam_world *world, uint32_t index, uint32_t group) {
    for (uint32_t above = index + 1; above != 0; above = world->places[above - 1].group) {
        if (above - 1 == group) {
            return true;
        }
    }
    return false;
}

bool lami_group_enter(lam_world *world, uint32_t index, uint32_t group) {
    if (is_within(world, group, index)) {
        return false;
    }
    lami_group_leave(world, index);
    lami_place *member = &world->places[index];
    lami_place *entered = &world->places[group];
    member->group = group + 1;
    if (entered->first_member == 0) {
        entered->first_member = member->previous = index + 1;
        return true;
    }
    lami_place *first = &world->places[entered->first_member - 1];
    member->previous = first->previous;
    world->places[member->previous - 1].next = first->previous = index + 1;
    return true;
}

uint32_t lam_agent_team(const lam_world *world, lam_agent agent) {
    if (!lami_place_of(world, agent)) {
        return 0;
    }
    const lami_place *places = world->places;
    uint32_t at = agent.index;
    while (!places[at].has_body) {
        if (places[at].first_member != 0) {
            at = places[at].first_member - 1;
            continue;
        }
        while (at != agent.index && places[at].next == 0) {
            at = places[at].group - 1;
        }
        if (at == agent.index) {
            return 0;
        }
        at = places[at].next - 1;
    }
    return world->bodies[at].team;
}

lam_status lam_agent_join(lam_world *world, lam_agent agent, lam_agent group) {
    lami_place *member = NULL;
    lam_status status = lami_guard_agent(world, __func__, agent, &member);
    if (status != LAM_OK) {
        return status;
    }
    if (lam_agent_is_null(group)) {
        lami_group_leave(world, agent.index);
        return LAM_OK;
    }
    lami_place *joined = NULL;
    status = lami_guard_agent(world, __func__, group, &joined);
    if (status != LAM_OK || member->group == group.index + 1) {
        return status;
    }
    if (joined->has_body) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_agent_join: agent %u (%s) is not a group; spawn one with a "
                                "NULL body",
                                group.index, joined->archetype->name);
    }
    if (!lami_group_enter(world, agent.index, group.index)) {
        return lam_world_report(world, LAM_INVALID,
                                "lam_agent_join: that would put group %u (%s) inside itself",
                                agent.index, member->archetype->name);
    }
    return LAM_OK;
}

lam_agent lam_agent_group(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    return place && place->group ? world->agents[place->group - 1] : (lam_agent){0};
}

bool lam_agent_next_member(const lam_world *world, lam_agent group, lam_agent *member) {
    const lami_place *place = lami_place_of(world, group);
    const lami_place *current = lami_place_of(world, *member);
    uint32_t next = 0;
    if (place && lam_agent_is_null(*member)) {
        next = place->first_member;
    } else if (place && current && current->group == group.index + 1) {
        next = current->next;
    }
    if (next != 0) {
        *member = world->agents[next - 1];
    }
    return next != 0;
}
