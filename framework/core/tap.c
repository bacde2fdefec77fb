#include "world.h"

#include <stdlib.h>

static void sum_up(lami_taps *taps) {
    taps->messages = taps->spans = false;
    for (uint32_t i = 0; i < taps->count; i++) {
        taps->messages |= taps->items[i]->message != NULL;
        taps->spans |= taps->items[i]->span != NULL;
    }
}

static uint32_t position_of(const lami_taps *taps, const lam_tap *tap) {
    uint32_t at = 0;
    while (at < taps->count && taps->items[at] != tap) {
        at++;
    }
    return at;
}

lam_status lam_world_add_tap(lam_world *world, const lam_tap *tap) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    if (!tap) {
        return lam_world_report(world, LAM_INVALID, "lam_world_add_tap: the tap is NULL");
    }
    lami_taps *taps = &world->taps;
    const uint32_t at = position_of(taps, tap);
    if (at == LAM_MAX_TAPS) {
        return lam_world_report(world, LAM_LIMIT, "a world can have at most %d taps", LAM_MAX_TAPS);
    }
    taps->items[at] = tap;
    taps->count += at == taps->count;
    sum_up(taps);
    return LAM_OK;
}

lam_status lam_world_remove_tap(lam_world *world, const lam_tap *tap) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK) {
        return status;
    }
    lami_taps *taps = &world->taps;
    const uint32_t at = position_of(taps, tap);
    taps->count -= at < taps->count;
    for (uint32_t i = at; i < taps->count; i++) {
        taps->items[i] = taps->items[i + 1];
    }
    sum_up(taps);
    if (taps->count == 0) {
        lami_taps_release(world);
    }
    return LAM_OK;
}

void lami_taps_release(lam_world *world) {
    lami_buffer_release(&world->taps.recipients, lami_allocator(world));
    for (uint32_t i = 0; i < world->lane_count; i++) {
        lami_lane *lane = &world->lanes[i];
        lami_buffer_release(&lane->spans, &lane->meter.allocator);
    }
}

/* ---- Messages ---- */

lam_topic lam_topic_mark_notice(lam_world *world, lam_topic topic) {
    lami_topic *found = world ? lami_topic_of(&world->bus, topic) : NULL;
    if (found && !found->is_notice && lami_guard(world, __func__) == LAM_OK) {
        found->is_notice = true;
    }
    return topic;
}

void lami_taps_note_recipient(lam_world *world, lam_agent agent) {
    lam_agent *noted =
        lami_buffer_extend(&world->taps.recipients, lami_allocator(world), sizeof agent);
    if (noted) {
        *noted = agent;
    }
}

static int by_index(const void *first, const void *second) {
    const uint32_t left = ((const lam_agent *)first)->index;
    const uint32_t right = ((const lam_agent *)second)->index;
    return (left > right) - (left < right);
}

static const char *writer_of(const lam_world *world, const lami_letter *letter) {
    for (uint32_t i = 0; !letter->is_receipt && i < world->layer_count; i++) {
        if (lam_name_equal(world->layer_names[i], letter->layer)) {
            return lami_writer_name(world, (int32_t)i);
        }
    }
    return lami_writer_name(world, LAMI_BY_GAME);
}

static bool is_wanted_elsewhere(const lam_world *world, const lam_message *message) {
    const bool is_open = message->to.audience == LAM_TO_AREA || message->to.audience == LAM_TO_ALL;
    for (uint32_t i = 0; is_open && i < world->archetype_count; i++) {
        if (lami_route_of(world->archetypes[i], message->topic)) {
            return true;
        }
    }
    return false;
}

void lami_taps_tell_message(lam_world *world, const lami_letter *letter, const void *payload,
                            lami_topic *topic, uint32_t recipients) {
    lami_taps *taps = &world->taps;
    const bool for_game = letter->message.to.audience == LAM_TO_GAME;
    lam_delivery delivery = {
        .message = letter->message,
        .writer = writer_of(world, letter),
        .recipients = for_game ? 0 : recipients,
        .reached_game = for_game || lami_listeners_would_hear(world, topic, &letter->message),
        .has_subscriber = taps->has_subscriber || is_wanted_elsewhere(world, &letter->message),
        .is_notice = topic->is_notice,
    };
    delivery.message.payload = letter->size > 0 ? payload : NULL;
    if (delivery.recipients > 0 && taps->recipients.size == recipients * sizeof(lam_agent)) {
        /* An area's come in the order of the spatial index, which differs with the threads. */
        qsort(taps->recipients.bytes, recipients, sizeof(lam_agent), by_index);
        delivery.agents = (const lam_agent *)taps->recipients.bytes;
    }
    for (uint32_t i = 0; i < taps->count; i++) {
        if (taps->items[i]->message) {
            taps->items[i]->message(taps->items[i]->user, world, &delivery);
        }
    }
    taps->recipients.size = 0;
    taps->has_subscriber = false;
}

/* ---- Spans and failures ---- */

void lami_taps_note_span(lami_lane *lane, const lam_span *span) {
    lam_span *noted = lami_buffer_extend(&lane->spans, &lane->meter.allocator, sizeof *span);
    if (noted) {
        *noted = *span;
    }
}

void lami_taps_tell_span(const lam_world *world, const lam_span *span) {
    for (uint32_t i = 0; i < world->taps.count; i++) {
        const lam_tap *tap = world->taps.items[i];
        if (tap->span) {
            tap->span(tap->user, world, span);
        }
    }
}

void lami_taps_flush(lam_world *world, uint32_t lanes) {
    for (uint32_t i = 1; world->taps.spans && i <= lanes; i++) {
        lami_buffer *spans = &world->lanes[i].spans;
        for (uint32_t at = 0; at < spans->size; at += lami_align(sizeof(lam_span))) {
            lami_taps_tell_span(world, (const lam_span *)(spans->bytes + at));
        }
        spans->size = 0;
    }
}

void lami_taps_tell_failure(const lam_world *world, lam_agent agent, int32_t layer,
                            const char *why) {
    for (uint32_t i = 0; i < world->taps.count; i++) {
        const lam_tap *tap = world->taps.items[i];
        if (tap->failure) {
            tap->failure(tap->user, world, agent, lami_writer_name(world, layer), why);
        }
    }
}
