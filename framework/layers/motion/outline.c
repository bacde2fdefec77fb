/* Says in rows where an agent is going, by what way, and what holds it up. */
#include "plan.h"

static bool flag_of(const lam_view *view, lam_own_slot flag) {
    return *(const bool *)(view->facts + flag.slot.offset);
}

/* The summary, which is also how the goal stands. */
static void outline_goal(const lam_view *view, const lam_outline *rows) {
    const motion_plan *plan = view->plan;
    lam_goal goal;
    const lam_winner winner =
        lam_signal_read(view->world, view->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
    const char *kind =
        winner.source && goal.kind != LAM_GOAL_NONE ? lami_motion_goal_text(goal.kind) : NULL;
    const char *trouble = flag_of(view, plan->stuck)          ? ": stuck"
                          : lami_routing_is_unreachable(view) ? ": unreachable"
                          : lami_routing_is_walled_off(view)  ? ": walled off"
                                                              : NULL;
    lam_outline_add(
        rows, &(lam_outline_row){"", .mark = trouble ? LAM_OUTLINE_TROUBLE : LAM_OUTLINE_PLAIN},
        "%s%s", kind ? kind : "no goal",
        trouble                        ? trouble
        : flag_of(view, plan->arrived) ? ": arrived"
                                       : "");

    lam_outline_row row = {"goal", .mark = kind ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE,
                           winner.cause};
    if (!kind) {
        lam_outline_add(rows, &row, "none");
    } else if (!motion_has_position(goal.kind)) {
        lam_outline_add(rows, &row, "%s, for %s", kind, winner.source);
    } else if (plan->squad) {
        lam_outline_add(rows, &row, "%s (%.1f, %.1f), for %s", kind, (double)goal.position.x,
                        (double)goal.position.y, winner.source);
    } else {
        const float distance =
            lam_plane_distance(lam_world_plane(view->world), view->body->position, goal.position);
        row.subject = goal.target;
        lam_outline_add(rows, &row, "%s, %.*f %s", kind, distance < 10, (double)distance,
                        lam_agent_is_null(goal.target) ? "away" : "from");
    }
}

static void outline_crowd(const lam_view *view, const lam_outline *rows) {
    const float brief_jam = 0.5f; /* seconds */
    const motion_plan *plan = view->plan;
    const lam_crowd_state *crowd = (const void *)(view->state + plan->avoiding.state.offset);
    const float swerve = lam_vec2_length(crowd->detour);
    lam_outline_row row = {"crowd", .mark = LAM_OUTLINE_LIVE};
    if (crowd->jammed > brief_jam && crowd->queueing) {
        row.mark = LAM_OUTLINE_SUPPRESSED;
        lam_outline_add(rows, &row, "held up for %.1f s", (double)crowd->jammed);
    } else if (crowd->role == LAM_CROWD_BESIDE) {
        lam_outline_add(rows, &row, "its goal is taken, so it stands beside");
    } else if (crowd->displaced || crowd->parting) {
        lam_outline_add(rows, &row, "%s", crowd->parting ? "leaving a heap" : "has stepped aside");
    } else if (swerve > 0) {
        lam_outline_add(rows, &row, "%s by %.2g",
                        crowd->queueing ? "queues, and swerves" : "swerves", (double)swerve);
    } else {
        row.mark = LAM_OUTLINE_IDLE;
        lam_outline_add(rows, &row, "nobody in its way");
    }
}

void lami_motion_outline(const lam_view *view, const lam_outline *rows) {
    const motion_plan *plan = view->plan;
    outline_goal(view, rows);
    lami_routing_outline(view, rows);
    lami_squad_outline(view, rows);
    if (plan->squad) {
        return;
    }
    const lam_handling *handling = (const void *)(view->facts + plan->handling.slot.offset);
    const float speed = lam_vec2_length(view->body->velocity);
    const float share = handling->speed > 0 ? lam_min(speed / handling->speed, 1) : 0;
    lam_outline_add(rows, &(lam_outline_row){"speed", .has_share = true, .share = share},
                    "%.*f (%s)", speed < 10, (double)speed, plan->model->name);
    if (plan->avoiding.crowd) {
        outline_crowd(view, rows);
    }
    if (plan->lookahead.room) {
        const lam_lookahead_plan *kept = (const void *)(view->state + plan->lookahead.plan.offset);
        lam_outline_add(rows, &(lam_outline_row){"plan"}, "%u moves, made %.1f s ago",
                        kept->move_count,
                        (double)((float)kept->age * lam_world_tick_seconds(view->world)));
    }
    if (plan->model->outline) {
        const void *state = plan->model->state ? view->state + plan->model_state.offset : NULL;
        plan->model->outline(view, plan->model_plan, state, rows);
    }
}
