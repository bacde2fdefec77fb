/* Progress round the circuit: laps, sectors, gaps, short cuts, places and flags. */
#include "state.h"

#define BLUE_FLAG_SPEED                                                                            \
    20.0f /* a slower car is taken to be this fast, so hairpins have flags too */
#define PATIENT_LAPS 2

/* One car's travel in the last tick. Doubles keep a long race's distances exact. */
typedef struct timing_move {
    double from, to;
} timing_move;

static double distance_of(const game_session *game, uint32_t index) {
    return game->state.records[index].turns * (double)game->length +
           (double)game->state.cars[index].spot.along;
}

/* The distance at which a car's sector ends. */
static double next_gate(const game_session *game, const game_timing *timing) {
    const bool last = timing->sector == CIRCUIT_SECTORS - 1;
    return timing->laps * (double)game->length +
           (double)(last ? game->length : game->circuit->sector_ends[timing->sector]);
}

static double post_at(const game_session *game, uint32_t post) {
    return post * (double)game->length / GAME_POSTS_A_LAP;
}

/* When a move passed a distance; now, if it had passed it before. */
static float time_at(const game_session *game, timing_move move, double distance) {
    const double late = move.from < distance ? (move.to - distance) / (move.to - move.from) : 0;
    return (float)(((double)game->state.progress.racing_ticks - late) / MODEL_TICK_RATE);
}

static float best_of(float best, float time) {
    return best > 0 ? lam_min(best, time) : time;
}

void timing_place(game_session *game, uint32_t index, float distance) {
    const lam_racetrack *track = game->circuit->track;
    game_car *car = &game->state.cars[index];
    game_record *record = &game->state.records[index];
    game_progress *progress = &game->state.progress;
    car->spot =
        lam_racetrack_locate(track, car->motion.position, lam_racetrack_wrap(track, distance));
    record->turns = (int32_t)floorf((distance - car->spot.along) / game->length + 0.5f);
    car->distance = (float)distance_of(game, index);
    car->timing.laps = record->turns > 0 ? (uint32_t)record->turns : 0;
    car->timing.sector = 0;
    while (car->timing.sector < CIRCUIT_SECTORS - 1 &&
           next_gate(game, &car->timing) <= distance_of(game, index)) {
        car->timing.sector++;
    }
    record->posts = (uint32_t)lam_max(ceilf(car->distance / game->length * GAME_POSTS_A_LAP), 0);
    for (; progress->posts < record->posts; progress->posts++) {
        progress->post_times[progress->posts % GAME_POSTS] = game_clock(game);
    }
}

static timing_move follow(game_session *game, uint32_t index) {
    game_car *car = &game->state.cars[index];
    const double from = distance_of(game, index);
    const float was = car->spot.along;
    car->spot = lam_racetrack_locate(game->circuit->track, car->motion.position, was);
    const float jump = car->spot.along - was;
    game->state.records[index].turns += (jump < -game->length / 2) - (jump > game->length / 2);
    const timing_move move = {from, distance_of(game, index)};
    car->distance = (float)move.to;
    return move;
}

/* Off the road, a car may come further round the circuit than it has driven. It pays for that in
 * time at the limiter's speed. */
static void judge_cut(game_session *game, uint32_t index, timing_move move) {
    const game_tuning *tuning = &game->tuning;
    game_car *car = &game->state.cars[index];
    game_record *record = &game->state.records[index];
    const float speed = lam_vec2_length(car->motion.velocity);
    if (car->surface != MODEL_GRASS) {
        record->gained = 0;
        if (speed <= tuning->model.pit_speed + 1 && car->pit == GAME_ON_TRACK) {
            car->penalty = lam_max(car->penalty - MODEL_TICK, 0);
        }
        return;
    }
    record->gained += (float)(move.to - move.from) - speed * MODEL_TICK;
    if (record->gained > tuning->cuts.allowance) {
        car->penalty += (record->gained - tuning->cuts.allowance) * tuning->cuts.penalty;
        record->cut = true;
    }
    record->gained = lam_min(record->gained, tuning->cuts.allowance);
}

