/* What happens to messages at a barrier. */
#include "world.h"

static void dispatch(lam_world *world, const lami_letter *letter, const void *payload) {
    lami_topic *topic = lami_topic_of(&world->bus, letter->message.topic);
    const bool for_game = letter->message.to.audience == LAM_TO_GAME;
    const uint32_t recipients = for_game ? 1 : lami_mailbox_distribute(world, letter, payload);
    world->bus.delivered++;
    if (for_game || topic->listener_count > 0) {
        lam_message message = letter->message;
        message.payload = letter->size > 0 ? payload : NULL;
        lami_listeners_tell(world, topic, &message);
    }
    if (letter->wants_receipt) {
        lami_receipt_send(world, letter, recipients > 0 ? LAM_DELIVERED : LAM_UNHEARD, recipients);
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
    bool queued;       /* all must pass through the queue, to be ranked, merged or cancelled */
    uint32_t room;     /* for more messages */
    bool already_told; /* why there is no room */
} batch;

static void sort_outbox(lam_world *world, lami_outbox *outbox, batch *work) {
    for (uint32_t at = 0; at < outbox->letters.size;) {
        const lami_letter *letter = (const lami_letter *)(outbox->letters.bytes + at);
        at += lami_letter_stride(letter);
        if (letter->is_cancel) {
            lami_queue_cancel(world, letter->message.ticket);
        } else if (work->room == 0) {
            if (work->already_told) {
                world->bus.lost++;
            } else {
                lami_message_lose(world, letter->message.topic, LAM_LIMIT);
            }
            lami_receipt_send(world, letter, LAM_DROPPED, 0);
        } else if (work->queued || letter->due > world->tick) {
            work->room--;
            lami_queue_admit(world, letter, letter + 1);
        } else {
            work->room--;
            dispatch(world, letter, letter + 1);
        }
    }
    lami_outbox_clear(outbox);
}

/* Listeners post to the game's outbox, so the letters being delivered move out of it first. */
static lami_outbox *take_games_outbox(lam_world *world) {
    const lami_outbox posted = world->lanes[0].outbox;
    world->lanes[0].outbox = world->bus.spare;
    world->bus.spare = posted;
    return &world->bus.spare;
}

static void deliver_batch(lam_world *world, uint32_t lanes) {
    lami_outbox *games = take_games_outbox(world);
    batch work = {world->def.message_budget > 0 || games->intricate, world->def.message_limit};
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
    dispatch_ready(world);
}

static void end_echo(lam_world *world) {
    lami_outbox *games = take_games_outbox(world);
    const lami_letter *first = (const lami_letter *)games->letters.bytes;
    const char *topic = lam_topic_name(world, first->message.topic);
    const uint64_t lost = world->bus.lost;
    sort_outbox(world, games, &(batch){.already_told = true});
    if (world->bus.lost > lost) {
        lam_world_report(world, LAM_LIMIT,
                         "an endless echo on '%s': listeners answered each other for %u rounds, so "
                         "the last %u messages were dropped; give the answer a delay, or raise "
                         "echo_limit",
                         topic, world->def.echo_limit, (uint32_t)(world->bus.lost - lost));
    }
}

void lami_bus_deliver(lam_world *world, uint32_t lanes) {
    lami_queue_ripen(world);
    deliver_batch(world, lanes);
    for (uint32_t round = 0; world->lanes[0].outbox.count > 0; round++) {
        if (round == world->def.echo_limit) {
            end_echo(world);
            return;
        }
        deliver_batch(world, 0);
    }
}
