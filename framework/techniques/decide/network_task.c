/* The task `network`: following a plan, and revising its choices as the world changes.
 *
 * Each revision keeps the choices before one, and plans everything from that one on. To improve a
 * plan, its unfinished choices are tried from the outermost, with earlier methods only. To repair
 * one, they are tried from the fault outwards, with any method.
 */
#include "network_search.h"

#include <string.h>

typedef enum network_aim {
    AIM_NONE,
    AIM_PLAN, /* repair the plan, or make the first */
    AIM_IMPROVE,
} network_aim;

typedef struct course {
    uint32_t since;    /* the tick at which the plan was adopted */
    uint32_t seen;     /* the view's signature when no better plan was to be had */
    uint32_t hopeless; /* and when there was none at all */
    uint8_t count;     /* of choices; 0 with no plan */
    uint8_t cursor;    /* actions completed */
    uint8_t aim;
    uint8_t revised; /* the choice that the search begins with */
} course;

static const lam_field course_fields[] = {
    LAM_FIELD(course, since, LAM_UINT32),    LAM_FIELD(course, seen, LAM_UINT32),
    LAM_FIELD(course, hopeless, LAM_UINT32), LAM_FIELD(course, count, LAM_UINT8),
    LAM_FIELD(course, cursor, LAM_UINT8),    LAM_FIELD(course, aim, LAM_UINT8),
    LAM_FIELD(course, revised, LAM_UINT8),
};
static const lam_table course_table = LAM_TABLE(course, course_fields);

typedef struct plan_verdict {
    bool is_broken;
    uint32_t action;  /* the first that cannot be relied on */
    uint32_t choices; /* made up to the fault */
} plan_verdict;

/* One turn's thinking. */
typedef struct thought {
    const network_plan *plan;
    lam_turn *turn;
    course *course;
    uint8_t *chosen;
    plan_view view;
    uint64_t closed;
    uint32_t signature;
    network_outline outline;
    plan_verdict verdict;
    bool has_given_up;
} thought;

/* ---- Compiling ---- */

static uint32_t compile_method(lam_compiler *compiler, const lam_network_method *def,
                               network_method *method, uint32_t *gates) {
    const uint32_t part = lam_compiler_enter(compiler, "method", method->name, def);
    if (def->needs) {
        lam_compiler_caption(compiler, "needs %s", def->needs);
    }
    if (def->when && *gates == LAM_NETWORK_MAX_GATES) {
        lam_compiler_fault(compiler, def->when, LAM_LIMIT,
                           "at most %d methods can have a 'when'; use 'needs' for the others",
                           LAM_NETWORK_MAX_GATES);
    } else if (def->when) {
        lam_compiler_caption(compiler, "when %s", def->when);
        method->when = lam_compiler_expression(compiler, def->when);
        method->gate = plan_bit((*gates)++);
    }
    lam_compiler_leave(compiler);
    return part;
}

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_network_def *def = settings;
    network_plan *plan = memory;
    if (!lami_network_compile(compiler, def, plan)) {
        return;
    }
    lam_compiler_enclose(compiler);
    plan->commit = lam_compiler_ticks(compiler, "commit", &def->commit);
    plan->state.course = lam_compiler_state(compiler, "course", &course_table, 1);
    plan->state.chosen = lami_plan_bytes(compiler, "chosen", plan->choices);
    lami_plan_compile_acting(compiler, &def->domain, &plan->model);
    uint32_t task_parts[LAM_NETWORK_MAX_TASKS] = {0};
    uint32_t method_parts[LAM_NETWORK_MAX_METHODS] = {0};
    uint32_t gates = 0;
    for (uint32_t index = 0; index < plan->task_count; index++) {
        const network_task *task = &plan->tasks[index];
        task_parts[index] = lam_compiler_enter(compiler, "task", task->name, &def->tasks[index]);
        for (uint32_t i = task->first; i < task->end; i++) {
            method_parts[i] = compile_method(compiler, &def->tasks[index].methods[i - task->first],
                                             &plan->methods[i], &gates);
        }
        lam_compiler_leave(compiler);
    }
    for (uint32_t index = 0; index < plan->method_count; index++) {
        for (uint32_t i = 0; i < plan->methods[index].step_count; i++) {
            const uint32_t step = plan->methods[index].steps[i];
            const uint32_t part =
                step < FIRST_TASK ? plan->model.actions[step].part : task_parts[step - FIRST_TASK];
            lam_compiler_link(compiler, method_parts[index], part, "%u", i + 1);
        }
    }
}

