/* The page Tune: the bank's knobs, and the chosen agent's traits and numbers. */
#include "bank.h"

#include "../panel/panel.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    NAME_LETTERS = 21,
    VALUE_LETTERS = 9,
    RESET_LETTERS = 7,
    REST_FRAMES = 12, /* for which a drag must rest before a costly knob follows it */
    REACH = 4,        /* times its usual value, to which a slider of a wide range goes */
    MOST_CHOICES = 64,
};

typedef struct tune_page {
    lami_scroll scroll;
    lami_entry filter, number;
    uint64_t typing; /* the row that has `number` */
    bool is_fresh;   /* so the first letter typed replaces it */
    uint64_t dragged;
    double drag_value, drag_least, drag_most;
    bool drag_is_due;
    uint32_t rested;
    uint32_t tick;
    lami_tracks tracks;
} tune_page;

/* A knob or a trait. */
typedef struct row {
    const lam_knob_def *def;
    lam_knob_change change; /* its value is the present one */
    double usual;
    uint64_t id;
} row;

static void say_failure(lam_inspector *inspector) {
    const lam_error *error = lam_knobs_error(inspector->knobs);
    lami_inspector_say(inspector, error->status, "%s", error->message);
}

static bool change_to(lam_inspector *inspector, const row *shown, double value) {
    lam_knob_change change = shown->change;
    change.value = value;
    if (lam_knobs_apply(inspector->knobs, &change) != LAM_OK) {
        say_failure(inspector);
        return false;
    }
    if (shown->def->later) {
        lami_inspector_say(inspector, LAM_OK, "%s takes effect in the next game", change.name);
    } else if (inspector->notice.status != LAM_OK) {
        inspector->notice_frames = 0;
    }
    return true;
}

/* ---- Sliders ---- */

/* A range that is far wider than the value would leave it no room. Typing reaches the rest. */
static void find_span(const row *shown, double *least, double *most) {
    const lam_knob_def *def = shown->def;
    const double size = fmax(fabs(shown->usual) * REACH, fabs(shown->change.value) * 2);
    const double nothing = lami_knob_is_whole(def) ? 10 : 1;
    const double reach = fmin(size > 0 ? size : nothing, (double)FLT_MAX / REACH);
    const bool is_wide = def->most - def->least > reach * (size > 0 ? REACH : 1000);
    const bool is_signed = shown->usual < 0 || shown->change.value < 0;
    *least = is_wide ? fmax(def->least, is_signed ? -reach : 0) : def->least;
    *most = is_wide ? fmin(def->most, fmax(*least, 0) + reach) : def->most;
}

/* To a round number, about a five-hundredth of the span apart. */
static double value_at(const tune_page *page, const lam_knob_def *def, float share) {
    const double span = page->drag_most - page->drag_least;
    const double exact = page->drag_least + span * (double)share;
    const double scale = pow(10, fmin(-floor(log10(span / 50)), lami_knob_is_whole(def) ? 0 : 300));
    const double rounded = share > 0 && share < 1 ? round(exact * scale) / scale : exact;
    return fmin(fmax(lami_knob_is_whole(def) ? round(rounded) : rounded, def->least), def->most);
}

/* Returns the value to show, which is the pointer's while it drags. */
static double lay_out_slider(lam_inspector *inspector, tune_page *page, lami_box box,
                             const row *shown) {
    lami_ui *ui = &inspector->ui;
    const bool was_held = lami_ui_is_held(ui, shown->id) && page->dragged == shown->id;
    const bool lets_go = was_held && ui->event && ui->event->input.kind == LAM_INPUT_RELEASE;
    const double value = was_held ? page->drag_value : shown->change.value;
    double least = page->drag_least;
    double most = page->drag_most;
    if (!was_held) {
        find_span(shown, &least, &most);
    }
    float share = (float)fmin(fmax((value - least) / (most - least), 0), 1);
    const bool moved = lami_ui_slider(ui, box, shown->id, &share, 0, 1);
    if (!lami_ui_is_held(ui, shown->id)) {
        page->dragged = page->dragged == shown->id ? 0 : page->dragged;
        return value;
    }
    if (!was_held) {
        page->dragged = shown->id;
        page->drag_least = least;
        page->drag_most = most;
        page->drag_value = value;
        page->drag_is_due = false;
    }
    if (moved && value_at(page, shown->def, share) != page->drag_value) {
        page->drag_value = value_at(page, shown->def, share);
        page->drag_is_due = true;
        page->rested = 0;
    }
    page->rested += ui->drawing;
    const bool is_costly = shown->def->costly || inspector->knobs->timeline;
    const bool follows = ui->drawing && (!is_costly || page->rested >= REST_FRAMES);
    if (page->drag_is_due && (lets_go || follows)) {
        page->drag_is_due = false;
        change_to(inspector, shown, page->drag_value);
    }
    page->dragged = lets_go ? 0 : page->dragged;
    return page->drag_value;
}

