// build: glslang -V -gVS --target-env vulkan1.2
// Temporal anti-aliasing: the history is clipped to the colours of a 3 by 3 neighbourhood, then tone-mapped.
#version 460
precision mediump float;
layout(set = 0, binding = 0) uniform texture2D current;
layout(set = 0, binding = 1) uniform texture2D history;
layout(set = 0, binding = 2) uniform texture2D motion;
layout(set = 0, binding = 3) uniform sampler bilinear;
layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 resolved;
layout(location = 1) out vec4 display;

const float WEIGHTS[3] = float[](0.25, 0.5, 0.25);
struct Moments { vec3 mean; vec3 deviation; };

vec3 toYCoCg(vec3 c) { return mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25) * c; }
vec3 toRgb(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }
vec3 fetch(texture2D image, highp vec2 at) { return toYCoCg(texture(sampler2D(image, bilinear), at).rgb); }

Moments measure(vec3 taps[9]) {
    vec3 sum = vec3(0.0), squares = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        float weight = WEIGHTS[i % 3] * WEIGHTS[i / 3];
        sum += weight * taps[i];
        squares += weight * taps[i] * taps[i];
    }
    return Moments(sum, sqrt(abs(squares - sum * sum)));
}

vec3 clipToBox(vec3 colour, Moments box) {
    vec3 offset = colour - box.mean;
    vec3 excess = abs(offset) / (box.deviation + 1e-3);
    float worst = max(excess.x, max(excess.y, excess.z));
    return worst > 1.0 ? box.mean + offset / worst : colour;
}

void main() {
    highp vec2 texel = fwidth(uv);
    vec3 taps[9];
    for (int i = 0; i < 9; i++) taps[i] = fetch(current, uv + texel * vec2(i % 3 - 1, i / 3 - 1));

    highp vec2 previous = uv - texture(sampler2D(motion, bilinear), uv).xy;
    vec3 past = fetch(history, previous);
    vec3 colour = taps[4];
    if (all(equal(previous, clamp(previous, 0.0, 1.0)))) colour = mix(clipToBox(past, measure(taps)), colour, 0.1);

    resolved = vec4(toRgb(colour), 1.0);
    colour.x /= 1.0 + colour.x;
    display = vec4(pow(max(toRgb(colour), 0.0), vec3(1.0 / 2.2)), 1.0);
}
