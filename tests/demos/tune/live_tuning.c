/* Tuning and the console in a running demo. The dearer a game is to run, the fewer of these it
 * gets. With LAMINA_TUNE_ALL in the environment, each gets all, and tries every value. */
#include "../shell/launch.h"
#include "shell/inspection.h"
#include "shell/rewind.h"
#include "shell/tune.h"

#include <lamina/core/agent.h>
#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>

#include <stdlib.h>
#include <string.h>

int tested_main(const shell_game *played, int count, char **arguments);

typedef struct sample {
    const char *game;
    uint32_t cases;
    const char *name; /* of a value that soon matters */
    double value;
    const char *fixing; /* options under which the next is fixed */
    const char *fixed;
} sample;

static const sample samples[] = {
    {"asteroids", 6, "gun.speed", 400, "--rules gauntlet", "ship.turn"},
    {"platformer", 2, "foe.wake", 8},
    {"racer", 4, "tyres.slicks.dry", 0.75, "--rules trial", "tyres.slicks.dry"},
    {"rts", 2, "commands.per_minute", 40},
};

static const sample *own;
static shell_game game;
static shell_run run;
static lam_knobs *knobs;

static void expect(lam_status status) {
    CHECK_TEXT(status == LAM_OK ? "" : run.error.message, "");
    REQUIRE(status == LAM_OK);
}

static void begin(const char *options) {
    static char line[256];
    static char *words[24];
    shell_run_release(&run);
    memset(&run, 0, sizeof run);
    snprintf(line, sizeof line, "game --headless --inspect player:tune %s", options);
    int count = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    expect(shell_run_open(&run, &game, count, words));
    run.keeps_past = true;
    expect(shell_run_prepare(&run));
    expect(shell_inspect_begin(&run));
    expect(shell_run_begin(&run, SHELL_PLAYING, run.options.recipe.seed));
    knobs = lam_inspector_knobs(run.inspection->inspector);
}

static uint32_t ticks(double seconds) {
    return (uint32_t)(seconds * run.game.tick_rate);
}

/* Returns the hash of the game and of every world. */
static uint64_t play_to(double seconds) {
    while (run.session.tick < ticks(seconds)) {
        expect(shell_run_tick(&run));
    }
    lam_inspected worlds[SHELL_MAX_WORLDS];
    uint64_t hash = shell_session_hash(&run.session);
    for (uint32_t i = 0, count = shell_inspected_worlds(&run, worlds); i < count; i++) {
        hash = lam_hash_uint64(hash, lam_world_hash(worlds[i].world));
    }
    return hash;
}

static lam_inspected first_world(void) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    shell_inspected_worlds(&run, worlds);
    return worlds[0];
}

static const char *ask(const char *line) {
    static char text[512];
    lam_writer answer = {0};
    shell_run_console(&run, 0, first_world().player, line, &answer);
    snprintf(text, sizeof text, "%s", answer.size > 0 ? (char *)answer.bytes : "");
    lam_writer_release(&answer);
    return text;
}

/* Of the first agent that has it. */
static lam_status set_skill(float value) {
    lam_world *world = first_world().world;
    const lam_fact skill = lam_fact_find(world, "skill");
    lam_agent agent = {0};
    while (lam_world_next_agent(world, &agent) &&
           strcmp(lam_fact_inspect(world, agent, skill).writer, "game") != 0) {
    }
    return lam_knobs_apply(knobs, &(lam_knob_change){"skill", (double)value, world, agent});
}

static const char fumble[] = "for _, one in ipairs(agents()) do "
                             "pcall(function() one.facts.skill = 0.5 end) end";

static void a_change_alters_the_running_game(void) {
    uint64_t hashes[2];
    for (uint32_t i = 0; i < LAM_COUNT(hashes); i++) {
        begin("");
        play_to(0.5);
        CHECK(i == 0 || lam_knobs_set(knobs, own->name, own->value) == LAM_OK);
        play_to(3.5);
        hashes[i] = shell_session_hash(&run.session);
    }
    CHECK(hashes[0] != hashes[1]);
}

