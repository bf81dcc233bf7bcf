using System;
using System.Linq;
using System.Text;
using Lorepack;
using Lorepack.Typed;
using Sylvambre;
using static Assert;

/// <summary>Tests searches that fill a <see cref="HitBuffer{T}"/>.</summary>
internal static class BufferRules
{
    private static readonly string[] Keystrokes = { "e", "a", "am", "ambre", "ambrz", "éclat d", "", "zzzz", "木" };

    public static void Check()
    {
        TheRuntimeCountsAllocations();
        var buffer = new HitBuffer<Record>();
        foreach (string language in new[] { "fr", "ja" })
        {
            using Pack opened = Pack.Open("game"), pack = opened.WithLanguage(language);
            BufferedHitsAreTheUsualHits(pack, buffer);
        }

        using var game = new Tables(Pack.Open("game"));
        AKeystrokeCreatesNoGarbage(game.Untyped);
        ATypedKeystrokeCreatesNoGarbage(game);
        AFailedSearchEmptiesTheBuffer(game.Untyped);
        TagsInATextStayText(buffer);
    }

    private static void TagsInATextStayText(HitBuffer<Record> buffer)
    {
        using Pack pack = Pack.Open("tagged");
        pack.Search("").Hits("boar", buffer);
        var shown = new StringBuilder();
        buffer[0].AppendRichText(shown, "<b>", "</b>");
        Equal("<noparse><</noparse>size=99><b>Boar</b>", shown.ToString());
    }

    /// <summary>On a runtime that always gave zero, every test for garbage would pass.</summary>
    private static void TheRuntimeCountsAllocations()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new byte[100]);
        Equal(true, GC.GetAllocatedBytesForCurrentThread() - before >= 100);
    }

    private static void BufferedHitsAreTheUsualHits(Pack pack, HitBuffer<Record> buffer)
    {
        Search search = pack.Search("is replaced");
        foreach (string typed in Keystrokes)
        {
            Hit<Record>[] expected = pack.Search(typed).Hits();
            search.Hits(typed, buffer);
            Equal(expected.Length, buffer.Count);
            Equal(expected.Length, search.TotalCount(typed));
            Equal(expected.Length, search.CountByTable(typed).Sum(tab => tab.Count));
            Equal(expected.Any(hit => hit.IsNear), search.IsNear(typed));
            for (int index = 0; index < expected.Length; index++)
            {
                AreTheSame(expected[index], buffer[index]);
            }
            Throws<ArgumentOutOfRangeException>(() => buffer[expected.Length]);
        }
    }

    private static void AreTheSame(Hit<Record> expected, BufferedHit<Record> found)
    {
        Equal((expected.Table, expected.Path, expected.IsNear), (found.Table, found.Path, found.IsNear));
        Equal((expected.Record, expected.Source), (found.Record, found.Source));
        Equal(expected.Text, new string(found.Text.ToArray()));
        Equal(true, expected.Ranges.SequenceEqual(found.Ranges));

        var marked = new StringBuilder();
        found.AppendHighlighted(marked, "[", "]");
        Equal(string.Concat(expected.Pieces().Select(it => it.IsMatch ? $"[{it.Text}]" : it.Text)), marked.ToString());
    }

    private static void AKeystrokeCreatesNoGarbage(Pack pack)
    {
        Search search = pack.Search("").Take(20);
        var hits = new HitBuffer<Record>();
        var lines = new StringBuilder(10_000);
        search.Hits("e", hits);
        Equal(20, hits.Count);
        CreatesNoGarbage(() =>
        {
            lines.Clear();
            foreach (string typed in Keystrokes)
            {
                search.Hits(typed, hits);
                foreach (BufferedHit<Record> hit in hits)
                {
                    hit.AppendHighlighted(lines, "<b>", "</b>");
                }
            }
            return lines.Length;
        });
    }

    private static void ATypedKeystrokeCreatesNoGarbage(Tables game)
    {
        using RecordSet<Item> found = game.Item.NewSet(4, 12, 13, 20);
        var search = game.Item.Search("").Where(it => it.Id > 4).Within(found).Sort(it => it.Id).Take(20);
        var hits = new HitBuffer<Item>();
        CreatesNoGarbage(() =>
        {
            search.Hits("ambre", hits);
            return hits[0].Record.Level;
        });
        Equal(12u, hits[0].Record.Id);
    }

    private static void AFailedSearchEmptiesTheBuffer(Pack pack)
    {
        var hits = new HitBuffer<Record>();
        pack.Search("").Take(2).Hits("e", hits);
        Equal(2, hits.Count);
        Fails(PackStatus.UnknownName, () =>
        {
            pack.Search("", "nothing").Hits("e", hits);
            return null;
        });
        Equal(0, hits.Count);
    }
}
