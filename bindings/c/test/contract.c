// The header's promises: every part of a world is reachable, and a bad call is a status that changes nothing.
#include <pthread.h>
#include <string.h>

#include "expect.h"

static const EmberBox GROUND = {{0, 0, 0}, {39, 0, 39}};
static const char LIGHTNING[] = "do = 'lightning'\nat = [10, 0, 10]";

static uint16_t material(const EmberWorld *world, const char *name) {
  uint16_t id;
  OK(ember_material(world, name, &id));
  return id;
}

static EmberCell cell(const EmberWorld *world, int x, int y, int z) {
  EmberCell found;
  OK(ember_cell(world, (EmberInt3){x, y, z}, &found));
  return found;
}

static uint64_t hash_after(EmberWorld *world, int ticks) {
  uint64_t hash;
  for (int tick = 0; tick < ticks; tick++) OK(ember_step(world));
  OK(ember_hash(world, &hash));
  return hash;
}

static uint64_t barrel(EmberWorld *world, const char *name) {
  EmberBodyDef def = ember_body_def();
  def.name = name;
  def.material = material(world, "oil");
  def.at = (EmberDouble3){2, 3, 2};
  uint64_t body;
  OK(ember_spawn(world, &def, &body));
  return body;
}

static void null_pointers_are_refused_before_anything_changes(EmberWorld *world) {
  uint64_t before = hash_after(world, 0);
  EmberBodyDef def = ember_body_def();
  def.material = material(world, "oil");
  REFUSED(BAD_POINTER, ember_step(NULL));
  REFUSED(BAD_POINTER, ember_apply(world, NULL, NULL));
  REFUSED(BAD_POINTER, ember_spawn(world, &def, NULL));
  REFUSED(BAD_POINTER, ember_unload(world, GROUND, NULL));
  REFUSED(BAD_POINTER, ember_read_materials(world, GROUND, NULL, 1600));
  REFUSED(BAD_POINTER, ember_set_job_system(world, NULL, NULL, 1));
  REFUSED(BAD_POINTER, ember_restore(world, NULL));
  EXPECT(strcmp(ember_last_error(), "`snapshot` is NULL") == 0);
  EXPECT(hash_after(world, 0) == before);
  OK(ember_move_bodies(world, NULL, NULL, 0));
  OK(ember_world_free(NULL));
  ember_bytes_free(NULL);
}

static void refusals_have_a_status_and_name_their_cause(EmberWorld *world) {
  EmberWorld *none = world;
  REFUSED(UNKNOWN, ember_world_from_scene("seed = 1\nsise = [1, 1, 1]", 1, &none));
  EXPECT(none == NULL && strstr(ember_last_error(), "line 2") && strstr(ember_last_error(), "`size`"));
  REFUSED(UNREADABLE, ember_world_from_save((const uint8_t *)"junk", 4, 1, &none));
  EmberWorldDef def = ember_world_def();
  def.size = (EmberInt3){8, -8, 8};
  REFUSED(INVALID, ember_world_new(&def, &none));
  REFUSED(INVALID, ember_define(world, "\xff"));
  REFUSED(UNKNOWN, ember_fill(world, GROUND, 5000));
  REFUSED(UNKNOWN, ember_set_simd(world, "mmx"));
  REFUSED(OUTSIDE_WORLD, ember_ignite(world, (EmberInt3){40, 0, 0}, 0, NULL));
  REFUSED(UNAVAILABLE, ember_set_threads(world, 1000000));
}

static void short_buffers_are_refused_and_lists_give_their_length(EmberWorld *world) {
  uint16_t few[4] = {0};
  EmberBox everything = {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}};
  REFUSED(SHORT_BUFFER, ember_read_materials(world, GROUND, few, 4));
  REFUSED(SHORT_BUFFER, ember_read_materials(world, everything, few, 4));
  REFUSED(SHORT_BUFFER, ember_write_materials(world, GROUND, few, 4));
  OK(ember_step(world));
  EmberInt3 chunks[4];
  size_t count = 0;
  OK(ember_changed_chunks(world, NULL, 0, &count));
  EXPECT(count == 4);
  REFUSED(SHORT_BUFFER, ember_changed_chunks(world, chunks, 3, &count));
  OK(ember_changed_chunks(world, chunks, 4, &count));
  EXPECT(chunks[3].x == 1 && chunks[3].y == 0 && chunks[3].z == 1);
}

