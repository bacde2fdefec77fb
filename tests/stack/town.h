/* A town of agents with all five layers, for the tests and the benchmark alike. Two teams run
 * errands between buildings; the timid flee from rivals, the bold chase them, and each calls out
 * about once a second. Barricades rise and fall, and every five seconds a tenth of the people are
 * mustered. It uses only the public interface, as a game would. */
#ifndef TESTS_STACK_TOWN_H
#define TESTS_STACK_TOWN_H

#include <lamina/lamina.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    TOWN_BLOCK = 16, /* cells from one street to the next */
    TOWN_STREET = 6,
};

typedef struct town_def {
    uint32_t agents; /* the map grows with them: 512 by 512 cells for 10,000 */
    float unit;      /* the length of a cell; 1 */
    lam_world_def world;
    bool has_levels; /* of detail: its people are distant.yaml's, and it has a camera */
} town_def;

typedef struct town {
    lam_world *world; /* its `after_tick` moves the agents */
    lam_terrain *streets;
    lam_archetype citizen;
    lam_fact errand;
    lam_fact courage;
    lam_random random;
    float unit;
    int32_t side; /* in cells */
    /* With levels of detail. It shows about a tenth of the town, and tours it unless it is held. */
    lam_viewpoint camera;
    bool has_levels;
    bool camera_is_held;
    uint64_t noticed, arrived, calls;
    /* Spent moving the agents and reading their news, by the wall clock and by the processor's. */
    double game_seconds, game_processor_seconds;
} town;

/* The town must not move afterwards. On failure there is nothing to close. */
lam_status town_open(town *made, const town_def *def, lam_error *error);
void town_close(town *opened);

/* What a look at the town finds, by a search of its own. */
typedef struct town_survey {
    uint32_t near;     /* people at the fullest level */
    uint32_t shown;    /* those whom the camera shows; all, if there is none */
    uint32_t unready;  /* of those, at another level */
    uint32_t overlaps; /* pairs of those who are a tenth of a body into each other, or more */
} town_survey;

town_survey town_look(const town *place);

/* A random open place, up to two blocks away along each axis. */
lam_vec2 town_errand(const town *place, lam_random *random, lam_vec2 here);

#endif
