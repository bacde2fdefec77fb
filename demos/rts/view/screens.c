/* The title, and the result with its graphs. */
#include "hud.h"

#include <lamina/base/number.h>

enum {
    GRAPHS = 4,
    MOST_POINTS = 200,
};

void screens_draw_title(const view_stage *stage) {
    const lam_vec2 center = {stage->screen.x / 2, stage->screen.y * 0.3f};
    const view_box plaque = box_at(center.x - 330, center.y - 130, 660, 270);
    lam_text_style style = {STAGE_BRASS, 64, LAM_FACE_BOLD, LAM_ALIGN_CENTER, 8};
    stage_panel(stage, plaque);
    stage_frame(stage, box_grown(plaque, -7), 3, lam_color_fade(STAGE_BRASS, 0.35f), 1);
    STAGE_TEXT(stage, stage_offset(center, 0, -72), style, "TINMARCH");
    style = (lam_text_style){STAGE_WHITE, 16, .align = LAM_ALIGN_CENTER};
    STAGE_TEXT(stage, stage_offset(center, 0, -20), style,
               "Build a town, raise an army, and beat a general who does not cheat");
    stage_fill(stage, box_at(center.x - 300, center.y + 78, 600, 40), 12,
               (lam_color){104, 146, 84, 255});
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        float x = 48;
        for (uint32_t kind = 0; kind < stage->rules->kind_count && x < 290; kind++) {
            if (stage->rules->kinds[kind].class_of == MODEL_UNIT &&
                stage->rules->kinds[kind].load == 0) {
                const toy_pose pose = {(uint8_t)kind, (uint8_t)side, side ? 7 : 1,
                                       (uint8_t)(1 + (uint32_t)(stage->seconds * 5) % TOY_STRIDES)};
                stamps_draw(stage->stamps, stage->canvas, stage->rules, pose,
                            stage_offset(center, side ? x : -x, 92),
                            (int32_t)(54 * lam_canvas_density(stage->canvas)), (lam_sprite){0});
                x += 70;
            }
        }
    }
}

static float value_of(const game_sample *sample, uint32_t graph) {
    const uint32_t values[GRAPHS] = {sample->workers, sample->army, sample->gathered, sample->lost};
    return (float)values[graph];
}

/* The sample after the last is how the match ended. */
static float value_at(const game_tally *tally, uint32_t side, uint32_t index, uint32_t graph) {
    const game_side_tally *own = &tally->sides[side];
    return value_of(index < tally->sample_count ? &own->samples[index] : &own->now, graph);
}

static void draw_graph(const view_stage *stage, const game_tally *tally, uint32_t graph,
                       view_box box, float seconds) {
    static const char *const titles[GRAPHS] = {"Workers", "Army, by cost", "Gathered",
                                               "Lost, by cost"};
    const lam_text_style title = {STAGE_WHITE, 13, LAM_FACE_BOLD};
    lam_text_style small = {STAGE_MUTED, 11};
    float most = 1;
    for (uint32_t i = 0; i <= tally->sample_count; i++) {
        most = lam_max(most, lam_max(value_at(tally, 0, i, graph), value_at(tally, 1, i, graph)));
    }
    STAGE_TEXT(stage, stage_offset(box.least, 0, -14), title, "%s", titles[graph]);
    stage_fill(stage, box, 4, (lam_color){34, 41, 62, 255});
    STAGE_TEXT(stage, stage_offset(box.least, 6, 11), small, "%.0f", (double)most);
    STAGE_TEXT(stage, lam_vec2_make(box.least.x, box.most.y + 11), small, "0:00");
    small.align = LAM_ALIGN_RIGHT;
    STAGE_TEXT(stage, stage_offset(box.most, 0, 11), small, "%s", stage_clock(seconds).text);
    const view_box plot = box_grown(box, -10);
    const uint32_t count =
        tally->sample_count < MOST_POINTS ? tally->sample_count + 1 : MOST_POINTS;
    for (uint32_t side = GAME_PLAYERS; side-- > 0;) {
        lam_vec2 points[MOST_POINTS];
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = count > 1 ? i * tally->sample_count / (count - 1) : 0;
            points[i] = lam_vec2_make(
                lam_lerp(plot.least.x, plot.most.x,
                         lam_min((float)index * tally->sample_seconds / lam_max(seconds, 0.1f), 1)),
                lam_lerp(plot.most.y, plot.least.y, value_at(tally, side, index, graph) / most));
        }
        const lam_text_style figure_style = {stage_side_color(side), 13, LAM_FACE_BOLD};
        const lam_vec2 legend = {side == 0 ? box.least.x + 6 : box_middle(box).x + 6,
                                 box.most.y + 33};
        lam_canvas_path(stage->canvas, points, count, &(lam_pen){stage_side_color(side), 2});
        stage_badge(stage, points[count - 1], 5, side);
        stage_badge(stage, legend, 5, side);
        STAGE_TEXT(stage, stage_offset(legend, 11, 0), figure_style, "%.0f",
                   (double)value_at(tally, side, tally->sample_count, graph));
    }
}

