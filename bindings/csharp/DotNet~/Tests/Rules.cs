using System;
using System.IO;
using System.Linq;
using System.Threading;
using Lorepack;
using static Assert;

/// <summary>Tests the untyped API's lifetimes, allocations and exceptions.</summary>
internal static class Rules
{
    public static void Check()
    {
        ReadingFromADisposedPackThrows();
        ARecordKeepsItsPackFromBeingCollected();
        APackCanBeDisposedWhileThreadsRead();
        APackCanBeDisposedWhileThreadsLookUp();
        ReadingNumbersCreatesNoGarbage();
        CopyingAStringCreatesNoGarbage();
        PacksOpenFromBytesAndRanges();
        TheClosestLanguageIsChosen();
        ALanguageFromAFileIsKept();
        VerifyingFindsDamage();
        MistakesAreExceptions();
        EdgeCasesAreNotMistakes();
    }

    private static void ReadingFromADisposedPackThrows()
    {
        Pack pack = Pack.Open("game");
        using Pack english = pack.WithLanguage("en");
        Table monsters = pack.Table("monster");
        Record boar = monsters.Require("sap-boar");
        Field name = monsters.Field("name");
        Value text = boar[name];
        Value drops = boar["drops"];
        Search search = monsters.Search("a");
        pack.Dispose();
        // Disposing twice is allowed.
        pack.Dispose();

        Throws<ObjectDisposedException>(() => boar["level"]);
        Throws<ObjectDisposedException>(() => boar[name]);
        Throws<ObjectDisposedException>(() => boar.Key());
        Throws<ObjectDisposedException>(() => boar.Fields());
        Throws<ObjectDisposedException>(() => text.GetString());
        Throws<ObjectDisposedException>(() => text.TryCopyString(new char[99], out _));
        Throws<ObjectDisposedException>(() => drops[0]);
        Throws<ObjectDisposedException>(() => monsters.Get("sap-boar"));
        Throws<ObjectDisposedException>(() => monsters.GetMany("sap-boar"));
        Throws<ObjectDisposedException>(() => monsters.All().ToArray());
        Throws<ObjectDisposedException>(() => search.Hits());
        Throws<ObjectDisposedException>(() => pack.Languages());
        Throws<ObjectDisposedException>(() => pack.Fingerprint);

        // The field still works with another language of the same data, but with no other pack.
        Equal("Sap Boar", english.Table("monster").Require("sap-boar")[name].GetString());
        using Pack other = Pack.Open("game");
        Fails(PackStatus.InvalidArgument, () => other.Table("monster").At(0)[name]);
        Throws<InvalidOperationException>(() => default(Record)["level"]);
    }

