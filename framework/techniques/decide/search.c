/* A search's life, and its rounds: find the score at a depth, trace the line, go deeper. */
#include "search_state.h"

#include <string.h>

enum {
    DEFAULT_DEPTH = 64,
    DEFAULT_MOVES = 64,
    DEFAULT_CACHE = 1 << 14,
};

static lam_status check_game(const lam_search_game *game, lam_error *error) {
    const char *missing = !game->position ? "position table"
                          : !game->turn   ? "turn callback"
                          : !game->moves  ? "moves callback"
                          : !game->play   ? "play callback"
                          : !game->score  ? "score callback"
                                          : NULL;
    if (missing) {
        return lam_error_set(error, LAM_INVALID, "the game to search has no %s", missing);
    }
    const lam_status status = lam_table_check(game->position, error);
    if (status != LAM_OK) {
        return status;
    }
    if (game->position->field_count == 0) {
        return lam_error_set(error, LAM_INVALID, "the game's position table has no fields");
    }
    if (game->unique_keys && !game->key) {
        return lam_error_set(error, LAM_INVALID, "the game has unique_keys, but no key callback");
    }
    if (game->score_limit < 0 || game->score_limit > LAM_SEARCH_MAX_SCORE) {
        return lam_error_set(error, LAM_INVALID, "score_limit is %d; it runs from 1 to %d",
                             (int)game->score_limit, LAM_SEARCH_MAX_SCORE);
    }
    if (game->max_moves > LAM_SEARCH_MAX_MOVES) {
        return lam_error_set(error, LAM_LIMIT, "max_moves is %u; the most is %d", game->max_moves,
                             LAM_SEARCH_MAX_MOVES);
    }
    return LAM_OK;
}

static lam_status check_def(const lam_search_def *def, lam_error *error) {
    if (def->max_depth > LAM_SEARCH_MAX_DEPTH) {
        return lam_error_set(error, LAM_LIMIT, "max_depth is %u; the most is %d", def->max_depth,
                             LAM_SEARCH_MAX_DEPTH);
    }
    if (def->cache_size > LAM_SEARCH_MAX_CACHE) {
        return lam_error_set(error, LAM_LIMIT, "cache_size is %u; the most is %d", def->cache_size,
                             LAM_SEARCH_MAX_CACHE);
    }
    if (def->no_cache && def->cache_size > 0) {
        return lam_error_set(error, LAM_INVALID, "give a cache_size or no_cache, not both");
    }
    if ((uint32_t)def->order > LAM_SEARCH_ORDER_LISTED) {
        return lam_error_set(error, LAM_INVALID, "order is %d, which is no lam_search_order",
                             (int)def->order);
    }
    return check_game(def->game, error);
}

static bool allocate_stack(lam_search *search) {
    const lam_allocator *allocator = &search->allocator;
    const size_t plies = search->max_depth + 1;
    search->frames = lam_allocate(allocator, plies, sizeof *search->frames);
    search->positions = lam_allocate(allocator, plies, search->game.position->size);
    search->moves = lam_allocate(allocator, plies * search->game.max_moves, sizeof *search->moves);
    search->line = lam_allocate(allocator, plies, sizeof *search->line);
    return search->frames && search->positions && search->moves && search->line;
}

static bool allocate_cache(lam_search *search) {
    search_cache *cache = &search->cache;
    cache->entries = lam_allocate(&search->allocator, cache->size, sizeof *cache->entries);
    if (!cache->entries || search->game.unique_keys) {
        return cache->entries != NULL;
    }
    cache->positions = lam_allocate(&search->allocator, cache->size, search->game.position->size);
    return cache->positions != NULL;
}

lam_status lami_search_define(lam_search *search, const lam_search_def *def, lam_error *error) {
    if (!def || !def->game) {
        return lam_error_set(error, LAM_INVALID, "a search needs a definition with a game");
    }
    const lam_status status = check_def(def, error);
    if (status != LAM_OK) {
        return status;
    }
    lam_search_game *game = &search->game;
    *game = *def->game;
    game->score_limit = game->score_limit ? game->score_limit : LAM_SEARCH_MAX_SCORE;
    game->max_moves = game->max_moves ? game->max_moves : DEFAULT_MOVES;
    search->allocator = def->allocator;
    search->max_depth = def->max_depth ? def->max_depth : DEFAULT_DEPTH;
    search->order = def->order;
    const uint32_t wanted = def->cache_size ? def->cache_size : DEFAULT_CACHE;
    search->cache.size = def->no_cache ? 0 : BUCKET_SIZE;
    while (!def->no_cache && search->cache.size < wanted) {
        search->cache.size *= 2;
    }
    return LAM_OK;
}

