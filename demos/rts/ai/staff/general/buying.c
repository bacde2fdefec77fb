/* The chore `buy`. Urgent needs are met first. What is left is shared among the accounts by their
 * weights, and each saves up for the first of its needs on which a start can be made. */
#include "household.h"

static const float no_room_rest = 10; /* seconds before it looks again for a plot */
static const float order_lag = 0.5f;  /* by which the news of a maker's progress may be late */

typedef struct account {
    town_wants wants;
    uint32_t passed; /* a bit for each need that has had its turn */
} account;

/* The next step toward a need. */
typedef struct purchase {
    uint32_t item; /* NO_ITEM if there is none to take now */
    uint32_t need;
    const ledger_own *maker; /* NULL for a building */
} purchase;

static bool is_building(const model_rules *rules, uint32_t item) {
    return item < TREE_TECHS && rules->kinds[item].class_of == MODEL_BUILDING;
}

/* One with nothing to do, or that will have nothing by the time that it is told. Money in a queue
 * is idle. */
static const ledger_own *find_maker(const errand *job, uint32_t item) {
    const model_rules *rules = &job->office->rules;
    const ledger_own *best = NULL;
    float least = job->foresight + order_lag;
    for (uint32_t i = 0; i < job->count.building_count; i++) {
        const holding *building = &job->count.buildings[i];
        const uint32_t slot = game_slot_of(building->id);
        if (!building->finished || !(tree_recipe(rules, item)->makers & kind_bit(building->kind)) ||
            game_is_selected(&job->count.busy, slot) ||
            game_is_selected(&job->home->state.claimed, slot)) {
            continue;
        }
        const dispatch_own *told = &job->office->ledger->own[slot].told;
        const uint32_t making =
            told->works[0].kind + (told->works[0].verb == GAME_RESEARCH ? TREE_TECHS : 0);
        const float left =
            told->work_count == 0 ? 0 : (1 - told->progress) * tree_recipe(rules, making)->seconds;
        if (told->work_count <= 1 && left < least) {
            least = left;
            best = &job->office->ledger->own[slot];
        }
    }
    return best;
}

uint32_t need_goal(const model_rules *rules, const holdings *count, const town_need *need) {
    uint32_t goal = need->what, have = 0, coming = 0;
    if (goal == TREE_ITEMS + ROLE_SOLDIER || goal == TREE_ITEMS + ROLE_RESEARCH) {
        const bool fights = goal == TREE_ITEMS + ROLE_SOLDIER;
        for (uint32_t item = 0; item < TREE_ITEMS; item++) {
            if (item < TREE_TECHS ? fights && kind_is_soldier(&rules->kinds[item]) : !fights) {
                have += count->have[item];
                coming += count->coming[item];
            }
        }
    } else {
        const bool is_role = goal >= TREE_ITEMS && goal < TREE_ITEMS + TOWN_ROLES;
        goal = is_role ? count->roles[goal - TREE_ITEMS] : goal;
        if (goal >= TREE_ITEMS || (goal >= TREE_TECHS && holdings_total(count, goal) > 0)) {
            return NO_ITEM;
        }
        have = count->have[goal];
        coming = count->coming[goal];
    }
    const float at_once = lam_or_default(need->at_once, is_building(rules, goal) ? 1 : INFINITY);
    if ((float)(have + coming + 1) > need->most || (float)(coming + 1) > at_once) {
        return NO_ITEM;
    }
    return goal;
}

/* Whether all that could train a soldier are busy, so that there is no need to choose one. */
static bool is_drilling(const errand *job) {
    const model_rules *rules = &job->office->rules;
    const uint32_t barracks = job->count.roles[ROLE_BARRACKS];
    for (uint32_t kind = 0; kind < rules->kind_count; kind++) {
        if (rules->kinds[kind].recipe.makers & kind_bit(barracks) && find_maker(job, kind)) {
            return false;
        }
    }
    return holdings_total(&job->count, barracks) > 0;
}

