/* When most of a world's agents are new, all ask for paths and notice their neighbours at once, and
 * the queues grow far beyond what play needs. Once that rush is over they give the excess back.
 *
 * It follows only a tick in which the agents have more than doubled their record, so a world that
 * is warm, or that grows by degrees, never sees it. */
#include "world.h"

enum {
    RUSH_TICKS = 10,     /* those that follow, as many again, show what play needs */
    HEADROOM = 2,        /* a queue keeps this many times that need, */
    MOST_SHRINKING = 8,  /* and at least this part of its room, for rarer surges */
    LEAST_BYTES = 65536, /* a smaller one is left alone */
};

/* If memory is refused, the queue stays as it was. */
static void trim(lami_buffer *queue, const lam_allocator *allocator) {
    const size_t needed = (size_t)HEADROOM * queue->peak, least = queue->capacity / MOST_SHRINKING;
    const size_t capacity = needed > least ? needed : least;
    if (queue->capacity < LEAST_BYTES || capacity > queue->capacity / 2) {
        return;
    }
    uint8_t *bytes = lam_resize(allocator, queue->bytes, queue->capacity, capacity);
    if (bytes) {
        queue->bytes = bytes;
        queue->capacity = (uint32_t)capacity;
    }
}

static void watch(lami_buffer *queue, const lam_allocator *allocator, uint32_t ticks_left) {
    lami_buffer_note(queue);
    if (ticks_left == RUSH_TICKS) {
        queue->peak = 0;
    } else if (ticks_left == 0) {
        trim(queue, allocator);
    }
}

void lami_rush_watch(lam_world *world) {
    if (world->agent_count > 2 * world->most_agents) {
        world->rush_ticks = 2 * RUSH_TICKS;
    }
    if (world->agent_count > world->most_agents) {
        world->most_agents = world->agent_count;
    }
    if (world->rush_ticks == 0) {
        return;
    }
    const uint32_t left = --world->rush_ticks;
    /* Lane 0 is the game's, whose posts are no part of the rush. */
    for (uint32_t i = 1; i < world->lane_count; i++) {
        lami_lane *lane = &world->lanes[i];
        watch(&lane->commands, &lane->meter.allocator, left);
        watch(&lane->outbox.letters, &lane->meter.allocator, left);
    }
    for (uint32_t i = 0; i < world->bus.topic_count; i++) {
        watch(&world->bus.topics[i]->kept, lami_allocator(world), left);
    }
}
