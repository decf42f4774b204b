#include "clients/build/index.h"

#include "base/allocate.h"
#include "base/digest.h"
#include "base/utf8.h"
#include "clients/manifest/variant.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "spvopt-index"

static const struct {
    const char *name;
    size_t offset;
} text_members[] = {
    {"module", offsetof(VariantRecord, module)},          {"twin", offsetof(VariantRecord, twin)},
    {"layout", offsetof(VariantRecord, layout)},          {"codeHash", offsetof(VariantRecord, code_hash)},
    {"layoutHash", offsetof(VariantRecord, layout_hash)}, {"key", offsetof(VariantRecord, key)},
    {"warnings", offsetof(VariantRecord, warnings)},
};

static const char **text_member(VariantRecord *record, size_t index)
{
    return (const char **)((char *)record + text_members[index].offset);
}

void record_keep(VariantRecord *record, MemoryRegion *memory)
{
    for (size_t i = 0; i < COUNT_OF(text_members); i++)
        *text_member(record, i) = region_copy_text(memory, *text_member(record, i));
    if (memory->failed)
        out_of_memory();
}

bool is_inner_path(const char *path)
{
    if (!path || !*path || strpbrk(path, ":\\"))
        return false;
    for (Span rest = span_of(path); rest.size > 0;) {
        Span part = span_take_until(&rest, '/');
        if (part.size == 0 || span_equals(part, ".."))
            return false;
    }
    return true;
}

/* One pass over the members, since a build with nothing to do spends most of its time here. */
static VariantRecord read_record(Span object, MemoryRegion *memory)
{
    VariantRecord record = {0};
    Span key;
    Span value;
    JsonCursor members = json_type(object) == JSON_OBJECT ? json_enter(object) : (JsonCursor){0};
    while (json_next_member(&members, &key, &value)) {
        Span name = {key.data + 1, key.size - 2};
        size_t index = 0;
        while (index < COUNT_OF(text_members) && !span_equals(name, text_members[index].name))
            index++;
        if (index < COUNT_OF(text_members))
            *text_member(&record, index) = json_text(value, memory);
        else if (span_equals(name, "name"))
            record.name = json_text(value, memory);
        else if (span_equals(name, "ok"))
            record.is_ok = span_equals(value, "true");
        else if (span_equals(name, "instructions"))
            record.instructions = json_count(value, 0);
        else if (span_equals(name, "bytes"))
            record.bytes = json_count(value, 0);
    }
    return record;
}

static bool is_sound(const VariantRecord *record)
{
    if (!record->module)
        return record->name && !record->is_ok;
    return record->name && record->code_hash && is_inner_path(record->module) &&
           (!record->twin || is_inner_path(record->twin)) && (!record->layout || is_inner_path(record->layout));
}

static int compare_records(const void *left, const void *right)
{
    return strcmp(((const VariantRecord *)left)->name, ((const VariantRecord *)right)->name);
}

static int compare_files(const void *left, const void *right)
{
    return strcmp(((const ListedFile *)left)->path, ((const ListedFile *)right)->path);
}

void sort_listed_files(ListedFile *files, size_t count)
{
    if (count > 1)
        qsort(files, count, sizeof *files, compare_files);
}

static void read_records(Span array, BuildIndex *index)
{
    Buffer records = {0};
    Span object;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &object);) {
        VariantRecord record = read_record(object, &index->memory);
        if (is_sound(&record))
            buffer_append(&records, (Span){(const char *)&record, sizeof record});
    }
    index->record_count = records.size / sizeof *index->records;
    index->records = require_memory((void *)region_take(&index->memory, &records).data);
    qsort(index->records, index->record_count, sizeof *index->records, compare_records);
}

