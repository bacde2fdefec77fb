/* Hashes, saves and loads a search. Whatever a load will index by or divide by is checked first. */
#include "search_state.h"

#include <string.h>

typedef struct search_shape {
    uint64_t position; /* a hash of its table's names and types */
    uint32_t revision;
    int32_t score_limit;
    uint32_t max_moves;
    uint32_t max_depth;
    uint32_t cache_size;
    uint32_t order;
    bool has_bounds;
    bool has_key;
    bool unique_keys;
} search_shape;

static const lam_field shape_fields[] = {
    LAM_FIELD(search_shape, position, LAM_UINT64),  LAM_FIELD(search_shape, revision, LAM_UINT32),
    LAM_FIELD(search_shape, score_limit, LAM_INT),  LAM_FIELD(search_shape, max_moves, LAM_UINT32),
    LAM_FIELD(search_shape, max_depth, LAM_UINT32), LAM_FIELD(search_shape, cache_size, LAM_UINT32),
    LAM_FIELD(search_shape, order, LAM_UINT32),     LAM_FIELD(search_shape, has_bounds, LAM_BOOL),
    LAM_FIELD(search_shape, has_key, LAM_BOOL),     LAM_FIELD(search_shape, unique_keys, LAM_BOOL),
};
static const lam_table shape_table = LAM_TABLE(search_shape, shape_fields);

static const lam_field progress_fields[] = {
    LAM_FIELD(search_progress, steps, LAM_UINT64),
    LAM_FIELD(search_progress, last_depth, LAM_UINT32),
    LAM_FIELD(search_progress, line_length, LAM_UINT32),
    LAM_FIELD(search_progress, depth, LAM_UINT32),
    LAM_FIELD(search_progress, base, LAM_UINT32),
    LAM_FIELD(search_progress, ply, LAM_UINT32),
    LAM_FIELD(search_progress, low, LAM_INT),
    LAM_FIELD(search_progress, high, LAM_INT),
    LAM_FIELD(search_progress, secured, LAM_INT),
    LAM_FIELD(search_progress, ceiling, LAM_INT),
    LAM_FIELD(search_progress, floor, LAM_INT),
    LAM_FIELD(search_progress, answer_depth, LAM_UINT32),
    LAM_FIELD(search_progress, line_count, LAM_UINT32),
    LAM_FIELD(search_progress, outcome, LAM_UINT8),
    LAM_FIELD(search_progress, is_secured_proven, LAM_BOOL),
    LAM_FIELD(search_progress, is_ceiling_proven, LAM_BOOL),
    LAM_FIELD(search_progress, is_second, LAM_BOOL),
    LAM_FIELD(search_progress, is_exact, LAM_BOOL),
    LAM_FIELD(search_progress, is_running, LAM_BOOL),
};
static const lam_table progress_table = LAM_TABLE(search_progress, progress_fields);

static const lam_field frame_fields[] = {
    LAM_FIELD(search_frame, key, LAM_UINT64),       LAM_FIELD(search_frame, alpha, LAM_INT),
    LAM_FIELD(search_frame, beta, LAM_INT),         LAM_FIELD(search_frame, least, LAM_INT),
    LAM_FIELD(search_frame, most, LAM_INT),         LAM_FIELD(search_frame, best, LAM_INT),
    LAM_FIELD(search_frame, best_move, LAM_UINT32), LAM_FIELD(search_frame, move_count, LAM_UINT32),
    LAM_FIELD(search_frame, next, LAM_UINT32),      LAM_FIELD(search_frame, turn, LAM_UINT8),
    LAM_FIELD(search_frame, reach, LAM_UINT8),      LAM_FIELD(search_frame, is_scouting, LAM_BOOL),
    LAM_FIELD(search_frame, sum, LAM_UINT64),
};
static const lam_table frame_table = LAM_TABLE(search_frame, frame_fields);

static const lam_field move_fields[] = {
    LAM_FIELD(lam_search_move, id, LAM_UINT32),
    LAM_FIELD(lam_search_move, weight, LAM_INT),
};
static const lam_table move_table = LAM_TABLE(lam_search_move, move_fields);

