#include "search_games.h"

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/techniques/decide/search_task.h>

#include <stdlib.h>
#include <string.h>

typedef struct findings {
    uint32_t node;
    uint32_t move;
    int32_t score;
    uint64_t steps;
    uint32_t choices;
} findings;

static const lam_field finding_fields[] = {
    LAM_FIELD(findings, move, LAM_UINT32),
    LAM_FIELD(findings, score, LAM_INT),
};
static const lam_table finding_table = LAM_TABLE(findings, finding_fields);

/* An agent at a random game. It must not move while it is open. */
typedef struct seat {
    random_game game;
    lam_search_game rules;
    lam_search_player player;
    lam_task_kind kind;
    test_heap heap;
    lam_decider *decider;
    findings facts;
    lam_turn turn;
    lam_error error;
} seat;

static seat bob;

static bool observe(void *user, lam_turn *turn, void *position) {
    (void)user;
    *(uint32_t *)position = ((const findings *)turn->facts)->node;
    return *(uint32_t *)position < GAME_NODES;
}

static void note_answer(void *user, lam_turn *turn, const lam_search_result *result) {
    (void)user;
    ((findings *)turn->facts)->steps = result->steps;
}

static void count_choice(lam_turn *turn, const lam_choice *choice) {
    findings *facts = turn->facts;
    facts->choices += strcmp(choice->name, "maze") == 0;
}

static lam_decider *compile(lam_search_task_def def) {
    def.move = "move";
    def.score = "score";
    const lam_decider_def whole = {
        {&bob.kind, &def}, &finding_table, .allocator = test_heap_allocator(&bob.heap)};
    return lam_decider_create(&whole, &bob.error);
}

static void sit_down(uint64_t seed, lam_search_task_def def) {
    memset(&bob, 0, sizeof bob);
    random_game_make(&bob.game, seed);
    bob.rules = random_game_rules(&bob.game);
    bob.player = (lam_search_player){&bob.rules, observe, note_answer};
    bob.kind = lam_search_kind("maze", &bob.player);
    bob.decider = compile(def);
    REQUIRE(bob.decider);
    bob.turn = (lam_turn){&bob.facts, calloc(1, lam_decider_state(bob.decider)->size),
                          .on_choice = count_choice, .error = &bob.error};
}

static void stand_up(void) {
    free(bob.turn.state);
    lam_decider_destroy(bob.decider);
}

static lam_result take_turn(void) {
    bob.turn.tick++;
    return lam_decider_update(bob.decider, &bob.turn);
}

static lam_result think(void) {
    lam_result result = take_turn();
    while (result == LAM_RESULT_RUNNING) {
        result = take_turn();
    }
    return result;
}

static void move_through_a_save(lam_search_task_def def) {
    static const lam_archive_format format = {"TEST", 1, "state"};
    lam_decider *next = compile(def);
    REQUIRE(next);
    lam_decider_retire(bob.decider, &bob.turn, next);
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    lam_archive_values(&archive, lam_decider_state(bob.decider), bob.turn.state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    stand_up();
    bob.decider = next;
    bob.turn.state = calloc(1, lam_decider_state(next)->size);
    lam_archive_begin_load(&archive, &format, save.bytes, save.size, &save.allocator);
    lam_archive_values(&archive, lam_decider_state(next), bob.turn.state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&save);
}

static lam_search_result search_alone(lam_search_task_def def) {
    lam_search *search =
        lam_search_create(&(lam_search_def){&bob.rules, def.depth, def.cache}, NULL);
    REQUIRE(search);
    lam_search_begin(search, &bob.facts.node, &(lam_search_request){.exact = def.exact}, NULL);
    const lam_search_result result = lam_search_run(search, UINT64_MAX, NULL);
    lam_search_destroy(search);
    return result;
}

static void sliced_and_saved_it_matches_a_plain_search_step_for_step(void) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        const lam_search_task_def def = {
            .depth = 1 + seed % 7, .budget = 1 + seed % 11, .cache = 16, .exact = seed % 4 == 0};
        sit_down(seed, def);
        const lam_search_result expected = search_alone(def);
        while (take_turn() == LAM_RESULT_RUNNING) {
            if (bob.turn.tick % 5 == 1) {
                move_through_a_save(def);
            }
        }
        CHECK_INT(bob.facts.score, bob.game.scores[def.depth][0]);
        CHECK_INT(bob.facts.move, expected.move);
        CHECK_INT(bob.facts.steps, expected.steps);
        CHECK_INT(bob.turn.tick, (expected.steps + def.budget - 1) / def.budget);
        CHECK_INT(bob.facts.choices, 1);
        stand_up();
    }
}

static void at_its_limit_the_answer_does_not_depend_on_the_budget(void) {
    uint32_t cut_short = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const uint32_t limit = 1 + seed % 30;
        sit_down(seed, (lam_search_task_def){.limit = limit});
        CHECK_INT(take_turn(), LAM_RESULT_SUCCEEDED);
        const findings at_once = bob.facts;
        cut_short += at_once.steps == limit;
        stand_up();
        sit_down(seed, (lam_search_task_def){.limit = limit, .budget = 3});
        CHECK_INT(think(), LAM_RESULT_SUCCEEDED);
        CHECK(lam_table_equal(&finding_table, &bob.facts, &at_once));
        CHECK_INT(bob.facts.steps, at_once.steps);
        stand_up();
    }
    CHECK(cut_short > 50);
}

