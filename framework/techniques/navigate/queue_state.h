/* What the path queue's files share. */
#ifndef LAMINA_NAVIGATE_QUEUE_STATE_H
#define LAMINA_NAVIGATE_QUEUE_STATE_H

#include <lamina/techniques/navigate/queue.h>

typedef struct queue_entry {
    uint64_t turn; /* counts requests, to order equal priorities */
    /* Its query, but for the abilities, which few have. */
    lam_vec2 from, to;
    float radius, caution, snap;
    uint32_t step_limit;
    int32_t priority;
    uint32_t edition;
    uint32_t count, next; /* of its points */
    uint32_t steps;
    float length, cost;
    bool cut_short, out_of_memory;
    bool waiting;
    bool retrying; /* it waits behind all fresh requests */

    unsigned partial : 1, smooth : 1; /* of its query */
    unsigned status : 3;              /* a lam_path_status */

    /* These two follow from the rest, and are no part of the state. */
    unsigned place : 27; /* in the line, from 1; 0 if it is not there */
    uint32_t first;      /* of its points in the pool */
} queue_entry;

enum {
    QUEUE_STATUS_MASK = (1 << 3) - 1,
    QUEUE_PLACE_MASK = (1 << 27) - 1,
};

_Static_assert((int)LAM_PATH_FAILED <= (int)QUEUE_STATUS_MASK &&
                   (int)LAM_MAX_TRAVELLERS <= (int)QUEUE_PLACE_MASK,
               "an entry's bits must suffice");

/* All that is read of a traveller after an edit that is nowhere near its path. */
typedef struct queue_watch {
    /* Where an edit matters, which follows from the entry. It is inside out if none does, and
     * endless if all do. */
    lam_vec2 least, most;
    uint32_t checked; /* the map's revision at which its result was last known to hold */
} queue_watch;

typedef struct queue_abilities {
    lam_name links[LAM_MAX_ABILITIES];
} queue_abilities;

typedef struct queue_progress {
    uint64_t turns;
    uint32_t searching; /* the traveller whose search is under way, from 1 */
    uint32_t restarts;  /* of that search */
    uint32_t revision;  /* of the map, as of the last run */
    uint32_t debt;      /* steps overdrawn */
    uint32_t sweep;     /* the next entry to check against edits */
    uint32_t unswept;   /* how many are still to be checked */
} queue_progress;

struct lam_path_queue {
    lam_path_queue_def def;
    queue_progress progress;
    /* By traveller. They share a block. */
    queue_entry *entries;
    queue_watch *watches;
    uint32_t *followable; /* see lam_path_queue_followable() */
    uint32_t *line;       /* a heap of the waiting travellers, but for the one being searched for */
    uint32_t entry_count, line_count, capacity;
    queue_abilities *abilities; /* up to the last traveller that has had any */
    uint32_t ability_capacity;
    /* New paths go on the end of the pool, each behind a label. When it is full, the live ones
     * close up. */
    lam_waypoint *pool;
    uint32_t pool_used, pool_capacity;
};

static inline bool queue_fell_short(const queue_entry *entry) {
    return entry->status == LAM_PATH_UNREACHABLE ||
           (entry->status == LAM_PATH_PARTIAL && !entry->cut_short);
}

static inline bool queue_crosses_seam(const lam_plane *plane, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 way = lam_plane_offset(plane, from, to);
    return way.x != to.x - from.x || way.y != to.y - from.y;
}

/* Makes room for that many travellers. */
bool lami_queue_reserve(lam_path_queue *queue, uint32_t count);
void lami_queue_release(lam_path_queue *queue);

/* The second is false, and changes nothing, if memory ran out. */
lam_path_query lami_queue_query(const lam_path_queue *queue, uint32_t traveller);
bool lami_queue_keep_query(lam_path_queue *queue, uint32_t traveller, const lam_path_query *query);

/* Call it when a traveller's result or radius has changed. */
void lami_queue_summarize(lam_path_queue *queue, uint32_t traveller);

void lami_queue_join_line(lam_path_queue *queue, uint32_t traveller);
void lami_queue_leave_line(lam_path_queue *queue, uint32_t traveller);

/* Gives a traveller room for `count` points in place of its own. NULL if memory ran out. */
lam_waypoint *lami_queue_store(lam_path_queue *queue, uint32_t traveller, uint32_t count);

#endif
