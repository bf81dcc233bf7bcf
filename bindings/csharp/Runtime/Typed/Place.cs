#nullable enable
using System;
using System.ComponentModel;

namespace Lorepack.Typed
{
    /// <summary>
    /// A record, a struct or a union, whose members are read by their index in the contract. Only
    /// generated code uses it.
    /// </summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public readonly struct Place
    {
        private readonly Node node;

        internal Place(Record record, Node node)
        {
            Record = record;
            this.node = node;
        }

        /// <summary>The untyped record.</summary>
        public Record Record { get; }

        /// <summary>Reads a member. A union's members are its tag and then its variants.</summary>
        public Cell this[int member]
        {
            get
            {
                if (node is null)
                {
                    throw new InvalidOperationException("This is a default value.");
                }
                Node child = node.Children[member];
                return new Cell(Record.Read(child.Field), child);
            }
        }

        /// <summary>
        /// Returns the fields of a union's variant, or null if the union holds another variant.
        /// </summary>
        public Place? Variant(int variant)
        {
            Cell tag = this[0];
            if (tag.Choice != variant)
            {
                return null;
            }
            return new Place(Record, node.Children[1 + variant]);
        }
    }

    /// <summary>
    /// A value whose type was checked when the pack was bound. Only generated code uses it.
    /// </summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public readonly struct Cell
    {
        internal readonly Value Value;
        internal readonly Node Node;

        internal Cell(in Value value, Node node)
        {
            Value = value;
            Node = node;
        }

        /// <summary>Whether the value is null.</summary>
        public bool IsNull => Value.Raw.Kind == ValueKind.Null;

        /// <summary>The value of a bool.</summary>
        public bool Truth => Value.Raw.Integer != 0;

        /// <summary>The value of an integer of any type but u64.</summary>
        public long Whole => Value.Raw.Integer;

        /// <summary>The value of a u64.</summary>
        public ulong Natural => unchecked((ulong)Value.Raw.Integer);

        /// <summary>The value of a float.</summary>
        public double Real => Value.Raw.Real;

        /// <summary>The value of a string, a text or JSON.</summary>
        public string Text => Value.GetString();

        /// <summary>
        /// The index of an enum's value in the contract, or -1 if the contract lacks it.
        /// </summary>
        public int Choice
        {
            get
            {
                if (Node.Choices != null && Node.Choices.TryGetValue(Whole, out int index))
                {
                    return index;
                }
                return -1;
            }
        }

        /// <summary>The members of a struct or a union.</summary>
        public Place Members => new(Value.GetRecord(), Node);

        /// <summary>Follows a ref to the table with this index in the contract.</summary>
        public Place Follow(int table) => new(Value.GetRecord(), Node.Binding.Roots[table]);

        /// <summary>Reads the value as a list.</summary>
        public PackList<T> List<T>(Func<Cell, T> read) => new(this, read);

        /// <summary>Reads the value as a map.</summary>
        public PackMap<TKey, TLookup, TValue> Map<TKey, TLookup, TValue>(
            Func<Cell, TKey> readKey, Func<TLookup, Scalar> toScalar, Func<Cell, TValue> readValue)
        {
            return new PackMap<TKey, TLookup, TValue>(this, readKey, toScalar, readValue);
        }

        internal Cell Element(int index) => new(Value[index], Node.Children[0]);
    }
}
