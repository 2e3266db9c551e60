#include "base/node.h"

#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 16, MAX_NODES = 20000 };

#define QUOTE_STAR "put text that starts with * in quotes"

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *name, *bytes;
    struct diag *diag;
    LIST_OF(struct node) anchors;
    size_t nodes;
};

static const char *place_at(const struct reader *reader, size_t line)
{
    return text_format("%s:%zu", reader->name, line + 1);
}

static bool syntax_error(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 0;
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += reader->bytes[i] == '\n';
        diag_error(reader->diag, place_at(reader, line), "this is not Unicode text: %s",
                   parser->problem);
        return diag_remedy(reader->diag, "save the file as UTF-8");
    }
    diag_error(reader->diag, place_at(reader, parser->problem_mark.line),
               "this is not valid YAML: %s", parser->problem);
    if (text_equal(parser->context, "while scanning an alias"))
        return diag_remedy(reader->diag, QUOTE_STAR);
    if (strstr(reader->bytes, "\u00a0"))
        return diag_remedy(reader->diag, "the file has a no-break space, as text from a web page "
                                         "does: type a plain space there");
    return diag_remedy(reader->diag, "write 'key: value' lines, indent with spaces and not tabs, "
                                     "and close every bracket and quote");
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || syntax_error(reader);
}

static size_t size_of(const struct node *node)
{
    size_t size = 1;
    LIST_EACH (child, node->children)
        size += size_of(child);
    return size;
}

static bool read_alias(struct reader *reader, struct node *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i--;) {
        if (text_equal(reader->anchors.items[i].key, name)) {
            const char *place = node->place;
            *node = reader->anchors.items[i];
            node->place = place;
            node->key = NULL;
            reader->nodes += size_of(node);
            return true;
        }
    }
    diag_error(reader->diag, node->place, "'*%s' names no anchor", name);
    return diag_remedy(reader->diag, QUOTE_STAR);
}

static void read_scalar(const yaml_event_t *event, struct node *node)
{
    const char *text = (const char *)event->data.scalar.value;
    bool null =
        event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && (!*text || text_equal(text, "null"));
    node->text = null ? NULL : text_copy(text);
}

static bool read_node(struct reader *reader, struct node *node, int depth);

static bool read_children(struct reader *reader, struct node *node, int depth)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
            reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        struct node key = {0}, child = {0};
        if (node->kind == NODE_MAP) {
            if (!read_node(reader, &key, depth + 1) || !advance(reader))
                return false;
            if (!key.text)
                return diag_error(reader->diag, key.place, "a key must be a plain word");
        }
        if (!read_node(reader, &child, depth + 1))
            return false;
        if (key.text) {
            child.key = key.text;
            child.place = key.place;
        }
        *LIST_ADD(node->children) = child;
    }
    return false;
}

static bool read_node(struct reader *reader, struct node *node, int depth)
{
    const yaml_event_t *event = &reader->event;
    node->place = place_at(reader, event->start_mark.line);
    if (depth > MAX_DEPTH)
        return diag_error(reader->diag, node->place, "values nest more than %d deep", MAX_DEPTH);
    if (++reader->nodes > MAX_NODES)
        return diag_error(reader->diag, node->place,
                          "the file has more than %d values, counting what aliases repeat",
                          MAX_NODES);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node);

    /* The anchor is the first member of the scalar, sequence and mapping events alike. */
    const char *anchor =
        event->data.scalar.anchor ? text_copy((const char *)event->data.scalar.anchor) : NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(event, node);
    } else {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
        if (!read_children(reader, node, depth))
            return false;
    }
    if (anchor) {
        struct node *named = LIST_ADD(reader->anchors);
        *named = *node;
        named->key = anchor;
    }
    return true;
}

static bool read_stream(struct reader *reader, struct node *root)
{
    bool found = false;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct node document = {0};
        if (!advance(reader) || !read_node(reader, &document, 0))
            return false;
        if (document.kind == NODE_SCALAR && !document.text)
            continue;
        if (found) {
            diag_error(reader->diag, document.place, "a second YAML document starts here");
            return diag_remedy(reader->diag, "remove the '---' line above it");
        }
        *root = document;
        found = true;
    }
    return false;
}

const struct node *node_parse(const char *name, const char *bytes, size_t length, struct diag *diag)
{
    struct reader reader = {.name = name, .bytes = bytes, .diag = diag};
    struct node *root = NEW(struct node);
    *root = (struct node){.kind = NODE_MAP, .place = name};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, length);
    bool ok = read_stream(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok ? root : NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
    if (map)
        LIST_EACH (child, map->children)
            if (text_equal(child->key, key))
                return child;
    return NULL;
}

const char *node_text(const struct node *map, const char *key)
{
    const struct node *node = node_get(map, key);
    return node ? node->text : NULL;
}

struct strings node_words(const struct node *map, const char *key)
{
    struct strings words = {0};
    const struct node *node = node_get(map, key);
    if (node && node->text)
        return text_split(node->text, WHITESPACE);
    if (node)
        LIST_EACH (child, node->children)
            strings_add(&words, child->text);
    return words;
}

struct strings node_keys(const struct node *map)
{
    struct strings keys = {0};
    if (map)
        LIST_EACH (child, map->children)
            strings_add(&keys, child->key);
    return keys;
}
