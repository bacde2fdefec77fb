/* The targets of each demo, which reach it through the shell. The game's own main() calls
 * tested_main() in place of the shell. */
#include "fuzz.h"

#include "shell/run.h"
#include "shell/tune.h"

#include <lamina/core/agent.h>

#include <stdlib.h>
#include <string.h>

int tested_main(const shell_game *game, int count, char **arguments);

enum {
    MOST_WORDS = 32,
    TICKS = 4,
};

static const shell_game *hosted;

/* The words are cut from `line`, which must outlive the run. */
static lam_status open_run(shell_run *run, char *line) {
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *word = strtok(line, "\n"); word && count < MOST_WORDS; word = strtok(NULL, "\n")) {
        words[count++] = word;
    }
    *run = (shell_run){0};
    return count > 0 ? shell_run_open(run, hosted, count, words) : LAM_OK;
}

/* Plays `ticks` with one more option, which names the scratch file, and completes its files. */
static bool play(shell_run *run, const char *option, uint32_t ticks) {
    static char line[2 * SHELL_PATH_LENGTH];
    snprintf(line, sizeof line, "game\n--headless\n%s\n%s", option, *option ? fuzz_scratch(0) : "");
    bool done = open_run(run, line) == LAM_OK && shell_run_prepare(run) == LAM_OK &&
                shell_run_begin(run, SHELL_PLAYING, run->options.recipe.seed) == LAM_OK;
    for (uint32_t i = 0; done && i < ticks && !shell_run_is_done(run); i++) {
        done = shell_run_tick(run) == LAM_OK;
    }
    return fuzz_explained(done && shell_run_end(run) == LAM_OK, &run->error);
}

/* A match takes long to make, so one is kept. */
static shell_run *kept_run(void) {
    static shell_run run;
    EXPECT(run.session.match || play(&run, "", 0));
    return &run;
}

static void step(shell_session *session, uint32_t ticks) {
    lam_error error = {0};
    for (uint32_t i = 0; i < ticks; i++) {
        if (!fuzz_explained(shell_session_step(session, &kept_run()->next, &error) == LAM_OK,
                            &error)) {
            return;
        }
    }
}

/* ---- Data files and levels ---- */

/* A match in which the input stands in for one file. It is the level if its name begins "level". */
static void run_file(lam_writer *input) {
    static shell_session session;
    const shell_run *run = kept_run();
    const lam_file file = fuzz_file(input, NULL);
    shell_recipe recipe = run->options.recipe;
    if (strncmp(file.path, "level", strlen("level")) == 0 && hosted->level_help) {
        snprintf(recipe.level, sizeof recipe.level, "%s", file.path);
    }
    lam_writer edition = {0};
    lam_write_uint32(&edition, (uint32_t)strlen(file.path));
    lam_write_bytes(&edition, file.path, strlen(file.path));
    lam_write_uint32(&edition, (uint32_t)file.size);
    lam_write_bytes(&edition, file.text, file.size);
    lam_write_bytes(&edition, run->session.edition.bytes, run->session.edition.size);
    lam_error error = {0};
    if (fuzz_explained(shell_session_open(&session, &run->game, &recipe, &edition, 0, &error) ==
                           LAM_OK,
                       &error)) {
        step(&session, TICKS);
    }
    shell_session_close(&session);
    lam_writer_release(&edition);
}

/* Each file that a match reads, but for pictures and their sheets. */
static void seed_file(void) {
    const lam_writer *edition = &kept_run()->session.edition;
    for (lam_reader files = {edition->bytes, edition->size}; files.at < files.size;) {
        lam_writer seed = {0};
        uint32_t size = lam_read_uint32(&files);
        lam_write_text(&seed, "%.*s\n", (int)size, (const char *)lam_read_bytes(&files, size));
        const bool is_art = strstr((const char *)seed.bytes, "/art/");
        size = lam_read_uint32(&files);
        lam_write_bytes(&seed, lam_read_bytes(&files, size), size);
        if (!is_art) {
            fuzz_seed(seed.bytes, seed.size);
        }
        lam_writer_release(&seed);
    }
}

/* ---- States, recordings and saves ---- */

static void seal_blocks(lam_writer *input, size_t from) {
    for (lam_reader file = {input->bytes, input->size, from};
         file.at + SHELL_FRAME_SIZE <= file.size;) {
        const uint32_t kind = lam_read_uint32(&file);
        const uint32_t size = lam_read_uint32(&file);
        lam_write_uint32(
            &(lam_writer){.bytes = input->bytes, .size = file.at, .capacity = input->capacity},
            shell_frame_check(kind, size));
        lam_read_uint32(&file);
        if (!lam_read_bytes(&file, size)) {
            return;
        }
        fuzz_seal(input->bytes + file.at - size, size);
    }
}

