/* Plays the window's loop on SDL's dummy display, with scripted keys. */
#include "launch.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

/* The view's callbacks have no other way to reach the script. */
static struct {
    const char *keys; /* those still to be typed */
    int frames_to_wait;
    shell_frame last_frame;
    uint32_t frames_between_ticks; /* drawn at a new share that is neither 0 nor 1 */
    shell_view_def puck;
} script;

static void tap(SDL_Keycode key, SDL_Keymod held) {
    SDL_Event event = {
        .key = {SDL_KEYDOWN, .keysym = {SDL_GetScancodeFromKey(key), key, (Uint16)held}}};
    SDL_PushEvent(&event);
    event.type = SDL_KEYUP;
    SDL_PushEvent(&event);
}

/* 'S' is Start, 'B' is Back, 'L' and 'R' are the shoulders, and 'U' pulls the gamepad out. */
static bool use_gamepad(char letter) {
    const char letters[] = "SBLR";
    const Uint8 buttons[] = {SDL_CONTROLLER_BUTTON_START, SDL_CONTROLLER_BUTTON_BACK,
                             SDL_CONTROLLER_BUTTON_LEFTSHOULDER,
                             SDL_CONTROLLER_BUTTON_RIGHTSHOULDER};
    const char *found = strchr(letters, letter);
    if (found) {
        SDL_PushEvent(&(SDL_Event){
            .cbutton = {SDL_CONTROLLERBUTTONDOWN, .button = buttons[found - letters]}});
    } else if (letter == 'U') {
        SDL_PushEvent(&(SDL_Event){.cdevice = {SDL_CONTROLLERDEVICEREMOVED}});
    }
    return found || letter == 'U';
}

/* Types a line within one frame, so no tick can come between its keys, and quits after the last.
 * '!' is Enter, '<' and '>' are arrows, '@', '%' and '(' are F2, F5 and F9, and '^' holds Alt for
 * the next key. */
static void type_line(void *view, const void *match, const shell_input *input, float seconds) {
    (void)view, (void)match, (void)input, (void)seconds;
    const char symbols[] = "!<>@%(";
    const SDL_Keycode meanings[] = {SDLK_RETURN, SDLK_LEFT, SDLK_RIGHT, SDLK_F2, SDLK_F5, SDLK_F9};
    if (script.frames_to_wait-- > 0) {
        return;
    }
    if (!*script.keys) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    }
    for (; *script.keys && *script.keys != '\n'; script.keys++) {
        if (use_gamepad(*script.keys)) {
            continue;
        }
        const bool alt = *script.keys == '^';
        script.keys += alt;
        const char *symbol = strchr(symbols, *script.keys);
        tap(symbol ? meanings[symbol - symbols] : *script.keys, alt ? KMOD_LALT : KMOD_NONE);
    }
    if (*script.keys) {
        script.keys++;
        script.frames_to_wait = 12; /* at least 48 ms, or nearly three ticks */
    }
}

static void note_frame(void *view, const void *match, lam_canvas *canvas,
                       const shell_frame *frame) {
    CHECK_BETWEEN(frame->share, 0, 1);
    script.frames_between_ticks +=
        frame->share > 0 && frame->share < 1 && frame->share != script.last_frame.share;
    script.last_frame = *frame;
    script.puck.draw(view, match, canvas, frame);
}

static outcome play(const char *options, const char *keys) {
    shell_game game = puck_game();
    script.keys = keys;
    script.frames_to_wait = 0;
    script.frames_between_ticks = 0;
    script.puck = game.view;
    game.view.interact = type_line;
    game.view.draw = note_frame;
    const outcome result = launch_game(&game, "--json --size 320x240 %s", options);
    CHECK_INT(result.status, 0);
    CHECK_TEXT(result.errors, "");
    return result;
}

static void the_ai_plays_behind_the_title_until_enter_starts_a_new_match(void) {
    outcome result = play("", "\n");
    CHECK(script.last_frame.phase == SHELL_TITLE && !script.last_frame.human);
    CHECK(outcome_number(&result, "ticks") > 0);
    result = play("", "\n!..");
    CHECK(script.last_frame.phase == SHELL_PLAYING && script.last_frame.human);
    CHECK_INT(outcome_number(&result, "ticks"), 2);
    CHECK_INT(outcome_number(&result, "human_ticks"), 2);
}

