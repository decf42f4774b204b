// build: glslang -V -gVS --target-env vulkan1.2
// Shades a triangle with a bindless texture, and casts a shadow ray with a ray query.
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_nonuniform_qualifier : require
struct Bounce { vec3 light; float distance; vec3 normal; float reflectance; };
struct Vertex { vec3 normal; vec2 uv; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(std430, binding = 3) readonly buffer Mesh { Vertex vertices[]; } meshes[];
layout(set = 1, binding = 0) uniform sampler2D textures[];
layout(shaderRecordEXT, std430) buffer Record { vec3 sun; float reflectance; } record;
layout(location = 0) rayPayloadInEXT Bounce bounce;
hitAttributeEXT vec2 barycentrics;

Vertex interpolate(int mesh) {
    vec3 weights = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    Vertex blended = Vertex(vec3(0.0), vec2(0.0));
    for (int corner = 0; corner < 3; corner++) {
        Vertex vertex = meshes[nonuniformEXT(mesh)].vertices[3 * gl_PrimitiveID + corner];
        blended.normal += weights[corner] * vertex.normal;
        blended.uv += weights[corner] * vertex.uv;
    }
    return blended;
}

bool isShadowed(vec3 point) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xff, point, 1e-3, record.sun, 1e4);
    while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main() {
    Vertex vertex = interpolate(gl_InstanceCustomIndexEXT);
    vec3 normal = normalize(vec3(vertex.normal * gl_WorldToObjectEXT));
    float light = dot(normal, record.sun);
    if (light < 0.0 || isShadowed(gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT)) light = 0.0;
    vec3 albedo = textureLod(textures[nonuniformEXT(gl_InstanceCustomIndexEXT)], vertex.uv, 0.0).rgb;
    bounce = Bounce(albedo * (0.1 + light), gl_HitTEXT, normal, record.reflectance);
}
