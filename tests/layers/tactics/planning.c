/* The examples of docs/planning.md, read from that page and run in a world. */
#include "camp.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char example[4096];

/* Fills `example` with the block that begins with these words. */
static const char *read_example(const char *beginning) {
    lam_writer page = {0};
    const lam_loader disk = lam_data_disk();
    const char *path = getenv("LAMINA_PAGE");
    REQUIRE(path && disk.load(disk.user, path, &page, NULL) == LAM_OK);
    lam_write_text(&page, "%s", "");
    const char *begin = strstr((const char *)page.bytes, beginning);
    const char *end = begin ? strstr(begin, "```") : NULL;
    REQUIRE(end);
    snprintf(example, sizeof example, "%.*s", (int)(end - begin), begin);
    lam_writer_release(&page);
    return example;
}

/* Changes `example`. Both texts have one length. */
static const char *overwrite(const char *old, const char *with) {
    char *at = strstr(example, old);
    REQUIRE(at);
    for (; *with; with++) {
        *at++ = *with;
    }
    return example;
}

static lam_agent open_example(camp *place, const char *beginning) {
    camp_open(place);
    lam_archetype_create(place->world, &(lam_archetype_def){"wolf", "wolf"});
    camp_load(place, "agent", read_example(beginning));
    return camp_spawn(place, "agent", lam_vec2_make(0, 0), (lam_agent){0});
}

static const char *describe(camp *place, lam_agent agent) {
    lam_writer text = {0};
    lam_tactics_describe(place->world, agent, &text);
    snprintf(place->text, sizeof place->text, "%s", (const char *)text.bytes);
    lam_writer_release(&text);
    return place->text;
}

static void run_until(camp *place, lam_agent agent, const char *fact, float value) {
    for (uint32_t i = 0; i < 60 * SECOND && camp_number(place, agent, fact) != value; i++) {
        camp_run(place, 1);
    }
    CHECK_NEAR(camp_number(place, agent, fact), value, 0);
}

static lam_agent let_in_a_wolf(camp *place, lam_agent agent) {
    const lam_vec2 ahead = lam_vec2_add(camp_position(place, agent), lam_vec2_make(2, 0));
    const lam_agent wolf = camp_spawn(place, "wolf", ahead, (lam_agent){0});
    camp_run(place, SECOND / 2);
    return wolf;
}

static void the_miner_buys_a_pick_and_breaks_off_to_hide(void) {
    camp place;
    const lam_agent miner = open_example(&place, "name: miner");
    lam_world_set_tracing(place.world, true);
    camp_run(&place, 2);
    CHECK_CONTAINS(describe(&place, miner), "planner: prosper by pan x2, buy_pick, dig x2");
    CHECK_CONTAINS(camp_why(&place, miner), "began pan");
    run_until(&place, miner, "gold", 10);
    let_in_a_wolf(&place, miner);
    CHECK_CONTAINS(describe(&place, miner), "survive by hide");
    run_until(&place, miner, "hidden", 1);
    camp_run(&place, 5);
    CHECK_CONTAINS(describe(&place, miner), "prosper by pan, buy_pick, dig x2");
    run_until(&place, miner, "gold", 100);
    camp_run(&place, SECOND);
    CHECK_TEXT(camp_doing(&place, miner), "");
    camp_close(&place);
}

static void the_cook_gathers_wood_and_runs_from_a_wolf(void) {
    camp place;
    const lam_agent cook = open_example(&place, "name: cook");
    camp_run(&place, 2);
    CHECK_CONTAINS(describe(&place, cook), "make_fire.gather by chop x3, kindle, cook");
    run_until(&place, cook, "wood", 1);
    const lam_agent wolf = let_in_a_wolf(&place, cook);
    CHECK_TEXT(camp_doing(&place, cook), "run");
    lam_agent_remove(place.world, wolf);
    run_until(&place, cook, "wood", 2);
    camp_run(&place, 2);
    CHECK_CONTAINS(describe(&place, cook), "by chop, kindle, cook");
    run_until(&place, cook, "meals", 2);
    camp_close(&place);
}