static uint32_t first_step(errand *job, uint32_t goal) {
    tree_items finished = 0, coming = 0;
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        finished |= (tree_items)(job->count.have[item] > 0) << item;
        coming |= (tree_items)(job->count.coming[item] > 0) << item;
    }
    uint32_t step = NO_ITEM;
    lam_error error;
    if (tech_tree_next(job->home->tree, &job->office->rules, goal, finished, coming, &step,
                       &error) != LAM_OK) {
        lam_self_fail(job->self, "the technology tree: %s", error.message);
    }
    return step;
}

static purchase consider(errand *job, const account *from, uint32_t index) {
    const purchase none = {NO_ITEM};
    const model_rules *rules = &job->office->rules;
    uint32_t goal = from->passed >> index & 1
                        ? NO_ITEM
                        : need_goal(rules, &job->count, &from->wants.needs[index]);
    if (goal == TREE_ITEMS + ROLE_SOLDIER) {
        goal = is_drilling(job) ? NO_ITEM : choose_soldier(job->office, &job->count);
    } else if (goal == TREE_ITEMS + ROLE_RESEARCH) {
        goal = choose_research(job->office, &job->count);
    }
    const uint32_t item = goal == NO_ITEM ? NO_ITEM : first_step(job, goal);
    if (item == NO_ITEM) {
        return none;
    }
    if (is_building(rules, item)) {
        const bool has_room =
            town_since(job->office, job->home->state.no_room[item]) > no_room_rest;
        return has_room ? (purchase){item, index} : none;
    }
    const ledger_own *maker = find_maker(job, item);
    const bool is_fed =
        item >= TREE_TECHS || (int32_t)rules->kinds[item].upkeep <= job->count.supply_left;
    return maker && is_fed ? (purchase){item, index, maker} : none;
}

static bool can_pay(const errand *job, uint32_t item) {
    const uint32_t *cost = tree_recipe(&job->office->rules, item)->cost;
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        if (cost[i] > 0 && job->count.purse[i] < (int32_t)cost[i]) {
            return false;
        }
    }
    return true;
}

/* While it waits for one resource, so much of the other will come in that it need not be kept. */
static void set_aside(errand *job, uint32_t item) {
    static const float meanwhile[MODEL_RESOURCES] = {1.5f, 0.3f};
    const uint32_t *cost = tree_recipe(&job->office->rules, item)->cost;
    float lack[MODEL_RESOURCES];
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        lack[i] = lam_max(0, (float)cost[i] - lam_max(0, (float)job->count.purse[i]));
        job->home->state.wanted[i] += cost[i];
    }
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        const float kept = (float)cost[i] - (lack[i] > 0 ? 0 : meanwhile[i] * lack[1 - i]);
        job->count.purse[i] -= (int32_t)lam_max(0, kept);
    }
}

static bool found(errand *job, uint32_t kind, bool at_gate, game_command *command) {
    household_state *state = &job->home->state;
    lam_vec2 plot;
    if (!layout_place(job->home, &job->count, kind, at_gate, &plot)) {
        state->no_room[kind] = job->self->tick;
        return false;
    }
    const ledger_own *builder = errand_hand(job, plot);
    if (builder) {
        *command = (game_command){{GAME_BUILD, 0, plot, kind}, errand_only(builder->told.thing.id)};
        state->attempts[state->attempt_count++ % HOUSEHOLD_ATTEMPTS] =
            (town_attempt){plot, job->self->tick};
    }
    return builder != NULL;
}

static bool make(errand *job, account *from, const purchase *next) {
    const town_need *need = &from->wants.needs[next->need];
    game_command command;
    if (next->maker) {
        command = (game_command){
            {next->item < TREE_TECHS ? GAME_TRAIN : GAME_RESEARCH, .kind = next->item % TREE_TECHS},
            errand_only(next->maker->told.thing.id)};
    } else {
        from->passed |= 1U << next->need; /* its condition is not asked again until the next turn */
        if (!found(job, next->item, need->at_gate, &command)) {
            return false;
        }
    }
    const lam_cause outer = job->self->cause;
    job->self->cause = need->cause;
    errand_ask(job, "bought", tree_name(&job->office->rules, next->item),
               (desk_request){command, need->urgency > 0 ? 0.75f : 0.65f, 10});
    job->self->cause = outer;
    holdings_promise(&job->count, &job->office->rules, next->item, command.order.position);
    return true;
}

