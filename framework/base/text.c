/* Turning a file, however it was saved, into plain UTF-8. */
#include <lamina/base/text.h>

#include <string.h>

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    DOS_END = 0x1A,
    MALFORMED = 0x110000, /* no character has this number */
};

typedef enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
    UTF32_LITTLE,
    UTF32_BIG,
} encoding;

typedef struct decoder {
    const uint8_t *at;
    const uint8_t *end;
    encoding encoding;
} decoder;

/* With no mark, the zeros around a first character in ASCII tell, as YAML's specification has it.
 */
static encoding detect(const uint8_t *bytes, size_t size) {
    if (size >= 4 && bytes[0] == 0 && bytes[1] == 0) {
        return UTF32_BIG;
    }
    if (size >= 4 && bytes[2] == 0 && bytes[3] == 0 && (bytes[1] == 0 || bytes[1] == 0xFE)) {
        return UTF32_LITTLE;
    }
    if (size >= 2 && (bytes[0] == 0 || (bytes[0] == 0xFE && bytes[1] == 0xFF))) {
        return UTF16_BIG;
    }
    if (size >= 2 && (bytes[1] == 0 || (bytes[0] == 0xFF && bytes[1] == 0xFE))) {
        return UTF16_LITTLE;
    }
    return UTF8;
}

static uint32_t take_unit(decoder *from, uint32_t width, bool big) {
    if ((size_t)(from->end - from->at) < width) {
        from->at = from->end;
        return MALFORMED;
    }
    uint32_t unit = 0;
    for (uint32_t i = 0; i < width; i++) {
        unit = unit << 8 | from->at[big ? i : width - 1 - i];
    }
    from->at += width;
    return unit;
}

static bool is_character(uint32_t code) {
    return code < MALFORMED && (code < 0xD800 || code > 0xDFFF);
}

static uint32_t take_wide(decoder *from) {
    const bool big = from->encoding == UTF16_BIG || from->encoding == UTF32_BIG;
    const uint32_t width = from->encoding >= UTF32_LITTLE ? 4 : 2;
    uint32_t code = take_unit(from, width, big);
    if (width == 2 && code >= 0xD800 && code < 0xDC00) {
        const uint32_t low = take_unit(from, 2, big) - 0xDC00;
        code = low < 0x400 ? 0x10000 + ((code - 0xD800) << 10) + low : MALFORMED;
    }
    return is_character(code) ? code : MALFORMED;
}

/* Leaves a malformed byte untaken. */
static uint32_t take_utf8(decoder *from) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint32_t lead = *from->at;
    if (lead < 0x80) {
        return *from->at++;
    }
    const uint32_t more = (uint32_t)(lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    if (more == 0 || lead >= 0xF8 || (size_t)(from->end - from->at) <= more) {
        return MALFORMED;
    }
    uint32_t code = lead & (0x3FU >> more);
    for (uint32_t i = 1; i <= more; i++) {
        if ((from->at[i] & 0xC0U) != 0x80) {
            return MALFORMED;
        }
        code = code << 6 | (from->at[i] & 0x3FU);
    }
    if (code < least[more] || !is_character(code)) {
        return MALFORMED;
    }
    from->at += more + 1;
    return code;
}

/* Windows-1252 is Latin-1 but for these. */
static uint32_t from_windows(uint8_t byte) {
    static const uint16_t codes[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
    };
    return byte < 0xA0 ? codes[byte - 0x80] : byte;
}

static char *put_utf8(char *end, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    const uint32_t more = (uint32_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(leads[more] | code >> (6 * more));
    for (uint32_t i = more; i-- > 0;) {
        *end++ = (char)(0x80U | (code >> (6 * i) & 0x3FU));
    }
    return end;
}

static bool is_readable(lam_draft *draft, lam_place place, uint32_t code) {
    if (code == MALFORMED) {
        lam_draft_fault_at(draft, place, LAM_BAD_DATA,
                           "this is not text, or is UTF-16 that was cut short; save it as UTF-8");
        return false;
    }
    if (code < ' ' && code != '\t' && code != '\n') {
        lam_draft_fault_at(draft, place, LAM_BAD_DATA,
                           "there is a control character here (U+%04X); delete it, or if this is "
                           "not plain text, save it as that",
                           (unsigned)code);
        return false;
    }
    return true;
}

/* Two bytes of UTF-16 may become three, and so may one of Windows-1252. */
static size_t decoded_size(const decoder *from) {
    size_t size = (size_t)(from->end - from->at);
    if (from->encoding != UTF8) {
        return size + size / 2;
    }
    for (const uint8_t *at = from->at; at < from->end; at++) {
        size += *at < 0x80 ? 0 : 2;
    }
    return size;
}

char *lam_text_decode(lam_draft *draft, const lam_file *file, size_t most_bytes) {
    const char *source = file && file->text ? file->text : "";
    const size_t size = file && file->text && file->size > 0 ? file->size : strlen(source);
    lam_place place = {file && file->path ? file->path : "text", 1, 1};
    if (size > most_bytes) {
        lam_draft_fault_at(draft, place, LAM_LIMIT, "this file may have %zu bytes at most",
                           most_bytes);
        return NULL;
    }
    const uint8_t *bytes = (const uint8_t *)source;
    decoder from = {bytes, bytes + size, detect(bytes, size)};
    char *text = lam_draft_allocate(draft, decoded_size(&from) + 1, 1);
    bool warned = false;
    uint32_t last = 0;
    for (char *end = text; end && from.at < from.end;) {
        uint32_t code = from.encoding == UTF8 ? take_utf8(&from) : take_wide(&from);
        if (code == MALFORMED && from.encoding == UTF8) {
            if (!warned) {
                lam_draft_fault_at(draft, place, LAM_SUSPECT,
                                   "byte 0x%02X is not UTF-8, and is read as Latin-1 "
                                   "(Windows-1252); save the file as UTF-8",
                                   *from.at);
            }
            warned = true;
            code = from_windows(*from.at++);
        }
        const bool skipped = (code == '\n' && last == '\r') ||
                             (code == BYTE_ORDER_MARK && place.column == 1) ||
                             (code == DOS_END && from.at == from.end);
        last = code;
        code = code == '\r' ? '\n' : code;
        if (skipped) {
            continue;
        }
        if (!is_readable(draft, place, code)) {
            return NULL;
        }
        end = put_utf8(end, code);
        place.line += code == '\n';
        place.column = code == '\n' ? 1 : place.column + 1;
    }
    return text;
}

uint32_t lam_text_columns(const char *text, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += ((unsigned char)text[i] & 0xC0U) != 0x80U;
    }
    return count;
}

size_t lam_text_space(const char *text) {
    static const char *const spaces[] = {
        "\xC2\xA0",     "\xE2\x80\x89", "\xE2\x80\x8B", "\xE2\x80\x8E",
        "\xE2\x80\xAF", "\xE3\x80\x80", "\xEF\xBB\xBF",
    };
    for (uint32_t i = 0; (unsigned char)*text >= 0xC2 && i < LAM_COUNT(spaces); i++) {
        if (strncmp(text, spaces[i], strlen(spaces[i])) == 0) {
            return strlen(spaces[i]);
        }
    }
    return *text == ' ';
}
