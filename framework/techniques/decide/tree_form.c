/* A tree in a file. A node is a task's name, a list for a sequence, or a map in which one key says
 * what it is and the others decorate it. */
#include "tree_plan.h"

#include <string.h>

/* By lam_node_kind. */
static const char *const kind_keys[] = {
    "do",
    "test",
    "sequence",
    "selector",
    "reactive_sequence",
    "reactive_selector",
    "random_sequence",
    "random_selector",
    "scored_sequence",
    "scored_selector",
    "parallel",
    "subtree",
};

const char *lami_node_kind_text(lam_node_kind kind) {
    return (uint32_t)kind < LAM_COUNT(kind_keys) ? kind_keys[kind] : "node";
}

static const lam_form node_form;

static const lam_setting token_settings[] = {
    {LAM_SETTING(lam_node_token, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_node_token, capacity, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_node_token, bid, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_token, queue, LAM_SET_BOOL)},
};
static const lam_form token_form = {LAM_FORM("token", lam_node_token, token_settings),
                                    .main = "name"};

static const lam_form parameter_form;

/* In `parameters: [target, range]`, a lone word is a name rather than a value. */
static void read_parameter(lam_draft *draft, const lam_value *value, void *target) {
    if (value->kind == LAM_VALUE_SCALAR) {
        lam_setting_read(draft, value, parameter_form.settings, target);
    } else {
        lam_form_read_parts(draft, value, &(lam_form_part){&parameter_form, target}, 1);
    }
}

static const lam_setting parameter_settings[] = {
    {LAM_SETTING(lam_subtree_parameter, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_subtree_parameter, value, LAM_SET_TEXT)},
};
static const lam_form parameter_form = {
    LAM_FORM("parameter", lam_subtree_parameter, parameter_settings), "value", "name",
    read_parameter};

static void read_policy(lam_draft *draft, const lam_value *value, void *target) {
    if (value->kind == LAM_VALUE_SCALAR && strcmp(value->text, "all") == 0) {
        *(uint32_t *)target = LAM_ALL_CHILDREN;
    } else if (value->kind == LAM_VALUE_SCALAR && strcmp(value->text, "any") == 0) {
        *(uint32_t *)target = 1;
    } else {
        const lam_setting count = {"count", LAM_SET_COUNT, .least = 1,
                                   .most = LAM_MAX_NODE_CHILDREN};
        lam_setting_read(draft, value, &count, target);
    }
}

static const lam_form policy_form = {"count", sizeof(uint32_t), .read = read_policy};

static void read_result(lam_draft *draft, const lam_value *value, void *target) {
    const lam_setting words = {"result", LAM_SET_CHOICE, .choices = "invert succeed fail"};
    uint32_t index = 0;
    lam_setting_read(draft, value, &words, &index);
    *(lam_node_result *)target = (lam_node_result)(LAM_NODE_INVERT + index);
}

static const lam_form result_form = {"result", sizeof(lam_node_result), .read = read_result};

static const lam_value *find_kind(lam_draft *draft, const lam_value *map, lam_node_kind *kind) {
    const lam_value *found = NULL;
    for (uint32_t i = 0; map->kind == LAM_VALUE_MAP && i < map->count; i++) {
        const lam_value *item = &map->items[i];
        for (uint32_t at = 0; at < LAM_COUNT(kind_keys); at++) {
            if (strcmp(item->key, kind_keys[at]) != 0) {
                continue;
            }
            if (found) {
                lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                                   "a node cannot be both '%s' and '%s'; put one within the other",
                                   found->key, item->key);
            }
            found = item;
            *kind = (lam_node_kind)at;
        }
    }
    return found;
}

/* `do` takes a task, or a whole node, which is how decorators go in another order. */
static void read_do(lam_draft *draft, const lam_value *value, void *target) {
    lam_node_def *node = target;
    const bool is_node =
        value->kind == LAM_VALUE_LIST || lami_is_more_than_task(draft, value, &node_form);
    if (is_node) {
        node->kind = LAM_NODE_SEQUENCE;
        lam_setting_read(draft, value, lam_form_find(&node_form, "sequence", NULL), node);
    } else {
        lam_form_read(draft, value, lam_task_form(), &node->task);
    }
}

