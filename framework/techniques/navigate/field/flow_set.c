/* Flow fields that agents share. */
#include "flow_state.h"

enum {
    DEFAULT_CAPACITY = 16,
    MOST_CAPACITY = 1024, /* they are looked through one by one */
    ONE_RESERVED_IN = 4,  /* for fields to places */
};

/* What wishes that share a field have in common. */
typedef struct flow_key {
    lam_cell cell, block;
    float caution, snap, range;
    bool flee;
} flow_key;

typedef struct flow_slot {
    flow_key key;
    uint64_t kept_until; /* the number of the first run that passes it over */
    lam_flow *flow;
} flow_slot;

struct lam_flow_set {
    lam_flow_set_def def;
    flow_slot *slots; /* those past `count` may hold the memory of a field */
    uint32_t count;
    uint64_t runs;
    /* These follow from the slots. */
    uint32_t kept, kept_flights;
    uint32_t places; /* fields to places, kept or not */
};

static bool is_kept(const lam_flow_set *set, const flow_slot *slot) {
    return slot->kept_until > set->runs;
}

static void take_stock(lam_flow_set *set) {
    set->kept = set->kept_flights = set->places = 0;
    for (const flow_slot *slot = set->slots; slot < set->slots + set->count; slot++) {
        set->kept += is_kept(set, slot);
        set->kept_flights += is_kept(set, slot) && slot->key.flee;
        set->places += !slot->key.flee;
    }
}

lam_flow_set *lam_flow_set_create(const lam_flow_set_def *def, lam_error *error) {
    if (!def || !def->terrain) {
        lam_error_set(error, LAM_INVALID, "flow set: %s is NULL",
                      def ? "the terrain" : "the definition");
        return NULL;
    }
    if (def->capacity > MOST_CAPACITY) {
        lam_error_set(error, LAM_LIMIT, "flow set: the capacity is %u, but the most is %d fields",
                      (unsigned)def->capacity, MOST_CAPACITY);
        return NULL;
    }
    const lam_allocator *allocator = lam_terrain_allocator(def->terrain);
    lam_flow_set *set = lam_allocate(allocator, 1, sizeof *set);
    if (set) {
        set->def = *def;
        set->def.capacity = def->capacity > 0 ? def->capacity : DEFAULT_CAPACITY;
        set->slots = lam_allocate(allocator, set->def.capacity, sizeof(flow_slot));
    }
    if (!set || !set->slots) {
        lam_release(allocator, set, 1, sizeof *set);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a flow set");
        return NULL;
    }
    return set;
}

void lam_flow_set_destroy(lam_flow_set *set) {
    if (!set) {
        return;
    }
    const lam_allocator *allocator = lam_terrain_allocator(set->def.terrain);
    for (uint32_t i = 0; i < set->def.capacity; i++) {
        lam_flow_destroy(set->slots[i].flow);
    }
    lam_release(allocator, set->slots, set->def.capacity, sizeof(flow_slot));
    lam_release(allocator, set, 1, sizeof *set);
}

/* ---- Finding a wish's field ---- */

static float in_whole_cells(const lam_cells *cells, float length) {
    const float size = lam_min(cells->cell_size.x, cells->cell_size.y);
    return length > 0 ? lam_min(lam_max(ceilf(length / size), 1) * size, LAM_MAX_LENGTH) : 0;
}

/* The cell is the passage's, which need not have been made yet. */
static flow_key key_of(const lam_flow_set *set, const lam_flow_wish *wish) {
    lam_cells cells = *lam_terrain_cells(set->def.terrain);
    const lam_cell block = lam_terrain_block(set->def.terrain, wish->radius);
    cells.origin.x += (float)(block.column - 1) / 2 * cells.cell_size.x;
    cells.origin.y += (float)(block.row - 1) / 2 * cells.cell_size.y;
    return (flow_key){lam_cells_at(&cells, wish->goal),    block,
                      set->def.danger ? wish->caution : 0, in_whole_cells(&cells, wish->snap),
                      in_whole_cells(&cells, wish->range), wish->flee};
}