static void pass_posts(game_session *game, uint32_t index, timing_move move) {
    game_progress *progress = &game->state.progress;
    uint32_t *post = &game->state.records[index].posts;
    for (; post_at(game, *post) <= move.to; ++*post) {
        const float time = time_at(game, move, post_at(game, *post));
        if (*post == progress->posts) {
            progress->post_times[progress->posts++ % GAME_POSTS] = time;
            if (progress->phase == GAME_RACING) {
                progress->closes = time + game->tuning.race.abandon;
            }
        }
        /* For a car too far behind, the oldest time that is kept gives the least that it can be. */
        const uint32_t kept = progress->posts - *post > GAME_POSTS ? progress->posts : *post;
        float *first = &progress->post_times[kept % GAME_POSTS];
        *first = lam_min(*first, time);
        game->state.cars[index].timing.gap = time - *first;
    }
}

static void end_lap(game_session *game, uint32_t index, float time) {
    game_progress *progress = &game->state.progress;
    game_timing *timing = &game->state.cars[index].timing;
    game_record *record = &game->state.records[index];
    timing->laps++;
    timing->last_lap = time - timing->lap_began;
    timing->lap_began = time;
    if (!record->cut) {
        timing->best_lap = best_of(timing->best_lap, timing->last_lap);
        progress->tally.best_lap = best_of(progress->tally.best_lap, timing->last_lap);
    }
    record->cut = false;
    game_report(game, GAME_EVENT_LAP, index, index, timing->last_lap);
    if (progress->phase == GAME_RACING && timing->laps >= game->laps) {
        progress->phase = GAME_FLAG;
        progress->closes =
            time + PATIENT_LAPS * time / (float)timing->laps + game->tuning.race.patience;
    }
    if (progress->phase == GAME_FLAG) {
        timing->finished = lam_max(time, FLT_MIN);
        progress->tally.finished++;
        game_report(game, GAME_EVENT_FINISH, index, index, time);
    }
}

static void end_sector(game_session *game, uint32_t index, float time) {
    game_timing *timing = &game->state.cars[index].timing;
    game_record *record = &game->state.records[index];
    const uint32_t sector = timing->sector;
    timing->sectors[sector] = time - record->sector_began;
    record->sector_began = time;
    if (!record->cut) {
        timing->best_sectors[sector] =
            best_of(timing->best_sectors[sector], timing->sectors[sector]);
    }
    game_report(game, GAME_EVENT_SECTOR, index, sector, timing->sectors[sector]);
    timing->sector = (sector + 1) % CIRCUIT_SECTORS;
    if (timing->sector == 0) {
        end_lap(game, index, time);
    }
}

/* Gates count only in their order and only once, so reversing over one gains nothing. They wait
 * until a penalty is served. The earliest crossing comes first, since it may bring out the flag. */
static void pass_gates(game_session *game, const timing_move *moves) {
    for (;;) {
        uint32_t first = GAME_MAX_CARS;
        float earliest = FLT_MAX;
        for (uint32_t i = 0; i < game->car_count; i++) {
            const game_car *car = &game->state.cars[i];
            const double gate = next_gate(game, &car->timing);
            if (moves[i].to >= gate && car->penalty == 0 && !game_has_finished(car) &&
                time_at(game, moves[i], gate) < earliest) {
                first = i;
                earliest = time_at(game, moves[i], gate);
            }
        }
        if (first == GAME_MAX_CARS) {
            return;
        }
        end_sector(game, first, earliest);
    }
}

