/* What the view takes from the minds: poses, and the picture of what they know. */
#include "minds.h"
#include "radar.h"

#include <lamina/core/fact.h>
#include <lamina/layers/animation.h>
#include <lamina/layers/location/maps.h>
#include <lamina/layers/tactics.h>

#include <string.h>

static const lam_color DANGER = {255, 70, 60, 76};
static const lam_color THREAT = {255, 90, 70, 255};
static const lam_color DOOMED = {255, 215, 90, 220};
static const lam_color FORESEEN = {255, 215, 90, 90};
static const lam_color REFUGE = {90, 235, 150, 220};
static const lam_color MARK = {110, 210, 255, 255};
static const lam_color LABEL = {235, 240, 255, 255};

static const lam_vec2 OUTLINE_CORNER = {16, 20};
static const float OUTLINE_SPACING = 24;

static bool is_playing(lam_pose pose, const char *clip) {
    return lam_name_equal(pose.clip, lam_name_of(clip));
}

assembly_pose assembly_pose_of(const assembly *minds, uint32_t thing_id) {
    const lam_agent agent = assembly_agent(minds, thing_id);
    const lam_pose engine = lam_animation_pose(minds->world, agent, "engine");
    const lam_pose jets = lam_animation_pose(minds->world, agent, "jets");
    const lam_pose gun = lam_animation_pose(minds->world, agent, "gun");
    return (assembly_pose){
        .engine = is_playing(engine, "burn") - is_playing(engine, "retro"),
        .jet = is_playing(jets, "right") - is_playing(jets, "left"),
        .engine_frame = engine.frame,
        .lights_frame = lam_animation_pose(minds->world, agent, "lights").frame,
        .turret = gun.angle,
        .recoil = is_playing(gun, "recoil") ? 1 - gun.progress : 0,
    };
}

static const void *fact_of(const assembly *minds, const char *name, const lam_table *table) {
    return lam_fact_get(minds->world, minds->ship, lam_fact_find(minds->world, name), table);
}

bool assembly_foresees(const assembly *minds) {
    return fact_of(minds, "forecast", lam_forecast_table()) != NULL;
}

static lam_vec2 place_at(const lam_forecast *forecast, const lam_disc *disc, float time) {
    return lam_plane_wrap(&forecast->plane, lam_vec2_advance(disc->position, disc->velocity, time));
}

/* Each doomed rock is ringed, and each fragment to come shows where it will start and head. */
static void draw_forecast(const lam_forecast *forecast, const lam_draw *draw) {
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        const lam_vec2 place = place_at(forecast, disc, disc->from);
        if (disc->from > 0) {
            lam_draw_arrow(draw, place, lam_vec2_advance(place, disc->velocity, 0.5f), FORESEEN);
        } else if (disc->kind == LAM_DISC_TARGET && disc->until > 0) {
            lam_draw_circle(draw, place, disc->radius + 5, DOOMED);
        }
    }
}

static void draw_threats(const lam_forecast *forecast, const lam_disc *ship, const lam_draw *draw) {
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        const float impact = foresight_impact(forecast, ship, disc);
        if (impact >= 0) {
            const lam_vec2 place = place_at(forecast, disc, disc->from);
            lam_draw_circle(draw, place, disc->radius + 9, THREAT);
            lam_draw_arrow(draw, place,
                           lam_vec2_advance(place, disc->velocity, impact - disc->from), THREAT);
            lam_draw_text(draw, lam_vec2_make(place.x + disc->radius + 12, place.y - 8), THREAT,
                          "%.1f s", (double)impact);
        }
    }
}

/* A spoke for each way, as long as its danger; and an arrow for the thrust that the network wants.
 */
