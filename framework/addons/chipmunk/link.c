/* The link's life, and which agent has which body. */
#include "link.h"

#include <lamina/core/resource.h>

static void destroy(void *data) {
    lam_chipmunk *link = data;
    const lam_allocator *allocator = lam_world_allocator(link->world);
    lam_release(allocator, link->attachments, link->attachment_capacity, sizeof(link_attachment));
    lam_release(allocator, link->touching.items, link->touching.capacity, sizeof(link_touch));
    lam_release(allocator, link->found.items, link->found.capacity, sizeof(link_touch));
    lam_release(allocator, link, 1, sizeof *link);
}

lam_chipmunk *lam_chipmunk_create(lam_world *world, const lam_chipmunk_def *def) {
    if (!world) {
        return NULL;
    }
    if (!def) {
        lam_world_report(world, LAM_INVALID, "lam_chipmunk_create: the definition is NULL");
        return NULL;
    }
    lam_chipmunk *link = lam_allocate(lam_world_allocator(world), 1, sizeof *link);
    if (!link) {
        lam_world_report(world, LAM_NO_MEMORY, "lam_chipmunk_create: no memory for the link");
        return NULL;
    }
    link->world = world;
    link->wall_categories = def->wall_categories;
    lam_chipmunk_set_space(link, def->space);
    const lam_resource_def resource = {"physics", "chipmunk", link, lam_link_transfer_touches,
                                       .destroy = destroy};
    if (lam_resource_add(world, &resource) != LAM_OK) {
        destroy(link);
        return NULL;
    }
    return link;
}

void lam_chipmunk_set_space(lam_chipmunk *link, cpSpace *space) {
    link->space = space;
    link->has_trees = space && lam_link_has_trees(space);
    link->rebuilt = true;
    link->found.count = 0;
    for (uint32_t i = 0; i < link->attachment_capacity; i++) {
        link->attachments[i] = (link_attachment){0};
    }
}

cpBody *lam_link_body_at(const lam_chipmunk *link, uint32_t index) {
    const link_attachment *attachment = &link->attachments[index];
    return attachment->body && lam_agent_exists(link->world, attachment->agent) ? attachment->body
                                                                                : NULL;
}

cpBody *lam_chipmunk_body(const lam_chipmunk *link, lam_agent agent) {
    const bool attached = agent.index < link->attachment_capacity &&
                          lam_agent_equal(link->attachments[agent.index].agent, agent);
    return attached ? lam_link_body_at(link, agent.index) : NULL;
}

static uint32_t *chain_of(const lam_chipmunk *link, const cpBody *body) {
    const uint64_t hash = lam_hash_uint64(0, (uintptr_t)body);
    return &link->attachments[hash % link->attachment_capacity].first;
}

/* A removed agent's attachment may linger, with an address that a new body has taken since. */
lam_agent lam_chipmunk_agent(const lam_chipmunk *link, const cpBody *body) {
    if (body && link->attachment_capacity > 0) {
        for (uint32_t at = *chain_of(link, body); at; at = link->attachments[at - 1].next) {
            if (lam_link_body_at(link, at - 1) == body) {
                return link->attachments[at - 1].agent;
            }
        }
    }
    return (lam_agent){0};
}

static void chain(lam_chipmunk *link, uint32_t index) {
    link_attachment *attachment = &link->attachments[index];
    if (attachment->body) {
        uint32_t *first = chain_of(link, attachment->body);
        attachment->next = *first;
        *first = index + 1;
    }
}

static void unchain(lam_chipmunk *link, uint32_t index) {
    link_attachment *attachment = &link->attachments[index];
    if (attachment->body) {
        uint32_t *at = chain_of(link, attachment->body);
        while (*at != index + 1) {
            at = &link->attachments[*at - 1].next;
        }
        *at = attachment->next;
    }
}

static bool make_room(lam_chipmunk *link, uint32_t index) {
    if (index < link->attachment_capacity) {
        return true;
    }
    if (!lam_reserve(lam_world_allocator(link->world), &link->attachments,
                     &link->attachment_capacity, (size_t)index + 1, sizeof(link_attachment))) {
        return false;
    }
    for (uint32_t i = 0; i < link->attachment_capacity; i++) {
        link->attachments[i].first = 0;
    }
    for (uint32_t i = 0; i < link->attachment_capacity; i++) {
        chain(link, i);
    }
    return true;
}

static lam_status refuse(const lam_chipmunk *link, lam_status status, lam_agent agent,
                         const char *why) {
    return lam_world_report(link->world, status, "lam_chipmunk_attach: agent %u %s",
                            (unsigned)agent.index, why);
}

lam_status lam_chipmunk_attach(lam_chipmunk *link, lam_agent agent, cpBody *body) {
    if (!lam_agent_exists(link->world, agent)) {
        return refuse(link, LAM_STALE, agent, "does not exist; it may have been removed");
    }
    if (!lam_agent_body(link->world, agent)) {
        return refuse(link, LAM_INVALID, agent, "is a group; spawn it with a lam_body");
    }
    if (body && (!link->space || cpBodyGetSpace(body) != link->space)) {
        return refuse(link, LAM_INVALID, agent,
                      "was given a body outside the link's space; call cpSpaceAddBody() first, and "
                      "lam_chipmunk_set_space() if the space is new");
    }
    const lam_agent holder = lam_chipmunk_agent(link, body);
    if (!lam_agent_is_null(holder) && !lam_agent_equal(holder, agent)) {
        return refuse(link, LAM_INVALID, agent,
                      "was given another agent's body; detach that first");
    }
    if (!make_room(link, agent.index)) {
        return refuse(link, LAM_NO_MEMORY, agent, "cannot be attached: there is no memory");
    }
    unchain(link, agent.index);
    link->attachments[agent.index].agent = agent;
    link->attachments[agent.index].body = body;
    chain(link, agent.index);
    return LAM_OK;
}
