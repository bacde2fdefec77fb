/* Running a pattern script. Its clock is kept as a lag: how long ago the current step was due to
 * begin. A timed move takes its length off the lag, and the next step inherits what is left. */
#include "script_plan.h"

#include <stdlib.h>

enum {
    TICK = 1 << 16, /* in the clock's units, so that lengths need not be whole ticks */
    SHARES = UINT8_MAX,
};

/* Longer than any lag. */
#define ENDLESS ((int64_t)1 << 60)

typedef struct script_run {
    lam_turn *turn;
    const script_plan *plan;
    script_state *state;
    const script_step *step;
    int64_t lag;
    /* By depth, the lag as each loop's round began, where `begun` has a bit to say that this was in
     * the present turn. */
    uint64_t begun;
    int64_t *round_lags;
} script_run;

static int compare_identity(const void *key, const void *entry) {
    const uint32_t wanted = *(const uint32_t *)key;
    const uint32_t found = ((const script_entry *)entry)->identity;
    return (wanted > found) - (wanted < found);
}

static const script_step *find_step(const script_plan *plan, uint32_t identity) {
    const script_entry *entry =
        bsearch(&identity, plan->index, plan->count, sizeof *plan->index, compare_identity);
    return entry ? entry->step : NULL;
}

static int64_t lag_of(const lam_turn *turn, const script_state *state) {
    /* The clock may be up to half a tick ahead, as a move ends at the nearest tick. */
    const uint32_t ticks = turn->tick - state->began;
    return (ticks == UINT32_MAX ? -1 : (int64_t)ticks) * TICK - state->fraction;
}

static void keep_place(const script_run *run) {
    const uint64_t clock = (uint64_t)run->turn->tick * TICK - (uint64_t)run->lag;
    script_state *state = run->state;
    state->step = run->step->identity;
    state->block = run->step->parent ? run->step->parent->identity : 0;
    state->began = (uint32_t)(clock / TICK);
    state->fraction = (uint16_t)(clock % TICK);
    state->last = run->turn->tick;
}

/* ---- Moves ---- */

static int64_t length_of(const script_run *run) {
    const script_step *step = run->step;
    if (!step->seconds.given || step->seconds.endless) {
        return ENDLESS;
    }
    const double spread = (double)lami_quantity_value(run->turn, &step->spread);
    const double seconds = (double)lami_quantity_value(run->turn, &step->seconds) +
                           spread * run->state->share / SHARES;
    return (int64_t)(seconds / (double)run->plan->tick_seconds * TICK + 0.5);
}

static bool is_cut(const script_step *step) {
    return step->seconds.given || step->until;
}

/* If so, that is the cause of the steps that follow. */
static bool is_called_off(const script_run *run) {
    const script_step *step = run->step;
    if (!step->until || !lam_turn_holds(run->turn, step->until)) {
        return false;
    }
    lam_turn_choose(run->turn, &(lam_choice){step->is_named ? "ended" : "went on to its next step",
                                             step->is_named ? step->label : "", step->until,
                                             .kind = LAM_CHOICE_NOTES});
    return true;
}

static void end_move(script_run *run, lam_result why) {
    lam_task_halt(run->step->task, run->turn, why);
    run->state->phase = STEP_ROUND_DONE;
}

static bool ends_on_time(script_run *run) {
    const int64_t length = length_of(run);
    if (run->lag + TICK / 2 < length) {
        return false;
    }
    run->lag -= length;
    end_move(run, LAM_RESULT_TIMED_OUT);
    return true;
}

/* Gives the task its turn. Only an untimed one's end is the move's. */
static lam_result work(script_run *run) {
    const bool works = run->state->phase == STEP_MOVING && run->step->task;
    const lam_result result =
        works ? lam_task_run(run->step->task, run->turn) : LAM_RESULT_SUCCEEDED;
    const bool is_over = works && run->step->wraps_loop && result == LAM_RESULT_SUCCEEDED;
    const bool lingers = is_cut(run->step) && !is_over;
    if (result != LAM_RESULT_RUNNING) {
        run->state->phase = lingers ? STEP_LINGERING : STEP_ROUND_DONE;
    }
    return lingers ? LAM_RESULT_RUNNING : result;
}

/* Each of these two succeeds if the script can go on. Even a move whose whole time fell between two
 * turns gets one update, so that no shot is lost. */
static lam_result begin_move(script_run *run) {
    if (is_called_off(run)) {
        run->state->phase = STEP_ROUND_DONE;
        return LAM_RESULT_SUCCEEDED;
    }
    const bool draws = run->step->spread.given;
    run->state->share =
        (uint8_t)(draws ? lam_random_below(lam_turn_random(run->turn), SHARES + 1) : 0);
    run->state->phase = STEP_MOVING;
    const lam_result result = work(run);
    return ends_on_time(run) ? LAM_RESULT_SUCCEEDED : result;
}

