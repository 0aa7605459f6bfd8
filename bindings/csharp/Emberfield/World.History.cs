// A world at other times and in other places: snapshots, saves, replays, and the deltas that feed a mirror.
#nullable enable
using System;
using static Emberfield.Interop;
using static Emberfield.Native;

namespace Emberfield
{
    /// <summary>A world at one moment. It shares all that has not changed, and may outlive its world.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        internal readonly Owned<SnapshotHandle> Handle;

        internal Snapshot(SnapshotHandle* snapshot) =>
            Handle = new Owned<SnapshotHandle>(snapshot, pointer => ember_snapshot_free((SnapshotHandle*)pointer));

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>The materials and visible states of a world, kept up to date by deltas. It starts as void.</summary>
    public sealed unsafe class Mirror : IDisposable
    {
        readonly Owned<MirrorHandle> handle;

        public Mirror()
        {
            MirrorHandle* mirror;
            Check(ember_mirror_new(&mirror));
            handle = new Owned<MirrorHandle>(mirror, pointer => ember_mirror_free((MirrorHandle*)pointer));
        }

        public void Dispose() => handle.Dispose();

        /// <summary>Applies a delta or a keyframe.</summary>
        public void Apply(ReadOnlySpan<byte> delta)
        {
            using var mirror = handle.Borrow();
            fixed (byte* start = delta) Check(ember_mirror_apply(mirror, start, (nuint)delta.Length));
        }

        /// <summary>Reads one cell.</summary>
        public (ushort Material, States States) Cell(Int3 at)
        {
            using var mirror = handle.Borrow();
            ushort material;
            byte states;
            Check(ember_mirror_cell(mirror, at, &material, &states));
            return (material, (States)states);
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>The world as it is now.</summary>
        public Snapshot Snapshot()
        {
            using var world = handle.Borrow();
            SnapshotHandle* snapshot;
            Check(ember_snapshot(world, &snapshot));
            return new Snapshot(snapshot);
        }

        /// <summary>Goes to a snapshot of this world or of another. Threads and hooks stay as they are.</summary>
        public void Restore(Snapshot snapshot)
        {
            using var world = handle.Borrow();
            using var moment = snapshot.Handle.Borrow();
            CheckChange(ember_restore(world, moment));
        }

        /// <summary>The whole world. Equal worlds give equal bytes.</summary>
        public byte[] Save()
        {
            using var world = handle.Borrow();
            Bytes save;
            Check(ember_save(world, &save));
            return TakeArray(&save);
        }

        /// <summary>Becomes the world that was saved. Threads and hooks stay as they are.</summary>
        public void LoadSave(ReadOnlySpan<byte> save)
        {
            using var world = handle.Borrow();
            fixed (byte* start = save) CheckChange(ember_load_save(world, start, (nuint)save.Length));
        }

        /// <summary>Starts recording a replay, with a hash every so many ticks.</summary>
        public void StartRecording(ulong hashEvery = 20)
        {
            using var world = handle.Borrow();
            Check(ember_start_recording(world, hashEvery));
        }

        /// <summary>Stops recording, and returns the replay.</summary>
        public byte[] StopRecording()
        {
            using var world = handle.Borrow();
            Bytes replay;
            Check(ember_stop_recording(world, &replay));
            return TakeArray(&replay);
        }

        /// <summary>Becomes the recorded world, and runs it to the end or to the first hash that differs.</summary>
        public void Replay(ReadOnlySpan<byte> replay)
        {
            using var world = handle.Borrow();
            fixed (byte* start = replay) CheckChange(ember_replay(world, start, (nuint)replay.Length));
        }

        /// <summary>Starts or stops working out a delta on each step.</summary>
        public void TrackDeltas(bool on = true)
        {
            using var world = handle.Borrow();
            Check(ember_track_deltas(world, on));
        }

        /// <summary>The changes of material and visible state that the last step made in a box.</summary>
        public byte[] Delta(CellBox cells)
        {
            using var world = handle.Borrow();
            Bytes delta;
            Check(ember_delta(world, cells, &delta));
            return TakeArray(&delta);
        }

        /// <summary>Every loaded cell of a box, as the delta that turns void into it.</summary>
        public byte[] Keyframe(CellBox cells)
        {
            using var world = handle.Borrow();
            Bytes keyframe;
            Check(ember_keyframe(world, cells, &keyframe));
            return TakeArray(&keyframe);
        }
    }
}
