/* A circuit: a track, and all that is laid out beside it. Any track file gives one, and a circuit
 * file adds a name, oil and a climate. It never changes, and every driver can see all of it.
 */
#ifndef RACER_GAME_CIRCUIT_H
#define RACER_GAME_CIRCUIT_H

#include "model.h"

#include <lamina/base/form.h>

enum {
    CIRCUIT_SECTORS = 3
};

typedef struct circuit_slot {
    lam_vec2 position;
    float heading;
    float along; /* the track for the grid, and the pit lane for a box */
} circuit_slot;

/* It leaves the track before the line and rejoins after it, and both ends lie on the track. Boxes
 * are at its side, so that a car can drive past one that is in use. */
typedef struct circuit_pits {
    const lam_racetrack *lane;  /* open; NULL if the circuit has no room for one */
    float side;                 /* 1 if it is on the track's left, or -1 */
    float entry, exit;          /* its ends, along the track */
    float limit_from, limit_to; /* along the lane: where the speed limit holds */
    circuit_slot boxes[GAME_MAX_TEAMS];
} circuit_pits;

/* Lies outside the edge. Stretches run forward from `from`, and may pass the line. */
typedef struct circuit_kerb {
    float from, to;
    float side, width;
} circuit_kerb;

/* An ellipse in track coordinates. */
typedef struct circuit_slick {
    lam_racetrack_spot center;
    float length, width;
} circuit_slick;

/* It has no thickness, and may stand as little as 0.3 m from a road. */
typedef struct circuit_barrier {
    lam_vec2 from, to; /* the road is on its left */
    float along;       /* the stretch that it guards */
} circuit_barrier;

typedef struct circuit_bridge {
    float from, to;             /* the deck */
    float under;                /* where the other stretch passes beneath */
    float under_from, under_to; /* all of that stretch that is apart from the deck */
} circuit_bridge;

typedef struct game_circuit {
    const char *name;
    const lam_racetrack *track; /* closed; the line is at 0 */
    double origin_x, origin_y;  /* added to a position, these give the file's coordinates */
    lam_vec2 least, most;       /* corners of all that it has */
    uint32_t laps;              /* of a race, unless the player says */
    float rain;                 /* the chance that the weather changes in a race */

    float sector_ends[CIRCUIT_SECTORS];
    circuit_slot grid[GAME_MAX_CARS]; /* behind the line, pole first */
    circuit_pits pits;

    const circuit_kerb *kerbs;
    const circuit_slick *slicks;
    const circuit_barrier *barriers;
    const circuit_bridge *bridges;
    uint32_t kerb_count, slick_count, barrier_count, bridge_count;
} game_circuit;

/* Reads a track (.csv) or a circuit file (.yaml) through the draft's loader, which gets the faults.
 * NULL on failure. The circuit lies in the draft's memory. */
const game_circuit *circuit_load(lam_draft *shelf, const char *path);

/* Of a circuit file, which says `document: circuit`. */
const lam_form *circuit_form(void);

/* The same from points, as for a test. They are taken as they are, however sparse. */
const game_circuit *circuit_lay_out(lam_draft *shelf, const lam_racetrack_def *track);

/* What is under a point of a car that is at `along`. The pit lane is tarmac. */
model_surface circuit_surface(const game_circuit *circuit, lam_vec2 position, float along);

/* Whether `along` is in the stretch that runs forward from `from` to `to`. */
bool circuit_is_within(const game_circuit *circuit, float along, float from, float to);

/* Whether things at these two places are on different levels of a bridge, and so cannot touch. */
bool circuit_is_apart(const game_circuit *circuit, float along, float other_along);

#endif
