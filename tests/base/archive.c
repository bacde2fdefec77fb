#include "soldier.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/archive.h>
#include <lamina/base/random.h>

#include <string.h>

enum {
    MOST_SOLDIERS = 4,
    HEADER_BYTES = 32,
};

static const lam_archive_format format = {"TEST", 2, "roll call"};

typedef struct troop {
    uint32_t count;
    soldier soldiers[MOST_SOLDIERS];
    float ground[5];
    uint64_t day;
    const char *motto;
} troop;

static void transfer(troop *unit, lam_archive *archive) {
    unit->count = lam_archive_count(archive, unit->count, MOST_SOLDIERS);
    lam_archive_values(archive, &soldier_table, unit->soldiers, unit->count);
    unit->motto = lam_archive_text(archive, unit->motto);
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), unit->ground, LAM_COUNT(unit->ground));
    unit->day = lam_archive_number(archive, unit->day);
}

static troop make_troop(void) {
    return (troop){2, {veteran, veteran}, {1, 2, 3, 4, 5}, 77, "onward"};
}

static uint64_t hash_troop(troop unit) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    transfer(&unit, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

static lam_status save_troop(lam_writer *writer) {
    troop unit = make_troop();
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    transfer(&unit, &archive);
    return lam_archive_end(&archive);
}

static lam_error load_troop(const uint8_t *bytes, size_t size, troop *unit) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, NULL);
    transfer(unit, &archive);
    lam_archive_end(&archive);
    return archive.error;
}

/* Saves with one table and loads with another. */
static void convert(const lam_table *old_table, void *old, const lam_table *new_table, void *loaded,
                    size_t count) {
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_archive_values(&archive, old_table, old, lam_archive_count(&archive, (uint32_t)count, 999));
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    lam_archive_values(&archive, new_table, loaded, lam_archive_count(&archive, 0, 999));
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&writer);
}

static void what_is_loaded_hashes_as_what_was_saved_with_causes_cleared(void) {
    lam_writer writer = {0};
    lam_write_text(&writer, "abc");
    REQUIRE(save_troop(&writer) == LAM_OK);
    troop unit = {.soldiers[1].wounds[2].why = 5};
    CHECK_INT(load_troop(writer.bytes + 3, writer.size - 3, &unit).status, LAM_OK);
    CHECK(hash_troop(unit) == hash_troop(make_troop()));
    CHECK(lam_table_equal(&soldier_table, &unit.soldiers[1], &veteran));
    CHECK(unit.soldiers[1].wounds[2].why == 0 && unit.day == 77 && unit.ground[4] == 5);
    CHECK_TEXT(unit.motto, "onward");
    unit.motto = "back";
    CHECK(hash_troop(unit) != hash_troop(make_troop()));
    lam_writer_release(&writer);
}

static void fields_match_by_name_when_the_struct_has_changed(void) {
    typedef struct recruit {
        wound wounds[2];   /* shrank */
        uint16_t marks[5]; /* grew */
        float morale;      /* another type */
        int32_t medals;    /* new */
        uint8_t rank;      /* moved */
    } recruit;
    const lam_field fields[] = {
        LAM_FIELD_STRUCT(recruit, wounds, &wound_table),
        LAM_FIELD(recruit, marks, LAM_UINT16),
        LAM_FIELD(recruit, morale, LAM_FLOAT),
        LAM_FIELD(recruit, medals, LAM_INT),
        LAM_FIELD(recruit, rank, LAM_UINT8),
    };
    const lam_table table = LAM_TABLE(recruit, fields);
    soldier old[2] = {veteran, veteran};
    recruit loaded[2] = {[1] = {.marks = {0, 0, 0, 40, 50}, .morale = 0.5f, .medals = 6}};
    convert(&soldier_table, old, &table, loaded, 2);
    CHECK(loaded[1].wounds[1].place.y == 4 && loaded[1].rank == 3);
    CHECK(loaded[1].marks[0] == 7 && loaded[1].marks[2] == 9 && loaded[1].marks[3] == 40);
    CHECK(loaded[1].morale == 0.5f && loaded[1].medals == 6);
    convert(&soldier_table, old, NULL, NULL, 2);
}

static void fields_that_swap_places_are_not_copied_as_a_block(void) {
    const lam_field before[] = {{"x", LAM_FLOAT, 0, 4}, {"y", LAM_FLOAT, 4, 4}};
    const lam_field after[] = {{"x", LAM_FLOAT, 4, 4}, {"y", LAM_FLOAT, 0, 4}};
    lam_vec2 old = {1, 2};
    lam_vec2 loaded = {0};
    convert(&(lam_table)LAM_TABLE(lam_vec2, before), &old, &(lam_table)LAM_TABLE(lam_vec2, after),
            &loaded, 1);
    CHECK(loaded.x == 2 && loaded.y == 1);
}

static void bools_are_normalised_and_bare_causes_can_be_counted(void) {
    uint8_t flags[3] = {0, 1, 200};
    convert(lam_type_table(LAM_BOOL), flags, lam_type_table(LAM_BOOL), flags, 3);
    CHECK(flags[0] == 0 && flags[1] == 1 && flags[2] == 1);
    uint64_t causes[100] = {[99] = 1};
    convert(lam_type_table(LAM_CAUSE), causes, lam_type_table(LAM_CAUSE), causes, 100);
    CHECK_INT(causes[99], 0);
}

