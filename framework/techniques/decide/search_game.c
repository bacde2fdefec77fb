/* Asks the game, checks its answers, and puts its moves in order. */
#include "search_state.h"

#include <string.h>

bool lami_search_turn(const lam_search *search, uint32_t ply, lam_search_turn *turn,
                      lam_error *error) {
    *turn = search->game.turn(search->game.user, position_at(search, ply));
    if ((uint32_t)*turn > LAM_SEARCH_OVER) {
        lam_error_set(error, LAM_INVALID,
                      "the game's turn gave %d at depth %u, which is no lam_search_turn",
                      (int)*turn, ply);
        return false;
    }
    return true;
}

bool lami_search_score(const lam_search *search, uint32_t ply, int32_t *score, lam_error *error) {
    const int32_t limit = search->game.score_limit;
    *score = search->game.score(search->game.user, position_at(search, ply));
    if (*score < -limit || *score > limit) {
        lam_error_set(error, LAM_INVALID,
                      "the game's score gave %d at depth %u, past its score_limit of %d",
                      (int)*score, ply, (int)limit);
        return false;
    }
    return true;
}

bool lami_search_bounds(const lam_search *search, uint32_t ply, lam_search_range *range,
                        lam_error *error) {
    const int32_t limit = search->game.score_limit;
    *range = (lam_search_range){-limit, limit};
    if (search->game.bounds) {
        search->game.bounds(search->game.user, position_at(search, ply), range);
    }
    if (range->least < -limit || range->least > range->most || range->most > limit) {
        lam_error_set(error, LAM_INVALID,
                      "the game's bounds gave %d to %d at depth %u; they must be in order, and "
                      "within its score_limit of %d",
                      (int)range->least, (int)range->most, ply, (int)limit);
        return false;
    }
    return true;
}

void lami_search_play(lam_search *search, uint32_t ply, uint32_t move) {
    void *next = position_at(search, ply + 1);
    memcpy(next, position_at(search, ply), search->game.position->size);
    search->game.play(search->game.user, next, move);
}

static uint32_t history_slot(uint32_t move) {
    return (move * UINT32_C(0x9E3779B1)) >> (32 - HISTORY_BITS);
}

void lami_search_reward(lam_search *search, uint8_t turn, uint32_t move, uint32_t depth) {
    uint32_t *history = search->history[turn];
    uint32_t *merit = &history[history_slot(move)];
    *merit += depth * depth; /* a cut near the root saves the most */
    if (*merit > UINT32_MAX / 2) {
        for (uint32_t slot = 0; slot < HISTORY_SLOTS; slot++) {
            history[slot] /= 2;
        }
    }
}

static bool goes_before(lam_search_move first, lam_search_move second, const uint32_t *history) {
    if (first.weight != second.weight || !history) {
        return first.weight > second.weight;
    }
    return history[history_slot(first.id)] > history[history_slot(second.id)];
}

/* Stable, and quick on the short and nearly ordered lists that games give. */
static void sort_moves(lam_search_move *moves, uint32_t count, const uint32_t *history) {
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        const lam_search_move move = moves[sorted];
        uint32_t place = sorted;
        for (; place > 0 && goes_before(move, moves[place - 1], history); place--) {
            moves[place] = moves[place - 1];
        }
        moves[place] = move;
    }
}

/* A remembered move is only looked for among the listed ones, so it is never an illegal one. */
static void bring_forward(lam_search_move *moves, uint32_t count, uint32_t favourite) {
    for (uint32_t index = 1; index < count; index++) {
        const lam_search_move move = moves[index];
        if (move.id == favourite) {
            memmove(moves + 1, moves, index * sizeof *moves);
            moves[0] = move;
            return;
        }
    }
}

/* Adds up the odds, and drops outcomes that have none. */
static bool weigh_outcomes(search_frame *frame, lam_search_move *moves, uint32_t ply,
                           lam_error *error) {
    uint32_t kept = 0;
    frame->total_weight = 0;
    for (uint32_t index = 0; index < frame->move_count; index++) {
        const lam_search_move move = moves[index];
        if (move.weight < 0 || move.weight > LAM_SEARCH_MAX_WEIGHT) {
            lam_error_set(error, LAM_INVALID,
                          "the game's moves gave outcome %u at depth %u a weight of %d; odds run "
                          "from 0 to %d",
                          move.id, ply, (int)move.weight, LAM_SEARCH_MAX_WEIGHT);
            return false;
        }
        if (move.weight > 0) {
            moves[kept++] = move;
            frame->total_weight += move.weight;
        }
    }
    if (kept == 0 && frame->move_count > 0) {
        lam_error_set(error, LAM_INVALID,
                      "the game's moves gave no outcome of chance a weight at depth %u; for even "
                      "odds give each a weight of 1",
                      ply);
        return false;
    }
    frame->move_count = kept;
    frame->weight_left = frame->total_weight;
    return true;
}

bool lami_search_list(lam_search *search, uint32_t ply, const uint32_t *favourite,
                      lam_error *error) {
    const lam_search_game *game = &search->game;
    search_frame *frame = &search->frames[ply];
    lam_search_move *moves = moves_at(search, ply);
    frame->move_count = game->moves(game->user, position_at(search, ply), moves, game->max_moves);
    if (frame->move_count > game->max_moves) {
        lam_error_set(error, LAM_LIMIT,
                      "the game has %u moves at depth %u, but its max_moves is %u; raise that",
                      frame->move_count, ply, game->max_moves);
        return false;
    }
    const bool is_chance = frame->turn == LAM_SEARCH_CHANCE;
    if (is_chance && !weigh_outcomes(frame, moves, ply, error)) {
        return false;
    }
    if (search->order != LAM_SEARCH_ORDER_LISTED) {
        const bool learns = !is_chance && search->order == LAM_SEARCH_ORDER_LEARNED;
        sort_moves(moves, frame->move_count, learns ? search->history[frame->turn] : NULL);
        if (favourite && !is_chance) {
            bring_forward(moves, frame->move_count, *favourite);
        }
    }
    return true;
}
