#include "tree_plan.h"

static void describe_node(const lam_turn *turn, const tree_node *node, lam_writer *text) {
    lam_write_text(text, "%s", node->label);
    if (*phase_of(turn, node) == PHASE_QUEUED) {
        lam_write_text(text, " (waits for its token)");
    }
    if (node->repeat) {
        const uint16_t *done = lam_turn_state(turn, node->repeat->done);
        lam_write_text(text, " (round %u)", *done + 1U);
    }
    const bool is_parallel = node->body == BODY_PARALLEL;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (is_live(turn, &node->children[i])) {
            lam_write_text(text, "%s", shown++ > 0 ? " + " : is_parallel ? " > [" : " > ");
            describe_node(turn, &node->children[i], text);
        }
    }
    if (is_parallel && shown > 0) {
        lam_write_text(text, "]");
    }
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    describe_node(turn, &((const tree_plan *)plan)->root, text);
}

static const lam_task_kind tree_kind = {
    "tree",
    &lami_tree_form,
    sizeof(tree_plan),
    lami_tree_compile,
    .update = lami_tree_update,
    .stop = lami_tree_stop,
    .describe = describe,
};

lam_task_def lam_tree_use(const lam_tree_def *def) {
    return (lam_task_def){&tree_kind, def};
}
