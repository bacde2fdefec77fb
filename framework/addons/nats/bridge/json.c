/* The plain values of the wire. Jansson reads them. They are written here, since Jansson allocates
 * for each, and messages are written within a tick. */
#include "codec.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

enum {
    /* Room for the envelope, and for the deepest table with an array at each level. */
    DEEPEST = 2 * LAM_TABLE_DEPTH + 8,
    NUMBER_SIZE = 32
};

bool lami_refuse(lami_refusal *refusal, lam_bridge_drop kind, const char *format, ...) {
    lam_error error;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&error, LAM_BAD_DATA, format, values);
    va_end(values);
    refusal->kind = kind;
    size_t length = 0;
    for (; error.message[length]; length++) {
        const uint8_t byte = (uint8_t)error.message[length];
        refusal->text[length] = (char)(byte < ' ' || byte == 0x7f ? '?' : error.message[length]);
    }
    refusal->text[length] = '\0';
    return false;
}

/* Jansson would recurse 2,048 deep before it gave up, which a small stack cannot afford. */
static bool is_too_deep(const char *text, size_t size) {
    size_t depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < size && depth <= DEEPEST; i++) {
        if (text[i] == '"') {
            quoted = !quoted;
        } else if (quoted) {
            i += text[i] == '\\';
        } else if (text[i] == '[' || text[i] == '{') {
            depth++;
        } else if (text[i] == ']' || text[i] == '}') {
            depth -= depth > 0;
        }
    }
    return depth > DEEPEST;
}

json_t *lami_wire_parse(const void *bytes, size_t size, lami_refusal *refusal) {
    if (!bytes || size == 0) {
        lami_refuse(refusal, LAM_DROP_MALFORMED, "it is empty");
        return NULL;
    }
    if (is_too_deep(bytes, size)) {
        lami_refuse(refusal, LAM_DROP_MALFORMED, "it nests more than %d deep", DEEPEST);
        return NULL;
    }
    json_error_t fault;
    json_t *root =
        json_loadb(bytes, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    uint32_t version = 0;
    if (!root) {
        lami_refuse(refusal, LAM_DROP_MALFORMED, "it is not JSON at byte %d: %s", fault.position,
                    fault.text);
    } else if (!lami_wire_uint32(json_object_get(root, "lamina"), &version)) {
        lami_refuse(refusal, LAM_DROP_MALFORMED, "it is not an object with a version in 'lamina'");
    } else if (version != LAM_BRIDGE_VERSION) {
        lami_refuse(refusal, LAM_DROP_VERSION, "it is of version %u, and only %d is known", version,
                    LAM_BRIDGE_VERSION);
    } else {
        return root;
    }
    json_decref(root);
    return NULL;
}

bool lami_wire_whole(const json_t *value, double least, double most, double *whole) {
    const double number = json_real_value(value);
    const bool fits =
        json_is_real(value) && number >= least && number <= most && floor(number) == number;
    *whole = fits ? number : 0;
    return fits;
}

bool lami_wire_uint32(const json_t *value, uint32_t *number) {
    double whole = 0;
    const bool fits = lami_wire_whole(value, 0, UINT32_MAX, &whole);
    *number = (uint32_t)whole;
    return fits;
}

bool lami_wire_uint64(const json_t *value, uint64_t *number) {
    const char *text = json_string_value(value);
    if (!text) {
        const double last_exact = 0x1p53 - 1;
        double whole = 0;
        const bool fits = lami_wire_whole(value, 0, last_exact, &whole);
        *number = (uint64_t)whole;
        return fits;
    }
    *number = 0;
    for (const char *at = text; *at; at++) {
        const uint64_t digit = (uint64_t)(*at - '0');
        if (digit > 9 || *number > (UINT64_MAX - digit) / 10) {
            return false;
        }
        *number = *number * 10 + digit;
    }
    return *text != '\0';
}

bool lami_wire_float(const json_t *value, float *number) {
    const double rounds_to_infinity = 0x1.ffffffp127;
    const bool fits = json_is_real(value) && fabs(json_real_value(value)) < rounds_to_infinity;
    *number = fits ? (float)json_real_value(value) : 0;
    return fits;
}

const char *lami_wire_name(const json_t *value) {
    return json_string_length(value) <= LAM_NAME_LENGTH ? json_string_value(value) : NULL;
}

bool lami_wire_is_utf8(const char *text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        const uint8_t lead = *at++;
        if (lead < 0x80) {
            continue;
        }
        const uint32_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
        uint32_t code = lead & (0x3fU >> more);
        for (uint32_t i = 0; i < more; i++) {
            if ((*at & 0xc0) != 0x80) {
                return false;
            }
            code = code << 6 | (*at++ & 0x3fU);
        }
        const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
        if (lead < 0xc0 || lead > 0xf4 || code < least[more] || code > 0x10ffff || is_surrogate) {
            return false;
        }
    }
    return true;
}

void lami_wire_put(lam_writer *out, const char *json) {
    lam_write_bytes(out, json, strlen(json));
}

void lami_wire_put_string(lam_writer *out, const char *text) {
    lam_write_uint8(out, '"');
    while (*text) {
        size_t plain = 0;
        while ((uint8_t)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\') {
            plain++;
        }
        lam_write_bytes(out, text, plain);
        text += plain;
        if (*text) {
            lam_write_text(out, "\\u%04x", (unsigned)(uint8_t)*text++);
        }
    }
    lam_write_uint8(out, '"');
}

void lami_wire_put_whole(lam_writer *out, uint64_t number) {
    char digits[NUMBER_SIZE];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    lam_write_bytes(out, digits + first, sizeof digits - first);
}

void lami_wire_put_uint64(lam_writer *out, uint64_t number) {
    lam_write_uint8(out, '"');
    lami_wire_put_whole(out, number);
    lam_write_uint8(out, '"');
}

static void put_real(lam_writer *out, double number, int digits) {
    if (number == 0) {
        /* Many readers take "-0" for an integer, and lose its sign. */
        lami_wire_put(out, signbit(number) ? "-0.0" : "0");
        return;
    }
    char text[NUMBER_SIZE];
    lam_format(text, sizeof text, "%.*g", digits, number);
    lami_wire_put(out, text);
}

/* Nine digits tell any two floats apart, and seventeen any two doubles. */
void lami_wire_put_float(lam_writer *out, float number) {
    put_real(out, (double)number, 9);
}

void lami_wire_put_double(lam_writer *out, double number) {
    put_real(out, number, 17);
}
