#include "bout.h"

#include <string.h>

static bool choose_opponent(bout *played, const char *name) {
    lam_word word;
    for (const char *names = MATCH_OPPONENTS; lam_word_next(&names, &word);
         played->settings.opponent++) {
        if (strcmp(word.text, name) == 0) {
            return true;
        }
    }
    lam_error_set(&played->error, LAM_NOT_FOUND, "there is no opponent '%s'; there are: %s", name,
                  MATCH_OPPONENTS);
    return false;
}

static bool switch_off(bout *played, const char *layers) {
    for (lam_word name; lam_word_next(&layers, &name);) {
        lam_hint hint = {name.text};
        const uint32_t bit = shell_session_layer_bit(&played->session, name.text, &hint);
        if (bit == 0) {
            lam_error_set(&played->error, LAM_NOT_FOUND, "there is no layer '%s'%s", name.text,
                          lam_hint_text(&hint));
            return false;
        }
        played->moment.layers_off |= bit;
    }
    return true;
}

bool bout_open(bout *played, const bout_def *def) {
    static shell_recipe recipe;
    memset(played, 0, sizeof *played);
    played->game = match_program();
    played->game.checkpoint_ticks = 10 * MODEL_TICK_RATE;
    played->settings = (match_settings){.difficulty = MATCH_HARD, .side = def->side};
    played->moment.controls = &played->none;
    recipe = (shell_recipe){def->seed, .settings = &played->settings};
    recipe.memory = def->memory ? *def->memory : (lam_writer){0};
    snprintf(recipe.brain, sizeof recipe.brain, "%s", def->brain);
    snprintf(recipe.level, sizeof recipe.level, "%s", def->level ? def->level : "");
    if (def->battle) {
        played->settings.tuning.scenario = GAME_BATTLE;
        played->scenario =
            (shell_setting){"scenario", LAM_FIELD(match_settings, tuning.scenario, LAM_UINT32)};
        played->game.tuning = &played->scenario;
        played->game.tuning_count = 1;
        recipe.overridden[0] = true;
    }
    if (!choose_opponent(played, def->opponent) ||
        shell_session_open(&played->session, &played->game, &recipe, NULL, 1, &played->error) !=
            LAM_OK) {
        return false;
    }
    played->match = played->session.match;
    return switch_off(played, def->without);
}

void bout_close(bout *played) {
    shell_session_close(&played->session);
}

bool bout_play(bout *played, double seconds) {
    while (shell_session_seconds(&played->session) < seconds &&
           !played->game.match.is_over(played->match)) {
        if (shell_session_step(&played->session, &played->moment, &played->error) != LAM_OK) {
            return false;
        }
    }
    return true;
}