static void the_trader_finishes_its_commitment_before_it_goes_home(void) {
    camp place;
    const lam_agent trader = open_example(&place, "name: trader");
    camp_run(&place, 2);
    camp_set(&place, trader, "tired", 1);
    camp_run(&place, 2);
    CHECK_CONTAINS(describe(&place, trader), "earn by to_market, sell x2");
    run_until(&place, trader, "slept", 1);
    CHECK_NEAR(camp_position(&place, trader).x, -5, 1);
    run_until(&place, trader, "purse", 3);
    camp_close(&place);
}

static void a_saved_edit_changes_the_plan_but_not_the_work_in_hand(void) {
    static const char *const cases[][5] = {
        {"name: miner", "cost: 2", "cost: 1", "gold", "by pan x2, buy_pick, dig x2"},
        {"name: miner", "gold >= 100", "gold >= 030", "gold", "by pan x3\n"},
        {"name: cook", "wood -= 3", "wood -= 4", "wood", "by chop x4, kindle, cook"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        uint32_t ticks[2];
        for (int is_edited = 0; is_edited < 2; is_edited++) {
            camp place;
            const lam_agent agent = open_example(&place, cases[i][0]);
            camp_run(&place, 3 * SECOND / 2);
            if (is_edited) {
                camp_edit(&place, "agent", overwrite(cases[i][1], cases[i][2]));
                camp_run(&place, 1);
                CHECK_CONTAINS(describe(&place, agent), cases[i][4]);
            }
            run_until(&place, agent, cases[i][3], *cases[i][3] == 'g' ? 10 : 1);
            ticks[is_edited] = lam_world_tick(place.world);
            camp_close(&place);
        }
        CHECK_INT(ticks[1], ticks[0]);
    }
}

static void a_snapshot_in_mid_search_runs_on_to_the_same_bits(void) {
    static const char *const cases[][2] = {{"name: miner", "planner:\n"},
                                           {"name: cook", "network:\n"}};
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        camp place;
        const lam_agent agent = open_example(&place, cases[i][0]);
        const char *rest = strstr(example, cases[i][1]) + strlen(cases[i][1]);
        lam_writer slow = {0};
        lam_write_text(&slow, "%.*s    budget: 1\n%s", (int)(rest - example), example, rest);
        camp_edit(&place, "agent", (const char *)slow.bytes);
        camp_run(&place, 3);
        CHECK_CONTAINS(describe(&place, agent), "planning");
        lam_writer saved = {0};
        CHECK_INT(lam_world_save(place.world, &saved), LAM_OK);
        camp_run(&place, 5 * SECOND);
        const uint64_t hash = lam_world_hash(place.world);
        CHECK_CONTAINS(describe(&place, agent), " by ");
        CHECK_INT(lam_world_restore(place.world, saved.bytes, saved.size), LAM_OK);
        camp_run(&place, 5 * SECOND);
        CHECK(lam_world_hash(place.world) == hash);
        lam_writer_release(&slow);
        lam_writer_release(&saved);
        camp_close(&place);
    }
}

static void faults_have_their_lines_and_columns(void) {
    read_example("name: miner");
    camp_refuses(overwrite("gold -= 20, pick", "gold -= 20, pikc"), "agent.yaml:23:28: ");
    camp_refuses(example, "did you mean 'pick'?");
    read_example("name: cook");
    camp_refuses(overwrite("[chop, make_fire]", "[chop, make_fier]"), "agent.yaml:15:40: ");
    camp_refuses(example, "did you mean 'make_fire'?");
}

int main(void) {
    const test_case cases[] = {
        TEST(the_miner_buys_a_pick_and_breaks_off_to_hide),
        TEST(the_cook_gathers_wood_and_runs_from_a_wolf),
        TEST(the_trader_finishes_its_commitment_before_it_goes_home),
        TEST(a_saved_edit_changes_the_plan_but_not_the_work_in_hand),
        TEST(a_snapshot_in_mid_search_runs_on_to_the_same_bits),
        TEST(faults_have_their_lines_and_columns),
    };
    return test_run(cases, LAM_COUNT(cases));
}
