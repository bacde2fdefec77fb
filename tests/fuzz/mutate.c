/* Most of libFuzzer's own changes break a file's syntax or shift a save's fields, and are refused
 * at once. These leave the shape whole and put an extreme number in it, to reach what lies behind.
 */
#include <lamina/base/random.h>

#include <string.h>

/* NOLINTBEGIN: libFuzzer's names */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
/* NOLINTEND */

static bool is_digit(uint8_t letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_numeral(uint8_t letter) {
    return is_digit(letter) || letter == '.';
}

/* Returns the new size, or 0 if there is no number or no room. */
static size_t change_numeral(uint8_t *text, size_t size, size_t room, lam_random *random) {
    static const char *const numerals[] = {
        "0",    "1",     "-1",      "2",          "255",        "256",  "4096",  "65535", "65536",
        "1e-9", "1e-40", "1000000", "2147483647", "4294967295", "1e14", "-1e14", "3e38",  "1e300",
    };
    size_t begin = lam_random_below(random, (uint32_t)size);
    for (size_t tried = 0; !is_digit(text[begin]); tried++) {
        if (tried == size) {
            return 0;
        }
        begin = (begin + 1) % size;
    }
    size_t end = begin;
    while (begin > 0 && is_numeral(text[begin - 1])) {
        begin--;
    }
    while (end < size && is_numeral(text[end])) {
        end++;
    }
    const char *numeral = numerals[lam_random_below(random, LAM_COUNT(numerals))];
    const size_t length = strlen(numeral);
    if (size - (end - begin) + length > room) {
        return 0;
    }
    memmove(text + begin + length, text + end, size - end);
    for (size_t i = 0; i < length; i++) {
        text[begin + i] = (uint8_t)numeral[i];
    }
    return size - (end - begin) + length;
}

/* A save is mostly zeros that are not in use, so it looks for a place near something else. */
static void change_word(uint8_t *bytes, size_t size, lam_random *random) {
    /* Whole numbers; and as floats NaN, infinity, the largest either way, 1e14, 1e-30 and -1. */
    static const uint32_t words[] = {
        0,          1,          2,          64,         255,        65535,
        0x7fffffff, 0x80000000, 0xffffffff, 0x7fc00000, 0x7f800000, 0x7f7fffff,
        0xff7fffff, 0x56b5e621, 0x0da24260, 0xbf800000,
    };
    const uint32_t word = words[lam_random_below(random, LAM_COUNT(words))];
    uint32_t at = 0;
    uint32_t old = 0;
    for (uint32_t tries = 0; tries < 8 && old == 0; tries++) {
        at = lam_random_below(random, (uint32_t)(size - sizeof word + 1));
        memcpy(&old, bytes + at, sizeof old);
    }
    memcpy(bytes + at, &word, sizeof word);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    lam_random random = lam_random_make(seed, 0);
    const uint32_t choice = lam_random_below(&random, 8);
    const bool is_text = size < sizeof(uint32_t) || !memchr(bytes, 0, size);
    if (!is_text && choice > 0) {
        change_word(bytes, size, &random);
        return size;
    }
    const size_t changed =
        is_text && size > 0 && choice < 4 ? change_numeral(bytes, size, room, &random) : 0;
    return changed > 0 ? changed : LLVMFuzzerMutate(bytes, size, room);
}
