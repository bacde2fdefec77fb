/* Which child of a random or scored list goes next, and telling the host what a tree chose. */
#include "tree_plan.h"

static double weight_left(lam_turn *turn, const tree_node *child) {
    const bool untried = *phase_of(turn, child) == PHASE_IDLE;
    return untried ? (double)lami_quantity_value(turn, &child->weight) : 0;
}

static const tree_node *draw(lam_turn *turn, const tree_node *list) {
    double total = 0;
    for (uint32_t i = 0; i < list->child_count; i++) {
        total += weight_left(turn, &list->children[i]);
    }
    if (total <= 0) {
        return NULL;
    }
    double left = total * (double)lam_random_unit(lam_turn_random(turn));
    const tree_node *drawn = NULL;
    for (uint32_t i = 0; i < list->child_count && left >= 0; i++) {
        const double weight = weight_left(turn, &list->children[i]);
        drawn = weight > 0 ? &list->children[i] : drawn;
        left -= weight;
    }
    return drawn;
}

static const tree_node *best(lam_turn *turn, const tree_node *list) {
    const tree_node *leader = NULL;
    float highest = 0;
    for (uint32_t i = 0; i < list->child_count; i++) {
        const tree_node *child = &list->children[i];
        if (*phase_of(turn, child) == PHASE_IDLE) {
            const float score = lam_turn_value(turn, child->score, 0);
            if (!leader || score > highest) {
                leader = child;
                highest = score;
            }
        }
    }
    return leader;
}

const tree_node *lami_node_pick(lam_turn *turn, const tree_node *list) {
    return list->order == ORDER_RANDOM ? draw(turn, list) : best(turn, list);
}

static bool encloses(const tree_node *node, uint32_t number) {
    return number >= node->number && number < node->end;
}

/* A branch with no condition runs because an earlier one's fails: that of the one that ran last, or
 * else of the nearest. */
static const lam_expression *failing_gate(const lam_turn *turn, const tree_node *node,
                                          uint32_t before) {
    const lam_expression *found = NULL;
    for (const tree_node *other = node->parent->children; other != node; other++) {
        const lam_expression *gate = lami_node_gate(other);
        if (encloses(other, before)) {
            return lam_turn_holds(turn, gate) ? NULL : gate;
        }
        found = lam_turn_holds(turn, gate) ? found : gate;
    }
    return found;
}

/* Tells, from the outermost in, of each branch above the node that `before` was not in. */
static void tell(lam_turn *turn, const tree_node *node, uint32_t before) {
    const tree_node *list = node->parent;
    if (!list || list->lane != node->lane || encloses(node, before)) {
        return;
    }
    tell(turn, list, before);
    lam_choice choice = {"chose", node->label, lami_node_gate(node)};
    if (list->order == ORDER_RANDOM) {
        choice.measure = "weight";
        choice.value = lami_quantity_value(turn, &node->weight);
    } else if (list->order == ORDER_SCORED) {
        choice.measure = "score";
        choice.value = node->score ? lam_expression_value(node->score, turn->facts) : 0;
        choice.condition = choice.condition ? choice.condition : node->score;
    } else if (!choice.condition && list->onward == LAM_RESULT_FAILED &&
               (list->number == 1 || encloses(list, before))) {
        choice.condition = failing_gate(turn, node, before);
    }
    if (choice.measure || list->onward == LAM_RESULT_FAILED) {
        lam_turn_choose(turn, &choice);
    }
}

void lami_node_arrive(lam_turn *turn, const tree_node *node) {
    if (node->lane->owner) {
        lami_node_arrive(turn, node->lane->owner);
    }
    uint16_t *cursor = cursor_of(turn, node->lane);
    if (encloses(node, *cursor)) {
        return;
    }
    if (turn->on_choice) {
        tell(turn, node, *cursor);
    }
    *cursor = (uint16_t)node->number;
    for (uint32_t i = 0; node->body == BODY_PARALLEL && i < node->child_count; i++) {
        *cursor_of(turn, node->children[i].lane) = 0;
        lam_strand_begin(turn, node->children[i].lane->strand);
    }
}
