/* How a path queue keeps things: the line of waiting travellers, the pool of points, and saves. */
#include "queue_state.h"

#include <string.h>

enum {
    TRAVELLER_BYTES = sizeof(queue_entry) + sizeof(queue_watch) + 2 * sizeof(uint32_t),
    /* The pool's least room: were all to have a path at once, most would be this short. */
    POINTS_FOR_A_TRAVELLER = 9,
};

/* ---- Travellers ---- */

static void *move_column(unsigned char **block, const void *old, uint32_t count, uint32_t capacity,
                         size_t size) {
    void *column = *block;
    if (count > 0) {
        memcpy(column, old, count * size);
    }
    *block += capacity * size;
    return column;
}

/* Travellers are many and their number is steady, so it grows by only a sixteenth. */
bool lami_queue_reserve(lam_path_queue *queue, uint32_t count) {
    if (count <= queue->capacity) {
        return true;
    }
    const uint32_t capacity = count + count / 16 + 16, held = queue->entry_count;
    unsigned char *block = lam_allocate(&queue->def.allocator, capacity, TRAVELLER_BYTES);
    if (!block) {
        return false;
    }
    queue_entry *const old = queue->entries;
    queue->entries = move_column(&block, old, held, capacity, sizeof(queue_entry));
    queue->watches = move_column(&block, queue->watches, held, capacity, sizeof(queue_watch));
    queue->followable = move_column(&block, queue->followable, held, capacity, sizeof(uint32_t));
    queue->line = move_column(&block, queue->line, held, capacity, sizeof(uint32_t));
    lam_release(&queue->def.allocator, old, queue->capacity, TRAVELLER_BYTES);
    queue->capacity = capacity;
    return true;
}

void lami_queue_release(lam_path_queue *queue) {
    const lam_allocator *allocator = &queue->def.allocator;
    lam_release(allocator, queue->entries, queue->capacity, TRAVELLER_BYTES);
    lam_release(allocator, queue->abilities, queue->ability_capacity, sizeof(queue_abilities));
    lam_release(allocator, queue->pool, queue->pool_capacity, sizeof(lam_waypoint));
}

lam_path_query lami_queue_query(const lam_path_queue *queue, uint32_t traveller) {
    const queue_entry *entry = &queue->entries[traveller];
    lam_path_query query = {entry->from,  entry->to,         {entry->radius, entry->caution},
                            entry->snap,  entry->step_limit, entry->partial,
                            entry->smooth};
    if (traveller < queue->ability_capacity) {
        memcpy(query.who.abilities, &queue->abilities[traveller], sizeof(queue_abilities));
    }
    return query;
}

bool lami_queue_keep_query(lam_path_queue *queue, uint32_t traveller, const lam_path_query *query) {
    static const queue_abilities none = {0};
    if (memcmp(query->who.abilities, &none, sizeof none) != 0 &&
        !lam_reserve(&queue->def.allocator, &queue->abilities, &queue->ability_capacity,
                     queue->capacity, sizeof none)) {
        return false;
    }
    if (traveller < queue->ability_capacity) {
        memcpy(&queue->abilities[traveller], query->who.abilities, sizeof none);
    }
    queue_entry *entry = &queue->entries[traveller];
    entry->from = query->from;
    entry->to = query->to;
    entry->radius = query->who.radius;
    entry->caution = query->who.caution;
    entry->snap = query->snap;
    entry->step_limit = query->step_limit;
    entry->partial = query->partial;
    entry->smooth = query->smooth;
    return true;
}

/* Any edit may open a way that fell short, or close a link; and no one rectangle holds a leg that
 * crosses a seam. */
void lami_queue_summarize(lam_path_queue *queue, uint32_t traveller) {
    const queue_entry *entry = &queue->entries[traveller];
    const lam_plane *plane = lam_pathfinder_plane(queue->def.finder);
    lam_vec2 least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    bool endless = queue_fell_short(entry);
    for (uint32_t i = 0; i < entry->count; i++) {
        const lam_waypoint *point = &queue->pool[entry->first + i];
        const lam_vec2 at = point->position;
        least = (lam_vec2){lam_min(least.x, at.x), lam_min(least.y, at.y)};
        most = (lam_vec2){lam_max(most.x, at.x), lam_max(most.y, at.y)};
        endless = endless || point->link.id != 0 ||
                  (i > 0 && queue_crosses_seam(plane, point[-1].position, at));
    }
    const lam_vec2 margin = {entry->radius, entry->radius};
    queue_watch *watch = &queue->watches[traveller];
    watch->least = endless ? (lam_vec2){-INFINITY, -INFINITY} : lam_vec2_subtract(least, margin);
    watch->most = endless ? (lam_vec2){INFINITY, INFINITY} : lam_vec2_add(most, margin);
    queue->followable[traveller] = entry->count > 0 ? entry->edition : 0;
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
    queue->entries[traveller].place = (at + 1) & QUEUE_PLACE_MASK;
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

/* It takes the place of a point. */
typedef struct pool_label {
    uint32_t traveller, count;
} pool_label;

static void close_up(lam_path_queue *queue) {
    lam_waypoint *pool = queue->pool;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < queue->pool_used;) {
        pool_label label;
        memcpy(&label, &pool[at], sizeof label);
        queue_entry *entry = &queue->entries[label.traveller];
        if (entry->count > 0 && entry->first == at + 1) {
            memmove(&pool[kept], &pool[at], (1 + label.count) * sizeof *pool);
            entry->first = kept + 1;
            kept += 1 + label.count;
        }
        at += 1 + label.count;
    }
    queue->pool_used = kept;
}