static void draw_verdict(const view_stage *stage, const game_tally *tally, lam_vec2 center,
                         float seconds) {
    const uint32_t winner = tally->winner == GAME_SIDE_1;
    lam_text_style style = {stage_side_color(winner), 40, LAM_FACE_BOLD, LAM_ALIGN_CENTER, 4};
    char reason[128] = "Neither side is left standing";
    if (tally->winner == GAME_DRAWN) {
        style.color = STAGE_WHITE;
        STAGE_TEXT(stage, center, style, "DRAW");
    } else {
        STAGE_TEXT(stage, center, style, "%s",
                   stage->human ? (winner ? "DEFEAT" : "VICTORY")
                   : winner     ? "ORANGE WINS"
                                : "BLUE WINS");
        lam_format(reason, sizeof reason, "%s %s", stage_side_name(stage, 1 - winner).text,
                   tally->sides[1 - winner].resigned ? "resigned" : "lost everything");
    }
    style = (lam_text_style){STAGE_WHITE, 14, .align = LAM_ALIGN_CENTER};
    STAGE_TEXT(stage, stage_offset(center, 0, 38), style, "%s after %s", reason,
               stage_clock(seconds).text);
}

void screens_draw_result(const view_stage *stage) {
    const game_tally tally = game_figures(stage->match->game);
    const view_box panel =
        box_at(stage->screen.x / 2 - 460, stage->screen.y * 0.62f - 420, 920, 410);
    const float seconds = (float)stage->ended * STAGE_TICK + 0.01f;
    stage_panel(stage, panel);
    draw_verdict(stage, &tally, lam_vec2_make(stage->screen.x / 2, panel.least.y + 46), seconds);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const float inward = side == 0 ? 1 : -1;
        const lam_vec2 corner = {side == 0 ? panel.least.x + 34 : panel.most.x - 34,
                                 panel.least.y + 42};
        lam_text_style style = {stage_side_color(side), 16, LAM_FACE_BOLD,
                                side == 0 ? LAM_ALIGN_LEFT : LAM_ALIGN_RIGHT};
        stage_badge(stage, corner, 9, side);
        STAGE_TEXT(stage, stage_offset(corner, 18 * inward, 0), style, "%.14s",
                   stage_side_name(stage, side).text);
        style = (lam_text_style){STAGE_MUTED, 12, .align = style.align};
        STAGE_TEXT(stage, stage_offset(corner, -9 * inward, 26), style, "%u commands",
                   tally.sides[side].commands);
        STAGE_TEXT(stage, stage_offset(corner, -9 * inward, 44), style, "%u in the busiest minute",
                   tally.sides[side].commands_per_minute);
    }
    for (uint32_t graph = 0; graph < GRAPHS; graph++) {
        draw_graph(stage, &tally, graph,
                   box_at(panel.least.x + 24 + 222 * (float)graph, panel.least.y + 146, 206, 206),
                   seconds);
    }
}
