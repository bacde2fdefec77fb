/* Saving and restoring. */
#include "bazaar.h"
#include "rig.h"

#include <lamina/core/resource.h>

#include <string.h>

static lam_world *open_bazaar(lam_world_def def, uint32_t agents, uint32_t ticks) {
    lam_world *world = bazaar_create(def, false, NULL);
    REQUIRE(world);
    bazaar_populate(world, agents);
    bazaar_play(world, ticks);
    return world;
}

static void a_restored_world_goes_on_exactly_as_the_one_that_saved(void) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        const lam_world_def def = {.seed = seed, .message_budget = seed % 2 * 25};
        lam_world *original = open_bazaar(def, 150, 1 + seed * 17);
        lam_writer saved = {0};
        const uint64_t at_save = lam_world_hash(original);
        CHECK_INT(lam_world_save(original, &saved), LAM_OK);
        bazaar_play(original, 50);
        const uint64_t at_end = lam_world_hash(original);
        CHECK(at_end != at_save);

        lam_world *worlds[] = {
            original, open_bazaar((lam_world_def){.seed = 99, .message_budget = def.message_budget},
                                  seed * 60, 9)};
        for (uint32_t i = 0; i < LAM_COUNT(worlds); i++) {
            CHECK_INT(lam_world_restore(worlds[i], saved.bytes, saved.size), LAM_OK);
            CHECK(lam_world_hash(worlds[i]) == at_save);
            bazaar_play(worlds[i], 50);
            CHECK(lam_world_hash(worlds[i]) == at_end);
            lam_world_destroy(worlds[i]);
        }
        lam_writer_release(&saved);
    }
}

static void saving_changes_nothing_in_a_run(void) {
    lam_world *quiet = open_bazaar((lam_world_def){0}, 80, 40);
    lam_world *saving = open_bazaar((lam_world_def){0}, 80, 0);
    lam_writer saved = {0};
    for (int tick = 0; tick < 40; tick++) {
        saved.size = 0;
        lam_world_save(saving, &saved);
        bazaar_play(saving, 1);
    }
    CHECK(lam_world_hash(quiet) == lam_world_hash(saving));
    lam_writer_release(&saved);
    lam_world_destroy(quiet);
    lam_world_destroy(saving);
}

static void topics_and_tags_are_matched_by_name(void) {
    lam_world *original = open_bazaar((lam_world_def){0}, 150, 30);
    lam_world *reordered = bazaar_create((lam_world_def){0}, true, NULL);
    lam_writer saved = {0};
    lam_world_save(original, &saved);
    CHECK_INT(lam_world_restore(reordered, saved.bytes, saved.size), LAM_OK);
    bazaar_play(original, 30);
    bazaar_play(reordered, 30);
    CHECK(bazaar_digest(original) == bazaar_digest(reordered));
    lam_writer_release(&saved);
    lam_world_destroy(original);
    lam_world_destroy(reordered);
}

static uint32_t starts;

static void count_start(lam_self *self) {
    (void)self;
    starts++;
}

static void an_edited_archetype_keeps_what_still_has_its_name(void) {
    lam_world *world = rig_open((lam_world_def){0});
    lam_fact_declare(world, "ammo", LAM_INT);
    const lam_fact health = lam_fact_declare(world, "health", LAM_FLOAT);
    rig.first.declare = rig.third.declare = rig_subscribe;
    rig_archetype("retired", "1");
    const lam_agent agent = rig_spawn(rig_archetype("unit", "13"), 3, 4);
    lam_fact_set_float(world, agent, health, 0.25f);
    rig_post(lam_to_all(), 5, (lam_post){.delay = 1});
    rig_post(lam_to_all(), 6,
             (lam_post){lam_topic_declare(world, &(lam_topic_def){"old", lam_type_table(LAM_INT)}),
                        .delay = 1});
    rig_step(2);
    lam_writer saved = {0};
    lam_world_save(world, &saved);

    world = rig_open((lam_world_def){0});
    starts = 0;
    rig.first.start = rig.second.start = count_start;
    rig.first.declare = rig_subscribe;
    rig.first.turn = rig_log_mail;
    const lam_trait traits[] = {{"courage", 0.5f}, {"health", 1}};
    lam_archetype_create(
        world, &(lam_archetype_def){"unit", NULL, traits, 2, {{"first", &rig.first}, {"second"}}});
    CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_OK);
    CHECK_NEAR(lam_fact_get_float(world, agent, lam_fact_find(world, "health")), 0.25, 0);
    CHECK_NEAR(lam_fact_get_float(world, agent, lam_fact_find(world, "courage")), 0.5, 0);
    CHECK_INT(starts, 1);
    rig_step(10);
    CHECK_TEXT(rig_numbers(), "5");
    lam_writer_release(&saved);
}

