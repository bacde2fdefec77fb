/* Many travellers' paths, searched a slice at a time so that no frame takes long, and planned again
 * when an edit of the map breaks them.
 *
 *     lam_path_queue *queue = lam_path_queue_create(&(lam_path_queue_def){finder}, &error);
 *     lam_path_queue_request(queue, unit, &(lam_path_query){here, there}, 0, &error);
 *     ... each frame:
 *     lam_path_queue_run(queue, &(uint32_t){5000}, &error);
 *     const lam_queued_path mine = lam_path_queue_path(queue, unit);
 *
 * Travellers are numbered by the caller, from 0 and densely, and each has one path. Any number of
 * threads may read a queue that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_QUEUE_H
#define LAMINA_TECHNIQUES_NAVIGATE_QUEUE_H

#include <lamina/techniques/navigate/path.h>

enum {
    LAM_MAX_TRAVELLERS = 1 << 24
};

typedef struct lam_path_queue lam_path_queue;

typedef struct lam_path_queue_def {
    lam_pathfinder *finder; /* the queue's alone to search with, and it must outlive the queue */
    /* Optional. Asked as each search begins, so that it starts where the traveller is by then. */
    void (*locate)(void *user, uint32_t traveller, lam_vec2 *position);
    void *user;
    lam_allocator allocator;
} lam_path_queue_def;

LAM_API lam_path_queue *lam_path_queue_create(const lam_path_queue_def *def, lam_error *error);
LAM_API void lam_path_queue_destroy(lam_path_queue *queue);

/* Higher priorities are searched first, and equal ones in the order asked. A traveller that is
 * already waiting keeps its turn, and one that has a path keeps that until the new one is found. */
LAM_API lam_status lam_path_queue_request(lam_path_queue *queue, uint32_t traveller,
                                          const lam_path_query *query, int32_t priority,
                                          lam_error *error);

/* Forgets its path and its request. */
LAM_API void lam_path_queue_drop(lam_path_queue *queue, uint32_t traveller);

/* Says that it is at `position`, making for the point `next` of its path. Edits behind it then no
 * longer matter, and a new plan starts from there. */
LAM_API void lam_path_queue_advance(lam_path_queue *queue, uint32_t traveller, lam_vec2 position,
                                    uint32_t next);

/* Checks paths against the map's edits, and searches, taking the steps out of `*budget`; NULL is no
 * limit. A broken path is pending again at once. After any edit, a goal that was out of reach is
 * tried again, behind all other requests.
 *
 * A search that edits have twice sent back to its start is finished in one go, and the steps that
 * it overdraws come out of the next budgets. The status is that of the first search that failed. */
LAM_API lam_status lam_path_queue_run(lam_path_queue *queue, uint32_t *budget, lam_error *error);

typedef struct lam_queued_path {
    lam_path path;      /* its points last until the queue next runs or loads */
    uint32_t edition;   /* changes with each result, so that a follower knows to start afresh */
    bool waiting;       /* a search is still to come, which will replace `path` */
    bool out_of_memory; /* that is why it failed, so asking again may help */
    uint32_t next;      /* as it last said; the legs before that one may have been broken since */
} lam_queued_path;

LAM_API lam_queued_path lam_path_queue_path(const lam_path_queue *queue, uint32_t traveller);

/* The edition of a traveller's path if that has points, and otherwise 0. It is much quicker than
 * the above, for a follower that need only know whether its path still stands. */
LAM_API uint32_t lam_path_queue_followable(const lam_path_queue *queue, uint32_t traveller);

/* For a reader that will soon want a traveller's path. The first sends for what is known of it, and
 * the second, a little later, for its next points. They change nothing but the time taken. */
LAM_API void lam_path_queue_fetch_entry(const lam_path_queue *queue, uint32_t traveller);
LAM_API void lam_path_queue_fetch_points(const lam_path_queue *queue, uint32_t traveller);

/* How many requests have no answer yet. */
LAM_API uint32_t lam_path_queue_waiting(const lam_path_queue *queue);

/* Hashes, saves or loads the requests, the paths and the search under way, but not the map. */
LAM_API void lam_path_queue_transfer(lam_path_queue *queue, lam_archive *archive);

#endif
