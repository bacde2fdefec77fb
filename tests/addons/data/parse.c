/* From bytes to a tree: files as people save them, slips, and limits. */
#include "shelf.h"

#include <lamina/base/random.h>

#include <string.h>

#define PLAIN "name: caf\xC3\xA9\ntags: [a, \xF0\x9F\x90\xBA]\n"
#define TREE "{name:caf\xC3\xA9,tags:[a,\xF0\x9F\x90\xBA]}"

static void files_read_alike_however_they_were_saved(void) {
    static const char *const texts[] = {
        PLAIN,
        "\xEF\xBB\xBF" PLAIN,
        "name: caf\xC3\xA9\r\ntags: [a, \xF0\x9F\x90\xBA]\r\n",
        "name: caf\xC3\xA9\rtags: [a, \xF0\x9F\x90\xBA]",
        "# A note\n\nname: caf\xC3\xA9  # another \t\n\t# tabbed\n\t\ntags: [a, "
        "\xF0\x9F\x90\xBA]\n\n",
        "%YAML 1.1\n---\n" PLAIN "...\n",
        "---\n" PLAIN "---\n",
        "\"name\": 'caf\xC3\xA9'\ntags:\n- a\n- \"\\U0001F43A\"\n\x1A",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        CHECK_TEXT(parsed("a.yaml", texts[i]), TREE);
    }
    CHECK_TEXT(parsed("A.JSON", "\xEF\xBB\xBF{\r\n\t\"name\": \"caf\\u00e9\", // a note\r\n"
                                "\t/* \xC3\xA9 */ \"tags\": [\"a\", \"\\ud83d\\udc3a\",],\r\n}"),
               TREE);
}

static void utf16_and_utf32_read_in_either_order_with_or_without_a_mark(void) {
    static const uint32_t codes[] = {0xFEFF, 'a', ':', ' ', 0xE9, 0x1F43A, '\r', '\n'};
    for (uint32_t variant = 0; variant < 8; variant++) {
        const uint32_t width = variant & 1U ? 4 : 2;
        uint8_t bytes[64] = {0};
        size_t size = 0;
        for (uint32_t i = variant >> 2; i < LAM_COUNT(codes); i++) {
            const bool is_pair = width == 2 && codes[i] > 0xFFFF;
            const uint32_t units[] = {is_pair ? 0xD83D : codes[i], 0xDC3A};
            for (uint32_t at = 0; at < width * (1U + is_pair); at++) {
                const uint32_t byte = variant & 2U ? width - 1 - at % width : at % width;
                bytes[size++] = (uint8_t)(units[at / width] >> 8 * byte);
            }
        }
        CHECK_TEXT(parsed_bytes("a.yaml", bytes, size), "{a:\xC3\xA9\xF0\x9F\x90\xBA}");
        CHECK_CONTAINS(parsed_bytes("a.yaml", bytes, size - 1), "cut short");
    }
}

static void latin1_is_read_with_a_warning(void) {
    const char *result = parsed("a.yaml", "a: 1\nname: caf\xE9\x80\n");
    CHECK_CONTAINS(result, "a.yaml:2:10: warning: byte 0xE9 is not UTF-8");
    CHECK_CONTAINS(result, "{a:1,name:caf\xC3\xA9\xE2\x82\xAC}");
}

static void scalars_stay_as_typed(void) {
    CHECK_TEXT(parsed("a.yaml", "{no: yes, on: 010, a: 1e3, b: null, c: 'null', d: , e: 12:30}"),
               "{no:yes,on:010,a:1e3,b:~,c:null,d:~,e:12:30}");
    CHECK_TEXT(parsed("a.json", "[0.10, 1E3, true, null, 99999999999999999999]"),
               "[0.10,1E3,true,~,99999999999999999999]");
}

