/* Moving about in a file's text, and knowing its look-alike characters. */
#include "parse.h"

#include <string.h>

bool lami_is_one_of(char letter, const char *set) {
    return letter != '\0' && strchr(set, letter) != NULL;
}

void lami_cursor_step(lami_cursor *cursor) {
    if (*cursor->at == '\0') {
        return;
    }
    cursor->place.line += *cursor->at == '\n';
    cursor->place.column = *cursor->at == '\n' ? 1 : cursor->place.column + 1;
    do {
        cursor->at++;
    } while (((unsigned char)*cursor->at & 0xC0U) == 0x80);
}

void lami_cursor_seek(lami_cursor *cursor, uint32_t line, uint32_t column) {
    while (*cursor->at && cursor->place.line < line) {
        lami_cursor_step(cursor);
    }
    while (*cursor->at && *cursor->at != '\n' && cursor->place.line == line &&
           cursor->place.column < column) {
        lami_cursor_step(cursor);
    }
}

const char *lami_text_lookalike(const char *text) {
    static const char curly[] = "this is a curly quote; type a straight one (\" or ')";
    static const char wide[] = "this is a no-break or wide space; type an ordinary one";
    static const char hidden[] = "there is an invisible character here; delete it";
    static const char dash[] = "this is a typographic dash; type a hyphen (-)";
    static const struct {
        const char *character;
        const char *advice;
    } lookalikes[] = {
        {"\xE2\x80\x98", curly},
        {"\xE2\x80\x99", curly},
        {"\xE2\x80\x9A", curly},
        {"\xE2\x80\x9C", curly},
        {"\xE2\x80\x9D", curly},
        {"\xE2\x80\x9E", curly},
        {"\xC2\xA0", wide},
        {"\xE2\x80\x89", wide},
        {"\xE2\x80\xAF", wide},
        {"\xE3\x80\x80", wide},
        {"\xE2\x80\x8B", hidden},
        {"\xE2\x80\x8E", hidden},
        {"\xEF\xBB\xBF", hidden},
        {"\xE2\x80\x93", dash},
        {"\xE2\x80\x94", dash},
        {"\xE2\x88\x92", dash},
        {"\xEF\xBC\x9A", "this is a full-width colon; type an ordinary one, and a space"},
    };
    for (uint32_t i = 0; (unsigned char)*text >= 0xC2 && i < LAM_COUNT(lookalikes); i++) {
        if (strncmp(text, lookalikes[i].character, strlen(lookalikes[i].character)) == 0) {
            return lookalikes[i].advice;
        }
    }
    return NULL;
}
