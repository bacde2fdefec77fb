#include "race.h"

#include "racer/ai/assembly.h"
#include "racer/documents.h"

#include <lamina/core/fact.h>
#include <lamina/core/signal.h>

#include <lamina/core/traffic.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOMENTS = 10,      /* that are remembered of each car */
    MOMENT_TICKS = 15, /* between them */
    START_SECONDS = 10,
    MOST_SECONDS = 3600,
    DUEL_SECONDS = 60,
    DUEL_PLACES = 5,
};

typedef struct moment {
    float clock;
    const char *state;
    game_car car;
    lam_road_lane lane;
    lam_traffic traffic;
} moment;

typedef struct race {
    const race_def *def;
    lam_draft shelf;
    lam_data *data;
    game_session *game;
    assembly *minds;
    game_observation seen;
    moment moments[GAME_MAX_CARS][MOMENTS];
    uint32_t moment_count;
    bool off[GAME_MAX_CARS];
    float troubled[GAME_MAX_CARS]; /* when it was last off the road, in the pits or giving way */
} race;

static const game_circuit *lay_out(race *played) {
    const race_def *def = played->def;
    const game_circuit *circuit = circuit_load(&played->shelf, def->level);
    if (!circuit || (!def->reversed && def->width == 1)) {
        return circuit;
    }
    lam_racetrack_def track = lam_racetrack_definition(circuit->track);
    lam_racetrack_point *points = calloc(track.point_count, sizeof *points);
    for (uint32_t i = 0; points && i < track.point_count; i++) {
        const lam_racetrack_point point =
            track.points[def->reversed ? track.point_count - 1 - i : i];
        points[i] = (lam_racetrack_point){point.center,
                                          def->width * (def->reversed ? point.left : point.right),
                                          def->width * (def->reversed ? point.right : point.left)};
    }
    track.points = points;
    circuit = points ? circuit_lay_out(&played->shelf, &track) : NULL;
    free(points);
    return circuit;
}

static bool open_race(race *played, lam_error *error) {
    const race_def *def = played->def;
    played->minds =
        assembly_create(&(lam_world_def){.seed = def->seed, .on_report = lam_report_print}, error);
    if (!played->minds) {
        return false;
    }
    const documents_def files = {{assembly_world(played->minds), .difficulty = "normal"},
                                 RACER_DATA_FOLDER};
    played->data = documents_open(&files, error);
    played->shelf.loader = lam_data_disk();
    const game_circuit *circuit = played->data ? lay_out(played) : NULL;
    if (!circuit) {
        if (played->data) {
            lam_draft_error(&played->shelf, error);
        }
        return false;
    }
    played->game = game_create(&(game_def){def->seed, documents_rules(played->data), circuit,
                                           def->cars, def->laps, .weather = def->weather},
                               error);
    if (!played->game) {
        return false;
    }
    played->seen = game_observe(played->game);
    const assembly_cast cast = {played->data, "layered"};
    if (!assembly_load(played->minds, &cast, &played->seen, error)) {
        fputs(lam_data_faults(played->data), stderr);
        return false;
    }
    lam_world *world = assembly_world(played->minds);
    for (uint32_t car = 0; def->undefended && car < played->seen.car_count; car++) {
        lam_fact_set_float(world, assembly_agent(played->minds, car),
                           lam_fact_find(world, "defence"), 0);
    }
    return assembly_observe(played->minds, &played->seen, error) == LAM_OK;
}

static moment moment_of(const race *played, uint32_t car) {
    const lam_world *world = assembly_world(played->minds);
    const lam_agent agent = assembly_agent(played->minds, car);
    moment now = {played->seen.clock, "", played->seen.cars[car]};
    const lam_winner winner = lam_signal_read(world, agent, lam_signal_find(world, LAM_LANE_SIGNAL),
                                              &now.lane, sizeof now.lane);
    now.state = winner.source ? winner.source : "";
    const lam_traffic *traffic =
        lam_fact_get(world, agent, lam_fact_find(world, "traffic"), lam_traffic_table());
    now.traffic = traffic ? *traffic : now.traffic;
    return now;
}

