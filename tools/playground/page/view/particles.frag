flat in vec4 ink;
flat in float taper;

out vec4 pixel;

void main() {
  vec2 offset = gl_PointCoord - 0.5;
  offset.x /= mix(1.0, 0.08 + 0.75 * gl_PointCoord.y, taper);
  float core = 1.0 - smoothstep(0.1, 0.5, length(offset));
  pixel = ink * core * vec4(1.0, mix(1.0, 0.45 + 0.55 * core, taper), 1.0, 1.0);
}
