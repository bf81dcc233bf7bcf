// Mono's class library has no System.Text.Json.
#if NET
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

/// <summary>The peer of the C# binding in bindings/speed/run: the items as JSON, read into a dictionary.</summary>
internal sealed class DictionarySpeed
{
    private const int PageSize = 20;

    private readonly Dictionary<uint, JsonItem> byId;
    private readonly JsonItem[] items;
    /// <summary>The items' names with no case and no accents, so that a search only compares.</summary>
    private readonly string[] foldedNames;
    private readonly List<JsonItem> starting = new();
    private readonly List<JsonItem> containing = new();

    private DictionarySpeed(byte[] json)
    {
        items = JsonSerializer.Deserialize(json, JsonItems.Default.JsonItemArray)!;
        byId = items.ToDictionary(item => item.Id);
        foldedNames = Array.ConvertAll(items, item => Fold(item.Name));
    }

    public static void Measure()
    {
        uint[] keys = File.ReadLines("keys.txt").Select(uint.Parse).ToArray();
        string[] typedTexts = File.ReadAllLines("typed.txt");
        long memoryBefore = Stopwatches.MemoryInUse();
        DictionarySpeed game = Stopwatches.MeasureStartUp(() =>
        {
            var loaded = new DictionarySpeed(File.ReadAllBytes("items.json"));
            loaded.Search(typedTexts[0]);
            return loaded;
        });
        Stopwatches.Measure("lookup", keys.Length, () => game.LookUp(keys));
        Stopwatches.Measure("keystroke", typedTexts.Length, () => typedTexts.Sum(game.Search));
        Console.WriteLine($"memory,{Stopwatches.MemoryInUse() - memoryBefore}");
        GC.KeepAlive(game);
    }

    private long LookUp(uint[] keys)
    {
        long sum = 0;
        foreach (uint key in keys)
        {
            sum += byId[key].Level;
        }
        return sum;
    }

    /// <summary>Finds a page of items, those whose names start with the text first, and returns their number.</summary>
    private long Search(string typed)
    {
        string wanted = Fold(typed);
        starting.Clear();
        containing.Clear();
        for (int index = 0; index < items.Length && starting.Count < PageSize; index++)
        {
            int position = foldedNames[index].IndexOf(wanted, StringComparison.Ordinal);
            if (position == 0)
            {
                starting.Add(items[index]);
            }
            else if (position > 0 && containing.Count < PageSize)
            {
                containing.Add(items[index]);
            }
        }
        return Math.Min(starting.Count + containing.Count, PageSize);
    }

    private static string Fold(string text)
    {
        var folded = new StringBuilder(text.Length);
        foreach (char letter in text.Normalize(NormalizationForm.FormD))
        {
            if (CharUnicodeInfo.GetUnicodeCategory(letter) != UnicodeCategory.NonSpacingMark)
            {
                folded.Append(char.ToLowerInvariant(letter));
            }
        }
        return folded.ToString();
    }
}

internal sealed record JsonItem(
    uint Id, string Name, string? Description, string Kind, ushort Level, string Rarity, uint? Price);

/// <summary>Generates the reader at compile time, which starts sooner than reflection does.</summary>
[JsonSourceGenerationOptions(PropertyNamingPolicy = JsonKnownNamingPolicy.CamelCase)]
[JsonSerializable(typeof(JsonItem[]))]
internal sealed partial class JsonItems : JsonSerializerContext { }
#endif