static flow_slot *slot_with(const lam_flow_set *set, const flow_key *key) {
    for (uint32_t i = 0; i < set->count; i++) {
        const flow_key *other = &set->slots[i].key;
        if (lam_cell_equal(other->cell, key->cell) && lam_cell_equal(other->block, key->block) &&
            other->caution == key->caution && other->snap == key->snap &&
            other->range == key->range && other->flee == key->flee) {
            return &set->slots[i];
        }
    }
    return NULL;
}

const lam_flow *lam_flow_set_find(const lam_flow_set *set, const lam_flow_wish *wish) {
    if (!set || !wish || set->places == (wish->flee ? set->count : 0)) {
        return NULL;
    }
    const flow_key key = key_of(set, wish);
    const flow_slot *slot = slot_with(set, &key);
    return slot ? slot->flow : NULL;
}

/* ---- Starting one ---- */

bool lam_flow_set_has_room(const lam_flow_set *set, bool flee) {
    return set && set->kept < set->def.capacity &&
           (!flee || set->kept_flights < set->def.capacity - set->def.capacity / ONE_RESERVED_IN);
}

static lam_status refuse(const lam_flow_set *set, lam_error *error) {
    return lam_error_set(error, LAM_LIMIT,
                         set->kept < set->def.capacity
                             ? "flow set: all %u fields for flights are in use; raise its capacity"
                             : "flow set: all %u fields are in use; raise its capacity",
                         (unsigned)(set->kept < set->def.capacity ? set->kept_flights : set->kept));
}

/* A field with a range takes far less memory than one without, so each kind keeps to its own. */
static bool is_spared_sooner(const flow_slot *slot, const flow_slot *other, const flow_key *key) {
    const bool suits = (slot->key.range > 0) == (key->range > 0);
    return suits != ((other->key.range > 0) == (key->range > 0))
               ? suits
               : slot->kept_until < other->kept_until;
}

/* The one longest unwanted comes before a new one, so memory follows the most that were kept at
 * once. */
static uint32_t spare_slot(const lam_flow_set *set, const flow_key *key) {
    uint32_t best = set->count;
    for (uint32_t i = 0; i < set->count; i++) {
        if (!is_kept(set, &set->slots[i]) &&
            (best == set->count || is_spared_sooner(&set->slots[i], &set->slots[best], key))) {
            best = i;
        }
    }
    return best;
}

static bool furnish(const lam_flow_set *set, flow_slot *slot, lam_error *error) {
    if (!slot->flow) {
        slot->flow = lam_flow_create(set->def.terrain, set->def.danger, error);
    }
    return slot->flow != NULL;
}

lam_status lam_flow_set_want(lam_flow_set *set, const lam_flow_wish *wish, uint32_t runs,
                             lam_error *error) {
    if (!set || !wish) {
        return lam_error_set(error, LAM_INVALID, "flow set: %s is NULL",
                             set ? "the wish" : "the set");
    }
    const lam_flow_goal goal = {wish->goal};
    lam_flow_def def = {&goal, 1, wish->radius, wish->caution, wish->snap, wish->range, wish->flee};
    if (lami_flow_check(&def, error) != LAM_OK || lami_flow_check_goal(&goal, 0, error) != LAM_OK) {
        return LAM_INVALID;
    }
    const flow_key key = key_of(set, wish);
    flow_slot *slot = slot_with(set, &key);
    const bool was_kept = slot && is_kept(set, slot);
    if (!was_kept && !lam_flow_set_has_room(set, wish->flee)) {
        return refuse(set, error);
    }
    if (!slot) {
        const uint32_t spare = spare_slot(set, &key);
        slot = &set->slots[spare];
        def.snap = key.snap;
        def.range = key.range;
        if (!furnish(set, slot, error) || lam_flow_aim(slot->flow, &def, error) != LAM_OK) {
            return LAM_NO_MEMORY;
        }
        *slot = (flow_slot){key, 0, slot->flow};
        set->count += spare == set->count;
    }
    slot->kept_until = set->runs + runs > slot->kept_until ? set->runs + runs : slot->kept_until;
    if (!was_kept) {
        take_stock(set);
    }
    return LAM_OK;
}

