/* Tile data in every encoding, from a writer of the test's own. */
#include "support/heap.h"
#include "tiled_maps.h"

#include <lamina/base/random.h>

#define ZLIB_CONST
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum {
    SIDE = 48,   /* of the cells that a test keeps */
    CORNER = 32, /* an infinite map's begin this far before 0 */
    CHUNK = 16,
    TILES = 500,
    MOST_BYTES = 8 * SIDE * SIDE,
};

typedef enum format {
    CSV,
    BASE64,
    ZLIB,
    GZIP,
    ZSTD,
    ELEMENTS, /* only in XML */
    FORMATS
} format;

static const char *const ENCODINGS[FORMATS] = {"csv", "base64", "base64", "base64", "base64", ""};
static const char *const COMPRESSIONS[FORMATS] = {"", "", "zlib", "gzip", "zstd", ""};

typedef struct sample {
    format format;
    bool is_json, is_infinite;
    int32_t width, height;
    uint32_t gids[SIDE][SIDE];
    lam_writer text;
} sample;

static void write_base64(lam_writer *text, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (at + i < size ? bytes[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            lam_write_uint8(text,
                            (uint8_t)(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '='));
        }
    }
}

/* Leaves off the last `cut` bytes. */
static void write_packed(lam_writer *text, format how, const lam_writer *plain, size_t cut) {
    static uint8_t packed[MOST_BYTES];
    if (how == BASE64) {
        write_base64(text, plain->bytes, plain->size - cut);
    } else if (how == ZSTD) {
        write_base64(text, packed,
                     ZSTD_compress(packed, sizeof packed, plain->bytes, plain->size, 1) - cut);
    } else {
        z_stream stream = {.next_in = plain->bytes,
                           .avail_in = (uInt)plain->size,
                           .next_out = packed,
                           .avail_out = sizeof packed};
        deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + (how == GZIP ? 16 : 0), 8, 0);
        CHECK_INT(deflate(&stream, Z_FINISH), Z_STREAM_END);
        write_base64(text, packed, stream.total_out - cut);
        deflateEnd(&stream);
    }
}

static void write_cells(sample *map, lam_tiled_area area) {
    lam_writer plain = {0};
    const bool is_list = map->format == CSV;
    lam_write_text(&map->text, "%s",
                   !map->is_json ? "\n"
                   : is_list     ? "\"data\": ["
                                 : "\"data\": \"");
    for (int32_t i = 0; i < area.width * area.height; i++) {
        const uint32_t gid = map->gids[area.row + i / area.width][area.column + i % area.width];
        lam_write_uint32(&plain, gid);
        if (is_list) {
            lam_write_text(&map->text, "%s%u", i == 0 ? "" : i % area.width ? "," : ",\n", gid);
        } else if (map->format == ELEMENTS && gid != 0) {
            lam_write_text(&map->text, "<tile gid='%u'/>", gid);
        } else if (map->format == ELEMENTS) {
            lam_write_text(&map->text, "<tile/>");
        }
    }
    if (!is_list && map->format != ELEMENTS) {
        write_packed(&map->text, map->format, &plain, 0);
    }
    lam_write_text(&map->text, "%s", !map->is_json ? "\n" : is_list ? "]" : "\"");
    lam_writer_release(&plain);
}

static void fill(sample *map, lam_tiled_area area, lam_random *random) {
    for (int32_t i = 0; i < area.width * area.height; i++) {
        const uint32_t flips = lam_random_next(random) & ~LAM_TILED_GID_BITS;
        const uint32_t number = 1 + lam_random_below(random, TILES);
        map->gids[area.row + i / area.width][area.column + i % area.width] =
            lam_random_chance(random, 0.3f) ? 0 : flips | number;
    }
}

/* Some chunks are left out, and the rest are not in order. */
static void write_chunks(sample *map, lam_random *random) {
    const int32_t across = SIDE / CHUNK;
    const char *joint = "";
    lam_write_text(&map->text, "%s", map->is_json ? "\"chunks\": [" : "");
    for (int32_t i = 0; i < across * across; i++) {
        const int32_t at = i * 4 % (across * across);
        const lam_tiled_area area = {at % across * CHUNK, at / across * CHUNK, CHUNK, CHUNK};
        if (lam_random_chance(random, 0.6f)) {
            continue;
        }
        fill(map, area, random);
        lam_write_text(&map->text,
                       map->is_json ? "%s{\"x\": %d, \"y\": %d, \"width\": 16, \"height\": 16, "
                                    : "%s<chunk x='%d' y='%d' width='16' height='16'>",
                       joint, area.column - CORNER, area.row - CORNER);
        write_cells(map, area);
        lam_write_text(&map->text, "%s", map->is_json ? "}" : "</chunk>");
        joint = map->is_json ? "," : "";
    }
    lam_write_text(&map->text, "%s", map->is_json ? "]" : "");
}

