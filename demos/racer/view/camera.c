#include "camera.h"

#define STANDING_HEIGHT 54.0f
#define DRIVING_SECONDS 1.45f /* of travel, which are added to that */
#define WATCHING_SECONDS 0.6f
#define DRIVING_LEAD 0.29f
#define WATCHING_LEAD 0.14f
#define TITLE_LEAD (-0.08f) /* between the name and the menu */
#define TURN_RATE 4.2f      /* of a critically damped spring */
#define WIDENING_RATE 1.6f
#define NARROWING_RATE 0.7f /* slower, so that the picture holds still under braking */

/* The road counts only while the car goes along it, so a spin leaves the picture steady and a car
 * that turns back is still seen from behind. */
static camera_pose wanted_pose(const game_observation *seen, uint32_t index, bool driven) {
    const game_car *car = &seen->cars[index];
    const float speed = lam_vec2_length(car->motion.velocity);
    const lam_vec2 nose = lam_vec2_from_angle(car->motion.heading);
    const lam_vec2 going = lam_vec2_normalize(lam_vec2_advance(car->motion.velocity, nose, 10));
    const lam_racetrack *track = seen->circuit->track;
    const lam_vec2 road = lam_vec2_normalize(
        lam_vec2_subtract(stage_place_on(track, car->spot.along + 15 + speed, 0).position,
                          stage_place_on(track, car->spot.along, 0).position));
    const lam_vec2 aim = lam_vec2_advance(going, road, lam_max(lam_vec2_dot(going, road), 0));
    return (camera_pose){lam_vec2_angle(aim),
                         STANDING_HEIGHT + (driven ? DRIVING_SECONDS : WATCHING_SECONDS) * speed,
                         driven ? DRIVING_LEAD : WATCHING_LEAD};
}

void camera_cut(view_camera *camera, const game_observation *seen, uint32_t car) {
    const camera_pose pose = wanted_pose(seen, car, camera->driven);
    *camera = (view_camera){pose, pose, .driven = camera->driven};
}

void camera_follow(view_camera *camera, const game_observation *seen, uint32_t car) {
    const camera_pose wanted = wanted_pose(seen, car, camera->driven);
    camera_pose *now = &camera->now;
    now->aim = lam_angle_wrap(now->aim);
    camera->before = *now;
    const float pull = TURN_RATE * lam_angle_wrap(wanted.aim - now->aim) - 2 * camera->turning;
    camera->turning += TURN_RATE * pull * MODEL_TICK;
    now->aim += camera->turning * MODEL_TICK;
    const float rate = wanted.height > now->height ? WIDENING_RATE : NARROWING_RATE;
    now->height = lam_lerp(now->height, wanted.height, rate * MODEL_TICK);
    now->lead = lam_lerp(now->lead, wanted.lead, WIDENING_RATE * MODEL_TICK);

    camera->shake *= 0.88f;
    for (const game_event *event = seen->events; event < seen->events + seen->event_count;
         event++) {
        if ((event->kind == GAME_EVENT_BARRIER && event->car == car) ||
            (event->kind == GAME_EVENT_CONTACT && (event->car == car || event->other == car))) {
            camera->shake = lam_clamp(event->amount * 0.05f, camera->shake, 0.7f);
        }
    }
}

void camera_frame(const view_camera *camera, bool north_up, view_stage *stage) {
    const float share = stage->frame->share;
    const float aim = lam_lerp(camera->before.aim, camera->now.aim, share);
    const float height = lam_lerp(camera->before.height, camera->now.height, share);
    const float angle = north_up ? 0 : aim - LAM_PI / 2;
    const lam_vec2 jolt = {sinf(stage->seconds * 71), sinf(stage->seconds * 57)};
    lam_vec2 center = lam_vec2_advance(stage->cars[stage->followed].position, jolt, camera->shake);
    if (stage->frame->phase == SHELL_TITLE) {
        center =
            lam_vec2_advance(center, lam_vec2_from_angle(angle + LAM_PI / 2), TITLE_LEAD * height);
    } else {
        const float lead = lam_lerp(camera->before.lead, camera->now.lead, share);
        center = lam_vec2_advance(center, lam_vec2_from_angle(aim), lead * height);
    }
    stage->camera = (lam_camera){center, {0, height}, angle, .y_up = true};
    stage->right = lam_vec2_from_angle(angle);
    stage->scale = stage->screen.y / height;
}
