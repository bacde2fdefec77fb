/* In place of the files that draw, in a build without the SDL add-on. */
#include "cli.h"
#include "picture.h"
#include "raceline.h"
#include "terrain.h"

bool cli_can_draw(void) {
    cli_say("--png takes the SDL add-on, which this build lacks; install libsdl2-dev, "
            "libsdl2-ttf-dev and libsdl2-image-dev, and build again with -Dsdl=enabled");
    return false;
}

bool cli_draw(const cli_picture *picture, const char *path) {
    (void)picture;
    (void)path;
    return cli_can_draw();
}

bool cli_draw_raceline(const raceline_study *study, lam_draft *draft, const char *path) {
    (void)study;
    (void)draft;
    (void)path;
    return cli_can_draw();
}

bool cli_draw_terrain(const terrain_study *study, const char *path) {
    (void)study;
    (void)path;
    return cli_can_draw();
}
