#include <lamina/base/error.h>

#include <lamina/base/number.h>

#include <string.h>

/* Drops a last UTF-8 character that lost some of its bytes. */
static void end_on_whole_character(char *text) {
    const size_t length = strlen(text);
    size_t start = length;
    while (start > 0 && ((unsigned char)text[start - 1] & 0xC0U) == 0x80U) {
        start--;
    }
    if (start == 0 || (unsigned char)text[start - 1] < 0xC0U) {
        return;
    }
    const unsigned char lead = (unsigned char)text[--start];
    const size_t expected = lead >= 0xF0U ? 4 : lead >= 0xE0U ? 3 : 2;
    if (length - start < expected) {
        text[start] = '\0';
    }
}

lam_status lam_error_set_list(lam_error *error, lam_status status, const char *format,
                              va_list values) {
    if (error) {
        /* Made apart, because a caller may pass the old message as one of the values. */
        lam_error made = {status, ""};
        if (lam_format_list(made.message, sizeof made.message, format, values) >=
            LAM_ERROR_LENGTH) {
            end_on_whole_character(made.message);
        }
        *error = made;
    }
    return status;
}

lam_status lam_error_set(lam_error *error, lam_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    lam_error_set_list(error, status, format, values);
    va_end(values);
    return status;
}

lam_status lam_list_check(const char *setting, const void *items, uint32_t count, uint32_t most,
                          lam_error *error) {
    if (count > most) {
        return lam_error_set(error, LAM_LIMIT, "%s is %u, which is too many: the most is %u",
                             setting, (unsigned)count, (unsigned)most);
    }
    if ((items == NULL) != (count == 0)) {
        return lam_error_set(error, LAM_INVALID,
                             "%s is %u, but its list is %s: set both or neither", setting,
                             (unsigned)count, items ? "given" : "NULL");
    }
    return LAM_OK;
}

const char *lam_status_text(lam_status status) {
    static const char *const texts[] = {
        [LAM_OK] = "ok",
        [LAM_INVALID] = "invalid",
        [LAM_NO_MEMORY] = "out of memory",
        [LAM_NOT_FOUND] = "not found",
        [LAM_STALE] = "stale handle",
        [LAM_LIMIT] = "over a limit",
        [LAM_BUSY] = "not allowed now",
        [LAM_BAD_DATA] = "bad data",
        [LAM_UNSUPPORTED] = "unsupported",
        [LAM_FAILED] = "layer failed",
        [LAM_SUSPECT] = "probably a mistake",
    };
    return (uint32_t)status < LAM_COUNT(texts) ? texts[status] : "unknown status";
}
