/* Hashing, saving and loading. Only what is stale and what waits could not be built again, but all
 * is kept, so that a load needs neither the map nor the time. */
#include "jump_graph.h"

/* No link costs so many ticks, and sums of those that do stay finite. */
static const float DEAREST = 1e9f;

static const lam_field leap_fields[] = {
    LAM_FIELD(lam_jump_leap, mark, LAM_FLOAT),     LAM_FIELD(lam_jump_leap, via, LAM_FLOAT),
    LAM_FIELD(lam_jump_leap, least, LAM_FLOAT),    LAM_FIELD(lam_jump_leap, most, LAM_FLOAT),
    LAM_FIELD(lam_jump_leap, takeoff, LAM_UINT16), LAM_FIELD(lam_jump_leap, hold, LAM_UINT16),
    LAM_FIELD(lam_jump_leap, turn, LAM_UINT16),    LAM_FIELD(lam_jump_leap, again, LAM_UINT16),
};
static const lam_table leap_table = LAM_TABLE(lam_jump_leap, leap_fields);

static const lam_field recipe_fields[] = {
    LAM_FIELD(lam_jump_recipe, back, LAM_FLOAT),
    LAM_FIELD(lam_jump_recipe, way, LAM_UINT8),
    LAM_FIELD(lam_jump_recipe, leap_count, LAM_UINT8),
    LAM_FIELD_STRUCT(lam_jump_recipe, leaps, &leap_table),
};
const lam_table lami_jump_recipe_table = LAM_TABLE(lam_jump_recipe, recipe_fields);

static const lam_field attempt_fields[] = {
    LAM_FIELD(jump_attempt, target, LAM_UINT32),
    LAM_FIELD(jump_attempt, stone, LAM_UINT32),
    LAM_FIELD(jump_attempt, to, LAM_UINT32),
    LAM_FIELD(jump_attempt, digest, LAM_UINT64),
    LAM_FIELD(jump_attempt, seen, LAM_INT),
    LAM_FIELD(jump_attempt, ticks, LAM_UINT32),
    LAM_FIELD(jump_attempt, cost, LAM_FLOAT),
    LAM_FIELD_STRUCT(jump_attempt, recipe, &lami_jump_recipe_table),
};
static const lam_table attempt_table = LAM_TABLE(jump_attempt, attempt_fields);

static const lam_field place_fields[] = {
    LAM_FIELD(jump_place, at, LAM_VEC2),
    LAM_FIELD(jump_place, walk_ticks, LAM_UINT16),
    LAM_FIELD(jump_place, sides, LAM_UINT8),
    LAM_FIELD(jump_place, stale, LAM_BOOL),
};
static const lam_table place_table = LAM_TABLE(jump_place, place_fields);

static const lam_field column_fields[] = {
    LAM_FIELD(jump_column, top, LAM_INT),
    LAM_FIELD(jump_column, bottom, LAM_INT),
};
static const lam_table column_table = LAM_TABLE(jump_column, column_fields);

static void write_places(lam_jumps *jumps, lam_archive *archive) {
    lam_archive_count(archive, jumps->place_count, jump_site_count(jumps));
    for (uint32_t site = 0; site < jump_site_count(jumps); site++) {
        jump_place *place = &jumps->places[site];
        if (!place->exists) {
            continue;
        }
        lam_archive_number(archive, site);
        lam_archive_values(archive, &place_table, place, 1);
        uint32_t count = 0;
        for (uint32_t number = place->first; number; number = jumps->attempts[number].next) {
            count++;
        }
        lam_archive_count(archive, count, UINT32_MAX);
        for (uint32_t number = place->first; number; number = jumps->attempts[number].next) {
            lam_archive_values(archive, &attempt_table, &jumps->attempts[number], 1);
        }
    }
}

static bool is_sound(const lam_jumps *jumps, const jump_attempt *attempt) {
    const uint32_t sites = jump_site_count(jumps);
    const uint32_t leaps = attempt->recipe.leap_count;
    return attempt->target < sites && (attempt->stone < sites || attempt->stone == JUMP_NO_SITE) &&
           (attempt->to == JUMP_NO_SITE ||
            (attempt->to < sites && leaps >= 1 && leaps <= LAM_JUMP_MAX_LEAPS)) &&
           attempt->cost >= 0 && attempt->cost < DEAREST &&
           !lam_table_find_non_finite(&attempt_table, attempt);
}

