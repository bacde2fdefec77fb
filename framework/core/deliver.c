/* What happens to messages at a barrier. */
#include "world.h"

static inline void dispatch(lam_world *world, const lami_letter *letter, const void *payload) {
    lami_topic *topic = lami_topic_of(&world->bus, letter->message.topic);
    const bool for_game = letter->message.to.audience == LAM_TO_GAME;
    const uint32_t recipients = for_game ? 1 : lami_mailbox_distribute(world, letter, payload);
    world->bus.delivered++;
    if (world->taps.messages) {
        lami_taps_tell_message(world, letter, payload, topic, recipients);
    }
    if (for_game || topic->listener_count > 0) {
        lam_message message = letter->message;
        message.payload = letter->size > 0 ? payload : NULL;
        lami_listeners_tell(world, topic, &message);
    }
    if (letter->wants_receipt) {
        lami_receipt_send(world, letter,
                          recipients > 0 ? LAM_RECEIPT_DELIVERED : LAM_RECEIPT_UNHEARD, recipients);
    }
}

static void dispatch_ready(lam_world *world) {
    lami_bus *bus = &world->bus;
    const bool limited = world->def.message_budget > 0;
    lami_letter letter;
    lami_payload payload;
    while ((!limited || bus->budget_left > 0) && lami_queue_take(world, &letter, &payload)) {
        bus->budget_left -= limited;
        dispatch(world, &letter, &payload);
    }
}

/* One batch: all that was posted before any of it is delivered. */
typedef struct batch {
    bool queued;   /* all must pass through the queue, to be ranked, merged or cancelled */
    uint32_t room; /* for more messages. Receipts take none, or those of the dropped would be too */
    bool may_lend; /* it is the tick's first, so all of its mail is read within the tick */
    bool has_lent; /* some mail lies in the game's outbox */
} batch;

static inline void sort_letter(lam_world *world, const lami_letter *letter, const void *payload,
                               batch *work) {
    if (letter->is_cancel) {
        lami_queue_cancel(world, letter->message.ticket);
        return;
    }
    if (work->room == 0 && !letter->is_receipt) {
        lami_message_lose(world, letter->message.topic, LAM_LIMIT);
        lami_receipt_send(world, letter, LAM_RECEIPT_DROPPED, 0);
        return;
    }
    work->room -= !letter->is_receipt;
    if (work->queued || letter->due > world->tick) {
        lami_queue_admit(world, letter, payload);
    } else {
        dispatch(world, letter, payload);
    }
}

/* Whether nothing comes of a bundle but mail. Mail tells its messages apart by their payloads. */
static bool can_go_whole(const lam_world *world, const lami_bundle *bundle, const batch *work) {
    const lami_letter *letter = &bundle->letter;
    return work->may_lend && letter->size > 0 && !work->queued && letter->due <= world->tick &&
           bundle->count <= work->room && !letter->wants_receipt && !world->taps.messages &&
           lami_topic_of(&world->bus, letter->message.topic)->listener_count == 0;
}

LAM_NEVER_INLINE static void sort_bundle(lam_world *world, const lami_outbox *outbox, uint32_t at,
                                         batch *work) {
    const lami_bundle *bundle = (const lami_bundle *)(outbox->letters.bytes + at);
    if (can_go_whole(world, bundle, work)) {
        work->has_lent = true;
        work->room -= bundle->count;
        world->bus.delivered += bundle->count;
        lami_mailbox_distribute_bundle(world, bundle);
        return;
    }
    for (lami_outbox_walk walk = {.at = at}; walk.at == at && lami_outbox_next(outbox, &walk);) {
        sort_letter(world, walk.letter, walk.payload, work);
    }
}

/* Starts to fetch the addressees' places for the letters from `at` to `end`, and returns where it
 * stopped. They are scattered, and each letter would wait for its own. */
static inline uint32_t fetch_places(const lam_world *world, const lami_buffer *letters, uint32_t at,
                                    size_t end) {
    while (at < end && at < letters->size) {
        const lami_letter *letter = (const lami_letter *)(letters->bytes + at);
        const lami_topic *topic = lami_topic_of(&world->bus, letter->message.topic);
        if (topic && topic->is_subscribed && letter->message.to.agent.index < world->place_count) {
            lam_prefetch(&world->places[letter->message.to.agent.index], 1);
        }
        at += lami_letter_stride(letter);
    }
    return at;
}

