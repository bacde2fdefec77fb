#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

lam_color stage_side_color(uint32_t side) {
    static const lam_color colors[] = {
        {84, 148, 255, 255}, {255, 164, 60, 255}, {236, 228, 196, 255}};
    return colors[side < GAME_SIDES ? side : GAME_WILD];
}

lam_word stage_title(const char *name) {
    lam_word word;
    lam_format(word.text, sizeof word.text, "%s", name);
    for (char *letter = strchr(word.text, '_'); letter; letter = strchr(letter, '_')) {
        *letter = ' ';
    }
    if (word.text[0] >= 'a' && word.text[0] <= 'z') {
        word.text[0] = (char)(word.text[0] - 'a' + 'A');
    }
    return word;
}

lam_word stage_side_name(const view_stage *stage, uint32_t side) {
    const char *brain = side == 0 ? stage->match->start.brain : stage->match->opponent.text;
    const char *slash = strrchr(brain, '/');
    return stage_title(side == 0 && stage->human ? "you" : slash ? slash + 1 : brain);
}

lam_word stage_clock(float seconds) {
    lam_word word;
    lam_format(word.text, sizeof word.text, "%u:%02u", (uint32_t)seconds / 60,
               (uint32_t)seconds % 60);
    return word;
}

void stage_fill(const view_stage *stage, view_box box, float corner, lam_color color) {
    lam_canvas_fill_rectangle(stage->canvas, box.least, box.most, corner, color);
}

void stage_frame(const view_stage *stage, view_box box, float corner, lam_color color,
                 float width) {
    lam_canvas_rectangle(stage->canvas, box.least, box.most, corner, &(lam_pen){color, width});
}

void stage_panel(const view_stage *stage, view_box box) {
    stage_fill(stage, box, 6, STAGE_PANEL);
    stage_frame(stage, box, 6, (lam_color){128, 108, 70, 255}, 1.5f);
}

void stage_bar(const view_stage *stage, view_box box, float share, lam_color color) {
    stage_fill(stage, box_grown(box, 1), 0, lam_color_fade(STAGE_INK, 0.85f));
    box.most.x = lam_lerp(box.least.x, box.most.x, lam_clamp(share, 0, 1));
    stage_fill(stage, box, 0, color);
}

void stage_health(const view_stage *stage, view_box box, float share) {
    stage_bar(stage, box, share,
              share > 0.6f   ? STAGE_GOOD
              : share > 0.3f ? (lam_color){250, 220, 90, 255}
                             : STAGE_BAD);
}

void stage_badge(const view_stage *stage, lam_vec2 center, float radius, uint32_t side) {
    stage_fill(stage, box_grown((view_box){center, center}, side == 1 ? radius * 0.9f : radius),
               side == 1 ? 0 : radius, stage_side_color(side));
}

void stage_icon(const view_stage *stage, uint32_t side, uint32_t kind, lam_vec2 center, float size,
                bool dimmed) {
    stamps_draw_icon(stage->stamps, stage->canvas, stage->rules,
                     (toy_pose){(uint8_t)kind, (uint8_t)side}, center, size,
                     (lam_sprite){.flash = {60, 66, 86, dimmed ? 170 : 0}});
}

void stage_resource_icon(const view_stage *stage, model_resource resource, lam_vec2 center,
                         float size) {
    for (uint32_t i = 0; i < stage->rules->kind_count; i++) {
        const model_kind *kind = &stage->rules->kinds[i];
        if (kind->class_of == MODEL_DEPOSIT && kind->gives == resource) {
            stage_icon(stage, GAME_WILD, i, center, size, false);
            return;
        }
    }
}

float stage_paragraph(const view_stage *stage, lam_vec2 corner, float width, lam_text_style style,
                      const char *text) {
    const float leading = roundf(style.size * 1.35f);
    float height = 0;
    while (*text) {
        char line[LAM_CANVAS_MAX_TEXT];
        size_t length = strcspn(text, " \n");
        while (text[length] == ' ') {
            const size_t longer = length + 1 + strcspn(text + length + 1, " \n");
            lam_format(line, sizeof line, "%.*s", (int)longer, text);
            if (lam_canvas_text_width(stage->canvas, &style, line) > width) {
                break;
            }
            length = longer;
        }
        if (style.color.alpha > 0) {
            STAGE_TEXT(stage, stage_offset(corner, 0, height + leading / 2), style, "%.*s",
                       (int)length, text);
        }
        height += leading;
        text += length + (text[length] != '\0');
    }
    return height;
}
