/* A tile layer's cells, from one block of data or from chunks. */
#include "reader.h"

#include <lamina/base/number.h>

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\n\r"

typedef enum encoding {
    ELEMENTS, /* XML's <tile gid="1"/>; in JSON, the same as CSV */
    CSV,
    BASE64,
    ENCODINGS
} encoding;

/* Puts the cells of one chunk, or of a whole layer, in their places. */
typedef struct filler {
    lami_tiled_reader *reader;
    const lam_tiled_layer *layer;
    uint32_t *gids;
    encoding encoding;
    lami_compression compression;
    lam_tiled_area part;
    size_t count;   /* of its cells so far */
    uint32_t known; /* the last gid that was found to be a tile */
} filler;

static size_t cells_in(lam_tiled_area area) {
    const uint64_t cells = (uint64_t)area.width * (uint64_t)area.height;
    return cells > LAM_TILED_MAX_CELLS ? LAM_TILED_MAX_CELLS + 1 : (size_t)cells;
}

lam_tiled_area lami_tiled_unite(lam_tiled_area first, lam_tiled_area second) {
    if (cells_in(first) == 0 || cells_in(second) == 0) {
        return cells_in(first) == 0 ? second : first;
    }
    const int32_t left = first.column < second.column ? first.column : second.column;
    const int32_t top = first.row < second.row ? first.row : second.row;
    const int32_t rights[] = {first.column + first.width, second.column + second.width};
    const int32_t bottoms[] = {first.row + first.height, second.row + second.height};
    return (lam_tiled_area){left, top, rights[rights[1] > rights[0]] - left,
                            bottoms[bottoms[1] > bottoms[0]] - top};
}

/* Cells past the last are only counted. */
static bool put(filler *fill, uint32_t gid, lam_place place) {
    const size_t index = fill->count++;
    if ((gid & LAM_TILED_GID_BITS) == 0 || index >= cells_in(fill->part)) {
        return true;
    }
    const int32_t column = fill->part.column + (int32_t)index % fill->part.width;
    const int32_t row = fill->part.row + (int32_t)index / fill->part.width;
    const lami_palette *palette = &fill->reader->palette;
    if (gid != fill->known && !palette->broken && !lami_tiled_look_up(palette, gid).tileset) {
        char where[LAM_NAME_LENGTH];
        lam_format(where, sizeof where, "cell (%d, %d) of layer '%.60s'", column, row,
                   fill->layer->name);
        lami_tiled_blame_gid(fill->reader, palette, place, where, gid);
        return false;
    }
    const lam_tiled_area area = fill->layer->area;
    fill->gids[(row - area.row) * area.width + (column - area.column)] = gid;
    fill->known = gid;
    return true;
}

static bool check_count(const filler *fill, lam_place place) {
    if (fill->count != cells_in(fill->part)) {
        lam_draft_fault_at(fill->reader->draft, place, LAM_BAD_DATA,
                           "the tile data of layer '%s' has %zu cells, but %d by %d makes %zu",
                           fill->layer->name, fill->count, fill->part.width, fill->part.height,
                           cells_in(fill->part));
    }
    return fill->count == cells_in(fill->part);
}

static void skip_blanks(lami_cursor *text) {
    while (lami_is_one_of(*text->at, BLANKS)) {
        lami_cursor_step(text);
    }
}

static bool take_gid(filler *fill, lami_cursor *text) {
    const lami_cursor start = *text;
    uint64_t gid = 0;
    for (; lami_is_digit(*text->at) && gid <= UINT32_MAX; lami_cursor_step(text)) {
        gid = gid * 10 + (uint64_t)(*text->at - '0');
    }
    if (text->at == start.at || gid > UINT32_MAX ||
        (*text->at && !lami_is_one_of(*text->at, "," BLANKS))) {
        const size_t length = *start.at == ',' ? 1 : strcspn(start.at, "," BLANKS);
        lam_draft_fault_at(fill->reader->draft, start.place, LAM_BAD_DATA,
                           "the tile data of layer '%s' is damaged: expected a gid from 0 to "
                           "4294967295, but found '%.*s'",
                           fill->layer->name, (int)length, start.at);
        return false;
    }
    return put(fill, (uint32_t)gid, start.place);
}

