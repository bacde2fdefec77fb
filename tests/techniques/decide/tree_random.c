/* Random behavior trees against the plain walk of tree_model.c, through saves and edits. */
#include "tree_model.h"

#include "support/harness.h"

#include <lamina/base/archive.h>

#include <stdio.h>
#include <stdlib.h>

static const lam_field fact_fields[] = {
    LAM_FIELD(stage_facts, x, LAM_FLOAT),
    LAM_FIELD(stage_facts, y, LAM_FLOAT),
    LAM_FIELD(stage_facts, flag, LAM_BOOL),
};
static const lam_table fact_table = LAM_TABLE(stage_facts, fact_fields);

/* ---- The stage, as a task and a broker. A node and its token are named by its number ---- */

static char names[MOST_NODES][4];

static void compile_leaf(lam_compiler *compiler, const void *settings, void *plan) {
    (void)compiler;
    *(uint32_t *)plan = (uint32_t)strtoul(settings, NULL, 10);
}

static void start_leaf(lam_turn *turn, const void *plan) {
    stage_start(turn->user, *(const uint32_t *)plan);
}

static lam_result update_leaf(lam_turn *turn, const void *plan) {
    return stage_update(turn->user, *(const uint32_t *)plan);
}

static void stop_leaf(lam_turn *turn, const void *plan, lam_result result) {
    stage_stop(turn->user, *(const uint32_t *)plan, result);
}

static const lam_task_kind leaf_kind = {"leaf",     NULL,        sizeof(uint32_t), compile_leaf,
                                        start_leaf, update_leaf, stop_leaf};

static uint32_t node_of(const lam_token *token) {
    uint32_t node = 0;
    while (!lam_name_equal(token->name, lam_name_of(names[node]))) {
        node++;
    }
    return node;
}

static lam_claim claim(void *user, lam_turn *turn, const lam_token *token) {
    (void)user;
    return stage_claim(turn->user, node_of(token));
}

static void release(void *user, lam_turn *turn, const lam_token *token) {
    (void)user;
    ((stage *)turn->user)->claims &= ~((uint64_t)1 << node_of(token));
}

/* ---- Making trees ---- */

typedef struct grove {
    lam_random random;
    lam_node_def nodes[MOST_NODES];
    lam_check_def checks[MOST_NODES];
    uint32_t count;
    lam_node_def copies[3 * MOST_NODES];
    uint32_t copy_count;
} grove;

static const char *maybe(grove *made, float chance, const char *const *texts, uint32_t count) {
    const uint32_t index = lam_random_below(&made->random, count);
    return lam_random_chance(&made->random, chance) ? texts[index] : NULL;
}

static void decorate(grove *made, lam_node_def *node) {
    static const char *const amounts[] = {"1", "2", "3", "x", "forever"};
    lam_random *random = &made->random;
    node->when = maybe(made, 0.3f, stage_conditions, STAGE_CONDITIONS);
    node->as_long_as = maybe(made, node->when ? 0.2f : 0, stage_conditions, STAGE_CONDITIONS);
    node->hold = maybe(made, node->when ? 0.2f : 0, amounts, 4);
    node->cooldown = maybe(made, 0.15f, amounts, 4);
    node->timeout = maybe(made, 0.15f, amounts, 5);
    node->repeat = maybe(made, 0.1f, amounts, 5);
    node->retry = maybe(made, 0.1f, amounts, 5);
    node->result = lam_random_chance(random, 0.2f) ? lam_random_below(random, 4) : 0;
    node->token = (lam_node_token){maybe(made, 0.15f, &node->name, 1)};
    node->token.queue = node->token.name && lam_random_chance(random, 0.4f);
}

