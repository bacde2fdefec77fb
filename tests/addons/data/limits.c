/* docs/limits.md: input past a limit is refused with its cause and place, in little memory. */
#include "support/harness.h"

#include <lamina/addons/data.h>
#include <lamina/addons/data/tiled.h>
#include <lamina/base/archive.h>
#include <lamina/base/csv.h>
#include <lamina/base/rows.h>
#include <lamina/lamina.h>
#include <lamina/techniques/decide/expression.h>
#include <lamina/techniques/decide/fll.h>
#include <lamina/techniques/navigate/moving_ai.h>

#include <stdlib.h>
#include <string.h>

#define MIB ((size_t)1 << 20)

#define MAP "<map orientation='orthogonal' width='2' height='2' tilewidth='8' tileheight='8'>\n"

static size_t room;
static lam_writer text;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    if (new_size > room + old_size) {
        return NULL;
    }
    room = room + old_size - new_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void repeat(const char *piece, size_t times) {
    const size_t length = strlen(piece);
    uint8_t *at = lam_write_space(&text, length * times);
    REQUIRE(at);
    for (size_t i = 0; i < length; i++) {
        at[i] = (uint8_t)piece[i];
    }
    for (size_t done = 1; done < times; done *= 2) {
        memcpy(at + done * length, at, (done < times - done ? done : times - done) * length);
    }
}

static void add(const char *piece) {
    repeat(piece, 1);
}

static lam_status give_text(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)user;
    (void)path;
    (void)error;
    lam_write_bytes(bytes, text.bytes, text.size);
    return LAM_OK;
}

typedef void reader(lam_draft *draft, const lam_file *file);

/* Reads and releases the text, with so much memory. Gives the first fault. */
static lam_error outcome(reader *read, const char *path, size_t memory) {
    lam_error error = {0};
    lam_draft draft = {.arena = {{resize}}, .loader = {give_text}};
    room = memory;
    lam_write_uint8(&text, 0);
    text.size--;
    read(&draft, &(lam_file){path, (const char *)text.bytes, text.size});
    lam_draft_error(&draft, &error);
    CHECK(!draft.out_of_memory);
    lam_draft_release(&draft);
    CHECK_INT(room, memory);
    lam_writer_release(&text);
    return error;
}

#define REFUSED(read, path, memory, place, cause)                                                  \
    do {                                                                                           \
        const lam_error error = outcome(read, path, memory);                                       \
        CHECK_CONTAINS(error.message, path ":" place);                                             \
        CHECK_CONTAINS(error.message, cause);                                                      \
    } while (0)

static void tree(lam_draft *draft, const lam_file *file) {
    lam_data_parse(draft, file);
}

static void archetype(lam_draft *draft, const lam_file *file) {
    lam_data_check(draft, &(lam_data_check_def){file->path, .without_names = true});
}

static void tiled(lam_draft *draft, const lam_file *file) {
    lam_tiled_read(draft, file);
}

static void table(lam_draft *draft, const lam_file *file) {
    lam_csv_read(draft, file, (const lam_csv_column[]){{"x"}, {"y"}}, 2, &(lam_csv){0});
}

static void rows(lam_draft *draft, const lam_file *file) {
    lam_rows_read(draft, file, &(lam_rows_def){0}, &(lam_rows){0});
}

static void map(lam_draft *draft, const lam_file *file) {
    lam_moving_ai_read_symbols(draft, file, &(lam_moving_ai_symbols){0});
}

static void engine(lam_draft *draft, const lam_file *file) {
    lam_fll_read(draft, file);
}

static void a_file_that_is_too_large_is_refused_unread(void) {
    repeat("#", LAM_DATA_MAX_BYTES + 1);
    REFUSED(tree, "a.yaml", MIB, "1:1", "larger than 4 MiB");
    repeat(" ", LAM_DATA_MAX_BYTES + 1);
    REFUSED(tree, "a.json", MIB, "1:1", "larger than 4 MiB");
    repeat("#", LAM_FLL_MAX_BYTES + 1);
    REFUSED(engine, "a.fll", MIB, "1:1", "4194304 bytes at most");
    repeat(" ", LAM_TILED_MAX_BYTES + 1);
    REFUSED(tiled, "a.tmx", MIB, "1:1", "64 MiB");
    repeat(" ", LAM_CSV_MAX_BYTES + 1);
    REFUSED(table, "a.csv", MIB, "1:1", "67108864 bytes at most");
}

