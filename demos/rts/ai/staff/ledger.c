#include "staff.h"

#include <string.h>

static const lam_field own_fields[] = {
    LAM_FIELD_STRUCT(ledger_own, told, &dispatch_own_table),
    LAM_FIELD(ledger_own, hurt, LAM_UINT32),
    LAM_FIELD(ledger_own, cause, LAM_CAUSE),
};
static const lam_table ledger_own_table = LAM_TABLE(ledger_own, own_fields);

static const lam_field other_fields[] = {
    LAM_FIELD_STRUCT(ledger_other, thing, &game_thing_table),
    LAM_FIELD(ledger_other, seen, LAM_UINT32),
    LAM_FIELD(ledger_other, in_sight, LAM_BOOL),
    LAM_FIELD(ledger_other, cause, LAM_CAUSE),
};
const lam_table ledger_other_table = LAM_TABLE(ledger_other, other_fields);

static void transfer_slots(lam_archive *archive, const lam_table *table, void *slots,
                           uint32_t *count) {
    if (lam_archive_is_loading(archive)) {
        memset(slots, 0, (size_t)*count * table->size);
    }
    *count = lam_archive_count(archive, *count, GAME_MAX_SLOTS);
    lam_archive_values(archive, table, slots, *count);
}

/* The staff indexes its tables by these without asking. */
static bool is_in_range(const ledger *book) {
    bool fits = true;
    for (uint32_t slot = 0; fits && slot < book->own_count; slot++) {
        const dispatch_own *told = &book->own[slot].told;
        fits = told->thing.kind < MODEL_MAX_KINDS && told->work_count <= GAME_MAX_WORKS;
        for (uint32_t i = 0; fits && i < told->work_count; i++) {
            const game_work *work = &told->works[i];
            fits = work->verb == GAME_RESEARCH ? work->kind < MODEL_MAX_TECHS
                                               : work->kind < MODEL_MAX_KINDS;
        }
    }
    for (uint32_t slot = 0; fits && slot < book->foe_count; slot++) {
        fits = book->foes[slot].thing.kind < MODEL_MAX_KINDS;
    }
    for (uint32_t slot = 0; fits && slot < book->wild_count; slot++) {
        fits = book->wild[slot].thing.kind < MODEL_MAX_KINDS;
    }
    return fits;
}

static void transfer(void *data, lam_archive *archive) {
    ledger *book = data;
    lam_archive_values(archive, &dispatch_stock_table, &book->state, 1);
    transfer_slots(archive, &ledger_own_table, book->own, &book->own_count);
    transfer_slots(archive, &ledger_other_table, book->foes, &book->foe_count);
    transfer_slots(archive, &ledger_other_table, book->wild, &book->wild_count);
    if (lam_archive_is_loading(archive) && !is_in_range(book)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the ledger holds a thing or a work of no kind");
    }
}

const ledger_own *ledger_find_own(const ledger *book, uint32_t id) {
    const uint32_t slot = game_slot_of(id);
    return id != 0 && slot < book->own_count && book->own[slot].told.thing.id == id
               ? &book->own[slot]
               : NULL;
}

const ledger_other *ledger_find_other(const ledger *book, uint32_t id) {
    const ledger_other *slots = game_side_of(id) == GAME_WILD ? book->wild : book->foes;
    const uint32_t slot = game_slot_of(id);
    return id != 0 && slot < GAME_MAX_SLOTS && slots[slot].thing.id == id ? &slots[slot] : NULL;
}

/* NULL for a slot that cannot be. */
static ledger_other *make_other(ledger *book, uint32_t id) {
    const bool is_wild = game_side_of(id) == GAME_WILD;
    const uint32_t slot = game_slot_of(id);
    uint32_t *count = is_wild ? &book->wild_count : &book->foe_count;
    if (slot >= GAME_MAX_SLOTS) {
        return NULL;
    }
    *count = slot < *count ? *count : slot + 1;
    return is_wild ? &book->wild[slot] : &book->foes[slot];
}

void ledger_forget(ledger *book) {
    memset(book, 0, sizeof *book);
}

void ledger_recollect(ledger *book, const ledger_other *other) {
    ledger_other *slot = make_other(book, other->thing.id);
    if (slot) {
        *slot = *other;
    }
}

static void hear_stock(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    ((ledger *)user)->state = *(const dispatch_stock *)message->payload;
}

static void hear_own(void *user, lam_world *world, const lam_message *message) {
    ledger *book = user;
    const dispatch_own *told = message->payload;
    const uint32_t slot = game_slot_of(told->thing.id);
    (void)world;
    if (slot >= GAME_MAX_SLOTS) {
        return;
    }
    if (book->own[slot].told.thing.id != told->thing.id) {
        book->own[slot] = (ledger_own){0};
    }
    book->own[slot].told = *told;
    book->own_count = slot < book->own_count ? book->own_count : slot + 1;
}

static void hear_sighting(void *user, lam_world *world, const lam_message *message) {
    const dispatch_sighting *told = message->payload;
    ledger_other *other = make_other(user, told->thing.id);
    if (!other) {
        return;
    }
    const bool in_sight = told->view == DISPATCH_IN_SIGHT;
    const bool was_in_sight = other->in_sight && other->thing.id == told->thing.id;
    if (told->view != DISPATCH_GONE) {
        *other = (ledger_other){told->thing, in_sight || was_in_sight ? lam_world_tick(world) : 0,
                                in_sight, was_in_sight ? other->cause : message->cause};
    } else if (other->thing.id == told->thing.id) {
        *other = (ledger_other){0};
    }
}

static void hear_event(void *user, lam_world *world, const lam_message *message) {
    ledger *book = user;
    const game_event *event = message->payload;
    const uint32_t id = event->thing.id;
    ledger_own *own = ledger_find_own(book, id) ? &book->own[game_slot_of(id)] : NULL;
    if (own && event->kind == GAME_EVENT_HURT) {
        own->hurt = lam_world_tick(world);
        own->cause = message->cause;
    } else if (own && event->kind == GAME_EVENT_DIED) {
        *own = (ledger_own){0};
    } else if (event->kind == GAME_EVENT_DIED && ledger_find_other(book, id)) {
        *make_other(book, id) = (ledger_other){0};
    }
}

ledger *ledger_open(lam_world *world, const dispatch_topics *topics) {
    ledger *book = staff_keep(world, "ledger", sizeof *book, transfer);
    const lam_listener_def listeners[] = {
        {topics->stock, hear_stock, book},
        {topics->own, hear_own, book},
        {topics->sighting, hear_sighting, book},
        {topics->event, hear_event, book},
    };
    for (uint32_t i = 0; book && i < LAM_COUNT(listeners); i++) {
        book = lam_bus_listen(world, &listeners[i]).id != 0 ? book : NULL;
    }
    return book;
}