/* ---- Checking a plan ---- */

static network_record record_of(const thought *mind) {
    return (network_record){mind->chosen, mind->course->count};
}

static bool is_acting(const thought *mind) {
    return lami_plan_current(&mind->plan->model, mind->turn) != PLAN_NO_ACTION;
}

/* A method's needs are asked only until it begins, and its `when` until it ends. `state` is that
 * after the first `begun` actions, of which those before `cursor` are complete. */
static plan_verdict judge(const thought *mind, network_record record,
                          const network_outline *outline, uint32_t cursor, uint32_t begun,
                          plan_state state) {
    const network_plan *plan = mind->plan;
    uint32_t choice = 0;
    for (uint32_t at = 0; at <= outline->action_count; at++) {
        for (; choice < record.count && outline->first[choice] == at; choice++) {
            const network_method *method = &plan->methods[record.methods[choice]];
            const bool is_ahead = at >= begun;
            if (((is_ahead || outline->end[choice] > cursor) && (method->gate & mind->closed)) ||
                (is_ahead && !plan_meets(&plan->model, method->needs, &state))) {
                return (plan_verdict){true, at, choice + 1};
            }
        }
        if (at >= begun && at < outline->action_count &&
            !plan_try(&plan->model, mind->view.available, outline->actions[at], &state)) {
            return (plan_verdict){true, at, choice};
        }
    }
    return (plan_verdict){false, outline->action_count, choice};
}

/* Halts an action that cannot go on. Having no plan counts as a fault in its first choice. */
static void check_plan(thought *mind) {
    const plan_model *model = &mind->plan->model;
    const uint32_t cursor = mind->course->cursor;
    mind->verdict = (plan_verdict){true, 0, 1};
    if (mind->course->count == 0) {
        return;
    }
    plan_state after;
    if (is_acting(mind) && lami_plan_foresee(model, mind->turn, &mind->view, &after)) {
        mind->verdict = judge(mind, record_of(mind), &mind->outline, cursor, cursor + 1, after);
        if (mind->verdict.action > cursor) {
            return;
        }
    }
    lami_plan_halt(model, mind->turn, LAM_RESULT_ABANDONED);
    mind->verdict = judge(mind, record_of(mind), &mind->outline, cursor, cursor, mind->view.now);
}

/* ---- Revising it ---- */

static void begin_search(thought *mind, network_aim aim, uint32_t choice) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    const uint32_t first = state->count > 0 ? mind->outline.first[choice] : 0;
    plan_state start = mind->view.now;
    network_request request = {&start, mind->view.available, mind->closed, {mind->chosen, choice}};
    request.done = first < state->cursor ? first : state->cursor;
    request.below = aim == AIM_IMPROVE ? mind->chosen[choice] : plan->method_count;
    if (first > state->cursor && is_acting(mind)) {
        lami_plan_foresee(&plan->model, mind->turn, &mind->view, &start);
        request.done++;
    }
    state->aim = (uint8_t)aim;
    state->revised = (uint8_t)choice;
    if (aim == AIM_PLAN) {
        state->seen = mind->signature;
    }
    lami_network_begin(plan, mind->turn->state, &request);
}

static void repair_before(thought *mind, uint32_t choice) {
    const network_outline *outline = &mind->outline;
    const uint32_t cursor = mind->course->cursor;
    /* A task whose actions are all done is unfinished while an empty method in it is in doubt. */
    while (--choice > 0) {
        const uint32_t last = outline->last[choice];
        if (outline->end[choice] > cursor ||
            (last + 1 >= mind->verdict.choices && outline->first[last] >= cursor)) {
            break;
        }
    }
    begin_search(mind, AIM_PLAN, choice);
}

static void improve_from(thought *mind, uint32_t choice) {
    const network_plan *plan = mind->plan;
    const uint32_t cursor = mind->course->cursor;
    for (; choice < mind->course->count; choice++) {
        const uint32_t method = mind->chosen[choice];
        const bool is_unfinished =
            mind->outline.end[choice] > cursor || mind->outline.first[choice] > cursor;
        if (is_unfinished && method > plan->tasks[plan->methods[method].task].first) {
            begin_search(mind, AIM_IMPROVE, choice);
            return;
        }
    }
}

