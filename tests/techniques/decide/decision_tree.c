#include "actor.h"

#include <lamina/techniques/decide/decision_tree.h>

#include <stdio.h>

#define TREE(settings, branches)                                                                   \
    "{decision_tree: {" settings "default: {act: idle}, branches: [" branches "]}}"
#define FIGHT                                                                                      \
    "{when: x > 0.6, while: x > 0.4, branches: [{when: y, do: {act: flee}}, "                      \
    "{when: z, do: {act: shoot}}]}, {when: y, do: {act: heal}}"

static actor bob;

static const char *after(float x, float y, uint32_t turns) {
    bob.facts.x = x;
    bob.facts.y = y;
    actor_step(&bob, turns);
    return actor_trace(&bob);
}

static void the_answer_changes_only_with_the_facts(void) {
    actor_begin(&bob, TREE("publish: mode, ", FIGHT));
    CHECK_TEXT(after(0, 0, 3), "+idle");
    CHECK_TEXT(after(0.7f, 0, 3), "");
    CHECK_TEXT(after(0.5f, 1, 3), "-idle +flee");
    CHECK_TEXT(actor_describe(&bob), "decision_tree: flee for 0.2 s\n  act\n");
    CHECK_TEXT(after(0.3f, 1, 1), "-flee +heal");
    CHECK_TEXT(after(0.5f, 1, 3), "");
    CHECK_INT(bob.facts.mode.id, lam_name_of("heal").id);
    CHECK_TEXT(bob.choices, "decided on idle decided on flee decided on heal");
    lam_decider_halt(bob.decider, &bob.turn);
    CHECK_TEXT(actor_trace(&bob), "-heal");
    CHECK_INT(bob.facts.mode.id, 0);
    actor_end(&bob);
}

static void an_answer_dwells_and_survives_an_edit(void) {
    actor_begin(&bob, TREE("dwell: 0.5, ", FIGHT));
    CHECK_TEXT(after(1, 1, 1), "+flee");
    CHECK_TEXT(after(0, 1, 4), "");
    actor_reload(&bob, TREE("", "{when: z, do: {act: new}}, " FIGHT));
    CHECK_TEXT(after(0.5f, 1, 4), "");
    actor_reload(&bob, TREE("dwell: 9, ", ""));
    CHECK_TEXT(after(0.5f, 1, 1), "-flee +idle");
    actor_end(&bob);
}

enum {
    FORKS = 13, /* a full tree of three branches to a fork, in which fork n has 3n + 1 to 3n + 3 */
    NODES = 3 * FORKS + 1,
};

typedef struct random_tree {
    lam_branch_def nodes[NODES];
    float enter[NODES], stay[NODES];
    char texts[NODES][3][16];
} random_tree;

static void grow(random_tree *tree, lam_random *random) {
    for (uint32_t i = 0; i < NODES; i++) {
        tree->enter[i] = (float)lam_random_below(random, 8);
        tree->stay[i] = tree->enter[i] - (float)lam_random_below(random, 3);
        snprintf(tree->texts[i][0], sizeof tree->texts[i][0], "n%u", i);
        lam_branch_def *node = &tree->nodes[i];
        *node = (lam_branch_def){tree->texts[i][1], .name = tree->texts[i][0]};
        snprintf(tree->texts[i][1], sizeof tree->texts[i][1], "%c > %d", 'x' + (int)(i % 3),
                 (int)tree->enter[i]);
        snprintf(tree->texts[i][2], sizeof tree->texts[i][2], "%c > %d", 'x' + (int)(i % 3),
                 (int)tree->stay[i]);
        node->as_long_as = tree->stay[i] < tree->enter[i] ? tree->texts[i][2] : NULL;
        if (i == 0 || (i < FORKS && lam_random_chance(random, 0.7f))) {
            node->branches = &tree->nodes[3 * i + 1];
            node->branch_count = 3;
            node->fallback.name = i == 0 || lam_random_chance(random, 0.5f) ? node->name : NULL;
        }
    }
}

