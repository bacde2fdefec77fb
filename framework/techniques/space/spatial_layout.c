/* Chooses a tier's cells from a small sample, so that the choice costs the same for any crowd. */
#include "spatial_index.h"

enum {
    SAMPLE_MOST = 64,
    SAMPLE_LEAST = 16,
    LIST_MOST = 24, /* so few items are quicker to scan than to lay out */
    RARITY = 8,     /* a tag is rare if fewer than one item in this many has it */
};

typedef struct sample {
    lam_spatial_item items[SAMPLE_MOST];
    uint32_t count;
} sample;

/* One item from each equal run, at an uneven place so that a lattice is not sampled along a line.
 */
static void take_sample(const lam_spatial *index, uint32_t count, sample *taken) {
    const uint32_t wanted = count / 8;
    taken->count = wanted < SAMPLE_LEAST ? SAMPLE_LEAST : wanted;
    taken->count = taken->count > SAMPLE_MOST ? SAMPLE_MOST : taken->count;
    for (uint32_t i = 0; i < taken->count; i++) {
        const uint32_t first = (uint32_t)((uint64_t)count * i / taken->count);
        const uint32_t end = (uint32_t)((uint64_t)count * (i + 1) / taken->count);
        const uint32_t scatter = ((i + 1) * (i + 1) * 0x9E3779B1u) >> 8;
        taken->items[i] =
            spatial_row(&index->rows, index->pending[first + scatter % (end - first)]);
    }
}

/* Ranking by counting takes more steps than sorting, but they vectorise and have no branch. */
static float upper_quartile(const float *values, uint32_t count) {
    float quartile = count > 0 ? -INFINITY : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lesser = 0;
        for (uint32_t j = 0; j < count; j++) {
            lesser += values[j] < values[i];
        }
        quartile = lam_max(lesser <= count * 3 / 4 ? values[i] : -INFINITY, quartile);
    }
    return quartile;
}

/* The area that the items would cover if all were as dense as the typical one's surroundings. */
static double covered_area(const sample *taken) {
    float x[SAMPLE_MOST], y[SAMPLE_MOST], nearest[SAMPLE_MOST];
    for (uint32_t i = 0; i < taken->count; i++) {
        x[i] = taken->items[i].position.x;
        y[i] = taken->items[i].position.y;
        nearest[i] = INFINITY;
    }
    for (uint32_t other = 0; other < taken->count; other++) {
        const lam_vec2 to = taken->items[other].position;
        for (uint32_t i = 0; i < taken->count; i++) {
            const float squared = lam_vec2_length_squared(lam_vec2_make(x[i] - to.x, y[i] - to.y));
            nearest[i] = lam_min(squared > 0 ? squared : INFINITY, nearest[i]);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < taken->count; i++) {
        nearest[count] = nearest[i];
        count += isfinite(nearest[i]) != 0;
    }
    /* Among scattered points, three in four have a neighbour within 0.44 of the area of each. */
    return (double)upper_quartile(nearest, count) / 0.44 * taken->count;
}

/* The tags that are not rare. If most items have a rare one, setting those apart gains nothing. */
static uint64_t common_tags(const sample *taken) {
    uint32_t holders[64] = {0};
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t bit = 0;
        for (uint64_t tags = taken->items[i].tags; tags != 0; tags >>= 1) {
            holders[bit++] += (uint32_t)(tags & 1);
        }
    }
    for (uint32_t needed = taken->count / RARITY; needed > 1; needed /= 2) {
        uint64_t common = 0;
        for (uint32_t bit = 0; bit < 64; bit++) {
            common |= (uint64_t)(holders[bit] >= needed) << bit;
        }
        uint32_t typical = 0;
        for (uint32_t i = 0; i < taken->count; i++) {
            typical += (taken->items[i].tags & ~common) == 0;
        }
        if (typical * 2 >= taken->count) {
            return common;
        }
    }
    return UINT64_MAX;
}

/* The lengths after which the grid repeats. */
typedef struct period {
    double x, y;
} period;

static period choose_period(lam_vec2 least, lam_vec2 most, double area) {
    const double margin = 1.125; /* a sample falls short of the true extent */
    period chosen = {((double)most.x - (double)least.x) * margin,
                     ((double)most.y - (double)least.y) * margin};
    if (chosen.x * chosen.y <= 4 * area) {
        return chosen;
    }
    /* Mostly empty: fold it. */
    const double side = sqrt(2 * area);
    if (chosen.y < side) {
        chosen.x = side * side / chosen.y;
    } else if (chosen.x < side) {
        chosen.y = side * side / chosen.x;
    } else {
        chosen.x = chosen.y = side;
    }
    return chosen;
}

static double fit_to_wrap(double length, float wrap) {
    if (!(wrap > 0 && length > 0)) {
        return length;
    }
    /* Few enough repeats that cell numbers stay exact. */
    const double most_repeats = 1024;
    const double repeats = floor((double)wrap / length);
    return (double)wrap / (repeats < 1 ? 1 : repeats < most_repeats ? repeats : most_repeats);
}

static void divide(spatial_layout *layout, period length, uint32_t cell_budget) {
    for (uint32_t cells = 2; cells <= cell_budget && (length.x > 0 || length.y > 0); cells *= 2) {
        /* A query pays for each row and not for each column, so cells are tall. */
        if (3 * length.x / layout->x.cells > length.y / layout->y.cells) {
            layout->x.cells *= 2;
        } else {
            layout->y.cells *= 2;
        }
    }
    layout->x.cells_per_length = length.x > 0 ? layout->x.cells / length.x : 0;
    layout->y.cells_per_length = length.y > 0 ? layout->y.cells / length.y : 0;
}

spatial_layout lami_spatial_choose_layout(const lam_spatial *index, uint32_t count,
                                          uint32_t cell_budget, bool takes_all) {
    spatial_layout layout = {
        .x.cells = 1, .y.cells = 1, .radius_limit = INFINITY, .allowed_tags = UINT64_MAX};
    if (count <= LIST_MOST) {
        return layout;
    }
    sample taken;
    take_sample(index, count, &taken);
    float radii[SAMPLE_MOST] = {0};
    lam_vec2 least = {INFINITY, INFINITY};
    lam_vec2 most = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < taken.count; i++) {
        const lam_vec2 position = lam_plane_wrap(&index->plane, taken.items[i].position);
        taken.items[i].position = position;
        radii[i] = taken.items[i].radius;
        least = lam_vec2_make(lam_min(position.x, least.x), lam_min(position.y, least.y));
        most = lam_vec2_make(lam_max(position.x, most.x), lam_max(position.y, most.y));
    }
    const double area = covered_area(&taken);
    period length = choose_period(least, most, area);
    length.x = fit_to_wrap(length.x, index->plane.wrap.x);
    length.y = fit_to_wrap(length.y, index->plane.wrap.y);
    divide(&layout, length, cell_budget);
    if (!takes_all) {
        const float spacing = (float)sqrt(area / count);
        layout.radius_limit = lam_max(2 * upper_quartile(radii, taken.count), spacing);
        layout.allowed_tags = common_tags(&taken);
    }
    return layout;
}
