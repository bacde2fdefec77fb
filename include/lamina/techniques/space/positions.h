/* Position queries: generate points, filter them, score them, and book the best.
 *
 *     const lam_position_query query = {
 *         .points = {LAM_POINTS_RING, enemy, .range = 8, .spacing = 1},
 *         .score = safety, .user = &danger,
 *         .bookings = bookings, .booking = {.who = archer, .room = 1.5f}};
 *     lam_position_result post = lam_position_book(&query, &error);
 *
 * A query allocates nothing but room for a new booking. Any number of threads may ask at once,
 * while none books.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_POSITIONS_H
#define LAMINA_TECHNIQUES_SPACE_POSITIONS_H

#include <lamina/base/archive.h>
#include <lamina/base/memory.h>
#include <lamina/techniques/space/plane.h>

enum {
    LAM_MAX_POSITION_POINTS =
        4096 /* of a grid, a ring or a path: its spacing widens to keep to this */
};

typedef enum lam_points_kind {
    LAM_POINTS_GRID, /* whole multiples of the spacing, which stay put as the centre moves */
    LAM_POINTS_RING, /* at `range`, evenly, from +x on */
    LAM_POINTS_PATH, /* evenly along the line through the list, with both its ends */
    LAM_POINTS_LIST,
} lam_points_kind;

typedef struct lam_points {
    lam_points_kind pattern;
    lam_vec2 center;
    float range;   /* from the centre; no limit for a path or a list */
    float inner;   /* none is nearer to the centre than this */
    float spacing; /* a quarter of the range; for a path, a sixteenth of its length */

    const lam_vec2 *list;
    uint32_t count;
    /* In place of `list`, for LAM_POINTS_LIST. It returns false to skip an index. */
    bool (*source)(const void *user, uint32_t index, lam_vec2 *point);
    const void *user;

    lam_plane plane; /* distances honour it, and the points are wrapped */
} lam_points;

/* Calls `visit` for each point, in an order that is always the same, and returns their number. With
 * a NaN or a negative length there are none. */
LAM_API uint32_t lam_points_visit(const lam_points *points,
                                  void (*visit)(void *user, lam_vec2 point), void *user);

/* ---- Bookings ---- */

typedef struct lam_bookings lam_bookings;

/* Two bookings of one team are never nearer than the greater of their rooms, nor at one point. */
typedef struct lam_booking {
    uint64_t who;
    uint64_t what; /* each holder has at most one booking for each value of this */
    uint32_t team;
    float room;
    lam_vec2 position;
    float score;
} lam_booking;

LAM_API lam_bookings *lam_bookings_create(const lam_allocator *allocator, lam_error *error);
LAM_API void lam_bookings_destroy(lam_bookings *bookings);

/* NULL if there is none. This and the next are valid until the bookings change. */
LAM_API const lam_booking *lam_bookings_find(const lam_bookings *bookings, uint64_t who,
                                             uint64_t what);

/* By `who`, and then by `what`. */
LAM_API const lam_booking *lam_bookings_all(const lam_bookings *bookings, uint32_t *count);

/* Makes or replaces one, whatever else is booked there. */
LAM_API lam_status lam_bookings_put(lam_bookings *bookings, const lam_booking *booking,
                                    lam_error *error);

LAM_API void lam_bookings_cancel(lam_bookings *bookings, uint64_t who, uint64_t what);
LAM_API void lam_bookings_clear(lam_bookings *bookings);

/* Hashes, saves or loads them. Loading allocates only for more than it has ever held. */
LAM_API void lam_bookings_transfer(lam_bookings *bookings, lam_archive *archive);

/* ---- Queries ---- */

typedef struct lam_position_query {
    lam_points points;
    /* Greater is better, and NaN or -INFINITY rules a point out. Without it, all are equal. */
    float (*score)(const void *user, lam_vec2 point);
    /* It is asked only about a point that would be the best so far, so put dear tests here. */
    bool (*accept)(const void *user, lam_vec2 point);
    const void *user;

    /* An earlier answer stands, if it is still in range, accepted and free, until another is better
     * by more than `loyalty`. */
    const lam_vec2 *last;
    float loyalty;

    /* If given, points that other holders have booked are ruled out. The position and score of
     * `booking` are not read. */
    lam_bookings *bookings;
    lam_booking booking;
} lam_position_query;

typedef struct lam_position_result {
    bool found;
    lam_vec2 position;
    float score;
} lam_position_result;

/* Of equals it takes the nearest to the centre, and then the first. */
LAM_API lam_position_result lam_position_best(const lam_position_query *query);

/* The same, and the answer takes the place of the holder's booking; with none found, that is
 * cancelled. If memory runs out, none is found and `error` says so. */
LAM_API lam_position_result lam_position_book(const lam_position_query *query, lam_error *error);

#endif
