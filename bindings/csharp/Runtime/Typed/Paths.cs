#nullable enable
using System;
using System.Collections.Generic;

namespace Lorepack.Typed
{
    /// <summary>
    /// A path from a record to some of its values. If the path goes through a list, a test passes
    /// when any element passes. A null fails every test except <see cref="IsNull"/> and !=.
    /// </summary>
    public class FieldPath
    {
        /// <summary>
        /// The path as a filter writes it. The name is in lower case, so that no generated property
        /// hides it.
        /// </summary>
        internal readonly string written;

        /// <summary>Generated code calls this. The text is empty for the record itself.</summary>
        public FieldPath(string text) => written = text;

        /// <summary>Tests whether the value is null.</summary>
        public Condition IsNull() => new(written, " = null");

        /// <summary>Returns the text of this path, extended by a field's name.</summary>
        protected string Then(string name) => written.Length == 0 ? $"`{name}`" : $"{written}.`{name}`";

        /// <summary>
        /// Tests whether a single value at this path meets the whole condition. The condition's
        /// paths start from that value.
        /// </summary>
        protected Condition Within(Condition condition)
        {
            if (written.Length == 0)
            {
                return condition;
            }
            return new Condition(written, "[", condition, "]");
        }
    }

    // These warnings ask for Equals and GetHashCode beside ==. They do not apply, because the
    // operators here build conditions, and never compare two paths.
#pragma warning disable CS0660, CS0661

    /// <summary>A path to values that can be compared for equality, and sorted by.</summary>
    public class ValuePath<T> : FieldPath
    {
        private readonly Func<T, Scalar> toScalar;

        /// <summary>Generated code calls this.</summary>
        public ValuePath(string text, Func<T, Scalar> toScalar) : base(text) => this.toScalar = toScalar;

        /// <summary>Tests for equality with the value. Texts must match exactly.</summary>
        public static Condition operator ==(ValuePath<T> path, T value) => path.Test(" = ", value);

        /// <summary>Tests that no value at the path equals this one.</summary>
        public static Condition operator !=(ValuePath<T> path, T value) => path.Test(" != ", value);

        /// <summary>Tests for equality with any of the values.</summary>
        public Condition In(params T[] values) => In((IEnumerable<T>)values);

        /// <summary>Tests for equality with any of the values.</summary>
        public Condition In(IEnumerable<T> values)
        {
            var parts = new List<object> { written, " in [" };
            string separator = "";
            foreach (T value in values)
            {
                parts.Add(separator);
                parts.Add(toScalar(value));
                separator = ", ";
            }
            parts.Add("]");
            return new Condition(parts.ToArray());
        }

        internal Condition Test(string symbol, T value) => new(written, symbol, toScalar(value));
    }

    /// <summary>A path to numbers or to an enum's values.</summary>
    public class OrderedPath<T> : ValuePath<T>
    {
        /// <summary>Generated code calls this.</summary>
        public OrderedPath(string text, Func<T, Scalar> toScalar) : base(text, toScalar) { }

        /// <summary>Tests for being less than the value.</summary>
        public static Condition operator <(OrderedPath<T> path, T value) => path.Test(" < ", value);

        /// <summary>Tests for being less than or equal to the value.</summary>
        public static Condition operator <=(OrderedPath<T> path, T value) => path.Test(" <= ", value);

        /// <summary>Tests for being greater than the value.</summary>
        public static Condition operator >(OrderedPath<T> path, T value) => path.Test(" > ", value);

        /// <summary>Tests for being greater than or equal to the value.</summary>
        public static Condition operator >=(OrderedPath<T> path, T value) => path.Test(" >= ", value);
    }

    /// <summary>A path to texts or strings.</summary>
    public sealed class TextPath : ValuePath<string>
    {
        /// <summary>Generated code calls this.</summary>
        public TextPath(string text) : base(text, value => value) { }

        /// <summary>Tests whether the value contains the text, ignoring case and accents.</summary>
        public Condition Contains(string text) => Test(" ~ ", text);

        /// <summary>
        /// Tests whether the value starts with the text, ignoring case and accents.
        /// </summary>
        public Condition StartsWith(string text) => Test(" starts ", text);
    }

    /// <summary>A path to lists of texts or strings.</summary>
    public sealed class TextListPath : ValuePath<string>
    {
        /// <summary>Generated code calls this.</summary>
        public TextListPath(string text) : base(text, value => value) { }

        /// <summary>Tests whether the list has exactly this element.</summary>
        public Condition Contains(string element) => this == element;

        /// <summary>
        /// Tests whether any element contains the text, ignoring case and accents.
        /// </summary>
        public Condition AnyContains(string text) => Test(" ~ ", text);

        /// <summary>
        /// Tests whether any element starts with the text, ignoring case and accents.
        /// </summary>
        public Condition AnyStartsWith(string text) => Test(" starts ", text);
    }

    /// <summary>A path to the entries of maps.</summary>
    public sealed class EntryPaths<TKey, TValue> : FieldPath
    {
        private readonly Func<string, TKey> key;
        private readonly Func<string, TValue> value;

        /// <summary>Generated code calls this.</summary>
        public EntryPaths(string text, Func<string, TKey> key, Func<string, TValue> value) : base(text)
        {
            this.key = key;
            this.value = value;
        }

        /// <summary>The path to the entries' keys.</summary>
        public TKey Key => key(Then("key"));

        /// <summary>The path to the entries' values.</summary>
        public TValue Value => value(Then("value"));

        /// <summary>Tests whether a single entry meets the whole condition.</summary>
        public Condition Any(Func<EntryPaths<TKey, TValue>, Condition> condition)
        {
            // Within the brackets of a filter, paths start from the entry.
            var entry = new EntryPaths<TKey, TValue>("", key, value);
            return Within(condition(entry));
        }
    }
}
