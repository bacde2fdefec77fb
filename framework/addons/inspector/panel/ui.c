/* The toolkit's frames, events and layout. */
#include "ui.h"

#include <lamina/base/number.h>
#include <lamina/base/stream.h>

#include <string.h>

enum {
    TIP_FRAMES = 20, /* that the pointer rests before a tip shows */
    TIP_COLUMNS = 56,
    WHEEL_LINES = 3,
    RULE_HEIGHT = 7,
};

/* ---- Events ---- */

static void push(lami_ui *ui, const lami_event *event) {
    lami_event *last = ui->event_count ? &ui->events[ui->event_count - 1] : NULL;
    const lam_input_kind kind = event->input.kind;
    if (last && last->input.kind == kind && (kind == LAM_INPUT_MOVE || kind == LAM_INPUT_WHEEL)) {
        last->input.screen = event->input.screen;
        last->input.wheel += event->input.wheel;
    } else if (ui->event_count < LAMI_UI_EVENTS) {
        ui->events[ui->event_count++] = *event;
    } else if (kind == LAM_INPUT_RELEASE) {
        /* Or a drag would never end. */
        ui->events[LAMI_UI_EVENTS - 1] = *event;
    }
}

void lami_ui_queue(lami_ui *ui, const lam_input *input) {
    lami_event event = {*input};
    event.input.text = NULL;
    if (input->kind != LAM_INPUT_TEXT) {
        push(ui, &event);
        return;
    }
    for (const char *text = input->text; text && *text;) {
        size_t size = 0;
        while (text[size] && size + lami_letter_size(text + size) < sizeof event.text) {
            size += lami_letter_size(text + size);
        }
        memcpy(event.text, text, size);
        event.text[size] = '\0';
        push(ui, &event);
        text += size;
    }
}

void lami_ui_reset(lami_ui *ui) {
    ui->event_count = 0;
    ui->held = 0;
    ui->focus = NULL;
}

static void draw_tip(lami_ui *ui) {
    const uint32_t room = lami_ui_columns(ui, (lami_box){.most = ui->screen});
    const uint32_t columns = room > TIP_COLUMNS + 2 ? TIP_COLUMNS : room > 2 ? room - 2 : 1;
    char line[LAMI_UI_TEXT];
    lam_vec2 size = {0};
    for (const char *rest = ui->tip; *rest;) {
        rest = lami_text_wrap(rest, columns, line);
        size.y += ui->letter.y;
        size.x = lam_max(size.x, (float)(lami_letters(line) + 2) * ui->letter.x);
    }
    const float below = ui->pointer.y + 1.25f * ui->letter.y;
    const bool fits = below + size.y + 4 <= ui->screen.y;
    lam_vec2 at = {lam_max(lam_min(ui->pointer.x, ui->screen.x - size.x - 2), 0),
                   fits ? below : lam_max(ui->pointer.y - size.y - ui->letter.y, 0)};
    lami_ui_fill(ui, (lami_box){{at.x - 1, at.y - 3}, {at.x + size.x + 1, at.y + size.y + 3}},
                 LAMI_DIM);
    lami_ui_fill(ui, (lami_box){{at.x, at.y - 2}, {at.x + size.x, at.y + size.y + 2}}, LAMI_RAISED);
    for (const char *rest = ui->tip; *rest;) {
        rest = lami_text_wrap(rest, columns, line);
        lam_draw_text(ui->draw, lam_vec2_make(at.x + ui->letter.x, at.y + ui->letter.y / 2),
                      LAMI_INK, "%s", line);
        at.y += ui->letter.y;
    }
}

void lami_ui_frame(lami_ui *ui, const lam_draw *draw, lam_vec2 screen, void (*lay_out)(void *user),
                   void *user) {
    static const lam_draw nothing = {0};
    ui->screen = screen;
    ui->draw = &nothing;
    ui->drawing = false;
    for (uint32_t i = 0; i < ui->event_count; i++) {
        const lam_input *input = &ui->events[i].input;
        ui->pointer = input->screen;
        ui->still_frames = 0;
        if (input->kind == LAM_INPUT_PRESS) {
            ui->focus = NULL;
            ui->held = 0;
        }
        if (ui->held || (input->kind != LAM_INPUT_MOVE && input->kind != LAM_INPUT_RELEASE)) {
            ui->event = &ui->events[i];
            lay_out(user);
        }
        ui->held = input->kind == LAM_INPUT_RELEASE ? 0 : ui->held;
    }
    ui->event_count = 0;
    ui->event = NULL;
    ui->draw = draw ? draw : &nothing;
    ui->drawing = true;
    ui->focus_seen = false;
    ui->tip[0] = '\0';
    lay_out(user);
    ui->focus = ui->focus_seen ? ui->focus : NULL;
    ui->still_frames += ui->still_frames < TIP_FRAMES;
    if (ui->tip[0] && ui->still_frames == TIP_FRAMES && !ui->held) {
        draw_tip(ui);
    }
    ui->draw = &nothing;
    ui->drawing = false;
}

