/* Reading a node's fields and children, the same from XML and JSON. */
#include "reader.h"

#include <lamina/base/number.h>
#include <lamina/base/path.h>

#include <math.h>
#include <string.h>

const lam_value *lami_tiled_field(const lam_value *node, const char *key) {
    for (uint32_t i = 0; node && node->kind == LAM_VALUE_MAP && i < node->count; i++) {
        const lam_value *item = &node->items[i];
        if (lami_tiled_is_xml(item)) {
            break;
        }
        if (strcmp(item->key, key) == 0) {
            return item->kind == LAM_VALUE_NOTHING ? NULL : item;
        }
    }
    return NULL;
}

static bool is_among(const char *tag, const char *tags) {
    const size_t length = strlen(tag);
    for (const char *at = tags; (at = strstr(at, tag)) != NULL; at += length) {
        if ((at == tags || at[-1] == ' ') && (at[length] == '\0' || at[length] == ' ')) {
            return true;
        }
    }
    return false;
}

static bool is_kind(lami_tiled_reader *reader, const lam_value *value, const char *key,
                    lam_value_kind kind) {
    if (value && value->kind != kind) {
        const bool is_old = value->kind == LAM_VALUE_MAP && kind == LAM_VALUE_LIST;
        lam_draft_fault_at(
            reader->draft, value->place, is_old ? LAM_UNSUPPORTED : LAM_BAD_DATA,
            "expected %s in '%s', but found %s%s", lam_value_kind_text(kind), key,
            lam_value_kind_text(value->kind),
            is_old ? "; JSON from before Tiled 1.2 is not supported, so save it again" : "");
    }
    return value && value->kind == kind;
}

const lam_value *lami_tiled_step(lami_tiled_walk *walk) {
    while (walk->at < walk->size) {
        const lam_value *item = &walk->items[walk->at++];
        if (item->kind == LAM_VALUE_MAP && (!item->label || is_among(item->label, walk->tags))) {
            return item;
        }
    }
    return NULL;
}

lami_tiled_walk lami_tiled_children(lami_tiled_reader *reader, const lam_value *node,
                                    const char *tags, const char *key) {
    const lam_value *holder = node;
    if (!lami_tiled_is_xml(node)) {
        holder = lami_tiled_field(node, key);
        if (!is_kind(reader, holder, key, LAM_VALUE_LIST)) {
            return (lami_tiled_walk){0};
        }
        for (uint32_t i = 0; i < holder->count; i++) {
            is_kind(reader, &holder->items[i], key, LAM_VALUE_MAP);
        }
    }
    lami_tiled_walk walk = {holder->items, holder->count, .tags = tags};
    while (lami_tiled_step(&walk)) {
        walk.count++;
    }
    walk.at = 0;
    return walk;
}

const lam_value *lami_tiled_child(lami_tiled_reader *reader, const lam_value *node,
                                  const char *tag) {
    if (lami_tiled_is_xml(node)) {
        return lami_tiled_step(&(lami_tiled_walk){node->items, node->count, .tags = tag});
    }
    const lam_value *child = lami_tiled_field(node, tag);
    return is_kind(reader, child, tag, LAM_VALUE_MAP) ? child : NULL;
}

void lami_tiled_allow(lami_tiled_reader *reader, const lam_value *node, const char *tags) {
    for (uint32_t i = 0; lami_tiled_is_xml(node) && i < node->count; i++) {
        const lam_value *item = &node->items[i];
        if (!item->label || is_among(item->label, tags)) {
            continue;
        }
        lam_hint hint = {item->label};
        const char *rest = tags;
        for (lam_word word; lam_word_next(&rest, &word);) {
            lam_hint_offer(&hint, word.text);
        }
        lam_draft_fault_at(reader->draft, item->place, LAM_UNSUPPORTED,
                           "<%s> is not supported in <%s>%s", item->label, node->label,
                           lam_hint_text(&hint));
    }
}

bool lami_tiled_require(lami_tiled_reader *reader, const lam_value *node, const char *owner,
                        const char *key) {
    const bool is_there = lami_tiled_field(node, key) != NULL;
    if (!is_there) {
        lam_draft_fault_at(reader->draft, node->place, LAM_BAD_DATA, "this %s lacks its '%s'",
                           owner, key);
    }
    return is_there;
}

static const lam_value *scalar(lami_tiled_reader *reader, const lam_value *node, const char *key) {
    const lam_value *field = lami_tiled_field(node, key);
    return is_kind(reader, field, key, LAM_VALUE_SCALAR) ? field : NULL;
}

static void refuse(lami_tiled_reader *reader, const lam_value *field, const char *wanted) {
    lam_draft_fault_at(reader->draft, field->place, LAM_BAD_DATA,
                       "expected %s for '%s', but found '%.40s'", wanted, field->key, field->text);
}

const char *lami_tiled_get_text(lami_tiled_reader *reader, const lam_value *node, const char *key,
                                const char *fallback) {
    const lam_value *field = scalar(reader, node, key);
    return field ? field->text : fallback;
}

const char *lami_tiled_get_path(lami_tiled_reader *reader, const lam_value *node, const char *key) {
    const lam_value *field = scalar(reader, node, key);
    const char *path = field && *field->text
                           ? lam_path_beside(reader->draft, field->place.file, field->text)
                           : NULL;
    return path ? path : "";
}

int64_t lami_tiled_get_whole(lami_tiled_reader *reader, const lam_value *node, const char *key,
                             int64_t least, int64_t most, int64_t fallback) {
    const lam_value *field = scalar(reader, node, key);
    double number = 0;
    if (!field) {
        return fallback;
    }
    if (!lam_value_to_number(field, &number) || number != floor(number)) {
        refuse(reader, field, "a whole number");
        return fallback;
    }
    if (number < (double)least || number > (double)most) {
        lam_draft_fault_at(reader->draft, field->place, LAM_LIMIT,
                           "'%s' is %.40s, but must be from %.0f to %.0f", key, field->text,
                           (double)least, (double)most);
        return fallback;
    }
    return (int64_t)number;
}

