/* Requests, the searches that answer them, and the watch on the map's edits. */
#include "queue_state.h"

#include <string.h>

enum {
    /* Setting a search up in a part of the map that is not in the cache, and testing one leg of a
     * path, each cost about this many nodes' work. */
    STEPS_TO_BEGIN = 16,
    STEPS_FOR_LEG = 2,
    GLANCES_FOR_A_STEP = 6, /* each asks whether edits have touched a rectangle */
    MOST_RESTARTS = 2,
};

/* A path may touch a wall, and its points are rounded, so it is checked for a slightly thinner
 * body.
 */
static const float CHECKED_SHARE = 0.99f;

lam_path_queue *lam_path_queue_create(const lam_path_queue_def *def, lam_error *error) {
    if (!def || !def->finder) {
        lam_error_set(error, LAM_INVALID, "a path queue needs a `finder`");
        return NULL;
    }
    lam_path_queue *queue = lam_allocate(&def->allocator, 1, sizeof *queue);
    if (!queue) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path queue");
        return NULL;
    }
    queue->def = *def;
    queue->progress.revision = lam_pathfinder_revision(def->finder);
    lam_pathfinder_cancel(def->finder);
    return queue;
}

void lam_path_queue_destroy(lam_path_queue *queue) {
    if (queue) {
        const lam_allocator allocator = queue->def.allocator;
        lami_queue_release(queue);
        lam_release(&allocator, queue, 1, sizeof *queue);
    }
}

/* ---- Requests ---- */

static void interrupt(lam_path_queue *queue, uint32_t traveller) {
    if (queue->progress.searching == traveller + 1) {
        queue->progress.searching = 0;
        lam_pathfinder_cancel(queue->def.finder);
    }
}

static void enqueue(lam_path_queue *queue, uint32_t traveller, bool retrying) {
    queue_entry *entry = &queue->entries[traveller];
    interrupt(queue, traveller);
    if (!entry->waiting || entry->retrying) {
        entry->turn = ++queue->progress.turns;
    }
    entry->waiting = true;
    entry->retrying = retrying;
    lami_queue_join_line(queue, traveller);
}

lam_status lam_path_queue_request(lam_path_queue *queue, uint32_t traveller,
                                  const lam_path_query *query, int32_t priority, lam_error *error) {
    if (traveller >= LAM_MAX_TRAVELLERS) {
        return lam_error_set(error, LAM_LIMIT, "path queue: traveller %u is past the last, %d",
                             (unsigned)traveller, LAM_MAX_TRAVELLERS - 1);
    }
    const lam_status status = lam_path_query_check(query, error);
    if (status != LAM_OK) {
        return status;
    }
    if (!lami_queue_reserve(queue, traveller + 1) ||
        !lami_queue_keep_query(queue, traveller, query)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path request");
    }
    while (queue->entry_count <= traveller) {
        lami_queue_summarize(queue, queue->entry_count++);
    }
    queue_entry *entry = &queue->entries[traveller];
    entry->priority = priority;
    if (entry->count == 0) {
        entry->status = LAM_PATH_PENDING;
    }
    lami_queue_summarize(queue, traveller);
    enqueue(queue, traveller, false);
    return LAM_OK;
}

void lam_path_queue_drop(lam_path_queue *queue, uint32_t traveller) {
    if (traveller < queue->entry_count) {
        interrupt(queue, traveller);
        lami_queue_leave_line(queue, traveller);
        queue->entries[traveller] = (queue_entry){.edition = queue->entries[traveller].edition};
        queue->watches[traveller].checked = 0;
        lami_queue_summarize(queue, traveller);
    }
}

static void move_start(queue_entry *entry, lam_vec2 position) {
    if (fabsf(position.x) <= LAM_MAX_LENGTH && fabsf(position.y) <= LAM_MAX_LENGTH) {
        entry->from = position;
    }
}

void lam_path_queue_advance(lam_path_queue *queue, uint32_t traveller, lam_vec2 position,
                            uint32_t next) {
    if (traveller < queue->entry_count && queue->entries[traveller].status != LAM_PATH_NONE) {
        queue_entry *entry = &queue->entries[traveller];
        entry->next = next < entry->count ? next : entry->count;
        move_start(entry, position);
    }
}

