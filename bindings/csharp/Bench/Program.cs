// The workloads of bindings/c/bench/rust.rs, from C#. Takes the scene, and prints one JSON object.
using System;
using System.Diagnostics;
using System.Linq;
using Emberfield;

const int Rounds = 7, Ticks = 100, Edge = 256, Bodies = 100_000;

using var burning = World.Open(args[0]);
using var start = burning.Snapshot();
double step = Best(() => burning.Restore(start), () => { for (int tick = 0; tick < Ticks; tick++) burning.Step(); });

using var world = new World((Edge, Edge, Edge));
var box = new CellBox((0, 0, 0), (Edge - 1, Edge - 1, Edge - 1));
ushort[] cells = Enumerable.Range(0, Edge * Edge * Edge).Select(cell => (ushort)(cell % 7)).ToArray();
double write = Best(() => world.Fill(box, World.Air), () => world.WriteMaterials(box, cells));
double read = Best(() => { }, () => world.ReadMaterials(box, cells));

Double3[] places = Enumerable.Range(0, Bodies).Select(body => new Double3(body % Edge, 1, body / Edge * 0.5)).ToArray();
ulong[] bodies = places.Select(_ => world.Spawn(1, (1, 1, 1))).ToArray();
var origin = new Double3[Bodies];
double move = Best(() => world.MoveBodies(bodies, origin), () => world.MoveBodies(bodies, places));

Console.WriteLine(
    $"{{\"hash\": \"{burning.Hash():x16}\", \"step\": {step / Ticks}, \"write\": {write}, \"read\": {read}, \"move\": {move}}}");

static double Best(Action prepare, Action work) => Enumerable.Range(0, Rounds).Min(_ =>
{
    prepare();
    var clock = Stopwatch.StartNew();
    work();
    return clock.Elapsed.TotalSeconds;
});
