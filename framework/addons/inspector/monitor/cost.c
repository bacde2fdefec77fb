/* A profile is a ring of spans. Each tick's end in its own, after those within it. */
#include "feed.h"
#include "json.h"

#include <lamina/addons/inspector/cost.h>
#include <lamina/base/number.h>
#include <lamina/core/layer.h>

#include <stdlib.h>
#include <string.h>

enum {
    USUAL_MEMORY = 2 << 20,
    MOST_SUMS = 256,
};

typedef struct kept_span {
    double start;
    const char *layer, *archetype; /* as in a lam_profile_cost */
    float seconds;
    uint32_t count; /* the tick of a whole one, a layer's index, or an archetype's agents */
    uint32_t worker;
} kept_span;

struct lam_profile {
    lam_allocator allocator;
    lam_world *world;
    const char *name;
    lam_tap tap;
    lam_names texts;
    const char *layers[LAM_MAX_LAYERS];
    lami_ring spans;
};

static void keep_span(void *user, const lam_world *world, const lam_span *span) {
    lam_profile *profile = user;
    kept_span kept = {span->start, .seconds = (float)(span->end - span->start),
                      .count = lam_world_tick(world), .worker = span->worker};
    if (span->kind != LAM_SPAN_TICK) {
        kept.layer = profile->layers[span->layer];
        kept.count = span->layer;
    }
    if (span->kind == LAM_SPAN_UPDATES) {
        kept.archetype =
            lami_keep_text(&profile->texts, lam_archetype_name(world, span->archetype));
        kept.count = span->agents;
    }
    *(kept_span *)lami_ring_push(&profile->spans) = kept;
}

lam_profile *lam_profile_create(const lam_profile_def *def, lam_error *error) {
    const lam_profile_def own = def ? *def : (lam_profile_def){0};
    lam_profile *profile = lam_allocate(&own.allocator, 1, sizeof *profile);
    if (profile) {
        *profile =
            (lam_profile){own.allocator, .name = "", .tap = {.span = keep_span, .user = profile},
                          .texts = {own.allocator}};
    }
    if (!profile ||
        !lami_ring_open(&profile->spans, &own.allocator,
                        lami_memory_allowed(own.memory, USUAL_MEMORY), sizeof(kept_span))) {
        lam_profile_destroy(profile);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while making a profile");
        return NULL;
    }
    return profile;
}

void lam_profile_destroy(lam_profile *profile) {
    if (profile) {
        const lam_allocator allocator = profile->allocator;
        lam_profile_attach(profile, NULL, NULL);
        lami_ring_close(&profile->spans, &allocator);
        lam_names_release(&profile->texts);
        lam_release(&allocator, profile, 1, sizeof *profile);
    }
}

lam_status lam_profile_attach(lam_profile *profile, const lam_inspected *inspected,
                              lam_error *error) {
    if (!profile || (inspected && !inspected->world)) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_profile_attach: the profile or the world is NULL");
    }
    lam_world *world = inspected ? inspected->world : NULL;
    const lam_status status = lami_tap_move(&profile->tap, profile->world, world, error);
    if (status != LAM_OK || world == profile->world) {
        return status;
    }
    profile->world = world;
    profile->name = world ? lami_keep_text(&profile->texts, inspected->name) : profile->name;
    for (uint32_t i = 0; world && lam_world_layer(world, i); i++) {
        profile->layers[i] = lami_keep_text(&profile->texts, lam_world_layer(world, i)->name);
    }
    return LAM_OK;
}

static const kept_span *span_at(const lam_profile *profile, uint64_t number) {
    return lami_ring_at(&profile->spans, number);
}

/* Where the latest whole ticks begin, at most `*ticks` of them, and how many those are. The oldest
 * tick in a ring that has filled has lost some of its spans. */
