/* Reading the FuzzyLite Language: files as people save them, faults, limits and memory. */
#include "fuzzy_reference.h"

#include "support/heap.h"

#include <string.h>

static const char sample[] = "Engine: fan\n"
                             "InputVariable: heat\n"
                             "  range: -5 40\n"
                             "  term: cold Ramp 20 -5\n"
                             "  term: hot Triangle 10 30.5 50\n"
                             "OutputVariable: speed\n"
                             "  range: 0 1\n"
                             "  lock-range: true\n"
                             "  aggregation: Maximum\n"
                             "  defuzzifier: Centroid 100\n"
                             "  term: slow Discrete 0 1 0.6 0\n"
                             "  term: fast Function max(0, 2 * x - 1)\n"
                             "RuleBlock:\n"
                             "  implication: AlgebraicProduct\n"
                             "  activation: General\n"
                             "  rule: if heat is cold then speed is slow\n"
                             "  rule: if heat is very hot then speed is fast with 0.9\n";

static lam_writer text;

static const char *written(void) {
    return (const char *)text.bytes;
}

/* The sample, with every `old` replaced. */
static const char *edited(const char *old, const char *replacement) {
    const char *rest = sample;
    text.size = 0;
    REQUIRE(strstr(rest, old));
    for (const char *at; (at = strstr(rest, old)) != NULL; rest = at + strlen(old)) {
        lam_write_text(&text, "%.*s%s", (int)(at - rest), rest, replacement);
    }
    lam_write_text(&text, "%s", rest);
    return written();
}

/* Warnings too. */
static const char *faults_of(const char *source, bool loads) {
    static lam_writer faults;
    lam_draft draft = {0};
    CHECK_INT(lam_fll_check(&draft, &(lam_file){"f.fll", source}), loads);
    faults.size = 0;
    lam_write_text(&faults, "%s", "");
    lam_draft_write_faults(&draft, &faults);
    lam_draft_release(&draft);
    return (const char *)faults.bytes;
}

typedef struct edit {
    const char *old, *replacement;
    const char *fault; /* its start, after the file's name */
} edit;

static void check_edits(const edit *edits, size_t count, bool loads) {
    for (const edit *one = edits; one < edits + count; one++) {
        const char *faults = faults_of(edited(one->old, one->replacement), loads);
        CHECK_CONTAINS(faults, one->fault);
        CHECK_TEXT(faults + strcspn(faults, "\n"), "\n");
        CHECK(strstr(faults, one->fault) == faults + strlen("f.fll:"));
    }
}

static void files_as_people_save_them_read_alike(void) {
    const edit edits[] = {
        {"Engine", "\xEF\xBB\xBF"
                   "Engine"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "  \n\n"},
        {"\n", " # it's caf\xE9: 1,5\n"},
        {"0.9\n", "0.9"},
        {"0.9\n", "0.9\n\x1A"},
        {"  ", ""},
        {" ", "\t"},
        {" ", "\xC2\xA0"},
        {": ", ":"},
        {":", " :"},
        {"-", "\xE2\x88\x92"},
        {"heat", "temp\xC3\xA9rature"},
        {"hot", "\xE7\x86\xB1"},
        {"true", "Yes"},
        {"30.5", "+3.05E1"},
        {"0.6", ".6"},
        {"Triangle", "triangle"},
        {"term:", "Term:"},
        {" is ", " IS "},
        {"Engine: fan\n", ""},
        {"RuleBlock:", "RuleBlock: main\n  description: when: it's warm\n  rule: # later"},
        {"aggregation", "accumulation"},
        {"implication: AlgebraicProduct\n  activation: General", "activation: AlgebraicProduct"},
    };
    const double expected = only_answer(engine_of("%s", sample), 17, 0);
    CHECK_BETWEEN(expected, 0.3, 0.6);
    for (size_t i = 0; i < LAM_COUNT(edits); i++) {
        CHECK_TEXT(faults_of(edited(edits[i].old, edits[i].replacement), true), "");
        CHECK_NEAR(only_answer(engine_of("%s", written()), 17, 0), expected, 0);
    }
}

