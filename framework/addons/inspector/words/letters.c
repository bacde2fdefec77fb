#include "letters.h"

size_t lami_letter_read(const char *text, uint32_t *point) {
    const unsigned char *bytes = (const unsigned char *)text;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *point = *bytes;
    if (*bytes < 0xC0 || *bytes >= 0xF8) {
        return *bytes < 0x80;
    }
    const size_t length = *bytes >= 0xF0 ? 4 : *bytes >= 0xE0 ? 3 : 2;
    *point &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0U) != 0x80U) {
            return 0;
        }
        *point = *point << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_half = *point >= 0xD800 && *point <= 0xDFFF;
    return *point >= least[length] && *point <= 0x10FFFF && !is_half ? length : 0;
}

bool lami_letter_is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}
