#nullable enable
using System;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// A field of a table or a struct. It can be used with every language of the pack that it came
    /// from.
    /// </summary>
    public sealed class Field
    {
        /// <summary>The <see cref="Pack.DataId"/> of the pack that the field came from.</summary>
        internal readonly object DataId;
        internal readonly IntPtr Pointer;

        /// <summary>The caller must hold a lease on the pack.</summary>
        internal unsafe Field(Pack pack, IntPtr pointer)
        {
            RawFieldInfo info;
            Native.Check(Native.lorepack_field_info(pointer, &info));
            DataId = pack.DataId;
            Pointer = pointer;
            Name = info.Name.ToString();
            Kind = info.Kind;
            IsOptional = info.IsOptional != 0;
        }

        /// <summary>The field's name.</summary>
        public string Name { get; }

        /// <summary>The kind of the field's values, when they are not null.</summary>
        public ValueKind Kind { get; }

        /// <summary>Whether the field's type allows null.</summary>
        public bool IsOptional { get; }
    }
}
