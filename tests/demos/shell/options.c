#include "launch.h"

#include "shell/file.h"
#include "shell/parse.h"

#include <lamina/base/random.h>

#include <SDL_image.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void the_result_is_one_line_of_json_and_nothing_else(void) {
    const outcome result = launch("--headless --json --seed 18446744073709551615 --seconds 2.5");
    CHECK_INT(result.status, 0);
    const char start[] = "{\"game\": \"puck\", \"seed\": 18446744073709551615, \"ticks\": 150, "
                         "\"seconds\": 2.5, \"hash\": \"";
    CHECK(strncmp(result.output, start, strlen(start)) == 0);
    CHECK_TEXT(strstr(result.output, "\"motto\""),
               "\"motto\": \"\\u0022slide\\u0022\\u000a\", \"best\": null}\n");
    CHECK_TEXT(result.errors, "");
    CHECK_CONTAINS(launch("--headless --seconds 1").output, "\nticks      60\n");
}

static double place_after(const char *options) {
    const outcome result = launch("--headless --json --seconds 5 %s", options);
    CHECK_INT(result.status, 0);
    return outcome_number(&result, "place");
}

static void the_seed_and_settings_decide_a_run(void) {
    const double plain = place_after("");
    CHECK(plain != 0);
    CHECK(place_after("--seed 1") == plain);
    CHECK(place_after("--seed 2") != plain);
    CHECK(place_after("--surface sand") != plain);
    CHECK_NEAR(place_after("--set puck.push=0.4"), 4 * plain, 1e-4);
}

static void without_takes_layers_away(void) {
    CHECK(place_after("--without ornament") == place_after(""));
    CHECK(place_after("--without whim") == 0);
    CHECK(place_after("--without ornament,whim") == 0);
    CHECK(place_after("--without=whim --without ornament") == 0);
}

static void a_game_gets_its_own_options_and_the_last_one_wins(void) {
    const outcome result =
        launch("--headless --json --seconds=0 --lives 2 --lives=9 --assist --brain twin");
    CHECK_CONTAINS(result.output, "\"ticks\": 0");
    CHECK_CONTAINS(result.output, "\"lives\": 9, \"assist\": true, \"brain\": \"twin\"");
    CHECK_CONTAINS(launch("--headless --json --assist --assist=no").output, "\"assist\": false");
}

static void a_run_stops_at_its_end_its_time_or_the_games_limit(void) {
    CHECK_CONTAINS(launch("--headless --json --seconds 9 --set ends_at=33").output,
                   "\"ticks\": 33,");
    const outcome endless = launch("--headless --json");
    CHECK_INT(endless.status, 0);
    CHECK_CONTAINS(endless.output, "\"ticks\": 1200,");
    CHECK_CONTAINS(endless.errors, "--seconds");
}

