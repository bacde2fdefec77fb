#include "ui.h"

#include <string.h>

/* Leaves a gap between the widgets of neighbouring lines. */
static lami_box inset(lami_box box, float height) {
    box.least.y += height;
    box.most.y -= height;
    return box;
}

static void centre(lami_ui *ui, lami_box box, lam_color color, const char *text) {
    const float spare = box.most.x - box.least.x - (float)lami_letters(text) * ui->letter.x;
    box.least.x += lam_max(spare / 2, 0);
    lami_ui_label(ui, box, color, "%s", text);
}

bool lami_ui_tab(lami_ui *ui, lami_box box, const char *text, bool lit) {
    const lam_color rest = lami_ui_hovered(ui, box) ? LAMI_HOVER : LAMI_RAISED;
    lami_ui_fill(ui, inset(box, 0.5f), lit ? LAMI_CHOSEN : rest);
    centre(ui, box, LAMI_INK, text);
    return lami_ui_clicked(ui, box);
}

bool lami_ui_button(lami_ui *ui, lami_box box, const char *text) {
    return lami_ui_tab(ui, box, text, false);
}

bool lami_ui_toggle(lami_ui *ui, lami_box box, const char *text, bool *on) {
    if (lami_ui_hovered(ui, box)) {
        lami_ui_fill(ui, box, LAMI_RAISED);
    }
    lami_ui_label(ui, box, *on ? LAMI_INK : LAMI_DIM, "%s%s%s", *on ? "■" : "□", *text ? " " : "",
                  text);
    const bool clicked = lami_ui_clicked(ui, box);
    *on = *on != clicked;
    return clicked;
}

bool lami_ui_choice(lami_ui *ui, lami_box box, const char *const *names, uint32_t count,
                    uint32_t *index) {
    const uint32_t before = *index;
    uint32_t needed = (count + 1) / 2;
    for (uint32_t i = 0; i < count; i++) {
        needed += lami_letters(names[i]) + 2;
    }
    if (needed <= lami_ui_columns(ui, box)) {
        for (uint32_t i = 0; i < count; i++) {
            const lami_box part = lami_ui_cut(ui, &box, lami_letters(names[i]) + 2);
            *index = lami_ui_tab(ui, part, names[i], i == before) ? i : *index;
        }
        return *index != before;
    }
    const bool back = lami_ui_button(ui, lami_ui_cut(ui, &box, 2), "◂");
    const bool on = lami_ui_button(ui, lami_ui_cut_right(ui, &box, 2), "▸");
    if (lami_ui_button(ui, box, before < count ? names[before] : "") || on || back) {
        *index = (before % count + (back ? count - 1 : 1)) % count;
    }
    return *index != before;
}

static float share_of(float value, float least, float most) {
    const float share = (value - least) / (most - least);
    return share > 0 ? lam_min(share, 1) : 0;
}

void lami_ui_meter(const lami_ui *ui, lami_box box, float share, lam_color color) {
    box = inset(box, (box.most.y - box.least.y) / 4);
    lami_ui_fill(ui, box, LAMI_HOVER);
    box.most.x = lam_lerp(box.least.x, box.most.x, share_of(share, 0, 1));
    lami_ui_fill(ui, box, color);
}

bool lami_ui_slider(lami_ui *ui, lami_box box, uint64_t id, float *value, float least, float most) {
    const float before = *value;
    const bool dragged = lami_ui_drag(ui, box, id);
    if (dragged) {
        const float share = share_of(ui->pointer.x, box.least.x, box.most.x);
        *value = share < 1 ? lam_lerp(least, most, share) : most;
    }
    const float share = share_of(*value, least, most);
    const float grip = ui->letter.x * 0.75f;
    const float x = lam_lerp(box.least.x, box.most.x - grip, share);
    const bool lit = lami_ui_hovered(ui, box) || lami_ui_is_held(ui, id);
    if (box.most.x - box.least.x > grip) {
        lami_ui_meter(ui, inset(box, 2), share, LAMI_CHOSEN);
        lami_ui_fill(ui, inset((lami_box){{x, box.least.y}, {x + grip, box.most.y}}, 2),
                     lit ? LAMI_INK : LAMI_LINK);
    }
    return dragged && *value != before;
}

