#include "chain.h"

#include <lamina/addons/inspector/why.h>
#include <lamina/core/signal.h>
#include <lamina/core/snapshot.h>

#include <stdlib.h>
#include <string.h>

static bool find_winner(const lam_world *world, lam_agent agent, lam_signal signal,
                        lam_source_info *source) {
    for (uint32_t i = 0; signal.id != 0 && lam_signal_inspect(world, agent, signal, i, source);
         i++) {
        if (source->standing == LAM_STANDING_WINNING) {
            return true;
        }
    }
    return false;
}

const chain *chain_behind(const lam_world *world, lam_agent agent, lam_signal signal) {
    static chain found;
    lam_source_info source;
    lam_cause cause = find_winner(world, agent, signal, &source) ? source.cause : (lam_cause){0};
    found.count = 0;
    found.text[0] = '\0';
    found.root = (lam_cause_info){{"", ""}};
    while (found.count < LAM_CHAIN_LENGTH &&
           lam_cause_inspect(world, cause, &found.links[found.count])) {
        const size_t used = strlen(found.text);
        found.root = found.links[found.count++];
        lam_format(found.text + used, sizeof found.text - used, "%s %s; ", found.root.reason.verb,
                   found.root.reason.name);
        cause = found.root.reason.parent;
    }
    found.whole = found.count > 0 && cause.id == 0 && !found.root.cut;
    return &found;
}

bool chain_involves(const chain *links, lam_agent agent) {
    bool involved = false;
    for (const lam_cause_info *link = links->links; link < links->links + links->count; link++) {
        involved |=
            lam_agent_equal(link->agent, agent) || lam_agent_equal(link->reason.subject, agent);
    }
    return involved;
}

/* ---- Real runs ---- */

typedef struct playing {
    shell_game game;
    shell_recipe recipe;
    shell_session session;
    lam_inspected worlds[SHELL_MAX_WORLDS];
    uint32_t world_count;
} playing;

static playing *begin(const chain_run *run, bool tracing) {
    playing *play = calloc(1, sizeof *play);
    lam_error error;
    REQUIRE(play != NULL);
    play->game = run->game;
    play->game.checkpoint_ticks = 2 * play->game.tick_rate;
    play->recipe = (shell_recipe){5, .settings = run->settings};
    lam_format(play->recipe.brain, sizeof play->recipe.brain, "%s", run->brain);
    REQUIRE(shell_session_open(&play->session, &play->game, &play->recipe, NULL, 1, &error) ==
            LAM_OK);
    play->worlds[0].world = play->game.match.world(play->session.match);
    play->world_count = play->game.match.inspected(play->session.match, play->worlds);
    for (uint32_t i = 0; i < play->world_count; i++) {
        REQUIRE(lam_world_set_tracing(play->worlds[i].world, tracing) == LAM_OK);
    }
    return play;
}

/* Plays half a second and a tick, so that samples fall in every phase of the layers' turns. */
static bool play_on(playing *play, float seconds) {
    void *controls = calloc(1, play->game.controls->size);
    lam_error error;
    lam_status status = controls ? LAM_OK : LAM_NO_MEMORY;
    for (uint32_t i = 0; status == LAM_OK && i <= play->game.tick_rate / 2; i++) {
        status = shell_session_step(&play->session, &(shell_moment){.controls = controls}, &error);
    }
    free(controls);
    REQUIRE(status == LAM_OK);
    return shell_session_seconds(&play->session) < (double)seconds &&
           !play->game.match.is_over(play->session.match);
}

static void end(playing *play) {
    shell_session_close(&play->session);
    free(play);
}

static uint64_t hash_of_run(const chain_run *run, bool tracing) {
    playing *play = begin(run, tracing);
    uint64_t hash = 0;
    while (play_on(play, run->seconds)) {
        hash = lam_hash_uint64(hash, shell_session_hash(&play->session));
        for (uint32_t i = 0; i < play->world_count; i++) {
            hash = lam_hash_uint64(hash, lam_world_hash(play->worlds[i].world));
        }
    }
    CHECK(hash != 0 && (lam_world_cause_statistics(play->worlds[0].world).recorded > 0) == tracing);
    end(play);
    return hash;
}

