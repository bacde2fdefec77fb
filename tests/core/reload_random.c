/* Random edits of a running camp, against a plain account of what each should keep. */
#include "camp.h"

#include <string.h>

enum {
    GUARDS = 8,
    SEEDS = 6,
    EDITS = 40,
};

static studio here;
static studio twin;
static lam_agent guards[GUARDS];

/* What can be seen of a guard from outside. */
typedef struct portrait {
    float entered;
    float fear;
    int32_t state; /* -1 for none */
    bool has_chore;
    lam_percept percepts[CAMP_PERCEPTS];
} portrait;

static lam_word name_of(char letter, uint32_t number) {
    lam_word name;
    lam_format(name.text, sizeof name.text, "%c%u", letter, number);
    return name;
}

static portrait portray(lam_agent guard, const camp_recipe *recipe) {
    portrait made = {studio_number(&here, guard, "entered"), studio_number(&here, guard, "fear")};
    const char *tasks = studio_tasks(&here, guard);
    const char *machine = strstr(tasks, "machine: s");
    made.state = machine ? machine[strlen("machine: s")] - '0' : -1;
    made.has_chore = strstr(tasks, "chore") != NULL;
    for (uint32_t i = 0; i < CAMP_PERCEPTS; i++) {
        if (recipe->percepts[i] != 0) {
            made.percepts[i] = *studio_percept(&here, guard, name_of('p', i).text);
        }
    }
    return made;
}

static void compare(const portrait *before, const portrait *after, const camp_recipe *old,
                    const camp_recipe *next) {
    if (!isnan(before->entered) && !isnan(after->entered)) {
        CHECK_NEAR(after->entered, before->entered, 0);
        CHECK_NEAR(after->fear, before->fear, 0);
    }
    const bool remains = before->state >= 0 && next->states[before->state] != 0;
    if (before->state >= 0) {
        CHECK_INT(after->state, remains ? before->state : -1);
    }
    if (!remains || next->states[before->state] == old->states[before->state]) {
        CHECK_INT(after->has_chore, remains && before->has_chore);
    }
    for (uint32_t i = 0; i < CAMP_PERCEPTS; i++) {
        /* The number is the percept's capacity too. */
        if (next->percepts[i] >= old->percepts[i]) {
            CHECK(lam_table_equal(lam_percept_table(), &before->percepts[i], &after->percepts[i]));
        } else if (next->percepts[i] != 0) {
            const uint32_t count = before->percepts[i].count;
            CHECK_INT(after->percepts[i].count,
                      count < next->percepts[i] ? count : next->percepts[i]);
        }
    }
}

/* The actions and chores that the guards say are running. */
static int32_t count_running(void) {
    int32_t count = 0;
    for (uint32_t i = 0; i < GUARDS; i++) {
        count += strstr(studio_tasks(&here, guards[i]), "chore") != NULL;
        lam_entry_info info;
        for (uint32_t at = 0; lam_behavior_inspect(here.world, guards[i], at, &info); at++) {
            count += info.name[0] == 'e' && info.status <= LAM_ENTRY_HOLDING;
        }
    }
    return count;
}

/* `given` holds what the game has set, or 0. */
static void check_traits(const camp_recipe *recipe, float (*given)[CAMP_TRAITS]) {
    for (uint32_t guard = 0; guard < GUARDS; guard++) {
        for (uint32_t i = 0; i < CAMP_TRAITS; i++) {
            const float value = studio_number(&here, guards[guard], name_of('t', i).text);
            given[guard][i] = recipe->traits[i] != 0 ? given[guard][i] : 0;
            CHECK(recipe->traits[i] == 0
                      ? isnan(value)
                      : value == lam_or_default(given[guard][i], recipe->traits[i]));
        }
    }
}

static void edit_and_compare(camp_recipe *recipe, lam_random *random) {
    const camp_recipe old = *recipe;
    portrait before[GUARDS];
    for (uint32_t i = 0; i < GUARDS; i++) {
        before[i] = portray(guards[i], recipe);
    }
    camp_edit(recipe, random);
    studio_take_log(&here);
    REQUIRE(camp_load(&here, recipe, "") == LAM_OK);
    CHECK(!strchr(studio_take_log(&here), '+'));
    for (uint32_t i = 0; i < GUARDS; i++) {
        const portrait after = portray(guards[i], recipe);
        compare(&before[i], &after, &old, recipe);
    }
}

