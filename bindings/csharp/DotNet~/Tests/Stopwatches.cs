using System;
using System.Collections.Generic;
using System.Diagnostics;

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

    /// <summary>Prints the time in ns and the memory in bytes that a start takes, and returns its result.</summary>
    public static T MeasureStartUp<T>(Func<T> startUp)
    {
        long memoryBefore = Environment.WorkingSet;
        long start = Stopwatch.GetTimestamp();
        T result = startUp();
        double time = NanosecondsSince(start);
        long memory = Environment.WorkingSet - memoryBefore;
        Console.WriteLine($"start-up,{time}");
        Console.WriteLine($"memory,{memory}");
        return result;
    }

    private static double NanosecondsSince(long start) => (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
}
