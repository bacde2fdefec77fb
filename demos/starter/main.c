/* The command line, and the loop. The build says where DATA is, and once INSTALLED. */
#include "game.h"

#include <lamina/addons/sdl/display.h>
#include <lamina/addons/sdl/launch.h>

#include <stdio.h>

static bool play(heist *game, lam_display *display, const lam_launch *launch, lam_error *error) {
    bool ok = true;
    for (int frame = 0; ok && lam_display_next_frame(display); frame++) {
        lam_world_advance(game->world, game->outcome ? 0 : lam_display_frame_seconds(display));
        if (lam_display_was_pressed(display, "Escape") || (launch->headless && game->outcome)) {
            break;
        }
        if (!launch->headless) {
            heist_control(game, lam_display_direction(display),
                          lam_display_is_down(display, "Shift"),
                          lam_display_is_down(display, "Space"));
            heist_draw(game, lam_display_canvas(display));
            ok = lam_display_show(display, error) == LAM_OK;
        }
        if (ok && lam_display_was_pressed(display, "R")) {
            heist_close(game);
            ok = heist_open(game, launch->level, launch->seed, error);
        } else if (frame % 15 == 0) {
            lam_data_poll(game->data); /* a saved edit reaches the running game */
        }
    }
    if (ok && launch->screenshot) {
        heist_draw(game, lam_display_canvas(display));
        ok = lam_canvas_save_png(lam_display_canvas(display), launch->screenshot, error) == LAM_OK;
    }
    return ok && puts(game->outcome ? game->outcome : "Still inside") >= 0;
}

int main(int count, char **arguments) {
    lam_error error = {0};
    lam_launch launch = {DATA "/museum.tmx", .installed_level = INSTALLED "/museum.tmx"};
    const bool misused = lam_launch_read(&launch, count, arguments, &error) != LAM_OK;
    if (misused || launch.help) {
        fprintf(misused ? stderr : stdout, "%s\n%s",
                misused ? error.message : "The options are:", LAM_LAUNCH_HELP);
        return misused ? 2 : 0;
    }
    heist game = {0};
    lam_writer names = {0};
    const lam_display_def def = {"Heist", .headless = launch.headless, launch.seconds};
    lam_display *display = lam_display_create(&def, &error);
    bool ok = display && heist_open(&game, launch.level, launch.seed, &error);
    ok = ok && (launch.names ? lam_data_export_names(game.data, &names, &error) == LAM_OK
                             : play(&game, display, &launch, &error));
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    } else if (launch.names) {
        fwrite(names.bytes, 1, names.size, stdout);
    }
    lam_writer_release(&names);
    heist_close(&game);
    lam_display_destroy(display);
    return !ok;
}
