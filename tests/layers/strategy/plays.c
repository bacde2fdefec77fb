/* The task `play`. */
#include "squad.h"

#define CAST "roles: {bait: {score: rank}, trap: 1}"
#define STAND "{orders: {bait: roam, trap: hold}}"
#define AMBUSH(more) "strategy:\n" ONCE("{play: ambush, " CAST ", steps: [" STAND "]" more "}")

static void a_play_casts_its_roles_goes_through_its_steps_and_lets_go(void) {
    squad team;
    squad_open(&team, 3,
               SQUAD "strategy:\n" ONCE("{play: ambush, " CAST ", steps: {"
                                        "gather: {orders: {order: walk, point: [0, 3]}},"
                                        "lure: {orders: {bait: roam, trap: hold}, until: phase},"
                                        "spring: {do: {order: wave, to: trap}, seconds: 1}}}"));
    squad_set(&team, 2, "rank", 1);
    CHECK_TEXT(squad_doing(&team, 1), "walk idle walk");
    CHECK_TEXT(squad_doing(&team, 3 * SECOND), "hold idle roam");
    CHECK_TEXT(squad_after(&team, 0, "order.role"), "trap - bait");
    lam_writer text = {0};
    lam_strategy_describe(team.place.world, team.group, &text);
    CHECK_CONTAINS((const char *)text.bytes, "play: ambush, step lure");
    lam_writer_release(&text);
    squad_set_phase(&team, 1);
    CHECK_INT(squad_outcome(&team), 1);
    CHECK_TEXT(team.place.acts, "wave@182 ");
    CHECK_INT(lam_world_tick(team.place.world), 182 + SECOND);
    CHECK_NEAR(squad_number(&team, "roles.bait.count"), 0, 0);
    CHECK_TEXT(squad_doing(&team, 0), "idle idle idle");
    camp_close(&team.place);
}

static void a_play_that_cannot_begin_fails_at_once_and_disturbs_no_order(void) {
#define BESIDE(play)                                                                               \
    SQUAD "strategy:\n  tree:\n    parallel:\n      - {order: roam}\n"                             \
          "      - {retry: forever, do: {play: ambush, steps: [" STAND "], " play "}}\n"
    const char *const texts[] = {BESIDE(CAST ", when: phase"), BESIDE("roles: {bait: 2, trap: 1}"),
                                 BESIDE(CAST ", abandon: not phase")};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        squad team;
        squad_open(&team, 2, texts[i]);
        CHECK_TEXT(squad_doing(&team, SECOND), "roam roam");
        CHECK_INT(team.place.orders, 2);
        squad_set_phase(&team, 1);
        squad_enlist(&team, "soldier");
        CHECK_TEXT(squad_after(&team, 1, "order.role"), i == 1 ? "bait bait trap" : "bait trap -");
        camp_close(&team.place);
    }
}

static void a_role_that_nobody_has_is_at_no_distance(void) {
    squad team;
    squad_open(&team, 1,
               SQUAD "strategy:\n"
                     "  tree: {when: phase, do: {play: {roles: {scout: {near: prey}},\n"
                     "                                  steps: {look: {seconds: 9}}}}}\n");
    camp_spawn_prey(&team.place, (lam_vec2){7, 0}, (lam_vec2){0});
    CHECK_NEAR(squad_number(&team, "roles.scout.distance"), LAM_NEVER, 0);
    for (uint32_t i = 0; i < 3; i++) {
        squad_set_phase(&team, (float)(i % 2));
        camp_run(&team.place, 1);
        CHECK_NEAR(squad_number(&team, "roles.scout.distance"), i == 1 ? 7 : LAM_NEVER, 0);
    }
    camp_close(&team.place);
}

typedef enum mishap {
    DEATH,
    DESERTION,
    PANIC,
    NEW_PHASE,
} mishap;