/* An eighth of the pool is left free, so closing up costs a constant for each point stored. It
 * never shrinks, so whatever was once held can be loaded again. */
static bool make_room(lam_path_queue *queue, size_t more) {
    close_up(queue);
    const size_t needed = queue->pool_used + more;
    const size_t least = (size_t)POINTS_FOR_A_TRAVELLER * queue->entry_count;
    if (needed <= queue->pool_capacity - queue->pool_capacity / 8) {
        return true;
    }
    const size_t capacity = 2 * needed > least ? 2 * needed : least;
    const lam_allocator *allocator = &queue->def.allocator;
    lam_waypoint *pool =
        capacity <= UINT32_MAX ? lam_allocate(allocator, capacity, sizeof *pool) : NULL;
    if (!pool) {
        return false;
    }
    if (queue->pool_used > 0) {
        memcpy(pool, queue->pool, queue->pool_used * sizeof *pool);
    }
    lam_release(allocator, queue->pool, queue->pool_capacity, sizeof *pool);
    queue->pool = pool;
    queue->pool_capacity = (uint32_t)capacity;
    return true;
}

lam_waypoint *lami_queue_store(lam_path_queue *queue, uint32_t traveller, uint32_t count) {
    queue_entry *entry = &queue->entries[traveller];
    entry->count = 0;
    if (count >= queue->pool_capacity - queue->pool_used && !make_room(queue, (size_t)count + 1)) {
        return NULL;
    }
    const pool_label label = {traveller, count};
    memcpy(&queue->pool[queue->pool_used], &label, sizeof label);
    entry->first = queue->pool_used + 1;
    entry->count = count;
    queue->pool_used += 1 + count;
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
    LAM_FIELD(queue_entry, turn, LAM_UINT64),    LAM_FIELD(queue_entry, priority, LAM_INT),
    LAM_FIELD(queue_entry, next, LAM_UINT32),    LAM_FIELD(queue_entry, steps, LAM_UINT32),
    LAM_FIELD(queue_entry, length, LAM_FLOAT),   LAM_FIELD(queue_entry, cost, LAM_FLOAT),
    LAM_FIELD(queue_entry, cut_short, LAM_BOOL), LAM_FIELD(queue_entry, waiting, LAM_BOOL),
    LAM_FIELD(queue_entry, retrying, LAM_BOOL),  LAM_FIELD(queue_entry, out_of_memory, LAM_BOOL),
};
static const lam_table entry_table = LAM_TABLE(queue_entry, entry_fields);

static void refuse(lam_archive *archive, const char *what) {
    lam_archive_fail(archive, LAM_BAD_DATA, "the path queue is damaged: %s", what);
}

static void run_short(lam_archive *archive) {
    lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory while loading a path queue");
}

static void check_entry(const queue_entry *entry, const lam_path_query *query,
                        const lam_waypoint *points, lam_archive *archive) {
    const bool has_points = entry->status == LAM_PATH_FOUND || entry->status == LAM_PATH_PARTIAL;
    bool sound = lam_path_query_check(query, NULL) == LAM_OK && has_points == (entry->count > 0) &&
                 entry->next <= entry->count && (!has_points || entry->edition != 0);
    for (uint32_t i = 0; sound && points && i < entry->count; i++) {
        sound = lam_vec2_is_finite(points[i].position);
    }
    if (!sound) {
        refuse(archive, "a request or its path is out of range");
    }
}

static void transfer_entry(lam_path_queue *queue, uint32_t traveller, lam_archive *archive) {
    queue_entry *entry = &queue->entries[traveller];
    const bool loading = lam_archive_is_loading(archive);
    entry->edition = (uint32_t)lam_archive_number(archive, entry->edition);
    const uint64_t status = lam_archive_number(archive, entry->status);
    if (status > LAM_PATH_FAILED) {
        refuse(archive, "a path's status is unknown");
        return;
    }
    entry->status = (uint32_t)status & QUEUE_STATUS_MASK;
    if (status == LAM_PATH_NONE) {
        return;
    }
    lam_path_query query = lami_queue_query(queue, traveller);
    lam_archive_values(archive, lam_path_query_table(), &query, 1);
    if (loading && !lami_queue_keep_query(queue, traveller, &query)) {
        run_short(archive);
    }
    lam_archive_values(archive, &entry_table, entry, 1);
    lam_archive_values(archive, lam_type_table(LAM_UINT32), &queue->watches[traveller].checked, 1);
    const uint32_t count = lam_archive_count(archive, entry->count, UINT32_MAX);
    lam_waypoint *points = NULL;
    if (count > 0) {
        points = loading ? lami_queue_store(queue, traveller, count) : queue->pool + entry->first;
        if (!points) {
            run_short(archive);
        }
        lam_archive_values(archive, lam_waypoint_table(), points, count);
    }
    if (loading && lam_archive_is_ok(archive)) {
        check_entry(entry, &query, points, archive);
    }
}

static void empty(lam_path_queue *queue) {
    if (queue->entry_count > 0) {
        memset(queue->entries, 0, (size_t)queue->capacity * TRAVELLER_BYTES);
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
        lami_queue_summarize(queue, i);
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
        transfer_entry(queue, i, archive);
    }
    lam_pathfinder_transfer(queue->def.finder, archive);
    if (loading && lam_archive_is_ok(archive)) {
        line_up(queue, archive);
    }
    if (loading && !lam_archive_is_ok(archive)) {
        empty(queue);
    }
}