static uint64_t start_of_latest(const lam_profile *profile, uint32_t *ticks) {
    const lami_ring *spans = &profile->spans;
    uint64_t start = spans->end;
    uint32_t met = 0;
    for (uint64_t at = spans->end; at > spans->first; at--) {
        if (!span_at(profile, at - 1)->layer) {
            start = at;
            if (met++ == *ticks) {
                return start;
            }
        }
    }
    *ticks = met - (met > 0 && spans->first > 0);
    return spans->first > 0 ? start : 0;
}

uint32_t lam_profile_ticks(const lam_profile *profile, float *seconds, uint32_t capacity) {
    if (!profile || !seconds) {
        return 0;
    }
    uint32_t count = 0;
    for (uint64_t at = start_of_latest(profile, &capacity);
         at < profile->spans.end && count < capacity; at++) {
        if (!span_at(profile, at)->layer) {
            seconds[count++] = span_at(profile, at)->seconds;
        }
    }
    return count;
}

/* ---- Sums ---- */

typedef struct sum {
    lam_profile_cost cost;
    uint32_t rank;  /* of its layer, from 1 */
    double seconds; /* in the tick that is being added up */
    uint32_t agents;
} sum;

typedef struct sums {
    sum items[MOST_SUMS];
    uint32_t count, last;
} sums;

/* Spans come in the same order each tick, so the search starts where the last ended. Room is kept
 * for the layers. */
static sum *find_sum(sums *all, const kept_span *span) {
    for (uint32_t i = 0; i < all->count; i++) {
        all->last = (all->last + (i > 0)) % all->count;
        sum *one = &all->items[all->last];
        if (one->cost.layer == span->layer && one->cost.archetype == span->archetype) {
            return one;
        }
    }
    if (all->count + (span->archetype ? LAM_MAX_LAYERS + 1 : 0) >= MOST_SUMS) {
        return NULL;
    }
    all->items[all->count] = (sum){{span->layer, span->archetype}};
    return &all->items[all->count++];
}

static void end_tick(sums *all, uint32_t ticks) {
    for (sum *one = all->items; one != all->items + all->count; one++) {
        one->cost.mean += one->seconds / ticks;
        one->cost.peak = fmax(one->cost.peak, one->seconds);
        one->cost.agents = one->agents > one->cost.agents ? one->agents : one->cost.agents;
        one->seconds = 0;
        one->agents = 0;
    }
}

static int by_rank(const void *first, const void *second) {
    const sum *left = first;
    const sum *right = second;
    if (left->rank != right->rank) {
        return left->rank < right->rank ? -1 : 1;
    }
    if (!left->cost.archetype || !right->cost.archetype) {
        return (left->cost.archetype != NULL) - (right->cost.archetype != NULL);
    }
    return (left->cost.mean < right->cost.mean) - (left->cost.mean > right->cost.mean);
}

static void rank_archetypes(sums *all) {
    for (sum *one = all->items; one != all->items + all->count; one++) {
        const sum *layer = find_sum(all, &(kept_span){.layer = one->cost.layer});
        one->rank = layer ? layer->rank : 0;
    }
    qsort(all->items, all->count, sizeof *all->items, by_rank);
}

uint32_t lam_profile_costs(const lam_profile *profile, uint32_t ticks, lam_profile_cost *costs,
                           uint32_t capacity) {
    if (!profile || !costs) {
        return 0;
    }
    sums all = {.count = 0};
    for (uint64_t at = start_of_latest(profile, &ticks); at < profile->spans.end; at++) {
        const kept_span *span = span_at(profile, at);
        sum *one = find_sum(&all, span);
        if (one) {
            one->seconds += (double)span->seconds;
            one->agents += span->archetype ? span->count : 0;
            one->rank = span->layer && !span->archetype ? span->count + 1 : 0;
        }
        if (!span->layer) {
            end_tick(&all, ticks);
        }
    }
    rank_archetypes(&all);
    uint32_t wholes = 0; /* that are still to come */
    for (uint32_t i = 0; i < all.count; i++) {
        wholes += !all.items[i].cost.archetype;
    }
    uint32_t count = 0;
    for (const sum *one = all.items; one != all.items + all.count && count < capacity; one++) {
        wholes -= !one->cost.archetype;
        if (!one->cost.archetype || count + wholes < capacity) {
            costs[count++] = one->cost;
        }
    }
    return count;
}