/* What three soldiers do just after a mishap to the first, who is the bait. */
static void check_mishap(const char *yaml, mishap what, const char *doing, int outcome) {
    squad team;
    squad_open(&team, 3, yaml);
    CHECK_TEXT(squad_doing(&team, 5), "roam hold idle");
    if (what == DEATH) {
        lam_agent_remove(team.place.world, team.soldiers[0]);
    } else if (what == DESERTION) {
        lam_agent_join(team.place.world, team.soldiers[0], (lam_agent){0});
    } else if (what == PANIC) {
        squad_set(&team, 0, "nerve", 0);
    } else {
        squad_set_phase(&team, 1);
    }
    CHECK_TEXT(squad_doing(&team, 2), doing);
    CHECK_NEAR(squad_number(&team, "outcome"), outcome, 0);
    camp_close(&team.place);
}

static void an_understudy_steps_in_unless_the_play_says_to_give_up(void) {
    const char *plain = SQUAD AMBUSH("");
    const char *loss = SQUAD AMBUSH(", abandon: {upon: lost}");
    const char *refusal = SQUAD AMBUSH(", abandon: {upon: refused, when: phase}");
    check_mishap(plain, DEATH, "x hold roam", 0);
    check_mishap(plain, DESERTION, "idle hold roam", 0);
    check_mishap(plain, PANIC, "idle hold roam", 0);
    check_mishap(loss, DEATH, "x idle idle", -1);
    check_mishap(loss, DESERTION, "idle idle idle", -1);
    check_mishap(loss, PANIC, "idle hold roam", 0);
    check_mishap(refusal, DEATH, "x hold roam", 0);
    check_mishap(refusal, PANIC, "idle idle idle", -1);
    check_mishap(refusal, NEW_PHASE, "idle idle idle", -1);
}

static void a_play_fails_with_no_understudy_and_when_an_order_does(void) {
    squad team;
    squad_open(&team, 2, AMBUSH(""));
    camp_run(&team.place, 5);
    lam_agent_remove(team.place.world, team.soldiers[0]);
    CHECK_INT(squad_outcome(&team), -1);
    CHECK_TEXT(squad_doing(&team, 0), "x idle");
    camp_close(&team.place);

    squad_open(
        &team, 2,
        "strategy:\n" ONCE("{play: {" CAST ", steps: [{orders: {bait: roam, trap: sulk}}]}}"));
    squad_set(&team, 1, "health", 0);
    CHECK_INT(squad_outcome(&team), -1);
    CHECK_TEXT(squad_doing(&team, 0), "idle idle");
    camp_close(&team.place);
}

static void a_plays_time_is_game_time(void) {
    squad team;
    squad_open(&team, 2, AMBUSH(", abandon: {after: 1}"));
    for (uint32_t frame = 0; frame < 2000 && squad_number(&team, "outcome") == 0; frame++) {
        lam_world_advance(team.place.world, frame >= 10 && frame < 900 ? 0 : 1.0 / SECOND);
    }
    CHECK_NEAR(squad_number(&team, "outcome"), -1, 0);
    CHECK_INT(lam_world_tick(team.place.world), 1 + SECOND);
    camp_close(&team.place);
}

static void plays_side_by_side_share_out_the_squad_and_outrank_other_orders(void) {
    squad team;
    squad_open(&team, 4,
               SQUAD "strategy:\n"
                     "  together:\n"
                     "    - {order: walk, point: [99, 0], urgency: 1}\n"
                     "    - - wait: 0.5\n"
                     "      - {play: one, roles: [a], steps: [{orders: roam, seconds: 1}]}\n"
                     "    - - wait: 1\n"
                     "      - {play: two, roles: {b: 2}, steps: [{orders: hold, seconds: 1}]}\n");
    CHECK_TEXT(squad_doing(&team, SECOND / 2), "walk walk walk walk");
    CHECK_TEXT(squad_doing(&team, 1), "roam walk walk walk");
    CHECK_TEXT(squad_doing(&team, SECOND / 2), "roam hold hold walk");
    CHECK_TEXT(squad_doing(&team, SECOND / 2 + 1), "walk hold hold walk");
    CHECK_TEXT(squad_doing(&team, SECOND / 2), "walk walk walk walk");
    camp_close(&team.place);
}

