#include "base/flags/flag.h"

#include "base/allocate.h"
#include "base/buffer.h"
#include "base/spelling.h"

#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(misc-no-recursion): only as deep as the tables include each other
void flag_list_add(FlagList *list, const Flag *row)
{
    size_t first = list->count;
    if (row->include) {
        flag_list_add_table(list, row->include);
    } else if (row->derive) {
        row->derive(list);
    } else {
        list->rows = reallocate(list->rows, (list->count + 1) * sizeof *row);
        list->rows[list->count++] = *row;
        return;
    }
    for (size_t i = first; i < list->count; i++)
        list->rows[i].offset += row->offset;
}

void flag_list_add_table(FlagList *list, const Flag *table)
{
    for (const Flag *row = table; row->name || row->heading || row->include || row->derive; row++)
        flag_list_add(list, row);
}
// NOLINTEND(misc-no-recursion)

const Flag *flag_list_match(const FlagList *list, const char *word)
{
    for (const Flag *flag = list->rows; flag < list->rows + list->count; flag++) {
        if (!flag->name || !has_prefix(word, flag->name))
            continue;
        size_t length = strlen(flag->name);
        if (!word[length] || word[length] == '=' || flag->form == VALUE_JOINED || (length == 2 && flag->value))
            return flag;
    }
    return NULL;
}

bool flag_apply(const Flag *flag, const char *text, void *target, CommandLine *line, Problem *problem)
{
    if (text && !flag->value)
        return refuse(problem, "%s takes no value", flag->name);
    if (text && !*text && !flag->may_be_empty)
        return refuse(problem, "%s needs a value", flag->name);
    return !flag->read || flag->read(&(GivenFlag){flag, text, (char *)target + flag->offset, line, problem});
}

static bool find_choice(const char *choices, const char *text, unsigned *index)
{
    Span rest = span_of(choices);
    for (*index = 0; rest.size > 0; ++*index) {
        Span choice = span_take_until(&rest, '|');
        if (span_equals_in_any_case(choice, text))
            return true;
    }
    return false;
}

bool flag_switch(const GivenFlag *given)
{
    unsigned index = 1;
    if (given->text && !find_choice("false|true|no|yes|off|on|0|1", given->text, &index))
        return refuse(given->problem, "%s needs true or false, not '%s'", given->flag->name, given->text);
    *(bool *)given->field = index % 2 == 1;
    return true;
}

bool flag_text(const GivenFlag *given)
{
    *(const char **)given->field = given->text;
    return true;
}

bool flag_choice(const GivenFlag *given)
{
    unsigned index = 0;
    if (find_choice(given->flag->value, given->text, &index)) {
        *(unsigned *)given->field = index;
        return true;
    }
    Suggestion suggestion = {.typed = span_of(given->text)};
    Buffer text = {0};
    for (Span rest = span_of(given->flag->value); rest.size > 0;) {
        Span choice = span_take_until(&rest, '|');
        suggestion_consider(&suggestion, choice);
        buffer_printf(&text, "%s%.*s",
                      text.size == 0  ? ""
                      : rest.size > 0 ? ", "
                                      : " or ",
                      (int)choice.size, choice.data);
    }
    refuse(given->problem, "%s needs %s, not '%s'%s", given->flag->name, (char *)require_memory(text.data), given->text,
           suggestion_question(&suggestion, ""));
    buffer_free(&text);
    return false;
}

static bool store_number(const GivenFlag *given, bool is_number, size_t number)
{
    const Flag *flag = given->flag;
    if (!is_number || number < flag->least || (flag->most > 0 && number > flag->most))
        return refuse(given->problem, "%s needs a whole number from %zu to %zu, not '%s'", flag->name, flag->least,
                      flag->most > 0 ? flag->most : SIZE_MAX / 2, given->text);
    *(size_t *)given->field = number;
    return true;
}

bool flag_number(const GivenFlag *given)
{
    size_t number = 0;
    bool is_number = span_to_size(span_of(given->text), &number);
    return store_number(given, is_number, number);
}

bool flag_bytes(const GivenFlag *given)
{
    /* Three spellings of each power of 1,024. */
    static const char units[] = "|b|bytes|k|kb|kib|m|mb|mib|g|gb|gib";
    Span digits = {given->text, strspn(given->text, "0123456789")};
    size_t number = 0;
    unsigned unit = 0;
    if (!span_to_size(digits, &number) ||
        !find_choice(units, span_trim_start(span_of(given->text + digits.size)).data, &unit) ||
        number > SIZE_MAX / 2 >> unit / 3 * 10)
        return refuse(given->problem, "%s needs a size such as 65536, 512KiB, 64MiB or 2GiB, not '%s'",
                      given->flag->name, given->text);
    return store_number(given, true, number << unit / 3 * 10);
}
