/* The bar along the bottom: pause, step, and the timeline. */
#include "../panel/panel.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_MARKS = 512,
    MOST_NAMES = 64,
    SNAP_SHARE =
        12, /* a slow drag strays from the pointer by one such part of the timeline at most */
    LEAST_SHOWN = 30, /* ticks across the timeline */
};

#define ZOOM_STEP 1.5f

typedef struct bar_state {
    bool is_seeking;
    bool is_slow; /* a seek has stopped short in this drag */
    uint32_t target;
    uint32_t shown;    /* ticks across the timeline; 0 for all */
    uint32_t from, to; /* its ends, which hold still during a drag */
    /* The chosen agent's, in the timeline's ticks. Their names last until the next seek. */
    lam_monitor_change marks[MOST_MARKS];
    uint32_t mark_count;
    /* The names of its marks, in the order in which they were first seen. */
    lami_choice named;
    uint64_t names[MOST_NAMES];
    uint32_t name_count;
} bar_state;

static bool can_rewind(const lam_inspector *inspector) {
    return inspector->def.timeline.span && inspector->def.timeline.seek;
}

static lam_timeline_span span_of(const lam_inspector *inspector) {
    if (can_rewind(inspector)) {
        return inspector->def.timeline.span(inspector->def.timeline.user);
    }
    const lam_world *world = lami_inspected(inspector)->world;
    const uint32_t tick = world ? lam_world_tick(world) : 0;
    return (lam_timeline_span){tick, tick, tick};
}

static lam_word clock_at(const lam_inspector *inspector, uint32_t tick) {
    const lam_world *world = lami_inspected(inspector)->world;
    const double seconds = world ? tick * (double)lam_world_tick_seconds(world) : 0;
    const uint64_t hundredths = (uint64_t)(seconds * 100 + 0.5);
    lam_word clock;
    lam_format(clock.text, sizeof clock.text, "%u:%02u.%02u", (uint32_t)(hundredths / 6000),
               (uint32_t)(hundredths / 100 % 60), (uint32_t)(hundredths % 100));
    return clock;
}

/* As the pages write it: "4,031". */
static lam_word count_of(uint32_t tick) {
    lam_word word;
    if (tick < 1000) {
        lam_format(word.text, sizeof word.text, "%u", tick);
    } else {
        lam_format(word.text, sizeof word.text, "%s,%03u", count_of(tick / 1000).text, tick % 1000);
    }
    return word;
}

/* ---- Moving in time ---- */

static void set_monitors(lam_inspector *inspector, lam_monitor_mode mode) {
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        if (inspector->monitors[i]) {
            lam_monitor_set_mode(inspector->monitors[i], mode);
        }
    }
}

/* The game too may branch, as when something is tuned in the past. */
static void tell_monitors(lam_inspector *inspector, void *state) {
    (void)state;
    const lam_timeline_span span = span_of(inspector);
    set_monitors(inspector, span.now < span.last ? LAM_MONITOR_REPEATING : LAM_MONITOR_LIVE);
}

/* However many wishes a frame brings, only the last is sought. */
static void wish(lam_inspector *inspector, bar_state *bar, int64_t tick) {
    const lam_timeline_span span = span_of(inspector);
    lam_inspector_set_paused(inspector, true);
    bar->is_seeking = true;
    bar->target = tick < span.first ? span.first : tick > span.last ? span.last : (uint32_t)tick;
}

void lami_bar_seek_by(lam_inspector *inspector, int64_t ticks) {
    wish(inspector, lami_page_state(inspector, &lami_page_bar), span_of(inspector).now + ticks);
}

static void pursue(lam_inspector *inspector, bar_state *bar) {
    const uint32_t before = span_of(inspector).now;
    bar->is_seeking = bar->is_seeking && inspector->paused && before != bar->target;
    if (!bar->is_seeking) {
        return;
    }
    const lam_timeline *timeline = &inspector->def.timeline;
    lam_error error = {0};
    set_monitors(inspector, LAM_MONITOR_SEEKING);
    const lam_status status = timeline->seek(timeline->user, bar->target, &error);
    inspector->stop[0] = '\0';
    inspector->notice_frames = 0; /* it told of another time */
    inspector->edition++;
    if (status != LAM_OK) {
        lami_inspector_say(inspector, status, "Cannot go to tick %u: %s", bar->target,
                           error.message);
    }
    const uint32_t now = span_of(inspector).now;
    bar->is_seeking = status == LAM_OK && now != bar->target && now != before;
    bar->is_slow |= bar->is_seeking;
}

