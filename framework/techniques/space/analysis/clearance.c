/* The steps that each cell allows, and its exact distance from the nearest wall.
 *
 * Distances are in half cells, so that both the centres and the sides of cells are whole numbers.
 * One pass finds the distance up or down each column. Along a row, every line between two columns
 * then gives a parabola, and the lowest is the answer.
 */
#include "parts.h"

void lami_find_moves(const lam_analysis *analysis, const bool *solid, uint8_t *moves) {
    for (int32_t cell = 0; cell < analysis->count; cell++) {
        uint32_t open = 0;
        for (uint32_t i = 0; !solid[cell] && i < DIRECTIONS; i++) {
            open |= (uint32_t)!solid[cell + analysis->steps[i]] << i;
        }
        moves[cell] = (uint8_t)without_corners(open);
    }
}

typedef struct parabola {
    int64_t at, height;
} parabola;

static int64_t value_at(parabola curve, int64_t x) {
    return (x - curve.at) * (x - curve.at) + curve.height;
}

/* Whether the middle one is nowhere the lowest of the three. */
static bool is_hidden(parabola left, parabola middle, parabola right) {
    return (value_at(middle, 0) - value_at(left, 0)) * (right.at - middle.at) >=
           (value_at(right, 0) - value_at(middle, 0)) * (middle.at - left.at);
}

static void finish_row(uint32_t *row, int32_t width, parabola *lowest) {
    int32_t count = 0;
    for (int32_t line = 1; line < width; line++) {
        const int64_t reach = row[line - 1] < row[line] ? row[line - 1] : row[line];
        const parabola next = {2 * (int64_t)line, reach * reach};
        while (count > 1 && is_hidden(lowest[count - 2], lowest[count - 1], next)) {
            count--;
        }
        lowest[count++] = next;
    }
    for (int32_t column = 0, i = 0; column < width; column++) {
        const int64_t x = 2 * (int64_t)column + 1;
        while (i + 1 < count && value_at(lowest[i + 1], x) <= value_at(lowest[i], x)) {
            i++;
        }
        const int64_t beside = value_at(lowest[i], x);
        const int64_t own = (int64_t)row[column] * row[column];
        row[column] = (uint32_t)(own < beside ? own : beside);
    }
}

bool lami_find_room(lami_survey *survey, const bool *solid, uint32_t *room) {
    const int32_t stride = survey->analysis->stride;
    const int32_t count = survey->analysis->count;
    parabola *lowest = lam_arena_allocate(&survey->arena, (size_t)stride, sizeof *lowest);
    if (!lowest) {
        return false;
    }
    for (int32_t cell = 0; cell < count; cell++) {
        room[cell] = solid[cell] ? 0 : solid[cell - stride] ? 1 : room[cell - stride] + 2;
    }
    for (int32_t cell = count - stride - 1; cell >= 0; cell--) {
        const uint32_t below = solid[cell + stride] ? 1 : room[cell + stride] + 2;
        room[cell] = below < room[cell] ? below : room[cell];
    }
    for (int32_t first = 0; first < count; first += stride) {
        finish_row(room + first, stride, lowest);
    }
    return true;
}
