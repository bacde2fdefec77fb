/* Finding a message's audience, and putting it in their inboxes. */
#include "world.h"

#include <lamina/base/vectors.h>

/* The payloads may move, and the mail and links point to them. */
LAM_NEVER_INLINE static bool grow_payloads(lami_mailbox *mailbox, const lam_allocator *allocator,
                                           size_t end) {
    lami_buffer *payloads = &mailbox->payloads;
    if (!lami_reserve_queue(allocator, &payloads->bytes, &payloads->capacity, end, 1)) {
        return false;
    }
    for (uint32_t i = 0; i < mailbox->mail_count; i++) {
        lam_internal_mail *mail = &mailbox->mail[i];
        if (mail->offset != UINT32_MAX) {
            mail->message.payload = lami_mail_payload(mailbox, mail);
        }
    }
    for (uint32_t i = 0; i < mailbox->link_count; i++) {
        if (i + 1 - mailbox->flood.first < mailbox->flood.count) {
            continue;
        }
        const lam_internal_mail *mail = &mailbox->mail[mailbox->links[i].mail - 1];
        if (mail->offset != UINT32_MAX) {
            mailbox->links[i].payload = mail->message.payload;
        }
    }
    return true;
}

/* A payload that `lasts` until it is read is not copied, and its `size` is a bundle's stride. */
LAM_ALWAYS_INLINE bool store(lami_mailbox *mailbox, const lam_allocator *allocator,
                             const lam_message *message, const void *payload, uint32_t size,
                             bool lasts) {
    lami_buffer *payloads = &mailbox->payloads;
    const size_t end = (size_t)payloads->size + (lasts ? 0 : lami_align(size));
    if (!lami_reserve_queue(allocator, &mailbox->mail, &mailbox->mail_capacity,
                            (size_t)mailbox->mail_count + 1, sizeof *mailbox->mail) ||
        (end > payloads->capacity && !grow_payloads(mailbox, allocator, end))) {
        return false;
    }
    lam_internal_mail *mail = &mailbox->mail[mailbox->mail_count++];
    mail->message = *message;
    mail->message.payload = size > 0 ? payload : NULL;
    mail->stride = size;
    mail->offset = UINT32_MAX;
    if (end > payloads->size) {
        mail->offset = payloads->size;
        mail->message.payload = memcpy(payloads->bytes + mail->offset, payload, size);
        payloads->size = (uint32_t)end;
    }
    return true;
}

uint32_t lami_mailbox_store(lami_mailbox *mailbox, const lam_allocator *allocator,
                            const lam_message *message, const void *payload, uint32_t size) {
    return store(mailbox, allocator, message, payload, size, false) ? mailbox->mail_count : 0;
}

static inline bool reserve_links(lami_mailbox *mailbox, const lam_allocator *allocator,
                                 uint32_t more) {
    const uint64_t needed = (uint64_t)mailbox->link_count + more;
    return needed < LAM_INTERNAL_MAIL_UNLINKED &&
           lami_reserve_queue(allocator, &mailbox->links, &mailbox->link_capacity, (size_t)needed,
                              sizeof *mailbox->links);
}

/* Makes the link of this number the end of the ring that ends at `*last`. */
static inline void join_ring(const lami_mailbox *mailbox, uint32_t number, uint32_t mail,
                             const void *payload, uint32_t *last) {
    lam_internal_mail_link *links = mailbox->links;
    const size_t before = lami_mailbox_settle(mailbox, *last);
    uint32_t first = number;
    if (before != 0) {
        first = links[before - 1].next;
        links[before - 1].next = number;
    }
    *last = number;
    links[(size_t)number - 1] = (lam_internal_mail_link){payload, mail, first};
}

bool lami_mailbox_link(lami_mailbox *mailbox, const lam_allocator *allocator, uint32_t mail,
                       uint32_t *last) {
    if (!reserve_links(mailbox, allocator, 1)) {
        return false;
    }
    join_ring(mailbox, ++mailbox->link_count, mail, mailbox->mail[mail - 1].message.payload, last);
    return true;
}

void lami_mailbox_clear(lami_mailbox *mailbox) {
    mailbox->mail_count = mailbox->link_count = mailbox->payloads.size = 0;
    mailbox->flood = (lami_flood){0};
}

