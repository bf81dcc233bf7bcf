#nullable enable
using System;

namespace Lorepack.Typed
{
    /// <summary>
    /// A <see cref="RecordSet"/> of <typeparamref name="T"/>s. The type lets the compiler refuse a
    /// set of the wrong table.
    /// </summary>
    public sealed class RecordSet<T> : RecordSet where T : struct
    {
        internal RecordSet(IntPtr owned) : base(owned) { }

        /// <inheritdoc cref="RecordSet.ForPack"/>
        public new RecordSet<T> ForPack(Pack pack) => new(CopyFor(pack));
    }
}