static void a_fault_in_a_line_is_named_once_with_its_place(void) {
    const edit edits[] = {
        {"  range: -5", "  rnage: -5", "3:3: there is no key 'rnage'; did you mean 'range'?"},
        {"range: -5 40", "range -5 40",
         "3:3: expected 'key: value', but 'range -5 40' has no colon"},
        {"-5 40", "-5, 40", "3:10: put only spaces between numbers, not ','"},
        {"-5 40", "-5", "3:12: expected a number, but the line ends"},
        {"-5 40", "-5 40 C", "3:16: expected the line to end, but found 'C'"},
        {"range: -5 40", "default: 0", "3:3: 'default' belongs under an OutputVariable"},
        {"30.5", "30,5", "5:25: '30,5' has a decimal comma"},
        {"30.5 ", "", "5:22: a Triangle takes 3 (left foot, peak, right foot)"},
        {"30.5", "nan", "5:9: a parameter of this Triangle is not a number"},
        {"30.5 50", "30.5 50 -1", "5:9: a height must be finite and not negative"},
        {"Triangle", "Traingle", "5:13: there is no shape 'Traingle'; did you mean 'Triangle'?"},
        {"hot Tri", "hot day Tri", "5:13: expected a shape, such as Triangle"},
        {"heat\n", "heat wave\n", "2:21: a variable's name is one word"},
        {"range: 0 1", "range: 1 0", "7:10: a range goes from low to high"},
        {"range: 0 1", "range: 0 inf", "7:10: 'speed' needs a finite range"},
        {"true", "maybe", "8:15: expected true or false, but found 'maybe'"},
        {"lock-range: true", "range: 0 2", "8:3: 'range' is given twice"},
        {"Maximum", "Minimum", "9:16: there is no S-norm 'Minimum'"},
        {"Centroid", "Gravity", "10:16: there is no defuzzifier 'Gravity'; choose from: "},
        {"100", "0", "10:25: expected a whole number of 1 or more"},
        {"0.6 0", "-1 0", "11:9: x = -1 comes after x = 0"},
        {"Discrete 0 1", "Linear 0 1", "11:9: a Linear takes a factor for each of the 1 inputs"},
        {"General", "Threshold => 1", "15:25: there is no comparison '=>'"},
        {"General", "Threshold > nan", "13:1: a block's threshold is not a number"},
        {"RuleBlock", "RuleBlok", "13:1: there is no key 'RuleBlok'; did you mean 'RuleBlock'?"},
        {"RuleBlock", "InputVariable: heat\nRuleBlock",
         "13:16: there is a variable 'heat' already"},
    };
    check_edits(edits, LAM_COUNT(edits), false);
}

static void a_fault_within_a_rule_or_formula_has_its_own_column(void) {
    const edit edits[] = {
        {"if heat is cold", "when heat is cold", "16:9: expected 'if', but found 'when'"},
        {"heat is cold", "haet is cold",
         "16:12: there is no variable 'haet'; did you mean 'heat'?"},
        {"is cold", "cold", "16:17: expected 'is', but found 'cold'"},
        {"is cold", "is colt", "16:20: 'heat' has no term 'colt'; did you mean 'cold'?"},
        {"is cold", "is very", "16:25: expected a term, but found 'then'"},
        {"heat is cold", "(heat is cold", "16:26: expected 'and', 'or' or ')'"},
        {" then speed is slow", "", "16:24: expected 'and', 'or' or 'then', but the rule ends"},
        {"speed is slow", "heat is hot", "16:30: 'heat' is an input"},
        {"is slow", "is slow or speed is fast", "16:44: expected 'and', 'with' or the rule's end"},
        {"very", "vary", "17:20: 'heat' has no term 'vary'; did you mean 'very'?"},
        {"0.9", "0,9", "17:53: '0,9' has a decimal comma"},
        {"0.9", "-1", "17:53: expected a weight of 0 or more"},
        {"max(", "mxa(", "12:23: there is no function 'mxa'; did you mean 'max'?"},
        {"* x", "* het", "12:34: there is no variable 'het'; did you mean 'heat'?"},
        {"2 * x", "2,5 * x", "12:30: '2,5' has a decimal comma"},
        {"2 * x", "2 x", "12:32: expected ')', but found 'x'"},
        {"- 1)", "-", "12:37: expected a number, a name or '(', but the formula ends"},
        {"fast Function max",
         "fast\xC2\xA0"
         "Function mux",
         "12:23: there is no function 'mux'"},
    };
    check_edits(edits, LAM_COUNT(edits), false);
}

static void what_other_tools_would_run_only_earns_a_warning(void) {
    const edit edits[] = {
        {"10 30.5", "40 30.5", "5:9: warning: 30.5 comes after 40"},
        {"20 -5", "20 20", "4:9: warning: this Ramp has no width"},
        {"-5 40", "40 -5", "3:10: warning: a range goes from low to high"},
        {"Output", "term: hot Ramp 0 1\nOutput", "6:7: warning: 'heat' has a term 'hot' already"},
        {"Centroid 100", "WeightedAverage Tsukamoto\nterm: s SShape 0 1",
         "10:32: warning: this inverts a SShape as fuzzylite 6 does"},
    };
    check_edits(edits, LAM_COUNT(edits), true);
}

