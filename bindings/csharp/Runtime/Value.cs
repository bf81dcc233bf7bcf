#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Lorepack.Interop;

namespace Lorepack
{
    /// <summary>
    /// A field's value, of any type. Reading it as a different type throws, and so does reading a
    /// null as any type.
    /// </summary>
    public readonly partial struct Value
    {
        internal readonly RawValue Raw;
        private readonly Pack pack;

        internal Value(Pack pack, in RawValue raw)
        {
            this.pack = pack;
            Raw = raw;
        }

        /// <summary>The kind of the value.</summary>
        public ValueKind Kind => Raw.Kind;

        /// <summary>Whether the value is null.</summary>
        public bool IsNull => Kind == ValueKind.Null;

        /// <summary>
        /// Whether the value is another language's text, because its translation is missing.
        /// </summary>
        public bool IsFallback => Raw.IsFallback != 0;

        /// <summary>The length of a list or a map.</summary>
        public int Count
        {
            get
            {
                if (Kind is not (ValueKind.List or ValueKind.Map))
                {
                    throw CannotReadAs("a list");
                }
                return (int)Raw.Integer;
            }
        }

        /// <summary>
        /// Reads a field of a struct, a union or a ref's target. On a map, it reads the value for
        /// this key, and throws if there is none.
        /// </summary>
        public Value this[string name]
        {
            get
            {
                if (Kind != ValueKind.Map)
                {
                    return GetRecord()[name];
                }
                if (TryGetValue(name, out Value value))
                {
                    return value;
                }
                throw new KeyNotFoundException($"The map has no key {name}.");
            }
        }

        /// <summary>
        /// Reads a field of a struct, a union or a ref's target, more quickly than by name.
        /// </summary>
        public Value this[Field field] => GetRecord()[field];

        /// <summary>Reads an element of a list, or an entry of a map.</summary>
        public unsafe Value this[int index]
        {
            get
            {
                // The cast makes a negative index too large.
                if ((uint)index >= (uint)Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index), index, null);
                }
                using Lease lease = pack.Lease();
                RawValue list = Raw;
                RawValue element;
                Native.Check(Native.lorepack_list_at(&list, (nuint)index, &element));
                return new Value(pack, element);
            }
        }

        /// <summary>Reads a bool.</summary>
        public bool GetBoolean()
        {
            if (Kind != ValueKind.Bool)
            {
                throw CannotReadAs("a bool");
            }
            return Raw.Integer != 0;
        }

        /// <summary>Reads an integer, or an enum's number.</summary>
        /// <exception cref="OverflowException">
        /// The number does not fit the result's type.
        /// </exception>
        public int GetInt32() => checked((int)GetInt64());

        /// <inheritdoc cref="GetInt32"/>
        public long GetInt64() => Kind switch
        {
            ValueKind.Int or ValueKind.Enum => Raw.Integer,
            ValueKind.UInt64 => checked((long)GetUInt64()),
            _ => throw CannotReadAs("an integer"),
        };

        /// <inheritdoc cref="GetInt32"/>
        public ulong GetUInt64()
        {
            if (Kind == ValueKind.UInt64)
            {
                return unchecked((ulong)Raw.Integer);
            }
            return checked((ulong)GetInt64());
        }

        /// <summary>Reads an f32.</summary>
        public float GetSingle()
        {
            if (Kind != ValueKind.Float || Raw.Bits != 32)
            {
                throw CannotReadAs("an f32");
            }
            return (float)Raw.Real;
        }

        /// <summary>Reads an f32 or an f64.</summary>
        public double GetDouble()
        {
            if (Kind != ValueKind.Float)
            {
                throw CannotReadAs("a float");
            }
            return Raw.Real;
        }

        /// <summary>Reads a string, a text, JSON or an enum's name.</summary>
        public string GetString()
        {
            Str text = RawString();
            using Lease lease = pack.Lease();
            return text.ToString();
        }

        /// <summary>
        /// Copies the string that <see cref="GetString"/> would return into a buffer, without
        /// creating garbage. It returns false if the buffer is too small, and sets
        /// <paramref name="length"/> either way.
        /// </summary>
        public bool TryCopyString(Span<char> room, out int length)
        {
            ReadOnlySpan<byte> bytes = RawString().Bytes;
            using Lease lease = pack.Lease();
            return TryDecode(bytes, room, out length);
        }

        private static bool TryDecode(ReadOnlySpan<byte> bytes, Span<char> room, out int length)
        {
            length = bytes.IsEmpty ? 0 : Encoding.UTF8.GetCharCount(bytes);
            if (length == 0)
            {
                return true;
            }
            if (length > room.Length)
            {
                return false;
            }
            return Encoding.UTF8.GetChars(bytes, room) == length;
        }

        /// <summary>Reads a struct, a union or a ref's target.</summary>
        public Record GetRecord()
        {
            if (Kind is not (ValueKind.Struct or ValueKind.Union or ValueKind.Ref))
            {
                throw CannotReadAs("a record");
            }
            return new Record(pack, Raw.Record);
        }

        /// <summary>Enumerates the elements of a list, or the entries of a map.</summary>
        public IEnumerable<Value> Elements()
        {
            for (int index = 0; index < Count; index++)
            {
                yield return this[index];
            }
        }

        /// <summary>Finds the value for a key in a map.</summary>
        public unsafe bool TryGetValue(Scalar key, out Value value)
        {
            if (Kind != ValueKind.Map)
            {
                throw CannotReadAs("a map");
            }
            using Lease lease = pack.Lease();
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            RawValue map = Raw;
            RawValue wanted = key.ToRaw(arguments);
            RawValue found;
            bool isFound = Native.Found(Native.lorepack_map_get(&map, &wanted, &found));
            value = new Value(pack, found);
            return isFound;
        }

        /// <summary>
        /// Formats a number, a bool or a string as itself, a ref as its target's key, and any other
        /// value as its kind.
        /// </summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Null => "null",
            ValueKind.Bool => GetBoolean() ? "true" : "false",
            ValueKind.Int => GetInt64().ToString(CultureInfo.InvariantCulture),
            ValueKind.UInt64 => GetUInt64().ToString(CultureInfo.InvariantCulture),
            ValueKind.Float when Raw.Bits == 32 => GetSingle().ToString("R", CultureInfo.InvariantCulture),
            ValueKind.Float => GetDouble().ToString("R", CultureInfo.InvariantCulture),
            ValueKind.String or ValueKind.Text or ValueKind.Json or ValueKind.Enum => GetString(),
            ValueKind.Ref => GetRecord().Key().ToString(),
            _ => Kind.ToString(),
        };

        private Str RawString()
        {
            if (Kind is not (ValueKind.String or ValueKind.Text or ValueKind.Json or ValueKind.Enum))
            {
                throw CannotReadAs("a string");
            }
            return Raw.String;
        }

        private PackException CannotReadAs(string wanted)
        {
            PackStatus status = IsNull ? PackStatus.IsNull : PackStatus.WrongType;
            return new PackException(status, $"a value of the kind {Kind} cannot be read as {wanted}");
        }
    }
}
