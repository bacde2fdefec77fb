/* A fair with stalls, gates and a scent, whose stalls and guests come and go: choices against a
 * full search, and the same bits however it is run. */
#include "support/damage.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/lamina.h>

#include <stdlib.h>

enum {
    SIDE = 40,
    MOST_AGENTS = 128,
};

static const lam_object_slot_def slots[] = {{"left", {-1, 0}}, {"right", {1, 0.5f}}};
static const lam_direction_def steps[] = {
    {LAM_DIRECTION_GO}, {LAM_DIRECTION_WAIT, .seconds = 0.2f}, {LAM_DIRECTION_ACT}};
static const lam_benefit salty[] = {{"hunger", 2}, {"thirst", -0.5f}};
static const lam_offer_def offers[] = {
    {"pie", salty, 2, "level > 0.3", .directions = steps, .direction_count = 3},
    {"thirst", .tags = "adult", .side = LAM_SIDE_OWN, .slots = "right", .directions = steps,
     .direction_count = 3},
};
static const lam_need needs[] = {{"hunger", "level"}, {"thirst", "1 - level"}};

typedef struct fair {
    lam_world *world;
    lam_fact level;
    lam_archetype stall, guest;
    uint32_t acts, crossings;
} fair;

static bool add_kinds(fair *place, lam_want want, bool moves) {
    const lam_trigger_def awning = {"awning", .radius = 3, .tags = "guest", .cooldown = 0.3f};
    const lam_location_def stall = {.offers = offers,
                                    .offer_count = 2,
                                    .slots = slots,
                                    .slot_count = 2,
                                    .triggers = &awning,
                                    .trigger_count = 1};
    const lam_question questions[] = {
        {"lead", .trail = "scent", .ask = LAM_ASK_FRESHEST, .range = 2, .ignores_self = true},
        {"sheltered", .trigger = "awning"}};
    const lam_location_def guest = {.questions = questions,
                                    .question_count = 2,
                                    .interval = moves ? 0.1f : 0,
                                    .wants = &want,
                                    .want_count = 1};
    const lam_entry_def entry = {"errand", .action = "use", .target = "errand"};
    const lam_behavior_def stack = {&entry, 1};
    const lam_trait speed = {"speed", 12};
    lam_archetype_def person = {"guest", "guest", &speed, 1, {lam_location_use(&guest)}};
    if (moves) {
        person.layers[1] = lam_behavior_use(&stack);
        person.layers[2] = lam_motion_use(NULL);
    }
    place->stall = lam_archetype_create(
        place->world, &(lam_archetype_def){"stall", .layers = {lam_location_use(&stall)}});
    place->guest = lam_archetype_create(place->world, &person);
    return place->stall.id != 0 && place->guest.id != 0;
}

static bool arrive(const fair *place, lam_archetype kind, lam_random *random) {
    lam_body body = {.radius = 0.4f, .team = lam_random_below(random, 2)};
    body.position.x = lam_random_range(random, 0, SIDE);
    body.position.y = lam_random_range(random, 0, SIDE);
    body.heading = lam_random_range(random, -LAM_PI, LAM_PI);
    body.tags = lam_random_chance(random, 0.7f) ? lam_world_tags(place->world, "adult") : 0;
    const lam_agent agent = lam_agent_spawn(place->world, kind, &body);
    return !lam_agent_is_null(agent) &&
           lam_fact_set_float(place->world, agent, place->level, lam_random_unit(random)) == LAM_OK;
}

/* False if memory ran out. */
static bool open_fair(fair *place, lam_world_def def, lam_want want, bool moves, uint32_t stalls) {
    def.layers = lam_layers_standard();
    def.plane.wrap = lam_vec2_make(SIDE, SIDE);
    *place = (fair){lam_world_create(&def, NULL)};
    lam_world *world = place->world;
    place->level = world ? lam_fact_declare(world, "level", LAM_FLOAT) : (lam_fact){0};
    bool is_whole =
        place->level.id != 0 &&
        lam_location_add_trail(world,
                               &(lam_named_trail_def){"scent", {.capacity = 150}, "guest"}) &&
        add_kinds(place, want, moves) &&
        (stalls == 0 ||
         lam_trigger_add(
             world,
             &(lam_trigger_def){
                 "gate", {0, 20}, .size = {9, 30}, .tags = "adult", .once = true, .each = true})
                 .id != 0);
    lam_random random = lam_random_make(def.seed, 0);
    for (uint32_t i = 0; is_whole && i < 4 * stalls; i++) {
        is_whole = arrive(place, i % 4 ? place->guest : place->stall, &random);
    }
    return is_whole;
}

static const void *fact_of(const fair *place, lam_agent agent, const char *name,
                           const lam_table *table) {
    return lam_fact_get(place->world, agent, lam_fact_find(place->world, name), table);
}

/* ---- Choosing ---- */