static const lam_field entry_fields[] = {
    LAM_FIELD(search_entry, key, LAM_UINT64),        LAM_FIELD(search_entry, least, LAM_INT),
    LAM_FIELD(search_entry, most, LAM_INT),          LAM_FIELD(search_entry, move, LAM_UINT32),
    LAM_FIELD(search_entry, least_reach, LAM_UINT8), LAM_FIELD(search_entry, most_reach, LAM_UINT8),
    LAM_FIELD(search_entry, depth, LAM_UINT8),       LAM_FIELD(search_entry, age, LAM_UINT8),
};
static const lam_table entry_table = LAM_TABLE(search_entry, entry_fields);

search_tables lami_search_tables(void) {
    return (search_tables){&progress_table, &frame_table, &move_table, &entry_table};
}

/* Returns whether the archive may go on. */
static bool require(lam_archive *archive, bool holds, const char *part) {
    if (!holds && lam_archive_is_loading(archive)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved search is damaged in its %s", part);
    }
    return lam_archive_is_ok(archive);
}

static bool is_within(int64_t value, int64_t limit) {
    return value >= -limit && value <= limit;
}

/* Loading would let a new field keep whatever it held, and positions would then be wrong. */
static uint64_t hash_layout(const lam_table *table, uint64_t hash) {
    for (uint32_t index = 0; index < table->field_count; index++) {
        const lam_field *field = &table->fields[index];
        hash = lam_hash_bytes(hash, field->name, strlen(field->name));
        hash = lam_hash_uint64(hash, (uint64_t)field->type << 32 | lam_field_count(field));
        hash = field->type == LAM_STRUCT ? hash_layout(field->table, hash) : hash;
    }
    return hash;
}

static search_shape shape_of(const lam_search *search) {
    const lam_search_game *game = &search->game;
    return (search_shape){
        .position = hash_layout(game->position, 0),
        .revision = game->revision,
        .score_limit = game->score_limit,
        .max_moves = game->max_moves,
        .max_depth = search->max_depth,
        .cache_size = search->cache.size,
        .order = (uint32_t)search->order,
        .has_bounds = game->bounds != NULL,
        .has_key = game->key != NULL,
        .unique_keys = game->unique_keys,
    };
}

uint64_t lami_search_fingerprint(const lam_search *search) {
    const search_shape shape = shape_of(search);
    return lam_table_hash(&shape_table, &shape, 1, 0);
}

static void transfer_shape(const lam_search *search, lam_archive *archive) {
    const search_shape shape = shape_of(search);
    search_shape saved = shape;
    lam_archive_values(archive, &shape_table, &saved, 1);
    if (!lam_table_equal(&shape_table, &saved, &shape)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved search has another game, revision, limit, order or cache "
                         "size; define it as it was saved");
    }
}

static bool is_progress_sound(const lam_search *search) {
    const search_progress *progress = &search->progress;
    const int32_t limit = search->game.score_limit;
    return progress->outcome <= LAM_SEARCH_FAILED && progress->last_depth <= search->max_depth &&
           progress->depth <= progress->last_depth && progress->ply <= progress->depth &&
           progress->base <= progress->ply && progress->line_count <= progress->depth &&
           is_within(progress->low, limit + 1) && is_within(progress->high, limit + 1) &&
           is_within(progress->secured, limit + 1) && is_within(progress->ceiling, limit) &&
           is_within(progress->floor, limit) &&
           (!progress->is_running || progress->low < progress->high);
}

static bool is_frame_sound(const lam_search *search, const search_frame *frame) {
    const int32_t limit = search->game.score_limit;
    return frame->turn < LAM_SEARCH_OVER && frame->move_count <= search->game.max_moves &&
           frame->next < frame->move_count && frame->alpha < frame->beta &&
           is_within(frame->alpha, limit + 1) && is_within(frame->beta, limit + 1) &&
           is_within(frame->best, limit + 1) && is_within(frame->least, limit) &&
           is_within(frame->most, limit);
}

/* Adds up the odds of a chance frame again, and returns whether they make sense. */
static bool recount_weights(search_frame *frame, const lam_search_move *moves, int32_t limit) {
    frame->total_weight = 0;
    frame->weight_left = 0;
    for (uint32_t index = 0; index < frame->move_count; index++) {
        const int32_t weight = moves[index].weight;
        if (weight < 1 || weight > LAM_SEARCH_MAX_WEIGHT) {
            return false;
        }
        frame->total_weight += weight;
        frame->weight_left += index >= frame->next ? weight : 0;
    }
    return is_within(frame->sum, (frame->total_weight - frame->weight_left) * limit);
}

