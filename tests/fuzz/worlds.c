/* Input that reaches a world, which is then stepped. */
#include "fuzz.h"

#include "stack/town.h"

#include <lamina/addons/data.h>
#include <lamina/addons/inspector/journal.h>
#include <lamina/addons/inspector/monitor.h>
#include <lamina/addons/inspector/why.h>
#include <lamina/addons/lua.h>
#include <lamina/core/cause.h>
#include <lamina/core/snapshot.h>

static void step(lam_world *world, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        fuzz_explained(lam_world_step(world) == LAM_OK, lam_world_error(world));
    }
}

static lam_status equip(void *user, lam_world *world, bool has_names) {
    (void)user;
    (void)has_names;
    return lam_lua_attach(world, NULL);
}

/* As `lamina check` reads it: an archetype, an animation table, a document or a names file. */
static void run_check(lam_writer *input) {
    lam_file file = fuzz_file(input, NULL);
    lam_draft draft;
    lam_writer description = {0};
    fuzz_draft_begin(&draft, &file);
    lam_data_check_def def = {file.path, .equip = equip};
    const bool passed = lam_data_check(&draft, &def).passed;
    if (passed) {
        def.description = &description;
        lam_data_check(&draft, &def);
    }
    lam_writer_release(&description);
    fuzz_draft_end(&draft, passed);
}

static void populate(lam_world *world, lam_data *data, const char *path) {
    lam_error error = {0};
    const lam_archetype kind = lam_data_add_archetype(data, &(lam_data_use){path}, &error);
    if (!fuzz_explained(kind.id != 0, &error)) {
        return;
    }
    for (uint32_t i = 0; i < 3; i++) {
        lam_agent_spawn(world, kind, &(lam_body){{(float)i, 1}, .radius = 0.4f, .team = i});
    }
    step(world, 8);
    lam_writer save = {0};
    if (lam_world_save(world, &save) == LAM_OK) {
        const lam_status status = lam_world_restore(world, save.bytes, save.size);
        EXPECT(status == LAM_OK || status == LAM_NO_MEMORY);
    }
    lam_writer_release(&save);
    fuzz_explained(lam_data_reload(data, &error) == LAM_OK, &error);
    step(world, 2);
}

/* As a game reads it. */
static void run_archetype(lam_writer *input) {
    lam_file file = fuzz_file(input, NULL);
    lam_draft files;
    lam_error error = {0};
    fuzz_draft_begin(&files, &file);
    lam_world *world = lam_world_create(
        &(lam_world_def){.layers = lam_layers_standard(), .allocator = *fuzz_allocator()}, &error);
    if (fuzz_explained(world, &error) && lam_lua_attach(world, NULL) == LAM_OK) {
        const lam_data_constant unit = {"unit", 1};
        lam_data *data = lam_data_create(
            &(lam_data_def){world, files.loader, .constants = &unit, .constant_count = 1}, &error);
        if (fuzz_explained(data, &error)) {
            populate(world, data, file.path);
        }
        lam_data_destroy(data);
    }
    lam_world_destroy(world);
    fuzz_draft_end(&files, true);
}

/* A town takes long to make, so one is kept, and put back as it was for each input. */
typedef struct kept_town {
    town place;
    lam_random random;
    lam_writer snapshot, causes;
    lam_agent first;
} kept_town;

static kept_town *fresh_town(bool has_levels) {
    static kept_town towns[2];
    kept_town *kept = &towns[has_levels];
    if (!kept->place.world) {
        const town_def def = {6, .world = {.trace_length = 64}, .has_levels = has_levels};
        EXPECT(town_open(&kept->place, &def, &(lam_error){0}) == LAM_OK);
        EXPECT(lam_world_set_tracing(kept->place.world, true) == LAM_OK);
        step(kept->place.world, 70);
        lam_world_next_agent(kept->place.world, &kept->first);
        lam_world_save(kept->place.world, &kept->snapshot);
        lam_world_save_causes(kept->place.world, &kept->causes);
        kept->random = kept->place.random;
    }
    kept->place.random = kept->random;
    EXPECT(lam_world_restore(kept->place.world, kept->snapshot.bytes, kept->snapshot.size) ==
           LAM_OK);
    return kept;
}

static void restore(lam_world *world, lam_writer *input) {
    const uint64_t before = lam_world_hash(world);
    fuzz_seal(input->bytes, input->size);
    const lam_status status = lam_world_restore(world, input->bytes, input->size);
    if (fuzz_explained(status == LAM_OK, lam_world_error(world))) {
        step(world, 8);
        lam_world_hash(world);
    } else {
        EXPECT(lam_world_hash(world) == before);
    }
}

