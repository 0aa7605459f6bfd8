// Bodies: what a game does with them on every frame. The rest is commands and queries.
#nullable enable
using System;
using static Emberfield.Interop;
using static Emberfield.Native;

namespace Emberfield
{
    public sealed unsafe partial class World
    {
        ulong[] ids = new ulong[64];

        /// <summary>Adds a sphere, in metres, and returns its id. The command spawn has more options.</summary>
        public ulong Spawn(ushort material, Double3 at, double radius = 0.5, string? name = null)
        {
            using var world = handle.Borrow();
            ulong body;
            fixed (byte* text = Utf8(name))
            {
                var def = new BodyDef { material = material, at = at, radius = radius, name = text };
                CheckChange(ember_spawn(world, &def, &body));
            }
            return body;
        }

        /// <summary>Removes a body.</summary>
        public void Despawn(ulong body)
        {
            using var world = handle.Borrow();
            Check(ember_despawn(world, body));
        }

        /// <summary>The id of the body with this name.</summary>
        public ulong BodyNamed(string name)
        {
            using var world = handle.Borrow();
            ulong body;
            fixed (byte* text = Utf8(name)) Check(ember_body_named(world, text, &body));
            return body;
        }

        /// <summary>The ids of all bodies. The next call reuses the memory.</summary>
        public ReadOnlySpan<ulong> Bodies() =>
            List(ref ids, (world, items, capacity, count) => ember_bodies(world, items, capacity, count));

        /// <summary>Puts each body at its position.</summary>
        public void MoveBodies(ReadOnlySpan<ulong> bodies, ReadOnlySpan<Double3> positions)
        {
            using var world = handle.Borrow();
            fixed (ulong* which = bodies)
            fixed (Double3* start = positions)
                CheckChange(ember_move_bodies(world, which, start, OneEach(bodies, positions.Length)));
        }

        /// <summary>Reads the position of each body.</summary>
        public void BodyPositions(ReadOnlySpan<ulong> bodies, Span<Double3> into)
        {
            using var world = handle.Borrow();
            fixed (ulong* which = bodies)
            fixed (Double3* start = into)
                Check(ember_body_positions(world, which, start, OneEach(bodies, into.Length)));
        }

        /// <summary>Reads the states of each body.</summary>
        public void BodyStates(ReadOnlySpan<ulong> bodies, Span<States> into)
        {
            using var world = handle.Borrow();
            fixed (ulong* which = bodies)
            fixed (States* start = into)
                Check(ember_body_states(world, which, (byte*)start, OneEach(bodies, into.Length)));
        }

        static nuint OneEach(ReadOnlySpan<ulong> bodies, int length) => length >= bodies.Length
            ? (nuint)bodies.Length
            : throw new EmberfieldException(Status.ShortBuffer, $"the span holds {length} items, not {bodies.Length}");
    }
}