lam_search *lam_search_create(const lam_search_def *def, lam_error *error) {
    lam_search blank = {0};
    if (lami_search_define(&blank, def, error) != LAM_OK) {
        return NULL;
    }
    lam_search *search = lam_allocate(&blank.allocator, 1, sizeof *search);
    if (search) {
        *search = blank;
        if (allocate_stack(search) && (blank.cache.size == 0 || allocate_cache(search))) {
            return search;
        }
    }
    lam_search_destroy(search);
    lam_error_set(error, LAM_NO_MEMORY, "out of memory creating a search");
    return NULL;
}

void lam_search_destroy(lam_search *search) {
    if (!search) {
        return;
    }
    const lam_allocator allocator = search->allocator;
    const search_cache *cache = &search->cache;
    const size_t plies = search->max_depth + 1;
    lam_release(&allocator, cache->positions, cache->size, search->game.position->size);
    lam_release(&allocator, cache->entries, cache->size, sizeof *cache->entries);
    lam_release(&allocator, search->line, plies, sizeof *search->line);
    lam_release(&allocator, search->moves, plies * search->game.max_moves, sizeof *search->moves);
    lam_release(&allocator, search->positions, plies, search->game.position->size);
    lam_release(&allocator, search->frames, plies, sizeof *search->frames);
    lam_release(&allocator, search, 1, sizeof *search);
}

void lam_search_clear(lam_search *search) {
    search->progress = (search_progress){0};
    search->cache.age = 0;
    memset(search->history, 0, sizeof search->history);
    if (search->cache.entries) {
        memset(search->cache.entries, 0, search->cache.size * sizeof *search->cache.entries);
    }
}

/* Sets the walk on the position at `base`, with a window in the root mover's scores. */
static void ask(search_progress *progress, uint32_t base, int32_t alpha, int32_t beta) {
    const lam_search_range window = range_for(progress->is_second, (lam_search_range){alpha, beta});
    progress->base = base;
    progress->ply = base;
    progress->low = window.least;
    progress->high = window.most;
}

/* The score to ask "at least this?" of next. It halves what is left, but leans away from 0: a big
 * win or loss is a short game, and so quick to prove or rule out. */
static int32_t next_target(const search_progress *progress) {
    const int32_t most = progress->ceiling;
    const int32_t least =
        progress->floor > most ? progress->secured : higher(progress->secured, progress->floor - 1);
    const int32_t middle = least + (most - least + 1) / 2;
    return middle > 0 ? higher(middle, most / 2) : lower(middle, least / 2 + 1);
}

static void ask_root(lam_search *search) {
    search_progress *progress = &search->progress;
    if (progress->is_exact) {
        const int32_t target = next_target(progress);
        ask(progress, 0, target - 1, target);
    } else {
        ask(progress, 0, -search->game.score_limit - 1, search->game.score_limit + 1);
    }
}

/* Extends the line by asking which move holds the score, or else ends the round. Tracing it
 * afterwards gives a whole line, where one gathered on the way would stop at each cached score. */
static void trace_or_deepen(lam_search *search, bool can_trace) {
    search_progress *progress = &search->progress;
    const uint32_t count = progress->line_count;
    const bool is_solved = progress->outcome == LAM_SEARCH_SOLVED;
    const uint32_t longest = is_solved ? progress->last_depth : progress->depth;
    if (can_trace && count < progress->line_length && count < longest) {
        progress->depth += count == progress->depth;
        lami_search_play(search, count - 1, search->line[count - 1]);
        ask(progress, count, progress->secured - 1, progress->secured + 1);
    } else if (is_solved || progress->depth == progress->last_depth) {
        progress->is_running = false;
    } else {
        progress->depth++;
        ask_root(search);
    }
}

static void take_line_answer(lam_search *search) {
    search_progress *progress = &search->progress;
    const search_frame *frame = &search->frames[progress->base];
    if (progress->outcome == LAM_SEARCH_SOLVED && frame->reach == REACH_ESTIMATED) {
        /* A move that is only estimated to hold a true score may not, so look further. */
        const bool can_deepen = progress->depth < progress->last_depth;
        progress->depth += can_deepen;
        trace_or_deepen(search, can_deepen);
        return;
    }
    const bool holds_score = frame->move_count > 0 && frame->best > frame->alpha;
    if (holds_score) {
        search->line[progress->base] = frame->best_move;
        progress->line_count = progress->base + 1;
    }
    trace_or_deepen(search, holds_score);
}

static void take_root_answer(lam_search *search) {
    search_progress *progress = &search->progress;
    const search_frame *frame = &search->frames[0];
    const int32_t score = lower(frame->best, frame->most);
    const bool is_proven = frame->reach != REACH_ESTIMATED;
    if (score < frame->beta) {
        progress->ceiling = score;
        progress->is_ceiling_proven = is_proven;
    }
    if (score > frame->alpha) {
        progress->secured = score;
        progress->is_secured_proven = is_proven;
        progress->outcome = LAM_SEARCH_BEST_SO_FAR;
        progress->answer_depth = progress->depth;
        progress->line_count = 1;
        search->line[0] = frame->best_move;
    }
    if (progress->secured < progress->ceiling) {
        ask_root(search);
        return;
    }
    if (progress->is_secured_proven && progress->is_ceiling_proven) {
        progress->outcome = LAM_SEARCH_SOLVED;
    }
    trace_or_deepen(search, true);
}

