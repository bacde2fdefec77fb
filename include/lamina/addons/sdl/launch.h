/* The command line of a small game. Link with lamina-sdl.
 *
 *     lam_launch launch = {.level = "data/first.tmx",
 *                          .installed_level = "../share/heist/first.tmx"};
 *     if (lam_launch_read(&launch, count, arguments, &error) != LAM_OK) {
 *         fprintf(stderr, "%s\n%s", error.message, LAM_LAUNCH_HELP);
 *     }
 */
#ifndef LAMINA_ADDONS_SDL_LAUNCH_H
#define LAMINA_ADDONS_SDL_LAUNCH_H

#include <lamina/base/error.h>

#define LAM_LAUNCH_HELP                                                                            \
    "  --headless         no window: as fast as it can, with the AI in the player's seat\n"        \
    "  --level FILE       the level to play\n"                                                     \
    "  --names            print the names file that `lamina check` reads, and stop\n"              \
    "  --screenshot FILE  save the last frame as a PNG\n"                                          \
    "  --seconds S        stop after this long\n"                                                  \
    "  --seed N           the seed of the AI's random numbers\n"                                   \
    "  --help             print this\n"

/* Fill in the game's defaults. Do not copy it once read, as `level` may point into it. */
typedef struct lam_launch {
    const char *level;
    /* A path from the program's own folder. If that file exists it is the default `level`, so an
     * installed game can be moved, and run from anywhere. */
    const char *installed_level;
    const char *screenshot;
    uint64_t seed;
    float seconds;
    bool headless, help;
    bool names;       /* which makes it headless too */
    char found[4096]; /* private */
} lam_launch;

/* Takes main()'s arguments, which must outlive it. A value follows its option, or an "=". The error
 * names the option at fault, and offers the nearest to an unknown one. */
LAM_API lam_status lam_launch_read(lam_launch *launch, int count, char *const *arguments,
                                   lam_error *error);

#endif
