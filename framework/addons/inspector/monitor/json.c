#include "json.h"

#include <lamina/base/number.h>

#include <float.h>
#include <math.h>

/* The bytes of the character that `text` begins with, or 0 if it is not UTF-8. */
static size_t decode(const unsigned char *text, uint32_t *point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *point = *text;
    if (*text < 0xC0 || *text >= 0xF8) {
        return *text < 0x80;
    }
    const size_t length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    *point &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0U) != 0x80U) {
            return 0;
        }
        *point = *point << 6 | (text[i] & 0x3FU);
    }
    const bool is_half = *point >= 0xD800 && *point <= 0xDFFF;
    return *point >= least[length] && *point <= 0x10FFFF && !is_half ? length : 0;
}

/* A terminal obeys these, or some reader takes them for the end of a line. */
static bool is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

void lami_json_text(lam_writer *json, const char *text) {
    if (!text) {
        lam_write_text(json, "null");
        return;
    }
    lam_write_uint8(json, '"');
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        uint32_t point = 0;
        const size_t length = decode(next, &point);
        if (length == 0 || is_control(point)) {
            lam_write_text(json, "\\u%04x", length == 0 ? 0xFFFDU : (unsigned)point);
        } else if (point == '"' || point == '\\') {
            lam_write_text(json, "\\%c", *next);
        } else {
            lam_write_bytes(json, next, length);
        }
        next += length > 0 ? length : 1;
    }
    lam_write_text(json, "\"");
}

static void write_number(lam_writer *json, double value, bool single) {
    char text[32] = "null";
    const int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG; isfinite(value) && digits <= most; digits++) {
        double read = 0;
        lam_format(text, sizeof text, "%.*g", digits, value);
        lam_number_read(text, &read);
        if (single ? fabs(read) <= (double)FLT_MAX && (float)read == (float)value : read == value) {
            break;
        }
    }
    lam_write_text(json, "%s", text);
}

void lami_json_float(lam_writer *json, float value) {
    write_number(json, (double)value, true);
}

void lami_json_double(lam_writer *json, double value) {
    write_number(json, value, false);
}

void lami_json_whole(lam_writer *json, uint64_t value) {
    const char *quote = value > (uint64_t)1 << DBL_MANT_DIG ? "\"" : "";
    lam_write_text(json, "%s%llu%s", quote, (unsigned long long)value, quote);
}
