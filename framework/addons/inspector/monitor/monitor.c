#include <lamina/addons/inspector/monitor.h>
#include <lamina/core/cause.h>

struct lam_monitor {
    lam_monitor_def def;
};

lam_monitor *lam_monitor_create(const lam_monitor_def *def, lam_error *error) {
    lam_monitor *monitor = lam_allocate(&def->allocator, 1, sizeof *monitor);
    if (!monitor) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory while making a monitor");
        return NULL;
    }
    monitor->def = *def;
    return monitor;
}

void lam_monitor_destroy(lam_monitor *monitor) {
    if (monitor) {
        const lam_allocator allocator = monitor->def.allocator;
        lam_release(&allocator, monitor, 1, sizeof *monitor);
    }
}

lam_status lam_monitor_attach(lam_monitor *monitor, const lam_inspected *inspected,
                              lam_error *error) {
    (void)monitor;
    const lam_status status = inspected ? lam_world_set_tracing(inspected->world, true) : LAM_OK;
    return status == LAM_OK
               ? status
               : lam_error_set(error, status, "%s", lam_world_error(inspected->world)->message);
}

const char *lam_monitor_update(lam_monitor *monitor, lam_agent *agent) {
    (void)monitor;
    (void)agent;
    return NULL;
}

void lam_monitor_messages(const lam_monitor *monitor, lam_agent agent, const lam_outline *rows) {
    (void)monitor;
    (void)agent;
    (void)rows;
}

uint32_t lam_monitor_changes(const lam_monitor *monitor, lam_agent agent,
                             lam_monitor_change *changes, uint32_t capacity) {
    (void)monitor;
    (void)agent;
    (void)changes;
    (void)capacity;
    return 0;
}

void lam_monitor_warnings(const lam_monitor *monitor, const lam_outline *rows) {
    (void)monitor;
    (void)rows;
}
