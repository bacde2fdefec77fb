/* What any plan from a state must cost at least, and which actions are worth trying first.
 *
 * The estimate is a sum of three parts. Each use of an action pays its cost once among them, so an
 * action that meets several needs is not counted twice and the sum is never too high:
 *
 *   1. Uses that every plan has: the only way to meet a need, as often as the amounts call for.
 *   2. For each shortfall with several sources, the best price; this uses up some of their costs.
 *   3. With what is left of the costs, the dearest chain of needs.
 *
 * Part 2 would have a better source without paying to unlock it. So plans that use such a source
 * and plans that do not are estimated apart, and the lower is taken.
 */
#include "planner_search.h"

/* Keeps a shortfall times a cost within 64 bits. Lowering one is always safe. */
static const int64_t greatest_shortfall = 4000000000;

static const planner_estimate too_long = {PLANNER_NEVER - 1, LAM_PLAN_MAX_LENGTH + 1};

enum {
    MOST_SPLITS = 3 /* each doubles the work of an estimate */
};

typedef struct reckoning {
    const planner_problem *problem;
    const plan_model *model;
    const plan_state *state;
    plan_set usable;
    plan_set forced;
    planner_estimate total;
    uint64_t uses[LAM_PLAN_MAX_ACTIONS];
    uint64_t unspent[LAM_PLAN_MAX_ACTIONS];
    /* How far each flow must get from here: at some time, and by the end. */
    int64_t peak[2 * LAM_PLAN_MAX_FACTS];
    int64_t last[2 * LAM_PLAN_MAX_FACTS];
} reckoning;

plan_set lami_planner_relevant(const plan_model *model, plan_needs needs, plan_set among) {
    plan_set found = 0;
    for (plan_set seen = 0;;) {
        for (uint32_t i = 0; i < needs.count; i++) {
            found |= plan_need(model, needs, i)->helpers & among;
        }
        if (found == seen) {
            return found;
        }
        const uint32_t next = plan_first(found & ~seen);
        seen |= plan_bit(next);
        needs = model->actions[next].needs;
    }
}

static bool is_in_reach(const reckoning *sum, plan_needs needs, plan_set makers) {
    for (uint32_t i = 0; i < needs.count; i++) {
        const plan_condition *need = plan_need(sum->model, needs, i);
        if ((need->makers & makers) == 0 && !plan_holds(need, sum->state)) {
            return false;
        }
    }
    return true;
}

/* The actions that could ever be done, if nothing were undone. */
static plan_set find_reachable(const reckoning *sum, plan_set among) {
    plan_set reached = 0;
    for (plan_set before = 1; before != reached;) {
        before = reached;
        for (plan_set rest = among & ~reached; rest; rest &= rest - 1) {
            const uint32_t action = plan_first(rest);
            if (is_in_reach(sum, sum->model->actions[action].needs, reached)) {
                reached |= plan_bit(action);
            }
        }
    }
    return reached;
}

static void raise_to(int64_t *level, int64_t least) {
    *level = least > *level ? least : *level;
}

static void raise_levels(int64_t *levels, const plan_condition *need, const plan_state *state) {
    if (!need->outside) {
        const int64_t value = state->values[need->fact];
        raise_to(&levels[2 * (size_t)need->fact], need->low - value);
        raise_to(&levels[2 * (size_t)need->fact + 1], value - need->high);
    }
}

static void demand(reckoning *sum, plan_needs needs);

static bool force(reckoning *sum, uint32_t action, uint64_t uses) {
    if (uses <= sum->uses[action]) {
        return false;
    }
    sum->total.length += uses - sum->uses[action];
    sum->uses[action] = uses;
    if (!plan_has(sum->forced, action)) {
        sum->forced |= plan_bit(action);
        demand(sum, sum->model->actions[action].needs);
    }
    return true;
}