static bool fill_from_csv(filler *fill, lami_cursor text) {
    /* Where each row has a line, a wrong count is blamed on the first line that differs. */
    lam_place odd_line = {0};
    size_t odd_count = 0;
    bool has_rows = false;
    skip_blanks(&text);
    const lam_place start = text.place;
    while (*text.at) {
        const lam_place line = text.place;
        const size_t before = fill->count;
        while (*text.at && text.place.line == line.line) {
            if (!take_gid(fill, &text)) {
                return false;
            }
            skip_blanks(&text);
            if (*text.at == ',') {
                lami_cursor_step(&text);
                skip_blanks(&text);
            }
        }
        if (fill->count - before == (size_t)fill->part.width) {
            has_rows = true;
        } else if (odd_line.line == 0) {
            odd_line = line;
            odd_count = fill->count - before;
        }
    }
    if (fill->count != cells_in(fill->part) && has_rows && odd_line.line > 0) {
        lam_draft_fault_at(fill->reader->draft, odd_line, LAM_BAD_DATA,
                           "this row of layer '%s' has %zu cells, but the width is %d",
                           fill->layer->name, odd_count, fill->part.width);
        return false;
    }
    return check_count(fill, start);
}

static bool fill_from_base64(filler *fill, lami_cursor text) {
    skip_blanks(&text);
    const size_t cells = cells_in(fill->part);
    lam_reader bytes = {
        lami_tiled_unpack(fill->reader, text, fill->compression, cells, fill->layer->name),
        cells * sizeof(uint32_t),
    };
    bool is_sound = bytes.bytes != NULL;
    while (is_sound && fill->count < cells) {
        is_sound = put(fill, lam_read_uint32(&bytes), text.place);
    }
    return is_sound;
}

static bool fill_from_elements(filler *fill, const lam_value *holder) {
    lami_tiled_walk walk = lami_tiled_children(fill->reader, holder, "tile", "");
    for (const lam_value *tile; (tile = lami_tiled_step(&walk)) != NULL;) {
        const int64_t gid = lami_tiled_get_whole(fill->reader, tile, "gid", 0, UINT32_MAX, 0);
        if (!put(fill, (uint32_t)gid, tile->place)) {
            return false;
        }
    }
    return check_count(fill, holder->place);
}

static int compare_lists(const void *first, const void *second) {
    const lam_place one = ((const lami_cell_list *)first)->place;
    const lam_place other = ((const lami_cell_list *)second)->place;
    if (one.line != other.line) {
        return one.line < other.line ? -1 : 1;
    }
    return (one.column > other.column) - (one.column < other.column);
}

/* A list with a comment or a stranger in it was not set aside as text. */
static bool fill_from_values(filler *fill, const lam_value *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const lam_value *item = &list->items[i];
        lami_cursor text = {item->text ? item->text : lam_value_kind_text(item->kind), item->place};
        if (!take_gid(fill, &text)) {
            return false;
        }
    }
    return check_count(fill, list->place);
}

static bool fill_from_json(filler *fill, const lam_value *holder) {
    if (!lami_tiled_require(fill->reader, holder, "layer", "data")) {
        return false;
    }
    const lam_value *data = lami_tiled_field(holder, "data");
    if (data->kind != (fill->encoding == BASE64 ? LAM_VALUE_SCALAR : LAM_VALUE_LIST)) {
        lam_draft_fault_at(fill->reader->draft, data->place, LAM_BAD_DATA,
                           "the tile data of layer '%s' must be %s", fill->layer->name,
                           fill->encoding == BASE64 ? "a text, since its encoding is base64"
                                                    : "a list, unless its encoding is base64");
        return false;
    }
    if (fill->encoding == BASE64) {
        return fill_from_base64(fill, (lami_cursor){data->text, data->place});
    }
    const lami_tiled_document *document = &fill->reader->document;
    const lami_cell_list *list = bsearch(&(lami_cell_list){data->place}, document->lists,
                                         document->list_count, sizeof *list, compare_lists);
    if (!list) {
        return fill_from_values(fill, data);
    }
    lami_cursor text = {list->text, list->place};
    text.place.column++;
    return fill_from_csv(fill, text);
}

static bool fill_part(filler *fill, const lam_value *holder, lam_tiled_area part) {
    fill->part = part;
    fill->count = 0;
    if (!lami_tiled_is_xml(holder)) {
        return fill_from_json(fill, holder);
    }
    lami_tiled_allow(fill->reader, holder, fill->encoding == ELEMENTS ? "tile" : "");
    const lami_cursor text = {holder->text, holder->key_place};
    return fill->encoding == ELEMENTS ? fill_from_elements(fill, holder)
           : fill->encoding == CSV    ? fill_from_csv(fill, text)
                                      : fill_from_base64(fill, text);
}