/* Of a stall's best offer, or 0. */
static float score_of(const fair *place, const lam_want *want, lam_agent guest, lam_agent stall) {
    const lam_plane *plane = lam_world_plane(place->world);
    const lam_body *user = lam_agent_body(place->world, guest);
    const lam_body *object = lam_agent_body(place->world, stall);
    const float hunger = lam_fact_get_float(place->world, guest, place->level);
    const bool is_adult = (user->tags & lam_world_tags(place->world, "adult")) != 0;
    const float pie = lam_fact_get_float(place->world, stall, place->level) > 0.3f
                          ? 2 * hunger - 0.5f * (1 - hunger)
                          : 0;
    const float drink = is_adult && user->team == object->team ? 1 - hunger : 0;
    float best = 0;
    for (uint32_t i = 0; i < LAM_COUNT(slots); i++) {
        const lam_vec2 at = lam_vec2_add(
            object->position, lam_vec2_rotate(slots[i].at, lam_vec2_from_angle(object->heading)));
        const float share = lam_min(lam_plane_distance(plane, user->position, at) / want->range, 1);
        best = lam_max(best, lam_max(pie, i == 1 ? drink : 0) * (1 - want->distance_cost * share));
    }
    return best > want->least && lam_plane_distance(plane, user->position, object->position) <=
                                     want->range + object->radius
               ? best
               : 0;
}

static int compare_scores(const void *first, const void *second) {
    return (*(const float *)first < *(const float *)second) -
           (*(const float *)first > *(const float *)second);
}

static void the_best_offers_are_those_of_a_full_search(void) {
    uint32_t answers = 0;
    for (uint32_t seed = 0; seed < 10; seed++) {
        const lam_want want = {
            "errand", needs, 2, 4 + 3 * (float)seed, 0.1f * (float)(10 - seed), 0.2f, .list = 3};
        fair place;
        REQUIRE(open_fair(&place, (lam_world_def){seed}, want, false, MOST_AGENTS / 4));
        lam_world_step(place.world);
        const lam_agent *agents = lam_world_roster(place.world).agents;
        for (uint32_t guest = 1; guest < MOST_AGENTS; guest += 2) {
            float scores[MOST_AGENTS / 4];
            uint32_t count = 0;
            for (size_t i = 0; i < LAM_COUNT(scores); i++) {
                scores[i] = score_of(&place, &want, agents[guest], agents[4 * i]);
                count += scores[i] > 0;
            }
            qsort(scores, LAM_COUNT(scores), sizeof *scores, compare_scores);
            const lam_percept *best = fact_of(&place, agents[guest], "errand", lam_percept_table());
            const lam_track *all = fact_of(&place, agents[guest], "errand.all", lam_track_table());
            CHECK_INT(best->count, count);
            CHECK_NEAR(best->strength, scores[0], 1e-5);
            CHECK(lam_agent_equal(best->agent, all[0].agent));
            for (uint32_t i = 0; i < want.list; i++) {
                CHECK_NEAR(lam_agent_is_null(all[i].agent)
                               ? 0
                               : score_of(&place, &want, agents[guest], all[i].agent),
                           scores[i], 1e-5);
            }
            answers += best->known;
        }
        lam_world_destroy(place.world);
    }
    CHECK_BETWEEN(answers, 400, 630);
}

/* ---- Running ---- */

static const lam_want patient = {"errand", needs, 2, 14, .queues = true, .list = 2};

/* What comes and goes depends only on the tick, so that a restored fair goes on alike. */
static lam_status run_fair(fair *place, uint32_t ticks) {
    lam_world *world = place->world;
    lam_status status = LAM_OK;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        lam_random random = lam_random_make(1, lam_world_tick(world));
        const lam_roster roster = lam_world_roster(world);
        const lam_agent leaver = roster.agents[lam_random_below(&random, roster.count)];
        if (lam_world_tick(world) % 4 == 3 && lam_agent_exists(world, leaver)) {
            const lam_archetype kind = lam_agent_archetype(world, leaver);
            lam_agent_remove(world, leaver);
            status = arrive(place, kind, &random) ? status : LAM_NO_MEMORY;
        }
        const lam_status stepped = lam_world_step(world);
        status = status == LAM_OK ? stepped : status;
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            lam_body body = *lam_agent_body(world, agent);
            body.velocity = lam_agent_drive(world, agent).velocity;
            body.position = lam_plane_wrap(
                lam_world_plane(world), lam_vec2_advance(body.position, body.velocity, 1.0f / 60));
            lam_agent_set_body(world, agent, &body);
        }
        for (lam_act act; lam_world_next_act(world, &act);) {
            place->acts++;
        }
        for (lam_crossing crossing; lam_trigger_next_crossing(world, &crossing);) {
            place->crossings++;
        }
    }
    return status;
}