static void demand(reckoning *sum, plan_needs needs) {
    for (uint32_t i = 0; i < needs.count; i++) {
        const plan_condition *need = plan_need(sum->model, needs, i);
        const plan_set makers = need->makers & sum->usable;
        raise_levels(sum->peak, need, sum->state);
        if (makers != 0 && (makers & (makers - 1)) == 0 && !plan_holds(need, sum->state)) {
            force(sum, plan_first(makers), 1);
        }
    }
}

/* What a flow still lacks after the forced uses, and the actions that could supply it. */
typedef struct shortfall {
    int64_t amount;
    bool is_short; /* before the forced uses supply any */
    plan_set sources;
    const flow_term *richest;
} shortfall;

static shortfall find_shortfall(const reckoning *sum, uint32_t index) {
    const planner_flow *flow = &sum->problem->plan->flows[index];
    shortfall found = {sum->last[index]};
    int64_t supplied = 0;
    for (uint32_t i = 0; i < flow->count; i++) {
        const flow_term *term = &flow->terms[i];
        const int64_t moved = term->gain * (int64_t)sum->uses[term->action];
        if (term->gain < 0) {
            found.amount -= moved;
        } else if (plan_has(sum->usable, term->action)) {
            supplied += moved;
            found.sources |= plan_bit(term->action);
            found.richest =
                found.richest && found.richest->gain >= term->gain ? found.richest : term;
        }
    }
    raise_to(&found.amount, sum->peak[index]);
    found.is_short = found.amount > 0;
    found.amount -= supplied;
    found.amount = found.amount < greatest_shortfall ? found.amount : greatest_shortfall;
    return found;
}

static uint64_t divide_up(uint64_t amount, uint64_t divisor) {
    return amount / divisor + (amount % divisor != 0);
}

static uint64_t fewest_uses(const shortfall *lack) {
    return divide_up((uint64_t)lack->amount, (uint64_t)lack->richest->gain);
}

/* Part 1. Returns false if something runs out that nothing supplies. */
static bool count_forced_uses(reckoning *sum) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < 2 * sum->model->fact_count; i++) {
            if (sum->total.length > LAM_PLAN_MAX_LENGTH) {
                return true;
            }
            const shortfall lack = find_shortfall(sum, i);
            if (lack.amount > 0 && !lack.richest) {
                return false;
            }
            if (lack.amount > 0 && lack.sources == plan_bit(lack.richest->action)) {
                const uint32_t action = lack.richest->action;
                changed |= force(sum, action, sum->uses[action] + fewest_uses(&lack));
            }
        }
    }
    return true;
}

static uint64_t useful_gain(const reckoning *sum, const flow_term *term, int64_t amount) {
    const bool helps = term->gain > 0 && plan_has(sum->usable, term->action);
    return helps ? (uint64_t)(term->gain < amount ? term->gain : amount) : 0;
}

/* Part 2, for one flow: by the best price for a unit, or the least for a use if that says more. */
static void price_shortfall(reckoning *sum, const planner_flow *flow, const shortfall *lack) {
    uint64_t best_cost = sum->unspent[lack->richest->action];
    uint64_t best_gain =
        (uint64_t)(lack->richest->gain < lack->amount ? lack->richest->gain : lack->amount);
    uint64_t least_cost = best_cost;
    for (uint32_t i = 0; i < flow->count; i++) {
        const uint64_t gain = useful_gain(sum, &flow->terms[i], lack->amount);
        const uint64_t cost = sum->unspent[flow->terms[i].action];
        if (gain > 0 && cost * best_gain < best_cost * gain) {
            best_cost = cost;
            best_gain = gain;
        }
        least_cost = gain > 0 && cost < least_cost ? cost : least_cost;
    }
    const uint64_t by_unit = divide_up((uint64_t)lack->amount * best_cost, best_gain);
    const uint64_t by_use = fewest_uses(lack) * least_cost;
    sum->total.cost += by_unit > by_use ? by_unit : by_use;
    for (uint32_t i = 0; i < flow->count; i++) {
        const uint64_t gain = useful_gain(sum, &flow->terms[i], lack->amount);
        if (gain > 0) {
            sum->unspent[flow->terms[i].action] -=
                by_unit > by_use ? divide_up(gain * best_cost, best_gain) : least_cost;
        }
    }
}

