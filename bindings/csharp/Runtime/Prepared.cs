#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// A filter that has been checked against a table, and is not parsed again when it runs. It
    /// serves every language of its pack, and keeps the pack's data file open until it is disposed.
    /// Any number of threads can use it.
    /// </summary>
    public class Prepared : IDisposable
    {
        private readonly Handle handle;

        internal Prepared(IntPtr owned) => handle = new Handle(owned);

        /// <summary>Frees the filter. A query or a search that was given it can no longer run.</summary>
        public void Dispose()
        {
            handle.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Keeps the native filter alive until the lease is disposed.</summary>
        internal Lease Lease()
        {
            if (handle.IsClosed)
            {
                throw new ObjectDisposedException(nameof(Prepared));
            }
            return new Lease(handle);
        }
    }
}
