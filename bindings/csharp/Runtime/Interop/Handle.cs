#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Lorepack.Interop
{
    /// <summary>
    /// Owns a native pack, file, filter or record set, and frees it once the handle is disposed or collected
    /// and no call is using it.
    /// </summary>
    internal class Handle : SafeHandle
    {
        public Handle(IntPtr owned) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(owned);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.lorepack_free(handle);
            return true;
        }
    }

    /// <summary>
    /// Holds a reference to a handle for one scope, so that no other thread can free the native
    /// memory during that scope.
    /// </summary>
    internal readonly ref struct Lease
    {
        private readonly Handle handle;

        /// <exception cref="ObjectDisposedException">The handle has been freed.</exception>
        public Lease(Handle handle)
        {
            bool isTaken = false;
            handle.DangerousAddRef(ref isTaken);
            this.handle = handle;
        }

        public IntPtr Pointer => handle.DangerousGetHandle();

        public void Dispose() => handle.DangerousRelease();
    }

    /// <summary>
    /// A <see cref="Lease"/> that also locks the handle, for native memory that can change.
    /// </summary>
    internal readonly ref struct LockedLease
    {
        private readonly Handle handle;
        private readonly Lease lease;

        /// <exception cref="ObjectDisposedException">The handle has been freed.</exception>
        public LockedLease(Handle handle)
        {
            this.handle = handle;
            lease = new Lease(handle);
            Monitor.Enter(handle);
        }

        public IntPtr Pointer => lease.Pointer;

        public void Dispose()
        {
            Monitor.Exit(handle);
            lease.Dispose();
        }
    }

    /// <summary>
    /// Owns a native query, search or list of results, and frees it at the end of a scope.
    /// </summary>
    internal readonly unsafe ref struct Owned
    {
        public readonly IntPtr Pointer;

        public Owned(IntPtr pointer) => Pointer = pointer;

        /// <summary>Returns the items of a list of results.</summary>
        /// <remarks>
        /// The span is writable only because the compiler cannot index the ReadOnlySpan of Mono's
        /// class library.
        /// </remarks>
        public Span<T> Items<T>() where T : unmanaged
        {
            var results = (Results*)Pointer;
            return new Span<T>(results->Items, (int)results->Length);
        }

        public void Dispose() => Native.lorepack_free(Pointer);
    }
}