static void transfer_number(void *data, lam_archive *archive) {
    *(uint64_t *)data = lam_archive_number(archive, *(uint64_t *)data);
}

static lam_world *open_level(lam_world_def def, const char *archetype, uint64_t *level) {
    lam_world *world = rig_open(def);
    rig_spawn(rig_archetype(archetype, "1"), 1, 2);
    if (level) {
        lam_resource_add(world, &(lam_resource_def){"map", "level", level, transfer_number, true});
    }
    rig_step(3);
    return world;
}

static void a_snapshot_of_something_else_is_refused_and_the_world_is_unharmed(void) {
    static uint64_t levels[] = {1, 2};
    lam_writer saved = {0};
    lam_world_save(open_level((lam_world_def){0}, "unit", &levels[0]), &saved);
    const struct {
        lam_world_def def;
        const char *archetype;
        uint64_t *level;
        const char *said;
    } others[] = {
        {{.tick_rate = 30}, "unit", &levels[0], "runs at 10 ticks a second, but this world at 30"},
        {{.plane = {.wrap = {9, 9}}}, "unit", &levels[0], "another plane"},
        {{1}, "other", &levels[0], "agents of archetype 'unit'"},
        {{1}, "unit", &levels[1], "a different map 'level'"},
        {{1}, "unit", NULL, "has the map 'level', but this world does not"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(others); i++) {
        lam_world *world = open_level(others[i].def, others[i].archetype, others[i].level);
        const uint64_t before = lam_world_hash(world);
        CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_BAD_DATA);
        CHECK_CONTAINS(rig.report.message, others[i].said);
        CHECK(lam_world_hash(world) == before);
    }
    lam_writer_release(&saved);
}

static void a_damaged_or_cut_snapshot_is_refused(void) {
    lam_world *world = open_bazaar((lam_world_def){0}, 10, 10);
    lam_writer saved = {0};
    lam_world_save(world, &saved);
    bazaar_play(world, 5);
    const uint64_t before = lam_world_hash(world);
    for (size_t at = 0; at < saved.size; at += at < 64 ? 1 : 37) {
        CHECK_INT(lam_world_restore(world, saved.bytes, at), LAM_BAD_DATA);
        saved.bytes[at] ^= 0x10U;
        CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_BAD_DATA);
        saved.bytes[at] ^= 0x10U;
    }
    CHECK(lam_world_restore(world, NULL, 0) != LAM_OK);
    CHECK(lam_world_hash(world) == before);
    lam_writer_release(&saved);
    lam_world_destroy(world);
}

/* Copies a snapshot with one byte changed, and makes its checksum right again. */
static void seal(lam_writer *sealed, const lam_writer *snapshot, size_t at, uint8_t value) {
    enum {
        CHECKSUM_AT = 8,
        CHECKED_FROM = 16
    };
    sealed->size = 0;
    lam_write_bytes(sealed, snapshot->bytes, snapshot->size);
    REQUIRE(!sealed->failed);
    if (at >= CHECKED_FROM) {
        sealed->bytes[at] = value;
    }
    const uint64_t checksum =
        lam_hash_bytes(lam_read_uint64(&(lam_reader){sealed->bytes, sealed->size}),
                       sealed->bytes + CHECKED_FROM, sealed->size - CHECKED_FROM);
    sealed->size = CHECKSUM_AT;
    lam_write_uint64(sealed, checksum);
    sealed->size = snapshot->size;
}

