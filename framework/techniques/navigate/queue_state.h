/* What the path queue's files share. */
#ifndef LAMINA_NAVIGATE_QUEUE_STATE_H
#define LAMINA_NAVIGATE_QUEUE_STATE_H

#include <lamina/techniques/navigate/queue.h>

typedef struct queue_entry {
    lam_path_query query;
    uint64_t turn; /* counts requests, to order equal priorities */
    int32_t priority;
    uint32_t edition;
    uint32_t count, next; /* of its points */
    uint32_t checked;     /* the map's revision at which its result was last known to hold */
    uint32_t steps;
    float length, cost;
    uint8_t status; /* a lam_path_status */
    bool cut_short, out_of_memory;
    bool waiting;
    bool retrying; /* it waits behind all fresh requests */

    /* These two follow from the rest, and are no part of the state. */
    uint32_t first; /* of its points in the pool */
    uint32_t place; /* in the line, from 1; 0 if it is not there */
} queue_entry;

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
    queue_entry *entries;
    uint32_t entry_count, entry_capacity;
    uint32_t *line; /* a heap of the waiting travellers, but for the one being searched for */
    uint32_t line_count, line_capacity;
    /* New paths go on the end of the pool. When it is full, the live ones move to the spare, and
     * the two change places. */
    lam_waypoint *pool, *spare;
    uint32_t pool_used, pool_capacity, spare_capacity;
};

/* Makes room for that many travellers, both as entries and in the line. */
bool lami_queue_reserve(lam_path_queue *queue, uint32_t count);

void lami_queue_join_line(lam_path_queue *queue, uint32_t traveller);
void lami_queue_leave_line(lam_path_queue *queue, uint32_t traveller);

/* Gives an entry room for `count` points in place of its own. NULL if memory ran out. */
lam_waypoint *lami_queue_store(lam_path_queue *queue, queue_entry *entry, uint32_t count);

#endif
