// The workloads of rust.rs, from C. Takes the scene, and prints one JSON object.
#include <inttypes.h>
#include <time.h>

#include "../test/expect.h"

enum { ROUNDS = 7, TICKS = 100, EDGE = 256, CELLS = EDGE * EDGE * EDGE, BODIES = 100000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#define BEST(best, prepare, work)                   \
  double best = 1e9;                                \
  for (int round = 0; round < ROUNDS; round++) {    \
    prepare;                                        \
    double started = now();                         \
    work;                                           \
    double seconds = now() - started;               \
    best = seconds < best ? seconds : best;         \
  }

static uint16_t cells[CELLS];
static uint64_t bodies[BODIES];
static EmberDouble3 places[BODIES], origin[BODIES];

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  EmberWorld *burning, *world;
  EmberSnapshot *start;
  OK(ember_world_open(argv[1], 0, &burning));
  OK(ember_snapshot(burning, &start));
  BEST(step, OK(ember_restore(burning, start)), for (int tick = 0; tick < TICKS; tick++) OK(ember_step(burning)))

  EmberWorldDef def = ember_world_def();
  def.size = (EmberInt3){EDGE, EDGE, EDGE};
  OK(ember_world_new(&def, &world));
  EmberBox box = {{0, 0, 0}, {EDGE - 1, EDGE - 1, EDGE - 1}};
  for (int cell = 0; cell < CELLS; cell++) cells[cell] = (uint16_t)(cell % 7);
  BEST(write, OK(ember_fill(world, box, EMBER_AIR)), OK(ember_write_materials(world, box, cells, CELLS)))
  BEST(read, (void)0, OK(ember_read_materials(world, box, cells, CELLS)))

  EmberBodyDef sphere = ember_body_def();
  sphere.material = 1;
  for (int body = 0; body < BODIES; body++) {
    places[body] = (EmberDouble3){body % EDGE, 1, (body / EDGE) * 0.5};
    OK(ember_spawn(world, &sphere, &bodies[body]));
  }
  BEST(move, OK(ember_move_bodies(world, bodies, origin, BODIES)), OK(ember_move_bodies(world, bodies, places, BODIES)))

  uint64_t hash;
  OK(ember_hash(burning, &hash));
  printf("{\"hash\": \"%016" PRIx64 "\", \"step\": %g, \"write\": %g, \"read\": %g, \"move\": %g}\n", hash,
         step / TICKS, write, read, move);
  ember_snapshot_free(start);
  OK(ember_world_free(burning));
  OK(ember_world_free(world));
}
