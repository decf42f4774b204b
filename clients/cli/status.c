#include "clients/cli/status.h"

#include "clients/cli/describe.h"
#include "clients/cli/help.h"
#include "clients/cli/members.h"
#include "protocol/command_line.h"
#include "protocol/file_io.h"
#include "protocol/framing.h"
#include "protocol/os.h"
#include "protocol/text.h"

enum {
    LARGEST_REPLY = 1 << 20,
    MILLISECONDS_PER_SECOND = 1000,
};

typedef struct Request {
    const char *server;
    Address address;
    bool json;
    bool wants_help;
} Request;

static bool read_request(Request *request, char **argv, Problem *problem)
{
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (command_line_is(&line, "--json"))
            request->json = true;
        else if (command_line_is(&line, "--help") || command_line_is(&line, "-h"))
            request->wants_help = true;
        else if (!command_line_has(&line, "--connect"))
            return refuse(problem, "status takes only --connect and --json, not '%s'", line.current);
        else if (!command_line_text(&line, "--connect", &request->server, problem))
            return false;
    }
    if (request->wants_help)
        return true;
    return read_server_address(&request->server, &request->address, problem) &&
           (request->server ||
            refuse(problem, "status needs a daemon: add --connect=unix:PATH, or set $SPVOPT_SERVER"));
}

static bool receive(uv_file socket, FrameReader *reader, Span *reply, Problem *problem)
{
    FrameStatus status;
    while ((status = frame_reader_next(reader, reply)) == FRAME_NONE) {
        size_t size = 0;
        char *room = frame_reader_room(reader, &size);
        ssize_t count = room ? file_read_some(socket, room, size) : UV_ENOMEM;
        if (count <= 0)
            return refuse(problem, "%s", count == 0 ? "it hung up" : uv_strerror((int)count));
        frame_reader_received(reader, (size_t)count);
    }
    return status == FRAME_READY ||
           refuse(problem, "%s", status == FRAME_BROKEN ? reader->fault : "its reply is too large");
}

static bool read_reply(Span reply, Answer *answer, Problem *problem)
{
    JsonFault fault;
    if (!json_check(reply, &fault))
        return refuse(problem, "its reply is not JSON (%s)", fault.reason);
    Buffer module = {0};
    Buffer debug_module = {0};
    bool is_answer = answer_read(reply, answer, &module, &debug_module, problem);
    buffer_free(&module);
    buffer_free(&debug_module);
    return is_answer;
}

static bool ask(uv_file socket, Answer *answer, Problem *problem)
{
    int status = file_write_all(socket, span_of("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"status\"}\n"));
    if (status < 0)
        return refuse(problem, "%s", uv_strerror(status));
    FrameReader reader = {.max_message_bytes = LARGEST_REPLY};
    Span reply;
    bool answered = receive(socket, &reader, &reply, problem) && read_reply(reply, answer, problem);
    frame_reader_free(&reader);
    return answered;
}

static Answer fetch_status(const Address *address)
{
    uv_file socket = os_connect_blocking(address->path);
    if (socket < 0)
        return answer_error(RPC_DAEMON_UNREACHABLE, "cannot reach the daemon at %s: %s", address->text,
                            uv_strerror(socket));
    Answer answer;
    Problem problem;
    if (!ask(socket, &answer, &problem))
        answer =
            answer_error(RPC_DAEMON_UNREACHABLE, "no status from the daemon at %s: %s", address->text, problem.text);
    uv_fs_t closing;
    uv_fs_close(NULL, &closing, socket, NULL);
    uv_fs_req_cleanup(&closing);
    return answer;
}

/* A daemon's totals can outgrow number_member(). */
static double count_member(const cJSON *object, const char *name)
{
    return cJSON_IsNumber(member(object, name)) ? member(object, name)->valuedouble : 0;
}

static void describe_status(Buffer *out, const cJSON *status)
{
    const cJSON *jobs = member(status, "jobs");
    const cJSON *workers = member(status, "workers");
    buffer_append_text(out, "spvoptd ");
    append_printable(out, span_of(text_member(status, "version", "?")));
    buffer_append_text(out, " (build ");
    append_printable(out, span_of(text_member(status, "buildId", "?")));
    buffer_printf(out, "), pid %.0f, up %.0f s%s\n", count_member(status, "pid"),
                  count_member(status, "uptimeMs") / MILLISECONDS_PER_SECOND,
                  cJSON_IsTrue(member(status, "draining")) ? ", stopping" : "");
    buffer_printf(out, "connections  %.0f open\n", count_member(status, "connections"));
    buffer_printf(out, "requests     %.0f received\n", count_member(status, "requests"));
    buffer_printf(out, "jobs         %.0f queued, %.0f running, %.0f done, %.0f failed\n", count_member(jobs, "queued"),
                  count_member(jobs, "running"), count_member(jobs, "done"), count_member(jobs, "failed"));
    buffer_printf(out, "workers      %d of %.0f alive, %.0f died\n", cJSON_GetArraySize(member(workers, "pids")),
                  count_member(workers, "configured"), count_member(workers, "died"));
}

static ExitStatus print_status(const cJSON *result, bool as_json)
{
    Buffer out = {0};
    if (as_json) {
        append_json(&out, result);
        buffer_append_text(&out, "\n");
    } else {
        describe_status(&out, result);
    }
    int status = out.failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(&out));
    buffer_free(&out);
    if (status < 0)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

ExitStatus status_command(char **argv)
{
    Request request = {0};
    Problem problem;
    if (!read_request(&request, argv, &problem)) {
        print_error("%s", problem.text);
        return STATUS_USAGE_OR_IO;
    }
    if (request.wants_help) {
        print_help();
        return STATUS_DONE;
    }
    Answer answer = fetch_status(&request.address);
    ExitStatus status = STATUS_RETRY;
    if (answer.code == RPC_OK)
        status = print_status(answer.body, request.json);
    else
        print_error("%s", text_member(answer.body, "message", ""));
    answer_free(&answer);
    return status;
}
