#include <lamina/techniques/steer/forecast.h>

#include <float.h>

static const lam_field disc_fields[] = {
    LAM_FIELD(lam_disc, position, LAM_VEC2), LAM_FIELD(lam_disc, velocity, LAM_VEC2),
    LAM_FIELD(lam_disc, radius, LAM_FLOAT),  LAM_FIELD(lam_disc, from, LAM_FLOAT),
    LAM_FIELD(lam_disc, until, LAM_FLOAT),   LAM_FIELD(lam_disc, worth, LAM_FLOAT),
    LAM_FIELD(lam_disc, kind, LAM_UINT32),   LAM_FIELD(lam_disc, label, LAM_UINT32),
};
static const lam_table disc_table = LAM_TABLE(lam_disc, disc_fields);

static const lam_field strike_fields[] = {
    LAM_FIELD(lam_strike, found, LAM_BOOL),
    LAM_FIELD(lam_strike, disc, LAM_UINT32),
    LAM_FIELD(lam_strike, time, LAM_FLOAT),
};
static const lam_table strike_table = LAM_TABLE(lam_strike, strike_fields);

static const lam_field shot_fields[] = {
    LAM_FIELD(lam_shot, position, LAM_VEC2),
    LAM_FIELD(lam_shot, velocity, LAM_VEC2),
    LAM_FIELD(lam_shot, life, LAM_FLOAT),
    LAM_FIELD_STRUCT(lam_shot, strike, &strike_table),
};
static const lam_table shot_table = LAM_TABLE(lam_shot, shot_fields);

static const lam_field forecast_fields[] = {
    {"origin", LAM_VEC2, offsetof(lam_forecast, plane.origin), sizeof(lam_vec2), NULL},
    {"wrap", LAM_VEC2, offsetof(lam_forecast, plane.wrap), sizeof(lam_vec2), NULL},
    LAM_FIELD(lam_forecast, tick, LAM_FLOAT),
    LAM_FIELD(lam_forecast, disc_count, LAM_UINT32),
    LAM_FIELD(lam_forecast, shot_count, LAM_UINT32),
    LAM_FIELD_STRUCT(lam_forecast, discs, &disc_table),
    LAM_FIELD_STRUCT(lam_forecast, shots, &shot_table),
};
static const lam_table forecast_table = LAM_TABLE(lam_forecast, forecast_fields);

const lam_table *lam_forecast_table(void) {
    return &forecast_table;
}

void lam_forecast_begin(lam_forecast *forecast, const lam_plane *plane, float tick) {
    forecast->plane = *plane;
    forecast->tick = isfinite(tick) ? lam_max(tick, 0) : 0;
    forecast->disc_count = 0;
    forecast->shot_count = 0;
}

bool lam_forecast_add_disc(lam_forecast *forecast, const lam_disc *disc) {
    if (forecast->disc_count >= LAM_FORECAST_DISCS ||
        !lam_vec2_is_finite(lam_vec2_add(disc->position, disc->velocity)) ||
        !isfinite(disc->radius + disc->from + disc->until + disc->worth) || disc->radius < 0 ||
        disc->from < 0 || disc->until < 0) {
        return false;
    }
    forecast->discs[forecast->disc_count++] = *disc;
    return true;
}

bool lam_forecast_add_shot(lam_forecast *forecast, const lam_shot *shot) {
    if (forecast->shot_count >= LAM_FORECAST_SHOTS ||
        !lam_vec2_is_finite(lam_vec2_add(shot->position, shot->velocity)) ||
        !isfinite(shot->life) || shot->life < 0) {
        return false;
    }
    forecast->shots[forecast->shot_count++] =
        (lam_shot){shot->position, shot->velocity, shot->life};
    return true;
}

/* Whether a path along one axis stays out of reach of every copy of the origin. */
static bool passes_wide(float offset, float travel, float reach, float wrap) {
    return fabsf(lam_plane_shorten(offset + travel / 2, wrap)) > fabsf(travel) / 2 + reach;
}

float lam_forecast_contact(const lam_forecast *forecast, const lam_disc *probe,
                           const lam_disc *disc, float horizon) {
    const lam_plane *plane = &forecast->plane;
    const float start = lam_max(probe->from, disc->from);
    const float end = lam_min(lam_or_default(probe->until, horizon),
                              lam_min(lam_or_default(disc->until, horizon), horizon));
    if (!(start < end)) {
        return -1;
    }
    const lam_vec2 velocity = lam_vec2_subtract(disc->velocity, probe->velocity);
    const lam_vec2 offset =
        lam_vec2_advance(lam_vec2_subtract(disc->position, probe->position), velocity, start);
    const float reach = probe->radius + disc->radius;
    const float span = end - start;
    if (passes_wide(offset.x, velocity.x * span, reach, plane->wrap.x) ||
        passes_wide(offset.y, velocity.y * span, reach, plane->wrap.y)) {
        return -1;
    }
    const float time = lam_plane_time_to_impact(plane, offset, velocity, reach, span);
    return time >= 0 ? start + time : -1;
}

static lam_strike first_contact(const lam_forecast *forecast, const lam_disc *probe, float horizon,
                                bool is_shot) {
    lam_strike first = {0};
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        if (is_shot && disc->kind == LAM_DISC_HAZARD) {
            continue;
        }
        const float time = lam_forecast_contact(forecast, probe, disc, horizon);
        if (time >= 0 && (!first.found || time < first.time)) {
            first = (lam_strike){true, i, time};
            horizon = time;
        }
    }
    return first;
}

