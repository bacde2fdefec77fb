/* The buildings. Each is drawn for a size, and stretched to that of its kind. */
#include "toys.h"

#include <string.h>

#define STONE ((figure_paint){222, 214, 196, 0, 5})
#define PAVING ((figure_paint){158, 150, 136})
#define PLASTER ((figure_paint){246, 234, 204})
#define BRICK ((figure_paint){172, 96, 76, 0, 7})
#define BOARDS ((figure_paint){190, 142, 88, 0, 6})
#define DOOR ((figure_paint){62, 44, 40})

static const lam_vec2 SHEER = {1, 1};

static figure_paint roof_of(toy_pose pose) {
    figure_paint paint = toys_livery(pose.side);
    paint.gloss = 18;
    paint.courses = 7;
    return paint;
}

static void add_box(figure *toy, figure_point foot, float half_x, float half_y, float height,
                    figure_paint paint) {
    figure_block(toy, foot, lam_vec2_make(half_x, half_y), height, SHEER, paint);
}

static void add_column(figure *toy, figure_point foot, float height, float radius, float top_radius,
                       figure_paint paint) {
    figure_rod(toy, foot, AT(foot.x, foot.y, foot.z + height), radius, top_radius, paint);
}

static void add_flag(figure *toy, figure_point foot, toy_pose pose) {
    const float top = foot.z + 0.75f;
    add_column(toy, foot, 0.8f, 0.03f, 0.03f, TOY_BRASS);
    if (pose.side == 1) {
        add_box(toy, AT(foot.x + 0.27f, foot.y, top - 0.42f), 0.25f, 0.02f, 0.42f, toys_livery(1));
        add_box(toy, AT(foot.x + 0.27f, foot.y, top - 0.28f), 0.25f, 0.03f, 0.14f, TOY_WHITE);
    } else {
        figure_rod(toy, AT(foot.x, foot.y, top - 0.15f), AT(foot.x + 0.7f, foot.y, top - 0.2f),
                   0.14f, 0.01f, toys_livery(pose.side));
    }
}

/* A toy fort. */
static void make_base(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 1.92f, 1.92f, 0.08f, PAVING);
    for (int32_t end = -1; end <= 1; end += 2) {
        const float side = 1.4f * (float)end;
        add_box(toy, AT(0, side, 0), 1.4f, 0.16f, 0.75f, STONE);
        add_box(toy, AT(side, 0, 0), 0.16f, 1.4f, 0.75f, STONE);
        for (int32_t i = -2; i <= 2; i++) {
            add_box(toy, AT(0.38f * (float)i, side, 0.75f), 0.1f, 0.16f, 0.15f, STONE);
            add_box(toy, AT(side, 0.38f * (float)i, 0.75f), 0.16f, 0.1f, 0.15f, STONE);
        }
        for (int32_t other = -1; other <= 1; other += 2) {
            add_column(toy, AT(side, 1.4f * (float)other, 0), 1.05f, 0.45f, 0.41f, STONE);
            add_column(toy, AT(side, 1.4f * (float)other, 1.05f), 0.85f, 0.52f, 0.02f,
                       roof_of(pose));
        }
        add_box(toy, AT(0.32f * (float)end, 0.55f, 1), 0.09f, 0.02f, 0.3f, DOOR);
    }
    add_box(toy, AT(0, -0.1f, 0), 0.72f, 0.65f, 1.55f, STONE);
    figure_block(toy, AT(0, -0.1f, 1.55f), lam_vec2_make(0.86f, 0.78f), 0.9f, lam_vec2_make(0, 0),
                 roof_of(pose));
    add_box(toy, AT(0, 1.56f, 0), 0.28f, 0.03f, 0.4f, DOOR);
    figure_rod(toy, AT(0, 1.5f, 0.4f), AT(0, 1.59f, 0.4f), 0.28f, 0.28f, DOOR);
    add_flag(toy, AT(0, -0.1f, 2.35f), pose);
}

/* A shed with its gable to the front, and stores. */
static void make_depot(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 0.94f, 0.94f, 0.06f, PAVING);
    add_box(toy, AT(-0.2f, -0.1f, 0), 0.56f, 0.62f, 0.62f, BOARDS);
    figure_block(toy, AT(-0.2f, -0.08f, 0.6f), lam_vec2_make(0.58f, 0.64f), 0.5f,
                 lam_vec2_make(0, 1), BOARDS);
    figure_block(toy, AT(-0.2f, -0.14f, 0.6f), lam_vec2_make(0.7f, 0.66f), 0.6f,
                 lam_vec2_make(0, 1), roof_of(pose));
    add_box(toy, AT(-0.2f, 0.53f, 0), 0.22f, 0.02f, 0.5f, DOOR);
    add_box(toy, AT(0.66f, 0.62f, 0), 0.19f, 0.19f, 0.38f, TOY_PLANK);
    add_column(toy, AT(0.7f, 0.14f, 0), 0.44f, 0.17f, 0.17f, BOARDS);
    figure_ball(toy, AT(-0.68f, 0.72f, 0.17f), 0.17f, TOY_WHITE);
}