static void every_fault_is_found_and_loading_gives_the_first(void) {
    const char *source = "InputVariable: \xC3\xA9\r\nterm: t Ramp 0 x\r\n" DEGREE_SHOWN
                         "RuleBlock:\rrule: if \xC3\xA9 is u then z is one\n";
    CHECK_TEXT(faults_of(source, false), "f.fll:2:16: expected a number, but found 'x'\n"
                                         "f.fll:8:15: '\xC3\xA9' has no term 'u'\n"
                                         "f.fll:8:22: there is no output 'z'\n");
    lam_error error = {0};
    CHECK(!lam_fuzzy_engine_from_fll(&(lam_file){"f.fll", source}, NULL, &error));
    CHECK_CONTAINS(error.message, "f.fll:2:16: expected a number");
    CHECK(!lam_fuzzy_engine_from_fll(&(lam_file){"f.fll",
                                                 "\xFF\xFE"
                                                 "E\0n\0",
                                                 6},
                                     NULL, &error));
    CHECK_CONTAINS(error.message, "save it as UTF-8");
    CHECK_CONTAINS(faults_of("# nothing yet\n", false), "f.fll:1:1: the engine has no input");
}

/* ---- Limits ---- */

/* A text with `count` of a part, in which '@' is its number; and as many closing parts. */
typedef struct pattern {
    const char *before, *part, *middle, *closing, *after;
    uint32_t most;
    const char *fault;
} pattern;

static const char *stretched(const pattern *shape, uint32_t count) {
    text.size = 0;
    lam_write_text(&text, TWO_DEGREES DEGREE_SHOWN "%s", shape->before);
    for (uint32_t i = 0; i < count; i++) {
        const size_t length = strcspn(shape->part, "@");
        lam_write_text(&text, "%.*s", (int)length, shape->part);
        if (shape->part[length]) {
            lam_write_text(&text, "%u%s", i, shape->part + length + 1);
        }
    }
    lam_write_text(&text, "%s", shape->middle);
    for (uint32_t i = 0; i < count; i++) {
        lam_write_text(&text, "%s", shape->closing);
    }
    lam_write_text(&text, "%s", shape->after);
    return written();
}

#define RULE "RuleBlock:\nrule: if "
#define USED "\n" RULE "a is t then y is t"

static void an_engine_runs_at_each_limit_and_is_refused_past_it(void) {
    const pattern patterns[] = {
        {"", "InputVariable: v@\n", "", "", RULE "a is t then y is one", 62, "65 inputs"},
        {"", "OutputVariable: v@\n", "", "", RULE "a is t then y is one", 63, "65 outputs"},
        {"", RULE "a is t then y is one\n", "", "", "", 64, "65 rule blocks"},
        {"", "term: t@ Constant 1\n", "", "", RULE "a is t then y is t9", 1023, "1025 terms"},
        {"term: t Discrete", " @ 1", "", "", USED, 2048, "4096 numbers at most"},
        {"RuleBlock:\n", "rule: if a is t then y is one\n", "", "", "", 4096, "4097 rules"},
        {"RuleBlock:\n", "rule: if a is t then y is one and y is one\n", "", "", "", 2048,
         "too many conclusions"},
        {RULE "a is ", "very ", "t then y is one", "", "", 8, "too many hedges"},
        {RULE, "a is t or a is t and (", "a is t", ")", " then y is one", 32,
         "too many parentheses"},
        {RULE, "a is t or ", "a is t then y is one", "", "", 407, "too many bytes in a rule"},
        {"term: t Function ", "1 or 1 and 1 + 1 * (", "1", ")", USED, 32, "nests too deeply"},
        {"term: t Function ", "1+", "1", "", USED, 2047, "too many bytes in a formula"},
        {"term: ", "n", " Constant 1\n", "", RULE "a is t then y is one", 127, "127 bytes at most"},
        {"OutputVariable: z\nrange: 0 1\ndefuzzifier: Centroid 100000\n",
         "term: t@ Rectangle 0 1\n", "", "", RULE "a is t then y is one", 41,
         "more than 4194304 samples"},
    };
    for (const pattern *shape = patterns; shape < patterns + LAM_COUNT(patterns); shape++) {
        lam_error error = {0};
        const lam_file fits = {"f.fll", stretched(shape, shape->most)};
        lam_fuzzy_engine *engine = lam_fuzzy_engine_from_fll(&fits, NULL, &error);
        CHECK_TEXT(error.message, "");
        REQUIRE(engine);
        double outputs[LAM_FUZZY_MAX_VARIABLES];
        lam_fuzzy_engine_run(engine, (const double[LAM_FUZZY_MAX_VARIABLES]){1}, outputs, NULL);
        CHECK_BETWEEN(outputs[0], 1, 4096);
        lam_fuzzy_engine_destroy(engine);
        CHECK(!lam_fuzzy_engine_from_fll(&(lam_file){"f.fll", stretched(shape, shape->most + 1)},
                                         NULL, &error));
        CHECK_INT(error.status, LAM_LIMIT);
        CHECK_CONTAINS(error.message, shape->fault);
    }
    CHECK_CONTAINS(faults_of(edited("100", "100001"), false), "10:25: a resolution may be 100000");
    CHECK_CONTAINS(faults_of(edited("100", "1e30"), false), "10:25: a resolution may be 100000");
}

