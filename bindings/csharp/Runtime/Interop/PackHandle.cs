#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Lorepack.Interop
{
    /// <summary>
    /// Owns a native pack, and makes the two calls of a lookup. It uses biased reference counting.
    /// </summary>
    /// <remarks>
    /// A <see cref="Lease"/> takes two atomic operations, which cost more than a lookup does. So the
    /// first thread that reads becomes the home thread, and only raises a flag during its calls.
    /// Every other thread takes a lease. The pack is never freed while the flag is raised.
    /// </remarks>
    internal sealed unsafe class PackHandle : Handle
    {
        /// <summary>No thread has this id.</summary>
        private const int NoThread = 0;

        private int homeThread = NoThread;
        private volatile bool isHomeThreadReading;
        private volatile bool isDisposed;

        public PackHandle(IntPtr owned) : base(owned) { }

        /// <summary>Keeps the native pack alive until the lease is disposed.</summary>
        public Lease Lease()
        {
            if (isDisposed)
            {
                throw new ObjectDisposedException(nameof(Pack));
            }
            return new Lease(this);
        }

        /// <summary>Calls lorepack_table_get.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public PackStatus Get(RawTable* table, RawValue* key, nuint length, RawRecord* result)
        {
            if (!TryBeginHomeRead())
            {
                return GetWithLease(table, key, length, result);
            }
            PackStatus status = Native.lorepack_table_get(table, key, length, result);
            isHomeThreadReading = false;
            return status;
        }

        /// <summary>Calls lorepack_record_read.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public PackStatus Read(RawRecord* record, IntPtr field, RawValue* result)
        {
            if (!TryBeginHomeRead())
            {
                return ReadWithLease(record, field, result);
            }
            PackStatus status = Native.lorepack_record_read(record, field, result);
            isHomeThreadReading = false;
            return status;
        }

        /// <summary>Refuses new calls, and frees the pack once no call is using it.</summary>
        public void DisposeWhenIdle()
        {
            isDisposed = true;
            // If there is no home thread yet, this keeps any other from becoming it.
            int thisThread = Environment.CurrentManagedThreadId;
            int home = Interlocked.CompareExchange(ref homeThread, thisThread, NoThread);
            if (home == NoThread || home == thisThread)
            {
                Dispose();
                return;
            }
#if NET
            // After this barrier, either the home thread sees isDisposed, or this thread sees its flag.
            Interlocked.MemoryBarrierProcessWide();
            SpinWait.SpinUntil(() => !isHomeThreadReading);
            Dispose();
#endif
            // Mono and IL2CPP cannot be relied on for that barrier, so there the finalizer frees the
            // pack. Lowering the flag keeps this handle reachable until the end of each call.
        }

        protected override bool ReleaseHandle()
        {
            // The finalizer also comes here, and another object's finalizer may still hold a record.
            isDisposed = true;
            return base.ReleaseHandle();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool TryBeginHomeRead()
        {
            if (homeThread != Environment.CurrentManagedThreadId)
            {
                return false;
            }
            isHomeThreadReading = true;
            if (isDisposed)
            {
                isHomeThreadReading = false;
                return false;
            }
            return true;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private PackStatus GetWithLease(RawTable* table, RawValue* key, nuint length, RawRecord* result)
        {
            using Lease lease = Lease();
            ClaimHomeIfVacant();
            return Native.lorepack_table_get(table, key, length, result);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private PackStatus ReadWithLease(RawRecord* record, IntPtr field, RawValue* result)
        {
            using Lease lease = Lease();
            ClaimHomeIfVacant();
            return Native.lorepack_record_read(record, field, result);
        }

        private void ClaimHomeIfVacant()
        {
            if (homeThread == NoThread)
            {
                Interlocked.CompareExchange(ref homeThread, Environment.CurrentManagedThreadId, NoThread);
            }
        }
    }
}