lam_strike lam_forecast_strike(const lam_forecast *forecast, const lam_disc *probe, float horizon) {
    return first_contact(forecast, probe, horizon, false);
}

lam_strike lam_forecast_trace(const lam_forecast *forecast, const lam_disc *probe, float horizon) {
    return first_contact(forecast, probe, horizon, true);
}

/* When a hit at `time` takes effect. Never 0, which as an end would mean never. */
static float moment_of(const lam_forecast *forecast, float time) {
    if (forecast->tick > 0) {
        /* A shot that is inside a fragment as it appears hits in the tick that then begins. */
        const float forgiven = 1.0f / 4096;
        return (floorf(time / forecast->tick + forgiven) + 1) * forecast->tick;
    }
    return lam_max(time, FLT_MIN);
}

uint32_t lam_forecast_fragments(const lam_forecast *forecast, const lam_split *split,
                                const lam_disc *target, float time, lam_disc *fragments) {
    if (!split || !split->make) {
        return 0;
    }
    lam_disc parent = *target;
    parent.from = moment_of(forecast, time);
    parent.until = 0;
    parent.position = lam_vec2_advance(parent.position, parent.velocity, parent.from);
    for (uint32_t i = 0; i < LAM_MAX_FRAGMENTS; i++) {
        fragments[i] = parent;
    }
    const uint32_t made = split->make(split->user, &parent, fragments);
    const uint32_t count = made < LAM_MAX_FRAGMENTS ? made : LAM_MAX_FRAGMENTS;
    for (uint32_t i = 0; i < count; i++) {
        fragments[i].position =
            lam_vec2_advance(fragments[i].position, fragments[i].velocity, -parent.from);
    }
    return count;
}

/* Shots land tick by tick, and within a tick in the order listed. */
static bool lands_before(const lam_forecast *forecast, const lam_shot *first,
                         const lam_shot *second) {
    const float first_moment = moment_of(forecast, first->strike.time);
    const float second_moment = moment_of(forecast, second->strike.time);
    return first_moment < second_moment || (first_moment == second_moment && first < second);
}

/* Whether a shot that has landed already destroyed this disc. `last` is the latest to land. */
static bool is_destroyed(const lam_forecast *forecast, uint32_t disc, const lam_shot *last) {
    if (!last || forecast->discs[disc].kind != LAM_DISC_TARGET) {
        return false;
    }
    for (uint32_t i = 0; i < lam_forecast_shot_count(forecast); i++) {
        const lam_shot *shot = &forecast->shots[i];
        if (shot->strike.found && shot->strike.disc == disc &&
            !lands_before(forecast, last, shot)) {
            return true;
        }
    }
    return false;
}

/* Looks for an earlier strike than the shot has, among the discs from `first` on. */
static void follow(const lam_forecast *forecast, lam_shot *shot, uint32_t first,
                   const lam_shot *last) {
    const lam_disc probe = {.position = shot->position, .velocity = shot->velocity};
    lam_strike best = shot->strike;
    for (uint32_t i = first; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        if (disc->kind == LAM_DISC_HAZARD) {
            continue;
        }
        const float time =
            lam_forecast_contact(forecast, &probe, disc, best.found ? best.time : shot->life);
        if (time >= 0 && (!best.found || time < best.time) && !is_destroyed(forecast, i, last)) {
            best = (lam_strike){true, i, time};
        }
    }
    shot->strike = best;
}

static lam_shot *next_to_land(lam_forecast *forecast, const lam_shot *last) {
    lam_shot *next = NULL;
    for (uint32_t i = 0; i < lam_forecast_shot_count(forecast); i++) {
        lam_shot *shot = &forecast->shots[i];
        if (shot->strike.found && (!last || lands_before(forecast, last, shot)) &&
            (!next || lands_before(forecast, shot, next))) {
            next = shot;
        }
    }
    return next;
}

bool lam_forecast_settle(lam_forecast *forecast, const lam_split *split) {
    for (uint32_t i = 0; i < lam_forecast_shot_count(forecast); i++) {
        follow(forecast, &forecast->shots[i], 0, NULL);
    }
    bool all_fit = true;
    for (const lam_shot *last = NULL; (last = next_to_land(forecast, last));) {
        lam_disc *target = &forecast->discs[last->strike.disc];
        if (target->kind != LAM_DISC_TARGET) {
            continue;
        }
        lam_disc fragments[LAM_MAX_FRAGMENTS];
        const uint32_t count =
            lam_forecast_fragments(forecast, split, target, last->strike.time, fragments);
        target->until = moment_of(forecast, last->strike.time);

        const uint32_t first_new = forecast->disc_count;
        for (uint32_t i = 0; i < count; i++) {
            all_fit = lam_forecast_add_disc(forecast, &fragments[i]) && all_fit;
        }
        for (uint32_t i = 0; i < lam_forecast_shot_count(forecast); i++) {
            lam_shot *shot = &forecast->shots[i];
            if (shot->strike.found && !lands_before(forecast, last, shot)) {
                continue;
            }
            const bool robbed = shot->strike.found && shot->strike.disc == last->strike.disc;
            if (robbed) {
                shot->strike = (lam_strike){0};
            }
            follow(forecast, shot, robbed ? 0 : first_new, last);
        }
    }
    return all_fit;
}
