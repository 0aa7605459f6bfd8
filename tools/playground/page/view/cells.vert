// The mesher's vertex layout is described in docs/playground.md.
uniform mediump sampler3D firelight;
uniform vec3 firelightExtent;
uniform float daylight;

in vec4 corner;
in vec4 paint;

out vec3 place;
out vec3 light;
out float fire;
flat out vec3 tint;
flat out vec3 facing;
flat out int states;
flat out int finish;

void main() {
  int bits = int(corner.w);
  int face = bits & 7;
  facing = vec3(equal(ivec3(face >> 1), ivec3(0, 1, 2))) * float((face & 1) * 2 - 1);
  place = (modelMatrix * vec4(corner.xyz, 1.0)).xyz;
  tint = paint.rgb / 255.0;
  states = int(paint.a);
  finish = bits >> 5;

  float openness = 0.5 + 0.5 * float(bits >> 3 & 3) / 3.0;
  float sun = max(dot(facing, normalize(vec3(0.35, 0.8, 0.55))), 0.0);
  vec3 sky = vec3(0.62, 0.65, 0.72) * (1.0 + 0.12 * facing.y - 0.08 * facing.x) + vec3(0.42, 0.38, 0.28) * sun;
  fire = sqrt(texture(firelight, (place + 2.0 * facing) / firelightExtent).r);
  light = (sky * daylight + vec3(0.7, 0.05, -0.2) * fire) * openness;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