static void an_edit_keeps_what_it_does_not_touch_and_stops_the_rest(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random random = lam_random_make(seed, 1);
        camp_recipe recipe = camp_full_recipe();
        float given[GUARDS][CAMP_TRAITS] = {{0}};
        camp_open(&here, (lam_world_def){.seed = seed}, &recipe, guards, GUARDS);
        for (uint32_t round = 0; round < EDITS; round++) {
            studio_step(&here, lam_random_below(&random, 8));
            const uint32_t guard = lam_random_below(&random, GUARDS);
            const uint32_t trait = lam_random_below(&random, CAMP_TRAITS);
            if (recipe.traits[trait] != 0) {
                given[guard][trait] = 1 + (float)lam_random_below(&random, 6);
                studio_set(&here, guards[guard], name_of('t', trait).text, given[guard][trait]);
            }
            CHECK_INT(here.running, count_running());
            edit_and_compare(&recipe, &random);
            CHECK_INT(here.running, count_running());
            check_traits(&recipe, given);
        }
        for (uint32_t i = 0; i < GUARDS; i++) {
            lam_agent_remove(here.world, guards[i]);
        }
        CHECK_INT(here.running, 0);
        CHECK_INT(here.failures, 0);
    }
}

static void disturb(const camp_recipe *recipe, lam_random *random) {
    camp_recipe other = *recipe;
    camp_edit(&other, random);
    lam_writer saved = {0};
    switch (lam_random_below(random, 5)) {
    case 0:
        CHECK_INT(camp_load(&here, recipe, ""), LAM_OK);
        break;
    case 1:
        CHECK_INT(camp_load(&here, &other, "blends: stere\n"), LAM_NOT_FOUND);
        break;
    case 2:
        lam_world_set_tracing(here.world, lam_random_below(random, 2));
        break;
    default:
        /* An edit that is tried out and taken back. A new tag would take a bit for good. */
        other.tag = recipe->tag;
        lam_world_save(here.world, &saved);
        CHECK_INT(camp_load(&here, &other, ""), LAM_OK);
        studio_step(&here, 3);
        CHECK_INT(camp_load(&here, recipe, ""), LAM_OK);
        CHECK_INT(lam_world_restore(here.world, saved.bytes, saved.size), LAM_OK);
    }
    lam_writer_release(&saved);
}

static void refusals_repeats_tracing_and_rewinds_leave_no_trace(void) {
    for (uint32_t seed = 0; seed < SEEDS / 2; seed++) {
        lam_random random = lam_random_make(seed, 2);
        camp_recipe recipe = camp_full_recipe();
        const lam_world_def def = {.seed = seed, .trace_length = 256};
        camp_open(&here, def, &recipe, guards, GUARDS);
        camp_open(&twin, def, &recipe, guards, GUARDS);
        for (uint32_t round = 0; round < EDITS; round++) {
            camp_edit(&recipe, &random);
            REQUIRE(camp_load(&here, &recipe, "") == LAM_OK);
            REQUIRE(camp_load(&twin, &recipe, "") == LAM_OK);
            for (uint32_t half = 0; half < 2; half++) {
                const uint32_t ticks = 1 + lam_random_below(&random, 5);
                studio_step(&here, ticks);
                studio_step(&twin, ticks);
                disturb(&recipe, &random);
                REQUIRE(lam_world_hash(here.world) == lam_world_hash(twin.world));
            }
        }
    }
}

static void a_snapshot_from_before_any_edits_restores_and_runs(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        lam_random random = lam_random_make(seed, 3);
        camp_recipe recipe = camp_full_recipe();
        camp_open(&here, (lam_world_def){.seed = seed}, &recipe, guards, GUARDS);
        for (uint32_t round = 0; round < EDITS / 2; round++) {
            studio_step(&here, 7);
            lam_writer saved = {0};
            lam_world_save(here.world, &saved);
            camp_edit(&recipe, &random);
            camp_edit(&recipe, &random);
            CHECK_INT(camp_load(&here, &recipe, ""), LAM_OK);
            CHECK_INT(lam_world_restore(here.world, saved.bytes, saved.size), LAM_OK);
            lam_writer_release(&saved);
            check_traits(&recipe, (float[GUARDS][CAMP_TRAITS]){{0}});
        }
        CHECK_INT(here.failures, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(an_edit_keeps_what_it_does_not_touch_and_stops_the_rest),
        TEST(refusals_repeats_tracing_and_rewinds_leave_no_trace),
        TEST(a_snapshot_from_before_any_edits_restores_and_runs),
    };
    const int status = studio_run(&here, cases, LAM_COUNT(cases));
    studio_close(&twin);
    return status;
}
