/* Contacts as messages. Each step's touching pairs are sorted and compared with the last step's.
 * Chipmunk's `separate` callbacks come in address order and are lost in a rebuild, so none is used.
 */
#include "link.h"

#include <stdlib.h>

static const lam_field touch_fields[] = {
    LAM_FIELD(link_touch, agent, LAM_HANDLE),
    {"other", LAM_HANDLE, offsetof(link_touch, contact.other), sizeof(lam_agent), NULL},
    {"point", LAM_VEC2, offsetof(link_touch, contact.point), sizeof(lam_vec2), NULL},
    {"normal", LAM_VEC2, offsetof(link_touch, contact.normal), sizeof(lam_vec2), NULL},
};
static const lam_table touch_table = LAM_TABLE(link_touch, touch_fields);

static bool reserve(lam_chipmunk *link, link_touches *touches, uint32_t count) {
    return lam_reserve(lam_world_allocator(link->world), &touches->items, &touches->capacity, count,
                       sizeof(link_touch));
}

void lam_link_transfer_touches(void *data, lam_archive *archive) {
    lam_chipmunk *link = data;
    const uint32_t count = lam_archive_count(archive, link->touching.count, UINT32_MAX);
    if (lam_archive_is_loading(archive)) {
        if (!reserve(link, &link->touching, count)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "no memory for Chipmunk's contacts");
            return;
        }
        link->touching.count = count;
    }
    lam_archive_values(archive, &touch_table, link->touching.items, count);
}

/* Records a contact as the arbiter's first or second body feels it. */
static bool record(lam_chipmunk *link, const cpArbiter *arbiter, bool second, cpFloat impulse) {
    cpBody *bodies[2];
    cpArbiterGetBodies(arbiter, &bodies[0], &bodies[1]);
    const lam_agent agent = lam_chipmunk_agent(link, bodies[second]);
    const cpContactPointSet set = cpArbiterGetContactPointSet(arbiter);
    if (lam_agent_is_null(agent) || set.count == 0) {
        return true;
    }
    if (!reserve(link, &link->found, link->found.count + 1)) {
        return false;
    }
    const lam_vec2 point = link_narrow(cpvlerp(set.points[0].pointA, set.points[0].pointB, 0.5));
    link->found.items[link->found.count] = (link_touch){
        .agent = agent,
        .contact = {.other = lam_chipmunk_agent(link, bodies[!second]),
                    .point = lam_plane_wrap(lam_world_plane(link->world), point),
                    .normal = link_narrow(second ? cpvneg(set.normal) : set.normal),
                    .impulse = (float)impulse},
        .order = link->found.count,
        .fresh = cpArbiterIsFirstContact(arbiter) && !link->rebuilt,
    };
    link->found.count++;
    return true;
}

static lam_status lack_memory(lam_chipmunk *link) {
    return lam_world_report(link->world, LAM_NO_MEMORY,
                            "no memory for Chipmunk's contacts; those that last are posted later");
}

lam_status lam_chipmunk_note_contact(lam_chipmunk *link, const cpArbiter *arbiter) {
    if (!arbiter) {
        return lam_world_report(link->world, LAM_INVALID,
                                "lam_chipmunk_note_contact: the arbiter is NULL");
    }
    return record(link, arbiter, false, 0) && record(link, arbiter, true, 0) ? LAM_OK
                                                                             : lack_memory(link);
}

typedef struct gathering {
    lam_chipmunk *link;
    bool complete;
} gathering;

static void gather(cpBody *body, cpArbiter *arbiter, void *data) {
    (void)body;
    gathering *search = data;
    search->complete &=
        record(search->link, arbiter, false, cpvlength(cpArbiterTotalImpulse(arbiter)));
}

static int compare_numbers(uint64_t first, uint64_t second) {
    return (first > second) - (first < second);
}

static int compare_agents(lam_agent first, lam_agent second) {
    return compare_numbers((uint64_t)first.index << 32 | first.generation,
                           (uint64_t)second.index << 32 | second.generation);
}

static int compare_pairs(const link_touch *first, const link_touch *second) {
    const int order = compare_agents(first->agent, second->agent);
    return order ? order : compare_agents(first->contact.other, second->contact.other);
}

/* Within a pair, a fresh contact comes first, and so speaks for it. */
static int compare_touches(const void *first_item, const void *second_item) {
    const link_touch *first = first_item;
    const link_touch *second = second_item;
    const int pair = compare_pairs(first, second);
    const int freshness = compare_numbers(second->fresh, first->fresh);
    return pair ? pair : freshness ? freshness : compare_numbers(first->order, second->order);
}

static void sort_and_merge(link_touches *touches) {
    if (touches->count == 0) {
        return;
    }
    qsort(touches->items, touches->count, sizeof(link_touch), compare_touches);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < touches->count; i++) {
        link_touch *last = &touches->items[kept - 1];
        if (compare_pairs(last, &touches->items[i]) == 0) {
            last->contact.impulse += touches->items[i].contact.impulse;
        } else {
            touches->items[kept++] = touches->items[i];
        }
    }
    touches->count = kept;
}

static bool tell(lam_chipmunk *link, const link_touch *touch, bool ended) {
    lam_contact contact = touch->contact;
    contact.ended = ended;
    contact.impulse = ended ? 0 : contact.impulse;
    const lam_post post = {LAM_TOPIC_CONTACT, lam_to_agent(touch->agent), LAM_PAYLOAD(contact)};
    return !lam_agent_exists(link->world, touch->agent) || lam_bus_post(link->world, &post).id != 0;
}

/* Walks the two sorted lists side by side. */
static bool tell_changes(lam_chipmunk *link) {
    const link_touches *before = &link->touching;
    const link_touches *now = &link->found;
    bool told = true;
    uint32_t j = 0;
    for (uint32_t i = 0; i < now->count; i++) {
        while (j < before->count && compare_pairs(&before->items[j], &now->items[i]) < 0) {
            told &= tell(link, &before->items[j++], true);
        }
        const bool known =
            j < before->count && compare_pairs(&before->items[j], &now->items[i]) == 0;
        j += known;
        if (!known || now->items[i].fresh) {
            told &= tell(link, &now->items[i], false);
        }
    }
    while (j < before->count) {
        told &= tell(link, &before->items[j++], true);
    }
    return told;
}

lam_status lam_chipmunk_post_contacts(lam_chipmunk *link) {
    gathering search = {link, true};
    for (uint32_t i = 0; i < link->attachment_capacity; i++) {
        cpBody *body = lam_link_body_at(link, i);
        if (body) {
            cpBodyEachArbiter(body, gather, &search);
        }
    }
    if (!search.complete) {
        link->found.count = 0;
        return lack_memory(link);
    }
    sort_and_merge(&link->found);
    const bool told = tell_changes(link);
    const link_touches spare = link->touching;
    link->touching = link->found;
    link->found = (link_touches){spare.items, 0, spare.capacity};
    link->rebuilt = false;
    return told ? LAM_OK : lam_world_error(link->world)->status;
}
