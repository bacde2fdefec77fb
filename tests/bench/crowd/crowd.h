/* What the crowd benchmark asks of each library. */
#ifndef TESTS_BENCH_CROWD_H
#define TESTS_BENCH_CROWD_H

#include <lamina/base/maths.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct crowd_scene {
    const lam_vec2 *starts;
    const lam_vec2 *goals;
    uint32_t count;
    float side; /* of the square from the origin that holds the goals */
    float radius;
    float speed;
    float step_seconds;
} crowd_scene;

/* `create` gives NULL, and `step` false, having said why. */
typedef struct crowd_library {
    const char *name;
    const char *key; /* for its figures */
    void *(*create)(const crowd_scene *scene);
    bool (*step)(void *crowd);
    lam_vec2 (*position)(void *crowd, uint32_t agent);
    void (*destroy)(void *crowd);
} crowd_library;

extern const crowd_library crowd_lamina;
extern const crowd_library crowd_detour;

#ifdef __cplusplus
}
#endif

#endif
