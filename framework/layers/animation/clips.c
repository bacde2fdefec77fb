/* Compiles clips, from their definitions and from a sheet's tags. */
#include "plan.h"

#include <string.h>

static const float DEFAULT_FRAME_SECONDS = 0.1f;

/* Its frames are a tag's, or else those that the definition gives. */
typedef struct clip_source {
    const lam_clip_def *def;
    const lam_sheet *sheet; /* or NULL */
    const lam_sheet_tag *tag;
} clip_source;

/* A sheet without tags has one all the same. */
static const lam_sheet_tag *find_tag(lam_builder *builder, const lam_sheet *sheet,
                                     const char *name) {
    if (sheet == NULL || sheet->tag_count > 0 || strcmp(name, LAM_WHOLE_SHEET) != 0) {
        return lam_sheet_find_tag(sheet, name);
    }
    lam_sheet_tag *whole = lam_draft_allocate(lam_builder_draft(builder), 1, sizeof *whole);
    if (whole != NULL) {
        *whole = (lam_sheet_tag){LAM_WHOLE_SHEET, 0, sheet->frame_count - 1};
    }
    return whole;
}

/* The end of a message about a name that is no tag. */
static const char *advise(const lam_sheet *sheet, lam_hint *hint) {
    for (uint32_t i = 0; sheet != NULL && i < sheet->tag_count; i++) {
        lam_hint_offer(hint, sheet->tags[i].name != NULL ? sheet->tags[i].name : "");
    }
    const bool has_no_tags = sheet != NULL && sheet->tag_count == 0;
    return has_no_tags && *lam_hint_text(hint) == '\0'
               ? "; a sheet without tags is the one clip '" LAM_WHOLE_SHEET "'"
               : lam_hint_text(hint);
}

/* Aseprite lets tags share a name. */
static bool refuse_namesake(lam_builder *builder, const lam_sheet *sheet, const char *name) {
    const lam_sheet_tag *first = lam_sheet_find_tag(sheet, name);
    for (const lam_sheet_tag *tag = first;
         tag != NULL && ++tag != sheet->tags + sheet->tag_count;) {
        if (tag->name != NULL && strcmp(tag->name, name) == 0) {
            lam_builder_fault(builder, tag, LAM_INVALID,
                              "the sheet has two tags called '%s'; rename one", name);
            return true;
        }
    }
    return false;
}

/* False after a fault. */
static bool choose_tag(lam_builder *builder, clip_source *source) {
    const lam_clip_def *def = source->def;
    if ((def->tag != NULL) + (def->order != NULL) + (def->first_frame != 0) > 1) {
        lam_builder_fault(builder, def, LAM_INVALID,
                          "give only one of `tag`, `order` and `first_frame`");
        return false;
    }
    if (def->tag != NULL && source->sheet == NULL) {
        lam_builder_fault(builder, def->tag, LAM_INVALID, "a `tag` needs a `sheet`");
        return false;
    }
    if (source->sheet == NULL || def->order != NULL || def->first_frame != 0) {
        return true;
    }
    const char *name = def->tag != NULL ? def->tag : def->name;
    source->tag = find_tag(builder, source->sheet, name);
    if (source->tag == NULL && (def->tag != NULL || def->frame_count == 0)) {
        lam_hint hint = {name};
        lam_builder_fault(builder, name, LAM_NOT_FOUND, "the sheet has no tag '%s'%s", name,
                          advise(source->sheet, &hint));
        return false;
    }
    return !refuse_namesake(builder, source->sheet, name);
}

/* 0 after a fault. */
static uint32_t count_frames(lam_builder *builder, const clip_source *source) {
    const lam_clip_def *def = source->def;
    const void *listed = def->durations != NULL ? (const void *)def->durations : def->order;
    if (listed != NULL &&
        !lam_builder_list(builder, "frame_count", listed, def->frame_count, LAM_MAX_CLIP_FRAMES)) {
        return 0;
    }
    if (source->tag == NULL) {
        const uint32_t count = def->frame_count > 0 ? def->frame_count : 1;
        return lam_builder_list(builder, "frame_count", def, count, LAM_MAX_CLIP_FRAMES) ? count
                                                                                         : 0;
    }
    const uint64_t length = lam_sheet_tag_length(source->tag);
    if (length == 0 || length > LAM_MAX_CLIP_FRAMES ||
        (uint32_t)source->tag->direction > LAM_SHEET_PINGPONG_REVERSE) {
        lam_builder_fault(builder, source->tag, LAM_INVALID,
                          "tag '%s' must show 1 to %d frames, in one of the four directions",
                          source->tag->name, LAM_MAX_CLIP_FRAMES);
        return 0;
    }
    if (def->frame_count != 0 && def->frame_count != length) {
        lam_builder_fault(builder, &def->frame_count, LAM_INVALID,
                          "it has %u frames, but the tag '%s' shows %u", (unsigned)def->frame_count,
                          source->tag->name, (unsigned)length);
        return 0;
    }
    return (uint32_t)length;
}

static uint64_t frame_in_sheet(const clip_source *source, uint32_t index) {
    const lam_clip_def *def = source->def;
    if (source->tag != NULL) {
        return lam_sheet_tag_frame(source->tag, index);
    }
    return def->order != NULL ? def->order[index] : (uint64_t)def->first_frame + index;
}

