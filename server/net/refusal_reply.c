#include "server/net/refusal_reply.h"

bool refusal_read_request(Span message, RpcRequest *request)
{
    JsonFault fault;
    Problem problem;
    *request = (RpcRequest){.id = span_of("null")};
    return json_check(message, &fault) && rpc_read_request(message, request, &problem);
}

Answer refusal_bad_token(Peer *peer, const char *cause)
{
    peer_note_refusal(peer, REFUSAL_TOKEN, cause);
    return answer_error(RPC_BAD_TOKEN, "%s", cause);
}

Answer refusal_full(Peer *peer)
{
    size_t most = peer->peers->config->max_connections;
    peer_note_refusal(peer, REFUSAL_FULL, "there are too many connections");
    Answer answer = answer_error(RPC_BUSY, "too many connections: the daemon's maxConnections is %zu", most);
    answer.limit = "maxConnections";
    answer.limit_value = most;
    answer.retry_after_ms = (size_t)RETRY_AFTER_SECONDS * 1000;
    return answer;
}

Buffer refusal_print(Span id, Answer error)
{
    Buffer reply = {0};
    rpc_begin_reply(&reply, id.data ? id : span_of("null"));
    answer_print(&reply, &error);
    buffer_append_text(&reply, "}");
    answer_free(&error);
    return reply;
}
