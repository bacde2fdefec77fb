/* What the inspector draws in the game's world, and clicks there. */
#include "scene.h"

#include <lamina/core/layer.h>

#include <string.h>

enum {
    MOST_LABELS = 12,
    CANDIDATES = 48, /* the nearest agents, whose labels are tried */
    LABEL_COLUMNS = 28,
    MOST_MAPS = 32,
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
    lami_box taken[MOST_LABELS + 2]; /* by this frame's labels, on the screen */
    uint32_t taken_count;
} lami_scene;

lami_scene *lami_scene_create(lam_inspector *inspector) {
    lami_scene *scene = lam_allocate(&inspector->def.allocator, 1, sizeof *scene);
    if (scene) {
        scene->senses = scene->names = true;
        scene->along_x.x = scene->along_y.y = 1;
    }
    return scene;
}

void lami_scene_destroy(lam_inspector *inspector) {
    lam_release(&inspector->def.allocator, inspector->scene, 1, sizeof *inspector->scene);
}

/* ---- Between the world and the screen ---- */

void lam_inspector_set_view(lam_inspector *inspector, lam_vec2 origin, lam_vec2 along_x,
                            lam_vec2 along_y) {
    lami_scene *scene = inspector->scene;
    if (lam_vec2_is_finite(origin) && isnormal(lam_vec2_cross(along_x, along_y))) {
        scene->has_view = true;
        scene->origin = origin;
        scene->along_x = along_x;
        scene->along_y = along_y;
    }
}

static void guess_view(lam_inspector *inspector) {
    lami_scene *scene = inspector->scene;
    const lam_inspected *inspected = lami_inspected(inspector);
    const lam_body *body =
        inspected->world ? lam_agent_body(inspected->world, inspector->chosen.agent) : NULL;
    if (!scene->has_view && body && isnormal(body->radius * body->radius)) {
        scene->along_x.x = USUAL_RADIUS / body->radius;
        scene->along_y.y = inspected->y_up ? -scene->along_x.x : scene->along_x.x;
    }
}

/* The length of one screen unit in the world. */
static float unit_of(const lami_scene *scene) {
    return 1 / lam_vec2_length(scene->along_x);
}

static lam_vec2 to_screen(const lami_scene *scene, lam_vec2 point) {
    return lam_vec2_advance(lam_vec2_advance(scene->origin, scene->along_x, point.x),
                            scene->along_y, point.y);
}

static lam_vec2 to_world(const lami_scene *scene, lam_vec2 point) {
    const lam_vec2 offset = lam_vec2_subtract(point, scene->origin);
    const float area = lam_vec2_cross(scene->along_x, scene->along_y);
    return lam_vec2_make(lam_vec2_cross(offset, scene->along_y) / area,
                         lam_vec2_cross(scene->along_x, offset) / area);
}

static bool is_in_sight(const lam_inspector *inspector, lam_vec2 point) {
    lami_box area;
    lam_inspector_free_area(inspector, inspector->ui.screen, &area.least, &area.most);
    return !inspector->scene->has_view || lami_box_is_empty(area) ||
           lami_box_holds(area, to_screen(inspector->scene, point));
}

/* ---- The pointer ---- */

void lami_scene_point(lam_inspector *inspector, const lam_vec2 *point) {
    inspector->scene->has_pointer = point != NULL;
    inspector->scene->pointer = point ? *point : lam_vec2_make(0, 0);
}

void lami_scene_click(lam_inspector *inspector, lam_vec2 point) {
    lami_settle_choice(inspector);
    guess_view(inspector);
    lami_go_to(inspector, lami_pick(inspector, point, REACH * unit_of(inspector->scene)));
    inspector->wants_look = false;
}

void lami_scene_show(lam_inspector *inspector, lami_choice choice) {
    inspector->scene->shown = choice;
}

/* ---- Rings, lines and labels ---- */

static const lam_body *body_of(const lam_inspector *inspector, lami_choice choice) {
    return lami_choice_exists(inspector, choice)
               ? lam_agent_body(inspector->worlds[choice.world].world, choice.agent)
               : NULL;
}

static void draw_ring(const lami_scene *scene, const lam_draw *draw, const lam_body *body,
                      uint32_t width, lam_color color) {
    for (uint32_t i = 0; body && i < width; i++) {
        lam_draw_circle(draw, body->position, body->radius + (float)(RING_GAP + i) * unit_of(scene),
                        color);
    }
}

