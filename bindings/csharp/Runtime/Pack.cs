#nullable enable
using System;
using System.Collections.Generic;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// An open pack, in one language. Any number of threads can use it. Once it is disposed, whatever reads from it throws
    /// <see cref="ObjectDisposedException"/>.
    /// </summary>
    public sealed unsafe class Pack : IDisposable
    {
        /// <summary>The same object for all the languages of one opened pack, which share their fields.</summary>
        internal readonly object Data;
        private readonly Handle handle;
        private readonly int tableCount;

        private Pack(IntPtr owned, object? data = null)
        {
            (handle, Data) = (new Handle(owned), data ?? new object());
            RawPackInfo info;
            Native.Check(Native.lorepack_pack_info(owned, &info));
            (Name, DefaultLanguage) = (info.Name.ToString(), info.DefaultLanguage.ToString());
            (Language, tableCount) = (info.Language.Length == 0 ? null : info.Language.ToString(), (int)info.TableCount);
        }

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>The tag of the language in which texts are read, if there is one.</summary>
        public string? Language { get; }

        /// <summary>The tag of the language that the others fall back on.</summary>
        public string DefaultLanguage { get; }

        /// <summary>A hash of the tables and values that all its targets share, texts aside.</summary>
        public string Fingerprint
        {
            get
            {
                using Lease pack = Lease();
                RawFingerprint fingerprint;
                Native.Check(Native.lorepack_pack_fingerprint(pack.Pointer, &fingerprint));
                return Str.UpToNul(fingerprint.Digits);
            }
        }

        /// <summary>
        /// Maps the pack in a folder, in its default language. No program may overwrite its files in place while it is
        /// open; lorepack's own tools never do.
        /// </summary>
        public static Pack Open(string folder)
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.CheckVersion();
            Native.Check(Native.lorepack_pack_open(arguments.Add(folder), &owned));
            return new Pack(owned);
        }

        /// <summary>Like <see cref="Open"/>, but copies the files, so that no other program can change them.</summary>
        public static Pack Read(string folder)
        {
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.CheckVersion();
            Native.Check(Native.lorepack_pack_read(arguments.Add(folder), &owned));
            return new Pack(owned);
        }

        /// <summary>Copies and opens the bytes of a data.lore, and of a text.TAG.lore.</summary>
        public static Pack FromBytes(ReadOnlySpan<byte> data, ReadOnlySpan<byte> texts)
        {
            using PackFile dataFile = PackFile.Copy(data), textFile = PackFile.Copy(texts);
            return FromFiles(dataFile, textFile);
        }

        /// <summary>Opens files, in the default language if it is among them, and else in the first.</summary>
        public static Pack FromFiles(PackFile data, params PackFile[] languages)
        {
            var files = new List<PackFile>(languages) { data };
            var pointers = new IntPtr[files.Count];
            int leased = 0;
            try
            {
                for (; leased < files.Count; leased++) pointers[leased] = new Lease(files[leased].Handle).Pointer;
                IntPtr owned;
                fixed (IntPtr* first = pointers)
                {
                    Native.Check(Native.lorepack_pack_from_files(first[leased - 1], first, (nuint)(leased - 1), &owned));
                }
                return new Pack(owned);
            }
            finally
            {
                while (leased > 0) files[--leased].Handle.DangerousRelease();
            }
        }

        /// <summary>The same data in another of its languages. Each of the two packs is disposed by itself.</summary>
        public Pack WithLanguage(string tag)
        {
            using Lease pack = Lease();
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.Check(Native.lorepack_pack_with_language(pack.Pointer, arguments.Add(tag), &owned));
            return new Pack(owned, Data);
        }

        /// <summary>Likewise, in the language whose file this is. The new pack keeps it among its languages.</summary>
        public Pack WithLanguage(PackFile texts)
        {
            using Lease pack = Lease(), file = new(texts.Handle);
            IntPtr owned;
            Native.Check(Native.lorepack_pack_with_language_file(pack.Pointer, file.Pointer, &owned));
            return new Pack(owned, Data);
        }

        /// <summary>The pack that is in this one's folder now, if a build or a patch has changed it.</summary>
        public Pack? Newer()
        {
            using Lease pack = Lease();
            IntPtr owned;
            Native.Check(Native.lorepack_pack_newer(pack.Pointer, &owned));
            return owned == IntPtr.Zero ? null : new Pack(owned);
        }

        /// <summary>The tags of the languages that are installed in its folder, or that it was given as files.</summary>
        public string[] Languages()
        {
            using Lease pack = Lease();
            IntPtr owned;
            Native.Check(Native.lorepack_pack_languages(pack.Pointer, &owned));
            return TakeStrings(owned);
        }

        /// <summary>
        /// The tags of all the languages that it was built with, installed or not. It is null for a pack from lorepack
        /// 0.1.0, which does not record them.
        /// </summary>
        public string[]? BuiltLanguages()
        {
            using Lease pack = Lease();
            IntPtr owned;
            Native.Check(Native.lorepack_pack_built_languages(pack.Pointer, &owned));
            string[] tags = TakeStrings(owned);
            return tags.Length == 0 ? null : tags;
        }

        private static string[] TakeStrings(IntPtr owned)
        {
            using var strings = new Owned(owned);
            return Array.ConvertAll(strings.Items<Str>().ToArray(), it => it.ToString());
        }

        /// <summary>The table with this name. Keep it, rather than asking for it at each use.</summary>
        public Table Table(string name)
        {
            using Lease pack = Lease();
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            RawTable table;
            Native.Check(Native.lorepack_pack_table(pack.Pointer, arguments.Add(name), &table));
            return new Table(this, table);
        }

        /// <summary>All its tables, in the order in which they were declared.</summary>
        public Table[] Tables()
        {
            using Lease pack = Lease();
            var tables = new Table[tableCount];
            for (int index = 0; index < tables.Length; index++)
            {
                RawTable table;
                Native.Check(Native.lorepack_pack_table_at(pack.Pointer, (nuint)index, &table));
                tables[index] = new Table(this, table);
            }
            return tables;
        }

        /// <summary>Starts a search for what a player typed, in the tables with these names, or else in all.</summary>
        public Search Search(string typed, params string[] tables) => new(this, typed, (string[])tables.Clone());

        /// <summary>Gathers the words that the first completion or near spelling would otherwise wait for.</summary>
        public void WarmUpSearch()
        {
            using Lease pack = Lease();
            Native.Check(Native.lorepack_pack_warm_up_search(pack.Pointer));
        }

        /// <summary>Closes it, once the calls that other threads have begun are done.</summary>
        public void Dispose() => handle.Dispose();

        internal Lease Lease() => handle.IsClosed ? throw new ObjectDisposedException(nameof(Pack)) : new Lease(handle);

        /// <summary>For a struct that may be a default one.</summary>
        internal static Lease Lease(Pack? pack) =>
            (pack ?? throw new InvalidOperationException("This is a default value, and is from no pack.")).Lease();
    }
}
