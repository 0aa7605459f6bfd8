#include <emberfield.h>
#include <stdio.h>
#include <stdlib.h>

static void check(EmberStatus status) {
  if (status != EMBER_STATUS_OK) {
    fprintf(stderr, "%s\n", ember_last_error());
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  EmberWorldDef def = ember_world_def();
  EmberInt3 size = {32, 8, 32}, middle = {16, 0, 16};
  def.size = size;
  def.threads = 1;
  EmberWorld *world;
  check(ember_world_new(&def, &world));

  uint16_t grass;
  EmberBox ground = {{0, 0, 0}, {31, 0, 31}};
  check(ember_material(world, "grass", &grass));
  check(ember_fill(world, ground, grass));
  check(ember_apply(world, "{ \"do\": \"spawn\", \"material\": \"oil\", \"at\": [20.5, 1.4, 16.5] }", NULL));
  check(ember_ignite(world, middle, 1, NULL));

  for (bool at_rest = false; !at_rest; check(ember_is_at_rest(world, &at_rest))) {
    check(ember_step(world));
    EmberEvent events[64];
    size_t count;
    check(ember_events(world, events, 64, &count));
    for (size_t i = 0; i < count; i++)
      if (events[i].kind == EMBER_EVENT_TYPE_STATE && events[i].state == EMBER_BURNING && events[i].on)
        printf("The barrel caught fire on tick %d.\n", (int)events[i].tick);
  }

  EmberBytes census;
  check(ember_query(world, "{ \"ask\": \"census\" }", &census));
  puts((const char *)census.data);
  ember_bytes_free(&census);
  check(ember_world_free(world));
}
