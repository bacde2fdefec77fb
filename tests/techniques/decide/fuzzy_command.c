/* `lamina fuzzy`, run as a program in a folder of its own. The argument is the tool's path. */
#include "support/harness.h"

#include <lamina/base/stream.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* `sum` is `a + b`, and `half` is half of `a`. With `a` below 0, only `sum` keeps a value. */
static const char adder[] = "InputVariable: a\nterm: known Binary 0 inf\nInputVariable: b\n"
                            "OutputVariable: sum\nlock-previous: true\nterm: t Linear 1 1\n"
                            "OutputVariable: half\nterm: t Function a / 2\n"
                            "RuleBlock:\nrule: if a is known then sum is t and half is t\n";

static const char copier[] = "InputVariable: a\nOutputVariable: y\nterm: t Linear 1\n"
                             "RuleBlock:\nrule: if a is any then y is t\n";

#define TWO_ROWS "-0.500000000 0.750000000\n7.000000000 1.500000000\n"

static const char *tool;
static char printed[4096];
static char said[4096];

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}

static void take(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
    remove(path);
}

/* The engine is "e.fll". Returns the exit status. */
static int run_with(const char *engine, const char *rows, const char *first, const char *second) {
    put("e.fll", engine);
    put("in", rows);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        if (freopen("in", "rb", stdin) && freopen("out", "wb", stdout) &&
            freopen("err", "wb", stderr)) {
            execl(tool, tool, "fuzzy", first, second, (const char *)NULL);
        }
        _exit(127);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    take("out", printed, sizeof printed);
    take("err", said, sizeof said);
    remove("e.fll");
    remove("in");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static int run(const char *engine, const char *rows) {
    return run_with(engine, rows, "e.fll", NULL);
}

static void rows_run_in_order_and_print_nine_decimals(void) {
    CHECK_INT(run(adder, "-1 0\n1 0.0000000014\n-1 5\n0 -1e-12\n2 -inf\n2 NaN\n"), 0);
    CHECK_TEXT(printed, "nan nan\n1.000000001 0.500000000\n1.000000001 nan\n"
                        "0.000000000 0.000000000\n-inf 1.000000000\nnan 1.000000000\n");
    CHECK_TEXT(said, "");
    CHECK_INT(run(adder, ""), 0);
    CHECK_TEXT(printed, "");
    CHECK_INT(run(copier, "-1.7e308"), 0);
    CHECK_INT(strlen(printed), 1 + 309 + 10 + 1);
}

static void tables_as_people_save_them_read_alike(void) {
    const char *const tables[] = {
        "1.5 -2\n3 4",
        "\xEF\xBB\xBF+1.5\t-2\r\n3\t4\r\n",
        "1.5 -2\r3 4\r",
        "# a run\n\n  1.5   -2  # first\n\n+3 4e0\n\n",
        "1.5,-2\n3, 4\n,\n",
        "1.5;-2;\n3;4;\n",
        "\"1.5\",\"-2\"\n\"3\",\"4\"\n",
        "1.5\xC2\xA0\xE2\x88\x92.2e1\n3 4\n",
        "a b sum half\n1.5 -2 0 0\n3 4 0 0\n",
        "B,note,A\n-2,x,1.5\n4,,3\n",
        "A\ta\tb\n\t1.5\t-2\n9\t3\t4\n",
    };
    for (size_t i = 0; i < LAM_COUNT(tables); i++) {
        CHECK_INT(run(adder, tables[i]), 0);
        CHECK_TEXT(printed, TWO_ROWS);
        CHECK_TEXT(said, "");
    }
}

static void a_bad_row_stops_the_run_and_is_placed(void) {
    const char *const cases[][2] = {
        {"1", "<stdin>:3:1: there is no value for 'b'"},
        {"1 two", "<stdin>:3:3: expected a number for 'b', but found 'two'"},
        {"1 2 3", "<stdin>:3:5: there are 3 values where 2 were expected"},
        {"1 2,5", "<stdin>:3:3: '2,5' has a decimal comma"},
        {"1,5;2", "<stdin>:3:1: '1,5' has a decimal comma"},
        {"#DIV/0!,2", "<stdin>:3:1: expected a number for 'a', but found '#DIV/0!'"},
    };
    lam_writer rows = {0};
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        rows.size = 0;
        lam_write_text(&rows, "1.5 -2\n3 4\n%s\n5 6\n", cases[i][0]);
        CHECK_INT(run(adder, (const char *)rows.bytes), 1);
        CHECK_TEXT(printed, TWO_ROWS);
        CHECK_CONTAINS(said, cases[i][1]);
    }
    CHECK_INT(run(copier, "1,5\n"), 1);
    CHECK_CONTAINS(said, "<stdin>:1:1: '1,5' has a decimal comma");
    CHECK_INT(run(adder, "a c\n1 2\n"), 1);
    CHECK_CONTAINS(said, "'b' is not here");
    rows.size = 0;
    lam_write_text(&rows, "%*s", 65537, "1");
    CHECK_INT(run(copier, (const char *)rows.bytes), 1);
    CHECK_CONTAINS(said, "a line may have 65536 bytes at most");
    lam_writer_release(&rows);
}