static void take_typing(lam_inspector *inspector, tune_page *page, lami_box box, const row *shown) {
    lami_ui *ui = &inspector->ui;
    if (page->is_fresh && ui->event && ui->event->input.kind == LAM_INPUT_TEXT) {
        lami_entry_set(&page->number, "");
    }
    /* A letter's key comes ahead of its text. */
    const lam_input *input = ui->event ? &ui->event->input : NULL;
    if (input && (input->kind != LAM_INPUT_KEY || input->key != LAM_KEY_OTHER)) {
        page->is_fresh = false;
    }
    if (lami_ui_entry(ui, box, &page->number, NULL) != LAMI_TYPED_ENTER) {
        return;
    }
    double value = 0;
    lam_error error;
    if (lami_knob_read(shown->def, page->number.text, true, &value, &error) != LAM_OK) {
        lami_inspector_say(inspector, error.status, "%s", error.message);
    } else if (change_to(inspector, shown, value)) {
        lami_ui_focus(ui, NULL);
    }
}

static void lay_out_number(lam_inspector *inspector, tune_page *page, lami_box box,
                           const row *shown) {
    lami_ui *ui = &inspector->ui;
    const lami_box field = lami_ui_cut_right(ui, &box, VALUE_LETTERS);
    const lam_word text = lami_knob_write(shown->def, lay_out_slider(inspector, page, box, shown));
    if (page->typing == shown->id && ui->focus == &page->number) {
        take_typing(inspector, page, field, shown);
    } else if (lami_ui_button(ui, field, text.text)) {
        page->typing = shown->id;
        page->is_fresh = true;
        lami_entry_set(&page->number, text.text);
        lami_ui_focus(ui, &page->number);
    } else {
        lami_ui_tip(ui, field, "%s. Click to type another value", text.text);
    }
}

/* ---- Rows ---- */

static void lay_out_choice(lam_inspector *inspector, lami_box box, const row *shown) {
    lam_word words[MOST_CHOICES];
    const char *names[MOST_CHOICES];
    uint32_t count = 0;
    for (const char *list = shown->def->choices;
         count < MOST_CHOICES && lam_word_next(&list, &words[count]); count++) {
        names[count] = words[count].text;
    }
    const double value = shown->change.value;
    uint32_t index = value >= 0 && value < count ? (uint32_t)value : 0;
    if (lami_ui_choice(&inspector->ui, box, names, count, &index)) {
        change_to(inspector, shown, index);
    }
}

static void lay_out_name(lami_ui *ui, lami_box *line, lam_color color, const char *name,
                         const char *help) {
    lami_ui_cut(ui, line, 1);
    const lami_box box = lami_ui_cut(ui, line, NAME_LETTERS);
    lami_ui_label(ui, box, color, "%s", name);
    if (help && *help) {
        lami_ui_tip(ui, box, "%s: %s", name, help);
    }
}

static void lay_out_setting(lam_inspector *inspector, tune_page *page, lami_box line,
                            const char *label, const row *shown) {
    lami_ui *ui = &inspector->ui;
    const bool differs = shown->change.value != shown->usual;
    lay_out_name(ui, &line, differs ? LAMI_AMBER : LAMI_SOFT, label, shown->def->help);
    const lami_box reset = lami_ui_cut_right(ui, &line, RESET_LETTERS);
    bool on = shown->change.value != 0;
    if (shown->def->kind == LAM_KNOB_CHOICE) {
        lay_out_choice(inspector, line, shown);
    } else if (shown->def->type != LAM_BOOL) {
        lay_out_number(inspector, page, line, shown);
    } else if (lami_ui_toggle(ui, line, on ? "on" : "off", &on)) {
        change_to(inspector, shown, on);
    }
    if (differs) {
        lami_ui_tip(ui, reset, "Back to %s", lami_knob_write(shown->def, shown->usual).text);
        if (lami_ui_button(ui, reset, "Reset")) {
            change_to(inspector, shown, shown->usual);
        }
    }
}

static void lay_out_watch(lam_inspector *inspector, lami_box line, const char *label,
                          const char *help, double value, const lami_samples *samples) {
    lami_ui *ui = &inspector->ui;
    lay_out_name(ui, &line, LAMI_SOFT, label, help);
    if (isfinite(value)) {
        lam_words_number(value, lami_scratch(inspector));
    }
    lami_ui_label(ui, lami_ui_cut_right(ui, &line, RESET_LETTERS), LAMI_INK, "%s",
                  isfinite(value) ? lami_scratch_text(inspector) : "-");
    lami_ui_plot(ui, line, samples->values, samples->count, samples->first, LAMI_GREEN);
}