static void nesting_is_taken_up_to_its_limit(void) {
    repeat("[", LAM_VALUE_DEPTH);
    repeat("]", LAM_VALUE_DEPTH);
    CHECK_INT(outcome(tree, "a.yaml", MIB).status, LAM_OK);
    repeat("[", LAM_VALUE_DEPTH + 1);
    repeat("]", LAM_VALUE_DEPTH + 1);
    REFUSED(tree, "a.json", MIB, "1:129", "nested more than 128 deep");
    repeat("[", 100000);
    REFUSED(tree, "a.yaml", MIB, "1:129", "nested more than 128 deep");
    repeat("- ", 100000);
    REFUSED(tree, "a.yaml", MIB, "1:257", "nested more than 128 deep");
    repeat("[", 100000);
    REFUSED(tree, "a.json", MIB, "1:", "nested more than 128 deep");
    add(MAP);
    repeat("<group>\n", 10000);
    REFUSED(tiled, "a.tmx", MIB, "129:1", "nested more than 128 deep");
}

static void an_expression_has_a_length_and_a_depth(void) {
    add("name: a\nbehavior:\n- {name: b, do: wait, when: ");
    repeat("(", LAM_EXPRESSION_DEPTH + 1);
    add("true");
    repeat(")", LAM_EXPRESSION_DEPTH + 1);
    add("}");
    REFUSED(archetype, "a.yaml", 4 * MIB, "3:", "deep");
    add("name: a\nbehavior:\n- {name: b, do: wait, when: 0 < 1");
    repeat("+1", LAM_EXPRESSION_LENGTH);
    add("}");
    REFUSED(archetype, "a.yaml", 4 * MIB, "3:", "1024");
}

