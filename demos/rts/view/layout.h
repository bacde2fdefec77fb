/* Where the panels and their buttons are, for the picture and the pointer alike. */
#ifndef RTS_VIEW_LAYOUT_H
#define RTS_VIEW_LAYOUT_H

#include "camera.h"
#include "card.h"

typedef struct view_layout {
    view_box top;
    view_box chart;   /* the minimap's panel */
    view_box minimap; /* the map within that */
    view_box details; /* of the selection */
    view_box card;
    view_box idle, army; /* buttons */
} view_layout;

view_layout layout_of(const view_camera *camera);

/* Whether a point is on some panel. */
bool layout_covers(const view_layout *layout, lam_vec2 point);

view_box layout_button(const view_layout *layout, uint32_t index);

/* Of the kinds in a selection of several. */
view_box layout_kind(const view_layout *layout, uint32_t index);

/* Of the works in a building's queue. */
view_box layout_work(const view_layout *layout, uint32_t index);

/* It is there only while the control group has members. */
view_box layout_group(const view_layout *layout, uint32_t index);

/* From tiles to the minimap. */
camera_lens layout_minimap_lens(const view_layout *layout, const view_camera *camera);

#endif
