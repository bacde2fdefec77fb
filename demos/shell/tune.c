/* A run's knobs and console, in the inspector. */
#include "tune.h"
#include "inspection.h"
#include "numbers.h"

#include <lamina/base/number.h>

#include <string.h>

#define WATCH_GROUP "now."

/* ---- Tuning values ---- */

static const shell_setting *setting_of(const shell_run *run, const char *name) {
    return shell_setting_find(run->game.tuning, run->game.tuning_count, name, NULL);
}

static double number_in(const shell_setting *setting, const void *settings) {
    if (!settings) {
        return 0;
    }
    const void *place = (const uint8_t *)settings + setting->field.offset;
    switch (setting->field.type) {
    case LAM_FLOAT:
        return (double)*(const float *)place;
    case LAM_BOOL:
        return *(const bool *)place;
    case LAM_INT:
        return *(const int32_t *)place;
    default:
        return *(const uint32_t *)place;
    }
}

static double get(void *user, const char *name) {
    const shell_run *run = user;
    const shell_setting *setting = setting_of(run, name);
    return run->session.match ? number_in(setting, shell_tuning_source(&run->session, setting)) : 0;
}

static double usual(void *user, const char *name) {
    const shell_run *run = user;
    return run->session.match ? number_in(setting_of(run, name), shell_tuning_usual(&run->session))
                              : 0;
}

static const char *fixed(void *user, const char *name) {
    const shell_run *run = user;
    return run->session.match ? shell_tuning_fixed(&run->session, name) : "there is no game";
}

static lam_status set(void *user, const char *name, double value, lam_error *error) {
    shell_setting alone = *setting_of(user, name);
    union {
        float number;
        bool truth;
        int32_t whole;
        uint32_t count;
    } held;
    alone.field.offset = 0;
    if (alone.field.type == LAM_FLOAT) {
        held.number = (float)value;
    } else if (alone.field.type == LAM_BOOL) {
        held.truth = value != 0;
    } else if (alone.field.type == LAM_INT) {
        held.whole = (int32_t)value;
    } else {
        held.count = (uint32_t)value;
    }
    return shell_run_tune(user, name, shell_setting_value(&alone, &held).text, error);
}

static bool is_read_at_start(const shell_game *game, const char *name) {
    lam_word word;
    for (const char *list = game->match.starting_values; lam_word_next(&list, &word);) {
        const size_t size = strlen(word.text);
        if (strncmp(name, word.text, size) == 0 && (name[size] == '\0' || name[size] == '.')) {
            return true;
        }
    }
    return false;
}

static lam_status add_setting(shell_run *run, lam_knobs *knobs, const shell_setting *setting) {
    if (!setting->choices && setting->field.type != LAM_BOOL && setting->least >= setting->most) {
        return LAM_OK;
    }
    const lam_knob_def def = {.name = setting->name,
                              .kind = setting->field.type == LAM_BOOL ? LAM_KNOB_TOGGLE
                                      : setting->choices              ? LAM_KNOB_CHOICE
                                                                      : LAM_KNOB_SLIDER,
                              .type = setting->field.type,
                              .least = setting->least,
                              .most = setting->most,
                              .choices = setting->choices,
                              .help = setting->help,
                              .get = get,
                              .set = set,
                              .usual = usual,
                              .fixed = fixed,
                              .user = run,
                              .costly = true,
                              .later = is_read_at_start(&run->game, setting->name)};
    return lam_knobs_add(knobs, &def);
}

/* ---- Watches ---- */

static void read_gauges(const shell_run *run, shell_gauge gauges[SHELL_MAX_GAUGES]) {
    memset(gauges, 0, SHELL_MAX_GAUGES * sizeof *gauges);
    if (run->game.match.gauges && run->session.match) {
        run->game.match.gauges(run->session.match, gauges);
    }
}

static double watch(void *user, const char *name) {
    shell_gauge gauges[SHELL_MAX_GAUGES];
    read_gauges(user, gauges);
    for (uint32_t i = 0; i < SHELL_MAX_GAUGES && gauges[i].name; i++) {
        if (strcmp(gauges[i].name, name + strlen(WATCH_GROUP)) == 0) {
            return gauges[i].value;
        }
    }
    return (double)NAN;
}

/* ---- Traits and the console ---- */

static uint32_t index_of(const shell_run *run, const lam_world *world) {
    lam_inspected worlds[SHELL_MAX_WORLDS];
    const uint32_t count = shell_inspected_worlds(run, worlds);
    uint32_t index = 0;
    while (index < count && worlds[index].world != world) {
        index++;
    }
    return index;
}

static lam_status permit(void *user, const lam_knob_change *change, lam_error *error) {
    (void)change;
    return shell_run_may_change(user, error);
}

/* A tuning value has been recorded already, as it was set. */
static lam_status hear(void *user, const lam_knob_change *change, lam_error *error) {
    return change->world ? shell_run_set_trait(user, index_of(user, change->world), change->agent,
                                               change->name, (float)change->value, error)
                         : LAM_OK;
}

static lam_status run_line(void *user, lam_world *world, lam_agent agent, const char *line,
                           lam_writer *answer) {
    return shell_run_console(user, index_of(user, world), agent, line, answer);
}

static lam_status store(void *user, const char *name, const void *bytes, size_t size,
                        lam_error *error) {
    const shell_run *run = user;
    shell_output output = {0};
    lam_writer copy = {0};
    lam_write_bytes(&copy, bytes, size);
    lam_word key;
    lam_word value;
    for (const char *list = run->session.recipe.numbers;
         shell_recipe_next_number(&list, &key, &value);) {
        lam_write_text(&copy, "%s: %s\n", key.text, value.text);
    }
    const bool stored = shell_output_open(&output, name, error) == LAM_OK &&
                        shell_output_write(&output, &copy, error) == LAM_OK &&
                        shell_output_commit(&output, error) == LAM_OK;
    shell_output_discard(&output);
    lam_writer_release(&copy);
    return stored ? LAM_OK : LAM_FAILED;
}

void shell_tune_define(shell_run *run, lam_inspector_def *def) {
    def->console = (lam_console){run_line, run};
    def->store = store;
}

lam_status shell_tune_begin(shell_run *run) {
    lam_knobs *knobs = lam_inspector_knobs(run->inspection->inspector);
    lam_knobs_listen(knobs, &(lam_knobs_listener){permit, hear, run});
    shell_gauge gauges[SHELL_MAX_GAUGES];
    read_gauges(run, gauges);
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < SHELL_MAX_GAUGES && gauges[i].name; i++) {
        lam_word name;
        lam_format(name.text, sizeof name.text, WATCH_GROUP "%s", gauges[i].name);
        status = lam_knobs_add(knobs, &(lam_knob_def){name.text, LAM_KNOB_WATCH, .type = LAM_DOUBLE,
                                                      .get = watch, .user = run});
    }
    for (uint32_t i = 0; status == LAM_OK && i < run->game.tuning_count; i++) {
        status = add_setting(run, knobs, &run->game.tuning[i]);
    }
    if (status != LAM_OK) {
        run->error = *lam_knobs_error(knobs);
    }
    return status;
}
