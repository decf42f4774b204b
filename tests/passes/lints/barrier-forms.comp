// A function whose name starts with `fine` is safe, by the value of its condition. The others are one step from that.
// build: glslang -V -gVS --target-env vulkan1.2
// run: -O
// STDERR-NOT: \[divergent-barrier\]
// STDERR: `other_factor`.*\[divergent-barrier\]
// STDERR: `one_bad_caller`.*\[divergent-barrier\]
// STDERR: `other_element`.*\[divergent-barrier\]
// STDERR: `rewritten_element`.*\[divergent-barrier\]
// STDERR: `other_component`.*\[divergent-barrier\]
// STDERR: `ragged_end`.*\[divergent-barrier\]
// STDERR: `short_step`.*\[divergent-barrier\]
// STDERR: `any_end`.*\[divergent-barrier\]
// STDERR: `halving`.*\[divergent-barrier\]
// STDERR: `half_rows`.*\[divergent-barrier\]
// STDERR: `last_lane`.*\[divergent-barrier\]
// STDERR: `wrapping`.*\[divergent-barrier\]
// STDERR: `accumulating`.*\[divergent-barrier\]
// STDERR: `handed_down`.*\[divergent-barrier\]
// STDERR: `nothing_shared`.*\[divergent-barrier\]
// STDERR-NOT: \[divergent-barrier\]
// run: -O
// STDERR-COUNT 15: \[divergent-barrier\]
#version 460
layout(local_size_x = 64) in;
layout(push_constant) uniform Shape { uint first, last, mode, stride; };
layout(binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(binding = 1) buffer Cells { uint cells[]; };
shared uint zeros[8];
#define LANE gl_LocalInvocationID.x
#define GLOBAL gl_GlobalInvocationID.x
#define LOOP(from, to, step) for (uint i = from; i < to; i += step) barrier()

void fine_factored() { LOOP((first + LANE) * stride, last * stride + stride * LANE, stride); }
void fine_shifted() { LOOP(first + (LANE << 2), last + LANE * 4, 256); }
void fine_added_later() { uint from = first, to = last; from += LANE; to += LANE; LOOP(from, to, 64); }
void fine_branches() { uint from = 0, to = last; if (mode == 1) { from += LANE; to += LANE; } LOOP(from, to, 1); }
void fine_nested() { for (uint k = 0; k < mode; k++) { uint from = k * LANE; LOOP(from, last + LANE * k, 1); } }
void other_factor() { LOOP((first + LANE) * stride, (last + LANE) * mode, stride); }

uint shifted(uint by) { return by + LANE; }
void fine_callers(uint from, uint to) { LOOP(from, to, 64); }
void fine_results() { uint to = shifted(last); LOOP(shifted(first), to, 1); }
void one_bad_caller(uint from, uint to) { LOOP(from, to, 64); }

void fine_element() { LOOP(first + offsets[LANE], last + offsets[LANE], 1); }
void other_element() { LOOP(first + offsets[LANE], last + offsets[LANE + 1], 1); }
void rewritten_element() { uint old = cells[LANE]; cells[LANE] *= 3; if (cells[LANE] != old) barrier(); }
void fine_vector() { uvec2 ends = uvec2(first, last) + LANE; LOOP(ends.x, ends.y, 1); }
void other_component() { uvec2 ends = uvec2(first, last) + uvec2(LANE, 0); LOOP(ends.x, ends.y, 1); }

void fine_rows() { LOOP(LANE, 256, 64); LOOP(gl_LocalInvocationIndex, last * 64, gl_WorkGroupSize.x); }
void fine_base() { if (GLOBAL - LANE < last) barrier(); if ((GLOBAL & ~63u) < last) barrier(); }
void fine_row() { if (GLOBAL / 64 < last) barrier(); if (GLOBAL >> 7 == last) barrier(); }
void fine_bounds() { if (LANE < 64) barrier(); if (gl_GlobalInvocationID.y < last) barrier(); }
void ragged_end() { LOOP(LANE, 250, 64); }
void short_step() { LOOP(LANE, 256, 32); }
void any_end() { LOOP(LANE, last, 64); }
void halving() { for (uint width = 256; width > 0; width >>= 1) { if (LANE < width) barrier(); } }
void half_rows() { if (GLOBAL / 32 < last) barrier(); }
void last_lane() { if (LANE != 63) barrier(); }
void wrapping() { if (LANE - 8 < 100) barrier(); }
void accumulating() { uint sum = 0; for (uint i = 0; i < last; i++) sum += LANE; if (sum < 65536) barrier(); }
void handed_down() { uint a = 0, b = 0, c = 0; for (uint i = 0; i < last; i++) { a = b; b = c; c = LANE; } if (a < 9) barrier(); }

void nothing_shared() { uint top = LANE; for (uint i = 0; i < 8; i++) top = max(top, zeros[i]); if (top > 30) barrier(); }

void main()
{
    fine_factored(); fine_shifted(); fine_added_later(); fine_branches(); fine_nested(); other_factor();
    fine_callers(first + LANE, last + LANE); fine_callers(first, last); fine_results();
    one_bad_caller(first + LANE, last + LANE); one_bad_caller(LANE, last);
    fine_element(); other_element(); rewritten_element(); fine_vector(); other_component();
    fine_rows(); fine_base(); fine_row(); fine_bounds();
    ragged_end(); short_step(); any_end(); halving(); half_rows(); last_lane(); wrapping(); accumulating(); handed_down();
    if (LANE < 8)
        zeros[LANE] = 0;
    barrier();
    nothing_shared();
}
