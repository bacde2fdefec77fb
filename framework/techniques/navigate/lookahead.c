/* The look-ahead's room, and the keeping of a plan from tick to tick. */
#include "lookahead_room.h"

#include <stdalign.h>
#include <string.h>

enum {
    DEFAULT_STATES = 8192,
    MOST_STATES = 1 << 24,
    MOST_STATE_SIZE = 1 << 16,
    DEFAULT_HORIZON = 90,
    DEFAULT_LINGER = 30,
    DEFAULT_BUDGET = 2000,
    DEFAULT_BUDGETS_IN_BURST = 16,
    DEFAULT_RETHINK = 6,
    MOST_BURST = 1 << 30, /* so that sums of steps cannot overflow */
};

static const float DEFAULT_GREED = 1.5f;
static const float MOST_GREED = 100;

const lam_table *lam_lookahead_plan_table(void) {
    static const lam_field move_fields[] = {
        LAM_FIELD(lam_lookahead_move, controls, LAM_UINT32),
        LAM_FIELD(lam_lookahead_move, steps, LAM_UINT32),
    };
    static const lam_table move_table = LAM_TABLE(lam_lookahead_move, move_fields);
    static const lam_field fields[] = {
        LAM_FIELD(lam_lookahead_plan, status, LAM_UINT32),
        LAM_FIELD_STRUCT(lam_lookahead_plan, moves, &move_table),
        LAM_FIELD(lam_lookahead_plan, places, LAM_VEC2),
        LAM_FIELD(lam_lookahead_plan, move_count, LAM_UINT32),
        LAM_FIELD(lam_lookahead_plan, cost, LAM_FLOAT),
        LAM_FIELD(lam_lookahead_plan, age, LAM_UINT32),
        LAM_FIELD(lam_lookahead_plan, debt, LAM_UINT32),
        LAM_FIELD(lam_lookahead_plan, spent, LAM_UINT32),
        LAM_FIELD(lam_lookahead_plan, stale, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_lookahead_plan, fields);
    return &table;
}

lam_lookahead *lam_lookahead_create(const lam_lookahead_def *def, lam_error *error) {
    if (!def || def->state_size == 0 || def->state_size > MOST_STATE_SIZE) {
        lam_error_set(error, LAM_INVALID, "a look-ahead needs a `state_size` from 1 to %d bytes",
                      MOST_STATE_SIZE);
        return NULL;
    }
    if (def->states > MOST_STATES) {
        lam_error_set(error, LAM_INVALID, "a look-ahead holds at most %d `states`, not %u",
                      MOST_STATES, (unsigned)def->states);
        return NULL;
    }
    const lam_allocator *allocator = &def->allocator;
    lam_lookahead *search = lam_allocate(allocator, 1, sizeof *search);
    if (search) {
        const size_t alignment = alignof(max_align_t);
        search->allocator = *allocator;
        search->state_size = def->state_size;
        search->stride = (def->state_size + alignment - 1) / alignment * alignment;
        /* There is always room for the start and a whole kept plan. */
        search->capacity = (def->states ? def->states : DEFAULT_STATES) + LAM_LOOKAHEAD_MAX_MOVES;
        for (search->slot_count = 1; search->slot_count < search->capacity / 2 * 3;) {
            search->slot_count *= 2;
        }
        search->nodes = lam_allocate(allocator, search->capacity, sizeof *search->nodes);
        search->states = lam_allocate(allocator, (size_t)search->capacity + 1, search->stride);
        search->heap = lam_allocate(allocator, search->capacity, sizeof *search->heap);
        search->slots = lam_allocate(allocator, search->slot_count, sizeof *search->slots);
        if (search->nodes && search->states && search->heap && search->slots) {
            return search;
        }
    }
    lam_lookahead_destroy(search);
    lam_error_set(error, LAM_NO_MEMORY, "out of memory for a look-ahead");
    return NULL;
}

void lam_lookahead_destroy(lam_lookahead *search) {
    if (search) {
        const lam_allocator allocator = search->allocator;
        lam_release(&allocator, search->nodes, search->capacity, sizeof *search->nodes);
        lam_release(&allocator, search->states, (size_t)search->capacity + 1, search->stride);
        lam_release(&allocator, search->heap, search->capacity, sizeof *search->heap);
        lam_release(&allocator, search->slots, search->slot_count, sizeof *search->slots);
        lam_release(&allocator, search, 1, sizeof *search);
    }
}

lam_status lam_lookahead_check(const lam_lookahead_problem *problem,
                               const lam_lookahead_effort *effort, lam_error *error) {
    if (problem &&
        !(problem->start && problem->step && problem->moves && problem->estimate && problem->key)) {
        return lam_error_set(error, LAM_INVALID,
                             "a look-ahead needs `start`, `step`, `moves`, `estimate` and `key`");
    }
    if (!effort) {
        return LAM_OK;
    }
    if (effort->horizon > LAM_LOOKAHEAD_MAX_STEPS || effort->linger > LAM_LOOKAHEAD_MAX_STEPS) {
        return lam_error_set(error, LAM_INVALID, "a look-ahead's `%s` may be at most %d steps",
                             effort->horizon > LAM_LOOKAHEAD_MAX_STEPS ? "horizon" : "linger",
                             LAM_LOOKAHEAD_MAX_STEPS);
    }
    if (effort->greed != 0 && !(effort->greed >= 1 && effort->greed <= MOST_GREED)) {
        return lam_error_set(error, LAM_INVALID, "a look-ahead's `greed` is from 1 to %g, not %g",
                             (double)MOST_GREED, (double)effort->greed);
    }
    if (effort->budget > MOST_BURST || effort->burst > MOST_BURST) {
        return lam_error_set(error, LAM_INVALID, "a look-ahead's `%s` may be at most %d steps",
                             effort->budget > MOST_BURST ? "budget" : "burst", MOST_BURST);
    }
    return LAM_OK;
}

static uint32_t at_most(uint64_t value, uint32_t most) {
    return value < most ? (uint32_t)value : most;
}

static lam_lookahead_effort settled(const lam_lookahead_effort *given) {
    lam_lookahead_effort effort = given ? *given : (lam_lookahead_effort){0};
    effort.horizon =
        at_most(effort.horizon ? effort.horizon : DEFAULT_HORIZON, LAM_LOOKAHEAD_MAX_STEPS);
    effort.linger =
        at_most(effort.linger ? effort.linger : DEFAULT_LINGER, LAM_LOOKAHEAD_MAX_STEPS);
    effort.greed = effort.greed >= 1 ? lam_min(effort.greed, MOST_GREED) : DEFAULT_GREED;
    effort.budget = at_most(effort.budget ? effort.budget : DEFAULT_BUDGET, MOST_BURST);
    effort.burst =
        at_most(effort.burst ? effort.burst : (uint64_t)effort.budget * DEFAULT_BUDGETS_IN_BURST,
                MOST_BURST);
    effort.rethink = effort.rethink ? effort.rethink : DEFAULT_RETHINK;
    return effort;
}

/* False, with the plan emptied, if there is nothing to plan with. */
static bool begin_run(lookahead_run *run, const lam_lookahead_effort *effort,
                      lam_lookahead_plan *plan) {
    if (!plan) {
        return false;
    }
    if (!run->room || !run->problem || lam_lookahead_check(run->problem, NULL, NULL) != LAM_OK) {
        *plan = (lam_lookahead_plan){0};
        return false;
    }
    run->effort = settled(effort);
    plan->move_count = at_most(plan->move_count, LAM_LOOKAHEAD_MAX_MOVES);
    return true;
}

lam_lookahead_status lam_lookahead_search(lam_lookahead *search,
                                          const lam_lookahead_problem *problem,
                                          const lam_lookahead_effort *effort,
                                          lam_lookahead_plan *plan) {
    lookahead_run run = {search, problem};
    if (!begin_run(&run, effort, plan)) {
        return LAM_LOOKAHEAD_NONE;
    }
    lami_lookahead_search(&run, run.effort.burst, plan);
    plan->spent = run.spent;
    return (lam_lookahead_status)plan->status;
}

static uint32_t take_controls(const lam_lookahead_problem *problem, lam_lookahead_plan *plan) {
    uint32_t controls = 0;
    if (plan->move_count == 0) {
        return problem->rest && problem->rest(problem->user, problem->start, &controls) ? controls
                                                                                        : 0;
    }
    controls = plan->moves[0].controls;
    if (--plan->moves[0].steps == 0) {
        plan->move_count--;
        memmove(plan->moves, plan->moves + 1, plan->move_count * sizeof *plan->moves);
        memmove(plan->places, plan->places + 1, plan->move_count * sizeof *plan->places);
    }
    return controls;
}

uint32_t lam_lookahead_tick(lam_lookahead *search, const lam_lookahead_problem *problem,
                            const lam_lookahead_effort *effort, lam_lookahead_plan *plan) {
    lookahead_run run = {search, problem};
    if (!begin_run(&run, effort, plan)) {
        return 0;
    }
    const uint32_t burst = run.effort.burst;
    const uint32_t debt = at_most(plan->debt - at_most(run.effort.budget, plan->debt), burst);
    const uint32_t savings = burst - debt;
    const bool ran_out = plan->move_count == 0 && plan->status <= LAM_LOOKAHEAD_ONWARD;
    const bool due = (plan->age >= run.effort.rethink || ran_out) && savings >= burst / 2;
    if (due || plan->stale || plan->status == LAM_LOOKAHEAD_NONE ||
        !lami_lookahead_holds(&run, plan)) {
        lami_lookahead_search(&run, savings > burst / 4 ? savings : burst / 4, plan);
    }
    plan->debt = at_most((uint64_t)debt + run.spent, burst);
    plan->spent = run.spent;
    plan->age += plan->age < UINT32_MAX;
    return take_controls(problem, plan);
}

void lam_lookahead_draw(const lam_lookahead_plan *plan, lam_vec2 from, const lam_draw *draw) {
    static const lam_color through = {120, 255, 170, 255};
    static const lam_color short_of_goal = {255, 210, 80, 255};
    static const lam_color trapped = {255, 90, 70, 255};
    const lam_color color = plan->status <= LAM_LOOKAHEAD_ONWARD   ? through
                            : plan->status < LAM_LOOKAHEAD_TRAPPED ? short_of_goal
                                                                   : trapped;
    for (uint32_t i = 0; i < at_most(plan->move_count, LAM_LOOKAHEAD_MAX_MOVES); i++) {
        lam_draw_line(draw, from, plan->places[i], color);
        from = plan->places[i];
    }
}
