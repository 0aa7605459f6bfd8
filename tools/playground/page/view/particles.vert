// A particle has no state: it loops along a path that depends only on its cell and the time.
const int FLAME = 0, SMOKE = 1, SPARK = 2, BUBBLE = 3;

uniform float pixelsPerCell;

in vec4 source;

// Premultiplied, so that one pass can both add light and block it.
flat out vec4 ink;
// 1 for a tongue of flame, 0 for a round puff.
flat out float taper;

void main() {
  vec3 cell = (modelMatrix * vec4(source.xyz, 1.0)).xyz;
  int kind = int(source.w) & 15;
  vec4 own = chance(cell, source.w + 1.0);
  float lives = seconds * (kind == SMOKE ? 0.17 : kind == SPARK ? 4.0 : kind == BUBBLE ? 0.5 : 1.2) * (0.8 + 0.4 * own.x) + own.y;
  float age = fract(lives);
  vec4 life = chance(cell, 256.0 * floor(lives) + source.w);
  vec3 scatter = life.xyz - 0.5;
  vec3 at = cell + 0.5;
  float size;
  taper = float(kind == FLAME);

  if (kind == FLAME) {
    at += scatter * vec3(1.3, 0.4, 1.3) * (1.0 - 0.5 * age) + vec3(0.0, 0.3 + (1.2 + 1.6 * life.w) * age, 0.0);
    at += 0.15 * wind * age * age;
    size = 2.8 - 1.5 * age;
    ink = vec4(flameColor(0.95 - 0.65 * age), 0.7) * 0.85 * smoothstep(0.0, 0.1, age) * (1.0 - smoothstep(0.7, 1.0, age));
  } else if (kind == SMOKE) {
    at += (scatter * 7.0 + vec3(0.0, 16.0, 0.0) + 2.2 * wind * age) * age + vec3(0.0, 1.5, 0.0);
    size = 2.0 + 6.0 * age;
    ink = vec4(mix(vec3(0.2, 0.16, 0.14), vec3(0.5), age), 1.0) * 0.5 * smoothstep(0.0, 0.12, age) * (1.0 - age);
  } else if (kind == SPARK) {
    at += scatter * 1.8 + vec3(0.0, 0.5, 0.0);
    size = 0.35;
    ink = vec4(0.9, 0.85, 1.0, 0.3) * step(life.w, 0.5) * (1.0 - age);
  } else {
    at += scatter * vec3(1.0, 0.0, 1.0) + vec3(0.0, 0.5 + 1.4 * age, 0.0);
    size = 0.6;
    ink = vec4(0.65, 1.0, 0.2, 0.9) * (1.0 - age);
  }
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
  gl_PointSize = max(size * pixelsPerCell / gl_Position.w, 1.5);
}