/* A group is shown by its members. */
static void ring(const lam_inspector *inspector, const lam_draw *draw, lami_choice choice,
                 lam_color color) {
    if (!lami_choice_exists(inspector, choice)) {
        return;
    }
    const lam_world *world = inspector->worlds[choice.world].world;
    draw_ring(inspector->scene, draw, lam_agent_body(world, choice.agent), 2, color);
    for (lam_agent member = {0}; lam_agent_next_member(world, choice.agent, &member);) {
        draw_ring(inspector->scene, draw, lam_agent_body(world, member), 1, color);
    }
}

void lami_scene_draw_chain(lam_inspector *inspector, const lami_rows *rows, const lam_draw *draw) {
    const lam_world *world = lami_inspected(inspector)->world;
    lam_vec2 from;
    bool has_start = lami_agent_place(world, inspector->chosen.agent, &from);
    lam_agent last = inspector->chosen.agent;
    for (uint32_t i = 0; i < rows->count && (i == 0 || rows->items[i].row.depth > 0); i++) {
        const lam_agent subject = rows->items[i].row.subject;
        const lam_body *body = lam_agent_body(world, subject);
        if (!body || lam_agent_equal(subject, last) ||
            lam_agent_equal(subject, inspector->chosen.agent)) {
            continue;
        }
        if (has_start) {
            /* Across a seam, it leaves by one edge and comes in by the other. */
            const lam_vec2 way = lam_plane_offset(lam_world_plane(world), from, body->position);
            const lam_vec2 end = lam_vec2_add(from, way);
            lam_draw_line(draw, from, end, LAMI_LINK);
            if (lam_vec2_length(lam_vec2_subtract(end, body->position)) > lam_vec2_length(way)) {
                lam_draw_line(draw, lam_vec2_subtract(body->position, way), body->position,
                              LAMI_LINK);
            }
        }
        draw_ring(inspector->scene, draw, body, 2, LAMI_LINK);
        from = body->position;
        has_start = true;
        last = subject;
    }
}

static bool overlap(lami_box first, lami_box second) {
    return first.least.x < second.most.x && second.least.x < first.most.x &&
           first.least.y < second.most.y && second.least.y < first.most.y;
}

/* Above the body, unless that would cover another label. */
static void draw_label(lam_inspector *inspector, const lam_draw *draw, const lam_body *body,
                       const char *text, lam_color color) {
    lami_scene *scene = inspector->scene;
    if (!body || !*text || scene->taken_count == LAM_COUNT(scene->taken)) {
        return;
    }
    const lam_vec2 letter = inspector->ui.letter;
    const lam_vec2 half = {(float)(lami_letters(text) + 1) * letter.x / 2, letter.y / 2};
    lam_vec2 middle = to_screen(scene, body->position);
    middle.y -= body->radius / unit_of(scene) + RING_GAP + 3 + half.y;
    const lami_box box = {lam_vec2_subtract(middle, half), lam_vec2_add(middle, half)};
    for (uint32_t i = 0; i < scene->taken_count; i++) {
        if (overlap(box, scene->taken[i])) {
            return;
        }
    }
    scene->taken[scene->taken_count++] = box;
    if (scene->has_view && fabsf(scene->along_x.y) < 1e-3f * fabsf(scene->along_x.x)) {
        const lam_vec2 first = to_world(scene, box.least);
        const lam_vec2 second = to_world(scene, box.most);
        lam_color shade = LAMI_PAPER;
        shade.alpha = 200;
        lam_draw_rectangle(
            draw, lam_vec2_make(lam_min(first.x, second.x), lam_min(first.y, second.y)),
            lam_vec2_make(lam_max(first.x, second.x), lam_max(first.y, second.y)), shade);
    }
    lam_draw_text(draw, to_world(scene, lam_vec2_make(box.least.x + letter.x / 2, middle.y)), color,
                  "%s", text);
}

static void draw_name(lam_inspector *inspector, const lam_draw *draw, lami_choice choice,
                      lam_color color) {
    const lam_body *body = body_of(inspector, choice);
    if (body) {
        char name[LAMI_UI_TEXT];
        lami_text_cut(lami_agent_name(inspector, choice.world, choice.agent), LABEL_COLUMNS, name);
        draw_label(inspector, draw, body, name, color);
    }
}

