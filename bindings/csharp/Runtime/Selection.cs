#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>What a path leads to from one record.</summary>
    public sealed class Selection
    {
        /// <summary>Reads a selection that the library returned, and frees it.</summary>
        internal unsafe Selection(Pack pack, IntPtr owned)
        {
            using var selection = new Owned(owned);
            IsMany = ((RawSelection*)owned)->IsMany != 0;
            Values = Array.ConvertAll(selection.Items<RawValue>().ToArray(), raw => new Value(pack, raw));
        }

        /// <summary>Whether the path went through a list.</summary>
        public bool IsMany { get; }

        /// <summary>
        /// The values that were found through all the lists on the way. There is exactly one unless
        /// <see cref="IsMany"/> is true.
        /// </summary>
        public Value[] Values { get; }
    }
}