/* Begins, keeps or drops a search, and returns whether one is under way. */
static bool direct_search(thought *mind) {
    course *state = mind->course;
    const bool is_broken = mind->verdict.is_broken;
    if (state->aim != AIM_NONE && (state->aim == AIM_PLAN) != is_broken) {
        state->aim = AIM_NONE;
        state->seen = 0;
    }
    if (state->aim != AIM_NONE || mind->has_given_up) {
        return state->aim != AIM_NONE;
    }
    if (is_broken) {
        repair_before(mind, mind->verdict.choices);
    } else if (state->seen != mind->signature &&
               mind->turn->tick - state->since >= mind->plan->commit) {
        state->seen = mind->signature;
        improve_from(mind, 0);
    }
    return state->aim != AIM_NONE;
}

/* A search takes time, so a better plan is first checked against the world as it now is. */
static bool adopt(thought *mind, network_record found, network_aim aim) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    network_outline outline;
    if (!lami_network_outline(plan, found, &outline) || state->revised >= found.count) {
        return false;
    }
    const uint32_t first = outline.first[state->revised];
    const uint32_t cursor = first < state->cursor ? first : state->cursor;
    const bool carries_on = cursor < outline.action_count &&
                            outline.actions[cursor] == lami_plan_current(&plan->model, mind->turn);
    plan_state start = mind->view.now;
    if (carries_on) {
        lami_plan_foresee(&plan->model, mind->turn, &mind->view, &start);
    }
    if (aim == AIM_IMPROVE &&
        judge(mind, found, &outline, cursor, cursor + carries_on, start).is_broken) {
        return false;
    }
    if (!carries_on) {
        lami_plan_halt(&plan->model, mind->turn, LAM_RESULT_PREEMPTED);
    }
    const network_method *method = &plan->methods[found.methods[state->revised]];
    const char *verb = state->count == 0 ? "planned" : aim == AIM_PLAN ? "repaired" : "preferred";
    lam_turn_choose(mind->turn, &(lam_choice){verb, method->name, method->when});
    memcpy(mind->chosen, found.methods, found.count);
    state->count = (uint8_t)found.count;
    state->cursor = (uint8_t)cursor;
    state->since = mind->turn->tick;
    /* A repair has not looked at the choices around it. */
    state->seen = aim == AIM_PLAN && state->revised > 0 ? 0 : state->seen;
    mind->outline = outline;
    check_plan(mind);
    return true;
}

static void think(thought *mind) {
    course *state = mind->course;
    for (uint64_t budget = mind->plan->model.budget; direct_search(mind) && budget > 0;) {
        network_record found;
        const lam_plan_outcome outcome =
            lami_network_run(mind->plan, mind->turn->state, &budget, &found).outcome;
        if (outcome == LAM_PLAN_SEARCHING) {
            return;
        }
        const network_aim aim = (network_aim)state->aim;
        state->aim = AIM_NONE;
        if (outcome == LAM_PLAN_FOUND && adopt(mind, found, aim)) {
            continue;
        }
        if (aim == AIM_IMPROVE) {
            improve_from(mind, state->revised + 1U);
        } else if (state->revised > 0) {
            repair_before(mind, state->revised);
        } else {
            state->hopeless = state->seen;
            mind->has_given_up = true;
        }
    }
}

/* ---- Running ---- */

static void start(lam_turn *turn, const void *memory) {
    const network_plan *plan = memory;
    course *state = lam_turn_state(turn, plan->state.course);
    *state = (course){.hopeless = state->hopeless};
    lami_plan_start_acting(&plan->model, turn);
}

static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const network_plan *plan = memory;
    lami_plan_halt(&plan->model, turn, result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED);
}

/* Lays out the agent's plan. False if its state is not one that this task could have left. */
static bool lay_out(const network_plan *plan, const lam_turn *turn, network_outline *outline) {
    const course *state = lam_turn_state(turn, plan->state.course);
    const network_record record = {lam_turn_state(turn, plan->state.chosen), state->count};
    const uint32_t current = lami_plan_current(&plan->model, turn);
    outline->action_count = 0;
    if (state->count > 0 && !lami_network_outline(plan, record, outline)) {
        return false;
    }
    return state->aim <= AIM_IMPROVE && state->cursor <= outline->action_count &&
           (state->revised == 0 || state->revised < state->count) &&
           (current == PLAN_NO_ACTION ||
            (state->cursor < outline->action_count && outline->actions[state->cursor] == current));
}

