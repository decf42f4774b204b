// A function whose name starts with `fine` is safe. The others each lack the one thing that makes it so.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-barrier\]
// STDERR: `other_offset`.*\[divergent-barrier\]
// STDERR: `own_step`.*\[divergent-barrier\]
// STDERR: `skipped_step`.*\[divergent-barrier\]
// STDERR: `set_again`.*\[divergent-barrier\]
// STDERR: `twice_the_offset`.*\[divergent-barrier\]
// STDERR: `own_sum`.*\[divergent-barrier\]
// STDERR: `own_elements`.*\[divergent-barrier\]
// STDERR: `one_element`.*\[divergent-barrier\]
// STDERR: `same_mode`.*\[divergent-barrier\]
// STDERR: `changing_mode`.*\[divergent-barrier\]
// STDERR: `second_exit`.*\[divergent-barrier\]
// STDERR: `either_mode`.*\[divergent-barrier\]
// STDERR: `own_mode`.*\[divergent-barrier\]
// STDERR-NOT: \[divergent-barrier\]
// run: -O
// STDERR-COUNT 13: \[divergent-barrier\]
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Shape { uint first, last, mode; };
shared uint tops[64];
#define LANE gl_LocalInvocationID.x

void fine_offset() { for (uint i = first + LANE; i < LANE + last; i += 8) barrier(); }
void fine_scaled() { uint end = 4 * (last + LANE); for (uint i = LANE * 4; i != end; i += 4) barrier(); }
void fine_signed() { int lane = int(LANE); for (int i = int(last + LANE); i > lane; i--) barrier(); }
void fine_difference() { uint from = first + LANE, count = last + LANE - from; if (count > 1) barrier(); }
void other_offset() { for (uint i = first + LANE; i < last + gl_LocalInvocationID.y; i += 8) barrier(); }
void own_step() { for (uint i = first + LANE; i < last + LANE; i += LANE + 1) barrier(); }
void skipped_step() { for (uint i = first + LANE; i < last + LANE; i++) { barrier(); if (LANE == 0) i++; } }
void set_again() { for (uint i = first + LANE; i < last + LANE; i++) { barrier(); if (mode == 1) i = last; } }
void twice_the_offset() { for (uint i = first + LANE; i < last + 2 * LANE; i++) barrier(); }

void fine_maximum() { uint top = LANE; for (uint i = 0; i < 8; i++) top = max(top, tops[i]); if (top > 3) barrier(); }
void own_sum() { uint top = LANE; for (uint i = 0; i < 8; i++) top += tops[i]; if (top > 3) barrier(); }
void own_elements() { uint top = 0; for (uint i = 0; i < 8; i++) top |= tops[i + LANE]; if (top > 3) barrier(); }
void one_element() { uint top = LANE; for (uint i = 0; i < 8; i++) top = min(top, tops[0]); if (top > 3) barrier(); }

void fine_mode(bool whole) { for (uint i = 0; i < last; i++) { if (!whole && LANE > i) continue; if (whole) barrier(); } }
void fine_inner_mode() { if (LANE > 3) { if (mode != 1) return; } if (mode == 1) barrier(); }
void same_mode() { if (mode == 1) { if (LANE > 3) return; } if (mode == 1) barrier(); }
void changing_mode() { for (uint i = 0; i < last; i++) { if (i != 1) { if (LANE > 3) break; } if (i == 1) barrier(); } }
void second_exit() { if (LANE > 3) { if (mode != 1) return; if (first == 2) return; } if (mode == 1) barrier(); }
void either_mode() { if (mode != 1 || LANE > 3) return; if (mode == 1) barrier(); }
void own_mode() { bool low = LANE < 3; if (low) return; if (!low) barrier(); }

void main()
{
    fine_offset(); fine_scaled(); fine_signed(); fine_difference();
    other_offset(); own_step(); skipped_step(); set_again(); twice_the_offset();
    tops[gl_LocalInvocationIndex] = LANE;
    barrier();
    fine_maximum(); own_sum(); own_elements(); one_element();
    fine_mode(mode == 2); fine_inner_mode(); same_mode(); changing_mode(); second_exit();
    either_mode(); own_mode();
}
