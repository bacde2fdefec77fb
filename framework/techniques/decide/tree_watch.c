/* What can be known of a tree before it runs: how each node might end, and what must be watched
 * while it runs. */
#include "expression_tree.h"
#include "tree_plan.h"

#include <math.h>

enum {
    /* Each child of a reactive node watches all before it, so they can far outnumber the nodes. */
    MOST_WATCHES = 1 << 18,
    MOST_TERMS = 4, /* of a guard, that get a watch each */
};

/* ---- Outcomes ---- */

static uint32_t mirrored(uint32_t outcomes) {
    return (outcomes & ANY_SUCCESS) << 2 | (outcomes & ANY_FAILURE) >> 2;
}

static uint32_t task_outcomes(const lam_task_def *task) {
    /* A task that is taken on trust is read as an endless wait under its own name. */
    const bool is_trusted = task->name && !task->settings;
    if (task->kind == lam_pause_use(NULL).kind && !is_trusted) {
        const lam_pause_def *pause = task->settings;
        return pause && pause->seconds ? MAY_SUCCEED : 0;
    }
    return task->kind == lam_set_use(NULL).kind ? MAY_SUCCEED : MAY_SUCCEED | MAY_FAIL;
}

/* A selector is a sequence with success and failure changed round. */
static uint32_t list_outcomes(lam_compiler *compiler, const lam_node_def *def,
                              const tree_node *list) {
    const bool is_selector = list->onward == LAM_RESULT_FAILED;
    const bool in_order = list->order == ORDER_LISTED || list->order == ORDER_REACTIVE;
    uint32_t onward = ANY_SUCCESS;
    uint32_t ending = 0;
    for (uint32_t i = 0; i < list->child_count; i++) {
        const tree_node *child = &list->children[i];
        if (in_order && onward == 0) {
            lam_compiler_fault(compiler, &def->children[i], LAM_SUSPECT,
                               "'%s' is never reached, as '%s' before it never %s", child->label,
                               child[-1].label, is_selector ? "fails" : "succeeds");
            break;
        }
        if (is_selector && list->order == ORDER_REACTIVE && i + 1 < list->child_count &&
            (child->outcomes & ANY_FAILURE) == MAY_FAIL) {
            lam_compiler_fault(compiler, &def->children[i], LAM_SUSPECT,
                               "'%s' acts in every turn, which halts those after it even if it "
                               "fails; give it a 'when', or use a plain 'selector'",
                               child->label);
        }
        const uint32_t own = is_selector ? mirrored(child->outcomes) : child->outcomes;
        ending |= own & (in_order ? mirrored(onward) : ANY_FAILURE);
        onward &= child->weight.given ? ANY_SUCCESS : own;
    }
    return is_selector ? mirrored(onward | ending) : onward | ending;
}

static uint32_t parallel_outcomes(const tree_node *node) {
    uint32_t outcomes = 0;
    for (uint32_t bit = MAY_SUCCEED; bit <= MAY_FAIL_IDLY; bit <<= 1) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < node->child_count; i++) {
            count += (node->children[i].outcomes & bit) != 0;
        }
        outcomes |= count >= (bit & ANY_SUCCESS ? node->successes : node->failures) ? bit : 0;
    }
    return outcomes;
}

static uint32_t decorated(const tree_node *node, uint32_t outcomes) {
    outcomes &= node->retry && node->retry->rounds.endless ? ANY_SUCCESS : ~0U;
    outcomes &= node->repeat && node->repeat->rounds.endless ? ANY_FAILURE : ~0U;
    outcomes |= node->timeout ? MAY_FAIL : 0;
    outcomes |= node->when || node->cooldown || node->claim ? ANY_FAILURE : 0;
    switch (node->result) {
    case LAM_NODE_INVERT:
        return mirrored(outcomes);
    case LAM_NODE_SUCCEED:
        return (outcomes | mirrored(outcomes)) & ANY_SUCCESS;
    case LAM_NODE_FAIL:
        return (outcomes | mirrored(outcomes)) & ANY_FAILURE;
    default:
        return outcomes;
    }
}

