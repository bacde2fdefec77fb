/* lamina level: what was read from a Tiled map or a text level. */
#include "level.h"
#include "cli.h"
#include "files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_OBJECTS = 20, /* of a layer, that are listed without --all */
    MOST_TEXT = 60,    /* bytes of a text that are shown */
};

cli_layer_tally cli_tally_layer(const lam_tiled_layer *layer) {
    cli_layer_tally tally = {0};
    for (int32_t i = 0; i < layer->area.width * layer->area.height; i++) {
        tally.filled += layer->gids[i] != 0;
        tally.flipped += layer->gids[i] > LAM_TILED_GID_BITS;
        tally.gid_sum += layer->gids[i] & LAM_TILED_GID_BITS;
    }
    return tally;
}

uint32_t cli_count_symbol(const lam_rows *rows, char symbol) {
    uint32_t count = 0;
    for (int32_t i = 0; i < rows->width * rows->height; i++) {
        count += rows->cells[i] == symbol;
    }
    return count;
}

/* A file's text must not end the line or drive the terminal. */
static void print_text(const char *before, const char *text, size_t most, const char *after) {
    fputs(before, stdout);
    const char *at = text;
    for (; *at && ((size_t)(at - text) < most || (*at & 0xC0) == 0x80); at++) {
        putchar((unsigned char)*at < ' ' || *at == '\x7F' ? ' ' : *at);
    }
    printf("%s%s", *at ? "..." : "", after);
}

static void print_name(const char *name, const char *class_name) {
    if (*name) {
        print_text(" '", name, MOST_TEXT, "'");
    }
    if (*class_name) {
        print_text(" of class ", class_name, MOST_TEXT, "");
    }
}

static void print_members(lam_tiled_properties properties) {
    for (uint32_t i = 0; i < properties.count; i++) {
        const lam_tiled_property *property = &properties.items[i];
        print_text(i > 0 ? ", " : "", property->name, MOST_TEXT, *property->name ? " = " : "");
        if (property->type >= LAM_TILED_CLASS) {
            putchar(property->type == LAM_TILED_LIST ? '[' : '{');
            print_members(property->members);
            putchar(property->type == LAM_TILED_LIST ? ']' : '}');
        } else if (property->type == LAM_TILED_STRING || !*property->text) {
            print_text("'", property->text, MOST_TEXT, "'");
        } else {
            print_text(property->type == LAM_TILED_OBJECT ? "object " : "", property->text,
                       SIZE_MAX, "");
        }
    }
}

static void end_line(lam_tiled_properties properties) {
    fputs(properties.count > 0 ? "; " : "", stdout);
    print_members(properties);
    putchar('\n');
}

static void print_area(lam_tiled_area area) {
    printf("%d by %d cells", area.width, area.height);
    if (area.column != 0 || area.row != 0) {
        printf(" from (%d, %d)", area.column, area.row);
    }
}

static void print_object(const lam_tiled_object *object, int indent) {
    printf("%*s%u: %s", indent, "", object->id, lam_tiled_shape_text(object->shape));
    print_name(object->name, object->class_name);
    printf(" at (%.7g, %.7g)", (double)object->least.x, (double)object->least.y);
    if (object->shape != LAM_TILED_POINT) {
        printf(" to (%.7g, %.7g)", (double)object->most.x, (double)object->most.y);
    }
    if (object->shape == LAM_TILED_POLYGON || object->shape == LAM_TILED_POLYLINE) {
        printf(", %u points", object->point_count);
    }
    if (*object->text) {
        print_text(", saying '", object->text, MOST_TEXT, "'");
    }
    if (*object->template_path) {
        print_text(", from ", cli_file_name(object->template_path), SIZE_MAX, "");
    }
    fputs(object->visible ? "" : ", hidden", stdout);
    end_line(object->properties);
}

