/* Lines of text, however they were saved or typed. */
#include "commands.h"

#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* Gives '\n' for each of LF, CR LF and CR. */
static int read_character(FILE *file) {
    const int character = getc(file);
    if (character != '\r') {
        return character;
    }
    const int next = getc(file);
    if (next != '\n' && next != EOF) {
        ungetc(next, file);
    }
    return '\n';
}

bool read_line(FILE *file, text_line *line) {
    *line = (text_line){0};
    size_t length = 0;
    bool in_comment = false;
    bool after_blank = false;
    int character = read_character(file);
    if (character == EOF) {
        return false;
    }
    for (; character != EOF && character != '\n'; character = read_character(file)) {
        line->is_binary |= character == 0;
        in_comment |= character == '#';
        if (in_comment || character == ' ' || character == '\t') {
            after_blank = length > 0;
        } else if (length + 2 >= LINE_SIZE) {
            line->is_too_long = true;
        } else {
            if (after_blank) {
                line->text[length++] = ' ';
            }
            line->text[length++] = (char)character;
            after_blank = false;
            if (strcmp(line->text, byte_order_mark) == 0) {
                memset(line->text, 0, length);
                length = 0;
            }
        }
    }
    return true;
}
