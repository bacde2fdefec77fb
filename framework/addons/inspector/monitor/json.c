#include "json.h"

#include "../words/letters.h"

#include <lamina/base/number.h>

#include <float.h>
#include <math.h>

void lami_json_text(lam_writer *json, const char *text) {
    if (!text) {
        lam_write_text(json, "null");
        return;
    }
    lam_write_uint8(json, '"');
    for (const char *next = text; *next;) {
        uint32_t point = 0;
        const size_t length = lami_letter_read(next, &point);
        if (length == 0 || lami_letter_is_control(point)) {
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