static void a_replay_a_save_and_a_rewind_repeat_each_change(void) {
    begin("--seconds 5 --record tuned.rec --save tuned.sav");
    const double usual = lam_knobs_get(knobs, own->name);
    const uint64_t before = play_to(0.5);
    CHECK_CONTAINS(ask("facts, signals, agents()"), "{");
    CHECK_CONTAINS(ask("while true do end"), "stopped");
    CHECK(play_to(0.5) == before && run.session.change_count == 0);
    play_to(0.55);
    CHECK_INT(lam_knobs_set(knobs, own->name, own->value * 0.75), LAM_OK);
    play_to(0.6);
    CHECK_INT(lam_knobs_set(knobs, own->name, own->value), LAM_OK);
    CHECK_NEAR(lam_knobs_get(knobs, own->name), own->value, 0);
    const uint64_t tuned = play_to(1.4);
    play_to(1.5);
    CHECK_INT(set_skill(0.375f), LAM_OK);
    play_to(4.4);
    CHECK_CONTAINS(ask(fumble), "skill = 0.5");
    const uint64_t end = play_to(5);
    CHECK_INT(run.session.change_count, 4);

    expect(shell_rewind_seek(&run, ticks(0.5), 0));
    CHECK(play_to(0.5) == before && lam_knobs_get(knobs, own->name) == usual);
    CHECK(play_to(1.4) == tuned);
    expect(shell_rewind_seek(&run, ticks(4.3), 0));
    CHECK(play_to(5) == end);
    expect(shell_run_end(&run));

    begin("--replay tuned.rec --threads 2");
    play_to(1);
    CHECK_TEXT(ask("1 + 1"), "2");
    CHECK_CONTAINS(ask(fumble), "Not done: a replay");
    CHECK_INT(lam_knobs_reset(knobs, own->name), LAM_UNSUPPORTED);
    CHECK_INT(set_skill(0.25f), LAM_UNSUPPORTED);
    CHECK(play_to(5) == end);

    begin("--load tuned.sav --seconds 9");
    CHECK(play_to(5) == end && lam_knobs_get(knobs, own->name) == own->value);
}

static void a_change_in_the_past_starts_another_future_and_lasts_into_the_next_match(void) {
    begin("--seconds 2 --record branch.rec");
    play_to(1);
    CHECK_INT(set_skill(0.375f), LAM_OK);
    play_to(1.5);
    expect(shell_rewind_seek(&run, ticks(0.5), 0));
    CHECK_INT(lam_knobs_set(knobs, own->name, own->value), LAM_OK);
    const uint64_t end = play_to(2);
    CHECK_INT(run.session.change_count, 1);
    expect(shell_run_end(&run));
    run.options.record = NULL;
    expect(shell_run_begin(&run, SHELL_PLAYING, 2));
    CHECK_NEAR(lam_knobs_get(knobs, own->name), own->value, 0);
    CHECK_INT(lam_knobs_reset(knobs, NULL), LAM_OK);
    CHECK_INT(run.session.start.override_count, 0);
    begin("--replay branch.rec");
    CHECK(play_to(2) == end);
}

static void write_file(const char *text) {
    FILE *file = fopen("o.yaml", "w");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}

static void note_save_button(void *user, lam_vec2 place, const char *text, lam_color color) {
    (void)color;
    if (strcmp(text, "Save") == 0) {
        *(lam_vec2 *)user = place;
    }
}

static void a_saved_file_is_read_by_the_option_and_set_goes_on_top(void) {
    char options[128];
    snprintf(options, sizeof options, "--set %s=%g", own->name, own->value);
    begin(options);
    const uint64_t hash = play_to(0.5);
    for (uint32_t i = 0; i < run.game.tuning_count; i++) {
        CHECK(isfinite(lam_knobs_get(knobs, run.game.tuning[i].name)));
    }
    expect(shell_inspect_open(&run));
    lam_inspector *inspector = run.inspection->inspector;
    lam_vec2 place = {0};
    const lam_draw draw = {.text = note_save_button, .user = &place};
    lam_inspector_draw_screen(inspector, &draw, lam_vec2_make(1280, 720));
    lam_inspector_handle(inspector, &(lam_input){LAM_INPUT_PRESS, place});
    lam_inspector_draw_screen(inspector, &draw, lam_vec2_make(1280, 720));
    CHECK(count_files("overrides") == 1);

    begin("--tuning overrides.yaml");
    CHECK(play_to(0.5) == hash && run.session.start.override_count == 1);
    snprintf(options, sizeof options, "--set %s=%g --tuning overrides.yaml", own->name,
             own->value * 0.75);
    begin(options);
    CHECK_NEAR(lam_knobs_get(knobs, own->name), own->value * 0.75, 0);

    snprintf(options, sizeof options, "# mine\n%s: 1,5\n", own->name);
    write_file(options);
    CHECK_REFUSED(launch_game(&game, "--headless --tuning o.yaml"), 1, "o.yaml:2:");
    write_file("\nno: {such: 1}");
    CHECK_REFUSED(launch_game(&game, "--headless --tuning o.yaml"), 1, "o.yaml:2:6: ");
    CHECK_REFUSED(launch_game(&game, "--headless --tuning absent.yaml"), 1, "absent.yaml");
    CHECK_REFUSED(launch_game(&game, "--tuning o.yaml --record o.yaml"), 2, "overwritten");
    CHECK_REFUSED(launch_game(&game, "--tuning o.yaml --load a.sav"), 2, "--tuning cannot");
}

