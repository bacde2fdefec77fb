/* Finding a message's audience, and putting it in their inboxes. */
#include "world.h"

uint32_t lami_mailbox_store(lami_mailbox *mailbox, const lam_allocator *allocator,
                            const lam_message *message, const void *payload, uint32_t size) {
    if (!lami_reserve_queue(allocator, &mailbox->mail, &mailbox->mail_capacity,
                            (size_t)mailbox->mail_count + 1, sizeof *mailbox->mail)) {
        return 0;
    }
    uint32_t offset = UINT32_MAX;
    if (size > 0) {
        offset = mailbox->payloads.size;
        void *copy = lami_buffer_extend(&mailbox->payloads, allocator, size);
        if (!copy) {
            return 0;
        }
        memcpy(copy, payload, size);
    }
    mailbox->mail[mailbox->mail_count] = (lami_mail){*message, offset};
    return ++mailbox->mail_count;
}

bool lami_mailbox_link(lami_mailbox *mailbox, const lam_allocator *allocator, uint32_t mail,
                       uint32_t *last) {
    if (!lami_reserve_queue(allocator, &mailbox->links, &mailbox->link_capacity,
                            (size_t)mailbox->link_count + 1, sizeof *mailbox->links)) {
        return false;
    }
    const uint32_t link = ++mailbox->link_count;
    mailbox->links[link - 1] = (lami_link){mail, *last ? mailbox->links[*last - 1].next : link};
    if (*last != 0) {
        mailbox->links[*last - 1].next = link;
    }
    *last = link;
    return true;
}

void lami_mailbox_clear(lami_mailbox *mailbox) {
    mailbox->mail_count = mailbox->link_count = mailbox->payloads.size = 0;
}

/* One message on its way. */
typedef struct delivery {
    lam_world *world;
    const lami_letter *letter;
    const void *payload;
    uint32_t recipients;
    uint32_t stored_in; /* a bit for each mailbox whose newest mail is this message */
    bool short_of_memory;
    bool tapped;
} delivery;

static inline bool hand_over(delivery *going, const lami_archetype *archetype,
                             const lami_stage *stage, uint32_t row) {
    lami_turn *turn = lami_turn_of(stage, row);
    if (!turn->running) {
        return false;
    }
    lami_mailbox *mailbox = &going->world->bus.mailboxes[stage->layer];
    const lam_allocator *allocator = lami_allocator(going->world);
    const bool stored = (going->stored_in >> stage->layer & 1U) ||
                        lami_mailbox_store(mailbox, allocator, &going->letter->message,
                                           going->payload, going->letter->size) != 0;
    going->stored_in |= (uint32_t)stored << stage->layer;
    if (stored && lami_mailbox_link(mailbox, allocator, mailbox->mail_count, &turn->mail)) {
        lami_turn_call(going->world, archetype, stage, row);
        return true;
    }
    going->short_of_memory = true;
    return false;
}

static LAMI_APART void tell_taps(const delivery *going, const lami_archetype *archetype,
                                 uint32_t row, bool served) {
    going->world->taps.has_subscriber = true;
    if (served) {
        lami_taps_note_recipient(going->world, lami_identity_of(archetype, row)->agent);
    }
}

static inline void follow_route(delivery *going, const lami_archetype *archetype,
                                const lami_route *route, uint32_t row) {
    int32_t served = -1;
    for (uint32_t i = 0; i < route->count; i++) {
        const lami_subscriber *subscriber = &route->subscribers[i];
        const lami_stage *stage = archetype->stages[subscriber->layer];
        const bool listening = subscriber->flag == LAMI_NEVER ||
                               ((const bool *)lami_cell(stage->state, row))[subscriber->flag];
        if (listening && subscriber->layer != served && hand_over(going, archetype, stage, row)) {
            served = subscriber->layer;
        }
    }
    going->recipients += served >= 0;
    if (going->tapped) {
        tell_taps(going, archetype, row, served >= 0);
    }
}

static inline void call_at(delivery *going, const lami_place *place) {
    const lami_route *route = lami_route_of(place->archetype, going->letter->message.topic);
    if (route) {
        follow_route(going, place->archetype, route, place->row);
    }
}

/* A receipt goes to the layer that asked for it, whether or not it subscribes. */
static void return_receipt(delivery *going, const lami_place *place) {
    for (uint32_t layer = 0; layer < going->world->layer_count; layer++) {
        const lami_stage *stage = place->archetype->stages[layer];
        if (stage && lam_name_equal(going->world->layer_names[layer], going->letter->layer)) {
            const bool served = hand_over(going, place->archetype, stage, place->row);
            going->recipients += served;
            if (going->tapped) {
                tell_taps(going, place->archetype, place->row, served);
            }
        }
    }
}

static void call_at_group(delivery *going, const lami_place *group) {
    const lami_place *places = going->world->places;
    for (const lami_place *at = group;;) {
        call_at(going, at);
        if (at->first_member != 0) {
            at = &places[at->first_member - 1];
            continue;
        }
        while (at != group && at->next == 0) {
            at = &places[at->group - 1];
        }
        if (at == group) {
            return;
        }
        at = &places[at->next - 1];
    }
}

static bool call_in_area(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    delivery *going = context;
    call_at(going, &going->world->places[item->id]);
    return true;
}

static void call_at_all(delivery *going) {
    for (uint32_t i = 0; i < going->world->archetype_count; i++) {
        const lami_archetype *archetype = going->world->archetypes[i];
        const lami_route *route = lami_route_of(archetype, going->letter->message.topic);
        for (uint32_t row = 0; route && row < archetype->rows; row++) {
            follow_route(going, archetype, route, row);
        }
    }
}

uint32_t lami_mailbox_distribute(lam_world *world, const lami_letter *letter, const void *payload) {
    delivery going = {world, letter, payload, .tapped = world->taps.messages};
    const lam_address *to = &letter->message.to;
    const lami_place *place = lami_place_of(world, to->agent);
    if (place && letter->is_receipt) {
        return_receipt(&going, place);
    } else if (place && to->audience == LAM_TO_AGENT) {
        call_at(&going, place);
    } else if (place && to->audience == LAM_TO_GROUP) {
        call_at_group(&going, place);
    } else if (to->audience == LAM_TO_AREA) {
        lami_index_query(world, &(lam_spatial_filter){to->center, to->radius}, call_in_area,
                         &going);
    } else if (to->audience == LAM_TO_ALL) {
        call_at_all(&going);
    }
    if (going.short_of_memory) {
        lami_message_lose(world, letter->message.topic, LAM_NO_MEMORY);
    }
    return going.recipients;
}

/* A layer may take for granted that its mail is of the topics that it asked for. */
bool lami_stage_expects(const lami_archetype *archetype, const lami_stage *stage, lam_topic topic) {
    const lami_route *route = lami_route_of(archetype, topic);
    for (uint32_t i = 0; route && i < route->count; i++) {
        if (route->subscribers[i].layer == stage->layer) {
            return true;
        }
    }
    return topic.id == LAM_TOPIC_RECEIPT.id;
}
