/* How clips and channels are read from a file. */
#include "plan.h"

static const lam_setting mark_settings[] = {
    {LAM_SETTING(lam_mark_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_mark_def, frame, LAM_SET_COUNT)},
};
static const lam_form mark_form = {LAM_FORM("a mark", lam_mark_def, mark_settings), .main = "frame",
                                   .key = "name"};

/* A clip's count of frames is that of its durations too. */
typedef struct clip_timing {
    const float *durations;
    uint32_t count;
} clip_timing;

static const lam_setting timing_settings[] = {
    {LAM_SETTING_LIST("durations", clip_timing, durations, count, LAM_SET_NUMBER),
     .least = LAM_ABOVE_ZERO},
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
};
static const lam_form clip_form = {LAM_FORM("a clip", lam_clip_def, clip_settings), "frames",
                                   "name", read_clip};

static void read_clip(lam_draft *draft, const lam_value *value, void *target) {
    lam_clip_def *clip = target;
    const clip_timing *timing = lam_form_read_beside(draft, value, &clip_form, clip, &timing_form);
    if (!timing || timing->count == 0) {
        return;
    }
    if (clip->frame_count != 0 && clip->frame_count != timing->count) {
        lam_draft_fault(draft, &timing->durations, LAM_INVALID,
                        "the clip has %u frames, but %u durations", (unsigned)clip->frame_count,
                        (unsigned)timing->count);
    }
    clip->frame_count = timing->count;
    clip->durations = timing->durations;
}

static const lam_setting bounds_settings[] = {
    {LAM_SETTING(lam_bounds, above, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .has_default = true},
    {LAM_SETTING(lam_bounds, below, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .has_default = true},
};

static void read_bounds(lam_draft *draft, const lam_value *value, void *target);

static const lam_form bounds_form = {LAM_FORM("a bound", lam_bounds, bounds_settings),
                                     .read = read_bounds};

/* A 0 is kept as the least float above it, which "below" must mirror, or 0 would be below 0. */
static void read_bounds(lam_draft *draft, const lam_value *value, void *target) {
    lam_bounds *bounds = target;
    lam_form_read_parts(draft, value, &(lam_form_part){&bounds_form, bounds}, 1);
    bounds->below = bounds->below == LAM_ABOVE_ZERO ? -LAM_ABOVE_ZERO : bounds->below;
}

static const lam_setting row_settings[] = {
    {LAM_SETTING(lam_row_def, clip, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_row_def, gesture, LAM_SET_TEXT)},
    {LAM_SETTING(lam_row_def, when, LAM_SET_TEXT)},
    {LAM_SETTING(lam_row_def, speed, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_row_def, throttle, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_row_def, steer, LAM_SET_STRUCT), .form = &bounds_form},
    {LAM_SETTING(lam_row_def, buttons, LAM_SET_COUNT)},
    {LAM_SETTING(lam_row_def, rate, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_row_def, natural_speed, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_row_def, finish, LAM_SET_BOOL)},
};
static const lam_form row_form = {LAM_FORM("a row", lam_row_def, row_settings), .main = "clip"};

static const lam_setting channel_settings[] = {
    {LAM_SETTING(lam_channel_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_LIST("rows", lam_channel_def, rows, row_count, LAM_SET_STRUCT), .form = &row_form},
    {LAM_SETTING(lam_channel_def, turn_rate, LAM_SET_ANGLE)},
    {LAM_SETTING(lam_channel_def, margin, LAM_SET_NUMBER), .most = 1, .has_default = true},
    {LAM_SETTING(lam_channel_def, linger, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form channel_form = {LAM_FORM("a channel", lam_channel_def, channel_settings),
                                      .main = "rows", .key = "name"};

static const lam_setting animation_settings[] = {
    {LAM_SETTING_LIST("clips", lam_animation_def, clips, clip_count, LAM_SET_STRUCT),
     .form = &clip_form},
    {LAM_SETTING_LIST("channels", lam_animation_def, channels, channel_count, LAM_SET_STRUCT),
     .form = &channel_form},
    {LAM_SETTING(lam_animation_def, interval, LAM_SET_NUMBER)},
};
const lam_form lami_animation_form = {LAM_FORM("animation", lam_animation_def, animation_settings)};
