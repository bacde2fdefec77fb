/* Fail-soft alpha-beta on a stack of its own, so that it can stop after any position. A side's
 * later moves are first asked only whether they beat the best (principal variation search). Chance
 * stops once the outcomes left cannot bring the average back into the window (Star1). */
#include "search_state.h"

typedef enum visit_result {
    VISIT_OPENED, /* its moves must be tried */
    VISIT_SETTLED,
    VISIT_FAILED,
} visit_result;

static int32_t sign_of(const search_frame *frame) {
    return frame->turn == LAM_SEARCH_SECOND ? -1 : 1;
}

static int32_t within_bounds(const search_frame *frame, int32_t score) {
    return higher(frame->least, lower(score, frame->most));
}

/* The score that a side's move has to beat. The base must name a move that attains the game's lower
 * bound, where any other position can take it as given. */
static int32_t score_to_beat(const lam_search *search, uint32_t ply) {
    const search_frame *frame = &search->frames[ply];
    const int32_t alpha = higher(frame->alpha, frame->best);
    return ply == search->progress.base ? alpha : higher(alpha, frame->least);
}

static int32_t score_that_suffices(const search_frame *frame) {
    return lower(frame->beta, frame->most);
}

/* The least weighted sum whose average, rounded toward zero, is at least `score`. */
static int64_t sum_to_reach(int64_t score, int64_t total_weight) {
    return score > 0 ? score * total_weight : (score - 1) * total_weight + 1;
}

/* The least score of this outcome that lifts the average to `score` however the rest turn out, or
 * one past the limit if none does. */
static int32_t outcome_to_reach(const lam_search *search, uint32_t ply, int32_t score,
                                int64_t sum) {
    const search_frame *frame = &search->frames[ply];
    const int64_t limit = search->game.score_limit;
    const int64_t weight = moves_at(search, ply)[frame->next].weight;
    const int64_t needed =
        sum_to_reach(score, frame->total_weight) - sum + (frame->weight_left - weight) * limit;
    const int64_t outcome = needed / weight + (needed % weight > 0);
    return (int32_t)(outcome > limit ? limit + 1 : outcome < -limit ? -limit : outcome);
}

/* The window for the move being tried, in the first side's scores. */
static lam_search_range window_of_move(const lam_search *search, uint32_t ply) {
    const search_frame *frame = &search->frames[ply];
    const int32_t alpha = score_to_beat(search, ply);
    const int32_t beta = score_that_suffices(frame);
    if (frame->turn == LAM_SEARCH_CHANCE) {
        return (lam_search_range){-outcome_to_reach(search, ply, -alpha, -frame->sum),
                                  outcome_to_reach(search, ply, beta, frame->sum)};
    }
    const lam_search_range window = {alpha, frame->is_scouting ? alpha + 1 : beta};
    return range_for(frame->turn == LAM_SEARCH_SECOND, window);
}

static void descend(lam_search *search) {
    search_progress *progress = &search->progress;
    const uint32_t ply = progress->ply++;
    const lam_search_range window = window_of_move(search, ply);
    progress->low = window.least;
    progress->high = window.most;
    lami_search_play(search, ply, moves_at(search, ply)[search->frames[ply].next].id);
}

static void extend_reach(search_frame *frame, uint8_t reach) {
    const uint8_t from_here = reach == REACH_ESTIMATED ? reach : (uint8_t)(reach + 1);
    frame->reach = from_here > frame->reach ? from_here : frame->reach;
}

/* Each takes in the value of the move being tried, and returns whether the position is done. */
static bool take_outcome(lam_search *search, uint32_t ply, search_value value) {
    search_frame *frame = &search->frames[ply];
    const int64_t weight = moves_at(search, ply)[frame->next].weight;
    extend_reach(frame, value.reach);
    frame->sum += weight * value.score;
    frame->weight_left -= weight;
    frame->next++;

    const int64_t doubt = frame->weight_left * search->game.score_limit;
    const int32_t least = (int32_t)((frame->sum - doubt) / frame->total_weight);
    const int32_t most = (int32_t)((frame->sum + doubt) / frame->total_weight);
    if (least >= score_that_suffices(frame) || frame->weight_left == 0) {
        frame->best = least;
        return true;
    }
    if (most <= score_to_beat(search, ply)) {
        frame->best = most;
        return true;
    }
    return false;
}

static bool take_move(lam_search *search, uint32_t ply, search_value value) {
    search_frame *frame = &search->frames[ply];
    const uint32_t move = moves_at(search, ply)[frame->next].id;
    const int32_t score = sign_of(frame) * value.score;
    const bool suffices = score >= score_that_suffices(frame);
    if (frame->is_scouting && !suffices && score > score_to_beat(search, ply)) {
        frame->is_scouting = false; /* it is better, so try it again to learn by how much */
        return false;
    }
    if (score > frame->best) {
        frame->best = score;
        frame->best_move = move;
    }
    if (suffices) {
        frame->reach = 0; /* this move alone is the proof */
        if (search->order == LAM_SEARCH_ORDER_LEARNED) {
            lami_search_reward(search, frame->turn, move, search->progress.depth - ply);
        }
    }
    extend_reach(frame, value.reach);
    frame->is_scouting = true;
    return suffices || ++frame->next == frame->move_count;
}

static search_value close_frame(lam_search *search, uint32_t ply) {
    const search_frame *frame = &search->frames[ply];
    search_value value = {within_bounds(frame, frame->best), frame->reach};
    if (search->cache.entries) {
        lami_search_remember(search, ply, value);
    }
    value.score *= sign_of(frame);
    return value;
}

