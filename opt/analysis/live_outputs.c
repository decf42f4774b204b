#include "opt/analysis/live_outputs.h"

#include "spirv/job/text.h"

#include <stdio.h>

enum {
    LONGEST_QUOTE = 64,
};

static const char SPACES[] = " \t\r\n";
static const char SEPARATORS[] = " \t\r\n,";
static const char NOTHING[] = "none";

typedef struct ListItem {
    const char *text;
    const char *end;
} ListItem;

static bool spells(ListItem item, const char *word)
{
    return strlen(word) == (size_t)(item.end - item.text) && memcmp(item.text, word, strlen(word)) == 0;
}

/* Moves to the item after this one. */
static bool next_item(ListItem *item)
{
    do {
        item->text = item->end + strspn(item->end, SEPARATORS);
        item->end = item->text + strcspn(item->text, ",");
        while (item->end > item->text && strchr(SPACES, item->end[-1]))
            item->end--;
    } while (spells(*item, NOTHING));
    return item->end > item->text;
}

static bool read_number(const char **at, uint32_t *number)
{
    const char *start = *at += strspn(*at, SPACES);
    uint64_t value = 0;
    for (; **at >= '0' && **at <= '9' && value <= INT32_MAX; ++*at)
        value = value * 10 + (uint64_t)(**at - '0');
    *number = (uint32_t)value;
    return *at > start && value <= INT32_MAX;
}

static _Noreturn void refuse(Job *job, ListItem item, const char *expected)
{
    int length = item.end - item.text < LONGEST_QUOTE ? (int)(item.end - item.text) : LONGEST_QUOTE;
    job_fail(job, FAILURE_OPTIONS, "bad-live-outputs", NO_WORD_OFFSET, "\"%.*s\" is not %s", length, item.text,
             expected);
}

static bool add_locations(Footprint *live, ListItem item)
{
    const char *at = item.text;
    uint32_t first;
    if (!read_number(&at, &first))
        return false;
    uint32_t last = first;
    if (at != item.end) {
        at += strspn(at, SPACES);
        if (*at++ != '-' || !read_number(&at, &last) || at != item.end || last < first)
            return false;
    }
    footprint_add_locations(live, first, last - first + 1);
    return true;
}

static bool add_built_in(Footprint *live, ListItem item)
{
    for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
        if (spells(item, optional_built_ins[i].name)) {
            footprint_add_built_in(live, optional_built_ins[i].built_in);
            return true;
        }
    }
    uint32_t built_in;
    if (!read_number(&item.text, &built_in) || item.text != item.end)
        return false;
    footprint_add_built_in(live, built_in);
    return true;
}

Footprint live_outputs_parse(Job *job, const Options *options)
{
    Footprint live = {.built_ins = options->live_built_ins ? 0 : ALL_OPTIONAL_BUILT_INS, .has_other = true};
    if (!options->live_locations)
        footprint_add_locations(&live, 0, MOST_LOCATIONS);
    for (ListItem item = {.end = options->live_locations}; item.end && next_item(&item);) {
        if (!add_locations(&live, item))
            refuse(job, item, "a live location, such as 2, or a range of them, such as 4-7");
    }
    for (ListItem item = {.end = options->live_built_ins}; item.end && next_item(&item);) {
        if (!add_built_in(&live, item))
            refuse(job, item, "a live built-in: PointSize, ClipDistance, CullDistance, or a built-in's number");
    }
    return live;
}

static void append_item(Arena *arena, Text *list, const char *item)
{
    if (list->count)
        text_append(arena, list, ",", 1);
    text_append(arena, list, item, strlen(item));
}

const char *live_locations_text(Arena *arena, const Footprint *live)
{
    Text list = {0};
    for (uint32_t location = 0; location < MOST_LOCATIONS; location++) {
        if (!footprint_has_location(live, location))
            continue;
        char item[sizeof "4294967295-4294967295"];
        uint32_t first = location;
        while (footprint_has_location(live, location + 1))
            location++;
        if (first == location)
            (void)snprintf(item, sizeof item, "%u", first);
        else
            (void)snprintf(item, sizeof item, "%u-%u", first, location);
        append_item(arena, &list, item);
    }
    return list.count ? list.items : NOTHING;
}

const char *live_built_ins_text(Arena *arena, const Footprint *live)
{
    Text list = {0};
    for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
        if (live->built_ins >> i & 1)
            append_item(arena, &list, optional_built_ins[i].name);
    }
    return list.count ? list.items : NOTHING;
}
