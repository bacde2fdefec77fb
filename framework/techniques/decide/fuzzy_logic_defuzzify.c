/* From what the rules concluded about an output, to one number.
 *
 * A Mamdani output's terms were sampled when it was compiled. Here they are cut down and joined a
 * window of samples at a time, each only where it is not zero, in loops that compilers vectorise.
 */
#include "fuzzy_logic_engine.h"

#include <string.h>

enum {
    WINDOW = 256,
    LANES = 4,   /* sums are kept apart in a fixed way, so vector instructions change no bit */
    MERGED = 32, /* different terms that are worth looking through for repeats */
};

typedef struct joined_shape {
    const lam_fuzzy_engine *engine;
    const lami_fuzzy_output *output;
    lami_fuzzy_findings findings;
    const double *values;
    uint32_t first, end; /* it is 0 outside these samples */
} joined_shape;

static const lami_fuzzy_conclusion *conclusion_at(const joined_shape *shape, uint32_t index) {
    return &shape->engine->conclusions[shape->findings.conclusions[index]];
}

/* ---- Joining ---- */

/* Whether the finding adds nothing where its term is 0. */
static bool is_ordinary(const lami_fuzzy_term *term, double degree) {
    return term->samples && degree >= 0 && degree <= 1;
}

static void join_samples(double *restrict joined, const double *restrict samples, size_t count,
                         double degree, lam_fuzzy_t_norm implication,
                         lam_fuzzy_s_norm aggregation) {
    if (aggregation == LAM_FUZZY_MAXIMUM && implication == LAM_FUZZY_MINIMUM) {
        for (size_t index = 0; index < count; index++) {
            const double cut = samples[index] < degree ? samples[index] : degree;
            joined[index] = joined[index] > cut ? joined[index] : cut;
        }
    } else if (aggregation == LAM_FUZZY_MAXIMUM && implication == LAM_FUZZY_ALGEBRAIC_PRODUCT) {
        for (size_t index = 0; index < count; index++) {
            const double scaled = samples[index] * degree;
            joined[index] = joined[index] > scaled ? joined[index] : scaled;
        }
    } else {
        for (size_t index = 0; index < count; index++) {
            joined[index] = lami_fuzzy_or(aggregation, joined[index],
                                          lami_fuzzy_and(implication, samples[index], degree));
        }
    }
}

/* Fills a window with the samples from `first` up to `end`, and zeros to a whole row of lanes.
 * Returns how many samples that is. */
static uint32_t fill(const joined_shape *shape, uint32_t first, uint32_t end, double *window) {
    end = end - first < WINDOW ? end : first + WINDOW;
    const size_t rows = (end - first + LANES - 1) / LANES;
    memset(window, 0, rows * LANES * sizeof *window);
    const lam_fuzzy_s_norm aggregation = shape->output->aggregation;
    for (uint32_t found = 0; found < shape->findings.count; found++) {
        const lami_fuzzy_conclusion *conclusion = conclusion_at(shape, found);
        const lami_fuzzy_term *term = conclusion->term;
        const double degree = shape->findings.degrees[found];
        if (is_ordinary(term, degree)) {
            const uint32_t from = term->first > first ? term->first : first;
            const uint32_t to = term->end < end ? term->end : end;
            if (from < to) {
                join_samples(&window[from - first], &term->samples[from], to - from, degree,
                             conclusion->implication, aggregation);
            }
            continue;
        }
        for (uint32_t index = first; index < end; index++) {
            const double x = lami_fuzzy_sample_place(shape->output, index);
            const double sample = term->samples ? term->samples[index]
                                                : lami_fuzzy_membership(term, x, shape->values);
            window[index - first] =
                lami_fuzzy_or(aggregation, window[index - first],
                              lami_fuzzy_and(conclusion->implication, sample, degree));
        }
    }
    return end - first;
}

/* Under the maximum, only the strongest of the findings for one term shows. */
static void merge_repeats(joined_shape *shape, double *degrees, uint16_t *conclusions) {
    uint32_t count = 0;
    for (uint32_t found = 0; found < shape->findings.count; found++) {
        const lami_fuzzy_conclusion *conclusion = conclusion_at(shape, found);
        const double degree = shape->findings.degrees[found];
        if (!is_ordinary(conclusion->term, degree) ||
            conclusion->implication > LAM_FUZZY_ALGEBRAIC_PRODUCT) {
            return;
        }
        uint32_t index = 0;
        for (; index < count; index++) {
            const lami_fuzzy_conclusion *other = &shape->engine->conclusions[conclusions[index]];
            if (other->term == conclusion->term && other->implication == conclusion->implication) {
                break;
            }
        }
        if (index < count) {
            degrees[index] = degrees[index] > degree ? degrees[index] : degree;
        } else if (count < MERGED) {
            degrees[count] = degree;
            conclusions[count++] = shape->findings.conclusions[found];
        } else {
            return;
        }
    }
    shape->findings = (lami_fuzzy_findings){degrees, conclusions, count};
}

static void find_extent(joined_shape *shape) {
    shape->first = shape->output->resolution;
    shape->end = 0;
    for (uint32_t found = 0; found < shape->findings.count; found++) {
        const lami_fuzzy_term *term = conclusion_at(shape, found)->term;
        const bool ordinary = is_ordinary(term, shape->findings.degrees[found]);
        const uint32_t first = ordinary ? term->first : 0;
        const uint32_t end = ordinary ? term->end : shape->output->resolution;
        shape->first = first < shape->first ? first : shape->first;
        shape->end = end > shape->end ? end : shape->end;
    }
}