/* A long hall, with a drum in its yard. */
static void make_barracks(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 1.44f, 1.44f, 0.06f, PAVING);
    add_box(toy, AT(0, -0.35f, 0), 1.22f, 0.72f, 0.95f, PLASTER);
    figure_block(toy, AT(0, -0.35f, 0.95f), lam_vec2_make(1.34f, 0.82f), 0.7f,
                 lam_vec2_make(0.75f, 0), roof_of(pose));
    add_box(toy, AT(0, 0.45f, 0), 0.34f, 0.2f, 0.9f, PLASTER);
    figure_block(toy, AT(0, 0.2f, 0.9f), lam_vec2_make(0.44f, 0.5f), 0.45f, lam_vec2_make(0, 1),
                 roof_of(pose));
    add_box(toy, AT(0, 0.66f, 0), 0.18f, 0.02f, 0.62f, DOOR);
    for (int32_t end = -1; end <= 1; end += 2) {
        add_box(toy, AT(0.6f * (float)end, 0.38f, 0.35f), 0.09f, 0.02f, 0.32f, DOOR);
        add_box(toy, AT(0.95f * (float)end, 0.38f, 0.35f), 0.09f, 0.02f, 0.32f, DOOR);
    }
    add_column(toy, AT(-0.95f, 1, 0.06f), 0.34f, 0.28f, 0.28f, toys_livery(pose.side));
    add_column(toy, AT(-0.95f, 1, 0.4f), 0.05f, 0.3f, 0.3f, TOY_BRASS);
    add_column(toy, AT(-0.95f, 1, 0.4f), 0.06f, 0.24f, 0.24f, TOY_WHITE);
    for (int32_t i = -1; i <= 1; i++) {
        figure_rod(toy, AT(0.9f + 0.24f * (float)i, 1.15f, 0),
                   AT(0.9f - 0.08f * (float)i, 1.05f, 0.85f), 0.04f, 0.025f, TOY_TIN);
    }
    add_flag(toy, AT(0.85f, -0.35f, 1.55f), pose);
}

/* Brick, with a chimney, a cog, and the key that winds it. */
static void make_workshop(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 1.44f, 1.44f, 0.06f, PAVING);
    add_box(toy, AT(-0.1f, -0.1f, 0), 1.1f, 0.95f, 0.9f, BRICK);
    figure_rod(toy, AT(-0.62f, -1.08f, 0.85f), AT(-0.62f, 0.9f, 0.85f), 0.56f, 0.56f,
               toys_livery(pose.side));
    add_box(toy, AT(0.48f, -0.1f, 0.9f), 0.56f, 1, 0.08f, TOY_IRON);
    add_box(toy, AT(-0.62f, 0.9f, 0), 0.34f, 0.03f, 0.66f, DOOR);
    add_column(toy, AT(0.7f, -0.7f, 0), 2, 0.27f, 0.2f, BRICK);
    add_column(toy, AT(0.7f, -0.7f, 2), 0.1f, 0.25f, 0.25f, TOY_BLACK);
    add_column(toy, AT(0.45f, 0.35f, 0.9f), 0.5f, 0.06f, 0.06f, TOY_BRASS);
    figure_egg(toy, AT(0.22f, 0.35f, 1.5f), AT(0.24f, 0.06f, 0.24f), TOY_BRASS);
    figure_egg(toy, AT(0.68f, 0.35f, 1.5f), AT(0.24f, 0.06f, 0.24f), TOY_BRASS);
    add_column(toy, AT(0.85f, 1.1f, 0), 0.16f, 0.24f, 0.24f, TOY_TIN);
    for (uint32_t i = 0; i < 4; i++) {
        const lam_vec2 tooth = lam_vec2_scale(lam_vec2_from_angle(LAM_PI * (float)i / 4), 0.34f);
        figure_rod(toy, AT(0.85f - tooth.x, 1.1f - tooth.y, 0.1f),
                   AT(0.85f + tooth.x, 1.1f + tooth.y, 0.1f), 0.06f, 0.06f, TOY_TIN);
    }
}

static void make_tower(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 0.94f, 0.94f, 0.06f, PAVING);
    add_column(toy, AT(0, 0, 0), 1.6f, 0.72f, 0.54f, STONE);
    add_column(toy, AT(0, 0, 1.5f), 0.34f, 0.66f, 0.72f, toys_livery(pose.side));
    add_column(toy, AT(0, 0, 1.5f), 0.35f, 0.5f, 0.5f, TOY_WOOD);
    add_box(toy, AT(0, 0.68f, 0), 0.15f, 0.04f, 0.48f, DOOR);
    for (uint32_t i = 0; i < 8; i++) {
        const lam_vec2 place =
            lam_vec2_scale(lam_vec2_from_angle(LAM_TAU * ((float)i + 0.5f) / 8), 0.61f);
        add_column(toy, AT(place.x, place.y, 1.84f), 0.18f, 0.12f, 0.12f, toys_livery(pose.side));
    }
    const lam_vec2 aim = lam_vec2_from_angle(LAM_TAU * (float)pose.facing / TOY_FACINGS);
    const float length = pose.arm == TOY_STRIKING ? 0.55f : 0.72f;
    figure_ball(toy, AT(0, 0, 2.02f), 0.26f, TOY_IRON);
    figure_rod(toy, AT(0, 0, 2.08f), AT(aim.x * length, aim.y * length, 2.16f), 0.13f, 0.09f,
               TOY_BRASS);
}

