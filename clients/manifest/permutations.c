#include "clients/manifest/permutations.h"

#include "base/allocate.h"
#include "base/spelling.h"
#include "clients/compile/lexer.h"
#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

/* A combination is excluded if, for each axis that the rule names, it has one of the rule's values. */
typedef struct Exclusion {
    bool **is_ruled_out; /* by axis and value; NULL for an axis that it does not name */
} Exclusion;

typedef struct Expansion {
    ManifestReader *reader;
    Buffer defines;    /* of Assignment */
    Buffer axes;       /* of Axis */
    Buffer exclusions; /* of Exclusion */
    Combination *rows; /* the explicit list, with values for its own axes only */
    size_t row_count;
} Expansion;

#define ITEMS(Type, buffer) ((Type *)(buffer).data)
#define ITEM_COUNT(Type, buffer) ((buffer).size / sizeof(Type))

static void *add_item(Buffer *buffer, size_t size)
{
    void *item = memset(require_memory(buffer_reserve(buffer, size)), 0, size);
    buffer->size += size;
    return item;
}

static Axis *find_axis(const Expansion *expansion, const char *name)
{
    for (size_t i = 0; i < ITEM_COUNT(Axis, expansion->axes); i++) {
        if (strcmp(ITEMS(Axis, expansion->axes)[i].name, name) == 0)
            return &ITEMS(Axis, expansion->axes)[i];
    }
    return NULL;
}

/* Returns the macro, or one that is undefined. */
static Assignment take_define(Expansion *expansion, const char *name)
{
    Assignment *defines = ITEMS(Assignment, expansion->defines);
    size_t count = ITEM_COUNT(Assignment, expansion->defines);
    for (size_t i = 0; i < count; i++) {
        Assignment found = defines[i];
        if (strcmp(found.name, name) == 0) {
            memmove(&defines[i], &defines[i + 1], (count - i - 1) * sizeof *defines);
            expansion->defines.size -= sizeof *defines;
            return found;
        }
    }
    return (Assignment){.name = name};
}

static void drop_axis(Expansion *expansion, const char *name)
{
    size_t count = ITEM_COUNT(Axis, expansion->axes);
    Axis *axis = count > 0 ? find_axis(expansion, name) : NULL;
    if (axis) {
        memmove(axis, ITEMS(Axis, expansion->axes) + count - 1, sizeof *axis);
        expansion->axes.size -= sizeof *axis;
    }
}

static const char *read_name(ManifestReader *reader, Span key, bool is_spec_constant)
{
    const char *name = read_word(reader, key, "name");
    if (!name)
        return NULL;
    size_t length = 0;
    while (is_word_byte(name[length]))
        length++;
    if (!name[length] && (is_spec_constant || name[0] > '9'))
        return name;
    refuse_at(reader, key, "\"%s\" is no %s", name, is_spec_constant ? "spec constant's name or id" : "macro's name");
    return NULL;
}

static bool check_spec_value(ManifestReader *reader, const Assignment *assignment)
{
    char *text = format_string("%s=%s", assignment->name, assignment->value);
    bool is_valid = strpbrk(assignment->value, ",=")
                        ? refuse(reader->problem, "%s is no value of a spec constant", assignment->value)
                        : optimizer_check_options(&(Options){.spec_constants = text}, reader->problem->text,
                                                  sizeof reader->problem->text);
    free(text);
    return is_valid || place_problem(reader, assignment->json);
}

/* The assignment has its name and its kind. */
static bool read_value(ManifestReader *reader, Span json, Assignment *assignment)
{
    assignment->json = json;
    switch (json_type(json)) {
    case JSON_NULL:
        assignment->value = NULL;
        return true;
    case JSON_BOOLEAN: /* `#if` knows no `true` */
        assignment->value = span_equals(json, "true") ? "1" : "0";
        return true;
    case JSON_NUMBER:
        assignment->value = manifest_keep(reader, copy_span(json));
        break;
    case JSON_STRING:
        assignment->value = json_string_equals(json, "") ? "" : read_word(reader, json, assignment->name);
        break;
    default:
        return refuse_at(reader, json, "a value of %s must be a number, a string, true, false or null",
                         assignment->name);
    }
    return assignment->value && (!assignment->is_spec_constant || check_spec_value(reader, assignment));
}

static size_t find_value(const Axis *axis, const char *value)
{
    for (size_t i = 0; i < axis->value_count; i++) {
        const char *known = axis->values[i].value;
        if (known && value ? strcmp(known, value) == 0 : known == value)
            return i;
    }
    return axis->value_count;
}

