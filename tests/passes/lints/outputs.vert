// A write in a callee counts, one in a function that nothing calls does not, and built-ins need none.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[unwritten-output\]
// STDERR: \.vert:\d+:.*`main` never writes the output `forgotten`.*\[unwritten-output\]
// STDERR-NOT: \[unwritten-output\]
#version 460
layout(location = 0) out vec4 in_callee;
layout(location = 1) out vec4 by_parameter;
layout(location = 2) out vec4 forgotten;
void write() { in_callee = vec4(1); }
void fill(out vec4 value) { value = vec4(1); }
void never_called() { forgotten = vec4(1); }

void main()
{
    write();
    fill(by_parameter);
}
