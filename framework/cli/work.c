/* `lamina work`: plays the trials that `lamina tune --nats` queues. */
#include "cli.h"

#include "shift.h"

static int run(int count, char **arguments) {
    trial_shift shift = {0};
    const char *jobs = NULL;
    const char *timeout = NULL;
    const cli_option options[] = {
        TRIAL_CONNECTION_OPTIONS(shift.server),
        {"--jobs", &jobs},
        {"--keys", &shift.keys},
        {"--options", &shift.options},
        {"--timeout", &timeout},
        {"--wait", .flag = &shift.patient},
    };
    const int words =
        cli_read_options(&cli_work, count, arguments, options, sizeof options / sizeof *options);
    if (words < 0 || !cli_read_count(&cli_work, "--jobs", jobs, 1, TRIAL_MOST_JOBS, &shift.jobs) ||
        !cli_read_count(&cli_work, "--timeout", timeout, 1, 1000000, &shift.timeout)) {
        return CLI_MISUSED;
    }
    if (!shift.server.url) {
        return cli_misuse(&cli_work, "--nats must name the server");
    }
    if (words == 0) {
        return cli_misuse(&cli_work, "name the game's program after --");
    }
    arguments[words] = NULL;
    shift.words = (const char *const *)arguments;
    lam_error error;
    if (trial_shift_work(&shift, &error) != LAM_OK) {
        cli_say("%s", error.message);
        return CLI_FAILED;
    }
    return CLI_DONE;
}

const cli_command cli_work = {
    .name = "work",
    .operands = "--nats URL [options] -- PROGRAM [ARGUMENTS]",
    .summary = "play the trials that 'lamina tune --nats' queues",
    .help =
        "Runs PROGRAM ARGUMENTS --seed N --set KEY=VALUE... --json for each trial, until it is\n"
        "stopped. Only the seed and the values come over the network, so give it the study's\n"
        "own arguments.\n\n"
        "  --nats URL        the server, which needs JetStream: nats://HOST:PORT\n"
        "  --queue NAME      the queue to serve; use one for each game. 'default'\n"
        "  --jobs N          games at once; one for each core\n"
        "  --keys A,B.*      accept only these keys; any\n"
        "  --options -A,--B  let a study's cases give values to these options of PROGRAM; none\n"
        "  --timeout S       give no trial more seconds than this; what the study says\n"
        "  --build NAME      what to call this build; a hash of PROGRAM and ARGUMENTS\n"
        "  --wait            wait for a server that is not there yet\n"
        "  --creds FILE      a NATS credentials file\n"
        "  --tls-ca FILE     who signed the server's certificate\n"
        "  --tls-cert FILE   this client's certificate, with --tls-key FILE\n\n"
        "A login goes in NATS_USER and NATS_PASSWORD, in NATS_TOKEN, or in the URL.\n",
    .run = run,
};
