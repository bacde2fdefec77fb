/* Why the bot and the foes do what they do. The ground's top is at y = 14. */
#include "chain.h"
#include "outing.h"

#include <lamina/core/fact.h>

static outing trip;

static lam_world *set_out(const course_text *level) {
    REQUIRE(outing_open(&trip, &(outing_def){level->text, .seed = 1, .alone = true}));
    lam_world_set_tracing(assembly_world(trip.match->minds), true);
    return assembly_world(trip.match->minds);
}

static const chain *behind(uint32_t id) {
    return chain_behind(assembly_world(trip.match->minds), assembly_agent(trip.match->minds, id),
                        LAM_SIGNAL_BUTTONS);
}

/* The chain in the air, so that it has outlasted the take-off. */
static const chain *next_jump(void) {
    for (uint32_t rising = 0; rising < 5;) {
        REQUIRE(outing_step(&trip) && trip.seen.tick < (uint64_t)10 * MODEL_TICK_RATE);
        rising = trip.seen.hero->body.velocity.y < 0 ? rising + 1 : 0;
    }
    return behind(trip.seen.hero->id);
}

/* The id of the foe that is highest or lowest. */
static uint32_t foe_at(bool high) {
    for (uint32_t i = 0; i < trip.seen.backstage.thing_count; i++) {
        const game_thing *thing = &trip.seen.backstage.things[i];
        if (thing->kind == GAME_FOE && (thing->body.position.y < 10) == high) {
            return thing->id;
        }
    }
    return 0;
}

/* The decoy is shut in, overhead. */
static course_text with_decoy(void) {
    course_text level = course_flat(60);
    course_draw(&level, 'X', 9, 4, 7, 3);
    course_draw(&level, '-', 10, 5, 5, 1);
    course_draw(&level, 'g', 13, 5, 1, 1);
    return level;
}

static void a_jump_leads_to_the_foe_in_the_way_and_not_to_one_overhead(void) {
    course_text level = with_decoy();
    course_draw(&level, 'y', 20, 13, 1, 1);
    set_out(&level);
    const chain *links = next_jump();
    REQUIRE(foe_at(true) != 0 && foe_at(false) != 0);
    CHECK_CONTAINS(links->text, "would hit it");
    CHECK_INT(links->root.subject_was.id, foe_at(false));
    outing_close(&trip);
}

static void a_jump_leads_to_a_gap_a_wall_or_a_coin(void) {
    static const struct {
        char symbol;
        int32_t row, columns, rows;
        const char *root;
    } scenes[] = {{'-', 14, 4, 2, "gap"}, {'X', 11, 2, 3, "wall"}, {'o', 10, 1, 1, "loot"}};
    for (uint32_t i = 0; i < LAM_COUNT(scenes); i++) {
        course_text level = with_decoy();
        course_draw(&level, scenes[i].symbol, 18, scenes[i].row, scenes[i].columns, scenes[i].rows);
        set_out(&level);
        const chain *links = next_jump();
        CHECK(links->whole && foe_at(true) != 0);
        CHECK_TEXT(links->root.reason.name, scenes[i].root);
        outing_close(&trip);
    }
}

static void a_cunning_foe_leads_through_the_overseer_to_the_hero(void) {
    course_text level = course_flat(60);
    course_draw(&level, 'g', 14, 13, 1, 1);
    REQUIRE(outing_open(&trip, &(outing_def){level.text, .seed = 1, .cunning = true}));
    lam_world_set_tracing(assembly_world(trip.match->minds), true);
    for (uint32_t tick = 0; tick < 30; tick++) {
        REQUIRE(outing_press(&trip, (match_controls){0}));
    }
    const chain *links = behind(foe_at(false));
    CHECK_CONTAINS(links->text, "meet");
    CHECK_INT(links->root.subject_was.id, trip.seen.hero->id);
    CHECK_TEXT(links->root.agent_was.archetype ? links->root.agent_was.archetype : "", "overseer");
    outing_close(&trip);
}

/* The foe is on a shelf far above his way, which ends in a pit. It is posted for his second life.
 */
static void a_posted_foes_home_leads_to_the_overseer(void) {
    course_text level = course_flat(130);
    course_draw(&level, '%', 68, 4, 5, 1);
    course_draw(&level, 'g', 70, 3, 1, 1);
    course_draw(&level, '-', 100, 14, 16, 2);
    REQUIRE(
        outing_open(&trip, &(outing_def){level.text, .lives = 2, .cunning = true, .alone = true}));
    lam_world *world = assembly_world(trip.match->minds);
    lam_world_set_tracing(world, true);
    for (int posted = 0; posted <= 1; posted++) {
        for (const uint32_t hero = trip.seen.hero->id;
             foe_at(!posted) == 0 || (posted && trip.seen.hero->id == hero);) {
            REQUIRE(outing_press(&trip, (match_controls){GAME_RIGHT | GAME_RUN}) &&
                    trip.seen.tick < (uint64_t)40 * MODEL_TICK_RATE);
        }
        REQUIRE(outing_press(&trip, (match_controls){0}));
        const lam_agent foe = assembly_agent(trip.match->minds, foe_at(!posted));
        lam_cause_info link;
        const bool known = lam_cause_inspect(
            world, lam_fact_inspect(world, foe, lam_fact_find(world, "home")).cause, &link);
        CHECK_INT(known && lam_agent_equal(link.agent, lam_agent_group(world, foe)), posted);
    }
    outing_close(&trip);
}

static match_settings settings;

static void tracing_changes_no_hash(void) {
    chain_check_hashes(&(chain_run){match_program(), "layered", &settings, 6});
    chain_check_hashes(&(chain_run){match_program(), "clumsy", &settings, 3});
}

static void the_bot_its_companion_and_the_foes_can_say_why(void) {
    chain_sweep(&(chain_run){match_program(), "layered", &settings, 40});
}

int main(void) {
    const test_case cases[] = {
        TEST(a_jump_leads_to_the_foe_in_the_way_and_not_to_one_overhead),
        TEST(a_jump_leads_to_a_gap_a_wall_or_a_coin),
        TEST(a_cunning_foe_leads_through_the_overseer_to_the_hero),
        TEST(a_posted_foes_home_leads_to_the_overseer),
        TEST(tracing_changes_no_hash),
        TEST(the_bot_its_companion_and_the_foes_can_say_why),
    };
    return test_run(cases, LAM_COUNT(cases));
}
