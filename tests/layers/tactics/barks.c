/* The action "bark" in a world, with moods from the tactics layer. */
#include "camp.h"

#include <support/heap.h>

#include <lamina/base/number.h>
#include <lamina/layers/behavior/bark.h>

#include <string.h>

static const char VILLAGER[] =
    "tactics:\n"
    "  moods: {values: {fear: {half_life: 4, causes: {on: alarm, add: 1}}}}\n"
    "behavior:\n"
    "  - name: voice\n"
    "    do: bark\n"
    "    range: 10\n"
    "    shared_pause: 0.5\n"
    "    situations:\n"
    "      idle: {lines: [Hm., Ho hum., 'I [like|love] to {behavior.move}.'], shared_cooldown: 3}\n"
    "      scared: {when: fear > 0.5, lines: [Help!, Run!, Eek!]}\n"
    "      answer: {on: bark.scared, when: fear < 0.5, priority: 1, lines: Calm down.}\n"
    "  - {name: stroll, do: wander}\n"
    "motion: walker\n";

static void transcribe(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    const lam_bark *bark = message->payload;
    char *text = user;
    const size_t size = strlen(text);
    lam_format(text + size, CAMP_TEXT - size, "%u@%u %s\n", message->sender.index, bark->tick,
               bark->text);
}

static void open_village(camp *place, uint32_t threads, uint32_t count) {
    REQUIRE(camp_try_open(place, (lam_world_def){.seed = 5, .threads = threads}));
    camp_load(place, "villager", VILLAGER);
    for (uint32_t i = 0; i < count; i++) {
        camp_spawn(place, "villager", (lam_vec2){(float)i, 0}, (lam_agent){0});
    }
    lam_bus_listen(place->world,
                   &(lam_listener_def){lam_bark_topic(place->world), transcribe, place->text});
}

static void a_mood_picks_the_line_and_a_neighbour_answers(void) {
    camp place;
    open_village(&place, 1, 0);
    const lam_agent bob = camp_spawn(&place, "villager", (lam_vec2){0, 0}, (lam_agent){0});
    const lam_agent ann = camp_spawn(&place, "villager", (lam_vec2){3, 0}, (lam_agent){0});
    lam_bus_post(place.world, &(lam_post){lam_topic_find(place.world, "alarm"), lam_to_agent(bob)});
    camp_run(&place, 3);
    CHECK(strchr(lam_bark_text(place.world, bob), '!'));
    CHECK_TEXT(lam_bark_text(place.world, ann), "Calm down.");
    CHECK_TEXT(camp_doing(&place, bob), "stroll");
    camp_run(&place, 2 * SECOND);
    CHECK_TEXT(lam_bark_text(place.world, bob), "");
    camp_run(&place, 30 * SECOND);
    CHECK_CONTAINS(place.text, " to stroll.");
    camp_close(&place);
}

static void a_crowd_speaks_one_at_a_time_at_any_thread_count(void) {
    camp one, many;
    open_village(&one, 1, 300);
    open_village(&many, TEST_THREADS, 300);
    camp_run(&one, 7 * SECOND);
    camp_run(&many, 7 * SECOND);
    uint32_t lines = 0;
    for (const char *at = one.text; *at; at++) {
        lines += *at == '\n';
    }
    CHECK_INT(lines, 3);
    CHECK_TEXT(many.text, one.text);
    CHECK(lam_world_hash(one.world) == lam_world_hash(many.world));
    camp_close(&one);
    camp_close(&many);
}

static void a_restored_world_says_the_same(void) {
    camp first, second;
    open_village(&first, 1, 4);
    open_village(&second, 1, 0);
    camp_run(&first, 3 * SECOND + 1);
    lam_writer bytes = {0};
    CHECK_INT(lam_world_save(first.world, &bytes), LAM_OK);
    CHECK_INT(lam_world_restore(second.world, bytes.bytes, bytes.size), LAM_OK);
    first.text[0] = '\0';
    const uint64_t allocations = lam_world_statistics(first.world).allocations;
    camp_run(&first, 20 * SECOND);
    camp_run(&second, 20 * SECOND);
    CHECK_INT(lam_world_statistics(first.world).allocations, allocations);
    CHECK(*first.text);
    CHECK_TEXT(second.text, first.text);
    lam_writer_release(&bytes);
    camp_close(&first);
    camp_close(&second);
}

static void a_line_outlasts_a_reload(void) {
    camp place;
    const lam_agent bob =
        camp_open_with(&place, "behavior: {voice: {do: bark, situations: {a: Old}}}");
    camp_run(&place, 2);
    camp_edit(&place, "agent", "behavior: {voice: {do: bark, situations: {b: New}}}");
    camp_run(&place, 2);
    CHECK_TEXT(lam_bark_text(place.world, bob), "Old");
    camp_run(&place, 4 * SECOND);
    CHECK_TEXT(lam_bark_text(place.world, bob), "New");
    camp_close(&place);
}

static void faults_have_their_place(void) {
    camp_refuses("behavior: {voice: {do: bark, situations: {a: Oh {fear} no}}}", ":1:");
    camp_refuses("behavior:\n  voice:\n    do: bark\n    situations:\n      a: Oh [no|yes\n",
                 ":5:13: ");
    camp_refuses("behavior: {voice: {do: bark, situations: {a: {on: alarn, lines: x}}}}",
                 "'alarm'");
    camp_refuses("behavior: {one: bark, two: bark}", "'bark'");
}

static void any_allocation_may_fail(void) {
    for (uint64_t failure = 1, refused = 1; refused > 0; failure++) {
        test_heap heap = {0};
        camp place;
        REQUIRE(camp_try_open(&place, (lam_world_def){.allocator = test_heap_allocator(&heap)}));
        heap.fail_at = heap.requests + failure;
        const bool loaded =
            !*camp_try_load(&place, "a", "behavior: {voice: {do: bark, situations: {a: x}}}");
        refused = heap.refused;
        CHECK(loaded || refused > 0);
        if (loaded && refused > 0) {
            camp_spawn(&place, "a", (lam_vec2){0, 0}, (lam_agent){0});
            camp_run(&place, 2);
        }
        place.complaints[0] = '\0';
        camp_close(&place);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_mood_picks_the_line_and_a_neighbour_answers),
        TEST(a_crowd_speaks_one_at_a_time_at_any_thread_count),
        TEST(a_restored_world_says_the_same),
        TEST(a_line_outlasts_a_reload),
        TEST(faults_have_their_place),
        TEST(any_allocation_may_fail),
    };
    return test_run(cases, LAM_COUNT(cases));
}