static void lay_out_knob(lam_inspector *inspector, tune_page *page, const lami_knob *knob) {
    lami_ui *ui = &inspector->ui;
    const lam_knob_def *def = &knob->def;
    lami_box line = lami_ui_line(ui);
    if (lami_box_is_empty(line)) {
        return;
    }
    const size_t group = lami_group_size(def->name);
    const char *label = def->name + group + (group > 0);
    const char *fixed = lami_knob_fixed(knob);
    const row shown = {def,
                       {def->name, lami_knob_value(knob)},
                       lami_knob_usual(knob),
                       lami_ui_id(lami_ui_id(0, "knob"), def->name)};
    if (def->kind == LAM_KNOB_WATCH) {
        lay_out_watch(inspector, line, label, def->help, shown.change.value, knob->samples);
    } else if (fixed) {
        lay_out_name(ui, &line, LAMI_DIM, label, def->help);
        lami_ui_label(ui, line, LAMI_DIM, "fixed: %s", fixed);
    } else if (def->kind != LAM_KNOB_BUTTON) {
        lay_out_setting(inspector, page, line, label, &shown);
    } else {
        lami_ui_cut(ui, &line, 1);
        line = lami_ui_cut(ui, &line, lami_letters(label) + 2);
        if (*def->help) {
            lami_ui_tip(ui, line, "%s", def->help);
        }
        if (lami_ui_button(ui, line, label)) {
            change_to(inspector, &shown, 1);
        }
    }
}

/* ---- Groups ---- */

static bool is_sought(const tune_page *page, const char *name) {
    return lami_text_matches(page->filter.text, &name, 1);
}

/* While a name is being sought, every group that has it starts open. */
static bool lay_out_heading(lami_ui *ui, const tune_page *page, const char *key, const char *title,
                            bool open, const char *note) {
    const uint64_t id = lami_ui_id(lami_ui_id(lami_ui_id(0, "tune"), page->filter.text), key);
    lami_box line = lami_ui_line(ui);
    open = lami_ui_fold(ui, line, id, title, open || *page->filter.text);
    lami_ui_label(ui, lami_ui_cut_right(ui, &line, lami_letters(note)), LAMI_AMBER, "%s", note);
    return open;
}

/* Returns where the next begins. */
static uint32_t lay_out_group(lam_inspector *inspector, tune_page *page, uint32_t first) {
    const lam_knobs *knobs = inspector->knobs;
    const char *name = knobs->items[first].def.name;
    uint32_t end = first;
    uint32_t sought = 0;
    uint32_t changed = 0;
    uint32_t fixed = 0;
    bool has_watch = false;
    for (; end < knobs->count && lami_same_group(name, knobs->items[end].def.name); end++) {
        const lami_knob *knob = &knobs->items[end];
        sought += is_sought(page, knob->def.name);
        changed += lami_knob_differs(knob);
        fixed += lami_knob_fixed(knob) != NULL;
        has_watch |= knob->def.kind == LAM_KNOB_WATCH;
    }
    lam_word title = {"general"};
    lam_word note = {""};
    if (lami_group_size(name) > 0) {
        lam_format(title.text, sizeof title.text, "%.*s", (int)lami_group_size(name), name);
    }
    if (fixed == end - first) {
        note = (lam_word){"fixed"};
    } else if (changed > 0) {
        lam_format(note.text, sizeof note.text, "%u changed", (unsigned)changed);
    }
    const uint32_t few = 24;
    if (sought > 0 && lay_out_heading(&inspector->ui, page, name, title.text,
                                      has_watch || knobs->count <= few, note.text)) {
        for (uint32_t i = first; i < end; i++) {
            if (is_sought(page, knobs->items[i].def.name)) {
                lay_out_knob(inspector, page, &knobs->items[i]);
            }
        }
    }
    return end;
}

static void lay_out_track(lam_inspector *inspector, tune_page *page, const lami_track *track) {
    lam_world *world = lami_inspected(inspector)->world;
    const lami_box line = lami_ui_line(&inspector->ui);
    if (!world || lami_box_is_empty(line)) {
        return;
    }
    const char *name = track->name.text;
    const lam_agent agent = page->tracks.agent;
    const double value = lami_track_value(track, world, agent);
    if (track->is_trait && isfinite(value)) {
        const lam_knob_def def = {name, .least = -(double)FLT_MAX, .most = (double)FLT_MAX,
                                  .costly = inspector->knobs->listener.hear != NULL};
        const uint64_t owner = lam_hash_uint64(agent.index, agent.generation);
        const row shown = {
            &def, {name, value, world, agent}, track->first_value, lami_ui_id(owner, name)};
        lay_out_setting(inspector, page, line, name, &shown);
    } else {
        lay_out_watch(inspector, line, name, NULL, value, &track->samples);
    }
}

