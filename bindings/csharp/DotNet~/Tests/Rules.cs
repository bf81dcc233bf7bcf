using System;
using System.IO;
using System.Linq;
using System.Threading;
using Lorepack;
using static Assert;

/// <summary>Lifetimes, garbage and mistakes.</summary>
internal static class Rules
{
    public static void Check()
    {
        WhatOutlivesItsPackThrows();
        ARecordKeepsItsPackFromBeingCollected();
        APackCanBeDisposedWhileThreadsRead();
        NumbersLeaveNoGarbage();
        PacksOpenFromBytesAndRanges();
        ALanguageFromAFileIsKept();
        MistakesAreExceptions();
    }

    private static void WhatOutlivesItsPackThrows()
    {
        Pack pack = Pack.Open("game");
        using Pack english = pack.WithLanguage("en");
        Table monsters = pack.Table("monster");
        (Record boar, Field name) = (monsters.Require("sap-boar"), monsters.Field("name"));
        (Value text, Value drops, Search search) = (boar[name], boar["drops"], monsters.Search("a"));
        pack.Dispose();
        pack.Dispose();
        Func<object?>[] uses =
        {
            () => boar["level"], () => boar[name], () => boar.Key(), () => boar.Fields(), () => text.GetString(),
            () => text.TryCopyString(new char[99], out _), () => drops[0], () => monsters.Get("sap-boar"),
            () => monsters.All().ToArray(), search.Hits, pack.Languages, () => pack.Fingerprint,
        };
        foreach (Func<object?> use in uses) Throws<ObjectDisposedException>(use);
        Equal("Sap Boar", english.Table("monster").Require("sap-boar")[name].GetString());

        using Pack other = Pack.Open("game");
        Fails(PackStatus.InvalidArgument, () => other.Table("monster").At(0)[name]);
        Throws<InvalidOperationException>(() => default(Record)["level"]);
    }

    private static void ARecordKeepsItsPackFromBeingCollected()
    {
        Value[] names = Enumerable.Range(0, 20).Select(_ => Pack.Open("game").Table("item").At(0)["name"]).ToArray();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        foreach (Value name in names) Equal("Résine fraîche", name.GetString());
    }

    private static void APackCanBeDisposedWhileThreadsRead()
    {
        for (int round = 0; round < 50; round++)
        {
            Pack pack = Pack.Open("game");
            using var started = new CountdownEvent(2);
            object? ReadForEver()
            {
                started.Signal();
                while (true) Equal("Éclat d’ambre", pack.Search("eclat").Hits()[0].Record["name"].GetString());
            }
            Thread[] threads = { new(() => Throws<ObjectDisposedException>(ReadForEver)), new(() => Throws<ObjectDisposedException>(ReadForEver)) };
            foreach (Thread thread in threads) thread.Start();
            started.Wait();
            Thread.Sleep(round % 3);
            pack.Dispose();
            foreach (Thread thread in threads) thread.Join();
        }
    }

    private static void NumbersLeaveNoGarbage()
    {
        using Pack pack = Pack.Open("game");
        (Table items, Table monsters, Table affinities) = (pack.Table("item"), pack.Table("monster"), pack.Table("affinity"));
        (Field level, char[] room) = (items.Field("level"), new char[64]);
        LeavesNoGarbage(() => items.Require(12)[level].GetInt32() + (items.Get(999)?.Position ?? 0));
        LeavesNoGarbage(() => monsters.Require("sap-boar")["drops"][1]["chance"].GetDouble());
        LeavesNoGarbage(() => affinities.Require("fire", "wood")["factor"].GetSingle());
        LeavesNoGarbage(() => items.Require(4)["name"].TryCopyString(room, out int length) ? length : 0);
        Equal("Éclat d’ambre", new string(room).TrimEnd('\0'));
        Equal((false, 13), (items.Require(4)["name"].TryCopyString(new char[12], out int needed), needed));
    }

    private static void PacksOpenFromBytesAndRanges()
    {
        (byte[] data, byte[] texts) = (File.ReadAllBytes("game/data.lore"), File.ReadAllBytes("game/text.en.lore"));
        File.WriteAllBytes("archive", new byte[3].Concat(data).ToArray());
        using Pack copied = Pack.FromBytes(data, texts);
        using PackFile mapped = PackFile.Map("archive", 3, data.Length), english = PackFile.Copy(texts);
        using Pack silent = Pack.FromFiles(mapped), speaking = silent.WithLanguage(english);
        mapped.Dispose();
        foreach (Pack pack in new[] { copied, speaking }) Equal("Fresh Resin", pack.Table("item").Require(1)["name"].GetString());
        Fails(PackStatus.NoLanguage, () => silent.Table("item").Require(1)["name"]);
        Fails(PackStatus.BadFile, () => Pack.FromBytes(texts, data));
        Fails(PackStatus.Io, () => PackFile.Map("archive", 4, data.Length));
        Throws<ObjectDisposedException>(() => Pack.FromFiles(mapped, english));
        Equal(null, copied.Newer());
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
        File.SetLastWriteTimeUtc("french-only/data.lore", new DateTime(2001, 1, 1));
        using Pack newer = again.Newer()!;
        Equal("Fresh Resin", newer.Table("item").Require(1)["name"].GetString());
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
        Equal(2, sword["resist"]["common"][1].GetInt32());
        Equal(1, items.Where("class = ?1", null!).TotalCount());
        Equal(2, items.Search(new string(' ', 9000) + "\ud800").Where("id > 0").Hits().Length + items.Count);
        Equal(0, items.All().Take(1).Skip(1).ToArray().Length);
        Equal((7, 4), items.Search("epee").Paths("motto").Exact().Hits().Single().Ranges.Single());
    }
}
