/* Levels typed as rows of characters. */
#include <lamina/base/rows.h>
#include <lamina/base/text.h>

#include <string.h>

enum {
    MOST_BYTES = 2 * LAM_ROWS_MAX_CELLS, /* the largest level, with its line ends, or in UTF-16 */
    MOST_STRANGERS = 16,                 /* kinds of unknown symbol that are named */
};

typedef struct line {
    const char *text;
    size_t size; /* without the blanks at its end */
} line;

typedef struct stranger {
    char text[5];
    lam_place place;
    uint32_t count;
} stranger;

typedef struct strangers {
    stranger kinds[MOST_STRANGERS];
    uint32_t count;
} strangers;

static size_t character_size(const char *text) {
    size_t size = 1;
    while (((unsigned char)text[size] & 0xC0U) == 0x80U) {
        size++;
    }
    return size;
}

static bool next_line(const char **text, line *found) {
    const char *at = *text;
    if (!*at) {
        return false;
    }
    *found = (line){at, 0};
    while (*at && *at != '\n') {
        const bool blank = *at == '\t' || lam_text_space(at) > 0;
        at += character_size(at);
        found->size = blank ? found->size : (size_t)(at - found->text);
    }
    *text = *at ? at + 1 : at;
    return true;
}

static uint32_t limit_of(uint32_t given) {
    return given > 0 && given < LAM_ROWS_MAX_SIDE ? given : LAM_ROWS_MAX_SIDE;
}

static bool measure(lam_draft *draft, const char *text, const lam_rows_def *def, lam_rows *rows) {
    const uint32_t most_columns = limit_of(def->most_columns);
    const uint32_t most_rows = limit_of(def->most_rows);
    line each;
    for (int32_t row = 0; next_line(&text, &each); row++) {
        const int32_t width = (int32_t)lam_text_columns(each.text, each.size);
        if (width == 0) {
            continue;
        }
        if ((uint32_t)width > most_columns) {
            lam_draft_fault_at(draft, lam_rows_place(rows, (int32_t)most_columns, row), LAM_LIMIT,
                               "a level may have %u columns at most", most_columns);
            return false;
        }
        if ((uint32_t)row >= most_rows) {
            lam_draft_fault_at(draft, lam_rows_place(rows, 0, row), LAM_LIMIT,
                               "a level may have %u rows at most", most_rows);
            return false;
        }
        rows->width = width > rows->width ? width : rows->width;
        rows->height = row + 1;
        if (rows->width * rows->height > LAM_ROWS_MAX_CELLS) {
            lam_draft_fault_at(draft, lam_rows_place(rows, 0, row), LAM_LIMIT,
                               "a level may have %d cells at most", LAM_ROWS_MAX_CELLS);
            return false;
        }
    }
    if (rows->height == 0) {
        lam_draft_fault_at(draft, lam_rows_place(rows, 0, 0), LAM_BAD_DATA,
                           "this level has no rows");
    }
    return rows->height > 0;
}

static void meet(strangers *met, const char *at, lam_place place) {
    stranger kind = {.place = place, .count = 1};
    memcpy(kind.text, at, character_size(at));
    for (uint32_t i = 0; i < met->count; i++) {
        if (strcmp(met->kinds[i].text, kind.text) == 0) {
            met->kinds[i].count++;
            return;
        }
    }
    if (met->count < MOST_STRANGERS) {
        met->kinds[met->count++] = kind;
    }
}

static void report(lam_draft *draft, const stranger *kind, const lam_rows_def *def, char empty) {
    const char *times = kind->count > 1 ? ", here and further on" : "";
    const bool is_tab = kind->text[0] == '\t';
    if (is_tab || lam_text_space(kind->text) > 0) {
        lam_draft_fault_at(draft, kind->place, LAM_BAD_DATA,
                           "unknown symbol '%s' (a %s)%s; an empty cell is '%c'", kind->text,
                           is_tab ? "tab" : "space", times, empty);
    } else {
        lam_draft_fault_at(draft, kind->place, LAM_BAD_DATA,
                           "unknown symbol '%s'%s; the symbols are %s", kind->text, times,
                           def->symbols ? def->symbols : "those of ASCII");
    }
}

static bool is_symbol(const lam_rows_def *def, char symbol) {
    return symbol >= ' ' && symbol <= '~' && (!def->symbols || strchr(def->symbols, symbol));
}

bool lam_rows_read(lam_draft *draft, const lam_file *file, const lam_rows_def *def,
                   lam_rows *rows) {
    const lam_rows_def given = def ? *def : (lam_rows_def){0};
    lam_rows read = {
        .path = file && file->path ? file->path : "text",
        .empty = (char)(given.symbols && *given.symbols ? *given.symbols : ' '),
    };
    const char *text = lam_text_decode(draft, file, MOST_BYTES);
    if (!text || !measure(draft, text, &given, &read)) {
        return false;
    }
    char *cells = lam_draft_allocate(draft, (size_t)read.height, (size_t)read.width);
    if (!cells) {
        return false;
    }
    memset(cells, read.empty, (size_t)read.height * (size_t)read.width);
    strangers met = {0};
    line each;
    for (int32_t row = 0; row < read.height && next_line(&text, &each); row++) {
        const char *at = each.text;
        for (int32_t column = 0; at < each.text + each.size; column++) {
            if (!is_symbol(&given, *at)) {
                meet(&met, at, lam_rows_place(&read, column, row));
            }
            cells[row * read.width + column] = *at;
            at += character_size(at);
        }
    }
    for (uint32_t i = 0; i < met.count; i++) {
        report(draft, &met.kinds[i], &given, read.empty);
    }
    if (met.count > 0) {
        return false;
    }
    read.cells = cells;
    *rows = read;
    return true;
}