static void thousands_of_tables_are_each_described_once_and_load_without_allocating(void) {
    enum {
        TABLES = 3000,
        ROW = 600
    };
    static lam_table tables[TABLES];
    static soldier row[ROW];
    const lam_field all = {"all", LAM_STRUCT, 0, sizeof row, &soldier_table};
    const lam_table row_table = {"row", sizeof row, &all, 1};
    test_heap heap = {0};
    lam_writer writer = {test_heap_allocator(&heap)};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    size_t sizes[2];
    for (uint32_t i = 0; i < 2 * TABLES; i++) {
        tables[i % TABLES] = *lam_type_table(LAM_UINT32);
        lam_archive_values(&archive, &tables[i % TABLES], &i, 1);
        sizes[i / TABLES] = writer.size;
    }
    CHECK_INT(sizes[1] - sizes[0], TABLES * 8);
    row[ROW - 1] = veteran;
    lam_archive_values(&archive, &row_table, row, 1);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    row[ROW - 1] = row[0];

    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, &writer.allocator);
    heap.exhausted = true;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < 2 * TABLES; i++) {
        uint32_t value = 0;
        lam_archive_values(&archive, &tables[i % TABLES], &value, 1);
        wrong += value != i;
    }
    lam_archive_values(&archive, &row_table, row, 1);
    CHECK(lam_archive_end(&archive) == LAM_OK && wrong == 0 && heap.refused == 0);
    CHECK(lam_table_equal(&soldier_table, &row[ROW - 1], &veteran));
    lam_writer_release(&writer);
    CHECK_INT(heap.bytes, 0);
}

static void damage_anywhere_and_a_newer_version_are_refused(void) {
    lam_writer writer = {0};
    REQUIRE(save_troop(&writer) == LAM_OK);
    troop unit = {0};
    for (size_t i = 0; i < writer.size; i++) {
        CHECK_INT(load_troop(writer.bytes, i, &unit).status, LAM_BAD_DATA);
        writer.bytes[i] ^= 2;
        CHECK_INT(load_troop(writer.bytes, writer.size, &unit).status, LAM_BAD_DATA);
        writer.bytes[i] ^= 2;
    }
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, writer.bytes, writer.size, NULL);
    CHECK_INT(lam_archive_end(&archive), LAM_BAD_DATA);
    CHECK_CONTAINS(archive.error.message, "left unread");
    lam_archive_begin_load(&archive, &(lam_archive_format){"TEST", 1}, writer.bytes, writer.size,
                           NULL);
    lam_archive_end(&archive);
    CHECK_CONTAINS(archive.error.message, "version 2, newer than the 1");
    lam_writer_release(&writer);
}

static void any_bytes_with_a_valid_checksum_load_safely_or_are_refused(void) {
    lam_random random = lam_random_make(1, 0);
    uint32_t refused = 0;
    for (uint32_t round = 0; round < 20000; round++) {
        lam_writer writer = {0};
        REQUIRE(save_troop(&writer) == LAM_OK);
        for (uint32_t i = 0; i <= round % 4; i++) {
            const uint32_t place = 24 + lam_random_below(&random, (uint32_t)writer.size - 24);
            const uint8_t telling[] = {0, 1, 2, LAM_STRUCT, 255, (uint8_t)round};
            writer.bytes[place] = telling[lam_random_below(&random, sizeof telling)];
        }
        const size_t size = writer.size;
        lam_reader header = {writer.bytes, HEADER_BYTES};
        writer.size = 8;
        lam_write_uint64(&writer,
                         lam_hash_bytes(lam_read_uint64(&header), writer.bytes + 16, size - 16));
        troop unit = {0};
        const lam_status status = load_troop(writer.bytes, size, &unit).status;
        refused += status == LAM_BAD_DATA;
        CHECK((status == LAM_OK || status == LAM_BAD_DATA) && unit.count <= MOST_SOLDIERS &&
              *(const uint8_t *)&unit.soldiers[0].wounds[0].open <= 1 &&
              strlen(unit.motto) <= LAM_NAME_LENGTH);
        lam_writer_release(&writer);
    }
    CHECK_BETWEEN(refused, 2000, 18000);
}

static void a_failed_save_leaves_the_writer_as_it_was(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t failing = 2; heap.refused > 0; failing++) {
        heap = (test_heap){.fail_at = failing};
        lam_writer writer = {test_heap_allocator(&heap)};
        lam_write_uint8(&writer, 9);
        if (save_troop(&writer) != LAM_OK) {
            CHECK(heap.refused == 1 && writer.size == 1 && save_troop(&writer) == LAM_OK);
        }
        troop unit = {0};
        CHECK_INT(load_troop(writer.bytes + 1, writer.size - 1, &unit).status, LAM_OK);
        lam_writer_release(&writer);
        CHECK_INT(heap.bytes, 0);
    }
    lam_writer writer = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &writer);
    lam_archive_count(&archive, 5, 4);
    CHECK(lam_archive_end(&archive) == LAM_LIMIT && writer.size == 0);
    lam_writer_release(&writer);
}

int main(void) {
    const test_case cases[] = {
        TEST(what_is_loaded_hashes_as_what_was_saved_with_causes_cleared),
        TEST(fields_match_by_name_when_the_struct_has_changed),
        TEST(fields_that_swap_places_are_not_copied_as_a_block),
        TEST(bools_are_normalised_and_bare_causes_can_be_counted),
        TEST(thousands_of_tables_are_each_described_once_and_load_without_allocating),
        TEST(damage_anywhere_and_a_newer_version_are_refused),
        TEST(any_bytes_with_a_valid_checksum_load_safely_or_are_refused),
        TEST(a_failed_save_leaves_the_writer_as_it_was),
    };
    return test_run(cases, LAM_COUNT(cases));
}