static bool read_defines(Expansion *expansion, Span object)
{
    ManifestReader *reader = expansion->reader;
    if (object.data && !expect_object(reader, object, "\"defines\""))
        return false;
    Span key;
    Span json;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &json);) {
        Assignment define = {.name = read_name(reader, key, false)};
        if (!define.name || !read_value(reader, json, &define))
            return false;
        take_define(expansion, define.name);
        drop_axis(expansion, define.name);
        if (define.value)
            *(Assignment *)add_item(&expansion->defines, sizeof define) = define;
    }
    return true;
}

static bool read_axis(Expansion *expansion, Span key, Span array, bool is_spec_constant)
{
    ManifestReader *reader = expansion->reader;
    Axis axis = {.name = read_name(reader, key, is_spec_constant), .is_spec_constant = is_spec_constant};
    if (!axis.name || !expect_array(reader, array, "an axis"))
        return false;
    const Axis *earlier = find_axis(expansion, axis.name);
    if (earlier && earlier->is_spec_constant != is_spec_constant)
        return refuse_at(reader, key, "%s is an axis of both macros and spec constants", axis.name);
    axis.values = manifest_allocate(reader, json_length(array), sizeof *axis.values);
    Span json;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &json);) {
        Assignment value = {.name = axis.name, .is_spec_constant = is_spec_constant};
        if (!read_value(reader, json, &value))
            return false;
        if (find_value(&axis, value.value) < axis.value_count)
            return refuse_at(reader, json, "the axis %s has %.*s twice", axis.name, json_quoted_length(json),
                             json.data);
        axis.values[axis.value_count++] = value;
    }
    if (axis.value_count == 0)
        return refuse_at(reader, array, "the axis %s has no values", axis.name);
    if (!is_spec_constant)
        take_define(expansion, axis.name);
    drop_axis(expansion, axis.name);
    *(Axis *)add_item(&expansion->axes, sizeof axis) = axis;
    return true;
}

static bool read_axes(Expansion *expansion, Span object, bool is_spec_constant)
{
    if (object.data && !expect_object(expansion->reader, object, is_spec_constant ? "\"specAxes\"" : "\"axes\""))
        return false;
    Span key;
    Span array;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &array);) {
        if (!read_axis(expansion, key, array, is_spec_constant))
            return false;
    }
    return true;
}

/* A later level replaces what an earlier one said of the same name. */
static bool read_values(Expansion *expansion, const ManifestLevel *level)
{
    return read_defines(expansion, level->defines) && read_axes(expansion, level->axes, false) &&
           read_axes(expansion, level->spec_axes, true);
}

static bool declare_listed_axes(Expansion *expansion, Span object, bool is_spec_constant)
{
    ManifestReader *reader = expansion->reader;
    if (object.data && !expect_object(reader, object, is_spec_constant ? "\"specConstants\"" : "\"defines\""))
        return false;
    Span key;
    Span json;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &json);) {
        const char *name = read_name(reader, key, is_spec_constant);
        if (!name)
            return false;
        const Axis *axis = find_axis(expansion, name);
        if (axis && (!axis->is_listed || axis->is_spec_constant != is_spec_constant))
            return refuse_at(reader, key, "%s is %s, so a listed variant cannot set it here", name,
                             !axis->is_listed         ? "an axis"
                             : axis->is_spec_constant ? "a spec constant"
                                                      : "a macro");
        if (!axis)
            *(Axis *)add_item(&expansion->axes, sizeof *axis) =
                (Axis){name, is_spec_constant, true,
                       .values = manifest_allocate(reader, expansion->row_count, sizeof(Assignment))};
    }
    return true;
}

static bool declare_rows(Expansion *expansion, Span array)
{
    static const char *const names[] = {"name", "defines", "specConstants", NULL};
    ManifestReader *reader = expansion->reader;
    if (array.data && !expect_array(reader, array, "\"variants\""))
        return false;
    expansion->row_count = array.data ? json_length(array) : 1;
    if (expansion->row_count == 0)
        return refuse_at(reader, array, "\"variants\" is empty");
    Span row;
    for (JsonCursor rows = json_enter(array); json_next_element(&rows, &row);) {
        if (!expect_members(reader, row, "a variant", names) ||
            !declare_listed_axes(expansion, json_member(row, "defines"), false) ||
            !declare_listed_axes(expansion, json_member(row, "specConstants"), true))
            return false;
    }
    return true;
}

static const Assignment *intern_value(Axis *axis, Assignment value)
{
    size_t index = find_value(axis, value.value);
    if (index == axis->value_count)
        axis->values[axis->value_count++] = value;
    return &axis->values[index];
}

