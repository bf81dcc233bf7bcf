#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>A value, and how many records have it.</summary>
    public readonly struct Tally
    {
        private Tally(Pack pack, RawTally raw)
        {
            Value = new Value(pack, raw.Value);
            Table = raw.Table.ToString();
            Count = (int)raw.Count;
        }

        /// <summary>The value.</summary>
        public Value Value { get; }

        /// <summary>The name of the records' table.</summary>
        public string Table { get; }

        /// <summary>The number of records that have the value.</summary>
        public int Count { get; }

        /// <summary>Reads a list of tallies that the library returned, and frees it.</summary>
        internal static Tally[] TakeList(Pack pack, IntPtr owned)
        {
            using var tallies = new Owned(owned);
            return Array.ConvertAll(tallies.Items<RawTally>().ToArray(), raw => new Tally(pack, raw));
        }
    }
}
