// build: glslang -V --target-env vulkan1.2
// Both lookups read one table, which stays global. With a known index the load folds.
// execute: 1 2 -> 1 2 22
// run: --passes=copy-propagate-arrays,private-to-local,ssa-rewrite,gvn
// CHECK: (?P<table>%\w+) = OpVariable %\w+ Private %\w+
// CHECK-NOT: OpVariable %\w+ (Private|Function)
// CHECK-COUNT 2: OpAccessChain %\w+ [[table]]
// CHECK: OpIAdd %int %\w+ %int_7
#version 460
layout(std430, binding = 0) buffer Data { int i, j, r; };
const int primes[4] = int[](2, 3, 5, 7);

void main() {
    int last = 3;
    r = primes[i] * primes[j] + primes[last];
}