static bool has_event(const lami_ui *ui, lam_input_kind kind) {
    return ui->event && ui->event->input.kind == kind;
}

static bool use_if(lami_ui *ui, bool wanted) {
    ui->event = wanted ? NULL : ui->event;
    return wanted;
}

bool lami_ui_hovered(const lami_ui *ui, lami_box box) {
    return !ui->held && lami_box_holds(box, ui->pointer);
}

bool lami_ui_clicked(lami_ui *ui, lami_box box) {
    return use_if(ui, has_event(ui, LAM_INPUT_PRESS) && lami_box_holds(box, ui->pointer));
}

float lami_ui_wheel(lami_ui *ui, lami_box box) {
    const float notches = has_event(ui, LAM_INPUT_WHEEL) ? ui->event->input.wheel : 0;
    return use_if(ui, notches != 0 && lami_box_holds(box, ui->pointer)) ? notches : 0;
}

bool lami_ui_key(lami_ui *ui, lam_input_key key) {
    return use_if(ui, has_event(ui, LAM_INPUT_KEY) && ui->event->input.key == key);
}

bool lami_ui_drag(lami_ui *ui, lami_box box, uint64_t id) {
    if (lami_ui_clicked(ui, box)) {
        ui->held = id;
        return true;
    }
    return use_if(ui, ui->held == id && !lami_box_is_empty(box) &&
                          (has_event(ui, LAM_INPUT_MOVE) || has_event(ui, LAM_INPUT_RELEASE)));
}

bool lami_ui_is_held(const lami_ui *ui, uint64_t id) {
    return ui->held == id;
}

uint64_t lami_ui_id(uint64_t within, const char *name) {
    return lam_hash_bytes(within, name, strlen(name)) | 1;
}

/* ---- Layout ---- */

bool lami_box_is_empty(lami_box box) {
    return !(box.most.x > box.least.x && box.most.y > box.least.y);
}

bool lami_box_holds(lami_box box, lam_vec2 point) {
    return point.x >= box.least.x && point.x < box.most.x && point.y >= box.least.y &&
           point.y < box.most.y;
}

static uint32_t times_within(float length, float step) {
    /* A box that was cut to a number of letters must hold them, despite rounding. */
    return (uint32_t)lam_clamp(length / step + 0.01f, 0, 1e6f);
}

uint32_t lami_ui_columns(const lami_ui *ui, lami_box box) {
    return times_within(box.most.x - box.least.x, ui->letter.x);
}

uint32_t lami_ui_width(const lami_ui *ui) {
    return lami_ui_columns(ui, ui->area);
}

static uint32_t lines_in_sight(const lami_ui *ui) {
    return times_within(ui->area.most.y - ui->area.least.y, ui->letter.y);
}

void lami_ui_begin(lami_ui *ui, lami_box area) {
    lami_ui_end(ui);
    ui->area = area;
}

static void settle_scroll(lami_scroll *scroll, uint32_t shown) {
    const uint32_t last = scroll->lines > shown ? scroll->lines - shown : 0;
    scroll->first = scroll->follows || scroll->first > last ? last : scroll->first;
}

void lami_ui_scroll(lami_ui *ui, lami_scroll *scroll) {
    if (!ui->scroll) {
        ui->scroll = scroll;
        ui->scrolled = ui->area;
        ui->area.most.x -= ui->letter.x;
        ui->line = 0;
        settle_scroll(scroll, lines_in_sight(ui));
    }
}

static void scroll_by(lami_scroll *scroll, float lines) {
    if (lines != 0) {
        const float whole = lines > 0 ? ceilf(lines) : floorf(lines);
        scroll->first = (uint32_t)lam_clamp((float)scroll->first + whole, 0, (float)scroll->lines);
        scroll->follows = false;
    }
}