static void pause_and_help_stop_the_clock(void) {
    outcome result = play("", "!p\n...\n");
    CHECK_INT(outcome_number(&result, "ticks"), 3);
    result = play("", "!h\n");
    CHECK_INT(outcome_number(&result, "ticks"), 0);
    result = play("", "!php\x1b\n");
    CHECK(outcome_number(&result, "ticks") > 0);
}

/* A busy machine makes both runs longer, which neither bound minds. */
static void slow_motion_holds_the_clock_to_an_eighth_until_it_is_restored(void) {
    outcome result = play("", "!,,,\n\n\n\n\n\n");
    CHECK_BETWEEN(outcome_number(&result, "ticks"), 1, 1 + script.last_frame.seconds * 60 / 8);
    result = play("", "!,,,,\n\n\n\n\n\n");
    CHECK(outcome_number(&result, "ticks") >= 12);
}

/* Its frames last at least 96 ms, or 6 ticks at the usual pace. */
static void a_spectator_skips_the_title_and_can_hasten_the_clock(void) {
    const outcome result = play("--watch", "]]]]]\n\n");
    CHECK(script.last_frame.phase != SHELL_TITLE && script.last_frame.watching);
    CHECK_INT(outcome_number(&result, "human_ticks"), 0);
    CHECK(outcome_number(&result, "ticks") >= 80);
}

static void frames_are_drawn_part_of_the_way_between_ticks(void) {
    play("", "!\n\n");
    CHECK(script.frames_between_ticks > 10);
}

static void a_gamepad_starts_pauses_hands_over_and_shows_help_and_the_overlay(void) {
    outcome result = play("", "SSR\n..L.");
    CHECK_INT(outcome_number(&result, "ticks"), 3);
    CHECK_INT(outcome_number(&result, "human_ticks"), 2);
    CHECK(script.last_frame.overlay);
    result = play("", "SB\n");
    CHECK_INT(outcome_number(&result, "ticks"), 0);
}

static void pulling_out_the_gamepad_pauses_a_human_but_not_the_ai(void) {
    outcome result = play("", "SU\n");
    CHECK_INT(outcome_number(&result, "ticks"), 0);
    result = play("", "SLU\n");
    CHECK(outcome_number(&result, "ticks") > 0);
}

static void every_tap_between_two_ticks_counts(void) {
    const outcome result = play("", "!   >.....");
    CHECK_INT(outcome_number(&result, "shots"), 3);
    CHECK(outcome_number(&result, "place") > 0);
}

static void taps_during_a_pause_do_not_fire_on_resuming(void) {
    const outcome result = play("", "!p  p\n");
    CHECK(outcome_number(&result, "ticks") > 0);
    CHECK_INT(outcome_number(&result, "shots"), 0);
}

static void tab_hands_the_seat_over_and_back(void) {
    const outcome result = play("", "!..\t ...\t.");
    CHECK_INT(outcome_number(&result, "ticks"), 6);
    CHECK_INT(outcome_number(&result, "human_ticks"), 3);
    CHECK_INT(outcome_number(&result, "shots"), 0);
}

static void a_digit_switches_its_layer_off_and_on(void) {
    CHECK_CONTAINS(play("", "!1.9.").output, "\"whim\": false");
    CHECK_CONTAINS(play("", "!1.1.").output, "\"whim\": true");
    CHECK_CONTAINS(play("--without whim", "!.1.").output, "\"whim\": true");
}

static void a_key_that_the_game_binds_reaches_the_shell_only_with_alt(void) {
    const outcome result = play("", "!2.^2.^1.");
    CHECK_INT(outcome_number(&result, "magnets"), 1);
    CHECK_CONTAINS(result.output, "\"whim\": false");
}

static void the_overlay_is_toggled(void) {
    play("", "@");
    CHECK(script.last_frame.overlay);
    play("--overlay", "@");
    CHECK(!script.last_frame.overlay);
}

