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

static float seconds_counted(const lam_turn *turn, const tree_timer *timer) {
    return (float)(turn->tick + 1 - *stamp_of(turn, timer)) * timer->tick_seconds;
}

static void probe_live(lam_turn *turn, const tree_node *node, lam_part_info *info) {
    const bool is_queued = *phase_of(turn, node) == PHASE_QUEUED;
    info->status = is_queued ? LAM_PART_BARRED : LAM_PART_RUNNING;
    if (is_queued) {
        lam_part_note(info, "waits for its token");
    }
    if (node->repeat) {
        lam_part_note(info, "round %u",
                      *(const uint16_t *)lam_turn_state(turn, node->repeat->done) + 1U);
    }
    if (node->timeout && has_begun(*stamp_of(turn, node->timeout))) {
        info->seconds = seconds_counted(turn, node->timeout);
    }
    if (node->hold && lami_timer_is_counting(turn, node->hold)) {
        lam_part_note(info, "holding on");
    }
}

void lami_node_probe(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const tree_node *node = item;
    const uint8_t phase = *phase_of(turn, node);
    info->choice = true;
    info->condition = node->when ? node->when : node->check;
    info->has_score = node->score != NULL;
    info->score = lam_turn_value(turn, node->score, 0);
    if (is_live(turn, node)) {
        probe_live(turn, node, info);
    } else if (node->cooldown && lami_timer_is_counting(turn, node->cooldown)) {
        info->status = LAM_PART_BARRED;
        info->seconds = node->cooldown->seconds.endless
                            ? 0
                            : lami_quantity_value(turn, &node->cooldown->seconds) -
                                  seconds_counted(turn, node->cooldown);
        lam_part_note(info, "cooling down");
    } else if (phase != PHASE_IDLE && node->parent && is_live(turn, node->parent)) {
        info->status = phase == PHASE_SUCCEEDED ? LAM_PART_SUCCEEDED : LAM_PART_FAILED;
    }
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
