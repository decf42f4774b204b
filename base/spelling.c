#include "base/spelling.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WITH_ONE_SLIP = 5, /* two slips would turn a short word into too many others */
    SHORTEST_ABBREVIATION = 3,
    ABBREVIATION_DISTANCE = 3,
};

/* A slip is a letter added, left out, replaced, or swapped with the next. */
// NOLINTNEXTLINE(misc-no-recursion): each call uses up one of at most two slips
static bool is_within_slips(Span a, Span b, unsigned slips)
{
    while (a.size > 0 && b.size > 0 && *a.data == *b.data) {
        a = span_after(a, 1);
        b = span_after(b, 1);
    }
    if (a.size == 0 || b.size == 0)
        return a.size + b.size <= slips;
    if (slips-- == 0)
        return false;
    bool is_swap = a.size > 1 && b.size > 1 && a.data[0] == b.data[1] && a.data[1] == b.data[0];
    return is_within_slips(span_after(a, 1), b, slips) || is_within_slips(a, span_after(b, 1), slips) ||
           is_within_slips(span_after(a, 1), span_after(b, 1), slips) ||
           (is_swap && is_within_slips(span_after(a, 2), span_after(b, 2), slips));
}

static Span without_dashes(Span word)
{
    while (span_starts_with(word, "-"))
        word = span_after(word, 1);
    return word;
}

void suggestion_consider(Suggestion *suggestion, Span candidate)
{
    Span typed = without_dashes(suggestion->typed);
    Span meant = without_dashes(candidate);
    unsigned most_slips = typed.size < 2 ? 0 : meant.size > LONGEST_WITH_ONE_SLIP ? 2 : 1;
    unsigned distance = 0;
    while (distance <= most_slips && !is_within_slips(typed, meant, distance))
        distance++;
    if (distance > most_slips) {
        if (typed.size < SHORTEST_ABBREVIATION || typed.size > meant.size ||
            memcmp(typed.data, meant.data, typed.size) != 0)
            return;
        distance = ABBREVIATION_DISTANCE;
    }
    if (!suggestion->best.data || distance < suggestion->distance)
        *suggestion = (Suggestion){suggestion->typed, candidate, .distance = distance};
}

const char *suggestion_question(Suggestion *suggestion, const char *otherwise)
{
    if (!suggestion->best.data)
        return otherwise;
    (void)snprintf(suggestion->question, sizeof suggestion->question, "; did you mean %.*s?",
                   (int)suggestion->best.size, suggestion->best.data);
    return suggestion->question;
}
