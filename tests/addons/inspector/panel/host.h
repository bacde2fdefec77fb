/* A game that hosts the inspector, and keeps the texts of each frame for a test to read and click.
 * A guard, in a watch, walks toward a thief on a plane that wraps. */
#ifndef TESTS_PANEL_HOST_H
#define TESTS_PANEL_HOST_H

#include <lamina/addons/inspector.h>
#include <lamina/lamina.h>

enum {
    HOST_ZOOM = 20, /* screen units in one of the world's */
    HOST_TEXTS = 400,
    HOST_LETTER = 8,
};

typedef struct host_text {
    lam_vec2 place;
    char words[512];
} host_text;

typedef struct host {
    lam_world *world;
    lam_inspector *inspector; /* NULL if it could not be made */
    lam_archetype guard_kind, thing_kind;
    lam_agent guard, thief, watch;
    lam_topic alarm;
    lam_vec2 size;
    host_text texts[HOST_TEXTS]; /* of the last frame */
    uint32_t text_count;
    uint32_t scene_lines, scene_rectangles;
    uint32_t faults; /* texts that are not clean UTF-8, or that leave the screen */
} host;

/* The allocator is the inspector's alone. */
host *host_create(lam_allocator allocator);
void host_destroy(host *self);

/* Runs ticks, as far as the inspector allows. */
void host_play(host *self, uint32_t ticks);
void host_frame(host *self);

/* The first text in the side panel that has these words; or NULL. */
const host_text *host_find(const host *self, const char *words);
uint32_t host_count_in_scene(const host *self, const char *words);

/* Each returns whether the inspector took it, and draws no frame. */
bool host_send(host *self, lam_input_kind kind, lam_vec2 screen);
bool host_key(host *self, lam_input_key key);
bool host_type(host *self, const char *text);

/* Each presses, releases and draws a frame. The second ends the case if the words are not there. */
void host_click_at(host *self, lam_vec2 screen);
void host_click(host *self, const char *words);

#endif
