/* Reading a Moving AI map. */
#include <lamina/techniques/navigate/moving_ai.h>

#include <lamina/base/number.h>
#include <lamina/base/text.h>

#include <string.h>

enum {
    LONGEST_WORD = 24, /* of a header; no key or size is nearly as long */
};

static const char OPEN[] = ".GS";
static const char BLOCKED[] = "@OTW";

/* Editors and spreadsheets put these around words and cells. None is a symbol of a map. */
static const char PADDING[] = " \t,;\"";

typedef struct map_reader {
    lam_draft *draft;
    const char *path;
    char *line;
    uint32_t line_number;
    int32_t columns, rows;
    char *cells; /* a symbol each, gathered at the start of the text, which is read by then */
} map_reader;

static const char *path_of(const lam_file *file) {
    return file && file->path ? file->path : "text";
}

static lam_place place_of(const map_reader *reader, const char *at) {
    return (lam_place){reader->path, reader->line_number,
                       1 + lam_text_columns(reader->line, (size_t)(at - reader->line))};
}

static bool is_one_of(char letter, const char *set) {
    return letter != '\0' && strchr(set, letter) != NULL;
}

static const char *past_padding(const char *at) {
    while (is_one_of(*at, PADDING) || lam_text_space(at) > 0) {
        at += is_one_of(*at, PADDING) ? 1 : lam_text_space(at);
    }
    return at;
}

/* A row drawn with # for its walls is no comment, and should hear what to write instead. */
static bool ends_line(const char *at) {
    if (*at == '#') {
        const size_t drawn = strspn(at, "#.");
        return !memchr(at, '.', drawn) && (drawn == 1 || (at[drawn] != '\n' && at[drawn] != '\0'));
    }
    return *at == '\0' || *at == '\n' || (at[0] == '/' && at[1] == '/');
}

static void next_line(map_reader *reader) {
    reader->line += strcspn(reader->line, "\n");
    reader->line += *reader->line == '\n';
    reader->line_number++;
}

/* Passes over empty lines and comments. False at the end of the text. */
static bool find_content(map_reader *reader) {
    while (*reader->line && ends_line(past_padding(reader->line))) {
        next_line(reader);
    }
    return *reader->line != '\0';
}

/* ---- The header ---- */

typedef struct word {
    char text[LONGEST_WORD + 1]; /* in lower case */
    const char *start;
    const char *next; /* the word after it */
} word;