static void print_layer(const lam_tiled_layer *layer, uint32_t most_objects) {
    static const char *const kinds[] = {"tiles", "objects", "image", "group"};
    int indent = 2;
    for (const lam_tiled_layer *group = layer->group; group; group = group->group) {
        indent += 2;
    }
    printf("%*s%s", indent, "", kinds[layer->kind]);
    print_name(layer->name, layer->class_name);
    if (layer->kind == LAM_TILED_TILE_LAYER) {
        fputs(": ", stdout);
        print_area(layer->area);
        printf(", %" PRIu64 " filled", cli_tally_layer(layer).filled);
    } else if (layer->kind == LAM_TILED_OBJECT_LAYER) {
        printf(": %u", layer->object_count);
    } else if (*layer->image.path) {
        print_text(": ", layer->image.path, SIZE_MAX, "");
    }
    if (layer->offset.x != 0 || layer->offset.y != 0) {
        printf(", offset by (%.7g, %.7g)", (double)layer->offset.x, (double)layer->offset.y);
    }
    fputs(layer->visible ? "" : ", hidden", stdout);
    end_line(layer->properties);
    for (uint32_t i = 0; i < layer->object_count && i < most_objects; i++) {
        print_object(&layer->objects[i], indent + 2);
    }
    if (layer->object_count > most_objects) {
        printf("%*sand %u more, which --all lists\n", indent + 2, "",
               layer->object_count - most_objects);
    }
}

static void print_map(const lam_tiled_map *map, uint32_t most_objects) {
    printf("%s%s map", map->infinite ? "infinite " : "",
           lam_tiled_orientation_text(map->orientation));
    print_name("", map->class_name);
    fputs(": ", stdout);
    print_area(map->area);
    printf(", each %.0f by %.0f pixels", (double)map->tile_size.x, (double)map->tile_size.y);
    end_line(map->properties);
    for (uint32_t i = 0; i < map->tileset_count; i++) {
        const lam_tiled_tileset *set = &map->tilesets[i];
        fputs("  tileset", stdout);
        print_name(set->name, set->class_name);
        printf(": %u tiles from gid %u", set->tile_count, set->first_gid);
        if (strcmp(set->place.file, map->place.file) != 0) {
            print_text(", in ", set->place.file, SIZE_MAX, "");
        }
        end_line(set->properties);
    }
    for (uint32_t i = 0; i < map->layer_count; i++) {
        print_layer(&map->layers[i], most_objects);
    }
}

static void print_rows(const lam_rows *rows) {
    printf("text level: %d by %d cells\n", rows->width, rows->height);
    for (const char *symbol = LAM_ROWS_PLATFORM_SYMBOLS; *symbol; symbol++) {
        const uint32_t count = cli_count_symbol(rows, *symbol);
        if (count > 0) {
            printf("  %c %7u\n", *symbol, count);
        }
    }
}

static int run(int count, char **arguments) {
    bool as_json = false;
    bool lists_all = false;
    const cli_option options[] = {{"--json", .flag = &as_json}, {"--all", .flag = &lists_all}};
    count = cli_read_options(&cli_level, count, arguments, options, LAM_COUNT(options));
    if (count != 1) {
        return count < 0 ? CLI_MISUSED : cli_misuse(&cli_level, "name one level");
    }
    lam_draft draft = {0};
    lam_file file;
    const lam_tiled_map *map = NULL;
    lam_rows rows = {0};
    if (cli_read_file(&draft, arguments[0], LAM_TILED_MAX_BYTES, &file)) {
        if (cli_has_extension(file.path, ".json") || lam_tiled_recognize(&draft, &file)) {
            map = lam_tiled_read(&draft, &file);
        } else {
            lam_rows_read(&draft, &file, &(lam_rows_def){LAM_ROWS_PLATFORM_SYMBOLS}, &rows);
        }
    }
    const bool is_sound = cli_tell_faults(&draft);
    if (is_sound && map) {
        as_json ? cli_print_map_json(map) : print_map(map, lists_all ? UINT32_MAX : MOST_OBJECTS);
    } else if (is_sound) {
        as_json ? cli_print_rows_json(&rows) : print_rows(&rows);
    }
    lam_draft_release(&draft);
    return is_sound ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_level = {
    "level",
    "FILE [--json] [--all]",
    "say what a Tiled map or a text level holds",
    "Reads a map from the Tiled editor (.tmx, .tmj or .json) with its tilesets and templates, and\n"
    "prints its layers, objects and properties as a game gets them. Any other file is read as a\n"
    "text level: rows of the symbols " LAM_ROWS_PLATFORM_SYMBOLS "\n"
    "\n"
    "Faults go to standard error as file:line:column: message. FILE may be - for standard input.\n"
    "\n"
    "  --json  print one JSON object, whose \"layers\" are the tile layers\n"
    "  --all   list every object of a long layer\n",
    run,
};
