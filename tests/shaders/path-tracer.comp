// build: glslang -V -gVS --target-env vulkan1.2
// execute: random floats
// Traces a few bounces through a handful of diffuse, mirrored and glass spheres.
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Scene { vec4 shapes[6]; vec4 tints[6]; };
layout(std430, binding = 1) writeonly buffer Film { vec4 pixels[]; };

const int DIFFUSE = 0, MIRROR = 1, GLASS = 2;
struct Ray { vec3 origin; vec3 direction; };
struct Material { vec3 albedo; int kind; };
struct Hit { float distance; vec3 normal; Material material; };
struct Path { Ray ray; vec3 throughput; vec3 radiance; };

uint seed;

float random() {
    seed = seed * 747796405u + 2891336453u;
    return float((seed ^ (seed >> 15)) >> 8) / 16777216.0;
}

vec3 randomDirection() {
    float z = 2.0 * random() - 1.0, angle = 6.2831853 * random();
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

void intersect(Ray ray, int index, inout Hit nearest) {
    vec3 offset = ray.origin - (shapes[index].xyz * 3.0 - vec3(1.5, 1.5, 5.0));
    float radius = 0.6 + 0.5 * shapes[index].w;
    float along = dot(offset, ray.direction);
    float discriminant = along * along - dot(offset, offset) + radius * radius;
    if (discriminant < 0.0) return;
    float t = -along - sqrt(discriminant);
    if (t < 0.01) t = -along + sqrt(discriminant);
    if (t < 0.01 || t >= nearest.distance) return;
    nearest = Hit(t, (offset + t * ray.direction) / radius, Material(tints[index].rgb, index % 3));
}

bool trace(Ray ray, out Hit hit) {
    hit = Hit(1e9, vec3(0.0), Material(vec3(0.0), DIFFUSE));
    for (int i = 0; i < shapes.length(); i++) intersect(ray, i, hit);
    return hit.distance < 1e9;
}

vec3 scatter(vec3 incoming, Hit hit) {
    switch (hit.material.kind) {
    case GLASS: {
        bool entering = dot(incoming, hit.normal) < 0.0;
        vec3 bent = refract(incoming, entering ? hit.normal : -hit.normal, entering ? 1.0 / 1.5 : 1.5);
        if (bent != vec3(0.0)) return bent;
    }
    case MIRROR:
        return reflect(incoming, hit.normal);
    default:
        return normalize(hit.normal + 0.99 * randomDirection());
    }
}

bool extend(inout Path path) {
    Hit hit;
    if (!trace(path.ray, hit)) {
        path.radiance += path.throughput * mix(vec3(1.0), vec3(0.4, 0.6, 1.0), 0.5 + 0.5 * path.ray.direction.y);
        return false;
    }
    path.ray.origin += hit.distance * path.ray.direction;
    path.ray.direction = scatter(path.ray.direction, hit);
    path.throughput *= hit.material.albedo;
    return true;
}

void main() {
    seed = gl_LocalInvocationIndex * 9781u + 1u;
    vec3 sum = vec3(0.0);
    for (int pass = 0; pass < 2; pass++) {
        vec2 film = (vec2(gl_LocalInvocationID.xy) + vec2(random(), random())) / 8.0 - 0.5;
        Path path = Path(Ray(vec3(0.0), normalize(vec3(film, -1.0))), vec3(1.0), vec3(0.0));
        for (int bounce = 0; bounce < 3 && extend(path); bounce++) {}
        sum += path.radiance;
    }
    pixels[gl_LocalInvocationIndex] = vec4(sum / 2.0, 1.0);
}
