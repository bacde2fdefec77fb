/* What the learning techniques share: checking their settings, and ending their archives. */
#ifndef LAMINA_LEARN_CHECKS_H
#define LAMINA_LEARN_CHECKS_H

#include <lamina/base/archive.h>

/* False for NaN. */
static inline bool lami_is_share(float value) {
    return value >= 0 && value <= 1;
}

static inline bool lami_check_range(const char *setting, double value, double least, double most,
                                    lam_error *error) {
    if (value >= least && value <= most) {
        return true;
    }
    lam_error_set(error, LAM_INVALID, "'%s' is %.7g, but must be from %.7g to %.7g", setting, value,
                  least, most);
    return false;
}

static inline void lami_archive_require(lam_archive *archive, const lam_archive_format *format,
                                        bool is_sound) {
    if (!is_sound) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the %s holds a value that is out of range",
                         format->title);
    }
}

#endif
