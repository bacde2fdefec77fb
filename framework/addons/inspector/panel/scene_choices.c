/* The choices of what is drawn in the world, at the foot of the side panel. */
#include "scene_state.h"

enum {
    MOST_MAPS = 32,
    LEGEND_STEPS = 16,
};

static void lay_out_maps(lami_scene *scene, lami_ui *ui, const lam_world *world, lami_box line) {
    const char *names[MOST_MAPS + 1] = {"no heat map"};
    uint32_t count = 1;
    while (count <= MOST_MAPS && lam_heat_map_name(world, count - 1)) {
        names[count] = lam_heat_map_name(world, count - 1);
        count++;
    }
    scene->map = scene->map < count ? scene->map : 0;
    if (count > 1) {
        lami_ui_choice(ui, line, names, count, &scene->map);
    }
}

static void lay_out_legend(const lami_scene *scene, lami_ui *ui, const lam_world *world) {
    const uint32_t map = scene->map - 1;
    lami_box line = lami_ui_last_line(ui);
    lami_ui_label(ui, lami_ui_cut(ui, &line, 6), LAMI_SOFT, "%6.3g", (double)scene->least);
    const lami_box ramp = lami_ui_cut(ui, &line, 12);
    const float width = (ramp.most.x - ramp.least.x) / LEGEND_STEPS;
    for (uint32_t i = 0; i < LEGEND_STEPS; i++) {
        const float x = ramp.least.x + (float)i * width;
        const float value = lam_lerp(scene->least, scene->most, (float)i / (LEGEND_STEPS - 1));
        const lami_box step = {{x, ramp.least.y + 3}, {x + width, ramp.most.y - 3}};
        lami_ui_fill(ui, step, LAMI_HOVER);
        lami_ui_fill(ui, step, lam_heat_map_color(world, map, value, scene->least, scene->most));
    }
    lami_ui_label(ui, line, LAMI_SOFT, "%.3g  %s", (double)scene->most,
                  lam_heat_map_meaning(world, map));
}

void lami_scene_lay_out(lam_inspector *inspector, lami_ui *ui) {
    lami_scene *scene = inspector->scene;
    lami_box line = lami_ui_last_line(ui);
    lami_box box = lami_ui_cut(ui, &line, 11);
    lami_ui_toggle(ui, box, "Drawings", &scene->senses);
    lami_ui_tip(ui, box, "Draw its sight, memories, path and forces in the scene");
    box = lami_ui_cut(ui, &line, 9);
    lami_ui_toggle(ui, box, "Labels", &scene->names);
    lami_ui_tip(ui, box, "Say what the agents near it are doing");
    if (inspector->def.moves_camera) {
        box = lami_ui_cut(ui, &line, 9);
        lami_ui_toggle(ui, box, "Follow", &inspector->follows);
        lami_ui_tip(ui, box, "Keep the camera on it");
    }
    lay_out_maps(scene, ui, lami_inspected(inspector)->world, line);
    if (scene->map > 0) {
        lay_out_legend(scene, ui, lami_inspected(inspector)->world);
    }
    ui->area.most.y -= lam_min(ui->letter.y / 4, ui->area.most.y - ui->area.least.y);
}
