/* Checking a tree's definition, and making its nodes. Each use of a subtree gets nodes of its own.
 */
#include "tree_plan.h"

#include <string.h>

enum {
    SUBTREE_UNUSED,
    SUBTREE_OPEN, /* being compiled, so that to use it is a cycle */
    SUBTREE_USED,
};

typedef struct tree_builder {
    lam_compiler *compiler;
    const lam_tree_def *def;
    tree_plan *plan;
    uint8_t *subtrees; /* one of the above for each */
} tree_builder;

static void compile_node(tree_builder *builder, const lam_node_def *def, tree_node *node,
                         bool is_listed);

/* ---- Names ---- */

static bool is_list(lam_node_kind kind) {
    return kind >= LAM_NODE_SEQUENCE && kind <= LAM_NODE_PARALLEL;
}

static bool is_selector(lam_node_kind kind) {
    return kind == LAM_NODE_SELECTOR || kind == LAM_NODE_REACTIVE_SELECTOR ||
           kind == LAM_NODE_RANDOM_SELECTOR || kind == LAM_NODE_SCORED_SELECTOR;
}

static bool is_check(const lam_node_def *def) {
    return def->task.kind == lam_check_use(NULL).kind;
}

static bool is_condition(const lam_node_def *def) {
    return def->kind == LAM_NODE_TEST || is_check(def);
}

/* The child by which a list is known: a selector's fallback, or else its first action. */
static const lam_node_def *typical_child(const lam_node_def *def) {
    if (!def->children || def->child_count - 1 >= LAM_MAX_NODE_CHILDREN) {
        return NULL;
    }
    uint32_t at = is_selector(def->kind) ? def->child_count - 1 : 0;
    while (at + 1 < def->child_count && is_condition(&def->children[at])) {
        at++;
    }
    return &def->children[at];
}

/* A list with no name is named after what it does, as "aim..." or "...patrol", rather than by its
 * position. So it keeps its state when an edit puts another before it. */
static const char *label_of(lam_compiler *compiler, const lam_node_def *def) {
    const lam_node_def *typical = def;
    for (uint32_t depth = 0; !typical->name && is_list(typical->kind); depth++) {
        typical = depth < LAM_TASK_DEPTH ? typical_child(typical) : NULL;
        if (!typical) {
            return lami_node_kind_text(def->kind);
        }
    }
    const char *word = typical->name      ? typical->name
                       : typical->subtree ? lam_compiler_resolve(compiler, typical->subtree)
                                          : lami_task_label(compiler, &typical->task);
    const bool borrows = typical != def && def->child_count > 1;
    lam_error label;
    lam_error_set(&label, LAM_OK, "%s%s%s", borrows && is_selector(def->kind) ? "..." : "", word,
                  borrows && !is_selector(def->kind) ? "..." : "");
    return lam_compiler_text(compiler, label.message);
}

/* ---- Lanes ---- */

static void list_nodes(tree_lane *lane, const tree_node *node) {
    lane->nodes[node->number] = node;
    for (uint32_t i = 0; node->body == BODY_LIST && i < node->child_count; i++) {
        list_nodes(lane, &node->children[i]);
    }
}

/* In the part of the lane's root. */
static void open_lane(lam_compiler *compiler, tree_lane *lane) {
    lane->cursor = declare(compiler, "cursor", LAM_UINT16);
    lane->count = 1;
    lane->strand = lane->owner ? lam_compiler_strand(compiler) : 0;
}

static void close_lane(lam_compiler *compiler, const tree_node *root) {
    tree_lane *lane = root->lane;
    lane->nodes = lam_compiler_allocate(compiler, lane->count, sizeof(const tree_node *));
    if (lane->nodes && lam_compiler_is_ok(compiler)) {
        lane->nodes[0] = root;
        list_nodes(lane, root);
    }
}

/* ---- Bodies ---- */

static void compile_children(tree_builder *builder, const lam_node_def *defs, uint32_t count,
                             tree_node *node, bool are_listed) {
    lam_compiler *compiler = builder->compiler;
    const bool is_parallel = node->body == BODY_PARALLEL;
    tree_lane *lanes = is_parallel ? lam_compiler_allocate(compiler, count, sizeof *lanes) : NULL;
    node->children = lam_compiler_allocate(compiler, count, sizeof *node->children);
    if (!node->children || (is_parallel && !lanes)) {
        return;
    }
    node->child_count = count;
    for (uint32_t i = 0; i < count; i++) {
        tree_node *child = &node->children[i];
        child->parent = node;
        child->lane = is_parallel ? &lanes[i] : node->lane;
        if (is_parallel) {
            lanes[i].owner = node;
        }
        compile_node(builder, &defs[i], child, are_listed);
    }
}

