#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lorepack.Interop
{
    // The functions that need a file system. The library lacks them in WebAssembly, where importing
    // one would make the player fail to link.
    internal static unsafe partial class Native
    {
#if UNITY_WEBGL && !UNITY_EDITOR
        public static PackStatus lorepack_file_map(Str path, ulong offset, ulong length, IntPtr* result)
        {
            throw NoFileSystem();
        }

        public static PackStatus lorepack_file_map_descriptor(
            int descriptor, ulong offset, ulong length, IntPtr* result)
        {
            throw NoFileSystem();
        }

        public static PackStatus lorepack_pack_open(Str folder, IntPtr* result) => throw NoFileSystem();

        public static PackStatus lorepack_pack_read(Str folder, IntPtr* result) => throw NoFileSystem();

        /// <summary>A pack that has no folder is never replaced.</summary>
        public static PackStatus lorepack_pack_newer(IntPtr pack, IntPtr* result)
        {
            *result = IntPtr.Zero;
            return PackStatus.Ok;
        }

        private static PlatformNotSupportedException NoFileSystem()
        {
            return new("WebGL has no files to open. Use StreamingPack, TextAssetPack or Pack.FromBytes.");
        }
#else
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern PackStatus lorepack_file_map(Str path, ulong offset, ulong length, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern PackStatus lorepack_file_map_descriptor(
            int descriptor, ulong offset, ulong length, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern PackStatus lorepack_pack_open(Str folder, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern PackStatus lorepack_pack_read(Str folder, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern PackStatus lorepack_pack_newer(IntPtr pack, IntPtr* result);
#endif
    }
}