lam_queued_path lam_path_queue_path(const lam_path_queue *queue, uint32_t traveller) {
    if (traveller >= queue->entry_count) {
        return (lam_queued_path){0};
    }
    const queue_entry *entry = &queue->entries[traveller];
    const lam_path path = {(lam_path_status)entry->status,
                           entry->count > 0 ? queue->pool + entry->first : NULL,
                           entry->count,
                           entry->length,
                           entry->cost,
                           entry->steps,
                           entry->cut_short};
    return (lam_queued_path){path, entry->edition, entry->waiting,
                             path.status == LAM_PATH_FAILED && entry->out_of_memory, entry->next};
}

enum {
    FOLLOWERS_AHEAD = 32
};

uint32_t lam_path_queue_followable(const lam_path_queue *queue, uint32_t traveller) {
    /* Followers ask in order, but too seldom for the processor to see that. */
    if (traveller + (uint64_t)FOLLOWERS_AHEAD < queue->entry_count) {
        lam_prefetch(&queue->followable[traveller + FOLLOWERS_AHEAD], 1);
    }
    return traveller < queue->entry_count ? queue->followable[traveller] : 0;
}

void lam_path_queue_fetch_entry(const lam_path_queue *queue, uint32_t traveller) {
    if (traveller < queue->entry_count) {
        lam_prefetch(&queue->entries[traveller].edition, 1);
        lam_prefetch(&queue->entries[traveller].first, 1);
    }
}

void lam_path_queue_fetch_points(const lam_path_queue *queue, uint32_t traveller) {
    if (traveller >= queue->entry_count) {
        return;
    }
    const queue_entry *entry = &queue->entries[traveller];
    /* It heads for the second point without saying so, and looks at the one after that. */
    if (entry->next < entry->count) {
        const uint32_t last = entry->next + 2 < entry->count ? entry->next + 2 : entry->count - 1;
        lam_prefetch(&queue->pool[entry->first + entry->next], 1);
        lam_prefetch(&queue->pool[entry->first + last].link, 1);
    }
}

uint32_t lam_path_queue_waiting(const lam_path_queue *queue) {
    return queue->line_count + (queue->progress.searching != 0);
}

/* ---- Running ---- */

static void spend(lam_path_queue *queue, uint32_t *budget, uint32_t steps) {
    const uint32_t paid = steps < *budget ? steps : *budget;
    *budget -= paid;
    queue->progress.debt += steps - paid;
}

static void record(lam_path_queue *queue, uint32_t traveller, const lam_path *path) {
    queue_entry *entry = &queue->entries[traveller];
    entry->status = (uint32_t)path->status & QUEUE_STATUS_MASK;
    entry->count = path->count;
    entry->next = 0;
    entry->length = path->length;
    entry->cost = path->cost;
    entry->steps = path->steps;
    entry->cut_short = path->cut_short;
    entry->edition = entry->edition % UINT32_MAX + 1;
    lami_queue_summarize(queue, traveller);
}

static bool is_touched(const lam_pathfinder *finder, uint32_t since, float radius, lam_vec2 from,
                       lam_vec2 to) {
    return queue_crosses_seam(lam_pathfinder_plane(finder), from, to) ||
           lam_pathfinder_touched(
               finder, since,
               lam_vec2_make(lam_min(from.x, to.x) - radius, lam_min(from.y, to.y) - radius),
               lam_vec2_make(lam_max(from.x, to.x) + radius, lam_max(from.y, to.y) + radius));
}

static bool is_broken(const lam_path_queue *queue, uint32_t traveller, uint32_t *steps) {
    const lam_pathfinder *finder = queue->def.finder;
    const queue_entry *entry = &queue->entries[traveller];
    const uint32_t since = queue->watches[traveller].checked;
    lam_traveller who = lami_queue_query(queue, traveller).who;
    who.radius *= CHECKED_SHARE;
    *steps += (entry->count - entry->next) / GLANCES_FOR_A_STEP;
    for (uint32_t i = entry->next > 0 ? entry->next : 1; i < entry->count; i++) {
        const lam_waypoint *to = &queue->pool[entry->first + i];
        if (to->link.id != 0 ||
            is_touched(finder, since, entry->radius, to[-1].position, to->position)) {
            *steps += STEPS_FOR_LEG;
            if (lam_pathfinder_leg(finder, &who, to[-1].position, *to) == LAM_LEG_BLOCKED) {
                return true;
            }
        }
    }
    return false;
}

