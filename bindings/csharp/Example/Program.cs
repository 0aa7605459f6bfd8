using System;
using Emberfield;

using var world = new World((32, 8, 32));
world.Fill(new CellBox((0, 0, 0), (31, 0, 31)), world.Material("grass"));
ulong barrel = world.Spawn(world.Material("oil"), (20.5, 1.4, 16.5));
world.Apply(@"{ ""do"": ""set"", ""wind"": [4, 0, 0] }");
world.Ignite((16, 0, 16), range: 1);

int remeshes = 0;
while (!world.IsAtRest)
{
    world.Step();
    remeshes += world.ChangedChunks().Length;
    foreach (EventRecord happened in world.Events())
        if (happened.body == barrel && happened.Took(States.Burning))
            Console.WriteLine($"The barrel caught fire on tick {happened.tick}.");
}
Console.WriteLine($"{remeshes} remeshes left {world.Query(@"{ ""ask"": ""census"" }")}");
