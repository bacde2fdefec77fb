/* Which cells are joined. A diagonal move needs both cells beside it, so four neighbours decide.
 *
 * The grid is cut into square patches, and each patch into its connected parts. The parts that
 * reach a patch's rim are then joined across the rims. An edit labels its own patches again. Only
 * if that changes a rim are the parts joined again, which looks at rims and at no cell within them.
 *
 * Two open cells side by side are always in one part, so a label serves a pair of columns.
 */
#include "terrain_map.h"

enum {
    PATCH = 32,
    MOST_RUNS = PATCH * PATCH / 2, /* of open cells along a patch's rows */
    /* Label 0 is blocked. Those of parts that reach the rim are below this, since at most every
     * other cell of the rim begins one. */
    RIM_LABELS = 2 * PATCH,
    LABELS = RIM_LABELS + MOST_RUNS,
};

static size_t patch_count(const region_map *regions) {
    return (size_t)regions->across * (size_t)regions->down;
}

static uint32_t patch_of(const region_map *regions, lam_cell cell) {
    return (uint32_t)cell.row / PATCH * (uint32_t)regions->across + (uint32_t)cell.column / PATCH;
}

static size_t pairs_in(int32_t columns) {
    return ((size_t)columns + 1) / 2;
}

static size_t label_count(const lam_cells *cells) {
    return pairs_in(cells->columns) * (size_t)cells->rows;
}

/* It means nothing for a blocked cell. */
static uint16_t *label_at(const lam_passage *passage, lam_cell cell) {
    return &passage->regions.labels[(size_t)cell.row * pairs_in(passage->cells.columns) +
                                    (size_t)cell.column / 2];
}

bool lami_regions_create(lam_passage *passage, const lam_allocator *allocator) {
    region_map *regions = &passage->regions;
    regions->across = (passage->cells.columns + PATCH - 1) / PATCH;
    regions->down = (passage->cells.rows + PATCH - 1) / PATCH;
    regions->labels = lam_allocate(allocator, label_count(&passage->cells), sizeof(uint16_t));
    regions->roots = lam_allocate(allocator, patch_count(regions) * RIM_LABELS, sizeof(uint32_t));
    regions->rim_counts = lam_allocate(allocator, patch_count(regions), 1);
    return regions->labels && regions->roots && regions->rim_counts;
}

void lami_regions_release(lam_passage *passage, const lam_allocator *allocator) {
    region_map *regions = &passage->regions;
    lam_release(allocator, regions->labels, label_count(&passage->cells), sizeof(uint16_t));
    lam_release(allocator, regions->roots, patch_count(regions) * RIM_LABELS, sizeof(uint32_t));
    lam_release(allocator, regions->rim_counts, patch_count(regions), 1);
}

static uint32_t root_of(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

/* The lesser root wins, so a parent always comes before its child. */
static void unite(uint32_t *parents, uint32_t first, uint32_t second) {
    first = root_of(parents, first);
    second = root_of(parents, second);
    parents[first > second ? first : second] = first > second ? second : first;
}

/* The open cells of one line within a patch. */
static uint64_t open_bits(const bit_lines *lines, int32_t line, int32_t first) {
    return ~line_window(lines_at(lines, line), first) & (((uint64_t)1 << PATCH) - 1);
}

/* ---- Within a patch ---- */

typedef struct open_run {
    uint8_t row, first, end;
} open_run;

typedef struct patch_parts {
    lam_cell corner;
    int32_t columns, rows;
    uint32_t count;
    open_run runs[MOST_RUNS];
    uint32_t parents[MOST_RUNS];
    uint16_t labels[MOST_RUNS]; /* of the runs that are roots */
} patch_parts;

static void find_runs(const lam_passage *passage, patch_parts *parts) {
    uint32_t above = 0;
    parts->count = 0;
    for (int32_t row = 0; row < parts->rows; row++) {
        const uint32_t row_start = parts->count;
        uint64_t open = open_bits(&passage->rows, parts->corner.row + row, parts->corner.column);
        while (open) {
            const uint64_t carried = open + (open & (~open + 1));
            const open_run run = {(uint8_t)row, (uint8_t)lowest_bit(open),
                                  (uint8_t)lowest_bit(carried)};
            const uint32_t index = parts->count++;
            parts->runs[index] = run;
            parts->parents[index] = index;
            parts->labels[index] = 0;
            while (above < row_start && parts->runs[above].end <= run.first) {
                above++;
            }
            for (uint32_t i = above; i < row_start && parts->runs[i].first < run.end; i++) {
                unite(parts->parents, i, index);
            }
            open &= carried;
        }
        above = row_start;
    }
}

/* Parts are numbered as the rim meets them, so that a change which leaves the rim's cells joined as
 * they were leaves their labels too. Returns how many it meets. */
static uint8_t label_rim(patch_parts *parts) {
    uint8_t count = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        const open_run run = parts->runs[i];
        uint16_t *label = &parts->labels[root_of(parts->parents, i)];
        if (*label == 0 && (run.row == 0 || run.row == parts->rows - 1 || run.first == 0 ||
                            run.end == parts->columns)) {
            *label = ++count;
        }
    }
    return count;
}