/* Returns the steps that it took. */
static uint32_t check_against_edits(lam_path_queue *queue, uint32_t traveller) {
    queue_entry *entry = &queue->entries[traveller];
    uint32_t steps = 1;
    if (is_broken(queue, traveller, &steps)) {
        record(queue, traveller, &(lam_path){LAM_PATH_PENDING});
        if (!entry->waiting || entry->retrying) {
            enqueue(queue, traveller, false);
        }
    } else if (queue_fell_short(entry) && !entry->waiting) {
        enqueue(queue, traveller, true);
    }
    return steps;
}

/* It leaves half of the budget, so that constant edits cannot hold up the searches. */
static void sweep(lam_path_queue *queue, uint32_t *budget) {
    queue_progress *progress = &queue->progress;
    const uint32_t kept = *budget / 2;
    for (uint32_t glances = 0; progress->unswept > 0 && *budget > kept; progress->unswept--) {
        const uint32_t traveller = progress->sweep < queue->entry_count ? progress->sweep : 0;
        progress->sweep = traveller + 1;
        queue_watch *watch = &queue->watches[traveller];
        if (watch->least.x > watch->most.x || watch->checked == progress->revision) {
            continue;
        }
        if (watch->most.x == INFINITY ||
            lam_pathfinder_touched(queue->def.finder, watch->checked, watch->least, watch->most)) {
            spend(queue, budget, check_against_edits(queue, traveller));
        } else if (++glances % GLANCES_FOR_A_STEP == 0) {
            spend(queue, budget, 1);
        }
        watch->checked = progress->revision;
    }
}

static void begin_next(lam_path_queue *queue, lam_error *error) {
    const uint32_t traveller = queue->line[0];
    queue_entry *entry = &queue->entries[traveller];
    lami_queue_leave_line(queue, traveller);
    queue->progress.searching = traveller + 1;
    queue->progress.restarts = 0;
    if (queue->def.locate) {
        lam_vec2 position = entry->from;
        queue->def.locate(queue->def.user, traveller, &position);
        move_start(entry, position);
    }
    const lam_path_query query = lami_queue_query(queue, traveller);
    lam_pathfinder_begin(queue->def.finder, &query, error);
}

static void deliver(lam_path_queue *queue, lam_path path, lam_error *error) {
    const uint32_t traveller = queue->progress.searching - 1;
    queue_entry *entry = &queue->entries[traveller];
    if (path.count > 0) {
        lam_waypoint *points = lami_queue_store(queue, traveller, path.count);
        if (points) {
            memcpy(points, path.points, path.count * sizeof *points);
        } else {
            lam_error_set(error, LAM_NO_MEMORY, "out of memory for keeping a path");
            path = (lam_path){LAM_PATH_FAILED};
        }
    }
    record(queue, traveller, &path);
    entry->out_of_memory = error->status == LAM_NO_MEMORY;
    entry->waiting = false;
    entry->retrying = false;
    queue->watches[traveller].checked = queue->progress.revision;
    queue->progress.searching = 0;
}

static void search(lam_path_queue *queue, uint32_t *budget, lam_error *error) {
    if (queue->progress.searching == 0) {
        begin_next(queue, error);
        spend(queue, budget, STEPS_TO_BEGIN);
    }
    const uint32_t allowed = queue->progress.restarts >= MOST_RESTARTS ? UINT32_MAX : *budget;
    uint32_t left = allowed;
    const lam_path path = lam_pathfinder_run(queue->def.finder, &left, error);
    spend(queue, budget, allowed - left);
    if (path.status != LAM_PATH_PENDING) {
        spend(queue, budget, path.finishing);
        deliver(queue, path, error);
    }
}

lam_status lam_path_queue_run(lam_path_queue *queue, uint32_t *budget, lam_error *error) {
    queue_progress *progress = &queue->progress;
    uint32_t endless = UINT32_MAX;
    budget = budget ? budget : &endless;
    const uint32_t debt = progress->debt;
    progress->debt = 0;
    spend(queue, budget, debt);

    const uint32_t revision = lam_pathfinder_revision(queue->def.finder);
    if (revision != progress->revision) {
        progress->revision = revision;
        progress->unswept = queue->entry_count;
        progress->restarts += progress->searching != 0 && progress->restarts < MOST_RESTARTS;
    }
    sweep(queue, budget);

    lam_status status = LAM_OK;
    while (*budget > 0 && lam_path_queue_waiting(queue) > 0) {
        lam_error failure;
        failure.status = LAM_OK;
        search(queue, budget, &failure);
        if (failure.status != LAM_OK && status == LAM_OK) {
            status = lam_error_set(error, failure.status, "%s", failure.message);
        }
    }
    return status;
}
