#include "ghost.h"

#define SAMPLE_SECONDS 0.045f
#define LONGEST_LAP 1800.0f /* so that a parked car fills no memory */

static void add_sample(ghost_lap *lap, const game_car *car, float seconds) {
    if (lap->count == 0) {
        lap->whole = seconds < 2 * SAMPLE_SECONDS;
    } else if (seconds < lap->samples[lap->count - 1].seconds + SAMPLE_SECONDS) {
        return;
    }
    if (seconds > LONGEST_LAP ||
        !lam_reserve(NULL, &lap->samples, &lap->capacity, lap->count + 1, sizeof *lap->samples)) {
        lap->whole = false;
        return;
    }
    lap->samples[lap->count++] =
        (ghost_sample){{car->motion.position, lam_vec2_from_angle(car->motion.heading)}, seconds};
}

void ghost_watch(view_ghost *ghost, const game_observation *seen) {
    const game_car *car = &seen->cars[seen->player];
    const float seconds = seen->clock - car->timing.lap_began;
    const ghost_lap ended = ghost->current;
    if (car->timing.laps != ghost->laps) {
        if (ended.whole && (ghost->best.count == 0 || car->timing.last_lap < ghost->best_seconds)) {
            ghost->current = ghost->best;
            ghost->best = ended;
            ghost->best_seconds = car->timing.last_lap;
        }
        ghost->laps = car->timing.laps;
        ghost->current.count = 0;
    } else if (ended.count > 0 && seconds < ended.samples[ended.count - 1].seconds) {
        ghost->current.count = 0; /* the clock began again, at the line */
    }
    if (seen->phase != GAME_GRID) {
        add_sample(&ghost->current, car, seconds);
    }
}

void ghost_release(view_ghost *ghost) {
    lam_release(NULL, ghost->current.samples, ghost->current.capacity, sizeof(ghost_sample));
    lam_release(NULL, ghost->best.samples, ghost->best.capacity, sizeof(ghost_sample));
}

bool ghost_find(const view_ghost *ghost, float seconds, stage_place *place) {
    const ghost_sample *samples = ghost->best.samples;
    for (uint32_t i = 1; i < ghost->best.count; i++) {
        if (samples[i].seconds >= seconds) {
            const stage_place from = samples[i - 1].place;
            const stage_place to = samples[i].place;
            *place = stage_place_between(from, to,
                                         (seconds - samples[i - 1].seconds) /
                                             (samples[i].seconds - samples[i - 1].seconds));
            return true;
        }
    }
    return false;
}
