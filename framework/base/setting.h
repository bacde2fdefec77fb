/* What the two halves of reading by forms share. */
#ifndef LAMINA_BASE_SETTING_H
#define LAMINA_BASE_SETTING_H

#include <lamina/base/form.h>

/* Of one item of the setting. */
size_t lami_setting_size(const lam_setting *setting);

/* Reads one item that is no struct. */
void lami_setting_read_plain(lam_draft *draft, const lam_value *value, const lam_setting *setting,
                             void *member);

/* `{speed: 3,5}` parses as a speed of 3 and a key 5. Reports that, if `item` is such a key. */
bool lami_report_split_decimal(lam_draft *draft, const lam_value *map, const lam_value *item);

/* Reports that the map at `place` lacks a required key. */
void lami_report_missing_key(lam_draft *draft, lam_place place, const char *owner, const char *key);

#endif