static word take_word(const char *at) {
    word taken = {"", past_padding(at)};
    at = taken.start;
    for (size_t i = 0;
         i < LONGEST_WORD && !ends_line(at) && past_padding(at) == at && !is_one_of(*at, ":=");
         i++, at++) {
        const char letter = (char)((unsigned char)*at < 0x80 ? *at : '?');
        taken.text[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    at = past_padding(at);
    taken.next = past_padding(at + is_one_of(*at, ":="));
    return taken;
}

static bool read_side(const map_reader *reader, const word *key, int32_t *side) {
    const word value = take_word(key->next);
    double number = 0;
    if (*side > 0) {
        lam_draft_fault_at(reader->draft, place_of(reader, key->start), LAM_INVALID,
                           "the %s is given twice", key->text);
        return false;
    }
    if (lam_number_read(value.text, &number) != strlen(value.text) || !ends_line(value.next) ||
        number < 1 || number > LAM_MAX_CELLS_ACROSS || number != floor(number)) {
        lam_draft_fault_at(reader->draft, place_of(reader, value.start),
                           number > LAM_MAX_CELLS_ACROSS ? LAM_LIMIT : LAM_INVALID,
                           "the %s must be one whole number from 1 to %d", key->text,
                           LAM_MAX_CELLS_ACROSS);
        return false;
    }
    *side = (int32_t)number;
    if ((int64_t)reader->columns * reader->rows > LAM_MAX_CELLS) {
        lam_draft_fault_at(reader->draft, place_of(reader, value.start), LAM_LIMIT,
                           "a map may have %d cells at most, but this one is %d by %d",
                           LAM_MAX_CELLS, (int)reader->columns, (int)reader->rows);
        return false;
    }
    return true;
}

static bool read_type(const map_reader *reader, const word *key) {
    const word value = take_word(key->next);
    if (strcmp(value.text, "octile") != 0) {
        lam_draft_fault_at(reader->draft, place_of(reader, value.start), LAM_UNSUPPORTED,
                           "the type is '%s', but only 'octile' maps can be read", value.text);
        return false;
    }
    return true;
}

static bool is_row(const char *at) {
    for (at = past_padding(at); is_one_of(*at, OPEN) || is_one_of(*at, BLOCKED) || *at == '#';) {
        at = past_padding(at + 1);
    }
    return *at == '\0' || *at == '\n';
}

/* Stops at the first row. Lines that it does not know are titles until it has both sides. */
static bool read_header(map_reader *reader) {
    for (bool is_over = false; !is_over && find_content(reader); next_line(reader)) {
        const word key = take_word(reader->line);
        bool is_sound = true;
        if (strcmp(key.text, "height") == 0) {
            is_sound = read_side(reader, &key, &reader->rows);
        } else if (strcmp(key.text, "width") == 0) {
            is_sound = read_side(reader, &key, &reader->columns);
        } else if (strcmp(key.text, "type") == 0) {
            is_sound = read_type(reader, &key);
        } else if (strcmp(key.text, "map") == 0 && ends_line(key.next)) {
            is_over = true;
        } else if (is_row(reader->line) || (reader->columns > 0 && reader->rows > 0)) {
            break;
        }
        if (!is_sound) {
            return false;
        }
    }
    if (reader->columns > 0 && reader->rows > 0) {
        return true;
    }
    lam_draft_fault_at(reader->draft, (lam_place){reader->path, 1, 1}, LAM_INVALID,
                       "the map's %s is not given; a map begins with the four lines 'type octile', "
                       "'height 20', 'width 30' and 'map'",
                       reader->rows > 0      ? "width"
                       : reader->columns > 0 ? "height"
                                             : "size");
    return false;
}

/* ---- The rows ---- */

static void report_symbol(const map_reader *reader, const char *at) {
    int length = 1;
    while (((unsigned char)at[length] & 0xC0U) == 0x80U) {
        length++;
    }
    const bool is_dots = strncmp(at, "\xE2\x80\xA6", (size_t)length) == 0;
    lam_draft_fault_at(reader->draft, place_of(reader, at), LAM_INVALID,
                       "'%.*s' is not a symbol of a map%s; . G S are open, and @ O T W are blocked",
                       length, at, is_dots ? ", but one character for three dots" : "");
}

static bool check_row(const map_reader *reader, bool is_first) {
    int64_t count = 0;
    const char *at = past_padding(reader->line);
    const char *extra = NULL;
    for (; is_one_of(*at, OPEN) || is_one_of(*at, BLOCKED); at = past_padding(at + 1)) {
        extra = count++ == reader->columns ? at : extra;
    }
    if (!ends_line(at) || (*at == '#' && count < reader->columns)) {
        report_symbol(reader, at);
        return false;
    }
    if (count != reader->columns) {
        const char *advice = !extra && *at == '\0' ? "; is the file cut off?"
                             : is_first && count == reader->rows
                                 ? "; are the width and height swapped?"
                                 : "";
        lam_draft_fault_at(reader->draft, place_of(reader, extra ? extra : at), LAM_INVALID,
                           "this row has %lld cell%s, but the width is %d%s", (long long)count,
                           count == 1 ? "" : "s", (int)reader->columns, advice);
    }
    return count == reader->columns;
}

static bool read_rows(map_reader *reader) {
    const uint32_t failures = reader->draft->failures;
    char *cell = reader->cells;
    lam_place end = {reader->path, reader->line_number - 1, 1};
    int32_t row = 0;
    for (; row < reader->rows && find_content(reader); row++, next_line(reader)) {
        end.line = reader->line_number;
        if (!check_row(reader, row == 0)) {
            /* A wrong width is one fault, not one a row. */
            if (row == 0 || reader->draft->failures - failures >= LAM_MAX_FAULTS) {
                return false;
            }
            continue;
        }
        const char *at = reader->line;
        for (int32_t column = 0; column < reader->columns; column++) {
            at = past_padding(at);
            *cell++ = *at++;
        }
    }
    if (row < reader->rows) {
        lam_draft_fault_at(reader->draft, end, LAM_BAD_DATA,
                           "the map ends here after %d row%s, but the height is %d; is the file "
                           "cut off?",
                           (int)row, row == 1 ? "" : "s", (int)reader->rows);
    } else if (find_content(reader)) {
        lam_draft_fault_at(reader->draft, place_of(reader, reader->line), LAM_INVALID,
                           "the map goes on here, but the height is %d", (int)reader->rows);
    }
    return reader->draft->failures == failures;
}

bool lam_moving_ai_read_symbols(lam_draft *draft, const lam_file *file,
                                lam_moving_ai_symbols *symbols) {
    char *text = lam_text_decode(draft, file, LAM_MOVING_AI_MAX_BYTES);
    map_reader reader = {draft, path_of(file), text, 1, .cells = text};
    const bool is_read = text && read_header(&reader) && read_rows(&reader);
    *symbols = is_read ? (lam_moving_ai_symbols){reader.columns, reader.rows, reader.cells}
                       : (lam_moving_ai_symbols){0};
    return is_read;
}

bool lam_moving_ai_is_open(char symbol) {
    return is_one_of(symbol, OPEN);
}

static float cost_of(void *user, lam_cell cell) {
    const lam_moving_ai_symbols *symbols = user;
    const size_t index = (size_t)cell.row * (size_t)symbols->columns + (size_t)cell.column;
    return lam_moving_ai_is_open(symbols->cells[index]) ? 1 : LAM_TERRAIN_BLOCKED;
}

lam_terrain *lam_moving_ai_read_map(lam_draft *draft, const lam_file *file,
                                    const lam_terrain_def *frame) {
    lam_moving_ai_symbols symbols;
    if (!lam_moving_ai_read_symbols(draft, file, &symbols)) {
        return NULL;
    }
    lam_terrain_def def = frame ? *frame : (lam_terrain_def){0};
    def.columns = symbols.columns;
    def.rows = symbols.rows;
    lam_error error;
    lam_terrain *terrain = lam_terrain_create(&def, &error);
    const lam_cell last = {def.columns - 1, def.rows - 1};
    if (!terrain ||
        lam_terrain_fill(terrain, (lam_cell){0, 0}, last, cost_of, &symbols, &error) != LAM_OK) {
        lam_draft_fault_at(draft, (lam_place){path_of(file)}, error.status, "%s", error.message);
        lam_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

lam_terrain *lam_terrain_from_moving_ai(const lam_file *file, const lam_terrain_def *frame,
                                        lam_error *error) {
    lam_draft draft = {{frame ? frame->allocator : (lam_allocator){0}}};
    lam_terrain *terrain = lam_moving_ai_read_map(&draft, file, frame);
    if (!terrain) {
        lam_draft_error(&draft, error);
    }
    lam_draft_release(&draft);
    return terrain;
}
