#include "tree_model.h"

#include <stdlib.h>
#include <string.h>

#define RUNNING LAM_RESULT_RUNNING
#define SUCCEEDED LAM_RESULT_SUCCEEDED
#define FAILED LAM_RESULT_FAILED

/* ---- The stage ---- */

static uint64_t bit_of(uint32_t node) {
    return (uint64_t)1 << node;
}

static uint32_t roll(const stage *scene, uint32_t node, uint32_t ticks, uint32_t bound) {
    lam_random random = lam_random_make((uint64_t)scene->seed << 32 | scene->tick / ticks, node);
    return lam_random_below(&random, bound);
}

static void note(stage *scene, uint32_t node, uint32_t event, bool should_run) {
    scene->record = lam_hash_uint64(scene->record, node * 16 + event);
    scene->misuses += ((scene->running & bit_of(node)) != 0) != should_run;
}

void stage_start(stage *scene, uint32_t node) {
    note(scene, node, 14, false);
    scene->running |= bit_of(node);
}

lam_result stage_update(stage *scene, uint32_t node) {
    note(scene, node, 15, true);
    scene->updated |= bit_of(node);
    scene->updates++;
    const uint32_t face = roll(scene, node, 1, 4 + node % 4 * 4);
    return face < 2 ? SUCCEEDED : face == 2 ? FAILED : RUNNING;
}

void stage_stop(stage *scene, uint32_t node, lam_result why) {
    note(scene, node, why, true);
    scene->running &= ~bit_of(node);
}

lam_claim stage_claim(stage *scene, uint32_t node) {
    const uint32_t face = roll(scene, MOST_NODES + node, 2, 6);
    scene->claims |= bit_of(node);
    return face < LAM_CLAIM_GRANTED ? (lam_claim)face : LAM_CLAIM_GRANTED;
}

const char *const stage_conditions[STAGE_CONDITIONS] = {
    "flag",
    "not flag",
    "x < 2",
    "x <= 2",
    "y > 1",
    "y >= 1",
    "x > 0 and y < 3 and flag",
    "x < 1 or not y < 2",
    "not (x > 2 or flag)",
    "x + y != 3",
};

static float value_of(const tree_model *model, const char *text, float fallback) {
    const float x = model->scene.facts.x;
    const float y = model->scene.facts.y;
    const bool flag = model->scene.facts.flag;
    const bool truths[STAGE_CONDITIONS] = {
        flag,
        !flag,
        x<2, x <= 2, y> 1,
        y >= 1,
        x > 0 && y < 3 && flag,
        x < 1 || !(y < 2),
        !(x > 2 || flag),
        x + y != 3,
    };
    if (!text) {
        return fallback;
    }
    for (uint32_t i = 0; i < STAGE_CONDITIONS; i++) {
        if (text == stage_conditions[i]) {
            return truths[i];
        }
    }
    return *text == 'x' ? x : *text == 'f' ? 1e9f : strtof(text, NULL);
}

/* ---- What a definition says ---- */

static bool is_selector(const lam_node_def *node) {
    return node->kind % 2 == LAM_NODE_SELECTOR % 2;
}

static bool is_check(const lam_node_def *node) {
    return node->task.kind == lam_check_use(NULL).kind;
}

static lam_result opposite(lam_result result) {
    return result == SUCCEEDED ? FAILED : SUCCEEDED;
}

static lam_result report(const lam_node_def *node, lam_result result) {
    const lam_result reports[] = {result, opposite(result), SUCCEEDED, FAILED};
    return reports[node->result];
}

static uint32_t needed(const lam_node_def *parallel, lam_result result) {
    const uint32_t count = parallel->child_count;
    const uint32_t successes = parallel->successes ? parallel->successes : count;
    const uint32_t failures = parallel->failures ? parallel->failures : count;
    const uint32_t hopeless = count - successes + 1;
    return result == SUCCEEDED ? successes : failures < hopeless ? failures : hopeless;
}

static bool may_idly(const lam_node_def *node, lam_result result);

static bool body_may_idly(const lam_node_def *node, lam_result result) {
    if (node->child_count == 0) {
        return node->kind == LAM_NODE_TEST || is_check(node);
    }
    const lam_result onward = is_selector(node) ? FAILED : SUCCEEDED;
    const bool in_order = node->kind < LAM_NODE_RANDOM_SEQUENCE;
    bool passes = true;
    uint32_t able = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        able += (passes || !in_order) && may_idly(&node->children[i], result);
        passes = passes && (node->children[i].weight || may_idly(&node->children[i], onward));
    }
    if (node->kind == LAM_NODE_PARALLEL) {
        return able >= needed(node, result);
    }
    return result == onward ? passes : able > 0;
}

