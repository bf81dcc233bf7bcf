using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;

/// <summary>Measures for bindings/speed/run, and prints the lines that it expects.</summary>
internal static class Stopwatches
{
    /// <summary>Twice that of the compiled languages, since the first passes run before the code is optimized.</summary>
    private static readonly TimeSpan Duration = TimeSpan.FromMilliseconds(800);

    /// <summary>Prints the median time for one input in ns, and the sum that a pass returns.</summary>
    public static void Measure(string workload, int inputCount, Func<long> pass)
    {
        var times = new List<double>();
        long sum = 0;
        var total = Stopwatch.StartNew();
        while (total.Elapsed < Duration)
        {
            long start = Stopwatch.GetTimestamp();
            sum = pass();
            times.Add(NanosecondsSince(start) / inputCount);
        }
        times.Sort();
        Console.WriteLine($"{workload},{times[times.Count / 2]},{sum}");
    }

    /// <summary>Prints the time in ns that a start takes, and returns its result.</summary>
    public static T MeasureStartUp<T>(Func<T> startUp)
    {
        long start = Stopwatch.GetTimestamp();
        T result = startUp();
        Console.WriteLine($"start-up,{NanosecondsSince(start)}");
        return result;
    }

    /// <summary>
    /// The bytes that are in use after a collection: the managed heap, and the pages of any pack that
    /// are in memory.
    /// </summary>
    public static long MemoryInUse()
    {
        long bytes = GC.GetTotalMemory(forceFullCollection: true);
        bool isInPack = false;
        foreach (string line in File.ReadLines("/proc/self/smaps"))
        {
            isInPack |= line.EndsWith(".lore");
            if (isInPack && line.StartsWith("Rss:"))
            {
                bytes += 1024 * long.Parse(line.Replace("Rss:", "").Replace("kB", ""));
                isInPack = false;
            }
        }
        return bytes;
    }

    private static double NanosecondsSince(long start) => (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
}
