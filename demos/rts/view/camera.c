#include "camera.h"

#include "shell/shell.h"

view_box camera_field(const view_camera *camera) {
    /* A narrow screen has little room between the minimap and the card, which are the taller. */
    const float panels = CAMERA_BOTTOM + (camera->screen.x < 1200 ? 72.0f : 0);
    return (view_box){{0, CAMERA_TOP},
                      {camera->screen.x, camera->screen.y - SHELL_BAR_HEIGHT - panels}};
}

camera_lens camera_lens_of(const view_camera *camera) {
    static const float units[CAMERA_ZOOMS] = {0, 8, 12, 16, 21, 28, 38, 52};
    const view_box field = camera_field(camera);
    const float whole =
        lam_min(field.most.x / camera->map.x, (field.most.y - field.least.y) / camera->map.y);
    const float scale =
        lam_max(floorf(lam_max(units[camera->zoom], lam_min(whole, 21)) * camera->density), 1);
    const lam_vec2 corner = lam_vec2_advance(lam_vec2_scale(box_middle(field), camera->density),
                                             camera->center, -scale);
    return (camera_lens){(int32_t)scale,
                         scale / camera->density,
                         {roundf(corner.x) / camera->density, roundf(corner.y) / camera->density}};
}

view_box camera_view(const view_camera *camera) {
    const camera_lens lens = camera_lens_of(camera);
    const view_box field = camera_field(camera);
    return (view_box){lens_to_map(lens, field.least), lens_to_map(lens, field.most)};
}

/* The view may go a little beyond each edge, so that nothing there stays under a panel. */
static float keep_in(float place, float shown, float size, float before, float after) {
    return shown >= size ? size / 2
                         : lam_clamp(place, shown / 2 - before, size - shown / 2 + after);
}

void camera_look_at(view_camera *camera, lam_vec2 place) {
    const view_box view = camera_view(camera);
    const float margin = 50 / camera_lens_of(camera).unit;
    camera->center = lam_vec2_make(
        keep_in(place.x, view.most.x - view.least.x, camera->map.x, margin, margin),
        keep_in(place.y, view.most.y - view.least.y, camera->map.y, margin, 2.4f * margin));
}

void camera_zoom_by(view_camera *camera, int32_t steps, lam_vec2 pivot) {
    const lam_vec2 before = lens_to_map(camera_lens_of(camera), pivot);
    camera->zoom = (int32_t)lam_clamp((float)(camera->zoom + steps), 0, CAMERA_ZOOMS - 1);
    const lam_vec2 after = lens_to_map(camera_lens_of(camera), pivot);
    camera_look_at(camera, lam_vec2_add(camera->center, lam_vec2_subtract(before, after)));
}
