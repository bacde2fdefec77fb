/* Compiles the rows of a channel's table. */
#include "plan.h"

#include <lamina/base/number.h>

static const float DEFAULT_STRETCH = 0.25f; /* a change of pace that few eyes notice */
static const float MOST_STRETCH = 9;
static const float DEFAULT_FIDGET_AFTER = 4;
static const float DEFAULT_WITHIN = LAM_PI / 4; /* so four rows cover all directions */

/* One channel's rows, as they are compiled. */
typedef struct row_compiler {
    lam_builder *builder;
    const lam_animation_def *animation;
    animation_channel *channel;
    uint32_t chance_count;
    uint32_t lot_count; /* of those that remember */
} row_compiler;

animation_names lami_animation_names(lam_builder *builder, const char *list) {
    uint32_t count = 0;
    const char *rest = list;
    for (lam_word word; lam_word_next(&rest, &word);) {
        count++;
    }
    lam_name *items = count > 0 ? lam_builder_allocate(builder, count, sizeof *items) : NULL;
    count = 0;
    for (lam_word word; items != NULL && lam_word_next(&list, &word);) {
        items[count++] = lam_name_of(word.text);
    }
    return (animation_names){items, count};
}

lam_state_slot lami_animation_state(lam_builder *builder, const animation_channel *channel,
                                    const char *part, const lam_table *table, uint32_t count) {
    char name[2 * LAM_NAME_LENGTH];
    lam_format(name, sizeof name, "%s.%s", channel->text, part);
    return lam_builder_state(builder, name, table, count);
}

/* ---- What a row asks for ---- */

static bool is_bounded(lam_animation_bounds bounds) {
    return bounds.above != 0 || bounds.below != 0;
}

static bool is_arc(lam_animation_arc arc) {
    return arc.toward != 0 || arc.within != 0;
}

static animation_span span_of(lam_builder *builder, const char *name,
                              const lam_animation_bounds *bounds, animation_span possible) {
    const float above =
        lam_builder_setting(builder, name, &bounds->above, possible.least, possible.most);
    const float below =
        lam_builder_setting(builder, name, &bounds->below, possible.least, possible.most);
    if (above != 0 && below != 0 && above >= below) {
        lam_builder_fault(builder, bounds, LAM_INVALID,
                          "%s cannot be both above %g and below %g; use a row for each", name,
                          (double)above, (double)below);
    }
    return (animation_span){above != 0 ? above : -INFINITY, below != 0 ? below : INFINITY};
}

static animation_arc arc_of(lam_builder *builder, const char *name, const lam_animation_arc *arc) {
    if (!is_arc(*arc)) {
        return (animation_arc){0};
    }
    const float toward = lam_builder_setting(builder, name, &arc->toward, -2 * LAM_PI, 2 * LAM_PI);
    const float within = lam_builder_setting(builder, "within", &arc->within, 0, LAM_PI);
    return (animation_arc){toward, lam_or_default(within, DEFAULT_WITHIN)};
}

static animation_names bind_behaviors(lam_builder *builder, const char *list) {
    animation_plan *plan = lam_builder_plan(builder);
    const animation_names names = lami_animation_names(builder, list);
    if (names.count == 0) {
        return names;
    }
    plan->behavior_table = lam_builder_fact_table(builder, "behavior");
    if (plan->behavior_table == NULL) {
        lam_builder_fault(builder, list, LAM_NOT_FOUND,
                          "it asks for a behavior, but the archetype has no behavior layer");
        return names;
    }
    plan->behavior = lam_builder_bind(builder, "behavior", plan->behavior_table);
    for (const char *name; (name = lam_builder_next_word(builder, &list)) != NULL;) {
        lam_builder_mention(builder, LAM_TERMS_ENTRIES, name, name);
    }
    return names;
}

static void compile_chance(row_compiler *with, const lam_animation_row_def *def,
                           animation_options *options) {
    options->chance = animation_read(with->builder, "chance", &def->chance, 1, 1);
    if (options->chance == 1) {
        return;
    }
    if (with->chance_count == LAM_MAX_ANIMATION_CHANCES) {
        lam_builder_fault(with->builder, &def->chance, LAM_LIMIT,
                          "a channel has %d rows with a `chance` at most",
                          LAM_MAX_ANIMATION_CHANCES);
        return;
    }
    options->chance_bit = 1U << with->chance_count++;
    with->channel->gesture_chances |= def->gesture != NULL ? options->chance_bit : 0;
}

/* ---- What it plays ---- */

