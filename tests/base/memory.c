/* Memory, and the small things made of it: names, streams, errors and drawing. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/draw.h>
#include <lamina/base/names.h>
#include <lamina/base/random.h>
#include <lamina/base/stream.h>

#include <stdio.h>
#include <string.h>

static void sizes_that_overflow_are_refused_before_the_allocator_is_asked(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_arena arena = {allocator};
    lam_writer writer = {allocator};
    uint32_t *items = NULL;
    uint32_t capacity = 0;
    CHECK(!lam_allocate(&allocator, SIZE_MAX / 2 + 2, 2));
    CHECK(!lam_arena_allocate(&arena, SIZE_MAX, 1));
    CHECK(!lam_reserve(&allocator, &items, &capacity, 100, SIZE_MAX / 50));
    CHECK(!lam_write_space(&writer, SIZE_MAX) && writer.failed);
    CHECK_INT(heap.requests, 0);
    void *nothing = lam_allocate(&allocator, 0, 8);
    CHECK(nothing != NULL);
    lam_release(&allocator, nothing, 0, 8);
    CHECK_INT(heap.bytes, 0);
}

static void a_growing_array_keeps_its_items_even_when_growth_fails(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    uint32_t *items = NULL;
    uint32_t capacity = 0;
    for (uint32_t i = 0; i < 5000; i++) {
        REQUIRE(lam_reserve(&allocator, &items, &capacity, i + 1, sizeof *items) && items[i] == 0);
        items[i] = i;
    }
    CHECK_BETWEEN(heap.requests, 1, 20);
    heap.exhausted = true;
    CHECK(!lam_reserve(&allocator, &items, &capacity, capacity + 1, sizeof *items));
    CHECK(items[1] == 1 && items[4999] == 4999);
    lam_release(&allocator, items, capacity, sizeof *items);
    CHECK_INT(heap.bytes, 0);
}

static void arena_blocks_are_zeroed_aligned_and_apart(void) {
    test_heap heap = {.fail_at = 3};
    lam_arena arena = {test_heap_allocator(&heap)};
    uint8_t *blocks[200];
    size_t sizes[200];
    for (size_t i = 0; i < 200; i++) {
        sizes[i] = i % 37 == 5 ? 50000 : 1 + i * 7;
        blocks[i] = lam_arena_allocate(&arena, sizes[i], 1);
        blocks[i] = blocks[i] ? blocks[i] : lam_arena_allocate(&arena, sizes[i], 1);
        REQUIRE(blocks[i] && blocks[i][0] == 0 && blocks[i][sizes[i] - 1] == 0);
        CHECK_INT((uintptr_t)blocks[i] % _Alignof(max_align_t), 0);
        memset(blocks[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < 200; i++) {
        CHECK(blocks[i][0] == i + 1 && blocks[i][sizes[i] - 1] == i + 1);
    }
    lam_arena_release(&arena);
    CHECK(heap.bytes == 0 && heap.refused == 1);
    CHECK_TEXT(lam_arena_copy_text(&arena, "again"), "again");
    lam_arena_release(&arena);
}

static void names_survive_each_failed_allocation(void) {
    test_heap heap = {.refused = 1};
    for (uint64_t failing = 1; heap.refused > 0; failing++) {
        heap = (test_heap){.fail_at = failing};
        lam_names names = {test_heap_allocator(&heap)};
        char text[16];
        for (uint32_t i = 0; i < 400; i++) {
            snprintf(text, sizeof text, "name%u", i);
            lam_error error;
            if (!lam_names_add(&names, text, i, &error)) {
                CHECK(error.status == LAM_NO_MEMORY && !lam_names_find(&names, text, NULL));
                CHECK_TEXT(lam_names_add(&names, text, i, NULL), text);
            }
        }
        uint32_t value = 0;
        CHECK(lam_names_find(&names, "name123", &value) && value == 123);
        lam_names_release(&names);
        CHECK_INT(heap.bytes, 0);
    }
}

static void names_that_clash_or_are_malformed_are_refused(void) {
    lam_names names = {0};
    lam_error error;
    CHECK_INT(lam_name_of("foobar").id, 0xBF9CF968U); /* a published FNV-1a value */
    CHECK(lam_name_of("").id == 0 && lam_name_of(NULL).id == 0);
    const char *copy = lam_names_add(&names, "costarring", 1, &error);
    CHECK(lam_names_add(&names, "costarring", 2, &error) == copy);
    CHECK(lam_names_text(&names, lam_name_of("costarring")) == copy);
    CHECK(!lam_names_add(&names, "liquid", 3, &error) && !lam_names_find(&names, "liquid", NULL));
    CHECK_CONTAINS(error.message, "'liquid' and 'costarring'");
    char longest[LAM_NAME_LENGTH + 2] = "";
    CHECK(!lam_names_add(&names, longest, 0, NULL));
    CHECK(lam_names_add(&names, memset(longest, 'a', LAM_NAME_LENGTH), 0, NULL) != NULL);
    CHECK(!lam_names_add(&names, memset(longest, 'a', LAM_NAME_LENGTH + 1), 0, NULL));
    lam_names_release(&names);
}