static void grow(grove *made, uint32_t number, uint32_t depth) {
    static const char *const amounts[] = {"2", "3", "x"};
    lam_random *random = &made->random;
    lam_node_def *node = &made->nodes[number];
    const uint32_t count = 1 + lam_random_below(random, 4);
    snprintf(names[number], sizeof names[number], "%u", number % MOST_NODES);
    *node = (lam_node_def){.name = names[number]};
    decorate(made, node);
    if (lam_random_below(random, 4) < depth || made->count + count > MOST_NODES) {
        const uint32_t kind = lam_random_below(random, 6);
        made->checks[number].when = maybe(made, 1, stage_conditions, STAGE_CONDITIONS);
        node->kind = kind == 0 ? LAM_NODE_TEST : LAM_NODE_TASK;
        node->task = kind >= 4 ? lam_check_use(&made->checks[number])
                               : (lam_task_def){&leaf_kind, names[number]};
        return;
    }
    /* Reactive and parallel nodes have the most to get wrong, so they come up more. */
    const uint32_t kind = LAM_NODE_SEQUENCE + lam_random_below(random, 15);
    const lam_node_kind hard[] = {LAM_NODE_REACTIVE_SEQUENCE, LAM_NODE_REACTIVE_SELECTOR,
                                  LAM_NODE_PARALLEL};
    const uint32_t first = made->count;
    node->kind = kind <= LAM_NODE_PARALLEL ? (lam_node_kind)kind : hard[kind % LAM_COUNT(hard)];
    node->children = &made->nodes[first];
    node->child_count = count;
    if (node->kind == LAM_NODE_PARALLEL) {
        node->successes = lam_random_below(random, count + 1);
        node->failures = lam_random_below(random, count + 1);
    }
    made->count += count;
    for (uint32_t i = first; i < first + count; i++) {
        grow(made, i, depth + 1);
        if (node->kind / 2 == LAM_NODE_RANDOM_SEQUENCE / 2) {
            made->nodes[i].weight = maybe(made, 0.5f, amounts, LAM_COUNT(amounts));
        } else if (node->kind / 2 == LAM_NODE_SCORED_SEQUENCE / 2) {
            made->nodes[i].score = maybe(made, 0.8f, amounts, LAM_COUNT(amounts));
        }
    }
}

/* A copy whose ordered lists have gained children that change nothing. */
static lam_node_def padded(grove *made, const lam_node_def *node) {
    static const lam_check_def anything = {"true"};
    const bool in_order = node->kind < LAM_NODE_RANDOM_SEQUENCE;
    const bool is_selector = node->kind % 2 == LAM_NODE_SELECTOR % 2;
    lam_node_def copy = *node;
    lam_node_def *children = &made->copies[made->copy_count];
    made->copy_count += 2 * node->child_count;
    copy.children = node->children ? children : NULL;
    copy.child_count = 0;
    for (uint32_t i = 0; node->children && i < node->child_count; i++) {
        if (in_order && lam_random_chance(&made->random, 0.5f)) {
            children[copy.child_count++] =
                (lam_node_def){.task = lam_check_use(&anything),
                               .result = is_selector ? LAM_NODE_FAIL : LAM_NODE_SUCCEED};
        }
        children[copy.child_count++] = padded(made, &node->children[i]);
    }
    return copy;
}

/* A copy with nodes dropped, moved, of other kinds and with other decorators. */
static lam_node_def mangled(grove *made, const lam_node_def *node) {
    lam_random *random = &made->random;
    lam_node_def copy = *node;
    if (lam_random_chance(random, 0.3f)) {
        decorate(made, &copy);
    }
    if (!node->children) {
        return copy;
    }
    lam_node_def *children = &made->copies[made->copy_count];
    const uint32_t shift = lam_random_below(random, node->child_count);
    made->copy_count += node->child_count;
    copy.children = children;
    copy.child_count -= node->child_count > 1 && lam_random_chance(random, 0.3f);
    copy.successes = copy.failures = 0;
    if (lam_random_chance(random, 0.1f)) {
        copy.kind = LAM_NODE_SEQUENCE + lam_random_below(random, 9);
    }
    for (uint32_t i = 0; i < copy.child_count; i++) {
        children[i] = mangled(made, &node->children[(i + shift) % node->child_count]);
    }
    return copy;
}