static float contact_of(lam_builder *builder, const lam_animation_row_def *row,
                        const lam_animation_choice_def *def, const animation_clip *clip) {
    const char *mark = row->contact != NULL ? row->contact : "contact";
    lam_hint hint = {mark};
    for (uint32_t i = 0; i < clip->event_count; i++) {
        if (lam_name_equal(clip->events[i].name, lam_name_of(mark))) {
            return clip->events[i].time;
        }
        lam_hint_offer(&hint,
                       lam_world_name_text(lam_builder_world(builder), clip->events[i].name));
    }
    lam_builder_fault(builder, def->clip, LAM_NOT_FOUND,
                      "clip '%s' has no mark '%s' to `fit` to the moment%s", def->clip, mark,
                      lam_hint_text(&hint));
    return 0;
}

/* Of the row's own clips, and not its fidgets. */
static void check_ending(lam_builder *builder, const lam_animation_row_def *row,
                         const animation_clip *clip) {
    if (clip != NULL && !clip->once && (row->finish || row->fit != NULL)) {
        lam_builder_fault(builder, row->finish ? (const void *)&row->finish : row->fit, LAM_INVALID,
                          "clip '%s' loops, so it cannot `%s`; set its `once`", clip->text,
                          row->finish ? "finish" : "fit");
    }
}

static const animation_clip *find_clip(row_compiler *with, const char *const *name) {
    if (*name == NULL) {
        lam_builder_fault(with->builder, name, LAM_INVALID, "it needs a `clip`");
        return NULL;
    }
    const animation_clip *clip = lami_animation_find_clip(with->builder, with->animation, *name);
    with->channel->has_extras |= clip != NULL && clip->committed;
    return clip;
}

/* NULL if there are none, or after a fault in the list as a whole. */
static animation_choice *compile_lot(row_compiler *with, const lam_animation_row_def *row,
                                     const char *setting, const lam_animation_choice_def *defs,
                                     uint32_t count, animation_lot *lot) {
    lam_builder *builder = with->builder;
    animation_choice *choices =
        lam_builder_list(builder, setting, defs, count, LAM_MAX_ANIMATION_CHOICES) && count > 0
            ? lam_builder_allocate(builder, count, sizeof *choices)
            : NULL;
    if (choices == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        choices[i].clip = find_clip(with, &defs[i].clip);
        choices[i].when = lam_builder_expression(builder, defs[i].when);
        choices[i].weight = animation_read(builder, "weight", &defs[i].weight, LAM_MAX_LENGTH, 1);
    }
    const uint32_t wanted = row->repeats ? 0 : row->avoid > 0 ? row->avoid : 1;
    *lot = (animation_lot){choices, count, wanted < count ? wanted : count - 1};
    if (lot->avoid > 0) {
        char part[sizeof "recent4294967295"];
        lam_format(part, sizeof part, "recent%u", (unsigned)with->lot_count++);
        lot->recent = lami_animation_state(builder, with->channel, part, lam_type_table(LAM_NAME),
                                           lot->avoid);
    }
    return choices;
}

static void compile_choices(row_compiler *with, const lam_animation_row_def *def,
                            animation_options *options) {
    const bool has_choices = def->choices != NULL || def->choice_count > 0;
    if (has_choices && def->clip != NULL) {
        lam_builder_fault(with->builder, def->clip, LAM_INVALID,
                          "give one `clip` or a choice of them, not both");
    }
    const lam_animation_choice_def *defs =
        has_choices ? def->choices : &(const lam_animation_choice_def){def->clip};
    const uint32_t count = has_choices ? def->choice_count : 1;
    if (!has_choices && def->clip == NULL) {
        find_clip(with, &def->clip);
        return;
    }
    animation_choice *choices =
        compile_lot(with, def, "choice_count", defs, count, &options->clips);
    for (uint32_t i = 0; choices != NULL && i < count; i++) {
        check_ending(with->builder, def, choices[i].clip);
        if (def->fit != NULL && choices[i].clip != NULL) {
            choices[i].contact = contact_of(with->builder, def, &defs[i], choices[i].clip);
        }
    }
}

static void need_with(lam_builder *builder, bool is_given, const void *member, const char *key,
                      bool has_other, const char *other) {
    if (is_given && !has_other) {
        lam_builder_fault(builder, member, LAM_INVALID, "`%s` does nothing without %s", key, other);
    }
}