void chain_check_hashes(const chain_run *run) {
    CHECK(hash_of_run(run, true) == hash_of_run(run, false));
}

typedef struct tally {
    uint32_t acting, whole, sensible;
    uint32_t outward; /* some chain ends at other than a standing choice */
} tally;

/* These roots say only that code ran. */
static bool is_sensible(const lam_cause_info *root) {
    return strcmp(root->reason.verb, "computed") != 0 &&
           strcmp(root->reason.verb, "went on with") != 0 &&
           (root->reason.kind != LAM_REASON_WROTE || strcmp(root->writer, "game") == 0);
}

static void print_why(const playing *play, const lam_inspected *inspected, lam_agent agent) {
    lam_writer text = {0};
    lam_words_agent(inspected, agent, &text);
    lam_write_text(&text, " at tick %u\n", (unsigned)play->session.tick);
    lam_why_write(inspected, agent, &text);
    printf("%.*s\n", (int)text.size, (const char *)text.bytes);
    lam_writer_release(&text);
}

static void sample(const playing *play, const lam_inspected *inspected, lam_agent agent,
                   tally *counts) {
    const lam_world *world = inspected->world;
    const lam_signal controls[] = {LAM_SIGNAL_STEER,
                                   LAM_SIGNAL_THROTTLE,
                                   LAM_SIGNAL_VELOCITY,
                                   LAM_SIGNAL_BUTTONS,
                                   lam_signal_find(world, "deed"),
                                   lam_signal_find(world, "work")};
    bool acting = false, whole = true, sensible = true, outward = false;
    for (uint32_t i = 0; i < LAM_COUNT(controls); i++) {
        lam_source_info source;
        if (!find_winner(world, agent, controls[i], &source)) {
            continue;
        }
        const chain *links = chain_behind(world, agent, controls[i]);
        const lam_reason_kind kind = links->root.reason.kind;
        acting = true;
        whole &= links->whole;
        sensible &= links->whole && is_sensible(&links->root);
        outward |= links->whole && kind != LAM_REASON_BEGAN && kind != LAM_REASON_ENDED &&
                   is_sensible(&links->root);
        if (!(links->whole && is_sensible(&links->root)) && counts->acting - counts->sensible < 3) {
            printf("# %s, at tick %u: %s\n", links->whole ? "a poor root" : "cut",
                   (unsigned)play->session.tick, links->text);
        }
    }
    counts->acting += acting;
    counts->whole += acting && whole;
    counts->sensible += acting && sensible;
    counts->outward += outward;
    const char *every = getenv("LAMINA_CHAINS");
    const unsigned long step = every ? strtoul(every, NULL, 10) : 0;
    if (acting && step > 0 && counts->acting % step == 0) {
        print_why(play, inspected, agent);
    }
}

void chain_sweep(const chain_run *run) {
    playing *play = begin(run, true);
    tally counts = {0};
    while (play_on(play, run->seconds)) {
        for (uint32_t i = 0; i < play->world_count; i++) {
            for (lam_agent agent = {0}; lam_world_next_agent(play->worlds[i].world, &agent);) {
                sample(play, &play->worlds[i], agent, &counts);
            }
        }
    }
    end(play);
    REQUIRE(counts.acting >= 20);
    const double percent = 100.0 / counts.acting;
    printf("# %s: of %u acting agents, %.1f%% whole, %.1f%% sensible, %.1f%% rooted outside\n",
           run->brain, (unsigned)counts.acting, percent * counts.whole, percent * counts.sensible,
           percent * counts.outward);
    CHECK_BETWEEN(percent * counts.whole, 99, 100.01);
    CHECK_BETWEEN(percent * counts.sensible, 95, 100.01);
}
