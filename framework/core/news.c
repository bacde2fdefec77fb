#include <lamina/core/news.h>
#include <lamina/core/standard.h>

#include <float.h>
#include <string.h>

lam_news lam_message_news(const lam_world *world, const lam_message *message) {
    lam_news news = {lam_name_of(lam_topic_name(world, message->topic)), .amount = 1,
                     .source = message, .who = {message->sender.index, message->sender.generation}};
    const lam_table *table = lam_topic_table(world, message->topic);
    for (uint32_t i = table ? table->field_count : 0; i-- > 0;) {
        const lam_field *field = &table->fields[i];
        const uint8_t *value = (const uint8_t *)message->payload + field->offset;
        if (field->type == LAM_NAME) {
            memcpy(&news.detail, value, sizeof news.detail);
        } else if (field->type == LAM_HANDLE) {
            memcpy(&news.who, value, sizeof news.who);
        } else if (field->type == LAM_FLOAT &&
                   (!*field->name || strcmp(field->name, "amount") == 0)) {
            memcpy(&news.amount, value, sizeof news.amount);
            /* In news, zero stands for the default. */
            news.amount = news.amount == 0 ? FLT_MIN : news.amount;
        }
    }
    return news;
}

/* The set that the names in a topic's messages come from, or NULL. */
static const char *terms_of(lam_topic topic) {
    const struct {
        lam_topic topic;
        const char *set;
    } known[] = {{LAM_TOPIC_FINISHED, LAM_TERMS_ENTRIES},
                 {LAM_TOPIC_ORDER, LAM_TERMS_ORDERS},
                 {LAM_TOPIC_ROLE, LAM_TERMS_ROLES},
                 {LAM_TOPIC_REPORT, LAM_TERMS_REPORTS}};
    for (uint32_t i = 0; i < LAM_COUNT(known); i++) {
        if (known[i].topic.id == topic.id) {
            return known[i].set;
        }
    }
    return NULL;
}

/* What is noticed or lost is a percept, so a misspelling there can be caught. */
static void check_detail(lam_builder *builder, lam_topic topic, const char *detail) {
    const lam_table *table = lam_topic_table(lam_builder_world(builder), topic);
    bool has_name = false;
    for (uint32_t i = 0; table && i < table->field_count; i++) {
        has_name = has_name || table->fields[i].type == LAM_NAME;
    }
    const char *topic_name = lam_topic_name(lam_builder_world(builder), topic);
    const bool is_taken_on_trust = !*topic_name;
    lam_builder_mention(builder, terms_of(topic), detail, detail);
    if (topic.id == LAM_TOPIC_NOTICED.id || topic.id == LAM_TOPIC_LOST.id) {
        lam_builder_bind(builder, detail, lam_percept_table());
    } else if (!has_name && !is_taken_on_trust) {
        lam_builder_fault(builder, detail, LAM_INVALID,
                          "a message of '%s' carries no name, so '.%s' would never match",
                          topic_name, detail);
    }
}

lam_news lam_builder_news(lam_builder *builder, const char *text, lam_topic *topic) {
    const bool is_whole = lam_topic_find(lam_builder_world(builder), text).id != 0;
    const size_t length = is_whole ? strlen(text) : strcspn(text, ".");
    const char *detail = text + length + (text[length] == '.');
    lam_draft *draft = lam_builder_draft(builder);
    const char *name = lam_draft_copy(draft, text, length);
    *topic = (lam_topic){0};
    if (name) {
        lam_draft_mark_text(draft, name, lam_draft_place(draft, text));
        *topic = lam_builder_topic(builder, name);
    }
    if (topic->id != 0 && *detail) {
        check_detail(builder, *topic, detail);
    }
    return (lam_news){lam_name_of(name), lam_name_of(detail)};
}
