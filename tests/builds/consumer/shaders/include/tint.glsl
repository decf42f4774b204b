vec4 tint(vec4 light) { return light * GAIN; }