/* The rules must bear whatever a slider can give them in the middle of a game. */
static void any_value_may_jump_to_either_end_of_its_range(void) {
    begin("--save ends.sav");
    play_to(1);
    const uint32_t stride = getenv("LAMINA_TUNE_ALL") ? 1 : 8;
    for (uint32_t i = 0; i < run.game.tuning_count; i++) {
        const shell_setting *setting = &run.game.tuning[i];
        /* The pilot's archetype refuses the least thrust. */
        if (i % stride != 0 && strcmp(setting->name, "ship.thrust") != 0) {
            continue;
        }
        const bool is_number = !setting->choices && setting->field.type != LAM_BOOL;
        const double ends[] = {is_number ? setting->most : 1, is_number ? setting->least : 0};
        for (uint32_t end = 0; end < LAM_COUNT(ends); end++) {
            const double before = lam_knobs_get(knobs, setting->name);
            const bool taken = lam_knobs_set(knobs, setting->name, ends[end]) == LAM_OK;
            CHECK_NEAR(lam_knobs_get(knobs, setting->name), taken ? ends[end] : before, 0);
            CHECK(!shell_session_is_broken(&run.session));
            play_to(shell_session_seconds(&run.session) + 0.1);
        }
        CHECK_INT(lam_knobs_reset(knobs, setting->name), LAM_OK);
    }
    const double seconds = shell_session_seconds(&run.session) + 0.1;
    const uint64_t hash = play_to(seconds);
    expect(shell_rewind_seek(&run, 1, 0));
    expect(shell_rewind_seek(&run, run.session.changes[run.session.change_count - 1].tick, 0));
    CHECK(play_to(seconds) == hash);
    expect(shell_run_end(&run));
    begin("--load ends.sav");
    CHECK(play_to(seconds) == hash);
}

static void fixed_rules_say_so(void) {
    if (!own->fixing) {
        begin("");
        CHECK(!shell_tuning_fixed(&run.session, own->name));
        return;
    }
    begin(own->fixing);
    CHECK_INT(lam_knobs_set(knobs, own->fixed, own->value), LAM_UNSUPPORTED);
    CHECK_CONTAINS(lam_knobs_error(knobs)->message, "is fixed: ");
    CHECK_INT(run.session.change_count, 0);
}

int tested_main(const shell_game *played, int count, char **arguments) {
    (void)count;
    (void)arguments;
    /* Closer checkpoints let a short run cross some. */
    game = *played;
    game.checkpoint_ticks = 2 * played->tick_rate;
    for (own = samples; strcmp(own->game, game.name) != 0;) {
        own++;
    }
    const test_case cases[] = {
        TEST(a_change_alters_the_running_game),
        TEST(a_replay_a_save_and_a_rewind_repeat_each_change),
        TEST(fixed_rules_say_so),
        TEST(a_change_in_the_past_starts_another_future_and_lasts_into_the_next_match),
        TEST(a_saved_file_is_read_by_the_option_and_set_goes_on_top),
        TEST(any_value_may_jump_to_either_end_of_its_range),
    };
    const int status =
        test_run_in_scratch(cases, getenv("LAMINA_TUNE_ALL") ? LAM_COUNT(cases) : own->cases);
    shell_run_release(&run);
    return status;
}