static void no_slot_has_two_holders_and_no_tick_allocates(void) {
    test_heap heap = {0};
    fair place;
    REQUIRE(open_fair(&place, (lam_world_def){3, .allocator = test_heap_allocator(&heap)}, patient,
                      true, 12));
    lam_writer start = {0};
    lam_world_save(place.world, &start);
    for (uint32_t tick = 0; tick < 400; tick++) {
        CHECK_INT(run_fair(&place, 1), LAM_OK);
        uint32_t holders[MOST_AGENTS][2] = {{0}};
        for (lam_agent agent = {0}; lam_world_next_agent(place.world, &agent);) {
            const lam_offer *offer = fact_of(&place, agent, "errand.offer", lam_offer_table());
            if (offer && offer->granted) {
                CHECK(lam_agent_exists(place.world, offer->object));
                CHECK_INT(++holders[offer->object.index][offer->slot], 1);
            }
        }
    }
    CHECK_BETWEEN(place.acts, 60, INFINITY);
    CHECK_BETWEEN(place.crossings, 20, INFINITY);
    CHECK_INT(lam_world_restore(place.world, start.bytes, start.size), LAM_OK);
    const uint64_t requests = heap.requests;
    run_fair(&place, 400);
    CHECK_INT(heap.requests, requests);
    lam_writer_release(&start);
    lam_world_destroy(place.world);
    CHECK_INT(heap.bytes, 0);
}

static uint64_t hash_of_run(uint32_t threads, bool tracing) {
    fair place;
    REQUIRE(open_fair(&place, (lam_world_def){5, .threads = threads}, patient, true, 24));
    lam_world_set_tracing(place.world, tracing);
    CHECK_INT(run_fair(&place, 150), LAM_OK);
    const uint64_t hash = lam_world_hash(place.world);
    lam_world_destroy(place.world);
    return hash;
}

static void threads_and_tracing_change_nothing(void) {
    const uint64_t expected = hash_of_run(1, false);
    CHECK(hash_of_run(2, true) == expected);
    CHECK(hash_of_run(5, false) == expected);
}

static void a_restored_fair_goes_on_alike(void) {
    fair first;
    REQUIRE(open_fair(&first, (lam_world_def){7}, patient, true, 8));
    for (uint32_t round = 0; round < 25; round++) {
        fair second;
        REQUIRE(open_fair(&second, (lam_world_def){0}, patient, true, round % 2 * 3));
        lam_writer saved = {0};
        lam_world_save(first.world, &saved);
        CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
        first.crossings = 0;
        run_fair(&first, 13);
        run_fair(&second, 13);
        CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
        CHECK_INT(second.crossings, first.crossings);
        lam_writer_release(&saved);
        lam_world_destroy(second.world);
    }
    lam_world_destroy(first.world);
}

static void nonsense_in_a_save_is_refused_or_harmless(void) {
    fair place;
    REQUIRE(open_fair(&place, (lam_world_def){9}, patient, true, 2));
    run_fair(&place, 30);
    lam_writer saved = {0};
    lam_world_save(place.world, &saved);
    lam_random random = lam_random_make(9, 0);
    uint32_t refused = 0;
    for (uint32_t round = 0; round < 600; round++) {
        const uint32_t at = lam_random_below(&random, (uint32_t)saved.size);
        const uint8_t was = saved.bytes[at];
        saved.bytes[at] = round % 2 ? UINT8_MAX : (uint8_t)lam_random_below(&random, 256);
        reseal(&saved);
        const uint64_t before = lam_world_hash(place.world);
        if (lam_world_restore(place.world, saved.bytes, saved.size) != LAM_OK) {
            CHECK(lam_world_hash(place.world) == before);
            refused++;
        }
        saved.bytes[at] = was;
        lam_world_step(place.world);
        lam_world_step(place.world);
    }
    CHECK_BETWEEN(refused, 10, 500);
    lam_writer_release(&saved);
    lam_world_destroy(place.world);
}

static void a_failed_allocation_is_reported_or_changes_nothing(void) {
    fair plain;
    REQUIRE(open_fair(&plain, (lam_world_def){2}, patient, true, 2));
    run_fair(&plain, 10);
    for (uint64_t at = 1, refused = 1; refused > 0; at++) {
        test_heap heap = {.fail_at = at};
        fair place;
        if (open_fair(&place, (lam_world_def){2, .allocator = test_heap_allocator(&heap)}, patient,
                      true, 2)) {
            CHECK(run_fair(&place, 10) != LAM_OK ||
                  lam_world_hash(place.world) == lam_world_hash(plain.world));
        }
        refused = heap.refused;
        lam_world_destroy(place.world);
        CHECK_INT(heap.bytes, 0);
    }
    lam_world_destroy(plain.world);
}

int main(void) {
    const test_case cases[] = {
        TEST(the_best_offers_are_those_of_a_full_search),
        TEST(no_slot_has_two_holders_and_no_tick_allocates),
        TEST(threads_and_tracing_change_nothing),
        TEST(a_restored_fair_goes_on_alike),
        TEST(nonsense_in_a_save_is_refused_or_harmless),
        TEST(a_failed_allocation_is_reported_or_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
