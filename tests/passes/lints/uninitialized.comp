// Reads that no write can precede.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[uninitialized-read\]
// STDERR: `sum` is read in `main`.*\[uninitialized-read\]
// STDERR: `passed` is read in `main`.*\[uninitialized-read\]
// STDERR: `main` reads what `forget` left in its parameter `result`.*\[uninitialized-read\]
// STDERR: `global` is read in `main`.*\[uninitialized-read\]
// STDERR-NOT: \[uninitialized-read\]
#version 460
layout(std430, binding = 0) buffer Data { int count; int data[]; };

int global;
void consume(int value) { data[1] = value; }
void forget(out int result) {}

void main()
{
    int sum, passed, returned;
    for (int i = 0; i < count; i++)
        sum += data[i];
    consume(passed);
    forget(returned);
    data[0] = sum + returned + global;
}