/* ---- Running them ---- */

static bool wants_work(const lam_flow_set *set, const flow_slot *slot) {
    return is_kept(set, slot) && lami_flow_is_busy(slot->flow);
}

static lam_status notice_changes(lam_flow_set *set, lam_error *error) {
    lam_status status = LAM_OK;
    danger_print print;
    bool printed = false;
    for (uint32_t i = 0; i < set->count; i++) {
        lam_flow *flow = set->slots[i].flow;
        if (is_kept(set, &set->slots[i])) {
            if (flow_is_cautious(flow) && !printed) {
                lami_danger_print(set->def.danger, &print);
                printed = true;
            }
            status = status == LAM_OK ? lami_flow_keep_wide(flow, error) : status;
            lami_flow_notice(flow, &print);
        }
    }
    return status;
}

/* Gives each busy field an equal share; they take turns to go first. False if none was busy. */
static bool share_out(lam_flow_set *set, uint32_t *budget) {
    uint32_t busy = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        busy += wants_work(set, &set->slots[i]);
    }
    for (uint32_t i = 0, left = busy; i < set->count && left > 0; i++) {
        const flow_slot *slot = &set->slots[(set->runs + i) % set->count];
        if (wants_work(set, slot)) {
            const uint32_t share = *budget / left + (*budget % left > 0);
            *budget -= share - lami_flow_work(slot->flow, share);
            left--;
        }
    }
    return busy > 0;
}

lam_status lam_flow_set_run(lam_flow_set *set, uint32_t *budget, lam_error *error) {
    if (!set) {
        return lam_error_set(error, LAM_INVALID, "flow set: the set is NULL");
    }
    const lam_status status = notice_changes(set, error);
    for (bool more = true; more;) {
        uint32_t plenty = UINT32_MAX;
        more = budget ? share_out(set, budget) && *budget > 0 : share_out(set, &plenty);
    }
    set->runs++;
    take_stock(set);
    return status;
}

/* ---- Saving ---- */

static const lam_field slot_fields[] = {
    LAM_FIELD(flow_slot, key.cell, LAM_INT),      LAM_FIELD(flow_slot, key.block, LAM_INT),
    LAM_FIELD(flow_slot, key.caution, LAM_FLOAT), LAM_FIELD(flow_slot, key.snap, LAM_FLOAT),
    LAM_FIELD(flow_slot, key.range, LAM_FLOAT),   LAM_FIELD(flow_slot, key.flee, LAM_BOOL),
    LAM_FIELD(flow_slot, kept_until, LAM_UINT64),
};
static const lam_table slot_table = LAM_TABLE(flow_slot, slot_fields);

void lam_flow_set_transfer(lam_flow_set *set, lam_archive *archive) {
    const uint64_t runs = lam_archive_number(archive, set->runs);
    const uint32_t count = lam_archive_count(archive, set->count, set->def.capacity);
    for (uint32_t i = 0; i < count && lam_archive_is_ok(archive); i++) {
        flow_slot *slot = &set->slots[i];
        if (furnish(set, slot, &archive->error)) {
            lam_archive_values(archive, &slot_table, slot, 1);
            lam_flow_transfer(slot->flow, archive);
            if (!slot->flow->passage) {
                lam_archive_fail(archive, LAM_BAD_DATA, "the saved flow set has an empty field");
            }
        }
    }
    if (lam_archive_is_loading(archive)) {
        set->runs = runs;
        set->count = lam_archive_is_ok(archive) ? count : 0;
        take_stock(set);
    }
}
