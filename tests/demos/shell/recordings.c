#include "launch.h"

#include "shell/recording.h"

#include <lamina/base/random.h>

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN "--headless --json "

static lam_writer read_file(const char *path) {
    lam_writer bytes = {0};
    REQUIRE(shell_file_read(path, &bytes, NULL) == LAM_OK);
    return bytes;
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    CHECK_INT(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void a_replay_takes_all_that_it_needs_from_the_recording(void) {
    const outcome first = launch(RUN "--seconds 7 --seed 9 --brain twin --surface sand --assist "
                                     "--without ornament --set puck.push=1.23456789 --record run");
    CHECK_CONTAINS(first.output, "\"ticks\": 420");
    const outcome again = launch(RUN "--replay run");
    CHECK_TEXT(again.output, first.output);
    CHECK_TEXT(again.errors, "");
    CHECK_CONTAINS(launch(RUN "--replay run --seconds 2").output, "\"ticks\": 120");
    CHECK_INT(count_files(".part"), 0);
}

static void a_recording_outlives_a_change_of_defaults(void) {
    const outcome first = launch(RUN "--seconds 2 --record run");
    shell_game later = puck_game();
    later.default_settings = &(puck_settings){.surface = 1, .lives = 5, .push = 7};
    CHECK_TEXT(launch_game(&later, RUN "--replay run").output, first.output);
}

static void a_replay_names_the_first_tick_that_differs(void) {
    launch(RUN "--seconds 7 --record run");
    const int ticks[] = {1, 100, 101, 257, 420};
    for (uint32_t i = 0; i < LAM_COUNT(ticks); i++) {
        char words[32];
        snprintf(words, sizeof words, "at tick %d ", ticks[i]);
        CHECK_REFUSED(launch(RUN "--replay run --set slips_at=%d", ticks[i]), 1, words);
    }
}

static void a_run_that_fails_keeps_a_recording_of_the_failure_but_no_save(void) {
    CHECK_REFUSED(launch(RUN "--set fails_at=130 --record run --save spoilt"), 1, "tick 130");
    CHECK_REFUSED(launch(RUN "--replay run"), 1, "tick 130 failed");
    CHECK_INT(count_files("spoilt"), 0);
}

static void checkpoints_shape_every_run_whether_or_not_it_is_saved(void) {
    const outcome plain = launch(RUN "--seconds 7");
    CHECK_TEXT(launch(RUN "--seconds 7 --save saved --record run").output, plain.output);
    shell_game rarer = puck_game();
    rarer.checkpoint_ticks = 1000;
    CHECK(strcmp(launch_game(&rarer, RUN "--seconds 7").output, plain.output) != 0);
}

static void resuming_from_a_save_at_any_tick_ends_as_the_unbroken_run(void) {
    const char *const options = "--seed 4 --surface sand --without ornament";
    const outcome whole = launch(RUN "--seconds 10 %s", options);
    CHECK_CONTAINS(whole.output, "\"ticks\": 600");
    lam_random random = lam_random_make(3, 0);
    const uint32_t edges[] = {1, 99, 100, 101, 200, 600};
    for (uint32_t i = 0; i < 20; i++) {
        const uint32_t tick = i < LAM_COUNT(edges) ? edges[i] : 1 + lam_random_below(&random, 600);
        launch(RUN "--seconds %f --save saved %s", tick / 60.0, options);
        CHECK_TEXT(launch(RUN "--load saved --seconds 10").output, whole.output);
    }
}

static void a_save_holds_only_the_ticks_since_its_checkpoint(void) {
    launch(RUN "--seconds 12.5 --save saved");
    const shell_game game = puck_game();
    shell_recipe recipe = {.settings = &(puck_settings){0}};
    shell_recording saved;
    CHECK_INT(shell_recording_read(&saved, "saved", &game, &recipe, &(lam_error){0}), LAM_OK);
    CHECK_INT(saved.tape.start, 7 * PUCK_CHECKPOINT_TICKS);
    CHECK_INT(saved.tape.count, 50);
    shell_recording_release(&saved);
}

static void a_save_whose_ticks_no_longer_repeat_opens_from_its_own_state(void) {
    const outcome left = launch(RUN "--seconds 2.5 --save saved");
    shell_game changed = puck_game();
    changed.checkpoint_ticks = 40;
    const outcome opened = launch_game(&changed, RUN "--load saved --seconds 2.5");
    CHECK_INT(opened.status, 0);
    CHECK_TEXT(opened.output, left.output);
    CHECK_CONTAINS(opened.errors, "warning: 'saved' opens as it was left");
    CHECK_CONTAINS(opened.errors, "at tick 121 ");
    const outcome later = launch_game(&changed, RUN "--load saved --seconds 5 --record run");
    CHECK_CONTAINS(later.output, "\"ticks\": 300");
    CHECK_TEXT(launch_game(&changed, RUN "--replay run").output, later.output);
    CHECK_INT(count_files(".part"), 0);
    CHECK_REFUSED(launch(RUN "--load run"), 1, "first differs");
}

static void a_loaded_game_can_be_recorded_and_saved_over_its_own_file(void) {
    const outcome whole = launch(RUN "--seconds 12");
    launch(RUN "--seconds 4 --save saved");
    const outcome middle = launch(RUN "--load saved --seconds 9 --record run --save saved");
    CHECK_CONTAINS(middle.output, "\"ticks\": 540");
    CHECK_TEXT(launch(RUN "--replay run").output, middle.output);
    CHECK_TEXT(launch(RUN "--load saved --seconds 12").output, whole.output);
    CHECK_TEXT(launch(RUN "--load run --seconds 12").output, whole.output);
}

static void a_recording_that_is_cut_short_plays_as_far_as_it_goes(void) {
    launch(RUN "--seconds 3 --record run");
    lam_writer bytes = read_file("run");
    double furthest = 0;
    for (size_t left = bytes.size; left > 0; left -= left > 40 ? 13 : 1) {
        write_file("cut", bytes.bytes, bytes.size - left);
        const outcome result = launch(RUN "--replay cut");
        if (result.status != 0) {
            CHECK_REFUSED(result, 1, "cannot play 'cut'");
            CHECK(furthest == 0);
            continue;
        }
        CHECK_CONTAINS(result.errors, "cut short");
        CHECK(outcome_number(&result, "ticks") >= furthest);
        furthest = outcome_number(&result, "ticks");
        CHECK_TEXT(result.output, launch(RUN "--seconds %f", furthest / 60).output);
    }
    CHECK_INT(furthest, 180);
    lam_writer_release(&bytes);
}

static void damage_anywhere_in_a_save_is_refused(void) {
    launch(RUN "--seconds 1.7 --save saved");
    lam_writer bytes = read_file("saved");
    for (size_t i = 0; i < bytes.size; i += i < 64 ? 1 : 3) {
        const uint8_t flip = (uint8_t)(1 << i % 8);
        bytes.bytes[i] ^= flip;
        write_file("damaged", bytes.bytes, bytes.size);
        bytes.bytes[i] ^= flip;
        CHECK_REFUSED(launch(RUN "--load damaged"), 1, "cannot play 'damaged'");
    }
    lam_writer_release(&bytes);
}

static void a_file_of_another_kind_game_or_version_is_named_as_such(void) {
    CHECK_REFUSED(launch(RUN "--replay absent"), 1, "cannot read 'absent'");
    CHECK_REFUSED(launch(RUN "--replay ."), 1, "cannot read '.'");
    write_file("other", "", 0);
    CHECK_REFUSED(launch(RUN "--replay other"), 1, "it is empty");
    write_file("other", "time,id,x,y\n", 12);
    CHECK_REFUSED(launch(RUN "--replay other"), 1, "not a Lamina recording");

    launch(RUN "--seconds 1 --brain twin --record run");
    shell_game other = puck_game();
    other.tuning_count--;
    CHECK_REFUSED(launch_game(&other, RUN "--replay run"), 1, "it sets 'slips_at'");
    other.brain_count--;
    CHECK_REFUSED(launch_game(&other, RUN "--replay run"), 1, "the brain 'twin'");
    other.name = "curling";
    CHECK_REFUSED(launch_game(&other, RUN "--replay run"), 1, "of puck, not of curling");

    lam_writer bytes = read_file("run");
    bytes.bytes[SHELL_MARK_LENGTH] = SHELL_RECORDING_VERSION + 1;
    write_file("other", bytes.bytes, bytes.size);
    CHECK_REFUSED(launch(RUN "--replay other"), 1, "newer");
    lam_writer_release(&bytes);
}

static void a_recording_holds_the_level_that_was_played(void) {
    write_file("level", "flat", 4);
    launch(RUN "--seconds 1 --level level --record run");
    write_file("level", "hilly", 5);
    launch(RUN "--seconds 1 --level level --record other");
    CHECK_INT(remove("level"), 0);
    const outcome flat = launch(RUN "--replay run");
    const outcome hilly = launch(RUN "--replay other");
    CHECK_INT(flat.status, 0);
    CHECK_INT(hilly.status, 0);
    CHECK(strcmp(flat.output, hilly.output) != 0);
    CHECK_REFUSED(launch(RUN "--replay run --level other"), 2, "--level");
}

static void running_out_of_room_leaves_the_earlier_recording_whole(void) {
    const outcome first = launch(RUN "--seconds 1 --record run");
    struct rlimit before;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, before.rlim_max});
    const outcome recorded = launch(RUN "--seconds 15 --record run");
    const outcome traced = launch(RUN "--seconds 15 --trace rows");
    const outcome pictured = launch(RUN "--seconds 1 --screenshot picture");
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK_REFUSED(recorded, 1, "cannot write 'run'");
    CHECK_REFUSED(traced, 1, "cannot write 'rows'");
    CHECK_REFUSED(pictured, 1, "cannot write 'picture'");
    CHECK_TEXT(launch(RUN "--replay run").output, first.output);
    CHECK_INT(count_files(".part"), 0);
}