/* Part 3. Actions join in the order of what it costs to have done them, until the target is met. */
static uint64_t cost_dearest_chain(const reckoning *sum) {
    uint64_t due[LAM_PLAN_MAX_ACTIONS] = {0};
    uint64_t level = 0;
    plan_set begun = 0;
    plan_set done = 0;
    while (!is_in_reach(sum, sum->problem->target, done)) {
        for (plan_set rest = sum->usable & ~begun; rest; rest &= rest - 1) {
            const uint32_t action = plan_first(rest);
            if (is_in_reach(sum, sum->model->actions[action].needs, done)) {
                begun |= plan_bit(action);
                due[action] = level + (plan_has(sum->forced, action) ? 0 : sum->unspent[action]);
            }
        }
        const plan_set waiting = begun & ~done;
        level = PLANNER_NEVER;
        for (plan_set rest = waiting; rest; rest &= rest - 1) {
            level = due[plan_first(rest)] < level ? due[plan_first(rest)] : level;
        }
        for (plan_set rest = waiting; rest; rest &= rest - 1) {
            done |= due[plan_first(rest)] == level ? plan_bit(plan_first(rest)) : 0;
        }
    }
    return level;
}

static void prepare(reckoning *sum) {
    const plan_model *model = sum->model;
    const plan_needs target = sum->problem->target;
    for (uint32_t i = 0; i < model->action_count; i++) {
        sum->unspent[i] = sum->problem->costs[i];
    }
    for (size_t i = 0; i < model->fact_count; i++) {
        sum->last[2 * i] = (int64_t)model->facts[i].least - sum->state->values[i];
        sum->last[2 * i + 1] = (int64_t)sum->state->values[i] - model->facts[i].most;
    }
    for (uint32_t i = 0; i < target.count; i++) {
        raise_levels(sum->last, plan_need(model, target, i), sum->state);
    }
    demand(sum, target);
}

/* Counts the forced uses of plans that keep to `allowed` and use all of `assumed`. False if there
 * are no such plans. */
static bool reckon(reckoning *sum, plan_set allowed, plan_set assumed) {
    sum->usable = find_reachable(sum, allowed);
    if ((assumed & ~sum->usable) != 0 || !is_in_reach(sum, sum->problem->target, sum->usable)) {
        return false;
    }
    prepare(sum);
    for (; assumed; assumed &= assumed - 1) {
        force(sum, plan_first(assumed), 1);
    }
    return count_forced_uses(sum);
}

/* A bit for an optional source of something that is short, which cannot be used yet; or 0. */
static plan_set find_locked_source(const reckoning *sum) {
    for (uint32_t i = 0; i < 2 * sum->model->fact_count; i++) {
        const shortfall lack =
            sum->model->facts[i / 2].is_number ? find_shortfall(sum, i) : (shortfall){0};
        for (plan_set rest = lack.sources & ~sum->forced; rest && lack.amount > 0;
             rest &= rest - 1) {
            if (!plan_meets(sum->model, sum->model->actions[plan_first(rest)].needs, sum->state)) {
                return plan_bit(plan_first(rest));
            }
        }
    }
    return 0;
}

static planner_estimate add_up(reckoning *sum) {
    planner_estimate *total = &sum->total;
    const uint64_t forced_length = total->length;
    for (uint32_t i = 0; i < 2 * sum->model->fact_count; i++) {
        const shortfall lack = find_shortfall(sum, i);
        if (lack.amount > 0 && lack.richest) {
            const uint64_t length = forced_length + fewest_uses(&lack);
            if (length > LAM_PLAN_MAX_LENGTH) {
                return too_long;
            }
            total->length = length > total->length ? length : total->length;
            price_shortfall(sum, &sum->problem->plan->flows[i], &lack);
        }
    }
    for (plan_set rest = sum->forced; rest; rest &= rest - 1) {
        total->cost += sum->uses[plan_first(rest)] * sum->problem->costs[plan_first(rest)];
    }
    total->cost += cost_dearest_chain(sum);
    total->length += total->length == 0;
    return *total;
}

