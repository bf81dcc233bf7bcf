#nullable enable
using System;
using System.Collections.Generic;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// A table's record, or a struct or a union within one. Nothing is read until a field is asked
    /// for.
    /// </summary>
    public readonly unsafe struct Record : IEquatable<Record>
    {
        internal readonly Pack Pack;
        internal readonly RawRecord Raw;

        internal Record(Pack pack, RawRecord raw)
        {
            Pack = pack;
            Raw = raw;
        }

        /// <summary>
        /// The record's position in its table's key order. It can differ in the next build of the
        /// pack.
        /// </summary>
        public int Position => (int)Raw.Position;

        /// <summary>
        /// Reads a field by its name. In a union, a field of another variant is null.
        /// </summary>
        public Value this[string name]
        {
            get
            {
                using Lease lease = Pack.Lease(Pack);
                using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
                RawRecord record = Raw;
                RawValue value;
                Native.Check(Native.lorepack_record_get(&record, arguments.Add(name), &value));
                return new Value(Pack, value);
            }
        }

        /// <summary>
        /// Reads a field from <see cref="Table.Field"/>, which is quicker than using its name.
        /// </summary>
        public Value this[Field field]
        {
            get
            {
                // A default record has no pack, which Read reports.
                if (Pack is not null && field.DataId != Pack.DataId)
                {
                    throw new PackException(PackStatus.InvalidArgument, $"the field `{field.Name}` is of another pack");
                }
                return Read(field.Pointer);
            }
        }

        /// <summary>
        /// Tells whether the two are the same record of the same data, in any language.
        /// </summary>
        public static bool operator ==(Record left, Record right) => left.Equals(right);

        /// <summary>Tells whether the two are different records.</summary>
        public static bool operator !=(Record left, Record right) => !left.Equals(right);

        /// <summary>
        /// Reads a part of the key of a table's record. A ref is given as its target's key.
        /// </summary>
        public Value Key(int index = 0)
        {
            using Lease lease = Pack.Lease(Pack);
            RawRecord record = Raw;
            RawValue value;
            Native.Check(Native.lorepack_record_key(&record, (nuint)index, &value));
            return new Value(Pack, value);
        }

        /// <summary>
        /// Returns the name by which people know a table's record, as <c>$label</c> gives it. It is
        /// empty if the record has none.
        /// </summary>
        public string Label()
        {
            using Lease lease = Pack.Lease(Pack);
            RawRecord record = Raw;
            Str label;
            Native.Check(Native.lorepack_record_label(&record, &label));
            return label.ToString();
        }

        /// <summary>Reads a dotted path, such as <c>drops.item.name</c>, from a table's record.</summary>
        public Selection Select(string path)
        {
            using Lease lease = Pack.Lease(Pack);
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            RawRecord record = Raw;
            IntPtr owned;
            Native.Check(Native.lorepack_record_select(&record, arguments.Add(path), &owned));
            return new Selection(Pack, owned);
        }

        /// <summary>
        /// Returns the record's fields, in order. For a union, they are its tag and the fields of
        /// its variant.
        /// </summary>
        public Field[] Fields()
        {
            using Lease lease = Pack.Lease(Pack);
            RawRecord record = Raw;
            nuint count;
            Native.Check(Native.lorepack_record_field_count(&record, &count));
            var fields = new Field[count];
            for (nuint index = 0; index < count; index++)
            {
                IntPtr field;
                Native.Check(Native.lorepack_record_field_at(&record, index, &field));
                fields[index] = new Field(Pack, field);
            }
            return fields;
        }

        /// <inheritdoc/>
        public bool Equals(Record other)
        {
            return Pack?.DataId == other.Pack?.DataId
                && Raw.Field == other.Raw.Field
                && Raw.Position == other.Raw.Position;
        }

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Record other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Raw.Field.GetHashCode() ^ Position;

        /// <summary>Lists the fields and their values, for a log.</summary>
        public override string ToString()
        {
            var entries = new List<string>();
            foreach (Field field in Fields())
            {
                entries.Add($"{field.Name} = {this[field]}");
            }
            return "{ " + string.Join(", ", entries) + " }";
        }

        /// <summary>Reads a field, which must belong to this record's pack.</summary>
        internal Value Read(IntPtr field)
        {
            if (Pack is null)
            {
                throw Pack.DefaultValueError();
            }
            RawRecord record = Raw;
            RawValue value;
            Native.Check(Pack.Handle.Read(&record, field, &value));
            return new Value(Pack, value);
        }
    }
}
