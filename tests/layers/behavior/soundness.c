/* Bad definitions, failed allocations, saves, threads and causes. */
#include "scene.h"
#include "support/heap.h"

#include <lamina/core/describe.h>
#include <lamina/core/snapshot.h>

#include <string.h>

static const lam_vec2 route[] = {{0, 0}, {20, 0}};
static const lam_patrol_def rounds = {route, 2, .pause = 0.1f};
static const lam_wait_def pause = {0.1f, 0.2f};
static const lam_fire_def gun = {.speed = 30, .reload = 0.1f, .turret = true};
static const lam_step_def taunt[] = {{"wait", .settings = &pause}, {"act"}};
static const lam_entry_def guard[] = {
    {"flee", "a", "evade", "enemy", .hold = 0.1f, .inhibits = "shoot", .inhibit_for = 0.1f},
    {"shoot", "enemy.visible", "fire", "enemy", &gun},
    {"taunt", "b", .steps = taunt, 2, .cooldown = 0.2f, .resume = true},
    {"march", NULL, "go", .requested = true},
    {"rounds", NULL, "patrol", NULL, &rounds, .resume = true},
};
static const lam_behavior_def guard_stack = {guard, LAM_COUNT(guard)};

static void a_bad_entry_is_refused_with_its_name_and_the_fix(void) {
    const lam_vec2 nowhere = {NAN, 0};
    const struct {
        lam_entry_def entry;
        const char *reason;
    } faults[] = {
        {{NULL, NULL, "stop"}, "entry 2 has no name"},
        {{"idle", NULL, "stop"}, "another entry has this name"},
        {{"bad"}, "either an action, or steps"},
        {{"bad", NULL, "stop", .steps = taunt, 2}, "either an action, or steps"},
        {{"bad", .steps = taunt, 256}, "the most is 255"},
        {{"bad", .steps = &(lam_step_def){0}, 1}, "step 1 has no action"},
        {{"bad", .settings = &gun, .steps = taunt, 2}, "give them to a step"},
        {{"bad", NULL, "persue", "enemy"}, "did you mean 'pursue'?"},
        {{"bad", NULL, "seek"}, "needs a target"},
        {{"bad", NULL, "seek", "enemi"}, "did you mean 'enemy'?"},
        {{"bad", NULL, "seek", "a"}, "is a bool"},
        {{"bad", NULL, "seek", "home", .point = route}, "not both"},
        {{"bad", NULL, "seek", .point = &nowhere}, "point"},
        {{"bad", "enemy", "stop"}, "'enemy' has parts; name one, such as 'enemy.visible'"},
        {{"bad", "a = 1", "stop"}, "write '=='"},
        {{"bad", NULL, "stop", .hold = -1}, "hold"},
        {{"bad", NULL, "stop", .timeout = NAN}, "timeout"},
        {{"bad", NULL, "stop", .channels = 16}, "lam_channel"},
        {{"bad", NULL, "stop", .optional = LAM_CHANNEL_AIM}, "does not use"},
        {{"bad", NULL, "stop", .inhibits = "idel"}, "did you mean 'idle'?"},
        {{"bad", NULL, "stop", .inhibits = "bad"}, "inhibits itself"},
        {{"bad", NULL, "stop", .inhibit_for = 1}, "needs a name"},
        {{"bad", NULL, "patrol"}, "needs a route"},
        {{"bad", NULL, "wander", NULL, &(lam_move_def){2}}, "pace"},
        {{"bad", NULL, "fire", "enemy", &(lam_fire_def){.speed = -1}}, "speed"},
    };
    scene stage;
    REQUIRE(scene_open(&stage, NULL));
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        const lam_entry_def entries[] = {{"idle", NULL, "stop"}, faults[i].entry};
        CHECK(!scene_cast(&stage, &(lam_behavior_def){entries, 2}));
        CHECK_CONTAINS(lam_world_error(stage.world)->message, faults[i].reason);
        CHECK_CONTAINS(lam_world_error(stage.world)->message,
                       entries[1].name ? entries[1].name : "");
    }
    CHECK(!scene_cast(&stage, &(lam_behavior_def){guard}));
    CHECK(!scene_cast(&stage, &(lam_behavior_def){guard, LAM_MAX_BEHAVIOR_ENTRIES + 1}));
    CHECK(scene_cast(&stage, NULL));
    scene_run(&stage, 1);
    lam_world_destroy(stage.world);
}

