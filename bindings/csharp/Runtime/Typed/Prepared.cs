#nullable enable
using System;

namespace Lorepack.Typed
{
    /// <summary>
    /// A <see cref="Prepared"/> filter for <typeparamref name="T"/>s. The type lets the compiler
    /// refuse a filter of the wrong table.
    /// </summary>
    public sealed class Prepared<T> : Prepared where T : struct
    {
        internal Prepared(IntPtr owned) : base(owned) { }
    }
}