static void clauses_and_bytes_are_limited_too(void) {
    const pattern terms = {"InputVariable: c\n", "term: t@ Ramp 0 1\n", "", "", "RuleBlock:\n"};
    stretched(&terms, LAM_FUZZY_MAX_CLAUSES);
    for (uint32_t i = 0; i < LAM_FUZZY_MAX_CLAUSES; i++) {
        lam_write_text(&text, "rule: if c is t%u and c is t0 then y is one\n", i);
    }
    CHECK_TEXT(faults_of(written(), true), "");
    lam_write_text(&text, "rule: if c is not t0 then y is one\n");
    CHECK_CONTAINS(faults_of(written(), false), "too many different clauses");

    edited("fan", "fan");
    const size_t padding = LAM_FLL_MAX_BYTES - text.size;
    lam_write_text(&text, "%*s", (int)padding, "");
    CHECK_TEXT(faults_of(written(), true), "");
    lam_write_text(&text, " ");
    CHECK_CONTAINS(faults_of(written(), false), "4194304 bytes at most");
}

/* ---- Damage ---- */

static void a_damaged_file_loads_or_is_refused_with_a_place(void) {
    static const char letters[] = " \n:()#,.-e019\xC3\xFFx";
    lam_random random = lam_random_make(1, 0);
    uint32_t loaded = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        char copy[sizeof sample];
        memcpy(copy, sample, sizeof copy);
        char *at = copy + lam_random_below(&random, sizeof copy - 1);
        const char *from = sample + lam_random_below(&random, sizeof copy - 1);
        if (round % 2 == 0) {
            *at = letters[lam_random_below(&random, sizeof letters)];
        } else {
            strncpy(at, from, lam_random_below(&random, (uint32_t)strlen(at)) % 30);
        }
        lam_error error = {0};
        lam_fuzzy_engine *engine =
            lam_fuzzy_engine_from_fll(&(lam_file){"f.fll", copy}, NULL, &error);
        if (engine) {
            only_answer(engine, 17, 0);
            loaded++;
        } else {
            CHECK(strncmp(error.message, "f.fll:", 6) == 0 &&
                  strchr("123456789", error.message[6]));
        }
    }
    CHECK_BETWEEN(loaded, 100, 2000);
}

static void each_allocation_may_fail_and_a_run_needs_none(void) {
    const pattern rules = {"OutputVariable: z\nrange: 0 1\nterm: t Discrete 0 0 1 1\n"
                           "term: u Function a * x\nRuleBlock:\n",
                           "rule: if a is t then y is one and z is t and z is u with 1.@\n", "", "",
                           ""};
    const lam_file file = {"f.fll", stretched(&rules, 300)};
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    lam_fuzzy_engine *engine = lam_fuzzy_engine_from_fll(&file, &allocator, NULL);
    REQUIRE(engine);
    const uint64_t needed = heap.requests;
    CHECK(only_answer(engine, 1, 0) > 300);
    CHECK_INT(heap.requests, needed);
    CHECK_INT(heap.bytes, 0);
    for (uint64_t i = 1; i <= 2 * needed; i++) {
        heap = (test_heap){.fail_at = (i + 1) / 2, .stays_short = i % 2 == 0};
        lam_error error = {0};
        CHECK(!lam_fuzzy_engine_from_fll(&file, &allocator, &error));
        CHECK_INT(error.status, LAM_NO_MEMORY);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(files_as_people_save_them_read_alike),
        TEST(a_fault_in_a_line_is_named_once_with_its_place),
        TEST(a_fault_within_a_rule_or_formula_has_its_own_column),
        TEST(what_other_tools_would_run_only_earns_a_warning),
        TEST(every_fault_is_found_and_loading_gives_the_first),
        TEST(an_engine_runs_at_each_limit_and_is_refused_past_it),
        TEST(clauses_and_bytes_are_limited_too),
        TEST(a_damaged_file_loads_or_is_refused_with_a_place),
        TEST(each_allocation_may_fail_and_a_run_needs_none),
    };
    return test_run(cases, LAM_COUNT(cases));
}
