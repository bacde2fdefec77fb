/* A search whose memory is an agent's state. Each turn lays a lam_search over that memory. */
#include "search_state.h"

#include <lamina/techniques/decide/search_task.h>

#include <lamina/base/number.h>

#include <string.h>

enum {
    USUAL_DEPTH = 8,
    USUAL_BUDGET = 1000,
    USUAL_CACHE = 256,
    MOST_BUDGET = 10000000,
    MOST_POSITION_NUMBERS = 1024,
};

typedef struct position_number {
    lam_variable place; /* within the position */
    const lam_expression *value;
} position_number;

/* Where each part of the search lies in the state. */
typedef struct search_places {
    uint32_t progress, age, history, frames, positions, moves, line, entries, cached, observed;
} search_places;

typedef struct search_plan {
    const char *name;
    const lam_search_player *player;
    lam_search blank; /* with no memory */
    search_places places;
    position_number *numbers;
    uint32_t number_count;
    lam_variable move, score;
    bool gives_move, gives_score;
    uint32_t budget, limit;
    bool exact;
} search_plan;

/* ---- Compiling ---- */

static void compile_position(lam_compiler *compiler, const lam_search_task_def *def,
                             search_plan *plan) {
    const uint32_t count = def->position_count;
    if (count == 0 && !plan->player->observe) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "'%s' needs a 'position', as its player has no `observe`", plan->name);
    }
    if (!lam_compiler_list(compiler, "the numbers of a position", def->position, count,
                           MOST_POSITION_NUMBERS) ||
        !lam_compiler_unique(compiler, "number", def->position, count, sizeof *def->position)) {
        return;
    }
    plan->numbers = lam_compiler_allocate(compiler, count, sizeof *plan->numbers);
    plan->number_count = plan->numbers ? count : 0;
    for (uint32_t i = 0; i < plan->number_count; i++) {
        const lam_assignment *given = &def->position[i];
        lam_field field = {0};
        lam_error error;
        if (lam_table_find(plan->blank.game.position, given->variable, &field, &error) != LAM_OK) {
            lam_compiler_fault(compiler, given->variable, error.status, "in the position, %s",
                               error.message);
        } else if (lam_compiler_fits(compiler, given->variable, field.type, NULL) &&
                   !given->value) {
            lam_compiler_fault(compiler, given, LAM_INVALID, "'%s' is given no value",
                               given->variable);
        }
        plan->numbers[i] = (position_number){{field.type, field.offset},
                                             lam_compiler_expression(compiler, given->value)};
    }
}

