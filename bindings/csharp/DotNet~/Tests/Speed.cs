using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Lorepack;

/// <summary>The C# part of bindings/speed/run. It reads through generated types.</summary>
internal static class Speed
{
    private const int Passes = 101;

    public static void Measure()
    {
        using Pack pack = Pack.Open("large");
        Sylvambre.Item.Table items = new Sylvambre.Tables(pack).Item;
        uint[] keys = File.ReadLines("keys.txt").Select(uint.Parse).ToArray();
        string[] queries = File.ReadAllLines("typed.txt");

        Time(keys.Length, () =>
        {
            long sum = 0;
            foreach (uint key in keys)
            {
                sum += items.Require(key).Level;
            }
            return sum;
        });

        var search = items.Search("").Take(20);
        var hits = new HitBuffer<Sylvambre.Item>();
        Time(queries.Length, () =>
        {
            long sum = 0;
            foreach (string typed in queries)
            {
                search.Hits(typed, hits);
                for (int index = 0; index < hits.Count; index++)
                {
                    sum += hits[index].Ranges.Count;
                }
            }
            return sum;
        });
    }

    /// <summary>
    /// Prints the median time for one input in ns, and the sum that a pass returns.
    /// </summary>
    private static void Time(int inputCount, Func<long> pass)
    {
        var times = new double[Passes];
        long sum = 0;
        for (int index = 0; index < Passes; index++)
        {
            var watch = Stopwatch.StartNew();
            sum = pass();
            times[index] = watch.Elapsed.TotalMilliseconds * 1e6 / inputCount;
        }
        Array.Sort(times);
        Console.Write($"{times[Passes / 2]:F1} {sum} ");
    }
}