/* Whether it might end that way with no action run. */
static bool may_idly(const lam_node_def *node, lam_result result) {
    const bool repeats = node->repeat && strcmp(node->repeat, "forever") == 0;
    const bool retries = node->retry && strcmp(node->retry, "forever") == 0;
    const bool is_barred = node->when || node->cooldown || node->token.name;
    return (report(node, SUCCEEDED) == result && !repeats && body_may_idly(node, SUCCEEDED)) ||
           (report(node, FAILED) == result &&
            (is_barred || (!retries && body_may_idly(node, FAILED))));
}

/* ---- Ending ---- */

static uint32_t number_of(const tree_model *model, const lam_node_def *node) {
    return (uint32_t)(node - model->nodes);
}

static model_node *state_of(tree_model *model, const lam_node_def *node) {
    return &model->states[number_of(model, node)];
}

static void halt(tree_model *model, const lam_node_def *node, lam_result why) {
    model_node *state = state_of(model, node);
    const uint32_t number = number_of(model, node);
    if (!state->live) {
        return;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        halt(model, &node->children[i], why);
    }
    if (model->scene.running & bit_of(number)) {
        stage_stop(&model->scene, number, why);
    }
    model->scene.claims &= ~bit_of(number);
    if (state->acted) {
        state->cooling = true;
        state->cooled = model->scene.tick;
    }
    state->live = state->acted = false;
}

static lam_result end(tree_model *model, const lam_node_def *node, lam_result why) {
    halt(model, node, why);
    return report(node, why == SUCCEEDED ? SUCCEEDED : FAILED);
}

static void withdraw(tree_model *model, const lam_node_def *node) {
    state_of(model, node)->live = false;
    for (uint32_t i = 0; i < node->child_count; i++) {
        withdraw(model, &node->children[i]);
    }
}

static lam_result take_over(tree_model *model) {
    if (model->displaced) {
        halt(model, model->displaced, model->displaced_by);
    }
    model->displaced = NULL;
    return RUNNING;
}

/* ---- Bodies ---- */

static lam_result run(tree_model *model, const lam_node_def *node);

static bool mark_acted(tree_model *model, const lam_node_def *node, const lam_node_def *leaf) {
    bool leads = node == leaf;
    for (uint32_t i = 0; i < node->child_count; i++) {
        leads |= mark_acted(model, &node->children[i], leaf);
    }
    state_of(model, node)->acted |= leads;
    return leads;
}

static lam_result run_leaf(tree_model *model, const lam_node_def *node, bool fresh) {
    const uint32_t number = number_of(model, node);
    const bool is_test = node->kind == LAM_NODE_TEST;
    if (is_check(node)) {
        const lam_check_def *check = node->task.settings;
        return value_of(model, check->when, 0) != 0 ? SUCCEEDED : FAILED;
    }
    if (!is_test) {
        take_over(model);
        mark_acted(model, model->nodes, node);
    }
    if (fresh) {
        stage_start(&model->scene, number);
    }
    const lam_result result = stage_update(&model->scene, number);
    if (result != RUNNING || is_test) {
        stage_stop(&model->scene, number, result == RUNNING ? LAM_RESULT_ABANDONED : result);
    }
    return is_test && result == RUNNING ? FAILED : result;
}

static lam_result run_parallel(tree_model *model, const lam_node_def *node) {
    uint32_t ends[3] = {0};
    for (uint32_t i = 0; i < node->child_count; i++) {
        ends[state_of(model, &node->children[i])->ended]++;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        model_node *child = state_of(model, &node->children[i]);
        if (child->ended != RUNNING) {
            continue;
        }
        child->ended = run(model, &node->children[i]);
        if (child->ended != RUNNING && ++ends[child->ended] == needed(node, child->ended)) {
            for (uint32_t j = 0; j < node->child_count; j++) {
                halt(model, &node->children[j], LAM_RESULT_ABANDONED);
            }
            return child->ended;
        }
    }
    return RUNNING;
}

static const lam_node_def *next_child(tree_model *model, const lam_node_def *list) {
    const bool is_random = list->kind / 2 == LAM_NODE_RANDOM_SEQUENCE / 2;
    const lam_node_def *tickets[MOST_NODES];
    uint32_t count = 0;
    const lam_node_def *best = NULL;
    for (uint32_t i = 0; i < list->child_count; i++) {
        const lam_node_def *child = &list->children[i];
        if (state_of(model, child)->ended != RUNNING) {
            continue;
        }
        for (int left = (int)value_of(model, child->weight, 1); left > 0; left--) {
            tickets[count++] = child;
        }
        if (!best || value_of(model, child->score, 0) > value_of(model, best->score, 0)) {
            best = child;
        }
    }
    if (is_random) {
        return count ? tickets[(int)(count * (double)lam_random_unit(&model->scene.random))] : NULL;
    }
    return best;
}