static lam_decider *compile(lam_node_def root) {
    const lam_tree_def tree = {root};
    lam_error error = {0};
    lam_decider *decider =
        lam_decider_create(&(lam_decider_def){lam_tree_use(&tree), &fact_table, 1}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(decider);
    return decider;
}

/* ---- Running them ---- */

typedef struct trial {
    grove made;
    lam_decider *deciders[3];
    const lam_decider *decider;
    stage scene;
    lam_turn turn;
} trial;

static void begin_trial(trial *run, uint32_t seed,
                        lam_node_def (*edit)(grove *, const lam_node_def *)) {
    static const lam_broker broker = {claim, release};
    *run = (trial){{lam_random_make(seed, 1), .count = 1}, .scene = {.seed = seed}};
    grow(&run->made, 0, 0);
    for (uint32_t i = 0; i < LAM_COUNT(run->deciders); i++) {
        run->made.copy_count = 0;
        run->deciders[i] =
            compile(edit && i > 0 ? edit(&run->made, run->made.nodes) : run->made.nodes[0]);
    }
    run->decider = run->deciders[0];
    run->scene.random = lam_random_make(seed, 2);
    run->turn = (lam_turn){&run->scene.facts, calloc(1, lam_decider_state(run->decider)->size),
                           .random = &run->scene.random, .user = &run->scene, .broker = &broker};
}

static void end_trial(trial *run) {
    lam_decider_halt(run->decider, &run->turn);
    CHECK_INT(run->scene.running, 0);
    CHECK_INT(run->scene.claims, 0);
    CHECK_INT(run->scene.misuses, 0);
    free(run->turn.state);
    for (uint32_t i = 0; i < LAM_COUNT(run->deciders); i++) {
        lam_decider_destroy(run->deciders[i]);
    }
}

static void move_through_a_save(trial *run) {
    static const lam_archive_format format = {"TEST", 1, "state"};
    const lam_decider *next =
        run->deciders[lam_random_below(&run->made.random, LAM_COUNT(run->deciders))];
    lam_writer save = {0};
    lam_archive archive;
    lam_decider_retire(run->decider, &run->turn, next);
    lam_archive_begin_save(&archive, &format, &save);
    lam_archive_values(&archive, lam_decider_state(run->decider), run->turn.state, 1);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    free(run->turn.state);
    run->turn.state = calloc(1, lam_decider_state(next)->size);
    run->decider = next;
    lam_archive_begin_load(&archive, &format, save.bytes, save.size, &save.allocator);
    lam_archive_values(&archive, lam_decider_state(next), run->turn.state, 1);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    lam_writer_release(&save);
}

/* Time may stand still or jump, and the facts often sit right on a threshold. */
static lam_result take_turn(trial *run) {
    static const uint32_t gaps[] = {1, 1, 1, 1, 1, 0, 2};
    lam_random *random = &run->made.random;
    stage_facts *facts = &run->scene.facts;
    facts->x = lam_random_chance(random, 0.2f) ? (float)lam_random_below(random, 4) : facts->x;
    facts->y = lam_random_chance(random, 0.2f) ? (float)lam_random_below(random, 4) : facts->y;
    facts->flag ^= lam_random_chance(random, 0.15f);
    run->turn.tick = run->scene.tick += gaps[lam_random_below(random, LAM_COUNT(gaps))];
    run->scene.updated = 0;
    return lam_decider_update(run->decider, &run->turn);
}

static void compare(uint32_t seeds, bool saves,
                    lam_node_def (*edit)(grove *, const lam_node_def *)) {
    static trial run;
    static tree_model model;
    uint32_t updates = 0;
    for (uint32_t seed = 0; seed < seeds; seed++) {
        begin_trial(&run, seed, edit);
        model = (tree_model){run.made.nodes, run.scene};
        for (uint32_t turn = 0; turn < 100; turn++) {
            const lam_result result = take_turn(&run);
            model.scene.facts = run.scene.facts;
            model.scene.tick = run.scene.tick;
            if (result != tree_model_update(&model) || run.scene.record != model.scene.record ||
                run.scene.claims != model.scene.claims) {
                printf("# seed %u differs in turn %u\n", seed, turn);
                test_abandon("the tree equals the reference", __FILE__, __LINE__);
            }
            if (saves) {
                move_through_a_save(&run);
            }
        }
        updates += run.scene.updates;
        end_trial(&run);
    }
    CHECK(updates > 50 * seeds);
}

static void random_trees_equal_the_reference(void) {
    compare(1000, false, NULL);
}

static void a_snapshot_after_every_turn_changes_nothing(void) {
    compare(50, true, NULL);
}

static void edits_that_add_and_remove_other_nodes_change_nothing(void) {
    compare(80, true, padded);
}

static void no_edit_leaves_a_task_or_a_token_behind(void) {
    static trial run;
    for (uint32_t seed = 0; seed < 150; seed++) {
        begin_trial(&run, seed, mangled);
        for (uint32_t turn = 0; turn < 100; turn++) {
            take_turn(&run);
            REQUIRE((run.scene.running & ~run.scene.updated) == 0);
            if (turn % 3 == 0) {
                move_through_a_save(&run);
            }
        }
        end_trial(&run);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(random_trees_equal_the_reference),
        TEST(a_snapshot_after_every_turn_changes_nothing),
        TEST(edits_that_add_and_remove_other_nodes_change_nothing),
        TEST(no_edit_leaves_a_task_or_a_token_behind),
    };
    return test_run(cases, LAM_COUNT(cases));
}