static void a_reload_in_mid_play_keeps_the_cast_the_step_and_its_clock(void) {
#define DRILL(steps) "strategy:\n" ONCE("{play: drill, " CAST ", steps: {" steps "}}")
#define FIRST "first: {orders: wave},"
#define SECOND_FOR(seconds) "second: {orders: {bait: roam, trap: hold}, seconds: " seconds "}"
    squad team;
    squad_open(&team, 2, DRILL(FIRST SECOND_FOR("9")));
    CHECK_TEXT(squad_doing(&team, SECOND), "roam hold");
    camp_edit(&team.place, "squad", DRILL("early: {seconds: 5}," FIRST SECOND_FOR("2")));
    camp_edit(&team.place, "soldier", SOLDIER "tags: veteran\n");
    CHECK_TEXT(squad_doing(&team, 1), "roam hold");
    CHECK_INT(squad_outcome(&team), 1);
    CHECK_INT(lam_world_tick(team.place.world), 3 + 2 * SECOND);
    CHECK_INT(team.place.orders, 4);
    camp_close(&team.place);
}

static void a_reload_that_drops_the_step_or_the_play_takes_back_its_orders(void) {
    squad team;
    squad_open(&team, 2, DRILL(SECOND_FOR("9")));
    CHECK_TEXT(squad_doing(&team, SECOND), "roam hold");
    camp_edit(&team.place, "squad", DRILL("other: {orders: {trap: roam}}"));
    CHECK_TEXT(squad_doing(&team, 1), "idle roam");
    camp_edit(&team.place, "squad", "strategy: {wait: 9}\n");
    CHECK_TEXT(squad_doing(&team, 1), "idle idle");
    camp_close(&team.place);
}

static void a_save_from_mid_play_loads_into_a_squad_that_has_no_such_play(void) {
    squad before;
    squad after;
    squad_open(&before, 2, AMBUSH(""));
    squad_open(&after, 2, "strategy: {roles: [lookout], order: hold, to: lookout, keep: true}\n");
    camp_run(&before.place, SECOND);
    lam_writer saved = {0};
    lam_world_save(before.place.world, &saved);
    CHECK_INT(lam_world_restore(after.place.world, saved.bytes, saved.size), LAM_OK);
    CHECK_TEXT(squad_doing(&after, 2), "hold idle");
    lam_writer_release(&saved);
    camp_close(&before.place);
    camp_close(&after.place);
}

static void a_bad_play_is_refused(void) {
#define PLAY(rest) "strategy: {play: {" rest "}}\n"
    camp_refuses(PLAY("steps: [{seconds: 1}]"), "a play needs `roles` and `steps`");
    camp_refuses(PLAY(CAST), "steps");
    camp_refuses(PLAY(CAST ", steps: [{name: idle}]"), "a step needs");
    camp_refuses(PLAY(CAST ", steps: [{orders: {biat: go}}]"), "did you mean 'bait'?");
    camp_refuses(PLAY(CAST ", steps: [{name: a, seconds: 1}, {name: a, seconds: 1}]"), "two steps");
    camp_refuses(PLAY(CAST ", steps: [" STAND "], abandon: {upon: lots}"), "'lost'");
    camp_refuses(PLAY("roles: {horde: 33}, steps: [{seconds: 1}]"), "`capacity` of 32");
    camp_refuses("strategy: {roles: [trap], do: {play: {" CAST ", steps: [" STAND "]}}}\n",
                 "'trap' is a standing role too");
    camp_refuses("tactics: {play: {" CAST ", steps: [" STAND "]}}\n", "only in the strategy layer");
}

int main(void) {
    const test_case cases[] = {
        TEST(a_play_casts_its_roles_goes_through_its_steps_and_lets_go),
        TEST(a_play_that_cannot_begin_fails_at_once_and_disturbs_no_order),
        TEST(a_role_that_nobody_has_is_at_no_distance),
        TEST(an_understudy_steps_in_unless_the_play_says_to_give_up),
        TEST(a_play_fails_with_no_understudy_and_when_an_order_does),
        TEST(a_plays_time_is_game_time),
        TEST(plays_side_by_side_share_out_the_squad_and_outrank_other_orders),
        TEST(a_reload_in_mid_play_keeps_the_cast_the_step_and_its_clock),
        TEST(a_reload_that_drops_the_step_or_the_play_takes_back_its_orders),
        TEST(a_save_from_mid_play_loads_into_a_squad_that_has_no_such_play),
        TEST(a_bad_play_is_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
