/* Which part of the map is on the screen. A tile is always a whole number of pixels, and the map
 * lies square on the pixels, so that pictures are copied and never stretched.
 */
#ifndef RTS_VIEW_CAMERA_H
#define RTS_VIEW_CAMERA_H

#include <lamina/base/maths.h>

enum {
    CAMERA_ZOOMS = 8, /* 0 shows the whole map */
    CAMERA_USUAL_ZOOM = 5,
    CAMERA_TOP = 34,     /* screen units that the interface covers */
    CAMERA_BOTTOM = 116, /* and above the shell's bar */
};

typedef struct view_camera {
    lam_vec2 center; /* the place in the middle of the field */
    int32_t zoom;
    lam_vec2 map;    /* its size */
    lam_vec2 screen; /* in screen units */
    float density;   /* pixels in one of those */
} view_camera;

typedef struct view_box {
    lam_vec2 least, most;
} view_box;

static inline bool box_holds(view_box box, lam_vec2 point) {
    return point.x >= box.least.x && point.x < box.most.x && point.y >= box.least.y &&
           point.y < box.most.y;
}

static inline view_box box_at(float x, float y, float width, float height) {
    return (view_box){{x, y}, {x + width, y + height}};
}

static inline view_box box_grown(view_box box, float margin) {
    return (view_box){{box.least.x - margin, box.least.y - margin},
                      {box.most.x + margin, box.most.y + margin}};
}

static inline view_box box_between(lam_vec2 one, lam_vec2 other) {
    return (view_box){{lam_min(one.x, other.x), lam_min(one.y, other.y)},
                      {lam_max(one.x, other.x), lam_max(one.y, other.y)}};
}

static inline lam_vec2 box_middle(view_box box) {
    return lam_vec2_scale(lam_vec2_add(box.least, box.most), 0.5f);
}

/* A frame's mapping between tiles and screen units. */
typedef struct camera_lens {
    int32_t scale;   /* pixels in a tile */
    float unit;      /* screen units in a tile */
    lam_vec2 origin; /* where the map's corner is */
} camera_lens;

camera_lens camera_lens_of(const view_camera *camera);

static inline lam_vec2 lens_to_screen(camera_lens lens, lam_vec2 place) {
    return lam_vec2_advance(lens.origin, place, lens.unit);
}

static inline lam_vec2 lens_to_map(camera_lens lens, lam_vec2 point) {
    return lam_vec2_scale(lam_vec2_subtract(point, lens.origin), 1 / lens.unit);
}

/* The screen between the top bar and the panels. */
view_box camera_field(const view_camera *camera);

/* The same in tiles. */
view_box camera_view(const view_camera *camera);

/* As near as the map's edges allow. */
void camera_look_at(view_camera *camera, lam_vec2 place);

/* Keeps the place at `pivot`, a point of the screen, where it is. */
void camera_zoom_by(view_camera *camera, int32_t steps, lam_vec2 pivot);

#endif