static void names_are_found_as_a_table_grows_and_is_cut_back(void) {
    test_heap heap = {0};
    lam_names names = {test_heap_allocator(&heap)};
    lam_random random = lam_random_make(1, 0);
    uint32_t count = 0;
    char text[16];
    for (uint32_t round = 0; round < 60; round++) {
        const uint32_t wanted = round % 7 == 6 ? round % 2 : lam_random_below(&random, 300);
        lam_names_truncate(&names, wanted);
        for (; count < wanted; count++) {
            snprintf(text, sizeof text, "name%u", count);
            CHECK_TEXT(lam_names_add(&names, text, count, NULL), text);
        }
        count = wanted;
        CHECK_INT(lam_names_count(&names), count);
        for (uint32_t i = 0; i < 300; i++) {
            snprintf(text, sizeof text, "name%u", i);
            uint32_t value = i;
            CHECK(lam_names_find(&names, text, &value) == (i < count) && value == i);
        }
    }
    lam_names_release(&names);
    CHECK(heap.bytes == 0 && lam_names_count(&names) == 0);
}

static void a_list_is_split_at_spaces_and_commas(void) {
    const char *list = " one,two ,\n three, ";
    const char *const expected[] = {"one", "two", "three"};
    lam_word word;
    for (uint32_t i = 0; i < LAM_COUNT(expected); i++) {
        REQUIRE(lam_word_next(&list, &word));
        CHECK_TEXT(word.text, expected[i]);
    }
    CHECK(!lam_word_next(&list, &word) && !lam_word_next(&(const char *){NULL}, &word));
    char overlong[3 * LAM_NAME_LENGTH] = "";
    list = memset(overlong, 'a', sizeof overlong - 1);
    CHECK(lam_word_next(&list, &word) && strlen(word.text) > LAM_NAME_LENGTH && *list == '\0');
}

static void a_hint_offers_the_nearest_name_only_if_it_is_near(void) {
    const char *const pairs[][2] = {
        {"helth", "'health'"},  {"haelth", "'health'"}, {"AMMO", "'ammo'"},
        {"wealht", "'wealth'"}, {"speed", NULL},        {"x", NULL},
        {"ete", "'été'"},       {"ÉTÉ", "'été'"},       {"мер", "'мир'"}};
    lam_names names = {0};
    lam_names_add(&names, "health", 0, NULL);
    lam_names_add(&names, "wealth", 0, NULL);
    lam_names_add(&names, "ammo", 0, NULL);
    lam_names_add(&names, "y", 0, NULL);
    lam_names_add(&names, "été", 0, NULL);
    lam_names_add(&names, "мир", 0, NULL);
    for (uint32_t i = 0; i < LAM_COUNT(pairs); i++) {
        lam_hint hint = {pairs[i][0]};
        lam_hint_offer_all(&hint, &names);
        CHECK(pairs[i][1] ? strstr(hint.text, pairs[i][1]) != NULL : !*lam_hint_text(&hint));
    }
    lam_names_release(&names);
}

static void streams_are_little_endian_and_their_failures_stick(void) {
    test_heap heap = {0};
    lam_writer writer = {test_heap_allocator(&heap)};
    lam_write_uint32(&writer, 0x04030201);
    lam_write_uint64(&writer, 0x1122334455667788);
    lam_write_float(&writer, -2.5f);
    lam_write_text(&writer, "%s=%d", "a", 7);
    CHECK(writer.size == 19 && writer.bytes[0] == 1 && writer.bytes[4] == 0x88);
    CHECK_TEXT((const char *)writer.bytes + 16, "a=7");
    heap.fail_at = heap.requests + 1;
    lam_write_text(&writer, "%9999d", 1);
    lam_write_uint8(&writer, 1);
    CHECK(writer.failed && writer.size == 19);

    lam_reader reader = {writer.bytes, writer.size};
    CHECK_INT(lam_read_uint32(&reader), 0x04030201);
    CHECK_INT(lam_read_uint64(&reader), 0x1122334455667788);
    CHECK(lam_read_float(&reader) == -2.5f && !reader.failed);
    CHECK(lam_read_uint32(&reader) == 0 && lam_read_uint8(&reader) == 0 && reader.failed);
    lam_writer_release(&writer);
    CHECK_INT(heap.bytes, 0);
}

