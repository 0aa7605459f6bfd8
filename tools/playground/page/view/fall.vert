// A drop or a flake: a short line that falls through the world's box for ever.
uniform vec3 extent;
uniform float speed;

void main() {
  vec3 velocity = wind + vec3(0.0, -speed, 0.0);
  vec3 head = mod(position * extent + velocity * seconds, extent);
  vec3 tail = normalize(velocity) * (0.25 + 0.04 * speed) * float(gl_VertexID & 1);
  gl_Position = projectionMatrix * viewMatrix * vec4(head - tail, 1.0);
}
