const int BURNING = 1, WET = 2, FROZEN = 4, ELECTRIFIED = 8, POISONED = 16, SMOKING = 32;
const int LIQUID = 1, GLASS = 2, GLOWING = 3;

in vec3 place;
in vec3 light;
in float fire;
flat in vec3 tint;
flat in vec3 facing;
flat in int states;
flat in int finish;

out vec4 pixel;

bool has(int state) {
  return (states & state) != 0;
}

void main() {
  vec3 inside = place - 0.01 * facing;
  vec4 own = chance(inside, 0.0);
  float pulse = 0.5 + 0.5 * sin(seconds * (2.0 + 3.0 * own.y) + 6.28 * own.z);
  vec3 color = tint * (0.95 + 0.1 * own.x);

  if (finish == LIQUID) color = tint * (0.97 + 0.06 * pulse);
  else if (has(FROZEN)) color = mix(color, vec3(0.86, 0.95, 1.0), 0.65);
  else if (has(WET)) color = color * vec3(0.62, 0.7, 0.82) + vec3(0.0, 0.03, 0.1);
  if (has(POISONED)) color = mix(color, vec3(0.62, 0.95, 0.1), 0.55);
  if (has(SMOKING)) color *= 0.55;
  color = color * light + vec3(0.26, 0.07, 0.0) * fire;

  if (finish == GLOWING) color = tint * (0.8 + 0.25 * pulse) + vec3(0.1, 0.16, 0.0) * pulse * own.w;
  else if (has(BURNING)) color = mix(color * 0.4, flameColor(0.25 + 0.3 * own.w + 0.25 * pulse), 0.35 + 0.5 * pulse);
  if (has(ELECTRIFIED)) color = mix(color, vec3(0.72, 0.55, 1.0), 0.4 + 0.35 * chance(inside, seconds * 12.0).x);
  pixel = vec4(color, finish == LIQUID ? 0.8 : finish == GLASS ? 0.4 : 1.0);
}
