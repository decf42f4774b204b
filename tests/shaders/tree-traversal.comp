// build: glslang -V -gVS --target-env vulkan1.2
// execute: random
// Walks an implicit binary tree with an explicit stack, and keeps the three leaves nearest to a query point.
#version 460
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer Tree { uint nodes[]; };
layout(std430, binding = 1) buffer Queries { uvec4 queries[]; };

const uint FIRST_LEAF = 64u;
struct Stack { uint items[8]; int size; };
struct Candidate { uint leaf; uint distance; };

void push(inout Stack stack, uint item) { stack.items[stack.size++] = item; }

bool pop(inout Stack stack, out uint item) {
    item = 0u;
    if (stack.size == 0) return false;
    item = stack.items[--stack.size];
    return true;
}

ivec2 unpackPoint(uint word) { return ivec2(word & 255u, (word >> 8) & 255u); }

void offer(inout Candidate best[3], Candidate candidate) {
    for (int i = 0; i < 3; i++) {
        if (candidate.distance >= best[i].distance) continue;
        Candidate displaced = best[i];
        best[i] = candidate;
        candidate = displaced;
    }
}

void main() {
    ivec2 query = unpackPoint(queries[gl_GlobalInvocationID.x].x);
    Candidate none = Candidate(0u, ~0u);
    Candidate best[3] = Candidate[](none, none, none);
    Stack stack;
    stack.size = 0;
    push(stack, 1u);

    uint node, visited = 0u;
    while (pop(stack, node)) {
        visited++;
        ivec2 gap = query - unpackPoint(nodes[node]);
        if (node >= FIRST_LEAF) {
            offer(best, Candidate(node, uint(gap.x * gap.x + gap.y * gap.y)));
            continue;
        }
        int across = gap[findMSB(node) & 1];
        uint near = 2u * node + uint(across > 0);
        if (uint(across * across) < best[2].distance) push(stack, near ^ 1u);
        push(stack, near);
    }
    queries[gl_GlobalInvocationID.x] = uvec4(best[0].leaf, best[1].leaf, best[2].leaf, visited);
}
