/* A display's frames and keys, on SDL's dummy driver; and a game's command line. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/sdl/display.h>
#include <lamina/addons/sdl/launch.h>

#include <SDL.h>

static void push_key(uint32_t type, SDL_Scancode place, uint8_t repeat) {
    SDL_Event event = {.key = {.type = type, .repeat = repeat, .keysym.scancode = place}};
    REQUIRE(SDL_PushEvent(&event) == 1);
}

static void a_headless_display_runs_for_exactly_its_seconds(void) {
    lam_display *display = lam_display_create(
        &(lam_display_def){.canvas = {64, 48}, .headless = true, .seconds = 2}, NULL);
    REQUIRE(display != NULL);
    CHECK_INT(SDL_WasInit(SDL_INIT_VIDEO), 0);
    int frames = 0;
    while (frames < 1000 && lam_display_next_frame(display)) {
        frames++;
    }
    CHECK_INT(frames, 120);
    CHECK_NEAR(lam_display_frame_seconds(display), 1.0 / 60, 0);
    CHECK(!lam_display_is_down(display, "Space"));
    CHECK_INT(lam_display_show(display, NULL), LAM_OK);
    lam_display_destroy(display);
}

static void keys_are_held_tapped_and_pressed_once(void) {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    lam_display *display = lam_display_create(&(lam_display_def){.canvas = {64, 48}}, NULL);
    REQUIRE(display != NULL);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_R, 0);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_RSHIFT, 0);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_W, 0);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_RIGHT, 0);
    push_key(SDL_KEYUP, SDL_SCANCODE_RIGHT, 0);
    CHECK(lam_display_next_frame(display));
    CHECK(lam_display_was_pressed(display, "R") && lam_display_is_down(display, "r"));
    CHECK(lam_display_is_down(display, "Shift") && !lam_display_is_down(display, "Left Shift"));
    CHECK(!lam_display_is_down(display, "No such key") && !lam_display_is_down(display, NULL));
    CHECK_NEAR(lam_display_direction(display).x, 0.7071, 1e-4);
    CHECK_NEAR(lam_display_direction(display).y, -0.7071, 1e-4);
    CHECK_INT(lam_display_show(display, NULL), LAM_OK);

    push_key(SDL_KEYDOWN, SDL_SCANCODE_R, 1);
    CHECK(lam_display_next_frame(display));
    CHECK(!lam_display_was_pressed(display, "R") && lam_display_is_down(display, "R"));
    CHECK_NEAR(lam_display_direction(display).x, 0, 0);
    CHECK_BETWEEN(lam_display_frame_seconds(display), 0.001, 0.25);

    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    CHECK(!lam_display_next_frame(display));
    lam_display_destroy(display);
    CHECK_INT(SDL_WasInit(SDL_INIT_VIDEO), 0);
    SDL_Quit();
}

static void a_display_that_cannot_be_made_says_why_and_leaks_nothing(void) {
    lam_error error;
    CHECK(!lam_display_create(&(lam_display_def){.seconds = -1}, &error));
    CHECK_CONTAINS(error.message, "seconds");
    for (uint64_t request = 1; request <= 2; request++) {
        test_heap heap = {.fail_at = request};
        const lam_display_def def = {.canvas.allocator = test_heap_allocator(&heap),
                                     .headless = true};
        CHECK(!lam_display_create(&def, &error));
        CHECK_INT(error.status, LAM_NO_MEMORY);
        CHECK_INT(heap.bytes, 0);
    }
    SDL_setenv("SDL_VIDEODRIVER", "none-such", 1);
    CHECK(!lam_display_create(&(lam_display_def){0}, &error));
    CHECK_CONTAINS(error.message, "no display");
    SDL_Quit();
}

static void a_launch_prefers_the_given_level_then_the_installed_one(void) {
    char words[][32] = {"game", "--seed=18446744073709551615", "--seconds", "1.5", "--level", "b"};
    char *const arguments[] = {words[0], words[1], words[2], words[3], words[4], words[5]};
    lam_launch launch = {"a", "no-such-file"};
    CHECK_INT(lam_launch_read(&launch, 4, arguments, NULL), LAM_OK);
    CHECK_TEXT(launch.level, "a");
    CHECK(launch.seed == UINT64_MAX && !launch.headless);
    CHECK_NEAR(launch.seconds, 1.5, 0);
    launch.installed_level = "test-sdl-display";
    CHECK_INT(lam_launch_read(&launch, 1, arguments, NULL), LAM_OK);
    CHECK_CONTAINS(launch.level, "/test-sdl-display");
    CHECK_INT(lam_launch_read(&launch, 6, arguments, NULL), LAM_OK);
    CHECK_TEXT(launch.level, "b");
}

int main(void) {
    /* Keeps the test away from the desktop of whoever runs it. */
    SDL_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    const test_case cases[] = {
        TEST(a_headless_display_runs_for_exactly_its_seconds),
        TEST(keys_are_held_tapped_and_pressed_once),
        TEST(a_display_that_cannot_be_made_says_why_and_leaks_nothing),
        TEST(a_launch_prefers_the_given_level_then_the_installed_one),
    };
    return test_run(cases, LAM_COUNT(cases));
}
