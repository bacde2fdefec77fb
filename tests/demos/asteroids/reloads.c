/* Editing the data files under a running match, and playing that again from a recording or a save.
 */
#include "scene.h"
#include "support/harness.h"

#include "asteroids/match.h"
#include "shell/session.h"

#include <lamina/core/fact.h>

#include <string.h>

/* The tests' own folder, whose files extend the game's. */
#define FOLDER SCRATCH_FOLDER
#define BRAIN FOLDER "/edited-pilot.yaml"
#define RECORDING FOLDER "/reloads.rec"
#define SAVE FOLDER "/reloads.save"

#define IDLER "name: idler\nextends: \"" DATA_FOLDER "/pilots/ship.yaml\"\n"
#define PILOT "name: mine\nextends: \"" DATA_FOLDER "/pilots/layered.yaml\"\n"

static const shell_brain brains[] = {{"layered"}};
static match_settings settings;
static shell_game game;
static shell_recipe recipe;

static void write_brain(const char *text) {
    FILE *file = fopen(BRAIN, "w");
    REQUIRE(file != NULL);
    fputs(text, file);
    REQUIRE(fclose(file) == 0);
}

static void expect(lam_status status, const lam_error *error) {
    CHECK_TEXT(status == LAM_OK ? "" : error->message, "");
    REQUIRE(status == LAM_OK);
}

static lam_status try_match(shell_session *session, const char *brain, lam_error *error) {
    write_brain(brain);
    game = (shell_game){"asteroids",
                        .tick_rate = MODEL_TICK_RATE,
                        .checkpoint_ticks = 100,
                        .brains = brains,
                        .brain_count = 1,
                        .data_folder = DOCUMENTS_FOLDER,
                        .tuning_form = game_tuning_form(),
                        .tuning_offset = offsetof(match_settings, tuning),
                        .controls = match_controls_table(),
                        .match = match_functions()};
    recipe = (shell_recipe){7, BRAIN, .settings = &settings};
    return shell_session_open(session, &game, &recipe, NULL, 1, error);
}

static void open_match(shell_session *session, const char *brain) {
    lam_error error;
    expect(try_match(session, brain, &error), &error);
}

static void play(shell_session *session, uint32_t ticks) {
    match_controls controls = {0};
    lam_error error;
    for (uint32_t i = 0; i < ticks; i++) {
        expect(shell_session_step(session, &(shell_moment){.controls = &controls}, &error), &error);
    }
}

static lam_data_outcome edit(shell_session *session, const char *brain) {
    write_brain(brain);
    lam_data_outcome outcome = LAM_DATA_UNCHANGED;
    lam_error error;
    for (int looks = 0; looks < 2 && outcome == LAM_DATA_UNCHANGED; looks++) {
        expect(shell_session_poll(session, &outcome, &error), &error);
    }
    return outcome;
}

static uint32_t shots_of(const shell_session *session) {
    return game_figures(((const asteroids_match *)session->match)->game).shots;
}

static void a_saved_edit_changes_the_running_pilot(void) {
    static shell_session session;
    open_match(&session, IDLER);
    play(&session, 120);
    CHECK_INT(shots_of(&session), 0);
    CHECK_INT(edit(&session, PILOT), LAM_DATA_RELOADED);
    play(&session, 120);
    CHECK(shots_of(&session) > 3);
    shell_session_close(&session);
}

static void a_broken_file_says_where_and_changes_nothing(void) {
    static shell_session session;
    open_match(&session, PILOT);
    play(&session, 300);
    const uint64_t undisturbed = shell_session_hash(&session);
    shell_session_close(&session);

    open_match(&session, PILOT);
    play(&session, 130);
    CHECK_INT(edit(&session, PILOT "behavior:\n  - {name: jump, when: thraet.known}\n"),
              LAM_DATA_REFUSED);
    CHECK(shell_session_is_broken(&session));
    CHECK_CONTAINS(shell_session_faults(&session), "edited-pilot.yaml:4:24: ");
    CHECK_CONTAINS(shell_session_faults(&session), "did you mean 'threat'");
    play(&session, 100);
    CHECK_INT(edit(&session, PILOT "# Only a comment is new.\n"), LAM_DATA_RELOADED);
    CHECK(!shell_session_is_broken(&session));
    play(&session, 70);
    CHECK(shell_session_hash(&session) == undisturbed);
    shell_session_close(&session);
}

static void an_expression_that_fails_in_play_is_shown_and_the_game_goes_on(void) {
    static shell_session session;
    open_match(&session, PILOT "traits: {none: 0}\nperception:\n  values: {odds: none / none}\n");
    const int hushed = shell_stream_hush(stderr);
    play(&session, 30);
    shell_stream_restore(stderr, hushed);
    CHECK_CONTAINS(session.trouble.message, "odds");
    CHECK_INT(edit(&session, PILOT), LAM_DATA_RELOADED);
    CHECK_INT(session.trouble.status, LAM_OK);
    play(&session, 120);
    CHECK(shots_of(&session) > 3);
    shell_session_close(&session);
}