static void look(thought *mind) {
    const network_plan *plan = mind->plan;
    course *state = mind->course;
    if (lami_plan_look(&plan->model, mind->turn, &mind->view)) {
        state->cursor++;
        /* A search under way counted on that action being still to come. */
        state->seen = state->aim != AIM_NONE ? 0 : state->seen;
        state->aim = AIM_NONE;
    }
    for (uint32_t i = 0; i < plan->method_count; i++) {
        const network_method *method = &plan->methods[i];
        mind->closed |= lam_turn_holds(mind->turn, method->when) ? 0 : method->gate;
    }
    mind->signature = lami_plan_signature(&plan->model, &mind->view, mind->closed);
}

static bool is_complete(const thought *mind) {
    return !mind->verdict.is_broken && mind->course->cursor == mind->outline.action_count;
}

static lam_result update(lam_turn *turn, const void *memory) {
    const network_plan *plan = memory;
    course *state = lam_turn_state(turn, plan->state.course);
    thought mind = {plan, turn, state, lam_turn_state(turn, plan->state.chosen)};
    if (!lay_out(plan, turn, &mind.outline)) {
        stop(turn, plan, LAM_RESULT_ABANDONED);
        start(turn, plan);
    }
    look(&mind);
    if (turn->failed || (state->count == 0 && state->hopeless == mind.signature)) {
        return LAM_RESULT_FAILED;
    }
    check_plan(&mind);
    if (!is_complete(&mind)) {
        think(&mind);
    }
    if (mind.has_given_up || is_complete(&mind)) {
        return mind.has_given_up ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED;
    }
    if (mind.verdict.action > state->cursor) {
        lami_plan_act(&plan->model, turn, &mind.view, mind.outline.actions[state->cursor]);
    }
    return LAM_RESULT_RUNNING;
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const network_plan *plan = memory;
    const course *state = lam_turn_state(turn, plan->state.course);
    const uint8_t *chosen = lam_turn_state(turn, plan->state.chosen);
    network_outline outline;
    if (state->count == 0 || !lay_out(plan, turn, &outline)) {
        lam_write_text(text, "planning %s", plan->tasks[plan->root].name);
        return;
    }
    for (uint32_t i = 0; i < state->count; i++) {
        if (i == 0 || (outline.first[i] <= state->cursor && outline.end[i] > state->cursor)) {
            lam_write_text(text, "%s%s", i > 0 ? " > " : "", plan->methods[chosen[i]].name);
        }
    }
    lam_write_text(text, " by ");
    lami_plan_describe(&plan->model, outline.actions + state->cursor,
                       outline.action_count - state->cursor, text);
    lam_write_text(text, "%s", state->aim == AIM_PLAN ? "; repairing" : "");
}

lam_task_def lam_network_use(const lam_network_def *def) {
    static const lam_setting method_settings[] = {
        {LAM_SETTING(lam_network_method, name, LAM_SET_TEXT)},
        {LAM_SETTING(lam_network_method, needs, LAM_SET_NAMES)},
        {LAM_SETTING(lam_network_method, steps, LAM_SET_NAMES)},
        {LAM_SETTING(lam_network_method, when, LAM_SET_TEXT)},
    };
    static const lam_form method_form = {LAM_FORM("method", lam_network_method, method_settings)};
    static const lam_setting task_settings[] = {
        {LAM_SETTING(lam_network_task, name, LAM_SET_TEXT), .required = true},
        {LAM_SETTING_LIST("methods", lam_network_task, methods, method_count, LAM_SET_STRUCT),
         .form = &method_form, .required = true},
    };
    static const lam_form task_form = {LAM_FORM("task", lam_network_task, task_settings),
                                       .main = "methods", .key = "name"};
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_network_def, domain, LAM_SET_STRUCT), LAM_HELD_INLINE,
         .form_of = lami_plan_domain_form},
        {LAM_SETTING_LIST("tasks", lam_network_def, tasks, task_count, LAM_SET_STRUCT),
         .form = &task_form, .required = true},
        {LAM_SETTING(lam_network_def, root, LAM_SET_TEXT)},
        {LAM_SETTING(lam_network_def, depth, LAM_SET_COUNT), .most = LAM_NETWORK_MAX_DEPTH,
         .has_default = true},
        {LAM_SETTING(lam_network_def, choices, LAM_SET_COUNT), .most = LAM_NETWORK_MAX_CHOICES,
         .has_default = true},
        {LAM_SETTING(lam_network_def, commit, LAM_SET_NUMBER)},
    };
    static const lam_form form = {LAM_FORM("network", lam_network_def, settings)};
    static const lam_task_kind kind = {
        "network", &form, sizeof(network_plan), compile, start, update, stop, describe};
    return (lam_task_def){&kind, def};
}