static void places_count_characters(void) {
    const lam_file files[] = {{"a.yaml", "\xEF\xBB\xBF#\r\n{\"\xC3\xA9\": 1, \"b\": \"x\"}"},
                              {"a.json", "\xEF\xBB\xBF//\r\n{\"\xC3\xA9\": 1, \"b\": \"x\"}"}};
    for (uint32_t i = 0; i < LAM_COUNT(files); i++) {
        lam_draft draft = {0};
        const lam_value *value = lam_value_find(lam_data_parse(&draft, &files[i]), "b");
        REQUIRE(value);
        CHECK_TEXT(value->place.file, files[i].path);
        CHECK_INT(value->place.line, 2);
        CHECK_INT(value->key_place.column, 11);
        CHECK_INT(value->place.column, 16);
        lam_draft_release(&draft);
    }
}

static void each_slip_in_yaml_is_named_at_its_place(void) {
    static const char *const slips[][2] = {
        {"a:\n\tb: 1\n", "a.yaml:2:1: there is a tab here"},
        {"a:\n  b: 1\n  \tc: 2\n", "a.yaml:3:3: there is a tab here"},
        {"a: {b: 0,5, c: 0,5}\n", "a.yaml:1:8: '0,5' has a decimal comma; write a point"},
        {"a: [1,5, 2]\n", "a.yaml:1:5: warning: the comma after this parts two items"},
        {"a: 1\nb: 2\na: 3\n", "a.yaml:3:1: duplicate key 'a': it is given on line 1 too"},
        {"a: 1\nb:2\nc: 3\n", "a.yaml:2:2: put a space after the colon"},
        {"a: 1\nb = 2\nc: 3\n", "a.yaml:2:3: write 'key: value'"},
        {"a: 1\n// note\nc: 3\n", "a.yaml:2:1: a comment begins with '#'"},
        {"// note: this\na: 1\n", "a.yaml:1:1: a comment begins with '#'"},
        {"a:\n  b:1 # note\n  c: 2\n", "a.yaml:2:4: put a space after the colon"},
        {"a:\n  b = 1 # note\n\n  # more\n  c: 2\n", "a.yaml:2:5: write 'key: value'"},
        {"a:\n  b:1\n\n  c: 2\n", "a.yaml:2:4: put a space after the colon"},
        {"a:\n  - {b: 1}\n  -{c: 2}\n", "a.yaml:3:3: put a space after the dash"},
        {"a:\n    b: |\n      x = 1\n  c: 2\n", "a.yaml:4:3: this line's indentation"},
        {"{\\rtf1 a: 1}", "a.yaml:1:1: this is rich text"},
        {"a: 1\n  b: 2\n", "a.yaml:2:3: this key is indented further"},
        {"a:\n    b: 1\n  c: 2\n", "a.yaml:3:3: this line's indentation matches none"},
        {"a: {b: 1\nc: 2\n", "a.yaml:1:4: this '{' is never closed"},
        {"a: \"b\nc: 2\n", "a.yaml:1:4: this quote is never closed"},
        {"a: b: c\n", "a.yaml:1:5: a value cannot hold ': '"},
        {"when: !hurt\n", "a.yaml:1:7: YAML takes a '!'"},
        {"a: \xE2\x80\x9Cx\xE2\x80\x9D\n", "a.yaml:1:4: this is a curly quote"},
        {"a: \xE2\x88\x92"
         "1\n",
         "a.yaml:1:4: this is a typographic dash"},
        {"a: b\xC2\xA0> 1\n", "a.yaml:1:5: this is a no-break or wide space"},
        {"a: \"C:\\x\"\n", "a backslash begins an escape"},
        {"a: 1\n<<<<<<< ours\nb: 2\n", "a.yaml:2:1: this is left over from a merge conflict"},
        {"a: 1\n---\nb: 2\n", "a.yaml:3:1: a second document begins here"},
        {"a: \x01\n", "a.yaml:1:4: there is a control character here (U+0001)"},
        {"a: \"\\0\"\n", "a text cannot hold a zero character"},
        {"```yaml\na: 1\n```\n", "a.yaml:1:1: this is a Markdown fence"},
        {"[a]: 1\n", "a.yaml:1:1: a key must be a single word"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(slips); i++) {
        CHECK_CONTAINS(parsed("a.yaml", slips[i][0]), slips[i][1]);
    }
}

static void each_slip_in_json_is_named_at_its_place(void) {
    static const char *const slips[][2] = {
        {"{\"a\": 0,5}", "a.json:1:9: this number has a decimal comma"},
        {"{\"a\": 1,\n \"a\": 2}", "a.json:2:3: duplicate key 'a'"},
        {"{'a': 1}", "a.json:1:2: JSON takes double quotes"},
        {"{\"a\": yes}", "a.json:1:7: in JSON a key or a text needs double quotes"},
        {"{\"a\": \"x\ty\"}", "a.json:1:7: there is a tab within this text"},
        {"{\"a\": 1\n \"b\": 2}", "a.json:2:2: a comma or a closing bracket is missing"},
        {"{\"a\": [1, ", "is it cut short?"},
        {"[NaN]", "a.json:1:2: JSON has no NaN or Infinity"},
        {"[-Infinity]", "a.json:1:2: JSON has no NaN or Infinity"},
        {"{} {}", "a.json:1:4: more follows the end"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(slips); i++) {
        CHECK_CONTAINS(parsed("a.json", slips[i][0]), slips[i][1]);
    }
}

static void anchors_and_merge_keys_are_put_in(void) {
    CHECK_TEXT(parsed("a.yaml", "a: &one {x: 1, y: 2}\nb: &two {y: 3, z: 4}\nc: *one\n"
                                "d: {<<: [*one, *two], x: 5}\n"),
               "{a:{x:1,y:2},b:{y:3,z:4},c:{x:1,y:2},d:{y:2,z:4,x:5}}");
    CHECK_CONTAINS(parsed("a.yaml", "a: &sight 1\nb: *sihgt\n"),
                   "a.yaml:2:4: no anchor '&sihgt' comes before this alias; did you mean 'sight'?");
    CHECK_CONTAINS(parsed("a.yaml", "a: &self [*self]\n"), "a.yaml:1:11: '*self' lies within");
    CHECK_CONTAINS(parsed("a.yaml", "a: {<<: 1}\n"), "'<<' takes a map");
}

static const char *parsed_and_released(const char *path, lam_writer *text) {
    const char *result = parsed(path, (const char *)text->bytes);
    lam_writer_release(text);
    return result;
}

static void aliases_that_multiply_are_refused(void) {
    lam_writer text = {0};
    lam_write_text(&text, "a0: &a0 [x, x, x, x]\n");
    for (int i = 1; i < 40; i++) {
        lam_write_text(&text, "a%d: &a%d [*a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1);
    }
    CHECK_CONTAINS(parsed_and_released("a.yaml", &text), "has more than 262144 values");

    lam_write_text(&text, "a: &a %0100000d\nb: [", 1);
    for (int i = 0; i < 1000; i++) {
        lam_write_text(&text, "*a, ");
    }
    lam_write_text(&text, "]");
    CHECK_CONTAINS(parsed_and_released("a.yaml", &text), "has more than 262144 values");

    lam_write_text(&text, "a0: &a0 x\n");
    for (int i = 1; i < 200; i++) {
        lam_write_text(&text, "a%d: &a%d [*a%d]\n", i, i, i - 1);
    }
    CHECK_CONTAINS(parsed_and_released("a.yaml", &text), "nested more than 128 deep");
}

static const char *nested(const char *path, int depth) {
    lam_writer text = {0};
    for (int i = 0; i < 2 * depth; i++) {
        lam_write_text(&text, "%c", i < depth ? '[' : ']');
    }
    return parsed_and_released(path, &text);
}

static void size_and_depth_have_limits(void) {
    for (int is_json = 0; is_json < 2; is_json++) {
        const char *path = is_json ? "a.json" : "a.yaml";
        CHECK_INT(strlen(nested(path, LAM_VALUE_DEPTH)), 2 * LAM_VALUE_DEPTH);
        CHECK_CONTAINS(nested(path, LAM_VALUE_DEPTH + 1), ":1:129: lists and maps are nested");
        CHECK_CONTAINS(nested(path, 50000), "nested more than 128 deep");
        lam_writer text = {0};
        memset(lam_write_space(&text, LAM_DATA_MAX_BYTES), ' ', LAM_DATA_MAX_BYTES);
        lam_write_text(&text, "1");
        CHECK_CONTAINS(parsed_and_released(path, &text), ":1:1: the file is larger than 4 MiB");
    }
}

/* ---- Random trees ---- */

typedef struct spellings {
    lam_random random;
    lam_writer json;
    lam_writer tree;
} spellings;

static void spell_value(spellings *all, uint32_t depth) {
    static const char *const scalars[][2] = {
        {"1.50", "1.50"},       {"null", "~"},
        {"true", "true"},       {"\"\"", ""},
        {"\"a: #b\"", "a: #b"}, {"\"\\\"\\\\\"", "\"\\"},
        {"-2e-3", "-2e-3"},     {"\"\\u00e9//\"", "\xC3\xA9//"},
    };
    const uint32_t kind = depth < 4 ? lam_random_below(&all->random, 3) : 0;
    if (kind == 0) {
        const uint32_t which = lam_random_below(&all->random, LAM_COUNT(scalars));
        lam_write_text(&all->json, "%s", scalars[which][0]);
        lam_write_text(&all->tree, "%s", scalars[which][1]);
        return;
    }
    const char *brackets = kind == 1 ? "[]" : "{}";
    lam_write_text(&all->json, "%c", brackets[0]);
    lam_write_text(&all->tree, "%c", brackets[0]);
    const uint32_t count = lam_random_below(&all->random, 4);
    for (uint32_t i = 0; i < count; i++) {
        lam_write_text(&all->json, "%s", i > 0 ? ",\n " : "");
        lam_write_text(&all->tree, "%s", i > 0 ? "," : "");
        if (kind == 2) {
            lam_write_text(&all->json, "\"k%u\": ", i);
            lam_write_text(&all->tree, "k%u:", i);
        }
        spell_value(all, depth + 1);
    }
    lam_write_text(&all->json, "%c", brackets[1]);
    lam_write_text(&all->tree, "%c", brackets[1]);
}

static void random_trees_read_alike_as_json_and_as_yaml(void) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        spellings all = {lam_random_make(seed, 0)};
        spell_value(&all, 0);
        const char *tree = (const char *)all.tree.bytes;
        CHECK_TEXT(parsed("a.json", (const char *)all.json.bytes), tree);
        CHECK_TEXT(parsed("a.yaml", (const char *)all.json.bytes), tree);
        lam_writer_release(&all.json);
        lam_writer_release(&all.tree);
    }
}

static void a_damaged_file_is_read_or_has_a_fault_with_a_place(void) {
    static const char marks[] = "{}[]:,\"'\t\n &*!|>#-\\/\xC3\xFF";
    lam_random random = lam_random_make(1, 0);
    for (uint32_t round = 0; round < 3000; round++) {
        char text[] = "{\"a\": [1.5, \"b\\n\"], \"c\": {\"d\": null},\n \"e\": [[], {}]}";
        for (uint32_t i = 0; i <= round % 3; i++) {
            text[lam_random_below(&random, sizeof text - 1)] =
                marks[lam_random_below(&random, sizeof marks)];
        }
        lam_draft draft = {0};
        const lam_value *root =
            lam_data_parse(&draft, &(lam_file){round % 2 ? "a.json" : "a.yaml", text});
        CHECK((root != NULL) == (draft.failures == 0));
        CHECK(root || (draft.fault_count > 0 && draft.faults[0].place.line > 0));
        lam_draft_release(&draft);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(files_read_alike_however_they_were_saved),
        TEST(utf16_and_utf32_read_in_either_order_with_or_without_a_mark),
        TEST(latin1_is_read_with_a_warning),
        TEST(scalars_stay_as_typed),
        TEST(places_count_characters),
        TEST(each_slip_in_yaml_is_named_at_its_place),
        TEST(each_slip_in_json_is_named_at_its_place),
        TEST(anchors_and_merge_keys_are_put_in),
        TEST(aliases_that_multiply_are_refused),
        TEST(size_and_depth_have_limits),
        TEST(random_trees_read_alike_as_json_and_as_yaml),
        TEST(a_damaged_file_is_read_or_has_a_fault_with_a_place),

    };
    return test_run(cases, LAM_COUNT(cases));
}
