/* A roll of a game's things. */
#include "rig.h"

#include <support/heap.h>

#include <lamina/core/roll.h>

enum {
    MOST = 40
};

static const lam_body still = {.radius = 1};

/* Ids that differ only in their low bits, only in their high bits, and in both alike. */
static uint64_t id_of(uint32_t thing) {
    const uint64_t number = thing / 3;
    return thing % 3 == 0 ? number : (number + 1) << 32 | (thing % 3 == 1 ? 0 : number + 1);
}

static void agents_follow_their_things_in_any_order(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype kinds[] = {rig_archetype("rock", ""), rig_archetype("ship", "1")};
    lam_roll *roll = lam_roll_create(world, MOST);
    lam_agent expected[MOST] = {0};
    uint32_t kind_of[MOST] = {0};
    uint64_t luck = 1;
    for (uint32_t frame = 0; frame < 300; frame++) {
        uint32_t things[MOST];
        uint64_t ids[MOST];
        bool is_there[MOST] = {0};
        uint32_t count = 0;
        for (uint32_t tries = 0; tries < frame % 100 * 3; tries++) {
            luck = lam_hash_uint64(luck, tries);
            const uint32_t thing = (uint32_t)(luck % MOST);
            if (!is_there[thing]) {
                is_there[thing] = true;
                things[count] = thing;
                ids[count++] = id_of(thing);
            }
        }
        REQUIRE(lam_roll_call(roll, ids, count) == LAM_OK && lam_roll_count(roll) == count);
        for (uint32_t thing = 0; thing < MOST; thing++) {
            if (!is_there[thing]) {
                REQUIRE(!lam_agent_exists(world, expected[thing]));
                REQUIRE(lam_roll_find(roll, id_of(thing)) == count);
                expected[thing] = (lam_agent){0};
            }
            REQUIRE(lam_agent_equal(lam_roll_agent(roll, id_of(thing)), expected[thing]));
        }
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t thing = things[i];
            const bool changes = (frame + thing) % 7 == 0;
            kind_of[thing] ^= changes;
            bool is_new = false;
            const lam_body body = {{(float)frame, (float)thing}, .radius = 1};
            const lam_agent agent = lam_roll_place(roll, i, kinds[kind_of[thing]], &body, &is_new);
            REQUIRE(is_new == (changes || lam_agent_is_null(expected[thing])));
            REQUIRE(lam_agent_exists(world, expected[thing]) == !is_new);
            REQUIRE(lam_agent_id(world, agent) == ids[i] && lam_roll_find(roll, ids[i]) == i);
            REQUIRE(lam_agent_archetype(world, agent).id == kinds[kind_of[thing]].id);
            REQUIRE(lam_agent_body(world, agent)->position.x == (float)frame);
            expected[thing] = agent;
        }
    }
    lam_roll_destroy(roll);
}

static void a_bad_call_is_named_and_changes_nothing(void) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_archetype rock = rig_archetype("rock", "");
    CHECK(!lam_roll_create(world, 0) && !lam_roll_create(NULL, 1));
    lam_roll *roll = lam_roll_create(world, 2);
    lam_roll_call(roll, (uint64_t[]){7}, 1);
    const lam_agent agent = lam_roll_place(roll, 0, rock, &still, NULL);
    CHECK(lam_roll_call(roll, (uint64_t[]){1, 2, 3}, 3) != LAM_OK);
    CHECK(lam_roll_call(roll, NULL, 1) != LAM_OK);
    lam_error error = {0};
    CHECK_INT(lam_world_pass_error(world, LAM_OK, &error), LAM_OK);
    CHECK_TEXT(error.message, "");
    CHECK_INT(lam_world_pass_error(world, lam_roll_call(roll, (uint64_t[]){5, 5}, 2), &error),
              LAM_INVALID);
    CHECK_CONTAINS(error.message, "the id 5 twice");
    CHECK(lam_agent_is_null(lam_roll_place(roll, 1, rock, &still, NULL)));
    CHECK(lam_agent_is_null(lam_roll_place(roll, 0, rock, NULL, NULL)));
    CHECK(lam_agent_is_null(lam_roll_place(roll, 0, rock, &(lam_body){{NAN}}, NULL)));
    CHECK(lam_agent_exists(world, agent) && lam_agent_equal(lam_roll_agent(roll, 7), agent));
    lam_roll_destroy(roll);
}

static lam_status load(lam_roll *roll, const lam_archive_format *format, const lam_writer *saved) {
    lam_archive archive;
    lam_archive_begin_load(&archive, format, saved->bytes, saved->size, NULL);
    lam_roll_transfer(roll, &archive);
    return lam_archive_end(&archive);
}

static void a_save_brings_it_back_unless_it_is_too_long(void) {
    static const lam_archive_format format = {"ROLL", 1, "roll"};
    lam_world *world = rig_open((lam_world_def){0});
    lam_roll *roll = lam_roll_create(world, 2);
    lam_roll_call(roll, (uint64_t[]){9, UINT64_MAX}, 2);
    const lam_agent agent = lam_roll_place(roll, 1, rig_archetype("rock", ""), &still, NULL);
    lam_writer saved = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &saved);
    lam_roll_transfer(roll, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    for (uint32_t capacity = 1; capacity <= 2; capacity++) {
        lam_roll *other = lam_roll_create(world, capacity);
        lam_roll_call(other, (uint64_t[]){4}, 1);
        const bool fits = capacity == 2;
        CHECK((load(other, &format, &saved) == LAM_OK) == fits);
        CHECK(lam_agent_equal(lam_roll_agent(other, UINT64_MAX), agent) == fits);
        CHECK_INT(lam_roll_find(other, 4), fits ? 2 : 0);
        lam_roll_destroy(other);
    }
    lam_writer_release(&saved);
    lam_roll_destroy(roll);
}

static void only_creating_it_allocates_and_that_may_fail(void) {
    test_heap heap = {0};
    lam_world *world = rig_open((lam_world_def){.allocator = test_heap_allocator(&heap)});
    lam_roll *roll = NULL;
    for (uint64_t nth = 1; !roll; nth++) {
        heap.fail_at = heap.requests + nth;
        roll = lam_roll_create(world, 3);
        CHECK(roll || lam_world_error(world)->status == LAM_NO_MEMORY);
    }
    const uint64_t requests = heap.requests;
    CHECK_INT(lam_roll_call(roll, (uint64_t[]){3, 1, 2}, 3), LAM_OK);
    CHECK_INT(heap.requests, requests);
    lam_roll_destroy(roll);
    rig_close();
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(agents_follow_their_things_in_any_order),
        TEST(a_bad_call_is_named_and_changes_nothing),
        TEST(a_save_brings_it_back_unless_it_is_too_long),
        TEST(only_creating_it_allocates_and_that_may_fail),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
