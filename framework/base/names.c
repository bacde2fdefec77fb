#include <lamina/base/names.h>

#include <stdio.h>
#include <string.h>

/* uthash would otherwise exit when memory runs out; this way it leaves `hh.tbl` NULL. */
#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) lam_allocate(allocator, 1, size)
#define uthash_free(block, size) lam_release(allocator, block, 1, size)
#include <uthash.h>

typedef struct lam_names_entry {
    UT_hash_handle hh;
    lam_name name;
    uint32_t value;
    char text[];
} names_entry;

/* FNV-1a. The numbers are stored in saves, so this can never change. */
lam_name lam_name_of(const char *text) {
    if (!text || !*text) {
        return (lam_name){0};
    }
    uint32_t hash = 2166136261U;
    for (; *text; text++) {
        hash = (hash ^ (uint8_t)*text) * 16777619U;
    }
    return (lam_name){hash != 0 ? hash : 1};
}

/* Latin-1's signs, those for times and divide, general punctuation to arrows and shapes, the
 * ideographic space and stops, and the byte order mark. */
static const uint32_t signs[][2] = {
    {0x80, 0xBF}, {0xD7, 0xD7}, {0xF7, 0xF7}, {0x2000, 0x2BFF}, {0x3000, 0x3003}, {0xFEFF, 0xFEFF},
};

uint32_t lam_name_letter(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (*bytes < 0xC2U || *bytes > 0xF4U) {
        return (*text >= 'a' && *text <= 'z') || (*text >= 'A' && *text <= 'Z') || *text == '_';
    }
    const uint32_t length = *bytes >= 0xF0U ? 4 : *bytes >= 0xE0U ? 3 : 2;
    uint32_t code = *bytes & (0x7FU >> length);
    for (uint32_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0U) != 0x80U) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    for (uint32_t i = 0; i < LAM_COUNT(signs); i++) {
        if (code >= signs[i][0] && code <= signs[i][1]) {
            return 0;
        }
    }
    return length;
}

bool lam_word_next(const char **list, lam_word *word) {
    static const char gaps[] = " ,\t\r\n";
    if (!*list) {
        return false;
    }
    const char *start = *list + strspn(*list, gaps);
    const size_t length = strcspn(start, gaps);
    const size_t kept = length < sizeof word->text ? length : sizeof word->text - 1;
    memcpy(word->text, start, kept);
    word->text[kept] = '\0';
    *list = start + length;
    return length > 0;
}

static const names_entry *find_entry(const lam_names *names, lam_name name) {
    names_entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, names->entries, &name, sizeof name, name.id, entry);
    return entry;
}

const char *lam_names_add(lam_names *names, const char *text, uint32_t value, lam_error *error) {
    if (!text || !*text) {
        lam_error_set(error, LAM_INVALID, "a name is missing or empty");
        return NULL;
    }
    const size_t length = strlen(text);
    if (length > LAM_NAME_LENGTH) {
        lam_error_set(error, LAM_LIMIT, "a name is longer than %d bytes; shorten '%s'",
                      LAM_NAME_LENGTH, text);
        return NULL;
    }
    const lam_name name = lam_name_of(text);
    const names_entry *known = find_entry(names, name);
    if (known && strcmp(known->text, text) != 0) {
        lam_error_set(error, LAM_INVALID, "the names '%s' and '%s' hash alike; rename either", text,
                      known->text);
        return NULL;
    }
    if (known) {
        return known->text;
    }
    const lam_allocator *allocator = &names->allocator;
    names_entry *entry = lam_allocate(allocator, 1, sizeof *entry + length + 1);
    if (entry) {
        entry->name = name;
        entry->value = value;
        memcpy(entry->text, text, length + 1);
        HASH_ADD_BYHASHVALUE(hh, names->entries, name, sizeof name, name.id, entry);
        if (entry->hh.tbl) {
            return entry->text;
        }
        lam_release(allocator, entry, 1, sizeof *entry + length + 1);
    }
    lam_error_set(error, LAM_NO_MEMORY, "out of memory for the name '%s'", text);
    return NULL;
}

bool lam_names_find(const lam_names *names, const char *text, uint32_t *value) {
    const names_entry *entry = text ? find_entry(names, lam_name_of(text)) : NULL;
    if (!entry || strcmp(entry->text, text) != 0) {
        return false;
    }
    if (value) {
        *value = entry->value;
    }
    return true;
}

const char *lam_names_text(const lam_names *names, lam_name name) {
    const names_entry *entry = find_entry(names, name);
    return entry ? entry->text : NULL;
}