static void make_wall(figure *toy, toy_pose pose) {
    add_column(toy, AT(0, 0, 0), 0.7f, 0.42f, 0.33f, STONE);
    add_column(toy, AT(0, 0, 0.7f), 0.34f, 0.25f, 0.01f, toys_livery(pose.side));
    for (uint32_t i = 0; i < 4; i++) {
        const lam_vec2 way = lam_vec2_scale(lam_vec2_from_angle(LAM_PI / 2 * (float)i), 0.27f);
        if (pose.detail >> i & 1) {
            add_box(toy, AT(way.x, way.y, 0), i % 2 ? 0.22f : 0.27f, i % 2 ? 0.27f : 0.22f, 0.55f,
                    STONE);
        }
    }
}

static void make_house(figure *toy, toy_pose pose) {
    add_box(toy, AT(0, 0, 0), 0.94f, 0.94f, 0.06f, PAVING);
    add_box(toy, AT(0, 0, 0), 0.68f, 0.62f, 0.75f, PLASTER);
    figure_block(toy, AT(0, 0, 0.75f), lam_vec2_make(0.8f, 0.72f), 0.6f, lam_vec2_make(0.2f, 0.2f),
                 roof_of(pose));
    add_box(toy, AT(0, 0.63f, 0), 0.16f, 0.02f, 0.5f, DOOR);
    add_flag(toy, AT(0, 0, 1.3f), pose);
}

/* The building rises within its scaffold. */
static void add_scaffold(figure *toy, float half, float height, toy_pose pose) {
    const float reach = half - 0.1f;
    const float level = height * ((float)pose.stage - 0.75f) / TOY_STAGES;
    const float rail = level * 0.8f;
    toy->ceiling = level * lam_vec2_length(toy->facing);
    for (int32_t end = -1; end <= 1; end += 2) {
        const float side = reach * (float)end;
        for (int32_t post = -1; post <= 1; post += half > 1 ? 1 : 2) {
            add_column(toy, AT(reach * (float)post, side, 0), level, 0.06f, 0.06f, TOY_PLANK);
        }
        figure_rod(toy, AT(-reach, side, rail), AT(reach, side, rail), 0.06f, 0.06f,
                   toys_livery(pose.side));
        figure_rod(toy, AT(side, -reach, rail), AT(side, reach, rail), 0.06f, 0.06f,
                   toys_livery(pose.side));
        figure_rod(toy, AT(-reach, side, 0), AT(reach, side, rail), 0.035f, 0.035f, TOY_PLANK);
    }
}

static void make_rubble(figure *toy, float half) {
    for (uint32_t i = 0; i < 3 + (uint32_t)(half * 8); i++) {
        const float share = (float)(i * 7 % 10) / 10;
        const lam_vec2 place =
            lam_vec2_scale(lam_vec2_from_angle(2.4f * (float)i), half * (0.15f + 0.7f * share));
        add_box(toy, AT(place.x, place.y, 0), 0.12f + 0.1f * (float)(i % 3), 0.24f - 0.1f * share,
                0.3f - 0.2f * share,
                i % 3 == 0   ? TOY_IRON
                : i % 3 == 1 ? PAVING
                             : STONE);
    }
}

void toys_make_building(figure *toy, const model_kind *kind, toy_pose pose) {
    static const struct {
        const char *name;
        void (*make)(figure *toy, toy_pose pose);
        float size, height;
    } makers[] = {{"base", make_base, 4, 2.4f},
                  {"depot", make_depot, 2, 1.2f},
                  {"barracks", make_barracks, 3, 1.7f},
                  {"workshop", make_workshop, 3, 1.7f},
                  {"tower", make_tower, 2, 2},
                  {"wall", make_wall, 1, 0.9f},
                  {"", make_house, 2, 1.4f}};
    uint32_t index = 0;
    while (index < LAM_COUNT(makers) - 1 && strcmp(kind->name, makers[index].name) != 0) {
        index++;
    }
    toy->facing = lam_vec2_make((float)kind->size / makers[index].size, 0);
    if (pose.fallen) {
        make_rubble(toy, makers[index].size / 2);
        return;
    }
    makers[index].make(toy, pose);
    if (pose.stage > 0) {
        add_scaffold(toy, makers[index].size / 2, makers[index].height, pose);
    }
}
