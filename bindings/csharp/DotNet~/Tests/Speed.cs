using System;
using System.IO;
using System.Linq;
using Lorepack;
using Sylvambre;

/// <summary>The C# part of bindings/speed/run. It reads through generated types.</summary>
internal static class Speed
{
    public static void Measure()
    {
        uint[] keys = File.ReadLines("keys.txt").Select(uint.Parse).ToArray();
        string[] slugs = File.ReadAllLines("slugs.txt");
        string[] typedTexts = File.ReadAllLines("typed.txt");

        long memoryBefore = Stopwatches.MemoryInUse();
        using Tables game = Stopwatches.MeasureStartUp(() =>
        {
            var tables = new Tables(Pack.Open("pack"));
            tables.Item.Search(typedTexts[0]).Take(20).Hits();
            return tables;
        });
        Item.Table items = game.Item;
        Stopwatches.Measure("lookup", keys.Length, () => LookUp(items, keys));
        Stopwatches.Measure("text", keys.Length, () => ReadTexts(items, keys));
        Stopwatches.Measure("list", slugs.Length, () => WalkLists(game.Monster, slugs));
        MeasurePages(items);
        MeasureKeystrokes(items, typedTexts);
        Console.WriteLine($"memory,{Stopwatches.MemoryInUse() - memoryBefore}");
    }

    private static long LookUp(Item.Table items, uint[] keys)
    {
        long sum = 0;
        foreach (uint key in keys)
        {
            sum += items.Require(key).Level;
        }
        return sum;
    }

    private static long ReadTexts(Item.Table items, uint[] keys)
    {
        long sum = 0;
        foreach (uint key in keys)
        {
            string name = items.Require(key).Name;
            sum += name[name.Length - 1] == '7' ? 1 : 0;
        }
        return sum;
    }

    private static long WalkLists(Monster.Table monsters, string[] slugs)
    {
        long sum = 0;
        foreach (string slug in slugs)
        {
            foreach (Drop drop in monsters.Require(slug).Drops)
            {
                sum += drop.Item.Level;
            }
        }
        return sum;
    }

    private static void MeasurePages(Item.Table items)
    {
        const int HighestLevel = 100;
        using var fromLevel = items.Prepare("level >= ?1");
        Stopwatches.Measure("page", HighestLevel, () =>
        {
            long sum = 0;
            for (int lowest = 1; lowest <= HighestLevel; lowest++)
            {
                var query = items.Where(fromLevel, lowest).Sort(item => item.Name);
                foreach (Item item in query.Skip(40).Take(20).ToArray())
                {
                    sum += item.Level;
                }
            }
            return sum;
        });
    }

    private static void MeasureKeystrokes(Item.Table items, string[] typedTexts)
    {
        var search = items.Search("").Take(20);
        var hits = new HitBuffer<Item>();
        Stopwatches.Measure("keystroke", typedTexts.Length, () =>
        {
            long sum = 0;
            foreach (string typed in typedTexts)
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
}