uint32_t lam_names_count(const lam_names *names) {
    return HASH_COUNT(names->entries);
}

void lam_names_truncate(lam_names *names, uint32_t count) {
    const lam_allocator *allocator = &names->allocator;
    while (names->entries && HASH_COUNT(names->entries) > count) {
        const UT_hash_table *table = names->entries->hh.tbl;
        names_entry *last = ELMT_FROM_HH(table, table->tail);
        HASH_DELETE(hh, names->entries, last);
        lam_release(allocator, last, 1, sizeof *last + strlen(last->text) + 1);
    }
}

void lam_names_release(lam_names *names) {
    const lam_allocator *allocator = &names->allocator;
    names_entry *entry = names->entries;
    HASH_CLEAR(hh, names->entries);
    while (entry) {
        names_entry *next = entry->hh.next;
        lam_release(allocator, entry, 1, sizeof *entry + strlen(entry->text) + 1);
        entry = next;
    }
}

/* Drops case, and the accents of Latin-1, from a character given as its UTF-8 bytes. */
static uint32_t fold_letter(uint32_t bytes) {
    static const char plain[] = "aaaaaaaceeeeiiiidnooooo*ouuuuyts"
                                "aaaaaaaceeeeiiiidnooooo/ouuuuyty";
    if (bytes >= 0xC380U && bytes <= 0xC3BFU) {
        return (uint32_t)plain[bytes - 0xC380U];
    }
    return bytes >= 'A' && bytes <= 'Z' ? bytes + ('a' - 'A') : bytes;
}

/* Gives a number for each character of a text of at most LAM_NAME_LENGTH bytes, and their count. */
static uint32_t spell(const char *text, uint32_t *letters) {
    uint32_t count = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        uint32_t bytes = *at++;
        while ((*at & 0xC0U) == 0x80U) {
            bytes = bytes << 8U | *at++;
        }
        letters[count++] = fold_letter(bytes);
    }
    return count;
}

static uint32_t lesser(uint32_t first, uint32_t second) {
    return first < second ? first : second;
}

/* Letters added, dropped, changed or swapped with a neighbour. */
static uint32_t edit_distance(const uint32_t *typed, uint32_t typed_length, const uint32_t *real,
                              uint32_t real_length) {
    uint32_t rows[3][LAM_NAME_LENGTH + 1] = {{0}};
    for (uint32_t j = 0; j <= real_length; j++) {
        rows[0][j] = j;
    }
    for (uint32_t i = 1; i <= typed_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *last = rows[(i + 2) % 3];
        const uint32_t *before_last = rows[(i + 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= real_length; j++) {
            const uint32_t changed = last[j - 1] + (typed[i - 1] != real[j - 1]);
            row[j] = lesser(changed, lesser(last[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && typed[i - 1] == real[j - 2] && typed[i - 2] == real[j - 1]) {
                row[j] = lesser(row[j], before_last[j - 2] + 1);
            }
        }
    }
    return rows[typed_length % 3][real_length];
}

void lam_hint_offer(lam_hint *hint, const char *candidate) {
    if (!hint->typed || !candidate || strcmp(hint->typed, candidate) == 0) {
        return;
    }
    if (strlen(hint->typed) > LAM_NAME_LENGTH || strlen(candidate) > LAM_NAME_LENGTH) {
        return;
    }
    uint32_t typed[LAM_NAME_LENGTH];
    uint32_t real[LAM_NAME_LENGTH];
    const uint32_t typed_length = spell(hint->typed, typed);
    const uint32_t length = spell(candidate, real);
    const uint32_t distance = edit_distance(typed, typed_length, real, length);
    /* Beyond one slip in three letters it is another word. */
    const bool close = distance <= ((typed_length > length ? typed_length : length) + 1) / 3;
    if (close && (hint->text[0] == '\0' || distance < hint->distance)) {
        hint->distance = distance;
        snprintf(hint->text, sizeof hint->text, "; did you mean '%s'?", candidate);
    }
}

void lam_hint_offer_all(lam_hint *hint, const lam_names *names) {
    for (const names_entry *entry = names->entries; entry; entry = entry->hh.next) {
        lam_hint_offer(hint, entry->text);
    }
}

bool lam_hint_is_loose(const lam_hint *hint) {
    return hint->text[0] && hint->distance > 1 && 3 * (size_t)hint->distance > strlen(hint->typed);
}

const char *lam_hint_text(const lam_hint *hint) {
    return hint->text;
}
