/* The title, and the result with its graphs. */
#include "hud.h"

#include <lamina/base/number.h>

enum {
    GRAPHS = 4
};

void screens_draw_title(const view_stage *stage) {
    const lam_vec2 center = {stage->screen.x / 2, stage->screen.y * 0.3f};
    const view_box plaque = box_at(center.x - 330, center.y - 130, 660, 282);
    lam_text_style style = {STAGE_BRASS, 64, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER, 8};
    stage_panel(stage, plaque);
    stage_frame(stage, box_grown(plaque, -7), 3, lam_color_fade(STAGE_BRASS, 0.35f), 1);
    STAGE_TEXT(stage, stage_offset(center, 0, -72), style, "TINMARCH");
    style = (lam_text_style){STAGE_WHITE, 16, .align = LAM_ALIGN_CENTER};
    STAGE_TEXT(stage, stage_offset(center, 0, -20), style,
               "Build a town, raise an army, and beat a general who does not cheat");
    stage_fill(stage, box_at(center.x - 300, center.y + 12, 600, 110), 10,
               (lam_color){112, 156, 84, 255});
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

void screens_keep_result(view_result *result, const game_session *game) {
    game_tally *tally = &result->tally;
    *tally = game_figures(game);
    result->seconds = (float)game_observe(game, 0).tick * STAGE_TICK + 0.01f;
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        game_side_tally *own = &tally->sides[side];
        for (uint32_t i = 0; i < RESULT_POINTS; i++) {
            const uint32_t index = (uint32_t)(result->seconds * (float)i / (RESULT_POINTS - 1) /
                                                  tally->sample_seconds +
                                              0.5f);
            result->points[side][i] = index < tally->sample_count && i < RESULT_POINTS - 1
                                          ? own->samples[index]
                                          : own->now;
        }
        own->samples = NULL;
    }
}

static void draw_graph(const view_stage *stage, const view_result *result, uint32_t graph,
                       view_box box) {
    static const char *const titles[GRAPHS] = {"Workers", "Army, by cost", "Gathered",
                                               "Lost, by cost"};
    const lam_text_style title = {STAGE_WHITE, 13, LAM_TYPEFACE_BOLD};
    lam_text_style small = {STAGE_MUTED, 11};
    float most = 1;
    for (uint32_t i = 0; i < GAME_PLAYERS * RESULT_POINTS; i++) {
        most = lam_max(most, value_of(&result->points[i % GAME_PLAYERS][i / GAME_PLAYERS], graph));
    }
    STAGE_TEXT(stage, stage_offset(box.least, 0, -14), title, "%s", titles[graph]);
    stage_fill(stage, box, 4, (lam_color){34, 41, 62, 255});
    STAGE_TEXT(stage, stage_offset(box.least, 6, 11), small, "%.0f", (double)most);
    STAGE_TEXT(stage, lam_vec2_make(box.least.x, box.most.y + 11), small, "0:00");
    small.align = LAM_ALIGN_RIGHT;
    STAGE_TEXT(stage, stage_offset(box.most, 0, 11), small, "%s",
               stage_clock(result->seconds).text);
    const view_box plot = {stage_offset(box.least, 10, 24), stage_offset(box.most, -10, -10)};
    const uint32_t count = RESULT_POINTS;
    for (uint32_t side = GAME_PLAYERS; side-- > 0;) {
        lam_vec2 points[RESULT_POINTS];
        for (uint32_t i = 0; i < count; i++) {
            points[i] =
                lam_vec2_make(lam_lerp(plot.least.x, plot.most.x, (float)i / (RESULT_POINTS - 1)),
                              lam_lerp(plot.most.y, plot.least.y,
                                       value_of(&result->points[side][i], graph) / most));
        }
        const lam_text_style figure_style = {stage_side_color(side), 13, LAM_TYPEFACE_BOLD};
        const lam_vec2 legend = {side == 0 ? box.least.x + 6 : box_middle(box).x + 6,
                                 box.most.y + 33};
        lam_canvas_path(stage->canvas, points, count, &(lam_pen){stage_side_color(side), 2});
        stage_badge(stage, points[count - 1], 5, side);
        stage_badge(stage, legend, 5, side);
        STAGE_TEXT(stage, stage_offset(legend, 11, 0), figure_style, "%.0f",
                   (double)value_of(&result->points[side][count - 1], graph));
    }
}

static void draw_verdict(const view_stage *stage, const game_tally *tally, lam_vec2 center,
                         float seconds) {
    const uint32_t winner = tally->winner == GAME_SIDE_1;
    lam_text_style style = {stage_side_color(winner), 40, LAM_TYPEFACE_BOLD, LAM_ALIGN_CENTER, 4};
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

void screens_draw_result(const view_stage *stage, const view_result *result) {
    const game_tally tally = result->tally;
    const view_box panel =
        box_at(stage->screen.x / 2 - 460, stage->screen.y * 0.62f - 420, 920, 410);

    stage_panel(stage, panel);
    draw_verdict(stage, &tally, lam_vec2_make(stage->screen.x / 2, panel.least.y + 46),
                 result->seconds);
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const float inward = side == 0 ? 1 : -1;
        const lam_vec2 corner = {side == 0 ? panel.least.x + 34 : panel.most.x - 34,
                                 panel.least.y + 42};
        lam_text_style style = {stage_side_color(side), 16, LAM_TYPEFACE_BOLD,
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
        draw_graph(stage, result, graph,
                   box_at(panel.least.x + 24 + 222 * (float)graph, panel.least.y + 146, 206, 206));
    }
}