static void lay_out_agent(lam_inspector *inspector, tune_page *page, bool traits) {
    const lami_tracks *tracks = &page->tracks;
    const char *noun = traits ? "traits" : "facts";
    bool has_heading = false;
    for (const lami_track *track = tracks->items; track < tracks->items + tracks->count; track++) {
        if (track->is_trait != traits || !is_sought(page, track->name.text)) {
            continue;
        }
        if (!has_heading) {
            lam_word title;
            lam_format(title.text, sizeof title.text, "%s of %s", noun,
                       lami_agent_name(inspector, tracks->world, tracks->agent));
            if (!lay_out_heading(&inspector->ui, page, traits ? "." : "..", title.text, true, "")) {
                return;
            }
            has_heading = true;
        }
        lay_out_track(inspector, page, track);
    }
    if (has_heading && !traits && tracks->left_out > 0) {
        lami_ui_paragraph(&inspector->ui, 1, LAMI_DIM, "and %u more", (unsigned)tracks->left_out);
    }
}

/* ---- The page ---- */

static void save(lam_inspector *inspector) {
    lam_writer text = {inspector->def.allocator};
    if (lam_knobs_save(inspector->knobs, &text) == LAM_OK) {
        lami_inspector_store(inspector, LAM_KNOBS_FILE, text.bytes, text.size);
    } else {
        say_failure(inspector);
    }
    lam_writer_release(&text);
}

static void follow_agent(lam_inspector *inspector, tune_page *page) {
    lami_tracks_follow(&page->tracks, inspector->chosen.world, lami_inspected(inspector)->world,
                       inspector->chosen.agent);
}

static void after_tick(lam_inspector *inspector, void *state);

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    tune_page *page = state;
    if (lam_world_tick(lami_inspected(inspector)->world) < page->tick) {
        after_tick(inspector, page); /* or, after a rewind, the plots would show the future */
    }
    follow_agent(inspector, page);
    lami_box line = lami_ui_line(ui);
    const lami_box saver = lami_ui_cut_right(ui, &line, 6);
    lami_ui_tip(ui, saver, "Writes the knobs that differ to " LAM_KNOBS_FILE ". Not the traits");
    if (lami_ui_button(ui, saver, "Save")) {
        save(inspector);
    }
    if (lami_ui_button(ui, lami_ui_cut_right(ui, &line, 11), "Reset all") &&
        lam_knobs_reset(inspector->knobs, NULL) != LAM_OK) {
        say_failure(inspector);
    }
    if (lami_ui_entry(ui, line, &page->filter, "find a name") == LAMI_TYPED_CHANGE) {
        page->scroll.first = 0;
    }
    lami_ui_rule(ui);
    lami_ui_scroll(ui, &page->scroll);
    for (uint32_t next = 0; next < inspector->knobs->count;) {
        next = lay_out_group(inspector, page, next);
    }
    lay_out_agent(inspector, page, true);
    lay_out_agent(inspector, page, false);
    if (inspector->knobs->count == 0) {
        lami_ui_paragraph(ui, 0, LAMI_DIM, "The game has added no knobs; lam_knobs_slider() does.");
    }
}

static void sample(lami_samples *samples, double value, bool has_leapt) {
    if (has_leapt) {
        samples->count = samples->first = 0;
    }
    lami_samples_add(samples, value);
}

static void after_tick(lam_inspector *inspector, void *state) {
    tune_page *page = state;
    const lam_world *world = lami_inspected(inspector)->world;
    const uint32_t tick = lam_world_tick(world);
    const bool has_leapt = tick - page->tick > LAMI_SAMPLES;
    page->tick = tick;
    for (uint32_t i = 0; i < inspector->knobs->count; i++) {
        const lami_knob *knob = &inspector->knobs->items[i];
        if (knob->samples) {
            sample(knob->samples, lami_knob_value(knob), has_leapt);
        }
    }
    follow_agent(inspector, page);
    for (uint32_t i = 0; i < page->tracks.count; i++) {
        lami_track *track = &page->tracks.items[i];
        sample(&track->samples, lami_track_value(track, world, page->tracks.agent), has_leapt);
    }
}

const lami_page lami_page_tune = {
    "Tune", "Change the game's numbers and the agent's traits, and watch others", sizeof(tune_page),
    .lay_out = lay_out, .after_tick = after_tick};
