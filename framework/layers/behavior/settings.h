/* Checks on the kinds of number that entries and actions are set with. Each returns the value. */
#ifndef LAMINA_LAYERS_BEHAVIOR_SETTINGS_H
#define LAMINA_LAYERS_BEHAVIOR_SETTINGS_H

#include <lamina/core/builder.h>

#include <float.h>

/* Eleven days, so that a time in ticks can be added to the clock without overflow. */
#define LONGEST_SECONDS 1e6f

static inline float read_seconds(lam_builder *builder, const char *setting, float seconds) {
    return lam_builder_number(builder, setting, seconds, 0, LONGEST_SECONDS);
}

static inline float read_length(lam_builder *builder, const char *setting, float length) {
    return lam_builder_number(builder, setting, length, 0, LAM_MAX_LENGTH);
}

static inline float read_pace(lam_builder *builder, float pace) {
    return lam_builder_number(builder, "pace", lam_or_default(pace, 1), 0, 1);
}

static inline float read_amount(lam_builder *builder, float amount) {
    return lam_builder_number(builder, "amount", amount, -FLT_MAX, FLT_MAX);
}

static inline lam_vec2 read_point(lam_builder *builder, const char *setting, lam_vec2 point) {
    point.x = lam_builder_number(builder, setting, point.x, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
    point.y = lam_builder_number(builder, setting, point.y, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
    return point;
}

#endif
