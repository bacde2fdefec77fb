/* Which options cannot go together. */
#include "options.h"

static lam_status check_files(const shell_options *options, lam_error *error) {
    const char *outputs[] = {options->save,       options->record, options->trace,
                             options->screenshot, options->memory, options->log,
                             options->profile,    options->lessons};
    for (uint32_t i = 0; i < LAM_COUNT(outputs); i++) {
        /* Saving over the save that was loaded is the one overwrite that is meant. */
        if (shell_file_is_same(outputs[i], options->replay) ||
            shell_file_is_same(outputs[i], options->tuning) ||
            shell_file_is_same(outputs[i], options->recipe.level) ||
            shell_file_is_same(outputs[i], options->recipe.brain) ||
            shell_file_is_same(outputs[i], options->course.teacher) ||
            (i > 0 && shell_file_is_same(outputs[i], options->load))) {
            return lam_error_set(error, LAM_INVALID,
                                 "'%s' would be both read and overwritten; write to another file",
                                 outputs[i]);
        }
        for (uint32_t j = 0; j < i; j++) {
            if (shell_file_is_same(outputs[i], outputs[j])) {
                return lam_error_set(error, LAM_INVALID,
                                     "two options would both write '%s'; give each its own file",
                                     outputs[i]);
            }
        }
    }
    return LAM_OK;
}

const char *shell_options_monitor(const shell_options *options) {
    if (options->log || options->profile) {
        return options->log ? "--log" : "--profile";
    }
    return options->break_count > 0 ? "--break" : options->warnings ? "--warnings" : NULL;
}

lam_status shell_options_check(const shell_options *options, const char *shaping,
                               lam_error *error) {
    if (options->replay && options->load) {
        return lam_error_set(error, LAM_INVALID, "--replay and --load cannot be used together");
    }
    if (options->question_count > 0 &&
        (!options->replay || options->screenshot || options->inspect)) {
        return lam_error_set(error, LAM_INVALID, "%s %s",
                             options->questions[0].choice ? "--why-not" : "--why",
                             options->replay ? "draws nothing, so drop --screenshot and --inspect"
                                             : "needs --replay FILE; make one with --record FILE");
    }
    if (options->load && (options->override_count > 0 || options->tuning)) {
        shaping = options->tuning ? "--tuning" : "--set";
    }
    if ((options->replay || options->load) && *shaping) {
        return lam_error_set(error, LAM_INVALID, "%s cannot be used with %s, whose file decides it",
                             shaping, options->replay ? "--replay" : "--load");
    }
    const shell_course *course = &options->course;
    if (!options->lessons && (course->teacher || course->lag >= 0 || !course->mirror)) {
        return lam_error_set(error, LAM_INVALID,
                             "--teacher, --lag and --no-mirror need --lessons FILE");
    }
    if (course->teacher && course->lag >= 0) {
        return lam_error_set(error, LAM_INVALID, "a --teacher answers at once, so drop --lag");
    }
    if (options->filter_count > 0 && !options->log) {
        return lam_error_set(error, LAM_INVALID, "--log-filter needs --log FILE");
    }
    if (options->question_count > 0 && shell_options_monitor(options)) {
        return lam_error_set(error, LAM_INVALID, "%s cannot be used with --why; run it on its own",
                             shell_options_monitor(options));
    }
    if (options->pace > 0 && !options->headless) {
        return lam_error_set(error, LAM_INVALID,
                             "--pace needs --headless; in a window, press [ or ]");
    }
    if (options->channel && !options->nats) {
        return lam_error_set(error, LAM_INVALID, "--channel needs --nats URL");
    }
    if (options->nats && options->replay) {
        return lam_error_set(
            error, LAM_INVALID,
            "--nats cannot be used with --replay, whose file holds all that arrived");
    }
    if (options->headless && options->human) {
        return lam_error_set(error, LAM_INVALID, "--brain human needs a window; drop --headless");
    }
    return check_files(options, error);
}
