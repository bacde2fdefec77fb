/* Reading and emptying an outbox, and counting what found no room. */
#include "world.h"

lami_letter *lami_outbox_add(lami_outbox *outbox, const lam_allocator *allocator, uint32_t size) {
    lami_letter *letter = lami_buffer_extend(&outbox->letters, allocator, sizeof *letter + size);
    if (letter) {
        *letter = (lami_letter){.size = size};
        outbox->count++;
    }
    return letter;
}

void lami_outbox_clear(lami_outbox *outbox) {
    lami_buffer_clear(&outbox->letters);
    outbox->count = outbox->run_length = 0;
    outbox->intricate = false;
}

bool lami_outbox_next(const lami_outbox *outbox, lami_outbox_walk *walk) {
    if (walk->at == outbox->letters.size) {
        return false;
    }
    lami_letter *letter = (lami_letter *)(outbox->letters.bytes + walk->at);
    if (!letter->is_bundle) {
        walk->letter = letter;
        walk->payload = letter + 1;
        walk->at += lami_letter_stride(letter);
        return true;
    }
    const lami_bundle *bundle = (const lami_bundle *)letter;
    walk->unbundled = *letter;
    walk->unbundled.is_bundle = false;
    walk->unbundled.message.to.agent = *lami_bundle_agent(bundle, walk->item);
    walk->unbundled.message.ticket.id += walk->item;
    walk->letter = &walk->unbundled;
    walk->payload = (uint8_t *)letter + lami_bundle_payload_at(bundle, walk->item);
    if (++walk->item == bundle->count) {
        walk->item = 0;
        walk->at += lami_letter_stride(letter);
    }
    return true;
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
