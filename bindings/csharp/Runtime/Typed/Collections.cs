#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Lorepack.Typed
{
    /// <summary>
    /// A list, read one element at a time. A <c>foreach</c> over it creates no garbage.
    /// </summary>
    public readonly struct PackList<T> : IReadOnlyList<T>
    {
        private readonly Cell list;
        private readonly Func<Cell, T> read;

        internal PackList(in Cell list, Func<Cell, T> read)
        {
            this.list = list;
            this.read = read;
        }

        /// <inheritdoc/>
        public int Count => (int)list.Whole;

        /// <inheritdoc/>
        public T this[int index] => read(list.Element(index));

        /// <summary>Enumerates the elements.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Enumerates a list. It is a struct, so that it is not allocated.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            private readonly PackList<T> list;
            private int index;

            internal Enumerator(in PackList<T> list)
            {
                this.list = list;
                index = -1;
            }

            /// <inheritdoc/>
            public readonly T Current => list[index];

            readonly object? IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext()
            {
                index++;
                return index < list.Count;
            }

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public readonly void Dispose() { }
        }
    }

    /// <summary>
    /// A map, in key order. Lookups take a <typeparamref name="TLookup"/>. If the map's keys are
    /// refs, that is the key of the target record.
    /// </summary>
    public readonly struct PackMap<TKey, TLookup, TValue> : IReadOnlyCollection<KeyValuePair<TKey, TValue>>
    {
        // A map is stored as a list of structs. These are the indexes of the struct's members.
        private const int KeyMember = 0;
        private const int ValueMember = 1;

        private readonly Cell map;
        private readonly Func<Cell, TKey> readKey;
        private readonly Func<TLookup, Scalar> toScalar;
        private readonly Func<Cell, TValue> readValue;

        internal PackMap(
            in Cell map, Func<Cell, TKey> readKey, Func<TLookup, Scalar> toScalar, Func<Cell, TValue> readValue)
        {
            this.map = map;
            this.readKey = readKey;
            this.toScalar = toScalar;
            this.readValue = readValue;
        }

        /// <inheritdoc/>
        public int Count => (int)map.Whole;

        /// <summary>Returns the value for a key, and throws if there is none.</summary>
        public TValue this[TLookup key]
        {
            get
            {
                if (TryGetValue(key, out TValue value))
                {
                    return value;
                }
                throw new KeyNotFoundException($"The map has no key {key}.");
            }
        }

        /// <summary>Tells whether the map has a key.</summary>
        public bool ContainsKey(TLookup key) => map.Value.TryGetValue(toScalar(key), out _);

        /// <summary>Finds the value for a key.</summary>
        public bool TryGetValue(TLookup key, out TValue value)
        {
            if (!map.Value.TryGetValue(toScalar(key), out Value found))
            {
                value = default!;
                return false;
            }
            Node entry = map.Node.Children[0];
            value = readValue(new Cell(found, entry.Children[ValueMember]));
            return true;
        }

        /// <summary>Enumerates the entries in key order.</summary>
        public IEnumerator<KeyValuePair<TKey, TValue>> GetEnumerator()
        {
            for (int index = 0; index < Count; index++)
            {
                Place entry = map.Element(index).Members;
                TKey key = readKey(entry[KeyMember]);
                TValue value = readValue(entry[ValueMember]);
                yield return new KeyValuePair<TKey, TValue>(key, value);
            }
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
