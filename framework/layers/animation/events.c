/* Compiles a clip's marks and windows, and declares the windows' facts. */
#include "plan.h"

#include <lamina/base/number.h>

#include <stdlib.h>
#include <string.h>

#define FACT_PREFIX "animation."
#define COMMITTED "committed"

static float start_of(const animation_clip *clip, uint32_t frame) {
    return frame > 0 ? clip->frames[frame - 1].end : 0;
}

/* A moment of a clip, as a definition gives it. */
typedef struct clip_moment {
    const char *kind, *name; /* of what it belongs to */
    const uint32_t *frame;
    const char *share_key;
    const float *share;
} clip_moment;

/* It may be on any frame up to `last`. Less than 0 after a fault. */
static float time_of(lam_builder *builder, const animation_clip *clip, clip_moment moment,
                     uint32_t last) {
    const float share = lam_builder_setting(builder, moment.share_key, moment.share, 0, 1);
    if (share != 0 && *moment.frame != 0) {
        lam_builder_fault(builder, moment.share, LAM_INVALID,
                          "%s '%s' has both a frame and `%s`; give one", moment.kind, moment.name,
                          moment.share_key);
        return -1;
    }
    if (*moment.frame > last) {
        lam_builder_fault(builder, moment.frame, LAM_INVALID,
                          "%s '%s' is on frame %u, but the frames run from 0 to %u", moment.kind,
                          moment.name, (unsigned)*moment.frame, (unsigned)clip->frame_count - 1);
        return -1;
    }
    return share != 0 ? share * clip->seconds : start_of(clip, *moment.frame);
}

static lam_own_slot declare_flag(lam_builder *builder, const char *name) {
    char fact[sizeof FACT_PREFIX + LAM_NAME_LENGTH];
    lam_format(fact, sizeof fact, FACT_PREFIX "%s", name);
    return lam_builder_fact(builder, fact, lam_type_table(LAM_BOOL), 1);
}

/* 0 after a fault. */
static uint32_t window_bit(lam_builder *builder, const char *text) {
    animation_plan *plan = lam_builder_plan(builder);
    const lam_name name = lam_builder_name(builder, text);
    for (uint32_t i = 0; i < plan->window_count; i++) {
        if (lam_name_equal(plan->windows[i].name, name)) {
            return 1U << i;
        }
    }
    if (strcmp(text, COMMITTED) == 0) {
        lam_builder_fault(builder, text, LAM_INVALID,
                          "that name is the layer's own; call the window in which the clip may be "
                          "cut off '" LAM_WINDOW_INTERRUPT "'");
        return 0;
    }
    if (plan->window_count == LAM_MAX_CLIP_WINDOWS) {
        lam_builder_fault(builder, text, LAM_LIMIT, "windows have %d different names at most",
                          LAM_MAX_CLIP_WINDOWS);
        return 0;
    }
    if (plan->windows == NULL) {
        plan->windows = lam_builder_allocate(builder, LAM_MAX_CLIP_WINDOWS, sizeof *plan->windows);
    }
    if (plan->windows == NULL) {
        return 0;
    }
    const uint32_t bit = 1U << plan->window_count;
    plan->windows[plan->window_count++] =
        (animation_window_fact){name, declare_flag(builder, text)};
    plan->interrupt_bit |= strcmp(text, LAM_WINDOW_INTERRUPT) == 0 ? bit : 0;
    return bit;
}

static void time_window(lam_builder *builder, const lam_clip_window_def *def,
                        const animation_clip *clip, animation_window *window) {
    const clip_moment from = {"window", def->name, &def->from, "from_share", &def->from_share};
    const clip_moment until = {"window", def->name, &def->until, "until_share", &def->until_share};
    window->from = time_of(builder, clip, from, clip->frame_count - 1);
    window->until = def->until == 0 && def->until_share == 0
                        ? clip->seconds
                        : time_of(builder, clip, until, clip->frame_count);
    if (window->until >= 0 && window->until <= window->from) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "window '%s' must shut after it opens; `until` is the first frame that "
                          "is not in it",
                          def->name);
    }
}

