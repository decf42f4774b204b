#include "server/cache/shared_answer.h"

#include "base/allocate.h"

#include <stdlib.h>

SharedAnswer *shared_answer_create(Buffer *printed, const Digest *module_digest)
{
    SharedAnswer *answer = allocate(sizeof *answer);
    *answer = (SharedAnswer){.references = 1, .printed = buffer_take(printed), .module_digest = *module_digest};
    return answer;
}

SharedAnswer *shared_answer_print(Answer answer)
{
    Buffer printed = {0};
    answer_print(&printed, &answer);
    answer_free(&answer);
    if (printed.failed)
        abort(); /* a few hundred bytes, as in base/allocate.h */
    return shared_answer_create(&printed, &(Digest){0});
}

SharedAnswer *shared_answer_retain(SharedAnswer *answer)
{
    answer->references++;
    return answer;
}

void shared_answer_release(SharedAnswer *answer)
{
    if (answer && --answer->references == 0) {
        buffer_free(&answer->printed);
        free(answer);
    }
}

bool shared_answer_is_error(const SharedAnswer *answer)
{
    return printed_answer_is_error(buffer_span(&answer->printed));
}

Span shared_answer_body(const SharedAnswer *answer)
{
    return printed_answer_body(buffer_span(&answer->printed));
}

size_t shared_answer_cost(const SharedAnswer *answer)
{
    return sizeof *answer + answer->printed.capacity;
}
