import numpy as np

import emberfield

world = emberfield.World((64, 4, 64))
ground = np.full((1, 64, 64), world.material("grass"), np.uint16)  # Indexed [y, z, x].
ground[0, :, 40:44] = world.material("stone")  # A firebreak.
world.write_materials(ground)
world.spawn("oil", at=(20.5, 1.4, 32.5), name="barrel")
world.ignite((10, 0, 32), range=1)

world.step_until_rest()
for event in world.events():
    if event["kind"] == "burnt":
        print(f"The {event['name']} burnt out on tick {event['tick']}.")
burnt = world.read_materials()[0] != ground[0]
print(f"{burnt[:, :40].sum()} cells burnt before the firebreak, and {burnt[:, 44:].sum()} after.")