static void why_lists_the_rules_ahead_of_each_row(void) {
    CHECK_INT(run_with(adder, "-1 0\n3 4\n", "e.fll", "--why"), 0);
    CHECK_TEXT(printed, "nan nan\n# 1.000 if a is known then sum is t and half is t\n"
                        "7.000000000 1.500000000\n");
}

static void a_bad_engine_shows_every_fault_and_runs_nothing(void) {
    CHECK_INT(run("InputVariable: a\nrange: 0 x\nOutputVariable: y\nenabled: 2,5\n", "1\n"), 1);
    CHECK_TEXT(printed, "");
    CHECK_TEXT(said, "e.fll:2:10: expected a number, but found 'x'\n"
                     "e.fll:4:10: expected true or false, but found '2,5'\n");
    CHECK_INT(run("InputVariable: a\nterm: t Ramp 1 1\nOutputVariable: y\n", "1\n"), 0);
    CHECK_TEXT(printed, "nan\n");
    CHECK_TEXT(said, "e.fll:2:7: warning: this Ramp has no width\n");
    CHECK_INT(run_with(adder, "", "absent.fll", NULL), 1);
    CHECK_CONTAINS(said, "absent.fll:1:1: cannot read");
    CHECK_INT(run_with(adder, "", ".", NULL), 1);
    CHECK_CONTAINS(said, ".:1:1: cannot read");
}

static void bad_usage_exits_with_2(void) {
    CHECK_INT(run_with(adder, "", NULL, NULL), 2);
    CHECK_CONTAINS(said, "name one engine's file");
    CHECK_INT(run_with(adder, "", "e.fll", "e.fll"), 2);
    CHECK_INT(run_with(adder, "", "e.fll", "--wyh"), 2);
    CHECK_CONTAINS(said, "did you mean '--why'?");
    CHECK_INT(run_with(adder, "", "--help", NULL), 0);
    CHECK_CONTAINS(printed, "usage: lamina fuzzy [--why] ENGINE.fll");
}

int main(int count, char **arguments) {
    char folder[] = "fuzzy-XXXXXX";
    char *path = count == 2 ? realpath(arguments[1], NULL) : NULL;
    if (!path || !mkdtemp(folder) || chdir(folder) != 0) {
        puts("Bail out! This needs the path of lamina, and a folder to write in");
        free(path);
        return 1;
    }
    tool = path;
    const test_case cases[] = {
        TEST(rows_run_in_order_and_print_nine_decimals),
        TEST(tables_as_people_save_them_read_alike),
        TEST(a_bad_row_stops_the_run_and_is_placed),
        TEST(why_lists_the_rules_ahead_of_each_row),
        TEST(a_bad_engine_shows_every_fault_and_runs_nothing),
        TEST(bad_usage_exits_with_2),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    free(path);
    return chdir("..") == 0 && rmdir(folder) == 0 ? status : 1;
}
