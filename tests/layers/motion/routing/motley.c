/* Walkers in a crowd take their turns by short cuts, which depend on who came before, on tracing
 * and on the vectors. None may show, however unlike the walkers and their orders are. */
#include "yard.h"

enum {
    SCENES = 8,
    WALKERS = 48,
    TICKS = 360,
    TICKS_TO_A_SAVE = 23,
};

static const char court[] = "..............................\n"
                            "..............................\n"
                            ".......#............#.........\n"
                            ".......#............#.........\n"
                            ".......#.....###....#.........\n"
                            ".......#.....###....#.........\n"
                            ".......#............#....##...\n"
                            "....................#.........\n"
                            "..............................\n"
                            "....######.......33333........\n"
                            "..............................\n"
                            "..............................\n";

static const lam_trait traits[] = {{"speed", 3}, {"priority"}, {"personal_space"}, {"agility", 1}};

static void run_backwards(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}

static void open_court(walled_yard *yard, uint32_t scene) {
    yard->world_def.plane.wrap.x = scene % 4 == 1 ? 30 : 0;
    yard->motion.interval = scene % 4 == 2 ? 0.05f : 0;
    yard->unmapped = scene % 4 == 3;
    yard->motion.avoid.method = LAM_AVOID_CROWD;
    yard_open(yard, court);
    const lam_source_def sources[] = {{"plan", "move"}, {"eyes", "aim"}, {"human", "velocity", 9}};
    yard->archetype =
        lam_archetype_create(yard->world, &(lam_archetype_def){
                                              .name = "motley",
                                              .layers = {lam_motion_use(&yard->motion)},
                                              .traits = traits,
                                              .trait_count = LAM_COUNT(traits),
                                              .sources = sources,
                                              .source_count = LAM_COUNT(sources),
                                          });
    for (uint32_t i = 0; i < WALKERS; i++) {
        const yard_walker *walker =
            yard_spawn(yard, (float)(i % 24) + 3, i < 24 ? 1 : 11, i % 11 == 5 ? 0.45f : 0.3f);
        yard_go(yard, walker, (float)(i * 7 % 28) + 1, i < 24 ? 8.5f : 1);
    }
}

/* The usual order is for its first goal, so that it may take up its old path. */
static void meddle(walled_yard *yard, lam_random *random) {
    lam_world *world = yard->world;
    const uint32_t who = lam_random_below(random, WALKERS);
    const yard_walker *walker = &yard->walkers[who];
    const lam_vec2 place = {lam_random_range(random, 0, 30), lam_random_range(random, 0, 12)};
    const float share = lam_random_unit(random);
    const uint32_t pick = lam_random_next(random);
    switch (lam_random_below(random, 16)) {
    case 0:
        yard_send(yard, walker, (lam_goal){pick % LAM_GOAL_DODGE, .position = place});
        break;
    case 1:
        yard_send(yard, walker,
                  (lam_goal){LAM_GOAL_ARRIVE, .position = place, .distance = share * 3,
                             .pace = pick % 2 ? share : 0});
        break;
    case 2:
        yard_send(yard, walker,
                  (lam_goal){LAM_GOAL_ARRIVE, yard->walkers[pick % WALKERS].agent, place});
        break;
    case 3:
        lam_signal_write(
            world, walker->agent, LAM_SIGNAL_AIM, "eyes",
            &(lam_write){&(lam_aim){.position = place}, sizeof(lam_aim), .hold = share});
        break;
    case 4:
        lam_signal_withdraw(world, walker->agent, LAM_SIGNAL_AIM, "eyes");
        break;
    case 5:
        lam_signal_write(world, walker->agent, LAM_SIGNAL_VELOCITY, "human",
                         &(lam_write){&(lam_vec2){share, 0}, sizeof(lam_vec2)});
        break;
    case 6:
    case 7:
        lam_signal_withdraw(world, walker->agent, LAM_SIGNAL_VELOCITY, "human");
        break;
    case 8:
        lam_signal_inhibit(world, walker->agent, pick % 2 ? LAM_SIGNAL_VELOCITY : LAM_SIGNAL_STEER,
                           "motion", share / 2);
        break;
    case 9:
        lam_fact_set_float(world, walker->agent,
                           lam_fact_find(world, traits[pick % LAM_COUNT(traits)].name), 2 * share);
        break;
    case 10:
        lam_agent_switch_layer(world, walker->agent, "motion", pick % 4 != 0);
        break;
    case 11:
        yard_build(yard, 10 + (int32_t)(pick % 8), 7, share < 0.5f ? LAM_TERRAIN_BLOCKED : 1);
        break;
    default:
        yard_go(yard, walker, (float)(who * 7 % 28) + 1, who < 24 ? 8.5f : 1);
    }
}

static void copy_world(const walled_yard *from, walled_yard *to) {
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(from->world, &saved), LAM_OK);
    CHECK_INT(lam_world_restore(to->world, saved.bytes, saved.size), LAM_OK);
    lam_writer_release(&saved);
}

static void tracing_workers_and_restoring_change_no_bit(void) {
    for (uint32_t scene = 0; scene < SCENES; scene++) {
        walled_yard yards[3] = {[2].world_def.jobs = {run_backwards, NULL, 3}};
        for (uint32_t i = 0; i < LAM_COUNT(yards); i++) {
            open_court(&yards[i], scene);
        }
        lam_world_set_tracing(yards[1].world, true);
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            for (uint32_t i = 0; i < LAM_COUNT(yards); i++) {
                lam_random random = lam_random_make(scene, tick);
                meddle(&yards[i], &random);
                yard_run(&yards[i], lam_world_tick_seconds(yards[i].world));
            }
            if (tick % TICKS_TO_A_SAVE == 0 || tick == TICKS - 1) {
                const uint64_t plain = lam_world_hash(yards[0].world);
                REQUIRE(lam_world_hash(yards[1].world) == plain);
                REQUIRE(lam_world_hash(yards[2].world) == plain);
                copy_world(&yards[0], &yards[2]);
            }
        }
        float walked = 0;
        for (uint32_t i = 0; i < WALKERS; i++) {
            walked += yards[0].walkers[i].walked;
        }
        CHECK(walked > 3 * WALKERS);
        for (uint32_t i = 0; i < LAM_COUNT(yards); i++) {
            yard_close(&yards[i]);
        }
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(tracing_workers_and_restoring_change_no_bit),
    };
    return test_run(cases, LAM_COUNT(cases));
}
