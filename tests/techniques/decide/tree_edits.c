/* What an agent keeps when its behavior tree is edited. */
#include "actor.h"

#include <lamina/techniques/decide/tokens.h>

#define TREE(root) "{tree: {" root "}}"

static actor bob;

static void a_running_leaf_keeps_its_timer_count_and_token_among_new_siblings(void) {
#define FIRE "{token: gun, timeout: 1, repeat: 3, act: fire}"
    lam_tokens *pool = lam_tokens_create(NULL, NULL);
    actor_begin(&bob, TREE("reactive_selector: [{when: x, act: flee}, [{say: aim}, " FIRE "]]"));
    bob.turn.broker = lam_tokens_broker(pool);
    actor_finish(&bob, 'f', LAM_RESULT_SUCCEEDED);
    CHECK_TURNS(&bob, 4, "aim +fire -fire +fire");
    actor_reload(&bob, TREE("reactive_selector: [{when: y, do: [{act: hide}, {act: peek}]},"
                            "{when: not z, do: [{check: true}, {say: aim}, {say: new}, " FIRE "]},"
                            "{act: idle}]"));
    CHECK(lam_tokens_is_held(pool, lam_name_of("gun"), 0));
    CHECK_TURNS(&bob, 5, "");
    CHECK_CONTAINS(actor_describe(&bob), "fire (round 2)");
    CHECK_TURNS(&bob, 1, "-fire +idle");
    CHECK(!lam_tokens_is_held(pool, lam_name_of("gun"), 0));
    actor_end(&bob);
    lam_tokens_destroy(pool);
}

static void a_changed_time_counts_from_when_the_timer_began(void) {
    actor_begin(&bob, TREE("timeout: 9, cooldown: 9, act: a"));
    CHECK_TURNS(&bob, 3, "+a");
    actor_reload(&bob, TREE("timeout: 0.5, cooldown: 9, act: a"));
    CHECK_TURNS(&bob, 2, "");
    CHECK_TURNS(&bob, 1, "-a");
    actor_reload(&bob, TREE("timeout: 0.5, cooldown: 0.3, act: a"));
    CHECK_TURNS(&bob, 2, "");
    CHECK_TURNS(&bob, 1, "+a");
    actor_end(&bob);
}

static void new_decorators_apply_to_the_running_node(void) {
    actor_begin(&bob, TREE("act: a"));
    CHECK_TURNS(&bob, 20, "+a");
    actor_reload(&bob, TREE("timeout: 0.3, act: a"));
    CHECK_TURNS(&bob, 3, "");
    CHECK_TURNS(&bob, 1, "-a");
    CHECK_TURNS(&bob, 1, "+a");
    actor_reload(&bob, TREE("when: x, act: a"));
    CHECK_TURNS(&bob, 1, "-a");
    actor_end(&bob);
}

static void a_removed_node_is_halted_and_its_list_starts_again(void) {
    lam_tokens *pool = lam_tokens_create(NULL, NULL);
    actor_begin(&bob, TREE("sequence: [{say: once}, [{say: aim}, {token: gun, act: fire}]]"));
    bob.turn.broker = lam_tokens_broker(pool);
    CHECK_TURNS(&bob, 2, "once aim +fire");
    actor_reload(&bob, TREE("sequence: [{say: once}, [{say: aim}, {act: throw}]]"));
    CHECK_TEXT(actor_trace(&bob), "-fire");
    CHECK_INT(lam_tokens_holders(pool, lam_name_of("gun")), 0);
    CHECK_TURNS(&bob, 2, "aim +throw");
    actor_end(&bob);
    lam_tokens_destroy(pool);
}

static void the_other_children_of_a_parallel_node_carry_on(void) {
    actor_begin(&bob, TREE("parallel: [{say: done}, {act: a}, {act: b}]"));
    CHECK_TURNS(&bob, 2, "done +a +b");
    actor_reload(&bob, TREE("parallel: [{act: c}, {act: b}, {say: done}]"));
    CHECK_TURNS(&bob, 2, "-a +c");
    actor_end(&bob);
}

static void a_renamed_token_is_given_up_for_the_new_one(void) {
    lam_tokens *pool = lam_tokens_create(NULL, NULL);
    actor_begin(&bob, TREE("token: gun, act: a"));
    bob.turn.broker = lam_tokens_broker(pool);
    CHECK_TURNS(&bob, 1, "+a");
    actor_reload(&bob, TREE("token: bow, act: a"));
    CHECK_TURNS(&bob, 1, "");
    CHECK_INT(lam_tokens_holders(pool, lam_name_of("gun")), 0);
    CHECK_INT(lam_tokens_holders(pool, lam_name_of("bow")), 1);
    actor_end(&bob);
    lam_tokens_destroy(pool);
}

static void a_subtree_runs_on_under_new_arguments(void) {
#define JOB ", subtrees: {job: {parameters: limit, timeout: limit, act: a}}"
    actor_begin(&bob, TREE("subtree: job, with: {limit: 9}" JOB));
    CHECK_TURNS(&bob, 3, "+a");
    actor_reload(&bob, TREE("subtree: job, with: {limit: 0.4}" JOB));
    CHECK_TURNS(&bob, 1, "");
    CHECK_TURNS(&bob, 1, "-a");
    actor_end(&bob);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_running_leaf_keeps_its_timer_count_and_token_among_new_siblings),
        TEST(a_changed_time_counts_from_when_the_timer_began),
        TEST(new_decorators_apply_to_the_running_node),
        TEST(a_removed_node_is_halted_and_its_list_starts_again),
        TEST(the_other_children_of_a_parallel_node_carry_on),
        TEST(a_renamed_token_is_given_up_for_the_new_one),
        TEST(a_subtree_runs_on_under_new_arguments),
    };
    return test_run(cases, LAM_COUNT(cases));
}
