// A world's life, its documents and its ticks.
#nullable enable
using System;
using System.Runtime.InteropServices;
using static Emberfield.Interop;
using static Emberfield.Native;

namespace Emberfield
{
    /// <summary>A simulated voxel world. One thread may change it, or many may read it.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        readonly Owned<WorldHandle> handle;
        EventRecord[] events = new EventRecord[64];
        Int3[] chunks = new Int3[64];

        /// <summary>A world of air. With the default size it has no bounds, and nothing is loaded.</summary>
        /// <param name="ruleset">"elements" or "fire-manager".</param>
        /// <param name="document">TOML or JSON to apply to the ruleset.</param>
        /// <param name="threads">The caller's included. 0 is one for each core.</param>
        public World(Int3 size, string? ruleset = null, string? document = null, ulong seed = 0, uint threads = 0)
            : this(Make(size, ruleset, document, seed, threads)) { }

        World(WorldHandle* world)
        {
            // Weak, so that a world whose hook refers to it can still be collected.
            GCHandle self = GCHandle.Alloc(this, GCHandleType.Weak);
            user = (void*)GCHandle.ToIntPtr(self);
            handle = new Owned<WorldHandle>(world, pointer =>
            {
                ember_world_free((WorldHandle*)pointer);
                self.Free();
            });
        }

        static WorldHandle* Make(Int3 size, string? ruleset, string? document, ulong seed, uint threads)
        {
            WorldHandle* world;
            fixed (byte* name = Utf8(ruleset), text = Utf8(document))
            {
                var def = new WorldDef { size = size, ruleset = name, document = text, seed = seed, threads = threads };
                Check(ember_world_new(&def, &world));
            }
            return world;
        }

        /// <summary>The world of a scene in TOML or JSON.</summary>
        public static World FromScene(string scene, uint threads = 0)
        {
            WorldHandle* world;
            fixed (byte* text = Utf8(scene)) Check(ember_world_from_scene(text, threads, &world));
            return new World(world);
        }

        /// <summary>The world of a built-in scene, or of a scene file, a model file or a save.</summary>
        public static World Open(string name, uint threads = 0)
        {
            WorldHandle* world;
            fixed (byte* text = Utf8(name)) Check(ember_world_open(text, threads, &world));
            return new World(world);
        }

        /// <summary>The world that <see cref="Save"/> wrote.</summary>
        public static World FromSave(ReadOnlySpan<byte> save, uint threads = 0)
        {
            WorldHandle* world;
            fixed (byte* bytes = save) Check(ember_world_from_save(bytes, (nuint)save.Length, threads, &world));
            return new World(world);
        }

        public void Dispose() => handle.Dispose();

        /// <summary>What was guessed or skipped when its scene was read, one line each.</summary>
        public string Warnings()
        {
            using var world = handle.Borrow();
            Bytes lines;
            Check(ember_world_warnings(world, &lines));
            return TakeText(&lines);
        }

        /// <summary>Changes how many threads may work on it, in place of any job system.</summary>
        public void SetThreads(uint threads)
        {
            using var world = handle.Borrow();
            Check(ember_set_threads(world, threads));
        }

        /// <summary>Picks "auto", "avx512", "avx2", "sse4", "neon" or "baseline".</summary>
        public void SetSimd(string level)
        {
            using var world = handle.Borrow();
            fixed (byte* text = Utf8(level)) Check(ember_set_simd(world, text));
        }

        /// <summary>Runs a command in TOML or JSON, and returns its reply as JSON.</summary>
        public string Apply(string command)
        {
            using var world = handle.Borrow();
            Bytes reply = default;
            try
            {
                fixed (byte* text = Utf8(command)) CheckChange(ember_apply(world, text, &reply));
                return TakeText(&reply);
            }
            finally { ember_bytes_free(&reply); }
        }

        /// <summary>Runs a command just before a tick. If it is refused then, there is a failed event.</summary>
        public void Schedule(ulong tick, string command)
        {
            using var world = handle.Borrow();
            fixed (byte* text = Utf8(command)) Check(ember_schedule(world, tick, text));
        }

        /// <summary>Applies a mod in TOML or JSON.</summary>
        public void Define(string document)
        {
            using var world = handle.Borrow();
            fixed (byte* text = Utf8(document)) CheckChange(ember_define(world, text));
        }

        /// <summary>Answers a query in TOML or JSON with JSON.</summary>
        public string Query(string query)
        {
            using var world = handle.Borrow();
            Bytes answer;
            fixed (byte* text = Utf8(query)) Check(ember_query(world, text, &answer));
            return TakeText(&answer);
        }

        /// <summary>Runs one tick.</summary>
        public void Step()
        {
            using var world = handle.Borrow();
            CheckChange(ember_step(world));
        }

        /// <summary>How many ticks have run.</summary>
        public ulong Tick
        {
            get
            {
                using var world = handle.Borrow();
                ulong tick;
                Check(ember_tick(world, &tick));
                return tick;
            }
        }

        /// <summary>Whether stepping would change nothing but the tick count.</summary>
        public bool IsAtRest
        {
            get
            {
                using var world = handle.Borrow();
                bool atRest;
                Check(ember_is_at_rest(world, &atRest));
                return atRest;
            }
        }

        /// <summary>A hash of the whole state: the same on every machine and in every language.</summary>
        public ulong Hash()
        {
            using var world = handle.Borrow();
            ulong hash;
            Check(ember_hash(world, &hash));
            return hash;
        }

        /// <summary>What happened during the last step. The next call reuses the memory.</summary>
        public ReadOnlySpan<EventRecord> Events() =>
            List(ref events, (world, items, capacity, count) => ember_events(world, items, capacity, count));

        /// <summary>The chunks whose look changed over the same time. The next call reuses the memory.</summary>
        public ReadOnlySpan<Int3> ChangedChunks() =>
            List(ref chunks, (world, items, capacity, count) => ember_changed_chunks(world, items, capacity, count));

        delegate Status Lister<T>(WorldHandle* world, T* items, nuint capacity, nuint* count) where T : unmanaged;

        /// <summary>Reads a list into a buffer that is never empty, and grows to fit.</summary>
        ReadOnlySpan<T> List<T>(ref T[] buffer, Lister<T> lister) where T : unmanaged
        {
            using var world = handle.Borrow();
            for (T[] items = buffer; ;)
            {
                nuint count;
                Status status;
                fixed (T* start = items) status = lister(world, start, (nuint)items.Length, &count);
                if (status != Status.ShortBuffer)
                {
                    Check(status);
                    return items.AsSpan(0, (int)count);
                }
                buffer = items = new T[checked((int)(count + count / 2))];
            }
        }
    }
}
