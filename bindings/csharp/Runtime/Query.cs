#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// An immutable query builder. Each step returns a new query. A mistake in a filter or a path
    /// is reported when the query runs.
    /// </summary>
    public sealed unsafe class Query : IEnumerable<Record>
    {
        private readonly Table table;
        private readonly BoundFilter filter;
        private (string Path, bool IsDescending)[] order = Array.Empty<(string, bool)>();
        private RecordSet[] sets = Array.Empty<RecordSet>();
        private Page page = Page.All;

        internal Query(Table table, BoundFilter filter)
        {
            this.table = table;
            this.filter = filter;
        }

        /// <summary>
        /// Keeps only the records that are in this set as well as any earlier ones. The set is not
        /// copied: each run of the query sees it as it is then.
        /// </summary>
        public Query Within(RecordSet set)
        {
            page.ThrowIfPaged(nameof(Within));
            var next = (Query)MemberwiseClone();
            next.sets = Steps.Append(sets, set ?? throw new ArgumentNullException(nameof(set)));
            return next;
        }

        /// <summary>
        /// Sorts by a dotted path in ascending order, with nulls last. A further call breaks ties.
        /// The path <c>$label</c> stands for the records' names.
        /// </summary>
        public Query Sort(string path) => Sorted(path, isDescending: false);

        /// <summary>Sorts like <see cref="Sort"/>, but in descending order.</summary>
        public Query SortDescending(string path) => Sorted(path, isDescending: true);

        /// <summary>Skips this many records.</summary>
        public Query Skip(int count) => Paged(page.Skip(count));

        /// <summary>Returns at most this many records.</summary>
        public Query Take(int count) => Paged(page.Take(count));

        /// <summary>Runs the query, and returns its records.</summary>
        public Record[] ToArray()
        {
            using Lease lease = table.Pack.Lease();
            using Owned query = Start();
            IntPtr owned;
            Native.Check(Native.lorepack_query_rows(query.Pointer, page.Offset, page.Limit, &owned));
            using var rows = new Owned(owned);
            Span<int> positions = rows.Items<int>();
            var records = new Record[positions.Length];
            for (int index = 0; index < records.Length; index++)
            {
                records[index] = table.At(positions[index]);
            }
            return records;
        }

        /// <summary>Counts the records that match, ignoring Skip and Take.</summary>
        public int TotalCount()
        {
            using Lease lease = table.Pack.Lease();
            using Owned query = Start();
            nuint count;
            Native.Check(Native.lorepack_query_count(query.Pointer, &count));
            return (int)count;
        }

        /// <summary>
        /// Counts the matching records by their value at a dotted path. The most common value comes
        /// first, and null comes last.
        /// </summary>
        public Tally[] CountBy(string path)
        {
            using Lease lease = table.Pack.Lease();
            using Owned query = Start();
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.Check(Native.lorepack_query_count_by(query.Pointer, arguments.Add(path), &owned));
            return Tally.TakeList(table.Pack, owned);
        }

        /// <summary>Runs the query, and enumerates its records.</summary>
        public IEnumerator<Record> GetEnumerator() => ((IEnumerable<Record>)ToArray()).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>
        /// Returns a query with the same order and sets, and this filter in place of the old one.
        /// </summary>
        internal Query WithFilter(string text, Scalar[] values)
        {
            page.ThrowIfPaged("Where");
            if (filter.IsPrepared)
            {
                throw new InvalidOperationException("A query with a prepared filter takes no further condition.");
            }
            return new Query(table, new BoundFilter(text, values)) { order = order, sets = sets };
        }

        private Query Sorted(string path, bool isDescending)
        {
            page.ThrowIfPaged(nameof(Sort));
            var next = (Query)MemberwiseClone();
            next.order = Steps.Append(order, (path, isDescending));
            return next;
        }

        private Query Paged(Page wanted)
        {
            var next = (Query)MemberwiseClone();
            next.page = wanted;
            return next;
        }

        /// <summary>
        /// Builds the query in the library. The caller must hold a lease on the pack.
        /// </summary>
        private Owned Start()
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr query = filter.NewQuery(table.Raw, arguments);
            try
            {
                foreach (RecordSet set in sets)
                {
                    using LockedLease leased = set.Lease();
                    Native.Check(Native.lorepack_query_within(query, leased.Pointer));
                }
                foreach ((string path, bool isDescending) in order)
                {
                    Native.Check(Native.lorepack_query_sort(query, arguments.Add(path), (byte)(isDescending ? 1 : 0)));
                }
                return new Owned(query);
            }
            catch
            {
                Native.lorepack_free(query);
                throw;
            }
        }
    }
}