static void resume(lam_inspector *inspector, bar_state *bar) {
    const lam_timeline *timeline = &inspector->def.timeline;
    lam_error error = {0};
    bar->is_seeking = false;
    const lam_status status = timeline->branch(timeline->user, &error);
    if (status == LAM_OK) {
        lam_inspector_set_paused(inspector, false);
    } else {
        lami_inspector_say(inspector, status, "Cannot resume: %s", error.message);
    }
}

/* ---- Marks ---- */

static uint32_t rank_of(const bar_state *bar, uint64_t name) {
    uint32_t rank = 0;
    while (rank < bar->name_count && bar->names[rank] != name) {
        rank++;
    }
    return rank;
}

static uint64_t name_of(const lam_monitor_change *mark) {
    return lami_ui_id(0, mark->name ? mark->name : "");
}

static void learn_names(const lam_inspector *inspector, bar_state *bar) {
    if (bar->named.world != inspector->chosen.world ||
        !lam_agent_equal(bar->named.agent, inspector->chosen.agent)) {
        bar->named = inspector->chosen;
        bar->name_count = 0;
    }
    for (uint32_t i = 0; i < bar->mark_count && bar->name_count < MOST_NAMES; i++) {
        const uint64_t name = name_of(&bar->marks[i]);
        if (rank_of(bar, name) == bar->name_count) {
            bar->names[bar->name_count++] = name;
        }
    }
}

static void gather_marks(const lam_inspector *inspector, bar_state *bar, lam_timeline_span span) {
    const lam_monitor *monitor = inspector->monitors[inspector->chosen.world];
    const lam_world *world = lami_inspected(inspector)->world;
    const uint32_t count = monitor && world ? lam_monitor_changes(monitor, inspector->chosen.agent,
                                                                  bar->marks, MOST_MARKS)
                                            : 0;
    bar->mark_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* A world may be younger than its game. */
        const int64_t tick = (int64_t)bar->marks[i].tick + span.now - lam_world_tick(world);
        if (tick >= span.first && tick <= span.last) {
            bar->marks[bar->mark_count] = bar->marks[i];
            bar->marks[bar->mark_count++].tick = (uint32_t)tick;
        }
    }
}

static void go_to_mark(lam_inspector *inspector, bar_state *bar, uint32_t from, bool later) {
    for (uint32_t i = 0; i < bar->mark_count; i++) {
        const uint32_t tick = bar->marks[later ? i : bar->mark_count - 1 - i].tick;
        if (later ? tick > from : tick < from) {
            wish(inspector, bar, tick);
            return;
        }
    }
    lami_inspector_say(inspector, LAM_OK, "No %s change is known", later ? "later" : "earlier");
}

/* An agent's first six names all differ in colour. */
static lam_color color_of(const bar_state *bar, const lam_monitor_change *mark) {
    const lam_color colors[] = {
        LAMI_GREEN, LAMI_RED, LAMI_LINK, LAMI_AMBER, {214, 150, 255, 255}, {110, 228, 222, 255}};
    return colors[rank_of(bar, name_of(mark)) % LAM_COUNT(colors)];
}

/* ---- The timeline ---- */

static void frame_timeline(bar_state *bar, lam_timeline_span span) {
    if (bar->shown == 0 || bar->shown >= span.last - span.first) {
        bar->from = span.first;
        bar->to = span.last;
        return;
    }
    if (bar->to - bar->from != bar->shown || span.now < bar->from || span.now > bar->to) {
        bar->from = span.now > bar->shown / 2 ? span.now - bar->shown / 2 : 0;
    }
    bar->from = bar->from < span.first ? span.first : bar->from;
    bar->from = bar->from > span.last - bar->shown ? span.last - bar->shown : bar->from;
    bar->to = bar->from + bar->shown;
}

static void zoom(bar_state *bar, lam_timeline_span span, float wheel) {
    const double shown = (bar->to - bar->from) * (double)(wheel > 0 ? 1 / ZOOM_STEP : ZOOM_STEP);
    bar->shown = shown >= span.last - span.first ? 0
                 : shown < LEAST_SHOWN           ? LEAST_SHOWN
                                                 : (uint32_t)shown;
}

