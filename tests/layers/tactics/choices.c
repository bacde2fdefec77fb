/* Utility, personality, rules, decision trees and game search, written in YAML and run by layers.
 */
#include "camp.h"

#include <lamina/core/decision.h>
#include <lamina/techniques/decide/search_task.h>

#define BODY                                                                                       \
    "traits: {tired: 0}\n"                                                                         \
    "behavior: {roam: {do: wander, requested: true}, rest: {do: stop, requested: true}}\n"         \
    "motion: walker\n"

static camp place;

static void each_technique_drives_behavior_and_says_why(void) {
    const char *const minds[][2] = {
        {BODY "tactics: {utility: {publish: mode, options: {roam: {do: roam, weight: 0.5},\n"
              "  rest: {do: rest, consider: {tired: smooth}}}}}",
         "chose roam"},
        {BODY "tactics: {personality: {publish: mode, actions: [roam, rest],\n"
              "  situations: {worn: {when: tired, weights: rest}, fresh: roam}}}",
         "picked roam"},
        {BODY "tactics: {decision_tree: {publish: mode, default: roam,\n"
              "  branches: {when: tired, do: rest}}}",
         "decided on roam"},
        {BODY "tactics:\n  facts: {worn: 0}\n  resolve: recent\n  rules:\n"
              "    roam: {do: roam, while: not worn}\n"
              "    tire: {when: tired, set: {worn: 1}}\n"
              "    rest: {when: worn, do: rest}",
         "fired roam"},
    };
    for (size_t i = 0; i < LAM_COUNT(minds); i++) {
        const lam_agent agent = camp_open_with(&place, minds[i][0]);
        lam_world_set_tracing(place.world, true);
        camp_run(&place, 3);
        CHECK_TEXT(camp_doing(&place, agent), "roam");
        CHECK_CONTAINS(camp_why(&place, agent), minds[i][1]);
        camp_set(&place, agent, "tired", 1);
        camp_run(&place, 3);
        CHECK_TEXT(camp_doing(&place, agent), "rest");
        if (i < 3) {
            CHECK_TEXT(camp_name(&place, agent, "mode"), "rest");
        }
        camp_close(&place);
    }
}

/* Each side takes one to three stones, and whoever takes the last one wins. */
typedef struct pile {
    uint32_t stones;
    bool second_moves;
} pile;

static lam_search_turn whose_turn(void *user, const void *position) {
    (void)user;
    return ((const pile *)position)->second_moves ? LAM_SEARCH_SECOND : LAM_SEARCH_FIRST;
}

static uint32_t list_takes(void *user, const void *position, lam_search_move *moves,
                           uint32_t room) {
    (void)user;
    uint32_t count = 0;
    for (; count < room && count < ((const pile *)position)->stones; count++) {
        moves[count] = (lam_search_move){count + 1};
    }
    return count;
}

static void take(void *user, void *position, uint32_t move) {
    (void)user;
    pile *now = position;
    *now = (pile){now->stones - move, !now->second_moves};
}

static int32_t score(void *user, const void *position) {
    (void)user;
    const pile *now = position;
    return now->stones > 0 ? 0 : now->second_moves ? 1 : -1;
}

static void open_with_nim(void) {
    static const lam_field fields[] = {LAM_FIELD(pile, stones, LAM_UINT32),
                                       LAM_FIELD(pile, second_moves, LAM_BOOL)};
    static const lam_table table = LAM_TABLE(pile, fields);
    static const lam_search_game nim = {&table, whose_turn, list_takes,
                                        take,   score,      .max_moves = 3};
    static const lam_search_player player = {&nim};
    camp_open(&place);
    const lam_task_kind kind = lam_search_kind("nim", &player);
    REQUIRE(lam_task_register(place.world, &kind) == LAM_OK);
}

#define NIM(layer)                                                                                 \
    "traits: {pile: 0}\n" layer ":\n  facts: {take: 0}\n"                                          \
    "  do: [{nim: {position: {stones: pile}, move: take, depth: 24, budget: 20}}, {wait: 99}]\n"

static void both_layers_search_a_little_at_a_time_and_through_a_restore(void) {
    open_with_nim();
    camp_load(&place, "player", NIM("tactics"));
    camp_load(&place, "team", NIM("strategy"));
    lam_agent agents[12];
    for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
        agents[i] = i % 2 ? camp_spawn_group(&place, "team")
                          : camp_spawn(&place, "player", lam_vec2_make(0, 0), (lam_agent){0});
        camp_set(&place, agents[i], "pile", (float)(12 + i));
    }
    camp_run(&place, 3);
    CHECK_NEAR(camp_number(&place, agents[10], "take"), 0, 0);
    lam_writer save = {0};
    CHECK_INT(lam_world_save(place.world, &save), LAM_OK);
    camp_run(&place, 200);
    for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
        CHECK_BETWEEN(camp_number(&place, agents[i], "take"), i % 4 ? i % 4 : 1, i % 4 ? i % 4 : 3);
    }
    const uint64_t hash = lam_world_hash(place.world);
    CHECK_INT(lam_world_restore(place.world, save.bytes, save.size), LAM_OK);
    camp_run(&place, 200);
    CHECK_INT(lam_world_hash(place.world), hash);
    lam_writer_release(&save);
    CHECK_CONTAINS(camp_try_load(&place, "typo", "tactics: {nim: {position: {stone: 3}}}"),
                   "typo.yaml:1:28: in the position");
    place.complaints[0] = '\0';
    camp_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_technique_drives_behavior_and_says_why),
        TEST(both_layers_search_a_little_at_a_time_and_through_a_restore),
    };
    return test_run(cases, LAM_COUNT(cases));
}