static uint32_t find_flipped(const lami_ui *ui, uint64_t id) {
    uint32_t index = 0;
    while (index < ui->flipped_count && ui->flipped[index] != id) {
        index++;
    }
    return index;
}

bool lami_ui_is_open(const lami_ui *ui, uint64_t id, bool open) {
    return open != (find_flipped(ui, id) < ui->flipped_count);
}

void lami_ui_flip(lami_ui *ui, uint64_t id) {
    const uint32_t index = find_flipped(ui, id);
    const bool found = index < ui->flipped_count;
    ui->flips++;
    if (found || ui->flipped_count == LAMI_UI_FOLDS) {
        uint64_t *gone = &ui->flipped[found ? index : 0];
        memmove(gone, gone + 1, (size_t)(ui->flipped + --ui->flipped_count - gone) * sizeof id);
    }
    if (!found) {
        ui->flipped[ui->flipped_count++] = id;
    }
}

bool lami_ui_fold(lami_ui *ui, lami_box box, uint64_t id, const char *text, bool open) {
    if (lami_ui_clicked(ui, box)) {
        lami_ui_flip(ui, id);
    }
    open = lami_ui_is_open(ui, id, open);
    lami_ui_fill(ui, inset(box, 0.5f), lami_ui_hovered(ui, box) ? LAMI_HOVER : LAMI_RAISED);
    lami_ui_label(ui, box, LAMI_INK, "%s %s", open ? "▾" : "▸", text);
    return open;
}

void lami_ui_plot(lami_ui *ui, lami_box box, const float *values, uint32_t count, uint32_t first,
                  lam_color color) {
    lami_ui_fill(ui, inset(box, 1), LAMI_RAISED);
    const lami_box inner = inset(box, 2);
    float least = INFINITY;
    float most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            least = lam_min(least, values[i]);
            most = lam_max(most, values[i]);
        }
    }
    if (!ui->drawing || lami_box_is_empty(inner) || count < 2 || least > most) {
        return;
    }
    lam_vec2 last = {0};
    bool joined = false;
    for (uint32_t i = 0; i < count; i++) {
        const float value = values[(first + i) % count];
        const float share = least < most ? share_of(value, least, most) : 0.5f;
        const lam_vec2 point = {lam_lerp(box.least.x, box.most.x, (float)i / (float)(count - 1)),
                                lam_lerp(inner.most.y, inner.least.y, share)};
        if (joined && isfinite(value)) {
            lam_draw_line(ui->draw, last, point, color);
        }
        last = point;
        joined = isfinite(value);
    }
    lami_ui_tip(ui, box, "from %g to %g", (double)least, (double)most);
}

/* ---- Text entry ---- */

void lami_ui_focus(lami_ui *ui, const lami_entry *entry) {
    ui->focus = entry;
    ui->focus_seen = true;
}

static void insert(lami_entry *entry, const char *text) {
    for (size_t size = 0; *text; text += size) {
        size = lami_letter_size(text);
        const size_t used = strlen(entry->text) + 1;
        if (used + size > sizeof entry->text) {
            return;
        }
        char *at = entry->text + entry->caret;
        memmove(at + size, at, used - entry->caret);
        memcpy(at, text, size);
        entry->caret += (uint32_t)size;
    }
}

void lami_entry_set(lami_entry *entry, const char *text) {
    lami_entry fresh = {0};
    insert(&fresh, text);
    *entry = fresh;
}

static uint32_t offset_of(const char *text, uint32_t letters) {
    size_t at = 0;
    for (; text[at] && letters > 0; letters--) {
        at += lami_letter_size(text + at);
    }
    return (uint32_t)at;
}

static uint32_t caret_column(const lami_entry *entry) {
    uint32_t column = 0;
    for (size_t at = 0; at < entry->caret && entry->text[at]; column++) {
        at += lami_letter_size(entry->text + at);
    }
    return column;
}