static planner_estimate estimate_case(const planner_problem *problem, const plan_state *state,
                                      plan_set allowed, plan_set assumed, uint32_t splits) {
    reckoning sum = {problem, &problem->plan->model, state};
    if (!reckon(&sum, allowed, assumed)) {
        return (planner_estimate){PLANNER_NEVER, PLANNER_NEVER};
    }
    if (sum.total.length > LAM_PLAN_MAX_LENGTH) {
        return too_long;
    }
    const plan_set locked = splits > 0 ? find_locked_source(&sum) : 0;
    if (locked == 0) {
        return add_up(&sum);
    }
    const planner_estimate with =
        estimate_case(problem, state, sum.usable, assumed | locked, splits - 1);
    const planner_estimate without =
        estimate_case(problem, state, sum.usable & ~locked, assumed, splits - 1);
    return (planner_estimate){with.cost < without.cost ? with.cost : without.cost,
                              with.length < without.length ? with.length : without.length};
}

planner_estimate lami_planner_estimate(const planner_problem *problem, const plan_state *state) {
    return estimate_case(problem, state, problem->usable, 0, MOST_SPLITS);
}

/* ---- Branches ---- */

static uint32_t count_members(plan_set set) {
    uint32_t count = 0;
    for (; set; set &= set - 1) {
        count++;
    }
    return count;
}

/* The makers of the unmet need that adds fewest to `known`. False if all the needs are met. */
static bool find_makers(const planner_problem *problem, const plan_state *state, plan_needs needs,
                        plan_set known, plan_set *makers) {
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < needs.count && fewest > 0; i++) {
        const plan_condition *need = plan_need(&problem->plan->model, needs, i);
        const plan_set added = need->makers & problem->usable & ~known;
        if (!plan_holds(need, state) && count_members(added) < fewest) {
            fewest = count_members(added);
            *makers = added;
        }
    }
    return fewest != UINT32_MAX;
}

/* Grows actions of which every plan has one into a stubborn set, and returns those of it that can
 * be done now. The first member in any plan is one of these, and spoils nothing before it. So it
 * could as well come first, and most orders of the same actions need not be tried. */
static plan_set grow_stubborn(const planner_problem *problem, const plan_state *state,
                              plan_set members) {
    const planner_plan *plan = problem->plan;
    plan_set ready = 0;
    for (plan_set seen = 0; seen != members;) {
        const uint32_t action = plan_first(members & ~seen);
        plan_set added = plan->actions[action].rivals & problem->usable;
        if (!find_makers(problem, state, plan->model.actions[action].needs, members, &added)) {
            ready |= plan_bit(action);
        }
        seen |= plan_bit(action);
        members |= added;
    }
    return ready;
}

plan_set lami_planner_branches(const planner_problem *problem, const plan_state *state) {
    plan_set makers = 0;
    find_makers(problem, state, problem->target, 0, &makers);
    plan_set best = grow_stubborn(problem, state, makers);
    if (count_members(best) <= 1) {
        return best;
    }
    /* Gathering seldom spoils anything, so the sources of what is short often make a smaller set.
     */
    reckoning sum = {problem, &problem->plan->model, state};
    if (!reckon(&sum, problem->usable, 0) || sum.total.length > LAM_PLAN_MAX_LENGTH) {
        return best;
    }
    for (uint32_t i = 0; i < 2 * sum.model->fact_count && count_members(best) > 1; i++) {
        const shortfall lack = find_shortfall(&sum, i);
        const plan_set ready = lack.is_short ? grow_stubborn(problem, state, lack.sources) : best;
        best = count_members(ready) < count_members(best) ? ready : best;
    }
    return best;
}