/* Changes the facts as a function of the tick alone. */
static void play(scene *stage, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        const uint32_t tick = lam_world_tick(stage->world);
        for (stage->agent = (lam_agent){0}; lam_world_next_agent(stage->world, &stage->agent);) {
            const uint32_t time = tick + 7 * stage->agent.index;
            scene_set(stage, "a", time % 50 < 3);
            scene_set(stage, "b", time % 70 < 50);
            scene_show(stage, (lam_percept){time % 40 < 15, true, .position = {9, 3}, {0, 2}});
            lam_fact_set_float(stage->world, stage->agent, lam_fact_find(stage->world, "skill"),
                               0.5f);
        }
        scene_run(stage, 1);
        for (lam_act act; lam_world_next_act(stage->world, &act);) {
        }
        scene_results(stage);
    }
}

static void each_failed_allocation_is_reported_and_a_warm_tick_makes_none(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t failing = 1; heap.refused > 0; failing++) {
        heap = (test_heap){.fail_at = failing};
        scene stage;
        if (scene_open(&stage, &(lam_world_def){.allocator = test_heap_allocator(&heap)}) &&
            !scene_cast(&stage, &guard_stack)) {
            CHECK_INT(lam_world_error(stage.world)->status, LAM_NO_MEMORY);
            CHECK(stage.archetype.id != 0 || scene_cast(&stage, &guard_stack));
        }
        if (heap.refused == 0) {
            heap.fail_at = 0;
            play(&stage, 1400);
            const uint64_t requests = heap.requests;
            play(&stage, 1400);
            CHECK_INT(heap.requests, requests);
        }
        lam_world_destroy(stage.world);
        CHECK_INT(heap.bytes, 0);
    }
}

static void run_backwards(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}

static void a_restored_world_carries_on_alike_with_workers_and_tracing(void) {
    scene first;
    REQUIRE(scene_open(&first, NULL) && scene_cast(&first, &guard_stack));
    for (uint32_t i = 0; i < 1000; i++) {
        lam_agent_spawn(first.world, first.archetype, &first.body);
    }
    const lam_world_def others[] = {{.jobs = {run_backwards, NULL, 3}}, {.threads = TEST_THREADS}};
    for (uint32_t i = 0; i < LAM_COUNT(others); i++) {
        scene second;
        REQUIRE(scene_open(&second, &others[i]) && scene_cast(&second, &guard_stack));
        lam_world_set_tracing(second.world, true);
        play(&first, 33);
        lam_writer saved = {0};
        CHECK_INT(lam_world_save(first.world, &saved), LAM_OK);
        CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
        play(&first, 40);
        play(&second, 40);
        CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
        lam_writer_release(&saved);
        lam_world_destroy(second.world);
    }
    lam_world_destroy(first.world);
}

static lam_status reload_errands(scene *stage, float pace, bool is_first) {
    const lam_move_def move = {.pace = pace};
    const lam_entry_def entries[] = {
        {"flee", "a and not b", "evade", "enemy", .hold = 0.1f},
        {"taunt", .steps = taunt, 2, .timeout = 0.25f},
        {"visit", "b", "go", .point = &route[1], .timeout = 0.2f, .resume = true},
        {"return", "not c", "go", "home", &move},
        {"roam", .action = "wander"},
    };
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    if (is_first) {
        return scene_cast(stage, &stack) ? LAM_OK : LAM_INVALID;
    }
    const lam_archetype_def def = {"actor", .layers = {lam_behavior_use(&stack)},
                                   .game_reads = "move"};
    return lam_archetype_reload(stage->world, &def, 1);
}

static void disturb(scene *stage, lam_random random) {
    const uint32_t what = lam_random_below(&random, 40);
    const lam_vec2 place = {(float)lam_random_below(&random, 4), 0};
    const bool flag = lam_random_chance(&random, 0.25f);
    if (what < 3) {
        scene_set(stage, (const char *[]){"a", "b", "c"}[what], flag);
    } else if (what == 3) {
        scene_show(stage, (lam_percept){flag, !flag, .position = place});
    } else if (what == 4) {
        lam_fact_set_vec2(stage->world, stage->agent, lam_fact_find(stage->world, "home"), place);
    } else if (what < 8) {
        stage->body.radius = flag ? 0.5f : 1;
        scene_place(stage, lam_vec2_scale(place, 3), 0);
    } else if (what == 8) {
        lam_signal_inhibit(stage->world, stage->agent, LAM_SIGNAL_MOVE, "return", 0.05f);
    } else if (what == 9) {
        CHECK_INT(reload_errands(stage, flag ? 0.5f : 1, false), LAM_OK);
    }
}

