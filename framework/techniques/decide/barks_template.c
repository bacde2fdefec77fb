/* A line's template: read once into pieces, so that nothing filled in is ever read as a template.
 */
#include "barks_plan.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    DEEPEST_CHOICE = 8,
    LONGEST_TEMPLATE = 2048, /* bytes */
};

typedef struct template_reader {
    lam_compiler *compiler;
    const char *at;
    bool has_names;
    bool failed;
} template_reader;

static void refuse(template_reader *reader, const char *at, const char *reason) {
    if (!reader->failed) {
        lam_compiler_fault(reader->compiler, at, LAM_INVALID, "%s", reason);
    }
    reader->failed = true;
}

static bark_piece *new_piece(template_reader *reader, piece_kind kind) {
    bark_piece *piece = lam_compiler_allocate(reader->compiler, 1, sizeof *piece);
    if (piece) {
        piece->kind = kind;
    }
    reader->failed |= !piece;
    return piece;
}

static void read_text(template_reader *reader, bark_piece *piece) {
    const bool is_escaped = reader->at[0] == '\\' && reader->at[1] != '\0';
    const char *first = reader->at + is_escaped;
    piece->count = 1 + (uint32_t)strcspn(first + 1, "[|]{}\\");
    reader->at = first + piece->count;
    char *copy = lam_compiler_allocate(reader->compiler, piece->count, 1);
    reader->failed |= !copy;
    piece->text = copy ? memcpy(copy, first, piece->count) : NULL;
}

/* Whether the text is one fact and nothing else. */
static bool find_lone_fact(const lam_expression *value, const char *text, lam_field *fact) {
    uint32_t count = 0;
    const lam_field *inputs = lam_expression_inputs(value, &count);
    if (count != 1) {
        return false;
    }
    *fact = inputs[0];
    text += strspn(text, " ");
    const size_t length = strlen(fact->name);
    return strncmp(text, fact->name, length) == 0 && !text[length + strspn(text + length, " ")];
}

static void read_value(template_reader *reader, bark_piece *piece) {
    const char *first = reader->at + 1;
    size_t length = strcspn(first, "}");
    if (!first[length]) {
        refuse(reader, reader->at, "this '{' has no '}'; for a plain one, write '\\{'");
        return;
    }
    reader->at = first + length + 1;
    if (length > 2 && first[length - 2] == ':' && strchr("0123456789", first[length - 1])) {
        piece->count = (uint32_t)(first[length - 1] - '0');
        length -= 2;
    }
    lam_draft *draft = lam_compiler_draft(reader->compiler);
    const char *text = lam_draft_copy(draft, first, length);
    if (text) {
        lam_draft_mark_text(draft, text, lam_draft_place(draft, first));
    }
    piece->value = lam_compiler_expression(reader->compiler, text);
    lam_field fact;
    if (!text || !piece->value || !find_lone_fact(piece->value, text, &fact)) {
        return;
    }
    piece->fact = (lam_variable){fact.type, fact.offset};
    if (fact.type == LAM_HANDLE) {
        refuse(reader, first, "a handle cannot be said; use a name or a number");
    } else if (fact.type == LAM_NAME) {
        piece->kind = PIECE_NAME;
        if (!reader->has_names) {
            refuse(reader, first, "to say a name, the barks need a `name_text`");
        }
    }
}

static const bark_piece *read_pieces(template_reader *reader, uint32_t depth, size_t *longest);

static void read_choice(template_reader *reader, bark_piece *piece, uint32_t depth,
                        size_t *longest) {
    const char *opening = reader->at;
    if (depth == DEEPEST_CHOICE) {
        refuse(reader, opening, "alternatives lie more than 8 deep");
        return;
    }
    const bark_piece **link = &piece->within;
    do {
        reader->at++;
        bark_piece *option = new_piece(reader, PIECE_OPTION);
        if (!option) {
            return;
        }
        size_t length = 0;
        option->within = read_pieces(reader, depth + 1, &length);
        *longest = length > *longest ? length : *longest;
        *link = option;
        link = &option->next;
        piece->count++;
    } while (*reader->at == '|' && !reader->failed);
    if (*reader->at == ']') {
        reader->at++;
    } else {
        refuse(reader, opening, "this '[' has no ']'; for a plain one, write '\\['");
    }
}