static void nonsense_under_a_good_checksum_is_refused_or_harmless(void) {
    lam_world *world = open_bazaar((lam_world_def){.message_budget = 3}, 12, 30);
    lam_agent first = {1, 1};
    lam_agent_remove(world, first);
    lam_writer saved = {0};
    lam_writer forged = {0};
    lam_world_save(world, &saved);
    seal(&forged, &saved, 0, 0);
    REQUIRE(lam_world_restore(world, forged.bytes, forged.size) == LAM_OK);
    lam_random random = lam_random_make(5, 0);
    uint32_t refused = 0;
    for (int round = 0; round < 1500; round++) {
        const size_t at = lam_random_below(&random, (uint32_t)saved.size);
        seal(&forged, &saved, at, (uint8_t)lam_random_below(&random, round % 2 ? 8 : 256));
        const uint64_t before = lam_world_hash(world);
        if (lam_world_restore(world, forged.bytes, forged.size) != LAM_OK) {
            CHECK(lam_world_hash(world) == before);
            refused++;
        }
        bazaar_play(world, 2);
    }
    CHECK(refused > 100);
    lam_writer_release(&saved);
    lam_writer_release(&forged);
    lam_world_destroy(world);
}

static lam_agent open_cockpit(int32_t pilots_priority) {
    lam_world *world = rig_open((lam_world_def){0});
    const lam_source_def sources[] = {{"pilot", "steer", pilots_priority}, {"tutor", "steer", 5}};
    const lam_archetype_def def = {"plane", .sources = sources, .source_count = 2};
    return rig_spawn(lam_archetype_create(world, &def), 0, 0);
}

static void a_restored_write_takes_its_sources_edited_priority(void) {
    const lam_agent plane = open_cockpit(9);
    float steer = 1;
    const lam_write write = {LAM_PAYLOAD(steer), .priority = 2};
    lam_signal_write(rig.world, plane, LAM_SIGNAL_STEER, "pilot", &write);
    lam_signal_write(rig.world, plane, LAM_SIGNAL_STEER, "tutor", &write);
    lam_writer saved = {0};
    lam_world_save(rig.world, &saved);
    open_cockpit(1);
    CHECK_INT(lam_world_restore(rig.world, saved.bytes, saved.size), LAM_OK);
    const lam_winner won = lam_signal_read(rig.world, plane, LAM_SIGNAL_STEER, LAM_PAYLOAD(steer));
    CHECK_TEXT(won.source, "tutor");
    CHECK_INT(won.priority, 7);
    lam_writer_release(&saved);
}

static void post_a_number(lam_self *self) {
    const int32_t number = 3;
    lam_self_post(self, &(lam_post){rig.numbers, lam_to_all(), LAM_PAYLOAD(number)});
}

static void restored_mail_reaches_only_a_layer_that_still_subscribes(void) {
    rig_open((lam_world_def){0});
    rig.first.declare = rig.second.declare = rig_subscribe;
    rig.third.turn = post_a_number;
    rig_spawn(rig_archetype("unit", "123"), 0, 0);
    rig_step(1);
    lam_writer saved = {0};
    lam_world_save(rig.world, &saved);

    rig_open((lam_world_def){0});
    rig.second.declare = rig_subscribe;
    rig.first.turn = rig.second.turn = rig_log_mail;
    rig_archetype("unit", "123");
    CHECK_INT(lam_world_restore(rig.world, saved.bytes, saved.size), LAM_OK);
    rig_step(1);
    CHECK_INT(rig.logged, 1);
    CHECK_TEXT(rig.log[0].layer, "second");
    lam_writer_release(&saved);
}

static void a_refused_snapshot_leaves_none_of_its_tags_behind(void) {
    lam_world *world = open_level((lam_world_def){0}, "stranger", NULL);
    lam_world_tags(world, "red green blue");
    lam_writer saved = {0};
    lam_world_save(world, &saved);
    world = open_level((lam_world_def){0}, "unit", NULL);
    CHECK_INT(lam_world_restore(world, saved.bytes, saved.size), LAM_BAD_DATA);
    CHECK_INT(lam_world_tags(world, "first"), 1);
    lam_writer_release(&saved);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_restored_world_goes_on_exactly_as_the_one_that_saved),
        TEST(saving_changes_nothing_in_a_run),
        TEST(topics_and_tags_are_matched_by_name),
        TEST(an_edited_archetype_keeps_what_still_has_its_name),
        TEST(a_snapshot_of_something_else_is_refused_and_the_world_is_unharmed),
        TEST(a_damaged_or_cut_snapshot_is_refused),
        TEST(nonsense_under_a_good_checksum_is_refused_or_harmless),
        TEST(a_restored_write_takes_its_sources_edited_priority),
        TEST(restored_mail_reaches_only_a_layer_that_still_subscribes),
        TEST(a_refused_snapshot_leaves_none_of_its_tags_behind),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