/* A traced world takes none of the short cuts for entries that carry on, so it is the reference. */
static void entries_that_carry_on_miss_no_change(void) {
    scene quick;
    scene traced;
    REQUIRE(scene_open(&quick, NULL) && reload_errands(&quick, 1, true) == LAM_OK);
    REQUIRE(scene_open(&traced, &(lam_world_def){.trace_length = 1024}) &&
            reload_errands(&traced, 1, true) == LAM_OK);
    lam_world_set_tracing(traced.world, true);
    uint32_t returning = 0;
    for (uint32_t tick = 0; tick < 4000; tick++) {
        disturb(&quick, lam_random_make(tick, 0));
        disturb(&traced, lam_random_make(tick, 0));
        scene_run(&quick, 1);
        scene_run(&traced, 1);
        REQUIRE(lam_world_hash(quick.world) == lam_world_hash(traced.world));
        returning += strcmp(scene_mover(&quick, NULL), "return") == 0;
    }
    CHECK_BETWEEN(returning, 500, 3500);
    lam_world_destroy(quick.world);
    lam_world_destroy(traced.world);
}

static void a_save_from_a_longer_sequence_starts_the_shorter_one_properly(void) {
    const lam_step_def steps[] = {{"act"}, {"act"}, {"stop"}};
    const lam_entry_def before[] = {{"job", .steps = steps, 3}};
    const lam_entry_def after[] = {{"new", "a", "stop"}, {"job", NULL, "probe"}};
    scene old;
    scene edited;
    SCENE_START(&old, before);
    SCENE_START(&edited, after);
    scene_run(&old, 3);
    lam_writer saved = {0};
    lam_world_save(old.world, &saved);
    CHECK_INT(lam_world_restore(edited.world, saved.bytes, saved.size), LAM_OK);
    CHECK_TEXT(scene_run(&edited, 2), "+job ");
    CHECK_TEXT(scene_mover(&edited, NULL), "job");
    lam_writer_release(&saved);
    lam_world_destroy(old.world);
    lam_world_destroy(edited.world);
}

/* Stands in for perception: it sees a new thing every ten ticks, and loses sight at tick 25. */
static void declare_eye(lam_builder *builder, const void *def) {
    (void)def;
    *(lam_own_slot *)lam_builder_plan(builder) =
        lam_builder_fact(builder, "rock", lam_percept_table(), 1);
}

static void update_eye(lam_self *self) {
    const lam_own_slot *rock = self->plan;
    while (lam_self_next(self)) {
        *(lam_percept *)lam_self_edit(self, *rock) = (lam_percept){self->tick < 25, true};
        if (self->tick % 10 == 1 || self->tick == 25) {
            lam_self_because(self, &(lam_reason){self->tick < 25 ? "saw" : "lost", "rock"});
            lam_self_explain(self, *rock);
        }
    }
}

static void a_goals_cause_leads_to_the_entry_and_on_to_the_percept(void) {
    const lam_layer_def eye = {"eye", sizeof(lam_own_slot), declare_eye, .update = update_eye};
    lam_world *world =
        lam_world_create(&(lam_world_def){.layers = {{&eye, lam_behavior_layer()}}}, NULL);
    const lam_entry_def entries[] = {{"dodge", "rock.visible", "evade", "rock", .hold = 1}};
    const lam_behavior_def stack = {entries, 1};
    const lam_archetype ship = lam_archetype_create(
        world, &(lam_archetype_def){"ship", .layers = {{"eye"}, lam_behavior_use(&stack)}});
    const lam_agent agent = lam_agent_spawn(world, ship, &(lam_body){.radius = 1});
    lam_world_set_tracing(world, true);
    for (uint32_t tick = 1; tick < 30; tick++) {
        lam_world_step(world);
        lam_goal goal;
        lam_cause cause = lam_signal_read(world, agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal)).cause;
        lam_cause_info link = {0};
        bool by_entry = false;
        for (lam_cause_info next; lam_cause_inspect(world, cause, &next);
             cause = link.reason.parent) {
            link = next;
            by_entry = by_entry || strcmp(link.reason.name, "dodge") == 0;
        }
        CHECK(by_entry && link.tick == (tick - 1) / 10 * 10 + 1);
        CHECK_TEXT(link.reason.verb, "saw");
    }
    lam_writer text = {0};
    lam_world_describe(world, LAM_DESCRIBE_TEXT, &text);
    CHECK_CONTAINS((const char *)text.bytes, "dodge (priority 1): evade rock when rock.visible");
    lam_writer_release(&text);
    lam_world_destroy(world);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_bad_entry_is_refused_with_its_name_and_the_fix),
        TEST(each_failed_allocation_is_reported_and_a_warm_tick_makes_none),
        TEST(a_restored_world_carries_on_alike_with_workers_and_tracing),
        TEST(entries_that_carry_on_miss_no_change),
        TEST(a_save_from_a_longer_sequence_starts_the_shorter_one_properly),
        TEST(a_goals_cause_leads_to_the_entry_and_on_to_the_percept),
    };
    return test_run(cases, LAM_COUNT(cases));
}
