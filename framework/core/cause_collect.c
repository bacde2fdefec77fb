/* Forgetting the causes that nothing holds. It happens only as a tick begins, when none lies on a
 * stack or in a deferred call, and depends only on counts, which are the same on any threads. */
#include "causes.h"

enum {
    YOUNG_SHARE = 8, /* the newest eighth of the room is kept, held or not */
    KEPT_SHARE = 2,  /* at most half is kept */
    SPARE_SHARE = 4, /* at least a quarter is free as a tick begins */
};

typedef struct marking {
    lami_causes *causes;
    uint32_t young;
    uint64_t young_from;
    uint64_t last; /* neighbours often hold the same */
} marking;

static void mark_held(void *context, uint64_t key, lami_stamp *held) {
    (void)key;
    marking *work = context;
    const uint64_t id = held->cause.id;
    if (id != 0 && id < work->young_from && id != work->last) {
        work->last = id;
        const uint32_t at = lami_causes_find(work->causes, work->young, id);
        if (at < work->young) {
            work->causes->depths[at] = 1;
        }
    }
}

void lami_causes_mark(lam_world *world, uint32_t young, bool saved_only) {
    lami_causes *causes = world->causes;
    uint8_t *depths = causes->depths;
    memset(depths, 0, young);
    memset(depths + young, 1, causes->count - young);
    marking work = {causes, young, young < causes->count ? causes->ids[young] : UINT64_MAX};
    lami_causes_visit(world, &(lami_cause_visitor){mark_held, &work, saved_only});
    for (uint32_t i = causes->count; i-- > 0;) {
        const uint64_t parent =
            depths[i] != 0 && depths[i] < LAM_CHAIN_LENGTH ? causes->records[i].parent : 0;
        if (parent == 0 || parent >= work.young_from) {
            continue;
        }
        const uint32_t at = lami_causes_find(causes, i, parent);
        if (at < i && (depths[at] == 0 || depths[at] > depths[i])) {
            depths[at] = (uint8_t)(depths[i] + 1);
        }
    }
}

/* Unmarks the deepest, and among equals the oldest, until the rest fit. */
static void shorten(lami_causes *causes, uint32_t room) {
    uint32_t counts[LAM_CHAIN_LENGTH + 1] = {0};
    for (uint32_t i = 0; i < causes->count; i++) {
        counts[causes->depths[i]]++;
    }
    uint32_t depth = 1;
    for (; depth <= LAM_CHAIN_LENGTH && counts[depth] <= room; depth++) {
        room -= counts[depth];
    }
    for (uint32_t i = causes->count; depth <= LAM_CHAIN_LENGTH && i-- > 0;) {
        if (causes->depths[i] == depth && room > 0) {
            room--;
        } else if (causes->depths[i] >= depth) {
            causes->depths[i] = 0;
            causes->totals.shortened++;
        }
    }
}

static void collect(lam_world *world) {
    lami_causes *causes = world->causes;
    const uint32_t newest = causes->capacity / YOUNG_SHARE;
    const uint32_t since_tick = lami_causes_bound(causes, causes->count, causes->next_tick_from);
    const uint32_t young = causes->count > newest ? causes->count - newest : 0;
    lami_causes_mark(world, young < since_tick ? young : since_tick, false);
    shorten(causes, causes->capacity / KEPT_SHARE);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < causes->count; i++) {
        if (causes->depths[i] == 0) {
            continue;
        }
        if (kept != i) {
            causes->ids[kept] = causes->ids[i];
            causes->records[kept] = causes->records[i];
        }
        kept++;
    }
    causes->count = kept;
    causes->hinted = 0;
}

void lami_causes_begin_tick(lam_world *world) {
    lami_causes *causes = world->causes;
    const uint64_t lately = causes->totals.recorded - causes->recorded_by_last_tick;
    const uint32_t room = causes->capacity - causes->count;
    causes->recorded_by_last_tick = causes->totals.recorded;
    if (room <= causes->capacity / SPARE_SHARE || room < 2 * lately) {
        collect(world);
    }
}

void lami_causes_end_tick(lam_world *world) {
    world->causes->last_tick_from = world->causes->next_tick_from;
    world->causes->next_tick_from = world->causes->next;
}
