/* The C library reads and writes decimals exactly, but with the locale's mark for the point. So it
 * is given numbers that have no point, and its mark is mended in what it writes.
 */
#include <lamina/base/number.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEPT_DIGITS = 780,          /* past these, only whether any is above zero can change a double */
    LARGEST_EXPONENT = 1000000, /* far past where a double overflows */
    LONGEST_FLOAT = 512,        /* bytes: the largest double in full, with many decimals */
    LONGEST_CONVERSION = 48,
};

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Steps over "e-3", if that is what comes next. */
static long long read_exponent(const char **text) {
    const char *next = *text;
    if (*next != 'e' && *next != 'E') {
        return 0;
    }
    const bool negative = next[1] == '-';
    long long exponent = 0;
    for (next += negative || next[1] == '+' ? 2 : 1; is_digit(*next); *text = ++next) {
        exponent = exponent < LARGEST_EXPONENT ? exponent * 10 + (*next - '0') : exponent;
    }
    return negative ? -exponent : exponent;
}

size_t lam_number_read(const char *text, double *number) {
    const char *next = text + (*text == '-' || *text == '+');
    if (!is_digit(*next) && !(*next == '.' && is_digit(next[1]))) {
        return 0;
    }
    char digits[KEPT_DIGITS + 32] = {*text == '-' ? '-' : '+', '0'};
    const size_t first = 2;
    size_t count = first;
    long long exponent = 0;
    for (bool in_fraction = false; is_digit(*next) || (*next == '.' && !in_fraction); next++) {
        if (*next == '.') {
            in_fraction = true;
            continue;
        }
        exponent -= in_fraction;
        if (count == KEPT_DIGITS) {
            exponent++;
            digits[count - 1] = (char)(*next == '0' ? digits[count - 1] : '1');
        } else if (count > first || *next != '0') {
            digits[count++] = *next;
        }
    }
    exponent += read_exponent(&next);
    snprintf(digits + count, sizeof digits - count, "e%lld", exponent);
    *number = strtod(digits, NULL);
    return (size_t)(next - text);
}

typedef struct output {
    char *text;
    size_t size;
    size_t length; /* that the whole would have */
} output;

/* Each conversion was checked where the whole format was written. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#endif

static void append(output *out, const char *conversion, ...) {
    const bool has_room = out->length < out->size;
    va_list values;
    va_start(values, conversion);
    const int length = vsnprintf(has_room ? out->text + out->length : NULL,
                                 has_room ? out->size - out->length : 0, conversion, values);
    va_end(values);
    out->length += length > 0 ? (size_t)length : 0;
}

static void append_float(output *out, const char *conversion, double value, const char *mark) {
    char text[LONGEST_FLOAT] = "";
    append(&(output){text, sizeof text}, conversion, value);
    char *found = strstr(text, mark);
    if (found) {
        const char *rest = found + strlen(mark);
        *found = '.';
        memmove(found + 1, rest, strlen(rest) + 1);
    }
    append(out, "%s", text);
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): lam_format_list() begins the list. */
static uintmax_t take_whole(const char *length, bool is_signed, va_list *values) {
    if (*length == 'z' || *length == 't') {
        const size_t value = va_arg(*values, size_t);
        return is_signed ? (uintmax_t)(ptrdiff_t)value : value;
    }
    if (*length == 'j' || (*length == 'l' && length[1] == 'l')) {
        return va_arg(*values, unsigned long long);
    }
    if (*length == 'l') {
        const unsigned long value = va_arg(*values, unsigned long);
        return is_signed ? (uintmax_t)(long)value : value;
    }
    const unsigned value = va_arg(*values, unsigned);
    return is_signed ? (uintmax_t)(int)value : value;
}

/* Writes the conversion that follows a '%', and returns what follows that. */
static const char *convert(output *out, const char *format, va_list *values, const char *mark) {
    char conversion[LONGEST_CONVERSION] = "%";
    output made = {conversion, sizeof conversion, 1};
    for (; *format && strchr("-+ #0123456789.*", *format); format++) {
        if (*format == '*') {
            append(&made, "%d", va_arg(*values, int));
        } else {
            append(&made, "%c", *format);
        }
    }
    const char *length = format;
    format += strspn(format, "hljztL");
    if (*format == '\0') {
        return format;
    }
    const bool is_whole = strchr("diouxX", *format) != NULL;
    append(&made, is_whole ? "j%c" : "%c", *format);
    if (is_whole) {
        append(out, conversion, take_whole(length, *format == 'd' || *format == 'i', values));
    } else if (*format == 's' || *format == 'p') {
        append(out, conversion, va_arg(*values, const void *));
    } else if (*format == 'c' || *format == '%') {
        append(out, "%c", *format == 'c' ? va_arg(*values, int) : '%');
    } else {
        const double value =
            *length == 'L' ? (double)va_arg(*values, long double) : va_arg(*values, double);
        append_float(out, conversion, value, mark);
    }
    return format + 1;
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

int lam_format_list(char *text, size_t size, const char *format, va_list values) {
    char half[16];
    const int length = snprintf(half, sizeof half, "%.1f", 0.5);
    if (length < 3 || half[1] == '.') {
        return vsnprintf(text, size, format, values);
    }
    half[length - 1] = '\0';
    output out = {text, size};
    va_list rest;
    va_copy(rest, values);
    do {
        const size_t plain = strcspn(format, "%");
        append(&out, "%.*s", (int)plain, format);
        format = format[plain] ? convert(&out, format + plain + 1, &rest, half + 1) : "";
    } while (*format);
    va_end(rest);
    return (int)out.length;
}

int lam_format(char *text, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length = lam_format_list(text, size, format, values);
    va_end(values);
    return length;
}
