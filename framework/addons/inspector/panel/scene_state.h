/* What is kept of the drawings in the world, from frame to frame. */
#ifndef LAMINA_INSPECTOR_PANEL_SCENE_STATE_H
#define LAMINA_INSPECTOR_PANEL_SCENE_STATE_H

#include "scene.h"

enum {
    MOST_LABELS = 12,
    CANDIDATES = 48, /* the nearest agents, whose labels are tried */
    LABEL_COLUMNS = 28,
    MOST_NOTES = 48,
    NOTE_COLUMNS = 40,
    NEAR_RADII = 5, /* within which a text is taken to be about the agent */
    MOST_SHIFT = 6, /* lines by which a text gives way to others */
    /* In screen units. */
    REACH = 14,
    RING_GAP = 5,
    USUAL_RADIUS = 12, /* that a body is taken to have, if the host does not give its view */
};

typedef struct label {
    lami_choice choice;
    float distance;
    char text[4 * LABEL_COLUMNS + 1];
} label;

/* A text in the scene, placed on the screen. An empty one only keeps others away. */
typedef struct note {
    lami_box box;
    lam_color color;
    char text[4 * NOTE_COLUMNS + 1];
} note;

typedef struct lami_scene {
    bool has_view, has_pointer;
    lam_vec2 origin, along_x, along_y; /* the last two are one world unit, on the screen */
    lam_vec2 pointer;
    lami_choice shown;
    bool senses, names;
    uint32_t map; /* 0 for none */
    float least, most;
    label labels[CANDIDATES];
    uint32_t label_count;
    uint64_t edition;
    note notes[MOST_NOTES];
    uint32_t note_count;
} lami_scene;

#endif