static lam_result continue_move(script_run *run) {
    if (ends_on_time(run)) {
        /* If the move has just been made shorter, it still ran until the last turn. */
        const int64_t most = (int64_t)(run->turn->tick - run->state->last) * TICK - TICK / 2;
        run->lag = run->lag <= most ? run->lag : 0;
        return LAM_RESULT_SUCCEEDED;
    }
    lam_result result = LAM_RESULT_SUCCEEDED;
    if (is_called_off(run)) {
        end_move(run, LAM_RESULT_ABANDONED);
    } else {
        result = work(run);
    }
    run->lag = result == LAM_RESULT_RUNNING ? run->lag : 0;
    return result;
}

/* ---- Flow ---- */

static uint16_t *rounds_of(const lam_turn *turn, const script_step *step) {
    return lam_turn_state(turn, step->rounds_done);
}

static void go(script_run *run, const script_step *step, step_phase phase) {
    run->step = step;
    run->state->phase = (uint8_t)phase;
}

static double weight_of(lam_turn *turn, const script_step *step) {
    const bool is_open = step->otherwise || lam_turn_holds(turn, step->condition);
    return is_open ? (double)lami_quantity_value(turn, &step->weight) : 0;
}

static const script_step *draw(lam_turn *turn, const script_step *list) {
    double total = 0;
    for (uint32_t i = 0; i < list->step_count; i++) {
        total += weight_of(turn, &list->steps[i]);
    }
    double left = total > 0 ? total * (double)lam_random_unit(lam_turn_random(turn)) : -1;
    const script_step *drawn = NULL;
    for (uint32_t i = 0; i < list->step_count && left >= 0; i++) {
        const double weight = weight_of(turn, &list->steps[i]);
        drawn = weight > 0 ? &list->steps[i] : drawn;
        left -= weight;
    }
    return drawn;
}

static void reach(script_run *run) {
    lam_turn *turn = run->turn;
    const script_step *step = run->step;
    const lam_expression *reason = step->condition;
    while (!lam_turn_holds(turn, step->condition)) {
        if (!step->otherwise) {
            go(run, step, STEP_DONE);
            return;
        }
        reason = step->otherwise->condition ? step->otherwise->condition : step->condition;
        step = step->otherwise;
    }
    lam_choice choice = {"chose", step->label, reason};
    if (step->parent && step->parent->random) {
        choice.measure = "weight";
        choice.value = lami_quantity_value(turn, &run->step->weight);
    } else if (!reason) {
        choice.verb = "began";
    }
    if (reason || choice.measure || step->is_named) {
        lam_turn_choose(turn, &choice);
    }
    if (is_counted(step)) {
        *rounds_of(turn, step) = 0;
    }
    go(run, step, STEP_ROUND_DUE);
}

static bool wants_round(lam_turn *turn, const script_step *step) {
    return lam_turn_holds(turn, step->as_long_as) &&
           (!is_counted(step) ||
            (float)*rounds_of(turn, step) + 1 <= lami_quantity_value(turn, &step->rounds));
}

static lam_result begin_round(script_run *run) {
    const script_step *step = run->step;
    if (!wants_round(run->turn, step)) {
        go(run, step, STEP_DONE);
        return LAM_RESULT_SUCCEEDED;
    }
    run->begun |= (uint64_t)1 << step->depth;
    run->round_lags[step->depth] = run->lag;
    if (!step->steps) {
        return begin_move(run);
    }
    const script_step *first = step->random ? draw(run->turn, step) : step->steps;
    go(run, first ? first : step, first ? STEP_REACHED : STEP_ROUND_DONE);
    return LAM_RESULT_SUCCEEDED;
}

static lam_result end_round(script_run *run) {
    const script_step *step = run->step;
    if (is_counted(step)) {
        uint16_t *rounds = rounds_of(run->turn, step);
        *rounds = (uint16_t)(*rounds + (*rounds < MOST_ROUNDS));
    }
    if ((!step->rounds.given && !step->as_long_as) || !wants_round(run->turn, step)) {
        go(run, step, STEP_DONE);
        return LAM_RESULT_SUCCEEDED;
    }
    /* With no count to end it, a loop whose round took no time would only spin. */
    const bool spins = !is_counted(step) && (run->begun >> step->depth & 1) &&
                       run->round_lags[step->depth] == run->lag;
    go(run, step, spins ? STEP_YIELDED : STEP_ROUND_DUE);
    return spins ? LAM_RESULT_RUNNING : LAM_RESULT_SUCCEEDED;
}

