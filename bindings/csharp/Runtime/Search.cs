#nullable enable
using System;
using System.Collections.Generic;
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
        private (string Text, Scalar[] Parameters)[] filters = Array.Empty<(string, Scalar[])>();
        private string[]? paths;
        private bool isExact;
        private Page page = Page.All;

        internal Search(Pack pack, string typed, string[] tables)
        {
            this.pack = pack;
            this.typed = typed;
            this.tables = tables;
        }

        /// <summary>
        /// Keeps only the records that match this filter as well as any earlier ones.
        /// </summary>
        public Search Where(string filter, params Scalar[] parameters)
        {
            page.ThrowIfPaged(nameof(Where));
            var newFilters = new List<(string, Scalar[])>(filters);
            newFilters.Add((filter, Scalar.CopyOf(parameters)));
            Search next = Copy();
            next.filters = newFilters.ToArray();
            return next;
        }

        /// <summary>Restricts the search to these search paths.</summary>
        public Search Paths(params string[] names)
        {
            Search next = Copy();
            next.paths = (string[])names.Clone();
            return next;
        }

        /// <summary>Turns off the fallback to near spellings.</summary>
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

        /// <summary>Runs the search, and returns its hits, best first.</summary>
        public Hit<Record>[] Hits() => Hits(record => record);

        /// <summary>Returns the words that can finish the one being typed, best first.</summary>
        public Completion[] Completions()
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer);
            IntPtr owned;
            Native.Check(Native.lorepack_search_completions(search.Pointer, page.Offset, page.Limit, &owned));
            using var completions = new Owned(owned);
            RawCompletion[] items = completions.Items<RawCompletion>().ToArray();
            return Array.ConvertAll(items, raw => new Completion(raw));
        }

        /// <summary>Counts the hits, ignoring Skip and Take.</summary>
        public int TotalCount()
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer);
            nuint count;
            Native.Check(Native.lorepack_search_count(search.Pointer, &count));
            return (int)count;
        }

        /// <summary>
        /// Counts the hits by their value at a dotted path. The most common value comes first, and
        /// null comes last.
        /// </summary>
        public Tally[] CountBy(string path)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer);
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.Check(Native.lorepack_search_count_by(search.Pointer, arguments.Add(path), &owned));
            return Tally.TakeList(pack, owned);
        }

        internal Hit<T>[] Hits<T>(Func<Record, T> convert)
        {
            using Lease lease = pack.Lease();
            using Owned search = Start(lease.Pointer);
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

        private Search Copy() => (Search)MemberwiseClone();

        private Search Paged(Page wanted)
        {
            Search next = Copy();
            next.page = wanted;
            return next;
        }

        /// <summary>Builds the search in the library.</summary>
        private Owned Start(IntPtr leasedPack)
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr search;
            Str* names = arguments.Add(tables);
            Str typedText = arguments.Add(typed);
            Native.Check(Native.lorepack_search_new(leasedPack, names, (nuint)tables.Length, typedText, &search));
            try
            {
                foreach ((string text, Scalar[] values) in filters)
                {
                    Str filter = arguments.Add(text);
                    RawValue* parameters = arguments.Add(values);
                    Native.Check(Native.lorepack_search_filter(search, filter, parameters, (nuint)values.Length));
                }
                if (paths != null)
                {
                    Native.Check(Native.lorepack_search_paths(search, arguments.Add(paths), (nuint)paths.Length));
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
