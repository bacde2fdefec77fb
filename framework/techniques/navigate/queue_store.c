/* How a path queue keeps things: the line of waiting travellers, the pool of points, and saves. */
#include "queue_state.h"

#include <string.h>

bool lami_queue_reserve(lam_path_queue *queue, uint32_t count) {
    const lam_allocator *allocator = &queue->def.allocator;
    return lam_reserve(allocator, &queue->entries, &queue->entry_capacity, count,
                       sizeof(queue_entry)) &&
           lam_reserve(allocator, &queue->line, &queue->line_capacity, count, sizeof(uint32_t));
}

/* ---- The line ---- */

static bool goes_before(const lam_path_queue *queue, uint32_t first, uint32_t second) {
    const queue_entry *one = &queue->entries[first];
    const queue_entry *other = &queue->entries[second];
    if (one->retrying != other->retrying) {
        return other->retrying;
    }
    if (one->priority != other->priority) {
        return one->priority > other->priority;
    }
    return one->turn != other->turn ? one->turn < other->turn : first < second;
}

static void put(lam_path_queue *queue, uint32_t at, uint32_t traveller) {
    queue->line[at] = traveller;
    queue->entries[traveller].place = at + 1;
}

static void settle(lam_path_queue *queue, uint32_t at, uint32_t traveller) {
    const uint32_t *line = queue->line;
    for (; at > 0 && goes_before(queue, traveller, line[(at - 1) / 2]); at = (at - 1) / 2) {
        put(queue, at, line[(at - 1) / 2]);
    }
    for (uint32_t child = 2 * at + 1; child < queue->line_count; child = 2 * at + 1) {
        child += child + 1 < queue->line_count && goes_before(queue, line[child + 1], line[child]);
        if (!goes_before(queue, line[child], traveller)) {
            break;
        }
        put(queue, at, line[child]);
        at = child;
    }
    put(queue, at, traveller);
}

void lami_queue_join_line(lam_path_queue *queue, uint32_t traveller) {
    const uint32_t place = queue->entries[traveller].place;
    settle(queue, place != 0 ? place - 1 : queue->line_count++, traveller);
}

void lami_queue_leave_line(lam_path_queue *queue, uint32_t traveller) {
    const uint32_t place = queue->entries[traveller].place;
    queue->entries[traveller].place = 0;
    if (place != 0 && place - 1 < --queue->line_count) {
        settle(queue, place - 1, queue->line[queue->line_count]);
    }
}

/* ---- The pool ---- */

/* Exactly, since two blocks that each grew past the other would never stop. */
static bool make_spare(lam_path_queue *queue, size_t capacity) {
    if (capacity <= queue->spare_capacity) {
        return true;
    }
    const lam_allocator *allocator = &queue->def.allocator;
    lam_waypoint *spare =
        capacity <= UINT32_MAX ? lam_allocate(allocator, capacity, sizeof *spare) : NULL;
    if (spare) {
        lam_release(allocator, queue->spare, queue->spare_capacity, sizeof *spare);
        queue->spare = spare;
        queue->spare_capacity = (uint32_t)capacity;
    }
    return spare != NULL;
}

/* The new pool has room for as much again, and for a point for each entry walked over here, so this
 * is rare enough to cost a constant for each point stored. */
static bool compact(lam_path_queue *queue, uint32_t more) {
    size_t live = more;
    for (uint32_t i = 0; i < queue->entry_count; i++) {
        live += queue->entries[i].count;
    }
    const size_t roomy = 2 * live + queue->entry_count;
    /* Never smaller than the last, so that whatever was once held can be loaded again. */
    if (!make_spare(queue,
                    roomy > queue->pool_capacity ? roomy + roomy / 2 : queue->pool_capacity)) {
        return false;
    }
    lam_waypoint *const old = queue->pool;
    const uint32_t old_capacity = queue->pool_capacity;
    queue->pool = queue->spare;
    queue->pool_capacity = queue->spare_capacity;
    queue->spare = old;
    queue->spare_capacity = old_capacity;
    queue->pool_used = 0;
    for (uint32_t i = 0; i < queue->entry_count; i++) {
        queue_entry *entry = &queue->entries[i];
        if (entry->count > 0) {
            memcpy(queue->pool + queue->pool_used, old + entry->first, entry->count * sizeof *old);
            entry->first = queue->pool_used;
            queue->pool_used += entry->count;
        }
    }
    return true;
}

lam_waypoint *lami_queue_store(lam_path_queue *queue, queue_entry *entry, uint32_t count) {
    entry->count = 0;
    if (count > queue->pool_capacity - queue->pool_used && !compact(queue, count)) {
        return NULL;
    }
    entry->first = queue->pool_used;
    entry->count = count;
    queue->pool_used += count;
    return queue->pool + entry->first;
}

/* ---- Saves ---- */