static void fail(lam_search *search) {
    search->progress =
        (search_progress){.steps = search->progress.steps, .outcome = LAM_SEARCH_FAILED};
}

static bool end_without_move(lam_search *search, lam_error *error) {
    int32_t score;
    if (!lami_search_score(search, 0, &score, error)) {
        return false;
    }
    search->progress = (search_progress){
        .steps = search->progress.steps, .secured = score, .ceiling = score, .floor = score};
    return true;
}

static bool start(lam_search *search, const lam_search_request *request, lam_error *error) {
    lam_search_turn turn;
    lam_search_range bounds;
    if (!lami_search_turn(search, 0, &turn, error)) {
        return false;
    }
    if (turn == LAM_SEARCH_OVER || turn == LAM_SEARCH_CHANCE) {
        return end_without_move(search, error);
    }
    if (!lami_search_bounds(search, 0, &bounds, error)) {
        return false;
    }
    bounds = range_for(turn == LAM_SEARCH_SECOND, bounds);
    const uint32_t last_depth = request->depth ? request->depth : search->max_depth;
    search->progress = (search_progress){
        .last_depth = last_depth,
        .line_length = request->line_length,
        .depth = request->exact ? last_depth : 1,
        .secured = -search->game.score_limit - 1,
        .ceiling = bounds.most,
        .floor = bounds.least,
        .outcome = LAM_SEARCH_PENDING,
        .is_ceiling_proven = true,
        .is_second = turn == LAM_SEARCH_SECOND,
        .is_exact = request->exact,
        .is_running = true,
    };
    search->cache.age = (uint8_t)(search->cache.age % UINT8_MAX + 1);
    /* What cut off in an earlier position says less of this one. */
    for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
        search->history[LAM_SEARCH_FIRST][slot] /= 2;
        search->history[LAM_SEARCH_SECOND][slot] /= 2;
    }
    ask_root(search);
    return true;
}

lam_status lam_search_begin(lam_search *search, const void *position,
                            const lam_search_request *request, lam_error *error) {
    const lam_search_request wanted = request ? *request : (lam_search_request){0};
    search->progress = (search_progress){0};
    if (!position) {
        return lam_error_set(error, LAM_INVALID, "a search needs a position to begin from");
    }
    if (wanted.depth > search->max_depth) {
        return lam_error_set(error, LAM_LIMIT,
                             "a depth of %u was asked of a search whose max_depth is %u",
                             wanted.depth, search->max_depth);
    }
    memcpy(position_at(search, 0), position, search->game.position->size);
    if (!start(search, &wanted, error)) {
        fail(search);
        return LAM_INVALID;
    }
    return LAM_OK;
}

static lam_search_result result_of(const lam_search *search) {
    const search_progress *progress = &search->progress;
    const lam_search_range range = {higher(progress->secured, progress->floor),
                                    higher(progress->ceiling, progress->floor)};
    /* Estimates may put every move below the game's own bound, which then stands. */
    const int32_t score = progress->secured < progress->ceiling ? progress->secured : range.least;
    const bool is_pending = progress->outcome == LAM_SEARCH_PENDING;
    return (lam_search_result){
        .outcome = (lam_search_outcome)progress->outcome,
        .finished = !progress->is_running,
        .move = progress->line_count > 0 ? search->line[0] : 0,
        .score = is_pending ? 0 : (progress->is_second ? -score : score),
        .range = range_for(progress->is_second, range),
        .depth = progress->answer_depth,
        .steps = progress->steps,
        .line = search->line,
        .line_count = progress->line_count,
    };
}

/* Returns false if the game was at fault. */
static bool take_answer(lam_search *search, lam_error *error) {
    if (search->progress.base > 0) {
        take_line_answer(search);
    } else if (search->frames[0].move_count > 0) {
        take_root_answer(search);
    } else {
        return end_without_move(search, error);
    }
    return true;
}

lam_search_result lam_search_run(lam_search *search, uint64_t steps, lam_error *error) {
    const search_progress *progress = &search->progress;
    const uint64_t last_step =
        steps > UINT64_MAX - progress->steps ? UINT64_MAX : progress->steps + steps;
    while (progress->is_running && progress->steps < last_step) {
        const search_walk walk = lami_search_walk(search, last_step, error);
        if (walk == WALK_FAILED || (walk == WALK_ANSWERED && !take_answer(search, error))) {
            fail(search);
        }
    }
    return result_of(search);
}