static void consider(lami_scene *scene, lami_choice choice, float distance) {
    uint32_t at = scene->label_count;
    scene->label_count += scene->label_count < CANDIDATES;
    for (; at > 0 && scene->labels[at - 1].distance > distance; at--) {
        if (at < CANDIDATES) {
            scene->labels[at] = scene->labels[at - 1];
        }
    }
    if (at < CANDIDATES) {
        scene->labels[at] = (label){choice, distance};
    }
}

/* Finds those that are nearest the chosen one, and says what each is doing. */
static void renew_labels(lam_inspector *inspector) {
    lami_scene *scene = inspector->scene;
    lam_vec2 centre;
    lami_agent_place(lami_inspected(inspector)->world, inspector->chosen.agent, &centre);
    scene->edition = inspector->edition;
    scene->label_count = 0;
    for (uint32_t i = 0; i < LAM_INSPECTOR_MAX_WORLDS; i++) {
        const lam_world *world = inspector->worlds[i].world;
        for (lami_choice other = {i}; world && lam_world_next_agent(world, &other.agent);) {
            const lam_body *body = lam_agent_body(world, other.agent);
            if (body && is_in_sight(inspector, body->position) &&
                !lami_choice_equal(other, inspector->chosen) &&
                lami_has_layers(world, other.agent)) {
                consider(scene, other,
                         lam_plane_distance(lam_world_plane(world), centre, body->position));
            }
        }
    }
    for (label *item = scene->labels; item < scene->labels + scene->label_count; item++) {
        char line[LAMI_UI_TEXT];
        lam_stack_summary(&inspector->worlds[item->choice.world], item->choice.agent,
                          lami_scratch(inspector));
        lami_text_wrap(lami_scratch_text(inspector), LABEL_COLUMNS, line);
        memcpy(item->text, line, strlen(line) + 1);
    }
}

void lam_inspector_draw_world(lam_inspector *inspector, const lam_draw *draw) {
    if (!inspector->open) {
        return;
    }
    lami_settle_choice(inspector);
    lami_scene *scene = inspector->scene;
    const lami_choice chosen = inspector->chosen;
    const lam_world *world = lami_inspected(inspector)->world;
    if (!world) {
        return;
    }
    guess_view(inspector);
    scene->least = scene->most = 0;
    if (scene->map > 0 && lam_heat_map_name(world, scene->map - 1)) {
        lam_heat_map_draw(world, scene->map - 1, chosen.agent, draw, &scene->least, &scene->most);
    }
    const bool exists = lami_choice_exists(inspector, chosen);
    if (scene->senses && exists) {
        lam_agent_draw(world, chosen.agent, NULL, draw);
    }
    const lami_page *page = lami_pages[inspector->page];
    if (page->draw_world && (exists || !page->needs_agent)) {
        page->draw_world(inspector, draw, inspector->states[inspector->page]);
    }
    const lami_choice pointed = scene->has_pointer
                                    ? lami_pick(inspector, scene->pointer, REACH * unit_of(scene))
                                    : scene->shown;
    scene->shown = (lami_choice){0};
    scene->taken_count = 0;
    if (!lami_choice_equal(pointed, chosen)) {
        ring(inspector, draw, pointed, LAMI_INK);
        draw_name(inspector, draw, pointed, LAMI_INK);
    }
    ring(inspector, draw, chosen, LAMI_CHOICE);
    draw_name(inspector, draw, chosen, LAMI_CHOICE);
    if (scene->names && scene->edition != inspector->edition) {
        renew_labels(inspector);
    }
    for (uint32_t i = 0; scene->names && i < scene->label_count; i++) {
        const label *item = &scene->labels[i];
        draw_label(inspector, draw, body_of(inspector, item->choice), item->text, LAMI_SOFT);
    }
}

/* ---- The choices of what is drawn ---- */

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
    lami_ui_label(ui, lami_ui_last_line(ui), LAMI_SOFT, "%.3g to %.3g: %s", (double)scene->least,
                  (double)scene->most, lam_heat_map_meaning(world, scene->map - 1));
}

void lami_scene_lay_out(lam_inspector *inspector, lami_ui *ui) {
    lami_scene *scene = inspector->scene;
    lami_box line = lami_ui_last_line(ui);
    lami_box box = lami_ui_cut(ui, &line, 10);
    lami_ui_toggle(ui, box, "Drawings", &scene->senses);
    lami_ui_tip(ui, box, "Draw its sight, memories, path and forces in the scene");
    box = lami_ui_cut(ui, &line, 9);
    box.least.x += ui->letter.x / 2;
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
