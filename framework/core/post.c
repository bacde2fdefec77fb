/* Posting: checking a message, and writing it into an outbox. */
#include "cursor.h"

#include <lamina/base/vectors.h>

void lami_outbox_note(lami_outbox *outbox, const lami_topic *topic, const lami_letter *letter) {
    outbox->intricate |= letter->is_cancel || letter->period > 0 || topic->merge != LAM_MERGE_NEVER;
}

bool lami_address_is_valid(const lam_address *to) {
    return to->audience == LAM_TO_AREA ? lami_is_point(to->center) && to->radius >= 0
                                       : to->audience <= LAM_TO_GAME;
}

LAM_ALWAYS_INLINE bool is_good_post(const lami_topic *topic, const lam_post *post) {
    return topic && lami_shape_accepts(&topic->shape, post->payload, post->size) &&
           lami_address_is_valid(&post->to) && lami_is_duration(post->delay) &&
           lami_is_duration(post->period);
}

LAM_NEVER_INLINE static void complain_of_post(const lami_topic *topic, const lam_post *post,
                                              lam_error *error) {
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
static inline void copy_address(lam_address *tidy, const lam_address *to) {
    const bool is_area = to->audience == LAM_TO_AREA;
    const bool names_one = to->audience == LAM_TO_AGENT || to->audience == LAM_TO_GROUP;
    tidy->audience = to->audience;
    tidy->agent = names_one ? to->agent : (lam_agent){0};
    tidy->center = is_area ? to->center : (lam_vec2){0};
    tidy->radius = is_area ? to->radius : 0;
}

/* Fills in a letter as from nobody. It goes field by field, since compilers clear a struct of this
 * size with an instruction that takes as long as all the rest of posting. */
LAM_ALWAYS_INLINE void fill_letter(const lam_world *world, lami_letter *letter,
                                   const lam_post *post) {
    lam_message *message = &letter->message;
    message->topic = post->topic;
    copy_address(&message->to, &post->to);
    message->sender = (lam_agent){0};
    message->tick = world->tick;
    message->ticket.id = message->cause.id = 0;
    message->payload = NULL;
    letter->size = (uint32_t)post->size;
    letter->due = letter->period = letter->times = 0;
    letter->priority = post->priority;
    letter->key = post->key;
    letter->layer.id = 0;
    letter->wants_receipt = post->receipt;
    letter->is_receipt = letter->is_cancel = letter->is_bundle = false;
    if (post->delay > 0) {
        letter->due = world->tick + lam_world_ticks_in(world, post->delay);
    }
    if (post->period > 0) {
        letter->period = lam_world_ticks_in(world, post->period);
        letter->times = post->times;
    }
}

/* The post is good. NULL if memory ran out. */
LAM_ALWAYS_INLINE lami_letter *write_letter(const lam_world *world, lami_lane *lane,
                                            const lami_topic *topic, const lam_post *post) {
    lami_letter *letter = lami_buffer_extend(&lane->outbox.letters, &lane->meter.allocator,
                                             sizeof *letter + post->size);
    if (!letter) {
        return NULL;
    }
    lane->outbox.count++;
    fill_letter(world, letter, post);
    lami_outbox_note(&lane->outbox, topic, letter);
    lami_copy(letter + 1, post->payload, post->size);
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

LAM_NEVER_INLINE static void refuse_games_post(lam_world *world, const char *call,
                                               const lami_topic *topic, const lam_post *post) {
    lam_error error;
    complain_of_post(topic, post, &error);
    lam_world_report(world, LAM_INVALID, "%s: %s", call, error.message);
}

/* The handles lie closer together than the places, so more of them are in the cache. */
static inline bool is_present(const lam_world *world, lam_agent agent) {
    return agent.index < world->place_count && !lam_agent_is_null(agent) &&
           world->agents[agent.index].generation == agent.generation;
}

LAM_ALWAYS_INLINE lam_status check_games_post(lam_world *world, const char *call,
                                              const lami_topic *topic, const lam_post *post) {
    if (!is_good_post(topic, post)) {
        refuse_games_post(world, call, topic, post);
        return LAM_INVALID;
    }
    const bool addressed = post->to.audience == LAM_TO_AGENT || post->to.audience == LAM_TO_GROUP;
    if (addressed && !is_present(world, post->to.agent)) {
        return lam_world_report(world, LAM_STALE,
                                "%s: a message on '%s' is for agent %u, which is gone", call,
                                topic->name, post->to.agent.index);
    }
    if (world->lanes[0].outbox.count >= world->def.message_limit) {
        return lami_message_lose(world, post->topic, LAM_LIMIT);
    }
    return LAM_OK;
}

/* A bundle of no letters yet, with `size` bytes after it. NULL if memory ran out. */
static lami_bundle *open_bundle(lam_world *world, const lami_topic *topic, const lam_post *first,
                                size_t size) {
    lami_lane *lane = &world->lanes[0];
    lami_bundle *bundle =
        lami_buffer_extend(&lane->outbox.letters, &lane->meter.allocator, sizeof *bundle + size);
    if (bundle) {
        fill_letter(world, &bundle->letter, first);
        bundle->letter.is_bundle = true;
        bundle->letter.message.sender = first->sender;
        bundle->letter.message.ticket.id = lami_next_number(world->bus.posted);
        bundle->count = 0;
        bundle->size = lami_align(sizeof *bundle + size);
        lami_outbox_note(&lane->outbox, topic, &bundle->letter);
    }
    return bundle;
}

enum {
    /* Single posts go as letters until this many in a row are alike: a small bundle saves nothing.
     */
    RUN_BEFORE_BUNDLE = 8
};

/* Whether a bundle of such posts could be delivered whole. */
static inline bool is_plain(const lam_world *world, const lam_post *post) {
    return post->to.audience == LAM_TO_AGENT && post->size > 0 && post->delay == 0 &&
           post->period == 0 && !post->receipt && !world->ticking && !world->tracing;
}

/* Whether a plain post is like the run's, with no letter or ticket between. */
static inline bool continues_run(const lam_world *world, const lam_post *post) {
    const lami_outbox *outbox = &world->lanes[0].outbox;
    if (outbox->run_length == 0 || outbox->run_end != outbox->count) {
        return false;
    }
    const lami_letter *last = (const lami_letter *)(outbox->letters.bytes + outbox->run_at);
    return last->message.topic.id == post->topic.id && last->priority == post->priority &&
           last->key == post->key && lam_agent_equal(last->message.sender, post->sender) &&
           world->bus.posted != UINT32_MAX;
}

/* Adds a good post to the run's bundle, which has room after it. */
LAM_ALWAYS_INLINE lam_ticket extend_bundle(lam_world *world, const lam_post *post) {
    lami_outbox *outbox = &world->lanes[0].outbox;
    lami_bundle *bundle = (lami_bundle *)(outbox->letters.bytes + outbox->run_at);
    lam_agent *addressee = (lam_agent *)(outbox->letters.bytes + outbox->letters.size);
    const uint32_t stride = bundle->agent_stride;
    outbox->letters.size += stride;
    outbox->run_end = ++outbox->count;
    bundle->size += stride;
    bundle->count++;
    const lam_ticket ticket = {++world->bus.posted};
    *addressee = post->to.agent;
    memcpy(addressee + 1, post->payload, post->size);
    return ticket;
}

/* A good post that continues a long run. */
static lam_ticket post_in_bundle(lam_world *world, const lami_topic *topic, const lam_post *post) {
    lami_lane *lane = &world->lanes[0];
    lami_outbox *outbox = &lane->outbox;
    lami_buffer *letters = &outbox->letters;
    const bool is_first = outbox->run_length == RUN_BEFORE_BUNDLE;
    const uint32_t stride = lami_align(sizeof(lam_agent) + post->size);
    const uint64_t end = (uint64_t)letters->size + (is_first ? sizeof(lami_bundle) : 0) + stride;
    if (end > UINT32_MAX || !lami_reserve_queue(&lane->meter.allocator, &letters->bytes,
                                                &letters->capacity, (size_t)end, 1)) {
        lami_message_lose(world, post->topic, LAM_NO_MEMORY);
        return (lam_ticket){0};
    }
    if (is_first) {
        outbox->run_at = letters->size;
        outbox->run_length++;
        lami_bundle *bundle = open_bundle(world, topic, post, 0);
        bundle->agent_stride = bundle->payload_stride = stride;
        bundle->payloads = sizeof(lam_agent);
    }
    return extend_bundle(world, post);
}

LAM_NEVER_INLINE static lam_ticket post_anyhow(lam_world *world, const char *call,
                                               const lam_post *post) {
    if (!world || lami_guard(world, call) != LAM_OK) {
        return (lam_ticket){0};
    }
    const lami_topic *topic = post ? lami_topic_of(&world->bus, post->topic) : NULL;
    if (check_games_post(world, call, topic, post) != LAM_OK || !post) {
        return (lam_ticket){0};
    }
    lami_outbox *outbox = &world->lanes[0].outbox;
    const bool plain = is_plain(world, post);
    const uint32_t run = plain && continues_run(world, post) ? outbox->run_length : 0;
    if (run >= RUN_BEFORE_BUNDLE) {
        return post_in_bundle(world, topic, post);
    }
    lami_letter *letter = write_letter(world, &world->lanes[0], topic, post);
    if (!letter) {
        lami_message_lose(world, post->topic, LAM_NO_MEMORY);
        return (lam_ticket){0};
    }
    outbox->run_length = run + plain;
    outbox->run_at = (uint32_t)((uint8_t *)letter - outbox->letters.bytes);
    outbox->run_end = outbox->count;
    letter->message.sender = post->sender;
    letter->message.ticket = next_ticket(0, &world->bus.posted);
    if (world->tracing) {
        const lam_cause parent = post->cause.id != 0 ? post->cause : world->heard;
        const lam_reason reason = reason_for(world, topic, post, parent);
        letter->message.cause = lam_cause_record(world, post->sender, &reason);
    }
    return letter->message.ticket;
}

/* Whether a post is good, and needs only to be added to the bundle of those before it. */
static inline bool fits_bundle(const lam_world *world, const lam_post *post) {
    const lami_outbox *outbox = &world->lanes[0].outbox;
    return outbox->run_length > RUN_BEFORE_BUNDLE && is_plain(world, post) &&
           continues_run(world, post) && outbox->count < world->def.message_limit &&
           outbox->letters.capacity - outbox->letters.size >=
               sizeof(lam_agent) + lami_align(post->size) &&
           is_present(world, post->to.agent) &&
           lami_shape_accepts(&world->bus.topics[post->topic.id - 1]->shape, post->payload,
                              post->size);
}

lam_ticket lam_bus_post(lam_world *world, const lam_post *post) {
    const bool is_free = world && !world->reporting && world->activity == LAMI_AT_REST;
    return is_free && post && fits_bundle(world, post) ? extend_bundle(world, post)
                                                       : post_anyhow(world, __func__, post);
}

/* The post that lam_bus_post_each() makes to one of its agents. */
static lam_post post_to(const lam_post *post, const lam_agent *agents, uint32_t index) {
    lam_post one = *post;
    one.to = lam_to_agent(agents[index]);
    one.payload = post->payload ? (const uint8_t *)post->payload + index * post->size : NULL;
    return one;
}

static lam_status check_each(lam_world *world, const char *call, const lami_topic *topic,
                             const lam_post *post, const lam_agent *agents, uint32_t count) {
    const uint32_t sound =
        topic ? lami_shape_first_refused(&topic->shape, post->payload, post->size, count) : 0;
    uint32_t index = 0;
    while (index < sound && is_present(world, agents[index])) {
        index++;
    }
    /* The first that is at fault; if none is, any will do to check what they share. */
    const lam_post one = post_to(post, agents, index < count ? index : 0);
    return check_games_post(world, call, topic, &one);
}

/* Makes room first, so that all are posted or none. */
static lam_status reserve_each(lam_world *world, const lami_topic *topic, uint32_t count) {
    lami_lane *lane = &world->lanes[0];
    lami_buffer *letters = &lane->outbox.letters;
    const uint64_t each = world->tracing ? sizeof(lami_letter) + lami_align(topic->shape.size)
                                         : sizeof(lam_agent) + topic->shape.size;
    const uint64_t end =
        letters->size + sizeof(lami_bundle) + LAMI_CACHE_LINE + LAMI_ALIGNMENT + each * count;
    if ((uint64_t)lane->outbox.count + count > world->def.message_limit) {
        return LAM_LIMIT;
    }
    return end <= UINT32_MAX && lami_reserve_queue(&lane->meter.allocator, &letters->bytes,
                                                   &letters->capacity, (size_t)end, 1)
               ? LAM_OK
               : LAM_NO_MEMORY;
}

/* False if any is gone. */
static bool copy_addressees(const lam_world *world, lam_agent *restrict to, const lam_agent *agents,
                            uint32_t count) {
    const lam_agent *present = world->agents;
    const uint32_t places = world->place_count;
    /* The null handle would pass for the agent of an empty first place. */
    const bool may_be_null = places == 0 || lam_agent_is_null(present[0]);
    for (size_t i = 0; may_be_null && i < count; i++) {
        if (lam_agent_is_null(agents[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const lam_agent agent = agents[i];
        if (agent.index >= places || memcmp(&present[agent.index], &agent, sizeof agent) != 0) {
            return false;
        }
        to[i] = agent;
    }
    return true;
}

/* The first post is good, and there is room. The rest are checked as they are copied, so that they
 * are read once. False, with nothing posted, if any is at fault. */
static bool write_bundle(lam_world *world, const lami_topic *topic, const lam_post *first,
                         const lam_agent *agents, uint32_t count) {
    lami_outbox *outbox = &world->lanes[0].outbox;
    uint8_t *addressees = outbox->letters.bytes + outbox->letters.size + sizeof(lami_bundle);
    /* A payload that straddles two cache lines costs its reader double. */
    size_t payloads = count * sizeof *agents;
    payloads += (0 - (uintptr_t)(addressees + payloads)) % LAMI_CACHE_LINE;
    if (!copy_addressees(world, (lam_agent *)addressees, agents, count) ||
        !lami_shape_copy(&topic->shape, addressees + payloads, first->payload, count)) {
        return false;
    }
    /* Tickets begin again from 1 in the end, which must not happen among these. */
    world->bus.posted = world->bus.posted <= UINT32_MAX - count ? world->bus.posted : 0;
    lami_bundle *bundle =
        open_bundle(world, topic, first, count * (sizeof *agents + first->size) + LAMI_CACHE_LINE);
    bundle->count = count;
    bundle->agent_stride = sizeof *agents;
    bundle->payload_stride = topic->shape.size;
    bundle->payloads = payloads;
    world->bus.posted += count;
    outbox->count += count;
    return true;
}

lam_ticket lam_bus_post_each(lam_world *world, const lam_post *post, const lam_agent *agents,
                             uint32_t count) {
    if (lami_guard(world, __func__) != LAM_OK || count == 0) {
        return (lam_ticket){0};
    }
    if (!post || !agents) {
        lam_world_report(world, LAM_INVALID, "%s needs a post and a list of agents", __func__);
        return (lam_ticket){0};
    }
    const lami_topic *topic = lami_topic_of(&world->bus, post->topic);
    const lam_post first = post_to(post, agents, 0);
    const lam_status room =
        is_good_post(topic, &first) ? reserve_each(world, topic, count) : LAM_INVALID;
    if (room == LAM_OK && !world->tracing && write_bundle(world, topic, &first, agents, count)) {
        return (lam_ticket){world->bus.posted - count + 1};
    }
    if (check_each(world, __func__, topic, post, agents, count) != LAM_OK) {
        return (lam_ticket){0};
    }
    if (room != LAM_OK) {
        world->bus.lost += count - 1;
        lami_message_lose(world, post->topic, room);
        return (lam_ticket){0};
    }
    /* While tracing, each has a cause of its own. */
    world->bus.posted = world->bus.posted <= UINT32_MAX - count ? world->bus.posted : 0;
    for (uint32_t i = 0; i < count; i++) {
        const lam_post one = post_to(post, agents, i);
        lam_bus_post(world, &one);
    }
    return (lam_ticket){world->bus.posted - count + 1};
}

lam_status lam_bus_cancel(lam_world *world, lam_ticket ticket) {
    const lam_status status = lami_guard(world, __func__);
    if (status == LAM_OK && ticket.id != 0 && !write_cancel(&world->lanes[0], ticket)) {
        return lami_out_of_memory(world, "cancelling a message");
    }
    return status;
}

void lami_receipt_send(lam_world *world, const lami_letter *letter, lam_receipt_outcome outcome,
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