/* What was searched under other rules or limits is of no use, so those are the state's shape. */
static void compile_state(lam_compiler *compiler, search_plan *plan) {
    const lam_search *blank = &plan->blank;
    const lam_table *position = blank->game.position;
    const lam_table *numbers = lam_type_table(LAM_UINT32);
    const search_tables tables = lami_search_tables();
    const uint32_t plies = blank->max_depth + 1;
    const uint32_t copies = blank->game.unique_keys ? 0 : blank->cache.size;
    const uint64_t bytes = (uint64_t)plies * blank->game.max_moves * sizeof(lam_search_move) +
                           ((uint64_t)plies + copies) * position->size +
                           (uint64_t)blank->cache.size * sizeof(search_entry);
    if (bytes > LAM_MAX_DECIDER_BYTES) {
        lam_compiler_fault(compiler, NULL, LAM_LIMIT,
                           "the search needs over %llu bytes for each agent, and the limit is %d; "
                           "lower its 'cache' or 'depth'",
                           (unsigned long long)bytes, LAM_MAX_DECIDER_BYTES);
        return;
    }
    char shape[32];
    lam_format(shape, sizeof shape, "%llx %d", (unsigned long long)lami_search_fingerprint(blank),
               plan->exact);
    lam_compiler_shape(compiler, shape);
    search_places *at = &plan->places;
    at->progress = lam_compiler_state(compiler, "progress", tables.progress, 1);
    at->frames = lam_compiler_state(compiler, "frames", tables.frame, plies);
    at->entries = lam_compiler_state(compiler, "cache", tables.entry, blank->cache.size);
    at->positions = lam_compiler_state(compiler, "positions", position, plies);
    at->cached = lam_compiler_state(compiler, "cached", position, copies);
    at->observed = lam_compiler_state(compiler, "observed", position, 1);
    at->moves = lam_compiler_state(compiler, "moves", tables.move, plies * blank->game.max_moves);
    at->line = lam_compiler_state(compiler, "line", numbers, plies);
    at->history = lam_compiler_state(compiler, "history", numbers, 2 * HISTORY_SLOTS);
    at->age = lam_compiler_state(compiler, "age", lam_type_table(LAM_UINT8), 1);
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_search_task_def *def = settings;
    search_plan *plan = memory;
    const lam_task_kind *kind = lam_compiler_kind(compiler);
    plan->name = lam_compiler_text(compiler, kind->name);
    plan->player = kind->user;
    const lam_search_def search = {plan->player ? plan->player->game : NULL,
                                   def->depth ? def->depth : USUAL_DEPTH,
                                   def->cache ? def->cache : USUAL_CACHE};
    lam_error error;
    if (lami_search_define(&plan->blank, &search, &error) != LAM_OK || !plan->player) {
        lam_compiler_fault(compiler, NULL, error.status, "%s", error.message);
        return;
    }
    if (def->budget > MOST_BUDGET) {
        lam_compiler_fault(compiler, &def->budget, LAM_LIMIT, "'budget' is %u, but the most is %d",
                           def->budget, MOST_BUDGET);
    }
    plan->budget = def->budget ? def->budget : USUAL_BUDGET;
    plan->limit = def->limit;
    plan->exact = def->exact;
    plan->gives_move = def->move != NULL;
    plan->gives_score = def->score != NULL;
    plan->move = def->move ? lam_compiler_variable(compiler, def->move) : (lam_variable){0};
    plan->score = def->score ? lam_compiler_variable(compiler, def->score) : (lam_variable){0};
    if (!def->move && !def->score && !plan->player->answer) {
        lam_compiler_fault(compiler, NULL, LAM_SUSPECT,
                           "nothing gets the answer; give 'move' a variable");
    }
    lam_compiler_caption(compiler, "depth %u, %u steps a turn", search.max_depth, plan->budget);
    compile_position(compiler, def, plan);
    compile_state(compiler, plan);
}

/* ---- Running ---- */

static search_progress *progress_of(const lam_turn *turn, const search_plan *plan) {
    return lam_turn_state(turn, plan->places.progress);
}

static void take_up(const lam_turn *turn, const search_plan *plan, lam_search *search) {
    const search_places *at = &plan->places;
    *search = plan->blank;
    search->progress = *progress_of(turn, plan);
    search->frames = lam_turn_state(turn, at->frames);
    search->positions = lam_turn_state(turn, at->positions);
    search->moves = lam_turn_state(turn, at->moves);
    search->line = lam_turn_state(turn, at->line);
    search->cache.entries = lam_turn_state(turn, at->entries);
    search->cache.positions = search->game.unique_keys ? NULL : lam_turn_state(turn, at->cached);
    search->cache.age = *(const uint8_t *)lam_turn_state(turn, at->age);
    memcpy(search->history, lam_turn_state(turn, at->history), sizeof search->history);
}

static void put_down(const lam_turn *turn, const search_plan *plan, const lam_search *search) {
    *progress_of(turn, plan) = search->progress;
    *(uint8_t *)lam_turn_state(turn, plan->places.age) = search->cache.age;
    memcpy(lam_turn_state(turn, plan->places.history), search->history, sizeof search->history);
}

static bool observe(lam_turn *turn, const search_plan *plan, void *position) {
    const lam_search_game *game = &plan->blank.game;
    memset(position, 0, game->position->size);
    if (plan->player->observe && !plan->player->observe(game->user, turn, position)) {
        return false;
    }
    lam_turn within = {.facts = position};
    for (uint32_t i = 0; i < plan->number_count; i++) {
        const position_number *number = &plan->numbers[i];
        lam_turn_set(&within, number->place, (double)lam_turn_value(turn, number->value, 0));
    }
    return !turn->failed;
}

