#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// An immutable search builder. Each step returns a new search. A mistake in a table's name, a
    /// filter or a path is reported when the search runs.
    /// </summary>
    public sealed unsafe class Search
    {
        private readonly Pack pack;
        private readonly string typed;
        private readonly string[] tables;
        private BoundFilter[] filters = Array.Empty<BoundFilter>();
        private string[]? paths;
        private RecordSet[] withinSets = Array.Empty<RecordSet>();
        private RecordSet[] throughSets = Array.Empty<RecordSet>();
        private (string Path, bool IsDescending)[] order = Array.Empty<(string, bool)>();
        private string? tab;
        private bool isExact;
        private Page page = Page.All;

        internal Search(Pack pack, string typed, string[] tables)
        {
            this.pack = pack;
            this.typed = typed ?? throw new ArgumentNullException(nameof(typed));
            this.tables = tables;
        }

        /// <summary>
        /// Keeps only the records that match this filter as well as any earlier ones.
        /// </summary>
        public Search Where(string filter, params Scalar[] parameters) => Filtered(new BoundFilter(filter, parameters));

        /// <summary>
        /// Does the same with a filter from <see cref="Table.Prepare"/>, which fits only its own table.
        /// </summary>
        public Search Where(Prepared filter, params Scalar[] parameters) => Filtered(new BoundFilter(filter, parameters));

        /// <summary>Restricts the search to these search paths.</summary>
        public Search Paths(params string[] names)
        {
            Search next = Copy();
            next.paths = (string[])names.Clone();
            return next;
        }

        /// <summary>
        /// Makes the set's table give only the hits that are in this set as well as any earlier ones.
        /// Other tables are not affected. The set is not copied: each run of the search sees it as it
        /// is then.
        /// </summary>
        public Search Within(RecordSet set)
        {
            page.ThrowIfPaged(nameof(Within));
            Search next = Copy();
            next.withinSets = Steps.Append(withinSets, set ?? throw new ArgumentNullException(nameof(set)));
            return next;
        }

        /// <summary>
        /// Makes search paths follow a ref into the set's table only to the records in the set, so
        /// that undiscovered loot gives no hit and no completion. The set is not copied: each run of
        /// the search sees it as it is then.
        /// </summary>
        public Search Through(RecordSet set)
        {
            page.ThrowIfPaged(nameof(Through));
            Search next = Copy();
            next.throughSets = Steps.Append(throughSets, set ?? throw new ArgumentNullException(nameof(set)));
            return next;
        }

        /// <summary>
        /// Orders the hits by a dotted path instead of by rank. A further call breaks ties. The path
        /// <c>$label</c> sorts by name, also across tables. The hits of a table that lacks the path
        /// come last.
        /// </summary>
        public Search Sort(string path) => Sorted(path, isDescending: false);

        /// <summary>Sorts like <see cref="Sort"/>, but in descending order.</summary>
        public Search SortDescending(string path) => Sorted(path, isDescending: true);

        /// <summary>
        /// Keeps only the hits of the table with this name. The whole search still decides whether
        /// hits are near, so the tab lists as many as <see cref="CountByTable()"/> gave for it.
        /// </summary>
        public Search Tab(string table)
        {
            page.ThrowIfPaged(nameof(Tab));
            Search next = Copy();
            next.tab = table ?? throw new ArgumentNullException(nameof(table));
            return next;
        }

        /// <summary>
        /// Finds only what matches as typed in one text. That leaves out other spellings, aliases,
        /// words from several texts of a record, and near hits.
        /// </summary>
        public Search Exact()
        {
            Search next = Copy();
            next.isExact = true;
            return next;
        }

        /// <summary>Skips this many hits or completions.</summary>
        public Search Skip(int count) => Paged(page.Skip(count));

        /// <summary>
        /// Returns at most this many hits or completions. A lower limit makes the search quicker.
        /// </summary>
        public Search Take(int count) => Paged(page.Take(count));

        /// <summary>Runs the search, and returns its hits, best first unless it is sorted.</summary>
        public Hit<Record>[] Hits() => Hits(record => record);

        /// <summary>
        /// Runs the search for <paramref name="words"/>, in place of what it was started with, and
        /// puts the hits in a buffer. It creates no garbage, so a search box can keep one search and
        /// one buffer for all its keystrokes. If it fails, the buffer is empty.
        /// </summary>
        public void Hits(ReadOnlySpan<char> words, HitBuffer<Record> buffer) => Hits(words, buffer, record => record);

        /// <summary>Returns the words that can finish the one being typed, best first.</summary>
        public Completion[] Completions()
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, typed);
            IntPtr owned;
            Native.Check(Native.lorepack_search_completions(search.Pointer, page.Offset, page.Limit, &owned));
            using var completions = new Owned(owned);
            RawCompletion[] items = completions.Items<RawCompletion>().ToArray();
            return Array.ConvertAll(items, raw => new Completion(raw));
        }

        /// <summary>Counts the hits, ignoring Skip and Take.</summary>
        public int TotalCount() => TotalCount(typed);

        /// <summary>Does the same for <paramref name="words"/>, in place of what the search was started with.</summary>
        public int TotalCount(ReadOnlySpan<char> words)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, words);
            nuint count;
            Native.Check(Native.lorepack_search_count(search.Pointer, &count));
            return (int)count;
        }

        /// <summary>
        /// Tells whether the hits, and so the counts, are only near what was typed, because nothing
        /// matched.
        /// </summary>
        public bool IsNear() => IsNear(typed);

        /// <summary>Does the same for <paramref name="words"/>, in place of what the search was started with.</summary>
        public bool IsNear(ReadOnlySpan<char> words)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, words);
            byte isNear;
            Native.Check(Native.lorepack_search_is_near(search.Pointer, &isNear));
            return isNear != 0;
        }

        /// <summary>
        /// Counts the hits in each table that has any. The largest count comes first.
        /// </summary>
        public (string Table, int Count)[] CountByTable() => CountByTable(typed);

        /// <summary>Does the same for <paramref name="words"/>, in place of what the search was started with.</summary>
        public (string Table, int Count)[] CountByTable(ReadOnlySpan<char> words)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, words);
            IntPtr owned;
            Native.Check(Native.lorepack_search_count_by_table(search.Pointer, &owned));
            return Array.ConvertAll(Tally.TakeList(pack, owned), tally => (tally.Table, tally.Count));
        }

        /// <summary>
        /// Counts the hits by their value at a dotted path. The most common value comes first, and
        /// null comes last.
        /// </summary>
        public Tally[] CountBy(string path)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, typed);
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.Check(Native.lorepack_search_count_by(search.Pointer, arguments.Add(path), &owned));
            return Tally.TakeList(pack, owned);
        }

        internal Hit<T>[] Hits<T>(Func<Record, T> convert)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, typed);
            IntPtr owned;
            Native.Check(Native.lorepack_search_hits(search.Pointer, page.Offset, page.Limit, &owned));
            using var found = new Owned(owned);
            Span<RawHit> raw = found.Items<RawHit>();
            var hits = new Hit<T>[raw.Length];
            for (int index = 0; index < hits.Length; index++)
            {
                // Consecutive hits mostly have the same table and path, and can share those
                // strings.
                Hit<T>? samePath = null;
                if (index > 0 && raw[index].Path.Data == raw[index - 1].Path.Data)
                {
                    samePath = hits[index - 1];
                }
                hits[index] = new Hit<T>(pack, raw[index], convert, samePath);
            }
            return hits;
        }

        internal void Hits<T>(ReadOnlySpan<char> words, HitBuffer<T> buffer, Func<Record, T> convert)
        {
            buffer.Clear();
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer, words);
            IntPtr owned;
            Native.Check(Native.lorepack_search_hits(search.Pointer, page.Offset, page.Limit, &owned));
            using var found = new Owned(owned);
            buffer.Fill(pack, found.Items<RawHit>(), convert);
        }

        private Search Copy() => (Search)MemberwiseClone();

        private Search Filtered(BoundFilter filter)
        {
            page.ThrowIfPaged(nameof(Where));
            Search next = Copy();
            next.filters = Steps.Append(filters, filter);
            return next;
        }

        private Search Sorted(string path, bool isDescending)
        {
            page.ThrowIfPaged(nameof(Sort));
            Search next = Copy();
            next.order = Steps.Append(order, (path, isDescending));
            return next;
        }

        private Search Paged(Page wanted)
        {
            Search next = Copy();
            next.page = wanted;
            return next;
        }

        /// <summary>Builds the search in the library.</summary>
        private Owned Start(IntPtr leasedPack, ReadOnlySpan<char> words)
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr search;
            Str* names = arguments.Add(tables);
            Str typedText = arguments.Add(words);
            Native.Check(Native.lorepack_search_new(leasedPack, names, (nuint)tables.Length, typedText, &search));
            try
            {
                foreach (BoundFilter filter in filters)
                {
                    filter.AddTo(search, arguments);
                }
                if (paths != null)
                {
                    Native.Check(Native.lorepack_search_paths(search, arguments.Add(paths), (nuint)paths.Length));
                }
                foreach (RecordSet set in withinSets)
                {
                    using LockedLease leased = set.Lease();
                    Native.Check(Native.lorepack_search_within(search, leased.Pointer));
                }
                foreach (RecordSet set in throughSets)
                {
                    using LockedLease leased = set.Lease();
                    Native.Check(Native.lorepack_search_through(search, leased.Pointer));
                }
                foreach ((string path, bool isDescending) in order)
                {
                    byte descending = (byte)(isDescending ? 1 : 0);
                    Native.Check(Native.lorepack_search_sort(search, arguments.Add(path), descending));
                }
                if (tab != null)
                {
                    Native.Check(Native.lorepack_search_tab(search, arguments.Add(tab)));
                }
                if (isExact)
                {
                    Native.Check(Native.lorepack_search_exact(search));
                }
                return new Owned(search);
            }
            catch
            {
                Native.lorepack_free(search);
                throw;
            }
        }
    }
}