static void a_link_is_written_through_and_not_replaced(void) {
    REQUIRE(symlink("target", "link") == 0);
    const outcome first = launch(RUN "--seconds 1 --record link");
    struct stat link;
    CHECK(lstat("link", &link) == 0 && S_ISLNK(link.st_mode));
    CHECK_TEXT(launch(RUN "--replay target").output, first.output);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_replay_takes_all_that_it_needs_from_the_recording),
        TEST(a_recording_outlives_a_change_of_defaults),
        TEST(a_replay_names_the_first_tick_that_differs),
        TEST(a_run_that_fails_keeps_a_recording_of_the_failure_but_no_save),
        TEST(checkpoints_shape_every_run_whether_or_not_it_is_saved),
        TEST(resuming_from_a_save_at_any_tick_ends_as_the_unbroken_run),
        TEST(a_save_holds_only_the_ticks_since_its_checkpoint),
        TEST(a_save_whose_ticks_no_longer_repeat_opens_from_its_own_state),
        TEST(a_loaded_game_can_be_recorded_and_saved_over_its_own_file),
        TEST(a_recording_that_is_cut_short_plays_as_far_as_it_goes),
        TEST(damage_anywhere_in_a_save_is_refused),
        TEST(a_file_of_another_kind_game_or_version_is_named_as_such),
        TEST(a_recording_holds_the_level_that_was_played),
        TEST(running_out_of_room_leaves_the_earlier_recording_whole),
        TEST(a_link_is_written_through_and_not_replaced),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