/* Gives the earlier child that takes over from the running one, if any does. */
static const lam_node_def *try_earlier(tree_model *model, const lam_node_def *list,
                                       const lam_node_def *current, lam_result *result) {
    for (const lam_node_def *child = list->children; child < current; child++) {
        if (!is_selector(list) && !may_idly(child, SUCCEEDED)) {
            continue;
        }
        model->displaced = current;
        model->displaced_by = is_selector(list) ? LAM_RESULT_PREEMPTED : LAM_RESULT_ABANDONED;
        *result = run(model, child);
        if (!model->displaced || *result == (is_selector(list) ? SUCCEEDED : FAILED)) {
            take_over(model);
            for (const lam_node_def *later = child; later < current; later++) {
                state_of(model, later)->ended = RUNNING;
            }
            return child;
        }
        model->displaced = NULL;
        withdraw(model, child);
    }
    return NULL;
}

static lam_result run_list(tree_model *model, const lam_node_def *list) {
    const lam_result onward = is_selector(list) ? FAILED : SUCCEEDED;
    const lam_node_def *child = NULL;
    lam_result result = onward;
    for (uint32_t i = 0; i < list->child_count; i++) {
        child = state_of(model, &list->children[i])->live ? &list->children[i] : child;
    }
    if (child) {
        const bool is_reactive = list->kind / 2 == LAM_NODE_REACTIVE_SEQUENCE / 2;
        const lam_node_def *earlier = is_reactive ? try_earlier(model, list, child, &result) : NULL;
        result = earlier ? result : run(model, child);
        state_of(model, earlier ? earlier : child)->ended = result;
    }
    while (result == onward && (child = next_child(model, list)) != NULL) {
        result = state_of(model, child)->ended = run(model, child);
    }
    return result;
}

static lam_result run_body(tree_model *model, const lam_node_def *node, bool fresh) {
    for (uint32_t i = 0; fresh && i < node->child_count; i++) {
        state_of(model, &node->children[i])->ended = RUNNING;
    }
    if (node->child_count == 0) {
        return run_leaf(model, node, fresh);
    }
    return node->kind == LAM_NODE_PARALLEL ? run_parallel(model, node) : run_list(model, node);
}

/* ---- Decorators ---- */

static bool has_passed(const tree_model *model, const char *seconds, uint32_t since) {
    return (float)(model->scene.tick - since) >= value_of(model, seconds, 0);
}

static bool is_allowed(tree_model *model, const lam_node_def *node) {
    model_node *state = state_of(model, node);
    const char *guard = state->live && node->as_long_as ? node->as_long_as : node->when;
    const bool holds = value_of(model, guard, 1) != 0;
    state->lapsed_at = state->lapsed ? state->lapsed_at : model->scene.tick;
    state->lapsed = !holds;
    if (state->live) {
        return holds || !has_passed(model, node->hold, state->lapsed_at);
    }
    return holds && (!state->cooling || has_passed(model, node->cooldown, state->cooled));
}

static lam_result run_rounds(tree_model *model, const lam_node_def *node) {
    model_node *state = state_of(model, node);
    for (bool fresh = state->resting;; fresh = true) {
        state->resting = false;
        const lam_result result = run_body(model, node, fresh);
        if (result == RUNNING) {
            return result;
        }
        state->failures = result == FAILED ? state->failures + 1 : 0;
        state->successes += result == SUCCEEDED;
        if (result == FAILED ? (float)state->failures > value_of(model, node->retry, 0)
                             : (float)state->successes >= value_of(model, node->repeat, 1)) {
            return end(model, node, result);
        }
        if (fresh) {
            state->resting = true;
            return take_over(model);
        }
    }
}

static lam_result run(tree_model *model, const lam_node_def *node) {
    model_node *state = state_of(model, node);
    if (!is_allowed(model, node)) {
        return end(model, node, LAM_RESULT_ABANDONED);
    }
    lam_claim answer = LAM_CLAIM_GRANTED;
    if (node->token.name) {
        answer = stage_claim(&model->scene, number_of(model, node));
        model->asked |= bit_of(number_of(model, node));
    }
    if (state->live && state->admitted) {
        if (answer == LAM_CLAIM_REFUSED) {
            return end(model, node, LAM_RESULT_ABANDONED);
        }
        const bool is_late = node->timeout && has_passed(model, node->timeout, state->began);
        return is_late ? end(model, node, LAM_RESULT_TIMED_OUT) : run_rounds(model, node);
    }
    state->live = answer != LAM_CLAIM_REFUSED || node->token.queue;
    state->admitted = answer == LAM_CLAIM_GRANTED;
    if (!state->admitted) {
        return !state->live ? report(node, FAILED) : node->token.queue ? take_over(model) : RUNNING;
    }
    state->began = model->scene.tick;
    state->successes = state->failures = 0;
    state->resting = true;
    return run_rounds(model, node);
}

lam_result tree_model_update(tree_model *model) {
    model->asked = 0;
    const lam_result result = run(model, model->nodes);
    model->scene.claims &= result == RUNNING ? model->asked : 0;
    return result;
}