static uint32_t read_policy(lam_compiler *compiler, const char *key, const uint32_t *given,
                            uint32_t count) {
    if (*given == 0 || *given == LAM_ALL_CHILDREN) {
        return count;
    }
    if (*given > count) {
        lam_compiler_fault(compiler, given, LAM_INVALID,
                           "'%s' is %u, but the parallel node has only %u to run", key, *given,
                           count);
        return count;
    }
    lam_compiler_caption(compiler, "%s %u", key, *given);
    return *given;
}

static void compile_list(tree_builder *builder, const lam_node_def *def, tree_node *node) {
    lam_compiler *compiler = builder->compiler;
    const uint32_t count = def->child_count;
    if (!lam_compiler_list(compiler, "child_count", def->children, count, LAM_MAX_NODE_CHILDREN)) {
        return;
    }
    if (count == 0) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a %s needs at least one child",
                           lami_node_kind_text(def->kind));
        return;
    }
    if (def->kind == LAM_NODE_PARALLEL) {
        node->body = BODY_PARALLEL;
        node->task = (lam_task){lami_parallel_update, node};
        node->successes = read_policy(compiler, "successes", &def->successes, count);
        const uint32_t failures = read_policy(compiler, "failures", &def->failures, count);
        const uint32_t hopeless = count - node->successes + 1;
        node->failures = failures < hopeless ? failures : hopeless;
    } else {
        /* The kinds come in pairs, in the order of node_order. */
        node->body = BODY_LIST;
        node->order = (node_order)((def->kind - LAM_NODE_SEQUENCE) / 2);
        node->onward = is_selector(def->kind) ? LAM_RESULT_FAILED : LAM_RESULT_SUCCEEDED;
    }
    compile_children(builder, def->children, count, node, true);
}

static void compile_leaf(lam_compiler *compiler, const lam_node_def *def, tree_node *node) {
    const lam_check_def *check = is_check(def) ? def->task.settings : NULL;
    if (check && check->when) {
        node->body = BODY_CHECK;
        node->check = lam_compiler_expression(compiler, check->when);
        lam_compiler_caption(compiler, "%s", lam_compiler_resolve(compiler, check->when));
        return;
    }
    if (!lam_task_is_given(&def->task)) {
        lam_compiler_fault(compiler, def, LAM_INVALID,
                           "this node has nothing to do; give it a task, children or a subtree");
    }
    const lam_task *task = def->kind == LAM_NODE_TEST ? lam_compiler_task_once(compiler, &def->task)
                                                      : lam_compiler_task(compiler, &def->task);
    node->body = def->kind == LAM_NODE_TEST ? BODY_TEST : BODY_ACTION;
    node->task = task ? *task : node->task;
}

static const char *find_argument(const lam_node_def *def, const char *name) {
    for (uint32_t i = 0; i < def->argument_count; i++) {
        if (strcmp(def->arguments[i].name, name) == 0) {
            return def->arguments[i].value;
        }
    }
    return NULL;
}

static bool check_parameters(lam_compiler *compiler, const char *setting,
                             const lam_subtree_parameter *items, uint32_t count) {
    return lam_compiler_list(compiler, setting, items, count, LAM_MAX_SUBTREE_PARAMETERS) &&
           lam_compiler_unique(compiler, "parameter", items, count, sizeof *items);
}

static bool bind_arguments(lam_compiler *compiler, const lam_node_def *def,
                           const lam_subtree_def *subtree) {
    const uint32_t count = subtree->parameter_count;
    if (!check_parameters(compiler, "argument_count", def->arguments, def->argument_count) ||
        !check_parameters(compiler, "parameter_count", subtree->parameters, count)) {
        return false;
    }
    bool known = true;
    for (uint32_t i = 0; i < def->argument_count; i++) {
        const lam_subtree_parameter *given = &def->arguments[i];
        known &= lam_compiler_index(compiler, "parameter", given->name, subtree->parameters, count,
                                    sizeof *given) < count;
    }
    bool complete = known;
    for (uint32_t i = 0; known && i < count; i++) {
        const lam_subtree_parameter *wanted = &subtree->parameters[i];
        const char *given = find_argument(def, wanted->name);
        if (!given && !wanted->value) {
            lam_compiler_fault(compiler, def->subtree, LAM_INVALID,
                               "subtree '%s' needs a value for '%s', as in `with: {%s: ...}`",
                               subtree->name, wanted->name, wanted->name);
            complete = false;
        }
        lami_caption_add(compiler, wanted->name, given);
    }
    for (uint32_t i = 0; complete && i < count; i++) {
        const lam_subtree_parameter *wanted = &subtree->parameters[i];
        const char *given = find_argument(def, wanted->name);
        lam_compiler_parameter(compiler, wanted->name, given ? given : wanted->value);
    }
    return complete;
}

