/* A monitor's life, and how it follows ticks that may go back. */
#include "monitor.h"

#include <string.h>

enum {
    USUAL_MEMORY = 8 << 20
};

static const float usual_flap_seconds = 0.5f;
static const float usual_stuck_seconds = 5;

lami_party lami_party_keep(lam_monitor *monitor, lami_party party) {
    party.archetype = party.archetype ? lami_keep_text(&monitor->texts, party.archetype) : NULL;
    return party;
}

/* What happens between ticks counts with the tick before. */
static void enter_tick(lam_monitor *monitor, uint32_t tick) {
    if (tick == monitor->heard) {
        return;
    }
    monitor->heard = tick;
    monitor->is_repeat = tick <= monitor->newest && monitor->mode != LAM_MONITOR_LIVE;
    if (tick <= monitor->newest && !monitor->is_repeat) {
        lami_history_drop_after(monitor, tick - (tick > 0));
        lami_troubles_drop_after(monitor, tick - (tick > 0));
    }
    monitor->newest = monitor->is_repeat ? monitor->newest : tick;
}

/* The world may be in any state but the one that it was last seen in. */
static void start_afresh(lam_monitor *monitor) {
    monitor->updated = monitor->heard = lam_world_tick(lami_monitored(monitor)->world);
    monitor->finding[0] = monitor->found[0] = '\0';
    lami_feed_restart(&monitor->feed);
    lami_breaks_update(monitor, false);
}

static void hear(void *user, const lami_happening *happening) {
    lam_monitor *monitor = user;
    enter_tick(monitor, happening->tick);
    if (!monitor->is_repeat) {
        lami_history_hear(monitor, happening);
        lami_troubles_hear(monitor, happening);
    }
    if (monitor->mode != LAM_MONITOR_SEEKING) {
        lami_breaks_hear(monitor, happening);
    }
}

static bool is_duration(float seconds) {
    return seconds >= 0 && isfinite(seconds);
}

lam_monitor *lam_monitor_create(const lam_monitor_def *def, lam_error *error) {
    lam_monitor_def own = def ? *def : (lam_monitor_def){0};
    if (!is_duration(own.flap_seconds) || !is_duration(own.stuck_seconds)) {
        lam_error_set(
            error, LAM_INVALID,
            "a monitor's flap_seconds and stuck_seconds must be finite, and not negative");
        return NULL;
    }
    own.memory = lami_memory_allowed(own.memory, USUAL_MEMORY);
    own.flap_seconds = own.flap_seconds > 0 ? own.flap_seconds : usual_flap_seconds;
    own.stuck_seconds = own.stuck_seconds > 0 ? own.stuck_seconds : usual_stuck_seconds;
    lam_monitor *monitor = lam_allocate(&own.allocator, 1, sizeof *monitor);
    if (monitor) {
        *monitor = (lam_monitor){own, {hear, monitor}, {own.allocator}, {own.allocator}};
    }
    if (!monitor || !lami_history_open(monitor) || !lami_troubles_open(monitor)) {
        lam_monitor_destroy(monitor);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while making a monitor");
        return NULL;
    }
    return monitor;
}

void lam_monitor_destroy(lam_monitor *monitor) {
    if (!monitor) {
        return;
    }
    const lam_allocator allocator = monitor->def.allocator;
    lami_feed_attach(&monitor->feed, NULL, NULL);
    lam_profile_destroy(monitor->profile);
    while (monitor->break_count > 0) {
        lam_monitor_remove_break(monitor, monitor->break_count - 1);
    }
    lami_troubles_close(monitor);
    lami_history_close(monitor);
    lam_names_release(&monitor->texts);
    lam_writer_release(&monitor->scratch);
    lam_release(&allocator, monitor, 1, sizeof *monitor);
}

lam_status lam_monitor_attach(lam_monitor *monitor, const lam_inspected *inspected,
                              lam_error *error) {
    if (!monitor) {
        return lam_error_set(error, LAM_INVALID, "lam_monitor_attach: the monitor is NULL");
    }
    const lam_world *old = lami_monitored(monitor)->world;
    const lam_status status = lami_feed_attach(&monitor->feed, inspected, error);
    if (status != LAM_OK) {
        return status;
    }
    const lam_world *world = lami_monitored(monitor)->world;
    if (world && (world != old || lam_world_tick(world) < monitor->updated)) {
        start_afresh(monitor);
    }
    /* Measuring is not worth the loss of the world. */
    if (monitor->measuring && lam_profile_attach(monitor->profile, inspected, NULL) != LAM_OK) {
        lam_monitor_set_measuring(monitor, false, NULL);
    }
    return LAM_OK;
}

const char *lam_monitor_update(lam_monitor *monitor, lam_agent *agent) {
    if (!monitor || !lami_monitored(monitor)->world) {
        return NULL;
    }
    const uint32_t now = lam_world_tick(lami_monitored(monitor)->world);
    lami_feed_drain(&monitor->feed);
    enter_tick(monitor, now);
    if (!monitor->is_repeat) {
        lami_troubles_update(monitor);
    }
    lami_breaks_update(monitor, monitor->mode != LAM_MONITOR_SEEKING && now >= monitor->updated);
    monitor->updated = now;
    memcpy(monitor->found, monitor->finding, sizeof monitor->found);
    monitor->found_agent = monitor->finding_agent;
    monitor->finding[0] = '\0';
    return lam_monitor_found(monitor, agent);
}

const char *lam_monitor_found(const lam_monitor *monitor, lam_agent *agent) {
    if (!monitor || !*monitor->found) {
        return NULL;
    }
    if (agent) {
        *agent = monitor->found_agent;
    }
    return monitor->found;
}

void lam_monitor_set_mode(lam_monitor *monitor, lam_monitor_mode mode) {
    if (!monitor || mode == monitor->mode) {
        return;
    }
    if (monitor->mode == LAM_MONITOR_SEEKING && lami_monitored(monitor)->world) {
        lami_feed_drain(&monitor->feed);
        start_afresh(monitor);
    }
    monitor->mode = mode;
}

void lam_monitor_forget(lam_monitor *monitor) {
    if (monitor) {
        monitor->changes.first = monitor->changes.end;
        monitor->messages.first = monitor->messages.end;
        lami_troubles_drop_after(monitor, 0);
        lam_monitor_clear_warnings(monitor);
        monitor->newest = 0;
        monitor->is_repeat = false;
    }
}

lam_status lam_monitor_set_measuring(lam_monitor *monitor, bool on, lam_error *error) {
    if (!monitor) {
        return lam_error_set(error, LAM_INVALID, "lam_monitor_set_measuring: the monitor is NULL");
    }
    if (on && !monitor->profile) {
        const lam_profile_def def = {.allocator = monitor->def.allocator};
        monitor->profile = lam_profile_create(&def, error);
        if (!monitor->profile) {
            return LAM_NO_MEMORY;
        }
    }
    const lam_inspected *inspected = lami_monitored(monitor);
    const lam_status status =
        monitor->profile
            ? lam_profile_attach(monitor->profile, on && inspected->world ? inspected : NULL, error)
            : LAM_OK;
    monitor->measuring = status == LAM_OK ? on : monitor->measuring;
    return status;
}

const lam_profile *lam_monitor_profile(const lam_monitor *monitor) {
    return monitor ? monitor->profile : NULL;
}