static void meet_urgent(errand *job, account *accounts, uint32_t count) {
    for (;;) {
        account *from = NULL;
        uint32_t index = 0;
        float most = 0;
        for (account *each = accounts; each < accounts + count; each++) {
            for (uint32_t i = 0; i < each->wants.need_count; i++) {
                if (!(each->passed >> i & 1) && each->wants.needs[i].urgency > most) {
                    most = each->wants.needs[i].urgency;
                    from = each;
                    index = i;
                }
            }
        }
        if (!from) {
            return;
        }
        const purchase next = consider(job, from, index);
        if (next.item != NO_ITEM && can_pay(job, next.item)) {
            make(job, from, &next);
            continue;
        }
        from->passed |= 1U << index;
        if (next.item != NO_ITEM) {
            set_aside(job, next.item);
        }
    }
}

static purchase foremost(errand *job, const account *from) {
    purchase next = {NO_ITEM};
    for (uint32_t i = 0; next.item == NO_ITEM && i < from->wants.need_count; i++) {
        next = consider(job, from, i);
    }
    return next;
}

static float credit_of(const household_state *state, lam_name name) {
    for (uint32_t i = 0; i < HOUSEHOLD_ACCOUNTS; i++) {
        if (lam_name_equal(state->accounts[i].name, name)) {
            return state->accounts[i].credit;
        }
    }
    return 0;
}

/* One purchase in each round, since it may take the maker or the supply that another counted on. */
static bool share_out(errand *job, account *accounts, town_account *books, uint32_t count) {
    lam_effort_goal goals[HOUSEHOLD_ACCOUNTS];
    purchase next[HOUSEHOLD_ACCOUNTS];
    for (uint32_t i = 0; i < count; i++) {
        next[i] = foremost(job, &accounts[i]);
        const float price =
            next[i].item == NO_ITEM ? 0 : lam_max(1, tree_price(&job->office->rules, next[i].item));
        goals[i] = (lam_effort_goal){accounts[i].wants.weight, .price = price, .limit = price,
                                     .credit = books[i].credit};
    }
    float funds = 0;
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        funds += lam_max(0, (float)job->count.purse[i]);
    }
    if (lam_effort_fund(goals, count, funds, NULL) != LAM_OK) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        books[i].credit = goals[i].credit;
        books[i].item = next[i].item;
    }
    for (uint32_t turn; (turn = lam_effort_next(goals, count)) != 0;) {
        const uint32_t i = turn - 1;
        if (can_pay(job, next[i].item)) {
            books[i].credit -= make(job, &accounts[i], &next[i]) ? goals[i].price : 0;
            return true;
        }
        set_aside(job, next[i].item);
        goals[i].price = 0;
    }
    return false;
}

static void buy(errand *job) {
    household_state *state = &job->home->state;
    account accounts[HOUSEHOLD_ACCOUNTS];
    town_account books[HOUSEHOLD_ACCOUNTS] = {0};
    uint32_t count = 0;
    for (lam_tie tie = {0};
         count < HOUSEHOLD_ACCOUNTS && lam_self_read_tied(job->self, job->home->wants, &tie);
         count++) {
        town_wants *wants = &accounts[count].wants;
        accounts[count] = (account){*(const town_wants *)tie.value};
        wants->need_count = wants->need_count < WANTS_NEEDS ? wants->need_count : WANTS_NEEDS;
        books[count] = (town_account){wants->account, credit_of(state, wants->account), NO_ITEM};
    }
    state->wanted[MODEL_ORE] = state->wanted[MODEL_TIMBER] = 0;
    meet_urgent(job, accounts, count);
    while (count > 0 && share_out(job, accounts, books, count)) {
    }
    for (uint32_t i = 0; i < HOUSEHOLD_ACCOUNTS; i++) {
        state->accounts[i] = books[i];
    }
}

const chore buy_chore = {"buy", .run = buy};
