// Cells: one at a time, by the box, and streamed in and out. Spans of a box run along x, then z, then y.
#nullable enable
using System;
using static Emberfield.Interop;
using static Emberfield.Native;

namespace Emberfield
{
    public sealed unsafe partial class World
    {
        /// <summary>The material of empty space.</summary>
        public const ushort Air = EMBER_AIR;

        /// <summary>The material of what is not loaded.</summary>
        public const ushort Void = EMBER_VOID;

        /// <summary>The id of the material with this name.</summary>
        public ushort Material(string name)
        {
            using var world = handle.Borrow();
            ushort material;
            fixed (byte* text = Utf8(name)) Check(ember_material(world, text, &material));
            return material;
        }

        /// <summary>Reads one cell.</summary>
        public Cell Cell(Int3 at)
        {
            using var world = handle.Borrow();
            Cell cell;
            Check(ember_cell(world, at, &cell));
            return cell;
        }

        /// <summary>Sets every cell of a box to one material, loading any that are void.</summary>
        public void Fill(CellBox cells, ushort material)
        {
            using var world = handle.Borrow();
            CheckChange(ember_fill(world, cells, material));
        }

        /// <summary>Sets scattered cells. They start fresh unless they keep their state.</summary>
        public void SetCells(ReadOnlySpan<CellEdit> edits, bool keepState = false)
        {
            using var world = handle.Borrow();
            fixed (CellEdit* start = edits) CheckChange(ember_set_cells(world, start, (nuint)edits.Length, keepState));
        }

        /// <summary>Sets a box from a material id for each cell.</summary>
        public void WriteMaterials(CellBox cells, ReadOnlySpan<ushort> materials)
        {
            using var world = handle.Borrow();
            fixed (ushort* start = materials)
                CheckChange(ember_write_materials(world, cells, start, (nuint)materials.Length));
        }

        /// <summary>Sets a box from the host's own block ids, each an index into the materials of a lookup.</summary>
        public void WriteBlocks(CellBox cells, ReadOnlySpan<ushort> blocks, ReadOnlySpan<ushort> lookup)
        {
            using var world = handle.Borrow();
            fixed (ushort* start = blocks, table = lookup)
                CheckChange(ember_write_blocks(world, cells, start, (nuint)blocks.Length, table, (nuint)lookup.Length));
        }

        /// <summary>Reads the materials of a box.</summary>
        public void ReadMaterials(CellBox cells, Span<ushort> into)
        {
            using var world = handle.Borrow();
            fixed (ushort* start = into) Check(ember_read_materials(world, cells, start, (nuint)into.Length));
        }

        /// <summary>Reads the states of a box.</summary>
        public void ReadStates(CellBox cells, Span<States> into)
        {
            using var world = handle.Borrow();
            fixed (States* start = into) Check(ember_read_states(world, cells, (byte*)start, (nuint)into.Length));
        }

        /// <summary>Reads a box's "heat" in degrees, or its "water", "charge" or "poison" from 0 to 1.</summary>
        public void ReadQuantity(string quantity, CellBox cells, Span<float> into)
        {
            using var world = handle.Borrow();
            fixed (byte* name = Utf8(quantity))
            fixed (float* start = into)
                Check(ember_read_quantity(world, name, cells, start, (nuint)into.Length));
        }

        /// <summary>Sets fire to what is flammable within a range of cells, and returns how many caught.</summary>
        public ulong Ignite(Int3 at, uint range = 0)
        {
            using var world = handle.Borrow();
            ulong count;
            CheckChange(ember_ignite(world, at, range, &count));
            return count;
        }

        /// <summary>Turns the void cells of a box into air.</summary>
        public void Load(CellBox cells)
        {
            using var world = handle.Borrow();
            CheckChange(ember_load(world, cells));
        }

        /// <summary>Turns a box into void. Its cells, timers and primed explosives wait in the bytes.</summary>
        public byte[] Unload(CellBox cells)
        {
            using var world = handle.Borrow();
            Bytes region;
            Check(ember_unload(world, cells, &region));
            return TakeArray(&region);
        }

        /// <summary>Puts back a box that this world, or another with the same material names, unloaded.</summary>
        public void Reload(ReadOnlySpan<byte> region)
        {
            using var world = handle.Borrow();
            fixed (byte* start = region) CheckChange(ember_reload(world, start, (nuint)region.Length));
        }
    }
}