static void a_humans_game_replays_with_its_handovers_and_switches(void) {
    const outcome live = play("--record run", "!> \n<\t\n1\n1\n\t>>m,\n");
    CHECK_INT(outcome_number(&live, "shots"), 1);
    CHECK_BETWEEN(outcome_number(&live, "human_ticks"), 1, outcome_number(&live, "ticks") - 1);
    CHECK_TEXT(launch("--headless --json --replay run").output, live.output);
    CHECK_TEXT(launch("--json --size 320x240 --replay run").output, live.output);
}

static void a_save_keeps_what_a_human_did_before_and_since_its_checkpoint(void) {
    char keys[2 * PUCK_CHECKPOINT_TICKS] = "!> 1";
    memset(keys + strlen(keys), '.', PUCK_CHECKPOINT_TICKS + 5);
    memcpy(keys + strlen(keys), "< .\t1...", sizeof "< .\t1...");
    const outcome live = play("--save saved", keys);
    CHECK_INT(outcome_number(&live, "shots"), 2);
    CHECK_TEXT(launch("--headless --json --load saved --seconds 0").output, live.output);
}

static void f5_saves_at_any_tick_and_f9_goes_on_from_there(void) {
    char *home = realpath(".", NULL);
    REQUIRE(home);
    setenv("XDG_DATA_HOME", home, 1);
    setenv("HOME", home, 1);
    free(home);
    const outcome whole = play("--seed 3", "!p(..\t...");
    CHECK_INT(outcome_number(&whole, "ticks"), 5);
    CHECK_TEXT(play("--seed 3", "!p..%....(\t...").output, whole.output);
    CHECK_TEXT(play("--seed 8", "(\t...").output, whole.output);
}

static void each_match_has_its_own_result_and_recording(void) {
    const outcome second = play("--set ends_at=3 --record match", "! .....!.....");
    CHECK(script.last_frame.phase == SHELL_OVER);
    CHECK_INT(outcome_number(&second, "ticks"), 3);
    CHECK_TEXT(launch("--headless --json --replay match.2").output, second.output);
    const outcome first = launch("--headless --json --replay match");
    CHECK_INT(outcome_number(&first, "shots"), 1);
    CHECK(outcome_number(&first, "seed") != outcome_number(&second, "seed"));
}

static void escape_pauses_then_leaves_for_the_title(void) {
    const outcome result = play("", "!\x1b\n.\x1b\n");
    CHECK(script.last_frame.phase == SHELL_TITLE);
    CHECK_INT(outcome_number(&result, "ticks"), 1);
}

static void a_window_plays_the_same_game_as_a_headless_run(void) {
    const char *const options = "--json --size 320x240 --brain layered --seed 5 --seconds 0.2";
    const outcome shown = launch("%s", options);
    CHECK_CONTAINS(shown.output, "\"ticks\": 12");
    CHECK_TEXT(shown.output, launch("--headless %s", options).output);
}

int main(void) {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    setenv("SDL_AUDIODRIVER", "absent", 1);
    const test_case cases[] = {
        TEST(the_ai_plays_behind_the_title_until_enter_starts_a_new_match),
        TEST(pause_and_help_stop_the_clock),
        TEST(slow_motion_holds_the_clock_to_an_eighth_until_it_is_restored),
        TEST(a_spectator_skips_the_title_and_can_hasten_the_clock),
        TEST(frames_are_drawn_part_of_the_way_between_ticks),
        TEST(a_gamepad_starts_pauses_hands_over_and_shows_help_and_the_overlay),
        TEST(pulling_out_the_gamepad_pauses_a_human_but_not_the_ai),
        TEST(every_tap_between_two_ticks_counts),
        TEST(taps_during_a_pause_do_not_fire_on_resuming),
        TEST(tab_hands_the_seat_over_and_back),
        TEST(a_digit_switches_its_layer_off_and_on),
        TEST(a_key_that_the_game_binds_reaches_the_shell_only_with_alt),
        TEST(the_overlay_is_toggled),
        TEST(a_humans_game_replays_with_its_handovers_and_switches),
        TEST(a_save_keeps_what_a_human_did_before_and_since_its_checkpoint),
        TEST(f5_saves_at_any_tick_and_f9_goes_on_from_there),
        TEST(each_match_has_its_own_result_and_recording),
        TEST(escape_pauses_then_leaves_for_the_title),
        TEST(a_window_plays_the_same_game_as_a_headless_run),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
