std = "luajit"
globals = { "tnt" }
read_globals = { "minetest", "vector", "VoxelArea" }
