#include "rewinding.h"

#include "../shell/launch.h"
#include "shell/inspection.h"
#include "shell/rewind.h"

#include <lamina/base/random.h>
#include <lamina/core/snapshot.h>

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_TICKS = 64,
    MOST_WORDS = 40,
};

extern char **environ;

static const shell_game *game;
static char program[SHELL_PATH_LENGTH];
static shell_run run;

typedef struct command_line {
    char text[1024];
    char *words[MOST_WORDS];
    int count;
} command_line;

static void split(command_line *line, const char *first, const char *second) {
    snprintf(line->text, sizeof line->text, "game --headless --json %s %s", first, second);
    line->count = 0;
    for (char *word = strtok(line->text, " "); word; word = strtok(NULL, " ")) {
        REQUIRE(line->count < MOST_WORDS - 1);
        line->words[line->count++] = word;
    }
    line->words[line->count] = NULL;
}

static void expect(lam_status status) {
    if (status != LAM_OK) {
        CHECK_TEXT(run.error.message, "");
    }
    REQUIRE(status == LAM_OK);
}

static const char *usual_options(void) {
    const char *given = getenv("LAMINA_REWIND");
    return given ? given : rewinding_of_game().options;
}

static void begin(const char *options, const char *more) {
    static command_line line;
    shell_run_release(&run);
    memset(&run, 0, sizeof run);
    split(&line, options, more);
    expect(shell_run_open(&run, game, line.count, line.words));
    run.keeps_past = true;
    expect(shell_run_prepare(&run));
    expect(shell_inspect_begin(&run));
    expect(shell_run_begin(&run, SHELL_PLAYING, run.options.recipe.seed));
}

static void play_to(uint32_t tick) {
    while (run.session.tick < tick && !shell_run_is_done(&run)) {
        expect(shell_run_tick(&run));
    }
}

static void seek(uint32_t tick) {
    expect(shell_rewind_seek(&run, tick, 0));
    CHECK_INT(run.session.tick, tick);
}

/* Of the game and of every world. */
static uint64_t whole_hash(void) {
    lam_inspected worlds[SHELL_MAX_WORLDS] = {{game->match.world(run.session.match)}};
    uint64_t hash = shell_session_hash(&run.session);
    for (uint32_t i = 0, count = game->match.inspected(run.session.match, worlds); i < count; i++) {
        hash = lam_hash_uint64(hash, lam_world_hash(worlds[i].world));
    }
    return hash;
}

/* Why the player's agent is doing what it does. */
static lam_writer ask_why(void) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    shell_inspected_worlds(&run, worlds);
    lam_writer words = {0};
    lam_write_text(&words, "at tick %u: ", run.session.tick);
    lam_why_write(&worlds[0], worlds[0].player, &words);
    return words;
}

