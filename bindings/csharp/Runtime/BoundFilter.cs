#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>A filter, as text or prepared, with the values of its parameters.</summary>
    internal readonly unsafe struct BoundFilter
    {
        private readonly string text;
        private readonly Prepared? prepared;
        private readonly Scalar[] parameters;

        public BoundFilter(string filter, Scalar[] parameters)
        {
            text = filter;
            prepared = null;
            this.parameters = Scalar.CopyOf(parameters);
        }

        public BoundFilter(Prepared filter, Scalar[] parameters)
        {
            text = "";
            prepared = filter ?? throw new ArgumentNullException(nameof(filter));
            this.parameters = Scalar.CopyOf(parameters);
        }

        public bool IsPrepared => prepared != null;

        /// <summary>
        /// Makes a native query, which the caller owns. The caller must hold a lease on the pack.
        /// </summary>
        public IntPtr NewQuery(RawTable table, Arguments arguments)
        {
            RawValue* values = arguments.Add(parameters);
            var count = (nuint)parameters.Length;
            IntPtr query;
            if (prepared is null)
            {
                Native.Check(Native.lorepack_query_new(&table, arguments.Add(text), values, count, &query));
                return query;
            }
            using Lease filter = prepared.Lease();
            Native.Check(Native.lorepack_query_new_prepared(&table, filter.Pointer, values, count, &query));
            return query;
        }

        /// <summary>Adds the filter to a native search.</summary>
        public void AddTo(IntPtr search, Arguments arguments)
        {
            RawValue* values = arguments.Add(parameters);
            var count = (nuint)parameters.Length;
            if (prepared is null)
            {
                Native.Check(Native.lorepack_search_filter(search, arguments.Add(text), values, count));
                return;
            }
            using Lease filter = prepared.Lease();
            Native.Check(Native.lorepack_search_filter_prepared(search, filter.Pointer, values, count));
        }
    }
}
