// Constructors and typed states for the generated structs.
#nullable enable
using System;

namespace Emberfield
{
    /// <summary>What is true of a cell or a body.</summary>
    [Flags]
    public enum States : byte
    {
        None = 0,
        Burning = Native.EMBER_BURNING,
        Wet = Native.EMBER_WET,
        Frozen = Native.EMBER_FROZEN,
        Electrified = Native.EMBER_ELECTRIFIED,
        Poisoned = Native.EMBER_POISONED,
        Smoking = Native.EMBER_SMOKING,
        Hot = Native.EMBER_HOT,
        Cold = Native.EMBER_COLD,
    }

    public partial struct Int3
    {
        public Int3(int x, int y, int z) => (this.x, this.y, this.z) = (x, y, z);

        public static implicit operator Int3((int x, int y, int z) cell) => new Int3(cell.x, cell.y, cell.z);
    }

    public partial struct Double3
    {
        public Double3(double x, double y, double z) => (this.x, this.y, this.z) = (x, y, z);

        public static implicit operator Double3((double x, double y, double z) at) => new Double3(at.x, at.y, at.z);
    }

    public partial struct CellBox
    {
        /// <summary>The cells between two corners, both included.</summary>
        public CellBox(Int3 from, Int3 to) => (this.from, this.to) = (from, to);
    }

    public partial struct CellEdit
    {
        public CellEdit(Int3 at, ushort material) => (this.at, this.material) = (at, material);
    }

    public partial struct Cell
    {
        public readonly bool Has(States wanted) => ((States)states & wanted) == wanted;
    }

    public partial struct EventRecord
    {
        /// <summary>Whether it says that its subject took this state.</summary>
        public readonly bool Took(States wanted) => kind == EventType.State && on && (States)state == wanted;
    }
}
