// build: glslang -V -gVS --target-env vulkan1.2
#version 460
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int x, rounds, results[]; };
shared int tally;

int scale(int value, int factor) {
    int product = value * factor;
    return product ^ rounds;  // @scale
}

int twice(int seed) {
    int first = scale(seed, 3);
    int second = scale(first, 5);
    return first + second;  // @twice
}

void main() {
    int heat = x + 1;
    results[0] = heat;  // @warm
    heat = heat * heat;
    int y = twice(x);

    int mode = 10;
    if (y < 0) {
        mode = 20;
        results[1] = y;
    } else {
        results[2] = y;  // @else
    }

    int older = 0, newer = 1;
    for (int i = 0; i < rounds; i++) {
        results[4 + i] = older + mode;  // @loop
        int sum = older + newer;
        older = newer;
        newer = sum;
    }

    tally = older;
    results[8] = y;  // @lost
    tally = y;
    barrier();  // @restored
    results[9] = tally;
    results[3] = older;  // @end
}
