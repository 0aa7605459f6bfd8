uniform float seconds;
uniform vec3 wind;

// Four numbers from 0 to 1 that depend only on the arguments.
vec4 chance(vec3 cell, float salt) {
  uvec3 bits = uvec3(ivec3(floor(cell)) + 65536);
  uint mixed = bits.x * 0x9E3779B1u ^ bits.y * 0x85EBCA77u ^ bits.z * 0xC2B2AE3Du ^ uint(salt) * 0x27D4EB2Fu;
  mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
  mixed = (mixed ^ mixed >> 13) * 0x297A2D39u;
  return vec4((uvec4(mixed ^ mixed >> 16) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

// From dull red at 0 to pale yellow at 1.
vec3 flameColor(float heat) {
  return vec3(0.55 + 0.9 * heat, 0.06 + 0.85 * heat * heat, 0.02 + 0.35 * pow(heat, 5.0));
}
