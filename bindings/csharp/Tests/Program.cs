// The wrapper reaches every part of a world, throws where C has a status, and frees nothing that is in use.
// With a scene and a tick count, it prints each tick's events and then the hash instead.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using Emberfield;

if (args.Length == 2)
{
    using var scene = World.Open(args[0]);
    while (scene.Tick < ulong.Parse(args[1]))
    {
        scene.Step();
        Console.WriteLine(scene.Query("ask = 'events'"));
    }
    Console.WriteLine($"{scene.Hash():x16}");
    return;
}

var floor = new CellBox((0, 0, 0), (39, 0, 39));
Action[] tests =
{
    BoxesRunAlongXThenZThenY, RefusalsThrowWithTheirCause, BodiesMoveInOneCall, ListsGrowToFit,
    HooksDecideAndTheirExceptionsArrive, AHookMayDisposeOfItsWorld, AWorldThatItsHookRefersToIsCollected,
    SnapshotsSavesRegionsAndReplaysGiveTheSameHash, AMirrorFollowsDeltas, TheHostsJobsGiveTheSameHash,
};
foreach (Action test in tests)
    test();
Console.WriteLine($"{tests.Length} tests passed");

World Meadow()
{
    var world = new World((40, 4, 40), document: "settings.cell_events = ['state']", threads: 1);
    world.Fill(floor, world.Material("grass"));
    Expect(world.Ignite((32, 0, 32), 1) == 9);
    return world;
}

void BoxesRunAlongXThenZThenY()
{
    using var world = new World((4, 4, 4));
    var box = new CellBox((0, 0, 0), (1, 1, 1));
    ushort wood = world.Material("wood"), water = world.Material("water");
    world.WriteMaterials(box, new ushort[] { 0, 0, wood, 0, 0, 0, 0, 0 });
    Expect(world.Cell((0, 0, 1)).material == wood);
    world.WriteBlocks(box, new ushort[] { 0, 0, 0, 0, 1, 0, 0, 0 }, new[] { World.Air, water });
    world.SetCells(new[] { new CellEdit((1, 0, 0), wood) });
    var (materials, states, heat) = (new ushort[8], new States[8], new float[8]);
    world.ReadMaterials(box, materials);
    world.ReadStates(box, states);
    world.ReadQuantity("heat", box, heat);
    Expect(materials.SequenceEqual(new ushort[] { 0, wood, 0, 0, water, 0, 0, 0 }));
    Expect(states[4] == States.Wet && world.Cell((0, 1, 0)).Has(States.Wet) && heat[0] == 18);
}

void RefusalsThrowWithTheirCause()
{
    var world = Meadow();
    Expect(Refused(Status.Unknown, () => world.Material("wöod")).Contains("`wöod`; did you mean `wood`"));
    Refused(Status.ShortBuffer, () => world.ReadMaterials(floor, new ushort[1599]));
    Refused(Status.ShortBuffer, () => world.MoveBodies(new ulong[2], new Double3[1]));
    Refused(Status.Unreadable, () => World.FromSave(new byte[3]));
    Refused(Status.Unknown, () => world.SetSimd("mmx"));
    Refused(Status.BadPointer, () => world.Define(null!));
    Throws<ArgumentException>(() => world.Material("wood\0en"));
    world.Dispose();
    world.Dispose();
    Throws<ObjectDisposedException>(world.Step);
}

void BodiesMoveInOneCall()
{
    using var world = Meadow();
    ulong[] bodies = { world.Spawn(world.Material("oil"), (1, 2, 1), name: "é"), world.Spawn(1, (2, 2, 2)) };
    world.MoveBodies(bodies, new Double3[] { (3, 2, 4), (5, 2, 6) });
    Expect(world.Apply("do = 'ignite'\nbody = 'é'") == "1" && world.BodyNamed("é") == bodies[0]);
    var (positions, states) = (new Double3[2], new States[2]);
    world.BodyPositions(bodies, positions);
    world.BodyStates(bodies, states);
    Expect(positions[1].z == 6 && states[0].HasFlag(States.Burning) && states[1] == States.None);
    world.Despawn(bodies[0]);
    Expect(world.Bodies().SequenceEqual(bodies.AsSpan(1)));
    Refused(Status.StaleBody, () => world.Despawn(bodies[0]));
}

void ListsGrowToFit()
{
    using var world = Meadow();
    world.Schedule(0, "do = 'ignite'\nat = [0, 0, 0]\nrange = 40");
    world.Step();
    Expect(world.Events().ToArray().Count(happened => happened.Took(States.Burning)) == 40 * 40);
    Expect(world.ChangedChunks().Length == 4);
}