static const lam_form do_form = {"node", sizeof(lam_node_def), .read = read_do};

/* `form` has a node's keys, and for a tree or a subtree a few more. */
static void read_among(lam_draft *draft, const lam_value *value, const lam_form *form, void *target,
                       lam_node_def *node) {
    if (value->kind == LAM_VALUE_LIST) {
        read_do(draft, value, node);
    } else if (find_kind(draft, value, &node->kind)) {
        lam_form_read_parts(draft, value, &(lam_form_part){form, target}, 1);
    } else {
        lam_task_read_among(draft, value, form, target, &node->task);
    }
}

static void read_node(lam_draft *draft, const lam_value *value, void *target) {
    read_among(draft, value, &node_form, target, target);
}

#define CHILDREN(key)                                                                              \
    LAM_SETTING_LIST(key, lam_node_def, children, child_count, LAM_SET_STRUCT), .form = &node_form

static const lam_setting node_settings[] = {
    {LAM_SETTING(lam_node_def, name, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, when, LAM_SET_TEXT)},
    {LAM_SETTING_AS("while", lam_node_def, as_long_as, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, hold, LAM_SET_TEXT)},
    {"do", LAM_SET_STRUCT, .form = &do_form},
    {LAM_SETTING(lam_node_def, cooldown, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, timeout, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, repeat, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, retry, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, token, LAM_SET_STRUCT), .form = &token_form},
    {LAM_SETTING(lam_node_def, result, LAM_SET_STRUCT), .form = &result_form},
    {LAM_SETTING(lam_node_def, weight, LAM_SET_TEXT)},
    {LAM_SETTING(lam_node_def, score, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("test", lam_node_def, task)},
    {CHILDREN("sequence")},
    {CHILDREN("selector")},
    {CHILDREN("reactive_sequence")},
    {CHILDREN("reactive_selector")},
    {CHILDREN("random_sequence")},
    {CHILDREN("random_selector")},
    {CHILDREN("scored_sequence")},
    {CHILDREN("scored_selector")},
    {CHILDREN("parallel")},
    {LAM_SETTING(lam_node_def, successes, LAM_SET_STRUCT), .form = &policy_form},
    {LAM_SETTING(lam_node_def, failures, LAM_SET_STRUCT), .form = &policy_form},
    {LAM_SETTING(lam_node_def, subtree, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("with", lam_node_def, arguments, argument_count, LAM_SET_STRUCT),
     .form = &parameter_form},
};
static const lam_form node_form = {LAM_FORM("node", lam_node_def, node_settings),
                                   .read = read_node};

static const lam_form subtree_form;

static void read_subtree(lam_draft *draft, const lam_value *value, void *target) {
    read_among(draft, value, &subtree_form, target, &((lam_subtree_def *)target)->root);
}

static const lam_setting subtree_settings[] = {
    {LAM_SETTING(lam_subtree_def, name, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("parameters", lam_subtree_def, parameters, parameter_count, LAM_SET_STRUCT),
     .form = &parameter_form},
    {LAM_SETTING(lam_subtree_def, root, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &node_form},
};
static const lam_form subtree_form = {LAM_FORM("subtree", lam_subtree_def, subtree_settings), "do",
                                      "name", read_subtree};

static void read_tree(lam_draft *draft, const lam_value *value, void *target) {
    read_among(draft, value, &lami_tree_form, target, &((lam_tree_def *)target)->root);
}

static const lam_setting tree_settings[] = {
    {LAM_SETTING_LIST("subtrees", lam_tree_def, subtrees, subtree_count, LAM_SET_STRUCT),
     .form = &subtree_form},
    {LAM_SETTING(lam_tree_def, root, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &node_form},
};
const lam_form lami_tree_form = {LAM_FORM("tree", lam_tree_def, tree_settings), .read = read_tree};