/* Each of these would come to gigabytes. */
static void aliases_and_constants_count_as_all_that_they_stand_for(void) {
    add("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
        lam_write_text(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    REFUSED(tree, "a.yaml", MIB, "16:", "counting each alias");
    add("- &long ");
    repeat("x", 100000);
    repeat("\n- *long", 20000);
    REFUSED(tree, "a.yaml", 2 * MIB, "1:", "counting each alias");
    add("name: $c30\nconstants:\n  c0: ");
    repeat("x", 1000);
    for (int i = 1; i <= 30; i++) {
        lam_write_text(&text, "\n  c%d: ${c%d}${c%d}", i, i - 1, i - 1);
    }
    REFUSED(archetype, "a.yaml", 32 * MIB, "", "constants put in");
}

/* The parser compares each with all before it, and copies a prefix into each tag that uses it. */
static void yaml_directives_are_few_and_short(void) {
    add("%YAML 1.1\n%TAG !y! tag:yaml.org,2002:\n---\nname: !y!str a\n");
    CHECK_INT(outcome(tree, "a.yaml", MIB).status, LAM_OK);
    for (int i = 0; i < 100; i++) {
        lam_write_text(&text, "%%TAG !t%d! x\n", i);
    }
    add("---\nname: a\n");
    REFUSED(tree, "a.yaml", MIB, "17:1", "16 '%TAG' lines");
    add("name: a\n...\n%TAG !t! ");
    repeat("x", 300);
    add("\n--- !t!a\n");
    REFUSED(tree, "a.yaml", MIB, "3:1", "256 bytes");
}

static void xml_may_define_no_entity(void) {
    add("<!DOCTYPE map [\n<!ENTITY e0 'ha'>\n");
    for (int i = 1; i < 40; i++) {
        lam_write_text(&text, "<!ENTITY e%d '&e%d;&e%d;'>\n", i, i - 1, i - 1);
    }
    add("]>" MAP "&e39;</map>");
    REFUSED(tiled, "a.tmx", MIB, "1:", "defines entities");
}

static void tiles_are_not_unpacked_past_their_layer(void) {
    /* Zstandard: a header, and then blocks of four bytes that each stand for 128 KiB of zeros. */
    add(MAP "<layer name='a'><data encoding='base64' compression='zstd'>KLUv/QBY");
    repeat("AgAQAAIAEAACABAA", 3000);
    add("</data></layer></map>");
    REFUSED(tiled, "a.tmx", MIB, "2:", "holds more than its 4 cells");
    /* Deflate: a table of codes, after which each two zero bits stand for 258 zeros. */
    add(MAP "<layer name='a'><data encoding='base64' compression='zlib'>");
    add("eNrtwQEBAAAAgiD/r25IQAEAAAAAAAAA");
    repeat("AAAA", 30000);
    add("</data></layer></map>");
    REFUSED(tiled, "a.tmx", MIB, "2:", "holds more than its 4 cells");
}

static void a_map_that_is_too_large_gets_no_cells(void) {
    add(MAP "<layer name='a' width='8193' height='4096'><data encoding='csv'/></layer></map>");
    REFUSED(tiled, "a.tmx", MIB, "2:1", "may have 33554432 in all");
    add(MAP "<layer name='a'><data encoding='csv'>\n"
            "<chunk x='0' y='0' width='1' height='1'>0</chunk>\n"
            "<chunk x='999999' y='999999' width='1' height='1'>0</chunk></data></layer></map>");
    REFUSED(tiled, "a.tmx", MIB, "4:1", "may have 33554432 in all");
    add("type octile\nheight 65537\nwidth 1\nmap\n.\n");
    REFUSED(map, "a.map", MIB, "2:8", "from 1 to 65536");
    add("type octile\nheight 8193\nwidth 8192\nmap\n.\n");
    REFUSED(map, "a.map", MIB, "3:7", "67108864 cells at most");
    repeat("#", LAM_ROWS_MAX_SIDE + 1);
    REFUSED(rows, "a.txt", MIB, "1:", "16384");
    repeat("#", LAM_ROWS_MAX_SIDE);
    repeat("\n#", LAM_ROWS_MAX_CELLS / LAM_ROWS_MAX_SIDE);
    REFUSED(rows, "a.txt", MIB, "", "16777216");
}

static void a_table_has_so_many_columns(void) {
    add("x,y\n1,2\n1");
    repeat(",1", LAM_CSV_MAX_COLUMNS);
    REFUSED(table, "a.csv", MIB, "3:", "256");
    add("x,y\n1,2\n1,");
    repeat("0", LAM_CSV_MAX_ROW_BYTES);
    REFUSED(table, "a.csv", MIB, "3:", "65,536");
}

static void a_save_cannot_count_more_than_it_holds(void) {
    const lam_archive_format format = {"TEST", 1, "herd"};
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    lam_archive_count(&archive, LAM_MAX_AGENTS, LAM_MAX_AGENTS);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    lam_archive_begin_load(&archive, &format, save.bytes, save.size, NULL);
    CHECK_INT(lam_archive_count(&archive, 0, LAM_MAX_AGENTS), 0);
    CHECK_INT(lam_archive_end(&archive), LAM_BAD_DATA);
    CHECK_CONTAINS(archive.error.message, "herd");
    lam_writer_release(&save);
}

static void a_world_under_a_cap_refuses_agents_and_messages_and_goes_on(void) {
    room = MIB;
    lam_world *world =
        lam_world_create(&(lam_world_def){.allocator = {resize}, .message_limit = 100}, NULL);
    REQUIRE(world);
    const lam_post post = {lam_topic_declare(world, &(lam_topic_def){"call"}), .delay = 1};
    uint32_t count = 0;
    while (count < 1000 && lam_bus_post(world, &post).id != 0) {
        count++;
    }
    CHECK_INT(count, 100);
    CHECK_INT(lam_world_error(world)->status, LAM_LIMIT);
    CHECK_CONTAINS(lam_world_error(world)->message, "call");

    const lam_archetype rock = lam_archetype_create(world, &(lam_archetype_def){.name = "rock"});
    CHECK_INT(lam_world_step(world), LAM_OK);
    count = 0;
    while (lam_agent_exists(world, lam_agent_spawn(world, rock, &(lam_body){0}))) {
        count++;
    }
    CHECK_INT(lam_world_error(world)->status, LAM_NO_MEMORY);
    CHECK(count > 100);
    CHECK_INT(lam_world_statistics(world).agents, count);
    room += 4 * MIB;
    CHECK_INT(lam_world_step(world), LAM_OK);
    lam_world_destroy(world);
    CHECK_INT(room, 5 * MIB);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_file_that_is_too_large_is_refused_unread),
        TEST(nesting_is_taken_up_to_its_limit),
        TEST(an_expression_has_a_length_and_a_depth),
        TEST(aliases_and_constants_count_as_all_that_they_stand_for),
        TEST(yaml_directives_are_few_and_short),
        TEST(xml_may_define_no_entity),
        TEST(tiles_are_not_unpacked_past_their_layer),
        TEST(a_map_that_is_too_large_gets_no_cells),
        TEST(a_table_has_so_many_columns),
        TEST(a_save_cannot_count_more_than_it_holds),
        TEST(a_world_under_a_cap_refuses_agents_and_messages_and_goes_on),
    };
    return test_run(cases, LAM_COUNT(cases));
}