static void bad_usage_exits_with_2_and_names_the_fix(void) {
    const char *const cases[][2] = {
        {"--secnds 3", "did you mean '--seconds'"},
        {"--surfase ice", "did you mean '--surface'"},
        {"-seed 3", "did you mean '--seed'"},
        {"stray", "no option 'stray'"},
        {"--seed", "--seed needs a value"},
        {"--record --json", "--record needs a value"},
        {"--json=yes", "takes no value"},
        {"--seed -1", "whole number"},
        {"--seed 18446744073709551616", "whole number"},
        {"--seed 0x10", "whole number"},
        {"--seconds 1,5", "no commas"},
        {"--seconds -1", "from 0 to"},
        {"--seconds nan", "not 'nan'"},
        {"--seconds 5s", "not '5s'"},
        {"--threads 0", "from 1 to 64"},
        {"--size 640", "1280x720"},
        {"--size 640x9999", "height"},
        {"--lives 2.5", "whole number from 1 to 9"},
        {"--surface send", "did you mean 'sand'"},
        {"--assist=maybe", "on|off"},
        {"--brain layerd", "did you mean 'layered'"},
        {"--brain guard.yaml", "no brain 'guard.yaml'"},
        {"--brain human", "needs a window"},
        {"--why player@3", "--why needs --replay FILE"},
        {"--why player", "--why takes AGENT@TICK"},
        {"--why @3", "--why takes AGENT@TICK"},
        {"--why player@soon", "the tick of --why"},
        {"--why-not player@3", "--why-not takes AGENT@TICK:NAME"},
        {"--replay x --screenshot y --why player@3", "draws nothing"},
        {"--describe=dot", "text|mermaid"},
        {"--without whym", "did you mean 'whim'"},
        {"--set puck.posh=1", "did you mean 'puck.push'"},
        {"--set puck.push", "KEY=VALUE"},
        {"--set puck.push=101", "from 0.1 to 100"},
        {"--set puck.push=1e99", "from 0.1 to 100"},
        {"--set lives=2", "write --lives=2"},
        {"--replay a --seed 2", "--seed cannot be used with --replay"},
        {"--load a --set ends_at=1", "--set cannot be used with --load"},
        {"--replay a --load b", "together"},
        {"--replay a --record a", "read and overwritten"},
        {"--level a --trace a", "read and overwritten"},
        {"--record a --trace a", "both write 'a'"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK_REFUSED(launch("--headless %s", cases[i][0]), 2, cases[i][1]);
    }
}

static void numbers_are_read_in_every_decimal_spelling_and_no_other(void) {
    const char *const good[] = {"12.5",    "+12.5",  "012.50", "125e-1",
                                "1.25E+1", ".125e2", "125.e-1"};
    const char *const bad[] = {"", ".", "-", "1e", "e1", " 1", "1 ", "1..2", "0x1p3", "inf", "1_0"};
    double value = 0;
    for (uint32_t i = 0; i < LAM_COUNT(good); i++) {
        CHECK(shell_parse_number("it", good[i], -99, 99, &value, NULL) == LAM_OK && value == 12.5);
    }
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        CHECK_INT(shell_parse_number("it", bad[i], -99, 99, &value, NULL), LAM_INVALID);
    }
}

static void any_float_setting_survives_being_written_and_read(void) {
    const shell_setting setting = {"push", LAM_FIELD(puck_settings, push, LAM_FLOAT),
                                   (double)-FLT_MAX, (double)FLT_MAX};
    lam_random random = lam_random_make(1, 0);
    for (int i = 0; i < 5000; i++) {
        const uint32_t bits = lam_random_next(&random);
        puck_settings written = {0};
        puck_settings read = {0};
        memcpy(&written.push, &bits, sizeof bits);
        shell_setting_parse(&setting, "it", shell_setting_value(&setting, &written).text, &read,
                            NULL);
        CHECK(!isfinite(written.push) || read.push == written.push);
    }
}

static void help_lists_options_brains_and_tuning_whatever_else_is_wrong(void) {
    const outcome result = launch("--nonsense --help");
    CHECK_INT(result.status, 0);
    const char *const parts[] = {"--replay FILE", "--level FILE",  "--surface ice|sand", "twin",
                                 "(3; 1 to 9)",   "puck.push=0.1", "(0.1 to 100)"};
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        CHECK_CONTAINS(result.output, parts[i]);
    }
}

static void describing_needs_no_display_but_a_window_does(void) {
    const outcome text = launch("--describe");
    CHECK_INT(text.status, 0);
    CHECK_CONTAINS(text.output, "slider");
    CHECK(!strstr(text.output, "flowchart"));
    CHECK_CONTAINS(launch("--describe=mermaid").output, "flowchart");
    CHECK_CONTAINS(launch("--describe mermaid").output, "flowchart");
    setenv("SDL_VIDEODRIVER", "absent", 1);
    CHECK_REFUSED(launch("--json"), 1, "--headless");
}

static void warnings_and_failures_go_to_standard_error(void) {
    const outcome warned = launch("--headless --json --seconds 1 --set warns_at=5");
    CHECK_INT(warned.status, 0);
    CHECK_CONTAINS(warned.errors, "the puck wobbles");
    CHECK_REFUSED(launch("--headless --json --set fails_at=5"), 1, "tick 5 failed: the puck broke");
}