static void refuse_idle_settings(lam_builder *builder, const lam_animation_row_def *def) {
    const bool fits = def->fit != NULL;
    const bool fidgets = def->fidget_count > 0;
    const bool draws = fidgets || def->choice_count > 0;
    need_with(builder, def->contact != NULL, def->contact, "contact", fits, "`fit`");
    need_with(builder, def->stretch != 0, &def->stretch, "stretch", fits, "`fit`");
    need_with(builder, def->fidget_after != 0, &def->fidget_after, "fidget_after", fidgets,
              "`fidgets`");
    need_with(builder, def->fidget_spread != 0, &def->fidget_spread, "fidget_spread", fidgets,
              "`fidgets`");
    need_with(builder, def->avoid != 0, &def->avoid, "avoid", draws, "a choice of clips");
    if (def->repeats && def->avoid != 0) {
        lam_builder_fault(builder, &def->avoid, LAM_INVALID, "give `avoid` or `repeats`, not both");
    }
    if (fits && fidgets) {
        lam_builder_fault(builder, def->fit, LAM_INVALID,
                          "a row with `fidgets` cannot `fit`, as one would miss the moment");
    }
}

/* Whether it may play anything but one clip, or must remember a draw. */
static bool needs_extras(const lam_animation_row_def *def) {
    return def->choices != NULL || def->choice_count > 0 || def->fidgets != NULL ||
           def->fidget_count > 0 || def->chance != 0;
}

static bool has_options(const lam_animation_row_def *def) {
    return needs_extras(def) || def->fit != NULL || def->behavior != NULL ||
           is_arc(def->direction) || is_arc(def->course) || is_arc(def->heading) ||
           is_bounded(def->skill);
}

static void compile_options(row_compiler *with, const lam_animation_row_def *def,
                            animation_options *options) {
    lam_builder *builder = with->builder;
    options->behaviors = bind_behaviors(builder, def->behavior);
    options->direction = arc_of(builder, "direction", &def->direction);
    options->course = arc_of(builder, "course", &def->course);
    options->heading = arc_of(builder, "heading", &def->heading);
    options->skill = span_of(builder, "skill", &def->skill, (animation_span){0, 1});
    options->asks_skill = is_bounded(def->skill);
    if (options->asks_skill) {
        animation_plan *plan = lam_builder_plan(builder);
        plan->skill = lam_builder_bounded_trait(builder, "skill", 1, 0, 1);
    }
    compile_chance(with, def, options);
    compile_choices(with, def, options);
    options->fit = lam_builder_expression(builder, def->fit);
    options->stretch =
        animation_read(builder, "stretch", &def->stretch, MOST_STRETCH, DEFAULT_STRETCH);
    compile_lot(with, def, "fidget_count", def->fidgets, def->fidget_count, &options->fidgets);
    options->fidget_after = animation_read(builder, "fidget_after", &def->fidget_after, LAM_NEVER,
                                           DEFAULT_FIDGET_AFTER);
    options->fidget_spread = animation_read(builder, "fidget_spread", &def->fidget_spread,
                                            LAM_NEVER, options->fidget_after);
    with->channel->has_extras |= needs_extras(def);
}

static animation_spans widened(animation_spans spans, float margin) {
    return (animation_spans){animation_widened(spans.speed, margin),
                             animation_widened(spans.throttle, margin),
                             animation_widened(spans.steer, margin)};
}

static void compile_row(row_compiler *with, const lam_animation_row_def *def, animation_row *row) {
    lam_builder *builder = with->builder;
    refuse_idle_settings(builder, def);
    animation_options *options =
        has_options(def) ? lam_builder_allocate(builder, 1, sizeof *options) : NULL;
    if (options != NULL) {
        compile_options(with, def, options);
        row->options = options;
        row->clip = options->clips.count > 0 ? options->clips.choices[0].clip : NULL;
    } else {
        row->clip = find_clip(with, &def->clip);
        check_ending(builder, def, row->clip);
    }
    row->when = lam_builder_expression(builder, def->when);
    if (lam_name_of(def->gesture).id != 0) {
        row->gesture = lam_builder_name(builder, def->gesture);
    }
    const animation_span control = {-1, 1};
    row->to_start.speed =
        span_of(builder, "speed", &def->speed, (animation_span){0, LAM_MAX_LENGTH});
    row->to_start.throttle = span_of(builder, "throttle", &def->throttle, control);
    row->to_start.steer = span_of(builder, "steer", &def->steer, control);
    row->to_stay = widened(row->to_start, with->channel->margin);
    row->buttons = def->buttons;
    row->rate = animation_read(builder, "rate", &def->rate, LAM_MAX_LENGTH, 1);
    row->natural_speed =
        animation_read(builder, "natural_speed", &def->natural_speed, LAM_MAX_LENGTH, 0);
    row->chances_so_far = (uint32_t)(((uint64_t)1 << with->chance_count) - 1);
    row->finish = def->finish;
    row->urgent = def->urgent;

    animation_needs *needs = &((animation_plan *)lam_builder_plan(builder))->needs;
    needs->gesture = needs->gesture || row->gesture.id != 0;
    needs->throttle = needs->throttle || is_bounded(def->throttle);
    needs->steer = needs->steer || is_bounded(def->steer);
    needs->buttons = needs->buttons || def->buttons != 0;
}

