/* Text that is cut and wrapped between whole letters. */
#include "ui.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_COLUMNS = (LAMI_UI_TEXT - 1) / 4, /* so that a line of any letters fits its buffer */
    PARAGRAPH_BYTES = 4096,
};

/* The bytes of the well-formed letter that the text begins with, or 0. */
static size_t good_size(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    const uint8_t lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return 0;
    }
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    /* These bounds leave out overlong forms, surrogates and what lies beyond Unicode. */
    const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < size; i++) {
        if (bytes[i] < (i == 1 ? least : 0x80) || bytes[i] > (i == 1 ? most : 0xBF)) {
            return 0;
        }
    }
    return size;
}

size_t lami_letter_size(const char *text) {
    const size_t size = good_size(text);
    return size ? size : 1;
}

uint32_t lami_letters(const char *text) {
    uint32_t count = 0;
    for (; *text; text += lami_letter_size(text)) {
        count++;
    }
    return count;
}

static bool is_printable(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    return good_size(text) && bytes[0] >= ' ' && bytes[0] != 0x7F &&
           !(bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

const char *lami_text_cut(const char *text, uint32_t columns, char line[LAMI_UI_TEXT]) {
    for (uint32_t i = 0; *text && i < columns && i < MOST_COLUMNS; i++) {
        const size_t size = lami_letter_size(text);
        const char *mark = *text == '\t' || *text == '\n' ? " " : is_printable(text) ? NULL : "�";
        const size_t written = mark ? strlen(mark) : size;
        memcpy(line, mark ? mark : text, written);
        line += written;
        text += size;
    }
    *line = '\0';
    return text;
}

const char *lami_text_wrap(const char *text, uint32_t columns, char line[LAMI_UI_TEXT]) {
    const uint32_t most = columns < 1 ? 1 : columns > MOST_COLUMNS ? MOST_COLUMNS : columns;
    uint32_t count = 0;
    uint32_t before_space = 0;
    const char *at = text;
    while (*at && *at != '\n' && count < most) {
        at += lami_letter_size(at);
        count++;
        before_space = *at == ' ' ? count : before_space;
    }
    const bool whole = !*at || *at == '\n';
    const char *rest = lami_text_cut(text, whole || !before_space ? count : before_space, line);
    rest += strspn(rest, " ");
    return rest + (*rest == '\n');
}

static void put(const lami_ui *ui, lami_box box, lam_color color, const char *line) {
    if (*line && ui->draw->text) {
        ui->draw->text(ui->draw->user, lam_vec2_make(box.least.x, (box.least.y + box.most.y) / 2),
                       line, color);
    }
}

void lami_ui_label(lami_ui *ui, lami_box box, lam_color color, const char *format, ...) {
    const uint32_t room = lami_ui_columns(ui, box);
    if (!ui->drawing || lami_box_is_empty(box) || room == 0) {
        return;
    }
    char text[LAMI_UI_TEXT];
    char line[LAMI_UI_TEXT];
    va_list values;
    va_start(values, format);
    lam_format_list(text, sizeof text, format, values);
    va_end(values);
    if (*lami_text_cut(text, room, line)) {
        lami_text_cut(text, (room < MOST_COLUMNS ? room : MOST_COLUMNS) - 1, line);
        memcpy(line + strlen(line), "…", sizeof "…");
        lami_ui_tip(ui, box, "%s", text);
    }
    put(ui, box, color, line);
}

void lami_ui_paragraph(lami_ui *ui, uint32_t indent, lam_color color, const char *format, ...) {
    char text[PARAGRAPH_BYTES];
    char line[LAMI_UI_TEXT];
    va_list values;
    va_start(values, format);
    lam_format_list(text, sizeof text, format, values);
    va_end(values);
    const char *rest = text;
    do {
        lami_box box = lami_ui_line(ui);
        box.least.x += (float)indent * ui->letter.x;
        rest = lami_text_wrap(rest, lami_ui_columns(ui, box), line);
        if (!lami_box_is_empty(box)) {
            put(ui, box, color, line);
        }
    } while (*rest);
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool lami_text_has(const char *text, const char *word, size_t size) {
    for (; text && *text; text++) {
        size_t same = 0;
        while (same < size && lower(text[same]) == lower(word[same])) {
            same++;
        }
        if (same == size) {
            return true;
        }
    }
    return false;
}

bool lami_text_matches(const char *words, const char *const *texts, uint32_t count) {
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        const size_t size = strcspn(words, " ");
        bool found = false;
        for (uint32_t i = 0; i < count && !found; i++) {
            found = lami_text_has(texts[i], words, size);
        }
        if (!found) {
            return false;
        }
        words += size;
    }
    return true;
}
