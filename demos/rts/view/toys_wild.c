/* Deposits, beasts, trees and boulders. */
#include "toys.h"

#include <string.h>

static void add_log(figure *toy, float x, float z) {
    figure_rod(toy, AT(x, -0.6f, z), AT(x, 0.68f, z), 0.21f, 0.21f, TOY_WOOD);
    figure_rod(toy, AT(x, 0.6f, z), AT(x, 0.7f, z), 0.17f, 0.17f, (figure_paint){255, 226, 164});
}

static void make_timber(figure *toy, uint32_t count) {
    static const lam_vec2 logs[] = {{-0.22f, 0.2f}, {0.22f, 0.2f},   {-0.66f, 0.2f},
                                    {0.66f, 0.2f},  {0, 0.57f},      {-0.44f, 0.57f},
                                    {0.44f, 0.57f}, {-0.22f, 0.94f}, {0.22f, 0.94f}};
    toy->facing = lam_vec2_rotate(toy->facing, lam_vec2_from_angle(0.5f));
    for (uint32_t i = 0; i < count && i < LAM_COUNT(logs); i++) {
        add_log(toy, logs[i].x, logs[i].y);
    }
}

/* Nuggets among dark stones. */
static void make_ore(figure *toy, uint32_t count) {
    const lam_vec2 facing = toy->facing;
    for (uint32_t i = 0; i < 7; i++) {
        toy->facing = lam_vec2_rotate(facing, lam_vec2_from_angle(0.9f * (float)i + 0.3f));
        figure_block(toy, AT(0.52f, 0, 0), lam_vec2_make(0.4f, 0.33f),
                     0.2f + 0.07f * (float)(i % 3), lam_vec2_make(0.6f, 0.55f),
                     (figure_paint){104, 98, 104});
    }
    for (uint32_t i = 0; i < count; i++) {
        toy->facing = lam_vec2_rotate(facing, lam_vec2_from_angle(2.4f * (float)i + 0.6f));
        figure_block(toy, AT(0.19f * sqrtf((float)i), 0, 0.05f), lam_vec2_make(0.3f, 0.27f),
                     0.45f + 0.035f * (float)(count - i), lam_vec2_make(0.4f, 0.35f),
                     (figure_paint){255, 212, 64, 90});
    }
}

void toys_make_deposit(figure *toy, const model_kind *kind, toy_pose pose) {
    toy->facing = lam_vec2_make((float)kind->size / 2, 0);
    (kind->gives == MODEL_ORE ? make_ore : make_timber)(toy, 9 - 3 * (uint32_t)(pose.detail % 3));
}

/* One that grazes has its `arm` striking. */
void toys_make_beast(figure *toy, const model_kind *kind, toy_pose pose) {
    const bool is_sheep = strcmp(kind->name, "sheep") == 0;
    const bool is_deer = strcmp(kind->name, "deer") == 0;
    const figure_paint coat = is_sheep  ? (figure_paint){250, 248, 238}
                              : is_deer ? (figure_paint){190, 132, 76, 15}
                                        : (figure_paint){150, 140, 150, 15};
    const float back = is_deer ? 0.48f : 0.34f;
    const figure_point head = pose.arm == TOY_STRIKING
                                  ? AT(0.44f, 0, 0.12f)
                                  : AT(0.38f, 0, back + (is_deer ? 0.3f : 0.12f));
    for (int32_t leg = 0; leg < 4; leg++) {
        const lam_vec2 hip = {leg < 2 ? 0.18f : -0.18f, leg % 2 ? 0.1f : -0.1f};
        const float reach = (leg % 3 == 0 ? 0.12f : -0.12f) * toys_swing(pose);
        figure_rod(toy, AT(hip.x, hip.y, back), AT(hip.x + reach, hip.y, 0), 0.05f, 0.035f,
                   is_sheep ? TOY_BLACK : coat);
        if (is_sheep) {
            figure_ball(toy, AT(hip.x * 0.8f, hip.y, back + 0.04f), 0.17f, coat);
        }
    }
    figure_egg(toy, AT(0, 0, back), AT(0.32f, 0.16f, is_sheep ? 0.22f : 0.14f), coat);
    figure_ball(toy, AT(-0.32f, 0, back + 0.06f), 0.06f, TOY_WHITE);
    figure_rod(toy, AT(0.2f, 0, back), head, 0.09f, 0.06f, coat);
    figure_egg(toy, AT(head.x + 0.04f, 0, head.z), AT(0.13f, 0.085f, 0.08f),
               is_sheep ? TOY_BLACK : coat);
    for (int32_t side = -1; is_deer && side <= 1; side += 2) {
        const figure_point fork = {head.x - 0.04f, 0.1f * (float)side, head.z + 0.16f};
        figure_rod(toy, head, AT(fork.x - 0.04f, fork.y * 2, fork.z + 0.16f), 0.03f, 0.015f,
                   TOY_WHITE);
        figure_rod(toy, fork, AT(fork.x + 0.12f, fork.y, fork.z + 0.1f), 0.025f, 0.015f, TOY_WHITE);
    }
}

static void begin_scenery(figure *toy, uint32_t variety) {
    toy->count = 0;
    toy->ceiling = 0;
    toy->facing = lam_vec2_scale(lam_vec2_from_angle(1.1f * (float)variety),
                                 0.86f + 0.07f * (float)(variety * 3 % 5));
}

void toys_make_tree(figure *toy, uint32_t variety) {
    const uint8_t tone = (uint8_t)(variety * 5 % 4 * 9);
    begin_scenery(toy, variety);
    figure_rod(toy, AT(0, 0, 0), AT(0, 0, 0.5f), 0.12f, 0.09f, TOY_WOOD);
    if (variety % 2 == 0) {
        const figure_paint needles = {(uint8_t)(30 + tone / 2), (uint8_t)(98 + tone), 72, 8};
        for (uint32_t i = 0; i < 3; i++) {
            const float foot = 0.28f + 0.36f * (float)i;
            figure_rod(toy, AT(0, 0, foot), AT(0, 0, foot + 0.75f), 0.54f - 0.12f * (float)i, 0.02f,
                       needles);
        }
        return;
    }
    const figure_paint leaves = {(uint8_t)(56 + tone), (uint8_t)(122 + tone), 58, 8};
    figure_ball(toy, AT(0, 0, 0.95f), 0.38f, leaves);
    for (uint32_t i = 0; i < 5; i++) {
        const lam_vec2 way = lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * (float)i / 5), 0.29f);
        figure_ball(toy, AT(way.x, way.y, 0.66f + 0.05f * (float)(i % 3)), 0.29f, leaves);
    }
}

void toys_make_boulder(figure *toy, uint32_t variety) {
    const figure_paint rock = {146, 140, 136};
    begin_scenery(toy, variety);
    figure_block(toy, AT(0, 0, 0), lam_vec2_make(0.36f, 0.28f), 0.25f + 0.1f * (float)(variety % 4),
                 lam_vec2_make(0.5f, 0.4f), rock);
    figure_block(toy, AT(0.3f, 0.25f, 0), lam_vec2_make(0.18f, 0.2f), 0.2f,
                 lam_vec2_make(0.6f, 0.5f), rock);
}
