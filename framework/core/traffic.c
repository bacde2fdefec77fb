#include <lamina/core/traffic.h>

lam_race_lines lam_road_race_lines(const lam_road *road) {
    return (lam_race_lines){lam_road_track(road), lam_road_line_of(road, LAM_ROAD_RACING),
                            lam_road_line_of(road, LAM_ROAD_LEFT),
                            lam_road_line_of(road, LAM_ROAD_RIGHT)};
}

void lam_traffic_guard(const lam_traffic *traffic, lam_road_lane *lane) {
    const lam_race_plan plan = lam_racecraft_guard(traffic);
    if (plan.bounded && lane->road.id == 0) {
        lane->least = lane->bounded ? lam_clamp(lane->least, plan.least, plan.most) : plan.least;
        lane->most = lane->bounded ? lam_clamp(lane->most, plan.least, plan.most) : plan.most;
        lane->bounded = true;
    }
    const float braking = 2 * traffic->grip;
    if (plan.limited &&
        (!lane->limited || plan.speed * plan.speed + braking * plan.within <
                               lane->speed * lane->speed + braking * lane->within)) {
        lane->limited = true;
        lane->speed = plan.speed;
        lane->within = plan.within;
    }
}