/* Up to the end of the text or of an alternative. Adds the most fixed bytes that they can give. */
static const bark_piece *read_pieces(template_reader *reader, uint32_t depth, size_t *longest) {
    const bark_piece *first = NULL;
    const bark_piece **link = &first;
    while (!reader->failed && !strchr("|]}", *reader->at)) {
        bark_piece *piece = new_piece(reader, PIECE_TEXT);
        if (!piece) {
            break;
        }
        size_t length = 0;
        if (*reader->at == '[') {
            piece->kind = PIECE_CHOICE;
            read_choice(reader, piece, depth, &length);
        } else if (*reader->at == '{') {
            piece->kind = PIECE_NUMBER;
            read_value(reader, piece);
        } else {
            read_text(reader, piece);
            length = piece->count;
        }
        *longest += length;
        *link = piece;
        link = &piece->next;
    }
    return first;
}

const bark_piece *lami_template_compile(lam_compiler *compiler, const char *text, bool has_names) {
    template_reader reader = {compiler, text, has_names};
    if (strlen(text) > LONGEST_TEMPLATE) {
        refuse(&reader, text, "a template has at most 2,048 bytes");
    }
    size_t longest = 0;
    const bark_piece *first = read_pieces(&reader, 0, &longest);
    if (*reader.at) {
        refuse(&reader, reader.at,
               "nothing opens this; for a plain one, put a backslash before it");
    }
    if (longest > LAM_BARK_LENGTH) {
        lam_compiler_fault(compiler, text, LAM_LIMIT,
                           "this line can come to %zu bytes, of at most %d", longest,
                           LAM_BARK_LENGTH);
    }
    return first;
}

typedef struct line_writer {
    char *text;
    size_t size;
    bool is_full;
} line_writer;

/* What does not fit is cut between characters. */
static void append(line_writer *line, const char *text, size_t size) {
    if (line->is_full) {
        return;
    }
    if (size > LAM_BARK_LENGTH - line->size) {
        line->is_full = true;
        size = LAM_BARK_LENGTH - line->size;
        while (size > 0 && ((uint8_t)text[size] & 0xC0) == 0x80) {
            size--;
        }
    }
    memcpy(line->text + line->size, text, size);
    line->size += size;
}

static void append_number(line_writer *line, const bark_piece *piece, lam_turn *turn) {
    /* An expression's value is a float, which would round a large score. */
    const bool is_whole = piece->fact.type >= LAM_INT && piece->fact.type <= LAM_UINT64;
    const double value =
        is_whole ? lam_turn_get(turn, piece->fact) : (double)lam_turn_value(turn, piece->value, 0);
    char digits[LAM_BARK_LENGTH + 1];
    lam_format(digits, sizeof digits, "%.*f", (int)piece->count, value);
    const bool is_minus_zero = digits[0] == '-' && !strpbrk(digits, "123456789");
    append(line, digits + is_minus_zero, strlen(digits + is_minus_zero));
}

static void fill(const lam_barks *barks, const bark_piece *piece, lam_turn *turn,
                 line_writer *line) {
    for (; piece; piece = piece->next) {
        if (piece->kind == PIECE_TEXT) {
            append(line, piece->text, piece->count);
        } else if (piece->kind == PIECE_NUMBER) {
            append_number(line, piece, turn);
        } else if (piece->kind == PIECE_NAME) {
            lam_name name;
            memcpy(&name, (const uint8_t *)turn->facts + piece->fact.offset, sizeof name);
            const char *text = barks->setup.name_text(barks->setup.user, name);
            append(line, text ? text : "", text ? strlen(text) : 0);
        } else {
            const bark_piece *option = piece->within;
            for (uint32_t i = lam_random_below(lam_turn_random(turn), piece->count); i > 0; i--) {
                option = option->next;
            }
            fill(barks, option->within, turn, line);
        }
    }
}

void lami_template_fill(const lam_barks *barks, const bark_piece *first, lam_turn *turn,
                        char *text) {
    line_writer line = {0};
    line.text = text;
    fill(barks, first, turn, &line);
}