/* False after a fault. */
static bool lay_frames(lam_builder *builder, const clip_source *source, animation_clip *clip,
                       animation_frame *frames) {
    const lam_clip_def *def = source->def;
    const lam_sheet *sheet = source->sheet;
    const uint32_t last = sheet != NULL ? sheet->frame_count - 1 : UINT32_MAX;
    const float usual =
        lam_builder_setting(builder, "frame_seconds", &def->frame_seconds, 0, LAM_NEVER);
    double total = 0;
    for (uint32_t i = 0; i < clip->frame_count; i++) {
        const uint64_t shown = frame_in_sheet(source, i);
        if (shown > last) {
            lam_builder_fault(builder, def->order != NULL ? (const void *)&def->order[i] : def,
                              LAM_INVALID, "it shows frame %.0f, but the sheet's run from 0 to %u",
                              (double)shown, (unsigned)last);
            return false;
        }
        float seconds = usual;
        if (def->durations != NULL && def->durations[i] != 0) {
            seconds = lam_builder_setting(builder, "durations", &def->durations[i], 0, LAM_NEVER);
        } else if (usual == 0 && sheet != NULL) {
            seconds = lam_builder_setting(builder, "seconds", &sheet->frames[shown].seconds, 0,
                                          LAM_NEVER);
        }
        total += (double)lam_or_default(seconds, DEFAULT_FRAME_SECONDS);
        frames[i] = (animation_frame){(float)total, .in_sheet = (uint32_t)shown};
    }
    clip->seconds = (float)total;
    return true;
}

/* One that is at fault keeps its name and has no frames, so that its rows add no faults. */
static void compile_clip(lam_builder *builder, const lam_clip_def *def, const lam_sheet *sheet,
                         animation_clip *clip) {
    clip->text = lam_builder_text(builder, def->name);
    clip->name = lam_builder_name(builder, def->name);
    clip_source source = {def, sheet};
    clip->frame_count = choose_tag(builder, &source) ? count_frames(builder, &source) : 0;
    clip->once = def->once || (source.tag != NULL && source.tag->repeat > 0);
    animation_frame *frames = clip->frame_count > 0
                                  ? lam_builder_allocate(builder, clip->frame_count, sizeof *frames)
                                  : NULL;
    if (frames != NULL && lay_frames(builder, &source, clip, frames) &&
        !lam_builder_is_misread(builder, &def->frame_count)) {
        clip->frames = frames;
    }
    lami_animation_compile_events(builder, def, clip, clip->frames != NULL ? frames : NULL);
}

static bool is_sound(lam_builder *builder, const lam_sheet *sheet) {
    if (sheet->frame_count == 0) {
        /* After other faults, it stands for a file that could not be read. */
        if (lam_builder_draft(builder)->failures == 0) {
            lam_builder_fault(builder, sheet, LAM_INVALID, "the sheet has no frames");
        }
        return false;
    }
    return lam_builder_list(builder, "the sheet's frame_count", sheet->frames, sheet->frame_count,
                            LAM_MAX_SHEET_FRAMES) &&
           lam_builder_list(builder, "the sheet's tag_count", sheet->tags, sheet->tag_count,
                            LAM_MAX_ANIMATION_CLIPS);
}

static void declare_clip(lam_builder *builder, const lam_animation_def *def, uint32_t index) {
    animation_plan *plan = lam_builder_plan(builder);
    const lam_clip_def *given = &def->clips[index];
    animation_clip *clip = &plan->clips[plan->clip_count++];
    if (lam_name_of(given->name).id == 0) {
        lam_builder_fault(builder, given, LAM_INVALID, "clip %u needs a name", (unsigned)index);
        clip->text = "";
        return;
    }
    lam_builder_place(builder, "clip", given->name);
    compile_clip(builder, given, def->sheet, clip);
    for (const animation_clip *other = plan->clips; other != clip; other++) {
        if (lam_name_equal(other->name, clip->name)) {
            lam_builder_fault(builder, given->name, LAM_INVALID,
                              "there are two of that name; rename one");
        }
    }
    lam_builder_place(builder, NULL, NULL);
}

void lami_animation_declare_clips(lam_builder *builder, const lam_animation_def *def) {
    animation_plan *plan = lam_builder_plan(builder);
    plan->lacks_clips = (def->sheet != NULL && !is_sound(builder, def->sheet)) ||
                        !lam_builder_list(builder, "clip_count", def->clips, def->clip_count,
                                          LAM_MAX_ANIMATION_CLIPS);
    if (plan->lacks_clips) {
        lam_builder_unknown_fact(builder, "animation");
        return;
    }
    const size_t tags = def->sheet != NULL ? def->sheet->tag_count + 1 : 0;
    plan->clips = lam_builder_allocate(builder, def->clip_count + tags, sizeof *plan->clips);
    plan->lacks_clips = plan->clips == NULL;
    for (uint32_t i = 0; !plan->lacks_clips && i < def->clip_count && lam_builder_is_ok(builder);
         i++) {
        declare_clip(builder, def, i);
    }
}

const animation_clip *lami_animation_find_clip(lam_builder *builder, const lam_animation_def *def,
                                               const char *name) {
    animation_plan *plan = lam_builder_plan(builder);
    if (plan->lacks_clips || !lam_builder_is_ok(builder)) {
        return NULL;
    }
    for (uint32_t i = 0; i < plan->clip_count; i++) {
        if (strcmp(plan->clips[i].text, name) == 0) {
            return plan->clips[i].frames != NULL ? &plan->clips[i] : NULL;
        }
    }
    if (find_tag(builder, def->sheet, name) != NULL) {
        animation_clip *clip = &plan->clips[plan->clip_count++];
        compile_clip(builder, &(lam_clip_def){name}, def->sheet, clip);
        return clip->frames != NULL ? clip : NULL;
    }
    lam_hint hint = {name};
    for (uint32_t i = 0; i < plan->clip_count; i++) {
        lam_hint_offer(&hint, plan->clips[i].text);
    }
    lam_builder_fault(builder, name, LAM_NOT_FOUND, "there is no clip '%s'%s", name,
                      advise(def->sheet, &hint));
    return NULL;
}
