/* Take the gem, and get back to the door, without letting a guard touch you. */
#ifndef GAME_H
#define GAME_H

#include <lamina/addons/data.h>
#include <lamina/addons/sdl.h>
#include <lamina/lamina.h>

typedef struct heist {
    lam_world *world;
    lam_data *data;  /* the minds' files */
    lam_draft level; /* the map's memory, and its faults */
    lam_terrain *terrain;
    lam_agent thief;
    lam_fact prize, stride, lighting, crackers; /* what the game tells the thief's mind */
    lam_vec2 door, gem;
    bool has_gem;
    const char *outcome;  /* NULL until the game is over */
    lam_sound sounds[16]; /* the latest, for the view */
    uint32_t sound_count;
} heist;

extern const lam_layer_def suspicion_layer;

static inline bool is_near(const lam_body *body, lam_vec2 place, float radii) {
    return lam_vec2_length(lam_vec2_subtract(place, body->position)) < radii * body->radius;
}

/* Fills in a zeroed heist, which must then stay where it is. Close it even if this fails. */
bool heist_open(heist *game, const char *level, uint64_t seed, lam_error *error);
void heist_close(heist *game);
void heist_control(heist *game, lam_vec2 direction, bool run, bool light);
void heist_draw(const heist *game, lam_canvas *canvas);

#endif
