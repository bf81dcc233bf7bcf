#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Lorepack.Typed
{
    /// <summary>
    /// The base of a generated <c>Tables</c>. It moves all the tables to another language or a newer
    /// pack in one step, so a game can keep one object for as long as it runs. If a move fails,
    /// nothing changes.
    /// </summary>
    /// <remarks>
    /// Tables, records and searches from before a move still read the earlier pack. That pack is
    /// closed when they have been collected, or by <see cref="Dispose"/>.
    /// </remarks>
    public abstract class TableSet : IDisposable
    {
        private readonly string contract;
        private readonly Func<Binding, object[]> makeTables;
        /// <summary>Made once, so that looking for a newer pack creates no garbage.</summary>
        private readonly Func<Pack, Pack?> openNewer;
        /// <summary>The packs that were moved away from. The list is also the lock for moves.</summary>
        private readonly List<WeakReference<Pack>> earlierPacks = new();
        private volatile Snapshot current;
        /// <summary>The latest build, if it did not fit. Only a build that is newer still is tried next.</summary>
        private Pack? refused;

        /// <summary>Generated code calls this.</summary>
        protected TableSet(Pack pack, string contract, Func<Binding, object[]> makeTables)
        {
            this.contract = contract;
            this.makeTables = makeTables;
            openNewer = latest => (refused ?? latest).Newer();
            current = Bind(pack);
        }

        /// <summary>Raised after each move, in the thread that made it.</summary>
        public event Action? Changed;

        /// <summary>The pack that the tables read now.</summary>
        public Pack Untyped => current.Pack;

        /// <summary>Moves to another of the pack's languages.</summary>
        public void SwitchLanguage(string tag) => Move(pack => pack.WithLanguage(tag));

        /// <summary>Moves to the language of a text.TAG.lore file.</summary>
        public void SwitchLanguage(PackFile texts) => Move(pack => pack.WithLanguage(texts));

        /// <summary>Moves to the language that <see cref="Pack.WithClosestLanguage"/> chooses.</summary>
        public void SwitchToClosestLanguage(params string[] locales) => Move(pack => pack.WithClosestLanguage(locales));

        /// <summary>
        /// Moves to the pack that a build or a patch has put in the folder. It returns false, and
        /// creates no garbage, if there is none. A build that does not fit throws once, and is then ignored.
        /// </summary>
        public bool TakeNewer() => Move(openNewer);

        /// <summary>Closes every pack that the tables have read, including the one they were given.</summary>
        public void Dispose()
        {
            lock (earlierPacks)
            {
                current.Pack.Dispose();
                refused?.Dispose();
                foreach (WeakReference<Pack> earlier in earlierPacks)
                {
                    if (earlier.TryGetTarget(out Pack? pack))
                    {
                        pack.Dispose();
                    }
                }
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>Returns the table with this index in the contract. Generated code calls this.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected object TableAt(int index) => current.Tables[index];

        private Snapshot Bind(Pack pack) => new(pack, makeTables(new Binding(pack, contract)));

        private bool Move(Func<Pack, Pack?> openNext)
        {
            lock (earlierPacks)
            {
                Pack previous = current.Pack;
                Pack? next = openNext(previous);
                if (next is null)
                {
                    return false;
                }
                refused?.Dispose();
                // It counts as refused unless binding it succeeds.
                refused = next;
                current = Bind(next);
                refused = null;
                earlierPacks.RemoveAll(earlier => !earlier.TryGetTarget(out _));
                earlierPacks.Add(new WeakReference<Pack>(previous));
            }
            Changed?.Invoke();
            return true;
        }

        /// <summary>A pack and its tables, which are replaced together.</summary>
        private sealed class Snapshot
        {
            public readonly Pack Pack;
            public readonly object[] Tables;

            public Snapshot(Pack pack, object[] tables)
            {
                Pack = pack;
                Tables = tables;
            }
        }
    }
}
