// build: glslang -V -gVS --target-env vulkan1.2
// Morph targets, then linear-blend skinning with up to four joints.
#version 460
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; vec4 morphWeights; } camera;
layout(set = 0, binding = 1, std430) readonly buffer Joints { mat4 joints[]; };
layout(set = 0, binding = 2, std430) readonly buffer Morphs { vec4 morphOffsets[]; };
layout(push_constant) uniform Draw { mat4 model; uint morphCount; uint vertexCount; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out mat3 tangentFrame;
invariant gl_Position;

struct Vertex { vec3 position; vec3 normal; vec3 tangent; };

void morph(inout Vertex vertex) {
    for (uint target = 0u; target < min(draw.morphCount, 4u); target++) {
        float weight = camera.morphWeights[target];
        if (weight == 0.0) continue;
        vertex.position += weight * morphOffsets[target * draw.vertexCount + uint(gl_VertexIndex)].xyz;
    }
}

mat4 skinMatrix() {
    if (jointWeights.x == 0.0) return mat4(1.0);
    mat4 blended = mat4(0.0);
    for (int i = 0; i < 4; i++) blended += jointWeights[i] * joints[jointIndices[i]];
    return blended;
}

Vertex transform(Vertex vertex, mat4 matrix) {
    mat3 rotation = mat3(matrix);
    return Vertex((matrix * vec4(vertex.position, 1.0)).xyz, normalize(rotation * vertex.normal),
                  normalize(rotation * vertex.tangent));
}

void main() {
    Vertex vertex = Vertex(position, normal, tangent.xyz);
    morph(vertex);
    vertex = transform(vertex, draw.model * skinMatrix());

    mat3 frame;
    frame[0] = vertex.tangent;
    frame[1] = cross(vertex.normal, vertex.tangent) * tangent.w;
    frame[2] = vertex.normal;
    tangentFrame = frame;
    worldPosition = vertex.position;
    gl_Position = camera.viewProjection * vec4(vertex.position, 1.0);
}