static void write_row(lam_passage *passage, const patch_parts *parts, int32_t row,
                      const uint16_t *labels) {
    const lam_cell first = {parts->corner.column, parts->corner.row + row};
    uint16_t *kept = label_at(passage, first);
    const size_t size = pairs_in(parts->columns) * sizeof *kept;
    const size_t last = pairs_in(parts->columns) - 1;
    const bool on_rim = row == 0 || row == parts->rows - 1;
    if (on_rim ? memcmp(kept, labels, size) != 0
               : kept[0] != labels[0] || kept[last] != labels[last]) {
        passage->regions.stale = true;
    }
    memcpy(kept, labels, size);
}

static void label_patch(lam_passage *passage, lam_cell corner) {
    patch_parts parts;
    parts.corner = corner;
    parts.columns = least_of(PATCH, passage->cells.columns - corner.column);
    parts.rows = least_of(PATCH, passage->cells.rows - corner.row);
    find_runs(passage, &parts);
    passage->regions.rim_counts[patch_of(&passage->regions, corner)] = label_rim(&parts);
    uint32_t next = 0;
    for (int32_t row = 0; row < parts.rows; row++) {
        uint16_t labels[PATCH / 2] = {0};
        for (; next < parts.count && parts.runs[next].row == row; next++) {
            const uint32_t root = root_of(parts.parents, next);
            const uint16_t label =
                parts.labels[root] ? parts.labels[root] : (uint16_t)(RIM_LABELS + root);
            for (uint32_t i = parts.runs[next].first; i < parts.runs[next].end; i++) {
                labels[i / 2] = label;
            }
        }
        write_row(passage, &parts, row, labels);
    }
}

static bool meets_rim(int32_t first, int32_t last, int32_t count) {
    return first % PATCH == 0 || (last + 1) / PATCH != first / PATCH || last == count - 1;
}

void lami_regions_label(lam_passage *passage, cell_box changed) {
    for (int32_t y = changed.first.row / PATCH; y <= changed.last.row / PATCH; y++) {
        for (int32_t x = changed.first.column / PATCH; x <= changed.last.column / PATCH; x++) {
            label_patch(passage, (lam_cell){x * PATCH, y * PATCH});
        }
    }
    /* A cell of a rim may open or close, and leave its pair's label as it was. */
    passage->regions.stale =
        passage->regions.stale ||
        meets_rim(changed.first.column, changed.last.column, passage->cells.columns) ||
        meets_rim(changed.first.row, changed.last.row, passage->cells.rows);
}

/* ---- Between patches ---- */

static uint32_t rim_part(const lam_passage *passage, int32_t line, int32_t place, bool upright) {
    const lam_cell cell = upright ? (lam_cell){line, place} : (lam_cell){place, line};
    return patch_of(&passage->regions, cell) * RIM_LABELS + *label_at(passage, cell);
}

/* Joins each patch to the one before it: on its left if the rim between them is upright. */
static void join_rims(lam_passage *passage, bool upright) {
    const bit_lines *lines = upright ? &passage->columns : &passage->rows;
    const bool wraps = upright ? passage->cells.wrap_x : passage->cells.wrap_y;
    for (int32_t line = wraps ? 0 : PATCH; line < lines->count; line += PATCH) {
        const int32_t before = (line > 0 ? line : lines->count) - 1;
        for (int32_t first = 0; first < lines->length; first += PATCH) {
            const uint64_t open = open_bits(lines, line, first) & open_bits(lines, before, first);
            for (uint64_t gaps = open & ~(open << 1); gaps; gaps &= gaps - 1) {
                const int32_t place = first + lowest_bit(gaps);
                unite(passage->regions.roots, rim_part(passage, line, place, upright),
                      rim_part(passage, before, place, upright));
            }
        }
    }
}

void lami_regions_join(lam_passage *passage) {
    region_map *regions = &passage->regions;
    if (!regions->stale) {
        return;
    }
    regions->stale = false;
    uint32_t *roots = regions->roots;
    const uint32_t count = (uint32_t)patch_count(regions);
    for (uint32_t patch = 0; patch < count; patch++) {
        for (uint32_t label = 1; label <= regions->rim_counts[patch]; label++) {
            roots[patch * RIM_LABELS + label] = patch * RIM_LABELS + label;
        }
    }
    join_rims(passage, false);
    join_rims(passage, true);
    for (uint32_t patch = 0; patch < count; patch++) {
        for (uint32_t label = 1; label <= regions->rim_counts[patch]; label++) {
            roots[patch * RIM_LABELS + label] = roots[roots[patch * RIM_LABELS + label]];
        }
    }
}

uint32_t lami_region_at(const lam_passage *passage, lam_cell cell) {
    if (!lam_cells_contain(&passage->cells, cell) || passage_is_blocked(passage, cell)) {
        return 0;
    }
    const region_map *regions = &passage->regions;
    const uint32_t label = *label_at(passage, cell);
    const uint32_t patch = patch_of(regions, cell);
    if (label >= RIM_LABELS) {
        return (uint32_t)patch_count(regions) * RIM_LABELS + patch * LABELS + label;
    }
    return regions->roots[patch * RIM_LABELS + label];
}