static void sort_outbox(lam_world *world, const lami_outbox *outbox, batch *work) {
    const size_t lead = 8 * sizeof(lami_letter);
    for (uint32_t at = 0, fetched = 0; at < outbox->letters.size;) {
        fetched = fetch_places(world, &outbox->letters, fetched, at + lead);
        const lami_letter *letter = (const lami_letter *)(outbox->letters.bytes + at);
        if (letter->is_bundle) {
            sort_bundle(world, outbox, at, work);
        } else {
            sort_letter(world, letter, letter + 1, work);
        }
        at += lami_letter_stride(letter);
    }
}

/* The game's letters are sorted last, but a layer may have cancelled one from its `before`. */
static void cancel_again(lam_world *world, const lami_outbox *outbox) {
    for (lami_outbox_walk walk = {0}; outbox->intricate && lami_outbox_next(outbox, &walk);) {
        if (walk.letter->is_cancel) {
            lami_queue_cancel(world, walk.letter->message.ticket);
        }
    }
}

/* Listeners post to the game's outbox, so the letters being delivered move out of it first. */
static lami_outbox *take_games_outbox(lam_world *world) {
    const lami_outbox posted = world->lanes[0].outbox;
    world->lanes[0].outbox = world->bus.spare;
    world->bus.spare = posted;
    return &world->bus.spare;
}

static void deliver_batch(lam_world *world, uint32_t lanes, bool is_ticks_first) {
    lami_outbox *games = take_games_outbox(world);
    batch work = {world->def.message_budget > 0 || games->intricate, world->def.message_limit,
                  is_ticks_first};
    for (uint32_t i = 1; i <= lanes; i++) {
        work.queued |= world->lanes[i].outbox.intricate;
    }
    if (!work.queued) {
        dispatch_ready(world);
    }
    for (uint32_t i = 1; i <= lanes; i++) {
        sort_outbox(world, &world->lanes[i].outbox, &work);
    }
    sort_outbox(world, games, &work);
    for (uint32_t i = 1; i <= lanes; i++) {
        if (games->count > 0) {
            cancel_again(world, &world->lanes[i].outbox);
        }
        lami_outbox_clear(&world->lanes[i].outbox);
    }
    if (work.has_lent) {
        const lami_buffer read = world->bus.lent;
        world->bus.lent = games->letters;
        games->letters = read;
    }
    lami_outbox_clear(games);
    dispatch_ready(world);
}

/* Drops what would keep the echo going. Cancels and delayed messages do not. */
static void end_echo(lam_world *world) {
    lami_outbox *games = take_games_outbox(world);
    lam_topic topic = {0};
    uint32_t dropped = 0;
    for (lami_outbox_walk walk = {0}; lami_outbox_next(games, &walk);) {
        const lami_letter *letter = walk.letter;
        if (letter->is_cancel) {
            lami_queue_cancel(world, letter->message.ticket);
        } else if (letter->due > world->tick) {
            lami_queue_admit(world, letter, walk.payload);
        } else {
            topic = dropped++ == 0 ? letter->message.topic : topic;
            lami_receipt_send(world, letter, LAM_RECEIPT_DROPPED, 0);
        }
    }
    lami_outbox_clear(games);
    world->bus.lost += dropped;
    if (dropped > 0) {
        lam_world_report(world, LAM_LIMIT,
                         "an endless echo on '%s': listeners answered each other for %u rounds, so "
                         "the last %u messages were dropped; give the answer a delay, or raise "
                         "echo_limit",
                         lam_topic_name(world, topic), world->def.echo_limit, dropped);
    }
}

/* Once the tick's mail is read, the game posts into the same memory again, which is in the cache.
 */
static void take_back_lent(lam_world *world) {
    lami_buffer *letters = &world->lanes[0].outbox.letters;
    const lami_buffer lent = world->bus.lent;
    if (lent.capacity > letters->capacity) {
        world->bus.lent = *letters;
        *letters = lent;
        letters->size = 0;
    }
}

void lami_bus_deliver(lam_world *world, uint32_t lanes) {
    lami_queue_ripen(world);
    deliver_batch(world, lanes, world->layer < 0);
    for (uint32_t round = 0; world->lanes[0].outbox.count > 0; round++) {
        if (round == world->def.echo_limit) {
            end_echo(world);
            return;
        }
        deliver_batch(world, 0, false);
    }
    if (world->layer + 1 == (int32_t)world->layer_count) {
        take_back_lent(world);
    }
}