static lam_result give_answer(lam_turn *turn, const search_plan *plan,
                              const lam_search_result *result) {
    lam_turn_choose(turn, &(lam_choice){"searched", plan->name, .measure = "move",
                                        .value = (float)result->move, .kind = LAM_CHOICE_NOTES});
    if (plan->gives_move) {
        lam_turn_set(turn, plan->move, result->move);
        if (lam_turn_get(turn, plan->move) != result->move) {
            lam_turn_fail(turn, "%s: the move %u is too great for the variable of 'move'",
                          plan->name, result->move);
            return LAM_RESULT_FAILED;
        }
    }
    if (plan->gives_score) {
        lam_turn_set(turn, plan->score, result->score);
    }
    if (plan->player->answer) {
        plan->player->answer(plan->blank.game.user, turn, result);
    }
    return LAM_RESULT_SUCCEEDED;
}

static bool has_move(const lam_search_result *result) {
    return result->outcome == LAM_SEARCH_BEST_SO_FAR || result->outcome == LAM_SEARCH_SOLVED;
}

/* Past the limit it goes on only until it has a move, so the budget never changes the answer. */
static lam_search_result spend_budget(lam_search *search, const search_plan *plan, bool *is_done,
                                      lam_error *error) {
    lam_search_result result = lam_search_run(search, 0, error);
    for (uint64_t left = plan->budget;;) {
        const bool is_spent = plan->limit > 0 && result.steps >= plan->limit;
        *is_done = result.finished || (is_spent && has_move(&result));
        if (*is_done || left == 0) {
            return result;
        }
        const uint64_t allowed = is_spent ? 1 : plan->limit > 0 ? plan->limit - result.steps : left;
        const uint64_t steps = allowed < left ? allowed : left;
        result = lam_search_run(search, steps, error);
        left -= steps;
    }
}

static void start(lam_turn *turn, const void *plan) {
    *progress_of(turn, plan) = (search_progress){0};
}

static lam_result update(lam_turn *turn, const void *memory) {
    const search_plan *plan = memory;
    void *position = lam_turn_state(turn, plan->places.observed);
    if (!observe(turn, plan, position)) {
        return LAM_RESULT_FAILED;
    }
    lam_search search;
    take_up(turn, plan, &search);
    lam_error error = {0};
    if (!search.progress.is_running ||
        !lam_table_equal(search.game.position, position, search.positions) ||
        !lami_search_can_go_on(&search)) {
        lam_search_begin(&search, position, &(lam_search_request){.exact = plan->exact}, &error);
    }
    bool is_done = false;
    const lam_search_result result = spend_budget(&search, plan, &is_done, &error);
    put_down(turn, plan, &search);
    if (result.outcome == LAM_SEARCH_FAILED) {
        lam_turn_fail(turn, "%s: %s", plan->name, error.message);
    }
    if (!is_done) {
        return LAM_RESULT_RUNNING;
    }
    return has_move(&result) ? give_answer(turn, plan, &result) : LAM_RESULT_FAILED;
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const search_progress *progress = progress_of(turn, plan);
    lam_write_text(text, "at depth %u after %llu steps", progress->depth,
                   (unsigned long long)progress->steps);
}

lam_task_kind lam_search_kind(const char *name, const lam_search_player *player) {
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("position", lam_search_task_def, position, position_count,
                          LAM_SET_STRUCT),
         .form_of = lam_assignment_form},
        {LAM_SETTING(lam_search_task_def, move, LAM_SET_TEXT)},
        {LAM_SETTING(lam_search_task_def, score, LAM_SET_TEXT)},
        {LAM_SETTING(lam_search_task_def, depth, LAM_SET_COUNT), .most = LAM_SEARCH_MAX_DEPTH,
         .has_default = true},
        {LAM_SETTING(lam_search_task_def, budget, LAM_SET_COUNT), .most = MOST_BUDGET,
         .has_default = true},
        {LAM_SETTING(lam_search_task_def, limit, LAM_SET_COUNT), .has_default = true},
        {LAM_SETTING(lam_search_task_def, cache, LAM_SET_COUNT),
         .most = (float)LAM_SEARCH_MAX_CACHE, .has_default = true},
        {LAM_SETTING(lam_search_task_def, exact, LAM_SET_BOOL)},
    };
    static const lam_form form = {LAM_FORM("search", lam_search_task_def, settings)};
    lam_task_kind kind = {name,  &form,  sizeof(search_plan), compile,
                          start, update, .describe = describe};
    /* A kind's `user` is for writing, but a player is only read. */
    memcpy(&kind.user, &player, sizeof kind.user);
    return kind;
}