/* One message on its way, or one bundle. */
typedef struct delivery {
    lam_world *world;
    const lami_letter *letter;
    const void *payload;
    const lami_bundle *bundle; /* if it is one */
    uint32_t item;             /* the one that is being delivered */
    uint32_t recipients;
    uint32_t stored_in; /* a bit for each mailbox whose newest mail is this */
    uint32_t floods;    /* and for each whose flood it is */
    bool short_of_memory;
    bool tapped;
} delivery;

static inline const uint8_t *bundled_payload(const delivery *going) {
    return (const uint8_t *)going->payload + (size_t)going->item * going->bundle->payload_stride;
}

/* A layer's mailbox, with this as its newest mail and room for so many links. NULL if memory ran
 * out. */
LAM_ALWAYS_INLINE lami_mailbox *open_mailbox(delivery *going, int32_t layer, uint32_t links) {
    lami_mailbox *mailbox = &going->world->bus.mailboxes[layer];
    const lam_allocator *allocator = lami_allocator(going->world);
    const bool stored = (going->stored_in >> layer & 1U) ||
                        store(mailbox, allocator, &going->letter->message, going->payload,
                              going->bundle ? going->bundle->payload_stride : going->letter->size,
                              going->bundle != NULL);
    going->stored_in |= (uint32_t)stored << layer;
    return stored && reserve_links(mailbox, allocator, links) ? mailbox : NULL;
}

LAM_ALWAYS_INLINE bool hand_over(delivery *going, const lami_archetype *archetype,
                                 const lami_stage *stage, uint32_t row) {
    lami_turn *turn = lami_turn_of(stage, row);
    if (!turn->running) {
        return false;
    }
    lami_mailbox *mailbox = open_mailbox(going, stage->layer, 1);
    if (!mailbox) {
        going->short_of_memory = true;
        return false;
    }
    const void *payload = going->bundle ? bundled_payload(going)
                                        : mailbox->mail[mailbox->mail_count - 1].message.payload;
    join_ring(mailbox, ++mailbox->link_count, mailbox->mail_count, payload, &turn->mail);
    lami_turn_call(going->world, archetype, stage, row);
    return true;
}

static LAM_NEVER_INLINE void tell_taps(const delivery *going, const lami_archetype *archetype,
                                       uint32_t row, bool served) {
    going->world->taps.has_subscriber = true;
    if (served) {
        lami_taps_note_recipient(going->world, lami_identity_of(archetype, row)->agent);
    }
}

