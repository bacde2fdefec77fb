/* The arithmetic of a network, written once. A file defines LANES, the floats in a vector, and
 * TARGET, any attribute that its functions need, and includes this to get `kernel`. Every
 * operation is exactly rounded and works on each lane alone, so all widths give the same bits. */
#include "network.h"

#include <float.h>
#include <string.h>

#ifdef __GNUC__
#define LANES_INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define LANES_INLINE static inline
#define UNROLLED
#endif

#if LANES > 1

typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef uint32_t lane_bits __attribute__((vector_size(4 * LANES)));
#define WHERE(comparison) ((lane_bits)(comparison))

#else

typedef float lanes;
typedef uint32_t lane_bits;
#define WHERE(comparison) (0U - (lane_bits)(comparison))

#endif

LANES_INLINE lanes load(const float *values) {
    lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

LANES_INLINE void store(float *values, lanes from) {
    memcpy(values, &from, sizeof from);
}

LANES_INLINE lanes all(float value) {
    return value - (lanes){0};
}

LANES_INLINE lane_bits bits_of(lanes values) {
    lane_bits bits;
    memcpy(&bits, &values, sizeof bits);
    return bits;
}

LANES_INLINE lanes from_bits(lane_bits bits) {
    lanes values;
    memcpy(&values, &bits, sizeof values);
    return values;
}

LANES_INLINE lanes choose(lane_bits where, lanes there, lanes elsewhere) {
    return from_bits((where & bits_of(there)) | (~where & bits_of(elsewhere)));
}

/* Each gives the second if either is NaN, as x86's instructions do. */
#ifndef GREATER
#define GREATER(first, second) choose(WHERE((first) > (second)), first, second)
#define LESSER(first, second) choose(WHERE((first) < (second)), first, second)
#endif

/* ---- Products ---- */

enum {
    TILE_SUMS = 8 /* enough to hide an addition's delay, and few enough to stay in registers */
};

/* `height` and `width` are constants wherever this is inlined. */
LANES_INLINE void multiply_tile(const neural_product *product, size_t row, size_t column,
                                size_t height, size_t width) {
    const size_t columns = product->columns;
    const size_t row_step = product->row_step;
    const float *left = product->left + row * row_step;
    const float *right = product->right + column;
    float *out = product->out + row * columns + column;
    lanes sums[TILE_SUMS];
    UNROLLED for (size_t i = 0; i < height * width; i++) {
        sums[i] = product->start ? load(product->start + column + i % width * LANES) : all(0);
    }
    for (size_t k = 0; k < product->depth; k++) {
        UNROLLED for (size_t i = 0; i < height * width; i++) {
            sums[i] += left[i / width * row_step + k * product->depth_step] *
                       load(right + k * columns + i % width * LANES);
        }
    }
    UNROLLED for (size_t i = 0; i < height * width; i++) {
        store(out + i / width * columns + i % width * LANES, sums[i]);
    }
}

LANES_INLINE void multiply_rows(const neural_product *product, size_t row, size_t height,
                                size_t width) {
    size_t column = 0;
    for (; column + width * LANES <= product->columns; column += width * LANES) {
        multiply_tile(product, row, column, height, width);
    }
    for (; column < product->columns; column += LANES) {
        multiply_tile(product, row, column, height, 1);
    }
}

TARGET static void multiply(const neural_product *given) {
    const neural_product product = *given; /* which no store can then be thought to change */
    size_t row = 0;
    for (; product.columns == LANES && row + 8 <= product.rows; row += 8) {
        multiply_tile(&product, row, 0, 8, 1);
    }
    for (; row + 4 <= product.rows; row += 4) {
        multiply_rows(&product, row, 4, 2);
    }
    for (; row < product.rows; row++) {
        multiply_rows(&product, row, 1, 4);
    }
}

/* ---- Activations ---- */

/* e^x = power * (even + odd) / (even - odd), where `power` is the nearest power of two and the
 * fraction is Pade's of degree three for the rest. An activation then needs only one division. */
typedef struct exponential {
    lanes power, even, odd;
} exponential;

LANES_INLINE exponential exponential_of(lanes value) {
    const float reach = 60;         /* keeps what follows clear of subnormal numbers */
    const float rounder = 12583039; /* 1.5 * 2^23 + 127: leaves a biased exponent in the low bits */
    const float log_two = 0.693359375f; /* in two parts, of which the first multiplies exactly */
    const float log_two_rest = -2.12194440e-4f;
    const lanes floored = GREATER(all(-reach), value);
    const lanes bounded = LESSER(all(reach), floored);
    const lanes shifted = bounded * 1.44269504f + rounder;
    const lanes whole = shifted - rounder;
    const lanes rest = bounded - whole * log_two - whole * log_two_rest;
    const lanes square = rest * rest;
    return (exponential){from_bits(bits_of(shifted) << 23), 120.0f + 12.0f * square,
                         rest * (60.0f + square)};
}

LANES_INLINE lanes activated(lanes value, uint32_t activation) {
    if (activation == LAM_ACTIVATION_RELU) {
        return GREATER(all(0), value);
    }
    if (activation == LAM_ACTIVATION_LEAKY_RELU) {
        return GREATER(value * NEURAL_LEAK, value);
    }
    if (activation == LAM_ACTIVATION_TANH) {
        const exponential parts = exponential_of(value + value);
        const lanes less = parts.power - 1.0f;
        const lanes more = parts.power + 1.0f;
        return (less * parts.even + more * parts.odd) / (more * parts.even + less * parts.odd);
    }
    const exponential parts = exponential_of(value);
    const lanes above = parts.power * (parts.even + parts.odd);
    const lanes below = parts.even - parts.odd;
    return activation == LAM_ACTIVATION_SIGMOID ? above / (above + below) : above / below;
}

LANES_INLINE void activate_all(float *values, size_t count, uint32_t activation) {
    for (size_t i = 0; i < count; i += LANES) {
        store(values + i, activated(load(values + i), activation));
    }
}

TARGET static void activate(float *values, size_t count, uint32_t activation) {
    switch (activation) {
    case LAM_ACTIVATION_SIGMOID:
        activate_all(values, count, LAM_ACTIVATION_SIGMOID);
        break;
    case LAM_ACTIVATION_TANH:
        activate_all(values, count, LAM_ACTIVATION_TANH);
        break;
    case LAM_ACTIVATION_RELU:
        activate_all(values, count, LAM_ACTIVATION_RELU);
        break;
    case LAM_ACTIVATION_LEAKY_RELU:
        activate_all(values, count, LAM_ACTIVATION_LEAKY_RELU);
        break;
    case LAM_ACTIVATION_SOFTMAX:
        activate_all(values, count, LAM_ACTIVATION_SOFTMAX);
        break;
    default:
        break;
    }
}

/* ---- Inputs ---- */

/* A value is held within NEURAL_MOST deviations, or a game's FLT_MAX for "nothing in sight" would
 * overflow the sums and come out as NaN. */
TARGET static bool enter(const lam_neural *network, const float *inputs, float *out,
                         uint32_t rows) {
    const uint32_t count = network->shape.input_count;
    const float *means = network->means;
    const float *factors = network->factors;
    lane_bits faults = {0};
    bool sound = true;
    for (uint32_t row = 0; row < rows; row++, inputs += count, out += padded(count)) {
        uint32_t i = 0;
        for (; i + LANES <= count; i += LANES) {
            const lanes given = load(inputs + i);
            const lane_bits finite = WHERE(from_bits(bits_of(given) & 0x7FFFFFFFU) <= FLT_MAX);
            const lanes scaled = (given - load(means + i)) * load(factors + i);
            const lanes floored = GREATER(all(-NEURAL_MOST), scaled);
            const lanes value = LESSER(all(NEURAL_MOST), floored);
            faults |= ~finite;
            store(out + i, from_bits(finite & bits_of(value)));
        }
        for (; i < count; i++) {
            const float value = (inputs[i] - means[i]) * factors[i];
            sound = sound && isfinite(inputs[i]);
            out[i] = isfinite(inputs[i]) ? lam_clamp(value, -NEURAL_MOST, NEURAL_MOST) : 0;
        }
    }
    uint32_t each[LANES];
    memcpy(each, &faults, sizeof each);
    uint32_t any = 0;
    for (uint32_t i = 0; i < LANES; i++) {
        any |= each[i];
    }
    return sound && any == 0;
}

static const neural_kernel kernel = {multiply, activate, enter};
