#include "link.h"

#include <string.h>

#ifdef SHELL_HAS_NATS

static lam_status connect_to(shell_run *run) {
    lam_nats_def def = lam_nats_def_from_environment(run->options.nats);
    def.name = run->game.name;
    run->link = (shell_link){lam_nats_connect(&def, &run->error), run->options.channel};
    return run->link.nats ? LAM_OK : run->error.status;
}

static void disconnect(shell_run *run) {
    lam_nats_close(run->link.nats);
}

static void describe_server(const shell_run *run, shell_link_status *status) {
    const lam_nats_info server = lam_nats_inspect(run->link.nats);
    if (server.state != LAM_NATS_CONNECTED) {
        snprintf(status->server, sizeof status->server, "%s", server.text);
    }
}

#else

static lam_status connect_to(shell_run *run) {
    return lam_error_set(&run->error, LAM_UNSUPPORTED,
                         "--nats: this program was built without the nats add-on");
}

static void disconnect(shell_run *run) {
    (void)run;
}

static void describe_server(const shell_run *run, shell_link_status *status) {
    (void)run;
    (void)status;
}

#endif

bool shell_link_describe(const shell_run *run, shell_link_status *status) {
    const shell_link_def *def = &run->game.link;
    *status = (shell_link_status){0};
    if (!def->describe || !def->describe(run->session.match, status)) {
        return false;
    }
    if (run->link.nats) {
        describe_server(run, status);
    } else if (!run->options.replay) {
        snprintf(status->server, sizeof status->server, "no server was named with --nats");
    }
    return true;
}

lam_status shell_link_open(shell_run *run) {
    if (!run->options.nats) {
        return LAM_OK;
    }
    if (!shell_link_describe(run, &(shell_link_status){0})) {
        run->bad_usage = true;
        return lam_error_set(&run->error, LAM_INVALID, "--nats needs %s", run->game.link.needs);
    }
    return connect_to(run);
}

void shell_link_close(shell_run *run) {
    disconnect(run);
    lam_writer_release(&run->arrivals);
}

lam_status shell_link_receive(shell_run *run) {
    run->arrivals.size = 0;
    if (run->link.nats && run->game.link.receive(run->session.match, &run->link, &run->arrivals,
                                                 &run->error) != LAM_OK) {
        return run->error.status;
    }
    if (run->arrivals.failed) {
        return lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for what has arrived");
    }
    run->next.arrivals = run->arrivals.bytes;
    run->next.arrival_size = (uint32_t)run->arrivals.size;
    return LAM_OK;
}

static void tell_change(const shell_run *run, const char *before, const char *now) {
    if (strcmp(before, now) != 0) {
        fprintf(stderr, "lamina-%s: %.1f s: %s\n", run->game.name,
                shell_session_seconds(&run->session), *now ? now : "the server is back");
    }
}

void shell_link_send(shell_run *run) {
    run->next.arrival_size = 0;
    if (run->link.nats) {
        run->game.link.send(run->session.match);
    }
    shell_link_status status;
    if (shell_link_describe(run, &status)) {
        tell_change(run, run->link_status.server, status.server);
        tell_change(run, run->link_status.headline, status.headline);
        run->link_status = status;
    }
}