static void draw_radar(const assembly *minds, const lam_body *body, const radar_view *radar,
                       const lam_draw *draw) {
    const float hub = body->radius + 10;
    const float longest = 70;
    for (uint32_t way = 0; way < RADAR_WAYS; way++) {
        const lam_vec2 along =
            lam_vec2_from_angle(body->heading + (float)way * 2 * LAM_PI / RADAR_WAYS);
        const float danger = radar->ways[way];
        lam_draw_line(draw, lam_vec2_advance(body->position, along, hub),
                      lam_vec2_advance(body->position, along, hub + 6 + longest * danger),
                      danger > 0 ? THREAT : REFUGE);
    }
    const float *thrust = fact_of(minds, "thrust", lam_type_table(LAM_FLOAT));
    if (thrust && radar_is_alarming(radar)) {
        const lam_vec2 nose = lam_vec2_from_angle(body->heading);
        lam_draw_arrow(
            draw, body->position,
            lam_vec2_advance(body->position, nose, (hub + longest) * lam_clamp(*thrust, -1, 1)),
            MARK);
    }
}

static void draw_pilot(const assembly *minds, const lam_body *body, const lam_draw *draw) {
    const lam_forecast *forecast = fact_of(minds, "forecast", lam_forecast_table());
    const lam_percept *refuge = fact_of(minds, "refuge", lam_percept_table());
    const lam_percept *mark = fact_of(minds, "mark", lam_percept_table());
    const lam_disc ship = {body->position, body->velocity, body->radius,
                           lam_fact_get_float(minds->world, minds->ship, minds->shielded)};
    if (forecast) {
        draw_forecast(forecast, draw);
        draw_threats(forecast, &ship, draw);
    } else {
        lam_agent_draw(minds->world, minds->ship, "perception", draw);
        /* Its targets and forces; draw_label() has the words. */
        lam_draw wordless = *draw;
        wordless.text = NULL;
        lam_agent_draw(minds->world, minds->ship, "behavior", &wordless);
    }
    const radar_view *radar = fact_of(minds, "radar", radar_table());
    if (radar) {
        draw_radar(minds, body, radar, draw);
    }
    if (refuge && refuge->known) {
        lam_draw_circle(draw, refuge->position, 12, REFUGE);
    }
    if (mark && mark->known) {
        const lam_vec2 arms[] = {{14, 0}, {0, 14}};
        lam_draw_circle(draw, mark->position, 8, MARK);
        for (uint32_t i = 0; i < LAM_COUNT(arms); i++) {
            lam_draw_line(draw, lam_vec2_subtract(mark->position, arms[i]),
                          lam_vec2_add(mark->position, arms[i]), MARK);
        }
    }
}

static void draw_label(const assembly *minds, lam_agent agent, const lam_draw *draw) {
    const lam_body *body = lam_agent_body(minds->world, agent);
    if (body) {
        const lam_vec2 corner = {body->position.x + body->radius + 6,
                                 body->position.y + body->radius};
        lam_draw_text(draw, corner, LABEL, "%s",
                      assembly_behavior(minds, (uint32_t)lam_agent_id(minds->world, agent)));
    }
}

/* What is running, from the outermost task inward, in the field's corner. */
static void draw_tactics(const assembly *minds, lam_agent ship, const lam_draw *draw) {
    lam_writer outline = {minds->allocator};
    lam_tactics_describe(minds->world, ship, &outline);
    lam_vec2 place = OUTLINE_CORNER;
    for (const char *line = outline.failed ? NULL : (const char *)outline.bytes; line && *line;) {
        const size_t length = strcspn(line, "\n");
        lam_draw_text(draw, place, LABEL, "%.*s", (int)length, line);
        line += length + (line[length] != '\0');
        place.y += OUTLINE_SPACING;
    }
    lam_writer_release(&outline);
}

void assembly_draw(const assembly *minds, const lam_draw *draw) {
    const lam_agent ship = minds->ship;
    if (lam_agent_layer_state(minds->world, ship, "location") == LAM_LAYER_RUNNING) {
        lam_influence_draw(lam_location_map(minds->world, "danger"), draw,
                           &(lam_heat_style){.full = 2, .positive = DANGER});
    }
    const lam_body *body = lam_agent_body(minds->world, ship);
    if (body) {
        draw_pilot(minds, body, draw);
    }
    if (lam_agent_layer_state(minds->world, ship, "tactics") == LAM_LAYER_RUNNING) {
        draw_tactics(minds, ship, draw);
    }
    draw_label(minds, ship, draw);
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        draw_label(minds, minds->flying[kind], draw);
    }
}