static bool fill_row(Expansion *expansion, Span object, Combination *row)
{
    Span key;
    Span json;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &json);) {
        Axis *axis = find_axis(expansion, read_word(expansion->reader, key, "name"));
        Assignment value = {.name = axis->name, .is_spec_constant = axis->is_spec_constant};
        if (!read_value(expansion->reader, json, &value))
            return false;
        const Assignment **slot = &row->values[axis - ITEMS(Axis, expansion->axes)];
        if (*slot) /* in another spelling */
            return refuse_at(expansion->reader, key, "%s is given twice", axis->name);
        *slot = intern_value(axis, value);
    }
    return true;
}

/* A row that is silent about a macro gets the value in "defines", if there is one. */
static void fill_gaps(Expansion *expansion)
{
    for (size_t i = 0; i < ITEM_COUNT(Axis, expansion->axes); i++) {
        Axis *axis = &ITEMS(Axis, expansion->axes)[i];
        if (!axis->is_listed)
            continue;
        Assignment otherwise = axis->is_spec_constant ? (Assignment){axis->name, .is_spec_constant = true}
                                                      : take_define(expansion, axis->name);
        for (Combination *row = expansion->rows; row < expansion->rows + expansion->row_count; row++)
            row->values[i] = row->values[i] ? row->values[i] : intern_value(axis, otherwise);
    }
}

static bool read_rows(Expansion *expansion, Span array)
{
    ManifestReader *reader = expansion->reader;
    expansion->rows = manifest_allocate(reader, expansion->row_count, sizeof *expansion->rows);
    JsonCursor elements = json_enter(array);
    for (Combination *row = expansion->rows; row < expansion->rows + expansion->row_count; row++) {
        row->values = manifest_allocate(reader, ITEM_COUNT(Axis, expansion->axes), sizeof(Assignment *));
        Span object = {0};
        json_next_element(&elements, &object);
        Span name = json_member(object, "name");
        row->name = name.data ? read_path(reader, name, "name") : NULL;
        if ((name.data && !row->name) || !fill_row(expansion, json_member(object, "defines"), row) ||
            !fill_row(expansion, json_member(object, "specConstants"), row))
            return false;
    }
    fill_gaps(expansion);
    return true;
}

static bool refuse_unknown_axis(Expansion *expansion, Span key, const char *name)
{
    Suggestion suggestion = {.typed = span_of(name)};
    for (size_t i = 0; i < ITEM_COUNT(Axis, expansion->axes); i++)
        suggestion_consider(&suggestion, span_of(ITEMS(Axis, expansion->axes)[i].name));
    return refuse_at(expansion->reader, key, "an exclusion names %s, which is no axis%s", name,
                     suggestion_question(&suggestion, ""));
}

/* A rule of the whole manifest is lenient: it does not concern a shader that has replaced one of its axes. */
static bool read_exclusion(Expansion *expansion, Span object, bool is_lenient)
{
    ManifestReader *reader = expansion->reader;
    if (!expect_object(reader, object, "an exclusion"))
        return false;
    Exclusion exclusion = {manifest_allocate(reader, ITEM_COUNT(Axis, expansion->axes), sizeof(bool *))};
    Span key;
    Span values;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &values);) {
        const char *name = read_word(reader, key, "name");
        const Axis *axis = name ? find_axis(expansion, name) : NULL;
        if (!axis)
            return name && (is_lenient || refuse_unknown_axis(expansion, key, name));
        bool *is_ruled_out = manifest_allocate(reader, axis->value_count + 1, sizeof(bool));
        exclusion.is_ruled_out[axis - ITEMS(Axis, expansion->axes)] = is_ruled_out;
        Span json;
        for (OneOrMany items = one_or_many(values); next_of(&items, &json);) {
            Assignment value = {.name = name};
            if (!read_value(reader, json, &value))
                return false;
            size_t index = find_value(axis, value.value);
            if (index == axis->value_count && !is_lenient)
                return refuse_at(reader, json, "the axis %s has no value %.*s", name, json_quoted_length(json),
                                 json.data);
            is_ruled_out[index] = true;
        }
    }
    *(Exclusion *)add_item(&expansion->exclusions, sizeof exclusion) = exclusion;
    return true;
}

static bool read_exclusions(Expansion *expansion, const ManifestLevel *level, bool is_lenient)
{
    Span rule;
    for (OneOrMany rules = one_or_many(level->exclude); next_of(&rules, &rule);) {
        if (!read_exclusion(expansion, rule, is_lenient))
            return false;
    }
    return true;
}