/* ---- Mamdani ---- */

static double centroid(const joined_shape *shape) {
    double window[WINDOW];
    double area = 0;
    double moment = 0; /* about the first sample of all, in steps */
    for (uint32_t first = shape->first; first < shape->end; first += WINDOW) {
        const uint32_t rows = (fill(shape, first, shape->end, window) + LANES - 1) / LANES;
        /* Summing the running sums from the far end counts each row once for each row before it,
         * which gives the moment with no multiplying. */
        double sums[LANES] = {0};
        double sums_of_sums[LANES] = {0};
        for (size_t row = rows; row-- > 0;) {
            for (size_t lane = 0; lane < LANES; lane++) {
                sums_of_sums[lane] += sums[lane];
                sums[lane] += window[row * LANES + lane];
            }
        }
        for (uint32_t lane = 0; lane < LANES; lane++) {
            area += sums[lane];
            moment += sums[lane] * (first + lane) + sums_of_sums[lane] * LANES;
        }
    }
    return shape->output->start + (moment / area + 0.5) * shape->output->step;
}

/* One of two sweeps that begin at the ends of the range. */
typedef struct sweep {
    double window[WINDOW];
    uint32_t first, count; /* of the samples in the window */
    double area;
    double place;
} sweep;

static void sweep_over(const joined_shape *shape, sweep *side, uint32_t index) {
    side->place = lami_fuzzy_sample_place(shape->output, index);
    if (index < shape->first || index >= shape->end) {
        return;
    }
    if (index < side->first || index - side->first >= side->count) {
        side->first = index - (index - shape->first) % WINDOW;
        side->count = fill(shape, side->first, shape->end, side->window);
    }
    side->area += side->window[index - side->first];
}

/* Whichever sweep has covered less area takes a step, until they meet. */
static double bisector(const joined_shape *shape) {
    sweep left = {.place = shape->output->start};
    sweep right = {.place = shape->output->end};
    for (uint32_t low = 0, high = shape->output->resolution; low < high;) {
        if (lami_fuzzy_at_most(left.area, right.area)) {
            sweep_over(shape, &left, low++);
        } else {
            sweep_over(shape, &right, --high);
        }
    }
    return (left.area * right.place + right.area * left.place) / (left.area + right.area);
}

/* The mean is the middle of the first plateau, never a point in a valley between two. */
static double of_maximum(const joined_shape *shape) {
    const lami_fuzzy_output *output = shape->output;
    const bool largest = output->defuzzifier == LAM_FUZZY_LARGEST_OF_MAXIMUM;
    double window[WINDOW];
    double peak = -1;
    double from = output->start;
    double to = output->end;
    bool on_plateau = false;
    for (uint32_t first = 0; first < output->resolution; first += WINDOW) {
        const uint32_t count = fill(shape, first, output->resolution, window);
        for (uint32_t index = 0; index < count; index++) {
            const double height = window[index];
            if (largest ? lami_fuzzy_at_most(peak, height) : lami_fuzzy_below(peak, height)) {
                peak = height;
                from = to = lami_fuzzy_sample_place(output, first + index);
                on_plateau = true;
            } else if (lami_fuzzy_below(height, peak)) {
                on_plateau = false;
            } else if (on_plateau && !isnan(height)) {
                to = lami_fuzzy_sample_place(output, first + index);
            }
        }
    }
    if (output->defuzzifier == LAM_FUZZY_MEAN_OF_MAXIMUM) {
        return (from + to) / 2;
    }
    return largest ? to : from;
}

static double sampled(joined_shape shape) {
    double degrees[MERGED];
    uint16_t conclusions[MERGED];
    if (shape.output->aggregation == LAM_FUZZY_MAXIMUM) {
        merge_repeats(&shape, degrees, conclusions);
    }
    find_extent(&shape);
    switch (shape.output->defuzzifier) {
    case LAM_FUZZY_CENTROID:
        return centroid(&shape);
    case LAM_FUZZY_BISECTOR:
        return bisector(&shape);
    default:
        return of_maximum(&shape);
    }
}

/* ---- Takagi-Sugeno and Tsukamoto ---- */

static double weighted(const lam_fuzzy_engine *engine, const lami_fuzzy_output *output,
                       const lami_fuzzy_findings *findings, const double *values) {
    const bool sugeno = output->inference == LAM_FUZZY_TAKAGI_SUGENO;
    double sum = 0;
    double weights = 0;
    for (uint32_t found = 0; found < findings->count; found++) {
        const lami_fuzzy_term *term = engine->conclusions[findings->conclusions[found]].term;
        const double degree = findings->degrees[found];
        if (term->shape == LAM_FUZZY_CONSTANT) {
            sum += degree * (term->height * term->parameters[0]);
        } else if (term->shape == LAM_FUZZY_LINEAR) {
            sum += degree * lami_fuzzy_linear(term, values);
        } else {
            sum += degree * (sugeno ? lami_fuzzy_membership(term, degree, values)
                                    : lami_fuzzy_inverse(term, output, degree, values));
        }
        weights += degree;
    }
    return output->defuzzifier == LAM_FUZZY_WEIGHTED_SUM ? sum : sum / weights;
}

double lami_fuzzy_defuzzify(const lam_fuzzy_engine *engine, const lami_fuzzy_output *output,
                            const lami_fuzzy_findings *findings, const double *values) {
    if (lami_fuzzy_is_weighted(output->defuzzifier)) {
        return weighted(engine, output, findings, values);
    }
    return sampled((joined_shape){engine, output, *findings, values});
}
