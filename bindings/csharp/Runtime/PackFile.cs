#nullable enable
using System;
using System.Runtime.InteropServices;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// The bytes of a data.lore, a text.TAG.lore, a bundle or a patch. Packs share ownership of the
    /// bytes, so the file can be disposed as soon as its packs are open.
    /// </summary>
    public sealed unsafe class PackFile : IDisposable
    {
        internal readonly Handle Handle;

        private PackFile(IntPtr owned) => Handle = new Handle(owned);

        /// <summary>Copies bytes out of the managed heap.</summary>
        public static PackFile Copy(ReadOnlySpan<byte> bytes)
        {
            IntPtr owned;
            Native.CheckVersion();
            fixed (byte* first = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.lorepack_file_copy(first, (nuint)bytes.Length, &owned));
            }
            return new PackFile(owned);
        }

        /// <summary>Memory-maps a whole file.</summary>
        public static PackFile Map(string path) => MapRange(path, 0, ulong.MaxValue);

        /// <summary>
        /// Memory-maps a part of a file, such as an uncompressed entry of an archive.
        /// </summary>
        public static PackFile Map(string path, long offset, long length)
        {
            return MapRange(path, Unsigned(offset), Unsigned(length));
        }

        private static PackFile MapRange(string path, ulong offset, ulong length)
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.CheckVersion();
            Native.Check(Native.lorepack_file_map(arguments.Add(path), offset, length, &owned));
            return new PackFile(owned);
        }

        /// <summary>
        /// Memory-maps a part of an open file, such as an Android asset. The caller still owns the
        /// descriptor.
        /// </summary>
        public static PackFile Map(int descriptor, long offset, long length)
        {
            IntPtr owned;
            Native.CheckVersion();
            Native.Check(Native.lorepack_file_map_descriptor(descriptor, Unsigned(offset), Unsigned(length), &owned));
            return new PackFile(owned);
        }

        /// <summary>Releases the bytes. They stay in memory while any pack uses them.</summary>
        public void Dispose() => Handle.Dispose();

        private static ulong Unsigned(long bytes)
        {
            if (bytes < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(bytes), bytes, "It is negative.");
            }
            return (ulong)bytes;
        }
    }
}