    private static void ARecordKeepsItsPackFromBeingCollected()
    {
        var names = new Value[20];
        for (int index = 0; index < names.Length; index++)
        {
            names[index] = Pack.Open("game").Table("item").At(0)["name"];
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
        foreach (Value name in names)
        {
            Equal("Résine fraîche", name.GetString());
        }
    }

    private static void APackCanBeDisposedWhileThreadsRead()
    {
        for (int round = 0; round < 50; round++)
        {
            Pack pack = Pack.Open("game");
            using var started = new CountdownEvent(2);
            var first = new Thread(() => SearchUntilDisposed(pack, started));
            var second = new Thread(() => SearchUntilDisposed(pack, started));
            first.Start();
            second.Start();
            started.Wait();
            // The delay varies, so that Dispose lands at different points of a search.
            Thread.Sleep(round % 3);
            pack.Dispose();
            first.Join();
            second.Join();
        }
    }

    private static void SearchUntilDisposed(Pack pack, CountdownEvent started)
    {
        started.Signal();
        Throws<ObjectDisposedException>(() =>
        {
            while (true)
            {
                Record best = pack.Search("eclat").Hits()[0].Record;
                Equal("Éclat d’ambre", best["name"].GetString());
            }
        });
    }

    /// <summary>One of the two threads becomes the pack's home thread, which takes no lease.</summary>
    private static void APackCanBeDisposedWhileThreadsLookUp()
    {
        for (int round = 0; round < 50; round++)
        {
            Pack pack = Pack.Open("game");
            Sylvambre.Item.Table items = new Sylvambre.Tables(pack).Item;
            using var started = new CountdownEvent(2);
            var first = new Thread(() => LookUpUntilDisposed(items, started));
            var second = new Thread(() => LookUpUntilDisposed(items, started));
            first.Start();
            second.Start();
            started.Wait();
            pack.Dispose();
            first.Join();
            second.Join();
        }
    }

    private static void LookUpUntilDisposed(Sylvambre.Item.Table items, CountdownEvent started)
    {
        Equal(12u, items.Require(12).Id);
        started.Signal();
        Throws<ObjectDisposedException>(() =>
        {
            while (true)
            {
                Equal(12u, items.Require(12).Id);
            }
        });
    }

    private static void ReadingNumbersCreatesNoGarbage()
    {
        using Pack pack = Pack.Open("game");
        Table items = pack.Table("item");
        Table monsters = pack.Table("monster");
        Table affinities = pack.Table("affinity");
        Field level = items.Field("level");
        CreatesNoGarbage(() => items.Require(12)[level].GetInt32() + (items.Get(999)?.Position ?? 0));
        CreatesNoGarbage(() => monsters.Require("sap-boar")["drops"][1]["chance"].GetDouble());
        CreatesNoGarbage(() => affinities.Require("fire", "wood")["factor"].GetSingle());
    }

    private static void CopyingAStringCreatesNoGarbage()
    {
        using Pack pack = Pack.Open("game");
        Table items = pack.Table("item");
        var buffer = new char[64];
        CreatesNoGarbage(() => items.Require(4)["name"].TryCopyString(buffer, out int length) ? length : 0);
        Equal("Éclat d’ambre", new string(buffer).TrimEnd('\0'));

        // If the buffer is too small, the caller learns the length that is needed.
        Equal(false, items.Require(4)["name"].TryCopyString(new char[12], out int needed));
        Equal(13, needed);
    }

    private static void PacksOpenFromBytesAndRanges()
    {
        byte[] data = File.ReadAllBytes("game/data.lore");
        byte[] texts = File.ReadAllBytes("game/text.en.lore");
        using Pack copied = Pack.FromBytes(data, texts);
        Equal("Fresh Resin", copied.Table("item").Require(1)["name"].GetString());

        // Three leading bytes put the data at an unaligned offset.
        File.WriteAllBytes("archive", new byte[3].Concat(data).ToArray());
        using PackFile mapped = PackFile.Map("archive", 3, data.Length);
        using PackFile english = PackFile.Copy(texts);
        using Pack withoutTexts = Pack.FromFiles(mapped);
        using Pack withTexts = withoutTexts.WithLanguage(english);
        mapped.Dispose();
        Equal("Fresh Resin", withTexts.Table("item").Require(1)["name"].GetString());

        Fails(PackStatus.NoLanguage, () => withoutTexts.Table("item").Require(1)["name"]);
        Fails(PackStatus.BadFile, () => Pack.FromBytes(texts, data));
        Fails(PackStatus.Io, () => PackFile.Map("archive", 4, data.Length));
        Throws<ObjectDisposedException>(() => Pack.FromFiles(mapped, english));
        Equal(null, copied.Newer());
    }

    private static void TheClosestLanguageIsChosen()
    {
        using Pack pack = Pack.Read("game");
        string[] locales = { "de_CH.UTF-8", "en-AU", "ja-JP" };
        using Pack english = pack.WithClosestLanguage(locales);
        Equal("Fresh Resin", english.Table("item").Require(1)["name"].GetString());
        Equal("en", pack.ClosestLanguage(locales));
        Equal("ja", pack.ClosestLanguage(locales, new[] { "fr", "ja" }));
        Equal(null, pack.ClosestLanguage(locales, Array.Empty<string>()));
    }

    private static void ALanguageFromAFileIsKept()
    {
        Directory.CreateDirectory("french-only");
        File.Copy("game/data.lore", "french-only/data.lore", overwrite: true);
        File.Copy("game/text.fr.lore", "french-only/text.fr.lore", overwrite: true);
        using Pack installed = Pack.Read("french-only");
        Equal("fr", string.Join(" ", installed.Languages()));
        Equal("en fr ja", string.Join(" ", installed.BuiltLanguages()!));

        using PackFile texts = PackFile.Copy(File.ReadAllBytes("game/text.en.lore"));
        using Pack english = installed.WithLanguage(texts);
        using Pack french = english.WithLanguage("fr");
        using Pack again = french.WithLanguage("en");
        // A new modification time makes the data count as changed.
        File.SetLastWriteTimeUtc("french-only/data.lore", new DateTime(2001, 1, 1));
        using Pack newer = again.Newer()!;
        Equal("Fresh Resin", newer.Table("item").Require(1)["name"].GetString());
    }

    private static void VerifyingFindsDamage()
    {
        byte[] data = File.ReadAllBytes("game/data.lore");
        byte[] texts = File.ReadAllBytes("game/text.en.lore");
        Fails(PackStatus.BadFile, () => Verified(Damaged(data), texts, pack => pack.VerifyData()));
        Fails(PackStatus.BadFile, () => Verified(data, Damaged(texts), pack => pack.VerifyLanguage()));

        static byte[] Damaged(byte[] bytes)
        {
            var copy = (byte[])bytes.Clone();
            copy[copy.Length / 2] ^= 1;
            return copy;
        }

        static string Verified(byte[] data, byte[] texts, Action<Pack> verify)
        {
            using Pack pack = Pack.FromBytes(data, texts);
            verify(pack);
            return "sound";
        }
    }

    private static void MistakesAreExceptions()
    {
        using Pack pack = Pack.Read("oddities");
        Table items = pack.Table("item");
        Record sword = items.Require(1);
        Fails(PackStatus.NotFound, () => items.Require(3));
        Fails(PackStatus.WrongType, () => sword["name"].GetInt32());
        Fails(PackStatus.IsNull, () => sword["class"].GetString());
        Throws<OverflowException>(() => sword["gen"].GetInt32());
        Throws<OverflowException>(() => sword["constructor"].GetInt64());
        Throws<ArgumentOutOfRangeException>(() => sword["grid"][-1]);
        Throws<ArgumentNullException>(() => pack.Table(null!));
    }

    private static void EdgeCasesAreNotMistakes()
    {
        using Pack pack = Pack.Read("oddities");
        Table items = pack.Table("item");
        // A map is indexed by its key, as a struct is by a field's name.
        Equal(2, items.Require(1)["resist"]["common"][1].GetInt32());
        // A null params array stands for one null parameter.
        Equal(1, items.Where("class = ?1", null!).TotalCount());
        // This text is too long for the stack, and ends with an unpaired surrogate.
        string longText = new string(' ', 9000) + "\ud800";
        Equal(0, items.Search(longText).Where("id > 0").Hits().Length);
        Equal(2, items.Count);
        // Skip applies to what Take has left, as in LINQ.
        Equal(0, items.All().Take(1).Skip(1).ToArray().Length);
        // Ranges count UTF-16 units.
        Hit<Record> hit = items.Search("epee").Paths("motto").Exact().Hits().Single();
        Equal((7, 4), hit.Ranges.Single());
    }
}
