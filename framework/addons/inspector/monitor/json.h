/* Writing JSON that is valid whatever the names, the numbers and the locale. */
#ifndef LAMINA_INSPECTOR_MONITOR_JSON_H
#define LAMINA_INSPECTOR_MONITOR_JSON_H

#include <lamina/base/stream.h>

/* In quotes. Controls are escaped, and a byte that is not UTF-8 becomes U+FFFD. NULL is null. */
void lami_json_text(lam_writer *json, const char *text);

/* With the fewest digits that read back as the same value. NaN and infinity are null. */
void lami_json_float(lam_writer *json, float value);
void lami_json_double(lam_writer *json, double value);

/* One that a double cannot hold exactly is written as a string. */
void lami_json_whole(lam_writer *json, uint64_t value);

#endif
