/* Compiles clips. */
#include "plan.h"

static const float DEFAULT_FRAME_SECONDS = 0.1f;

static void time_frames(lam_builder *builder, const lam_clip_def *def, animation_clip *clip,
                        animation_frame *frames) {
    const float usual = lam_or_default(
        lam_builder_setting(builder, "frame_seconds", &def->frame_seconds, 0, LAM_NEVER),
        DEFAULT_FRAME_SECONDS);
    double total = 0;
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        const float own =
            def->durations != NULL
                ? lam_builder_setting(builder, "durations", &def->durations[i], 0, LAM_NEVER)
                : 0;
        total += (double)lam_or_default(own, usual);
        frames[i].end = (float)total;
    }
    clip->seconds = (float)total;
}

/* A counting sort, so that the marks of one frame keep their order. */
static void sort_marks(lam_builder *builder, const lam_clip_def *def, animation_clip *clip,
                       animation_frame *frames) {
    bool all_fit = true;
    for (uint32_t i = 0; i < def->mark_count; i++) {
        const lam_mark_def *mark = &def->marks[i];
        if (lam_name_of(mark->name).id == 0) {
            lam_builder_fault(builder, mark, LAM_INVALID, "mark %u needs a name", (unsigned)i);
            all_fit = false;
        } else if (mark->frame >= clip->frame_count) {
            lam_builder_fault(builder, &mark->frame, LAM_INVALID,
                              "mark '%s' is on frame %u, but the frames run from 0 to %u",
                              mark->name, (unsigned)mark->frame, (unsigned)clip->frame_count - 1);
            all_fit = false;
        } else {
            frames[mark->frame].marks_end++;
        }
    }
    lam_name *marks =
        all_fit ? lam_builder_allocate(builder, def->mark_count, sizeof *marks) : NULL;
    if (marks == NULL) {
        return;
    }
    uint32_t start = 0;
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        const uint32_t count = frames[i].marks_end;
        frames[i].marks_end = start;
        start += count;
    }
    for (uint32_t i = 0; i < def->mark_count; i++) {
        marks[frames[def->marks[i].frame].marks_end++] =
            lam_builder_name(builder, def->marks[i].name);
    }
    clip->marks = marks;
}

static void compile_clip(lam_builder *builder, const lam_clip_def *def, animation_clip *clip) {
    clip->text = lam_builder_text(builder, def->name);
    clip->name = lam_builder_name(builder, def->name);
    clip->frame_count = def->frame_count > 0 ? def->frame_count : 1;
    clip->first_frame = def->first_frame;
    clip->once = def->once;
    if (!lam_builder_list(builder, "frame_count", def, clip->frame_count, LAM_MAX_CLIP_FRAMES) ||
        !lam_builder_list(builder, "mark_count", def->marks, def->mark_count,
                          LAM_MAX_CLIP_FRAMES)) {
        return;
    }
    if (def->durations != NULL && !lam_builder_list(builder, "frame_count", def->durations,
                                                    def->frame_count, LAM_MAX_CLIP_FRAMES)) {
        return;
    }
    animation_frame *frames = lam_builder_allocate(builder, clip->frame_count, sizeof *frames);
    if (frames == NULL) {
        return;
    }
    clip->frames = frames;
    time_frames(builder, def, clip, frames);
    if (def->mark_count > 0 && !lam_builder_is_misread(builder, &def->frame_count)) {
        sort_marks(builder, def, clip, frames);
    }
}

const animation_clip *lami_animation_compile_clips(lam_builder *builder,
                                                   const lam_animation_def *def) {
    if (!lam_builder_list(builder, "clip_count", def->clips, def->clip_count,
                          LAM_MAX_ANIMATION_CLIPS) ||
        def->clip_count == 0) {
        return NULL;
    }
    animation_clip *clips = lam_builder_allocate(builder, def->clip_count, sizeof *clips);
    for (uint32_t i = 0; clips != NULL && i < def->clip_count && lam_builder_is_ok(builder); i++) {
        if (lam_name_of(def->clips[i].name).id == 0) {
            lam_builder_fault(builder, &def->clips[i], LAM_INVALID, "clip %u needs a name",
                              (unsigned)i);
            clips[i].text = "";
            continue;
        }
        lam_builder_place(builder, "clip", def->clips[i].name);
        compile_clip(builder, &def->clips[i], &clips[i]);
        for (uint32_t j = 0; j < i; j++) {
            if (lam_name_equal(clips[j].name, clips[i].name)) {
                lam_builder_fault(builder, def->clips[i].name, LAM_INVALID,
                                  "there are two of that name; rename one");
            }
        }
        lam_builder_place(builder, NULL, NULL);
    }
    return lam_builder_is_ok(builder) ? clips : NULL;
}
