#include "clients/output/repeats.h"

#include "base/allocate.h"
#include "clients/output/diagnostic_text.h"

#include <stdlib.h>
#include <string.h>

/* The slot that has the digest, or else the empty one where it belongs. */
static Digest *find_slot(const SeenWarnings *seen, const Digest *digest)
{
    size_t index = 0;
    for (size_t i = 0; i < sizeof index; i++)
        index = index * 31 + (size_t)digest->hex[i];
    for (;; index++) {
        Digest *slot = &seen->slots[index % seen->capacity];
        if (!slot->hex[0] || strcmp(slot->hex, digest->hex) == 0)
            return slot;
    }
}

static void grow(SeenWarnings *seen)
{
    SeenWarnings old = *seen;
    seen->capacity = old.capacity * 2 + 63;
    seen->slots = allocate(seen->capacity * sizeof *seen->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].hex[0])
            *find_slot(seen, &old.slots[i]) = old.slots[i];
    }
    free(old.slots);
}

static bool is_repeated(SeenWarnings *seen, const char *input, const OwnedDiagnostic *warning)
{
    Buffer text = {0};
    append_diagnostic(&text, &(Style){0}, input, warning);
    buffer_printf(&text, "%s", input);
    Digest digest = digest_of(buffer_span(&text));
    bool is_whole = !text.failed;
    buffer_free(&text);
    if (2 * seen->count >= seen->capacity)
        grow(seen);
    Digest *slot = find_slot(seen, &digest);
    bool was_seen = slot->hex[0] != '\0';
    *slot = digest;
    seen->count += !was_seen;
    return was_seen && is_whole;
}

void drop_repeated_warnings(SeenWarnings *seen, const char *input, DiagnosticList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].severity != SEVERITY_WARNING || !is_repeated(seen, input, &list->items[i]))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void seen_warnings_free(SeenWarnings *seen)
{
    free(seen->slots);
    *seen = (SeenWarnings){0};
}