static void write_map(sample *map, lam_random *random) {
    map->width = 1 + (int32_t)lam_random_below(random, SIDE);
    map->height = 1 + (int32_t)lam_random_below(random, SIDE);
    lam_write_text(&map->text,
                   map->is_json
                       ? "{\"width\": %d, \"height\": %d, \"infinite\": %s, \"tilewidth\": 8, "
                         "\"tileheight\": 8,"
                         "\"tilesets\": [{\"firstgid\": 1, \"tilewidth\": 8, \"tileheight\": 8, "
                         "\"tilecount\": "
                         "%d}], \"layers\": [{\"type\": \"tilelayer\", \"encoding\": \"%s\", "
                         "\"compression\": \"%s\", "
                       : "<map width='%d' height='%d' infinite='%s' tilewidth='8' tileheight='8'>"
                         "<tileset firstgid='1' tilewidth='8' tileheight='8' tilecount='%d'/>"
                         "<layer><data encoding='%s' compression='%s'>",
                   map->width, map->height, map->is_infinite ? "true" : "false", TILES,
                   ENCODINGS[map->format], COMPRESSIONS[map->format]);
    if (map->is_infinite) {
        write_chunks(map, random);
    } else {
        fill(map, (lam_tiled_area){0, 0, map->width, map->height}, random);
        write_cells(map, (lam_tiled_area){0, 0, map->width, map->height});
    }
    lam_write_text(&map->text, "%s", map->is_json ? "}]}" : "</data></layer></map>");
}

static void every_cell_comes_back_from_every_encoding(void) {
    static sample map;
    for (uint32_t seed = 0; seed < 5 * 4 * FORMATS; seed++) {
        lam_random random = lam_random_make(seed, 0);
        map = (sample){(format)(seed / 4 % FORMATS), .is_infinite = seed / 2 % 2};
        map.is_json = seed % 2 && map.format != ELEMENTS;
        write_map(&map, &random);
        shelf_put("m", (const char *)map.text.bytes);
        const lam_tiled_layer *layer = loaded("m")->layers;
        const int32_t corner = map.is_infinite ? CORNER : 0;
        uint32_t wrong = 0;
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            wrong += lam_tiled_gid_at(layer, i % SIDE - corner, i / SIDE - corner) !=
                     map.gids[i / SIDE][i % SIDE];
        }
        CHECK_INT(wrong, 0);
        lam_writer_release(&map.text);
    }
    shelf_clear();
}

static void unpacking_survives_every_failed_allocation(void) {
    static sample map;
    for (format how = CSV; how < FORMATS; how++) {
        lam_random random = lam_random_make(how, 1);
        map = (sample){how, .is_infinite = true};
        write_map(&map, &random);
        for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            lam_draft draft = {{test_heap_allocator(&heap)}};
            const bool is_read = lam_tiled_read(&draft, &(lam_file){"m", (char *)map.text.bytes});
            refused = heap.refused;
            CHECK(is_read == (refused == 0) && draft.out_of_memory == (refused > 0));
            lam_draft_release(&draft);
            CHECK_INT(heap.bytes, 0);
        }
        lam_writer_release(&map.text);
    }
}

#define LAYER(data) MAP_START FOUR_TILES "<layer name='a'>\n" data "</layer></map>"
#define JSON_LAYER(data)                                                                           \
    "{'width': 2, 'height': 2, 'tilewidth': 8, 'tileheight': 8, 'layers':\n"                       \
    "[{'type': 'tilelayer', 'name': 'a',\n" data "}]}"
#define CHUNK_AT(x, y) "<chunk x='" x "' y='" y "' width='1' height='1'>1</chunk>\n"