static const lam_field progress_fields[] = {
    LAM_FIELD(queue_progress, turns, LAM_UINT64),
    LAM_FIELD(queue_progress, searching, LAM_UINT32),
    LAM_FIELD(queue_progress, restarts, LAM_UINT32),
    LAM_FIELD(queue_progress, revision, LAM_UINT32),
    LAM_FIELD(queue_progress, debt, LAM_UINT32),
    LAM_FIELD(queue_progress, sweep, LAM_UINT32),
    LAM_FIELD(queue_progress, unswept, LAM_UINT32),
};
static const lam_table progress_table = LAM_TABLE(queue_progress, progress_fields);

static const lam_field entry_fields[] = {
    LAM_FIELD(queue_entry, turn, LAM_UINT64),        LAM_FIELD(queue_entry, priority, LAM_INT),
    LAM_FIELD(queue_entry, next, LAM_UINT32),        LAM_FIELD(queue_entry, checked, LAM_UINT32),
    LAM_FIELD(queue_entry, steps, LAM_UINT32),       LAM_FIELD(queue_entry, length, LAM_FLOAT),
    LAM_FIELD(queue_entry, cost, LAM_FLOAT),         LAM_FIELD(queue_entry, cut_short, LAM_BOOL),
    LAM_FIELD(queue_entry, waiting, LAM_BOOL),       LAM_FIELD(queue_entry, retrying, LAM_BOOL),
    LAM_FIELD(queue_entry, out_of_memory, LAM_BOOL),
};
static const lam_table entry_table = LAM_TABLE(queue_entry, entry_fields);

static void refuse(lam_archive *archive, const char *what) {
    lam_archive_fail(archive, LAM_BAD_DATA, "the path queue is damaged: %s", what);
}

static void run_short(lam_archive *archive) {
    lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while loading a path queue");
}

static void check_entry(const queue_entry *entry, const lam_waypoint *points,
                        lam_archive *archive) {
    const bool has_points = entry->status == LAM_PATH_FOUND || entry->status == LAM_PATH_PARTIAL;
    bool sound = lam_path_query_check(&entry->query, NULL) == LAM_OK &&
                 has_points == (entry->count > 0) && entry->next <= entry->count;
    for (uint32_t i = 0; sound && points && i < entry->count; i++) {
        sound = lam_vec2_is_finite(points[i].position);
    }
    if (!sound) {
        refuse(archive, "a request or its path is out of range");
    }
}

static void transfer_entry(lam_path_queue *queue, queue_entry *entry, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    entry->edition = (uint32_t)lam_archive_number(archive, entry->edition);
    const uint64_t status = lam_archive_number(archive, entry->status);
    if (status > LAM_PATH_FAILED) {
        refuse(archive, "a path's status is unknown");
        return;
    }
    entry->status = (uint8_t)status;
    if (status == LAM_PATH_NONE) {
        return;
    }
    lam_archive_values(archive, lam_path_query_table(), &entry->query, 1);
    lam_archive_values(archive, &entry_table, entry, 1);
    const uint32_t count = lam_archive_count(archive, entry->count, UINT32_MAX);
    lam_waypoint *points = NULL;
    if (count > 0) {
        points = loading ? lami_queue_store(queue, entry, count) : queue->pool + entry->first;
        if (!points) {
            run_short(archive);
        }
        lam_archive_values(archive, lam_waypoint_table(), points, count);
    }
    if (loading && lam_archive_is_ok(archive)) {
        check_entry(entry, points, archive);
    }
}

static void empty(lam_path_queue *queue) {
    if (queue->entry_count > 0) {
        memset(queue->entries, 0, queue->entry_count * sizeof(queue_entry));
    }
    queue->entry_count = 0;
    queue->line_count = 0;
    queue->pool_used = 0;
    queue->progress = (queue_progress){0};
    lam_pathfinder_cancel(queue->def.finder);
}

static void line_up(lam_path_queue *queue, lam_archive *archive) {
    const queue_progress *progress = &queue->progress;
    if (progress->searching > queue->entry_count || progress->sweep > queue->entry_count ||
        progress->unswept > queue->entry_count) {
        refuse(archive, "it speaks of a traveller that it does not have");
        return;
    }
    for (uint32_t i = 0; i < queue->entry_count; i++) {
        if (queue->entries[i].waiting && i + 1 != progress->searching) {
            lami_queue_join_line(queue, i);
        }
    }
}

void lam_path_queue_transfer(lam_path_queue *queue, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    const uint32_t count = lam_archive_count(archive, queue->entry_count, LAM_MAX_TRAVELLERS);
    if (loading) {
        empty(queue);
        if (!lami_queue_reserve(queue, count)) {
            run_short(archive);
            return;
        }
        queue->entry_count = count;
    }
    lam_archive_values(archive, &progress_table, &queue->progress, 1);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        transfer_entry(queue, &queue->entries[i], archive);
    }
    lam_pathfinder_transfer(queue->def.finder, archive);
    if (loading && lam_archive_is_ok(archive)) {
        line_up(queue, archive);
    }
    if (loading && !lam_archive_is_ok(archive)) {
        empty(queue);
    }
}
