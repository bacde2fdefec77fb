/* Posting: checking a message, and writing it into an outbox. */
#include "cursor.h"

lami_letter *lami_outbox_add(lami_outbox *outbox, const lam_allocator *allocator, uint32_t size) {
    lami_letter *letter = lami_buffer_extend(&outbox->letters, allocator, sizeof *letter + size);
    if (letter) {
        *letter = (lami_letter){.size = size};
        outbox->count++;
    }
    return letter;
}

void lami_outbox_clear(lami_outbox *outbox) {
    outbox->letters.size = 0;
    outbox->count = 0;
    outbox->intricate = false;
}

void lami_outbox_note(lami_outbox *outbox, const lami_topic *topic, const lami_letter *letter) {
    outbox->intricate |= letter->is_cancel || letter->period > 0 || topic->merge != LAM_MERGE_NEVER;
}

bool lami_address_is_valid(const lam_address *to) {
    return to->audience == LAM_TO_AREA ? lami_is_point(to->center) && to->radius >= 0
                                       : to->audience <= LAM_TO_GAME;
}

static inline bool is_good_post(const lami_topic *topic, const lam_post *post) {
    return topic && lami_shape_accepts(&topic->shape, post->payload, post->size) &&
           lami_address_is_valid(&post->to) && lami_is_duration(post->delay) &&
           lami_is_duration(post->period);
}

static void complain_of_post(const lami_topic *topic, const lam_post *post, lam_error *error) {
    if (!topic) {
        lam_error_set(error, LAM_INVALID, "a message has no topic; did declaring it fail?");
        return;
    }
    lam_error fault = {LAM_INVALID, "its delay and period must be numbers, and not negative"};
    if (!lami_shape_accepts(&topic->shape, post->payload, post->size)) {
        lami_shape_complain(&topic->shape, post->payload, post->size, &fault);
    } else if (!lami_address_is_valid(&post->to)) {
        lam_error_set(&fault, LAM_INVALID, "its address has no known audience, or a bad area");
    }
    lam_error_set(error, LAM_INVALID, "a message on '%s' was refused: %s", topic->name,
                  fault.message);
}

/* Keeps only what the audience uses, so that equal addresses have equal bits. */
static lam_address tidy_address(const lam_address *to) {
    lam_address tidy = {to->audience};
    if (to->audience == LAM_TO_AREA) {
        tidy.center = to->center;
        tidy.radius = to->radius;
    } else if (to->audience == LAM_TO_AGENT || to->audience == LAM_TO_GROUP) {
        tidy.agent = to->agent;
    }
    return tidy;
}

/* Fills in all that does not depend on who posts. NULL if memory ran out. */
static inline lami_letter *write_letter(const lam_world *world, lami_lane *lane,
                                        const lami_topic *topic, const lam_post *post) {
    lami_letter *letter = lami_outbox_add(&lane->outbox, &lane->meter.allocator, topic->shape.size);
    if (!letter) {
        return NULL;
    }
    letter->message.topic = post->topic;
    letter->message.to = tidy_address(&post->to);
    letter->message.tick = world->tick;
    if (post->delay > 0) {
        letter->due = world->tick + lam_world_ticks_in(world, post->delay);
    }
    if (post->period > 0) {
        letter->period = lam_world_ticks_in(world, post->period);
        letter->times = post->times;
    }
    letter->priority = post->priority;
    letter->key = post->key;
    letter->wants_receipt = post->receipt;
    lami_copy(letter + 1, post->payload, post->size);
    lami_outbox_note(&lane->outbox, topic, letter);
    return letter;
}

static bool write_cancel(lami_lane *lane, lam_ticket ticket) {
    lami_letter *letter = lami_outbox_add(&lane->outbox, &lane->meter.allocator, 0);
    if (letter) {
        letter->message.ticket = ticket;
        letter->is_cancel = true;
        lane->outbox.intricate = true;
    }
    return letter != NULL;
}

static lam_ticket next_ticket(uint32_t serial, uint32_t *posted) {
    *posted = lami_next_number(*posted);
    return (lam_ticket){(uint64_t)serial << 32 | *posted};
}

/* Where a standard message is nothing without the name that it begins with, that is the detail. */
static lam_reason reason_for(const lam_world *world, const lami_topic *topic, const lam_post *post,
                             lam_cause parent) {
    const uint32_t named = 1U << LAM_TOPIC_ACT.id | 1U << LAM_TOPIC_SOUND.id |
                           1U << LAM_TOPIC_CUE.id | 1U << LAM_TOPIC_ORDER.id |
                           1U << LAM_TOPIC_REPORT.id | 1U << LAM_TOPIC_ROLE.id;
    lam_reason reason = {"sent", topic->name, parent, post->to.agent, .kind = LAM_REASON_SENT};
    if (post->topic.id < 32 && named >> post->topic.id & 1U) {
        reason.detail = lam_world_name_text(world, *(const lam_name *)post->payload);
    }
    if (post->topic.id == LAM_TOPIC_ACT.id) {
        reason.subject = ((const lam_act *)post->payload)->target;
    }
    return reason;
}