static void damaged_tile_data_is_named_with_its_place(void) {
    static const char *const cases[][2] = {
        {LAYER("<data encoding='csv'>\n1,2,\n3,9\n</data>"),
         "m:6:3: cell (1, 1) of layer 'a' has gid 9, which is in no tileset: 'four' begins at 1"},
        {LAYER("<data encoding='csv'>\n1,2,\n3,x\n</data>"),
         "m:6:3: the tile data of layer 'a' is"},
        {LAYER("<data encoding='csv'>1,,3,4</data>"), "m:4:24: the tile data"},
        {LAYER("<data encoding='csv'>1,-2,3,4</data>"), "but found '-2'"},
        {LAYER("<data encoding='csv'>1,4294967297,3,4</data>"), "but found '4294967297'"},
        {LAYER("<data encoding='csv'>\n1,2,\n3\n</data>"),
         "m:6:1: this row of layer 'a' has 1 cells, but the width is 2"},
        {LAYER("<data encoding='csv'>1,2,3,4,1</data>"), "has 5 cells, but 2 by 2 makes 4"},
        {LAYER("<data><tile/>\n<tile gid='7'/></data>"),
         "m:5:1: cell (1, 0) of layer 'a' has gid 7"},
        {LAYER("<data encoding='base64'>\n  AAAA*AAA</data>"), "m:5:7: the tile data of layer 'a' "
                                                               "is damaged: '*' is not base64"},
        {LAYER("<data encoding='base64'>\n AAAAAAAAAAAAAAAACQAAAA==</data>"),
         "m:5:2: cell (1, 1) of layer 'a' has gid 9"},
        {LAYER("<data encoding='base64' compression='zlib'>AAAA</data>"), "m:4:44: the tile data"},
        {LAYER("<data encoding='hex'/>"), "m:4:17: encoding 'hex' is not supported"},
        {LAYER("<data encoding='base64' compression='lz4'/>"),
         "m:4:38: compression 'lz4' is not supported; only zlib, gzip and zstd are"},
        {LAYER(""), "m:3:1: this layer lacks its 'data'"},
        {LAYER("<data encoding='csv'>\n" CHUNK_AT("-9000", "-9000")
                   CHUNK_AT("9000", "9000") "</data>"),
         "m:6:1: layer 'a' spans 18001 by 18001 cells"},
        {LAYER("<data encoding='csv'>\n" CHUNK_AT("2147483647", "0") "</data>"),
         "m:5:11: 'x' is 2147483647, but must be from -1048576 to 1048576"},
        {MAP_START "<layer width='1000000' height='1000000'><data/></layer></map>",
         "m:2:1: layer '' spans 1000000 by 1000000 cells"},
        {JSON_LAYER("'data': [0, 0,\n 0, 3]"), "m:4:5: cell (1, 1) of layer 'a' has gid 3"},
        {JSON_LAYER("'data': [0, 0, 1.5, 0]"), "m:3:16: the tile data of layer 'a' is damaged"},
        {JSON_LAYER("'data': [0, 0, [], 0]"), "m:3:16: the tile data of layer 'a' is damaged"},
        {JSON_LAYER("'data': []"), "m:3:9: the tile data of layer 'a' has 0 cells"},
        {JSON_LAYER("'data': 'AAAA'"), "must be a list, unless its encoding is base64"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const char *faults = faults_of(cases[i][0]);
        CHECK_CONTAINS(faults, cases[i][1]);
        CHECK_TEXT(faults + strcspn(faults, "\n"), "\n");
    }
    CHECK_TEXT(faults_of(JSON_LAYER("'data': [0, 0, /* sky */ 0, 0]")), "");
}

static const char *faults_of_packed(format how, size_t cells, size_t cut) {
    lam_writer plain = {0};
    memset(lam_write_space(&plain, cells * sizeof(uint32_t)), 0, cells * sizeof(uint32_t));
    lam_writer text = {0};
    lam_write_text(&text, MAP_START "<layer name='a'><data encoding='base64' compression='%s'>\n",
                   COMPRESSIONS[how]);
    write_packed(&text, how, &plain, cut);
    lam_write_text(&text, "</data></layer></map>");
    const char *faults = faults_of((const char *)text.bytes);
    lam_writer_release(&text);
    lam_writer_release(&plain);
    return faults;
}

static void packed_data_must_hold_exactly_its_cells(void) {
    for (format how = BASE64; how <= ZSTD; how++) {
        CHECK_TEXT(faults_of_packed(how, 4, 0), "");
        CHECK_CONTAINS(faults_of_packed(how, 4, 2), "m:3:1: the tile data of layer 'a' ");
        CHECK_CONTAINS(faults_of_packed(how, 3, 0), "ends after 3 of its 4 cells");
        CHECK_CONTAINS(faults_of_packed(how, how == BASE64 ? 5 : 1 << 19, 0),
                       "m:3:1: the tile data of layer 'a' holds more than its 4 cells");
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_cell_comes_back_from_every_encoding),
        TEST(unpacking_survives_every_failed_allocation),
        TEST(damaged_tile_data_is_named_with_its_place),
        TEST(packed_data_must_hold_exactly_its_cells),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    loaded(NULL);
    return status;
}