/* Whether bounds on a position's score answer what its window asks. */
static bool settles(const search_frame *frame, search_value least, search_value most,
                    search_value *value) {
    if (least.score >= frame->beta) {
        *value = least;
    } else if (most.score <= frame->alpha) {
        *value = most;
    } else if (least.score == most.score) {
        *value = least.reach > most.reach ? least : most;
    } else {
        return false;
    }
    value->score *= sign_of(frame);
    return true;
}

/* A deeper score would be a better guess, but taking it would make results depend on the cache. */
static bool holds_at(const search_entry *entry, uint8_t reach, uint32_t depth) {
    return reach == REACH_ESTIMATED ? entry->depth == depth : reach <= depth;
}

static bool entry_settles(const search_frame *frame, const search_entry *entry, uint32_t depth,
                          search_value *value) {
    search_value least = {frame->least};
    search_value most = {frame->most};
    if (entry->least > least.score && holds_at(entry, entry->least_reach, depth)) {
        least = (search_value){entry->least, entry->least_reach};
    }
    if (entry->most < most.score && holds_at(entry, entry->most_reach, depth)) {
        most = (search_value){entry->most, entry->most_reach};
    }
    return settles(frame, least, most, value);
}

static visit_result settle_by_score(const lam_search *search, uint32_t ply, uint8_t reach,
                                    search_value *value, lam_error *error) {
    const search_frame *frame = &search->frames[ply];
    int32_t score;
    if (!lami_search_score(search, ply, &score, error)) {
        return VISIT_FAILED;
    }
    *value = (search_value){sign_of(frame) * within_bounds(frame, sign_of(frame) * score), reach};
    return VISIT_SETTLED;
}

static bool start_frame(lam_search *search, uint32_t ply, lam_error *error) {
    const int32_t limit = search->game.score_limit;
    lam_search_turn turn;
    lam_search_range bounds = {-limit, limit};
    if (!lami_search_turn(search, ply, &turn, error) ||
        (turn != LAM_SEARCH_OVER && !lami_search_bounds(search, ply, &bounds, error))) {
        return false;
    }
    const bool is_second = turn == LAM_SEARCH_SECOND;
    const lam_search_range window =
        range_for(is_second, (lam_search_range){search->progress.low, search->progress.high});
    bounds = range_for(is_second, bounds);
    /* Along the line the score is known, so the first move to attain it will do. */
    const bool is_tracing = ply > 0 && ply == search->progress.base;
    search->frames[ply] = (search_frame){
        .alpha = window.least,
        .beta = is_tracing ? window.least + 1 : window.most,
        .least = bounds.least,
        .most = bounds.most,
        .best = -limit - 1,
        .turn = (uint8_t)turn,
    };
    return true;
}

static uint64_t key_of(const lam_search *search, uint32_t ply) {
    const lam_search_game *game = &search->game;
    const void *position = position_at(search, ply);
    return game->key ? game->key(game->user, position)
                     : lam_table_hash(game->position, position, 1, 0);
}

/* A settled position's `value` is in the first side's scores. */
static visit_result visit(lam_search *search, search_value *value, lam_error *error) {
    const search_progress *progress = &search->progress;
    const uint32_t ply = progress->ply;
    const uint32_t depth = progress->depth - ply;
    search_frame *frame = &search->frames[ply];
    if (!start_frame(search, ply, error)) {
        return VISIT_FAILED;
    }
    if (frame->turn == LAM_SEARCH_OVER) {
        return settle_by_score(search, ply, 0, value, error);
    }

    /* The base is asked for a move, which bounds cannot give. */
    const bool needs_move =
        ply == progress->base && frame->turn != LAM_SEARCH_CHANCE && frame->most > frame->alpha;
    if (!needs_move &&
        settles(frame, (search_value){frame->least}, (search_value){frame->most}, value)) {
        return VISIT_SETTLED;
    }
    if (depth == 0 || (ply == progress->base && !needs_move)) {
        return settle_by_score(search, ply, REACH_ESTIMATED, value, error);
    }

    const uint32_t *favourite = NULL;
    if (search->cache.entries) {
        frame->key = key_of(search, ply);
        const search_entry *entry = lami_search_recall(search, ply);
        if (entry && !needs_move && entry_settles(frame, entry, depth, value)) {
            return VISIT_SETTLED;
        }
        favourite = entry ? &entry->move : NULL;
    }
    if (ply == 0 && progress->line_count > 0) {
        favourite = &search->line[0];
    }
    if (!lami_search_list(search, ply, favourite, error)) {
        return VISIT_FAILED;
    }
    return frame->move_count > 0 ? VISIT_OPENED : settle_by_score(search, ply, 0, value, error);
}

/* Hands a value up until a position has more to try. Returns false if none has. */
static bool ascend(lam_search *search, search_value value) {
    search_progress *progress = &search->progress;
    while (progress->ply > progress->base) {
        const uint32_t ply = --progress->ply;
        const bool is_done = search->frames[ply].turn == LAM_SEARCH_CHANCE
                                 ? take_outcome(search, ply, value)
                                 : take_move(search, ply, value);
        if (!is_done) {
            return true;
        }
        value = close_frame(search, ply);
    }
    return false;
}

search_walk lami_search_walk(lam_search *search, uint64_t last_step, lam_error *error) {
    while (search->progress.steps < last_step) {
        search->progress.steps++;
        search_value value = {0};
        const visit_result result = visit(search, &value, error);
        if (result == VISIT_FAILED) {
            return WALK_FAILED;
        }
        if (result == VISIT_SETTLED && !ascend(search, value)) {
            return WALK_ANSWERED;
        }
        descend(search);
    }
    return WALK_UNFINISHED;
}
