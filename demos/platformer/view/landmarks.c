#include "scenery.h"

static const float TALLEST = 6;             /* tiles */
static const lam_vec2 BELL = {0.3f, -1.5f}; /* from a checkpoint's foot to its light */

static const lam_color SHADOW = {110, 80, 120, 255};

static void draw_signposts(const view_stage *stage) {
    for (uint32_t i = 0; i < stage->level->trigger_count; i++) {
        const game_trigger *trigger = &stage->level->triggers[i];
        lam_vec2 foot = {(trigger->box.least.x + trigger->box.most.x) / 2,
                         lam_max(trigger->box.most.y - 1, trigger->box.least.y)};
        if (*trigger->text && stage_shows(stage, foot, TALLEST)) {
            foot.y = stage_floor_below(stage, foot);
            stage_stand(stage, art_step(stage->clips[ART_SIGN], 0), foot, (lam_sprite){0});
        }
    }
}

static void draw_checkpoints(const view_stage *stage) {
    for (uint32_t i = 0; i < stage->level->checkpoint_count; i++) {
        const lam_vec2 foot = stage->level->checkpoints[i];
        const bool passed = i < stage->seen->checkpoints;
        if (passed) {
            lam_canvas_glow(stage->canvas, lam_vec2_add(foot, BELL), 2,
                            lam_color_fade(STAGE_GOLD, 0.4f));
        }
        stage_stand(stage, art_play(stage->clips[passed ? ART_BLOOM : ART_BUD], stage->seconds),
                    foot, (lam_sprite){0});
    }
}

/* The floor that a hero is likeliest to finish on: the lowest with room above it. */
static float finish_floor(const view_stage *stage, int32_t column) {
    const model_map *map = &stage->seen->backstage.tiles.map;
    for (int32_t row = map->height - 1; row > 0; row--) {
        if (model_tile_at(map, column, row) >= MODEL_PLATFORM &&
            !model_is_solid(model_tile_at(map, column, row - 1))) {
            return (float)row;
        }
    }
    return (float)map->height;
}

static void draw_finish(const view_stage *stage) {
    const float x = stage->level->finish;
    if (x > stage->screen.most.x + TALLEST) {
        return;
    }
    const int32_t column = (int32_t)lam_clamp(x, 0, (float)stage->level->width - 1);
    const lam_vec2 foot = {(float)column + 0.5f, finish_floor(stage, column)};
    const game_sight *sight = &stage->seen->sight;
    /* While it is shut it sinks into the background, so that a fight before it can be read. */
    const lam_sprite style = {.tint = sight->barred ? SHADOW : (lam_color){0}};
    stage_stand(stage, art_play(stage->clips[ART_FINISH], stage->seconds), foot, style);
    const int32_t top = (int32_t)floorf(stage->screen.least.y);
    for (int32_t row = top; sight->barred && row <= top + GAME_SCREEN_ROWS; row++) {
        if (row < (int32_t)foot.y) {
            stage_stand(stage, art_step(stage->clips[ART_BARS], 0),
                        lam_vec2_make(x + 0.5f, (float)row + 1), (lam_sprite){0});
        }
    }
}

void landmarks_draw(const view_stage *stage) {
    draw_signposts(stage);
    draw_checkpoints(stage);
    draw_finish(stage);
}
