using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Lorepack;

/// <summary>Assertions that print the failing line and end the process, from any thread.</summary>
internal static class Assert
{
    public static void Equal<T>(T expected, T found, [CallerLineNumber] int line = 0)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, found))
        {
            Fail(line, expected, found);
        }
    }

    public static T Throws<T>(Func<object?> work, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            object? result = work();
            Fail(line, typeof(T), result);
        }
        catch (T error)
        {
            return error;
        }
        // This is never reached, because Fail ends the process.
        return null!;
    }

    public static void Fails(PackStatus status, Func<object?> work, [CallerLineNumber] int line = 0)
    {
        PackException error = Throws<PackException>(work, line);
        Equal(status, error.Status, line);
    }

    public static void CreatesNoGarbage(Func<double> work, [CallerLineNumber] int line = 0)
    {
        // The first run may fill caches, and the runtime now and then allocates for itself. Garbage
        // that the work creates shows in every round, so the lowest round counts.
        long lowest = long.MaxValue;
        for (int round = 0; round < 4 && lowest > 0; round++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int run = 0; run < 1000; run++)
            {
                work();
            }
            lowest = Math.Min(lowest, GC.GetAllocatedBytesForCurrentThread() - before);
        }
        Equal(0, lowest, line);
    }

    private static void Fail(int line, object? expected, object? found)
    {
        Console.Error.WriteLine($"line {line}: expected {expected}, and found {found}\n{Environment.StackTrace}");
        Environment.Exit(1);
    }
}
