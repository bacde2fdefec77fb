/* The position cache: a bound on each side of a score, and the move that last proved best. */
#include "search_state.h"

#include <string.h>

static size_t bucket_of(const search_cache *cache, uint64_t key) {
    /* A game's key may be a bare bitboard, so every bit of it must reach the index. */
    const uint64_t mixed = (key ^ (key >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(mixed >> 32) & (cache->size - BUCKET_SIZE);
}

static void *position_of(const lam_search *search, const search_entry *entry) {
    const size_t index = (size_t)(entry - search->cache.entries);
    return search->cache.positions + index * search->game.position->size;
}

/* The cache of a task comes from a save unchecked. */
static bool is_usable(const search_entry *entry, int32_t limit) {
    return entry->age != 0 && entry->least <= limit && entry->most >= -limit;
}

search_entry *lami_search_recall(const lam_search *search, uint32_t ply) {
    const search_cache *cache = &search->cache;
    const uint64_t key = search->frames[ply].key;
    search_entry *bucket = cache->entries + bucket_of(cache, key);
    for (search_entry *entry = bucket; entry < bucket + BUCKET_SIZE; entry++) {
        if (entry->key == key && is_usable(entry, search->game.score_limit) &&
            (!cache->positions || lam_table_equal(search->game.position, position_of(search, entry),
                                                  position_at(search, ply)))) {
            return entry;
        }
    }
    return NULL;
}

static search_entry *claim(lam_search *search, uint32_t ply, uint8_t depth) {
    const search_frame *frame = &search->frames[ply];
    search_entry *entry = search->cache.entries + bucket_of(&search->cache, frame->key);
    if (entry->age == search->cache.age && entry->depth > depth) {
        entry++;
    }
    const int32_t limit = search->game.score_limit;
    *entry = (search_entry){frame->key, -limit, limit, frame->best_move};
    if (search->cache.positions) {
        memcpy(position_of(search, entry), position_at(search, ply), search->game.position->size);
    }
    return entry;
}

static void forget_estimates(search_entry *entry, int32_t limit) {
    if (entry->least_reach == REACH_ESTIMATED) {
        entry->least = -limit;
        entry->least_reach = 0;
    }
    if (entry->most_reach == REACH_ESTIMATED) {
        entry->most = limit;
        entry->most_reach = 0;
    }
}

void lami_search_remember(lam_search *search, uint32_t ply, search_value value) {
    const search_frame *frame = &search->frames[ply];
    const uint8_t depth = (uint8_t)(search->progress.depth - ply);
    search_entry *entry = lami_search_recall(search, ply);
    if (!entry) {
        entry = claim(search, ply, depth);
    } else if (entry->depth != depth) {
        forget_estimates(entry, search->game.score_limit);
    }
    entry->depth = depth;
    entry->age = search->cache.age;
    if (value.score > frame->alpha) {
        entry->least = value.score;
        entry->least_reach = value.reach;
        entry->move = frame->best_move;
    }
    if (value.score < frame->beta) {
        entry->most = value.score;
        entry->most_reach = value.reach;
    }
}