/* Succeeds if the script can go on. */
static lam_result advance(script_run *run) {
    const script_step *step = run->step;
    switch (run->state->phase) {
    case STEP_REACHED:
        reach(run);
        return LAM_RESULT_SUCCEEDED;
    case STEP_YIELDED:
        run->lag = 0;
        return begin_round(run);
    case STEP_MOVING:
    case STEP_LINGERING:
        return step->steps ? begin_round(run) : continue_move(run);
    case STEP_ROUND_DONE:
        return end_round(run);
    case STEP_DONE:
        go(run, step->next ? step->next : step->parent,
           step->next ? STEP_REACHED : STEP_ROUND_DONE);
        return LAM_RESULT_SUCCEEDED;
    default:
        return begin_round(run);
    }
}

/* ---- The task ---- */

static void start(lam_turn *turn, const void *memory) {
    const script_plan *plan = memory;
    *(script_state *)lam_turn_state(turn, plan->state) =
        (script_state){plan->root.identity, 0, turn->tick, turn->tick};
}

/* A script counts against the one around it, or else nested ones could multiply a turn's work. */
static void charge_outer(const lam_frame *frame) {
    const lam_frame *outer = frame->outer;
    while (outer && outer->kind != frame->kind) {
        outer = outer->outer;
    }
    if (outer) {
        *(uint32_t *)outer->data += *(const uint32_t *)frame->data;
    }
}

static lam_result update(lam_turn *turn, const void *memory) {
    const script_plan *plan = memory;
    script_state *state = lam_turn_state(turn, plan->state);
    int64_t round_lags[LAM_TASK_DEPTH];
    script_run run = {turn, plan,      state, find_step(plan, state->step), lag_of(turn, state),
                      0,    round_lags};
    if (!run.step) {
        const script_step *block = find_step(plan, state->block);
        go(&run, block ? block : &plan->root, block ? STEP_YIELDED : STEP_REACHED);
        run.lag = 0;
    }
    lam_result result = LAM_RESULT_SUCCEEDED;
    uint32_t begun = 0;
    const lam_frame frame = {lam_script_use(NULL).kind, &begun, turn->frame};
    turn->frame = &frame;
    while (result == LAM_RESULT_SUCCEEDED && run.step && !turn->failed) {
        const bool is_spent = state->phase == STEP_ROUND_DUE && begun++ >= LAM_MAX_SCRIPT_STEPS;
        result = is_spent ? LAM_RESULT_RUNNING : advance(&run);
    }
    turn->frame = frame.outer;
    charge_outer(&frame);
    if (run.step) {
        keep_place(&run);
    }
    return result == LAM_RESULT_RUNNING || !run.step ? result : LAM_RESULT_FAILED;
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const script_plan *plan = memory;
    const script_state *state = lam_turn_state(turn, plan->state);
    const script_step *step = find_step(plan, state->step);
    if (step) {
        lam_task_halt(step->task, turn, result);
    }
}

static void describe_step(const lam_turn *turn, const script_step *step, lam_writer *text) {
    if (step->parent) {
        describe_step(turn, step->parent, text);
    }
    lam_write_text(text, "%s%s", step->parent ? " > " : "", step->label);
    if (is_counted(step)) {
        lam_write_text(text, " (round %u)", *rounds_of(turn, step) + 1U);
    }
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const script_plan *plan = memory;
    const script_state *state = lam_turn_state(turn, plan->state);
    const script_step *step = find_step(plan, state->step);
    describe_step(turn, step ? step : &plan->root, text);
    const int64_t lag = lag_of(turn, state);
    lam_write_text(text, " for %.2f s",
                   (double)(lag > 0 ? lag : 0) / TICK * (double)plan->tick_seconds);
}

void lami_script_step_probe(lam_turn *turn, const void *memory, const void *item,
                            lam_part_info *info) {
    const script_plan *plan = memory;
    const script_step *step = item;
    const script_state *state = lam_turn_state(turn, plan->state);
    const script_step *current = find_step(plan, state->step);
    const script_step *within = current;
    while (within && within != step) {
        within = within->parent;
    }
    info->choice = true;
    info->condition = step->condition;
    info->status = within ? LAM_PART_RUNNING : LAM_PART_IDLE;
    if (step == current && lag_of(turn, state) > 0) {
        info->seconds = (float)lag_of(turn, state) / TICK * plan->tick_seconds;
    }
    if (within && is_counted(step)) {
        lam_part_note(info, "round %u", *rounds_of(turn, step) + 1U);
    }
}

lam_task_def lam_script_use(const lam_script_def *def) {
    static const lam_task_kind kind = {
        "script", &lami_script_form, sizeof(script_plan), lami_script_compile, start, update,
        stop,     describe,
    };
    return (lam_task_def){&kind, def};
}