void lami_node_foresee(lam_compiler *compiler, const lam_node_def *def, tree_node *node) {
    uint32_t outcomes = ANY_SUCCESS | ANY_FAILURE;
    if (!lam_compiler_is_ok(compiler)) {
        /* What is missing from a faulty tree would only lead to false warnings. */
        node->outcomes = outcomes;
        return;
    }
    if (node->body == BODY_ACTION) {
        outcomes = task_outcomes(&def->task);
    } else if (node->body == BODY_LIST) {
        outcomes = list_outcomes(compiler, def, node);
    } else if (node->body == BODY_PARALLEL) {
        outcomes = parallel_outcomes(node);
    }
    node->outcomes = decorated(node, outcomes);
}

const lam_expression *lami_node_gate(const tree_node *node) {
    if (node->result == LAM_NODE_INVERT || node->result == LAM_NODE_SUCCEED) {
        return NULL;
    }
    if (node->when || node->claim || node->retry) {
        return node->when;
    }
    const bool in_order = node->order == ORDER_LISTED || node->order == ORDER_REACTIVE;
    const bool is_sequence = node->body == BODY_LIST && node->onward == LAM_RESULT_SUCCEEDED;
    return is_sequence && in_order ? lami_node_gate(node->children) : node->check;
}

/* ---- Glances ---- */

/* Makes the watch quiet when a term gives `holds`, if that is a flag or a float's range. */
static bool glance_at(tree_watch *watch, const expression_node *term, bool holds) {
    if (term->operation == NOT) {
        return glance_at(watch, term->operands[0], !holds);
    }
    /* One false term settles an `and`, and one true term an `or`. */
    if (term->operation == (holds ? OR : AND)) {
        return glance_at(watch, term->operands[0], holds) ||
               glance_at(watch, term->operands[1], holds);
    }
    watch->inside = holds;
    if (term->operation == READ && term->type == LAM_BOOL) {
        watch->glance = GLANCE_FLAG;
        watch->offset = term->offset;
        return true;
    }
    const operation kind = term->operation;
    if (kind < LESS || kind > GREATER_OR_EQUAL || term->operands[0]->operation != READ ||
        term->operands[0]->type != LAM_FLOAT || term->operands[1]->operation != CONSTANT) {
        return false;
    }
    const double exact = term->operands[1]->constant;
    const float limit = fabs(exact) < 1e38 ? (float)exact : 0;
    if ((double)limit != exact) {
        return false;
    }
    watch->glance = GLANCE_RANGE;
    watch->offset = term->operands[0]->offset;
    watch->least = kind == GREATER ? nextafterf(limit, INFINITY) : limit;
    watch->most = kind == LESS ? nextafterf(limit, -INFINITY) : limit;
    if (kind == LESS || kind == LESS_OR_EQUAL) {
        watch->least = -INFINITY;
    } else {
        watch->most = INFINITY;
    }
    return true;
}

static void glance_at_timer(tree_watch *watch, const tree_timer *timer) {
    if (!timer->seconds.expression) {
        watch->glance = GLANCE_TIMER;
        watch->offset = timer->stamp;
        watch->ticks = timer_ticks(timer, timer->seconds.constant);
    }
}

/* ---- Watches ---- */

typedef struct watch_list {
    tree_watch *items; /* NULL while they are only counted */
    uint32_t count;
} watch_list;

static void add(watch_list *list, const tree_watch *watch) {
    if (list->items) {
        list->items[list->count] = *watch;
    }
    list->count++;
}

/* Splits `a and b` into a watch for each term. False if there is one that no glance can settle. */
static bool split_guard(watch_list *terms, tree_watch watch, const expression_node *term) {
    if (term->operation == AND) {
        return split_guard(terms, watch, term->operands[0]) &&
               split_guard(terms, watch, term->operands[1]);
    }
    if (terms->count == MOST_TERMS || !glance_at(&watch, term, true)) {
        return false;
    }
    add(terms, &watch);
    return true;
}

