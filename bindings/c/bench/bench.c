// The program in rust.rs, in C.
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "../test/expect.h"

enum { SPAWNED = 1000 };

static EmberWorld *world;
static EmberSnapshot *snapshot;
static EmberBytes bytes;
static EmberBox all;
static size_t width, height, depth, volume;
static uint16_t *materials;
static uint64_t hash;
static double seconds;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#define CALL(name) if (strcmp(call, name) == 0)
#define TIME(work) (seconds = -now(), OK(work), seconds += now())

// Written, so that its pages exist.
static void *room(size_t size) {
  void *memory = malloc(size + 1);
  EXPECT(memory != NULL);
  return memset(memory, 1, size);
}

static EmberBytes *fresh_bytes(void) {
  ember_bytes_free(&bytes);
  return &bytes;
}

static void open_save(const char *path) {
  if (world) OK(ember_world_free(world));
  TIME(ember_world_open(path, 0, &world));
  OK(ember_query(world, "ask = 'world'", fresh_bytes()));
  const char *to = strstr((const char *)bytes.data, "\"to\"");
  EXPECT(to && sscanf(to, "\"to\":[%d,%d,%d", &all.to.x, &all.to.y, &all.to.z) == 3);
  width = (size_t)all.to.x + 1, height = (size_t)all.to.y + 1, depth = (size_t)all.to.z + 1;
  volume = width * height * depth;
}

static void read_events(void) {
  static EmberEvent events[1 << 18];
  size_t count;
  TIME(ember_events(world, events, sizeof events / sizeof *events, &count));
}

static void edit(void) {
  EmberCellEdit *edits = room(volume / 1000 * sizeof *edits);
  for (size_t at = 0; at < volume / 1000; at++) {
    EmberInt3 cell = {(int32_t)(at * 7919 % width), (int32_t)(at * 31 % height), (int32_t)(at * 104729 % depth)};
    edits[at] = (EmberCellEdit){cell, 1};
  }
  TIME(ember_set_cells(world, edits, volume / 1000, false));
  free(edits);
}

static EmberStatus spawn(void) {
  EmberBodyDef sphere = ember_body_def();
  sphere.material = 1, sphere.at = (EmberDouble3){1, 1, 1};
  uint64_t body;
  for (int count = 0; count < SPAWNED; count++) OK(ember_spawn(world, &sphere, &body));
  return EMBER_STATUS_OK;
}

static void move(void) {
  static uint64_t bodies[1 << 20];
  static EmberDouble3 places[1 << 20];
  size_t count;
  OK(ember_bodies(world, bodies, sizeof bodies / sizeof *bodies, &count));
  for (size_t at = 0; at < count; at++) places[at] = (EmberDouble3){(double)(at % width), 1, (double)(at / width)};
  TIME(ember_move_bodies(world, bodies, places, count));
}

static void make(const char *call, const char *text) {
  void *out = NULL;
  EmberMirror *mirror = NULL;
  CALL("open") open_save(text);
  else CALL("apply") TIME(ember_apply(world, text, NULL));
  else CALL("query") TIME(ember_query(world, text, fresh_bytes()));
  else CALL("step") TIME(ember_step(world));
  else CALL("hash") TIME(ember_hash(world, &hash));
  else CALL("events") read_events();
  else CALL("snapshot") TIME((ember_snapshot_free(snapshot), ember_snapshot(world, &snapshot)));
  else CALL("restore") TIME(ember_restore(world, snapshot));
  else CALL("save") TIME(ember_save(world, fresh_bytes()));
  else CALL("load") TIME(ember_load_save(world, bytes.data, bytes.length));
  else CALL("materials") free(materials), materials = room(2 * volume), TIME(ember_read_materials(world, all, materials, volume));
  else CALL("states") out = room(volume), TIME(ember_read_states(world, all, out, volume));
  else CALL("heat") out = room(volume * sizeof(float)), TIME(ember_read_quantity(world, "heat", all, out, volume));
  else CALL("write") TIME(ember_write_materials(world, all, materials, volume));
  else CALL("edit") edit();
  else CALL("spawn") TIME(spawn());
  else CALL("move") move();
  else CALL("track") TIME(ember_track_deltas(world, true));
  else CALL("delta") TIME(ember_delta(world, all, fresh_bytes()));
  else CALL("keyframe") TIME(ember_keyframe(world, all, fresh_bytes()));
  else CALL("mirror") OK(ember_mirror_new(&mirror)), TIME(ember_mirror_apply(mirror, bytes.data, bytes.length));
  else CALL("unload") TIME(ember_unload(world, all, fresh_bytes()));
  else CALL("reload") TIME(ember_reload(world, bytes.data, bytes.length));
  else EXPECT(!"the call exists");
  ember_mirror_free(mirror);
  free(out);
}

int main(void) {
  static char line[1 << 16];
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\n")] = '\0';
    char *text = line + strcspn(line, " ");
    if (*text) *text++ = '\0';
    hash = 0;
    make(line, text);
    printf("%g %" PRIx64 "\n", seconds, hash);
  }
}