static void print_moment(const race *played, const moment *then, uint32_t other) {
    const lam_racer *self = &then->traffic.self;
    const lam_road_lane *lane = &then->lane;
    printf(" %-6.6s v%4.1f/%2.0f at%+5.1f (%+3.0f%+3.0f) side%+2.0f%+4.1f pedal%+4.1f", then->state,
           (double)self->speed, (double)self->line_speed, (double)self->offset,
           (double)self->left_edge, (double)self->right_edge, (double)lane->side,
           (double)lane->offset, (double)then->car.levers.throttle);
    const float limit = sqrtf(lane->speed * lane->speed + 2 * then->traffic.grip * lane->within);
    printf(" max%3.0f%s", lane->limited ? (double)lam_min(limit, 99) : 99,
           lane->bounded ? "b" : " ");
    const uint32_t id = other < played->seen.car_count
                            ? assembly_agent(played->minds, other).index + 1
                            : then->traffic.ahead.id;
    for (uint32_t i = 0; i < then->traffic.count; i++) {
        const lam_racer *rival = &then->traffic.rivals[i];
        if (rival->id == id) {
            printf(" gap%+5.1f%c", (double)rival->gap, "R-L"[rival->beside + 1]);
        }
    }
}

/* A row for each moment, with the second car's part if there is one. */
static void print_story(const race *played, const char *what, uint32_t car, uint32_t other) {
    printf("%s: car %u", what, car);
    if (other < played->seen.car_count) {
        printf(" and %u", other);
    }
    printf(" at %.1f s, %.0f m\n", (double)played->seen.clock,
           (double)played->seen.cars[car].spot.along);
    /* The oldest may already have made way for the newest. */
    const uint32_t count = played->moment_count;
    for (uint32_t i = count >= MOMENTS ? count - MOMENTS + 1 : 0; i < count; i++) {
        print_moment(played, &played->moments[car][i % MOMENTS], other);
        if (other < played->seen.car_count) {
            printf(" |");
            print_moment(played, &played->moments[other][i % MOMENTS], car);
        }
        printf("\n");
    }
}

static void watch_car(race *played, uint32_t index, race_result *result) {
    const game_car *car = &played->seen.cars[index];
    const moment now = moment_of(played, index);
    played->moments[index][played->moment_count % MOMENTS] = now;
    if ((int32_t)index == played->def->watched) {
        printf("%6.2f %5.0f chance %.1f", (double)now.clock, (double)car->spot.along,
               (double)now.traffic.chance);
        print_moment(played, &now, GAME_MAX_CARS);
        printf("\n");
    }
    const char *state = assembly_state(played->minds, index);
    const bool pitting = car->pit != GAME_ON_TRACK || strcmp(state, "pit") == 0;
    const bool off = !pitting && lam_racetrack_margin(played->seen.circuit->track,
                                                      car->motion.position, car->spot.along) < 0;
    if (off || pitting || strcmp(state, "yield") == 0 || strcmp(state, "recover") == 0) {
        played->troubled[index] = now.clock;
    }
    if (car->timing.finished > 0) {
        return;
    }
    if (off && !played->off[index]) {
        result->excursions++;
        if (played->def->excursions) {
            print_story(played, "excursion", index, GAME_MAX_CARS);
        }
    }
    played->off[index] = off;
    const double share = (double)MOMENT_TICKS / MODEL_TICK_RATE;
    if (now.clock > START_SECONDS && !pitting && !off) {
        result->crawling += now.traffic.self.speed < now.traffic.self.line_speed / 2 ? share : 0;
        const lam_race_neighbor *ahead = &now.traffic.ahead;
        result->held += ahead->known && !ahead->mate && ahead->seconds < 1 ? share : 0;
    }
}

static void watch(race *played, race_result *result) {
    const game_observation *seen = &played->seen;
    if (seen->phase != GAME_GRID && seen->tick % MOMENT_TICKS == 0) {
        for (uint32_t car = 0; car < seen->car_count; car++) {
            watch_car(played, car, result);
        }
        played->moment_count++;
    }
    for (uint32_t i = 0; i < seen->event_count; i++) {
        const game_event *event = &seen->events[i];
        if (event->kind == GAME_EVENT_CONTACT && played->def->contacts) {
            print_story(played, "contact", event->car, event->other);
        }
        /* A pass is told 3 s after it was made. */
        result->fought += event->kind == GAME_EVENT_PASS && seen->clock > START_SECONDS + 3 &&
                          seen->clock > played->troubled[event->other] + 8;
    }
}

static bool step(race *played, lam_error *error) {
    game_controls controls = {0};
    if (assembly_think(played->minds, &(assembly_seat){0}, &controls, error) != LAM_OK) {
        return false;
    }
    game_step(played->game, &controls);
    played->seen = game_observe(played->game);
    return assembly_observe(played->minds, &played->seen, error) == LAM_OK;
}