static void every_bit_and_the_length_change_a_hash(void) {
    uint8_t bytes[77] = {0};
    const uint64_t plain = lam_hash_bytes(0, bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (uint8_t)(1U << bit % 8);
        CHECK(lam_hash_bytes(0, bytes, sizeof bytes) != plain);
        bytes[bit / 8] = 0;
        CHECK(lam_hash_bytes(0, bytes, bit / 8) != plain);
    }
    CHECK(lam_hash_uint64(1, 2) != lam_hash_uint64(2, 1) && lam_hash_uint64(0, 0) != 0);
}

static void a_long_message_is_cut_between_characters(void) {
    lam_error error;
    CHECK_INT(lam_error_set(&error, LAM_LIMIT, "%317s\xE2\x82\xAC", ""), LAM_LIMIT);
    CHECK_INT(strlen(error.message), 317);
}

typedef struct sketch {
    uint32_t lines;
    float farthest;
    char text[32];
} sketch;

static void keep_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    sketch *drawn = user;
    drawn->lines += color.alpha;
    drawn->farthest = lam_max(drawn->farthest, lam_max(lam_vec2_length(from), lam_vec2_length(to)));
}

static void keep_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)color;
    snprintf(((sketch *)user)->text, sizeof((sketch *)user)->text, "%s", text);
}

static void shapes_are_made_of_lines_and_missing_callbacks_are_passed_over(void) {
    sketch drawn = {0};
    const lam_draw draw = {keep_line, .text = keep_text, .user = &drawn};
    const lam_vec2 origin = {0, 0};
    const lam_color ink = {.alpha = 1};
    lam_draw_circle(&draw, origin, 1, ink);
    lam_draw_rectangle(&draw, origin, origin, ink);
    lam_draw_arrow(NULL, origin, origin, ink);
    lam_draw_arrow(&draw, origin, (lam_vec2){3, 4}, ink);
    CHECK(drawn.lines == 3 && drawn.farthest == 5);
    lam_draw_cone(&draw, origin, 1, INFINITY, 10, ink);
    CHECK_BETWEEN(drawn.lines, 20, 100);
    CHECK_NEAR(drawn.farthest, 10, 1e-5);
    lam_draw_text(&draw, origin, ink, "%d left", 3);
    CHECK_TEXT(drawn.text, "3 left");
}

static void a_block_keeps_its_bytes_as_it_grows_to_megabytes_and_shrinks_again(void) {
    const size_t sizes[] = {1000, (2 << 20) - 1, 2 << 20, (4 << 20) + 77, (2 << 20) + 5, 300};
    const size_t step = 97;
    uint8_t *block = NULL;
    size_t size = 0;
    for (size_t i = 0; i < LAM_COUNT(sizes); i++) {
        block = lam_resize(NULL, block, size, sizes[i]);
        REQUIRE(block);
        size_t lost = 0;
        for (size_t at = 0; at < sizes[i]; at += step) {
            lost += at < size && block[at] != (uint8_t)(at + i);
            block[at] = (uint8_t)(at + i + 1);
        }
        CHECK(lost == 0);
        size = sizes[i];
    }
    CHECK(!lam_resize(NULL, block, size, 0));
}

int main(void) {
    const test_case cases[] = {
        TEST(sizes_that_overflow_are_refused_before_the_allocator_is_asked),
        TEST(a_growing_array_keeps_its_items_even_when_growth_fails),
        TEST(a_block_keeps_its_bytes_as_it_grows_to_megabytes_and_shrinks_again),
        TEST(arena_blocks_are_zeroed_aligned_and_apart),
        TEST(names_survive_each_failed_allocation),
        TEST(names_that_clash_or_are_malformed_are_refused),
        TEST(names_are_found_as_a_table_grows_and_is_cut_back),
        TEST(a_list_is_split_at_spaces_and_commas),
        TEST(a_hint_offers_the_nearest_name_only_if_it_is_near),
        TEST(streams_are_little_endian_and_their_failures_stick),
        TEST(every_bit_and_the_length_change_a_hash),
        TEST(a_long_message_is_cut_between_characters),
        TEST(shapes_are_made_of_lines_and_missing_callbacks_are_passed_over),
    };
    return test_run(cases, LAM_COUNT(cases));
}
