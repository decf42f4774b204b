// build: glslang -V -gVS --target-env vulkan1.2
// Displaces a terrain patch by a height map and octaves of noise.
#version 460
layout(quads, fractional_even_spacing, cw) in;
layout(set = 0, binding = 1) uniform sampler2D heightMap;
layout(push_constant) uniform Draw { mat4 viewProjection; float heightScale; } draw;
layout(location = 0) in vec2 inUv[];
layout(location = 1) patch in float detail;
layout(location = 0) out vec3 normal;

vec4 bilinear(vec4 a, vec4 b, vec4 c, vec4 d, vec2 at) { return mix(mix(a, b, at.x), mix(d, c, at.x), at.y); }

vec4 hash(vec2 cell) { return fract(sin(dot(cell, vec2(41.3, 289.1)) + vec4(0.0, 41.3, 330.4, 289.1)) * 4375.85); }

float noise(vec2 p) {
    vec2 cell;
    vec2 within = modf(p, cell);
    vec4 corners = hash(cell);
    return bilinear(corners.xxxx, corners.yyyy, corners.zzzz, corners.wwww, smoothstep(0.0, 1.0, within)).x;
}

float height(vec2 uv) {
    float total = textureLod(heightMap, uv, 0.0).r, amplitude = 0.05;
    for (float octave = 0.0; octave < detail; octave++, amplitude *= 0.5) {
        uv *= 2.0;
        total += amplitude * noise(64.0 * uv);
    }
    return total * draw.heightScale;
}

void main() {
    vec2 uv = bilinear(inUv[0].xyxy, inUv[1].xyxy, inUv[2].xyxy, inUv[3].xyxy, gl_TessCoord.xy).xy;
    precise vec4 position = bilinear(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position,
                                     gl_in[3].gl_Position, gl_TessCoord.xy);
    const vec2 nudge = vec2(1e-3, 0.0);
    float here = height(uv);
    position.y += here;
    normal = normalize(vec3(here - height(uv + nudge.xy), nudge.x, here - height(uv + nudge.yx)));
    gl_Position = draw.viewProjection * position;
}