static void read_files(Span array, BuildIndex *index)
{
    Buffer files = {0};
    Span object;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &object);) {
        ListedFile file = {json_text(json_member(object, "path"), &index->memory),
                           json_text(json_member(object, "sha256"), &index->memory),
                           json_count(json_member(object, "bytes"), 0)};
        if (is_inner_path(file.path) && file.hash && is_hash(span_of(file.hash)))
            buffer_append(&files, (Span){(const char *)&file, sizeof file});
    }
    index->file_count = files.size / sizeof *index->files;
    index->files = require_memory((void *)region_take(&index->memory, &files).data);
    sort_listed_files(index->files, index->file_count);
}

IndexReading index_read(Span text, BuildIndex *index)
{
    static const char start[] = "{\"format\":\"" FORMAT_NAME "\"";
    *index = (BuildIndex){0};
    /* A baseline may have been through an editor. */
    if (span_starts_with(text, UTF8_BYTE_ORDER_MARK))
        text = span_after(text, strlen(UTF8_BYTE_ORDER_MARK));
    text = span_trim(text);
    JsonFault fault;
    if (!json_check(text, &fault)) {
        size_t length = text.size < strlen(start) ? text.size : strlen(start);
        return length == 0 || memcmp(text.data, start, length) == 0 ? INDEX_DAMAGED : INDEX_FOREIGN;
    }
    if (!json_string_equals(json_member(text, "format"), FORMAT_NAME))
        return INDEX_FOREIGN;
    uint32_t version = json_count(json_member(text, "version"), 0);
    if (version != INDEX_VERSION)
        return version > INDEX_VERSION ? INDEX_NEWER : INDEX_DAMAGED;
    Span key;
    Span value;
    for (JsonCursor members = json_enter(text); json_next_member(&members, &key, &value);) {
        if (json_string_equals(key, "manifest"))
            index->manifest = json_text(value, &index->memory);
        else if (json_string_equals(key, "variants"))
            read_records(value, index);
        else if (json_string_equals(key, "files"))
            read_files(value, index);
    }
    if (index->memory.failed)
        out_of_memory();
    return INDEX_READ;
}

/* Each element has a line, for the sake of diff and grep. */
static void open_element(Buffer *out, size_t index)
{
    buffer_append_text(out, index > 0 ? ",\n" : "\n");
    json_open_object(out, NULL);
}

static void write_record(Buffer *out, VariantRecord record)
{
    json_write_variant_members(out, record.variant);
    json_write_bool(out, "ok", record.is_ok);
    for (size_t i = 0; i < COUNT_OF(text_members); i++)
        json_write_text(out, text_members[i].name, *text_member(&record, i));
    if (record.module) {
        json_write_count(out, "instructions", record.instructions);
        json_write_count(out, "bytes", record.bytes);
    }
}

void index_write(Buffer *out, const BuildIndex *index)
{
    json_open_object(out, NULL);
    json_write_text(out, "format", FORMAT_NAME);
    json_write_count(out, "version", INDEX_VERSION);
    json_write_text(out, "manifest", index->manifest);
    json_open_array(out, "variants");
    for (size_t i = 0; i < index->record_count; i++) {
        open_element(out, i);
        write_record(out, index->records[i]);
        json_close_object(out);
    }
    buffer_append_text(out, "\n]");
    json_open_array(out, "files");
    for (size_t i = 0; i < index->file_count; i++) {
        open_element(out, i);
        json_write_text(out, "path", index->files[i].path);
        json_write_count(out, "bytes", index->files[i].bytes);
        json_write_text(out, "sha256", index->files[i].hash);
        json_close_object(out);
    }
    buffer_append_text(out, "\n]}\n");
}

void index_free(BuildIndex *index)
{
    region_free(&index->memory);
    *index = (BuildIndex){0};
}

const VariantRecord *index_record(const BuildIndex *index, const char *name)
{
    VariantRecord wanted = {.name = name};
    return index->records ? bsearch(&wanted, index->records, index->record_count, sizeof wanted, compare_records)
                          : NULL;
}

const ListedFile *index_file(const BuildIndex *index, const char *path)
{
    ListedFile wanted = {.path = path};
    return index->files ? bsearch(&wanted, index->files, index->file_count, sizeof wanted, compare_files) : NULL;
}