static const char *answer(const random_tree *tree, const float *facts, bool *followed) {
    bool now[NODES] = {0};
    const char *name = NULL;
    for (uint32_t at = 0, next = 0; !now[next]; at = next) {
        now[at] = true;
        name = tree->nodes[at].fallback.name || !tree->nodes[at].branches ? tree->nodes[at].name
                                                                          : name;
        for (uint32_t i = 3 * at + 3; tree->nodes[at].branches && i > 3 * at; i--) {
            next = facts[i % 3] > (followed[i] ? tree->stay[i] : tree->enter[i]) ? i : next;
        }
    }
    for (uint32_t i = 0; i < NODES; i++) {
        followed[i] = now[i];
    }
    return name;
}

static void random_trees_answer_as_a_plain_walk_does(void) {
    static const lam_field fields[] = {
        LAM_FIELD(actor_facts, x, LAM_FLOAT), LAM_FIELD(actor_facts, y, LAM_FLOAT),
        LAM_FIELD(actor_facts, z, LAM_FLOAT), LAM_FIELD(actor_facts, mode, LAM_NAME)};
    static const lam_table table = LAM_TABLE(actor_facts, fields);
    static random_tree tree;
    for (uint64_t seed = 0; seed < 200; seed++) {
        lam_random random = lam_random_make(seed, 0);
        grow(&tree, &random);
        const lam_decision_tree_def def = {
            tree.nodes[0].branches, 3, tree.nodes[0].fallback, {.publish = "mode"}};
        bob = (actor){0};
        actor_adopt(&bob, lam_decider_create(
                              &(lam_decider_def){lam_decision_tree_use(&def), &table}, NULL));
        bool followed[NODES] = {0};
        float facts[3] = {0};
        for (uint32_t i = 0; i < 200; i++) {
            facts[i % 3] = (float)lam_random_below(&random, 10);
            bob.facts.z = facts[2];
            after(facts[0], facts[1], 1);
            REQUIRE(lam_name_equal(bob.facts.mode, lam_name_of(answer(&tree, facts, followed))));
        }
        actor_end(&bob);
    }
}

static void faults_name_their_cause(void) {
    check_refused("{decision_tree: {branches: {when: x, do: wait}}}", "needs the key 'default'");
    check_refused("{decision_tree: {default: {}}}", "needs a 'default'");
    check_refused(TREE("", "{do: wait}"), "needs the key 'when'");
    check_refused(TREE("", "{when: x}"), "either 'do' or 'branches'");
    check_refused(TREE("", "{when: x, do: wait, default: wait}"), "needs 'branches' beside it");
    actor_begin(&bob, TREE("", "{when: x, name: a}, {when: x, name: b}"));
    CHECK_CONTAINS(bob.faults, "never reached, as branch 1 asks the same");
    actor_end(&bob);

    lam_error error = {0};
    CHECK(!lam_decider_create(&(lam_decider_def){lam_decision_tree_use(NULL)}, &error));
    CHECK_CONTAINS(error.message, "needs a 'default'");
    static const lam_branch_def loop[2] = {{"1", .branches = loop, 2}, {"1", .branches = loop, 2}};
    const lam_decision_tree_def endless = {loop, 2, {"idle"}};
    CHECK(!lam_decider_create(&(lam_decider_def){lam_decision_tree_use(&endless)}, &error));
    CHECK_CONTAINS(error.message, "at most 32 deep");
}

static void it_survives_short_memory_and_damaged_state(void) {
    check_memory(TREE("publish: mode, ", FIGHT));
    check_any_state(TREE("dwell: 0.2, ", FIGHT), "");
}

int main(void) {
    const test_case cases[] = {
        TEST(the_answer_changes_only_with_the_facts),
        TEST(an_answer_dwells_and_survives_an_edit),
        TEST(random_trees_answer_as_a_plain_walk_does),
        TEST(faults_name_their_cause),
        TEST(it_survives_short_memory_and_damaged_state),
    };
    return test_run(cases, LAM_COUNT(cases));
}