static bool read_attempts(lam_jumps *jumps, uint32_t site, lam_archive *archive) {
    const uint32_t count = lam_archive_count(archive, 0, UINT32_MAX);
    for (uint32_t i = 0, last = 0; i < count; i++) {
        jump_attempt attempt = {site};
        lam_archive_values(archive, &attempt_table, &attempt, 1);
        if (!lam_archive_is_ok(archive) || !is_sound(jumps, &attempt)) {
            return false;
        }
        const uint32_t number = lami_jump_attempt_new(jumps);
        if (!number) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for a jump graph's links");
            return false;
        }
        jumps->attempts[number] = attempt;
        *(last ? &jumps->attempts[last].next : &jumps->places[site].first) = number;
        lami_jump_attempt_link(jumps, number);
        last = number;
    }
    return true;
}

static bool has_sound_walks(lam_jumps *jumps, uint32_t site) {
    for (int32_t way = -1; way <= 1; way += 2) {
        const int32_t side = jumps->places[site].sides[way > 0];
        if (side < JUMP_WALK_UP) {
            continue;
        }
        const uint32_t to = jump_site(jumps, jump_column_of(jumps, site) + way,
                                      jump_row_of(jumps, site) + side - JUMP_WALK_LEVEL);
        if (side > JUMP_WALK_DOWN || !jump_is_place(jumps, to)) {
            return false;
        }
        jumps->link_count++;
    }
    return true;
}

static bool read_places(lam_jumps *jumps, lam_archive *archive) {
    jumps->place_count = lam_archive_count(archive, 0, jump_site_count(jumps));
    for (uint32_t i = 0; i < jumps->place_count; i++) {
        const uint64_t number = lam_archive_number(archive, 0);
        if (number >= jump_site_count(jumps) || jumps->places[number].exists) {
            return false;
        }
        const uint32_t site = (uint32_t)number;
        jump_place place = {.first_into = jumps->places[site].first_into, .exists = true};
        lam_archive_values(archive, &place_table, &place, 1);
        const bool stale = place.stale;
        place.stale = false;
        jumps->places[site] = place;
        lami_jump_set_stale(jumps, site, stale);
        if (!(fabsf(place.at.x) + fabsf(place.at.y) < DEAREST) ||
            !read_attempts(jumps, site, archive)) {
            return false;
        }
    }
    for (uint32_t site = 0; site < jump_site_count(jumps); site++) {
        if (!has_sound_walks(jumps, site)) {
            return false;
        }
    }
    return true;
}

static bool transfer_changes(lam_jumps *jumps, lam_archive *archive) {
    const uint64_t first = lam_archive_number(archive, (uint64_t)jumps->changed_first);
    const uint64_t end = lam_archive_number(archive, (uint64_t)jumps->changed_end);
    if (first > end || end > (uint64_t)jumps->length) {
        return false;
    }
    lam_archive_values(archive, &column_table, jumps->columns + first, (size_t)(end - first));
    bool sound = true;
    for (uint64_t i = 0; lam_archive_is_loading(archive) && i < (uint64_t)jumps->length; i++) {
        jump_column *column = &jumps->columns[i];
        column->bottom = i >= first && i < end ? column->bottom : 0;
        sound = sound && column->top >= 0 && column->bottom <= jumps->depth &&
                (column->bottom == 0 || column->top < column->bottom);
    }
    jumps->changed_first = (int32_t)first;
    jumps->changed_end = (int32_t)end;
    return sound;
}

static const lam_field grid_fields[] = {
    LAM_FIELD(lam_jumps_def, width, LAM_INT),
    LAM_FIELD(lam_jumps_def, height, LAM_INT),
    LAM_FIELD(lam_jumps_def, first, LAM_INT),
};
static const lam_table grid_table = LAM_TABLE(lam_jumps_def, grid_fields);

void lam_jumps_transfer(lam_jumps *jumps, lam_archive *archive) {
    lam_jumps_def def = jumps->def;
    lam_archive_values(archive, &grid_table, &def, 1);
    const uint32_t revision = (uint32_t)lam_archive_number(archive, jumps->revision);
    if (!lam_archive_is_loading(archive)) {
        transfer_changes(jumps, archive);
        write_places(jumps, archive);
        return;
    }
    lam_error error;
    if (lam_jumps_reset(jumps, &def, &error) != LAM_OK) {
        lam_archive_fail(archive, error.status == LAM_NO_MEMORY ? LAM_NO_MEMORY : LAM_BAD_DATA,
                         "%s", error.message);
    } else if (!transfer_changes(jumps, archive) || !read_places(jumps, archive)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "its jump graph is damaged");
    }
    jumps->revision = revision;
    if (!lam_archive_is_ok(archive)) {
        lami_jump_clear(jumps);
    }
}