enum {
    STATE_TICK = 30
};

/* The game's state, its worlds' snapshots and the rest of its AI. */
static void run_state(lam_writer *input) {
    shell_session *session = &kept_run()->session;
    lam_reader state = {input->bytes, input->size};
    lam_error error = {0};
    seal_blocks(input, 0);
    if (fuzz_explained(shell_session_load_state(session, STATE_TICK, 0, &state, &error) == LAM_OK,
                       &error)) {
        step(session, TICKS);
    }
}

static void seed_state(void) {
    shell_session *session = &kept_run()->session;
    lam_writer state = {0};
    step(session, STATE_TICK);
    EXPECT(shell_session_save_state(session, &state, &(lam_error){0}) == LAM_OK);
    fuzz_seed_save(&state);
}

static void seed_written(const char *option) {
    static shell_run run;
    lam_writer file = {0};
    remove(fuzz_scratch(NULL));
    EXPECT(play(&run, option, TICKS));
    shell_run_release(&run);
    fuzz_read(fuzz_scratch(NULL), &file);
    fuzz_seed_save(&file);
}

static void play_from(const char *option, const lam_writer *input) {
    static shell_run run;
    fuzz_scratch(input);
    play(&run, option, TICKS);
    shell_run_release(&run);
}

static void run_recording(lam_writer *input) {
    seal_blocks(input, SHELL_MARK_LENGTH + sizeof(uint32_t));
    play_from("--replay", input);
}

static void seed_recording(void) {
    seed_written("--record");
    seed_written("--save");
}

static void run_memory(lam_writer *input) {
    fuzz_seal(input->bytes, input->size);
    play_from("--memory", input);
}

static void seed_memory(void) {
    seed_written("--memory");
}

/* ---- Changes, as a recording holds them, and the command line ---- */

static void run_change(lam_writer *input) {
    static shell_session session;
    const shell_run *run = kept_run();
    lam_error error = {0};
    EXPECT(shell_session_open(&session, &run->game, &run->options.recipe, &run->session.edition, 0,
                              &error) == LAM_OK);
    fuzz_explained(shell_session_change(&session, input->bytes, input->size, &error) == LAM_OK,
                   &error);
    step(&session, TICKS);
    shell_session_close(&session);
}

static void seed_change(void) {
    shell_run *run = kept_run();
    const shell_setting *setting = &run->game.tuning[0];
    lam_agent agent = {0};
    lam_writer answer = {0};
    lam_error error;
    run->phase = SHELL_PLAYING;
    lam_world_next_agent(hosted->match.world(run->session.match), &agent);
    shell_run_tune(run, setting->name,
                   shell_setting_value(setting, shell_tuning_usual(&run->session)).text, &error);
    shell_run_console(run, 0, agent, "post(topics[1])", &answer);
    lam_writer_release(&answer);
    for (uint32_t i = 0; i < run->session.change_count; i++) {
        fuzz_seed(run->session.changes[i].edition.bytes, run->session.changes[i].edition.size);
    }
}

/* An argument a line. They are only read, so no file that they name is opened. */
static void run_options(lam_writer *input) {
    static shell_run run;
    fuzz_explained(open_run(&run, (char *)input->bytes) == LAM_OK, &run.error);
    shell_run_release(&run);
}

static void seed_options(void) {
    static shell_run run;
    EXPECT(open_run(&run, (char[]){"game"}) == LAM_OK);
    const shell_game *game = &run.game;
    lam_writer line = {0};
    lam_write_text(&line,
                   "game\n--headless\n--seconds=1.5\n--seed\n7\n--without\nmotion,tactics\n"
                   "--why\nplayer@30\n--break\nfails\n--set\n%s=1",
                   game->tuning[0].name);
    fuzz_seed_save(&line);
    for (uint32_t i = 0; i < game->option_count; i++) {
        lam_write_text(&line, "game\n--size\n640x480\n--%s\n%s", game->options[i].name,
                       shell_setting_value(&game->options[i], game->default_settings).text);
        fuzz_seed_save(&line);
    }
    shell_run_release(&run);
}

int tested_main(const shell_game *game, int count, char **arguments) {
    static const fuzz_target common[] = {
        {"file", run_file, .encode = seed_file},
        {"state", run_state, .encode = seed_state},
        {"recording", run_recording, .encode = seed_recording},
        {"change", run_change, .encode = seed_change},
        {"options", run_options, .encode = seed_options},
        {0},
    };
    static const fuzz_target remembered[] = {{"memory", run_memory, .encode = seed_memory}, {0}};
    const fuzz_target *const lists[] = {common, game->match.recall ? remembered : NULL, NULL};
    char prefix[32];
    snprintf(prefix, sizeof prefix, "%s-", game->name);
    hosted = game;
    return fuzz_main(prefix, lists, count, arguments);
}