/* Questions put for the wrong side would never close in on the score. */
static bool is_mover_as_saved(const lam_search *search) {
    lam_search_turn turn;
    return lami_search_turn(search, 0, &turn, NULL) &&
           turn == (search->progress.is_second ? LAM_SEARCH_SECOND : LAM_SEARCH_FIRST);
}

bool lami_search_can_go_on(lam_search *search) {
    const search_progress *progress = &search->progress;
    bool is_sound = is_progress_sound(search) && progress->outcome != LAM_SEARCH_FAILED &&
                    search->cache.age > 0 && is_mover_as_saved(search);
    for (uint32_t ply = progress->base; is_sound && ply < progress->ply; ply++) {
        search_frame *frame = &search->frames[ply];
        is_sound = is_frame_sound(search, frame) &&
                   (frame->turn != LAM_SEARCH_CHANCE ||
                    recount_weights(frame, moves_at(search, ply), search->game.score_limit));
    }
    return is_sound;
}

static void transfer_stack(lam_search *search, lam_archive *archive) {
    const search_progress *progress = &search->progress;
    lam_archive_values(archive, search->game.position, search->positions, progress->ply + 1);
    if (lam_archive_is_loading(archive) && lam_archive_is_ok(archive)) {
        require(archive, is_mover_as_saved(search), "position");
    }
    for (uint32_t ply = progress->base; ply < progress->ply; ply++) {
        search_frame *frame = &search->frames[ply];
        lam_search_move *moves = moves_at(search, ply);
        lam_archive_values(archive, &frame_table, frame, 1);
        if (!require(archive, is_frame_sound(search, frame), "stack")) {
            return;
        }
        lam_archive_values(archive, &move_table, moves, frame->move_count);
        if (frame->turn == LAM_SEARCH_CHANCE && lam_archive_is_loading(archive)) {
            require(archive, recount_weights(frame, moves, search->game.score_limit), "odds");
        }
    }
}

static void transfer_entry(lam_search *search, uint32_t index, lam_archive *archive) {
    const lam_table *position = search->game.position;
    const int32_t limit = search->game.score_limit;
    search_entry *entry = &search->cache.entries[index];
    lam_archive_values(archive, &entry_table, entry, 1);
    require(archive, is_within(entry->least, limit) && is_within(entry->most, limit), "cache");
    if (search->cache.positions) {
        lam_archive_values(archive, position,
                           search->cache.positions + (size_t)index * position->size, 1);
    }
}

/* Only entries in use, each after its index; the cache's size ends the list. */
static void transfer_cache(lam_search *search, lam_archive *archive) {
    search_cache *cache = &search->cache;
    cache->age = (uint8_t)lam_archive_number(archive, cache->age);
    require(archive, cache->age > 0 || !search->progress.is_running, "cache");
    for (uint64_t index = 0;; index++) {
        while (!lam_archive_is_loading(archive) && index < cache->size &&
               cache->entries[index].age == 0) {
            index++;
        }
        index = lam_archive_number(archive, index);
        if (!require(archive, index <= cache->size, "cache") || index == cache->size) {
            return;
        }
        transfer_entry(search, (uint32_t)index, archive);
    }
}

void lam_search_transfer(lam_search *search, lam_archive *archive) {
    const lam_table *numbers = lam_type_table(LAM_UINT32);
    if (lam_archive_is_loading(archive)) {
        lam_search_clear(search);
    }
    transfer_shape(search, archive);
    lam_archive_values(archive, &progress_table, &search->progress, 1);
    if (require(archive, is_progress_sound(search), "progress")) {
        lam_archive_values(archive, numbers, search->line, search->progress.line_count);
        lam_archive_values(archive, numbers, search->history[LAM_SEARCH_FIRST], HISTORY_SLOTS);
        lam_archive_values(archive, numbers, search->history[LAM_SEARCH_SECOND], HISTORY_SLOTS);
        if (search->progress.is_running) {
            transfer_stack(search, archive);
        }
        transfer_cache(search, archive);
    }
    if (lam_archive_is_loading(archive) && !lam_archive_is_ok(archive)) {
        lam_search_clear(search);
    }
}
