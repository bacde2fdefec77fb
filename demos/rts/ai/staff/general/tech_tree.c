#include "tech_tree.h"

#include <lamina/techniques/decide/planner.h>

#include <stdio.h>
#include <string.h>

enum {
    WORD = 4,                             /* bytes in a fact's or an action's name: "i63" */
    LIST = (TREE_ITEMS + 1) * (WORD + 1), /* and in a list of facts */
    EFFORT = 2000,                        /* steps of one search; a real tree takes a dozen */
};

struct tech_tree {
    lam_allocator allocator;
    model_recipe recipes[TREE_ITEMS]; /* that the planners were made from */
    lam_planner *planners[2];         /* whose goals are the kinds, and the technologies */
    uint8_t makes[LAM_PLAN_MAX_ACTIONS];
};

const model_recipe *tree_recipe(const model_rules *rules, uint32_t item) {
    return item < TREE_TECHS ? &rules->kinds[item].recipe : &rules->techs[item - TREE_TECHS].recipe;
}

const char *tree_name(const model_rules *rules, uint32_t item) {
    return item < TREE_TECHS ? rules->kinds[item].name : rules->techs[item - TREE_TECHS].name;
}

float tree_price(const model_rules *rules, uint32_t item) {
    const model_recipe *recipe = tree_recipe(rules, item);
    return (float)recipe->cost[MODEL_ORE] + (float)recipe->cost[MODEL_TIMBER];
}

static tree_items needs_of(const model_recipe *recipe) {
    return recipe->buildings | (tree_items)recipe->techs << TREE_TECHS;
}

bool tree_is_ready(const model_rules *rules, uint32_t item, tree_items finished) {
    const model_recipe *recipe = tree_recipe(rules, item);
    return (recipe->makers & finished) != 0 && (needs_of(recipe) & ~finished) == 0;
}

tech_tree *tech_tree_create(const lam_allocator *allocator) {
    tech_tree *tree = lam_allocate(allocator, 1, sizeof *tree);
    if (tree) {
        tree->allocator = *allocator;
    }
    return tree;
}

static void forget(tech_tree *tree) {
    for (uint32_t i = 0; i < LAM_COUNT(tree->planners); i++) {
        lam_planner_destroy(tree->planners[i]);
        tree->planners[i] = NULL;
    }
}

void tech_tree_destroy(tech_tree *tree) {
    if (tree) {
        const lam_allocator allocator = tree->allocator;
        forget(tree);
        lam_release(&allocator, tree, 1, sizeof *tree);
    }
}

/* Each item is a truth, and each of its makers gives an action. */
typedef struct tree_draft {
    char items[TREE_ITEMS][WORD], names[LAM_PLAN_MAX_ACTIONS][WORD];
    char needs[LAM_PLAN_MAX_ACTIONS][LIST], costs[LAM_PLAN_MAX_ACTIONS][16];
    lam_plan_fact facts[TREE_ITEMS];
    lam_plan_goal goals[TREE_ITEMS];
    lam_plan_action actions[LAM_PLAN_MAX_ACTIONS];
    uint32_t action_count;
} tree_draft;

static void add_action(tech_tree *tree, tree_draft *draft, const model_rules *rules, uint32_t item,
                       model_kinds maker) {
    const uint32_t index = draft->action_count++;
    const tree_items needs = needs_of(tree_recipe(rules, item)) | maker;
    size_t length = 0;
    for (uint32_t need = 0; need < TREE_ITEMS; need++) {
        if (needs >> need & 1) {
            length += (size_t)snprintf(draft->needs[index] + length, LIST - length, "%s%s",
                                       length > 0 ? ", " : "", draft->items[need]);
        }
    }
    snprintf(draft->names[index], WORD, "a%u", index % LAM_PLAN_MAX_ACTIONS);
    snprintf(draft->costs[index], sizeof draft->costs[index], "%u",
             (uint32_t)lam_clamp(tree_price(rules, item), 1, LAM_PLAN_MAX_COST));
    draft->actions[index] = (lam_plan_action){draft->names[index], draft->needs[index],
                                              draft->items[item], draft->costs[index]};
    tree->makes[index] = (uint8_t)item;
}

/* Every item gets its first maker before any gets a second, in case the actions run out. */
static void add_actions(tech_tree *tree, tree_draft *draft, const model_rules *rules) {
    model_kinds left[TREE_ITEMS];
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        left[item] = tree_recipe(rules, item)->makers;
    }
    for (uint32_t i = 0; i < TREE_ITEMS * MODEL_MAX_KINDS; i++) {
        model_kinds *makers = &left[i % TREE_ITEMS];
        if (*makers != 0 && draft->action_count < LAM_PLAN_MAX_ACTIONS) {
            add_action(tree, draft, rules, i % TREE_ITEMS, *makers & ~(*makers - 1));
            *makers &= *makers - 1;
        }
    }
}

static lam_status rebuild(tech_tree *tree, const model_rules *rules, lam_error *error) {
    tree_draft draft = {0};
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        snprintf(draft.items[item], WORD, "i%u", item);
        draft.facts[item] = (lam_plan_fact){draft.items[item]};
        draft.goals[item] = (lam_plan_goal){draft.items[item], draft.items[item]};
        tree->recipes[item] = *tree_recipe(rules, item);
    }
    add_actions(tree, &draft, rules);
    forget(tree);
    for (uint32_t i = 0; i < LAM_COUNT(tree->planners); i++) {
        const lam_planner_def def = {
            {draft.facts, TREE_ITEMS, draft.actions, draft.action_count, .effort = EFFORT},
            &draft.goals[(size_t)i * TREE_TECHS],
            TREE_TECHS,
            .memory = 64};
        tree->planners[i] = lam_planner_create(&def, &tree->allocator, error);
        if (!tree->planners[i]) {
            forget(tree);
            return error->status;
        }
    }
    return LAM_OK;
}

static bool is_current(const tech_tree *tree, const model_rules *rules) {
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        const model_recipe *old = &tree->recipes[item], *now = tree_recipe(rules, item);
        if (old->makers != now->makers || needs_of(old) != needs_of(now) ||
            memcmp(old->cost, now->cost, sizeof old->cost) != 0) {
            return false;
        }
    }
    return tree->planners[0] != NULL;
}

lam_status tech_tree_next(tech_tree *tree, const model_rules *rules, uint32_t goal,
                          tree_items finished, tree_items coming, uint32_t *next,
                          lam_error *error) {
    *next = NO_ITEM;
    if (tree_recipe(rules, goal)->makers == 0) {
        return LAM_OK;
    }
    if (!is_current(tree, rules) && rebuild(tree, rules, error) != LAM_OK) {
        return error->status;
    }
    if (tree_is_ready(rules, goal, finished)) {
        *next = goal;
        return LAM_OK;
    }
    int32_t start[TREE_ITEMS];
    for (uint32_t item = 0; item < TREE_ITEMS; item++) {
        start[item] = item != goal && (finished | coming) >> item & 1;
    }
    lam_planner *planner = tree->planners[goal / TREE_TECHS];
    if (lam_planner_begin(planner, &(lam_planner_request){start, goal % TREE_TECHS}, error) !=
        LAM_OK) {
        return error->status;
    }
    const lam_plan_result plan = lam_planner_run(planner, UINT64_MAX);
    for (uint32_t i = 0; plan.outcome == LAM_PLAN_FOUND && i < plan.action_count; i++) {
        if (tree_is_ready(rules, tree->makes[plan.actions[i]], finished)) {
            *next = tree->makes[plan.actions[i]];
            break;
        }
    }
    return LAM_OK;
}
