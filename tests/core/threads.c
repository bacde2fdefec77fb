/* Same seed and inputs, same bits, however the work is shared out. */
#include "bazaar.h"

#include <lamina/core/agent.h>
#include <lamina/core/cause.h>

static uint64_t hash_of_run(lam_world_def def, bool tracing) {
    lam_error error = {0};
    lam_world *world = bazaar_create(def, false, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(world);
    lam_world_set_tracing(world, tracing);
    bazaar_populate(world, 300);
    CHECK_INT(bazaar_play(world, 120), LAM_OK);
    CHECK(lam_world_statistics(world).messages_delivered > 2000);
    const uint64_t hash = lam_world_hash(world);
    lam_world_destroy(world);
    return hash;
}

static void the_thread_count_never_changes_the_result(void) {
    for (uint32_t budget = 0; budget <= 40; budget += 40) {
        const lam_world_def alone = {.seed = budget, .message_budget = budget};
        const uint64_t expected = hash_of_run(alone, false);
        for (uint32_t threads = 2; threads <= 8; threads += 3) {
            lam_world_def shared = alone;
            shared.threads = threads;
            CHECK(hash_of_run(shared, threads == 5) == expected);
        }
    }
}

static void run_backwards(void *user, lam_job *task, void *context, uint32_t count) {
    ++*(uint32_t *)user;
    while (count > 0) {
        task(context, --count);
    }
}

static void a_hosts_job_system_may_run_tasks_in_any_order(void) {
    uint32_t calls = 0;
    CHECK(hash_of_run((lam_world_def){.jobs = {run_backwards, &calls, 3}}, false) ==
          hash_of_run((lam_world_def){0}, false));
    CHECK_INT(calls, 2 * 120);
}

/* The game may share its job system between worlds, or ask from within a job. */
static void a_query_between_ticks_starts_no_jobs(void) {
    enum {
        ROCKS = 5000
    };
    uint32_t calls = 0;
    lam_world *world = lam_world_create(&(lam_world_def){.jobs = {run_backwards, &calls, 3}}, NULL);
    const lam_archetype rock = lam_archetype_create(world, &(lam_archetype_def){"rock"});
    for (uint32_t i = 0; i < ROCKS; i++) {
        lam_agent_spawn(world, rock, &(lam_body){{(float)(i % 70), (float)(i % 71)}, .radius = 1});
    }
    CHECK_INT(lam_world_query(world, &(lam_spatial_filter){.radius = 200}, NULL, 0), ROCKS);
    CHECK_INT(calls, 0);
    lam_world_destroy(world);
}

static void tracing_changes_no_hash_and_the_seed_does(void) {
    const uint64_t plain = hash_of_run((lam_world_def){0}, false);
    CHECK(hash_of_run((lam_world_def){0}, true) == plain);
    CHECK(hash_of_run((lam_world_def){.seed = 1}, false) != plain);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_thread_count_never_changes_the_result),
        TEST(a_hosts_job_system_may_run_tasks_in_any_order),
        TEST(a_query_between_ticks_starts_no_jobs),
        TEST(tracing_changes_no_hash_and_the_seed_does),
    };
    return test_run(cases, LAM_COUNT(cases));
}
