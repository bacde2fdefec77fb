/* The places that are spoken for, in a sorted array. */
#include "bookings.h"

#include <string.h>

struct lam_bookings {
    lam_allocator allocator;
    lam_booking *items;
    uint32_t count, capacity;
};

static const lam_field booking_fields[] = {
    LAM_FIELD(lam_booking, who, LAM_UINT64),    LAM_FIELD(lam_booking, what, LAM_UINT64),
    LAM_FIELD(lam_booking, team, LAM_UINT32),   LAM_FIELD(lam_booking, room, LAM_FLOAT),
    LAM_FIELD(lam_booking, position, LAM_VEC2), LAM_FIELD(lam_booking, score, LAM_FLOAT),
};
static const lam_table booking_table = LAM_TABLE(lam_booking, booking_fields);

lam_bookings *lam_bookings_create(const lam_allocator *allocator, lam_error *error) {
    lam_bookings *bookings = lam_allocate(allocator, 1, sizeof *bookings);
    if (!bookings) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for bookings");
    } else if (allocator) {
        bookings->allocator = *allocator;
    }
    return bookings;
}

void lam_bookings_destroy(lam_bookings *bookings) {
    if (bookings) {
        const lam_allocator allocator = bookings->allocator;
        lam_release(&allocator, bookings->items, bookings->capacity, sizeof *bookings->items);
        lam_release(&allocator, bookings, 1, sizeof *bookings);
    }
}

static bool is_before(const lam_booking *booking, uint64_t who, uint64_t what) {
    return booking->who != who ? booking->who < who : booking->what < what;
}

/* Where a booking is, or would go. */
static uint32_t place_of(const lam_bookings *bookings, uint64_t who, uint64_t what) {
    uint32_t first = 0;
    for (uint32_t end = bookings->count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (is_before(&bookings->items[middle], who, what)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

const lam_booking *lam_bookings_find(const lam_bookings *bookings, uint64_t who, uint64_t what) {
    const uint32_t at = place_of(bookings, who, what);
    return at < bookings->count && bookings->items[at].who == who &&
                   bookings->items[at].what == what
               ? &bookings->items[at]
               : NULL;
}

const lam_booking *lam_bookings_all(const lam_bookings *bookings, uint32_t *count) {
    *count = bookings->count;
    return bookings->items;
}

void lam_bookings_cancel(lam_bookings *bookings, uint64_t who, uint64_t what) {
    if (lam_bookings_find(bookings, who, what)) {
        const uint32_t at = place_of(bookings, who, what);
        bookings->count--;
        memmove(&bookings->items[at], &bookings->items[at + 1],
                (bookings->count - at) * sizeof *bookings->items);
    }
}

void lam_bookings_clear(lam_bookings *bookings) {
    bookings->count = 0;
}

lam_status lam_bookings_put(lam_bookings *bookings, const lam_booking *booking, lam_error *error) {
    const uint32_t at = place_of(bookings, booking->who, booking->what);
    if (!lam_bookings_find(bookings, booking->who, booking->what)) {
        if (!lam_reserve(&bookings->allocator, &bookings->items, &bookings->capacity,
                         (size_t)bookings->count + 1, sizeof *bookings->items)) {
            return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a booking");
        }
        memmove(&bookings->items[at + 1], &bookings->items[at],
                (bookings->count++ - at) * sizeof *bookings->items);
    }
    bookings->items[at] = *booking;
    return LAM_OK;
}

bool lami_bookings_allow(const lam_bookings *bookings, const lam_plane *plane,
                         const lam_booking *wanted, lam_vec2 point) {
    for (uint32_t i = 0; i < bookings->count; i++) {
        const lam_booking *held = &bookings->items[i];
        if (held->team == wanted->team && held->who != wanted->who) {
            const float room = lam_max(held->room, wanted->room);
            const float squared =
                lam_vec2_length_squared(lam_plane_offset(plane, held->position, point));
            if (squared < room * room || squared == 0) {
                return false;
            }
        }
    }
    return true;
}

void lam_bookings_transfer(lam_bookings *bookings, lam_archive *archive) {
    const uint32_t count = lam_archive_count(archive, bookings->count, UINT32_MAX);
    if (count > bookings->capacity &&
        !lam_reserve(&bookings->allocator, &bookings->items, &bookings->capacity, count,
                     sizeof *bookings->items)) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while loading bookings");
        return;
    }
    lam_archive_values(archive, &booking_table, bookings->items, count);
    if (!lam_archive_is_loading(archive)) {
        return;
    }
    bookings->count = count;
    for (uint32_t i = 0; i < bookings->count; i++) {
        const lam_booking *held = &bookings->items[i];
        if (!lam_vec2_is_finite(held->position) || isnan(held->score) ||
            (i > 0 && !is_before(held - 1, held->who, held->what))) {
            lam_archive_fail(archive, LAM_BAD_DATA, "the saved bookings make no sense");
            bookings->count = 0;
        }
    }
}
