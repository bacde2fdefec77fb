/* What the inspector draws in the game's world, and clicks there. */
#include "scene_state.h"

#include <lamina/core/layer.h>

#include <stdlib.h>
#include <string.h>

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

/* No text will hide it. */
static void keep_clear(lami_scene *scene, const lam_body *body) {
    if (body && scene->note_count < MOST_NOTES) {
        const float reach = body->radius / unit_of(scene);
        const lam_vec2 center = to_screen(scene, body->position);
        scene->notes[scene->note_count++] =
            (note){{{center.x - reach, center.y - reach}, {center.x + reach, center.y + reach}}};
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
        keep_clear(inspector->scene, body);
        from = body->position;
        has_start = true;
        last = subject;
    }
}

static bool is_free(const lami_scene *scene, lami_box box) {
    for (uint32_t i = 0; i < scene->note_count; i++) {
        const lami_box other = scene->notes[i].box;
        if (box.least.x < other.most.x && other.least.x < box.most.x &&
            box.least.y < other.most.y - 0.5f && other.least.y < box.most.y - 0.5f) {
            return false;
        }
    }
    return true;
}

/* Finds room for a text at a point of the screen, or at most `shift` lines lower, or if that is
 * negative, higher. `align` is the share of its width that lies left of the point. */
static void add_note(lam_inspector *inspector, lam_vec2 point, float align, int32_t shift,
                     const char *text, lam_color color) {
    lami_scene *scene = inspector->scene;
    const lam_vec2 letter = inspector->ui.letter;
    char line[LAMI_UI_TEXT];
    lami_text_cut(text, NOTE_COLUMNS, line);
    const float width = (float)(lami_letters(line) + 1) * letter.x;
    for (int32_t i = 0; i <= abs(shift) && *line && scene->note_count < MOST_NOTES; i++) {
        const float y = point.y + (float)(shift < 0 ? -i : i) * letter.y;
        const lami_box box = {{point.x - align * width, y - letter.y / 2},
                              {point.x + (1 - align) * width, y + letter.y / 2}};
        if (is_free(scene, box)) {
            note *added = &scene->notes[scene->note_count++];
            *added = (note){box, color};
            memcpy(added->text, line, strlen(line) + 1);
            return;
        }
    }
}

/* Above the body, or at most so many lines higher. */
static void add_label(lam_inspector *inspector, const lam_body *body, int32_t higher,
                      const char *text, lam_color color) {
    if (body && is_in_sight(inspector, body->position)) {
        lam_vec2 point = to_screen(inspector->scene, body->position);
        point.y -= body->radius / unit_of(inspector->scene) + RING_GAP + inspector->ui.letter.y;
        add_note(inspector, point, 0.5f, -higher, text, color);
    }
}

static void add_name(lam_inspector *inspector, lami_choice choice, lam_color color) {
    const lam_body *body = body_of(inspector, choice);
    if (body) {
        add_label(inspector, body, MOST_SHIFT,
                  lami_agent_name(inspector, choice.world, choice.agent), color);
    }
}

/* Passes on a layer's shapes, and keeps its texts, which would otherwise lie on one another. */
typedef struct relay {
    lam_inspector *inspector;
    const lam_draw *draw;
    bool of_itself; /* texts near the body go above its name */
} relay;

static void relay_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    lam_draw_line(((relay *)user)->draw, from, to, color);
}

static void relay_circle(void *user, lam_vec2 center, float radius, lam_color color) {
    lam_draw_circle(((relay *)user)->draw, center, radius, color);
}

static void relay_rectangle(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    lam_draw_rectangle(((relay *)user)->draw, least, most, color);
}

static void relay_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    const relay *self = user;
    lam_inspector *inspector = self->inspector;
    const lam_body *body = body_of(inspector, inspector->chosen);
    color.alpha = UINT8_MAX;
    if (body && self->of_itself &&
        lam_vec2_length(lam_vec2_subtract(position, body->position)) < NEAR_RADII * body->radius) {
        add_label(inspector, body, MOST_SHIFT, text, color);
    } else if (is_in_sight(inspector, position)) {
        add_note(inspector, to_screen(inspector->scene, position), 0, MOST_SHIFT, text, color);
    }
}

static lam_draw relay_to(relay *through) {
    return (lam_draw){relay_line, relay_circle, relay_rectangle, relay_text, through};
}