static void a_new_position_or_depth_starts_it_afresh(void) {
    for (uint32_t seed = 0; seed < 100; seed++) {
        sit_down(seed, (lam_search_task_def){.depth = 6, .budget = 1});
        const uint64_t requests = bob.heap.requests;
        take_turn();
        take_turn();
        bob.facts.node = 1 + seed % 20;
        const game_node *node = &bob.game.nodes[bob.facts.node];
        const bool has_move = node->turn < LAM_SEARCH_CHANCE && node->move_count > 0;
        CHECK_INT(think(), has_move ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED);
        CHECK(!has_move || bob.facts.score == bob.game.scores[6][bob.facts.node]);
        CHECK_INT(bob.heap.requests, requests);
        bob.facts.node = 0;
        take_turn();
        move_through_a_save((lam_search_task_def){.depth = 3});
        think();
        CHECK_INT(bob.facts.score, bob.game.scores[3][0]);
        bob.facts.node = GAME_NODES;
        CHECK_INT(take_turn(), LAM_RESULT_FAILED);
        CHECK(!bob.turn.failed);
        stand_up();
    }
}

/* Positions and moves are spared, as the game's own callbacks index by them. */
static void damage(const lam_table *table, uint8_t *bytes, lam_random *random) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        if (strstr(field->name, "positions") || strstr(field->name, "move") ||
            strstr(field->name, "line") || field->type == LAM_BOOL) {
            continue;
        }
        const uint32_t step = field->table ? field->table->size : 1;
        for (uint32_t at = field->offset; at < field->offset + field->size; at += step) {
            if (field->table) {
                damage(field->table, bytes + at, random);
            } else if (lam_random_chance(random, 0.01f)) {
                bytes[at] = (uint8_t)(lam_random_next(random) & 0x83);
            }
        }
    }
}

static void play_safely(void *user, void *position, uint32_t move) {
    const game_node *node = &((const random_game *)user)->nodes[*(uint32_t *)position];
    *(uint32_t *)position = node->targets[move % GAME_BRANCHES];
}

static void damaged_state_does_no_harm(void) {
    lam_random random = lam_random_make(1, 0);
    for (uint32_t seed = 0; seed < 60; seed++) {
        const lam_search_task_def def = {.budget = 7, .cache = 8};
        sit_down(seed, def);
        bob.rules.play = play_safely;
        move_through_a_save(def);
        uint32_t answers = 0;
        for (uint32_t i = 0; i < 100; i++) {
            answers += take_turn() == LAM_RESULT_SUCCEEDED;
            REQUIRE(!bob.turn.failed);
            damage(lam_decider_state(bob.decider), bob.turn.state, &random);
        }
        CHECK_INT(bob.facts.choices, answers);
        stand_up();
    }
}

static void faults_name_their_cause(void) {
    sit_down(3, (lam_search_task_def){0});
    CHECK(!compile((lam_search_task_def){.cache = 1 << 28}));
    CHECK_CONTAINS(bob.error.message, "lower its 'cache' or 'depth'");
    CHECK(!compile((lam_search_task_def){.depth = 251}));
    CHECK_CONTAINS(bob.error.message, "the most is 250");
    CHECK(!compile((lam_search_task_def){&(lam_assignment){"stones", "1"}, 1}));
    CHECK_CONTAINS(bob.error.message, "in the position");
    for (uint32_t i = 0; i < GAME_NODES; i++) {
        bob.game.nodes[i].score = 5000;
    }
    CHECK_INT(take_turn(), LAM_RESULT_FAILED);
    CHECK_CONTAINS(bob.error.message, "maze: the game's score gave 5000");
    bob.player.observe = NULL;
    CHECK(!compile((lam_search_task_def){0}));
    CHECK_CONTAINS(bob.error.message, "needs a 'position'");
    bob.kind = lam_search_kind("maze", NULL);
    CHECK(!compile((lam_search_task_def){0}));
    CHECK_CONTAINS(bob.error.message, "with a game");
    stand_up();
}

static void each_allocation_may_fail(void) {
    sit_down(1, (lam_search_task_def){0});
    const uint64_t needed = bob.heap.requests;
    stand_up();
    for (uint64_t i = 1; i <= needed; i++) {
        bob.heap = (test_heap){.fail_at = i};
        CHECK(!compile((lam_search_task_def){0}));
        CHECK_INT(bob.heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(sliced_and_saved_it_matches_a_plain_search_step_for_step),
        TEST(at_its_limit_the_answer_does_not_depend_on_the_budget),
        TEST(a_new_position_or_depth_starts_it_afresh),
        TEST(damaged_state_does_no_harm),
        TEST(faults_name_their_cause),
        TEST(each_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
