using System;
using System.Linq;
using System.Threading;
using Lorepack;
using Lorepack.Typed;
using Sylvambre;
using static Assert;

/// <summary>Tests the lifetimes, allocations and exceptions of record sets, and their typed use.</summary>
internal static class RecordSetRules
{
    public static void Check()
    {
        ASetOutlivesItsPackButNotItsDisposal();
        EachRunSeesTheSetAsItIsThen();
        ChangingASetCreatesNoGarbage();
        ASetMustBeCarriedOverToAnotherBuild();
        ASetCanChangeWhileAThreadSearches();
        MistakesAreExceptions();
        TypedStepsCombine();
    }

    private static void ASetOutlivesItsPackButNotItsDisposal()
    {
        Pack pack = Pack.Open("game");
        using Pack english = pack.WithLanguage("en");
        RecordSet set = pack.Table("item").NewSet(4);
        pack.Dispose();
        Equal(true, set.Add(12));
        Search search = english.Table("item").Search("amber").Within(set);
        Query query = english.Table("item").All().Within(set);
        Equal(2, search.TotalCount());

        set.Dispose();
        // Disposing twice is allowed.
        set.Dispose();
        Throws<ObjectDisposedException>(() => set.Count);
        Throws<ObjectDisposedException>(() => set.Add(1));
        Throws<ObjectDisposedException>(() => set.ForPack(english));
        Throws<ObjectDisposedException>(() => search.Hits());
        Throws<ObjectDisposedException>(() => query.ToArray());
    }

    private static void EachRunSeesTheSetAsItIsThen()
    {
        using Pack pack = Pack.Open("game");
        using RecordSet loot = pack.Table("item").NewSet();
        Search search = pack.Table("monster").Search("eclat").Through(loot);
        Equal(0, search.TotalCount());
        loot.Add(4);
        Equal(2, search.TotalCount());
        loot.Remove(4);
        Equal(0, search.TotalCount());
    }

    private static void ChangingASetCreatesNoGarbage()
    {
        using Pack pack = Pack.Open("game");
        using RecordSet met = pack.Table("monster").NewSet();
        using RecordSet known = pack.Table("affinity").NewSet();
        CreatesNoGarbage(() =>
        {
            Equal(true, met.Add("sap-boar") && met.Contains("sap-boar") && met.Remove("sap-boar"));
            Equal(true, known.Add("fire", "wood") && known.Contains("fire", "wood") && known.Remove("fire", "wood"));
            return met.Count + known.Count;
        });
    }

    private static void ASetMustBeCarriedOverToAnotherBuild()
    {
        using Pack pack = Pack.Open("oddities");
        // This build has a new first record, so every position has moved.
        using Pack newer = Pack.Open("newer");
        var game = new OddGame.Tables(newer);
        using RecordSet<OddGame.Item> set = new OddGame.Tables(pack).Item.NewSet(2);
        Fails(PackStatus.InvalidArgument, () => game.Item.All().Within(set).ToArray());
        Fails(PackStatus.InvalidArgument, () => game.Item.Search("arc").Within(set).Hits());

        using RecordSet<OddGame.Item> carried = set.ForPack(newer);
        Equal("Arc", game.Item.All().Within(carried).ToArray().Single().Name);
    }

    private static void ASetCanChangeWhileAThreadSearches()
    {
        using Pack pack = Pack.Open("game");
        using RecordSet set = pack.Table("item").NewSet(4);
        Search search = pack.Table("item").Search("ambre").Within(set);
        var searcher = new Thread(() =>
        {
            for (int round = 0; round < 5000; round++)
            {
                Equal(true, search.TotalCount() is 1 or 2);
            }
        });
        searcher.Start();
        while (searcher.IsAlive)
        {
            Equal(true, set.Add(12));
            Equal(true, set.Remove(12));
        }
    }

    private static void MistakesAreExceptions()
    {
        using Pack pack = Pack.Open("game");
        Table items = pack.Table("item");
        using RecordSet set = items.NewSet();
        Throws<ArgumentException>(() => pack.Table("affinity").NewSet("fire"));
        Throws<ArgumentNullException>(() => items.All().Within(null!));
        Throws<ArgumentNullException>(() => items.Search("a").Through(null!));
        Throws<ArgumentNullException>(() => items.Search("a").Tab(null!));
        // After paging, these steps would not mean what they do in LINQ.
        Throws<InvalidOperationException>(() => items.All().Take(1).Within(set));
        Throws<InvalidOperationException>(() => items.Search("a").Take(1).Within(set));
        Throws<InvalidOperationException>(() => items.Search("a").Take(1).Sort("level"));
        Throws<InvalidOperationException>(() => items.Search("a").Take(1).Tab("item"));
    }

    private static void TypedStepsCombine()
    {
        using Pack pack = Pack.Open("game");
        var game = new Tables(pack);
        using RecordSet<Item> owned = game.Item.NewSet(4, 12, 13);

        // A condition that comes after the set must not drop it.
        Item[] late = game.Item.All().Within(owned).Where(item => item.Level >= 20).ToArray();
        Equal("12,13", string.Join(",", late.Select(item => item.Id)));

        Search<Item, Item.Paths> tab = game.Item.TabOf(pack.Search("ambre")).Within(owned);
        Equal("4,13,12", string.Join(",", tab.Sort(item => item.Level).Hits().Select(hit => hit.Record.Id)));
        Equal(12u, tab.SortDescending(item => item.Level).Hits()[0].Record.Id);
        Equal(2, tab.Where(item => item.Level >= 20).TotalCount());
    }
}
