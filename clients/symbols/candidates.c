/* Ids are small numbers, so one text can fit many modules, and a store can fit twice in one. Those that agree on the
 * source, as the variants of one shader often do, count as one place. */
#include "clients/symbols/candidates.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PLACES_LISTED = 4,
};

typedef struct Candidate {
    Buffer frames;    /* as text; empty for a module that has no debug info */
    const char *path; /* of the first module that has it */
    const char *last_path;
    size_t module_count;
} Candidate;

typedef struct Inquiry {
    const Mention *mention;
    const char *path; /* of the module being searched */
    Candidate candidates[MOST_PLACES_LISTED + 1];
    size_t count;
    StringList described;      /* the code hashes of the modules that fit and have lines */
    StringList stripped;       /* and of those that have none */
    StringList stripped_paths; /* for each of those */
} Inquiry;

void append_frame(Buffer *out, size_t index, Frame frame)
{
    Buffer line = {0};
    buffer_printf(&line, "    %s %s", index == 0 ? "in" : "inlined into", frame.function ? frame.function : "??");
    if (frame.file)
        buffer_printf(&line, " at %s", frame.file);
    if (frame.file && frame.line)
        buffer_printf(&line, ":%u", frame.line);
    if (frame.file && frame.column)
        buffer_printf(&line, ":%u", frame.column);
    append_line(out, &line);
}

static Buffer describe_match(const QuoteMatch *match)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < match->frames.count; i++) {
        append_frame(&text, i, match->frames.items[i]);
        if (i > 0 || !match->source_line)
            continue;
        Buffer line = {0};
        buffer_append_text(&line, "        ");
        buffer_append(&line, span_trim(span_of(match->source_line)));
        append_line(&text, &line);
    }
    return text;
}

static bool has_too_many(const Inquiry *inquiry)
{
    return inquiry->count > MOST_PLACES_LISTED;
}

/* Takes over `frames`. */
static void add_candidate(Inquiry *inquiry, Buffer frames, const char *path)
{
    for (Candidate *known = inquiry->candidates; known < inquiry->candidates + inquiry->count; known++) {
        if (frames.size > 0 && spans_equal(buffer_span(&known->frames), buffer_span(&frames))) {
            known->module_count += known->last_path != path;
            known->last_path = path;
            buffer_free(&frames);
            return;
        }
    }
    inquiry->candidates[inquiry->count++] = (Candidate){frames, path, path, 1};
}

static bool has_string(const StringList *list, const char *text)
{
    return string_list_find(list, text) < list->count;
}

static bool on_match(void *context, const QuoteMatch *match)
{
    Inquiry *inquiry = context;
    if (!has_prefix(match->code_hash, inquiry->mention->clues.code_hash))
        return false;
    if (match->module_has_lines) {
        string_list_add(&inquiry->described, copy_string(match->code_hash));
        add_candidate(inquiry, describe_match(match), inquiry->path);
    } else if (!has_string(&inquiry->stripped, match->code_hash)) {
        string_list_add(&inquiry->stripped, copy_string(match->code_hash));
        string_list_add(&inquiry->stripped_paths, copy_string(inquiry->path));
    }
    return !has_too_many(inquiry);
}

static bool name_fits(const char *name, const ModuleClues *clues)
{
    return *clues->twin_name ? strcmp(name, clues->twin_name) == 0 : !twin_name_rules_out(name, clues->code_hash);
}

static void gather_candidates(Inquiry *inquiry, const Catalog *catalog)
{
    const ModuleClues *clues = &inquiry->mention->clues;
    Quote quote;
    quote_parse(inquiry->mention->text, &quote);
    uint32_t hash = quote_hash(&quote);
    QuoteSearch search = {&quote, clues->execution_model, .found = on_match, .context = inquiry};
    Buffer contents = {0};
    for (size_t i = 0; i < catalog->count && !has_too_many(inquiry); i++) {
        inquiry->path = catalog->entries[i].path;
        if (entry_may_hold(&catalog->entries[i], hash) && name_fits(path_last_part(inquiry->path), clues) &&
            read_file(inquiry->path, &contents) == 0)
            find_quote(buffer_span(&contents), &search);
    }
    buffer_free(&contents);
    /* A module without a twin may be the one that ran, as well as any other. */
    for (size_t i = 0; i < inquiry->stripped.count && !has_too_many(inquiry); i++) {
        if (!has_string(&inquiry->described, inquiry->stripped.strings[i]))
            add_candidate(inquiry, (Buffer){0}, inquiry->stripped_paths.strings[i]);
    }
}

/* `line` has what comes before the module's path. */
static void append_candidate(Buffer *out, Buffer *line, const Candidate *candidate)
{
    buffer_append_text(line, candidate->path);
    if (candidate->module_count > 1)
        buffer_printf(line, ", or in %zu more with the same source", candidate->module_count - 1);
    if (candidate->frames.size == 0)
        buffer_append_text(line, ", which has no lines");
    append_line(out, line);
    buffer_append(out, buffer_span(&candidate->frames));
}

static void append_verdict(Buffer *out, const Inquiry *inquiry, const char *folder)
{
    const Mention *mention = inquiry->mention;
    Buffer line = {0};
    buffer_append(&line, mention->text);
    if (inquiry->count == 1) {
        buffer_append_text(&line, " is in ");
        append_candidate(out, &line, &inquiry->candidates[0]);
        return;
    }
    if (inquiry->count == 0 && *mention->clues.twin_name)
        buffer_printf(&line, " is in no module under %s with the name %s", folder, mention->clues.twin_name);
    else if (inquiry->count == 0 && *mention->clues.code_hash)
        buffer_printf(&line, " is in no module under %s with the codeHash %s", folder, mention->clues.code_hash);
    else if (inquiry->count == 0)
        buffer_printf(&line, " is in no module under %s", folder);
    else if (has_too_many(inquiry))
        buffer_printf(&line, " is ambiguous: it fits more than %d places", MOST_PLACES_LISTED);
    else
        buffer_printf(&line, " is ambiguous: it fits %zu places", inquiry->count);
    append_line(out, &line);
    for (size_t i = 0; i < inquiry->count && !has_too_many(inquiry); i++) {
        buffer_append_text(&line, "  perhaps in ");
        append_candidate(out, &line, &inquiry->candidates[i]);
    }
}

void explain_mention(Buffer *out, const Catalog *catalog, const Mention *mention)
{
    Inquiry inquiry = {.mention = mention};
    gather_candidates(&inquiry, catalog);
    if (inquiry.count > 0 || mention->is_labelled)
        append_verdict(out, &inquiry, catalog->folder);
    for (size_t i = 0; i < inquiry.count; i++)
        buffer_free(&inquiry.candidates[i].frames);
    string_list_free(&inquiry.described);
    string_list_free(&inquiry.stripped);
    string_list_free(&inquiry.stripped_paths);
}