void HooksDecideAndTheirExceptionsArrive()
{
    using var world = Meadow();
    ulong[] boss = { world.Spawn(world.Material("oil"), (1, 2, 1), name: "boss") };
    world.OnEnter((_, name, _, state) => name != "boss" || state != States.Burning);
    world.Apply("do = 'ignite'\nbody = 'boss'");
    var states = new States[1];
    world.BodyStates(boss, states);
    Expect(!states[0].HasFlag(States.Burning));

    const string lightning = "do = 'lightning'\nat = [10, 0, 10]";
    world.OnStrike((in Strike _) => null);
    Expect(world.Apply(lightning) == "0");
    world.OnStrike((in Strike _) => world.Tick);
    Refused(Status.Busy, () => world.Apply(lightning));
    world.OnStrike((in Strike _) => 77);
    world.Apply(lightning);
    world.Step();
    Expect(world.Events().ToArray().Last(happened => happened.kind == EventType.Lightning).amount == 77);
}

void AHookMayDisposeOfItsWorld()
{
    var world = Meadow();
    world.OnStrike((in Strike strike) => { world.Dispose(); return strike.heat; });
    Expect(world.Apply("do = 'lightning'\nat = [10, 0, 10]") == "1");
    Throws<ObjectDisposedException>(world.Step);
}

void AWorldThatItsHookRefersToIsCollected()
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    WeakReference Abandoned()
    {
        var world = Meadow();
        world.OnEnter((_, _, _, _) => world != null);
        return new WeakReference(world);
    }
    WeakReference abandoned = Abandoned();
    GC.Collect();
    GC.WaitForPendingFinalizers();
    Expect(!abandoned.IsAlive);
}

void SnapshotsSavesRegionsAndReplaysGiveTheSameHash()
{
    using var world = Meadow();
    using var start = world.Snapshot();
    byte[] save = world.Save();
    world.StartRecording();
    ulong end = Run(world);
    byte[] replay = world.StopRecording();
    world.Restore(start);
    Expect(world.Hash() != end && Run(world) == end);
    using var loaded = World.FromSave(save);
    Expect(Run(loaded) == end);
    loaded.LoadSave(save);
    byte[] region = loaded.Unload(floor);
    Expect(loaded.Cell((1, 0, 1)).material == World.Void);
    loaded.Load(floor);
    Expect(loaded.Cell((1, 0, 1)).material == World.Air);
    loaded.Unload(floor);
    loaded.Reload(region);
    Expect(Run(loaded) == end);
    using var other = World.FromScene("size = [1, 1, 1]");
    other.Replay(replay);
    Expect(other.Hash() == end && other.Warnings() == "");
}

void AMirrorFollowsDeltas()
{
    using var world = Meadow();
    using var mirror = new Mirror();
    world.TrackDeltas();
    mirror.Apply(world.Keyframe(floor));
    world.Ignite((2, 0, 2));
    world.Step();
    Expect(mirror.Cell((2, 0, 2)) == (world.Material("grass"), States.None));
    mirror.Apply(world.Delta(floor));
    Expect(mirror.Cell((2, 0, 2)).States == States.Burning);
}

void TheHostsJobsGiveTheSameHash()
{
    const string scene = "size = [96, 32, 96]\n[[fill]]\nmaterial = 'stone'\nheat = [20, 900]";
    using var hosted = World.FromScene(scene);
    var jobs = new List<Job>();
    hosted.SetJobSystem(job => { jobs.Add(job); ThreadPool.QueueUserWorkItem(_ => job.Run()); }, 3);
    ulong hash = Run(hosted);
    using var alone = World.FromScene(scene);
    alone.SetThreads(1);
    Expect(jobs.Count > 0 && Run(alone) == hash);
}

static ulong Run(World world)
{
    for (int tick = 0; tick < 40; tick++)
        world.Step();
    return world.Hash();
}

static void Expect(bool holds, [CallerLineNumber] int line = 0)
{
    if (!holds)
        throw new InvalidOperationException($"The check on line {line} failed.");
}

static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
{
    try { call(); }
    catch (T exception) { return exception; }
    throw new InvalidOperationException($"Line {line} threw no {typeof(T).Name}.");
}

static string Refused(Status status, Action call, [CallerLineNumber] int line = 0)
{
    var refusal = Throws<EmberfieldException>(call, line);
    Expect(refusal.Status == status, line);
    return refusal.Message;
}
