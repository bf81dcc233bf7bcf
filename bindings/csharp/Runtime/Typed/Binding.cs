#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;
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
        /// <summary>One node for each table of the contract.</summary>
        internal readonly List<Node> Roots = new();

        /// <summary>
        /// Finds every table and field of the contract, or throws an exception that names the one
        /// that does not fit.
        /// </summary>
        public unsafe Binding(Pack pack, string contract)
        {
            Pack = pack;
            using Lease lease = pack.Lease();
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

        /// <summary>
        /// Reads one subtree from a list of nodes in pre-order, and advances
        /// <paramref name="rest"/> past it.
        /// </summary>
        public Node(Binding binding, ref Span<RawNode> rest)
        {
            Binding = binding;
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
    }
}