static void a_pilot_that_only_shoots_is_not_shown_as_idle(void) {
    static shell_session session;
    open_match(&session, IDLER "perception: {rock: {tags: rock}}\n"
                               "behavior: [{name: snipe, do: fire, target: rock}]\n");
    play(&session, 30);
    const asteroids_match *match = session.match;
    CHECK_TEXT(assembly_behavior(match->minds, game_observe(match->game).ship->id), "snipe");
    shell_session_close(&session);
}

static void a_start_that_fails_lists_every_fault(void) {
    static shell_session session;
    lam_error error;
    CHECK(try_match(&session, IDLER "traits: {a: x}\nmotoin: walker\n", &error) != LAM_OK);
    CHECK_CONTAINS(shell_session_notices(&session), "edited-pilot.yaml:3:13: ");
    CHECK_CONTAINS(shell_session_notices(&session), "edited-pilot.yaml:4:1: ");
    shell_session_close(&session);
}

static void a_brain_that_is_no_file_and_no_name_is_explained(void) {
    static shell_session session;
    static shell_options options;
    open_match(&session, IDLER);
    shell_session_close(&session);
    char words[][8] = {"game", "--brain", "mine"};
    char *arguments[] = {words[0], words[1], words[2]};
    lam_error error;
    CHECK_INT(shell_options_read(&options, &game, 3, arguments, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "give its file's whole path");
    shell_options_release(&options);
}

static uint32_t count_notices(const shell_session *session, const char *words) {
    uint32_t count = 0;
    for (const char *at = strstr(shell_session_notices(session), words); at;
         at = strstr(at + 1, words)) {
        count++;
    }
    return count;
}

static void each_warning_is_a_notice_once_whenever_it_is_found(void) {
    static shell_session session;
    open_match(&session, PILOT "# caf\xE9\ntraits: {skil: 1}\n");
    CHECK_INT(count_notices(&session, "not UTF-8"), 1);
    CHECK_INT(count_notices(&session, "'skil'"), 1);
    CHECK_INT(edit(&session, PILOT "traits: {reacton: 1}\n"), LAM_DATA_RELOADED);
    CHECK_INT(count_notices(&session, "'skil'"), 0);
    CHECK_INT(count_notices(&session, "'reacton'"), 1);
    CHECK_INT(edit(&session, PILOT "perception: {prize: {tags: prizes}}\n"), LAM_DATA_RELOADED);
    CHECK(!session.has_news);
    const int hushed = shell_stream_hush(stderr);
    play(&session, 150);
    shell_stream_restore(stderr, hushed);
    CHECK(session.has_news);
    CHECK_INT(count_notices(&session, "'prizes'"), 1);
    shell_session_close(&session);
}

/* Plays a file to its end and for `more` ticks, and returns the hash. */
static uint64_t play_back(const char *path, uint32_t more) {
    static shell_session session;
    shell_recording recording;
    lam_error error;
    recipe = (shell_recipe){.settings = &settings};
    expect(shell_recording_read(&recording, path, &game, &recipe, &error), &error);
    expect(shell_session_open(&session, &game, &recipe, &recording.edition, 1, &error), &error);
    expect(shell_session_seek(&session, &recording, &error), &error);
    for (uint32_t i = 0; i <= recording.tape.count; i++) {
        expect(shell_session_repeat_reloads(&session, &recording, &error), &error);
        if (i < recording.tape.count) {
            expect(shell_session_replay(&session, &recording.tape, &error), &error);
        }
    }
    play(&session, more);
    const uint64_t hash = shell_session_hash(&session);
    shell_session_close(&session);
    shell_recording_release(&recording);
    return hash;
}

static void recordings_and_saves_repeat_each_reload_without_the_files(void) {
    /* Edits at the start, in pairs, on a checkpoint, after the last one, and at the very end. */
    const uint32_t waits[] = {0, 70, 0, 30, 60, 75, 20};
    const char *const edits[] = {PILOT, IDLER, PILOT "traits: {reaction: 0.3}\n"};
    for (uint32_t count = 1; count <= LAM_COUNT(waits); count++) {
        static shell_session session;
        lam_error error;
        open_match(&session, IDLER);
        const shell_options files = {.record = RECORDING, .save = SAVE};
        expect(shell_session_begin_files(&session, &files, 1, &error), &error);
        for (uint32_t i = 0; i < count; i++) {
            play(&session, waits[i]);
            CHECK_INT(edit(&session, edits[i % LAM_COUNT(edits)]), LAM_DATA_RELOADED);
        }
        play(&session, count % 2 == 0 ? 15 : 0);
        expect(shell_session_end_files(&session, &error), &error);
        play(&session, 90);
        const uint64_t hash = shell_session_hash(&session);
        shell_session_close(&session);
        REQUIRE(remove(BRAIN) == 0);
        CHECK(play_back(RECORDING, 90) == hash);
        CHECK(play_back(SAVE, 90) == hash);
    }
}

static void a_save_of_a_scripted_pilot_opens_where_it_was_left(void) {
    static shell_session session;
    lam_error error;
    open_match(&session, "name: mine\nextends: \"" DATA_FOLDER "/pilots/lua.yaml\"\n");
    game.checkpoint_ticks = 2; /* so that the last one with no script is too long ago */
    const shell_options files = {.record = RECORDING, .save = SAVE};
    expect(shell_session_begin_files(&session, &files, 1, &error), &error);
    play(&session, 290);
    CHECK(shots_of(&session) > 3);
    const uint64_t hash = shell_session_hash(&session);
    expect(shell_session_end_files(&session, &error), &error);
    shell_session_close(&session);
    CHECK(play_back(RECORDING, 0) == hash);
    const int hushed = shell_stream_hush(stderr);
    const uint64_t loaded = play_back(SAVE, 0);
    const uint64_t later = play_back(SAVE, 150);
    const uint64_t again = play_back(SAVE, 150);
    shell_stream_restore(stderr, hushed);
    CHECK(loaded == hash && later != hash && later == again);
    shell_recording saved;
    expect(shell_recording_read(&saved, SAVE, &game, &recipe, &error), &error);
    CHECK(saved.tape.start == 290 && saved.tape.count == 0);
    shell_recording_release(&saved);
}

/* The constants, which come first, change with every edit to the tuning. */
static void the_names_file_is_as_the_game_exports_it(void) {
    static shell_session session;
    open_match(&session, PILOT);
    lam_writer exported = {0};
    lam_writer kept = {0};
    lam_error error;
    const lam_loader disk = lam_data_disk();
    expect(lam_data_export_names(game.match.data(session.match), &exported, &error), &error);
    expect(disk.load(disk.user, DATA_FOLDER "/" LAM_DATA_NAMES_FILE, &kept, &error), &error);
    lam_write_bytes(&kept, "", 1);
    const char *facts = strstr((const char *)exported.bytes, "\nfacts:");
    REQUIRE(facts != NULL);
    CHECK_CONTAINS((const char *)kept.bytes, facts);
    lam_writer_release(&exported);
    lam_writer_release(&kept);
    shell_session_close(&session);
}

static void the_names_file_is_enough_to_check_a_waves_keys(void) {
    write_brain("document: waves\nwaves:\n- {huge: 1, fastest: 2, giant: 1}\n");
    lam_draft draft = {0};
    lam_writer text = {0};
    const lam_data_check_def def = {.path = BRAIN, .names = DATA_FOLDER "/" LAM_DATA_NAMES_FILE};
    CHECK(!lam_data_check(&draft, &def).passed);
    lam_draft_write_faults(&draft, &text);
    CHECK_CONTAINS((const char *)text.bytes, "needs the key 'slowest'");
    CHECK_CONTAINS((const char *)text.bytes, "has no key 'giant'");
    lam_writer_release(&text);
    lam_draft_release(&draft);
}

static void waves_that_the_field_cannot_hold_are_refused(void) {
    const lam_file files[] = {
        {"waves.yaml", "document: waves\nwaves:\n- {huge: 20, small: 1, slowest: 1, fastest: 2}\n"},
        {"waves.yaml", "document: waves\nwaves:\n- {slowest: 1, fastest: 2}\n"},
        {"waves.yaml", "document: waves\nwaves: []\n"},
    };
    const char *const messages[] = {"waves.yaml:3:21: this wave splits into 541",
                                    "waves.yaml:3:3: this wave splits into 0 small",
                                    "from 1 to 100 waves"};
    for (uint32_t i = 0; i < LAM_COUNT(files); i++) {
        const lam_document_kind kind = {"waves", game_waves_form(), .check = game_waves_check};
        lam_error error = {0};
        lam_data *data = lam_data_create(&(lam_data_def){.kinds = &kind, .kind_count = 1}, &error);
        REQUIRE(data && lam_data_hold(data, &files[i], &error) == LAM_OK);
        CHECK(lam_data_add_document(data, "waves", "waves.yaml", &error) != LAM_OK);
        CHECK_CONTAINS(error.message, messages[i]);
        lam_data_destroy(data);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_saved_edit_changes_the_running_pilot),
        TEST(a_broken_file_says_where_and_changes_nothing),
        TEST(an_expression_that_fails_in_play_is_shown_and_the_game_goes_on),
        TEST(recordings_and_saves_repeat_each_reload_without_the_files),
        TEST(a_save_of_a_scripted_pilot_opens_where_it_was_left),
        TEST(the_names_file_is_as_the_game_exports_it),
        TEST(a_pilot_that_only_shoots_is_not_shown_as_idle),
        TEST(a_start_that_fails_lists_every_fault),
        TEST(a_brain_that_is_no_file_and_no_name_is_explained),
        TEST(each_warning_is_a_notice_once_whenever_it_is_found),
        TEST(the_names_file_is_enough_to_check_a_waves_keys),
        TEST(waves_that_the_field_cannot_hold_are_refused),
    };
    return test_run(cases, LAM_COUNT(cases));
}
