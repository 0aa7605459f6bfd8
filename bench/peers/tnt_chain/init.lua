-- Buries an 8 x 8 x 8 block of TNT in stone, sets off a cell at its centre, and writes what the
-- chain cost to result.json in the world's folder. Building the scene is not timed.

local STONE = { vector.new(-40, -40, -40), vector.new(39, 39, 39) }
local CHARGE = { vector.new(-4, -4, -4), vector.new(3, 3, 3) }
-- Lets the server finish saving and lighting the new map before the clock starts.
local SETTLE_SECONDS = 2
-- A blast sets off the next after 0.1 s, which is at most two steps of 0.09 s.
local QUIET_STEPS = 5

local function count(box, name)
	return #minetest.find_nodes_in_area(box[1], box[2], name)
end

local function fill(box, name)
	local manip = minetest.get_voxel_manip(box[1], box[2])
	local low, high = manip:get_emerged_area()
	local cells, id = manip:get_data(), minetest.get_content_id(name)
	for index in VoxelArea:new({ MinEdge = low, MaxEdge = high }):iterp(box[1], box[2]) do
		cells[index] = id
	end
	manip:set_data(cells)
	manip:write_to_map()
end

local function time_chain()
	local result = { tnt_blocks = count(CHARGE, "tnt:tnt"), explosions = 0 }
	local stone = count(STONE, "default:stone")
	local steps, last_busy_step = {}, 1

	local boom = tnt.boom
	function tnt.boom(...)
		result.explosions = result.explosions + 1
		last_busy_step = #steps + 1
		return boom(...)
	end

	local function report()
		result.cpu_seconds, result.worst_step_seconds = 0, 0
		for step = 1, last_busy_step do
			result.cpu_seconds = result.cpu_seconds + steps[step]
			result.worst_step_seconds = math.max(result.worst_step_seconds, steps[step])
		end
		result.tnt_left = count(CHARGE, "tnt:tnt")
		result.stone_broken = stone - count(STONE, "default:stone")
		minetest.safe_file_write(minetest.get_worldpath() .. "/result.json", minetest.write_json(result))
		minetest.request_shutdown()
	end

	-- os.clock is CPU time, so neither the sleep between steps nor a busy machine counts.
	local step_began = os.clock()
	minetest.register_globalstep(function()
		local now = os.clock()
		steps[#steps + 1], step_began = now - step_began, now
		if #steps == last_busy_step + QUIET_STEPS then
			report()
		end
	end)
	minetest.registered_nodes["tnt:tnt_burning"].on_timer(vector.zero(), 0)
end

minetest.after(0, minetest.emerge_area, STONE[1], STONE[2], function(_, _, blocks_left)
	if blocks_left == 0 then
		fill(STONE, "default:stone")
		fill(CHARGE, "tnt:tnt")
		minetest.after(SETTLE_SECONDS, time_chain)
	end
end)
