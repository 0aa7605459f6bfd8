// The program in bindings/c/bench/rust.rs, in C#.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;
using Emberfield;

const int Spawned = 1000;

var world = new World((1, 1, 1));
var snapshot = world.Snapshot();
var (bytes, materials, answers) = (Array.Empty<byte>(), Array.Empty<ushort>(), new StringBuilder());
var (width, height, depth, hash) = (1, 1, 1, 0UL);

foreach (string line in Console.In.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries))
{
    string[] parts = line.Split(' ', 2);
    Action work = Prepare(parts[0], parts[^1]);
    long start = Stopwatch.GetTimestamp();
    work();
    answers.AppendLine(FormattableString.Invariant($"{Stopwatch.GetElapsedTime(start).TotalSeconds} {hash:x}"));
}
Console.Write(answers);

Action Prepare(string call, string text)
{
    var (all, volume) = (new CellBox((0, 0, 0), (width - 1, height - 1, depth - 1)), width * height * depth);
    switch (call)
    {
        case "open": return () => Open(text);
        case "apply": return () => world.Apply(text);
        case "query": return () => world.Query(text);
        case "step": return world.Step;
        case "hash": return () => hash = world.Hash();
        case "events": return () => world.Events();
        case "snapshot": return () => { snapshot.Dispose(); snapshot = world.Snapshot(); };
        case "restore": return () => world.Restore(snapshot);
        case "save": return () => bytes = world.Save();
        case "load": return () => world.LoadSave(bytes);
        case "materials":
            materials = Room<ushort>(volume, 1);
            return () => world.ReadMaterials(all, materials);
        case "states":
            States[] states = Room(volume, States.Wet);
            return () => world.ReadStates(all, states);
        case "heat":
            float[] heat = Room(volume, 1f);
            return () => world.ReadQuantity("heat", all, heat);
        case "write": return () => world.WriteMaterials(all, materials);
        case "edit":
            CellEdit[] edits = Enumerable.Range(0, volume / 1000)
                .Select(at => new CellEdit(((int)(at * 7919L % width), at * 31 % height, (int)(at * 104_729L % depth)), 1))
                .ToArray();
            return () => world.SetCells(edits);
        case "spawn": return () => { for (int count = 0; count < Spawned; count++) world.Spawn(1, (1, 1, 1)); };
        case "move":
            ulong[] bodies = world.Bodies().ToArray();
            Double3[] places = bodies.Select((_, at) => new Double3(at % width, 1, at / width)).ToArray();
            return () => world.MoveBodies(bodies, places);
        case "track": return () => world.TrackDeltas();
        case "delta": return () => bytes = world.Delta(all);
        case "keyframe": return () => bytes = world.Keyframe(all);
        case "mirror":
            var mirror = new Mirror();
            return () => mirror.Apply(bytes);
        case "unload": return () => bytes = world.Unload(all);
        case "reload": return () => world.Reload(bytes);
        default: throw new ArgumentException($"there is no call `{call}`");
    }
}

void Open(string path)
{
    world.Dispose();
    world = World.FromSave(File.ReadAllBytes(path));
    JsonElement to = JsonDocument.Parse(world.Query("ask = 'world'")).RootElement.GetProperty("bounds").GetProperty("to");
    (width, height, depth) = (to[0].GetInt32() + 1, to[1].GetInt32() + 1, to[2].GetInt32() + 1);
}

// Written, so that its pages exist.
static T[] Room<T>(int length, T value)
{
    var array = new T[length];
    Array.Fill(array, value);
    return array;
}