static bool run(race *played, race_result *result, lam_error *error) {
    const clock_t began = clock();
    while (played->seen.phase != GAME_OVER && played->seen.clock < MOST_SECONDS) {
        if (!step(played, error)) {
            return false;
        }
        watch(played, result);
    }
    const game_tally tally = game_figures(played->game);
    result->races++;
    result->starters += played->seen.car_count;
    result->finishers += tally.finished;
    result->passes += tally.overtakes;
    result->contacts += tally.contacts;
    result->ticks += played->seen.tick;
    result->processor += (double)(clock() - began) / CLOCKS_PER_SEC;
    for (uint32_t car = 0; car < played->seen.car_count; car++) {
        result->seconds += (double)played->seen.cars[car].timing.finished;
    }
    return true;
}

static void put_on_line(race *played, uint32_t car, float distance) {
    const lam_raceline *line = lam_road_line_of(assembly_road(played->minds), LAM_ROAD_RACING);
    const lam_raceline_point point =
        lam_raceline_at(line, lam_racetrack_wrap(played->seen.circuit->track, distance));
    const lam_car_motion motion = {point.position,
                                   lam_vec2_scale(point.direction, 0.8f * point.speed),
                                   lam_vec2_angle(point.direction)};
    game_place_car(played->game, car, motion, distance);
    game_fit_tyres(played->game, car, GAME_SLICKS, 0);
}

static bool duel(race *played, uint32_t attacker, uint32_t defender, float from,
                 duel_result *result, lam_error *error) {
    const float lap = lam_racetrack_length(played->seen.circuit->track);
    for (uint32_t car = 0; car < played->seen.car_count; car++) {
        const float aside = lap / 2 + 20 * (float)car;
        put_on_line(played, car, from + (car == defender ? 0 : car == attacker ? -15 : aside));
    }
    played->seen = game_observe(played->game);
    if (assembly_observe(played->minds, &played->seen, error) != LAM_OK) {
        return false;
    }
    const uint32_t contacts = played->seen.cars[attacker].contacts;
    uint32_t ticks = 0;
    for (; ticks < DUEL_SECONDS * MODEL_TICK_RATE &&
           played->seen.cars[attacker].distance < played->seen.cars[defender].distance + 8;
         ticks++) {
        if (!step(played, error)) {
            return false;
        }
    }
    result->duels++;
    result->contacts += played->seen.cars[attacker].contacts - contacts;
    result->seconds += (double)ticks / MODEL_TICK_RATE;
    return true;
}

static bool run_duels(race *played, duel_result *result, lam_error *error) {
    lam_world *world = assembly_world(played->minds);
    game_start_now(played->game);
    uint32_t attacker = 0;
    for (uint32_t car = 0; car < played->seen.car_count; car++) {
        const lam_agent agent = assembly_agent(played->minds, car);
        lam_fact_set_float(world, agent, lam_fact_find(world, "mistakes"), 0);
        lam_fact_set_float(world, agent, lam_fact_find(world, "aggression"), 0.8f);
        attacker = played->seen.cars[car].grid_place == played->seen.car_count ? car : attacker;
    }
    const float lap = lam_racetrack_length(played->seen.circuit->track);
    for (uint32_t car = 0; car < played->seen.car_count; car++) {
        const bool rival = played->seen.entries[car].team != played->seen.entries[attacker].team;
        for (uint32_t place = 0; rival && place < DUEL_PLACES; place++) {
            if (!duel(played, attacker, car, 200 + lap * (float)place / DUEL_PLACES, result,
                      error)) {
                return false;
            }
        }
    }
    return true;
}

/* One of the two results is given. */
static bool play(const race_def *def, race_result *raced, duel_result *fought) {
    race *played = calloc(1, sizeof *played);
    if (!played) {
        return false;
    }
    played->def = def;
    lam_error error = {0};
    const bool succeeded = open_race(played, &error) &&
                           (raced ? run(played, raced, &error) : run_duels(played, fought, &error));
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_data_destroy(played->data);
    assembly_destroy(played->minds);
    game_destroy(played->game);
    lam_draft_release(&played->shelf);
    free(played);
    return succeeded;
}

bool race_play(const race_def *def, race_result *result) {
    return play(def, result, NULL);
}

bool race_duel(const race_def *def, duel_result *result) {
    race_def endless = *def;
    endless.laps = GAME_MAX_LAPS;
    return play(&endless, NULL, result);
}