static float place_of(const bar_state *bar, lami_box track, uint32_t tick) {
    const double share =
        bar->to > bar->from ? ((double)tick - bar->from) / (bar->to - bar->from) : 1;
    return lam_lerp(track.least.x, track.most.x, lam_clamp((float)share, 0, 1));
}

static uint32_t tick_at(const bar_state *bar, lami_box track, float x) {
    const float share =
        lam_clamp((x - track.least.x) / lam_max(track.most.x - track.least.x, 1), 0, 1);
    return bar->from + (uint32_t)((double)share * (bar->to - bar->from) + 0.5);
}

static void fill_upright(const lami_ui *ui, lami_box track, float x, float width, float overhang,
                         lam_color color) {
    const lami_box upright = {{x - width / 2, track.least.y - overhang},
                              {x + width / 2, track.most.y + overhang}};
    lami_ui_fill(ui, upright, color);
}

static void draw_track(const lami_ui *ui, const bar_state *bar, lami_box track, uint32_t now) {
    const float x = place_of(bar, track, now);
    track.least.y += ui->letter.y / 6;
    track.most.y -= ui->letter.y / 12;
    lami_ui_fill(ui, track, LAMI_HOVER);
    lami_ui_fill(ui, (lami_box){track.least, {x, track.most.y}}, LAMI_CHOSEN);
    for (uint32_t i = 0; i < bar->mark_count; i++) {
        const lam_monitor_change *mark = &bar->marks[i];
        if (mark->tick >= bar->from && mark->tick <= bar->to) {
            fill_upright(ui, track, place_of(bar, track, mark->tick), 2, -ui->letter.y / 8,
                         color_of(bar, mark));
        }
    }
    if (bar->is_seeking) {
        fill_upright(ui, track, place_of(bar, track, bar->target), 3, 1, LAMI_AMBER);
    }
    fill_upright(ui, track, x, 5, 1, LAMI_INK);
}

static void describe_pointed(lam_inspector *inspector, lami_ui *ui, const bar_state *bar,
                             lami_box track, lami_box line) {
    const uint32_t tick = tick_at(bar, track, ui->pointer.x);
    const lam_monitor_change *latest = NULL;
    for (uint32_t i = 0; i < bar->mark_count && bar->marks[i].tick <= tick; i++) {
        latest = &bar->marks[i];
    }
    if (latest) {
        lami_ui_label(ui, line, color_of(bar, latest), "Tick %s (%s): %s chose %s at tick %s",
                      count_of(tick).text, clock_at(inspector, tick).text, latest->layer,
                      latest->name, count_of(latest->tick).text);
    } else {
        lami_ui_label(ui, line, LAMI_DIM, "Tick %s (%s)", count_of(tick).text,
                      clock_at(inspector, tick).text);
    }
}

/* Where seeks are slow, only the release asks for the very tick. */
static uint32_t drag_target(const lam_inspector *inspector, const bar_state *bar, uint32_t tick,
                            bool is_held) {
    const lam_timeline *timeline = &inspector->def.timeline;
    if (!is_held || !bar->is_slow || !timeline->landmark) {
        return tick;
    }
    const uint32_t landmark = timeline->landmark(timeline->user, tick);
    const uint32_t distance = landmark > tick ? landmark - tick : tick - landmark;
    return distance <= (bar->to - bar->from) / SNAP_SHARE ? landmark : tick;
}

static void lay_out_timeline(lam_inspector *inspector, lami_ui *ui, bar_state *bar,
                             lam_timeline_span span) {
    const uint64_t id = lami_ui_id(0, "timeline");
    lami_box track = lami_ui_line(ui);
    const lami_box words = lami_ui_line(ui);
    const lami_box left = lami_ui_cut(ui, &track, 8);
    const lami_box right = lami_ui_cut_right(ui, &track, 8);
    const float wheel = lami_ui_wheel(ui, track);
    if (wheel != 0) {
        zoom(bar, span, wheel);
    }
    if (!lami_ui_is_held(ui, id)) {
        frame_timeline(bar, span);
        bar->is_slow = false;
    }
    const bool lets_go = ui->event && ui->event->input.kind == LAM_INPUT_RELEASE;
    if (lami_ui_drag(ui, track, id)) {
        const uint32_t tick = tick_at(bar, track, ui->pointer.x);
        wish(inspector, bar, drag_target(inspector, bar, tick, !lets_go));
    }
    lami_ui_label(ui, left, LAMI_DIM, "%8s", clock_at(inspector, bar->from).text);
    lami_ui_label(ui, right, LAMI_DIM, "%s", clock_at(inspector, bar->to).text);
    draw_track(ui, bar, track, span.now);
    if (lami_ui_hovered(ui, track) || lami_ui_is_held(ui, id)) {
        describe_pointed(inspector, ui, bar, track, words);
    } else if (span.now < span.last) {
        lami_ui_label(ui, words, LAMI_AMBER,
                      "In the past. Play repeats what happened; Resume from here forgets it, and "
                      "goes on afresh with your edits.");
    } else {
        lami_ui_label(ui, words, LAMI_DIM,
                      "Drag to rewind; the wheel zooms. Each mark is a change in the chosen "
                      "agent's state.");
    }
}

