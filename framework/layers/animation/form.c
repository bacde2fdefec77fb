/* How clips and channels are read from a file. */
#include "plan.h"

#include <lamina/layers/animation/files.h>

static const lam_setting mark_settings[] = {
    {LAM_SETTING(lam_clip_mark_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_clip_mark_def, frame, LAM_SET_COUNT)},
    {LAM_SETTING(lam_clip_mark_def, share, LAM_SET_NUMBER), .most = 1},
};
static const lam_form mark_form = {LAM_FORM("a mark", lam_clip_mark_def, mark_settings),
                                   .main = "frame", .key = "name"};

static const lam_setting window_settings[] = {
    {LAM_SETTING(lam_clip_window_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_clip_window_def, from, LAM_SET_COUNT)},
    {LAM_SETTING(lam_clip_window_def, until, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_clip_window_def, from_share, LAM_SET_NUMBER), .most = 1},
    {LAM_SETTING(lam_clip_window_def, until_share, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO,
     .most = 1},
};
static const lam_form window_form = {LAM_FORM("a window", lam_clip_window_def, window_settings),
                                     .main = "from", .key = "name"};

/* A clip's count of frames is that of these lists too. */
typedef struct clip_timing {
    const float *durations;
    uint32_t count;
    const uint32_t *order;
    uint32_t order_count;
} clip_timing;

static const lam_setting timing_settings[] = {
    {LAM_SETTING_LIST("durations", clip_timing, durations, count, LAM_SET_NUMBER),
     .least = LAM_ABOVE_ZERO},
    {LAM_SETTING_LIST("order", clip_timing, order, order_count, LAM_SET_COUNT)},
};
static const lam_form timing_form = {LAM_FORM("a clip", clip_timing, timing_settings)};

static void read_clip(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting clip_settings[] = {
    {LAM_SETTING(lam_clip_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("frames", lam_clip_def, frame_count, LAM_SET_COUNT), .least = 1,
     .most = LAM_MAX_CLIP_FRAMES},
    {LAM_SETTING(lam_clip_def, frame_seconds, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_clip_def, once, LAM_SET_BOOL)},
    {LAM_SETTING(lam_clip_def, first_frame, LAM_SET_COUNT)},
    {LAM_SETTING_LIST("marks", lam_clip_def, marks, mark_count, LAM_SET_STRUCT),
     .form = &mark_form},
    {LAM_SETTING(lam_clip_def, tag, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("windows", lam_clip_def, windows, window_count, LAM_SET_STRUCT),
     .form = &window_form},
    {LAM_SETTING(lam_clip_def, committed, LAM_SET_BOOL)},
};
static const lam_form clip_form = {LAM_FORM("a clip", lam_clip_def, clip_settings), "frames",
                                   "name", read_clip};

/* Whether a list is given and is as long as the clip, which may take its length from it. */
static bool agrees(lam_draft *draft, lam_clip_def *clip, const void *list, uint32_t count,
                   const char *items) {
    if (clip->frame_count == 0) {
        clip->frame_count = count;
    } else if (count > 0 && clip->frame_count != count) {
        lam_draft_fault(draft, list, LAM_INVALID, "the clip has %u frames, but %u %s",
                        (unsigned)clip->frame_count, (unsigned)count, items);
    }
    return count > 0 && clip->frame_count == count;
}

static void read_clip(lam_draft *draft, const lam_value *value, void *target) {
    lam_clip_def *clip = target;
    const clip_timing *timing = lam_form_read_beside(draft, value, &clip_form, clip, &timing_form);
    if (timing && agrees(draft, clip, &timing->order, timing->order_count, "in its order")) {
        clip->order = timing->order;
    }
    if (timing && agrees(draft, clip, &timing->durations, timing->count, "durations")) {
        clip->durations = timing->durations;
    }
}

static const lam_setting bounds_settings[] = {
    {LAM_SETTING(lam_animation_bounds, above, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .has_default = true},
    {LAM_SETTING(lam_animation_bounds, below, LAM_SET_NUMBER), .least = LAM_NO_LEAST,
     .has_default = true},
};

static void read_bounds(lam_draft *draft, const lam_value *value, void *target);

static const lam_form bounds_form = {LAM_FORM("a bound", lam_animation_bounds, bounds_settings),
                                     .read = read_bounds};

/* A 0 is kept as the least float above it, which "below" must mirror, or 0 would be below 0. */
static void read_bounds(lam_draft *draft, const lam_value *value, void *target) {
    lam_animation_bounds *bounds = target;
    lam_form_read_parts(draft, value, &(lam_form_part){&bounds_form, bounds}, 1);
    bounds->below = bounds->below == LAM_ABOVE_ZERO ? -LAM_ABOVE_ZERO : bounds->below;
}

static const lam_setting arc_settings[] = {
    {LAM_SETTING(lam_animation_arc, toward, LAM_SET_ANGLE), .least = -360, .most = 360,
     .has_default = true, .required = true},
    {LAM_SETTING(lam_animation_arc, within, LAM_SET_ANGLE), .most = 180, .has_default = true},
};
static const lam_form arc_form = {LAM_FORM("an arc", lam_animation_arc, arc_settings),
                                  .main = "toward"};

static const lam_setting choice_settings[] = {
    {LAM_SETTING(lam_animation_choice_def, clip, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_animation_choice_def, weight, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_animation_choice_def, when, LAM_SET_TEXT)},
};
static const lam_form choice_form = {
    LAM_FORM("a choice", lam_animation_choice_def, choice_settings), .main = "clip"};

static const lam_setting row_settings[] = {
    {LAM_SETTING(lam_animation_row_def, clip, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("clips", lam_animation_row_def, choices, choice_count, LAM_SET_STRUCT),
     .form = &choice_form},
    {LAM_SETTING(lam_animation_row_def, gesture, LAM_SET_TEXT)},
    {LAM_SETTING(lam_animation_row_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_animation_row_def, speed, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_animation_row_def, throttle, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_animation_row_def, steer, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_animation_row_def, buttons, LAM_SET_COUNT)},
    {LAM_SETTING(lam_animation_row_def, rate, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_animation_row_def, natural_speed, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_animation_row_def, finish, LAM_SET_BOOL)},
    {LAM_SETTING(lam_animation_row_def, urgent, LAM_SET_BOOL)},
    {LAM_SETTING(lam_animation_row_def, behavior, LAM_SET_NAMES)},
    {LAM_SETTING(lam_animation_row_def, direction, LAM_SET_STRUCT), .form = &arc_form},
    {LAM_SETTING(lam_animation_row_def, course, LAM_SET_STRUCT), .form = &arc_form},
    {LAM_SETTING(lam_animation_row_def, heading, LAM_SET_STRUCT), .form = &arc_form},
    {LAM_SETTING(lam_animation_row_def, skill, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_animation_row_def, chance, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_animation_row_def, avoid, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_animation_row_def, repeats, LAM_SET_BOOL)},
    {LAM_SETTING(lam_animation_row_def, fit, LAM_SET_TEXT)},
    {LAM_SETTING(lam_animation_row_def, contact, LAM_SET_TEXT)},
    {LAM_SETTING(lam_animation_row_def, stretch, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING_LIST("fidgets", lam_animation_row_def, fidgets, fidget_count, LAM_SET_STRUCT),
     .form = &choice_form},
    {LAM_SETTING(lam_animation_row_def, fidget_after, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_animation_row_def, fidget_spread, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form row_form = {LAM_FORM("a row", lam_animation_row_def, row_settings),
                                  .main = "clip"};

static const lam_setting transition_settings[] = {
    {LAM_SETTING(lam_clip_transition_def, from, LAM_SET_NAMES)},
    {LAM_SETTING(lam_clip_transition_def, to, LAM_SET_NAMES)},
    {LAM_SETTING(lam_clip_transition_def, clip, LAM_SET_TEXT)},
    {LAM_SETTING(lam_clip_transition_def, fade, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_clip_transition_def, in_step, LAM_SET_BOOL)},
};
static const lam_form transition_form = {
    LAM_FORM("a transition", lam_clip_transition_def, transition_settings)};

static const lam_setting channel_settings[] = {
    {LAM_SETTING(lam_animation_channel_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("rows", lam_animation_channel_def, rows, row_count, LAM_SET_STRUCT),
     .form = &row_form},
    {LAM_SETTING(lam_animation_channel_def, turn_rate, LAM_SET_ANGLE)},
    {LAM_SETTING(lam_animation_channel_def, margin, LAM_SET_NUMBER), .most = 1,
     .has_default = true},
    {LAM_SETTING(lam_animation_channel_def, linger, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_animation_channel_def, fade, LAM_SET_NUMBER)},
    {LAM_SETTING_LIST("transitions", lam_animation_channel_def, transitions, transition_count,
                      LAM_SET_STRUCT),
     .form = &transition_form},
};
static const lam_form channel_form = {
    LAM_FORM("a channel", lam_animation_channel_def, channel_settings), .main = "rows",
    .key = "name"};

static const lam_setting animation_settings[] = {
    {LAM_SETTING_LIST("clips", lam_animation_def, clips, clip_count, LAM_SET_STRUCT),
     .form = &clip_form},
    {LAM_SETTING_LIST("channels", lam_animation_def, channels, channel_count, LAM_SET_STRUCT),
     .form = &channel_form},
    {LAM_SETTING(lam_animation_def, interval, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_animation_def, time_scale, LAM_SET_TEXT)},
};

typedef struct named_files {
    const lam_value *sheet, *table;
} named_files;

static const lam_setting file_settings[] = {
    {LAM_SETTING(named_files, sheet, LAM_SET_VALUE)},
    {LAM_SETTING(named_files, table, LAM_SET_VALUE)},
};
static const lam_form files_form = {LAM_FORM("animation", named_files, file_settings)};

static const lam_animation_files *find_reader(lam_draft *draft, const lam_value *name) {
    const lam_animation_files *reader =
        lam_draft_find(draft, LAM_ANIMATION_FILES_CODE, LAM_ANIMATION_FILES_CODE, &(lam_hint){""});
    if (!reader || !reader->sheet || !reader->table) {
        lam_draft_fault_at(draft, name->place, LAM_UNSUPPORTED,
                           "nothing here can read a `%s`; load the archetype with the data add-on",
                           name->key);
        return NULL;
    }
    return reader;
}

static void read_animation(lam_draft *draft, const lam_value *value, void *target) {
    lam_animation_def *def = target;
    const lam_value *table = lam_value_find(value, "table");
    if (table && table->kind != LAM_VALUE_NOTHING) {
        const lam_animation_files *reader = find_reader(draft, table);
        value = reader ? reader->table(reader->user, draft, table, value) : NULL;
    }
    const named_files *files =
        value ? lam_form_read_beside(draft, value, &lami_animation_form, def, &files_form) : NULL;
    if (files && files->sheet) {
        const lam_animation_files *reader = find_reader(draft, files->sheet);
        def->sheet = reader ? reader->sheet(reader->user, draft, files->sheet) : NULL;
    }
    /* An empty sheet keeps whatever rests on a file that cannot be read from adding faults. */
    static const lam_sheet unread = {0};
    def->sheet = !files || (files->sheet && !def->sheet) ? &unread : def->sheet;
}

const lam_form lami_animation_form = {LAM_FORM("animation", lam_animation_def, animation_settings),
                                      .read = read_animation};