float lami_tiled_get_number(lami_tiled_reader *reader, const lam_value *node, const char *key,
                            float fallback) {
    const lam_value *field = scalar(reader, node, key);
    double number = (double)fallback;
    if (field && !lam_value_to_number(field, &number)) {
        refuse(reader, field, "a number");
    } else if (field && fabs(number) > LAMI_TILED_MAX_LENGTH) {
        lam_draft_fault_at(reader->draft, field->place, LAM_LIMIT,
                           "'%s' is %.40s, but must be within %.0f of 0", key, field->text,
                           LAMI_TILED_MAX_LENGTH);
        return fallback;
    }
    return (float)number;
}

lam_vec2 lami_tiled_get_pair(lami_tiled_reader *reader, const lam_value *node, const char *x,
                             const char *y, lam_vec2 fallback) {
    const float first = lami_tiled_get_number(reader, node, x, fallback.x);
    return (lam_vec2){first, lami_tiled_get_number(reader, node, y, fallback.y)};
}

bool lami_tiled_get_truth(lami_tiled_reader *reader, const lam_value *node, const char *key,
                          bool fallback) {
    const lam_value *field = scalar(reader, node, key);
    if (field && (strcmp(field->text, "0") == 0 || strcmp(field->text, "1") == 0)) {
        return *field->text == '1';
    }
    if (field && !lam_value_to_truth(field, &fallback)) {
        refuse(reader, field, "true, false, 1 or 0");
    }
    return fallback;
}

uint32_t lami_tiled_get_color(lami_tiled_reader *reader, const lam_value *node, const char *key,
                              uint32_t fallback) {
    const lam_value *field = scalar(reader, node, key);
    if (!field || !*field->text) {
        return fallback;
    }
    const char *digits = field->text + (*field->text == '#');
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != strlen("RRGGBB") && count != strlen("AARRGGBB"))) {
        refuse(reader, field, "a colour, as #RRGGBB or #AARRGGBB,");
        return fallback;
    }
    uint32_t color = 0xFF; /* opaque, unless eight digits shift it out */
    for (const char *digit = digits; *digit; digit++) {
        const int value = lami_is_digit(*digit) ? *digit - '0' : (*digit | ('a' - 'A')) - 'a' + 10;
        color = color << 4 | (uint32_t)value;
    }
    return color;
}

uint32_t lami_tiled_get_choice(lami_tiled_reader *reader, const lam_value *node, const char *key,
                               const char *const *words, uint32_t count) {
    const lam_value *field = scalar(reader, node, key);
    if (!field || !*field->text) {
        return 0;
    }
    char known[LAM_ERROR_LENGTH / 2] = "";
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(words[i], field->text) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const size_t used = strlen(known);
        const char *joint = i + 1 == count ? " and " : ", ";
        lam_format(known + used, sizeof known - used, "%s%s", used > 0 ? joint : "", words[i]);
    }
    lam_draft_fault_at(reader->draft, field->place, LAM_UNSUPPORTED,
                       "%s '%.40s' is not supported; only %s are", key, field->text, known);
    return count;
}

const char *lami_tiled_get_class(lami_tiled_reader *reader, const lam_value *node,
                                 const char *fallback) {
    const char *type = lami_tiled_get_text(reader, node, "type", "");
    const char *name = *type ? type : lami_tiled_get_text(reader, node, "class", "");
    return *name ? name : fallback;
}

lam_tiled_image lami_tiled_get_image(lami_tiled_reader *reader, const lam_value *node) {
    const bool is_xml = lami_tiled_is_xml(node);
    const lam_value *holder = is_xml ? lami_tiled_child(reader, node, "image") : node;
    const lam_value *data = is_xml ? lami_tiled_child(reader, holder, "data") : NULL;
    if (data) {
        lam_draft_fault_at(reader->draft, data->place, LAM_UNSUPPORTED,
                           "an embedded image is not supported; keep it in a file of its own");
    }
    lam_tiled_image image = {lami_tiled_get_path(reader, holder, is_xml ? "source" : "image")};
    /* Tiled writes -1 for a picture that it could not open. */
    const int64_t width =
        lami_tiled_get_whole(reader, holder, is_xml ? "width" : "imagewidth", -1, INT32_MAX, 0);
    const int64_t height =
        lami_tiled_get_whole(reader, holder, is_xml ? "height" : "imageheight", -1, INT32_MAX, 0);
    image.width = (int32_t)(width > 0 ? width : 0);
    image.height = (int32_t)(height > 0 ? height : 0);
    return image;
}

bool lami_tiled_spend_parts(lami_tiled_reader *reader, lam_place place, size_t count) {
    const bool was_within = reader->parts <= LAM_TILED_MAX_PARTS;
    reader->parts += count;
    if (reader->parts <= LAM_TILED_MAX_PARTS) {
        return true;
    }
    if (was_within) {
        lam_draft_fault_at(reader->draft, place, LAM_LIMIT,
                           "a map may have %d properties and points at most, counting those that "
                           "come from templates and tiles",
                           LAM_TILED_MAX_PARTS);
    }
    return false;
}

void *lami_tiled_allocate_parts(lami_tiled_reader *reader, lam_place place, size_t count,
                                size_t size) {
    return lami_tiled_spend_parts(reader, place, count)
               ? lam_draft_allocate(reader->draft, count, size)
               : NULL;
}
