/* Scripts repeat exactly. */
#include "studio.h"

#include <lamina/core/cause.h>
#include <lamina/core/snapshot.h>

#ifdef __SANITIZE_THREAD__
#include <setjmp.h>

/* A fortified Lua yields through this. ThreadSanitizer does not see it, so its record of the stack
 * would grow with each yield until memory ran out. */
void __longjmp_chk(jmp_buf place, int value);
void __longjmp_chk(jmp_buf place, int value) {
    longjmp(place, value);
}
#endif

#define COUNTER "behavior: [{name: think, do: lua, file: mind.lua, facts: {count: 0}}]\n"

/* It keeps nothing from one tick to the next but in facts. */
static const char drifter[] = "while true do\n"
                              "  local sum = facts.count\n"
                              "  for key, value in pairs({ab = 1, cd = 2, ef = 3, gh = 4}) do\n"
                              "    sum = math.sin(sum * value) + math.random() ^ 1.5\n"
                              "  end\n"
                              "  facts.count, signals.steer = sum, facts.luck\n"
                              "  wait()\n"
                              "end";

#define DRIFTER COUNTER "perception: {values: {luck: {computation: lua, code: math.random()}}}"

static uint64_t drift(uint64_t seed, uint32_t threads, bool tracing, bool restores) {
    studio set = {{seed, .threads = threads}};
    studio_begin(&set, DRIFTER, drifter);
    lam_world_set_tracing(set.world, tracing);
    for (uint32_t i = 0; i < 300; i++) {
        studio_spawn(&set, lam_vec2_make((float)i, 0));
    }
    studio_step(&set, 5);
    lam_writer saved = {0};
    lam_world_save(set.world, &saved);
    if (restores) {
        studio_step(&set, 3);
        CHECK_INT(lam_world_restore(set.world, saved.bytes, saved.size), LAM_OK);
    }
    studio_step(&set, 5);
    CHECK_INT(lam_lua_measure(set.world).failures, 0);
    const uint64_t hash = lam_world_hash(set.world);
    lam_writer_release(&saved);
    studio_close(&set);
    return hash;
}

static void a_seed_gives_the_same_bits_with_threads_tracing_or_a_restore(void) {
    const uint64_t hash = drift(1, 1, false, false);
    CHECK(drift(1, 1, true, false) == hash);
    CHECK(drift(1, 1, false, true) == hash);
    CHECK(drift(2, 1, false, false) != hash);
    lam_world *threaded = lam_world_create(&(lam_world_def){.threads = 3}, NULL);
    CHECK(drift(1, threaded ? 3 : 1, false, false) == hash);
    lam_world_destroy(threaded);
}

int main(void) {
    const test_case cases[] = {TEST(a_seed_gives_the_same_bits_with_threads_tracing_or_a_restore)};
    return test_run(cases, LAM_COUNT(cases));
}