/* The distance that counts for a car's place: none beyond the flag, or beyond a gate that waits. */
static double standing(const game_session *game, uint32_t index) {
    const game_car *car = &game->state.cars[index];
    if (game_has_finished(car)) {
        return car->timing.laps * (double)game->length;
    }
    const double distance = distance_of(game, index);
    const double gate = next_gate(game, &car->timing);
    return distance < gate ? distance : gate;
}

static bool is_ahead(const game_session *game, uint32_t index, uint32_t other) {
    const double lead = standing(game, index) - standing(game, other);
    const game_car *car = &game->state.cars[index];
    const game_car *rival = &game->state.cars[other];
    if (lead != 0 || !game_has_finished(car)) {
        return lead > 0;
    }
    return !game_has_finished(rival) || car->timing.finished < rival->timing.finished;
}

void timing_rank(game_session *game) {
    uint32_t *order = game->state.order;
    for (uint32_t i = 1; i < game->car_count; i++) {
        const uint32_t index = order[i];
        uint32_t at = i;
        for (; at > 0 && is_ahead(game, index, order[at - 1]); at--) {
            order[at] = order[at - 1];
        }
        order[at] = index;
    }
    for (uint32_t i = 0; i < game->car_count; i++) {
        game->state.cars[order[i]].place = i + 1;
    }
    game->state.cars[order[0]].timing.gap = 0;
}

/* A gap is taken at a post, and may be stale by the next. It is at least the time since the leader
 * passed that one, and at least the gap of the car ahead. */
static void age_gaps(game_session *game) {
    const game_progress *progress = &game->state.progress;
    float least = 0;
    for (uint32_t i = 1; i < game->car_count; i++) {
        const uint32_t index = game->state.order[i];
        game_car *car = &game->state.cars[index];
        const uint32_t post = game->state.records[index].posts;
        if (game_has_finished(car)) {
            continue;
        }
        if (post < progress->posts && progress->posts - post <= GAME_POSTS) {
            least = lam_max(least, game_clock(game) - progress->post_times[post % GAME_POSTS]);
        }
        least = car->timing.gap = lam_max(car->timing.gap, least);
    }
}

/* A car that has finished gives way to any that still races. */
static bool must_yield(const game_session *game, const game_car *car, const game_car *other) {
    if ((other->distance - car->distance < game->length / 2 && !game_has_finished(car)) ||
        game_has_finished(other) || other->pit != GAME_ON_TRACK || car->pit != GAME_ON_TRACK) {
        return false;
    }
    const float behind =
        lam_racetrack_gap(game->circuit->track, other->spot.along, car->spot.along);
    const float speed = lam_max(lam_vec2_length(other->motion.velocity), BLUE_FLAG_SPEED);
    return behind > 0 && behind < speed * game->tuning.race.blue_flag;
}

static void show_flags(game_session *game) {
    game_progress *progress = &game->state.progress;
    game_car *cars = game->state.cars;
    for (uint32_t i = 0; i < game->car_count; i++) {
        cars[i].blue_flag = false;
        for (uint32_t j = 0; j < game->car_count && !cars[i].blue_flag; j++) {
            cars[i].blue_flag = must_yield(game, &cars[i], &cars[j]);
        }
    }
    if (progress->tally.finished == game->car_count || game_clock(game) >= progress->closes) {
        progress->phase = GAME_OVER;
        progress->tally.over = true;
    }
}

void timing_update(game_session *game) {
    const game_phase phase = game->state.progress.phase;
    timing_move moves[GAME_MAX_CARS] = {0};
    for (uint32_t i = 0; i < game->car_count; i++) {
        moves[i] = follow(game, i);
    }
    if (phase == GAME_GRID || phase == GAME_OVER) {
        return;
    }
    for (uint32_t i = 0; i < game->car_count; i++) {
        if (!game_has_finished(&game->state.cars[i])) {
            judge_cut(game, i, moves[i]);
            pass_posts(game, i, moves[i]);
        }
    }
    pass_gates(game, moves);
    timing_rank(game);
    age_gaps(game);
    show_flags(game);
}
