/* Resources and registered code. A world has few, and layers bind them once, so a list will do. */
#include "world.h"

const lami_holding *lami_holding_find(const lam_world *world, bool is_code, const char *kind,
                                      const char *name) {
    for (uint32_t i = world && kind && name ? world->holding_count : 0; i-- > 0;) {
        const lami_holding *holding = &world->holdings[i];
        if (holding->is_code == is_code && strcmp(holding->def.name, name) == 0 &&
            strcmp(holding->def.kind, kind) == 0) {
            return holding;
        }
    }
    return NULL;
}

void lami_holdings_offer(const lam_world *world, bool is_code, const char *kind, lam_hint *hint) {
    for (uint32_t i = 0; world && kind && hint && i < world->holding_count; i++) {
        const lami_holding *holding = &world->holdings[i];
        if (holding->is_code == is_code && strcmp(holding->def.kind, kind) == 0) {
            lam_hint_offer(hint, holding->def.name);
        }
    }
}

static bool is_name(const char *text) {
    return text && *text && strlen(text) <= LAM_NAME_LENGTH;
}

static lam_status check_holding(lam_world *world, const char *call, const char *kind,
                                const char *name, const void *data) {
    const lam_status status = lami_guard(world, call);
    if (status == LAM_OK && (!is_name(kind) || !is_name(name) || !data)) {
        lam_world_report(world, LAM_INVALID,
                         "%s needs a kind and a name of 1 to %d bytes, and something to hold", call,
                         LAM_NAME_LENGTH);
        return LAM_INVALID;
    }
    return status;
}

static lam_status hold(lam_world *world, lami_holding holding) {
    holding.def.kind = lam_arena_copy_text(&world->arena, holding.def.kind);
    holding.def.name = lam_arena_copy_text(&world->arena, holding.def.name);
    if (!holding.def.kind || !holding.def.name || !holding.def.data ||
        !lami_reserve(lami_allocator(world), &world->holdings, &world->holding_capacity,
                      (size_t)world->holding_count + 1, sizeof holding)) {
        return lami_out_of_memory(world,
                                  holding.is_code ? "registering code" : "adding a resource");
    }
    world->holdings[world->holding_count++] = holding;
    return LAM_OK;
}

lam_status lam_resource_add(lam_world *world, const lam_resource_def *def) {
    lami_holding holding = {def ? *def : (lam_resource_def){0}};
    def = &holding.def;
    const lam_status status = check_holding(world, __func__, def->kind, def->name, def->data);
    if (status != LAM_OK) {
        return status;
    }
    if (lami_holding_find(world, false, def->kind, def->name)) {
        return lam_world_report(world, LAM_INVALID, "the world already has the %s '%s'", def->kind,
                                def->name);
    }
    if (def->fixed && def->transfer) {
        lam_archive archive;
        lam_archive_begin_hash(&archive);
        def->transfer(def->data, &archive);
        lam_archive_end(&archive);
        holding.fingerprint = archive.hash;
    }
    return hold(world, holding);
}

void *lam_resource_find(const lam_world *world, const char *kind, const char *name) {
    const lami_holding *holding = lami_holding_find(world, false, kind, name);
    return holding ? holding->def.data : NULL;
}

lam_status lam_code_register(lam_world *world, const char *kind, const char *name, const void *code,
                             size_t size) {
    const lam_status status = check_holding(world, __func__, kind, name, size > 0 ? code : NULL);
    if (status != LAM_OK) {
        return status;
    }
    void *copy = lam_arena_allocate(&world->arena, 1, size);
    if (copy) {
        memcpy(copy, code, size);
    }
    return hold(world, (lami_holding){{kind, name, copy}, .is_code = true});
}

const void *lam_code_find(const lam_world *world, const char *kind, const char *name,
                          lam_hint *hint) {
    const lami_holding *holding = lami_holding_find(world, true, kind, name);
    if (!holding) {
        lami_holdings_offer(world, true, kind, hint);
    }
    return holding ? holding->def.data : NULL;
}