static void run_snapshot(lam_writer *input) {
    restore(fresh_town(false)->place.world, input);
}

static void seed_snapshot(void) {
    const lam_writer *save = &fresh_town(false)->snapshot;
    fuzz_seed(save->bytes, save->size);
}

static void run_distant(lam_writer *input) {
    restore(fresh_town(true)->place.world, input);
}

static void seed_distant(void) {
    const lam_writer *save = &fresh_town(true)->snapshot;
    fuzz_seed(save->bytes, save->size);
}

static void run_causes(lam_writer *input) {
    const kept_town *kept = fresh_town(false);
    lam_world *world = kept->place.world;
    fuzz_seal(input->bytes, input->size);
    const lam_status status = lam_world_restore_causes(world, input->bytes, input->size);
    if (fuzz_explained(status == LAM_OK, lam_world_error(world))) {
        lam_writer text = {0};
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            lam_why_write(&(lam_inspected){world}, agent, &text);
        }
        lam_writer_release(&text);
        step(world, 3);
    }
}

static void seed_causes(void) {
    const lam_writer *save = &fresh_town(false)->causes;
    fuzz_seed(save->bytes, save->size);
}

static void run_console(lam_writer *input) {
    const kept_town *kept = fresh_town(false);
    lam_writer answer = {0};
    const lam_status status =
        lam_lua_console(NULL, kept->place.world, kept->first, (const char *)input->bytes, &answer);
    EXPECT(status == LAM_OK || answer.size > 0);
    lam_writer_release(&answer);
    step(kept->place.world, 2);
}

static void seed_console(void) {
    const char *const texts[] = {
        "facts",
        "signals, self.position, topics, tick, help",
        "facts.courage = 0.5; facts.errand = vec(3, 4)",
        "for _, one in ipairs(agents('citizen')) do one.facts.courage = agent(2).id end",
        "post(topics[1], nil, agent('citizen 1'), 4)",
        "string.format('%5.2f %q %x', math.sin(1), ('ab'):rep(3):sub(2), 7), table.concat({1}, '')",
    };
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

static void run_breakpoint(lam_writer *input) {
    const lam_inspected inspected = {fresh_town(false)->place.world};
    lam_error error = {0};
    lam_monitor *monitor =
        lam_monitor_create(&(lam_monitor_def){1 << 18, *fuzz_allocator()}, &error);
    const bool done = monitor && lam_monitor_attach(monitor, &inspected, &error) == LAM_OK &&
                      lam_monitor_add_break(monitor, (const char *)input->bytes, &error) == LAM_OK;
    if (fuzz_explained(done, &error)) {
        step(inspected.world, 2);
        lam_monitor_update(monitor, &(lam_agent){0});
        lam_monitor_get_break(monitor, 0, &(lam_monitor_break){0});
    }
    lam_monitor_destroy(monitor);
}

static void seed_breakpoint(void) {
    const char *const texts[] = {
        "state flee ends for citizen 2",
        "layer motion fails for player",
        "message order.attack unheard for town/citizen",
        "when courage < 0.5 and rival.visible for 3",
    };
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

static void run_filter(lam_writer *input) {
    const lam_inspected inspected = {fresh_town(false)->place.world};
    lam_error error = {0};
    lam_journal *journal = lam_journal_create(
        &(lam_journal_def){(const char *)input->bytes, *fuzz_allocator()}, &error);
    const bool done = journal && lam_journal_check(journal, &inspected, 1, &error) == LAM_OK &&
                      lam_journal_attach(journal, &inspected, &error) == LAM_OK;
    if (fuzz_explained(done, &error)) {
        lam_writer lines = {0};
        step(inspected.world, 4);
        lam_journal_take(journal, &lines, NULL);
        lam_writer_release(&lines);
    }
    lam_journal_destroy(journal);
}

static void seed_filter(void) {
    const char *const texts[] = {
        "agent=citizen 2,layer=behavior,ticks=60..900",
        "kind=decision,name=\"a,b\",archetype=citizen,ticks=..99",
    };
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

const fuzz_target fuzz_worlds[] = {
    {"check", run_check, "docs/examples/*.yaml demos/asteroids/data/lamina-names.yaml", "yaml",
     "docs/examples/input.yaml"},
    {"archetype", run_archetype, "docs/examples/*.yaml", "yaml", "docs/examples/input.yaml"},
    {"snapshot", run_snapshot, .encode = seed_snapshot},
    {"distant-snapshot", run_distant, .encode = seed_distant},
    {"causes", run_causes, .encode = seed_causes},
    {"console", run_console, .encode = seed_console},
    {"breakpoint", run_breakpoint, .encode = seed_breakpoint},
    {"filter", run_filter, .encode = seed_filter},
    {0},
};
