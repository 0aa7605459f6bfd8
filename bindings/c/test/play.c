// Runs a scene for so many ticks, and prints each tick's events and then the hash.
#include <inttypes.h>

#include "expect.h"

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  EmberWorld *world;
  OK(ember_world_open(argv[1], 0, &world));
  for (int tick = 0; tick < atoi(argv[2]); tick++) {
    EmberBytes events;
    OK(ember_step(world));
    OK(ember_query(world, "ask = 'events'", &events));
    puts((const char *)events.data);
    ember_bytes_free(&events);
  }
  uint64_t hash;
  OK(ember_hash(world, &hash));
  printf("%016" PRIx64 "\n", hash);
  OK(ember_world_free(world));
}