static lam_writer read_file(const char *path) {
    lam_writer bytes = {0};
    REQUIRE(shell_file_read(path, &bytes, NULL) == LAM_OK);
    lam_write_uint8(&bytes, 0);
    return bytes;
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    CHECK_INT(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static bool files_match(const char *first, const char *second) {
    lam_writer one = read_file(first);
    lam_writer other = read_file(second);
    const bool same = one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
    lam_writer_release(&one);
    lam_writer_release(&other);
    return same;
}

/* What it prints, warnings included, goes to the file "printed". */
static void spawn(const char *path, char **words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "printed",
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int status = -1;
    REQUIRE(posix_spawnp(&child, path, &actions, NULL, words, environ) == 0);
    waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    CHECK_INT(status, 0);
}

/* It must print the run's result, hash and all, and nothing else. */
static void check_new_process_ends_alike(const char *option, const char *path) {
    char options[128];
    snprintf(options, sizeof options, "--seconds %f %s", shell_session_seconds(&run.session),
             option);
    command_line line;
    split(&line, options, path);
    spawn(program, line.words);
    lam_writer printed = read_file("printed");
    CHECK_TEXT((const char *)printed.bytes, (const char *)run.result.bytes);
    lam_writer_release(&printed);
}

static lam_word save_name(uint32_t index) {
    lam_word name;
    snprintf(name.text, sizeof name.text, "saved-%u", index);
    return name;
}

static void save_and_rewind(const char *options) {
    const char *asked = getenv("LAMINA_REWIND_TICKS");
    uint32_t count = asked ? (uint32_t)strtoul(asked, NULL, 10) : 3;
    REQUIRE(count > 0 && count <= MOST_TICKS);
    uint32_t ticks[MOST_TICKS];
    uint64_t hashes[MOST_TICKS];
    lam_writer reasons[MOST_TICKS];
    begin(options, "--inspect player");
    lam_random random = lam_random_make(run.options.recipe.seed, 8);
    const uint32_t share = run.last_tick / count;
    for (uint32_t i = 0; i < count; i++) {
        /* One is just after a checkpoint, when most causes are from before it. */
        const uint32_t tick = i * share + 1 + lam_random_below(&random, share - 1);
        const uint32_t fresh = tick - tick % run.game.checkpoint_ticks + 1;
        play_to(i == count - 1 && fresh > run.session.tick ? fresh : tick);
        ticks[i] = run.session.tick;
        hashes[i] = whole_hash();
        reasons[i] = ask_why();
        expect(shell_session_save(&run.session, save_name(i).text, &run.error));
        count = shell_run_is_done(&run) ? i + 1 : count;
    }
    play_to(UINT32_MAX);
    const uint32_t last = run.session.tick;
    const uint64_t final = whole_hash();

    double longest = 0;
    double total = 0;
    for (uint32_t turn = 0; turn < count; turn++) {
        const uint32_t i = turn % 2 ? count - 1 - turn / 2 : turn / 2;
        const clock_t began = clock();
        seek(ticks[i]);
        const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
        longest = fmax(longest, seconds);
        total += seconds;
        CHECK(whole_hash() == hashes[i]);
        lam_writer again = ask_why();
        CHECK_TEXT((const char *)again.bytes, (const char *)reasons[i].bytes);
        lam_writer_release(&again);
        lam_writer_release(&reasons[i]);
    }
    if (asked) {
        const lam_rewind_statistics held = shell_rewind_measure(&run);
        printf("# %u ticks; seeks: mean %.0f ms, longest %.0f ms; %u checkpoints in %.1f MiB\n",
               last, total / count * 1e3, longest * 1e3, held.checkpoints,
               (double)held.bytes / (1 << 20));
    }
    play_to(UINT32_MAX);
    CHECK(run.session.tick == last && whole_hash() == final);
    seek(ticks[count / 2]);
    expect(shell_rewind_branch(&run));
    CHECK_INT(shell_rewind_span(&run).last, ticks[count / 2]);
    play_to(UINT32_MAX);
    CHECK(run.session.tick == last && whole_hash() == final);
    expect(shell_run_end(&run));
    for (uint32_t i = 0; i < count; i++) {
        check_new_process_ends_alike("--load", save_name(i).text);
    }
}

static void saving_or_rewinding_at_random_ticks_ends_as_the_unbroken_run(void) {
    save_and_rewind(usual_options());
    if (rewinding_of_game().other_options && !getenv("LAMINA_REWIND")) {
        save_and_rewind(rewinding_of_game().other_options);
    }
}

/* ---- Changes ---- */

static void copy_data(void) {
    shell_shelf shelf;
    shell_shelf_open(&shelf, game->name, game->data_folder);
    char words[][8] = {"cp", "-R", "copy"};
    spawn("cp", (char *[]){words[0], words[1], shelf.location, words[2], NULL});
}

static void edit_tuning(const char *old, const char *fresh) {
    lam_writer text = read_file("copy/tuning.yaml");
    const char *whole = (const char *)text.bytes;
    const char *found = strstr(whole, old);
    REQUIRE(found);
    lam_writer edited = {0};
    lam_write_text(&edited, "%.*s%s%s", (int)(found - whole), whole, fresh, found + strlen(old));
    write_file("copy/tuning.yaml", edited.bytes, edited.size);
    lam_writer_release(&text);
    lam_writer_release(&edited);
}

static lam_data_outcome look_at_files(void) {
    lam_data_outcome found = LAM_DATA_UNCHANGED;
    expect(shell_run_poll(&run, &found));
    expect(shell_run_poll(&run, &found));
    return found;
}

static void switch_layer(void) {
    const char *name = rewinding_of_game().layer;
    run.next.layers_off ^= shell_session_layer_bit(&run.session, name, &(lam_hint){name});
}

static void an_edit_applies_from_where_one_resumes_and_the_files_tell_that_game(void) {
    const rewinding_def def = rewinding_of_game();
    const uint32_t unit = game->checkpoint_ticks / 10;
    copy_data();
    begin("--seconds 4 --data copy", "--trace first");
    play_to(unit);
    edit_tuning(def.old, def.fresh);
    CHECK_INT(look_at_files(), LAM_DATA_RELOADED);
    play_to(UINT32_MAX);
    const uint64_t wanted = whole_hash();
    expect(shell_run_end(&run));
    REQUIRE(rename("first", "straight") == 0);
    run.options.trace = NULL;
    edit_tuning(def.fresh, def.old);
    seek(0);
    expect(shell_rewind_branch(&run));
    play_to(UINT32_MAX);
    CHECK(whole_hash() != wanted);

    /* This one first goes another way: a human sits idle, a layer is lost, the edit comes late. */
    begin("--seconds 4 --data copy", "--trace rows --record run --save saved");
    play_to(2 * unit);
    run.next.human = true;
    play_to(3 * unit);
    const uint64_t seated = whole_hash();
    run.next.human = false;
    switch_layer();
    play_to(6 * unit);
    edit_tuning(def.old, def.fresh);
    CHECK_INT(look_at_files(), LAM_DATA_RELOADED);
    play_to(11 * unit);
    const uint64_t switched = whole_hash();
    switch_layer();
    play_to(UINT32_MAX);
    const uint64_t first_end = whole_hash();
    CHECK(first_end != wanted);
    expect(shell_run_end(&run));
    expect(shell_run_tick(&run)); /* as behind "game over" */

    seek(11 * unit);
    CHECK(whole_hash() == switched && run.next.layers_off != 0 && run.phase == SHELL_PLAYING);
    seek(3 * unit);
    CHECK(whole_hash() == seated && run.next.human && run.next.layers_off == 0);
    CHECK_INT(look_at_files(), LAM_DATA_UNCHANGED);
    play_to(UINT32_MAX);
    CHECK(whole_hash() == first_end);

    seek(unit);
    const lam_timeline timeline = shell_rewind_timeline(&run);
    expect(timeline.branch(timeline.user, &(lam_error){0}));
    play_to(UINT32_MAX);
    CHECK(whole_hash() == wanted);
    seek(10 * unit + 2); /* a run that ends in the past keeps all that was played */
    expect(shell_run_end(&run));
    CHECK(whole_hash() == wanted);
    CHECK(files_match("rows", "straight"));
    check_new_process_ends_alike("--replay", "run");
    check_new_process_ends_alike("--load", "saved");

    /* A replay goes both ways, past the edit too, and becomes a game when one resumes. */
    begin("--replay run", "");
    CHECK_INT(shell_rewind_span(&run).last, 12 * unit);
    seek(2 * unit);
    const uint64_t replayed = whole_hash();
    seek(unit / 2);
    seek(2 * unit);
    CHECK(whole_hash() == replayed);
    expect(shell_rewind_branch(&run));
    CHECK(!run.options.replay && shell_rewind_span(&run).last == 2 * unit);
}

static void a_refused_file_harms_nothing_and_a_sound_one_loads_into_the_run(void) {
    begin("--seconds 3", "--seed 5");
    play_to(40);
    expect(shell_session_save(&run.session, "quick", &run.error));
    const uint64_t saved = whole_hash();
    begin("--seconds 3", "--seed 6 --without animation");
    play_to(20);
    const uint64_t running = whole_hash();
    seek(0);
    expect(shell_rewind_branch(&run));
    play_to(20);
    CHECK(whole_hash() == running && run.next.layers_off != 0);

    lam_writer bytes = read_file("quick");
    const size_t size = bytes.size - 1;
    const size_t places[] = {SHELL_MARK_LENGTH + 1, size / 2, size - 2 * (size_t)SHELL_FRAME_SIZE};
    bool refused = false;
    for (uint32_t i = 0; i < LAM_COUNT(places); i++) {
        bytes.bytes[places[i]] ^= 1;
        write_file("spoilt", bytes.bytes, size);
        bytes.bytes[places[i]] ^= 1;
        CHECK(shell_run_load(&run, "spoilt", &refused) != LAM_OK && refused);
        CHECK_CONTAINS(run.error.message, i == 0 ? "newer" : "damaged");
        CHECK(whole_hash() == running && run.phase == SHELL_PLAYING);
    }
    lam_writer_release(&bytes);
    expect(shell_run_load(&run, "quick", &refused));
    CHECK(!refused && run.session.tick == 40 && whole_hash() == saved);
    seek(10);
    seek(40);
    CHECK(whole_hash() == saved);
}

int tested_main(const shell_game *played, int count, char **arguments) {
    /* Closer checkpoints let short runs cross several. */
    static shell_game brisk;
    brisk = *played;
    brisk.checkpoint_ticks = 10 * played->tick_rate / 3;
    const bool sweeps = getenv("LAMINA_REWIND") != NULL;
    game = sweeps ? played : &brisk;
    if (count > 1) {
        return shell_main(game, count, arguments);
    }
    if (!realpath(arguments[0], program)) {
        return EXIT_FAILURE;
    }
    const test_case cases[] = {
        TEST(saving_or_rewinding_at_random_ticks_ends_as_the_unbroken_run),
        TEST(an_edit_applies_from_where_one_resumes_and_the_files_tell_that_game),
        TEST(a_refused_file_harms_nothing_and_a_sound_one_loads_into_the_run),
    };
    const int status = test_run_in_scratch(cases, sweeps ? 1 : LAM_COUNT(cases));
    shell_run_release(&run);
    return status;
}