static bool is_excluded(const Expansion *expansion, const Assignment *const *values)
{
    const Axis *axes = ITEMS(Axis, expansion->axes);
    size_t axis_count = ITEM_COUNT(Axis, expansion->axes);
    for (size_t i = 0; i < ITEM_COUNT(Exclusion, expansion->exclusions); i++) {
        bool *const *is_ruled_out = ITEMS(Exclusion, expansion->exclusions)[i].is_ruled_out;
        size_t axis = 0;
        while (axis < axis_count && (!is_ruled_out[axis] || is_ruled_out[axis][values[axis] - axes[axis].values]))
            axis++;
        if (axis == axis_count)
            return true;
    }
    return false;
}

/* Counts like an odometer, on the wheels of one kind. Returns false once they have all come round. */
static bool turn_axes(const Expansion *expansion, const Assignment **values, bool is_spec_constant)
{
    for (size_t i = ITEM_COUNT(Axis, expansion->axes); i-- > 0;) {
        const Axis *axis = &ITEMS(Axis, expansion->axes)[i];
        if (axis->is_listed || axis->is_spec_constant != is_spec_constant)
            continue;
        if (++values[i] < axis->values + axis->value_count)
            return true;
        values[i] = axis->values;
    }
    return false;
}

static void expand_row(const Expansion *expansion, Combination row, Permutations *permutations)
{
    size_t axis_count = ITEM_COUNT(Axis, expansion->axes);
    for (size_t i = 0; i < axis_count; i++)
        row.values[i] = row.values[i] ? row.values[i] : ITEMS(Axis, expansion->axes)[i].values;
    do {
        if (is_excluded(expansion, row.values))
            continue;
        const Assignment **values = manifest_allocate(expansion->reader, axis_count, sizeof(Assignment *));
        memcpy(values, row.values, axis_count * sizeof(Assignment *));
        permutations->combinations[permutations->count++] = (Combination){row.name, values};
    } while (turn_axes(expansion, row.values, true) || turn_axes(expansion, row.values, false));
}

static bool expand(Expansion *expansion, Span shader, size_t copies, size_t *total, Permutations *permutations)
{
    double product = (double)expansion->row_count; /* which may pass any integer */
    for (size_t i = 0; i < ITEM_COUNT(Axis, expansion->axes); i++) {
        const Axis *axis = &ITEMS(Axis, expansion->axes)[i];
        product *= axis->is_listed ? 1 : (double)axis->value_count;
    }
    double count = product * (double)(copies > 0 ? copies : 1);
    if (count > MOST_VARIANTS)
        return refuse_at(expansion->reader, shader, "this shader has %.0f variants, and a manifest may have %d", count,
                         MOST_VARIANTS);
    *total += (size_t)count;
    if (*total > MOST_VARIANTS)
        return refuse_at(expansion->reader, shader,
                         "this shader brings the variants to %zu, and a manifest may have %d", *total, MOST_VARIANTS);
    permutations->combinations = manifest_allocate(expansion->reader, (size_t)product, sizeof(Combination));
    for (size_t i = 0; i < expansion->row_count; i++)
        expand_row(expansion, expansion->rows[i], permutations);
    return permutations->count > 0 ||
           refuse_at(expansion->reader, shader, "the exclusions leave this shader no variant");
}

static int compare_axes(const void *left, const void *right)
{
    return strcmp(((const Axis *)left)->name, ((const Axis *)right)->name);
}

static bool read_all(Expansion *expansion, const ManifestLevel *top, const ManifestLevel *shader)
{
    /* Here the manifest's own rules still have all their axes, so a mistake in one shows. */
    if (!read_values(expansion, top) || !read_exclusions(expansion, top, false))
        return false;
    expansion->exclusions.size = 0;
    Span rows = json_member(shader->whole, "variants");
    if (!read_values(expansion, shader) || !declare_rows(expansion, rows))
        return false;
    /* A variant's name must not depend on the order in which the manifest has its axes. */
    if (expansion->axes.size > 0)
        qsort(expansion->axes.data, ITEM_COUNT(Axis, expansion->axes), sizeof(Axis), compare_axes);
    return read_rows(expansion, rows) && read_exclusions(expansion, top, true) &&
           read_exclusions(expansion, shader, false);
}

bool read_permutations(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *shader, size_t copies,
                       size_t *total, Permutations *permutations)
{
    Expansion expansion = {.reader = reader};
    *permutations = (Permutations){0};
    bool is_valid = read_all(&expansion, top, shader) && expand(&expansion, shader->whole, copies, total, permutations);
    MemoryRegion *memory = &reader->manifest->memory;
    permutations->define_count = ITEM_COUNT(Assignment, expansion.defines);
    permutations->axis_count = ITEM_COUNT(Axis, expansion.axes);
    permutations->defines = require_memory((void *)region_take(memory, &expansion.defines).data);
    permutations->axes = require_memory((void *)region_take(memory, &expansion.axes).data);
    buffer_free(&expansion.exclusions);
    return is_valid;
}
