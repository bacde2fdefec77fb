/* What a side's AI knows and wants, a page at a time. Text that it draws at a negative x has no
 * place on the map, and goes to a panel at the side.
 */
#include "hud.h"

#include <lamina/base/number.h>

enum {
    MOST_NOTES = 18,
    NOTES_WIDTH = 256,
    NOTES_TOP = CAMERA_TOP + 8,
};

static const struct {
    const char *name, *legend;
} PAGES[ASSEMBLY_OVERLAYS] = {
    [ASSEMBLY_PLANS] = {"plans", ""},
    [ASSEMBLY_CONTROL] = {"control", "Who holds the ground, as far as this side knows: blue is its "
                                     "own, red the enemy's, and white the front."},
    [ASSEMBLY_DANGER] = {"danger", "Where it expects to lose units. Its paths go round."},
    [ASSEMBLY_TERRAIN] = {"terrain", "Regions, chokepoints with their widths, the way between the "
                                     "starts, and spots for an ambush."},
    [ASSEMBLY_UNITS] = {"units",
                        "What each unit in view is doing, and the way that it means to go."},
};

typedef struct sketch {
    const view_stage *stage;
    const char *mark; /* before each label, to tell whose it is */
    lam_labels labels;
    struct {
        char text[160];
        lam_color color;
    } notes[MOST_NOTES];
    uint32_t note_count;
} sketch;

static void draw_line(void *data, lam_vec2 from, lam_vec2 to, lam_color color) {
    const view_stage *stage = ((const sketch *)data)->stage;
    lam_canvas_line(stage->canvas, stage_point(stage, from), stage_point(stage, to),
                    &(lam_pen){color, 1.6f});
}

static void draw_circle(void *data, lam_vec2 center, float radius, lam_color color) {
    const view_stage *stage = ((const sketch *)data)->stage;
    lam_canvas_circle(stage->canvas, stage_point(stage, center), radius * stage->lens.unit,
                      &(lam_pen){color, 1.6f});
}

static void draw_rectangle(void *data, lam_vec2 least, lam_vec2 most, lam_color color) {
    const view_stage *stage = ((const sketch *)data)->stage;
    stage_fill(stage, (view_box){stage_point(stage, least), stage_point(stage, most)}, 0, color);
}

static void draw_text(void *data, lam_vec2 place, const char *text, lam_color color) {
    sketch *page = data;
    const lam_vec2 point = stage_point(page->stage, place);
    if (place.x < 0 && page->note_count < MOST_NOTES) {
        lam_format(page->notes[page->note_count].text, sizeof page->notes[0].text, "%s", text);
        page->notes[page->note_count++].color = color;
    } else if (*text && place.x >= 0 && page->labels.count < LAM_MAX_LABELS &&
               box_holds((view_box){page->labels.least, page->labels.most}, point)) {
        char marked[sizeof page->notes[0].text];
        lam_format(marked, sizeof marked, "%s%s", page->mark, text);
        lam_labels_put(&page->labels, stage_offset(point, 6, -10), marked, color);
    }
}

static void draw_notes(const sketch *page, uint32_t side, uint32_t overlay, float left) {

    const view_stage *stage = page->stage;
    const lam_text_style heading = {stage_side_color(side), 12, LAM_TYPEFACE_BOLD};
    const lam_text_style key = {STAGE_MUTED, 11, .align = LAM_ALIGN_RIGHT};
    float height = 34;
    for (uint32_t i = 0; i < page->note_count; i++) {
        height += stage_paragraph(stage, stage->screen, NOTES_WIDTH - 20,
                                  (lam_text_style){.size = 11}, page->notes[i].text);
    }
    stage_panel(stage, box_at(left, NOTES_TOP, NOTES_WIDTH, height));
    STAGE_TEXT(stage, lam_vec2_make(left + 10, NOTES_TOP + 16), heading, "%.12s: %s",
               stage_side_name(stage, side).text, PAGES[overlay].name);
    STAGE_TEXT(stage, lam_vec2_make(left + NOTES_WIDTH - 10, NOTES_TOP + 16), key, "F3  %u/%d",
               overlay + 1, ASSEMBLY_OVERLAYS);
    lam_vec2 place = {left + 10, NOTES_TOP + 28};
    for (uint32_t i = 0; i < page->note_count; i++) {
        lam_color color = page->notes[i].color;
        color.alpha = UINT8_MAX;
        place.y += stage_paragraph(stage, place, NOTES_WIDTH - 20, (lam_text_style){color, 11},
                                   page->notes[i].text);
    }
}

void overlay_draw(const view_stage *stage, const view_helm *helm) {
    const view_box field = camera_field(&helm->camera);
    const view_box view = camera_view(&helm->camera);
    const bool both = stage->all_seeing && helm->overlay == ASSEMBLY_PLANS;
    const uint32_t first = both ? 0 : helm->side;
    const uint32_t last = both ? 1 : helm->side;
    sketch pages[GAME_PLAYERS] = {
        {stage, both ? "● " : "", {stage->canvas, field.least, field.most, 10}},
        {stage, both ? "■ " : ""}};

    for (uint32_t side = first; side <= last; side++) {
        assembly_draw(stage->match->sides[side].minds, helm->overlay, view.least, view.most,
                      &(lam_draw){draw_line, draw_circle, draw_rectangle, NULL, &pages[side]});
    }
    /* Last, so that no line strikes through a word. */
    for (uint32_t side = first; side <= last; side++) {
        pages[side].labels = pages[0].labels;
        draw_text(&pages[side], lam_vec2_make(-1, 0), PAGES[helm->overlay].legend, STAGE_MUTED);
        assembly_draw(stage->match->sides[side].minds, helm->overlay, view.least, view.most,
                      &(lam_draw){.text = draw_text, .user = &pages[side]});
    }
    for (uint32_t side = first; side <= last; side++) {
        draw_notes(&pages[side], side, helm->overlay,
                   side == 0 ? 6 : stage->screen.x - NOTES_WIDTH - 6);
    }
}