LAM_ALWAYS_INLINE void follow_route(delivery *going, const lami_archetype *archetype,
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

LAM_NEVER_INLINE static uint32_t distribute_anyhow(lam_world *world, const lami_letter *letter,
                                                   const void *payload) {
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

/* The layer that takes a route's mail, where that is always the same one and no other. */
static inline const lami_stage *sole_subscriber(const lami_archetype *archetype,
                                                const lami_route *route) {
    const lami_subscriber *first = route->subscribers;
    return route->count == 1 && first->flag == LAMI_NEVER ? archetype->stages[first->layer] : NULL;
}

uint32_t lami_mailbox_distribute(lam_world *world, const lami_letter *letter, const void *payload) {
    const lam_address *to = &letter->message.to;
    if (to->audience != LAM_TO_AGENT || letter->is_receipt || world->taps.messages) {
        return distribute_anyhow(world, letter, payload);
    }
    if (!lami_topic_of(&world->bus, letter->message.topic)->is_subscribed) {
        return 0; /* as when it is news for the game; finding the agent would be a trip to memory */
    }
    /* The usual case, on its own so that all of it stays in registers. */
    const lami_place *place = lami_place_of(world, to->agent);
    const lami_route *route = place ? lami_route_of(place->archetype, letter->message.topic) : NULL;
    if (!route) {
        return 0;
    }
    delivery going = {world, letter, payload};
    follow_route(&going, place->archetype, route, place->row);
    if (going.short_of_memory) {
        lami_message_lose(world, letter->message.topic, LAM_NO_MEMORY);
    }
    return going.recipients;
}

/* Puts a bundle's letters in one layer's inboxes, from the current one for as long as they are for
 * this archetype, and returns how many that was. Each has a link number, from `first` on. */
LAM_ALWAYS_INLINE uint32_t link_run(const delivery *going, const lami_archetype *archetype,
                                    const lami_stage *stage, uint32_t first, bool floods) {
    /* What lami_turn_call() needs is read once, since writing an alarm might change anything. */
    const lami_mailbox *mailbox = &going->world->bus.mailboxes[stage->layer];
    const lami_place *places = going->world->places;
    lami_turn *turns = lami_turn_of(stage, 0);
    uint8_t *alarms = stage->alarms->rows;
    const uint8_t ringing = lami_alarm(lami_next_pass(going->world, stage));
    const lami_bundle *bundle = going->bundle;
    const size_t agent_stride = bundle->agent_stride, payload_stride = bundle->payload_stride;
    const uint8_t *at = (const uint8_t *)lami_bundle_agent(bundle, going->item);
    const uint8_t *end = (const uint8_t *)lami_bundle_agent(bundle, bundle->count);
    const uint8_t *payloads = bundled_payload(going);
    const uint32_t mail = mailbox->mail_count;
    uint32_t number = first;
    for (; at < end; at += agent_stride, number++) {
        /* Each was an agent when it was posted to, and places are never given up. */
        const lam_agent *agent = (const lam_agent *)at;
        const lami_place *place = &places[agent->index];
        if (place->archetype != archetype || place->generation != agent->generation) {
            break;
        }
        const size_t row = place->row;
        lami_turn *turn = &turns[row];
        if (!turn->running) {
            if (!floods) {
                /* In no inbox, but grow_payloads() reads it. */
                mailbox->links[number - 1] = (lam_internal_mail_link){NULL, mail, number};
            }
            continue;
        }
        if (floods && turn->mail == 0) {
            turn->mail = number + LAM_INTERNAL_MAIL_UNLINKED;
            continue;
        }
        join_ring(mailbox, number, mail, payloads + (number - first) * payload_stride, &turn->mail);
        if (!floods) {
            alarms[row] = ringing;
        }
    }
    return number - first;
}

/* Hands a run of a bundle's letters to the one layer that takes them in an archetype, which has no
 * levels of detail to wake from. Returns how many that was: none if memory ran out. */
LAM_NEVER_INLINE static uint32_t hand_over_run(delivery *going, const lami_archetype *archetype,
                                               const lami_stage *stage) {
    const uint32_t count = going->bundle->count;
    lami_flood *flood = &going->world->bus.mailboxes[stage->layer].flood;
    const bool goes_on = flood->stage == stage && going->floods >> stage->layer & 1U;
    lami_mailbox *mailbox = open_mailbox(going, stage->layer, goes_on ? 0 : count);
    if (!mailbox) {
        return 0;
    }
    const bool begins = !flood->stage && count - going->item >= archetype->rows / 2;
    if (begins) {
        *flood = (lami_flood){stage, mailbox->mail_count, mailbox->link_count + 1, count};
        mailbox->link_count += count;
        going->floods |= 1U << stage->layer;
    }
    if (begins || goes_on) {
        return link_run(going, archetype, stage, flood->first + going->item, true);
    }
    const uint32_t done = link_run(going, archetype, stage, mailbox->link_count + 1, false);
    mailbox->link_count += done;
    return done;
}

void lami_mailbox_distribute_bundle(lam_world *world, const lami_bundle *bundle) {
    const lam_topic topic = bundle->letter.message.topic;
    delivery going = {world, &bundle->letter,
                      (const uint8_t *)bundle + lami_bundle_payload_at(bundle, 0), bundle};
    while (going.item < bundle->count) {
        const lami_place *place = lami_place_of(world, *lami_bundle_agent(bundle, going.item));
        const lami_route *route = place ? lami_route_of(place->archetype, topic) : NULL;
        const lami_stage *sole = route ? sole_subscriber(place->archetype, route) : NULL;
        uint32_t done = 0;
        if (sole && !place->archetype->ladder) {
            done = hand_over_run(&going, place->archetype, sole);
        }
        if (route && done == 0) {
            follow_route(&going, place->archetype, route, place->row);
        }
        if (going.short_of_memory) {
            going.short_of_memory = false;
            lami_message_lose(world, topic, LAM_NO_MEMORY);
        }
        going.item += done > 0 ? done : 1;
    }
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