static void draw_layers(lam_inspector *inspector, const lam_world *world, const lam_draw *draw) {
    for (uint32_t i = 0; lam_world_layer(world, i); i++) {
        const char *layer = lam_world_layer(world, i)->name;
        const bool of_places = strcmp(layer, "location") == 0;
        relay through = {inspector, draw, !of_places && strcmp(layer, "perception") != 0};
        lam_draw relayed = relay_to(&through);
        /* It would paint its maps, which here are the user's to choose. */
        relayed.rectangle = of_places ? NULL : relayed.rectangle;
        /* Clips and requests are on the page Mind, and here would only hide the scene. */
        relayed.text =
            strcmp(layer, "animation") == 0 || strcmp(layer, "tactics") == 0 ? NULL : relayed.text;
        lam_agent_draw(world, inspector->chosen.agent, layer, &relayed);
    }
}

static bool is_covered(const lam_inspector *inspector, lami_box box) {
    const lam_inspector_def *def = &inspector->def;
    const lam_vec2 corners[] = {
        box.least, {box.most.x, box.least.y}, {box.least.x, box.most.y}, box.most};
    for (uint32_t i = 0; def->covers && i < LAM_COUNT(corners); i++) {
        if (def->covers(def->user, corners[i])) {
            return true;
        }
    }
    return false;
}

void lami_scene_draw_notes(lam_inspector *inspector, lami_ui *ui, lami_box area) {
    lami_scene *scene = inspector->scene;
    lam_color shade = LAMI_PAPER;
    shade.alpha = 190;
    for (const note *item = scene->notes; item < scene->notes + scene->note_count; item++) {
        lami_box box = item->box;
        const float width = box.most.x - box.least.x;
        box.least.x = lam_max(lam_min(box.least.x, area.most.x - width), area.least.x);
        box.most.x = box.least.x + width;
        if (item->text[0] && box.least.y >= area.least.y && box.most.y <= area.most.y &&
            box.most.x <= area.most.x + 1 && !is_covered(inspector, box)) {
            lami_ui_fill(ui, box, shade);
            box.least.x += ui->letter.x / 2;
            lami_ui_label(ui, box, item->color, "%s", item->text);
        }
    }
    scene->note_count = 0;
}

/* For a host that has not given its view. */
static void draw_notes_in_world(lam_inspector *inspector, const lam_draw *draw) {
    lami_scene *scene = inspector->scene;
    for (const note *item = scene->notes; item < scene->notes + scene->note_count; item++) {
        const lam_vec2 point = {item->box.least.x, (item->box.least.y + item->box.most.y) / 2};
        if (item->text[0]) {
            lam_draw_text(draw, to_world(scene, point), item->color, "%s", item->text);
        }
    }
    scene->note_count = 0;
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
    lam_vec2 center;
    lami_agent_place(lami_inspected(inspector)->world, inspector->chosen.agent, &center);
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
                         lam_plane_distance(lam_world_plane(world), center, body->position));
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

static void add_labels(lam_inspector *inspector) {
    lami_scene *scene = inspector->scene;
    if (scene->edition != inspector->edition) {
        renew_labels(inspector);
    }
    const uint32_t most = scene->note_count + MOST_LABELS;
    for (uint32_t i = 0; i < scene->label_count && scene->note_count < most; i++) {
        const label *item = &scene->labels[i];
        add_label(inspector, body_of(inspector, item->choice), 0, item->text, LAMI_SOFT);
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
    const lami_choice pointed = scene->has_pointer
                                    ? lami_pick(inspector, scene->pointer, REACH * unit_of(scene))
                                    : scene->shown;
    scene->shown = (lami_choice){0};
    scene->note_count = 0;
    if (!lami_choice_equal(pointed, chosen)) {
        ring(inspector, draw, pointed, LAMI_INK);
        add_name(inspector, pointed, LAMI_INK);
    }
    add_name(inspector, chosen, LAMI_CHOICE);

    keep_clear(scene, body_of(inspector, chosen));

    const bool exists = lami_choice_exists(inspector, chosen);
    const lami_page *page = lami_pages[inspector->page];
    if (page->draw_world && (exists || !page->needs_agent)) {
        const lam_draw relayed = relay_to(&(relay){inspector, draw});
        page->draw_world(inspector, &relayed, inspector->states[inspector->page]);
    }
    if (scene->senses && exists) {
        draw_layers(inspector, world, draw);
    }
    ring(inspector, draw, chosen, LAMI_CHOICE);
    if (scene->names) {
        add_labels(inspector);
    }
    if (!scene->has_view) {
        draw_notes_in_world(inspector, draw);
    }
}
