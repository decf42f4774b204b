// A copy of memory that changes is never shown through a pointer: it keeps its load, and its parts are one value again.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// SHOWN: before passed start
// CHECK: OpLoad %Particle
// CHECK-COUNT 1: = OpAccessChain %_ptr_StorageBuffer_Particle
#version 460
struct Particle { vec3 position; float mass; vec3 velocity; float age; };
layout(binding = 0) restrict buffer State { Particle particles[2]; float results[4]; };
layout(binding = 1) restrict readonly buffer Initial { Particle initial; };

float weigh(Particle passed) {
    return passed.mass * 2.0;
}

void main() {
    Particle before = particles[0];
    particles[0].mass = 5.0;
    particles[0].age = 6.0;
    results[0] = weigh(before);
    Particle start = initial;
    results[1] = start.age;
}
