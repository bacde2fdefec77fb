/* One end of a bridge, for its tests.
 *
 * Its world has the topics "parcel" (a `parcel`), "ping" (no payload) and "secret", and the signals
 * "pace" (a float) and "wish" (a `parcel`). Agents 1 to 3 have the sources "habit", "bridge" and
 * "second", of priorities 0, 10 and 5, and a layer that folds all that they hear and read into the
 * world's hash. Agent 4 has no sources.
 */
#ifndef TESTS_NATS_ENDS_H
#define TESTS_NATS_ENDS_H

#include <lamina/addons/nats/bridge.h>
#include <lamina/lamina.h>

typedef struct part {
    uint16_t count;
    lam_vec2 places[2];
} part;

typedef struct parcel {
    float real;
    double precise;
    bool truth;
    int32_t whole;
    uint8_t small[3];
    uint32_t large;
    uint64_t huge;
    lam_name name;
    lam_agent agent;
    lam_cause cause;
    part parts[2];
} parcel;

extern const lam_table parcel_table;

typedef struct end {
    lam_world *world;
    lam_bridge *bridge;
    lam_topic parcel, ping;
    lam_signal pace, wish;
    lam_archetype kind;
    lam_agent agents[5]; /* by id */

    uint32_t parcels, pings; /* delivered so far */
    lam_message message;     /* the last parcel's */
    parcel last;
} end;

/* A NULL definition makes no bridge. An end named "far" has other handles for the same ids. */
void end_open(end *self, const lam_bridge_def *def, const lam_allocator *allocator);
void end_close(end *self);

/* Receives, steps and sends. */
lam_bridge_record end_tick(end *self);

void end_write_pace(end *self, uint64_t id, const char *source, float pace);

/* The winning source of an agent's pace, or "". */
const char *end_pace(const end *self, uint64_t id, float *pace);

uint64_t end_dropped(end *self, lam_bridge_drop kind);
uint64_t end_all_dropped(end *self);

#endif