static void boxes_run_along_x_then_z_then_y(EmberWorld *world) {
  EmberBox box = {{0, 0, 0}, {1, 1, 1}};
  uint16_t wood = material(world, "wood"), water = material(world, "water");
  uint16_t cells[8] = {[2] = wood}, blocks[8] = {[4] = 1}, lookup[2] = {EMBER_AIR, water};
  OK(ember_write_materials(world, box, cells, 8));
  EXPECT(cell(world, 0, 0, 1).material == wood);
  REFUSED(INVALID, ember_write_blocks(world, box, blocks, 8, lookup, 1));
  OK(ember_write_blocks(world, box, blocks, 8, lookup, 2));
  OK(ember_set_cells(world, &(EmberCellEdit){{1, 0, 0}, wood}, 1, false));
  uint8_t states[8];
  float heat[8];
  OK(ember_read_materials(world, box, cells, 8));
  OK(ember_read_states(world, box, states, 8));
  OK(ember_read_quantity(world, "heat", box, heat, 8));
  EXPECT(memcmp(cells, (uint16_t[8]){[1] = wood, [4] = water}, sizeof cells) == 0);
  EXPECT(states[4] == EMBER_WET && cell(world, 0, 1, 0).states == EMBER_WET && heat[0] == 18);
}

static void a_body_is_moved_and_read_until_its_id_is_stale(EmberWorld *world) {
  uint64_t gone = barrel(world, NULL), named, listed;
  OK(ember_despawn(world, gone));
  uint64_t body = barrel(world, "barrel");
  EmberDouble3 to = {3, 2, 4}, at;
  size_t count;
  REFUSED(STALE_BODY, ember_move_bodies(world, &gone, &to, 1));
  REFUSED(STALE_BODY, ember_despawn(world, 0));
  OK(ember_move_bodies(world, &body, &to, 1));
  OK(ember_body_positions(world, &body, &at, 1));
  OK(ember_body_named(world, "barrel", &named));
  OK(ember_bodies(world, &listed, 1, &count));
  EXPECT(at.x == 3 && at.z == 4 && named == body && listed == body && count == 1);
}

static bool spare_the_boss(void *world, const EmberEnter *enter) {
  REFUSED(BUSY, ember_step(world));
  REFUSED(BUSY, ember_world_free(world));
  return !(enter->name && strcmp(enter->name, "boss") == 0 && enter->state == EMBER_BURNING);
}

static bool temper(void *heat, EmberStrike *strike) {
  strike->heat = *(double *)heat;
  return strike->heat > 0;
}

static void hooks_decide_but_cannot_reenter(EmberWorld *world) {
  uint64_t bodies[2] = {barrel(world, "boss"), barrel(world, "minion")};
  OK(ember_on_enter(world, spare_the_boss, world));
  OK(ember_apply(world, "do = 'ignite'\nbody = 'boss'", NULL));
  OK(ember_apply(world, "do = 'ignite'\nbody = 'minion'", NULL));
  uint8_t states[2];
  OK(ember_body_states(world, bodies, states, 2));
  EXPECT(!(states[0] & EMBER_BURNING) && (states[1] & EMBER_BURNING));
  OK(ember_on_enter(world, NULL, NULL));
  OK(ember_step(world));

  double heat = 0;
  EmberBytes reply;
  OK(ember_on_strike(world, temper, &heat));
  OK(ember_apply(world, LIGHTNING, &reply));
  EXPECT(reply.length == 1 && strcmp((char *)reply.data, "0") == 0);
  ember_bytes_free(&reply);
  ember_bytes_free(&reply);
  heat = 77;
  OK(ember_schedule(world, 1, LIGHTNING));
  OK(ember_step(world));
  EmberEvent events[8];
  size_t count;
  OK(ember_events(world, events, 8, &count));
  EXPECT(count > 0 && events[0].kind == EMBER_EVENT_TYPE_LIGHTNING && events[0].tick == 1 && events[0].amount == 77);
}