void lami_ui_end(lami_ui *ui) {
    lami_scroll *scroll = ui->scroll;
    if (!scroll) {
        return;
    }
    const uint32_t shown = lines_in_sight(ui);
    ui->scroll = NULL;
    scroll->lines = ui->line;
    if (scroll->lines > shown && shown > 0) {
        lami_box track = {{ui->area.most.x, ui->area.least.y}, ui->scrolled.most};
        const float step = (track.most.y - track.least.y) / (float)scroll->lines;
        scroll_by(scroll, -WHEEL_LINES * lami_ui_wheel(ui, ui->scrolled));
        scroll_by(scroll, lami_ui_key(ui, LAM_KEY_PAGE_DOWN) ? (float)shown : 0);
        scroll_by(scroll, lami_ui_key(ui, LAM_KEY_PAGE_UP) ? -(float)shown : 0);
        if (lami_ui_drag(ui, track, (uintptr_t)scroll)) {
            scroll_by(scroll, roundf((ui->pointer.y - track.least.y) / step - (float)shown / 2 -
                                     (float)scroll->first));
        }
        settle_scroll(scroll, shown);
        track.least.x += ui->letter.x / 2;
        lami_ui_fill(ui, track, LAMI_RAISED);
        track.least.y += (float)scroll->first * step;
        track.most.y = track.least.y + lam_max((float)shown * step, 2);
        lami_ui_fill(ui, track, LAMI_DIM);
    }
    settle_scroll(scroll, shown);
    ui->area.least.y = ui->area.most.y;
}

lami_box lami_ui_lines(lami_ui *ui, uint32_t count) {
    const uint32_t shown = lines_in_sight(ui);
    lami_box box = ui->area;
    if (!ui->scroll) {
        box.most.y = box.least.y + (float)(count < shown ? count : shown) * ui->letter.y;
        ui->area.least.y = box.most.y;
        return box;
    }
    /* It keeps its width out of sight, so that what depends on that does not change. */
    const float from = (float)ui->line - (float)ui->scroll->first;
    box.most.y = box.least.y + lam_clamp(from + (float)count, 0, (float)shown) * ui->letter.y;
    box.least.y += lam_clamp(from, 0, (float)shown) * ui->letter.y;
    ui->line += count;
    return box;
}

lami_box lami_ui_line(lami_ui *ui) {
    return lami_ui_lines(ui, 1);
}

lami_box lami_ui_last_line(lami_ui *ui) {
    lami_box box = ui->area;
    box.least.y = box.most.y - (!ui->scroll && lines_in_sight(ui) > 0 ? ui->letter.y : 0);
    ui->area.most.y = box.least.y;
    return box;
}

void lami_ui_rule(lami_ui *ui) {
    if (!ui->scroll && lines_in_sight(ui) > 0) {
        const float y = ui->area.least.y + (RULE_HEIGHT - 1) / 2.0f;
        lami_ui_fill(ui, (lami_box){{ui->area.least.x, y}, {ui->area.most.x, y + 1}}, LAMI_HOVER);
        ui->area.least.y += RULE_HEIGHT;
    }
}

lami_box lami_ui_cut(const lami_ui *ui, lami_box *box, uint32_t letters) {
    lami_box part = *box;
    part.most.x = lam_min(part.least.x + (float)letters * ui->letter.x, box->most.x);
    box->least.x = lam_min(part.most.x + ui->letter.x / 2, box->most.x);
    return part;
}

lami_box lami_ui_cut_right(const lami_ui *ui, lami_box *box, uint32_t letters) {
    lami_box part = *box;
    part.least.x = lam_max(part.most.x - (float)letters * ui->letter.x, box->least.x);
    box->most.x = lam_max(part.least.x - ui->letter.x / 2, box->least.x);
    return part;
}

void lami_ui_fill(const lami_ui *ui, lami_box box, lam_color color) {
    if (!lami_box_is_empty(box)) {
        lam_draw_rectangle(ui->draw, box.least, box.most, color);
    }
}

void lami_ui_tip(lami_ui *ui, lami_box box, const char *format, ...) {
    if (ui->drawing && lami_ui_hovered(ui, box)) {
        va_list values;
        va_start(values, format);
        lam_format_list(ui->tip, sizeof ui->tip, format, values);
        va_end(values);
    }
}