static lami_typed erase(lami_entry *entry, uint32_t from, uint32_t to) {
    memmove(entry->text + from, entry->text + to, strlen(entry->text + to) + 1);
    entry->caret = from;
    return from < to ? LAMI_TYPED_CHANGE : LAMI_TYPED_NOTHING;
}

static lami_typed press_key(lami_entry *entry, lam_input_key key) {
    const uint32_t column = caret_column(entry);
    const uint32_t before = offset_of(entry->text, column - (column > 0));
    const uint32_t after = offset_of(entry->text, column + 1);
    switch (key) {
    case LAM_KEY_ENTER:
        return LAMI_TYPED_ENTER;
    case LAM_KEY_ESCAPE:
        return LAMI_TYPED_LEAVE;
    case LAM_KEY_UP:
        return LAMI_TYPED_UP;
    case LAM_KEY_DOWN:
        return LAMI_TYPED_DOWN;
    case LAM_KEY_TAB:
        return LAMI_TYPED_TAB;
    case LAM_KEY_BACKSPACE:
        return erase(entry, before, entry->caret);
    case LAM_KEY_DELETE:
        return erase(entry, entry->caret, after);
    case LAM_KEY_LEFT:
    case LAM_KEY_RIGHT:
        entry->caret = key == LAM_KEY_LEFT ? before : after;
        break;
    case LAM_KEY_HOME:
    case LAM_KEY_END:
        entry->caret = key == LAM_KEY_HOME ? 0 : (uint32_t)strlen(entry->text);
        break;
    default:
        break;
    }
    return LAMI_TYPED_NOTHING;
}

static lami_typed take_typing(lami_ui *ui, lami_entry *entry) {
    const lami_event *event = ui->event;
    if (event && event->input.kind == LAM_INPUT_TEXT) {
        ui->event = NULL;
        insert(entry, event->text);
        return LAMI_TYPED_CHANGE;
    }
    const lam_input_key key = event ? event->input.key : LAM_KEY_OTHER;
    if (key == LAM_KEY_PAGE_UP || key == LAM_KEY_PAGE_DOWN || !lami_ui_key(ui, key)) {
        return LAMI_TYPED_NOTHING;
    }
    ui->focus = key == LAM_KEY_ESCAPE ? NULL : ui->focus;
    return press_key(entry, key);
}

lami_typed lami_ui_entry(lami_ui *ui, lami_box box, lami_entry *entry, const char *hint) {
    lami_box inner = {{box.least.x + ui->letter.x / 2, box.least.y},
                      {box.most.x - ui->letter.x / 2, box.most.y}};
    const uint32_t columns = lami_ui_columns(ui, inner);
    const uint32_t column = caret_column(entry);
    const uint32_t hidden = ui->focus == entry && column > columns ? column - columns : 0;
    entry->caret = offset_of(entry->text, column);
    if (lami_ui_clicked(ui, box)) {
        inner.most.x = ui->pointer.x + ui->letter.x / 2;
        entry->caret = offset_of(entry->text, lami_ui_columns(ui, inner));
        ui->focus = entry;
    }
    const bool focused = ui->focus == entry;
    ui->focus_seen |= focused;
    if (!ui->drawing || lami_box_is_empty(inner)) {
        return focused ? take_typing(ui, entry) : LAMI_TYPED_NOTHING;
    }
    char line[LAMI_UI_TEXT];
    lami_text_cut(entry->text + offset_of(entry->text, hidden), columns, line);
    lami_ui_fill(ui, box, focused ? LAMI_LINK : LAMI_HOVER);
    lami_ui_fill(ui,
                 (lami_box){{box.least.x + 1, box.least.y + 1}, {box.most.x - 1, box.most.y - 1}},
                 LAMI_PAPER);
    lami_ui_label(ui, inner, *line ? LAMI_INK : LAMI_DIM, "%s", *line || !hint ? line : hint);
    if (focused) {
        const float x = inner.least.x + (float)(column - hidden) * ui->letter.x;
        lami_ui_fill(ui, inset((lami_box){{x, box.least.y}, {x + 1, box.most.y}}, 2), LAMI_INK);
    }
    return LAMI_TYPED_NOTHING;
}