static void compile_subtree(tree_builder *builder, const lam_node_def *def, tree_node *node) {
    lam_compiler *compiler = builder->compiler;
    const lam_tree_def *tree = builder->def;
    const char *name = lam_compiler_resolve(compiler, def->subtree);
    const uint32_t index = lam_compiler_index(compiler, "subtree", name, tree->subtrees,
                                              tree->subtree_count, sizeof *tree->subtrees);
    if (index == tree->subtree_count) {
        return;
    }
    if (builder->subtrees[index] == SUBTREE_OPEN) {
        lam_compiler_fault(compiler, def->subtree, LAM_INVALID,
                           "subtree '%s' contains itself; for a loop, use 'repeat'", name);
        return;
    }
    builder->subtrees[index] = SUBTREE_OPEN;
    lam_compiler_shape(compiler, name);
    if (bind_arguments(compiler, def, &tree->subtrees[index])) {
        node->body = BODY_LIST;
        node->onward = LAM_RESULT_SUCCEEDED;
        compile_children(builder, &tree->subtrees[index].root, 1, node, false);
    }
    builder->subtrees[index] = SUBTREE_USED;
}

/* What a node has that its kind would ignore, or NULL. */
static const char *find_stray(const lam_node_def *def) {
    if (!is_list(def->kind) && (def->children || def->child_count > 0)) {
        return "children";
    }
    if (def->kind > LAM_NODE_TEST && lam_task_is_given(&def->task)) {
        return "a task";
    }
    if (def->kind != LAM_NODE_PARALLEL && (def->successes > 0 || def->failures > 0)) {
        return "'successes' or 'failures', which are for a parallel node";
    }
    if (def->kind != LAM_NODE_SUBTREE && (def->subtree || def->arguments)) {
        return def->subtree ? "a subtree" : "'with', which is for a subtree";
    }
    return NULL;
}

static void compile_body(tree_builder *builder, const lam_node_def *def, tree_node *node) {
    lam_compiler *compiler = builder->compiler;
    if ((uint32_t)def->kind > LAM_NODE_SUBTREE) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "`kind` is no lam_node_kind");
    } else if (find_stray(def)) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a '%s' node cannot have %s",
                           lami_node_kind_text(def->kind), find_stray(def));
    } else if (def->kind == LAM_NODE_SUBTREE) {
        compile_subtree(builder, def, node);
    } else if (is_list(def->kind)) {
        compile_list(builder, def, node);
    } else {
        compile_leaf(compiler, def, node);
    }
}

/* A root has no siblings to be told from, so it borrows no name that an edit might change. */
static void compile_node(tree_builder *builder, const lam_node_def *def, tree_node *node,
                         bool is_listed) {
    lam_compiler *compiler = builder->compiler;
    const char *kind = is_check(def) ? "check" : lami_node_kind_text(def->kind);
    const bool is_named = def->name || (!is_check(def) && (is_listed || !is_list(def->kind)));
    node->label = is_named ? label_of(compiler, def) : kind;
    if (lam_compiler_enter(compiler, kind, is_named ? node->label : NULL, def) > 0) {
        const bool is_root = node->lane->count == 0;
        if (is_root) {
            open_lane(compiler, node->lane);
        }
        node->number = node->lane->count++;
        lam_compiler_probe(compiler, lami_node_probe, node);
        lami_node_decorate(compiler, builder->plan, def, node);
        compile_body(builder, def, node);
        node->phase = declare(compiler, "phase", LAM_UINT8);
        node->end = node->lane->count;
        lami_node_foresee(compiler, def, node);
        if (is_root) {
            close_lane(compiler, node);
        }
    }
    lam_compiler_leave(compiler);
}

void lami_tree_compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_tree_def *def = settings;
    const uint32_t count = def->subtree_count;
    if (!lam_compiler_list(compiler, "subtree_count", def->subtrees, count, LAM_MAX_SUBTREES)) {
        return;
    }
    lam_compiler_unique(compiler, "subtree", def->subtrees, count, sizeof *def->subtrees);
    tree_builder builder = {compiler, def, plan,
                            lam_draft_allocate(lam_compiler_draft(compiler), count + 1, 1)};
    if (!builder.subtrees) {
        return;
    }
    builder.plan->root.lane = &builder.plan->lane;
    compile_node(&builder, &def->root, &builder.plan->root, false);
    if (!lam_compiler_is_ok(compiler)) {
        return;
    }
    lami_tree_set_watches(compiler, plan);
    for (uint32_t i = 0; i < count; i++) {
        if (builder.subtrees[i] == SUBTREE_UNUSED) {
            lam_compiler_fault(compiler, def->subtrees[i].name, LAM_SUSPECT,
                               "subtree '%s' is never used, and so is not checked",
                               def->subtrees[i].name);
        }
    }
}
