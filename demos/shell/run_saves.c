/* Saving and loading in the middle of a run. */
#include "run.h"

#include <SDL.h>

#include <stdlib.h>
#include <string.h>

lam_status shell_quick_save_path(const shell_game *game, char path[SHELL_PATH_LENGTH],
                                 lam_error *error) {
    char *folder = SDL_GetPrefPath("lamina", game->name);
    const bool found =
        folder && snprintf(path, SHELL_PATH_LENGTH, "%squick.sav", folder) < SHELL_PATH_LENGTH;
    SDL_free(folder);
    return found ? LAM_OK
                 : lam_error_set(error, LAM_UNSUPPORTED, "there is no folder for saves: %s",
                                 SDL_GetError());
}

/* Opens the file in a run of its own, all the way to its last tick. */
static lam_status try_file(shell_run *trial, const shell_run *run, const char *path) {
    const shell_game *game = &run->game;
    trial->game = *game;
    trial->options = (shell_options){
        .seconds = -1, .threads = run->options.threads, .headless = true, .load = path};
    trial->options.recipe.settings = calloc(1, game->settings_size + 1);
    if (!trial->options.recipe.settings) {
        return lam_error_set(&trial->error, LAM_NO_MEMORY, "out of memory for the settings");
    }
    if (game->settings_size > 0) {
        memcpy(trial->options.recipe.settings, game->default_settings, game->settings_size);
    }
    return shell_run_prepare(trial) == LAM_OK
               ? shell_run_begin(trial, SHELL_PLAYING, trial->options.recipe.seed)
               : LAM_FAILED;
}

lam_status shell_run_load(shell_run *run, const char *path, bool *refused) {
    shell_run *trial = calloc(1, sizeof *trial);
    *refused = true;
    if (!trial) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for a saved game");
    }
    lam_status status = try_file(trial, run, path);
    if (status != LAM_OK) {
        run->error = trial->error;
    } else {
        *refused = false;
        status = shell_run_end(run);
    }
    if (status == LAM_OK) {
        const shell_recipe recipe = run->options.recipe;
        const shell_recording recording = run->recording;
        run->options.recipe = trial->options.recipe;
        run->recording = trial->recording;
        trial->options.recipe = recipe;
        trial->recording = recording;
    }
    shell_run_release(trial);
    free(trial);
    return status == LAM_OK ? shell_run_resume(run, path) : status;
}
