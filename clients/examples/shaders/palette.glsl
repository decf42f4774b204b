const vec3 PAPER = vec3(1.0, 1.0, 1.0);
const vec3 INK = vec3(1.0, 0.0, 0.0);
