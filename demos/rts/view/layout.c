#include "layout.h"

#include "shell/shell.h"

enum {
    GAP = 6,
    CHART = 184,
    BUTTON_WIDTH = 62,
    BUTTON_HEIGHT = 54,
    BUTTON_GAP = 3,
    WIDEST_DETAILS = 640,
    KIND_WIDTH = 58,
    WORK = 40,
    GROUP_WIDTH = 44,
};

view_layout layout_of(const view_camera *camera) {
    const float bottom = floorf(camera->screen.y) - SHELL_BAR_HEIGHT - GAP;
    const float right = floorf(camera->screen.x) - GAP;
    const lam_vec2 card = {CARD_COLUMNS * (BUTTON_WIDTH + BUTTON_GAP) - BUTTON_GAP + 2 * GAP,
                           3 * (BUTTON_HEIGHT + BUTTON_GAP) - BUTTON_GAP + 2 * GAP};
    view_layout layout = {
        .top = box_at(0, 0, camera->screen.x, CAMERA_TOP),
        .chart = box_at(GAP, bottom - CHART, CHART, CHART),
        .card = box_at(right - card.x, bottom - card.y, card.x, card.y),
        .idle = box_at(GAP, bottom - CHART - 32, (CHART - 4) / 2.0f, 28),
        .army = box_at(GAP + (CHART + 4) / 2.0f, bottom - CHART - 32, (CHART - 4) / 2.0f, 28)};
    const float room = layout.card.least.x - layout.chart.most.x;
    const float width = lam_min(room - 2 * GAP, WIDEST_DETAILS);
    layout.details = box_at(floorf(layout.chart.most.x + (room - width) / 2),
                            bottom - CAMERA_BOTTOM + GAP + 2, width, CAMERA_BOTTOM - GAP - 2);
    const lam_vec2 half =
        lam_vec2_scale(camera->map, (CHART / 2.0f - 5) / lam_max(camera->map.x, camera->map.y));
    layout.minimap = (view_box){lam_vec2_subtract(box_middle(layout.chart), half),
                                lam_vec2_add(box_middle(layout.chart), half)};
    return layout;
}

bool layout_covers(const view_layout *layout, lam_vec2 point) {
    return box_holds(layout->top, point) || box_holds(layout->chart, point) ||
           box_holds(layout->details, point) || box_holds(layout->card, point) ||
           box_holds(layout->idle, point) || box_holds(layout->army, point) ||
           point.y > layout->card.most.y + GAP;
}

view_box layout_button(const view_layout *layout, uint32_t index) {
    const uint32_t row = index / CARD_COLUMNS;
    return box_at(layout->card.least.x + GAP +
                      (float)(index % CARD_COLUMNS) * (BUTTON_WIDTH + BUTTON_GAP),
                  layout->card.least.y + GAP + (float)row * (BUTTON_HEIGHT + BUTTON_GAP),
                  BUTTON_WIDTH, BUTTON_HEIGHT);
}

view_box layout_kind(const view_layout *layout, uint32_t index) {
    return box_at(layout->details.least.x + 10 + (float)index * (KIND_WIDTH + BUTTON_GAP),
                  layout->details.least.y + 30, KIND_WIDTH, 68);
}

view_box layout_work(const view_layout *layout, uint32_t index) {
    return box_at(layout->details.least.x + 110 + (float)index * (WORK + BUTTON_GAP),
                  layout->details.most.y - WORK - 10, WORK, WORK);
}

view_box layout_group(const view_layout *layout, uint32_t index) {
    return box_at(layout->details.least.x + (float)index * (GROUP_WIDTH + 2),
                  layout->details.least.y - 25, GROUP_WIDTH, 22);
}

camera_lens layout_minimap_lens(const view_layout *layout, const view_camera *camera) {
    return (camera_lens){.unit = (layout->minimap.most.x - layout->minimap.least.x) / camera->map.x,
                         .origin = layout->minimap.least};
}