static lam_tiled_area chunk_area(lami_tiled_reader *reader, const lam_value *chunk) {
    static const char *const keys[] = {"x", "y", "width", "height"};
    int32_t numbers[LAM_COUNT(keys)];
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        const int64_t least = i < 2 ? -LAM_TILED_MAX_COORDINATE : 0;
        lami_tiled_require(reader, chunk, "chunk", keys[i]);
        numbers[i] = (int32_t)lami_tiled_get_whole(reader, chunk, keys[i], least,
                                                   LAM_TILED_MAX_COORDINATE, 0);
    }
    return (lam_tiled_area){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static bool fits(lami_tiled_reader *reader, const lam_tiled_layer *layer, uint64_t cells,
                 lam_place place) {
    if (reader->cells + cells > LAM_TILED_MAX_CELLS) {
        lam_draft_fault_at(reader->draft, place, LAM_LIMIT,
                           "layer '%s' spans %d by %d cells, and a map's layers may have %d in all",
                           layer->name, layer->area.width, layer->area.height, LAM_TILED_MAX_CELLS);
    }
    return reader->cells + cells <= LAM_TILED_MAX_CELLS;
}

/* Finds the layer's area, and spends the cells that it takes, or that its chunks do if they
 * overlap. */
static bool measure(lami_tiled_reader *reader, const lam_value *node, lami_tiled_walk chunks,
                    lam_tiled_layer *layer) {
    const uint32_t failures = reader->draft->failures;
    if (chunks.count == 0) {
        const lam_tiled_area map = reader->map->area;
        layer->area.width = (int32_t)lami_tiled_get_whole(reader, node, "width", 0,
                                                          LAM_TILED_MAX_COORDINATE, map.width);
        layer->area.height = (int32_t)lami_tiled_get_whole(reader, node, "height", 0,
                                                           LAM_TILED_MAX_COORDINATE, map.height);
    }
    uint64_t cells = cells_in(layer->area);
    bool is_within = fits(reader, layer, cells, node->place);
    uint64_t sum = 0;
    for (const lam_value *chunk; is_within && (chunk = lami_tiled_step(&chunks)) != NULL;) {
        const lam_tiled_area part = chunk_area(reader, chunk);
        layer->area = lami_tiled_unite(layer->area, part);
        sum += cells_in(part);
        cells = sum > cells_in(layer->area) ? sum : cells_in(layer->area);
        is_within = fits(reader, layer, cells, chunk->place);
    }
    reader->cells += is_within ? cells : 0;
    return reader->draft->failures == failures;
}

static bool read_format(filler *fill, const lam_value *data) {
    static const char *const encodings[ENCODINGS] = {"", "csv", "base64"};
    fill->encoding =
        (encoding)lami_tiled_get_choice(fill->reader, data, "encoding", encodings, ENCODINGS);
    fill->compression = (lami_compression)lami_tiled_get_choice(
        fill->reader, data, "compression", lami_compression_words, LAMI_COMPRESSIONS);
    return fill->encoding < ENCODINGS && fill->compression < LAMI_COMPRESSIONS;
}

/* An infinite map's empty layer has no chunks. */
static bool is_blank(lami_tiled_reader *reader, const lam_value *data) {
    if (!lami_tiled_is_xml(data)) {
        return !lami_tiled_field(data, "data");
    }
    return !data->text[strspn(data->text, BLANKS)] && !lami_tiled_child(reader, data, "tile");
}

void lami_tiled_read_cells(lami_tiled_reader *reader, const lam_value *node,
                           lam_tiled_layer *layer) {
    const lam_place place = node->place;
    const lam_value *data = lami_tiled_is_xml(node) ? lami_tiled_child(reader, node, "data") : node;
    lami_tiled_walk chunks = lami_tiled_children(reader, data, "chunk", "chunks");
    filler fill = {reader, layer};
    if (!read_format(&fill, data) ||
        (chunks.count == 0 && reader->map->infinite && is_blank(reader, data))) {
        return;
    }
    if (!data) {
        lam_draft_fault_at(reader->draft, place, LAM_BAD_DATA, "this layer lacks its 'data'");
        return;
    }
    if (measure(reader, node, chunks, layer)) {
        fill.gids = lam_draft_allocate(reader->draft, cells_in(layer->area), sizeof *fill.gids);
    }
    layer->gids = fill.gids;
    if (!fill.gids) {
        layer->area = (lam_tiled_area){0};
    } else if (chunks.count == 0) {
        fill_part(&fill, data, layer->area);
    } else {
        lami_tiled_allow(reader, data, "chunk");
        const lam_value *chunk = lami_tiled_step(&chunks);
        while (chunk && fill_part(&fill, chunk, chunk_area(reader, chunk))) {
            chunk = lami_tiled_step(&chunks);
        }
    }
}
