/* A node's guard, timers, token and loops. */
#include "tree_plan.h"

#include <string.h>

/* ---- Compiling ---- */

static const tree_timer *compile_timer(lam_compiler *compiler, const char *key, const char *text) {
    tree_timer *timer = text ? lam_compiler_allocate(compiler, 1, sizeof *timer) : NULL;
    if (timer) {
        timer->seconds = lami_quantity_seconds(compiler, key, text);
        timer->tick_seconds = lam_compiler_tick_seconds(compiler);
        timer->stamp = declare(compiler, key, LAM_UINT32);
        lami_caption_add(compiler, key, text);
    }
    return timer;
}

static void compile_guard(lam_compiler *compiler, const lam_node_def *def, tree_node *node) {
    node->when = lam_compiler_expression(compiler, def->when);
    node->as_long_as =
        def->as_long_as ? lam_compiler_expression(compiler, def->as_long_as) : node->when;
    lami_caption_add(compiler, "when", def->when);
    lami_caption_add(compiler, "while", def->as_long_as);
    node->hold = compile_timer(compiler, "hold", def->hold);
    if (!def->when && (def->as_long_as || def->hold)) {
        lam_compiler_fault(compiler, def->as_long_as ? def->as_long_as : def->hold, LAM_INVALID,
                           "'%s' needs a 'when' beside it", def->as_long_as ? "while" : "hold");
    }
}

static const tree_loop *compile_loop(lam_compiler *compiler, const char *key, const char *text,
                                     float least) {
    tree_loop *loop = text ? lam_compiler_allocate(compiler, 1, sizeof *loop) : NULL;
    if (loop) {
        loop->rounds = lami_quantity_rounds(compiler, key, text, least);
        loop->done = declare(compiler, key, LAM_UINT16);
        lami_caption_add(compiler, key, text);
    }
    return loop;
}

static void compile_claim_task(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_node_token *def = settings;
    const char *name = lam_compiler_resolve(compiler, def->name);
    const uint32_t capacity = def->capacity > 0 ? def->capacity : 1;
    lam_compiler_shape(compiler, name);
    lam_compiler_mention(compiler, LAM_TERMS_TOKENS, def->name);
    lam_compiler_caption(compiler, "%s, for %u at a time", name, capacity);
    *(lam_token *)plan = (lam_token){lam_compiler_name(compiler, def->name), capacity,
                                     lam_compiler_identity(compiler)};
}

