/* lamina level --json */
#include "cli.h"
#include "level.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    DECIMALS = 4
};

static void print_string(const char *before, const char *text) {
    printf("%s\"", before);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7F') {
            printf("\\u%04x", (unsigned)*text);
        } else {
            printf("%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
        }
    }
    putchar('"');
}

static void print_number(const char *before, double number) {
    char text[CLI_NUMBER_LENGTH];
    printf("%s%.*s", before, (int)(cli_put_number(text, number, DECIMALS) - text), text);
}

static void print_pair(const char *before, lam_vec2 pair) {
    fputs(before, stdout);
    print_number("[", (double)pair.x);
    print_number(", ", (double)pair.y);
    putchar(']');
}

static void print_truth(const char *before, bool truth) {
    printf("%s%s", before, truth ? "true" : "false");
}

static void print_members(lam_tiled_properties properties, bool is_list) {
    putchar(is_list ? '[' : '{');
    for (uint32_t i = 0; i < properties.count; i++) {
        const lam_tiled_property *property = &properties.items[i];
        fputs(i > 0 ? ", " : "", stdout);
        if (!is_list) {
            print_string("", property->name);
            fputs(": ", stdout);
        }
        switch (property->type) {
        case LAM_TILED_CLASS:
        case LAM_TILED_LIST:
            print_members(property->members, property->type == LAM_TILED_LIST);
            break;
        case LAM_TILED_BOOL:
            print_truth("", property->number != 0);
            break;
        case LAM_TILED_INT:
        case LAM_TILED_FLOAT:
        case LAM_TILED_OBJECT:
            printf("%.15g", property->number);
            break;
        default:
            print_string("", property->text);
        }
    }
    putchar(is_list ? ']' : '}');
}

static void end_with_properties(const char *class_name, lam_tiled_properties properties) {
    print_string(", \"class\": ", class_name);
    fputs(", \"properties\": ", stdout);
    print_members(properties, false);
    putchar('}');
}

static void print_area(lam_tiled_area area) {
    printf(", \"column\": %d, \"row\": %d, \"width\": %d, \"height\": %d", area.column, area.row,
           area.width, area.height);
}

static void begin_item(uint32_t index, const char *name) {
    print_string(index > 0 ? ",\n  {\"name\": " : "\n  {\"name\": ", name);
}

static void print_layers(const lam_tiled_map *map, const char *key, lam_tiled_layer_kind kind) {
    printf(",\n \"%s\": [", key);
    for (uint32_t i = 0, count = 0; i < map->layer_count; i++) {
        const lam_tiled_layer *layer = &map->layers[i];
        if (layer->kind != kind) {
            continue;
        }
        begin_item(count++, layer->name);
        if (kind == LAM_TILED_TILE_LAYER) {
            const cli_layer_tally tally = cli_tally_layer(layer);
            printf(", \"filled\": %" PRIu64 ", \"gid_sum\": %" PRIu64 ", \"flipped\": %" PRIu64,
                   tally.filled, tally.gid_sum, tally.flipped);
            print_area(layer->area);
        } else if (kind == LAM_TILED_IMAGE_LAYER) {
            print_string(", \"image\": ", layer->image.path);
        }
        if (layer->group) {
            print_string(", \"group\": ", layer->group->name);
        }
        print_truth(", \"visible\": ", layer->visible);
        print_number(", \"opacity\": ", (double)layer->opacity);
        print_pair(", \"offset\": ", layer->offset);
        end_with_properties(layer->class_name, layer->properties);
    }
    putchar(']');
}

static void print_object(const lam_tiled_object *object) {
    printf(", \"id\": %u", object->id);
    print_string(", \"layer\": ", object->layer->name);
    print_string(", \"shape\": ", lam_tiled_shape_text(object->shape));
    print_truth(", \"visible\": ", object->visible);
    print_pair(", \"position\": ", object->position);
    print_pair(", \"size\": ", object->size);
    print_number(", \"rotation\": ", (double)(object->rotation / lam_radians(1)));
    fputs(", \"points\": [", stdout);
    for (uint32_t i = 0; i < object->point_count; i++) {
        print_pair(i > 0 ? ", " : "", object->points[i]);
    }
    putchar(']');
    if (object->tile.tileset) {
        print_string(", \"tileset\": ", object->tile.tileset->name);
        printf(", \"tile\": %u", object->tile.id);
        print_truth(", \"flip_x\": ", object->tile.flips & LAM_TILED_FLIP_X);
        print_truth(", \"flip_y\": ", object->tile.flips & LAM_TILED_FLIP_Y);
    }
    if (object->shape == LAM_TILED_TEXT) {
        print_string(", \"text\": ", object->text);
    }
    if (*object->template_path) {
        print_string(", \"template\": ", object->template_path);
    }
    end_with_properties(object->class_name, object->properties);
}

void cli_print_map_json(const lam_tiled_map *map) {
    print_string("{\"format\": \"tiled\", \"orientation\": ",
                 lam_tiled_orientation_text(map->orientation));
    print_truth(", \"infinite\": ", map->infinite);
    print_area(map->area);
    print_pair(", \"tile_size\": ", map->tile_size);
    fputs(",\n \"tilesets\": [", stdout);
    for (uint32_t i = 0; i < map->tileset_count; i++) {
        const lam_tiled_tileset *set = &map->tilesets[i];
        begin_item(i, set->name);
        printf(", \"first_gid\": %u, \"tiles\": %u", set->first_gid, set->tile_count);
        print_string(", \"file\": ", set->place.file);
        print_string(", \"image\": ", set->image.path);
        end_with_properties(set->class_name, set->properties);
    }
    putchar(']');
    print_layers(map, "layers", LAM_TILED_TILE_LAYER);
    print_layers(map, "object_layers", LAM_TILED_OBJECT_LAYER);
    print_layers(map, "image_layers", LAM_TILED_IMAGE_LAYER);
    print_layers(map, "groups", LAM_TILED_GROUP);
    fputs(",\n \"objects\": [", stdout);
    for (uint32_t i = 0; i < map->object_count; i++) {
        begin_item(i, map->objects[i].name);
        print_object(&map->objects[i]);
    }
    putchar(']');
    end_with_properties(map->class_name, map->properties);
    putchar('\n');
}

void cli_print_rows_json(const lam_rows *rows) {
    printf("{\"format\": \"text\", \"width\": %d, \"height\": %d, \"symbols\": {", rows->width,
           rows->height);
    const char *joint = "";
    for (const char *symbol = LAM_ROWS_PLATFORM_SYMBOLS; *symbol; symbol++) {
        const uint32_t count = cli_count_symbol(rows, *symbol);
        if (count > 0) {
            printf("%s\"%c\": %u", joint, *symbol, count);
            joint = ", ";
        }
    }
    puts("}}");
}