static void a_trace_has_a_row_for_each_tick(void) {
    CHECK_INT(launch("--headless --seconds 0.05 --without whim --trace rows.csv").status, 0);
    lam_writer text = {0};
    CHECK_INT(shell_file_read("rows.csv", &text, NULL), LAM_OK);
    lam_write_uint8(&text, 0);
    CHECK_TEXT((const char *)text.bytes, "time,id,x,y\n0.016667,7,0.0000,2.5000\n"
                                         "0.033333,7,0.0000,2.5000\n0.050000,7,0.0000,2.5000\n");
    lam_writer_release(&text);
}

static void a_screenshot_needs_no_window(void) {
    CHECK_INT(launch("--headless --seconds 1 --overlay --size 400x300 --screenshot a.png").status,
              0);
    SDL_Surface *picture = IMG_Load("a.png");
    REQUIRE(picture);
    CHECK(picture->w == 400 && picture->h == 300);
    CHECK_INT(((const uint8_t *)picture->pixels)[2], 200);
    SDL_FreeSurface(picture);
}

static void a_file_that_cannot_be_written_fails_the_run_before_it_starts(void) {
    const char *const options[] = {"record", "save", "trace", "screenshot"};
    for (uint32_t i = 0; i < LAM_COUNT(options); i++) {
        CHECK_REFUSED(launch("--headless --set fails_at=1 --%s absent/file", options[i]), 1,
                      "cannot write 'absent/file': No such file");
        CHECK_REFUSED(launch("--headless --set fails_at=1 --%s .", options[i]), 1,
                      "cannot write '.': Is a directory");
    }
    CHECK_REFUSED(launch("--headless --set fails_at=1 --screenshot never.png"), 1, "broke");
    CHECK_INT(count_files("never"), 0);
}

static void one_file_is_known_under_any_name_and_never_overwritten(void) {
    CHECK_INT(launch("--headless --seconds 1 --record kept.rec").status, 0);
    CHECK_INT(symlink("kept.rec", "alias.rec"), 0);
    CHECK_REFUSED(launch("--headless --replay kept.rec --trace ./kept.rec"), 2, "overwritten");
    CHECK_REFUSED(launch("--headless --load kept.rec --screenshot alias.rec"), 2, "overwritten");
    CHECK_REFUSED(launch("--headless --record new.rec --trace ./new.rec"), 2, "both write");
    CHECK_INT(launch("--headless --replay kept.rec --trace /dev/null --record /dev/null").status,
              0);
}

static void a_setting_of_the_wrong_size_is_refused(void) {
    const shell_setting wrong = {"assist", LAM_FIELD(puck_settings, assist, LAM_FLOAT)};
    shell_game game = puck_game();
    game.options = &wrong;
    game.option_count = 1;
    CHECK_REFUSED(launch_game(&game, "--headless"), 1, "the setting 'assist'");
}

int main(void) {
    const test_case cases[] = {
        TEST(the_result_is_one_line_of_json_and_nothing_else),
        TEST(the_seed_and_settings_decide_a_run),
        TEST(without_takes_layers_away),
        TEST(a_game_gets_its_own_options_and_the_last_one_wins),
        TEST(a_run_stops_at_its_end_its_time_or_the_games_limit),
        TEST(bad_usage_exits_with_2_and_names_the_fix),
        TEST(numbers_are_read_in_every_decimal_spelling_and_no_other),
        TEST(any_float_setting_survives_being_written_and_read),
        TEST(help_lists_options_brains_and_tuning_whatever_else_is_wrong),
        TEST(describing_needs_no_display_but_a_window_does),
        TEST(warnings_and_failures_go_to_standard_error),
        TEST(a_trace_has_a_row_for_each_tick),
        TEST(a_screenshot_needs_no_window),
        TEST(a_file_that_cannot_be_written_fails_the_run_before_it_starts),
        TEST(one_file_is_known_under_any_name_and_never_overwritten),
        TEST(a_setting_of_the_wrong_size_is_refused),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