/* ---- Buttons ---- */

static bool press(lami_ui *ui, lami_box *line, const char *text, const char *tip) {
    const lami_box box = lami_ui_cut(ui, line, lami_letters(text) + 2);
    lami_ui_tip(ui, box, "%s", tip);
    return lami_ui_button(ui, box, text);
}

static void lay_out_buttons(lam_inspector *inspector, lami_ui *ui, bar_state *bar, lami_box *line,
                            lam_timeline_span span) {
    const lam_world *world = lami_inspected(inspector)->world;
    const int64_t second = world ? lam_world_ticks_in(world, 1) : 1;
    const uint32_t from = bar->is_seeking ? bar->target : span.now;
    const bool rewinds = can_rewind(inspector);
    if (lami_ui_button(ui, lami_ui_cut(ui, line, 7), inspector->paused ? "Play" : "Pause")) {
        lam_inspector_set_paused(inspector, !inspector->paused);
    }
    if (rewinds && press(ui, line, "< Change", "Back to the chosen agent's last change of state")) {
        go_to_mark(inspector, bar, from, false);
    }
    if (rewinds && press(ui, line, "-1 s", "One second back")) {
        wish(inspector, bar, from - second);
    }
    if (rewinds && (press(ui, line, "Back", "One tick back (Left, while paused)") ||
                    lami_ui_key(ui, LAM_KEY_LEFT))) {
        wish(inspector, bar, (int64_t)from - 1);
    }
    if (press(ui, line, "Step", "One tick on (Right, while paused)") ||
        lami_ui_key(ui, LAM_KEY_RIGHT)) {
        if (bar->is_seeking) {
            wish(inspector, bar, (int64_t)from + 1);
        } else {
            inspector->paused = true;
            inspector->steps++;
        }
    }
    if (rewinds && press(ui, line, "+1 s", "One second on, as far as the game has been played")) {
        wish(inspector, bar, from + second);
    }
    if (rewinds && press(ui, line, "Change >", "On to the chosen agent's next change of state")) {
        go_to_mark(inspector, bar, from, true);
    }
    if (rewinds && lami_ui_key(ui, LAM_KEY_HOME)) {
        wish(inspector, bar, span.first);
    }
    if (rewinds && lami_ui_key(ui, LAM_KEY_END)) {
        wish(inspector, bar, span.last);
    }
}

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    bar_state *bar = state;
    if (ui->drawing && can_rewind(inspector)) {
        pursue(inspector, bar);
    }
    const lam_timeline_span span = span_of(inspector);
    lami_box line = lami_ui_line(ui);
    gather_marks(inspector, bar, span);
    learn_names(inspector, bar);
    lay_out_buttons(inspector, ui, bar, &line, span);
    if (span.now < span.last && inspector->def.timeline.branch &&
        lami_ui_button(ui, lami_ui_cut_right(ui, &line, 18), "Resume from here")) {
        resume(inspector, bar);
        bar->mark_count = 0;
    }
    lami_ui_label(ui, line, LAMI_INK, " Tick %s   %s%s", count_of(span.now).text,
                  clock_at(inspector, span.now).text, bar->is_seeking ? "   seeking..." : "");
    if (can_rewind(inspector)) {
        lay_out_timeline(inspector, ui, bar, span_of(inspector));
    }
    tell_monitors(inspector, bar);
}

const lami_page lami_page_bar = {"Bar", .state_size = sizeof(bar_state), .lay_out = lay_out,
                                 .after_tick = tell_monitors};