/* Empty if the row asks for more than a speed. Where a row above would split the span, the faster
 * part is given up. */
static animation_span find_safe_speeds(const lam_animation_row_def *def, const animation_row *rows,
                                       uint32_t index) {
    const animation_row *row = &rows[index];
    if (row->when != NULL || row->gesture.id != 0 || row->buttons != 0 ||
        is_bounded(def->throttle) || is_bounded(def->steer)) {
        return (animation_span){0};
    }
    animation_span safe = row->to_stay.speed;
    for (uint32_t i = 0; i < index; i++) {
        const animation_span taken = rows[i].to_start.speed;
        if (taken.least > safe.least) {
            safe.most = lam_min(safe.most, taken.least);
        } else {
            safe.least = lam_max(safe.least, taken.most);
        }
    }
    return safe;
}

/* ---- Its line in the archetype's description ---- */

typedef struct row_note {
    char text[LAM_ERROR_LENGTH];
    size_t used;
} row_note;

/* Adds nothing for a NULL text. */
static void add(row_note *note, const char *words, const char *text) {
    if (text != NULL && note->used < sizeof note->text) {
        note->used += (size_t)lam_format(note->text + note->used, sizeof note->text - note->used,
                                         "%s%s", words, text);
    }
}

static void add_lot(row_note *note, const char *words, const animation_lot *lot) {
    for (uint32_t i = 0; i < lot->count; i++) {
        const animation_clip *clip = lot->choices[i].clip;
        add(note, i > 0 ? " or " : words, clip != NULL ? clip->text : "");
    }
}

static void note_row(const row_compiler *with, const lam_animation_row_def *def,
                     const animation_row *row) {
    row_note note = {""};
    if (row->options != NULL) {
        add_lot(&note, "", &row->options->clips);
        add_lot(&note, ", with the fidgets ", &row->options->fidgets);
    } else {
        add(&note, "", def->clip);
    }
    const bool by_direction = is_arc(def->direction) || is_arc(def->course) || is_arc(def->heading);
    add(&note, ", for the gesture ", def->gesture);
    add(&note, ", during ", def->behavior);
    add(&note, ", by ", is_bounded(def->speed) ? "speed" : NULL);
    add(&note, ", by ", by_direction ? "direction" : NULL);
    add(&note, ", by ", is_bounded(def->throttle) ? "throttle" : NULL);
    add(&note, ", by ", is_bounded(def->steer) ? "steer" : NULL);
    add(&note, ", by ", def->buttons != 0 ? "buttons" : NULL);
    add(&note, ", by ", is_bounded(def->skill) ? "skill" : NULL);
    add(&note, ", by ", def->chance != 0 ? "chance" : NULL);
    add(&note, ", fitted to ", def->fit);
    add(&note, ", when ", def->when);
    lam_builder_note(with->builder, "channel %s: %s", with->channel->text, note.text);
}

static animation_glide find_glide(const animation_row *row) {
    const animation_clip *clip = row->clip;
    if (clip->event_count > 0 || clip->window_count > 0) {
        return (animation_glide){0};
    }
    const bool is_paced = row->natural_speed > 0;
    return (animation_glide){
        row->safe_speeds,
        clip->name,
        clip->frame_count,
        clip->seconds,
        .by_speed = is_paced ? 1 : 0,
        .by_nothing = is_paced ? 0 : 1,
        .natural_speed = is_paced ? row->natural_speed : 1,
        .frames = clip->frames,
    };
}

void lami_animation_compile_rows(lam_builder *builder, const lam_animation_def *def,
                                 const lam_animation_channel_def *given,
                                 animation_channel *channel) {
    row_compiler with = {builder, def, channel};
    animation_row *rows = lam_builder_allocate(builder, given->row_count, sizeof *rows);
    for (uint32_t i = 0; rows != NULL && i < given->row_count && lam_builder_is_ok(builder); i++) {
        char kind[sizeof "row 4294967295 of channel"];
        lam_format(kind, sizeof kind, "row %u of channel", (unsigned)i);
        lam_builder_place(builder, kind, given->name);
        compile_row(&with, &given->rows[i], &rows[i]);
        rows[i].safe_speeds = find_safe_speeds(&given->rows[i], rows, i);
        if (rows[i].clip != NULL) {
            rows[i].glide = find_glide(&rows[i]);
            note_row(&with, &given->rows[i], &rows[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
    channel->rows = rows;
}