lam_ticket lam_self_post(lam_self *self, const lam_post *post) {
    const lami_cursor *cursor = lami_cursor_of(self);
    const lam_world *world = self->world;
    const lami_topic *topic = post ? lami_topic_of(&world->bus, post->topic) : NULL;
    if (!cursor || !is_good_post(topic, post)) {
        lam_error error;
        complain_of_post(topic, post, &error);
        lam_self_fail(self, "%s", error.message);
        return (lam_ticket){0};
    }
    lami_letter *letter = write_letter(world, cursor->lane, topic, post);
    if (!letter) {
        cursor->lane->lost_messages++;
        return (lam_ticket){0};
    }
    lami_identity *identity = lami_identity_of(cursor->archetype, cursor->row);
    letter->layer = world->layer_names[cursor->stage->layer];
    letter->message.sender = self->agent;
    letter->message.ticket = next_ticket(identity->serial, &identity->posted);
    if (self->tracing) {
        const lam_reason reason = reason_for(world, topic, post, self->cause);
        letter->message.cause =
            lami_cause_add(world, cursor->lane, self->agent, cursor->stage->layer, &reason);
    }
    return letter->message.ticket;
}

void lam_self_cancel(lam_self *self, lam_ticket ticket) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (cursor && ticket.id != 0 && !write_cancel(cursor->lane, ticket)) {
        cursor->lane->lost_commands++;
    }
}

lam_status lami_message_lose(lam_world *world, lam_topic topic, lam_status why) {
    lami_bus *bus = &world->bus;
    bus->lost++;
    if (why == LAM_NO_MEMORY) {
        lam_error_set(&world->error, why, "out of memory: messages on '%s' are being lost",
                      lam_topic_name(world, topic));
    } else {
        lam_error_set(&world->error, why,
                      "a queue is full at %u messages, so those on '%s' are being lost; post "
                      "fewer, take those kept for the game, or raise message_limit",
                      world->def.message_limit, lam_topic_name(world, topic));
    }
    if (bus->complained_at != world->tick + 1 || world->tick_status == LAM_OK) {
        bus->complained_at = world->tick + 1;
        lam_world_report(world, why, "%s", world->error.message);
    }
    return why;
}

static lam_status check_games_post(lam_world *world, const lami_topic *topic,
                                   const lam_post *post) {
    if (!is_good_post(topic, post)) {
        lam_error error;
        complain_of_post(topic, post, &error);
        lam_world_report(world, LAM_INVALID, "lam_bus_post: %s", error.message);
        return LAM_INVALID;
    }
    const bool addressed = post->to.audience == LAM_TO_AGENT || post->to.audience == LAM_TO_GROUP;
    if (addressed && !lami_place_of(world, post->to.agent)) {
        return lam_world_report(world, LAM_STALE,
                                "lam_bus_post: a message on '%s' is for agent %u, which is gone",
                                topic->name, post->to.agent.index);
    }
    if (world->lanes[0].outbox.count >= world->def.message_limit) {
        return lami_message_lose(world, post->topic, LAM_LIMIT);
    }
    return LAM_OK;
}

lam_ticket lam_bus_post(lam_world *world, const lam_post *post) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_ticket){0};
    }
    const lami_topic *topic = post ? lami_topic_of(&world->bus, post->topic) : NULL;
    if (check_games_post(world, topic, post) != LAM_OK) {
        return (lam_ticket){0};
    }
    lami_letter *letter = write_letter(world, &world->lanes[0], topic, post);
    if (!letter) {
        lami_message_lose(world, post->topic, LAM_NO_MEMORY);
        return (lam_ticket){0};
    }
    letter->message.sender = post->sender;
    letter->message.ticket = next_ticket(0, &world->bus.posted);
    if (world->tracing) {
        const lam_cause parent = post->cause.id != 0 ? post->cause : world->heard;
        const lam_reason reason = reason_for(world, topic, post, parent);
        letter->message.cause = lam_cause_record(world, post->sender, &reason);
    }
    return letter->message.ticket;
}

lam_status lam_bus_cancel(lam_world *world, lam_ticket ticket) {
    const lam_status status = lami_guard(world, __func__);
    if (status == LAM_OK && ticket.id != 0 && !write_cancel(&world->lanes[0], ticket)) {
        return lami_out_of_memory(world, "cancelling a message");
    }
    return status;
}

void lami_receipt_send(lam_world *world, const lami_letter *letter, lam_outcome outcome,
                       uint32_t recipients) {
    if (!letter->wants_receipt) {
        return;
    }
    const lam_receipt receipt = {letter->message.ticket.id, outcome, recipients};
    const lam_address poster =
        letter->layer.id != 0 ? lam_to_agent(letter->message.sender) : lam_to_game();
    lami_letter *answer = write_letter(
        world, &world->lanes[0], lami_topic_of(&world->bus, LAM_TOPIC_RECEIPT),
        &(lam_post){LAM_TOPIC_RECEIPT, poster, LAM_PAYLOAD(receipt), .priority = letter->priority});
    if (!answer) {
        lami_message_lose(world, LAM_TOPIC_RECEIPT, LAM_NO_MEMORY);
        return;
    }
    answer->layer = letter->layer;
    answer->is_receipt = true;
    answer->message.cause = letter->message.cause;
}