static lam_result stand(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static void release(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    lam_turn_release(turn, plan);
}

static void compile_claim(lam_compiler *compiler, tree_plan *plan, const lam_node_token *def,
                          tree_node *node) {
    static const lam_task_kind kind = {
        "token", NULL, sizeof(lam_token), compile_claim_task, .update = stand, .stop = release};
    if (!def->name || !*def->name) {
        if (def->name || def->capacity > 0 || def->bid || def->queue) {
            lam_compiler_fault(compiler, def, LAM_INVALID, "a token needs a name");
        }
        return;
    }
    tree_claim *claim = lam_compiler_allocate(compiler, 1, sizeof *claim);
    const lam_task *task = lam_compiler_task(compiler, &(lam_task_def){&kind, def});
    if (claim && task && task->plan) {
        *claim = (tree_claim){task, .queue = def->queue, .next = plan->claims};
        claim->bid = lam_compiler_expression(compiler, def->bid);
        claim->asked = declare(compiler, "asked", LAM_BOOL);
        node->claim = plan->claims = claim;
    }
}

void lami_node_decorate(lam_compiler *compiler, tree_plan *plan, const lam_node_def *def,
                        tree_node *node) {
    static const char *const results[] = {NULL, "invert", "succeed", "fail"};
    if ((uint32_t)def->result < LAM_COUNT(results)) {
        node->result = def->result;
        if (results[def->result]) {
            lam_compiler_caption(compiler, "result %s", results[def->result]);
        }
    } else {
        lam_compiler_fault(compiler, &def->result, LAM_INVALID, "`result` is no lam_node_result");
    }
    compile_guard(compiler, def, node);
    node->cooldown = compile_timer(compiler, "cooldown", def->cooldown);
    compile_claim(compiler, plan, &def->token, node);
    node->timeout = compile_timer(compiler, "timeout", def->timeout);
    node->repeat = compile_loop(compiler, "repeat", def->repeat, 1);
    node->retry = compile_loop(compiler, "retry", def->retry, 0);

    node->weight = lami_quantity_weight(compiler, def->weight);
    lami_caption_add(compiler, "weight", def->weight);
    node->score = lam_compiler_expression(compiler, def->score);
    lami_caption_add(compiler, "score", def->score);
    const node_order order = node->parent ? node->parent->order : ORDER_LISTED;
    if (def->weight && order != ORDER_RANDOM) {
        lam_compiler_fault(compiler, def->weight, LAM_SUSPECT,
                           "'weight' counts only in a random_selector or a random_sequence");
    }
    if (def->score && order != ORDER_SCORED) {
        lam_compiler_fault(compiler, def->score, LAM_SUSPECT,
                           "'score' counts only in a scored_selector or a scored_sequence");
    }
    if (def->weight && order == ORDER_RANDOM && strcmp(def->weight, "0") == 0) {
        lam_compiler_fault(compiler, def->weight, LAM_SUSPECT,
                           "'%s' is never reached, as its weight is 0", node->label);
    }
}

/* ---- Running ---- */

bool lami_timer_is_counting(lam_turn *turn, const tree_timer *timer) {
    const uint32_t stamp = *stamp_of(turn, timer);
    return has_begun(stamp) &&
           turn->tick + 1 - stamp < timer_ticks(timer, lami_quantity_value(turn, &timer->seconds));
}

lam_claim lami_claim_ask(lam_turn *turn, const tree_claim *claim) {
    lam_token token = *(const lam_token *)claim->task->plan;
    token.bid = lam_turn_value(turn, claim->bid, 0);
    if (turn->failed) {
        /* The task would not start, so nothing would ever release the claim. */
        return LAM_CLAIM_REFUSED;
    }
    lam_task_run(claim->task, turn);
    *(bool *)lam_turn_state(turn, claim->asked) = true;
    return lam_turn_claim(turn, &token);
}

bool lami_node_goes_again(lam_turn *turn, const tree_node *node, lam_result result) {
    const bool succeeded = result == LAM_RESULT_SUCCEEDED;
    const tree_loop *loop = succeeded ? node->repeat : node->retry;
    if (succeeded) {
        clear_count(turn, node->retry);
    }
    if (!loop) {
        return false;
    }
    uint16_t *done = lam_turn_state(turn, loop->done);
    /* `repeat` counts the first round too, and `retry` does not. */
    const float needed = (float)*done + (succeeded ? 2.0f : 1.0f);
    *done = (uint16_t)(*done + (*done < MOST_ROUNDS));
    return loop->rounds.endless || needed <= lami_quantity_value(turn, &loop->rounds);
}

/* A timer that is not yet running, as one that an edit has added, counts from now. */
static bool runs_out(lam_turn *turn, const tree_timer *timer) {
    uint32_t *stamp = stamp_of(turn, timer);
    *stamp = *stamp != 0 ? *stamp : turn->tick + 1;
    return !lami_timer_is_counting(turn, timer);
}

static bool has_lapsed(lam_turn *turn, const tree_node *node) {
    const bool holds = lam_turn_holds(turn, node->as_long_as);
    if (holds && node->hold) {
        *stamp_of(turn, node->hold) = 0;
    }
    return !holds && (!node->hold || runs_out(turn, node->hold));
}

bool lami_watch_trips(lam_turn *turn, const tree_watch *watch) {
    const tree_node *node = watch->node;
    if (watch->duty == WATCH_GUARD) {
        return has_lapsed(turn, node);
    }
    if (*phase_of(turn, node) == PHASE_QUEUED) {
        return false;
    }
    return watch->duty == WATCH_TOKEN ? lami_claim_ask(turn, node->claim) == LAM_CLAIM_REFUSED
                                      : runs_out(turn, node->timeout);
}
