#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Lorepack.Typed
{
    /// <summary>
    /// A condition on records, made by testing one of their paths. Combine conditions with
    /// &amp;&amp;, || and !.
    /// </summary>
    public sealed class Condition
    {
        /// <summary>
        /// Each part is a string of filter text, a Scalar parameter, or a nested Condition.
        /// </summary>
        private readonly object[] parts;
        /// <summary>
        /// The operator that joins the two sides, if this is an AND or an OR. A chain of the same
        /// operator needs no inner parentheses.
        /// </summary>
        private readonly string? joiner;

        internal Condition(params object[] parts) => this.parts = parts;

        private Condition(Condition left, string joiner, Condition right)
        {
            parts = new object[] { left, joiner, right };
            this.joiner = joiner;
        }

        /// <summary>Matches the records that meet both conditions.</summary>
        public static Condition operator &(Condition left, Condition right) => new(left, " and ", right);

        /// <summary>Matches the records that meet either condition.</summary>
        public static Condition operator |(Condition left, Condition right) => new(left, " or ", right);

        /// <summary>Matches the records that do not meet the condition.</summary>
        public static Condition operator !(Condition condition) => new("not ", condition);

        /// <summary>Always returns false, so that || never short-circuits.</summary>
        public static bool operator true(Condition condition) => false;

        /// <summary>Always returns false, so that &amp;&amp; never short-circuits.</summary>
        public static bool operator false(Condition condition) => false;

        /// <summary>Writes the condition as the text of a filter and its parameters.</summary>
        internal (string Text, Scalar[] Parameters) ToFilter()
        {
            var text = new StringBuilder();
            var parameters = new List<Scalar>();
            // The traversal has its own stack, because a chain that was built in a loop can be deep
            // enough to overflow the call stack.
            var pending = new Stack<(object Part, string? ParentJoiner)>();
            pending.Push((this, joiner));
            while (pending.Count > 0)
            {
                (object part, string? parentJoiner) = pending.Pop();
                if (part is Condition inner)
                {
                    bool needsParentheses = inner.joiner != null && inner.joiner != parentJoiner;
                    if (needsParentheses)
                    {
                        text.Append('(');
                        pending.Push((")", null));
                    }
                    // The parts are pushed in reverse, so that they are popped in order.
                    for (int index = inner.parts.Length - 1; index >= 0; index--)
                    {
                        pending.Push((inner.parts[index], inner.joiner));
                    }
                }
                else if (part is Scalar value)
                {
                    parameters.Add(value);
                    text.Append('?').Append(parameters.Count);
                }
                else if (part is string literal)
                {
                    text.Append(literal);
                }
                else
                {
                    throw new InvalidOperationException("A part of the condition is null.");
                }
            }
            return (text.ToString(), parameters.ToArray());
        }
    }
}
