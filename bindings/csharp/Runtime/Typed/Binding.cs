#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Runtime.CompilerServices;
using Lorepack.Interop;

namespace Lorepack.Typed
{
    /// <summary>
    /// A pack that has been checked against generated code's contract, with the fields that the
    /// contract names. Only generated code uses it.
    /// </summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed class Binding
    {
        internal readonly Pack Pack;
        internal readonly IntPtr NativePack;
        /// <summary>One node for each table of the contract.</summary>
        internal readonly List<Node> Roots = new();
        private readonly string contract;
        /// <summary>The same contract bound to other packs, for as long as each of them lives.</summary>
        private readonly ConditionalWeakTable<Pack, Binding> others = new();

        /// <summary>
        /// Finds every table and field of the contract, or throws an exception that names the one
        /// that does not fit.
        /// </summary>
        public unsafe Binding(Pack pack, string contract)
        {
            Pack = pack;
            this.contract = contract;
            using Lease lease = pack.Lease();
            NativePack = lease.Pointer;
            using var arguments = new Arguments(stackalloc long[Arguments.StackWords]);
            IntPtr owned;
            Native.Check(Native.lorepack_pack_bind(lease.Pointer, arguments.Add(contract), &owned));
            using var nodes = new Owned(owned);
            Span<RawNode> rest = nodes.Items<RawNode>();
            while (!rest.IsEmpty)
            {
                Roots.Add(new Node(this, ref rest));
            }
        }

        /// <summary>
        /// Returns the binding that reads a pack's records. A record from another language's pack
        /// must stay in that language.
        /// </summary>
        internal Binding For(Pack pack)
        {
            if (pack == Pack)
            {
                return this;
            }
            if (others.TryGetValue(pack, out Binding? known))
            {
                return known;
            }
            return others.GetValue(pack, other => new Binding(other, contract));
        }
    }

    /// <summary>
    /// A field of the contract. Its children are in the order in which the contract lists them.
    /// </summary>
    internal sealed class Node
    {
        public readonly Binding Binding;
        public readonly IntPtr Field;
        public readonly Node[] Children;
        /// <summary>
        /// For an enum, this maps each value's number in the pack to its index in the contract.
        /// </summary>
        public readonly Dictionary<long, int>? Choices;

        // These two repeat what the binding has, to save a lookup from following it.
        public readonly PackHandle Handle;
        public readonly IntPtr NativePack;

        /// <summary>
        /// Reads one subtree from a list of nodes in pre-order, and advances
        /// <paramref name="rest"/> past it.
        /// </summary>
        public Node(Binding binding, ref Span<RawNode> rest)
        {
            Binding = binding;
            Handle = binding.Pack.Handle;
            NativePack = binding.NativePack;
            Field = rest[0].Field;
            int childCount = (int)rest[0].ChildCount;
            rest = rest.Slice(1);

            // An enum's children are its values, which have no field.
            bool isEnum = childCount > 0 && rest[0].Field == IntPtr.Zero;
            if (isEnum)
            {
                Children = Array.Empty<Node>();
                Choices = new Dictionary<long, int>(childCount);
                for (int index = 0; index < childCount; index++)
                {
                    Choices[rest[index].Number] = index;
                }
                rest = rest.Slice(childCount);
            }
            else
            {
                Children = new Node[childCount];
                for (int index = 0; index < childCount; index++)
                {
                    Children[index] = new Node(binding, ref rest);
                }
            }
        }

        /// <summary>
        /// Returns the index in the contract of an enum's value, or -1 if the contract lacks it.
        /// </summary>
        public int ChoiceOf(long number)
        {
            if (Choices != null && Choices.TryGetValue(number, out int index))
            {
                return index;
            }
            return -1;
        }
    }
}