/* Their facts are declared even for a clip without frames, or each use would be a second fault. */
static void compile_windows(lam_builder *builder, const lam_clip_def *def, animation_clip *clip) {
    animation_plan *plan = lam_builder_plan(builder);
    animation_window *windows =
        lam_builder_list(builder, "window_count", def->windows, def->window_count,
                         LAM_MAX_CLIP_WINDOWS) &&
                def->window_count > 0
            ? lam_builder_allocate(builder, def->window_count, sizeof *windows)
            : NULL;
    clip->windows = windows;
    clip->window_count = windows != NULL ? def->window_count : 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < clip->window_count; i++) {
        const lam_clip_window_def *window = &def->windows[i];
        if (lam_name_of(window->name).id == 0) {
            lam_builder_fault(builder, window, LAM_INVALID, "window %u needs a name", (unsigned)i);
            continue;
        }
        windows[i].bit = window_bit(builder, window->name);
        bits |= windows[i].bit;
        if (clip->frames != NULL) {
            time_window(builder, window, clip, &windows[i]);
        }
    }
    const bool yields = (bits & plan->interrupt_bit) != 0;
    clip->committed = def->committed || yields;
    if (clip->committed && !yields && !clip->once && clip->frames != NULL) {
        lam_builder_fault(builder, &def->committed, LAM_INVALID,
                          "it would never give way; set its `once`, or give it the window "
                          "'" LAM_WINDOW_INTERRUPT "'");
    }
    if (clip->committed && !plan->commits) {
        plan->commits = true;
        plan->committed = declare_flag(builder, COMMITTED);
    }
}

static animation_event compile_mark(lam_builder *builder, const lam_clip_mark_def *def,
                                    const animation_clip *clip, uint32_t index) {
    if (lam_name_of(def->name).id == 0) {
        lam_builder_fault(builder, def, LAM_INVALID, "mark %u needs a name", (unsigned)index);
        return (animation_event){.listed = index};
    }
    const clip_moment moment = {"mark", def->name, &def->frame, "share", &def->share};
    const float time = time_of(builder, clip, moment, clip->frame_count - 1);
    return (animation_event){time, lam_builder_name(builder, def->name), 0, index};
}

static int compare_events(const void *first, const void *second) {
    const animation_event *one = first;
    const animation_event *other = second;
    if (one->time != other->time) {
        return one->time < other->time ? -1 : 1;
    }
    return (one->listed > other->listed) - (one->listed < other->listed);
}

void lami_animation_compile_events(lam_builder *builder, const lam_clip_def *def,
                                   animation_clip *clip, animation_frame *frames) {
    compile_windows(builder, def, clip);
    if (!lam_builder_list(builder, "mark_count", def->marks, def->mark_count,
                          LAM_MAX_CLIP_FRAMES)) {
        return;
    }
    const uint32_t count = def->mark_count + clip->window_count;
    animation_event *events =
        frames != NULL && count > 0 ? lam_builder_allocate(builder, count, sizeof *events) : NULL;
    if (events == NULL) {
        return;
    }
    for (uint32_t i = 0; i < def->mark_count; i++) {
        events[i] = compile_mark(builder, &def->marks[i], clip, i);
    }
    for (uint32_t i = 0; i < clip->window_count; i++) {
        const animation_window *window = &clip->windows[i];
        events[def->mark_count + i] = (animation_event){
            window->from, lam_name_of(def->windows[i].name), window->bit, def->mark_count + i};
    }
    qsort(events, count, sizeof *events, compare_events);
    uint32_t next = 0;
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        while (next < count && events[next].time < start_of(clip, i)) {
            next++;
        }
        frames[i].first_event = next;
    }
    clip->events = events;
    clip->event_count = count;
}