static void snapshots_saves_regions_and_replays_give_the_same_hash(EmberWorld *world) {
  EmberSnapshot *start;
  EmberBytes save, region, replay;
  EmberWorld *loaded;
  OK(ember_snapshot(world, &start));
  OK(ember_save(world, &save));
  OK(ember_start_recording(world, 5));
  uint64_t end = hash_after(world, 20);
  OK(ember_stop_recording(world, &replay));
  OK(ember_restore(world, start));
  EXPECT(hash_after(world, 0) != end && hash_after(world, 20) == end);
  OK(ember_world_from_save(save.data, save.length, 1, &loaded));
  EXPECT(hash_after(loaded, 20) == end);
  OK(ember_load_save(loaded, save.data, save.length));
  OK(ember_unload(loaded, GROUND, &region));
  EXPECT(cell(loaded, 1, 0, 1).material == EMBER_VOID);
  OK(ember_reload(loaded, region.data, region.length));
  EXPECT(hash_after(loaded, 20) == end);
  OK(ember_step(loaded));
  OK(ember_replay(loaded, replay.data, replay.length));
  EXPECT(hash_after(loaded, 0) == end);
  OK(ember_world_free(loaded));
  ember_snapshot_free(start);
  ember_bytes_free(&save);
  ember_bytes_free(&region);
  ember_bytes_free(&replay);
}

static void a_mirror_follows_deltas(EmberWorld *world) {
  EmberMirror *mirror;
  EmberBytes updates[2];
  EmberInt3 at = {2, 0, 2};
  OK(ember_mirror_new(&mirror));
  OK(ember_track_deltas(world, true));
  OK(ember_keyframe(world, GROUND, &updates[0]));
  OK(ember_ignite(world, at, 0, NULL));
  OK(ember_step(world));
  OK(ember_delta(world, GROUND, &updates[1]));
  for (int update = 0; update < 2; update++) {
    uint16_t id;
    uint8_t states;
    OK(ember_mirror_apply(mirror, updates[update].data, updates[update].length));
    OK(ember_mirror_cell(mirror, at, &id, &states));
    EXPECT(id == material(world, "grass") && states == (update ? EMBER_BURNING : 0));
    ember_bytes_free(&updates[update]);
  }
  ember_mirror_free(mirror);
}

typedef struct {
  pthread_t threads[64];
  int started;
} Jobs;

static void *run_job(void *job) {
  ember_job_run(job);
  return NULL;
}

static void start_thread(void *user, EmberJob *job) {
  Jobs *jobs = user;
  if (jobs->started == 64)
    ember_job_discard(job);
  else
    EXPECT(pthread_create(&jobs->threads[jobs->started++], NULL, run_job, job) == 0);
}

static void the_hosts_jobs_give_the_same_hash_and_may_outlive_the_world(void) {
  const char *scene = "size = [96, 32, 96]\n[[fill]]\nmaterial = 'stone'\nheat = [20, 900]";
  EmberWorld *alone, *hosted;
  Jobs jobs = {0};
  OK(ember_world_from_scene(scene, 1, &alone));
  OK(ember_world_from_scene(scene, 1, &hosted));
  OK(ember_set_job_system(hosted, start_thread, &jobs, 3));
  EXPECT(hash_after(hosted, 3) == hash_after(alone, 3) && jobs.started > 0);
  OK(ember_world_free(alone));
  OK(ember_world_free(hosted));
  while (jobs.started > 0) pthread_join(jobs.threads[--jobs.started], NULL);
}

int main(void) {
  void (*const tests[])(EmberWorld *) = {
      null_pointers_are_refused_before_anything_changes,
      refusals_have_a_status_and_name_their_cause,
      short_buffers_are_refused_and_lists_give_their_length,
      boxes_run_along_x_then_z_then_y,
      a_body_is_moved_and_read_until_its_id_is_stale,
      hooks_decide_but_cannot_reenter,
      snapshots_saves_regions_and_replays_give_the_same_hash,
      a_mirror_follows_deltas,
  };
  for (size_t test = 0; test < sizeof tests / sizeof *tests; test++) {
    EmberWorldDef def = ember_world_def();
    def.size = (EmberInt3){40, 4, 40};
    def.threads = 1;
    EmberWorld *world;
    uint64_t caught;
    OK(ember_world_new(&def, &world));
    OK(ember_fill(world, GROUND, material(world, "grass")));
    OK(ember_ignite(world, (EmberInt3){32, 0, 32}, 1, &caught));
    EXPECT(caught == 9);
    tests[test](world);
    OK(ember_world_free(world));
  }
  the_hosts_jobs_give_the_same_hash_and_may_outlive_the_world();
}