/* ---- Trace Event JSON ---- */

static void write_label(lam_writer *json, const char *what, uint32_t process, uint32_t thread,
                        const char *name) {
    lam_write_text(json,
                   "{\"name\":\"%s\",\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":", what,
                   process, thread);
    lami_json_text(json, name);
    lam_write_text(json, "}}");
}

/* Threads' ids are unique in the file, as some readers ask. */
static uint32_t thread_of(uint32_t process, uint32_t worker) {
    return process * 1000 + worker;
}

/* A reader drops a slice that overlaps the one before it. So both ends are whole nanoseconds, and
 * the end is drawn in by more than a float or a reader's rounding can add. */
static void write_span(lam_writer *json, const kept_span *span, uint32_t process, double origin) {
    const double depth = span->archetype ? 3 : span->layer ? 2 : 1;
    const double start = round((span->start - origin) * 1e9) + 2 * depth;
    const double length =
        fmax(floor((double)span->seconds * (1 - 2e-7 * depth) * 1e9) - 6 * depth, 0);
    lam_write_text(json, ",\n{\"name\":");
    lami_json_text(json, span->archetype ? span->archetype : span->layer ? span->layer : "tick");
    lam_write_text(json,
                   ",\"cat\":\"%s\",\"ph\":\"X\",\"ts\":%.3f,\"dur\":%.3f,\"pid\":%u,\"tid\":%u",
                   span->archetype ? "archetype"
                   : span->layer   ? "layer"
                                   : "tick",
                   start / 1e3, length / 1e3, process, thread_of(process, span->worker));
    if (span->archetype) {
        lam_write_text(json, ",\"args\":{\"agents\":%u,\"layer\":", span->count);
        lami_json_text(json, span->layer);
        lam_write_text(json, "}");
    } else if (!span->layer) {
        lam_write_text(json, ",\"args\":{\"tick\":%u}", span->count);
    }
    lam_write_text(json, "}");
}

static uint64_t start_of_all(const lam_profile *profile) {
    uint32_t ticks = UINT32_MAX;
    return start_of_latest(profile, &ticks);
}

static void write_process(lam_writer *json, const lam_profile *profile, uint32_t process,
                          double origin) {
    write_label(json, "process_name", process, thread_of(process, 0),
                *profile->name ? profile->name : "world");
    uint32_t workers = 0;
    for (uint64_t at = start_of_all(profile); at < profile->spans.end; at++) {
        const kept_span *span = span_at(profile, at);
        write_span(json, span, process, origin);
        workers = span->worker > workers ? span->worker : workers;
    }
    for (uint32_t worker = 0; worker <= workers; worker++) {
        char name[32] = "game";
        if (worker > 0) {
            lam_format(name, sizeof name, "worker %u", worker);
        }
        lam_write_text(json, ",\n");
        write_label(json, "thread_name", process, thread_of(process, worker), name);
    }
}

void lam_profile_write(const lam_profile *const *profiles, uint32_t count, lam_writer *json) {
    double origin = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        for (uint64_t at = profiles[i] ? start_of_all(profiles[i]) : 0;
             profiles[i] && at < profiles[i]->spans.end; at++) {
            origin = fmin(origin, span_at(profiles[i], at)->start);
        }
    }
    const char *comma = "\n";
    lam_write_text(json, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (uint32_t i = 0; i < count; i++) {
        if (profiles[i]) {
            lam_write_text(json, "%s", comma);
            write_process(json, profiles[i], i + 1, origin);
            comma = ",\n";
        }
    }
    lam_write_text(json, "\n]}\n");
}