static void add_guard(watch_list *list, const tree_node *node) {
    if (node->hold) {
        /* Its timer must also be told when the guard holds again. */
        add(list, &(tree_watch){GLANCE_NONE, WATCH_GUARD, .node = node});
        return;
    }
    const tree_watch whole = {GLANCE_NONE, WATCH_GUARD, .holds = true,
                              .condition = node->as_long_as, .node = node};
    tree_watch items[MOST_TERMS];
    watch_list terms = {items};
    if (!split_guard(&terms, whole, lami_expression_root(node->as_long_as))) {
        items[0] = whole;
        terms.count = 1;
    }
    for (uint32_t i = 0; i < terms.count; i++) {
        add(list, &items[i]);
    }
}

static void add_rival(watch_list *list, const tree_node *rival) {
    tree_watch watch = {GLANCE_NONE, WATCH_RIVAL, .node = rival};
    const bool as_it_is = rival->result == LAM_NODE_AS_IT_IS;
    if (rival->parent->onward == LAM_RESULT_FAILED) {
        watch.condition = lami_node_gate(rival);
        if (!watch.condition && rival->cooldown && as_it_is) {
            glance_at_timer(&watch, rival->cooldown);
        }
    } else if (!(rival->outcomes & MAY_SUCCEED_IDLY)) {
        /* A step that can only be done by acting is done. To do it again would halt the later ones
         * in every turn. */
        return;
    } else if (as_it_is && !rival->when && !rival->claim && !rival->repeat) {
        watch.condition = rival->check;
        watch.holds = true;
    }
    if (watch.condition) {
        glance_at(&watch, lami_expression_root(watch.condition), watch.holds);
    }
    add(list, &watch);
}

/* What a node adds to its parent's, in the order in which a walk from the root would meet them. */
static void add_own(watch_list *list, const tree_node *node) {
    const tree_node *parent = node->parent;
    if (parent && parent->order == ORDER_REACTIVE) {
        for (const tree_node *rival = parent->children; rival < node; rival++) {
            add_rival(list, rival);
        }
    }
    if (node->as_long_as) {
        add_guard(list, node);
    }
    if (node->claim) {
        add(list, &(tree_watch){GLANCE_NONE, WATCH_TOKEN, .node = node});
    }
    if (node->timeout) {
        tree_watch watch = {GLANCE_NONE, WATCH_TIMEOUT, .node = node};
        glance_at_timer(&watch, node->timeout);
        add(list, &watch);
    }
}

static bool set_watches(lam_compiler *compiler, tree_node *node, uint32_t *total) {
    if (node->number > 1) {
        node->watches = node->parent->watches;
        node->watch_count = node->parent->watch_count;
    }
    watch_list list = {NULL, node->watch_count};
    add_own(&list, node);
    if (list.count > node->watch_count) {
        *total += list.count;
        if (*total > MOST_WATCHES) {
            lam_compiler_fault(compiler, NULL, LAM_LIMIT,
                               "the tree's nodes watch more than %d conditions between them; group "
                               "the children of its reactive nodes under shared guards",
                               MOST_WATCHES);
            return false;
        }
        list.items = lam_compiler_allocate(compiler, list.count, sizeof *list.items);
        if (!list.items) {
            return false;
        }
        for (list.count = 0; list.count < node->watch_count; list.count++) {
            list.items[list.count] = node->watches[list.count];
        }
        add_own(&list, node);
        node->watches = list.items;
        node->watch_count = list.count;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (!set_watches(compiler, &node->children[i], total)) {
            return false;
        }
    }
    return true;
}

void lami_tree_set_watches(lam_compiler *compiler, tree_plan *plan) {
    uint32_t total = 0;
    set_watches(compiler, &plan->root, &total);
}
