// build: glslang -V -gVS --target-env vulkan1.2
// No path from the declaration of `early` reaches the loop's increment, so its mapping has to end above that.
// run: --passes=simplify-cfg{flatten=0}
// CHECK: (?P<none>%\w+) = OpExtInst .* DebugInfoNone
// CHECK: OpReturn$
// CHECK: DebugValue %\w+ [[none]]
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, y; };

void main() {
    for (int i = 0; i < x; i++) {
        for (int k = 0; k < y; k++) {
            int early = k + i;
            y = early;
            return;
        }
    }
}
